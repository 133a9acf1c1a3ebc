//! Decides which webs deserve a register, and which register, before the scan meets them.
//!
//! A scan alone would give registers to whatever comes first, even if a hot loop further on needs them more. So each
//! region is planned ahead: its webs take registers by falling weight, and leave their lifetime holes for others
//! (Chow and Hennessy, 1990). Regions are planned from the outside in. Each loop starts afresh, but a web keeps its
//! outer register where it can, so intervals are split only at the edges of loops (Callahan and Koblenz, 1991).
//!
//! For each region:
//! 1. `candidates` weighs the webs and constants that are there: what would each cost if it stayed in memory?
//! 2. They are ranked: the webs that the region uses, then its constants, then the idle webs that only pass through.
//! 3. Each in turn finds the registers that are still free wherever it is live, and `choice` picks one or none.
//!
//! ```text
//! for (i = 0; i < n; i++)        The loop is entered once and turns 10 times, with one call on each turn.
//!     sum += f(i);               Say that three callee-saved registers are left.
//! return sum + k;
//!
//! web   weight in the loop   cost of the calls   home in the loop
//! i     40, from four uses   15                  callee-saved, so the calls cost nothing
//! sum   20                   15                  callee-saved
//! n     10                   10                  callee-saved
//! k     idle                 10                  none: it is stored before the loop and loaded after it
//! ```
//!
//! With one register fewer, `n` would have no home either. The others do not outlast a call, and loading `n` after
//! each call saves nothing over reading it from memory.
//!
//! A home is only advice. The scan may still take the register away for a while, around a call or where local values
//! crowd in; the plan only counts what that will cost.

mod candidates;
mod choice;
mod pressure;
mod regions;

use std::ops::Range;

use self::candidates::{Candidate, Candidates, Rank};
use self::choice::{Obstacles, Wishes};
use self::pressure::Pressure;
use self::regions::{BlockWeight, Region};
use super::liveness::{Hint, Liveness, Segment, Values};
use super::*;

/// What the plan has reserved. The homes themselves are in the [`Segment`]s.
#[derive(Default)]
pub struct Plan {
    /// Empty if there is no plan.
    blocks: Vec<BlockPlan>,
    /// For each position, the registers that are reserved there but not throughout its block.
    positions: Vec<RegSet>,
    /// The constants that are kept in registers through a loop, with their homes.
    constants: Vec<Pin>,
    /// The callee-saved registers that the plan uses. Their pushes and pops are paid for, so further use is free.
    pub saved: RegSet,
}

#[derive(Clone, Default)]
struct BlockPlan {
    /// The registers that are reserved in all of the block.
    throughout: RegSet,
    /// Those that are reserved in some part of it.
    in_part: RegSet,
    /// A range of [`Plan::constants`].
    constants: Range<u32>,
}

impl Plan {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.constants.clear();
        self.saved = RegSet::EMPTY;
    }

    #[inline]
    pub fn exists(&self) -> bool {
        !self.blocks.is_empty()
    }

    /// The registers that are reserved at any of these positions of a block.
    #[inline]
    pub fn reserved(&self, block: BlockNumber, positions: Range<Position>) -> RegSet {
        let Some(plan) = self.blocks.get(block as usize) else { return RegSet::EMPTY };
        if positions.len() > tuning::MAX_EXACT_RANGE {
            return plan.throughout | plan.in_part;
        }
        let mut reserved = plan.throughout;
        for &here in span(&self.positions, &positions) {
            reserved |= here;
        }
        reserved
    }

    #[inline]
    pub fn constants_in(&self, block: BlockNumber) -> &[Pin] {
        self.blocks.get(block as usize).map_or(&[], |plan| span(&self.constants, &plan.constants))
    }

    #[inline]
    fn reserve(&mut self, registers: RegSet, block: BlockNumber, positions: Range<Position>) {
        self.blocks[block as usize].in_part |= registers;
        for here in &mut self.positions[positions.start as usize..positions.end as usize] {
            *here |= registers;
        }
    }

    /// Forgets what the region around this one reserved in it.
    fn release(&mut self, code: &Code, region: &Region) {
        for block in region.blocks.clone() {
            let Range { start, end } = code.block(block).insts;
            self.blocks[block as usize] = BlockPlan::default();
            self.positions[start as usize..end as usize].fill(RegSet::EMPTY);
        }
    }
}

