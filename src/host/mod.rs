//! All that the compiler asks of the machine that runs it: files, threads, stacks and memory.
//!
//! There are two hosts, Linux and a web browser, and each defines the names below. Elsewhere only the command line and
//! the tracer know of Linux, and they are left out of a build for the browser.
//!
//! Invariant: no output depends on the host. So none may depend on the width of `usize`, or on the order of a hash map.

mod disk;
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "linux.rs")]
mod system;

pub use disk::{Disk, File, FileIdentity, describe};
// Files.
pub use system::{map_file, path_of};
// Threads and stacks.
pub use system::{cores, spawn, with_large_stack};
// Memory.
pub use system::{advised, make_room, peak_kilobytes, tune_heap_for_one_build};
