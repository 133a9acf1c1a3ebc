//! Objects in memory: finding them, reading and writing them, and initialising them.

use super::*;
use crate::c::types::{BitField, MemberId};

/// A scalar object.
#[derive(Clone, Copy, Debug)]
pub struct Lvalue {
    pub place: Place,
    pub ty: Ty,
    pub bits: Option<BitField>,
}

impl Lowerer<'_> {
    #[inline(always)]
    pub(super) fn home(&mut self, id: LocalId) -> Operand {
        if self.buffers.homes[id].is_none() {
            self.new_home(id);
        }
        self.buffers.homes[id]
    }

    #[inline(never)]
    fn new_home(&mut self, id: LocalId) {
        let Local { ty, align, .. } = self.tree.locals[id];
        let size = self.types.size(ty).max(1) as u32;
        // The ABI aligns every array of 16 bytes or more for vector instructions.
        let least_align = if size >= 16 && self.types.is_array(ty) { 16 } else { align };
        let slot = match self.types.is_variable_length(ty) {
            true => self.builder.new_slot(16, 8),
            false => self.builder.new_slot(size, self.types.align(ty).max(align).max(least_align)),
        };
        self.set_home(id, slot.into());
    }

    #[inline]
    pub(super) fn set_home(&mut self, id: LocalId, address: Operand) {
        self.buffers.homes[id] = address;
        if self.options.detail >= Detail::Names {
            self.describe_home(id, address);
        }
    }

    #[inline]
    pub(super) fn local_place(&mut self, id: LocalId) -> Place {
        let home = Place::at(self.home(id));
        if self.types.is_variable_length(self.tree.locals[id].ty) {
            Place::at(self.builder.load(Type::POINTER, home))
        } else {
            home
        }
    }

    /// Where the object or function that `id` stands for is. A value that is nowhere is put somewhere.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let Expr { kind, ty, pos, .. } = self.tree[id];
        let offset = |member: MemberId| self.types.members[member].offset as i64;
        match kind {
            ExprKind::Local(local) => self.local_place(local),
            ExprKind::Global(global) => {
                let symbol = self.globals.symbol(global, self.input.file_pos(pos));
                if self.globals[global].has(GlobalFlags::THREAD_LOCAL) {
                    Place::at(self.builder.thread_local_address(symbol))
                } else {
                    Place::at(symbol)
                }
            }
            ExprKind::String(_) => Place::at(self.globals.string(self.tree, self.types, id)),
            ExprKind::Deref(pointer) => self.target(pointer),
            ExprKind::Arrow(pointer, member) => self.target(pointer).plus(offset(member)),
            ExprKind::Member(record, member) => self.place(record).plus(offset(member)),
            ExprKind::Index(pointer, index) => {
                let first = self.target(pointer);
                self.element(first, index, ty, pos)
            }
            ExprKind::Literal(local, items) => self.initialise_items(local, items),
            ExprKind::Conditional(..) => {
                let place = self.temporary(ty);
                self.choose(id, Some(place));
                place
            }
            _ if self.is_aggregate(ty) => self.aggregate_value(id),
            _ => self.copy_of(id),
        }
    }

    /// Where a struct or union is that is only a value.
    #[inline(never)]
    fn aggregate_value(&mut self, id: ExprId) -> Place {
        let Expr { kind, ty, pos, .. } = self.tree[id];
        match kind {
            ExprKind::Assign(target, value) => {
                let (source, place) = (self.stable_place(value), self.qualified_place(target));
                self.at(pos);
                self.copy(source, ty, place);
                if place.flags.contains(Flags::ATOMIC) { source } else { place }
            }
            ExprKind::Complex(real, imaginary) => {
                let place = self.temporary(ty);
                self.store_into(real, place);
                self.store_into(imaginary, place.plus(self.types.size(ty) as i64 / 2));
                place
            }
            ExprKind::Convert { value, .. } => self.stable_place(value),
            ExprKind::Comma(..) => {
                let last = self.leading_effects(id);
                self.stable_place(last)
            }
            ExprKind::Statements(first, value) => self.statements(first, |lowerer| lowerer.copy_of(value)),
            ExprKind::Intrinsic(Intrinsic::VaArg, arguments) => {
                self.next_variadic(arguments.of(&self.tree.arguments)[0], ty)
            }
            _ => {
                let place = self.temporary(ty);
                self.call(id, Some(place));
                place
            }
        }
    }

    /// Where the value of an aggregate can be read piece by piece.
    pub(super) fn stable_place(&mut self, id: ExprId) -> Place {
        if self.tree[id].ty.has(Qualifiers::ATOMIC) { self.copy_of(id) } else { self.qualified_place(id) }
    }

    pub(super) fn copy_of(&mut self, id: ExprId) -> Place {
        let place = self.temporary(self.tree[id].ty);
        self.store_into(id, place);
        place
    }

    /// What a pointer points to.
    #[inline]
    pub(super) fn target(&mut self, pointer: ExprId) -> Place {
        let Expr { kind, ty, pos, .. } = self.tree[pointer];
        match kind {
            ExprKind::AddressOf(object) | ExprKind::Decay(object) => self.place(object),
            ExprKind::Binary(BinaryOp::Add, start, count) if let Some(element) = self.types.pointee(ty) => {
                let first = Place::at(self.operand(start));
                self.element(first, count, element, pos)
            }
            _ => Place::at(self.operand(pointer)),
        }
    }

    /// The element `index` of an array of `ty` that starts at `first`.
    fn element(&mut self, first: Place, index: ExprId, ty: Ty, pos: Pos) -> Place {
        if let Some(index) = self.tree.as_int(index).filter(|_| !self.types.is_variable_length(ty)) {
            return first.plus(index.wrapping_mul(self.types.size(ty) as i64));
        }
        let index = self.operand(index);
        self.at(pos);
        let size = self.size_of(ty);
        let bytes = self.scaled(index, size);
        Place { base: self.builder.binary(Op::Add, Type::POINTER, first.base, bytes), ..first }
    }

    /// Like [`Self::place`], with the flags that the type's qualifiers ask for.
    #[inline]
    fn qualified_place(&mut self, id: ExprId) -> Place {
        let place = self.place(id);
        qualified(place, self.tree[id].ty)
    }

    #[inline(always)]
    pub(super) fn lvalue(&mut self, id: ExprId) -> Lvalue {
        let Expr { kind, ty, .. } = self.tree[id];
        let (place, bits) = match kind {
            ExprKind::Local(local) => (Place::at(self.home(local)), None),
            ExprKind::Member(_, member) | ExprKind::Arrow(_, member) => {
                (self.place(id), self.types.members[member].bits)
            }
            _ => (self.place(id), None),
        };
        let mut place = qualified(place, ty);
        if self.tracks_aliases && bits.is_none() {
            place.alias = self.alias_class(id);
        }
        Lvalue { place, ty, bits }
    }

    #[inline(always)]
    pub(super) fn load(&mut self, ty: Ty, mut place: Place) -> Scalar {
        if place.flags.contains(Flags::ATOMIC) && !self.is_atomic_word(ty) {
            let copy = self.temporary(ty);
            self.copy_atomically(place, self.types.size(ty), copy);
            place = copy;
        }
        match self.types.ir(ty) {
            ir if (ir == Type::Void || ir.is_vector()) && self.is_in_pieces(ty) => self.load_pieces(ty, place),
            Type::Void => {
                Scalar { low: self.builder.load(Type::I64, place), high: self.builder.load(Type::I64, place.plus(8)) }
            }
            ty => self.builder.load(ty, place).into(),
        }
    }

    #[inline(always)]
    pub(super) fn store(&mut self, ty: Ty, value: Scalar, place: Place) {
        if place.flags.contains(Flags::ATOMIC) && !self.is_atomic_word(ty) {
            return self.store_through_copy(ty, value, place);
        }
        match self.types.ir(ty) {
            ir if (ir == Type::Void || ir.is_vector()) && self.is_in_pieces(ty) => self.store_pieces(ty, value, place),
            Type::Void => {
                self.builder.store(Type::I64, value.low, place);
                self.builder.store(Type::I64, value.high, place.plus(8));
            }
            ty => self.builder.store(ty, value.low, place),
        }
    }

    /// Whether one instruction loads or stores a scalar of this type atomically.
    fn is_atomic_word(&self, ty: Ty) -> bool {
        self.types.size(ty) <= 8 && self.types.ir(ty) != Type::Void
    }

    #[cold]
    fn store_through_copy(&mut self, ty: Ty, value: Scalar, place: Place) {
        let copy = self.temporary(ty);
        // Padding takes part when atomic objects are compared.
        self.builder.zero_bytes(self.types.size(ty), copy);
        self.store(ty, value, copy);
        self.copy_atomically(copy, self.types.size(ty), place);
    }

    #[inline(always)]
    pub(super) fn read(&mut self, lvalue: Lvalue) -> Scalar {
        match lvalue.bits {
            Some(bits) => self.read_bit_field(lvalue, bits).into(),
            None => self.load(lvalue.ty, lvalue.place),
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, lvalue: Lvalue, value: Scalar) {
        match lvalue.bits {
            Some(bits) => self.write_bit_field(lvalue, bits, value.low),
            None => self.store(lvalue.ty, value, lvalue.place),
        }
    }

    pub(super) fn copy(&mut self, source: Place, ty: Ty, target: Place) {
        match self.types.size(ty) {
            0 => {}
            size if (source.flags | target.flags).contains(Flags::ATOMIC) => self.copy_atomically(source, size, target),
            size => self.builder.copy_bytes(source, size, target),
        }
    }

    /// Evaluates an expression of any type into `place`.
    pub(super) fn store_into(&mut self, id: ExprId, place: Place) {
        let ty = self.tree[id].ty;
        if self.is_aggregate(ty) {
            let source = self.qualified_place(id);
            self.copy(source, ty, place);
        } else {
            let value = self.scalar(id);
            self.store(ty, value, place);
        }
    }

    pub(super) fn initialise_variable(&mut self, id: LocalId, value: ExprId) {
        let Local { ty, span, flags, .. } = self.tree.locals[id];
        let place = qualified(self.local_place(id), ty);
        if !self.is_aggregate(ty) {
            let value = self.scalar(value);
            self.at(span.start);
            self.store(ty, value, place);
        } else if matches!(self.tree[value].kind, ExprKind::Call(..)) && !flags.contains(LocalFlags::ADDRESSED) {
            self.call(value, Some(place));
        } else {
            self.store_into(value, place);
        }
    }

    pub(super) fn initialise_items(&mut self, id: LocalId, items: List<Item>) -> Place {
        let Local { ty, constant, .. } = self.tree.locals[id];
        let object = self.local_place(id);
        if let Some(vector) = self.vector_from_items(ty, items) {
            self.store(ty, vector, qualified(object, ty));
            return object;
        }
        if let Some(copy) = constant {
            self.store_into(copy, qualified(object, ty));
            return object;
        }
        let mut last = None;
        for item in items.of(&self.tree.items) {
            let place = qualified(object, ty).plus(item.offset as i64);
            // Initialisation is not an atomic operation (C17 7.17.2.1).
            let place = Place { flags: place.flags - Flags::ATOMIC, ..place };
            match (item.kind, last) {
                (ItemKind::Zero(_), _) if self.types.is_variable_length(ty) => {
                    let size = self.size_of(ty);
                    self.builder.push(Quad::new(Op::FillBytes, Type::Void, Operand::ZERO, size, object.base));
                }
                (ItemKind::Zero(0), _) | (ItemKind::Again, None) => {}
                (ItemKind::Zero(size), _) => self.builder.zero_bytes(size, place),
                (ItemKind::Value(value, member), _) => {
                    let lvalue = Lvalue {
                        place,
                        ty: self.tree[value].ty,
                        bits: member.and_then(|member| self.types.members[member].bits),
                    };
                    if lvalue.bits.is_some() {
                        let value = self.scalar(value);
                        self.write(lvalue, value);
                    } else {
                        self.store_into(value, place);
                    }
                    last = Some(lvalue);
                }
                (ItemKind::Again, Some(first)) if self.is_aggregate(first.ty) => {
                    self.copy(first.place, first.ty, place)
                }
                (ItemKind::Again, Some(first)) => {
                    let value = self.read(first);
                    self.write(Lvalue { place, ..first }, value);
                }
            }
        }
        object
    }
}

#[inline]
pub(super) fn qualified(mut place: Place, ty: Ty) -> Place {
    if ty.has(Qualifiers::VOLATILE | Qualifiers::ATOMIC) {
        place.flags.set(Flags::VOLATILE, ty.has(Qualifiers::VOLATILE));
        place.flags.set(Flags::ATOMIC, ty.has(Qualifiers::ATOMIC));
    }
    place
}
