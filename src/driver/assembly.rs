//! Assembly files: each is assembled to an object, and from there on is like any other.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use klc_encoder::text::{self, Base, Message, Text};

use super::front::{FrontEnds, Source};
use super::{Language, Scope};
use crate::c::preprocess::Style;
use crate::diagnostic::{Diagnostic, ascii_lookalike};
use crate::host;
use crate::outline::{Compiled, Dependency};
use crate::source::{LineMark, Pos, SourceFile, Sources, Span};

impl FrontEnds<'_> {
    /// The object, unless there is an error, and all else that a front end has to say.
    pub fn assemble(&self, source: Source) -> (Option<text::Object>, Compiled) {
        let (file, mut compiled) = match source.language {
            Language::AssemblyWithMacros => self.preprocess_assembly(source),
            _ => (Some(source.file), Compiled::default()),
        };
        let Some(file) = file else { return (None, compiled) };
        let directory = || {
            self.options.debug_paths.apply(&std::env::current_dir().unwrap_or_default().to_string_lossy()).into_bytes()
        };
        let options = text::Options {
            debug_directory: self.options.debug.then(directory),
            list_instructions: self.is_observed,
            ..text::Options::default()
        };
        let directories = &self.options.preprocessor.include_directories;
        let files = Files { sources: self.sources, directories, included: RefCell::default() };
        let assembled = text::assemble(text_of(file), &options, &files);
        compiled.dependencies.extend(files.included.take());
        compiled.diagnostics.extend(assembled.messages.into_iter().map(|message| diagnostic(message, self.sources)));
        if let Some(object) = assembled.object.as_ref().filter(|_| self.scope == Scope::Program) {
            compiled.diagnostics.extend(hidden_entry(object, file));
        }
        (assembled.object, compiled)
    }

    /// The result is a source file of its own, whose lines are named as those that they came from.
    fn preprocess_assembly(&self, source: Source) -> (Option<&SourceFile>, Compiled) {
        let (text, mut compiled) = self.preprocess(source, Style::default());
        if compiled.diagnostics.iter().any(Diagnostic::is_error) {
            return (None, compiled);
        }
        let file = match self.sources.add(format!("{} after preprocessing", source.file.name), text, false) {
            Ok(file) => file,
            Err(why) => {
                let message = format!("cannot assemble `{}`: {why}", source.file.name);
                compiled.diagnostics.push(Diagnostic::error(Span::NONE, message));
                return (None, compiled);
            }
        };
        for (number, &end) in (1u32..).zip(&file.line_starts()[1..]) {
            if let Some((line, name)) = line_marker(file.line(number)) {
                let mark = LineMark { file: name, line_shift: line.wrapping_sub(number + 1), is_system: false };
                file.mark_lines(end as usize, mark);
            }
        }
        (Some(file), compiled)
    }
}

/// Where each statement went: to which of the sections of code, and to what offset there.
pub fn statements(object: &text::Object) -> Vec<(usize, u32, Pos)> {
    let is_code =
        |section: &text::Section| section.header.is_code() && section.header.flags.contains(object::elf::SHF_ALLOC);
    let code: Vec<_> = object.sections.indices().filter(|&id| is_code(&object.sections[id])).collect();
    let places = object.instructions.iter();
    places.filter_map(|it| Some((code.binary_search(&it.section).ok()?, it.offset, Pos(it.position)))).collect()
}

/// Each name that the object leaves to the linker, with the statement that first uses it.
pub fn undefined_names(object: &text::Object) -> Vec<(String, Pos)> {
    let mut first_uses = std::collections::BTreeMap::new();
    for relocation in object.sections.iter().flat_map(|section| &section.relocations) {
        if let text::Target::Symbol(symbol) = relocation.target
            && object.symbols[symbol].base == Base::Undefined
        {
            first_uses.entry(symbol).or_insert(Pos(relocation.position));
        }
    }
    first_uses.into_iter().map(|(symbol, pos)| (object.symbols[symbol].name.clone(), pos)).collect()
}

/// Gives the error for an undefined name the place where assembly uses it, if it has no place yet.
pub fn place_undefined(error: Diagnostic, name: &str, uses: &[(String, Pos)], sources: &Sources) -> Diagnostic {
    let Some(&(_, pos)) = uses.iter().find(|used| used.0 == name && error.span == Span::NONE) else { return error };
    let error = Diagnostic { span: Span::new(pos, statement_at(sources, pos).len() as u32), ..error };
    match text::register_named(name.as_bytes()) {
        Some(_) => error.help(format!("write `%{name}`, or start the file with `.intel_syntax noprefix`")),
        None => error,
    }
}

