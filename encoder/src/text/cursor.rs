//! Reads words, numbers and strings straight from the text, with no list of tokens in between.
//!
//! A statement ends at a line's end, a `;` or a comment (`#` or `//`). `/* */` counts as a blank.

use super::message::{Fault, Result, fail, fault, quoted};

#[derive(Clone, Copy)]
pub struct Cursor<'t> {
    pub text: &'t [u8],
    pub at: usize,
}

/// Whether each byte may be part of a name.
static IS_IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | 0x80..);
        byte += 1;
    }
    table
};

#[inline]
pub fn is_in_name(byte: u8) -> bool {
    IS_IN_NAME[usize::from(byte)]
}

/// A short word in lower case, for looking up mnemonics and directives. A long one becomes empty.
pub struct Lower {
    bytes: [u8; 32],
    length: usize,
}

impl Lower {
    #[inline]
    pub fn new(word: &[u8]) -> Lower {
        let mut bytes = [0; 32];
        for (to, from) in bytes.iter_mut().zip(word) {
            *to = from.to_ascii_lowercase();
        }
        Lower { bytes, length: if word.len() > bytes.len() { 0 } else { word.len() } }
    }

    #[inline]
    pub fn get(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t [u8]) -> Cursor<'t> {
        Cursor { text, at: 0 }
    }

    /// The byte `distance` ahead. The text seems to end with any number of line breaks.
    #[inline]
    pub fn ahead(&self, distance: usize) -> u8 {
        self.text.get(self.at + distance).copied().unwrap_or(b'\n')
    }

    /// The next byte that is not blank.
    #[inline]
    pub fn peek(&mut self) -> u8 {
        loop {
            match self.ahead(0) {
                b' ' | b'\t' | b'\r' | b'\x0c' => self.at += 1,
                b'/' if self.ahead(1) == b'*' && self.skip_comment() => {}
                byte => return byte,
            }
        }
    }

    /// Moves past `/* */`, if it is closed.
    #[cold]
    fn skip_comment(&mut self) -> bool {
        let Some(length) = memchr::memmem::find(&self.text[self.at + 2..], b"*/") else { return false };
        self.at += length + 4;
        true
    }

    /// Where the next thing starts.
    #[inline]
    pub fn start(&mut self) -> usize {
        self.peek();
        self.at
    }

    #[inline]
    pub fn take(&mut self, byte: u8) -> bool {
        // Adding the comparison's result to `at` instead is miscompiled by Rust 1.95 when it optimises.
        if self.peek() != byte {
            return false;
        }
        self.at += 1;
        true
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result {
        if self.take(byte) { Ok(()) } else { Err(self.expected(&quoted(&[byte]))) }
    }

    #[cold]
    pub fn expected(&mut self, wanted: &str) -> Fault {
        if self.is_at_end() {
            return fault(format!("expected {wanted}, but the statement ends")).at(self.at..self.at);
        }
        let mut after = *self;
        let length = after.word().len().max(1);
        let found = self.at..self.at + length;
        if self.text[self.at..].starts_with(b"/*") {
            return fault("this comment has no closing `*/`").at(found);
        }
        fault(format!("expected {wanted}, found {}", quoted(&self.text[found.clone()]))).at(found)
    }

    /// Whether the statement has ended.
    #[inline]
    pub fn is_at_end(&mut self) -> bool {
        match self.peek() {
            b'\n' | b';' | b'#' => true,
            b'/' => self.ahead(1) == b'/',
            _ => false,
        }
    }

    /// Moves to the end of the statement, and gives what was passed.
    pub fn rest(&mut self) -> &'t [u8] {
        let start = self.start();
        let mut end = start;
        while !self.is_at_end() {
            self.skip_piece();
            end = self.at;
        }
        &self.text[start..end]
    }

    /// Moves past a string, a character constant or one byte.
    pub fn skip_piece(&mut self) {
        // What is wrong with them is reported when they are read for their value.
        match self.ahead(0) {
            b'"' => drop(self.string()),
            b'\'' => drop(self.character()),
            // No later comment can be closed either, and looking again at each would take quadratic time.
            b'/' if self.ahead(1) == b'*' => self.at = self.text.len(),
            _ => self.at += 1,
        }
    }

    /// From the end of a statement, moves to the start of the next.
    #[inline]
    pub fn next_statement(&mut self) {
        if !matches!(self.ahead(0), b'\n' | b';') {
            self.skip_line();
        }
        self.at = (self.at + 1).min(self.text.len());
    }

    pub fn skip_line(&mut self) {
        self.at = memchr::memchr(b'\n', &self.text[self.at..]).map_or(self.text.len(), |length| self.at + length);
    }

    /// A name or a number, which is empty if there is none.
    #[inline]
    pub fn word(&mut self) -> &'t [u8] {
        let start = self.start();
        while is_in_name(self.ahead(0)) {
            self.at += 1;
        }
        &self.text[start..self.at]
    }

    /// Takes the next word if it is `wanted`, in either case.
    pub fn take_word(&mut self, wanted: &str) -> bool {
        let mut after = *self;
        let is_next = after.word().eq_ignore_ascii_case(wanted.as_bytes());
        if is_next {
            *self = after;
        }
        is_next
    }

    /// The name of a symbol. Between quotes, it may hold anything.
    pub fn name(&mut self) -> Result<&'t [u8]> {
        match self.peek() {
            b'"' => {
                let start = self.at;
                self.string()?;
                Ok(&self.text[start + 1..self.at - 1])
            }
            byte if is_in_name(byte) && !byte.is_ascii_digit() => Ok(self.word()),
            _ => Err(self.expected("a name")),
        }
    }

    pub fn string(&mut self) -> Result<Vec<u8>> {
        let start = self.start();
        if !self.take(b'"') {
            return Err(self.expected("a string between double quotes"));
        }
        let mut bytes = Vec::new();
        loop {
            match self.ahead(0) {
                b'"' => break,
                b'\n' => return Err(fault("this string has no closing `\"` on its line").at(start..self.at)),
                _ => bytes.push(self.escaped_byte()),
            }
        }
        self.at += 1;
        Ok(bytes)
    }

    /// `'A'`, or `'A` as in older programs.
    pub fn character(&mut self) -> Result<u8> {
        self.at += 1;
        if self.ahead(0) == b'\n' {
            return fail("a character must follow `'`");
        }
        let byte = self.escaped_byte();
        self.at += usize::from(self.ahead(0) == b'\'');
        Ok(byte)
    }

    fn escaped_byte(&mut self) -> u8 {
        let first = self.ahead(0);
        self.at += 1;
        let letter = self.ahead(0);
        if first != b'\\' || letter == b'\n' {
            return first;
        }
        if matches!(letter, b'0'..=b'7') {
            return self.escaped_number(8, 3);
        }
        self.at += 1;
        match letter {
            b'x' | b'X' => self.escaped_number(16, usize::MAX),
            b'b' => 0x08,
            b't' => b'\t',
            b'n' => b'\n',
            b'v' => 0x0b,
            b'f' => 0x0c,
            b'r' => b'\r',
            _ => letter,
        }
    }

    fn escaped_number(&mut self, radix: u8, max_digits: usize) -> u8 {
        let mut value = 0u8;
        for _ in 0..max_digits {
            let Some(digit) = char::from(self.ahead(0)).to_digit(radix.into()) else { break };
            value = value.wrapping_mul(radix).wrapping_add(digit as u8);
            self.at += 1;
        }
        value
    }
}

