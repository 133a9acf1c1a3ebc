//! Finishes the executable with its headers and symbol table, and draws up the map.

use index_vec::{IndexVec, index_vec};
use object::elf;
use object::write::elf::SectionHeader;

use super::layout::{Layout, OutputSection};
use super::names::Names;
use super::program::*;
use super::{AppliedRelocation, Map, Origin, Placement};
use crate::tables::{self, Base, ElfFile, SymbolEntry, SymbolTable};
use crate::*;

pub fn executable(program: &Program<'_>, layout: &Layout, image: Vec<u8>, entry: Value, strip: Strip) -> Vec<u8> {
    let mut file = ElfFile::new(image);
    let mut section_numbers = index_vec![0; program.pieces.len()];
    for section in layout.sections.iter().filter(|section| section.size > 0 && strip < Strip::Sections) {
        let (mut rest, mut start) = (&section.pieces[..], section.address);
        for run in &section.named_runs {
            let (first, pieces) = (section.pieces[run.start], &section.pieces[run.clone()]);
            let name = program.pieces[first].section.own_name().unwrap_or_default();
            let number = file.describe(name, section_header(section, layout.named[&first].clone()));
            pieces.iter().for_each(|&piece| section_numbers[piece] = number);
            (rest, start) = (&section.pieces[run.end..], layout.named[&first].end);
        }
        let number = file.describe(section.kind.name(), section_header(section, start..section.address + section.size));
        rest.iter().for_each(|&piece| section_numbers[piece] = number);
    }
    if strip < Strip::Symbols {
        file.append_symbols(&symbol_table(program, layout, &section_numbers));
    }
    file.finish(elf::ET_EXEC, layout.address(entry), &layout.segments)
}

/// The header for all of `section`, or for a part of it.
fn section_header(section: &OutputSection, addresses: std::ops::Range<u64>) -> SectionHeader {
    SectionHeader {
        sh_addr: addresses.start,
        sh_offset: section.offset_of(addresses.start),
        sh_size: addresses.end - addresses.start,
        sh_addralign: 1 << (section.align | addresses.start).trailing_zeros(),
        ..section.kind.header()
    }
}

/// The named symbols of kept sections. A definition that has lost its name to another is listed as local.
fn symbol_table(program: &Program<'_>, layout: &Layout, section_numbers: &IndexVec<PieceId, u32>) -> SymbolTable {
    let mut table = SymbolTable::new();
    let mut globals = Vec::new();
    for (file_id, file) in program.files.iter_enumerated() {
        for (id, symbol) in file.object.symbols.iter_enumerated() {
            let Definition::InSection { section, offset, size } = symbol.definition else { continue };
            let piece = file.piece(section);
            if section_numbers[piece] == 0 || symbol.name.is_empty() {
                continue;
            }
            let may_have_lost = symbol.binding == Binding::Weak || file.origin == Origin::Library;
            let is_another = |global: &Global| (global.file, global.symbol) != (file_id, id);
            let has_lost = may_have_lost && program.globals.get(&*symbol.name).is_some_and(is_another);
            let kind = program.pieces[piece].section.kind;
            let origin = if kind.is_thread_local() { layout.thread_block.start } else { 0 };
            let entry = SymbolEntry {
                name: &symbol.name,
                binding: if has_lost { Binding::Local } else { symbol.binding },
                visibility: symbol.visibility,
                kind: tables::symbol_type(kind, size),
                base: Base::Section(section_numbers[piece]),
                value: layout.address(Value::In { piece, offset }).wrapping_sub(origin),
                size,
            };
            match entry.binding {
                Binding::Local => _ = table.add(&entry),
                _ => globals.push(entry),
            }
        }
    }
    globals.iter().for_each(|entry| _ = table.add(entry));
    table
}

pub fn map(program: &Program<'_>, layout: &Layout) -> Map {
    let names = Names::new(program);
    let mut placements = Vec::new();
    for output in layout.sections.iter().filter(|output| !output.kind.is_description()) {
        for &piece in &output.pieces {
            let (section, file) = (program.pieces[piece].section, program.file_of(piece));
            let applied = |relocation: &Relocation| AppliedRelocation {
                offset: relocation.offset,
                kind: relocation.kind,
                target_name: names.target(piece, relocation.target).to_owned(),
                target_address: program.value(file, relocation.target).map_or(0, |value| layout.address(value)),
                addend: relocation.addend,
            };
            placements.push(Placement {
                origin: file.origin,
                file: file.object.name.to_string(),
                section: SectionId::new(piece.index() - file.first_piece.index()),
                kind: section.kind,
                name: names.around(piece, 0).unwrap_or_default().to_owned(),
                address: layout.addresses[piece],
                size: section.size,
                file_offset: layout.file_offset(output, piece),
                relocations: section.relocations.iter().map(applied).collect(),
            });
        }
    }
    Map { placements }
}
