//! The few identities that hold for every float: infinities, NaNs and both zeros included.
//!
//! `x + 0 = x` is not among them, since -0 + 0 is 0; nor is `x * 0 = 0`. As with gcc, a signalling NaN may stay one.

use super::prelude::*;

rules! {
    family Floats where ty.is_float();

    /// x * 1 = x / 1 = x
    (Mul|FloatDiv x [c: f64]) if c == 1.0 => x;
    /// x - 0 = x, but not for -0
    (Sub x [c: f64]) if c == 0.0 && c.is_sign_positive() => x;
    /// x * 2 = x + x
    (Mul x [c: f64]) if c == 2.0 => (Add x x);
    /// x / 2^n = x * 2^-n
    (FloatDiv x [c: f64]) if has_exact_inverse(c) => (Mul x {float(ty, c.recip())});
    /// - -x = x
    (Neg (Neg x)) => x;
    /// |-x| = ||x|| = |x|
    (FloatAbs (Neg|FloatAbs x)) => (FloatAbs x);
}

impl<C: Code> Rewriter<'_, C> {
    /// Whether `value` is a power of two, so far within the range of an `f32` that its inverse is too.
    fn has_exact_inverse(&self, value: f64) -> bool {
        let fraction = value.to_bits() << (64 - (f64::MANTISSA_DIGITS - 1));
        fraction == 0 && (1e-30..1e30).contains(&value.abs())
    }
}
