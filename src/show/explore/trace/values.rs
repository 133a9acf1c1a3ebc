//! A running program's values, written as their declared types would have them.

use std::fmt::Write;

use index_vec::IndexVec;
use klc_elf::debug_types::{DebugField, DebugType, DebugTypeId, ScalarKind, size_of_type};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::X87DoubleExtended;

use super::unwritten::Unwritten;
use crate::show::tracee::Tracee;

/// No more of a value is read once its text is this long.
const LONGEST: usize = 72;
const POINTER_SIZE: u64 = 8;
/// The rest of a `long double` is padding.
const X87_BYTES: u64 = 10;

pub struct Values<'a> {
    pub types: &'a IndexVec<DebugTypeId, DebugType>,
    pub tracee: &'a Tracee,
    pub unwritten: &'a Unwritten,
}

impl<'a> Values<'a> {
    /// A part that is unwritten or cannot be read is `?`.
    pub fn in_memory(&self, ty: Option<DebugTypeId>, address: u64) -> String {
        let mut text = ValueText { values: self, text: String::new(), is_behind_pointer: false };
        match ty {
            Some(ty) => text.object(ty, address),
            None => text.text.push('?'),
        }
        text.text
    }

    /// The same for the pointer to a `ty` that is at `address`.
    pub fn pointer_in_memory(&self, ty: Option<DebugTypeId>, address: u64) -> String {
        let mut text = ValueText { values: self, text: String::new(), is_behind_pointer: false };
        match self.number(address, POINTER_SIZE) {
            Some(pointer) => text.pointer(ty, pointer as u64),
            None => text.text.push('?'),
        }
        text.text
    }

    /// The value that is in the low bytes of `bits`, unless its type is an aggregate.
    pub fn of_bits(&self, ty: DebugTypeId, bits: u64) -> Option<String> {
        let mut text = ValueText { values: self, text: String::new(), is_behind_pointer: false };
        text.scalar(ty, bits.into(), 8 * self.size(ty) as u32);
        Some(text.text).filter(|text| !text.is_empty())
    }

    /// What a type is, behind any aliases and qualifiers.
    fn shape(&self, ty: DebugTypeId) -> &'a DebugType {
        match &self.types[ty] {
            &DebugType::Alias { target: Some(target), .. } | &DebugType::Qualified { target: Some(target), .. } => {
                self.shape(target)
            }
            shape => shape,
        }
    }

    pub fn size(&self, ty: DebugTypeId) -> u64 {
        size_of_type(self.types, ty)
    }

    pub fn type_name(&self, ty: Option<DebugTypeId>) -> String {
        let Some(ty) = ty else { return "void".into() };
        match &self.types[ty] {
            DebugType::Scalar { name, .. }
            | DebugType::Sequence { name, .. }
            | DebugType::Record { name, .. }
            | DebugType::Variants { name, .. }
            | DebugType::Niche { name, .. }
            | DebugType::Interface { name, .. }
            | DebugType::Enumeration { name, .. }
            | DebugType::Alias { name, .. } => name.clone(),
            &DebugType::Qualified { target, .. } => self.type_name(target),
            &DebugType::Reference { target } => self.type_name(Some(target)),
            &DebugType::Pointer { target } => format!("pointer to {}", self.type_name(target)),
            &DebugType::Array { element, .. } => format!("array of {}", self.type_name(Some(element))),
            DebugType::Function { .. } => "function".into(),
        }
    }

    fn is_character(&self, ty: DebugTypeId) -> bool {
        matches!(self.shape(ty), DebugType::Scalar { name, .. } if name == "char")
    }

    /// Up to 16 bytes.
    fn number(&self, address: u64, size: u64) -> Option<u128> {
        if size > 16 || self.unwritten.overlaps(address..address.checked_add(size)?) {
            return None;
        }
        let bytes = self.tracee.bytes(address, size as usize).ok()?;
        Some(bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte)))
    }
}

struct ValueText<'a> {
    values: &'a Values<'a>,
    text: String,
    /// Only the first pointer on a path is followed.
    is_behind_pointer: bool,
}

