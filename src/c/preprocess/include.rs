//! Source file inclusion (C17 6.10.2): the search for a header, and the stack of open files.
//!
//! `"name"` is sought beside the including file and in the `-iquote` directories. Both forms then try `-I`,
//! `-isystem`, the built-in headers, the machine's under `--system`, and `-idirafter`. No other directory is ever read.

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::directive::Context;
use super::lexer::Lexer;
use super::print::Transition;
use super::token::TokenKind;
use super::{Options, Preprocessor};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::outline::Dependency;
use crate::source::{FileIdentity, MAX_SOURCE_BYTES, Pos, SourceFile, Span};

pub const MAX_INCLUDE_DEPTH: usize = 200;
/// The least that an inclusion counts towards [`MAX_SOURCE_BYTES`], which so bounds their number too.
const INCLUSION_COST: usize = 2048;
/// What `-isystem` may call the built-in headers, to have them back after `-nostdinc`.
pub const BUILT_IN_HEADERS: &str = "klc-built-in-headers";
/// The start of a "precompiled" header, which goes on to include the real one.
pub const PRECOMPILED_MARK: &str = "/* klc reads the header itself. */";
const BUILT_IN_DIRECTORY: &str = "c/include/";
/// Under `--system`, the built-in headers are those in this directory, the intrinsics, and the ones listed.
const BUILT_IN_FOR_SYSTEM: &str = "system/include/";
const FOR_ANY_LIBRARY: &str = "\
    cpuid.h float.h iso646.h mm_malloc.h stdalign.h stdatomic.h stdbool.h stdckdint.h stdnoreturn.h tgmath.h";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Directory<'a> {
    User(&'a Path),
    System(&'a Path),
    BuiltIn,
}

/// The operand of `#include`.
pub(super) struct HeaderName {
    pub path: PathBuf,
    pub is_quoted: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) struct OpenFile<'a> {
    pub source: &'a SourceFile,
    /// Its path on disk, or under `lib/` if it is built in.
    pub path: PathBuf,
    identity: Option<FileIdentity>,
    /// Where in the search path `#include_next` goes on, if the file was found there.
    next_directory: Option<usize>,
    pub is_system: bool,
    /// How many conditionals were open when the file was entered.
    pub outer_conditionals: usize,
    pub first_token: Pos,
    /// What `#line` has made of its name, and added to its line numbers.
    pub presumed_name: Option<String>,
    pub line_shift: u32,
    /// The true number of the line last asked for, and offsets that are known to be on it.
    known_line: (u32, RangeInclusive<usize>),
}

impl<'a> OpenFile<'a> {
    fn new(source: &'a SourceFile, path: PathBuf, is_system: bool) -> OpenFile<'a> {
        OpenFile {
            source,
            path,
            identity: None,
            next_directory: None,
            is_system,
            outer_conditionals: 0,
            first_token: Pos::NONE,
            presumed_name: None,
            line_shift: 0,
            known_line: (1, 0..=0),
        }
    }

    pub fn root(source: &'a SourceFile) -> OpenFile<'a> {
        let path = source.name.strip_prefix("lib/").filter(|_| source.is_library).unwrap_or(&source.name);
        OpenFile::new(source, path.into(), false)
    }

    pub fn name(&self) -> &str {
        self.presumed_name.as_deref().unwrap_or(&self.source.name)
    }

    /// The number of the line that holds `pos`, as `#line` has it. Counting on from the last answer is far cheaper
    /// than indexing the lines of a large file.
    #[inline]
    pub fn line(&mut self, pos: Pos) -> u32 {
        let text = self.source.text();
        let offset = (pos.0.saturating_sub(self.source.pos(0).0) as usize).min(text.len());
        let (line, known) = &mut self.known_line;
        if !known.contains(&offset) {
            let newlines = |range| memchr::memchr_iter(b'\n', &text[range]).count() as u32;
            let from = *known.end();
            *line = if offset > from { *line + newlines(from..offset) } else { *line - newlines(offset..from) };
            *known = offset..=memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |length| offset + length);
        }
        line.wrapping_add(self.line_shift)
    }

    /// Gives the number `line` to the line after the one that holds `pos`.
    pub fn renumber_after(&mut self, pos: Pos, line: u32) {
        self.line_shift = 0;
        self.line_shift = line.wrapping_sub(self.line(pos) + 1);
    }
}

/// What a unit knows of a file that it has entered.
#[derive(Clone, Copy, Debug)]
struct Visited {
    first_included_at: Pos,
    is_system: bool,
    /// While this macro is defined, the whole file would be skipped.
    guard: Option<Name>,
}

#[derive(Debug)]
pub(super) struct Includes<'a> {
    search_path: Vec<Directory<'a>>,
    /// The files that are waiting for the current one to end, the root first.
    pub suspended: Vec<(OpenFile<'a>, Lexer<'a>)>,
    /// By the first place of each file.
    visited: FxHashMap<Pos, Visited>,
    /// The files that said `#pragma once`.
    once: FxHashSet<Result<FileIdentity, Pos>>,
    /// The `-include` options that are still to be obeyed.
    forced: &'a [PathBuf],
    /// The `-imacros` options, which come before those.
    macro_files: &'a [PathBuf],
    bytes_included: usize,
    pub dependencies: Vec<Dependency>,
}

