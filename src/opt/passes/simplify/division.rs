//! Division by a constant, as a multiplication by its reciprocal.
//!
//! ```text
//! t1 = udiv a, 10     ->      t2 = umul-high a, 0xcccccccccccccccd
//!                             t1 = ushr t2, 3
//! ```
//!
//! Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (1994).

use super::Simplifier;
use crate::ir::*;

pub fn has_constant_divisor(function: &Function, quad: &Quad) -> bool {
    matches!(quad.op, Op::Div | Op::Rem | Op::DivUnsigned | Op::RemUnsigned) && function.as_int(quad.arg2).is_some()
}

/// The least `shift` from `least` on, and its multiplier `m`, such that `n * m >> shift` is `n / divisor` for every
/// `n` up to `max`. Rounding `m` up makes it too large by an error that must not add up to a whole step.
fn reciprocal(divisor: u64, max: u64, least: u32) -> (u128, u32) {
    let exact = |shift: u32| {
        let below = u128::MAX >> (128 - shift);
        let error = u128::from(divisor) - 1 - below % u128::from(divisor);
        (error * u128::from(max) <= below).then(|| (below / u128::from(divisor) + 1, shift))
    };
    (least..=128).find_map(exact).expect("the error is below the divisor")
}

impl Simplifier<'_> {
    pub(super) fn rewrite_division(&mut self, quad: &Quad) -> Option<Operand> {
        let Quad { op, ty, arg1: left, arg2: right, .. } = *quad;
        let (a, b) = (self.bounds(ty, left), self.bounds(ty, right));
        let (is_signed, is_quotient) = (matches!(op, Op::Div | Op::Rem), matches!(op, Op::Div | Op::DivUnsigned));
        let unsigned = if is_quotient { Op::DivUnsigned } else { Op::RemUnsigned };
        if a.min >= 0 && a.max < b.min {
            return Some(if is_quotient { Operand::ZERO } else { left });
        }
        if is_signed && a.min >= 0 && b.min >= 0 {
            return Some(self.make(unsigned, ty, left, right));
        }
        let Some(divisor) = self.int(right) else { return self.divide_by_variable(quad, is_quotient) };
        let magnitude = if is_signed { divisor.unsigned_abs() } else { ty.unsigned(divisor) };
        let power = i64::from(magnitude.trailing_zeros());
        let is_exact = i64::from(a.bits.trailing_zeros()) >= power;
        match (op, divisor) {
            (_, 0) | (Op::Div | Op::Rem, -1) => return None,
            (Op::DivUnsigned, _) if magnitude.is_power_of_two() => {
                return Some(self.make_with(Op::ShiftRightUnsigned, ty, left, power));
            }
            (Op::RemUnsigned, _) if magnitude.is_power_of_two() => {
                return Some(self.make_with(Op::And, ty, left, divisor.wrapping_sub(1)));
            }
            (Op::Div, 1..) if magnitude.is_power_of_two() && is_exact => {
                return Some(self.make_with(Op::ShiftRight, ty, left, power));
            }
            (Op::Rem, _) if magnitude.is_power_of_two() && is_exact => return Some(Operand::ZERO),
            _ if !self.expands_division => return None,
            _ => {}
        }
        let quotient = if is_signed {
            self.signed_quotient(ty, left, divisor)
        } else {
            self.unsigned_quotient(ty, left, magnitude)
        };
        if is_quotient {
            return Some(quotient);
        }
        let whole = self.make(Op::Mul, ty, quotient, right);
        Some(self.make(Op::Sub, ty, left, whole))
    }

    fn divide_by_variable(&mut self, quad: &Quad, is_quotient: bool) -> Option<Operand> {
        let Quad { op, ty, arg1: left, arg2: right, .. } = *quad;
        let is_unsigned = matches!(op, Op::DivUnsigned | Op::RemUnsigned);
        if let Some((Operand::ONE, count)) =
            self.operands(Op::ShiftLeft, right).filter(|_| is_unsigned && ty >= Type::I32)
        {
            let mask = if is_quotient { count } else { self.make_with(Op::Add, ty, right, -1) };
            return Some(self.make(if is_quotient { Op::ShiftRightUnsigned } else { Op::And }, ty, left, mask));
        }
        // A 32-bit division is quicker.
        let is_narrow = [left, right].iter().all(|&value| self.bounds(ty, value).fits_unsigned(Type::I32));
        (is_unsigned && ty == Type::I64 && is_narrow).then(|| {
            let [left, right] = [left, right].map(|value| self.convert(Op::Truncate, ty, value, Type::I32));
            let narrow = self.make(op, Type::I32, left, right);
            self.convert(Op::ZeroExtend, Type::I32, narrow, ty)
        })
    }

    fn unsigned_quotient(&mut self, ty: Type, value: Operand, divisor: u64) -> Operand {
        let max = self.bounds(ty, value).ends(false).1 as u64;
        let wide = self.convert(Op::ZeroExtend, ty, value, Type::I64);
        let (multiplier, shift) = reciprocal(divisor, max.max(1), 1);
        let quotient = if multiplier.checked_mul(max.into()).is_some_and(|product| product >> 64 == 0) && shift < 64 {
            let product = self.make_with(Op::Mul, Type::I64, wide, multiplier as i64);
            self.make_with(Op::ShiftRightUnsigned, Type::I64, product, shift.into())
        } else {
            self.wide_unsigned_quotient(wide, divisor, max)
        };
        self.convert(Op::Truncate, Type::I64, quotient, ty)
    }

    fn wide_unsigned_quotient(&mut self, value: Operand, divisor: u64, max: u64) -> Operand {
        let ty = Type::I64;
        let (multiplier, shift) = reciprocal(divisor, max, 64);
        let zeros = divisor.trailing_zeros();
        if multiplier >> 64 != 0 && zeros > 0 {
            let smaller = self.make_with(Op::ShiftRightUnsigned, ty, value, zeros.into());
            return self.wide_unsigned_quotient(smaller, divisor >> zeros, max >> zeros);
        }
        let high = self.make_with(Op::MulHighUnsigned, ty, value, multiplier as i64);
        if multiplier >> 64 == 0 {
            return self.make_with(Op::ShiftRightUnsigned, ty, high, i64::from(shift) - 64);
        }
        // The multiplier's 65th bit adds the value itself; halving first keeps the sum from overflowing.
        let rest = self.make(Op::Sub, ty, value, high);
        let half = self.make_with(Op::ShiftRightUnsigned, ty, rest, 1);
        let sum = self.make(Op::Add, ty, half, high);
        self.make_with(Op::ShiftRightUnsigned, ty, sum, i64::from(shift) - 65)
    }

    fn signed_quotient(&mut self, ty: Type, value: Operand, divisor: i64) -> Operand {
        let (magnitude, width) = (divisor.unsigned_abs(), i64::from(ty.bits()));
        let sign = self.make_with(Op::ShiftRight, ty, value, width - 1);
        let quotient = if magnitude.is_power_of_two() {
            // A shift rounds down, so a negative value is first raised by just under the divisor.
            let power = i64::from(magnitude.trailing_zeros());
            let bias = self.make_with(Op::ShiftRightUnsigned, ty, if power == 1 { value } else { sign }, width - power);
            let raised = self.make(Op::Add, ty, value, bias);
            self.make_with(Op::ShiftRight, ty, raised, power)
        } else {
            let rounded_down = self.scaled_down(ty, value, magnitude);
            self.make(Op::Sub, ty, rounded_down, sign)
        };
        if divisor < 0 { self.make_unary(Op::Neg, ty, quotient) } else { quotient }
    }

    /// The signed quotient, but one too low if `value` is negative.
    fn scaled_down(&mut self, ty: Type, value: Operand, divisor: u64) -> Operand {
        let (multiplier, shift) = reciprocal(divisor, 1 << (ty.bits() - 1), ty.bits());
        if ty != Type::I64 {
            let wide = self.convert(Op::SignExtend, ty, value, Type::I64);
            let product = self.make_with(Op::Mul, Type::I64, wide, multiplier as i64);
            let quotient = self.make_with(Op::ShiftRight, Type::I64, product, shift.into());
            return self.convert(Op::Truncate, Type::I64, quotient, ty);
        }
        let mut high = self.make_with(Op::MulHigh, ty, value, multiplier as i64);
        if (multiplier as i64) < 0 {
            high = self.make(Op::Add, ty, high, value);
        }
        self.make_with(Op::ShiftRight, ty, high, i64::from(shift) - 64)
    }
}
