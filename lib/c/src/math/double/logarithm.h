/* Logarithms, the inverse hyperbolic functions, powers and roots. */
#pragma once
#include "exponential.h"

/* A logarithm, as the sum of three. `whole` is from the exponent and the table, and `step` is along the table's
 * tangent: both are exact, and `whole` is zero or the larger. The error of `rest` is about 2^-70. */
struct logarithm {
    double whole, step, rest;
};

INLINE struct logarithm log_kernel(struct log_argument x, struct base base) {
    const struct tangent *tangent = &base.tangents[x.index];
    double step = x.offset * tangent->slope_high, step_low = x.offset * tangent->slope_low;
    double low = base.two_low == 0 ? tangent->low : x.exponent * base.two_low + tangent->low;
    double t = step + step_low, square = t * t, unit = base.natural_log, unit_2 = unit * unit;
    double first = log_terms[0] * unit + t * (log_terms[1] * unit_2);
    double middle = log_terms[2] * unit_2 * unit + t * (log_terms[3] * unit_2 * unit_2);
    double series = first + square * (middle + square * (log_terms[4] * unit_2 * unit_2 * unit));
    return (struct logarithm){x.exponent * base.two_high + tangent->high, step, (low + step_low) + square * series};
}

INLINE pair log_pair(struct log_argument x, struct base base) {
    struct logarithm logarithm = log_kernel(x, base);
    pair sum = ordered_sum(logarithm.whole, logarithm.step);
    return (pair){sum.high, sum.low + logarithm.rest};
}

INLINE pair natural_log(double x) { return log_pair(reduce_for_log(x), BASE_E); }

/* log(x * 2^scale), with a relative error small enough to multiply up. `x` is a positive normal number. The low part
 * may be as large as 2^-16 of the high one. */
INLINE pair precise_log(double x, int scale) {
    /* x = 2^exponent * e^entry * (1 + r), exactly, with |r| below 0.006. */
    uint64_t fraction = bits_of(x) & ((1UL << 52) - 1), index = (fraction + (1UL << 44)) >> 45;
    const struct log_entry *entry = &__klc_log_table[index];
    double exponent = raw_exponent(x) + scale;
    double r = (long)((fraction | 1UL << 52) * __klc_log_inverses[index] - (1UL << 60)) * 0x1p-60;

    pair first = ordered_sum(exponent * LN_2_HIGH + entry->high, r), half_square = times_exactly(square(r), -0.5);
    pair sum = ordered_sum(first.high, half_square.high);
    double second = r * r, last = (1. / 7 + r * (-1. / 8)) + second * (1. / 9);
    double series = ((1. / 3 + r * (-1. / 4)) + second * (1. / 5 + r * (-1. / 6))) + second * second * last;
    double low = (first.low + (exponent * LN_2_LOW + entry->low)) + half_square.low;
    return (pair){sum.high, (low + sum.low) + second * r * series};
}

static inline bool is_positive_normal(double x) { return is_within(x, DBL_MIN, INFINITY); }

INLINE double log_in_base(double x, struct base base) {
    if (is_positive_normal(x)) return rounded(log_pair(reduce_for_log(x), base));
    if (!has_logarithm(x)) return no_logarithm(x);
    struct log_argument reduced = reduce_for_log(x * 0x1p52);
    reduced.exponent -= 52;
    return rounded(log_pair(reduced, base));
}

NOINLINE double log(double x) { return log_in_base(x, BASE_E); }
NOINLINE double log2(double x) { return log_in_base(x, BASE_2); }
NOINLINE double log10(double x) { return log_in_base(x, BASE_10); }

/* `x` is normalised, and its high part is a positive normal number. */
INLINE pair log_of_pair(pair x) {
    struct logarithm logarithm = log_kernel(reduce_for_log(x.high), BASE_E);
    pair sum = ordered_sum(logarithm.whole, logarithm.step);
    return (pair){sum.high, (sum.low + x.low / x.high) + logarithm.rest};
}

/* Below this, x^4 is lost beside 1. */
#define NEARLY_NEGLIGIBLE 0x1p-16

NOINLINE double log1p(double x) {
    /* Taking 1 from the sum is exact in this range, so x may be the larger term. */
    if (LIKELY(is_size_within(x, NEARLY_NEGLIGIBLE, ALL_WHOLE) && x > -1))
        return rounded(log_of_pair(ordered_sum(1, x)));
    if (magnitude(x) < DBL_EPSILON / 4) return inexact(x);
    if (magnitude(x) < 1) return x + x * x * (-1. / 2 + x * (1. / 3 - x * (1. / 4)));
    return is_within(x, 1, 1 / LOST) ? rounded(log_of_pair((pair){x, 1})) : log(1 + x);
}

/* From here on, asinh and acosh are little different from log(2x). */
#define LARGE_HYPERBOLIC 16

