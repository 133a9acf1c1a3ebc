//! Reads an operand in either syntax.

use iced_x86::Register;

use super::table::{Extension, Mnemonic};
use crate::text::cursor::{Cursor, is_in_name};
use crate::text::message::{Result, fail, fault, quoted};
use crate::text::register::{is_avx512, name_of, register_named};
use crate::text::symbol::{Definition, SymbolId, Value};
use crate::text::{Reader, Syntax};

#[derive(Clone, Copy)]
pub enum Operand {
    Register(Register),
    Immediate(Value),
    Memory(Memory),
    /// Where a jump or call goes.
    Target(Value),
}

#[derive(Clone, Copy, Default)]
pub struct Memory {
    /// In bytes, or 0 if the text does not say.
    pub size: u16,
    pub segment: Register,
    pub base: Register,
    pub index: Register,
    pub scale: u8,
    pub displacement: Value,
    /// Whether it is Intel syntax with nothing to show that memory is meant.
    pub is_bare_name: bool,
}

impl Memory {
    pub fn has_registers(&self) -> bool {
        self.base != Register::None || self.index != Register::None
    }

    /// Whether the address is worked out in 32 bits.
    pub fn is_narrow(&self) -> bool {
        self.base.is_gpr32() || self.index.is_gpr32() || self.base == Register::EIP
    }

    /// The rules that the ModRM and SIB bytes set for an address.
    fn checked(mut self, scale: i64) -> Result<Operand> {
        let (base, index) = (self.base, self.index);
        let is_relative = matches!(base, Register::RIP | Register::EIP);
        let is_address = |register: Register| register == Register::None || register.is_gpr64() || register.is_gpr32();
        if !matches!(scale, 1 | 2 | 4 | 8) {
            return fail("the scale is 1, 2, 4 or 8");
        }
        if is_relative && index != Register::None || matches!(index, Register::RIP | Register::EIP) {
            return Err(fault("an address that is relative to `rip` has no other register")
                .help("put the address in a register with `lea`, and index that"));
        }
        for (register, is_allowed) in [(base, is_relative), (index, index.is_vector_register())] {
            if !is_allowed && !is_address(register) {
                let name = name_of(register);
                return fail(format!("the registers of an address have 64 or 32 bits, so `{name}` cannot be one"));
            }
        }
        if matches!(index, Register::RSP | Register::ESP) {
            return fail("the stack pointer can be the base of an address, but not its index");
        }
        if base.is_gpr() && index.is_gpr() && base.size() != index.size() {
            return fail(format!("the base `{}` and the index `{}` differ in size", name_of(base), name_of(index)));
        }
        self.scale = if index == Register::None { 1 } else { scale as u8 };
        Ok(Operand::Memory(self))
    }
}