fn statement_at(sources: &Sources, pos: Pos) -> &[u8] {
    let rest = sources.file_of(pos).map_or(&[][..], |file| &file.text()[file.offset(pos)..]);
    rest.split(|byte| matches!(byte, b'\n' | b'#' | b';')).next().unwrap_or_default().trim_ascii_end()
}

/// The line and file of `# 12 "file.h" 1`.
fn line_marker(line: &[u8]) -> Option<(u32, String)> {
    let (number, rest) = str::from_utf8(line.strip_prefix(b"# ")?).ok()?.split_once(" \"")?;
    Some((number.parse().ok()?, rest.rsplit_once('"')?.0.replace("\\\"", "\"").replace("\\\\", "\\")))
}

fn text_of(file: &SourceFile) -> Text<'_> {
    Text { bytes: file.text(), start: file.pos(0).0 }
}

/// A label is local unless it is declared global, which is easy to forget of the one where the program starts.
fn hidden_entry(object: &text::Object, file: &SourceFile) -> Option<Diagnostic> {
    let is_entry =
        |symbol: &&text::Symbol| matches!(&*symbol.name, "_start" | "main") && symbol.base != Base::Undefined;
    let entries: Vec<&text::Symbol> = object.symbols.iter().filter(is_entry).collect();
    if entries.iter().any(|symbol| symbol.binding != object::elf::STB_LOCAL) {
        return None;
    }
    let name = &entries.first()?.name;
    let label = memchr::memmem::find(file.text(), format!("{name}:").as_bytes());
    let span = label.map_or(Span::NONE, |offset| Span::new(file.pos(offset), name.len() as u32));
    let warning =
        Diagnostic::warning(span, format!("`{name}` is local to this file, so the linker cannot start there"));
    Some(warning.help(format!("add `.globl {name}`")))
}

fn diagnostic(message: Message, sources: &Sources) -> Diagnostic {
    let mut span = Span { start: Pos(message.span.start), end: Pos(message.span.end) };
    let statement = statement_at(sources, span.start);
    if span.start == span.end {
        span = Span::new(span.start, statement.len() as u32);
    }
    let new = if message.is_error { Diagnostic::error } else { Diagnostic::warning };
    let mut diagnostic = message.notes.into_iter().fold(new(span, message.text), Diagnostic::note);
    let lookalike = String::from_utf8_lossy(statement).chars().find_map(|it| Some((it, ascii_lookalike(it)?)));
    if let Some((character, (name, ascii))) = lookalike {
        return diagnostic.help(format!("`{character}` is {name}: type `{ascii}` instead"));
    }
    if let Some(word) = message.unknown_mnemonic {
        diagnostic = diagnostic.suggest(&word, text::mnemonics());
    }
    message.help.into_iter().fold(diagnostic, Diagnostic::help)
}

/// Finds the files that `.include` and `.incbin` name.
struct Files<'a> {
    sources: &'a Sources,
    /// `-I`
    directories: &'a [PathBuf],
    included: RefCell<Vec<Dependency>>,
}

impl Files<'_> {
    /// Looks where GNU `as` does, in the current directory and then those of `-I`, and last beside the naming file.
    fn find(&self, name: &[u8], position: u32) -> Result<PathBuf, String> {
        let name = &host::path_of(name);
        let beside = Path::new(text::Host::locate(self, position).0).parent();
        let directories =
            [Path::new("")].into_iter().chain(self.directories.iter().map(PathBuf::as_path)).chain(beside);
        let Some(path) = directories.map(|directory| directory.join(name)).find(|path| self.sources.disk.has(path))
        else {
            return Err(format!("cannot find `{}`", name.display()));
        };
        let (dependency, mut included) =
            (Dependency { path: path.clone(), is_system: false }, self.included.borrow_mut());
        if !included.contains(&dependency) {
            included.push(dependency);
        }
        Ok(path)
    }
}

fn cannot_read(path: &Path, error: &std::io::Error) -> String {
    format!("cannot read `{}`: {}", path.display(), host::describe(error))
}

impl text::Host for Files<'_> {
    fn include(&self, name: &[u8], position: u32) -> Result<Text<'_>, String> {
        let path = self.find(name, position)?;
        let found = self.sources.read(&path).and_then(|found| found.ok_or(std::io::ErrorKind::NotFound.into()));
        found.map(|found| text_of(found.file)).map_err(|error| cannot_read(&path, &error))
    }

    fn include_bytes(&self, name: &[u8], position: u32) -> Result<Vec<u8>, String> {
        let path = self.find(name, position)?;
        self.sources.disk.read(&path).map_err(|error| cannot_read(&path, &error))
    }

    fn locate(&self, position: u32) -> (&str, u32) {
        self.sources.location(Pos(position)).map_or(("", 0), |location| (location.file, location.line))
    }
}
