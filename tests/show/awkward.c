// Everything that an assembly file has to spell with care.
#include <stdio.h>

int ax = 1, si[3] = {[2] = 7}, größe = 4;
static const char *const byte[] = {"quote \" backslash \\ 'tab\t'", "\377\1" + 1};
int *inside = &si[2];
long double third = 1.0L / 3;
char big[100000], mostly_zero[1000] = "x";
int (*volatile chosen)(int);
extern int absent __attribute__((weak));

__attribute__((noinline)) int mod(int x) { return x % 7 + ax; }
int offset(int) __attribute__((alias("mod")));
__attribute__((weak)) int flat(void) { static int n; return ++n; }
__attribute__((constructor(200))) static void second(void) { ax *= 3; }
__attribute__((constructor(101))) static void first(void) { ax += 1; chosen = mod; }
__attribute__((destructor)) static void last(void) { static int n = 5; printf("%d\n", n++); }

__attribute__((noinline)) static double pick(int n, double x) {
    switch (n) {
    case 0: return x + 1.5;
    case 1: return x * flat();
    case 2: return -x;
    case 3: return x / größe;
    case 4: return x - third * n;
    case 5: return n << ax;
    case 6: return (float)x;
    default: return 0;
    }
}

static int run(const char *code) {
    static void *const steps[] = {&&add, &&twice, &&stop};
    int value = 0;
    goto *steps[*code++ - '0'];
add: value++; goto *steps[*code++ - '0'];
twice: value *= 2; goto *steps[*code++ - '0'];
stop: return value;
}

int main(void) {
    unsigned sum = 0;
    for (int i = 0; i < 8; i++) printf("%g\n", pick(i, 2.25));
    for (int i = 0; i < 1000; i++) sum += big[i] + mostly_zero[i] * i + (i & 0xff00);
    printf("%d %d %d %s %d %d %u\n", chosen(20), offset(3), *inside, byte[0], *byte[1], &absent != 0, sum);
    printf("%d %.20Lf\n", run("001012"), 1 / third - third);
}
