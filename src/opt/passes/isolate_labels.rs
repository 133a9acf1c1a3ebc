//! Gives each target of the computed jump a block that only this jump enters. Its edges cannot be moved or split, and
//! this way no later pass needs to.
//!
//! ```text
//! b1: jump-to t1, [b2]    ->    b1: jump-to t1, [b3]
//!                               b3: jump b2
//! b2: ...                       b2: ...
//! ```
//!
//! Assumes that a function has one computed jump at most, which all its computed `goto`s share.

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::split_edges;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    if function.labels.is_empty() {
        return false;
    }
    context.mend_flow(function);
    let flow = context.flow(function);
    if let Some(&jump) = flow.order.iter().find(|&&block| function.terminator(block).op == Op::JumpTo) {
        let mut landings = FxHashMap::default();
        let targets: Vec<BlockId> = function.successors(jump).collect();
        for target in targets {
            if flow.predecessors(target).len() > 1 && !landings.contains_key(&target) {
                landings.insert(target, split_edges(function, &[jump], target));
            }
        }
        for (_, block) in &mut function.labels {
            if let Some(&landing) = landings.get(block) {
                *block = landing;
            }
        }
        context.flow_changed();
    }
    true
}
