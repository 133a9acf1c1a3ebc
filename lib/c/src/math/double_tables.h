/* The tables that all three types share, and how an argument finds its entry. */
#pragma once
#include "../number/number.h"
#include <math.h>

typedef double two_doubles __attribute__((vector_size(16)));

INLINE two_doubles both(double x) { return (two_doubles){x, x}; }

/* Whether low <= x < high, for positive bounds of at most 21 bits. Such doubles are ordered as their upper words are,
 * so one test does. */
INLINE bool is_within(double x, double low, double high) {
    uint32_t first = bits_of(low) >> 32, last = bits_of(high) >> 32;
    return LIKELY((uint32_t)(bits_of(x) >> 32) - first < last - first);
}

/* The same for |x|. The sign does not fit in the word. */
INLINE bool is_size_within(double x, double low, double high) {
    uint32_t first = bits_of(low) >> 31, last = bits_of(high) >> 31;
    return LIKELY((uint32_t)(bits_of(x) >> 31) - first < last - first);
}

struct whole {
    double value;
    int number;
};

/* The nearest multiple of a power of two. Adding 1.5 * 2^52 units rounds the rest away, and leaves the number of units
 * in the low bits. */
INLINE struct whole nearest_multiple(double x, double unit) {
    double shifted = x + 0x1.8p52 * unit;
    return (struct whole){shifted - 0x1.8p52 * unit, (int)bits_of(shifted)};
}

INLINE struct whole nearest_whole(double x) { return nearest_multiple(x, 1); }

/* Entry i is 2^(i / 128). */
enum { EXP_STEP_BITS = 7, EXP_STEPS = 1 << EXP_STEP_BITS };
extern const struct exp_entry { double high, low; } __klc_exp_table[EXP_STEPS];

/* Entry i is the logarithm at 1 + i / 256, with its high part a multiple of 2^-42, and the slope there, with a high
 * part of 10 bits. The slope is for an offset in units of 2^-72. */
enum { TANGENT_STEPS = 256 };
extern const struct tangent {
    double high, low, slope_high, slope_low;
} __klc_log_tangents[TANGENT_STEPS + 1], __klc_log2_tangents[TANGENT_STEPS + 1],
    __klc_log10_tangents[TANGENT_STEPS + 1];

/* A base of logarithms: its table, its natural logarithm, and its logarithm of 2 as the table's last entry has it. */
struct base {
    const struct tangent *tangents;
    double natural_log, two_high, two_low;
};

#define BASE_E ((struct base){__klc_log_tangents, 1, 0x1.62e42fefa38p-1, 0x1.ef35793c8p-45})
#define BASE_2 ((struct base){__klc_log2_tangents, M_LN2, 1, 0})
#define BASE_10 ((struct base){__klc_log10_tangents, M_LN10, 0x1.34413509f8p-2, -0x1.80433b83bp-44})

/* 2^exponent * (1 + index / 256 + offset * 2^-72), exactly. The offset has at most 43 significant bits. */
struct log_argument {
    double exponent, offset;
    uint64_t index;
};

/* `x` is a positive normal number. Taking the bits below the index as signed rounds the index to the nearest. */
INLINE struct log_argument reduce_for_log(double x) {
    uint64_t bits = bits_of(x);
    return (struct log_argument){(long)(bits >> 52) - 1023, (long)(bits << 20), ((bits >> 43 & 511) + 1) / 2};
}

/* For the logarithms that must be precise enough to multiply up. Entry i is for significands near 1 + i / 128.
 * `inverse` is the whole number nearest to 256 over that, so its product with a significand is exact. The logarithm is
 * of 256 / inverse, with its high part a multiple of 2^-42. */
enum { LOG_STEPS = 128 };
extern const struct log_entry { double high, low; } __klc_log_table[LOG_STEPS + 1];
extern const uint16_t __klc_log_inverses[LOG_STEPS + 1];

/* Entry i has the sine and cosine of i * pi / 256, with high parts that are multiples of 2^-26. The entry a quarter
 * turn further on has their derivatives, so the table runs on that far past a whole turn. */
enum { TURN_BITS = 9, TURN = 1 << TURN_BITS, HALF_TURN = TURN / 2, QUARTER_TURN = TURN / 4 };
enum { SINE, COSINE };
extern const struct sine_entry { two_doubles high, low; } __klc_sine_table[TURN + QUARTER_TURN];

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
