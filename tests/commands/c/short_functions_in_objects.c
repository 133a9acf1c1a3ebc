// run: $CC --verify -c $SRC -o t.o && $CC t.o -o t && ./t && nm -u t.o | grep -cE 'abs|copysign'
/* These are a few instructions each, and no call, although an object inlines nothing from the library. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int calls;

long long llabs(long long x) {
    calls++;
    return x < 0 ? -x : x;
}

int main(int argc, char **argv) {
    double zero = argc - 1;
    printf("%g %g %g %Lg ", copysign(2.5, -zero), fabs(-zero), fabsf(-argc), fabsl(-1.5L * argc));
    printf("%d %ld %g %g\n", abs(-argc), labs(-5000000000 * argc), sqrt(zero + 9), sqrtf(argc * 0.25f));
    int is_nan = isnan(sqrt(zero - 1)) != 0;
    printf("%d %d\n", is_nan, errno == EDOM);
    long long own = llabs(-argc);
    printf("%lld %d\n", own, calls);
}
