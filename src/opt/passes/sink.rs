//! Computes values later: on the only path that needs them, or at least after their operand's other uses, so that
//! the result can take the operand's register.
//!
//! ```text
//! b1: t1 = add a, 8           ->      b1: branch t2, b2, b3
//!     branch t2, b2, b3               b2: t1 = add a, 8
//! b2: store t1, p                         store t1, p
//! ```
//!
//! Knoop, Rüthing and Steffen, "Partial Dead Code Elimination" (1994).

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::Forest;
use crate::opt::edit::Insertions;
use crate::opt::tuning::sink::*;

const NOWHERE: u32 = u32::MAX;

/// The uses of a temporary seen so far, on a walk from the end of the function to its start.
#[derive(Clone, Copy)]
struct Uses {
    /// The first and last block, as places in the dominator tree's preorder.
    first: u32,
    last: u32,
    /// In the block that the walk last saw it used in: the index of the first and of the last quad that do.
    block: BlockId,
    earliest: u32,
    latest: u32,
}

struct Sinker<'a> {
    function: &'a Function,
    flow: &'a Flow,
    forest: &'a Forest,
    uses: IndexVec<TempId, Uses>,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, forest) = (context.flow(function), context.forest(function));
    let unused = Uses { first: NOWHERE, last: 0, block: function.entry(), earliest: NOWHERE, latest: 0 };
    let moves =
        Sinker { function, flow: &flow, forest: &forest, uses: index_vec![unused; function.temps.len()] }.find_moves();
    let mut insertions = Insertions::default();
    for &(from, to) in moves.iter().rev() {
        insertions.before(to, std::mem::replace(&mut function.quads[from], Quad::NOP), function.positions[from]);
    }
    insertions.apply(function);
    !moves.is_empty()
}

impl Sinker<'_> {
    /// The index of each quad to move and that of the quad to put it before, the last first.
    fn find_moves(mut self) -> Vec<(usize, usize)> {
        let function = self.function;
        for (_, phi) in self.flow.order.iter().flat_map(|&block| function.phis(block)) {
            for (from, value) in function.edges(phi.arg1) {
                value.as_temp().into_iter().for_each(|temp| self.note_block(temp, from));
            }
        }
        let mut moves = Vec::new();
        for &block in self.flow.order.iter().rev() {
            let body = function.body_start(block)..function.blocks[block].range().end;
            let mut quads = function.without_nops(body).rev().peekable();
            while let Some((index, quad)) = quads.next() {
                let before = quads.peek().map_or(&Quad::NOP, |before| before.1);
                let temp = quad.defined().filter(|_| quad.op.is_pure() && !before.guards(quad));
                if let Some(target) = temp.and_then(|temp| self.better_block(quad, temp, block)) {
                    moves.push((index, function.body_start(target)));
                    function.for_each_used_temp(quad, |temp| self.note_block(temp, target));
                    continue;
                }
                let later = temp.and_then(|temp| self.later_place(quad, temp, block));
                moves.extend(later.map(|later| (index, later)));
                function.for_each_used_temp(quad, |temp| self.note_use(temp, block, index));
            }
        }
        moves
    }

    fn note_block(&mut self, temp: TempId, block: BlockId) {
        let (uses, place) = (&mut self.uses[temp], self.flow.subtree(block).start as u32);
        (uses.first, uses.last) = (uses.first.min(place), uses.last.max(place));
    }

    fn note_use(&mut self, temp: TempId, block: BlockId, index: usize) {
        self.note_block(temp, block);
        let uses = &mut self.uses[temp];
        if uses.block != block || uses.earliest == NOWHERE {
            (uses.block, uses.latest) = (block, index as u32);
        }
        uses.earliest = index as u32;
    }

    /// A block below `block` that dominates every use and runs less often.
    fn better_block(&self, quad: &Quad, temp: TempId, block: BlockId) -> Option<BlockId> {
        let (function, flow, Uses { first, last, .. }) = (self.function, self.flow, self.uses[temp]);
        let (first, last) = (*flow.tree_order.get(first as usize)?, flow.tree_order[last as usize]);
        let above = std::iter::successors(Some(first), |&below| Some(flow.dominator(below))).take(MAX_CLIMB);
        // Two operands would stay alive in place of one result, which only a much rarer path makes up for.
        let mut operands = 0;
        function.for_each_used_temp(quad, |_| operands += 1);
        let limit = function.blocks[block].frequency * if operands > 1 { 0.55 } else { 0.9 };
        let is_better = |&target: &BlockId| {
            flow.dominates(target, last)
                && function.blocks[target].frequency < limit
                && self.forest.loop_of(target).is_none_or(|id| self.forest.contains(id, block))
        };
        above.take_while(|&target| target != block).find(is_better)
    }

    /// For a step such as `p + 1`: the place after the block's last access through `p`, if nothing needs the sum sooner.
    fn later_place(&self, quad: &Quad, temp: TempId, block: BlockId) -> Option<usize> {
        let stepped =
            self.uses[quad.arg1.as_temp().filter(|_| quad.op == Op::Add && quad.arg2.as_small().is_some())?];
        let own = self.uses[temp];
        let needed = if own.block == block { own.earliest } else { NOWHERE };
        let last = (stepped.block == block && stepped.earliest != NOWHERE && stepped.latest < needed)
            .then_some(stepped.latest as usize)?;
        self.function.quads[last].address().map(|_| last + 1)
    }
}
