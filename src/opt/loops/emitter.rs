//! Gathers new straight-line code, folding what it can, so that a loop with constant bounds gives constant answers.

use super::shape::Shape;
use crate::ir::*;
use crate::opt::edit::{Duplicator, new_block, retarget, write_block};
use crate::source::Pos;

pub struct Emitter {
    quads: Vec<Quad>,
    requirements: Vec<Requirement>,
    pos: Pos,
}

/// A condition that must hold for the code after it to run.
struct Requirement {
    condition: Operand,
    /// How many quads come before its test.
    after: usize,
}

impl Emitter {
    pub fn new(pos: Pos) -> Emitter {
        Emitter { quads: Vec::new(), requirements: Vec::new(), pos }
    }

    /// The code so far, each quad with its position.
    pub fn take(&mut self) -> impl Iterator<Item = (Quad, Pos)> + use<> {
        std::mem::take(&mut self.quads).into_iter().zip(std::iter::repeat(self.pos))
    }

    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    pub fn pos(&self) -> Pos {
        self.pos
    }

    pub fn push(&mut self, quad: Quad) {
        self.quads.push(quad);
    }

    /// Takes over the code of `other`, which has no requirements.
    pub fn append(&mut self, other: &mut Emitter) {
        self.quads.append(&mut other.quads);
    }

    /// Writes `quad` with a new result of type `to`.
    pub fn define(&mut self, function: &mut Function, quad: Quad, to: Type) -> Operand {
        let result = function.new_temp(to).into();
        self.push(Quad { result, ..quad });
        result
    }

    /// A `shuffle` of vectors of type `ty`, or the same one from earlier.
    pub fn shuffle(
        &mut self,
        function: &mut Function,
        [ty, to]: [Type; 2],
        inputs: [Operand; 2],
        lanes: Lanes,
    ) -> Operand {
        for quad in self.quads.iter().filter(|quad| quad.op == Op::Shuffle && quad.ty == ty) {
            if function.list(quad.arg2) == inputs && function.lanes_of(quad) == Some(lanes) {
                return quad.result;
            }
        }
        let quad = function.shuffle(ty, inputs, lanes);
        self.define(function, quad, to)
    }

    /// `op` on arguments of type `ty`, with a result of type `to`.
    pub fn emit(&mut self, function: &mut Function, op: Op, [ty, to]: [Type; 2], a: Operand, b: Operand) -> Operand {
        let second = if b.is_none() { Some(0) } else { function.bits_of(ty, b) };
        if ty.is_integer()
            && let (Some(a), Some(b)) = (function.bits_of(ty, a), second)
            && let Some(bits) = fold::evaluate(op, ty, to, a, b)
        {
            return function.with_bits(to, bits);
        }
        self.define(function, Quad::new(op, ty, a, b, Operand::NONE), to)
    }

    pub fn binary(&mut self, function: &mut Function, op: Op, ty: Type, a: Operand, b: Operand) -> Operand {
        let (a, b) = if op.commutes() && function.as_int(a).is_some() { (b, a) } else { (a, b) };
        match (op, b.as_small()) {
            (Op::Add | Op::Sub | Op::Or | Op::ShiftRightUnsigned, Some(0)) | (Op::Mul | Op::DivUnsigned, Some(1)) => a,
            (Op::Mul | Op::And, Some(0)) => b,
            _ => self.emit(function, op, [ty, ty], a, b),
        }
    }

    /// [`Emitter::binary`] with a constant on the right.
    pub fn by(&mut self, function: &mut Function, op: Op, ty: Type, a: Operand, b: i64) -> Operand {
        let b = function.int(ty, b);
        self.binary(function, op, ty, a, b)
    }

    pub fn compare(&mut self, function: &mut Function, op: Op, ty: Type, a: Operand, b: Operand) -> Operand {
        self.emit(function, op, [ty, Type::BOOL], a, b)
    }

