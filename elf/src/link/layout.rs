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
//! A dynamic link adds [more parts](Part) to both. Those that only the dynamic linker writes come first in the second
//! segment, and end with a page, so that it can make them read-only when it has done (RELRO).
//!
//! `.tdata` is only an image. Each thread has a block for a copy of it and for `.tbss`, and an executable's block ends
//! at the thread pointer. In a static executable the first thread's block ends `.bss`, and holds what this module calls
//! a variable's address. Otherwise the dynamic linker makes every block, and the address is that in the image.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use object::elf;
use object::write::elf::ProgramHeader;
use rustc_hash::FxHashMap;

use super::dynamic::{STUB_SIZE, Tables};
use super::names::Fault;
use super::offset_table::SLOT_SIZE;
use super::part::{LOADED_PARTS, Part};
use super::program::*;
use crate::tables::{FILE_HEADER_SIZE, PROGRAM_HEADER_SIZE};
use crate::{LinkOptions, OutputKind, RELOCATED_CONSTANTS, Section, SectionKind};

/// Where a file that cannot move is mapped, by the convention of the x86-64 psABI.
const BASE_ADDRESS: u64 = 0x40_0000;
const PAGE_SIZE: u64 = 0x1000;
/// Code reaches everything by signed 32-bit addresses and distances.
const ADDRESS_LIMIT: u64 = 1 << 31;
/// A length of zero ends `.eh_frame`.
const FRAMES_END_SIZE: u64 = 4;

/// What lies at a thread pointer: itself, and at 0x28 the canary of stack protectors.
const THREAD_HEADER_SIZE: u64 = 0x30;

const FIRST_WRITABLE: usize = Part::ThreadData as usize;
const THREAD_DATA: usize = Part::ThreadData as usize;
const THREAD_ZEROED: usize = Part::ThreadZeroed as usize;

/// A section of the executable.
pub struct OutputSection {
    pub part: Part,
    pub kind: SectionKind,
    /// Those with names of their own come first.
    pub pieces: Vec<PieceId>,
    /// Where in `pieces` each such name has its run.
    pub named_runs: Vec<Range<usize>>,
    /// Those that hold no pointers come last, from this one on.
    pub first_without_pointers: Option<PieceId>,
    pub align: u64,
    starts_page: bool,
    /// 0 for a debug section.
    pub address: u64,
    pub offset: u64,
    pub size: u64,
}

impl OutputSection {
    fn new(part: Part, kind: SectionKind) -> OutputSection {
        OutputSection {
            part,
            kind,
            pieces: Vec::new(),
            named_runs: Vec::new(),
            first_without_pointers: None,
            align: 1,
            starts_page: false,
            address: 0,
            offset: 0,
            size: 0,
        }
    }

    pub fn name(&self) -> &'static str {
        self.part.own_name().unwrap_or(self.kind.name())
    }

    /// Where an address within the section lies in the file.
    pub fn offset_of(&self, address: u64) -> u64 {
        self.offset + (address - self.address)
    }
}

pub struct Layout {
    kind: OutputKind,
    /// One for each loaded part, empty or not, and then the debug sections.
    pub sections: Vec<OutputSection>,
    pub segments: Vec<ProgramHeader>,
    pub addresses: IndexVec<PieceId, u64>,
    /// 0 for one that has no place in this file.
    dynamic_addresses: IndexVec<DynamicId, u64>,
    /// The global offset table. It never changes in a static executable, so there it ends `.rodata`.
    pub offset_table: u64,
    /// The first thread's variables.
    pub thread_block: Range<u64>,
    /// Up to the end of the last section.
    pub file_size: u64,
    /// For each piece with a name of its own, the addresses of all that have that name.
    pub named: FxHashMap<PieceId, Range<u64>>,
}

