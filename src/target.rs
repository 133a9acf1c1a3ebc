//! What the processor has: its features, registers, vector operations and costs.
//!
//! The optimiser and the back end both ask here, so neither knows the other.

pub use crate::ir::Features;
use crate::ir::{Function, Op, Quad, Type};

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

    /// The bytes in the widest vector.
    pub fn vector_size(self) -> u32 {
        if self.has(Features::AVX2) { 32 } else { 16 }
    }

    /// Whether a quad with this op and this vector type can be compiled. An extension or truncation must double or
    /// halve the lane, and any other conversion keep its size.
    pub fn supports(self, op: Op, ty: Type) -> bool {
        use {Op::*, Type::*};
        if !ty.is_vector() || ty.size() > self.vector_size() {
            return false;
        }
        let lane = ty.lane();
        match op {
            Copy | Phi | Select | Load | Store | Bitcast | Splat | Extract | ByteMask | Add | Sub | Neg => true,
            Param | Arg | Call | Result | Return | ReturnAlso => ty.size() == 16,
            Mul => lane != I8 && lane != I64,
            FloatDiv | Sqrt | FloatAbs => lane.is_float(),
            And | Or | Xor | Not => true,
            ShiftLeft | ShiftRightUnsigned => matches!(lane, I16 | I32 | I64),
            ShiftRight => matches!(lane, I16 | I32),
            Eq | Ne => lane != I64 || self.has(Features::SSE4_1),
            Lt | Le | Gt | Ge => lane != I64 || self.has(Features::SSE4_2),
            LtUnsigned | LeUnsigned | GtUnsigned | GeUnsigned => matches!(lane, I8 | I16 | I32),
            SignExtend | ZeroExtend => matches!(lane, I8 | I16 | I32),
            Truncate => matches!(lane, I16 | I32 | I64),
            IntToFloat => lane == I32,
            FloatToInt => lane == F32,
            _ => false,
        }
    }
}
