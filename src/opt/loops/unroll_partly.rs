//! Partial unrolling: a short loop does several iterations for each test of its counter.
//!
//! ```text
//! for i in 0..n { count[a[i]] += 1 }
//!
//! for i in (0..n & -2).step(2) { count[a[i]] += 1;  count[a[i + 1]] += 1 }
//! the old loop, for the rest
//! ```
//!
//! The iterations keep their order and their other exits, so this assumes only that the trip count is right.

use super::Loops;
use super::emitter::Emitter;
use super::evolution::{Basis, Evolution};
use super::shape::Shape;
use super::unroll::chain_copies;
use crate::ir::*;
use crate::opt::edit::{Duplicator, new_block, write_block};
use crate::opt::tuning::unroll_partly::*;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let heat = loops.facts.known[function.symbol].heat;
    let mut duplicator = Duplicator::default();
    for shape in loops.shapes_to_grow(function) {
        if heat.is_hot_at(loops.forest.loops[shape.id].depth) && is_worth_unrolling(function, shape) {
            let copies = if shape.is_small_leaf(function, MAX_QUADS / 2) { 4 } else { 2 };
            unroll(function, shape, copies, &mut duplicator);
        }
    }
    super::finish(function, duplicator)
}

fn is_worth_unrolling(function: &Function, shape: Shape) -> bool {
    if !shape.is_small_leaf(function, MAX_QUADS) || !shape.has_one_exit(function) {
        return false;
    }
    // The vectoriser has unrolled its own loops, and beside a division the counter costs nothing.
    let gains_nothing = |quad: &Quad| {
        quad.ty.is_vector() || matches!(quad.op, Op::FloatDiv | Op::Sqrt) || quad.op.is_pure() && quad.op.may_fault()
    };
    // A loop that goes on from where another stopped has only a few iterations left.
    let resumes = |phi: &Quad| shape.defs.phi_in(function, shape.preheader, shape.first_value(function, phi)).is_some();
    !shape.quads(function).any(gains_nothing) && !shape.phis(function).iter().any(resumes)
}

fn unroll(function: &mut Function, shape: Shape, copies: i64, duplicator: &mut Duplicator) -> Option<()> {
    let test = shape.test(function)?;
    let mut evolution = Evolution::new(function, shape, Basis::Iteration);
    let back_edges = evolution.trip_count(function)?.required(&mut evolution.setup)?;
    let tested = evolution.linear(function, test.ty, test.tested)?;
    let setup = &mut evolution.setup;
    let all = setup.by(function, Op::Add, Type::I64, back_edges, 1);
    let fewest = function.int(Type::I64, FEWEST_ITERATIONS);
    let is_long = setup.compare(function, Op::GeUnsigned, Type::I64, all, fewest);
    setup.require(is_long)?;
    let done = setup.by(function, Op::And, Type::I64, all, -copies);
    let last = setup.by(function, Op::Add, Type::I64, done, -1);
    let last_tested = tested.at(function, setup, test.ty, last);

    let bottom = new_block(function, shape.latch);
    let top = chain_copies(function, shape, copies as usize, bottom, duplicator);
    let (end, mut code) = (new_block(function, shape.preheader), Emitter::new(setup.pos()));
    setup.guard(function, shape, [top, shape.header], duplicator);
    let goes_round = code.compare(function, Op::Ne, test.ty, test.tested, last_tested);
    code.push(Quad::new(Op::Branch, Type::BOOL, goes_round, top.into(), end.into()));
    write_block(function, bottom, code.take());
    duplicator.stand_in(bottom, shape.latch);
    // The old test says whether iterations remain.
    let has_rest = code.compare(function, test.op, test.ty, test.tested, test.limit);
    code.hand_over(function, shape, end, has_rest, duplicator);
    Some(())
}
