//! Checks the arguments of a call or the fields of a literal, and solves for the type parameters in them.
//!
//! The expected result comes first, then the arguments from left to right, closures last. What the result suggests is
//! only a *wish*: an argument that cannot follow it decides instead, and the context then converts or complains.

use super::places::Change;
use super::*;
use crate::kl::pool::Run;
use crate::kl::program::{Bound, Item};
use crate::kl::types::Tys;

#[derive(Clone, Copy)]
pub(super) struct Argument {
    pub value: ExprId,
    /// The type wanted, in terms of the type parameters.
    pub ty: Ty,
    pub is_inout: bool,
    pub need: Need,
}

impl Checker<'_, '_> {
    /// Checks `arguments`, and fills in `values` for the type parameters as far as they, `wishes` and `bounds` tell.
    pub(super) fn solve(
        &mut self,
        arguments: &[Argument],
        values: &mut [Ty],
        wishes: Tys,
        bounds: Run<Bound>,
    ) -> Nodes {
        if values.iter().all(|&value| self.program.types.is_complete(value)) {
            return arguments.iter().map(|argument| self.solved_argument(argument, values)).collect();
        }
        // A number that only plain arguments have asked for may still widen: `max(0, x)` works for any number `x`.
        let mut may_widen: SmallVec<[bool; 4]> = values.iter().map(|&value| value == Ty::UNKNOWN).collect();
        let mut nodes: Nodes = smallvec::smallvec![NodeId::new(0); arguments.len()];
        let mut order: SmallVec<[(bool, usize); 8]> =
            arguments.iter().map(|argument| self.comes_last(argument.value)).zip(0..).collect();
        order.sort_unstable();
        for (_, index) in order {
            let argument = &arguments[index];
            let best = self.best_guesses(values, &wishes);
            let hint = self.program.types.substitute(argument.ty, &best);
            let node =
                if argument.is_inout { self.lent_argument(argument) } else { self.open_expr(argument.value, hint) };
            self.learn(argument, node, hint, values, &mut may_widen);
            self.learn_from_bounds(bounds, values);
            nodes[index] = node;
        }
        let best = self.best_guesses(values, &wishes);
        values.copy_from_slice(&best);
        for (argument, &node) in arguments.iter().zip(&nodes) {
            let ty = self.program.types.substitute(argument.ty, values);
            if argument.is_inout || !(ty.is_integer() && self.retype_literal(node, ty)) {
                self.pass(argument, node, ty);
            }
        }
        if nodes.iter().any(|&node| self.ty(node) == Ty::ERROR) {
            values.fill(Ty::ERROR);
        }
        nodes
    }

    /// Whether an argument is a closure or a generic function, which need the types that the others give.
    fn comes_last(&mut self, argument: ExprId) -> bool {
        match self.ast[argument].kind {
            ExprKind::Name(name) if !self.variables.contains_key(&name) => {
                match self.program.lookup_in_scope(&self.scope, name) {
                    Some(Item::Function(function)) => self.program.signature(function).generic_count > 0,
                    item => matches!(item, Some(Item::Variant(..))) && name != names::NONE,
                }
            }
            kind => matches!(kind, ExprKind::Closure { .. }),
        }
    }

    pub(super) fn solved_argument(&mut self, argument: &Argument, values: &[Ty]) -> NodeId {
        let ty = self.program.types.substitute(argument.ty, values);
        let node = if argument.is_inout { self.lent_argument(argument) } else { self.open_expr(argument.value, ty) };
        self.pass(argument, node, ty);
        node
    }

    fn best_guesses(&mut self, values: &[Ty], wishes: &[Ty]) -> Tys {
        let guess = |(&value, &wish): (&Ty, &Ty)| match wish {
            Ty::ERROR if !self.program.types.is_complete(value) => Ty::ERROR,
            _ => self.program.types.merge(value, wish).unwrap_or(value),
        };
        values.iter().zip(wishes).map(guess).collect()
    }

