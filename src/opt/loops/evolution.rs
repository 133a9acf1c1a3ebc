//! Describes a loop's integers as linear functions, and counts its iterations.
//!
//! Wolfe, "Beyond Induction Variables" (1992). The coefficients are not kept as symbolic expressions: they are
//! operands, computed by code that a pass puts before the loop if it goes ahead. What it does not use is dead code.

use rustc_hash::FxHashMap;

use super::emitter::Emitter;
use crate::ir::*;
use crate::opt::analysis::{Defs, Forest, LoopId};
use crate::opt::edit::Insertions;

/// How deep an expression is followed.
const MAX_DEPTH: u32 = 12;

/// A loop that is entered from one block, which goes nowhere else, and goes round through one block.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub forest: &'a Forest,
    pub defs: &'a Defs,
    pub id: LoopId,
    pub preheader: BlockId,
    pub header: BlockId,
    pub latch: BlockId,
}

impl<'a> Shape<'a> {
    /// The loops that have this shape and are not cold, inner ones first.
    pub fn all(function: &Function, flow: &Flow, forest: &'a Forest, defs: &'a Defs) -> Vec<Shape<'a>> {
        let shape = |id: LoopId| {
            let header = Some(forest.loops[id].header).filter(|&header| !function.blocks[header].is_cold)?;
            let (preheader, latch) = (forest.preheader(id, function, flow)?, forest.latch(id, flow)?);
            Some(Shape { forest, defs, id, preheader, header, latch })
        };
        forest.loops.indices().filter_map(shape).collect()
    }

    pub fn is_innermost(&self) -> bool {
        self.forest.loops[self.id].is_innermost
    }

    pub fn blocks(&self) -> &'a [BlockId] {
        self.forest.blocks(self.id)
    }

    pub fn quads<'f>(&self, function: &'f Function) -> impl Iterator<Item = &'f Quad> + use<'a, 'f> {
        self.blocks().iter().flat_map(|&block| function.block_quads(block)).filter(|quad| quad.op != Op::Nop)
    }

    /// Whether the loop is innermost and has at most `limit` quads, none of them a call or otherwise unfit to copy.
    pub fn is_small_leaf(&self, function: &Function, limit: usize) -> bool {
        let is_plain = |quad: &Quad| !matches!(quad.op, Op::Call | Op::Syscall | Op::JumpTo | Op::Alloca);
        self.is_innermost() && self.quads(function).enumerate().all(|(count, quad)| count < limit && is_plain(quad))
    }

    pub fn phis(&self, function: &Function) -> Vec<Quad> {
        function.quads[function.phi_range(self.header)].iter().copied().filter(|quad| quad.op == Op::Phi).collect()
    }

    pub fn is_invariant(&self, value: Operand) -> bool {
        !self.defs.block(value).is_some_and(|block| self.forest.contains(self.id, block))
    }

    /// The quad in the loop that defines `value`.
    pub fn definition(&self, function: &Function, value: Operand) -> Option<Quad> {
        self.defs.quad(function, value).filter(|_| !self.is_invariant(value))
    }

    /// The comparison at the latch under which the loop goes round, with its invariant side on the right.
    pub fn test(&self, function: &Function) -> Option<Test> {
        let branch = Some(*function.terminator(self.latch)).filter(|branch| branch.op == Op::Branch)?;
        let goes_round_if_true = branch.arg2 == self.header.into();
        let exit = if goes_round_if_true { branch.result } else { branch.arg2 }.as_block()?;
        let Quad { op, ty, arg1, arg2, .. } = match self.definition(function, branch.arg1)? {
            comparison if comparison.op.is_comparison() => comparison,
            _ => Quad::new(Op::Ne, branch.ty, branch.arg1, Operand::ZERO, Operand::NONE),
        };
        let op = if goes_round_if_true { op } else { op.negated() };
        let (op, tested, limit) = if self.is_invariant(arg2) { (op, arg1, arg2) } else { (op.swapped(), arg2, arg1) };
        let is_usable = ty.is_integer() && self.is_invariant(limit) && !self.forest.contains(self.id, exit);
        is_usable.then_some(Test { op, ty, tested, limit, exit })
    }
}

/// The loop goes round while `tested op limit`, and otherwise to `exit`.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub op: Op,
    pub ty: Type,
    pub tested: Operand,
    pub limit: Operand,
    pub exit: BlockId,
}

