//! Sends a path straight to where the next branch would send it, when the path itself decides that branch.
//!
//! ```text
//! b1: jump b3                         ->      b1: jump b5
//! b3: t1 = phi b1: 0, b2: x                   b3: t1 = phi b2: x
//!     branch t1, b4, b5                           branch t1, b4, b5
//! ```
//!
//! Mueller and Whalley, "Avoiding Conditional Branches by Code Replication" (1995).

use smallvec::SmallVec;

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Bounds, Defs, Interval, Orders, allowed};
use crate::opt::edit::{Duplicator, retarget, set_terminator};
use crate::opt::tuning::thread_jumps::*;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let flow = context.flow(function);
    let mut threads: Vec<(u32, BlockId, BlockId)> = Vec::new();
    for &block in &flow.order {
        let sources = flow.predecessors(block);
        // A copy of a loop's header would be a second way into the loop.
        let is_candidate = sources.len() > 1
            && matches!(function.terminator(block).op, Op::Branch | Op::Switch)
            && function.body_size(block) <= if function.blocks[block].is_cold { 2 } else { LARGEST_BLOCK }
            && sources.len()
                * (sources.len() * function.phi_range(block).len()
                    + function.list(function.terminator(block).arg2).len())
                <= MAX_PHI_WORK
            && !flow.starts_cycle(block);
        if is_candidate {
            let defs = context.defs(function);
            let target = |&source: &BlockId| Edge::new(function, &flow, &defs, source, block).target();
            threads.extend(sources.iter().filter_map(|source| Some((flow.rank(block), target(source)?, *source))));
        }
    }
    if threads.is_empty() {
        return false;
    }
    threads.sort_unstable();
    let mut duplicator = Duplicator::default();
    for group in threads.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (block, target) = (flow.order[group[0].0 as usize], group[0].1);
        let copy = duplicator.copy_block(function, block);
        set_terminator(function, copy, Quad::jump(target));
        group.iter().for_each(|&(_, _, source)| retarget(function, source, block, copy));
    }
    context.set_flow(duplicator.finish(function));
    true
}

/// One way into a block.
struct Edge<'a> {
    function: &'a Function,
    defs: &'a Defs,
    source: BlockId,
    block: BlockId,
    /// What the branches on the way here found, the latest first.
    tests: SmallVec<[Test; 2 * MAX_CLIMB]>,
}

#[derive(Clone, Copy)]
struct Test {
    orders: Orders,
    left: Operand,
    right: Operand,
}

