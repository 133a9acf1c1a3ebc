//! What a name, or a name after a dot, stands for.

use super::builtins::Builtin;
use super::conversions::integer_kind;
use super::*;
use crate::kl::program::{self, Contents, DefinitionId, Item, ModuleId};
use crate::kl::types::Tys;

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Value(NodeId),
    Module(ModuleId),
    /// The arguments of a generic type are unknown.
    Type(Ty),
    /// With the type that it was reached through, if any.
    Function(FunctionId, Ty),
    Variant(Ty, u32),
    Builtin(Builtin),
}

impl Checker<'_, '_> {
    /// What an expression stands for, which for a path need not be a value.
    #[inline]
    pub(super) fn meaning(&mut self, id: ExprId) -> Meaning {
        let span = self.ast[id].span;
        match self.ast[id].kind {
            ExprKind::Name(name) => self.name(Ident { name, span }),
            ExprKind::Member(base, ident) => {
                self.note_range(base, ident);
                let base = self.meaning(base);
                self.member(base, ident, span)
            }
            _ => Meaning::Value(self.expr(id, Ty::UNKNOWN)),
        }
    }

    pub(super) fn path_value(&mut self, id: ExprId, hint: Ty) -> NodeId {
        let meaning = self.meaning(id);
        self.value_of(meaning, hint, self.ast[id].span)
    }

    #[inline]
    pub(super) fn value_of(&mut self, meaning: Meaning, hint: Ty, span: Span) -> NodeId {
        match meaning {
            Meaning::Value(node) => node,
            Meaning::Function(function, owner) => self.function_value(function, owner, hint, span),
            Meaning::Variant(ty, variant) => self.variant_value(ty, variant, hint, span),
            _ => self.not_a_value(meaning, span),
        }
    }

    #[cold]
    fn not_a_value(&mut self, meaning: Meaning, span: Span) -> NodeId {
        let name = self.quote(span);
        let error = |what: &str| Diagnostic::error(span, format!("`{name}` is {what}, not a value"));
        self.fail(match meaning {
            Meaning::Type(ty) if self.program.is_enum(ty) => {
                error("an enum").help(format!("name a variant: `{name}.…`"))
            }
            Meaning::Type(ty) if self.is_interface(ty) => {
                error("an interface").help("any value that has its methods converts to it")
            }
            Meaning::Type(ty) if self.program.is_table(ty) => error("a type").help(format!("`{name}.new()` makes one")),
            Meaning::Type(ty) if ty > Ty::UNIT => error("a type").help(format!("`{name} {{ … }}` makes one")),
            Meaning::Type(_) => error("a type"),
            Meaning::Module(_) => error("a module"),
            _ => error("built in").help(format!("call it, or wrap it in a closure: `|x| {name}(x)`")),
        })
    }

    fn name(&mut self, ident: Ident) -> Meaning {
        if let Some(&local) = self.variables.get(&ident.name) {
            self.tree.locals[local].is_read = true;
            return Meaning::Value(self.local(local, ident.span));
        }
        if let Some(item) = self.program.lookup_in_scope(&self.scope, ident.name) {
            return self.item(item, ident, ident.span);
        }
        self.note_scope(ident);
        match Builtin::named(self.text(ident.name), self.is_library) {
            Some(builtin) => {
                self.program.mention(ident, Symbol::Builtin, Ty::UNKNOWN);
                Meaning::Builtin(builtin)
            }
            None if self.program.modules[self.scope.module].ast.may_have_lost(ident.name) => {
                Meaning::Value(self.error_node(ident.span))
            }
            None => Meaning::Value(self.fail(self.undefined(ident))),
        }
    }

    /// A use of a variable, which every closure between here and its declaration captures.
    pub(super) fn local(&mut self, local: LocalId, span: Span) -> NodeId {
        self.mention_local(local, span);
        let depth = self.tree[local].depth as usize;
        if depth < self.enclosing.len() {
            for closure in [&mut self.routine].into_iter().chain(self.enclosing[depth + 1..].iter_mut().rev()) {
                if closure.captures.contains(&local) {
                    break;
                }
                closure.captures.push(local);
            }
        }
        self.node(Kind::Local(local), self.tree[local].ty, span)
    }

    pub(super) fn item(&mut self, item: Item, ident: Ident, span: Span) -> Meaning {
        self.program.mention_item(ident, item);
        match item {
            Item::Function(function) => Meaning::Function(function, Ty::UNKNOWN),
            Item::Variant(definition, variant) => Meaning::Variant(self.unknown_instance(definition), variant),
            Item::Module(module) => Meaning::Module(module),
            Item::Global(global) => {
                let ty = self.program.global_type(global);
                if self.program.globals[global].is_extern() {
                    self.require_unsafe(span, "using an `extern static`");
                }
                Meaning::Value(self.node(Kind::Global(global), ty, span))
            }
            _ => {
                let unknowns: Tys = smallvec::smallvec![Ty::UNKNOWN; self.program.arity(item).unwrap_or(0)];
                match tamed(self.program.apply(item, &unknowns, ident, span)) {
                    Ty::ERROR => Meaning::Value(self.error_node(span)),
                    ty => Meaning::Type(ty),
                }
            }
        }
    }

