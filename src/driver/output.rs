//! Writes output files: whole or not at all, and never over source.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::process;
use crate::diagnostic::Diagnostic;
use crate::host::describe;
use crate::source::Span;

const SOURCE_EXTENSIONS: [&str; 3] = ["kl", "c", "h"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Executable,
    Object,
    Text,
}

/// Refuses a path that would cost the user a source file or one of the build's `inputs`.
pub fn check_destination<'a>(
    path: &Path,
    content: Content,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Diagnostic> {
    let refuse = |why: &str| {
        let error = Diagnostic::error(Span::NONE, format!("refusing to write over `{}`: {why}", path.display()));
        Err(error.help("name another output with `-o`"))
    };
    if descriptor(path).is_some() {
        return Ok(());
    }
    let identity =
        |path: &Path| fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| (file.dev(), file.ino()));
    let existing = identity(path);
    if existing.is_some() && inputs.into_iter().any(|input| identity(input) == existing) {
        return refuse("it is an input of this build");
    }
    let is_source = |path: &Path| path.extension().is_some_and(|found| SOURCE_EXTENSIONS.iter().any(|&it| found == it));
    // Preprocessed C may well be given a new name that ends in `.c`.
    if (existing.is_some() || content != Content::Text) && (is_source(path) || is_source(&followed(path))) {
        return refuse("it has the name of a source file");
    }
    Ok(())
}

/// Where a chain of symbolic links leads, so that a link stays a link.
fn followed(path: &Path) -> PathBuf {
    if path.is_symlink() { fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()) } else { path.to_owned() }
}

/// The open file of this process that a path such as `/dev/stdout` stands for. Replacing that file would cut it off
/// from whoever else is writing to it.
fn descriptor(path: &Path) -> Option<u32> {
    /// The kernel follows no more than this.
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let (target, directory) = (fs::read_link(&path).ok()?, path.parent()?);
        if fs::canonicalize(directory).is_ok_and(|real| real.starts_with("/proc") && real.ends_with("fd")) {
            return path.file_name()?.to_str()?.parse().ok();
        }
        path = directory.join(target);
    }
    None
}

/// Writes to `path`, or to standard output if it is `-`.
pub fn write(path: &Path, content: Content, bytes: &[u8]) -> Result<(), Diagnostic> {
    let written = match fs::metadata(path) {
        _ if path == "-" || descriptor(path) == Some(1) => write_standard_output(bytes),
        _ if descriptor(path).is_some() => {
            fs::File::options().append(true).open(path).and_then(|mut file| file.write_all(bytes))
        }
        // A device or a pipe is written, not replaced.
        Ok(existing) if !existing.is_file() => fs::write(path, bytes),
        _ => process::without_interruption(|| replace(&followed(path), content, bytes)),
    };
    let name = if path == "-" { "standard output".into() } else { format!("`{}`", path.display()) };
    written.map_err(|error| Diagnostic::error(Span::NONE, format!("cannot write {name}: {}", describe(&error))))
}

fn write_standard_output(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        // The reader has seen enough, as `head` does.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Renaming a finished file into place is atomic, and works while the old one is running.
fn replace(path: &Path, content: Content, bytes: &[u8]) -> io::Result<()> {
    let permissions = Permissions::from_mode(if content == Content::Executable { 0o777 } else { 0o666 });
    let directory = path.parent().unwrap_or(Path::new(""));
    let mut file = tempfile::Builder::new().prefix(".klc-").permissions(permissions).tempfile_in(directory)?;
    file.as_file_mut().write_all(bytes)?;
    // Closed first, since nobody can run a file that is open for writing.
    let file = file.into_temp_path();
    // The old file then goes with the temporary name. Renaming over it would make ext4 wait to place the new data.
    if process::exchange(&file, path) {
        return Ok(());
    }
    file.persist(path).map_err(|failure| failure.error)
}
