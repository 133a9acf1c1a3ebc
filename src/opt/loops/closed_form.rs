//! Replaces a loop that only computes sums by their closed forms, and one that only fills or copies memory by a quad.
//!
//! ```text
//! for i in 1..=n { sum += i }        for i in 0..n { a[i] = 0 }
//! sum += n * (n + 1) / 2             fill-bytes 0, 8 * n, a
//!
//! while s[n] != 0 { n += 1 }
//! n += strlen(s + n)
//! ```
//!
//! Assumes nothing but what the trip count does: a loop that may never end has no exact count, and stays.
//! Bachmann, Wang and Zima, "Chains of Recurrences" (1994), up to the second degree.

use index_vec::IndexVec;

use super::Loops;
use super::evolution::{Basis, Evolution, Linear};
use super::shape::{Shape, live_out};
use crate::ir::*;
use crate::opt::analysis::Aliases;
use crate::opt::edit::{Duplicator, new_block, retarget, write_block};
use crate::opt::tuning::closed_form::*;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let mut shapes = loops.shapes(function);
    shapes.retain(|shape| shape.is_small_leaf(function, MAX_QUADS) && effects(function, shape).count() <= 1);
    // A cycle inside a loop that is not itself a loop might never end.
    if shapes.is_empty() || !loops.flow.is_reducible() {
        return false;
    }
    let is_live_out = live_out(function, loops.forest, loops.defs);
    let aliases = Aliases::new(function, loops.flow, loops.facts);
    let mut duplicator = Duplicator::default();
    for shape in shapes {
        let evolution = Evolution::new(function, shape, Basis::Iteration);
        let mut solver = Solver { function, evolution, loops, aliases: &aliases };
        let Some(exit) = solver.solve(&is_live_out) else { continue };
        let mut code = solver.evolution.setup;
        let block = new_block(function, shape.preheader);
        code.push(Quad::jump(exit));
        write_block(function, block, code.take());
        retarget(function, shape.preheader, shape.header, block);
        duplicator.stand_in(block, shape.latch);
    }
    super::finish(function, duplicator)
}

fn effects<'f>(function: &'f Function, shape: &Shape) -> impl Iterator<Item = &'f Quad> {
    shape.quads(function).filter(|quad| quad.has_effect() && !quad.op.is_terminator())
}

struct Solver<'a> {
    function: &'a mut Function,
    evolution: Evolution<'a>,
    loops: &'a Loops<'a>,
    aliases: &'a Aliases<'a>,
}

