//! Mod/ref analysis: what a call of each function may write and read, its callees included.
//!
//! ```text
//! f: reads x; calls g         g: writes y; calls puts         h: reads z; its address is taken
//! ```
//!
//! One node of the call graph stands for all unknown code, such as `puts`. It touches all memory that pointers can reach,
//! and may call every function that has escaped, such as `h`. Effects flow from callees to callers until nothing changes,
//! so a call of `f` may read `x` and `z`, and write `y`.
//!
//! Cooper and Kennedy, "Interprocedural Side-Effect Analysis in Linear Time" (1988).

use index_vec::IndexVec;

use super::call_graph::{on_cycles, postorder, reachable};
use super::summary::Summary;
use crate::ir::*;
use crate::opt::analysis::*;

/// The node for unknown code. One for each function follows, and then one for each library function with known effects.
const UNKNOWN_CODE: usize = 0;

#[derive(Default)]
struct Graph {
    effects: Vec<Effects>,
    callees: Vec<Vec<usize>>,
    returns: Vec<bool>,
}

/// Sets the effects in `facts`. Unknown code may call whatever has escaped, but for `starts`, which run only once.
pub fn solve(
    functions: &[Function],
    summaries: &[Summary],
    is_escaped: &IndexVec<SymbolId, bool>,
    starts: &[SymbolId],
    facts: &mut Facts,
) {
    let mut graph = Graph::new(functions, summaries, facts);
    let (mut callbacks, mut start_nodes) = (Vec::new(), Vec::new());
    for (function, node) in functions.iter().zip(UNKNOWN_CODE + 1..) {
        if starts.contains(&function.symbol) {
            start_nodes.push(node);
        } else if is_escaped[function.symbol] {
            callbacks.push(node);
        }
    }
    graph.callees[UNKNOWN_CODE].clone_from(&callbacks);

    let is_recursive = on_cycles(&graph.callees);
    for (function, node) in functions.iter().zip(UNKNOWN_CODE + 1..) {
        facts.known[function.symbol].may_recurse = is_recursive[node];
    }
    // While a callback is inside unknown code, `main` may go on: as another thread, or by a switch of context.
    if is_recursive[UNKNOWN_CODE] {
        graph.callees[UNKNOWN_CODE].extend(start_nodes);
    }
    // A callback that never returns to unknown code may still get back there, by `longjmp` or by ending its thread.
    for node in reachable(&graph.callees, UNKNOWN_CODE) {
        let written = graph.effects[node].writes;
        graph.effects[UNKNOWN_CODE].writes.add(&written);
    }
    graph.propagate();

    facts.read_by_callbacks = Footprint::FOREIGN;
    for callback in callbacks {
        facts.read_by_callbacks.add(&graph.effects[callback].reads);
    }
    facts.effects = graph.effects;
}

impl Graph {
    /// Each node with its own effects alone. Tells `facts` the node of each symbol.
    fn new(functions: &[Function], summaries: &[Summary], facts: &mut Facts) -> Graph {
        let mut graph = Graph::default();
        graph.add_node(Effects::OF_FOREIGN_CODE);
        for known in &mut facts.known {
            known.effects = UNKNOWN_CODE as u32;
        }
        for (function, summary) in functions.iter().zip(summaries) {
            let node = graph.add_node(own_effects(summary, facts));
            graph.returns[node] = summary.returns;
            if !facts.symbols[function.symbol].may_be_replaced() {
                facts.known[function.symbol].effects = node as u32;
            }
            // After a `longjmp`, this function and its callers go on.
            if function.attributes.contains(Attributes::CALLS_SETJMP) {
                graph.effects[UNKNOWN_CODE].reads = Footprint::EVERYTHING;
            }
        }
        for known in &mut facts.known {
            if let Some(promised) = known.promised_effects() {
                known.effects = graph.add_node(promised) as u32;
            }
        }
        for (summary, node) in summaries.iter().zip(UNKNOWN_CODE + 1..) {
            graph.callees[node] = called_nodes(summary, facts);
        }
        graph
    }

    fn add_node(&mut self, effects: Effects) -> usize {
        self.effects.push(effects);
        self.callees.push(Vec::new());
        self.returns.push(true);
        self.effects.len() - 1
    }

    /// A worklist algorithm. It starts with callees before their callers, so only cycles need a second visit.
    fn propagate(&mut self) {
        let mut pending = postorder(&self.callees);
        let mut is_pending = vec![false; pending.len()];
        let mut calls = Vec::new();
        for &node in &pending {
            for &callee in &self.callees[node] {
                // A callee that does not come earlier is on a cycle, and recursion may not end.
                self.effects[node].may_stop |= !is_pending[callee];
                calls.push((callee as u32, node));
            }
            is_pending[node] = true;
        }
        let callers = Groups::new(pending.len(), &calls);
        while !pending.is_empty() {
            for callee in std::mem::take(&mut pending) {
                is_pending[callee] = false;
                let passed = self.seen_by_callers(callee);
                for &caller in callers.get(callee) {
                    let before = self.effects[caller];
                    self.effects[caller].add(&passed);
                    if self.effects[caller] != before && !is_pending[caller] {
                        is_pending[caller] = true;
                        pending.push(caller);
                    }
                }
            }
        }
    }

    /// The code after a call cannot see what was written by a callee that never returns.
    fn seen_by_callers(&self, callee: usize) -> Effects {
        if self.returns[callee] {
            return self.effects[callee];
        }
        Effects { reads: self.effects[callee].reads, may_stop: true, ..Effects::NONE }
    }
}

fn called_nodes(summary: &Summary, facts: &Facts) -> Vec<usize> {
    let mut nodes: Vec<usize> = summary.callees.iter().map(|&callee| facts.known[callee].effects as usize).collect();
    if summary.calls_unknown_code {
        nodes.push(UNKNOWN_CODE);
    }
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}

fn own_effects(summary: &Summary, facts: &Facts) -> Effects {
    let mut effects = summary.effects;
    for access in &summary.accesses {
        let known = &facts.known[access.symbol];
        if known.is_constant {
            continue;
        }
        let footprint = access.direction.footprint(&mut effects);
        footprint.globals |= known.global_mask();
        if !known.is_private {
            footprint.add_class(access.class);
        }
    }
    effects
}
