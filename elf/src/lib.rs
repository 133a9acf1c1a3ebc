//! ELF objects, archives, DWARF and the linker, for x86-64 Linux.
//!
//! Everything goes through the in-memory [`Object`]: [`read_object`] makes one from a file, [`write_object`] makes
//! a file from one, and [`link`] makes an executable or a shared library from several.

mod archive;
pub mod debug_types;
pub mod dwarf;
mod format;
pub mod format_1;
mod link;
mod model;
mod read;
pub mod script;
mod shared;
mod tables;
mod write;

pub use archive::{Archive, read_archive, with_members_inside};
pub use link::*;
pub use model::*;
pub use read::{ReadError, read_object};
pub use script::{ScriptInput, VersionScript, read_script};
pub use shared::{SharedLibrary, read_shared_library};
pub use write::write_object;