/// The planner's tables, kept from function to function for their memory.
#[derive(Default)]
pub struct Planner {
    regions: Vec<Region>,
    /// For each block of the current region.
    weights: Vec<BlockWeight>,
    pressure: Pressure,
    candidates: Candidates,
    ranking: Vec<u32>,
}

impl Planner {
    /// Sets the home of every segment, and fills in `plan`.
    pub fn run(&mut self, code: &Code, liveness: &mut Liveness, values: &Values, plan: &mut Plan) {
        let Planner { regions, weights, pressure, candidates, ranking } = self;
        plan.blocks.resize(code.blocks.len(), BlockPlan::default());
        plan.positions.resize(code.insts.len() + 1, RegSet::EMPTY);
        weights.resize(code.blocks.len(), BlockWeight::default());
        candidates.prepare(values);
        pressure.measure(code, liveness, values);
        regions::find(code, regions);
        for (number, region) in regions.iter().enumerate() {
            regions::weigh_blocks(code, region, &regions[number + 1..], weights);
            plan.release(code, region);
            let mut planner = RegionPlanner { code, liveness, values, region, weights, pressure, candidates, plan };
            planner.gather_candidates();
            planner.rank_candidates(ranking);
            planner.place_candidates(ranking);
            candidates.clear();
        }
    }
}

/// Plans one region.
struct RegionPlanner<'a> {
    code: &'a Code,
    liveness: &'a mut Liveness,
    values: &'a Values,
    region: &'a Region,
    weights: &'a [BlockWeight],
    pressure: &'a Pressure,
    candidates: &'a mut Candidates,
    plan: &'a mut Plan,
}

impl RegionPlanner<'_> {
    fn place_candidates(&mut self, ranking: &[u32]) {
        // Those that go first try to leave the later ones the registers that they wish for.
        let mut wishes = Wishes::default();
        for &number in ranking {
            wishes.add(&self.candidates[number]);
        }
        let first_constant = self.plan.constants.len() as u32;
        let mut constants_tried = 0;
        for &number in ranking {
            if self.candidates[number].rank != Rank::Constant {
                self.place_web(number, wishes);
            } else if constants_tried < Reg::COUNT {
                // Each try looks at every block of the region, and no more than these could succeed.
                constants_tried += 1;
                self.place_constant(self.candidates[number], wishes);
            }
        }
        for block in self.region.blocks.clone() {
            self.plan.blocks[block as usize].constants = first_constant..self.plan.constants.len() as u32;
        }
    }

    fn place_web(&mut self, number: u32, wishes: Wishes) {
        let mut web = self.candidates[number];
        let mut obstacles = Obstacles::none(self.code, self.values[web.value].class);
        if web.rank == Rank::Idle {
            // It stays where it is or goes to memory. Moving it aside would only push others out of their places.
            obstacles.free = obstacles.free & web.wish.into();
        }
        for segment in self.candidates.segments_of(&web) {
            if obstacles.free.is_empty() {
                return;
            }
            self.add_obstacles(&mut obstacles, &self.liveness.segments[segment]);
        }
        if let (None, Hint::Register(reg)) = (web.wish, self.values[web.value].hint) {
            web.wish = Some(reg);
        }
        let Some(home) = self.choose_home(&web, &obstacles, wishes) else { return };

        self.candidates[number].home = Some(home);
        self.plan.saved |= self.code.callee_saved & home.into();
        for segment in self.candidates.segments_of(&web) {
            let segment = &mut self.liveness.segments[segment];
            segment.home = Some(home);
            segment.is_steady = !web.is_written;
            if segment.is_live_through() {
                self.plan.blocks[segment.block as usize].throughout |= home.into();
            } else {
                self.plan.reserve(home.into(), segment.block, segment.start..segment.end);
            }
        }
    }

    /// A constant that has a home is made on the way into the loop, and is live in all of it.
    fn place_constant(&mut self, mut constant: Candidate, wishes: Wishes) {
        let mut obstacles = Obstacles::none(self.code, self.values[constant.value].class);
        for block in self.region.blocks.clone() {
            self.add_obstacles(&mut obstacles, &Segment::throughout(self.code, block, constant.value));
        }
        constant.weight = (constant.weight - self.region.entries) / tuning::CONSTANTS_PER_ACCESS;
        let Some(home) = self.choose_home(&constant, &obstacles, wishes) else { return };

        self.plan.constants.push(Pin::new(constant.value, home));
        self.plan.saved |= self.code.callee_saved & home.into();
        for block in self.region.blocks.clone() {
            self.plan.blocks[block as usize].throughout |= home.into();
        }
    }
}
