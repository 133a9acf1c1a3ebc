/* Exponentials and the hyperbolic functions. */
#pragma once
#include "../double_tables.h"
#include "../generic/unusual.h"
#include "constants.h"
#include "look_up.h"

/* Up to this, e^x and e^-x are normal numbers. */
#define NORMAL_EXP_RANGE 708

/* steps * ln(2) / 128 + r, with |r| at most half a step. */
struct exponent {
    int steps;
    double r;
};

/* Takes whole steps from x. `step_high` is so short that its multiples are exact. */
INLINE struct exponent in_steps(double x, double step_high, double step_low) {
    struct whole steps = nearest_whole(x * (1 / (step_high + step_low)));
    return (struct exponent){steps.number, (x - steps.value * step_high) - steps.value * step_low};
}

INLINE struct exponent natural_exponent(double x) { return in_steps(x, EXP_STEP_HIGH, EXP_STEP_LOW); }

INLINE struct exponent exponent_of_pair(pair x) {
    struct exponent result = natural_exponent(x.high);
    return (struct exponent){result.steps, result.r + x.low};
}

/* 2^(steps / 128) * (1 + series) */
INLINE struct scaled exp_from_series(int steps, double series) {
    const struct exp_entry *entry = &__klc_exp_table[steps & (EXP_STEPS - 1)];
    return (struct scaled){{entry->high, entry->low + entry->high * series}, steps >> EXP_STEP_BITS};
}

INLINE struct scaled exp_kernel(struct exponent x) {
    double r = x.r, square = r * r;
    return exp_from_series(x.steps, r + square * ((1. / 2 + r * (1. / 6)) + square * (1. / 24 + r * (1. / 120))));
}

INLINE double normal_exp(struct exponent x) {
    struct scaled result = exp_kernel(x);
    return rounded(result.value) * power_of_two(result.exponent);
}

/* The result may overflow or be subnormal. `roughly` is the exponent's value, and `x` is right if that is in range. */
NOINLINE static double extreme_exp(struct exponent x, double roughly) {
    return magnitude(roughly) < EXP_RANGE ? unscaled(exp_kernel(x)) : exp_out_of_range(roughly);
}

INLINE double exp_of_pair(pair x) {
    if (LIKELY(magnitude(x.high) < NORMAL_EXP_RANGE)) return normal_exp(exponent_of_pair(x));
    return extreme_exp(exponent_of_pair(x), x.high);
}

NOINLINE double exp(double x) {
    if (LIKELY(magnitude(x) < NORMAL_EXP_RANGE)) return normal_exp(natural_exponent(x));
    return magnitude(x) < EXP_RANGE ? extreme_exp(natural_exponent(x), x) : exp_out_of_range(x);
}

/* base^x, where `step_high + step_low` is the logarithm of 2^(1/128) in that base. */
INLINE double exp_in_base(double x, double log_of_base, double step_high, double step_low) {
    bool is_normal = magnitude(x) < NORMAL_EXP_RANGE / log_of_base;
    if (UNLIKELY(!is_normal) && !(magnitude(x) < EXP_RANGE / log_of_base)) return exp_out_of_range(x);
    struct exponent exponent = in_steps(x, step_high, step_low);
    exponent.r *= log_of_base;
    return LIKELY(is_normal) ? normal_exp(exponent) : extreme_exp(exponent, x * log_of_base);
}

NOINLINE double exp2(double x) { return exp_in_base(x, M_LN2, 1. / EXP_STEPS, 0); }
NOINLINE double exp10(double x) { return exp_in_base(x, M_LN10, EXP10_STEP_HIGH, EXP10_STEP_LOW); }

/* Below this, subtracting from e^x would lose too many of the bits that the table gives, so a series does instead. */
#define SMALL_EXPONENT 0.25

/* (sinh x - x) / x^3 and (cosh x - 1 - x^2 / 2) / x^4 of a small x, given x^2. */
INLINE two_doubles hyperbolic_series(double square) {
    two_doubles second = {square, square}, fourth = second * second;
    two_doubles first = (two_doubles){1. / 6, 1. / 24} + second * (two_doubles){1. / 120, 1. / 720};
    two_doubles middle = (two_doubles){1. / 5040, 1. / 40320} + second * (two_doubles){1. / 362880, 1. / 3628800};
    two_doubles last =
        (two_doubles){1. / 39916800, 1. / 479001600} + second * (two_doubles){1. / 6227020800, 1. / 87178291200};
    return first + fourth * (middle + fourth * last);
}

NOINLINE double expm1(double x) {
    if (is_size_within(x, SMALL_EXPONENT, EXP_SWAMPS)) {
        struct scaled power = exp_kernel(natural_exponent(x));
        pair value = times_exactly(power.value, power_of_two(power.exponent)), sum = exact_sum(value.high, -1);
        return sum.high + (sum.low + value.low);
    }
    if (!(magnitude(x) < EXP_SWAMPS)) return x < 0 ? -1 : exp(x);
    if (magnitude(x) < DBL_EPSILON / 4) return x;
    two_doubles series = hyperbolic_series(x * x);
    pair half_square = times_exactly(square(x), 0.5), sum = ordered_sum(x, half_square.high);
    return sum.high + ((sum.low + half_square.low) + x * x * x * (series[0] + x * series[1]));
}

/* e^|x| / 2, which may be finite when e^|x| is not. */
NOINLINE static double half_exp(double x) {
    if (!(magnitude(x) < EXP_RANGE)) return exp_out_of_range(magnitude(x));
    struct scaled power = exp_kernel(natural_exponent(magnitude(x)));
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
    if (is_size_within(x, SMALL_EXPONENT, EXP_SWAMPS)) return with_sign(mean_of_exponentials(magnitude(x), -1), x);
    if (!(magnitude(x) < EXP_SWAMPS)) return with_sign(half_exp(x), x);
    return magnitude(x) < NEGLIGIBLE ? x : x + x * x * x * hyperbolic_series(x * x)[0];
}

NOINLINE double cosh(double x) {
    return LIKELY(magnitude(x) < EXP_SWAMPS) ? mean_of_exponentials(magnitude(x), 1) : half_exp(x);
}

NOINLINE double tanh(double x) {
    if (is_size_within(x, NEGLIGIBLE, 19.5)) return with_sign(rounded(look_up(magnitude(x), TANH_PIECES)), x);
    return magnitude(x) > 1 ? with_sign(1, x) : x;
}
