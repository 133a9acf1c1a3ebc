//! Loops, `break` and `continue`.

use super::calls::Call;
use super::patterns::Binder;
use super::ranges::RangeSyntax;
use super::*;
use crate::kl::program::Item;

pub(super) struct OpenLoop {
    pub id: LoopId,
    pub label: Option<Name>,
    /// The hint for its value, if it is a `loop`. No other kind has one.
    hint: Option<Ty>,
    is_left: bool,
    /// What the `break`s give it, and where one gives nothing.
    values: Nodes,
    plain_break: Option<Span>,
}

/// The statement that declares an iterator, and the call for its next item.
#[derive(Clone, Copy)]
pub(super) struct Iteration {
    declaration: NodeId,
    next: NodeId,
}

impl Checker<'_, '_> {
    pub(super) fn new_loop(&mut self, label: Option<Ident>) -> OpenLoop {
        self.loop_count += 1;
        let (id, label) = (LoopId::new(self.loop_count - 1), label.map(|label| label.name));
        OpenLoop { id, label, hint: None, is_left: false, values: Nodes::new(), plain_break: None }
    }

    pub(super) fn any_loop(&mut self, id: ExprId, label: Option<Ident>, hint: Ty) -> NodeId {
        let (span, open) = (self.ast[id].span, self.new_loop(label));
        self.scoped(span.end, |checker| match checker.ast[id].kind {
            ExprKind::While(None, body) => {
                let hint = Some(if hint == Ty::DISCARDED { Ty::UNKNOWN } else { hint });
                let (body, closed) = checker.loop_body(OpenLoop { hint, ..open }, body);
                let ty = checker.loop_type(&closed);
                checker.node(Kind::While(closed.id, None, body), ty, span)
            }
            ExprKind::While(Some(condition), body) => {
                let condition = checker.condition(condition);
                let (body, closed) = checker.loop_body(open, body);
                checker.node(Kind::While(closed.id, Some(condition), body), Ty::UNIT, span)
            }
            ExprKind::For(pattern, subject, body) => match checker.range_syntax(subject) {
                Some(range) => checker.range_loop(open, pattern, &range, body, span),
                None => checker.for_loop(open, pattern, subject, body, span),
            },
            _ => unreachable!("only loops have labels"),
        })
    }

    /// The body, and the loop with what was learnt from it.
    fn loop_body(&mut self, open: OpenLoop, body: ExprId) -> (NodeId, OpenLoop) {
        self.routine.loops.push(open);
        let body = self.branch(body, Ty::DISCARDED);
        (body, self.routine.loops.pop().expect("the loop is open"))
    }

    /// The type of a `loop`, to which this converts what its `break`s give.
    fn loop_type(&mut self, closed: &OpenLoop) -> Ty {
        let Some(&first) = closed.values.first() else { return if closed.is_left { Ty::UNIT } else { Ty::NEVER } };
        let hint = closed.hint.unwrap_or(Ty::UNKNOWN);
        let ty = self.join(&closed.values, hint, "value");
        match closed.plain_break {
            Some(_) if ty == Ty::NEVER => Ty::UNIT,
            Some(span) if ty != Ty::UNIT => {
                let error = Diagnostic::error(span, "this `break` gives its loop no value")
                    .related(self.tree[first].span, format!("but this one gives `{}`", self.describe(ty)));
                self.fail_unless_error(ty, error);
                Ty::ERROR
            }
            _ if self.program.types.is_complete(ty) => ty,
            _ => {
                self.cannot_infer(first, hint);
                Ty::ERROR
            }
        }
    }

    pub(super) fn break_loop(&mut self, label: Option<Ident>, value: Option<ExprId>, span: Span) -> NodeId {
        let Some(index) = self.loop_to_leave(label, "break", span) else { return self.abandon(value, span) };
        let OpenLoop { id, hint, .. } = self.routine.loops[index];
        self.routine.loops[index].is_left = true;
        let Some(value) = value else {
            self.routine.loops[index].plain_break = Some(span);
            return self.node(Kind::Break(id, None), Ty::NEVER, span);
        };
        if let ExprKind::Name(name) = self.ast[value].kind
            && label.is_none()
            && (hint.is_none() || self.routine.loops.iter().any(|open| open.label.is_some()))
            && !self.variables.contains_key(&name)
            && self.program.lookup_in_scope(&self.scope, name).is_none()
        {
            let ident = Ident { name, span: self.ast[value].span };
            self.loop_to_leave(Some(ident), "break", span);
            if hint.is_some() {
                self.note_scope(ident);
            }
            return self.error_node(span);
        }
        let Some(hint) = hint else {
            self.abandon([value], span);
            let error = Diagnostic::error(self.ast[value].span, "only a `loop` has a value");
            return self.fail(error.note("a `for` or a `while` may end without a `break`"));
        };
        let mut next_hint = hint;
        if let Some(&first) = self.routine.loops[index].values.first() {
            next_hint = self.next_hint(hint, hint, self.ty(first));
        }
        let value = self.open_expr(value, next_hint);
        self.routine.loops[index].values.push(value);
        self.node(Kind::Break(id, Some(value)), Ty::NEVER, span)
    }

