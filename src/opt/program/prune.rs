//! Drops the functions and data that nothing reaches, so that no later pass spends time on them.

use index_vec::{IndexVec, index_vec};

use super::Program;
use crate::ir::*;

/// What a symbol names.
#[derive(Clone, Copy)]
enum Definition {
    Elsewhere,
    Function,
    /// A block of this function.
    Label(SymbolId),
    /// Data without addresses.
    Bytes,
    /// Data with them, by its place.
    Table(u32),
}

pub fn run(program: &mut Program) -> Vec<usize> {
    program.find_references();
    let Program { functions, facts, .. } = &*program;
    let mut definitions = index_vec![Definition::Elsewhere; facts.symbols.len()];
    for function in functions {
        definitions[function.symbol] = Definition::Function;
        for &(label, _) in &function.labels {
            definitions[label] = Definition::Label(function.symbol);
        }
    }
    for (data, place) in facts.data.iter().zip(0..) {
        definitions[data.symbol] = if data.addresses.is_empty() { Definition::Bytes } else { Definition::Table(place) };
    }

    let mut is_reached: IndexVec<SymbolId, bool> = index_vec![false; facts.symbols.len()];
    let mut pending: Vec<SymbolId> = program.roots().collect();
    let mut reached_data = 0;
    while let Some(symbol) = pending.pop() {
        if is_reached[symbol] {
            continue;
        }
        is_reached[symbol] = true;
        reached_data += usize::from(matches!(definitions[symbol], Definition::Bytes | Definition::Table(_)));
        match definitions[symbol] {
            Definition::Elsewhere | Definition::Bytes => {}
            Definition::Function => pending.extend(program.references(symbol)),
            Definition::Label(function) => pending.push(function),
            Definition::Table(place) => pending.extend(facts.data[place as usize].addresses.iter().map(|it| it.symbol)),
        }
    }
    program.functions.retain(|function| is_reached[function.symbol]);
    if reached_data < program.facts.data.len() {
        program.facts.retain_data(|data| is_reached[data.symbol]);
    }
    Vec::new()
}
