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
use super::evolution::{Basis, Evolution, Linear, Rounds, Shape};
use crate::ir::*;
use crate::opt::edit::{Duplicator, new_block, retarget, write_block};

const MAX_QUADS: usize = 100;
/// With fewer rounds than this and a small step, a linear value cannot wrap back into range.
const MAX_ROUNDS: i64 = 1 << 32;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let mut duplicator = Duplicator::default();
    for shape in loops.shapes(function) {
        if shape.is_small_leaf(function, MAX_QUADS) && shape.quads(function).any(|quad| quad.op.is_check()) {
            version(function, shape, loops.flow, &mut duplicator);
        }
    }
    super::finish(function, duplicator)
}

fn version(function: &mut Function, shape: Shape, flow: &Flow, duplicator: &mut Duplicator) -> Option<()> {
    let mut evolution = Evolution::new(function, shape, Basis::Iteration);
    let Rounds { count, is_valid } = evolution.rounds(function)?;
    let is_short = evolution.setup.is_below(function, Type::I64, count, MAX_ROUNDS);
    let mut is_safe = evolution.setup.both(function, is_valid, is_short);
    let mut hoisted = Vec::new();
    // A check that some iterations skip often guards just the index that the test before the loop would reject.
    let every_time = shape.blocks().iter().filter(|&&block| flow.dominates(block, shape.latch));
    for index in every_time.flat_map(|&block| function.blocks[block].range()).collect::<Vec<_>>() {
        let check = function.quads[index];
        if let Some(passes) =
            check.op.is_check().then(|| always_passes(function, &mut evolution, check, count)).flatten()
        {
            is_safe = evolution.setup.both(function, is_safe, passes);
            hoisted.push(index);
        }
    }
    if hoisted.is_empty() || is_safe == Operand::ZERO {
        return None;
    }
    let careful = duplicator.copy_blocks(function, shape.blocks());
    careful.iter().for_each(|&block| function.blocks[block].is_cold = true);
    hoisted.into_iter().for_each(|index| function.quads[index] = Quad::NOP);

    let guard = new_block(function, shape.preheader);
    evolution.setup.push(Quad::new(Op::Branch, Type::BOOL, is_safe, shape.header.into(), careful[0].into()));
    write_block(function, guard, evolution.setup.take());
    retarget(function, shape.preheader, shape.header, guard);
    duplicator.stand_in(guard, shape.preheader);
    Some(())
}

/// A condition under which `check` passes in iterations 0 to `last`.
fn always_passes(function: &mut Function, evolution: &mut Evolution, check: Quad, last: Operand) -> Option<Operand> {
    let Quad { op, ty, arg1, arg2, .. } = check;
    match op {
        Op::Check if evolution.shape.is_invariant(arg1) => {
            Some(evolution.setup.compare(function, Op::Ne, Type::BOOL, arg1, Operand::ZERO))
        }
        Op::CheckIndex | Op::CheckIndexUnsigned if evolution.shape.is_invariant(arg2) => {
            let index = steady(function, evolution, Type::I64, arg1)?;
            Some(stays_below(function, evolution, index, last, arg2))
        }
        // Arguments this small cannot overflow, and larger ones are too rare to deserve an exact test.
        Op::CheckAdd | Op::CheckSub | Op::CheckMul if ty == Type::I64 => {
            let magnitude = if op == Op::CheckMul { 1 << 31 } else { 1 << 61 };
            let arguments = [steady(function, evolution, ty, arg1)?, steady(function, evolution, ty, arg2)?];
            let [a, b] = arguments.map(|linear| {
                let (start, width) = (
                    evolution.setup.by(function, Op::Add, ty, linear.start, magnitude),
                    function.int(ty, 2 * magnitude),
                );
                stays_below(function, evolution, Linear { start, ..linear }, last, width)
            });
            Some(evolution.setup.both(function, a, b))
        }
        _ => None,
    }
}

/// A linear value whose step is a small constant.
fn steady(function: &mut Function, evolution: &mut Evolution, ty: Type, value: Operand) -> Option<Linear> {
    evolution.linear(function, ty, value).filter(|linear| linear.step.as_small().is_some())
}

/// Whether a steady value is from 0 to just below `limit` at both ends, and so in between.
fn stays_below(
    function: &mut Function,
    evolution: &mut Evolution,
    linear: Linear,
    last: Operand,
    limit: Operand,
) -> Operand {
    let ends = [linear.start, evolution.at(function, Type::I64, linear, last)];
    let [first, last] = ends.map(|end| evolution.setup.compare(function, Op::LtUnsigned, Type::I64, end, limit));
    evolution.setup.both(function, first, last)
}
