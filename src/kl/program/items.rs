//! Declaring the items of a module, and what is kept of each.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::modules::{Declared, Import};
use super::{AliasId, Bound, DefinitionId, FunctionId, GlobalId, ImportId, InstanceId, InterfaceId};
use super::{Lazy, ModuleId, Program, Signature};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::ir::Attributes;
use crate::kl::constant::Value;
use crate::kl::names;
use crate::kl::pool::Run;
use crate::kl::syntax::ast::{self, Ast, Body, ExprId, Generic, Ident, ItemKind, TypeId};
use crate::kl::types::{Shape, Ty};
use crate::source::Span;

/// What a name at the top level of a module stands for.
#[derive(Clone, Copy)]
pub enum Item {
    Function(FunctionId),
    Definition(DefinitionId),
    Interface(InterfaceId),
    Alias(AliasId),
    /// A built-in type, or what a type parameter stands for.
    Type(Ty),
    Variant(DefinitionId, u32),
    Global(GlobalId),
    Module(ModuleId),
    /// One that is not loaded until it is used, by its path.
    LibraryModule(Name),
    /// Another module's item, which is not looked for until it is used.
    Import(ImportId),
    Error,
}

pub struct Function {
    pub module: ModuleId,
    pub item: ast::Item,
    pub syntax: ast::Function,
    pub purpose: Purpose,
    pub(super) signature: Lazy<Signature>,
    pub(super) late_body: Option<(Rc<Ast>, ExprId)>,
    /// Its instance, if it is not generic and has been used.
    pub(super) sole_instance: Option<InstanceId>,
    /// It is generic, and some code uses it with real types.
    pub is_instantiated: bool,
    /// It has been checked for all its type arguments at once.
    pub is_checked_abstractly: bool,
    /// It has errors whatever its type arguments are, so its instances are not checked.
    pub is_faulty: bool,
}

#[derive(Clone, Copy)]
pub enum Purpose {
    Free,
    /// In an `impl` for this type, with these type parameters.
    Method(TypeId, Run<Generic>),
    /// The method with this number that an interface asks for.
    Requirement(InterfaceId, u32),
    /// In a block of this instance, or of a constant.
    Nested(Option<InstanceId>),
    /// The top-level statements. It gives the exit status.
    Script,
    Test,
}

/// What is in scope around a function in a block.
#[derive(Default)]
pub struct Surroundings {
    /// The constants and functions, which it sees.
    pub items: Vec<(Name, Item)>,
    /// The variables, which it does not.
    pub variables: Vec<(Name, Span)>,
}

/// A struct or an enum.
pub struct Definition {
    pub module: ModuleId,
    pub item: ast::Item,
    pub is_enum: bool,
    /// It is an enum whose variants hold nothing.
    pub is_plain: bool,
    pub members: Run<ast::Member>,
    /// The number of each field or variant.
    pub numbers: FxHashMap<Name, u32>,
    /// The types of the fields of each variant. A struct has one variant.
    pub(super) variants: Lazy<Rc<[Box<[Ty]>]>>,
    pub(super) bounds: Lazy<Run<Bound>>,
}

pub struct Alias {
    pub module: ModuleId,
    pub item: ast::Item,
    pub target: TypeId,
    pub ty: Lazy<Ty>,
}

/// A constant or a static.
pub struct Global {
    pub module: ModuleId,
    pub ident: Ident,
    pub is_constant: bool,
    pub annotation: TypeId,
    /// An `extern static` has none.
    pub initialiser: Option<ExprId>,
    pub ty: Lazy<Ty>,
    pub value: Lazy<Value>,
}

impl Global {
    pub fn is_extern(&self) -> bool {
        !self.is_constant && self.initialiser.is_none()
    }
}

/// The family of types that a method belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Defined(DefinitionId),
    List,
    Integer,
    Primitive(Ty),
}

