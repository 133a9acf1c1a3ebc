//! Gives each kept section its address and its place in the file.
//!
//! ```text
//! | headers | .text | .rodata | .eh_frame | .init_array | .fini_array | .data | .bss
//! '------- read and execute ------------' '-------------- read and write ---------'
//! ```
//!
//! The file has no padding between the segments: the second starts one page further on in memory than in the
//! file, so the page that they share is mapped twice, with different rights.

use index_vec::{IndexVec, index_vec};
use object::elf;
use object::write::elf::ProgramHeader;

use super::names::Fault;
use super::program::*;
use crate::SectionKind;
use crate::tables::{FILE_HEADER_SIZE, PROGRAM_HEADER_SIZE};

/// Where the file is mapped, by the convention of the x86-64 psABI.
const BASE_ADDRESS: u64 = 0x40_0000;
const PAGE_SIZE: u64 = 0x1000;
/// Code reaches everything by signed 32-bit addresses and distances.
const ADDRESS_LIMIT: u64 = 1 << 31;
pub const TABLE_ENTRY_SIZE: u64 = 8;

const LOADED_KINDS: [SectionKind; 7] = [
    SectionKind::Text,
    SectionKind::ReadOnly,
    SectionKind::Unwind,
    SectionKind::Constructors { priority: 0 },
    SectionKind::Destructors { priority: 0 },
    SectionKind::Data,
    SectionKind::Zeroed,
];
const FIRST_WRITABLE: usize = 3;
const DATA: usize = 5;

/// A section of the executable.
pub struct OutputSection {
    pub kind: SectionKind,
    pub pieces: Vec<PieceId>,
    pub align: u64,
    /// 0 for a debug section.
    pub address: u64,
    pub offset: u64,
    pub size: u64,
}

impl OutputSection {
    fn new(kind: SectionKind) -> OutputSection {
        OutputSection { kind, pieces: Vec::new(), align: 1, address: 0, offset: 0, size: 0 }
    }

    /// Where an address within the section lies in the file.
    pub fn offset_of(&self, address: u64) -> u64 {
        self.offset + (address - self.address)
    }
}

pub struct Layout {
    /// One for each loaded kind, empty or not, and then the debug sections.
    pub sections: Vec<OutputSection>,
    pub segments: Vec<ProgramHeader>,
    pub addresses: IndexVec<PieceId, u64>,
    /// The global offset table never changes in a static executable, so it ends `.rodata`.
    pub offset_table: u64,
    /// Up to the end of the last section.
    pub file_size: u64,
}

/// The position in [`Layout::sections`] of a loaded kind.
fn position(kind: SectionKind) -> Option<usize> {
    LOADED_KINDS.iter().position(|loaded| std::mem::discriminant(loaded) == std::mem::discriminant(&kind))
}

impl Layout {
    pub fn new(program: &Program<'_>) -> Result<Layout, Fault<'static>> {
        let mut layout = Layout {
            sections: gather(program),
            segments: Vec::new(),
            addresses: index_vec![0; program.pieces.len()],
            offset_table: 0,
            file_size: 0,
        };
        let writable = FIRST_WRITABLE..LOADED_KINDS.len();
        // `eu-elflint` wants a writable segment to hold bytes of the file, and valgrind reads no debug section until
        // it has seen such a segment. So the one or the other earns `.data` a byte at least.
        let has_writable = layout.sections[FIRST_WRITABLE..].iter().any(|section| !section.pieces.is_empty());
        layout.sections[DATA].size = has_writable.into();

        let headers = FILE_HEADER_SIZE + PROGRAM_HEADER_SIZE * (2 + u64::from(has_writable));
        let end = layout.place_segment(program, 0..FIRST_WRITABLE, BASE_ADDRESS, headers)?;
        layout.place_segment(program, writable, end + PAGE_SIZE, 0)?;
        layout.segments[0].p_flags = elf::PF_R | elf::PF_X;
        layout.segments.truncate(1 + usize::from(has_writable));
        // Without this header the kernel would make the stack executable.
        layout.segments.push(ProgramHeader { p_type: elf::PT_GNU_STACK, p_align: 16, ..segment(0, 0, 0, 0) });

        for index in LOADED_KINDS.len()..layout.sections.len() {
            layout.sections[index].offset = layout.file_size;
            layout.file_size += layout.place_section(program, index, 0)?;
        }
        Ok(layout)
    }

    /// Places some sections at `start`, after `reserved` bytes, and returns the address of their end.
    fn place_segment(
        &mut self,
        program: &Program<'_>,
        sections: std::ops::Range<usize>,
        start: u64,
        reserved: u64,
    ) -> Result<u64, Fault<'static>> {
        let offset = self.file_size;
        let mut end = start + reserved;
        let mut end_in_file = end;
        for index in sections {
            end = self.place_section(program, index, end)?;
            let section = &mut self.sections[index];
            section.offset = offset + (section.address - start);
            if section.kind != SectionKind::Zeroed && section.size > 0 {
                end_in_file = end;
            }
        }
        self.file_size += end_in_file - start;
        self.segments.push(segment(offset, start, end_in_file - start, end - start));
        Ok(end)
    }

