//! What to tell someone about a name: its declaration as KL writes it, and its comment.

use std::ops::Range;

use super::Analysis;
use super::builtins::Declaration;
use crate::kl::doc;
use crate::kl::pool::Run;
use crate::kl::program::{DefinitionId, FunctionId, GlobalId, Item, Mention, ModuleId, Purpose, Symbol};
use crate::kl::syntax::ast::{self, Ast, Generic};
use crate::kl::tree::Role;
use crate::kl::types::Ty;
use crate::source::Span;

/// A longer struct, enum or interface is shown by its name alone.
const MOST_SHOWN_LINES: usize = 24;
const LONGEST_SHOWN_VALUE: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Variable,
    Field,
    Variant,
    Method,
    Function,
    Constant,
    Static,
    Module,
    TypeParameter,
    Struct,
    Enum,
    Interface,
    /// An alias, or a type that is built in.
    Type,
    Label,
    Keyword,
    Impl,
    Test,
}

pub struct Description {
    pub name: String,
    pub kind: Kind,
    /// One line, such as `fn push(self, item: T)` or `let total: i64`.
    pub heading: String,
    /// If it can be called, where each parameter that takes an argument lies in the heading.
    pub parameters: Option<Vec<Range<usize>>>,
    /// The heading with its `impl`, or with its fields or variants.
    pub in_full: Option<String>,
    /// In Markdown.
    pub comment: Option<String>,
}

impl Description {
    pub(super) fn new(name: &str, kind: Kind) -> Description {
        let (name, heading) = (name.to_owned(), name.to_owned());
        Description { name, kind, heading, parameters: None, in_full: None, comment: None }
    }

    /// Ends the heading with parameters in parentheses, and then `result`.
    fn add_parameters(&mut self, parameters: impl IntoIterator<Item = impl AsRef<str>>, result: &str) {
        let mut places = Vec::new();
        self.heading.push('(');
        for parameter in parameters {
            if !places.is_empty() {
                self.heading += ", ";
            }
            let start = self.heading.len();
            self.heading += parameter.as_ref();
            places.push(start..self.heading.len());
        }
        self.heading += &format!("){result}");
        self.parameters = Some(places);
    }

    /// A method that is called on a value takes no argument for `self`.
    fn drop_receiver(&mut self) {
        if let Some(parameters) = &mut self.parameters
            && parameters.first().is_some_and(|first| self.heading[first.clone()].ends_with("self"))
        {
            parameters.remove(0);
        }
    }
}

