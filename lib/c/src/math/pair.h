/* Numbers of twice the precision, as the sum of two doubles. Dekker, "A floating-point technique for extending the
 * available precision" (1971). */
#pragma once
#include "real.h"

typedef struct {
    double high, low;
} pair;

INLINE pair single(double x) { return (pair){x, 0}; }
INLINE double rounded(pair x) { return x.high + x.low; }
INLINE pair negated(pair x) { return (pair){-x.high, -x.low}; }
INLINE pair times_exactly(pair x, double power) { return (pair){x.high * power, x.low * power}; }

/* `a` is zero, or no smaller than `b`. */
INLINE pair ordered_sum(double a, double b) {
    double sum = a + b;
    return (pair){sum, b - (sum - a)};
}

INLINE pair exact_sum(double a, double b) {
    double sum = a + b, from_b = sum - a;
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
    real value = (real)x.value.high + x.value.low;
    return LIKELY(is_normal) ? value * power_of_two(x.exponent) : inexact(NAME(scalbn)(value, x.exponent));
}
