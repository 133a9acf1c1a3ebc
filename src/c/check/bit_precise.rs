//! C23's `_BitInt`, spelt out as arithmetic on standard integers.
//!
//! ```text
//! unsigned _BitInt(5) a, b;     a + b     →     (unsigned _BitInt(5)) (((unsigned) a + (unsigned) b) & 31)
//! ```

use super::*;
use crate::c::types::{BitPrecise, MAX_PRECISE_BITS};

impl Checker<'_> {
    /// `_BitInt(width)`
    pub fn bit_precise_type(&mut self, width: ExprId, is_signed: bool) -> Ty {
        let Some(bits) = self.integer_constant(width, "the width of a `_BitInt`") else { return Ty::ERROR };
        let least = 1 + i128::from(is_signed);
        if !(least..=MAX_PRECISE_BITS.into()).contains(&bits) {
            self.error(
                self.span(width),
                format!("this `_BitInt` has from {least} to {MAX_PRECISE_BITS} bits, not {bits}"),
            );
            return Ty::ERROR;
        }
        self.types.bit_precise_of(bits as u32, is_signed)
    }

    /// A constant that ends in `wb` or `uwb`, which has the narrowest type that holds it.
    pub fn bit_precise_constant(&mut self, value: u128, is_signed: bool, span: Span) -> ExprId {
        let bits = (u128::BITS - value.leading_zeros()).max(1) + u32::from(is_signed);
        let ty = self.types.bit_precise_of(bits, is_signed);
        let [high, low] = [(value >> 64) as i64, value as i64].map(|half| self.int(half, Ty::SIZE, span));
        if bits <= 64 {
            return self.conversion(low, ty, false, span);
        }
        let high = self.convert(high, Ty::of(Arithmetic::UnsignedInt128));
        let high = self.with_constant(BinaryOp::ShiftLeft, high, 64);
        let whole = self.binary(BinaryOp::Or, span, high, low);
        self.conversion(whole, ty, false, span)
    }

    #[inline]
    pub(super) fn is_bit_precise(&self, ty: Ty) -> bool {
        self.types.has_bit_precise && self.types.bit_precise(ty).is_some()
    }

    /// A number or a pointer, wrapped to the width of `to`, in a standard type.
    #[cold]
    pub(super) fn wrapped(&mut self, value: ExprId, to: BitPrecise) -> ExprId {
        let (span, within) = (self.span(value), self.working_type(to.container));
        let value = self.conversion(value, Ty::of(within), false, span);
        let spare = i64::from(within.bits() - to.bits);
        if spare == 0 {
            return value;
        }
        let raised = self.with_constant(BinaryOp::ShiftLeft, value, spare);
        self.with_constant(BinaryOp::ShiftRight, raised, spare)
    }

    /// The standard type that computes for a container, and has its sign.
    fn working_type(&self, container: Arithmetic) -> Arithmetic {
        container.max(if container.is_signed() { Arithmetic::Int } else { Arithmetic::UnsignedInt })
    }

    /// The usual arithmetic conversions (C23 6.3.1.8), when either number is a `_BitInt`, which is never promoted.
    pub(super) fn common_precise_type(&self, left: ExprId, right: ExprId) -> Ty {
        let describe = |id: ExprId| {
            let (ty, number) = (self.ty(id).unqualified(), self.types.representation(self.ty(id)));
            match self.types.bit_precise(ty) {
                Some(precise) => (ty, precise.bits, number),
                None => {
                    let promoted = self.promoted_type(id, number);
                    (Ty::of(promoted), promoted.bits(), promoted)
                }
            }
        };
        // A float outranks all. Otherwise the wider wins, then the standard type, then the unsigned one.
        let rank = |&(ty, bits, number): &(Ty, u32, Arithmetic)| {
            (number.is_float(), bits, !self.is_bit_precise(ty), !number.is_signed())
        };
        let (a, b) = (describe(left), describe(right));
        let (higher, lower) = if rank(&a) >= rank(&b) { (a, b) } else { (b, a) };
        // A signed type cannot hold an unsigned one of its own width.
        let is_too_narrow =
            higher.2.is_integer() && higher.2.is_signed() && !lower.2.is_signed() && higher.1 == lower.1;
        if is_too_narrow { Ty::of(higher.2.unsigned()) } else { higher.0 }
    }

    /// `value` converted to `ty`, and then to the standard type that computes for that.
    fn as_standard(&mut self, value: ExprId, ty: Ty) -> ExprId {
        let value = self.convert(value, ty);
        let standard = self.types.bit_precise(ty).map_or(ty, |precise| Ty::of(self.working_type(precise.container)));
        self.conversion(value, standard, false, self.span(value))
    }

    pub(super) fn precise_unary(&mut self, op: UnaryOp, operator: Span, operand: ExprId) -> ExprId {
        let ty = self.ty(operand).unqualified();
        let operand = self.as_standard(operand, ty);
        let result = self.unary(op, operator, operand);
        if op == UnaryOp::Not { result } else { self.convert(result, ty) }
    }

    pub(super) fn precise_binary(&mut self, op: BinaryOp, operator: Span, left: ExprId, right: ExprId) -> ExprId {
        let [left_type, right_type] = if op.is_shift() {
            [left, right].map(|id| self.common_precise_type(id, id))
        } else {
            [self.common_precise_type(left, right); 2]
        };
        let (left, right) = (self.as_standard(left, left_type), self.as_standard(right, right_type));
        let result = self.binary(op, operator, left, right);
        if op.is_comparison() { result } else { self.convert(result, left_type) }
    }
}
