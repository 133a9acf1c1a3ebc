//! Types as debugging information entries (DWARF 4, chapter 5).

use gimli::write::{AttributeValue, Expression, Unit, UnitEntryId};
use gimli::{DwAt, DwAte, DwTag, constants::*};
use index_vec::{IndexSlice, IndexVec, index_vec};

use crate::debug_types::*;

/// Makes an entry for each type that something asks for, and for those that it is made of.
pub struct Types<'a> {
    types: &'a IndexSlice<DebugTypeId, [DebugType]>,
    entries: IndexVec<DebugTypeId, Option<UnitEntryId>>,
    /// Types that have an entry with nothing in it yet.
    unwritten: Vec<DebugTypeId>,
}

pub fn set_name(unit: &mut Unit, entry: UnitEntryId, name: &str) {
    if !name.is_empty() {
        unit.get_mut(entry).set(DW_AT_name, AttributeValue::String(name.into()));
    }
}

pub fn set_number(unit: &mut Unit, entry: UnitEntryId, attribute: DwAt, number: u64) {
    unit.get_mut(entry).set(attribute, AttributeValue::Udata(number));
}

pub fn set_flag(unit: &mut Unit, entry: UnitEntryId, attribute: DwAt) {
    unit.get_mut(entry).set(attribute, AttributeValue::FlagPresent);
}

impl<'a> Types<'a> {
    pub fn new(types: &'a IndexSlice<DebugTypeId, [DebugType]>) -> Types<'a> {
        Types { types, entries: index_vec![None; types.len()], unwritten: Vec::new() }
    }

    /// Gives `entry` a type, unless that is `void`.
    pub fn set_type(&mut self, unit: &mut Unit, entry: UnitEntryId, ty: Option<DebugTypeId>) {
        let Some(ty) = ty else { return };
        let target = *self.entries[ty].get_or_insert_with(|| {
            self.unwritten.push(ty);
            unit.add(unit.root(), tag(&self.types[ty]))
        });
        unit.get_mut(entry).set(DW_AT_type, AttributeValue::UnitRef(target));
    }

    pub fn finish(mut self, unit: &mut Unit) {
        while let Some(ty) = self.unwritten.pop() {
            self.write(unit, self.entries[ty].expect("an unwritten type has an entry"), &self.types[ty]);
        }
    }

    fn write(&mut self, unit: &mut Unit, entry: UnitEntryId, ty: &DebugType) {
        match ty {
            DebugType::Scalar { name, size, kind } => {
                set_name(unit, entry, name);
                set_number(unit, entry, DW_AT_byte_size, *size);
                unit.get_mut(entry).set(DW_AT_encoding, AttributeValue::Encoding(encoding(*kind)));
            }
            DebugType::Pointer { target } => {
                set_number(unit, entry, DW_AT_byte_size, 8);
                self.set_type(unit, entry, *target);
            }
            DebugType::Array { element, length } => {
                self.set_type(unit, entry, Some(*element));
                let range = unit.add(entry, DW_TAG_subrange_type);
                length.iter().for_each(|&length| set_number(unit, range, DW_AT_count, length));
            }
            DebugType::Sequence { name, element, size, data_offset, length_offset } => {
                set_name(unit, entry, name);
                set_number(unit, entry, DW_AT_byte_size, *size);
                self.set_type(unit, entry, Some(*element));
                unit.get_mut(entry).set(DW_AT_data_location, word_of_object(*data_offset));
                let range = unit.add(entry, DW_TAG_subrange_type);
                unit.get_mut(range).set(DW_AT_count, word_of_object(*length_offset));
            }
            DebugType::Record { name, size, fields, .. } => {
                set_name(unit, entry, name);
                match size {
                    Some(size) => set_number(unit, entry, DW_AT_byte_size, *size),
                    None => set_flag(unit, entry, DW_AT_declaration),
                }
                fields.iter().for_each(|field| self.write_field(unit, entry, field));
            }
            DebugType::Enumeration { name, size, values } => {
                set_name(unit, entry, name);
                set_number(unit, entry, DW_AT_byte_size, *size);
                for (name, value) in values {
                    let enumerator = unit.add(entry, DW_TAG_enumerator);
                    set_name(unit, enumerator, name);
                    unit.get_mut(enumerator).set(DW_AT_const_value, AttributeValue::Sdata(*value));
                }
            }
            DebugType::Alias { name, target } => {
                set_name(unit, entry, name);
                self.set_type(unit, entry, *target);
            }
            DebugType::Function { result, parameters } => {
                set_flag(unit, entry, DW_AT_prototyped);
                self.set_type(unit, entry, *result);
                for &ty in parameters {
                    let parameter = unit.add(entry, DW_TAG_formal_parameter);
                    self.set_type(unit, parameter, Some(ty));
                }
            }
        }
    }

    fn write_field(&mut self, unit: &mut Unit, record: UnitEntryId, field: &DebugField) {
        let member = unit.add(record, DW_TAG_member);
        set_name(unit, member, &field.name);
        self.set_type(unit, member, Some(field.ty));
        match field.bit_width {
            Some(width) => {
                set_number(unit, member, DW_AT_bit_size, width.into());
                set_number(unit, member, DW_AT_data_bit_offset, field.bit_offset);
            }
            None => set_number(unit, member, DW_AT_data_member_location, field.bit_offset / 8),
        }
    }
}

/// The eight bytes at `offset` in the value being shown.
fn word_of_object(offset: u64) -> AttributeValue {
    let mut expression = Expression::new();
    expression.op(DW_OP_push_object_address);
    expression.op_plus_uconst(offset);
    expression.op_deref();
    AttributeValue::Exprloc(expression)
}

fn tag(ty: &DebugType) -> DwTag {
    match ty {
        DebugType::Scalar { .. } => DW_TAG_base_type,
        DebugType::Pointer { .. } => DW_TAG_pointer_type,
        DebugType::Array { .. } | DebugType::Sequence { .. } => DW_TAG_array_type,
        DebugType::Record { is_union: false, .. } => DW_TAG_structure_type,
        DebugType::Record { is_union: true, .. } => DW_TAG_union_type,
        DebugType::Enumeration { .. } => DW_TAG_enumeration_type,
        DebugType::Alias { .. } => DW_TAG_typedef,
        DebugType::Function { .. } => DW_TAG_subroutine_type,
    }
}

fn encoding(kind: ScalarKind) -> DwAte {
    match kind {
        ScalarKind::Bool => DW_ATE_boolean,
        ScalarKind::Signed => DW_ATE_signed,
        ScalarKind::Unsigned => DW_ATE_unsigned,
        ScalarKind::SignedChar => DW_ATE_signed_char,
        ScalarKind::UnsignedChar => DW_ATE_unsigned_char,
        ScalarKind::Float => DW_ATE_float,
    }
}
