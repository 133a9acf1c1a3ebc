//! From positions to files and lines.

use klc_elf::dwarf::SourceLine;
use rustc_hash::FxHashMap;

use crate::source::{Pos, SourceFile, Sources};

/// Numbers the user's files as they are met.
pub struct Files<'a> {
    sources: &'a Sources,
    pub names: Vec<&'a str>,
    numbers: FxHashMap<&'a str, usize>,
    last_number: usize,
    /// The last line that was found. The next place is nearly always on it, or a little below.
    last_line: Option<(&'a SourceFile, u32)>,
}

impl<'a> Files<'a> {
    /// `main` will be the first.
    pub fn new(sources: &'a Sources, main: &'a str) -> Files<'a> {
        let numbers = FxHashMap::from_iter([(main, 0)]);
        Files { sources, names: vec![main], numbers, last_number: 0, last_line: None }
    }

    /// The line as `#line` names it, so that a debugger shows the grammar that a parser was generated from.
    pub fn line(&mut self, pos: Pos) -> Option<SourceLine> {
        let (source, line) = self.true_line(pos)?;
        self.last_line = Some((source, line));
        let mark = source.line_mark(pos).filter(|mark| !mark.file.is_empty() && !mark.file.contains('\0'));
        let (name, line) = mark.map_or((&source.name, line), |mark| (&mark.file, line.wrapping_add(mark.line_shift)));
        if self.names.get(self.last_number) != Some(&&**name) {
            self.last_number = *self.numbers.entry(name).or_insert_with(|| {
                self.names.push(name);
                self.names.len() - 1
            });
        }
        Some(SourceLine { file: self.last_number, line })
    }

    fn true_line(&self, pos: Pos) -> Option<(&'a SourceFile, u32)> {
        const NEARBY_LINES: usize = 8;
        let nearby = self.last_line.and_then(|(source, last)| {
            let lines = source.line_starts()[last as usize - 1..].windows(2).take(NEARBY_LINES);
            let mut spans = lines.map(|ends| source.pos(ends[0] as usize)..source.pos(ends[1] as usize));
            Some((source, last + spans.position(|span| span.contains(&pos))? as u32))
        });
        nearby
            .or_else(|| self.sources.file_of(pos).filter(|file| !file.is_library).map(|file| (file, file.line_of(pos))))
    }
}
