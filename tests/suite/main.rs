//! The integration tests. They are one binary, because linking takes longer than most of them do.

mod abi;
mod backend;
mod build_tools;
mod collector;
mod command_line;
mod commands;
mod course;
mod debugging;
mod diagnostics;
mod docs;
mod explorer;
mod files;
mod generated;
mod glibc_abi;
mod kl_language;
mod kl_runtime;
mod layering;
mod libc;
mod limits;
mod listings;
mod passes;
mod preprocess;
mod programs;
mod real;
mod released;
mod support;
