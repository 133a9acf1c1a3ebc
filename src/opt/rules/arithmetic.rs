//! Sums and products of integers, which wrap.

use super::prelude::*;

rules! {
    family Arithmetic where ty.is_integer();

    /// x + 0 = x
    (Add x 0) => x;
    /// (x + c) + d = x + (c + d)
    (Add inner@(Add x [c]) [d]) => (Add x [c.wrapping_add(d)]) with flags_of_sum(quad, inner, c, d);
    /// (c - x) + d = (c + d) - x
    (Add (Sub [c] x) [d]) => (Sub [c.wrapping_add(d)] x);
    /// ~x + 1 = -x
    (Add (Not x) 1) => (Neg x);
    /// x + -y = x - y
    (Add x (Neg y)) => (Sub x y);
    /// x + (y - x) = y
    (Add x (Sub y x)) => y;

    /// x - c = x + -c, so that no other rule need look for a constant that is subtracted
    (Sub x [c]) => (Add x [c.wrapping_neg()]) with flags_of_difference(quad, c);
    /// x - x = 0
    (Sub x x) => 0;
    /// x - (x + c) = -c
    (Sub x (Add x [c])) => [c.wrapping_neg()];
    /// 0 - x = -x
    (Sub 0 x) => (Neg x);
    /// x - -y = x + y
    (Sub x (Neg y)) => (Add x y);
    /// (x + y) - x = y
    (Sub (Add x y) x) => y;
    /// x - (x - y) = y
    (Sub x (Sub x y)) => y;
    /// (x + y) - (x + z) = y - z
    (Sub (Add x y) (Add x z)) => (Sub y z);

    /// - -x = x
    (Neg (Neg x)) => x;
    /// -(x - y) = y - x
    (Neg inner@(Sub x y)) if is_used_once(inner) => (Sub y x);

    /// x * 0 = 0
    (Mul _ 0) => 0;
    /// x * 1 = x
    (Mul x 1) => x;
    /// x * -1 = -x
    (Mul x -1) => (Neg x);
    /// x * 2^n = x << n
    (Mul x [c]) if let Some(n) = log2(ty, c) => (ShiftLeft x [n]) with if c > 0 { quad.flags } else { Flags::empty() };
    /// (x * c) * d = x * (c * d)
    (Mul (Mul x [c]) [d]) => (Mul x [c.wrapping_mul(d)]);
    /// (x << n) * c = x * (c << n)
    (Mul (ShiftLeft x [n]) [c]) if (0..width).contains(&n) => (Mul x [c << n]);
    /// x * (1 << n) = x << n
    (Mul x (ShiftLeft 1 n)) => (ShiftLeft x n);
}

impl<C: Code> Rewriter<'_, C> {
    /// The `n` for which `value`, read as an unsigned `ty`, is 2^n.
    pub(super) fn log2(&self, ty: Type, value: i64) -> Option<i64> {
        ty.unsigned(value).is_power_of_two().then_some(value.trailing_zeros().into())
    }

    /// If neither of two additions wraps, nor does adding both constants at once, provided that their sum fits.
    fn flags_of_sum(&self, outer: &Quad, inner: Value, c: i64, d: i64) -> Flags {
        let fits = c.checked_add(d).is_some_and(|sum| outer.ty.wrap(sum) == sum);
        if fits { outer.flags & self.def(inner).flags & Flags::NO_SIGNED_WRAP } else { Flags::empty() }
    }

    /// The least integer is its own negative, and adding it wraps just when subtracting it does not.
    fn flags_of_difference(&self, difference: &Quad, c: i64) -> Flags {
        let is_own_negative = difference.ty.wrap(c.wrapping_neg()) == c;
        if is_own_negative { Flags::empty() } else { difference.flags & Flags::NO_SIGNED_WRAP }
    }
}
