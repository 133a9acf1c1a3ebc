//! One x86-64 instruction: its text, the fields of its encoding, and what it does.

mod effects;
mod fields;
mod meaning;
mod text;

use iced_x86::{ConstantOffsets, Decoder, DecoderError, DecoderOptions, Instruction, OpCodeOperandKind};

pub use effects::effects;
pub use fields::{Field, FieldKind, fields};
pub use meaning::sentence;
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

/// The length of the instruction that starts `bytes`, if it has the EVEX prefix of AVX-512.
pub fn avx512_length(bytes: &[u8]) -> Option<usize> {
    let [0x62, map, marked, _, opcode, rest @ ..] = bytes else { return None };
    let has_immediate = map & 7 == 3 || map & 7 == 1 && matches!(opcode, 0x70..=0x73 | 0xc2 | 0xc4..=0xc6);
    // The ModRM byte and what it calls for are as long as in any other instruction, such as `mov`.
    let like_it = [&[0x8b], &rest[..rest.len().min(6)]].concat();
    let length = 4 + decode(&like_it, 0).ok()?.bytes.len() + usize::from(has_immediate);
    if marked & 4 != 0 && map & 7 != 0 && length <= bytes.len() { Some(length) } else { None }
}

/// Whether the immediate is a number to compute with, and not a count, a choice or a port, which have no sign.
fn has_signed_immediate(instruction: &Instruction) -> bool {
    use iced_x86::Mnemonic::*;
    matches!(instruction.mnemonic(), Mov | Push | Add | Adc | Sub | Sbb | Cmp | Imul | And | Or | Xor | Test)
}

/// Bytes as `48 01 d8`.
pub fn hex(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut text = String::with_capacity(3 * bytes.len());
    for &byte in bytes {
        text.extend([DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)], b' '].map(char::from));
    }
    text.pop();
    text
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
            r32_reg_mem | r64_reg_mem | k_reg | tmm_reg => Carrier::Reg,
            mem_vsib32x | mem_vsib64x | mem_vsib32y | mem_vsib64y | sibmem | k_or_mem | k_rm | tmm_rm => Carrier::Rm,
            r8_or_mem | r16_or_mem | r32_or_mem | r64_or_mem | xmm_or_mem | ymm_or_mem | mm_or_mem | mem => Carrier::Rm,
            r16_rm | r32_rm | r64_rm | xmm_rm | ymm_rm | mm_rm | sti_opcode => Carrier::Rm,
            r8_opcode | r16_opcode | r32_opcode | r64_opcode => Carrier::Opcode,
            r32_vvvv | r64_vvvv | xmm_vvvv | ymm_vvvv | k_vvvv | tmm_vvvv => Carrier::Vex,
            xmm_is4 | ymm_is4 | xmm_is5 | ymm_is5 => Carrier::LastByte,
            _ => return Option::None,
        })
    }
}
