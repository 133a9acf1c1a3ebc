/* What compiled code calls to multiply and divide complex numbers, and the functions that only take them apart.
 * `wide` has range enough for the square of any `real`, if there is such a type. */

INLINE complex_real number(real x, real y) { return __builtin_complex(x, y); }

/* Whether x is zero, or so far from the ends of the range that its fourth power is within it. */
INLINE bool is_moderate(real x) {
    return LIKELY((unsigned)(raw_exponent(x) + HIGHEST_EXPONENT / 4) < HIGHEST_EXPONENT / 2) || x == 0;
}

real NAME(creal)(complex_real z) { return __real__ z; }
real NAME(cimag)(complex_real z) { return __imag__ z; }
complex_real NAME(conj)(complex_real z) { return ~z; }
real NAME(cabs)(complex_real z) { return NAME(hypot)(__real__ z, __imag__ z); }
real NAME(carg)(complex_real z) { return NAME(atan2)(__imag__ z, __real__ z); }

complex_real NAME(cproj)(complex_real z) {
    return isinf(__real__ z) || isinf(__imag__ z) ? number(INFINITY, with_sign(0, __imag__ z)) : z;
}

/* A part of an infinite number, with nothing left of it but its direction. */
static real direction(real x) { return with_sign(isinf(x) ? 1 : 0, x); }

static real zero_for_nan(real x) { return isnan(x) ? with_sign(0, x) : x; }

/* A number with an infinite part is infinite, even if its other part is a NaN, and so is its product (C17 G.5.1). */
complex_real MULTIPLY(real a, real b, real c, real d) {
    real x = a * c - b * d, y = a * d + b * c;
    if (!isnan(x) || !isnan(y)) return number(x, y);
    bool left = isinf(a) || isinf(b), right = isinf(c) || isinf(d);
    if (!left && !right && !isinf(a * c) && !isinf(b * d) && !isinf(a * d) && !isinf(b * c)) return number(x, y);
    a = left ? direction(a) : zero_for_nan(a);
    b = left ? direction(b) : zero_for_nan(b);
    c = right ? direction(c) : zero_for_nan(c);
    d = right ? direction(d) : zero_for_nan(d);
    return number(INFINITY * (a * c - b * d), INFINITY * (a * d + b * c));
}

/* Nothing here may overflow or vanish. */
INLINE complex_real plain_quotient(wide a, wide b, wide c, wide d) {
    wide norm = c * c + d * d;
    return number((a * c + b * d) / norm, (b * c - a * d) / norm);
}

#if REAL_BITS <= 64
INLINE complex_real finite_quotient(real a, real b, real c, real d) { return plain_quotient(a, b, c, d); }
#else
/* Powers of two bring each number near 1, which costs no accuracy. */
static complex_real finite_quotient(real a, real b, real c, real d) {
    int above = 0, below = 0;
    if (isfinite(a) && isfinite(b)) frexpl(fmaxl(magnitude(a), magnitude(b)), &above);
    if (isfinite(c) && isfinite(d)) frexpl(fmaxl(magnitude(c), magnitude(d)), &below);
    int saved = errno;
    complex_real z = plain_quotient(scalbnl(a, -above), scalbnl(b, -above), scalbnl(c, -below), scalbnl(d, -below));
    real x = scalbnl(__real__ z, above - below), y = scalbnl(__imag__ z, above - below);
    errno = saved;
    return number(x, y);
}
#endif

NOINLINE static complex_real careful_quotient(real a, real b, real c, real d) {
    complex_real z = finite_quotient(a, b, c, d);
    if (!isnan(__real__ z) || !isnan(__imag__ z)) return z;
    if (c == 0 && d == 0) return number(with_sign(INFINITY, c) * a, with_sign(INFINITY, c) * b);
    if ((isinf(a) || isinf(b)) && isfinite(c) && isfinite(d)) {
        a = direction(a), b = direction(b);
        return number(INFINITY * (a * c + b * d), INFINITY * (b * c - a * d));
    }
    if ((isinf(c) || isinf(d)) && isfinite(a) && isfinite(b)) {
        c = direction(c), d = direction(d);
        return number(with_sign(0, a * c + b * d), with_sign(0, b * c - a * d));
    }
    return z;
}

complex_real DIVIDE(real a, real b, real c, real d) {
#if REAL_BITS <= 64
    complex_real z = plain_quotient(a, b, c, d);
    if (LIKELY(!isnan(__real__ z))) return z;
#else
    if (is_moderate(a) && is_moderate(b) && is_moderate(c) && is_moderate(d) && LIKELY(c != 0 || d != 0))
        return plain_quotient(a, b, c, d);
#endif
    return careful_quotient(a, b, c, d);
}
