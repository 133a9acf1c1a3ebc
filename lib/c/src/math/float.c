/* Mathematics for float. A double has bits to spare, so the functions need only short series and no pairs, and
 * rare arguments round the double's answer. */
#define REAL_BITS 32
#include "double_tables.h"
#include "float_tables.h"
#include "integers.h"
#include "pieces.h"
#include "series.h"

#include "generic/exact.h"

/* As is_size_within, without waiting for the conversion to double. */
INLINE bool is_sized(float x, float low, float high) {
    uint32_t first = bits_of_float(low) << 1, last = bits_of_float(high) << 1;
    return LIKELY((bits_of_float(x) << 1) - first < last - first);
}

/* 2^x, for a result in the range of floats. */
INLINE double wide_exp2(double x) {
    static const double unit = M_LN2;
    struct whole steps = nearest_multiple(x, 1. / EXP_STEPS);
    double r = x - steps.value;
    uint64_t power;
    __builtin_memcpy(&power, &__klc_exp_table[steps.number & (EXP_STEPS - 1)].high, sizeof power);
    power += (uint64_t)((unsigned)steps.number >> EXP_STEP_BITS) << 52;
    return from_bits(power) * ((1 + r * unit) + r * r * (unit * unit / 2 + r * (unit * unit * unit / 6)));
}

INLINE double wide_exp(double x) { return wide_exp2(x * M_LOG2E); }

NOINLINE float expf(float x) { return is_sized(x, 0, 87) ? (float)wide_exp(x) : narrowed(exp(x)); }
NOINLINE float exp2f(float x) { return is_sized(x, 0, 126) ? (float)wide_exp2(x) : narrowed(exp2(x)); }
NOINLINE float exp10f(float x) {
    return is_sized(x, 0, 37) ? (float)wide_exp2(x * (M_LN10 / M_LN2)) : narrowed(exp10(x));
}

static inline bool is_positive_normal(float x) {
    return LIKELY(bits_of_float(x) - bits_of_float(FLT_MIN) < bits_of_float(INFINITY) - bits_of_float(FLT_MIN));
}

/* As reduce_for_log. */
INLINE struct log_argument reduce_float_for_log(float x) {
    uint64_t bits = bits_of_float(x);
    return (struct log_argument){(long)(bits >> 23) - 127, (long)(bits << 49), ((bits >> 14 & 511) + 1) / 2};
}

INLINE double wide_log2(struct log_argument x) {
    static const double unit = M_LN2;
    const struct rough_tangent *tangent = &rough_tangents[x.index];
    double t = x.offset * tangent->slope, square = t * t;
    double first = rough_log_terms[0] * unit + t * (rough_log_terms[1] * unit * unit);
    return ((x.exponent + tangent->value) + t) + square * (first + square * (rough_log_terms[2] * unit * unit * unit));
}

INLINE double wide_log(double x) { return wide_log2(reduce_for_log(x)) * M_LN2; }

INLINE float log_in_base(float x, double log_of_two) {
    if (is_positive_normal(x)) return (float)(wide_log2(reduce_float_for_log(x)) * log_of_two);
    return (float)(log2(x) * log_of_two);
}

NOINLINE float logf(float x) { return log_in_base(x, M_LN2); }
NOINLINE float log2f(float x) { return log_in_base(x, 1); }
NOINLINE float log10f(float x) { return log_in_base(x, M_LN2 / M_LN10); }

NOINLINE float powf(float x, float y) {
    /* With such a power, the number of steps fits an int. */
    if (LIKELY(is_positive_normal(x) && is_sized(y, 0, 0x1p16f))) {
        double exponent = wide_log2(reduce_float_for_log(x)) * y;
        int steps = nearest_multiple(exponent, 1. / EXP_STEPS).number;
        if (LIKELY(steps + 125U * EXP_STEPS < 250 * EXP_STEPS)) return (float)wide_exp2(exponent);
    }
    return narrowed(pow(x, y));
}

/* (steps + r) * pi / 256 radians. */
struct angle {
    unsigned steps;
    double r;
};

INLINE struct angle reduce_small(float x) {
    /* The first part of the factor is so short that its product with a float is exact. */
    static const double high = 0x1.45f306ep6, low = HALF_TURN / M_PIl - high;
    struct whole steps = nearest_whole(x * high);
    return (struct angle){steps.number, (x * high - steps.value) + x * low};
}

INLINE struct angle reduce_large(float x) {
    const struct steps_per_radian *factor = &steps_per_radian[raw_exponent(x) - FIRST_LARGE_EXPONENT];
    struct whole steps = nearest_whole(x * factor->high + x * factor->middle);
    return (struct angle){steps.number, ((x * factor->high - steps.value) + x * factor->middle) + x * factor->low};
}

/* The sine and cosine: f(a + r) = f(a) cos r + f'(a) sin r. */
INLINE two_doubles sine_kernel(struct angle angle) {
    static const double unit = M_PI / HALF_TURN;
    const struct sine_entry *value = &__klc_sine_table[angle.steps % TURN], *slope = value + QUARTER_TURN;
    two_doubles r = both(angle.r), square = r * r;
    two_doubles cosine = square * (ROUGH_COSINE_TERM * unit * unit) + 1;
    two_doubles sine_over_r = square * (ROUGH_SINE_TERM * unit * unit * unit) + unit;
    return (value->high + value->low) * cosine + (slope->high + slope->low) * r * sine_over_r;
}

