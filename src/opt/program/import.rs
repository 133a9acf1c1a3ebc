//! Finds out which of the undefined symbols are the library's functions, and fetches the quads of the short ones.

use super::Program;
use crate::ir::*;
use crate::opt::analysis::{Builtin, Known};
use crate::opt::passes::inline::TINY_SIZE;

/// The most quads worth decoding for a function that does not ask to be inlined.
const LARGEST_IMPORT: u32 = 5 * TINY_SIZE;

pub fn run(program: &mut Program) -> Vec<usize> {
    program.find_references();
    let referred = program.functions.iter().flat_map(|function| program.references(function.symbol));
    let mut wanted: Vec<SymbolId> = referred.copied().filter(|&id| !program.facts.known[id].is_defined).collect();
    wanted.sort_unstable();
    wanted.dedup();
    for symbol in wanted {
        let Some(size) = program.describe(symbol) else { continue };
        let Known { attributes, builtin, .. } = program.facts.known[symbol];
        let asks = attributes.intersects(Attributes::INLINE | Attributes::ALWAYS_INLINE);
        let is_unwanted = attributes.intersects(Attributes::NEVER_INLINE | Attributes::COLD | Attributes::NO_RETURN);
        let is_allocator = attributes.contains(Attributes::ALLOCATOR);
        if is_unwanted || builtin.is_some_and(Builtin::hides_body) || !asks && (size > LARGEST_IMPORT || is_allocator) {
            continue;
        }
        match program.import(symbol) {
            Some(function) if is_allocator => program.allocators.add(function, &program.facts),
            function => program.functions.extend(function),
        }
    }
    Vec::new()
}

impl Program<'_> {
    /// Records what the library says of `symbol`, and gives its size if it is a function there.
    fn describe(&mut self, symbol: SymbolId) -> Option<u32> {
        let (Symbol { name, linkage, .. }, known) = (&self.facts.symbols[symbol], &mut self.facts.known[symbol]);
        let function = (!known.is_defined && *linkage == Linkage::Global).then(|| self.host.describe(name))??;
        (known.is_library, known.attributes, known.builtin) = (true, function.attributes, Builtin::named(name));
        Some(function.size)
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
