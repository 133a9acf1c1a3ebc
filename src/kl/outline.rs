//! The tokens, syntax tree and symbols of the program's own files, for the listings.

use super::lower::{Emitter, Work};
use super::program::{Item as Meaning, ModuleId, Program, Purpose};
use super::syntax::ast::*;
use super::syntax::{self, Bodies, TokenKind, Tokens};
use super::types::Ty;
use crate::intern::Name;
use crate::outline::{Outline, Storage, SymbolRow, TokenRow, TreeRow};
use crate::source::Span;

pub fn outline(program: &mut Program, emitter: &mut Emitter) -> Outline {
    let mut outline = Outline::default();
    let modules: Vec<ModuleId> = program.modules.indices().filter(|&module| !program.is_library(module)).collect();
    for &module in &modules {
        add_tokens(program, module, &mut outline.tokens);
        Walker { program, ast: &program.modules[module].ast, rows: &mut outline.tree }.file();
        add_items(program, emitter, module, &mut outline.symbols);
    }
    add_functions(program, emitter, &mut outline.symbols);
    outline.symbols.extend(emitter.variables.take().into_iter().flatten());
    let module_of = |span: Span| {
        let file = program.sources.file_of(span.start);
        modules.iter().position(|&module| file.is_some_and(|file| std::ptr::eq(file, program.modules[module].file)))
    };
    outline.symbols.sort_by_cached_key(|row| (module_of(row.span), row.span.start));
    outline
}

fn add_tokens(program: &mut Program, module: ModuleId, rows: &mut Vec<TokenRow>) {
    let (file, mut tokens) = (program.modules[module].file, Tokens::default());
    if str::from_utf8(file.text()).is_ok() {
        syntax::tokenise(file, 0..file.text().len(), Bodies::Read, &mut program.names, &mut tokens);
    }
    rows.extend(tokens.list.iter().filter(|token| token.kind != TokenKind::End).map(|token| {
        let kind = match token.kind {
            kind if kind.is_keyword() => "keyword",
            TokenKind::Identifier => "identifier",
            TokenKind::Integer => "integer",
            TokenKind::Float => "float",
            TokenKind::Character => "character",
            TokenKind::String | TokenKind::FormatStart | TokenKind::FormatText | TokenKind::FormatEnd => "string",
            _ => "punctuation",
        };
        TokenRow {
            span: token.span,
            kind,
            text: String::from_utf8_lossy(program.sources.text(token.span)).into_owned(),
        }
    }));
}

fn global_row(
    span: Span,
    name: String,
    kind: &'static str,
    ty: String,
    symbol: Option<crate::ir::SymbolId>,
) -> SymbolRow {
    SymbolRow {
        span,
        name,
        kind,
        ty,
        scope: "global".to_owned(),
        storage: symbol.map_or(Storage::None, Storage::Global),
    }
}

fn add_items(program: &mut Program, emitter: &Emitter, module: ModuleId, rows: &mut Vec<SymbolRow>) {
    for (name, declared) in program.modules[module].scope.clone() {
        let (kind, ty, symbol) = match declared.item {
            Meaning::Global(global) => {
                let (ty, kind) = (
                    program.global_type(global),
                    if program.globals[global].is_constant { "constant" } else { "static" },
                );
                (kind, program.describe(ty), emitter.existing(Work::Global(global)))
            }
            Meaning::Definition(definition) => {
                ("type", if program.definitions[definition].is_enum { "enum" } else { "struct" }.to_owned(), None)
            }
            Meaning::Alias(alias) => {
                let target = program.alias_target(alias);
                ("type", program.describe(target), None)
            }
            Meaning::Interface(_) => ("type", "interface".to_owned(), None),
            Meaning::Module(_) | Meaning::LibraryModule(_) => ("module", String::new(), None),
            _ => continue,
        };
        rows.push(global_row(declared.span, program.names.text(name).to_owned(), kind, ty, symbol));
    }
}

