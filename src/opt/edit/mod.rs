//! Tools for changing a function. Edits are collected and applied together, so that many cost one walk.

mod blocks;
mod duplicate;
mod quads;
mod ssa;

pub use blocks::*;
pub use duplicate::*;
pub use quads::*;
pub use ssa::*;
