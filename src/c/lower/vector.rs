//! GNU's vectors, of any size.
//!
//! A vector that fills one of the function's registers is an ordinary operand. Any other is a run of *pieces* that
//! do, and its [`Scalar`] holds the number of that run. One that is smaller than a register lies at the start of its
//! only piece, where the other lanes mean nothing.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::*;
use crate::ir::x86::Instruction;
use crate::ir::{Lanes, Vector};

pub(super) type Pieces = SmallVec<[Operand; 2]>;

/// What is known of the vectors of the function being lowered.
#[derive(Debug, Default)]
pub struct Vectors {
    runs: Vec<Pieces>,
    /// The scalar in every lane of each `splat`.
    splats: FxHashMap<Operand, Operand>,
}

impl Vectors {
    #[inline]
    pub fn clear(&mut self) {
        self.runs.clear();
        self.splats.clear();
    }
}

/// The vector of the same size as `ty` with another lane.
pub(super) fn with_lane(ty: Type, lane: Type) -> Type {
    lane.vector(ty.size()).expect("every lane has vectors of both sizes")
}

/// The vector of 16 bytes with this lane.
pub(super) fn narrow(lane: Type) -> Type {
    lane.vector(16).expect("the checker allows no other lanes")
}

impl Lowerer<'_> {
    pub(super) fn piece_type(&self, ty: Ty) -> Type {
        let piece = narrow(self.types.representation(ty).ir());
        let is_wide = self.types.size(ty) >= 32 && self.processor.has(Features::AVX);
        if is_wide { with_lane(Type::I8x32, piece.lane()) } else { piece }
    }

    /// Whether this is a vector that is not one operand.
    pub(super) fn is_in_pieces(&self, ty: Ty) -> bool {
        matches!(self.types.kind(ty), Kind::Vector(_)) && u64::from(self.piece_type(ty).size()) != self.types.size(ty)
    }

    pub(super) fn lane_count(&self, ty: Ty) -> u32 {
        (self.types.size(ty) / self.types.representation(ty).size()) as u32
    }

    pub(super) fn pieces(&self, ty: Ty, vector: Scalar) -> Pieces {
        match vector.low.as_small() {
            Some(run) if self.is_in_pieces(ty) => self.buffers.vectors.runs[run as usize].clone(),
            _ => Pieces::from_slice(&[vector.low]),
        }
    }

    pub(super) fn join_pieces(&mut self, ty: Ty, pieces: Pieces) -> Scalar {
        if !self.is_in_pieces(ty) {
            return pieces[0].into();
        }
        self.buffers.vectors.runs.push(pieces);
        self.builder.int(Type::I32, self.buffers.vectors.runs.len() as i64 - 1).into()
    }

    /// The integer that has the size of a vector smaller than a register.
    fn small_size(&self, ty: Ty) -> Option<Type> {
        Type::integer(self.types.size(ty) as u32)
    }

    #[cold]
    pub(super) fn load_pieces(&mut self, ty: Ty, place: Place) -> Scalar {
        if let Some(integer) = self.small_size(ty) {
            let bits = self.builder.load(integer, place);
            return self.small_vector(ty, integer, bits);
        }
        let piece = self.piece_type(ty);
        let offsets = (0..self.types.size(ty) as i64).step_by(piece.size() as usize);
        let pieces = offsets.map(|offset| self.builder.load(piece, place.plus(offset))).collect();
        self.join_pieces(ty, pieces)
    }

    #[cold]
    pub(super) fn store_pieces(&mut self, ty: Ty, vector: Scalar, place: Place) {
        if let Some(integer) = self.small_size(ty) {
            let bits = self.small_bits(ty, integer, vector);
            return self.builder.store(integer, bits, place);
        }
        let piece = self.piece_type(ty);
        for (number, value) in (0..).zip(self.pieces(ty, vector)) {
            self.builder.store(piece, value, place.plus(number * i64::from(piece.size())));
        }
    }

    fn small_vector(&mut self, ty: Ty, integer: Type, bits: Operand) -> Scalar {
        let low = self.in_first_lane(integer, bits);
        let piece = self.bitcast(narrow(integer), low, self.piece_type(ty));
        self.join_pieces(ty, Pieces::from_slice(&[piece]))
    }

    fn small_bits(&mut self, ty: Ty, integer: Type, vector: Scalar) -> Operand {
        let whole = self.bitcast(self.piece_type(ty), self.pieces(ty, vector)[0], narrow(integer));
        self.extract_lane(narrow(integer), whole, 0)
    }

    /// A cast from a vector or to one, which keeps the bits.
    #[cold]
    pub(super) fn reinterpret(&mut self, value: Scalar, from: Ty, to: Ty) -> Scalar {
        match (self.types.kind(from), self.types.kind(to)) {
            (_, Kind::Void) => Scalar::NONE,
            (Kind::Vector(_), Kind::Vector(_)) => {
                let (source, target) = (self.piece_type(from), self.piece_type(to));
                let pieces = self.pieces(from, value).into_iter().map(|it| self.bitcast(source, it, target)).collect();
                self.join_pieces(to, pieces)
            }
            _ if self.types.is_wide(from) || self.types.is_wide(to) => {
                let place = self.temporary(to);
                self.store(from, value, place);
                self.load(to, place)
            }
            (Kind::Vector(_), _) => self.small_bits(from, self.types.ir(to), value).into(),
            _ => self.small_vector(to, self.types.ir(from), value.low),
        }
    }

    /// The result of a pure quad. Constant vectors are made at once, since a mask or a count must be seen to be one.
    pub(super) fn vector_quad(&mut self, quad: Quad, to: Type) -> Operand {
        self.builder.function.fold_vector(&quad, to).unwrap_or_else(|| self.builder.define(quad, to))
    }

    pub(super) fn bitcast(&mut self, from: Type, value: Operand, to: Type) -> Operand {
        if from == to {
            return value;
        }
        self.vector_quad(Quad::new(Op::Bitcast, from, value, Operand::NONE, Operand::NONE), to)
    }

    pub(super) fn extract_lane(&mut self, ty: Type, vector: Operand, index: u32) -> Operand {
        let index = self.builder.int(Type::I32, index.into());
        self.vector_quad(Quad::new(Op::Extract, ty, vector, index, Operand::NONE), ty.lane())
    }

    pub(super) fn insert_lane(&mut self, ty: Type, vector: Operand, index: u32, scalar: Operand) -> Operand {
        let quad = self.builder.function.insert(ty, vector, index, scalar);
        self.vector_quad(quad, ty)
    }

    /// A vector of 16 bytes with zeros in its other lanes.
    pub(super) fn in_first_lane(&mut self, lane: Type, scalar: Operand) -> Operand {
        let zeros = self.builder.function.zero(narrow(lane));
        self.insert_lane(narrow(lane), zeros, 0, scalar)
    }

    pub(super) fn splat_piece(&mut self, ty: Type, scalar: Operand) -> Operand {
        let vector = self.vector_quad(Quad::new(Op::Splat, ty, scalar, Operand::NONE, Operand::NONE), ty);
        self.buffers.vectors.splats.insert(vector, scalar);
        vector
    }

    pub(super) fn shuffle_pieces(&mut self, ty: Type, inputs: [Operand; 2], lanes: Lanes) -> Operand {
        let to = ty.lane().vector(lanes.sources().len() as u32 * ty.lane().size()).expect("the lanes fill a vector");
        let quad = self.builder.function.shuffle(ty, inputs, lanes);
        self.vector_quad(quad, to)
    }

    /// The low (0) or high (1) half of 32 bytes.
    pub(super) fn half(&mut self, ty: Type, vector: Operand, half: u32) -> Operand {
        let count = ty.lanes() / 2;
        self.shuffle_pieces(ty, [vector; 2], Lanes::new(half * count..(half + 1) * count))
    }

    /// Two vectors of type `half` as one.
    pub(super) fn join_halves(&mut self, half: Type, halves: [Operand; 2]) -> Operand {
        self.shuffle_pieces(half, halves, Lanes::new(0..2 * half.lanes()))
    }

    /// A piece that starts with these lanes. The constant ones are there from the start, and the others are inserted.
    pub(super) fn build_piece(&mut self, ty: Type, lanes: &[Operand]) -> Operand {
        let (lane, mut constants) = (ty.lane(), Vector::ZERO);
        if lanes.len() > 1 && lanes.iter().all(|&scalar| scalar == lanes[0]) {
            return self.splat_piece(ty, lanes[0]);
        }
        if ty.size() == 32 {
            let (low, high) = lanes.split_at(lanes.len() / 2);
            let halves = [low, high].map(|lanes| self.build_piece(narrow(lane), lanes));
            return self.join_halves(narrow(lane), halves);
        }
        let mut variables = Vec::new();
        for (index, &scalar) in (0..).zip(lanes) {
            match self.builder.function.bits_of(lane, scalar) {
                Some(bits) => constants.set_lane(lane, index, bits),
                None => variables.push((index, scalar)),
            }
        }
        let mut vector = self.builder.function.with_vector(ty, constants);
        for (index, scalar) in variables {
            vector = self.insert_lane(ty, vector, index, scalar);
        }
        vector
    }

    pub(super) fn lanes(&mut self, ty: Ty, vector: Scalar) -> Vec<Operand> {
        let (piece, pieces, count) = (self.piece_type(ty), self.pieces(ty, vector), self.lane_count(ty));
        let lane =
            |index: u32| self.extract_lane(piece, pieces[(index / piece.lanes()) as usize], index % piece.lanes());
        (0..count).map(lane).collect()
    }

    pub(super) fn join_lanes(&mut self, ty: Ty, lanes: &[Operand]) -> Scalar {
        let piece = self.piece_type(ty);
        let pieces = lanes.chunks(piece.lanes() as usize).map(|lanes| self.build_piece(piece, lanes)).collect();
        self.join_pieces(ty, pieces)
    }

    pub(super) fn splat(&mut self, ty: Ty, scalar: Operand) -> Scalar {
        let piece = self.piece_type(ty);
        let (value, count) = (self.splat_piece(piece, scalar), self.lane_count(ty).div_ceil(piece.lanes()));
        self.join_pieces(ty, Pieces::from_elem(value, count as usize))
    }

    /// The value that an initialiser gives a vector, if it does so lane by lane.
    pub(super) fn vector_from_items(&mut self, ty: Ty, items: List<Item>) -> Option<Scalar> {
        let (Kind::Vector(lane), items) = (self.types.kind(ty), items.of(&self.tree.items)) else { return None };
        let is_simple = |item: &Item| match item.kind {
            ItemKind::Value(value, _) => self.types.is_scalar(self.tree[value].ty),
            kind => matches!(kind, ItemKind::Zero(_)),
        };
        if items.is_empty() || !items.iter().all(is_simple) {
            return None;
        }
        let mut lanes = vec![self.builder.function.zero(lane.ir()); self.lane_count(ty) as usize];
        for item in items {
            if let ItemKind::Value(value, _) = item.kind {
                lanes[(item.offset / lane.size()) as usize] = self.operand(value);
            }
        }
        Some(self.join_lanes(ty, &lanes))
    }

    #[cold]
    pub(super) fn vector_unary(&mut self, op: Op, ty: Ty, vector: Scalar) -> Scalar {
        self.piece_by_piece(op, ty, [vector, Scalar::NONE]).expect("every vector can be negated")
    }

    #[cold]
    pub(super) fn vector_binary(&mut self, op: BinaryOp, ty: Ty, left: Scalar, right: Scalar) -> Scalar {
        let number = self.types.representation(ty);
        let (op, lane) = (arithmetic_op(op, number), number.ir());
        if let Some(result) = self.piece_by_piece(op, ty, [left, right]) {
            return result;
        }
        let (left, right) = (self.lanes(ty, left), self.lanes(ty, right));
        let lanes: Vec<_> = left.into_iter().zip(right).map(|(a, b)| self.builder.binary(op, lane, a, b)).collect();
        self.join_lanes(ty, &lanes)
    }

    /// An op on one vector or two, unless the processor can do it only on scalars.
    fn piece_by_piece(&mut self, op: Op, ty: Ty, [left, right]: [Scalar; 2]) -> Option<Scalar> {
        let (piece, mut results) = (self.piece_type(ty), Pieces::new());
        let others = self.pieces(ty, right);
        for (number, value) in self.pieces(ty, left).into_iter().enumerate() {
            let value = self.pinned(piece, value);
            let result = self.on_piece(op, piece, value, others.get(number).copied().unwrap_or(Operand::NONE))?;
            results.push(if op.is_comparison() { result } else { self.pinned(piece, result) });
        }
        Some(self.join_pieces(ty, results))
    }

    fn on_piece(&mut self, op: Op, ty: Type, left: Operand, mut right: Operand) -> Option<Operand> {
        let is_shift = op.info().fields[1] == Field::Lane;
        if is_shift {
            match self.buffers.vectors.splats.get(&right) {
                Some(_) if let Some(counts) = self.builder.function.vector_of(ty, right) => {
                    right = self.builder.function.with_bits(ty.lane(), counts.lane(ty.lane(), 0));
                }
                Some(&count) => right = count,
                None => return self.shift_each_lane(op, ty, [left, right]),
            }
        }
        let quad = Quad::new(op, ty, left, right, Operand::NONE);
        let to = quad.usual_result_type().expect("an operator's type follows from its operands'");
        if self.processor.supports(op, ty) {
            return Some(self.vector_quad(quad, to));
        }
        let half = narrow(ty.lane());
        if !self.processor.supports(op, half) {
            return None;
        }
        let halves = [0, 1].map(|number| {
            let arg2 = if is_shift || right.is_none() { right } else { self.half(ty, right, number) };
            let quad = Quad { ty: half, arg1: self.half(ty, left, number), arg2, ..quad };
            self.vector_quad(quad, narrow(to.lane()))
        });
        Some(self.join_halves(narrow(to.lane()), halves))
    }

    /// A shift with a count for each lane, if the processor has one.
    fn shift_each_lane(&mut self, op: Op, ty: Type, inputs: [Operand; 2]) -> Option<Operand> {
        let instruction = match (op, ty.lane()) {
            (Op::ShiftLeft, Type::I32) => Instruction::Psllvd,
            (Op::ShiftLeft, Type::I64) => Instruction::Psllvq,
            (Op::ShiftRightUnsigned, Type::I32) => Instruction::Psrlvd,
            (Op::ShiftRightUnsigned, Type::I64) => Instruction::Psrlvq,
            (Op::ShiftRight, Type::I32) => Instruction::Psravd,
            _ => return None,
        };
        self.if_available(instruction, ty, inputs)
    }

    /// An instruction on two vectors, unless the function may not use it.
    pub(super) fn if_available(&mut self, instruction: Instruction, ty: Type, inputs: [Operand; 2]) -> Option<Operand> {
        if !self.processor.has(instruction.features(ty)) {
            return None;
        }
        let inputs = self.builder.function.new_list(inputs);
        Some(self.builder.binary(Op::X86, ty, instruction.operand(0), inputs))
    }
}
