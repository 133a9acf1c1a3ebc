//! Strength reduction: a product that grows steadily becomes a running sum, and the part of an address that does not
//! change is computed once, before the loop.
//!
//! ```text
//! for i in .. { x = i * n;  a[row + i] }
//! b = &a[row];  for i in .., x += n { b[i] }
//! ```
//!
//! Allen, Cocke and Kennedy, "Reduction of Operator Strength" (1981). Each costs a register, so there is a budget.
//!
//! `b` may lie outside `a`, as for `a[i - 1900]`, and the collector keeps only objects that something points into.
//! This is the one place where the optimiser makes such a pointer, and three things make it safe. The loop has no
//! calls, so no collection. Only the loop's own accesses use `b`. And a `keep-alive` holds `a` until the loop starts,
//! however early `b` comes to be computed.

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::Loops;
use super::evolution::{Basis, Evolution, Linear};
use super::shape::Shape;
use crate::ir::*;
use crate::opt::analysis::count_uses;
use crate::opt::edit::Insertions;
use crate::opt::tuning::strength::*;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let (mut insertions, mut rewrites) = (Insertions::default(), Vec::new());
    let is_collected = function.attributes.contains(Attributes::COLLECTED);
    let uses = is_collected.then(|| count_uses(function));
    for shape in loops.shapes(function) {
        if shape.is_small_leaf(function, MAX_QUADS) {
            let first = rewrites.len();
            let mut reducer = Reducer {
                function,
                shape,
                flow: loops.flow,
                uses: uses.as_ref(),
                insertions: &mut insertions,
                rewrites: &mut rewrites,
                first,
            };
            reducer.reduce_products();
            reducer.regroup_addresses();
        }
    }
    for &(index, quad) in &rewrites {
        function.quads[index] = quad;
    }
    insertions.apply(function);
    !rewrites.is_empty()
}

struct Reducer<'a> {
    function: &'a mut Function,
    shape: Shape<'a>,
    flow: &'a Flow,
    /// Counted only in a function with pointers into the collected heap.
    uses: Option<&'a IndexVec<TempId, u32>>,
    insertions: &'a mut Insertions,
    /// Applied at the end, since the analysis reads the old quads. This loop's start at `first`.
    rewrites: &'a mut Vec<(usize, Quad)>,
    first: usize,
}

impl Reducer<'_> {
    fn can_rewrite(&self, index: usize) -> bool {
        let own = &self.rewrites[self.first..];
        own.len() < BUDGET && own.iter().all(|&(rewritten, _)| rewritten != index)
    }

    fn reduce_products(&mut self) {
        let shape = self.shape;
        let mut evolution = Evolution::new(self.function, shape, Basis::Iteration);
        let before = self.rewrites.len();
        for &block in shape.blocks().iter().filter(|&&block| self.flow.dominates(block, shape.latch)) {
            for index in self.function.blocks[block].range() {
                let Quad { op, ty, arg2, result, .. } = self.function.quads[index];
                // One `lea` multiplies by these.
                let is_cheap = matches!(arg2.as_small(), Some(2..=5 | 8 | 9));
                if op == Op::Mul
                    && !is_cheap
                    && self.can_rewrite(index)
                    && let Some(linear) = evolution.linear(self.function, ty, result)
                {
                    let sum = self.running_sum(ty, linear, index);
                    self.rewrites.push((index, Quad::new(Op::Copy, ty, sum, Operand::NONE, result)));
                }
            }
        }
        if self.rewrites.len() > before {
            evolution.commit(self.function, self.insertions);
        }
    }

    /// A new phi that takes the values of `linear`, on behalf of the quad at `index`.
    fn running_sum(&mut self, ty: Type, linear: Linear, index: usize) -> Operand {
        let (function, shape) = (&mut *self.function, self.shape);
        let (sum, next, pos) = (function.new_temp(ty).into(), function.new_temp(ty).into(), function.positions[index]);
        let edges = function.new_edges([(shape.preheader, linear.start), (shape.latch, next)]);
        self.insertions.at_start(function, shape.header, Quad::new(Op::Phi, ty, edges, Operand::NONE, sum), pos);
        self.insertions.at_end(function, shape.latch, Quad::new(Op::Add, ty, sum, linear.step, next), pos);
        sum
    }

    /// Brings addresses to the form `invariant + counter * scale`, which one instruction can use.
    fn regroup_addresses(&mut self) {
        let shape = self.shape;
        let mut sums: Vec<usize> = Vec::new();
        for address in shape.quads(self.function).filter_map(Quad::address) {
            if shape.definition(self.function, address).is_some_and(|quad| quad.op == Op::Add) {
                sums.push(shape.defs.get(address).expect("it is in the loop").index());
            }
        }
        for counter in shape.phis(self.function).into_iter().filter(|phi| phi.ty == Type::I64) {
            let mut evolution =
                Evolution::new(self.function, shape, Basis::Counter { phi: counter.result, extend: Op::SignExtend });
            let before = self.rewrites.len();
            for &index in &sums {
                let sum = self.function.quads[index];
                if self.can_rewrite(index)
                    && self.has_spare_arithmetic(&sum, counter.result)
                    && self.is_safe_from_collector(sum.result)
                    && let Some(Linear { start, step }) = evolution.linear(self.function, Type::I64, sum.result)
                    && let Some(scale @ (1 | 2 | 4 | 8)) = step.as_small()
                {
                    let shift = self.function.int(Type::I64, scale.ilog2().into());
                    let scaled =
                        self.insertions.binary(self.function, index, Op::ShiftLeft, Type::I64, [counter.result, shift]);
                    self.rewrites.push((index, Quad::new(Op::Add, Type::I64, start, scaled, sum.result)));
                    if self.uses.is_some() {
                        self.keep_alive(&mut evolution, sum.result);
                    }
                }
            }
            if self.rewrites.len() > before {
                evolution.commit(self.function, self.insertions);
            }
        }
    }

    /// Any use of `address` but by the loop's own accesses could be moved to after a collection.
    fn is_safe_from_collector(&self, address: Operand) -> bool {
        let (Some(uses), Some(temp)) = (self.uses, address.as_temp()) else { return true };
        let accesses = self.shape.quads(self.function).filter(|quad| quad.address() == Some(address));
        accesses.count() == uses[temp] as usize
    }

    /// Keeps until the loop starts each invariant term of the sum `address`. One of them is the pointer.
    fn keep_alive(&self, evolution: &mut Evolution, address: Operand) {
        let (mut pending, mut seen) = (vec![address], FxHashSet::default());
        while let Some(term) = pending.pop() {
            if term.as_temp().is_none() || !seen.insert(term) {
                continue;
            }
            match self.shape.definition(self.function, term) {
                Some(Quad { op: Op::Add, arg1, arg2, .. }) => pending.extend([arg1, arg2]),
                Some(Quad { op: Op::Sub, arg1, .. }) => pending.push(arg1),
                Some(_) => {}
                None => evolution.setup.push(Quad::new(Op::KeepAlive, Type::Void, term, Operand::NONE, Operand::NONE)),
            }
        }
    }

    /// Whether there is more between `counter` and the address `sum` than an addressing mode takes in.
    fn has_spare_arithmetic(&self, sum: &Quad, counter: Operand) -> bool {
        let is_scaled_counter = |value| {
            self.shape
                .definition(self.function, value)
                .is_some_and(|quad| quad.op == Op::ShiftLeft && quad.arg1 == counter)
        };
        [sum.arg1, sum.arg2]
            .into_iter()
            .any(|part| part != counter && !self.shape.is_invariant(part) && !is_scaled_counter(part))
    }
}
