//! Moves a loop's test from its top to its bottom, with a copy in front. Each turn then takes one branch instead of
//! two, and the code before the loop knows that the body will run.
//!
//! ```text
//! b1: branch i < n, b2, b3    ->      b4: branch 0 < n, b2, b3
//! b2: ...; jump b1                    b2: ...; jump b1
//!                                     b1: branch i < n, b2, b3
//! ```
//!
//! Muchnick, "Advanced Compiler Design and Implementation" (1997), calls this loop inversion.

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Forest, LoopId};
use crate::opt::edit::{Duplicator, retarget};
use crate::opt::tuning::rotate::*;

struct Rotation {
    preheader: BlockId,
    header: BlockId,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, forest) = (context.flow(function), context.forest(function));
    let mut duplicator = Duplicator::default();
    let rotations: Vec<Rotation> = forest.loops.indices().filter_map(|id| plan(function, &flow, &forest, id)).collect();
    if rotations.is_empty() {
        return false;
    }
    for Rotation { preheader, header } in rotations {
        // The old header is now reached only from the latch, so it has become the bottom of the loop.
        let test = duplicator.copy_block(function, header);
        retarget(function, preheader, header, test);
    }
    context.set_flow(duplicator.finish(function));
    true
}

fn plan(function: &Function, flow: &Flow, forest: &Forest, id: LoopId) -> Option<Rotation> {
    let header = forest.loops[id].header;
    let (preheader, latch) = (forest.preheader(id, function, flow)?, forest.latch(id, flow)?);
    let is_usual_exit = |to: BlockId| !forest.contains(id, to) && !function.blocks[to].is_cold;
    let tests_for_end =
        |block: BlockId| function.terminator(block).op == Op::Branch && function.successors(block).any(is_usual_exit);
    let is_worthwhile = function.body_size(header) <= LARGEST_TEST && !function.blocks[header].is_cold;
    (is_worthwhile && tests_for_end(header) && !tests_for_end(latch)).then_some(Rotation { preheader, header })
}
