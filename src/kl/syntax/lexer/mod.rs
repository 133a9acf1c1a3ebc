//! Cuts text into tokens, always taking the longest that fits.

mod numbers;
mod strings;

use std::ops::Range;

use super::{KEYWORDS, Token, TokenKind, Tokens};
use crate::diagnostic::{Diagnostic, ascii_lookalike};
use crate::intern::Interner;
use crate::source::{SourceFile, Span};

/// What becomes of the bodies of functions. Most of the library's are never needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bodies {
    Read,
    Skip,
}

/// Replaces `tokens` with those of a part of `file`, which must be UTF-8.
pub fn tokenise(
    file: &SourceFile,
    part: Range<usize>,
    bodies: Bodies,
    names: &mut Interner,
    tokens: &mut Tokens,
) -> Vec<Diagnostic> {
    let mut lexer = Lexer {
        file,
        text: &file.text()[..part.end],
        at: 0,
        names,
        tokens,
        diagnostics: Vec::new(),
        bodies,
        is_in_signature: false,
        nesting: 0,
        buffer: Vec::new(),
        quotes: strings::Quotes::default(),
    };
    lexer.run(part.start);
    if lexer.quotes.blame_suspect() {
        lexer.run(part.start);
    }
    lexer.diagnostics
}

struct Lexer<'a> {
    file: &'a SourceFile,
    text: &'a [u8],
    at: usize,
    names: &'a mut Interner,
    tokens: &'a mut Tokens,
    diagnostics: Vec<Diagnostic>,
    bodies: Bodies,
    /// The next `{` opens a body that is to be skipped.
    is_in_signature: bool,
    /// How many holes of format strings are open.
    nesting: u32,
    /// The bytes of the string being read.
    buffer: Vec<u8>,
    quotes: strings::Quotes,
}

const IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
        byte += 1;
    }
    table
};

/// The bytes that may start a literal or a comment, and the braces.
const MATTERS_IN_BODY: [bool; 256] = {
    let (bytes, mut table, mut index) = (b"{}\"'/", [false; 256], 0);
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
};

