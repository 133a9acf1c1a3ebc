//! Interfaces.

use super::TokenKind::*;
use super::{Body, Function, Ident, Item, ItemKind, Parsed, Parser};
use crate::ir::Attributes;
use crate::kl::names;
use crate::kl::pool::Run;
use crate::source::Span;

impl Parser<'_> {
    /// `interface = "interface" name generics? "{" requirement* "}"`, after the keyword.
    pub(super) fn interface(&mut self, declared: &mut Option<Ident>, is_public: bool, start: Span) -> Parsed<Item> {
        let ident = *declared.insert(self.ident("the name of an interface")?);
        let generics = self.generics()?;
        self.refuse_bounds(generics, "an interface");
        if matches!(self.kind(), Colon | Identifier) {
            let error = self.error("an interface does not extend another");
            return Err(self.report(error.help("list the methods of both, or combine them in a bound: `T: A + B`")));
        }
        self.expect(OpenBrace)?;
        let (mut methods, mut needs_self_type) = (Vec::new(), None);
        while !self.eat(CloseBrace) {
            let first = self.at;
            let method = self.requirement()?;
            let tokens = &self.tokens[first..self.at];
            let self_type = tokens.iter().find(|token| token.kind == Identifier && token.name() == names::SELF_TYPE);
            if !tokens.iter().any(|token| token.kind == SelfValue) {
                needs_self_type = needs_self_type.or(Some(method.ident.span));
            }
            needs_self_type = needs_self_type.or(self_type.map(|token| token.span));
            methods.push(method);
        }
        let kind = ItemKind::Interface(self.ast.methods.add(methods), needs_self_type);
        Ok(Item { kind, ident, generics, is_public, span: self.since(start) })
    }

    /// `requirement = "pub"? "fn" name "(" list(parameter) ")" ("->" type)? ";"`
    fn requirement(&mut self) -> Parsed<Item> {
        let start = self.token().span;
        self.eat(Pub);
        if !self.eat(Fn) {
            let error = self.mismatch("`fn` or `}`").help("an interface lists methods: `fn area(self) -> f64;`");
            return Err(self.report(error));
        }
        let ident = if self.kind() == New { self.word() } else { self.ident("the name of a method")? };
        if self.kind() == Less {
            let error = self.error("a method of an interface has no type parameters");
            return Err(self.report(error.help("give them to the interface: `interface Name<T>`")));
        }
        self.expect(OpenParen)?;
        let parameters = self.list(CloseParen, Self::parameter)?;
        let result = if self.eat(Arrow) { Some(self.ty()?) } else { None };
        if self.kind() == OpenBrace {
            let error = self.error("a method of an interface has no body");
            return Err(self.report(error.help("end it with `;`, and share code through a function with a bound")));
        }
        self.semicolon()?;
        let function = Function {
            parameters: self.ast.parameters.add(parameters),
            result,
            body: Body::Required,
            is_foreign: false,
            attributes: Attributes::empty(),
            takes_site: false,
        };
        let (kind, span) = (ItemKind::Function(function), self.since(start));
        Ok(Item { kind, ident, generics: Run::EMPTY, is_public: true, span })
    }
}
