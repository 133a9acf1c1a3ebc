/* What generic/exact.h does another way for long double. The x87 unit converts to an integer slowly, so these work on
 * the significand, which each reads once. */
#pragma once
#include "wide_pair.h"

/* What is added to a fraction, in units of 2^-63, before it is cut off. */
#define DOWN 0UL
#define NEAREST (1UL << 62)
#define UP (-1UL >> 1)

INLINE real whole_number(real x, uint64_t if_positive, uint64_t if_negative) {
    long_double_bits bits = {.value = x};
    int sign = bits.sign_and_exponent & 0x8000, exponent = bits.sign_and_exponent - sign - LONG_DOUBLE_BIAS;
    uint64_t increment = sign ? if_negative : if_positive;
    if (LIKELY((unsigned)exponent < 63)) {
        uint64_t sum = bits.significand + (increment >> exponent);
        bits.sign_and_exponent += sum < bits.significand;
        bits.significand = (sum & ~(UP >> exponent)) | 1UL << 63;
    } else if (exponent < 0) {
        bool is_one = increment == UP ? bits.significand != 0 : increment == NEAREST && exponent == -1;
        bits.significand = (uint64_t)is_one << 63, bits.sign_and_exponent = sign + is_one * LONG_DOUBLE_BIAS;
    }
    return bits.value;
}

real truncl(real x) { return whole_number(x, DOWN, DOWN); }
real floorl(real x) { return whole_number(x, DOWN, UP); }
real ceill(real x) { return whole_number(x, UP, DOWN); }
real roundl(real x) { return whole_number(x, NEAREST, NEAREST); }

long lroundl(real x) {
    bool is_negative;
    struct size size = size_and_sign(x, &is_negative);
    if (UNLIKELY((unsigned)(size.exponent + 1) >= 63)) return size.exponent < 0 ? 0 : (long)roundl(x);
    long whole = (long)(((size.significand >> (62 - size.exponent)) + 1) >> 1);
    return is_negative ? -whole : whole;
}

/* Adding ALL_WHOLE leaves no bits for a fraction, so the processor rounds it away in the current direction. */
real rintl(real x) {
    if (x > 0) return LIKELY(x < ALL_WHOLE) ? magnitude((x + ALL_WHOLE) - ALL_WHOLE) : x;
    return LIKELY(x < 0 && x > -ALL_WHOLE) ? -magnitude((x - ALL_WHOLE) + ALL_WHOLE) : x;
}

long lrintl(real x) {
    if (UNLIKELY(!(magnitude(x) < 0x1p62))) return (long)rintl(x);
    if (x >= 0) return (long)(size_of(x + ALL_WHOLE).significand - (1UL << 63));
    return (long)((1UL << 63) - size_of(x - ALL_WHOLE).significand);
}

/* Whether one division of words gives the remainder, and no remainder is subnormal. A divisor without its leading bit
 * is no number, and would make the division fault. */
INLINE bool has_short_quotient(struct size x, struct size y) {
    return LIKELY(abs(y.exponent) < HIGHEST_EXPONENT - 128 && (unsigned)(x.exponent - y.exponent) < 64 &&
                  y.significand >> 63);
}

/* Of the sizes. The remainder is in units of the divisor's last place. */
INLINE struct division divide_once(struct size x, struct size y) {
    int shift = x.exponent - y.exponent;
    return __klc_divide_wide(x.significand << shift, x.significand >> 1 >> (63 - shift), y.significand);
}

/* The value of so many of the divisor's last places. */
INLINE real places(real count, bool is_negative, struct size divisor) {
    int sign_and_exponent = (is_negative << 15) + divisor.exponent - 63 + LONG_DOUBLE_BIAS;
    return count * (long_double_bits){.significand = 1UL << 63, .sign_and_exponent = sign_and_exponent}.value;
}

static real any_fmod(real x, real y), any_remainder(real x, real y);

NOINLINE real fmodl(real x, real y) {
    bool is_negative;
    struct size size = size_and_sign(x, &is_negative), divisor = size_of(y);
    if (!has_short_quotient(size, divisor)) return any_fmod(x, y);
    return places(divide_once(size, divisor).remainder, is_negative, divisor);
}

NOINLINE real remainderl(real x, real y) {
    bool is_negative;
    struct size size = size_and_sign(x, &is_negative), divisor = size_of(y);
    if (!has_short_quotient(size, divisor)) return any_remainder(x, y);
    struct division division = divide_once(size, divisor);
    uint64_t rest = division.remainder, lack = divisor.significand - rest;
    bool goes_over = (rest > lack) | ((rest == lack) & division.quotient % 2);
    return places((long)(goes_over ? -lack : rest), is_negative, divisor);
}
