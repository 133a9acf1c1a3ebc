//! Names in expressions.

use super::*;
use crate::c::attributes::Marks;
use crate::c::globals::GlobalFlags;
use crate::c::scope::{Meaning, Space};

/// Whether no definition can be found for an undeclared name, since only the compiler could give one.
fn is_never_a_function(name: &str) -> bool {
    name.starts_with("__builtin_") || name.starts_with("_m") && crate::c::x86::refusal(name).is_some()
}

impl Checker<'_> {
    #[inline]
    pub fn meaning(&self, name: Name) -> Meaning {
        self.scopes.meaning(Space::Ordinary, name)
    }

    /// Like [`Self::meaning`], but also knows the built-in functions, which are declared when first used.
    #[inline]
    pub fn resolve(&mut self, name: Name) -> Meaning {
        match self.meaning(name) {
            Meaning::None => self.declare_builtin(name),
            meaning => meaning,
        }
    }

    /// The expression for the name of a variable, function or enumerator.
    #[inline]
    pub fn value_named(&mut self, meaning: Meaning, span: Span) -> Option<ExprId> {
        Some(match meaning {
            Meaning::Local(id) => {
                let local = &mut self.tree.locals[id];
                local.flags |= LocalFlags::USED;
                let ty = local.ty;
                self.leaf(ExprKind::Local(id), ty, span)
            }
            Meaning::Global(id) => self.global(id, span),
            Meaning::Enumerator(id) => self.int(self.declared[id].value, self.declared[id].ty, span),
            _ => return None,
        })
    }

    pub(super) fn global(&mut self, id: GlobalId, span: Span) -> ExprId {
        self.globals[id].flags |= GlobalFlags::MENTIONED;
        self.tree.uses_float_environment |= self.globals[id].attributes.has(Marks::FLOAT_ENVIRONMENT);
        if self.globals[id].attributes.has(Marks::DEPRECATED | Marks::UNAVAILABLE) {
            self.discourage(id, span);
        }
        self.leaf(ExprKind::Global(id), self.globals[id].ty, span)
    }

    #[cold]
    fn discourage(&mut self, id: GlobalId, span: Span) {
        let global = &self.globals[id];
        let name = global.name.map_or("", |name| self.text(name));
        let reason = global.attributes.message.map_or(String::new(), |message| format!(": {}", self.text(message)));
        if global.attributes.has(Marks::UNAVAILABLE) {
            self.refuse_if_needed(Diagnostic::error(span, format!("`{name}` is not available{reason}")));
        } else {
            self.warn_of(Warning::Deprecated, span, format!("`{name}` is deprecated{reason}"));
        }
    }

    /// What any other name stands for in an expression. `is_called` says whether a `(` follows.
    #[cold]
    pub fn other_name(&mut self, name: Name, meaning: Meaning, span: Span, is_called: bool) -> ExprId {
        let text = self.text(name);
        match meaning {
            Meaning::Typedef(id) if self.declared[id].ty.is_error() => ExprId::ERROR,
            Meaning::Typedef(_) => self.error(span, format!("`{text}` is a type, but a value is needed here")),
            Meaning::Builtin(_) => self.error(span, format!("`{text}` is built in, and can only be called")),
            Meaning::None if matches!(text, "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__") => {
                self.function_name(span)
            }
            Meaning::None if is_called && self.input.is_permissive() && !is_never_a_function(text) => {
                let warning =
                    Warning::ImplicitDeclaration.at(span, format!("`{text}` is called without having been declared"));
                let warning = self.with_advice(warning, name, |_| false);
                self.report(warning);
                let id = self.declare_implicitly(name, span);
                self.global(id, span)
            }
            Meaning::None => {
                self.undeclared(name, span, is_called);
                self.saw_unknown_name = true;
                ExprId::ERROR
            }
            _ => {
                self.saw_unknown_name = true;
                ExprId::ERROR
            }
        }
    }

    /// `__func__` (C17 6.4.2.2).
    pub(super) fn function_name(&mut self, span: Span) -> ExprId {
        let name = self.function.global.and_then(|id| self.globals[id].name);
        let start = self.tree.bytes.len();
        self.tree.bytes.extend_from_slice(name.map_or(&[], |name| self.input.names().bytes(name)));
        self.string(start, self.types.char.with(Qualifiers::CONST), span)
    }

    /// The string literal whose contents are the tree's bytes from `start` on.
    pub fn string(&mut self, start: usize, unit: Ty, span: Span) -> ExprId {
        let length = (self.tree.bytes.len() - start) as u64 / self.types.size(unit) + 1;
        let ty = self.types.array_of(unit, Length::Fixed(length));
        self.leaf(ExprKind::String(List::since(&self.tree.bytes, start)), ty, span)
    }

    /// The name of the variable, function or member that `id` is.
    pub(super) fn name_of(&self, id: ExprId) -> Option<Name> {
        match self.tree[self.tree.as_written(id)].kind {
            ExprKind::Local(local) => self.tree.locals[local].name,
            ExprKind::Global(global) => self.globals[global].name,
            ExprKind::Member(_, member) | ExprKind::Arrow(_, member) => self.types.members[member].name,
            _ => None,
        }
    }

    /// Adds where the variable or function that `id` names was declared, unless that is in a built-in header.
    pub(super) fn with_declaration(&self, diagnostic: Diagnostic, id: ExprId) -> Diagnostic {
        let span = match self.tree[id].kind {
            ExprKind::Local(local) => self.tree.locals[local].span,
            ExprKind::Global(global) => self.globals[global].span,
            _ => Span::NONE,
        };
        if self.is_builtin_place(span) { diagnostic } else { diagnostic.related(span, "declared here") }
    }
}
