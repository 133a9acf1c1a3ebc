//! Unrolls completely a loop that runs a few times, known in advance, so that its counter becomes constants.
//!
//! ```text
//! for i in 0..3 { sum += a[i] }
//! sum += a[0]; sum += a[1]; sum += a[2]
//! ```

use super::Loops;
use super::evolution::{Basis, Evolution};
use super::shape::Shape;
use crate::ir::*;
use crate::opt::edit::{Duplicator, set_terminator};
use crate::opt::tuning::unroll::*;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let mut duplicator = Duplicator::default();
    for shape in loops.shapes_to_grow(function) {
        if let Some(iterations) = iterations_to_unroll(function, shape, loops) {
            unroll(function, shape, iterations, &mut duplicator);
        }
    }
    super::finish(function, duplicator)
}

fn iterations_to_unroll(function: &mut Function, shape: Shape, loops: &Loops) -> Option<usize> {
    let has_constant_limit = shape.test(function).is_some_and(|test| test.limit.as_temp().is_none());
    if !has_constant_limit || !shape.is_small_leaf(function, MAX_QUADS / 2) {
        return None;
    }
    let mut evolution = Evolution::new(function, shape, Basis::Iteration);
    let back_edges = evolution.trip_count(function)?.exact(function, &mut evolution.setup)?;
    let iterations = usize::try_from(back_edges.as_small()?).ok()? + 1;
    if iterations > MAX_ITERATIONS || iterations * shape.quads(function).count() > MAX_QUADS {
        return None;
    }
    if iterations >= VECTOR_ITERATIONS && super::vectorise::is_suitable(function, shape, loops) {
        return None;
    }
    Some(iterations)
}

fn unroll(function: &mut Function, shape: Shape, iterations: usize, duplicator: &mut Duplicator) {
    let exit = shape.test(function).expect("the loop was counted").exit;
    let first = chain_copies(function, shape, iterations, exit, duplicator);
    set_terminator(function, shape.preheader, Quad::jump(first));
}

/// Writes the body `count` times without its test, each copy going on to the next and the last to `end`. Gives the
/// first block.
pub(super) fn chain_copies(
    function: &mut Function,
    shape: Shape,
    count: usize,
    end: BlockId,
    duplicator: &mut Duplicator,
) -> BlockId {
    let latch_place = shape.blocks().iter().position(|&block| block == shape.latch).expect("the latch is in its loop");
    let copies: Vec<Vec<BlockId>> = (0..count).map(|_| duplicator.copy_blocks(function, shape.blocks())).collect();
    let mut next = end;
    for copy in copies.iter().rev() {
        set_terminator(function, copy[latch_place], Quad::jump(next));
        next = copy[0];
    }
    next
}
