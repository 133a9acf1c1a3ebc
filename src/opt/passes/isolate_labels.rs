//! Gives each target of the computed jump a block that only this jump enters. Its edges cannot be moved or split, and
//! this way no later pass needs to.
//!
//! ```text
//! b1: jump-to t1, [b2]    ->    b1: jump-to t1, [b3]
//!                               b3: jump b2
//! b2: ...                       b2: ...
//! ```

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
        for target in
            function.successors(jump).filter(|&target| flow.predecessors(target).len() > 1).collect::<Vec<_>>()
        {
            landings.entry(target).or_insert_with(|| split_edges(function, &[jump], target));
        }
        function.labels.iter_mut().for_each(|label| label.1 = *landings.get(&label.1).unwrap_or(&label.1));
        context.flow_changed();
    }
    true
}
