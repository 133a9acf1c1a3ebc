//! `i128` and `u128`. What works on each word by itself is done here, and the rest by `lib/kl/runtime/wide.kl`.

use super::arithmetic::Typed;
use super::*;
use crate::kl::syntax::ast::BinaryOp;

impl Lowerer<'_, '_, '_> {
    pub(super) fn wide(&mut self, value: i128) -> Value {
        Value::two(self.word(value as u64), self.word((value >> 64) as u64))
    }

    /// Calls one of the library's functions, all of which are told last whether `ty` is signed.
    pub(super) fn call_wide(&mut self, name: &str, values: &[Value], ty: Ty) -> Value {
        let is_signed = Value::one(if ty.is_signed() { Operand::ONE } else { Operand::ZERO });
        let (name, values) = (self.program.names.intern(name.as_bytes()), [values, &[is_signed]].concat());
        self.call_library("runtime/wide", name, &[], &values)
    }

    pub(super) fn wide_binary(&mut self, op: BinaryOp, (a, ty): Typed, (mut b, right_type): Typed) -> Value {
        if op.is_shift() {
            b = Value::one(self.as_word(b.first(), right_type));
            let bits = self.word(128);
            self.require(Op::LtUnsigned, Type::I64, b.first(), bits, "__klc_panic_shift");
        }
        let name = match op {
            BinaryOp::BitAnd => return self.word_by_word(Op::And, a, b),
            BinaryOp::BitOr => return self.word_by_word(Op::Or, a, b),
            BinaryOp::BitXor => return self.word_by_word(Op::Xor, a, b),
            BinaryOp::Add if self.is_checked() => "add",
            BinaryOp::Subtract if self.is_checked() => "subtract",
            BinaryOp::Multiply if self.is_checked() => "multiply",
            BinaryOp::Add | BinaryOp::WrappingAdd => "wrapping_add",
            BinaryOp::Subtract | BinaryOp::WrappingSubtract => "wrapping_subtract",
            BinaryOp::Multiply | BinaryOp::WrappingMultiply => "wrapping_multiply",
            BinaryOp::Divide => "divide",
            BinaryOp::Remainder => "remainder",
            BinaryOp::ShiftLeft => "shift_left",
            _ => "shift_right",
        };
        self.call_wide(name, &[a, b], ty)
    }

    fn word_by_word(&mut self, op: Op, a: Value, b: Value) -> Value {
        let [low, high] = [0, 1].map(|half| self.builder.binary(op, Type::I64, a.scalars()[half], b.scalars()[half]));
        Value::two(low, high)
    }

    /// `-operand` or `~operand`
    pub(super) fn wide_unary(&mut self, node: &Node, operand: NodeId) -> Value {
        let value = self.value(operand);
        self.builder.pos = node.pos;
        let (op, other) =
            if let Kind::Negate(_) = node.kind { (BinaryOp::Subtract, 0) } else { (BinaryOp::BitXor, -1) };
        let other = self.wide(other);
        self.wide_binary(op, (other, node.ty), (value, node.ty))
    }

    pub(super) fn wide_compare(&mut self, op: BinaryOp, a: Value, b: Value, ty: Ty) -> Operand {
        if op.is_equality() {
            let [low, high, ..] = self.word_by_word(Op::Xor, a, b).scalars();
            let difference = self.builder.binary(Op::Or, Type::I64, low, high);
            return self.builder.compare(arithmetic::comparison(op, ty), Type::I64, difference, Operand::ZERO);
        }
        let is_swapped = matches!(op, BinaryOp::Greater | BinaryOp::LessEqual);
        let is_less = self.call_wide("less", &if is_swapped { [b, a] } else { [a, b] }, ty).first();
        if matches!(op, BinaryOp::Less | BinaryOp::Greater) { is_less } else { self.not(is_less) }
    }

    /// A conversion between two types, at least one of which is wide.
    pub(super) fn wide_conversion(&mut self, value: Value, from: Ty, to: Ty) -> Value {
        match (from, to) {
            (_, Ty::F32) => self.call_wide("to_f32", &[value], from),
            (_, Ty::F64) => self.call_wide("to_f64", &[value], from),
            (Ty::F32 | Ty::F64, _) => {
                let double = if from == Ty::F32 { self.scalar_conversion(value, from, Ty::F64) } else { value.first() };
                self.call_wide("from_f64", &[Value::one(double)], to)
            }
            _ if !to.is_wide() => Value::one(self.scalar_conversion(value, Ty::U64, to)),
            _ if from.is_wide() => value,
            _ => {
                let low = self.scalar_conversion(value, from, Ty::I64);
                let high = if from.is_signed() {
                    self.builder.binary_with(Op::ShiftRight, Type::I64, low, 63)
                } else {
                    Operand::ZERO
                };
                Value::two(low, high)
            }
        }
    }
}
