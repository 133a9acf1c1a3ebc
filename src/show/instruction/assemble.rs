//! From the text of an instruction to its bytes.
//!
//! There is no table of mnemonics here. The operands are fitted to each of iced's instruction forms, iced's
//! formatters say what that form is called, and the shortest encoding with the right name wins.

use std::fmt;

use iced_x86::{
    Code, Encoder, EncodingKind, Formatter, GasFormatter, Instruction, IntelFormatter, Mnemonic, OpCodeInfo,
    OpCodeOperandKind, OpKind, Register,
};

use super::parse::{self, Memory, Operand, Statement};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AssembleError {
    Operand(String),
    UnknownMnemonic(String),
    NoSuchForm(String),
    UnknownSize,
}

impl fmt::Display for AssembleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            AssembleError::Operand(text) => write!(f, "`{text}` is not a register, a number or a memory operand"),
            AssembleError::UnknownMnemonic(name) => write!(f, "no instruction is called `{name}`"),
            AssembleError::NoSuchForm(name) => write!(f, "no form of `{name}` takes these operands"),
            AssembleError::UnknownSize => f.write_str(
                "the size of the memory operand is unclear; write it as in `dword ptr [rax]`, or `incl (%rax)`",
            ),
        }
    }
}

/// Other names for conditions, and the names that iced uses.
#[rustfmt::skip]
const CONDITIONS: [(&str, &str); 14] = [
    ("z", "e"), ("nz", "ne"), ("c", "b"), ("nae", "b"), ("nc", "ae"), ("nb", "ae"), ("na", "be"),
    ("nbe", "a"), ("nge", "l"), ("nl", "ge"), ("ng", "le"), ("nle", "g"), ("pe", "p"), ("po", "np"),
];

/// The shortest encoding of an instruction at `address`.
pub fn assemble(text: &str, address: u64) -> Result<Vec<u8>, AssembleError> {
    let mut statement = parse::statement(text)?;
    statement.mnemonic = usual_name(&statement.mnemonic);
    let mut spellings = Spellings::new();
    let mut candidates: Vec<(Instruction, Vec<u8>)> = Code::values()
        .filter(|code| is_form(code.op_code()))
        .filter_map(|code| fit(code, &statement))
        .filter_map(|instruction| Some((instruction, encode(instruction, address)?)))
        .filter(|(instruction, _)| spellings.has(instruction, &statement.mnemonic))
        .collect();

    // The stack and jumps work on 64 bits unless told otherwise.
    if candidates.iter().any(|(instruction, _)| is_64_bits_by_default(instruction)) {
        candidates.retain(|(instruction, _)| is_64_bits_by_default(instruction));
    }
    let size = |instruction: &Instruction| instruction.memory_size().size();
    if candidates.iter().any(|(other, _)| size(other) != size(&candidates[0].0)) && has_memory(&statement) {
        return Err(AssembleError::UnknownSize);
    }
    candidates.into_iter().map(|(_, bytes)| bytes).min_by_key(Vec::len).ok_or_else(|| {
        // AT&T adds letters for sizes.
        let is_spelt = |stem: String| statement.mnemonic.strip_prefix(&stem).is_some_and(|size| "bwlq".contains(size));
        let is_known = Mnemonic::values().any(|mnemonic| is_spelt(format!("{mnemonic:?}").to_lowercase()));
        if is_known {
            AssembleError::NoSuchForm(statement.mnemonic)
        } else {
            AssembleError::UnknownMnemonic(statement.mnemonic)
        }
    })
}

fn is_form(info: &OpCodeInfo) -> bool {
    // `fstpnce` is an undocumented twin of `fstp`.
    info.is_instruction()
        && info.mode64()
        && info.mnemonic() != Mnemonic::Fstpnce
        && matches!(info.encoding(), EncodingKind::Legacy | EncodingKind::VEX)
}

fn has_memory(statement: &Statement) -> bool {
    statement.operands.iter().any(|operand| matches!(operand, Operand::Memory(_)))
}

fn is_64_bits_by_default(instruction: &Instruction) -> bool {
    let info = instruction.op_code();
    info.default_op_size64() && info.operand_size() == 64
}

fn usual_name(name: &str) -> String {
    let with_usual_condition = ["j", "set", "cmov"].into_iter().find_map(|stem| {
        let condition = name.strip_prefix(stem)?;
        CONDITIONS.iter().find(|pair| pair.0 == condition).map(|pair| format!("{stem}{}", pair.1))
    });
    let as_shl = name.strip_prefix("sal").map(|suffix| format!("shl{suffix}"));
    with_usual_condition.or(as_shl).unwrap_or_else(|| name.to_owned())
}

/// The formatters whose mnemonics are accepted: Intel's, and AT&T's with and without a size.
struct Spellings([Box<dyn Formatter>; 3]);

impl Spellings {
    fn new() -> Spellings {
        let mut formatters: [Box<dyn Formatter>; 3] =
            [Box::new(IntelFormatter::new()), Box::new(GasFormatter::new()), Box::new(GasFormatter::new())];
        formatters.iter_mut().for_each(|formatter| formatter.options_mut().set_use_pseudo_ops(false));
        formatters[2].options_mut().set_gas_show_mnemonic_size_suffix(true);
        Spellings(formatters)
    }

    fn has(&mut self, instruction: &Instruction, name: &str) -> bool {
        self.0.iter_mut().any(|formatter| {
            let mut text = String::new();
            formatter.format_mnemonic(instruction, &mut text);
            text.rsplit(' ').next() == Some(name)
        })
    }
}

