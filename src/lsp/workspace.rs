//! The open files, and which programs they belong to.
//!
//! KL has no project file. A program is a root file and all that it imports, and an import may be relative to the root.
//! So a module is checked as a part of the nearest program that imports it, in its own directory or one above.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use lsp_server::ErrorCode;
use lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::{DirEntry, WalkDir};

use super::text::{Encoding, Lines};
use super::{Answer, Refusal, Setup, library, uri};
use crate::kl::analysis::{self, Start, Summary};
use crate::source::Sources;

/// Directories that hold much, and no sources of the user's.
const SKIPPED_DIRECTORIES: [&str; 2] = ["node_modules", "target"];

pub struct Workspace<'a> {
    pub setup: Setup<'a>,
    pub encoding: Encoding,
    pub folders: BTreeSet<PathBuf>,
    pub documents: BTreeMap<PathBuf, Document>,
    /// Of the files on disk, each with the time at which it was last written.
    summaries: RefCell<FxHashMap<PathBuf, (SystemTime, Summary)>>,
    roots: RefCell<FxHashMap<PathBuf, Root>>,
}

/// A file that the editor has open. Its text counts, not what is on the disk.
pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    language: Option<Language>,
    summary: Summary,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Kl,
    C,
}

/// What `klc` would be told, to build one program.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Root {
    pub file: PathBuf,
    pub directories: Vec<PathBuf>,
}

impl Language {
    /// `name` is an extension, or the editor's name for a language.
    fn named(name: &str) -> Option<Language> {
        match name {
            "kl" | "KL" => Some(Language::Kl),
            "c" | "h" => Some(Language::C),
            _ => None,
        }
    }

    fn of_file(path: &Path) -> Option<Language> {
        Language::named(path.extension()?.to_str()?)
    }
}

impl Document {
    fn summarise(&self) -> Summary {
        let sources = Sources::default();
        let file = (self.language == Some(Language::Kl))
            .then(|| sources.add(String::new(), self.text.clone().into_bytes(), false));
        file.and_then(Result::ok).map(analysis::summary).unwrap_or_default()
    }
}

