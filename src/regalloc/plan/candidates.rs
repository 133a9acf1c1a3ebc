//! Finds what wants a register in a region, and weighs it.
//!
//! A candidate's weight is the number of memory accesses that a register would save: one each time that an instruction
//! reads or writes it. In a block that runs 10 times, `i = i + 1` adds 20 to the weight of `i`.

use std::cmp::Reverse;
use std::ops::{Index, IndexMut};

use index_vec::IndexVec;

use super::*;
use crate::regalloc::liveness::Life;

/// A web or a constant.
#[derive(Clone, Copy)]
pub struct Candidate {
    /// The constant, or the value that names the web.
    pub value: Value,
    pub rank: Rank,
    pub weight: f32,
    /// The register that would save a move: its home outside the region, or else one that an instruction pins it to.
    pub wish: Option<Reg>,
    /// A web that it is computed from or into by a two-address instruction. Sharing a register saves the copy.
    pub partner: Value,
    pub home: Option<Reg>,
    /// Whether the region gives it new values. If not, it needs storing only once, however often it is evicted.
    pub is_written: bool,
    /// Whether it is live in the region's own blocks, and not only in loops inside it.
    is_own: bool,
    /// The head of its list in [`Candidates::links`].
    first_link: u32,
}

/// All of one rank choose before any of the next, whatever their weights.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A web that the region reads or writes.
    Used,
    /// A constant needs no slot and no store, so it gets only what the used webs leave.
    Constant,
    /// A web that only passes through the region.
    Idle,
}

/// An entry in the list of one candidate's segments.
#[derive(Clone, Copy)]
struct Link {
    segment: u32,
    next: u32,
}

/// The candidates of one region, by number.
#[derive(Default)]
pub struct Candidates {
    list: Vec<Candidate>,
    /// The number of each value's candidate, or [`NEVER`].
    numbers: IndexVec<Value, u32>,
    links: Vec<Link>,
}

impl Candidates {
    pub fn prepare(&mut self, values: &Values) {
        self.numbers.clear();
        self.numbers.resize(values.len(), NEVER);
    }

    pub fn clear(&mut self) {
        for candidate in self.list.drain(..) {
            self.numbers[candidate.value] = NEVER;
        }
        self.links.clear();
    }

    /// The home that a web has been given in this region so far.
    pub fn home_of(&self, web: Value) -> Option<Reg> {
        self.list.get(self.numbers[web] as usize)?.home
    }

    /// The numbers of a web's segments in the region.
    #[inline]
    pub fn segments_of(&self, web: &Candidate) -> impl Iterator<Item = usize> + use<'_> {
        let mut next = web.first_link;
        std::iter::from_fn(move || {
            let link = self.links.get(next as usize)?;
            next = link.next;
            Some(link.segment as usize)
        })
    }

    /// A web is idle until a use of it is found.
    fn web(&mut self, web: Value) -> &mut Candidate {
        self.find_or_add(web, Rank::Idle)
    }

    fn constant(&mut self, constant: Value) -> &mut Candidate {
        self.find_or_add(constant, Rank::Constant)
    }

    fn find_or_add(&mut self, value: Value, rank: Rank) -> &mut Candidate {
        if self.numbers[value] == NEVER {
            self.numbers[value] = self.list.len() as u32;
            self.list.push(Candidate {
                value,
                rank,
                weight: 0.0,
                wish: None,
                partner: Value::NONE,
                home: None,
                is_written: false,
                is_own: false,
                first_link: NEVER,
            });
        }
        &mut self.list[self.numbers[value] as usize]
    }
}

impl Index<u32> for Candidates {
    type Output = Candidate;

    fn index(&self, number: u32) -> &Candidate {
        &self.list[number as usize]
    }
}

impl IndexMut<u32> for Candidates {
    fn index_mut(&mut self, number: u32) -> &mut Candidate {
        &mut self.list[number as usize]
    }
}

