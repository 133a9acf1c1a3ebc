/* The circular functions and their inverses. */
#pragma once
#include "../integers.h"
#include "logarithm.h"

enum { QUARTER_TURN = 256, TURN_BITS = 10 };

/* steps * pi / 512 + rest radians. The rest is not normalised. */
struct angle {
    unsigned steps;
    pair rest;
};

NOINLINE static pair reduce_exactly(real x, unsigned *steps) {
    struct turns turns = __klc_to_turns(unpack_long_double(x), false, TURN_BITS);
    double unit = (1 - 2 * turns.is_negative) * two_to(turns.exponent + 128 - 26);
    pair rest = {(long)(turns.rest >> 102) * unit, (long)(turns.rest << 26 >> 65) * (unit * 0x1p-63)};
    *steps = turns.steps;
    return product(rest, times_exactly(SHORT_PI, 2));
}

/* Cody and Waite's reduction of |x|: the step is in three parts, of which two are so short that their multiples are
 * exact. */
INLINE struct angle reduce(real x) {
    if (LIKELY(raw_exponent(x) < 18)) {
        pair size = full_size(x);
        struct steps steps = nearest(size.high * (2 * QUARTER_TURN / M_PI));
        double rest = (size.high - steps.value * SINE_STEP_HIGH) - steps.value * SINE_STEP_MIDDLE;
        /* Very near a zero, the three parts are too few. */
        if (LIKELY(fabs(rest) > size.high * 0x1p-31) || steps.count % QUARTER_TURN != 0)
            return (struct angle){steps.count, {rest, size.low - steps.value * SINE_STEP_LOW}};
    }
    unsigned steps;
    pair rest = reduce_exactly(x, &steps);
    return (struct angle){steps, rest};
}

INLINE pair sine_of_steps(unsigned steps) {
    int from_peak = abs((int)(steps % (2 * QUARTER_TURN)) - QUARTER_TURN);
    return times_exactly(cosines[from_peak], from_bits(bits_of(1) | (uint64_t)(steps / (2 * QUARTER_TURN)) << 63));
}

/* sin(a + r) = sin a + cos a sin r + sin a (cos r - 1) */
INLINE pair sine_kernel(struct angle angle, int quarter_turns) {
    unsigned steps = angle.steps + quarter_turns * QUARTER_TURN;
    pair sine = sine_of_steps(steps), cosine = sine_of_steps(steps + QUARTER_TURN);
    double r = rounded(angle.rest), second = r * r;
    double even = second * -0.5 + second * second * (1. / 24 - second * (1. / 720));
    double odd = r * second * ((-1. / 6 + second * (1. / 120)) - second * second * (1. / 5040));
    pair sum = ordered_add(sine, product(short_pair(angle.rest), cosine));
    return (pair){sum.high, (sum.low + rounded(cosine) * odd) + rounded(sine) * even};
}

INLINE bool is_ordinary_angle(real x) { return has_exponent_within(x, SLIGHT, HIGHEST_EXPONENT + 1); }

NOINLINE static pair sine_of_size(real x, int quarter_turns) { return sine_kernel(reduce(x), quarter_turns); }

NOINLINE real sinl(real x) {
    if (is_ordinary_angle(x)) return joined_with_sign(sine_of_size(x, 0), x);
    return isfinite(x) ? inexact(x) : no_angle(x);
}

NOINLINE real cosl(real x) { return is_ordinary_angle(x) ? joined(sine_of_size(x, 1)) : isfinite(x) ? 1 : no_angle(x); }

/* Gives the sine. */
NOINLINE static pair sine_and_cosine(real x, pair *cosine) {
    struct angle angle = reduce(x);
    *cosine = sine_kernel(angle, 1);
    return times_exactly(sine_kernel(angle, 0), sign_of(x));
}

NOINLINE void sincosl(real x, real *sine, real *cosine) {
    if (!is_ordinary_angle(x)) {
        *sine = sinl(x), *cosine = cosl(x);
        return;
    }
    pair second, first = sine_and_cosine(x, &second);
    *sine = joined(first), *cosine = joined(second);
}

NOINLINE real tanl(real x) {
    if (!is_ordinary_angle(x)) return sinl(x);
    pair cosine, sine = sine_and_cosine(x, &cosine);
    return joined(quotient(normalised(sine), normalised(cosine)));
}

/* For short pairs with 0 <= y <= x. With c the nearest multiple of 1/128 to y/x,
 * atan(y/x) = atan(c) + atan((y - cx) / (x + cy)). c is so short that the high parts of those two are exact. */