impl<'a> Edge<'a> {
    fn new(function: &'a Function, flow: &Flow, defs: &'a Defs, source: BlockId, block: BlockId) -> Edge<'a> {
        let mut edge = Edge { function, defs, source, block, tests: SmallVec::new() };
        edge.add_tests(source, block);
        let mut below = source;
        for _ in 1..MAX_CLIMB {
            if let [above] = *flow.predecessors(below) {
                edge.add_tests(above, below);
            }
            below = flow.dominator(below);
        }
        edge
    }

    fn add_tests(&mut self, from: BlockId, to: BlockId) {
        let branch = self.function.terminator(from);
        if branch.op == Op::Branch && branch.arg2 != branch.result {
            let found = |op: Op| if branch.arg2 == to.into() { Orders::of(op) } else { !Orders::of(op) };
            self.tests.push(Test { orders: found(Op::Ne), left: branch.arg1, right: Operand::ZERO });
            if let Some(test) = self
                .defs
                .quad(self.function, branch.arg1)
                .filter(|test| test.op.is_comparison() && test.ty.is_integer())
            {
                self.tests.push(Test { orders: found(test.op), left: test.arg1, right: test.arg2 });
            }
        }
    }

    /// Where the block sends control that comes this way, if that is known.
    fn target(&self) -> Option<BlockId> {
        let terminator = self.function.terminator(self.block);
        if terminator.op == Op::Branch {
            let is_true = self.compare(Op::Ne, terminator.ty, terminator.arg1, Operand::ZERO, 0)?;
            return if is_true { terminator.arg2 } else { terminator.result }.as_block();
        }
        let value = self.constant(terminator.ty, terminator.arg1, 0)?;
        let case = self.function.edges(terminator.arg2).find(|case| self.function.as_int(case.1) == Some(value));
        case.map(|case| case.0).or(terminator.result.as_block())
    }

    /// `value`, or its input from this edge if it is one of the block's phis.
    fn incoming(&self, value: Operand) -> Operand {
        let phi =
            self.defs.made_by(self.function, Op::Phi, value).filter(|_| self.defs.block(value) == Some(self.block));
        phi.map_or(value, |phi| self.function.phi_input(&phi, self.source))
    }

    fn constant(&self, ty: Type, value: Operand, depth: u32) -> Option<i64> {
        let value = self.incoming(value);
        let Some(def) =
            self.defs.quad(self.function, value).filter(|def| def.op.is_pure() && def.ty.is_integer() && depth < 3)
        else {
            return self.function.as_int(value);
        };
        if def.op.is_comparison() {
            return self.compare(def.op, def.ty, def.arg1, def.arg2, depth + 1).map(i64::from);
        }
        let argument = |value: Operand| {
            Some(def.ty.unsigned(if value.is_none() { 0 } else { self.constant(def.ty, value, depth + 1)? }).into())
        };
        let is_here = self.defs.block(value) == Some(self.block) && def.op != Op::Select;
        is_here
            .then(|| fold::evaluate(def.op, def.ty, ty, argument(def.arg1)?, argument(def.arg2)?))?
            .map(|bits| ty.wrap(bits as i64))
    }

    fn compare(&self, op: Op, ty: Type, left: Operand, right: Operand, depth: u32) -> Option<bool> {
        let (left, right) = (self.incoming(left), self.incoming(right));
        let mut orders = Orders::between(self.bounds(ty, left, depth), self.bounds(ty, right, depth));
        for &Test { orders: told, left: first, right: second } in &self.tests {
            if (first, second) == (left, right) {
                orders &= told;
            } else if (first, second) == (right, left) {
                orders &= told.swapped();
            }
        }
        orders.decide(op)
    }

    fn bounds(&self, ty: Type, value: Operand, depth: u32) -> Bounds {
        if let Some(constant) = self.constant(ty, value, depth) {
            return Bounds::exactly(ty, constant);
        }
        if value.as_slot().is_some() {
            return Bounds::within(ty, Interval::new(1, i64::MAX.into()));
        }
        let (base, offset) = self.base_and_offset(value);
        let all = Bounds::of_type(ty);
        let (mut min, mut max) = (i128::from(all.min), i128::from(all.max));
        for &Test { orders: told, left: first, right: second } in self.tests.iter().rev() {
            let (tested, tested_offset) = if base == value { (first, 0) } else { self.base_and_offset(first) };
            if tested == base
                && let Some(limit) = self.function.as_int(second)
            {
                // Each test bounds the base plus its own offset, and the sums wrap.
                let (low, high) = allowed(told, all, Bounds::exactly(ty, limit));
                (min, max) = within(min, max, i128::from(low) - tested_offset, i128::from(high) - tested_offset, ty);
            }
        }
        Bounds::within(ty, Interval::new(min, max).shifted(offset).wrapped(ty))
    }

    fn base_and_offset(&self, value: Operand) -> (Operand, i128) {
        let sum = self.defs.made_by(self.function, Op::Add, value);
        let parts = sum.and_then(|sum| Some((self.incoming(sum.arg1), self.function.as_int(sum.arg2)?.into())));
        parts.unwrap_or((value, 0))
    }
}

/// Narrows `min..=max` to the values that lie in `low..=high`, or would after wrapping at the width of `ty`.
fn within(min: i128, max: i128, low: i128, high: i128, ty: Type) -> (i128, i128) {
    let turns = [-1, 0, 1].map(|turn: i128| turn << ty.bits());
    let parts =
        turns.into_iter().map(|turn| (min.max(low + turn), max.min(high + turn))).filter(|part| part.0 <= part.1);
    parts.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((min, max))
}
