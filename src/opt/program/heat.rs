//! Finds the hot functions, which get every pass and more inlining.
//!
//! Code runs many times if it is in a loop, recurses, or is there to be called by code that we cannot see. Its
//! *working set* is that code and all that it calls, paths to errors aside. If the working set is small, the program
//! spends its time there in a tight circle, which stays in the instruction cache however much of it is inlined. Then
//! every function in it is hot.
//!
//! ```text
//! main:   open_database(); for each pixel { trace(); }      main has a hot loop, and trace and dot are hot.
//! trace:  dot(); trace();                                   The database is no part of their working set.
//! ```
//!
//! A working set holds nothing but what the code calls, so what else is linked into the program makes no difference.

use index_vec::IndexVec;

use super::Program;
use super::call_graph::{on_cycles, postorder};
use crate::ir::*;
use crate::opt::analysis::{Facts, Forest, Heat};
use crate::opt::tuning::heat::*;

/// A function in the call graph. Callees are places in [`Program::functions`].
struct Node {
    size: usize,
    callees: Vec<usize>,
    /// `None` if it has no loops.
    called_in_loops: Option<Vec<usize>>,
}

pub fn run(program: &mut Program) -> Vec<usize> {
    let places = program.places();
    let Program { functions, facts, runner, .. } = program;
    let nodes = runner.scan(functions, |function| node(function, facts, &places));
    let edges: Vec<Vec<usize>> = nodes.iter().map(|node| node.callees.clone()).collect();
    let is_recursive = on_cycles(&edges);
    let mut search =
        Search { nodes: &nodes, seen_in: vec![0; nodes.len()], number: 0, is_vast: vec![false; nodes.len()] };
    // Callees come first, so that a search ends as soon as it meets one whose own working set was too large.
    for start in postorder(&edges) {
        let mut warm_up = |place: usize, heat: Heat| {
            let known = &mut facts.known[functions[place].symbol];
            known.heat = known.heat.max(heat);
        };
        if let Some(callees) = &nodes[start].called_in_loops
            && let Some(members) = search.small_working_set(start, callees)
        {
            warm_up(start, Heat::HasHotLoops);
            for member in members {
                warm_up(member, Heat::Hot);
            }
        }
        if (is_recursive[start] || has_unseen_callers(&functions[start], facts))
            && let Some(members) = search.small_working_set(start, &nodes[start].callees)
        {
            for member in members.into_iter().chain([start]) {
                facts.known[functions[member].symbol].heat = Heat::Hot;
            }
        }
    }
    Vec::new()
}

/// Whether the function is called through a pointer or from outside, and for all we know in a loop.
fn has_unseen_callers(function: &Function, facts: &Facts) -> bool {
    let known = facts.known[function.symbol];
    let runs_once = &*facts.symbols[function.symbol].name == "main"
        || function.attributes.intersects(Attributes::ENTRY | Attributes::COLD);
    !known.is_called_directly && !known.is_library && !runs_once
}

fn node(function: &Function, facts: &Facts, places: &IndexVec<SymbolId, Option<usize>>) -> Node {
    let loops = loops_of(function);
    let (mut callees, mut called_in_loops) = (Vec::new(), Vec::new());
    for &block in function.order.iter().filter(|&&block| !function.blocks[block].is_cold) {
        for call in function.block_quads(block).iter().filter(|quad| quad.op == Op::Call) {
            let Some(callee) = call.arg1.as_symbol().and_then(|symbol| places[symbol]) else { continue };
            if facts.callee_is(call, Attributes::COLD | Attributes::NO_RETURN) {
                continue;
            }
            callees.push(callee);
            if loops.as_ref().is_some_and(|forest| forest.depth(block) > 0) {
                called_in_loops.push(callee);
            }
        }
    }
    let size = function.quads.len().max(LEAST_SIZE);
    Node { size, callees, called_in_loops: loops.is_some().then_some(called_in_loops) }
}

/// The loops of a function, if it has any cycle.
fn loops_of(function: &Function) -> Option<Forest> {
    // Every cycle has an edge to a block with a number no higher, and that is quicker to look for.
    if !function.order.iter().any(|&block| function.successors(block).any(|target| target <= block)) {
        return None;
    }
    let flow = Flow::new(function);
    flow.has_cycles().then(|| Forest::new(function, &flow))
}

struct Search<'a> {
    nodes: &'a [Node],
    /// Searches are numbered from 1. This is the last one that met each function.
    seen_in: Vec<u32>,
    number: u32,
    /// Whether a working set of each function has been found too large. So is any that holds the function.
    is_vast: Vec<bool>,
}

impl Search<'_> {
    /// These callees of `start` and all that they call, if together with `start` they are small.
    fn small_working_set(&mut self, start: usize, callees: &[usize]) -> Option<Vec<usize>> {
        self.number += 1;
        let (mut pending, mut members, mut size) = (callees.to_vec(), Vec::new(), self.nodes[start].size);
        while size <= LARGEST_WORKING_SET {
            let Some(next) = pending.pop() else { return Some(members) };
            if self.is_vast[next] {
                break;
            }
            if self.seen_in[next] != self.number {
                self.seen_in[next] = self.number;
                members.push(next);
                size += if next == start { 0 } else { self.nodes[next].size };
                pending.extend(&self.nodes[next].callees);
            }
        }
        self.is_vast[start] = true;
        None
    }
}
