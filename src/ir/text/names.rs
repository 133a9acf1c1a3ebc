//! Gives each symbol and slot a name that is unique and as near its source name as it can be.

use std::fmt::Write;

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::is_word_character;
use crate::ir::{Function, Linkage, SlotId, SymbolId, Unit, VariableId};

/// Hands out `name`, then `name.2`, `name.3` and so on.
#[derive(Default)]
struct UniqueNames {
    taken: FxHashSet<String>,
    last_suffix: FxHashMap<String, u32>,
}

impl UniqueNames {
    fn claim(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        while candidate.is_empty() || !self.taken.insert(candidate.clone()) {
            let suffix = self.last_suffix.entry(name.to_owned()).or_insert(u32::from(!name.is_empty()));
            *suffix += 1;
            candidate = format!("{name}.{suffix}");
        }
        candidate
    }
}

/// `known` has the source names of any symbols that the unit's own functions and data do not name.
pub fn symbol_names(unit: &Unit, known: &FxHashMap<SymbolId, String>) -> IndexVec<SymbolId, String> {
    let mut source_names = index_vec![None; unit.symbols.len()];
    for (&symbol, name) in known {
        source_names[symbol] = Some(name.as_str());
    }
    let functions = unit.functions.iter().map(|function| (function.symbol, &function.debug));
    for (symbol, debug) in functions.chain(unit.data.iter().map(|data| (data.symbol, &data.debug))) {
        if let Some(debug) = debug {
            source_names[symbol] = Some(&debug.name);
        }
    }
    // A symbol that the linker knows by its own name keeps it; the others take what is left.
    let keeps_its_name = |id: SymbolId| {
        let symbol = &unit.symbols[id];
        let is_public = symbol.linkage != Linkage::Local && *symbol.name == *symbol.plain_name();
        is_public && source_names[id].is_none_or(|name| name == &*symbol.name)
    };
    let mut unique = UniqueNames::default();
    unique
        .taken
        .extend(unit.symbols.indices().filter(|&id| keeps_its_name(id)).map(|id| unit.symbols[id].name.to_string()));
    let name_of = |id: SymbolId| match unit.symbols[id].plain_name() {
        name if keeps_its_name(id) => name.to_owned(),
        name => unique.claim(source_names[id].unwrap_or(name)),
    };
    unit.symbols.indices().map(name_of).collect()
}

pub fn slot_names(function: &Function) -> IndexVec<SlotId, String> {
    let mut unique = UniqueNames::default();
    let name_of = |variable: Option<VariableId>| variable.map_or("", |variable| &*function.variables[variable].name);
    function.slots.iter().map(|slot| unique.claim(name_of(slot.variable))).collect()
}

/// A name as it is written after `@` or `&`.
pub fn written(name: &str) -> String {
    if name.chars().all(is_word_character) { name.to_owned() } else { quoted(name.as_bytes()) }
}

/// Any bytes as a string literal on one line.
pub fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\'' => text.push(character),
                _ if !character.is_ascii() && character.is_alphanumeric() => text.push(character),
                _ => push_escaped(&mut text, character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        push_escaped(&mut text, chunk.invalid());
    }
    text + "\""
}

fn push_escaped(text: &mut String, bytes: &[u8]) {
    write!(text, "{}", bytes.escape_ascii()).expect("writing to a string succeeds");
}
