//! Cuts a script into words.

use crate::ReadError;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word<'a> {
    Plain(&'a str),
    Quoted(&'a str),
    Mark(char),
    End,
}

#[derive(Clone)]
pub struct Words<'a> {
    text: &'a str,
    unread: &'a str,
    /// The characters that are words by themselves.
    marks: &'static str,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str, marks: &'static str) -> Words<'a> {
        Words { text, unread: text.trim_start_matches('\u{feff}'), marks }
    }

    pub fn next(&mut self) -> Result<Word<'a>, ReadError> {
        self.skip_comments()?;
        let Some(first) = self.unread.chars().next() else { return Ok(Word::End) };
        let word;
        if self.marks.contains(first) {
            (word, self.unread) = (Word::Mark(first), &self.unread[1..]);
        } else if first == '"' {
            let Some((quoted, rest)) = self.unread[1..].split_once('"') else { return self.fault("an unclosed quote") };
            (word, self.unread) = (Word::Quoted(quoted), rest);
        } else {
            let end = self.unread.find(|next: char| next.is_whitespace() || self.marks.contains(next));
            let longest = &self.unread[..end.unwrap_or(self.unread.len())];
            let (plain, rest) = self.unread.split_at(longest.find("/*").unwrap_or(longest.len()));
            (word, self.unread) = (Word::Plain(plain), rest);
        }
        Ok(word)
    }

    fn skip_comments(&mut self) -> Result<(), ReadError> {
        loop {
            self.unread = self.unread.trim_start();
            if let Some(comment) = self.unread.strip_prefix("/*") {
                let Some((_, rest)) = comment.split_once("*/") else { return self.fault("an unclosed comment") };
                self.unread = rest;
            } else if self.unread.starts_with('#') {
                self.unread = self.unread.split_once('\n').map_or("", |(_, rest)| rest);
            } else {
                return Ok(());
            }
        }
    }

    /// Reads `mark` if it is next, and tells whether it was.
    pub fn accept(&mut self, mark: char) -> bool {
        let mut ahead = self.clone();
        let is_next = ahead.next() == Ok(Word::Mark(mark));
        if is_next {
            *self = ahead;
        }
        is_next
    }

    pub fn expect(&mut self, mark: char) -> Result<(), ReadError> {
        match self.next()? {
            Word::Mark(found) if found == mark => Ok(()),
            other => self.unexpected(other, &format!("`{mark}`")),
        }
    }

    pub fn unexpected<T>(&self, found: Word<'_>, expected: &str) -> Result<T, ReadError> {
        let found = match found {
            Word::Plain(text) | Word::Quoted(text) => format!("`{}`", text.escape_debug()),
            Word::Mark(mark) => format!("`{mark}`"),
            Word::End => "the end of the file".to_owned(),
        };
        self.fault(&format!("{found} where {expected} should be"))
    }

    pub fn fault<T>(&self, what: &str) -> Result<T, ReadError> {
        let line = 1 + self.text[..self.text.len() - self.unread.len()].matches('\n').count();
        Err(ReadError::Syntax(format!("line {line} has {what}")))
    }
}
