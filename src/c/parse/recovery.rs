//! Syntax errors, and how parsing goes on after one.

use super::*;
use crate::c::scope::Meaning;

#[derive(Debug, Default)]
pub struct State {
    /// The real token, while a construct is being abandoned.
    set_aside: Option<Token>,
    /// The brackets that the abandoned construct left open.
    open_parentheses: u32,
    open_braces: u32,
    /// Whether a missing `}` has been reported, so that reaching the end of the file is no news.
    pub lacks_brace: bool,
    /// Whether the parser is at file scope where the programmer thinks it is in a function.
    is_out_of_body: bool,
}

/// What the parser looks for next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    File,
    Members,
    Statements,
}

fn starts_statement(kind: TokenKind) -> bool {
    use TokenKind::*;
    matches!(kind, If | While | Do | For | Switch | Return | Goto | Break | Continue | Case)
}

impl Parser<'_> {
    #[inline]
    pub(super) fn is_abandoning(&self) -> bool {
        self.recovery.set_aside.is_some()
    }

    /// Reports a syntax error, and abandons the construct.
    #[cold]
    pub(super) fn abandon(&mut self, error: Diagnostic) {
        if self.is_abandoning() {
            return;
        }
        if !self.follows_from_error() {
            self.check.report(error);
        }
        self.recovery.set_aside = Some(self.token);
        self.token.kind = TokenKind::End;
        self.check.is_muted = true;
    }

    /// Reports something that shows that a function's body has ended too soon, or never began.
    #[cold]
    pub(super) fn abandon_body(&mut self, error: Diagnostic) {
        self.recovery.is_out_of_body |= !self.is_abandoning();
        self.abandon(error);
    }

    /// Whether the token starts its line with no indentation, as declarations at file scope do.
    pub(super) fn is_at_margin(&self) -> bool {
        let pos = self.check.input.file_pos(self.token.span.start);
        self.check
            .sources
            .file_of(pos)
            .is_none_or(|file| file.text()[..file.offset(pos)].last().is_none_or(|&byte| byte == b'\n'))
    }

    /// Whether a syntax error here probably has a cause that has been reported: an unknown name that was meant as a
    /// type or keyword, a character that the lexer dropped, or a missing `}`.
    fn follows_from_error(&self) -> bool {
        let [start, end] = [self.previous.end, self.token.span.start].map(|pos| self.check.input.file_pos(pos));
        self.check.saw_unknown_name
            || self
                .check
                .input
                .last_error()
                .is_some_and(|error| error.start < error.end && (start..end).contains(&error.start))
            || (self.at(TokenKind::End) && self.recovery.lacks_brace)
    }

    /// Ends the input: the rest of the file is not worth reading.
    #[cold]
    pub(super) fn refuse_nesting(&mut self) {
        self.check
            .input
            .stop(Diagnostic::error(self.token.span, format!("nesting is limited to {MAX_NESTING} levels")));
        (self.token.kind, self.has_lookahead, self.recovery.set_aside) = (TokenKind::End, false, None);
    }

    #[cold]
    pub(super) fn expected(&mut self, wanted: &str) {
        let error = Diagnostic::error(self.token.span, format!("expected {wanted}, found {}", self.found()));
        self.refuse_if_scoped();
        self.abandon(if self.at(TokenKind::End) { Diagnostic { span: self.previous.after(), ..error } } else { error });
    }

    /// Whether the parser is at a `::`; if so, says that this is C++.
    pub(super) fn refuse_if_scoped(&mut self) -> bool {
        let is_scoped = self.at(TokenKind::Colon) && self.peek() == TokenKind::Colon;
        if is_scoped {
            self.check.refuse_cpp(self.token.span, "`::`");
        }
        is_scoped
    }

    pub(super) fn found(&self) -> String {
        match self.kind() {
            TokenKind::End | TokenKind::String => self.token.kind.text().to_owned(),
            kind if kind.is_keyword() => format!("the keyword `{}`", self.check.text(self.token.name)),
            _ => format!("`{}`", String::from_utf8_lossy(self.check.input.spelling(self.token))),
        }
    }

    /// Whether the current token is on a later line than the one before it.
    pub(super) fn is_on_new_line(&self) -> bool {
        self.are_on_different_lines(self.previous, self.token.span)
    }

    pub(super) fn are_on_different_lines(&self, first: Span, second: Span) -> bool {
        let line = |pos| self.check.sources.file_of(pos).map(|file| (file.pos(0), file.line_of(pos)));
        line(self.check.input.file_span(first).end) != line(self.check.input.file_pos(second.start))
    }

    /// Reports a token that should follow the previous one, there and not at the next token.
    #[cold]
    pub(super) fn missing(&mut self, kind: TokenKind) {
        self.recovery.open_parentheses += u32::from(kind == TokenKind::RightParen);
        self.recovery.open_braces += u32::from(kind == TokenKind::RightBrace);
        if self.is_abandoning() {
            return;
        }
        let error =
            Diagnostic::error(self.previous.after(), format!("expected `{}`, found {}", kind.text(), self.found()));
        let is_whole = self.is_on_new_line()
            || starts_statement(self.token.kind)
            || self.at(TokenKind::RightBrace)
            || self.at_type_keyword();
        if kind == TokenKind::Semicolon && is_whole {
            self.missing_semicolon();
        } else {
            self.refuse_if_scoped();
            self.abandon(error);
        }
    }

    /// Reports a `;` that is all that is missing, so that parsing just goes on.
    #[cold]
    pub(super) fn missing_semicolon(&mut self) {
        self.check.report(Diagnostic::error(self.previous.after(), "missing `;`").label("add `;` here"));
    }

    /// Takes the `}` that matches the brace at `opening`.
    #[inline]
    pub(super) fn close_block(&mut self, opening: Span) -> Span {
        if !self.eat(TokenKind::RightBrace) {
            self.check.saw_unknown_name = false;
            let error = Diagnostic::error(self.previous.after(), format!("expected `}}`, found {}", self.found()));
            self.abandon(error.related(opening, "this `{` is never closed"));
        }
        self.previous
    }

    /// Takes up the real input again. At its end, the parser stays silent.
    fn resume(&mut self) -> Option<(u32, u32)> {
        self.token = self.recovery.set_aside.take_if(|token| token.kind != TokenKind::End)?;
        self.check.is_muted = false;
        Some((std::mem::take(&mut self.recovery.open_parentheses), std::mem::take(&mut self.recovery.open_braces)))
    }

    /// Passes over a token. A name that it may have declared will not be reported as undeclared.
    fn skip(&mut self) {
        if self.at(TokenKind::Identifier) && self.check.resolve(self.token.name) == Meaning::None {
            self.check.scopes.bind_outermost(self.token.name, Meaning::Unknown);
        }
        self.advance();
    }

    /// Ends a statement, member or declaration. If it was abandoned, skips the rest of it.
    #[inline]
    pub(super) fn recover(&mut self, level: Level) {
        self.check.saw_unknown_name = false;
        if self.is_abandoning() {
            self.skip_construct(level);
        }
    }

    #[cold]
    fn skip_construct(&mut self, level: Level) {
        self.check.lengths.clear();
        let Some((_, mut open_lists)) = self.resume() else { return };
        if std::mem::take(&mut self.recovery.is_out_of_body) {
            self.skip();
            while !self.at(TokenKind::End) && !(self.is_at_margin() && (self.at_type_keyword() || self.at_type())) {
                self.skip();
            }
            return;
        }
        loop {
            match self.kind() {
                TokenKind::End => return,
                TokenKind::Semicolon => {
                    self.advance();
                    return;
                }
                TokenKind::RightBrace if open_lists > 0 => open_lists -= 1,
                TokenKind::RightBrace if level != Level::File => return,
                TokenKind::RightBrace => {
                    self.advance();
                    return;
                }
                TokenKind::LeftBrace => {
                    self.skip_braces();
                    let goes_on = matches!(self.kind(), TokenKind::Else | TokenKind::Comma | TokenKind::RightParen);
                    if open_lists == 0 && !goes_on && self.is_on_new_line() {
                        return;
                    }
                    continue;
                }
                kind if level == Level::Statements && starts_statement(kind) => return,
                _ => {}
            }
            self.skip();
        }
    }

    /// Passes over a `{`, and all up to the `}` that matches it.
    pub(super) fn skip_braces(&mut self) {
        let mut open = 0;
        loop {
            open += i32::from(self.at(TokenKind::LeftBrace)) - i32::from(self.at(TokenKind::RightBrace));
            self.advance();
            if open <= 0 || self.at(TokenKind::End) {
                return;
            }
        }
    }

    /// Takes the `)` that ends the head of an `if`, `switch` or loop, so that an error there spares the body.
    #[inline]
    pub(super) fn close_head(&mut self, allows_semicolons: bool) {
        self.expect(TokenKind::RightParen);
        let Some((mut open, _)) = self.resume() else { return };
        while open > 0 {
            match self.kind() {
                TokenKind::LeftParen => open += 1,
                TokenKind::RightParen => open -= 1,
                TokenKind::Semicolon if allows_semicolons => {}
                TokenKind::Semicolon | TokenKind::LeftBrace | TokenKind::RightBrace | TokenKind::End => return,
                kind if starts_statement(kind) => return,
                _ => {}
            }
            self.skip();
        }
    }
}
