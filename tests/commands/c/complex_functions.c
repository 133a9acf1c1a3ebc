// run: gcc -w -fno-builtin $SRC -lm -o theirs && ./theirs > expected && $CC $SRC -o ours && ./ours expected
/* Compares each function with glibc's on a grid of ordinary and special values: within 8 epsilons of the modulus, and
 * with the same infinities, NaNs and signs of zero where the argument has no NaN and no infinity. */
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

static const double values[] = {0, 1e-310, 1e-30, 1e-5, 0.3, 0.75, 1, 1.5, 7, 80, 710, 1e18, 1e200, 1.7e308, INFINITY, NAN};
enum { COUNT = sizeof values / sizeof *values };
static FILE *expected;
static int checked, wrong;

static int agrees(long double a, long double b, long double tolerance, int has_sign) {
    if (isnan(a) || isnan(b)) return isnan(a) && isnan(b);
    if (a == 0 && b == 0) return !has_sign || !signbit(a) == !signbit(b);
    return (has_sign ? a == b : fabsl(a) == fabsl(b) && isinf(a)) || fabsl(a - b) <= tolerance;
}

static void check(const char *name, double complex z, long double complex found, long double epsilon, long double least) {
    long double complex wanted;
    if (!expected) return (void)fwrite(&found, sizeof found, 1, stdout);
    fread(&wanted, sizeof wanted, 1, expected);
    long double x = creall(wanted), y = cimagl(wanted);
    long double tolerance = 8 * (epsilon * fmaxl(isfinite(x) ? fabsl(x) : 0, isfinite(y) ? fabsl(y) : 0) + least);
    int has_sign = isfinite(creal(z)) && isfinite(cimag(z));
    checked++;
    if (agrees(creall(found), x, tolerance, has_sign) && agrees(cimagl(found), y, tolerance, has_sign)) return;
    if (wrong++ < 40) printf("%s(%g, %g) = (%Lg, %Lg), not (%Lg, %Lg)\n", name, creal(z), cimag(z), creall(found), cimagl(found), x, y);
}

#define TRY(name) \
    check(#name, z, name(z), DBL_EPSILON, DBL_TRUE_MIN); \
    check(#name "l", z, name##l(z), LDBL_EPSILON, LDBL_TRUE_MIN); \
    check(#name "f", (float complex)z, name##f(z), FLT_EPSILON, FLT_TRUE_MIN);

int main(int count, char **words) {
    if (count > 1) expected = fopen(words[1], "r");
    for (int i = 0; i < 2 * COUNT; i++) {
        for (int j = 0; j < 2 * COUNT; j++) {
            double complex z = CMPLX(i % 2 ? -values[i / 2] : values[i / 2], j % 2 ? -values[j / 2] : values[j / 2]);
            TRY(csqrt) TRY(cexp) TRY(clog) TRY(cproj) TRY(cabs) TRY(carg)
            TRY(csin) TRY(ccos) TRY(ctan) TRY(csinh) TRY(ccosh) TRY(ctanh)
            TRY(casin) TRY(cacos) TRY(catan) TRY(casinh) TRY(cacosh) TRY(catanh)
        }
    }
    if (expected) printf("%d of %d differ\n", wrong, checked);
}
