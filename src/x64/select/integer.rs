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
    Inst::new(Form::Binary, alu.load.at(width), width).commuting_if(alu.commutes)
}

pub fn shift_by(shift: &Shift, width: Width, count: i32) -> Inst {
    let codes = if count == 1 { shift.by_one } else { shift.by_immediate };
    Inst::new(Form::Unary, codes.at(width), width).with_byte(count)
}

/// The instruction that extends `from` to at least `to`.
pub fn extension(from: Width, to: Width, is_signed: bool) -> Inst {
    if !is_signed {
        return zero_extension(from);
    }
    let (codes, width) = if to == Width::Qword { (SIGN_EXTEND_TO_64, to) } else { (SIGN_EXTEND_TO_32, Width::Dword) };
    Inst::new(Form::Load, codes.at(from), width).with_right_width(from)
}

/// The instruction that extends `from` to a whole register with zeros.
#[inline]
pub fn zero_extension(from: Width) -> Inst {
    Inst::new(Form::Load, ZERO_EXTEND.at(from), from.full()).with_right_width(from)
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
        // A constant can be an immediate, and a load a memory operand.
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
        if let Some(terms) = self.sum(quad)
            && (terms.folded > 0 || terms.has_anchor())
        {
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
        self.push(zero_extension(kept), result, Value::NONE, source);
    }

    fn multiply(&mut self, quad: &Quad, result: Value) {
        let ((left, right), width) = (self.arguments(quad), Width::of(quad.ty).full());
        let Some(steps) = self.function.as_int(right).and_then(Multiplication::by) else {
            return self.imul(quad, width, result);
        };
        let value = self.value(left, quad.ty);
        match steps {
            Multiplication::Shift { count } => self.shift_left(result, value, width, count),
            Multiplication::Lea { factor } => self.push(lea(width), result, Value::NONE, multiple(value, factor)),
            Multiplication::LeaAndShift { factor, count } => {
                let part = self.compute(lea(width), Class::Integer, Value::NONE, multiple(value, factor));
                self.shift_left(result, part, width, count);
            }
            Multiplication::TwoLeas { first, second } => {
                let part = self.compute(lea(width), Class::Integer, Value::NONE, multiple(value, first));
                self.push(lea(width), result, Value::NONE, multiple(part, second));
            }
            Multiplication::ShiftAndAdjust { count, adjustment } => {
                let part = self.fresh(Class::Integer);
                self.shift_left(part, value, width, count);
                self.push(binary(adjustment, width), result, part, value);
            }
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
        self.constrain(
            ConstraintKind::Instruction,
            &[Pin::new(left, RAX)],
            &[Pin::new(low, RAX), Pin::new(high, RDX)],
            RegSet::EMPTY,
        );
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
        self.constrain(
            ConstraintKind::Instruction,
            &[Pin::new(dividend, RAX)],
            &[Pin::new(result, output)],
            RegSet::of(&[RAX, RDX]),
        );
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
                0 => self.push(zero_extension(width.full()), result, Value::NONE, value),
                count if quad.op == Op::ShiftLeft => self.shift_left(result, value, width, count),
                count => self.push(shift_by(shift, width, count), result, value, Value::NONE),
            };
        }
        let count = self.shift_count(quad.arg2, quad.ty, mask);
        if self.target.has(Features::BMI2)
            && let Some(codes) = shift.by_register
        {
            return self.push(Inst::new(Form::ThreeOperandSwapped, codes.at(width), width), result, count, value);
        }
        self.push(Inst::new(Form::ShiftByCl, shift.by_cl.at(width), width), result, value, Value::NONE);
        self.constrain(ConstraintKind::Instruction, &[Pin::new(count, RCX)], &[], RegSet::EMPTY);
    }

    /// The processor reads only the bits of `mask` in a count, so whatever leaves those alone can be left out.
    pub fn shift_count(&mut self, mut count: Operand, mut ty: Type, mask: i64) -> Value {
        while let Some(quad) = self.sole_definition(count) {
            let keeps_those_bits = match quad.op {
                Op::And => self.function.as_int(quad.arg2).is_some_and(|kept| kept & mask == mask),
                op => matches!(op, Op::SignExtend | Op::ZeroExtend | Op::Truncate),
            };
            if !keeps_those_bits {
                break;
            }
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

/// A way to multiply by a constant in one or two instructions of one cycle, where `imul` takes three.
enum Multiplication {
    /// `x * 8` is `x << 3`.
    Shift { count: i32 },
    /// `x * 5` is `x + x * 4`, which is an address.
    Lea { factor: i64 },
    /// `x * 12` is `x * 3 << 2`.
    LeaAndShift { factor: i64, count: i32 },
    /// `x * 45` is `x * 9 * 5`.
    TwoLeas { first: i64, second: i64 },
    /// `x * 17` is `(x << 4) + x`, and `x * 7` is `(x << 3) - x`.
    ShiftAndAdjust { count: i32, adjustment: &'static Alu },
}

impl Multiplication {
    fn by(factor: i64) -> Option<Multiplication> {
        const LEA_FACTORS: [i64; 3] = [9, 5, 3];
        if factor <= 1 {
            return None;
        }
        let count = factor.trailing_zeros() as i32;
        match factor >> count {
            1 => return Some(Multiplication::Shift { count }),
            3 | 5 | 9 if count == 0 => return Some(Multiplication::Lea { factor }),
            odd @ (3 | 5 | 9) => return Some(Multiplication::LeaAndShift { factor: odd, count }),
            _ => {}
        }
        for first in LEA_FACTORS {
            if factor % first == 0 && LEA_FACTORS.contains(&(factor / first)) {
                return Some(Multiplication::TwoLeas { first, second: factor / first });
            }
        }
        for (power, adjustment) in [(factor - 1, &ADD), (factor.checked_add(1)?, &SUB)] {
            if power.count_ones() == 1 {
                return Some(Multiplication::ShiftAndAdjust { count: power.trailing_zeros() as i32, adjustment });
            }
        }
        None
    }
}
