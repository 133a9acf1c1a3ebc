//! Gives each loop a preheader, where code can run once before it, and one latch. The loop passes rely on both.
//!
//! ```text
//! b1: branch t1, b2, b4       ->      b1: branch t1, b5, b4
//!                                     b5: jump b2
//! b2: branch t2, b2, b4               b2: branch t2, b2, b4
//! ```

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Forest, LoopId};
use crate::opt::edit::split_edges;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, forest) = (context.flow(function), context.forest(function));
    let (blocks, mut has_warmed) = (function.blocks.len(), false);
    for (id, this) in forest.loops.iter_enumerated() {
        has_warmed |= warm_exits(function, &forest, id);
        let (latches, entries): (Vec<BlockId>, Vec<BlockId>) =
            flow.predecessors(this.header).iter().partition(|&&from| forest.contains(id, from));
        if forest.preheader(id, function, &flow).is_none() {
            split_edges(function, &entries, this.header);
        }
        // A latch that belongs to an inner loop would go round two loops at once.
        if latches.len() > 1 || forest.loop_of(latches[0]) != Some(id) {
            split_edges(function, &latches, this.header);
        }
    }
    let changed = has_warmed || function.blocks.len() > blocks;
    if changed {
        context.flow_changed();
    }
    changed
}

/// `while (likely(i < n))` says that the loop seldom ends, yet what follows it runs as often as it starts. So if every
/// way out is cold, those that go on are not. Tells whether there were any.
fn warm_exits(function: &mut Function, forest: &Forest, id: LoopId) -> bool {
    let is_cold = |block: BlockId| function.blocks[block].is_cold;
    if is_cold(forest.loops[id].header) || !forest.exits(id, function).all(|(_, to)| is_cold(to)) {
        return false;
    }
    let goes_on = |&to: &BlockId| !matches!(function.terminator(to).op, Op::Unreachable | Op::Trap);
    let targets: Vec<BlockId> = forest.exits(id, function).map(|(_, to)| to).filter(goes_on).collect();
    for &target in &targets {
        function.blocks[target].is_cold = false;
    }
    !targets.is_empty()
}
