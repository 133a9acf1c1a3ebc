//! Function calls (C17 6.5.2.2).

use super::convert::Purpose;
use super::*;
use crate::c::globals::State;
use crate::c::types::Signature;

/// The largest struct that can be passed or returned by value.
const MAX_ARGUMENT_BYTES: u64 = 1 << 27;

impl Checker<'_> {
    /// `callee(arguments)`. The arguments are converted in place.
    pub fn call(&mut self, callee: ExprId, arguments: &mut [ExprId], parentheses: Span) -> ExprId {
        let span = self.span(callee).to(parentheses);
        let direct = match self.tree[callee].kind {
            ExprKind::Global(id) if self.types.is_function(self.ty(callee)) => Some(id),
            _ => None,
        };
        let callee = if direct.is_some() { callee } else { self.value(callee) };
        let function = self.types.pointee(self.ty(callee)).unwrap_or(self.ty(callee));
        let Some(signature) = self.types.signature(function) else {
            return self.wrong_type(callee, "only a function can be called");
        };
        let result = signature.result;
        if !self.has_right_count(callee, signature, arguments, parentheses) {
            return ExprId::ERROR;
        }
        if let Some(format) = direct.and_then(|id| self.globals[id].attributes.format)
            && !self.tree.uses_argument_pack
        {
            self.check_format(format, arguments);
        }
        for (index, argument) in arguments.iter_mut().enumerate() {
            *argument = match self.types.parameters(signature).get(index) {
                Some(&parameter) => self.argument(*argument, parameter, Purpose::Argument(index, callee)),
                None => self.extra_argument(*argument),
            };
        }
        if self.types.record(result).is_some() && !self.can_pass(result, span, "the result of this call") {
            return ExprId::ERROR;
        }
        if let Some(id) = direct
            && let Some(builtin) = self.globals[id].builtin
            && let Some(expansion) = match builtin {
                Builtin::Checked => Some(self.checked_call(id, callee, arguments, span)),
                // The file's own definition wins.
                Builtin::Short(_) if self.globals[id].state == State::Defined => None,
                Builtin::Short(short) => self.short_call(short, callee, arguments, result, span),
                _ => self.expand_library_call(builtin, arguments, result, span),
            }
        {
            return expansion;
        }
        let arguments = List::append(&mut self.tree.arguments, arguments.iter().copied());
        self.leaf(ExprKind::Call(callee, arguments), result, span)
    }

    #[inline]
    fn argument(&mut self, argument: ExprId, parameter: Ty, purpose: Purpose) -> ExprId {
        let Some(record) = self.types.record(parameter) else { return self.assigned(argument, parameter, purpose) };
        let (argument, span) = (self.value(argument), self.span(argument));
        if !self.can_pass(parameter, span, "this argument") {
            return ExprId::ERROR;
        }
        let union = self.types.records[record].is_transparent.then(|| self.as_union(parameter, argument, span));
        union.flatten().unwrap_or_else(|| self.assigned(argument, parameter, purpose))
    }

    /// An argument that no parameter describes gets the default promotions.
    fn extra_argument(&mut self, argument: ExprId) -> ExprId {
        let argument = self.value(argument);
        match self.kind(argument) {
            Kind::Arithmetic(Arithmetic::Float) => self.convert(argument, Ty::DOUBLE),
            Kind::Void => self.wrong_type(argument, "a value is needed here"),
            Kind::Record(_) if !self.can_pass(self.ty(argument), self.span(argument), "this argument") => ExprId::ERROR,
            _ => self.promote(argument),
        }
    }

    /// Whether a value of this type can be an argument or a result; if not, says so about `subject`.
    pub(super) fn can_pass(&mut self, ty: Ty, span: Span, subject: &str) -> bool {
        let is_too_large = self.types.size(ty) > MAX_ARGUMENT_BYTES;
        if is_too_large {
            self.error(
                span,
                format!("{subject} is too large: what is passed by value is limited to {MAX_ARGUMENT_BYTES} bytes"),
            );
        }
        !is_too_large && self.require_complete(ty, span, subject)
    }

    #[inline]
    fn has_right_count(
        &mut self,
        callee: ExprId,
        signature: Signature,
        arguments: &[ExprId],
        parentheses: Span,
    ) -> bool {
        let wanted = self.types.parameters(signature).len();
        let is_right = arguments.len() == wanted
            || (arguments.len() > wanted && (signature.is_variadic || !signature.is_prototype));
        if !is_right {
            let span = arguments.get(wanted).map_or(parentheses, |&extra| self.span(extra));
            let error = wrong_count(&self.callee_name(callee), wanted, signature.is_variadic, arguments.len(), span);
            let error = self.with_declaration(error, callee);
            self.report(error);
        }
        is_right
    }

    pub(super) fn callee_name(&self, callee: ExprId) -> String {
        self.name_of(callee).map_or("this function".to_owned(), |name| format!("`{}`", self.text(name)))
    }
}

#[cold]
pub(super) fn wrong_count(callee: &str, wanted: usize, takes_more: bool, given: usize, span: Span) -> Diagnostic {
    let least = if takes_more { "at least " } else { "" };
    let noun = if wanted == 1 { "argument" } else { "arguments" };
    Diagnostic::error(span, format!("{callee} takes {least}{wanted} {noun}, but is given {given}"))
}
