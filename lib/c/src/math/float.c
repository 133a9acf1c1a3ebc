/* Mathematics for float. A double has bits to spare, so the functions need only short series and no pairs, and
 * rare arguments round the double's answer. */
#define REAL_BITS 32
#include "double_tables.h"
#include "integers.h"
#include "pieces.h"

#include "generic/exact.h"

/* 2^(steps / 128), for a result in the range of floats. */
INLINE double exp_of_steps(double steps) {
    static const double unit = M_LN2 / EXP_STEPS;
    struct whole whole = nearest_whole(steps);
    double r = steps - whole.value;
    double power = from_bits(bits_of(__klc_exp_table[whole.number & (EXP_STEPS - 1)].high) +
                             ((uint64_t)(whole.number >> EXP_STEP_BITS) << 52));
    return power * ((1 + r * unit) + r * r * (unit * unit / 2 + r * (unit * unit * unit / 6)));
}

INLINE double wide_exp(double x) { return exp_of_steps(x * (EXP_STEPS / M_LN2)); }

NOINLINE float expf(float x) { return LIKELY(magnitude(x) < 87) ? (float)wide_exp(x) : narrowed(exp(x)); }
NOINLINE float exp2f(float x) {
    return LIKELY(magnitude(x) < 126) ? (float)exp_of_steps((double)x * EXP_STEPS) : narrowed(exp2(x));
}
NOINLINE float exp10f(float x) {
    return LIKELY(magnitude(x) < 37) ? (float)exp_of_steps(x * (M_LN10 * EXP_STEPS / M_LN2)) : narrowed(exp10(x));
}

static inline bool has_logarithm(float x) { return LIKELY(bits_of_float(x) - 1 < bits_of_float(FLT_MAX)); }

INLINE double wide_log(double x) {
    struct log_argument reduced = reduce_for_log(x);
    double r = reduced.r, square = r * r, known = reduced.exponent * M_LN2 + (reduced.entry->high + reduced.entry->low);
    return (known + r) + square * ((-1. / 2 + r * (1. / 3)) + square * (-1. / 4 + r * (1. / 5)));
}

NOINLINE float logf(float x) { return (float)(has_logarithm(x) ? wide_log(x) : log(x)); }
NOINLINE float log2f(float x) { return (float)(has_logarithm(x) ? wide_log(x) * M_LOG2E : log2(x)); }
NOINLINE float log10f(float x) { return (float)(has_logarithm(x) ? wide_log(x) * M_LOG10E : log10(x)); }

NOINLINE float powf(float x, float y) {
    if (has_logarithm(x)) {
        double steps = wide_log(x) * (y * (EXP_STEPS / M_LN2));
        if (LIKELY(fabs(steps) < 125 * EXP_STEPS)) return (float)exp_of_steps(steps);
    }
    return narrowed(pow(x, y));
}

/* steps * pi / 64 + r radians. */
struct angle {
    unsigned steps;
    double r;
};

/* The step is in two parts, of which the first is so short that its multiples are exact. That is enough below 2^19,
 * where no float is nearer to a multiple of pi / 2 than 2^-28. */
INLINE struct angle reduce(float x) {
    static const double high = 0x1.921fb54p-5, low = M_PIl / SINE_STEPS - high;
    struct whole steps = nearest_whole(x * (SINE_STEPS / M_PI));
    return (struct angle){steps.number, (x - steps.value * high) - steps.value * low};
}

INLINE double sine_of(struct angle angle, int quarter_turns) {
    const struct sine_entry *a = &__klc_sine_table[(angle.steps + quarter_turns * (SINE_STEPS / 2)) % (2 * SINE_STEPS)];
    double r = angle.r, square = r * r;
    double cosine = 1 + square * (-1. / 2 + square * (1. / 24)),
           sine = r + r * square * (-1. / 6 + square * (1. / 120));
    return a->high * cosine + (a->cosine_power + a->cosine_rest) * sine;
}

static inline bool is_ordinary_angle(float x) { return is_size_within(x, 0x1p-60, 0x1p19); }

NOINLINE float sinf(float x) { return (float)(is_ordinary_angle(x) ? sine_of(reduce(x), 0) : sin(x)); }
NOINLINE float cosf(float x) { return (float)(is_ordinary_angle(x) ? sine_of(reduce(x), 1) : cos(x)); }

NOINLINE void sincosf(float x, float *sine, float *cosine) {
    if (!is_ordinary_angle(x)) {
        *sine = sinf(x), *cosine = cosf(x);
        return;
    }
    struct angle angle = reduce(x);
    float first = (float)sine_of(angle, 0), second = (float)sine_of(angle, 1);
    *sine = first, *cosine = second;
}

