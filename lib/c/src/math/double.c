/* Mathematics for double. The kernels follow Tang, "Table-lookup algorithms for elementary functions and their error
 * analysis" (1991): a table gives the function at a nearby point, and a short Taylor series covers the rest. */
#define REAL_BITS 64
#define WITH_SIGN_NAME lgamma_r
#include "double_tables.h"
#include "integers.h"
#include "pair.h"

#include "double_constants.h"

int signgam;

int finite(double x) { return isfinite(x); }

/* e^x = 2^(steps / 128) * e^r, with |r| at most ln(2) / 256. */
INLINE struct scaled exp_kernel(pair x) {
    struct whole steps = nearest_whole(x.high * (EXP_STEPS / M_LN2));
    double r = (x.high - steps.value * EXP_STEP_HIGH) + (x.low - steps.value * EXP_STEP_LOW), square = r * r;
    double series = r + square * ((1. / 2 + r * (1. / 6)) + square * (1. / 24 + r * (1. / 120)));
    const struct exp_entry *entry = &__klc_exp_table[steps.number & (EXP_STEPS - 1)];
    return (struct scaled){{entry->high, entry->low + entry->high * series}, steps.number >> EXP_STEP_BITS};
}

/* log x = exponent * ln 2 + the table's logarithm + log(1 + r). The high parts are so short that their sum is exact. */
INLINE pair log_less_series(struct log_argument x) {
    pair sum = ordered_sum(x.exponent * LN_2_HIGH + x.entry->high, x.r);
    return (pair){sum.high, sum.low + (x.exponent * LN_2_LOW + x.entry->low)};
}

/* (log(1 + r) - r + r^2 / 2) / r^3 */
INLINE double log_series(double r, double square) {
    return (1. / 3 - r * (1. / 4)) + square * ((1. / 5 - r * (1. / 6)) + square * (1. / 7 - r * (1. / 8)));
}

/* Precise enough for a logarithm that is not going to be multiplied up. */
INLINE pair rough_log_kernel(double x) {
    struct log_argument reduced = reduce_for_log(x);
    double r = reduced.r, square = r * r;
    pair sum = log_less_series(reduced);
    return (pair){sum.high, (sum.low - square * 0.5) + square * r * log_series(r, square)};
}

INLINE pair log_kernel(double x) {
    struct log_argument reduced = reduce_for_log(x);
    double r = reduced.r, square = r * r, cube = square * r;
    pair first = log_less_series(reduced), halves = split(r);
    pair sum = ordered_sum(first.high, -0.5 * halves.high * halves.high);
    double rest = cube * (log_series(r, square) + cube * cube * (1. / 9)) - 0.5 * halves.low * (r + halves.high);
    return ordered_sum(sum.high, (first.low + sum.low) + rest);
}

/* steps * pi / 64 + rest radians. The rest is not normalised. */
struct angle {
    unsigned steps;
    pair rest;
};

NOINLINE static struct angle reduce_exactly(double x) {
    struct turns turns = __klc_to_turns(x, SINE_STEP_BITS + 1);
    double high = (double)turns.high;
    return (struct angle){turns.steps, multiply((pair){high, (double)(turns.high - high)}, times_exactly(PI, 2))};
}

/* Cody and Waite's reduction: the step is in three parts, of which two are so short that their multiples are exact. */
INLINE struct angle reduce(double x) {
    struct whole steps = nearest_whole(x * (SINE_STEPS / M_PI));
    pair rest = exact_sum(x - steps.value * SINE_STEP_HIGH, -steps.value * SINE_STEP_MIDDLE);
    rest.low -= steps.value * SINE_STEP_LOW;
    /* Too many steps, or so near a whole number of them that the three parts are too few. */
    if (UNLIKELY(magnitude(x) > 0x1p19 || magnitude(rest.high) < magnitude(x) * 0x1p-44)) return reduce_exactly(x);
    return (struct angle){steps.number, rest};
}

/* sin(a + r) = sin a + r cos a + sin a (cos r - 1) + cos a (sin r - r). The table has cos a as a power of two, whose
 * product with r is exact, and a rest (Harrison, Kubaska, Story and Tang, 1999). */
INLINE pair sine_kernel(struct angle angle, int quarter_turns) {
    unsigned steps = angle.steps + quarter_turns * (SINE_STEPS / 2);
    const struct sine_entry *a = &__klc_sine_table[steps % (2 * SINE_STEPS)];
    double r = rounded(angle.rest), square = r * r, fourth = square * square;
    double cosine_series = square * ((-1. / 2 + square * (1. / 24)) + fourth * (-1. / 720 + square * (1. / 40320)));
    double sine_series = r * square * ((-1. / 6 + square * (1. / 120)) - fourth * (1. / 5040));
    pair sum = ordered_sum(a->high, a->cosine_power * angle.rest.high);
    double series = a->high * cosine_series + (a->cosine_power + a->cosine_rest) * sine_series;
    return (pair){sum.high, ((a->low + a->cosine_power * angle.rest.low) + sum.low + a->cosine_rest * r) + series};
}

#include "generic/exact.h"
#include "generic/exponential.h"
#include "generic/special.h"
#include "generic/trigonometric.h"
