/* The functions whose results need no approximation: rounding, scaling, remainders and comparisons. */
#include "../real.h"
#include "instructions.h"

real NAME(fabs)(real x) { return magnitude(x); }
real NAME(copysign)(real x, real sign) { return with_sign(x, sign); }
real NAME(nan)(const char *payload) { return (void)payload, NAN; }
real NAME(fmax)(real x, real y) { return UNLIKELY(isunordered(x, y)) ? (isnan(y) ? x : y) : MAX(x, y); }
real NAME(fmin)(real x, real y) { return UNLIKELY(isunordered(x, y)) ? (isnan(y) ? x : y) : MIN(x, y); }

real NAME(fdim)(real x, real y) {
    real result = islessequal(x, y) ? 0 : x - y;
    if (UNLIKELY(isinf(result)) && isfinite(x) && isfinite(y)) errno = ERANGE;
    return result;
}

real NAME(sqrt)(real x) { return UNLIKELY(isless(x, 0)) ? -domain_error() : NAME(__builtin_sqrt)(x); }

/* Testing the bits leaves the floating-point units free. */
INLINE bool is_normal(real x) {
    return LIKELY((unsigned)(raw_exponent(x) - LOWEST_EXPONENT) <= HIGHEST_EXPONENT - LOWEST_EXPONENT);
}
INLINE bool may_have_fraction(real x) { return LIKELY(raw_exponent(x) < PRECISION - 1); }

NOINLINE static real rint_keeping_flags(real x) {
    int was_inexact = fetestexcept(FE_INEXACT);
    volatile real argument = x, result = NAME(rint)(argument);
    if (!was_inexact) feclearexcept(FE_INEXACT);
    return result;
}

real NAME(nearbyint)(real x) {
    if (!may_have_fraction(x)) return x;
#if REAL_BITS <= 64
    if (LIKELY(__builtin_cpu_supports("sse4.1"))) return round_quietly(x);
#endif
    return rint_keeping_flags(x);
}

#if REAL_BITS <= 64
real NAME(rint)(real x) { return may_have_fraction(x) ? round_towards(x, 0) : x; }
real NAME(floor)(real x) { return may_have_fraction(x) ? round_towards(x, -1) : x; }
real NAME(ceil)(real x) { return may_have_fraction(x) ? round_towards(x, 1) : x; }
real NAME(trunc)(real x) { return magnitude(x) < ALL_WHOLE ? with_sign((real)(long)x, x) : x; }

/* From the whole part of x, with halves going away from zero. */
static inline int step_to_nearest(real x) {
    real fraction = x - (real)(long)x;
    return (fraction >= 0.5f) - (fraction <= -0.5f);
}

real NAME(round)(real x) {
    return magnitude(x) < ALL_WHOLE ? with_sign((real)(long)x + (real)step_to_nearest(x), x) : x;
}

long NAME(lrint)(real x) { return (long)NAME(rint)(x); }
long NAME(lround)(real x) { return (long)((unsigned long)(long)x + step_to_nearest(x)); }
#endif

long long NAME(llrint)(real x) { return NAME(lrint)(x); }
long long NAME(llround)(real x) { return NAME(lround)(x); }

real NAME(modf)(real x, real *whole) {
    *whole = NAME(trunc)(x);
    return with_sign(!may_have_fraction(x) && isinf(x) ? 0 : x - *whole, x);
}

static inline bool is_ordinary(real x) { return is_normal(x) || (isfinite(x) && x != 0); }

/* The result of the same function in the next wider type, which may be out of this one's range. */
__attribute__((unused)) static real narrowed(wider x) {
    real result = (real)x;
    if (UNLIKELY(!is_ordinary(result)) && isfinite(x) && x != 0) errno = ERANGE;
    return result;
}

static inline struct binary unpack(real x) {
    return REAL_TYPE == LONG_DOUBLE ? unpack_long_double(x) : unpack_double((double)x);
}

NOINLINE static real scale_with_care(real x, long n) {
    if (!is_ordinary(x)) return x;
    struct binary number = unpack(x);
    int saved = errno;
    errno = 0;
    real result = (real)__klc_round_to_type(
        (struct unrounded){number.significand, number.exponent + MAX(MIN(n, INT_MAX), INT_MIN), false}, REAL_TYPE);
    if (errno) inexact(result);
    errno = saved;
    return isinf(result) ? overflow(x) : result == 0 ? underflow(x) : with_sign(result, x);
}

real NAME(scalbln)(real x, long n) {
    if (LIKELY(n >= LOWEST_EXPONENT && n <= HIGHEST_EXPONENT)) {
        real result = x * power_of_two((int)n);
        if (LIKELY(is_ordinary(result))) return result;
    }
    return scale_with_care(x, n);
}

real NAME(scalbn)(real x, int n) { return NAME(scalbln)(x, n); }
real NAME(ldexp)(real x, int n) { return NAME(scalbln)(x, n); }

int NAME(ilogb)(real x) {
    if (UNLIKELY(!is_ordinary(x))) return domain_error(), isinf(x) ? INT_MAX : FP_ILOGB0;
    return raw_exponent(x) >= LOWEST_EXPONENT ? raw_exponent(x) : raw_exponent(x * ALL_WHOLE) - (PRECISION - 1);
}

NOINLINE static real unusual_logb(real x) {
    return is_ordinary(x) ? (real)NAME(ilogb)(x) : x == 0 ? -1 / (x * x) : x * x;
}