NOINLINE float tanf(float x) {
    return (float)(is_ordinary_angle(x) ? sine_of(reduce(x), 0) / sine_of(reduce(x), 1) : tan(x));
}

NOINLINE float atanf(float x) {
    return (float)(is_size_within(x, 0x1p-20, 63.5) ? copysign(rough_look_up(fabs(x), ATAN_PIECES), x) : atan(x));
}

NOINLINE float atan2f(float y, float x) {
    double rise = fabs(y), run = fabs(x), ratio = MIN(rise, run) / MAX(rise, run);
    if (!is_within(ratio, 0x1p-100, 2) || UNLIKELY(isunordered(x, y))) return narrowed(atan2(y, x));
    struct octant octant = octant_of(rise > run, bits_of_float(x) >> 31);
    return with_sign((float)(octant.half_turns * M_PI + octant.sign * rough_look_up(ratio, ATAN_PIECES)), y);
}

NOINLINE float asinf(float x) {
    return (float)(is_size_within(x, 0x1p-20, ASIN_LIMIT) ? copysign(rough_look_up(fabs(x), ASIN_PIECES), x) : asin(x));
}

NOINLINE float acosf(float x) {
    if (!is_size_within(x, 0x1p-40, ASIN_LIMIT)) return (float)acos(x);
    return (float)(M_PI_2 - copysign(rough_look_up(fabs(x), ASIN_PIECES), x));
}

NOINLINE float tanhf(float x) {
    return (float)(is_size_within(x, 0x1p-20, 19.5) ? copysign(rough_look_up(fabs(x), TANH_PIECES), x) : tanh(x));
}

NOINLINE float erff(float x) {
    return (float)(is_size_within(x, 0x1p-40, 6) ? copysign(rough_look_up(fabs(x), ERF_PIECES), x) : erf(x));
}

NOINLINE float cbrtf(float x) {
    if (!is_size_within(x, DBL_MIN, INFINITY)) return x + x;
    struct cube cube = reduce_for_cbrt(x);
    return (float)(rough_look_up(cube.rest, CBRT_PIECES) * cube.factor);
}

/* These subtract from e^x or add to 1, so the argument must be large enough to leave the bits of a float. */
NOINLINE float expm1f(float x) { return is_size_within(x, 0x1p-8, 87) ? (float)(wide_exp(x) - 1) : narrowed(expm1(x)); }
NOINLINE float sinhf(float x) {
    return is_size_within(x, 0x1p-8, 87) ? (float)((wide_exp(x) - wide_exp(-x)) * 0.5) : narrowed(sinh(x));
}
NOINLINE float coshf(float x) {
    return LIKELY(magnitude(x) < 87) ? (float)((wide_exp(x) + wide_exp(-x)) * 0.5) : narrowed(cosh(x));
}
NOINLINE float log1pf(float x) {
    return (float)(has_logarithm(1 + x) && LIKELY(magnitude(x) > 0x1p-20f) ? wide_log(1.0 + x) : log1p(x));
}
NOINLINE float asinhf(float x) {
    if (!is_size_within(x, 0x1p-14, INFINITY)) return (float)asinh(x);
    return with_sign((float)wide_log(fabs(x) + __builtin_sqrt((double)x * x + 1)), x);
}
NOINLINE float acoshf(float x) {
    return (float)(is_within(x, 1, INFINITY) ? wide_log(x + __builtin_sqrt((double)x * x - 1)) : acosh(x));
}
NOINLINE float atanhf(float x) {
    return (float)(is_size_within(x, 0x1p-14, 1) ? wide_log((1.0 + x) / (1.0 - x)) * 0.5 : atanh(x));
}

float hypotf(float x, float y) {
    double square = (double)x * x + (double)y * y;
    return LIKELY(square < 0x1p255) ? (float)__builtin_sqrt(square) : narrowed(hypot(x, y));
}
NOINLINE float erfcf(float x) {
    if (is_within(x, 0.5, 9)) return (float)(wide_exp((double)x * -x) * rough_look_up(x, ERFC_PIECES));
    if (x < 0.5f && is_size_within(x, 0x1p-40, 6)) return (float)(1 - copysign(rough_look_up(fabs(x), ERF_PIECES), x));
    return narrowed(erfc(x));
}

float tgammaf(float x) { return narrowed(tgamma(x)); }
float lgammaf(float x) { return narrowed(lgamma(x)); }
float lgammaf_r(float x, int *sign) { return narrowed(lgamma_r(x, sign)); }
