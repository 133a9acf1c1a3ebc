/* Pairs whose high part is short: it has 26 bits, so that the product of two high parts is exact. They carry some 20
 * bits fewer than Dekker's pairs, which is still plenty, and cost a third as much. */
#pragma once
#include "../pair.h"

INLINE double shortened(double x) { return from_bits(bits_of(x) & -(1UL << 27)); }

INLINE pair halves(double x) {
    double high = shortened(x);
    return (pair){high, x - high};
}

INLINE pair short_pair(pair x) {
    pair result = halves(x.high);
    return (pair){result.high, result.low + x.low};
}

/* Of two short pairs. The result is not short. */
INLINE pair product(pair a, pair b) { return (pair){a.high * b.high, a.high * b.low + a.low * rounded(b)}; }

INLINE pair square(double x) {
    pair parts = halves(x);
    return (pair){parts.high * parts.high, parts.low * (x + parts.high)};
}

/* Of any two pairs. The result is short: a guess, and what that leaves of `a`, divided too. */
INLINE pair quotient(pair a, pair b) {
    double inverse = 1 / rounded(b), guess = shortened(rounded(a) * inverse);
    b = short_pair(b);
    return (pair){guess, ((a.high - guess * b.high) + (a.low - guess * b.low)) * inverse};
}

/* Of any pair above zero. The result is short. */
INLINE pair root(pair x) {
    double nearest = __builtin_sqrt(rounded(x)), guess = shortened(nearest);
    return (pair){guess, ((x.high - guess * guess) + x.low) / (nearest + guess)};
}