impl Program<'_> {
    pub(super) fn declare_items(&mut self, module: ModuleId) {
        let ast = Rc::clone(&self.modules[module].ast);
        for &item in &ast.items {
            self.refuse_repeats(ast[item.generics].iter().map(|generic| generic.ident), "type parameter");
            let declared = match item.kind {
                ItemKind::Function(syntax) => Item::Function(self.add_function(module, item, syntax, Purpose::Free)),
                ItemKind::Struct(members) | ItemKind::Enum(members) => {
                    let is_enum = matches!(item.kind, ItemKind::Enum(_));
                    let idents = ast[members].iter().map(|member| member.ident);
                    let numbers = self.refuse_repeats(idents, if is_enum { "variant" } else { "field" });
                    for member in &ast[members] {
                        self.refuse_repeats(ast[member.field_names].iter().copied(), "field");
                    }
                    let is_plain = is_enum && ast[members].iter().all(|variant| variant.types.is_empty());
                    let (variants, bounds) = (Lazy::Pending, Lazy::Pending);
                    let definition = Definition { module, item, is_enum, is_plain, members, numbers, variants, bounds };
                    Item::Definition(self.definitions.push(definition))
                }
                ItemKind::Alias(target) => {
                    Item::Alias(self.aliases.push(Alias { module, item, target, ty: Lazy::Pending }))
                }
                ItemKind::Const(annotation, value) => self.add_global(module, item, annotation, Some(value)),
                ItemKind::Static(annotation, value) => self.add_global(module, item, annotation, value),
                ItemKind::Interface(..) => self.add_interface(module, item),
                ItemKind::Import(path, None) => self.import(module, &ast[path]),
                ItemKind::Import(path, Some(member)) => {
                    let source = self.import(module, &ast[path]);
                    Item::Import(self.imports.push(Import { module, source, member, item: Lazy::Pending }))
                }
                ItemKind::Test(body) => {
                    self.add_block_as_function(module, item, body, Purpose::Test);
                    continue;
                }
                ItemKind::Impl(..) => continue,
                ItemKind::Error => Item::Error,
            };
            self.declare(module, item, declared);
        }
        if let Some(script) = ast.script {
            self.declare_script(module, script);
        }
    }

    fn declare(&mut self, module: ModuleId, item: ast::Item, meaning: Item) {
        let declared = Declared { item: meaning, is_public: item.is_public, span: item.ident.span };
        let earlier = self.modules[module].scope.entry(item.ident.name).or_insert(declared);
        match (earlier.item, meaning) {
            _ if earlier.span == declared.span => {}
            (Item::Error, _) => *earlier = declared,
            (_, Item::Error) => {}
            _ => {
                let span = earlier.span;
                self.report_repeat(item.ident, span, "item");
            }
        }
    }

    fn report_repeat(&mut self, ident: Ident, earlier: Span, what: &str) {
        let name = self.names.text(ident.name);
        let error =
            Diagnostic::error(ident.span, format!("there is already {} called `{name}`", super::describe::a(what)));
        self.report(error.related(earlier, "the first one"));
    }

    /// Reports each name that was given before, and numbers them all.
    pub fn refuse_repeats(&mut self, idents: impl Iterator<Item = Ident> + Clone, what: &str) -> FxHashMap<Name, u32> {
        let mut numbers = FxHashMap::default();
        for (ident, number) in idents.clone().zip(0..) {
            let first = *numbers.entry(ident.name).or_insert(number);
            if let Some(earlier) = (first != number).then(|| idents.clone().nth(first as usize)).flatten() {
                self.report_repeat(ident, earlier.span, what);
            }
        }
        numbers
    }

    pub(super) fn add_function(
        &mut self,
        module: ModuleId,
        item: ast::Item,
        syntax: ast::Function,
        purpose: Purpose,
    ) -> FunctionId {
        self.functions.push(Function {
            module,
            item,
            syntax,
            purpose,
            signature: Lazy::Pending,
            late_body: None,
            sole_instance: None,
            is_instantiated: false,
            is_checked_abstractly: false,
            is_faulty: false,
        })
    }

    /// The function that `item` declares in a block of the current instance, however often that is checked.
    pub fn nested_function(&mut self, module: ModuleId, item: ast::Item) -> Item {
        let ItemKind::Function(syntax) = item.kind else { return Item::Error };
        if let Some(&function) = self.nested_functions.get(&(self.current, item.span)) {
            return Item::Function(function);
        }
        let function = self.add_function(module, item, syntax, Purpose::Nested(self.current));
        self.nested_functions.insert((self.current, item.span), function);
        Item::Function(function)
    }

    fn add_block_as_function(&mut self, module: ModuleId, item: ast::Item, body: ExprId, purpose: Purpose) {
        let syntax = ast::Function {
            parameters: Run::EMPTY,
            result: None,
            body: Body::Block(body),
            is_foreign: false,
            attributes: Attributes::empty(),
            takes_site: false,
        };
        self.add_function(module, item, syntax, purpose);
    }

    fn add_global(
        &mut self,
        module: ModuleId,
        item: ast::Item,
        annotation: TypeId,
        initialiser: Option<ExprId>,
    ) -> Item {
        let (ident, is_constant) = (item.ident, matches!(item.kind, ItemKind::Const(..)));
        let (ty, value) = (Lazy::Pending, Lazy::Pending);
        Item::Global(self.globals.push(Global { module, ident, is_constant, annotation, initialiser, ty, value }))
    }

    fn declare_script(&mut self, module: ModuleId, body: ExprId) {
        let ast = &self.modules[module].ast;
        let span = ast[body].span;
        let ast::ExprKind::Block(statements, value) = ast[body].kind else { unreachable!("a script is a block") };
        let mut statements = ast[statements].iter().chain(&value).map(|&statement| ast[statement]);
        let first = statements.find(|statement| statement.span.start == span.start).unwrap_or(ast[body]);
        let help = match first.kind {
            ast::ExprKind::Let { .. } => "for a value that functions share, write `const` or `static`",
            _ => "move it into a function",
        };
        let main = self.modules[module].scope.get(&names::MAIN).filter(|main| matches!(main.item, Item::Function(_)));
        let error = match main {
            _ if module != Program::ROOT => {
                Diagnostic::error(first.span, "an imported file cannot have top-level statements")
            }
            Some(main) => {
                Diagnostic::error(first.span, "a program has either `fn main` or top-level statements, not both")
                    .related(main.span, "`main` is here")
            }
            None => {
                let ident = Ident { name: names::MAIN, span: first.span };
                let item = ast::Item { kind: ItemKind::Error, ident, generics: Run::EMPTY, is_public: false, span };
                return self.add_block_as_function(module, item, body, Purpose::Script);
            }
        };
        self.report(error.help(help));
    }

    pub(super) fn declare_methods(&mut self, module: ModuleId) {
        let ast = Rc::clone(&self.modules[module].ast);
        for item in &ast.items {
            let ItemKind::Impl(target, methods) = item.kind else { continue };
            let Some((owner, ty)) = self.impl_owner(module, target, item.generics) else {
                // Its methods are missed, which is no further error.
                self.has_lost_methods = true;
                continue;
            };
            for &method in &ast[methods] {
                let ItemKind::Function(syntax) = method.kind else {
                    self.methods.entry((owner, method.ident.name)).or_default();
                    continue;
                };
                let generics = ast[item.generics].iter().chain(&ast[method.generics]);
                self.refuse_repeats(generics.map(|generic| generic.ident), "type parameter");
                let function = self.add_function(module, method, syntax, Purpose::Method(target, item.generics));
                self.declare_method(owner, ty, function);
            }
        }
    }

    fn declare_method(&mut self, owner: Owner, ty: Ty, function: FunctionId) {
        let ident = self.functions[function].item.ident;
        let namesakes = self.methods.entry((owner, ident.name)).or_default().clone();
        let unknowns = |program: &mut Self, ty: Ty, function: FunctionId| {
            let count = program.signature(function).generic_count;
            program.types.substitute(ty, &vec![Ty::UNKNOWN; count])
        };
        for earlier in namesakes {
            let earlier_ty = self.signature(earlier).owner.unwrap_or(Ty::ERROR);
            let (a, b) = (unknowns(self, ty, function), unknowns(self, earlier_ty, earlier));
            if self.types.merge(a, b).is_some() {
                return self.report_repeat(ident, self.functions[earlier].item.ident.span, "method");
            }
        }
        self.methods.entry((owner, ident.name)).or_default().push(function);
    }

    fn impl_owner(&mut self, module: ModuleId, target: TypeId, generics: Run<Generic>) -> Option<(Owner, Ty)> {
        let ast = Rc::clone(&self.modules[module].ast);
        let scope = self.generic_scope(module, &ast[generics]);
        let ty = self.resolve_type(&ast, target, &scope);
        let is_users = |definition: DefinitionId| !self.modules[self.definitions[definition].module].file.is_library;
        if ty == Ty::ERROR {
            None
        } else if self.modules[module].file.is_library || self.types.definition(ty).is_some_and(is_users) {
            Some((self.owner(ty).unwrap_or(Owner::Integer), ty))
        } else {
            let error = Diagnostic::error(ast[target].span, format!("`{}` cannot be given methods", self.describe(ty)));
            self.report(
                error.help("an `impl` is for a struct or an enum of the program's own; write a function instead"),
            );
            None
        }
    }

    fn owner(&self, ty: Ty) -> Option<Owner> {
        match self.types.shape(ty) {
            Shape::Defined(definition) => Some(Owner::Defined(definition)),
            Shape::List => Some(Owner::List),
            _ if ty.is_integer() => Some(Owner::Integer),
            _ => matches!(ty, Ty::STR | Ty::F32 | Ty::F64).then_some(Owner::Primitive(ty)),
        }
    }

    /// The owner of the methods of `ty`, once the module that has them is loaded.
    fn loaded_owner(&mut self, ty: Ty) -> Option<Owner> {
        let owner = self.owner(ty)?;
        if !matches!(owner, Owner::Defined(_)) && !self.loaded_owners.contains(&owner) {
            self.loaded_owners.push(owner);
            self.library_module(match owner {
                Owner::List => "list",
                Owner::Integer => "int",
                Owner::Primitive(Ty::STR) => "str",
                _ => "float",
            });
        }
        Some(owner)
    }

    /// The function `name` in an `impl` for `ty` or in its interface. It is `Error` if that may be one that could not
    /// be read.
    pub fn method(&mut self, ty: Ty, name: Name) -> Option<Item> {
        let Some(owner) = self.loaded_owner(ty) else { return self.requirement_named(ty, name).map(Item::Function) };
        let Some(candidates) = self.methods.get(&(owner, name)).cloned() else {
            let is_lost = |module: &super::Module| module.ast.is_incomplete || module.ast.lacks_methods;
            let may_be_lost = matches!(owner, Owner::Defined(_)) && self.error_count > 0;
            return (may_be_lost && (self.has_lost_methods || self.modules.iter().any(is_lost))).then_some(Item::Error);
        };
        if candidates.is_empty() {
            return Some(Item::Error);
        }
        let fits = |&function: &FunctionId| {
            let signature = self.signature(function);
            let mut values: SmallVec<[Ty; 4]> = smallvec::smallvec![Ty::UNKNOWN; signature.generic_count];
            signature.owner.is_some_and(|owner| self.types.unify(owner, ty, &mut values))
        };
        candidates.into_iter().find(fits).map(Item::Function)
    }

    /// The methods of `ty` that code in `from` may call.
    pub fn method_names(&mut self, ty: Ty, from: ModuleId) -> Vec<Name> {
        let owner = self.loaded_owner(ty);
        let mut names: Vec<Name> = self.methods.keys().filter(|key| Some(key.0) == owner).map(|key| key.1).collect();
        for interface in self.interfaces_of(ty) {
            names.extend(self.requirements(interface).iter().map(|&function| self.functions[function].item.ident.name));
        }
        names.retain(
            |&name| matches!(self.method(ty, name), Some(Item::Function(function)) if self.may_call(function, from)),
        );
        names
    }

    pub fn may_call(&self, id: FunctionId, from: ModuleId) -> bool {
        let function = &self.functions[id];
        let is_generic = |instance: InstanceId| self.instances[instance].arguments != Ty::UNIT;
        function.item.is_public
            || self.is_inside(from, function.module)
            || self.granted.contains(&id) && self.current.is_some_and(is_generic)
    }

    pub fn is_library(&self, module: ModuleId) -> bool {
        self.modules[module].file.is_library
    }

    /// Whether `ty` is the library's type called `name`.
    pub fn is_library_type(&self, ty: Ty, name: Name) -> bool {
        let definition = self.types.definition(ty).map(|definition| &self.definitions[definition]);
        definition.is_some_and(|definition| definition.item.ident.name == name && self.is_library(definition.module))
    }

    /// The fields of a struct or the variants of an enum.
    pub fn members(&self, definition: DefinitionId) -> &[ast::Member] {
        let definition = &self.definitions[definition];
        &self.modules[definition.module].ast[definition.members]
    }

    /// The names of the fields of a struct or of one variant, if they have names.
    pub fn field_names(&self, ty: Ty, variant: u32) -> Option<Vec<Name>> {
        let definition = self.types.definition(ty)?;
        let members = self.members(definition);
        if !self.is_enum(ty) {
            return Some(members.iter().map(|member| member.ident.name).collect());
        }
        let names = &self.modules[self.definitions[definition].module].ast[members[variant as usize].field_names];
        (!names.is_empty()).then(|| names.iter().map(|ident| ident.name).collect())
    }

    pub fn is_enum(&self, ty: Ty) -> bool {
        self.types.definition(ty).is_some_and(|definition| self.definitions[definition].is_enum)
    }

    /// Whether `ty` is an enum whose variants hold nothing.
    pub fn is_plain_enum(&self, ty: Ty) -> bool {
        self.types.definition(ty).is_some_and(|definition| self.definitions[definition].is_plain)
    }
}
