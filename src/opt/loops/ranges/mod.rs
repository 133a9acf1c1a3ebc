//! Value range analysis: works out which values each integer can have, then drops the checks that cannot fail, decides
//! comparisons, and makes signed division of natural numbers unsigned.
//!
//! ```text
//! if i < n { if i >= 0 { check-index i, n; check-add i, 1; ...
//! if i < n { if i >= 0 { ...
//! ```
//!
//! A walk down the dominator tree learns from each definition, branch and check. What comes round a loop is known only
//! from the walk before, so a function with loops is walked a few times, each walk sound and sharper than the last.
//! The no-wrap flags are set here but never trusted, since that could delete a test for overflow that the user wrote.

mod counters;
mod knowledge;

use index_vec::{IndexVec, index_vec};

use self::knowledge::{Knowledge, Mark, Term};
use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Defs, Forest, Interval, Packed, only};
use crate::opt::tuning::ranges::*;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, forest) = (&*context.flow(function), &*context.forest(function));
    // One walk bounds a counter, the next finds its direction, and a third bounds what is summed beside it.
    let has_checks = || function.quads.iter().any(|quad| quad.op.is_check());
    let walks = if forest.loops.is_empty() { 1 } else { 2 + u32::from(has_checks()) };
    let blank = Summary { interval: Packed::ANY, forward: Packed::EMPTY, backward: Packed::ANY, is_exact: false };
    let (defs, knowledge) = (&*context.defs(function), Knowledge::new(function.temps.len()));
    let summaries = index_vec![blank; function.temps.len()];
    let mut walker = Walker {
        function,
        flow,
        forest,
        defs,
        knowledge,
        summaries,
        rewrites: false,
        changed: false,
        has_new_values: false,
    };
    for walk in 1..=walks {
        walker.rewrites = walk == walks;
        walker.walk();
    }
    context.has_new_values = walker.has_new_values;
    walker.changed
}

/// What lasts of a temporary from one walk to the next.
#[derive(Clone, Copy)]
struct Summary {
    /// Its values where it is defined.
    interval: Packed,
    /// For a phi: the values that have come along forward edges, and along those that close a cycle.
    forward: Packed,
    backward: Packed,
    /// It is the signed result of its arithmetic, which did not wrap.
    is_exact: bool,
}

struct Walker<'a> {
    function: &'a mut Function,
    flow: &'a Flow,
    forest: &'a Forest,
    defs: &'a Defs,
    knowledge: Knowledge,
    summaries: IndexVec<TempId, Summary>,
    rewrites: bool,
    changed: bool,
    has_new_values: bool,
}

