//! ELF objects, archives, DWARF and the static linker.

pub mod debug_types;
mod link;
mod model;
mod read;
mod write;

pub use link::*;
pub use model::*;
pub use read::{Archive, ReadError, read_archive, read_object};
pub use write::write_object;
