//! From a file's syntax tree to the entries of its page.

use rustc_hash::FxHashMap;

use super::{Entry, Page, comments};
use crate::diagnostic::Diagnostic;
use crate::kl::format::Formatter;
use crate::kl::syntax;
use crate::kl::syntax::ast::{Ast, Ident, Item, ItemKind, Member, TypeId, TypeKind};
use crate::source::{SourceFile, Span};

/// A constant's value is shown if it is on one line, and no longer than this.
const SHORT_VALUE_BYTES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// What is `pub`. A file that has nothing so is a program of its own, and all of it is shown.
    Public,
    All,
}

impl Page {
    pub(super) fn add_file(&mut self, file: &SourceFile, visibility: Visibility) -> Result<(), Vec<Diagnostic>> {
        let ast = &syntax::parse_alone(file)?;
        let has_public = |item: &Item| match item.kind {
            ItemKind::Impl(_, methods) => ast[methods].iter().any(|method| method.is_public),
            _ => item.is_public,
        };
        let shows_all = visibility == Visibility::All || !ast.items.iter().any(has_public);
        if self.comment.is_empty() {
            self.comment = comments::module_comment(file.text());
        }
        self.entries.extend(Reader { file, ast, shows_all }.entries());
        Ok(())
    }
}

struct Reader<'a> {
    file: &'a SourceFile,
    ast: &'a Ast,
    shows_all: bool,
}

impl Reader<'_> {
    fn entries(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        // The index of each declaration's entry, unless it is not shown.
        let mut declared = FxHashMap::default();
        for item in &self.ast.items {
            match item.kind {
                ItemKind::Import(path, member) if item.is_public => {
                    entries.push(self.passed_on(item, &self.ast[path], member));
                }
                ItemKind::Impl(..) | ItemKind::Import(..) | ItemKind::Test(_) => {}
                _ => {
                    let is_shown = self.shows_all || item.is_public;
                    declared.insert(self.text(item.ident.span), is_shown.then_some(entries.len()));
                    entries.extend(is_shown.then(|| self.item(item)));
                }
            }
        }
        let mut undeclared = Vec::new();
        for item in &self.ast.items {
            let ItemKind::Impl(ty, methods) = item.kind else { continue };
            let (name, methods) = (self.owner(item, ty), self.methods(&self.ast[methods]));
            match declared.get(&name) {
                Some(&Some(index)) => entries[index].members.get_or_insert_default().extend(methods),
                None if !methods.is_empty() => {
                    undeclared.push(Entry { name, members: Some(methods), ..self.item(item) })
                }
                _ => {}
            }
        }
        undeclared.extend(entries);
        undeclared
    }

    /// One of the names of a `pub import`. It says where to look for more.
    fn passed_on(&self, import: &Item, module: &[Ident], member: Option<Ident>) -> Entry {
        let path: Vec<String> = module.iter().chain(&member).map(|part| self.text(part.span)).collect();
        let (name, mut signature) = (self.text(import.ident.span), format!("import {}", path.join(".")));
        if path.last() != Some(&name) {
            signature += &format!(" as {name}");
        }
        let comment = comments::above(self.file.text(), self.file.offset(import.span.start));
        Entry { name, signature, comment, members: None }
    }

    /// The name under which the methods of an `impl` are looked up.
    fn owner(&self, implementation: &Item, ty: TypeId) -> String {
        match self.ast[ty].kind {
            TypeKind::Named(path, _) => {
                let name = self.ast[path][path.len() - 1];
                // The library gives every integer type its methods at once, through a type parameter.
                let is_parameter = self.ast[implementation.generics].iter().any(|it| it.ident.name == name.name);
                if is_parameter { "int".into() } else { self.text(name.span) }
            }
            TypeKind::List(_) => "list".into(),
            TypeKind::Array(..) => "array".into(),
            _ => self.text(self.ast[ty].span),
        }
    }

    fn methods(&self, methods: &[Item]) -> Vec<Entry> {
        methods.iter().filter(|method| self.shows_all || method.is_public).map(|method| self.item(method)).collect()
    }

    fn item(&self, item: &Item) -> Entry {
        let mut entry = self.entry(item.ident, Formatter::new(self.file, self.ast).signature(item));
        match item.kind {
            ItemKind::Struct(members) | ItemKind::Enum(members) => {
                let shown = self.ast[members].iter().filter(|member| self.shows_all || member.is_public);
                entry.members = Some(shown.map(|member| self.member(item, member)).collect());
            }
            ItemKind::Interface(methods, _) => entry.members = Some(self.methods(&self.ast[methods])),
            ItemKind::Const(_, value) => {
                let value = self.text(self.ast[value].span);
                if value.len() <= SHORT_VALUE_BYTES && !value.contains('\n') {
                    entry.signature += &format!(" = {value}");
                }
            }
            _ => {}
        }
        entry
    }

    fn member(&self, owner: &Item, member: &Member) -> Entry {
        self.entry(member.ident, Formatter::new(self.file, self.ast).member_signature(owner, member))
    }

    fn entry(&self, ident: Ident, signature: String) -> Entry {
        let comment = comments::above(self.file.text(), self.file.offset(ident.span.start));
        Entry { name: self.text(ident.span), signature, comment, members: None }
    }

    fn text(&self, span: Span) -> String {
        String::from_utf8_lossy(&self.file.text()[self.file.offset(span.start)..self.file.offset(span.end)])
            .into_owned()
    }
}
