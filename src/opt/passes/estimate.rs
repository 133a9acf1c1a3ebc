//! Estimates how often each block runs, for the layout and the register allocator, and marks those that seldom do.
//!
//! ```text
//! b1: branch t1, b1, b2       ->      b1 runs 8 times
//! b2: branch t2, b3, b4               b2 once
//! b3: call abort                      b3 is cold
//! ```
//!
//! Ball and Larus, "Branch Prediction for Free" (1993); Wu and Larus, "Static Branch Frequency and Program Profile
//! Analysis" (1994).

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Defs, Forest, LoopId};
use crate::opt::tuning::estimate::*;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, forest) = (context.flow(function), context.forest(function));
    let is_rare = rare_blocks(function, &flow);
    let edges = Guesser::new(function, &forest, &is_rare, &context.defs(function)).probabilities();
    let mut frequencies = index_vec![0.0; function.blocks.len()];
    let mut trips: IndexVec<LoopId, f32> = index_vec![TRIPS; forest.loops.len()];
    for (id, this) in forest.loops.iter_enumerated() {
        if this.height < MAX_HEIGHT {
            let returning = spread(forest.blocks(id), &edges, &flow, &forest, &trips, &mut frequencies);
            trips[id] = 1.0 / (1.0 - returning).max(1.0 / (8.0 * TRIPS));
        }
    }
    spread(&forest.order, &edges, &flow, &forest, &trips, &mut frequencies);

    context.has_frequencies = true;
    let mut changed = false;
    for &block in &forest.order {
        let usual = forest.loop_of(block).map_or(1.0, |id| frequencies[forest.loops[id].header]);
        let mut sources = flow.predecessors(block).iter().filter(|&&from| !flow.closes_cycle(from, block));
        let is_cold = block != function.entry()
            && (is_rare[block] && frequencies[block] < COLD * usual
                || sources.all(|&from| function.blocks[from].is_cold));
        changed |= function.blocks[block].is_cold != is_cold;
        function.blocks[block].is_cold = is_cold;
        function.blocks[block].frequency = frequencies[block].max(f32::MIN_POSITIVE);
    }
    changed
}

/// The blocks marked cold, and those that lead nowhere else.
fn rare_blocks(function: &Function, flow: &Flow) -> IndexVec<BlockId, bool> {
    let mut is_rare = index_vec![false; function.blocks.len()];
    for &block in flow.order.iter().rev() {
        let returns = function.terminator(block).op == Op::Return;
        is_rare[block] = function.blocks[block].is_cold || !returns && function.successors(block).all(|to| is_rare[to]);
    }
    is_rare
}

/// Lets one run of the first block flow through the others, and gives the share that comes back to it.
fn spread(
    blocks: &[BlockId],
    edges: &Groups<(BlockId, f32)>,
    flow: &Flow,
    forest: &Forest,
    trips: &IndexVec<LoopId, f32>,
    frequencies: &mut IndexVec<BlockId, f32>,
) -> f32 {
    blocks.iter().for_each(|&block| frequencies[block] = 0.0);
    frequencies[blocks[0]] = 1.0;
    let mut returning = 0.0;
    for &block in blocks {
        if let Some(id) = forest.headed_by(block).filter(|_| block != blocks[0]) {
            frequencies[block] = (frequencies[block] * trips[id]).min(MAX_FREQUENCY);
        }
        if !flow.is_reducible() && forest.headed_by(block).is_none() && flow.starts_cycle(block) {
            // A cycle with several entries is no loop, but goes round all the same.
            frequencies[block] = frequencies[block].max(frequencies[flow.dominator(block)]);
        }
        for &(target, probability) in edges.get(block.index()) {
            if target == blocks[0] {
                returning += frequencies[block] * probability;
            } else if !flow.closes_cycle(block, target) {
                frequencies[target] += frequencies[block] * probability;
            }
        }
    }
    returning
}

struct Guesser<'a> {
    function: &'a Function,
    forest: &'a Forest,
    is_rare: &'a IndexVec<BlockId, bool>,
    defs: &'a Defs,
    /// How many likely edges leave each loop from its own blocks.
    exits: IndexVec<LoopId, f32>,
}

impl<'a> Guesser<'a> {
    fn new(
        function: &'a Function,
        forest: &'a Forest,
        is_rare: &'a IndexVec<BlockId, bool>,
        defs: &'a Defs,
    ) -> Guesser<'a> {
        let mut exits = index_vec![0.0; forest.loops.len()];
        for &block in &forest.order {
            if let Some(id) = forest.loop_of(block) {
                exits[id] +=
                    function.successors(block).filter(|&to| !forest.contains(id, to) && !is_rare[to]).count() as f32;
            }
        }
        Guesser { function, forest, is_rare, defs, exits }
    }

    /// For each block, its targets and the chance of going to each.
    fn probabilities(&self) -> Groups<(BlockId, f32)> {
        let mut edges = Vec::with_capacity(2 * self.forest.order.len());
        for &block in &self.forest.order {
            let first = edges.len();
            self.function.for_each_successor(block, |target| edges.push((block.raw(), (target, 1.0))));
            let own = &mut edges[first..];
            if own.len() > 1 {
                own.iter_mut().for_each(|(_, (target, weight))| *weight = self.weight(block, *target));
                let total: f32 = own.iter().map(|edge| edge.1.1).sum();
                own.iter_mut().for_each(|edge| edge.1.1 /= total);
            }
        }
        Groups::new(self.function.blocks.len(), &edges)
    }

    fn weight(&self, from: BlockId, to: BlockId) -> f32 {
        let terminator = self.function.terminator(from);
        match self.forest.loop_of(from) {
            _ if self.is_rare[to] => RARE,
            Some(id) if !self.forest.contains(id, to) => 1.0 / ((TRIPS - 1.0) * self.exits[id].min(4.0)),
            _ if terminator.op != Op::Branch => 1.0,
            Some(id) if self.function.successors(from).any(|other| !self.forest.contains(id, other)) => 1.0,
            _ => {
                let odds = if terminator.arg2 == to.into() { self.odds_of_true(terminator) } else { 1.0 };
                odds * self.appeal(to)
            }
        }
    }

    /// Values are seldom equal, pointers seldom null and numbers seldom negative.
    fn odds_of_true(&self, branch: &Quad) -> f32 {
        let test = self.defs.quad(self.function, branch.arg1).unwrap_or(Quad::NOP);
        match (test.op, test.arg2.as_small()) {
            (Op::Eq, _) => 0.5,
            (Op::Ne, _) => 2.0,
            (Op::Lt, Some(0 | 1)) => 0.4,
            (Op::Gt, Some(-1 | 0)) => 2.5,
            (Op::And, _) => 0.8,
            _ if branch.ty == Type::POINTER => 2.0,
            _ => 1.0,
        }
    }

    /// Paths that enter a loop are favoured, and those that make a call or return at once are not.
    fn appeal(&self, block: BlockId) -> f32 {
        let enters_loop = |block| self.forest.headed_by(block).is_some();
        let mut first_quads = self.function.block_quads(block).iter().take(16);
        match first_quads.find(|quad| matches!(quad.op, Op::Call | Op::Return)) {
            _ if enters_loop(block) => 2.0,
            Some(_) => 0.6,
            None => 1.0,
        }
    }
}
