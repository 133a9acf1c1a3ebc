//! The values of character constants and string literals (C17 6.4.4.4, 6.4.5).
//!
//! Narrow literals keep the bytes of the source, whatever its encoding. Wide ones read them as UTF-8.

use super::Preprocessor;
use super::token::Token;
use crate::diagnostic::{Diagnostic, Warning};

/// The prefix of a character constant or string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    /// `u8`
    Utf8,
    /// `u`
    Utf16,
    /// `U`
    Utf32,
    /// `L`
    Wide,
}

impl Encoding {
    fn of(literal: &[u8]) -> Encoding {
        match literal {
            [b'u', b'8', ..] => Encoding::Utf8,
            [b'u', ..] => Encoding::Utf16,
            [b'U', ..] => Encoding::Utf32,
            [b'L', ..] => Encoding::Wide,
            _ => Encoding::Plain,
        }
    }

    /// The size of one code unit.
    pub fn unit_bytes(self) -> usize {
        match self {
            Encoding::Plain | Encoding::Utf8 => 1,
            Encoding::Utf16 => 2,
            Encoding::Utf32 | Encoding::Wide => 4,
        }
    }
}

/// Turns the text between a literal's quotes into code units.
struct Decoder<'o> {
    token: Token,
    unit_bytes: usize,
    output: &'o mut Vec<u8>,
    problem: Option<Diagnostic>,
}

impl Preprocessor<'_> {
    /// What stands between the quotes of a literal.
    pub(super) fn quoted_text(&self, token: Token) -> &[u8] {
        let text = self.spelling(token);
        let open = text.iter().position(|byte| matches!(byte, b'"' | b'\''));
        open.and_then(|open| text.get(open + 1..text.len() - 1)).unwrap_or_default()
    }

    fn decode(&mut self, token: Token, encoding: Encoding, output: &mut Vec<u8>) {
        let mut decoder = Decoder { token, unit_bytes: encoding.unit_bytes(), output, problem: None };
        match self.options.strict && self.options.standard_version <= Some(201710) {
            true => decoder.decode(&without_trigraphs(self.quoted_text(token))),
            false => decoder.decode(self.quoted_text(token)),
        }
        if let Some(problem) = decoder.problem {
            self.report(problem);
        }
    }

    /// Appends the joined contents of adjacent strings to `bytes`, as little-endian units with no terminator.
    pub fn string(&mut self, tokens: &[Token], bytes: &mut Vec<u8>) -> Encoding {
        let mut encoding = Encoding::Plain;
        for &token in tokens {
            match Encoding::of(self.spelling(token)) {
                Encoding::Plain => {}
                own if encoding == Encoding::Plain || encoding == own => encoding = own,
                _ => self.report(Diagnostic::error(token.span, "strings with different prefixes cannot be joined")),
            }
        }
        for &token in tokens {
            self.decode(token, encoding, bytes);
        }
        encoding
    }

    /// The value of a [`super::TokenKind::Character`], extended as its type requires.
    pub fn character(&mut self, token: Token) -> (i64, Encoding) {
        let encoding = Encoding::of(self.spelling(token));
        if let &[byte @ ..0x80] = self.quoted_text(token) {
            return (byte.into(), encoding);
        }
        let mut bytes = Vec::new();
        self.decode(token, encoding, &mut bytes);
        let help = "a string is written in double quotes";
        match bytes.len() / encoding.unit_bytes() {
            0 if self.quoted_text(token).is_empty() => {
                self.report(Diagnostic::error(token.span, "this character constant is empty"));
            }
            0 | 1 => {}
            // Up to four bytes make a tag, which old code does on purpose.
            count if encoding == Encoding::Plain => {
                let fate = if count > 4 { "only the last 4 make its value" } else { "they are packed into one `int`" };
                let message = format!("this character constant holds {count} bytes, and {fate}");
                self.report(Warning::MultiCharacter.at(token.span, message).help(help));
            }
            _ => self.report(Diagnostic::error(token.span, "this constant does not fit in one character").help(help)),
        }
        let append = |value: u32, &byte: &u8| value << 8 | u32::from(byte);
        let value = match (encoding, &bytes[..]) {
            (Encoding::Plain, &[byte]) if !self.options.dialect.unsigned_char => byte.cast_signed().into(),
            (Encoding::Plain, _) => bytes.iter().fold(0, append).cast_signed().into(),
            (Encoding::Wide, _) => bytes.iter().rev().fold(0, append).cast_signed().into(),
            _ => bytes.iter().rev().fold(0, append).into(),
        };
        (value, encoding)
    }
}

