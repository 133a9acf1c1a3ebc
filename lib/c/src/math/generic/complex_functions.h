/* The elementary functions of a complex number, with the special values of C17 Annex G. The root, the tangent and the
 * inverses follow Kahan's "Branch Cuts for Complex Elementary Functions" (1987). */

#define HALF_PI ((real)1.570796326794896619231321691639751442L)
#define LN_2 ((real)0.693147180559945309417232121458176568L)
/* Beside a number larger than this, 1 does not count. */
#define VAST ALL_WHOLE
/* Above this, `exp` is near to overflowing. */
#define LARGEST_POWER (HIGHEST_EXPONENT * (real)0.69)

INLINE real larger_part(real x, real y) {
    return isnan(y) || magnitude(x) > magnitude(y) ? magnitude(x) : magnitude(y);
}
INLINE complex_real times_i(complex_real z) { return number(-__imag__ z, __real__ z); }
INLINE complex_real over_i(complex_real z) { return number(__imag__ z, -__real__ z); }

/* The square root of x + iy, given the size of its greater part. */
INLINE complex_real root_from_greater(real x, real y, real greater) {
    real lesser = magnitude(y) / (2 * greater);
    return x >= 0 ? number(greater, with_sign(lesser, y)) : number(lesser, with_sign(greater, y));
}

NOINLINE static complex_real careful_root(real x, real y) {
    if (isinf(y)) return number(INFINITY, y);
    if (isinf(x)) {
        real nothing = isnan(y) ? y : 0;
        return x > 0 ? number(x, with_sign(nothing, y)) : number(nothing, with_sign(x, y));
    }
    if (x == 0 && y == 0) return number(0, y);
    real size = larger_part(x, y);
    real scale = size > LIMIT(MAX) / 4 ? 2 : size < LIMIT(MIN) * VAST ? 1 / VAST : 1;
    real a = magnitude(x) / (scale * scale), b = y / (scale * scale);
    return root_from_greater(x, y, NAME(sqrt)((a + NAME(hypot)(a, b)) / 2) * scale);
}

complex_real NAME(csqrt)(complex_real z) {
    real x = __real__ z, y = __imag__ z;
    if (!is_moderate(x) || !is_moderate(y) || UNLIKELY(x == 0 && y == 0)) return careful_root(x, y);
    return root_from_greater(x, y, NAME(__builtin_sqrt)((magnitude(x) + NAME(hypot)(x, y)) / 2));
}

/* exp(x) * factor, which may be finite though exp(x) is not. */
NOINLINE static real exp_times(real x, real factor) {
    if (!(x > LARGEST_POWER)) return NAME(exp)(x) * factor;
    real root = NAME(exp)(x / 2);
    return root * factor * root;
}

complex_real NAME(cexp)(complex_real z) {
    real x = __real__ z, y = __imag__ z;
    if (y == 0) return number(NAME(exp)(x), y);
    if (isinf(x) && !isfinite(y)) return x < 0 ? number(0, with_sign(0, y)) : number(x, y - y);
    real sine, cosine;
    NAME(sincos)(y, &sine, &cosine);
    if (UNLIKELY(x > LARGEST_POWER)) return number(exp_times(x, cosine), exp_times(x, sine));
    real modulus = x == 0 ? 1 : NAME(exp)(x);
    return number(modulus * cosine, modulus * sine);
}

static real log_of_modulus(real x, real y) {
    real a = larger_part(x, y), b = NAME(fmin)(magnitude(x), magnitude(y));
    if (a > LIMIT(MAX) / 2) return NAME(log)(NAME(hypot)(x / 2, y / 2)) + LN_2;
    if (a < LIMIT(MIN)) return NAME(log)(NAME(hypot)(x * VAST, y * VAST)) - (PRECISION - 1) * LN_2;
    if (a > 0.5 && a < 2 && !isunordered(x, y)) return NAME(log1p)((a - 1) * (a + 1) + b * b) / 2;
    return NAME(log)(NAME(hypot)(x, y));
}

complex_real NAME(clog)(complex_real z) { return number(log_of_modulus(__real__ z, __imag__ z), NAME(carg)(z)); }

complex_real NAME(cpow)(complex_real z, complex_real w) { return NAME(cexp)(w * NAME(clog)(z)); }

INLINE real cosh_times(real x, real factor) {
    return magnitude(x) > LARGEST_POWER ? exp_times(magnitude(x), factor / 2) : NAME(cosh)(x) * factor;
}

INLINE real sinh_times(real x, real factor) {
    return magnitude(x) > LARGEST_POWER ? exp_times(magnitude(x), factor / with_sign(2, x)) : NAME(sinh)(x) * factor;
}

complex_real NAME(ccosh)(complex_real z) {
    real x = __real__ z, y = __imag__ z;
    if (y == 0) return number(NAME(cosh)(x), with_sign(0, x) * y);
    if (!isfinite(y)) return number(isinf(x) ? INFINITY : y - y, x == 0 ? 0 : y - y);
    real sine, cosine;
    NAME(sincos)(y, &sine, &cosine);
    return number(cosh_times(x, cosine), sinh_times(x, sine));
}

complex_real NAME(csinh)(complex_real z) {
    real x = __real__ z, y = __imag__ z;
    if (y == 0) return number(NAME(sinh)(x), y);
    if (!isfinite(y)) return number(x == 0 || isinf(x) ? x : y - y, y - y);
    real sine, cosine;
    NAME(sincos)(y, &sine, &cosine);
    return number(sinh_times(x, cosine), cosh_times(x, sine));
}

