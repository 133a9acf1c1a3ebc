//! Integer arithmetic. Bytes and words are computed in 32 bits, and extended first where the upper bits matter.

use iced_x86::Code;

use super::*;

/// The instruction for an op that x86 has in every two-operand form.
pub fn alu_for(op: Op) -> Option<&'static Alu> {
    Some(match op {
        Op::Add => &ADD,
        Op::Sub => &SUB,
        Op::And => &AND,
        Op::Or => &OR,
        Op::Xor => &XOR,
        _ => return None,
    })
}

/// `alu r/m, value` in the given form.
#[inline]
pub fn with_immediate(form: Form, alu: &Alu, width: Width, value: i32) -> Inst {
    let (code, kind) = alu.with_immediate(width, value);
    Inst::new(form, code, width).with_immediate(kind, value)
}

pub fn binary(alu: &Alu, width: Width) -> Inst {
    Inst::new(Form::Binary, alu.load.at(width), width).commuting(alu.commutes)
}

pub fn shift_by(shift: &Shift, width: Width, count: i32) -> Inst {
    let codes = if count == 1 { shift.by_one } else { shift.by_immediate };
    Inst::new(Form::Unary, codes.at(width), width).with_byte(count)
}

/// The instruction that extends `from` to at least `to`.
pub fn extension(from: Width, to: Width, is_signed: bool) -> Inst {
    let (codes, width) = match (is_signed, to) {
        (false, _) => (ZERO_EXTEND, from.full()),
        (true, Width::Qword) => (SIGN_EXTEND_TO_64, Width::Qword),
        (true, _) => (SIGN_EXTEND_TO_32, Width::Dword),
    };
    Inst::new(Form::Load, codes.at(from), width).with_right_width(from)
}

fn lea(width: Width) -> Inst {
    Inst::new(Form::Load, LEA.at(width), width)
}

/// `value * factor` as an address, for a factor of 2, 3, 5 or 9.
fn multiple(value: Value, factor: i64) -> Address {
    Address { index: value, scale: factor as u8 - 1, ..Address::at(value) }
}

