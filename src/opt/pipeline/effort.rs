//! The conditions under which passes run. They save time only: no pass relies on them to be right.

use crate::ir::*;
use crate::opt::Context;
pub use crate::opt::passes::simplify::has_constant_divisors;
use crate::opt::tuning::pipeline::*;

pub fn always(_: &Function, _: &mut Context) -> bool {
    true
}

pub fn may_inline(_: &Function, context: &mut Context) -> bool {
    context.options.inlines
}

pub fn has_loops(function: &Function, context: &mut Context) -> bool {
    context.flow(function).has_cycles()
}

pub fn has_hot_loops(function: &Function, context: &mut Context) -> bool {
    is_worth_effort(function, context) && has_loops(function, context)
}

/// A function without loops is worth little effort, yet a loop in its caller may make it hot.
pub fn may_be_hot(function: &Function, context: &mut Context) -> bool {
    context.facts.known[function.symbol].heat.is_hot_at(1) || is_worth_effort(function, context)
}

pub fn has_new_values(_: &Function, context: &mut Context) -> bool {
    context.has_new_values
}

pub fn lacks_frequencies(_: &Function, context: &mut Context) -> bool {
    !context.has_frequencies
}

pub fn has_checks(function: &Function, context: &mut Context) -> bool {
    has_hot_loops(function, context) && function.all_quads().any(|quad| quad.op.is_check())
}

/// Whether the function gets the costlier passes. The answer is settled when it is first asked for in each stage.
///
/// They find next to nothing in long functions whose loops make calls, which is most of a large C program. KL always
/// has checks for them to remove.
pub fn is_worth_effort(function: &Function, context: &mut Context) -> bool {
    if let Some(answer) = context.is_worth_effort {
        return answer;
    }
    let answer = function.attributes.contains(Attributes::COLLECTED)
        || repeats_hot_code(function, context)
        || BLOCKS_PER_LOOP_BLOCK * blocks_in_leaf_loops(function, context) >= function.order.len();
    context.is_worth_effort = Some(answer);
    answer
}

/// Whether the function has a hot loop, or is hot and calls itself.
fn repeats_hot_code(function: &Function, context: &mut Context) -> bool {
    let heat = context.facts.known[function.symbol].heat;
    if !has_loops(function, context) {
        return heat.is_hot() && function.all_quads().any(|quad| quad.arg1 == function.symbol.into());
    }
    heat.is_hot() || context.forest(function).loops.iter().any(|this| heat.is_hot_at(this.depth))
}

/// How many blocks lie in innermost loops that make no calls, rare ones aside.
fn blocks_in_leaf_loops(function: &Function, context: &mut Context) -> usize {
    if !has_loops(function, context) {
        return 0;
    }
    let makes_call = |&block: &BlockId| {
        !function.blocks[block].is_cold && function.block_quads(block).iter().any(|quad| quad.op == Op::Call)
    };
    let forest = context.forest(function);
    let mut count = 0;
    for (id, this) in forest.loops.iter_enumerated() {
        if this.is_innermost && !forest.blocks(id).iter().any(makes_call) {
            count += forest.blocks(id).len();
        }
    }
    count
}
