// run: $CC $SRC -o t && ./t && qemu-x86_64 -cpu core2duo ./t && $CC -c $SRC && gcc any_processor.o -o u && ./u && objdump -d any_processor.o | grep -q ymm && echo wide
// Long loops have a version for AVX2, and give the same without it.
#include <stdio.h>

enum { N = 1003 };
static unsigned char bytes[N];
static float reals[N];

__attribute__((noinline)) long work(unsigned char *p, float *x, int n) {
    long total = 0;
    short most = 0;
    for (int i = 0; i < n; i++) p[i] = i * 7 + 3;
    for (int i = 0; i < n; i++) x[i] = p[i] * 0.1f + 1 / 3.0f;
    for (int i = 0; i < n; i++) total += p[i], most = p[i] * 3 > most ? p[i] * 3 : most;
    return total + most;
}

int main(int count, char **words) {
    long total = work(bytes, reals, N * count);
    printf("%ld %a %a\n", total, reals[500], reals[N - 1]);
}