impl Walker<'_> {
    fn walk(&mut self) {
        let (flow, start) = (self.flow, self.knowledge.mark());
        let mut scopes: Vec<(BlockId, Mark)> = Vec::new();
        for &block in &flow.tree_order {
            while let Some((_, mark)) = scopes.pop_if(|(above, _)| !flow.dominates(*above, block)) {
                self.knowledge.rewind(mark);
            }
            scopes.push((block, self.knowledge.mark()));
            // What holds on the way into a loop is about values from outside it, so it holds throughout.
            let entering = only(flow.predecessors(block).iter().copied().filter(|&from| !flow.dominates(block, from)));
            if let Some(from) = entering {
                self.assume_edge(from, block);
            }
            self.define_phis(block, entering);
            let mut last_check = Quad::NOP;
            for index in self.function.phi_range(block).end..self.function.blocks[block].end as usize {
                self.visit(index, &mut last_check);
            }
            self.pass_to_phis(block);
        }
        self.knowledge.rewind(start);
    }

    fn integer_phis(&self, block: BlockId) -> impl Iterator<Item = (TempId, Quad)> {
        let phis = self.function.quads[self.function.phi_range(block)].iter().filter(|phi| phi.ty.is_integer());
        phis.filter_map(|&phi| Some((phi.defined()?, phi)))
    }

    fn define_phis(&mut self, block: BlockId, entering: Option<BlockId>) {
        let phis: smallvec::SmallVec<[_; 8]> = self.integer_phis(block).collect();
        let is_on_cycle = self.flow.starts_cycle(block);
        for &(temp, phi) in &phis {
            let summary = &mut self.summaries[temp];
            let [forward, backward] = [&mut summary.forward, &mut summary.backward]
                .map(|edges| std::mem::replace(edges, Packed::EMPTY).unpack());
            self.define(
                temp,
                Interval::signed(phi.ty).meet(if is_on_cycle { forward.union(backward) } else { forward }),
            );
        }
        if let (Some(id), Some(entering)) = (self.forest.headed_by(block), entering) {
            self.bound_counters(id, entering, &phis);
        }
    }

    /// Adds to each phi of each successor the values that it gets from `block`.
    fn pass_to_phis(&mut self, block: BlockId) {
        let mut targets: smallvec::SmallVec<[BlockId; 2]> = self.function.successors(block).collect();
        targets.sort_unstable();
        targets.dedup();
        for target in targets {
            let phis: smallvec::SmallVec<[_; 8]> = self.integer_phis(target).collect();
            if phis.is_empty() {
                continue;
            }
            let is_crowded = self.flow.predecessors(target).len() > MAX_JOINED_PATHS;
            let mark = self.knowledge.mark();
            self.assume_edge(block, target);
            for (temp, phi) in phis {
                let value = if is_crowded { Operand::NONE } else { self.function.phi_input(&phi, block) };
                let (passed, summary) = (self.interval(phi.ty, value), &mut self.summaries[temp]);
                let edges =
                    if self.flow.closes_cycle(block, target) { &mut summary.backward } else { &mut summary.forward };
                *edges = edges.unpack().union(passed).pack();
            }
            self.knowledge.rewind(mark);
        }
    }

    /// The value that decides whether control goes from `from` to `to`, and whether it is then true.
    fn edge_condition(&self, from: BlockId, to: BlockId) -> Option<(Operand, bool)> {
        let branch = self.function.terminator(from);
        (branch.op == Op::Branch && branch.arg2 != branch.result).then(|| (branch.arg1, branch.arg2 == to.into()))
    }

    fn assume_edge(&mut self, from: BlockId, to: BlockId) {
        if let Some((condition, is_true)) = self.edge_condition(from, to) {
            self.assume_condition(condition, is_true, CONDITION_DEPTH);
        }
    }

    fn assume_condition(&mut self, condition: Operand, is_true: bool, depth: u32) {
        self.assume(if is_true { Op::Ne } else { Op::Eq }, condition, Operand::ZERO);
        let Some(Quad { op, ty, arg1, arg2, .. }) = self.defs.quad(self.function, condition) else { return };
        if op.is_comparison() && ty.is_integer() {
            self.assume(if is_true { op } else { op.negated() }, arg1, arg2);
        } else if op == if is_true { Op::And } else { Op::Or } && depth > 0 {
            self.assume_condition(arg1, is_true, depth - 1);
            self.assume_condition(arg2, is_true, depth - 1);
        }
    }

    fn terms(&self, a: Operand, b: Operand) -> Option<(Term, Term)> {
        self.knowledge.term(self.function, a).zip(self.knowledge.term(self.function, b))
    }

    fn assume(&mut self, op: Op, a: Operand, b: Operand) {
        if let Some((a, b)) = self.terms(a, b) {
            self.knowledge.assume(op, a, b);
        }
    }

    fn holds(&self, op: Op, a: Operand, b: Operand) -> bool {
        self.terms(a, b).is_some_and(|(a, b)| self.knowledge.holds(op, a, b))
    }

    #[inline]
    fn interval(&self, ty: Type, value: Operand) -> Interval {
        let all = Interval::signed(ty);
        self.knowledge.term(self.function, value).map_or(all, |term| all.meet(self.knowledge.interval(term)))
    }

    fn define(&mut self, temp: TempId, interval: Interval) {
        self.knowledge.define(temp, interval);
        self.summaries[temp].interval = interval.pack();
    }

    fn rewrite(&mut self, index: usize, quad: Quad) {
        if self.rewrites {
            self.function.quads[index] = quad;
            self.changed = true;
            self.has_new_values |= quad.op != Op::Nop;
        }
    }

    fn visit(&mut self, index: usize, last_check: &mut Quad) {
        let quad = self.function.quads[index];
        if quad.op.is_check() {
            *last_check = quad;
            return self.visit_check(index, quad);
        }
        let Some(temp) = quad.defined().filter(|&temp| self.function.temps[temp].ty.is_integer()) else { return };
        let to = self.function.temps[temp].ty;
        match quad.op {
            op if op.is_comparison() => self.visit_comparison(index, quad, temp),
            op if !quad.ty.is_integer() || !op.is_pure() => self.define(temp, Interval::signed(to)),
            Op::Add | Op::Sub | Op::Mul => self.visit_arithmetic(index, quad, temp, last_check),
            Op::Select => self.visit_select(quad, temp),
            _ => self.visit_other(index, quad, temp, to),
        }
    }

    fn visit_check(&mut self, index: usize, check: Quad) {
        let Quad { op, ty, arg1, arg2, .. } = check;
        let passes = match op.guarded() {
            Some((arithmetic, true)) => self.signed_results(arithmetic, ty, arg1, arg2).is_within(Interval::signed(ty)),
            Some((arithmetic, false)) => self.fits_unsigned(arithmetic, ty, arg1, arg2),
            None if op == Op::Check => self.holds(Op::Ne, arg1, Operand::ZERO),
            None => self.holds(Op::LtUnsigned, arg1, arg2),
        };
        match op {
            _ if passes => self.rewrite(index, Quad::NOP),
            Op::Check => self.assume_condition(arg1, true, CONDITION_DEPTH),
            Op::CheckIndex | Op::CheckIndexUnsigned => {
                self.assume(Op::Ge, arg1, Operand::ZERO);
                self.assume(Op::Lt, arg1, arg2);
            }
            Op::CheckSubUnsigned => self.assume(Op::GeUnsigned, arg1, arg2),
            _ => {}
        }
    }

    fn visit_comparison(&mut self, index: usize, quad: Quad, temp: TempId) {
        let holds = |op: Op| quad.ty.is_integer() && self.holds(op, quad.arg1, quad.arg2);
        let answer = if holds(quad.op) {
            Operand::ONE
        } else if holds(quad.op.negated()) {
            Operand::ZERO
        } else {
            return self.define(temp, Interval::new(0, 1));
        };
        self.define(temp, self.interval(Type::BOOL, answer));
        self.rewrite(index, Quad::new(Op::Copy, Type::BOOL, answer, Operand::NONE, quad.result));
    }

    /// The results of `a op b` if it could not wrap.
    fn signed_results(&self, op: Op, ty: Type, a: Operand, b: Operand) -> Interval {
        let results = self.interval(ty, a).combined(op, self.interval(ty, b));
        // Intervals alone do not show that `n - i` is positive where `i < n`.
        if op == Op::Sub && results.low <= 0 {
            for (order, low) in [(Op::Gt, 1), (Op::Ge, 0)] {
                if self.holds(order, a, b) {
                    return results.meet(Interval { low, ..results });
                }
            }
        }
        results
    }

    fn unsigned_results(&self, op: Op, ty: Type, a: Operand, b: Operand) -> Interval {
        self.interval(ty, a).as_unsigned(ty).combined(op, self.interval(ty, b).as_unsigned(ty))
    }

    fn fits_unsigned(&self, op: Op, ty: Type, a: Operand, b: Operand) -> bool {
        self.unsigned_results(op, ty, a, b).is_within(Interval::unsigned(ty))
            || op == Op::Sub && self.holds(Op::GeUnsigned, a, b)
    }

    fn visit_arithmetic(&mut self, index: usize, quad: Quad, temp: TempId, last_check: &Quad) {
        let Quad { op, ty, arg1, arg2, .. } = quad;
        let has_same_arguments = (last_check.ty, last_check.arg1, last_check.arg2) == (ty, arg1, arg2);
        let is_checked = |as_signed| has_same_arguments && last_check.op.guarded() == Some((op, as_signed));
        let (all, results) = (Interval::signed(ty), self.signed_results(op, ty, arg1, arg2));
        let is_exact = results.is_within(all) || is_checked(true);
        let fits_unsigned = is_checked(false) || self.fits_unsigned(op, ty, arg1, arg2);
        let interval = match (is_exact, fits_unsigned) {
            (true, _) => all.meet(results),
            (_, true) => Interval::unsigned(ty).meet(self.unsigned_results(op, ty, arg1, arg2)).wrapped(ty),
            _ => all,
        };
        self.define(temp, interval);
        self.summaries[temp].is_exact = is_exact;
        if self.rewrites {
            let flags = &mut self.function.quads[index].flags;
            flags.set(Flags::NO_SIGNED_WRAP, is_exact || flags.contains(Flags::NO_SIGNED_WRAP));
            flags.set(Flags::NO_UNSIGNED_WRAP, fits_unsigned || flags.contains(Flags::NO_UNSIGNED_WRAP));
        }
        if !is_exact {
            return;
        }
        let Some((a, b)) = self.terms(arg1, arg2) else { return };
        let result = Term { base: Some(temp), offset: 0 };
        match (op, b.base) {
            (Op::Add, None) => self.knowledge.define_as(temp, interval, a.plus(b.offset)),
            (Op::Sub, None) => self.knowledge.define_as(temp, interval, a.plus(-b.offset)),
            (Op::Sub, _) => self.knowledge.assume_at_most(result, a.plus(-self.interval(ty, arg2).low)),
            _ => {}
        }
    }

    /// Each arm is taken under its own half of the condition, which is what bounds `min`, `max` and `abs`.
    fn visit_select(&mut self, quad: Quad, temp: TempId) {
        let arms: [Operand; 2] = self.function.list(quad.arg2).try_into().expect("a select has two values");
        let (mut intervals, mut is_the_lesser) = ([Interval::ZERO; 2], [false; 2]);
        for side in [0, 1] {
            let mark = self.knowledge.mark();
            self.assume_condition(quad.arg1, side == 0, CONDITION_DEPTH);
            intervals[side] = self.interval(quad.ty, arms[side]);
            is_the_lesser[side] = self.holds(Op::Le, arms[side], arms[1 - side]);
            self.knowledge.rewind(mark);
        }
        self.define(temp, intervals[0].union(intervals[1]));
        // If one arm is chosen only when it is the lesser, the result is never above the other.
        for side in [0, 1] {
            if is_the_lesser[side] {
                self.assume(Op::Le, quad.result, arms[1 - side]);
            }
        }
    }

    fn visit_other(&mut self, index: usize, quad: Quad, temp: TempId, to: Type) {
        let Quad { op, ty, arg1, arg2, result, .. } = quad;
        let (a, b) = (self.interval(ty, arg1), self.interval(ty, arg2));
        let interval = Interval::of_result(op, ty, to, a, b);
        self.define(temp, interval);
        let is_natural = a.low >= 0;
        let is_mask = b.low == b.high && b.low >= 0 && (b.low + 1).count_ones() == 1;
        let is_unchanged = match op {
            Op::Copy | Op::SignExtend => true,
            Op::ZeroExtend => is_natural,
            Op::Truncate => a.is_within(Interval::signed(to)),
            Op::And => is_natural && is_mask && a.high <= b.low,
            Op::Rem | Op::RemUnsigned => self.holds(Op::LtUnsigned, arg1, arg2),
            _ => false,
        };
        if is_unchanged {
            if let Some(term) = self.knowledge.term(self.function, arg1) {
                self.knowledge.define_as(temp, interval, term);
            }
            // A mask or a remainder that changes nothing can go. A conversion is still needed for its type.
            if !arg2.is_none() {
                self.rewrite(index, Quad::new(Op::Copy, ty, arg1, Operand::NONE, result));
            }
            return;
        }
        match op {
            Op::Rem | Op::RemUnsigned if b.low >= 0 => self.assume(Op::Lt, result, arg2),
            Op::And if b.low >= 0 => self.assume(Op::Le, result, arg2),
            Op::Div | Op::DivUnsigned | Op::ShiftRight | Op::ShiftRightUnsigned if is_natural => {
                self.assume(Op::Le, result, arg1)
            }
            Op::ShiftLeft if b.is_within(Interval::new(0, 31)) && self.rewrites => {
                let fits = a.combined(Op::Mul, Interval::new(1, 1 << b.high)).is_within(Interval::signed(ty));
                self.function.quads[index].flags |= if fits { Flags::NO_SIGNED_WRAP } else { Flags::empty() };
            }
            _ => {}
        }
        if matches!(op, Op::Div | Op::Rem) && is_natural && b.low >= 0 {
            self.rewrite(index, Quad { op: if op == Op::Div { Op::DivUnsigned } else { Op::RemUnsigned }, ..quad });
        }
    }
}
