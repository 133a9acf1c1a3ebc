//! Bounds the phis of a loop's header, by induction over its iterations.
//!
//! ```text
//! for i in 0..100 { if a[i] > 0 { count += 1 } }
//! ```
//!
//! `i` starts below 100 and goes round only while it is, so it always is. Its *drift*, the change in one turn, is 1. So
//! it never falls below its first value, and the loop goes round at most 99 times. The drift of `count` is 0 or 1, so
//! that stays within 99 of its own first value, and its overflow check can go.

use smallvec::SmallVec;

use super::Walker;
use crate::ir::*;
use crate::opt::analysis::{Interval, LoopId, only};
use crate::opt::tuning::ranges::*;

/// A phi whose drift is known.
struct Drifting {
    temp: TempId,
    first: Interval,
    drift: Interval,
}

impl Walker<'_> {
    /// `entering` is the only block from which the loop is entered.
    pub(super) fn bound_counters(&mut self, id: LoopId, entering: BlockId, phis: &[(TempId, Quad)]) {
        let test = self.continuing_test(id);
        let mut drifting: SmallVec<[Drifting; 8]> = SmallVec::new();
        // The most times that the loop can go round.
        let mut rounds = i128::from(u64::MAX) + 1;
        for &(temp, phi) in phis {
            let first = self.function.phi_input(&phi, entering);
            if let Some((latch, test)) = test {
                self.bound_by_test(id, &phi, first, self.function.phi_input(&phi, latch), test);
            }
            let nexts = self.function.edges(phi.arg1).filter(|&(from, _)| from != entering).map(|(_, next)| next);
            let mut budget = DRIFT_BUDGET;
            let Some(drift) = self.common_drift(nexts, phi.result, &mut budget) else { continue };
            if drift.low >= 0 {
                self.assume(Op::Ge, phi.result, first);
            } else if drift.high <= 0 {
                self.assume(Op::Le, phi.result, first);
            }
            let (interval, pace) = (self.interval(phi.ty, phi.result), drift.low.max(-drift.high));
            if pace > 0 {
                rounds = rounds.min((interval.high - interval.low) / pace);
            }
            drifting.push(Drifting { temp, first: self.interval(phi.ty, first), drift });
        }
        if rounds > u64::MAX.into() {
            drifting.clear();
        }
        for Drifting { temp, first, drift } in drifting {
            let reached = first.combined(Op::Add, drift.combined(Op::Mul, Interval::new(0, rounds)));
            let term = self.knowledge.term(self.function, temp.into()).expect("a temporary is a term");
            self.knowledge.assume_within(term, reached.pack().unpack());
        }
        for &(temp, phi) in phis {
            self.summaries[temp].interval = self.interval(phi.ty, phi.result).pack();
        }
    }

    /// The loop's only latch, and the last comparison that is true on the way back through it.
    fn continuing_test(&self, id: LoopId) -> Option<(BlockId, Quad)> {
        let latch = self.forest.latch(id, self.flow)?;
        let (mut from, mut to) = (latch, self.forest.loops[id].header);
        if self.function.terminator(from).op == Op::Jump {
            (from, to) = (only(self.flow.predecessors(from).iter().copied())?, from);
        }
        let (condition, is_true) = self.edge_condition(from, to)?;
        let test = match self.defs.quad(self.function, condition)? {
            test if test.op.is_comparison() => test,
            _ => Quad::new(Op::Ne, self.function.terminator(from).ty, condition, Operand::ZERO, Operand::NONE),
        };
        test.ty.is_integer().then_some((latch, Quad { op: if is_true { test.op } else { test.op.negated() }, ..test }))
    }

    /// What is true of the first value, and of each next one that goes round, is true of the phi.
    fn bound_by_test(&mut self, id: LoopId, phi: &Quad, first: Operand, next: Operand, test: Quad) {
        let is_counter = |value: Operand| value == next || value == phi.result;
        let (op, tested, limit) = if is_counter(test.arg1) {
            (test.op, test.arg1, test.arg2)
        } else {
            (test.op.swapped(), test.arg2, test.arg1)
        };
        if !is_counter(tested) || self.defs.block(limit).is_some_and(|block| self.forest.contains(id, block)) {
            return;
        }
        let step = self
            .defs
            .made_by(self.function, Op::Add, next)
            .filter(|add| add.arg1 == phi.result)
            .and_then(|add| add.arg2.as_small());
        // A test of the next value carries over as it is. One of the phi itself is a step behind, so `<` becomes `<=`.
        // A test for `!=` bounds a counter only if it moves by 1, and so cannot jump over the limit.
        let claim = match (tested == next, op, step) {
            (true, Op::Lt, _) | (true, Op::Ne, Some(1)) => Op::Lt,
            (true, Op::Gt, _) | (true, Op::Ne, Some(-1)) => Op::Gt,
            (true, Op::Le, _) | (false, Op::Lt | Op::Ne, Some(1)) => Op::Le,
            (true, Op::Ge, _) | (false, Op::Gt | Op::Ne, Some(-1)) => Op::Ge,
            (true, Op::LtUnsigned, _) => Op::LtUnsigned,
            (true, Op::LeUnsigned, _) | (false, Op::LtUnsigned, Some(1)) => Op::LeUnsigned,
            _ => return,
        };
        if self.holds(claim, first, limit) {
            self.assume(claim, phi.result, limit);
        }
    }

    fn common_drift(&self, values: impl Iterator<Item = Operand>, phi: Operand, budget: &mut u32) -> Option<Interval> {
        let mut all: Option<Interval> = None;
        for value in values {
            let drift = self.drift(value, phi, budget)?;
            all = Some(all.unwrap_or(drift).union(drift));
        }
        all
    }

    /// How far `value` can be from `phi`, if it is made from `phi` by arithmetic that did not wrap.
    fn drift(&self, value: Operand, phi: Operand, budget: &mut u32) -> Option<Interval> {
        if value == phi {
            return Some(Interval::ZERO);
        }
        *budget = budget.checked_sub(1)?;
        // What is made before the phi cannot be made from it in this iteration.
        let def = self.defs.get(value)?;
        if !self.flow.dominates(self.defs.block(phi)?, def.block) {
            return None;
        }
        let quad = self.function.quads[def.index()];
        let amount = |amount: Operand| match amount.as_temp() {
            Some(temp) => self.summaries[temp].interval.unpack(),
            None => self.interval(quad.ty, amount),
        };
        match quad.op {
            Op::Add | Op::Sub if self.summaries[value.as_temp()?].is_exact => {
                if let Some(drift) = self.drift(quad.arg1, phi, budget) {
                    return Some(drift.combined(quad.op, amount(quad.arg2)));
                }
                if quad.op == Op::Sub {
                    return None;
                }
                Some(self.drift(quad.arg2, phi, budget)?.combined(Op::Add, amount(quad.arg1)))
            }
            Op::Select => self.common_drift(self.function.list(quad.arg2).iter().copied(), phi, budget),
            Op::Phi
                if self.flow.predecessors(def.block).iter().all(|&from| !self.flow.closes_cycle(from, def.block)) =>
            {
                self.common_drift(self.function.edges(quad.arg1).map(|(_, input)| input), phi, budget)
            }
            _ => None,
        }
    }
}
