//! Prefixes: bytes before the opcode, and requests in braces for one encoding among several.

use iced_x86::Register;

use super::table::Extension;
use crate::text::cursor::{Cursor, Lower};
use crate::text::message::{Result, fail, quoted};
use crate::text::register::register_named;

pub const LOCK: u8 = 0xf0;
pub const REPEAT: u8 = 0xf3;
pub const REX: u8 = 0x40;

const MAX_INSTRUCTION_BYTES: usize = 15;

/// The bytes of an instruction, or of a part of one.
#[derive(Clone, Copy, Default)]
pub struct Bytes {
    bytes: [u8; MAX_INSTRUCTION_BYTES],
    length: u8,
}

impl Bytes {
    #[inline]
    pub fn extend(&mut self, more: &[u8]) -> Result {
        let Some(room) = self.bytes[self.length.into()..].get_mut(..more.len()) else {
            return fail(format!("an instruction has at most {MAX_INSTRUCTION_BYTES} bytes"));
        };
        room.copy_from_slice(more);
        self.length += more.len() as u8;
        Ok(())
    }

    #[inline]
    pub fn get(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }

    #[inline]
    pub fn get_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.length.into()]
    }
}

#[derive(Clone, Copy, Default)]
pub struct Prefixes {
    bytes: Bytes,
    /// Whether the text has `rep` or one of its other names.
    pub repeats: bool,
    /// `{vex}`
    pub wants_vex: bool,
    /// `{vex3}`
    pub wants_long_vex: bool,
    /// `{disp8}` or `{disp32}`, in bytes.
    pub displacement_size: Option<u8>,
    /// `{load}` or `{store}`: whether the first of two registers goes in the ModRM byte's `reg` field.
    pub wants_load: Option<bool>,
}

impl Prefixes {
    /// Adds the prefix with this name, if there is one.
    pub fn add_named(&mut self, name: &[u8]) -> Result<bool> {
        let byte = match name {
            b"lock" => LOCK,
            b"rep" | b"repe" | b"repz" | b"xrelease" => REPEAT,
            b"repne" | b"repnz" | b"xacquire" | b"bnd" => 0xf2,
            b"notrack" => 0x3e,
            b"data16" => 0x66,
            b"addr32" => 0x67,
            b"rex" => REX,
            b"rex64" => REX | 8,
            [b'r', b'e', b'x', b'.', letters @ ..] if letters.iter().all(|letter| b"wrxb".contains(letter)) => {
                let bit = |letter, value| if letters.contains(&letter) { value } else { 0 };
                REX | bit(b'w', 8) | bit(b'r', 4) | bit(b'x', 2) | bit(b'b', 1)
            }
            _ => match register_named(name) {
                Some(register) if register.is_segment_register() => segment_prefix(register),
                _ => return Ok(false),
            },
        };
        self.repeats |= name.starts_with(b"rep");
        self.add(byte)?;
        Ok(true)
    }

    /// Reads `{vex}` or the like.
    pub fn read_request(&mut self, cursor: &mut Cursor) -> Result {
        if !cursor.take(b'{') {
            return Err(cursor.expected("a label, an instruction or a directive"));
        }
        let word = cursor.word();
        match Lower::new(word).get() {
            b"vex" | b"vex2" => self.wants_vex = true,
            b"vex3" => (self.wants_vex, self.wants_long_vex) = (true, true),
            b"disp8" => self.displacement_size = Some(1),
            b"disp32" => self.displacement_size = Some(4),
            b"load" => self.wants_load = Some(true),
            b"store" => self.wants_load = Some(false),
            b"rex" => self.add(REX)?,
            b"nooptimize" => {}
            b"evex" => return Err(super::unsupported("`{evex}`", Extension::Avx512)),
            _ => return fail(format!("{} is not a way to encode an instruction", quoted(word))),
        }
        cursor.expect(b'}')
    }

    pub fn add(&mut self, byte: u8) -> Result {
        self.bytes.extend(&[byte])
    }

    #[inline]
    pub fn has(&self, byte: u8) -> bool {
        self.bytes.get().contains(&byte)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bytes.length == 0
    }

    /// Prefixes that are a statement of their own, as in `lock; incl (%rax)`.
    pub fn alone(&self) -> Bytes {
        self.bytes
    }

    /// Puts these prefixes among those that an instruction has of its own. The processor wants REX last and takes the
    /// others in any order, so they go in the order of GNU `as`.
    pub fn merge_into(&self, instruction: &[u8]) -> Result<Bytes> {
        // A lone 0x9b is the instruction `wait`.
        let own = instruction[..instruction.len() - 1].iter().take_while(|&&byte| rank(byte).is_some()).count();
        let mut all = self.bytes;
        all.extend(&instruction[..own])?;
        all.get_mut().sort_by_key(|&byte| rank(byte));
        let (legacy, rex) = all.get().split_at(all.get().partition_point(|&byte| !is_rex(byte)));

        let mut merged = Bytes::default();
        merged.extend(legacy)?;
        if let Some(rex) = rex.iter().copied().reduce(|a, b| a | b) {
            merged.extend(&[rex])?;
        }
        merged.extend(&instruction[own..])?;
        Ok(merged)
    }
}

pub fn is_rex(byte: u8) -> bool {
    byte & 0xf0 == REX
}

pub fn segment_prefix(segment: Register) -> u8 {
    [0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65][segment.number()]
}

fn rank(prefix: u8) -> Option<u8> {
    Some(match prefix {
        0x9b => 0,
        0x26 | 0x2e | 0x36 | 0x3e | 0x64 | 0x65 => 1,
        0x67 => 2,
        0x66 => 3,
        0xf2 | REPEAT => 4,
        LOCK => 5,
        0x40..=0x4f => 6,
        _ => return None,
    })
}
