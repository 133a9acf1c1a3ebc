//! Which of a loop's quads may run before it without adding a fault to a run that had none.
//!
//! Assumes that a pointer to a record points to all of it: if `p->y` can be read, so can `p->x`, which lies before it.

use super::{Aliases, Facts, Forest, Location, LoopId};
use crate::ir::*;
use crate::opt::tuning::opening::*;

/// How far below a byte that exists the rest of its record is trusted to start.
const LARGEST_RECORD: i32 = 256;

struct Access {
    location: Location,
    is_store: bool,
}

/// The start of a loop's first turn, up to the first point at which it may end.
pub struct Opening {
    /// The indices of the quads that are sure to run once the loop has been entered, sorted.
    sure_quads: Vec<usize>,
    sure_accesses: Vec<Access>,
    /// The lists whose headers are read unless a check fails.
    lists: Vec<Operand>,
}

impl Opening {
    pub fn new(
        function: &Function,
        flow: &Flow,
        forest: &Forest,
        id: LoopId,
        aliases: &Aliases,
        facts: &Facts,
    ) -> Opening {
        let mut opening = Opening { sure_quads: Vec::new(), sure_accesses: Vec::new(), lists: Vec::new() };
        let Some(latch) = forest.latch(id, flow) else { return opening };
        let (mut is_after_check, mut scanned) = (false, 0);
        'blocks: for &block in forest.blocks(id) {
            for (index, quad) in function.without_nops(function.blocks[block].range()).take(MAX_SCANNED - scanned) {
                if flow.dominates(block, latch) {
                    opening.add(function, aliases, index, is_after_check);
                }
                scanned += 1;
                if quad.op.is_check() && quad.op != Op::Check {
                    is_after_check = true;
                } else if facts.may_stop(quad) || !quad.is_plain() {
                    break 'blocks;
                }
            }
            if scanned == MAX_SCANNED
                || function.successors(block).any(|to| !forest.contains(id, to) || flow.closes_cycle(block, to))
            {
                break;
            }
        }
        opening.sure_quads.sort_unstable();
        opening
    }

    pub fn is_sure(&self, index: usize) -> bool {
        self.sure_quads.binary_search(&index).is_ok()
    }

    fn add(&mut self, function: &Function, aliases: &Aliases, index: usize, is_after_check: bool) {
        let quad = &function.quads[index];
        if !is_after_check {
            self.sure_quads.push(index);
        }
        if quad.address().is_some() && self.sure_accesses.len() + self.lists.len() < MAX_SURE_ACCESSES {
            let location = aliases.location(function, quad);
            if quad.accesses_header() {
                self.lists.push(location.base);
            } else if !is_after_check {
                self.sure_accesses.push(Access { location, is_store: quad.op == Op::Store });
            }
        }
    }

    /// Whether `location`, whose base is known before the loop, can be loaded there. `is_record` says that the base
    /// is the start of something, rather than the result of indexing.
    pub fn can_load(&self, location: &Location, is_record: bool) -> bool {
        let lies_below = |sure: &Location| {
            is_record
                && (0..sure.offset).contains(&location.offset)
                && sure.offset < LARGEST_RECORD
                && location.size <= (sure.offset - location.offset) as u32
        };
        location.is_header && self.lists.contains(&location.base)
            || self.sure_accesses.iter().any(|Access { location: sure, .. }| {
                sure.covers(location) || sure.base == location.base && lies_below(sure)
            })
    }

    /// Whether the loop is sure to write `location`.
    pub fn stores(&self, location: &Location) -> bool {
        location.is_header && self.lists.contains(&location.base)
            || self.sure_accesses.iter().any(|sure| sure.is_store && sure.location.covers(location))
    }
}

/// Whether a pure quad cannot fault, whatever its variable operands.
pub fn is_harmless(function: &Function, quad: &Quad) -> bool {
    quad.op.is_pure() && (!quad.op.may_fault() || function.as_int(quad.arg2).is_some_and(|divisor| divisor > 0))
}
