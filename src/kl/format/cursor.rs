//! Copies tokens from the source to the layout.

use super::Formatter;
use super::layout::Rule;
use super::page::width;
use crate::kl::syntax::comment_length;
use crate::source::Span;

/// What [`Formatter::next`] gives at the end of the file.
pub const END: u8 = 0;

impl Formatter<'_> {
    /// The offset of the first token from `offset` on.
    #[inline]
    pub(super) fn token_from(&self, mut offset: usize) -> usize {
        loop {
            match self.source.get(offset) {
                Some(byte) if byte.is_ascii_whitespace() => offset += 1,
                Some(b'/') if let Some(length) = comment_length(&self.source[offset..]) => offset += length,
                _ => return offset,
            }
        }
    }

    #[inline]
    pub(super) fn byte_at(&self, offset: usize) -> u8 {
        self.source.get(offset).copied().unwrap_or(END)
    }

    /// The first byte of the next token.
    #[inline]
    pub(super) fn next(&self) -> u8 {
        self.byte_at(self.token_from(self.at))
    }

    /// Whether the next token, after any comma, is on a later line than the last one.
    pub(super) fn is_at_line_end(&self) -> bool {
        self.source[self.at..self.token_after_comma()].contains(&b'\n')
    }

    pub(super) fn token_after_comma(&self) -> usize {
        let next = self.token_from(self.at);
        if self.byte_at(next) == b',' { self.token_from(next + 1) } else { next }
    }

    /// Goes to the next token, and copies the comments before it.
    #[inline]
    pub(super) fn reach_token(&mut self) {
        let mut offset = self.at;
        while self.byte_at(offset).is_ascii_whitespace() {
            offset += 1;
        }
        if self.byte_at(offset) == b'/' { self.comments_before_token() } else { self.at = offset }
    }

    /// Copies the next token, which is `text`.
    #[inline]
    pub(super) fn put(&mut self, text: &str) {
        self.reach_token();
        assert!(self.source[self.at..].starts_with(text.as_bytes()), "the formatter has lost its place at `{text}`");
        self.layout.write(text.as_bytes(), text.len());
        self.at += text.len();
    }

    /// The same, with a space after it.
    #[inline]
    pub(super) fn put_before(&mut self, text: &str) {
        self.put(text);
        self.layout.space();
    }

    /// The same, with a space on each side.
    #[inline]
    pub(super) fn put_between(&mut self, text: &str) {
        self.layout.space();
        self.put_before(text);
    }

    /// Copies the next token, which is a name, a keyword or the number of a field.
    pub(super) fn word(&mut self) {
        self.reach_token();
        let word = word_at(self.source, self.at);
        self.layout.write(word, width(word));
        self.at += word.len();
    }

    /// Copies the next token, with a space after it, if it is `keyword`.
    pub(super) fn optional(&mut self, keyword: &str) {
        if self.is_at_word(keyword) {
            self.put_before(keyword);
        }
    }

    pub(super) fn is_at_word(&self, word: &str) -> bool {
        word_at(self.source, self.token_from(self.at)) == word.as_bytes()
    }

    /// Copies a literal. The holes of a format string are part of it.
    pub(super) fn literal(&mut self, span: Span) {
        self.reach_token();
        let text = &self.source[self.at..self.file.offset(span.end)];
        self.at += text.len();
        if !text.contains(&b'\n') {
            return self.layout.write(text, width(text));
        }
        // Code shares a line only with its first and its last.
        let text = without_returns(text);
        let mut lines = text.split(|&byte| byte == b'\n').map(width);
        self.layout.write(&text, lines.next().max(lines.next_back()).unwrap_or(0));
    }

    /// Begins a group at the next token.
    pub(super) fn begin(&mut self) {
        self.reach_token();
        self.layout.begin(Rule::IfTooLong);
    }
}

/// In a file that has been lexed, whatever is not ASCII and stands in code is part of a name.
#[inline]
fn word_at(source: &[u8], offset: usize) -> &[u8] {
    let rest = &source[offset..];
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_' || !byte.is_ascii();
    &rest[..rest.iter().take_while(is_in_word).count()]
}

/// Changes each CRLF to LF. After another CR it stays, since a string would then lose that one.
pub fn without_returns(text: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(rest) if !rest.ends_with(b"\r") => result.extend(rest.iter().chain(b"\n")),
            _ => result.extend_from_slice(line),
        }
    }
    result
}