impl<'a> Includes<'a> {
    pub fn new(root: &SourceFile, options: &'a Options) -> Includes<'a> {
        let user = options.include_directories.iter().filter(|path| !options.system_directories.contains(path));
        let as_system =
            |path: &'a PathBuf| if path == BUILT_IN_HEADERS { Directory::BuiltIn } else { Directory::System(path) };
        let system = options.system_directories.iter().map(as_system);
        // Builds name these for other libraries' headers, and cc does not let them hide its own either.
        let is_standard = |directory: &Directory| {
            options.has_built_in_headers
                && matches!(directory, Directory::User(path) | Directory::System(path)
                if *path == Path::new("/usr/include") || *path == Path::new("/usr/include/x86_64-linux-gnu"))
        };
        let user = user.filter(|path| !options.machine_directories.contains(path));
        let (mut late, early): (Vec<_>, Vec<_>) =
            user.map(|path| Directory::User(path)).chain(system).partition(is_standard);
        late.splice(..0, options.machine_directories.iter().map(as_system));
        let mut search_path: Vec<_> = options.quote_directories.iter().map(|path| Directory::User(path)).collect();
        let built_in = if options.has_built_in_headers { Some(Directory::BuiltIn) } else { None };
        let last = options.last_directories.iter().map(as_system);
        for directory in early.into_iter().chain(built_in).chain(late).chain(last) {
            // `#include_next` would find the same file again in a directory that was named twice.
            if !search_path[options.quote_directories.len()..].contains(&directory) {
                search_path.push(directory);
            }
        }
        let visit = Visited { first_included_at: Pos::NONE, is_system: false, guard: None };
        Includes {
            search_path,
            suspended: Vec::new(),
            visited: FxHashMap::from_iter([(root.pos(0), visit)]),
            once: FxHashSet::default(),
            forced: if options.preprocessed { &[] } else { &options.forced_includes },
            macro_files: if options.preprocessed { &[] } else { &options.macro_files },
            bytes_included: 0,
            dependencies: Vec::new(),
        }
    }

    pub fn first_included_at(&self, file: &SourceFile) -> Option<Pos> {
        Some(self.visited.get(&file.pos(0))?.first_included_at).filter(|&pos| pos != Pos::NONE)
    }
}

impl<'a> Preprocessor<'a> {
    /// `#` (`include` | `include_next`) header-name
    pub(super) fn include(&mut self, is_next: bool) -> Result<(), Diagnostic> {
        let header = self.header_name()?;
        self.expect_end_of_directive();
        self.end_directive();
        let found = self.find_header(&header, is_next);
        self.enter_header(&header, found);
        Ok(())
    }

    /// Reads `<name>` or `"name"`, or macros that expand to one of them.
    pub(super) fn header_name(&mut self) -> Result<HeaderName, Diagnostic> {
        let written = if self.peek_pending().is_none() { self.lexer.header_name() } else { None };
        let (text, span) = match written {
            Some(written) => written,
            None => self.computed_header_name()?,
        };
        let path = crate::host::path_of(&text[1..text.len() - 1]);
        Ok(HeaderName { path, is_quoted: text[0] == b'"', span })
    }

