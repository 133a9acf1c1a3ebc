//! Tidies the flow graph: skips blocks that only jump, and joins blocks that always follow one another.
//!
//! ```text
//! b1: t1 = add a, 1; jump b2      ->      b1: t1 = add a, 1
//! b2: jump b3
//! b3: return t1                               return t1
//! ```
//!
//! After "Clean" in Cooper and Torczon, "Engineering a Compiler" (2004).

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::{Substitution, retain_blocks, set_terminator, write_block};

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let mut changed = skip_empty_blocks(function);
    changed |= join_blocks(function);
    if changed {
        context.flow_changed();
    }
    changed
}

/// The target of a block that does nothing but jump, phis aside.
pub fn only_jumps(function: &Function, block: BlockId) -> Option<BlockId> {
    let first = &function.quads[function.phi_range(block).end];
    if first.op == Op::Jump && block != function.entry() { first.arg1.as_block() } else { None }
}

/// Skips the empty blocks that lead to a block without phis.
fn skip_empty_blocks(function: &mut Function) -> bool {
    let mut skips: IndexVec<BlockId, BlockId> = function.blocks.indices().collect();
    let mut changed = false;
    for &block in function.order.iter().rev() {
        let Some(target) = only_jumps(function, block) else { continue };
        // An empty block may be all that says that a path is unlikely, and it costs nothing where it is.
        let marks_cold_path = function.blocks[block].is_cold && !function.blocks[target].is_cold;
        if !marks_cold_path && !function.has_phis(block) && !function.has_phis(target) {
            skips[block] = skips[target];
        }
    }
    for place in 0..function.order.len() {
        let block = function.order[place];
        let index = function.terminator_index(block);
        if matches!(function.quads[index].op, Op::Jump | Op::Branch | Op::Switch) {
            function.map_inputs(index, |operand| {
                let skipped = operand.as_block().map_or(operand, |target| skips[target].into());
                changed |= skipped != operand;
                skipped
            });
            changed |= drop_needless_choice(function, block);
        }
    }
    changed
}

/// Makes a jump of a branch or switch whose targets are all the same.
fn drop_needless_choice(function: &mut Function, block: BlockId) -> bool {
    let Some(last) = function.terminator(block).result.as_block() else { return false };
    let is_needless = function.successors(block).all(|target| target == last);
    if is_needless {
        set_terminator(function, block, Quad::jump(last));
    }
    is_needless
}

/// The blocks that control reaches, each after one that leads to it, and how many edges enter each.
fn count_entries(function: &Function) -> (Vec<BlockId>, IndexVec<BlockId, u32>) {
    let mut entries = index_vec![0; function.blocks.len()];
    let mut reached = Vec::with_capacity(function.order.len());
    reached.push(function.entry());
    let mut next = 0;
    while let Some(&block) = reached.get(next) {
        function.for_each_successor(block, |target| {
            entries[target] += 1;
            if entries[target] == 1 {
                reached.push(target);
            }
        });
        next += 1;
    }
    (reached, entries)
}

/// Appends to each block the chain of blocks that only it leads to.
fn join_blocks(function: &mut Function) -> bool {
    let (reached, entries) = count_entries(function);
    let mut has_joined = false;
    // The block that each is now a part of.
    let mut heads: IndexVec<BlockId, BlockId> = function.blocks.indices().collect();
    let mut substitution = Substitution::default();
    let mut quads = Vec::new();
    for head in reached {
        let next = |block| function.jump_target(block).filter(|&target| entries[target] == 1);
        if heads[head] != head || next(head).is_none() {
            continue;
        }
        let (mut previous, mut is_cold) = (head, false);
        for block in std::iter::successors(Some(head), |&block| next(block)) {
            // That was the jump to this block.
            quads.pop();
            for index in function.blocks[block].range() {
                let quad = function.quads[index];
                match (quad.op, quad.defined()) {
                    (Op::Nop, _) => {}
                    (Op::Phi, Some(temp)) if block != head => {
                        substitution.replace(temp, function.phi_input(&quad, previous))
                    }
                    _ => quads.push((quad, function.positions[index])),
                }
            }
            (heads[block], previous) = (head, block);
            is_cold |= function.blocks[block].is_cold;
        }
        function.blocks[head].is_cold = is_cold && head != function.entry();
        write_block(function, head, quads.drain(..));
        has_joined = true;
    }
    retain_blocks(function, |block| entries[block] > 0 && heads[block] == block);
    if !has_joined {
        return false;
    }
    // What came from the end of a chain now comes from its head.
    for place in 0..function.order.len() {
        for index in function.phi_range(function.order[place]) {
            function.map_inputs(index, |item| item.as_block().map_or(item, |from| heads[from].into()));
        }
    }
    substitution.apply(function);
    true
}
