//! Computes values later: on the only path that needs them, or at least after their operand's other uses, so that
//! the result can take the operand's register.
//!
//! ```text
//! b1: t1 = add a, 8           ->      b1: branch t2, b2, b3
//!     branch t2, b2, b3               b2: t1 = add a, 8
//! b2: store t1, p                         store t1, p
//! ```
//!
//! Assumes that the program does not count on the fault of a division on a path that never uses its result.
//!
//! Knoop, Rüthing and Steffen, "Partial Dead Code Elimination" (1994).

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::analysis::Forest;
use crate::opt::edit::Insertions;
use crate::opt::tuning::sink::*;
use crate::opt::{Context, variables};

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

/// The index of a quad to move, and that of the quad to put it before.
struct Move {
    from: usize,
    to: usize,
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
    for &Move { from, to } in moves.iter().rev() {
        let pos = variables::moved(function, from, to);
        insertions.before(to, std::mem::replace(&mut function.quads[from], Quad::NOP), pos);
    }
    insertions.apply(function);
    !moves.is_empty()
}

impl Sinker<'_> {
    /// The moves, the last first. Going backward lets an operand follow the only quad that uses it.
    fn find_moves(mut self) -> Vec<Move> {
        let function = self.function;
        // A phi uses its input at the end of the block that it comes from.
        for (_, phi) in self.flow.order.iter().flat_map(|&block| function.phis(block)) {
            for (from, value) in function.edges(phi.arg1) {
                if let Some(temp) = value.as_temp() {
                    self.note_block(temp, from);
                }
            }
        }
        let mut moves = Vec::new();
        for &block in self.flow.order.iter().rev() {
            let body = function.body_start(block)..function.blocks[block].range().end;
            let mut quads = function.without_nops(body).rev().peekable();
            while let Some((index, quad)) = quads.next() {
                // Arithmetic stays beside its check, with which it shares an instruction.
                let is_guarded = quads.peek().is_some_and(|(_, before)| before.guards(quad));
                if quad.op.is_pure()
                    && !is_guarded
                    && let Some(temp) = quad.defined()
                {
                    if let Some(target) = self.better_block(quad, temp, block) {
                        moves.push(Move { from: index, to: function.body_start(target) });
                        function.for_each_used_temp(quad, |temp| self.note_block(temp, target));
                        continue;
                    }
                    if let Some(later) = self.later_place(quad, temp, block) {
                        moves.push(Move { from: index, to: later });
                    }
                }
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
        // In the preorder, whatever dominates the first and the last use dominates all between them.
        let (mut target, last) = (*flow.tree_order.get(first as usize)?, flow.tree_order[last as usize]);
        let mut operands = 0;
        function.for_each_used_temp(quad, |_| operands += 1);
        let limit = function.blocks[block].frequency * if operands > 1 { MUCH_RARER } else { RARER };
        for _ in 0..MAX_CLIMB {
            if target == block {
                break;
            }
            let enters_loop = self.forest.loop_of(target).is_some_and(|id| !self.forest.contains(id, block));
            if flow.dominates(target, last) && function.blocks[target].frequency < limit && !enters_loop {
                return Some(target);
            }
            target = flow.dominator(target);
        }
        None
    }

    /// For a step such as `p + 1`: the place after the block's last access through `p`, if nothing needs the sum sooner.
    fn later_place(&self, quad: &Quad, temp: TempId, block: BlockId) -> Option<usize> {
        if quad.op != Op::Add || quad.arg2.as_small().is_none() {
            return None;
        }
        let (stepped, own) = (self.uses[quad.arg1.as_temp()?], self.uses[temp]);
        let needed = if own.block == block { own.earliest } else { NOWHERE };
        if stepped.block != block || stepped.earliest == NOWHERE || stepped.latest >= needed {
            return None;
        }
        let last_use = stepped.latest as usize;
        self.function.quads[last_use].address().is_some().then_some(last_use + 1)
    }
}
