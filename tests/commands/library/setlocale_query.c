// run: $CC -O2 -pthread $SRC -o t && ./t
// Asking for the name of a mixed locale writes nothing, so threads may do it at once.
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static void *ask(void *expected) {
    for (int i = 0; i < 200000; i++)
        if (strcmp(setlocale(LC_ALL, NULL), expected) != 0) return "changed";
    return "steady";
}

int main(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
    char *name = strdup(setlocale(LC_ALL, NULL)), *theirs;
    pthread_t other;
    pthread_create(&other, NULL, ask, name);
    char *ours = ask(name);
    pthread_join(other, (void **)&theirs);
    printf("%.26s %s %s ", name, ours, theirs);
    setlocale(LC_CTYPE, "C");
    puts(setlocale(LC_ALL, NULL));
}