impl Solver<'_> {
    /// Writes all that the loop does as setup code, and gives the block that follows the loop.
    fn solve(&mut self, is_live_out: &IndexVec<TempId, bool>) -> Option<BlockId> {
        let shape = self.evolution.shape;
        if !shape.has_one_exit(self.function) {
            return None;
        }
        let last = match self.evolution.trip_count(self.function) {
            Some(trips) => trips.exact(self.function, &mut self.evolution.setup)?,
            None => self.length_of_string()?,
        };
        let effect = effects(self.function, &shape).next().copied();
        if let Some(store) = effect {
            self.bulk_operation(store, last)?;
        }
        let defined: Vec<TempId> = shape.quads(self.function).filter_map(Quad::defined).collect();
        for temp in defined {
            if is_live_out[temp] {
                let ty = self.function.temps[temp].ty;
                let value = self.last_value(ty, temp.into(), last)?;
                self.evolution.setup.push(Quad::new(Op::Copy, ty, value, Operand::NONE, temp.into()));
            }
        }
        Some(shape.test(self.function)?.exit)
    }

    /// The number of the last iteration, if the loop does nothing but look for a zero byte.
    fn length_of_string(&mut self) -> Option<Operand> {
        let (shape, strlen) = (self.evolution.shape, self.loops.facts.strlen?);
        let test = shape.test(self.function)?;
        let load = shape.definition(self.function, test.tested)?;
        let finds_zero = (load.op, load.ty, test.op, test.limit) == (Op::Load, Type::I8, Op::Ne, Operand::ZERO);
        if !finds_zero || effects(self.function, &shape).next().is_some() {
            return None;
        }
        let text = self.first_address(&load)?;
        self.evolution.setup.push(Quad::new(Op::Arg, Type::POINTER, text, Operand::NONE, Operand::NONE));
        Some(self.evolution.setup.emit(self.function, Op::Call, [Type::I64; 2], strlen.into(), Operand::NONE))
    }

    /// What `value` is in the last iteration, whose number is `last`.
    fn last_value(&mut self, ty: Type, value: Operand, last: Operand) -> Option<Operand> {
        if let Some(linear) = self.evolution.linear(self.function, ty, value) {
            return Some(self.evolution.at(self.function, ty, linear, last));
        }
        // Otherwise it must be a running sum, before or after its update.
        let shape = self.evolution.shape;
        let is_it = |phi: &Quad| phi.result == value || shape.next_value(self.function, phi) == value;
        let sum = shape.phis(self.function).into_iter().find(is_it)?;
        let update = shape.definition(self.function, shape.next_value(self.function, &sum))?;
        let term = match update.op {
            Op::Add | Op::Sub if update.arg1 == sum.result => update.arg2,
            Op::Add if update.arg2 == sum.result => update.arg1,
            _ => return None,
        };
        let term = self.evolution.linear(self.function, ty, term)?;
        let mut total = self.series(ty, term, last);
        if value != sum.result {
            let last_term = self.evolution.at(self.function, ty, term, last);
            total = self.evolution.setup.binary(self.function, Op::Add, ty, total, last_term);
        }
        let first = shape.first_value(self.function, &sum);
        Some(self.evolution.setup.binary(self.function, update.op, ty, first, total))
    }

    /// The sum of the first `n` values of `term`: `start * n + step * n * (n - 1) / 2`.
    fn series(&mut self, ty: Type, term: Linear, n: Operand) -> Operand {
        let (function, setup) = (&mut *self.function, &mut self.evolution.setup);
        // The even one of `n` and `n - 1` is halved first, so that the product may wrap. The odd one is `(n - 1) | 1`.
        let half = setup.by(function, Op::ShiftRightUnsigned, Type::I64, n, 1);
        let previous = setup.by(function, Op::Add, Type::I64, n, -1);
        let odd = setup.by(function, Op::Or, Type::I64, previous, 1);
        let triangle = setup.binary(function, Op::Mul, Type::I64, half, odd);
        let starts = self.evolution.at(function, ty, Linear { start: Operand::ZERO, step: term.start }, n);
        self.evolution.at(function, ty, Linear { start: starts, step: term.step }, triangle)
    }

    /// Writes a fill or a copy that does what `store` does in all the iterations.
    fn bulk_operation(&mut self, store: Quad, last: Operand) -> Option<()> {
        let shape = self.evolution.shape;
        // In a loop of several blocks, some iterations might skip the store.
        if store.op != Op::Store || shape.header != shape.latch || !self.loops.may_call_library {
            return None;
        }
        let target = self.first_address(&store)?;
        let iterations = self.evolution.setup.by(self.function, Op::Add, Type::I64, last, 1);
        let bytes = self.evolution.setup.by(self.function, Op::Mul, Type::I64, iterations, store.ty.size().into());
        if self.function.as_int(bytes).is_some_and(|bytes| bytes < MIN_BULK_BYTES) {
            return None;
        }
        let (op, source) = match shape.definition(self.function, store.arg1) {
            None => (Op::FillBytes, repeated_byte(self.function, store.ty, store.arg1)?),
            Some(load) if load.op == Op::Load && super::are_apart(self.function, self.aliases, &load, &store) => {
                (Op::CopyBytes, self.first_address(&load)?)
            }
            Some(_) => return None,
        };
        self.evolution.setup.push(Quad::new(op, Type::Void, source, bytes, target));
        Some(())
    }

    /// Where an access starts, if it sweeps up through memory and leaves no gaps.
    fn first_address(&mut self, access: &Quad) -> Option<Operand> {
        let sweep = self.evolution.sweep(self.function, access)?;
        (sweep.stride == 1).then_some(sweep.start)
    }
}

/// The byte that `value` is made of, if it is all one byte.
fn repeated_byte(function: &mut Function, ty: Type, value: Operand) -> Option<Operand> {
    if ty == Type::I8 {
        return Some(value);
    }
    let bytes = function.bits_of(ty, value)?.to_le_bytes();
    if bytes.iter().take(ty.size() as usize).any(|&byte| byte != bytes[0]) {
        return None;
    }
    Some(function.int(Type::I8, bytes[0].into()))
}
