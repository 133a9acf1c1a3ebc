//! From a form and its operands to bytes, with a fixup for each field that is not known yet.

use iced_x86::{
    Code, ConditionCode, ConstantOffsets, Instruction, Mnemonic as Operation, OpCodeOperandKind as Kind, OpKind,
    Register,
};

use super::Written;
use super::operand::{Memory, Operand};
use super::prefix::{self, Bytes, Prefixes};
use super::select::fixed_register;
use super::table::Form;
use crate::text::message::{Fault, Result, fail, fault};
use crate::text::operator::RelocationOperator;
use crate::text::register::name_of;
use crate::text::section::{Field, Filling, Fixup, Rewrite};
use crate::text::symbol::Value;
use crate::text::{Reader, Syntax};

const THREE_BYTE_VEX: u8 = 0xc4;

/// What iced is given, and what it is not told of.
struct Plan {
    instruction: Instruction,
    prefixes: Prefixes,
    memory: Option<Memory>,
    /// The immediates or branch target, in the order of their fields.
    constants: [Option<(Value, Field)>; 2],
}

impl Reader<'_> {
    pub(super) fn encode(&mut self, written: &Written, mut form: &'static Form) -> Result {
        check_prefixes(written, form)?;
        if let &[Operand::Target(target)] = written.operands
            && (form.code.is_jmp_short() || form.code.is_jcc_short())
        {
            if written.prefixes.displacement_size != Some(4) {
                // Layout decides between the short form and the long one.
                self.sections.append(written.prefixes.alone().get())?;
                let condition: ConditionCode = form.code.condition_code();
                return self.sections.leave_gap(Filling::Jump { condition, target }, self.position);
            }
            form = written.mnemonic.forms().iter().find(|long| long.code == form.code.as_near_branch()).unwrap_or(form);
        }

        let plan = Plan::new(written, form)?;
        let (mut own, offsets) = self.encode_plan(&plan, written)?;
        if own.get()[0] == THREE_BYTE_VEX && plan.memory.is_none() && written.prefixes.wants_load.is_none() {
            own = self.shortest_vex(written, own)?;
        }
        let needs_ordering =
            !plan.prefixes.is_empty() || matches!(own.get(), [0x66, 0x67, ..] | [0x9b, 0x66, 0x67, ..]);
        let bytes = if needs_ordering { plan.prefixes.merge_into(own.get())? } else { own };
        self.append_instruction(&plan, bytes, offsets, bytes.get().len() - own.get().len())
    }

    fn encode_plan(&mut self, plan: &Plan, written: &Written) -> Result<(Bytes, ConstantOffsets)> {
        self.encoder.set_prevent_vex2(written.prefixes.wants_long_vex);
        let result = self.encoder.encode(&plan.instruction, 0);
        let (mut buffer, mut bytes) = (self.encoder.take_buffer(), Bytes::default());
        let copied = bytes.extend(&buffer);
        buffer.clear();
        self.encoder.set_buffer(buffer);
        result.map_err(|error| explain_refusal(written, &error))?;
        copied.map(|()| (bytes, self.encoder.get_constant_offsets()))
    }

    /// A move between registers has two encodings, and the two-byte VEX prefix may reach the registers of only one.
    fn shortest_vex(&mut self, written: &Written, mut best: Bytes) -> Result<Bytes> {
        for other in written.mnemonic.forms().iter().filter(|form| form.fits(written)).skip(1) {
            let (bytes, _) = self.encode_plan(&Plan::new(written, other)?, written)?;
            if bytes.get().len() < best.get().len() && !written.operands.iter().any(is_immediate) {
                best = bytes;
            }
        }
        Ok(best)
    }

    /// `offsets` do not count the `added` bytes of prefixes.
    fn append_instruction(&mut self, plan: &Plan, mut bytes: Bytes, offsets: ConstantOffsets, added: usize) -> Result {
        let (start, length, position) = (self.sections.place(), bytes.get().len(), self.position);
        let mut fields = [None; 3];
        if let Some(memory) = &plan.memory {
            let (at, width) = (added + offsets.displacement_offset(), offsets.displacement_size());
            let field = displacement_field(plan, memory, bytes.get(), at);
            if memory.displacement.operator == Some(RelocationOperator::TLSCALL) {
                fields[0] = Some((0, 0, memory.displacement, Field::Plain));
            } else if let Some(number) = memory.displacement.known() {
                // iced would take the displacement of a `rip`-relative operand for its target.
                bytes.get_mut()[at..at + width].copy_from_slice(&number.to_le_bytes()[..width]);
            } else {
                bytes.get_mut()[at..at + width].fill(0);
                fields[0] = Some((at, width, memory.displacement, field));
            }
        }
        let places = [
            (offsets.immediate_offset(), offsets.immediate_size()),
            (offsets.immediate_offset2(), offsets.immediate_size2()),
        ];
        for (number, (at, width)) in places.into_iter().enumerate() {
            if let Some((value, field)) = plan.constants[number]
                && (value.symbol.is_some() || field == Field::Branch)
            {
                bytes.get_mut()[added + at..][..width].fill(0);
                fields[1 + number] = Some((added + at, width, value, field));
            }
        }
        self.sections.append(&bytes.get()[..length])?;
        for (at, width, value, field) in fields.into_iter().flatten() {
            let point = start.plus(at as u32).point;
            self.sections.fix_later(Fixup { point, width: width as u8, field, value, position })?;
        }
        Ok(())
    }
}

