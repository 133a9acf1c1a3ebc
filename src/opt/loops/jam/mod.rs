//! Unroll and jam: several iterations of an outer loop go through one inner loop side by side.
//!
//! ```text
//! for j in 0..n { t = 0;  for k in 0..m { t += a[k] * b[k][j] };  c[j] = t }
//!
//! for j in (0..n & -2).step(2) {
//!     t0 = t1 = 0
//!     for k in 0..m { t0 += a[k] * b[k][j];  t1 += a[k] * b[k][j + 1] }
//!     c[j] = t0;  c[j + 1] = t1
//! }
//! the old nest, for the rest
//! ```
//!
//! Each sum is still added up in its own order, but the sums no longer wait for each other. A walk down a column now
//! uses the whole of each cache line, which is what interchanging the loops would have gained. And `pack` can then put
//! the copies in the lanes of a vector, which vectorises the outer loop.
//!
//! Assumes nothing: it is done only if no two iterations of the outer loop touch the same memory, unless both only read.
//! Callahan, Cocke and Kennedy, "Estimating Interlock and Improving Balance for Pipelined Architectures" (1988).

mod grids;
mod nest;

use rustc_hash::FxHashMap;

use self::grids::Grids;
use self::nest::Nest;
use super::Loops;
use super::emitter::Emitter;
use super::evolution::{Basis, Evolution, Linear};
use super::shape::{Results, Shape, live_out};
use crate::ir::*;
use crate::opt::analysis::Aliases;
use crate::opt::edit::{Duplicator, new_block, write_block};
use crate::opt::tuning::jam::*;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let shapes = loops.shapes(function);
    let mut nests = Vec::new();
    for &inner in shapes.iter().filter(|shape| shape.is_innermost() && shape.blocks().len() == 1) {
        let parent = loops.forest.loops[inner.id].parent;
        let outer = parent.and_then(|id| shapes.binary_search_by_key(&id, |shape| shape.id).ok());
        nests.extend(outer.and_then(|place| Nest::new(function, loops.flow, shapes[place], inner)));
    }
    if nests.is_empty() {
        return false;
    }
    let aliases = Aliases::new(function, loops.flow, loops.facts);
    let is_live_out = live_out(function, loops.forest, loops.defs);
    let mut duplicator = Duplicator::default();
    for nest in nests.iter().take(MAX_NESTS) {
        let results = nest.outer.results(function, &is_live_out);
        jam(function, nest, &aliases, results, &mut duplicator);
    }
    super::finish(function, duplicator)
}

fn jam(
    function: &mut Function,
    nest: &Nest,
    aliases: &Aliases,
    results: Results,
    duplicator: &mut Duplicator,
) -> Option<()> {
    let outer = nest.outer;
    let mut evolution = Evolution::new(function, outer, Basis::Iteration);
    let back_edges = evolution.trip_count(function)?.required(&mut evolution.setup)?;
    let mut counters = Vec::new();
    for phi in outer.phis(function) {
        counters.push((phi, evolution.linear(function, phi.ty, phi.result)?));
    }
    nest.require_inner_loop_runs(function, &mut evolution.setup)?;
    let grids = Grids::new(function, nest, &mut evolution, back_edges)?;
    let copies = if grids.has_columns() {
        COLUMN_COPIES
    } else if nest.has_float_recurrence(function) {
        CHAIN_COPIES
    } else {
        return None;
    };

    let setup = &mut evolution.setup;
    let available = setup.by(function, Op::Add, Type::I64, back_edges, (results == Results::OnlyPhis).into());
    let iterations = setup.by(function, Op::And, Type::I64, available, -(copies as i64));
    let has_work = setup.compare(function, Op::Ne, Type::I64, iterations, Operand::ZERO);
    setup.require(has_work)?;
    grids.require_independence(function, setup, aliases, copies)?;
    if setup.requirement_count() > MAX_GUARDS {
        return None;
    }

    let [entry, end] = [(); 2].map(|()| new_block(function, outer.preheader));
    let mut code = Emitter::new(setup.pos());
    setup.guard(function, outer, [entry, outer.header], duplicator);
    let mut jammer =
        Jammer { function, nest, grids: &grids, copies: vec![FxHashMap::default(); copies], code: &mut code };
    jammer.write_nest(&counters, iterations, [entry, end]);
    for (phi, linear) in counters {
        let value = linear.at(function, &mut code, phi.ty, iterations);
        code.push(Quad::new(Op::Copy, phi.ty, value, Operand::NONE, outer.next_value(function, &phi)));
    }
    let has_rest = match results {
        Results::OnlyPhis => code.compare(function, Op::Ne, Type::I64, iterations, available),
        Results::Others => Operand::ONE,
    };
    code.hand_over(function, outer, end, has_rest, duplicator);
    Some(())
}

struct Jammer<'a> {
    function: &'a mut Function,
    nest: &'a Nest<'a>,
    grids: &'a Grids,
    /// For each copy, what stands for the temporaries of the nest.
    copies: Vec<FxHashMap<Operand, Operand>>,
    code: &'a mut Emitter,
}

