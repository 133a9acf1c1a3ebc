//! Scalar replacement of aggregates: splits a small one whose address goes nowhere into a slot for each field, ready for
//! promotion.
//!
//! ```text
//! copy-bytes t1, 16, p    ->    t2 = load t1, 0;  store t2, p.0
//!                               t3 = load t1, 8;  store t3, p.8
//! t4 = load p, 8                t4 = load p.8
//! ```
//!
//! Slots have no types, so the accesses suggest where the fields lie. Each byte that is read belongs to a field, and a
//! field ends where another access starts. With a load of 8 bytes at 0 and a store of 4 at 4, the fields are bytes 0 to 3
//! and 4 to 7, and the load is pieced together from both with a shift. Muchnick, "Advanced Compiler Design and
//! Implementation" (1997), section 12.2.
//!
//! The collector cannot follow half a pointer, so a word that may hold one stays whole, whatever else an enum keeps there.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::Insertions;
use crate::opt::tuning::split_slots::*;

/// A bit for each byte of a slot.
type Bytes = u128;

/// How a slot is accessed.
#[derive(Clone, Copy, Default)]
struct Shape {
    is_splittable: bool,
    is_copied: bool,
    read: Bytes,
    /// Where accesses start, and which of those are of floats.
    starts: Bytes,
    floats: Bytes,
    /// What is accessed as a whole word.
    words: Bytes,
    /// What is accessed as another KL number, outside any enum's payload, and so is never a pointer.
    numbers: Bytes,
}

