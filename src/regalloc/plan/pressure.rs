//! Counts what competes with a web for its register: calls, and the values that come and go within a block.

use super::*;
use crate::regalloc::liveness::Life;

/// A count for each of the two kinds of register.
#[derive(Clone, Copy, Default)]
struct Counts {
    integers: i32,
    vectors: i32,
}

impl Counts {
    #[inline]
    fn of(&mut self, class: Class) -> &mut i32 {
        if class == Class::Integer { &mut self.integers } else { &mut self.vectors }
    }
}

#[derive(Default)]
pub struct Pressure {
    /// For each position, the number of calls before it.
    calls_before: Vec<u32>,
    /// For each position, how many more values are live than at the one before.
    changes: Vec<Counts>,
    /// For each block.
    peaks: Vec<Counts>,
    /// For each block, the registers that any of its calls changes.
    clobbers: Vec<RegSet>,
}

impl Pressure {
    pub fn measure(&mut self, code: &Code, liveness: &Liveness, values: &Values) {
        self.count_calls(code, liveness);
        self.count_changes(code, liveness, values);
        self.gather_clobbers(code, liveness);
        self.peaks.clear();
        let mut live = Counts::default();
        for block in &code.blocks {
            let mut peak = Counts::default();
            for change in span(&self.changes, &block.insts) {
                live.integers += change.integers;
                live.vectors += change.vectors;
                peak.integers = peak.integers.max(live.integers);
                peak.vectors = peak.vectors.max(live.vectors);
            }
            self.peaks.push(peak);
        }
    }

    /// The most values of a kind that are live at once in a block, without those that live through all of it.
    #[inline]
    pub fn peak(&self, block: BlockNumber, class: Class) -> u32 {
        let mut peak = self.peaks[block as usize];
        *peak.of(class) as u32
    }

    /// The calls that a segment outlives. Its last instruction does not count: a call may well be its last use.
    #[inline]
    pub fn calls_across(&self, segment: &Segment) -> u32 {
        let last = segment.end.max(segment.start + 1) - 1;
        self.calls_before[last as usize] - self.calls_before[segment.start as usize]
    }

    #[inline]
    pub fn clobbered_in(&self, block: BlockNumber) -> RegSet {
        self.clobbers[block as usize]
    }

    fn gather_clobbers(&mut self, code: &Code, liveness: &Liveness) {
        self.clobbers.clear();
        let mut calls = liveness.calls.iter().rev().peekable();
        for block in &code.blocks {
            let mut clobbers = RegSet::EMPTY;
            while let Some(&call) = calls.next_if(|&&call| call < block.insts.end) {
                clobbers |= code.overwritten_by(code.constraint(code.inst(call)));
            }
            self.clobbers.push(clobbers);
        }
    }

    fn count_calls(&mut self, code: &Code, liveness: &Liveness) {
        self.calls_before.clear();
        for (count, &call) in (0..).zip(liveness.calls.iter().rev()) {
            self.calls_before.resize(call as usize + 1, count);
        }
        self.calls_before.resize(code.insts.len() + 1, liveness.calls.len() as u32);
    }

    fn count_changes(&mut self, code: &Code, liveness: &Liveness, values: &Values) {
        self.changes.clear();
        self.changes.resize(code.insts.len() + 1, Counts::default());
        for state in values {
            if state.life == Life::Local && state.last_use != NEVER {
                self.add_interval(state.class, state.start..state.last_use + 1);
            }
        }
        for segment in &liveness.segments {
            if !segment.is_live_through() {
                self.add_interval(values[segment.value].class, segment.start..segment.end);
            }
        }
    }

    #[inline]
    fn add_interval(&mut self, class: Class, positions: Range<Position>) {
        *self.changes[positions.start as usize].of(class) += 1;
        *self.changes[positions.end as usize].of(class) -= 1;
    }
}
