//! Calls of functions, methods and function values.

use super::arguments::Argument;
use super::paths::Meaning;
use super::places::Change;
use super::*;
use crate::ir::Attributes;
use crate::kl::pool::Run;
use crate::kl::program::{Item, counted};
use crate::kl::types::Tys;

/// A call as written.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub arguments: &'a [ExprId],
    pub hint: Ty,
    pub span: Span,
    /// The last name of the callee.
    pub name: Span,
}

impl Checker<'_, '_> {
    pub(super) fn call(&mut self, callee: ExprId, arguments: Run<ExprId>, hint: Ty, span: Span) -> NodeId {
        let ast = self.ast;
        let hint = if hint == Ty::DISCARDED { Ty::UNKNOWN } else { hint };
        let mut call = Call { arguments: &ast[arguments], hint, span, name: ast[callee].span };
        let meaning = match ast[callee].kind {
            ExprKind::Member(base, ident) => {
                call.name = ident.span;
                if let Some(range) = self.range_syntax(base) {
                    self.note_range(base, ident);
                    return self.range_method(&range, ident, call);
                }
                match self.meaning(base) {
                    owner @ (Meaning::Module(_) | Meaning::Type(_)) => self.member(owner, ident, ast[callee].span),
                    receiver => {
                        let receiver = self.value_of(receiver, Ty::UNKNOWN, ast[base].span);
                        return self.method_call(receiver, ident, call);
                    }
                }
            }
            _ => self.meaning(callee),
        };
        match meaning {
            Meaning::Function(function, owner) => self.function_call(function, owner, None, call),
            Meaning::Variant(ty, variant) => self.variant_call(ty, variant, call.arguments, hint, span),
            Meaning::Builtin(builtin) => self.builtin_call(builtin, call),
            Meaning::Value(value) if self.shape(self.ty(value)) == Shape::Function => self.value_call(value, call),
            _ => self.not_callable(meaning, call),
        }
    }

    #[cold]
    fn not_callable(&mut self, meaning: Meaning, call: Call) -> NodeId {
        let name = self.quote(call.name);
        let error = |what: &str| Diagnostic::error(call.name, format!("`{name}` is {what}, not a function"));
        let (ty, error) = match meaning {
            Meaning::Value(value) => (self.ty(value), error(&format!("`{}`", self.describe(self.ty(value))))),
            Meaning::Type(ty) => (
                ty,
                error("a type").help(match ty {
                    Ty::STR => "make text of a value with `f\"{x}\"`".to_owned(),
                    _ if ty < Ty::STR => format!("convert with `as`: `x as {name}`"),
                    _ if self.program.is_enum(ty) => format!("name a variant: `{name}.…`"),
                    _ if self.program.method(ty, names::NEW).is_some() => format!("write `{name}.new(…)`"),
                    _ => format!("write `{name} {{ field: value }}`"),
                }),
            ),
            _ => (Ty::UNIT, error("a module")),
        };
        self.fail_unless_error(ty, error);
        self.abandon(call.arguments.iter().copied(), call.span)
    }

    pub(super) fn method_call(&mut self, receiver: NodeId, ident: Ident, call: Call) -> NodeId {
        let receiver = self.see_through_pointer(receiver);
        let ty = self.ty(receiver);
        self.note_receiver(ident, ty);
        if ident.name == names::LEN
            && let Some(length) = self.length(receiver, call.span)
        {
            self.mention_length(ident, ty);
            return if self.has_argument_count(0, call) {
                length
            } else {
                self.abandon(call.arguments.iter().copied(), call.span)
            };
        }
        match self.visible_method(ty, ident) {
            Some(Item::Function(function)) if self.program.signature(function).has_self => {
                self.program.mention(ident, Symbol::Method(function), Ty::UNKNOWN);
                return self.function_call(function, ty, Some(receiver), call);
            }
            Some(Item::Function(_)) => {
                let (name, owner) = (self.text(ident.name), self.describe(ty));
                let error = Diagnostic::error(ident.span, format!("`{name}` is not a method: it has no `self`"));
                self.report(error.help(format!("write `{}.{name}(…)`", owner.split('<').next().unwrap_or_default())));
            }
            None if ty != Ty::ERROR => self.no_such_method(receiver, ident),
            _ => {}
        }
        self.abandon(call.arguments.iter().copied(), call.span)
    }

