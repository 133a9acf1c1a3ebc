//! Keeps one of each set of identical functions, such as a generic function's instances for `i64` and for `u64`.
//!
//! ```text
//! push<i64>: ...          ->      push<i64>: ...
//! push<u64>: ...                  (calls of push<u64> call push<i64>)
//! ```
//!
//! Only functions whose addresses nothing compares are merged. Tallam and others, "Safe ICF" (2010).

use std::collections::hash_map::Entry;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::Program;
use crate::ir::*;

/// Merging functions can make their callers identical in turn.
const MAX_ROUNDS: usize = 4;

/// All that decides a function's code. Its blocks and temporaries have been numbered in order.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    quads: Vec<Quad>,
    lists: Vec<Operand>,
    constants: Vec<Constant>,
    types: Vec<Type>,
    slots: Vec<(u32, u32)>,
    attributes: Attributes,
    features: Features,
}

pub fn run(program: &mut Program) -> Vec<usize> {
    let mut changed = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let mut kept: IndexVec<SymbolId, SymbolId> = program.facts.symbols.indices().collect();
        let mut first_of = FxHashMap::default();
        let is_mergeable = |function: &&Function| {
            function.attributes.contains(Attributes::MERGEABLE)
                && program.facts.symbols[function.symbol].linkage == Linkage::Local
                && function.labels.is_empty()
        };
        for function in program.functions.iter().filter(is_mergeable) {
            match first_of.entry(shape(function)) {
                Entry::Occupied(first) => kept[function.symbol] = *first.get(),
                Entry::Vacant(entry) => drop(entry.insert(function.symbol)),
            }
        }
        let before = changed.len();
        for (place, function) in program.functions.iter_mut().enumerate().filter(|_| !first_of.is_empty()) {
            let mut refers_to_twin = false;
            function.for_each_symbol(|symbol| refers_to_twin |= kept[symbol] != symbol);
            if refers_to_twin {
                function.map_symbols(|symbol| kept[symbol]);
                changed.push(place);
            }
        }
        program.facts.data.iter_mut().for_each(|data| data.map_symbols(|symbol| kept[symbol]));
        if changed.len() == before {
            break;
        }
    }
    changed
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
