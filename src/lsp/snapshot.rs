//! The sources as they are for one question, and places in them as the protocol gives them.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use lsp_types::{Location, Position, Range, TextDocumentPositionParams, Uri};
use rustc_hash::FxHashMap;

use super::text::Lines;
use super::workspace::{Language, Root, Workspace};
use super::{Answer, Refusal, library, uri};
use crate::host::Disk;
use crate::kl::analysis::Subject;
use crate::source::{Pos, SourceFile, Sources, Span};

pub struct Snapshot<'w> {
    pub workspace: &'w Workspace<'w>,
    pub sources: Sources,
    /// By the start of their file.
    lines: RefCell<FxHashMap<Pos, Lines>>,
}

/// A place in a KL file that a question is about.
pub struct Cursor<'s> {
    pub path: PathBuf,
    pub file: &'s SourceFile,
    pub pos: Pos,
    pub root: Root,
}

impl<'w> Snapshot<'w> {
    pub fn of(workspace: &'w Workspace<'w>) -> Snapshot<'w> {
        Snapshot::with(workspace, [])
    }

    /// The sources as they would be if these files had other contents.
    pub fn with(workspace: &'w Workspace<'w>, changed: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Snapshot<'w> {
        let mut disk = Disk::default();
        for (path, document) in &workspace.documents {
            disk.hold(path, document.text.as_bytes());
        }
        for (path, text) in changed {
            disk.hold(&path, text);
        }
        Snapshot { workspace, sources: Sources::on(disk), lines: RefCell::default() }
    }

    pub fn file(&self, path: &Path) -> Answer<&SourceFile> {
        if let Some((name, text)) = library::original(path, self.workspace.setup.library) {
            return self.sources.library_file(&name, text).map_err(Refusal::because);
        }
        match self.sources.read(path) {
            Ok(Some(found)) => Ok(found.file),
            Ok(None) => Err(Refusal::because(format!("there is no file {}", path.display()))),
            Err(error) => Err(Refusal::because(format!("cannot read {}: {error}", path.display()))),
        }
    }

    /// `None` for a file in another language.
    pub fn kl_file(&self, uri: &Uri) -> Answer<Option<&SourceFile>> {
        let path = uri::to_path(uri);
        (self.workspace.language(&path) == Some(Language::Kl)).then(|| self.file(&path)).transpose()
    }

    pub fn cursor(&self, params: &TextDocumentPositionParams) -> Answer<Option<Cursor<'_>>> {
        let Some(file) = self.kl_file(&params.text_document.uri)? else { return Ok(None) };
        let path = uri::to_path(&params.text_document.uri);
        Ok(Some(Cursor { file, pos: self.pos(file, params.position), root: self.workspace.root_of(&path), path }))
    }

    pub fn subject<'s>(&'s self, root: &'s Root) -> Answer<Subject<'s>> {
        let (sources, library) = (&self.sources, self.workspace.setup.library);
        Ok(Subject { sources, library, root: self.file(&root.file)?, directories: &root.directories })
    }

    pub fn file_of(&self, span: Span) -> Answer<&SourceFile> {
        self.sources.file_of(span.start).ok_or_else(|| Refusal::because("this is built into the compiler"))
    }

    pub fn text(&self, span: Span) -> &str {
        str::from_utf8(self.sources.text(span)).unwrap_or_default()
    }

    /// Calls `work` with the text that the editor counts in, and the length of the byte-order mark that only it has.
    fn with_lines<T>(&self, file: &SourceFile, work: impl FnOnce(&Lines, &[u8], usize) -> T) -> T {
        let document = self.workspace.documents.get(Path::new(&file.name));
        let text = document.map_or(file.text(), |document| document.text.as_bytes());
        let mut lines = self.lines.borrow_mut();
        let lines = lines.entry(file.pos(0)).or_insert_with(|| Lines::of(text, self.workspace.encoding));
        work(lines, text, text.len() - file.text().len())
    }

    fn pos(&self, file: &SourceFile, position: Position) -> Pos {
        self.with_lines(file, |lines, text, mark| file.pos(lines.offset(text, position).saturating_sub(mark)))
    }

    pub fn range(&self, file: &SourceFile, span: Span) -> Range {
        let [start, end] = [span.start, span.end.max(span.start)].map(|pos| file.offset(pos));
        self.with_lines(file, |lines, text, mark| lines.range(text, mark + start..mark + end))
    }

    pub fn location(&self, span: Span) -> Answer<Location> {
        let file = self.file_of(span)?;
        let cannot_copy =
            |error| Refusal::because(format!("cannot copy the library's {} to the cache: {error}", file.name));
        let path = if file.is_library { library::export(file).map_err(cannot_copy)? } else { path_of(file) };
        Ok(Location::new(self.workspace.uri(&path), self.range(file, span)))
    }
}

pub fn path_of(file: &SourceFile) -> PathBuf {
    uri::plain(Path::new(&file.name))
}
