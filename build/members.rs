//! Cuts the optimised library into members.

use klc_elf::{Binding, MemberId, Section, SectionId, SectionKind, Target};
use rustc_hash::FxHashMap;

use crate::ir::{Attributes, Function, Linkage, SymbolId, Unit};
use crate::library::{Item, Member, Quads, Reference, StoredSection};
use crate::source::Pos;
use crate::x64::{MachineCode, Routine};
use crate::{emit, tables::Tables};

/// The library's symbols, and the member that defines each.
pub struct Splitter<'a> {
    unit: &'a Unit,
    /// The members are the functions, then the data, then the routines.
    members: FxHashMap<SymbolId, MemberId>,
    is_entry_point: &'a dyn Fn(&str) -> bool,
}

impl<'a> Splitter<'a> {
    pub fn new(unit: &'a Unit, routines: &[Routine], is_entry_point: &'a dyn Fn(&str) -> bool) -> Splitter<'a> {
        let own = unit.functions.iter().map(|function| function.symbol).chain(unit.data.iter().map(|data| data.symbol));
        let mut members: FxHashMap<_, _> = own.enumerate().map(|(number, id)| (id, MemberId::new(number))).collect();
        let first_routine = members.len();
        for &(alias, original) in &unit.aliases {
            members.insert(alias, members[&original]);
        }
        for (id, symbol) in unit.symbols.iter_enumerated() {
            if let Some(number) = routines.iter().position(|routine| *routine.name == *symbol.name) {
                members.insert(id, MemberId::new(first_routine + number));
            }
        }
        Splitter { unit, members, is_entry_point }
    }

    pub fn split(&self, code: &[MachineCode], routines: &[Routine], tables: &mut Tables) {
        for (function, code) in self.unit.functions.iter().zip(code) {
            assert!(function.labels.is_empty(), "the library takes the address of no label");
            assert!(code.diagnostics.is_empty(), "{:?}", code.diagnostics);
            assert!(code.attachments.is_empty(), "the library's inline assembly makes nothing but code");
            let records = code.records.as_ref().expect("the library is compiled with records");
            let frames = klc_elf::dwarf::lone_frame(records.frame.clone());
            let (text, constants) = emit::code_sections(code, (SectionId::new(0), SectionId::new(1)), placeholder);
            let sections: Vec<Section> = [text].into_iter().chain(constants).collect();
            let size = function.order.iter().map(|&block| function.block_quads(block).len() as u32).sum();
            let (quads, attributes) =
                (self.encode(Item::Function(Box::new(without_source(function)))), function.attributes);
            tables.add_member(&Member {
                frames: &frames,
                size,
                attributes,
                quads: &quads,
                ..self.member(function.symbol, &sections)
            });
        }
        for data in &self.unit.data {
            let sections = [emit::placed(emit::data_section(data, placeholder), &self.unit.symbols[data.symbol])];
            let quads = self.encode(Item::Data(data.clone()));
            tables.add_member(&Member { quads: &quads, ..self.member(data.symbol, &sections) });
        }
        for Routine { name, bytes } in routines {
            let size = bytes.len() as u64;
            let text = StoredSection {
                kind: SectionKind::Text,
                align: 16,
                size,
                bytes,
                relocations: Vec::new(),
                has_no_pointers: false,
            };
            let (names, sections) = (vec![(*name, Binding::Global)], vec![text]);
            // A routine has no quads to carry, so its name must last.
            tables.add_member(&Member { names, is_entry_point: true, sections, ..Member::default() });
        }
    }

    fn member(&self, symbol: SymbolId, sections: &'a [Section]) -> Member<'a> {
        let aliases = self.unit.aliases.iter().filter(|alias| alias.1 == symbol).map(|alias| alias.0);
        let named = |id: SymbolId| (&*self.unit.symbols[id].name, emit::binding(self.unit.symbols[id].linkage));
        let names: Vec<_> = [symbol].into_iter().chain(aliases).map(named).collect();
        let mut wanted = Vec::new();
        let mut target = |target| match target {
            Target::Symbol(id) => match self.reference(SymbolId::new(id.index())) {
                Reference::Member(member) => Target::Member(member),
                Reference::Name(name, binding) => {
                    wanted.push((name, binding));
                    Target::Symbol(klc_elf::SymbolId::new(names.len() + wanted.len() - 1))
                }
            },
            other => other,
        };
        let mut stored = |section: &'a Section| {
            let mut relocations = section.relocations.clone();
            relocations.iter_mut().for_each(|relocation| relocation.target = target(relocation.target));
            StoredSection {
                kind: section.kind,
                has_no_pointers: section.has_no_pointers,
                align: section.align,
                size: section.size,
                bytes: &section.bytes,
                relocations,
            }
        };
        let sections = sections.iter().map(&mut stored).collect();
        let is_entry_point =
            names.iter().any(|&(name, binding)| binding != Binding::Local && (self.is_entry_point)(name));
        Member { names, is_entry_point, wanted, sections, ..Member::default() }
    }

    /// The library keeps to its own definitions, except the weak ones, which are there to be replaced.
    fn reference(&self, id: SymbolId) -> Reference<'a> {
        let symbol = &self.unit.symbols[id];
        match self.members.get(&id) {
            Some(&member) if symbol.linkage != Linkage::Weak => Reference::Member(member),
            Some(_) => Reference::Name(&symbol.name, Binding::Global),
            None => Reference::Name(&symbol.name, emit::binding(symbol.linkage)),
        }
    }

    /// The item, with its symbols numbered from 0.
    fn encode(&self, mut item: Item) -> Vec<u8> {
        let mut ids: Vec<SymbolId> = Vec::new();
        let mut number = |id: SymbolId| {
            SymbolId::new(ids.iter().position(|&seen| seen == id).unwrap_or_else(|| {
                ids.push(id);
                ids.len() - 1
            }))
        };
        match &mut item {
            Item::Function(function) => {
                // This also lists the runtime's symbols, which the quads may need without naming them.
                function.for_each_symbol(|id| _ = number(id));
                function.map_symbols(number);
            }
            Item::Data(data) => data.map_symbols(number),
        }
        let symbols = ids.into_iter().map(|id| self.reference(id)).collect();
        postcard::to_stdvec(&Quads { symbols, item }).expect("quads can be encoded")
    }
}

/// Stands for a symbol of the whole library until the member's own symbols are known.
fn placeholder(symbol: SymbolId) -> Target {
    Target::Symbol(klc_elf::SymbolId::new(symbol.index()))
}

/// Places in the library's files mean nothing in a program's build.
fn without_source(function: &Function) -> Function {
    let (positions, attributes) = (vec![Pos::NONE; function.quads.len()], function.attributes | Attributes::LIBRARY);
    Function { pos: Pos::NONE, positions, attributes, ..function.clone() }
}
