//! The passes that see the whole program at once. They run on one thread, and hand their walks over quads to all.

pub mod arguments;
mod call_graph;
mod errno;
pub mod formats;
pub mod heat;
pub mod import;
pub mod kernels;
pub mod merge_functions;
mod mod_ref;
pub mod prune;
pub mod specialise;
mod summary;
pub mod survey;
pub mod switch_tables;

use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::analysis::Facts;
use super::passes::inline::Callees;
use super::runner::Runner;
use super::{Host, Options, Timings};
use crate::ir::*;
use crate::opt::variables;

/// A unit, taken apart so that passes can change its functions while they read the facts about the rest.
pub struct Program<'a> {
    /// The unit's own, and copies of library functions that are there to be inlined.
    pub functions: Vec<Function>,
    pub facts: Facts,
    pub runner: Runner<'a>,
    /// The library's allocators, which are inlined later than other functions.
    pub allocators: Callees,
    /// The kernels that each function has made, until they get their symbols.
    pub kernels: Vec<(SymbolId, Vec<Function>)>,
    /// What each function refers to, if that has been worked out since it last changed.
    references: IndexVec<SymbolId, Option<References>>,
    host: &'a mut dyn Host,
    /// What is used in ways that no quad or data shows: hooks, the two ends of each alias, and what assembly names.
    pinned: Vec<SymbolId>,
}

impl Program<'_> {
    pub fn with(unit: &mut Unit, options: &Options, host: &mut dyn Host, work: impl FnOnce(&mut Program)) -> Timings {
        let hooks = unit.constructors.iter().chain(&unit.destructors).map(|hook| hook.function);
        let mut program = Program {
            pinned: hooks
                .chain(unit.aliases.iter().flat_map(|&(alias, target)| [alias, target]))
                .chain(unit.named_in_assembly())
                .collect(),
            facts: Facts::new(unit),
            functions: std::mem::take(&mut unit.functions),
            runner: Runner { options, timings: Default::default() },
            allocators: Callees::default(),
            kernels: Vec::new(),
            references: IndexVec::new(),
            host,
        };
        if options.dispatches {
            program.facts.dispatch = Some(kernels::Dispatch::new(&mut program.facts));
        }
        program.functions.iter_mut().for_each(variables::start);
        work(&mut program);
        let Program { mut functions, facts, runner, .. } = program;
        functions.retain(|function| !facts.known[function.symbol].is_library);
        functions.iter_mut().for_each(variables::finish);
        (unit.functions, unit.symbols, unit.data) = (functions, facts.symbols, facts.data);
        runner.timings.into_inner().expect("no thread panicked")
    }

    /// The symbols that code outside the unit may use.
    fn roots(&self) -> impl Iterator<Item = SymbolId> {
        let is_root = |&(id, symbol): &(SymbolId, &Symbol)| {
            symbol.has_unseen_uses()
                || (symbol.linkage != Linkage::Local || id.is_runtime()) && !self.facts.known[id].is_library
        };
        self.facts.symbols.iter_enumerated().filter(is_root).map(|(id, _)| id).chain(self.pinned.iter().copied())
    }

    /// The place in `functions` of the function that each symbol names.
    fn places(&self) -> IndexVec<SymbolId, Option<usize>> {
        let mut places = index_vec![None; self.facts.symbols.len()];
        for (place, function) in self.functions.iter().enumerate() {
            places[function.symbol] = Some(place);
        }
        places
    }

    /// Says that a function has changed, and what it now refers to if that is known.
    pub fn set_references(&mut self, function: SymbolId, references: Option<References>) {
        self.references.resize(self.facts.symbols.len(), None);
        self.references[function] = references;
    }

    /// Makes [`Program::references`] ready for every function.
    fn find_references(&mut self) {
        self.references.resize(self.facts.symbols.len(), None);
        let (known, verifies) = (&self.references, self.runner.options.verify);
        let found = self.runner.scan(&self.functions, |function| {
            let Some(old) = &known[function.symbol] else { return Some(references_of(function)) };
            assert!(!verifies || *old == references_of(function), "a pass hid a change");
            None
        });
        for (function, references) in self.functions.iter().zip(found) {
            if references.is_some() {
                self.references[function.symbol] = references;
            }
        }
    }

    fn references(&self, function: SymbolId) -> &[SymbolId] {
        self.references[function].as_ref().expect("references are found before they are used")
    }
}

/// The symbols that a function refers to, without repeats.
pub type References = SmallVec<[SymbolId; 4]>;

pub fn references_of(function: &Function) -> References {
    let mut symbols = References::new();
    function.for_each_symbol(|symbol| symbols.push(symbol));
    symbols.sort_unstable();
    symbols.dedup();
    symbols
}
