#!/bin/sh
# Options that restrain the optimiser are obeyed.
set -eu

cat >divide.c <<'END'
#define _GNU_SOURCE
#include <fenv.h>
__attribute__((noinline)) void divide(float *c, float *a, float *b, int n) {
    for (int i = 0; i < n; i++) {
        float x = a[i], y = b[i];
        c[i] = y != 0 ? x / y : 0;
    }
}
float a[64], b[64], c[64];
volatile int n = 64;
int main(void) {
    for (int i = 0; i < n; i++) a[i] = 1, b[i] = i & 1;
    feenableexcept(FE_DIVBYZERO);
    divide(c, a, b, n);
    return c[0] != 0 || c[1] != 1;
}
END
$CC -ftrapping-math divide.c -o divide
./divide

echo 'int callee(void); int caller(void) { return callee(); }' >sibling.c
[ "$($CC -S sibling.c -o - | grep -cw call)" = 0 ]
[ "$($CC -S -fno-optimize-sibling-calls sibling.c -o - | grep -cw call)" = 1 ]

echo 'void add(int *a, int *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i] * 3; }' >loop.c
$CC -S loop.c -o - | grep -q ymm
[ "$($CC -S -mno-avx loop.c -o - | grep -c ymm)" = 0 ]
[ "$($CC -S -mno-avx2 loop.c -o - | grep -c ymm)" = 0 ]
[ "$( (echo '__attribute__((target("no-avx")))'; cat loop.c) | $CC -S -xc - -o - | grep -c ymm)" = 0 ]
