//! Source files and places in them.
//!
//! All files of a build share one 32-bit address space, so a place is a single number and a file needs no id.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::host::Disk;
pub use crate::host::FileIdentity;

/// A byte of some source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Pos(pub u32);

impl Pos {
    /// The place of code that no source line asked for.
    pub const NONE: Pos = Pos(0);

    /// No source lies this high, so such a position is free to number a function's records of inlined code.
    const FIRST_INLINED: u32 = 1 << 31;

    pub fn inlined(index: usize) -> Pos {
        Pos(Pos::FIRST_INLINED + index as u32)
    }

    pub fn as_inlined(self) -> Option<usize> {
        (Pos::FIRST_INLINED..Pos::FIRST_MOMENT).contains(&self.0).then(|| (self.0 - Pos::FIRST_INLINED) as usize)
    }

    /// Higher still, positions number the moments of a function whose variables the optimiser tracks.
    const FIRST_MOMENT: u32 = 3 << 30;

    pub fn moment(index: usize) -> Pos {
        Pos(Pos::FIRST_MOMENT + index as u32)
    }

    pub fn as_moment(self) -> Option<usize> {
        self.0.checked_sub(Pos::FIRST_MOMENT).map(|index| index as usize)
    }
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

impl std::error::Error for NotSource {}

impl From<NotSource> for io::Error {
    fn from(cause: NotSource) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, cause)
    }
}

/// How much of a file is looked at to tell text from other data.
const SAMPLE_BYTES: usize = 1024;

fn check_is_text(bytes: &[u8]) -> Result<(), NotSource> {
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        Err(NotSource::Utf16)
    } else if memchr::memchr(0, &bytes[..bytes.len().min(SAMPLE_BYTES)]).is_some() {
        Err(NotSource::Binary)
    } else {
        Ok(())
    }
}

/// A carriage return with no line feed ends a line too, as in old Macintosh files. CR CR LF, which is CRLF
/// converted twice, ends only one.
fn end_lines_at_lone_returns(bytes: &mut [u8]) {
    let is_lone = |&at: &usize| !matches!(bytes[at + 1..], [b'\n', ..] | [b'\r', b'\n', ..]);
    for at in memchr::memchr_iter(b'\r', bytes).filter(is_lone).collect::<Vec<_>>() {
        bytes[at] = b'\n';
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
    line_marks: boxcar::Vec<LineMark>,
    /// The index of each line mark, by the offset at which it takes effect.
    line_mark_offsets: Mutex<BTreeMap<usize, usize>>,
}

/// What C's `#line` says of the lines that follow it.
#[derive(Clone, Debug)]
pub struct LineMark {
    pub file: String,
    /// What to add to a line's true number, modulo 2^32.
    pub line_shift: u32,
    /// Whether the lines came from a system header.
    pub is_system: bool,
}

/// A file that was read from disk.
#[derive(Clone, Copy, Debug)]
pub struct DiskFile<'a> {
    pub file: &'a SourceFile,
    pub identity: FileIdentity,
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

    /// The place as people name it, which follows `#line`. [`Self::line_of`] gives the true line.
    pub fn location(&self, pos: Pos) -> Location<'_> {
        let line = self.line_of(pos);
        let before = &self.text()[self.line_starts()[line as usize - 1] as usize..self.offset(pos)];
        let column = 1 + String::from_utf8_lossy(before).chars().count() as u32;
        match self.line_mark(pos) {
            Some(mark) => Location { file: &mark.file, line: line.wrapping_add(mark.line_shift), column },
            None => Location { file: &self.name, line, column },
        }
    }

    /// Renames and renumbers the lines from `offset` on.
    pub fn mark_lines(&self, offset: usize, mark: LineMark) {
        lock(&self.line_mark_offsets).entry(offset).or_insert_with(|| self.line_marks.push(mark));
    }

    /// The mark in effect at `pos`.
    pub fn line_mark(&self, pos: Pos) -> Option<&LineMark> {
        if self.line_marks.is_empty() {
            return None;
        }
        let offsets = lock(&self.line_mark_offsets);
        offsets.range(..=self.offset(pos)).next_back().map(|(_, &index)| &self.line_marks[index])
    }
}

/// Every source file of a build. Threads add files through a shared reference.
///
/// The numbers in a [`Pos`] depend on which thread read its file first, so no output may depend on them.
#[derive(Debug, Default)]
pub struct Sources {
    /// Where included and imported files are found.
    pub disk: Disk,
    files: boxcar::Vec<SourceFile>,
    /// The last place in use. It is locked while a file is added, so `files` ascends by place.
    last_pos: Mutex<Pos>,
    /// What [`Self::read`] found at each path.
    on_disk: Mutex<FxHashMap<PathBuf, Option<(Pos, FileIdentity)>>>,
    /// What [`Self::library_file`] has added, by name.
    in_library: Mutex<FxHashMap<String, Pos>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread panics while it holds a lock on the sources")
}

