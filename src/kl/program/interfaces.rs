//! Interfaces, and whether a type has one. Nothing declares that it does: it only has to have the methods.
//!
//! Each method that an interface asks for is a function without a body, its *requirement*. That is generic in the
//! interface's type parameters and, last, in `Self`.

use std::rc::Rc;

use super::{BoundedId, DefinitionId, FunctionId, InterfaceId, Item, ModuleId, Program, Purpose, Scope, Signature};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::kl::limits;
use crate::kl::pool::Run;
use crate::kl::syntax::ast::{self, Ast, Generic, ItemKind, TypeId, TypeKind};
use crate::kl::types::{Shape, Ty, Tys};
use crate::source::Span;

pub struct Interface {
    pub module: ModuleId,
    pub item: ast::Item,
    pub requirements: Rc<[FunctionId]>,
    /// Where it needs to know which type has it, so that it can be a bound but not a type.
    needs_self_type: Option<Span>,
}

/// The argument for the type parameter with this number must have this interface.
#[derive(Clone, Copy)]
pub struct Bound {
    pub parameter: usize,
    pub interface: Ty,
    pub span: Span,
}

/// What a [`Shape::Bounded`] stands for.
pub struct Bounded {
    pub name: Name,
    pub interfaces: Tys,
}

/// What stands for a type parameter without bounds, where its function is checked for all arguments at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StandIns {
    /// [`Ty::WILD`], so that there are no false errors.
    Wild,
    /// A type that has the parameter's name and can do nothing. An editor shows the types, and ignores the errors.
    Named,
}

/// A function and its type arguments.
pub type Method = (FunctionId, Tys);

/// Why a type does not meet one requirement.
enum Lack {
    Missing,
    Private(FunctionId),
    Differs(Method),
    /// The method is there only for type arguments that meet its own bounds.
    Unmet(FunctionId),
}

