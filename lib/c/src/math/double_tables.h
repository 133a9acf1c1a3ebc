/* The tables that all three types share, and how an argument finds its entry. */
#pragma once
#include "../number/number.h"

/* Whether low <= x < high, for positive bounds. Such doubles are ordered as their bits are, so one test does. */
INLINE bool is_within(double x, double low, double high) {
    return LIKELY(bits_of(x) - bits_of(low) < bits_of(high) - bits_of(low));
}

/* The same for |x|. The shifts drop the signs. */
INLINE bool is_size_within(double x, double low, double high) {
    return LIKELY((bits_of(x) << 1) - (bits_of(low) << 1) < (bits_of(high) - bits_of(low)) << 1);
}

struct whole {
    double value;
    int number;
};

/* Adding 1.5 * 2^52 rounds the fraction away, and leaves the number in the low bits. */
static inline struct whole nearest_whole(double x) {
    double shifted = x + 0x1.8p52;
    return (struct whole){shifted - 0x1.8p52, (int)bits_of(shifted)};
}

/* Entry i is 2^(i / 128). */
enum { EXP_STEP_BITS = 7, EXP_STEPS = 1 << EXP_STEP_BITS };
extern const struct exp_entry { double high, low; } __klc_exp_table[EXP_STEPS];

/* Entry i is for significands near 1 + i / 128. `inverse` is the whole number nearest to 256 over that, and the
 * logarithm is of 256 / inverse, with its high part a multiple of 2^-42. */
enum { LOG_STEPS = 128 };
extern const struct log_entry { double high, low; } __klc_log_table[LOG_STEPS + 1];
extern const uint16_t __klc_log_inverses[LOG_STEPS + 1];

/* 2^exponent * e^entry * (1 + r), exactly, with |r| below 0.006. */
struct log_argument {
    double exponent, r;
    const struct log_entry *entry;
};

/* `x` is a positive normal number. */
INLINE struct log_argument reduce_for_log(double x) {
    uint64_t bits = bits_of(x);
    uint64_t fraction = bits & ((1UL << 52) - 1), index = (fraction + (1UL << 44)) >> 45;
    long r = (long)((fraction | 1UL << 52) * __klc_log_inverses[index] - (1UL << 60));
    return (struct log_argument){(double)(((long)bits >> 52) - 1023), (double)r * 0x1p-60, &__klc_log_table[index]};
}

/* Entry i has the sine of i * pi / 64, and its cosine as the nearest power of two (or zero) and a rest. */
enum { SINE_STEP_BITS = 6, SINE_STEPS = 1 << SINE_STEP_BITS };
extern const struct sine_entry { double high, low, cosine_power, cosine_rest; } __klc_sine_table[2 * SINE_STEPS];

/* factor^3 * rest, where the factor is a power of two with a sign, and the rest is in [1, 8). */
struct cube {
    double factor, rest;
};

/* `x` is a normal number. */
INLINE struct cube reduce_for_cbrt(double x) {
    uint64_t sign = bits_of(x) & 1UL << 63, size = bits_of(x) ^ sign;
    /* The bias of the exponent, 1023, is three times 341. */
    uint64_t third = (uint32_t)(size >> 52) / 3 - 341UL;
    return (struct cube){from_bits(sign | (third + 1023) << 52), from_bits(size - (3 * third << 52))};
}

/* A point's angle is half_turns * pi + sign * a, where `a` is its angle to the nearest axis. */
struct octant {
    double half_turns, sign;
};

INLINE struct octant octant_of(bool is_steep, bool is_left) {
    static const struct octant octants[2][2] = {{{0, 1}, {0.5, -1}}, {{1, -1}, {0.5, 1}}};
    return octants[is_left][is_steep];
}
