//! Gives each loop a preheader, where code can run once before it, and one latch. The loop passes rely on both.
//!
//! ```text
//! b1: branch t1, b2, b4       ->      b1: branch t1, b5, b4
//!                                     b5: jump b2
//! b2: branch t2, b2, b4               b2: branch t2, b2, b4
//! ```

use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::split_edges;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, forest) = (context.flow(function), context.forest(function));
    let blocks = function.blocks.len();
    for (id, this) in forest.loops.iter_enumerated() {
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
    let changed = function.blocks.len() > blocks;
    if changed {
        context.flow_changed();
    }
    changed
}
