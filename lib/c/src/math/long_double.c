/* Mathematics for long double. The kernels work as those for double do, and use its tables, which have bits to spare.
 */
#define REAL_BITS 80
#include "double_tables.h"
#include "integers.h"
#include "long_double/constants.h"
#include "long_double/wide_pair.h"

/* 2^(steps / 128) * e^r */
static struct scaled exp_kernel(pair x) {
    struct whole steps = nearest_whole((double)x.high * (EXP_STEPS / M_LN2));
    real r = (x.high - steps.value * EXP_STEP_HIGH) + (x.low - steps.value * EXP_STEP_LOW);
    /* The rest of the series is so small that a double can hold it. */
    double s = (double)r,
           rest = s * s * s * (1. / 6 + s * (1. / 24 + s * (1. / 120 + s * (1. / 720 + s * (1. / 5040)))));
    const struct exp_entry *entry = &__klc_exp_table[steps.number & (EXP_STEPS - 1)];
    real series = r + (r * r / 2 + rest);
    return (struct scaled){{entry->high, entry->low + ((real)entry->high + entry->low) * series},
                           steps.number >> EXP_STEP_BITS};
}

/* exponent * ln 2 + the table's logarithm + log(1 + r), with r^3 / 3 in pairs if it must be precise. */
INLINE pair log_by_table(real x, bool is_precise) {
    struct binary number = unpack_long_double(x);
    int zeros = __builtin_clzl(number.significand);
    uint64_t significand = number.significand << zeros, index = (significand - (1UL << 63) + (1UL << 55)) >> 56;
    real exponent = number.exponent + 63 - zeros;
    const struct log_entry *entry = &__klc_log_table[index];
    /* This is r * 2^71, which just fits 65 bits, so its last bit is kept apart. */
    uint128 product = (uint128)significand * __klc_log_inverses[index] - ((uint128)1 << 71);
    real r = (long)(uint64_t)(product >> 1) * 0x1p-70L, last_bit = (int)(product & 1) * 0x1p-71L;

    pair square = exact_product(r, r), first = exact_sum(exponent * LN_2_HIGH + entry->high, r);
    double s = (double)r,
           tail = s * (1. / 5 - s * (1. / 6 - s * (1. / 7 - s * (1. / 8 - s * (1. / 9 - s * (1. / 10 - s / 11))))));
    first.low += (exponent * LN_2_LOW + entry->low) +
                 (last_bit * (1 - r + square.high) + square.high * square.high * (tail - 0.25L));
    pair sum = add(first, times_exactly(square, -0.5L));
    if (!is_precise) return (pair){sum.high, sum.low + square.high * r / 3};
    return add(sum, multiply(multiply(square, single(r)), inverse_odd_numbers[1]));
}

static pair log_kernel(real x) { return log_by_table(x, true); }
static pair rough_log_kernel(real x) { return normalised(log_by_table(x, false)); }

/* steps * pi / 256 + rest radians. */
struct angle {
    unsigned steps;
    pair rest;
};

static struct angle reduce(real x) {
    if (magnitude(x) < 0.006f) return (struct angle){0, single(x)};
    struct turns turns = __klc_to_turns(unpack_long_double(x), x < 0, TURN_BITS);
    real unit = (1 - 2 * turns.is_negative) * power_of_two(turns.exponent);
    pair rest = {(uint64_t)(turns.rest >> 64) * (unit * 0x1p64L), (uint64_t)turns.rest * unit};
    return (struct angle){turns.steps, multiply(rest, times_exactly(PI, 2))};
}

static pair sine_of_steps(unsigned steps) {
    const struct sine_entry *entry = &__klc_sine_table[steps % TURN];
    return ordered_sum(entry->high[0], entry->low[0]);
}

/* sin a + r cos a + sin a (cos r - 1) + cos a (sin r - r) */
static pair sine_kernel(struct angle angle, int quarter_turns) {
    unsigned steps = angle.steps + quarter_turns * QUARTER_TURN;
    pair sine = sine_of_steps(steps), cosine = sine_of_steps(steps + QUARTER_TURN);
    real r = rounded(angle.rest), minus_square = -r * r;
    real even = rough_polynomial(minus_square, inverse_factorials + 2, 2, 4),
         odd = rough_polynomial(minus_square, inverse_factorials + 3, 2, 3);
    sine.low += minus_square * (sine.high * even + cosine.high * r * odd);
    return add(sine, multiply(cosine, angle.rest));
}

#include "generic/exact.h"
#include "long_double/exponential.h"
#include "long_double/special.h"
#include "long_double/trigonometric.h"