impl Lexer<'_> {
    fn run(&mut self, start: usize) {
        self.tokens.list.clear();
        self.tokens.list.reserve(if self.bodies == Bodies::Read { (self.text.len() - start) / 3 } else { 0 });
        self.tokens.integers.clear();
        self.diagnostics.clear();
        self.at = start;
        if self.text.starts_with(b"#!") && start == 0 {
            self.skip_line();
        }
        while self.skip_blanks() {
            self.token();
        }
        let end = self.tokens.list.last().map_or(self.span(start..start), |last| last.span.after());
        self.tokens.list.push(Token { kind: TokenKind::End, span: end, value: 0 });
    }

    /// The byte `distance` ahead, or 0 past the end.
    #[inline]
    fn peek(&self, distance: usize) -> u8 {
        self.text.get(self.at + distance).copied().unwrap_or(0)
    }

    fn peek_character(&self) -> char {
        let next = &self.text[self.at..self.text.len().min(self.at + 4)];
        next.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()).unwrap_or('\0')
    }

    #[inline]
    fn span(&self, range: Range<usize>) -> Span {
        Span { start: self.file.pos(range.start), end: self.file.pos(range.end) }
    }

    /// Adds the token that runs from `start` to here.
    #[inline]
    fn push(&mut self, kind: TokenKind, start: usize, value: u32) {
        self.tokens.list.push(Token { kind, span: self.span(start..self.at), value });
    }

    /// An error about the text from `start` to here.
    fn error(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span(start..self.at), message)
    }

    /// Reports `diagnostic` and makes an `Error` token of the text from `start` to here.
    fn reject(&mut self, start: usize, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
        self.push(TokenKind::Error, start, 0);
    }

    fn line_end(&self, from: usize) -> usize {
        memchr::memchr(b'\n', &self.text[from..]).map_or(self.text.len(), |length| from + length)
    }

    fn skip_line(&mut self) {
        self.at = self.line_end(self.at);
    }

    /// Passes spaces and comments, and says whether any text is left.
    #[inline]
    fn skip_blanks(&mut self) -> bool {
        loop {
            match self.text.get(self.at) {
                None => return false,
                Some(b' ' | b'\t' | b'\r' | b'\n' | b'\x0c') => self.at += 1,
                Some(b'/') if self.peek(1) == b'/' => self.skip_line(),
                Some(b'/') if self.peek(1) == b'*' => self.skip_block_comment(),
                Some(_) => return true,
            }
        }
    }

    fn skip_block_comment(&mut self) {
        let start = self.at;
        if let Some(length) = comment_length(&self.text[start..]) {
            self.at += length;
            return;
        }
        self.at = self.text.len();
        let error = Diagnostic::error(self.span(start..start + 2), "this comment is never closed");
        self.reject(start, error.help("end it with `*/`; comments nest, so each `/*` inside needs one too"));
    }

    #[inline]
    fn token(&mut self) {
        let start = self.at;
        match self.peek(0) {
            b'f' if self.peek(1) == b'"' => self.format_string(),
            b'r' if matches!(self.peek(1), b'"' | b'#') && self.at_raw_string() => self.raw_string(),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word(),
            b'0'..=b'9' => self.number(),
            b'"' => self.string(),
            b'\'' => self.character(),
            b'{' if self.is_in_signature => self.skip_body(),
            first => match punctuation([first, self.peek(1), self.peek(2)]) {
                Some((kind, length)) => {
                    self.at += length;
                    self.is_in_signature &= kind != TokenKind::Semicolon;
                    self.push(kind, start, 0);
                }
                None => self.unusual(),
            },
        }
    }

    /// `word = (XID_Start | "_") XID_Continue*`
    #[inline]
    fn word(&mut self) {
        let start = self.at;
        self.skip_word();
        let name = self.names.intern_prefix(&self.text[start..], self.at - start);
        let kind = KEYWORDS.get(name.index()).map_or(TokenKind::Identifier, |keyword| keyword.1);
        self.is_in_signature |= self.bodies == Bodies::Skip && self.last_kind() == Some(TokenKind::Fn);
        self.push(kind, start, name.raw());
    }

    #[inline]
    fn skip_word(&mut self) {
        loop {
            self.at += self.text[self.at..].iter().take_while(|&&byte| IS_WORD_BYTE[usize::from(byte)]).count();
            if self.peek(0).is_ascii() || !unicode_ident::is_xid_continue(self.peek_character()) {
                return;
            }
            self.at += self.peek_character().len_utf8();
        }
    }

    fn last_kind(&self) -> Option<TokenKind> {
        self.tokens.list.last().map(|token| token.kind)
    }

    /// Finds the brace that closes a body. Only literals and comments, which may hold braces, need reading.
    fn skip_body(&mut self) {
        let (start, token_count, mut depth) = (self.at, self.tokens.list.len(), 0);
        self.is_in_signature = false;
        while let Some(distance) = self.text[self.at..].iter().position(|&byte| MATTERS_IN_BODY[usize::from(byte)]) {
            self.at += distance;
            match self.peek(0) {
                b'{' => (self.at, depth) = (self.at + 1, depth + 1),
                b'}' => (self.at, depth) = (self.at + 1, depth - 1),
                b'"' if self.text[self.at - 1] == b'f' => {
                    self.at -= 1;
                    self.format_string();
                }
                b'"' if matches!(self.text[self.at - 1], b'r' | b'#') => {
                    self.at -= 1 + self.text[..self.at].iter().rev().take_while(|&&byte| byte == b'#').count();
                    self.raw_string();
                }
                b'/' if matches!(self.peek(1), b'/' | b'*') => _ = self.skip_blanks(),
                _ => self.token(),
            }
            if depth == 0 {
                break;
            }
        }
        self.tokens.list.truncate(token_count);
        self.push(TokenKind::SkippedBody, start, 0);
    }

    /// A name that starts outside ASCII, or a character that KL has no use for.
    #[cold]
    fn unusual(&mut self) {
        let (start, character) = (self.at, self.peek_character());
        if unicode_ident::is_xid_start(character) {
            return self.word();
        }
        self.at += character.len_utf8();
        if let Some((description, ascii)) = ascii_lookalike(character) {
            return self.lookalike(start, character, description, ascii);
        }
        if character == '#' {
            let error = self.error(start, "`#` does not start a comment in KL").help("comments start with `//`");
            self.diagnostics.push(error);
            return self.skip_line();
        }
        // A run of them is one mistake.
        while self.at < self.text.len() && self.peek_character() == character {
            self.at += character.len_utf8();
        }
        let shown = if character == '\\' { character.to_string() } else { character.escape_debug().to_string() };
        let error = self.error(start, format!("unexpected character `{shown}`"));
        let error = match character {
            '`' => error.help("strings go in double quotes, and `f\"{x}\"` puts a value in one"),
            '\\' => error.help("a statement may span lines without it"),
            _ => error,
        };
        self.reject(start, error);
    }

    /// Reports a character that was pasted in place of `ascii`, and reads on as if it were that.
    fn lookalike(&mut self, start: usize, character: char, description: &str, ascii: char) {
        let fix = if ascii == ' ' { "use an ordinary space".to_owned() } else { format!("type `{ascii}` instead") };
        let code = character as u32;
        let error = self.error(start, format!("`{character}` (U+{code:04X}) is {description}")).help(fix);
        if let Some((kind, _)) = punctuation([ascii as u8, 0, 0]) {
            self.diagnostics.push(error);
            self.push(kind, start, 0);
        } else if ascii == ' ' {
            self.diagnostics.push(error);
            while self.peek_character() == character {
                self.at += character.len_utf8();
            }
        } else {
            if matches!(ascii, '"' | '\'') {
                self.skip_to_quote(ascii);
            }
            self.reject(start, error);
        }
    }
}

