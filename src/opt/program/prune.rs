//! Drops the functions and data that nothing reaches, so that no later pass spends time on them.

use index_vec::{IndexVec, index_vec};

use super::Program;
use crate::ir::*;

pub fn run(program: &mut Program) -> Vec<usize> {
    let references = program.references();
    let mut edges = Vec::new();
    for (function, references) in program.functions.iter().zip(&references) {
        edges.extend(references.iter().map(|&to| (function.symbol.raw(), to)));
        edges.extend(function.labels.iter().map(|label| (label.0.raw(), function.symbol)));
    }
    for data in &program.facts.data {
        edges.extend(data.addresses.iter().map(|address| (data.symbol.raw(), address.symbol)));
    }
    let edges = Groups::new(program.facts.symbols.len(), &edges);

    let mut is_reached: IndexVec<SymbolId, bool> = index_vec![false; program.facts.symbols.len()];
    let mut pending: Vec<SymbolId> = program.roots().collect();
    while let Some(symbol) = pending.pop() {
        if !std::mem::replace(&mut is_reached[symbol], true) {
            pending.extend(edges.get(symbol.index()));
        }
    }
    program.functions.retain(|function| is_reached[function.symbol]);
    program.facts.retain_data(|data| is_reached[data.symbol]);
    Vec::new()
}
