//! Finishes the executable with its headers and symbol table, and draws up the map.

use index_vec::{IndexVec, index_vec};
use object::elf;
use object::write::elf::SectionHeader;

use super::dynamic::Tables;
use super::layout::{Layout, OutputSection};
use super::names::Names;
use super::part::Part;
use super::program::*;
use super::{AppliedRelocation, Map, Origin, Placement, relocate};
use crate::tables::{self, Base, ElfFile, SymbolEntry, SymbolTable};
use crate::*;

pub fn file(
    program: &Program<'_>,
    layout: &Layout,
    tables: Option<&Tables>,
    image: Vec<u8>,
    entry: Value,
    options: &LinkOptions,
) -> Vec<u8> {
    let mut file = ElfFile::new(image);
    let mut numbers = SectionNumbers { of_piece: index_vec![0; program.pieces.len()] };
    // Dynamic symbols name their sections, and linkers find a library's tables by its section headers.
    if options.strip < Strip::Sections || tables.is_some() {
        for section in layout.sections.iter().filter(|section| section.size > 0) {
            describe_section(&mut file, program, layout, tables, section, &mut numbers);
        }
    }
    if let Some(tables) = tables {
        tables.write(program, layout, &numbers, &mut file.bytes);
        file.has_indirect_functions = program.dynamic_symbols.iter().any(|symbol| symbol.kind == elf::STT_GNU_IFUNC);
    }
    if options.strip < Strip::Symbols {
        file.append_symbols(&symbol_table(program, layout, &numbers.of_piece, options));
    }
    let kind = if options.kind.is_position_independent() { elf::ET_DYN } else { elf::ET_EXEC };
    let mut bytes = file.finish(kind, layout.address(entry), &layout.segments);
    if let Some(id) = &options.build_id {
        id.write(layout, &mut bytes);
    }
    bytes
}

/// The numbers of the section headers.
pub struct SectionNumbers {
    /// 0 for a piece that has none.
    of_piece: IndexVec<PieceId, u32>,
}

impl SectionNumbers {
    /// The section that holds a place or, if that is empty, one that is near it.
    pub fn around(&self, place: Value, layout: &Layout) -> u32 {
        if let Value::In { piece, .. } = place
            && self.of_piece[piece] != 0
        {
            return self.of_piece[piece];
        }
        let address = layout.address(place);
        let starts_before = |it: &&OutputSection| it.size > 0 && it.part != Part::Debug && it.address <= address;
        let Some(section) = layout.sections.iter().rfind(starts_before) else { return 1 };
        let mut named = section.named_runs.iter().map(|run| section.pieces[run.start]);
        let holder = named.find(|first| layout.named[first].contains(&address));
        holder.map_or_else(|| number_of(layout, section.part), |first| self.of_piece[first])
    }
}

/// The number of a part's own header, which follows those of the named sections in it.
fn number_of(layout: &Layout, part: Part) -> u32 {
    let so_far = layout.sections[..=part as usize].iter().filter(|section| section.size > 0);
    so_far.map(|section| 1 + section.named_runs.len() as u32).sum()
}

fn describe_section(
    file: &mut ElfFile,
    program: &Program<'_>,
    layout: &Layout,
    tables: Option<&Tables>,
    section: &OutputSection,
    numbers: &mut SectionNumbers,
) {
    let versions = tables.map(Tables::version_counts).unwrap_or_default();
    let of_table = section.part.table_header(|part| number_of(layout, part), versions);
    let common = of_table.unwrap_or_else(|| section.kind.header());
    let mut describe = |name: &str, addresses: std::ops::Range<u64>, pieces: &[PieceId]| {
        let header = SectionHeader {
            sh_addr: addresses.start,
            sh_offset: section.offset_of(addresses.start),
            sh_size: addresses.end - addresses.start,
            sh_addralign: 1 << (section.align | addresses.start).trailing_zeros(),
            ..common
        };
        let number = file.describe(name, header);
        pieces.iter().for_each(|&piece| numbers.of_piece[piece] = number);
    };
    let (mut rest, mut start) = (&section.pieces[..], section.address);
    for run in &section.named_runs {
        let first = section.pieces[run.start];
        let name = program.pieces[first].section.own_name().unwrap_or_default();
        describe(name, layout.named[&first].clone(), &section.pieces[run.clone()]);
        rest = &section.pieces[run.end..];
        start = rest.first().map_or(layout.named[&first].end, |&next| layout.addresses[next]);
    }
    describe(section.name(), start..section.address + section.size, rest);
}

/// The named symbols of kept sections, and the imports. A definition that has lost its name to another is listed as
/// local, and so is one that is hidden from the dynamic linker.
fn symbol_table(
    program: &Program<'_>,
    layout: &Layout,
    section_numbers: &IndexVec<PieceId, u32>,
    options: &LinkOptions,
) -> SymbolTable {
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
            let is_hidden = options.kind.is_dynamic()
                && symbol.binding != Binding::Local
                && (program.visibilities.get(&*symbol.name) >= Some(&Visibility::Hidden)
                    || options.dynamic.hides(&symbol.name));
            let kind = program.pieces[piece].section.kind;
            let origin = if kind.is_thread_local() { layout.thread_block.start } else { 0 };
            let entry = SymbolEntry {
                name: &symbol.name,
                binding: if has_lost || is_hidden { Binding::Local } else { symbol.binding },
                visibility: symbol.visibility,
                kind: if symbol.is_indirect { elf::STT_GNU_IFUNC } else { tables::symbol_type(kind, size) },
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
    for &DynamicSymbol { name, binding, visibility, kind, source, place, .. } in &program.dynamic_symbols {
        if !matches!(source, Source::Own) && !matches!(place, Some(Value::In { .. })) {
            let base = Base::Special(elf::SHN_UNDEF);
            table.add(&SymbolEntry { name, binding, visibility, kind, base, value: 0, size: 0 });
        }
    }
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
                target_address: program
                    .value(file, relocation.target)
                    .map_or(0, |value| layout.address(relocate::destination(program, section, relocation, value))),
                addend: relocation.addend,
            };
            placements.push(Placement {
                origin: file.origin,
                file: file.object.name.to_string(),
                section: SectionId::new(piece.index() - file.first_piece.index()),
                kind: section.kind,
                output_section: output.name(),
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