fn is_immediate(operand: &Operand) -> bool {
    matches!(operand, Operand::Immediate(_))
}

impl Plan {
    fn new(written: &Written, form: &Form) -> Result<Plan> {
        let mut plan = Plan {
            instruction: Instruction::default(),
            prefixes: written.prefixes,
            memory: None,
            constants: [None; 2],
        };
        if let Some(code) = code_without_operands(written, form.code) {
            plan.instruction.set_code(code);
            return Ok(plan);
        }
        plan.instruction.set_code(if written.syntax == Syntax::Att { att_x87_code(form.code) } else { form.code });
        for (number, slot) in (0..).zip(form.slots()) {
            let operand = match slot.place() {
                Some(place) => written.operands[place],
                None => implied_operand(written, form, slot.kind),
            };
            match operand {
                Operand::Register(register) if form.has(Form::ENCODES_32_BITS) && register.is_gpr() => {
                    plan.instruction.set_op_register(number, register.full_register32());
                }
                Operand::Register(register) => plan.instruction.set_op_register(number, register),
                Operand::Immediate(value) => plan.set_immediate(number, slot.kind, value),
                Operand::Memory(memory) => plan.set_memory(number, slot.kind, memory)?,
                Operand::Target(target) => {
                    plan.instruction.set_op_kind(number, OpKind::NearBranch64);
                    plan.constants[0] = Some((target, Field::Branch));
                }
            }
        }
        Ok(plan)
    }

    fn set_immediate(&mut self, number: u32, kind: Kind, value: Value) {
        let instruction = &mut self.instruction;
        let is_second = self.constants[0].is_some();
        let op_kind = match kind {
            Kind::imm8 if is_second => OpKind::Immediate8_2nd,
            Kind::imm8sex16 => OpKind::Immediate8to16,
            Kind::imm8sex32 => OpKind::Immediate8to32,
            Kind::imm8sex64 => OpKind::Immediate8to64,
            Kind::imm16 => OpKind::Immediate16,
            Kind::imm32 => OpKind::Immediate32,
            Kind::imm32sex64 => OpKind::Immediate32to64,
            Kind::imm64 => OpKind::Immediate64,
            _ => OpKind::Immediate8,
        };
        instruction.set_op_kind(number, op_kind);
        instruction.set_immediate_i64(number, value.addend);
        let field = if kind == Kind::imm32sex64 { Field::Signed } else { Field::Plain };
        self.constants[usize::from(is_second)] = Some((value, field));
    }

    fn set_memory(&mut self, number: u32, kind: Kind, memory: Memory) -> Result {
        let usual_segment = match (kind, memory.base.full_register()) {
            (Kind::es_rDI, _) => Register::ES,
            (_, Register::RSP | Register::RBP) => Register::SS,
            _ => Register::DS,
        };
        if memory.segment != Register::None && memory.segment != usual_segment {
            self.prefixes.add(prefix::segment_prefix(memory.segment))?;
        }
        let instruction = &mut self.instruction;
        let op_kind = match (kind, memory.is_narrow()) {
            (Kind::seg_rSI, false) => OpKind::MemorySegRSI,
            (Kind::seg_rSI, true) => OpKind::MemorySegESI,
            (Kind::es_rDI, false) => OpKind::MemoryESRDI,
            (Kind::es_rDI, true) => OpKind::MemoryESEDI,
            (Kind::seg_rDI, _) => OpKind::MemorySegRDI,
            _ => OpKind::Memory,
        };
        instruction.set_op_kind(number, op_kind);
        if op_kind != OpKind::Memory {
            return Ok(());
        }
        instruction.set_memory_base(memory.base);
        if kind == Kind::seg_rBX_al {
            instruction.set_memory_index(Register::AL);
            return Ok(());
        }
        instruction.set_memory_index(memory.index);
        instruction.set_memory_index_scale(memory.scale.into());
        // To iced, 1 asks for the shortest field that fits, and the size of the address for a full one.
        let full = if memory.is_narrow() { 4 } else { 8 };
        let size = match (memory.displacement.known(), self.prefixes.displacement_size) {
            _ if memory.displacement.operator == Some(RelocationOperator::TLSCALL) => 0,
            (None, _) | (_, Some(4)) => full,
            _ if !memory.base.is_gpr() => full,
            (Some(0), None) => 0,
            (Some(number), _) => {
                instruction.set_memory_displacement64(number as i32 as u64);
                1
            }
        };
        instruction.set_memory_displ_size(size);
        self.memory = Some(memory);
        Ok(())
    }
}

