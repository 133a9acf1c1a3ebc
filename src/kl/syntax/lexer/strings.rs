//! Strings, format strings and characters.

use super::{Lexer, TokenKind};
use crate::diagnostic::{Diagnostic, ascii_lookalike};
use crate::kl::limits;

/// Strings may span lines, so a forgotten quote turns the rest of the file inside out and shows only at its end.
/// The lexer then reads the file again, taking the likeliest string to be the broken one.
#[derive(Default)]
pub(super) struct Quotes {
    /// The start of the first string that went on past a line that ends as code does.
    suspect: Option<usize>,
    /// The start of a string that met the end of the file, or ended where none can.
    unclosed: Option<usize>,
    blamed: Option<usize>,
    /// Holes nested past the limit, so the rest of the file is not read.
    is_too_deep: bool,
}

impl Quotes {
    /// Says whether reading again would help.
    pub(super) fn blame_suspect(&mut self) -> bool {
        self.blamed = self.unclosed.and(self.suspect.or(self.unclosed));
        self.blamed.is_some()
    }
}

enum Escape {
    Byte(u8),
    Character(char),
    Nothing,
}

impl Lexer<'_> {
    /// `string = '"' (character | escape)* '"'`
    pub(super) fn string(&mut self) {
        let start = self.at;
        self.at += 1;
        if self.quotes.blamed == Some(start) || !self.text_until(start, |byte| byte == b'"') {
            return self.unclosed_string(start);
        }
        self.at += 1;
        self.doubt_end_of(start);
        self.push_text(TokenKind::String, start);
    }

    fn raw_string_hashes(&self) -> usize {
        self.text[self.at + 1..].iter().take_while(|&&byte| byte == b'#').count()
    }

    pub(super) fn at_raw_string(&self) -> bool {
        self.peek(1 + self.raw_string_hashes()) == b'"'
    }

    /// `raw string = "r" "#"* '"' character* '"' "#"*`, with as many `#` at its end as at its start.
    pub(super) fn raw_string(&mut self) {
        let (start, hashes) = (self.at, self.raw_string_hashes());
        let (inside, closing) = (start + hashes + 2, format!("\"{}", "#".repeat(hashes)));
        let Some(length) = memchr::memmem::find(&self.text[inside..], closing.as_bytes()) else {
            self.at = self.text.len();
            let error = Diagnostic::error(self.span(start..inside), "this raw string is never closed");
            return self.reject(start, error.help(format!("end it with `{closing}`")));
        };
        for at in inside..inside + length {
            if !self.text[at..].starts_with(b"\r\n") {
                self.buffer.push(self.text[at]);
            }
        }
        self.at = inside + length + closing.len();
        self.push_text(TokenKind::String, start);
    }

    /// A suspect string that text directly follows ended at a quote that was meant to open another.
    fn doubt_end_of(&mut self, start: usize) {
        let is_followed_by_code =
            matches!(self.peek(0), b'\r' | b'\n' | b' ' | b';' | b',' | b')' | b']' | b'.' | b'}' | 0);
        if self.quotes.suspect == Some(start) && !is_followed_by_code {
            self.quotes.unclosed.get_or_insert(start);
        }
    }

    fn push_text(&mut self, kind: TokenKind, start: usize) {
        let name = self.names.intern(&self.buffer);
        self.buffer.clear();
        self.push(kind, start, name.raw());
    }

    /// Adds to the buffer up to a byte that `stops`, and says whether there was one.
    fn text_until(&mut self, string_start: usize, stops: impl Fn(u8) -> bool) -> bool {
        while let Some(&byte) = self.text.get(self.at) {
            match byte {
                _ if stops(byte) => return true,
                b'\\' => match self.escape() {
                    Escape::Byte(byte) => self.buffer.push(byte),
                    Escape::Character(character) => self.buffer.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                    Escape::Nothing => {}
                },
                b'\r' if self.peek(1) == b'\n' => self.at += 1,
                _ => {
                    if byte == b'\n' && matches!(self.buffer.last(), Some(b';' | b')' | b'{' | b'}')) {
                        self.quotes.suspect.get_or_insert(string_start);
                    }
                    self.buffer.push(byte);
                    self.at += 1;
                }
            }
        }
        false
    }

    #[cold]
    fn unclosed_string(&mut self, start: usize) {
        self.quotes.unclosed.get_or_insert(start);
        self.buffer.clear();
        if self.quotes.blamed == Some(start) {
            // What ends the line is more likely code than text, a brace that closes a hole aside.
            let line = self.text[start..self.line_end(start)].trim_ascii_end();
            let is_code = |pair: &&[u8]| matches!(pair, [_, b';' | b')' | b' '] | [b' ', b'{' | b'}']);
            self.at = start + line.len() - line.windows(2).rev().take_while(is_code).count();
        }
        let quote = Diagnostic::error(self.span(start..start + 1), "this string is never closed");
        self.reject(start, quote.help("end it with `\"`"));
    }

    /// `escape = "\" ("n" | "t" | "r" | "0" | "\" | '"' | "'" | "x" hex hex | "u{" hex+ "}" | newline space*)`
    fn escape(&mut self) -> Escape {
        let start = self.at;
        self.at += 1;
        if self.at == self.text.len() {
            return Escape::Nothing;
        }
        let letter = self.peek_character();
        self.at += letter.len_utf8();
        let error = match letter {
            'n' => return Escape::Byte(b'\n'),
            't' => return Escape::Byte(b'\t'),
            'r' => return Escape::Byte(b'\r'),
            '0' => return Escape::Byte(0),
            '\\' | '"' | '\'' => return Escape::Byte(letter as u8),
            '\r' | '\n' => {
                self.at = self.text.len() - self.text[self.at..].trim_ascii_start().len();
                return Escape::Nothing;
            }
            'x' => match self.hex_digits(2) {
                (value, 2) => return Escape::Byte(value as u8),
                _ => self.error(start, "`\\x` needs two hexadecimal digits, as in `\\x1B`"),
            },
            'u' => match self.braced_code().map(char::from_u32) {
                Some(Some(character)) => return Escape::Character(character),
                Some(None) => self.error(start, "no character has this code"),
                None => self.error(start, "`\\u` needs one to six hexadecimal digits in braces, as in `\\u{1F600}`"),
            },
            '{' | '}' => self
                .error(start, format!("unknown escape `\\{letter}`"))
                .help(format!("in a format string, write `{letter}{letter}` for a brace")),
            _ => self
                .error(start, format!("unknown escape `\\{}`", letter.escape_debug()))
                .help(r#"write `\\` for a backslash; the escapes are \n \t \r \0 \\ \" \' \xNN and \u{N}"#)
                .note(r#"a raw string, r"…", has no escapes"#),
        };
        self.diagnostics.push(error);
        Escape::Byte(b'?')
    }

    fn braced_code(&mut self) -> Option<u32> {
        self.eat(b'{').then_some(())?;
        let (code, length) = self.hex_digits(6);
        (self.eat(b'}') && length > 0).then_some(code)
    }

    /// The value of up to `most` digits, and how many there were.
    fn hex_digits(&mut self, most: usize) -> (u32, usize) {
        let digits = self.text[self.at..].iter().take(most).map_while(|&byte| char::from(byte).to_digit(16));
        let (value, length) = digits.fold((0, 0), |(value, length), digit| (16 * value + digit, length + 1));
        self.at += length;
        (value, length)
    }

    fn eat(&mut self, byte: u8) -> bool {
        if self.peek(0) != byte {
            return false;
        }
        self.at += 1;
        true
    }

    /// `character literal = "'" (character | escape) "'"`
    pub(super) fn character(&mut self) {
        let start = self.at;
        self.at += 1;
        let code = match self.peek(0) {
            b'\'' | b'\n' | 0 => None,
            b'\\' => match self.escape() {
                Escape::Byte(byte) => Some(u128::from(byte)),
                Escape::Character(character) => Some(character.into()),
                Escape::Nothing => None,
            },
            _ => {
                let character = self.peek_character();
                self.at += character.len_utf8();
                Some(character.into())
            }
        };
        match code {
            Some(code) if self.eat(b'\'') => self.push_integer(TokenKind::Character, start, code),
            _ => self.bad_character(start),
        }
    }

    #[cold]
    fn bad_character(&mut self, start: usize) {
        let before = self.last_kind();
        self.at = start + 1;
        self.skip_word();
        let after = self.text[self.at..].trim_ascii_start();
        let is_loop = |rest: &[u8]| [&b"for "[..], b"while ", b"loop"].iter().any(|word| rest.starts_with(word));
        let is_label = after.strip_prefix(b":").is_some_and(|rest| is_loop(rest.trim_ascii_start()));
        if self.at > start + 1 && (is_label || matches!(before, Some(TokenKind::Break | TokenKind::Continue))) {
            let error = self.error(start, "labels have no `'` in KL").help("write `outer: for` and `break outer;`");
            if is_label {
                self.diagnostics.push(error);
            }
            self.at = start + 1;
            return;
        }
        let error = if matches!(before, Some(TokenKind::Ampersand | TokenKind::Less)) && !after.starts_with(b"'") {
            self.error(start, "KL has no lifetimes").note("the garbage collector keeps what is still in use")
        } else if self.skip_to_quote('\'') {
            self.error(start, "single quotes hold exactly one character").help("a string goes in double quotes")
        } else {
            self.error(start, "this character literal is never closed").help("end it with `'`")
        };
        self.reject(start, error);
    }

    /// Passes the next `quote`, or what looks like one, if this line has any nearby.
    pub(super) fn skip_to_quote(&mut self, quote: char) -> bool {
        let nearby = &self.text[self.at..self.text.len().min(self.at + 1024)];
        let nearby = nearby.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let is_quote = |character| ascii_lookalike(character).map_or(character, |(_, ascii)| ascii) == quote;
        let found = nearby.lines().next().and_then(|line| line.match_indices(is_quote).next());
        self.at += found.map_or(0, |(offset, text)| offset + text.len());
        found.is_some()
    }

    /// `format string = 'f"' (character | escape | "{{" | "}}" | hole)* '"'`
    pub(super) fn format_string(&mut self) {
        let (start, token_count) = (self.at, self.tokens.list.len());
        self.at += 2;
        self.push(TokenKind::FormatStart, start, 0);
        let mut text_start = self.at;
        while self.quotes.blamed != Some(start) && self.text_until(start, |byte| matches!(byte, b'"' | b'{' | b'}')) {
            let (byte, here) = (self.peek(0), self.at);
            if byte != b'"' && self.peek(1) == byte {
                self.buffer.push(byte);
                self.at += 2;
                continue;
            }
            if !self.buffer.is_empty() {
                self.push_text(TokenKind::FormatText, text_start);
            }
            self.at += 1;
            match byte {
                b'"' => {
                    self.doubt_end_of(start);
                    return self.push(TokenKind::FormatEnd, here, 0);
                }
                b'}' => {
                    self.diagnostics.push(self.error(here, "this `}` closes no hole").help("write `}}` for a brace"))
                }
                _ if self.hole(here) => {}
                _ => {
                    self.quotes.unclosed =
                        self.quotes.unclosed.or(self.quotes.suspect.filter(|&suspect| suspect == start));
                    self.tokens.list.truncate(token_count);
                    return self.push(TokenKind::Error, start, 0);
                }
            }
            text_start = self.at;
        }
        self.tokens.list.truncate(token_count);
        self.unclosed_string(start);
    }

    /// `hole = "{" token* (":" (character | hole)*)? "}"`
    ///
    /// If the hole is not closed, this reports it, passes the rest of the format string and gives `false`.
    fn hole(&mut self, start: usize) -> bool {
        if self.nesting == limits::NESTING {
            let error = self.error(start, format!("format strings nest more than {} levels deep", limits::NESTING));
            self.diagnostics.push(error);
            self.quotes.is_too_deep = true;
            self.at = self.text.len();
            return false;
        }
        let (diagnostic_count, unclosed) = (self.diagnostics.len(), self.quotes.unclosed);
        self.push(TokenKind::HoleStart, start, 0);
        self.nesting += 1;
        let is_closed = self.hole_expression() && self.hole_spec() && self.eat(b'}');
        self.nesting -= 1;
        if is_closed {
            self.push(TokenKind::HoleEnd, self.at - 1, 0);
        } else if self.nesting > 0 || self.quotes.is_too_deep {
            self.at = self.text.len();
        } else {
            self.diagnostics.truncate(diagnostic_count);
            self.quotes.unclosed = unclosed;
            self.at = start + 1;
            let error =
                self.error(start, "this hole is never closed").help("end it with `}`, or write `{{` for a brace");
            self.diagnostics.push(error);
            self.skip_to_quote('"');
        }
        is_closed
    }

    /// Reads tokens up to the first `:` or `}` outside brackets.
    fn hole_expression(&mut self) -> bool {
        let mut depth = 0_u32;
        while self.skip_blanks() {
            match self.peek(0) {
                b':' | b'}' if depth == 0 => return true,
                b';' if depth == 0 => return false,
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                // The quote that was meant to end the format string.
                b'"' if !self.text[self.at + 1..]
                    .iter()
                    .take_while(|&&byte| byte != b'\n')
                    .any(|&byte| byte == b'"') =>
                {
                    return false;
                }
                _ => {}
            }
            self.token();
        }
        false
    }

    fn hole_spec(&mut self) -> bool {
        if !self.eat(b':') {
            return true;
        }
        self.push(TokenKind::Colon, self.at - 1, 0);
        loop {
            let start = self.at;
            let text = self.text[start..].iter().take_while(|byte| !matches!(byte, b'{' | b'}' | b'"' | b'\n'));
            self.buffer.extend(text);
            self.at += self.buffer.len();
            if !self.buffer.is_empty() {
                self.push_text(TokenKind::FormatText, start);
            }
            if !self.eat(b'{') {
                return true;
            }
            if !self.hole(self.at - 1) {
                return false;
            }
        }
    }
}
