//! What each pure op means. The interpreter and constant folding both ask here, so they cannot disagree.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Status};

use super::{Constant, Function, Op, Operand, OperandKind, Type, Vector, vector};

/// A value of up to 16 bytes as it would lie in memory, with zeros above it.
pub type Bits = u128;

/// The result, of type `to`, of a pure `op` on arguments of type `ty`.
///
/// `None` if the op faults, is not a function of two values, or works on 32-byte vectors.
pub fn evaluate(op: Op, ty: Type, to: Type, a: Bits, b: Bits) -> Option<Bits> {
    match op {
        _ if ty.size() > 16 || to.size() > 16 => None,
        Op::Copy | Op::Bitcast | Op::IntToPointer | Op::PointerToInt => Some(a),
        _ if ty.is_integer() => integer(op, ty, to, a as i64, b as i64),
        _ if ty.is_vector() => Some(vector::evaluate(op, ty, to, Vector::twice(a), Vector::twice(b))?.halves()[0]),
        Op::Neg => Some(a ^ 1 << (ty.bits() - 1)),
        Op::FloatAbs => Some(a & !(1 << (ty.bits() - 1))),
        Op::FloatToInt => Some(truncated(widen(ty, a), to)),
        Op::FloatToFloat => Some(narrow(widen(ty, a), to)),
        _ => float(op, ty, a, b),
    }
}

/// Whether a check of two values lets the program go on.
pub fn check_passes(op: Op, ty: Type, a: i64, b: i64) -> bool {
    let Some((arithmetic, is_signed)) = op.guarded() else {
        return if op == Op::Check { a as u8 != 0 } else { (a as u64) < b as u64 };
    };
    let read = |value: i64| if is_signed { i128::from(ty.wrap(value)) } else { i128::from(ty.unsigned(value)) };
    wide(arithmetic, read(a), read(b)).is_some_and(|exact| read(exact as i64) == exact)
}

/// A binary op on integers of 128 bits: the core of the integer arithmetic here, in `#if`, and in the constants of C and
/// KL. Each caller extends its operands, applies its own rules for overflow and shift counts, and wraps the result.
///
/// A shift by the width or more is taken as one by 127. `None` for a division by zero, and for any other op.
#[inline]
pub fn wide(op: Op, a: i128, b: i128) -> Option<i128> {
    let (unsigned_a, unsigned_b) = (a as u128, b as u128);
    let count = unsigned_b.min(127) as u32;
    Some(match op {
        Op::Div | Op::Rem | Op::DivUnsigned | Op::RemUnsigned if b == 0 => return None,
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::Div => a.wrapping_div(b),
        Op::Rem => a.wrapping_rem(b),
        Op::DivUnsigned => (unsigned_a / unsigned_b) as i128,
        Op::RemUnsigned => (unsigned_a % unsigned_b) as i128,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::ShiftLeft => a << count,
        Op::ShiftRight => a >> count,
        Op::ShiftRightUnsigned => (unsigned_a >> count) as i128,
        Op::LtUnsigned => (unsigned_a < unsigned_b).into(),
        Op::LeUnsigned => (unsigned_a <= unsigned_b).into(),
        Op::GtUnsigned => (unsigned_a > unsigned_b).into(),
        Op::GeUnsigned => (unsigned_a >= unsigned_b).into(),
        _ => compared(op, Some(a.cmp(&b)))? as i128,
    })
}

