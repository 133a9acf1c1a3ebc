//! Format strings, which the lexer has already cut into text and holes.

use super::TokenKind::*;
use super::{Alignment, ExprId, ExprKind, Parsed, Parser, Piece, Several, Spec, Style};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// What is left of a spec: the text before its next hole.
struct SpecText<'a> {
    rest: &'a str,
    /// The end of the text.
    span: Span,
}

impl SpecText<'_> {
    fn eat(&mut self, character: char) -> bool {
        self.rest.strip_prefix(character).map(|rest| self.rest = rest).is_some()
    }

    /// The meaning of the next character, if it is one of `choices`.
    fn choose<T: Copy>(&mut self, choices: &[(char, T)]) -> Option<T> {
        choices.iter().find(|choice| self.eat(choice.0)).map(|choice| choice.1)
    }
}

impl<'a> Parser<'a> {
    /// `format string = 'f"' (text | "{" expression (":" spec)? "}")* '"'`
    pub(super) fn format_string(&mut self) -> Parsed<ExprKind> {
        let mut pieces = Several::new();
        while !self.eat(FormatEnd) {
            if self.kind() == FormatText {
                pieces.push(Piece::Text(self.advance().name()));
                continue;
            }
            let value = self.hole_value()?;
            let spec = if self.eat(Colon) { self.spec()? } else { Spec::PLAIN };
            self.expect(HoleEnd)?;
            pieces.push(Piece::Hole(value, spec));
        }
        Ok(ExprKind::Format(self.ast.pieces.add(pieces)))
    }

    fn hole_value(&mut self) -> Parsed<ExprId> {
        let open = self.token().span;
        self.expect(HoleStart)?;
        if matches!(self.kind(), HoleEnd | Colon) && !self.is_draft {
            let error = Diagnostic::error(open.to(self.token().span), "this hole has no value in it");
            return Err(self.report(error.help("write `{x}` for the value of `x`, or `{{}}` for braces")));
        }
        self.expression()
    }

    /// `spec = ("<" | "^" | ">")? "+"? "0"? count? ("." count)? ("x" | "b" | "e" | "c")?`
    fn spec(&mut self) -> Parsed<Spec<ExprId>> {
        let mut text = self.spec_text();
        let alignments = [('<', Alignment::Left), ('^', Alignment::Centre), ('>', Alignment::Right)];
        let alignment = text.choose(&alignments).unwrap_or(Alignment::Usual);
        let has_sign = text.eat('+');
        let has_zeros = text.eat('0');
        let width = self.count(&mut text)?;
        let has_dot = text.eat('.');
        let precision = if has_dot { self.count(&mut text)? } else { None };
        let styles =
            [('x', Style::Hexadecimal), ('b', Style::Binary), ('e', Style::Scientific), ('c', Style::Character)];
        let style = text.choose(&styles).unwrap_or(Style::Plain);
        if text.rest.is_empty() && has_dot == precision.is_some() {
            return Ok(Spec { alignment, has_sign, has_zeros, width, precision, style });
        }
        let mut span = text.span;
        span.start.0 = span.end.0 - text.rest.len() as u32;
        let error = match text.rest {
            "" => Diagnostic::error(span, "expected a precision after the `.`"),
            "?" | "#?" | "f" | "d" | "s" => Diagnostic::error(span, format!("a format spec has no `{}`", text.rest))
                .help("remove it: the value's type decides"),
            rest => Diagnostic::error(span, format!("a format spec cannot have `{rest}` here")),
        };
        Err(self.report(error.note("a spec is `[<^>][+][0][width][.precision][x|b|e|c]`")))
    }

    fn spec_text(&mut self) -> SpecText<'a> {
        let span = if self.kind() == FormatText { self.advance().span } else { self.previous().span.after() };
        SpecText { rest: self.text(span), span }
    }

    /// `count = digits | "{" expression "}"`
    fn count(&mut self, text: &mut SpecText<'a>) -> Parsed<Option<ExprId>> {
        if text.rest.is_empty() && self.kind() == HoleStart {
            let value = self.hole_value()?;
            self.expect(HoleEnd)?;
            *text = self.spec_text();
            return Ok(Some(value));
        }
        let rest = text.rest.trim_start_matches(|character: char| character.is_ascii_digit());
        let digits = &text.rest[..text.rest.len() - rest.len()];
        text.rest = rest;
        Ok((!digits.is_empty()).then(|| self.add(ExprKind::Integer(digits.parse().unwrap_or(u64::MAX)), text.span)))
    }
}