impl ValueText<'_> {
    fn object(&mut self, ty: DebugTypeId, address: u64) {
        let number = |offset: u64, size| self.values.number(address.wrapping_add(offset), size);
        match self.values.shape(ty) {
            &DebugType::Array { element, length } if self.values.is_character(element) => {
                self.string(address, length.unwrap_or(0), Some(0));
            }
            &DebugType::Array { element, length } => self.elements(element, address, length.unwrap_or(0)),
            &DebugType::Sequence { element, data_offset, length_offset, first_offset, .. } => {
                let first = first_offset.and_then(|offset| number(offset, POINTER_SIZE)).unwrap_or(0);
                let in_use = |(data, end): (u128, u128)| {
                    (data + first * u128::from(self.values.size(element)), end.saturating_sub(first))
                };
                match number(data_offset, POINTER_SIZE).zip(number(length_offset, POINTER_SIZE)).map(in_use) {
                    Some((data, length)) if self.values.is_character(element) => {
                        self.string(data as u64, length as u64, None)
                    }
                    Some((data, length)) => self.elements(element, data as u64, length as u64),
                    None => self.text.push('?'),
                }
            }
            DebugType::Record { fields, .. } => self.fields(fields, address),
            DebugType::Variants { tag_size, variants, .. } => {
                let Some((name, fields)) = number(0, *tag_size).and_then(|tag| variants.get(tag as usize)) else {
                    return self.text.push('?');
                };
                self.text += name;
                if !fields.is_empty() {
                    self.fields(fields, address);
                }
            }
            DebugType::Scalar { kind: ScalarKind::Float, size: 16, .. } => match number(0, X87_BYTES) {
                Some(bits) => self.text += &X87DoubleExtended::from_bits(bits).to_string(),
                None => self.text.push('?'),
            },
            DebugType::Niche { tag_offset, tag_size, empty, full, fields, .. } => {
                match number(*tag_offset, *tag_size) {
                    Some(0) => self.text += empty,
                    Some(_) => {
                        self.text += full;
                        self.fields(fields, address);
                    }
                    None => self.text.push('?'),
                }
            }
            DebugType::Interface { .. } => match number(POINTER_SIZE, POINTER_SIZE) {
                Some(value) => self.pointer(None, value as u64),
                None => self.text.push('?'),
            },
            _ => match number(0, self.values.size(ty)) {
                Some(bits) => self.scalar(ty, bits, 8 * self.values.size(ty) as u32),
                None => self.text.push('?'),
            },
        }
    }

    /// The value in the low `width` bits. It writes nothing for an aggregate.
    fn scalar(&mut self, ty: DebugTypeId, bits: u128, width: u32) {
        let spare = 128 - width.clamp(1, 128);
        let (unsigned, signed) = (bits << spare >> spare, (bits << spare) as i128 >> spare);
        let text = match self.values.shape(ty) {
            DebugType::Scalar { kind: ScalarKind::Bool, .. } if unsigned <= 1 => (unsigned == 1).to_string(),
            DebugType::Scalar { kind: ScalarKind::Float, size: 4, .. } => format!("{:?}", f32::from_bits(bits as u32)),
            DebugType::Scalar { kind: ScalarKind::Float, .. } => format!("{:?}", f64::from_bits(bits as u64)),
            _ if self.values.is_character(ty) && (0x20..0x7f).contains(&unsigned) => {
                format!("{unsigned} {:?}", char::from(unsigned as u8))
            }
            DebugType::Scalar { kind: ScalarKind::Signed | ScalarKind::SignedChar, .. } => signed.to_string(),
            DebugType::Scalar { .. } => unsigned.to_string(),
            DebugType::Enumeration { values, .. } => {
                let named = values.iter().find(|&&(_, value)| (value as u128) << spare == bits << spare);
                named.map_or_else(|| signed.to_string(), |(name, _)| name.clone())
            }
            &DebugType::Pointer { target } => return self.pointer(target, bits as u64),
            _ => return,
        };
        self.text += &text;
    }

    fn pointer(&mut self, target: Option<DebugTypeId>, address: u64) {
        match target {
            _ if address == 0 => self.text += "null",
            // This is how a KL list is described.
            Some(target) if matches!(self.values.shape(target), DebugType::Sequence { .. }) => {
                self.object(target, address)
            }
            Some(target) if self.values.is_character(target) => {
                _ = write!(self.text, "{address:#x} → ");
                self.string(address, u64::MAX, Some(0));
            }
            Some(target) if !self.is_behind_pointer && self.values.size(target) > 0 => {
                _ = write!(self.text, "{address:#x} → ");
                self.is_behind_pointer = true;
                self.object(target, address);
                self.is_behind_pointer = false;
            }
            _ => _ = write!(self.text, "{address:#x}"),
        }
    }

    /// Up to `length` bytes, or those before `terminator`.
    fn string(&mut self, address: u64, length: u64, terminator: Option<u8>) {
        let mut bytes = Vec::new();
        let mut is_whole = length <= LONGEST as u64;
        for offset in 0..length.min(LONGEST as u64) {
            let byte = self.values.number(address.wrapping_add(offset), 1).map(|byte| byte as u8);
            match byte {
                None if offset == 0 => return self.text.push('?'),
                Some(byte) if Some(byte) != terminator => bytes.push(byte),
                _ => {
                    is_whole = byte.is_some();
                    break;
                }
            }
        }
        _ = write!(self.text, "{:?}{}", String::from_utf8_lossy(&bytes), if is_whole { "" } else { "…" });
    }

    fn elements(&mut self, element: DebugTypeId, address: u64, length: u64) {
        let size = self.values.size(element);
        self.list(['[', ']'], length, |text, index| {
            text.object(element, address.wrapping_add(index.wrapping_mul(size)))
        });
    }

    fn fields(&mut self, fields: &[DebugField], address: u64) {
        // The fields of a tuple are called `__0`, `__1` and so on.
        let is_tuple = fields.first().is_some_and(|field| field.name == "__0");
        self.list(if is_tuple { ['(', ')'] } else { ['{', '}'] }, fields.len() as u64, |text, index| {
            let field = &fields[index as usize];
            if !is_tuple && !field.name.is_empty() {
                _ = write!(text.text, "{}: ", field.name);
            }
            text.field(field, address);
        });
    }

    fn field(&mut self, field: &DebugField, record: u64) {
        let (address, shift) = (record.wrapping_add(field.bit_offset / 8), field.bit_offset % 8);
        let Some(width) = field.bit_width else { return self.object(field.ty, address) };
        match self.values.number(address, (shift + u64::from(width)).div_ceil(8)) {
            Some(bits) => self.scalar(field.ty, bits >> shift, width),
            None => self.text.push('?'),
        }
    }

    /// As many of `count` items as there is room for.
    fn list(&mut self, [open, close]: [char; 2], count: u64, item: impl Fn(&mut Self, u64)) {
        self.text.push(open);
        for index in 0..count {
            if index > 0 {
                self.text += ", ";
            }
            if self.text.len() > LONGEST {
                self.text.push('…');
                break;
            }
            item(self, index);
        }
        self.text.push(close);
    }
}
