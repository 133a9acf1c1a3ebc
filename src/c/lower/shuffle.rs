//! `__builtin_shuffle`, `__builtin_shufflevector` and `__builtin_convertvector`.

use super::vector::{Pieces, narrow};
use super::*;
use crate::ir::Lanes;
use crate::ir::x86::Instruction;

impl Lowerer<'_> {
    fn vector_argument(&mut self, id: ExprId) -> (Ty, Scalar) {
        (self.tree[id].ty, self.scalar(id))
    }

    /// Two vectors, and then the number of each lane to take.
    pub(super) fn shuffle_by_constants(&mut self, arguments: &[ExprId], to: Ty, pos: Pos) -> Scalar {
        let inputs = [arguments[0], arguments[1]].map(|id| self.vector_argument(id));
        let number = |&id: &ExprId| self.tree.as_int(id).expect("the checker has made it a constant") as u32;
        let sources: Vec<u32> = arguments[2..].iter().map(number).collect();
        self.at(pos);
        self.take_lanes(inputs, &sources, to)
    }

    /// One vector or two, and then a vector of the numbers of the lanes to take, which wrap around.
    pub(super) fn shuffle_by_mask(&mut self, arguments: &[ExprId], ty: Ty, pos: Pos) -> Scalar {
        let mut inputs: Vec<_> = arguments.iter().map(|&id| self.vector_argument(id)).collect();
        let (mask_type, mask) = inputs.pop().expect("there is a mask");
        let last = self.lane_count(ty) * inputs.len() as u32 - 1;
        self.at(pos);
        let piece = self.piece_type(mask_type);
        let is_constant = |&part: &Operand| self.builder.function.vector_of(piece, part).is_some();
        if self.pieces(mask_type, mask).iter().all(is_constant) {
            let numbers = self.lanes(mask_type, mask);
            let source = |&number| self.builder.function.bits_of(piece.lane(), number).unwrap_or(0) as u32 & last;
            let sources: Vec<u32> = numbers.iter().map(source).collect();
            return self.take_lanes([inputs[0], inputs[inputs.len() - 1]], &sources, ty);
        }
        if let [(_, only)] = inputs[..]
            && !self.is_in_pieces(ty)
            && let Some(result) = self.permute(self.piece_type(ty), only.low, mask.low)
        {
            return result.into();
        }
        let (size, lane) = (self.types.size(ty) as u32, self.piece_type(ty).lane());
        let table = Place::at(self.builder.new_slot(2 * size, 16));
        for (number, &(_, input)) in (0..).zip(&inputs) {
            self.store(ty, input, table.plus(number * i64::from(size)));
        }
        let mut lanes = self.lanes(mask_type, mask);
        for value in &mut lanes {
            let number = self.builder.resize(piece.lane(), *value, Type::I64, false);
            let number = self.builder.binary_with(Op::And, Type::I64, number, last.into());
            let offset = self.builder.binary_with(Op::Mul, Type::I64, number, lane.size().into());
            let address = self.builder.binary(Op::Add, Type::POINTER, table.base, offset);
            *value = self.builder.load(lane, Place::at(address));
        }
        self.join_lanes(ty, &lanes)
    }

    /// The lanes of a vector that a mask asks for, if one instruction takes them.
    fn permute(&mut self, ty: Type, vector: Operand, mask: Operand) -> Option<Operand> {
        match (ty.lane().size(), ty.size()) {
            (1, 16) => {
                let low_bits = self.builder.function.repeated_byte(ty, 15);
                let mask = self.builder.binary(Op::And, ty, mask, low_bits);
                self.if_available(Instruction::Pshufb, ty, [vector, mask])
            }
            (4, 16) => self.if_available(Instruction::Permilps, ty, [vector, mask]),
            (4, _) => self.if_available(Instruction::Permd, ty, [mask, vector]),
            _ => None,
        }
    }

    /// A vector of type `to` with these lanes of two others, where the second's are numbered after the first's.
    fn take_lanes(&mut self, inputs: [(Ty, Scalar); 2], sources: &[u32], to: Ty) -> Scalar {
        // Each lane of the inputs, as the type of its piece, the piece, and its place there.
        let mut places = Vec::new();
        for (ty, vector) in inputs {
            let (piece, pieces) = (self.piece_type(ty), self.pieces(ty, vector));
            let place = |index: u32| (piece, pieces[(index / piece.lanes()) as usize], index % piece.lanes());
            places.extend((0..self.lane_count(ty)).map(place));
        }
        let (result, mut results) = (self.piece_type(to), Pieces::new());
        for sources in sources.chunks(result.lanes() as usize) {
            let wanted: Vec<_> = sources.iter().map(|&source| places[source as usize]).collect();
            let (ty, first, _) = wanted[0];
            let second = wanted.iter().map(|place| place.1).find(|&piece| piece != first).unwrap_or(first);
            results.push(if wanted.iter().all(|place| place.0 == ty && [first, second].contains(&place.1)) {
                let lanes =
                    wanted.iter().map(|&(_, piece, index)| if piece == first { index } else { ty.lanes() + index });
                self.shuffle_pieces(ty, [first, second], Lanes::new(lanes.cycle().take(result.lanes() as usize)))
            } else {
                let lanes: Vec<_> =
                    wanted.iter().map(|&(ty, piece, index)| self.extract_lane(ty, piece, index)).collect();
                self.build_piece(result, &lanes)
            });
        }
        self.join_pieces(to, results)
    }

    /// Converts each lane as C converts a number.
    pub(super) fn convert_lanes(&mut self, vector: ExprId, to: Ty, pos: Pos) -> Scalar {
        let (from, vector) = self.vector_argument(vector);
        let (old, new) = (self.types.representation(from), self.types.representation(to));
        self.at(pos);
        if old.ir() == new.ir() {
            return self.reinterpret(vector, from, to);
        }
        let (source, target) = (self.piece_type(from), self.piece_type(to));
        let pieces = self.pieces(from, vector);
        if let Some(op) = conversion(old, new)
            && pieces.len() as u32 == self.lane_count(to).div_ceil(target.lanes())
            && !self.pins_floats
        {
            let quad = Quad::new(op, source, Operand::NONE, Operand::NONE, Operand::NONE);
            if self.processor.supports(op, source) && self.processor.can_give(&quad, target) {
                let converted =
                    pieces.into_iter().map(|arg1| self.vector_quad(Quad { arg1, ..quad }, target)).collect();
                return self.join_pieces(to, converted);
            }
        }
        let mut lanes = self.lanes(from, vector);
        for lane in &mut lanes {
            *lane = self.convert((*lane).into(), Ty::of(old), Ty::of(new)).low;
        }
        self.join_lanes(to, &lanes)
    }
}

/// The op that converts vectors of these lanes in one step.
fn conversion(from: Arithmetic, to: Arithmetic) -> Option<Op> {
    let op = match (from.is_float(), to.is_float()) {
        (true, true) => Op::FloatToFloat,
        (true, false) if to == Arithmetic::Int => Op::FloatToInt,
        (false, true) if from == Arithmetic::Int => Op::IntToFloat,
        (false, false) if to < from => Op::Truncate,
        (false, false) if from.is_signed() => Op::SignExtend,
        (false, false) => Op::ZeroExtend,
        _ => return None,
    };
    Quad::new(op, narrow(from.ir()), Operand::NONE, Operand::NONE, Operand::NONE)
        .can_give(narrow(to.ir()))
        .then_some(op)
}
