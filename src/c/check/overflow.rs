//! GNU's `__builtin_add_overflow` and its family, which work as if in infinite precision.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overflow {
    op: BinaryOp,
    form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Generic,
    /// As in `umull_overflow`: the operands are converted to one type.
    Typed(Arithmetic),
    /// `_p`: the third argument only gives the type, and nothing is stored.
    Predicate,
}

impl Overflow {
    /// The function with this name, given without its `__builtin_`.
    pub fn named(name: &str) -> Option<Overflow> {
        use Arithmetic::*;
        let operations = [("add", BinaryOp::Add), ("sub", BinaryOp::Sub), ("mul", BinaryOp::Mul)];
        let (op, around) = operations.into_iter().find_map(|(word, op)| Some((op, name.split_once(word)?)))?;
        let form = match around {
            ("", "_overflow") => Form::Generic,
            ("", "_overflow_p") => Form::Predicate,
            ("s", "_overflow") => Form::Typed(Int),
            ("s", "l_overflow") => Form::Typed(Long),
            ("s", "ll_overflow") => Form::Typed(LongLong),
            ("u", "_overflow") => Form::Typed(UnsignedInt),
            ("u", "l_overflow") => Form::Typed(UnsignedLong),
            ("u", "ll_overflow") => Form::Typed(UnsignedLongLong),
            _ => return None,
        };
        Some(Overflow { op, form })
    }
}

impl Checker<'_> {
    pub(super) fn overflow_builtin(
        &mut self,
        Overflow { op, form }: Overflow,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let [a, b] = [arguments[0], arguments[1]].map(|value| match form {
            Form::Typed(ty) => self.operand(value, Ty::of(ty)),
            _ => value,
        });
        let object =
            if form == Form::Predicate { arguments[2] } else { self.deref(self.span(arguments[2]), arguments[2]) };
        let mut size = 0;
        for operand in [a, b, object] {
            match self.types.integer(self.ty(operand)) {
                Some(ty) => size = ty.size().max(size),
                None => return self.wrong_type(operand, "this function works on integers"),
            }
        }
        let (target, mut steps) = (self.ty(object).unqualified(), Vec::new());
        let found = if size > 8 {
            self.wide_overflow(op, [a, b], target, &mut steps, span)
        } else {
            Some(self.narrow_overflow(op, [a, b], target, size, &mut steps, span))
        };
        let Some((result, overflows)) = found else {
            return self.error(span, "with `__int128`, only operands that fit the type of the result are supported");
        };
        if form != Form::Predicate {
            steps.push(self.assign(span, object, result));
        } else if self.tree.as_int(object).is_none() {
            steps.push(object);
        }
        let overflows = self.convert(overflows, Ty::BOOL);
        let answer = self.after(steps, overflows);
        self.as_literal(answer, false).unwrap_or(answer)
    }

    /// Gives the wrapped result and whether it is wrong, by working in twice the width. A product of two unsigned
    /// numbers may wrap even there, but never to a value that the narrow type holds.
    fn narrow_overflow(
        &mut self,
        op: BinaryOp,
        operands: [ExprId; 2],
        target: Ty,
        size: u64,
        steps: &mut Vec<ExprId>,
        span: Span,
    ) -> (ExprId, ExprId) {
        let wide = Ty::of(if size <= 4 { Arithmetic::UnsignedLong } else { Arithmetic::UnsignedInt128 });
        let [a, b] = operands.map(|value| self.convert(value, wide));
        let exact = self.binary(op, span, a, b);
        let exact = self.hold(exact, steps);
        let result = self.cast(target, exact, span);
        let widened = self.convert(result, wide);
        (result, self.binary(BinaryOp::Ne, span, widened, exact))
    }

    /// Nothing is twice as wide as `__int128`, so this undoes the operation, or looks at the signs.
    fn wide_overflow(
        &mut self,
        op: BinaryOp,
        operands: [ExprId; 2],
        target: Ty,
        steps: &mut Vec<ExprId>,
        span: Span,
    ) -> Option<(ExprId, ExprId)> {
        use BinaryOp::*;
        let ty = self.types.representation(target);
        let fits = |id: ExprId| {
            let own = self.types.representation(self.ty(id));
            own.is_signed() == ty.is_signed() || !(own.is_signed() || own.is_wide()) || self.int_value(id) >= Some(0)
        };
        if !ty.is_wide() || self.is_bit_precise(target) || !operands.into_iter().all(fits) {
            return None;
        }
        let [a, b] = operands.map(|value| {
            let value = self.convert(value, target);
            self.hold(value, steps)
        });
        let unsigned = self.convert(a, Ty::of(Arithmetic::UnsignedInt128));
        let wrapped = self.binary(op, span, unsigned, b);
        let result = self.convert(wrapped, target);
        let result = self.hold(result, steps);
        let overflows = match op {
            Mul => {
                let undone = self.binary(Div, span, result, a);
                let differs = self.binary(Ne, span, undone, b);
                // `-1 * MIN` wraps to `MIN`, and so does undoing it.
                let both = self.binary(And, span, a, b);
                let all = self.binary(And, span, both, result);
                let all_negative = self.with_constant(Lt, all, 0);
                let is_wrong = self.logical(false, span, all_negative, differs);
                self.logical(true, span, a, is_wrong)
            }
            _ => {
                let went_down = self.binary(if op == Add { Lt } else { Gt }, span, result, a);
                let should_have = self.with_constant(Lt, b, 0);
                self.binary(Ne, span, went_down, should_have)
            }
        };
        Some((result, overflows))
    }
}
