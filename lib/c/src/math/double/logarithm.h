/* Logarithms, the inverse hyperbolic functions, powers and roots. */
#pragma once
#include "exponential.h"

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
INLINE pair rough_log_kernel(struct log_argument x) {
    double r = x.r, square = r * r;
    pair sum = log_less_series(x);
    return (pair){sum.high, sum.low + square * (r * log_series(r, square) - 0.5)};
}

/* The low part may be as large as 2^-16 of the high one. */
INLINE pair log_kernel(struct log_argument x) {
    double r = x.r, cube = r * r * r;
    pair first = log_less_series(x), half_square = times_exactly(square(r), -0.5);
    pair sum = ordered_sum(first.high, half_square.high);
    double rest = cube * (log_series(r, r * r) + cube * cube * (1. / 9));
    return (pair){sum.high, ((first.low + half_square.low) + sum.low) + rest};
}

static inline bool is_positive_normal(double x) { return is_within(x, DBL_MIN, INFINITY); }

/* For any x that has a logarithm. */
INLINE struct log_argument reduce_any_for_log(double x) {
    if (is_positive_normal(x)) return reduce_for_log(x);
    struct log_argument reduced = reduce_for_log(x * 0x1p52);
    reduced.exponent -= 52;
    return reduced;
}

NOINLINE static pair any_log(double x) { return rough_log_kernel(reduce_any_for_log(x)); }

/* log(x) * factor, a short pair, for an x that is not a positive normal number. */
COLD static double unusual_log(double x, pair factor) {
    return has_logarithm(x) ? rounded(product(short_pair(any_log(x)), factor)) : no_logarithm(x);
}

NOINLINE double log(double x) {
    return is_positive_normal(x) ? rounded(rough_log_kernel(reduce_for_log(x))) : unusual_log(x, single(1));
}

INLINE double scaled_log(double x, pair factor) {
    if (!is_positive_normal(x)) return unusual_log(x, factor);
    return rounded(product(short_pair(rough_log_kernel(reduce_for_log(x))), factor));
}

NOINLINE double log2(double x) { return scaled_log(x, SHORT_LOG2_E); }
NOINLINE double log10(double x) { return scaled_log(x, SHORT_LOG10_E); }

/* `x` is normalised, and its high part is a positive normal number. */
INLINE pair log_of_pair(pair x) {
    pair result = rough_log_kernel(reduce_for_log(x.high));
    return (pair){result.high, result.low + x.low / x.high};
}

/* Below this, x^4 is lost beside 1. */
#define NEARLY_NEGLIGIBLE 0x1p-16

NOINLINE double log1p(double x) {
    if (UNLIKELY(magnitude(x) < NEARLY_NEGLIGIBLE))
        return magnitude(x) < DBL_EPSILON / 4 ? x : x + x * x * (-1. / 2 + x * (1. / 3 - x * (1. / 4)));
    return is_positive_normal(1 + x) ? rounded(log_of_pair(exact_sum(1, x))) : no_logarithm(1 + x);
}

/* log(x + sqrt(x^2 + one)), for `one` of either sign. The logarithm starts from the rounded sum at once, and what the
 * roundings lost is found meanwhile. */
INLINE double inverse_hyperbolic(double x, double one) {
    double side = __builtin_sqrt(x * x + one);
    pair sum = one > 0 ? ordered_sum(side, x) : ordered_sum(x, side),
         result = rough_log_kernel(reduce_for_log(sum.high));
    pair wanted = square(x), reached = square(side), gap = exact_sum(wanted.high, -reached.high);
    double lack = ((gap.high + one) + gap.low) + (wanted.low - reached.low);
    return result.high + (result.low + (sum.low * side + lack * 0.5) / (side * sum.high));
}

/* log(2x), which is asinh and acosh of a huge x. */
NOINLINE static double log_of_twice(double x) {
    if (!isfinite(x)) return x + x;
    struct log_argument reduced = reduce_for_log(x);
    reduced.exponent++;
    return rounded(rough_log_kernel(reduced));
}

