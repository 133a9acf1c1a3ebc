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
    first.arg1.as_block().filter(|_| first.op == Op::Jump && block != function.entry())
}

/// Skips the empty blocks that lead to a block without phis.
fn skip_empty_blocks(function: &mut Function) -> bool {
    let mut skips: IndexVec<BlockId, BlockId> = function.blocks.indices().collect();
    let mut changed = false;
    for &block in function.order.iter().rev() {
        if let Some(target) =
            only_jumps(function, block).filter(|&target| !function.has_phis(block) && !function.has_phis(target))
        {
            // An empty block may be all that says that a path is unlikely, and it costs nothing where it is.
            if !function.blocks[block].is_cold || function.blocks[target].is_cold {
                skips[block] = skips[target];
            }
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
    let last = function.terminator(block).result.as_block();
    let only = last.filter(|&last| function.successors(block).all(|target| target == last));
    only.map(|target| set_terminator(function, block, Quad::jump(target))).is_some()
}

/// Appends to each block the chain of blocks that only it leads to.
fn join_blocks(function: &mut Function) -> bool {
    let mut entries = index_vec![0u32; function.blocks.len()];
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
    let mut has_joined = false;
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
    for place in 0..function.order.len() {
        for index in function.phi_range(function.order[place]) {
            function.map_inputs(index, |item| item.as_block().map_or(item, |from| heads[from].into()));
        }
    }
    substitution.apply(function);
    true
}
