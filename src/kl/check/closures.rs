//! Closures.

use super::patterns::Binder;
use super::places::Change;
use super::*;
use crate::kl::pool::Run;
use crate::kl::program::counted;

/// A closure's copy of a variable that can change.
#[derive(Clone, Copy)]
pub(super) struct Capture {
    closure: ClosureId,
    /// The variable that the closure was put in, if it was.
    holder: Option<LocalId>,
}

impl Checker<'_, '_> {
    pub(super) fn closure(
        &mut self,
        parameters: Run<ast::Parameter>,
        result: Option<ast::TypeId>,
        body: ExprId,
        hint: Ty,
        span: Span,
    ) -> NodeId {
        let ast = self.ast;
        let (parameter_hints, result_hint) =
            self.closure_hints(parameters.len(), hint, Span { end: ast[body].span.start, ..span });
        let result_type = result.map_or(result_hint, |result| self.resolve_type(result));
        self.open_closure(OpenRoutine::returning(result_type, result.map(|result| ast[result].span)));
        let (locals, body) = self.scoped(span.end, |checker| {
            let (mut binder, mut unpackings) = (Binder::irrefutable(Role::Parameter), Nodes::new());
            let locals = ast[parameters]
                .iter()
                .zip(parameter_hints)
                .map(|(parameter, hint)| checker.closure_parameter(parameter, hint, &mut binder, &mut unpackings));
            let locals = locals.collect();
            checker.declare_bindings(binder);
            let value = checker.closure_body(body);
            (locals, if unpackings.is_empty() { value } else { checker.sequence(unpackings, value, span) })
        });
        self.close_closure(locals, body, span)
    }

    /// What `hint` says of the parameters and the result of a closure that takes `count`.
    fn closure_hints(&mut self, count: usize, hint: Ty, head: Span) -> (crate::kl::types::Tys, Ty) {
        let unknown = match self.program.types.function_parts(hint) {
            Some((parameters, result)) if parameters.len() == count => return (parameters, result),
            Some((parameters, _)) => {
                let message =
                    format!("this closure should take {}, not {count}", counted(parameters.len(), "parameter"));
                let error =
                    Diagnostic::error(head, message).note(format!("the type wanted is `{}`", self.describe(hint)));
                let is_pair = matches!(parameters[..], [only] if self.shape(only) == Shape::Tuple);
                self.report(if is_pair { error.help("to take a tuple apart, write `|(a, b)|`") } else { error });
                Ty::ERROR
            }
            None if hint == Ty::ERROR => Ty::ERROR,
            None => Ty::UNKNOWN,
        };
        (smallvec::smallvec![unknown; count], unknown)
    }

    /// A parameter that is a pattern arrives in a hidden variable, and a `let` in `unpackings` takes it apart.
    fn closure_parameter(
        &mut self,
        parameter: &ast::Parameter,
        hint: Ty,
        binder: &mut Binder,
        unpackings: &mut Nodes,
    ) -> LocalId {
        let span = self.ast[parameter.pattern].span;
        let (hint, is_lent) = self.program.types.split_parameter(hint);
        let mut ty = parameter.ty.map_or(hint, |ty| self.resolve_type(ty));
        if is_lent && !parameter.is_inout {
            let error = Diagnostic::error(span, "this parameter must be `inout`");
            self.report(
                error.help(format!("write `inout {}`", self.quote(span))).fix_at(Span::new(span.start, 0), "inout "),
            );
            ty = Ty::ERROR;
        }
        if !self.program.types.is_complete(ty) {
            let error = Diagnostic::error(span, format!("cannot infer the type of `{}`", self.quote(span)));
            self.report(error.help(format!("write it, as in `|{}: i64|`", self.quote(span))));
            ty = Ty::ERROR;
        }
        let pattern = self.pattern(parameter.pattern, ty, binder);
        let role = if parameter.is_inout { Role::InoutParameter } else { Role::Parameter };
        if let PatternKind::Bind(local) = self.tree[pattern].kind {
            self.tree.locals[local].role = role;
            return local;
        }
        self.require_irrefutable(pattern, "a parameter");
        let local = self.new_local(Ident { name: names::EMPTY, span }, ty, role);
        let value = self.node(Kind::Local(local), ty, span);
        unpackings.push(self.node(Kind::Let(pattern, value, None), Ty::UNIT, span));
        local
    }

