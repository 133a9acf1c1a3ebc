//! What the registers hold at the ends of blocks, and the moves that make the two ends of each edge agree.
//!
//! A block with one predecessor carries on where that left off. At the head of a loop everything is in its planned
//! home. Any other join settles for what most of its predecessors have.

use std::ops::Range;

use super::liveness::{Life, ValueState};
use super::scan::Scan;
use super::*;

#[derive(Clone, Copy)]
struct Holding {
    value: Value,
    reg: Reg,
    is_dirty: bool,
}

/// How the predecessors of a join hold a value.
#[derive(Clone, Copy, Default)]
struct Vote {
    /// The frequency of the edges on which it is in some register.
    frequency: f32,
    /// The registers that it is in, and on how many edges.
    registers: RegSet,
    edges: usize,
    is_dirty: bool,
}

/// How many times as often a phi's arguments must be stored as not, for the others to be stored too.
const STORED_MAJORITY: f32 = 4.0;

#[derive(Default)]
pub struct Boundaries {
    holdings: Vec<Holding>,
    /// For each block scanned so far, ranges of `holdings`.
    entries: Vec<Range<u32>>,
    exits: Vec<Range<u32>>,
    /// For each value; all default between joins.
    votes: Vec<Vote>,
    voted: Vec<Value>,
}

impl Boundaries {
    pub fn prepare(&mut self, code: &Code) {
        self.holdings.clear();
        self.entries.clear();
        self.exits.clear();
        self.votes.resize(self.votes.len().max(code.values.len()), Vote::default());
    }

    fn exit(&self, block: u32) -> &[Holding] {
        self.exits.get(block as usize).map_or(&[], |range| span(&self.holdings, range))
    }
}

