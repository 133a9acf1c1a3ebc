//! One x86-64 instruction: its text, the fields of its encoding, what it does, and the way back from text.

mod assemble;
mod fields;
mod meaning;
mod parse;
mod text;

use iced_x86::{ConstantOffsets, Decoder, DecoderError, DecoderOptions, Instruction, OpCodeOperandKind};

pub use assemble::{AssembleError, assemble};
pub use fields::{Field, FieldKind, fields};
pub use meaning::{effects, sentence};
pub use parse::register as register_named;
pub use text::{Names, Syntax, TextWriter};

/// An instruction with the bytes that it was decoded from.
#[derive(Clone, Copy, Debug)]
pub struct Decoded<'a> {
    pub instruction: Instruction,
    pub bytes: &'a [u8],
    /// Where the displacement and the immediate are.
    pub constants: ConstantOffsets,
}

/// Decodes the instruction that starts `bytes`, which are at `address`.
pub fn decode(bytes: &[u8], address: u64) -> Result<Decoded<'_>, DecoderError> {
    let mut decoder = Decoder::with_ip(64, bytes, address, DecoderOptions::NONE);
    let instruction = decoder.decode();
    if instruction.is_invalid() {
        return Err(decoder.last_error());
    }
    Ok(Decoded {
        instruction,
        bytes: &bytes[..instruction.len()],
        constants: decoder.get_constant_offsets(&instruction),
    })
}

/// Bytes as `48 01 d8`.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}

/// Where the encoding keeps an operand that is a register or in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Carrier {
    /// The `reg` bits of the ModRM byte.
    Reg,
    /// The `r/m` bits of the ModRM byte.
    Rm,
    /// The low bits of the opcode.
    Opcode,
    /// The `vvvv` bits of a VEX prefix.
    Vex,
    /// The high bits of the last byte.
    LastByte,
}

impl Carrier {
    fn of(operand: OpCodeOperandKind) -> Option<Carrier> {
        use OpCodeOperandKind::*;
        Some(match operand {
            r8_reg | r16_reg | r32_reg | r64_reg | xmm_reg | ymm_reg | mm_reg | seg_reg | cr_reg | dr_reg => {
                Carrier::Reg
            }
            r8_or_mem | r16_or_mem | r32_or_mem | r64_or_mem | xmm_or_mem | ymm_or_mem | mm_or_mem | mem => Carrier::Rm,
            r16_rm | r32_rm | r64_rm | xmm_rm | ymm_rm | mm_rm | sti_opcode => Carrier::Rm,
            r8_opcode | r16_opcode | r32_opcode | r64_opcode => Carrier::Opcode,
            r32_vvvv | r64_vvvv | xmm_vvvv | ymm_vvvv => Carrier::Vex,
            xmm_is4 | ymm_is4 => Carrier::LastByte,
            _ => return Option::None,
        })
    }
}
