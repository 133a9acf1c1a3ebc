//! The built-in library as files, for an editor to open.
//!
//! A file is written when it is first wanted, as `~/.cache/klc/library/HASH/kl/str.kl`. The hash is of its contents, so
//! several releases can share the directory.

use std::fs::Permissions;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::source::{LibrarySources, SourceFile};

fn directory() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(chosen.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("klc/library"))
}

fn path_for(name: &str, text: &[u8]) -> Option<PathBuf> {
    let mut hasher = DefaultHasher::new();
    hasher.write(text);
    // C's headers go by names such as `<stdio.h>`.
    Some(directory()?.join(format!("{:016x}", hasher.finish())).join(name.trim_matches(['<', '>'])))
}

/// The path of a read-only copy of `file`.
pub fn export(file: &SourceFile) -> io::Result<PathBuf> {
    let path = path_for(&file.name, file.text()).ok_or_else(|| io::Error::other("there is no home directory"))?;
    if !path.exists() {
        let parent = path.parent().expect("the path is in the cache");
        std::fs::create_dir_all(parent)?;
        let mut copy = tempfile::Builder::new().permissions(Permissions::from_mode(0o444)).tempfile_in(parent)?;
        copy.write_all(file.text())?;
        copy.persist(&path)?;
    }
    Ok(path)
}

pub fn is_copy(path: &Path) -> bool {
    directory().is_some_and(|directory| path.starts_with(directory))
}

/// The name and the text of the KL module that `path` is a copy of, unless it is another release's.
pub fn original(path: &Path, library: LibrarySources) -> Option<(String, &'static [u8])> {
    let (_hash, name) = path.strip_prefix(directory()?).ok()?.to_str()?.split_once('/')?;
    let text = library(name).filter(|_| name.starts_with("kl/"))?;
    (path_for(name, text)? == path).then(|| (name.to_owned(), text))
}