impl Jammer<'_> {
    /// Writes the new nest, which does `iterations` of the outer loop, starts at `entry` and goes on to `end`.
    fn write_nest(&mut self, counters: &[(Quad, Linear)], iterations: Operand, [entry, end]: [BlockId; 2]) {
        let Nest { outer, inner, .. } = *self.nest;
        let [top, bottom] = [(); 2].map(|()| new_block(self.function, outer.header));
        let middle = new_block(self.function, inner.header);
        self.end_block(entry, Quad::jump(top));

        let [index, next] = [(); 2].map(|()| Operand::from(self.function.new_temp(Type::I64)));
        let edges = self.function.new_edges([(entry, Operand::ZERO), (bottom, next)]);
        self.code.push(Quad::new(Op::Phi, Type::I64, edges, Operand::NONE, index));
        for copy in 0..self.copies.len() {
            let iteration = self.code.by(self.function, Op::Add, Type::I64, index, copy as i64);
            for (phi, linear) in counters {
                let value = linear.at(self.function, self.code, phi.ty, iteration);
                self.copies[copy].insert(phi.result, value);
            }
        }
        self.write_copies(&self.nest.before);
        self.end_block(top, Quad::jump(middle));

        self.write_inner_loop(inner, [top, middle, bottom]);

        self.write_copies(&self.nest.after);
        let step = self.function.int(Type::I64, self.copies.len() as i64);
        self.code.push(Quad::new(Op::Add, Type::I64, index, step, next));
        let goes_round = self.code.compare(self.function, Op::Ne, Type::I64, next, iterations);
        self.end_block(bottom, Quad::new(Op::Branch, Type::BOOL, goes_round, top.into(), end.into()));
    }

    fn write_inner_loop(&mut self, inner: Shape, [top, middle, bottom]: [BlockId; 3]) {
        let phis = inner.phis(self.function);
        let mut firsts = Vec::new();
        for phi in &phis {
            for copy in 0..self.count_of(phi) {
                firsts.push((phi, copy, self.value_in(copy, inner.first_value(self.function, phi))));
            }
        }
        for &(phi, copy, _) in &firsts {
            self.new_result(phi, copy);
        }
        self.write_copies(&self.nest.inside);
        let mut head = Emitter::new(self.code.pos());
        for (phi, copy, first) in firsts {
            let next = self.value_in(copy, inner.next_value(self.function, phi));
            let edges = self.function.new_edges([(top, first), (middle, next)]);
            head.push(Quad { arg1: edges, result: self.value_in(copy, phi.result), ..*phi });
        }
        let test = *self.function.terminator(inner.latch);
        let [if_true, if_false] = if test.arg2 == inner.header.into() { [middle, bottom] } else { [bottom, middle] };
        self.code.push(Quad {
            arg1: self.value_in(0, test.arg1),
            arg2: if_true.into(),
            result: if_false.into(),
            ..test
        });
        write_block(self.function, middle, head.take().chain(self.code.take()));
    }

    /// Writes each quad for all the copies before the next, so that like quads stand together.
    fn write_copies(&mut self, quads: &[Quad]) {
        for quad in quads {
            for copy in 0..self.count_of(quad) {
                let mut own = self.function.with_own_lists(*quad);
                let [arg1, arg2, result] = [own.arg1, own.arg2, own.result].map(|value| self.value_in(copy, value));
                for place in 0..self.function.list(arg2).len() {
                    self.function.list_mut(arg2)[place] = self.value_in(copy, self.function.list(arg2)[place]);
                }
                (own.arg1, own.arg2) = (arg1, arg2);
                own.result = if quad.op.defines() { self.new_result(quad, copy) } else { result };
                self.share_address(quad, copy, &mut own);
                self.code.push(own);
            }
        }
    }

    /// Has a copy of an access use the first copy's address, which saves a register and shows that they are neighbours.
    fn share_address(&self, access: &Quad, copy: usize, own: &mut Quad) -> Option<()> {
        let address = self.value_in(0, access.address()?);
        own.arg2 = Operand::small(i64::from(access.arg2.as_small()?) + self.grids.outer_step(access)? * copy as i64)?;
        *(if access.op == Op::Load { &mut own.arg1 } else { &mut own.result }) = address;
        Some(())
    }

    /// What is the same in every iteration of the outer loop is written once.
    fn count_of(&self, quad: &Quad) -> usize {
        if quad.op.defines() && self.nest.is_uniform(quad.result) { 1 } else { self.copies.len() }
    }

    fn new_result(&mut self, quad: &Quad, copy: usize) -> Operand {
        let like = self.function.temps[quad.defined().expect("the quad has a result")];
        let result = self.function.temps.push(like).into();
        let sharers = if self.count_of(quad) == 1 { 0..self.copies.len() } else { copy..copy + 1 };
        for sharer in sharers {
            self.copies[sharer].insert(quad.result, result);
        }
        result
    }

    fn value_in(&self, copy: usize, value: Operand) -> Operand {
        self.copies[copy].get(&value).copied().unwrap_or(value)
    }

    fn end_block(&mut self, block: BlockId, terminator: Quad) {
        self.code.push(terminator);
        write_block(self.function, block, self.code.take());
    }
}
