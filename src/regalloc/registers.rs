//! Machine registers, sets of them, and the classes of value that they hold.

use std::num::NonZeroU8;
use std::ops::{BitAnd, BitOr, BitOrAssign, Not, Sub, SubAssign};

/// A machine register: 0 to 15 are the integer registers and 16 to 31 the vector registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(NonZeroU8);

impl Reg {
    pub const COUNT: usize = 32;

    /// It is stored plus one, so that an `Option<Reg>` is one byte and becomes a set without a branch.
    #[inline]
    pub const fn new(number: u8) -> Reg {
        Reg(NonZeroU8::MIN.saturating_add(number))
    }

    #[inline]
    pub const fn index(self) -> usize {
        // The remainder changes nothing, but saves a bounds check on each table that this indexes.
        (self.0.get() - 1) as usize % Reg::COUNT
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegSet(pub u32);

impl RegSet {
    pub const EMPTY: RegSet = RegSet(0);
    pub const INTEGER: RegSet = RegSet(0xffff);
    pub const VECTOR: RegSet = RegSet(0xffff << 16);
    pub const ALL: RegSet = RegSet(u32::MAX);

    pub const fn of(regs: &[Reg]) -> RegSet {
        match regs {
            [] => RegSet::EMPTY,
            [first, rest @ ..] => RegSet(1 << first.index() | RegSet::of(rest).0),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    pub fn contains(self, reg: Reg) -> bool {
        !(self & reg.into()).is_empty()
    }

    #[inline]
    pub fn first(self) -> Option<Reg> {
        if self.is_empty() { None } else { Some(Reg::new(self.0.trailing_zeros() as u8)) }
    }

    /// The members that are also in `preferred`, or all of them if none is.
    #[inline]
    pub fn prefer(self, preferred: RegSet) -> RegSet {
        if (self & preferred).is_empty() { self } else { self & preferred }
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Reg> {
        std::iter::from_fn(move || {
            let first = self.first()?;
            self.0 &= self.0 - 1; // Clears the lowest bit.
            Some(first)
        })
    }

    /// The registers of an instruction's operands.
    #[inline]
    pub fn of_operands(registers: [Option<Reg>; 4]) -> RegSet {
        let mut all = RegSet::EMPTY;
        for reg in registers {
            all |= reg.into();
        }
        all
    }
}

impl From<Reg> for RegSet {
    #[inline]
    fn from(reg: Reg) -> RegSet {
        RegSet(1 << reg.index())
    }
}

impl From<Option<Reg>> for RegSet {
    #[inline]
    fn from(reg: Option<Reg>) -> RegSet {
        // A `Reg` is stored plus one and `None` as zero, whose bit the second shift drops.
        RegSet((1_u64 << reg.map_or(0, |reg| reg.0.get()) >> 1) as u32)
    }
}

impl BitOr for RegSet {
    type Output = RegSet;

    #[inline]
    fn bitor(self, other: RegSet) -> RegSet {
        RegSet(self.0 | other.0)
    }
}

impl BitOrAssign for RegSet {
    #[inline]
    fn bitor_assign(&mut self, other: RegSet) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegSet {
    type Output = RegSet;

    #[inline]
    fn bitand(self, other: RegSet) -> RegSet {
        RegSet(self.0 & other.0)
    }
}

impl Sub for RegSet {
    type Output = RegSet;

    #[inline]
    fn sub(self, other: RegSet) -> RegSet {
        RegSet(self.0 & !other.0)
    }
}

impl SubAssign for RegSet {
    #[inline]
    fn sub_assign(&mut self, other: RegSet) {
        self.0 &= !other.0;
    }
}

impl Not for RegSet {
    type Output = RegSet;

    #[inline]
    fn not(self) -> RegSet {
        RegSet(!self.0)
    }
}

/// What it takes to hold a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    #[default]
    Integer,
    /// A scalar in a vector register.
    Float,
    Vector16,
    Vector32,
}

impl Class {
    #[inline]
    pub fn registers(self) -> RegSet {
        if self == Class::Integer { RegSet::INTEGER } else { RegSet::VECTOR }
    }

    /// The bytes of a spill slot.
    pub fn size(self) -> u32 {
        match self {
            Class::Integer | Class::Float => 8,
            Class::Vector16 => 16,
            Class::Vector32 => 32,
        }
    }
}