impl<'a> Workspace<'a> {
    pub fn new(mut setup: Setup<'a>) -> Workspace<'a> {
        for directory in &mut setup.directories {
            *directory = uri::plain(directory);
        }
        let (folders, documents, summaries, roots) = Default::default();
        Workspace { setup, encoding: Encoding::Utf16, folders, documents, summaries, roots }
    }

    pub fn open(&mut self, path: PathBuf, TextDocumentItem { uri, language_id, version, text }: TextDocumentItem) {
        let language = Language::of_file(&path).or(Language::named(&language_id));
        let document = Document { uri, version, text, language, summary: Summary::default() };
        let document = self.documents.entry(path).insert_entry(document).into_mut();
        document.summary = document.summarise();
    }

    pub fn edit(&mut self, path: &Path, version: i32, changes: Vec<TextDocumentContentChangeEvent>) -> Answer<()> {
        let closed = || Refusal::new(ErrorCode::InvalidParams, format!("{} is not open", path.display()));
        let document = self.documents.get_mut(path).ok_or_else(closed)?;
        document.version = version;
        for change in changes {
            let Some(range) = change.range else {
                document.text = change.text;
                continue;
            };
            let lines = Lines::of(document.text.as_bytes(), self.encoding);
            let [start, end] =
                [range.start, range.end].map(|position| lines.offset(document.text.as_bytes(), position));
            document.text.replace_range(start.min(end)..start.max(end), &change.text);
        }
        let summary = document.summarise();
        if summary != document.summary {
            document.summary = summary;
            self.forget_roots();
        }
        Ok(())
    }

    pub fn language(&self, path: &Path) -> Option<Language> {
        self.documents.get(path).map_or_else(|| Language::of_file(path), |document| document.language)
    }

    /// As the editor spells it, if it has.
    pub fn uri(&self, path: &Path) -> Uri {
        self.documents.get(path).map_or_else(|| uri::from_path(path), |document| document.uri.clone())
    }

    pub fn forget_roots(&mut self) {
        self.roots.get_mut().clear();
    }

    /// The program that a file is checked as a part of.
    pub fn root_of(&self, path: &Path) -> Root {
        self.roots.borrow_mut().entry(path.to_owned()).or_insert_with(|| self.find_root(path)).clone()
    }

    fn find_root(&self, path: &Path) -> Root {
        let mut alone = self.root_at(path);
        if self.language(path) != Some(Language::Kl) || library::is_copy(path) || self.start(path) == Some(Start::Main)
        {
            return alone;
        }
        let mut nearest = None;
        for directory in path.ancestors().skip(1) {
            for program in self.files_in(directory).iter().filter(|&file| file != path && self.start(file).is_some()) {
                if self.modules_of(&self.root_at(program)).contains(path) {
                    return self.root_at(program);
                }
                nearest.get_or_insert(directory);
            }
        }
        // A module that nothing imports yet is likely meant for the nearest program.
        if self.start(path).is_none() {
            alone.directories.extend(nearest.map(Path::to_owned));
        }
        alone
    }

    fn root_at(&self, path: &Path) -> Root {
        Root { file: path.to_owned(), directories: self.setup.directories.clone() }
    }

    /// Programs that together hold all the code which can see `path`, each with its modules.
    pub fn programs_near(&self, path: &Path) -> Vec<(Root, FxHashSet<PathBuf>)> {
        let mut files = self.files();
        for directory in path.ancestors().skip(1) {
            files.extend(self.files_in(directory));
        }
        let (starts, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| self.start(file).is_some());
        let (mut programs, mut covered) = (Vec::new(), FxHashSet::default());
        for file in starts.iter().chain(&others) {
            let root = match self.start(file) {
                Some(_) => self.root_at(file),
                None if covered.contains(file) => continue,
                None => self.root_of(file),
            };
            let modules = self.modules_of(&root);
            covered.extend(modules.iter().cloned());
            programs.push((root, modules));
        }
        programs
    }

    /// The root file and all that it imports.
    fn modules_of(&self, root: &Root) -> FxHashSet<PathBuf> {
        let (mut modules, mut unread) = (FxHashSet::from_iter([root.file.clone()]), vec![root.file.clone()]);
        while let Some(from) = unread.pop() {
            for import in self.summary(&from).unwrap_or_default().imports {
                let mut candidates = analysis::module_files(&import, &from, &root.file, &root.directories).into_iter();
                let exists =
                    |file: &PathBuf| modules.contains(file) || self.documents.contains_key(file) || file.is_file();
                if let Some(file) = candidates.find(exists)
                    && modules.insert(file.clone())
                {
                    unread.push(file);
                }
            }
        }
        modules
    }

    fn start(&self, path: &Path) -> Option<Start> {
        self.summary(path)?.start
    }

    fn summary(&self, path: &Path) -> Option<Summary> {
        if let Some(document) = self.documents.get(path) {
            return Some(document.summary.clone());
        }
        let written = path.metadata().ok().filter(|metadata| metadata.is_file())?.modified().ok()?;
        if let Some((_, summary)) = self.summaries.borrow().get(path).filter(|known| known.0 == written) {
            return Some(summary.clone());
        }
        let summary = analysis::summary(Sources::default().read(path).ok()??.file);
        self.summaries.borrow_mut().insert(path.to_owned(), (written, summary.clone()));
        Some(summary)
    }

    /// The KL files that are open or in the editor's folders.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        let is_skipped = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() > 0 && (name.starts_with('.') || SKIPPED_DIRECTORIES.contains(&&*name))
        };
        let walks =
            self.folders.iter().flat_map(|folder| WalkDir::new(folder).into_iter().filter_entry(|it| !is_skipped(it)));
        let files = walks.flatten().map(DirEntry::into_path).chain(self.documents.keys().cloned());
        files.filter(|file| self.is_kl_file(file) && !library::is_copy(file)).collect()
    }

    /// The KL files, saved or not, directly in `directory`.
    pub fn files_in(&self, directory: &Path) -> BTreeSet<PathBuf> {
        let saved = directory.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let open = self.documents.keys().filter(|file| file.parent() == Some(directory)).cloned();
        saved.chain(open).filter(|file| self.is_kl_file(file)).collect()
    }

    fn is_kl_file(&self, path: &Path) -> bool {
        self.language(path) == Some(Language::Kl) && (self.documents.contains_key(path) || path.is_file())
    }
}