    /// Learns what `node`, which was checked with `hint`, says about the type parameters.
    fn learn(&mut self, argument: &Argument, node: NodeId, hint: Ty, values: &mut [Ty], may_widen: &mut [bool]) {
        let actual = self.ty(node);
        if actual == Ty::NEVER || actual == Ty::ERROR {
            return;
        }
        let Shape::Parameter(number, _) = self.shape(argument.ty) else {
            if !self.program.types.unify(argument.ty, actual, values) && self.is_interface(argument.ty) {
                self.program.learn_from_methods(argument.ty, actual, values);
            }
            may_widen.iter_mut().zip(&*values).for_each(|(may_widen, &value)| *may_widen &= value == Ty::UNKNOWN);
            return;
        };
        let (value, may_widen) = (&mut values[number as usize], &mut may_widen[number as usize]);
        if !argument.is_inout && (actual.widens_to(hint) || self.has_interface(actual, hint)) {
            *value = hint;
        } else if *may_widen && value.is_number() && actual.is_number() {
            // Earlier arguments that cannot follow are reported when all are converted.
            *value = if *value == Ty::I64 || value.widens_to(actual) { actual } else { *value };
        } else {
            *value = self.program.types.merge(*value, actual).unwrap_or(*value);
        }
        *may_widen &= !argument.is_inout;
    }

    /// With `<T, S: Source<T>>`, the methods of `S` say what `T` is.
    fn learn_from_bounds(&mut self, bounds: Run<Bound>, values: &mut [Ty]) {
        for index in 0..bounds.len() {
            let Bound { parameter, interface, .. } = self.program.bounds[bounds][index];
            if self.program.types.has_parameters(interface) && self.program.types.is_complete(values[parameter]) {
                self.program.learn_from_methods(interface, values[parameter], values);
            }
        }
    }

    fn pass(&mut self, argument: &Argument, node: NodeId, ty: Ty) {
        let actual = self.ty(node);
        if matches!(argument.need, Need::Parameter(_)) && self.shape(argument.ty) == Shape::Function {
            self.forget_copies(node);
        }
        if !argument.is_inout
            || actual == Ty::ERROR
            || ty == Ty::ERROR
            || self.program.types.merge(actual, ty).is_some()
        {
            return self.coerce(node, ty, argument.need);
        }
        let message = format!("expected `{}`, found `{}`", self.describe(ty), self.describe(actual));
        let mut error = Diagnostic::error(self.tree[node].span, message).note("an `inout` argument is never converted");
        if self.has_interface(actual, ty) {
            error = error.help(format!("have the function take any such type: `<T: {}>`", self.describe(ty)));
        }
        self.report(error);
        self.tree.nodes[node].ty = Ty::ERROR;
    }

    fn lent_argument(&mut self, argument: &Argument) -> NodeId {
        let span = self.ast[argument.value].span;
        if let ExprKind::Inout(place) = self.ast[argument.value].kind {
            let place = self.expr(place, Ty::UNKNOWN);
            return self.lend(place, Change::Lend);
        }
        let node = self.expr(argument.value, Ty::ERROR);
        let error = Diagnostic::error(span, "this argument needs `inout`").label("the function may change it");
        let error = error.help(format!("write `inout {}`", self.quote(span)));
        self.fail_unless_error(self.ty(node), error.fix_at(Span::new(span.start, 0), "inout "))
    }

    pub(super) fn lend(&mut self, place: NodeId, change: Change) -> NodeId {
        // A method may change a value that nothing else holds, such as a call's result.
        let is_temporary = matches!(change, Change::Method(_)) && !self.is_place(place);
        let writes = if is_temporary { Writes::NOTHING } else { self.require_mutable(place, change) };
        let node = self.node(Kind::Lend(place), self.ty(place), self.tree[place].span);
        self.writing(node, writes)
    }

    /// For a method that takes `inout self` and gives nothing back.
    pub(super) fn warn_of_lost_change(&mut self, receiver: NodeId, method: Span) {
        if !self.is_place(receiver) && self.ty(receiver) != Ty::ERROR {
            let message = format!("`{}` changes a copy that nothing keeps", self.quote(method));
            let warning = Diagnostic::warning(method, message).related(self.tree[receiver].span, "this gives a copy");
            self.report(warning.help("call it on a variable or an element, such as `map[key]`"));
        }
    }

    pub(super) fn is_place(&self, node: NodeId) -> bool {
        self.tree[self.root(node)].kind.is_place()
    }
}
