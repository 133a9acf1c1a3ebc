//! Operators and conversions on values that have been computed.

use super::*;

/// The op that does `op` on numbers of type `ty`, or on lanes of that type.
#[inline]
pub fn arithmetic_op(op: BinaryOp, ty: Arithmetic) -> Op {
    let (signed, unsigned) = match op {
        BinaryOp::Add => return Op::Add,
        BinaryOp::Sub | BinaryOp::Distance => return Op::Sub,
        BinaryOp::Mul => return Op::Mul,
        BinaryOp::And | BinaryOp::Nand => return Op::And,
        BinaryOp::Or => return Op::Or,
        BinaryOp::Xor => return Op::Xor,
        BinaryOp::ShiftLeft => return Op::ShiftLeft,
        BinaryOp::Eq => return Op::Eq,
        BinaryOp::Ne => return Op::Ne,
        BinaryOp::Div if ty.is_float() => return Op::FloatDiv,
        BinaryOp::Div => (Op::Div, Op::DivUnsigned),
        BinaryOp::Rem => (Op::Rem, Op::RemUnsigned),
        BinaryOp::ShiftRight => (Op::ShiftRight, Op::ShiftRightUnsigned),
        BinaryOp::Lt => (Op::Lt, Op::LtUnsigned),
        BinaryOp::Le => (Op::Le, Op::LeUnsigned),
        BinaryOp::Gt => (Op::Gt, Op::GtUnsigned),
        BinaryOp::Ge => (Op::Ge, Op::GeUnsigned),
    };
    if ty.is_signed() { signed } else { unsigned }
}

