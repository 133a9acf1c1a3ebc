//! Estimates how often each block runs, for the layout and the register allocator, and marks those that seldom do.
//!
//! ```text
//! b1: branch t1, b1, b2       ->      b1 runs 8 times
//! b2: branch t2, b3, b4               b2 once
//! b3: call abort                      b3 is cold
//! ```
//!
//! Rules of thumb give each edge a chance. One run of a loop's header is then spread along the edges, inner loops first:
//! if 7/8 of it comes back, the loop goes round 1 / (1 - 7/8) = 8 times. Last, one run of the entry is spread over the
//! whole function, and multiplied at each header by that number.
//!
//! Ball and Larus, "Branch Prediction for Free" (1993); Wu and Larus, "Static Branch Frequency and Program Profile
//! Analysis" (1994).

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Defs, Forest, LoopId};
use crate::opt::tuning::estimate::*;

/// A way out of a block, and the chance of taking it.
#[derive(Clone, Copy)]
struct Edge {
    target: BlockId,
    chance: f32,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, forest) = (context.flow(function), context.forest(function));
    let is_rare = rare_blocks(function, &flow);
    let edges = Guesser::new(function, &forest, &is_rare, &context.defs(function)).probabilities();
    let mut frequencies = index_vec![0.0; function.blocks.len()];
    let mut trips: IndexVec<LoopId, f32> = index_vec![TRIPS; forest.loops.len()];
    for (id, this) in forest.loops.iter_enumerated() {
        if this.height < MAX_HEIGHT {
            let returning = spread(forest.blocks(id), &edges, &flow, &forest, &trips, &mut frequencies);
            trips[id] = 1.0 / (1.0 - returning).max(1.0 / MAX_TRIPS);
        }
    }
    spread(&forest.order, &edges, &flow, &forest, &trips, &mut frequencies);

    context.has_frequencies = true;
    let mut changed = false;
    for &block in &forest.order {
        // A rare path is cold only next to what surrounds it: in a function of error paths alone, none is.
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
    edges: &Groups<Edge>,
    flow: &Flow,
    forest: &Forest,
    trips: &IndexVec<LoopId, f32>,
    frequencies: &mut IndexVec<BlockId, f32>,
) -> f32 {
    for &block in blocks {
        frequencies[block] = 0.0;
    }
    frequencies[blocks[0]] = 1.0;
    let mut returning = 0.0;
    for &block in blocks {
        if block != blocks[0]
            && let Some(id) = forest.headed_by(block)
        {
            frequencies[block] = (frequencies[block] * trips[id]).min(MAX_FREQUENCY);
        }
        if !flow.is_reducible() && forest.headed_by(block).is_none() && flow.starts_cycle(block) {
            // A cycle with several entries is no loop, but goes round all the same.
            frequencies[block] = frequencies[block].max(frequencies[flow.dominator(block)]);
        }
        for &Edge { target, chance } in edges.get(block.index()) {
            if target == blocks[0] {
                returning += frequencies[block] * chance;
            } else if !flow.closes_cycle(block, target) {
                frequencies[target] += frequencies[block] * chance;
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
    fn probabilities(&self) -> Groups<Edge> {
        let mut edges = Vec::with_capacity(2 * self.forest.order.len());
        for &block in &self.forest.order {
            let first = edges.len();
            self.function.for_each_successor(block, |target| edges.push((block.raw(), Edge { target, chance: 1.0 })));
            let own = &mut edges[first..];
            if own.len() > 1 {
                let mut total = 0.0;
                for (_, edge) in own.iter_mut() {
                    edge.chance = self.weight(block, edge.target);
                    total += edge.chance;
                }
                for (_, edge) in own {
                    edge.chance /= total;
                }
            }
        }
        Groups::new(self.function.blocks.len(), &edges)
    }

    /// How likely an edge is, next to an ordinary one that weighs 1.
    fn weight(&self, from: BlockId, to: BlockId) -> f32 {
        if self.is_rare[to] {
            return RARE;
        }
        let terminator = self.function.terminator(from);
        if let Some(id) = self.forest.loop_of(from) {
            let leaves = |target: BlockId| !self.forest.contains(id, target);
            if leaves(to) {
                // The exits share the one turn in `TRIPS` on which the loop ends.
                return 1.0 / ((TRIPS - 1.0) * self.exits[id].min(EXITS_COUNTED));
            }
            if terminator.op == Op::Branch && self.function.successors(from).any(leaves) {
                return 1.0;
            }
        }
        if terminator.op != Op::Branch {
            return 1.0;
        }
        if self.sets_record(terminator, to) {
            return ODDS_OF_RECORD;
        }
        let odds = if terminator.arg2 == to.into() { self.odds_of_true(terminator) } else { 1.0 };
        odds * self.appeal(to)
    }

    /// Whether `to` is the side of `if x > most { most = x }` that makes the assignment, for a variable of a loop.
    fn sets_record(&self, branch: &Quad, to: BlockId) -> bool {
        let function = self.function;
        let (Some(test), Some(join)) = (self.defs.quad(function, branch.arg1), function.jump_target(to)) else {
            return false;
        };
        let Some(id) = self.forest.loop_of(to).filter(|_| test.op.is_comparison()) else { return false };
        let is_carried = |value| self.defs.phi_in(function, self.forest.loops[id].header, value).is_some();
        let assigns = |phi: &Quad, [most, x]: [Operand; 2]| {
            is_carried(most) && function.edges(phi.arg1).all(|(from, value)| value == if from == to { x } else { most })
        };
        let mut phis = function.phis(join).take(QUADS_LOOKED_AT);
        !matches!(test.op, Op::Eq | Op::Ne)
            && phis.any(|(_, phi)| assigns(phi, [test.arg1, test.arg2]) || assigns(phi, [test.arg2, test.arg1]))
    }

    fn odds_of_true(&self, branch: &Quad) -> f32 {
        let test = self.defs.quad(self.function, branch.arg1).unwrap_or(Quad::NOP);
        match (test.op, test.arg2.as_small()) {
            (Op::Eq, _) => ODDS_OF_EQUAL,
            (Op::Ne, _) => 1.0 / ODDS_OF_EQUAL,
            (Op::Lt, Some(0 | 1)) => 1.0 / ODDS_OF_POSITIVE,
            (Op::Gt, Some(-1 | 0)) => ODDS_OF_POSITIVE,
            (Op::And, _) => ODDS_OF_FLAG,
            // A branch on a pointer asks whether it differs from null.
            _ if branch.ty == Type::POINTER => 1.0 / ODDS_OF_EQUAL,
            _ => 1.0,
        }
    }

    /// What the start of a path says of its chances.
    fn appeal(&self, block: BlockId) -> f32 {
        if self.forest.headed_by(block).is_some() {
            return ODDS_OF_LOOP;
        }
        let mut first_quads = self.function.block_quads(block).iter().take(QUADS_LOOKED_AT);
        if first_quads.any(|quad| matches!(quad.op, Op::Call | Op::Return)) { ODDS_OF_CALL } else { 1.0 }
    }
}