fn implied_operand(written: &Written, form: &Form, kind: Kind) -> Operand {
    let at = |base| Operand::Memory(Memory { base, ..Memory::default() });
    match kind {
        Kind::seg_rSI => at(Register::RSI),
        Kind::es_rDI | Kind::seg_rDI => at(Register::RDI),
        Kind::seg_rBX_al => at(Register::RBX),
        Kind::sti_opcode if written.operands.is_empty() => Operand::Register(Register::ST1),
        _ => fixed_register(kind)
            .map_or(Operand::Immediate(Value::number(form.implied_number.into())), Operand::Register),
    }
}

/// A shorter instruction that does the same.
fn code_without_operands(written: &Written, code: Code) -> Option<Code> {
    match (code, written.operands) {
        (Code::Int_imm8, [Operand::Immediate(number)]) if number.known() == Some(3) => Some(Code::Int3),
        (Code::Xchg_r64_RAX, [Operand::Register(Register::RAX), Operand::Register(Register::RAX)]) => Some(Code::Nopd),
        _ => None,
    }
}

/// An early AT&T assembler swapped `fsub` with `fsubr`, and `fdiv` with `fdivr`, when the destination is not the top
/// of the stack. Every compiler came to rely on that.
fn att_x87_code(code: Code) -> Code {
    use Code::*;
    match code {
        Fsub_sti_st0 => Fsubr_sti_st0,
        Fsubr_sti_st0 => Fsub_sti_st0,
        Fsubp_sti_st0 => Fsubrp_sti_st0,
        Fsubrp_sti_st0 => Fsubp_sti_st0,
        Fdiv_sti_st0 => Fdivr_sti_st0,
        Fdivr_sti_st0 => Fdiv_sti_st0,
        Fdivp_sti_st0 => Fdivrp_sti_st0,
        Fdivrp_sti_st0 => Fdivp_sti_st0,
        _ => code,
    }
}

/// The displacement is at `at` in `bytes`.
fn displacement_field(plan: &Plan, memory: &Memory, bytes: &[u8], at: usize) -> Field {
    use Operation::*;
    if !matches!(memory.base, Register::RIP | Register::EIP) {
        let is_unsigned = memory.is_narrow() || plan.instruction.code() == Code::Lea_r32_m;
        return match (is_unsigned, memory.is_bare_name) {
            (true, _) => Field::Plain,
            (_, true) => Field::BareName,
            _ => Field::Signed,
        };
    }
    let instruction = &plan.instruction;
    let is_wide = |register: Register| register.is_gpr64() || register.is_gpr32();
    let may_be_rewritten = match instruction.mnemonic() {
        Call | Jmp => true,
        Test => instruction.op1_kind() == OpKind::Register && is_wide(instruction.op1_register()),
        Mov | Add | Adc | Sub | Sbb | And | Or | Xor | Cmp => is_wide(instruction.op0_register()),
        _ => false,
    };
    // Before the field of these instructions come the ModRM byte, one byte of opcode, and any REX prefix.
    let rewrite = match may_be_rewritten {
        true if at >= 3 && prefix::is_rex(bytes[at - 3]) => Rewrite::WithRex,
        true => Rewrite::WithoutRex,
        false => Rewrite::Never,
    };
    Field::RipRelative { to_end: (bytes.len() - at) as u8, rewrite }
}

fn check_prefixes(written: &Written, form: &Form) -> Result {
    use Operation::*;
    if written.prefixes.is_empty() {
        return Ok(());
    }
    let name = written.mnemonic.name();
    if written.prefixes.has(prefix::LOCK) {
        if !written.mnemonic.forms().iter().any(|form| form.has(Form::LOCKS)) {
            return fail(format!(
                "`lock` needs an instruction that reads and then writes memory, and `{name}` is none"
            ));
        }
        let destination = form.slots().first().and_then(|slot| slot.place()).map(|place| written.operands[place]);
        if !form.has(Form::LOCKS) || !matches!(destination, Some(Operand::Memory(_))) {
            return fail("`lock` needs a destination in memory");
        }
    }
    let has_long_immediate = form.slots().iter().any(|slot| slot.kind == Kind::imm32) || form.code == Code::Pushq_imm32;
    if written.prefixes.has(0x66) && has_long_immediate {
        return fail("`data16` would change the size of the immediate: write the 16-bit instruction instead");
    }
    // With `rep`, these few are other instructions on newer processors, or were faster on older ones.
    let is_idiom = matches!(form.code.mnemonic(), Ret | Nop | Bsf | Bsr);
    if written.prefixes.repeats && !form.code.is_string_instruction() && !is_idiom {
        return fail(format!("`rep` repeats only a string instruction, such as `movsb`, and not `{name}`"));
    }
    Ok(())
}

/// iced checks the few rules that join one operand to another.
#[cold]
fn explain_refusal(written: &Written, error: &iced_x86::IcedError) -> Fault {
    for operand in written.operands {
        if let Operand::Register(high @ (Register::AH | Register::CH | Register::DH | Register::BH)) = *operand {
            return fault(format!("`{}` cannot be in an instruction that has a REX prefix", name_of(high)))
                .note("64-bit operands, `r8` to `r15`, `sil`, `dil`, `bpl` and `spl` need that prefix");
        }
    }
    fault(format!("these operands cannot be encoded together: {}", error.to_string().to_lowercase()))
}
