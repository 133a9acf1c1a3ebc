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
use crate::opt::edit::{Duplicator, retarget};
use crate::opt::tuning::rotate::*;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, forest) = (context.flow(function), context.forest(function));
    let mut rotations = Vec::new();
    for (id, this) in forest.loops.iter_enumerated() {
        let leaves = |block: BlockId| {
            let is_exit = |to: BlockId| !forest.contains(id, to) && !function.blocks[to].is_cold;
            function.terminator(block).op == Op::Branch && function.successors(block).any(is_exit)
        };
        let (Some(preheader), Some(latch)) = (forest.preheader(id, function, &flow), forest.latch(id, &flow)) else {
            continue;
        };
        let is_worthwhile = function.body_size(this.header) <= LARGEST_TEST && !function.blocks[this.header].is_cold;
        if is_worthwhile && leaves(this.header) && !leaves(latch) {
            rotations.push((preheader, this.header));
        }
    }
    let mut duplicator = Duplicator::default();
    for &(preheader, header) in &rotations {
        let test = duplicator.copy_block(function, header);
        retarget(function, preheader, header, test);
    }
    if !rotations.is_empty() {
        context.set_flow(duplicator.finish(function));
    }
    !rotations.is_empty()
}
