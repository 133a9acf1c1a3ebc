// Calls in an initialiser give the nearest double, whatever library the compiler itself runs on.
#include <math.h>
#include <stdio.h>

static double values[] = {
    exp(0.3),     exp(-700), exp2(10.5),  log(1),      log(1e-300), log2(8),      log10(1000), cbrt(-27),
    sin(1e22),    sin(M_PI), cos(M_PI_2), cos(-7),     tan(1.5),    asin(-1),     acos(0.999), atan(1e9),
    atan2(0, -1), atan2(-1, -3), hypot(3, 4), pow(1.1, 0.3), pow(10, 23), pow(-2, -3), ldexp(3, -40), sinf(1),
    sin(1e40),    tan(-1.7e308), cos(0x1.6ac5b262ca1ffp+849), sin(1e-300),
};

int main(void) {
    for (unsigned i = 0; i < sizeof values / sizeof *values; i++) printf("%a\n", values[i]);
}
