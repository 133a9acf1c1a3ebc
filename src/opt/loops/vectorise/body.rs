//! Writes the vector loop that a [`Plan`] describes.

use rustc_hash::FxHashMap;

use super::plan::{Plan, Reduction, Role};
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

    fn vector_type(&self, lane: Type) -> Type {
        self.plan.vector(lane).expect("the plan has checked every type")
    }

    fn splat(&mut self, lane: Type, value: Operand) -> Operand {
        let ty = self.vector_type(lane);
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
        self.carry(phi.result, self.vector_type(phi.ty), first, Advance::To(next));
    }

    /// No op builds a vector lane by lane, so the first values go through a slot.
    fn start_ramp(&mut self, scalar: TempId, linear: Linear) {
        let lane = self.function.temps[scalar].ty;
        let (ty, lanes) = (self.vector_type(lane), i64::from(self.plan.lanes()));
        let slot = self.function.slots.push(Slot { size: ty.size(), align: 16, variable: None }).into();
        for number in 0..lanes {
            let [index, offset] =
                [number, number * i64::from(lane.size())].map(|value| self.function.int(Type::I64, value));
            let value = self.evolution.at(self.function, lane, linear, index);
            self.evolution.setup.push(Quad::new(Op::Store, lane, value, offset, slot));
        }
        let first = self.evolution.setup.emit(self.function, Op::Load, [ty, ty], slot, Operand::ZERO);
        let stride = self.evolution.setup.by(self.function, Op::Mul, lane, linear.step, lanes);
        let stride = self.splat(lane, stride);
        self.carry(scalar.into(), ty, first, Advance::By(stride));
    }

    /// Writes the work of one vector's worth of iterations, which lie `offset + extra` bytes into each array.
    pub fn write_copy(&mut self, offset: Operand, extra: u32) {
        let (plan, extra) = (self.plan, self.function.int(Type::I64, extra.into()));
        self.vectors.extend(self.carried.iter().map(|carried| (carried.scalar, carried.latest)));
        let mut accesses = plan.accesses.iter().peekable();
        for quad in &plan.body {
            if let Some(access) = accesses.next_if(|access| access.quad == *quad) {
                self.write_access(quad, access.start, (!access.is_uniform).then_some([offset, extra]));
            } else if quad.op.defines() && matches!(plan.roles.get(&quad.result), Some(Role::Lanes | Role::Mask)) {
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

    fn write_access(&mut self, quad: &Quad, start: Operand, offsets: Option<[Operand; 2]>) {
        let ty = self.vector_type(quad.ty);
        let Some([offset, extra]) = offsets else {
            let value = self.function.new_temp(quad.ty).into();
            self.code.push(Quad { result: value, ..*quad });
            let vector = self.code.emit(self.function, Op::Splat, [ty, ty], value, Operand::NONE);
            self.vectors.insert(quad.result, vector);
            return;
        };
        let address = self.code.binary(self.function, Op::Add, Type::POINTER, start, offset);
        if quad.op == Op::Store {
            let value = self.vector_of(quad.ty, quad.arg1);
            self.code.push(Quad { ty, arg1: value, arg2: extra, result: address, ..*quad });
        } else {
            let vector = self.function.new_temp(ty).into();
            self.code.push(Quad { ty, arg1: address, arg2: extra, result: vector, ..*quad });
            self.vectors.insert(quad.result, vector);
        }
    }

    fn vector_of(&mut self, lane: Type, scalar: Operand) -> Operand {
        self.vectors.get(&scalar).copied().unwrap_or_else(|| {
            let vector = self.splat(lane, scalar);
            *self.vectors.entry(scalar).or_insert(vector)
        })
    }

    fn compute(&mut self, quad: &Quad) -> Operand {
        let Quad { op, ty, arg1, arg2, result, .. } = *quad;
        let (mask, is_mask) = (self.plan.mask_type(), self.plan.roles[&result] == Role::Mask);
        match op {
            Op::Select => {
                let arms: [Operand; 2] = self.function.list(arg2).try_into().expect("a select has two values");
                let arms = arms.map(|arm| self.vector_of(ty, arm));
                self.blend(self.vector_type(ty), self.vectors[&arg1], arms)
            }
            // A true lane is -1.
            Op::ZeroExtend => self.code.emit(self.function, Op::Neg, [mask, mask], self.vectors[&arg1], Operand::NONE),
            _ if is_mask && !op.is_comparison() => {
                self.code.binary(self.function, op, mask, self.vectors[&arg1], self.vectors[&arg2])
            }
            _ => {
                let a = self.vector_of(ty, arg1);
                let b = if op.info().fields[1] == Field::Value { self.vector_of(ty, arg2) } else { arg2 };
                let lane = self.function.temps[quad.defined().expect("it has a result")].ty;
                let to = if is_mask { mask } else { self.vector_type(lane) };
                self.code.emit(self.function, op, [self.vector_type(ty), to], a, b)
            }
        }
    }

    /// `if_false ^ ((if_true ^ if_false) & mask)`
    fn blend(&mut self, ty: Type, mask: Operand, arms: [Operand; 2]) -> Operand {
        let (function, code, bits) = (&mut *self.function, &mut self.code, self.plan.mask_type());
        let cast = |code: &mut Emitter, function: &mut Function, [from, to]: [Type; 2], value| {
            if from == to { value } else { code.emit(function, Op::Bitcast, [from, to], value, Operand::NONE) }
        };
        let [if_true, if_false] = arms.map(|arm| cast(code, function, [ty, bits], arm));
        let difference = code.binary(function, Op::Xor, bits, if_true, if_false);
        let chosen = code.binary(function, Op::And, bits, difference, mask);
        let blended = code.binary(function, Op::Xor, bits, if_false, chosen);
        cast(code, function, [bits, ty], blended)
    }
}