impl Scan<'_> {
    pub fn enter_block(&mut self) {
        let block = &self.code.blocks[self.at.block as usize];
        let has_phis = !block.phis.is_empty();
        if self.mark_live(self.at.block) || has_phis {
            let block = &self.code.blocks[self.at.block as usize];
            let is_loop_head = self.code.edges_into(block).any(|edge| edge.from >= self.at.block);
            if block.incoming.len() == 1 && !is_loop_head && !has_phis {
                self.inherit();
            } else {
                self.join(is_loop_head);
            }
        }
        let holdings = self.snapshot();
        self.boundaries.entries.push(holdings);
    }

    pub fn leave_block(&mut self) {
        let holdings = self.snapshot();
        self.boundaries.exits.push(holdings);
        self.at.position = self.at.block_end - 1;
        self.file.occupied.iter().for_each(|reg| self.unbind(reg));
    }

    /// Tells the values that are live in a block so, and gives whether there are any.
    #[inline]
    fn mark_live(&mut self, block: u32) -> bool {
        let segments = self.liveness.segments_in(block).map(|part| (part.value, part.home, part.is_live_out));
        let constants = self.plan.constants_in(block).iter().map(|pin| (pin.value, Some(pin.reg), true));
        let mut is_any = false;
        segments.chain(constants).for_each(|(value, home, is_live_out)| {
            let state = &mut self.values[value];
            (state.seen_in, state.home, state.is_live_out) = (block + 1, home, is_live_out);
            is_any = true;
        });
        is_any
    }

    /// Whether a value comes into the block that was marked last, other than as a phi.
    fn is_live_in(&self, value: Value, block: u32) -> bool {
        let state = &self.values[value];
        state.seen_in == block + 1 && !self.code.blocks[block as usize].insts.contains(&state.start)
    }

    #[inline]
    fn snapshot(&mut self) -> Range<u32> {
        let (file, holdings) = (&self.file, &mut self.boundaries.holdings);
        let start = holdings.len() as u32;
        for reg in file.occupied.iter() {
            holdings.push(Holding { value: file.holder[reg.index()], reg, is_dirty: file.dirty.contains(reg) });
        }
        start..holdings.len() as u32
    }

    fn inherit(&mut self) {
        let edge = self.code.incoming[self.code.blocks[self.at.block as usize].incoming.start as usize];
        for number in self.boundaries.exits[self.code.edges[edge as usize].from as usize].clone() {
            let Holding { value, reg, is_dirty } = self.boundaries.holdings[number as usize];
            if self.is_live_in(value, self.at.block) {
                self.bind(value, reg, is_dirty);
            }
        }
    }

    fn join(&mut self, is_loop_head: bool) {
        let number = self.at.block;
        let block = self.code.blocks[number as usize].clone();
        let total = self.count_votes(&block);
        let (liveness, plan) = (self.liveness, self.plan);
        let is_unanimous =
            |vote: Vote| !is_loop_head && vote.edges == block.incoming.len() && vote.registers.len() == 1;

        self.place_phis_at_home(&block, is_loop_head);
        let homes = liveness.segments_in(number).filter(|part| part.is_live_in).map(|part| (part.value, part.home));
        let homes = homes.chain(plan.constants_in(number).iter().map(|pin| (pin.value, Some(pin.reg))));
        let homes = homes.filter_map(|(value, home)| Some((value, home?)));
        let planned = homes.clone().fold(self.file.occupied, |all, (_, home)| all | home.into());
        // What every predecessor has in one register stays there, unless that is another's home.
        for index in 0..self.boundaries.voted.len() {
            let value = self.boundaries.voted[index];
            let vote = self.boundaries.votes[value.index()];
            if let Some(reg) = (vote.registers - planned).first().filter(|_| is_unanimous(vote)) {
                self.bind(value, reg, vote.is_dirty);
            }
        }
        for (value, home) in homes {
            let (vote, state) = (self.boundaries.votes[value.index()], &self.values[value]);
            let is_wanted =
                is_loop_head || 2.0 * vote.frequency >= total || vote.edges > 0 && state.next_use < block.insts.end;
            if is_wanted && state.reg.is_none() {
                // With no predecessor scanned yet, nothing is known to be stored.
                self.bind(value, home, vote.is_dirty || total == 0.0 && state.life != Life::Constant);
            }
        }
        for value in self.boundaries.voted.drain(..) {
            self.boundaries.votes[value.index()] = Vote::default();
        }
        if !(is_loop_head && plan.exists()) {
            self.place_homeless_phis(&block);
        }
    }

    /// A phi counts as stored if its arguments mostly are, which saves storing the same bits again.
    fn place_phis_at_home(&mut self, block: &Block, is_loop_head: bool) {
        for offset in 0..block.phis.len() {
            let phi = self.code.phis[block.phis.start as usize + offset];
            let Some(home) = self.home(phi) else { continue };
            self.define(phi, home);
            let balance = self.code.edges_into(block).filter(|edge| edge.from < edge.to).map(|edge| {
                let argument = self.code.arguments[edge.arguments as usize + offset];
                let is_dirty = |holding: &Holding| holding.value == argument && holding.is_dirty;
                let is_stored = self.backing(argument) == self.backing(phi)
                    && !self.boundaries.exit(edge.from).iter().any(is_dirty);
                edge.frequency * if is_stored { 1.0 } else { -STORED_MAJORITY }
            });
            let mut segments = self.liveness.segments_in(self.at.block);
            if balance.sum::<f32>() > 0.0 && (!is_loop_head || segments.any(|part| part.value == phi && part.is_steady))
            {
                self.file.dirty = self.file.dirty - home.into();
            }
        }
    }

    /// Polls the predecessors that have been scanned, and gives the total frequency of their edges.
    fn count_votes(&mut self, block: &Block) -> f32 {
        let mut total = 0.0;
        for edge in self.code.edges_into(block).filter(|edge| edge.from < edge.to) {
            total += edge.frequency;
            for number in self.boundaries.exits[edge.from as usize].clone() {
                let Holding { value, reg, is_dirty } = self.boundaries.holdings[number as usize];
                if self.is_live_in(value, edge.to) {
                    let vote = &mut self.boundaries.votes[value.index()];
                    if vote.edges == 0 {
                        self.boundaries.voted.push(value);
                    }
                    vote.frequency += edge.frequency;
                    vote.registers |= reg.into();
                    vote.edges += 1;
                    vote.is_dirty |= is_dirty;
                }
            }
        }
        total
    }

    /// A phi without a home gets a free register if it is needed soon, or has just been computed. Otherwise
    /// its arguments go straight to its slot.
    fn place_homeless_phis(&mut self, block: &Block) {
        let Some(&edge) = self.code.edges_into(block).max_by(|a, b| a.frequency.total_cmp(&b.frequency)) else {
            return;
        };
        for offset in 0..block.phis.len() {
            let phi = self.code.phis[block.phis.start as usize + offset];
            let argument = self.code.arguments[edge.arguments as usize + offset];
            let state = &self.values[phi];
            let free = (self.code.allocatable & self.at.affordable & state.class.registers()) - self.file.occupied;
            if state.first_reg.is_some() || free.len() <= 2 || !self.outlives(phi) {
                continue;
            }
            let source = self.boundaries.exit(edge.from).iter().find(|holding| holding.value == argument);
            if state.next_use < block.insts.end || source.is_some_and(|holding| holding.is_dirty) || !self.plan.exists()
            {
                let reg = self.take_register(phi, free, source.map(|holding| holding.reg));
                self.define(phi, reg);
            }
        }
    }

    /// Makes the moves for every edge, once all blocks are scanned.
    pub fn resolve_edges(&mut self) {
        self.output.edge_moves.resize(self.code.edges.len(), 0..0);
        if self.boundaries.holdings.is_empty() && self.code.phis.is_empty() {
            return;
        }
        for number in 0..self.code.blocks.len() as u32 {
            let block = &self.code.blocks[number as usize];
            let (incoming, has_phis) = (block.incoming.clone(), !block.phis.is_empty());
            let inherits = incoming.len() == 1 && self.code.edges_into(block).all(|edge| edge.from < number);
            if inherits && !has_phis {
                continue;
            }
            if self.mark_live(number) || has_phis {
                incoming.for_each(|index| self.resolve_edge(self.code.incoming[index as usize]));
            }
        }
    }

    fn resolve_edge(&mut self, number: u32) {
        let edge = self.code.edges[number as usize];
        let start = self.output.path_moves.len() as u32;
        let entry = span(&self.boundaries.holdings, &self.boundaries.entries[edge.to as usize]);
        let exit = self.boundaries.exit(edge.from);
        let (mut in_use, mut dirty) = (RegSet::EMPTY, RegSet::EMPTY);
        for holding in exit {
            self.values[holding.value].reg = Some(holding.reg);
            in_use |= holding.reg.into();
            dirty |= Some(holding.reg).filter(|_| holding.is_dirty).into();
        }
        let (mut unsaved, mut clean) = (dirty, RegSet::EMPTY);
        for &Holding { value, reg, is_dirty } in entry {
            in_use |= reg.into();
            clean |= Some(reg).filter(|_| !is_dirty).into();
            if self.is_live_in(value, edge.to) {
                self.shuffler.add(self.location(value), Location::Register(reg), self.values[value].class);
                unsaved = unsaved - self.values[value].reg.filter(|_| is_dirty).into();
            }
        }
        for holding in exit.iter().filter(|holding| unsaved.contains(holding.reg)) {
            if self.is_live_in(holding.value, edge.to) {
                self.output.path_moves.push(self.spill(holding.value, holding.reg));
            }
        }
        for (phi, argument) in self.code.phi_arguments(&edge) {
            if self.values[phi].life == Life::Global && self.values[phi].seen_in != edge.to + 1 {
                continue; // Nothing reads it.
            }
            let ValueState { first_reg, class, life, .. } = self.values[phi];
            in_use |= first_reg.into();
            if let Some(reg) = first_reg {
                self.shuffler.add(self.location(argument), Location::Register(reg), class);
            }
            if first_reg.is_some_and(|reg| !clean.contains(reg) || life == Life::Untraced) {
                continue;
            }
            if self.backing(phi) != self.backing(argument) {
                self.shuffler.add(self.location(argument), self.backing(phi), class);
            } else if let Some(reg) = self.values[argument].reg.filter(|&reg| dirty.contains(reg)) {
                self.output.path_moves.push(self.spill(argument, reg));
            }
        }
        for holding in exit {
            self.values[holding.value].reg = None;
        }
        let moves = &mut self.output.path_moves;
        self.shuffler.finish(self.code.allocatable - self.code.callee_saved - in_use, |step| moves.push(step));
        self.output.edge_moves[number as usize] = start..moves.len() as u32;
    }
}
