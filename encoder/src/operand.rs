//! The operands of an instruction.

use iced_x86::{Instruction, OpKind, Register};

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
    /// Makes this operand `number` of `instruction`, and gives the symbol and addend that it refers to.
    #[inline(always)]
    pub(crate) fn apply(&self, instruction: &mut Instruction, number: u32) -> Option<(S, i32)> {
        match *self {
            Operand::Register(register) => {
                instruction.set_op_register(number, register);
                None
            }
            Operand::Memory(Memory { segment, symbol, base, index, scale, displacement }) => {
                instruction.set_op_kind(number, OpKind::Memory);
                if segment != Register::None {
                    instruction.set_segment_prefix(segment);
                }
                instruction.set_memory_base(base);
                instruction.set_memory_index(index);
                instruction.set_memory_index_scale(scale.into());
                // To iced, 1 asks for the shortest field that fits, and 8 for a full one in a 64-bit address.
                let is_full = symbol.is_some() || base == Register::None;
                instruction.set_memory_displ_size(if is_full { 8 } else { (displacement != 0).into() });
                instruction.set_memory_displacement64(if symbol.is_some() { 0 } else { displacement as u64 });
                symbol.map(|symbol| (symbol, displacement))
            }
            Operand::Immediate(kind, value) => {
                instruction.set_op_kind(number, kind);
                match kind {
                    OpKind::Immediate64 => instruction.set_immediate64(value as u64),
                    OpKind::Immediate32 | OpKind::Immediate32to64 => instruction.set_immediate32(value as u32),
                    OpKind::Immediate16 => instruction.set_immediate16(value as u16),
                    _ => instruction.set_immediate8(value as u8),
                }
                None
            }
            Operand::Address(symbol, offset) => {
                instruction.set_op_kind(number, OpKind::Immediate32);
                Some((symbol, offset))
            }
        }
    }
}