/* Only the `wanted` one may raise underflow. */
INLINE two_doubles sine_and_cosine(float x, int wanted) {
    struct angle angle;
    if (is_sized(x, FLT_MIN, 1 << FIRST_LARGE_EXPONENT))
        angle = reduce_small(x);
    else if (is_sized(x, 1, INFINITY))
        angle = reduce_large(x);
    else
        return isfinite(x) ? (two_doubles){wanted == SINE ? inexact(x) : x, 1} : both(sin(x));
    /* Rounding in one direction may pass the nearest step, and leave the kernel too far to go. */
    if (UNLIKELY(angle.r * angle.r > 0.3)) return (two_doubles){sin(x), cos(x)};
    return sine_kernel(angle);
}

NOINLINE float sinf(float x) { return (float)sine_and_cosine(x, SINE)[SINE]; }
NOINLINE float cosf(float x) { return (float)sine_and_cosine(x, COSINE)[COSINE]; }

NOINLINE void sincosf(float x, float *sine, float *cosine) {
    two_doubles point = sine_and_cosine(x, SINE);
    *sine = (float)point[SINE], *cosine = (float)point[COSINE];
}

NOINLINE float tanf(float x) {
    two_doubles point = sine_and_cosine(x, SINE);
    return (float)(point[SINE] / point[COSINE]);
}

/* A function for which f(-x) = -f(x). */
INLINE double odd_look_up(double x, struct pieces pieces) { return copysign(rough_look_up(fabs(x), pieces), x); }

NOINLINE float atanf(float x) {
    return is_sized(x, 0x1p-20f, 63.5f) ? (float)odd_look_up(x, ATAN_PIECES) : inexact(atan(x));
}

NOINLINE float atan2f(float y, float x) {
    if (!is_sized(x, 0x1p-60f, 0x1p60f) || !is_sized(y, 0x1p-60f, 0x1p60f)) return inexact(narrowed(atan2(y, x)));
    double rise = fabs(y), run = fabs(x), ratio = MIN(rise, run) / MAX(rise, run);
    struct octant octant = octant_of(rise > run, bits_of_float(x) >> 31);
    return with_sign((float)(octant.half_turns * M_PI + octant.sign * rough_look_up(ratio, ATAN_PIECES)), y);
}

NOINLINE float asinf(float x) {
    return is_sized(x, 0x1p-20f, ASIN_LIMIT) ? (float)odd_look_up(x, ASIN_PIECES) : inexact(asin(x));
}

NOINLINE float acosf(float x) {
    if (!is_sized(x, 0x1p-40f, ASIN_LIMIT)) return (float)acos(x);
    return (float)(M_PI_2 - odd_look_up(x, ASIN_PIECES));
}

NOINLINE float tanhf(float x) {
    return is_sized(x, 0x1p-20f, 19.5) ? (float)odd_look_up(x, TANH_PIECES) : inexact(tanh(x));
}

NOINLINE float erff(float x) { return is_sized(x, 0x1p-40f, 6) ? (float)odd_look_up(x, ERF_PIECES) : inexact(erf(x)); }

NOINLINE float cbrtf(float x) {
    if (!is_sized(x, FLT_TRUE_MIN, INFINITY)) return x + x;
    struct cube cube = reduce_for_cbrt(x);
    return (float)(rough_look_up(cube.rest, CBRT_PIECES) * cube.factor);
}

/* These subtract from e^x or add to 1, so the argument must be large enough to leave the bits of a float. */
NOINLINE float expm1f(float x) {
    return is_sized(x, 0x1p-8f, 87) ? (float)(wide_exp(x) - 1) : inexact(narrowed(expm1(x)));
}
NOINLINE float sinhf(float x) {
    return is_sized(x, 0x1p-8f, 87) ? (float)((wide_exp(x) - wide_exp(-x)) * 0.5) : inexact(narrowed(sinh(x)));
}
NOINLINE float coshf(float x) {
    return LIKELY(magnitude(x) < 87) ? (float)((wide_exp(x) + wide_exp(-x)) * 0.5) : narrowed(cosh(x));
}
NOINLINE float log1pf(float x) {
    return is_sized(x, 0x1p-20f, INFINITY) && LIKELY(x > -1) ? (float)wide_log(1.0 + x) : inexact(log1p(x));
}
NOINLINE float asinhf(float x) {
    if (!is_sized(x, 0x1p-14f, INFINITY)) return inexact(asinh(x));
    return with_sign((float)wide_log(fabs(x) + __builtin_sqrt((double)x * x + 1)), x);
}
NOINLINE float acoshf(float x) {
    return (float)(is_within(x, 1, INFINITY) ? wide_log(x + __builtin_sqrt((double)x * x - 1)) : acosh(x));
}
NOINLINE float atanhf(float x) {
    return is_sized(x, 0x1p-14f, 1) ? (float)(wide_log((1.0 + x) / (1.0 - x)) * 0.5) : inexact(atanh(x));
}

float hypotf(float x, float y) {
    double square = (double)x * x + (double)y * y;
    return LIKELY(square < 0x1p255) ? (float)__builtin_sqrt(square) : narrowed(hypot(x, y));
}
NOINLINE float erfcf(float x) {
    if (is_within(x, 0.5, 9)) return (float)(wide_exp((double)x * -x) * rough_look_up(x, ERFC_PIECES));
    if (x < 0.5f && is_sized(x, 0x1p-40f, 6)) return (float)(1 - odd_look_up(x, ERF_PIECES));
    return narrowed(erfc(x));
}

float tgammaf(float x) { return narrowed(tgamma(x)); }
float lgammaf(float x) { return narrowed(lgamma(x)); }
float lgammaf_r(float x, int *sign) { return narrowed(lgamma_r(x, sign)); }