#[inline]
fn integer(op: Op, ty: Type, to: Type, a: i64, b: i64) -> Option<Bits> {
    let (a, b, ua, ub) = (ty.wrap(a), ty.wrap(b), ty.unsigned(a), ty.unsigned(b));
    let bits = ty.bits();
    // As in the processor, a narrow shift takes its count modulo 32.
    let count = b as u32 % bits.max(32);
    let rotated = |by: u32| ((u128::from(ua) << bits | u128::from(ua)) >> (by % bits)) as i64;
    let result = match op {
        // The quotient would be one more than the greatest integer, so the processor faults.
        Op::Div | Op::Rem if b == -1 && a == i64::MIN >> (64 - bits) => return None,
        Op::DivUnsigned | Op::RemUnsigned => wide(op, ua.into(), ub.into())? as i64,
        Op::ShiftLeft | Op::ShiftRight => wide(op, a.into(), count.into())? as i64,
        Op::ShiftRightUnsigned => wide(op, ua.into(), count.into())? as i64,
        Op::Neg => a.wrapping_neg(),
        Op::Not => !a,
        Op::MulHigh => ((i128::from(a) * i128::from(b)) >> bits) as i64,
        Op::MulHighUnsigned => ((u128::from(ua) * u128::from(ub)) >> bits) as i64,
        Op::RotateLeft => rotated(bits - count % bits),
        Op::RotateRight => rotated(count),
        Op::CountOnes => ua.count_ones().into(),
        Op::LeadingZeros => (ua.leading_zeros() - (64 - bits)).into(),
        Op::TrailingZeros => ua.trailing_zeros().min(bits).into(),
        Op::SwapBytes => a.swap_bytes() >> (64 - bits),
        Op::SignExtend | Op::Truncate => a,
        Op::ZeroExtend => ua as i64,
        Op::IntToFloat => return Some(narrow(X87DoubleExtended::from_i128(a.into()).value, to)),
        // Extending the sign keeps the order of unsigned numbers too.
        _ => wide(op, a.into(), b.into())? as i64,
    };
    Some(to.unsigned(result).into())
}

#[inline]
fn compared(op: Op, order: Option<Ordering>) -> Option<Bits> {
    let holds = match op {
        Op::Eq => order.is_some_and(Ordering::is_eq),
        Op::Ne => !order.is_some_and(Ordering::is_eq),
        Op::Lt => order.is_some_and(Ordering::is_lt),
        Op::Le => order.is_some_and(Ordering::is_le),
        Op::Gt => order.is_some_and(Ordering::is_gt),
        Op::Ge => order.is_some_and(Ordering::is_ge),
        _ => return None,
    };
    Some(holds.into())
}

fn float(op: Op, ty: Type, a: Bits, b: Bits) -> Option<Bits> {
    match (op, ty) {
        // Hosts differ in the sign of this NaN.
        (Op::Sqrt, Type::F32) if f32::from_bits(a as u32) < 0.0 => Some((-Single::NAN).to_bits()),
        (Op::Sqrt, Type::F64) if f64::from_bits(a as u64) < 0.0 => Some((-Double::NAN).to_bits()),
        (Op::Sqrt, Type::F32) => Some(f32::from_bits(a as u32).sqrt().to_bits().into()),
        (Op::Sqrt, Type::F64) => Some(f64::from_bits(a as u64).sqrt().to_bits().into()),
        (Op::Sqrt, _) => Some(extended_sqrt(X87DoubleExtended::from_bits(a)).to_bits()),
        (_, Type::F32) => float_arithmetic::<Single>(op, a, b),
        (_, Type::F64) => float_arithmetic::<Double>(op, a, b),
        (_, Type::F80) => float_arithmetic::<X87DoubleExtended>(op, a, b),
        _ => None,
    }
}

fn float_arithmetic<F: Float>(op: Op, a: Bits, b: Bits) -> Option<Bits> {
    let (a, b) = (F::from_bits(a), F::from_bits(b));
    let result = match op {
        Op::Add => (a + b).value,
        Op::Sub => (a - b).value,
        Op::Mul => (a * b).value,
        Op::FloatDiv => (a / b).value,
        _ => return compared(op, a.partial_cmp(&b)),
    };
    // The NaN that x86 makes from an invalid operation has its sign set.
    let is_new_nan = result.is_nan() && !a.is_nan() && !b.is_nan();
    Some(if is_new_nan { -F::NAN } else { result }.to_bits())
}

fn extended_sqrt(value: X87DoubleExtended) -> X87DoubleExtended {
    if value.is_negative() && !value.is_zero() && !value.is_nan() {
        return -X87DoubleExtended::NAN;
    }
    if !value.is_finite_non_zero() {
        return value;
    }
    // Scale by an even power of two to an integer of 127 or 128 bits, whose root has 64.
    let half_scale = 63 - value.ilogb().div_euclid(2);
    let square = value.scalbn(2 * half_scale).to_u128(128).value;
    let root = square.isqrt();
    let rounded = root + u128::from(square - root * root > root);
    X87DoubleExtended::from_u128(rounded).value.scalbn(-half_scale)
}

