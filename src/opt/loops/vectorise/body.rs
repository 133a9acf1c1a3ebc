//! Writes the vector loop that a [`Plan`] describes.

use rustc_hash::FxHashMap;

use super::plan::{Access, Plan, Role, mask_lane, resizing_steps};
use super::reduction::Reduction;
use crate::ir::*;
use crate::opt::loops::emitter::Emitter;
use crate::opt::loops::evolution::{Evolution, Linear};

/// A vector that one round of the vector loop hands to the next.
pub struct Carried {
    /// The scalar that it stands for.
    scalar: Operand,
    pub ty: Type,
    pub first: Operand,
    pub phi: Operand,
    /// Its value after the copies written so far.
    pub latest: Operand,
    advance: Advance,
}

enum Advance {
    /// A counter gains this vector.
    By(Operand),
    /// A reduction becomes the vector for this scalar.
    To(Operand),
}

pub struct VectorBody<'a, 'b> {
    pub function: &'a mut Function,
    plan: &'a Plan,
    /// Its setup code runs just before the vector loop.
    evolution: &'a mut Evolution<'b>,
    pub code: Emitter,
    /// The reductions, then the counters.
    pub carried: Vec<Carried>,
    /// The vector for each scalar, in the copy being written.
    vectors: FxHashMap<Operand, Operand>,
}

impl<'a, 'b> VectorBody<'a, 'b> {
    pub fn new(function: &'a mut Function, plan: &'a Plan, evolution: &'a mut Evolution<'b>, code: Emitter) -> Self {
        let mut body =
            VectorBody { function, plan, evolution, code, carried: Vec::new(), vectors: FxHashMap::default() };
        plan.reductions.iter().for_each(|reduction| body.start_reduction(reduction));
        for quad in plan.counters.iter().map(|counter| &counter.0).chain(&plan.body) {
            if let (Some(temp), Some(&Role::Ramp(linear))) = (quad.defined(), plan.roles.get(&quad.result)) {
                body.start_ramp(temp, linear);
            }
        }
        body
    }

    fn splat(&mut self, lane: Type, value: Operand) -> Operand {
        let ty = self.plan.vector(lane);
        self.evolution.setup.emit(self.function, Op::Splat, [ty, ty], value, Operand::NONE)
    }

    fn carry(&mut self, scalar: Operand, ty: Type, first: Operand, advance: Advance) {
        let phi = self.function.new_temp(ty).into();
        self.carried.push(Carried { scalar, ty, first, phi, latest: phi, advance });
    }

    /// Each lane starts with a value that leaves the result as it is.
    fn start_reduction(&mut self, &Reduction { phi, op }: &Reduction) {
        let shape = self.evolution.shape;
        let neutral = match op {
            Op::Add | Op::Xor => Operand::ZERO,
            Op::Mul => Operand::ONE,
            _ => self.function.phi_input(&phi, shape.preheader),
        };
        let (first, next) = (self.splat(phi.ty, neutral), self.function.phi_input(&phi, shape.latch));
        self.carry(phi.result, self.plan.vector(phi.ty), first, Advance::To(next));
    }

    /// No op builds a vector lane by lane, so the first values go through a slot.
    fn start_ramp(&mut self, scalar: TempId, linear: Linear) {
        let lane = self.function.temps[scalar].ty;
        let (ty, lanes) = (self.plan.vector(lane), i64::from(self.plan.lanes));
        let slot = self.function.slots.push(Slot { size: ty.size(), align: 16, variable: None }).into();
        for number in 0..lanes {
            let iteration = if self.plan.direction > 0 { number } else { lanes - 1 - number };
            let [index, offset] =
                [iteration, number * i64::from(lane.size())].map(|value| self.function.int(Type::I64, value));
            let value = self.evolution.at(self.function, lane, linear, index);
            self.evolution.setup.push(Quad::new(Op::Store, lane, value, offset, slot));
        }
        let first = self.evolution.setup.emit(self.function, Op::Load, [ty, ty], slot, Operand::ZERO);
        let stride = self.evolution.setup.by(self.function, Op::Mul, lane, linear.step, lanes);
        let stride = self.splat(lane, stride);
        self.carry(scalar.into(), ty, first, Advance::By(stride));
    }