/// Encodes an instruction whose rip-relative displacement, if it has one, is as the text gave it.
fn encode(mut instruction: Instruction, address: u64) -> Option<Vec<u8>> {
    let mut encoder = Encoder::new(64);
    if instruction.is_ip_rel_memory_operand() {
        // iced wants the target instead, which depends on the length.
        let displacement = instruction.memory_displacement64();
        instruction.set_memory_displacement64(address);
        let next = address + encoder.encode(&instruction, address).ok()? as u64;
        instruction.set_memory_displacement64(next.wrapping_add(displacement));
        encoder = Encoder::new(64);
    }
    encoder.encode(&instruction, address).ok()?;
    Some(encoder.take_buffer())
}

/// The form `code` with the statement's operands. Whether registers suit it is left to the encoder.
fn fit(code: Code, statement: &Statement) -> Option<Instruction> {
    use OpCodeOperandKind as Kind;
    let info = code.op_code();
    let mut instruction = Instruction::default();
    instruction.set_code(code);
    for prefix in &statement.prefixes {
        match &**prefix {
            "lock" => instruction.set_has_lock_prefix(info.can_use_lock_prefix().then_some(true)?),
            "repne" | "repnz" => instruction.set_has_repne_prefix(true),
            _ => instruction.set_has_rep_prefix(true),
        }
    }
    let mut given = statement.operands.iter();
    let mut missing = info.op_kinds().len().checked_sub(given.len())?;
    for (index, &kind) in (0..).zip(info.op_kinds()) {
        let implied = match kind {
            _ if missing == 0 => None,
            Kind::seg_rSI | Kind::es_rDI => {
                instruction
                    .set_op_kind(index, if kind == Kind::es_rDI { OpKind::MemoryESRDI } else { OpKind::MemorySegRSI });
                missing -= 1;
                continue;
            }
            Kind::imm8_const_1 => Some(Operand::Number(1)),
            Kind::st0 => Some(Operand::Register(Register::ST0)),
            Kind::sti_opcode if given.len() == 0 => Some(Operand::Register(Register::ST1)),
            Kind::al if code.is_string_instruction() => Some(Operand::Register(Register::AL)),
            Kind::ax if code.is_string_instruction() => Some(Operand::Register(Register::AX)),
            Kind::eax if code.is_string_instruction() => Some(Operand::Register(Register::EAX)),
            Kind::rax if code.is_string_instruction() => Some(Operand::Register(Register::RAX)),
            _ => None,
        };
        missing -= usize::from(implied.is_some());
        match implied.or_else(|| given.next().copied())? {
            Operand::Register(register) => {
                instruction.set_op_kind(index, OpKind::Register);
                instruction.set_op_register(index, register);
            }
            Operand::Number(value) => set_number(&mut instruction, index, kind, value)?,
            Operand::Memory(memory) if super::Carrier::of(kind) == Some(super::Carrier::Rm) => {
                set_memory(&mut instruction, index, memory)?;
            }
            Operand::Memory(_) => return None,
        }
    }
    Some(instruction)
}

fn set_number(instruction: &mut Instruction, index: u32, kind: OpCodeOperandKind, value: i128) -> Option<()> {
    use OpCodeOperandKind as Kind;
    // The bits that are stored, and the width of the operand that they stand for.
    let (op_kind, stored, width) = match kind {
        Kind::br64_1 | Kind::br64_4 => {
            instruction.set_op_kind(index, OpKind::NearBranch64);
            instruction.set_near_branch64(value as u64);
            return Some(());
        }
        Kind::imm8_const_1 if value == 1 => (OpKind::Immediate8, 8, 8),
        Kind::imm8 if instruction.mnemonic() == Mnemonic::Enter => (OpKind::Immediate8_2nd, 8, 8),
        Kind::imm8 => (OpKind::Immediate8, 8, 8),
        Kind::imm8sex16 => (OpKind::Immediate8to16, 8, 16),
        Kind::imm8sex32 => (OpKind::Immediate8to32, 8, 32),
        Kind::imm8sex64 => (OpKind::Immediate8to64, 8, 64),
        Kind::imm16 => (OpKind::Immediate16, 16, 16),
        Kind::imm32 => (OpKind::Immediate32, 32, 32),
        Kind::imm32sex64 => (OpKind::Immediate32to64, 32, 64),
        Kind::imm64 => (OpKind::Immediate64, 64, 64),
        _ => return None,
    };
    let signed = narrow(value, stored, width)?;
    instruction.set_op_kind(index, op_kind);
    instruction.try_set_immediate_i64(index, signed).ok()
}

/// A value of `width` bits, signed or not, as a signed number, if `stored` bits can hold that.
fn narrow(value: i128, stored: u32, width: u32) -> Option<i64> {
    let low_bits = |bits: u32| value << (128 - bits) >> (128 - bits);
    let fits = (-(1 << (width - 1))..1 << width).contains(&value) && low_bits(stored) == low_bits(width);
    fits.then(|| low_bits(width) as i64)
}

fn set_memory(instruction: &mut Instruction, index: u32, memory: Memory) -> Option<()> {
    let size = instruction.op_code().memory_size().size();
    if memory.size.is_some_and(|given| given != size && size != 0) || !matches!(memory.scale, 1 | 2 | 4 | 8) {
        return None;
    }
    let displacement = narrow(memory.displacement, 32, 64)?;
    instruction.set_op_kind(index, OpKind::Memory);
    instruction.set_segment_prefix(memory.segment);
    instruction.set_memory_base(memory.base);
    instruction.set_memory_index(memory.index);
    instruction.set_memory_index_scale(memory.scale);
    instruction.set_memory_displacement64(displacement as u64);
    // With 1 the encoder takes the least that will do.
    instruction.set_memory_displ_size(if memory.base.is_gpr() { u32::from(displacement != 0) } else { 8 });
    Some(())
}
