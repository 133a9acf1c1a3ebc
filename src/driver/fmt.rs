//! `klc fmt`: finds the files, formats them on all cores, and replaces those that change.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use walkdir::WalkDir;

use super::output::{self, Content};
use super::process;
use crate::diagnostic::Diagnostic;
use crate::host::{self, describe};
use crate::source::{MAX_SOURCE_BYTES, Sources, Span, read_text};
use crate::{kl, parallel};

#[derive(Debug, Args)]
pub struct Arguments {
    /// KL files, and directories to search for them; `-` formats standard input to standard output
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Change nothing: list the files that are not formatted, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

/// A file as it was read, and as it should be.
struct Texts {
    old: Vec<u8>,
    new: String,
}

/// Says whether all is as it should be. A file with an error does not hold up the others.
pub fn run(arguments: &Arguments, sources: &Sources, errors: &mut Vec<Diagnostic>) -> bool {
    let mut paths = Vec::new();
    for path in &arguments.paths {
        find_files(path, &mut paths, errors);
    }
    let work = |(): &mut (), path: &PathBuf| format(path, sources);
    let results = parallel::map_on_large_stacks(host::cores(), paths.iter(), || (), work);

    let mut unformatted = String::new();
    for (path, result) in paths.iter().zip(results) {
        match result {
            Err(diagnostics) => errors.extend(diagnostics),
            Ok(None) => {}
            Ok(Some(texts)) if arguments.check => {
                if texts.old != texts.new.as_bytes() {
                    unformatted += &format!("{}\n", name_of(path));
                }
            }
            Ok(Some(texts)) if path == "-" => errors.extend(print(&texts.new).err()),
            Ok(Some(texts)) => {
                let replaced = process::without_interruption(|| replace(path, &texts));
                errors.extend(replaced.map_err(|error| cannot("write", path, describe(&error))).err());
            }
        }
    }
    errors.extend(print(&unformatted).err());
    unformatted.is_empty() && errors.is_empty()
}

fn print(text: &str) -> Result<(), Diagnostic> {
    output::write(Path::new("-"), Content::Text, text.as_bytes())
}

fn name_of(path: &Path) -> String {
    if path == "-" { "<stdin>".into() } else { path.display().to_string() }
}

fn cannot(verb: &str, path: &Path, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Span::NONE, format!("cannot {verb} `{}`: {why}", name_of(path)))
}

pub fn has_kl_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "kl" || extension == "KL")
}

/// A search passes over what is hidden, and over links, which may lead out of the directory.
fn find_files(path: &Path, files: &mut Vec<PathBuf>, errors: &mut Vec<Diagnostic>) {
    if path == "-" || !path.is_dir() {
        return files.push(path.to_owned());
    }
    let is_wanted =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && has_kl_name(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let why = error.io_error().map_or_else(|| error.to_string(), describe);
                errors.push(cannot("read", error.path().unwrap_or(path), why));
            }
        }
    }
}

/// Gives nothing for a file that is formatted already.
fn format(path: &Path, sources: &Sources) -> Result<Option<Texts>, Vec<Diagnostic>> {
    let unreadable = |error: io::Error| vec![cannot("read", path, describe(&error))];
    let old = read(path).map_err(unreadable)?;
    let first_line = old.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_script = first_line.starts_with(b"#!") && memchr::memmem::find(first_line, b"klc").is_some();
    if path != "-" && !has_kl_name(path) && !(is_script && path.extension().is_none_or(|ending| ending != "c")) {
        let error = cannot("format", path, "`klc fmt` is for KL, and the name does not end in .kl");
        return Err(vec![error.help("if it is KL, give it as standard input: `klc fmt - < FILE`")]);
    }
    let text = read_text(&old[..], old.len() as u64).map_err(unreadable)?;
    // The library is formatted too, so its marks, such as `#[inline]`, are allowed.
    let file = sources.add(name_of(path), text, true).map_err(|error| unreadable(error.into()))?;
    let new = kl::format::format(file)?;
    Ok((path == "-" || old != new.as_bytes()).then_some(Texts { old, new }))
}

/// The bytes as they are, with their own line ends.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path == "-" {
        return read_text(io::stdin(), 0);
    }
    match fs::metadata(path)? {
        metadata if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        metadata if metadata.len() >= MAX_SOURCE_BYTES as u64 => Err(crate::source::NotSource::TooLarge.into()),
        _ => fs::read(path),
    }
}

/// Replaces a file whole or not at all. It keeps its mode and its owner, and every link still leads to it.
fn replace(path: &Path, texts: &Texts) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    // Opening it to write is what refuses a read-only file.
    let mut file = File::options().read(true).write(true).open(&path)?;
    let (metadata, mut current) = (file.metadata()?, Vec::new());
    file.read_to_end(&mut current)?;
    if current == texts.new.as_bytes() {
        // It was named twice.
        return Ok(());
    } else if current != texts.old {
        return Err(io::Error::other("it changed while it was being formatted"));
    } else if metadata.nlink() > 1 {
        return overwrite(&file, texts);
    }
    let mut copy = tempfile::Builder::new().prefix(".klc-").tempfile_in(path.parent().unwrap_or(&path))?;
    if std::os::unix::fs::fchown(&copy, Some(metadata.uid()), Some(metadata.gid())).is_err() {
        return overwrite(&file, texts);
    }
    copy.write_all(texts.new.as_bytes())?;
    copy.as_file().set_permissions(metadata.permissions())?;
    copy.persist(&path).map(drop).map_err(|failure| failure.error)
}

/// For a file that a new one cannot stand in for. The old text is put back if the new does not fit.
fn overwrite(file: &File, texts: &Texts) -> io::Result<()> {
    let fill = |text: &[u8]| file.write_all_at(text, 0).and_then(|()| file.set_len(text.len() as u64));
    fill(texts.new.as_bytes()).inspect_err(|_| _ = fill(&texts.old))
}
