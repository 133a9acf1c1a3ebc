/* The functions of long double and of complex numbers, and 128-bit arithmetic, on arguments spread over a range that
 * programs use. The sum keeps too few digits to see an ulp. */
#include "../cases.h"
#include <complex.h>
#include <math.h>

enum { COUNT = 1024 };

static uint64_t next_word(void) {
    uint64_t high = next();
    return high << 32 | next();
}

static long double between(long double low, long double high) { return low + (high - low) * (next_word() * 0x1p-64L); }

/* Any number of bits, from 1 to `most`. */
static __int128 up_to_bits(int most) {
    unsigned __int128 high = next_word() | 1UL << 63;
    high = high << 64 | next_word();
    return high >> (127 - next() % most);
}

#define DEFINE(name, type, argument, result_type, call, count) \
    static uint64_t run_##name(long rounds) { \
        static type arguments[COUNT + 1]; \
        static result_type results[COUNT]; \
        for (int i = 0; i <= COUNT; i++) arguments[i] = argument; \
        for (long round = 0; round < rounds; round++) { \
            for (int i = 0; i < COUNT; i++) results[i] = call; \
            __asm__ volatile("" : : "r"(results), "r"(arguments) : "memory"); \
        } \
        long double sum = 0; \
        for (int i = 0; i < COUNT; i++) sum += logl(1 + fabsl(creall(results[i])) + 2 * fabsl(cimagl(results[i]))); \
        return (uint64_t)sum; \
    }

#define ROW(name, type, argument, result_type, call, count) {#name, run_##name, count},

#define X arguments[i]
#define Y arguments[i + 1]
#define REAL(F, name, low, high, call) F(name, long double, between(low, high), long double, call, 1000)
#define UNARY(F, name, low, high) REAL(F, name, low, high, name(X))
#define BINARY(F, name, low, high) REAL(F, name, low, high, name(X, Y))

#define POINT(F, name, type, call) \
    F(name, type complex, between(-3, 3) * (1 + I * between(-2, 2)), type complex, call, 500)
