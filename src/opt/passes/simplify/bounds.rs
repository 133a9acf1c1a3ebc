//! The bounds of operands and of results, where the walk now stands.

use super::{Key, Simplifier};
use crate::ir::*;
use crate::opt::analysis::{Bounds, Interval};

impl Simplifier<'_> {
    #[inline]
    pub(super) fn bounds(&self, ty: Type, value: Operand) -> Bounds {
        match (value.as_temp(), self.int(value)) {
            (Some(temp), _) => self.values[temp].bounds,
            (_, Some(value)) => Bounds::exactly(ty, value),
            _ if self.is_object(value) => Bounds::within(ty, Interval::new(1, i64::MAX.into())),
            _ => Bounds::of_type(ty),
        }
    }

    /// Whether `value` is the address of something that exists, so is not null.
    fn is_object(&self, value: Operand) -> bool {
        let is_sure =
            |(symbol, offset): (SymbolId, i32)| offset >= 0 && self.facts.symbols[symbol].linkage != Linkage::Weak;
        value.as_slot().is_some() || self.function.as_address(value).is_some_and(is_sure)
    }

    pub(super) fn bounds_of_result(&self, quad: &Quad, to: Type) -> Bounds {
        let Quad { op, ty, .. } = *quad;
        if op.is_comparison() && !ty.is_vector() {
            return Bounds::BOOL;
        }
        if !ty.is_integer() || !to.is_integer() {
            return Bounds::of_type(to);
        }
        if op == Op::Select {
            let [yes, no] = self.arms(quad);
            return self.bounds(ty, yes).union(self.bounds(ty, no));
        }
        let (left, right) = (self.bounds(ty, quad.arg1), self.bounds(ty, quad.arg2));
        let bounds = Bounds::of_result(op, ty, to, left, right);
        // A check proves that the result fits, which a flag alone only claims.
        if self.conditions.has_checks && self.is_checked(quad) {
            let exact = Interval::signed(ty).meet(left.signed().combined(op, right.signed()));
            return Bounds::within(ty, exact).with_bits(ty, bounds.bits);
        }
        bounds
    }

    /// Whether a check above has found that this signed arithmetic does not overflow.
    fn is_checked(&self, quad: &Quad) -> bool {
        let check = match quad.op {
            Op::Add => Op::CheckAdd,
            Op::Sub => Op::CheckSub,
            Op::Mul => Op::CheckMul,
            _ => return false,
        };
        self.is_numbered(Key::new(check, quad.ty, Type::Void, [quad.arg1, quad.arg2, Operand::NONE]))
    }
}
