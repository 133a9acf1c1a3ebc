//! Decides what the registers hold at the start of a block.
//!
//! A block with one predecessor carries on where that left off. At the head of a loop everything is in its home. Any
//! other join settles for what most of its predecessors have, and `edges` later moves what differs:
//!
//! ```text
//!                  x (home rbx)   y (no home)   z (home r12)
//! from A, 9 times  rbx            rsi           in memory
//! from B, once     in memory      rsi           r12
//! at the join      rbx            rsi           in memory
//! ```

use std::ops::Range;

use super::*;

/// A value in a register, at the start or end of a block.
#[derive(Clone, Copy)]
pub(super) struct Holding {
    pub value: Value,
    pub reg: Reg,
    pub is_dirty: bool,
}

/// How the predecessors of a join hold a value.
#[derive(Clone, Copy, Default)]
struct Vote {
    /// The number and the total frequency of the edges on which it is in some register.
    edges: usize,
    frequency: f32,
    /// Those registers.
    registers: RegSet,
    /// Whether it is dirty on any of them.
    is_dirty: bool,
}

/// The register file at both ends of each block that has been scanned.
#[derive(Default)]
pub struct Boundaries {
    holdings: Vec<Holding>,
    /// For each of those blocks, ranges of `holdings`.
    entries: Vec<Range<u32>>,
    exits: Vec<Range<u32>>,
    /// For each value. All are empty between joins.
    votes: Vec<Vote>,
    /// The values whose votes are not.
    voted: Vec<Value>,
}

impl Boundaries {
    pub fn prepare(&mut self, code: &Code) {
        self.holdings.clear();
        self.entries.clear();
        self.exits.clear();
        self.votes.resize(self.votes.len().max(code.values.len()), Vote::default());
    }

    /// Whether no register holds anything at the start or end of any block.
    pub(super) fn are_empty(&self) -> bool {
        self.holdings.is_empty()
    }

    pub(super) fn entry(&self, block: BlockNumber) -> &[Holding] {
        span(&self.holdings, &self.entries[block as usize])
    }

    /// Nothing, for a block that has not been scanned.
    pub(super) fn exit(&self, block: BlockNumber) -> &[Holding] {
        self.exits.get(block as usize).map_or(&[], |range| span(&self.holdings, range))
    }

    #[inline]
    fn record(&mut self, file: &RegisterFile) -> Range<u32> {
        let start = self.holdings.len() as u32;
        for reg in file.occupied.iter() {
            self.holdings.push(Holding { value: file.holder(reg), reg, is_dirty: file.dirty.contains(reg) });
        }
        start..self.holdings.len() as u32
    }
}