impl Shape {
    /// Forgets the fields inside each word that may hold a pointer.
    fn keep_pointers_whole(&mut self) {
        for start in (0..Bytes::BITS).step_by(8) {
            let word = byte_mask(start..start + 8);
            if self.words & word != 0 || self.is_copied && self.numbers & word == 0 {
                self.starts = self.starts & !word | 1 << start;
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Field {
    offset: u32,
    ty: Type,
    slot: SlotId,
}

impl Field {
    fn end(&self) -> u32 {
        self.offset + self.ty.size()
    }
}

/// A known byte of a slot.
#[derive(Clone, Copy)]
struct Pointer {
    slot: SlotId,
    offset: i64,
}

/// A copy from one slot to another.
#[derive(Clone, Copy)]
struct SlotCopy {
    from: Pointer,
    to: Pointer,
    size: u32,
}

/// A scalar within a block copy.
struct Part {
    offset: i64,
    ty: Type,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let fits = |slot: &Slot| slot.size <= Bytes::BITS;
    if !function.slots.iter().any(fits) || function.attributes.contains(Attributes::CALLS_SETJMP) {
        return false;
    }
    let mut survey = Survey {
        shapes: function.slots.iter().map(|slot| Shape { is_splittable: fits(slot), ..Shape::default() }).collect(),
        pointers: index_vec![None; function.temps.len()],
        copies: Vec::new(),
        users: Vec::new(),
    };
    for index in function.indices_with_phis_last(&context.flow(function)) {
        survey.visit(function, index);
    }
    survey.share_shapes();
    if function.attributes.contains(Attributes::COLLECTED) {
        for shape in &mut survey.shapes {
            shape.keep_pointers_whole();
        }
    }
    let fields: IndexVec<SlotId, _> =
        survey.shapes.iter_enumerated().map(|(slot, shape)| split(function, slot, shape)).collect();
    let mut rewriter =
        Rewriter { function, survey: &survey, fields: &fields, insertions: Insertions::default(), index: 0 };
    let mut changed = false;
    for &index in &survey.users {
        changed |= rewriter.rewrite(index);
    }
    rewriter.insertions.apply(function);
    changed
}

fn byte_mask(bytes: Range<u32>) -> Bytes {
    Bytes::MAX.unbounded_shr(Bytes::BITS - bytes.len() as u32).unbounded_shl(bytes.start)
}

struct Survey {
    shapes: IndexVec<SlotId, Shape>,
    pointers: IndexVec<TempId, Option<Pointer>>,
    copies: Vec<SlotCopy>,
    /// The quads that use the address of a slot.
    users: Vec<usize>,
}

impl Survey {
    fn pointer(&self, value: Operand) -> Option<Pointer> {
        match value.as_slot() {
            Some(slot) => Some(Pointer { slot, offset: 0 }),
            None => *self.pointers.get(value.as_temp()?)?,
        }
    }

    fn visit(&mut self, function: &Function, index: usize) {
        let quad = &function.quads[index];
        let number = quad.arg2.as_small().map(i64::from);
        let fills_with_variable = quad.op == Op::FillBytes && quad.arg1.as_small().is_none();
        match (quad.op, number) {
            (Op::Add, Some(more)) => {
                let (Some(pointer), Some(sum)) = (self.pointer(quad.arg1), quad.defined()) else { return };
                self.pointers[sum] = Some(Pointer { offset: pointer.offset + more, ..pointer });
            }
            (Op::Load | Op::Store, Some(offset)) if quad.is_plain() && quad.ty.size() <= 8 => {
                let is_load = quad.op == Op::Load;
                if !is_load {
                    self.escape(quad.arg1);
                }
                let address = if is_load { quad.arg1 } else { quad.result };
                let Some((shape, bytes)) = self.access(function, address, offset, quad.ty.size().into()) else {
                    return;
                };
                if is_load {
                    shape.read |= byte_mask(bytes.clone());
                }
                shape.floats |= Bytes::from(quad.ty.is_float()) << bytes.start;
                if quad.ty == Type::POINTER {
                    shape.words |= byte_mask(bytes);
                } else if quad.alias.is_kl() {
                    shape.numbers |= byte_mask(bytes);
                }
            }
            (Op::CopyBytes | Op::FillBytes, Some(size)) if quad.is_plain() && !fills_with_variable => {
                let (mut from, mut to) = (None, None);
                if let Some((shape, _)) = self.access(function, quad.result, 0, size) {
                    shape.is_copied |= quad.op == Op::CopyBytes;
                    to = self.pointer(quad.result);
                }
                if let Some((shape, bytes)) = self.access(function, quad.arg1, 0, size) {
                    shape.is_copied = true;
                    shape.read |= byte_mask(bytes);
                    from = self.pointer(quad.arg1);
                }
                match (from, to) {
                    (Some(from), Some(to)) => self.copies.push(SlotCopy { from, to, size: size as u32 }),
                    (None, None) => return,
                    _ => {}
                }
            }
            _ => return function.for_each_input(quad, |input| self.escape(input)),
        }
        self.users.push(index);
    }

    fn escape(&mut self, value: Operand) {
        if let Some(pointer) = self.pointer(value) {
            self.shapes[pointer.slot].is_splittable = false;
        }
    }

    /// Notes an access, and gives its bytes if they lie in a slot that may yet be split.
    fn access(
        &mut self,
        function: &Function,
        address: Operand,
        offset: i64,
        size: i64,
    ) -> Option<(&mut Shape, Range<u32>)> {
        let pointer = self.pointer(address)?;
        let (shape, start) = (&mut self.shapes[pointer.slot], pointer.offset + offset);
        shape.is_splittable &= start >= 0 && size > 0 && start + size <= function.slots[pointer.slot].size.into();
        if !shape.is_splittable {
            return None;
        }
        shape.starts |= 1 << start;
        Some((shape, start as u32..(start + size) as u32))
    }

    /// Gives both ends of each copy the same fields, along chains of copies in either direction.
    fn share_shapes(&mut self) {
        for &SlotCopy { from, to, size } in self.copies.iter().chain(self.copies.iter().rev()) {
            for (from, to) in [(from, to), (to, from)] {
                let moved = |bits: Bytes| (bits >> from.offset & byte_mask(0..size)) << to.offset;
                let Shape { starts, floats, .. } = self.shapes[from.slot];
                self.shapes[to.slot].starts |= moved(starts);
                self.shapes[to.slot].floats |= moved(floats);
            }
        }
    }
}

/// Makes a slot for each field that is read, if the slot is to be split.
fn split(function: &mut Function, slot: SlotId, shape: &Shape) -> Option<Vec<Field>> {
    if !shape.is_splittable {
        return None;
    }
    let mut fields = Vec::new();
    let mut rest = shape.read;
    while rest != 0 {
        let offset = rest.trailing_zeros();
        let to_next_start = (shape.starts >> offset & !1).trailing_zeros();
        let room = (rest >> offset).trailing_ones().min(to_next_start).min(Type::I64.size());
        // The largest power of two that fits.
        let size = 1 << room.ilog2();
        let float = [Type::F32, Type::F64].into_iter().find(|ty| ty.size() == size && shape.floats >> offset & 1 != 0);
        fields.push((offset, float.or(Type::integer(size))?));
        rest &= !byte_mask(offset..offset + size);
    }
    if shape.is_copied && fields.len() > MAX_COPIED_FIELDS {
        return None;
    }
    let whole = function.slots[slot];
    let mut new_slot = |offset: u32, ty: Type| {
        function.slots.push(Slot { size: ty.size(), align: ty.size(), offset: whole.offset + offset, ..whole })
    };
    Some(fields.into_iter().map(|(offset, ty)| Field { offset, ty, slot: new_slot(offset, ty) }).collect())
}

struct Rewriter<'a> {
    function: &'a mut Function,
    survey: &'a Survey,
    fields: &'a IndexVec<SlotId, Option<Vec<Field>>>,
    insertions: Insertions,
    /// The quad being replaced.
    index: usize,
}

impl<'a> Rewriter<'a> {
    /// The fields of the split slot that `address` points into, and its offset there.
    fn split_at(&self, address: Operand) -> Option<(&'a [Field], i64)> {
        let pointer = self.survey.pointer(address)?;
        Some((self.fields[pointer.slot].as_deref()?, pointer.offset))
    }

    /// Replaces a quad that uses a split slot, and tells whether it was one.
    fn rewrite(&mut self, index: usize) -> bool {
        let quad = self.function.quads[index];
        let target = if quad.op.defines() { None } else { self.split_at(quad.result) };
        let Some((fields, start)) = target.or(self.split_at(quad.arg1)) else { return false };
        let number = i64::from(quad.arg2.as_small().expect("the survey saw a constant"));
        self.index = index;
        self.function.quads[index] = Quad::NOP;
        match quad.op {
            // Nothing needs the address any more.
            Op::Add => {}
            Op::Load => {
                let value = self.load(quad.arg1, number, quad.ty);
                self.function.quads[index] = Quad::new(Op::Copy, quad.ty, value, Operand::NONE, quad.result);
            }
            Op::Store => self.store(quad.result, number, quad.ty, quad.arg1),
            _ => {
                // Everything is loaded first, since a copy within one slot may share a field between its two ends.
                let parts = parts(fields, start as u32..(start + number) as u32);
                let values: Vec<_> = parts.iter().map(|part| self.copied_value(&quad, part)).collect();
                for (part, value) in parts.iter().zip(values) {
                    self.store(quad.result, part.offset, part.ty, value);
                }
            }
        }
        true
    }

    fn copied_value(&mut self, quad: &Quad, part: &Part) -> Operand {
        match quad.arg1.as_small() {
            Some(byte) if quad.op == Op::FillBytes => self.function.repeated_byte(part.ty, byte as u8),
            _ => self.load(quad.arg1, part.offset, part.ty),
        }
    }

    fn load(&mut self, address: Operand, offset: i64, ty: Type) -> Operand {
        let Some((fields, start)) = self.split_at(address) else {
            let offset = self.function.int(Type::I32, offset);
            return self.emit(Op::Load, ty, address, offset);
        };
        let start = (start + offset) as u32;
        let mut word = Operand::ZERO;
        for field in overlapping(fields, start..start + ty.size()) {
            let value = self.emit(Op::Load, field.ty, field.slot.into(), Operand::ZERO);
            if field.offset == start && field.ty.size() >= ty.size() {
                return self.convert(value, field.ty, ty);
            }
            let moved = self.shifted(value, field.ty, i64::from(field.offset) - i64::from(start));
            word = self.emit(Op::Or, Type::I64, word, moved);
        }
        self.convert(word, Type::I64, ty)
    }

    fn store(&mut self, address: Operand, offset: i64, ty: Type, value: Operand) {
        let Some((fields, start)) = self.split_at(address) else {
            let offset = self.function.int(Type::I32, offset);
            return self.insert(Quad::new(Op::Store, ty, value, offset, address));
        };
        let bytes = (start + offset) as u32..(start + offset) as u32 + ty.size();
        for field in overlapping(fields, bytes.clone()) {
            let stored = if field.offset == bytes.start && field.end() <= bytes.end {
                self.convert(value, ty, field.ty)
            } else {
                self.merged(field, &bytes, value, ty)
            };
            self.insert(Quad::new(Op::Store, field.ty, stored, Operand::ZERO, field.slot.into()));
        }
    }

    /// What `field` holds once `value` has been stored to `bytes`.
    fn merged(&mut self, field: &Field, bytes: &Range<u32>, value: Operand, ty: Type) -> Operand {
        let mut word = self.shifted(value, ty, i64::from(bytes.start) - i64::from(field.offset));
        let mut kept = 0;
        for byte in 0..field.ty.size() {
            if !bytes.contains(&(field.offset + byte)) {
                kept |= 0xff << (8 * byte);
            }
        }
        if kept != 0 {
            let old = self.emit(Op::Load, field.ty, field.slot.into(), Operand::ZERO);
            let (old, kept) = (self.convert(old, field.ty, Type::I64), self.function.int(Type::I64, kept));
            let old = self.emit(Op::And, Type::I64, old, kept);
            word = self.emit(Op::Or, Type::I64, old, word);
        }
        self.convert(word, Type::I64, field.ty)
    }

    /// The bits of `value` in a word, moved up by a number of bytes that may be negative.
    fn shifted(&mut self, value: Operand, ty: Type, bytes: i64) -> Operand {
        let (word, count) = (self.convert(value, ty, Type::I64), self.function.int(Type::I64, 8 * bytes.abs()));
        self.emit(if bytes < 0 { Op::ShiftRightUnsigned } else { Op::ShiftLeft }, Type::I64, word, count)
    }

    /// The low bits of `value` as another type, filled up with zeros.
    fn convert(&mut self, mut value: Operand, from: Type, to: Type) -> Operand {
        for (op, from, to) in from.bit_conversions(to) {
            value = self.insertions.define(
                self.function,
                self.index,
                Quad::new(op, from, value, Operand::NONE, Operand::NONE),
                to,
            );
        }
        value
    }

    fn emit(&mut self, op: Op, ty: Type, left: Operand, right: Operand) -> Operand {
        self.insertions.binary(self.function, self.index, op, ty, [left, right])
    }

    fn insert(&mut self, quad: Quad) {
        self.insertions.before(self.index, quad, self.function.positions[self.index]);
    }
}

fn overlapping(fields: &[Field], bytes: Range<u32>) -> impl Iterator<Item = &Field> {
    fields.iter().filter(move |field| field.offset < bytes.end && bytes.start < field.end())
}

/// The scalars, by offset from the start of `bytes`, that together cover the fields' share of those bytes.
fn parts(fields: &[Field], bytes: Range<u32>) -> Vec<Part> {
    let mut parts = Vec::new();
    for field in overlapping(fields, bytes.clone()) {
        let (mut start, end) = (field.offset.max(bytes.start), field.end().min(bytes.end));
        while let Some(ty) = (end - start).checked_ilog2().and_then(|power| Type::integer(1 << power)) {
            let ty = if ty.size() == field.ty.size() { field.ty } else { ty };
            parts.push(Part { offset: i64::from(start - bytes.start), ty });
            start += ty.size();
        }
    }
    parts
}
