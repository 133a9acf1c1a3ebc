//! The files that a build may include or import.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::system;

/// The host's files, under those that are held in memory, such as an editor's unsaved ones.
#[derive(Clone, Debug, Default)]
pub struct Disk {
    held: Vec<HeldFile>,
}

#[derive(Clone, Debug)]
struct HeldFile {
    real_path: PathBuf,
    /// The host's file at that path, if there is one.
    hides: Option<FileIdentity>,
    bytes: Vec<u8>,
}

/// A file that is open for reading.
pub struct File<'a> {
    pub contents: Box<dyn Read + 'a>,
    /// In bytes. A pipe or a device may give more.
    pub size: u64,
    pub identity: FileIdentity,
}

/// Equal for all paths to one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileIdentity {
    Stored { device: u64, inode: u64 },
    Held(usize),
}

impl Disk {
    /// Makes `bytes` the contents of the file at `path`, whether or not there is one.
    pub fn hold(&mut self, path: &Path, bytes: impl Into<Vec<u8>>) {
        match self.find_held(path) {
            Some(number) => self.held[number].bytes = bytes.into(),
            None => self.held.push(HeldFile {
                real_path: real_path(path),
                hides: system::identity(path),
                bytes: bytes.into(),
            }),
        }
    }

    /// Whether there is something at `path` other than a directory.
    pub fn has(&self, path: &Path) -> bool {
        self.find_held(path).is_some() || path.metadata().is_ok_and(|metadata| !metadata.is_dir())
    }

    /// The file at `path`, or `None` if there is none.
    pub fn open(&self, path: &Path) -> io::Result<Option<File<'_>>> {
        let Some(number) = self.find_held(path) else { return system::open(path) };
        let bytes = &self.held[number].bytes[..];
        Ok(Some(File { contents: Box::new(bytes), size: bytes.len() as u64, identity: FileIdentity::Held(number) }))
    }

    /// The bytes of a file that must exist.
    pub fn contents(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "no such file");
        Ok(self.open(path)?.ok_or_else(missing)?.contents)
    }

    /// All the bytes of a file that must exist.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.contents(path)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn find_held(&self, path: &Path) -> Option<usize> {
        if self.held.is_empty() {
            return None;
        }
        let stored = system::identity(path);
        let is_hidden = |held: &HeldFile| stored.is_some() && held.hides == stored;
        // Names are compared first, since a real path costs a system call for each directory.
        let is_at_path =
            |held: &HeldFile| held.real_path.file_name() == path.file_name() && held.real_path == real_path(path);
        self.held.iter().position(|held| is_hidden(held) || is_at_path(held))
    }
}

/// A path without `.`, `..` or symbolic links. Unlike `canonicalize`, this needs no file to be there.
fn real_path(path: &Path) -> PathBuf {
    let mut real = std::env::current_dir().unwrap_or_else(|_| "/".into());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = real.pop(),
            _ => real.push(component),
        }
        if real.is_symlink() {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

/// The cause alone, without the error number or the name of a temporary file.
pub fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    text.split_once(" (os error").map_or_else(|| text.clone(), |(cause, _)| cause.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_file_hides_the_stored_one_by_every_path() {
        let scratch = tempfile::tempdir().unwrap();
        let path = |name: &str| scratch.path().join(name);
        std::fs::write(path("old.kl"), "saved").unwrap();
        std::fs::write(path("other.kl"), "other").unwrap();
        std::os::unix::fs::symlink("old.kl", path("link.kl")).unwrap();
        let mut disk = Disk::default();
        disk.hold(&path("old.kl"), "typed");
        disk.hold(&path("new/file.kl"), "first");
        disk.hold(&path("new/./file.kl"), "second");

        assert_eq!(disk.read(&path("link.kl")).unwrap(), b"typed");
        assert_eq!(disk.read(&path("new/../new/file.kl")).unwrap(), b"second");
        assert_eq!(disk.read(&path("other.kl")).unwrap(), b"other");
        assert!(disk.has(&path("new/file.kl")) && !disk.has(&path("none.kl")) && !disk.has(scratch.path()));
        let identity = |name| disk.open(&path(name)).unwrap().unwrap().identity;
        assert_eq!(identity("link.kl"), identity("old.kl"));
        assert_ne!(identity("link.kl"), identity("new/file.kl"));
    }
}
