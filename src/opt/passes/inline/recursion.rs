//! What a recursive function inlines of itself: all of it if it is short, or else the test for its base case.
//!
//! ```text
//! walk(t) { if t { walk(t.left); ... } }     ->      walk(t) { if t { if t.left { walk(t.left); } ... } }
//! ```

use super::size_of;
use crate::ir::*;
use crate::opt::analysis::Heat;
use crate::opt::edit::{compact, mend_flow, new_block, retarget, write_block};
use crate::opt::tuning::inline::*;

/// A copy of `function`, if there is room for one at each of its `calls` of itself.
pub fn whole(function: &Function, calls: usize, heat: Heat) -> Option<Function> {
    let room = if heat.is_hot() { LARGEST_UNFOLDED } else { LARGEST_ORDINARY_UNFOLDED };
    let fits = size_of(function) as usize * (calls + 1) <= room as usize;
    // Slots would be multiplied in a frame that the stack holds many of.
    (fits && function.slots.is_empty()).then(|| function.clone())
}

/// A function that returns as `function` does in its base case, and calls it in any other.
pub fn base_case(function: &Function) -> Option<Function> {
    let (entry, test) = (function.entry(), *function.terminator(function.entry()));
    // The test is made twice on the way to a real call, so it must have no effect.
    let only_looks = |block: BlockId| {
        let body = function.body_start(block)..function.terminator_index(block);
        body.len() <= LARGEST_BASE_CASE && function.quads[body].iter().all(|quad| !quad.has_effect())
    };
    let is_exit = |block: BlockId| function.terminator(block).op == Op::Return && only_looks(block);
    let takes_values = function.parameters().all(|(_, quad)| quad.op == Op::Param);
    if test.op != Op::Branch || !only_looks(entry) || !takes_values || !function.slots.is_empty() {
        return None;
    }
    let exit = function.successors(entry).find(|&block| is_exit(block))?;
    let onward = function.successors(entry).find(|&block| block != exit)?;

    let mut guard = function.clone();
    let ty = function.terminator(exit).ty;
    let result = if ty == Type::Void { Operand::NONE } else { guard.new_temp(ty).into() };
    let mut quads = Vec::new();
    for (_, parameter) in function.parameters() {
        quads.push(Quad::new(Op::Arg, parameter.ty, parameter.result, Operand::NONE, Operand::NONE));
    }
    quads.push(Quad::new(Op::Call, ty, function.symbol.into(), Operand::NONE, result));
    quads.push(Quad::new(Op::Return, ty, result, Operand::NONE, Operand::NONE));
    let block = new_block(&mut guard, entry);
    write_block(&mut guard, block, quads.into_iter().map(|quad| (quad, function.pos)));
    retarget(&mut guard, entry, onward, block);
    mend_flow(&mut guard, |block| block);
    compact(&mut guard);
    Some(guard)
}
