//! `if`, `match`, `return` and `?`.

use super::patterns::Binder;
use super::*;
use crate::kl::pool::Run;

impl Checker<'_, '_> {
    /// Checks the body of a branch, an arm or a loop. If no value is wanted, the body may have any.
    pub(super) fn branch(&mut self, body: ExprId, hint: Ty) -> NodeId {
        let node = self.open_expr(body, hint);
        let is_call =
            matches!(self.tree[self.last_value(node)].kind, Kind::Call(..) | Kind::CallValue(_) | Kind::Match(..));
        let is_unwanted = hint == Ty::DISCARDED || hint == Ty::UNIT && is_call;
        if !is_unwanted || matches!(self.ty(node), Ty::UNIT | Ty::NEVER | Ty::ERROR) {
            return node;
        }
        if !self.program.types.is_complete(self.ty(node)) {
            return self.cannot_infer(node, hint);
        }
        self.warn_of_ignored_result(node);
        let (span, statements) = (self.tree[node].span, self.tree.node_lists.add([node]));
        self.node(Kind::Block(statements, None), Ty::UNIT, span)
    }

    pub(super) fn condition(&mut self, condition: ExprId) -> NodeId {
        self.check(condition, Ty::BOOL, Need::Condition)
    }

    /// `let pattern = value` in a condition. It declares its names in the scope that is open.
    pub(super) fn matches(&mut self, pattern: ast::PatternId, value: ExprId, span: Span) -> NodeId {
        let value = self.expr(value, Ty::UNKNOWN);
        let pattern = self.declared_pattern(pattern, self.ty(value), Binder::refutable(Role::Binding));
        self.node(Kind::Matches(pattern, value), Ty::BOOL, span)
    }

    pub(super) fn if_chain(
        &mut self,
        branches: Run<ast::Branch>,
        otherwise: Option<ExprId>,
        hint: Ty,
        span: Span,
    ) -> NodeId {
        let ast = self.ast;
        let hint = if otherwise.is_some() { hint } else { Ty::DISCARDED };
        let (mut checked, mut next_hint, mut otherwise) = (SmallVec::<[Branch; 4]>::new(), hint, otherwise);
        for branch in &ast[branches] {
            let is_taken = self.scoped(ast[branch.body].span.end, |checker| {
                let condition = checker.condition(branch.condition);
                let known = checker.known_in_library(condition);
                if known.is_none() {
                    let body = checker.branch(branch.body, next_hint);
                    next_hint = checker.next_hint(hint, next_hint, checker.ty(body));
                    checked.push(Branch { condition, body });
                }
                known == Some(true)
            });
            if is_taken {
                otherwise = Some(branch.body);
                break;
            }
        }
        let otherwise = otherwise.map(|body| self.branch(body, next_hint));
        let bodies: Nodes = checked.iter().map(|branch| branch.body).chain(otherwise).collect();
        let ty = if otherwise.is_some() { self.join(&bodies, hint, "branch") } else { Ty::UNIT };
        let branches = self.tree.branches.add(checked);
        self.node(Kind::If(branches, otherwise), ty, span)
    }

    /// The library's generic code tests properties of its types, and only the branch that is taken need make sense.
    fn known_in_library(&mut self, condition: NodeId) -> Option<bool> {
        let mut first = condition;
        while self.is_library
            && let Kind::Binary(_, operand, _) | Kind::Not(operand) = self.tree[first].kind
        {
            first = operand;
        }
        let evaluate =
            || Evaluator { program: self.program, tree: self.tree, may_allocate: false }.evaluate(condition).ok();
        match (self.is_library && matches!(self.tree[first].kind, Kind::Int(_))).then(evaluate)?? {
            Value::Int(truth) => Some(truth != 0),
            _ => None,
        }
    }

    pub(super) fn match_arms(&mut self, subject: ExprId, arms: Run<ast::Arm>, hint: Ty, span: Span) -> NodeId {
        let (ast, subject) = (self.ast, self.expr(subject, Ty::UNKNOWN));
        let (mut checked, mut next_hint) = (SmallVec::<[Arm; 8]>::new(), hint);
        for arm in &ast[arms] {
            checked.push(self.scoped(ast[arm.body].span.end, |checker| {
                let pattern =
                    checker.declared_pattern(arm.pattern, checker.ty(subject), Binder::refutable(Role::Binding));
                let guard = arm.guard.map(|guard| checker.condition(guard));
                let body = checker.branch(arm.body, next_hint);
                next_hint = checker.next_hint(hint, next_hint, checker.ty(body));
                Arm { pattern, guard, body }
            }));
        }
        self.require_exhaustive(&checked, self.ty(subject), span.to(self.tree[subject].span));
        let bodies: Nodes = checked.iter().map(|arm| arm.body).collect();
        let (ty, arms) = (self.join(&bodies, hint, "arm"), self.tree.arms.add(checked));
        self.node(Kind::Match(subject, arms), ty, span)
    }

