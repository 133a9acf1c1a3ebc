//! The algebra of sums and products.
//!
//! ```text
//! t1 = add a, 3       ->
//! t2 = sub t1, 1
//! t3 = mul t2, 8          t2 = add a, 2;  t3 = shl t2, 3
//! ```

use super::Simplifier;
use crate::ir::*;

impl Simplifier<'_> {
    pub(super) fn rewrite_arithmetic(&mut self, quad: &Quad) -> Option<Operand> {
        if self.is_guarded(quad) {
            return None;
        }
        match (quad.op, self.int(quad.arg2)) {
            (Op::Add, Some(constant)) => self.add_constant(quad, constant),
            (Op::Add, None) => {
                self.add(quad.ty, quad.arg1, quad.arg2).or_else(|| self.add(quad.ty, quad.arg2, quad.arg1))
            }
            (Op::Sub, Some(constant)) => {
                let negative = quad.ty.wrap(constant.wrapping_neg());
                let flags = if negative == constant { Flags::empty() } else { quad.flags & Flags::NO_SIGNED_WRAP };
                Some(self.make_flagged(Op::Add, quad.ty, quad.arg1, negative, flags))
            }
            (Op::Sub, None) => self.subtract(quad.ty, quad.arg1, quad.arg2),
            (Op::Mul, Some(constant)) => self.multiply_by(quad, constant),
            (Op::Mul, None) => {
                self.multiply(quad.ty, quad.arg1, quad.arg2).or_else(|| self.multiply(quad.ty, quad.arg2, quad.arg1))
            }
            _ => match self.def(quad.arg1) {
                Quad { op: Op::Neg, arg1, .. } => Some(arg1),
                Quad { op: Op::Sub, arg1, arg2, .. } if self.is_used_once(quad.arg1) => {
                    Some(self.make(Op::Sub, quad.ty, arg2, arg1))
                }
                _ => None,
            },
        }
    }

    fn make_flagged(&mut self, op: Op, ty: Type, left: Operand, right: i64, flags: Flags) -> Operand {
        let right = self.function.int(ty, right);
        self.compute(Quad::new(op, ty, left, right, Operand::NONE).with_flags(flags), ty)
    }

    fn add_constant(&mut self, quad: &Quad, constant: i64) -> Option<Operand> {
        let (ty, value) = (quad.ty, quad.arg1);
        if constant == 0 {
            return Some(value);
        }
        if let Some((symbol, offset)) = self.function.as_address(value) {
            // Code reaches a global with 32 bits, so the offset stays modest.
            let offset = Operand::small(constant.checked_add(offset.into())?)?.as_small()?;
            return Some(self.function.address(symbol, offset));
        }
        let inner = self.def(value);
        match (inner.op, self.int(inner.arg1), self.int(inner.arg2)) {
            (Op::Add, _, Some(first)) => {
                let sum = ty.wrap(first.wrapping_add(constant));
                let is_exact = first.checked_add(constant) == Some(sum);
                let flags = if is_exact { quad.flags & inner.flags & Flags::NO_SIGNED_WRAP } else { Flags::empty() };
                Some(self.make_flagged(Op::Add, ty, inner.arg1, sum, flags))
            }
            (Op::Sub, Some(first), _) => {
                let sum = self.function.int(ty, first.wrapping_add(constant));
                Some(self.make(Op::Sub, ty, sum, inner.arg2))
            }
            (Op::Not, ..) if constant == 1 => Some(self.make_unary(Op::Neg, ty, inner.arg1)),
            _ => None,
        }
    }

    /// `a + -b` and `a + (b - a)`.
    fn add(&mut self, ty: Type, left: Operand, right: Operand) -> Option<Operand> {
        match self.def(right) {
            Quad { op: Op::Neg, arg1, .. } => Some(self.make(Op::Sub, ty, left, arg1)),
            Quad { op: Op::Sub, arg1, arg2, .. } if arg2 == left => Some(arg1),
            _ => None,
        }
    }

    fn subtract(&mut self, ty: Type, left: Operand, right: Operand) -> Option<Operand> {
        let ((a, a_offset), (b, b_offset)) = (self.base_and_offset(left), self.base_and_offset(right));
        if a == b {
            return Some(self.function.int(ty, a_offset.wrapping_sub(b_offset)));
        }
        let (first, second) = (self.def(left), self.def(right));
        Some(match (first.op, second.op) {
            _ if left == Operand::ZERO => self.make_unary(Op::Neg, ty, right),
            (_, Op::Neg) => self.make(Op::Add, ty, left, second.arg1),
            (Op::Add, _) if first.arg1 == right => first.arg2,
            (Op::Add, _) if first.arg2 == right => first.arg1,
            (_, Op::Sub) if second.arg1 == left => second.arg2,
            (Op::Add, Op::Add) if first.arg1 == second.arg1 => self.make(Op::Sub, ty, first.arg2, second.arg2),
            (Op::Add, Op::Add) if first.arg2 == second.arg2 => self.make(Op::Sub, ty, first.arg1, second.arg1),
            _ => return None,
        })
    }

    /// `value` as something plus a constant.
    pub(super) fn base_and_offset(&self, value: Operand) -> (Operand, i64) {
        let named = || self.function.as_address(value).map(|(symbol, offset)| (symbol.into(), offset.into()));
        self.with_constant(Op::Add, value).or_else(named).unwrap_or((value, 0))
    }

    fn multiply_by(&mut self, quad: &Quad, constant: i64) -> Option<Operand> {
        let (ty, value) = (quad.ty, quad.arg1);
        let earlier = self
            .with_constant(Op::Mul, value)
            .or_else(|| self.shifted(Op::ShiftLeft, value).map(|(inner, count)| (inner, 1 << count)));
        Some(match (constant, earlier) {
            (0, _) => Operand::ZERO,
            (1, _) => value,
            (-1, _) => self.make_unary(Op::Neg, ty, value),
            _ if ty.unsigned(constant).is_power_of_two() => {
                let flags = if constant > 0 { quad.flags } else { Flags::empty() };
                self.make_flagged(Op::ShiftLeft, ty, value, constant.trailing_zeros().into(), flags)
            }
            (_, Some((inner, factor))) => self.make_with(Op::Mul, ty, inner, factor.wrapping_mul(constant)),
            _ => return None,
        })
    }

    /// `a * (1 << n)`.
    fn multiply(&mut self, ty: Type, left: Operand, right: Operand) -> Option<Operand> {
        let (_, count) = self.operands(Op::ShiftLeft, right).filter(|shift| shift.0 == Operand::ONE)?;
        Some(self.make(Op::ShiftLeft, ty, left, count))
    }

    /// Only what is exact for every value, infinities and signed zeros included.
    pub(super) fn rewrite_float(&mut self, quad: &Quad) -> Option<Operand> {
        let Quad { op, ty, arg1: left, arg2: right, .. } = *quad;
        let constant = match right.as_constant().map(|id| self.function.constants[id]) {
            Some(Constant::F32(bits)) => Some(f64::from(f32::from_bits(bits))),
            Some(Constant::F64(bits)) => Some(f64::from_bits(bits)),
            _ => None,
        };
        let has_exact_inverse = |value: f64| value.to_bits() << 12 == 0 && (1e-30..1e30).contains(&value.abs());
        Some(match (op, constant) {
            (Op::Mul | Op::FloatDiv, Some(1.0)) => left,
            (Op::Sub, Some(value)) if value.to_bits() == 0 => left,
            (Op::Mul, Some(2.0)) => self.make(Op::Add, ty, left, left),
            (Op::FloatDiv, Some(value)) if has_exact_inverse(value) => {
                let inverse = self.function.float(ty, value.recip());
                self.make(Op::Mul, ty, left, inverse)
            }
            (Op::Neg, _) => self.operands(Op::Neg, left)?.0,
            (Op::FloatAbs, _) => {
                let (inner, _) = self.operands(Op::Neg, left).or(self.operands(Op::FloatAbs, left))?;
                self.make_unary(Op::FloatAbs, ty, inner)
            }
            _ => return None,
        })
    }
}
