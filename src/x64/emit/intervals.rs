//! Live intervals for listings: the allocator's positions turned into offsets in the code.

use std::ops::Range;

use super::operands::spill_type;
use super::*;
use crate::regalloc::{Stay, Value};

impl Emitter<'_> {
    /// The interval of each value that is ever live, in the order of their starts. The code has `size` bytes.
    pub fn intervals(&self, input: &Input, size: u32) -> Vec<LiveInterval> {
        let code = &self.machine.code;
        let offsets = self.inst_offsets(size);
        let mut intervals = vec![LiveInterval { temp: None, ranges: Vec::new(), uses: Vec::new() }; code.values.len()];
        for (temp, value) in input.tables.values() {
            intervals[value.index()].temp = Some(temp);
        }
        for (inst, &offset) in code.insts.iter().zip(&offsets) {
            let constraint = code.constraint(inst);
            let pinned = code.inputs(constraint).iter().chain(code.outputs(constraint)).map(|pin| pin.value);
            for value in inst.operands.into_iter().chain(pinned) {
                intervals[value.index()].uses.push(offset);
            }
        }
        let mut stays: Vec<&Stay> = self.allocation.stays.iter().collect();
        stays.sort_by_key(|stay| (stay.value, stay.positions.start));
        let mut stays = &stays[..];
        for (value, interval) in code.values.indices().zip(&mut intervals) {
            let own;
            (own, stays) = stays.split_at(stays.partition_point(|stay| stay.value == value));
            for (positions, home) in self.homes(value, input.allocator.live_ranges(value), own) {
                add_range(interval, positions, home, &offsets);
            }
            interval.uses.dedup();
        }
        intervals.retain(|interval| !interval.ranges.is_empty());
        intervals.sort_by_key(|interval| interval.ranges[0].0.start);
        intervals
    }

    /// The offset of each instruction of the machine code where it stands in order, and the end of the last.
    fn inst_offsets(&self, size: u32) -> Vec<u32> {
        let mut offsets = vec![u32::MAX; self.machine.insts.len() + 1];
        let notes = &self.buffers.notes;
        for block in &notes.blocks {
            // The first instructions after a block's label are its own. Copies of other blocks may follow.
            let first = notes.insts.partition_point(|inst| inst.from < block.from);
            for inst in &notes.insts[first..][..self.block(block.fact).insts.len()] {
                offsets[inst.fact as usize] = self.offset(inst.from);
            }
        }
        // An instruction of a block that was left out takes the offset of the next that has code.
        let mut next = size;
        for offset in offsets.iter_mut().rev() {
            next = next.min(*offset);
            *offset = next;
        }
        offsets
    }

    /// Cuts the positions at which a value is live by where it is.
    fn homes(&self, value: Value, live: Vec<Range<Position>>, stays: &[&Stay]) -> Vec<(Range<Position>, Home)> {
        let width = Width::of(spill_type(self.machine.code.values[value].class));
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

fn add_range(interval: &mut LiveInterval, positions: Range<Position>, home: Home, offsets: &[u32]) {
    // A value shows from the instruction that defines it to the end of the last that reads it.
    let mut start = positions.start as usize;
    if interval.ranges.is_empty() && start > 0 && interval.uses.first() == Some(&offsets[start - 1]) {
        start -= 1;
    }
    let range = offsets[start]..offsets[positions.end as usize];
    match interval.ranges.last_mut() {
        Some((last, last_home)) if last.end >= range.start && *last_home == home => last.end = range.end,
        _ if range.is_empty() => {}
        _ => interval.ranges.push((range, home)),
    }
}
