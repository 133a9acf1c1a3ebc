// not interpreted: it changes the floating-point environment
#include <fenv.h>
#include <stdio.h>
#include <tgmath.h>

int main(void) {
    static const int directions[] = {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO, FE_TONEAREST};
    volatile double one = 1, half = -2.5, zero = 0;
    volatile long double wide = 1;
    for (int i = 0; i < 4; i++) {
        fesetround(directions[i]);
        volatile double third = one / 3, whole = rint(half), lower = floor(half);
        volatile long double wide_third = wide / 3;
        int direction = fegetround();
        fesetround(FE_TONEAREST);
        printf("%d %a %La %g %g\n", direction == directions[i], third, wide_third, whole, lower);
    }

    fenv_t saved;
    feclearexcept(FE_ALL_EXCEPT);
    one = log(zero);
    printf("%d ", fetestexcept(FE_DIVBYZERO | FE_INVALID));
    feholdexcept(&saved);
    wide = sqrt(-wide);
    printf("%d ", fetestexcept(FE_DIVBYZERO | FE_INVALID));
    feupdateenv(&saved);
    printf("%d\n", fetestexcept(FE_DIVBYZERO | FE_INVALID));
    printf("%zu %zu %zu %zu\n", sizeof sqrt(2.0f), sizeof sqrt(2), sizeof pow(2.0f, 2), sizeof fmax(1.0f, wide));
}
