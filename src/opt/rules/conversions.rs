//! Conversions that undo one another, and arithmetic that need not have been widened.

use super::prelude::*;

rules! {
    family Conversions where !ty.is_vector();

    /// sext(zext(x)) = zext(zext(x)) = zext(x)
    (SignExtend|ZeroExtend (ZeroExtend x)) => (ZeroExtend<to> x);
    /// sext(sext(x)) = sext(x)
    (SignExtend (SignExtend x)) => (SignExtend<to> x);
    /// sext(trunc(x)) = x, if x survives the truncation
    (SignExtend (Truncate x)) if bounds(x).fits_signed(ty) => {resize(Op::SignExtend, x, to)};
    /// zext(trunc(x)) = x, if x survives the truncation
    (ZeroExtend (Truncate x)) if bounds(x).fits_unsigned(ty) => {resize(Op::ZeroExtend, x, to)};
    /// sext(x) = zext(x), if x is never negative: the processor zero-extends for nothing
    (SignExtend x) if bits(x) >> (width - 1) == 0 => (ZeroExtend<to> x);

    /// trunc(sext(x)) = x, or else one conversion of x; and so on
    (Truncate (op:SignExtend|ZeroExtend|Truncate x)) => {resize(op, x, to)};
    /// trunc(x & m) = trunc(x), if m has every bit that is kept
    (Truncate (And x [m])) if to.wrap(m) == -1 => (Truncate<to> x);
    /// trunc(x % c) = trunc(x), if c is a power of two with no bit that is kept
    (Truncate (Rem x [c])) if c > 0 && log2(ty, c).is_some() && to.wrap(c) == 0 => (Truncate<to> x);
    /// trunc(x + y) = trunc(x), if y has no bit that is kept; and likewise for `|` and `^`
    (Truncate (Add|Or|Xor x y)) if to.wrap(bits(y) as i64) == 0 => (Truncate<to> x);
    /// trunc(x + y) = trunc(x) + trunc(y), and so for each op whose low bits depend on low bits alone
    (Truncate wide@(op:Add|Sub|Mul|And|Or|Xor x y))
        if pays_to_narrow(wide, to) => (op (Truncate<to> x) (Truncate<to> y));
    /// trunc(-x) = -trunc(x), and likewise for `~`
    (Truncate wide@(op:Neg|Not x)) if pays_to_narrow(wide, to) => (op (Truncate<to> x));
    /// trunc(x << n) = trunc(x) << n
    (Truncate wide@(ShiftLeft x [n])) if is_count(to, n) && pays_to_narrow(wide, to) => (ShiftLeft (Truncate<to> x) [n]);
    /// trunc(b ? sext(x) : sext(y)) = b ? x : y, if that is their type; and likewise for zext
    (Truncate wide@(Select b (SignExtend|ZeroExtend x) (SignExtend|ZeroExtend y)))
        if x.ty == to && y.ty == to && is_used_once(wide) => (Select b x y);

    /// bitcast(bitcast(x)) = bitcast(x)
    (Bitcast (Bitcast x)) => (Bitcast<to> x);
    /// float(sext(x)) = float(x)
    (IntToFloat (SignExtend x)) if x.ty == Type::I32 => (IntToFloat<to> x);
    /// Widening a float loses nothing, so the next conversion may as well start from x.
    (FloatToFloat (FloatToFloat x)) if x.ty < ty => (FloatToFloat<to> x);
    /// (float) sqrt((double) x) = sqrtf(x), and likewise for `fabs` and `-`.
    /// A double has over twice a float's digits, so rounding twice gives the same (Figueroa, 1995).
    (FloatToFloat wide@(op:Sqrt|FloatAbs|Neg (FloatToFloat x)))
        if to == Type::F32 && x.ty == to && is_used_once(wide) => (op x);
}

impl<C: Code> Rewriter<'_, C> {
    /// Truncates `value`, or extends it with `extension`.
    fn resize(&mut self, extension: Op, value: Value, to: Type) -> Value {
        self.convert(if to < value.ty { Op::Truncate } else { extension }, value, to)
    }

    fn pays_to_narrow(&self, value: Value, to: Type) -> bool {
        self.0.pays_to_narrow(value.operand, to)
    }
}