impl Selector<'_> {
    pub fn integer_op(&mut self, quad: &Quad) {
        use Op::*;
        let (result, width) = (self.result(quad), Width::of(quad.ty).full());
        if let Some(check) = self.guard_of(quad) {
            return self.overflow_check(&check, result);
        }
        match quad.op {
            Add | Sub if self.options.optimise && self.add_carry(quad, result) => {}
            Add => self.add(quad, result),
            And => self.and(quad, result),
            Sub | Or | Xor => self.alu(quad, alu_for(quad.op).expect("it is listed"), width, result),
            Mul => self.multiply(quad, result),
            Neg | Not => {
                let value = self.value(quad.arg1, quad.ty);
                let code = if quad.op == Neg { NEG } else { NOT }.at(width);
                self.push(Inst::new(Form::Unary, code, width), result, value, Value::NONE);
            }
            Div | Rem | DivUnsigned | RemUnsigned => self.divide(quad, result),
            MulHigh | MulHighUnsigned => self.multiply_high(quad, result),
            ShiftLeft => self.shift(quad, &SHL, result),
            ShiftRight => self.shift(quad, &SAR, result),
            ShiftRightUnsigned => self.shift(quad, &SHR, result),
            RotateLeft => self.shift(quad, &ROL, result),
            RotateRight => self.shift(quad, &ROR, result),
            SignExtend | ZeroExtend => {
                let inst = extension(Width::of(quad.ty), Width::of(self.result_type(quad)), quad.op == SignExtend);
                let source = self.right(quad.arg1, quad.ty);
                self.push(inst, result, Value::NONE, source);
            }
            _ => self.bit_op(quad, result),
        }
    }

    /// A quad's arguments, exchanged if it commutes and the left would make the better right operand.
    #[inline]
    pub fn arguments(&self, quad: &Quad) -> (Operand, Operand) {
        let rank = |it: Operand| if it.as_temp().is_none() { 2 } else { u8::from(self.foldable_load(it).is_some()) };
        if quad.op.commutes() && rank(quad.arg1) > rank(quad.arg2) {
            (quad.arg2, quad.arg1)
        } else {
            (quad.arg1, quad.arg2)
        }
    }

    /// The right operand of an instruction of `width`, which must not read beyond a narrower value in memory.
    #[inline]
    pub fn right_at(&mut self, operand: Operand, ty: Type, width: Width) -> Right {
        if Width::of(ty) == width { self.right(operand, ty) } else { self.value(operand, ty).into() }
    }

    /// `result = arg1 alu arg2`, setting the flags as at `width`.
    #[inline]
    pub fn alu(&mut self, quad: &Quad, alu: &Alu, width: Width, result: Value) {
        let (left, right) = self.arguments(quad);
        let left = self.value(left, quad.ty);
        match self.immediate(right) {
            Some(value) => self.push(with_immediate(Form::Unary, alu, width, value), result, left, Value::NONE),
            None => {
                let right = self.right_at(right, quad.ty, width);
                self.push(binary(alu, width), result, left, right);
            }
        }
    }

    fn add(&mut self, quad: &Quad, result: Value) {
        let ((left, right), width) = (self.arguments(quad), Width::of(quad.ty).full());
        if self.foldable_load(right).is_some() {
            return self.alu(quad, &ADD, width, result);
        }
        if let Some(terms) = self.sum(quad).filter(|terms| terms.folded > 0 || terms.has_anchor()) {
            let address = self.realise(terms, quad.ty);
            return self.push(lea(width), result, Value::NONE, address);
        }
        let left = self.value(left, quad.ty);
        match self.immediate(right) {
            Some(value) => self.push(with_immediate(Form::Add, &ADD, width, value), result, left, Value::NONE),
            None => {
                let right = self.value(right, quad.ty);
                self.push(Inst::new(Form::Add, ADD.load.at(width), width), result, left, right);
            }
        }
    }

    fn and(&mut self, quad: &Quad, result: Value) {
        let (left, right) = self.arguments(quad);
        let kept = match self.function.as_int(right) {
            Some(0xff) => Width::Byte,
            Some(0xffff) => Width::Word,
            Some(0xffff_ffff) => Width::Dword,
            // The 32-bit instruction is shorter, and clears the upper half.
            Some(0..=0x7fff_ffff) => return self.alu(quad, &AND, Width::Dword, result),
            _ => return self.alu(quad, &AND, Width::of(quad.ty).full(), result),
        };
        let source = self.right(left, quad.ty);
        self.push(extension(kept, Width::Qword, false), result, Value::NONE, source);
    }

    /// `imul` takes three cycles, so two simpler instructions are faster.
    fn multiply(&mut self, quad: &Quad, result: Value) {
        let ((left, right), width) = (self.arguments(quad), Width::of(quad.ty).full());
        let factor = self.function.as_int(right).filter(|&factor| factor > 1).unwrap_or(0);
        let (zeros, odd) = (factor.trailing_zeros() as i32, factor >> (factor.trailing_zeros() % 64));
        let first = [9, 5, 3].into_iter().find(|first| odd % first == 0 && matches!(odd / first, 3 | 5 | 9));
        if odd == 1 {
            let value = self.value(left, quad.ty);
            self.shift_left(result, value, width, zeros);
        } else if matches!(factor, 3 | 5 | 9) {
            let value = self.value(left, quad.ty);
            self.push(lea(width), result, Value::NONE, multiple(value, factor));
        } else if matches!(odd, 3 | 5 | 9) {
            let value = self.value(left, quad.ty);
            let part = self.compute(lea(width), Class::Integer, Value::NONE, multiple(value, odd));
            self.shift_left(result, part, width, zeros);
        } else if let Some(first) = first.filter(|_| zeros == 0) {
            let value = self.value(left, quad.ty);
            let part = self.compute(lea(width), Class::Integer, Value::NONE, multiple(value, first));
            self.push(lea(width), result, Value::NONE, multiple(part, odd / first));
        } else if let Some((power, alu)) = near_power_of_two(factor) {
            let (value, part) = (self.value(left, quad.ty), self.fresh(Class::Integer));
            self.shift_left(part, value, width, power);
            self.push(binary(alu, width), result, part, value);
        } else {
            self.imul(quad, width, result);
        }
    }

    /// `result = arg1 * arg2`, setting the overflow flag as at `width`.
    pub fn imul(&mut self, quad: &Quad, width: Width, result: Value) {
        let (left, right) = self.arguments(quad);
        match self.immediate(right) {
            Some(factor) => {
                let source = self.right_at(left, quad.ty, width);
                self.push(with_immediate(Form::Load, &IMUL, width, factor), result, Value::NONE, source);
            }
            None => self.alu(quad, &IMUL, width, result),
        }
    }

    fn shift_left(&mut self, result: Value, value: Value, width: Width, count: i32) {
        match count {
            1 => self.push(Inst::new(Form::Add, ADD.load.at(width), width), result, value, value),
            _ => self.push(shift_by(&SHL, width, count), result, value, Value::NONE),
        }
    }

    fn multiply_high(&mut self, quad: &Quad, result: Value) {
        let is_signed = quad.op == Op::MulHigh;
        if quad.ty == Type::I64 {
            return self.multiply_wide(quad, if is_signed { IMUL_WIDE } else { MUL_WIDE }, Value::NONE, result);
        }
        let [left, right] = [quad.arg1, quad.arg2].map(|it| self.extended(it, quad.ty, Width::Qword, is_signed));
        let product = self.compute(binary(&IMUL, Width::Qword), Class::Integer, left, right);
        self.push(shift_by(&SHR, Width::Qword, 32), result, product, Value::NONE);
    }

    /// The one-operand multiplication, which gives both halves of the product.
    pub fn multiply_wide(&mut self, quad: &Quad, codes: ByWidth, low: Value, high: Value) {
        let ((mut left, mut right), width) = (self.arguments(quad), Width::of(quad.ty));
        if right.as_temp().is_none() {
            // `rax` is overwritten, so it had better hold the constant.
            std::mem::swap(&mut left, &mut right);
        }
        let (left, right) = (self.value(left, quad.ty), self.right(right, quad.ty));
        self.push(Inst::new(Form::Single, codes.at(width), width), Value::NONE, Value::NONE, right);
        self.constrain(ConstraintKind::Instruction, &[(left, RAX)], &[(low, RAX), (high, RDX)], RegSet::EMPTY);
    }

    fn divide(&mut self, quad: &Quad, result: Value) {
        let (is_signed, width) = (matches!(quad.op, Op::Div | Op::Rem), Width::of(quad.ty).full());
        let dividend = self.extended(quad.arg1, quad.ty, width, is_signed);
        let divisor = match quad.ty {
            Type::I32 | Type::I64 => self.right(quad.arg2, quad.ty),
            _ => self.extended(quad.arg2, quad.ty, width, is_signed).into(),
        };
        let code = if is_signed { IDIV } else { DIV }.at(width);
        self.push(Inst::new(Form::Divide, code, width), Value::NONE, Value::NONE, divisor);
        let output = if matches!(quad.op, Op::Div | Op::DivUnsigned) { RAX } else { RDX };
        self.constrain(ConstraintKind::Instruction, &[(dividend, RAX)], &[(result, output)], RegSet::of(&[RAX, RDX]));
    }

    fn shift(&mut self, quad: &Quad, shift: &Shift, result: Value) {
        let is_rotation = matches!(quad.op, Op::RotateLeft | Op::RotateRight);
        let width = if is_rotation { Width::of(quad.ty) } else { Width::of(quad.ty).full() };
        let value = match quad.op {
            Op::ShiftLeft => self.value(quad.arg1, quad.ty),
            _ => self.extended(quad.arg1, quad.ty, width, quad.op == Op::ShiftRight),
        };
        let mask = if quad.ty == Type::I64 { 63 } else { 31 };
        if let Some(count) = self.function.as_int(quad.arg2) {
            return match (count & mask) as i32 {
                0 => self.push(extension(width.full(), width.full(), false), result, Value::NONE, value),
                count if quad.op == Op::ShiftLeft => self.shift_left(result, value, width, count),
                count => self.push(shift_by(shift, width, count), result, value, Value::NONE),
            };
        }
        let count = self.shift_count(quad.arg2, quad.ty, mask);
        if let Some(codes) = shift.by_register.filter(|_| self.target.has(Features::BMI2)) {
            return self.push(Inst::new(Form::ThreeOperandSwapped, codes.at(width), width), result, count, value);
        }
        self.push(Inst::new(Form::ShiftByCl, shift.by_cl.at(width), width), result, value, Value::NONE);
        self.constrain(ConstraintKind::Instruction, &[(count, RCX)], &[], RegSet::EMPTY);
    }

    /// The processor reads only the bits of `mask` in a count, so whatever leaves those alone can be left out.
    pub fn shift_count(&mut self, mut count: Operand, mut ty: Type, mask: i64) -> Value {
        while let Some(quad) = self.sole_definition(count).filter(|quad| match quad.op {
            Op::And => self.function.as_int(quad.arg2).is_some_and(|kept| kept & mask == mask),
            op => matches!(op, Op::SignExtend | Op::ZeroExtend | Op::Truncate),
        }) {
            (count, ty) = (quad.arg1, quad.ty);
        }
        self.value(count, ty)
    }

    /// An integer of type `ty` in a register that holds it at `width`.
    pub fn extended(&mut self, operand: Operand, ty: Type, width: Width, is_signed: bool) -> Value {
        if Width::of(ty) >= width || !is_signed && self.is_zero_extended(operand) {
            return self.value(operand, ty);
        }
        if let Some(value) = self.function.as_int(operand) {
            return self.integer(if is_signed { value } else { ty.unsigned(value) as i64 });
        }
        let source = self.right(operand, ty);
        self.compute(extension(Width::of(ty), width, is_signed), Class::Integer, Value::NONE, source)
    }

    /// `mov result, value`, as short as its type allows.
    pub fn move_integer(&mut self, result: Value, value: Value, width: Width) {
        let code = if width == Width::Qword { Code::Mov_r64_rm64 } else { Code::Mov_r32_rm32 };
        self.push(Inst::new(Form::Load, code, width.full()), result, Value::NONE, value);
    }
}

/// For a factor of `2^n + 1` or `2^n - 1`: `n`, and the instruction that makes up the difference.
fn near_power_of_two(factor: i64) -> Option<(i32, &'static Alu)> {
    let power = |it: i64| (factor > 3 && (it as u64).is_power_of_two()).then(|| it.trailing_zeros() as i32);
    power(factor - 1).map(|n| (n, &ADD)).or_else(|| power(factor.checked_add(1)?).map(|n| (n, &SUB)))
}
