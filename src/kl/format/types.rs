//! Types and patterns. They stay on one line, but for the fields of a struct and a run of alternatives.

use super::Formatter;
use super::comments::Line;
use super::layout::{Indent, Rule};
use super::lists::{List, Opening};
use crate::kl::pool::Run;
use crate::kl::syntax::ast::{ExprId, PatternId, PatternKind, TypeId, TypeKind};
use crate::source::Pos;

impl Formatter<'_> {
    pub(super) fn ty(&mut self, id: TypeId) {
        let ast = self.ast;
        let first_part = match ast[id].kind {
            TypeKind::Tuple(parts) => ast[parts].first().map(|&part| ast[part].span.start),
            _ => None,
        };
        self.open_parentheses(first_part.unwrap_or(ast[id].span.end));
        match ast[id].kind {
            TypeKind::Named(path, arguments) => {
                self.word();
                if path.len() > 1 {
                    self.put(".");
                    self.word();
                }
                if !arguments.is_empty() {
                    self.types("<", arguments, ">");
                }
            }
            TypeKind::Tuple(parts) => self.tuple(&ast[parts], Self::ty),
            TypeKind::Array(length, element) => {
                self.put("[");
                self.expression(length);
                self.prefixed("]", element);
            }
            TypeKind::List(element) => {
                self.put("[");
                self.prefixed("]", element);
            }
            TypeKind::Reference(target) => self.prefixed("&", target),
            TypeKind::Pointer(target) => self.prefixed("*", target),
            TypeKind::Function(parameters, result) => {
                self.put("fn");
                self.types("(", parameters, ")");
                self.result(result);
            }
            TypeKind::Inout(inner) => {
                self.put_before("inout");
                self.ty(inner);
            }
            TypeKind::Never => self.put("!"),
            TypeKind::Error => unreachable!("the file has no syntax errors"),
        }
        self.close_parentheses(ast[id].span.end);
    }

    fn prefixed(&mut self, prefix: &str, ty: TypeId) {
        self.put(prefix);
        self.ty(ty);
    }

    pub(super) fn types(&mut self, open: &str, types: Run<TypeId>, close: &str) {
        self.put(open);
        self.plain_list(&self.ast[types], Self::ty);
        self.close_plain_list(close);
    }

    /// `: type`
    pub(super) fn annotation(&mut self, ty: Option<TypeId>) {
        if let Some(ty) = ty {
            self.put_before(":");
            self.ty(ty);
        }
    }

    /// `-> type`
    pub(super) fn result(&mut self, ty: Option<TypeId>) {
        if let Some(ty) = ty {
            self.put_between("->");
            self.ty(ty);
        }
    }

    /// The tree does not hold the parentheses around a type or pattern, nor a `|` before one. This copies all that
    /// stand before `inside`, a tuple's own included.
    fn open_parentheses(&mut self, inside: Pos) {
        loop {
            let next = self.token_from(self.at);
            match self.byte_at(next) {
                b'(' if next < self.file.offset(inside) => self.put("("),
                b'|' if next < self.file.offset(inside) => self.put_before("|"),
                _ => return,
            }
        }
    }

    fn close_parentheses(&mut self, end: Pos) {
        while self.at < self.file.offset(end) {
            self.close_plain_list(")");
        }
    }

    fn tuple<T: Copy>(&mut self, parts: &[T], part: impl FnMut(&mut Self, T)) {
        self.plain_list(parts, part);
        if parts.len() == 1 {
            self.put(",");
        }
    }

    pub(super) fn pattern(&mut self, id: PatternId) {
        let ast = self.ast;
        let first_part = match ast[id].kind {
            PatternKind::Tuple(parts) | PatternKind::Alternatives(parts) => ast[parts].first(),
            _ => None,
        };
        self.open_parentheses(first_part.map_or(ast[id].span.end, |&part| ast[part].span.start));
        match ast[id].kind {
            PatternKind::Wildcard | PatternKind::Name(_) => self.word(),
            PatternKind::Value(value) => _ = self.expression(value),
            PatternKind::Range { low, high, is_inclusive } => self.range(low, high, is_inclusive),
            PatternKind::Tuple(parts) => self.tuple(&ast[parts], Self::pattern),
            PatternKind::Elements(elements, rest) => {
                let rest = rest.map(|index| ast[elements][index as usize]);
                self.put("[");
                self.plain_list(&ast[elements], |this, element| this.element_pattern(element, Some(element) == rest));
                self.close_plain_list("]");
            }
            PatternKind::Variant(path, fields) => {
                self.expression(path);
                self.put("(");
                self.plain_list(&ast[fields], Self::pattern);
                self.close_plain_list(")");
            }
            PatternKind::Struct(path, fields, _) => self.struct_pattern(path, ast[fields].iter().map(|field| field.1)),
            PatternKind::Alternatives(alternatives) => self.alternatives(&ast[alternatives]),
        }
        self.close_parentheses(ast[id].span.end);
    }

    fn element_pattern(&mut self, element: PatternId, is_rest: bool) {
        if is_rest {
            self.put("..");
        }
        // A `..` without a name is the whole of its pattern.
        if self.at < self.file.offset(self.ast[element].span.end) {
            self.pattern(element);
        }
    }

    fn struct_pattern(&mut self, path: ExprId, mut patterns: impl Iterator<Item = PatternId>) {
        self.expression(path);
        self.layout.space();
        self.list("{", List::Fields, |this, _| {
            if this.next() == b'.' {
                this.put("..");
                return Opening::None;
            }
            let pattern = patterns.next().expect("each field has a pattern");
            this.word();
            if this.next() == b':' {
                this.put_before(":");
                this.pattern(pattern);
            }
            Opening::None
        });
    }

    /// As many as fit share a line.
    fn alternatives(&mut self, alternatives: &[PatternId]) {
        self.pattern(alternatives[0]);
        for &alternative in &alternatives[1..] {
            self.layout.end_measure(0);
            self.layout.begin(Rule::IfTooLong);
            self.line(Line { indent: Indent::Outer, ..Line::SPACE });
            self.put_before("|");
            self.pattern(alternative);
            self.layout.end();
        }
    }
}