    pub(super) fn continue_loop(&mut self, label: Option<Ident>, span: Span) -> NodeId {
        match self.loop_to_leave(label, "continue", span) {
            Some(index) => self.node(Kind::Continue(self.routine.loops[index].id), Ty::NEVER, span),
            None => self.error_node(span),
        }
    }

    /// Which of the open loops `word`, which is `break` or `continue`, is for. Reports it if none.
    fn loop_to_leave(&mut self, label: Option<Ident>, word: &str, span: Span) -> Option<usize> {
        let is_meant = |open: &OpenLoop| label.is_none_or(|label| open.label == Some(label.name));
        if let Some(index) = self.routine.loops.iter().rposition(is_meant) {
            return Some(index);
        }
        if let Some(label) = label {
            self.note_labels(label);
        }
        // The loop that was meant may be left after all.
        self.routine.loops.iter_mut().for_each(|open| open.is_left = true);
        let error = match label {
            _ if self.routine.is_deferring => {
                self.leaving_defer(word, span);
                return None;
            }
            _ if self.enclosing.iter().flat_map(|routine| &routine.loops).any(is_meant) => {
                Diagnostic::error(span, format!("`{word}` cannot leave a closure")).help("`return` ends the closure")
            }
            Some(Ident { name, span }) => {
                Diagnostic::error(span, format!("no loop around this has the label `{}`", self.text(name)))
                    .suggest(self.text(name), self.routine.loops.iter().filter_map(|open| Some(self.text(open.label?))))
            }
            None => Diagnostic::error(span, format!("`{word}` is outside any loop")),
        };
        self.report(error);
        None
    }

    fn range_loop(
        &mut self,
        open: OpenLoop,
        pattern: ast::PatternId,
        range: &RangeSyntax,
        body: ExprId,
        span: Span,
    ) -> NodeId {
        let range = self.range(range);
        let pattern = self.loop_pattern(pattern, range.ty);
        let (body, closed) = self.loop_body(open, body);
        self.counted_loop(closed.id, &range, pattern, body, span)
    }

    fn loop_pattern(&mut self, pattern: ast::PatternId, ty: Ty) -> PatternId {
        let pattern = self.declared_pattern(pattern, ty, Binder::irrefutable(Role::Binding));
        self.require_irrefutable(pattern, "`for`");
        pattern
    }

    fn for_loop(
        &mut self,
        open: OpenLoop,
        pattern: ast::PatternId,
        subject: ExprId,
        body: ExprId,
        span: Span,
    ) -> NodeId {
        let (subject, is_numbered) = self.loop_subject(subject);
        if !self.is_sequence(subject) {
            return self.iterator_loop(open, pattern, subject, body, span);
        }
        let element = self.program.types.element(self.ty(subject));
        let item = if is_numbered { self.program.types.intern(Shape::Tuple, &[Ty::I64, element]) } else { element };
        let pattern = self.loop_pattern(pattern, item);
        let (id, (body, _)) = (open.id, self.loop_body(open, body));
        self.node(Kind::Each { id, pattern, subject, body, is_numbered }, Ty::UNIT, span)
    }

    fn is_sequence(&self, node: NodeId) -> bool {
        matches!(self.shape(self.ty(node)), Shape::List | Shape::Array(_))
    }

