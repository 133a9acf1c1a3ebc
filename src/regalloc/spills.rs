//! Decides where spilled values are stored, and lays out their slots.
//!
//! The scan stores a value wherever it loses its register. A value never changes, so one store at its definition
//! does as well; whichever runs less often is kept. Slots are then shared by webs that are never live together.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::liveness::{Life, Liveness, NEVER, Values};
use super::*;

#[derive(Default)]
pub struct Spiller {
    /// For each value, how often the scan's stores of it run; infinite once it is stored at its definition.
    costs: Vec<f32>,
    /// For each web, the first and last position at which its slot matters.
    extents: Vec<(u32, u32)>,
    webs: Vec<Value>,
    kept: Vec<Move>,
}

const SIZES: [u32; 3] = [32, 16, 8];

impl Spiller {
    pub fn run(&mut self, code: &Code, liveness: &Liveness, values: &Values, output: &mut Allocation) {
        let mut moves = output.moves.iter().map(|(_, step)| step).chain(&output.path_moves);
        let is_any_spilled = moves.any(|step| matches!(step.to, Location::Slot(_)))
            || values.iter().any(|state| state.life == Life::Untraced);
        if is_any_spilled {
            self.place_stores(code, values, output);
            self.find_webs(output);
            self.measure_extents(code, liveness, values);
            self.lay_out(values, output);
        }
        let mut next = 0;
        for start in code.blocks.iter().map(|block| block.insts.start).chain([NEVER]) {
            next += output.moves[next..].iter().take_while(|&&(position, _)| position < start).count();
            output.block_starts.push(next as u32);
        }
    }

    fn place_stores(&mut self, code: &Code, values: &Values, output: &mut Allocation) {
        self.costs.clear();
        self.costs.resize(values.len(), 0.0);
        for &(position, step) in output.moves.iter().filter(|(_, step)| step.spills.is_some()) {
            self.costs[step.spills.index()] += code.block_of(position).frequency;
        }
        for (number, edge) in (0..).zip(&code.edges) {
            // A store on an edge may cost a jump too.
            output.moves_on(number).iter().for_each(|step| self.costs[step.spills.index()] += 1.5 * edge.frequency);
        }
        self.costs[Value::NONE.index()] = 0.0;
        let scanned = output.moves.len();
        for ((value, state), cost) in values.iter_enumerated().zip(&mut self.costs) {
            if state.life == Life::Untraced || *cost > 0.0 && *cost >= 0.99 * code.block_of(state.start).frequency {
                *cost = f32::INFINITY;
                let store = |reg| Move::new(Location::Register(reg), Location::Slot(values[value].web), state.class);
                output.moves.extend(state.first_reg.map(|reg| (state.start, store(reg))));
            }
        }
        // The new stores go before the scan's moves at the same position, which may take their registers.
        output.moves.rotate_left(scanned);
        let is_kept = |step: &Move| self.costs[step.spills.index()].is_finite();
        output.moves.retain(|(_, step)| is_kept(step));
        output.moves.sort_by_key(|&(position, _)| position);
        self.kept.clear();
        for range in output.edge_moves.iter_mut().chain(&mut output.exit_moves) {
            let start = self.kept.len() as u32;
            self.kept.extend(span(&output.path_moves, range).iter().filter(|step| is_kept(step)));
            *range = start..self.kept.len() as u32;
        }
        std::mem::swap(&mut output.path_moves, &mut self.kept);
    }

    /// Lists the webs whose slots the code mentions.
    fn find_webs(&mut self, output: &Allocation) {
        self.webs.clear();
        for step in output.moves.iter().map(|(_, step)| step).chain(&output.path_moves) {
            for location in [step.from, step.to] {
                if let Location::Slot(web) = location {
                    self.webs.push(web);
                }
            }
        }
        self.webs.sort_unstable();
        self.webs.dedup();
    }

    fn measure_extents(&mut self, code: &Code, liveness: &Liveness, values: &Values) {
        self.extents.clear();
        self.extents.extend(values.iter().map(|state| match state.life {
            _ if code.returns_twice || state.start == NEVER => (0, NEVER),
            Life::Local => (state.start, state.last_use),
            Life::Global => (state.start, state.start),
            Life::Untraced | Life::Constant => (0, NEVER),
        }));
        let mut cover = |value: Value, Range { start, end }| {
            let extent = &mut self.extents[values[value].web.index()];
            *extent = (extent.0.min(start), extent.1.max(end));
        };
        for segment in &liveness.segments {
            cover(segment.value, segment.start..segment.end);
        }
        for edge in &code.edges {
            let end = code.blocks[edge.from as usize].insts.end;
            code.phi_arguments(edge).for_each(|(phi, _)| cover(phi, end - 1..end));
        }
    }

    /// A linear scan of its own, for each size of slot.
    fn lay_out(&mut self, values: &Values, output: &mut Allocation) {
        output.offsets.resize(values.len(), u32::MAX);
        self.webs.sort_unstable_by_key(|&web| (self.extents[web.index()].0, web));
        for size in SIZES {
            let mut slots: BinaryHeap<Reverse<(u32, u32)>> = BinaryHeap::new();
            for &web in self.webs.iter().filter(|&&web| values[web].class.size() == size) {
                let (start, end) = self.extents[web.index()];
                let offset = match slots.peek() {
                    Some(&Reverse((free_after, offset))) if free_after < start => {
                        slots.pop();
                        offset
                    }
                    _ => {
                        output.spill_size += size;
                        output.spill_size - size
                    }
                };
                slots.push(Reverse((end, offset)));
                output.offsets[web] = offset;
            }
        }
        for (value, state) in values.iter_enumerated() {
            output.offsets[value] = output.offsets[state.web];
        }
    }
}
