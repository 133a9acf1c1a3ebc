/* Results that must be exact, and the functions with more than one. */
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

int main(void) {
    volatile double ten = 10, two = 2;
    printf("%.17g %.17g %.17g %.17g\n", pow(ten, 22), log10(ten * 100), log2(two * 4), cbrt(ten * ten * ten));
    printf("%.17g %.17g %.17g\n", tgamma(ten * two), hypot(two + 1, two + 2), sin(pow(ten, 22)));
    printf("%a %a %a\n", nextafter(two, 0), nextafter(0, -two), nextafterf(FLT_MAX, INFINITY));

    int exponent, quotient;
    double whole, fraction = modf(-ten / 4, &whole), significand = frexp(DBL_TRUE_MIN * ten, &exponent);
    double rest = remquo(ten + 1, -two, &quotient);
    printf("%g %g %g %d %g %d\n", whole, fraction, significand, exponent, rest, quotient);
    printf("%ld %ld %d %g %g\n", lround(-ten / 4), lrint(ten / 4), ilogb(ten), fmax(NAN, two), fdim(two, ten));

    printf("%.13g %.13g %.13g %.13g\n", j0(two), j1(-ten * ten), jn(40, ten), jn(-3, ten));
    printf("%.13g %.13g %.13g %g %g\n", y0(two / 1000), y1(ten * ten), yn(7, two), y0(two - 2), jn(1000, two));

    errno = 0;
    printf("%f ", sqrt(-two));
    printf("%d ", errno == EDOM);
    printf("%f ", exp(ten * 100));
    printf("%d\n", errno == ERANGE);
}