NOINLINE double asinh(double x) {
    if (is_size_within(x, NEARLY_NEGLIGIBLE, 1 / NEGLIGIBLE)) return with_sign(inverse_hyperbolic(magnitude(x), 1), x);
    if (magnitude(x) < 1) return magnitude(x) < NEGLIGIBLE ? x : x - x * x * x * (1. / 6);
    return with_sign(log_of_twice(magnitude(x)), x);
}

NOINLINE double acosh(double x) {
    if (is_within(x, 1 + NEARLY_NEGLIGIBLE, 1 / NEGLIGIBLE)) return inverse_hyperbolic(x, -1);
    if (!(x < 2)) return log_of_twice(x);
    if (x <= 1) return x == 1 ? 0 : -domain_error();
    double t = x - 1;
    pair side = root(single(2 * t));
    return side.high + (side.low + rounded(side) * t * (-1. / 12 + t * (3. / 160 - t * (5. / 896))));
}

NOINLINE double atanh(double x) {
    if (is_size_within(x, NEARLY_NEGLIGIBLE, 1)) {
        pair above = ordered_sum(1, x), below = ordered_sum(1, -x);
        double ratio = above.high / below.high;
        pair result = rough_log_kernel(reduce_for_log(ratio)), reached = product(halves(ratio), short_pair(below));
        double lack = (above.high - reached.high) + (above.low - reached.low);
        return (result.high + (result.low + lack / above.high)) * 0.5;
    }
    if (magnitude(x) < 1) return magnitude(x) < NEGLIGIBLE ? x : x + x * x * x * (1. / 3);
    return isnan(x) ? x + x : magnitude(x) == 1 ? pole(x) : -domain_error();
}

/* e^(y log x), where y is short of overflow. */
INLINE double ordinary_power(struct log_argument x, double y) {
    pair logarithm = log_kernel(x);
    /* Shortening the whole logarithm keeps the low part of the product small enough for the series of exp. */
    double high = shortened(rounded(logarithm));
    return exp_of_pair(product((pair){high, (logarithm.high - high) + logarithm.low}, halves(y)));
}

NOINLINE static double rare_power(double x, double y) {
    if (!has_logarithm(x) || !(magnitude(y) < HUGE_POWER)) return unusual_power(x, y);
    return ordinary_power(reduce_any_for_log(x), y);
}

NOINLINE static double any_power(double x, double y) {
    if (is_positive_normal(x) && LIKELY(magnitude(y) < HUGE_POWER)) return ordinary_power(reduce_for_log(x), y);
    return rare_power(x, y);
}

/* Small enough to inline, so that pow(x, 2) costs one multiplication. */
double pow(double x, double y) { return y == 2 && isnormal(x * x) ? x * x : any_power(x, y); }

NOINLINE double cbrt(double x) {
    if (!is_size_within(x, DBL_MIN, INFINITY)) return is_ordinary(x) ? cbrt(x * 0x1p54) * 0x1p-18 : x + x;
    struct cube cube = reduce_for_cbrt(x);
    return rounded(look_up(cube.rest, CBRT_PIECES)) * cube.factor;
}

NOINLINE double hypot(double x, double y) {
    double a = MAX(magnitude(x), magnitude(y)), b = MIN(magnitude(x), magnitude(y));
    if (!is_within(magnitude(x) + magnitude(y), 1e-100, 1e100)) return x == 0 && y == 0 ? 0 : narrowed(hypotl(x, y));
    /* One step of Newton's corrects the guess. The larger square goes first, so that its subtraction is exact. */
    double guess = __builtin_sqrt(x * x + y * y);
    pair larger = square(a), smaller = square(b), reached = square(guess);
    double lack = ((larger.high - reached.high) + smaller.high) + ((larger.low - reached.low) + smaller.low);
    return guess + lack / (guess + guess);
}
