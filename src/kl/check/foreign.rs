//! The rules for `extern` and `export` functions, whose values C must understand.

use super::*;
use crate::kl::program::{GlobalId, Parameter};
use crate::kl::types::Tys;

pub(super) fn check_signature(program: &mut Program, instance: InstanceId) {
    let function = program.function_of(instance);
    if !function.syntax.is_foreign || program.is_library(function.module) {
        return;
    }
    let (ident, signature) = (function.item.ident, program.instances[instance].signature);
    if ident.name == names::MAIN || signature.owner.is_some() || signature.generic_count > 0 {
        let what = if ident.name == names::MAIN { "`main`" } else { "a method or a generic function" };
        return program.report(Diagnostic::error(ident.span, format!("{what} cannot be `extern` or `export`")));
    }
    let takes_callbacks = matches!(function.syntax.body, ast::Body::Extern);
    for index in 0..signature.parameters.len() {
        let Parameter { ident, ty, is_inout } = program.parameters[signature.parameters][index];
        if takes_callbacks && !is_inout && program.types.shape(ty) == Shape::Function {
            for part in Tys::from(program.types.arguments(ty)) {
                require_understood(program, program.types.split_parameter(part).0, ident.span);
            }
        } else {
            require_understood(program, ty, ident.span);
        }
    }
    require_understood(program, signature.result, ident.span);
}

pub fn extern_static(program: &mut Program, id: GlobalId) {
    let global = &program.globals[id];
    if global.is_extern() && !program.is_library(global.module) {
        let (span, ty) = (global.ident.span, program.global_type(id));
        require_understood(program, ty, span);
    }
}

fn require_understood(program: &mut Program, ty: Ty, span: Span) {
    program.validate(ty, span);
    if program.has_impossible_type || is_understood(program, ty) {
        return;
    }
    let error = Diagnostic::error(span, format!("C has no type like `{}`", program.describe(ty)));
    program.report(error.note(match program.types.shape(ty) {
        Shape::Function => "a function can be only a parameter of an `extern fn`",
        _ => "numbers up to 64 bits, `bool`, pointers, references, `str`, enums that hold nothing, and structs and tuples of these can be passed",
    }));
}

fn is_understood(program: &mut Program, ty: Ty) -> bool {
    match program.types.shape(ty) {
        // C aligns its own to 16 bytes.
        _ if ty.is_wide() => false,
        Shape::List | Shape::Function | Shape::Interface(_) => false,
        Shape::Array(_) => is_understood(program, program.types.element(ty)),
        Shape::Defined(_) if program.is_library_type(ty, names::OPTION) => {
            program.types.shape(program.types.element(ty)) == Shape::Reference
        }
        Shape::Defined(_) if program.is_enum(ty) || program.is_table(ty) => program.is_plain_enum(ty),
        Shape::Defined(_) | Shape::Tuple => {
            program.field_types(ty, 0).into_iter().all(|field| is_understood(program, field))
        }
        _ => true,
    }
}

impl Checker<'_, '_> {
    /// Whether the program is trusted with `function`: it is C's, or the library's and follows a raw pointer.
    fn is_unsafe_to_call(&mut self, function: FunctionId) -> bool {
        let (signature, function) = (self.program.signature(function), &self.program.functions[function]);
        let mut parameters = self.program.parameters[signature.parameters].iter();
        matches!(function.syntax.body, ast::Body::Extern)
            || self.program.is_library(function.module) && parameters.any(|it| self.shape(it.ty) == Shape::Pointer)
    }

