// run: $CC $SRC -o t && ./t
// Choosing between floats by a quiet comparison with a NaN raises no flag.
#include <fenv.h>
#include <math.h>
#include <stdio.h>

__attribute__((noinline)) double choose(double a, double b, double x, double y) { return isless(a, b) ? x : y; }

int main(void) {
    volatile double values[] = {NAN, 1, 2, 3};
    feclearexcept(FE_ALL_EXCEPT);
    double chosen = choose(values[0], values[1], values[2], values[3]);
    printf("%g %d\n", chosen, fetestexcept(FE_INVALID));
}
