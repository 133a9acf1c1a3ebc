//! Instructions as text that both people and GNU `as` can read.

use std::cell::RefCell;
use std::rc::Rc;

use iced_x86::{
    Code, Formatter, GasFormatter, Instruction, IntelFormatter, MemorySizeOptions, Mnemonic, NumberBase, OpKind,
    Register, SymbolResolver, SymbolResult,
};

use super::Decoded;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Syntax {
    #[default]
    Intel,
    Att,
}

/// What to write in place of an instruction's numbers.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub displacement: Option<String>,
    /// For an immediate, or the target of a jump or call.
    pub immediate: Option<String>,
}

impl Names {
    /// The name for the field that starts `offset` bytes into an instruction.
    pub fn of_field(&mut self, decoded: &Decoded<'_>, offset: usize) -> &mut Option<String> {
        let is_displacement = decoded.constants.has_displacement() && decoded.constants.displacement_offset() == offset;
        if is_displacement { &mut self.displacement } else { &mut self.immediate }
    }
}

/// The formatter owns its resolver, so the names reach it through a shared cell.
struct SharedNames(Rc<RefCell<Names>>);

impl SymbolResolver for SharedNames {
    fn symbol(
        &mut self,
        of: &Instruction,
        _: u32,
        operand: Option<u32>,
        address: u64,
        _: u32,
    ) -> Option<SymbolResult<'_>> {
        let names = self.0.borrow();
        let name = if of.op_kind(operand?) == OpKind::Memory { &names.displacement } else { &names.immediate };
        Some(SymbolResult::with_string(address, name.clone()?))
    }
}

pub struct TextWriter {
    syntax: Syntax,
    formatter: Box<dyn Formatter>,
    names: Rc<RefCell<Names>>,
}

impl TextWriter {
    pub fn new(syntax: Syntax) -> TextWriter {
        let names = Rc::default();
        let resolver: Option<Box<dyn SymbolResolver>> = Some(Box::new(SharedNames(Rc::clone(&names))));
        let mut formatter: Box<dyn Formatter> = match syntax {
            Syntax::Intel => Box::new(IntelFormatter::with_options(resolver, None)),
            Syntax::Att => Box::new(GasFormatter::with_options(resolver, None)),
        };
        let options = formatter.options_mut();
        options.set_hex_prefix("0x");
        options.set_hex_suffix("");
        options.set_uppercase_hex(false);
        options.set_branch_leading_zeros(false);
        options.set_show_branch_size(false);

        options.set_rip_relative_addresses(true);
        options.set_use_pseudo_ops(false);
        options.set_gas_show_mnemonic_size_suffix(true);
        TextWriter { syntax, formatter, names }
    }

    /// The whole instruction, as in `add rax, rbx`.
    pub fn text(&mut self, instruction: &Instruction, names: &Names) -> String {
        let (mnemonic, operands) = self.parts(instruction, names);
        if operands.is_empty() { mnemonic } else { format!("{mnemonic} {operands}") }
    }

    /// The mnemonic with its prefixes, and the operands.
    pub fn parts(&mut self, instruction: &Instruction, names: &Names) -> (String, String) {
        self.prepare(instruction, names);
        let mut mnemonic = String::new();
        self.formatter.format_mnemonic(instruction, &mut mnemonic);
        // GNU `as` tells a far jump by the size of its operand alone.
        mnemonic.truncate(mnemonic.trim_end_matches(" far").len());
        if let Some(name) = gnu_name(instruction.code()).filter(|_| self.syntax == Syntax::Intel) {
            // Words before the last are prefixes, but a far return's name already says its size.
            let blank = if instruction.mnemonic() == Mnemonic::Retf { None } else { mnemonic.rfind(' ') };
            mnemonic.replace_range(blank.map_or(0, |blank| blank + 1).., name);
        }
        let mut operands = Vec::new();
        for shown in 0..self.formatter.operand_count(instruction) {
            // iced writes operands that assemblers take as implied, such as the top of the x87 stack.
            let is_implied = match self.formatter.get_instruction_operand(instruction, shown) {
                Ok(Some(0)) if instruction.mnemonic() == Mnemonic::Fxch => true,
                Ok(Some(_)) => instruction.is_string_instruction(),
                // `66 90` is written as `xchg ax, ax`.
                _ => instruction.mnemonic() != Mnemonic::Nop,
            };
            if !is_implied {
                operands.push(self.shown_operand(instruction, shown));
            }
        }
        (mnemonic, operands.join(", "))
    }

