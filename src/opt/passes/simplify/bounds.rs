//! The interval that an integer lies in and the bits that it may have set, worked out from those of its operands.
//!
//! Warren, "Hacker's Delight" (2002), chapter 4.

use super::{Key, Simplifier};
use crate::ir::*;
use crate::opt::analysis::{Bounds, exact_ends};

impl Simplifier<'_> {
    #[inline]
    pub(super) fn bounds(&self, ty: Type, value: Operand) -> Bounds {
        match (value.as_temp(), self.int(value)) {
            (Some(temp), _) => self.values[temp].bounds,
            (_, Some(value)) => Bounds::exactly(ty, value),
            _ if self.is_object(value) => Bounds::between(ty, 1, i64::MAX.into()),
            _ => Bounds::of_type(ty),
        }
    }

    /// Whether `value` is the address of something that exists, so is not null.
    fn is_object(&self, value: Operand) -> bool {
        let is_sure =
            |(symbol, offset): (SymbolId, i32)| offset >= 0 && self.facts.symbols[symbol].linkage != Linkage::Weak;
        value.as_slot().is_some() || self.function.as_address(value).is_some_and(is_sure)
    }

    pub(super) fn is_bool(&self, ty: Type, value: Operand) -> bool {
        let bounds = self.bounds(ty, value);
        bounds.min >= 0 && bounds.max <= 1
    }

    pub(super) fn bounds_of_result(&self, quad: &Quad, to: Type) -> Bounds {
        let (op, ty, all) = (quad.op, quad.ty, Bounds::of_type(to));
        match op {
            _ if op.is_comparison() && !ty.is_vector() => return Bounds::BOOL,
            _ if !ty.is_integer() || !to.is_integer() => return all,
            Op::Select => {
                return self
                    .arms(quad)
                    .map(|arm| self.bounds(ty, arm))
                    .into_iter()
                    .reduce(Bounds::union)
                    .unwrap_or(all);
            }
            _ => {}
        }
        let (a, b) = (self.bounds(ty, quad.arg1), self.bounds(ty, quad.arg2));
        let between = |min: i64, max: i64| Bounds::between(to, min.into(), max.into());
        let count = b.single().filter(|count| (0..ty.bits().into()).contains(count));
        match (op, count) {
            (Op::Add | Op::Sub | Op::Mul, _) => self.bounds_of_arithmetic(quad, a, b),
            (Op::Neg, _) => Bounds::between(ty, -i128::from(a.max), -i128::from(a.min)),
            (Op::Not, _) => between(!a.max, !a.min),
            (Op::And, _) => {
                let limit = [a, b].into_iter().filter(|side| side.min >= 0).map(|side| side.max).min();
                limit.map_or(all, |max| between(0, max)).with_bits(ty, a.bits & b.bits)
            }
            (Op::Or | Op::Xor, _) => all.with_bits(ty, a.bits | b.bits),
            (Op::ShiftLeft, Some(count)) => Bounds::between(ty, i128::from(a.min) << count, i128::from(a.max) << count)
                .with_bits(ty, a.bits << count),
            (Op::ShiftRight, Some(count)) => between(a.min >> count, a.max >> count),
            (Op::ShiftRightUnsigned, Some(count)) => {
                let (min, max) = a.ends(false);
                Bounds::between(ty, min >> count, max >> count).with_bits(ty, a.bits >> count)
            }
            (Op::ShiftRight | Op::ShiftRightUnsigned, None) if a.min >= 0 => between(0, a.max),
            (Op::Div, _) if b.min > 0 => {
                between((a.min / b.min).min(a.min / b.max), (a.max / b.min).max(a.max / b.max))
            }
            (Op::DivUnsigned, _) => Bounds::between(ty, 0, a.ends(false).1 / b.ends(false).0.max(1)),
            (Op::Rem, _) => {
                let limit = i128::from(b.max).abs().max(i128::from(b.min).abs()).max(1) - 1;
                Bounds::between(ty, (-limit).max(a.min.min(0).into()), limit.min(a.max.max(0).into()))
            }
            (Op::RemUnsigned, _) => Bounds::between(ty, 0, (b.ends(false).1.max(1) - 1).min(a.ends(false).1)),
            (Op::CountOnes | Op::LeadingZeros | Op::TrailingZeros, _) => between(0, ty.bits().into()),
            (Op::SignExtend, _) => between(a.min, a.max).with_bits(to, ty.wrap(a.bits as i64) as u64),
            (Op::ZeroExtend, _) => Bounds::between(to, a.ends(false).0, a.ends(false).1).with_bits(to, a.bits),
            (Op::Truncate, _) => between(a.min, a.max).with_bits(to, a.bits),
            _ => all,
        }
    }

    fn bounds_of_arithmetic(&self, quad: &Quad, a: Bounds, b: Bounds) -> Bounds {
        let (ty, all) = (quad.ty, Bounds::of_type(quad.ty));
        let (mut min, mut max) = exact_ends(quad.op, a.ends(true), b.ends(true));
        let check = match quad.op {
            Op::Add => Op::CheckAdd,
            Op::Sub => Op::CheckSub,
            _ => Op::CheckMul,
        };
        // A check proves that the result fits, which a flag alone only claims.
        if self.conditions.has_checks
            && self.is_numbered(Key::new(check, ty, Type::Void, [quad.arg1, quad.arg2, Operand::NONE]))
        {
            (min, max) = (min.clamp(all.min.into(), all.max.into()), max.clamp(all.min.into(), all.max.into()));
        }
        let (left, right) = (a.bits.trailing_zeros(), b.bits.trailing_zeros());
        let zeros = if quad.op == Op::Mul { left + right } else { left.min(right) };
        Bounds::between(ty, min, max).with_bits(ty, u64::MAX.unbounded_shl(zeros))
    }
}
