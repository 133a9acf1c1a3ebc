//! The algebra of masks and shifts.
//!
//! ```text
//! t1 = shl a, 8       ->
//! t2 = ushr a, 24
//! t3 = or t1, t2          t3 = rotate-left a, 8
//! ```

use super::{Bounds, Simplifier};
use crate::ir::*;

impl Simplifier<'_> {
    pub(super) fn rewrite_bits(&mut self, quad: &Quad) -> Option<Operand> {
        let Quad { op, ty, arg1: left, arg2: right, .. } = *quad;
        match (op, self.int(right)) {
            (Op::And | Op::Or, _) if left == right => Some(left),
            (Op::Xor, _) if left == right => Some(Operand::ZERO),
            (Op::And, Some(mask)) => self.and_constant(ty, left, mask),
            (Op::Or | Op::Xor, Some(constant)) => self.combine_constant(op, ty, left, constant),
            (Op::And | Op::Or | Op::Xor, None) => {
                self.combine(op, ty, left, right).or_else(|| self.combine(op, ty, right, left))
            }
            (Op::Not | Op::SwapBytes, _) => self.operands(op, left).map(|inner| inner.0),
            (Op::LeadingZeros | Op::TrailingZeros, _)
                if quad.flags.is_empty() && self.truth(ty, left) == Some(true) =>
            {
                Some(self.compute(quad.with_flags(Flags::NO_UNSIGNED_WRAP), ty))
            }
            (Op::RotateLeft | Op::RotateRight, Some(0)) => Some(left),
            (Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightUnsigned, Some(count)) => {
                self.shift_by(op, ty, left, count)
            }
            (Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightUnsigned | Op::RotateLeft | Op::RotateRight, None) => {
                let count = self.without_mask(ty, right);
                (count != right).then(|| self.make(op, ty, left, count))
            }
            _ => None,
        }
    }

    /// What `op` shifted by a constant less than its width to give `value`, and by how much.
    pub(super) fn shifted(&self, op: Op, value: Operand) -> Option<(Operand, i64)> {
        self.with_constant(op, value).filter(|&(_, count)| (0..self.def(value).ty.bits().into()).contains(&count))
    }

    /// A shift count without a mask that the shift applies anyway.
    fn without_mask(&self, ty: Type, count: Operand) -> Operand {
        let used = i64::from(ty.bits().max(32) - 1);
        self.with_constant(Op::And, count).filter(|&(_, mask)| mask & used == used).map_or(count, |masked| masked.0)
    }

    fn and_constant(&mut self, ty: Type, value: Operand, mask: i64) -> Option<Operand> {
        let (bounds, mask_bits) = (self.bounds(ty, value), ty.unsigned(mask));
        if bounds.bits & Bounds::between(ty, bounds.min.into(), bounds.max.into()).bits & !mask_bits == 0 {
            return Some(value);
        }
        let def = self.def(value);
        let is_masked_out = |part: Operand| self.bounds(ty, part).bits & mask_bits == 0;
        Some(match def.op {
            Op::And if let Some(first) = self.int(def.arg2) => self.make_with(Op::And, ty, def.arg1, first & mask),
            Op::Or | Op::Xor if is_masked_out(def.arg2) => self.make_with(Op::And, ty, def.arg1, mask),
            Op::Or | Op::Xor if is_masked_out(def.arg1) => self.make_with(Op::And, ty, def.arg2, mask),
            Op::SignExtend if mask_bits <= def.ty.unsigned(-1) && self.is_used_once(value) => {
                let widened = self.convert(Op::ZeroExtend, def.ty, def.arg1, ty);
                self.make_with(Op::And, ty, widened, mask)
            }
            _ => return None,
        })
    }

    fn combine_constant(&mut self, op: Op, ty: Type, value: Operand, constant: i64) -> Option<Operand> {
        let def = self.def(value);
        Some(match (op, constant) {
            (_, 0) => value,
            (Op::Or, _) if self.bounds(ty, value).bits & !(constant as u64) == 0 => self.function.int(ty, constant),
            (Op::Xor, -1) => self.make_unary(Op::Not, ty, value),
            (Op::Xor, 1) if def.op.is_comparison() && (def.ty.is_integer() || def.op.commutes()) => {
                self.make(def.op.negated(), def.ty, def.arg1, def.arg2)
            }
            (Op::Xor, 1) if def.op == Op::ZeroExtend && self.def(def.arg1).op.is_comparison() => {
                let negated = self.negate(def.arg1);
                self.convert(Op::ZeroExtend, Type::BOOL, negated, ty)
            }
            _ => {
                let (inner, first) = self.with_constant(op, value)?;
                self.make_with(op, ty, inner, if op == Op::Or { first | constant } else { first ^ constant })
            }
        })
    }

    /// The opposite of a value that is 0 or 1.
    pub(super) fn negate(&mut self, flag: Operand) -> Operand {
        self.make(Op::Xor, Type::BOOL, flag, Operand::ONE)
    }

    /// An `and`, `or` or `xor` of two variables, tried in either order.
    fn combine(&mut self, op: Op, ty: Type, left: Operand, right: Operand) -> Option<Operand> {
        let (first, second) = (self.def(left), self.def(right));
        let other = [(first.arg1, first.arg2), (first.arg2, first.arg1)]
            .into_iter()
            .find(|pair| pair.0 == right)
            .map(|pair| pair.1);
        let both_die = self.is_used_once(left) && self.is_used_once(right);
        match (op, first.op, second.op) {
            (Op::Xor, Op::Xor, _) if other.is_some() => other,
            (Op::And, Op::And, _) | (Op::Or, Op::Or, _) if other.is_some() => Some(left),
            (Op::And, Op::Or, _) | (Op::Or, Op::And, _) if other.is_some() => Some(right),
            (Op::Or | Op::Xor, Op::ShiftLeft, Op::ShiftRightUnsigned) => self.rotation(op, &first, &second),
            (_, Op::ZeroExtend, Op::ZeroExtend) if first.ty == second.ty && both_die && self.is_bool(ty, left) => {
                let narrow = self.make(op, first.ty, first.arg1, second.arg1);
                Some(self.convert(Op::ZeroExtend, first.ty, narrow, ty))
            }
            (Op::Or, Op::And, Op::And) if first.arg1 == second.arg1 && both_die => {
                let mask = self.make(Op::Or, ty, first.arg2, second.arg2);
                Some(self.make(Op::And, ty, first.arg1, mask))
            }
            (Op::And | Op::Or, ..) if first.op.is_comparison() && second.op.is_comparison() => {
                self.combine_comparisons(op, &first, &second)
            }
            _ => None,
        }
    }

    fn rotation(&mut self, op: Op, up: &Quad, down: &Quad) -> Option<Operand> {
        let (ty, width) = (up.ty, i64::from(up.ty.bits()));
        // The count `width - count`, or `-count`, which is the same to a shift.
        let completes = |count: Operand, rest: Operand| {
            let (count, rest) = (self.low_bits(ty, count), self.def(self.low_bits(ty, rest)));
            match rest.op {
                Op::Neg => self.low_bits(ty, rest.arg1) == count,
                Op::Sub => self.int(rest.arg1) == Some(width) && self.low_bits(ty, rest.arg2) == count,
                _ => false,
            }
        };
        let (rotate, count) = match (self.int(up.arg2), self.int(down.arg2)) {
            _ if up.arg1 != down.arg1 => return None,
            (Some(left), Some(right)) if left > 0 && right > 0 && left + right == width => (Op::RotateLeft, up.arg2),
            _ if op != Op::Or || width < 32 => return None,
            _ if completes(up.arg2, down.arg2) => (Op::RotateLeft, up.arg2),
            _ if completes(down.arg2, up.arg2) => (Op::RotateRight, down.arg2),
            _ => return None,
        };
        Some(self.make(rotate, ty, up.arg1, count))
    }

    /// A value, of any width, that shifts a `ty` as `count` does.
    fn low_bits(&self, ty: Type, count: Operand) -> Operand {
        let def = self.def(count);
        self.without_mask(
            ty,
            if matches!(def.op, Op::ZeroExtend | Op::SignExtend | Op::Truncate) { def.arg1 } else { count },
        )
    }

    fn shift_by(&mut self, op: Op, ty: Type, value: Operand, count: i64) -> Option<Operand> {
        let width = i64::from(ty.bits());
        if !(1..width).contains(&count) {
            return (count == 0).then_some(value);
        }
        if op == Op::ShiftRight && self.bounds(ty, value).bits >> (width - 1) == 0 {
            return Some(self.make_with(Op::ShiftRightUnsigned, ty, value, count));
        }
        let def = self.def(value);
        let all = ty.unsigned(-1);
        let is_shifted_out = |part: Operand| op == Op::ShiftRightUnsigned && self.bounds(ty, part).bits >> count == 0;
        let first = self.shifted(def.op, value).map(|shift| shift.1);
        Some(match (def.op, op, first) {
            (Op::Or, ..) if is_shifted_out(def.arg1) => self.make_with(op, ty, def.arg2, count),
            (Op::Or, ..) if is_shifted_out(def.arg2) => self.make_with(op, ty, def.arg1, count),
            (inner, _, Some(first)) if inner == op && first + count < width => {
                self.make_with(op, ty, def.arg1, first + count)
            }
            (Op::ShiftLeft, Op::ShiftRightUnsigned, Some(first)) if first == count => {
                let loses_nothing = self.bounds(ty, def.arg1).bits & !(all >> count) == 0;
                if !loses_nothing && width - count > 32 {
                    return None;
                }
                self.make_with(Op::And, ty, def.arg1, (all >> count) as i64)
            }
            (Op::ShiftRight | Op::ShiftRightUnsigned, Op::ShiftLeft, Some(first)) if first == count && count < 32 => {
                self.make_with(Op::And, ty, def.arg1, -1 << count)
            }
            (Op::ShiftLeft, Op::ShiftRight, Some(first)) if first == count => {
                let bounds = self.bounds(ty, def.arg1);
                let fits = |end: i64| ty.wrap(end << count) >> count == end;
                return (fits(bounds.min) && fits(bounds.max)).then_some(def.arg1);
            }
            (Op::Mul, Op::ShiftLeft, _)
                if self.is_used_once(value)
                    && let Some(factor) = self.int(def.arg2) =>
            {
                self.make_with(Op::Mul, ty, def.arg1, factor << count)
            }
            _ => return None,
        })
    }
}
