//! Brings the quads of library members into a program's unit.

use index_vec::IndexVec;
use klc_elf::{Binding, Library as _, MemberId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Item, Library, Member, PRIVATE_MARK, Quads, Reference, private_member};
use crate::ir::{Function, Linkage, Symbol, SymbolId, Unit};
use crate::opt::{self, LibraryFunction};
use crate::source::Pos;

type Symbols = IndexVec<SymbolId, Symbol>;

/// Imports into one merged unit, in which it keeps to one symbol for each member.
pub struct Importer<'a> {
    library: &'a Library,
    /// The unit's symbols that are not local.
    by_name: FxHashMap<Box<str>, SymbolId>,
    /// Those that the unit defines.
    defined: FxHashSet<SymbolId>,
    is_defined_outside: &'a (dyn Fn(&str) -> bool + Sync),
}

impl<'a> Importer<'a> {
    /// `is_defined_outside` speaks for the objects and archives that the unit is linked with.
    pub fn new(
        library: &'a Library,
        unit: &Unit,
        is_defined_outside: &'a (dyn Fn(&str) -> bool + Sync),
    ) -> Importer<'a> {
        let visible = unit.symbols.iter_enumerated().rev().filter(|(_, symbol)| symbol.linkage != Linkage::Local);
        let by_name: FxHashMap<_, _> = visible.map(|(id, symbol)| (symbol.name.clone(), id)).collect();
        let defined = unit.definitions().map(|id| &unit.symbols[id]).filter(|symbol| symbol.linkage != Linkage::Local);
        Importer {
            library,
            defined: defined.map(|symbol| by_name[&symbol.name]).collect(),
            by_name,
            is_defined_outside,
        }
    }

    /// The member that the linker would bind `symbol` to.
    pub(super) fn member_for(&self, symbol: &Symbol) -> Option<MemberId> {
        self.member_named(&symbol.name).filter(|_| symbol.linkage == Linkage::Global)
    }

    pub(super) fn member_named(&self, name: &str) -> Option<MemberId> {
        private_member(name).or_else(|| self.library.find(name)).filter(|_| !self.program_defines(name))
    }

    /// The member's quads as a definition of `id`. The symbols that they need are added to the unit's.
    pub(super) fn item(&mut self, member: MemberId, id: SymbolId, symbols: &mut Symbols) -> Option<Item> {
        let Quads { symbols: references, mut item } = self.library.quads(member)?;
        let ids: IndexVec<SymbolId, SymbolId> = references.iter().map(|&to| self.symbol_for(to, symbols)).collect();
        match &mut item {
            Item::Function(function) => {
                function.map_symbols(|symbol| ids[symbol]);
                function.symbol = id;
            }
            Item::Data(data) => {
                data.map_symbols(|symbol| ids[symbol]);
                data.symbol = id;
            }
        }
        Some(item)
    }

    pub(super) fn program_defines(&self, name: &str) -> bool {
        let name = klc_elf::format_1::original_name(name).unwrap_or(name);
        self.by_name.get(name).is_some_and(|id| self.defined.contains(id)) || (self.is_defined_outside)(name)
    }

    /// Whether the member's name means that member in this program.
    pub(super) fn is_reached_by_name(&self, member: MemberId) -> bool {
        let (name, binding) = self.library.decode(member).names[0];
        binding != Binding::Local && !self.program_defines(name)
    }

    pub(super) fn symbol_for(&mut self, reference: Reference, symbols: &mut Symbols) -> SymbolId {
        let mut is_thread_local = false;
        let (name, linkage) = match reference {
            Reference::Name(name, Binding::Weak) => (name.into(), Linkage::Weak),
            Reference::Name(name, _) => (name.into(), Linkage::Global),
            Reference::Member(member) => {
                let stored = self.library.decode(member);
                let name = stored.names[0].0;
                is_thread_local = stored.sections[0].kind.is_thread_local();
                let private = || format!("{PRIVATE_MARK}{}{PRIVATE_MARK}{name}", member.index());
                (if self.is_reached_by_name(member) { name.into() } else { private().into() }, Linkage::Global)
            }
        };
        let symbol = |name: &str| Symbol { is_thread_local, ..Symbol::new(name, linkage, Pos::NONE) };
        *self.by_name.entry(name).or_insert_with_key(|name| symbols.push(symbol(name)))
    }
}

impl opt::Host for Importer<'_> {
    fn describe(&self, name: &str) -> Option<LibraryFunction> {
        let Member { attributes, size, .. } = self.library.decode(self.member_named(name)?);
        (size > 0).then_some(LibraryFunction { attributes, size })
    }

    fn import(&mut self, symbol: SymbolId, symbols: &mut Symbols) -> Option<Function> {
        match self.item(self.member_for(&symbols[symbol])?, symbol, symbols)? {
            Item::Function(function) => Some(*function),
            Item::Data(_) => None,
        }
    }
}

impl Library {
    pub(super) fn quads(&self, member: MemberId) -> Option<Quads<'static>> {
        let encoded = Some(self.decode(member).quads).filter(|quads| !quads.is_empty())?;
        Some(postcard::from_bytes(encoded).expect("the build script wrote the quads"))
    }
}
