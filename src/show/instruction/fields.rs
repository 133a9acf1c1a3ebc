//! Splits an encoding into its fields, and each field into its bits (Intel's manual, volume 2, chapter 2).
//!
//! ```text
//! prefixes | REX or VEX | opcode | ModRM | SIB | displacement | immediate
//! ```

use iced_x86::{EncodingKind, Instruction, MandatoryPrefix, OpCodeTableKind, OpKind};
use serde::Serialize;

use super::{Carrier, Decoded, Names, TextWriter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldKind {
    Prefix,
    Rex,
    Vex,
    Opcode,
    ModRm,
    Sib,
    Displacement,
    Immediate,
}

impl FieldKind {
    pub fn name(self) -> &'static str {
        match self {
            FieldKind::Prefix => "prefix",
            FieldKind::Rex => "REX",
            FieldKind::Vex => "VEX",
            FieldKind::Opcode => "opcode",
            FieldKind::ModRm => "ModRM",
            FieldKind::Sib => "SIB",
            FieldKind::Displacement => "displacement",
            FieldKind::Immediate => "immediate",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Field {
    pub kind: FieldKind,
    pub bytes: Vec<u8>,
    /// Some bits of a byte, as in `..011...`, and what they say. A number has one row, with no bits.
    pub bits: Vec<(String, String)>,
}

pub fn fields(decoded: &Decoded<'_>, writer: &mut TextWriter) -> Vec<Field> {
    let mut splitter = Splitter { decoded, writer, fields: Vec::new(), next: 0 };
    while let Some(meaning) = splitter.prefix_meaning() {
        let byte = splitter.start(FieldKind::Prefix);
        splitter.bits(byte, 0, 8, meaning);
    }
    if decoded.instruction.encoding() == EncodingKind::VEX {
        splitter.vex();
    } else if decoded.bytes[splitter.next] & 0xf0 == 0x40 {
        splitter.rex();
    }
    splitter.opcode();
    let constants = &decoded.constants;
    let last_byte = usize::from(splitter.carried(Carrier::LastByte).is_some());
    let tail = constants.displacement_size() + constants.immediate_size() + constants.immediate_size2() + last_byte;
    if splitter.next + tail < decoded.bytes.len() {
        splitter.modrm();
    }
    if splitter.next + tail < decoded.bytes.len() {
        splitter.sib();
    }
    splitter.numbers();
    splitter.fields
}

struct Splitter<'a> {
    decoded: &'a Decoded<'a>,
    writer: &'a mut TextWriter,
    fields: Vec<Field>,
    /// The first byte that is in no field yet.
    next: usize,
}

fn compares_strings(instruction: &Instruction) -> bool {
    instruction.is_string_instruction() && instruction.rflags_written() != 0
}

/// Whether a segment override has an address to apply to.
fn uses_memory(instruction: &Instruction) -> bool {
    use OpKind::*;
    let has_address = |kind| matches!(kind, Memory | MemorySegRSI | MemorySegESI | MemorySegRDI | MemorySegEDI);
    instruction.op_kinds().any(has_address) && instruction.mnemonic() != iced_x86::Mnemonic::Lea
}

impl Splitter<'_> {
    /// Starts a field with the next byte.
    fn start(&mut self, kind: FieldKind) -> u8 {
        self.fields.push(Field { kind, bytes: Vec::new(), bits: Vec::new() });
        self.take()
    }

    /// Adds the next byte to the last field.
    fn take(&mut self) -> u8 {
        let byte = self.decoded.bytes[self.next];
        self.next += 1;
        self.field().bytes.push(byte);
        byte
    }

    fn field(&mut self) -> &mut Field {
        self.fields.last_mut().expect("a field was started")
    }

    /// Explains `count` bits of a byte, after the first `skip`.
    fn bits(&mut self, byte: u8, skip: usize, count: usize, meaning: impl Into<String>) {
        let digit = |at: usize| if byte & 0x80 >> at == 0 { '0' } else { '1' };
        let pattern = (0..8).map(|at| if (skip..skip + count).contains(&at) { digit(at) } else { '.' }).collect();
        self.field().bits.push((pattern, meaning.into()));
    }

    /// The operand that the encoding keeps in `carrier`, described as in `rbx, register 3`.
    fn carried(&mut self, carrier: Carrier) -> Option<String> {
        let instruction = &self.decoded.instruction;
        let kinds = instruction.op_code().op_kinds();
        let operand = kinds.iter().position(|&kind| Carrier::of(kind) == Some(carrier))? as u32;
        Some(self.writer.operand(instruction, operand, &Names::default()))
    }

    /// Whether other bytes, which end at the same address, are the same instruction. Many bits count only in some
    /// instructions, and asking the decoder is surer than a list of which.
    fn is_same_as(&self, bytes: &[u8]) -> bool {
        let instruction = &self.decoded.instruction;
        let other = super::decode(bytes, instruction.next_ip().wrapping_sub(bytes.len() as u64));
        other.is_ok_and(|other| other.instruction == *instruction && other.bytes.len() == bytes.len())
    }

    fn is_next_byte_needless(&self) -> bool {
        let bytes = self.decoded.bytes;
        self.is_same_as(&[&bytes[..self.next], &bytes[self.next + 1..]].concat())
    }

    /// Explains one bit of the last byte, which has an effect if it is `active`.
    fn switch(&mut self, skip: usize, active: u8, name: &str, [if_not, if_active]: [&str; 2]) {
        let mut flipped = self.decoded.bytes.to_vec();
        let byte = flipped[self.next - 1];
        flipped[self.next - 1] ^= 0x80 >> skip;
        let meaning = match byte >> (7 - skip) & 1 == active {
            true if self.is_same_as(&flipped) => "changes nothing here",
            true => if_active,
            false => if_not,
        };
        self.bits(byte, skip, 1, format!("{name}: {meaning}"));
    }

    fn prefix_meaning(&self) -> Option<&'static str> {
        const NEEDLESS: &str = "a prefix that changes nothing here";
        let instruction = &self.decoded.instruction;
        let mandatory = instruction.op_code().mandatory_prefix();
        let rest = &self.decoded.bytes[self.next..];
        let is_prefix =
            |byte| matches!(byte, 0x26 | 0x2e | 0x36 | 0x3e | 0x40..=0x4f | 0x64..=0x67 | 0xf0 | 0xf2 | 0xf3);
        let is_string = instruction.is_string_instruction();
        let is_indirect = instruction.is_jmp_near_indirect() || instruction.is_call_near_indirect();
        Some(match (rest[0], mandatory) {
            (0x40..=0x4f, _) if is_prefix(rest[1]) => "a REX prefix, ignored because the opcode does not come next",
            (0x40..=0x4f, _) => return None,
            (byte, _) if !is_prefix(byte) => return None,
            (byte, _) if rest[1..].iter().take_while(|&&later| is_prefix(later)).any(|&later| later == byte) => {
                "the same prefix comes again, and once is enough"
            }
            (0x3e, _) if is_indirect => "notrack: the target need not start with endbr64",
            (0x26 | 0x2e | 0x36 | 0x3e, _) => "a segment override, which 64-bit mode ignores",
            _ if self.is_next_byte_needless() => NEEDLESS,
            (0x66, MandatoryPrefix::P66) | (0xf2, MandatoryPrefix::PF2) | (0xf3, MandatoryPrefix::PF3) => {
                "part of the opcode: it chooses among the instructions that share the rest"
            }
            (0x66, _) => "operands are 16 bits wide",
            (0x67, _) => "addresses are 32 bits wide",
            (0xf0, _) => "lock: no other processor can see the memory half changed",
            (0xf2, _) if compares_strings(instruction) => {
                "repne: it repeats while rcx counts down and the values differ"
            }
            (0xf3, _) if compares_strings(instruction) => {
                "repe: it repeats while rcx counts down and the values are equal"
            }
            (0xf2 | 0xf3, _) if is_string => "rep: it repeats while rcx counts down",
            (0x64, _) if uses_memory(instruction) => "the address counts from the base of segment fs",
            (0x65, _) if uses_memory(instruction) => "the address counts from the base of segment gs",
            _ => NEEDLESS,
        })
    }

    fn rex(&mut self) {
        let byte = self.start(FieldKind::Rex);
        self.bits(byte, 0, 4, "marks a REX prefix");
        self.switch(4, 1, "W", ["operands have their usual width", "operands are 64 bits wide"]);
        self.extensions(5, 3, 1);
    }

    /// The bits that extend register numbers to four bits. REX sets them to 1, and VEX to 0.
    fn extensions(&mut self, skip: usize, count: usize, set: u8) {
        let extended = [("R", "reg"), ("X", "index"), ("B", "r/m, base or the opcode")];
        for (index, (name, field)) in extended.into_iter().take(count).enumerate() {
            let [nothing, eight] =
                ["nothing", "8"].map(|added| format!("adds {added} to the register number in {field}"));
            self.switch(skip + index, set, name, [&nothing, &eight]);
        }
    }

    fn vex(&mut self) {
        let first = self.start(FieldKind::Vex);
        let is_long = first == 0xc4;
        self.bits(first, 0, 8, if is_long { "marks a three-byte VEX prefix" } else { "marks a two-byte VEX prefix" });
        let mut byte = self.take();
        self.extensions(0, if is_long { 3 } else { 1 }, 0);
        if is_long {
            let escape = ["0f", "0f", "0f 38", "0f 3a"][usize::from(byte & 3)];
            self.bits(byte, 3, 5, format!("map: stands for the escape {escape} before the opcode"));
            byte = self.take();
            self.bits(byte, 0, 1, "W: chooses 64-bit operands, or is part of the opcode");
        }
        let extra = self.carried(Carrier::Vex).unwrap_or("no operand".into());
        self.bits(byte, 1, 4, format!("vvvv: {extra}, with its bits inverted"));
        self.switch(5, 1, "L", ["128 bits wide, or no vector", "vectors are 256 bits wide"]);
        let prefix = ["no prefix", "the prefix 66", "the prefix f3", "the prefix f2"][usize::from(byte & 3)];
        self.bits(byte, 6, 2, format!("pp: stands for {prefix}"));
    }

    fn opcode(&mut self) {
        let info = self.decoded.instruction.op_code();
        let escapes = match info.table() {
            _ if info.encoding() == EncodingKind::VEX => 0,
            OpCodeTableKind::Normal => 0,
            OpCodeTableKind::T0F => 1,
            _ => 2,
        };
        let mut byte = self.start(FieldKind::Opcode);
        for _ in 0..escapes {
            self.bits(byte, 0, 8, "an escape to another table of opcodes");
            byte = self.take();
        }
        // iced writes the operand size where Intel's manual writes the prefix that gives it.
        let size_prefix = if info.default_op_size64() { "" } else { "REX.W " };
        let listed = info.op_code_string().replace("o64 ", size_prefix).replace("o32 ", "").replace("o16 ", "66 ");
        let form = format!("{}, listed as {listed}", info.instruction_string());
        match self.carried(Carrier::Opcode) {
            Some(register) => {
                self.bits(byte, 0, 5, form);
                self.bits(byte, 5, 3, format!("register: {register}"));
            }
            None => self.bits(byte, 0, 8, form),
        }
    }

    fn modrm(&mut self) {
        let instruction = self.decoded.instruction;
        let byte = self.start(FieldKind::ModRm);
        let (mode, rm) = (if instruction.op_code().ignores_mod_bits() { 3 } else { byte >> 6 }, byte & 7);
        let Some(operand) = self.carried(Carrier::Rm).or_else(|| (mode != 3).then(String::new)) else {
            return self.bits(byte, 0, 8, "the rest of the opcode");
        };
        let modes = [
            "mod: the operand is in memory",
            "mod: the operand is in memory, and an 8-bit displacement follows",
            "mod: the operand is in memory, and a 32-bit displacement follows",
            "mod: r/m names a register",
        ];
        self.bits(byte, 0, 2, modes[usize::from(mode)]);
        let reg = self.carried(Carrier::Reg).unwrap_or_else(|| match instruction.op_code().is_group() {
            true => format!("more of the opcode, written /{}", byte >> 3 & 7),
            false => "no operand".into(),
        });
        self.bits(byte, 2, 3, format!("reg: {reg}"));
        let rm = match (mode, rm) {
            (3, _) => operand,
            (_, 4) => "a SIB byte follows".into(),
            (0, 5) => "the address is the next instruction's (rip) plus a 32-bit displacement".into(),
            _ => format!("the address counts from {}", self.writer.register(instruction.memory_base())),
        };
        self.bits(byte, 5, 3, format!("r/m: {rm}"));
    }

    fn sib(&mut self) {
        let instruction = self.decoded.instruction;
        let byte = self.start(FieldKind::Sib);
        let mut name = |register, absent: &str| match register {
            iced_x86::Register::None => absent.to_owned(),
            _ => self.writer.register(register),
        };
        let index = name(instruction.memory_index(), "none");
        let base = name(instruction.memory_base(), "none, and a 32-bit displacement follows");
        let scale = match instruction.memory_index() {
            iced_x86::Register::None => "unused, since there is no index".to_owned(),
            _ => format!("the index is multiplied by {}", 1 << (byte >> 6)),
        };
        self.bits(byte, 0, 2, format!("scale: {scale}"));
        self.bits(byte, 2, 3, format!("index: {index}"));
        self.bits(byte, 5, 3, format!("base: {base}"));
    }

    fn numbers(&mut self) {
        let Decoded { instruction, constants, .. } = *self.decoded;
        let from_next = |target: u64| format!(" from the next instruction, which gives {target:#x}");
        let remark = instruction.is_ip_rel_memory_operand().then(|| from_next(instruction.ip_rel_memory_address()));
        self.number(FieldKind::Displacement, constants.displacement_size(), remark);
        if instruction.op_kinds().any(|kind| kind == OpKind::NearBranch64) {
            self.number(
                FieldKind::Displacement,
                constants.immediate_size(),
                Some(from_next(instruction.near_branch64())),
            );
        } else {
            self.number(FieldKind::Immediate, constants.immediate_size(), None);
            self.number(FieldKind::Immediate, constants.immediate_size2(), None);
        }
        if let Some(register) = self.carried(Carrier::LastByte) {
            let byte = self.start(FieldKind::Immediate);
            self.bits(byte, 0, 4, format!("register: {register}"));
        }
    }

    fn number(&mut self, kind: FieldKind, size: usize, remark: Option<String>) {
        let bytes = self.decoded.bytes[self.next..self.next + size].to_vec();
        self.next += size;
        let Some((&top, rest)) = bytes.split_last() else { return };
        let is_signed = kind == FieldKind::Displacement || super::has_signed_immediate(&self.decoded.instruction);
        let top = if is_signed { i64::from(top as i8) } else { i64::from(top) };
        let value = rest.iter().rev().fold(top, |value, &byte| value << 8 | i64::from(byte));
        let order = if size > 1 { "; the lowest byte comes first" } else { "" };
        let bits = vec![(String::new(), format!("{value}{}{order}", remark.unwrap_or_default()))];
        self.fields.push(Field { kind, bytes, bits });
    }
}