/* log(x + sqrt(x^2 + one)) = log(2x) + u / 4 - 3u^2 / 32 + ..., where u = one / x^2 and `one` has either sign. */
INLINE double large_inverse_hyperbolic(double x, double one) {
    if (!is_positive_normal(x)) return x + x;
    struct log_argument twice = reduce_for_log(x);
    twice.exponent++;
    pair logarithm = log_pair(twice, BASE_E);
    double size = MIN(x, 1 / NEGLIGIBLE), u = one / (size * size), second = u * u;
    double last = (5. / 96 + u * (-35. / 1024)) + second * (63. / 2560 + u * (-77. / 4096));
    return logarithm.high + (logarithm.low + u * ((1. / 4 + u * (-3. / 32)) + second * last));
}

NOINLINE double asinh(double x) {
    double size = magnitude(x);
    if (is_size_within(x, NEGLIGIBLE, LARGE_HYPERBOLIC)) return with_sign(rounded(look_up(size, ASINH_PIECES)), x);
    return size < 1 ? inexact(x) : with_sign(large_inverse_hyperbolic(size, 1), x);
}

NOINLINE double acosh(double x) {
    if (is_within(x, ACOSH_LIMIT, LARGE_HYPERBOLIC)) return rounded(look_up(x, ACOSH_PIECES));
    if (!(x < 2)) return large_inverse_hyperbolic(x, -1);
    return x < 1 ? -domain_error() : rounded(arc_near_one(x));
}

NOINLINE double atanh(double x) {
    if (is_size_within(x, NEARLY_NEGLIGIBLE, 1)) {
        pair above = ordered_sum(1, x), below = ordered_sum(1, -x);
        double ratio = above.high / below.high;
        pair result = natural_log(ratio), reached = product(halves(ratio), short_pair(below));
        double lack = (above.high - reached.high) + (above.low - reached.low);
        return (result.high + (result.low + lack / above.high)) * 0.5;
    }
    if (magnitude(x) < 1) return magnitude(x) < NEGLIGIBLE ? inexact(x) : x + x * x * x * (1. / 3);
    return isnan(x) ? x + x : magnitude(x) == 1 ? pole(x) : -domain_error();
}

/* e^(y log(x * 2^scale)), where y is short of overflow. */
INLINE double precise_power(double x, int scale, double y) {
    pair logarithm = precise_log(x, scale);
    /* Shortening the whole logarithm keeps the low part of the product small enough for the series of exp. */
    double high = shortened(rounded(logarithm));
    return exp_of_pair(product((pair){high, (logarithm.high - high) + logarithm.low}, halves(y)));
}

NOINLINE static double rare_power(double x, double y) {
    if (!has_logarithm(x) || !(magnitude(y) < HUGE_POWER)) return unusual_power(x, y);
    if (magnitude(y) < 1 / HUGE_POWER) return 1;
    return x < DBL_MIN ? precise_power(x * 0x1p52, -52, y) : precise_power(x, 0, y);
}

NOINLINE static double large_power(double x, double y) { return precise_power(x, 0, y); }

/* 2^(y log2 x). Most powers are small, and then the ordinary logarithm is precise enough. */
NOINLINE static double any_power(double x, double y) {
    if (!is_positive_normal(x)) return rare_power(x, y);
    if (!is_size_within(y, 1 / HUGE_POWER, 64))
        return is_size_within(y, 1, HUGE_POWER) ? large_power(x, y) : rare_power(x, y);
    struct logarithm logarithm = log_kernel(reduce_for_log(x), BASE_2);
    double high = shortened(logarithm.whole + logarithm.step);
    pair power = halves(y);
    double most = high * power.high;
    if (UNLIKELY(!(magnitude(most) < 1020))) return large_power(x, y);
    double low = ((logarithm.whole - high) + logarithm.step) + logarithm.rest;
    return normal_exp(plus(plus(binary_exponent(most), high * power.low), y * low), M_LN2);
}

/* Small enough to inline, so that pow(x, 2) costs one multiplication. */
double pow(double x, double y) { return y == 2 && isnormal(x * x) ? x * x : any_power(x, y); }

NOINLINE double cbrt(double x) {
    if (!is_size_within(x, DBL_MIN, INFINITY)) return is_ordinary(x) ? cbrt(x * 0x1p54) * 0x1p-18 : x + x;
    struct cube cube = reduce_for_cbrt(x);
    return rounded(look_up(cube.rest, CBRT_PIECES)) * cube.factor;
}

NOINLINE double hypot(double x, double y) {
    if (!is_size_within(x, 0x1p-250, 0x1p250) || !is_size_within(y, 0x1p-250, 0x1p250))
        return x == 0 || y == 0 ? magnitude(x) + magnitude(y) : inexact(narrowed(hypotl(x, y)));
    double a = MAX(magnitude(x), magnitude(y)), b = MIN(magnitude(x), magnitude(y));
    /* One step of Newton's corrects the guess. The larger square goes first, so that its subtraction is exact. */
    double guess = __builtin_sqrt(x * x + y * y);
    pair larger = square(a), smaller = square(b), reached = square(guess);
    double lack = ((larger.high - reached.high) + smaller.high) + ((larger.low - reached.low) + smaller.low);
    return guess + lack / (guess + guess);
}
