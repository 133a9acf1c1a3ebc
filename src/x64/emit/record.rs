//! The records for debuggers and listings. Emission leaves notes at labels, which become offsets at the end.

use iced_x86::{Decoder, DecoderOptions};
use klc_elf::dwarf::{self, FrameRow};

use super::*;
use crate::ir::{Op, SlotId};
use crate::regalloc::RegSet;
use crate::source::Pos;

/// Something that holds from a place in the code until the next note of its kind.
#[derive(Clone, Copy)]
pub struct Note<Place, T> {
    pub from: Place,
    pub fact: T,
}

/// Why some code is there.
#[derive(Clone, Copy)]
struct Origin {
    quad: Option<u32>,
    purpose: Purpose,
}

#[derive(Default)]
pub struct Notes {
    origins: Vec<Note<Label, Origin>>,
    rows: Vec<Note<Label, FrameRow>>,
    pub blocks: Vec<Note<Label, BlockNumber>>,
    /// Where each instruction of the machine code starts, once for each copy of it.
    pub insts: Vec<Note<Label, Position>>,
    /// Empty unless the function's variables are tracked.
    pub steps: Vec<Note<Label, Step>>,
}

impl Notes {
    pub fn clear(&mut self) {
        self.origins.clear();
        self.rows.clear();
        self.blocks.clear();
        self.insts.clear();
        self.steps.clear();
    }
}