    pub(super) fn return_statement(&mut self, value: Option<ExprId>, span: Span) -> NodeId {
        let result = self.routine.result;
        if self.routine.is_deferring {
            self.abandon(value, span);
            return self.leaving_defer("return", span);
        }
        let value = match value {
            Some(value) if self.routine.is_script => self.status_value(value),
            Some(value) => self.open_expr(value, result),
            None => self.unit(span),
        };
        if !self.routine.is_script {
            return self.returning(value, span);
        }
        let status = self.exit_status(value).unwrap_or_else(|| {
            let message = format!("a program cannot end with `{}`", self.describe(self.ty(value)));
            let error = Diagnostic::error(self.tree[value].span, message);
            self.fail(error.note("top-level statements return nothing, an integer, or `Result<(), E>`"))
        });
        self.returning(status, span)
    }

    fn returning(&mut self, value: NodeId, span: Span) -> NodeId {
        if self.program.types.is_complete(self.routine.result) {
            self.coerce(value, self.routine.result, Need::Result);
        } else {
            self.routine.returned.push(value);
        }
        self.forget_copies(value);
        self.node(Kind::Return(value), Ty::NEVER, span)
    }

    /// `operand?` is `match operand { Ok(value) => value, Err(error) => return Err(error) }`, or the like for `Option`.
    pub(super) fn try_operator(&mut self, operand: ExprId, hint: Ty, span: Span) -> NodeId {
        let (mark, result) = (Span::new(Pos(span.end.0 - 1), 1), self.routine.result);
        let is_outcome = |checker: &Self, ty| {
            [names::OPTION, names::RESULT].iter().any(|&name| checker.program.is_library_type(ty, name))
        };
        let converts_errors = self.program.is_library_type(result, names::RESULT)
            && self.program.is_library_type(self.program.types.arguments(result)[1], names::ERROR);
        // Any error will do then, so the closure in `map_err` is not held to giving an `Error`.
        let is_hinted = is_outcome(self, result) && !(converts_errors && self.is_call_of(operand, names::MAP_ERR));
        let operand_hint = if is_hinted { self.with_success(result, hint) } else { Ty::UNKNOWN };
        let operand = self.outcome(operand, operand_hint);
        let ty = self.ty(operand);
        if !is_outcome(self, ty) {
            let error = Diagnostic::error(
                mark,
                format!("`?` applies to an `Option` or a `Result`, not to `{}`", self.describe(ty)),
            );
            return self.fail_unless_error(ty, error);
        }
        if self.routine.is_deferring {
            return self.leaving_defer("?", mark);
        }
        if self.routine.is_test {
            return self.match_outcome(
                operand,
                span,
                |_, success| success,
                |checker, error| checker.fail_test(error, mark),
            );
        }
        let (is_option, is_script) = (self.program.is_library_type(ty, names::OPTION), self.routine.is_script);
        let converts_error = converts_errors && !is_option;
        let failure = self.with_success(if converts_error { result } else { ty }, Ty::UNKNOWN);
        let is_allowed = if is_script {
            !is_option
        } else {
            result == Ty::ERROR || self.program.types.merge(failure, result).is_some()
        };
        if !is_allowed {
            self.report(self.bad_try(ty, mark));
            return self.node(Kind::Error, self.program.types.element(ty), span);
        }
        self.match_outcome(
            operand,
            span,
            |_, success| success,
            |checker, fields| {
                let value = match *fields {
                    [error] if is_script => checker.failure_status(error),
                    [error] if converts_error => {
                        let error = checker.as_error(error, checker.program.types.arguments(result)[1]);
                        checker.construct(failure, 1, &[error], mark)
                    }
                    _ => checker.construct(failure, u32::from(!is_option), fields, mark),
                };
                checker.returning(value, mark)
            },
        )
    }

    /// The operand of `?`. In `Err(error)?;` there is no success to know the type of.
    fn outcome(&mut self, operand: ExprId, hint: Ty) -> NodeId {
        let node = self.open_expr(operand, hint);
        if self.program.is_library_type(self.ty(node), names::RESULT)
            && self.program.types.element(self.ty(node)) == Ty::UNKNOWN
        {
            let ty = self.with_success(self.ty(node), Ty::UNIT);
            self.try_coerce(node, ty);
        }
        if self.program.types.is_complete(self.ty(node)) { node } else { self.cannot_infer(node, hint) }
    }

