//! Run-time checks that cannot fail, or that repeat one above.
//!
//! ```text
//! t1 = and i, 7           ->      t1 = and i, 7
//! check-index t1, 8
//! ```

use super::{Key, Simplifier};
use crate::ir::*;
use crate::opt::analysis::{Interval, Orders};

impl Simplifier<'_> {
    /// Tells whether control can get past the check.
    pub(super) fn visit_check(&mut self, quad: Quad) -> bool {
        self.conditions.has_checks = true;
        let quad = self.canonical_check(self.in_order(quad));
        let verdict = match quad.op {
            Op::Check => self.truth(Type::BOOL, quad.arg1),
            Op::CheckIndex | Op::CheckIndexUnsigned => self.index_orders(&quad).decide(Op::LtUnsigned),
            _ => {
                let key = Key::new(quad.op, quad.ty, Type::Void, [quad.arg1, quad.arg2, Operand::NONE]);
                (self.cannot_overflow(&quad) || self.number(key).is_some()).then_some(true)
            }
        };
        if verdict == Some(true) {
            self.changed = true;
            return true;
        }
        self.emit(quad);
        match quad.op {
            Op::Check => self.learn_truth(Type::BOOL, quad.arg1, true),
            Op::CheckIndex | Op::CheckIndexUnsigned => {
                self.narrow(Type::I64, quad.arg2, 0, i64::MAX);
                self.learn(Orders::LESS, Type::I64, quad.arg1, quad.arg2);
            }
            _ => {}
        }
        verdict.is_none()
    }

    /// Keeps a check in step with its arithmetic, where subtracting a constant becomes adding its negative.
    fn canonical_check(&mut self, quad: Quad) -> Quad {
        match self.int(quad.arg2).and_then(i64::checked_neg) {
            Some(negative) if quad.op == Op::CheckSub && quad.ty.wrap(negative) == negative => {
                Quad { op: Op::CheckAdd, arg2: self.function.int(quad.ty, negative), ..quad }
            }
            _ => quad,
        }
    }

    /// A length is never negative.
    fn index_orders(&self, check: &Quad) -> Orders {
        self.orders(Type::I64, check.arg1, check.arg2) - Orders::POSITIVE
    }

    fn cannot_overflow(&self, check: &Quad) -> bool {
        let (ty, (op, is_signed)) = (check.ty, check.op.guarded().expect("the check guards arithmetic"));
        let (left, right) = (self.bounds(ty, check.arg1), self.bounds(ty, check.arg2));
        let fits = if is_signed {
            left.signed().combined(op, right.signed()).is_within(Interval::signed(ty))
        } else {
            left.unsigned().combined(op, right.unsigned()).is_within(Interval::unsigned(ty))
        };
        // A difference overflows only if the signs differ or, unsigned, if the first is the less.
        let harmful = if is_signed { Orders::NEGATIVE | Orders::POSITIVE } else { Orders::of(Op::LtUnsigned) };
        fits || op == Op::Sub && !self.orders(ty, check.arg1, check.arg2).intersects(harmful)
    }

    /// Whether the quad just emitted checks this arithmetic, which should then stay as it is.
    pub(super) fn is_guarded(&self, quad: &Quad) -> bool {
        self.function.quads.last().is_some_and(|check| check.guards(quad))
    }
}
