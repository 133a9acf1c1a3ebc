//! Ranges. They are not values: a `for` counts through one, and so do the three methods that make a list of it.

use super::calls::Call;
use super::*;
use crate::kl::pool::Run;
use crate::kl::syntax::ast::Literal;

/// `(start..end).step(k).rev()` as written.
pub(super) struct RangeSyntax {
    /// With its methods.
    whole: ExprId,
    span: Span,
    start: Option<ExprId>,
    end: Option<ExprId>,
    step: Option<ExprId>,
    way: Way,
}

/// The same, checked. Its values have the type `ty`.
pub(super) struct Range {
    pub ty: Ty,
    start: NodeId,
    end: NodeId,
    step: Option<NodeId>,
    way: Way,
}

/// As in a [`Count`].
#[derive(Clone, Copy)]
struct Way {
    is_inclusive: bool,
    steps_from_end: bool,
    is_descending: bool,
}

impl Checker<'_, '_> {
    #[cold]
    pub(super) fn misplaced_range(&mut self, span: Span) -> NodeId {
        let error = Diagnostic::error(span, "a range is not a value")
            .note("it stands in a `for`, with `.rev()` and `.step(k)` if need be, in a slice, or in a pattern");
        self.fail(error.help("`(a..b).to_list()` makes a list of it"))
    }

    pub(super) fn range_syntax(&self, id: ExprId) -> Option<RangeSyntax> {
        match self.ast[id].kind {
            ExprKind::Range { start, end, is_inclusive } => {
                let way = Way { is_inclusive, steps_from_end: false, is_descending: false };
                Some(RangeSyntax { whole: id, span: self.ast[id].span, start, end, step: None, way })
            }
            ExprKind::Parenthesised(inner) => self.range_syntax(inner),
            ExprKind::Call(callee, arguments) => {
                let ExprKind::Member(base, Ident { name: name @ (names::REV | names::STEP), .. }) =
                    self.ast[callee].kind
                else {
                    return None;
                };
                let mut range = self.range_syntax(base)?;
                match (name, &self.ast[arguments], range.step) {
                    (names::REV, [], _) => range.way.is_descending = !range.way.is_descending,
                    (names::STEP, &[step], None) => {
                        (range.step, range.way.steps_from_end) = (Some(step), range.way.is_descending)
                    }
                    _ => return None,
                }
                Some(RangeSyntax { whole: id, ..range })
            }
            _ => None,
        }
    }

    pub(super) fn range(&mut self, range: &RangeSyntax) -> Range {
        self.mention_range_methods(range.whole);
        let (start, end, ty) = match range.start.zip(range.end) {
            Some((start, end)) => self.bounds(start, end),
            None => {
                let error = Diagnostic::error(range.span, "a range needs both its ends here");
                let node = self.fail(error.help("`loop` goes on for ever"));
                (node, node, Ty::ERROR)
            }
        };
        Range { ty, start, end, step: range.step.map(|step| self.step(step, ty)), way: range.way }
    }

    /// The step of a range of `ty`. It may be wide only if that is.
    fn step(&mut self, step: ExprId, ty: Ty) -> NodeId {
        let step = self.expr(step, if ty.is_wide() { Ty::I128 } else { Ty::UNKNOWN });
        if self.ty(step).is_wide() && !ty.is_wide() && ty != Ty::ERROR {
            self.coerce(step, Ty::I64, Need::Declared);
        }
        self.require_any_integer(step, "a step")
    }

    /// The ends of a range, converted to one integer type, and that type.
    fn bounds(&mut self, start: ExprId, end: ExprId) -> (NodeId, NodeId, Ty) {
        // A literal takes the type of the other end.
        let is_swapped = self.ast[start].literal != Literal::No;
        let (first, second) = if is_swapped { (end, start) } else { (start, end) };
        let first = self.expr(first, Ty::UNKNOWN);
        let first = self.require_any_integer(first, "the end of a range");
        let second = self.expr(second, self.ty(first));
        let second =
            if self.ty(first) == Ty::ERROR { first } else { self.require_any_integer(second, "the end of a range") };
        let (start, end) = if is_swapped { (second, first) } else { (first, second) };
        (start, end, self.join(&[start, end], Ty::UNKNOWN, "end of the range"))
    }

    pub(super) fn counted_loop(
        &mut self,
        id: LoopId,
        range: &Range,
        pattern: PatternId,
        body: NodeId,
        span: Span,
    ) -> NodeId {
        let Range { start, end, step, way: Way { is_inclusive, steps_from_end, is_descending }, .. } = *range;
        if range.ty.is_wide() {
            return self.wide_loop(id, range, pattern, body, span);
        }
        let count = Count { pattern, start, end, is_inclusive, step, steps_from_end, is_descending };
        let count = self.tree.counts.push(count);
        self.node(Kind::Count(id, count, body), Ty::UNIT, span)
    }

