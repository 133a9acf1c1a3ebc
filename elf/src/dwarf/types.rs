//! Types as debugging information entries (DWARF 4, chapter 5).
//!
//! A debugger can compute a type from a value: the place and length of a list from its header, and the fields of an
//! enum from its tag. gdb 13 does that for a variable and the fields of a struct, but inside an array it crashes or
//! uses the first element's type for all. So these types have two [`Form`]s. A string is spelt as Rust's, which gdb
//! prints anywhere.

use gimli::write::{AttributeValue, Expression, Unit, UnitEntryId};
use gimli::{DwAt, DwAte, DwTag, constants::*};
use index_vec::{IndexSlice, IndexVec, index_vec};

use crate::debug_types::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A list is a pointer, and an enum is a union of its tag and its variants.
    Fixed,
    /// A list is its elements, and an enum is the variant that it holds.
    Computed,
}

/// Makes an entry for each type that something asks for, and for those that it is made of.
pub struct Types<'a> {
    types: &'a IndexSlice<DebugTypeId, [DebugType]>,
    /// For each form.
    entries: IndexVec<DebugTypeId, [Option<UnitEntryId>; 2]>,
    /// Entries with nothing in them yet.
    unwritten: Vec<(UnitEntryId, DebugTypeId, Form)>,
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
        Types { types, entries: index_vec![[None; 2]; types.len()], unwritten: Vec::new() }
    }

    /// Gives `entry` a type, unless that is `void`.
    pub fn set_type(&mut self, unit: &mut Unit, entry: UnitEntryId, ty: Option<DebugTypeId>, form: Form) {
        let Some(ty) = ty else { return };
        let has_two_forms = matches!(
            self.types[ty],
            DebugType::Pointer { .. } | DebugType::Record { is_union: false, .. } | DebugType::Variants { .. }
        );
        let form = if has_two_forms { form } else { Form::Fixed };
        let tag = self.tag(self.shown(ty, form).0, form);
        let target = *self.entries[ty][form as usize].get_or_insert_with(|| {
            let target = unit.add(unit.root(), tag);
            self.unwritten.push((target, ty, form));
            target
        });
        unit.get_mut(entry).set(DW_AT_type, AttributeValue::UnitRef(target));
    }

    pub fn finish(mut self, unit: &mut Unit) {
        while let Some((entry, ty, form)) = self.unwritten.pop() {
            self.write(unit, entry, ty, form);
        }
    }

    /// The type itself or, for a computed list, the sequence that it points to. The flag says that it was the latter.
    fn shown(&self, ty: DebugTypeId, form: Form) -> (&'a DebugType, bool) {
        let is_list = |ty: &DebugType| matches!(ty, DebugType::Sequence { .. }) && !self.is_string(ty);
        match self.types[ty] {
            DebugType::Pointer { target: Some(to) } if form == Form::Computed && is_list(&self.types[to]) => {
                (&self.types[to], true)
            }
            _ => (&self.types[ty], false),
        }
    }

    fn is_string(&self, ty: &DebugType) -> bool {
        let DebugType::Sequence { element, .. } = *ty else { return false };
        matches!(self.types[element], DebugType::Scalar { kind: ScalarKind::UnsignedChar, .. })
    }

    fn tag(&self, ty: &DebugType, form: Form) -> DwTag {
        match ty {
            _ if self.is_string(ty) => DW_TAG_structure_type,
            DebugType::Variants { .. } if form == Form::Fixed => DW_TAG_union_type,
            DebugType::Scalar { .. } => DW_TAG_base_type,
            DebugType::Pointer { .. } => DW_TAG_pointer_type,
            DebugType::Array { .. } | DebugType::Sequence { .. } => DW_TAG_array_type,
            DebugType::Record { is_union: false, .. } | DebugType::Variants { .. } => DW_TAG_structure_type,
            DebugType::Record { is_union: true, .. } => DW_TAG_union_type,
            DebugType::Enumeration { .. } => DW_TAG_enumeration_type,
            DebugType::Alias { .. } => DW_TAG_typedef,
            DebugType::Function { .. } => DW_TAG_subroutine_type,
        }
    }

    fn write(&mut self, unit: &mut Unit, entry: UnitEntryId, ty: DebugTypeId, form: Form) {
        let (ty, is_shared) = self.shown(ty, form);
        match ty {
            &DebugType::Sequence { element, size, data_offset, length_offset, .. } if self.is_string(ty) => {
                set_name(unit, entry, "&str");
                set_number(unit, entry, DW_AT_byte_size, size);
                self.write_string_fields(unit, entry, element, [data_offset, length_offset]);
            }
            DebugType::Scalar { name, size, kind } => {
                set_name(unit, entry, name);
                set_number(unit, entry, DW_AT_byte_size, *size);
                unit.get_mut(entry).set(DW_AT_encoding, AttributeValue::Encoding(encoding(*kind)));
            }
            DebugType::Pointer { target } => {
                set_number(unit, entry, DW_AT_byte_size, 8);
                self.set_type(unit, entry, *target, form);
            }
            DebugType::Array { element, length } => {
                self.set_type(unit, entry, Some(*element), Form::Fixed);
                let range = unit.add(entry, DW_TAG_subrange_type);
                length.iter().for_each(|&length| set_number(unit, range, DW_AT_count, length));
            }
            DebugType::Sequence { name, element, size, data_offset, length_offset } => {
                set_name(unit, entry, name);
                self.set_type(unit, entry, Some(*element), Form::Fixed);
                set_number(unit, entry, DW_AT_byte_size, if is_shared { 8 } else { *size });
                unit.get_mut(entry).set(DW_AT_data_location, word_of_object(*data_offset, is_shared));
                let range = unit.add(entry, DW_TAG_subrange_type);
                unit.get_mut(range).set(DW_AT_count, word_of_object(*length_offset, is_shared));
            }
            DebugType::Record { name, size, fields, .. } => {
                set_name(unit, entry, name);
                match size {
                    Some(size) => set_number(unit, entry, DW_AT_byte_size, *size),
                    None => set_flag(unit, entry, DW_AT_declaration),
                }
                fields.iter().for_each(|field| self.write_field(unit, entry, field, form));
            }
            DebugType::Variants { name, size, tag_size, variants } => {
                set_name(unit, entry, name);
                set_number(unit, entry, DW_AT_byte_size, *size);
                let records =
                    variants.iter().map(|(name, fields)| (&**name, self.add_variant(unit, entry, name, *size, fields)));
                let records: Vec<_> = records.collect();
                match form {
                    Form::Fixed => write_union_of_variants(unit, entry, *tag_size, &records),
                    Form::Computed => write_variant_part(unit, entry, *tag_size, &records),
                }
            }
            DebugType::Enumeration { name, size, values } => {
                set_name(unit, entry, name);
                set_number(unit, entry, DW_AT_byte_size, *size);
                values.iter().for_each(|(name, value)| add_enumerator(unit, entry, name, *value));
            }
            DebugType::Alias { name, target } => {
                set_name(unit, entry, name);
                self.set_type(unit, entry, *target, form);
            }
            DebugType::Function { result, parameters } => {
                set_flag(unit, entry, DW_AT_prototyped);
                self.set_type(unit, entry, *result, form);
                for &ty in parameters {
                    let parameter = unit.add(entry, DW_TAG_formal_parameter);
                    self.set_type(unit, parameter, Some(ty), form);
                }
            }
        }
    }

    fn write_string_fields(&mut self, unit: &mut Unit, string: UnitEntryId, byte: DebugTypeId, offsets: [u64; 2]) {
        let pointer = unit.add(unit.root(), DW_TAG_pointer_type);
        set_number(unit, pointer, DW_AT_byte_size, 8);
        self.set_type(unit, pointer, Some(byte), Form::Fixed);
        let length = add_unsigned(unit, 8);
        add_member(unit, string, "data_ptr", pointer, offsets[0]);
        add_member(unit, string, "length", length, offsets[1]);
    }

    fn add_variant(
        &mut self,
        unit: &mut Unit,
        parent: UnitEntryId,
        name: &str,
        size: u64,
        fields: &[DebugField],
    ) -> UnitEntryId {
        let record = unit.add(parent, DW_TAG_structure_type);
        set_name(unit, record, name);
        set_number(unit, record, DW_AT_byte_size, size);
        fields.iter().for_each(|field| self.write_field(unit, record, field, Form::Fixed));
        record
    }

    fn write_field(&mut self, unit: &mut Unit, record: UnitEntryId, field: &DebugField, form: Form) {
        let member = unit.add(record, DW_TAG_member);
        set_name(unit, member, &field.name);
        self.set_type(unit, member, Some(field.ty), form);
        match field.bit_width {
            Some(width) => {
                set_number(unit, member, DW_AT_bit_size, width.into());
                set_number(unit, member, DW_AT_data_bit_offset, field.bit_offset);
            }
            None => set_number(unit, member, DW_AT_data_member_location, field.bit_offset / 8),
        }
    }
}

