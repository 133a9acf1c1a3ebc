//! Moves the constant part of an address into the load or store, so that neighbours share the rest.
//!
//! ```text
//! t1 = add i, 1;  t2 = shl t1, 2      ->      t2 = shl i, 2
//! t3 = add p, t2                              t3 = add p, t2
//! t4 = load t3, 0                             t4 = load t3, 4
//! ```
//!
//! Assumes that a signed index does not overflow where its no-wrap flag says so: `sext(i + 1)` is then `sext(i) + 1`.

use super::Simplifier;
use crate::ir::*;
use crate::opt::tuning::simplify::*;

impl Simplifier<'_> {
    /// The base and offset to use for `address + offset`.
    pub(super) fn split_address(&mut self, address: Operand, offset: Operand) -> (Operand, Operand) {
        // The collector follows only pointers into an object, and a base without its offset may lie outside.
        let is_collected = self.function.attributes.contains(Attributes::COLLECTED);
        let may_move = !is_collected
            || !matches!(self.aliases.root(self.function, address).kind(), OperandKind::None | OperandKind::Temp(_));
        let depth = if may_move { MAX_ADDRESS_DEPTH } else { 1 };
        let constant = self.constant_part(address, depth);
        // Nor does a pointer just past the end of an object keep it.
        if !may_move && constant < 0 {
            return (address, offset);
        }
        let total = offset.as_small().and_then(|offset| Operand::small(constant.checked_add(offset.into())?));
        match total {
            Some(total) if constant != 0 => {
                self.changed = true;
                (self.variable_part(address, depth), total)
            }
            _ => (address, offset),
        }
    }

    /// How `value` is put together, if a constant in it can be moved out.
    #[inline]
    fn shape(&self, value: Operand) -> Shape {
        let def = self.def(value);
        match def.op {
            Op::Add => {
                self.int(def.arg2).map_or(Shape::Sum(def.arg1, def.arg2), |offset| Shape::Offset(def.arg1, offset))
            }
            Op::ShiftLeft if let Some((inner, count)) = self.shifted(def.op, value) => Shape::Scaled(inner, 1 << count),
            Op::Mul if let Some(factor) = self.int(def.arg2) => Shape::Scaled(def.arg1, factor),
            Op::SignExtend | Op::ZeroExtend if let Some((inner, offset)) = self.with_constant(Op::Add, def.arg1) => {
                let (bounds, is_signed) = (self.bounds(def.ty, inner), def.op == Op::SignExtend);
                let fits = |end: i64| {
                    def.ty.wrap(end + offset) == end + offset && (is_signed || end >= 0 && end + offset >= 0)
                };
                let is_promised = is_signed && self.def(def.arg1).flags.contains(Flags::NO_SIGNED_WRAP);
                if is_promised || fits(bounds.min) && fits(bounds.max) {
                    Shape::Widened(def, inner, offset)
                } else {
                    Shape::Plain
                }
            }
            Op::Nop if let Some((symbol, offset)) = self.function.as_address(value) => {
                Shape::Offset(symbol.into(), offset.into())
            }
            _ => Shape::Plain,
        }
    }

    fn constant_part(&self, value: Operand, depth: u32) -> i64 {
        let Some(depth) = depth.checked_sub(1) else { return 0 };
        match self.shape(value) {
            Shape::Plain | Shape::Offset(_, 0) => 0,
            Shape::Offset(inner, offset) => self.constant_part(inner, depth).wrapping_add(offset),
            Shape::Sum(left, right) => self.constant_part(left, depth).wrapping_add(self.constant_part(right, depth)),
            Shape::Scaled(inner, factor) => self.constant_part(inner, depth).wrapping_mul(factor),
            Shape::Widened(_, _, offset) => offset,
        }
    }

    /// `value` less its constant part.
    fn variable_part(&mut self, value: Operand, depth: u32) -> Operand {
        if self.constant_part(value, depth) == 0 {
            return value;
        }
        match self.shape(value) {
            Shape::Plain => value,
            Shape::Offset(inner, _) => self.variable_part(inner, depth - 1),
            Shape::Sum(left, right) => {
                let [left, right] = [left, right].map(|part| self.variable_part(part, depth - 1));
                self.make(Op::Add, Type::POINTER, left, right)
            }
            Shape::Scaled(inner, factor) => {
                let inner = self.variable_part(inner, depth - 1);
                self.make_with(Op::Mul, Type::POINTER, inner, factor)
            }
            Shape::Widened(extension, inner, _) => self.convert(extension.op, extension.ty, inner, Type::POINTER),
        }
    }
}

enum Shape {
    Plain,
    Offset(Operand, i64),
    Sum(Operand, Operand),
    Scaled(Operand, i64),
    /// An extension of a narrow sum that does not wrap, with the two terms of that.
    Widened(Quad, Operand, i64),
}
