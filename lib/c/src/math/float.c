/* Mathematics for float. A double has bits to spare, so the common functions need only short series and no pairs, and
 * the rest round the double's answer. */
#define REAL_BITS 32
#include "double_tables.h"
#include "integers.h"

#include "generic/exact.h"

static float narrowed(double x) {
    float result = (float)x;
    if (UNLIKELY(!is_ordinary(result)) && isfinite(x) && x != 0) errno = ERANGE;
    return result;
}

/* 2^(steps / 128), for a result that is a normal float. */
INLINE float exp_of_steps(double steps) {
    struct whole whole = nearest_whole(steps);
    double r = (steps - whole.value) * (M_LN2 / EXP_STEPS);
    double power = from_bits(bits_of(__klc_exp_table[whole.number & (EXP_STEPS - 1)].high) +
                             ((uint64_t)(whole.number >> EXP_STEP_BITS) << 52));
    return (float)(power + power * r * (1 + r * (1. / 2 + r * (1. / 6))));
}

NOINLINE float expf(float x) {
    return LIKELY(magnitude(x) < 87) ? exp_of_steps(x * (EXP_STEPS / M_LN2)) : narrowed(exp(x));
}
NOINLINE float exp2f(float x) {
    return LIKELY(magnitude(x) < 126) ? exp_of_steps((double)x * EXP_STEPS) : narrowed(exp2(x));
}

static inline bool has_logarithm(float x) { return LIKELY(x > 0 && x <= FLT_MAX); }

INLINE double log_of_float(float x) {
    struct log_argument reduced = reduce_for_log(x);
    double r = reduced.r, square = r * r, known = reduced.exponent * M_LN2 + (reduced.entry->high + reduced.entry->low);
    return (known + r) + square * ((-1. / 2 + r * (1. / 3)) + square * (-1. / 4 + r * (1. / 5)));
}

NOINLINE float logf(float x) { return (float)(has_logarithm(x) ? log_of_float(x) : log(x)); }
NOINLINE float log2f(float x) { return (float)(has_logarithm(x) ? log_of_float(x) * M_LOG2E : log2(x)); }
NOINLINE float log10f(float x) { return (float)(has_logarithm(x) ? log_of_float(x) * M_LOG10E : log10(x)); }

NOINLINE float powf(float x, float y) {
    if (has_logarithm(x)) {
        double exponent = log_of_float(x) * y;
        if (LIKELY(fabs(exponent) < 87)) return exp_of_steps(exponent * (EXP_STEPS / M_LN2));
    }
    return narrowed(pow(x, y));
}

INLINE float sine_of_float(float x, int quarter_turns) {
    struct whole steps = nearest_whole(x * (SINE_STEPS / M_PI));
    double r = x - steps.value * (M_PI / SINE_STEPS), square = r * r;
    /* The step has one part only, which is too few if it cancels nearly all of x, as it does when x is large. */
    if (UNLIKELY(!(fabs(r) > magnitude(x) * 0x1p-22))) return (float)(quarter_turns ? cos(x) : sin(x));
    const struct sine_entry *a =
        &__klc_sine_table[((unsigned)steps.number + quarter_turns * (SINE_STEPS / 2)) % (2 * SINE_STEPS)];
    double cosine = 1 + square * (-1. / 2 + square * (1. / 24)),
           sine = r + r * square * (-1. / 6 + square * (1. / 120));
    return (float)(a->high * cosine + (a->cosine_power + a->cosine_rest) * sine);
}

NOINLINE float sinf(float x) { return sine_of_float(x, 0); }
NOINLINE float cosf(float x) { return sine_of_float(x, 1); }
void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }

float tanf(float x) { return (float)tan(x); }
float asinf(float x) { return (float)asin(x); }
float acosf(float x) { return (float)acos(x); }
float atanf(float x) { return (float)atan(x); }
float atan2f(float y, float x) { return narrowed(atan2(y, x)); }
float sinhf(float x) { return narrowed(sinh(x)); }
float coshf(float x) { return narrowed(cosh(x)); }
float tanhf(float x) { return (float)tanh(x); }
float asinhf(float x) { return (float)asinh(x); }
float acoshf(float x) { return (float)acosh(x); }
float atanhf(float x) { return (float)atanh(x); }
float exp10f(float x) { return narrowed(exp10(x)); }
float expm1f(float x) { return narrowed(expm1(x)); }
float log1pf(float x) { return (float)log1p(x); }
float cbrtf(float x) { return (float)cbrt(x); }
float hypotf(float x, float y) {
    return isinf(x) || isinf(y) ? INFINITY : narrowed(sqrt((double)x * x + (double)y * y));
}
float erff(float x) { return (float)erf(x); }
float erfcf(float x) { return narrowed(erfc(x)); }
float tgammaf(float x) { return narrowed(tgamma(x)); }
float lgammaf(float x) { return narrowed(lgamma(x)); }
float lgammaf_r(float x, int *sign) { return narrowed(lgamma_r(x, sign)); }
