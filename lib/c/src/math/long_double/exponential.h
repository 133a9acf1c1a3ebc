/* Exponentials, logarithms, powers and the hyperbolic functions, from two kernels of long_double.c:
 *   struct scaled exp_kernel(pair x)   for |x| up to EXP_RANGE
 *   pair log_kernel(real x)            for finite x above 0, normalised, and precise enough for pow */
#include "../generic/unusual.h"
#include "wide_pair.h"

NOINLINE real expl(real x) {
    return LIKELY(magnitude(x) < EXP_RANGE) ? unscaled(exp_kernel(single(x))) : exp_out_of_range(x);
}

NOINLINE static struct scaled exp_of_pair(pair x) {
    struct scaled result = exp_kernel(x);
    result.value = normalised(result.value);
    return result;
}

INLINE real exp_of_multiple(real x, pair log_of_base) {
    return magnitude(x * log_of_base.high) < EXP_RANGE ? unscaled(exp_kernel(multiply(single(x), log_of_base)))
                                                       : exp_out_of_range(x);
}

NOINLINE real exp2l(real x) { return exp_of_multiple(x, LN_2); }
NOINLINE real exp10l(real x) { return exp_of_multiple(x, LN_10); }

/* For |x| up to twice EXP_SWAMPS. */
INLINE pair expm1_pair(real x) {
    if (magnitude(x) < 0.25f) {
        pair half_square = times_exactly(exact_product(x, x), 0.5f), sum = ordered_sum(x, half_square.high);
        real rest = x * x * x * rough_polynomial(x, inverse_factorials + 3, 1, PRECISION / 5 + 1);
        return ordered_sum(sum.high, sum.low + (half_square.low + rest));
    }
    struct scaled power = exp_kernel(single(x));
    return add(times_exactly(power.value, power_of_two(power.exponent)), single(-1));
}

NOINLINE real expm1l(real x) {
    if (!(magnitude(x) < EXP_SWAMPS)) return x < 0 ? -1 : expl(x);
    return magnitude(x) < LDBL_EPSILON / 4 ? x : rounded(expm1_pair(x));
}

/* e^|x| / 2, which may be finite when e^|x| is not. */
NOINLINE static real half_exp(real x) {
    if (!(magnitude(x) < EXP_RANGE)) return exp_out_of_range(magnitude(x));
    struct scaled power = exp_of_pair(single(magnitude(x)));
    return unscaled((struct scaled){power.value, power.exponent - 1});
}

NOINLINE real sinhl(real x) {
    if (magnitude(x) < NEGLIGIBLE) return x;
    if (!(magnitude(x) < EXP_SWAMPS)) return with_sign(half_exp(x), x);
    pair less_one = expm1_pair(magnitude(x));
    return with_sign(rounded(add(less_one, divide(less_one, add(less_one, single(1))))) / 2, x);
}

NOINLINE real coshl(real x) {
    if (!(magnitude(x) < EXP_SWAMPS)) return half_exp(x);
    struct scaled up = exp_kernel(single(x)), down = exp_kernel(single(-x));
    return rounded(add(times_exactly(up.value, power_of_two(up.exponent - 1)),
                       times_exactly(down.value, power_of_two(down.exponent - 1))));
}

NOINLINE real tanhl(real x) {
    if (!(magnitude(x) >= NEGLIGIBLE)) return x;
    if (magnitude(x) >= EXP_SWAMPS / 2) return with_sign(1, x);
    pair less_one = expm1_pair(2 * magnitude(x));
    return with_sign(rounded(divide(less_one, add(less_one, single(2)))), x);
}

NOINLINE static pair log_of_pair(pair x) {
    pair result = log_kernel(x.high);
    return ordered_sum(result.high, result.low + x.low / x.high);
}

NOINLINE real logl(real x) { return has_logarithm(x) ? rounded(rough_log_kernel(x)) : no_logarithm(x); }
NOINLINE real log2l(real x) {
    return has_logarithm(x) ? rounded(multiply(rough_log_kernel(x), LOG2_E)) : no_logarithm(x);
}
NOINLINE real log10l(real x) {
    return has_logarithm(x) ? rounded(multiply(rough_log_kernel(x), LOG10_E)) : no_logarithm(x);
}

