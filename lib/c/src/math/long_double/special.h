/* The error and gamma functions. constants.h has the polynomials. */
#include "../generic/unusual.h"
#include "wide_pair.h"

#define POLYNOMIAL(x, terms, precise) polynomial(x, terms, 1, COUNT_OF(terms), precise)

/* For |x| < 1. */
static pair small_erf(real x) { return multiply(single(x), POLYNOMIAL(exact_product(x, x), erf_terms, 4)); }

/* For x >= 1 with x^2 < EXP_RANGE. */
static struct scaled large_erfc(real x) {
    pair inverse = divide(single(1), exact_sum(x, 3)), t = add(single(0.75f), multiply(single(-6), inverse));
    struct scaled result = exp_of_pair(negated(exact_product(x, x)));
    result.value = multiply(multiply(result.value, inverse), POLYNOMIAL(t, erfc_terms, 5));
    return result;
}

/* whole - erfc(x), for x >= 1. */
static real less_erfc(real whole, real x) {
    if (x * x > EXP_SWAMPS) return whole;
    struct scaled tail = large_erfc(x);
    return rounded(add(single(whole), times_exactly(tail.value, -power_of_two(tail.exponent))));
}

real erfl(real x) {
    if (isnan(x) || x == 0) return x;
    /* The low part of a product near underflow would be lost. */
    if (magnitude(x) < 1 / (HUGE_POWER * HUGE_POWER))
        return rounded(multiply(single(x * HUGE_POWER * HUGE_POWER), erf_terms[0])) / (HUGE_POWER * HUGE_POWER);
    return magnitude(x) < 1 ? rounded(small_erf(x)) : with_sign(less_erfc(1, magnitude(x)), x);
}

real erfcl(real x) {
    if (!(magnitude(x) >= 1)) return rounded(add(single(1), negated(small_erf(x))));
    if (x < 0) return less_erfc(2, -x);
    if (x * x >= EXP_RANGE) return isinf(x) ? 0 : underflow(1);
    struct scaled result = large_erfc(x);
    return scalbnl(rounded(result.value), result.exponent);
}

enum { STIRLING_FROM = 12 };

/* log(gamma(2 + z)), for |z| <= 1/2. */
static pair log_gamma_near_two(real z) { return multiply(single(z), POLYNOMIAL(single(z), log_gamma_terms, 4)); }

static pair log_of_magnitude(pair x) { return log_of_pair(x.high < 0 ? negated(x) : x); }

/* (x - 1/2)(log x - 1) + (log(2 pi) - 1) / 2 + 1/12x - 1/360x^3 + ... */
static pair stirling(real x) {
    pair inverse = divide(single(1), single(x));
    pair series = multiply(inverse, POLYNOMIAL(multiply(inverse, inverse), stirling_terms, 1));
    return add(multiply(exact_sum(x, -0.5f), add(log_of_pair(single(x)), single(-1))), add(STIRLING_CONSTANT, series));
}

/* log|gamma(x)|, for x that is no pole and is short of overflow. */
static pair log_gamma(real x) {
    if (x >= STIRLING_FROM) return stirling(x);
    real nearest = roundl(x), z = x - nearest;
    if (x <= -STIRLING_FROM) {
        /* The reflection formula, with pi z / sin(pi z) written as gamma(1 + z) gamma(1 - z). */
        pair factors = multiply(exact_product(z, x), multiply(exact_sum(1, z), exact_sum(1, -z)));
        return add(add(log_gamma_near_two(z), log_gamma_near_two(-z)),
                   negated(add(log_of_magnitude(factors), stirling(-x))));
    }
    if (magnitude(x) < 1 / HUGE_POWER) return negated(log_of_magnitude(single(x)));
    /* gamma(x + 1) = x gamma(x) leads from x to 2 + z. */
    int n = (int)nearest;
    pair factors = single(1);
    for (int i = MIN(n, 2); i < MAX(n, 2); i++) factors = multiply(factors, exact_sum((real)i, z));
    return add(log_gamma_near_two(z), times_exactly(log_of_magnitude(normalised(factors)), n < 2 ? -1 : 1));
}

real lgammal_r(real x, int *sign) {
    *sign = !isnan(x) && is_gamma_negative(x) ? -1 : 1;
    if (!isfinite(x)) return x * x;
    if (is_gamma_pole(x)) return pole(1);
    if (x < HUGE_POWER) return rounded(log_gamma(x)) + 0;
    real result = rounded(multiply(single(x / HUGE_POWER), add(log_of_pair(single(x)), single(-1)))) * HUGE_POWER;
    return isinf(result) ? overflow(1) : result;
}

real lgammal(real x) { return lgammal_r(x, &signgam); }

real tgammal(real x) {
    if (is_gamma_pole(x)) return x == 0 ? pole(x) : domain_error();
    if (!(x < EXP_RANGE)) return exp_out_of_range(x);
    pair logarithm = log_gamma(x);
    real result =
        magnitude(logarithm.high) < EXP_RANGE ? unscaled(exp_of_pair(logarithm)) : exp_out_of_range(logarithm.high);
    return is_gamma_negative(x) ? -result : result;
}
