/* Logarithms, the inverse hyperbolic functions, powers and roots. */
#pragma once
#include "exponential.h"

/* A number whose logarithm is known + log(1 + r). `r` is normalised, and below 2^-8 or little more. */
struct log_argument {
    pair known, r;
};

/* x * 2^exponent, where x is short and near 1 + index / 128. The high parts are so short that their products and sums
 * are exact. */
INLINE struct log_argument log_by_table(pair x, int exponent, uint64_t index) {
    const struct logarithm *entry = &logarithms[index];
    return (struct log_argument){{exponent * LN_2_HIGH + entry->value.high, exponent * LN_2_LOW + entry->value.low},
                                 ordered_sum(x.high * entry->inverse - 1, x.low * entry->inverse)};
}

INLINE struct log_argument reduce_size(struct size x) {
    return log_by_table(cut(scaled_down(x, x.exponent), 26), x.exponent, ((x.significand >> 55 & 255) + 1) >> 1);
}

INLINE struct log_argument reduce_pair(pair x) {
    uint64_t bits = bits_of(x.high);
    int exponent = (int)(bits >> 52) - 1023;
    return log_by_table(times_exactly(short_pair(x), two_to(-exponent)), exponent, ((bits >> 44 & 255) + 1) >> 1);
}

/* Of any finite number but zero. */
INLINE struct size normal_size(real x) {
    return LIKELY(raw_exponent(x) >= LOWEST_EXPONENT) ? size_of(x) : scaled_down(size_of(x * 0x1p64), 64);
}

/* known + r - r^2 / 2 */
INLINE pair log_to_second_order(struct log_argument x) {
    pair half_square = times_exactly(square(x.r.high), -0.5);
    return ordered_add(ordered_add(x.known, x.r), (pair){half_square.high, half_square.low - x.r.high * x.r.low});
}

/* (log(1 + r) - r + r^2 / 2 - r^3 / 3 + r^4 / 4) / r^5, as far as r^9. */
INLINE double log_tail(double r) {
    double second = r * r;
    return (1. / 5 - r * (1. / 6)) + second * ((1. / 7 - r * (1. / 8)) + second * (1. / 9));
}

/* Precise enough for a logarithm that is not going to be multiplied up. */
INLINE pair rough_log_kernel(struct log_argument x) {
    double r = x.r.high, second = r * r;
    pair sum = log_to_second_order(x);
    return (pair){sum.high, sum.low + r * second * ((1. / 3 - r * (1. / 4)) + second * log_tail(r))};
}

/* To 84 bits, and normalised. */
INLINE pair log_kernel(struct log_argument x) {
    double r = x.r.high, second = r * r;
    pair parts = short_pair(x.r), cube = product(short_pair(squared(parts)), parts);
    pair factor = ordered_add(SHORT_THIRD, times_exactly(parts, -0.25));
    factor.low += second * (log_tail(r) - r * second * second * (1. / 10));
    return normalised(ordered_add(log_to_second_order(x), product(short_pair(cube), reshortened(factor))));
}

NOINLINE static pair precise_log(struct size x) { return log_kernel(reduce_size(x)); }

static inline bool is_positive_normal(real x) {
    return LIKELY((long_double_bits){.value = x}.sign_and_exponent - 1U < LONG_DOUBLE_SPECIAL - 1);
}

/* log(x) * factor, a short pair, for an x that is not a positive normal number. */
COLD static real unusual_log(real x, pair factor) {
    return has_logarithm(x) ? joined(product(short_pair(precise_log(normal_size(x))), factor)) : no_logarithm(x);
}

NOINLINE real logl(real x) {
    return is_positive_normal(x) ? joined(rough_log_kernel(reduce_size(size_of(x)))) : unusual_log(x, single(1));
}

NOINLINE static real scaled_log(real x, pair factor) {
    if (!is_positive_normal(x)) return unusual_log(x, factor);
    return joined(product(reshortened(rough_log_kernel(reduce_size(size_of(x)))), factor));
}

real log2l(real x) { return scaled_log(x, SHORT_LOG2_E); }
real log10l(real x) { return scaled_log(x, SHORT_LOG10_E); }

NOINLINE static pair log_of_pair(pair x) { return rough_log_kernel(reduce_pair(x)); }

/* log(1 + x), where the low part of x is at most 2^-24 of 1 + x. */
NOINLINE static pair log1p_pair(pair x) {
    if (fabs(x.high) < two_to(SMALL)) return rough_log_kernel((struct log_argument){single(0), normalised(x)});
    return log_of_pair(add(single(1), x));
}

NOINLINE real log1pl(real x) {
    if (has_exponent_within(x, VANISHING, has_sign_bit(x) ? -1 : -VANISHING)) return joined(log1p_pair(full_pair(x)));
    /* Either the sum is exact, or the 1 does not count. */
    return raw_exponent(x) < VANISHING ? inexact(x) : logl(1 + x);
}

/* log(2x), which is asinh and acosh of a huge x. */
NOINLINE static real log_of_twice(real x) {
    return isfinite(x) ? joined(precise_log(scaled_down(size_of(x), -1))) : x + x;
}

