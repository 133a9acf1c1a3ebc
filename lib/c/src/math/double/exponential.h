/* Exponentials and the hyperbolic functions. */
#pragma once
#include "../double_tables.h"
#include "../generic/unusual.h"
#include "../series.h"
#include "constants.h"
#include "look_up.h"

/* Up to this, e^x and e^-x are normal numbers. */
#define NORMAL_EXP_RANGE 708
/* Below this, x is lost beside 1. */
#define LOST 0x1p-64

/* steps * ln(2) / 128 + r * unit, where the last term is at most half a step. */
struct exponent {
    int steps;
    double r;
};

/* Takes whole steps from x. `step_high` is so short that its multiples are exact. */
INLINE struct exponent in_steps(double x, double step_high, double step_low) {
    struct whole steps = nearest_whole(x * (1 / (step_high + step_low)));
    return (struct exponent){steps.number, (x - steps.value * step_high) - steps.value * step_low};
}

/* The unit of each of these is the natural logarithm of its base. */
INLINE struct exponent natural_exponent(double x) { return in_steps(x, EXP_STEP_HIGH, EXP_STEP_LOW); }
INLINE struct exponent decimal_exponent(double x) { return in_steps(x, EXP10_STEP_HIGH, EXP10_STEP_LOW); }
INLINE struct exponent binary_exponent(double x) {
    struct whole steps = nearest_multiple(x, 1. / EXP_STEPS);
    return (struct exponent){steps.number, x - steps.value};
}

INLINE struct exponent plus(struct exponent x, double little) { return (struct exponent){x.steps, x.r + little}; }

/* 2^(steps / 128) * (1 + series) */
INLINE struct scaled exp_from_series(int steps, double series) {
    const struct exp_entry *entry = &__klc_exp_table[steps & (EXP_STEPS - 1)];
    return (struct scaled){{entry->high, entry->low + entry->high * series}, steps >> EXP_STEP_BITS};
}

INLINE struct scaled exp_kernel(struct exponent x, double unit) {
    double r = x.r, square = r * r, unit_2 = unit * unit, unit_4 = unit_2 * unit_2;
    double first = exp_terms[0] * unit_2 + r * (exp_terms[1] * unit_2 * unit);
    double last = exp_terms[2] * unit_4 + r * (exp_terms[3] * unit_4 * unit);
    return exp_from_series(x.steps, r * unit + square * (first + square * last));
}

INLINE double normal_exp(struct exponent x, double unit) {
    struct scaled result = exp_kernel(x, unit);
    return rounded(result.value) * power_of_two(result.exponent);
}

/* The result may overflow or be subnormal. The unit is 1. */
NOINLINE static double extreme_exp(struct exponent x) { return unscaled(exp_kernel(x, 1)); }

INLINE double exp_of_pair(pair x) {
    if (UNLIKELY(!(magnitude(x.high) < EXP_RANGE))) return exp_out_of_range(x.high);
    struct exponent exponent = plus(natural_exponent(x.high), x.low);
    return LIKELY(magnitude(x.high) < NORMAL_EXP_RANGE) ? normal_exp(exponent, 1) : extreme_exp(exponent);
}

/* e^(x * unit) */
INLINE double exp_in_base(double x, struct exponent (*reduce)(double), double unit) {
    if (is_size_within(x, LOST, (int)(NORMAL_EXP_RANGE / unit))) return normal_exp(reduce(x), unit);
    if (magnitude(x) < 1) return 1 + x;
    if (!(magnitude(x) < EXP_RANGE / unit)) return exp_out_of_range(x);
    struct exponent exponent = reduce(x);
    return extreme_exp((struct exponent){exponent.steps, exponent.r * unit});
}

NOINLINE double exp(double x) { return exp_in_base(x, natural_exponent, 1); }
NOINLINE double exp2(double x) { return exp_in_base(x, binary_exponent, M_LN2); }
NOINLINE double exp10(double x) { return exp_in_base(x, decimal_exponent, M_LN10); }

