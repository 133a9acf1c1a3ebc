# A program's definitions take the place of a shared library's, unless the library has said otherwise.
set -eu
cat > library.c <<'END'
int counter = 1, table[4] = {1, 2, 3, 4};
_Thread_local int each = 10;
static _Thread_local int own = 20;
__attribute__((tls_model("initial-exec"))) _Thread_local int fixed = 30;
int replaced(void) { return 1; }
__attribute__((visibility("hidden"), alias("replaced"))) int original(void);
__attribute__((visibility("protected"))) int guarded(void) { return 1; }
__attribute__((visibility("hidden"))) int unseen(void) { return 1; }
int calls(void) { return 1000 * replaced() + 100 * original() + 10 * guarded() + unseen(); }
int variables(int i) { return counter++ + table[2] + table[i]; }
int threads(int n) { for (int i = 0; i < n; i++) own += each; return n > 9 ? fixed : own + fixed; }
void *address(void) { return replaced; }
END
cat > main.c <<'END'
#include <pthread.h>
#include <stdio.h>
extern int counter, table[4];
extern _Thread_local int each;
int calls(void), variables(int), threads(int);
void *address(void);
int replaced(void) { return 2; }
int guarded(void) { return 2; }
int unseen(void) { return 2; }
static void *other(void *result) { *(int *)result = threads(1); return 0; }
int main(void) {
    counter = 100, table[2] = 50, each = 7;
    int sum = variables(3), theirs, ours = threads(2);
    pthread_t thread;
    pthread_create(&thread, 0, other, &theirs);
    pthread_join(thread, 0);
    printf("%d %d %d %d %d %d\n", calls(), sum, counter, ours, theirs, address() == (void *)replaced);
}
END
check() {
    for program in "$CC --system" "$CC --system -O0 -no-pie" gcc; do
        $program main.c -L. -lt -Wl,-rpath,"$PWD" -pthread -o main
        test "$(./main)" = "$1 154 101 64 60 1"
    done
}
$CC --system --verify -shared library.c -o libt.so; check 2111
$CC --system --verify -O0 -fPIC -c library.c; gcc -shared library.o -o libt.so; check 2111
$CC --system -fPIC -S library.c; gcc -shared library.s -o libt.so; check 2111
$CC --system -shared -fno-semantic-interposition library.c -o libt.so; check 1111
# The same object serves a static program, whose linker rewrites its accesses.
echo 'int threads(int); int main(void) { return threads(2) != 70; }' > static.c
$CC static.c library.o; ./static
# A hidden alias keeps to the library's variable when the program has another of that name.
cat > aliased.c <<'END'
int shared = 1;
extern int own __attribute__((alias("shared"), visibility("hidden")));
int both(void) { own = 3; shared = 4; return own * 10 + shared; }
END
$CC --system --verify -shared aliased.c -o libaliased.so
echo 'int both(void); int main(void) { return both() != 44; }' > plain.c
echo 'int shared = 2, both(void); int main(void) { return both() != 34; }' > rival.c
for program in plain rival; do $CC --system $program.c ./libaliased.so; ./$program; done
