//! Gathers new straight-line code, folding what it can, so that a loop with constant bounds gives constant answers.

use crate::ir::*;
use crate::source::Pos;

pub struct Emitter {
    quads: Vec<Quad>,
    pos: Pos,
}

impl Emitter {
    pub fn new(pos: Pos) -> Emitter {
        Emitter { quads: Vec::new(), pos }
    }

    /// The code so far, each quad with its position.
    pub fn take(&mut self) -> impl Iterator<Item = (Quad, Pos)> + use<> {
        std::mem::take(&mut self.quads).into_iter().zip(std::iter::repeat(self.pos))
    }

    pub fn push(&mut self, quad: Quad) {
        self.quads.push(quad);
    }

    /// `op` on arguments of type `ty`, with a result of type `to`.
    pub fn emit(&mut self, function: &mut Function, op: Op, [ty, to]: [Type; 2], a: Operand, b: Operand) -> Operand {
        let second = if b.is_none() { Some(0) } else { function.bits_of(ty, b) };
        let constants = function.bits_of(ty, a).zip(second).filter(|_| ty.is_integer());
        if let Some(bits) = constants.and_then(|(a, b)| fold::evaluate(op, ty, to, a, b)) {
            return function.with_bits(to, bits);
        }
        let result = function.new_temp(to).into();
        self.push(Quad::new(op, ty, a, b, result));
        result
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

    /// Whether two conditions, each 0 or 1, are both true.
    pub fn both(&mut self, function: &mut Function, a: Operand, b: Operand) -> Operand {
        match (a, b) {
            (Operand::ONE, other) | (other, Operand::ONE) => other,
            _ => self.binary(function, Op::And, Type::BOOL, a, b),
        }
    }

    pub fn select(&mut self, function: &mut Function, ty: Type, condition: Operand, values: [Operand; 2]) -> Operand {
        if let Some(known) = condition.as_small() {
            return values[usize::from(known == 0)];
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
