//! Constraints: where an operand may be, in the letters of GCC's manual ("Constraints for `asm` Operands").

use serde::{Deserialize, Serialize};

/// A set of registers. Bits 0 to 15 are the integer registers in the processor's order, and 16 to 31 the vector ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registers(pub u32);

const INTEGER_NAMES: [&str; 16] =
    ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"];

impl Registers {
    pub const NONE: Registers = Registers(0);
    pub const STACK_POINTER: Registers = Registers(1 << 4);
    pub const INTEGER: Registers = Registers(0xffff & !Registers::STACK_POINTER.0);
    pub const VECTOR: Registers = Registers(0xffff << 16);

    /// The one register that has a part of this name, such as `eax` or `ymm3`.
    pub fn named(name: &str) -> Option<Registers> {
        let register = klc_encoder::text::register_named(name.as_bytes())?;
        if register.is_gpr() {
            Some(Registers(1 << register.full_register().number()))
        } else if (register.is_xmm() || register.is_ymm()) && register.number() < 16 {
            Some(Registers(1 << (16 + register.number())))
        } else {
            None
        }
    }

    pub fn names(self) -> impl Iterator<Item = String> {
        let name = |bit: usize| INTEGER_NAMES.get(bit).map_or_else(|| format!("xmm{}", bit - 16), |&name| name.into());
        (0..32).filter(move |bit| self.0 >> bit & 1 != 0).map(name)
    }

    fn of_letter(letter: char) -> Option<Registers> {
        Some(match letter {
            'r' | 'q' | 'l' | 'p' => Registers::INTEGER,
            'a' => Registers(1 << 0),
            'c' => Registers(1 << 1),
            'd' => Registers(1 << 2),
            'b' => Registers(1 << 3),
            'S' => Registers(1 << 6),
            'D' => Registers(1 << 7),
            // rax or rdx.
            'A' => Registers(0b101),
            // Those with a high byte, such as `ah`.
            'Q' => Registers(0b1111),
            // Those that need no REX prefix.
            'R' => Registers(0b1110_1111),
            // Those that a call overwrites.
            'U' => Registers(0b1111_1100_0111),
            'x' | 'v' => Registers::VECTOR,
            _ => return None,
        })
    }

    pub fn is_empty(self) -> bool {
        self == Registers::NONE
    }

    pub fn is_single(self) -> bool {
        self.0.count_ones() == 1
    }

    pub fn meets(self, other: Registers) -> bool {
        self.0 & other.0 != 0
    }
}

/// The letters of a constraint that allow a constant in the instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Immediates(String);

impl Immediates {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn allow_number(&self, value: i64) -> bool {
        self.0.chars().any(|letter| match letter {
            'I' => (0..32).contains(&value),
            'J' => (0..64).contains(&value),
            'K' => i8::try_from(value).is_ok(),
            'L' => matches!(value, 0xff | 0xffff | 0xffff_ffff),
            'M' => (0..4).contains(&value),
            'N' => u8::try_from(value).is_ok(),
            'O' => (0..128).contains(&value),
            'e' => i32::try_from(value).is_ok(),
            'Z' => u32::try_from(value).is_ok(),
            's' => false,
            _ => true,
        })
    }

    pub fn allow_address(&self) -> bool {
        self.0.contains(['i', 's', 'e', 'Z', 'X'])
    }

    /// Whether an address is better written as a constant even though a register would do, as in `call %P0`.
    pub fn prefer_address(&self) -> bool {
        self.0.contains(['s', 'X'])
    }
}

/// One alternative of one operand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Constraint {
    /// What it was read from.
    pub text: String,
    /// `=`
    pub is_output: bool,
    /// `&`: an output that is written before all the inputs have been read, and so shares a register with none.
    pub is_early: bool,
    /// A digit: an input that starts in the register of this output.
    pub tied: Option<u8>,
    pub registers: Registers,
    pub immediates: Immediates,
    pub allows_memory: bool,
    /// After a `:`, the size of an operand in memory, which Intel's syntax must state.
    pub memory_size: u64,
}

impl Constraint {
    /// An error is a whole message.
    pub fn parse(text: &str) -> Result<Constraint, String> {
        let (mut rest, size) = text.split_once(':').unwrap_or((text, "0"));
        let memory_size = size.parse().map_err(|_| format!("`{size}` is not a size"))?;
        let mut constraint = Constraint { text: text.into(), memory_size, ..Constraint::default() };
        while !rest.is_empty() {
            rest = &rest[constraint.read_letter(rest)?..];
        }
        let has_place = !constraint.registers.is_empty() || constraint.allows_memory;
        if constraint.is_output && (!has_place || constraint.tied.is_some()) {
            return Err("the constraint of an output must allow a register or memory".into());
        }
        if !has_place && constraint.tied.is_none() && constraint.immediates.is_empty() {
            return Err("this constraint allows nothing".into());
        }
        if constraint.is_early && !constraint.is_output {
            return Err("`&` is only for an output".into());
        }
        Ok(constraint)
    }

    /// Takes in what `text` starts with, and gives its length.
    fn read_letter(&mut self, text: &str) -> Result<usize, String> {
        let letter = text.chars().next().expect("the text is not empty");
        match letter {
            '=' => self.is_output = true,
            '&' => self.is_early = true,
            'm' | 'o' | 'V' | '<' | '>' => self.allows_memory = true,
            'i' | 'n' | 's' | 'e' | 'Z' | 'I'..='O' => self.immediates.0.push(letter),
            'g' | 'X' => {
                self.registers.0 |= Registers::INTEGER.0 | if letter == 'X' { Registers::VECTOR.0 } else { 0 };
                self.allows_memory = true;
                self.immediates.0.push(if letter == 'X' { 'X' } else { 'i' });
            }
            // Advice for the allocator, and the letters for floats in the instruction, which no instruction has.
            '%' | '?' | '!' | '*' | '^' | '$' | ' ' | '\t' | 'E' | 'F' | 'G' | 'C' => {}
            '0'..='9' => {
                let length = text.find(|next: char| !next.is_ascii_digit()).unwrap_or(text.len());
                self.tied = Some(text[..length].parse().map_err(|_| "there is no operand of this number")?);
                return Ok(length);
            }
            '{' => {
                let (name, _) = text[1..].split_once('}').ok_or("this `{` has no `}`")?;
                let register = Registers::named(name).filter(|&register| register != Registers::STACK_POINTER);
                self.registers.0 |= register.ok_or_else(|| format!("`{name}` cannot hold an operand"))?.0;
                return Ok(name.len() + 2);
            }
            'Y' if text.starts_with("Yz") => {
                self.registers.0 |= 1 << 16;
                return Ok(2);
            }
            'y' => return Err("operands in MMX registers are not supported".into()),
            'k' => return Err("AVX-512 is not supported, so there are no mask registers".into()),
            _ => self.registers.0 |= Registers::of_letter(letter).ok_or(format!("`{letter}` is not a constraint"))?.0,
        }
        Ok(letter.len_utf8())
    }

    /// Whether the operand is in memory, and its argument the address. A register is taken wherever one is allowed.
    pub fn is_memory(&self) -> bool {
        self.allows_memory && self.registers.is_empty() && self.tied.is_none()
    }
}
