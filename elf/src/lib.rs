//! ELF objects, archives, DWARF and the static linker, for x86-64 Linux.
//!
//! Everything goes through the in-memory [`Object`]: [`read_object`] makes one from a file, [`write_object`] makes
//! a file from one, and [`link`] makes an executable from several.

mod archive;
pub mod debug_types;
pub mod dwarf;
mod format;
pub mod format_1;
mod link;
mod model;
mod read;
mod tables;
mod write;

pub use archive::{Archive, read_archive, with_members_inside};
pub use link::*;
pub use model::*;
pub use read::{ReadError, read_object};
pub use write::write_object;
