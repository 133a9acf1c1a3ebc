//! Taking [notes](crate::kl::program::Notes) of variables and fields, for an editor.

use super::*;
use crate::kl::program::Item;

impl Checker<'_, '_> {
    #[inline]
    pub(super) fn mention_local(&mut self, local: LocalId, span: Span) {
        if self.program.notes.is_some() {
            let Local { name, ty, role, span: declaration, .. } = self.tree[local];
            self.program.mention(Ident { name, span }, Symbol::Variable(declaration, role), ty);
        }
    }

    /// `ident` names the field with this number in a variant of `owner`.
    #[inline]
    pub(super) fn mention_field(&mut self, ident: Ident, owner: Ty, variant: u32, number: u32) {
        if self.program.notes.is_some()
            && let Some(definition) = self.program.types.definition(owner)
        {
            let ty = self.program.field_types(owner, variant)[number as usize];
            self.program.mention(ident, Symbol::Field { definition, variant, number }, ty);
        }
    }

    /// `ident` is the `len` of a sequence. That needs no call, but the library declares it for all except arrays.
    #[inline]
    pub(super) fn mention_length(&mut self, ident: Ident, sequence: Ty) {
        if self.program.notes.is_some() {
            let symbol = match self.program.method(sequence, ident.name) {
                Some(Item::Function(function)) => Symbol::Method(function),
                _ => Symbol::Builtin,
            };
            self.program.mention(ident, symbol, Ty::UNKNOWN);
        }
    }

    /// Each `rev` and `step` of a range, which the checker takes as syntax.
    #[inline]
    pub(super) fn mention_range_methods(&mut self, mut range: ExprId) {
        while self.program.notes.is_some() {
            range = match self.ast[range].kind {
                ExprKind::Parenthesised(inner) | ExprKind::Call(inner, _) => inner,
                ExprKind::Member(base, method) => {
                    self.program.mention(method, Symbol::Builtin, Ty::UNKNOWN);
                    base
                }
                _ => return,
            };
        }
    }

    /// `ident` follows `break` or `continue`, and labels no loop.
    pub(super) fn note_labels(&mut self, ident: Ident) {
        if self.program.is_at_cursor(ident) {
            let labels = self.routine.loops.iter().filter_map(|open| open.label).collect();
            self.program.note_context(Context::Labels(labels));
        }
    }

    /// `ident` starts an expression, and is no variable.
    #[inline]
    pub(super) fn note_scope(&mut self, ident: Ident) {
        if self.program.is_at_cursor(ident) {
            let variables = self.variables.values().map(|&local| self.tree[local]).collect();
            self.program.note_context(Context::Expression(self.scope.clone(), variables));
        }
    }

    /// `ident` follows `base` and a dot, and `base` may be a range.
    #[inline]
    pub(super) fn note_range(&mut self, base: ExprId, ident: Ident) {
        if self.program.is_at_cursor(ident) && self.range_syntax(base).is_some() {
            self.program.note_context(Context::Range);
        }
    }

    /// `ident` follows a value of type `ty` and a dot.
    #[inline]
    pub(super) fn note_receiver(&mut self, ident: Ident, ty: Ty) {
        if self.program.is_at_cursor(ident) {
            self.program.note_context(Context::Value { ty, from: self.scope.module });
        }
    }
}
