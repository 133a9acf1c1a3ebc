//! A compiler from KL and C to static x86-64 Linux executables.
#![cfg_attr(not(unix), allow(dead_code, reason = "much is there only for the command line"))]

pub mod bug;
pub mod c;
pub mod diagnostic;
pub mod driver;
pub mod emit;
pub mod format;
pub mod hash;
pub mod heap;
pub mod host;
pub mod intern;
pub mod ir;
pub mod kl;
pub mod library;
#[cfg(unix)]
pub mod lsp;
pub mod opt;
pub mod outline;
pub mod parallel;
pub mod regalloc;
pub mod show;
pub mod source;
pub mod target;
pub mod x64;
