//! Types as debugging information entries (DWARF 4, chapter 5).
//!
//! A debugger can compute a type from a value: the place and length of a list from its header, and the fields of an
//! enum from its tag. gdb 13 does that for what lies whole in memory, and for the fields of such a struct, but not for an
//! element of an array or for what is in registers. So these types have two [`Form`]s. A string is spelt as Rust's,
//! which gdb prints anywhere.

use gimli::write::{AttributeValue, Expression, Unit, UnitEntryId};
use gimli::{DwAt, DwAte, DwTag, constants::*};
use index_vec::IndexSlice;
use rustc_hash::FxHashMap;

use super::Part;
use super::choices::Choice;
use crate::debug_types::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// A list is its elements, and an enum is the variant that it holds.
    Whole,
    /// A list is a reference, which gdb follows when it prints it. For an enum, see `choices.rs`.
    Plain,
}

/// Makes an entry for each type that something asks for, and for those that it is made of.
pub struct Types<'a> {
    types: &'a IndexSlice<DebugTypeId, [DebugType]>,
    is_defined: &'a [bool],
    /// Only KL has types that differ between the forms.
    has_two_forms: bool,
    entries: FxHashMap<(DebugTypeId, Form), UnitEntryId>,
    /// The unsigned integer of each size.
    unsigned: FxHashMap<u64, UnitEntryId>,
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
    pub fn new(source: &super::CompileUnit<'a>) -> Types<'a> {
        let (entries, unsigned, unwritten) = Default::default();
        let has_two_forms = source.language == super::Language::Kl;
        Types { types: source.types, is_defined: source.is_defined, has_two_forms, entries, unsigned, unwritten }
    }

    /// Gives `entry` a type, unless that is `void`.
    pub fn set_type(&mut self, unit: &mut Unit, entry: UnitEntryId, ty: Option<DebugTypeId>, form: Form) {
        let Some(ty) = ty else { return };
        let is_simple = matches!(self.types[ty], DebugType::Scalar { .. } | DebugType::Sequence { .. });
        let form = if self.has_two_forms && !is_simple { form } else { Form::Plain };
        let tag = self.tag(ty, form);
        let target = *self.entries.entry((ty, form)).or_insert_with(|| {
            let target = unit.add(unit.root(), tag);
            self.unwritten.push((target, ty, form));
            target
        });
        unit.get_mut(entry).set(DW_AT_type, AttributeValue::UnitRef(target));
    }

    /// The same for a type whose first arrays without a length have theirs in the variables `lengths`.
    pub fn set_variable_type(
        &mut self,
        unit: &mut Unit,
        entry: UnitEntryId,
        ty: DebugTypeId,
        form: Form,
        lengths: &[UnitEntryId],
    ) {
        let (inner, mut rest) = match self.types[ty] {
            _ if lengths.is_empty() => return self.set_type(unit, entry, Some(ty), form),
            DebugType::Array { element: inner, .. }
            | DebugType::Pointer { target: Some(inner) }
            | DebugType::Qualified { target: Some(inner), .. } => (inner, lengths),
            DebugType::Alias { target: Some(inner), .. } => {
                return self.set_variable_type(unit, entry, inner, form, lengths);
            }
            _ => return self.set_type(unit, entry, Some(ty), form),
        };
        let own = unit.add(unit.root(), self.tag(ty, form));
        unit.get_mut(entry).set(DW_AT_type, AttributeValue::UnitRef(own));
        if let DebugType::Array { length, .. } = self.types[ty] {
            let count = length.map_or(AttributeValue::UnitRef(lengths[0]), AttributeValue::Udata);
            let range = unit.add(own, DW_TAG_subrange_type);
            unit.get_mut(range).set(DW_AT_count, count);
            rest = &lengths[usize::from(length.is_none())..];
        }
        self.set_variable_type(unit, own, inner, form, rest);
    }

    pub fn finish(mut self, unit: &mut Unit) {
        while let Some((entry, ty, form)) = self.unwritten.pop() {
            self.write(unit, entry, ty, form);
        }
    }

    /// If `ty` is a list or a map, the sequence that it points to.
    pub fn list_behind(&self, ty: DebugTypeId) -> Option<DebugTypeId> {
        let DebugType::Pointer { target: Some(target) } = self.types[ty] else { return None };
        (matches!(self.types[target], DebugType::Sequence { .. }) && !self.is_string(target)).then_some(target)
    }

    fn is_string(&self, ty: DebugTypeId) -> bool {
        let DebugType::Sequence { element, .. } = self.types[ty] else { return false };
        matches!(self.types[element], DebugType::Scalar { kind: ScalarKind::UnsignedChar, .. })
    }

    /// Whether gdb can be shown the `parts` of a variable in which there is a `ty` at `offset`. It would take a tag that
    /// is missing for 0, and so show the wrong variant.
    pub fn can_show(&self, ty: DebugTypeId, offset: u64, parts: &[Part]) -> bool {
        let known = |start: u64, size: u64| {
            let overlap = |part: &Part| {
                u64::from(part.offset + part.size).min(start + size).saturating_sub(start.max(part.offset.into()))
            };
            parts.iter().map(overlap).sum::<u64>()
        };
        let can_show_field = |field: &DebugField| self.can_show(field.ty, offset + field.bit_offset / 8, parts);
        match &self.types[ty] {
            _ if !self.has_two_forms => true,
            DebugType::Sequence { size, .. } => [0, *size].contains(&known(offset, *size)),
            DebugType::Record { fields, .. } => fields.iter().all(can_show_field),
            &DebugType::Array { element, length: Some(length) } => {
                let stride = size_of_type(self.types, element);
                stride == 0 || (0..length).all(|index| self.can_show(element, offset + index * stride, parts))
            }
            other => Choice::of(other, self.is_defined).is_none_or(|choice| {
                let has_tag = known(offset + choice.tag_offset, choice.tag_size) == choice.tag_size;
                has_tag && choice.cases.iter().flat_map(|case| case.fields).all(can_show_field)
            }),
        }
    }

    fn tag(&self, ty: DebugTypeId, form: Form) -> DwTag {
        match self.types[ty] {
            _ if self.is_string(ty) => DW_TAG_structure_type,
            _ if self.list_behind(ty).is_some() && form == Form::Whole => DW_TAG_array_type,
            _ if self.list_behind(ty).is_some() => DW_TAG_reference_type,
            DebugType::Scalar { .. } => DW_TAG_base_type,
            DebugType::Pointer { .. } => DW_TAG_pointer_type,
            DebugType::Reference { .. } => DW_TAG_reference_type,
            DebugType::Array { .. } | DebugType::Sequence { .. } => DW_TAG_array_type,
            DebugType::Record { is_union: true, .. } => DW_TAG_union_type,
            DebugType::Record { .. } | DebugType::Variants { .. } => DW_TAG_structure_type,
            DebugType::Niche { .. } | DebugType::Interface { .. } => DW_TAG_structure_type,
            DebugType::Enumeration { .. } => DW_TAG_enumeration_type,
            DebugType::Alias { .. } => DW_TAG_typedef,
            DebugType::Qualified { qualifier: Qualifier::Const, .. } => DW_TAG_const_type,
            DebugType::Qualified { qualifier: Qualifier::Volatile, .. } => DW_TAG_volatile_type,
            DebugType::Qualified { qualifier: Qualifier::Restrict, .. } => DW_TAG_restrict_type,
            DebugType::Function { .. } => DW_TAG_subroutine_type,
        }
    }

    fn write(&mut self, unit: &mut Unit, entry: UnitEntryId, ty: DebugTypeId, form: Form) {
        if let Some(list) = self.list_behind(ty).filter(|_| form == Form::Whole) {
            return self.write_sequence(unit, entry, list, Header::PointedTo);
        }
        match &self.types[ty] {
            &DebugType::Sequence { element, size, data_offset, length_offset, .. } if self.is_string(ty) => {
                set_name(unit, entry, "&str");
                set_number(unit, entry, DW_AT_byte_size, size);
                self.write_string_fields(unit, entry, element, [data_offset, length_offset]);
            }
            DebugType::Sequence { .. } => self.write_sequence(unit, entry, ty, Header::Itself),
            DebugType::Scalar { name, size, kind } => {
                set_name(unit, entry, name);
                set_number(unit, entry, DW_AT_byte_size, *size);
                unit.get_mut(entry).set(DW_AT_encoding, AttributeValue::Encoding(encoding(*kind)));
            }
            DebugType::Pointer { target } => {
                set_number(unit, entry, DW_AT_byte_size, 8);
                self.set_type(unit, entry, *target, Form::Whole);
            }
            DebugType::Reference { target } => {
                set_number(unit, entry, DW_AT_byte_size, 8);
                self.set_type(unit, entry, Some(*target), Form::Whole);
            }
            DebugType::Array { element, length } => {
                self.set_type(unit, entry, Some(*element), Form::Plain);
                let range = unit.add(entry, DW_TAG_subrange_type);
                length.iter().for_each(|&length| set_number(unit, range, DW_AT_count, length));
            }
            DebugType::Record { name, size, fields, is_union } => {
                set_name(unit, entry, name);
                match size {
                    Some(size) => set_number(unit, entry, DW_AT_byte_size, *size),
                    None => set_flag(unit, entry, DW_AT_declaration),
                }
                for field in fields {
                    self.write_field(unit, entry, field, if *is_union { Form::Plain } else { form });
                }
            }
            choice @ (DebugType::Variants { .. } | DebugType::Niche { .. } | DebugType::Interface { .. }) => {
                let choice = Choice::of(choice, self.is_defined).expect("these are the types with a tag");
                self.write_choice(unit, entry, &choice, form);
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
            DebugType::Qualified { target, .. } => self.set_type(unit, entry, *target, form),
            DebugType::Function { result, parameters } => {
                set_flag(unit, entry, DW_AT_prototyped);
                self.set_type(unit, entry, *result, Form::Plain);
                for &ty in parameters {
                    let parameter = unit.add(entry, DW_TAG_formal_parameter);
                    self.set_type(unit, parameter, Some(ty), Form::Plain);
                }
            }
        }
    }

    /// An array whose place and length a debugger reads from its header.
    fn write_sequence(&mut self, unit: &mut Unit, entry: UnitEntryId, ty: DebugTypeId, header: Header) {
        let DebugType::Sequence { ref name, element, size, data_offset, length_offset, first_offset } = self.types[ty]
        else {
            unreachable!("it is asked only of a sequence")
        };
        let (mut data, mut count) = (Expression::new(), Expression::new());
        push_word(&mut data, header, data_offset);
        push_word(&mut count, header, length_offset);
        if let Some(offset) = first_offset {
            push_word(&mut data, header, offset);
            data.op_constu(size_of_type(self.types, element));
            data.op(DW_OP_mul);
            data.op(DW_OP_plus);
            push_word(&mut count, header, offset);
            count.op(DW_OP_minus);
        }
        set_name(unit, entry, name);
        self.set_type(unit, entry, Some(element), Form::Plain);
        set_number(unit, entry, DW_AT_byte_size, if header == Header::PointedTo { 8 } else { size });
        unit.get_mut(entry).set(DW_AT_data_location, AttributeValue::Exprloc(data));
        let range = unit.add(entry, DW_TAG_subrange_type);
        unit.get_mut(range).set(DW_AT_count, AttributeValue::Exprloc(count));
    }

    fn write_string_fields(&mut self, unit: &mut Unit, string: UnitEntryId, byte: DebugTypeId, offsets: [u64; 2]) {
        let pointer = unit.add(unit.root(), DW_TAG_pointer_type);
        set_number(unit, pointer, DW_AT_byte_size, 8);
        self.set_type(unit, pointer, Some(byte), Form::Plain);
        let length = self.unsigned(unit, 8);
        add_member(unit, string, "data_ptr", pointer, offsets[0]);
        add_member(unit, string, "length", length, offsets[1]);
    }

    pub(super) fn write_field(&mut self, unit: &mut Unit, record: UnitEntryId, field: &DebugField, form: Form) {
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

    pub fn unsigned(&mut self, unit: &mut Unit, size: u64) -> UnitEntryId {
        *self.unsigned.entry(size).or_insert_with(|| {
            let entry = unit.add(unit.root(), DW_TAG_base_type);
            set_name(unit, entry, &if self.has_two_forms { format!("u{}", 8 * size) } else { "unsigned long".into() });
            set_number(unit, entry, DW_AT_byte_size, size);
            unit.get_mut(entry).set(DW_AT_encoding, AttributeValue::Encoding(DW_ATE_unsigned));
            entry
        })
    }
}

/// Where the header of a sequence is: in the value being shown, or in what that points to.
#[derive(Clone, Copy, PartialEq)]
enum Header {
    Itself,
    PointedTo,
}

/// Pushes the eight bytes at `offset` in a header.
fn push_word(expression: &mut Expression, header: Header, offset: u64) {
    expression.op(DW_OP_push_object_address);
    if header == Header::PointedTo {
        expression.op_deref();
    }
    expression.op_plus_uconst(offset);
    expression.op_deref();
}

fn add_enumerator(unit: &mut Unit, enumeration: UnitEntryId, name: &str, value: i64) {
    let enumerator = unit.add(enumeration, DW_TAG_enumerator);
    set_name(unit, enumerator, name);
    unit.get_mut(enumerator).set(DW_AT_const_value, AttributeValue::Sdata(value));
}

pub fn add_member(unit: &mut Unit, parent: UnitEntryId, name: &str, ty: UnitEntryId, offset: u64) -> UnitEntryId {
    let member = unit.add(parent, DW_TAG_member);
    set_name(unit, member, name);
    unit.get_mut(member).set(DW_AT_type, AttributeValue::UnitRef(ty));
    set_number(unit, member, DW_AT_data_member_location, offset);
    member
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