/* Below this, subtracting from e^x would lose too many of the bits that the table gives, so a series does instead. */
#define SMALL_EXPONENT 0.25

/* (sinh x - x) / x^3 and (cosh x - 1 - x^2 / 2) / x^4 of a small x, given x^2. */
INLINE two_doubles hyperbolic_series(double square) {
    two_doubles second = both(square), fourth = second * second;
    two_doubles first = (two_doubles){1. / 6, 1. / 24} + second * (two_doubles){1. / 120, 1. / 720};
    two_doubles middle = (two_doubles){1. / 5040, 1. / 40320} + second * (two_doubles){1. / 362880, 1. / 3628800};
    two_doubles last =
        (two_doubles){1. / 39916800, 1. / 479001600} + second * (two_doubles){1. / 6227020800, 1. / 87178291200};
    return first + fourth * (middle + fourth * last);
}

NOINLINE double expm1(double x) {
    if (is_size_within(x, SMALL_EXPONENT, (int)EXP_SWAMPS)) {
        struct scaled power = exp_kernel(natural_exponent(x), 1);
        pair value = times_exactly(power.value, power_of_two(power.exponent)), sum = exact_sum(value.high, -1);
        return sum.high + (sum.low + value.low);
    }
    if (!(magnitude(x) < 1)) return x < 0 ? -1 : exp(x);
    if (magnitude(x) < DBL_EPSILON / 4) return inexact(x);
    two_doubles series = hyperbolic_series(x * x);
    pair half_square = times_exactly(square(x), 0.5), sum = ordered_sum(x, half_square.high);
    return sum.high + ((sum.low + half_square.low) + x * x * x * (series[0] + x * series[1]));
}

/* e^|x| / 2, which may be finite when e^|x| is not. */
NOINLINE static double half_exp(double x) {
    if (!(magnitude(x) < EXP_RANGE)) return exp_out_of_range(magnitude(x));
    struct scaled power = exp_kernel(natural_exponent(magnitude(x)), 1);
    return unscaled((struct scaled){power.value, power.exponent - 1});
}

/* (e^x + sign * e^-x) / 2, for x >= 0. The two series have the same even part, and opposite odd parts. */
INLINE double mean_of_exponentials(double x, double sign) {
    struct exponent exponent = natural_exponent(x);
    double r = exponent.r, square = r * r;
    double even = square * (1. / 2 + square * (1. / 24)), odd = r + r * square * (1. / 6 + square * (1. / 120));
    struct scaled up = exp_from_series(exponent.steps, even + odd), down = exp_from_series(-exponent.steps, even - odd);
    pair larger = times_exactly(up.value, power_of_two(up.exponent - 1));
    pair smaller = times_exactly(down.value, sign * power_of_two(down.exponent - 1));
    pair sum = ordered_sum(larger.high, smaller.high);
    return sum.high + (sum.low + (larger.low + smaller.low));
}

NOINLINE double sinh(double x) {
    if (is_size_within(x, SMALL_EXPONENT, (int)EXP_SWAMPS)) return with_sign(mean_of_exponentials(magnitude(x), -1), x);
    if (!(magnitude(x) < 1)) return with_sign(half_exp(x), x);
    return magnitude(x) < NEGLIGIBLE ? inexact(x) : x + x * x * x * hyperbolic_series(x * x)[0];
}

NOINLINE double cosh(double x) {
    if (is_size_within(x, NEGLIGIBLE, (int)EXP_SWAMPS)) return mean_of_exponentials(magnitude(x), 1);
    return magnitude(x) < 1 ? 1 : half_exp(x);
}

NOINLINE double tanh(double x) {
    if (is_size_within(x, NEGLIGIBLE, 19.5)) return with_sign(rounded(look_up(magnitude(x), TANH_PIECES)), x);
    return magnitude(x) > 1 ? with_sign(1, x) : inexact(x);
}
