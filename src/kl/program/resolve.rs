//! From types as written to types, and the types and values of items.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{AliasId, Context, DefinitionId, GlobalId, Item, ModuleId, Program, STD_MODULES, counted};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::kl::check;
use crate::kl::constant::Value;
use crate::kl::pool::Run;
use crate::kl::syntax::ast::{Ast, ExprId, ExprKind, Generic, Ident, TypeId, TypeKind};
use crate::kl::types::{Shape, Ty, Tys};
use crate::source::Span;

/// What a type may name.
#[derive(Clone)]
pub struct Scope {
    pub module: ModuleId,
    /// Type parameters, `Self`, and constants declared in a function; the innermost last.
    pub inner: SmallVec<[(Name, Item); 4]>,
}

impl Scope {
    pub fn of(module: ModuleId) -> Scope {
        Scope { module, inner: SmallVec::new() }
    }
}

impl Program<'_> {
    /// The scope in which `generics` stand for type parameters, numbered in order.
    pub(super) fn generic_scope<'i>(
        &mut self,
        module: ModuleId,
        generics: impl IntoIterator<Item = &'i Generic>,
    ) -> Scope {
        let parameter = |(&Generic { ident, .. }, number): (&Generic, u32)| {
            (ident.name, Item::Type(self.types.intern(Shape::Parameter(number, ident.name), &[])))
        };
        Scope { module, inner: generics.into_iter().zip(0..).map(parameter).collect() }
    }

    #[inline]
    pub fn lookup_in_scope(&mut self, scope: &Scope, name: Name) -> Option<Item> {
        let inner = scope.inner.iter().rfind(|entry| entry.0 == name);
        inner.map(|entry| entry.1).or_else(|| self.lookup(scope.module, name))
    }

    pub fn resolve_type(&mut self, ast: &Ast, id: TypeId, scope: &Scope) -> Ty {
        let mut wrap = |shape: Shape, inner: TypeId| {
            let inner = self.resolve_type(ast, inner, scope);
            self.types.intern(shape, &[inner])
        };
        match ast[id].kind {
            TypeKind::List(element) => wrap(Shape::List, element),
            TypeKind::Reference(target) => wrap(Shape::Reference, target),
            TypeKind::Pointer(target) => wrap(Shape::Pointer, target),
            TypeKind::Inout(parameter) => wrap(Shape::Inout, parameter),
            TypeKind::Array(length, element) => {
                let (length, element) = (self.array_length(ast, length, scope), self.resolve_type(ast, element, scope));
                length.map_or(Ty::ERROR, |length| self.types.intern(Shape::Array(length), &[element]))
            }
            TypeKind::Tuple(fields) => {
                let fields = self.resolve_types(ast, fields, scope);
                self.types.intern(Shape::Tuple, &fields)
            }
            TypeKind::Function(parameters, result) => {
                let parameters = self.resolve_types(ast, parameters, scope);
                let result = result.map_or(Ty::UNIT, |result| self.resolve_type(ast, result, scope));
                self.types.function(parameters, result)
            }
            TypeKind::Named(path, arguments) => {
                let item = self.type_item(&ast[path], scope);
                let arguments = self.resolve_types(ast, arguments, scope);
                self.apply(item, &arguments, ast[path][path.len() - 1], ast[id].span)
            }
            TypeKind::Never => Ty::NEVER,
            TypeKind::Error => Ty::ERROR,
        }
    }

    pub(super) fn resolve_types(&mut self, ast: &Ast, types: Run<TypeId>, scope: &Scope) -> Tys {
        ast[types].iter().map(|&ty| self.resolve_type(ast, ty, scope)).collect()
    }

    pub(super) fn type_item(&mut self, path: &[Ident], scope: &Scope) -> Item {
        let first = self.lookup_in_scope(scope, path[0].name);
        match first {
            Some(item) => self.mention_item(path[0], item),
            None if self.is_at_cursor(path[0]) => self.note_context(Context::Type(scope.clone())),
            None => {}
        }
        let error = match (first, path.get(1)) {
            (Some(Item::Module(module)), Some(&member)) => return self.lookup_in(module, member, scope.module),
            (Some(item @ Item::Error), _) | (Some(item), None) => return item,
            (Some(_), Some(_)) => {
                Diagnostic::error(path[0].span, format!("`{}` is not a module", self.names.text(path[0].name)))
            }
            (None, _) if self.modules[scope.module].ast.may_have_lost(path[0].name) => return Item::Error,
            (None, member) => self.undefined_type(path[0], member.is_some(), scope),
        };
        self.report(error);
        Item::Error
    }

    #[cold]
    fn undefined_type(&self, ident: Ident, is_qualifier: bool, scope: &Scope) -> Diagnostic {
        let name = self.names.text(ident.name);
        let error = Diagnostic::error(
            ident.span,
            format!("cannot find the {} `{name}`", if is_qualifier { "module" } else { "type" }),
        );
        if !self.gives_advice() {
            return error;
        }
        if is_qualifier && STD_MODULES.contains(&name) {
            return self.advise_import(error, name, scope.module);
        }
        if !is_qualifier && let Some(help) = foreign_type(name) {
            return with_advice(error, help);
        }
        match self.qualified_elsewhere(ident.name, scope.module) {
            Some(path) => error.write(path),
            None if name.len() == 1 && !is_qualifier => {
                error.help(format!("a type parameter is declared after `fn name`, `struct Name` or `impl`: `<{name}>`"))
            }
            None => {
                let inner = scope.inner.iter().map(|entry| self.names.text(entry.0));
                error.suggest(name, self.names_in_scope(scope.module).chain(inner))
            }
        }
    }

    /// If a module that `from` imports has `name`, the path to it.
    pub fn qualified_elsewhere(&self, name: Name, from: ModuleId) -> Option<String> {
        let has_it =
            |item: Item| matches!(item, Item::Module(module) if self.modules[module].scope.contains_key(&name));
        let qualifiers = self.modules[from].scope.iter().filter(|entry| has_it(entry.1.item));
        let qualifier = qualifiers.map(|entry| self.names.text(*entry.0)).min()?;
        Some(format!("{qualifier}.{}", self.names.text(name)))
    }

    /// The number of type arguments that `item` takes, if it is a type.
    pub fn arity(&self, item: Item) -> Option<usize> {
        match item {
            Item::Type(_) => Some(0),
            Item::Definition(definition) => Some(self.definitions[definition].item.generics.len()),
            Item::Interface(interface) => Some(self.interfaces[interface].item.generics.len()),
            Item::Alias(alias) => Some(self.aliases[alias].item.generics.len()),
            _ => None,
        }
    }

    /// The type that `item`, which is called `ident`, makes of `arguments`.
    pub fn apply(&mut self, item: Item, arguments: &[Ty], ident: Ident, span: Span) -> Ty {
        let name = self.names.text(ident.name);
        let error = match (item, self.arity(item)) {
            (Item::Error, _) => return Ty::ERROR,
            (_, None) => Diagnostic::error(ident.span, format!("`{name}` is not a type")),
            (_, Some(arity)) if arity != arguments.len() => {
                let wanted = counted(arity, "type argument");
                let error = Diagnostic::error(span, format!("`{name}` takes {wanted}, not {}", arguments.len()));
                let example = format!("for example, `{name}<{}>`", vec!["i64"; arity].join(", "));
                if arity > 0 { error.help(example) } else { error }
            }
            (Item::Type(ty), _) => return ty,
            (Item::Definition(definition), _) => return self.types.intern(Shape::Defined(definition), arguments),
            (Item::Interface(interface), _) => return self.interface_type(interface, arguments, span),
            (Item::Alias(alias), _) => {
                let target = self.alias_target(alias);
                return self.types.substitute(target, arguments);
            }
            _ => unreachable!("only types have an arity"),
        };
        self.report(error);
        Ty::ERROR
    }

    pub fn alias_target(&mut self, alias: AliasId) -> Ty {
        let super::items::Alias { module, item, target, .. } = self.aliases[alias];
        let resolve = |program: &mut Self| {
            let ast = Rc::clone(&program.modules[module].ast);
            let scope = program.generic_scope(module, &ast[item.generics]);
            program.resolve_type(&ast, target, &scope)
        };
        self.force(item.ident, |program| &mut program.aliases[alias].ty, resolve).unwrap_or(Ty::ERROR)
    }

    pub fn array_length(&mut self, ast: &Ast, length: ExprId, scope: &Scope) -> Option<u64> {
        if let ExprKind::Integer(length) = ast[length].kind {
            return Some(length);
        }
        let Value::Int(value) = check::constant_integer(self, ast, length, scope) else { return None };
        let negative =
            |_: &_| self.report(Diagnostic::error(ast[length].span, format!("an array cannot have {value} elements")));
        u64::try_from(value).inspect_err(negative).ok()
    }

    /// The types of the fields of each variant, in terms of the definition's type parameters.
    pub fn variants(&mut self, definition: DefinitionId) -> Rc<[Box<[Ty]>]> {
        let super::Definition { module, item, is_enum, members, .. } = self.definitions[definition];
        let resolve = |program: &mut Self, is_sound: bool| -> Rc<[Box<[Ty]>]> {
            let ast = Rc::clone(&program.modules[module].ast);
            let scope = program.generic_scope(module, &ast[item.generics]);
            let mut resolve_one = |&ty| if is_sound { program.resolve_type(&ast, ty, &scope) } else { Ty::ERROR };
            let lists = ast[members].iter().map(|member| &ast[member.types]);
            match is_enum {
                true => lists.map(|types| types.iter().map(&mut resolve_one).collect()).collect(),
                false => Rc::new([lists.flatten().map(resolve_one).collect()]),
            }
        };
        self.force(
            item.ident,
            |program| &mut program.definitions[definition].variants,
            |program| resolve(program, true),
        )
        .unwrap_or_else(|| resolve(self, false))
    }

    /// The types of the fields of a tuple, a struct or one variant of an enum.
    pub fn field_types(&mut self, ty: Ty, variant: u32) -> Tys {
        let arguments = Tys::from(self.types.arguments(ty));
        let Some(definition) = self.types.definition(ty) else { return arguments };
        self.variants(definition)[variant as usize]
            .iter()
            .map(|&field| self.types.substitute(field, &arguments))
            .collect()
    }

    /// One for all but enums.
    pub fn variant_count(&self, ty: Ty) -> u32 {
        self.types
            .definition(ty)
            .filter(|_| self.is_enum(ty))
            .map_or(1, |definition| self.members(definition).len() as u32)
    }

    pub fn global_type(&mut self, global: GlobalId) -> Ty {
        let super::Global { module, ident, annotation, .. } = self.globals[global];
        let resolve = |program: &mut Self| {
            let ast = Rc::clone(&program.modules[module].ast);
            program.resolve_type(&ast, annotation, &Scope::of(module))
        };
        self.force(ident, |program| &mut program.globals[global].ty, resolve).unwrap_or(Ty::ERROR)
    }

    /// The value of a constant, or the first value of a static.
    pub fn global_value(&mut self, global: GlobalId) -> Value {
        let super::Global { module, ident, is_constant, initialiser, .. } = self.globals[global];
        let evaluate = |program: &mut Self| {
            let (ast, ty) = (Rc::clone(&program.modules[module].ast), program.global_type(global));
            let evaluate = |value| check::initialiser(program, &ast, value, &Scope::of(module), ty, is_constant);
            initialiser.map_or(Value::Zeros, evaluate)
        };
        self.force(ident, |program| &mut program.globals[global].value, evaluate).unwrap_or(Value::Error)
    }

    /// Checks the types and globals of `module`, used or not.
    pub fn check_items(&mut self, module: ModuleId) {
        let mut items: Vec<_> =
            self.modules[module].scope.values().map(|declared| (declared.span, declared.item)).collect();
        items.sort_by_key(|(span, _)| span.start);
        for (span, item) in items {
            match item {
                Item::Alias(alias) => _ = self.alias_target(alias),
                Item::Global(global) => {
                    self.global_value(global);
                    check::extern_static(self, global);
                }
                Item::Import(_) => _ = self.loaded(item),
                Item::Definition(definition) => {
                    self.definition_bounds(definition);
                    // Any types will do to find out whether it contains itself.
                    let arguments = vec![Ty::UNIT; self.definitions[definition].item.generics.len()];
                    let ty = self.types.intern(Shape::Defined(definition), &arguments);
                    self.validate(ty, span);
                }
                _ => {}
            }
        }
    }
}

