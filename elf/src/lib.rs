//! ELF objects, archives, DWARF and the static linker.

pub mod debug_types;