    /// A struct or an enum with its type arguments unknown.
    pub(super) fn unknown_instance(&mut self, definition: DefinitionId) -> Ty {
        let unknowns: Tys = smallvec::smallvec![Ty::UNKNOWN; self.program.definitions[definition].item.generics.len()];
        self.program.types.intern(Shape::Defined(definition), &unknowns)
    }

    #[cold]
    pub(super) fn undefined(&self, Ident { name, span }: Ident) -> Diagnostic {
        let (text, program, module) = (self.text(name), &*self.program, self.scope.module);
        let error = Diagnostic::error(span, format!("cannot find `{text}`"));
        if !program.gives_advice() {
            return error;
        }
        let self_type =
            self.variables.get(&names::SELF).and_then(|&local| program.types.definition(self.tree[local].ty));
        let has_member = |definition: &program::Definition| definition.numbers.contains_key(&name);
        let in_enum =
            program.definitions.iter().find(|other| other.is_enum && other.module == module && has_member(other));
        if let Some(declaration) = self.variable_outside(name) {
            return error
                .related(declaration, "this is a variable of the code around the function")
                .help("a `fn` sees only items: pass it as an argument, or write a closure");
        }
        if let Some(declaration) = self.top_level_variable(name) {
            return error
                .related(declaration, "this is a local of the top-level statements")
                .help("functions and constants cannot see it: pass it, or make it a `const` or a `static`");
        }
        let inner =
            self.variables.keys().chain(self.scope.inner.iter().map(|entry| &entry.0)).map(|&name| self.text(name));
        let words = ["print", "println", "eprint", "eprintln", "panic", "true", "false", "return", "break", "continue"];
        match name {
            names::SELF => error.help("a method takes it as its first parameter: `fn name(self)`"),
            _ if self_type.is_some_and(|definition| has_member(&program.definitions[definition])) => {
                error.write(format!("self.{text}"))
            }
            _ if let Some(owner) = in_enum => error.write(format!("{}.{text}", self.text(owner.item.ident.name))),
            _ if self.routine.is_constant && text.starts_with(char::is_lowercase) && program.current.is_some() => {
                error.help("an array's length is a constant; a list, `[]T`, has any length")
            }
            _ if program::STD_MODULES.contains(&text) => program.advise_import(error, text, module),
            _ if let Some(path) = program.qualified_elsewhere(name, module) => error.write(path),
            _ if let Some(help) = foreign_name(text).or(program::foreign_type(text)) => {
                program::with_advice(error, help)
            }
            _ => error.suggest(text, inner.chain(program.names_in_scope(module)).chain(words)),
        }
    }

    /// Where a top-level statement declares `name`, if the code being checked is not among them.
    fn top_level_variable(&self, name: Name) -> Option<Span> {
        let ast = &self.program.modules[self.scope.module].ast;
        let outermost = self.enclosing.first().unwrap_or(&self.routine);
        let ExprKind::Block(statements, _) = ast[ast.script.filter(|_| !outermost.is_script)?].kind else {
            return None;
        };
        ast[statements].iter().find_map(|&statement| match ast[statement].kind {
            ExprKind::Let { pattern, .. } => {
                matches!(ast[pattern].kind, ast::PatternKind::Name(bound) if bound == name).then_some(ast[pattern].span)
            }
            _ => None,
        })
    }

    /// `base.ident`
    pub(super) fn member(&mut self, base: Meaning, ident: Ident, span: Span) -> Meaning {
        match base {
            Meaning::Module(module) => {
                let item = self.program.lookup_in(module, ident, self.scope.module);
                self.item(item, ident, span)
            }
            Meaning::Type(ty) => self.type_member(ty, ident, span),
            _ => {
                let base = self.value_of(base, Ty::UNKNOWN, Span { end: Pos(ident.span.start.0 - 1), ..span });
                Meaning::Value(self.field(base, ident, span))
            }
        }
    }

    fn type_member(&mut self, ty: Ty, ident: Ident, span: Span) -> Meaning {
        if self.program.is_at_cursor(ident) {
            self.program.note_context(Context::Owner { ty, from: self.scope.module });
        }
        let definition = self.program.types.definition(ty).filter(|_| self.program.is_enum(ty));
        if let Some(definition) = definition
            && let Some(&variant) = self.program.definitions[definition].numbers.get(&ident.name)
        {
            self.program.mention_item(ident, Item::Variant(definition, variant));
            return Meaning::Variant(ty, variant);
        }
        if let Some((kind, ty)) = self.type_constant(ty, ident.name) {
            self.program.mention(ident, Symbol::Builtin, ty);
            return Meaning::Value(self.node(kind, ty, span));
        }
        match self.visible_method(ty, ident) {
            Some(item @ Item::Function(function)) => {
                self.program.mention_item(ident, item);
                return Meaning::Function(function, ty);
            }
            Some(_) => return Meaning::Value(self.error_node(span)),
            None => {}
        }
        let mut candidates = self.program.method_names(ty, self.scope.module);
        candidates.extend(
            definition
                .iter()
                .flat_map(|&definition| self.program.members(definition))
                .map(|variant| variant.ident.name),
        );
        let (name, what) =
            (self.text(ident.name), if definition.is_some() { "variant or function" } else { "function" });
        let owner = self.quote(Span { end: Pos(ident.span.start.0 - 1), ..span });
        let limits = ["MAX", "MIN", "INFINITY", "NAN"].into_iter().filter(|_| ty.is_number());
        let error = Diagnostic::error(
            ident.span,
            format!("`{owner}` has no {} `{name}`", if ty.is_number() { "constant" } else { what }),
        )
        .suggest(name, candidates.iter().map(|&name| self.text(name)).chain(limits));
        Meaning::Value(self.fail(error))
    }

