/* Between long doubles and pairs of doubles, and the arithmetic on pairs that double does not need. */
#pragma once
#include "../double/short_pair.h"

/* Whether 2^low <= |x| < 2^high. */
INLINE bool has_exponent_within(real x, int low, int high) {
    return LIKELY((unsigned)(raw_exponent(x) - low) < (unsigned)(high - low));
}

INLINE bool has_sign_bit(real x) { return (long_double_bits){.value = x}.sign_and_exponent >> 15; }
INLINE double sign_of(real x) { return from_bits(bits_of(1) | (uint64_t)has_sign_bit(x) << 63); }
INLINE double two_to(int n) { return from_bits((uint64_t)(n + 1023) << 52); }

/* The magnitude of a normal number: significand / 2^63 * 2^exponent. */
struct size {
    uint64_t significand;
    int exponent;
};

INLINE struct size size_and_sign(real x, bool *is_negative) {
    long_double_bits bits = {.value = x};
    *is_negative = bits.sign_and_exponent >> 15;
    return (struct size){bits.significand, (bits.sign_and_exponent & LONG_DOUBLE_SPECIAL) - LONG_DOUBLE_BIAS};
}

INLINE struct size size_of(real x) { return size_and_sign(x, &(bool){0}); }
INLINE struct size scaled_down(struct size x, int exponent) {
    return (struct size){x.significand, x.exponent - exponent};
}

/* Exactly, with so many bits in the high part. The size is well within the range of a double. */
INLINE pair cut(struct size x, int high_bits) {
    uint64_t low = x.significand & -1UL >> high_bits;
    return (pair){from_bits(bits_of(two_to(x.exponent - 1)) + ((x.significand - low) >> 11)),
                  (double)(long)low * two_to(x.exponent - 63)};
}

INLINE pair short_size(real x) { return cut(size_of(x), 26); }
INLINE pair full_size(real x) { return cut(size_of(x), 53); }

INLINE pair full_pair(real x) {
    pair size = full_size(x);
    return (pair){from_bits(bits_of(size.high) | (uint64_t)has_sign_bit(x) << 63), size.low * sign_of(x)};
}

/* The one rounding that a function makes. */
INLINE real joined(pair x) { return (real)x.high + x.low; }
INLINE real joined_with_sign(pair x, real sign) { return joined(times_exactly(x, sign_of(sign))); }

struct steps {
    double value;
    int count;
};

/* The whole number nearest to an x below 2^27 in size. The fraction is cut off, so that the direction of rounding does
 * not matter. */
INLINE struct steps nearest(double x) {
    uint64_t shifted = bits_of(x + (0x1.8p32 + 0.5)) & -(1UL << 20);
    return (struct steps){from_bits(shifted) - 0x1.8p32, (int)(shifted >> 20) ^ INT_MIN};
}

/* A short pair from one whose low part may be large, as after a cancellation. */
INLINE pair reshortened(pair x) {
    double high = shortened(rounded(x));
    return (pair){high, (x.high - high) + x.low};
}

/* Of a short pair. */
INLINE pair squared(pair x) { return (pair){x.high * x.high, x.low * (x.high + rounded(x))}; }

/* The high part of `a` is zero, or no smaller than that of `b`. */
INLINE pair ordered_add(pair a, pair b) {
    pair sum = ordered_sum(a.high, b.high);
    return (pair){sum.high, (sum.low + a.low) + b.low};
}

INLINE pair add(pair a, pair b) {
    pair sum = exact_sum(a.high, b.high);
    return (pair){sum.high, (sum.low + a.low) + b.low};
}

/* Veltkamp's halves, which are rounded so that both are short. */
INLINE pair split(double x) {
    double scaled = x * (0x1p27 + 1), high = scaled - (scaled - x);
    return (pair){high, x - high};
}

/* Dekker's product of normalised pairs, for where the 76 bits of `product` are too few. */
INLINE pair precise_product(pair a, pair b) {
    pair x = split(a.high), y = split(b.high);
    double high = a.high * b.high;
    double lost = ((x.high * y.high - high) + x.high * y.low + x.low * y.high) + x.low * y.low;
    return (pair){high, lost + (a.high * b.low + a.low * b.high)};
}
