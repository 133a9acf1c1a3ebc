//! Between offsets in bytes and the protocol's lines and columns.

use lsp_types::{Position, Range};

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Encoding::Utf8 => "utf-8",
            Encoding::Utf16 => "utf-16",
        }
    }

    /// A byte that is not UTF-8, as C may have, counts as a character.
    pub fn width(self, text: &[u8]) -> usize {
        match self {
            Encoding::Utf8 => text.len(),
            Encoding::Utf16 if text.is_ascii() => text.len(),
            Encoding::Utf16 => {
                text.utf8_chunks().map(|it| it.valid().encode_utf16().count() + it.invalid().len()).sum()
            }
        }
    }
}

/// Where the lines of some text start. In the protocol, each of LF, CRLF and CR ends one.
pub struct Lines {
    starts: Vec<usize>,
    encoding: Encoding,
}

impl Lines {
    pub fn of(text: &[u8], encoding: Encoding) -> Lines {
        let ends = memchr::memchr2_iter(b'\n', b'\r', text).filter(|&end| !text[end..].starts_with(b"\r\n"));
        Lines { starts: std::iter::once(0).chain(ends.map(|end| end + 1)).collect(), encoding }
    }

    pub fn position(&self, text: &[u8], offset: usize) -> Position {
        let offset = offset.min(text.len());
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        Position::new(line as u32, self.encoding.width(&text[self.starts[line]..offset]) as u32)
    }

    pub fn range(&self, text: &[u8], bytes: std::ops::Range<usize>) -> Range {
        Range::new(self.position(text, bytes.start), self.position(text, bytes.end))
    }

    /// A position past the end of its line means that end, and one within a character means its start.
    pub fn offset(&self, text: &[u8], position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return text.len() };
        let end = memchr::memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |length| start + length);
        let line = text[start..end].utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let mut column = 0;
        for (offset, character) in line.char_indices() {
            column += if self.encoding == Encoding::Utf8 { character.len_utf8() } else { character.len_utf16() };
            if column > position.character as usize {
                return start + offset;
            }
        }
        start + line.len()
    }
}

/// `text`, whose lines end with LF, as it should be written into `file`.
pub fn with_line_ends_of(file: &[u8], text: &str) -> String {
    let first_end = memchr::memchr(b'\n', file).unwrap_or(0);
    if file[..first_end].ends_with(b"\r") { text.replace('\n', "\r\n") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_has_its_position_and_back() {
        let text = "a\u{e9}\u{1f600}b\r\n\rc\n";
        let expected =
            [(0, 0, 0), (0, 1, 1), (0, 3, 2), (0, 7, 4), (0, 8, 5), (1, 0, 0), (2, 0, 0), (2, 1, 1), (3, 0, 0)];
        for (offset, (line, bytes, units)) in [0, 1, 3, 7, 8, 10, 11, 12, 13].into_iter().zip(expected) {
            for (encoding, column) in [(Encoding::Utf8, bytes), (Encoding::Utf16, units)] {
                let lines = Lines::of(text.as_bytes(), encoding);
                assert_eq!(lines.position(text.as_bytes(), offset), Position::new(line, column));
                assert_eq!(lines.offset(text.as_bytes(), Position::new(line, column)), offset);
            }
        }
        let lines = Lines::of(text.as_bytes(), Encoding::Utf16);
        let offset = |line, column| lines.offset(text.as_bytes(), Position::new(line, column));
        assert_eq!([offset(0, 3), offset(0, 99), offset(99, 0)], [3, 8, 13]);
    }
}
