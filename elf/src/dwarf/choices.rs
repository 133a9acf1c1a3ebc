//! Types whose value is one of several records, as a tag says: KL's enums and interfaces (DWARF 4, 5.5.9).
//!
//! In a [plain](Form::Plain) place gdb 13 finds the name of the right variant, but shows the fields of the first. So
//! there the variants are sorted into groups that have the same fields. One group needs only to come first. Several
//! become a tuple with an enum for each, in which all but one are `_`:
//!
//! ```text
//! enum Value { Nil, Number(f64), Text(str) }       Value (_, Text("hi"))      Value (Nil, _)
//! ```

use gimli::constants::*;
use gimli::write::{AttributeValue, Unit, UnitEntryId};

use super::types::*;
use super::writer::address_as_number;
use crate::debug_types::*;

pub struct Choice<'a> {
    pub name: &'a str,
    pub size: u64,
    pub tag_offset: u64,
    pub tag_size: u64,
    pub cases: Vec<Case<'a>>,
}

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub name: &'a str,
    pub tag: Tag,
    pub fields: &'a [DebugField],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tag {
    Number(u64),
    Address(crate::SymbolId),
    /// Any that no other case has.
    Other,
}

impl<'a> Choice<'a> {
    /// `is_defined` tells which symbols the object defines.
    pub fn of(ty: &'a DebugType, is_defined: &[bool]) -> Option<Choice<'a>> {
        Some(match ty {
            &DebugType::Variants { ref name, size, tag_size, ref variants } => {
                let case =
                    |(tag, (name, fields)): (u64, &'a (String, Vec<_>))| Case { name, tag: Tag::Number(tag), fields };
                Choice { name, size, tag_offset: 0, tag_size, cases: (0..).zip(variants).map(case).collect() }
            }
            &DebugType::Niche { ref name, size, tag_offset, tag_size, ref empty, ref full, ref fields } => {
                let cases = vec![
                    Case { name: empty, tag: Tag::Number(0), fields: &[] },
                    Case { name: full, tag: Tag::Other, fields },
                ];
                Choice { name, size, tag_offset, tag_size, cases }
            }
            DebugType::Interface { name, implementations } => {
                let mut cases = Vec::new();
                for Implementation { name, table, value } in implementations.iter().filter(|it| is_defined[it.table]) {
                    let tag = Tag::Address(crate::SymbolId::new(*table));
                    cases.push(Case { name, tag, fields: std::slice::from_ref(value) });
                }
                cases.push(Case { name: "unknown", tag: Tag::Other, fields: &[] });
                Choice { name, size: 16, tag_offset: 0, tag_size: 8, cases }
            }
            _ => return None,
        })
    }

    /// The cases that have fields, in groups that have the same.
    fn groups(&self) -> Vec<Vec<Case<'a>>> {
        let mut groups: Vec<Vec<Case>> = Vec::new();
        for &case in self.cases.iter().filter(|case| !case.fields.is_empty()) {
            match groups.iter_mut().find(|group| group[0].fields == case.fields) {
                Some(group) => group.push(case),
                None => groups.push(vec![case]),
            }
        }
        groups
    }
}

impl Types<'_> {
    pub(super) fn write_choice(&mut self, unit: &mut Unit, entry: UnitEntryId, choice: &Choice, form: Form) {
        set_name(unit, entry, choice.name);
        set_number(unit, entry, DW_AT_byte_size, choice.size);
        // A variant that is declared in its enum is shown after the enum's name.
        let scope = if choice.name.is_empty() { unit.root() } else { entry };
        if form == Form::Whole {
            return self.write_variant_part(unit, [entry, scope], choice, &choice.cases);
        }
        let mut groups = choice.groups();
        if groups.is_empty() {
            groups.push(Vec::new());
        }
        groups[0].extend(choice.cases.iter().filter(|case| case.fields.is_empty()));
        if let [cases] = &groups[..] {
            return self.write_variant_part(unit, [entry, scope], choice, cases);
        }
        // What no case has is no business of the first group's, since it may be another's.
        groups[0].retain(|case| case.tag != Tag::Other);
        for (number, mut cases) in groups.into_iter().enumerate() {
            cases.push(Case { name: "_", tag: Tag::Other, fields: &[] });
            let part = unit.add(entry, DW_TAG_structure_type);
            set_number(unit, part, DW_AT_byte_size, choice.size);
            self.write_variant_part(unit, [part, unit.root()], choice, &cases);
            add_member(unit, entry, &format!("__{number}"), part, 0);
        }
    }

    /// Each variant of `entry` holds one record of its own name, as rustc writes them. Those are declared in `scope`.
    fn write_variant_part(
        &mut self,
        unit: &mut Unit,
        [entry, scope]: [UnitEntryId; 2],
        choice: &Choice,
        cases: &[Case],
    ) {
        let (part, tag_type) = (unit.add(entry, DW_TAG_variant_part), self.unsigned(unit, choice.tag_size));
        let tag = add_member(unit, part, "", tag_type, choice.tag_offset);
        set_flag(unit, tag, DW_AT_artificial);
        unit.get_mut(part).set(DW_AT_discr, AttributeValue::UnitRef(tag));
        for case in cases {
            let (variant, record) = (unit.add(part, DW_TAG_variant), unit.add(scope, DW_TAG_structure_type));
            match case.tag {
                Tag::Number(number) => set_number(unit, variant, DW_AT_discr_value, number),
                Tag::Address(symbol) => unit.get_mut(variant).set(DW_AT_discr_value, address_as_number(symbol)),
                Tag::Other => {}
            }
            add_member(unit, variant, case.name, record, 0);
            set_name(unit, record, case.name);
            set_number(unit, record, DW_AT_byte_size, choice.size);
            for field in case.fields {
                self.write_field(unit, record, field, Form::Plain);
            }
        }
    }
}