    /// What a `for` goes through, and whether `.enumerate()` was taken off a list or an array.
    fn loop_subject(&mut self, id: ExprId) -> (NodeId, bool) {
        let ast = self.ast;
        let subject = if let ExprKind::Call(callee, arguments) = ast[id].kind
            && let ExprKind::Member(base, method @ Ident { name: names::ENUMERATE, .. }) = ast[callee].kind
            && arguments.is_empty()
            && !matches!(ast[base].kind, ExprKind::Name(name) if self.is_module(name))
        {
            let receiver = self.expr(base, Ty::UNKNOWN);
            let receiver = self.see_through(receiver);
            if self.is_sequence(receiver) {
                self.program.mention(method, Symbol::Builtin, Ty::UNKNOWN);
                return (receiver, true);
            }
            self.method_call(
                receiver,
                method,
                Call { arguments: &[], hint: Ty::UNKNOWN, span: ast[id].span, name: method.span },
            )
        } else {
            self.expr(id, Ty::UNKNOWN)
        };
        (self.see_through(subject), false)
    }

    fn is_module(&mut self, name: Name) -> bool {
        !self.variables.contains_key(&name)
            && matches!(self.program.lookup_in_scope(&self.scope, name), Some(Item::Module(_)))
    }

    /// `{ var iterator = subject; while let Some(pattern) = iterator.next() { body } }`
    fn iterator_loop(
        &mut self,
        open: OpenLoop,
        pattern: ast::PatternId,
        subject: NodeId,
        body: ExprId,
        span: Span,
    ) -> NodeId {
        let Node { ty, span: subject_span, .. } = self.tree[subject];
        let source = if self.program.has_library_method(ty, names::ITERATE) {
            self.library_call(names::ITERATE, [subject], subject_span, subject_span.start)
        } else {
            subject
        };
        let iteration = self.iteration(source, Some(ty));
        let item = self.program.types.arguments(self.ty(iteration.next)).first().copied().unwrap_or(Ty::ERROR);
        let pattern = self.loop_pattern(pattern, item);
        let (body, closed) = self.loop_body(open, body);
        self.while_some(closed.id, iteration, pattern, body, span)
    }

    /// `source` gives the iterator. `written` is the type that the program wrote after `in`, if it wrote a value.
    pub(super) fn iteration(&mut self, source: NodeId, written: Option<Ty>) -> Iteration {
        let Node { ty, span, .. } = self.tree[source];
        let (iterator, binding) = self.hidden_local(ty, Role::Var, span);
        let declaration = self.node(Kind::Let(binding, source, None), Ty::UNIT, span);
        Iteration { declaration, next: self.next_item(iterator, written != Some(ty)) }
    }

    pub(super) fn while_some(
        &mut self,
        id: LoopId,
        iteration: Iteration,
        pattern: PatternId,
        body: NodeId,
        span: Span,
    ) -> NodeId {
        let Node { ty, span: subject_span, .. } = self.tree[iteration.next];
        let fields = self.tree.pattern_lists.add([pattern]);
        let some = self.add_pattern(PatternKind::Fields(1, fields), ty, subject_span);
        let condition = self.node(Kind::Matches(some, iteration.next), Ty::BOOL, subject_span);
        let repetition = self.node(Kind::While(id, Some(condition), body), Ty::UNIT, span);
        self.sequence([iteration.declaration], repetition, span)
    }

    /// `iterator.next()`, which must give an `Option`. It need not be public if it is the library's own.
    fn next_item(&mut self, iterator: NodeId, is_private: bool) -> NodeId {
        let Node { ty, span, .. } = self.tree[iterator];
        let ident = Ident { name: names::NEXT, span };
        let method = if is_private { self.program.method(ty, names::NEXT) } else { self.visible_method(ty, ident) };
        match method {
            Some(Item::Function(function)) => {
                let signature = self.program.signature(function);
                if signature.has_self && signature.parameters.len() == 1 {
                    let call = Call { arguments: &[], hint: Ty::UNKNOWN, span, name: span };
                    let next = self.function_call(function, ty, Some(iterator), call);
                    if self.ty(next) == Ty::ERROR || self.program.is_library_type(self.ty(next), names::OPTION) {
                        return next;
                    }
                }
            }
            Some(_) => return self.error_node(span),
            None => {}
        }
        let error = Diagnostic::error(span, format!("`for` cannot go through `{}`", self.describe(ty)));
        let error = match ty {
            Ty::STR => error.help("go through its `.chars()` or its `.bytes()`"),
            _ if ty.is_integer() => error.help(format!("write a range: `0..{}`", self.quote(span))),
            _ => error.note(
                "it takes a range, a list, an array, a map, a set, or a value with `fn next(inout self) -> Option<T>`",
            ),
        };
        self.fail_unless_error(ty, error)
    }
}
