//! The types of values. Signedness belongs to operations, not to types.

use serde::{Deserialize, Serialize};

use super::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Type {
    Void,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    /// x87 extended precision: ten bytes in memory.
    F80,
    I8x16,
    I16x8,
    I32x4,
    I64x2,
    F32x4,
    F64x2,
    I8x32,
    I16x16,
    I32x8,
    I64x4,
    F32x8,
    F64x4,
}

use Type::*;

/// Each type's name, size in bytes and lane, in the order of the enum.
const TABLE: [(Type, &str, u8, Type); 20] = [
    (Void, "void", 0, Void),
    (I8, "i8", 1, I8),
    (I16, "i16", 2, I16),
    (I32, "i32", 4, I32),
    (I64, "i64", 8, I64),
    (F32, "f32", 4, F32),
    (F64, "f64", 8, F64),
    (F80, "f80", 10, F80),
    (I8x16, "i8x16", 16, I8),
    (I16x8, "i16x8", 16, I16),
    (I32x4, "i32x4", 16, I32),
    (I64x2, "i64x2", 16, I64),
    (F32x4, "f32x4", 16, F32),
    (F64x2, "f64x2", 16, F64),
    (I8x32, "i8x32", 32, I8),
    (I16x16, "i16x16", 32, I16),
    (I32x8, "i32x8", 32, I32),
    (I64x4, "i64x4", 32, I64),
    (F32x8, "f32x8", 32, F32),
    (F64x4, "f64x4", 32, F64),
];

impl Type {
    pub const POINTER: Type = I64;
    /// What a scalar comparison gives: 0 or 1.
    pub const BOOL: Type = I8;

    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub fn from_name(name: &str) -> Option<Type> {
        TABLE.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// The bytes that a load or store touches.
    #[inline]
    pub fn size(self) -> u32 {
        u32::from(TABLE[self as usize].2)
    }

    #[inline]
    pub fn bits(self) -> u32 {
        8 * self.size()
    }

    /// The type of a vector's elements; a scalar is its own lane.
    #[inline]
    pub fn lane(self) -> Type {
        TABLE[self as usize].3
    }

    /// How many lanes it has.
    #[inline]
    pub fn lanes(self) -> u32 {
        self.size() / self.lane().size()
    }

    /// The vector of `size` bytes with this lane.
    pub fn vector(self, size: u32) -> Option<Type> {
        TABLE.iter().map(|row| row.0).find(|ty| ty.is_vector() && ty.lane() == self && ty.size() == size)
    }

    /// The integer type of `size` bytes.
    pub fn integer(size: u32) -> Option<Type> {
        [I8, I16, I32, I64].into_iter().find(|ty| ty.size() == size)
    }

    /// The steps, each an op and two types, that give a scalar's low bits as type `to`, filled up with zeros.
    pub fn bit_conversions(self, to: Type) -> impl Iterator<Item = (Op, Type, Type)> {
        let as_bits = |ty: Type| if self.size() == to.size() { to } else { Type::integer(ty.size()).unwrap_or(ty) };
        let (first, second) = (as_bits(self), as_bits(to));
        let resize = if self.size() < to.size() { Op::ZeroExtend } else { Op::Truncate };
        [(Op::Bitcast, self, first), (resize, first, second), (Op::Bitcast, second, to)]
            .into_iter()
            .filter(|step| step.1 != step.2)
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64)
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, F32 | F64 | F80)
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        self >= I8x16
    }

    /// The low bits of `value` that this integer type holds, read as signed. Constants are stored in this form.
    #[inline]
    pub fn wrap(self, value: i64) -> i64 {
        let unused = 64 - self.bits();
        value << unused >> unused
    }

    /// The low bits of `value` that this integer type holds, read as unsigned.
    #[inline]
    pub fn unsigned(self, value: i64) -> u64 {
        value as u64 & u64::MAX >> (64 - self.bits())
    }
}
