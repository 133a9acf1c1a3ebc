//! Quotients and remainders. A division that may fault, by 0 or of the least integer by -1, stays a division.

use super::prelude::*;

rules! {
    family Division where ty.is_integer();

    /// x / y = 0, if 0 <= x < y
    (Div|DivUnsigned x y) if is_natural(x) && bounds(x).max < bounds(y).min => 0;
    /// x % y = x, if 0 <= x < y
    (Rem|RemUnsigned x y) if is_natural(x) && bounds(x).max < bounds(y).min => x;
    /// Signed and unsigned quotients of natural numbers are the same, and the unsigned is quicker.
    (Div x y) if is_natural(x) && is_natural(y) => (DivUnsigned x y);
    /// Signed and unsigned remainders of natural numbers are the same.
    (Rem x y) if is_natural(x) && is_natural(y) => (RemUnsigned x y);

    /// x / 2^n = x >>> n, if unsigned
    (DivUnsigned x [c]) if let Some(n) = log2(ty, c) => (ShiftRightUnsigned x [n]);
    /// x % 2^n = x & (2^n - 1), if unsigned
    (RemUnsigned x [c]) if log2(ty, c).is_some() => (And x [c.wrapping_sub(1)]);
    /// x / 2^n = x >> n, if nothing is left over to be rounded
    (Div x [c]) if c > 0 && let Some(n) = log2(ty, c) && is_multiple(x, c) => (ShiftRight x [n]);
    /// x % c = 0, if x is a multiple of c
    (Rem x [c]) if c != -1 && is_multiple(x, c) => 0;
    // In a narrower type, 1 << n may be 0.
    /// x / (1 << n) = x >>> n, if unsigned
    (DivUnsigned x (ShiftLeft 1 n)) if width >= 32 => (ShiftRightUnsigned x n);
    /// x % (1 << n) = x & ((1 << n) - 1), if unsigned
    (RemUnsigned x power@(ShiftLeft 1 _)) if width >= 32 => (And x (Add power -1));

    /// x / c = x * (1 / c), if signed
    (Div x [c]) if expands_division() && c != 0 && c != -1 => {signed_quotient(x, c)};
    /// x / c = x * (1 / c), if unsigned
    (DivUnsigned x [c]) if expands_division() && c != 0 => {unsigned_quotient(x, ty.unsigned(c))};
    /// x % c = x - x / c * c, if signed
    (Rem x [c]) if expands_division() && c != 0 && c != -1 => (Sub x (Mul {signed_quotient(x, c)} [c]));
    /// x % c = x - x / c * c, if unsigned
    (RemUnsigned x [c]) if expands_division() && c != 0 => (Sub x (Mul {unsigned_quotient(x, ty.unsigned(c))} [c]));

    /// A division in 32 bits is quicker than one in 64.
    (op:DivUnsigned|RemUnsigned x y) if ty == Type::I64 && as_integer(y).is_none() && fits_u32(x) && fits_u32(y)
        => (ZeroExtend<ty> (op (Truncate<Type::I32> x) (Truncate<Type::I32> y)));
}

impl<C: Code> Rewriter<'_, C> {
    /// Whether the low bits of `value` show it to be a multiple of `divisor`, which they can only for a power of two.
    fn is_multiple(&self, value: Value, divisor: i64) -> bool {
        let magnitude = divisor.unsigned_abs();
        magnitude.is_power_of_two() && self.bits(value) & (magnitude - 1) == 0
    }

    fn fits_u32(&self, value: Value) -> bool {
        self.bounds(value).fits_unsigned(Type::I32)
    }

    fn expands_division(&self) -> bool {
        self.0.expands_division()
    }
}