    /// Writes the work of one vector's worth of iterations: the `copy`th from the element at `index`.
    pub fn write_copy(&mut self, index: Operand, copy: u32) {
        let plan = self.plan;
        self.vectors.extend(self.carried.iter().map(|carried| (carried.scalar, carried.latest)));
        let mut accesses = plan.accesses.iter().peekable();
        for quad in &plan.body {
            if let Some(access) = accesses.next_if(|access| access.quad == *quad) {
                self.write_access(access, index, copy);
            } else if quad.op.defines() && matches!(plan.roles.get(&quad.result), Some(Role::Lanes | Role::Mask(_))) {
                let vector = self.compute(quad);
                self.vectors.insert(quad.result, vector);
            }
        }
        for carried in &mut self.carried {
            carried.latest = match carried.advance {
                Advance::By(stride) => self.code.binary(self.function, Op::Add, carried.ty, carried.latest, stride),
                Advance::To(next) => self.vectors[&next],
            };
        }
    }

    fn write_access(&mut self, &Access { quad, sweep, only_if }: &Access, index: Operand, copy: u32) {
        let (size, lanes) = (i64::from(quad.ty.size()), i64::from(self.plan.lanes));
        let mut address = sweep.start;
        if sweep.stride != 0 {
            let first_lane = sweep.stride * lanes * i64::from(copy) + if sweep.stride < 0 { 1 - lanes } else { 0 };
            let distance = self.code.by(self.function, Op::ShiftLeft, Type::I64, index, size.ilog2().into());
            address = self.code.binary(self.function, Op::Add, Type::POINTER, address, distance);
            address = self.code.by(self.function, Op::Add, Type::POINTER, address, first_lane * size);
        }
        let bytes = if sweep.stride == 0 { size } else { size * lanes } as u32;
        if quad.op == Op::Load {
            let vector = self.load(&quad, address, bytes);
            self.vectors.insert(quad.result, vector);
            return;
        }
        let mut vector = self.vector_of(quad.ty, quad.arg1);
        if let Some((condition, stores_if)) = only_if {
            let mut mask = self.mask_for(quad.ty, condition);
            if !stores_if {
                mask = self.unary(Op::Not, [self.plan.vector(mask_lane(quad.ty)); 2], mask);
            }
            let old = self.load(&quad, address, bytes);
            vector = self.blend(quad.ty, mask, [vector, old]);
            address = self.address_if_any(quad.ty, mask, address, bytes);
        }
        let ty = self.plan.vector(quad.ty);
        let (ty, value) = match Type::integer(bytes) {
            Some(piece) => {
                let pieces = piece.vector(16).expect("integers fit vectors");
                let vector = self.cast([ty, pieces], vector);
                (piece, self.code.emit(self.function, Op::Extract, [pieces, piece], vector, Operand::ZERO))
            }
            None => (ty, vector),
        };
        self.code.push(Quad { ty, arg1: value, arg2: Operand::ZERO, result: address, ..quad });
    }

    /// Loads `bytes` for the lanes of `access`, repeating them if they do not fill a vector.
    fn load(&mut self, access: &Quad, address: Operand, bytes: u32) -> Operand {
        let ty = self.plan.vector(access.ty);
        let piece = if bytes == access.ty.size() { access.ty } else { Type::integer(bytes).unwrap_or(ty) };
        let result = self.function.new_temp(piece).into();
        self.code.push(Quad { op: Op::Load, ty: piece, arg1: address, arg2: Operand::ZERO, result, ..*access });
        let Some(pieces) = piece.vector(ty.size()) else { return result };
        let repeated = self.unary(Op::Splat, [pieces; 2], result);
        self.cast([pieces, ty], repeated)
    }

