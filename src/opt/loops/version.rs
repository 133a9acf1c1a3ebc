//! Hoists checks out of a loop: one test before it picks a copy without them, if none of them can fail.
//!
//! ```text
//! for i in a..b { check-index i, n; ... }
//! if 0 <= a && b <= n { for i in a..b { ... } } else { the loop as it was }
//! ```
//!
//! The original still runs whenever a check might fail, so a panic comes after exactly the effects that it always did.
//! Moreira, Midkiff and Gupta, "From Flop to Megaflops: Java for Technical Computing" (2000).

use super::Loops;
use super::evolution::{Basis, Evolution, Linear, Shape};
use crate::ir::*;
use crate::opt::edit::Duplicator;

const MAX_QUADS: usize = 100;
/// With fewer rounds than this and a small step, a linear value cannot wrap back into range.
const MAX_ROUNDS: i64 = 1 << 32;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let mut duplicator = Duplicator::default();
    for shape in loops.shapes_to_grow(function) {
        if shape.is_small_leaf(function, MAX_QUADS) && shape.quads(function).any(|quad| quad.op.is_check()) {
            version(function, shape, loops.flow, &mut duplicator);
        }
    }
    super::finish(function, duplicator)
}

fn version(function: &mut Function, shape: Shape, flow: &Flow, duplicator: &mut Duplicator) -> Option<()> {
    let mut evolution = Evolution::new(function, shape, Basis::Iteration);
    let last = evolution.rounds(function)?.required(&mut evolution.setup)?;
    let is_short = evolution.setup.is_below(function, Type::I64, last, MAX_ROUNDS);
    evolution.setup.require(is_short)?;
    let mut hoisted = Vec::new();
    // A check that some iterations skip often guards just the index that the test before the loop would reject.
    let every_time = shape.blocks().iter().filter(|&&block| flow.dominates(block, shape.latch));
    for index in every_time.flat_map(|&block| function.blocks[block].range()).collect::<Vec<_>>() {
        let Some(bounds) = bounds(function, &mut evolution, function.quads[index]) else { continue };
        // A steady value that is within its limit at both ends is so in between.
        for (linear, limit) in bounds {
            let other_end = (linear.step != Operand::ZERO).then(|| evolution.at(function, Type::I64, linear, last));
            for end in [linear.start].into_iter().chain(other_end) {
                let is_within = evolution.setup.compare(function, Op::LtUnsigned, Type::I64, end, limit);
                evolution.setup.require(is_within)?;
            }
        }
        hoisted.push(index);
    }
    if hoisted.is_empty() {
        return None;
    }
    let careful = duplicator.copy_blocks(function, shape.blocks());
    careful.iter().for_each(|&block| function.blocks[block].is_cold = true);
    hoisted.into_iter().for_each(|index| function.quads[index] = Quad::NOP);
    evolution.setup.guard(function, shape, [shape.header, careful[0]], duplicator);
    Some(())
}

/// If `check` is one that can be hoisted: steady values, each with a limit, such that it passes while each value is
/// from 0 to just below its limit.
fn bounds(function: &mut Function, evolution: &mut Evolution, check: Quad) -> Option<Vec<(Linear, Operand)>> {
    let Quad { op, ty, arg1, arg2, .. } = check;
    match op {
        Op::CheckIndex | Op::CheckIndexUnsigned if evolution.shape.is_invariant(arg2) => {
            Some(vec![(steady(function, evolution, arg1)?, arg2)])
        }
        // Arguments this small cannot overflow, and larger ones are too rare to deserve an exact test.
        Op::CheckAdd | Op::CheckSub | Op::CheckMul if ty == Type::I64 => {
            let magnitude = if op == Op::CheckMul { 1 << 31 } else { 1 << 61 };
            let arguments = [steady(function, evolution, arg1)?, steady(function, evolution, arg2)?];
            let bound = |linear: Linear| {
                let start = evolution.setup.by(function, Op::Add, ty, linear.start, magnitude);
                (Linear { start, ..linear }, function.int(ty, 2 * magnitude))
            };
            Some(arguments.map(bound).into())
        }
        _ => None,
    }
}

/// A linear `i64` whose step is a small constant.
fn steady(function: &mut Function, evolution: &mut Evolution, value: Operand) -> Option<Linear> {
    evolution.linear(function, Type::I64, value).filter(|linear| linear.step.as_small().is_some())
}