impl Scan<'_> {
    pub(super) fn enter_block(&mut self) {
        if self.has_global_values(self.at.block) {
            self.mark_live(self.at.block);
            match self.sole_predecessor(self.at.block) {
                Some(predecessor) => self.inherit(predecessor),
                None => self.join(),
            }
        }
        let holdings = self.boundaries.record(&self.file);
        self.boundaries.entries.push(holdings);
    }

    pub(super) fn leave_block(&mut self) {
        let holdings = self.boundaries.record(&self.file);
        self.boundaries.exits.push(holdings);
        self.at.position = self.at.block_end - 1;
        for reg in self.file.occupied.iter() {
            self.unbind(reg);
        }
    }

    /// Whether anything is live across the ends of a block. At `-O0`, mostly nothing is.
    #[inline]
    pub(super) fn has_global_values(&self, block: BlockNumber) -> bool {
        !self.liveness.numbers_in(block).is_empty()
            || !self.plan.constants_in(block).is_empty()
            || !self.code.block(block).phis.is_empty()
    }

    /// The earlier block that this one merely continues, if there is one.
    #[inline]
    pub(super) fn sole_predecessor(&self, number: BlockNumber) -> Option<BlockNumber> {
        let block = self.code.block(number);
        let &[edge] = span(&self.code.incoming, &block.incoming) else { return None };
        let edge = self.code.edge(edge);
        if edge.is_forward() && block.phis.is_empty() { Some(edge.from) } else { None }
    }

    /// Tells the values that are live in a block so, and where their homes are.
    #[inline]
    pub(super) fn mark_live(&mut self, block: BlockNumber) {
        for segment in self.liveness.segments_in(block) {
            let state = &mut self.values[segment.value];
            (state.current_block, state.home, state.is_live_out) = (block, segment.home, segment.is_live_out);
        }
        for constant in self.plan.constants_in(block) {
            let state = &mut self.values[constant.value];
            (state.current_block, state.home, state.is_live_out) = (block, Some(constant.reg), true);
        }
    }

    /// Whether a value comes into the block that was marked last, other than as a phi.
    pub(super) fn is_live_in(&self, value: Value, block: BlockNumber) -> bool {
        let state = &self.values[value];
        state.current_block == block && !self.code.block(block).insts.contains(&state.start)
    }

    fn inherit(&mut self, predecessor: BlockNumber) {
        for number in self.boundaries.exits[predecessor as usize].clone() {
            let Holding { value, reg, is_dirty } = self.boundaries.holdings[number as usize];
            if self.is_live_in(value, self.at.block) {
                self.bind(value, reg, is_dirty);
            }
        }
    }

    fn join(&mut self) {
        let block = self.code.block(self.at.block).clone();
        let is_loop_head = self.code.edges_into(&block).any(|edge| !edge.is_forward());
        let arrivals = self.count_votes(&block);

        self.place_phis_at_home(&block, is_loop_head);
        if !is_loop_head {
            self.keep_what_all_agree_on(&block);
        }
        for Pin { value, reg: home } in homes_on_entry(self.liveness, self.plan, self.at.block) {
            let (vote, state) = (self.boundaries.votes[value.index()], &self.values[value]);
            let is_mostly_in_registers = 2.0 * vote.frequency >= arrivals;
            let is_needed_soon = vote.edges > 0 && state.next_use < block.insts.end;
            if state.reg.is_none() && (is_loop_head || is_mostly_in_registers || is_needed_soon) {
                // With no predecessor scanned yet, nothing is known to be stored.
                let is_dirty = vote.is_dirty || arrivals == 0.0 && state.life != Life::Constant;
                self.bind(value, home, is_dirty);
            }
        }
        for value in self.boundaries.voted.drain(..) {
            self.boundaries.votes[value.index()] = Vote::default();
        }
        // In a loop, a phi without a home is one that the plan found to be better off in memory.
        if !(is_loop_head && self.plan.exists()) {
            self.place_homeless_phis(&block);
        }
    }

    /// Polls the predecessors that have been scanned, and gives the total frequency of their edges.
    fn count_votes(&mut self, block: &Block) -> f32 {
        let mut arrivals = 0.0;
        for edge in self.code.edges_into(block).filter(|edge| edge.is_forward()) {
            arrivals += edge.frequency;
            for number in self.boundaries.exits[edge.from as usize].clone() {
                let Holding { value, reg, is_dirty } = self.boundaries.holdings[number as usize];
                if self.is_live_in(value, edge.to) {
                    let vote = &mut self.boundaries.votes[value.index()];
                    if vote.edges == 0 {
                        self.boundaries.voted.push(value);
                    }
                    vote.edges += 1;
                    vote.frequency += edge.frequency;
                    vote.registers |= reg.into();
                    vote.is_dirty |= is_dirty;
                }
            }
        }
        arrivals
    }

    /// What every predecessor has in one register stays there, unless that is another's home.
    fn keep_what_all_agree_on(&mut self, block: &Block) {
        let mut homes = self.file.occupied;
        for pin in homes_on_entry(self.liveness, self.plan, self.at.block) {
            homes |= pin.reg.into();
        }
        for index in 0..self.boundaries.voted.len() {
            let value = self.boundaries.voted[index];
            let vote = self.boundaries.votes[value.index()];
            let is_unanimous = vote.edges == block.incoming.len() && vote.registers.len() == 1;
            if is_unanimous && let Some(reg) = (vote.registers - homes).first() {
                self.bind(value, reg, vote.is_dirty);
            }
        }
    }

    fn place_phis_at_home(&mut self, block: &Block, is_loop_head: bool) {
        for offset in 0..block.phis.len() {
            let phi = self.code.phis[block.phis.start as usize + offset];
            let Some(home) = self.home(phi) else { continue };
            self.define(phi, home);
            // A clean phi is not stored again when it is evicted. But a loop that changed it would have to store it
            // on every turn, to keep it clean.
            if self.mostly_arrives_stored(block, offset) && (!is_loop_head || self.is_steady(phi)) {
                self.file.dirty -= home.into();
            }
        }
    }

    /// Whether the slot of a block's phi usually holds its value already, as that of an argument in the same web.
    fn mostly_arrives_stored(&self, block: &Block, offset: usize) -> bool {
        let phi = self.code.phis[block.phis.start as usize + offset];
        let mut balance = 0.0;
        for edge in self.code.edges_into(block).filter(|edge| edge.is_forward()) {
            let argument = self.code.arguments[edge.arguments as usize + offset];
            let is_dirty = |holding: &Holding| holding.value == argument && holding.is_dirty;
            if self.backing(argument) == self.backing(phi) && !self.boundaries.exit(edge.from).iter().any(is_dirty) {
                balance += edge.frequency;
            } else {
                balance -= edge.frequency * tuning::STORED_MAJORITY;
            }
        }
        balance > 0.0
    }

    fn is_steady(&self, phi: Value) -> bool {
        self.liveness.segments_in(self.at.block).any(|segment| segment.value == phi && segment.is_steady)
    }

    /// A phi without a home gets a free register if it is needed soon, or has just been computed. Otherwise
    /// its arguments go straight to its slot.
    fn place_homeless_phis(&mut self, block: &Block) {
        let Some(&busiest) = self.code.edges_into(block).max_by(|a, b| a.frequency.total_cmp(&b.frequency)) else {
            return;
        };
        for offset in 0..block.phis.len() {
            let phi = self.code.phis[block.phis.start as usize + offset];
            let state = &self.values[phi];
            let free = (self.code.allocatable & self.at.affordable & state.class.registers()) - self.file.occupied;
            if state.first_reg.is_some() || free.len() <= tuning::REGISTERS_KEPT_FREE || !self.outlives(phi) {
                continue;
            }
            let argument = self.code.arguments[busiest.arguments as usize + offset];
            let source = self.boundaries.exit(busiest.from).iter().find(|holding| holding.value == argument);
            let is_just_computed = source.is_some_and(|holding| holding.is_dirty);
            if state.next_use < block.insts.end || is_just_computed || !self.plan.exists() {
                let reg = self.take_register(phi, free, source.map(|holding| holding.reg));
                self.define(phi, reg);
            }
        }
    }
}

/// The values and constants that come into a block and have homes there, with those.
#[inline]
fn homes_on_entry<'a>(liveness: &'a Liveness, plan: &'a Plan, block: BlockNumber) -> impl Iterator<Item = Pin> + 'a {
    let incoming = liveness.segments_in(block).filter(|segment| segment.is_live_in);
    let homes = incoming.filter_map(|segment| Some(Pin::new(segment.value, segment.home?)));
    homes.chain(plan.constants_in(block).iter().copied())
}
