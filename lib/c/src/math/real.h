/* The floating type that a file works in. What is the same for all three is written once, over `real`, in the headers
 * of generic/. float.c, double.c and long_double.c each set REAL_BITS, include those headers, and add what their type
 * does its own way.
 *
 * A function works to some 8 bits more than its type has and rounds once, so its error is little over half an ulp. */
#pragma once
#include "../number/number.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>

#if REAL_BITS == 32
typedef float real;
typedef double wider;
#define NAME(function) function##f
#define LIMIT(name) FLT_##name
#define REAL_TYPE FLOAT
static inline real power_of_two(int n) { return float_from_bits((uint32_t)(n + 127) << 23); }
static inline int raw_exponent(real x) { return (int)(bits_of_float(x) >> 23 & 0xff) - 127; }
static inline real with_sign(real x, real sign) {
    return float_from_bits((bits_of_float(x) & ~(1U << 31)) | (bits_of_float(sign) & 1U << 31));
}
static inline real stepped(real x, int step) { return float_from_bits(bits_of_float(x) + step); }
#elif REAL_BITS == 64
typedef double real;
typedef long double wider;
#define NAME(function) function
#define LIMIT(name) DBL_##name
#define REAL_TYPE DOUBLE
static inline real power_of_two(int n) { return from_bits((uint64_t)(n + 1023) << 52); }
static inline int raw_exponent(real x) { return (int)(bits_of(x) >> 52 & 0x7ff) - 1023; }
static inline real with_sign(real x, real sign) {
    return from_bits((bits_of(x) & ~(1UL << 63)) | (bits_of(sign) & 1UL << 63));
}
static inline real stepped(real x, int step) { return from_bits(bits_of(x) + step); }
#else
typedef long double real, wider;
#define NAME(function) function##l
#define LIMIT(name) LDBL_##name
#define REAL_TYPE LONG_DOUBLE
static inline real power_of_two(int n) {
    return (long_double_bits){.significand = 1UL << 63, .sign_and_exponent = n + LONG_DOUBLE_BIAS}.value;
}
static inline int raw_exponent(real x) {
    return ((long_double_bits){.value = x}.sign_and_exponent & LONG_DOUBLE_SPECIAL) - LONG_DOUBLE_BIAS;
}
static inline real with_sign(real x, real sign) { return signbit(sign) ? -__builtin_fabsl(x) : __builtin_fabsl(x); }
static inline real stepped(real x, int step) {
    /* Without the leading bit, which the exponent implies, the numbers count up as those of the other types do. */
    long_double_bits parts = {.value = x};
    uint128 place = ((uint128)parts.sign_and_exponent << 63 | parts.significand % (1UL << 63)) + step;
    parts.sign_and_exponent = (uint16_t)(place >> 63);
    uint64_t leading_bit = (parts.sign_and_exponent & LONG_DOUBLE_SPECIAL) != 0;
    parts.significand = leading_bit << 63 | (uint64_t)place % (1UL << 63);
    return parts.value;
}
#endif

/* power_of_two takes the exponents of normal numbers. raw_exponent gives one less than the lowest for a subnormal.
 * stepped gives the next number away from zero for 1, and towards it for -1. */
enum { PRECISION = LIMIT(MANT_DIG), LOWEST_EXPONENT = LIMIT(MIN_EXP) - 1, HIGHEST_EXPONENT = LIMIT(MAX_EXP) - 1 };

/* From here on, every value is a whole number. */
#define ALL_WHOLE (1 / LIMIT(EPSILON))

static inline real magnitude(real x) { return NAME(__builtin_fabs)(x); }

/* The ways to fail (C17 7.12.1). Each works its result out at run time, so that the processor raises its exception. */
COLD static real domain_error(void) {
    volatile real zero = 0;
    errno = EDOM;
    return magnitude(zero / zero);
}

COLD __attribute__((unused)) static real pole(real sign) {
    volatile real zero = 0;
    errno = ERANGE;
    return with_sign(1, sign) / zero;
}

COLD static real overflow(real sign) {
    volatile real largest = LIMIT(MAX);
    errno = ERANGE;
    return with_sign(largest, sign) * largest;
}

COLD static real underflow(real sign) {
    volatile real smallest = LIMIT(MIN);
    errno = ERANGE;
    return with_sign(smallest, sign) * smallest;
}

/* A result that is not exact, though it may have been found without rounding. If it is subnormal, it has underflowed.
 */
static inline real inexact(real x) {
    if (UNLIKELY(magnitude(x) < LIMIT(MIN))) {
        volatile real square = x;
        square *= square;
    }
    return x;
}
