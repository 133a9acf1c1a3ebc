//! Decides where spilled values are stored, and lays out their slots.
//!
//! The scan stores a value wherever it loses its register. A value never changes, so one store at its definition
//! does as well, and whichever runs less often is kept:
//!
//! ```text
//! x = ...                  x = ...; store x
//! loop:                    loop:
//!     store x        =>        call f
//!     call f                   load x
//!     load x
//! ```
//!
//! Had the call been on a rare path, the store would have stayed there. Slots are then shared by webs that are never
//! live together.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::liveness::{Life, Liveness, ValueState, Values};
use super::*;

#[derive(Default)]
pub struct Spiller {
    /// For each value, how often the scan's stores of it run.
    store_costs: Vec<f32>,
    is_stored_at_definition: Vec<bool>,
    /// For each web.
    extents: Vec<Extent>,
    /// The webs that need slots.
    webs: Vec<Value>,
    kept_moves: Vec<Move>,
}

/// The first and last position at which a slot matters.
#[derive(Clone, Copy)]
struct Extent {
    first: Position,
    last: Position,
}

impl Extent {
    const WHOLE_FUNCTION: Extent = Extent { first: 0, last: NEVER };

    fn cover(&mut self, first: Position, last: Position) {
        (self.first, self.last) = (self.first.min(first), self.last.max(last));
    }
}

/// A slot that has been given out. The one that is free soonest is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TakenSlot {
    until: Position,
    offset: u32,
}

/// The largest come first, so that every slot is aligned without padding.
const SLOT_SIZES: [u32; 3] = [32, 16, 8];

impl Spiller {
    pub fn run(&mut self, code: &Code, liveness: &Liveness, values: &Values, output: &mut Allocation) {
        let is_any_spilled = all_moves(output).any(|step| matches!(step.to, Location::Slot(_)))
            || values.iter().any(|state| state.life == Life::Untraced);
        if !is_any_spilled {
            return;
        }
        self.count_stores(code, values, output);
        self.store_at_definitions(code, values, output);
        self.drop_replaced_stores(output);
        self.find_webs(output);
        self.measure_extents(code, liveness, values);
        self.lay_out(values, output);
    }

    fn count_stores(&mut self, code: &Code, values: &Values, output: &Allocation) {
        self.store_costs.clear();
        self.store_costs.resize(values.len(), 0.0);
        for &PlacedMove { position, step } in &output.moves {
            if step.spills.is_some() {
                self.store_costs[step.spills.index()] += code.block_of(position).frequency;
            }
        }
        for (number, edge) in (0..).zip(&code.edges) {
            for step in output.moves_on(number) {
                if step.spills.is_some() {
                    self.store_costs[step.spills.index()] += tuning::EDGE_MOVE_FACTOR * edge.frequency;
                }
            }
        }
    }

    fn store_at_definitions(&mut self, code: &Code, values: &Values, output: &mut Allocation) {
        self.is_stored_at_definition.clear();
        self.is_stored_at_definition.resize(values.len(), false);
        let scanned = output.moves.len();
        for (value, state) in values.iter_enumerated() {
            let cost = self.store_costs[value.index()];
            let is_cheaper =
                cost > 0.0 && cost >= tuning::STORE_AT_DEFINITION_SHARE * code.block_of(state.start).frequency;
            if !is_cheaper && state.life != Life::Untraced {
                continue;
            }
            self.is_stored_at_definition[value.index()] = true;
            // A phi that has no register is stored by the moves on its edges.
            if let Some(reg) = state.first_reg {
                let step = Move::new(Location::Register(reg), Location::Slot(state.web), state.class);
                output.moves.push(PlacedMove { position: state.start, step });
            }
        }
        // The new stores go before the scan's moves at the same position, which may take their registers.
        output.moves.rotate_left(scanned);
    }

    fn drop_replaced_stores(&mut self, output: &mut Allocation) {
        let is_kept = |step: &Move| !self.is_stored_at_definition[step.spills.index()];
        output.moves.retain(|placed| is_kept(&placed.step));
        output.moves.sort_by_key(|placed| placed.position);
        self.kept_moves.clear();
        for range in output.edge_moves.iter_mut().chain(&mut output.exit_moves) {
            let start = self.kept_moves.len() as u32;
            self.kept_moves.extend(span(&output.path_moves, range).iter().filter(|step| is_kept(step)));
            *range = start..self.kept_moves.len() as u32;
        }
        std::mem::swap(&mut output.path_moves, &mut self.kept_moves);
    }

    /// Lists the webs whose slots the code mentions.
    fn find_webs(&mut self, output: &Allocation) {
        self.webs.clear();
        for step in all_moves(output) {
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
        self.extents.extend(values.iter().map(|state| own_extent(code, state)));
        for segment in &liveness.segments {
            self.extents[values[segment.value].web.index()].cover(segment.start, segment.end);
        }
        // A phi's slot may be written as control leaves a predecessor, before the phi is live.
        for edge in &code.edges {
            let end = code.block(edge.from).insts.end;
            for (phi, _) in code.phi_arguments(edge) {
                self.extents[values[phi].web.index()].cover(end - 1, end);
            }
        }
    }

    /// A linear scan of its own, for each size of slot.
    fn lay_out(&mut self, values: &Values, output: &mut Allocation) {
        output.offsets.resize(values.len(), NO_SLOT);
        self.webs.sort_unstable_by_key(|&web| (self.extents[web.index()].first, web));
        for size in SLOT_SIZES {
            let mut taken: BinaryHeap<Reverse<TakenSlot>> = BinaryHeap::new();
            for &web in self.webs.iter().filter(|&&web| values[web].class.size() == size) {
                let extent = self.extents[web.index()];
                let mut offset = output.spill_size;
                if let Some(&Reverse(soonest)) = taken.peek()
                    && soonest.until < extent.first
                {
                    taken.pop();
                    offset = soonest.offset;
                } else {
                    output.spill_size += size;
                }
                taken.push(Reverse(TakenSlot { until: extent.last, offset }));
                output.offsets[web] = offset;
            }
        }
        for (value, state) in values.iter_enumerated() {
            output.offsets[value] = output.offsets[state.web];
        }
    }
}

fn all_moves(output: &Allocation) -> impl Iterator<Item = &Move> {
    output.moves.iter().map(|placed| &placed.step).chain(&output.path_moves)
}

/// A value's extent, apart from its segments.
fn own_extent(code: &Code, state: &ValueState) -> Extent {
    // What nothing defines is a slot that the parallel moves keep for themselves.
    if code.returns_twice || state.start == NEVER {
        return Extent::WHOLE_FUNCTION;
    }
    match state.life {
        Life::Local => Extent { first: state.start, last: state.last_use },
        Life::Global => Extent { first: state.start, last: state.start },
        Life::Untraced | Life::Constant => Extent::WHOLE_FUNCTION,
    }
}
