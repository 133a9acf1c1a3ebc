//! The integration tests. They are one binary, because linking takes longer than most of them do.

mod abi;
mod backend;
mod build_tools;
mod collector;
mod command_line;
mod diagnostics;
mod docs;
mod kl_runtime;
mod layering;
mod libc;
mod passes;
mod preprocess;
mod programs;
mod real;
mod support;
