/* Each function on arguments spread over a range that programs use. The sum keeps too few digits to see an ulp. */
#include "../cases.h"
#include <math.h>

#define DEFINE(name, low, high, call, count) \
    static uint64_t run_##name(long rounds) { \
        static double arguments[4096]; \
        for (int i = 0; i < 4096; i++) arguments[i] = low + (high - low) * (next() * 0x1p-32); \
        double sum = 0; \
        for (long i = 0; i < rounds * 4096; i++) { \
            double x = arguments[i & 4095], y = arguments[(i + 1) & 4095]; \
            sum += call; \
            (void)y; \
        } \
        return (uint64_t)(fabs(sum / rounds) / 4); \
    }

#define ROW(name, low, high, call, count) {#name, run_##name, count},

#define UNARY(F, name, low, high) F(name, low, high, name(x), 2000) F(name##f, low, high, name##f((float)x), 2000)
#define BINARY(F, name, low, high) \
    F(name, low, high, name(x, y), 1000) F(name##f, low, high, name##f((float)x, (float)y), 1000)

#define FUNCTIONS(F) \
    UNARY(F, exp, -10, 5) \
    UNARY(F, exp2, -10, 5) \
    UNARY(F, exp10, -5, 2) \
    UNARY(F, expm1, -2, 3) \
    UNARY(F, log, 0, 1000) \
    UNARY(F, log2, 0, 1000) \
    UNARY(F, log10, 0, 1000) \
    UNARY(F, log1p, -1, 3) \
    BINARY(F, pow, 0, 3) \
    UNARY(F, sin, -10, 12) \
    UNARY(F, cos, -10, 12) \
    UNARY(F, tan, -1.4, 1.5) \
    UNARY(F, asin, -0.9, 1) \
    UNARY(F, acos, -1, 1) \
    UNARY(F, atan, -5, 10) \
    BINARY(F, atan2, -10, 12) \
    UNARY(F, sinh, -4, 5) \
    UNARY(F, cosh, -4, 5) \
    UNARY(F, tanh, -2, 3) \
    UNARY(F, asinh, -5, 10) \
    UNARY(F, acosh, 1, 10) \
    UNARY(F, atanh, -0.9, 1) \
    UNARY(F, cbrt, 0, 1000) \
    BINARY(F, hypot, -10, 10) \
    UNARY(F, erf, -2, 3) \
    UNARY(F, erfc, -2, 6) \
    UNARY(F, lgamma, 0, 30) \
    UNARY(F, tgamma, 0.1, 5) \
    F(sincos, -10, 12, sin(x) + cos(x) + 1, 1000) \
    F(sincosf, -10, 12, sinf((float)x) + cosf((float)x) + 1, 1000) \
    F(sincos_1e7, 1e6, 1e7, sin(x) + cos(x) + 1, 1000) \
    F(sincos_small, 0, 0.7, sin(x) + cos(x), 1000) \
    F(sin_1e20, 1e9, 1e20, sin(x) + 1, 500) \
    F(sinf_1e7, 1e6, 1e7, sinf((float)x) + 1, 1000) \
    F(sin_small, 0, 0.7, sin(x), 2000) \
    F(sinf_small, 0, 0.7, sinf((float)x), 2000) \
    F(cos_small, 0, 0.7, cos(x), 2000) \
    F(sin_tiny, 0, 0.1, sin(x), 2000) \
    F(tan_small, 0, 0.7, tan(x), 2000) \
    F(tan_wide, -100, 100, fabs(tan(x)), 1000) \
    F(asin_small, 0, 0.1, asin(x), 2000) \
    F(acos_near_1, 0.97, 1, acos(x), 2000) \
    F(atan_small, 0, 1, atan(x), 2000) \
    F(atan_large, 20, 1000, atan(x), 2000) \
    F(expm1_small, 0, 0.2, expm1(x), 2000) \
    F(log_near_1, 0.95, 1.1, log(x), 2000) \
    F(log1p_small, 0, 0.2, log1p(x), 2000) \
    F(erf_small, 0, 0.8, erf(x), 2000) \
    F(lgamma_large, 100, 1000, lgamma(x), 1000) \
    F(pow_large, 0, 1, pow(1 + x / 1000, 100 + y * 1000), 1000) \
    F(pow_negative, -3, -1, pow(x, 3 + (int)y % 2), 1000) \
    F(fmod, 1, 1000, fmod(x * 100, y), 1000) \
    F(fmodf, 1, 1000, fmodf((float)x * 100, (float)y), 1000) \
    F(remainder, 1, 1000, remainder(x * 100, y) + y, 1000) \
    F(floor, -100, 1000, floor(x), 10000) \
    F(floorf, -100, 1000, floorf((float)x), 10000) \
    F(ceil, -100, 1000, ceil(x), 10000) \
    F(trunc, -100, 1000, trunc(x), 10000) \
    F(round, -100, 1000, round(x), 5000) \
    F(roundf, -100, 1000, roundf((float)x), 5000) \
    F(rint, -100, 1000, rint(x), 10000) \
    F(nearbyint, -100, 1000, nearbyint(x), 5000) \
    F(lrint, -100, 1000, lrint(x), 10000) \
    F(lround, -100, 1000, lround(x), 5000) \
    F(modf, -100, 1000, modf(x, &y), 5000) \
    F(frexp, -100, 1000, frexp(x, &(int){0}), 5000) \
    F(ldexp, -10, 12, ldexp(x, (int)y), 5000) \
    F(nextafter, -100, 1000, nextafter(x, y), 2000) \
    F(fmax, -100, 1000, fmax(x, y), 5000) \
    F(fma, -10, 12, fma(x, y, x), 2000) \
    F(fmaf, -10, 12, fmaf((float)x, (float)y, (float)x), 2000) \
    F(powl, 0, 3, (double)powl(x, y), 100)

FUNCTIONS(DEFINE)
CASES(FUNCTIONS(ROW))