/// C17 5.2.1.1. GNU C and C23 have no trigraphs. Outside literals klc has none either, so there they are errors.
fn without_trigraphs(mut text: &[u8]) -> Vec<u8> {
    let mut replaced = Vec::with_capacity(text.len());
    while let Some(&first) = text.first() {
        let meaning = |last| memchr::memchr(last, b"=(/)'<!>-").map(|index| b"#[\\]^{|}~"[index]);
        let trigraph = if let [b'?', b'?', last, ..] = *text { meaning(last) } else { None };
        replaced.push(trigraph.unwrap_or(first));
        text = &text[if trigraph.is_some() { 3 } else { 1 }..];
    }
    replaced
}

impl Decoder<'_> {
    fn decode(&mut self, mut text: &[u8]) {
        while let Some(backslash) = memchr::memchr(b'\\', text) {
            self.push_text(&text[..backslash]);
            text = self.escape(&text[backslash + 1..]);
        }
        self.push_text(text);
    }

    fn push_unit(&mut self, unit: u32) {
        self.output.extend_from_slice(&unit.to_le_bytes()[..self.unit_bytes]);
    }

    fn push_text(&mut self, text: &[u8]) {
        if self.unit_bytes == 1 {
            return self.output.extend_from_slice(text);
        }
        match str::from_utf8(text) {
            Ok(text) if self.unit_bytes == 2 => text.encode_utf16().for_each(|unit| self.push_unit(unit.into())),
            Ok(text) => text.chars().for_each(|character| self.push_unit(character.into())),
            Err(_) => self.fail("a wide literal must be written in UTF-8".to_owned()),
        }
    }

    fn fail(&mut self, message: String) {
        self.problem = Some(Diagnostic::error(self.token.span, message));
    }

    fn warn(&mut self, message: String) {
        self.problem.get_or_insert(Diagnostic::warning(self.token.span, message));
    }

    /// Decodes the escape sequence whose backslash came just before `text`, and gives what follows it.
    fn escape<'t>(&mut self, text: &'t [u8]) -> &'t [u8] {
        let Some((&letter, rest)) = text.split_first() else { return text };
        let unit = match letter {
            b'0'..=b'7' => return self.numeric_escape(text, 8, 3),
            b'x' => return self.numeric_escape(rest, 16, usize::MAX),
            b'u' => return self.universal_character(rest, 4),
            b'U' => return self.universal_character(rest, 8),
            b'a' => 7,
            b'b' => 8,
            b't' => 9,
            b'n' => 10,
            b'v' => 11,
            b'f' => 12,
            b'r' => 13,
            b'e' | b'E' => 27,
            b'\\' | b'\'' | b'"' | b'?' => letter,
            _ => {
                self.warn(format!(
                    "`\\{}` is not an escape sequence, so its backslash is dropped",
                    letter.escape_ascii()
                ));
                return text;
            }
        };
        self.push_unit(unit.into());
        rest
    }

    fn numeric_escape<'t>(&mut self, text: &'t [u8], radix: u32, most: usize) -> &'t [u8] {
        let (value, length) = leading_digits(text, radix, most);
        if length == 0 {
            self.fail("`\\x` needs hexadecimal digits after it".to_owned());
        } else if value >> (8 * self.unit_bytes) != 0 {
            self.warn("an escape sequence here is too large for one character, so only its low bits count".to_owned());
        }
        self.push_unit(value as u32);
        &text[length..]
    }

    fn universal_character<'t>(&mut self, text: &'t [u8], digits: usize) -> &'t [u8] {
        let (value, length) = leading_digits(text, 16, digits);
        match char::from_u32(value as u32) {
            _ if length < digits => {
                let letter = if digits == 4 { 'u' } else { 'U' };
                self.fail(format!(
                    "`\\{letter}` needs {digits} hexadecimal digits after it; a backslash is written `\\\\`"
                ));
            }
            Some(character) => self.push_text(character.encode_utf8(&mut [0; 4]).as_bytes()),
            None => self.fail(format!("U+{value:04X} is not a Unicode character")),
        }
        &text[length..]
    }
}

/// The low bits of the value of up to `most` digits, and how many there are.
fn leading_digits(text: &[u8], radix: u32, most: usize) -> (u64, usize) {
    let digits = text.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold((0, 0), |(value, length), digit| (value.wrapping_mul(radix.into()) | u64::from(digit), length + 1))
}
