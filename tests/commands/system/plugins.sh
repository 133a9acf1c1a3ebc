# A plug-in calls the program that loads it, and its destructors and exit handlers run when it is unloaded.
set -eu
cat > plugin.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int offered(int);
static _Thread_local char large[100000];
static void handler(void) { puts("handler"); }
__attribute__((destructor)) static void destructor(void) { puts("destructor"); }
int start(int n) { atexit(handler); large[n] = 3; return offered(large[99999]); }
END
cat > main.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int offered(int n) { return 14 * n; }
int main(void) {
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    if (!plugin) return puts("refused"), 0;
    printf("%d\n", ((int (*)(int))dlsym(plugin, "start"))(99999));
    dlclose(plugin);
    puts("end");
}
END
$CC --system -shared plugin.c -o plugin.so
$CC --system -rdynamic main.c -ldl; test "$(./main | xargs)" = "42 destructor handler end"
$CC --system main.c; test "$(./main)" = refused
