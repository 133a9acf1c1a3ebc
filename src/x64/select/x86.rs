//! The instructions of [`ir::x86`](crate::ir::x86), for the quads that name them and for the ops on vectors.

use iced_x86::{Code, ConditionCode};

use super::integer::{binary, with_immediate};
use super::values::class_of;
use super::*;
use crate::ir::x86::{Instruction, Outcome, Shape, Traits};

/// The registers of a gather's elements, indices and mask, which must differ.
const GATHERED: [Reg; 3] = [xmm(0), xmm(1), xmm(2)];

impl Selector<'_> {
    /// Whether an instruction on vectors is encoded as in AVX, with a separate result and unaligned memory.
    fn is_vex(&self, instruction: Instruction) -> bool {
        self.machine.has_avx && instruction.row().codes[1..] != [Code::INVALID; 2]
    }

    /// An instruction in the function's encoding, with all its operands of type `ty`.
    fn encoded(&self, instruction: Instruction, form: Form, ty: Type, byte: u8) -> Inst {
        let is_vex = self.is_vex(instruction);
        let code = instruction.row().codes[if is_vex { ty.size() as usize / 16 } else { 0 }];
        let form = if form == Form::Binary && is_vex { Form::ThreeOperand } else { form };
        let inst = Inst::new(form, code, Width::of(ty)).commuting_if(instruction.has(Traits::COMMUTES));
        let inst = if instruction.has(Traits::NO_MEMORY) { inst.register_only() } else { inst };
        if instruction.has(Traits::BYTE) { inst.with_byte(byte.into()) } else { inst }
    }

    /// An instruction that takes one vector, as `right`, or a vector and something else.
    pub fn apply(&mut self, instruction: Instruction, ty: Type, left: Value, right: Right, byte: u8) -> Value {
        let (width, signature) = (Width::of(ty), instruction.signature(ty));
        let form = match (instruction.row().shape, right) {
            (Shape::Shift, Right::Value(value)) if !self.is_vex(instruction) => {
                return self.compute(
                    self.encoded(instruction, Form::Unary, ty, byte),
                    class_of(ty),
                    value,
                    Value::NONE,
                );
            }
            _ if left.is_some() => Form::Binary,
            _ => Form::Load,
        };
        let right_type = *signature.inputs.last().expect("the instruction has an input");
        let widths = [Width::of(signature.result), width, Width::of(right_type)];
        let mut inst = Inst { widths, ..self.encoded(instruction, form, ty, byte) };
        // A scalar or a half may stand for a whole vector in a register, but not in its spill slot.
        let is_short =
            |value: Value, ty: Type| value.is_some() && self.machine.code.values[value].class.size() < ty.size();
        if is_short(left, ty) || matches!(right, Right::Value(value) if is_short(value, right_type)) {
            inst = inst.register_only();
        }
        self.compute(inst, class_of(signature.result), left, right)
    }

    pub fn one(&mut self, instruction: Instruction, ty: Type, input: impl Into<Right>) -> Value {
        self.apply(instruction, ty, Value::NONE, input.into(), 0)
    }

    pub fn one_with(&mut self, instruction: Instruction, ty: Type, input: Value, byte: u8) -> Value {
        self.apply(instruction, ty, Value::NONE, input.into(), byte)
    }

    pub fn two(&mut self, instruction: Instruction, ty: Type, left: Value, right: impl Into<Right>) -> Value {
        self.apply(instruction, ty, left, right.into(), 0)
    }

    /// The load that defines a vector, under whatever type, if the current instruction can do it instead.
    pub fn foldable_vector(&self, mut operand: Operand) -> Option<Quad> {
        while let Some(cast) = self.sole_definition(operand).filter(|quad| quad.op == Op::Bitcast) {
            operand = cast.arg1;
        }
        self.foldable_load(operand).copied()
    }

    /// An instruction's last input. SSE's instructions fault on 16 bytes of memory that are not aligned.
    pub fn last_input(&mut self, instruction: Instruction, operand: Operand, ty: Type) -> Right {
        let is_allowed = self.is_vex(instruction) || instruction.row().shape == Shape::Widen || ty.is_integer();
        match self.foldable_vector(operand) {
            Some(load) if is_allowed && !instruction.has(Traits::NO_MEMORY) => self.address_of(&load).into(),
            _ => self.value(operand, ty).into(),
        }
    }

    /// An instruction with two vectors, in whichever order lets it read one from memory.
    pub fn two_operands(&mut self, instruction: Instruction, ty: Type, mut inputs: [Operand; 2], byte: u8) -> Value {
        let is_in_memory = |input: Operand| input.as_temp().is_none() || self.foldable_vector(input).is_some();
        if instruction.has(Traits::COMMUTES) && is_in_memory(inputs[0]) && !is_in_memory(inputs[1]) {
            inputs.swap(0, 1);
        }
        let right_type = instruction.signature(ty).inputs[1];
        let (left, right) = (self.value(inputs[0], ty), self.last_input(instruction, inputs[1], right_type));
        self.apply(instruction, ty, left, right, byte)
    }

    /// Makes `value` the result of a quad: by renaming it if the last instruction defines it, or else with a move.
    pub fn conclude(&mut self, quad: &Quad, value: Value) {
        let (result, to) = (self.result(quad), self.result_type(quad));
        let is_ours = self.machine.insts.last().is_some_and(|inst| inst.quad == self.quad);
        match self.machine.code.insts.last_mut() {
            Some(last) if is_ours && last.operands[regalloc::RESULT] == value => {
                last.operands[regalloc::RESULT] = result
            }
            _ if to.is_integer() => {
                self.push(Inst::new(Form::Load, Code::Mov_r64_rm64, Width::Qword), result, Value::NONE, value);
            }
            _ => self.push(self.sse(Form::Load, MOVAPS, Width::of(to)).register_only(), result, Value::NONE, value),
        }
    }

    /// `blendv` and its like: two vectors, and a third that SSE has in `xmm0`.
    pub fn with_third(&mut self, instruction: Instruction, ty: Type, [left, right, third]: [Value; 3]) -> Value {
        if self.is_vex(instruction) {
            let result = self.compute(self.encoded(instruction, Form::FourOperand, ty, 0), class_of(ty), left, right);
            self.add_third(third);
            return result;
        }
        // With every operand pinned, the result cannot be given `xmm0` and overwrite the third before it is read.
        let result = self.fresh(class_of(ty));
        self.push_bare(self.encoded(instruction, Form::PinnedPair, ty, 0));
        let inputs = [Pin::new(third, xmm(0)), Pin::new(left, xmm(1)), Pin::new(right, xmm(2))];
        self.constrain(ConstraintKind::Instruction, &inputs, &[Pin::new(result, xmm(1))], RegSet::EMPTY);
        result
    }

    /// Gives the last instruction a third register to read, in the place of an address's index.
    fn add_third(&mut self, third: Value) {
        self.machine.code.insts.last_mut().expect("an instruction has just been made").operands[regalloc::INDEX] =
            third;
    }

    /// A quad that names its instruction.
    pub fn x86_op(&mut self, quad: &Quad) {
        let ((instruction, byte), ty) = (quad.instruction().expect("the quad names an instruction"), quad.ty);
        let (inputs, types) = (self.function.list(quad.arg2), instruction.signature(ty).inputs);
        let input = |this: &mut Self, number: usize| this.value(inputs[number], types[number]);
        let value = match instruction.row().shape {
            Shape::Unary | Shape::Shift | Shape::Widen | Shape::Narrow | Shape::ToInteger(_) => {
                let input = self.last_input(instruction, inputs[0], types[0]);
                self.apply(instruction, ty, Value::NONE, input, byte)
            }
            Shape::Binary | Shape::WithHalf | Shape::FromInteger(_) => {
                self.two_operands(instruction, ty, [inputs[0], inputs[1]], byte)
            }
            Shape::Blend => {
                let values = [0, 1, 2].map(|number| input(self, number));
                self.with_third(instruction, ty, values)
            }
            Shape::Fused => {
                let [sum, third, right] = [0, 1, 2].map(|number| input(self, number));
                let result = self.compute(self.encoded(instruction, Form::Fused, ty, 0), class_of(ty), sum, right);
                self.add_third(third);
                result
            }
            Shape::Test(outcome) | Shape::TestLengths(outcome) => {
                let values: Vec<Value> = (0..inputs.len()).map(|number| input(self, number)).collect();
                self.test_vectors(self.encoded(instruction, Form::Compare, ty, byte), outcome, &values)
            }
            Shape::Accumulate(_, part) => {
                let (sum, right) = (input(self, 0), self.right(inputs[1], part));
                let inst = self.encoded(instruction, Form::Binary, ty, 0).with_right_width(Width::of(part));
                self.compute(inst, Class::Integer, sum, right)
            }
            Shape::ByMask(_) => {
                let (left, right) = (input(self, 0), self.right(inputs[1], ty));
                self.compute(self.encoded(instruction, Form::ThreeOperand, ty, 0), Class::Integer, left, right)
            }
            Shape::ByCount(_) => {
                let (count, right) = (input(self, 1), self.right(inputs[0], ty));
                self.compute(self.encoded(instruction, Form::ThreeOperandSwapped, ty, 0), Class::Integer, count, right)
            }
            _ if instruction.works_on_vectors() => self.access_vector(quad, instruction, byte),
            _ => self.ask_processor(quad, instruction),
        };
        if value.is_some() {
            self.conclude(quad, value);
        }
    }

    fn test_vectors(&mut self, inst: Inst, outcome: Outcome, inputs: &[Value]) -> Value {
        let lengths: Vec<Pin> =
            inputs[2..].iter().copied().zip([RAX, RDX]).map(|(value, reg)| Pin::new(value, reg)).collect();
        self.push(inst, Value::NONE, inputs[0], inputs[1]);
        let (class, reg) = match outcome {
            Outcome::Index => (Class::Integer, RCX),
            Outcome::Mask => (Class::Vector16, xmm(0)),
            Outcome::Flag(condition) => {
                // The instructions that compare strings, which have a byte, always write their index.
                if inst.immediate_kind.is_some() {
                    self.constrain(ConstraintKind::Instruction, &lengths, &[], RCX.into());
                }
                return self.flag(condition);
            }
        };
        let result = self.fresh(class);
        self.constrain(ConstraintKind::Instruction, &lengths, &[Pin::new(result, reg)], RegSet::EMPTY);
        result
    }

    /// 1 if the condition holds, else 0.
    fn flag(&mut self, condition: ConditionCode) -> Value {
        let zero = self.integer(0);
        self.compute(Inst::new(Form::UnaryOnFlags, set_if(condition), Width::Byte), Class::Integer, zero, Value::NONE)
    }

    /// An instruction that loads or stores a vector. Gives its result, if it has one.
    fn access_vector(&mut self, quad: &Quad, instruction: Instruction, scale: u8) -> Value {
        let (ty, inputs) = (quad.ty, self.function.list(quad.arg2));
        let types = instruction.signature(ty).inputs;
        let input = |this: &mut Self, number: usize| this.value(inputs[number], types[number]);
        match instruction.row().shape {
            Shape::Stream => {
                let (address, value) = (self.address(inputs[0], 0), input(self, 1));
                self.push(self.encoded(instruction, Form::Store, ty, 0), Value::NONE, value, address);
                Value::NONE
            }
            Shape::MaskedLoad => {
                let (mask, address) = (input(self, 0), self.address(inputs[1], 0));
                self.compute(self.encoded(instruction, Form::ThreeOperand, ty, 0), class_of(ty), mask, address)
            }
            Shape::MaskedStore => {
                let (address, mask, value) = (self.address(inputs[0], 0), input(self, 1), input(self, 2));
                self.push(self.encoded(instruction, Form::MaskedStore, ty, 0), Value::NONE, value, address);
                self.constrain(ConstraintKind::Instruction, &[Pin::new(mask, xmm(0))], &[], RegSet::EMPTY);
                Value::NONE
            }
            _ => {
                let [defaults, base, indices, mask] = [0, 1, 2, 3].map(|number| input(self, number));
                let widths = [Width::of(types[0]), Width::of(types[2]), Width::Qword];
                let inst = Inst { widths, immediate_kind: None, ..self.encoded(instruction, Form::Gather, ty, scale) };
                let result = self.fresh(class_of(types[0]));
                self.push(inst, Value::NONE, Value::NONE, base);
                let inputs =
                    [Pin::new(defaults, GATHERED[0]), Pin::new(indices, GATHERED[1]), Pin::new(mask, GATHERED[2])];
                self.constrain(
                    ConstraintKind::Instruction,
                    &inputs,
                    &[Pin::new(result, GATHERED[0])],
                    GATHERED[2].into(),
                );
                result
            }
        }
    }

    /// An instruction on no vectors that has an effect. Gives its result, if it has one.
    fn ask_processor(&mut self, quad: &Quad, instruction: Instruction) -> Value {
        let (inputs, code) = (self.function.list(quad.arg2), instruction.row().codes[0]);
        match instruction.row().shape {
            Shape::StreamInteger(ty) => {
                let (address, value) = (self.address(inputs[0], 0), self.value(inputs[1], ty));
                self.push(Inst::new(Form::Store, code, Width::of(ty)), Value::NONE, value, address);
            }
            Shape::Identify => {
                let leaves =
                    [(inputs[1], RAX), (inputs[2], RCX)].map(|(leaf, reg)| Pin::new(self.value(leaf, Type::I32), reg));
                let answers = self.in_fixed_registers(code, &leaves, [RAX, RBX, RCX, RDX]);
                let address = self.address(inputs[0], 0);
                for (number, answer) in (0..).zip(answers) {
                    self.store_value(Type::I32, answer, address.plus(4 * number));
                }
            }
            Shape::Clock => {
                let halves = self.in_fixed_registers(code, &[], [RAX, RDX]);
                return self.join_halves(halves);
            }
            Shape::Counter => {
                let number = self.value(inputs[0], Type::I32);
                let halves = self.in_fixed_registers(code, &[Pin::new(number, RCX)], [RAX, RDX]);
                return self.join_halves(halves);
            }
            Shape::ClockAndCore => {
                let [low, high, core] = self.in_fixed_registers(code, &[], [RAX, RDX, RCX]);
                let address = self.address(inputs[0], 0);
                self.store_value(Type::I32, core, address);
                return self.join_halves([low, high]);
            }
            Shape::Random(ty) => {
                let inst = Inst::new(Form::Produce, code, Width::of(ty));
                let number = self.compute(inst, Class::Integer, Value::NONE, Value::NONE);
                let is_random = self.flag(ConditionCode::b);
                let address = self.address(inputs[0], 0);
                self.store_value(ty, number, address);
                return is_random;
            }
            _ => {
                let address = self.address(inputs[0], 0);
                self.push(Inst::new(Form::Single, code, Width::Byte), Value::NONE, Value::NONE, address);
            }
        }
        Value::NONE
    }

    /// An instruction that names none of its operands.
    fn in_fixed_registers<const N: usize>(&mut self, code: Code, inputs: &[Pin], outputs: [Reg; N]) -> [Value; N] {
        let outputs = outputs.map(|reg| Pin::new(self.fresh(Class::Integer), reg));
        self.push_bare(Inst::new(Form::Bare, code, Width::Qword));
        self.constrain(ConstraintKind::Instruction, inputs, &outputs, RegSet::EMPTY);
        outputs.map(|pin| pin.value)
    }

    /// The 64 bits in `edx:eax`.
    fn join_halves(&mut self, [low, high]: [Value; 2]) -> Value {
        let shift = Inst::new(Form::Unary, SHL.by_immediate.at(Width::Qword), Width::Qword).with_byte(32);
        let high = self.compute(shift, Class::Integer, high, Value::NONE);
        self.compute(binary(&OR, Width::Qword), Class::Integer, low, high)
    }

    /// A shift's count modulo `mask + 1`, in the low lane of a vector register.
    pub fn count_in_vector(&mut self, count: Value, mask: i32) -> Value {
        let masked =
            self.compute(with_immediate(Form::Unary, &AND, Width::Dword, mask), Class::Integer, count, Value::NONE);
        self.compute(self.move_to_vector(Type::I32), Class::Vector16, Value::NONE, masked)
    }
}
