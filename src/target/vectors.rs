//! Which ops the processor can do on vectors, and in about how many instructions.

use super::shuffle::{self, Pattern};
use super::{Features, Target};
use crate::ir::{Lanes, Op, Quad, Type};

impl Target {
    /// The bytes in the widest vector that every op works on. With AVX alone, only some work on 32.
    pub fn vector_size(self) -> u32 {
        if self.has(Features::AVX2) { 32 } else { 16 }
    }

    /// Whether a quad with this op and this vector type can be compiled, however slowly.
    pub fn supports(self, op: Op, ty: Type) -> bool {
        self.vector_cost(op, ty).is_some()
    }

    /// Whether a quad can have a result of this type, given that its own type is [supported](Self::supports).
    pub fn can_give(self, quad: &Quad, to: Type) -> bool {
        let is_extension = matches!(quad.op, Op::SignExtend | Op::ZeroExtend);
        to.size() < 32 || self.has(if is_extension { Features::AVX2 } else { Features::AVX })
    }

    /// About how many instructions a quad with this op and this vector type takes, if it can be compiled. Shifts are
    /// counted as if by a constant. For a `shuffle`, [`Self::shuffle_cost`] knows better.
    pub fn vector_cost(self, op: Op, ty: Type) -> Option<u32> {
        use {Op::*, Type::*};
        let lane = ty.lane();
        if !ty.is_vector() || ty.size() == 32 && !self.has(wide_feature(op, lane)) {
            return None;
        }
        let with = |feature, direct: u32, otherwise: u32| if self.has(feature) { direct } else { otherwise };
        let greater = if lane == I64 { with(Features::SSE4_2, 1, 6) } else { 1 };
        let blend = with(Features::AVX, 1, 3);
        Some(match (op, lane) {
            (Copy | Phi | Bitcast | Param | Arg | Call | Result | Return | ReturnAlso, _) => 0,
            (Load | Store | ByteMask | Add | Sub | Neg | And | Or | Xor | Not | X86 | X86Effect, _) => 1,
            (Select | Extract | Shuffle, _) => 2,
            (Splat, I8 | I16) => with(Features::SSSE3, 2, 4),
            (Splat, _) => 2,
            (Insert, _) => with(Features::SSE4_1, 1, if lane == I16 { 1 } else { 4 }) + 2 * u32::from(ty.size() == 32),

            (Mul | FloatDiv | Sqrt | FloatAbs | FloatMin | FloatMax | FloatToInt | FloatToFloat, F32 | F64) => 1,
            (Eq | Ne | Lt | Le | Gt | Ge, F32 | F64) => 1,
            (_, F32 | F64) => return None,

            (IntToFloat, I32) | (Mul | MulHigh | MulHighUnsigned | MulAddPairs, I16) | (SumDifferences, I8) => 1,
            (Mul, I8) => 6,
            (Mul, I32) => with(Features::SSE4_1, 2, 6),
            (Mul, I64) => 8,
            (MulHighUnsigned, I32) => 6,
            (MulHigh, I32) => with(Features::SSE4_1, 6, 12),
            (Average | AddSaturating | SubSaturating | AddSaturatingUnsigned | SubSaturatingUnsigned, I8 | I16) => 1,
            (Min | Max, I16) | (MinUnsigned | MaxUnsigned, I8) => 1,
            (MinUnsigned | MaxUnsigned, I16) => with(Features::SSE4_1, 1, 2),
            (Min | Max, I64) => greater + blend,
            (MinUnsigned | MaxUnsigned, I64) => 2 + greater + blend,
            (Min | Max, _) => with(Features::SSE4_1, 1, 4),
            (MinUnsigned | MaxUnsigned, _) => with(Features::SSE4_1, 1, 6),
            (Abs, I64) => 4,
            (Abs, _) => with(Features::SSSE3, 1, 3),

            (ShiftLeft | ShiftRightUnsigned, I8) => 2,
            (ShiftRight, I8 | I64) => 5,
            (ShiftLeft | ShiftRight | ShiftRightUnsigned, _) => 1,
            (RotateLeft | RotateRight, I16 | I32 | I64) => 3,
            (SwapBytes, _) => with(Features::SSSE3, 1, 5),

            (Eq, I64) => with(Features::SSE4_1, 1, 3),
            (Ne, I64) => with(Features::SSE4_1, 2, 4),
            (Eq | Lt | Gt, _) => greater,
            (Ne | Le | Ge, _) => greater + 1,
            (LtUnsigned | GtUnsigned | LeUnsigned | GeUnsigned, _) => greater + 2,
            (SignExtend, I8 | I16 | I32) => with(Features::SSE4_1, 1, 2),
            (ZeroExtend, I8 | I16 | I32) => 1,
            (Truncate, I16 | I32 | I64) => with(Features::SSSE3, 1, 3) + u32::from(ty.size() == 32),
            _ => return None,
        })
    }

    /// How many instructions a `shuffle` of two different vectors of type `ty` takes.
    pub fn shuffle_cost(self, ty: Type, lanes: &Lanes) -> u32 {
        let size = lanes.sources().len() as u32 * ty.lane().size();
        shuffle::plan(self, size, Pattern::of(ty, lanes)).steps().len() as u32
    }
}

/// The feature that an op needs for 32 bytes. AVX can move any vector, but computes only with floats.
fn wide_feature(op: Op, lane: Type) -> Features {
    use Op::*;
    match op {
        ByteMask => Features::AVX2,
        Copy | Phi | Select | Bitcast | Load | Store | Param | Arg | Call | Result | Return | ReturnAlso | Splat
        | Extract | Insert | Shuffle | And | Or | Xor | Not | IntToFloat | X86 | X86Effect => Features::AVX,
        _ if lane.is_float() => Features::AVX,
        _ => Features::AVX2,
    }
}
