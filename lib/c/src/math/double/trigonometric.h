/* The circular functions and their inverses. */
#pragma once
#include "../double_tables.h"
#include "../generic/unusual.h"
#include "../integers.h"
#include "../series.h"
#include "constants.h"
#include "look_up.h"

/* steps * pi / 256 + r radians. `parts` is r more precisely, with a high part whose product with the table's adds to
 * the table's exactly. */
struct angle {
    unsigned steps;
    double r;
    pair parts;
};

/* The rest is most - little. */
INLINE struct angle angle_of(unsigned steps, double most, double little) {
    double high = nearest_multiple(most, 0x1p-26).value;
    return (struct angle){steps, most - little, {high, (most - high) - little}};
}

/* The same, keeping the relative precision of a tiny rest. That matters only beside an axis, where the table has 0 and
 * 1, and so any high part will do. */
INLINE struct angle precise_angle(unsigned steps, pair rest) {
    if (steps % QUARTER_TURN) return angle_of(steps, rest.high, -rest.low);
    return (struct angle){steps, rounded(rest), rest};
}

/* For any finite x that is not negligible. */
INLINE struct angle reduce_exactly(double x) {
    if (magnitude(x) < M_PI / TURN) return precise_angle(0, single(x));
    struct turns turns = __klc_to_turns(unpack_double(x), x < 0, TURN_BITS);
    uint64_t radians = (uint64_t)((turns.rest >> 64) * WHOLE_PI >> 64);
    double unit = (1 - 2 * turns.is_negative) * power_of_two(turns.exponent + 67);
    /* A double holds all but the last 11 bits. */
    return precise_angle(turns.steps, (pair){(long)(radians >> 11) * (unit * 0x1p11), (long)(radians & 0x7ff) * unit});
}

/* The quick reduction errs by 2^-76 at most, which is too much for a sine or cosine below this. */
#define NEAR_ZERO 0x1p-14

static inline bool reduces_quickly(double x) { return is_size_within(x, NEAR_ZERO, 0x1p29); }
static inline bool is_clear_of_zero(double x) { return magnitude(x) > NEAR_ZERO; }

/* Cody and Waite's reduction: the step is in parts, and all but the last are so short that their multiples are exact.
 * More steps need more parts. */
INLINE struct angle reduce_quickly(double x) {
    struct whole steps = nearest_whole(x * (HALF_TURN / M_PI));
    double count = steps.value, most, little;
    if (LIKELY(is_size_within(x, 0, 0x1p10))) {
        most = x - count * SINE_STEP_HIGH;
        little = count * SINE_STEP_LOW;
    } else {
        most = ((x - count * SINE_STEP_1) - count * SINE_STEP_2) - count * SINE_STEP_3;
        little = count * SINE_STEP_4;
    }
    return angle_of(steps.number, most, little);
}

/* A sine and a cosine, as pairs, in the two lanes of vectors. */
struct point {
    two_doubles high, low;
};

INLINE pair coordinate(struct point point, int lane) { return (pair){point.high[lane], point.low[lane]}; }

/* f(a + r) = f(a) + f'(a) r + f(a) (cos r - 1) + f'(a) (sin r - r), where f is either function. */
INLINE struct point sine_kernel(struct angle angle) {
    const struct sine_entry *value = &__klc_sine_table[angle.steps % TURN], *slope = value + QUARTER_TURN;
    /* (sin r - r) / r and cos r - 1, side by side. */
    two_doubles second = both(angle.r * angle.r);
    two_doubles series =
        second * (two_doubles){-1. / 6, -1. / 2} +
        second * second * ((two_doubles){1. / 120, 1. / 24} + second * (two_doubles){-1. / 5040, -1. / 720});
    two_doubles high = both(angle.parts.high), low = both(angle.parts.low + angle.r * series[SINE]);
    two_doubles most = (value->low + slope->low * high) +
                       (value->high + value->low) * __builtin_shufflevector(series, series, COSINE, COSINE);
    return (struct point){value->high + slope->high * high, most + (slope->high + slope->low) * low};
}

/* The sine and cosine of any x. */
NOINLINE static two_doubles careful_sine_and_cosine(double x) {
    if (!is_size_within(x, NEGLIGIBLE, INFINITY)) return isfinite(x) ? (two_doubles){inexact(x), 1} : both(no_angle(x));
    struct point point = sine_kernel(reduce_exactly(x));
    return point.high + point.low;
}

INLINE double sine_or_cosine(double x, int lane) {
    if (LIKELY(reduces_quickly(x))) {
        /* A cosine is the sine of a quarter turn more, and the first lane costs nothing to take. */
        struct angle angle = reduce_quickly(x);
        angle.steps += lane * QUARTER_TURN;
        double result = rounded(coordinate(sine_kernel(angle), SINE));
        if (LIKELY(is_clear_of_zero(result))) return result;
    }
    return lane == COSINE && magnitude(x) < NEGLIGIBLE ? 1 : careful_sine_and_cosine(x)[lane];
}

