/* The arguments that no approximation is needed for: those out of range, infinite or not numbers. */
#pragma once
#include "../real.h"

/* Beyond this, e^x and e^-x overflow and vanish. */
#define EXP_RANGE ((real)(0.7 * (HIGHEST_EXPONENT + PRECISION + 2)))
/* Below this, x^2 is lost beside 1; above its inverse, 1 is lost beside x^2. */
#define NEGLIGIBLE power_of_two(-(PRECISION / 2 + 6))
/* Above this, e^-x is lost beside 1. */
#define EXP_SWAMPS ((real)(0.7 * (PRECISION + 10)))
/* Any power this high of anything but 1 overflows or vanishes. */
#define HUGE_POWER power_of_two(PRECISION + 20)

COLD static real exp_out_of_range(real x) {
    return isnan(x) ? x + x : isinf(x) ? MAX(x, 0) : x > 0 ? overflow(1) : underflow(1);
}

static inline bool has_logarithm(real x) { return LIKELY(x > 0 && x <= LIMIT(MAX)); }
COLD static real no_logarithm(real x) { return x == 0 ? pole(-1) : x < 0 ? -domain_error() : x + x; }

COLD static real no_angle(real x) { return isnan(x) ? x + x : -domain_error(); }

static bool is_gamma_pole(real x) { return x <= 0 && NAME(trunc)(x) == x; }
static bool is_gamma_negative(real x) {
    return signbit(x) && (x == 0 || (!is_gamma_pole(x) && (long)NAME(floor)(x) % 2));
}

/* The cases of C17 F.10.4.4: x has no logarithm, or y is huge. */
NOINLINE static real unusual_power(real x, real y) {
    if (y == 0 || x == 1) return 1;
    if (isnan(x) || isnan(y)) return x + y;
    bool is_whole = NAME(trunc)(y) == y, is_odd = is_whole && NAME(trunc)(y / 2) != y / 2,
         is_large = (magnitude(x) > 1) == (y > 0);
    real sign = is_odd ? with_sign(1, x) : 1;
    if (magnitude(x) == 1 && is_whole) return sign;
    if (x == 0 && y < 0 && isfinite(y)) return pole(sign);
    if (x == 0 || isinf(x) || isinf(y)) return sign * (is_large ? (real)INFINITY : 0);
    if (x < 0 && !is_whole) return -domain_error();
    if (magnitude(y) >= HUGE_POWER) return is_large ? overflow(1) : underflow(1);
    return sign * NAME(pow)(magnitude(x), y);
}
