// run: for level in -O0 -O2; do for way in null assert library divide wild smash own; do $CC run $level -w $SRC -- $way 2>&1 | grep -v '^  this\|signals.c:26'; done; done
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static int get(int *p) { return *p; }

__attribute__((noinline)) int middle(char way, int *null, int zero) {
    assert(way != 'a');
    if (way == 'l') return strlen((char *)null) + 1;
    if (way == 'd') return way / zero;
    if (way == 'w') return ((int (*)(void))null)() + 1;
    return get(null) + 1;
}

__attribute__((noinline)) int smash(int *null, int count) {
    volatile long words[1];
    for (int i = 0; i < count; i++) words[i] = -i;
    return *(volatile int *)null;
}

int main(int count, char **arguments) {
    char way = *arguments[1];
    if (way == 'o') return printf("%d\n", signal(SIGSEGV, SIG_IGN) == SIG_DFL) < 0;
    if (way == 's') return smash((int *)arguments[count], 8 * count) + 1;
    return middle(way, (int *)arguments[count], count - 2) + 1;
}
