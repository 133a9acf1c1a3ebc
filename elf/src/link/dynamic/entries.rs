//! The dynamic section: the list from which the dynamic linker finds everything else.

use object::elf::{self, DynamicTag};

use super::Tables;
use crate::link::layout::Layout;
use crate::link::part::Part;
use crate::link::program::*;
use crate::tables::{RELOCATION_SIZE, SYMBOL_SIZE, encoder};
use crate::{LinkOptions, OutputKind};

pub const ENTRY_SIZE: u64 = 16;

pub type Entry = (DynamicTag, Field);

#[derive(Clone, Copy)]
pub enum Field {
    Number(u64),
    Address(Value),
    Start(Part),
    Size(Part),
}

/// The names that the entries refer to are added to those of `tables`.
pub fn list(program: &Program<'_>, options: &LinkOptions, tables: &mut Tables) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut named = |tag, name: &str| entries.push((tag, Field::Number(tables.names.add(name).into())));
    for library in &program.needed {
        named(elf::DT_NEEDED, library);
    }
    if let Some(soname) = &options.dynamic.soname {
        named(elf::DT_SONAME, soname);
    }
    if !options.dynamic.run_paths.is_empty() {
        let tag = if options.dynamic.uses_old_rpath { elf::DT_RPATH } else { elf::DT_RUNPATH };
        named(tag, &options.dynamic.run_paths.join(":"));
    }
    list_hooks(program, &mut entries);
    list_symbols(tables, &mut entries);
    list_relocations(program, tables, &mut entries);
    list_flags(program, options, tables, &mut entries);
    if options.kind != OutputKind::Shared {
        // The dynamic linker writes here where a debugger can find its list of libraries.
        entries.push((elf::DT_DEBUG, Field::Number(0)));
    }
    entries.push((elf::DT_NULL, Field::Number(0)));
    entries
}

fn list_hooks(program: &Program<'_>, entries: &mut Vec<Entry>) {
    entries.extend(program.initialiser.map(|function| (elf::DT_INIT, Field::Address(function))));
    entries.extend(program.finaliser.map(|function| (elf::DT_FINI, Field::Address(function))));
    for (part, start, size) in [
        (Part::Constructors, elf::DT_INIT_ARRAY, elf::DT_INIT_ARRAYSZ),
        (Part::Destructors, elf::DT_FINI_ARRAY, elf::DT_FINI_ARRAYSZ),
    ] {
        if program.pieces.iter().any(|piece| piece.is_kept && Part::of(piece.section.kind) == part) {
            entries.extend([(start, Field::Start(part)), (size, Field::Size(part))]);
        }
    }
}

fn list_symbols(tables: &Tables, entries: &mut Vec<Entry>) {
    entries.extend([
        (elf::DT_GNU_HASH, Field::Start(Part::Hash)),
        (elf::DT_SYMTAB, Field::Start(Part::Symbols)),
        (elf::DT_SYMENT, Field::Number(SYMBOL_SIZE)),
        (elf::DT_STRTAB, Field::Start(Part::Names)),
        (elf::DT_STRSZ, Field::Size(Part::Names)),
    ]);
    if !tables.versions.of_symbols.is_empty() {
        entries.push((elf::DT_VERSYM, Field::Start(Part::Versions)));
    }
    let counts = tables.versions.counts;
    for (part, start, length, count) in [
        (Part::DefinedVersions, elf::DT_VERDEF, elf::DT_VERDEFNUM, counts.defined),
        (Part::NeededVersions, elf::DT_VERNEED, elf::DT_VERNEEDNUM, counts.libraries),
    ] {
        if count > 0 {
            entries.extend([(start, Field::Start(part)), (length, Field::Number(count.into()))]);
        }
    }
}

fn list_relocations(program: &Program<'_>, tables: &Tables, entries: &mut Vec<Entry>) {
    if !tables.relocations.is_empty() {
        entries.extend([
            (elf::DT_RELA, Field::Start(Part::Relocations)),
            (elf::DT_RELASZ, Field::Size(Part::Relocations)),
            (elf::DT_RELAENT, Field::Number(RELOCATION_SIZE)),
        ]);
    }
    let relative = tables.relocations.partition_point(|relocation| relocation.kind == elf::R_X86_64_RELATIVE);
    if relative > 0 {
        entries.push((elf::DT_RELACOUNT, Field::Number(relative as u64)));
    }
    if !program.stubs.is_empty() {
        entries.extend([
            (elf::DT_PLTGOT, Field::Start(Part::StubSlots)),
            (elf::DT_JMPREL, Field::Start(Part::StubRelocations)),
            (elf::DT_PLTRELSZ, Field::Size(Part::StubRelocations)),
            (elf::DT_PLTREL, Field::Number(elf::DT_RELA.0 as u64)),
        ]);
    }
}

fn list_flags(program: &Program<'_>, options: &LinkOptions, tables: &Tables, entries: &mut Vec<Entry>) {
    let (mut flags, mut more_flags) = (0, options.dynamic.load_flags);
    if options.dynamic.binds_now {
        flags |= elf::DF_BIND_NOW.0;
        more_flags |= elf::DF_1_NOW.0;
    }
    if program.has_text_relocations {
        flags |= elf::DF_TEXTREL.0;
        entries.push((elf::DT_TEXTREL, Field::Number(0)));
    }
    // The initial-exec model needs a library's variables to be at a fixed distance from every thread's pointer.
    if options.kind == OutputKind::Shared && tables.relocations.iter().any(|it| it.kind == elf::R_X86_64_TPOFF64) {
        flags |= elf::DF_STATIC_TLS.0;
    }
    if options.kind == OutputKind::Pie {
        more_flags |= elf::DF_1_PIE.0;
    }
    for (tag, bits) in [(elf::DT_FLAGS, flags), (elf::DT_FLAGS_1, more_flags)] {
        if bits != 0 {
            entries.push((tag, Field::Number(bits)));
        }
    }
}

pub fn table(entries: &[Entry], layout: &Layout) -> Vec<u8> {
    let mut table = Vec::new();
    for &(tag, field) in entries {
        let value = match field {
            Field::Number(number) => number,
            Field::Address(value) => layout.address(value),
            Field::Start(part) => layout.section(part).address,
            Field::Size(part) => layout.section(part).size,
        };
        encoder().dynamic(&mut table, tag, value).expect("any value fits in 64 bits");
    }
    table
}
