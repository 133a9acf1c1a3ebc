//! Hoists checks out of a loop by loop versioning: one test before it picks a copy without them, if none can fail.
//!
//! ```text
//! for i in a..b { check-index i, n; ... }
//! if 0 <= a && b <= n { for i in a..b { ... } } else { the loop as it was }
//! ```
//!
//! The original still runs whenever a check might fail, so a panic comes after exactly the effects that it always did.
//! Moreira, Midkiff and Gupta, "From Flop to Megaflops: Java for Technical Computing" (2000).

use super::Loops;
use super::evolution::{Basis, Evolution, Linear};
use super::shape::Shape;
use crate::ir::*;
use crate::opt::edit::Duplicator;
use crate::opt::tuning::hoist_checks::*;

/// With fewer iterations than this and a small step, a linear value cannot wrap back into range.
const MAX_ITERATIONS: i64 = 1 << 32;

/// A check passes while `0 <= value < limit`.
struct Bound {
    value: Linear,
    limit: Operand,
}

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
    let last = evolution.trip_count(function)?.required(&mut evolution.setup)?;
    let is_short = evolution.setup.is_below(function, Type::I64, last, MAX_ITERATIONS);
    evolution.setup.require(is_short)?;
    let mut hoisted = Vec::new();
    for &block in shape.blocks() {
        // A check that some iterations skip often guards just the index that the test before the loop would reject.
        if !flow.dominates(block, shape.latch) {
            continue;
        }
        for index in function.blocks[block].range() {
            let Some(bounds) = bounds_of(function, &mut evolution, function.quads[index]) else { continue };
            for bound in bounds {
                require_throughout(function, &mut evolution, bound, last)?;
            }
            hoisted.push(index);
        }
    }
    if hoisted.is_empty() {
        return None;
    }
    let careful = duplicator.copy_blocks(function, shape.blocks());
    for &block in &careful {
        function.blocks[block].is_cold = true;
    }
    for index in hoisted {
        function.quads[index] = Quad::NOP;
    }
    evolution.setup.guard(function, shape, [shape.header, careful[0]], duplicator);
    Some(())
}

/// A linear value that is within its limit in the first iteration and in the last is so in between.
fn require_throughout(function: &mut Function, evolution: &mut Evolution, bound: Bound, last: Operand) -> Option<()> {
    let mut ends = vec![bound.value.start];
    if bound.value.step != Operand::ZERO {
        ends.push(evolution.at(function, Type::I64, bound.value, last));
    }
    for end in ends {
        let is_within = evolution.setup.compare(function, Op::LtUnsigned, Type::I64, end, bound.limit);
        evolution.setup.require(is_within)?;
    }
    Some(())
}

/// The bounds under which `check` passes, if it is a check that can be hoisted.
fn bounds_of(function: &mut Function, evolution: &mut Evolution, check: Quad) -> Option<Vec<Bound>> {
    let Quad { op, ty, arg1, arg2, .. } = check;
    match op {
        Op::CheckIndex | Op::CheckIndexUnsigned if evolution.shape.is_invariant(arg2) => {
            Some(vec![Bound { value: steady(function, evolution, arg1)?, limit: arg2 }])
        }
        // Arguments this small cannot overflow, and larger ones are too rare to deserve an exact test.
        Op::CheckAdd | Op::CheckSub | Op::CheckMul if ty == Type::I64 => {
            let magnitude = if op == Op::CheckMul { 1 << 31 } else { 1 << 61 };
            let mut bounds = Vec::new();
            for argument in [steady(function, evolution, arg1)?, steady(function, evolution, arg2)?] {
                // `-m <= x < m` is `0 <= x + m < 2 * m`.
                let start = evolution.setup.by(function, Op::Add, ty, argument.start, magnitude);
                bounds.push(Bound { value: Linear { start, ..argument }, limit: function.int(ty, 2 * magnitude) });
            }
            Some(bounds)
        }
        _ => None,
    }
}

/// A linear `i64` whose step is a small constant.
fn steady(function: &mut Function, evolution: &mut Evolution, value: Operand) -> Option<Linear> {
    let linear = evolution.linear(function, Type::I64, value)?;
    linear.step.as_small()?;
    Some(linear)
}
