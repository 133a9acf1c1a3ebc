//! Comparisons of integers: decided where that is possible, and otherwise made as narrow and direct as they can be.
//!
//! ```text
//! t1 = zero-extend c      ->
//! t2 = le t1, 57              t2 = ult c, 58
//! ```

use super::{Bounds, Simplifier};
use crate::ir::*;
use crate::opt::analysis::Orders;

const COMPARISONS: [Op; 10] =
    [Op::Eq, Op::Ne, Op::Lt, Op::Le, Op::Gt, Op::Ge, Op::LtUnsigned, Op::LeUnsigned, Op::GtUnsigned, Op::GeUnsigned];

fn unsigned(op: Op) -> Op {
    match op {
        Op::Lt => Op::LtUnsigned,
        Op::Le => Op::LeUnsigned,
        Op::Gt => Op::GtUnsigned,
        Op::Ge => Op::GeUnsigned,
        _ => op,
    }
}

impl Simplifier<'_> {
    pub(super) fn rewrite_comparison(&mut self, quad: &Quad) -> Option<Operand> {
        let Quad { op, ty, arg1: left, arg2: right, .. } = *quad;
        if let Some(answer) =
            self.orders(ty, left, right).decide(op).or_else(|| self.compare_addresses(op, left, right))
        {
            return Some(if answer { Operand::ONE } else { Operand::ZERO });
        }
        if let Some(constant) = self.int(right) {
            return self.compare_with_constant(op, ty, left, constant);
        }
        let (first, second) = (self.def(left), self.def(right));
        if first.op != second.op || first.ty != second.ty {
            return None;
        }
        Some(match first.op {
            Op::SignExtend => self.make(op, first.ty, first.arg1, second.arg1),
            Op::ZeroExtend => self.make(unsigned(op), first.ty, first.arg1, second.arg1),
            Op::Add | Op::Xor if op.commutes() && first.arg2 == second.arg2 && self.is_used_once(left) => {
                self.make(op, ty, first.arg1, second.arg1)
            }
            _ => return None,
        })
    }

    /// Two offsets from one base, or addresses inside two different objects.
    fn compare_addresses(&self, op: Op, left: Operand, right: Operand) -> Option<bool> {
        let ((a, a_offset), (b, b_offset)) = (self.base_and_offset(left), self.base_and_offset(right));
        let is_inside = |base: Operand, offset: i64, slack: u64| {
            let size = match base.kind() {
                OperandKind::Slot(slot) => Some(self.function.slots[slot].size.into()),
                // Equal constants may share their bytes.
                OperandKind::Symbol(symbol) if !self.facts.known[symbol].has_alias => {
                    self.facts.data_of(symbol).filter(|data| !data.is_read_only || a == b).map(|data| data.size)
                }
                _ => None,
            };
            size.is_some_and(|size| (offset as u64) < size + slack)
        };
        if a == b && (op.commutes() || is_inside(a, a_offset, 1) && is_inside(b, b_offset, 1)) {
            let orders = [Orders::LESS, Orders::EQUAL, Orders::GREATER];
            return orders[(a_offset.cmp(&b_offset) as isize + 1) as usize].decide(op);
        }
        (op.commutes() && is_inside(a, a_offset, 0) && is_inside(b, b_offset, 0)).then_some(op == Op::Ne)
    }

    /// The comparison has been found to go both ways, so the constant is not at the end of its type.
    fn compare_with_constant(&mut self, op: Op, ty: Type, value: Operand, constant: i64) -> Option<Operand> {
        let strict = match (op, constant) {
            (Op::Le, _) => Some((Op::Lt, constant + 1)),
            (Op::Ge, _) => Some((Op::Gt, constant - 1)),
            (Op::LeUnsigned, _) => Some((Op::LtUnsigned, constant.wrapping_add(1))),
            (Op::GeUnsigned, _) => Some((Op::GtUnsigned, constant.wrapping_sub(1))),
            (Op::LtUnsigned, 1) => Some((Op::Eq, 0)),
            (Op::GtUnsigned, 0) => Some((Op::Ne, 0)),
            (Op::Gt, 0) | (Op::Eq, 1) if self.is_bool(ty, value) => Some((Op::Ne, 0)),
            (Op::Lt | Op::Ne, 1) if self.is_bool(ty, value) => Some((Op::Eq, 0)),
            _ => None,
        };
        if let Some((op, constant)) = strict {
            return Some(self.make_with(op, ty, value, constant));
        }
        let def = self.def(value);
        Some(match def.op {
            Op::SignExtend if def.ty.wrap(constant) == constant => self.make_with(op, def.ty, def.arg1, constant),
            Op::ZeroExtend if def.ty.unsigned(constant) == constant as u64 => {
                self.make_with(unsigned(op), def.ty, def.arg1, constant)
            }
            Op::Select if let [Some(yes), Some(no)] = self.arms(&def).map(|arm| self.int(arm).map(|_| arm)) => {
                let [yes, no] = [yes, no].map(|arm| self.make_with(op, ty, arm, constant));
                self.select(Type::BOOL, def.arg1, yes, no)
            }
            _ if !op.commutes() => return None,
            Op::Add
                if self.is_used_once(value)
                    && let Some(offset) = self.int(def.arg2) =>
            {
                self.make_with(op, ty, def.arg1, constant.wrapping_sub(offset))
            }
            Op::And if self.int(def.arg2) == Some(constant) && ty.unsigned(constant).is_power_of_two() => {
                self.make(op.negated(), ty, value, Operand::ZERO)
            }
            _ if constant != 0 => return None,
            _ if ty == Type::BOOL && self.is_bool(ty, value) && op == Op::Ne => value,
            _ if def.op.is_comparison() => self.negate(value),
            _ => return self.compare_with_zero(op, &def),
        })
    }

    /// A better way to ask whether the result of `def` equals 0 or, as `op` says, differs from it.
    pub(super) fn compare_with_zero(&mut self, op: Op, def: &Quad) -> Option<Operand> {
        let (ty, inner, constant) = (def.ty, self.def(def.arg1), self.int(def.arg2));
        let (ty, value) = match (def.op, constant) {
            (Op::Sub | Op::Xor, _) if self.is_used_once(def.result) => {
                return Some(self.make(op, ty, def.arg1, def.arg2));
            }
            (Op::Rem, Some(divisor)) if divisor > 0 && divisor.count_ones() == 1 => {
                (ty, self.make_with(Op::And, ty, def.arg1, divisor - 1))
            }
            (Op::And, Some(mask)) if !self.is_used_once(def.result) || mask == 0 => return None,
            (Op::And, Some(mask)) if inner.op == Op::ZeroExtend => {
                (inner.ty, self.make_with(Op::And, inner.ty, inner.arg1, mask))
            }
            (Op::And, Some(mask)) => {
                let (value, count) = self.shifted(Op::ShiftRightUnsigned, def.arg1)?;
                let mask = i32::try_from(i128::from(mask) << count).ok().filter(|_| mask > 0)?;
                (ty, self.make_with(Op::And, ty, value, mask.into()))
            }
            _ => return None,
        };
        Some(self.make(op, ty, value, Operand::ZERO))
    }

    /// Whether `min <= value <= max`, in one comparison.
    pub(super) fn is_between(&mut self, ty: Type, value: Operand, min: i64, max: i64) -> Operand {
        if min == max {
            return self.make_with(Op::Eq, ty, value, min);
        }
        let offset = self.make_with(Op::Sub, ty, value, min);
        self.make_with(Op::LeUnsigned, ty, offset, max.wrapping_sub(min))
    }

    /// One comparison for the `and` or the `or` of two that test the same value.
    pub(super) fn combine_comparisons(&mut self, op: Op, first: &Quad, second: &Quad) -> Option<Operand> {
        let (ty, value) = (first.ty, first.arg1);
        if !ty.is_integer() || second.ty != ty || second.arg1 != value {
            return None;
        }
        // `a or b` is `not (not a and not b)`.
        let [a, b] = [first, second].map(|side| if op == Op::And { side.op } else { side.op.negated() });
        let both = if first.arg2 == second.arg2 {
            let op = COMPARISONS.into_iter().find(|&op| Orders::of(op) == Orders::of(a) & Orders::of(b))?;
            self.make(op, ty, value, first.arg2)
        } else {
            let (a, b) = (Arc::of(a, ty, self.int(first.arg2)?)?, Arc::of(b, ty, self.int(second.arg2)?)?);
            let Arc { start, span } = a.within(b, ty).or(b.within(a, ty))?;
            self.is_between(ty, value, start, start.wrapping_add(span as i64))
        };
        Some(if op == Op::And { both } else { self.negate(both) })
    }
}

