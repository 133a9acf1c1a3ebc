//! Files and the items in them.

use super::Formatter;
use super::comments::Line;
use super::layout::Blank;
use super::lists::{List, Opening};
use crate::ir::Attributes;
use crate::kl::pool::Run;
use crate::kl::syntax::ast::{Body, ExprKind, Generic, Item, ItemKind, Member, Parameter};

impl Formatter<'_> {
    pub(super) fn file(&mut self) {
        let ast = self.ast;
        if self.source.starts_with(b"#!") {
            self.at = memchr::memchr(b'\n', self.source).unwrap_or(self.source.len());
            self.layout.write(self.source[..self.at].trim_ascii_end(), 0);
        }
        let (statements, value) = match ast.script.map(|script| ast[script].kind) {
            Some(ExprKind::Block(statements, value)) => (&ast[statements], value),
            _ => (&[][..], None),
        };
        let mut statements = statements.iter().copied().chain(value).peekable();
        // An import is an item for each name that it declares.
        let mut items = ast.items.chunk_by(|a, b| a.span == b.span).map(|names| &names[0]).peekable();
        let mut last = None;
        let start = self.at;
        loop {
            let first_statement = statements.peek().map(|&statement| ast[statement].span.start);
            let item = items.next_if(|item| first_statement.is_none_or(|start| item.span.start < start));
            self.line(if self.at == start { Line::BETWEEN } else { line_between(last, item) });
            self.layout.flush();
            if let Some(item) = item {
                self.item(item);
            } else if let Some(statement) = statements.next() {
                self.statement(statement);
            } else {
                return;
            }
            last = item;
        }
    }

    pub(super) fn item(&mut self, item: &Item) {
        while self.next() == b'#' {
            self.put("#[");
            self.word();
            self.put("]");
            self.line(Line::SPACE);
        }
        self.begin();
        self.optional("pub");
        self.item_head(item);
        match item.kind {
            ItemKind::Function(function) => match function.body {
                Body::Block(body) => _ = self.body(body),
                _ => self.put(";"),
            },
            ItemKind::Struct(fields) => self.members(List::Fields, fields, Self::field),
            ItemKind::Enum(variants) => self.members(List::Rows, variants, Self::variant),
            ItemKind::Impl(_, methods) | ItemKind::Interface(methods, _) => self.methods(item, &self.ast[methods]),
            ItemKind::Const(_, value) | ItemKind::Static(_, Some(value)) => {
                self.value_after("=", value);
                self.put(";");
            }
            ItemKind::Alias(_) | ItemKind::Static(_, None) | ItemKind::Import(..) => self.put(";"),
            ItemKind::Test(body) => _ = self.body(body),
            ItemKind::Error => unreachable!("the file has no syntax errors"),
        }
        self.layout.end();
    }

    /// From after any `pub` up to the body or the value.
    fn item_head(&mut self, item: &Item) {
        self.optional("extern");
        self.optional("export");
        self.word();
        match item.kind {
            ItemKind::Impl(ty, _) => {
                self.generics(item.generics);
                self.layout.space();
                return self.ty(ty);
            }
            ItemKind::Import(..) => return self.import(),
            ItemKind::Test(_) => {
                self.layout.space();
                return self.literal(item.ident.span);
            }
            _ => {}
        }
        self.layout.space();
        self.word();
        self.generics(item.generics);
        match item.kind {
            ItemKind::Function(function) => {
                let parameters = &self.ast[function.parameters];
                let is_variadic = function.attributes.contains(Attributes::VARIADIC);
                self.list("(", if is_variadic { List::VariadicParameters } else { List::Parameters }, |this, index| {
                    match parameters.get(index) {
                        Some(&parameter) => this.parameter(parameter),
                        None => this.put("..."),
                    }
                    Opening::None
                });
                self.result(function.result);
            }
            ItemKind::Const(ty, _) | ItemKind::Static(ty, _) => self.annotation(Some(ty)),
            ItemKind::Alias(ty) => {
                self.put_between("=");
                self.ty(ty);
            }
            _ => {}
        }
    }

    fn generics(&mut self, generics: Run<Generic>) {
        if generics.is_empty() {
            return;
        }
        self.put("<");
        self.plain_list(&self.ast[generics], |this, generic| {
            this.word();
            for (index, &bound) in this.ast[generic.bounds].iter().enumerate() {
                if index == 0 {
                    this.put_before(":");
                } else {
                    this.put_between("+");
                }
                this.ty(bound);
            }
        });
        self.close_plain_list(">");
    }

    pub(super) fn parameter(&mut self, parameter: Parameter) {
        if parameter.is_inout {
            self.put_before("inout");
        }
        self.pattern(parameter.pattern);
        self.annotation(parameter.ty);
    }

    fn import(&mut self) {
        self.layout.space();
        self.renamed();
        while self.next() == b'.' {
            self.put(".");
            if self.next() == b'{' {
                self.list("{", List::Table, |this, _| this.renamed());
            } else {
                self.renamed();
            }
        }
    }

    /// `name`, or `name as other`.
    fn renamed(&mut self) -> Opening {
        self.word();
        if self.is_at_word("as") {
            self.put_between("as");
            self.word();
        }
        Opening::None
    }

    fn members(&mut self, list: List, members: Run<Member>, member: fn(&mut Self, &Member)) {
        self.space_before_block();
        self.list("{", list, |this, index| {
            member(this, &this.ast[members][index]);
            Opening::None
        });
    }

    fn field(&mut self, field: &Member) {
        self.optional("pub");
        self.word();
        self.annotation(Some(self.ast[field.types][0]));
    }

    fn variant(&mut self, variant: &Member) {
        let types = &self.ast[variant.types];
        self.word();
        if self.next() == b'(' {
            self.list("(", List::Parameters, |this, index| {
                this.ty(types[index]);
                Opening::None
            });
        } else if self.next() == b'{' {
            self.layout.space();
            self.list("{", List::Fields, |this, index| {
                this.word();
                this.annotation(Some(types[index]));
                Opening::None
            });
        }
    }

    fn methods(&mut self, owner: &Item, methods: &[Item]) {
        self.space_before_block();
        let braces = self.open("{");
        let Some(first) = methods.first() else { return self.close_empty(braces) };
        if methods.len() > 1 || matches!(owner.kind, ItemKind::Impl(..)) {
            self.layout.force();
        }
        self.before_first(braces);
        self.item(first);
        for pair in methods.windows(2) {
            self.line(line_between(Some(&pair[0]), Some(&pair[1])));
            self.item(&pair[1]);
        }
        self.close(braces);
    }

    /// An item's declaration without its body, as the documentation shows it.
    pub fn signature(mut self, item: &Item) -> String {
        self.at = self.file.offset(item.span.start);
        if self.is_at_word("pub") {
            self.at = self.token_from(self.at + "pub".len());
        }
        self.item_head(item);
        self.layout.finish()
    }

    /// The same for a member of `owner`.
    pub fn member_signature(mut self, owner: &Item, member: &Member) -> String {
        self.at = self.file.offset(member.ident.span.start);
        match owner.kind {
            ItemKind::Struct(_) => self.field(member),
            _ => self.variant(member),
        }
        self.layout.finish()
    }
}

/// An empty line follows the imports, and stands around an item of several lines. `None` is a statement, or an end of
/// the file.
fn line_between(before: Option<&Item>, after: Option<&Item>) -> Line {
    let is_import = |item: &Item| matches!(item.kind, ItemKind::Import(..));
    let has_body = |item: &Item| {
        !matches!(item.kind, ItemKind::Import(..) | ItemKind::Alias(_) | ItemKind::Const(..) | ItemKind::Static(..))
    };
    let blank = if before.is_some_and(is_import) && !after.is_some_and(is_import) {
        Blank::Yes
    } else {
        Blank::BesideLongItem { follows_item: before.is_some_and(has_body), precedes_item: after.is_some_and(has_body) }
    };
    Line { blank: Some(blank), ..Line::BETWEEN }
}