/// The value of `42`, `0x2a`, `052`, `0b101010` or `2ah`.
#[inline]
pub fn number(word: &[u8]) -> Result<u128> {
    // C's suffixes come along with the macros of headers.
    let suffix = word.iter().rev().take_while(|byte| matches!(byte, b'u' | b'U' | b'l' | b'L')).count();
    let (digits, radix) = match &word[..word.len() - suffix] {
        [b'0', b'x' | b'X', digits @ ..] | [digits @ .., b'h' | b'H'] => (digits, 16),
        [b'0', b'b' | b'B', digits @ ..] => (digits, 2),
        digits @ [b'0', _, ..] => (digits, 8),
        digits => (digits, 10),
    };
    let mut value = 0u128;
    for &byte in digits {
        let Some(digit) = char::from(byte).to_digit(radix) else { return Err(bad_number(word, radix)) };
        match value.checked_mul(radix.into()).and_then(|value| value.checked_add(digit.into())) {
            Some(longer) => value = longer,
            None => return fail(format!("{} does not fit in 64 bits", quoted(word))),
        }
    }
    if digits.is_empty() { Err(bad_number(word, radix)) } else { Ok(value) }
}

#[cold]
fn bad_number(word: &[u8], radix: u32) -> Fault {
    let error = fault(format!("{} is not a number", quoted(word)));
    match radix {
        _ if word.contains(&b'.') => error.help("only `.float` and `.double` take fractions; load one from memory"),
        8 if word.iter().all(u8::is_ascii_digit) => error.note("a number that starts with 0 is octal"),
        _ => error.help("write it as `42`, `0x2a`, `0b101010` or `'*'`"),
    }
}
