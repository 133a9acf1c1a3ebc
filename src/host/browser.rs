//! A web browser as the host, for the playground. It has one thread, and no files but those that a [`Disk`] holds.
//!
//! [`Disk`]: super::Disk

use std::io;
use std::path::{Path, PathBuf};
use std::thread::{Scope, ScopedJoinHandle};

use super::{File, FileIdentity};

pub fn open(_: &Path) -> io::Result<Option<File<'static>>> {
    Ok(None)
}

pub fn identity(_: &Path) -> Option<FileIdentity> {
    None
}

pub fn map_file(_: &Path) -> io::Result<&'static [u8]> {
    Err(io::ErrorKind::NotFound.into())
}

pub fn path_of(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

pub fn cores() -> usize {
    1
}

pub fn spawn<'scope, R>(_: &'scope Scope<'scope, '_>, _: impl FnOnce() -> R) -> ScopedJoinHandle<'scope, R> {
    unreachable!("a build on one core starts no thread")
}

/// The browser decides how deep calls may go, and throws an exception past that.
pub fn with_large_stack<R>(work: impl FnOnce() -> R) -> R {
    work()
}

pub fn tune_heap_for_one_build() {}

pub fn advised(block: *mut u8) -> *mut u8 {
    block
}

pub fn make_room(_: usize) {}

/// WebAssembly's memory grows by pages of 64 KiB, and never shrinks.
pub fn peak_kilobytes() -> i64 {
    64 * std::arch::wasm32::memory_size(0) as i64
}