    /// The rules for a call of `function` by the program's own code, if it is unsafe.
    pub(super) fn check_foreign_call(&mut self, function: FunctionId, arguments: &[NodeId], name: Span) {
        if !self.is_unsafe_to_call(function) {
            return;
        }
        if !matches!(self.program.functions[function].syntax.body, ast::Body::Extern) {
            return self.require_unsafe(name, "following a raw pointer");
        }
        self.require_unsafe(name, "calling an `extern` function");
        let signature = self.program.signature(function);
        for &argument in arguments {
            if self.shape(self.ty(argument)) == Shape::Function {
                self.make_callback(argument);
            }
        }
        let may_take_length = self.program.parameters[signature.parameters].iter().any(|it| it.ty.is_integer());
        if !may_take_length {
            for &argument in &arguments[..signature.parameters.len()] {
                self.warn_of_unended_string(argument);
            }
        }
    }

    /// The same for `function` as a value.
    pub(super) fn check_foreign_value(&mut self, function: FunctionId, span: Span) {
        if !self.is_unsafe_to_call(function) {
            return;
        }
        self.require_unsafe(span, "using an `extern` function");
        let signature = self.program.signature(function);
        if self.program.parameters[signature.parameters].iter().any(|it| self.shape(it.ty) == Shape::Function) {
            let error = Diagnostic::error(span, format!("`{}` can only be called", self.quote(span)));
            self.report(error.note("it takes a function for C to call, which must be named at the call"));
        }
    }

    fn make_callback(&mut self, argument: NodeId) {
        let Node { kind, span, .. } = self.tree[argument];
        let Kind::Function(instance) = kind else {
            let error = Diagnostic::error(span, "C can call only a named function")
                .note("a pointer to a C function has no room for what a closure captures");
            return self.report(error.help("declare it with `fn`, and write its name here"));
        };
        self.tree.nodes[argument].kind = Kind::Callback(instance);
    }

    /// For `text.as_ptr()`, given to a C function that cannot be told the length and so must look for a zero.
    fn warn_of_unended_string(&mut self, argument: NodeId) {
        let Node { kind: Kind::Call(method, operands), span, .. } = self.tree[argument] else { return };
        let &[text] = &self.tree[operands] else { return };
        if self.program.function_of(method).item.ident.name != names::AS_PTR || self.ty(text) != Ty::STR {
            return;
        }
        if !self.may_have_zero(text) {
            let error = Diagnostic::warning(span, "C will read past the end of this string");
            self.report(error.note("a `str` has no zero at its end").help("pass `.to_c()` instead of `.as_ptr()`"));
        }
    }

    /// Whether a string is not plainly without a zero at its end. A slice is taken to have none.
    fn may_have_zero(&self, text: NodeId) -> bool {
        let has_zero = |text: Name| self.program.names.bytes(text).contains(&0);
        match self.tree[self.last_value(text)].kind {
            Kind::Str(text) => has_zero(text),
            Kind::Slice(..) => false,
            Kind::Format(_, pieces) => {
                self.tree[pieces].iter().any(|piece| matches!(*piece, Piece::Text(text) if has_zero(text)))
            }
            Kind::Local(local) if self.tree[local].role == Role::Let => {
                self.initial_value(local).is_none_or(|value| self.may_have_zero(value))
            }
            _ => true,
        }
    }

    fn initial_value(&self, local: LocalId) -> Option<NodeId> {
        self.tree.nodes.iter().rev().find_map(|node| match node.kind {
            Kind::Let(pattern, value, _) if matches!(self.tree[pattern].kind, PatternKind::Bind(it) if it == local) => {
                Some(value)
            }
            _ => None,
        })
    }

    /// An argument for the `...` of a C function, after C's default promotions (C17 6.5.2.2).
    pub(super) fn variadic_argument(&mut self, value: ExprId) -> NodeId {
        let node = self.expr(value, Ty::UNKNOWN);
        match self.ty(node) {
            Ty::F32 => self.converted(node, Ty::F64),
            ty if ty.scalar().is_some() || self.shape(ty) == Shape::Pointer => node,
            ty => {
                let error = Diagnostic::error(
                    self.tree[node].span,
                    format!("`...` takes numbers and pointers, not `{}`", self.describe(ty)),
                );
                self.fail_unless_error(ty, if ty == Ty::STR { error.help("pass `.to_c()`") } else { error })
            }
        }
    }
}
