//! What one file says by itself: what it declares, what it imports, and whether it is a whole program.

use super::Kind;
use super::words::tokenise;
use crate::kl::names;
use crate::kl::syntax::ast::{Ast, Ident, Item, ItemKind, Member};
use crate::kl::syntax::{self, Bodies};
use crate::source::{SourceFile, Span};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The modules that are not the library's, each as a path such as `util/text`.
    pub imports: Vec<String>,
    /// Where it starts, if it is a program.
    pub start: Option<Start>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Main,
    Statements,
}

pub fn summary(file: &SourceFile) -> Summary {
    let (mut tokens, names) = tokenise(file, Bodies::Skip);
    let ast = syntax::parse_draft(file, &mut tokens, &mut Vec::new());
    let mut summary = Summary { imports: Vec::new(), start: ast.script.map(|_| Start::Statements) };
    for item in &ast.items {
        match item.kind {
            ItemKind::Import(path, _) if ast[path][0].name != names::STD => {
                let words: Vec<&str> = ast[path].iter().map(|ident| names.text(ident.name)).collect();
                summary.imports.push(words.join("/"));
            }
            ItemKind::Function(_) if item.ident.name == names::MAIN => summary.start = Some(Start::Main),
            _ => {}
        }
    }
    summary.imports.dedup();
    summary
}

/// A line of a file's table of contents.
pub struct Entry {
    pub name: String,
    pub kind: Kind,
    pub name_span: Span,
    pub span: Span,
    pub children: Vec<Entry>,
}

pub fn entries(file: &SourceFile) -> Vec<Entry> {
    let (mut tokens, _) = tokenise(file, Bodies::Read);
    let ast = syntax::parse_draft(file, &mut tokens, &mut Vec::new());
    let reader = Reader { file, ast: &ast };
    ast.items.iter().filter_map(|item| reader.item(item, Kind::Function)).collect()
}

struct Reader<'a> {
    file: &'a SourceFile,
    ast: &'a Ast,
}

impl Reader<'_> {
    /// `functions` is what a function is here.
    fn item(&self, item: &Item, functions: Kind) -> Option<Entry> {
        let ast = self.ast;
        let methods = |methods: &[Item]| methods.iter().filter_map(|method| self.item(method, Kind::Method)).collect();
        let members = |members: &[Member], kind| members.iter().map(|member| self.word(member.ident, kind)).collect();
        let (kind, children) = match item.kind {
            ItemKind::Function(_) => (functions, Vec::new()),
            ItemKind::Struct(fields) => (Kind::Struct, members(&ast[fields], Kind::Field)),
            ItemKind::Enum(variants) => (Kind::Enum, members(&ast[variants], Kind::Variant)),
            ItemKind::Impl(_, items) => (Kind::Impl, methods(&ast[items])),
            ItemKind::Interface(items, _) => (Kind::Interface, methods(&ast[items])),
            ItemKind::Alias(_) => (Kind::Type, Vec::new()),
            ItemKind::Const(..) => (Kind::Constant, Vec::new()),
            ItemKind::Static(..) => (Kind::Static, Vec::new()),
            ItemKind::Test(_) => (Kind::Test, Vec::new()),
            ItemKind::Import(..) | ItemKind::Error => return None,
        };
        let mut entry = Entry { span: item.span, children, ..self.word(item.ident, kind) };
        match item.kind {
            ItemKind::Impl(ty, _) => entry.name = format!("impl {}", self.text(ast[ty].span)),
            ItemKind::Test(_) => entry.name.insert_str(0, "test "),
            _ => {}
        }
        Some(entry)
    }

    fn word(&self, ident: Ident, kind: Kind) -> Entry {
        Entry { name: self.text(ident.span), kind, name_span: ident.span, span: ident.span, children: Vec::new() }
    }

    fn text(&self, span: Span) -> String {
        String::from_utf8_lossy(&self.file.text()[self.file.offset(span.start)..self.file.offset(span.end)])
            .into_owned()
    }
}
