//! Keeps one of each set of identical functions, such as a generic function's instances for `i64` and for `u64`.
//!
//! ```text
//! push<i64>: ...          ->      push<i64>: ...
//! push<u64>: ...                  (calls of push<u64> call push<i64>)
//! ```
//!
//! Only functions whose addresses nothing compares are merged. Tallam and others, "Safe ICF" (2010).

use rustc_hash::{FxHashMap, FxHashSet};

use super::Program;
use crate::ir::*;
use crate::opt::tuning::merge_functions::*;
use crate::opt::variables;

/// All that decides a function's code. Its blocks and temporaries have been numbered in order.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    quads: Vec<Quad>,
    lists: Vec<Operand>,
    constants: Vec<Constant>,
    types: Vec<Type>,
    /// The size and alignment of each.
    slots: Vec<(u32, u32)>,
    attributes: Attributes,
    features: Features,
}

pub fn run(program: &mut Program) -> Vec<usize> {
    let mut changed = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let twins = find_twins(program);
        if twins.is_empty() {
            break;
        }
        let kept = |symbol: SymbolId| twins.get(&symbol).copied().unwrap_or(symbol);
        for data in &mut program.facts.data {
            data.map_symbols(kept);
        }
        let shared: FxHashSet<SymbolId> = twins.values().copied().collect();
        let changed_before = changed.len();
        for (place, function) in program.functions.iter_mut().enumerate() {
            // The variables of its twins have other types, and perhaps other values.
            if shared.contains(&function.symbol) {
                variables::forget_all(function);
            }
            let mut refers_to_twin = false;
            function.for_each_symbol(|symbol| refers_to_twin |= twins.contains_key(&symbol));
            if refers_to_twin {
                function.map_symbols(kept);
                changed.push(place);
            }
        }
        if changed.len() == changed_before {
            break;
        }
    }
    changed
}

/// For each function that is the same as an earlier one, that earlier one.
fn find_twins(program: &Program) -> FxHashMap<SymbolId, SymbolId> {
    let (mut first_of_shape, mut twins) = (FxHashMap::default(), FxHashMap::default());
    for function in &program.functions {
        let is_mergeable = function.attributes.contains(Attributes::MERGEABLE)
            && program.facts.symbols[function.symbol].linkage == Linkage::Local
            && function.labels.is_empty()
            && function.assemblies.is_empty();
        if !is_mergeable {
            continue;
        }
        let first = *first_of_shape.entry(shape(function)).or_insert(function.symbol);
        if first != function.symbol {
            twins.insert(function.symbol, first);
        }
    }
    twins
}

fn shape(function: &Function) -> Shape {
    let mut copy = function.clone();
    // This also numbers the constants in order of use. A call of itself looks the same in every twin.
    copy.map_symbols(
        |symbol| if symbol == function.symbol { SymbolId::from_usize(SymbolId::MAX_INDEX) } else { symbol },
    );
    Shape {
        quads: copy.all_quads().copied().collect(),
        constants: copy.constants.values().raw.clone(),
        types: copy.temps.iter().map(|temp| temp.ty).collect(),
        slots: copy.slots.iter().map(|slot| (slot.size, slot.align)).collect(),
        attributes: copy.attributes,
        features: copy.features,
        lists: copy.lists,
    }
}