complex_real NAME(ctanh)(complex_real z) {
    real x = __real__ z, y = __imag__ z;
    if (isnan(x)) return number(x, y == 0 ? y : x);
    if (!isfinite(y)) return isinf(x) ? number(with_sign(1, x), with_sign(0, y)) : number(x == 0 ? x : y - y, y - y);
    if (magnitude(x) > PRECISION) {
        real small = NAME(exp)(-magnitude(x));
        return number(with_sign(1, x), 4 * NAME(sin)(y) * NAME(cos)(y) * small * small);
    }
    real tangent = NAME(tan)(y), secant_squared = 1 + tangent * tangent, sine = NAME(sinh)(x);
    real divisor = 1 + secant_squared * sine * sine;
    return number(secant_squared * NAME(sqrt)(1 + sine * sine) * sine / divisor, tangent / divisor);
}

complex_real NAME(ccos)(complex_real z) { return NAME(ccosh)(times_i(z)); }
complex_real NAME(csin)(complex_real z) { return over_i(NAME(csinh)(times_i(z))); }
complex_real NAME(ctan)(complex_real z) { return over_i(NAME(ctanh)(times_i(z))); }

/* z lies on an ellipse with foci at -1 and 1. If its half axis is A, the real part of asin z has the sine x / A, and
 * the imaginary part is acosh A. Hull, Fairgrieve and Tang, "Implementing the complex arcsine and arccosine functions
 * using exception handling" (1997), find A - 1 and A - x without cancellation. */
struct ellipse {
    /* sqrt(A^2 - x^2) and acosh A. */
    real run, height;
};

INLINE struct ellipse ellipse_through(real x, real y) {
    real a = magnitude(x), square = y * y, gap = magnitude(a - 1);
    real far = NAME(__builtin_sqrt)((a + 1) * (a + 1) + square), near = NAME(__builtin_sqrt)(gap * gap + square);
    real excess = square / (far + (a + 1)), axis = (far + near) / 2;
    real larger = (excess + (near + gap)) / 2, smaller = (excess + square / (near + gap)) / 2;
    real less_one = a < 1 ? smaller : larger, less_x = a < 1 ? larger : smaller;
    return (struct ellipse){NAME(__builtin_sqrt)(less_x * (axis + a)),
                            NAME(log1p)(less_one + NAME(__builtin_sqrt)(less_one * (axis + 1)))};
}

INLINE bool has_ellipse(real x, real y) { return is_moderate(x) && is_moderate(y) && LIKELY(y != 0); }

complex_real NAME(casin)(complex_real z) {
    real x = __real__ z, y = __imag__ z;
    if (x == 0) return number(x, NAME(asinh)(y));
    if (has_ellipse(x, y)) {
        struct ellipse ellipse = ellipse_through(x, y);
        return number(NAME(atan2)(x, ellipse.run), with_sign(ellipse.height, y));
    }
    if (larger_part(x, y) > VAST)
        return number(NAME(atan2)(x, magnitude(y)), with_sign(log_of_modulus(x, y) + LN_2, y));
    complex_real below = careful_root(1 - x, -y), above = careful_root(1 + x, y);
    return number(NAME(atan2)(x, __real__ below * __real__ above - __imag__ below * __imag__ above),
                  NAME(asinh)(__real__ below * __imag__ above - __imag__ below * __real__ above));
}

complex_real NAME(cacos)(complex_real z) {
    real x = __real__ z, y = __imag__ z;
    if (x == 0) return number(HALF_PI, -NAME(asinh)(y));
    if (has_ellipse(x, y)) {
        struct ellipse ellipse = ellipse_through(x, y);
        return number(NAME(atan2)(ellipse.run, x), -with_sign(ellipse.height, y));
    }
    if (larger_part(x, y) > VAST)
        return number(NAME(atan2)(magnitude(y), x), -with_sign(log_of_modulus(x, y) + LN_2, y));
    complex_real below = careful_root(1 - x, -y), above = careful_root(1 + x, y);
    return number(2 * NAME(atan2)(__real__ below, __real__ above),
                  NAME(asinh)(__real__ above * __imag__ below - __imag__ above * __real__ below));
}

complex_real NAME(cacosh)(complex_real z) {
    complex_real angle = NAME(cacos)(z);
    return number(magnitude(__imag__ angle), with_sign(__real__ angle, isnan(__imag__ z) ? 1 : __imag__ z));
}

complex_real NAME(catanh)(complex_real z) {
    real x = __real__ z, y = __imag__ z, a = magnitude(x);
    if (x == 0) return number(x, NAME(atan)(y));
    if (isinf(x) || isinf(y)) return number(with_sign(0, x), isnan(y) ? y : with_sign(HALF_PI, y));
    if (isunordered(x, y)) return number(NAN, NAN);
    if (larger_part(x, y) > VAST) {
        real half_modulus = NAME(hypot)(x / 2, y / 2);
        return number(x / half_modulus / half_modulus / 4, with_sign(HALF_PI, y));
    }
    bool is_near_pole = a == 1 && magnitude(y) < 1 / VAST;
    real length =
        is_near_pole ? (LN_2 - NAME(log)(magnitude(y))) / 2 : NAME(log1p)(4 * a / ((1 - a) * (1 - a) + y * y)) / 4;
    return number(with_sign(length, x), NAME(atan2)(2 * y, (1 - a) * (1 + a) - y * y) / 2);
}

complex_real NAME(casinh)(complex_real z) { return times_i(NAME(casin)(over_i(z))); }
complex_real NAME(catan)(complex_real z) { return over_i(NAME(catanh)(times_i(z))); }