    /// Places a section at or after `start`, and returns the address of its end.
    fn place_section(&mut self, program: &Program<'_>, index: usize, start: u64) -> Result<u64, Fault<'static>> {
        let section = &mut self.sections[index];
        section.address = start.next_multiple_of(section.align);
        let mut end = section.address;
        for &id in &section.pieces {
            let piece = program.pieces[id].section;
            let mask = u64::from(piece.align) - 1;
            self.addresses[id] = (end + mask) & !mask;
            end = self.addresses[id].saturating_add(piece.size);
            if end > ADDRESS_LIMIT {
                let kept = program.pieces.iter_enumerated().filter(|(_, piece)| piece.is_kept);
                let largest = kept.max_by_key(|(_, piece)| piece.section.size).map_or(id, |(id, _)| id);
                return Err(Fault::TooLarge { largest });
            }
        }
        if section.kind == SectionKind::ReadOnly {
            self.offset_table = end.next_multiple_of(TABLE_ENTRY_SIZE);
            if !program.offset_table.is_empty() {
                end = self.offset_table + TABLE_ENTRY_SIZE * program.offset_table.len() as u64;
            }
        }
        section.size = section.size.max(end - section.address);
        Ok(section.address + section.size)
    }

    /// The section of the executable that gathers a loaded kind.
    pub fn section(&self, kind: SectionKind) -> &OutputSection {
        &self.sections[position(kind).expect("the kind is loaded")]
    }

    #[inline]
    pub fn address(&self, value: Value) -> u64 {
        match value {
            Value::In { piece, offset } => self.addresses[piece].wrapping_add(offset),
            Value::Absolute(value) => value,
            Value::Boundary(Boundary::FileStart) => BASE_ADDRESS,
            Value::Boundary(Boundary::OffsetTable) => self.offset_table,
            Value::Boundary(Boundary::Start(kind)) => self.section(kind).address,
            Value::Boundary(Boundary::End(kind)) => self.section(kind).address + self.section(kind).size,
        }
    }
}

fn segment(p_offset: u64, address: u64, p_filesz: u64, p_memsz: u64) -> ProgramHeader {
    ProgramHeader {
        p_type: elf::PT_LOAD,
        p_flags: elf::PF_R | elf::PF_W,
        p_offset,
        p_vaddr: address,
        p_paddr: address,
        p_filesz,
        p_memsz,
        p_align: PAGE_SIZE,
    }
}

/// Sorts the kept sections by kind. Within a kind they stay in the order of loading, but for priorities.
fn gather(program: &Program<'_>) -> Vec<OutputSection> {
    let mut sections: Vec<OutputSection> = LOADED_KINDS.into_iter().map(OutputSection::new).collect();
    for (id, piece) in program.pieces.iter_enumerated().filter(|(_, piece)| piece.is_kept) {
        let kind = piece.section.kind;
        let known = position(kind).or_else(|| sections.iter().position(|section| section.kind == kind));
        let index = known.unwrap_or_else(|| {
            sections.push(OutputSection::new(kind));
            sections.len() - 1
        });
        sections[index].pieces.push(id);
        sections[index].align = sections[index].align.max(piece.section.align.into());
    }
    for section in sections.iter_mut().filter(|section| section.kind.is_hook()) {
        section.pieces.sort_by_key(|&id| program.pieces[id].section.kind);
    }
    sections
}
