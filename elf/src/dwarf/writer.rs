//! Turns what `gimli` writes into sections of an object.

use gimli::LittleEndian;
use gimli::write::{self, Address, AttributeValue, EndianVec, RelocateWriter, RelocationTarget, Writer};

use crate::*;

/// `gimli` knows a target by one number. Its remainder by `KINDS` tells what the quotient is the index of.
const KINDS: usize = 3;
const SECTION: usize = 0;
const SYMBOL: usize = 1;
const THREAD_LOCAL: usize = 2;

pub fn section_address(section: SectionId, offset: u32) -> Address {
    Address::Symbol { symbol: KINDS * section.index() + SECTION, addend: offset.into() }
}

pub fn symbol_address(symbol: SymbolId) -> Address {
    Address::Symbol { symbol: KINDS * symbol.index() + SYMBOL, addend: 0 }
}

/// How far `symbol` is from the start of its module's thread-local block.
pub fn block_offset(symbol: SymbolId) -> Address {
    Address::Symbol { symbol: KINDS * symbol.index() + THREAD_LOCAL, addend: 0 }
}

/// Four bytes that are in no name, since they are not UTF-8, and that make a number too large for any other use.
const NUMBER_MARK: [u8; 4] = [0xff, 0xfe, 0xc1, 0xf8];

/// The address of `symbol`, for an attribute that must be a constant. `gimli` relocates no constant, so this is a mark
/// and the symbol's number, for [`SectionWriter::relocate_numbers`] to find.
pub fn address_as_number(symbol: SymbolId) -> AttributeValue {
    AttributeValue::Data8(u64::from(symbol.raw()) << 32 | u64::from(u32::from_le_bytes(NUMBER_MARK)))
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

    /// Makes a relocation of each [`address_as_number`].
    pub fn relocate_numbers(&mut self) {
        let marks = self.bytes.slice().windows(8).enumerate().filter(|(_, bytes)| bytes[..4] == NUMBER_MARK);
        let number = |bytes: &[u8]| u32::from_le_bytes(*bytes.last_chunk().expect("there are eight"));
        for (offset, symbol) in marks.map(|(offset, bytes)| (offset, number(bytes))).collect::<Vec<_>>() {
            self.bytes.write_at(offset, &[0; 8]).expect("the mark is there");
            let target = RelocationTarget::Symbol(KINDS * symbol as usize + SYMBOL);
            self.relocations.push(write::Relocation { offset, size: 8, target, addend: 0, eh_pe: None });
        }
    }

    /// `id_of` says where in the object another debug section is.
    pub fn into_section(self, kind: SectionKind, id_of: impl Fn(gimli::SectionId) -> SectionId) -> Section<'static> {
        let convert = |relocation: &write::Relocation| Relocation {
            offset: relocation.offset as u32,
            kind: match (relocation.eh_pe, relocation.size) {
                _ if matches!(relocation.target, RelocationTarget::Symbol(number) if number % KINDS == THREAD_LOCAL) => {
                    RelocationKind::BlockOffset64
                }
                (Some(_), _) => RelocationKind::Relative32,
                (None, 4) => RelocationKind::Absolute32,
                (None, _) => RelocationKind::Absolute64,
            },
            target: match relocation.target {
                RelocationTarget::Section(section) => Target::Section(id_of(section)),
                RelocationTarget::Symbol(number) if number % KINDS == SECTION => {
                    Target::Section(SectionId::new(number / KINDS))
                }
                RelocationTarget::Symbol(number) => Target::Symbol(SymbolId::new(number / KINDS)),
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
