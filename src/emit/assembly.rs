//! Adds what inline assembly has made to its unit's object.

use index_vec::IndexVec;
use klc_elf::{Binding, Definition, Group, Object, Relocation, Section, SectionId, Symbol, Target};
use rustc_hash::FxHashMap;

use crate::ir::SymbolId;
use crate::ir::assembly::{FileAssembly, Named};
use crate::x64::Attachment;

/// Where a section of the assembly's object goes in the unit's.
#[derive(Clone, Copy)]
struct Place {
    section: SectionId,
    offset: u32,
}

/// `target` gives what a relocation names for a symbol of the unit.
pub fn add_file<'a>(object: &mut Object<'a>, assembly: &'a FileAssembly, target: impl Fn(SymbolId) -> Target) {
    let places = assembly.object.sections.iter().map(|section| add_section(object, section)).collect();
    join(object, &assembly.object, &places, &assembly.definitions, &assembly.references, target);
}

/// The same for a statement of the function in section `function`.
pub fn add_statement<'a>(
    object: &mut Object<'a>,
    function: SectionId,
    attachment: &'a Attachment,
    target: impl Fn(SymbolId) -> Target,
) {
    let Attachment { object: part, offset, names } = attachment;
    let mut places = IndexVec::from_iter([Place { section: function, offset: *offset }]);
    places.extend(part.sections.iter().skip(1).map(|section| add_section(object, section)));
    join(object, part, &places, &[], names, target);
}

fn add_section<'a>(object: &mut Object<'a>, section: &'a Section<'_>) -> Place {
    let Section { kind, align, size, keep, .. } = *section;
    let name = section.name.as_deref().map(Into::into);
    let copy = Section { name, size, keep, ..Section::new(kind, align, &section.bytes[..]) };
    Place { section: object.sections.push(copy), offset: 0 }
}

/// Adds the symbols, relocations and groups of `part`, whose sections have been given their places.
fn join<'a>(
    object: &mut Object<'a>,
    part: &'a Object<'_>,
    places: &IndexVec<SectionId, Place>,
    definitions: &[Named],
    references: &[Named],
    target: impl Fn(SymbolId) -> Target,
) {
    let (definitions, references) = (by_name(definitions), by_name(references));
    let mut targets = Vec::new();
    for symbol in &part.symbols {
        let mut definition = symbol.definition;
        if let Definition::InSection { section, offset, .. } = &mut definition {
            *offset += u64::from(places[*section].offset);
            *section = places[*section].section;
        }
        let is_wanted = definition == Definition::Undefined && symbol.binding != Binding::Weak;
        targets.push(match (definitions.get(&*symbol.name), references.get(&*symbol.name)) {
            (Some(&id), _) => {
                object.symbols[id.index()].definition = definition;
                target(id)
            }
            (_, Some(&id)) if is_wanted => target(id),
            _ => {
                let own =
                    Symbol { visibility: symbol.visibility, ..Symbol::new(&*symbol.name, symbol.binding, definition) };
                Target::Symbol(object.symbols.push(own))
            }
        });
    }
    for (section, place) in part.sections.iter().zip(places) {
        for relocation in &section.relocations {
            let Target::Symbol(symbol) = relocation.target else { unreachable!("the object was read from a file") };
            let moved =
                Relocation { offset: place.offset + relocation.offset, target: targets[symbol.index()], ..*relocation };
            object.sections[place.section].relocations.push(moved);
        }
        object.sections[place.section].relocations.sort_by_key(|relocation| relocation.offset);
    }
    for group in &part.groups {
        let sections = group.sections.iter().map(|&section| places[section].section).collect();
        object.groups.push(Group { signature: (&*group.signature).into(), sections });
    }
}

fn by_name(names: &[Named]) -> FxHashMap<&str, SymbolId> {
    names.iter().map(|named| (&*named.name, named.symbol)).collect()
}
