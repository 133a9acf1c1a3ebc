//! The call graph: its cycles, and an order in which callees come before their callers, recursion aside.

use super::Program;
use crate::ir::*;
use crate::opt::passes::inline::{Callees, size_of};
use crate::opt::tuning::inline::SHORT_SIZE;

/// The nodes of a graph, each after those that it has edges to unless they are on a cycle with it.
pub fn postorder(edges: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::with_capacity(edges.len());
    let mut is_seen = vec![false; edges.len()];
    // A depth-first search with its own stack, since a chain of calls may be long.
    let mut path = Vec::new();
    for start in 0..edges.len() {
        if is_seen[start] {
            continue;
        }
        is_seen[start] = true;
        path.push((start, edges[start].iter()));
        while let Some((node, unvisited)) = path.last_mut() {
            if let Some(&next) = unvisited.find(|&&next| !is_seen[next]) {
                is_seen[next] = true;
                path.push((next, edges[next].iter()));
            } else {
                order.push(*node);
                path.pop();
            }
        }
    }
    order
}

/// The nodes that `start` leads to, itself included.
pub fn reachable(edges: &[Vec<usize>], start: usize) -> Vec<usize> {
    let mut is_seen = vec![false; edges.len()];
    flood(start, &mut is_seen, |node| &edges[node])
}

/// Whether each node leads back to itself.
///
/// Kosaraju's algorithm: walking the edges backward, from the nodes in reverse postorder, finds one strongly connected
/// component at a time.
pub fn on_cycles(edges: &[Vec<usize>]) -> Vec<bool> {
    let mut reversed = Vec::new();
    for (from, targets) in edges.iter().enumerate() {
        reversed.extend(targets.iter().map(|&to| (to as u32, from)));
    }
    let sources = Groups::new(edges.len(), &reversed);
    let (mut is_seen, mut is_on_cycle) = (vec![false; edges.len()], vec![false; edges.len()]);
    for start in postorder(edges).into_iter().rev() {
        let component = flood(start, &mut is_seen, |node| sources.get(node));
        for &node in &component {
            is_on_cycle[node] = component.len() > 1 || edges[node].contains(&node);
        }
    }
    is_on_cycle
}

/// Marks and lists the nodes not yet seen that `start` leads to.
fn flood<'a>(start: usize, is_seen: &mut [bool], neighbours: impl Fn(usize) -> &'a [usize]) -> Vec<usize> {
    let (mut found, mut pending) = (Vec::new(), vec![start]);
    while let Some(node) = pending.pop() {
        if !is_seen[node] {
            is_seen[node] = true;
            found.push(node);
            pending.extend(neighbours(node));
        }
    }
    found
}

impl Program<'_> {
    /// Takes out the functions in levels, each of which refers only to earlier ones, so that those of one level can be
    /// optimised side by side. Also gives what may be inlined, which expects them all back.
    pub fn take_levels(&mut self) -> (Callees, Vec<Vec<Function>>) {
        let places = self.places();
        self.find_references();
        let callees_of =
            |caller: &Function| self.references(caller.symbol).iter().filter_map(|&id| places[id]).collect();
        let edges: Vec<Vec<usize>> = self.functions.iter().map(callees_of).collect();
        let mut levels: Vec<Option<usize>> = vec![None; edges.len()];
        let mut is_wanted_early = vec![false; edges.len()];
        for caller in postorder(&edges) {
            let mut level = 0;
            for &callee in &edges[caller] {
                match levels[callee] {
                    Some(below) => level = level.max(below + 1),
                    // It is on a cycle with the caller, and comes later.
                    None => is_wanted_early[callee] = true,
                }
            }
            levels[caller] = Some(level);
        }

        let mut callees = Callees::default();
        let mut grouped: Vec<Vec<Function>> = Vec::new();
        grouped.resize_with(levels.iter().flatten().max().map_or(0, |last| last + 1), Vec::new);
        for (place, function) in std::mem::take(&mut self.functions).into_iter().enumerate() {
            if self.facts.known[function.symbol].is_library {
                callees.add(function, &self.facts);
                continue;
            }
            // A short function on a cycle is offered as it is now to the callers that come before it.
            if is_wanted_early[place] && size_of(&function) <= SHORT_SIZE {
                callees.add(function.clone(), &self.facts);
            }
            let level = levels[place].expect("the order covers every function");
            callees.expect(function.symbol, level);
            grouped[level].push(function);
        }
        (callees, grouped)
    }
}