    /// A parameter for one of a function type's, and the argument that hands it on.
    fn forwarded_parameter(&mut self, parameter: Ty, span: Span) -> (LocalId, NodeId) {
        let (ty, is_inout) = self.program.types.split_parameter(parameter);
        let role = if is_inout { Role::InoutParameter } else { Role::Parameter };
        let local = self.new_local(Ident { name: names::EMPTY, span }, ty, role);
        let value = self.node(Kind::Local(local), ty, span);
        (local, if is_inout { self.lend(value, Change::Lend) } else { value })
    }

    /// Checks the body, and from it and any `return`s infers the result if that is not known.
    fn closure_body(&mut self, body: ExprId) -> NodeId {
        let hint = self.routine.result;
        let value = self.branch(body, hint);
        if self.program.types.is_complete(hint) {
            self.coerce(value, hint, Need::Result);
            return value;
        }
        let mut values = std::mem::take(&mut self.routine.returned);
        values.push(value);
        let mut result = self.join(&values, hint, "result");
        if result == Ty::NEVER {
            result = Ty::UNIT;
        } else if !self.program.types.is_complete(result) {
            self.cannot_infer(value, result);
            result = Ty::ERROR;
        }
        values.into_iter().for_each(|value| _ = self.try_coerce(value, result));
        self.routine.result = result;
        value
    }

    fn open_closure(&mut self, routine: OpenRoutine) {
        self.enclosing.push(std::mem::replace(&mut self.routine, routine));
    }

    fn close_closure(&mut self, parameters: SmallVec<[LocalId; 4]>, body: NodeId, span: Span) -> NodeId {
        let outer = self.enclosing.pop().expect("a closure is open");
        let OpenRoutine { result, captures, .. } = std::mem::replace(&mut self.routine, outer);
        let mut types = crate::kl::types::Tys::new();
        for &local in &parameters {
            let Local { ty, role, .. } = self.tree[local];
            types.push(self.program.types.parameter(ty, role == Role::InoutParameter));
        }
        let ty = self.program.types.function(types, result);
        let closure = self.tree.closures.next_idx();
        for &local in &captures {
            let Local { role, depth, .. } = self.tree[local];
            if matches!(role, Role::Var | Role::InoutParameter) && depth as usize == self.enclosing.len() {
                self.copies.entry(local).or_insert(Capture { closure, holder: None });
            }
        }
        self.tree.closures.push(Routine { parameters, captures, result, body, span });
        self.node(Kind::Closure(closure), ty, span)
    }

    /// If `value` is a closure, it is of no concern once `holder` is out of scope.
    #[inline]
    pub(super) fn note_holder(&mut self, value: NodeId, holder: LocalId) {
        let Kind::Closure(closure) = self.tree[value].kind else { return };
        for local in &self.tree[closure].captures {
            if let Some(capture) = self.copies.get_mut(local).filter(|capture| capture.closure == closure) {
                capture.holder = Some(holder);
            }
        }
    }

    /// If `value` is a closure, the code that follows is taken not to call it, as after `xs.map(|x| x + n)`.
    #[inline]
    pub(super) fn forget_copies(&mut self, value: NodeId) {
        let Kind::Closure(closure) = self.tree[value].kind else { return };
        for local in &self.tree[closure].captures {
            if self.copies.get(local).is_some_and(|capture| capture.closure == closure) {
                self.copies.remove(local);
            }
        }
    }

    /// `local` is changed at `span`.
    pub(super) fn warn_of_stale_copy(&mut self, local: LocalId, span: Span) {
        let Some(Capture { closure, holder }) = self.copies.remove(&local) else { return };
        if holder.is_some_and(|holder| self.variables.get(&self.tree[holder].name) != Some(&holder)) {
            return;
        }
        let name = self.text(self.tree[local].name);
        let warning = Diagnostic::warning(span, format!("a closure has copied `{name}`, and will not see this change"))
            .related(self.tree[closure].span, "it was copied here")
            .help(format!("to share it, keep it on the heap: `let {name} = new …;` and `*{name}`"));
        self.report(warning);
    }

    /// The closure that hands its parameters to what `body` makes of them.
    pub(super) fn forwarding_closure(
        &mut self,
        parameters: &[Ty],
        span: Span,
        body: impl FnOnce(&mut Self, &[NodeId]) -> NodeId,
    ) -> NodeId {
        self.open_closure(OpenRoutine::returning(Ty::UNKNOWN, None));
        let (locals, values): (_, Nodes) = parameters.iter().map(|&ty| self.forwarded_parameter(ty, span)).unzip();
        let body = body(self, &values);
        self.routine.result = self.ty(body);
        self.close_closure(locals, body, span)
    }
}
