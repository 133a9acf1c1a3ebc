//! Structs, unions and enumerations (C17 6.7.2.1 to 6.7.2.3).

use super::declare::Conflict;
use super::derive::MAX_TYPE_BYTES;
use super::*;
use crate::c::attributes::{Attributes, Marks};
use crate::c::scope::{Meaning, Space};
use crate::c::types::{Field, Layout, RecordId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagKind {
    Struct,
    Union,
    Enum,
}

/// What follows a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagUse {
    /// `{`
    Definition,
    /// `;`, which declares the tag in this scope whatever it means outside.
    Declaration,
    Reference,
}

/// An enumeration whose closing brace has not been reached.
#[derive(Debug)]
pub struct Enumerators {
    ty: Ty,
    /// From C23's `enum name : type`.
    fixed: Option<Arithmetic>,
    next: i128,
    least: i128,
    greatest: i128,
    /// The enumerators that are too large for `int`, which will have the type of the enumeration.
    large: Vec<DeclaredId>,
}

impl Checker<'_> {
    /// The type that `struct tag` or its like means here, declared now if need be.
    pub fn tagged_type(&mut self, kind: TagKind, tag: Option<Name>, span: Span, usage: TagUse) -> Ty {
        let known = tag.map_or(Meaning::None, |tag| match usage {
            TagUse::Reference => self.scopes.meaning(Space::Tag, tag),
            _ => self.scopes.meaning_here(Space::Tag, tag),
        });
        let mut binds = tag;
        if let Meaning::Tag(ty) = known {
            let (known_kind, is_defined, known_span) = self.describe_tag(ty);
            if known_kind == kind && !(is_defined && usage == TagUse::Definition) {
                return ty;
            }
            let problem = if known_kind == kind { "is defined twice" } else { "already has this tag" };
            let error = Diagnostic::error(span, format!("{} {problem}", self.show(ty)));
            binds = tag.filter(|_| self.settle(error, known_span) == Conflict::Replace);
        }
        let ty = match kind {
            TagKind::Enum => self.types.new_enumeration(tag, span),
            _ => self.types.new_record(tag, kind == TagKind::Union, span),
        };
        if let Some(tag) = binds {
            self.scopes.bind(Space::Tag, tag, Meaning::Tag(ty));
        }
        ty
    }

    /// The kind of a tagged type, whether it has been defined, and where.
    fn describe_tag(&self, ty: Ty) -> (TagKind, bool, Span) {
        match (self.types.record(ty).map(|id| &self.types.records[id]), self.types.enumeration(ty)) {
            (Some(record), _) => {
                (if record.is_union { TagKind::Union } else { TagKind::Struct }, record.is_defined, record.span)
            }
            (_, id) => {
                let enumeration = &self.types.enumerations[id.expect("a tag names a record or an enumeration")];
                (TagKind::Enum, enumeration.is_defined, enumeration.span)
            }
        }
    }

    pub fn begin_record(&mut self, ty: Ty, span: Span) -> RecordId {
        let id = self.types.record(ty).expect("the tag is that of a record");
        self.types.records[id].is_defined = true;
        self.types.records[id].span = span;
        id
    }

    /// The member that a declarator, and perhaps a width, declare.
    pub fn field(&mut self, declarator: &Declarator, width: Option<ExprId>) -> Field {
        let Declarator { name, mut ty, span, ref attributes, .. } = *declarator;
        if self.types.is_variably_modified(ty) {
            self.error(span, "a member cannot have a variable length");
            ty = Ty::ERROR;
        } else if !self.types.is_array(ty) && !self.require_complete(ty, span, "this member") {
            ty = Ty::ERROR;
        }
        let width = width.and_then(|width| self.bit_field_width(ty, width, name.is_some()));
        Field { name, ty, span, width, align: attributes.align, is_packed: attributes.has(Marks::PACKED) }
    }

    fn bit_field_width(&mut self, ty: Ty, expr: ExprId, is_named: bool) -> Option<u8> {
        let width = self.integer_constant(expr, "the width of a bit-field")?;
        let standard = self.types.integer(ty).map(|ty| if ty == Arithmetic::Bool { 1 } else { ty.bits() });
        let most = self.types.bit_precise(ty).map(|precise| precise.bits).or(standard);
        let problem = match most {
            _ if ty.is_error() => return None,
            None => format!("a bit-field is an integer, but this one is {}", self.show(ty)),
            Some(65..) => "bit-fields of types wider than 64 bits are not supported".to_owned(),
            Some(most) if (i128::from(is_named)..=most.into()).contains(&width) => return Some(width as u8),
            Some(most) => format!("a bit-field of {} has from 1 to {most} bits, not {width}", self.show(ty)),
        };
        self.error(self.span(expr), problem);
        None
    }

    pub fn end_record(&mut self, id: RecordId, fields: &[Field], attributes: &Attributes, packing: Option<u32>) {
        let inner = fields.split_last().map_or(&[][..], |(_, inner)| inner);
        if let Some(field) =
            inner.iter().find(|field| self.types.is_unsized_array(field.ty) && !self.types.records[id].is_union)
        {
            self.error(field.span, "only the last member of a struct can be an array without a length");
        }
        let layout = Layout {
            is_packed: attributes.has(Marks::PACKED),
            least_align: attributes.align,
            greatest_member_align: packing,
        };
        for (member, earlier) in self.types.define_record(id, fields, layout) {
            let (member, earlier) = (self.types.members[member], self.types.members[earlier].span);
            let message = format!("the member `{}` is declared twice", member.name.map_or("", |name| self.text(name)));
            self.report(Diagnostic::error(member.span, message).related(earlier, "first declared here"));
        }
        let record = &mut self.types.records[id];
        record.is_faulty |= fields.iter().any(|field| field.ty.is_error());
        record.is_transparent = attributes.has(Marks::TRANSPARENT_UNION);
        record.may_alias = attributes.has(Marks::MAY_ALIAS);
        if record.size > MAX_TYPE_BYTES {
            record.size = 1;
            let span = record.span;
            self.error(span, format!("this type is too large: a type is limited to {MAX_TYPE_BYTES} bytes"));
        }
    }

    /// C23's `enum name : underlying`.
    pub fn fix_enumeration(&mut self, ty: Ty, underlying: Ty, span: Span) -> Option<Arithmetic> {
        let fixed = self.types.integer(underlying).filter(|ty| !ty.is_wide());
        match fixed {
            Some(fixed) => self.types.set_underlying(ty, fixed),
            None if underlying.is_error() => {}
            None => {
                _ = self.error(
                    span,
                    format!("an enumeration is an integer of up to 64 bits, not {}", self.show(underlying)),
                )
            }
        }
        fixed
    }

    pub fn begin_enumeration(&mut self, ty: Ty, fixed: Option<Arithmetic>, span: Span) -> Enumerators {
        if let Some(id) = self.types.enumeration(ty) {
            self.types.enumerations[id].is_defined = true;
            self.types.enumerations[id].span = span;
        }
        Enumerators { ty, fixed, next: 0, least: 0, greatest: 0, large: Vec::new() }
    }

    pub fn enumerator(&mut self, list: &mut Enumerators, name: Name, span: Span, given: Option<ExprId>) {
        let value =
            given.and_then(|expr| self.integer_constant(expr, "the value of an enumerator")).unwrap_or(list.next);
        let fits = |ty: &Arithmetic| ty.wrap(value) == value;
        let given_type = given.and_then(|expr| self.types.integer(self.ty(expr))).filter(|ty| !ty.is_wide());
        let ty = match list.fixed {
            Some(fixed) => fits(&fixed).then_some(list.ty),
            None => {
                let choices =
                    [Some(Arithmetic::Int), given_type, Some(Arithmetic::Long), Some(Arithmetic::UnsignedLong)];
                choices.into_iter().flatten().find(fits).map(Ty::of)
            }
        };
        if ty.is_none() {
            self.error(span, format!("{value} is too large for this enumeration"));
        }
        let id = self.declared.push(Declared { ty: ty.unwrap_or(Ty::INT), value: value as i64, span });
        if ty != Some(Ty::INT) {
            list.large.push(id);
        }
        (list.next, list.least, list.greatest) =
            (value.wrapping_add(1), list.least.min(value), list.greatest.max(value));
        if let Some(enumeration) = self.types.enumeration(list.ty) {
            self.types.enumerations[enumeration].values.push((name, value as i64));
        }
        self.bind_new(name, span, Meaning::Enumerator(id));
    }

    /// As in gcc, an enumeration is `unsigned int` unless its values need a sign or more bits, or it is packed.
    pub fn end_enumeration(&mut self, list: Enumerators, attributes: &Attributes) {
        let is_packed = attributes.has(Marks::PACKED) || self.options.dialect().short_enums;
        let least_size = match attributes.mode_size {
            0 if is_packed => 1,
            0 => 4,
            size => size.into(),
        };
        let sizes = [1, 2, 4, 8].into_iter().filter(|&size| size >= least_size);
        let mut choices = sizes.filter_map(|size| Arithmetic::integer(size, list.least < 0));
        let fitting = choices.find(|ty| [list.least, list.greatest].into_iter().all(|value| ty.wrap(value) == value));
        self.types.set_underlying(list.ty, list.fixed.or(fitting).unwrap_or(Arithmetic::Long));
        list.large.into_iter().for_each(|id| self.declared[id].ty = list.ty);
    }
}