/// The values from `start` to `start + span`, which may wrap around.
#[derive(Clone, Copy)]
struct Arc {
    start: i64,
    span: u64,
}

impl Arc {
    /// The values for which a comparison with `constant` holds, unless there are none.
    fn of(op: Op, ty: Type, constant: i64) -> Option<Arc> {
        let (all, next, previous) = (Bounds::of_type(ty), constant.wrapping_add(1), constant.wrapping_sub(1));
        let (start, end) = match op {
            Op::Eq => (constant, constant),
            Op::Ne => (next, previous),
            Op::Lt => (all.min, previous),
            Op::Le => (all.min, constant),
            Op::Gt => (next, all.max),
            Op::Ge => (constant, all.max),
            Op::LtUnsigned => (0, previous),
            Op::LeUnsigned => (0, constant),
            Op::GtUnsigned => (next, -1),
            _ => (constant, -1),
        };
        Some(Arc { start, span: ty.unsigned(end.wrapping_sub(start)) }).filter(|arc| arc.span != all.bits)
    }

    /// The values in both arcs, if this one starts inside `other` and does not wrap round into it again.
    fn within(self, other: Arc, ty: Type) -> Option<Arc> {
        let distance = ty.unsigned(self.start.wrapping_sub(other.start));
        let stays_in_one_turn = self.span <= ty.unsigned(-1) - distance;
        (distance <= other.span && stays_in_one_turn)
            .then(|| Arc { span: self.span.min(other.span - distance), ..self })
    }
}
