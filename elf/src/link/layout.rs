//! Gives each kept section its address and its place in the file.
//!
//! ```text
//! | headers | .text | .rodata | .eh_frame | .tdata | .init_array | .fini_array | .data | .bss
//! '------- read and execute ------------' '------------------ read and write --------------'
//! ```
//!
//! The file has no padding between the segments: the second starts one page further on in memory than in the
//! file, so the page that they share is mapped twice, with different rights.
//!
//! `.tdata` is only an image. Each thread has a block for a copy of it and for `.tbss`, and its thread pointer is the
//! end of that block. The first thread's block ends `.bss`, and holds what this module calls a variable's address.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use object::elf;
use object::write::elf::ProgramHeader;
use rustc_hash::FxHashMap;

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

/// What lies at a thread pointer: itself, and at 0x28 the canary of stack protectors.
const THREAD_HEADER_SIZE: u64 = 0x30;

const LOADED_KINDS: [SectionKind; 10] = [
    SectionKind::Text,
    SectionKind::ReadOnly,
    SectionKind::Unwind,
    SectionKind::Trace,
    SectionKind::ThreadData,
    SectionKind::ThreadZeroed,
    SectionKind::Constructors { priority: 0 },
    SectionKind::Destructors { priority: 0 },
    SectionKind::Data,
    SectionKind::Zeroed,
];
const FIRST_WRITABLE: usize = 4;
const THREAD_DATA: usize = 4;
const THREAD_ZEROED: usize = 5;
const DATA: usize = 8;
const ZEROED: usize = 9;

/// A section of the executable.
pub struct OutputSection {
    pub kind: SectionKind,
    /// Those with names of their own come first.
    pub pieces: Vec<PieceId>,
    /// Where in `pieces` each such name has its run.
    pub named_runs: Vec<Range<usize>>,
    /// Those that hold no pointers come last, from this one on.
    pub first_without_pointers: Option<PieceId>,
    pub align: u64,
    /// 0 for a debug section.
    pub address: u64,
    pub offset: u64,
    pub size: u64,
}

impl OutputSection {
    fn new(kind: SectionKind) -> OutputSection {
        OutputSection {
            kind,
            pieces: Vec::new(),
            named_runs: Vec::new(),
            first_without_pointers: None,
            align: 1,
            address: 0,
            offset: 0,
            size: 0,
        }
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
    /// The first thread's variables.
    pub thread_block: Range<u64>,
    /// Up to the end of the last section.
    pub file_size: u64,
    /// For each piece with a name of its own, the addresses of all that have that name.
    pub named: FxHashMap<PieceId, Range<u64>>,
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
            thread_block: 0..0,
            file_size: 0,
            named: FxHashMap::default(),
        };
        let writable = FIRST_WRITABLE..LOADED_KINDS.len();
        // `eu-elflint` wants a writable segment to hold bytes of the file, and valgrind reads no debug section until
        // it has seen such a segment. So the one or the other earns `.data` a byte at least.
        let is_filled = |section: &OutputSection| !section.pieces.is_empty();
        let has_writable = program.uses_thread_pointer || layout.sections[FIRST_WRITABLE..].iter().any(is_filled);
        let has_thread_locals = layout.sections[THREAD_DATA..=THREAD_ZEROED].iter().any(is_filled);
        layout.sections[DATA].size = has_writable.into();
        layout.sections[THREAD_DATA].align =
            layout.sections[THREAD_DATA].align.max(layout.sections[THREAD_ZEROED].align);