/// Adds advice from a table such as [`foreign_type`]. If it is just to write another word, an editor can do that.
pub fn with_advice(error: Diagnostic, help: &str) -> Diagnostic {
    match help.strip_prefix("write `").and_then(|rest| rest.strip_suffix('`')) {
        Some(word) if word.chars().all(char::is_alphanumeric) => error.write(word),
        _ => error.help(help),
    }
}

/// How KL says a type that another language calls `name`.
pub fn foreign_type(name: &str) -> Option<&'static str> {
    Some(match name {
        "int" | "Int" | "long" | "isize" | "usize" | "size_t" | "int64" | "int64_t" | "Integer" => "write `i64`",
        "uint" | "uint64" | "uint64_t" | "unsigned" => "write `u64`",
        "int32" | "int32_t" => "write `i32`",
        "byte" | "uint8" | "uint8_t" => "write `u8`",
        "char" | "rune" => "write `u8` for a byte, or `u32` for a character's code",
        "float" | "double" | "float64" | "Double" => "write `f64`",
        "boolean" | "Bool" => "write `bool`",
        "String" | "string" => "write `str`; to build one piece by piece, use a `[]u8`",
        "void" => "leave out the `->` and the type",
        "Vec" | "List" | "list" | "vector" | "Array" | "VecDeque" => "a list's type is `[]T`, and an empty one is `[]`",
        "HashMap" | "BTreeMap" | "dict" | "map" | "Dictionary" => "write `Map`",
        "HashSet" | "BTreeSet" | "set" => "write `Set`",
        "Box" | "Rc" | "Arc" => "a value on the heap has the type `&T`, and `new value` makes one",
        "Self" => "`Self` has a meaning only in an `impl`",
        _ => return None,
    })
}
