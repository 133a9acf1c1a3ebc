//! Bytes to preprocessing tokens: translation phases 2 and 3 (C17 5.1.1.2).
//!
//! The lexer never fails: what is no token becomes [`TokenKind::Stray`], which is an error only if it reaches the
//! parser. A backslash that ends a line may stand anywhere, even inside a token, so every look at the next byte goes
//! through [`Lexer::peek`], and the fast scans stop at backslashes.

use super::bytes::{
    first_character, is_space, is_word_byte, scan, scan_padded, splice_length, strip_splice, without_splices,
};
use super::punctuators::{self, Pair};
use super::token::{DIGRAPHS, Flags, PUNCTUATORS, Spellings, Token, TokenKind};
use crate::diagnostic::ascii_lookalike;
use crate::intern::Name;
use crate::source::{Pos, SourceFile, Span};

#[derive(Clone, Debug)]
pub(super) struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
    /// The place of the first byte of `text`.
    base: Pos,
    /// The flags that the next token has earned so far.
    pub flags: Flags,
    /// Whether the input ends with the line.
    pub in_directive: bool,
    /// Whether a name cannot start with `$`.
    is_assembly: bool,
    /// The start of a comment that ran to the end of the text.
    pub unclosed_comment: Option<Pos>,
}

impl<'a> Lexer<'a> {
    pub fn of_file(file: &'a SourceFile) -> Lexer<'a> {
        Lexer { flags: Flags::LINE_START, in_directive: false, ..Lexer::of_line(file, file.pos(0)) }
    }

    /// Reads from `start` to the end of its line.
    pub fn of_line(file: &'a SourceFile, start: Pos) -> Lexer<'a> {
        Lexer { at: file.offset(start), base: file.pos(0), ..Lexer::of_text(file.text()) }
    }

    /// Reads one line of text that is in no file. The spans of its tokens are offsets.
    pub fn of_text(text: &'a [u8]) -> Lexer<'a> {
        Lexer {
            text,
            at: 0,
            base: Pos::NONE,
            flags: Flags::empty(),
            in_directive: true,
            is_assembly: false,
            unclosed_comment: None,
        }
    }

    pub fn with_options(self, options: &super::Options) -> Lexer<'a> {
        Lexer { is_assembly: options.is_assembly, ..self }
    }

    pub fn pos(&self) -> Pos {
        Pos(self.base.0 + self.at as u32)
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    pub fn skip_to_end(&mut self) {
        self.at = self.text.len();
    }

    /// The byte at the cursor, even if it starts a splice. The text seems to end with a newline.
    #[inline(always)]
    fn byte(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(b'\n')
    }

    /// The next byte after any splices, and the offset just past it.
    #[inline(always)]
    fn peek(&self) -> (u8, usize) {
        match self.byte() {
            b'\\' => self.peek_past_splices(),
            byte => (byte, self.at + 1),
        }
    }

    #[cold]
    fn peek_past_splices(&self) -> (u8, usize) {
        let mut at = self.at;
        while let Some(length) = splice_length(&self.text[at..]) {
            at += length;
        }
        (self.text.get(at).copied().unwrap_or(b'\n'), at + 1)
    }

    /// Takes the next byte if it is `wanted`, which a newline never is.
    #[inline(always)]
    fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let (byte, after) = self.peek();
        wanted(byte).then(|| {
            self.at = after;
            byte
        })
    }

    #[inline(always)]
    fn take(&mut self, wanted: u8) -> bool {
        self.take_if(|byte| byte == wanted).is_some()
    }

    /// Takes both bytes or neither.
    #[inline(always)]
    fn take_pair(&mut self, first: u8, second: impl Fn(u8) -> bool) -> bool {
        let start = self.at;
        let taken = self.take(first) && self.take_if(second).is_some();
        if !taken {
            self.at = start;
        }
        taken
    }

    /// Moves to the next token, and gives its first byte: a newline if there is none.
    #[inline(always)]
    pub fn skip_blanks(&mut self) -> u8 {
        // One space or none is so common, and so hard to predict, that it is skipped without a branch.
        let spaced = self.byte() == b' ';
        self.at += usize::from(spaced);
        self.flags |= if spaced { Flags::SPACE } else { Flags::empty() };
        loop {
            let byte = self.byte();
            if (byte > b' ') & (byte != b'/') & (byte != b'\\') {
                return byte;
            }
            match byte {
                b'\n' if self.in_directive || self.is_at_end() => return byte,
                b'\n' => {
                    self.flags |= Flags::LINE_START;
                    self.at = scan(self.text, self.at + 1, |byte| (byte != b' ') & (byte != b'\t'));
                }
                b'/' if self.skip_comment() => {}
                b'\\' if self.skip_splice() => continue,
                _ if is_space(byte) => self.at = scan(self.text, self.at + 1, |byte| byte != b' '),
                _ => return byte,
            }
            self.flags |= Flags::SPACE;
        }
    }

    /// Moves past the comment that comes before the next token, if one does, and gives its place.
    pub fn next_comment(&mut self) -> Option<Span> {
        self.at = self.text.len() - self.text[self.at..].trim_ascii_start().len();
        let start = self.pos();
        if self.byte() == b'/' && self.skip_comment() { Some(Span { start, end: self.pos() }) } else { None }
    }

    fn skip_splice(&mut self) -> bool {
        splice_length(&self.text[self.at..]).map(|length| self.at += length).is_some()
    }

    /// At a `/`: skips the comment that it opens, if it opens one.
    fn skip_comment(&mut self) -> bool {
        let start = self.at;
        self.at += 1;
        if self.take(b'*') {
            let body = &self.text[self.at..];
            let closes = |&slash: &usize| {
                let before = std::iter::successors(Some(&body[..slash]), |text| strip_splice(text));
                before.last().is_some_and(|text| text.ends_with(b"*"))
            };
            match memchr::memchr_iter(b'/', body).find(closes) {
                Some(slash) => self.at += slash + 1,
                None => {
                    self.unclosed_comment = Some(Pos(self.base.0 + start as u32));
                    self.skip_to_end();
                }
            }
        } else if self.take(b'/') {
            let body = &self.text[self.at..];
            let end = memchr::memchr_iter(b'\n', body).find(|&end| strip_splice(&body[..=end]).is_none());
            self.at += end.unwrap_or(body.len());
        } else {
            self.at = start;
        }
        self.at != start
    }

    /// Moves to the end of the line without making tokens.
    pub fn skip_line(&mut self) {
        loop {
            let matters = |byte| (byte == b'\n') | (byte == b'/') | (byte == b'"') | (byte == b'\'') | (byte == b'\\');
            self.at = scan(self.text, self.at, matters);
            match self.byte() {
                b'\n' => return,
                b'/' if self.skip_comment() => {}
                b'\\' if self.skip_splice() => {}
                quote @ (b'"' | b'\'') => {
                    self.at += 1;
                    self.skip_quoted(quote);
                }
                _ => self.at += 1,
            }
        }
    }

    /// From the end of a line, moves past the `#` of the next directive. Gives false if there is none.
    pub fn skip_to_directive(&mut self) -> bool {
        self.in_directive = false;
        let matters = |byte| {
            (byte == b'#') | (byte == b'%') | (byte == b'/') | (byte == b'"') | (byte == b'\'') | (byte == b'\\')
        };
        let mut is_line_start = true;
        loop {
            // Whole lines go by at once. A newline among them is in no comment or splice, since those stop the scan.
            let stop = scan_padded(self.text, self.at, b'#', matters);
            if let Some(&last) = self.text[self.at..stop].iter().rfind(|&&byte| !is_space(byte)) {
                is_line_start = last == b'\n';
            }
            self.at = stop;
            if is_line_start && (self.take(b'#') || self.take_pair(b'%', |byte| byte == b':')) {
                (self.in_directive, self.flags) = (true, Flags::empty());
                return true;
            }
            match self.byte() {
                b'\n' => return false,
                b'/' if self.skip_comment() => continue,
                b'\\' if self.skip_splice() => continue,
                quote @ (b'"' | b'\'') => {
                    self.at += 1;
                    self.skip_quoted(quote);
                }
                _ => self.at += 1,
            }
            is_line_start = false;
        }
    }

    /// header-name: `<` h-char-sequence `>` | `"` q-char-sequence `"`
    ///
    /// Gives the name with its delimiters. Nothing inside them is a comment or an escape (C17 6.4.7).
    pub fn header_name(&mut self) -> Option<(Vec<u8>, Span)> {
        let close = match self.skip_blanks() {
            b'<' => b'>',
            b'"' => b'"',
            _ => return None,
        };
        let (start, pos) = (self.at, self.pos());
        self.at += 1;
        while self.take_if(|byte| byte != close && byte != b'\n').is_some() {}
        if !self.take(close) {
            self.at = start;
            return None;
        }
        Some((without_splices(&self.text[start..self.at]), Span { start: pos, end: self.pos() }))
    }

    pub fn next(&mut self, spellings: &mut Spellings) -> Token {
        self.next_inline(spellings)
    }

    /// Fills `tokens` from its end, and gives how many places are left. It stops short of any token that the
    /// preprocessor must act on where it stands: a `#`, a stray or the end.
    #[inline(never)]
    pub fn read_run(&mut self, spellings: &mut Spellings, tokens: &mut [Token]) -> usize {
        for (index, place) in tokens.iter_mut().enumerate().rev() {
            let token = self.next_inline(spellings);
            if token.kind.needs_attention() {
                self.at = (token.span.start.0 - self.base.0) as usize;
                self.flags = token.flags - Flags::DIGRAPH;
                return index + 1;
            }
            *place = token;
        }
        0
    }

    #[inline(always)]
    fn next_inline(&mut self, spellings: &mut Spellings) -> Token {
        let first = self.skip_blanks();
        let start = self.pos();
        let (kind, name) = if first.is_ascii_alphabetic() | (first == b'_') {
            self.word(spellings)
        } else if let Some(&second) = self.text.get(self.at + 1)
            && let Some(Pair { kind, length }) = punctuators::settled_by(first, second)
        {
            self.at += usize::from(length);
            (kind, Token::NONE.name)
        } else {
            self.other(first, spellings)
        };
        let flags = std::mem::replace(&mut self.flags, Flags::empty());
        Token { kind, flags, name, span: Span { start, end: self.pos() } }
    }

    /// identifier: nondigit (nondigit | digit)*
    #[inline(always)]
    fn word(&mut self, spellings: &mut Spellings) -> (TokenKind, Name) {
        let start = self.at;
        let end = scan(self.text, start, |byte| !is_word_byte(byte));
        if self.text.get(end).is_some_and(|&byte| MAY_PROLONG_WORD[usize::from(byte)]) {
            return self.unusual_word(spellings);
        }
        self.at = end;
        (TokenKind::Identifier, spellings.names.intern_prefix(&self.text[start..], end - start))
    }

    /// An identifier with splices or characters beyond ASCII in it, a literal with a prefix, or a stray.
    #[cold]
    fn unusual_word(&mut self, spellings: &mut Spellings) -> (TokenKind, Name) {
        let start = self.at;
        if self.is_assembly && self.take_if(|byte| byte == b'$').is_some() {
            return self.literal(TokenKind::Stray, start, spellings);
        }
        let mut word = String::new();
        while let Some(character) = self.take_word_character(word.is_empty()) {
            word.push(character);
        }
        if word.is_empty() {
            self.skip_stray();
            return self.literal(TokenKind::Stray, start, spellings);
        }
        if matches!(word.as_str(), "L" | "u" | "U" | "u8")
            && let Some(quote) = self.take_if(|byte| matches!(byte, b'"' | b'\''))
        {
            let kind = self.skip_quoted(quote);
            return self.literal(kind, start, spellings);
        }
        (TokenKind::Identifier, spellings.names.intern(word.as_bytes()))
    }

    fn take_word_character(&mut self, is_first: bool) -> Option<char> {
        let start = self.at;
        let character = match self.take_if(|byte| is_word_byte(byte) || byte == b'\\' || byte >= 0x80)? {
            b'\\' => self.universal_character(),
            byte @ ..0x80 => return Some(char::from(byte)),
            _ => first_character(&self.text[self.at - 1..]).inspect(|character| self.at += character.len_utf8() - 1),
        };
        let allowed = if is_first { unicode_ident::is_xid_start } else { unicode_ident::is_xid_continue };
        let character = character.filter(|&character| !character.is_ascii() && allowed(character));
        if character.is_none() {
            self.at = start;
        }
        character
    }

    /// universal-character-name: `\u` hex-quad | `\U` hex-quad hex-quad
    fn universal_character(&mut self) -> Option<char> {
        let digits = if self.take_if(|byte| matches!(byte, b'u' | b'U'))? == b'u' { 4 } else { 8 };
        let mut digit = || char::from(self.take_if(|byte| byte.is_ascii_hexdigit())?).to_digit(16);
        char::from_u32((0..digits).try_fold(0, |value, _| Some(value << 4 | digit()?))?)
    }

    /// Skips a character that starts no token. Text in curly quotes, or in an unknown encoding, is one mistake.
    fn skip_stray(&mut self) {
        let rest = &self.text[self.at..];
        let Some(character) = first_character(rest) else {
            self.at += rest.iter().take_while(|byte| !byte.is_ascii()).count();
            return;
        };
        self.at += character.len_utf8();
        if let Some((_, quote @ ('"' | '\''))) = ascii_lookalike(character) {
            let closes = |&other: &char| other == quote || ascii_lookalike(other).is_some_and(|(_, q)| q == quote);
            let mut line = (self.at..self.text.len()).take_while(|&at| self.text[at] != b'\n');
            let end = line.find_map(|at| Some(at + first_character(&self.text[at..]).filter(closes)?.len_utf8()));
            self.at = end.unwrap_or(self.at);
        }
    }

    /// A token that is neither a plain word nor a punctuator that two bytes settle.
    #[inline(never)]
    fn other(&mut self, first: u8, spellings: &mut Spellings) -> (TokenKind, Name) {
        let start = self.at;
        let kind = match first {
            b'\n' => return (TokenKind::End, Token::NONE.name),
            b'0'..=b'9' => {
                let end = scan(self.text, start, |byte| !is_word_byte(byte));
                if !matches!(self.text.get(end), Some(b'.' | b'+' | b'-' | b'\'' | b'\\')) {
                    self.at = end;
                    return (TokenKind::Number, spellings.add_literal_prefix(&self.text[start..], end - start));
                }
                self.skip_number()
            }
            b'.' if self.take_pair(b'.', |byte| byte.is_ascii_digit()) => self.skip_number(),
            b'"' | b'\'' => {
                self.at += 1;
                self.skip_quoted(first)
            }
            _ => {
                return match self.punctuator(first) {
                    Some(kind) => (kind, Token::NONE.name),
                    None => self.unusual_word(spellings),
                };
            }
        };
        self.literal(kind, start, spellings)
    }

    #[inline]
    fn literal(&self, kind: TokenKind, start: usize, spellings: &mut Spellings) -> (TokenKind, Name) {
        let text = &self.text[start..self.at];
        let is_spliced = memchr::memchr(b'\n', text).is_some();
        (kind, if is_spliced { spellings.add_literal(&without_splices(text)) } else { spellings.add_literal(text) })
    }

    /// pp-number: `.`? digit (digit | nondigit | `.` | `'` (digit | nondigit) | (`e` | `E` | `p` | `P`) sign)*
    #[inline]
    fn skip_number(&mut self) -> TokenKind {
        loop {
            match self.take_if(|byte| is_word_byte(byte) || byte == b'.') {
                Some(b'e' | b'E' | b'p' | b'P') => _ = self.take_if(|byte| matches!(byte, b'+' | b'-')),
                Some(_) => {}
                None if self.take_pair(b'\'', is_word_byte) => {}
                None => return TokenKind::Number,
            }
        }
    }

    /// After an opening quote: moves past the closing one. Without one, the rest of the line is a stray.
    fn skip_quoted(&mut self, quote: u8) -> TokenKind {
        loop {
            self.at = scan(self.text, self.at, |byte| (byte == quote) | (byte == b'\\') | (byte == b'\n'));
            match self.byte() {
                b'\n' => return TokenKind::Stray,
                b'\\' if self.skip_splice() => {}
                b'\\' => {
                    self.at += 1;
                    self.take_if(|byte| byte != b'\n');
                }
                _ => {
                    self.at += 1;
                    return if quote == b'"' { TokenKind::String } else { TokenKind::Character };
                }
            }
        }
    }

    /// Takes the longest punctuator that starts here, at `first` (C17 6.4.6).
    #[inline(never)]
    fn punctuator(&mut self, first: u8) -> Option<TokenKind> {
        let start = self.at;
        let (mut longest, mut end) = (None, start);
        for (spellings, flags) in [(PUNCTUATORS, Flags::empty()), (DIGRAPHS, Flags::DIGRAPH)] {
            for &(text, kind) in spellings {
                if text.as_bytes()[0] == first {
                    self.at = start;
                    if text.bytes().all(|byte| self.take(byte)) && self.at > end {
                        (longest, end) = (Some((kind, flags)), self.at);
                    }
                }
            }
        }
        self.at = end;
        let (kind, flags) = longest?;
        self.flags |= flags;
        Some(kind)
    }
}

/// The bytes after which a word needs a closer look: a splice, the quote after a prefix, or what is not ASCII.
static MAY_PROLONG_WORD: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0;
    while byte < 128u8 {
        table[byte as usize] = matches!(byte, b'\\' | b'"' | b'\'');
        byte += 1;
    }
    table
};
