//! Unswitching: a test that comes out the same in every iteration moves before the loop, and picks one of its copies.
//!
//! ```text
//! for i in 0..n { if mode { a[i] += 1 } else { b[i] = 0 } }
//! if mode { for i in 0..n { a[i] += 1 } } else { for i in 0..n { b[i] = 0 } }
//! ```
//!
//! The processor would have predicted the branch. The gain is that each copy is simple enough for the other loop passes.
//! Allen and Cocke, "A Catalogue of Optimizing Transformations" (1972).

use super::Loops;
use super::emitter::Emitter;
use super::shape::Shape;
use crate::ir::*;
use crate::opt::edit::{Duplicator, new_block, retarget, set_terminator, write_block};
use crate::opt::tuning::unswitch::*;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let mut duplicator = Duplicator::default();
    for shape in loops.shapes_to_grow(function) {
        if shape.blocks().len() == 1 || !shape.is_small_leaf(function, MAX_QUADS) {
            continue;
        }
        // Only a test that every iteration makes is sure to be worth a copy.
        for &block in shape.blocks().iter().filter(|&&block| loops.flow.dominates(block, shape.latch)) {
            if unswitch(function, shape, block, &mut duplicator).is_some() {
                break;
            }
        }
    }
    super::finish(function, duplicator)
}

/// Moves the branch or switch that ends `block`, if it is invariant.
fn unswitch(function: &mut Function, shape: Shape, block: BlockId, duplicator: &mut Duplicator) -> Option<()> {
    let test = *function.terminator(block);
    if !matches!(test.op, Op::Branch | Op::Switch) {
        return None;
    }
    let mut targets: Vec<BlockId> = function.successors(block).collect();
    targets.sort_unstable();
    targets.dedup();
    let is_usual = |&target: &BlockId| shape.contains(target) && !function.blocks[target].is_cold;
    if !targets.iter().all(is_usual)
        || targets.len() < 2
        || targets.len() * shape.quads(function).count() > MAX_COPIED_QUADS
    {
        return None;
    }
    let mut code = Emitter::new(function.positions[function.terminator_index(block)]);
    let subject = shape.compute_before(function, &mut code, test.arg1)?;

    let test = function.with_own_lists(Quad { arg1: subject, ..test });
    code.push(test);
    let chooser = new_block(function, shape.preheader);
    write_block(function, chooser, code.take());
    retarget(function, shape.preheader, shape.header, chooser);
    duplicator.stand_in(chooser, shape.preheader);

    let place_of =
        |wanted: BlockId| shape.blocks().iter().position(|&block| block == wanted).expect("it is in the loop");
    for target in targets {
        let copies = duplicator.copy_blocks(function, shape.blocks());
        set_terminator(function, copies[place_of(block)], Quad::jump(copies[place_of(target)]));
        retarget(function, chooser, target, copies[0]);
    }
    Some(())
}
