//! What a dynamic executable or a shared library tells the dynamic linker (System V gABI, chapter 5).
//!
//! [`scan`] finds what must be left until the file is loaded. [`Tables::new`] then knows the size of every table, so
//! the file can be laid out, and [`Tables::write`] fills in the addresses.

mod entries;
mod frame_index;
mod scan;
mod stubs;
mod symbols;
mod versions;

use object::elf::{self, RelocationType};
use object::write::elf::Rel;
pub use scan::scan;
pub use stubs::STUB_SIZE;
use symbols::Symbols;
use versions::Versions;

use super::layout::Layout;
use super::offset_table::SLOT_SIZE;
use super::output::SectionNumbers;
use super::part::{Part, VersionCounts};
use super::program::*;
use crate::tables::{self, RELOCATION_SIZE, Strings};
use crate::{LinkOptions, OutputKind, SharedLibrary};

/// Where the psABI (5.2.1) and Linux put the dynamic linker.
const INTERPRETER: &str = "/lib64/ld-linux-x86-64.so.2";

/// A field that the dynamic linker fills in.
pub struct LoadRelocation {
    pub place: Value,
    pub kind: RelocationType,
    pub target: Value,
    pub addend: i64,
}

pub struct Tables {
    interpreter: Vec<u8>,
    names: Strings,
    symbols: Symbols,
    versions: Versions,
    relocations: Vec<LoadRelocation>,
    entries: Vec<entries::Entry>,
}

impl Tables {
    pub fn new(
        program: &Program<'_>,
        libraries: &[SharedLibrary<'_>],
        options: &LinkOptions,
        mut relocations: Vec<LoadRelocation>,
    ) -> Tables {
        // The dynamic linker has a quick loop for relative ones at the start, and remembers its last symbol.
        relocations.sort_by_key(|relocation| match relocation.target {
            _ if relocation.kind == elf::R_X86_64_RELATIVE => 0,
            Value::Dynamic(symbol) => 2 + symbol.index(),
            _ => 1,
        });
        let mut interpreter = Vec::new();
        if options.kind != OutputKind::Shared {
            interpreter.extend(options.dynamic.interpreter.as_deref().unwrap_or(INTERPRETER).bytes().chain([0]));
        } else if let Some(own) = program.pieces.iter().find(|piece| piece.section.own_name() == Some(".interp")) {
            // A library that names a dynamic linker can also be run, as libc.so.6 can.
            interpreter.extend(own.section.bytes.iter().copied().chain([0]));
        }
        let mut names = Strings::new();
        let symbols = Symbols::new(program, &mut names);
        let versions = Versions::new(program, libraries, options, &symbols.order, &mut names);
        let mut tables = Tables { interpreter, names, symbols, versions, relocations, entries: Vec::new() };
        tables.entries = entries::list(program, options, &mut tables);
        tables
    }

    /// The size and the alignment of a part that the linker makes.
    pub fn extent(&self, program: &Program<'_>, part: Part) -> Option<(u64, u64)> {
        let of_bytes = |bytes: &[u8], align| (bytes.len() as u64, align);
        let stubs = program.stubs.len() as u64;
        Some(match part {
            Part::Interpreter => of_bytes(&self.interpreter, 1),
            Part::Hash => of_bytes(&self.symbols.hash_table, 8),
            Part::Symbols => (self.symbols.size(), 8),
            Part::Names => of_bytes(self.names.bytes(), 1),
            Part::Versions => of_bytes(&self.versions.of_symbols, 2),
            Part::DefinedVersions => of_bytes(&self.versions.defined, 8),
            Part::NeededVersions => of_bytes(&self.versions.needed, 8),
            Part::Relocations => (RELOCATION_SIZE * self.relocations.len() as u64, 8),
            Part::StubRelocations => (RELOCATION_SIZE * stubs, 8),
            Part::Stubs if stubs > 0 => (STUB_SIZE * (1 + stubs), STUB_SIZE),
            Part::StubSlots if stubs > 0 => (SLOT_SIZE * (stubs::RESERVED_SLOTS + stubs), 8),
            Part::FrameIndex => (frame_index::size(program), 4),
            Part::Dynamic => (entries::ENTRY_SIZE * self.entries.len() as u64, 8),
            Part::OffsetTable => (program.offset_table.size(), 8),
            _ => return None,
        })
    }

    pub fn version_counts(&self) -> VersionCounts {
        self.versions.counts
    }

    pub fn write(&self, program: &Program<'_>, layout: &Layout, numbers: &SectionNumbers, file: &mut [u8]) {
        let mut put = |part: Part, bytes: &[u8]| {
            let section = layout.section(part);
            debug_assert_eq!(bytes.len() as u64, section.size, "{part:?}");
            file[section.offset as usize..][..bytes.len()].copy_from_slice(bytes);
        };
        put(Part::Interpreter, &self.interpreter);
        put(Part::Hash, &self.symbols.hash_table);
        put(Part::Symbols, &self.symbols.table(program, layout, numbers));
        put(Part::Names, self.names.bytes());
        put(Part::Versions, &self.versions.of_symbols);
        put(Part::DefinedVersions, &self.versions.defined);
        put(Part::NeededVersions, &self.versions.needed);
        put(Part::Relocations, &self.relocation_table(&self.relocations, layout));
        put(Part::FrameIndex, &frame_index::table(program, layout));
        put(Part::Dynamic, &entries::table(&self.entries, layout));
        if !program.stubs.is_empty() {
            put(Part::StubRelocations, &self.relocation_table(&stubs::relocations(program), layout));
            put(Part::Stubs, &stubs::code(program, layout));
            put(Part::StubSlots, &stubs::slots(program, layout));
        }
    }

    fn relocation_table(&self, relocations: &[LoadRelocation], layout: &Layout) -> Vec<u8> {
        let mut table = Vec::with_capacity(relocations.len() * RELOCATION_SIZE as usize);
        for &LoadRelocation { place, kind, target, addend } in relocations {
            // What is in this file needs no symbol, only its distance from where the file or its thread block starts.
            let (r_sym, distance) = match (target, kind) {
                (Value::Dynamic(symbol), _) => (self.symbols.numbers[symbol], 0),
                (_, elf::R_X86_64_DTPMOD64) => (0, 0),
                (_, elf::R_X86_64_TPOFF64 | elf::R_X86_64_TLSDESC) => (0, layout.offset_in_block(target)),
                _ => (0, layout.address(target)),
            };
            let r_addend = addend.wrapping_add_unsigned(distance);
            tables::push_relocation(
                &mut table,
                &Rel { r_offset: layout.address(place), r_sym, r_type: kind, r_addend },
            );
        }
        table
    }
}
