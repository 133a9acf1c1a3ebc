//! Finds out which of the undefined symbols are the library's functions, and fetches the quads of the short ones.

use rustc_hash::FxHashMap;

use super::{Program, errno};
use crate::ir::*;
use crate::opt::analysis::{Builtin, Facts, Known};
use crate::opt::passes::sincos::Trio;
use crate::opt::tuning::import::*;
use crate::source::Pos;

pub fn run(program: &mut Program) -> Vec<usize> {
    program.find_references();
    let referred = program.functions.iter().flat_map(|function| program.references(function.symbol));
    let mut wanted: Vec<SymbolId> = referred.copied().filter(|&id| !program.facts.known[id].is_defined).collect();
    wanted.sort_unstable();
    wanted.dedup();
    let misused = if program.is_self_contained() { Vec::new() } else { program.misused_builtins(&wanted) };
    for &symbol in wanted.iter().filter(|symbol| !misused.contains(symbol)) {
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
    errno::relax(program, &wanted);
    for (ty, names) in [(Type::F64, ["sin", "cos", "sincos"]), (Type::F32, ["sinf", "cosf", "sincosf"])] {
        let trio = program.trio(&wanted, ty, names);
        program.facts.trios.extend(trio);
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
    /// Whether no code runs but the unit's and that of klc's own library.
    pub(super) fn is_self_contained(&self) -> bool {
        self.runner.options.is_whole_program && !self.host.is_foreign()
    }

    /// The symbols for a sine, a cosine and both at once, if the first two are among `used` and are pure.
    fn trio(&mut self, used: &[SymbolId], ty: Type, [sin, cos, sincos]: [&str; 3]) -> Option<Trio> {
        let Facts { symbols, known, .. } = &self.facts;
        let find =
            |name: &str| used.iter().copied().find(|&id| known[id].is_pure_mathematics && *symbols[id].name == *name);
        let singles = [find(sin)?, find(cos)?];
        Some(Trio { ty, singles, both: self.library_function(sincos)? })
    }

    /// Those of `undefined` that have a standard function's name but not its parameters. Another unit defines them.
    fn misused_builtins(&self, undefined: &[SymbolId]) -> Vec<SymbolId> {
        let named = |&id: &SymbolId| Some((id, Builtin::named(&self.facts.symbols[id].name)?));
        let builtins: FxHashMap<SymbolId, Builtin> = undefined.iter().filter_map(named).collect();
        let mut misused = Vec::new();
        for function in &self.functions {
            if !self.references(function.symbol).iter().any(|symbol| builtins.contains_key(symbol)) {
                continue;
            }
            for (block, index, callee) in function.direct_calls() {
                let types = || function.arguments(block, index).map(|(_, quad)| quad.ty).collect::<Vec<Type>>();
                if builtins.get(&callee).is_some_and(|builtin| !builtin.takes(&types())) && !misused.contains(&callee) {
                    misused.push(callee);
                }
            }
        }
        misused
    }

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
