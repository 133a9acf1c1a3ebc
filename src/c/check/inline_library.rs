//! The library's functions that are hardly more than an instruction. A whole program inlines klc's own from their
//! source. The machine's C library has no source, and an object may not have the part of `sqrt` that sets `errno`, so for
//! those they are spelt out here.

use super::*;
use crate::ir::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Short {
    SquareRoot,
    FloatMagnitude,
    IntegerMagnitude,
    CopySign,
}

impl Short {
    pub fn named(name: &[u8]) -> Option<Short> {
        match name {
            b"sqrt" | b"sqrtf" | b"sqrtl" => Some(Short::SquareRoot),
            b"fabs" | b"fabsf" | b"fabsl" => Some(Short::FloatMagnitude),
            b"abs" | b"labs" | b"llabs" => Some(Short::IntegerMagnitude),
            b"copysign" | b"copysignf" => Some(Short::CopySign),
            _ => None,
        }
    }
}

impl Checker<'_> {
    /// `None` if the program has declared the function as something else.
    pub(super) fn short_call(
        &mut self,
        short: Short,
        callee: ExprId,
        arguments: &[ExprId],
        ty: Ty,
        span: Span,
    ) -> Option<ExprId> {
        let number = self.types.arithmetic(ty)?;
        if arguments.iter().any(|&argument| self.types.arithmetic(self.ty(argument)) != Some(number)) {
            return None;
        }
        // An initialiser works out the call itself.
        if number.is_float() == (short == Short::IntegerMagnitude) || self.is_in_static_initialiser {
            return None;
        }
        if short == Short::CopySign {
            return self.copy_sign(arguments.try_into().ok()?, number, span);
        }
        let &[argument] = arguments else { return None };
        if short == Short::FloatMagnitude {
            return Some(self.quad(Op::FloatAbs, &[argument], ty, span));
        }
        let mut steps = Vec::new();
        let value = self.hold(argument, &mut steps);
        let is_negative = self.with_constant(BinaryOp::Lt, value, 0);
        let result = if short == Short::IntegerMagnitude {
            let negated = self.unary(UnaryOp::Negate, span, value);
            self.conditional(span, is_negative, Some(negated), value)
        } else {
            // The library sets `errno`.
            let list = List::append(&mut self.tree.arguments, [value]);
            let (call, root) =
                (self.leaf(ExprKind::Call(callee, list), ty, span), self.quad(Op::Sqrt, &[value], ty, span));
            let never = self.int(0, Ty::INT, span);
            let is_negative = self.expect(is_negative, never, span);
            self.conditional(span, is_negative, Some(call), root)
        };
        Some(self.after(steps, result))
    }

    /// The bits of the first argument, but for the sign bit, which is the second's.
    fn copy_sign(&mut self, arguments: [ExprId; 2], float: Arithmetic, span: Span) -> Option<ExprId> {
        let (integer, sign_bit) = match float {
            Arithmetic::Float => (Ty::INT, i32::MIN.into()),
            Arithmetic::Double => (Ty::LONG, i64::MIN),
            _ => return None,
        };
        let [magnitude, sign] = [(arguments[0], !sign_bit), (arguments[1], sign_bit)].map(|(argument, mask)| {
            let (bits, mask) = (self.quad(Op::Bitcast, &[argument], integer, span), self.int(mask, integer, span));
            self.binary(BinaryOp::And, span, bits, mask)
        });
        let bits = self.binary(BinaryOp::Or, span, magnitude, sign);
        Some(self.quad(Op::Bitcast, &[bits], Ty::of(float), span))
    }
}