/// `start + step * x`, wrapping, where the [`Basis`] says what `x` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Linear {
    pub start: Operand,
    pub step: Operand,
}

#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// The address in the first iteration.
    pub start: Operand,
    /// How many elements it moves in each: -1, 0 or 1.
    pub direction: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The number of the iteration, from 0.
    Iteration,
    /// One phi of the header, extended by this op if it is narrow.
    Counter(Operand, Op),
}

/// An extension that a value is seen through. It passes inward only over arithmetic that does not wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extension {
    pub op: Op,
    pub to: Type,
}

impl Extension {
    fn flag(self) -> Flags {
        if self.op == Op::SignExtend { Flags::NO_SIGNED_WRAP } else { Flags::NO_UNSIGNED_WRAP }
    }
}

/// How often a loop goes round unless it leaves by another exit. Its body runs once more than that.
#[derive(Clone, Copy, Debug)]
pub struct Rounds {
    /// An unsigned `i64`, which is right if both conditions hold.
    count: Operand,
    goes_round: Operand,
    /// The counter neither wraps nor steps over its limit.
    is_valid: Operand,
}

impl Rounds {
    /// The count, if it is right whatever the loop's bounds are.
    pub fn exact(self, function: &mut Function, setup: &mut Emitter) -> Option<Operand> {
        (self.is_valid == Operand::ONE)
            .then(|| setup.select(function, Type::I64, self.goes_round, [self.count, Operand::ZERO]))
    }

    /// The count, once `setup` has required what makes it right.
    pub fn required(self, setup: &mut Emitter) -> Option<Operand> {
        setup.require(self.goes_round)?;
        setup.require(self.is_valid).map(|()| self.count)
    }
}

pub struct Evolution<'a> {
    pub shape: Shape<'a>,
    /// The code that computes the coefficients.
    pub setup: Emitter,
    basis: Basis,
    known: FxHashMap<(Operand, Option<Extension>), Option<Linear>>,
}

