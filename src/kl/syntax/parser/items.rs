//! Files and the items in them.

use super::TokenKind::*;
use super::{Body, ExprId, ExprKind, Function, Generic, Ident, Item, ItemKind, Member, Parameter, PatternKind};
use super::{Parsed, Parser, Reported, Several, TypeId};
use crate::diagnostic::Diagnostic;
use crate::ir::Attributes;
use crate::kl::names;
use crate::kl::pool::Run;

/// What stands before `fn` in the library.
#[derive(Clone, Copy, Default)]
struct Marks {
    attributes: Attributes,
    takes_site: bool,
}

impl Parser<'_> {
    /// `file = (item | statement)*`
    pub(super) fn file(&mut self) {
        let (mut statements, mut value) = (Vec::new(), None);
        let mut unbalanced = self.unbalanced_stretches();
        while self.kind() != End {
            if let Some(stretch) = unbalanced.pop_if(|stretch| stretch.start <= self.at) {
                statements.extend(value.take());
                self.set_aside(stretch.end.max(self.at), &mut statements);
            } else if let Some((statement, is_value)) = self.top_level() {
                statements.extend(value.take());
                if is_value { value = Some(statement) } else { statements.push(statement) }
            }
        }
        // What could not be read may have been meant as an item, so it does not make the file a script.
        let is_sound = |id: &&ExprId| !matches!(self.ast[**id].kind, ExprKind::Error);
        if let Some(&first) = statements.iter().chain(&value).find(is_sound) {
            let statements = self.ast.expr_lists.add(statements);
            self.ast.script = Some(self.add(ExprKind::Block(statements, value), self.ast[first].span));
        }
    }

    /// Reads an item, or else gives what [`Self::statement_or_skip`] does.
    pub(super) fn top_level(&mut self) -> Option<(ExprId, bool)> {
        self.outermost_start = self.at;
        if self.at_item() {
            let item = self.item_or_skip();
            self.ast.items.extend(item);
        } else if self.kind() == CloseBrace {
            self.report(self.error("this `}` closes nothing").help("remove it, or add the `{` that it belongs to"));
            self.advance();
        } else {
            return self.statement_or_skip();
        }
        None
    }

    pub(super) fn at_item(&self) -> bool {
        match self.kind() {
            Struct | Enum | Impl | Type | Const | Static | Import | Pub | Extern | Export | Mark => true,
            Fn => self.ahead(1).kind != OpenParen,
            Identifier => match self.token().name() {
                names::TEST => self.ahead(1).kind == String,
                names::INTERFACE => self.ahead(1).kind == Identifier,
                _ => false,
            },
            _ => false,
        }
    }

    /// An item that cannot be read still declares its name.
    pub(super) fn item_or_skip(&mut self) -> Option<Item> {
        let (start, mut ident) = (self.at, None);
        match self.item(&mut ident) {
            Ok(item) => Some(item),
            Err(Reported) => {
                self.skip_statement(start);
                let is_impl = self.tokens[start].kind == Impl;
                self.ast.lacks_methods |= is_impl;
                self.ast.is_incomplete |= ident.is_none() && !is_impl;
                ident.map(Item::broken)
            }
        }
    }

    /// ```text
    /// item = mark* "pub"? ( ("extern" | "export")? "fn" name generics? function
    ///                     | "struct" name generics? "{" list(field) "}"
    ///                     | "enum" name generics? "{" list(variant) "}"
    ///                     | "type" name generics? "=" type ";"
    ///                     | ("const" | "static") name ":" type "=" expression ";"
    ///                     | "extern" "static" name ":" type ";"
    ///                     | "impl" generics? type "{" item* "}"
    ///                     | interface
    ///                     | import
    ///                     | "test" string block )
    /// ```
    fn item(&mut self, declared: &mut Option<Ident>) -> Parsed<Item> {
        let marks = self.marks()?;
        let start = self.token().span;
        let is_public = self.eat(Pub);
        let linkage = matches!(self.kind(), Extern | Export).then(|| self.advance().kind);
        if linkage.is_some() && self.kind() != Fn && !(self.kind() == Static && linkage == Some(Extern)) {
            let error =
                self.mismatch("`fn`").help("declare each C function by itself: `extern fn abs(n: i32) -> i32;`");
            return Err(self.report(error));
        }
        if !self.at_item() && self.kind() != Fn || matches!(self.kind(), Pub | Mark) {
            return Err(self.expected("an item such as `fn` or `struct`"));
        }
        let keyword = self.advance();
        if keyword.kind == Static && self.token().name() == names::MUT && self.ahead(1).kind == Identifier {
            self.report(self.error("KL has no `mut`").help("every `static` is mutable"));
            self.advance();
        }
        let ident = match keyword.kind {
            Import => return self.import(is_public, start),
            Identifier if keyword.name() == names::INTERFACE => return self.interface(declared, is_public, start),
            Impl => Ident { name: keyword.name(), span: keyword.span },
            Identifier => self.word(),
            Fn if self.kind() == New => *declared.insert(self.word()),
            _ => *declared.insert(self.ident("the name of an item")?),
        };
        let generics =
            if matches!(keyword.kind, Fn | Struct | Enum | Type | Impl) { self.generics()? } else { Run::EMPTY };
        let kind = match keyword.kind {
            Fn => ItemKind::Function(self.function(marks, linkage)?),
            Struct => ItemKind::Struct(self.members(Self::field)?),
            Enum => ItemKind::Enum(self.members(Self::variant)?),
            Type => {
                self.refuse_bounds(generics, "an alias");
                ItemKind::Alias(self.alias()?)
            }
            Static if linkage.is_some() => {
                self.expect(Colon)?;
                let ty = self.ty()?;
                self.semicolon()?;
                ItemKind::Static(ty, None)
            }
            Static => self.typed_value(ident).map(|(ty, value)| ItemKind::Static(ty, Some(value)))?,
            Const => self.typed_value(ident).map(|(ty, value)| ItemKind::Const(ty, value))?,
            Impl => self.implementation()?,
            _ => ItemKind::Test(self.block()?),
        };
        Ok(Item { kind, ident, generics, is_public, span: self.since(start) })
    }

    /// `mark = "#[" name "]"`, in the library alone.
    fn marks(&mut self) -> Parsed<Marks> {
        let mut marks = Marks::default();
        while self.kind() == Mark {
            let start = self.advance().span;
            let name = self.text(self.token().span);
            let is_allowed = self.file.is_library && self.ahead(1).kind == CloseBracket;
            while !matches!(self.advance().kind, CloseBracket | End) {}
            match name {
                "site" if is_allowed => marks.takes_site = true,
                "inline" if is_allowed => marks.attributes |= Attributes::ALWAYS_INLINE,
                "no_inline" if is_allowed => marks.attributes |= Attributes::NEVER_INLINE,
                "cold" if is_allowed => marks.attributes |= Attributes::COLD | Attributes::NEVER_INLINE,
                "allocator" if is_allowed => marks.attributes |= Attributes::ALLOCATOR | Attributes::INLINE,
                _ => {
                    let help = match name {
                        "derive" => "remove it: every type can already be copied, compared, hashed and printed",
                        "test" => "write `test \"name\" { … }`",
                        _ => "remove it",
                    };
                    self.report(Diagnostic::error(self.since(start), "KL has no attributes").help(help));
                }
            }
        }
        Ok(marks)
    }

    /// `generics = "<" list(name (":" type ("+" type)*)?) ">"`
    pub(super) fn generics(&mut self) -> Parsed<Run<Generic>> {
        if !self.eat(Less) {
            return Ok(Run::EMPTY);
        }
        let generics = self.angled(|parser| {
            let (ident, mut bounds) = (parser.ident("the name of a type parameter")?, Several::new());
            while parser.eat(if bounds.is_empty() { Colon } else { Plus }) {
                bounds.push(parser.ty()?);
            }
            Ok(Generic { ident, bounds: parser.ast.type_lists.add(bounds) })
        })?;
        Ok(self.ast.generics.add(generics))
    }

    /// `what` is the item that has these type parameters.
    pub(super) fn refuse_bounds(&mut self, generics: Run<Generic>, what: &str) {
        let bounds = self.ast[generics].iter().find_map(|generic| self.ast[generic.bounds].first());
        if let Some(&bound) = bounds {
            let error = Diagnostic::error(self.ast[bound].span, format!("the parameters of {what} have no bounds"));
            self.report(error.help("put the bound on the functions that need it"));
        }
    }

    /// `function = "(" list(parameter) ")" ("->" type)? (block | ";")`
    fn function(&mut self, marks: Marks, linkage: Option<super::TokenKind>) -> Parsed<Function> {
        let Marks { mut attributes, takes_site } = marks;
        self.expect(OpenParen)?;
        let parameters = self.list(CloseParen, |parser| {
            if linkage == Some(Extern) && parser.ahead(1).kind == CloseParen && parser.eat(Ellipsis) {
                attributes |= Attributes::VARIADIC;
                return Ok(None);
            }
            parser.parameter().map(Some)
        })?;
        let parameters = self.ast.parameters.add(parameters.into_iter().flatten());
        let has_arrow = self.eat(Arrow);
        let lacks_arrow = !has_arrow && matches!(self.kind(), Colon | Identifier) && !self.starts_line();
        if lacks_arrow && !self.line_ends_with_colon() {
            self.report(self.error("the result type follows `->`").help("write `fn name(…) -> type`"));
            self.eat(Colon);
        }
        let result = if has_arrow || lacks_arrow { Some(self.ty()?) } else { None };
        let body = match self.kind() {
            _ if linkage == Some(Extern) => self.semicolon().map(|()| Body::Extern)?,
            SkippedBody => Body::Skipped(self.advance().span),
            Semicolon => {
                let error =
                    self.error("this function has no body").note("items come in any order, so none is declared ahead");
                return Err(self.report(error.help("to call a C function, write `extern fn`")));
            }
            _ => Body::Block(self.block()?),
        };
        Ok(Function { parameters, result, body, is_foreign: linkage.is_some(), attributes, takes_site })
    }

    /// `parameter = "inout"? ("self" | name ":" type)`
    pub(super) fn parameter(&mut self) -> Parsed<Parameter> {
        let mut is_inout = self.eat(Inout);
        let start = self.token().span;
        let is_borrowed = self.eat(Ampersand);
        let is_mut = self.token().name() == names::MUT && matches!(self.ahead(1).kind, Identifier | SelfValue);
        if is_borrowed || is_mut || self.kind() == Var {
            if is_mut || self.kind() == Var {
                self.advance();
            }
            let error = Diagnostic::error(self.since(start), "a parameter is either plain or `inout`");
            self.report(error.help(match (is_borrowed, is_mut) {
                (true, true) => "write `inout self`",
                (true, false) => "write `self`",
                (false, _) => "write `inout` to change the caller's variable, or copy it with `var`",
            }));
            if !is_borrowed {
                return Err(Reported);
            }
            is_inout = is_mut;
        }
        let ident = if self.kind() == SelfValue { self.word() } else { self.ident("the name of a parameter")? };
        let pattern = self.add_pattern(PatternKind::Name(ident.name), ident.span);
        let ty = if ident.name == names::SELF { None } else { Some(self.annotation(ident, "parameter")?) };
        Ok(Parameter { pattern, ty, is_inout })
    }

    /// `":" type`, which `what` cannot do without.
    fn annotation(&mut self, ident: Ident, what: &str) -> Parsed<TypeId> {
        if self.eat(Colon) {
            return self.ty();
        }
        let name = self.text(ident.span);
        let error = if self.kind() == Identifier && !self.starts_line() {
            let span = ident.span.to(self.token().span);
            Diagnostic::error(span, format!("a {what} is written as its name, a colon and its type"))
                .help("for example, `count: i64`")
        } else {
            Diagnostic::error(ident.span, format!("the {what} `{name}` needs a type"))
                .help(format!("for example, `{name}: i64`"))
        };
        let error = self.report(error);
        self.missing_type(error)
    }

    fn members(&mut self, member: fn(&mut Self) -> Parsed<Member>) -> Parsed<Run<Member>> {
        if matches!(self.kind(), OpenParen | Semicolon) {
            let error =
                self.mismatch("`{`").help("a struct names its fields in braces: `struct Metres { value: f64 }`");
            return Err(self.report(error));
        }
        self.expect(OpenBrace)?;
        let members = self.list(CloseBrace, |parser| match parser.kind() {
            Fn => Err(parser.method_in_struct()),
            _ => member(parser),
        })?;
        Ok(self.ast.members.add(members))
    }

    /// `field = "pub"? name ":" type`
    fn field(&mut self) -> Parsed<Member> {
        let is_public = self.eat(Pub);
        let ident = self.ident("the name of a field")?;
        let ty = self.annotation(ident, "field")?;
        Ok(Member { ident, types: self.ast.type_lists.add([ty]), field_names: Run::EMPTY, is_public })
    }

    /// `variant = name ("(" list(type) ")" | "{" list(name ":" type) "}")?`
    fn variant(&mut self) -> Parsed<Member> {
        let ident = self.ident("the name of a variant")?;
        let (mut names, mut types) = (Several::new(), Several::new());
        if self.eat(OpenParen) {
            types = self.list(CloseParen, Self::ty)?;
        } else if self.eat(OpenBrace) {
            types = self.list(CloseBrace, |parser| {
                let name = parser.ident("the name of a field")?;
                names.push(name);
                parser.annotation(name, "field")
            })?;
        }
        if self.kind() == Equal {
            let error = self.error("variants are numbered from 0, in order");
            return Err(self.report(error.help("use `match` to give them other numbers")));
        }
        let (types, field_names) = (self.ast.type_lists.add(types), self.ast.idents.add(names));
        Ok(Member { ident, types, field_names, is_public: true })
    }

    fn alias(&mut self) -> Parsed<TypeId> {
        if self.kind() == Struct {
            return Err(self.report(self.mismatch("`=`").help("a struct is declared as `struct Name { field: type }`")));
        }
        if self.kind() == Identifier && self.token().name() == names::INTERFACE {
            let help = "an interface is declared as `interface Name { fn method(self); }`";
            return Err(self.report(self.mismatch("`=`").help(help)));
        }
        self.expect(Equal)?;
        let ty = self.ty()?;
        self.semicolon().map(|()| ty)
    }

    /// `":" type "=" expression ";"`
    pub(super) fn typed_value(&mut self, ident: Ident) -> Parsed<(TypeId, ExprId)> {
        let is_static = self.tokens[self.at - 2].kind != Const;
        let ty = self.annotation(ident, if is_static { "static" } else { "constant" })?;
        self.expect(Equal)?;
        let value = self.expression()?;
        self.semicolon().map(|()| (ty, value))
    }

    fn implementation(&mut self) -> Parsed<ItemKind> {
        let ty = self.ty()?;
        if self.kind() == For {
            let error = self.error("an `impl` names no interface").help("write the methods in `impl Name { … }`");
            return Err(self.report(error.note("a type has an interface if it has its methods")));
        }
        let open = self.at;
        self.expect(OpenBrace)?;
        let mut methods = Vec::new();
        while !self.eat(CloseBrace) {
            let start = self.at;
            let is_function = matches!(self.kind(), Fn | Mark) || self.kind() == Pub && self.ahead(1).kind == Fn;
            let is_outside = || self.starts_line() && self.indentation(start) <= self.indentation(open);
            if self.kind() == End || !is_function && self.at_item() && is_outside() {
                self.unclosed_block(open);
                break;
            } else if is_function {
                methods.extend(self.item_or_skip());
            } else {
                self.report(self.error("an `impl` holds only functions").help("each starts with `fn` or `pub fn`"));
                self.skip_statement(start);
                self.ast.lacks_methods = true;
            }
        }
        Ok(ItemKind::Impl(ty, self.ast.methods.add(methods)))
    }
}