fn add_functions(program: &Program, emitter: &Emitter, rows: &mut Vec<SymbolRow>) {
    for (id, instance) in program.instances.iter_enumerated() {
        let function = program.function_of(id);
        let is_listed = !matches!(function.purpose, Purpose::Test | Purpose::Requirement(..));
        if program.is_library(function.module) || !is_listed || program.is_abstract(id) {
            continue;
        }
        let parameters = program.parameters[instance.signature.parameters].iter();
        let parameters: Vec<String> = parameters
            .map(|parameter| {
                format!("{}{}", if parameter.is_inout { "inout " } else { "" }, program.describe(parameter.ty))
            })
            .collect();
        let result = Some(instance.signature.result).filter(|&result| result != Ty::UNIT);
        let ty = format!(
            "fn({}){}",
            parameters.join(", "),
            result.map_or(String::new(), |result| format!(" -> {}", program.describe(result)))
        );
        rows.push(global_row(
            function.item.ident.span,
            program.instance_name(id),
            "function",
            ty,
            emitter.existing(Work::Function(id)),
        ));
    }
}

/// A node of the syntax tree that is yet to be listed.
#[derive(Clone, Copy)]
enum Part {
    Item(Item),
    Member(Member, &'static str),
    /// A field of a variant.
    Named(Ident, TypeId),
    Parameter(Parameter),
    Type(TypeId),
    Pattern(PatternId),
    Expr(ExprId),
    Branch(Branch),
    Arm(Arm),
    Field(Ident, ExprId),
    Text(Name, Span),
}

struct Walker<'a> {
    program: &'a Program<'a>,
    ast: &'a Ast,
    rows: &'a mut Vec<TreeRow>,
}