    fn computed_header_name(&mut self) -> Result<(Vec<u8>, Span), Diagnostic> {
        let first = self.next_expanded();
        let mut text = self.spelling(first).to_vec();
        if first.kind == TokenKind::String && text[0] == b'"' {
            return Ok((text, first.span));
        }
        if first.kind != TokenKind::Less {
            return Err(self.expected("a header's name, as `<name>` or `\"name\"`", first));
        }
        let mut tokens = Vec::new();
        loop {
            match self.next_expanded() {
                token if token.kind == TokenKind::End => {
                    return Err(self.expected("`>` after the header's name", token));
                }
                token if token.kind == TokenKind::Greater => {
                    self.spellings.join(&tokens, &mut text);
                    text.push(b'>');
                    return Ok((text, first.span.to(token.span)));
                }
                token => tokens.push(token),
            }
        }
    }

    pub(super) fn find_header(&self, header: &HeaderName, is_next: bool) -> io::Result<Option<OpenFile<'a>>> {
        if header.path.is_absolute() {
            return self.open_on_disk(header.path.clone(), false);
        }
        let start = match self.file.next_directory {
            Some(next) if is_next => next,
            _ if header.is_quoted => {
                if !is_next && let Some(file) = self.find_beside(&header.path)? {
                    return Ok(Some(file));
                }
                0
            }
            _ => self.options.quote_directories.len(),
        };
        self.search(&header.path, start)
    }

