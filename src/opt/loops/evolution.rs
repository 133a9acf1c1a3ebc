//! Induction variables: describes a loop's integers as linear functions of the iteration's number.
//!
//! ```text
//! i = phi 3, next         3 + 1 * x
//! t1 = shl i, 3           24 + 8 * x
//! t2 = add p, t1          (p + 24) + 8 * x        and `p + 24` is written into the setup code
//! next = add i, 1         4 + 1 * x
//! ```
//!
//! The coefficients are not kept as symbolic expressions. They are operands, computed by *setup code* that a pass puts
//! before the loop if it goes ahead. What it does not use is dead code.
//!
//! Assumes that arithmetic with a no-wrap flag does not wrap. Wolfe, "Beyond Induction Variables" (1992).

use rustc_hash::FxHashMap;

use super::emitter::Emitter;
use super::shape::Shape;
use crate::ir::*;
use crate::opt::edit::Insertions;
use crate::opt::tuning::evolution::*;

/// With fewer iterations than this, a step of 32 bits cannot make a 64-bit number wrap.
pub const MAX_TESTED_ITERATIONS: i64 = 1 << 31;

/// `start + step * x`, wrapping, where the [`Basis`] says what `x` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    pub start: Operand,
    pub step: Operand,
}

impl Linear {
    /// Writes the code for its value, of type `ty`, at the `i64` `x`.
    pub fn at(self, function: &mut Function, code: &mut Emitter, ty: Type, x: Operand) -> Operand {
        let x = code.resize(function, Op::ZeroExtend, [Type::I64, ty], x);
        let travelled = code.binary(function, Op::Mul, ty, x, self.step);
        code.binary(function, Op::Add, ty, self.start, travelled)
    }
}

/// How a load or a store moves through memory.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// The address in the first iteration.
    pub start: Operand,
    /// How many elements it moves in each.
    pub stride: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The number of the iteration, from 0.
    Iteration,
    /// One phi of the header, widened by `extend` if it is narrow.
    Counter { phi: Operand, extend: Op },
}

/// An extension that a value is seen through. It passes inward only over arithmetic that does not wrap:
/// `sign-extend(i + 1)` is `sign-extend(i) + 1` only if `i + 1` fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extension {
    pub op: Op,
    pub to: Type,
}

impl Extension {
    /// The flag of a quad that it can pass over.
    pub fn flag(self) -> Flags {
        if self.op == Op::SignExtend { Flags::NO_SIGNED_WRAP } else { Flags::NO_UNSIGNED_WRAP }
    }
}

pub struct Evolution<'a> {
    pub shape: Shape<'a>,
    /// The code that computes the coefficients.
    pub setup: Emitter,
    basis: Basis,
    /// The number of the last iteration, once a pass has offered to test before the loop that indices do not wrap.
    last: Option<Operand>,
    /// An address is being followed. Its index hardly ever wraps, while other numbers may be meant to.
    is_in_address: bool,
    known: FxHashMap<(Operand, Option<Extension>), Option<Linear>>,
}

