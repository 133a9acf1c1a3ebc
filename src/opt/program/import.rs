//! Finds out which of the undefined symbols are the library's functions, and fetches the quads of the short ones.

use super::Program;
use crate::ir::*;
use crate::opt::analysis::{Builtin, Known};
use crate::opt::tuning::import::*;
use crate::source::Pos;

pub fn run(program: &mut Program) -> Vec<usize> {
    program.find_references();
    let referred = program.functions.iter().flat_map(|function| program.references(function.symbol));
    let mut wanted: Vec<SymbolId> = referred.copied().filter(|&id| !program.facts.known[id].is_defined).collect();
    wanted.sort_unstable();
    wanted.dedup();
    for symbol in wanted {
        let Some(size) = program.describe(symbol) else { continue };
        if !may_be_inlined(&program.facts.known[symbol], size) {
            continue;
        }
        let Some(function) = program.import(symbol) else { continue };
        if function.attributes.contains(Attributes::ALLOCATOR) {
            program.allocators.add(function, &program.facts);
        } else {
            program.functions.push(function);
        }
    }
    program.facts.strlen = program.library_function("strlen");
    Vec::new()
}

fn may_be_inlined(known: &Known, size: u32) -> bool {
    let is_unwanted = known.attributes.intersects(Attributes::NEVER_INLINE | Attributes::COLD | Attributes::NO_RETURN);
    if is_unwanted || known.builtin.is_some_and(Builtin::hides_body) {
        return false;
    }
    let asks = known.attributes.intersects(Attributes::INLINE | Attributes::ALWAYS_INLINE);
    asks || size <= LARGEST_IMPORT && !known.attributes.contains(Attributes::ALLOCATOR)
}

impl Program<'_> {
    /// Records what the library says of `symbol`, and gives its size if it is a function there.
    fn describe(&mut self, symbol: SymbolId) -> Option<u32> {
        let (Symbol { name, linkage, .. }, known) = (&self.facts.symbols[symbol], &mut self.facts.known[symbol]);
        if known.is_defined || *linkage != Linkage::Global {
            return None;
        }
        let function = self.host.describe(name)?;
        known.is_library = true;
        known.attributes = function.attributes;
        known.builtin = Builtin::named(name);
        Some(function.size)
    }

    /// The symbol for a function of the library, unless the program has something of its own by that name.
    fn library_function(&mut self, name: &str) -> Option<SymbolId> {
        self.host.describe(name)?;
        let symbol = self.facts.symbols.position(|symbol| *symbol.name == *name).unwrap_or_else(|| {
            self.facts.known.push(Known::default());
            self.facts.symbols.push(Symbol::new(name, Linkage::Global, Pos::NONE))
        });
        self.describe(symbol)?;
        Some(symbol)
    }

    /// The library's quads for `symbol`.
    pub(super) fn import(&mut self, symbol: SymbolId) -> Option<Function> {
        let mut function = self.host.import(symbol, &mut self.facts.symbols)?;
        function.attributes |= Attributes::LIBRARY;
        self.facts.known.resize(self.facts.symbols.len(), Known::default());
        function.for_each_symbol(|symbol| {
            if !self.facts.known[symbol].is_library {
                self.describe(symbol);
            }
        });
        Some(function)
    }
}
