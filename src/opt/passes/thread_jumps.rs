//! Sends a path straight to where the next branch would send it, when the path itself decides that branch.
//!
//! ```text
//! b1: jump b3                         ->      b1: jump b5
//! b3: t1 = phi b1: 0, b2: x                   b3: t1 = phi b2: x
//!     branch t1, b4, b5                           branch t1, b4, b5
//! ```
//!
//! An edge decides the branch by what it passes to the phis, or by what the branches on the way to it have found. It then
//! gets a copy of the block, which ends with a jump. Edges that go the same way share one copy.
//!
//! Mueller and Whalley, "Avoiding Conditional Branches by Code Replication" (1995).

use smallvec::SmallVec;

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Bounds, Defs, Interval, Orders, allowed};
use crate::opt::edit::{Duplicator, retarget, set_terminator};
use crate::opt::tuning::thread_jumps::*;

/// Control that comes from `source` into the block of this rank goes on to `target`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Thread {
    rank: u32,
    target: BlockId,
    source: BlockId,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let flow = context.flow(function);
    let mut threads = Vec::new();
    for &block in &flow.order {
        if !is_worth_copying(function, &flow, block) {
            continue;
        }
        let defs = context.defs(function);
        for &source in flow.predecessors(block) {
            if let Some(target) = Edge::new(function, &flow, &defs, source, block).target() {
                threads.push(Thread { rank: flow.rank(block), target, source });
            }
        }
    }
    if threads.is_empty() {
        return false;
    }
    threads.sort_unstable();
    let mut duplicator = Duplicator::default();
    for group in threads.chunk_by(|a, b| (a.rank, a.target) == (b.rank, b.target)) {
        let block = flow.order[group[0].rank as usize];
        let copy = duplicator.copy_block(function, block);
        set_terminator(function, copy, Quad::jump(group[0].target));
        for thread in group {
            retarget(function, thread.source, block, copy);
        }
    }
    context.set_flow(duplicator.finish(function));
    true
}

fn is_worth_copying(function: &Function, flow: &Flow, block: BlockId) -> bool {
    let (sources, terminator) = (flow.predecessors(block).len(), function.terminator(block));
    // A copy of a loop's header would be a second way into the loop.
    if sources < 2 || !matches!(terminator.op, Op::Branch | Op::Switch) || flow.starts_cycle(block) {
        return false;
    }
    let largest = if function.blocks[block].is_cold { LARGEST_COLD_BLOCK } else { LARGEST_BLOCK };
    let work_per_source = sources * function.phi_range(block).len() + function.list(terminator.arg2).len();
    function.body_size(block) <= largest && sources * work_per_source <= MAX_PHI_WORK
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

/// `left` and `right` are ordered in one of these ways.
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
            if let Some(test) = self.defs.quad(self.function, branch.arg1)
                && test.op.is_comparison()
                && test.ty.is_integer()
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
        for (target, case) in self.function.edges(terminator.arg2) {
            if self.function.as_int(case) == Some(value) {
                return Some(target);
            }
        }
        terminator.result.as_block()
    }

    /// `value`, or its input from this edge if it is one of the block's phis.
    fn incoming(&self, value: Operand) -> Operand {
        match self.defs.phi_in(self.function, self.block, value) {
            Some(phi) => self.function.phi_input(&phi, self.source),
            None => value,
        }
    }

    /// The integer that `value` is when control comes this way, if that is known.
    fn constant(&self, ty: Type, value: Operand, depth: u32) -> Option<i64> {
        let value = self.incoming(value);
        let Some(def) = self.defs.quad(self.function, value) else { return self.function.as_int(value) };
        if !def.op.is_pure() || !def.ty.is_integer() || depth >= MAX_DEPTH {
            return None;
        }
        if def.op.is_comparison() {
            return self.compare(def.op, def.ty, def.arg1, def.arg2, depth + 1).map(i64::from);
        }
        // What is computed elsewhere does not depend on this edge, and `simplify` has folded it if anything can.
        if self.defs.block(value) != Some(self.block) || def.op == Op::Select {
            return None;
        }
        let left = self.constant(def.ty, def.arg1, depth + 1)?;
        let right = if def.arg2.is_none() { 0 } else { self.constant(def.ty, def.arg2, depth + 1)? };
        let bits = fold::evaluate(def.op, def.ty, ty, def.ty.unsigned(left).into(), def.ty.unsigned(right).into())?;
        Some(ty.wrap(bits as i64))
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
        let mut interval = Interval::signed(ty);
        for test in self.tests.iter().rev() {
            let (tested, tested_offset) = if base == value { (test.left, 0) } else { self.base_and_offset(test.left) };
            if tested == base
                && let Some(limit) = self.function.as_int(test.right)
            {
                // The test bounds the base plus an offset of its own.
                let (low, high) = allowed(test.orders, Bounds::of_type(ty), Bounds::exactly(ty, limit));
                interval = meet_wrapping(interval, Interval::new(low.into(), high.into()).shifted(-tested_offset), ty);
            }
        }
        Bounds::within(ty, interval.shifted(offset).wrapped(ty))
    }

    /// `value` as something plus a constant.
    fn base_and_offset(&self, value: Operand) -> (Operand, i128) {
        if let Some(sum) = self.defs.made_by(self.function, Op::Add, value)
            && let Some(offset) = self.function.as_int(sum.arg2)
        {
            return (self.incoming(sum.arg1), offset.into());
        }
        (value, 0)
    }
}

/// Narrows `own` to the values that lie in `other`, or would after wrapping at the width of `ty`.
fn meet_wrapping(own: Interval, other: Interval, ty: Type) -> Interval {
    let mut found: Option<Interval> = None;
    for turns in [-1, 0, 1] {
        let other = other.shifted(turns << ty.bits());
        let overlap = Interval::new(own.low.max(other.low), own.high.min(other.high));
        if overlap.low <= overlap.high {
            found = Some(found.unwrap_or(overlap).union(overlap));
        }
    }
    found.unwrap_or(own)
}
