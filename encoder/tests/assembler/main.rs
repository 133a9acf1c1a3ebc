//! The assembler, with GNU `as` as the oracle.

mod errors;
mod files;
mod forms;
mod gnu;
