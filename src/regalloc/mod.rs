//! Register allocation by linear scan, with lifetime holes, interval splitting and phi coalescing.
//!
//! | step | where | gives |
//! |---|---|---|
//! | liveness | `liveness` | the next use of every operand, and the live intervals of values that cross blocks |
//! | coalescing | `coalesce` | webs: phis and arguments that can share a place |
//! | planning | `plan` | a home register in each loop for the webs that deserve one |
//! | the scan | `scan` | a register for every operand, and the moves, spills and reloads |
//! | spilling | `spills` | where each spilled value is stored, and its slot |
//! | checking | `check` | a proof that the result is right |
//!
//! Coalescing and planning only give advice. `-O0` leaves them out, and the scan is right without them.
//! Every threshold is in `tuning`.
//!
//! Words, beyond the textbook's:
//!
//! | word | meaning |
//! |---|---|
//! | value | a virtual register |
//! | position `p` | the moment just before instruction `p` |
//! | local, global | of a value: live within one block, or across blocks |
//! | segment | the part of a global value's live interval that lies in one block |
//! | web | global values, joined by phis and never live together, that are allocated as one |
//! | region | the whole function, or one of its loops |
//! | home | the register that the plan has for a web in a region |
//! | pin | an operand that must be in one particular register, as a call's argument must |
//! | choice | an operand of inline assembly, whose pins the scan may put in any of several registers |
//! | dirty | of a register: it holds the only copy of its value, so emptying it takes a store |
//! | frequency, weight | how often something runs, for each run of the function |
//!
//! Invariants:
//! - The input is in SSA form. Any block order, irreducible flow and critical edges are fine: an edge's moves are
//!   reported for that edge, and the emitter finds them a place.
//! - The moves that the allocator adds never change the flags.
//! - The time is linear in the size of the code, sorting aside, and buffers are reused from function to function.

mod allocation;
mod check;
mod choices;
mod coalesce;
mod code;
mod liveness;
mod parallel_moves;
mod plan;
mod registers;
mod scan;
mod spills;
mod tuning;
mod whereabouts;

use std::ops::Range;

pub use allocation::*;
pub use check::Fault;
pub use choices::Choice;
pub use code::*;
pub use registers::*;
pub use whereabouts::*;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Coalesce and plan before scanning.
    pub plans: bool,
    /// Fill in [`Allocation::stays`].
    pub records_stays: bool,
}

#[derive(Default)]
pub struct Allocator {
    /// The result of the last [`run`](Self::run).
    pub allocation: Allocation,
    values: liveness::Values,
    liveness: liveness::Liveness,
    coalescer: coalesce::Coalescer,
    planner: plan::Planner,
    plan: plan::Plan,
    parallel_moves: parallel_moves::ParallelMoves,
    boundaries: scan::Boundaries,
    spiller: spills::Spiller,
}

impl Allocator {
    /// Allocates registers for `code`, in which it may exchange the operands of instructions that commute.
    pub fn run(&mut self, code: &mut Code, options: Options) {
        let Allocator { allocation, values, liveness, coalescer, planner, plan, parallel_moves, boundaries, spiller } =
            self;
        allocation.clear(code);
        parallel_moves.prepare(code);
        boundaries.prepare(code);
        plan.clear();

        liveness.compute(code, values);
        // In a function of one block every value is local, so there is nothing to plan.
        if options.plans && code.blocks.len() > 1 {
            // After a `longjmp`, a value is read from its slot again, so no other may have shared that.
            if !code.returns_twice {
                coalescer.run(code, liveness, values);
            }
            planner.run(code, liveness, values, plan);
        }
        let scan = scan::Scan {
            code,
            liveness,
            plan,
            values,
            parallel_moves,
            boundaries,
            output: allocation,
            records_stays: options.records_stays,
            file: Default::default(),
            at: Default::default(),
        };
        scan.run();
        spiller.run(code, liveness, values, allocation);
        allocation.group_moves_by_block(code);
    }

    /// Checks the last allocation.
    pub fn check(&self, code: &Code) -> Result<(), Fault> {
        check::Checker { code, allocation: &self.allocation, liveness: &self.liveness, values: &self.values }.run()
    }

    /// The positions at which a value is live, in ascending order; none for a constant.
    pub fn live_ranges(&self, value: Value) -> Vec<Range<Position>> {
        let state = &self.values[value];
        let mut ranges: Vec<_> = self.liveness.segments_of(value).iter().map(|part| part.start..part.end).collect();
        if ranges.is_empty() && state.start <= state.last_use && state.last_use != NEVER {
            ranges.push(state.start..state.last_use + 1);
        }
        ranges.sort_unstable_by_key(|range| range.start);
        ranges
    }
}
