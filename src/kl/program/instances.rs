//! Signatures, and the instances of functions.

use std::rc::Rc;

use super::{Bound, FunctionId, InstanceId, Item, Program, Purpose, Scope};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::kl::pool::Run;
use crate::kl::syntax::ast::{self, Ast, Body, ExprId, PatternKind};
use crate::kl::types::{Shape, Ty, Tys};
use crate::kl::writes::Writes;
use crate::kl::{limits, names};
use crate::source::Span;

#[derive(Clone, Copy)]
pub struct Signature {
    pub parameters: Run<Parameter>,
    pub result: Ty,
    /// The type that its `impl` is for.
    pub owner: Option<Ty>,
    /// The first parameter is `self`.
    pub has_self: bool,
    /// The type parameters of its `impl`, and then its own.
    pub generic_count: usize,
    pub bounds: Run<Bound>,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub ident: ast::Ident,
    pub ty: Ty,
    pub is_inout: bool,
}

impl Parameter {
    /// An `inout` parameter is passed as its address.
    pub fn passed_type(&self) -> Ty {
        if self.is_inout { Ty::I64 } else { self.ty }
    }
}

pub struct Instance {
    pub function: FunctionId,
    /// The type arguments, as a tuple.
    pub arguments: Ty,
    pub signature: Signature,
    pub is_checked: bool,
    /// What its body writes outside its own variables, and the program's functions that it calls, once that is asked.
    pub effects: Option<(Writes, Rc<[InstanceId]>)>,
    pub(super) parent: Option<InstanceId>,
    pub(super) first_use: Span,
    /// How often the type arguments grew along the chain of parents.
    growth: u32,
}

