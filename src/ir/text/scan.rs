//! Reads the words and punctuation of one line of quads.

use super::is_word_character;
use crate::diagnostic::{Diagnostic, ascii_lookalike};
use crate::source::{Pos, Span};

pub type Parsed<T> = Result<T, Diagnostic>;

/// What is left of a line.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    rest: &'a str,
    /// The place of the line's end.
    end: Pos,
}

impl<'a> Scanner<'a> {
    pub fn new(line: &'a str, start: Pos) -> Scanner<'a> {
        Scanner { rest: line.trim_ascii_start(), end: Pos(start.0 + line.len() as u32) }
    }

    pub fn pos(&self) -> Pos {
        Pos(self.end.0 - self.rest.len() as u32)
    }

    /// The next word, or else the next character.
    pub fn span(&self) -> Span {
        let first = self.rest.chars().next().map_or(0, char::len_utf8);
        let after_sigil = if self.rest.starts_with(['@', '&']) { 1 } else { 0 };
        Span::new(self.pos(), (after_sigil + word_length(&self.rest[after_sigil..])).max(first) as u32)
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty() || self.sees("#")
    }

    pub fn sees(&self, punctuation: &str) -> bool {
        self.rest.starts_with(punctuation)
    }

    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.sees(punctuation);
        if found {
            self.advance(punctuation.len());
        }
        found
    }

    pub fn expect(&mut self, punctuation: &str) -> Parsed<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected(&format!("`{punctuation}`"))) }
    }

    pub fn expect_end(&self) -> Parsed<()> {
        if self.is_at_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let span = self.span();
        let found = &self.rest[..(span.end.0 - span.start.0) as usize];
        if let Some((name, ascii)) = found.chars().next().and_then(ascii_lookalike) {
            return Diagnostic::error(span, format!("expected {what}, found {name}")).help(format!("type `{ascii}`"));
        }
        let found = if self.is_at_end() { "the end of the line".into() } else { format!("`{}`", found.escape_debug()) };
        Diagnostic::error(span, format!("expected {what}, found {found}"))
    }

    /// The next word, which is empty if there is none.
    pub fn peek_word(&self) -> &'a str {
        &self.rest[..word_length(self.rest)]
    }

    pub fn word(&mut self, what: &str) -> Parsed<&'a str> {
        self.word_as(what, Some)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == word && self.eat(word)
    }

    /// The next word, as `read` understands it.
    pub fn word_as<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Parsed<T> {
        let word = self.peek_word();
        let value = Some(word).filter(|word| !word.is_empty()).and_then(read).ok_or_else(|| self.expected(what))?;
        self.advance(word.len());
        Ok(value)
    }

    pub fn number<T: TryFrom<i128>>(&mut self, what: &str) -> Parsed<T> {
        self.word_as(what, |word| integer(word)?.try_into().ok())
    }

    /// `keyword NUMBER`
    pub fn setting<T: TryFrom<i128>>(&mut self, keyword: &str) -> Parsed<T> {
        self.word_as(&format!("`{keyword}`"), |word| (word == keyword).then_some(()))?;
        self.number(&format!("a number that can follow `{keyword}`"))
    }

    /// name = sigil (word | string)
    pub fn name(&mut self, sigil: &str) -> Parsed<String> {
        self.expect(sigil)?;
        if self.sees("\"") { self.text() } else { self.word("a name").map(str::to_owned) }
    }

    /// A string that can name a symbol.
    pub fn text(&mut self) -> Parsed<String> {
        let span = self.span();
        let text = String::from_utf8(self.string()?).ok().filter(|text| !text.is_empty() && !text.contains('\0'));
        text.ok_or_else(|| Diagnostic::error(span, "a name is UTF-8 text, not empty and without zero bytes"))
    }

    /// string = `"` (character | `\n` | `\r` | `\t` | `\\` | `\"` | `\'` | `\x` digit digit)* `"`
    pub fn string(&mut self) -> Parsed<Vec<u8>> {
        let mut rest = self.rest.strip_prefix('"').ok_or_else(|| self.expected("a string"))?.as_bytes();
        let mut bytes = Vec::new();
        let bad = |message: &str| Diagnostic::error(self.span(), message);
        loop {
            let (byte, length) = match *rest {
                [] => return Err(bad("this string has no closing `\"`")),
                [b'"', ..] => break,
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b'r', ..] => (b'\r', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', byte @ (b'\\' | b'"' | b'\''), ..] => (byte, 2),
                [b'\\', b'x', high, low, ..] if let Some(byte) = hex_byte(high, low) => (byte, 4),
                [b'\\', ..] => return Err(bad("this string has an unknown escape")),
                [byte, ..] => (byte, 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
        self.advance(self.rest.len() - rest.len() + 1);
        Ok(bytes)
    }

    /// The line after the `)` that closes a `(` already read.
    pub fn after_parenthesis(mut self) -> Parsed<Scanner<'a>> {
        let mut depth = 1;
        while depth > 0 {
            match self.rest.chars().next() {
                _ if self.is_at_end() => return Err(self.expected("`)`")),
                Some('"') => drop(self.string()?),
                character => {
                    depth += i32::from(character == Some('(')) - i32::from(character == Some(')'));
                    self.advance(character.map_or(0, char::len_utf8));
                }
            }
        }
        Ok(self)
    }

    fn advance(&mut self, length: usize) {
        self.rest = self.rest[length..].trim_ascii_start();
    }
}

fn word_length(text: &str) -> usize {
    text.find(|character| !is_word_character(character)).unwrap_or(text.len())
}

fn hex_byte(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}

/// A decimal or `0x` integer.
pub fn integer(word: &str) -> Option<i128> {
    word.strip_prefix("0x").map_or_else(|| word.parse(), |digits| i128::from_str_radix(digits, 16)).ok()
}
