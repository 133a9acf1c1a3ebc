//! Orders the blocks so that the likely successor comes next, each loop is in one piece and cold blocks come last.
//!
//! ```text
//! b1: branch t1, b2, b3       ->      b1: branch t1, b2, b3
//! b2: call abort                      b3: return
//! b3: return                          b2: call abort
//! ```
//!
//! After the top-down placement of Pettis and Hansen, "Profile Guided Code Positioning" (1990).

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Forest, LoopId};

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, forest) = (context.flow(function), context.forest(function));
    // A block is placed once all that lead to it are, cycles and cold blocks aside.
    let is_awaited = |from: BlockId, to: BlockId| !function.blocks[from].is_cold && !flow.closes_cycle(from, to);
    let mut waiting: IndexVec<BlockId, u32> = index_vec![0; function.blocks.len()];
    for &block in &flow.order {
        function.for_each_successor(block, |target| waiting[target] += u32::from(is_awaited(block, target)));
    }
    // The blocks that could come next, for each loop and last for the function, the best on top.
    let mut ready: Vec<Vec<BlockId>> = vec![Vec::new(); forest.loops.len() + 1];
    let list_of = |id: Option<LoopId>| id.map_or(forest.loops.len(), LoopId::index);
    let mut order = Vec::with_capacity(flow.order.len());
    let mut freed = Vec::new();
    let mut next = Some(function.entry());
    while let Some(block) = next {
        order.push(block);
        function.for_each_successor(block, |target| {
            if is_awaited(block, target) {
                waiting[target] -= 1;
                freed.extend(Some(target).filter(|_| waiting[target] == 0 && !function.blocks[target].is_cold));
            }
        });
        freed.reverse();
        freed.sort_by(|&a, &b| function.blocks[a].frequency.total_cmp(&function.blocks[b].frequency));
        freed.drain(..).for_each(|target| ready[list_of(entered_from(&forest, target))].push(target));
        let around = std::iter::successors(Some(forest.loop_of(block)), |id| id.map(|id| forest.loops[id].parent));
        next = around.into_iter().find_map(|id| ready[list_of(id)].pop());
    }
    let mut is_placed = index_vec![false; function.blocks.len()];
    order.iter().for_each(|&block| is_placed[block] = true);
    order.extend(forest.order.iter().filter(|&&block| !is_placed[block]));
    std::mem::replace(&mut function.order, order) != function.order
}

/// The loop that control is in just before it first gets to `block`.
fn entered_from(forest: &Forest, block: BlockId) -> Option<LoopId> {
    forest.headed_by(block).map_or(forest.loop_of(block), |id| forest.loops[id].parent)
}