impl Program<'_> {
    /// The scope of a function's signature and body, in terms of its type parameters.
    pub(super) fn function_scope(&mut self, function: FunctionId) -> Scope {
        let super::Function { module, item, purpose, .. } = self.functions[function];
        let ast = Rc::clone(&self.modules[module].ast);
        let mut scope = self.generic_scope(module, ast[self.outer_generics(purpose)].iter().chain(&ast[item.generics]));
        let owner = match purpose {
            Purpose::Method(target, _) => self.resolve_type(&ast, target, &scope),
            Purpose::Requirement(..) => {
                self.types.intern(Shape::Parameter(scope.inner.len() as u32, names::SELF_TYPE), &[])
            }
            Purpose::Nested(_) => {
                let is_hidden = |name: Name| ast[item.generics].iter().any(|generic| generic.ident.name == name);
                scope
                    .inner
                    .extend(self.surroundings[&function].items.iter().filter(|entry| !is_hidden(entry.0)).copied());
                return scope;
            }
            _ => return scope,
        };
        scope.inner.push((names::SELF_TYPE, Item::Type(owner)));
        scope
    }

    /// The type parameters of the `impl` or the interface that a function is in.
    fn outer_generics(&self, purpose: Purpose) -> Run<ast::Generic> {
        match purpose {
            Purpose::Method(_, generics) => generics,
            Purpose::Requirement(interface, _) => self.interfaces[interface].item.generics,
            _ => Run::EMPTY,
        }
    }

    /// A function's scope, with each type parameter standing for its argument.
    pub fn instance_scope(&mut self, instance: InstanceId) -> Scope {
        let mut scope = self.function_scope(self.instances[instance].function);
        let arguments = Tys::from(self.types.arguments(self.instances[instance].arguments));
        for (_, item) in &mut scope.inner {
            if let Item::Type(ty) = item {
                *ty = self.types.substitute(*ty, &arguments);
            }
        }
        scope
    }

    #[inline]
    pub fn signature(&mut self, function: FunctionId) -> Signature {
        match self.functions[function].signature {
            super::Lazy::Done(signature) => signature,
            _ => self.first_signature(function),
        }
    }

    fn first_signature(&mut self, function: FunctionId) -> Signature {
        let resolve = |program: &mut Self| program.resolve_signature(function);
        let ident = self.functions[function].item.ident;
        let broken = Signature {
            parameters: Run::EMPTY,
            result: Ty::ERROR,
            owner: None,
            has_self: false,
            generic_count: 0,
            bounds: Run::EMPTY,
        };
        self.force(ident, |program| &mut program.functions[function].signature, resolve).unwrap_or(broken)
    }

    fn resolve_signature(&mut self, function: FunctionId) -> Signature {
        let super::Function { module, item, syntax, purpose, .. } = self.functions[function];
        let (ast, scope) = (Rc::clone(&self.modules[module].ast), self.function_scope(function));
        let owner = match (purpose, scope.inner.last()) {
            (Purpose::Method(..) | Purpose::Requirement(..), Some(&(_, Item::Type(owner)))) => Some(owner),
            _ => None,
        };
        let mut parameters = smallvec::SmallVec::<[Parameter; 8]>::new();
        for parameter in &ast[syntax.parameters] {
            let ast::Pattern { kind: PatternKind::Name(name), span } = ast[parameter.pattern] else {
                unreachable!("a function's parameters are names")
            };
            let ty = match (parameter.ty, owner) {
                (Some(ty), _) => self.resolve_type(&ast, ty, &scope),
                (None, Some(owner)) if parameters.is_empty() => owner,
                (None, _) => {
                    self.report(Diagnostic::error(
                        span,
                        "`self` can only be the first parameter of a function in an `impl`",
                    ));
                    Ty::ERROR
                }
            };
            parameters.push(Parameter { ident: ast::Ident { name, span }, ty, is_inout: parameter.is_inout });
        }
        let usual_result = if matches!(purpose, Purpose::Script) { Ty::I64 } else { Ty::UNIT };
        let (outer, own) = (&ast[self.outer_generics(purpose)], &ast[item.generics]);
        Signature {
            bounds: self.resolve_bounds(&ast, outer.iter().chain(own), &scope),
            has_self: parameters.first().is_some_and(|first| first.ident.name == names::SELF),
            result: syntax.result.map_or(usual_result, |result| self.resolve_type(&ast, result, &scope)),
            parameters: self.parameters.add(parameters),
            owner,
            generic_count: outer.len() + own.len() + usize::from(matches!(purpose, Purpose::Requirement(..))),
        }
    }

    /// The instance of `function` for these type arguments, which the code at `span` needs. `None` after an error.
    #[inline]
    pub fn instantiate(&mut self, function: FunctionId, arguments: &[Ty], span: Span) -> Option<InstanceId> {
        self.functions[function].sole_instance.or_else(|| self.find_or_add_instance(function, arguments, span))
    }

    /// The one instance of a function that is not generic.
    pub fn plain_instance(&mut self, function: FunctionId) -> Option<InstanceId> {
        let span = self.functions[function].item.ident.span;
        (self.signature(function).generic_count == 0).then(|| self.instantiate(function, &[], span))?
    }

    fn find_or_add_instance(&mut self, function: FunctionId, values: &[Ty], span: Span) -> Option<InstanceId> {
        let arguments = Some(self.types.intern(Shape::Tuple, values)).filter(|&tuple| tuple != Ty::ERROR)?;
        if let Some(&instance) = self.instance_ids.get(&(function, arguments)) {
            return Some(instance);
        }
        let growth = if values.is_empty() { 0 } else { self.growth(function, arguments, span)? };
        let mut signature = self.signature(function);
        if !values.is_empty() {
            let mut parameters = self.parameters[signature.parameters].to_vec();
            parameters.iter_mut().for_each(|parameter| parameter.ty = self.types.substitute(parameter.ty, values));
            if self.is_dispatched(function, values) {
                parameters[0].is_inout = false;
            }
            signature.parameters = self.parameters.add(parameters);
            signature.result = self.types.substitute(signature.result, values);
            signature.owner = signature.owner.map(|owner| self.types.substitute(owner, values));
        }
        let (parent, first_use) = (self.current, span);
        let instance =
            Instance { function, arguments, signature, is_checked: false, effects: None, parent, first_use, growth };
        let instance = self.instances.push(instance);
        if values.is_empty() {
            self.functions[function].sole_instance = Some(instance);
        } else {
            self.instance_ids.insert((function, arguments), instance);
            if !self.types.is_abstract(arguments) {
                self.functions[function].is_instantiated = true;
                self.unchecked.push(instance);
            }
        }
        Some(instance)
    }

    /// Whether this is a method of an interface's value. That is shared, so it is never lent.
    pub fn is_dispatched(&self, function: FunctionId, values: &[Ty]) -> bool {
        matches!(self.functions[function].purpose, Purpose::Requirement(..))
            && values.last().is_some_and(|&owner| matches!(self.types.shape(owner), Shape::Interface(_)))
    }

    /// Whether its type arguments are stand-ins, so that it is never lowered.
    pub fn is_abstract(&self, instance: InstanceId) -> bool {
        self.types.is_abstract(self.instances[instance].arguments)
    }

    /// There are only so many types of each size, so instantiation ends unless the type arguments keep growing.
    fn growth(&mut self, function: FunctionId, arguments: Ty, span: Span) -> Option<u32> {
        let (weight, parent) = (self.types.weight(arguments), self.current.map(|parent| &self.instances[parent]));
        let growth = parent.map_or(0, |parent| parent.growth + u32::from(weight > self.types.weight(parent.arguments)));
        let is_reported = self.endless_functions.contains(&function);
        if growth <= limits::INSTANTIATION_GROWTH && weight <= limits::TYPE_WEIGHT && !is_reported {
            return Some(growth);
        }
        if !is_reported {
            self.endless_functions.push(function);
            let name = self.names.text(self.functions[function].item.ident.name);
            let error = Diagnostic::error(span, format!("`{name}` is instantiated with ever larger types"));
            self.report(error.note(match weight > limits::TYPE_WEIGHT {
                true => format!("type arguments are limited to {} names in all", limits::TYPE_WEIGHT),
                false => {
                    format!("along one chain of instantiations they may grow {} times", limits::INSTANTIATION_GROWTH)
                }
            }));
        }
        None
    }

    /// The instance for `ty` of a method that the compiler calls by itself, if the library has it.
    pub fn library_method(&mut self, ty: Ty, name: Name, span: Span) -> Option<InstanceId> {
        let function = self.find_library_method(ty, name)?;
        let arguments = self.owner_arguments(function, ty);
        self.instantiate(function, &arguments, span)
    }

    pub fn has_library_method(&mut self, ty: Ty, name: Name) -> bool {
        self.find_library_method(ty, name).is_some()
    }

    fn find_library_method(&mut self, ty: Ty, name: Name) -> Option<FunctionId> {
        let Item::Function(function) = self.method(ty, name)? else { return None };
        let super::Function { module, purpose, .. } = self.functions[function];
        (self.is_library(module) && matches!(purpose, Purpose::Method(..))).then_some(function)
    }

    /// The type that a function has as a value.
    pub fn function_type(&mut self, signature: &Signature) -> Ty {
        let parameters = self.parameters[signature.parameters].iter();
        let parameters: Tys = parameters.map(|it| self.types.parameter(it.ty, it.is_inout)).collect();
        self.types.function(parameters, signature.result)
    }

    pub fn function_of(&self, instance: InstanceId) -> &super::Function {
        &self.functions[self.instances[instance].function]
    }

    /// The syntax of a function's body, if it has one.
    pub fn body(&mut self, function: FunctionId) -> Option<(Rc<Ast>, ExprId)> {
        let module = self.functions[function].module;
        match self.functions[function].syntax.body {
            Body::Extern | Body::Required => None,
            Body::Block(body) => Some((Rc::clone(&self.modules[module].ast), body)),
            Body::Skipped(span) => {
                let body = self.functions[function].late_body.take().unwrap_or_else(|| self.parse_body(module, span));
                Some(self.functions[function].late_body.insert(body).clone())
            }
        }
    }
}
