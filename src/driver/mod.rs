//! Options, the order of phases, and output files.
//!
//! [`Build`] is the compiler as a library: inputs in, bytes or diagnostics out. It reads only what its inputs include
//! or import, and writes nothing. [`main`] is the command line around it.

mod assembly;
mod back;
mod build;
mod front;
mod input;
mod link;
mod listing;
mod load;
mod options;
mod prototypes;
mod render;
mod signals;
mod stream;
mod system;
mod timings;
mod whole;

// The command line, which a browser does without.
#[cfg(unix)]
mod cc;
#[cfg(unix)]
mod cli;
#[cfg(unix)]
mod commands;
#[cfg(unix)]
mod depfile;
#[cfg(unix)]
mod doc;
#[cfg(unix)]
mod fmt;
#[cfg(unix)]
mod help;
#[cfg(unix)]
mod output;
#[cfg(unix)]
mod process;
#[cfg(unix)]
mod serve;
#[cfg(unix)]
mod settings;
#[cfg(unix)]
mod system_calls;

pub use build::{Build, Failed, Scope};
#[cfg(unix)]
pub use commands::main;
pub use input::{Input, InputKind, Language};
pub use options::{LibraryParts, Options};
pub use render::{MessageFormat, render};
pub use signals::explain_signal;
pub use system::Machine;

use crate::library::Library;

/// The built-in library, as the build script compiled it.
pub static LIBRARY: Library = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// What takes its place under `--system`: KL's runtime and the compiler's helpers, without a C library.
#[cfg(unix)]
pub static SYSTEM_LIBRARY: Library = include!(concat!(env!("OUT_DIR"), "/library.system.rs"));
/// A browser has no libraries of its own, and is spared the download.
#[cfg(not(unix))]
pub static SYSTEM_LIBRARY: Library = Library { bytes: &[], members: &[], exports: &[], imports: &[], files: &[] };

/// The [`LibrarySources`](crate::source::LibrarySources) of [`LIBRARY`].
pub fn library_file(path: &str) -> Option<&'static [u8]> {
    LIBRARY.file(path)
}
