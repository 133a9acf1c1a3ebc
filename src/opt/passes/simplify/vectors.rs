//! Quads on vectors. People who write them have mostly chosen their instructions, so only what is in the way goes:
//! changes of type, operations with zero, and lanes that are put in only to be taken out.

use super::Simplifier;
use crate::ir::*;
use crate::opt::tuning::simplify::MAX_LANE_SEARCH;

impl Simplifier<'_> {
    pub(super) fn rewrite_vector(&mut self, quad: &Quad, to: Type) -> Option<Operand> {
        let (ty, def) = (quad.ty, self.def(quad.arg1));
        let is_zero = |value: Operand| value == Operand::ZERO || self.function.bits_of(ty, value) == Some(0);
        match quad.op {
            Op::Bitcast if to == ty => Some(quad.arg1),
            Op::Bitcast if def.op == Op::Bitcast => Some(self.convert(Op::Bitcast, def.ty, def.arg1, to)),
            Op::Or | Op::Xor if is_zero(quad.arg2) => Some(quad.arg1),
            Op::Xor if self.function.bits_of(ty, quad.arg2) == Some(u128::MAX) => {
                Some(self.compute(Quad::new(Op::Not, ty, quad.arg1, Operand::NONE, Operand::NONE), ty))
            }
            Op::Add | Op::Sub | Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightUnsigned
                if ty.lane().is_integer() && is_zero(quad.arg2) =>
            {
                Some(quad.arg1)
            }
            Op::X86 => self.shift_by_constant(quad, to),
            Op::Insert => self.splat_of_inserts(quad),
            Op::Extract => self.known_lane(ty, quad.arg1, quad.arg2.as_small()? as u32),
            Op::Shuffle if to == ty => {
                let lanes = self.function.lanes_of(quad)?;
                let is_whole = |input: u32| lanes == Lanes::new(input * ty.lanes()..(input + 1) * ty.lanes());
                Some(self.arms(quad)[(0..2).position(is_whole)?])
            }
            _ => None,
        }
    }

    /// The intrinsics for shifts take their count in a vector. Once that is known, the count can be an immediate.
    fn shift_by_constant(&mut self, quad: &Quad, to: Type) -> Option<Operand> {
        use x86::Instruction::*;
        let (op, lane) = match quad.instruction()?.0 {
            Psllw => (Op::ShiftLeft, Type::I16),
            Pslld => (Op::ShiftLeft, Type::I32),
            Psllq => (Op::ShiftLeft, Type::I64),
            Psrlw => (Op::ShiftRightUnsigned, Type::I16),
            Psrld => (Op::ShiftRightUnsigned, Type::I32),
            Psrlq => (Op::ShiftRightUnsigned, Type::I64),
            Psraw => (Op::ShiftRight, Type::I16),
            Psrad => (Op::ShiftRight, Type::I32),
            _ => return None,
        };
        let ([value, count], ty) = (self.arms(quad), lane.vector(to.size())?);
        let count = self.function.bits_of(Type::I64x2, count)? as u64;
        if count >= lane.bits().into() {
            return None;
        }
        let from = value.as_temp().map_or(ty, |temp| self.function.temps[temp].ty);
        let (value, count) = (self.convert(Op::Bitcast, from, value, ty), self.function.int(lane, count as i64));
        let shifted = self.compute(Quad::new(op, ty, value, count, Operand::NONE), ty);
        Some(self.convert(Op::Bitcast, ty, shifted, to))
    }

    /// `{x, x, x, x}` arrives as an insert for each lane.
    fn splat_of_inserts(&mut self, last: &Quad) -> Option<Operand> {
        let (ty, [vector, scalar]) = (last.ty, self.arms(last));
        if last.arg1.as_small()? as u32 != ty.lanes() - 1 {
            return None;
        }
        for index in 0..ty.lanes() - 1 {
            if self.known_lane(ty, vector, index)? != scalar {
                return None;
            }
        }
        Some(self.compute(Quad::new(Op::Splat, ty, scalar, Operand::NONE, Operand::NONE), ty))
    }

    /// The scalar that was put in lane `index` of a vector.
    fn known_lane(&mut self, mut ty: Type, mut vector: Operand, mut index: u32) -> Option<Operand> {
        for _ in 0..MAX_LANE_SEARCH {
            let def = self.def(vector);
            match def.op {
                Op::Splat => return Some(def.arg1),
                Op::Insert if def.arg1.as_small() == Some(index as i32) => return Some(self.arms(&def)[1]),
                Op::Insert => vector = self.arms(&def)[0],
                Op::Shuffle => {
                    let source = u32::from(self.function.lanes_of(&def)?.sources()[index as usize]);
                    ty = def.ty;
                    (vector, index) = (self.arms(&def)[(source / ty.lanes()) as usize], source % ty.lanes());
                }
                _ => {
                    let bits = self.function.vector_of(ty, vector)?.lane(ty.lane(), index);
                    return Some(self.function.with_bits(ty.lane(), bits));
                }
            }
        }
        None
    }
}