    fn shown_operand(&mut self, instruction: &Instruction, shown: u32) -> String {
        let mut text = String::new();
        self.formatter.format_operand(instruction, &mut text, shown).expect("the formatter has this operand");
        // Without `offset`, GNU `as` would load from the address.
        let is_address =
            self.names.borrow().immediate.as_ref() == Some(&text) && instruction.op0_kind() != OpKind::NearBranch64;
        if is_address { format!("offset {text}") } else { text }
    }

    /// One operand, counted as Intel does. One that the syntax leaves out is written all the same.
    pub fn operand(&mut self, instruction: &Instruction, operand: u32, names: &Names) -> String {
        self.prepare(instruction, names);
        let shown = self.formatter.get_formatter_operand(instruction, operand).ok().flatten();
        let text = shown.map(|shown| self.shown_operand(instruction, shown)).unwrap_or_default();
        match instruction.op_kind(operand) {
            OpKind::Register => self.register(instruction.op_register(operand)),
            _ if text.is_empty() => {
                instruction.try_immediate(operand).map_or("memory".into(), |value| value.to_string())
            }
            _ => text.trim_start_matches('*').to_owned(),
        }
    }

    pub fn register(&mut self, register: Register) -> String {
        self.formatter.format_register(register).to_owned()
    }

    pub fn stack_place(&mut self, base: Register, offset: i32) -> String {
        match (self.syntax, self.register(base)) {
            (Syntax::Intel, base) if offset == 0 => format!("[{base}]"),
            (Syntax::Intel, base) => format!("[{base}{offset:+}]"),
            (Syntax::Att, base) => format!("{offset}({base})"),
        }
    }

    /// Small numbers read best in decimal; addresses and masks read best in hexadecimal.
    fn prepare(&mut self, instruction: &Instruction, names: &Names) {
        self.names.borrow_mut().clone_from(names);
        let is_bitwise =
            matches!(instruction.mnemonic(), Mnemonic::And | Mnemonic::Or | Mnemonic::Xor | Mnemonic::Test);
        let limit = if is_bitwise { 64 } else { 1_000_000 };
        let is_hex = |operand| match instruction.op_kind(operand) {
            OpKind::NearBranch64 => true,
            OpKind::Memory => {
                let displacement = instruction.memory_displacement64();
                let from = if instruction.is_ip_rel_memory_operand() { instruction.next_ip() } else { 0 };
                names.displacement.is_none() && (displacement.wrapping_sub(from) as i64).unsigned_abs() > 1_000_000
            }
            OpKind::Immediate8 if instruction.mnemonic() == Mnemonic::Int => true,
            OpKind::Immediate32 => (instruction.immediate32() as i32).unsigned_abs() as u64 > limit,
            _ => instruction.try_immediate(operand).is_ok_and(|value| (value as i64).unsigned_abs() > limit),
        };
        let is_hex = (0..instruction.op_count()).any(is_hex);
        let options = self.formatter.options_mut();
        let is_table =
            matches!(instruction.mnemonic(), Mnemonic::Sgdt | Mnemonic::Sidt | Mnemonic::Lgdt | Mnemonic::Lidt);
        let has_named_size = !is_table && matches!(instruction.memory_size().size(), 1 | 2 | 4 | 6 | 8 | 10 | 16 | 32);
        options.set_memory_size_options(if has_named_size {
            MemorySizeOptions::Always
        } else {
            MemorySizeOptions::Never
        });
        options.set_number_base(if is_hex { NumberBase::Hexadecimal } else { NumberBase::Decimal });
        options.set_signed_immediate_operands(!is_hex && super::has_signed_immediate(instruction));
    }
}

/// The mnemonics of Intel syntax that GNU `as` would not know as iced writes them, or take for another size.
fn gnu_name(code: Code) -> Option<&'static str> {
    Some(match code {
        Code::Pushfw => "pushfw",
        Code::Popfw => "popfw",
        Code::Push_imm16 | Code::Pushw_imm8 | Code::Pushw_FS | Code::Pushw_GS => "pushw",
        Code::Popw_FS | Code::Popw_GS => "popw",
        Code::Enterw_imm16_imm8 => "enterw",
        Code::Leavew => "leavew",
        Code::Iretw => "iretw",
        Code::Retfw | Code::Retfw_imm16 => "retfw",
        Code::Retfd | Code::Retfd_imm16 => "retf",
        Code::Retfq | Code::Retfq_imm16 => "retfq",
        Code::Fldenv_m14byte => "fldenvw",
        Code::Fnstenv_m14byte => "fnstenvw",
        Code::Frstor_m94byte => "frstorw",
        Code::Fnsave_m94byte => "fnsavew",
        Code::Fstpnce_sti => "fstp",
        Code::Prefetch_m8 => "prefetch",
        _ => return None,
    })
}