        let header_count = 2 + u64::from(has_writable) + u64::from(has_thread_locals);
        let headers = FILE_HEADER_SIZE + PROGRAM_HEADER_SIZE * header_count;
        let end = layout.place_segment(program, 0..FIRST_WRITABLE, BASE_ADDRESS, headers)?;
        layout.place_segment(program, writable, end + PAGE_SIZE, 0)?;
        layout.segments[0].p_flags = elf::PF_R | elf::PF_X;
        layout.segments.truncate(1 + usize::from(has_writable));
        if program.uses_thread_pointer || has_thread_locals {
            let image = layout.place_thread_block(program)?;
            if has_thread_locals {
                layout.segments.push(image);
            }
        }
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
        sections: Range<usize>,
        start: u64,
        reserved: u64,
    ) -> Result<u64, Fault<'static>> {
        let offset = self.file_size;
        let mut end = start + reserved;
        let mut end_in_file = end;
        for index in sections {
            let section_end = self.place_section(program, index, end)?;
            let section = &mut self.sections[index];
            section.offset = offset + (section.address - start);
            if section.kind != SectionKind::ThreadZeroed {
                end = section_end;
            }
            if !section.kind.is_zeroed() && section.size > 0 {
                end_in_file = end;
            }
        }
        self.file_size += end_in_file - start;
        self.segments.push(segment(offset, start, end_in_file - start, end - start));
        Ok(end)
    }

    /// Adds the first thread's block to `.bss`, and returns the header that describes any thread's.
    fn place_thread_block(&mut self, program: &Program<'_>) -> Result<ProgramHeader, Fault<'static>> {
        let (image, zeroed) = (&self.sections[THREAD_DATA], &self.sections[THREAD_ZEROED]);
        let size = zeroed.address + zeroed.size - image.address;
        let header = ProgramHeader {
            p_type: elf::PT_TLS,
            p_flags: elf::PF_R,
            p_align: image.align,
            ..segment(image.offset, image.address, image.size, size)
        };
        let variables = &mut self.sections[ZEROED];
        let block_size = size.next_multiple_of(header.p_align);
        let pointer = (variables.address + variables.size + block_size).next_multiple_of(header.p_align.max(8));
        let end = pointer + THREAD_HEADER_SIZE;
        if end > ADDRESS_LIMIT {
            return Err(too_large(program));
        }
        self.thread_block = pointer - block_size..pointer;
        variables.size = end - variables.address;
        self.segments[1].p_memsz = end - self.segments[1].p_vaddr;
        for &piece in self.sections[THREAD_DATA..=THREAD_ZEROED].iter().flat_map(|section| &section.pieces) {
            self.addresses[piece] += self.thread_block.start - header.p_vaddr;
        }
        Ok(header)
    }

    /// Where a piece of `section` lies in the file.
    pub fn file_offset(&self, section: &OutputSection, piece: PieceId) -> u64 {
        if section.kind.is_thread_local() {
            return self.sections[THREAD_DATA].offset + (self.addresses[piece] - self.thread_block.start);
        }
        section.offset_of(self.addresses[piece])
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
                return Err(too_large(program));
            }
        }
        for run in &section.named_runs {
            let (first, last) = (section.pieces[run.start], section.pieces[run.end - 1]);
            let addresses = self.addresses[first]..self.addresses[last] + program.pieces[last].section.size;
            self.named.extend(section.pieces[run.clone()].iter().map(|&piece| (piece, addresses.clone())));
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
            Value::Boundary(Boundary::MainThreadBlock) => self.thread_block.start,
            Value::Boundary(Boundary::MainThreadPointer) => self.thread_block.end,
            Value::Boundary(Boundary::ThreadAlignment) => self.sections[THREAD_DATA].align,
            Value::Boundary(Boundary::NamedStart(piece)) => self.named[&piece].start,
            Value::Boundary(Boundary::NamedEnd(piece)) => self.named[&piece].end,
            Value::Boundary(Boundary::PointersEnd(kind)) => match self.section(kind).first_without_pointers {
                Some(piece) => self.addresses[piece],
                None if kind.is_thread_local() => self.thread_block.end,
                None => self.address(Value::Boundary(Boundary::End(kind))),
            },
            Value::Boundary(Boundary::Start(kind)) => self.section(kind).address,
            Value::Boundary(Boundary::End(kind)) => self.section(kind).address + self.section(kind).size,
        }
    }
}

fn too_large(program: &Program<'_>) -> Fault<'static> {
    let kept = program.pieces.iter_enumerated().filter(|(_, piece)| piece.is_kept);
    let (largest, _) = kept.max_by_key(|(_, piece)| piece.section.size).expect("something fills the room");
    Fault::TooLarge { largest }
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
    gather_named(program, &mut sections);
    let mut without_pointers = Vec::new();
    for (id, piece) in
        program.pieces.iter_enumerated().filter(|(_, piece)| piece.is_kept && piece.section.own_name().is_none())
    {
        let kind = piece.section.kind;
        let known = position(kind).or_else(|| sections.iter().position(|section| section.kind == kind));
        let index = known.unwrap_or_else(|| {
            sections.push(OutputSection::new(kind));
            sections.len() - 1
        });
        if piece.section.has_no_pointers {
            without_pointers.push((index, id));
        } else {
            sections[index].pieces.push(id);
        }
        sections[index].align = sections[index].align.max(piece.section.align.into());
    }
    for (index, id) in without_pointers {
        sections[index].first_without_pointers.get_or_insert(id);
        sections[index].pieces.push(id);
    }
    for section in sections.iter_mut().filter(|section| section.kind.is_hook()) {
        section.pieces.sort_by_key(|&id| program.pieces[id].section.kind);
    }
    sections
}

/// Puts the sections that share a name of their own side by side, where the most demanding of them needs to be.
fn gather_named(program: &Program<'_>, sections: &mut [OutputSection]) {
    let mut named: Vec<(&str, PieceId)> = Vec::new();
    for (id, piece) in program.pieces.iter_enumerated() {
        if piece.is_kept
            && let Some(name) = piece.section.own_name()
        {
            named.push((name, id));
        }
    }
    named.sort();
    for run in named.chunk_by(|a, b| a.0 == b.0) {
        let parts = || run.iter().map(|&(_, id)| program.pieces[id].section);
        let kind = if parts().any(|part| part.kind == SectionKind::Text) {
            SectionKind::Text
        } else if parts().all(|part| part.kind == SectionKind::ReadOnly) {
            SectionKind::ReadOnly
        } else if parts().all(|part| part.kind == SectionKind::Zeroed) {
            SectionKind::Zeroed
        } else {
            SectionKind::Data
        };
        let section = &mut sections[position(kind).expect("the kind is loaded")];
        section.named_runs.push(section.pieces.len()..section.pieces.len() + run.len());
        section.pieces.extend(run.iter().map(|&(_, id)| id));
        section.align = parts().map(|part| part.align.into()).fold(section.align, u64::max);
    }
}