impl<'a> Evolution<'a> {
    pub fn new(function: &Function, shape: Shape<'a>, basis: Basis) -> Evolution<'a> {
        let setup = Emitter::new(function.positions[function.terminator_index(shape.latch)]);
        Evolution { shape, setup, basis, last: None, is_in_address: false, known: FxHashMap::default() }
    }

    /// Lets [`Evolution::sweep`] follow an index such as the unsigned `i - 1`, by requiring that it does not wrap in the
    /// iterations up to `last`.
    pub fn test_indices_up_to(&mut self, last: Operand) {
        self.last = Some(last);
    }

    /// Puts the setup code at the end of the preheader.
    pub fn commit(&mut self, function: &Function, insertions: &mut Insertions) {
        for (quad, pos) in self.setup.take() {
            insertions.at_end(function, self.shape.preheader, quad, pos);
        }
    }

    /// An integer of type `ty` as a linear function, which is right wherever the integer is used.
    pub fn linear(&mut self, function: &mut Function, ty: Type, value: Operand) -> Option<Linear> {
        self.follow(function, ty, value, None, MAX_DEPTH)
    }

    /// The same for what the integer becomes when it is widened.
    pub fn extended(&mut self, function: &mut Function, ty: Type, value: Operand, by: Extension) -> Option<Linear> {
        self.follow(function, ty, value, Some(by), MAX_DEPTH)
    }

    /// How a load or store moves, if it is an ordinary one that moves by a constant number of elements.
    pub fn sweep(&mut self, function: &mut Function, access: &Quad) -> Option<Sweep> {
        let address = access.address()?;
        let mut linear = self.linear(function, Type::POINTER, address);
        // A proof costs nothing at run time, so a test is only the second resort. What has failed so far may then succeed.
        if linear.is_none() && self.last.is_some() {
            self.known.retain(|_, known| known.is_some());
            self.is_in_address = true;
            linear = self.linear(function, Type::POINTER, address);
            self.is_in_address = false;
        }
        let Linear { start, step } = linear?;
        let (bytes, size) = (i64::from(step.as_small()?), i64::from(access.ty.size()));
        if !access.is_plain() || bytes % size != 0 {
            return None;
        }
        let start = self.setup.binary(function, Op::Add, Type::POINTER, start, access.arg2);
        Some(Sweep { start, stride: bytes / size })
    }

    /// The function's value at `x`, an `i64`.
    pub fn at(&mut self, function: &mut Function, ty: Type, linear: Linear, x: Operand) -> Operand {
        linear.at(function, &mut self.setup, ty, x)
    }

    /// The `add` or `sub` of an invariant that gives `phi` its next value.
    pub fn update(&self, function: &Function, phi: &Quad) -> Option<Quad> {
        let shape = self.shape;
        if shape.defs.block(phi.result) != Some(shape.header) || !phi.ty.is_integer() {
            return None;
        }
        let update = shape.definition(function, shape.next_value(function, phi))?;
        let steps = |old: Operand, amount: Operand| old == phi.result && shape.is_invariant(amount);
        let is_step = match update.op {
            Op::Add => steps(update.arg1, update.arg2) || steps(update.arg2, update.arg1),
            Op::Sub => steps(update.arg1, update.arg2),
            _ => false,
        };
        is_step.then_some(update)
    }

    fn follow(
        &mut self,
        function: &mut Function,
        ty: Type,
        value: Operand,
        by: Option<Extension>,
        depth: u32,
    ) -> Option<Linear> {
        if !ty.is_integer() {
            return None;
        }
        if let Some(&known) = self.known.get(&(value, by)) {
            return known;
        }
        let linear = match self.shape.definition(function, value) {
            None => Some(Linear { start: self.extend(function, ty, value, by), step: Operand::ZERO }),
            Some(_) if depth == 0 => return None,
            Some(quad) => self.derive(function, quad, by, depth - 1),
        };
        self.known.insert((value, by), linear);
        linear
    }

    fn extend(&mut self, function: &mut Function, ty: Type, value: Operand, by: Option<Extension>) -> Operand {
        match by {
            Some(by) => self.setup.resize(function, by.op, [ty, by.to], value),
            None => value,
        }
    }

    /// The function for the result of `quad`, from those for its arguments.
    fn derive(&mut self, function: &mut Function, quad: Quad, by: Option<Extension>, depth: u32) -> Option<Linear> {
        let Quad { op, ty, arg1, arg2, .. } = quad;
        let own_type = function.temps[quad.defined()?].ty;
        let to = by.map_or(own_type, |by| by.to);
        match op {
            Op::Phi => self.recurrence(function, quad, by),
            // The copies of the sign would end up in the middle of the number.
            Op::SignExtend if by.is_some_and(|by| by.op == Op::ZeroExtend) => None,
            Op::SignExtend | Op::ZeroExtend => {
                let proven = self.follow(function, ty, arg1, Some(Extension { op, to }), depth);
                proven.or_else(|| self.require_no_wrap(function, quad, to, depth))
            }
            Op::Truncate if by.is_none() => {
                let wide = self.follow(function, ty, arg1, None, depth)?;
                let start = self.setup.resize(function, op, [ty, to], wide.start);
                Some(Linear { start, step: self.setup.resize(function, op, [ty, to], wide.step) })
            }
            _ if by.is_some_and(|by| !self.cannot_wrap(function, &quad, by)) => None,
            // The extension gives back what was truncated.
            Op::Truncate if ty == to => self.follow(function, ty, arg1, None, depth),
            Op::Add | Op::Sub => {
                let a = self.follow(function, ty, arg1, by, depth)?;
                let b = self.follow(function, ty, arg2, by, depth)?;
                let start = self.setup.binary(function, op, to, a.start, b.start);
                Some(Linear { start, step: self.setup.binary(function, op, to, a.step, b.step) })
            }
            Op::Mul | Op::ShiftLeft | Op::Neg => {
                let (varying, factor) = self.as_product(function, quad, by)?;
                let linear = self.follow(function, ty, varying, by, depth)?;
                let start = self.setup.binary(function, Op::Mul, to, linear.start, factor);
                Some(Linear { start, step: self.setup.binary(function, Op::Mul, to, linear.step, factor) })
            }
            _ => None,
        }
    }

    /// The function for an `extension` of an `i32` index to `to`, with a requirement that makes it right.
    fn require_no_wrap(&mut self, function: &mut Function, extension: Quad, to: Type, depth: u32) -> Option<Linear> {
        let last = self.last.filter(|_| self.is_in_address && [extension.ty, to] == [Type::I32, Type::I64])?;
        let narrow = self.follow(function, Type::I32, extension.arg1, None, depth)?;
        let step = function.int(to, narrow.step.as_small()?.into());
        let wide = Linear { start: self.setup.resize(function, extension.op, [Type::I32, to], narrow.start), step };
        // With so few iterations the wide function cannot wrap, so it is within the narrow type if it ends there.
        let is_short = self.setup.is_below(function, to, last, MAX_TESTED_ITERATIONS);
        let end = self.at(function, to, wide, last);
        let above_least =
            self.setup.by(function, Op::Add, to, end, if extension.op == Op::SignExtend { 1 << 31 } else { 0 });
        let fits = self.setup.is_below(function, to, above_least, 1 << 32);
        let both = self.setup.binary(function, Op::And, Type::BOOL, is_short, fits);
        self.setup.require(both)?;
        Some(wide)
    }

    /// A product as its argument that may vary, and its invariant factor after the extension.
    fn as_product(&mut self, function: &mut Function, quad: Quad, by: Option<Extension>) -> Option<(Operand, Operand)> {
        let Quad { op, ty, arg1, arg2, .. } = quad;
        let to = by.map_or(ty, |by| by.to);
        match op {
            Op::Neg => Some((arg1, function.int(to, -1))),
            Op::ShiftLeft => {
                let count = arg2.as_small()?;
                // A shift into the sign bit multiplies by a number that the type does not hold.
                if count as u32 >= ty.bits() - 1 { None } else { Some((arg1, function.int(to, 1 << count))) }
            }
            _ if self.shape.is_invariant(arg2) => Some((arg1, self.extend(function, ty, arg2, by))),
            _ if self.shape.is_invariant(arg1) => Some((arg2, self.extend(function, ty, arg1, by))),
            _ => None,
        }
    }

    /// A phi of the header to which each iteration adds the same amount.
    fn recurrence(&mut self, function: &mut Function, phi: Quad, by: Option<Extension>) -> Option<Linear> {
        if let Basis::Counter { phi: counter, extend } = self.basis {
            let is_seen_rightly = by.map_or(phi.ty == Type::I64, |by| by.op == extend);
            let is_basis = phi.result == counter && is_seen_rightly;
            return is_basis.then_some(Linear { start: Operand::ZERO, step: Operand::ONE });
        }
        let update = self.update(function, &phi)?;
        if by.is_some_and(|by| !self.cannot_wrap(function, &update, by)) {
            return None;
        }
        let amount = if update.arg1 == phi.result { update.arg2 } else { update.arg1 };
        let amount = self.extend(function, phi.ty, amount, by);
        // This is `amount` for an `add`, and `-amount` for a `sub`.
        let step = self.setup.binary(function, update.op, by.map_or(phi.ty, |by| by.to), Operand::ZERO, amount);
        let first = self.shape.first_value(function, &phi);
        Some(Linear { start: self.extend(function, phi.ty, first, by), step })
    }

    fn cannot_wrap(&self, function: &Function, quad: &Quad, by: Extension) -> bool {
        quad.flags.contains(by.flag()) || by.op == Op::ZeroExtend && self.counts_up_to_unsigned_limit(function, quad)
    }

    /// `for (unsigned i = 0; i < n; i++)`: whatever goes round is below some limit, so one more still fits.
    fn counts_up_to_unsigned_limit(&self, function: &Function, add: &Quad) -> bool {
        let shape = self.shape;
        if add.op != Op::Add || add.arg2 != Operand::ONE {
            return false;
        }
        let (Some(test), Some(phi)) = (shape.test(function), shape.definition(function, add.arg1)) else {
            return false;
        };
        let is_counter = phi.op == Op::Phi && self.update(function, &phi) == Some(*add);
        if !is_counter || test.op != Op::LtUnsigned || test.tested != add.result {
            return false;
        }
        // The first value has passed no test, so it must be seen not to be the greatest.
        function.as_int(shape.first_value(function, &phi)).is_some_and(|first| first != -1)
    }
}
