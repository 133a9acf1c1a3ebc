//! Arithmetic on the addresses of variables, which the rules for integers know nothing of.
//!
//! ```text
//! t1 = add table, 8       ->      (t1 is the constant table+8)
//! t2 = eq t1, other               (t2 is 0, if both lie inside their objects)
//! ```

use std::cmp::Ordering;

use super::Simplifier;
use crate::ir::*;
use crate::opt::analysis::Orders;

impl Simplifier<'_> {
    #[inline]
    pub(super) fn rewrite_pointers(&mut self, quad: &Quad) -> Option<Operand> {
        match quad.op {
            Op::Add => {
                let (symbol, offset) = self.function.as_address(quad.arg1)?;
                // Code reaches a global with 32 bits, so the offset stays modest.
                let offset = Operand::small(self.int(quad.arg2)?.checked_add(offset.into())?)?.as_small()?;
                Some(self.function.address(symbol, offset))
            }
            Op::Sub => {
                let ((a, a_offset), (b, b_offset)) = (self.base_and_offset(quad.arg1), self.base_and_offset(quad.arg2));
                (a == b).then(|| self.function.int(quad.ty, a_offset.wrapping_sub(b_offset)))
            }
            op if op.is_comparison() && self.int(quad.arg2).is_none() => {
                let answer = self.compare_addresses(op, quad.arg1, quad.arg2)?;
                Some(if answer { Operand::ONE } else { Operand::ZERO })
            }
            _ => None,
        }
    }

    /// `value` as something plus a constant.
    pub(super) fn base_and_offset(&self, value: Operand) -> (Operand, i64) {
        if let Some((symbol, offset)) = self.function.as_address(value) {
            return (symbol.into(), offset.into());
        }
        self.with_constant(Op::Add, value).unwrap_or((value, 0))
    }

    /// Decides a comparison of two offsets from one base, or of addresses inside two different objects.
    fn compare_addresses(&self, op: Op, left: Operand, right: Operand) -> Option<bool> {
        let ((a, a_offset), (b, b_offset)) = (self.base_and_offset(left), self.base_and_offset(right));
        let tests_equality = matches!(op, Op::Eq | Op::Ne);
        if a == b {
            // No object wraps round the address space, so its bytes and its end are in order.
            let is_in_order = || self.size_of(a).is_some_and(|size| (a_offset as u64).max(b_offset as u64) <= size);
            if !tests_equality && !is_in_order() {
                return None;
            }
            let order = match a_offset.cmp(&b_offset) {
                Ordering::Less => Orders::LESS,
                Ordering::Equal => Orders::EQUAL,
                Ordering::Greater => Orders::GREATER,
            };
            return order.decide(op);
        }
        // The end of one object may be the start of the next, and equal constants may share their bytes.
        let is_inside = |base: Operand, offset: i64| {
            self.size_of(base).is_some_and(|size| (offset as u64) < size) && !self.is_read_only(base)
        };
        (tests_equality && is_inside(a, a_offset) && is_inside(b, b_offset)).then_some(op == Op::Ne)
    }

    /// The size of the object that starts at `base`, if it goes by no other name.
    fn size_of(&self, base: Operand) -> Option<u64> {
        match base.kind() {
            OperandKind::Slot(slot) => Some(self.function.slots[slot].size.into()),
            OperandKind::Symbol(symbol) if !self.facts.known[symbol].has_alias => {
                Some(self.facts.data_of(symbol)?.size)
            }
            _ => None,
        }
    }

    fn is_read_only(&self, base: Operand) -> bool {
        base.as_symbol().and_then(|symbol| self.facts.data_of(symbol)).is_some_and(|data| data.is_read_only)
    }
}
