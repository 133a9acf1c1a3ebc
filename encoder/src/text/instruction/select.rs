//! Chooses the form that fits an instruction's operands.

use iced_x86::{Code, OpCodeOperandKind as Kind, Register};

use super::operand::{Memory, Operand};
use super::table::{Extension, Form};
use super::{Written, mismatch};
use crate::text::message::{Result, fault};
use crate::text::section::fits;
use crate::text::symbol::Value;
use crate::text::{Reader, Syntax};

impl Reader<'_> {
    pub(super) fn select(&mut self, written: &Written) -> Result<&'static Form> {
        let mut fitting = written.mnemonic.forms().iter().filter(|form| form.fits(written));
        let Some(first) = fitting.next() else { return Err(mismatch::explain(written)) };
        if first.has(Form::NEEDS_VEX_PREFIX) && !written.prefixes.wants_vex {
            let error = super::unsupported(&format!("`{}`", written.mnemonic.name()), Extension::Avx512);
            return Err(error.help("for its AVX form, write `{vex}` before it"));
        }
        if let Some(wants_load) = written.prefixes.wants_load {
            return Ok(fitting.find(|_| first.is_load() != wants_load).unwrap_or(first));
        }
        let is_unsized = |operand: &Operand| matches!(operand, Operand::Memory(memory) if memory.size == 0);
        if first.has(Form::IS_DEFAULT_SIZE)
            || !written.operands.iter().any(is_unsized)
            || fitting.all(|other| other.memory_size == first.memory_size)
        {
            return Ok(first);
        }
        self.select_without_size(written)
    }

    /// Nothing says how much memory is meant, as in `inc [rax]`.
    #[cold]
    fn select_without_size(&mut self, written: &Written) -> Result<&'static Form> {
        let name = written.mnemonic.name();
        let unclear = fault("the size of the memory operand is unclear");
        if written.syntax == Syntax::Intel {
            return Err(unclear.help("write `byte ptr`, `word ptr`, `dword ptr` or `qword ptr` before it"));
        }
        // Older programs rely on the guess that GNU `as` makes.
        let usual_size = match name {
            "movzx" | "movsx" => 1,
            _ if name.starts_with("fi") => 2,
            _ => 4,
        };
        let is_usual = |form: &&Form| form.memory_size == usual_size && form.fits(written);
        let Some(form) = written.mnemonic.forms().iter().find(is_usual) else {
            return Err(unclear.help(format!("add a suffix for the size to `{name}`")));
        };
        if !name.contains("cvtsi2") {
            let guess = format!("klc takes {} bits, as GNU `as` does", 8 * usual_size);
            self.warn(unclear.note(guess).help(format!("add a suffix for the size to `{name}`")));
        }
        Ok(form)
    }
}

impl Form {
    #[inline]
    pub fn fits(&self, written: &Written) -> bool {
        usize::from(self.written) == written.operands.len() && self.misfit(written.operands).is_none()
    }

    /// The first of the right number of operands that this form does not take.
    pub fn misfit(&self, operands: &[Operand]) -> Option<usize> {
        for slot in self.slots() {
            let Some(place) = slot.place() else { continue };
            let is_taken = match &operands[place] {
                Operand::Register(register) => takes_register(slot.kind, *register),
                Operand::Immediate(value) => takes_immediate(slot.kind, *value),
                Operand::Memory(memory) => self.takes_memory(slot.kind, memory),
                Operand::Target(_) => matches!(slot.kind, Kind::br64_1 | Kind::br64_4 | Kind::xbegin_4),
            };
            if !is_taken {
                return Some(place);
            }
        }
        for (place, &wanted) in (operands.len() - self.trailing().len()..).zip(self.trailing()) {
            if !matches!(operands[place], Operand::Register(register) if register == wanted) {
                return Some(place);
            }
        }
        match operands {
            // 0x90 is `nop`, which would not clear the upper half of `rax`.
            [Operand::Register(Register::EAX), Operand::Register(Register::EAX)] if self.code == Code::Xchg_r32_EAX => {
                Some(0)
            }
            _ => None,
        }
    }

