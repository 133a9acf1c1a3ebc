//! Operations that both front ends need and x86-64 lacks, spelt out in quads.

use super::{Builder, Op, Operand, Type};

const TWO_TO_63: f64 = 9_223_372_036_854_775_808.0;

impl Builder {
    /// An unsigned 64-bit integer as the nearest float of type `to`.
    pub fn u64_to_float(&mut self, value: Operand, to: Type) -> Operand {
        let is_huge = self.compare(Op::Lt, Type::I64, value, Operand::ZERO);
        if to == Type::F80 {
            // Read as signed, the value is exact but 2^64 too small.
            let signed = self.convert(Op::IntToFloat, Type::I64, value, to);
            let [two_to_64, zero] = [2.0 * TWO_TO_63, 0.0].map(|number| self.function.float(to, number));
            let missing = self.select(to, is_huge, two_to_64, zero);
            return self.binary(Op::Add, to, signed, missing);
        }
        // Halve it, keeping the lost bit sticky so that it rounds only once, and double the float.
        let half = self.binary(Op::ShiftRightUnsigned, Type::I64, value, Operand::ONE);
        let sticky = self.binary(Op::And, Type::I64, value, Operand::ONE);
        let half = self.binary(Op::Or, Type::I64, half, sticky);
        let signed = self.select(Type::I64, is_huge, half, value);
        let converted = self.convert(Op::IntToFloat, Type::I64, signed, to);
        let doubled = self.binary(Op::Add, to, converted, converted);
        self.select(to, is_huge, doubled, converted)
    }

    /// A float above -1 and below 2^64 as an unsigned 64-bit integer, rounded toward zero.
    pub fn float_to_u64(&mut self, from: Type, value: Operand) -> Operand {
        // From 2^63 on, `low` is just the top bit, and `excess` supplies the others.
        let low = self.convert(Op::FloatToInt, from, value, Type::I64);
        let two_to_63 = self.function.float(from, TWO_TO_63);
        let excess = self.binary(Op::Sub, from, value, two_to_63);
        let excess = self.convert(Op::FloatToInt, from, excess, Type::I64);
        let sign_position = self.int(Type::I64, 63);
        let is_huge = self.binary(Op::ShiftRight, Type::I64, low, sign_position);
        let excess = self.binary(Op::And, Type::I64, excess, is_huge);
        self.binary(Op::Or, Type::I64, low, excess)
    }

    /// The same, more slowly, but it raises no exception flag that the conversion itself would not.
    pub fn float_to_u64_quietly(&mut self, from: Type, value: Operand) -> Operand {
        let [two_to_63, zero] = [TWO_TO_63, 0.0].map(|number| self.function.float(from, number));
        let is_huge = self.compare(Op::Ge, from, value, two_to_63);
        let taken = self.select(from, is_huge, two_to_63, zero);
        let rest = self.binary(Op::Sub, from, value, taken);
        let (rest, top_bit) = (self.convert(Op::FloatToInt, from, rest, Type::I64), self.int(Type::I64, i64::MIN));
        let top_bit = self.select(Type::I64, is_huge, top_bit, Operand::ZERO);
        self.binary(Op::Or, Type::I64, rest, top_bit)
    }
}