    /// The function `ident` of `ty`. It is `Error` if it is private to another of the program's files.
    pub(super) fn visible_method(&mut self, ty: Ty, ident: Ident) -> Option<Item> {
        let item = self.program.method(ty, ident.name)?;
        let Item::Function(function) = item else { return Some(item) };
        if self.program.may_call(function, self.scope.module) {
            return Some(item);
        }
        let function =
            Some(&self.program.functions[function]).filter(|function| !self.program.is_library(function.module))?;
        let error = Diagnostic::error(ident.span, format!("the method `{}` is private", self.text(ident.name)));
        let error = error.related(function.item.ident.span, "declared here, without `pub`");
        self.report(error.fix_at(Span::new(function.item.span.start, 0), "pub "));
        Some(Item::Error)
    }

    /// `i64.MAX` and its like.
    fn type_constant(&mut self, ty: Ty, name: Name) -> Option<(Kind, Ty)> {
        let float = |single: f32, double: f64| (Kind::Float(if ty == Ty::F32 { single.into() } else { double }), ty);
        let truth = |holds: bool| (Kind::Int(holds.into()), Ty::BOOL);
        Some(match self.text(name) {
            "MAX" if ty.is_integer() => (integer_kind(ty.greatest(), ty), ty),
            "MIN" if ty.is_integer() => (integer_kind(*ty.range().start(), ty), ty),
            "MAX" if ty.is_float() => float(f32::MAX, f64::MAX),
            "MIN" if ty.is_float() => float(f32::MIN, f64::MIN),
            "EPSILON" if ty.is_float() => float(f32::EPSILON, f64::EPSILON),
            "INFINITY" if ty.is_float() => float(f32::INFINITY, f64::INFINITY),
            "NEG_INFINITY" if ty.is_float() => float(f32::NEG_INFINITY, f64::NEG_INFINITY),
            "NAN" if ty.is_float() => float(f32::NAN, f64::NAN),
            _ if !self.is_library => return None,
            "SIZE" => (Kind::Int(self.program.layout(ty).size as i64), Ty::I64),
            "POINTERS" => (Kind::Int(self.program.layout(ty).pointers as i64), Ty::U64),
            "IS_INTEGER" => truth(ty.is_integer()),
            "IS_SIGNED" => truth(ty.is_signed()),
            "IS_FLOAT" => truth(ty.is_float()),
            "IS_STR" => truth(ty == Ty::STR),
            "HAS_FLOATS" => truth(self.program.contents(ty).contains(Contents::FLOATS)),
            "HAS_REFERENCES" => truth(self.program.contents(ty).contains(Contents::REFERENCES)),
            "HAS_PRINTERS" => truth(self.program.contents(ty).contains(Contents::PRINTERS)),
            _ => return None,
        })
    }
}

/// How KL says what another language calls `name`.
fn foreign_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "null" | "NULL" | "nil" | "nullptr" | "undefined" => {
            "KL has no null: a value that may be missing is an `Option`, and missing is `None`"
        }
        "True" => "write `true`",
        "False" => "write `false`",
        "this" => "write `self`",
        "printf" | "puts" | "fmt" | "console" | "System" | "cout" => "write `println(f\"x = {x}\")`",
        "format" | "sprintf" => "write `f\"x = {x}\"`",
        "len" | "strlen" => "write `items.len()`",
        "range" => "write `0..n`",
        "enumerate" => "write `items.enumerate()`",
        "append" => "write `items.push(x)`",
        "make" | "malloc" | "calloc" => "`[value; n]` makes a list, `Map.new()` a map, and `new value` a reference",
        "input" | "scanf" | "read_line" => "`import std.io;` and call `io.read_line()`",
        "exit" => "`import std.os;` and call `os.exit(status)`",
        "sqrt" | "floor" | "ceil" | "round" | "sin" | "cos" | "tan" | "exp" | "log" | "pow" | "PI" => {
            "it is in the module `math`: `import std.math;` and put `math.` before it"
        }
        "defer" => "write `defer call();` or `defer { … }`",
        "pass" => "an empty block is `{}`",
        "_" => "`_` stands only in a pattern, or as the target of `=`",
        _ => return None,
    })
}
