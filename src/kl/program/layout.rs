//! Where the parts of a value lie in memory, and which values travel in registers instead.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::{DefinitionId, Program};
use crate::diagnostic::Diagnostic;
use crate::ir::{AliasClass, Type};
use crate::kl::limits;
use crate::kl::types::{Shape, Ty};
use crate::source::Span;

/// The most scalars that a value is split into, which is how many a function can return.
const MAX_PIECES: usize = 4;

/// Memory is told apart by the type of what it holds, since a place of any type may be passed `inout`.
pub mod classes {
    use crate::ir::{AliasClass, Type};

    const fn class(number: u8) -> AliasClass {
        AliasClass(AliasClass::FIRST_KL.0 + number)
    }

    pub const fn number(ty: Type) -> AliasClass {
        class(ty as u8)
    }

    pub const STR: AliasClass = class(8);
    pub const LIST: AliasClass = class(9);
    pub const REFERENCE: AliasClass = class(10);
    pub const POINTER: AliasClass = class(11);
    pub const FUNCTION: AliasClass = class(12);
    pub const ENUM: AliasClass = class(13);
    /// The words of a list's header.
    pub const HEADER: [AliasClass; 3] = [class(14), class(15), class(16)];

    /// For a field that is never passed `inout`, and so is only ever reached by its name.
    pub(super) const fn field(hash: u64) -> AliasClass {
        class(17 + (hash % 111) as u8)
    }
}

#[derive(Default)]
pub struct Layout {
    pub size: u64,
    pub align: u32,
    /// Bit `i % 64` is set if word `i` may point into the heap.
    pub pointers: u64,
    /// The scalars that a small value is held in, by ascending offset. Any other value stays in memory.
    pub pieces: Option<Pieces>,
    /// The fields of each variant. A tuple or a struct has one variant.
    pub variants: Vec<Vec<Field>>,
    pub tag: Tag,
    /// The offset of a word that is never 0.
    niche: Option<u64>,
}

pub type Pieces = SmallVec<[Piece; MAX_PIECES]>;

#[derive(Clone, Copy)]
pub struct Piece {
    pub offset: u64,
    pub ty: Type,
    pub alias: AliasClass,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub ty: Ty,
    pub offset: u64,
    /// The class of all accesses to it, if that is not up to its type.
    pub alias: Option<AliasClass>,
}

/// How an enum's variants are told apart.
#[derive(Clone, Copy, Default)]
pub enum Tag {
    #[default]
    None,
    /// The variant's number is at offset 0.
    Number(Type),
    /// There are two variants, and the word at `offset` is 0 unless it is `full`, as in `Option<&T>`.
    Niche { offset: u64, full: u32 },
}

impl Piece {
    pub fn end(&self) -> u64 {
        self.offset + u64::from(self.ty.size())
    }
}

impl Layout {
    fn empty() -> Layout {
        Layout { align: 1, pieces: Some(Pieces::new()), ..Layout::default() }
    }

    /// `count` scalars, of which those in the mask `pointers` may point into the heap.
    fn scalars(ty: Type, count: u64, pointers: u64, alias: AliasClass, is_never_null: bool) -> Layout {
        let size = u64::from(ty.size());
        let pieces = Some((0..count).map(|index| Piece { offset: index * size, ty, alias }).collect());
        let niche = is_never_null.then_some(0);
        Layout { size: count * size, align: ty.size(), pointers, pieces, niche, ..Layout::default() }
    }

    /// The mask of pointers when the value lies at `offset`.
    fn pointers_at(&self, offset: u64) -> u64 {
        self.pointers.rotate_left((offset / 8 % 64) as u32)
    }
}