/// Extended precision holds every `f32`, `f64` and `i64` exactly, so conversions go through it.
fn widen(ty: Type, bits: Bits) -> X87DoubleExtended {
    match ty {
        Type::F32 => Single::from_bits(bits).convert(&mut false).value,
        Type::F64 => Double::from_bits(bits).convert(&mut false).value,
        _ => X87DoubleExtended::from_bits(bits),
    }
}

fn narrow(value: X87DoubleExtended, to: Type) -> Bits {
    match to {
        Type::F32 => FloatConvert::<Single>::convert(value, &mut false).value.to_bits(),
        Type::F64 => FloatConvert::<Double>::convert(value, &mut false).value.to_bits(),
        _ => value.to_bits(),
    }
}

fn truncated(value: X87DoubleExtended, to: Type) -> Bits {
    let result = value.to_i128(to.bits() as usize);
    if result.status.contains(Status::INVALID_OP) {
        1 << (to.bits() - 1)
    } else {
        to.unsigned(result.value as i64).into()
    }
}

impl Function {
    /// The bits of a numeric constant used at type `ty`.
    #[inline]
    pub fn bits_of(&self, ty: Type, operand: Operand) -> Option<Bits> {
        let unsigned = |value: i64| if ty.is_integer() { ty.unsigned(value) } else { value as u64 }.into();
        Some(match operand.kind() {
            OperandKind::Small(value) => unsigned(value.into()),
            OperandKind::Constant(id) => match self.constants[id] {
                Constant::Int(value) => unsigned(value),
                Constant::F32(bits) => bits.into(),
                Constant::F64(bits) => bits.into(),
                Constant::F80 { significand, sign_exponent } => {
                    Bits::from(sign_exponent) << 64 | Bits::from(significand)
                }
                Constant::Vector(bytes) => Bits::from_le_bytes(bytes),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// The constant of type `ty` that has these bits.
    pub fn with_bits(&mut self, ty: Type, bits: Bits) -> Operand {
        let constant = match ty {
            Type::F32 => Constant::F32(bits as u32),
            Type::F64 => Constant::F64(bits as u64),
            Type::F80 => Constant::F80 { significand: bits as u64, sign_exponent: (bits >> 64) as u16 },
            _ if ty.is_vector() => Constant::Vector(bits.to_le_bytes()),
            _ => return self.int(ty, bits as i64),
        };
        self.constant(constant)
    }

    /// The float of type `ty` nearest to `value`.
    pub fn float(&mut self, ty: Type, value: f64) -> Operand {
        self.with_bits(ty, narrow(widen(Type::F64, value.to_bits().into()), ty))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrow_integers_wrap_and_fault_at_their_own_width() {
        let byte = |op, a, b| evaluate(op, Type::I8, Type::I8, a, b);
        assert_eq!(byte(Op::Add, 200, 100), Some(44));
        assert_eq!(byte(Op::ShiftRight, 0x80, 2), Some(0xe0));
        assert_eq!(byte(Op::RotateLeft, 0xc8, 2), Some(0x23));
        assert_eq!(byte(Op::Div, 0x80, 0xff), None);
        assert_eq!(byte(Op::RemUnsigned, 7, 0), None);
    }

    #[test]
    fn a_float_that_does_not_fit_becomes_the_least_integer() {
        let convert = |value: f64| evaluate(Op::FloatToInt, Type::F64, Type::I32, value.to_bits().into(), 0);
        assert_eq!(convert(-2.9), Some(0xffff_fffe));
        assert_eq!(convert(3e9), Some(0x8000_0000));
        assert_eq!(convert(f64::NAN), Some(0x8000_0000));
    }

    #[test]
    fn extended_square_roots_round_to_nearest() {
        let root = |bits| evaluate(Op::Sqrt, Type::F80, Type::F80, bits, 0);
        assert_eq!(root(0x4000_8000_0000_0000_0000), Some(0x3fff_b504_f333_f9de_6484));
        assert_eq!(root(0x4002_9000_0000_0000_0000), Some(0x4000_c000_0000_0000_0000));
    }

    #[test]
    fn checks_see_overflow_by_signedness() {
        assert!(!check_passes(Op::CheckAdd, Type::I8, 100, 100));
        assert!(check_passes(Op::CheckAddUnsigned, Type::I8, 100, 100));
        assert!(!check_passes(Op::CheckMulUnsigned, Type::I64, -1, -1));
        assert!(!check_passes(Op::CheckIndex, Type::Void, -1, 3));
    }
}
