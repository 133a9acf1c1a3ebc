//! Reporting a syntax error, and finding the place to go on from.

use super::TokenKind::*;
use super::{Parsed, Parser, Reported, Token, TokenKind, limits};
use crate::diagnostic::Diagnostic;
use crate::source::{Pos, Span};

pub(super) const MISSING_SEMICOLON: &str = "missing `;` at the end of this statement";

impl Parser<'_> {
    /// Reports an error found at this token, unless it may follow from one that was reported before.
    #[cold]
    pub(super) fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        if self.last_error != Some(self.at) && self.previous().kind != Error && !self.has_bad_token_ahead() {
            self.diagnostics.push(diagnostic);
        }
        self.last_error = Some(self.at);
        Reported
    }

    /// Whether the lexer has reported something in the rest of this statement. A stray quote explains all around it.
    fn has_bad_token_ahead(&self) -> bool {
        let is_near = |&index: &usize| {
            index == self.at || !self.is_first_on_line(index) && self.tokens[index - 1].kind != Semicolon
        };
        // What is missing at the end of a line has nothing to do with the next.
        let reach = if self.starts_line() { 1 } else { 64 };
        (self.at..self.tokens.len()).take(reach).take_while(is_near).any(|index| self.tokens[index].kind == Error)
    }

    /// An error about this token.
    pub(super) fn error(&self, message: impl Into<std::string::String>) -> Diagnostic {
        Diagnostic::error(self.token().span, message)
    }

    #[cold]
    pub(super) fn expected(&mut self, what: &str) -> Reported {
        let error = self.habit().unwrap_or_else(|| self.mismatch(what));
        self.report(error)
    }

    /// What is missing at the end of a line is reported there, not at the next token.
    pub(super) fn mismatch(&self, what: &str) -> Diagnostic {
        let token = self.token();
        if self.at > self.outermost_start && (self.starts_line() || token.kind == End) && !self.follows_statement() {
            let previous = self.previous().span;
            return Diagnostic::error(previous.after(), format!("expected {what} after `{}`", self.excerpt(previous)));
        }
        match token.kind {
            Identifier | Integer | Float => {
                self.error(format!("expected {what}, found `{}`", self.excerpt(token.span)))
            }
            kind => self.error(format!("expected {what}, found {}", kind.description())),
        }
    }

    fn follows_statement(&self) -> bool {
        matches!(self.previous().kind, Semicolon | OpenBrace | Comma) && self.kind() != End
    }

    /// The end of some text, short enough to quote.
    fn excerpt(&self, span: Span) -> &str {
        let text = self.text(span).lines().last().unwrap_or_default();
        &text[text.ceil_char_boundary(text.len().saturating_sub(40))..]
    }

    #[cold]
    pub(super) fn expected_name(&mut self, what: &str) -> Reported {
        if self.kind().is_keyword() && !self.starts_line() {
            let error = self.error(format!("{} is a keyword, so it cannot be {what}", self.kind().description()));
            return self.report(error.help("choose another name"));
        }
        self.expected(what)
    }

    /// Nothing after this can be read sensibly, so the parser goes to the end of the file.
    #[cold]
    pub(super) fn too_deep(&mut self) -> Reported {
        self.report(self.error(format!("this nests more than {} levels deep, which is the limit", limits::NESTING)));
        self.at = self.tokens.len() - 1;
        self.last_error = Some(self.at);
        self.ast.is_incomplete = true;
        Reported
    }

    /// Whether a line ends between the token at `index` and the one before.
    fn is_first_on_line(&self, index: usize) -> bool {
        let Some(before) = index.checked_sub(1) else { return true };
        let end = self.tokens[before].span.end;
        self.text(Span { start: end, end: self.tokens[index].span.start.max(end) }).contains('\n')
    }

    pub(super) fn starts_line(&self) -> bool {
        self.is_first_on_line(self.at)
    }

    /// The blanks at the start of the line that holds the token at `index`.
    pub(super) fn indentation(&self, index: usize) -> usize {
        self.indentation_at(self.tokens[index].span.start)
    }

    fn indentation_at(&self, pos: Pos) -> usize {
        let line = self.file.line(self.file.line_of(pos));
        line.len() - line.trim_ascii_start().len()
    }

    /// Takes the `;` that ends a statement or an item. If it was merely forgotten, parsing goes on.
    #[inline]
    pub(super) fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(Semicolon) { Ok(()) } else { self.missing_semicolon() }
    }

    #[cold]
    fn missing_semicolon(&mut self) -> Parsed<()> {
        let next_starts = matches!(self.kind(), Let | Var | For | While | Loop | Return | CloseBrace | End);
        let call_follows = self.previous().kind != Identifier && self.kind() == Identifier && self.habit().is_none();
        if !(self.starts_line() || next_starts || call_follows && self.ahead(1).kind == OpenParen) {
            let error = self.expected("`;`");
            return self.forgive(error);
        }
        let error = Diagnostic::error(self.previous().span.after(), MISSING_SEMICOLON);
        // An error in the next statement is a separate one.
        let last_error = self.last_error;
        self.report(error.label("add `;` here").fix(";"));
        self.last_error = last_error;
        Ok(())
    }

    /// After an item of a list there is neither `,` nor `close`. If only the comma was forgotten, parsing goes on.
    #[cold]
    pub(super) fn missing_comma(&mut self, open: Token, close: TokenKind) -> Parsed<()> {
        let after = self.previous().span.after();
        if close == CloseBrace && self.kind() == Semicolon {
            self.report(
                self.error("expected `,`, found `;`").help("fields and variants are separated by commas").fix(","),
            );
            self.advance();
            return Ok(());
        }
        let is_indented = self.starts_line() && self.indentation(self.at) > self.indentation(self.outermost_start);
        if close == CloseBrace && is_indented && matches!(self.kind(), Identifier | Pub) {
            self.report(Diagnostic::error(after, "missing `,`").label("add `,` here").fix(","));
            return Ok(());
        }
        if close == CloseBrace && self.kind() == Fn && is_indented {
            return Err(self.method_in_struct());
        }
        if self.starts_line() || matches!(self.kind(), Semicolon | End | CloseParen | CloseBracket | CloseBrace) {
            let is_continued = self.starts_line() && self.indentation(self.at) > self.indentation_at(open.span.start);
            let comma = if is_continued || close == CloseBrace { "`,` or " } else { "" };
            let error = Diagnostic::error(after, format!("missing {comma}{}", close.description()));
            return Err(
                self.report(error.related(open.span, format!("this {} is still open", open.kind.description())))
            );
        }
        Err(self.expected(&format!("`,` or {}", close.description())))
    }

    /// Takes the bracket that closes `open`.
    pub(super) fn close(&mut self, open: Token, close: TokenKind) -> Parsed<()> {
        if self.eat(close) {
            return Ok(());
        }
        let error = self.habit().unwrap_or_else(|| {
            self.mismatch(close.description()).related(open.span, format!("to close this {}", open.kind.description()))
        });
        let error = self.report(error);
        self.forgive(error)
    }

    /// The block that starts at token `open` has no end. Indentation often shows which brace really lacks a partner.
    #[cold]
    pub(super) fn unclosed_block(&mut self, open: usize) {
        // Every enclosing block ends here too, and one search is enough.
        if self.last_error == Some(self.at) {
            return;
        }
        let mut opened = Vec::new();
        let mut culprit = None;
        for index in open..self.at {
            match self.tokens[index].kind {
                OpenBrace => opened.push(index),
                CloseBrace => {
                    let is_outdented = |&start: &usize| self.indentation(index) < self.indentation(start);
                    culprit =
                        culprit.or(opened.pop().filter(|start| self.is_first_on_line(index) && is_outdented(start)));
                }
                _ => {}
            }
        }
        let error = Diagnostic::error(self.tokens[culprit.unwrap_or(open)].span, "this `{` is never closed");
        self.report(error.help("add the `}` that ends its block"));
    }

    /// Skips the rest of the statement, arm or item that began at token `start`. It ends with `separator` or with a
    /// block, or else before the brace that closes the enclosing list.
    #[cold]
    pub(super) fn skip_rest(&mut self, start: usize, separator: TokenKind) {
        let (error_at, mut braces, mut brackets) = (self.at, 0_u32, 0_u32);
        if self.kind() != End {
            self.at = start;
        }
        while self.kind() != End {
            let has_passed_error = self.at >= error_at && self.at > start;
            let starts_anew = || match self.kind() {
                Let | Var | For | While | Loop | Return | If | Match => braces == 0 && separator == Semicolon,
                _ => self.at_item() && (braces == 0 || self.indentation(self.at) <= self.indentation(start)),
            };
            if has_passed_error && self.starts_line() && starts_anew() || braces == 0 && self.kind() == CloseBrace {
                break;
            }
            let kind = self.advance().kind;
            match kind {
                OpenBrace => braces += 1,
                CloseBrace => braces -= 1,
                OpenParen | OpenBracket => brackets += 1,
                CloseParen | CloseBracket => brackets = brackets.saturating_sub(1),
                _ => {}
            }
            if self.at <= error_at || braces > 0 {
                continue;
            }
            let continues = matches!(self.kind(), Else | Semicolon | Comma | Dot | CloseParen | CloseBracket);
            let ends_line = self.starts_line() && !(brackets > 0 && kind == Comma);
            if (kind == separator || kind == CloseBrace && !continues) && (brackets == 0 || ends_line) {
                break;
            }
        }
        if self.kind() == End {
            self.last_error = Some(self.at);
        }
    }

    /// Skips the line that holds token `start` and those indented under it, as Python would read them.
    pub(super) fn skip_indented(&mut self, start: usize) {
        let indentation = self.indentation(start);
        while self.kind() != End && (self.at <= start || !self.starts_line() || self.indentation(self.at) > indentation)
        {
            self.advance();
        }
    }

    /// Whether the line that holds this token ends with a colon.
    pub(super) fn line_ends_with_colon(&self) -> bool {
        let nearby = self.at + 1..self.tokens.len().min(self.at + 200);
        let mut next_line = nearby.filter(|&index| self.is_first_on_line(index) || self.tokens[index].kind == End);
        next_line.next().is_some_and(|index| self.tokens[index - 1].kind == Colon)
    }
}
