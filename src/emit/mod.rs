//! Packs a unit's machine code and data into an object for the linker.
//!
//! Each function and data object gets a section of its own, so that the linker can drop it. The object numbers its
//! symbols as the unit does, and function number `n` is in section number `n`.

mod assembly;
pub mod debug;
pub mod trace;

use klc_elf::{Binding, Definition, Object, Relocation, RelocationKind, Section, SectionId, SectionKind, Target};

use crate::ir::{Data, Linkage, SymbolId, Unit};
use crate::library;
use crate::x64::{self, MachineCode, Piece};

pub fn object<'a>(name: &'a str, unit: &'a Unit, code: &'a [MachineCode]) -> Object<'a> {
    let targets: Vec<Target> = unit.symbols.iter_enumerated().map(|(id, symbol)| target(id, &symbol.name)).collect();
    let target = |symbol: SymbolId| targets[symbol.index()];
    let mut object =
        Object { name: name.into(), symbols: unit.symbols.iter().map(undefined).collect(), ..Object::default() };

    let mut constants = Vec::new();
    for function in code {
        let places = (object.sections.next_idx(), SectionId::new(code.len() + constants.len()));
        let (text, own_constants) = code_sections(function, places, target);
        constants.extend(own_constants);
        define(&mut object, unit, function.symbol, text);
        for &(label, offset) in &function.labels {
            object.symbols[label.index()].definition =
                Definition::InSection { section: places.0, offset: offset.into(), size: 0 };
        }
    }
    object.sections.extend(constants);

    for data in &unit.data {
        if unit.symbols[data.symbol].linkage == Linkage::Common {
            object.symbols[data.symbol.index()].definition = Definition::Common { size: data.size, align: data.align };
        } else {
            define(&mut object, unit, data.symbol, data_section(data, target));
        }
    }
    for (section, function) in code.iter().enumerate() {
        for attachment in &function.attachments {
            assembly::add_statement(&mut object, SectionId::new(section), attachment, target);
        }
    }
    for file in &unit.assemblies {
        assembly::add_file(&mut object, file, target);
    }
    for &(alias, original) in &unit.aliases {
        object.symbols[alias.index()].definition = object.symbols[original.index()].definition;
    }
    for hook in &unit.constructors {
        object
            .sections
            .push(Section::hook(SectionKind::Constructors { priority: hook.priority }, target(hook.function)));
    }
    for hook in &unit.destructors {
        object
            .sections
            .push(Section::hook(SectionKind::Destructors { priority: hook.priority }, target(hook.function)));
    }
    object
}

/// Code inlined from the library may refer to members that have no name of their own.
fn target(id: SymbolId, name: &str) -> Target {
    library::private_member(name).map_or(Target::Symbol(klc_elf::SymbolId::new(id.index())), Target::Member)
}

pub fn binding(linkage: Linkage) -> Binding {
    match linkage {
        Linkage::Local => Binding::Local,
        Linkage::Weak => Binding::Weak,
        Linkage::Global | Linkage::Common => Binding::Global,
    }
}

fn undefined(symbol: &crate::ir::Symbol) -> klc_elf::Symbol<'_> {
    let plain = klc_elf::Symbol::new(&*symbol.name, binding(symbol.linkage), Definition::Undefined);
    klc_elf::Symbol { visibility: symbol.visibility, ..plain }
}

fn define<'a>(object: &mut Object<'a>, unit: &'a Unit, symbol: SymbolId, section: Section<'a>) {
    let size = section.size;
    let section = object.sections.push(placed(section, &unit.symbols[symbol]));
    object.symbols[symbol.index()].definition = Definition::InSection { section, offset: 0, size };
}

/// The section of a function or data object, put where its symbol asks.
pub fn placed<'a>(section: Section<'a>, symbol: &'a crate::ir::Symbol) -> Section<'a> {
    let name = symbol.section.as_deref();
    let is_zeroed = section.kind == SectionKind::Zeroed;
    let kind = match name.map(SectionKind::from_name) {
        _ if symbol.is_thread_local && is_zeroed => SectionKind::ThreadZeroed,
        _ if symbol.is_thread_local => SectionKind::ThreadData,
        _ if section.kind == SectionKind::Text => SectionKind::Text,
        Some(Some(kind @ (SectionKind::Text | SectionKind::Constructors { .. } | SectionKind::Destructors { .. }))) => {
            kind
        }
        // Zeros take room in a section that the program names, where other objects may not be zeros.
        Some(named) if is_zeroed && named != Some(SectionKind::Zeroed) => SectionKind::Data,
        _ => section.kind,
    };
    Section { kind, name: name.map(Into::into), keep: symbol.keep, has_no_pointers: symbol.has_no_pointers, ..section }
}

/// A function's text, and its constants if it has any, given the numbers that those two sections will have.
pub fn code_sections<'a>(
    code: &'a MachineCode,
    (text, constants): (SectionId, SectionId),
    target: impl Fn(SymbolId) -> Target,
) -> (Section<'a>, Option<Section<'a>>) {
    let relocation = |relocation: &x64::Relocation| Relocation {
        offset: relocation.offset,
        addend: relocation.addend.into(),
        kind: match relocation.kind {
            x64::RelocationKind::Absolute64 => RelocationKind::Absolute64,
            x64::RelocationKind::Absolute32 => RelocationKind::Absolute32Signed,
            x64::RelocationKind::Relative32 => RelocationKind::Relative32,
            x64::RelocationKind::Call32 => RelocationKind::Call32,
            x64::RelocationKind::GotRelative32 => RelocationKind::RelaxableRexGotRelative32,
            x64::RelocationKind::ThreadOffset32 => RelocationKind::ThreadOffset32,
            x64::RelocationKind::GotThreadOffset32 => RelocationKind::GotThreadOffset32,
            x64::RelocationKind::GeneralDynamic32 => RelocationKind::GeneralDynamic32,
        },
        target: match relocation.target {
            x64::Target::Symbol(symbol) => target(symbol),
            x64::Target::Text => Target::Section(text),
            x64::Target::Constants => Target::Section(constants),
        },
    };
    let section = |kind, Piece { bytes, align, relocations }: &'a Piece| Section {
        relocations: relocations.iter().map(relocation).collect(),
        ..Section::new(kind, *align, &bytes[..])
    };
    let has_constants = !code.constants.bytes.is_empty();
    (section(SectionKind::Text, &code.text), has_constants.then(|| section(SectionKind::ReadOnly, &code.constants)))
}

pub fn data_section(data: &Data, target: impl Fn(SymbolId) -> Target) -> Section<'_> {
    let kind = match data.is_read_only {
        true => SectionKind::ReadOnly,
        false if data.addresses.is_empty() && data.bytes.iter().all(|&byte| byte == 0) => {
            return Section::zeroed(data.align, data.size);
        }
        false => SectionKind::Data,
    };
    let relocations = data.addresses.iter().map(|address| Relocation {
        offset: address.offset as u32,
        kind: RelocationKind::Absolute64,
        target: target(address.symbol),
        addend: address.addend,
    });
    Section { size: data.size, relocations: relocations.collect(), ..Section::new(kind, data.align, &data.bytes[..]) }
}
