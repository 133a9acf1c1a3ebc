//! Counting bits and swapping bytes, with sequences for processors that lack the instructions.

use iced_x86::ConditionCode;

use super::integer::{binary, shift_by, with_immediate};
use super::*;

impl Selector<'_> {
    pub fn bit_op(&mut self, quad: &Quad, result: Value) {
        let (value, width) = (self.value(quad.arg1, quad.ty), Width::of(quad.ty));
        let count = |codes: ByWidth| Inst::new(Form::Load, codes.at(width), width);
        let (bits, may_be_zero) = (quad.ty.bits() as i32, !quad.flags.contains(Flags::NO_UNSIGNED_WRAP));
        match quad.op {
            Op::SwapBytes => match width {
                Width::Byte => self.move_integer(result, value, width),
                Width::Word => self.push(shift_by(&ROL, width, 8), result, value, Value::NONE),
                _ => self.push(Inst::new(Form::Unary, BSWAP.at(width), width), result, value, Value::NONE),
            },
            Op::CountOnes if self.target.has(Features::POPCNT) => self.push(count(POPCNT), result, Value::NONE, value),
            Op::CountOnes => self.count_ones(quad.ty, value, result),
            Op::LeadingZeros if self.target.has(Features::LZCNT) => self.push(count(LZCNT), result, Value::NONE, value),
            Op::LeadingZeros => {
                let mut highest = self.compute(count(BSR), Class::Integer, Value::NONE, value);
                if may_be_zero {
                    let (or_none, if_zero) = (self.fresh(Class::Integer), self.integer((2 * bits - 1).into()));
                    self.move_if(ConditionCode::e, Type::I32, or_none, if_zero, highest);
                    highest = or_none;
                }
                self.push(with_immediate(Form::Unary, &XOR, Width::Dword, bits - 1), result, highest, Value::NONE);
            }
            // Older processors run `tzcnt` as `bsf`, which differs only for zero and in the flags.
            _ if !may_be_zero || self.target.has(Features::BMI1) => self.push(count(TZCNT), result, Value::NONE, value),
            _ => {
                let lowest = self.compute(count(TZCNT), Class::Integer, Value::NONE, value);
                self.test(value, width);
                let if_zero = self.integer(bits.into());
                self.move_if(ConditionCode::e, Type::I32, result, if_zero, lowest);
            }
        }
    }

    /// Adds up the bits in pairs, then in fours, then in bytes (Warren, *Hacker's Delight*, 5-1).
    fn count_ones(&mut self, ty: Type, value: Value, result: Value) {
        let width = Width::of(ty);
        let shifted = |this: &mut Self, value, count| {
            this.compute(shift_by(&SHR, width, count), Class::Integer, value, Value::NONE)
        };
        let combined =
            |this: &mut Self, alu, left, right: Value| this.compute(binary(alu, width), Class::Integer, left, right);
        let [pairs, fours, bytes, ones] =
            [0x55, 0x33, 0x0f, 0x01].map(|byte| self.integer(ty.unsigned(byte * 0x0101_0101_0101_0101) as i64));

        let odd = shifted(self, value, 1);
        let odd = combined(self, &AND, odd, pairs);
        let in_pairs = combined(self, &SUB, value, odd);
        let upper = shifted(self, in_pairs, 2);
        let [upper, lower] = [upper, in_pairs].map(|half| combined(self, &AND, half, fours));
        let in_fours = combined(self, &ADD, upper, lower);
        let upper = shifted(self, in_fours, 4);
        let in_bytes = combined(self, &ADD, upper, in_fours);
        let in_bytes = combined(self, &AND, in_bytes, bytes);
        let total = combined(self, &IMUL, in_bytes, ones);
        self.push(shift_by(&SHR, width, ty.bits() as i32 - 8), result, total, Value::NONE);
    }
}