impl Layout {
    pub fn new(
        program: &Program<'_>,
        tables: Option<&Tables>,
        options: &LinkOptions,
    ) -> Result<Layout, Fault<'static>> {
        let mut layout = Layout {
            kind: options.kind,
            sections: gather(program, options.kind),
            segments: Vec::new(),
            addresses: index_vec![0; program.pieces.len()],
            dynamic_addresses: IndexVec::new(),
            offset_table: 0,
            thread_block: 0..0,
            file_size: 0,
            named: FxHashMap::default(),
        };
        layout.sections[THREAD_DATA].align =
            layout.sections[THREAD_DATA].align.max(layout.sections[THREAD_ZEROED].align);
        if let Some(id) = &options.build_id {
            let note = &mut layout.sections[Part::BuildId as usize];
            (note.size, note.align) = (id.note_size(), 4);
        }
        match tables {
            Some(tables) => layout.place_dynamic(program, tables, options)?,
            None => layout.place_static(program)?,
        }
        if layout.has_note() {
            layout.segments.push(layout.header_for(Part::BuildId, elf::PT_NOTE, elf::PF_R));
        }
        for index in LOADED_PARTS.len()..layout.sections.len() {
            layout.sections[index].offset = layout.file_size;
            layout.file_size += layout.place_section(program, index, 0)?;
        }
        Ok(layout)
    }

    fn place_static(&mut self, program: &Program<'_>) -> Result<(), Fault<'static>> {
        // `eu-elflint` wants a writable segment to hold bytes of the file, and valgrind reads no debug section until
        // it has seen such a segment. So the one or the other earns `.data` a byte at least.
        let has_writable =
            program.uses_thread_pointer || self.sections[FIRST_WRITABLE..].iter().any(|it| !it.pieces.is_empty());
        let has_thread_locals = self.has_thread_locals();
        self.sections[Part::Data as usize].size = has_writable.into();

        let header_count = 2 + u64::from(has_writable) + u64::from(has_thread_locals) + u64::from(self.has_note());
        self.place_loaded(program, header_count, PAGE_SIZE)?;
        self.segments.truncate(1 + usize::from(has_writable));
        if has_thread_locals {
            self.segments.push(self.thread_image());
        }
        if program.uses_thread_pointer || has_thread_locals {
            self.place_thread_block(program)?;
        }
        self.segments.push(stack());
        Ok(())
    }

    fn place_dynamic(
        &mut self,
        program: &Program<'_>,
        tables: &Tables,
        options: &LinkOptions,
    ) -> Result<(), Fault<'static>> {
        for section in &mut self.sections {
            if let Some((size @ 1.., align)) = tables.extent(program, section.part) {
                (section.size, section.align) = (size, align);
            }
        }
        self.sections[Part::Data as usize].size = 1;
        self.sections[Part::Unwind as usize].align = 8;
        // A file that moves must move by a multiple of what its sections are aligned to.
        let mut align = PAGE_SIZE;
        if self.kind.is_position_independent() {
            align = self.sections[..LOADED_PARTS.len()].iter().map(|section| section.align).fold(align, u64::max);
        }
        let has_relro = !options.dynamic.omits_relro;
        let is_lazy = !options.dynamic.binds_now && !program.stubs.is_empty();
        let after_relro = if is_lazy { Part::StubSlots } else { Part::Data };
        if has_relro {
            self.sections[after_relro as usize].starts_page = true;
        }
        let is_executable = self.section(Part::Interpreter).size > 0;
        let optional = [is_executable, is_executable, self.has_thread_locals(), !program.frames.is_empty(), has_relro];
        let header_count =
            4 + optional.iter().filter(|&&is_there| is_there).count() as u64 + u64::from(self.has_note());
        self.place_loaded(program, header_count, align)?;

        let writable = self.segments[1].clone();
        if is_executable {
            let size = PROGRAM_HEADER_SIZE * header_count;
            let headers = segment(FILE_HEADER_SIZE, self.start() + FILE_HEADER_SIZE, size, size);
            self.segments.insert(0, ProgramHeader { p_type: elf::PT_PHDR, p_flags: elf::PF_R, p_align: 8, ..headers });
            self.segments.insert(1, self.header_for(Part::Interpreter, elf::PT_INTERP, elf::PF_R));
        }
        self.segments.push(self.header_for(Part::Dynamic, elf::PT_DYNAMIC, elf::PF_R | elf::PF_W));
        if self.has_thread_locals() {
            let image = self.thread_image();
            self.thread_block = image.p_vaddr..image.p_vaddr + image.p_memsz.next_multiple_of(image.p_align);
            self.segments.push(image);
        }
        if !program.frames.is_empty() {
            self.segments.push(self.header_for(Part::FrameIndex, elf::PT_GNU_EH_FRAME, elf::PF_R));
        }
        self.segments.push(stack());
        if has_relro {
            let size = self.section(after_relro).address - writable.p_vaddr;
            let protected = segment(writable.p_offset, writable.p_vaddr, size, size);
            self.segments.push(ProgramHeader {
                p_type: elf::PT_GNU_RELRO,
                p_flags: elf::PF_R,
                p_align: 1,
                ..protected
            });
        }
        debug_assert_eq!(self.segments.len() as u64 + u64::from(self.has_note()), header_count);

        self.offset_table = self.section(Part::OffsetTable).address;
        let places = program.dynamic_symbols.iter().map(|symbol| symbol.place.map_or(0, |place| self.address(place)));
        self.dynamic_addresses = places.collect();
        Ok(())
    }

    fn has_note(&self) -> bool {
        self.section(Part::BuildId).size > 0
    }

    fn has_thread_locals(&self) -> bool {
        self.sections[THREAD_DATA..=THREAD_ZEROED].iter().any(|section| !section.pieces.is_empty())
    }

    /// The address of the file's first byte. One that can move counts its addresses from 0.
    fn start(&self) -> u64 {
        if self.kind.is_position_independent() { 0 } else { BASE_ADDRESS }
    }

    /// Makes the two segments, after room for the headers.
    fn place_loaded(&mut self, program: &Program<'_>, header_count: u64, align: u64) -> Result<(), Fault<'static>> {
        let headers = FILE_HEADER_SIZE + PROGRAM_HEADER_SIZE * header_count;
        let end = self.place_segment(program, 0..FIRST_WRITABLE, self.start(), headers)?;
        self.place_segment(program, FIRST_WRITABLE..LOADED_PARTS.len(), end + align, 0)?;
        self.segments[0].p_flags = elf::PF_R | elf::PF_X;
        (self.segments[0].p_align, self.segments[1].p_align) = (align, align);
        Ok(())
    }

    fn header_for(&self, part: Part, p_type: elf::ProgramType, p_flags: elf::ProgramFlags) -> ProgramHeader {
        let &OutputSection { offset, address, size, align, .. } = self.section(part);
        ProgramHeader { p_type, p_flags, p_align: align, ..segment(offset, address, size, size) }
    }

    /// The header that describes any thread's block.
    fn thread_image(&self) -> ProgramHeader {
        let (image, zeroed) = (&self.sections[THREAD_DATA], &self.sections[THREAD_ZEROED]);
        let p_memsz = zeroed.address + zeroed.size - image.address;
        ProgramHeader { p_memsz, ..self.header_for(Part::ThreadData, elf::PT_TLS, elf::PF_R) }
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

    /// Adds the first thread's block to `.bss`.
    fn place_thread_block(&mut self, program: &Program<'_>) -> Result<(), Fault<'static>> {
        let header = self.thread_image();
        let variables = &mut self.sections[Part::Zeroed as usize];
        let block_size = header.p_memsz.next_multiple_of(header.p_align);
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
        Ok(())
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
        let align = if section.starts_page { section.align.max(PAGE_SIZE) } else { section.align };
        section.address = start.next_multiple_of(align);
        let mut end = section.address;
        let mut runs = section.named_runs.iter().peekable();
        let unnamed = section.named_runs.last().map(|last| last.end);
        for (position, &id) in section.pieces.iter().enumerate() {
            let piece = program.pieces[id].section;
            // Each run gets a header, from which other linkers learn how its variables are aligned.
            let run = runs.next_if(|run| run.start == position);
            if run.is_some() || unnamed == Some(position) {
                let pieces = &section.pieces[position..run.map_or(section.pieces.len(), |run| run.end)];
                end = end.next_multiple_of(strictest_alignment(program, pieces));
            }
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
        if section.part == Part::ReadOnly && !self.kind.is_dynamic() {
            self.offset_table = end.next_multiple_of(SLOT_SIZE);
            if program.offset_table.size() > 0 {
                end = self.offset_table + program.offset_table.size();
            }
        } else if section.part == Part::Unwind && self.kind.is_dynamic() && !section.pieces.is_empty() {
            end += FRAMES_END_SIZE;
        }
        section.size = section.size.max(end - section.address);
        Ok(section.address + section.size)
    }

    pub fn section(&self, part: Part) -> &OutputSection {
        &self.sections[part as usize]
    }

    pub fn offset_table_in_file(&self) -> u64 {
        let holder = if self.kind.is_dynamic() { Part::OffsetTable } else { Part::ReadOnly };
        self.section(holder).offset_of(self.offset_table)
    }

    /// How far a thread-local variable is from the start of its block.
    pub fn offset_in_block(&self, variable: Value) -> u64 {
        self.address(variable).wrapping_sub(self.thread_block.start)
    }

    #[inline]
    pub fn address(&self, value: Value) -> u64 {
        match value {
            Value::In { piece, offset } => self.addresses[piece].wrapping_add(offset),
            Value::Absolute(value) => value,
            Value::Dynamic(symbol) => self.dynamic_addresses[symbol],
            // The first stub is the one that the others share.
            Value::Stub(stub) => self.section(Part::Stubs).address + STUB_SIZE * (1 + u64::from(stub.raw())),
            Value::Slot(slot) => self.offset_table + SLOT_SIZE * u64::from(slot),
            Value::StubSlot(slot) => self.section(Part::StubSlots).address + SLOT_SIZE * u64::from(slot),
            Value::Boundary(boundary) => self.boundary(boundary),
        }
    }

    fn boundary(&self, boundary: Boundary) -> u64 {
        match boundary {
            Boundary::FileStart => self.start(),
            Boundary::OffsetTable => self.offset_table,
            Boundary::MainThreadBlock => self.thread_block.start,
            Boundary::MainThreadPointer => self.thread_block.end,
            Boundary::ModuleBase if self.kind == OutputKind::Shared => self.thread_block.start,
            // Relaxed code finds the thread pointer where it asked for the start of the block.
            Boundary::ModuleBase => self.thread_block.end,
            Boundary::ThreadAlignment => self.sections[THREAD_DATA].align,
            Boundary::NamedStart(piece) => self.named[&piece].start,
            Boundary::NamedEnd(piece) => self.named[&piece].end,
            Boundary::PointersEnd(part) => match self.section(part).first_without_pointers {
                Some(piece) => self.addresses[piece],
                None if part == Part::ThreadZeroed => self.thread_block.end,
                None => self.boundary(Boundary::End(part)),
            },
            Boundary::Start(part) => self.section(part).address,
            Boundary::End(part) => self.section(part).address + self.section(part).size,
        }
    }
}

fn strictest_alignment(program: &Program<'_>, pieces: &[PieceId]) -> u64 {
    pieces.iter().map(|&id| program.pieces[id].section.align.into()).fold(1, u64::max)
}

/// Without this header the kernel would make the stack executable.
fn stack() -> ProgramHeader {
    ProgramHeader { p_type: elf::PT_GNU_STACK, p_align: 16, ..segment(0, 0, 0, 0) }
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
fn gather(program: &Program<'_>, output: OutputKind) -> Vec<OutputSection> {
    let mut sections: Vec<_> = LOADED_PARTS.iter().map(|&(part, kind, _)| OutputSection::new(part, kind)).collect();
    gather_named(program, output, &mut sections);
    let mut without_pointers = Vec::new();
    for (id, piece) in
        program.pieces.iter_enumerated().filter(|(_, piece)| piece.is_kept && piece.section.own_name().is_none())
    {
        let kind = piece.section.kind;
        let index = match part_of(piece.section, output) {
            Part::Debug => sections.iter().position(|section| section.kind == kind).unwrap_or_else(|| {
                sections.push(OutputSection::new(Part::Debug, kind));
                sections.len() - 1
            }),
            part => part as usize,
        };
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

#[inline]
fn part_of(section: &Section<'_>, output: OutputKind) -> Part {
    let is_copy = || section.kind == SectionKind::ReadOnly && section.name.as_deref() == Some(RELOCATED_CONSTANTS);
    if output.is_dynamic() && (section.is_relocated_constant() || is_copy()) {
        Part::RelocatedConstants
    } else {
        Part::of(section.kind)
    }
}

/// Puts the sections that share a name of their own side by side, where the most demanding of them needs to be.
fn gather_named(program: &Program<'_>, output: OutputKind, sections: &mut [OutputSection]) {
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
        let members = || run.iter().map(|&(_, id)| program.pieces[id].section);
        let parts = || members().map(|member| part_of(member, output));
        let part = if parts().any(|part| part == Part::Text) {
            Part::Text
        } else if parts().all(|part| part == Part::ReadOnly) {
            Part::ReadOnly
        } else if parts().all(|part| matches!(part, Part::ReadOnly | Part::RelocatedConstants)) {
            Part::RelocatedConstants
        } else if parts().all(|part| part == Part::Zeroed) {
            Part::Zeroed
        } else {
            Part::Data
        };
        let section = &mut sections[part as usize];
        section.named_runs.push(section.pieces.len()..section.pieces.len() + run.len());
        section.pieces.extend(run.iter().map(|&(_, id)| id));
        section.align = members().map(|member| member.align.into()).fold(section.align, u64::max);
    }
}
