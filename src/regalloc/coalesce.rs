//! Gathers each phi and its arguments into a web, as far as their live intervals do not overlap.
//!
//! A web gets one register and one spill slot, so the moves that its phis stand for cost nothing:
//!
//! ```text
//! i1 = phi(0, i2)        ecx = 0
//! i2 = i1 + 1       =>   ecx = ecx + 1
//! ```
//!
//! Had the loop read `i1` again after computing `i2`, the two would be live together, and would stay apart.
//!
//! Webs grow one at a time. Each starts from the most frequent move that is left, and takes in its neighbours, along
//! the most frequent move first.

use std::collections::BinaryHeap;

use super::liveness::{Life, Liveness, Segment, Values};
use super::*;

/// A move that disappears if `from` and `to` are in one web. The most frequent is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Affinity {
    /// The bits of a positive float, which sort as it does.
    frequency: u32,
    from: Value,
    to: Value,
}

/// The part of a block in which a web is not live. Each segment touches an end of its block, so this is one range.
#[derive(Clone, Copy, Default)]
struct Hole {
    /// The last web that had a segment in the block. Any other has the whole block as its hole.
    web: Value,
    start: Position,
    end: Position,
}

/// The number of attempts of a value that is in a web. It is above the limit, so the value is never offered again.
const TAKEN: u8 = u8::MAX;

#[derive(Default)]
pub struct Coalescer {
    /// Each in both directions, sorted by `from`.
    affinities: Vec<Affinity>,
    /// Where webs may start, the most frequent last.
    seeds: Vec<Affinity>,
    /// The affinities that lead out of the web that is growing.
    frontier: BinaryHeap<Affinity>,
    /// For each block.
    holes: Vec<Hole>,
    /// For each value, how many webs it has been offered to, or [`TAKEN`].
    attempts: Vec<u8>,
}

impl Coalescer {
    pub fn run(&mut self, code: &Code, liveness: &Liveness, values: &mut Values) {
        self.find_affinities(code, values);
        self.holes.clear();
        self.holes.resize(code.blocks.len(), Hole::default());
        self.attempts.clear();
        self.attempts.resize(values.len(), 0);
        while let Some(seed) = self.seeds.pop() {
            if self.attempts[seed.from.index()] != TAKEN {
                self.grow_web(seed.from, code, liveness, values);
            }
        }
    }

    fn find_affinities(&mut self, code: &Code, values: &Values) {
        self.affinities.clear();
        for edge in &code.edges {
            let is_critical = code.block(edge.from).outgoing.len() > 1;
            let cost = if is_critical { edge.frequency * tuning::EDGE_MOVE_FACTOR } else { edge.frequency };
            let frequency = cost.to_bits();
            for (phi, argument) in code.phi_arguments(edge) {
                let are_global = values[phi].life == Life::Global && values[argument].life == Life::Global;
                if are_global && values[phi].class == values[argument].class {
                    self.seeds.push(Affinity { frequency, from: phi, to: argument });
                    self.affinities.push(Affinity { frequency, from: phi, to: argument });
                    self.affinities.push(Affinity { frequency, from: argument, to: phi });
                }
            }
        }
        self.seeds.sort_unstable();
        self.affinities.sort_unstable_by_key(|affinity| affinity.from);
    }

    /// Makes the web that is named after its first member.
    fn grow_web(&mut self, web: Value, code: &Code, liveness: &Liveness, values: &mut Values) {
        self.add(code, web, web, liveness.segments_of(web));
        while let Some(Affinity { to: value, .. }) = self.frontier.pop() {
            if self.attempts[value.index()] >= tuning::MAX_COALESCING_ATTEMPTS {
                continue;
            }
            self.attempts[value.index()] += 1;
            let segments = liveness.segments_of(value);
            if segments.iter().all(|segment| self.fits(web, segment)) {
                values[value].web = web;
                self.add(code, web, value, segments);
            }
        }
    }

    fn fits(&self, web: Value, segment: &Segment) -> bool {
        let hole = self.holes[segment.block as usize];
        hole.web != web || hole.start <= segment.start && segment.end <= hole.end
    }

    /// Takes a value into a web: the web's holes shrink, and the value's neighbours are put up for joining.
    fn add(&mut self, code: &Code, web: Value, value: Value, segments: &[Segment]) {
        self.attempts[value.index()] = TAKEN;
        for segment in segments {
            let insts = &code.block(segment.block).insts;
            let hole = &mut self.holes[segment.block as usize];
            if hole.web != web {
                *hole = Hole { web, start: insts.start, end: insts.end };
            }
            if segment.start == insts.start {
                hole.start = segment.end;
            } else {
                hole.end = segment.start;
            }
        }
        let first = self.affinities.partition_point(|affinity| affinity.from < value);
        for &affinity in &self.affinities[first..] {
            if affinity.from != value {
                break;
            }
            if self.attempts[affinity.to.index()] < tuning::MAX_COALESCING_ATTEMPTS {
                self.frontier.push(affinity);
            }
        }
    }
}
