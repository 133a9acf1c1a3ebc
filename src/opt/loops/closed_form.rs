//! Replaces a loop that only computes sums by their closed forms, and one that only fills or copies memory by a quad.
//!
//! ```text
//! for i in 1..=n { sum += i }        for i in 0..n { a[i] = 0 }
//! sum += n * (n + 1) / 2             fill-bytes 0, 8 * n, a
//! ```
//!
//! Bachmann, Wang and Zima, "Chains of Recurrences" (1994), up to the second degree.

use index_vec::IndexVec;

use super::Loops;
use super::evolution::{Basis, Evolution, Linear, Shape, live_out};
use crate::ir::*;
use crate::opt::analysis::{Aliases, only};
use crate::opt::edit::{Duplicator, new_block, retarget, write_block};

const MAX_QUADS: usize = 64;
/// Below this, a loop of known length is left to be unrolled.
const MIN_BULK_BYTES: i64 = 32;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let mut shapes = loops.shapes(function);
    shapes.retain(|shape| shape.is_small_leaf(function, MAX_QUADS) && effects(function, shape).count() <= 1);
    if shapes.is_empty() {
        return false;
    }
    let is_live_out = live_out(function, loops.forest, loops.defs);
    let aliases = Aliases::new(function, loops.flow, loops.facts);
    let mut duplicator = Duplicator::default();
    for shape in shapes {
        let mut evolution = Evolution::new(function, shape, Basis::Iteration);
        let Some(exit) = solve(function, &mut evolution, &is_live_out, &aliases, loops) else { continue };
        let block = new_block(function, shape.preheader);
        evolution.setup.push(Quad::jump(exit));
        write_block(function, block, evolution.setup.take());
        retarget(function, shape.preheader, shape.header, block);
        duplicator.stand_in(block, shape.latch);
    }
    super::finish(function, duplicator)
}

fn effects<'f>(function: &'f Function, shape: &Shape) -> impl Iterator<Item = &'f Quad> {
    shape.quads(function).filter(|quad| quad.has_effect() && !quad.op.is_terminator())
}

/// Emits all that the loop does, and gives the block that follows it.
fn solve(
    function: &mut Function,
    evolution: &mut Evolution,
    is_live_out: &IndexVec<TempId, bool>,
    aliases: &Aliases,
    loops: &Loops,
) -> Option<BlockId> {
    let shape = evolution.shape;
    let (_, exit) = only(shape.forest.exits(shape.id, function)).filter(|exit| exit.0 == shape.latch)?;
    let count = evolution.rounds(function)?.exact(function, &mut evolution.setup)?;
    // A cycle inside the loop that is not itself a loop might never end.
    if !loops.flow.is_reducible() {
        return None;
    }
    let effect = effects(function, &shape).next().copied();
    if let Some(store) = effect {
        let is_fit = shape.header == shape.latch && loops.may_call_library;
        is_fit.then(|| bulk_operation(function, evolution, store, count, aliases))??;
    }
    let results: Vec<TempId> =
        shape.quads(function).filter_map(Quad::defined).filter(|&temp| is_live_out[temp]).collect();
    for temp in results {
        let ty = function.temps[temp].ty;
        let last = last_value(function, evolution, ty, temp.into(), count)?;
        evolution.setup.push(Quad::new(Op::Copy, ty, last, Operand::NONE, temp.into()));
    }
    Some(exit)
}

/// What `value` is in the last iteration, whose number is `last`.
fn last_value(
    function: &mut Function,
    evolution: &mut Evolution,
    ty: Type,
    value: Operand,
    last: Operand,
) -> Option<Operand> {
    if let Some(linear) = evolution.linear(function, ty, value) {
        return Some(evolution.at(function, ty, linear, last));
    }
    let shape = evolution.shape;
    let next = |phi: &Quad| function.phi_input(phi, shape.latch);
    let sum = shape.phis(function).into_iter().find(|phi| phi.result == value || next(phi) == value)?;
    let update = shape.definition(function, next(&sum))?;
    let term = match update.op {
        Op::Add | Op::Sub if update.arg1 == sum.result => update.arg2,
        Op::Add if update.arg2 == sum.result => update.arg1,
        _ => return None,
    };
    let term = evolution.linear(function, ty, term)?;
    let mut total = series(function, evolution, ty, term, last);
    if value != sum.result {
        let last_term = evolution.at(function, ty, term, last);
        total = evolution.setup.binary(function, Op::Add, ty, total, last_term);
    }
    Some(evolution.setup.binary(function, update.op, ty, function.phi_input(&sum, shape.preheader), total))
}

/// The sum of the first `n` values of `term`: `start * n + step * n * (n - 1) / 2`.
fn series(function: &mut Function, evolution: &mut Evolution, ty: Type, term: Linear, n: Operand) -> Operand {
    // Whichever factor is even is halved first, so that the product may wrap.
    let setup = &mut evolution.setup;
    let half = setup.by(function, Op::ShiftRightUnsigned, Type::I64, n, 1);
    let previous = setup.by(function, Op::Add, Type::I64, n, -1);
    let odd = setup.by(function, Op::Or, Type::I64, previous, 1);
    let triangle = setup.binary(function, Op::Mul, Type::I64, half, odd);
    let start = evolution.at(function, ty, Linear { start: Operand::ZERO, step: term.start }, n);
    evolution.at(function, ty, Linear { start, ..term }, triangle)
}

/// Emits a fill or a copy that does what `store` does in all the iterations.
fn bulk_operation(
    function: &mut Function,
    evolution: &mut Evolution,
    store: Quad,
    rounds: Operand,
    aliases: &Aliases,
) -> Option<()> {
    let size = i64::from(store.ty.size());
    let target = (store.op == Op::Store).then(|| first_address(function, evolution, &store))??;
    let iterations = evolution.setup.by(function, Op::Add, Type::I64, rounds, 1);
    let bytes = evolution.setup.by(function, Op::Mul, Type::I64, iterations, size);
    if function.as_int(bytes).is_some_and(|bytes| bytes < MIN_BULK_BYTES) {
        return None;
    }
    let (op, source) = match evolution.shape.definition(function, store.arg1) {
        None => (Op::FillBytes, repeated_byte(function, store.ty, store.arg1)?),
        Some(load) if load.op == Op::Load && super::are_apart(function, aliases, &load, &store) => {
            (Op::CopyBytes, first_address(function, evolution, &load)?)
        }
        Some(_) => return None,
    };
    evolution.setup.push(Quad::new(op, Type::Void, source, bytes, target));
    Some(())
}

/// Where an access starts, if it sweeps up through memory.
fn first_address(function: &mut Function, evolution: &mut Evolution, access: &Quad) -> Option<Operand> {
    evolution.sweep(function, access).filter(|sweep| sweep.direction > 0).map(|sweep| sweep.start)
}

/// The byte that `value` is made of, if it is all one byte.
fn repeated_byte(function: &mut Function, ty: Type, value: Operand) -> Option<Operand> {
    if ty == Type::I8 {
        return Some(value);
    }
    let bytes = function.bits_of(ty, value)?.to_le_bytes();
    bytes.iter().take(ty.size() as usize).all(|&byte| byte == bytes[0]).then(|| function.int(Type::I8, bytes[0].into()))
}
