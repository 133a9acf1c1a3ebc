//! Values in registers and in memory: moving them between the two, taking them apart and putting them together.

use super::*;
use crate::intern::Name;
use crate::ir::{AliasClass, Place};
use crate::kl::program::{self, Tag, classes};

/// A larger temporary goes on the heap: the program did not ask for it, so it should not overflow the stack.
const LARGEST_ON_STACK: u64 = 256 << 10;

pub(super) type Scalars = [Operand; 4];

#[derive(Clone, Copy)]
pub(super) enum Value {
    /// One operand for each piece of the type's layout.
    Scalars(Scalars),
    /// A large value, or a small one that has not been loaded yet.
    Memory(Memory),
}

#[derive(Clone, Copy)]
pub(super) struct Memory {
    pub base: Operand,
    pub offset: i64,
    /// The class of every access, unless that is up to the type of what is accessed.
    pub alias: Option<AliasClass>,
    /// The writes that may change it.
    pub threats: Writes,
}

impl Value {
    pub const NOTHING: Value = Value::Scalars([Operand::ZERO; 4]);

    #[inline]
    pub fn one(operand: Operand) -> Value {
        Value::two(operand, Operand::ZERO)
    }

    #[inline]
    pub fn two(first: Operand, second: Operand) -> Value {
        Value::Scalars([first, second, Operand::ZERO, Operand::ZERO])
    }

    /// The scalars of a small value that has been loaded.
    #[inline]
    pub fn scalars(self) -> Scalars {
        let Value::Scalars(scalars) = self else { unreachable!("the value is small, and has been loaded") };
        scalars
    }

    #[inline]
    pub fn first(self) -> Operand {
        self.scalars()[0]
    }
}

impl Memory {
    /// Memory that is changed by writes of the kind `writes`, if any.
    #[inline]
    pub fn at(base: impl Into<Operand>, writes: Writes) -> Memory {
        Memory { base: base.into(), offset: 0, alias: None, threats: writes.threats() }
    }

    #[inline]
    pub fn plus(self, offset: u64) -> Memory {
        Memory { offset: self.offset + offset as i64, ..self }
    }

    #[inline]
    pub fn place(self, alias: AliasClass) -> Place {
        let alias = self.alias.unwrap_or(alias);
        let flags = if classes::HEADER.contains(&alias) { Flags::HEADER } else { Flags::empty() };
        Place { base: self.base, offset: self.offset, flags, alias }
    }

    #[inline]
    pub fn bytes(self) -> Place {
        self.place(AliasClass::ANY)
    }
}

