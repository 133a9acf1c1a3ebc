//! Fills in the template of inline assembly, now that the places of its operands are known.
//!
//! The modifiers are those of GCC's manual ("x86 Operand Modifiers"):
//!
//! | modifier | prints | in place of | as |
//! |---|---|---|---|
//! | `b` `h` `w` `k` `q` | an integer register at that width | `%eax` | `%al` `%ah` `%ax` `%eax` `%rax` |
//! | `x` `t` | a vector register at 16 or 32 bytes | `%ymm0` | `%xmm0` `%ymm0` |
//! | `V` | a register without its `%` | `%eax` | `rax` |
//! | `d` | a register twice, if the code uses AVX | `%xmm0` | `%xmm0, %xmm0` |
//! | `z` | the suffix for the operand's size | `%eax` | `l` |
//! | `c` `p` `P` | a constant without its `$` | `$5` | `5` |
//! | `n` | the same, negated | `$5` | `-5` |
//! | `a` | the memory that the operand points to | `%rax` | `(%rax)` |
//! | `A` | the target of an indirect jump | `%rax` | `*%rax` |
//! | `H` | memory 8 bytes further on | `(%rax)` | `8(%rax)` |

use super::*;
use crate::ir::Type;
use crate::ir::assembly::template::{self, Piece, Which};
use crate::ir::assembly::{Dialect, Named};

/// Writes the operands of one statement.
struct Writer<'a> {
    emitter: &'a Emitter<'a>,
    dialect: Dialect,
    /// The back end knows symbols only by number, so it makes up names for them.
    stand_ins: Vec<Named>,
}

impl Emitter<'_> {
    /// The text of statement `number`, and the stand-ins that are in it. An error is a whole message.
    pub fn fill_template(&self, statement: &AssemblyStatement, number: i32) -> Result<(String, Vec<Named>), String> {
        let assembly = &self.function.assemblies[statement.id];
        let mut writer = Writer { emitter: self, dialect: assembly.dialect, stand_ins: Vec::new() };
        let mut text = String::new();
        for piece in template::pieces(&assembly.template, assembly.dialect)? {
            match piece {
                Piece::Text(piece) => text += piece,
                Piece::Unique => text += &format!("{}{number:06}", self.function.symbol.index()),
                Piece::Operand { modifier, which: Which::Number(index) } if index < statement.operands.len() => {
                    let Some(operand) = writer.operand(statement.operands[index], modifier) else {
                        let (modifier, plain) =
                            (modifier.unwrap_or(' '), writer.operand(statement.operands[index], None));
                        return Err(format!(
                            "`%{modifier}` does not suit operand {index}, `{}`",
                            plain.unwrap_or_default()
                        ));
                    };
                    text += &operand;
                }
                Piece::Operand { .. } => {
                    return Err("the template names an operand that this `asm` does not have".into());
                }
            }
        }
        Ok((text, writer.stand_ins))
    }
}