    /// Memory that no lane changes may be read-only, so a store with no true lane goes to a slot instead.
    fn address_if_any(&mut self, lane: Type, mask: Operand, address: Operand, bytes: u32) -> Operand {
        let bits = self.unary(Op::ByteMask, [self.plan.vector(mask_lane(lane)), Type::I32], mask);
        let bits = self.code.by(self.function, Op::And, Type::I32, bits, (1 << bytes) - 1);
        let has_any = self.code.compare(self.function, Op::Ne, Type::I32, bits, Operand::ZERO);
        let nowhere = self.function.slots.push(Slot { size: bytes, align: 16, variable: None }).into();
        self.code.select(self.function, Type::POINTER, has_any, [address, nowhere])
    }

    fn vector_of(&mut self, lane: Type, scalar: Operand) -> Operand {
        // A constant may be used at several types, so it is not remembered.
        self.vectors.get(&scalar).copied().unwrap_or_else(|| self.splat(lane, scalar))
    }

    fn unary(&mut self, op: Op, types: [Type; 2], value: Operand) -> Operand {
        self.code.emit(self.function, op, types, value, Operand::NONE)
    }

    fn cast(&mut self, [from, to]: [Type; 2], value: Operand) -> Operand {
        if from == to { value } else { self.unary(Op::Bitcast, [from, to], value) }
    }

    /// Changes the size of the lanes, making them wider by `extend` if need be.
    fn resize(&mut self, extend: Op, [from, to]: [Type; 2], vector: Operand) -> Operand {
        let (plan, op) = (self.plan, if from < to { extend } else { Op::Truncate });
        resizing_steps(from, to).fold(vector, |vector, step| self.unary(op, step.map(|lane| plan.vector(lane)), vector))
    }

    /// The mask for `condition`, with lanes the size of `lane`.
    fn mask_for(&mut self, lane: Type, condition: Operand) -> Operand {
        let Role::Mask(own) = self.plan.roles[&condition] else { unreachable!("the plan made it a mask") };
        self.resize(Op::SignExtend, [own, mask_lane(lane)], self.vectors[&condition])
    }

    fn compute(&mut self, quad: &Quad) -> Operand {
        let Quad { op, ty, arg1, arg2, result, .. } = *quad;
        let (plan, lane) = (self.plan, self.function.temps[quad.defined().expect("it has a result")].ty);
        match (op, plan.roles[&result]) {
            (Op::Select, _) => {
                let arms: [Operand; 2] = self.function.list(arg2).try_into().expect("a select has two values");
                let (mask, arms) = (self.mask_for(ty, arg1), arms.map(|arm| self.vector_of(ty, arm)));
                self.blend(ty, mask, arms)
            }
            // A true lane is -1.
            (Op::ZeroExtend, _) if matches!(plan.roles.get(&arg1), Some(Role::Mask(_))) => {
                let mask = self.mask_for(lane, arg1);
                self.unary(Op::Neg, [plan.vector(lane); 2], mask)
            }
            (Op::SignExtend | Op::ZeroExtend | Op::Truncate, _) => {
                let vector = self.vector_of(ty, arg1);
                self.resize(op, [ty, lane], vector)
            }
            (Op::And | Op::Or | Op::Xor, Role::Mask(lane)) => {
                let [a, b] = [arg1, arg2].map(|condition| self.mask_for(lane, condition));
                self.code.binary(self.function, op, plan.vector(lane), a, b)
            }
            (_, role) => {
                let a = self.vector_of(ty, arg1);
                let b = if op.info().fields[1] == Field::Value { self.vector_of(ty, arg2) } else { arg2 };
                let to = if let Role::Mask(lane) = role { lane } else { lane };
                self.code.emit(self.function, op, [plan.vector(ty), plan.vector(to)], a, b)
            }
        }
    }

    /// `if_false ^ ((if_true ^ if_false) & mask)`
    fn blend(&mut self, lane: Type, mask: Operand, arms: [Operand; 2]) -> Operand {
        let (ty, bits) = (self.plan.vector(lane), self.plan.vector(mask_lane(lane)));
        let [if_true, if_false] = arms.map(|arm| self.cast([ty, bits], arm));
        let difference = self.code.binary(self.function, Op::Xor, bits, if_true, if_false);
        let chosen = self.code.binary(self.function, Op::And, bits, difference, mask);
        let blended = self.code.binary(self.function, Op::Xor, bits, if_false, chosen);
        self.cast([bits, ty], blended)
    }
}