impl Reader<'_> {
    #[inline]
    pub(super) fn operand(&mut self, cursor: &mut Cursor, mnemonic: &Mnemonic) -> Result<Operand> {
        if cursor.peek() == b'{' {
            return Err(super::unsupported("rounding in braces", Extension::Avx512));
        }
        match self.syntax {
            Syntax::Att => self.att_operand(cursor, mnemonic),
            Syntax::Intel => self.intel_operand(cursor, mnemonic),
        }
    }

    /// Takes a register, if one is next.
    pub(in crate::text) fn register(&mut self, cursor: &mut Cursor) -> Result<Option<Register>> {
        let mut after = *cursor;
        let has_percent = after.take(b'%');
        if !has_percent && self.needs_percent && !self.symbols.has_register_names {
            return Ok(None);
        }
        let word = after.word();
        let built_in = if has_percent || !self.needs_percent { register_named(word) } else { None };
        let register = match (built_in, word) {
            (Some(Register::ST0), _) if after.take(b'(') => {
                let number = self.constant_up_to(&mut after, 7, "the number of an x87 register")?;
                after.expect(b')')?;
                Register::ST0 + number as u32
            }
            (Some(register), _) if !is_avx512(register) => register,
            (Some(_), _) | (None, [b'k', b'0'..=b'7']) if has_percent || built_in.is_some() => {
                *cursor = after;
                return Err(super::unsupported(&quoted(word), Extension::Avx512));
            }
            _ if has_percent => {
                *cursor = after;
                return fail(format!("no register is called {}", quoted(word)));
            }
            _ if !self.symbols.has_register_names => return Ok(None),
            _ => match self.symbols.register_named(word) {
                Some(register) => register,
                None => return Ok(None),
            },
        };
        *cursor = after;
        Ok(Some(register))
    }

    /// operand = "$" expression | "*"? (register | (segment ":")? expression? address?)
    fn att_operand(&mut self, cursor: &mut Cursor, mnemonic: &Mnemonic) -> Result<Operand> {
        if cursor.take(b'$') {
            return Ok(Operand::Immediate(self.expression(cursor)?));
        }
        let is_indirect = cursor.take(b'*');
        let mut memory = Memory::default();
        if let Some(register) = self.register(cursor)? {
            if !(register.is_segment_register() && cursor.take(b':')) {
                return Ok(Operand::Register(register));
            }
            memory.segment = register;
        }
        if !self.starts_att_address(*cursor) {
            memory.displacement = self.expression(cursor)?;
        }
        if cursor.take(b'(') {
            return self.att_address(cursor, memory);
        }
        if mnemonic.is_branch && !is_indirect && memory.segment == Register::None {
            return Ok(Operand::Target(memory.displacement));
        }
        memory.checked(1)
    }

    /// Tells `(%rax)` from `(1 + 2)`.
    fn starts_att_address(&mut self, mut cursor: Cursor) -> bool {
        cursor.take(b'(')
            && (matches!(cursor.peek(), b'%' | b',') || self.register(&mut cursor).is_ok_and(|found| found.is_some()))
    }

    /// address = "(" register? ("," register? ("," expression?)?)? ")"
    fn att_address(&mut self, cursor: &mut Cursor, mut memory: Memory) -> Result<Operand> {
        let mut scale = 1;
        memory.base = self.register(cursor)?.unwrap_or_default();
        if cursor.take(b',') {
            memory.index = self.register(cursor)?.unwrap_or_default();
            if (cursor.take(b',') || memory.index == Register::None) && cursor.peek() != b')' {
                scale = self.constant(cursor)?;
            }
        } else if memory.base == Register::None {
            return Err(cursor.expected("a register"));
        }
        cursor.expect(b')')?;
        // The port of `in` and `out` is written as if it were an address.
        if memory.base == Register::DX && memory.index == Register::None && memory.displacement.known() == Some(0) {
            return Ok(Operand::Register(Register::DX));
        }
        memory.checked(scale)
    }

    fn intel_operand(&mut self, cursor: &mut Cursor, mnemonic: &Mnemonic) -> Result<Operand> {
        let mut after = *cursor;
        if (is_in_name(after.peek()) || after.peek() == b'%')
            && let Ok(Some(register)) = self.register(&mut after)
            && (after.is_at_end() || matches!(after.peek(), b',' | b'{'))
        {
            *cursor = after;
            return Ok(Operand::Register(register));
        }
        let (mut sum, marks) = self.intel_expression(cursor)?;
        if sum.has_registers() && !marks.has_brackets {
            return Err(fault("registers can be added only in an address, between `[` and `]`")
                .help("to get the sum itself, use `lea`"));
        }
        let is_marked = marks.has_brackets || marks.segment != Register::None;
        if !is_marked && marks.size == 0 && mnemonic.is_branch {
            return Ok(Operand::Target(sum.value));
        }
        if !sum.has_registers() && marks.has_offset || !is_marked && self.is_number(sum.value) {
            return Ok(Operand::Immediate(sum.value));
        }
        // `[rax + rsp]` and `[xmm0 + rax]` are valid the other way round.
        if sum.scale == 0 && (matches!(sum.index, Register::RSP | Register::ESP) || sum.base.is_vector_register()) {
            (sum.base, sum.index) = (sum.index, sum.base);
        }
        let memory = Memory {
            size: marks.size,
            segment: marks.segment,
            base: sum.base,
            index: sum.index,
            scale: 1,
            displacement: sum.value,
            is_bare_name: !is_marked && marks.size == 0,
        };
        memory.checked(if sum.scale == 0 { 1 } else { sum.scale })
    }

    /// Whether a value is a number or arithmetic on labels, rather than the address of something.
    fn is_number(&self, value: Value) -> bool {
        let is_operation = |symbol: SymbolId| matches!(self.symbols.all[symbol].definition, Definition::Operation(..));
        value.symbol.is_none_or(|symbol| match self.symbols.all[symbol].definition {
            Definition::Equated(inner) => inner.symbol.is_none_or(is_operation),
            _ => is_operation(symbol),
        })
    }
}
