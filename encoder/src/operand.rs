//! The operands of an instruction.

use iced_x86::{OpKind, Register};

use crate::RelocationKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand<S> {
    Register(Register),
    Memory(Memory<S>),
    /// A number, and the kind of field that the instruction holds it in.
    Immediate(OpKind, i64),
    /// A symbol's address plus an offset, as the 32-bit immediate of an instruction with no memory operand.
    Address(S, i32),
}

/// `[symbol + base + index * scale + displacement]`. Any part may be missing; `base` may be `rip` with a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory<S> {
    /// `fs` or `gs`, whose base is then added.
    pub segment: Register,
    pub symbol: Option<S>,
    pub base: Register,
    pub index: Register,
    pub scale: u8,
    pub displacement: i32,
}

impl<S> Memory<S> {
    #[inline]
    pub fn at(base: Register, displacement: i32) -> Self {
        Memory { segment: Register::None, symbol: None, base, index: Register::None, scale: 1, displacement }
    }

    /// `[rip + symbol + displacement]`.
    #[inline]
    pub fn of(symbol: S, displacement: i32) -> Self {
        Memory { symbol: Some(symbol), ..Memory::at(Register::RIP, displacement) }
    }
}

impl<S> From<Register> for Operand<S> {
    #[inline]
    fn from(register: Register) -> Self {
        Operand::Register(register)
    }
}

impl<S> From<Memory<S>> for Operand<S> {
    #[inline]
    fn from(memory: Memory<S>) -> Self {
        Operand::Memory(memory)
    }
}

impl<S: Copy> Operand<S> {
    /// The symbol and addend that it refers to, and how.
    #[inline(always)]
    pub(crate) fn reference(self) -> Option<(S, i32, RelocationKind)> {
        match self {
            Operand::Memory(Memory { symbol: Some(symbol), base, displacement, .. }) => {
                let kind = if base == Register::RIP { RelocationKind::Relative } else { RelocationKind::Absolute };
                Some((symbol, displacement, kind))
            }
            Operand::Address(symbol, offset) => Some((symbol, offset, RelocationKind::Absolute)),
            _ => None,
        }
    }
}
