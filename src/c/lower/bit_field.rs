//! Bit-fields, which are read by shifting and masking the bytes around them, and written by merging with those.

use super::place::Lvalue;
use super::*;
use crate::c::types::BitField;

impl BitField {
    /// The integer that holds the bytes around the field.
    fn unit(self) -> Type {
        if self.bytes <= 4 { Type::I32 } else { Type::I64 }
    }

    /// The bits in the first eight bytes, and those in the ninth if it reaches that far.
    fn split(self) -> (BitField, Option<BitField>) {
        if self.bytes <= 8 {
            return (self, None);
        }
        let first = BitField { shift: self.shift, width: 64 - self.shift, bytes: 8 };
        (first, Some(BitField { shift: 0, width: self.width - first.width, bytes: 1 }))
    }
}

impl Lowerer<'_> {
    /// The value that an object has after `value` is written to it.
    pub(super) fn as_stored(&mut self, lvalue: Lvalue, value: Scalar) -> Scalar {
        let Some(bits) = lvalue.bits else { return value };
        let ty = self.types.representation(lvalue.ty);
        let unit = self.builder.resize(ty.ir(), value.low, bits.unit(), false);
        self.extract(unit, BitField { shift: 0, ..bits }, ty).into()
    }

    /// The field `bits` of `unit`, as a value of type `ty`.
    fn extract(&mut self, mut unit: Operand, bits: BitField, ty: Arithmetic) -> Operand {
        let (holder, shift, width) = (bits.unit(), i64::from(bits.shift), i64::from(bits.width));
        let spare = i64::from(holder.bits()) - width;
        let steps = match ty.is_signed() {
            true => [(Op::ShiftLeft, spare - shift, 0), (Op::ShiftRight, spare, 0)],
            false => [(Op::ShiftRightUnsigned, shift, 0), (Op::And, (u64::MAX >> (64 - width)) as i64, -1)],
        };
        for (op, amount, _) in steps.into_iter().filter(|&(_, amount, neutral)| amount != neutral) {
            unit = self.builder.binary_with(op, holder, unit, amount);
        }
        self.builder.resize(holder, unit, ty.ir(), ty.is_signed())
    }

    #[inline(never)]
    pub(super) fn read_bit_field(&mut self, lvalue: Lvalue, bits: BitField) -> Operand {
        let ((first, ninth), ty) = (bits.split(), self.types.representation(lvalue.ty));
        let unit = self.builder.load_bytes(first.unit(), first.bytes.into(), lvalue.place);
        if ninth.is_none() {
            return self.extract(unit, bits, ty);
        }
        let low = self.builder.binary_with(Op::ShiftRightUnsigned, Type::I64, unit, first.shift.into());
        let high = self.builder.load_bytes(Type::I64, 1, lvalue.place.plus(8));
        let high = self.builder.binary_with(Op::ShiftLeft, Type::I64, high, first.width.into());
        let joined = self.builder.binary(Op::Or, Type::I64, low, high);
        self.extract(joined, BitField { shift: 0, ..bits }, ty)
    }

    #[inline(never)]
    pub(super) fn write_bit_field(&mut self, lvalue: Lvalue, bits: BitField, value: Operand) {
        let ((first, ninth), ty) = (bits.split(), self.types.ir(lvalue.ty));
        self.insert(ty, value, first, lvalue.place);
        if let Some(ninth) = ninth {
            let rest = self.builder.binary_with(Op::ShiftRightUnsigned, ty, value, first.width.into());
            self.insert(ty, rest, ninth, lvalue.place.plus(8));
        }
    }

    fn insert(&mut self, ty: Type, value: Operand, bits: BitField, place: Place) {
        let (holder, builder) = (bits.unit(), &mut self.builder);
        let mask = (u64::MAX >> (64 - bits.width) << bits.shift) as i64;
        let value = builder.resize(ty, value, holder, false);
        let field = match builder.function.as_int(value) {
            Some(constant) => builder.int(holder, constant << bits.shift & mask),
            None => {
                let shifted = if bits.shift == 0 {
                    value
                } else {
                    builder.binary_with(Op::ShiftLeft, holder, value, bits.shift.into())
                };
                builder.binary_with(Op::And, holder, shifted, mask)
            }
        };
        let old = builder.load_bytes(holder, bits.bytes.into(), place);
        let others = builder.binary_with(Op::And, holder, old, !mask);
        let new = if field == Operand::ZERO { others } else { builder.binary(Op::Or, holder, others, field) };
        builder.store_bytes(holder, new, bits.bytes.into(), place);
    }
}