NOINLINE real asinhl(real x) {
    if (has_exponent_within(x, SMALL, -SLIGHT)) {
        pair size = short_size(x), side = root(add(single(1), squared(size)));
        return joined_with_sign(log_of_pair(ordered_add(side, size)), x);
    }
    if (raw_exponent(x) > 0) return with_sign(log_of_twice(magnitude(x)), x);
    if (raw_exponent(x) < SLIGHT) return inexact(x);
    double r = (double)x, second = r * r;
    return x + r * second * (-1. / 6 + second * (3. / 40 + second * (-5. / 112 + second * (35. / 1152))));
}

NOINLINE real acoshl(real x) {
    if (UNLIKELY(x <= 1)) return x == 1 ? 0 : -domain_error();
    if (!has_exponent_within(x, 0, -SLIGHT)) return log_of_twice(x);
    pair size = short_size(x), less_one = reshortened((pair){size.high - 1, size.low});
    pair side = root(product(less_one, short_pair((pair){size.high + 1, size.low})));
    return joined(log1p_pair(ordered_add(side, less_one)));
}

/* log(1 + 2x / (1 - x)) / 2 */
NOINLINE real atanhl(real x) {
    if (has_exponent_within(x, SLIGHT, 0)) {
        pair size = full_size(x), below = normalised(ordered_add(single(1), negated(size)));
        return joined_with_sign(times_exactly(log1p_pair(quotient(times_exactly(size, 2), below)), 0.5), x);
    }
    if (raw_exponent(x) < 0) return inexact(x);
    return isnan(x) ? x + x : magnitude(x) == 1 ? pole(x) : -domain_error();
}

NOINLINE static real any_power(real x, real y) {
    if (!(is_positive_normal(x) || has_logarithm(x)) || UNLIKELY(raw_exponent(y) >= raw_exponent(HUGE_POWER)))
        return unusual_power(x, y);
    if (UNLIKELY(raw_exponent(y) < VANISHING - 14)) return 1;
    return exp_of_pair(precise_product(precise_log(normal_size(x)), full_pair(y)));
}

/* Small enough to inline, so that pow(x, 2) costs one multiplication. */
real powl(real x, real y) { return y == 2 && isnormal(x * x) ? x * x : any_power(x, y); }

NOINLINE real cbrtl(real x) {
    if (!is_normal(x)) return is_ordinary(x) ? cbrtl(x * 0x1p66) * 0x1p-22 : x + x;
    struct size size = size_of(x);
    int exponent = (int)((size.exponent + 3 * 6000U) / 3) - 6000;
    pair cube = cut(scaled_down(size, 3 * exponent), 53);

    static const double roots_of_powers[] = {1, 1.259921049894873, 1.587401051968199};
    const double *terms = cbrt_terms;
    double m = cut(scaled_down(size, size.exponent), 53).high, second = m * m;
    double guess =
        (terms[0] + m * terms[1]) + second * ((terms[2] + m * terms[3]) + second * (terms[4] + m * terms[5]));
    /* With 17 bits, its cube is exact. The rest is the series of (1 + t)^(1/3). */
    guess = (guess * roots_of_powers[size.exponent - 3 * exponent] + 0x1p36) - 0x1p36;
    double reached = guess * guess * guess, t = ((cube.high - reached) + cube.low) / reached;
    double rest = guess * t * (1. / 3) + guess * (t * t) * (-1. / 9 + t * (5. / 81 - t * (10. / 243)));
    return joined_with_sign((pair){guess, rest}, x) * power_of_two(exponent);
}

/* Two sizes in order, scaled alike so that the larger is near 1. */
struct sides {
    pair larger, smaller;
    int exponent;
    bool is_swapped;
};

/* The smaller is kept from becoming less than 2^-100, which is as good as nothing beside the other. */
INLINE struct sides sides_of(struct size x, struct size y) {
    bool is_swapped = y.exponent - x.exponent + (y.significand > x.significand) > 0;
    uint64_t larger = is_swapped ? y.significand : x.significand, smaller = x.significand ^ y.significand ^ larger;
    return (struct sides){cut((struct size){larger, 0}, 26),
                          cut((struct size){smaller, -MIN(abs(x.exponent - y.exponent), 100)}, 26),
                          MAX(x.exponent, y.exponent), is_swapped};
}

INLINE struct scaled hypotenuse(struct size x, struct size y) {
    struct sides sides = sides_of(x, y);
    return (struct scaled){root(ordered_add(squared(sides.larger), squared(sides.smaller))), sides.exponent};
}

NOINLINE static real extreme_hypot(real x, real y) {
    if (!isfinite(x) || !isfinite(y)) return isinf(x) || isinf(y) ? (real)INFINITY : x + y;
    if (x == 0 || y == 0) return magnitude(x + y);
    struct scaled result = hypotenuse(normal_size(x), normal_size(y));
    return unscaled(result);
}

NOINLINE real hypotl(real x, real y) {
    if (!has_exponent_within(x, LOWEST_EXPONENT, HIGHEST_EXPONENT - 1) ||
        !has_exponent_within(y, LOWEST_EXPONENT, HIGHEST_EXPONENT - 1))
        return extreme_hypot(x, y);
    struct scaled result = hypotenuse(size_of(x), size_of(y));
    return joined(result.value) * power_of_two(result.exponent);
}
