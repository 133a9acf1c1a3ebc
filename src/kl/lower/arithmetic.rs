//! Operators and conversions, with their checks.

use super::expressions::Target;
use super::*;
use crate::kl::syntax::ast::BinaryOp;

/// An operand that has been evaluated, and its type.
pub(super) type Typed = (Value, Ty);

/// The quad for a comparison of signed integers or floats, or else of unsigned ones.
pub(super) fn comparison(op: BinaryOp, ty: Ty) -> Op {
    let (signed, unsigned) = match op {
        BinaryOp::Equal => (Op::Eq, Op::Eq),
        BinaryOp::NotEqual => (Op::Ne, Op::Ne),
        BinaryOp::Less => (Op::Lt, Op::LtUnsigned),
        BinaryOp::LessEqual => (Op::Le, Op::LeUnsigned),
        BinaryOp::Greater => (Op::Gt, Op::GtUnsigned),
        _ => (Op::Ge, Op::GeUnsigned),
    };
    if ty.is_signed() || ty.is_float() { signed } else { unsigned }
}

/// The type in quads of a number, a `bool` or an address.
pub(super) fn scalar_type(ty: Ty) -> Type {
    ty.scalar().unwrap_or(Type::POINTER)
}

impl Lowerer<'_, '_, '_> {
    /// A chain of operators, from its leftmost operand up, in a loop since it may be any length.
    pub(super) fn chain(&mut self, mut id: NodeId) -> Value {
        let mut links = SmallVec::<[_; 8]>::new();
        while let Kind::Binary(op, left, right) = self.tree[id].kind
            && !op.is_logical()
        {
            links.push((op, right, self.tree[id].pos, self.ty(id)));
            id = left;
        }
        let mut left = (self.locate(id), self.ty(id));
        for (op, right, pos, ty) in links.into_iter().rev() {
            left.0 = self.snapshot(left.0, left.1, self.tree[right].writes);
            let right = (self.value(right), self.ty(right));
            self.builder.pos = pos;
            left = (self.binary(op, left, right), ty);
        }
        left.0
    }

    pub(super) fn binary(&mut self, op: BinaryOp, (left, ty): Typed, (right, right_type): Typed) -> Value {
        if op.is_comparison() {
            return Value::one(self.compare(op, left, right, ty));
        }
        if let Some(method) = self.program.operator_method(op, ty) {
            return self.call_method(ty, method, &[left, right]);
        }
        if ty.is_wide() {
            return self.wide_binary(op, (left, ty), (right, right_type));
        }
        let ([a, a_length, ..], [b, b_length, ..]) = (left.scalars(), right.scalars());
        Value::one(match ty.scalar() {
            Some(scalar) if op.is_shift() => self.shift(op, ty, a, (b, right_type), scalar),
            Some(scalar) if ty.is_float() => {
                self.builder.binary([Op::Add, Op::Sub, Op::Mul, Op::FloatDiv][op as usize], scalar, a, b)
            }
            Some(scalar) => self.integer(op, ty, scalar, a, b),
            None if ty == Ty::STR => {
                let data = self.runtime("__klc_concat", &[a, a_length, b, b_length], Type::POINTER);
                return Value::two(data, self.builder.result(Type::I64));
            }
            None => self.pointer_arithmetic(op, ty, a, (b, right_type)),
        })
    }

    fn integer(&mut self, op: BinaryOp, ty: Ty, scalar: Type, a: Operand, b: Operand) -> Operand {
        let (quad, signed_check, unsigned_check) = match op {
            BinaryOp::Add => (Op::Add, Op::CheckAdd, Op::CheckAddUnsigned),
            BinaryOp::Subtract => (Op::Sub, Op::CheckSub, Op::CheckSubUnsigned),
            BinaryOp::Multiply => (Op::Mul, Op::CheckMul, Op::CheckMulUnsigned),
            BinaryOp::Divide | BinaryOp::Remainder => return self.divide(op, ty, scalar, a, b),
            _ => {
                let quads = [Op::Add, Op::Sub, Op::Mul, Op::And, Op::Xor, Op::Or];
                return self.builder.binary(quads[op as usize - BinaryOp::WrappingAdd as usize], scalar, a, b);
            }
        };
        if !self.is_checked() {
            return self.builder.binary(quad, scalar, a, b);
        }
        self.check(if ty.is_signed() { signed_check } else { unsigned_check }, scalar, a, b);
        self.exact(quad, ty, a, b)
    }

    /// Arithmetic that is known not to overflow `ty`.
    pub(super) fn exact(&mut self, op: Op, ty: Ty, a: Operand, b: Operand) -> Operand {
        let (scalar, flags) =
            (scalar_type(ty), if ty.is_signed() { Flags::NO_SIGNED_WRAP } else { Flags::NO_UNSIGNED_WRAP });
        self.builder.define(Quad::new(op, scalar, a, b, Operand::NONE).with_flags(flags), scalar)
    }

    fn divide(&mut self, op: BinaryOp, ty: Ty, scalar: Type, a: Operand, mut b: Operand) -> Operand {
        self.require(Op::Ne, scalar, b, Operand::ZERO, "__klc_panic_divide");
        let may_overflow =
            ty.is_signed() && self.is_checked() && self.builder.function.as_int(b).is_none_or(|b| b == -1);
        if may_overflow {
            let minus_one = self.builder.int(scalar, -1);
            let is_minus_one = self.builder.compare(Op::Eq, scalar, b, minus_one);
            if op == BinaryOp::Remainder {
                // The processor faults on `MIN % -1`. Any remainder by 1 is the same 0.
                b = self.builder.select(scalar, is_minus_one, Operand::ONE, b);
            } else {
                self.seldom(is_minus_one, |lowerer| lowerer.check(Op::CheckSub, scalar, Operand::ZERO, a));
            }
        }
        let quads = if ty.is_signed() { [Op::Div, Op::Rem] } else { [Op::DivUnsigned, Op::RemUnsigned] };
        self.builder.binary(quads[usize::from(op == BinaryOp::Remainder)], scalar, a, b)
    }

    /// Emits code that runs only if `condition` is true, which is seldom.
    pub(super) fn seldom(&mut self, condition: Operand, emit: impl FnOnce(&mut Self)) {
        let (cold, rest) = (self.builder.new_cold_block(), self.builder.new_block());
        self.builder.branch(Type::BOOL, condition, cold, rest);
        self.builder.start_block(cold);
        emit(self);
        self.builder.start_block(rest);
    }

    fn shift(
        &mut self,
        op: BinaryOp,
        ty: Ty,
        value: Operand,
        (count, count_type): (Operand, Ty),
        scalar: Type,
    ) -> Operand {
        let bits = self.builder.int(Type::I64, ty.bits().into());
        self.require(Op::LtUnsigned, scalar_type(count_type), count, bits, "__klc_panic_shift");
        let count = self.builder.resize(scalar_type(count_type), count, scalar, false);
        let right = if ty.is_signed() { Op::ShiftRight } else { Op::ShiftRightUnsigned };
        self.builder.binary(if op == BinaryOp::ShiftLeft { Op::ShiftLeft } else { right }, scalar, value, count)
    }

    fn pointer_arithmetic(
        &mut self,
        op: BinaryOp,
        ty: Ty,
        pointer: Operand,
        (other, other_type): (Operand, Ty),
    ) -> Operand {
        let size = self.size_of(self.element_of(ty));
        if other_type == ty {
            let bytes = self.builder.binary(Op::Sub, Type::I64, pointer, other);
            return match size {
                0 | 1 => bytes,
                _ if size.count_ones() == 1 => {
                    self.builder.binary_with(Op::ShiftRight, Type::I64, bytes, size.ilog2().into())
                }
                _ => self.builder.binary_with(Op::Div, Type::I64, bytes, size),
            };
        }
        let count = self.as_word(other, other_type);
        let bytes = self.scaled(count, size);
        self.builder.binary(if op == BinaryOp::Add { Op::Add } else { Op::Sub }, Type::POINTER, pointer, bytes)
    }

    pub(super) fn unary(&mut self, node: &Node, operand: NodeId) -> Operand {
        let (value, scalar) = (self.scalar(operand), scalar_type(node.ty));
        self.builder.pos = node.pos;
        match node.kind {
            Kind::Not(_) => self.not(value),
            Kind::Complement(_) => self.builder.unary(Op::Not, scalar, value),
            _ if node.ty.is_float() => self.builder.unary(Op::Neg, scalar, value),
            _ => self.integer(BinaryOp::Subtract, node.ty, scalar, Operand::ZERO, value),
        }
    }

    pub(super) fn not(&mut self, truth: Operand) -> Operand {
        self.builder.compare(Op::Eq, Type::BOOL, truth, Operand::ZERO)
    }

    pub(super) fn conversion(&mut self, operand: NodeId, node: &Node) -> Value {
        let (from, to) = (self.ty(operand), node.ty);
        if from == Ty::NEVER {
            self.deliver(operand, Target::Discard);
            return self.arbitrary(to);
        }
        if from != to && matches!(self.shape(to), Shape::Interface(_)) {
            return self.interface_value(operand, to);
        }
        let value = self.value(operand);
        if from == to {
            return value;
        }
        self.builder.pos = node.pos;
        if from.is_wide() || to.is_wide() {
            return self.wide_conversion(value, from, to);
        }
        Value::one(self.scalar_conversion(value, from, to))
    }

    pub(super) fn scalar_conversion(&mut self, value: Value, from: Ty, to: Ty) -> Operand {
        let (source, value) =
            if self.program.is_enum(from) { self.tag(value, from) } else { (scalar_type(from), value.first()) };
        let target = scalar_type(to);
        match (from.is_float(), to.is_float()) {
            (false, false) if from.is_integer() && self.shape(to) == Shape::Pointer => {
                let address = self.as_word(value, from);
                self.builder.int_to_pointer(address)
            }
            (false, false) if self.shape(from) == Shape::Pointer && to.is_integer() && target == Type::I64 => {
                self.builder.pointer_to_int(value)
            }
            (false, false) => self.builder.resize(source, value, target, from.is_signed()),
            (true, true) => self.builder.convert(Op::FloatToFloat, source, value, target),
            (true, false) => self.saturated(value, from, to),
            (false, true) if from == Ty::U64 => self.builder.u64_to_float(value, target),
            (false, true) if from == Ty::I32 => self.builder.convert(Op::IntToFloat, source, value, target),
            (false, true) => {
                let word = self.as_word(value, from);
                self.builder.convert(Op::IntToFloat, Type::I64, word, target)
            }
        }
    }

    /// A float as an integer: toward zero, the nearest limit if it does not fit, and 0 for NaN.
    fn saturated(&mut self, value: Operand, from: Ty, to: Ty) -> Operand {
        let (source, target, range) = (scalar_type(from), scalar_type(to), to.range());
        let truncated = match to {
            Ty::U64 => self.builder.float_to_u64(source, value),
            _ => self.builder.convert(Op::FloatToInt, source, value, Type::I64),
        };
        let mut result = self.builder.resize(Type::I64, truncated, target, false);
        let mut replace = |lowerer: &mut Self, op: Op, bound: Operand, replacement: i128| {
            let (applies, replacement) =
                (lowerer.builder.compare(op, source, value, bound), lowerer.builder.int(target, replacement as i64));
            result = lowerer.builder.select(target, applies, replacement, result);
        };
        // Both bounds are powers of two or zero, so either float holds them exactly.
        let beyond = self.float(from, (range.end() + 1) as f64);
        replace(self, Op::Ge, beyond, *range.end());
        if to != Ty::I64 {
            let least = self.float(from, *range.start() as f64);
            replace(self, Op::Lt, least, *range.start());
        }
        // NaN converts to the least `i64`, whose low bits are 0 already.
        if target == Type::I64 {
            replace(self, Op::Ne, value, 0);
        }
        result
    }
}
