//! Writes relocatable objects.

use index_vec::{IndexVec, index_vec};
use object::elf;
use object::write::elf::{Rel, SectionHeader};

use crate::tables::{self, Base, ElfFile, SymbolEntry, SymbolTable};
use crate::*;

/// The bytes of a `.o` file that any ELF linker accepts. The object has no groups and no [`Target::Member`].
///
/// Each section stays one of its own, as with `-ffunction-sections`, so that a linker can drop it.
pub fn write_object(object: &Object<'_>) -> Vec<u8> {
    let mut file = ElfFile::new(vec![0; tables::FILE_HEADER_SIZE as usize]);
    let names = section_names(object);
    for (section, name) in object.sections.iter().zip(&names) {
        file.append(name, section_header(section), &section.bytes);
    }
    // This empty section tells linkers that the code needs no executable stack.
    file.append(".note.GNU-stack", SectionHeader { sh_type: elf::SHT_PROGBITS, ..SectionHeader::default() }, &[]);
    let version = SectionHeader { sh_type: elf::SHT_PROGBITS, sh_flags: elf::SHF_EXCLUDE, ..SectionHeader::default() };
    let symbol_table = file.append(format::VERSION_SECTION, version, format::VERSION) + 1;

    let symbols = Symbols::new(object);
    file.append_symbols(&symbols.table);
    let mut entries = Vec::new();
    for (id, section) in object.sections.iter_enumerated().filter(|(_, section)| !section.relocations.is_empty()) {
        entries.clear();
        for relocation in &section.relocations {
            tables::push_relocation(&mut entries, &symbols.relocation(relocation));
        }
        let header = SectionHeader {
            sh_type: elf::SHT_RELA,
            sh_flags: elf::SHF_INFO_LINK,
            sh_link: symbol_table,
            sh_info: section_number(id),
            sh_addralign: 8,
            sh_entsize: tables::RELOCATION_SIZE,
            ..SectionHeader::default()
        };
        file.append(&format!(".rela{}", names[id]), header, &entries);
    }
    file.finish(elf::ET_REL, 0, &[])
}

fn section_number(section: SectionId) -> u32 {
    section.raw() + 1
}

fn section_header(section: &Section<'_>) -> SectionHeader {
    let header = if section.is_relocated_constant() { SectionKind::Data } else { section.kind }.header();
    let sh_flags = if section.keep { header.sh_flags | elf::SHF_GNU_RETAIN } else { header.sh_flags };
    SectionHeader { sh_flags, sh_size: section.size, sh_addralign: section.align.into(), ..header }
}

/// `.text.main` for the section that starts with `main`, and `.init_array.00101` for a constructor of priority 101.
fn section_names(object: &Object<'_>) -> IndexVec<SectionId, String> {
    let mut first_symbols: IndexVec<SectionId, &str> = index_vec![""; object.sections.len()];
    for symbol in &object.symbols {
        if let Definition::InSection { section, offset: 0, .. } = symbol.definition
            && first_symbols[section].is_empty()
        {
            first_symbols[section] = &symbol.name;
        }
    }
    let name = |(section, symbol): (&Section<'_>, &str)| match section.kind {
        _ if let Some(name) = &section.name => name.to_string(),
        SectionKind::Constructors { priority } | SectionKind::Destructors { priority }
            if priority != DEFAULT_PRIORITY =>
        {
            format!("{}.{priority:05}", section.kind.name())
        }
        kind => {
            let stem = if section.is_relocated_constant() { RELOCATED_CONSTANTS } else { kind.name() };
            let is_bare = symbol.is_empty() || kind.is_hook() || kind.is_description();
            if is_bare { stem.to_owned() } else { format!("{stem}.{symbol}") }
        }
    };
    object.sections.iter().zip(first_symbols).map(name).collect()
}

/// The symbol table, and the number in it of each target of a relocation.
struct Symbols {
    table: SymbolTable,
    of_section: IndexVec<SectionId, u32>,
    of_symbol: IndexVec<SymbolId, u32>,
}

impl Symbols {
    fn new(object: &Object<'_>) -> Symbols {
        let mut is_section_used: IndexVec<SectionId, bool> = index_vec![false; object.sections.len()];
        let mut is_symbol_used: IndexVec<SymbolId, bool> = index_vec![false; object.symbols.len()];
        let mut is_thread_local = is_symbol_used.clone();
        for relocation in object.sections.iter().flat_map(|section| &section.relocations) {
            match relocation.target {
                Target::Section(section) => is_section_used[section] = true,
                Target::Symbol(symbol) => {
                    is_symbol_used[symbol] = true;
                    is_thread_local[symbol] |= relocation.kind.is_thread_local();
                }
                Target::Member(_) => {}
            }
        }

        let mut table = SymbolTable::new();
        let local = |name, kind, base| SymbolEntry {
            name,
            binding: Binding::Local,
            visibility: Visibility::Default,
            kind,
            base,
            value: 0,
            size: 0,
        };
        table.add(&local(&object.name, elf::STT_FILE, Base::Special(elf::SHN_ABS)));
        let mut of_section = index_vec![0; object.sections.len()];
        for section in object.sections.indices().filter(|&section| is_section_used[section]) {
            of_section[section] = table.add(&local("", elf::STT_SECTION, Base::Section(section_number(section))));
        }
        let mut of_symbol = index_vec![0; object.symbols.len()];
        for wants_locals in [true, false] {
            for (id, symbol) in object.symbols.iter_enumerated() {
                let matters =
                    is_symbol_used[id] || symbol.definition != Definition::Undefined && !symbol.name.is_empty();
                if matters && (symbol.binding == Binding::Local) == wants_locals {
                    let mut entry = symbol_entry(object, symbol);
                    if is_thread_local[id] {
                        entry.kind = elf::STT_TLS;
                    }
                    of_symbol[id] = table.add(&entry);
                }
            }
        }
        Symbols { table, of_section, of_symbol }
    }

    fn relocation(&self, relocation: &Relocation) -> Rel {
        let r_sym = match relocation.target {
            Target::Section(section) => self.of_section[section],
            Target::Symbol(symbol) => self.of_symbol[symbol],
            Target::Member(_) => unreachable!("library members are never written out"),
        };
        Rel { r_offset: relocation.offset.into(), r_sym, r_type: relocation.kind.to_elf(), r_addend: relocation.addend }
    }
}

fn symbol_entry<'a>(object: &Object<'_>, symbol: &'a Symbol<'_>) -> SymbolEntry<'a> {
    let (kind, base, value, size) = match symbol.definition {
        Definition::Undefined => (elf::STT_NOTYPE, Base::Special(elf::SHN_UNDEF), 0, 0),
        Definition::InSection { section, offset, size } => {
            let plain = tables::symbol_type(object.sections[section].kind, size);
            let kind = if symbol.is_indirect { elf::STT_GNU_IFUNC } else { plain };
            (kind, Base::Section(section_number(section)), offset, size)
        }
        Definition::Common { size, align } => (elf::STT_OBJECT, Base::Special(elf::SHN_COMMON), align.into(), size),
        Definition::Absolute(value) => (elf::STT_NOTYPE, Base::Special(elf::SHN_ABS), value, 0),
    };
    SymbolEntry { name: &symbol.name, binding: symbol.binding, visibility: symbol.visibility, kind, base, value, size }
}
