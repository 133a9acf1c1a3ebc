//! The output of `-E`: text that lexes to the same tokens, on the same lines of the same files.

use std::io::Write;

use super::builtin::quote;
use super::bytes::is_word_byte;
use super::define::{Form, MacroId};
use super::token::{Flags, Token, TokenKind};
use super::{Finished, Preprocessor};
use crate::source::{Pos, Span};

/// A longer gap than this is crossed by a line marker, not by blank lines.
const MAX_BLANK_LINES: u32 = 8;

/// What `-E` prints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// `-P`: no lines such as `# 12 "file.h" 1`.
    pub is_plain: bool,
    /// `-C`
    pub keeps_comments: bool,
    /// `-dD`
    pub keeps_definitions: bool,
    /// `-dM`: only the macros that are defined at the end.
    pub only_macros: bool,
}

/// Why a line marker is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Transition {
    None,
    Enter,
    Return,
}

#[derive(Debug)]
pub(super) struct Printer {
    text: Vec<u8>,
    style: Style,
    /// The end of the last comment that was printed.
    comment_end: Pos,
    /// The source line that the current line of output stands for.
    line: u32,
    /// The last token on the current line of output.
    previous: Option<Token>,
}

impl Printer {
    fn end_line(&mut self) {
        if self.previous.take().is_some() {
            self.text.push(b'\n');
            self.line = self.line.wrapping_add(1);
        }
    }
}

/// Preprocesses the whole of a unit to text.
pub fn print(mut preprocessor: Preprocessor<'_>, style: Style) -> (Vec<u8>, Finished) {
    let (mut text, suspended) = (Vec::new(), &preprocessor.includes.suspended);
    if !style.is_plain
        && let Some((root, _)) = suspended.first()
    {
        // Tools take the first marker for the name of the unit.
        text.extend(format!("# 1 {}\n", quote(root.name())).bytes());
    }
    let transition = if suspended.is_empty() { Transition::None } else { Transition::Enter };
    preprocessor.printer = Some(Printer { text, style, comment_end: Pos::NONE, line: 1, previous: None });
    preprocessor.print_line_marker(1, transition);
    if style.keeps_definitions {
        let predefined = preprocessor.list_macros();
        if let Some(printer) = &mut preprocessor.printer {
            printer.text.extend(predefined);
        }
    }
    loop {
        preprocessor.print_comments();
        match preprocessor.next_token() {
            token if token.kind == TokenKind::End => break,
            token => preprocessor.print_token(token),
        }
    }
    let text = match preprocessor.printer.take() {
        Some(mut printer) if !style.only_macros => {
            printer.end_line();
            printer.text
        }
        _ => preprocessor.list_macros(),
    };
    (text, preprocessor.finish())
}

/// Whether a token that ends in `last` could run together with one that starts with `first`.
fn could_join(previous: TokenKind, last: u8, first: u8) -> bool {
    let is_wordlike = |byte: u8| is_word_byte(byte) || byte == b'\\' || !byte.is_ascii();
    match (last, first) {
        (_, b'.') if previous == TokenKind::Number => true,
        (b'e' | b'E' | b'p' | b'P', b'+' | b'-') => previous == TokenKind::Number,
        (_, b'"' | b'\'') => is_wordlike(last),
        _ if is_wordlike(first) => {
            is_wordlike(last) || previous == TokenKind::Number || (last == b'.' && first.is_ascii_digit())
        }
        (_, b'=') => b"+-*/%&|^<>=!".contains(&last),
        (b'-' | b'%' | b':', b'>') | (b'/', b'*') | (b'<' | b'%', b':') | (b'<' | b':', b'%') => true,
        _ => last == first && b"+-&|<>/#.".contains(&last),
    }
}

