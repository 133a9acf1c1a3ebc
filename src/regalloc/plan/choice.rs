//! Chooses one candidate's home: first the registers that would pay, then the best of those.
//!
//! Take a web of weight 20 that is never written, in a block that runs 10 times and makes one call:
//!
//! ```text
//! in memory                     20 accesses
//! in a caller-saved register    10, to load it again after each call
//! in a callee-saved register    none, but a push and a pop unless the function saves that register anyway
//! ```

use super::*;

/// What stands in the way of keeping something in one register.
pub struct Obstacles {
    class: Class,
    /// The registers that are not reserved anywhere that it is live.
    pub free: RegSet,
    /// How often a call would evict it from a caller-saved register.
    calls: f32,
    /// The registers that those calls change, rare ones aside.
    clobbered: RegSet,
    /// How often local values would evict it from any register.
    crowding: f32,
}

impl Obstacles {
    pub fn none(code: &Code, class: Class) -> Obstacles {
        Obstacles {
            class,
            free: code.allocatable & class.registers(),
            calls: 0.0,
            clobbered: RegSet::EMPTY,
            crowding: 0.0,
        }
    }
}

/// The registers that the region's webs wish for.
#[derive(Clone, Copy, Default)]
pub struct Wishes {
    of_used_webs: RegSet,
    of_idle_webs: RegSet,
}

impl Wishes {
    pub fn add(&mut self, candidate: &Candidate) {
        if candidate.rank == Rank::Used {
            self.of_used_webs |= candidate.wish.into();
        } else {
            self.of_idle_webs |= candidate.wish.into();
        }
    }
}

impl RegionPlanner<'_> {
    /// Adds what one segment meets.
    #[inline]
    pub fn add_obstacles(&self, obstacles: &mut Obstacles, segment: &Segment) {
        let BlockWeight { weight, is_own } = self.weights[segment.block as usize];
        let calls = self.pressure.calls_across(segment).min(tuning::MAX_CALLS_COUNTED) as f32 * weight;
        obstacles.calls += calls;
        if calls > 0.0 && calls * tuning::ENTRIES_PER_RARE_CALL > self.region.entries {
            obstacles.clobbered |= self.pressure.clobbered_in(segment.block);
        }
        if !segment.is_live_through() {
            obstacles.free -= self.plan.reserved(segment.block, segment.start..segment.end);
            return;
        }
        let block = &self.plan.blocks[segment.block as usize];
        obstacles.free -= block.throughout | block.in_part;
        // The block's other values must fit in what is left at their peak. An inner loop sees to that for itself.
        let registers = self.code.allocatable & obstacles.class.registers();
        let needed = (block.throughout & registers).len() + self.pressure.peak(segment.block, obstacles.class);
        if is_own && needed >= registers.len() {
            obstacles.crowding += weight;
        }
    }

    /// The best free register, or `None` if memory is cheaper.
    pub fn choose_home(&self, candidate: &Candidate, obstacles: &Obstacles, wishes: Wishes) -> Option<Reg> {
        let eviction_cost = if candidate.is_written { tuning::CHANGING_EVICTION_COST } else { tuning::EVICTION_COST };
        let gain = candidate.weight - obstacles.crowding * eviction_cost;
        let call_cost = obstacles.calls * eviction_cost;

        // A caller-saved register pays if the calls take back less than it gains.
        let caller_saved = if call_cost < gain { obstacles.free - self.code.callee_saved } else { RegSet::EMPTY };
        // One that the callees are known to leave alone is as safe as a callee-saved one, and needs no push.
        let is_spared = gain > 0.0 && !obstacles.clobbered.is_empty();
        let spared =
            if is_spared { obstacles.free - self.code.callee_saved - obstacles.clobbered } else { RegSet::EMPTY };
        // A callee-saved one that is new to the function must beat the next best place by its push and pop.
        let advantage = if caller_saved.is_empty() { gain } else { call_cost };
        let affordable = if advantage >= tuning::CALLEE_SAVED_COST { self.code.callee_saved } else { self.plan.saved };
        let callee_saved = if gain > 0.0 { obstacles.free & affordable } else { RegSet::EMPTY };

        // Each preference narrows the choice, unless it would leave nothing. So the weightiest reasons come first.
        let mut choice = caller_saved | callee_saved | spared;
        if call_cost > self.region.entries / tuning::ENTRIES_PER_RARE_CALL {
            choice = choice.prefer(callee_saved | spared); // Saves a load after each call.
        }
        choice = choice.prefer(candidate.wish.into()); // Saves a move at the region's edge, or at a pin.
        choice = choice.prefer(!wishes.of_used_webs); // Saves another web that move.
        choice = choice.prefer(self.candidates.home_of(candidate.partner).into()); // Saves a two-address copy.
        choice = choice.prefer(!wishes.of_idle_webs); // Lets an idle web stay, which saves only once for each entry.
        choice = choice.prefer(caller_saved | spared); // Leaves the callee-saved registers for what lives across calls.
        choice = choice.prefer(self.plan.saved); // Adds no push and pop.
        choice = choice.prefer(!self.code.often_pinned); // Is less likely to be in an instruction's way.
        choice.first()
    }
}
