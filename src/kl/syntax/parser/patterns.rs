//! Patterns.

use super::TokenKind::*;
use super::{ExprId, ExprKind, Ident, Parsed, Parser, Pattern, PatternId, PatternKind, Several, UnaryOp};
use crate::kl::names;
use crate::source::Span;

impl Parser<'_> {
    pub(super) fn add_pattern(&mut self, kind: PatternKind, span: Span) -> PatternId {
        self.ast.patterns.push(Pattern { kind, span })
    }

    /// `pattern = single ("|" single)*`
    pub(super) fn pattern(&mut self) -> Parsed<PatternId> {
        self.eat(Bar);
        let first = self.single_pattern()?;
        if self.kind() != Bar {
            return Ok(first);
        }
        let mut alternatives = Several::from_slice(&[first]);
        while self.eat(Bar) {
            alternatives.push(self.single_pattern()?);
        }
        let kind = PatternKind::Alternatives(self.ast.pattern_lists.add(alternatives));
        Ok(self.add_pattern(kind, self.since(self.ast[first].span)))
    }

    /// ```text
    /// single = "_" | name | value | value? (".." | "..=") value? | "(" list(pattern) ")"
    ///        | "[" list(pattern | ".." name?) "]"
    ///        | path "(" list(pattern) ")" | path "{" list(name (":" pattern)? | "..") "}"
    /// ```
    pub(super) fn single_pattern(&mut self) -> Parsed<PatternId> {
        let start = self.token().span;
        let continues = matches!(self.ahead(1).kind, Dot | OpenParen | OpenBrace | DotDot | DotDotEqual);
        let kind = self.nested(|parser| match parser.kind() {
            Identifier if parser.token().name() == names::MUT && parser.ahead(1).kind == Identifier => {
                Err(parser.report(parser.error("KL has no `mut`").help("`var` makes every name in a pattern mutable")))
            }
            Identifier if !continues => {
                let name = parser.advance().name();
                Ok(if parser.text(start) == "_" { PatternKind::Wildcard } else { PatternKind::Name(name) })
            }
            OpenParen => {
                parser.advance();
                let patterns = parser.list(CloseParen, Self::pattern)?;
                let has_comma = parser.tokens[parser.at - 2].kind == Comma;
                Ok(match patterns[..] {
                    [only] if !has_comma => parser.ast[only].kind,
                    _ => PatternKind::Tuple(parser.ast.pattern_lists.add(patterns)),
                })
            }
            OpenBracket => parser.elements_pattern(),
            DotDot | DotDotEqual => parser.range_pattern(None),
            _ => parser.pattern_from_value(),
        })?;
        Ok(self.add_pattern(kind, self.since(start)))
    }

    fn elements_pattern(&mut self) -> Parsed<PatternKind> {
        self.advance();
        let (mut count, mut rest) = (0, None);
        let patterns = self.list(CloseBracket, |parser| {
            count += 1;
            let (start, is_named) = (parser.token().span, parser.ahead(1).kind == Identifier);
            let next = parser.ahead(1 + usize::from(is_named)).kind;
            if parser.kind() != DotDot || !matches!(next, Comma | CloseBracket) {
                return parser.pattern();
            }
            if rest.replace(count - 1).is_some() {
                return Err(parser.report(parser.error("a list pattern has at most one `..`")));
            }
            parser.advance();
            if !is_named {
                return Ok(parser.add_pattern(PatternKind::Wildcard, start));
            }
            let Ident { name, span } = parser.word();
            let kind = if parser.text(span) == "_" { PatternKind::Wildcard } else { PatternKind::Name(name) };
            Ok(parser.add_pattern(kind, span))
        })?;
        Ok(PatternKind::Elements(self.ast.pattern_lists.add(patterns), rest))
    }

    fn pattern_from_value(&mut self) -> Parsed<PatternKind> {
        let is_path = self.kind() == Identifier;
        let value = self.pattern_value()?;
        if is_path && self.eat(OpenParen) {
            let patterns = self.list(CloseParen, Self::pattern)?;
            Ok(PatternKind::Variant(value, self.ast.pattern_lists.add(patterns)))
        } else if is_path && self.eat(OpenBrace) {
            let fields = self.list(CloseBrace, Self::field_pattern)?;
            let has_rest = fields.iter().any(Option::is_none);
            Ok(PatternKind::Struct(value, self.ast.field_patterns.add(fields.into_iter().flatten()), has_rest))
        } else if matches!(self.kind(), DotDot | DotDotEqual) {
            self.range_pattern(Some(value))
        } else {
            Ok(PatternKind::Value(value))
        }
    }

    /// Gives nothing for `..`.
    fn field_pattern(&mut self) -> Parsed<Option<(Ident, PatternId)>> {
        if self.eat(DotDot) {
            return Ok(None);
        }
        let ident = self.ident("the name of a field")?;
        let pattern =
            if self.eat(Colon) { self.pattern()? } else { self.add_pattern(PatternKind::Name(ident.name), ident.span) };
        Ok(Some((ident, pattern)))
    }

    fn range_pattern(&mut self, low: Option<ExprId>) -> Parsed<PatternKind> {
        let has_high = matches!(self.ahead(1).kind, Identifier | Integer | Character | Float | Minus);
        if !has_high && low.is_none() {
            return Err(self.report(self.error("`..` cannot stand for fields here").help("write `_` for each of them")));
        }
        let is_inclusive = self.advance().kind == DotDotEqual;
        let high = if has_high || is_inclusive { Some(self.pattern_value()?) } else { None };
        Ok(PatternKind::Range { low, high, is_inclusive })
    }

    /// `value = "-"? literal | name ("." name)*`
    fn pattern_value(&mut self) -> Parsed<ExprId> {
        let start = self.token().span;
        match self.kind() {
            Integer | Character | Float | String | True | False => self.primary(),
            Minus if matches!(self.ahead(1).kind, Integer | Character | Float) => {
                self.advance();
                let number = self.primary()?;
                Ok(self.add(ExprKind::Unary(UnaryOp::Negate, number), start))
            }
            Identifier => {
                let name = self.advance().name();
                let mut path = self.add(ExprKind::Name(name), start);
                while self.eat(Dot) {
                    self.deepen()?;
                    let member = self.ident("a name")?;
                    path = self.add(ExprKind::Member(path, member), start);
                }
                Ok(path)
            }
            _ if matches!(self.previous().kind, Let | Var | For) => Err(self.expected_name("the name of a variable")),
            _ => Err(self.expected("a pattern")),
        }
    }
}
