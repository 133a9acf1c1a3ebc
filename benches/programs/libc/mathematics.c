/* Each function on arguments spread over a range that programs use. The sum keeps too few digits to see an ulp. */
#include "../cases.h"
#include <math.h>

#define CASE(name, low, high, call) \
    static uint64_t run_##name(long rounds) { \
        static double arguments[4096]; \
        for (int i = 0; i < 4096; i++) arguments[i] = low + (high - low) * (next() * 0x1p-32); \
        double sum = 0; \
        for (long i = 0; i < rounds * 4096; i++) { \
            double x = arguments[i & 4095], y = arguments[(i + 1) & 4095]; \
            sum += call; \
            (void)y; \
        } \
        return (uint64_t)fabs(sum / rounds); \
    }

CASE(exp, -10, 5, exp(x))
CASE(log, 0, 1000, log(x))
CASE(log10, 0, 1000, log10(x))
CASE(pow, 0, 3, pow(x, y))
CASE(sin, -10, 12, sin(x))
CASE(sincos, -10, 12, sin(x) + cos(x))
CASE(tan, 0, 1.5, tan(x))
CASE(atan2, -10, 12, atan2(y, x))
CASE(acos, -1, 1, acos(x))
CASE(tanh, -2, 3, tanh(x))
CASE(cbrt, 0, 1000, cbrt(x))
CASE(hypot, -10, 10, hypot(x, y))
CASE(fmod, 1, 1000, fmod(x * 100, y))
CASE(floor, -100, 1000, floor(x))
CASE(round, -100, 1000, round(x))
CASE(erf, -2, 3, erf(x))
CASE(expf, -10, 2, expf((float)x))
CASE(logf, 0, 1000, logf((float)x))
CASE(sinf, -10, 12, sinf((float)x))
CASE(powf, 0, 3, powf((float)x, (float)y))
CASE(powl, 0, 3, (double)powl(x, y))

#define ROW(name, rounds) {#name, run_##name, rounds}
CASES(ROW(exp, 5000), ROW(log, 5000), ROW(log10, 3000), ROW(pow, 2000), ROW(sin, 2000), ROW(sincos, 2000),
      ROW(tan, 2000), ROW(atan2, 1000), ROW(acos, 2000), ROW(tanh, 2000), ROW(cbrt, 2000), ROW(hypot, 2000),
      ROW(fmod, 1000), ROW(floor, 10000), ROW(round, 5000), ROW(erf, 1000), ROW(expf, 5000), ROW(logf, 5000),
      ROW(sinf, 3000), ROW(powf, 3000), ROW(powl, 100))