    /// Whether `value`, read as unsigned, is below the constant `limit`.
    pub fn is_below(&mut self, function: &mut Function, ty: Type, value: Operand, limit: i64) -> Operand {
        let limit = function.int(ty, limit);
        self.compare(function, Op::LtUnsigned, ty, value, limit)
    }

    /// Makes what follows depend on `condition`, which is 0 or 1. Gives `None` if that is known to be false.
    pub fn require(&mut self, condition: Operand) -> Option<()> {
        if condition == Operand::ZERO {
            return None;
        }
        if condition.as_temp().is_some() {
            self.requirements.push(Requirement { condition, after: self.quads.len() });
        }
        Some(())
    }

    pub fn requirement_count(&self) -> usize {
        self.requirements.len()
    }

    /// Puts the code so far between the loop's preheader and `passed`, with a branch to `failed` for each requirement.
    pub fn guard(
        &mut self,
        function: &mut Function,
        shape: Shape,
        [passed, failed]: [BlockId; 2],
        duplicator: &mut Duplicator,
    ) {
        let (mut block, mut written) = (new_block(function, shape.preheader), 0);
        retarget(function, shape.preheader, shape.header, block);
        let mut code = self.take();
        for Requirement { condition, after: end } in std::mem::take(&mut self.requirements) {
            let next = new_block(function, shape.preheader);
            let branch = Quad::new(Op::Branch, Type::BOOL, condition, next.into(), failed.into());
            write_block(function, block, code.by_ref().take(end - written).chain([(branch, self.pos)]));
            duplicator.stand_in(block, shape.preheader);
            (block, written) = (next, end);
        }
        write_block(function, block, code.chain([(Quad::jump(passed), self.pos)]));
        duplicator.stand_in(block, shape.preheader);
    }

    /// Makes the code so far the `block` that follows a new loop, which has done the first iterations of `shape` and
    /// has defined the next values of its phis. It goes on to the old loop if `has_rest`, and otherwise past it.
    pub fn hand_over(
        &mut self,
        function: &mut Function,
        shape: Shape,
        block: BlockId,
        has_rest: Operand,
        duplicator: &mut Duplicator,
    ) {
        self.push(match shape.test(function) {
            Some(test) if has_rest != Operand::ONE => {
                Quad::new(Op::Branch, Type::BOOL, has_rest, shape.header.into(), test.exit.into())
            }
            _ => Quad::jump(shape.header),
        });
        write_block(function, block, self.take());
        // So the phis of both take from it what they would from the old latch.
        duplicator.stand_in(block, shape.latch);
    }

    /// Whether two runs of memory, each a start and a size, have no byte in common.
    pub fn are_disjoint(&mut self, function: &mut Function, runs: [(Operand, Operand); 2]) -> Operand {
        let [(a_start, a_bytes), (b_start, b_bytes)] = runs;
        // They overlap if the end of `b` is above the start of `a`, but by less than their sizes together.
        let b_end = self.binary(function, Op::Add, Type::I64, b_start, b_bytes);
        let reach = self.binary(function, Op::Sub, Type::I64, b_end, a_start);
        let both = self.binary(function, Op::Add, Type::I64, a_bytes, b_bytes);
        let [reach, both] = [reach, both].map(|value| self.by(function, Op::Add, Type::I64, value, -1));
        self.compare(function, Op::GeUnsigned, Type::I64, reach, both)
    }

    pub fn select(&mut self, function: &mut Function, ty: Type, condition: Operand, values: [Operand; 2]) -> Operand {
        if let Some(known) = condition.as_small() {
            let [if_true, if_false] = values;
            return if known != 0 { if_true } else { if_false };
        }
        let values = function.new_list(values);
        self.emit(function, Op::Select, [ty, ty], condition, values)
    }

    /// An integer as another integer type, made wider by `extend` if need be.
    pub fn resize(&mut self, function: &mut Function, extend: Op, [from, to]: [Type; 2], value: Operand) -> Operand {
        if from == to {
            return value;
        }
        self.emit(function, if to < from { Op::Truncate } else { extend }, [from, to], value, Operand::NONE)
    }
}
