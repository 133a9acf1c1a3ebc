//! The arithmetic types, and the conversions that operators apply to them (C17 6.2.5, 6.3.1).

use crate::ir::Type;

/// In order of rank, each signed type before its unsigned twin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arithmetic {
    Bool,
    Char,
    /// Plain `char` under `-funsigned-char`.
    CharUnsigned,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
    Float,
    Double,
    LongDouble,
}

use Arithmetic::*;

/// Each type's name, size, signedness and type in the quads, where a 128-bit integer has none.
static TABLE: [(Arithmetic, &str, u8, bool, Type); 18] = [
    (Bool, "_Bool", 1, false, Type::I8),
    (Char, "char", 1, true, Type::I8),
    (CharUnsigned, "char", 1, false, Type::I8),
    (SignedChar, "signed char", 1, true, Type::I8),
    (UnsignedChar, "unsigned char", 1, false, Type::I8),
    (Short, "short", 2, true, Type::I16),
    (UnsignedShort, "unsigned short", 2, false, Type::I16),
    (Int, "int", 4, true, Type::I32),
    (UnsignedInt, "unsigned int", 4, false, Type::I32),
    (Long, "long", 8, true, Type::I64),
    (UnsignedLong, "unsigned long", 8, false, Type::I64),
    (LongLong, "long long", 8, true, Type::I64),
    (UnsignedLongLong, "unsigned long long", 8, false, Type::I64),
    (Int128, "__int128", 16, true, Type::Void),
    (UnsignedInt128, "unsigned __int128", 16, false, Type::Void),
    (Float, "float", 4, true, Type::F32),
    (Double, "double", 8, true, Type::F64),
    (LongDouble, "long double", 16, true, Type::F80),
];

impl Arithmetic {
    pub const COUNT: usize = 18;

    pub fn all() -> impl Iterator<Item = Arithmetic> {
        TABLE.iter().map(|row| row.0)
    }

    /// The integer type of lowest rank that has `size` bytes.
    pub fn integer(size: u64, is_signed: bool) -> Option<Arithmetic> {
        let mut candidates = Arithmetic::all().filter(|ty| (SignedChar..Float).contains(ty));
        candidates.find(|ty| ty.size() == size && ty.is_signed() == is_signed)
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    #[inline]
    pub fn size(self) -> u64 {
        TABLE[self as usize].2.into()
    }

    #[inline]
    pub fn bits(self) -> u32 {
        8 * self.size() as u32
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        TABLE[self as usize].3
    }

    #[inline]
    pub fn ir(self) -> Type {
        TABLE[self as usize].4
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        self < Float
    }

    #[inline]
    pub fn is_float(self) -> bool {
        self >= Float
    }

    /// Whether this is an integer that takes two registers.
    #[inline]
    pub fn is_wide(self) -> bool {
        matches!(self, Int128 | UnsignedInt128)
    }

    /// The unsigned twin of a promoted integer type.
    pub fn unsigned(self) -> Arithmetic {
        match self {
            Int => UnsignedInt,
            Long => UnsignedLong,
            LongLong => UnsignedLongLong,
            Int128 => UnsignedInt128,
            _ => self,
        }
    }

    pub fn is_character(self) -> bool {
        (Char..=UnsignedChar).contains(&self)
    }

    /// The integer promotions (C17 6.3.1.1).
    #[inline]
    pub fn promoted(self) -> Arithmetic {
        self.max(Int)
    }

    /// The usual arithmetic conversions (C17 6.3.1.8), for promoted types.
    #[inline]
    pub fn common(self, other: Arithmetic) -> Arithmetic {
        match (self.min(other), self.max(other)) {
            // The one pair in which the signed type has the higher rank yet cannot hold the other's values.
            (UnsignedLong, LongLong) => UnsignedLongLong,
            (_, higher) => higher,
        }
    }

    /// `value` converted to this integer type (C17 6.3.1.2, 6.3.1.3). A large `unsigned __int128` reads as negative.
    #[inline]
    pub fn wrap(self, value: i128) -> i128 {
        match self {
            Bool => (value != 0).into(),
            Char | SignedChar => (value as i8).into(),
            CharUnsigned | UnsignedChar => (value as u8).into(),
            Short => (value as i16).into(),
            UnsignedShort => (value as u16).into(),
            Int => (value as i32).into(),
            UnsignedInt => (value as u32).into(),
            Long | LongLong => (value as i64).into(),
            UnsignedLong | UnsignedLongLong => (value as u64).into(),
            _ => value,
        }
    }
}
