//! Every mnemonic, and the forms that it stands for. `build/` writes the rows.
//!
//! The rows hold no pointers, so a build that assembles nothing never touches them.

use iced_x86::{Code, OpCodeOperandKind as Kind, Register};

include!(concat!(env!("OUT_DIR"), "/table.rs"));

pub const NAME_BYTES: usize = 18;

/// One way to spell an instruction: `add`, `addl` and `addq` are three.
pub struct Mnemonic {
    /// Padded with zeros.
    name: [u8; NAME_BYTES],
    first: u16,
    count: u8,
    /// Whether a bare address is where it jumps to, and not a place in memory.
    pub is_branch: bool,
    pub extension: Extension,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extension {
    Supported,
    Avx512,
    Amx,
    Mpx,
    PadLock,
    Xop,
    ThreeDNow,
}

/// An encoding, with one way to write its operands.
pub struct Form {
    pub code: Code,
    slots: [Slot; 5],
    count: u8,
    trailing: [Register; 3],
    /// How many operands the text has.
    pub written: u8,
    /// The value of an immediate that the text leaves out.
    pub implied_number: u8,
    /// The bytes of its memory operand, or 0 if any size will do.
    pub memory_size: u16,
    flags: u8,
}

/// An operand of an encoding.
#[derive(Clone, Copy)]
pub struct Slot {
    pub kind: Kind,
    place: u8,
}

const IMPLIED: u8 = u8::MAX;

impl Slot {
    /// Which operand of the text it is, in Intel's order, unless the text leaves it out.
    #[inline]
    pub fn place(self) -> Option<usize> {
        if self.place == IMPLIED { None } else { Some(self.place.into()) }
    }
}

impl Form {
    /// It may be made atomic.
    pub const LOCKS: u8 = 1;
    /// It is what is meant if nothing gives a size, as the stack works on 64 bits.
    pub const IS_DEFAULT_SIZE: u8 = 2;
    /// The encoding has a 32-bit register, whatever the size of the one in the text.
    pub const ENCODES_32_BITS: u8 = 4;
    /// Without `{vex}`, its name means an instruction of AVX-512.
    pub const NEEDS_VEX_PREFIX: u8 = 8;

    #[inline]
    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    #[inline]
    pub fn slots(&self) -> &[Slot] {
        &self.slots[..self.count.into()]
    }

    /// The registers that the encoding implies, and that the text names after the operands.
    #[inline]
    pub fn trailing(&self) -> &[Register] {
        &self.trailing[..self.trailing.iter().take_while(|&&register| register != Register::None).count()]
    }
}

impl Mnemonic {
    /// `name` is in lower case.
    pub fn find(name: &[u8]) -> Option<&'static Mnemonic> {
        let mut padded = [0; NAME_BYTES];
        padded.get_mut(..name.len())?.copy_from_slice(name);
        // Most names differ in their first eight bytes, which compare as one number.
        let key = |name: &[u8; NAME_BYTES]| u64::from_be_bytes(*name.first_chunk().expect("names are longer"));
        let wanted = key(&padded);
        let first = MNEMONICS.partition_point(|row| key(&row.name) < wanted);
        MNEMONICS[first..].iter().take_while(|row| key(&row.name) == wanted).find(|row| row.name == padded)
    }

    pub fn name(&self) -> &str {
        str::from_utf8(&self.name).expect("mnemonics are ASCII").trim_end_matches('\0')
    }

    /// The shortest encodings come first.
    #[inline]
    pub fn forms(&self) -> &'static [Form] {
        &FORMS[self.first.into()..][..self.count.into()]
    }
}

/// The name of each instruction that can be assembled.
pub fn mnemonics() -> impl Iterator<Item = &'static str> {
    MNEMONICS.iter().filter(|row| row.extension == Extension::Supported).map(Mnemonic::name)
}