impl Program<'_> {
    /// Reports at `span` if no value can have the type `ty`.
    #[inline]
    pub fn validate(&mut self, ty: Ty, span: Span) {
        if ty > Ty::UNIT && !matches!(self.layouts.get(ty), Some(Some(_))) && self.types.is_complete(ty) {
            let blame = std::mem::replace(&mut self.blame, span);
            self.layout(ty);
            self.blame = blame;
        }
    }

    #[inline]
    pub fn layout(&mut self, ty: Ty) -> Rc<Layout> {
        match self.layouts.get(ty) {
            Some(Some(layout)) => Rc::clone(layout),
            _ => self.lay_out(ty),
        }
    }

    fn lay_out(&mut self, ty: Ty) -> Rc<Layout> {
        if let Some(error) = self.impossibility(ty) {
            self.report(error);
            self.has_impossible_type = true;
            return Rc::new(Layout::empty());
        }
        self.open_layouts.push(ty);
        let mut layout = match self.types.shape(ty) {
            _ if ty == Ty::STR => Layout::scalars(Type::I64, 2, 0b01, classes::STR, false),
            _ if ty.is_wide() => Layout::scalars(Type::I64, 2, 0, classes::number(Type::I64), false),
            Shape::Primitive | Shape::Parameter(..) | Shape::Inout | Shape::Bounded(_) => {
                ty.scalar().map_or_else(Layout::empty, |ty| Layout::scalars(ty, 1, 0, classes::number(ty), false))
            }
            Shape::List => Layout::scalars(Type::POINTER, 1, 1, classes::LIST, true),
            Shape::Reference => Layout::scalars(Type::POINTER, 1, 1, classes::REFERENCE, true),
            Shape::Pointer => Layout::scalars(Type::POINTER, 1, 1, classes::POINTER, false),
            Shape::Function | Shape::Interface(_) => Layout::scalars(Type::POINTER, 2, 0b10, classes::FUNCTION, true),
            Shape::Array(length) => self.array_layout(self.types.element(ty), length),
            Shape::Defined(_) if self.is_enum(ty) => self.enum_layout(ty),
            Shape::Tuple | Shape::Defined(_) => self.record_layout(ty, 0),
        };
        self.open_layouts.pop();
        if layout.size > limits::VALUE_SIZE {
            let error = Diagnostic::error(self.blame, format!("a value of type `{}` is too large", self.describe(ty)));
            let error = error.note(format!("one value is limited to {} bytes", limits::VALUE_SIZE));
            self.report(error.help("a list can be as large as memory"));
            layout.size = 0;
        }
        self.layouts.resize(self.layouts.len().max(ty.index() + 1), None);
        Rc::clone(self.layouts[ty].insert(Rc::new(layout)))
    }

    fn impossibility(&self, ty: Ty) -> Option<Diagnostic> {
        let is_too_deep = self.open_layouts.len() >= limits::DEFINITION_DEPTH as usize;
        let start = if is_too_deep { 0 } else { self.open_layouts.iter().position(|&open| open == ty)? };
        let mut definitions = self.open_layouts[start..].iter().filter_map(|&open| self.types.definition(open));
        let culprit = definitions.find(|&definition| !self.is_library(self.definitions[definition].module));
        let ident = culprit.map(|definition| self.definitions[definition].item.ident);
        let (span, name) = ident.map_or((self.blame, "a type"), |ident| (ident.span, self.names.text(ident.name)));
        Some(if is_too_deep {
            let limit = limits::DEFINITION_DEPTH;
            Diagnostic::error(span, format!("`{name}` holds values nested more than {limit} deep, which is the limit"))
        } else {
            Diagnostic::error(span, format!("`{name}` contains itself, so it would be infinitely large"))
                .help(format!("hold a reference, `&{name}`, or a list, `[]{name}`"))
        })
    }

    fn array_layout(&mut self, element: Ty, length: u64) -> Layout {
        let element = self.layout(element);
        // The offsets of elements repeat, modulo 64 words, within 64 of them.
        let pointers = (0..length.min(64)).fold(0, |mask, index| mask | element.pointers_at(index * element.size));
        let size = if length > i64::MAX as u64 { u64::MAX } else { element.size.saturating_mul(length) };
        Layout { size, align: element.align, pointers, ..Layout::default() }
    }

    /// The fields of a tuple, a struct or one variant, in order and aligned as in C.
    fn record_layout(&mut self, ty: Ty, variant: u32) -> Layout {
        let (mut record, mut fields) = (Layout::empty(), Vec::new());
        let definition = self.types.definition(ty).filter(|_| !self.is_enum(ty));
        for (number, field) in self.field_types(ty, variant).into_iter().enumerate() {
            let layout = self.layout(field);
            let offset = record.size.next_multiple_of(layout.align.into());
            let alias = definition.and_then(|definition| self.field_class(definition, number, field));
            record.size = offset + layout.size;
            record.align = record.align.max(layout.align);
            record.pointers |= layout.pointers_at(offset);
            record.niche = record.niche.or(layout.niche.map(|niche| offset + niche));
            record.pieces = record.pieces.zip(layout.pieces.as_ref()).and_then(|(mut pieces, inner)| {
                let moved = |piece: &Piece| Piece {
                    offset: offset + piece.offset,
                    alias: alias.unwrap_or(piece.alias),
                    ..*piece
                };
                pieces.extend(inner.iter().map(moved));
                (pieces.len() <= MAX_PIECES).then_some(pieces)
            });
            fields.push(Field { ty: field, offset, alias });
        }
        Layout { size: record.size.next_multiple_of(record.align.into()), variants: vec![fields], ..record }
    }

    /// A class for one field alone, if it has no parts and no pointer to it is ever made.
    fn field_class(&self, definition: DefinitionId, number: usize, ty: Ty) -> Option<AliasClass> {
        let super::Definition { module, item, .. } = self.definitions[definition];
        let field = self.members(definition)[number];
        // The library's answer must be the same in every program, and its generic code takes addresses of fields.
        let is_lent = match self.is_library(module) {
            true => field.is_public || !item.generics.is_empty(),
            false => self.lent_fields.contains(&field.ident.name),
        };
        let has_parts = matches!(self.types.shape(ty), Shape::Tuple | Shape::Array(_) | Shape::Defined(_));
        let first = || crate::hash::of_bytes(self.names.bytes(item.ident.name)) >> 8;
        (!is_lent && !has_parts).then(|| classes::field(first() + number as u64))
    }

    fn enum_layout(&mut self, ty: Ty) -> Layout {
        let payloads: Vec<Layout> =
            (0..self.variant_count(ty)).map(|variant| self.record_layout(ty, variant)).collect();
        let tag = match &payloads[..] {
            [Layout { size: 0, .. }, Layout { niche: Some(offset), .. }] => Tag::Niche { offset: *offset, full: 1 },
            [Layout { niche: Some(offset), .. }, Layout { size: 0, .. }] => Tag::Niche { offset: *offset, full: 0 },
            _ if payloads.len() <= 1 << 8 => Tag::Number(Type::I8),
            _ if payloads.len() <= 1 << 16 => Tag::Number(Type::I16),
            _ => Tag::Number(Type::I32),
        };
        let tag_pieces: Pieces = match tag {
            Tag::Number(ty) => smallvec![Piece { offset: 0, ty, alias: classes::ENUM }],
            _ => Pieces::new(),
        };
        let tag_size = tag_pieces.first().map_or(0, |piece| piece.ty.size());
        let align = payloads.iter().map(|payload| payload.align).fold(tag_size.max(1), u32::max);
        let start = u64::from(tag_size.next_multiple_of(align));
        let size =
            start + payloads.iter().map(|payload| payload.size).max().unwrap_or(0).next_multiple_of(align.into());
        // Variants overlap, so their types say nothing of what an access touches.
        let moved = |field: &Field| Field { offset: start + field.offset, alias: Some(AliasClass::ANY), ..*field };
        Layout {
            size,
            align,
            pointers: payloads.iter().fold(0, |mask, payload| mask | payload.pointers_at(start)),
            pieces: overlay(tag_pieces, &payloads, start, align),
            variants: payloads.iter().map(|payload| payload.variants[0].iter().map(moved).collect()).collect(),
            tag,
            niche: None,
        }
    }
}

/// Adds to `pieces` scalars that can hold any of `payloads` at offset `start`. Where the variants disagree, one integer
/// of `align` bytes takes the place of all their pieces.
fn overlay(mut pieces: Pieces, payloads: &[Layout], start: u64, align: u32) -> Option<Pieces> {
    for payload in payloads {
        for piece in payload.pieces.as_ref()? {
            let mut piece = Piece { offset: start + piece.offset, ty: piece.ty, alias: classes::ENUM };
            let overlaps = |a: &Piece, b: &Piece| a.offset < b.end() && b.offset < a.end();
            if pieces
                .iter()
                .any(|other| overlaps(other, &piece) && (other.offset, other.ty) != (piece.offset, piece.ty))
            {
                piece.offset -= piece.offset % u64::from(align);
                piece.ty = Type::integer(align)?;
            }
            pieces.retain(|other| !overlaps(other, &piece));
            pieces.push(piece);
        }
    }
    pieces.sort_by_key(|piece| piece.offset);
    (pieces.len() <= MAX_PIECES).then_some(pieces)
}