impl<'a> Evolution<'a> {
    pub fn new(function: &Function, shape: Shape<'a>, basis: Basis) -> Evolution<'a> {
        let setup = Emitter::new(function.positions[function.terminator_index(shape.latch)]);
        Evolution { shape, setup, basis, known: FxHashMap::default() }
    }

    /// Puts the setup code at the end of the preheader.
    pub fn commit(&mut self, function: &Function, insertions: &mut Insertions) {
        self.setup.take().for_each(|(quad, pos)| insertions.at_end(function, self.shape.preheader, quad, pos));
    }

    /// An integer of type `ty` as a linear function, which is right wherever the integer is used.
    pub fn linear(&mut self, function: &mut Function, ty: Type, value: Operand) -> Option<Linear> {
        self.follow(function, ty, value, None, MAX_DEPTH)
    }

    pub fn extended(&mut self, function: &mut Function, ty: Type, value: Operand, by: Extension) -> Option<Linear> {
        self.follow(function, ty, value, Some(by), MAX_DEPTH)
    }

    /// How a load or store moves, if it is an ordinary one that stays in place or leaves no gaps.
    pub fn sweep(&mut self, function: &mut Function, access: &Quad) -> Option<Sweep> {
        let Linear { start, step } = self.linear(function, Type::POINTER, super::address_of(access))?;
        let direction = (-1..=1).find(|direction| step.as_small() == Some(direction * access.ty.size() as i32))?;
        let start = self.setup.binary(function, Op::Add, Type::POINTER, start, access.arg2);
        (!access.flags.intersects(Flags::VOLATILE | Flags::ATOMIC))
            .then_some(Sweep { start, direction: direction.into() })
    }

    /// The function's value at `x`, an `i64`.
    pub fn at(&mut self, function: &mut Function, ty: Type, linear: Linear, x: Operand) -> Operand {
        let x = self.setup.resize(function, Op::ZeroExtend, [Type::I64, ty], x);
        let travelled = self.setup.binary(function, Op::Mul, ty, x, linear.step);
        self.setup.binary(function, Op::Add, ty, linear.start, travelled)
    }

    fn follow(
        &mut self,
        function: &mut Function,
        ty: Type,
        value: Operand,
        by: Option<Extension>,
        depth: u32,
    ) -> Option<Linear> {
        if let Some(&known) = self.known.get(&(value, by)) {
            return known;
        }
        let linear = match self.shape.definition(function, value) {
            _ if !ty.is_integer() => None,
            None => Some(Linear { start: self.extend(function, ty, value, by), step: Operand::ZERO }),
            Some(quad) => self.derive(function, quad, by, depth.checked_sub(1)?),
        };
        self.known.insert((value, by), linear);
        linear
    }

    fn extend(&mut self, function: &mut Function, ty: Type, value: Operand, by: Option<Extension>) -> Operand {
        by.map_or(value, |by| self.setup.resize(function, by.op, [ty, by.to], value))
    }

    fn derive(&mut self, function: &mut Function, quad: Quad, by: Option<Extension>, depth: u32) -> Option<Linear> {
        let Quad { op, ty, arg1, arg2, .. } = quad;
        let own_type = function.temps[quad.defined()?].ty;
        let to = by.map_or(own_type, |by| by.to);
        match op {
            Op::Phi => self.recurrence(function, quad, by),
            Op::SignExtend if by.is_some_and(|by| by.op == Op::ZeroExtend) => None,
            Op::SignExtend | Op::ZeroExtend => self.follow(function, ty, arg1, Some(Extension { op, to }), depth),
            Op::Truncate if by.is_none() => {
                let wide = self.follow(function, ty, arg1, None, depth)?;
                let [start, step] = [wide.start, wide.step].map(|part| self.setup.resize(function, op, [ty, to], part));
                Some(Linear { start, step })
            }
            _ if by.is_some_and(|by| !self.cannot_wrap(function, &quad, by)) => None,
            Op::Add | Op::Sub => {
                let (a, b) = (self.follow(function, ty, arg1, by, depth)?, self.follow(function, ty, arg2, by, depth)?);
                let start = self.setup.binary(function, op, to, a.start, b.start);
                Some(Linear { start, step: self.setup.binary(function, op, to, a.step, b.step) })
            }
            Op::Mul | Op::ShiftLeft | Op::Neg => {
                let (varying, factor) = match op {
                    Op::Neg => (arg1, function.int(to, -1)),
                    Op::ShiftLeft => {
                        (arg1, function.int(to, 1 << arg2.as_small().filter(|&count| (count as u32) < ty.bits() - 1)?))
                    }
                    _ if self.shape.is_invariant(arg2) => (arg1, self.extend(function, ty, arg2, by)),
                    _ if self.shape.is_invariant(arg1) => (arg2, self.extend(function, ty, arg1, by)),
                    _ => return None,
                };
                let Linear { start, step } = self.follow(function, ty, varying, by, depth)?;
                let [start, step] = [start, step].map(|part| self.setup.binary(function, Op::Mul, to, part, factor));
                Some(Linear { start, step })
            }
            _ => None,
        }
    }

    /// A phi of the header to which each iteration adds the same amount.
    fn recurrence(&mut self, function: &mut Function, phi: Quad, by: Option<Extension>) -> Option<Linear> {
        if let Basis::Counter(counter, op) = self.basis {
            let is_seen_rightly = by.map_or(phi.ty == Type::I64, |by| by.op == op);
            return (phi.result == counter && is_seen_rightly)
                .then_some(Linear { start: Operand::ZERO, step: Operand::ONE });
        }
        let update =
            self.update(function, &phi).filter(|update| by.is_none_or(|by| self.cannot_wrap(function, update, by)))?;
        let amount =
            self.extend(function, phi.ty, if update.arg1 == phi.result { update.arg2 } else { update.arg1 }, by);
        let step = self.setup.binary(function, update.op, by.map_or(phi.ty, |by| by.to), Operand::ZERO, amount);
        let first = function.phi_input(&phi, self.shape.preheader);
        Some(Linear { start: self.extend(function, phi.ty, first, by), step })
    }

    /// The `add` or `sub` of an invariant that gives `phi` its next value.
    pub fn update(&self, function: &Function, phi: &Quad) -> Option<Quad> {
        let shape = self.shape;
        if shape.defs.block(phi.result) != Some(shape.header) || !phi.ty.is_integer() {
            return None;
        }
        shape.definition(function, function.phi_input(phi, shape.latch)).filter(|update| {
            let adds = |a: Operand, b: Operand| a == phi.result && shape.is_invariant(b);
            matches!(update.op, Op::Add | Op::Sub) && adds(update.arg1, update.arg2)
                || update.op == Op::Add && adds(update.arg2, update.arg1)
        })
    }

    fn cannot_wrap(&self, function: &Function, quad: &Quad, by: Extension) -> bool {
        quad.flags.contains(by.flag()) || by.op == Op::ZeroExtend && self.counts_up_to_unsigned_limit(function, quad)
    }

    /// `for (unsigned i = 0; i < n; i++)`: whatever goes round is below some limit, so one more still fits.
    fn counts_up_to_unsigned_limit(&self, function: &Function, add: &Quad) -> bool {
        let shape = self.shape;
        let is_tested = |test: Test| test.op == Op::LtUnsigned && test.tested == add.result;
        let starts_low = |phi: Quad| {
            let is_counter = phi.op == Op::Phi && self.update(function, &phi) == Some(*add);
            is_counter && function.as_int(function.phi_input(&phi, shape.preheader)).is_some_and(|first| first != -1)
        };
        (add.op, add.arg2) == (Op::Add, Operand::ONE)
            && shape.test(function).is_some_and(is_tested)
            && shape.definition(function, add.arg1).is_some_and(starts_low)
    }

    pub fn rounds(&mut self, function: &mut Function) -> Option<Rounds> {
        let Test { op, ty, tested, limit, .. } = self.shape.test(function)?;
        let Linear { start, step } = self.linear(function, ty, tested)?;
        let step = step.as_small().filter(|&step| step != 0)?;
        let (pace, (from, to)) = (i64::from(step).abs(), if step > 0 { (start, limit) } else { (limit, start) });
        let distance = self.setup.binary(function, Op::Sub, ty, to, from);
        let distance = self.setup.resize(function, Op::ZeroExtend, [ty, Type::I64], distance);
        // From here on, read `op` as if the counter went up.
        let (is_strict, extend) = match if step > 0 { op } else { op.swapped() } {
            Op::Ne if pace.count_ones() == 1 => {
                let excess = self.setup.by(function, Op::And, Type::I64, distance, pace - 1);
                let is_valid = self.setup.compare(function, Op::Eq, Type::I64, excess, Operand::ZERO);
                return Some(Rounds {
                    goes_round: Operand::ONE,
                    count: self.setup.by(function, Op::DivUnsigned, Type::I64, distance, pace),
                    is_valid,
                });
            }
            up @ (Op::Lt | Op::Le) => (up == Op::Lt, Op::SignExtend),
            up @ (Op::LtUnsigned | Op::LeUnsigned) => (up == Op::LtUnsigned, Op::ZeroExtend),
            _ => return None,
        };
        let count = if is_strict && pace == 1 {
            distance
        } else {
            let last = self.setup.by(function, Op::Sub, Type::I64, distance, is_strict.into());
            let whole_steps = self.setup.by(function, Op::DivUnsigned, Type::I64, last, pace);
            self.setup.by(function, Op::Add, Type::I64, whole_steps, 1)
        };
        let goes_round = self.setup.compare(function, op, ty, start, limit);
        if is_strict && pace == 1
            || self.extended(function, ty, tested, Extension { op: extend, to: Type::I64 }).is_some()
        {
            return Some(Rounds { count, goes_round, is_valid: Operand::ONE });
        }
        // The counter cannot wrap if the limit is a whole step short of the end of its type.
        let greatest = if extend == Op::SignExtend { i64::MAX >> (64 - ty.bits()) } else { -1 };
        let margin = function.int(ty, if step > 0 { greatest - pace } else { !greatest + pace });
        Some(Rounds { count, goes_round, is_valid: self.setup.compare(function, op, ty, limit, margin) })
    }
}

/// Which temporaries are used outside the innermost loop that defines them.
pub fn live_out(function: &Function, forest: &Forest, defs: &Defs) -> index_vec::IndexVec<TempId, bool> {
    let mut is_live_out = index_vec::index_vec![false; function.temps.len()];
    for &block in &function.order {
        for quad in function.block_quads(block) {
            function.for_each_used_temp(quad, |temp| {
                let home = defs.block(temp.into()).and_then(|home| forest.loop_of(home));
                is_live_out[temp] |= home.is_some_and(|home| !forest.contains(home, block));
            });
        }
    }
    is_live_out
}
