//! Blocks and declarations.

use super::patterns::Binder;
use super::*;
use crate::kl::pool::Run;
use crate::kl::program::{Global, Item, Lazy};

impl Checker<'_, '_> {
    pub(super) fn block(&mut self, statements: Run<ExprId>, value: Option<ExprId>, hint: Ty, span: Span) -> NodeId {
        self.scoped(span.end, |checker| {
            let outer_functions = std::mem::take(&mut checker.nested_functions);
            if checker.ast.has_nested_functions {
                checker.declare_functions(&checker.ast[statements]);
            }
            let (statements, ending) = checker.statements(statements, value);
            let value = value.map(|value| checker.open_expr(value, hint));
            checker.nested_functions = outer_functions;
            checker.node(Kind::Block(statements, value), value.map_or(ending, |value| checker.ty(value)), span)
        })
    }

    /// Checks statements that `value` may follow. Also gives the type of their block if no value does.
    fn statements(&mut self, statements: Run<ExprId>, value: Option<ExprId>) -> (Run<NodeId>, Ty) {
        let statements = &self.ast[statements];
        let (mut nodes, mut ending) = (Nodes::new(), Ty::UNIT);
        for (index, &statement) in statements.iter().enumerate() {
            let node = self.expr(statement, Ty::DISCARDED);
            self.warn_of_ignored_result(node);
            nodes.push(node);
            match self.ty(node) {
                _ if ending == Ty::NEVER => {}
                Ty::NEVER => {
                    ending = Ty::NEVER;
                    let runs = |&&next: &&ExprId| !matches!(self.ast[next].kind, ExprKind::Function(_));
                    if let Some(&next) = statements[index + 1..].iter().find(runs).or(value.as_ref()) {
                        let warning = Diagnostic::warning(self.ast[next].span, "this can never run");
                        self.report(warning.related(self.ast[statement].span, "control does not get past this"));
                    }
                }
                // What was wrong may have been meant to leave the block.
                Ty::ERROR => ending = Ty::ERROR,
                _ => {}
            }
        }
        (self.tree.node_lists.add(nodes), ending)
    }

    pub(super) fn warn_of_ignored_result(&mut self, node: NodeId) {
        if self.ty(node) > Ty::UNIT && self.program.is_library_type(self.ty(node), names::RESULT) {
            let warning = Diagnostic::warning(
                self.tree[self.last_value(node)].span,
                "this `Result` is ignored, and with it any error",
            );
            self.report(warning.help("handle it with `?`, `match` or `.unwrap()`, or discard it with `let _ = …;`"));
        }
    }

    /// The top-level statements, as a function that gives the exit status.
    pub(super) fn script(&mut self, body: ExprId) -> NodeId {
        let ast::Expr { kind: ExprKind::Block(statements, value), span, .. } = self.ast[body] else {
            unreachable!("it is a block")
        };
        let (statements, _) = self.statements(statements, value);
        let last = match value {
            Some(value) if self.ast[value].kind.is_block_like() => self.branch(value, Ty::DISCARDED),
            Some(value) => self.status_value(value),
            None => self.unit(span.after()),
        };
        let status = self.exit_status(last).unwrap_or_else(|| {
            let success = self.node(Kind::Int(0), Ty::I64, span.after());
            self.sequence([last], success, span.after())
        });
        self.node(Kind::Block(statements, Some(status)), Ty::I64, span)
    }

    /// What top-level statements end with or return, where `Ok(())` and `Err(e)` need no more of a type.
    pub(super) fn status_value(&mut self, value: ExprId) -> NodeId {
        let node = self.open_expr(value, Ty::UNKNOWN);
        if !self.program.types.is_complete(self.ty(node)) && self.program.is_library_type(self.ty(node), names::RESULT)
        {
            let error = Some(self.program.types.arguments(self.ty(node))[1]).filter(|&error| error != Ty::UNKNOWN);
            let ty = self.program.types.intern(self.shape(self.ty(node)), &[Ty::UNIT, error.unwrap_or(Ty::UNIT)]);
            self.try_coerce(node, ty);
        }
        if self.program.types.is_complete(self.ty(node)) { node } else { self.cannot_infer(node, Ty::UNKNOWN) }
    }