    /// The length of a string, a list or an array.
    fn length(&mut self, receiver: NodeId, span: Span) -> Option<NodeId> {
        match self.shape(self.ty(receiver)) {
            Shape::Array(length) => {
                let length = self.node(Kind::Int(length as i64), Ty::I64, span);
                let is_variable = matches!(self.tree[receiver].kind, Kind::Local(_) | Kind::Global(_));
                Some(self.sequence((!is_variable).then_some(receiver), length, span))
            }
            shape if shape == Shape::List || self.ty(receiver) == Ty::STR => {
                Some(self.node(Kind::Header(receiver, Header::Length), Ty::I64, span))
            }
            _ => None,
        }
    }

    #[cold]
    fn no_such_method(&mut self, receiver: NodeId, ident: Ident) {
        let ty = self.ty(receiver);
        let methods = self.program.method_names(ty, self.scope.module);
        let is_field = self.field_number(ty, ident).is_some();
        let inner = self.program.types.arguments(ty).first().copied().filter(|_| self.program.is_enum(ty));
        let is_inside =
            inner.is_some_and(|inner| ident.name == names::LEN || self.program.method(inner, ident.name).is_some());
        let (name, source) = (self.text(ident.name), self.quote(self.tree[receiver].span));
        let has_length = ty == Ty::STR || matches!(self.shape(ty), Shape::List | Shape::Array(_));
        let candidates = || methods.iter().map(|&name| self.text(name)).chain(has_length.then_some("len"));
        let error = Diagnostic::error(ident.span, format!("`{}` has no method `{name}`", self.describe(ty)));
        let error = match name {
            _ if is_field => {
                error.help(format!("it is a field; a function in a field is called as `({source}.{name})(…)`"))
            }
            _ if let Some(same) = candidates().find(|method| synonyms(method).contains(&name)) => {
                error.help(format!("KL calls it `{same}`")).fix(same)
            }
            _ if is_inside => error.help("take the value out first, with `match`, `if let`, `?` or `.unwrap()`"),
            "iter" | "into_iter" | "iter_mut" | "collect" | "as_str" | "to_owned" | "cloned" | "copied" | "as_ref" => {
                error.help("remove the call: KL needs none here")
            }
            _ if matches!(self.shape(ty), Shape::Bounded(_))
                && crate::diagnostic::nearest(name, candidates()).is_none() =>
            {
                let bounds: Vec<String> = self.program.interfaces_of(ty).iter().map(|&it| self.describe(it)).collect();
                error.note(format!("it has only the methods of its bounds: `{}`", bounds.join(" + ")))
            }
            "clone" => error.help("remove the call: assignment copies it"),
            "to_string" | "toString" => error.help(format!("write `f\"{{{source}}}\"`")),
            "enumerate" if has_length && ty != Ty::STR => error.note("on an array, it works only directly in a `for`"),
            _ if matches!(self.shape(ty), Shape::Array(_)) => {
                error.note("a fixed array has only `len` and `enumerate`; a list, `[]T`, has more")
            }
            _ => error.suggest(name, candidates()),
        };
        self.report(error);
    }

    /// Whether `call` has `count` arguments. Reports it if not.
    pub(super) fn has_argument_count(&mut self, count: usize, call: Call) -> bool {
        if count != call.arguments.len() {
            self.report(self.wrong_argument_count(count, call));
        }
        count == call.arguments.len()
    }

    #[cold]
    pub(super) fn wrong_argument_count(&self, count: usize, call: Call) -> Diagnostic {
        let message =
            format!("`{}` takes {}, not {}", self.quote(call.name), counted(count, "argument"), call.arguments.len());
        let extra = call.arguments.get(count).zip(call.arguments.last());
        Diagnostic::error(
            extra.map_or(call.span, |(&first, &last)| self.ast[first].span.to(self.ast[last].span)),
            message,
        )
    }

