//! GNU's 128-bit integers, as pairs of `i64`. Division and floats are left to the library, under libgcc's names.

use super::*;
use crate::ir::abi::Arguments;

const WORD: Type = Type::I64;

impl Lowerer<'_> {
    fn word(&mut self, op: Op, left: Operand, right: Operand) -> Operand {
        if op == Op::Mul && (left == Operand::ZERO || right == Operand::ZERO) {
            Operand::ZERO
        } else if right == Operand::ZERO && op != Op::And && op != Op::MulHigh && op != Op::MulHighUnsigned {
            left
        } else {
            self.builder.binary(op, WORD, left, right)
        }
    }

    fn by(&mut self, op: Op, value: Operand, constant: i64) -> Operand {
        let constant = self.builder.int(WORD, constant);
        self.word(op, value, constant)
    }

    /// 1 if `a` is below `b`, else 0.
    fn borrow(&mut self, a: Operand, b: Operand) -> Operand {
        let is_below = self.builder.compare(Op::LtUnsigned, WORD, a, b);
        self.builder.resize(Type::BOOL, is_below, WORD, false)
    }

    pub(super) fn wide_unary(&mut self, op: Op, value: Scalar) -> Scalar {
        if op == Op::Neg {
            return self.wide_binary(
                BinaryOp::Sub,
                Arithmetic::Int128,
                Scalar { low: Operand::ZERO, high: Operand::ZERO },
                value,
            );
        }
        Scalar { low: self.builder.unary(op, WORD, value.low), high: self.builder.unary(op, WORD, value.high) }
    }

    pub(super) fn wide_binary(&mut self, op: BinaryOp, ty: Arithmetic, a: Scalar, b: Scalar) -> Scalar {
        let word_op = arithmetic_op(op, ty);
        match op {
            BinaryOp::Mul => self.wide_product(a, b),
            BinaryOp::Div | BinaryOp::Rem => {
                let name = format!(
                    "__{}{}ti3",
                    if ty.is_signed() { "" } else { "u" },
                    if op == BinaryOp::Div { "div" } else { "mod" }
                );
                self.call_library(name, &[(ty, a), (ty, b)], ty)
            }
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => self.wide_shift(word_op, a, b.low),
            _ => {
                let (low, high) = (self.word(word_op, a.low, b.low), self.word(word_op, a.high, b.high));
                let carry = match op {
                    BinaryOp::Add => self.borrow(low, a.low),
                    BinaryOp::Sub => self.borrow(a.low, b.low),
                    _ => return Scalar { low, high },
                };
                Scalar { low, high: self.word(word_op, high, carry) }
            }
        }
    }

    fn wide_product(&mut self, a: Scalar, b: Scalar) -> Scalar {
        let low = self.word(Op::Mul, a.low, b.low);
        if [a, b].iter().all(|value| self.buffers.sign_extended.contains(value)) {
            return Scalar { low, high: self.word(Op::MulHigh, a.low, b.low) };
        }
        let mut high = self.word(Op::MulHighUnsigned, a.low, b.low);
        for (x, y) in [(a.low, b.high), (a.high, b.low)] {
            let cross = self.word(Op::Mul, x, y);
            high = self.word(Op::Add, high, cross);
        }
        Scalar { low, high }
    }

    /// Bits leave the `near` half, which is the lower in a shift to the left, and enter the `far` one.
    fn wide_shift(&mut self, op: Op, value: Scalar, count: Operand) -> Scalar {
        let is_left = op == Op::ShiftLeft;
        let (near, far) = if is_left { (value.low, value.high) } else { (value.high, value.low) };
        let (along, against) =
            if is_left { (op, Op::ShiftRightUnsigned) } else { (Op::ShiftRightUnsigned, Op::ShiftLeft) };
        let fill = |lowerer: &mut Self| if op == Op::ShiftRight { lowerer.by(op, near, 63) } else { Operand::ZERO };
        let (near, far) = match self.builder.function.as_int(count).map(|count| count & 127) {
            Some(0) => (near, far),
            Some(count @ 64..) => (fill(self), self.by(op, near, count - 64)),
            Some(count) => {
                let (kept, crossing) = (self.by(along, far, count), self.by(against, near, 64 - count));
                (self.by(op, near, count), self.word(Op::Or, kept, crossing))
            }
            None => {
                // Counts are taken modulo 64, so a shift by `64 - count` is made in two steps.
                let (halfway, rest) = (self.by(against, near, 1), self.builder.unary(Op::Not, WORD, count));
                let (kept, crossing) = (self.word(along, far, count), self.word(against, halfway, rest));
                let (shifted, joined, fill) =
                    (self.word(op, near, count), self.word(Op::Or, kept, crossing), fill(self));
                let whole_word = self.by(Op::And, count, 64);
                let is_far = self.builder.compare(Op::Ne, WORD, whole_word, Operand::ZERO);
                (self.builder.select(WORD, is_far, fill, shifted), self.builder.select(WORD, is_far, shifted, joined))
            }
        };
        if is_left { Scalar { low: near, high: far } } else { Scalar { low: far, high: near } }
    }

    pub(super) fn wide_compare(&mut self, op: BinaryOp, ty: Arithmetic, a: Scalar, b: Scalar) -> Operand {
        if op <= BinaryOp::Ne {
            let Scalar { low, high } = self.wide_binary(BinaryOp::Xor, ty, a, b);
            let difference = self.word(Op::Or, low, high);
            return self.builder.compare(arithmetic_op(op, ty), WORD, difference, Operand::ZERO);
        }
        let is_tied = self.builder.compare(Op::Eq, WORD, a.high, b.high);
        let by_low = self.builder.compare(arithmetic_op(op, Arithmetic::UnsignedLong), WORD, a.low, b.low);
        let by_high = self.builder.compare(arithmetic_op(op, ty), WORD, a.high, b.high);
        self.builder.select(Type::BOOL, is_tied, by_low, by_high)
    }

    /// A conversion between a 128-bit integer and another number.
    pub(super) fn wide_convert(&mut self, value: Scalar, from: Arithmetic, to: Arithmetic) -> Scalar {
        let mode = |ty: Arithmetic| ["sf", "df", "xf"][ty as usize - Arithmetic::Float as usize];
        if to.is_float() {
            let name = format!("__float{}ti{}", if from.is_signed() { "" } else { "un" }, mode(to));
            return self.call_library(name, &[(from, value)], to);
        }
        if from.is_float() {
            let name = format!("__fix{}{}ti", if to.is_signed() { "" } else { "uns" }, mode(from));
            return self.call_library(name, &[(from, value)], to);
        }
        if from.is_wide() {
            return self.builder.resize(WORD, value.low, to.ir(), false).into();
        }
        let low = self.builder.resize(from.ir(), value.low, WORD, from.is_signed());
        let high = match self.builder.function.as_int(low) {
            _ if !from.is_signed() => Operand::ZERO,
            Some(constant) => self.builder.int(WORD, constant >> 63),
            None => self.by(Op::ShiftRight, low, 63),
        };
        if from.is_signed() {
            self.buffers.sign_extended.insert(Scalar { low, high });
        }
        Scalar { low, high }
    }

    fn call_library(&mut self, name: String, values: &[(Arithmetic, Scalar)], result: Arithmetic) -> Scalar {
        let half = |ty: Arithmetic| if ty.is_wide() { WORD } else { ty.ir() };
        let mut arguments = Arguments::default();
        for &(ty, value) in values {
            [value.low, value.high]
                .into_iter()
                .filter(|half| !half.is_none())
                .for_each(|value| arguments.scalar(half(ty), value));
        }
        let callee = self.globals.library_symbol(name, self.builder.pos).into();
        let low = arguments.call(&mut self.builder, half(result), callee, Flags::empty());
        Scalar { low, high: if result.is_wide() { self.builder.result(WORD) } else { Operand::NONE } }
    }
}