impl RegionPlanner<'_> {
    pub fn gather_candidates(&mut self) {
        for block in self.region.blocks.clone() {
            self.gather_segments(block);
        }
        for block in self.region.blocks.clone() {
            let insts = &self.code.block(block).insts;
            for (position, inst) in insts.clone().zip(span(&self.code.insts, insts)) {
                self.gather_operands(inst, self.weights[block as usize]);
                if inst.is_constrained() {
                    self.gather_pins(block, position);
                }
            }
            self.gather_phi_moves(block);
        }
    }

    /// Lists the candidates that are worth a try, in the order in which they choose.
    pub fn rank_candidates(&self, ranking: &mut Vec<u32>) {
        ranking.clear();
        for (number, candidate) in (0..).zip(&self.candidates.list) {
            // Outside loops a constant is as well made where it is used. A web of an inner loop is planned there.
            let belongs = if candidate.rank == Rank::Constant { self.region.is_loop } else { candidate.is_own };
            if belongs && candidate.weight > 0.0 {
                ranking.push(number);
            }
        }
        ranking.sort_unstable_by_key(|&number| {
            let Candidate { rank, weight, .. } = self.candidates[number];
            // The bits of a positive float sort as it does.
            (rank, Reverse(weight.to_bits()), number)
        });
    }

    /// Makes a candidate of each web that is live in a block, and takes away the home that it had from outside.
    fn gather_segments(&mut self, block: BlockNumber) {
        for index in 0..self.liveness.numbers_in(block).len() {
            let number = self.liveness.numbers_in(block)[index];
            let segment = &mut self.liveness.segments[number as usize];
            let link = self.candidates.links.len() as u32;
            let web = self.candidates.web(self.values[segment.value].web);
            web.is_own |= self.weights[block as usize].is_own;
            if let Some(outer_home) = segment.home.take() {
                web.wish = Some(outer_home);
                // Even if it is idle, leaving it in memory would cost a store and a load each time the loop is run.
                web.weight = self.region.entries;
            }
            let next = std::mem::replace(&mut web.first_link, link);
            self.candidates.links.push(Link { segment: number, next });
        }
    }

    fn gather_operands(&mut self, inst: &Inst, BlockWeight { weight, is_own }: BlockWeight) {
        self.note_write(inst.operands[RESULT]);
        for (place, &value) in inst.operands.iter().enumerate() {
            if !value.is_some() {
                continue;
            }
            // A constant that is copied to the result takes one instruction whether it is in a register or not.
            let is_copied = inst.has(Roles::TIED) && place == LEFT;
            if self.values[value].life != Life::Constant {
                self.note_use(value, weight);
            } else if is_own && !is_copied {
                self.candidates.constant(value).weight += weight;
            }
        }
        let (result, left) = (&self.values[inst.operands[RESULT]], &self.values[inst.operands[LEFT]]);
        if inst.has(Roles::TIED) && result.life == Life::Global && left.life == Life::Global && result.web != left.web {
            self.candidates.web(result.web).partner = left.web;
            self.candidates.web(left.web).partner = result.web;
        }
    }

    fn gather_pins(&mut self, block: BlockNumber, position: Position) {
        let code = self.code;
        let constraint = code.constraint(code.inst(position));
        // A side exit is taken once at most, so it does not matter where its inputs are.
        if constraint.kind == ConstraintKind::SideExit {
            return;
        }
        for pin in code.outputs(constraint) {
            self.note_write(pin.value);
        }
        let weight = self.weights[block as usize].weight;
        for pin in code.inputs(constraint).iter().chain(code.outputs(constraint)) {
            if let Some(web) = self.note_use(pin.value, weight)
                && web.wish.is_none()
                && constraint.kind != ConstraintKind::Assembly
            {
                web.wish = Some(pin.reg);
            }
        }
        // Keep what outlives a division or a shift out of the registers that it needs. Calls are priced instead, and
        // the pins of the function's first instruction and of a terminator are those of parameters and results.
        let Block { insts, is_cold, .. } = code.block(block);
        if constraint.kind != ConstraintKind::Call && !is_cold && position > 0 && position + 1 < insts.end {
            self.plan.reserve(fixed_registers(code, constraint), block, position + 1..position + 2);
        }
    }

    /// A phi whose argument is in another web stands for a move on the edge, which uses both.
    fn gather_phi_moves(&mut self, block: BlockNumber) {
        let code = self.code;
        for edge in code.edges_from(code.block(block)) {
            if !self.region.blocks.contains(&edge.to) {
                continue;
            }
            let weight = edge.frequency.min(self.weights[block as usize].weight);
            for (phi, argument) in code.phi_arguments(edge) {
                if self.values[phi].web != self.values[argument].web {
                    self.note_write(phi);
                    self.note_use(phi, weight);
                    self.note_use(argument, weight);
                }
            }
        }
    }

    fn note_write(&mut self, value: Value) {
        if self.values[value].life == Life::Global {
            self.candidates.web(self.values[value].web).is_written = true;
        }
    }

    /// Adds to the weight of a value's web, and gives that. A local value has none: the scan finds it a register.
    fn note_use(&mut self, value: Value, weight: f32) -> Option<&mut Candidate> {
        if self.values[value].life != Life::Global {
            return None;
        }
        let web = self.candidates.web(self.values[value].web);
        web.weight += weight;
        web.rank = Rank::Used;
        Some(web)
    }
}

/// The registers that an instruction needs whatever the scan does.
fn fixed_registers(code: &Code, constraint: &Constraint) -> RegSet {
    if constraint.kind != ConstraintKind::Assembly {
        return code.overwritten_by(constraint);
    }
    let mut fixed = constraint.clobbers;
    for choice in code.choices(constraint) {
        if choice.allowed.len() == 1 {
            fixed |= choice.allowed;
        }
    }
    fixed
}