impl Preprocessor<'_> {
    fn print_token(&mut self, token: Token) {
        // A whole expansion stays on the line where its macro was used.
        let is_expansion = self.expander.active > 0 || self.is_from_macro(token.span.start);
        let pos = if is_expansion { self.expander.outermost.start } else { token.span.start };
        if !(self.options.is_assembly && self.continues_line(pos)) {
            self.print_up_to(pos);
        }
        let Some(printer) = &mut self.printer else { return };
        let spelling = self.spellings.of(token);
        match printer.previous.replace(token) {
            Some(previous) => {
                let was_adjacent = !is_expansion && previous.span.end == token.span.start;
                let last = printer.text[printer.text.len() - 1];
                // In assembly, `\name` and `$1` are several of C's tokens that must stay together.
                let may_part = !self.options.is_assembly || previous.kind != TokenKind::Stray && spelling[0] != b'\\';
                if token.has(Flags::SPACE)
                    || (!was_adjacent && may_part && could_join(previous.kind, last, spelling[0]))
                {
                    printer.text.push(b' ');
                }
            }
            None => {
                let before = &self.file.source.text()[..self.file.source.offset(pos)];
                let indentation = before.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
                // A `#` in the first column would be taken for a directive.
                let indentation = indentation.max(usize::from(token.kind == TokenKind::Hash));
                printer.text.resize(printer.text.len() + indentation, b' ');
            }
        }
        printer.text.extend_from_slice(spelling);
    }

    /// Whether a backslash joins the line of `pos` to the one being printed. In assembly, they must stay one line.
    fn continues_line(&self, pos: Pos) -> bool {
        let source = self.file.source;
        let is_line_open = self.printer.as_ref().is_some_and(|printer| printer.previous.is_some());
        is_line_open
            && source.line_of(pos) > 1
            && source.line(source.line_of(pos) - 1).trim_ascii_end().ends_with(b"\\")
    }

    /// Moves the output to the line that holds `pos`.
    #[inline]
    pub(super) fn print_up_to(&mut self, pos: Pos) {
        let Some(printer) = &mut self.printer else { return };
        let line = self.file.line(pos);
        if line == printer.line {
            return;
        }
        printer.end_line();
        match line.checked_sub(printer.line) {
            Some(gap @ ..=MAX_BLANK_LINES) if !printer.style.is_plain => {
                printer.text.resize(printer.text.len() + gap as usize, b'\n');
                printer.line = line;
            }
            _ => self.print_line_marker(line, Transition::None),
        }
    }

    /// Says that the next line of output is `line` of the current file.
    pub(super) fn print_line_marker(&mut self, line: u32, transition: Transition) {
        let Some(printer) = &mut self.printer else { return };
        printer.end_line();
        printer.line = line;
        if !printer.style.is_plain {
            let transition = match transition {
                Transition::None => "",
                Transition::Enter => " 1",
                Transition::Return => " 2",
            };
            let system = if self.file.is_system { " 3" } else { "" };
            // Scripts that make dependencies of the markers, such as Perl's, skip only lines with gcc's own word.
            let name = match self.file.name() {
                header if self.file.source.is_library && header.ends_with(".h>") => {
                    quote(&format!("<built-in> {header}"))
                }
                name => quote(name),
            };
            writeln!(printer.text, "# {line} {name}{transition}{system}").expect("memory takes any text");
        }
    }

    #[inline]
    pub(super) fn prints_comments(&self) -> bool {
        self.printer.as_ref().is_some_and(|printer| printer.style.keeps_comments)
    }

    /// With `-C`, prints the comments that the lexer is about to skip.
    #[inline]
    pub(super) fn print_comments(&mut self) {
        if !self.prints_comments()
            || self.peek_pending().is_some()
            || self.lexer.in_directive
            || self.file.source.is_library
        {
            return;
        }
        let mut ahead = self.lexer.clone();
        while let Some(span) = ahead.next_comment() {
            let file = self.file.source;
            if self
                .printer
                .as_ref()
                .is_some_and(|printer| (span.end..=file.pos(file.text().len())).contains(&printer.comment_end))
            {
                continue;
            }
            self.print_up_to(span.start);
            let (Some(printer), comment) = (&mut self.printer, self.sources.text(span)) else { return };
            if printer.previous.replace(Token::NONE).is_some() {
                printer.text.push(b' ');
            }
            printer.text.extend_from_slice(comment);
            printer.line += memchr::memchr_iter(b'\n', comment).count() as u32;
            printer.comment_end = span.end;
        }
    }

    /// With `-dD`, prints the `#define` or `#undef` whose name is at `directive`.
    #[inline]
    pub(super) fn print_definition(&mut self, directive: Span) {
        if self.printer.as_ref().is_some_and(|printer| printer.style.keeps_definitions) {
            let tokens = self.line_tokens(directive.end);
            let is_undef = self.sources.text(directive).ends_with(b"undef");
            self.print_directive(if is_undef { "#undef " } else { "#define " }, &tokens, directive);
        }
    }

    /// Passes a directive on to the compiler that will read the output.
    pub(super) fn print_directive(&mut self, start: &str, tokens: &[Token], span: Span) {
        self.print_up_to(self.file_pos(span.start));
        let Some(printer) = &mut self.printer else { return };
        printer.end_line();
        printer.text.extend_from_slice(start.as_bytes());
        self.spellings.join(tokens, &mut printer.text);
        printer.text.push(b'\n');
        printer.line = printer.line.wrapping_add(1);
    }

    /// A `#define` line for each macro that is defined now, in order of definition.
    fn list_macros(&mut self) -> Vec<u8> {
        let mut text = Vec::new();
        for id in (0..self.macros.definitions.len()).map(MacroId::new) {
            let definition = self.macros.definitions[id].clone();
            if self.meaning(definition.name).definition == id && !matches!(definition.form, Form::Builtin(_)) {
                let tokens = self.line_tokens(definition.span.start);
                let is_function =
                    tokens.get(1).is_some_and(|next| next.kind == TokenKind::LeftParen && !next.has(Flags::SPACE));
                let close = tokens.iter().position(|token| token.kind == TokenKind::RightParen).filter(|_| is_function);
                let (head, body) = tokens.split_at(close.unwrap_or(0) + 1);
                text.extend_from_slice(b"#define ");
                text.extend(head.iter().flat_map(|&token| self.spelling(token)));
                text.push(b' ');
                self.spellings.join(body, &mut text);
                text.push(b'\n');
            }
        }
        text
    }
}
