//! Blocks, statements and the expressions that end in a block.
//!
//! A statement's group begins at its keyword and holds its braces. So a body is broken if its condition is, and the
//! branches of an `if` are broken all together.

use super::Formatter;
use super::comments::Line;
use super::layout::{Rule, Step};
use super::lists::Opening;
use crate::kl::syntax::ast::{Arm, Branch, ExprId, ExprKind, PatternId, TypeId};

impl Formatter<'_> {
    pub(super) fn statement(&mut self, id: ExprId) {
        match self.ast[id].kind {
            ExprKind::Function(function) => return self.item(&self.ast[function][0]),
            ExprKind::Let { pattern, ty, value, .. } => self.let_statement(pattern, ty, value),
            ExprKind::Const(_, ty, value) => {
                self.put_before("const");
                self.word();
                self.annotation(Some(ty));
                self.value_after("=", value);
            }
            ExprKind::Defer(body) => {
                self.put_before("defer");
                self.expression(body);
            }
            _ => _ = self.expression(id),
        }
        if self.next() == b';' {
            self.put(";");
        }
    }

    fn let_statement(&mut self, pattern: PatternId, ty: Option<TypeId>, value: ExprId) {
        let (value, otherwise) = match self.ast[value].kind {
            ExprKind::LetElse(value, otherwise) => (value, Some(otherwise)),
            _ => (value, None),
        };
        if otherwise.is_some() {
            self.begin();
        }
        self.word();
        self.layout.space();
        self.pattern(pattern);
        self.annotation(ty);
        self.value_after("=", value);
        if let Some(otherwise) = otherwise {
            self.space_before_block();
            self.put("else");
            self.body(otherwise);
            self.layout.end();
        }
    }

    pub(super) fn value_after(&mut self, operator: &str, value: ExprId) -> Opening {
        self.layout.space();
        self.put(operator);
        self.value(value)
    }

    /// What follows `=` or `=>`. A value with no bracket to break moves to the next line, if it then fits.
    pub(super) fn value(&mut self, value: ExprId) -> Opening {
        if !matches!(self.ast[value].kind, ExprKind::String(_) | ExprKind::Format(_) | ExprKind::Binary(..)) {
            self.layout.space();
            return self.expression(value);
        }
        self.layout.begin(Rule::IfThatHelps);
        self.line(Line::SPACE);
        self.expression(value);
        self.layout.end();
        Opening::None
    }

    /// A block that belongs to the group of what it follows.
    pub(super) fn body(&mut self, block: ExprId) -> Opening {
        self.space_before_block();
        self.block(block)
    }

    pub(super) fn block(&mut self, block: ExprId) -> Opening {
        let ExprKind::Block(statements, value) = self.ast[block].kind else { unreachable!("a body is a block") };
        let mut statements = self.ast[statements].iter().copied().chain(value).peekable();
        let braces = self.open("{");
        let Some(first) = statements.next() else {
            self.close_empty(braces);
            return Opening::None;
        };
        if statements.peek().is_some() || self.needs_own_line(first) {
            self.layout.force();
        }
        self.before_first(braces);
        self.statement(first);
        for statement in statements {
            self.line(Line::BETWEEN);
            self.statement(statement);
        }
        self.close(braces);
        Opening::Body(braces.start)
    }

    /// One line holds at most one level of control flow, though it may choose a value.
    fn needs_own_line(&self, statement: ExprId) -> bool {
        let has_statements = |block: ExprId| !matches!(self.ast[block].kind, ExprKind::Block(run, _) if run.is_empty());
        match self.ast[statement].kind {
            ExprKind::While(..) | ExprKind::For(..) | ExprKind::Labelled(..) | ExprKind::Function(_) => true,
            ExprKind::If(_, None) => true,
            ExprKind::If(branches, Some(otherwise)) => {
                has_statements(otherwise) || self.ast[branches].iter().any(|branch| has_statements(branch.body))
            }
            _ => false,
        }
    }

    /// An expression of which [`ExprKind::is_block_like`] holds.
    pub(super) fn block_like(&mut self, id: ExprId) -> Opening {
        if let ExprKind::Labelled(_, body) = self.ast[id].kind {
            self.word();
            self.put_before(":");
            return self.block_like(body);
        }
        self.begin();
        let opening = match self.ast[id].kind {
            ExprKind::If(branches, otherwise) => {
                self.if_chain(&self.ast[branches], otherwise);
                Opening::None
            }
            ExprKind::Match(subject, arms) => self.match_arms(subject, &self.ast[arms]),
            ExprKind::Unsafe(body) | ExprKind::While(None, body) => {
                self.word();
                self.body(body)
            }
            ExprKind::While(Some(condition), body) => {
                self.put_before("while");
                self.expression(condition);
                self.body(body)
            }
            ExprKind::For(pattern, items, body) => {
                self.put_before("for");
                self.pattern(pattern);
                self.put_between("in");
                self.expression(items);
                self.body(body)
            }
            _ => self.block(id),
        };
        self.layout.end();
        opening
    }

    fn if_chain(&mut self, branches: &[Branch], otherwise: Option<ExprId>) {
        for (index, branch) in branches.iter().enumerate() {
            if index > 0 {
                self.put_else();
                self.layout.space();
            }
            self.put_before("if");
            self.expression(branch.condition);
            self.body(branch.body);
        }
        if let Some(otherwise) = otherwise {
            self.put_else();
            self.body(otherwise);
        }
    }

    fn put_else(&mut self) {
        if !self.line_after_comment() {
            self.layout.space();
        }
        self.put("else");
    }

    fn match_arms(&mut self, subject: ExprId, arms: &[Arm]) -> Opening {
        self.put_before("match");
        self.expression(subject);
        self.space_before_block();
        let braces = self.open("{");
        if arms.is_empty() {
            self.close_empty(braces);
            return Opening::None;
        }
        self.before_first(braces);
        for (index, arm) in arms.iter().enumerate() {
            if index > 0 {
                self.line(Line::BETWEEN);
            }
            self.arm(arm);
            if matches!(self.ast[arm.body].kind, ExprKind::Block(..)) {
                // No comma follows a block, so the line must end.
                self.layout.force();
            } else if index + 1 < arms.len() {
                self.layout.write(b",", 1);
            } else {
                self.layout.add(Step::Comma);
                self.layout.end_measure(",".len());
            }
        }
        self.close(braces);
        Opening::Body(braces.start)
    }

    fn arm(&mut self, arm: &Arm) {
        self.pattern(arm.pattern);
        if let Some(guard) = arm.guard {
            self.put_between("if");
            self.expression(guard);
        }
        self.value_after("=>", arm.body);
        self.comments_before_comma();
    }
}
