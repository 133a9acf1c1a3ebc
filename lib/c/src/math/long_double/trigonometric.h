/* The circular functions and their inverses. long_double.c provides, for finite x:
 *   struct angle reduce(real x)                        x as a number of equal steps and a small rest
 *   pair sine_kernel(struct angle, int quarter_turns)  the sine of that angle plus some quarter turns */
#include "../generic/unusual.h"
#include "wide_pair.h"

NOINLINE real sinl(real x) {
    if (UNLIKELY(magnitude(x) < NEGLIGIBLE)) return x;
    return LIKELY(isfinite(x)) ? rounded(sine_kernel(reduce(x), 0)) : no_angle(x);
}

NOINLINE real cosl(real x) { return LIKELY(isfinite(x)) ? rounded(sine_kernel(reduce(x), 1)) : no_angle(x); }

NOINLINE void sincosl(real x, real *sine, real *cosine) {
    if (UNLIKELY(!isfinite(x) || magnitude(x) < NEGLIGIBLE)) {
        *sine = sinl(x), *cosine = cosl(x);
        return;
    }
    struct angle angle = reduce(x);
    *sine = rounded(sine_kernel(angle, 0)), *cosine = rounded(sine_kernel(angle, 1));
}

NOINLINE real tanl(real x) {
    if (UNLIKELY(!isfinite(x) || magnitude(x) < NEGLIGIBLE)) return sinl(x);
    struct angle angle = reduce(x);
    return rounded(divide(normalised(sine_kernel(angle, 0)), normalised(sine_kernel(angle, 1))));
}

/* For 0 <= y <= x. With c the nearest multiple of 1/32 to y/x, atan(y/x) = atan(c) + atan((y - cx) / (x + cy)). */
INLINE pair first_octant(pair y, pair x) {
    int step = (int)(y.high / x.high * 32 + 0.5f);
    real c = (real)step / 32;
    /* c is so short that its products with halves are exact. */
    pair x_halves = split(x.high), y_halves = split(y.high), below = ordered_sum(x.high, c * y_halves.high);
    pair above = exact_sum((y.high - c * x_halves.high) - c * x_halves.low, y.low - c * x.low);
    pair u = divide(above, ordered_sum(below.high, below.low + (c * y_halves.low + (x.low + c * y.low))));
    real minus_square = -u.high * u.high;
    real rest = u.high * minus_square * rough_polynomial(minus_square, inverse_odd_numbers + 1, 1, PRECISION / 12);
    pair sum = ordered_sum(arctangents[step].high, u.high);
    return (pair){sum.high, sum.low + (arctangents[step].low + u.low + rest)};
}

/* The angle of the point (x, y), or of (-x, y). Neither is negative, and the larger is of moderate size. */
NOINLINE static real angle_of(pair y, pair x, bool is_left) {
    bool is_steep = y.high > x.high;
    pair angle = first_octant(is_steep ? x : y, is_steep ? y : x);
    /* By octant, from the right: a, pi/2 - a, pi/2 + a, pi - a. */
    real half_turns = is_steep ? 0.5f : (real)is_left, sign = (real)(1 - 2 * (is_steep != is_left));
    pair sum = ordered_sum(half_turns * PI.high, sign * angle.high);
    return sum.high + (sum.low + (half_turns * PI.low + sign * angle.low));
}

real atanl(real x) {
    if (!(magnitude(x) >= NEGLIGIBLE)) return x;
    return with_sign(angle_of(single(MIN(magnitude(x), HUGE_POWER)), single(1), false), x);
}

NOINLINE real atan2l(real y, real x) {
    if (UNLIKELY(isnan(x) || isnan(y))) return x + y;
    real rise = magnitude(y), run = magnitude(x);
    if (UNLIKELY(isinf(x) || isinf(y))) rise = isinf(y) != 0, run = isinf(x) != 0;
    if (UNLIKELY(rise == 0)) run = 1;
    if (UNLIKELY(rise < run * NEGLIGIBLE) && !signbit(x)) return with_sign(rise / run, y);
    int exponent = MAX(raw_exponent(rise), raw_exponent(run));
    real scale = power_of_two(-MIN(exponent, HIGHEST_EXPONENT - 1));
    return with_sign(angle_of(single(rise * scale), single(run * scale), signbit(x)), y);
}

/* sqrt(1 - x^2) */
INLINE pair other_side(real x) {
    return magnitude(x) == 1 ? single(0) : square_root(add(single(1), negated(exact_product(x, x))));
}

NOINLINE real asinl(real x) {
    if (!(magnitude(x) >= NEGLIGIBLE)) return x;
    return magnitude(x) > 1 ? domain_error() : with_sign(angle_of(single(magnitude(x)), other_side(x), false), x);
}

NOINLINE real acosl(real x) {
    if (!(magnitude(x) <= 1)) return isnan(x) ? x + x : domain_error();
    return angle_of(other_side(x), single(magnitude(x)), x < 0);
}
