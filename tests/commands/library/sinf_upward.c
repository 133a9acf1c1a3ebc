// run: $CC $SRC -o t && ./t
// The sine of a tiny angle is that angle, in every direction of rounding.
#include <fenv.h>
#include <math.h>
#include <stdio.h>

int main(void) {
    volatile float tiny = 1e-20f;
    for (int i = 0; i < 3; i++) {
        fesetround((int[]){FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}[i]);
        volatile float up = sinf(tiny), down = sinf(-tiny), tangent = tanf(tiny);
        fesetround(FE_TONEAREST);
        printf("%.3g %.3g %.3g\n", up, down, tangent);
    }
}