#define COMPLEX(F, name, ...) \
    POINT(F, name##f, float, name##f(__VA_ARGS__)) \
    POINT(F, name, double, name(__VA_ARGS__)) POINT(F, name##l, long double, name##l(__VA_ARGS__))
#define OPERATOR(F, name, call) \
    POINT(F, name##f, float, call) POINT(F, name, double, call) POINT(F, name##l, long double, call)

#define INTEGER(F, name, bits, result_type, call) F(name, __int128, up_to_bits(bits), result_type, call, 5000)
#define TO_INTEGER(F, name, type) F(name, type, between(-1, 1) * up_to_bits(120), __int128, X, 5000)

#define FUNCTIONS(F) \
    UNARY(F, expl, -10, 5) \
    UNARY(F, exp2l, -10, 5) \
    UNARY(F, exp10l, -5, 2) \
    UNARY(F, expm1l, -2, 3) \
    UNARY(F, logl, 0, 1000) \
    UNARY(F, log2l, 0, 1000) \
    UNARY(F, log10l, 0, 1000) \
    UNARY(F, log1pl, -1, 3) \
    BINARY(F, powl, 0, 3) \
    UNARY(F, sinl, -10, 12) \
    UNARY(F, cosl, -10, 12) \
    UNARY(F, tanl, -1.4, 1.5) \
    UNARY(F, asinl, -0.9, 1) \
    UNARY(F, acosl, -1, 1) \
    UNARY(F, atanl, -5, 10) \
    BINARY(F, atan2l, -10, 12) \
    UNARY(F, sinhl, -4, 5) \
    UNARY(F, coshl, -4, 5) \
    UNARY(F, tanhl, -2, 3) \
    UNARY(F, asinhl, -5, 10) \
    UNARY(F, acoshl, 1, 10) \
    UNARY(F, atanhl, -0.9, 1) \
    UNARY(F, sqrtl, 0, 1000) \
    UNARY(F, cbrtl, 0, 1000) \
    BINARY(F, hypotl, -10, 10) \
    UNARY(F, erfl, -2, 3) \
    UNARY(F, erfcl, -2, 6) \
    UNARY(F, lgammal, 0, 30) \
    UNARY(F, tgammal, 0.1, 5) \
    UNARY(F, floorl, -100, 1000) \
    UNARY(F, ceill, -100, 1000) \
    UNARY(F, truncl, -100, 1000) \
    UNARY(F, roundl, -100, 1000) \
    UNARY(F, rintl, -100, 1000) \
    UNARY(F, nearbyintl, -100, 1000) \
    UNARY(F, lrintl, -100, 1000) \
    UNARY(F, lroundl, -100, 1000) \
    UNARY(F, logbl, -100, 1000) \
    UNARY(F, ilogbl, -100, 1000) \
    BINARY(F, fmaxl, -10, 10) \
    BINARY(F, fdiml, -10, 10) \
    BINARY(F, copysignl, -10, 10) \
    BINARY(F, nextafterl, -10, 10) \
    REAL(F, fmodl, 1, 1000, fmodl(X * 100, Y)) \
    REAL(F, remainderl, 1, 1000, remainderl(X * 100, Y)) \
    REAL(F, fmal, -10, 10, fmal(X, Y, X)) \
    REAL(F, ldexpl, -10, 10, ldexpl(X, i - 500)) \
    REAL(F, frexpl, -100, 1000, frexpl(X, &(int){0})) \
    REAL(F, modfl, -100, 1000, modfl(X, &(long double){0})) \
    REAL(F, sincosl, -10, 12, sinl(X) + cosl(X)) \
    REAL(F, sinl_small, 0, 0.7, sinl(X)) \
    REAL(F, sinl_1e20, 1e9, 1e20, sinl(X)) \
    REAL(F, expl_large, -10000, 10000, expl(X)) \
    REAL(F, logl_near_1, 0.9, 1.1, logl(X)) \
    REAL(F, powl_whole, 0, 30, powl(X, i % 8)) \
    REAL(F, lgammal_small, 0, 8, lgammal(X)) \
    REAL(F, lgammal_negative, -30, 0, lgammal(X)) \
    REAL(F, tgammal_large, 5, 1000, tgammal(X)) \
    OPERATOR(F, multiply, X *Y) \
    OPERATOR(F, divide, X / Y) \
    COMPLEX(F, cabs, X) \
    COMPLEX(F, carg, X) \
    COMPLEX(F, csqrt, X) \
    COMPLEX(F, cexp, X) \
    COMPLEX(F, clog, X) \
    COMPLEX(F, cpow, X, Y) \
    COMPLEX(F, csin, X) \
    COMPLEX(F, ccos, X) \
    COMPLEX(F, ctan, X) \
    COMPLEX(F, csinh, X) \
    COMPLEX(F, ccosh, X) \
    COMPLEX(F, ctanh, X) \
    COMPLEX(F, casin, X) \
    COMPLEX(F, cacos, X) \
    COMPLEX(F, catan, X) \
    COMPLEX(F, casinh, X) \
    COMPLEX(F, cacosh, X) \
    COMPLEX(F, catanh, X) \
    INTEGER(F, divide_128, 127, __int128, X / Y) \
    INTEGER(F, remainder_128, 127, __int128, X % Y) \
    INTEGER(F, divide_unsigned_128, 127, __int128, (unsigned __int128)X / Y) \
    INTEGER(F, remainder_unsigned_128, 127, __int128, (unsigned __int128)X % Y) \
    INTEGER(F, divide_128_by_64, 127, __int128, (unsigned __int128)X / ((uint64_t)Y | 1)) \
    INTEGER(F, float_of_128, 127, float, X) \
    INTEGER(F, double_of_128, 127, double, X) \
    INTEGER(F, long_double_of_128, 127, long double, X) \
    TO_INTEGER(F, float_to_128, float) \
    TO_INTEGER(F, double_to_128, double) \
    TO_INTEGER(F, long_double_to_128, long double)

FUNCTIONS(DEFINE)
CASES(FUNCTIONS(ROW))