impl Program<'_> {
    pub(super) fn add_interface(&mut self, module: ModuleId, item: ast::Item) -> Item {
        let ItemKind::Interface(methods, needs_self_type) = item.kind else { unreachable!("it is an interface") };
        let (ast, interface) = (Rc::clone(&self.modules[module].ast), self.interfaces.next_idx());
        self.refuse_repeats(ast[methods].iter().map(|method| method.ident), "method");
        let mut requirements = Vec::new();
        for (number, &method) in (0..).zip(&ast[methods]) {
            let ItemKind::Function(syntax) = method.kind else { unreachable!("an interface holds only functions") };
            requirements.push(self.add_function(module, method, syntax, Purpose::Requirement(interface, number)));
        }
        self.interfaces.push(Interface { module, item, requirements: requirements.into(), needs_self_type });
        Item::Interface(interface)
    }

    /// The type of the values that have `interface`, unless it can only be a bound.
    pub(super) fn interface_type(&mut self, interface: InterfaceId, arguments: &[Ty], span: Span) -> Ty {
        let Interface { item, needs_self_type, .. } = self.interfaces[interface];
        let Some(culprit) = needs_self_type else { return self.types.intern(Shape::Interface(interface), arguments) };
        let name = self.names.text(item.ident.name);
        let error = Diagnostic::error(span, format!("`{name}` can be a bound, but not a type"))
            .related(culprit, "this depends on which type it is")
            .help(format!("use a type parameter: `<T: {name}>`"));
        self.report(error);
        Ty::ERROR
    }

    /// The bounds of `generics`, which `scope` numbers in order.
    pub(super) fn resolve_bounds<'g>(
        &mut self,
        ast: &Ast,
        generics: impl IntoIterator<Item = &'g Generic>,
        scope: &Scope,
    ) -> Run<Bound> {
        let mut bounds = Vec::new();
        for (parameter, generic) in generics.into_iter().enumerate() {
            for &bound in &ast[generic.bounds] {
                let interface = self.resolve_bound(ast, bound, scope);
                bounds.push(Bound { parameter, interface, span: ast[bound].span });
            }
        }
        self.bounds.add(bounds)
    }

    fn resolve_bound(&mut self, ast: &Ast, bound: TypeId, scope: &Scope) -> Ty {
        if let TypeKind::Named(path, arguments) = ast[bound].kind {
            let name = self.names.text(ast[path][0].name);
            if let Some(help) = needless_bound(name)
                && self.lookup_in_scope(scope, ast[path][0].name).is_none()
            {
                let message = format!("cannot find the interface `{}`", self.names.text(ast[path][0].name));
                self.report(Diagnostic::error(ast[path][0].span, message).help(help));
                return Ty::ERROR;
            }
            if let Item::Interface(interface) = self.type_item(&ast[path], scope)
                && self.interfaces[interface].item.generics.len() == arguments.len()
            {
                let arguments = self.resolve_types(ast, arguments, scope);
                return self.types.intern(Shape::Interface(interface), &arguments);
            }
        }
        let ty = self.resolve_type(ast, bound, scope);
        if ty == Ty::ERROR || matches!(self.types.shape(ty), Shape::Interface(_)) {
            return ty;
        }
        let error = Diagnostic::error(ast[bound].span, format!("`{}` is not an interface", self.describe(ty)));
        self.report(error.help("for a value of just this type, write it in place of the type parameter"));
        Ty::ERROR
    }

    /// The bounds of a struct's or an enum's type parameters.
    pub fn definition_bounds(&mut self, definition: DefinitionId) -> Run<Bound> {
        let super::Definition { module, item, .. } = self.definitions[definition];
        let resolve = |program: &mut Self| {
            let ast = Rc::clone(&program.modules[module].ast);
            let scope = program.generic_scope(module, &ast[item.generics]);
            program.resolve_bounds(&ast, &ast[item.generics], &scope)
        };
        self.force(item.ident, |program| &mut program.definitions[definition].bounds, resolve).unwrap_or(Run::EMPTY)
    }

    /// Type arguments that stand for all those that a generic function may be given.
    pub fn stand_ins(&mut self, function: FunctionId, kind: StandIns) -> Tys {
        let (signature, scope) = (self.signature(function), self.function_scope(function));
        let bounds = self.bounds[signature.bounds].to_vec();
        let mut values: Tys = smallvec::smallvec![Ty::WILD; signature.generic_count];
        for (parameter, value) in values.iter_mut().enumerate() {
            if kind == StandIns::Named || bounds.iter().any(|bound| bound.parameter == parameter) {
                let bounded = self.bounded.push(Bounded { name: scope.inner[parameter].0, interfaces: Tys::new() });
                *value = self.types.intern(Shape::Bounded(bounded), &[]);
            }
        }
        for bound in &bounds {
            let interface = self.types.substitute(bound.interface, &values);
            match self.types.shape(values[bound.parameter]) {
                Shape::Bounded(bounded) if interface != Ty::ERROR => self.bounded[bounded].interfaces.push(interface),
                _ => values[bound.parameter] = Ty::WILD,
            }
        }
        values
    }

    /// What a type is known to have without any `impl`: its bounds if it is a stand-in, or itself if it is an interface.
    pub fn interfaces_of(&self, ty: Ty) -> Tys {
        match self.types.shape(ty) {
            Shape::Interface(_) => smallvec::smallvec![ty],
            Shape::Bounded(bounded) => self.bounded[bounded].interfaces.clone(),
            _ => Tys::new(),
        }
    }

    pub fn requirements(&self, interface: Ty) -> Rc<[FunctionId]> {
        match self.types.shape(interface) {
            Shape::Interface(interface) => Rc::clone(&self.interfaces[interface].requirements),
            _ => Rc::new([]),
        }
    }

    pub(super) fn requirement_named(&self, ty: Ty, name: Name) -> Option<FunctionId> {
        for interface in self.interfaces_of(ty) {
            for &requirement in self.requirements(interface).iter() {
                if self.functions[requirement].item.ident.name == name {
                    return Some(requirement);
                }
            }
        }
        None
    }

    pub(super) fn bounded_name(&self, bounded: BoundedId) -> Name {
        self.bounded[bounded].name
    }

    /// The type arguments of a function, as far as the type that it was reached through tells them.
    pub fn owner_arguments(&mut self, function: FunctionId, owner: Ty) -> Tys {
        if let Purpose::Requirement(wanted, _) = self.functions[function].purpose {
            for interface in self.interfaces_of(owner) {
                if self.types.shape(interface) == Shape::Interface(wanted) {
                    return self.requirement_arguments(interface, owner);
                }
            }
        }
        let signature = self.signature(function);
        let mut values: Tys = smallvec::smallvec![Ty::UNKNOWN; signature.generic_count];
        if let Some(pattern) = signature.owner.filter(|_| !values.is_empty()) {
            self.types.unify(pattern, owner, &mut values);
        }
        values
    }

    fn requirement_arguments(&self, interface: Ty, self_type: Ty) -> Tys {
        self.types.arguments(interface).iter().copied().chain([self_type]).collect()
    }

    /// The type of a function without its receiver, in terms of `values` or else of its own type parameters.
    fn type_without_self(&mut self, function: FunctionId, values: Option<&[Ty]>) -> Ty {
        let signature = self.signature(function);
        let parameters = &self.parameters[signature.parameters][usize::from(signature.has_self)..];
        let parameters: Tys = parameters.iter().map(|it| self.types.parameter(it.ty, it.is_inout)).collect();
        let ty = self.types.function(parameters, signature.result);
        values.map_or(ty, |values| self.types.substitute(ty, values))
    }

    pub fn lends_self(&self, signature: &Signature) -> bool {
        signature.has_self && self.parameters[signature.parameters][0].is_inout
    }

    /// The method of `ty` that meets one requirement. Code in `from`, if that is given, must be able to call it.
    fn method_for(
        &mut self,
        ty: Ty,
        interface: Ty,
        requirement: FunctionId,
        from: Option<ModuleId>,
    ) -> Result<Method, Lack> {
        let (owner, name) = (self.types.referent(ty), self.functions[requirement].item.ident.name);
        let wanted_values = self.requirement_arguments(interface, ty);
        let function = match self.method(owner, name) {
            Some(Item::Function(function)) => function,
            // What may have been lost to an error is no further one.
            Some(_) => return Ok((requirement, wanted_values)),
            None => return Err(Lack::Missing),
        };
        if from.is_some_and(|from| !self.may_call(function, from)) {
            let is_hidden = self.is_library(self.functions[function].module);
            return Err(if is_hidden { Lack::Missing } else { Lack::Private(function) });
        }
        let (wanted, found) = (self.signature(requirement), self.signature(function));
        let mut values = self.owner_arguments(function, owner);
        let wanted_type = self.type_without_self(requirement, Some(&wanted_values));
        let found_type = self.type_without_self(function, None);
        if wanted_type == Ty::ERROR || found_type == Ty::ERROR {
            return Ok((requirement, wanted_values));
        }
        // An interface's value is shared, so its methods never need it `inout`.
        let lends_self = self.lends_self(&found) && !matches!(self.types.shape(owner), Shape::Interface(_));
        let mut solved = values.clone();
        if wanted.has_self != found.has_self
            || lends_self && !self.lends_self(&wanted)
            || !self.types.unify(found_type, wanted_type, &mut solved)
            || !solved.iter().all(|&value| self.types.is_complete(value))
        {
            return Err(Lack::Differs((function, values)));
        }
        values = solved;
        if !self.meets_bounds(found.bounds, &values) {
            return Err(Lack::Unmet(function));
        }
        if let Some(notes) = &mut self.notes {
            notes.implementations.insert((requirement, function));
        }
        Ok((function, values))
    }

    pub(super) fn meets_bounds(&mut self, bounds: Run<Bound>, values: &[Ty]) -> bool {
        // A method may be there only if its own type has it, and so on without end.
        if self.definition_depth >= limits::DEFINITION_DEPTH {
            return false;
        }
        self.definition_depth += 1;
        let are_met = self.bounds[bounds].to_vec().iter().all(|bound| {
            let interface = self.types.substitute(bound.interface, values);
            self.methods_for(values[bound.parameter], interface, None).is_some()
        });
        self.definition_depth -= 1;
        are_met
    }

    /// The methods that give `ty` this interface, in the interface's order, if it has them all.
    pub fn methods_for(&mut self, ty: Ty, interface: Ty, from: Option<ModuleId>) -> Option<Vec<Method>> {
        let mut methods = Vec::new();
        if !matches!(self.types.referent(ty), Ty::WILD | Ty::ERROR | Ty::NEVER) {
            for &requirement in self.requirements(interface).iter() {
                methods.push(self.method_for(ty, interface, requirement, from).ok()?);
            }
        }
        Some(methods)
    }

    /// Says whether `values` meet `bounds`, and reports at `span`, which is in `from`, if not.
    pub fn require_bounds(&mut self, bounds: Run<Bound>, values: &[Ty], span: Span, from: ModuleId) -> bool {
        for index in 0..bounds.len() {
            let bound = self.bounds[bounds][index];
            let (ty, interface) = (values[bound.parameter], self.types.substitute(bound.interface, values));
            if self.methods_for(ty, interface, Some(from)).is_none() {
                let mut error = self.lacking(ty, interface, span, from);
                if !self.is_in_library(bound.span) {
                    error = error.related(bound.span, "this bound asks for it");
                }
                self.report(error);
                return false;
            }
            self.grant(ty, interface);
        }
        true
    }

    /// Lets generic code call the methods that give `ty` this interface, and those that these need in turn.
    pub fn grant(&mut self, ty: Ty, interface: Ty) {
        for (function, values) in self.methods_for(ty, interface, None).unwrap_or_default() {
            self.granted.insert(function);
            let bounds = self.signature(function).bounds;
            self.grant_bounds(bounds, &values);
        }
    }

    pub(super) fn grant_bounds(&mut self, bounds: Run<Bound>, values: &[Ty]) {
        for index in 0..bounds.len() {
            let bound = self.bounds[bounds][index];
            let interface = self.types.substitute(bound.interface, values);
            self.grant(values[bound.parameter], interface);
        }
    }

    /// Learns `values` for the type parameters in `interface` from the methods that `ty` has.
    pub fn learn_from_methods(&mut self, interface: Ty, ty: Ty, values: &mut [Ty]) {
        let (owner, wanted_values) = (self.types.referent(ty), self.requirement_arguments(interface, ty));
        for &requirement in self.requirements(interface).iter() {
            if let Some(Item::Function(function)) = self.method(owner, self.functions[requirement].item.ident.name) {
                let found_values = self.owner_arguments(function, owner);
                let found = self.type_without_self(function, Some(&found_values));
                let wanted = self.type_without_self(requirement, Some(&wanted_values));
                self.types.unify(wanted, found, values);
            }
        }
    }

    /// The error for a type that does not have `interface`, with all that is missing or differs.
    #[cold]
    pub fn lacking(&mut self, ty: Ty, interface: Ty, span: Span, from: ModuleId) -> Diagnostic {
        let message = format!("`{}` does not have the interface `{}`", self.describe(ty), self.describe(interface));
        let (mut error, values) = (Diagnostic::error(span, message), self.requirement_arguments(interface, ty));
        for &requirement in self.requirements(interface).iter() {
            let Err(lack) = self.method_for(ty, interface, requirement, Some(from)) else { continue };
            let wanted = self.declaration(requirement, &values);
            let (function, note) = match lack {
                Lack::Missing => (None, format!("it lacks `{wanted}`")),
                Lack::Private(function) => (Some(function), format!("its `{wanted}` is not `pub`")),
                Lack::Unmet(function) => (Some(function), format!("it has `{wanted}` only for other type arguments")),
                Lack::Differs((function, values)) => {
                    let found = self.declaration(function, &values);
                    (Some(function), format!("it has `{found}`, but needs `{wanted}`"))
                }
            };
            error = error.note(note);
            if let Some(function) = function.map(|function| &self.functions[function])
                && !self.is_library(function.module)
            {
                error = error.related(function.item.ident.span, "declared here");
            }
        }
        if let Shape::Bounded(bounded) = self.types.shape(ty) {
            let name = self.names.text(self.bounded_name(bounded));
            error = error.help(format!("add `+ {}` to the bounds of `{name}`", self.describe(interface)));
        }
        error
    }
}

/// The advice for a bound that Rust or Go would need.
fn needless_bound(name: &str) -> Option<&'static str> {
    let is_built_in = matches!(
        name,
        "Clone" | "Copy" | "Debug" | "Display" | "PartialEq" | "Eq" | "PartialOrd" | "Ord" | "Hash" | "Add" | "Sized"
    );
    (is_built_in || matches!(name, "any" | "comparable"))
        .then_some("remove the bound: without one, each use is checked with its own types")
}