impl Analysis<'_> {
    pub(super) fn kind(&self, symbol: Symbol) -> Kind {
        match symbol {
            Symbol::Variable(..) => Kind::Variable,
            Symbol::TypeParameter(_) => Kind::TypeParameter,
            Symbol::Label(_) => Kind::Label,
            Symbol::Field { .. } => Kind::Field,
            Symbol::Method(_) => Kind::Method,
            Symbol::Builtin => Kind::Function,
            Symbol::Item(Item::Function(id)) => match self.program.functions[id].purpose {
                Purpose::Method(..) | Purpose::Requirement(..) => Kind::Method,
                _ => Kind::Function,
            },
            Symbol::Item(Item::Definition(id)) if self.program.definitions[id].is_enum => Kind::Enum,
            Symbol::Item(Item::Definition(_)) => Kind::Struct,
            Symbol::Item(Item::Interface(_)) => Kind::Interface,
            Symbol::Item(Item::Variant(..)) => Kind::Variant,
            Symbol::Item(Item::Global(id)) if self.program.globals[id].is_constant => Kind::Constant,
            Symbol::Item(Item::Global(_)) => Kind::Static,
            Symbol::Item(Item::Module(_) | Item::LibraryModule(_)) => Kind::Module,
            Symbol::Item(Item::Alias(_) | Item::Type(_) | Item::Import(_) | Item::Error) => Kind::Type,
        }
    }

    pub(super) fn describe(&mut self, Mention { ident, symbol, ty }: Mention) -> Description {
        let mut description = Description::new(self.program.names.text(ident.name), self.kind(symbol));
        let it = &mut description;
        match symbol {
            Symbol::Variable(_, role) => self.describe_variable(it, role, ty),
            Symbol::TypeParameter(_) => it.heading = format!("<{}>", it.name),
            Symbol::Label(_) => it.heading = format!("{}:", it.name),
            Symbol::Field { definition, variant, number } => {
                let declared = self.program.variants(definition)[variant as usize][number as usize];
                let ty = if self.program.types.is_complete(ty) { ty } else { declared };
                it.heading = format!("{}: {}", it.name, self.program.describe(ty));
            }
            Symbol::Method(function) => {
                self.describe_function(it, function);
                it.drop_receiver();
            }
            Symbol::Builtin => self.describe_builtin(it, ty),
            Symbol::Item(item) => self.describe_item(it, item),
        }
        if matches!(symbol, Symbol::Item(_) | Symbol::Method(_) | Symbol::Field { .. }) {
            description.comment = self.comment(self.declaration(symbol));
        }
        description
    }

    /// The comment of what is declared at `name`, which for a module is empty.
    fn comment(&self, name: Span) -> Option<String> {
        let file = self.program.sources.file_of(name.start)?;
        if name.start < name.end {
            return doc::comment(self.library, file, name.start);
        }
        Some(doc::module_comment(doc::commented_text(self.library, file))).filter(|comment| !comment.is_empty())
    }

    fn describe_variable(&self, it: &mut Description, role: Role, ty: Ty) {
        let keyword = match role {
            Role::Let => "let ",
            Role::Var => "var ",
            Role::InoutParameter => "inout ",
            Role::Binding | Role::Parameter => "",
        };
        it.heading = format!("{keyword}{}: ", it.name);
        self.add_type(it, ty);
    }

    /// Ends the heading with a type. A value of a function type can be called.
    fn add_type(&self, it: &mut Description, ty: Ty) {
        let Some((parameters, result)) = self.program.types.function_parts(ty) else {
            it.heading += &self.program.describe(ty);
            return;
        };
        let result = if result == Ty::UNIT { String::new() } else { format!(" -> {}", self.program.describe(result)) };
        it.heading += "fn";
        it.add_parameters(parameters.iter().map(|&parameter| self.program.describe(parameter)), &result);
    }

    fn describe_builtin(&self, it: &mut Description, ty: Ty) {
        if ty != Ty::UNKNOWN {
            it.kind = Kind::Constant;
            it.heading = format!("const {}: {}", it.name, self.program.describe(ty));
        } else if let Some(Declaration { ast, item, function, is_method }) = self.builtin_declaration(&it.name) {
            self.add_signature(it, &ast, item, function);
            it.comment = self.comment(item.ident.span);
            if is_method {
                it.kind = Kind::Method;
                it.drop_receiver();
            }
        }
    }

    fn describe_item(&mut self, it: &mut Description, item: Item) {
        let program = &self.program;
        match item {
            Item::Function(function) => self.describe_function(it, function),
            Item::Definition(id) => {
                let definition = &program.definitions[id];
                let keyword = if definition.is_enum { "enum" } else { "struct" };
                self.describe_type(it, keyword, definition.module, definition.item);
                // What the library keeps private is no concern of a program's.
                if program.is_library(definition.module) && !program.members(id).iter().all(|field| field.is_public) {
                    it.in_full = None;
                }
            }
            Item::Interface(id) => {
                self.describe_type(it, "interface", program.interfaces[id].module, program.interfaces[id].item);
            }
            Item::Alias(id) => {
                let alias = &program.aliases[id];
                let ast = &program.modules[alias.module].ast;
                let (name, generics) = (self.text(alias.item.ident.span), self.generics(ast, alias.item.generics));
                it.heading = format!("type {name}{generics} = {}", self.one_line(ast[alias.target].span));
            }
            Item::Variant(definition, variant) => self.describe_variant(it, definition, variant),
            Item::Global(global) => self.describe_global(it, global),
            Item::Module(module) => {
                let module = &program.modules[module];
                let path = module.path.iter().skip(usize::from(module.file.is_library));
                let path: Vec<&str> = path.map(|&name| program.names.text(name)).collect();
                it.heading = format!("import {}", if path.is_empty() { it.name.clone() } else { path.join(".") });
            }
            Item::Type(ty) => it.heading = program.describe(ty),
            Item::LibraryModule(_) | Item::Import(_) | Item::Error => {}
        }
    }

    fn describe_type(&self, it: &mut Description, keyword: &str, module: ModuleId, item: ast::Item) {
        let generics = self.generics(&self.program.modules[module].ast, item.generics);
        it.heading = format!("{keyword} {}{generics}", self.text(item.ident.span));
        let lines: Vec<&str> = self.text(item.span).lines().take(MOST_SHOWN_LINES + 1).collect();
        if lines.len() <= MOST_SHOWN_LINES {
            it.in_full = Some(lines.join("\n"));
        }
    }

    fn add_signature(&self, it: &mut Description, ast: &Ast, item: ast::Item, function: ast::Function) {
        let mut parameters = Vec::new();
        for parameter in &ast[function.parameters] {
            let (mode, name) = (if parameter.is_inout { "inout " } else { "" }, self.text(ast[parameter.pattern].span));
            parameters.push(match parameter.ty {
                Some(ty) => format!("{mode}{name}: {}", self.one_line(ast[ty].span)),
                None => format!("{mode}{name}"),
            });
        }
        if function.attributes.contains(crate::ir::Attributes::VARIADIC) {
            parameters.push("...".to_owned());
        }
        let result = function.result.map_or(String::new(), |ty| format!(" -> {}", self.one_line(ast[ty].span)));
        it.heading = format!("fn {}{}", self.text(item.ident.span), self.generics(ast, item.generics));
        it.add_parameters(parameters, &result);
    }

    fn describe_function(&self, it: &mut Description, id: FunctionId) {
        let function = &self.program.functions[id];
        let ast = &*self.program.modules[function.module].ast;
        self.add_signature(it, ast, function.item, function.syntax);
        let owner = match function.purpose {
            Purpose::Method(ty, generics) => {
                format!("impl{} {}", self.generics(ast, generics), self.one_line(ast[ty].span))
            }
            Purpose::Requirement(interface, _) => {
                let item = self.program.interfaces[interface].item;
                format!("interface {}{}", self.text(item.ident.span), self.generics(ast, item.generics))
            }
            _ => return,
        };
        it.in_full = Some(format!("{owner}\n{}", it.heading));
    }

    fn describe_variant(&self, it: &mut Description, definition: DefinitionId, variant: u32) {
        let (owner, member) =
            (&self.program.definitions[definition], self.program.members(definition)[variant as usize]);
        let ast = &self.program.modules[owner.module].ast;
        let types = ast[member.types].iter().map(|&ty| self.one_line(ast[ty].span));
        it.heading = format!("{}.{}", self.text(owner.item.ident.span), self.text(member.ident.span));
        if !member.field_names.is_empty() {
            let fields = ast[member.field_names].iter().zip(types);
            let fields: Vec<String> = fields.map(|(name, ty)| format!("{}: {ty}", self.text(name.span))).collect();
            it.heading += &format!(" {{ {} }}", fields.join(", "));
        } else if !member.types.is_empty() {
            it.add_parameters(types, "");
        }
    }

    fn describe_global(&mut self, it: &mut Description, id: GlobalId) {
        let ty = self.program.global_type(id);
        let global = &self.program.globals[id];
        it.heading =
            format!("{} {}: ", if global.is_constant { "const" } else { "static" }, self.text(global.ident.span));
        self.add_type(it, ty);
        if let Some(value) = global.initialiser.filter(|_| global.is_constant) {
            let span = self.program.modules[global.module].ast[value].span;
            if self.text(span).len() <= LONGEST_SHOWN_VALUE && !self.text(span).contains('\n') {
                it.heading += &format!(" = {}", self.text(span));
            }
        }
    }

    /// Such as `<K, V: Shape>`, or nothing.
    fn generics(&self, ast: &Ast, generics: Run<Generic>) -> String {
        let mut written = Vec::new();
        for generic in &ast[generics] {
            let last = ast[generic.bounds].last().map_or(generic.ident.span, |&bound| ast[bound].span);
            written.push(self.one_line(generic.ident.span.to(last)));
        }
        if written.is_empty() { String::new() } else { format!("<{}>", written.join(", ")) }
    }

    fn one_line(&self, span: Span) -> String {
        self.text(span).split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