impl Sources {
    pub fn on(disk: Disk) -> Sources {
        Sources { disk, ..Sources::default() }
    }

    pub fn add(
        &self,
        name: String,
        bytes: impl Into<Cow<'static, [u8]>>,
        is_library: bool,
    ) -> Result<&SourceFile, NotSource> {
        let bytes = bytes.into();
        check_is_text(&bytes)?;
        let mut last_pos = lock(&self.last_pos);
        // The end of each file has a place of its own.
        let start = Pos(last_pos.0 + 1);
        if start.0 as usize + bytes.len() >= MAX_SOURCE_BYTES {
            return Err(NotSource::TooLarge);
        }
        *last_pos = Pos(start.0 + bytes.len() as u32);
        let index = self.files.push(SourceFile {
            name,
            is_library,
            bytes,
            start,
            line_starts: OnceLock::new(),
            line_marks: boxcar::Vec::new(),
            line_mark_offsets: Mutex::default(),
        });
        Ok(&self.files[index])
    }

    /// The file at `path`, or `None` if there is none. However many units ask, the disk is asked once.
    pub fn read(&self, path: &Path) -> io::Result<Option<DiskFile<'_>>> {
        let mut on_disk = lock(&self.on_disk);
        let found = match on_disk.get(path) {
            Some(&found) => found,
            None => *on_disk.entry(path.to_owned()).or_insert(self.read_anew(path)?),
        };
        Ok(found.and_then(|(start, identity)| Some(DiskFile { file: self.file_of(start)?, identity })))
    }

    fn read_anew(&self, path: &Path) -> io::Result<Option<(Pos, FileIdentity)>> {
        let Some(file) = self.disk.open(path)? else { return Ok(None) };
        let bytes = read_text(file.contents, file.size)?;
        Ok(Some((self.add(path.to_string_lossy().into_owned(), bytes, false)?.start, file.identity)))
    }

    /// The built-in file called `name`, which is added if no unit has asked for it yet.
    pub fn library_file(&self, name: &str, bytes: &'static [u8]) -> Result<&SourceFile, NotSource> {
        let mut in_library = lock(&self.in_library);
        if let Some(file) = in_library.get(name).and_then(|&start| self.file_of(start)) {
            return Ok(file);
        }
        let file = self.add(name.to_owned(), bytes, true)?;
        in_library.insert(name.to_owned(), file.start);
        Ok(file)
    }

    /// The file that holds `pos`; `None` for [`Pos::NONE`].
    pub fn file_of(&self, pos: Pos) -> Option<&SourceFile> {
        let (mut low, mut high) = (0, self.files.count());
        while low < high {
            let middle = low.midpoint(high);
            if self.files.get(middle).is_some_and(|file| file.start <= pos) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        self.files.get(low.checked_sub(1)?)
    }

    pub fn location(&self, pos: Pos) -> Option<Location<'_>> {
        Some(self.file_of(pos)?.location(pos))
    }

    pub fn text(&self, span: Span) -> &[u8] {
        let text = |file| SourceFile::text(file).get(file.offset(span.start)..file.offset(span.end.max(span.start)));
        self.file_of(span.start).and_then(text).unwrap_or_default()
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().map(|(_, file)| file)
    }
}

/// Reads source text of about `expected_size` bytes. It gives up early on what is too large or not text, which
/// matters for an endless device.
pub fn read_text(reader: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    if expected_size >= MAX_SOURCE_BYTES as u64 {
        return Err(NotSource::TooLarge.into());
    }
    let mut reader = reader.take(MAX_SOURCE_BYTES as u64);
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected_size as usize)?;
    reader.by_ref().take(expected_size.max(SAMPLE_BYTES as u64)).read_to_end(&mut bytes)?;
    check_is_text(&bytes)?;
    reader.read_to_end(&mut bytes)?;
    end_lines_at_lone_returns(&mut bytes);
    Ok(bytes)
}

/// Finds a file of the built-in library by its path under `lib/`, such as `c/include/stdio.h`.
pub type LibrarySources = fn(path: &str) -> Option<&'static [u8]>;

/// Renames directories in the paths that go into an output, so that it does not depend on where it was built.
#[derive(Clone, Debug, Default)]
pub struct PrefixMap(Vec<(String, String)>);

impl PrefixMap {
    pub fn add(&mut self, old: &str, new: &str) {
        self.0.push((old.to_owned(), new.to_owned()));
    }

    /// The prefix that was added last counts, if several fit.
    pub fn apply(&self, path: &str) -> String {
        for (old, new) in self.0.iter().rev() {
            if let Some(rest) = path.strip_prefix(old) {
                return format!("{new}{rest}");
            }
        }
        path.to_owned()
    }
}
