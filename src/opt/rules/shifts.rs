//! Shifts and rotations. In the identities, `>>` copies the sign bit in and `>>>` shifts zeros in.

use super::prelude::*;

const SHIFTS: &[Op] = &[Op::ShiftLeft, Op::ShiftRight, Op::ShiftRightUnsigned];
const SHIFTS_AND_ROTATIONS: &[Op] =
    &[Op::ShiftLeft, Op::ShiftRight, Op::ShiftRightUnsigned, Op::RotateLeft, Op::RotateRight];

rules! {
    family Shifts where ty.is_integer();

    /// x << 0 = x, and so on
    (SHIFTS_AND_ROTATIONS x 0) => x;
    /// x << (n & m) = x << n, if m keeps the bits of n that a shift looks at
    (op:SHIFTS_AND_ROTATIONS x (And n [m])) if keeps_count(ty, m) => (op x n);
    /// x >> n = x >>> n, if x is not negative
    (ShiftRight x [n]) if is_count(ty, n) && bits(x) >> (width - 1) == 0 => (ShiftRightUnsigned x [n]);
    /// (x | y) >>> n = y >>> n, if all of x is shifted out
    (ShiftRightUnsigned (Or x y) [n]) if is_count(ty, n) && bits(x) >> n == 0 => (ShiftRightUnsigned y [n]);
    /// (x << m) << n = x << (m + n), and so on
    (op:SHIFTS (op:SHIFTS x [m]) [n]) if is_count(ty, m) && is_count(ty, n) && m + n < width => (op x [m + n]);
    /// ~(1 << n) = -2 rotated left by n
    (Not bit@(ShiftLeft 1 n)) if width >= 32 && is_used_once(bit) => (RotateLeft [-2] n);
    /// (x << n) >>> n = x, if no bit is shifted out
    (ShiftRightUnsigned (ShiftLeft x [n]) [n]) if is_count(ty, n) && bits(x) >> (width - n) == 0 => x;
    /// (x << n) >>> n = x & (-1 >>> n), if an instruction has room for that mask
    (ShiftRightUnsigned (ShiftLeft x [n]) [n])
        if is_count(ty, n) && width - n <= 32 => (And x [(1 << (width - n)) - 1]);
    /// (x >> n) << n = x & (-1 << n), if an instruction has room for that mask
    (ShiftLeft (ShiftRight|ShiftRightUnsigned x [n]) [n]) if is_count(ty, n) && n < 32 => (And x [-1 << n]);
    /// (x << n) >> n = x, if x fits in the bits that are left
    (ShiftRight (ShiftLeft x [n]) [n]) if is_count(ty, n) && bounds(x).fits_signed_bits(width - n) => x;
    /// (x * c) << n = x * (c << n)
    (ShiftLeft product@(Mul x [c]) [n]) if is_count(ty, n) && is_used_once(product) => (Mul x [c << n]);

    /// x << m | x >>> (width - m) = x rotated left by m
    (Or|Xor (ShiftLeft x [m]) (ShiftRightUnsigned x [n])) if is_count(ty, m) && n == width - m => (RotateLeft x [m]);
    // A narrower shift does not take its count modulo its width. With `^`, a count of 0 would give 0.
    /// x << n | x >>> -n = x rotated left by n
    (Or (ShiftLeft x count@(as_count n)) (ShiftRightUnsigned x (as_count (Neg (as_count n)))))
        if width >= 32 => (RotateLeft x count);
    /// x >>> n | x << -n = x rotated right by n
    (Or (ShiftRightUnsigned x count@(as_count n)) (ShiftLeft x (as_count (Neg (as_count n)))))
        if width >= 32 => (RotateRight x count);
    /// x << n | x >>> (width - n) = x rotated left by n
    (Or (ShiftLeft x count@(as_count n)) (ShiftRightUnsigned x (as_count (Sub [c] (as_count n)))))
        if width >= 32 && c == width => (RotateLeft x count);
    /// x >>> n | x << (width - n) = x rotated right by n
    (Or (ShiftRightUnsigned x count@(as_count n)) (ShiftLeft x (as_count (Sub [c] (as_count n)))))
        if width >= 32 && c == width => (RotateRight x count);
}

impl<C: Code> Rewriter<'_, C> {
    /// Whether shifting a `ty` by `count` moves some of its bits out, but not all.
    pub(super) fn is_count(&self, ty: Type, count: i64) -> bool {
        0 < count && count < ty.bits().into()
    }

    fn keeps_count(&self, ty: Type, mask: i64) -> bool {
        let looked_at = i64::from(ty.bits().max(32) - 1);
        mask & looked_at == looked_at
    }

    /// Sees through a conversion and then a mask, neither of which changes how far `count` shifts a `ty`.
    fn as_count(&self, mut count: Value, ty: Type) -> Value {
        let conversion = self.def(count);
        if matches!(conversion.op, Op::ZeroExtend | Op::SignExtend | Op::Truncate) {
            count = self.operands(&conversion)[0];
        }
        let masking = self.def(count);
        let [masked, mask] = self.operands(&masking);
        if masking.op == Op::And && self.as_integer(mask).is_some_and(|mask| self.keeps_count(ty, mask)) {
            return masked;
        }
        count
    }
}