NOINLINE real log1pl(real x) {
    if (magnitude(x) < NEGLIGIBLE) return x - x * x / 2;
    return has_logarithm(1 + x) ? rounded(log_of_pair(exact_sum(1, x))) : no_logarithm(1 + x);
}

/* log(x + sqrt(x^2 + sign)) */
NOINLINE static real inverse_hyperbolic(real x, real sign) {
    if (!(x < 1 / NEGLIGIBLE)) return isfinite(x) ? rounded(add(log_of_pair(single(x)), LN_2)) : x + x;
    return rounded(log_of_pair(add(single(x), square_root(add(exact_product(x, x), single(sign))))));
}

real asinhl(real x) { return magnitude(x) < NEGLIGIBLE ? x : with_sign(inverse_hyperbolic(magnitude(x), 1), x); }
real acoshl(real x) { return x < 1 ? -domain_error() : x == 1 ? 0 : inverse_hyperbolic(x, -1); }

real atanhl(real x) {
    if (!(magnitude(x) >= NEGLIGIBLE)) return x;
    if (magnitude(x) >= 1) return magnitude(x) == 1 ? pole(x) : -domain_error();
    return rounded(log_of_pair(divide(exact_sum(1, x), exact_sum(1, -x)))) / 2;
}

/* x is finite and above zero, and y is short of overflow. */
INLINE real ordinary_power(real x, real y) {
    pair exponent = multiply(log_kernel(x), single(y));
    return LIKELY(magnitude(exponent.high) < EXP_RANGE) ? unscaled(exp_kernel(exponent))
                                                        : exp_out_of_range(exponent.high);
}

NOINLINE static real any_power(real x, real y) {
    return has_logarithm(x) && LIKELY(magnitude(y) < HUGE_POWER) ? ordinary_power(x, y) : unusual_power(x, y);
}

/* Small enough to inline, so that pow(x, 2) costs one multiplication. */
real powl(real x, real y) { return y == 2 && isnormal(x * x) ? x * x : any_power(x, y); }

NOINLINE real cbrtl(real x) {
    if (!is_ordinary(x)) return x + x;
    int exponent = (ilogbl(x) + 3 * 6000) / 3 - 6000;
    real cube = scalbnl(magnitude(x), -3 * exponent);
    /* A parabola through the roots of 1, 3.375 and 8 is right to 3%. Each of Halley's steps cubes the error. */
    real root = 0.7400f + cube * (0.2746f - 0.01463f * cube);
    for (int i = 0; i < 2; i++) root *= (root * root * root + 2 * cube) / (2 * root * root * root + cube);
    pair reached = multiply(exact_product(root, root), single(root));
    return with_sign((root + ((cube - reached.high) - reached.low) / (3 * root * root)) * power_of_two(exponent), x);
}

INLINE real ordinary_hypot(real x, real y) {
    pair a = exact_product(x, x), b = exact_product(y, y), sum = exact_sum(a.high, b.high);
    return rounded(square_root((pair){sum.high, sum.low + (a.low + b.low)}));
}

/* Scales the sides, so that their squares neither overflow nor vanish. */
NOINLINE static real extreme_hypot(real x, real y) {
    if (!isfinite(x) || !isfinite(y)) return isinf(x) || isinf(y) ? (real)INFINITY : x + y;
    if (x == 0 && y == 0) return 0;
    int exponent = MAX(raw_exponent(x), raw_exponent(y));
    exponent = MIN(MAX(exponent, LOWEST_EXPONENT), HIGHEST_EXPONENT - 1);
    real result = hypotl(x * power_of_two(-exponent), y * power_of_two(-exponent)) * power_of_two(exponent);
    return isinf(result) ? overflow(1) : result;
}

NOINLINE real hypotl(real x, real y) {
    real size = magnitude(x) + magnitude(y);
    return LIKELY(size > 1e-100 && size < 1e100) ? ordinary_hypot(x, y) : extreme_hypot(x, y);
}
