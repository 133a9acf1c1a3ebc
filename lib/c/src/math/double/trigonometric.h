/* The circular functions and their inverses. */
#pragma once
#include "../double_tables.h"
#include "../generic/unusual.h"
#include "../integers.h"
#include "constants.h"
#include "look_up.h"

/* steps * pi / 64 + rest radians. The rest is not normalised. */
struct angle {
    unsigned steps;
    pair rest;
};

NOINLINE static struct angle reduce_exactly(double x) {
    struct turns turns = __klc_to_turns(unpack_double(x), x < 0, SINE_STEP_BITS + 1);
    uint64_t radians = (uint64_t)((turns.rest >> 64) * WHOLE_PI >> 64);
    double unit = (1 - 2 * turns.is_negative) * power_of_two(turns.exponent + 67);
    /* A double holds all but the last 11 bits. */
    return (struct angle){turns.steps, {(long)(radians >> 11) * (unit * 0x1p11), (long)(radians & 0x7ff) * unit}};
}

/* Takes away the middle and low parts of so many steps. If x is the smaller term of the sum, that is exact. */
INLINE pair less_steps(double x, double steps) {
    pair rest = ordered_sum(x, steps * -SINE_STEP_MIDDLE);
    return (pair){rest.high, rest.low - steps * SINE_STEP_LOW};
}

/* Cody and Waite's reduction: the step is in three parts, of which two are so short that their multiples are exact. */
INLINE struct angle reduce(double x) {
    if (UNLIKELY(magnitude(x) > 0x1p30)) return reduce_exactly(x);
    struct whole steps = nearest_whole(x * (SINE_STEPS / M_PI));
    pair rest;
    if (LIKELY(magnitude(x) < 0x1p19)) {
        rest = less_steps(x - steps.value * SINE_STEP_HIGH, steps.value);
    } else {
        /* There are so many steps that their number must be cut in two as well. */
        double many = nearest_whole(steps.value * 0x1p-16).value * 0x1p16, few = steps.value - many;
        pair most = less_steps((x - many * SINE_STEP_HIGH) - few * SINE_STEP_HIGH, many);
        rest = less_steps(most.high, few);
        rest.low += most.low;
    }
    /* So near a whole number of steps that the three parts are too few. */
    if (UNLIKELY(magnitude(rest.high) < magnitude(x) * 0x1p-44)) return reduce_exactly(x);
    return (struct angle){steps.number, rest};
}

/* sin(a + r) = sin a + r cos a + sin a (cos r - 1) + cos a (sin r - r). The table has cos a as a power of two, whose
 * product with r is exact, and a rest (Harrison, Kubaska, Story and Tang, 1999). */
INLINE pair sine_kernel(struct angle angle, int quarter_turns) {
    unsigned steps = angle.steps + quarter_turns * (SINE_STEPS / 2);
    const struct sine_entry *a = &__klc_sine_table[steps % (2 * SINE_STEPS)];
    double r = rounded(angle.rest);
    /* cos r - 1 and (sin r - r) / r, side by side. */
    two_doubles second = {r * r, r * r}, fourth = second * second;
    two_doubles series =
        second * ((two_doubles){-1. / 2, -1. / 6} + second * (two_doubles){1. / 24, 1. / 120}) +
        fourth * second * ((two_doubles){-1. / 720, -1. / 5040} + second * (two_doubles){1. / 40320, 0});
    pair sum = ordered_sum(a->high, a->cosine_power * angle.rest.high);
    double curve = a->high * series[0] + (a->cosine_power + a->cosine_rest) * r * series[1];
    return (pair){sum.high, ((a->low + a->cosine_power * angle.rest.low) + sum.low + a->cosine_rest * r) + curve};
}

static inline bool is_ordinary_angle(double x) { return is_size_within(x, NEGLIGIBLE, INFINITY); }

NOINLINE double sin(double x) {
    return is_ordinary_angle(x) ? rounded(sine_kernel(reduce(x), 0)) : isfinite(x) ? x : no_angle(x);
}

