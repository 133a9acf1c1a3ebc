//! Making blocks and moving edges.

use index_vec::index_vec;

use crate::ir::*;
use crate::opt::variables;
use crate::source::Pos;

/// Gives `block` these quads in place of those that it had.
pub fn write_block(function: &mut Function, block: BlockId, quads: impl IntoIterator<Item = (Quad, Pos)>) {
    function.blocks[block].start = function.quads.len() as u32;
    for (quad, pos) in quads {
        function.quads.push(quad);
        function.positions.push(pos);
    }
    function.blocks[block].end = function.quads.len() as u32;
}

/// A block that is as cold as `like`, for [`write_block`] to fill.
pub fn new_block(function: &mut Function, like: BlockId) -> BlockId {
    let block = function.blocks.push(Block { start: 0, end: 0, ..function.blocks[like] });
    function.order.push(block);
    block
}

/// Replaces the terminator of `block`. The phis of its old and new targets are the caller's concern.
pub fn set_terminator(function: &mut Function, block: BlockId, terminator: Quad) {
    let index = function.terminator_index(block);
    function.quads[index] = terminator;
}

/// Makes the edges from `from` to `old` lead to `new`. Phis are the caller's concern.
pub fn retarget(function: &mut Function, from: BlockId, old: BlockId, new: BlockId) {
    function
        .map_inputs(function.terminator_index(from), |target| if target == old.into() { new.into() } else { target });
}

/// Tells the phis of `block` that what came from `old` now comes from `new`.
pub fn rename_predecessor(function: &mut Function, block: BlockId, old: BlockId, new: BlockId) {
    for index in function.phi_range(block) {
        function.map_inputs(index, |item| if item == old.into() { new.into() } else { item });
    }
}

/// Leads the edges from `sources` to `block` through a new block, which it gives. Labels are the caller's concern.
pub fn split_edges(function: &mut Function, sources: &[BlockId], block: BlockId) -> BlockId {
    let middle = new_block(function, block);
    function.blocks[middle].is_cold |= sources.iter().all(|&source| function.blocks[source].is_cold);
    let mut sorted = sources.to_vec();
    sorted.sort_unstable();
    let mut quads = Vec::new();
    for index in function.phi_range(block) {
        let phi = function.quads[index];
        let Some(temp) = phi.defined() else { continue };
        let (moved, mut kept): (Vec<_>, Vec<_>) =
            function.edges(phi.arg1).partition(|(from, _)| sorted.binary_search(from).is_ok());
        let (_, mut value) = moved[0];
        // If the edges that move bring different values, the new block needs a phi of its own.
        if moved.iter().any(|&(_, other)| other != value) {
            value = function.temps.push(function.temps[temp]).into();
            quads.push((Quad { arg1: function.new_edges(moved), result: value, ..phi }, function.positions[index]));
        }
        kept.push((middle, value));
        function.quads[index].arg1 = function.new_edges(kept);
    }
    quads.push((Quad::jump(block), variables::after_any(function, sources)));
    write_block(function, middle, quads);
    for &source in sources {
        retarget(function, source, block, middle);
    }
    middle
}

/// Drops blocks that nothing jumps to any more, and that no phi lists. The entry stays.
pub fn retain_blocks(function: &mut Function, is_kept: impl Fn(BlockId) -> bool) {
    let entry = function.entry();
    function.order.retain(|&block| block == entry || is_kept(block));
    // The address of a label that nothing jumps to only has to be some address.
    for (_, block) in &mut function.labels {
        if !is_kept(*block) {
            *block = entry;
        }
    }
}

/// After edges have moved: drops the blocks that control cannot reach, and gives each phi one value for each
/// predecessor. A new predecessor passes the same value as the block that `original` names for it.
pub fn mend_flow(function: &mut Function, original: impl Fn(BlockId) -> BlockId) -> Flow {
    let flow = Flow::new(function);
    retain_blocks(function, |block| flow.is_reached(block));
    function.order.clone_from(&flow.order);

    let mut passed = index_vec![Operand::NONE; function.blocks.len()];
    for &block in &flow.order {
        let predecessors = flow.predecessors(block);
        for index in function.phi_range(block) {
            let list = function.quads[index].arg1;
            if list.is_none() || function.edges(list).map(|(from, _)| from).eq(predecessors.iter().copied()) {
                continue;
            }
            for (from, value) in function.edges(list) {
                passed[from] = value;
            }
            let value_from = |from: BlockId| if passed[from].is_none() { passed[original(from)] } else { passed[from] };
            function.quads[index].arg1 = function.new_edges(predecessors.iter().map(|&from| (from, value_from(from))));
            for (from, _) in function.edges(list) {
                passed[from] = Operand::NONE;
            }
        }
    }
    flow
}
