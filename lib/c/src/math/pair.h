/* Numbers of twice the precision, as the sum of two reals. Dekker, "A floating-point technique for extending the
 * available precision" (1971). */
#pragma once
#include "real.h"

typedef struct {
    real high, low;
} pair;

INLINE pair single(real x) { return (pair){x, 0}; }
INLINE real rounded(pair x) { return x.high + x.low; }
INLINE pair negated(pair x) { return (pair){-x.high, -x.low}; }
INLINE pair times_exactly(pair x, real power) { return (pair){x.high * power, x.low * power}; }

/* `a` is zero, or no smaller than `b`. */
INLINE pair ordered_sum(real a, real b) {
    real sum = a + b;
    return (pair){sum, b - (sum - a)};
}

INLINE pair exact_sum(real a, real b) {
    real sum = a + b, from_b = sum - a;
    return (pair){sum, (a - (sum - from_b)) + (b - from_b)};
}

INLINE pair normalised(pair x) { return ordered_sum(x.high, x.low); }

/* value * 2^exponent, where the value is near 1. */
struct scaled {
    pair value;
    int exponent;
};

INLINE real unscaled(struct scaled x) {
    bool is_normal = x.exponent > LOWEST_EXPONENT && x.exponent < HIGHEST_EXPONENT;
    if (LIKELY(is_normal)) return rounded(x.value) * power_of_two(x.exponent);
    return inexact(NAME(scalbn)(rounded(x.value), x.exponent));
}
