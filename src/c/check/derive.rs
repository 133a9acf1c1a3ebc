//! Pointer, array and function types, as declarators derive them (C17 6.7.6).

use super::constant::Value;
use super::*;
use crate::c::attributes::{Attributes, Marks};
use crate::c::types::Signature;
use crate::ir::MAX_ALIGN;

/// The largest size of a type, which keeps every offset in bits within 64.
pub const MAX_TYPE_BYTES: u64 = 1 << 60;

/// One step of a declarator.
#[derive(Clone, Copy, Debug)]
pub enum Derivation {
    Pointer(Qualifiers),
    /// The qualifiers inside the brackets are those of the pointer that a parameter becomes.
    Array(Length, Qualifiers, Span),
    Function(Signature, Span),
}

impl Checker<'_> {
    #[inline]
    pub fn derive(&mut self, ty: Ty, derivation: Derivation) -> Ty {
        match derivation {
            Derivation::Pointer(qualifiers) => self.types.pointer_to(ty).with(qualifiers),
            Derivation::Array(length, _, span) => self.array(ty, length, span),
            Derivation::Function(signature, span) => self.function_returning(ty, signature, span),
        }
    }

    pub(super) fn array(&mut self, element: Ty, length: Length, span: Span) -> Ty {
        if !self.require_complete(element, span, "an element of this array") {
            return Ty::ERROR;
        }
        if let Length::Fixed(count) = length
            && count.saturating_mul(self.types.size(element).max(1)) > MAX_TYPE_BYTES
        {
            self.error(span, format!("this array is too large: a type is limited to {MAX_TYPE_BYTES} bytes"));
            return Ty::ERROR;
        }
        self.types.array_of(element, length)
    }

    fn function_returning(&mut self, result: Ty, signature: Signature, span: Span) -> Ty {
        let what = match self.types.kind(result) {
            Kind::Array => "an array",
            Kind::Function(_) => "a function",
            _ => return self.types.function(result, signature),
        };
        self.report(Diagnostic::error(span, format!("a function cannot return {what}")).help("return a pointer to it"));
        self.types.function(Ty::ERROR, signature)
    }

    /// The length that `expr` gives an array; `None` if it is in error.
    pub fn array_length(&mut self, expr: ExprId) -> Option<Length> {
        let span = self.span(expr);
        let is_integer = self.types.integer(self.ty(expr)).is_some();
        if is_integer && !self.scopes.is_file_scope() && !matches!(self.evaluate(expr, false), Ok(Value::Int(_))) {
            if self.input.may_warn(Warning::VariableLength) {
                self.warn_of(Warning::VariableLength, span, "this array has a variable length");
            }
            return Some(self.variable_length(expr));
        }
        let count = self.integer_constant(expr, "the length of this array")?;
        if count < 0 {
            self.error(span, format!("the length of an array cannot be negative, but this is {count}"));
            return None;
        }
        Some(Length::Fixed(count.try_into().unwrap_or(u64::MAX)))
    }

    /// A length that is `expr`'s value when control gets here.
    pub fn variable_length(&mut self, expr: ExprId) -> Length {
        let count = self.convert(expr, Ty::SIZE);
        let local = self.new_local(None, Ty::SIZE, self.span(expr), LocalFlags::USED);
        let variable = self.wrap(ExprKind::Local(local), Ty::SIZE, expr);
        let assignment = self.wrap(ExprKind::Assign(variable, count), Ty::SIZE, expr);
        self.lengths.push(assignment);
        Length::Variable(local)
    }

    /// `value`, after the lengths that have been parsed since there were `start` of them.
    #[inline]
    pub fn after_lengths(&mut self, start: usize, value: ExprId) -> ExprId {
        if self.lengths.len() <= start {
            return value;
        }
        let steps = self.lengths.split_off(start);
        // A length that the result cannot depend on must not stop it from being a constant.
        if self.tree.as_int(value).is_some() && self.types.pointee(self.ty(value)).is_none() {
            value
        } else {
            self.after(steps, value)
        }
    }

    /// The type of a parameter that is declared as `ty` (C17 6.7.6.3).
    pub fn adjust_parameter(&mut self, ty: Ty, bracket_qualifiers: Qualifiers) -> Ty {
        match self.types.kind(ty) {
            Kind::Array => self.types.pointer_to(self.types.element(ty)).with(bracket_qualifiers),
            Kind::Function(_) => self.types.pointer_to(ty),
            _ => ty,
        }
    }

    /// The alignment that `expr` asks for, or 0.
    pub fn alignment(&mut self, expr: ExprId) -> u32 {
        let align = self.integer_constant(expr, "an alignment").unwrap_or(0);
        let valid =
            u32::try_from(align).ok().filter(|&align| align == 0 || (align.is_power_of_two() && align <= MAX_ALIGN));
        valid.unwrap_or_else(|| {
            self.error(self.span(expr), format!("an alignment is a power of two, up to {MAX_ALIGN}"));
            0
        })
    }

    /// `ty` with `qualifiers`, if they suit it.
    pub fn qualify(&mut self, ty: Ty, qualifiers: Qualifiers, span: Span) -> Ty {
        if qualifiers.contains(Qualifiers::ATOMIC) && (self.types.is_array(ty) || self.types.is_function(ty)) {
            self.error(span, format!("an array or a function cannot be `_Atomic`, and this is {}", self.show(ty)));
            return Ty::ERROR;
        }
        if self.types.is_function(ty) { ty } else { ty.with(qualifiers) }
    }

    /// Applies `mode` and `vector_size`, which change the type that the specifiers give.
    #[inline]
    pub fn resize(&mut self, ty: Ty, attributes: &Attributes, span: Span) -> Ty {
        if attributes.mode_size == 0 && attributes.vector_size == 0 {
            return ty;
        }
        let resized = self.types.arithmetic(ty).and_then(|mut number| {
            if attributes.mode_size != 0 {
                let size = attributes.mode_size.into();
                let float = || Arithmetic::all().find(|ty| ty.is_float() && ty.size() == size);
                number = if number.is_float() { float() } else { Arithmetic::integer(size, number.is_signed()) }?;
            }
            if attributes.vector_size == 0 {
                Some(Ty::of(number))
            } else {
                self.types.vector_of(number, attributes.vector_size.into())
            }
        });
        if resized.is_none() && !ty.is_error() {
            self.error(span, format!("`mode` or `vector_size` does not suit {}", self.show(ty)));
        }
        resized.map_or(Ty::ERROR, |resized| resized.with(ty.qualifiers()))
    }

    /// Applies the attributes of a type name, or those that a typedef passes on to whatever is declared with it.
    #[inline]
    pub fn with_type_attributes(&mut self, mut ty: Ty, attributes: &Attributes) -> Ty {
        if attributes.align != 0 {
            ty = self.types.with_align(ty, attributes.align);
        }
        if attributes.has(Marks::MAY_ALIAS) {
            ty = self.types.with_may_alias(ty);
        }
        if let Some(record) = self.types.record(ty).filter(|_| attributes.has(Marks::TRANSPARENT_UNION)) {
            self.types.records[record].is_transparent = true;
        }
        ty
    }
}
