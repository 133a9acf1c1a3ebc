//! Splits an encoding into its fields, and each field into its bits (Intel's manual, volume 2, chapter 2).
//!
//! ```text
//! prefixes | REX or VEX | opcode | ModRM | SIB | displacement | immediate
//! ```

use iced_x86::{EncodingKind, MandatoryPrefix, OpCodeTableKind, OpKind};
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
        let pattern = format!("{:.<8}", ".".repeat(skip) + &format!("{byte:08b}")[skip..skip + count]);
        self.field().bits.push((pattern, meaning.into()));
    }

    /// The operand that the encoding keeps in `carrier`, described as in `rbx, register 3`.
    fn carried(&mut self, carrier: Carrier) -> Option<String> {
        let instruction = &self.decoded.instruction;
        let kinds = instruction.op_code().op_kinds();
        let operand = kinds.iter().position(|&kind| Carrier::of(kind) == Some(carrier))? as u32;
        Some(self.writer.operand(instruction, operand, &Names::default()))
    }

    fn prefix_meaning(&self) -> Option<&'static str> {
        let mandatory = self.decoded.instruction.op_code().mandatory_prefix();
        let rest = &self.decoded.bytes[self.next..];
        let is_prefix =
            |byte| matches!(byte, 0x26 | 0x2e | 0x36 | 0x3e | 0x40..=0x4f | 0x64..=0x67 | 0xf0 | 0xf2 | 0xf3);
        Some(match (rest[0], mandatory) {
            (0x66, MandatoryPrefix::P66) | (0xf2, MandatoryPrefix::PF2) | (0xf3, MandatoryPrefix::PF3) => {
                "part of the opcode: it chooses among the instructions that share the rest"
            }
            (0x66, _) => "operands are 16 bits wide",
            (0x67, _) => "addresses are 32 bits wide",
            (0xf0, _) => "lock: no other processor can see the memory half changed",
            (0xf2, _) => "repne: a string instruction repeats while rcx counts down and the values differ",
            (0xf3, _) => "rep: a string instruction repeats while rcx counts down",
            (0x64, _) => "the address counts from the base of segment fs",
            (0x65, _) => "the address counts from the base of segment gs",
            (0x26 | 0x2e | 0x36 | 0x3e, _) => "a segment override, which 64-bit mode ignores",
            (0x40..=0x4f, _) if is_prefix(rest[1]) => "a REX prefix, ignored because the opcode does not come next",
            _ => return None,
        })
    }

    fn rex(&mut self) {
        let byte = self.start(FieldKind::Rex);
        self.bits(byte, 0, 4, "marks a REX prefix");
        self.bits(
            byte,
            4,
            1,
            if byte & 8 != 0 { "W: operands are 64 bits wide" } else { "W: operands have their usual width" },
        );
        self.extensions(byte, 5, 3, 1);
    }

    /// The bits that extend register numbers to four bits. REX sets them to 1, and VEX to 0.
    fn extensions(&mut self, byte: u8, skip: usize, count: usize, set: u8) {
        let extended = [("R", "reg"), ("X", "index"), ("B", "r/m, base or the opcode")];
        for (index, (name, field)) in extended.into_iter().take(count).enumerate() {
            let added = if byte >> (7 - skip - index) & 1 == set { "8" } else { "nothing" };
            self.bits(byte, skip + index, 1, format!("{name}: adds {added} to the register number in {field}"));
        }
    }

    fn vex(&mut self) {
        let first = self.start(FieldKind::Vex);
        let is_long = first == 0xc4;
        self.bits(first, 0, 8, if is_long { "marks a three-byte VEX prefix" } else { "marks a two-byte VEX prefix" });
        let mut byte = self.take();
        self.extensions(byte, 0, if is_long { 3 } else { 1 }, 0);
        if is_long {
            let escape = ["0f", "0f", "0f 38", "0f 3a"][usize::from(byte & 3)];
            self.bits(byte, 3, 5, format!("map: stands for the escape {escape} before the opcode"));
            byte = self.take();
            self.bits(byte, 0, 1, "W: chooses 64-bit operands, or is part of the opcode");
        }
        let extra = self.carried(Carrier::Vex).unwrap_or("no operand".into());
        self.bits(byte, 1, 4, format!("vvvv: {extra}, with its bits inverted"));
        self.bits(
            byte,
            5,
            1,
            if byte & 4 != 0 { "L: vectors are 256 bits wide" } else { "L: 128 bits wide, or no vector" },
        );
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
        let (mode, rm) = (byte >> 6, byte & 7);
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
        self.bits(byte, 0, 2, format!("scale: the index is multiplied by {}", 1 << (byte >> 6)));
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
        let value = rest.iter().rev().fold(i64::from(top as i8), |value, &byte| value << 8 | i64::from(byte));
        let order = if size > 1 { "; the lowest byte comes first" } else { "" };
        let bits = vec![(String::new(), format!("{value}{}{order}", remark.unwrap_or_default()))];
        self.fields.push(Field { kind, bytes, bits });
    }
}