    fn takes_memory(&self, kind: Kind, memory: &Memory) -> bool {
        use Kind::*;
        let is_just = |wide, narrow| {
            (memory.base == wide || memory.base == narrow)
                && memory.index == Register::None
                && memory.displacement.known() == Some(0)
        };
        let is_shape_right = match kind {
            mem | r8_or_mem | r16_or_mem | r32_or_mem | r64_or_mem | mm_or_mem | xmm_or_mem | ymm_or_mem => {
                !memory.index.is_vector_register() && self.takes_displacement(memory)
            }
            mem_vsib32x | mem_vsib64x => memory.index.is_xmm() && self.takes_displacement(memory),
            mem_vsib32y | mem_vsib64y => memory.index.is_ymm() && self.takes_displacement(memory),
            mem_offs => !memory.has_registers(),
            seg_rSI => is_just(Register::RSI, Register::ESI),
            es_rDI => is_just(Register::RDI, Register::EDI) && matches!(memory.segment, Register::None | Register::ES),
            seg_rBX_al => is_just(Register::RBX, Register::EBX),
            _ => false,
        };
        // Assemblers disagree about the size of what a gather reads.
        let takes_any_size = self.memory_size == 0 || memory.index.is_vector_register();
        is_shape_right && (memory.size == 0 || memory.size == self.memory_size || takes_any_size)
    }

    pub fn takes_displacement(&self, memory: &Memory) -> bool {
        let wraps = || memory.is_narrow() || matches!(self.code, Code::Lea_r32_m | Code::Lea_r16_m);
        memory.displacement.known().is_none_or(|number| i32::try_from(number).is_ok() || wraps() && fits(number, 4))
    }

    /// Whether its first operand is in the ModRM byte's `reg` field.
    fn is_load(&self) -> bool {
        use Kind::*;
        let is_in_reg = |kind| matches!(kind, r8_reg | r16_reg | r32_reg | r64_reg | mm_reg | xmm_reg | ymm_reg);
        self.slots().iter().any(|slot| slot.place() == Some(0) && is_in_reg(slot.kind))
    }
}

#[inline]
pub fn takes_register(kind: Kind, register: Register) -> bool {
    use Kind::*;
    match kind {
        r8_or_mem | r8_reg | r8_opcode => register.is_gpr8(),
        r16_or_mem | r16_reg | r16_rm | r16_opcode | r16_reg_mem => register.is_gpr16(),
        r32_or_mem | r32_reg | r32_rm | r32_opcode | r32_reg_mem | r32_vvvv => register.is_gpr32(),
        r64_or_mem | r64_reg | r64_rm | r64_opcode | r64_reg_mem | r64_vvvv => register.is_gpr64(),
        mm_or_mem | mm_reg | mm_rm => register.is_mm(),
        xmm_or_mem | xmm_reg | xmm_rm | xmm_vvvv | xmm_is4 | xmm_is5 => register.is_xmm(),
        ymm_or_mem | ymm_reg | ymm_rm | ymm_vvvv | ymm_is4 | ymm_is5 => register.is_ymm(),
        seg_reg => register.is_segment_register(),
        cr_reg => register.is_cr(),
        dr_reg => register.is_dr(),
        sti_opcode => register.is_st(),
        _ => fixed_register(kind) == Some(register),
    }
}

/// The one register that an operand of this kind can be.
pub fn fixed_register(kind: Kind) -> Option<Register> {
    Some(match kind {
        Kind::al => Register::AL,
        Kind::cl => Register::CL,
        Kind::ax => Register::AX,
        Kind::dx => Register::DX,
        Kind::eax => Register::EAX,
        Kind::rax => Register::RAX,
        Kind::fs => Register::FS,
        Kind::gs => Register::GS,
        Kind::st0 => Register::ST0,
        _ => return None,
    })
}

/// A value that is not known yet gets a field of the operand's full size.
#[inline]
pub fn takes_immediate(kind: Kind, value: Value) -> bool {
    use Kind::*;
    let Some(number) = value.known() else { return matches!(kind, imm8 | imm16 | imm32 | imm32sex64 | imm64) };
    match kind {
        imm8_const_1 => number == 1,
        imm4_m2z => (0..16).contains(&number),
        imm8 => fits(number, 1),
        imm16 => fits(number, 2),
        imm32 => fits(number, 4),
        imm64 => true,
        imm8sex16 => fits(number, 2) && i8::try_from(number as i16).is_ok(),
        imm8sex32 => fits(number, 4) && i8::try_from(number as i32).is_ok(),
        imm8sex64 => i8::try_from(number).is_ok(),
        imm32sex64 => i32::try_from(number).is_ok(),
        _ => false,
    }
}
