//! Register allocation by linear scan, with lifetime holes, interval splitting and phi coalescing.
//!
//! | step | file | gives |
//! |---|---|---|
//! | liveness | `liveness` | the next use of every operand, and the live intervals of values that cross blocks |
//! | coalescing | `coalesce` | webs: phis and arguments that can share a place |
//! | planning | `regions`, `plan` | a home register in each loop for the webs that deserve one |
//! | the scan | `scan`, `edges`, `moves` | a register for every operand, and the moves, spills and reloads |
//! | spilling | `spills` | where each spilled value is stored, and its slot |
//! | checking | `check` | a proof that the result is right |
//!
//! Coalescing and planning only give advice. `-O0` leaves them out, and the scan is right without them.
//!
//! Invariants:
//! - The input is in SSA form. Any block order, irreducible flow and critical edges are fine: an edge's moves are
//!   reported for that edge, and the emitter finds them a place.
//! - The moves that the allocator adds never change the flags.
//! - The time is linear in the size of the code, sorting aside, and buffers are reused from function to function.

mod allocation;
mod check;
mod coalesce;
mod code;
mod edges;
mod liveness;
mod moves;
mod plan;
mod regions;
mod scan;
mod spills;

use std::ops::Range;

pub use allocation::*;
pub use check::Fault;
pub use code::*;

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
    plan: plan::Plan,
    shuffler: moves::Shuffler,
    boundaries: edges::Boundaries,
    spiller: spills::Spiller,
}

impl Allocator {
    /// Allocates registers for `code`, in which it may exchange the operands of instructions that commute.
    pub fn run(&mut self, code: &mut Code, options: Options) {
        let Allocator { allocation, values, liveness, coalescer, plan, shuffler, boundaries, spiller } = self;
        allocation.clear(code);
        shuffler.prepare(code);
        boundaries.prepare(code);
        liveness.compute(code, values);
        plan.clear();
        if options.plans && code.blocks.len() > 1 {
            if !code.returns_twice {
                coalescer.run(code, liveness, values);
            }
            plan.make(code, liveness, values);
        }
        let mut scan = scan::Scan {
            code,
            liveness,
            plan,
            values,
            shuffler,
            boundaries,
            output: allocation,
            records_stays: options.records_stays,
            file: Default::default(),
            at: Default::default(),
        };
        scan.run();
        scan.resolve_edges();
        allocation.saved = scan.file.touched & code.callee_saved;
        spiller.run(code, liveness, values, allocation);
    }

    /// Checks the last allocation.
    pub fn check(&self, code: &Code) -> Result<(), Fault> {
        check::Checker { code, allocation: &self.allocation, liveness: &self.liveness, values: &self.values }.run()
    }

    /// The positions at which a value is live, in ascending order; none for a constant.
    /// Position `p` is the moment just before instruction `p`.
    pub fn live_ranges(&self, value: Value) -> Vec<Range<u32>> {
        let state = &self.values[value];
        let mut ranges: Vec<_> = self.liveness.segments_of(value).iter().map(|part| part.start..part.end).collect();
        if ranges.is_empty() && state.start <= state.last_use && state.last_use != liveness::NEVER {
            ranges.push(state.start..state.last_use + 1);
        }
        ranges.sort_unstable_by_key(|range| range.start);
        ranges
    }
}