/// DWARF 4, 5.5.9. Each variant holds one record of its own name, as rustc writes them.
fn write_variant_part(unit: &mut Unit, entry: UnitEntryId, tag_size: u64, records: &[(&str, UnitEntryId)]) {
    let (part, tag_type) = (unit.add(entry, DW_TAG_variant_part), add_unsigned(unit, tag_size));
    let tag = add_member(unit, part, "", tag_type, 0);
    set_flag(unit, tag, DW_AT_artificial);
    unit.get_mut(part).set(DW_AT_discr, AttributeValue::UnitRef(tag));
    for (number, &(name, record)) in (0..).zip(records) {
        let variant = unit.add(part, DW_TAG_variant);
        set_number(unit, variant, DW_AT_discr_value, number);
        add_member(unit, variant, name, record, 0);
    }
}

fn write_union_of_variants(unit: &mut Unit, entry: UnitEntryId, tag_size: u64, records: &[(&str, UnitEntryId)]) {
    let tag_type = unit.add(unit.root(), DW_TAG_enumeration_type);
    set_number(unit, tag_type, DW_AT_byte_size, tag_size);
    add_member(unit, entry, "tag", tag_type, 0);
    for (number, &(name, record)) in (0..).zip(records) {
        add_enumerator(unit, tag_type, name, number);
        if unit.get(record).children().len() > 0 {
            add_member(unit, entry, name, record, 0);
        }
    }
}