    /// No register can count in a wide integer, so the library has an iterator for that.
    fn wide_loop(&mut self, id: LoopId, range: &Range, pattern: PatternId, body: NodeId, span: Span) -> NodeId {
        let Some(instance) = self.program.library_function("runtime/wide", names::RANGE, &[range.ty], span) else {
            return self.error_node(span);
        };
        let step = range.step.unwrap_or_else(|| self.node(Kind::Int(1), Ty::I64, span));
        let (pos, mut arguments) =
            (self.tree[step].span.start, vec![range.start, range.end, self.converted(step, Ty::I128)]);
        for truth in [range.way.is_inclusive, range.way.steps_from_end, range.way.is_descending] {
            arguments.push(self.node(Kind::Int(truth.into()), Ty::BOOL, span));
        }
        let source = self.direct_call(instance, arguments, span, pos);
        let iteration = self.iteration(source, None);
        self.while_some(id, iteration, pattern, body, span)
    }

    /// `range.map(f)` is `{ let list = []; for i in range { list.push(f(i)); } list }`, and likewise the other two.
    pub(super) fn range_method(&mut self, range: &RangeSyntax, method: Ident, call: Call) -> NodeId {
        let makes_list = matches!(method.name, names::MAP_ITEMS | names::FILTER | names::TO_LIST);
        if makes_list || matches!(method.name, names::REV | names::STEP) {
            self.program.mention(method, Symbol::Builtin, Ty::UNKNOWN);
        }
        if !makes_list {
            return self.no_such_range_method(method, call);
        }
        let (mut range, span, mut statements) = (self.range(range), call.span, Nodes::new());
        if !self.has_argument_count(usize::from(method.name != names::TO_LIST), call) || range.ty == Ty::ERROR {
            return self.abandon(call.arguments.iter().copied(), span);
        }
        (range.start, range.end) = (self.saved(range.start, &mut statements), self.saved(range.end, &mut statements));
        range.step = range.step.map(|step| self.saved(step, &mut statements));
        let (counter, pattern) = self.hidden_local(range.ty, Role::Binding, span);
        let mut answer = counter;
        if let &[function] = call.arguments {
            let is_list = self.shape(call.hint) == Shape::List;
            let wish = if is_list { self.program.types.element(call.hint) } else { Ty::UNKNOWN };
            let result = if method.name == names::FILTER { Ty::BOOL } else { wish };
            answer = self.applied(function, counter, result, &mut statements);
        }
        let item = if method.name == names::FILTER { counter } else { answer };
        if self.ty(answer) == Ty::ERROR {
            return self.error_node(span);
        }
        let list_type = self.program.types.intern(Shape::List, &[self.ty(item)]);
        let empty = self.node(Kind::Elements(Run::EMPTY), list_type, span);
        let list = self.saved(empty, &mut statements);
        let mut body = self.library_call(names::PUSH, [list, item], span, span.start);
        if method.name == names::FILTER {
            let branches = self.tree.branches.add([Branch { condition: answer, body }]);
            body = self.node(Kind::If(branches, None), Ty::UNIT, span);
        } else if range.step.is_none() && range.ty == Ty::I64 {
            statements.push(self.library_call(names::RESERVE_RANGE, [list, range.start, range.end], span, span.start));
        }
        let id = self.new_loop(None).id;
        statements.push(self.counted_loop(id, &range, pattern, body, span));
        self.sequence(statements, list, span)
    }

    /// A call of `function`, which `statements` evaluate once, with `argument`. It should give `result`.
    fn applied(&mut self, function: ExprId, argument: NodeId, result: Ty, statements: &mut Nodes) -> NodeId {
        let (wanted, span) = (self.program.types.function([self.ty(argument)], result), self.ast[function].span);
        let function = self.check(function, wanted, Need::Declared);
        self.forget_copies(function);
        let Some((_, result)) = self.program.types.function_parts(self.ty(function)) else {
            return self.error_node(span);
        };
        let function = self.saved(function, statements);
        let nodes = self.tree.node_lists.add([function, argument]);
        let call = self.node(Kind::CallValue(nodes), result, span);
        self.writing(call, Writes::UNKNOWN)
    }

    /// Adds to `statements` one that keeps `value` in a hidden variable, and gives that variable.
    fn saved(&mut self, value: NodeId, statements: &mut Nodes) -> NodeId {
        let Node { ty, span, .. } = self.tree[value];
        let (variable, pattern) = self.hidden_local(ty, Role::Let, span);
        statements.push(self.node(Kind::Let(pattern, value, None), Ty::UNIT, span));
        variable
    }

    #[cold]
    fn no_such_range_method(&mut self, method: Ident, call: Call) -> NodeId {
        self.abandon(call.arguments.iter().copied(), call.span);
        if matches!(method.name, names::REV | names::STEP) {
            return self.misplaced_range(call.span);
        }
        let error = Diagnostic::error(method.span, format!("a range has no method `{}`", self.text(method.name)));
        self.fail(error.help("it has `map`, `filter` and `to_list`, which give lists"))
    }
}