/// The length of the comment that `text` starts with, if it starts with one that ends. Block comments nest, so that
/// one can be put around any code.
pub fn comment_length(text: &[u8]) -> Option<usize> {
    if text.starts_with(b"//") {
        return Some(memchr::memchr(b'\n', text).unwrap_or(text.len()));
    }
    if !text.starts_with(b"/*") {
        return None;
    }
    let (mut length, mut depth) = (2, 1);
    while depth > 0 {
        match text.get(length..length + 2)? {
            b"/*" => (length, depth) = (length + 2, depth + 1),
            b"*/" => (length, depth) = (length + 2, depth - 1),
            _ => length += 1,
        }
    }
    Some(length)
}

/// The longest punctuation that these bytes start with, and its length.
#[inline]
fn punctuation(bytes: [u8; 3]) -> Option<(TokenKind, usize)> {
    use TokenKind::*;
    Some(match bytes {
        [b'(', ..] => (OpenParen, 1),
        [b')', ..] => (CloseParen, 1),
        [b'[', ..] => (OpenBracket, 1),
        [b']', ..] => (CloseBracket, 1),
        [b'{', ..] => (OpenBrace, 1),
        [b'}', ..] => (CloseBrace, 1),
        [b',', ..] => (Comma, 1),
        [b';', ..] => (Semicolon, 1),
        [b'?', ..] => (Question, 1),
        [b'~', ..] => (Tilde, 1),
        [b'#', b'[', _] => (Mark, 2),
        [b':', b':', _] => (ColonColon, 2),
        [b':', b'=', _] => (ColonEqual, 2),
        [b':', ..] => (Colon, 1),
        [b'.', b'.', b'='] => (DotDotEqual, 3),
        [b'.', b'.', b'.'] => (Ellipsis, 3),
        [b'.', b'.', _] => (DotDot, 2),
        [b'.', ..] => (Dot, 1),
        [b'=', b'=', _] => (EqualEqual, 2),
        [b'=', b'>', _] => (FatArrow, 2),
        [b'=', ..] => (Equal, 1),
        [b'!', b'=', _] => (BangEqual, 2),
        [b'!', ..] => (Bang, 1),
        [b'+', b'%', b'='] => (PlusPercentEqual, 3),
        [b'+', b'%', _] => (PlusPercent, 2),
        [b'+', b'=', _] => (PlusEqual, 2),
        [b'+', ..] => (Plus, 1),
        [b'-', b'%', b'='] => (MinusPercentEqual, 3),
        [b'-', b'%', _] => (MinusPercent, 2),
        [b'-', b'=', _] => (MinusEqual, 2),
        [b'-', b'>', _] => (Arrow, 2),
        [b'-', ..] => (Minus, 1),
        [b'*', b'%', b'='] => (StarPercentEqual, 3),
        [b'*', b'%', _] => (StarPercent, 2),
        [b'*', b'=', _] => (StarEqual, 2),
        [b'*', ..] => (Star, 1),
        [b'/', b'=', _] => (SlashEqual, 2),
        [b'/', ..] => (Slash, 1),
        [b'%', b'=', _] => (PercentEqual, 2),
        [b'%', ..] => (Percent, 1),
        [b'<', b'<', b'='] => (ShiftLeftEqual, 3),
        [b'<', b'<', _] => (ShiftLeft, 2),
        [b'<', b'=', _] => (LessEqual, 2),
        [b'<', ..] => (Less, 1),
        [b'>', b'>', b'='] => (ShiftRightEqual, 3),
        [b'>', b'>', _] => (ShiftRight, 2),
        [b'>', b'=', _] => (GreaterEqual, 2),
        [b'>', ..] => (Greater, 1),
        [b'&', b'&', _] => (AndAnd, 2),
        [b'&', b'=', _] => (AmpersandEqual, 2),
        [b'&', ..] => (Ampersand, 1),
        [b'|', b'|', _] => (BarBar, 2),
        [b'|', b'=', _] => (BarEqual, 2),
        [b'|', ..] => (Bar, 1),
        [b'^', b'=', _] => (CaretEqual, 2),
        [b'^', ..] => (Caret, 1),
        _ => return None,
    })
}
