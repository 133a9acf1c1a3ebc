//! The ops that move lanes about. [`shuffle::plan`] finds most of their instructions.

use super::*;
use crate::ir::Vector;
use crate::ir::x86::Instruction::*;
use crate::target::shuffle::{self, ANY, FIRST, Pattern, Plan, SECOND, ZERO};

/// The type for instructions on this many bytes, where lanes do not matter.
fn bytes(size: u32) -> Type {
    if size == 32 { Type::I8x32 } else { Type::I8x16 }
}

/// The pattern of a vector of type `ty` whose lane `n` is the lane that starts at byte `start(n)`.
pub fn by_lanes(ty: Type, start: impl Fn(u8) -> u8) -> Pattern {
    let starts: Vec<u8> = (0..ty.lanes() as u8).map(start).collect();
    Pattern::from_elements(ty.lane().size() as u8, &starts)
}

impl Selector<'_> {
    /// A vector of `size` bytes made from one or two others.
    pub fn rearrange(&mut self, size: u32, inputs: [Value; 2], pattern: Pattern) -> Value {
        let plan = shuffle::plan(self.target, size, pattern);
        let (steps, mut results) = (plan.steps(), Vec::new());
        let value_of = |this: &mut Self, results: &[Value], plan: &Plan, size: u32| match plan {
            Plan::Input(number) => inputs[*number],
            Plan::Constant(vector) => this.vector_constant(bytes(size), *vector),
            Plan::Step(step) => results[steps.iter().position(|&it| it == &**step).expect("every step is listed")],
        };
        for step in &steps {
            let mut operands = [Value::NONE; 2];
            for (operand, input) in operands.iter_mut().rev().zip(step.inputs.iter().rev()) {
                *operand = value_of(self, &results, input, step.size);
            }
            results.push(self.apply(step.instruction, bytes(step.size), operands[0], operands[1].into(), step.byte));
        }
        value_of(self, &results, &plan, size)
    }

    pub fn shuffle(&mut self, quad: &Quad) -> Value {
        let (ty, operands) = (quad.ty, self.function.list(quad.arg2));
        let mut pattern = Pattern::of(ty, &self.function.lanes_of(quad).expect("a shuffle has lanes"));
        if operands[0] == operands[1] {
            pattern = pattern.map(|byte| byte % SECOND);
        }
        let mut inputs = [Value::NONE; 2];
        for (number, start) in [FIRST, SECOND].into_iter().enumerate() {
            if self.function.vector_of(ty, operands[number]) == Some(Vector::ZERO) {
                pattern = pattern.map(|byte| if byte & SECOND == start { ZERO } else { byte });
            }
            inputs[number] = match pattern.part(start, ANY).sources().max() {
                None => Value::NONE,
                Some(0..16) => self.low_half(operands[number], ty),
                Some(_) => self.value(operands[number], ty),
            };
        }
        // An instruction may name an input whose bytes do not matter.
        let used = if inputs[0].is_some() { inputs[0] } else { inputs[1] };
        let inputs = inputs.map(|input| if input.is_some() { input } else { used });
        self.rearrange(self.result_type(quad).size(), inputs, pattern)
    }

    /// A value whose low 16 bytes are the operand's. If a shuffle only made it wider, that need not run.
    fn low_half(&mut self, operand: Operand, ty: Type) -> Value {
        let mut source = operand;
        while let Some((quad, _)) = self.definition(source) {
            if quad.op == Op::Bitcast {
                source = quad.arg1;
            } else if quad.op == Op::Shuffle
                && let Some(lanes) = self.function.lanes_of(quad)
                && Pattern::of(quad.ty, &lanes).half(0).accepts(|index| index)
            {
                return self.value(self.function.list(quad.arg2)[0], quad.ty);
            } else {
                break;
            }
        }
        self.value(operand, ty)
    }

    /// A scalar in the first lane of a vector register. Above an integer of 32 or 64 bits there are zeros.
    fn scalar_in_vector(&mut self, operand: Operand, lane: Type) -> Value {
        if lane.is_float() {
            return self.value(operand, lane);
        }
        let source = self.right_at(operand, lane, Width::of(lane).full());
        self.compute(self.move_to_vector(lane), Class::Vector16, Value::NONE, source)
    }

    pub fn splat(&mut self, quad: &Quad) -> Value {
        let (ty, lane) = (quad.ty, quad.ty.lane());
        if self.target.has(Features::AVX2) && self.foldable_load(quad.arg1).is_some() {
            let broadcast = [Pbroadcastb, Pbroadcastw, Pbroadcastd, Pbroadcastq][lane.size().ilog2() as usize];
            let source = self.right(quad.arg1, lane);
            return self.one(broadcast, ty, source);
        }
        let scalar = self.scalar_in_vector(quad.arg1, lane);
        self.rearrange(ty.size(), [scalar; 2], by_lanes(ty, |_| FIRST))
    }

    pub fn extract(&mut self, quad: &Quad) -> Value {
        let (lane, size) = (quad.ty.lane(), quad.ty.lane().size() as u8);
        let offset = quad.arg2.as_small().expect("a lane has a number") as u8 * size;
        let vector = self.value(quad.arg1, quad.ty);
        let has_instruction = lane == Type::I16 || lane.is_integer() && self.target.has(Features::SSE4_1);
        if has_instruction && !offset.is_multiple_of(16) {
            let half = if offset < 16 { vector } else { self.one_with(Extractf128, quad.ty, vector, 1) };
            let instruction = [Pextrb, Pextrw, Pextrd, Pextrq][size.ilog2() as usize];
            return self.one_with(instruction, Type::I8x16, half, offset % 16 / size);
        }
        let low = self.rearrange(16, [vector; 2], Pattern::from_elements(size, &[offset]));
        if lane.is_float() { low } else { self.compute(self.move_from_vector(lane), Class::Integer, Value::NONE, low) }
    }

    pub fn insert(&mut self, quad: &Quad) -> Value {
        let (ty, lane, size) = (quad.ty, quad.ty.lane(), quad.ty.lane().size() as u8);
        let index = quad.arg1.as_small().expect("a lane has a number") as u8;
        let &[vector, scalar] = self.function.list(quad.arg2) else { unreachable!("an insert has two inputs") };
        let is_into_zeros = self.function.vector_of(ty, vector) == Some(Vector::ZERO);
        if is_into_zeros && index == 0 && matches!(lane, Type::I32 | Type::I64) {
            return self.scalar_in_vector(scalar, lane);
        }
        let vector = self.value(vector, ty);
        let has_instruction = lane == Type::I16 || lane != Type::F64 && self.target.has(Features::SSE4_1);
        if !has_instruction {
            let scalar = self.scalar_in_vector(scalar, lane);
            let other = |at: u8| if is_into_zeros { ZERO } else { at * size };
            return self.rearrange(
                ty.size(),
                [vector, scalar],
                by_lanes(ty, |at| if at == index { SECOND } else { other(at) }),
            );
        }
        let (is_high, place) = (index * size >= 16, index % (16 / size));
        let half = if is_high { self.one_with(Extractf128, ty, vector, 1) } else { vector };
        let (instruction, byte) = match lane {
            Type::F32 => (Insertps, place << 4),
            _ => ([Pinsrb, Pinsrw, Pinsrd, Pinsrq][size.ilog2() as usize], place),
        };
        let scalar = if lane.is_integer() { self.right(scalar, lane) } else { self.value(scalar, lane).into() };
        let changed = self.apply(instruction, Type::I8x16, half, scalar, byte);
        if ty.size() == 16 {
            return changed;
        }
        let halves = if is_high { [FIRST, SECOND] } else { [SECOND, FIRST + 16] };
        self.rearrange(32, [vector, changed], Pattern::from_elements(16, &halves))
    }

    /// Halves the width of the lanes, and fills up with zeros.
    pub fn truncate_lanes(&mut self, quad: &Quad) -> Value {
        let (ty, to, value) = (quad.ty, self.result_type(quad), self.value(quad.arg1, quad.ty));
        let start = |at: u8| if u32::from(at) < ty.lanes() { at * ty.lane().size() as u8 } else { ZERO };
        self.rearrange(to.size(), [value; 2], by_lanes(to, start))
    }

    /// Moves the bytes within each lane: its byte `n` is the old byte `source(n)`.
    pub fn within_lanes(&mut self, ty: Type, value: Value, source: impl Fn(u8) -> u8) -> Value {
        let size = ty.lane().size() as u8;
        let pattern = Pattern::from_fn(ty.size() as u8, |index| index - index % size + source(index % size));
        self.rearrange(ty.size(), [value; 2], pattern)
    }
}
