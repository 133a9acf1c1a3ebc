//! Gathers each phi and its arguments into a web, as far as their live intervals do not overlap.
//!
//! A web gets one register and one spill slot, so the moves that its phis stand for cost nothing:
//!
//! ```text
//! i1 = phi(0, i2)        ecx = 0
//! i2 = i1 + 1       =>   ecx = ecx + 1
//! ```
//!
//! Webs grow one at a time, along the most frequent edge first.

use std::collections::BinaryHeap;

use super::liveness::{Life, Liveness, Segment, Values};
use super::*;

/// A move that disappears if `from` and `to` are in one web.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Affinity {
    /// The bits of a positive float, which sort as it does.
    frequency: u32,
    from: Value,
    to: Value,
}

/// The part of a block that a web leaves free. Segments touch the ends of their block, so it is one range.
#[derive(Clone, Copy, Default)]
struct Hole {
    web: Value,
    start: u32,
    end: u32,
}

/// A value that this many webs have turned down stays alone, which keeps the time linear.
const MAX_ATTEMPTS: u8 = 4;
const TAKEN: u8 = u8::MAX;

#[derive(Default)]
pub struct Coalescer {
    /// Each in both directions, sorted by `from`.
    affinities: Vec<Affinity>,
    seeds: Vec<Affinity>,
    frontier: BinaryHeap<Affinity>,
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
        while let Some(Affinity { from: web, .. }) = self.seeds.pop() {
            if self.attempts[web.index()] == TAKEN {
                continue;
            }
            self.add(code, web, web, liveness.segments_of(web));
            while let Some(Affinity { to: value, .. }) = self.frontier.pop() {
                if self.attempts[value.index()] >= MAX_ATTEMPTS {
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
    }

    fn find_affinities(&mut self, code: &Code, values: &Values) {
        self.affinities.clear();
        for edge in &code.edges {
            // A move on a critical edge may cost a jump as well.
            let is_critical = code.blocks[edge.from as usize].outgoing.len() > 1;
            let frequency = (edge.frequency * if is_critical { 1.5 } else { 1.0 }).to_bits();
            for (phi, argument) in code.phi_arguments(edge) {
                let is_traced = |value: Value| values[value].life == Life::Global;
                if is_traced(phi) && is_traced(argument) && values[phi].class == values[argument].class {
                    self.seeds.push(Affinity { frequency, from: phi, to: argument });
                    self.affinities.push(Affinity { frequency, from: phi, to: argument });
                    self.affinities.push(Affinity { frequency, from: argument, to: phi });
                }
            }
        }
        self.seeds.sort_unstable();
        self.affinities.sort_unstable_by_key(|affinity| affinity.from);
    }

    fn fits(&self, web: Value, segment: &Segment) -> bool {
        let hole = self.holes[segment.block as usize];
        hole.web != web || hole.start <= segment.start && segment.end <= hole.end
    }

    fn add(&mut self, code: &Code, web: Value, value: Value, segments: &[Segment]) {
        self.attempts[value.index()] = TAKEN;
        for segment in segments {
            let insts = &code.blocks[segment.block as usize].insts;
            let hole = &mut self.holes[segment.block as usize];
            if hole.web != web {
                *hole = Hole { web, start: insts.start, end: insts.end };
            }
            if segment.start == insts.start { hole.start = segment.end } else { hole.end = segment.start }
        }
        let first = self.affinities.partition_point(|affinity| affinity.from < value);
        let neighbours = self.affinities[first..].iter().take_while(|affinity| affinity.from == value);
        self.frontier.extend(neighbours.filter(|affinity| self.attempts[affinity.to.index()] < MAX_ATTEMPTS));
    }
}