    /// The exit status for what `main` gives, if that has a type that it may.
    pub(super) fn exit_status(&mut self, value: NodeId) -> Option<NodeId> {
        let Node { ty, span, .. } = self.tree[value];
        let success = self.node(Kind::Int(0), Ty::I64, span);
        match self.program.types.arguments(ty) {
            _ if ty.is_integer() || ty == Ty::NEVER || ty == Ty::ERROR => Some(self.converted(value, Ty::I64)),
            _ if ty == Ty::UNIT => Some(self.sequence([value], success, span)),
            [Ty::UNIT, _] if self.program.is_library_type(ty, names::RESULT) => {
                Some(self.match_outcome(value, span, |_, _| success, |checker, error| checker.failure_status(error[0])))
            }
            _ => None,
        }
    }

    pub(super) fn let_statement(
        &mut self,
        is_mutable: bool,
        pattern: ast::PatternId,
        ty: Option<ast::TypeId>,
        value: ExprId,
        span: Span,
    ) -> NodeId {
        let (value, otherwise) = match self.ast[value].kind {
            ExprKind::LetElse(value, otherwise) => (value, Some(otherwise)),
            _ => (value, None),
        };
        let declared = ty.map(|ty| self.resolve_type(ty));
        let value = match declared {
            Some(ty) => self.check(value, ty, Need::Declared),
            None => self.expr(value, Ty::UNKNOWN),
        };
        let otherwise = otherwise.map(|otherwise| self.diverging_block(otherwise));
        let role = if is_mutable { Role::Var } else { Role::Let };
        let mut binder = if otherwise.is_some() { Binder::refutable(role) } else { Binder::irrefutable(role) };
        let pattern = self.pattern(pattern, declared.unwrap_or(self.ty(value)), &mut binder);
        if otherwise.is_none() {
            self.require_irrefutable(pattern, "`let`");
        }
        self.declare_bindings(binder);
        if let PatternKind::Bind(holder) = self.tree[pattern].kind {
            self.note_holder(value, holder);
        }
        let ty = if self.ty(value) == Ty::NEVER { Ty::NEVER } else { Ty::UNIT };
        self.node(Kind::Let(pattern, value, otherwise), ty, span)
    }

    fn diverging_block(&mut self, block: ExprId) -> NodeId {
        let node = self.expr(block, Ty::DISCARDED);
        if self.ty(node) != Ty::NEVER {
            let error = Diagnostic::error(self.ast[block].span, "the `else` of a `let` must not reach its end");
            self.fail_unless_error(self.ty(node), error.help("end it with `return`, `break`, `continue` or `panic`"));
        }
        node
    }

    pub(super) fn local_constant(
        &mut self,
        ident: Ident,
        annotation: ast::TypeId,
        value: ExprId,
        span: Span,
    ) -> NodeId {
        let ty = self.resolve_type(annotation);
        let value = self.check(value, ty, Need::Declared);
        let (module, ty, value) = (self.scope.module, Lazy::Done(ty), Lazy::Done(self.evaluate(value, false)));
        let global = self.program.globals.push(Global {
            module,
            ident,
            is_constant: true,
            annotation,
            initialiser: None,
            ty,
            value,
        });
        self.declare_item(ident.name, Item::Global(global));
        self.show_items_to_functions();
        self.unit(span)
    }

    pub(super) fn defer(&mut self, body: ExprId, span: Span) -> NodeId {
        let loops = std::mem::take(&mut self.routine.loops);
        let was_deferring = std::mem::replace(&mut self.routine.is_deferring, true);
        // A lone call, such as `file.close()`, has nowhere to send its `Result`, so that draws no warning.
        let is_call = matches!(self.ast[body].kind, ExprKind::Call(..));
        let body = if is_call { self.expr(body, Ty::DISCARDED) } else { self.branch(body, Ty::DISCARDED) };
        (self.routine.loops, self.routine.is_deferring) = (loops, was_deferring);
        self.tree.has_defers = true;
        self.node(Kind::Defer(body), Ty::UNIT, span)
    }

    /// The error for `word`, which would leave the `defer` that it is in.
    #[cold]
    pub(super) fn leaving_defer(&mut self, word: &str, span: Span) -> NodeId {
        let error = Diagnostic::error(span, format!("`{word}` cannot leave a `defer`"));
        self.fail(error.note("it runs while its block is being left already"))
    }
}
