/* Exponentials and the hyperbolic functions. */
#pragma once
#include "../generic/unusual.h"
#include "constants.h"
#include "wide_pair.h"

/* Below 2^VANISHING, x is lost beside 1; below 2^SLIGHT, x^2 is. Below 2^SMALL, a series needs no table. */
enum { VANISHING = -70, SLIGHT = -38, SMALL = -8 };

/* steps * ln(2) / 128 + r, with |r| at most half a step. The low part of r is below 2^-17. */
struct exponent {
    int steps;
    pair r;
};

/* Takes whole steps from x. `step_high` is so short that its multiples are exact. */
INLINE struct exponent in_steps(pair x, double step_high, double step_low) {
    struct steps steps = nearest(x.high * (1 / (step_high + step_low)));
    return (struct exponent){steps.count, {x.high - steps.value * step_high, x.low - steps.value * step_low}};
}

INLINE struct exponent natural_exponent(pair x) { return in_steps(x, EXP_STEP_HIGH, EXP_STEP_LOW); }

/* (e^r - 1 - r - r^2 / 2) / r^3, as far as r^6. */
INLINE double exp_tail(double r) { return (1. / 6 + r * (1. / 24)) + r * r * (1. / 120 + r * (1. / 720)); }

/* 2^(steps / 128) * (1 + r + rest). The low part of the result may be as large as 2^-17. */
INLINE struct scaled exp_from_series(int steps, pair r, double rest) {
    pair entry = powers_of_two[steps & 127];
    double high = shortened(1 + r.high);
    pair value = product((pair){high, (r.high - (high - 1)) + r.low}, entry);
    return (struct scaled){{value.high, value.low + rounded(entry) * rest}, steps >> 7};
}

INLINE struct scaled exp_kernel(struct exponent x) {
    double r = rounded(x.r);
    return exp_from_series(x.steps, x.r, r * r * 0.5 + r * r * r * exp_tail(r));
}

/* For a value within the range of a double. */
INLINE pair as_pair(struct scaled x) { return times_exactly(x.value, two_to(x.exponent)); }

/* For a normalised x below EXP_RANGE. */
NOINLINE static pair exp_value(pair x, int *exponent) {
    struct scaled result = exp_kernel(natural_exponent(x));
    *exponent = result.exponent;
    return result.value;
}

/* For any normalised x. */
NOINLINE static real exp_of_pair(pair x) {
    if (UNLIKELY(!(fabs(x.high) < (double)EXP_RANGE))) return exp_out_of_range(x.high);
    return unscaled(exp_kernel(natural_exponent(x)));
}

COLD static real unusual_exp(real x) { return raw_exponent(x) < 0 ? 1 + x : exp_out_of_range(x); }

NOINLINE real expl(real x) {
    return has_exponent_within(x, VANISHING, 14) ? exp_of_pair(full_pair(x)) : unusual_exp(x);
}

/* base^x, where `step_high + step_low` is the logarithm of 2^(1/128) in that base. */
INLINE real exp_in_base(real x, pair log_of_base, double step_high, double step_low) {
    if (!has_exponent_within(x, VANISHING, 15)) return unusual_exp(x);
    if (UNLIKELY(full_size(x).high > (double)EXP_RANGE / log_of_base.high)) return exp_out_of_range(x);
    /* With a bit to spare, since the rest may be in the binade above an x of just under half a step. */
    struct exponent exponent = in_steps(times_exactly(cut(size_of(x), 52), sign_of(x)), step_high, step_low);
    exponent.r = product(short_pair(exponent.r), log_of_base);
    return unscaled(exp_kernel(exponent));
}

NOINLINE real exp2l(real x) { return exp_in_base(x, SHORT_LN_2, 1. / 128, 0); }
NOINLINE real exp10l(real x) { return exp_in_base(x, SHORT_LN_10, EXP10_STEP_HIGH, EXP10_STEP_LOW); }

/* For |x| below 128. The subtraction loses up to nine bits, so r^2 / 2 is found exactly. */
NOINLINE static pair expm1_pair(pair x) {
    struct exponent exponent = natural_exponent(x);
    double r = rounded(exponent.r), cube = r * r * r, rest = cube * exp_tail(r) + cube * cube * (r * (1. / 5040));
    pair parts = short_pair(exponent.r), series = ordered_add(parts, times_exactly(squared(parts), 0.5));
    if (exponent.steps == 0) return (pair){series.high, series.low + rest};
    return add(single(-1), as_pair(exp_from_series(exponent.steps, series, rest)));
}

NOINLINE real expm1l(real x) {
    if (has_exponent_within(x, VANISHING, 6)) return joined(expm1_pair(full_pair(x)));
    return raw_exponent(x) < 0 ? inexact(x) : x < 0 ? -1 : expl(x);
}

/* e^|x| / 2, which may be finite when e^|x| is not. */
NOINLINE static real half_exp(real x) {
    if (!(magnitude(x) < EXP_RANGE)) return exp_out_of_range(magnitude(x));
    int exponent;
    pair value = exp_value(full_size(x), &exponent);
    return unscaled((struct scaled){value, exponent - 1});
}

/* (e^x + sign * e^-x) / 2, for x >= 0. With `up` and `down` the table's powers for the steps and for their opposite,
 * that is half of (up + sign * down) * cosh r + (up - sign * down) * sinh r. */
NOINLINE static pair mean_of_exponentials(pair x, double sign) {
    struct exponent exponent = natural_exponent(x);
    int steps = exponent.steps;
    pair up = times_exactly(powers_of_two[steps & 127], two_to((steps >> 7) - 1));
    pair down = times_exactly(powers_of_two[-steps & 127], sign * two_to((-steps >> 7) - 1));
    pair value = ordered_add(up, down), slope = short_pair(ordered_add(up, negated(down)));
    double r = rounded(exponent.r), second = r * r;
    double even = second * 0.5 + second * second * (1. / 24 + second * (1. / 720));
    double odd = r * second * ((1. / 6 + second * (1. / 120)) + second * second * (1. / 5040));
    pair sum = ordered_add(value, product(short_pair(exponent.r), slope));
    return (pair){sum.high, (sum.low + rounded(slope) * odd) + rounded(value) * even};
}

NOINLINE real sinhl(real x) {
    if (has_exponent_within(x, SLIGHT, 5)) return joined_with_sign(mean_of_exponentials(full_size(x), -1), x);
    return raw_exponent(x) < 0 ? inexact(x) : with_sign(half_exp(x), x);
}

NOINLINE real coshl(real x) {
    if (has_exponent_within(x, SLIGHT, 5)) return joined(mean_of_exponentials(full_size(x), 1));
    return raw_exponent(x) < 0 ? 1 : half_exp(x);
}

NOINLINE real tanhl(real x) {
    if (!has_exponent_within(x, SLIGHT, 5)) return raw_exponent(x) < 0 ? inexact(x) : isnan(x) ? x + x : sign_of(x);
    pair less_one = expm1_pair(cut(scaled_down(size_of(x), -1), 53));
    return joined_with_sign(quotient(less_one, add(single(2), less_one)), x);
}
