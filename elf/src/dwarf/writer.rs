//! Turns what `gimli` writes into sections of an object.

use gimli::LittleEndian;
use gimli::write::{self, Address, EndianVec, RelocateWriter, RelocationTarget};

use crate::*;

/// `gimli` knows a target by one number. Even ones are our sections, and odd ones our symbols.
pub fn section_address(section: SectionId, offset: u32) -> Address {
    Address::Symbol { symbol: 2 * section.index(), addend: offset.into() }
}

pub fn symbol_address(symbol: SymbolId) -> Address {
    Address::Symbol { symbol: 2 * symbol.index() + 1, addend: 0 }
}

#[derive(Clone)]
pub struct SectionWriter {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<write::Relocation>,
}

impl SectionWriter {
    pub fn new() -> SectionWriter {
        SectionWriter { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() }
    }

    /// `id_of` says where in the object another debug section is.
    pub fn into_section(self, kind: SectionKind, id_of: impl Fn(gimli::SectionId) -> SectionId) -> Section<'static> {
        let convert = |relocation: &write::Relocation| Relocation {
            offset: relocation.offset as u32,
            kind: match (relocation.eh_pe, relocation.size) {
                (Some(_), _) => RelocationKind::Relative32,
                (None, 4) => RelocationKind::Absolute32,
                (None, _) => RelocationKind::Absolute64,
            },
            target: match relocation.target {
                RelocationTarget::Section(section) => Target::Section(id_of(section)),
                RelocationTarget::Symbol(number) if number % 2 == 0 => Target::Section(SectionId::new(number / 2)),
                RelocationTarget::Symbol(number) => Target::Symbol(SymbolId::new(number / 2)),
            },
            addend: relocation.addend,
        };
        let relocations = self.relocations.iter().map(convert).collect();
        Section { relocations, ..Section::new(kind, 1, self.bytes.into_vec()) }
    }
}

impl RelocateWriter for SectionWriter {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: write::Relocation) {
        self.relocations.push(relocation);
    }
}
