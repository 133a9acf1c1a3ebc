//! Counts a loop's iterations before it starts.
//!
//! ```text
//! do { ...; i += 4 } while (i < n)        with i first 0, the values tested are 4, 8, 12, ...
//! ```
//!
//! The loop goes round once for each of those that is below `n`: if `4 < n`, that is `(n - 4 - 1) / 4 + 1` times.
//! The count is right unless `i` wraps round before it reaches `n`, which the setup code may have to test.

use super::emitter::Emitter;
use super::evolution::{Evolution, Extension, Linear};
use super::shape::Test;
use crate::ir::*;

/// How often a loop takes its back edge, unless it leaves by another exit. Its body runs once more than that.
#[derive(Clone, Copy, Debug)]
pub struct TripCount {
    /// An unsigned `i64`, which is right if both conditions hold.
    back_edges: Operand,
    /// The first test passes.
    goes_round: Operand,
    /// The counter neither wraps nor steps over its limit.
    is_valid: Operand,
}

impl TripCount {
    /// The number of back edges, if that is right whatever the loop's bounds are.
    pub fn exact(self, function: &mut Function, setup: &mut Emitter) -> Option<Operand> {
        if self.is_valid != Operand::ONE {
            return None;
        }
        Some(setup.select(function, Type::I64, self.goes_round, [self.back_edges, Operand::ZERO]))
    }

    /// The number of back edges, once `setup` has required what makes it right.
    pub fn required(self, setup: &mut Emitter) -> Option<Operand> {
        setup.require(self.goes_round)?;
        setup.require(self.is_valid)?;
        Some(self.back_edges)
    }
}

impl Evolution<'_> {
    pub fn trip_count(&mut self, function: &mut Function) -> Option<TripCount> {
        let test = self.shape.test(function)?;
        let Linear { start, step } = self.linear(function, test.ty, test.tested)?;
        let step = i64::from(step.as_small()?);
        // A loop that counts down is the mirror image of one that counts up.
        let (upward, low, high) = match step {
            0 => return None,
            1.. => (test.op, start, test.limit),
            _ => (test.op.swapped(), test.limit, start),
        };
        let distance = self.setup.binary(function, Op::Sub, test.ty, high, low);
        let distance = self.setup.resize(function, Op::ZeroExtend, [test.ty, Type::I64], distance);
        let pace = step.abs();
        let (is_strict, extend) = match upward {
            Op::Ne if pace.count_ones() == 1 => return Some(self.until_equal(function, distance, pace)),
            Op::Lt | Op::Le => (upward == Op::Lt, Op::SignExtend),
            Op::LtUnsigned | Op::LeUnsigned => (upward == Op::LtUnsigned, Op::ZeroExtend),
            _ => return None,
        };
        // A counter that goes up by one must reach its limit before it can wrap.
        let meets_limit = is_strict && pace == 1;
        let mut back_edges = distance;
        if !meets_limit {
            let last = self.setup.by(function, Op::Sub, Type::I64, distance, is_strict.into());
            let whole_steps = self.setup.by(function, Op::DivUnsigned, Type::I64, last, pace);
            back_edges = self.setup.by(function, Op::Add, Type::I64, whole_steps, 1);
        }
        let goes_round = self.setup.compare(function, test.op, test.ty, start, test.limit);
        let is_valid = if meets_limit { Operand::ONE } else { self.never_wraps(function, test, step, extend) };
        Some(TripCount { back_edges, goes_round, is_valid })
    }

    /// For `i != n`, which ends only if a whole number of steps covers the distance.
    fn until_equal(&mut self, function: &mut Function, distance: Operand, pace: i64) -> TripCount {
        let excess = self.setup.by(function, Op::And, Type::I64, distance, pace - 1);
        let is_valid = self.setup.compare(function, Op::Eq, Type::I64, excess, Operand::ZERO);
        let back_edges = self.setup.by(function, Op::DivUnsigned, Type::I64, distance, pace);
        TripCount { back_edges, goes_round: Operand::ONE, is_valid }
    }

    /// A condition under which the tested value stays within its type. `extend` says whether that type is signed.
    fn never_wraps(&mut self, function: &mut Function, test: Test, step: i64, extend: Op) -> Operand {
        if self.extended(function, test.ty, test.tested, Extension { op: extend, to: Type::I64 }).is_some() {
            return Operand::ONE;
        }
        // It is enough that the limit is a whole step short of the end of the type.
        let greatest = if extend == Op::SignExtend { i64::MAX >> (64 - test.ty.bits()) } else { -1 };
        let least = !greatest;
        let margin = function.int(test.ty, if step > 0 { greatest - step } else { least - step });
        self.setup.compare(function, test.op, test.ty, test.limit, margin)
    }
}