impl Writer<'_> {
    /// `None` if the modifier does not suit.
    fn operand(&mut self, operand: AssemblyOperand, modifier: Option<char>) -> Option<String> {
        match (modifier, operand) {
            (Some('z'), _) => self.suffix(operand),
            (Some('A'), AssemblyOperand::Register { .. } | AssemblyOperand::Memory { .. }) => {
                let target = self.operand(operand, Some('q'))?;
                Some(if self.dialect == Dialect::Att { format!("*{target}") } else { target })
            }
            (_, AssemblyOperand::Register { pin, ty }) => self.register_operand(self.pinned(pin), ty, modifier),
            (_, AssemblyOperand::Memory { anchor, offset, base, index, scale, size }) => {
                let name = |pin: Option<u32>| pin.map_or(Register::None, |pin| Width::Qword.name(self.pinned(pin)));
                let memory = self.emitter.memory(anchor, offset, name(base), name(index), scale);
                self.memory_operand(memory, size, modifier)
            }
            (Some('n'), AssemblyOperand::Number { value, .. }) => Some(value.wrapping_neg().to_string()),
            (_, AssemblyOperand::Number { value, .. }) => self.constant_operand(value.to_string(), "", modifier),
            (Some('a'), AssemblyOperand::Address { symbol, offset }) => {
                Some(self.address(self.emitter.fixed(Anchor::Symbol(symbol), offset)))
            }
            (_, AssemblyOperand::Address { symbol, offset }) => {
                let address = plus(self.stand_in(symbol), offset);
                self.constant_operand(address, "offset ", modifier)
            }
        }
    }

    fn pinned(&self, pin: u32) -> Reg {
        self.emitter.machine.code.pins[pin as usize].reg
    }

    fn suffix(&self, operand: AssemblyOperand) -> Option<String> {
        let size = match operand {
            _ if self.dialect == Dialect::Intel => return Some(String::new()),
            AssemblyOperand::Register { ty, .. } | AssemblyOperand::Number { ty, .. } => ty.size().into(),
            AssemblyOperand::Memory { size, .. } => size,
            AssemblyOperand::Address { .. } => 8,
        };
        let suffix = match size {
            1 => "b",
            2 => "w",
            4 => "l",
            8 => "q",
            _ => return None,
        };
        Some(suffix.into())
    }

    fn register_operand(&self, reg: Reg, ty: Type, modifier: Option<char>) -> Option<String> {
        let own = Width::of(ty);
        let width = match modifier {
            None | Some('X' | 'P') => own,
            Some('x') if !ty.is_integer() => Width::Xmm,
            Some('t') if !ty.is_integer() => Width::Ymm,
            Some('V') => return Some(lower_case(own.max(Width::Qword).name(reg))),
            Some('d') if self.emitter.machine.has_avx => {
                return Some(format!("{0}, {0}", self.register(own.name(reg))));
            }
            Some('d') => own,
            Some('b' | 'w' | 'k' | 'q') if !ty.is_integer() => own,
            _ if !ty.is_integer() => return None,
            Some('b') => Width::Byte,
            Some('w') => Width::Word,
            Some('k') => Width::Dword,
            Some('q' | 'E') => Width::Qword,
            Some('h') => {
                let high = [Register::AH, Register::CH, Register::DH, Register::BH].get(reg.index())?;
                return Some(self.register(*high));
            }
            Some('a') => {
                let name = self.register(Width::Qword.name(reg));
                return Some(if self.dialect == Dialect::Att { format!("({name})") } else { format!("[{name}]") });
            }
            _ => return None,
        };
        Some(self.register(width.name(reg)))
    }

    fn register(&self, register: Register) -> String {
        let name = lower_case(register);
        if self.dialect == Dialect::Att { format!("%{name}") } else { name }
    }

    fn constant_operand(&self, constant: String, intel_prefix: &str, modifier: Option<char>) -> Option<String> {
        match modifier {
            Some('c' | 'p' | 'P' | 'a' | 'l') => Some(constant),
            None | Some('b' | 'w' | 'k' | 'q' | 'X') if self.dialect == Dialect::Att => Some(format!("${constant}")),
            None | Some('b' | 'w' | 'k' | 'q' | 'X') => Some(format!("{intel_prefix}{constant}")),
            _ => None,
        }
    }

    fn memory_operand(&mut self, mut memory: Memory, size: u64, modifier: Option<char>) -> Option<String> {
        let size = match modifier {
            None | Some('X' | 'P' | 'p' | 'd') => size,
            Some('b' | 'h') => 1,
            Some('w') => 2,
            Some('k') => 4,
            Some('q') => 8,
            Some('x') => 16,
            Some('t') => 32,
            Some('H') => {
                memory.displacement = memory.displacement.checked_add(8)?;
                8
            }
            _ => return None,
        };
        let prefix = match size {
            _ if self.dialect == Dialect::Att => "",
            1 => "byte ptr ",
            2 => "word ptr ",
            4 => "dword ptr ",
            8 => "qword ptr ",
            10 => "tbyte ptr ",
            16 => "xmmword ptr ",
            32 => "ymmword ptr ",
            _ => "",
        };
        Some(format!("{prefix}{}", self.address(memory)))
    }

    fn address(&mut self, memory: Memory) -> String {
        let Memory { segment, symbol, base, index, scale, displacement } = memory;
        let has_registers = (base, index) != (Register::None, Register::None);
        let fixed = match symbol {
            Some(Reference::Direct(Target::Symbol(symbol))) => plus(self.stand_in(symbol), displacement),
            Some(Reference::ThreadOffset(symbol)) => plus(self.stand_in(symbol) + "@tpoff", displacement),
            Some(_) => unreachable!("an operand is memory of the program's own"),
            None if displacement == 0 && has_registers => String::new(),
            None => displacement.to_string(),
        };
        let name =
            |register: Register| if register == Register::None { String::new() } else { self.register(register) };
        let segment = if segment == Register::None { String::new() } else { name(segment) + ":" };
        match self.dialect {
            Dialect::Att if !has_registers => format!("{segment}{fixed}"),
            Dialect::Att if index == Register::None => format!("{segment}{fixed}({})", name(base)),
            Dialect::Att => format!("{segment}{fixed}({},{},{scale})", name(base), name(index)),
            Dialect::Intel => {
                let scaled = if index == Register::None { String::new() } else { format!("{}*{scale}", name(index)) };
                let mut terms = vec![name(base), scaled, fixed];
                terms.retain(|term| !term.is_empty());
                format!("{segment}[{}]", terms.join("+"))
            }
        }
    }

    fn stand_in(&mut self, symbol: SymbolId) -> String {
        // The last dot keeps one name from being the start of another.
        let name = format!(".Lsymbol.{}.", symbol.index());
        self.stand_ins.push(Named { name: name.as_str().into(), symbol });
        name
    }
}

fn plus(name: String, offset: i32) -> String {
    if offset == 0 { name } else { format!("{name}{offset:+}") }
}

fn lower_case(register: Register) -> String {
    let name = format!("{register:?}").to_lowercase();
    // iced has Intel's `r8l` for what assemblers call `r8b`.
    match name.strip_suffix('l') {
        Some(stem) if register.is_gpr8() && stem.starts_with('r') => format!("{stem}b"),
        _ => name,
    }
}
