//! Finds the hot code, which gets every pass and more inlining.
//!
//! Code is hot if two loops lie around it, whether in its own function or in its callers. Recursion counts as both.
//! The program's main loop counts twice, and a caller that we cannot see counts as one loop.
//!
//! But a loop counts only if its *working set* is small: its function and all that it calls, paths to errors aside.
//! The program then spends its time there in a tight circle, which stays in the instruction cache however much of it is
//! inlined. Without this, nearly all of an interpreter or a database would be hot.
//!
//! ```text
//! main:   open_database(); for each pixel { shade(); }      The loop, shade and dot are hot.
//! shade:  dot();                                            The database is no part of their working set.
//! ```
//!
//! A working set holds nothing but what the code calls, so what else is linked into the program makes no difference.

use index_vec::IndexVec;

use super::Program;
use super::call_graph::{on_cycles, postorder};
use crate::ir::*;
use crate::opt::analysis::{Facts, Forest, Heat};
use crate::opt::tuning::heat::*;

/// A function in the call graph.
struct Node {
    size: usize,
    calls: Vec<Call>,
    has_loops: bool,
}

struct Call {
    /// A place in [`Program::functions`].
    callee: usize,
    loop_depth: u32,
}

/// How much of a function has a small working set.
#[derive(Clone, Copy, PartialEq)]
enum Small {
    Nothing,
    Loops,
    All,
}

pub fn run(program: &mut Program) -> Vec<usize> {
    let places = program.places();
    let Program { functions, facts, runner, .. } = program;
    let nodes = runner.scan(functions, |function| node(function, facts, &places));
    let edges: Vec<Vec<usize>> = nodes.iter().map(|node| node.calls.iter().map(|call| call.callee).collect()).collect();
    let (callees_first, is_recursive) = (postorder(&edges), on_cycles(&edges));
    let small = measure(&nodes, &callees_first);

    let mut loops_around = vec![0; nodes.len()];
    // `main`, and what is reached from it by the only calls of each.
    let mut is_top_level = vec![false; nodes.len()];
    for &place in callees_first.iter().rev() {
        let function = &functions[place];
        let known = facts.known[function.symbol];
        let is_start =
            &*facts.symbols[function.symbol].name == "main" || function.attributes.contains(Attributes::ENTRY);
        is_top_level[place] =
            is_start || known.only_caller.and_then(|id| places[id]).is_some_and(|it| is_top_level[it]);
        if small[place] == Small::Nothing || function.attributes.contains(Attributes::COLD) {
            continue;
        }
        let has_unseen_callers = !known.is_called_directly && !known.is_library;
        let own = if is_recursive[place] && small[place] == Small::All {
            HOT_DEPTH
        } else {
            loops_around[place].max(u32::from(is_top_level[place] || has_unseen_callers))
        };
        facts.known[function.symbol].heat = Heat::within_loops(own);
        // What the top level calls outside its loops runs once.
        let repeats = small[place] == Small::All && (!is_top_level[place] || loops_around[place] > 0 || own > 1);
        for call in &nodes[place].calls {
            if repeats || call.loop_depth > 0 {
                loops_around[call.callee] = loops_around[call.callee].max(own + call.loop_depth);
            }
        }
    }
    Vec::new()
}

fn node(function: &Function, facts: &Facts, places: &IndexVec<SymbolId, Option<usize>>) -> Node {
    let loops = loops_of(function);
    let mut calls = Vec::new();
    for &block in function.order.iter().filter(|&&block| !function.blocks[block].is_cold) {
        for call in function.block_quads(block).iter().filter(|quad| quad.op == Op::Call) {
            if let Some(callee) = call.arg1.as_symbol().and_then(|symbol| places[symbol])
                && !facts.callee_is(call, Attributes::COLD | Attributes::NO_RETURN)
            {
                calls.push(Call { callee, loop_depth: loops.as_ref().map_or(0, |forest| forest.depth(block)) });
            }
        }
    }
    Node { size: function.quads.len().max(LEAST_SIZE), calls, has_loops: loops.is_some() }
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

/// Callees come first, so that a search ends as soon as it meets one whose own working set was too large.
fn measure(nodes: &[Node], callees_first: &[usize]) -> Vec<Small> {
    let mut search = Search { nodes, small: vec![Small::All; nodes.len()], seen_in: vec![0; nodes.len()], number: 0 };
    for &place in callees_first {
        if !search.is_small(place, 0) {
            let has_small_loops = nodes[place].has_loops && search.is_small(place, 1);
            search.small[place] = if has_small_loops { Small::Loops } else { Small::Nothing };
        }
    }
    search.small
}

struct Search<'a> {
    nodes: &'a [Node],
    /// `All` until it is found to be less.
    small: Vec<Small>,
    /// Searches are numbered from 1. This is the last one that met each function.
    seen_in: Vec<u32>,
    number: u32,
}

impl Search<'_> {
    /// Whether `start` is small, together with all that it calls from within at least `loop_depth` loops.
    fn is_small(&mut self, start: usize, loop_depth: u32) -> bool {
        self.number += 1;
        let first_calls = self.nodes[start].calls.iter().filter(|call| call.loop_depth >= loop_depth);
        let mut pending: Vec<usize> = first_calls.map(|call| call.callee).collect();
        let mut size = self.nodes[start].size;
        while size <= LARGEST_WORKING_SET {
            let Some(next) = pending.pop() else { return true };
            if self.small[next] != Small::All {
                return false;
            }
            if self.seen_in[next] != self.number {
                self.seen_in[next] = self.number;
                size += if next == start { 0 } else { self.nodes[next].size };
                pending.extend(self.nodes[next].calls.iter().map(|call| call.callee));
            }
        }
        false
    }
}
