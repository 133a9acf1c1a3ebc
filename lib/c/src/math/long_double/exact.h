/* What generic/exact.h does another way for long double. The x87 unit converts to an integer slowly, so these work on
 * the significand. */
#pragma once
#include "wide_pair.h"

/* The fraction is in units of 2^-64, but is zero only if there is none. */
struct mixed_number {
    uint64_t whole, fraction;
};

/* For |x| below 2^63. */
INLINE struct mixed_number mixed_size(real x) {
    struct size size = size_of(x);
    if (size.exponent < 0)
        return (struct mixed_number){0, size.exponent == -1 ? size.significand : size.significand != 0};
    return (struct mixed_number){size.significand >> (63 - size.exponent), size.significand << 1 << size.exponent};
}

INLINE uint64_t rounded_size(real x) { return mixed_size(x).whole + (mixed_size(x).fraction >> 63); }

/* The size is at most 2^63, which a long takes as negative. */
INLINE real signed_real(uint64_t size, real sign) { return magnitude((long)size) * sign_of(sign); }
INLINE long signed_long(uint64_t size, real sign) { return (long)(has_sign_bit(sign) ? -size : size); }

/* Adding this leaves no bits for a fraction, so the processor rounds it away in the current direction. */
INLINE double shift_for(real x) { return sign_of(x) * 0x1p63; }

/* Rounds an x below ALL_WHOLE up for a direction of 1, down for -1, and in the current direction for 0. */
INLINE real round_towards(real x, int direction) {
    if (direction == 0) return magnitude((x + shift_for(x)) - shift_for(x)) * sign_of(x);
    struct mixed_number size = mixed_size(x);
    return signed_real(size.whole + ((size.fraction != 0) & (has_sign_bit(x) == (direction < 0))), x);
}

real truncl(real x) { return LIKELY(raw_exponent(x) < 63) ? signed_real(mixed_size(x).whole, x) : x; }
real roundl(real x) { return LIKELY(raw_exponent(x) < 63) ? signed_real(rounded_size(x), x) : x; }
long lroundl(real x) { return LIKELY(raw_exponent(x) < 63) ? signed_long(rounded_size(x), x) : (long)x; }

long lrintl(real x) {
    if (UNLIKELY(raw_exponent(x) >= 62)) return (long)rintl(x);
    return signed_long(size_of(x + shift_for(x)).significand - (1UL << 63), x);
}

/* Whether one division of words gives the remainder, and no remainder is subnormal. */
INLINE bool has_short_quotient(real x, real y) {
    return has_exponent_within(y, LOWEST_EXPONENT + 64, HIGHEST_EXPONENT - 64) &&
           LIKELY((unsigned)(raw_exponent(x) - raw_exponent(y)) < 64);
}

INLINE real divide_once(real x, real y, unsigned *quotient) {
    struct size size = size_of(x), divisor = size_of(y);
    int shift = size.exponent - divisor.exponent;
    uint64_t low = size.significand << shift, high = size.significand >> 1 >> (63 - shift);
    uint64_t whole = (uint64_t)(((uint128)high << 64 | low) / divisor.significand);
    *quotient = (unsigned)whole;
    return (real)(low - whole * divisor.significand) * power_of_two(divisor.exponent - 63);
}
