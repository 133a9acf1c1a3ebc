//! Expressions, by precedence climbing.
//!
//! An operand in Intel syntax is one expression, in which registers are terms and brackets add: `8[rbp + rcx*4]` is
//! `8 + rbp + rcx*4`. So the parser's result is a value plus up to two registers.

use iced_x86::Register;

use super::cursor::{self, Cursor, Lower, is_in_name};
use super::message::{Result, fail, fault, quoted};
use super::operator::{Binary, RelocationOperator};
use super::register::name_of;
use super::symbol::{Definition, Value};
use super::{Reader, Syntax};

const MAX_NESTING: u32 = 200;

/// `value + base + index * scale`
#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub value: Value,
    pub base: Register,
    pub index: Register,
    /// 0 if the text gives none.
    pub scale: i64,
}

impl Sum {
    #[inline]
    fn of(value: Value) -> Sum {
        Sum { value, ..Sum::default() }
    }

    #[inline]
    pub fn has_registers(&self) -> bool {
        self.base != Register::None || self.index != Register::None
    }

    fn add_register(&mut self, register: Register, scale: i64) -> Result {
        if register == Register::None {
            return Ok(());
        }
        if scale == 0 && self.base == Register::None {
            self.base = register;
        } else if self.index == Register::None {
            (self.index, self.scale) = (register, scale);
        } else if self.base == Register::None {
            return fail("only one register of an address can be multiplied");
        } else {
            return fail("an address has at most two registers, a base and an index");
        }
        Ok(())
    }
}

/// What an Intel operand says of itself, wherever in the expression that stands.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub has_brackets: bool,
    pub has_offset: bool,
    /// From `dword ptr` and the like, in bytes.
    pub size: u16,
    pub segment: Register,
}

struct Parser<'r, 'a, 't> {
    reader: &'r mut Reader<'a>,
    cursor: &'r mut Cursor<'t>,
    /// Present in an Intel operand.
    marks: Option<Marks>,
    depth: u32,
}

impl Reader<'_> {
    #[inline]
    pub(super) fn expression(&mut self, cursor: &mut Cursor) -> Result<Value> {
        Ok(Parser { reader: self, cursor, marks: None, depth: 0 }.binary(0)?.value)
    }

    pub(super) fn intel_expression(&mut self, cursor: &mut Cursor) -> Result<(Sum, Marks)> {
        let mut parser = Parser { reader: self, cursor, marks: Some(Marks::default()), depth: 0 };
        Ok((parser.binary(0)?, parser.marks.unwrap_or_default()))
    }

    /// An expression whose value is needed at once.
    pub(super) fn constant(&mut self, cursor: &mut Cursor) -> Result<i64> {
        let start = cursor.start();
        self.expression(cursor)?.known().ok_or_else(|| {
            fault("this value must be known at this point")
                .at(start..cursor.at)
                .note("it depends on a name that is not defined yet, on an address, or on the size of a jump")
        })
    }

    /// A constant from 0 to `max`, which messages call `what`.
    pub(super) fn constant_up_to(&mut self, cursor: &mut Cursor, max: u64, what: &str) -> Result<u64> {
        let start = cursor.start();
        match self.constant(cursor)? {
            number if number >= 0 && number as u64 <= max => Ok(number as u64),
            number => Err(fault(format!("{what} is from 0 to {max}, not {number}")).at(start..cursor.at)),
        }
    }

    /// The value of `.`
    pub(super) fn here(&mut self) -> Value {
        Value::of(self.symbols.unnamed(Definition::Label(self.sections.place())))
    }
}

