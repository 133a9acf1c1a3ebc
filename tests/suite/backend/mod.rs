//! The back end: its ops against the constant folder, its allocations against the checker, and the shape of its code.

mod allocation;
mod ops;
mod selection;
