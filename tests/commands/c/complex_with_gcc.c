// run: gcc -DOTHER -c $SRC -o o.o && for o in -O0 -O2; do $CC $o $SRC o.o -o t && ./t; done
#include <complex.h>
#include <stdio.h>
typedef long double complex Call(float complex, int, double complex, long double complex);
Call theirs;
long double complex through(Call *);
#ifdef OTHER
long double complex theirs(float complex a, int n, double complex b, long double complex c) { return a * n + b / c; }
long double complex through(Call *f) { return f(1 + 2 * I, 3, 4 * I, 2); }
#else
static long double complex ours(float complex a, int n, double complex b, long double complex c) { return theirs(a, n, b, c) + 1; }
int main(void) {
    for (int i = 0; i < 9; i++) theirs(0, 0, 0, 1);
    long double complex z = through(ours);
    printf("%Lg %Lg\n", creall(z), cimagl(z));
}
#endif