    pub(super) fn function_call(
        &mut self,
        function: FunctionId,
        owner: Ty,
        receiver: Option<NodeId>,
        call: Call,
    ) -> NodeId {
        let (signature, syntax) = (self.program.signature(function), self.program.functions[function].syntax);
        let mut values = self.program.owner_arguments(function, owner);
        let (own, parameters) = self.program.parameters[signature.parameters].split_at(usize::from(receiver.is_some()));
        let (given, extra) = call.arguments.split_at(parameters.len().min(call.arguments.len()));
        if given.len() < parameters.len() || !extra.is_empty() && !syntax.attributes.contains(Attributes::VARIADIC) {
            if let &[condition, message] = call.arguments
                && self.program.functions[function].item.ident.name == names::ASSERT
                && self.program.is_library(self.program.functions[function].module)
            {
                return self.assertion(condition, message, call.span);
            }
            return self.refuse_call(function, usize::from(receiver.is_some()), call);
        }
        let is_dispatched = self.program.is_dispatched(function, &values);
        let lends_receiver = own.first().is_some_and(|own| own.is_inout) && !is_dispatched;
        let argument = |(parameter, &value): (&crate::kl::program::Parameter, &ExprId)| Argument {
            value,
            ty: parameter.ty,
            is_inout: parameter.is_inout && !(is_dispatched && parameter.ident.name == names::SELF),
            need: Need::Parameter(parameter.ident),
        };
        let arguments: SmallVec<[Argument; 4]> = parameters.iter().zip(given).map(argument).collect();
        if let Some(receiver) = receiver.filter(|_| lends_receiver && signature.result == Ty::UNIT) {
            self.warn_of_lost_change(receiver, call.name);
        }
        let method = Change::Method(self.program.functions[function].item.ident.name);
        let receiver = receiver.map(|receiver| if lends_receiver { self.lend(receiver, method) } else { receiver });

        let mut wishes: Tys =
            smallvec::smallvec![if call.hint == Ty::ERROR { Ty::ERROR } else { Ty::UNKNOWN }; values.len()];
        if !values.is_empty() && call.hint != Ty::ERROR {
            self.program.types.unify(signature.result, call.hint, &mut wishes);
        }
        let mut nodes = self.solve(&arguments, &mut values, wishes, signature.bounds);
        nodes.extend(extra.iter().map(|&value| self.variadic_argument(value)));
        if !self.is_library {
            self.check_foreign_call(function, &nodes, call.name);
        }
        match self.instance(function, &values, call.name, call.span) {
            Some(instance) => self.direct_call(instance, receiver.into_iter().chain(nodes), call.span, call.name.start),
            None => self.error_node(call.span),
        }
    }

    #[cold]
    fn refuse_call(&mut self, function: FunctionId, skipped: usize, call: Call) -> NodeId {
        let signature = self.program.signature(function);
        let parameters = &self.program.parameters[signature.parameters][skipped..];
        let written = parameters.iter().map(|parameter| {
            let mode = if parameter.is_inout { "inout " } else { "" };
            format!("{mode}{}: {}", self.text(parameter.ident.name), self.describe(parameter.ty))
        });
        let note = format!("it is `{}({})`", self.quote(call.name), written.collect::<Vec<_>>().join(", "));
        self.fail_unless_error(signature.result, self.wrong_argument_count(parameters.len(), call).note(note));
        self.abandon(call.arguments.iter().copied(), call.span)
    }

    /// The instance of `function` that its `name` asks for in `whole`, if all its type arguments are known.
    fn instance(&mut self, function: FunctionId, values: &[Ty], name: Span, whole: Span) -> Option<InstanceId> {
        let signature = self.program.signature(function);
        if values.iter().all(|&value| self.program.types.is_complete(value)) {
            if !self.program.require_bounds(signature.bounds, values, name, self.scope.module) {
                return None;
            }
            return self.program.instantiate(function, values, name);
        }
        let result = self.program.types.substitute(signature.result, values);
        if result != Ty::ERROR && !values.contains(&Ty::ERROR) {
            let error = Diagnostic::error(whole, format!("cannot infer the type arguments of `{}`", self.quote(name)));
            let example = self.example_of(result);
            self.report(match self.program.types.is_complete(result) {
                true => error.help("first put the argument in a variable whose type is written"),
                false => error
                    .note("types are never inferred from later statements")
                    .help(format!("name the type, as in `let x: {example} = {};`", self.quote(whole))),
            });
        }
        None
    }