INLINE pair first_octant(pair y, pair x) {
    struct steps step = nearest(y.high * 128 / x.high);
    double c = step.value * (1. / 128);
    pair above = {y.high - c * x.high, y.low - c * x.low}, below = {x.high + c * y.high, x.low + c * y.low};
    pair sum = ordered_add(arctangents[step.count], quotient(above, below));
    double r = rounded(above) / rounded(below), second = r * r;
    double rest = r * second * ((-1. / 3 + second * (1. / 5)) + second * second * (-1. / 7 + second * (1. / 9)));
    return (pair){sum.high, sum.low + rest};
}

/* The angle of the point (x, y), or of (-x, y). */
NOINLINE static pair angle_of(struct size y, struct size x, bool is_left) {
    /* By octant, from the right: a, pi/2 - a, pi/2 + a, pi - a. */
    static const struct { double half_turns, sign; } octants[2][2] = {{{0, 1}, {0.5, -1}}, {{1, -1}, {0.5, 1}}};
    struct sides sides = sides_of(x, y);
    return ordered_add(
        times_exactly(PI, octants[is_left][sides.is_swapped].half_turns),
        times_exactly(first_octant(sides.smaller, sides.larger), octants[is_left][sides.is_swapped].sign));
}

NOINLINE real atanl(real x) {
    if (!is_ordinary_angle(x) && !isinf(x)) return inexact(x);
    return joined_with_sign(angle_of(size_of(x), (struct size){1UL << 63, 0}, false), x);
}

/* For any number. Zero is taken as far below all others, and infinity as far above. */
static struct size extreme_size(real x) {
    return is_ordinary(x) ? normal_size(x) : (struct size){1UL << 63, x == 0 ? -20000 : 20000};
}

NOINLINE static real extreme_atan2(real y, real x) {
    if (isnan(x) || isnan(y)) return x + y;
    if (y == 0) return signbit(x) ? joined_with_sign(PI, y) : y;
    struct size rise = extreme_size(y), run = extreme_size(x);
    if (rise.exponent - run.exponent < SLIGHT && x > 0) return inexact(y / x);
    return joined_with_sign(angle_of(rise, run, signbit(x)), y);
}

NOINLINE real atan2l(real y, real x) {
    if (!is_normal(x) || !is_normal(y) || UNLIKELY(raw_exponent(y) - raw_exponent(x) < SLIGHT))
        return extreme_atan2(y, x);
    return joined_with_sign(angle_of(size_of(y), size_of(x), has_sign_bit(x)), y);
}

/* sqrt(1 - x^2), for a short x in [0, 1). 1 - x is exact unless x is so small that the root does not count. */
INLINE pair other_side(pair x) {
    return root(product(reshortened((pair){1 - x.high, -x.low}), short_pair((pair){1 + x.high, x.low})));
}

/* The angle in the first quadrant that has this sine and cosine. With `a` a whole number of steps near it, that is
 * a + asin(sine * cos a - cosine * sin a). */
INLINE struct angle angle_on_circle(pair sine, pair cosine) {
    /* The angle is pi / 4 + asin(gap / sqrt 2), which this gives to a twentieth of a step. */
    double gap = sine.high - cosine.high, square = gap * gap;
    long steps = (long)((QUARTER_TURN / 2 + 0.5 + gap * 115.35) + gap * square * (8.52 + square * 4.10));
    pair ahead = product(sine, cosines[steps]), behind = product(cosine, cosines[QUARTER_TURN - steps]);
    pair rest = {ahead.high - behind.high, ahead.low - behind.low};
    double r = rounded(rest), second = r * r;
    rest.low += r * second * (1. / 6 + second * (3. / 40 + second * (5. / 112)));
    return (struct angle){(unsigned)steps, rest};
}

INLINE pair in_radians(double steps, pair rest) {
    return ordered_add((pair){steps * SINE_STEP_HIGH, steps * (SINE_STEP_MIDDLE + SINE_STEP_LOW)}, rest);
}

COLD static real no_arc(real x) { return isnan(x) ? x + x : domain_error(); }

NOINLINE real asinl(real x) {
    if (!has_exponent_within(x, SLIGHT, 0))
        return raw_exponent(x) < 0 ? inexact(x) : magnitude(x) == 1 ? joined_with_sign(PI, x) / 2 : no_arc(x);
    struct angle angle = angle_on_circle(short_size(x), other_side(short_size(x)));
    return joined_with_sign(in_radians(angle.steps, angle.rest), x);
}

NOINLINE real acosl(real x) {
    if (!has_exponent_within(x, VANISHING, 0))
        return raw_exponent(x) < 0 ? joined(PI) / 2 : x == 1 ? 0 : x == -1 ? joined(PI) : no_arc(x);
    struct angle angle = angle_on_circle(other_side(short_size(x)), short_size(x));
    double sign = sign_of(x);
    return joined(in_radians((1 - sign) * QUARTER_TURN + sign * angle.steps, times_exactly(angle.rest, sign)));
}
