//! Source files and places in them.
//!
//! All files of a build share one 32-bit address space, so a place is a single number and a file needs no id.

use std::borrow::Cow;
use std::sync::{Mutex, OnceLock};

use serde::{Deserialize, Serialize};

/// A byte of some source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Pos(pub u32);

impl Pos {
    /// The place of code that no source line asked for.
    pub const NONE: Pos = Pos(0);
}

/// The bytes from `start` up to `end`, within one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: Pos,
    pub end: Pos,
}

impl Span {
    pub const NONE: Span = Span { start: Pos::NONE, end: Pos::NONE };

    pub fn new(start: Pos, length: u32) -> Span {
        Span { start, end: Pos(start.0 + length) }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// The empty span just after this one, where something missing belongs.
    pub fn after(self) -> Span {
        Span { start: self.end, end: self.end }
    }
}

/// A place as people name it. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

/// Why a file cannot be read as source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotSource {
    Utf16,
    Binary,
    TooLarge,
}

impl std::fmt::Display for NotSource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            NotSource::Utf16 => "it is encoded as UTF-16; save it as UTF-8",
            NotSource::Binary => "it is a binary file, not source text",
            NotSource::TooLarge => "the sources of one build are limited to 2 GiB",
        })
    }
}

/// The most source text that one build may read.
pub const MAX_SOURCE_BYTES: usize = 1 << 31;

#[derive(Debug)]
pub struct SourceFile {
    /// The path as the user wrote it.
    pub name: String,
    /// Whether the file is part of the built-in library, which listings and warnings leave out.
    pub is_library: bool,
    bytes: Cow<'static, [u8]>,
    start: Pos,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// The contents, without a byte-order mark.
    pub fn text(&self) -> &[u8] {
        self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes)
    }

    /// The place of the byte at `offset` in [`Self::text`].
    pub fn pos(&self, offset: usize) -> Pos {
        Pos(self.start.0 + offset as u32)
    }

    /// The inverse of [`Self::pos`].
    pub fn offset(&self, pos: Pos) -> usize {
        (pos.0 - self.start.0) as usize
    }

    /// The offset at which each line starts.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', self.text()).map(|end| end as u32 + 1)).collect()
        })
    }

    /// The number of the line that holds `pos`, from 1.
    pub fn line_of(&self, pos: Pos) -> u32 {
        let offset = self.offset(pos) as u32;
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// The text of a line, without its ending.
    pub fn line(&self, number: u32) -> &[u8] {
        let starts = self.line_starts();
        let end = starts.get(number as usize).map_or(self.text().len(), |&next| next as usize - 1);
        let line = &self.text()[starts[number as usize - 1] as usize..end];
        line.strip_suffix(b"\r").unwrap_or(line)
    }

    pub fn location(&self, pos: Pos) -> Location<'_> {
        let line = self.line_of(pos);
        let before = &self.text()[self.line_starts()[line as usize - 1] as usize..self.offset(pos)];
        let column = 1 + String::from_utf8_lossy(before).chars().count() as u32;
        Location { file: &self.name, line, column }
    }
}

/// Every source file of a build. Threads add files through a shared reference.
///
/// The numbers in a [`Pos`] depend on which thread read its file first, so no output may depend on them.
#[derive(Debug, Default)]
pub struct Sources {
    files: boxcar::Vec<SourceFile>,
    /// The first place of each file, ascending.
    starts: Mutex<Vec<Pos>>,
}

impl Sources {
    pub fn add(
        &self,
        name: String,
        bytes: impl Into<Cow<'static, [u8]>>,
        is_library: bool,
    ) -> Result<&SourceFile, NotSource> {
        let bytes = bytes.into();
        if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
            return Err(NotSource::Utf16);
        }
        if memchr::memchr(0, &bytes[..bytes.len().min(1024)]).is_some() {
            return Err(NotSource::Binary);
        }
        let mut starts = self.starts.lock().expect("no thread panics while adding a file");
        // The gap of one gives the end of each file a place of its own.
        let start = starts.len().checked_sub(1).map_or(1, |last| {
            let file = &self.files[last];
            file.start.0 as usize + file.bytes.len() + 1
        });
        if start + bytes.len() > MAX_SOURCE_BYTES {
            return Err(NotSource::TooLarge);
        }
        let start = Pos(start as u32);
        starts.push(start);
        let index = self.files.push(SourceFile { name, is_library, bytes, start, line_starts: OnceLock::new() });
        Ok(&self.files[index])
    }

    /// The file that holds `pos`; `None` for [`Pos::NONE`].
    pub fn file_of(&self, pos: Pos) -> Option<&SourceFile> {
        let starts = self.starts.lock().expect("no thread panics while adding a file");
        Some(&self.files[starts.partition_point(|&start| start <= pos).checked_sub(1)?])
    }

    pub fn location(&self, pos: Pos) -> Option<Location<'_>> {
        Some(self.file_of(pos)?.location(pos))
    }

    pub fn text(&self, span: Span) -> &[u8] {
        self.file_of(span.start).map_or(&[], |file| &file.text()[file.offset(span.start)..file.offset(span.end)])
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().map(|(_, file)| file)
    }
}

/// Finds a file of the built-in library by its path under `lib/`, such as `c/include/stdio.h`.
pub type LibrarySources = fn(path: &str) -> Option<&'static [u8]>;
