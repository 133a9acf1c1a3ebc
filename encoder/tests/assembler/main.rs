//! The assembler, with GNU `as` as the oracle.

mod files;
mod forms;
mod gnu;
