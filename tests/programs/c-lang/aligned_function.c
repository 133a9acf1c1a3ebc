// not interpreted: functions have no real addresses there
#include <stdint.h>
#include <stdio.h>

int plain(int x) { return x * 3; }
__attribute__((aligned(4096))) int tagged(int x) { return x + 2; }

int main(void) {
    int (*volatile f)(int) = plain;
    f(1);
    f = tagged;
    printf("%d\n", (int)((uintptr_t)f % 4096));
}
