/* Arithmetic on pairs that keeps all of their bits. A product needs its factors to be well short of overflow. */
#pragma once
#include "../pair.h"

/* Two halves, short enough that a product of halves is exact. */
INLINE pair split(real x) {
    real scaled = x * (real)((1L << (PRECISION + 1) / 2) + 1), high = scaled - (scaled - x);
    return (pair){high, x - high};
}

NOINLINE static pair exact_product(real a, real b) {
    pair x = split(a), y = split(b);
    real product = a * b;
    return (pair){product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

NOINLINE static pair add(pair a, pair b) {
    pair sum = exact_sum(a.high, b.high);
    return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

NOINLINE static pair multiply(pair a, pair b) {
    pair product = exact_product(a.high, b.high);
    return (pair){product.high, product.low + (a.high * b.low + a.low * b.high)};
}

NOINLINE static pair divide(pair a, pair b) {
    real inverse = 1 / b.high, quotient = a.high * inverse;
    pair taken = exact_product(quotient, b.high);
    return (pair){quotient, ((a.high - taken.high) - taken.low + (a.low - quotient * b.low)) * inverse};
}

/* `x` is above zero. */
NOINLINE static pair square_root(pair x) {
    real root = __builtin_sqrtl(x.high);
    pair square = exact_product(root, root);
    return (pair){root, ((x.high - square.high) - square.low + x.low) / (2 * root)};
}

/* The sum of terms[i * stride] * x^i, in plain precision. The even and odd terms are summed side by side. */
INLINE real rough_polynomial(real x, const pair *terms, int stride, int count) {
    real square = x * x, last = terms[(count - 1) * stride].high, other = terms[(count - 2) * stride].high;
    for (int i = count - 3; i >= 1; i -= 2) {
        last = last * square + terms[i * stride].high;
        other = other * square + terms[(i - 1) * stride].high;
    }
    return count % 2 ? (last * square + terms[0].high) + other * x : other + last * x;
}

/* The same, with only the first `precise` terms, which carry nearly all of the value, in pairs. */
NOINLINE static pair polynomial(pair x, const pair *terms, int stride, int count, int precise) {
    pair sum = single(rough_polynomial(rounded(x), terms + precise * stride, stride, count - precise));
    while (precise--) sum = add(terms[precise * stride], multiply(sum, x));
    return sum;
}