impl Emitter<'_> {
    #[inline]
    pub fn is_recording(&self) -> bool {
        self.options.record > Record::Nothing
    }

    #[inline]
    fn note_origin(&mut self, fact: Origin) {
        if self.is_recording() {
            self.buffers.notes.origins.push(Note { from: self.buffers.assembler.here(), fact });
        }
    }

    #[inline]
    pub fn note(&mut self, quad: u32, purpose: Purpose) {
        if self.is_recording() {
            self.note_origin(Origin { quad: Some(quad), purpose });
            self.note_step(Step::Quad(quad));
        }
    }

    #[inline]
    pub fn note_step(&mut self, step: Step) {
        if self.function.tracking.is_some() {
            self.buffers.notes.steps.push(Note { from: self.buffers.assembler.here(), fact: step });
        }
    }

    pub fn note_padding(&mut self) {
        self.note_origin(Origin { quad: None, purpose: Purpose::Padding });
        self.note_step(Step::Clobber(RegSet::EMPTY));
    }

    #[inline]
    pub fn note_inst(&mut self, position: Position) {
        if self.is_recording() {
            let from = self.buffers.assembler.here();
            let origin = Origin { quad: Some(self.machine.insts[position as usize].quad), purpose: Purpose::Quad };
            self.buffers.notes.origins.push(Note { from, fact: origin });
            self.buffers.notes.insts.push(Note { from, fact: position });
            self.note_step(Step::Quad(self.machine.insts[position as usize].quad));
            self.note_step(Step::Inst(position));
        }
    }

    #[inline]
    pub fn note_block(&mut self, block: BlockNumber) {
        if self.is_recording() {
            self.buffers.notes.blocks.push(Note { from: self.buffers.assembler.here(), fact: block });
        }
    }

    #[inline]
    pub fn note_frame(&mut self, cfa_register: Register, cfa_offset: u32, pushed: usize) {
        if self.is_recording() {
            let row = FrameRow { offset: 0, cfa_register: to_dwarf(cfa_register), cfa_offset, pushed: pushed as u32 };
            self.buffers.notes.rows.push(Note { from: self.buffers.assembler.here(), fact: row });
        }
    }

    pub fn offset(&self, label: Label) -> u32 {
        self.buffers.assembler.offset(label)
    }

    /// The notes that cover some of the `size` bytes of code, with their offsets.
    fn settled<T: Copy>(&self, notes: &[Note<Label, T>], size: u32) -> Vec<Note<u32, T>> {
        let mut settled: Vec<Note<u32, T>> = Vec::new();
        for note in notes {
            let from = self.offset(note.from);
            if from < size {
                settled.pop_if(|last| last.from == from);
                settled.push(Note { from, fact: note.fact });
            }
        }
        settled
    }

    pub fn records(&self, input: &Input, text: &[u8]) -> Records {
        let (notes, size) = (&self.buffers.notes, text.len() as u32);
        let origins = self.settled(&notes.origins, size);
        let body = origins.iter().find(|note| !self.is_entry_code(note.fact));
        let mut records = Records {
            lines: self.lines(&origins),
            body_start: body.map_or(0, |note| note.from),
            frame: self.frame_description(size),
            slots: self.function.slots.indices().map(|slot| self.slot_place(slot)).collect(),
            ..Records::default()
        };
        if let Some(tracking) = &self.function.tracking {
            records.quads = origins.iter().filter_map(|note| Some((note.from, note.fact.quad?))).collect();
            records.variables = self.locate_variables(input, tracking, size);
        }
        if self.options.record == Record::Listing {
            records.instructions = self.instructions(text, &origins);
            for note in &notes.blocks {
                records.blocks.push((self.offset(note.from), self.function.order[note.fact as usize]));
            }
            records.assemblies = self.listed_assemblies();
            records.intervals = self.intervals(input, size);
        }
        records
    }

    fn lines(&self, origins: &[Note<u32, Origin>]) -> Vec<(u32, Pos)> {
        let mut lines = Vec::new();
        let mut last = Pos::NONE;
        for note in origins {
            let pos = self.pos(note);
            if pos != Pos::NONE && pos != last {
                lines.push((note.from, pos));
                last = pos;
            }
        }
        lines
    }

    fn pos(&self, note: &Note<u32, Origin>) -> Pos {
        match note.fact.quad {
            _ if note.fact.purpose == Purpose::Prologue && note.from == 0 => self.function.pos,
            Some(quad) => self.function.positions[quad as usize],
            None => Pos::NONE,
        }
    }

    /// Whether some code only makes the frame, receives a parameter or puts one in its slot.
    fn is_entry_code(&self, origin: Origin) -> bool {
        let Some(quad) = origin.quad else { return false };
        let quad = &self.function.quads[quad as usize];
        match quad.op {
            _ if origin.purpose == Purpose::Prologue => true,
            Op::Param | Op::ParamBytes => true,
            Op::Store | Op::CopyBytes if quad.result.as_slot().is_some() => {
                self.function.parameters().any(|(_, parameter)| parameter.result == quad.arg1)
            }
            _ => false,
        }
    }

    fn frame_description(&self, size: u32) -> dwarf::Frame {
        let mut rows = self.settled(&self.buffers.notes.rows, size);
        rows.dedup_by_key(|note| note.fact);
        dwarf::Frame {
            size,
            pushed: self.frame.pushed.iter().map(|&register| to_dwarf(register)).collect(),
            rows: rows.iter().map(|note| FrameRow { offset: note.from, ..note.fact }).collect(),
            is_outermost: self.function.attributes.contains(Attributes::ENTRY),
        }
    }

    pub fn slot_place(&self, id: SlotId) -> Option<SlotPlace> {
        let slot = self.machine.slots[id];
        if !slot.is_used {
            return None;
        }
        let (base, offset) = self.frame.locate(Anchor::Slot(id));
        let round_down_to = if slot.align > self.machine.entry_align { slot.align } else { 1 };
        Some(SlotPlace { base, offset, from_cfa: offset.wrapping_sub(self.frame.base_depth as i32), round_down_to })
    }

    fn instructions(&self, text: &[u8], origins: &[Note<u32, Origin>]) -> Vec<ListedInstruction> {
        let mut listed = Vec::new();
        // Inline assembly may hold bytes that are no instructions, so decoding starts afresh at each note.
        let ends = origins.iter().skip(1).map(|next| next.from as usize).chain([text.len()]);
        for (note, end) in origins.iter().zip(ends) {
            let Origin { quad, purpose } = note.fact;
            for instruction in
                Decoder::with_ip(64, &text[note.from as usize..end], note.from.into(), DecoderOptions::NONE)
            {
                if !instruction.is_invalid() {
                    listed.push(ListedInstruction { instruction, quad, pos: self.pos(note), purpose });
                }
            }
        }
        listed
    }
}
