//! The rules for `extern` and `export` functions, whose values C must understand.

use super::*;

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
    let parameters =
        program.parameters[signature.parameters].iter().map(|parameter| (parameter.ty, parameter.ident.span));
    for (ty, span) in parameters.chain([(signature.result, ident.span)]).collect::<Vec<_>>() {
        program.validate(ty, span);
        if !program.has_impossible_type && !is_understood(program, ty) {
            let error = Diagnostic::error(span, format!("C has no type like `{}`", program.describe(ty)));
            program.report(error.note("numbers, `bool`, pointers, references, `str`, enums that hold nothing, and structs and tuples of these can be passed"));
        }
    }
}

fn is_understood(program: &mut Program, ty: Ty) -> bool {
    match program.types.shape(ty) {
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
    /// An argument for the `...` of a C function, after C's default promotions (C17 6.5.2.2).
    pub(super) fn variadic_argument(&mut self, value: ExprId) -> NodeId {
        let node = self.expr(value, Ty::UNKNOWN);
        match self.ty(node) {
            Ty::F32 => self.converted(node, Ty::F64),
            ty if ty < Ty::STR || self.shape(ty) == Shape::Pointer => node,
            ty => {
                let error = Diagnostic::error(
                    self.tree[node].span,
                    format!("`...` takes numbers and pointers, not `{}`", self.describe(ty)),
                );
                self.fail_unless_error(
                    ty,
                    if ty == Ty::STR { error.help("end the text with `\\0` and pass `.as_ptr()`") } else { error },
                )
            }
        }
    }
}
