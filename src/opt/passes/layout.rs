//! Orders the blocks so that the likely successor comes next, each loop is in one piece and cold blocks come last.
//!
//! ```text
//! b1: branch t1, b2, b3       ->      b1: branch t1, b2, b3
//! b2: call abort                      b3: return
//! b3: return                          b2: call abort
//! ```
//!
//! A block is *ready* once all the blocks that lead to it have been placed, back edges and cold blocks aside. The next
//! block is the likeliest of those that have just become ready, and a loop is finished before anything outside it.
//!
//! After the top-down placement of Pettis and Hansen, "Profile Guided Code Positioning" (1990).

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Forest, LoopId};
use crate::opt::tuning::layout::*;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, forest) = (context.flow(function), context.forest(function));
    let mut order = usual_blocks(function, &flow, &forest);
    let mut is_placed = index_vec![false; function.blocks.len()];
    for &block in &order {
        is_placed[block] = true;
    }
    order.extend(forest.order.iter().filter(|&&block| !is_placed[block]));
    let changed = order != function.order;
    function.order = order;
    changed
}

/// Whether a block is cold, or is the body of an `if` that is better jumped to now and then than jumped over each time.
fn is_set_aside(function: &Function, flow: &Flow, block: BlockId) -> bool {
    let Block { is_cold, frequency, .. } = function.blocks[block];
    let (&[test], Some(join)) = (flow.predecessors(block), function.jump_target(block)) else { return is_cold };
    let can_be_skipped = function.terminator(test).op == Op::Branch && function.successors(test).any(|to| to == join);
    is_cold || can_be_skipped && frequency < ASIDE * function.blocks[test].frequency && !flow.starts_cycle(join)
}

/// The blocks that control reaches without passing one that is set aside, in their new order.
fn usual_blocks(function: &Function, flow: &Flow, forest: &Forest) -> Vec<BlockId> {
    let mut is_aside = index_vec![false; function.blocks.len()];
    for &block in &flow.order {
        is_aside[block] = is_set_aside(function, flow, block);
    }
    let is_awaited = |from: BlockId, to: BlockId| !is_aside[from] && !flow.closes_cycle(from, to);
    let mut waiting: IndexVec<BlockId, u32> = index_vec![0; function.blocks.len()];
    for &block in &flow.order {
        function.for_each_successor(block, |target| waiting[target] += u32::from(is_awaited(block, target)));
    }
    let mut ready = Ready { in_loops: index_vec![Vec::new(); forest.loops.len()], outside: Vec::new() };
    let (mut order, mut freed) = (Vec::with_capacity(flow.order.len()), Vec::new());
    let mut next = Some(function.entry());
    while let Some(block) = next {
        order.push(block);
        function.for_each_successor(block, |target| {
            if is_awaited(block, target) {
                waiting[target] -= 1;
                if waiting[target] == 0 && !is_aside[target] {
                    freed.push(target);
                }
            }
        });
        // The likeliest ends on top and, of equals, the one that the source has first.
        freed.reverse();
        freed.sort_by(|&a, &b| function.blocks[a].frequency.total_cmp(&function.blocks[b].frequency));
        for target in freed.drain(..) {
            ready.stack(entered_from(forest, target)).push(target);
        }
        next = ready.pop_nearest(forest, forest.loop_of(block));
    }
    order
}

/// The ready blocks: a stack for each loop, and one for the rest of the function.
struct Ready {
    in_loops: IndexVec<LoopId, Vec<BlockId>>,
    outside: Vec<BlockId>,
}

impl Ready {
    fn stack(&mut self, around: Option<LoopId>) -> &mut Vec<BlockId> {
        match around {
            Some(id) => &mut self.in_loops[id],
            None => &mut self.outside,
        }
    }

    /// The best block of this loop or, if it is finished, of the nearest around it that is not.
    fn pop_nearest(&mut self, forest: &Forest, mut around: Option<LoopId>) -> Option<BlockId> {
        loop {
            if let Some(block) = self.stack(around).pop() {
                return Some(block);
            }
            around = forest.loops[around?].parent;
        }
    }
}

/// The loop that control is in just before it first gets to `block`.
fn entered_from(forest: &Forest, block: BlockId) -> Option<LoopId> {
    match forest.headed_by(block) {
        Some(id) => forest.loops[id].parent,
        None => forest.loop_of(block),
    }
}
