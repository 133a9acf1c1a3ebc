/* The error and gamma functions. */
#pragma once
#include "logarithm.h"
#include "trigonometric.h"

/* From here on, erf rounds to 1. */
#define ERF_LIMIT 6

NOINLINE double erf(double x) {
    if (is_size_within(x, 0x1p-200, ERF_LIMIT)) return with_sign(rounded(look_up(magnitude(x), ERF_PIECES)), x);
    return magnitude(x) > 1 ? with_sign(1, x) : x * M_2_SQRTPIl;
}

NOINLINE double erfc(double x) {
    if (x < 0.5) {
        if (!is_size_within(x, 0x1p-60, ERF_LIMIT)) return x < -1 ? 2 : 1;
        pair error = times_exactly(look_up(magnitude(x), ERF_PIECES), with_sign(1, x));
        pair sum = ordered_sum(1, -error.high);
        return sum.high + (sum.low - error.low);
    }
    if (UNLIKELY(!(x < 27.4))) return isnan(x) ? x + x : isinf(x) ? 0 : underflow(1);
    pair second = square(x);
    struct scaled result = exp_kernel(plus(natural_exponent(-second.high), -second.low), 1);
    result.value = product(short_pair(result.value), short_pair(look_up(x, ERFC_PIECES)));
    /* `unscaled` wants a value near 1, and this one is as low as 1/50. */
    return unscaled((struct scaled){times_exactly(result.value, 64), result.exponent - 6});
}

INLINE pair sum_of(pair a, pair b) {
    pair sum = exact_sum(a.high, b.high);
    return (pair){sum.high, sum.low + (a.low + b.low)};
}

/* (x - 1/2)(log x - 1) + (log(2 pi) - 1) / 2 + 1/12x - 1/360x^3 + ..., for x from 16 to 2^52. */
INLINE pair stirling(double x) {
    double t = 1 / x, second = t * t, fourth = second * second;
    double last = (1. / 1188 - second * (691. / 360360)) + fourth * (1. / 156);
    double series = (1. / 12 - second * (1. / 360)) + fourth * ((1. / 1260 - second * (1. / 1680)) + fourth * last);
    pair logarithm = precise_log(x, 0);
    pair most = product(short_pair((pair){logarithm.high - 1, logarithm.low}), halves(x - 0.5));
    pair sum = ordered_sum(most.high, STIRLING_CONSTANT.high);
    return (pair){sum.high, (most.low + (sum.low + STIRLING_CONSTANT.low)) + t * series};
}

/* log(gamma(x + shift)), from the table. The offset is split last, so it is precise beside the zeros at 1 and 2. */
INLINE pair log_gamma_by_table(double x, double shift) {
    struct place place = place_of(x + shift, LOG_GAMMA_PIECES);
    double r = x - (place.centre - shift);
    pair offset = halves(r), result = piece_at(place.piece, r, offset);
    /* Such an offset has lower bits than the piece allows for, so the leading sum was rounded. */
    pair sum = ordered_sum(place.piece->leading[0], place.piece->leading[1] * offset.high);
    return (pair){sum.high, sum.low + result.low};
}

/* log|gamma(x)|, for a normal x between -1/2 and 2^52. Near 0, gamma(x) = gamma(x + 1) / x. */
INLINE pair log_gamma(double x) {
    if (x >= 16) return stirling(x);
    if (x >= 0.5) return log_gamma_by_table(x, 0);
    pair pole = negated(precise_log(magnitude(x), 0));
    return magnitude(x) < LOST ? pole : sum_of(log_gamma_by_table(x, 1), pole);
}

/* The same for x between -2^52 and -1/2 that is not whole: gamma(x) gamma(-x) = -pi / (x sin(pi x)). */
NOINLINE static pair reflected_log_gamma(double x) {
    double fraction = magnitude(x - round(x));
    struct whole steps = nearest_whole(fraction * HALF_TURN);
    pair rest = product(halves(fraction - steps.value / HALF_TURN), SHORT_PI);
    pair sine = coordinate(sine_kernel(precise_angle(steps.number, normalised(rest))), SINE);
    pair divisor = normalised(product(short_pair(sine), halves(-x)));
    return sum_of(LOG_PI, negated(sum_of(log_of_pair(divisor), log_gamma(-x))));
}

NOINLINE double lgamma_r(double x, int *sign) {
    if (is_within(x, DBL_MIN, ALL_WHOLE)) {
        *sign = 1;
        return rounded(log_gamma(x));
    }
    if (is_within(-x, 0.5, ALL_WHOLE) && !is_gamma_pole(x)) {
        double result = rounded(reflected_log_gamma(x));
        *sign = is_gamma_negative(x) ? -1 : 1;
        /* Near the zeros between the poles the terms cancel, and only a long double has the bits for that. */
        if (magnitude(result) > 0.5) return result;
    } else if (is_within(-x, DBL_MIN, 0.5)) {
        *sign = -1;
        return rounded(log_gamma(x));
    }
    return narrowed(lgammal_r(x, sign));
}

double lgamma(double x) { return lgamma_r(x, &signgam); }

NOINLINE double tgamma(double x) {
    if (!is_size_within(x, DBL_MIN, 200) || is_gamma_pole(x)) return narrowed(tgammal(x));
    double result = exp_of_pair(normalised(x > -0.5 ? log_gamma(x) : reflected_log_gamma(x)));
    return is_gamma_negative(x) ? -result : result;
}