NOINLINE double cos(double x) {
    return is_ordinary_angle(x) ? rounded(sine_kernel(reduce(x), 1)) : isfinite(x) ? 1 : no_angle(x);
}

NOINLINE void sincos(double x, double *sine, double *cosine) {
    if (!is_ordinary_angle(x)) {
        *sine = sin(x), *cosine = cos(x);
        return;
    }
    struct angle angle = reduce(x);
    double first = rounded(sine_kernel(angle, 0)), second = rounded(sine_kernel(angle, 1));
    *sine = first, *cosine = second;
}

NOINLINE double tan(double x) {
    if (!is_ordinary_angle(x)) return sin(x);
    struct angle angle = reduce(x);
    return rounded(quotient(sine_kernel(angle, 0), sine_kernel(angle, 1)));
}

/* half_turns * pi + sign * angle, which is the angle reflected into another octant. */
INLINE double reflected(pair angle, double half_turns, double sign) {
    pair sum = ordered_sum(half_turns * PI.high, sign * angle.high);
    return sum.high + ((sum.low + half_turns * PI.low) + sign * angle.low);
}

NOINLINE double atan(double x) {
    if (is_size_within(x, NEGLIGIBLE, 63.5)) return with_sign(rounded(look_up(magnitude(x), ATAN_PIECES)), x);
    if (!(magnitude(x) > 1)) return x;
    /* atan x = pi / 2 - atan(1 / x) */
    double t = 1 / MIN(magnitude(x), HUGE_POWER), second = t * t;
    double rest = t * second * ((-1. / 3 + second * (1. / 5)) + second * second * (-1. / 7 + second * (1. / 9)));
    return with_sign(reflected((pair){t, rest}, 0.5, -1), x);
}

NOINLINE double atan2(double y, double x) {
    double rise = magnitude(y), run = magnitude(x), smaller = MIN(rise, run), larger = MAX(rise, run);
    if (!is_within(rise + run, 1e-100, 1e100) || (UNLIKELY(smaller < 1e-150) && smaller != 0)) return atan2l(y, x);
    struct octant octant = octant_of(rise > run, bits_of(x) >> 63);
    pair slope = quotient(single(smaller), single(larger)), angle = look_up_parts(smaller / larger, slope, ATAN_PIECES);
    return with_sign(reflected(angle, octant.half_turns, octant.sign), y);
}

/* acos(1 - t) = sqrt(2t) * (1 + t / 12 + 3t^2 / 160 + ...), for t up to 1/64. */
NOINLINE static pair acos_near_one(double t) {
    if (t == 0) return single(0);
    pair side = root(single(2 * t));
    double second = t * t, first_half = (1. / 12 + t * (3. / 160)) + second * (5. / 896 + t * (35. / 18432));
    double last_half = (63. / 90112 + t * (231. / 851968)) + second * (143. / 1310720);
    return (pair){side.high, side.low + rounded(side) * t * (first_half + second * second * last_half)};
}

NOINLINE double asin(double x) {
    double size = magnitude(x);
    if (is_size_within(x, NEGLIGIBLE, ASIN_LIMIT)) return with_sign(rounded(look_up(size, ASIN_PIECES)), x);
    if (!(size >= ASIN_LIMIT)) return x;
    return size > 1 ? domain_error() : with_sign(reflected(acos_near_one(1 - size), 0.5, -1), x);
}

NOINLINE double acos(double x) {
    double size = magnitude(x), sign = with_sign(1, x);
    if (is_size_within(x, 0x1p-60, ASIN_LIMIT)) return reflected(look_up(size, ASIN_PIECES), 0.5, -sign);
    if (size < ASIN_LIMIT) return PI.high / 2;
    if (!(size <= 1)) return isnan(x) ? x + x : domain_error();
    return reflected(acos_near_one(1 - size), (1 - sign) / 2, sign);
}