impl Lowerer<'_, '_, '_> {
    #[inline]
    pub(super) fn is_small(&mut self, ty: Ty) -> bool {
        ty <= Ty::UNIT || self.layout(ty).pieces.is_some()
    }

    pub(super) fn string(&mut self, text: Name) -> Scalars {
        let (data, length) = (self.emitter.string(self.program, text), self.program.names.bytes(text).len());
        Value::two(data.into(), self.word(length as u64)).scalars()
    }

    /// Brings a small value into scalars, and leaves a large one where it is.
    #[inline]
    pub(super) fn load(&mut self, value: Value, ty: Ty) -> Value {
        let Value::Memory(memory) = value else { return value };
        if let Some(scalar) = ty.scalar() {
            return Value::one(self.builder.load(scalar, memory.place(classes::number(scalar))));
        }
        let layout = self.layout(ty);
        let Some(pieces) = &layout.pieces else { return value };
        let mut scalars = Value::NOTHING.scalars();
        for (scalar, piece) in scalars.iter_mut().zip(pieces) {
            *scalar = self.builder.load(piece.ty, memory.plus(piece.offset).place(piece.alias));
        }
        Value::Scalars(scalars)
    }

    pub(super) fn store(&mut self, value: Value, ty: Ty, to: Memory) {
        match (self.load(value, ty), ty.scalar()) {
            (Value::Scalars([operand, ..]), Some(scalar)) => {
                self.builder.store(scalar, operand, to.place(classes::number(scalar)))
            }
            (Value::Scalars(scalars), None) => {
                for (scalar, piece) in scalars.into_iter().zip(self.layout(ty).pieces.iter().flatten()) {
                    self.builder.store(piece.ty, scalar, to.plus(piece.offset).place(piece.alias));
                }
            }
            (Value::Memory(from), _) => match self.layout(ty).size {
                0 => {}
                size => self.builder.copy_bytes(from.bytes(), size, to.bytes()),
            },
        }
    }

    /// New memory for a value on its way somewhere.
    pub(super) fn temporary(&mut self, ty: Ty) -> Memory {
        let layout = self.layout(ty);
        let base = if layout.size > LARGEST_ON_STACK {
            self.allocate(&layout)
        } else {
            self.slot(layout.size, layout.align).into()
        };
        Memory::at(base, Writes::NOTHING)
    }

    pub(super) fn allocate(&mut self, layout: &Layout) -> Operand {
        let arguments = [self.word(layout.size), self.word(layout.pointers)];
        self.runtime("__klc_allocate", &arguments, Type::POINTER)
    }

    pub(super) fn copied(&mut self, value: Value, ty: Ty) -> Memory {
        let copy = self.temporary(ty);
        self.store(value, ty, copy);
        copy
    }

    /// The value as it is now, in a form that `writes` cannot change.
    #[inline]
    pub(super) fn snapshot(&mut self, value: Value, ty: Ty, writes: Writes) -> Value {
        match self.load(value, ty) {
            Value::Memory(memory) if memory.threats.intersects(writes) => Value::Memory(self.copied(value, ty)),
            safe => safe,
        }
    }

    /// The memory that holds a value, which is new if the value was in scalars.
    pub(super) fn in_memory(&mut self, value: Value, ty: Ty) -> Memory {
        match value {
            Value::Memory(memory) => memory,
            Value::Scalars(_) => self.copied(value, ty),
        }
    }

    #[inline]
    pub(super) fn address(&mut self, memory: Memory) -> Operand {
        self.builder.address_of(memory.bytes())
    }

    /// Some value of the type, for code that is never reached or memory that is never read.
    pub(super) fn arbitrary(&mut self, ty: Ty) -> Value {
        match &self.layout(ty).pieces {
            Some(pieces) => Value::Scalars(std::array::from_fn(|index| self.zero_of(pieces.get(index)))),
            None => Value::Memory(self.temporary(ty)),
        }
    }

    fn zero_of(&mut self, piece: Option<&program::Piece>) -> Operand {
        piece.map_or(Operand::ZERO, |piece| self.builder.function.zero(piece.ty))
    }

    /// A field of a tuple, of a struct, or of the variant that an enum is known to be.
    pub(super) fn field(&mut self, value: Value, ty: Ty, variant: u32, number: u32) -> Value {
        let layout = self.layout(ty);
        let field = layout.variants[variant as usize][number as usize];
        // A small enum's memory is only ever accessed piece by piece.
        let scalars = match if matches!(layout.tag, Tag::None) { value } else { self.load(value, ty) } {
            Value::Memory(memory) => {
                return Value::Memory(Memory { alias: memory.alias.or(field.alias), ..memory.plus(field.offset) });
            }
            Value::Scalars(scalars) => scalars,
        };
        let mut parts = Value::NOTHING.scalars();
        for (part, piece) in parts.iter_mut().zip(self.layout(field.ty).pieces.iter().flatten()) {
            let (index, holder, shift) = holder_of(&layout, field.offset + piece.offset);
            *part = scalars[index];
            if holder != piece.ty {
                let bits = Type::integer(piece.ty.size()).expect("a scalar is as wide as some integer");
                let shifted = if shift == 0 {
                    *part
                } else {
                    self.builder.binary_with(Op::ShiftRightUnsigned, holder, *part, shift)
                };
                let narrowed = self.builder.resize(holder, shifted, bits, false);
                *part = self.bitcast(bits, narrowed, piece.ty);
            }
        }
        Value::Scalars(parts)
    }

    fn bitcast(&mut self, from: Type, operand: Operand, to: Type) -> Operand {
        if from == to { operand } else { self.builder.convert(Op::Bitcast, from, operand, to) }
    }

    /// A small tuple, struct or variant from its numbered fields, which have been loaded.
    pub(super) fn assemble(&mut self, ty: Ty, variant: u32, fields: &[(u32, Value)]) -> Value {
        let layout = self.layout(ty);
        let mut scalars = [Operand::NONE; 4];
        if let Tag::Number(tag) = layout.tag {
            scalars[0] = self.builder.int(tag, variant.into());
        }
        for &(number, value) in fields {
            let field = layout.variants[variant as usize][number as usize];
            for (mut part, piece) in value.scalars().into_iter().zip(self.layout(field.ty).pieces.iter().flatten()) {
                let (index, holder, shift) = holder_of(&layout, field.offset + piece.offset);
                if holder != piece.ty {
                    let bits = Type::integer(piece.ty.size()).expect("a scalar is as wide as some integer");
                    part = self.bitcast(piece.ty, part, bits);
                    part = self.builder.resize(bits, part, holder, false);
                    part = if shift == 0 { part } else { self.builder.binary_with(Op::ShiftLeft, holder, part, shift) };
                }
                scalars[index] = if scalars[index].is_none() {
                    part
                } else {
                    self.builder.binary(Op::Or, holder, scalars[index], part)
                };
            }
        }
        let pieces = layout.pieces.as_ref().expect("the value is small");
        Value::Scalars(std::array::from_fn(|index| {
            if scalars[index].is_none() { self.zero_of(pieces.get(index)) } else { scalars[index] }
        }))
    }

    /// Marks a large enum in `memory` as being `variant`. Its fields are stored separately.
    pub(super) fn store_tag(&mut self, memory: Memory, ty: Ty, variant: u32) {
        match self.layout(ty).tag {
            Tag::Number(tag) => {
                let number = self.builder.int(tag, variant.into());
                self.builder.store(tag, number, memory.place(classes::ENUM));
            }
            Tag::Niche { offset, full } if variant != full => {
                self.builder.store(Type::I64, Operand::ZERO, memory.plus(offset).bytes())
            }
            _ => {}
        }
    }

    /// The number of an enum's variant.
    pub(super) fn tag(&mut self, value: Value, ty: Ty) -> (Type, Operand) {
        match (self.layout(ty).tag, value) {
            (Tag::Number(tag), Value::Memory(memory)) => (tag, self.builder.load(tag, memory.place(classes::ENUM))),
            (Tag::Number(tag), Value::Scalars(scalars)) => (tag, scalars[0]),
            _ => (Type::BOOL, self.is_variant(value, ty, 1)),
        }
    }

    pub(super) fn is_variant(&mut self, value: Value, ty: Ty, variant: u32) -> Operand {
        let layout = self.layout(ty);
        let Tag::Niche { offset, full } = layout.tag else {
            let (tag, number) = self.tag(value, ty);
            let wanted = self.builder.int(tag, variant.into());
            return self.builder.compare(Op::Eq, tag, number, wanted);
        };
        let word = match self.load(value, ty) {
            Value::Memory(memory) => self.builder.load(Type::I64, memory.plus(offset).bytes()),
            Value::Scalars(scalars) => scalars[holder_of(&layout, offset).0],
        };
        self.builder.compare(if variant == full { Op::Ne } else { Op::Eq }, Type::I64, word, Operand::ZERO)
    }
}

/// The number and type of the piece that holds the byte at `offset`, and how many bits up in it that byte is.
fn holder_of(layout: &Layout, offset: u64) -> (usize, Type, i64) {
    let mut pieces = layout.pieces.iter().flatten().enumerate();
    let (index, piece) = pieces.find(|(_, piece)| offset < piece.end()).expect("the pieces cover every field");
    (index, piece.ty, 8 * (offset - piece.offset) as i64)
}