    /// Looks in the directory of the current file.
    fn find_beside(&self, name: &Path) -> io::Result<Option<OpenFile<'a>>> {
        let path = self.file.path.parent().unwrap_or(Path::new("")).join(name);
        if self.file.source.is_library {
            self.open_built_in(&path)
        } else {
            self.open_on_disk(path, self.file.is_system)
        }
    }

    fn search(&self, name: &Path, start: usize) -> io::Result<Option<OpenFile<'a>>> {
        for (index, directory) in self.includes.search_path.iter().enumerate().skip(start) {
            let found = match directory {
                Directory::User(path) => self.open_on_disk(path.join(name), false)?,
                Directory::System(path) => self.open_on_disk(path.join(name), true)?,
                Directory::BuiltIn if self.options.is_for_system => self.open_compiler_header(name)?,
                Directory::BuiltIn => self.open_built_in(&Path::new(BUILT_IN_DIRECTORY).join(name))?,
            };
            if let Some(file) = found {
                return Ok(Some(OpenFile { next_directory: Some(index + 1), ..file }));
            }
        }
        Ok(None)
    }

    fn open_on_disk(&self, path: PathBuf, is_system: bool) -> io::Result<Option<OpenFile<'a>>> {
        let found = self.sources.read(&path)?;
        Ok(found.map(|found| OpenFile { identity: Some(found.identity), ..OpenFile::new(found.file, path, is_system) }))
    }

    fn open_compiler_header(&self, name: &Path) -> io::Result<Option<OpenFile<'a>>> {
        let text = name.to_string_lossy();
        let suits_any_library = text.ends_with("intrin.h") || FOR_ANY_LIBRARY.split(' ').any(|listed| listed == text);
        let directory = if suits_any_library { BUILT_IN_DIRECTORY } else { BUILT_IN_FOR_SYSTEM };
        self.open_built_in(&Path::new(directory).join(name))
    }

    fn open_built_in(&self, path: &Path) -> io::Result<Option<OpenFile<'a>>> {
        let mut normal = PathBuf::new();
        for part in path {
            if part == ".." { _ = normal.pop() } else { normal.push(part) }
        }
        let path = normal.to_string_lossy();
        let Some(bytes) = (self.host.library)(&path) else { return Ok(None) };
        // Tools that read `-E` output, such as ccache, know that a name in angle brackets is not on the disk.
        let name = path.strip_prefix(BUILT_IN_DIRECTORY).or(path.strip_prefix(BUILT_IN_FOR_SYSTEM));
        let name = name.map_or_else(|| path.to_string(), |name| format!("<{name}>"));
        Ok(Some(OpenFile::new(self.sources.library_file(&name, bytes)?, normal, true)))
    }

    /// Goes on in the header that a search found. If it found none, nothing after this could be trusted.
    fn enter_header(&mut self, header: &HeaderName, found: io::Result<Option<OpenFile<'a>>>) {
        let error = |message| Diagnostic::error(header.span, message);
        let file = match found {
            Ok(Some(file)) => file,
            Ok(None) if self.options.allows_missing_headers => {
                return self
                    .includes
                    .dependencies
                    .push(Dependency { path: header.path.clone(), is_system: !header.is_quoted });
            }
            Ok(None) => return self.stop(self.missing_header(header)),
            Err(cause) => return self.stop(error(format!("cannot read `{}`: {cause}", header.path.display()))),
        };
        let first_included_at = self.file_pos(header.span.start);
        let visit = *self.includes.visited.entry(file.source.pos(0)).or_insert_with(|| {
            if !file.source.is_library {
                self.includes.dependencies.push(Dependency { path: file.path.clone(), is_system: file.is_system });
            }
            Visited { first_included_at, is_system: file.is_system, guard: None }
        });
        if self.includes.once.contains(&file.identity.ok_or(file.source.pos(0)))
            || visit.guard.is_some_and(|guard| self.meaning(guard).definition != super::MacroId::NONE)
        {
            return;
        }
        self.includes.bytes_included += file.source.text().len().max(INCLUSION_COST);
        if self.includes.suspended.len() >= MAX_INCLUDE_DEPTH {
            let message = format!("includes nest deeper than the limit of {MAX_INCLUDE_DEPTH} files");
            self.stop(error(message).help("headers that include each other need `#pragma once` or an include guard"));
        } else if self.includes.bytes_included > MAX_SOURCE_BYTES {
            self.stop(error("the text that this file includes is past the limit of 2 GiB".to_owned()));
        } else {
            self.enter(file);
        }
    }

    /// Reads `source`, which is in no directory, as if it were included here.
    pub(super) fn enter_text(&mut self, source: &'a SourceFile) {
        self.enter(OpenFile::new(source, PathBuf::new(), false));
    }

    fn enter(&mut self, mut file: OpenFile<'a>) {
        if self.reports.is_stopped {
            return;
        }
        self.print_up_to(self.lexer.pos());
        let mut lexer = Lexer::of_file(file.source).with_options(self.options);
        lexer.skip_blanks();
        file.first_token = lexer.pos();
        file.outer_conditionals = self.conditionals.len();
        let outer = (std::mem::replace(&mut self.file, file), std::mem::replace(&mut self.lexer, lexer));
        self.includes.suspended.push(outer);
        self.note_warnings_from(self.file.source.pos(0));
        self.print_line_marker(1, Transition::Enter);
        self.print_comments();
    }

    /// At the end of a file: goes back to the one that included it. Gives false at the end of the unit.
    pub(super) fn leave_file(&mut self) -> bool {
        if let Some(start) = self.lexer.unclosed_comment {
            self.stop(Diagnostic::error(Span::new(start, 2), "this comment never ends").help("close it with `*/`"));
        }
        if let Some(open) = self.conditionals.get(self.file.outer_conditionals) {
            self.stop(Diagnostic::error(open.span, "this conditional has no `#endif`"));
        }
        if self.reports.is_stopped {
            return false;
        }
        let Some(outer) = self.includes.suspended.pop() else { return false };
        (self.file, self.lexer) = outer;
        self.note_warnings_from(self.lexer.pos());
        // The lexer is at the end of the `#include` line, or still at the start of the root.
        let is_before_root = self.lexer.pos() == self.file.source.pos(0);
        let line = self.file.line(self.lexer.pos()).wrapping_add(u32::from(!is_before_root));
        self.print_line_marker(line, Transition::Return);
        while self.includes.suspended.is_empty()
            && let Some(path) = self.includes.macro_files.split_off_first()
        {
            self.read_for_macros(path);
        }
        while self.includes.suspended.is_empty()
            && let Some(path) = self.includes.forced.split_off_first()
        {
            self.enter_forced(path);
        }
        self.print_comments();
        true
    }

    /// `-imacros`: obeys the directives of a file, and drops its text.
    fn read_for_macros(&mut self, path: &Path) {
        self.enter_forced(path);
        while !self.includes.suspended.is_empty() && !self.reports.is_stopped {
            let token = self.lexer.next(&mut self.spellings);
            if token.kind != TokenKind::End {
                self.obey_if_directive(token, Context::Text);
            } else if self.includes.suspended.len() > 1 {
                self.leave_file();
            } else if let Some(outer) = self.includes.suspended.pop() {
                (self.file, self.lexer) = outer;
                self.print_line_marker(1, Transition::Return);
            }
        }
    }

    /// Enters a file that the command line names.
    fn enter_forced(&mut self, path: &Path) {
        let find = |path: &Path| match self.open_on_disk(path.to_owned(), false)? {
            Some(file) => Ok(Some(file)),
            None => self.search(path, 0),
        };
        let mut found = find(path);
        // A build may put only the precompiled header on the search path.
        if let Ok(None) = found
            && let Ok(Some(file)) = find(&path.with_added_extension("gch"))
            && file.source.text().starts_with(PRECOMPILED_MARK.as_bytes())
        {
            found = Ok(Some(file));
        }
        self.enter_header(&HeaderName { path: path.to_owned(), is_quoted: true, span: Span::NONE }, found);
    }

    /// After the `#endif` of an `#ifndef guard` that opened the file.
    pub(super) fn note_guard_if_at_end(&mut self, guard: Name) {
        if self.lexer.clone().skip_blanks() == b'\n'
            && let Some(visit) = self.includes.visited.get_mut(&self.file.source.pos(0))
        {
            visit.guard = Some(guard);
        }
    }

    pub(super) fn include_only_once(&mut self) {
        self.includes.once.insert(self.file.identity.ok_or(self.file.source.pos(0)));
    }

    /// Whether `pos` lies in a header that is not the user's to mend.
    pub fn is_system(&self, pos: Pos) -> bool {
        self.sources.file_of(pos).is_some_and(|file| match file.line_mark(pos) {
            Some(mark) => mark.is_system,
            None => self.includes.visited.get(&file.pos(0)).is_some_and(|visit| visit.is_system),
        })
    }

    fn missing_header(&self, header: &HeaderName) -> Diagnostic {
        const COMMON: [&str; 16] = [
            "assert.h",
            "ctype.h",
            "errno.h",
            "float.h",
            "inttypes.h",
            "limits.h",
            "math.h",
            "stdarg.h",
            "stdbool.h",
            "stddef.h",
            "stdint.h",
            "stdio.h",
            "stdlib.h",
            "string.h",
            "time.h",
            "unistd.h",
        ];
        let name = header.path.to_string_lossy();
        let error = Diagnostic::error(header.span, format!("cannot find the header `{name}`"));
        let is_cpp = !header.is_quoted && !name.is_empty() && header.path.extension().is_none();
        match &*name {
            _ if !header.is_quoted && matches!(self.find_beside(&header.path), Ok(Some(_))) => {
                error.help(format!("it is beside this file, so write `#include \"{name}\"`"))
            }
            _ if is_cpp || name == "bits/stdc++.h" || name == "iostream.h" => {
                Diagnostic::error(header.span, format!("`<{name}>` is a C++ header, and klc compiles C, not C++"))
                    .suggest(&format!("{name}.h"), COMMON)
            }
            "omp.h" => error.note("klc does not support OpenMP"),
            "conio.h" | "windows.h" | "dos.h" | "io.h" | "direct.h" => {
                error.note("it belongs to DOS and Windows, and klc makes Linux programs")
            }
            _ if name.ends_with("intrin.h") => error.help("include `<immintrin.h>`, which has all that klc supports"),
            _ => match crate::diagnostic::nearest(&name, COMMON).filter(|_| !header.is_quoted) {
                Some(near) => error.help(format!("did you mean `<{near}>`?")),
                None if self.options.is_for_system => {
                    error.help("install the package that has it, or name its directory with `-I`")
                }
                None => error.help("name its directory with `-I`, or add `--system` to use the machine's own headers"),
            },
        }
    }
}
