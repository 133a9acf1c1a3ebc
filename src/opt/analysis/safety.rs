//! Which of a loop's quads may run before it without adding a fault to a run that had none.

use super::{Aliases, Facts, Forest, Location, LoopId};
use crate::ir::*;

/// How many of a loop's first quads are looked at.
const MAX_SCANNED: usize = 400;
const MAX_SURE_ACCESSES: usize = 32;
/// How far below a byte that exists the rest of its record is trusted to start.
const LARGEST_RECORD: i32 = 256;

/// How sure a quad is to run once its loop has been entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Unsure,
    /// Only checks of indices and arithmetic come before it.
    UnlessChecksFail,
    Sure,
}

/// The start of a loop's first turn, up to the first point at which it may end.
pub struct Opening {
    /// The indices of the quads that every turn runs, in the order in which they run.
    pub quads: Vec<(usize, Certainty)>,
    /// Each with whether it is a store.
    sure_accesses: Vec<(Location, bool)>,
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
        let mut opening = Opening { quads: Vec::new(), sure_accesses: Vec::new(), lists: Vec::new() };
        let Some(latch) = forest.latch(id, flow) else { return opening };
        let (mut certainty, mut scanned) = (Certainty::Sure, 0);
        for &block in forest.blocks(id) {
            for (index, quad) in function.without_nops(function.blocks[block].range()).take(MAX_SCANNED - scanned) {
                if flow.dominates(block, latch) {
                    opening.add(function, aliases, index, certainty);
                }
                scanned += 1;
                if quad.op.is_check() && quad.op != Op::Check {
                    certainty = Certainty::UnlessChecksFail;
                } else if facts.may_stop(quad) || !quad.is_plain() {
                    return opening;
                }
            }
            if scanned == MAX_SCANNED
                || function.successors(block).any(|to| !forest.contains(id, to) || flow.closes_cycle(block, to))
            {
                break;
            }
        }
        opening
    }

    fn add(&mut self, function: &Function, aliases: &Aliases, index: usize, certainty: Certainty) {
        let quad = &function.quads[index];
        self.quads.push((index, certainty));
        if quad.address().is_some() && self.sure_accesses.len() + self.lists.len() < MAX_SURE_ACCESSES {
            let location = aliases.location(function, quad);
            if quad.alias.is_list_header() {
                self.lists.push(location.base);
            } else if certainty == Certainty::Sure {
                self.sure_accesses.push((location, quad.op == Op::Store));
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
        location.class.is_list_header() && self.lists.contains(&location.base)
            || self
                .sure_accesses
                .iter()
                .any(|(sure, _)| sure.covers(location) || sure.base == location.base && lies_below(sure))
    }

    /// Whether the loop is sure to write `location`.
    pub fn stores(&self, location: &Location) -> bool {
        location.class.is_list_header() && self.lists.contains(&location.base)
            || self.sure_accesses.iter().any(|(sure, is_store)| *is_store && sure.covers(location))
    }
}

/// Whether a pure quad cannot fault, whatever its variable operands.
pub fn is_harmless(function: &Function, quad: &Quad) -> bool {
    quad.op.is_pure() && (!quad.op.may_fault() || function.as_int(quad.arg2).is_some_and(|divisor| divisor > 0))
}
