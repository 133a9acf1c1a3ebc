//! The records for debuggers and listings. Emission leaves notes at labels, which become offsets at the end.

use iced_x86::{Decoder, DecoderOptions};

use super::operands::spill_type;
use super::*;
use crate::ir::{Op, TempId};
use crate::regalloc::{Stay, Value};
use crate::source::Pos;

#[derive(Default)]
pub struct Notes {
    /// The quad and purpose of the code from each label on.
    origins: Vec<(Label, Option<u32>, Purpose)>,
    rows: Vec<(Label, FrameRow)>,
    blocks: Vec<(Label, u32)>,
    /// Where each instruction of the machine code starts, once for each copy of it.
    insts: Vec<(Label, u32)>,
}

impl Notes {
    pub fn clear(&mut self) {
        self.origins.clear();
        self.rows.clear();
        self.blocks.clear();
        self.insts.clear();
    }
}

impl Emitter<'_> {
    /// A label for the code to come, if there is anyone to tell about it.
    #[inline]
    fn mark(&mut self) -> Option<Label> {
        (self.options.record > Record::Nothing).then(|| self.buffers.assembler.here())
    }

    #[inline]
    pub fn note(&mut self, quad: u32, purpose: Purpose) {
        if let Some(label) = self.mark() {
            self.buffers.notes.origins.push((label, Some(quad), purpose));
        }
    }

    #[inline]
    pub fn note_inst(&mut self, position: u32) {
        if let Some(label) = self.mark() {
            self.buffers.notes.origins.push((label, Some(self.machine.insts[position as usize].quad), Purpose::Quad));
            self.buffers.notes.insts.push((label, position));
        }
    }

    pub fn note_padding(&mut self) {
        if let Some(label) = self.mark() {
            self.buffers.notes.origins.push((label, None, Purpose::Padding));
        }
    }

    #[inline]
    pub fn note_block(&mut self, block: u32) {
        if let Some(label) = self.mark() {
            self.buffers.notes.blocks.push((label, block));
        }
    }

    #[inline]
    pub fn note_frame(&mut self, cfa_register: Register, cfa_offset: u32, pushed: usize) {
        if let Some(label) = self.mark() {
            self.buffers
                .notes
                .rows
                .push((label, FrameRow { offset: 0, cfa_register, cfa_offset, pushed: pushed as u32 }));
        }
    }

    fn offset(&self, label: Label) -> u32 {
        self.buffers.assembler.offset(label)
    }

    /// The notes that cover some code, with their offsets.
    fn settled<T: Copy>(&self, notes: impl Iterator<Item = (Label, T)>, end: usize) -> Vec<(u32, T)> {
        let mut settled: Vec<(u32, T)> = Vec::new();
        for (label, note) in
            notes.map(|(label, note)| (self.offset(label), note)).filter(|&(at, _)| (at as usize) < end)
        {
            settled.pop_if(|last| last.0 == label);
            settled.push((label, note));
        }
        settled
    }

    pub fn records(&self, input: &Input, text: &[u8]) -> Records {
        let notes = &self.buffers.notes;
        let origins =
            self.settled(notes.origins.iter().map(|&(label, quad, purpose)| (label, (quad, purpose))), text.len());
        let placed = origins.iter().map(|&(offset, (quad, purpose))| (offset, self.pos(offset, quad, purpose)));
        let mut lines: Vec<_> = placed.filter(|&(_, pos)| pos != Pos::NONE).collect();
        lines.dedup_by_key(|&mut (_, pos)| pos);
        let body =
            origins.iter().find(|&&(_, (quad, purpose))| purpose != Purpose::Prologue && !self.is_entry_code(quad));
        let mut records = Records {
            lines,
            body_start: body.map_or(0, |&(offset, _)| offset),
            frame: self.frame_description(text.len()),
            slots: self.function.slots.indices().map(|slot| self.slot_place(slot)).collect(),
            ..Records::default()
        };
        if self.options.record == Record::Listing {
            records.instructions = self.instructions(text, &origins);
            let blocks =
                notes.blocks.iter().map(|&(label, block)| (self.offset(label), self.function.order[block as usize]));
            records.blocks = blocks.collect();
            records.intervals = self.intervals(input, text.len() as u32);
        }
        records
    }

    fn pos(&self, offset: u32, quad: Option<u32>, purpose: Purpose) -> Pos {
        match quad {
            _ if purpose == Purpose::Prologue && offset == 0 => self.function.pos,
            Some(quad) => self.function.positions[quad as usize],
            None => Pos::NONE,
        }
    }

    /// Whether a quad only receives a parameter or puts it in its slot.
    fn is_entry_code(&self, quad: Option<u32>) -> bool {
        let entry = self.function.block_quads(self.function.entry());
        let parameters = || entry.iter().take_while(|quad| matches!(quad.op, Op::Param | Op::ParamBytes));
        quad.map(|quad| &self.function.quads[quad as usize]).is_some_and(|quad| match quad.op {
            Op::Param | Op::ParamBytes => true,
            Op::Store | Op::CopyBytes => {
                quad.result.as_slot().is_some() && parameters().any(|parameter| parameter.result == quad.arg1)
            }
            _ => false,
        })
    }

    fn frame_description(&self, end: usize) -> FrameDescription {
        let mut rows = self.settled(self.buffers.notes.rows.iter().copied(), end);
        rows.dedup_by_key(|&mut (_, row)| row);
        FrameDescription {
            pushed: self.frame.pushed.clone(),
            rows: rows.into_iter().map(|(offset, row)| FrameRow { offset, ..row }).collect(),
            is_outermost: self.function.attributes.contains(Attributes::ENTRY),
        }
    }

    fn slot_place(&self, id: crate::ir::SlotId) -> Option<SlotPlace> {
        let (slot, (base, offset)) = (self.machine.slots[id], self.frame.locate(Anchor::Slot(id)));
        let round_down_to = if slot.align > self.machine.entry_align { slot.align } else { 1 };
        slot.is_used.then(|| SlotPlace {
            base,
            offset,
            from_cfa: offset.wrapping_sub(self.frame.base_depth as i32),
            round_down_to,
        })
    }

    fn instructions(&self, text: &[u8], origins: &[(u32, (Option<u32>, Purpose))]) -> Vec<ListedInstruction> {
        let listed = Decoder::new(64, text, DecoderOptions::NONE).into_iter().map(|instruction| {
            let after = origins.partition_point(|&(offset, _)| offset <= instruction.ip32());
            let (start, (quad, purpose)) = origins[after - 1];
            ListedInstruction { instruction, quad, pos: self.pos(start, quad, purpose), purpose }
        });
        listed.collect()
    }

    fn intervals(&self, input: &Input, end: u32) -> Vec<LiveInterval> {
        let code = &self.machine.code;
        let offsets = self.inst_offsets(end);
        let mut intervals: Vec<_> =
            code.values.iter().map(|_| LiveInterval { temp: None, ranges: Vec::new(), uses: Vec::new() }).collect();
        input.tables.values().for_each(|(temp, value): (TempId, Value)| intervals[value.index()].temp = Some(temp));
        for (inst, &offset) in code.insts.iter().zip(&offsets) {
            let constraint = code.constraint(inst);
            let pins = span(&code.pins, &constraint.inputs).iter().chain(span(&code.pins, &constraint.outputs));
            for value in inst.operands.into_iter().chain(pins.map(|pin| pin.value)) {
                intervals[value.index()].uses.push(offset);
            }
        }
        let mut stays: Vec<&Stay> = self.allocation.stays.iter().collect();
        stays.sort_by_key(|stay| (stay.value, stay.positions.start));
        for (value, interval) in code.values.indices().zip(&mut intervals) {
            let rest = &stays[stays.partition_point(|stay| stay.value < value)..];
            let own = &rest[..rest.partition_point(|stay| stay.value == value)];
            for (positions, home) in self.homes(value, input.allocator.live_ranges(value), own) {
                // A value shows from the instruction that defines it to the end of the last that reads it.
                let is_defined_here = interval.ranges.is_empty()
                    && interval.uses.first() == offsets.get(positions.start.wrapping_sub(1) as usize);
                let range =
                    offsets[(positions.start - u32::from(is_defined_here)) as usize]..offsets[positions.end as usize];
                match interval.ranges.last_mut() {
                    Some((last, last_home)) if last.end >= range.start && *last_home == home => last.end = range.end,
                    _ if range.is_empty() => {}
                    _ => interval.ranges.push((range, home)),
                }
            }
            interval.uses.dedup();
        }
        intervals.retain(|interval| !interval.ranges.is_empty());
        intervals.sort_by_key(|interval| interval.ranges[0].0.start);
        intervals
    }

    /// The offset of each instruction of the machine code where it stands in order, and the end of the last.
    fn inst_offsets(&self, end: u32) -> Vec<u32> {
        let mut offsets = vec![u32::MAX; self.machine.insts.len() + 1];
        let notes = &self.buffers.notes;
        for &(label, block) in &notes.blocks {
            let own = &notes.insts[notes.insts.partition_point(|&(inst, _)| inst < label)..];
            let own = &own[..self.block(block).insts.len()];
            own.iter().for_each(|&(label, position)| offsets[position as usize] = self.offset(label));
        }
        let mut next = end;
        for offset in offsets.iter_mut().rev() {
            next = next.min(*offset);
            *offset = next;
        }
        offsets
    }

    /// Cuts the positions at which a value is live by where it is.
    fn homes(
        &self,
        value: Value,
        live: Vec<std::ops::Range<u32>>,
        stays: &[&Stay],
    ) -> Vec<(std::ops::Range<u32>, Home)> {
        let width = Width::of(spill_type(self.machine.code.values[value].0));
        let spilled = self.allocation.offset(value).map(|offset| self.frame.locate_spill(offset));
        let elsewhere = spilled.map_or(Home::Rematerialised, |(base, offset)| Home::Stack { base, offset });
        let mut homes = Vec::new();
        for mut range in live {
            let first = stays.partition_point(|stay| stay.positions.end <= range.start);
            for stay in stays[first..].iter().take_while(|stay| stay.positions.start < range.end) {
                let (start, end) = (stay.positions.start.max(range.start), stay.positions.end.min(range.end));
                homes.extend([(range.start..start, elsewhere), (start..end, Home::Register(width.name(stay.reg)))]);
                range.start = end.max(start);
            }
            homes.push((range, elsewhere));
        }
        homes.retain(|(range, _)| !range.is_empty());
        homes
    }
}