NOINLINE double sin(double x) { return sine_or_cosine(x, SINE); }
NOINLINE double cos(double x) { return sine_or_cosine(x, COSINE); }

NOINLINE void sincos(double x, double *sine, double *cosine) {
    if (LIKELY(reduces_quickly(x))) {
        struct point point = sine_kernel(reduce_quickly(x));
        two_doubles result = point.high + point.low;
        *sine = result[SINE], *cosine = result[COSINE];
        if (LIKELY(is_clear_of_zero(result[SINE] * result[COSINE]))) return;
    }
    *sine = sin(x), *cosine = cos(x);
}

/* The high parts make a guess before the low ones are known. What it leaves of the sine is then divided too. */
INLINE double tangent_of(struct point point) {
    pair sine = coordinate(point, SINE), cosine = coordinate(point, COSINE), divisor = short_pair(cosine);
    double guess = shortened(sine.high / cosine.high);
    return guess + (((sine.high - guess * divisor.high) + sine.low) - guess * divisor.low) / rounded(cosine);
}

NOINLINE double tan(double x) {
    if (LIKELY(reduces_quickly(x))) {
        struct point point = sine_kernel(reduce_quickly(x));
        if (LIKELY(is_clear_of_zero(point.high[SINE] * point.high[COSINE]))) return tangent_of(point);
    }
    return is_size_within(x, NEGLIGIBLE, INFINITY) ? tangent_of(sine_kernel(reduce_exactly(x))) : sin(x);
}

/* half_turns * pi + sign * angle, which is the angle reflected into another octant. */
INLINE double reflected(pair angle, double half_turns, double sign) {
    pair sum = ordered_sum(half_turns * PI.high, sign * angle.high);
    return sum.high + ((sum.low + half_turns * PI.low) + sign * angle.low);
}

NOINLINE double atan(double x) {
    if (is_size_within(x, NEGLIGIBLE, 63.5)) return with_sign(rounded(look_up(magnitude(x), ATAN_PIECES)), x);
    if (!(magnitude(x) > 1)) return inexact(x);
    /* atan x = pi / 2 - atan(1 / x) */
    double t = 1 / MIN(magnitude(x), HUGE_POWER), second = t * t;
    double rest = t * second * ((-1. / 3 + second * (1. / 5)) + second * second * (-1. / 7 + second * (1. / 9)));
    return with_sign(reflected((pair){t, rest}, 0.5, -1), x);
}

NOINLINE static double rare_atan2(double y, double x) {
    if (isunordered(x, y)) return x + y;
    if (y == 0) return with_sign(signbit(x) ? PI.high : 0, y);
    if (x == 0) return with_sign(PI.high / 2, y);
    return inexact(narrowed(atan2l(y, x)));
}

NOINLINE double atan2(double y, double x) {
    if (!is_size_within(x, 0x1p-400, 0x1p400) || !is_size_within(y, 0x1p-400, 0x1p400)) return rare_atan2(y, x);
    double rise = magnitude(y), run = magnitude(x), smaller = MIN(rise, run), larger = MAX(rise, run);
    struct octant octant = octant_of(rise > run, bits_of(x) >> 63);
    double ratio = smaller / larger;
    pair angle = single(ratio);
    if (LIKELY(ratio > 0x1p-64)) angle = look_up_parts(ratio, quotient(single(smaller), single(larger)), ATAN_PIECES);
    return with_sign(reflected(angle, octant.half_turns, octant.sign), y);
}

/* Below this, a series is quicker than the table. */
#define SMALL_SINE 0.125

NOINLINE double asin(double x) {
    double size = magnitude(x);
    if (is_size_within(x, SMALL_SINE, ASIN_LIMIT)) return with_sign(rounded(look_up(size, ASIN_PIECES)), x);
    if (is_size_within(x, NEGLIGIBLE, SMALL_SINE)) {
        double second = x * x, fourth = second * second;
        double middle = asin_terms[2] + second * asin_terms[3],
               last = (asin_terms[4] + second * asin_terms[5]) + fourth * asin_terms[6];
        return x + x * second * (asin_terms[0] + (second * asin_terms[1] + fourth * (middle + fourth * last)));
    }
    if (!(size >= ASIN_LIMIT)) return inexact(x);
    return size > 1 ? domain_error() : with_sign(reflected(arc_near_one(size), 0.5, -1), x);
}

NOINLINE double acos(double x) {
    double size = magnitude(x), sign = with_sign(1, x);
    if (is_size_within(x, 0x1p-60, ASIN_LIMIT)) return reflected(look_up(size, ASIN_PIECES), 0.5, -sign);
    if (size < ASIN_LIMIT) return PI.high / 2;
    if (!(size <= 1)) return isnan(x) ? x + x : domain_error();
    return reflected(arc_near_one(size), (1 - sign) / 2, sign);
}