    fn is_call_of(&self, call: ExprId, method: Name) -> bool {
        let ExprKind::Call(callee, _) = self.ast[call].kind else { return false };
        matches!(self.ast[callee].kind, ExprKind::Member(_, ident) if ident.name == method)
    }

    /// `Error.new(f"{error}")`, unless it has that type already.
    fn as_error(&mut self, error: NodeId, error_type: Ty) -> NodeId {
        let Node { ty, span, .. } = self.tree[error];
        if ty == error_type {
            return error;
        }
        let text = if ty == Ty::STR { error } else { self.message(Sink::Text, "", Some(error), span) };
        match self.program.library_method(error_type, names::NEW, span) {
            Some(new) => self.direct_call(new, [text], span, span.start),
            None => self.error_node(span),
        }
    }

    /// What `?` does in a test with an error, or with `None` if there is no error.
    fn fail_test(&mut self, error: &[NodeId], span: Span) -> NodeId {
        let prefix = if error.is_empty() { "`?` met None" } else { "`?` met an error: " };
        self.message(Sink::Panic, prefix, error.first().copied(), span)
    }

    /// An `Option` or a `Result` with another type for its success.
    fn with_success(&mut self, outcome: Ty, success: Ty) -> Ty {
        let mut arguments = crate::kl::types::Tys::from(self.program.types.arguments(outcome));
        arguments[0] = if success == Ty::DISCARDED { Ty::UNKNOWN } else { success };
        self.program.types.intern(self.shape(outcome), &arguments)
    }

    #[cold]
    fn bad_try(&self, ty: Ty, mark: Span) -> Diagnostic {
        let result = self.routine.result;
        let gives_result = self.routine.is_script || self.program.is_library_type(result, names::RESULT);
        let returns = if self.routine.is_script {
            "top-level statements need an error to print".to_owned()
        } else {
            format!("the function returns `{}`", self.describe(result))
        };
        let error = |what: String| Diagnostic::error(mark, format!("this `?` may return {what}, but {returns}"));
        let error = match self.program.types.arguments(ty).get(1).map(|&error| self.describe(error)) {
            None if gives_result => error("`None`".to_owned()).help("say what the error is: `.ok_or(error)?`"),
            None => error("`None`".to_owned())
                .help("return an `Option`, or handle it with `match`, `let … else` or `.unwrap_or(…)`"),
            Some(name) => error(format!("an error of type `{name}`")).help(match () {
                () if gives_result => "errors convert only to `Error`; write `.map_err(|e| …)?`".to_owned(),
                () if self.program.is_library_type(result, names::OPTION) => "drop the error with `.ok()?`".to_owned(),
                () => format!(
                    "return `Result<{}, {name}>`, or handle it with `match` or `.unwrap()`",
                    self.describe(result)
                ),
            }),
        };
        self.routine
            .result_span
            .into_iter()
            .fold(error, |error, span| error.related(span, "the result is declared here"))
    }

    /// A `match` on an `Option` or a `Result`, whose arms are made from the fields of each variant.
    pub(super) fn match_outcome(
        &mut self,
        outcome: NodeId,
        span: Span,
        on_success: impl FnOnce(&mut Self, NodeId) -> NodeId,
        on_failure: impl FnOnce(&mut Self, &[NodeId]) -> NodeId,
    ) -> NodeId {
        let ty = self.ty(outcome);
        let success = u32::from(self.program.is_library_type(ty, names::OPTION));
        let mut unpack = |variant: u32| {
            let fields = self.program.field_types(ty, variant);
            let (values, patterns): (Nodes, SmallVec<[_; 1]>) =
                fields.into_iter().map(|ty| self.hidden_local(ty, Role::Binding, span)).unzip();
            let patterns = self.tree.pattern_lists.add(patterns);
            (self.add_pattern(PatternKind::Fields(variant, patterns), ty, span), values)
        };
        let ((succeeds, value), (fails, error)) = (unpack(success), unpack(1 - success));
        let (value, failure) = (on_success(self, value[0]), on_failure(self, &error));
        let arms = [(fails, failure), (succeeds, value)].map(|(pattern, body)| Arm { pattern, guard: None, body });
        let arms = self.tree.arms.add(arms);
        self.node(Kind::Match(outcome, arms), self.ty(value), span)
    }
}
