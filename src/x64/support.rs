//! The vector operations that the back end has, which is all that the optimiser asks of it.

use super::Features;
use crate::ir::{Op, Type};

/// Whether a quad with this op and this vector type can be compiled. An extension or truncation must double or halve
/// the lane, and any other conversion keep its size.
pub fn supports(op: Op, ty: Type, features: Features) -> bool {
    use {Op::*, Type::*};
    if !ty.is_vector() || ty.size() == 32 && !features.contains(Features::V3) {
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
        Eq | Ne | Lt | Le | Gt | Ge => lane != I64 || features.contains(Features::V2),
        LtUnsigned | LeUnsigned | GtUnsigned | GeUnsigned => matches!(lane, I8 | I16 | I32),
        SignExtend | ZeroExtend => matches!(lane, I8 | I16 | I32),
        Truncate => matches!(lane, I16 | I32 | I64),
        IntToFloat => lane == I32,
        FloatToInt => lane == F32,
        _ => false,
    }
}
