//! Directives that put data or padding in a section.

use rustc_apfloat::{Float, Round};

use crate::layout::fill_with_nops;
use crate::text::Reader;
use crate::text::cursor::{self, Cursor, is_in_name};
use crate::text::message::{Result, fail, fault, quoted};
use crate::text::section::{self, Field, Filling, Fixup, MAX_SECTION_BYTES, Signedness};
use crate::text::symbol::Value;

/// The largest alignment that gcc accepts is 2 to this power.
pub const MAX_ALIGN_POWER: u64 = 28;

/// How a directive gives a boundary.
pub enum Alignment {
    Bytes,
    PowerOfTwo,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    None,
    Zero,
}

impl Reader<'_> {
    /// Data among the code may be instructions that were encoded by hand.
    fn note_data(&mut self) {
        if self.sections.header().is_code() {
            self.note_instruction();
        }
    }

    pub(super) fn integers(&mut self, cursor: &mut Cursor, width: u8) -> Result {
        self.note_data();
        self.list(cursor, |reader, cursor| {
            // GNU `as` takes a string here for the name of a symbol, which a byte is too small to hold.
            if width == 1 && cursor.peek() == b'"' {
                return reader.sections.append(&cursor.string()?);
            }
            let value = reader.expression(cursor)?;
            reader.integer(value, width)
        })
    }

    pub(in crate::text) fn integer(&mut self, value: Value, width: u8) -> Result {
        let point = self.sections.place().point;
        match value.known() {
            Some(number) if section::fits(number, width) => self.sections.append(&number.to_le_bytes()[..width.into()]),
            Some(number) => fail(format!("{number} does not fit in {} bits", 8 * width)),
            None => {
                self.sections.repeat(0, width.into())?;
                self.sections.fix_later(Fixup { point, width, field: Field::Plain, value, position: self.position })
            }
        }
    }

    /// Expressions have 64 bits, so a wider number stands alone.
    pub(super) fn octa(&mut self, cursor: &mut Cursor) -> Result {
        let mut after = *cursor;
        let (is_negative, word) = (after.take(b'-'), after.word());
        let number = if word.first().is_some_and(u8::is_ascii_digit) && (after.is_at_end() || after.peek() == b',') {
            *cursor = after;
            let magnitude = cursor::number(word)?;
            if is_negative { magnitude.wrapping_neg() } else { magnitude }
        } else {
            self.constant(cursor)? as u128
        };
        self.sections.append(&number.to_le_bytes())
    }

    pub(super) fn leb128(&mut self, cursor: &mut Cursor, signedness: Signedness) -> Result {
        self.list(cursor, |reader, cursor| {
            let value = reader.expression(cursor)?;
            let Some(number) = value.known() else {
                return reader.sections.leave_gap(Filling::Leb128 { value, signedness }, reader.position);
            };
            let room = &mut [0; 10][..section::leb128_size(number, signedness)];
            section::write_leb128(room, number, signedness);
            reader.sections.append(room)
        })
    }

    pub(super) fn float<F: Float>(&mut self, cursor: &mut Cursor) -> Result {
        let start = cursor.start();
        while is_in_name(cursor.ahead(0)) || matches!(cursor.ahead(0), b'+' | b'-') {
            cursor.at += 1;
        }
        let text = cursor.text[start..cursor.at].to_ascii_lowercase();
        // A letter after a zero only says that a fraction follows, as in `0d1.5`.
        let (is_negative, digits) = match text.strip_prefix(b"0").unwrap_or_default() {
            [b'f' | b'd' | b'r', b'-', digits @ ..] => (true, digits),
            [b'f' | b'd' | b'r', digits @ ..] => (false, digits),
            _ => (text.starts_with(b"-"), text.strip_prefix(b"-").unwrap_or(&text)),
        };
        let magnitude = match &*String::from_utf8_lossy(digits) {
            "inf" | "+inf" | "infinity" => Some(F::INFINITY),
            "nan" => Some(F::qnan(Some(u128::MAX))),
            digits if digits.len() > MAX_FLOAT_DIGITS => None,
            digits => F::from_str_r(digits, Round::NearestTiesToEven).ok().map(|rounded| rounded.value),
        };
        let Some(magnitude) = magnitude else {
            return fail(format!("{} is not a floating-point number", quoted(&cursor.text[start..cursor.at])));
        };
        let number = if is_negative { -magnitude } else { magnitude };
        self.sections.append(&number.to_bits().to_le_bytes()[..F::BITS / 8])
    }

    /// Each character takes `width` bytes. Strings with no comma between them are one.
    pub(super) fn strings(&mut self, cursor: &mut Cursor, width: u64, ending: Ending) -> Result {
        self.note_data();
        self.list(cursor, |reader, cursor| {
            let mut bytes = cursor.string()?;
            while cursor.peek() == b'"' {
                bytes.extend(cursor.string()?);
            }
            if ending == Ending::Zero {
                bytes.push(0);
            }
            if width == 1 {
                return reader.sections.append(&bytes);
            }
            for byte in bytes {
                reader.sections.append(&u32::from(byte).to_le_bytes()[..width as usize])?;
            }
            Ok(())
        })
    }

    /// `.space count, fill`
    pub(super) fn space(&mut self, cursor: &mut Cursor) -> Result {
        let count = self.expression(cursor)?;
        let fill = self.optional_constant(cursor)?.unwrap_or(0) as u8;
        self.fill_bytes(count, fill)
    }

    fn fill_bytes(&mut self, count: Value, fill: u8) -> Result {
        match count.known() {
            Some(..0) => fail(format!("the size {} is negative", count.addend)),
            Some(count) => {
                if !self.sections.is_zeroed() {
                    self.spend(count as u64)?;
                }
                self.sections.repeat(fill, count as u64)
            }
            None => self.sections.leave_gap(Filling::Space { count, fill }, self.position),
        }
    }

    /// `.fill count, width, value`, where only the lower four bytes of the value count.
    pub(super) fn fill(&mut self, cursor: &mut Cursor) -> Result {
        let count = self.expression(cursor)?;
        let width = self.optional_constant(cursor)?.unwrap_or(1);
        let value = self.optional_constant(cursor)?.unwrap_or(0) as u32;
        if !(0..=8).contains(&width) {
            return fail("each item of `.fill` has at most 8 bytes");
        }
        match count.known() {
            _ if width == 1 => self.fill_bytes(count, value as u8),
            Some(count) if value == 0 || count < 0 => self.fill_bytes(Value::number(count.saturating_mul(width)), 0),
            Some(count) => {
                self.spend((count as u64).saturating_mul(width as u64))?;
                self.sections.append(&u64::from(value).to_le_bytes()[..width as usize].repeat(count as usize))
            }
            None => fail("the count of `.fill` must be known at this point, unless each item is one byte"),
        }
    }

    pub(super) fn nops(&mut self, cursor: &mut Cursor) -> Result {
        let count = self.constant_up_to(cursor, MAX_SECTION_BYTES, "the number of bytes")?;
        self.spend(count)?;
        let mut bytes = Vec::new();
        fill_with_nops(&mut bytes, count as usize);
        self.sections.append(&bytes)
    }

    pub(in crate::text) fn org(&mut self, cursor: &mut Cursor) -> Result {
        let end = self.expression(cursor)?;
        let fill = self.optional_constant(cursor)?.unwrap_or(0) as u8;
        self.sections.leave_gap(Filling::SpaceUpTo { end, fill }, self.position)
    }

    /// `.align boundary, fill, limit`, which does nothing if it would take more than `limit` bytes.
    pub(super) fn align(&mut self, cursor: &mut Cursor, alignment: Alignment) -> Result {
        let boundary = match alignment {
            Alignment::Bytes => self.boundary(cursor)?,
            Alignment::PowerOfTwo => 1 << self.constant_up_to(cursor, MAX_ALIGN_POWER, "the power of two")?,
        };
        // 0x90 is `nop`, and in code a few long ones are quicker than many of that.
        let fill = self.optional_constant(cursor)?.map(|fill| fill as u8);
        let fill = if fill == Some(0x90) && self.sections.header().is_code() { None } else { fill };
        let limit = match self.optional_constant(cursor)? {
            Some(limit @ 1..) => u32::try_from(limit).unwrap_or(u32::MAX),
            _ => u32::MAX,
        };
        if boundary == 1 {
            return Ok(());
        }
        self.sections.leave_gap(Filling::Padding { boundary, limit, fill }, self.position)
    }

    pub(super) fn boundary(&mut self, cursor: &mut Cursor) -> Result<u32> {
        match self.constant_up_to(cursor, 1 << MAX_ALIGN_POWER, "an alignment")?.max(1) {
            boundary if boundary.is_power_of_two() => Ok(boundary as u32),
            boundary => fail(format!("an alignment is a power of two, and {boundary} is none")),
        }
    }

    /// `.incbin "file", skip, count`
    pub(super) fn include_bytes(&mut self, cursor: &mut Cursor) -> Result {
        let bytes = self.host.include_bytes(&cursor.string()?, self.position).map_err(fault)?;
        let rest = bytes.get(self.optional_constant(cursor)?.unwrap_or(0) as usize..);
        let part = match self.optional_constant(cursor)? {
            Some(count) => rest.and_then(|rest| rest.get(..count as usize)),
            None => rest,
        };
        let Some(part) = part else { return fail(format!("the file has only {} bytes", bytes.len())) };
        self.spend(part.len() as u64)?;
        self.sections.append(part)
    }
}

/// More than any number needs, and few enough to convert promptly.
const MAX_FLOAT_DIGITS: usize = 20_000;