real NAME(logb)(real x) {
    int exponent = raw_exponent(x);
    return LIKELY(exponent >= LOWEST_EXPONENT && exponent <= HIGHEST_EXPONENT) ? (real)exponent : unusual_logb(x);
}

real NAME(frexp)(real x, int *exponent) {
    int raw = raw_exponent(x);
    if (LIKELY(raw >= LOWEST_EXPONENT && raw < HIGHEST_EXPONENT - 1)) {
        *exponent = raw + 1;
        return x * power_of_two(-*exponent);
    }
    *exponent = is_ordinary(x) ? NAME(ilogb)(x) + 1 : 0;
    return NAME(scalbn)(x, -*exponent);
}

/* `x` is a number, and is not the infinity that lies that way. */
INLINE real neighbour(real x, bool is_above) {
    real result =
        UNLIKELY(x == 0) ? with_sign(LIMIT(TRUE_MIN), is_above ? 1 : -1) : stepped(x, is_above == (x > 0) ? 1 : -1);
    if (LIKELY(isnormal(result))) return result;
    /* Only the exception is wanted, since what these return depends on the direction of rounding. */
    volatile real raised = isinf(result) ? overflow(1) : underflow(1);
    return (void)raised, result;
}

real NAME(nexttoward)(real x, long double target) {
    if (isunordered(x, target)) return x + (real)target;
    return x == target ? (real)target : neighbour(x, target > x);
}

real NAME(nextafter)(real x, real target) {
    if (isunordered(x, target)) return x + target;
    return x == target ? target : neighbour(x, target > x);
}

/* What is left of |x| after taking |y| from it a whole number of times, and the low bits of that number. */
INLINE real divide_whole(real x, real y, unsigned *quotient) {
    *quotient = 0;
    if (magnitude(x) < magnitude(y)) return magnitude(x);
    struct binary rest = unpack(x), divisor = unpack(y);
    /* Shifts as far as one word allows where it can, since dividing two words costs several times more. */
    int spare_zeros = MIN(__builtin_ctzl(divisor.significand), rest.exponent - divisor.exponent);
    divisor.significand >>= spare_zeros, divisor.exponent += spare_zeros;
    int shift = MIN(__builtin_clzl(rest.significand), rest.exponent - divisor.exponent);
    *quotient = (unsigned)((rest.significand << shift) / divisor.significand);
    rest.significand = (rest.significand << shift) % divisor.significand;
    while ((rest.exponent -= shift) > divisor.exponent) {
        shift = MIN(rest.exponent - divisor.exponent, 63);
        uint128 shifted = (uint128)rest.significand << shift;
        uint64_t digits = (uint64_t)(shifted / divisor.significand);
        rest.significand = (uint64_t)shifted - digits * divisor.significand;
        *quotient = (unsigned)(((uint64_t)*quotient << shift) + digits);
    }
    return rest.significand ? NAME(scalbn)((real)rest.significand, rest.exponent) : 0;
}

static inline bool has_no_remainder(real x, real y) { return !isfinite(x) || isnan(y) || y == 0; }
static real no_remainder(real x, real y) { return isnan(x) || isnan(y) ? x + y : -domain_error(); }

NOINLINE static real any_fmod(real x, real y) {
    unsigned quotient;
    return UNLIKELY(has_no_remainder(x, y)) ? no_remainder(x, y) : with_sign(divide_whole(x, y, &quotient), x);
}

/* The sides are as likely as each other, so arithmetic chooses between them where a branch would be mispredicted. */
INLINE real nearest_remainder(real x, real y, unsigned *quotient) {
    real rest = divide_whole(x, y, quotient), lack = magnitude(y) - rest;
    bool goes_over = (rest > lack) | ((rest == lack) & *quotient % 2);
    *quotient += goes_over;
    return with_sign(MIN(rest, lack), x) * (1 - 2 * goes_over);
}

real NAME(remquo)(real x, real y, int *low_bits) {
    *low_bits = 0;
    if (UNLIKELY(has_no_remainder(x, y))) return no_remainder(x, y);
    unsigned quotient;
    real rest = nearest_remainder(x, y, &quotient);
    *low_bits = (int)(quotient % 8) * (!signbit(x) == !signbit(y) ? 1 : -1);
    return rest;
}

NOINLINE static real any_remainder(real x, real y) {
    unsigned quotient;
    return UNLIKELY(has_no_remainder(x, y)) ? no_remainder(x, y) : nearest_remainder(x, y, &quotient);
}

#if REAL_BITS <= 64
real NAME(fmod)(real x, real y) { return any_fmod(x, y); }
real NAME(remainder)(real x, real y) { return any_remainder(x, y); }
#endif

NOINLINE static real multiply_add(real x, real y, real z) {
    if (!is_ordinary(x) || !is_ordinary(y)) return x * y + z;
    if (!is_ordinary(z)) return z == 0 ? x * y : z;
    long double sum = __klc_multiply_add(unpack(x), unpack(y), (x < 0) != (y < 0), unpack(z), z < 0, REAL_TYPE);
    /* Where the terms cancel, the sign of the zero depends on the direction of rounding. */
    return sum == 0 && REAL_TYPE != LONG_DOUBLE ? z - z : (real)sum;
}

real NAME(fma)(real x, real y, real z) {
#if REAL_BITS <= 64
    /* The instruction rounds as the software does, but may choose another NaN. */
    if (LIKELY(__builtin_cpu_supports("fma") && !isunordered(x, y) && !isnan(z))) return fused(x, y, z);
#endif
    return multiply_add(x, y, z);
}
