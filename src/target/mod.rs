//! What the processor has: its features, registers, vector operations and costs.
//!
//! The optimiser and the back end both ask here, so neither knows the other.

pub mod shuffle;
mod vectors;

pub use crate::ir::Features;
use crate::ir::{Function, Op, Quad};

/// The processor that code is made for. The default is any x86-64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Target {
    pub features: Features,
}

impl Target {
    /// The integer registers that can hold values: all but the stack pointer.
    pub const INTEGER_REGISTERS: u32 = 15;
    /// Those of them that a call leaves alone.
    pub const CALLEE_SAVED_REGISTERS: u32 = 6;
    pub const VECTOR_REGISTERS: u32 = 16;

    /// The target within a function, which may have been promised more features than the program.
    #[inline]
    pub fn within(self, function: &Function) -> Target {
        Target { features: self.features | function.features }
    }

    #[inline]
    pub fn has(self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// About how many simple instructions a pure integer quad is worth.
    pub fn cost(quad: &Quad) -> u32 {
        let is_by_constant = quad.arg2.as_temp().is_none();
        match quad.op {
            // A multiplication by the reciprocal, and shifts.
            Op::Div | Op::Rem | Op::DivUnsigned | Op::RemUnsigned if is_by_constant => 5,
            Op::Div | Op::Rem | Op::DivUnsigned | Op::RemUnsigned => 20,
            Op::Mul if !is_by_constant => 2,
            // A test and a conditional move.
            Op::Select => 2,
            _ => 1,
        }
    }

    /// About how many cycles a pure quad takes to give its result.
    pub fn latency(quad: &Quad) -> u32 {
        match quad.op {
            Op::Copy | Op::Truncate | Op::ZeroExtend => 0,
            Op::Div | Op::Rem | Op::DivUnsigned | Op::RemUnsigned => 10,
            Op::FloatDiv | Op::Sqrt => 14,
            _ if quad.op == Op::Mul || quad.ty.is_float() => 3,
            _ => 1,
        }
    }
}
