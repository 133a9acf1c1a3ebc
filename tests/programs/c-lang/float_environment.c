// Arithmetic stays on its side of a change to the rounding mode or a look at the flags.
// not interpreted: the interpreter has no rounding modes
#include <fenv.h>
#include <math.h>
#include <stdio.h>

// This function asks for no such care, but it plainly needs it.
static void unasked(void) {
    double one = 1, three = 3;
    fesetround(FE_UPWARD);
    double up = one / three;
    fesetround(FE_DOWNWARD);
    double down = one / three;
    fesetround(FE_TONEAREST);
    printf("%a %a\n", up, down);
}

#pragma STDC FENV_ACCESS ON

static double third(double x) { return x / 3; }
static float narrowed(long n) { return n; }
static void divide_by_zero(double x) { x /= 0.0; }

int main(void) {
    unasked();
    int modes[] = {FE_UPWARD, FE_DOWNWARD};
    for (int i = 0; i < 2; i++) {
        fesetround(modes[i]);
        double quotient = third(1), root = sqrt(2), whole = rint(2.5);
        float single = narrowed(16777217), tenth = (float)(third(3) / 10);
        long double sum = 1.0L + 0x1p-70L;
        __int128 wide = -((__int128)1 << 100) - 1;
        double from_wide = wide, built_in = __builtin_sqrt(2.0);
        long double long_from_wide = wide;
        fesetround(FE_TONEAREST);
        printf("%a %a %d\n", from_wide, built_in, long_from_wide < -0x1p100L);
        printf("%a %a %g %a %a %d\n", quotient, root, whole, single, tenth, sum > 1);
    }
    feclearexcept(FE_ALL_EXCEPT);
    double three = 3, huge = 1e19;
    unsigned long sum = (unsigned long)three + (unsigned long)huge;
    printf("%lu %d\n", sum, (long double)(sum / 3) > 0);
    divide_by_zero(1);
    printf("%d\n", fetestexcept(FE_ALL_EXCEPT) == FE_DIVBYZERO);
}