fn add_enumerator(unit: &mut Unit, enumeration: UnitEntryId, name: &str, value: i64) {
    let enumerator = unit.add(enumeration, DW_TAG_enumerator);
    set_name(unit, enumerator, name);
    unit.get_mut(enumerator).set(DW_AT_const_value, AttributeValue::Sdata(value));
}

fn add_member(unit: &mut Unit, parent: UnitEntryId, name: &str, ty: UnitEntryId, offset: u64) -> UnitEntryId {
    let member = unit.add(parent, DW_TAG_member);
    set_name(unit, member, name);
    unit.get_mut(member).set(DW_AT_type, AttributeValue::UnitRef(ty));
    set_number(unit, member, DW_AT_data_member_location, offset);
    member
}

fn add_unsigned(unit: &mut Unit, size: u64) -> UnitEntryId {
    let entry = unit.add(unit.root(), DW_TAG_base_type);
    set_name(unit, entry, &format!("u{}", 8 * size));
    set_number(unit, entry, DW_AT_byte_size, size);
    unit.get_mut(entry).set(DW_AT_encoding, AttributeValue::Encoding(DW_ATE_unsigned));
    entry
}

/// The eight bytes at `offset` in the value being shown or, if that is shared, in what it points to.
fn word_of_object(offset: u64, is_shared: bool) -> AttributeValue {
    let mut expression = Expression::new();
    expression.op(DW_OP_push_object_address);
    if is_shared {
        expression.op_deref();
    }
    expression.op_plus_uconst(offset);
    expression.op_deref();
    AttributeValue::Exprloc(expression)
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
