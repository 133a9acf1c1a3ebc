//! The user's files as one text, and places in them as JavaScript counts them.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::show::Observed;
use crate::source::{Pos, Sources};

/// A place in [`PageText::text`], in UTF-16 units; -1 for none.
pub type Offset = i64;

#[derive(Default, Serialize)]
pub struct PageText {
    /// Each file ends with a newline.
    text: String,
    files: Vec<File>,
    /// For each file by name, the offset of each of its bytes and of its end.
    #[serde(skip)]
    offsets: FxHashMap<String, Vec<u32>>,
    #[serde(skip)]
    length: u32,
}

#[derive(Serialize)]
struct File {
    name: String,
    start: u32,
}

impl PageText {
    /// The files on the command line come first. The order in which threads read them plays no part.
    pub fn new(observed: &Observed<'_>) -> PageText {
        let last_tokens = observed.units.iter().filter_map(|unit| unit.outline.tokens.last());
        let roots = last_tokens.filter_map(|token| observed.sources.file_of(token.span.start));
        let mut others: Vec<_> = observed.sources.files().collect();
        others.sort_by_key(|file| &file.name);
        let mut page = PageText::default();
        for file in roots.chain(others).filter(|file| !file.is_library) {
            if !page.offsets.contains_key(&file.name) {
                page.add(&file.name, file.text());
            }
        }
        page
    }

    fn add(&mut self, name: &str, bytes: &[u8]) {
        self.files.push(File { name: name.to_owned(), start: self.length });
        let mut offsets = Vec::with_capacity(bytes.len() + 1);
        for chunk in bytes.utf8_chunks() {
            let valid = chunk.valid().chars().map(|character| (character, character.len_utf8()));
            for (character, size) in valid.chain(chunk.invalid().iter().map(|_| (char::REPLACEMENT_CHARACTER, 1))) {
                offsets.extend(std::iter::repeat_n(self.length, size));
                if character != '\r' {
                    self.push(character);
                }
            }
        }
        offsets.push(self.length);
        if !bytes.ends_with(b"\n") {
            self.push('\n');
        }
        self.offsets.insert(name.to_owned(), offsets);
    }

    fn push(&mut self, character: char) {
        self.text.push(character);
        self.length += character.len_utf16() as u32;
    }
}

/// Finds one build's places in the page's text.
pub struct Positions<'a> {
    page: &'a PageText,
    sources: &'a Sources,
}

impl<'a> Positions<'a> {
    pub fn new(page: &'a PageText, sources: &'a Sources) -> Positions<'a> {
        Positions { page, sources }
    }

    pub fn get(&self, pos: Pos) -> Offset {
        let file = self.sources.file_of(pos).filter(|file| !file.is_library);
        let offset = file.and_then(|file| self.page.offsets.get(&file.name)?.get(file.offset(pos)));
        offset.map_or(-1, |&offset| offset.into())
    }

    /// The start of the line that holds `pos`, if that is the user's.
    pub fn line(&self, pos: Pos) -> Option<Offset> {
        let file = self.sources.file_of(pos)?;
        Some(self.get(file.pos(file.line_starts()[file.line_of(pos) as usize - 1] as usize)))
            .filter(|&offset| offset >= 0)
    }
}
