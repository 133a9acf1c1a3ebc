//! Quadruples: the one language in which the front ends, the optimiser and the back end meet.
//!
//! A [`Unit`] holds symbols, data and [`Function`]s. A function is blocks of [`Quad`]s, `(op, arg1, arg2, result)`.
//!
//! Invariants:
//! - Every temporary has one definition, which dominates its uses. Front ends keep whatever changes in
//!   [`Slot`]s; the optimiser promotes slots to temporaries and phis.
//! - Every block in [`Function::order`] is reachable and ends with its only terminator. Phis come first in a
//!   block, and parameters first in the entry block, which nothing jumps to.
//! - `arg` quads stand directly before their call and `result` quads directly after it, `nop`s aside.
//! - Pointers are `i64`. Aggregates live in memory; front ends split them into scalars to pass them.

pub mod abi;
pub mod assembly;
mod builder;
mod calls;
mod expand;
mod features;
mod flags;
mod flow;
pub mod fold;
mod format_1;
mod function;
mod groups;
pub mod interpret;
mod merge;
mod op;
mod operand;
mod quad;
mod symbols;
pub mod text;
mod tracking;
mod types;
mod typing;
mod unit;
pub mod vector;
mod verify;
pub mod x86;

pub use builder::*;
pub use features::Features;
pub use flags::*;
pub use flow::*;
pub use function::*;
pub use groups::*;
pub use merge::merge;
pub use op::*;
pub use operand::*;
pub use quad::*;
pub use tracking::*;
pub use types::*;
pub use unit::*;
pub use vector::{Lanes, Vector};
pub use verify::*;
