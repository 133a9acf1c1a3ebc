// run: $CC --system --verify $SRC -o t && ./t && nm -Du t | grep -cE 'abs|copysign'
/* These are a few instructions each, and no call. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    double zero = argc - 1;
    printf("%g %g %g %g ", copysign(2.5, -zero), copysign(-INFINITY, zero), copysignf(-3, argc), copysignf(argc, -NAN));
    printf("%g %d %ld ", fabs(-zero), abs(-argc), labs(-5000000000 * argc));
    __float128 third = argc / 3.0Q;
    printf("%g %g\n", floor(zero - 0.5) + floor(zero - 0.5), (double)(third - (double)third));
}