impl Walker<'_> {
    /// Lists the items and top-level statements in pre-order, with a stack of its own since a chain may be any length.
    fn file(&mut self) {
        let mut roots: Vec<Part> = self.ast.items.iter().map(|&item| Part::Item(item)).collect();
        if let Some(script) = self.ast.script {
            self.expression(script, &mut roots);
        }
        roots.sort_by_cached_key(|&part| self.describe(part, &mut Vec::new()).1.start);
        let mut pending: Vec<(Part, u32)> = roots.into_iter().rev().map(|part| (part, 0)).collect();
        while let Some((part, depth)) = pending.pop() {
            let mut children = Vec::new();
            let (label, span) = self.describe(part, &mut children);
            self.rows.push(TreeRow { depth, span, label });
            pending.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
        }
    }

    fn source(&self, span: Span) -> String {
        String::from_utf8_lossy(self.program.sources.text(span))
            .escape_debug()
            .to_string()
            .replace("\\\"", "\"")
            .replace("\\'", "'")
            .replace("\\\\", "\\")
    }

    fn name(&self, ident: Ident) -> String {
        self.source(ident.span)
    }

    /// The label and place of `part`. Its children are added to `children`.
    fn describe(&self, part: Part, children: &mut Vec<Part>) -> (String, Span) {
        let ast = self.ast;
        match part {
            Part::Item(item) => (self.item(item, children), item.span),
            Part::Expr(id) => (self.expression(id, children), ast[id].span),
            Part::Type(id) => (format!("type {}", self.source(ast[id].span)), ast[id].span),
            Part::Pattern(id) => (format!("pattern {}", self.source(ast[id].span)), ast[id].span),
            Part::Text(text, span) => {
                (format!("text {:?}", String::from_utf8_lossy(self.program.names.bytes(text))), span)
            }
            Part::Member(member, kind) => {
                for (number, &ty) in ast[member.types].iter().enumerate() {
                    children.push(
                        ast[member.field_names].get(number).map_or(Part::Type(ty), |&name| Part::Named(name, ty)),
                    );
                }
                (format!("{kind} {}", self.name(member.ident)), member.ident.span)
            }
            Part::Named(ident, ty) => {
                children.push(Part::Type(ty));
                (format!("field {}", self.name(ident)), ident.span)
            }
            Part::Parameter(parameter) => {
                children.extend(parameter.ty.map(Part::Type));
                let span = ast[parameter.pattern].span;
                (format!("parameter {}{}", if parameter.is_inout { "inout " } else { "" }, self.source(span)), span)
            }
            Part::Branch(Branch { condition, body }) => {
                children.extend([condition, body].map(Part::Expr));
                ("branch".to_owned(), ast[condition].span.to(ast[body].span))
            }
            Part::Arm(Arm { pattern, guard, body }) => {
                children.extend(
                    [Part::Pattern(pattern)].into_iter().chain(guard.into_iter().chain([body]).map(Part::Expr)),
                );
                ("arm".to_owned(), ast[pattern].span.to(ast[body].span))
            }
            Part::Field(ident, value) => {
                children.push(Part::Expr(value));
                (format!("field {}", self.name(ident)), ident.span.to(ast[value].span))
            }
        }
    }

    fn item(&self, item: Item, children: &mut Vec<Part>) -> String {
        let ast = self.ast;
        let (kind, ty, value) = match item.kind {
            ItemKind::Function(function) => {
                children.extend(ast[function.parameters].iter().map(|&parameter| Part::Parameter(parameter)));
                ("function", function.result, if let Body::Block(body) = function.body { Some(body) } else { None })
            }
            ItemKind::Struct(members) | ItemKind::Enum(members) => {
                let (kind, member_kind) =
                    if let ItemKind::Enum(_) = item.kind { ("enum", "variant") } else { ("struct", "field") };
                children.extend(ast[members].iter().map(|&member| Part::Member(member, member_kind)));
                (kind, None, None)
            }
            ItemKind::Impl(ty, methods) => {
                children.extend(ast[methods].iter().map(|&method| Part::Item(method)));
                return format!("impl {}", self.source(ast[ty].span));
            }
            ItemKind::Interface(methods, _) => {
                children.extend(ast[methods].iter().map(|&method| Part::Item(method)));
                ("interface", None, None)
            }
            ItemKind::Import(path, member) => {
                let words: Vec<String> = ast[path].iter().chain(&member).map(|&word| self.name(word)).collect();
                let is_renamed = member.unwrap_or(ast[path][path.len() - 1]).span != item.ident.span;
                let rename = if is_renamed { format!(" as {}", self.name(item.ident)) } else { String::new() };
                return format!("import {}{rename}", words.join("."));
            }
            ItemKind::Alias(ty) => ("alias", Some(ty), None),
            ItemKind::Const(ty, value) => ("const", Some(ty), Some(value)),
            ItemKind::Static(ty, value) => ("static", Some(ty), value),
            ItemKind::Test(body) => ("test", None, Some(body)),
            ItemKind::Error => ("error", None, None),
        };
        children.extend(ty.map(Part::Type).into_iter().chain(value.map(Part::Expr)));
        let generics: Vec<String> = ast[item.generics].iter().map(|&generic| self.generic(generic)).collect();
        let generics = if generics.is_empty() { String::new() } else { format!("<{}>", generics.join(", ")) };
        format!("{kind} {}{generics}", self.name(item.ident))
    }

    fn generic(&self, Generic { ident, bounds }: Generic) -> String {
        let end = self.ast[bounds].last().map_or(ident.span, |&bound| self.ast[bound].span);
        self.source(ident.span.to(end))
    }

    fn expression(&self, id: ExprId, children: &mut Vec<Part>) -> String {
        use ExprKind as E;
        let (ast, Expr { kind, span, .. }) = (self.ast, self.ast[id]);
        let with_source = |kind: &str| format!("{kind} {}", self.source(span));
        let labelled = |word: &str, label: Option<Ident>| {
            label.map_or(word.to_owned(), |label| format!("{word} {}", self.name(label)))
        };
        match kind {
            E::Matches(pattern, _) | E::For(pattern, ..) => children.push(Part::Pattern(pattern)),
            E::Let { pattern, ty, .. } => {
                children.extend([Part::Pattern(pattern)].into_iter().chain(ty.map(Part::Type)))
            }
            E::Const(_, ty, _) => children.push(Part::Type(ty)),
            E::Function(item) => return self.item(ast[item][0], children),
            E::Tuple(items) | E::Elements(items) | E::Block(items, _) => {
                children.extend(ast[items].iter().map(|&item| Part::Expr(item)))
            }
            E::If(branches, _) => children.extend(ast[branches].iter().map(|&branch| Part::Branch(branch))),
            E::Closure { parameters, result, .. } => {
                children.extend(
                    ast[parameters].iter().map(|&parameter| Part::Parameter(parameter)).chain(result.map(Part::Type)),
                );
            }
            E::Format(pieces) => {
                for piece in &ast[pieces] {
                    match *piece {
                        Piece::Text(text) => children.push(Part::Text(text, span)),
                        Piece::Hole(value, spec) => children
                            .extend([Some(value), spec.width, spec.precision].into_iter().flatten().map(Part::Expr)),
                    }
                }
            }
            _ => {}
        }
        let (label, first, second) = match kind {
            E::Integer(_) | E::WideInteger(_) => (with_source("integer"), None, None),
            E::Float(..) => (with_source("float"), None, None),
            E::Bool(_) => (with_source("bool"), None, None),
            E::String(_) => (with_source("string"), None, None),
            E::Name(_) => (with_source("name"), None, None),
            E::Format(_) => ("format string".to_owned(), None, None),
            E::Tuple(_) => ("tuple".to_owned(), None, None),
            E::Elements(_) => ("elements".to_owned(), None, None),
            E::Parenthesised(inner) => ("parentheses".to_owned(), Some(inner), None),
            E::Repeat(value, count) => ("repeat".to_owned(), Some(value), Some(count)),
            E::Struct(path, _) => (format!("struct {}", self.source(ast[path].span)), None, None),
            E::Member(base, ident) => (format!("member {}", self.name(ident)), Some(base), None),
            E::TupleField(base, number, _) => (format!("member {number}"), Some(base), None),
            E::Index(base, index, _) => ("index".to_owned(), Some(base), Some(index)),
            E::Call(callee, _) => ("call".to_owned(), Some(callee), None),
            E::Inout(place) => ("inout".to_owned(), Some(place), None),
            E::Try(operand) => ("try ?".to_owned(), Some(operand), None),
            E::Unary(op, operand) => (format!("unary {}", op.spelling()), Some(operand), None),
            E::Binary(op, left, right, _) => (format!("binary {}", op.spelling()), Some(left), Some(right)),
            E::Cast(operand, ty) => (format!("as {}", self.source(ast[ty].span)), Some(operand), None),
            E::Range { start, end, is_inclusive } => {
                (if is_inclusive { "range ..=" } else { "range .." }.to_owned(), start, end)
            }
            E::Closure { body, .. } => ("closure".to_owned(), Some(body), None),
            E::Block(_, value) => ("block".to_owned(), value, None),
            E::Unsafe(block) => ("unsafe".to_owned(), Some(block), None),
            E::If(_, otherwise) => ("if".to_owned(), otherwise, None),
            E::Matches(_, value) => ("matches".to_owned(), Some(value), None),
            E::Match(subject, _) => ("match".to_owned(), Some(subject), None),
            E::While(condition, body) => {
                (if condition.is_some() { "while" } else { "loop" }.to_owned(), condition, Some(body))
            }
            E::For(_, subject, body) => ("for".to_owned(), Some(subject), Some(body)),
            E::Labelled(label, body) => (labelled("label", Some(label)), Some(body), None),
            E::Break(label) => (labelled("break", label), None, None),
            E::BreakWith(plain, value) => (self.expression(plain, children), Some(value), None),
            E::Defer(body) => ("defer".to_owned(), Some(body), None),
            E::Function(_) => unreachable!("it is listed as an item"),
            E::Continue(label) => (labelled("continue", label), None, None),
            E::Return(value) => ("return".to_owned(), value, None),
            E::Let { is_mutable, value, .. } => (if is_mutable { "var" } else { "let" }.to_owned(), Some(value), None),
            E::LetElse(value, otherwise) => ("or else".to_owned(), Some(value), Some(otherwise)),
            E::Const(ident, _, value) => (labelled("const", Some(ident)), Some(value), None),
            E::Assign(op, target, value, _) => {
                (format!("assign {}=", op.map_or("", BinaryOp::spelling)), Some(target), Some(value))
            }
            E::Error => ("error".to_owned(), None, None),
        };
        children.extend(first.into_iter().chain(second).map(Part::Expr));
        match kind {
            E::Struct(_, fields) => {
                children.extend(ast[fields].iter().map(|&(ident, value)| Part::Field(ident, value)))
            }
            E::Call(_, arguments) => children.extend(ast[arguments].iter().map(|&argument| Part::Expr(argument))),
            E::Match(_, arms) => children.extend(ast[arms].iter().map(|&arm| Part::Arm(arm))),
            _ => {}
        }
        label
    }
}