impl Parser<'_, '_, '_> {
    /// Operands joined by operators that bind tighter than `floor`.
    fn binary(&mut self, floor: u8) -> Result<Sum> {
        let mut left = self.unary()?;
        while let Some((operator, length)) = self.operator()
            && operator.precedence() > floor
        {
            self.cursor.at += length;
            let right = self.binary(operator.precedence())?;
            left = self.combine(operator, left, right)?;
        }
        Ok(left)
    }

    #[inline]
    fn operator(&mut self) -> Option<(Binary, usize)> {
        match self.cursor.peek() {
            b'[' if self.marks.is_some() => Some((Binary::Add, 0)),
            b'a'..=b'z' | b'A'..=b'Z' if self.reader.syntax == Syntax::Intel => Binary::word_at(*self.cursor),
            _ => Binary::at(self.cursor),
        }
    }

    fn combine(&mut self, operator: Binary, left: Sum, right: Sum) -> Result<Sum> {
        let mut sum = Sum { value: self.reader.symbols.apply(operator, left.value, right.value)?, ..left };
        match operator {
            _ if !left.has_registers() && !right.has_registers() => {}
            Binary::Add => {
                sum.add_register(right.base, 0)?;
                sum.add_register(right.index, right.scale)?;
            }
            Binary::Subtract if right.has_registers() => return fail("an address cannot subtract a register"),
            Binary::Subtract => {}
            Binary::Multiply => {
                let (scaled, factor) = if left.has_registers() { (left, right) } else { (right, left) };
                let Some(factor) = factor.value.known().filter(|&number| number != 0 && !factor.has_registers()) else {
                    return fail("the scale is 1, 2, 4 or 8");
                };
                sum = Sum::of(sum.value);
                sum.add_register(scaled.base, factor)?;
                sum.add_register(scaled.index, factor.saturating_mul(scaled.scale.max(1)))?;
            }
            _ => return fail("an address can only add a register, or multiply one by 1, 2, 4 or 8"),
        }
        Ok(sum)
    }

    fn unary(&mut self) -> Result<Sum> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return fail(format!("expressions nest at most {MAX_NESTING} deep"));
        }
        let mut sum = self.primary()?;
        self.depth -= 1;
        if self.cursor.take(b'@') {
            let (start, name) = (self.cursor.at - 1, self.cursor.word());
            let unknown = || fault(format!("{} is not a relocation operator", quoted(name))).at(start..self.cursor.at);
            sum.value.operator = Some(RelocationOperator::named(name).ok_or_else(unknown)?);
        }
        Ok(sum)
    }

    fn primary(&mut self) -> Result<Sum> {
        match self.cursor.peek() {
            b'0'..=b'9' => self.number().map(Sum::of),
            b'\'' => Ok(Sum::of(Value::number(self.cursor.character()?.into()))),
            b'"' => Ok(Sum::of(self.reader.symbols.value_of(self.cursor.name()?))),
            b'+' => self.prefixed(Binary::Add, 0),
            b'-' => self.prefixed(Binary::Subtract, 0),
            b'~' => self.prefixed(Binary::Xor, -1),
            b'!' => {
                let mask = self.prefixed(Binary::Equal, 0)?;
                self.combine(Binary::And, mask, Sum::of(Value::number(1)))
            }
            b'(' => self.enclosed(b')'),
            b'[' if self.reader.syntax == Syntax::Intel => {
                self.mark(|marks| marks.has_brackets = true);
                self.enclosed(b']')
            }
            byte if self.marks.is_some() && (byte == b'%' || is_in_name(byte)) => self.intel_word(),
            byte if is_in_name(byte) => Ok(self.symbol()),
            _ => Err(self.cursor.expected("a number or a name")),
        }
    }

    /// A prefix operator, as a binary one with a constant on its left.
    fn prefixed(&mut self, operator: Binary, left: i64) -> Result<Sum> {
        self.cursor.at += 1;
        let right = self.unary()?;
        self.combine(operator, Sum::of(Value::number(left)), right)
    }

    fn enclosed(&mut self, closing: u8) -> Result<Sum> {
        self.cursor.at += 1;
        let sum = self.binary(0)?;
        self.cursor.expect(closing)?;
        Ok(sum)
    }

    fn number(&mut self) -> Result<Value> {
        let (start, word) = (self.cursor.at, self.cursor.word());
        let symbols = &mut self.reader.symbols;
        let value = match word {
            [digits @ .., direction @ (b'b' | b'f')] if digits.iter().all(u8::is_ascii_digit) => {
                let number = cursor::number(digits)? as u64;
                match direction {
                    b'b' => symbols.last_numbered(number).map(Value::of),
                    _ => Ok(Value::of(symbols.next_numbered(number, self.reader.position))),
                }
            }
            _ => match cursor::number(word).map(u64::try_from) {
                Ok(Ok(number)) => Ok(Value::number(number as i64)),
                Ok(Err(_)) => fail(format!("{} does not fit in 64 bits", quoted(word))),
                Err(error) => Err(error),
            },
        };
        value.map_err(|error| error.at(start..self.cursor.at))
    }

    fn symbol(&mut self) -> Sum {
        Sum::of(match self.cursor.word() {
            b"." => self.reader.here(),
            b"$" if self.reader.syntax == Syntax::Intel => self.reader.here(),
            name => self.reader.symbols.value_of(name),
        })
    }

    /// A register, a word that describes the operand, or a symbol.
    fn intel_word(&mut self) -> Result<Sum> {
        if let Some(register) = self.reader.register(self.cursor)? {
            if !self.cursor.take(b':') {
                return Ok(Sum { base: register, ..Sum::default() });
            }
            if !register.is_segment_register() {
                return fail(format!("`{}` is not a segment register", name_of(register)));
            }
            self.mark(|marks| marks.segment = register);
            return self.unary();
        }
        let mut after = *self.cursor;
        let word = Lower::new(after.word());
        // These words are ordinary names unless an operand follows.
        let is_followed = is_in_name(after.peek()) || matches!(after.peek(), b'[' | b'(' | b'%' | b'"' | b'\'');
        match (word.get(), operand_size(word.get())) {
            (_, Some(size)) if after.take_word("ptr") || after.peek() == b'[' => self.mark(|marks| marks.size = size),
            (b"offset", _) if is_followed || after.peek() == b'-' => self.mark(|marks| marks.has_offset = true),
            (b"flat", _) if after.take(b':') => {}
            (b"short" | b"near", _) if is_followed => _ = after.take_word("ptr"),
            (b"not", _) if is_followed => {
                self.cursor.at += 2;
                return self.prefixed(Binary::Xor, -1);
            }
            _ => return Ok(self.symbol()),
        }
        *self.cursor = after;
        self.unary()
    }

    fn mark(&mut self, change: impl FnOnce(&mut Marks)) {
        if let Some(marks) = &mut self.marks {
            change(marks);
        }
    }
}

/// The names of sizes in Intel syntax, with their bytes.
pub const OPERAND_SIZES: [(&str, u16); 11] = [
    ("byte", 1),
    ("word", 2),
    ("dword", 4),
    ("fword", 6),
    ("qword", 8),
    ("mmword", 8),
    ("tbyte", 10),
    ("xmmword", 16),
    ("oword", 16),
    ("ymmword", 32),
    ("zmmword", 64),
];

fn operand_size(word: &[u8]) -> Option<u16> {
    // clang calls ten bytes an `xword`.
    let word = if word == b"xword" { b"tbyte" } else { word };
    OPERAND_SIZES.iter().find(|(name, _)| name.as_bytes() == word).map(|&(_, size)| size)
}
