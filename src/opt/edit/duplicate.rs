//! Copies blocks within a function, for threading, rotating, peeling, unrolling and versioning.
//!
//! A pass copies blocks and moves edges as it likes, as long as each path through the new graph follows a path of
//! the old one. Every use then gets whichever copy of its definition ran last:
//!
//! ```text
//! b1:  t1 = add a, 1; jump b3         finish      b1:  t1 = add a, 1; jump b3
//! b1': t1 = add a, 1; jump b3           ->        b1': t2 = add a, 1; jump b3
//! b3:  return t1                                  b3:  t3 = phi b1: t1, b1': t2; return t3
//! ```
//!
//! That is, a temporary with several definitions is treated as a variable, and put into SSA form again.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::{SsaBuilder, Var, mend_flow, new_block};
use crate::ir::*;
use crate::opt::variables;

/// Until [`Duplicator::finish`], a copy defines and uses the same temporaries as its original.
#[derive(Debug, Default)]
pub struct Duplicator {
    originals: FxHashMap<BlockId, BlockId>,
}

impl Duplicator {
    pub fn is_empty(&self) -> bool {
        self.originals.is_empty()
    }

    /// A copy of `block` that has the same targets, and that nothing jumps to yet.
    pub fn copy_block(&mut self, function: &mut Function, block: BlockId) -> BlockId {
        let copy = new_block(function, block);
        let (range, start) = (function.blocks[block].range(), function.quads.len());
        function.quads.extend_from_within(range.clone());
        function.positions.extend_from_within(range);
        (function.blocks[copy].start, function.blocks[copy].end) = (start as u32, function.quads.len() as u32);
        for index in start..function.quads.len() {
            function.quads[index] = function.with_own_lists(function.quads[index]);
        }
        self.stand_in(copy, block);
        copy
    }

    /// Copies of `blocks`, in the same order, that jump among themselves as the originals do.
    pub fn copy_blocks(&mut self, function: &mut Function, blocks: &[BlockId]) -> Vec<BlockId> {
        let copies: Vec<BlockId> = blocks.iter().map(|&block| self.copy_block(function, block)).collect();
        let copy_of: FxHashMap<Operand, Operand> =
            blocks.iter().zip(&copies).map(|(&block, &copy)| (block.into(), copy.into())).collect();
        for &copy in &copies {
            function.map_inputs(function.terminator_index(copy), |target| *copy_of.get(&target).unwrap_or(&target));
        }
        copies
    }

    /// Says that phis which do not list `block` take from it what they take from `original`. The pass may have made
    /// `block` itself, and it too may define temporaries that are defined elsewhere.
    pub fn stand_in(&mut self, block: BlockId, original: BlockId) {
        self.originals.insert(block, self.original(original));
    }

    fn original(&self, block: BlockId) -> BlockId {
        self.originals.get(&block).copied().unwrap_or(block)
    }

    /// Drops unreachable blocks, mends the phis and gives each temporary one definition again.
    pub fn finish(self, function: &mut Function) -> Flow {
        let flow = mend_flow(function, |block| self.original(block));
        let mut ssa = SsaBuilder::default();
        let mut vars: IndexVec<TempId, Option<Var>> = index_vec![None; function.temps.len()];
        for block in flow.order.iter().filter(|block| self.originals.contains_key(block)) {
            for temp in function.block_quads(*block).iter().filter_map(Quad::defined) {
                vars[temp].get_or_insert_with(|| ssa.declare(function.temps[temp]));
            }
        }
        let var_of = |value: Operand| vars[value.as_temp()?];
        // The temporaries are taken out, so that more can be made while the quads are being changed.
        let mut temps = std::mem::take(&mut function.temps);
        let mut copies = Vec::new();
        for &block in &flow.order {
            for index in function.blocks[block].range() {
                let quad = function.quads[index];
                if quad.op == Op::Phi {
                    for edge in function.list_mut(quad.arg1).chunks_exact_mut(2) {
                        if let (Some(from), Some(var)) = (edge[0].as_block(), var_of(edge[1])) {
                            edge[1] = ssa.read_at_end(&mut temps, var, from);
                        }
                    }
                } else {
                    function
                        .map_inputs(index, |value| var_of(value).map_or(value, |var| ssa.read(&mut temps, var, block)));
                }
                if let Some(temp) = quad.defined()
                    && let Some(var) = vars[temp]
                {
                    if self.originals.contains_key(&block) {
                        function.quads[index].result = temps.push(temps[temp]).into();
                    }
                    ssa.write(var, block, function.quads[index].result);
                    if function.tracking.is_some() {
                        copies.push((temp, var));
                        copies.extend(function.quads[index].defined().map(|copy| (copy, var)));
                    }
                }
            }
        }
        function.temps = temps;
        let (phis, count) = (ssa.answer_reads(function, &flow), ssa.var_count());
        ssa.finish(function);
        variables::rename_copies(function, &flow, count, &copies, &phis);
        flow
    }
}