    pub(super) fn direct_call(
        &mut self,
        instance: InstanceId,
        arguments: impl IntoIterator<Item = NodeId>,
        span: Span,
        pos: Pos,
    ) -> NodeId {
        let arguments = self.tree.node_lists.add(arguments);
        let node =
            self.node_at(Kind::Call(instance, arguments), self.program.instances[instance].signature.result, span, pos);
        let writes = self.program.writes_of_call(instance);
        if writes == Writes::CALLS {
            self.tree.callees.push(instance);
        }
        self.writing(node, writes)
    }

    /// A call of the library's method `name` on the first of `arguments`.
    pub(super) fn library_call<const N: usize>(
        &mut self,
        name: Name,
        arguments: [NodeId; N],
        span: Span,
        pos: Pos,
    ) -> NodeId {
        match self.program.library_method(self.ty(arguments[0]), name, span) {
            Some(instance) => self.direct_call(instance, arguments, span, pos),
            None => self.error_node(span),
        }
    }

    fn value_call(&mut self, callee: NodeId, call: Call) -> NodeId {
        let (parameters, result) =
            self.program.types.function_parts(self.ty(callee)).expect("the callee is a function");
        if !self.has_argument_count(parameters.len(), call) {
            return self.abandon(call.arguments.iter().copied(), call.span);
        }
        let mut nodes: Nodes = smallvec::smallvec![callee];
        for (&value, parameter) in call.arguments.iter().zip(parameters) {
            let (ty, is_inout) = self.program.types.split_parameter(parameter);
            nodes.push(self.solved_argument(&Argument { value, ty, is_inout, need: Need::Declared }, &[]));
        }
        let nodes = self.tree.node_lists.add(nodes);
        let node = self.node_at(Kind::CallValue(nodes), result, call.span, call.name.start);
        self.writing(node, Writes::UNKNOWN)
    }

    /// A named function as a value.
    pub(super) fn function_value(&mut self, function: FunctionId, owner: Ty, hint: Ty, span: Span) -> NodeId {
        let (signature, syntax) = (self.program.signature(function), self.program.functions[function].syntax);
        if syntax.attributes.contains(Attributes::VARIADIC) {
            let error = Diagnostic::error(span, format!("`{}` can only be called", self.quote(span)));
            return self.fail(error.note("a function value has a fixed number of parameters"));
        }
        if !self.is_library {
            self.check_foreign_value(function, span);
        }
        let (generic, mut values) =
            (self.program.function_type(&signature), self.program.owner_arguments(function, owner));
        self.program.types.unify(generic, hint, &mut values);
        if hint == Ty::ERROR {
            return self.error_node(span);
        }
        let Some(instance) = self.instance(function, &values, span, span) else { return self.error_node(span) };
        let signature = self.program.instances[instance].signature;
        let ty = self.program.function_type(&signature);
        match self.program.types.function_parts(ty) {
            // Its panics should point here.
            Some((parameters, _)) if syntax.takes_site && !self.routine.is_constant => {
                self.forwarding_closure(&parameters, span, |checker, arguments| {
                    checker.direct_call(instance, arguments.iter().copied(), span, span.start)
                })
            }
            _ => self.node(Kind::Function(instance), ty, span),
        }
    }
}

/// What other languages call the library's `method`.
fn synonyms(method: &str) -> &'static [&'static str] {
    match method {
        "len" => &["length", "size"],
        "push" => &["append", "push_back", "add"],
        "insert" => &["add", "put"],
        "contains" => &["contains_key", "has", "includes", "containsKey"],
        "is_empty" => &["empty", "isEmpty"],
        "copy" => &["clone", "to_vec"],
        "remove" => &["delete", "erase", "discard"],
        "entries" => &["items"],
        "trim" => &["strip"],
        "to_upper" => &["upper", "to_uppercase", "toUpperCase"],
        "to_lower" => &["lower", "to_lowercase", "toLowerCase"],
        "starts_with" => &["startswith", "startsWith"],
        "ends_with" => &["endswith", "endsWith"],
        "parse_i64" => &["parse", "to_int"],
        "bytes" => &["as_bytes"],
        "rev" => &["reversed"],
        "sort" => &["sort_unstable"],
        "flat_map" => &["flatMap"],
        "pow" => &["powi", "powf"],
        _ => &[],
    }
}
