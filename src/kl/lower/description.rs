//! Types as data, for the parts of the library that walk any value: copying it to another thread, and writing it as
//! JSON. `lib/kl/runtime/types.kl` declares the same records, word for word.

use super::*;
use crate::intern::Name;
use crate::ir::{Data, DataAddress};
use crate::kl::names;
use crate::kl::program::Tag;

/// `types.Kind`
#[derive(Clone, Copy)]
enum Kind {
    Opaque,
    Bool,
    Signed,
    Unsigned,
    Float,
    Str,
    Reference,
    List,
    Array,
    Function,
    Interface,
    Tuple,
    Struct,
    Enum,
    Custom,
}

#[derive(Clone, Copy)]
enum Word {
    Number(u64),
    Address(SymbolId),
}

/// `types.Part`: an element, a field or a variant.
struct Part {
    name: Name,
    offset: u64,
    description: SymbolId,
}

/// `types.Type`, but for what the layout says.
struct Description {
    kind: Kind,
    parts: Vec<Part>,
    method: Option<SymbolId>,
}

struct Describer<'a, 'p, 's> {
    program: &'a mut Program<'p>,
    emitter: &'a mut Emitter<'s>,
    walk: Walk,
}

impl Emitter<'_> {
    pub(super) fn define_description(&mut self, program: &mut Program, walk: Walk, ty: Ty, symbol: SymbolId) {
        if walk == Walk::Copy {
            // It has the method `pack` of maps.
            program.library_module("runtime/threads/parcels");
        }
        let mut describer = Describer { program, emitter: self, walk };
        let description = describer.describe(ty);
        describer.define(symbol, ty, &description);
    }
}

impl Describer<'_, '_, '_> {
    fn describe(&mut self, ty: Ty) -> Description {
        let whole = |kind| Description { kind, parts: Vec::new(), method: None };
        if self.program.types.weight(ty) > limits::TYPE_WEIGHT {
            let message = format!("the parts of a type grow past the limit of {} names", limits::TYPE_WEIGHT);
            self.program.report(Diagnostic::error(self.program.blame, message));
            return whole(Kind::Opaque);
        }
        if self.walk == Walk::Copy && self.program.layout(ty).pointers == 0 {
            return whole(Kind::Opaque);
        }
        let name = if self.walk == Walk::Copy { names::PACK } else { names::WRITE_JSON };
        if let Some(method) = self.program.library_method(ty, name, self.program.blame) {
            let method = Some(self.emitter.symbol(self.program, Work::Adapter(method)));
            return Description { method, ..whole(Kind::Custom) };
        }
        match self.program.types.shape(ty) {
            _ if ty == Ty::BOOL => whole(Kind::Bool),
            _ if ty == Ty::STR => whole(Kind::Str),
            _ if ty.is_float() => whole(Kind::Float),
            _ if ty.is_signed() => whole(Kind::Signed),
            _ if ty.is_integer() => whole(Kind::Unsigned),
            Shape::Function => whole(Kind::Function),
            Shape::Interface(_) => whole(Kind::Interface),
            Shape::Reference => self.container(Kind::Reference, ty),
            Shape::List => self.container(Kind::List, ty),
            Shape::Array(_) => self.container(Kind::Array, ty),
            Shape::Defined(_) if self.program.is_enum(ty) => self.variants(ty),
            Shape::Tuple | Shape::Defined(_) => self.record(ty, 0),
            _ => whole(Kind::Opaque),
        }
    }

    fn part(&mut self, name: Name, offset: u64, ty: Ty) -> Part {
        Part { name, offset, description: self.emitter.symbol(self.program, Work::Description(self.walk, ty)) }
    }

    fn container(&mut self, kind: Kind, ty: Ty) -> Description {
        let element = self.part(names::EMPTY, 0, self.program.types.element(ty));
        Description { kind, parts: vec![element], method: None }
    }

    /// The fields of a tuple, a struct or one variant.
    fn record(&mut self, ty: Ty, variant: u32) -> Description {
        let (layout, names) = (self.program.layout(ty), self.program.field_names(ty, variant));
        let mut parts = Vec::new();
        for (number, field) in layout.variants[variant as usize].iter().enumerate() {
            let name = names.as_ref().map_or(names::EMPTY, |names| names[number]);
            parts.push(self.part(name, field.offset, field.ty));
        }
        Description { kind: if names.is_some() { Kind::Struct } else { Kind::Tuple }, parts, method: None }
    }

    fn member_names(&self, ty: Ty) -> Option<Vec<Name>> {
        let members = self.program.members(self.program.types.definition(ty)?);
        Some(members.iter().map(|member| member.ident.name).collect())
    }

    fn variants(&mut self, ty: Ty) -> Description {
        let mut parts = Vec::new();
        for (variant, name) in (0..).zip(self.member_names(ty).expect("an enum has a definition")) {
            let (payload, description) = (self.record(ty, variant), self.emitter.local("", Pos::NONE));
            self.define(description, ty, &payload);
            parts.push(Part { name, offset: 0, description });
        }
        Description { kind: Kind::Enum, parts, method: None }
    }

    fn define(&mut self, symbol: SymbolId, ty: Ty, description: &Description) {
        let layout = self.program.layout(ty);
        let count = match self.program.types.shape(ty) {
            Shape::Array(length) => length,
            _ => description.parts.len() as u64,
        };
        let (tag_size, niche_offset, niche_variant) = match layout.tag {
            Tag::None => (0, 0, 0),
            Tag::Number(tag) => (tag.size().into(), 0, 0),
            Tag::Niche { offset, full } => (0, offset, full.into()),
        };
        let numbers =
            [description.kind as u64, layout.size, layout.pointers, count, tag_size, niche_offset, niche_variant];
        let mut words = Vec::from(numbers.map(Word::Number));
        words.extend([description.method.map_or(Word::Number(0), Word::Address), Word::Number(0)]);
        for part in &description.parts {
            // Only JSON shows names.
            let name = if self.walk == Walk::Json { part.name } else { names::EMPTY };
            let (text, length) = (self.emitter.string(self.program, name), self.program.names.bytes(name).len());
            words.extend([Word::Address(text), Word::Number(length as u64)]);
            words.extend([Word::Number(part.offset), Word::Address(part.description)]);
        }
        self.emitter.unit.data.push(constant_words(symbol, &words));
    }
}

fn constant_words(symbol: SymbolId, words: &[Word]) -> Data {
    let mut data = Data { is_read_only: true, ..data::blank(symbol, 8 * words.len() as u64, 8) };
    for &word in words {
        let number = match word {
            Word::Number(number) => number,
            Word::Address(symbol) => {
                data.addresses.push(DataAddress { offset: data.bytes.len() as u64, symbol, addend: 0 });
                0
            }
        };
        data.bytes.extend(number.to_le_bytes());
    }
    data
}