impl Lowerer<'_> {
    #[inline]
    fn overflow_flags(&self, ty: Arithmetic) -> Flags {
        if ty.is_signed() && ty.is_integer() { self.signed_flags } else { Flags::empty() }
    }

    /// `value`, after a trip through volatile memory if it is a float and the function may use the floating-point
    /// environment (C17 7.6.1). The optimiser then cannot fold, move or drop what makes it or what uses it.
    #[inline]
    pub(super) fn pinned(&mut self, ty: Type, value: Operand) -> Operand {
        if self.pins_floats && ty.lane().is_float() { self.through_memory(ty, value) } else { value }
    }

    /// The same for either end of a conversion, which may be an integer.
    fn pinned_number(&mut self, ty: Arithmetic, value: Scalar) -> Scalar {
        if !ty.is_wide() {
            return self.through_memory(ty.ir(), value.low).into();
        }
        Scalar { low: self.through_memory(Type::I64, value.low), high: self.through_memory(Type::I64, value.high) }
    }

    #[cold]
    pub(super) fn through_memory(&mut self, ty: Type, value: Operand) -> Operand {
        let place = Place { flags: Flags::VOLATILE, ..Place::at(self.builder.new_slot(ty.size().max(16), 16)) };
        self.builder.store(ty, value, place);
        self.builder.load(ty, place)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, ty: Ty, value: Scalar) -> Scalar {
        let (number, ir) = (self.types.representation(ty), self.types.ir(ty));
        let op = match op {
            UnaryOp::Negate => Op::Neg,
            UnaryOp::Complement => Op::Not,
            _ => return value,
        };
        match self.builder.function.bits_of(ir, value.low) {
            _ if number.is_wide() => self.wide_unary(op, value),
            _ if matches!(self.types.kind(ty), Kind::Vector(_)) => self.vector_unary(op, ty, value),
            // A negative literal is written as an operator, but is read as one number.
            Some(bits) if ir.is_float() => self.builder.function.with_bits(ir, bits ^ 1 << (ir.bits() - 1)).into(),
            _ => {
                let flags = if op == Op::Neg { self.overflow_flags(number) } else { Flags::empty() };
                self.builder
                    .define(Quad::new(op, ir, value.low, Operand::NONE, Operand::NONE).with_flags(flags), ir)
                    .into()
            }
        }
    }

    /// An operation whose left operand has the type `ty`.
    #[inline]
    pub(super) fn binary(&mut self, op: BinaryOp, ty: Ty, left: Scalar, right: Scalar) -> Scalar {
        match self.types.kind(ty) {
            Kind::Vector(_) => self.vector_binary(op, ty, left, right),
            _ if op.is_comparison() => {
                let truth = self.compare(op, self.types.representation(ty), left, right);
                self.builder.convert(Op::ZeroExtend, Type::BOOL, truth, Type::I32).into()
            }
            Kind::Pointer(target) => self.pointer_binary(op, target, left.low, right.low).into(),
            Kind::Arithmetic(number) if number.is_wide() => self.wide_binary(op, number, left, right),
            _ => {
                let number = self.types.representation(ty);
                let flags = if op <= BinaryOp::Mul { self.overflow_flags(number) } else { Flags::empty() };
                let left = self.pinned(number.ir(), left.low);
                let quad = Quad::new(arithmetic_op(op, number), number.ir(), left, right.low, Operand::NONE);
                let result = self.builder.define(quad.with_flags(flags), number.ir());
                let result = self.pinned(number.ir(), result);
                if op == BinaryOp::Nand { self.builder.unary(Op::Not, number.ir(), result) } else { result }.into()
            }
        }
    }

    /// An `i8` that is 0 or 1.
    #[inline]
    pub(super) fn compare(&mut self, op: BinaryOp, ty: Arithmetic, left: Scalar, right: Scalar) -> Operand {
        if ty.is_wide() {
            return self.wide_compare(op, ty, left, right);
        }
        let left = self.pinned(ty.ir(), left.low);
        self.builder.compare(arithmetic_op(op, ty), ty.ir(), left, right.low)
    }

    pub(super) fn compare_with_zero(&mut self, op: BinaryOp, ty: Arithmetic, value: Scalar) -> Operand {
        let zero = if ty.is_float() { self.builder.function.with_bits(ty.ir(), 0) } else { Operand::ZERO };
        self.compare(op, ty, value, Scalar { low: zero, high: zero })
    }

    fn pointer_binary(&mut self, op: BinaryOp, target: Ty, pointer: Operand, right: Operand) -> Operand {
        let size = self.size_of(target);
        if op != BinaryOp::Distance {
            let bytes = self.scaled(right, size);
            return self.builder.binary(arithmetic_op(op, Arithmetic::Long), Type::POINTER, pointer, bytes);
        }
        let bytes = self.builder.binary(Op::Sub, Type::POINTER, pointer, right);
        match self.builder.function.as_int(size) {
            Some(0 | 1) => bytes,
            // The division is exact, so a shift needs no rounding.
            Some(size) if size.count_ones() == 1 => {
                self.builder.binary_with(Op::ShiftRight, Type::I64, bytes, size.ilog2().into())
            }
            _ => self.builder.binary(Op::Div, Type::I64, bytes, size),
        }
    }

    /// C17 6.3.1.
    #[inline]
    pub(super) fn convert(&mut self, value: Scalar, from: Ty, to: Ty) -> Scalar {
        let (source, target) = (self.types.ir(from), self.types.ir(to));
        let (makes_pointer, takes_pointer) = match (self.types.kind(from), self.types.kind(to)) {
            (Kind::Vector(_), _) | (_, Kind::Vector(_)) => return self.reinterpret(value, from, to),
            (Kind::Arithmetic(_), Kind::Pointer(_)) => (true, false),
            (Kind::Pointer(_), Kind::Arithmetic(_)) => (false, true),
            _ => (false, false),
        };
        let (from, to) = (self.types.representation(from), self.types.representation(to));
        if makes_pointer {
            let word = self.convert_number(value, from, to).low;
            self.builder.int_to_pointer(word).into()
        } else if takes_pointer && target == Type::I64 {
            self.builder.pointer_to_int(value.low).into()
        } else if source.is_integer() && target.is_integer() && to != Arithmetic::Bool {
            self.builder.resize(source, value.low, target, from.is_signed()).into()
        } else if self.pins_floats && (from.is_float() || to.is_float()) {
            let value = self.pinned_number(from, value);
            let converted = self.convert_number(value, from, to);
            self.pinned_number(to, converted)
        } else {
            self.convert_number(value, from, to)
        }
    }

    fn convert_number(&mut self, value: Scalar, from: Arithmetic, to: Arithmetic) -> Scalar {
        let builder = &mut self.builder;
        // The signed integer that the processor converts, and that holds every value of a narrower type.
        let carrier = |ty: Arithmetic| if ty <= Arithmetic::Int { Type::I32 } else { Type::I64 };
        let is_u64 = |ty: Arithmetic| ty.size() == 8 && !ty.is_signed();
        match (from.is_float(), to.is_float()) {
            _ if to == Arithmetic::Bool && from != to => self.compare_with_zero(BinaryOp::Ne, from, value),
            _ if from.ir() == to.ir() => return value,
            _ if from.is_wide() || to.is_wide() => return self.wide_convert(value, from, to),
            (false, false) => builder.resize(from.ir(), value.low, to.ir(), from.is_signed()),
            (true, true) => builder.convert(Op::FloatToFloat, from.ir(), value.low, to.ir()),
            (true, false) if is_u64(to) && self.pins_floats => builder.float_to_u64_quietly(from.ir(), value.low),
            (true, false) if is_u64(to) => builder.float_to_u64(from.ir(), value.low),
            (true, false) => {
                let whole = builder.convert(Op::FloatToInt, from.ir(), value.low, carrier(to));
                builder.resize(carrier(to), whole, to.ir(), true)
            }
            (false, true) if is_u64(from) => builder.u64_to_float(value.low, to.ir()),
            (false, true) => {
                let whole = builder.resize(from.ir(), value.low, carrier(from), from.is_signed());
                builder.convert(Op::IntToFloat, carrier(from), whole, to.ir())
            }
        }
        .into()
    }
}
