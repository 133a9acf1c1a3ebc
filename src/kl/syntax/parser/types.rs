//! Types.

use super::TokenKind::*;
use super::{Parsed, Parser, Several, Type, TypeId, TypeKind};
use crate::diagnostic::Diagnostic;
use crate::kl::names;

/// How far ahead the end of the type arguments after `as` is looked for.
const MOST_ARGUMENT_TOKENS: usize = 256;

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Parsed<TypeId> {
        let ty = self.type_with(true)?;
        if self.kind() == OpenBracket && self.previous().span.end == self.token().span.start {
            let element = self.text(self.ast[ty].span);
            let help = format!("write `[]{element}` for a list, or `[3]{element}` for a fixed array");
            return Err(self.report(self.error("the brackets come before the type of the elements").help(help)));
        }
        Ok(ty)
    }

    /// The type after `as`, where a `<` that follows a name compares, unless its `>` ends the expression.
    pub(super) fn cast_type(&mut self) -> Parsed<TypeId> {
        self.type_with(self.has_closed_arguments())
    }

    fn has_closed_arguments(&self) -> bool {
        let name_length = if self.ahead(1).kind == Dot { 3 } else { 1 };
        if self.ahead(name_length).kind != Less {
            return false;
        }
        let mut depth = 0;
        for distance in name_length..MOST_ARGUMENT_TOKENS {
            match self.ahead(distance).kind {
                Less => depth += 1,
                Greater => depth -= 1,
                ShiftRight => depth -= 2,
                Semicolon | OpenBrace | End => return false,
                _ => {}
            }
            if depth <= 0 {
                let next = self.ahead(distance + 1).kind;
                return matches!(next, Semicolon | Comma | CloseParen | CloseBracket | CloseBrace | HoleEnd | As);
            }
        }
        false
    }

    /// ```text
    /// type = name ("." name)? ("<" list(type) ">")? | "(" list(type) ")" | "[" expression? "]" type
    ///      | "&" type | "*" type | "fn" "(" list("inout"? type) ")" ("->" type)?
    /// ```
    fn type_with(&mut self, allows_arguments: bool) -> Parsed<TypeId> {
        let start = self.token().span;
        let kind = self.nested(|parser| match parser.kind() {
            Identifier => parser.named_type(allows_arguments),
            OpenParen => {
                parser.advance();
                let types = parser.list(CloseParen, Self::ty)?;
                let has_comma = parser.tokens[parser.at - 2].kind == Comma;
                Ok(match types[..] {
                    [only] if !has_comma => parser.ast[only].kind,
                    _ => TypeKind::Tuple(parser.ast.type_lists.add(types)),
                })
            }
            OpenBracket => parser.sequence_type(),
            Ampersand | AndAnd => parser.reference_type(),
            Star => {
                parser.advance();
                parser.type_with(true).map(TypeKind::Pointer)
            }
            Fn => {
                parser.advance();
                parser.expect(OpenParen)?;
                let parameters = parser.list(CloseParen, Self::parameter_type)?;
                let result = if parser.eat(Arrow) { Some(parser.ty()?) } else { None };
                Ok(TypeKind::Function(parser.ast.type_lists.add(parameters), result))
            }
            Bang if parser.previous().kind == Arrow => {
                parser.advance();
                Ok(TypeKind::Never)
            }
            Inout => {
                let error = parser.error("`inout` is not part of a type").help("it goes before a parameter's name");
                Err(parser.report(error))
            }
            _ => {
                let error = parser.expected("a type");
                parser.forgive(error).map(|()| TypeKind::Error)
            }
        })?;
        Ok(self.ast.types.push(Type { kind, span: self.since(start) }))
    }

    fn parameter_type(&mut self) -> Parsed<TypeId> {
        let start = self.token().span;
        if !self.eat(Inout) {
            return self.ty();
        }
        let kind = TypeKind::Inout(self.ty()?);
        Ok(self.ast.types.push(Type { kind, span: self.since(start) }))
    }

    fn named_type(&mut self, allows_arguments: bool) -> Parsed<TypeKind> {
        let mut path = Several::from_slice(&[self.word()]);
        let is_primitive = names::is_primitive(path[0].name);
        if !is_primitive && self.eat(Dot) {
            path.push(self.ident("the name of a type")?);
        }
        let has_arguments = allows_arguments && !is_primitive && self.eat(Less);
        let arguments = if has_arguments { self.angled(Self::ty)? } else { Several::new() };
        Ok(TypeKind::Named(self.ast.idents.add(path), self.ast.type_lists.add(arguments)))
    }

    fn sequence_type(&mut self) -> Parsed<TypeKind> {
        let open = self.advance();
        if self.eat(CloseBracket) {
            return self.ty().map(TypeKind::List);
        }
        let length = self.with_struct_literals(true, Self::expression)?;
        let inside = self.text(self.ast[length].span);
        let help = if self.eat(Semicolon) {
            format!("write `[{}]{inside}`", self.text(self.token().span))
        } else {
            self.close(open, CloseBracket)?;
            if !matches!(self.kind(), Equal | Comma | CloseParen | CloseBrace | OpenBrace | Semicolon | Greater) {
                return Ok(TypeKind::Array(length, self.ty()?));
            }
            format!("write `[]{inside}` for a list, or `[3]{inside}` for a fixed array")
        };
        let error = Diagnostic::error(self.since(open.span), "the type of the elements follows the brackets");
        Err(self.report(error.help(help)))
    }

    fn reference_type(&mut self) -> Parsed<TypeKind> {
        if self.kind() == AndAnd {
            self.split(Ampersand)
        } else {
            _ = self.advance()
        }
        if self.kind() == Identifier && self.token().name() == names::MUT {
            let error = Diagnostic::error(self.previous().span.to(self.token().span), "KL has no `&mut`");
            return Err(self.report(error.help("write `inout` before the parameter's name and before its argument")));
        }
        self.ty().map(TypeKind::Reference)
    }

    /// `list(item) ">"`, after the `<`. The `>` may be the first half of a token.
    pub(super) fn angled<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Several<T>> {
        let mut items = Several::new();
        let closes = |kind| matches!(kind, Greater | ShiftRight | GreaterEqual | ShiftRightEqual);
        while items.is_empty() || self.eat(Comma) && !closes(self.kind()) {
            items.push(item(self)?);
        }
        match self.kind() {
            ShiftRight => self.split(Greater),
            GreaterEqual => self.split(Equal),
            ShiftRightEqual => self.split(GreaterEqual),
            _ => _ = self.expect_or_forgive(Greater)?,
        }
        Ok(items)
    }
}
