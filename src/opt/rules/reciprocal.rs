//! Division by a constant, as a multiplication by its reciprocal.
//!
//! To divide a byte by 10, take 1/10 to 11 binary places and round it up: 205/2048. That is too large by 2/20480, and
//! even 255 times this error is less than the 1/10 that lies between one quotient and the next. So for every byte `x`,
//! `x / 10` is `x * 205 >> 11`. Wider values need more places, and the upper half of a 128-bit product.
//!
//! Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (1994).

use super::{Code, Rewriter, Value};
use crate::ir::{Flags, Op, Type};

/// `multiplier / 2^shift` is just above the reciprocal.
struct Reciprocal {
    multiplier: u128,
    shift: u32,
}

impl Reciprocal {
    /// The one with the least shift from `least_shift` on that divides every number up to `max` exactly.
    fn new(divisor: u64, max: u64, least_shift: u32) -> Reciprocal {
        let divisor = u128::from(divisor);
        for shift in least_shift..=128 {
            // 2^shift - 1, since 2^128 itself does not fit.
            let below = u128::MAX >> (128 - shift);
            // How far `multiplier * divisor` lies above 2^shift.
            let error = divisor - 1 - below % divisor;
            if error * u128::from(max) <= below {
                return Reciprocal { multiplier: below / divisor + 1, shift };
            }
        }
        unreachable!("the error and `max` are both below 2^64")
    }
}

impl<C: Code> Rewriter<'_, C> {
    pub(super) fn unsigned_quotient(&mut self, value: Value, divisor: u64) -> Value {
        let max = self.bounds(value).unsigned().high as u64;
        let wide = self.convert(Op::ZeroExtend, value, Type::I64);
        let Reciprocal { multiplier, shift } = Reciprocal::new(divisor, max.max(1), 1);
        let product_fits = multiplier.checked_mul(max.into()).is_some_and(|product| product >> 64 == 0);
        let quotient = if product_fits && shift < 64 {
            let product = self.make_with(Op::Mul, wide, multiplier as i64);
            self.make_with(Op::ShiftRightUnsigned, product, shift.into())
        } else {
            self.wide_unsigned_quotient(wide, divisor, max)
        };
        self.convert(Op::Truncate, quotient, value.ty)
    }

    /// The upper half of the product stands for the first 64 places of the shift.
    fn wide_unsigned_quotient(&mut self, value: Value, divisor: u64, max: u64) -> Value {
        let Reciprocal { multiplier, shift } = Reciprocal::new(divisor, max, 64);
        let (has_65_bits, zeros) = (multiplier >> 64 != 0, divisor.trailing_zeros());
        if has_65_bits && zeros > 0 {
            // A smaller dividend makes do with a shorter multiplier.
            let smaller = self.make_with(Op::ShiftRightUnsigned, value, zeros.into());
            return self.wide_unsigned_quotient(smaller, divisor >> zeros, max >> zeros);
        }
        if divisor == 1 {
            return value;
        }
        let high = self.make_with(Op::MulHighUnsigned, value, multiplier as i64);
        if !has_65_bits {
            return self.make_with(Op::ShiftRightUnsigned, high, i64::from(shift) - 64);
        }
        // The 65th bit adds the value itself. `(value - high) / 2 + high` is half of that sum, and cannot overflow.
        let rest = self.make(Op::Sub, value, high);
        let half = self.make_with(Op::ShiftRightUnsigned, rest, 1);
        let sum = self.make(Op::Add, half, high);
        self.make_with(Op::ShiftRightUnsigned, sum, i64::from(shift) - 65)
    }

    pub(super) fn signed_quotient(&mut self, value: Value, divisor: i64) -> Value {
        let (magnitude, width) = (divisor.unsigned_abs(), i64::from(value.ty.bits()));
        if divisor == 1 {
            return value;
        }
        // -1 for a negative value, and 0 for any other.
        let sign = self.make_with(Op::ShiftRight, value, width - 1);
        let quotient = if magnitude.is_power_of_two() {
            // A shift rounds down, so a negative value is first raised by just under the divisor.
            let power = i64::from(magnitude.trailing_zeros());
            let bias = self.make_with(Op::ShiftRightUnsigned, if power == 1 { value } else { sign }, width - power);
            let raised = self.make(Op::Add, value, bias);
            self.make_with(Op::ShiftRight, raised, power)
        } else {
            let rounded_down = self.scaled_down(value, magnitude);
            self.make(Op::Sub, rounded_down, sign)
        };
        if divisor < 0 { self.unary(Op::Neg, quotient, Flags::empty()) } else { quotient }
    }

    /// Compares `value % divisor` with 0 by `comparison`, without dividing. `divisor` is no power of two.
    ///
    /// An odd divisor has an inverse modulo 2^width, and multiplying by that takes its multiples to their quotients. Those
    /// are small, so every other value goes to something larger. For an even divisor, the low bits must also be 0, and
    /// a rotation makes any that are not into large ones. Warren, "Hacker's Delight" (2013), section 10-17.
    pub(super) fn divisibility(&mut self, comparison: Op, division: Op, value: Value, divisor: u64) -> Value {
        let (all_ones, zeros) = (value.ty.unsigned(-1), divisor.trailing_zeros());
        let odd = divisor >> zeros;
        // Newton's method. An odd number is its own inverse to three bits, and each step doubles that.
        let mut inverse = odd;
        for _ in 0..5 {
            inverse = inverse.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(inverse)));
        }
        // Signed quotients lie on both sides of 0, and are first moved up.
        let (offset, greatest) = if division == Op::Rem {
            let most = all_ones / 2 / divisor;
            (most << zeros, 2 * most)
        } else {
            (0, all_ones / divisor)
        };
        let product = self.make_with(Op::Mul, value, inverse as i64);
        let raised = self.make_with(Op::Add, product, offset as i64);
        let rotated = self.make_with(Op::RotateRight, raised, zeros.into());
        self.make_with(if comparison == Op::Eq { Op::LeUnsigned } else { Op::GtUnsigned }, rotated, greatest as i64)
    }

    /// The signed quotient, but one too low if `value` is negative.
    fn scaled_down(&mut self, value: Value, divisor: u64) -> Value {
        let bits = value.ty.bits();
        let Reciprocal { multiplier, shift } = Reciprocal::new(divisor, 1 << (bits - 1), bits);
        if value.ty != Type::I64 {
            let wide = self.convert(Op::SignExtend, value, Type::I64);
            let product = self.make_with(Op::Mul, wide, multiplier as i64);
            let quotient = self.make_with(Op::ShiftRight, product, shift.into());
            return self.convert(Op::Truncate, quotient, value.ty);
        }
        let mut high = self.make_with(Op::MulHigh, value, multiplier as i64);
        // Read as signed, a multiplier with its top bit set is 2^64 too low.
        if (multiplier as i64) < 0 {
            high = self.make(Op::Add, high, value);
        }
        self.make_with(Op::ShiftRight, high, i64::from(shift) - 64)
    }
}
