//! The quadruple itself.

use serde::{Deserialize, Serialize};

use super::{BlockId, Flags, Op, Operand, TempId, Type};

/// `(op, arg1, arg2, result)`. [`Op`] says what each field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Quad {
    pub op: Op,
    /// The type operated on: that of the arguments, or of the value loaded, received or chosen.
    /// A conversion's or comparison's result has the type of its temporary.
    pub ty: Type,
    pub flags: Flags,
    pub alias: AliasClass,
    pub arg1: Operand,
    pub arg2: Operand,
    /// The temporary defined. An op that defines none may read a third operand from here.
    pub result: Operand,
}

const _: () = assert!(size_of::<Quad>() == 16);

impl Quad {
    pub const NOP: Quad = Quad::new(Op::Nop, Type::Void, Operand::NONE, Operand::NONE, Operand::NONE);

    #[inline]
    pub const fn new(op: Op, ty: Type, arg1: Operand, arg2: Operand, result: Operand) -> Quad {
        Quad { op, ty, flags: Flags::empty(), alias: AliasClass::ANY, arg1, arg2, result }
    }

    #[inline]
    pub fn jump(target: BlockId) -> Quad {
        Quad::new(Op::Jump, Type::Void, target.into(), Operand::NONE, Operand::NONE)
    }

    #[inline]
    pub const fn with_flags(self, flags: Flags) -> Quad {
        Quad { flags, ..self }
    }

    /// The temporary that this quad defines.
    #[inline]
    pub fn defined(&self) -> Option<TempId> {
        if self.op.defines() { self.result.as_temp() } else { None }
    }

    /// The fields that are read, [`Operand::NONE`] standing in for the result. Lists are not expanded.
    #[inline]
    pub fn inputs(&self) -> [Operand; 3] {
        [self.arg1, self.arg2, if self.op.defines() { Operand::NONE } else { self.result }]
    }

    /// The address of a load or a store, without its offset.
    #[inline]
    pub fn address(&self) -> Option<Operand> {
        match self.op {
            Op::Load => Some(self.arg1),
            Op::Store => Some(self.result),
            _ => None,
        }
    }

    /// Whether this quad checks the arithmetic of `next`. Side by side, the two become one instruction and a jump.
    #[inline]
    pub fn guards(&self, next: &Quad) -> bool {
        self.op.guarded().is_some_and(|guarded| guarded.0 == next.op)
            && (self.arg1, self.arg2) == (next.arg1, next.arg2)
    }

    /// Whether the quad is neither volatile nor atomic.
    #[inline]
    pub fn is_plain(&self) -> bool {
        !self.flags.intersects(Flags::VOLATILE | Flags::ATOMIC)
    }

    /// Whether the quad must run even if nothing uses its result.
    #[inline]
    pub fn has_effect(&self) -> bool {
        self.op.has_effect() || !self.is_plain()
    }
}

/// What the source language's types promise about the memory that an access touches.
///
/// Two different classes of one language never overlap, except that a C scalar's class overlaps those of the members
/// of that type. Front ends derive a class from types alone, so classes agree between units, and unrelated types may
/// share one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AliasClass(pub u8);

impl AliasClass {
    pub const ANY: AliasClass = AliasClass(0);
    /// C's classes lie below this one, and KL's from it on.
    pub const FIRST_KL: AliasClass = AliasClass(128);

    /// C's class for its numbers of this type, signed or not.
    pub const fn of_c_number(ty: Type) -> AliasClass {
        AliasClass(ty as u8)
    }

    pub const C_POINTER: AliasClass = AliasClass(32);

    /// C's scalars that have classes for their members: each has the next [`Self::PLACES`] after [`Self::C_POINTER`].
    const SCALARS: [AliasClass; 7] = {
        use Type::*;
        [
            Self(I8 as u8),
            Self(I16 as u8),
            Self(I32 as u8),
            Self(I64 as u8),
            Self(F32 as u8),
            Self(F64 as u8),
            Self::C_POINTER,
        ]
    };
    const PLACES: u8 = 13;

    /// The class of a struct's member that has this scalar class, and stands `place` times its own size from the start.
    /// The struct's type is left out, since programs pun structs that begin alike.
    pub fn of_member(self, place: u64) -> AliasClass {
        match self.members().next() {
            Some(first) => AliasClass(first.0 + (place % u64::from(AliasClass::PLACES)) as u8),
            None => self,
        }
    }

    /// The classes of the members that have this scalar class.
    pub fn members(self) -> impl Iterator<Item = AliasClass> {
        let row = AliasClass::SCALARS.iter().position(|&scalar| scalar == self);
        let first = row.map(|row| AliasClass::C_POINTER.0 + 1 + row as u8 * AliasClass::PLACES);
        first.map_or(0..0, |first| first..first + AliasClass::PLACES).map(AliasClass)
    }

    /// For a member's class, that of its type; any other is its own.
    #[inline]
    pub fn scalar(self) -> AliasClass {
        let row = self.0.wrapping_sub(AliasClass::C_POINTER.0 + 1) / AliasClass::PLACES;
        AliasClass::SCALARS.get(usize::from(row)).copied().unwrap_or(self)
    }

    #[inline]
    pub fn may_overlap(self, other: AliasClass) -> bool {
        let is_unknown = self == AliasClass::ANY || other == AliasClass::ANY || self.is_kl() != other.is_kl();
        self == other || is_unknown || self.scalar() == other || other.scalar() == self
    }

    #[inline]
    pub fn is_kl(self) -> bool {
        self.0 >= AliasClass::FIRST_KL.0
    }
}
