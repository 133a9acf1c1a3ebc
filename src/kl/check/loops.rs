//! Loops, `break` and `continue`.

use super::calls::Call;
use super::patterns::Binder;
use super::*;
use crate::kl::program::Item;
use crate::kl::syntax::ast::Literal;

pub(super) struct OpenLoop {
    id: LoopId,
    label: Option<Name>,
    is_left: bool,
}

/// `(start..end).step(k).rev()` as written.
struct RangeSyntax {
    start: Option<ExprId>,
    end: Option<ExprId>,
    is_inclusive: bool,
    step: Option<ExprId>,
    steps_from_end: bool,
    is_descending: bool,
}

impl Checker<'_, '_> {
    pub(super) fn any_loop(&mut self, id: ExprId, label: Option<Ident>) -> NodeId {
        let span = self.ast[id].span;
        let open = OpenLoop { id: LoopId::new(self.loop_count), label: label.map(|label| label.name), is_left: false };
        self.loop_count += 1;
        self.scoped(span.end, |checker| match checker.ast[id].kind {
            ExprKind::While(condition, body) => {
                let (id, condition) = (open.id, condition.map(|condition| checker.condition(condition)));
                let (body, is_left) = checker.loop_body(open, body);
                let ty = if is_left || condition.is_some() { Ty::UNIT } else { Ty::NEVER };
                checker.node(Kind::While(id, condition, body), ty, span)
            }
            ExprKind::For(pattern, subject, body) => match checker.range_syntax(subject) {
                Some(range) => checker.range_loop(open, pattern, &range, subject, body, span),
                None => checker.for_loop(open, pattern, subject, body, span),
            },
            _ => unreachable!("only loops have labels"),
        })
    }

    /// The body, and whether a `break` leaves it.
    fn loop_body(&mut self, open: OpenLoop, body: ExprId) -> (NodeId, bool) {
        self.routine.loops.push(open);
        let body = self.branch(body, Ty::DISCARDED);
        (body, self.routine.loops.pop().is_some_and(|open| open.is_left))
    }

    pub(super) fn leave_loop(&mut self, label: Option<Ident>, is_break: bool, span: Span) -> NodeId {
        let is_meant = |open: &OpenLoop| label.is_none_or(|label| open.label == Some(label.name));
        if let Some(open) = self.routine.loops.iter_mut().rfind(|open| is_meant(open)) {
            open.is_left |= is_break;
            let kind = if is_break { Kind::Break(open.id) } else { Kind::Continue(open.id) };
            return self.node(kind, Ty::NEVER, span);
        }
        // The loop that was meant may be left after all.
        self.routine.loops.iter_mut().for_each(|open| open.is_left = true);
        let word = if is_break { "break" } else { "continue" };
        let error = match label {
            _ if self.enclosing.iter().flat_map(|routine| &routine.loops).any(is_meant) => {
                Diagnostic::error(span, format!("`{word}` cannot leave a closure")).help("`return` ends the closure")
            }
            Some(label) if self.variables.contains_key(&label.name) => {
                Diagnostic::error(label.span, "a loop has no value")
                    .help("assign the value to a `var` before leaving the loop")
            }
            Some(Ident { name, span }) => {
                Diagnostic::error(span, format!("no loop around this has the label `{}`", self.text(name)))
                    .suggest(self.text(name), self.routine.loops.iter().filter_map(|open| Some(self.text(open.label?))))
            }
            None => Diagnostic::error(span, format!("`{word}` is outside any loop")),
        };
        self.fail(error)
    }

    #[cold]
    pub(super) fn misplaced_range(&mut self, span: Span) -> NodeId {
        let error = Diagnostic::error(span, "a range is not a value");
        self.fail(
            error.note("it stands in a `for`, with `.rev()` and `.step(k)` if need be, in a slice, or in a pattern"),
        )
    }

    fn range_syntax(&self, id: ExprId) -> Option<RangeSyntax> {
        match self.ast[id].kind {
            ExprKind::Range { start, end, is_inclusive } => {
                Some(RangeSyntax { start, end, is_inclusive, step: None, steps_from_end: false, is_descending: false })
            }
            ExprKind::Parenthesised(inner) => self.range_syntax(inner),
            ExprKind::Call(callee, arguments) => {
                let ExprKind::Member(base, method) = self.ast[callee].kind else { return None };
                match (self.range_syntax(base)?, method.name, &self.ast[arguments]) {
                    (range, names::REV, []) => Some(RangeSyntax { is_descending: !range.is_descending, ..range }),
                    (range @ RangeSyntax { step: None, .. }, names::STEP, &[step]) => {
                        Some(RangeSyntax { step: Some(step), steps_from_end: range.is_descending, ..range })
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn range_loop(
        &mut self,
        open: OpenLoop,
        pattern: ast::PatternId,
        range: &RangeSyntax,
        subject: ExprId,
        body: ExprId,
        span: Span,
    ) -> NodeId {
        let RangeSyntax { is_inclusive, steps_from_end, is_descending, .. } = *range;
        let (start, end, ty) = match range.start.zip(range.end) {
            Some((start, end)) => self.bounds(start, end),
            None => {
                let error = Diagnostic::error(self.ast[subject].span, "a range in a `for` needs both its ends");
                let node = self.fail(error.help("`loop` goes on for ever"));
                (node, node, Ty::ERROR)
            }
        };
        let step = range.step.map(|step| self.integer(step, "a step"));
        let pattern = self.loop_pattern(pattern, ty);
        let count =
            self.tree.counts.push(Count { pattern, start, end, is_inclusive, step, steps_from_end, is_descending });
        let (id, (body, _)) = (open.id, self.loop_body(open, body));
        self.node(Kind::Count(id, count, body), Ty::UNIT, span)
    }

    /// The ends of a range, converted to one integer type, and that type.
    fn bounds(&mut self, start: ExprId, end: ExprId) -> (NodeId, NodeId, Ty) {
        // A literal takes the type of the other end.
        let is_swapped = self.ast[start].literal != Literal::No;
        let (first, second) = if is_swapped { (end, start) } else { (start, end) };
        let first = self.integer(first, "the end of a range");
        let second = self.expr(second, self.ty(first));
        let second =
            if self.ty(first) == Ty::ERROR { first } else { self.require_integer(second, "the end of a range") };
        let (start, end) = if is_swapped { (second, first) } else { (first, second) };
        (start, end, self.join(&[start, end], Ty::UNKNOWN, "end of the range"))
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
        let (iterator, binding) = self.hidden_local(self.ty(source), Role::Var, subject_span);
        let declaration = self.node(Kind::Let(binding, source, None), Ty::UNIT, span);
        let next = self.next_item(iterator, ty != self.ty(source));
        let item = self.program.types.arguments(self.ty(next)).first().copied().unwrap_or(Ty::ERROR);
        let pattern = self.loop_pattern(pattern, item);
        let fields = self.tree.pattern_lists.add([pattern]);
        let some = self.add_pattern(PatternKind::Fields(1, fields), self.ty(next), subject_span);
        let condition = self.node(Kind::Matches(some, next), Ty::BOOL, subject_span);
        let (id, (body, _)) = (open.id, self.loop_body(open, body));
        let repetition = self.node(Kind::While(id, Some(condition), body), Ty::UNIT, span);
        self.sequence([declaration], repetition, span)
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
