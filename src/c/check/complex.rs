//! Complex numbers (C17 6.2.5, Annex G), spelt out as arithmetic on their parts.
//!
//! ```text
//! z * 2.0 + w     →     complex(real z * 2.0 + real w,  imaginary z * 2.0 + imaginary w)
//! ```
//!
//! A real operand gets no imaginary zero, which would turn an infinity into a NaN and lose the sign of a zero.

use super::*;
use crate::c::globals::{Global, GlobalFlags};
use crate::c::scope::Meaning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    Real,
    Imaginary,
}

/// Expressions that may each be used any number of times.
#[derive(Clone, Copy)]
struct Parts {
    real: ExprId,
    imaginary: Option<ExprId>,
}

impl Checker<'_> {
    #[inline]
    pub(super) fn is_complex(&self, ty: Ty) -> bool {
        self.types.complex_part(ty).is_some()
    }

    /// Whether the type is a number that is held as a struct.
    #[inline]
    pub(super) fn is_number_in_halves(&self, ty: Ty) -> bool {
        self.is_complex(ty) || self.types.is_float128(ty)
    }

    /// The type of a real number, or of the parts of a complex one.
    fn real_type(&self, ty: Ty) -> Option<Arithmetic> {
        self.types.complex_part(ty).or(self.types.arithmetic(ty))
    }

    /// Whether both types are numbers, and one at least is complex.
    pub(super) fn mixes_complex(&self, a: Ty, b: Ty) -> bool {
        (self.is_complex(a) || self.is_complex(b)) && self.real_type(a).is_some() && self.real_type(b).is_some()
    }

    /// The usual arithmetic conversions, for types that [`Self::mixes_complex`].
    pub(super) fn common_complex_type(&mut self, a: Ty, b: Ty) -> Ty {
        let [a, b] = [a, b].map(|ty| self.real_type(ty).unwrap_or(Arithmetic::Int));
        self.types.complex_of(if a == b { a } else { a.promoted().common(b.promoted()) })
    }

    /// The number with these parts, which are converted to `part`.
    pub fn complex(&mut self, part: Arithmetic, real: ExprId, imaginary: ExprId, span: Span) -> ExprId {
        let [real, imaginary] = [real, imaginary].map(|value| self.convert(value, Ty::of(part)));
        let ty = self.types.complex_of(part);
        self.leaf(ExprKind::Complex(real, imaginary), ty, span)
    }

    pub(super) fn member_for(&mut self, component: Component, number: ExprId) -> ExprId {
        let ty = self.ty(number);
        let record = &self.types.records[self.types.record(ty).expect("a complex type is a record")];
        let member = record.member(component as usize).expect("it has two members");
        self.wrap(
            ExprKind::Member(number, member),
            self.types.members[member].ty.with(ty.qualifiers() - Qualifiers::ATOMIC),
            number,
        )
    }

    /// The parts of a real or complex number, converted to `part`. What must be evaluated first goes to `steps`.
    fn parts(&mut self, number: ExprId, part: Arithmetic, steps: &mut Vec<ExprId>) -> Parts {
        let Expr { kind, ty, .. } = self.tree[number];
        let (real, imaginary) = match kind {
            _ if !self.is_complex(ty) => return Parts { real: self.reusable(number, part, steps), imaginary: None },
            ExprKind::Complex(real, imaginary) => (real, imaginary),
            _ => {
                let is_plain = matches!(kind, ExprKind::Local(_) | ExprKind::Global(_))
                    && !ty.has(Qualifiers::VOLATILE | Qualifiers::ATOMIC);
                let whole = if is_plain { number } else { self.hold_as(number, ty.unqualified(), steps) };
                let [real, imaginary] = [Component::Real, Component::Imaginary].map(|component| {
                    let member = self.member_for(component, whole);
                    self.convert(member, Ty::of(part))
                });
                return Parts { real, imaginary: Some(imaginary) };
            }
        };
        Parts { real: self.reusable(real, part, steps), imaginary: Some(self.reusable(imaginary, part, steps)) }
    }

    fn reusable(&mut self, value: ExprId, ty: Arithmetic, steps: &mut Vec<ExprId>) -> ExprId {
        let value = self.convert(value, Ty::of(ty));
        self.as_literal(value, self.is_in_static_initialiser).unwrap_or_else(|| self.hold(value, steps))
    }

    fn imaginary_or_zero(&mut self, parts: Parts) -> ExprId {
        parts.imaginary.unwrap_or_else(|| {
            let zero = self.int(0, Ty::INT, self.span(parts.real));
            self.convert(zero, self.ty(parts.real).unqualified())
        })
    }

    /// GNU's `__real__` and `__imag__`, which give an lvalue for an lvalue.
    pub fn component(&mut self, component: Component, number: ExprId) -> ExprId {
        let Some(part) = self.real_type(self.ty(number)) else { return self.wrong_type(number, "this needs a number") };
        if self.is_complex(self.ty(number)) && self.is_lvalue(number) {
            return self.member_for(component, number);
        }
        if !self.is_complex(self.ty(number)) && component == Component::Real {
            return number;
        }
        let mut steps = Vec::new();
        let parts = self.parts(number, part, &mut steps);
        let chosen = if component == Component::Real { parts.real } else { self.imaginary_or_zero(parts) };
        let value = self.conversion(chosen, Ty::of(part), false, self.span(number));
        self.after(steps, value)
    }

    /// C17 6.3.1.6 and 6.3.1.7, for types that [`Self::mixes_complex`].
    pub(super) fn convert_complex(&mut self, number: ExprId, to: Ty) -> ExprId {
        let span = self.span(number);
        if self.types.compatible_unqualified(self.ty(number), to) {
            return number;
        }
        if self.types.arithmetic(to) == Some(Arithmetic::Bool) {
            let is_nonzero = self.with_constant(BinaryOp::Ne, number, 0);
            return self.convert(is_nonzero, to);
        }
        let Some(part) = self.types.complex_part(to) else {
            let real = self.component(Component::Real, number);
            return self.conversion(real, to, false, span);
        };
        let mut steps = Vec::new();
        let parts = self.parts(number, part, &mut steps);
        let imaginary = self.imaginary_or_zero(parts);
        let converted = self.complex(part, parts.real, imaginary, span);
        self.after(steps, converted)
    }

    /// In GNU C, `~` gives the conjugate.
    pub(super) fn complex_unary(&mut self, op: UnaryOp, number: ExprId, part: Arithmetic, span: Span) -> ExprId {
        if op == UnaryOp::Not {
            return self.with_constant(BinaryOp::Eq, number, 0);
        }
        let mut steps = Vec::new();
        let parts = self.parts(number, part, &mut steps);
        let (mut real, mut imaginary) = (parts.real, self.imaginary_or_zero(parts));
        if op == UnaryOp::Negate {
            real = self.unary(UnaryOp::Negate, span, real);
        }
        if op != UnaryOp::Plus {
            imaginary = self.unary(UnaryOp::Negate, span, imaginary);
        }
        let result = self.complex(part, real, imaginary, span);
        self.after(steps, result)
    }

    /// `None` for an operator that complex numbers do not have.
    pub(super) fn complex_binary(
        &mut self,
        op: BinaryOp,
        operator: Span,
        left: ExprId,
        right: ExprId,
    ) -> Option<ExprId> {
        use BinaryOp::*;
        let ty = self.common_complex_type(self.ty(left), self.ty(right));
        let (part, span, mut steps) = (self.types.complex_part(ty)?, self.span(left).to(self.span(right)), Vec::new());
        let (x, y) = (self.parts(left, part, &mut steps), self.parts(right, part, &mut steps));
        let (a, b, c, d) = (x.real, self.imaginary_or_zero(x), y.real, self.imaginary_or_zero(y));
        let mut apply = |op, left, right| self.binary(op, operator, left, right);
        let (real, imaginary) = match (op, x.imaginary, y.imaginary) {
            (Eq | Ne, ..) => {
                let (reals, imaginaries) = (apply(op, a, c), apply(op, b, d));
                let answer = self.logical(op == Eq, operator, reals, imaginaries);
                return Some(self.after(steps, answer));
            }
            (Add | Sub, _, None) => (apply(op, a, c), b),
            (Add, None, _) => (apply(op, a, c), d),
            (Sub, None, _) => (apply(op, a, c), self.unary(UnaryOp::Negate, operator, d)),
            (Add | Sub, ..) => (apply(op, a, c), apply(op, b, d)),
            (Mul | Div, _, None) => (apply(op, a, c), apply(op, b, c)),
            (Mul, None, _) => (apply(op, a, c), apply(op, a, d)),
            (Mul | Div, ..) => {
                let result = self.product_or_quotient(op, part, [a, b, c, d], &mut steps, operator);
                return Some(self.after(steps, result));
            }
            _ => return None,
        };
        let result = self.complex(part, real, imaginary, span);
        Some(self.after(steps, result))
    }

    /// `(a + bi) op (c + di)`. The schoolbook formulas serve for integers, for constants, and for a product unless both
    /// its parts are NaN. The library does the rest, with care for infinities and overflow (C17 G.5.1).
    fn product_or_quotient(
        &mut self,
        op: BinaryOp,
        part: Arithmetic,
        operands: [ExprId; 4],
        steps: &mut Vec<ExprId>,
        span: Span,
    ) -> ExprId {
        use BinaryOp::*;
        let is_plain = part.is_integer() || self.is_in_static_initialiser;
        if op == Div && !is_plain {
            return self.complex_call("div", part, operands, span);
        }
        // The squares of constants must not overflow.
        let within = if op == Div && part.is_float() { Arithmetic::LongDouble } else { part };
        let [a, b, c, d] = operands.map(|value| self.convert(value, Ty::of(within)));
        let mut combine = |op, (w, x), (y, z)| {
            let (first, second) = (self.binary(Mul, span, w, x), self.binary(Mul, span, y, z));
            self.binary(op, span, first, second)
        };
        let (real, imaginary) = if op == Mul {
            (combine(Sub, (a, c), (b, d)), combine(Add, (a, d), (b, c)))
        } else {
            let (real, imaginary, norm) =
                (combine(Add, (a, c), (b, d)), combine(Sub, (b, c), (a, d)), combine(Add, (c, c), (d, d)));
            (self.binary(Div, span, real, norm), self.binary(Div, span, imaginary, norm))
        };
        let [real, imaginary] = [real, imaginary].map(|value| self.reusable(value, part, steps));
        let result = self.complex(part, real, imaginary, span);
        if is_plain {
            return result;
        }
        let [no_real, no_imaginary] = [real, imaginary].map(|value| self.binary(Ne, span, value, value));
        let is_lost = self.logical(true, span, no_real, no_imaginary);
        let careful = self.complex_call("mul", part, operands, span);
        self.conditional(span, is_lost, Some(careful), result)
    }

    /// Calls `__muldc3` or one of its family, which have libgcc's names.
    fn complex_call(&mut self, operation: &str, part: Arithmetic, mut operands: [ExprId; 4], span: Span) -> ExprId {
        let mode = match part {
            Arithmetic::Float => 's',
            Arithmetic::Double => 'd',
            _ => 'x',
        };
        let result = self.types.complex_of(part);
        self.helper_call(&format!("__{operation}{mode}c3"), result, Ty::of(part), &mut operands, span)
    }

    /// Calls a helper that no header declares, whose parameters are all of one type.
    pub(super) fn helper_call(
        &mut self,
        symbol: &str,
        result: Ty,
        parameter: Ty,
        operands: &mut [ExprId],
        span: Span,
    ) -> ExprId {
        let name = self.input.intern(&format!("__builtin_{symbol}"));
        let id = match self.meaning(name) {
            Meaning::Global(id) => id,
            _ => {
                let signature = self.types.new_signature(operands.iter().map(|_| parameter));
                let (symbol, ty) = (self.input.intern(symbol), self.types.function(result, signature));
                let id = self.globals.all.push(Global::new(Some(symbol), ty, Span::NONE, GlobalFlags::empty()));
                self.scopes.bind_outermost(name, Meaning::Global(id));
                id
            }
        };
        let callee = self.global(id, span);
        self.call(callee, operands, span)
    }
}
