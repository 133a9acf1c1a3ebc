//! Finding places, and assigning to them.
//!
//! What is assigned to or lent is found in two steps: its operands are evaluated and *held*, then the right side or the
//! other arguments run, and only then is the place found. So `xs[i] = grow(xs)` writes to where the element is now.
//! Reading is the same where it matters: in `rows[0].cells[f()]`, the row is found after `f` has run.

use super::expressions::Target;
use super::*;
use crate::ir::AliasClass;
use crate::kl::names;
use crate::kl::program::classes;
use crate::kl::syntax::ast::BinaryOp;

/// A list or a map, one of whose elements is a place.
pub(super) type Container = (Ty, Value);

impl Lowerer<'_, '_, '_> {
    /// An operand of a place: evaluated now, unless it is held.
    #[inline]
    fn operand(&mut self, id: NodeId) -> Value {
        match self.held.iter().rposition(|held| held.0 == id) {
            Some(index) => self.held.remove(index).1,
            None => self.value(id),
        }
    }

    fn hold(&mut self, id: NodeId, writes: Writes) -> Value {
        let value = self.lasting(id, writes);
        self.held.push((id, value));
        value
    }

    /// Evaluates the operands of a place, to outlast `writes`. Gives the list or map that it is in, if any.
    pub(super) fn hold_operands(&mut self, place: NodeId, writes: Writes) -> Option<Container> {
        match self.tree[place].kind {
            Kind::Field(base, _) => self.hold_operands(base, writes),
            Kind::Index(base, index) if matches!(self.shape(self.ty(base)), Shape::Array(_)) => {
                let container = self.hold_operands(base, writes);
                self.hold(index, writes);
                container
            }
            Kind::Index(base, index) | Kind::Entry(base, index) => {
                let container = self.hold(base, writes);
                self.hold(index, writes);
                (self.shape(self.ty(base)) != Shape::Pointer).then_some((self.ty(base), container))
            }
            Kind::Dereference(base) | Kind::Header(base, _) => {
                self.hold(base, writes);
                None
            }
            Kind::Construct(_, targets) => {
                let tree = self.tree;
                tree[targets].iter().for_each(|target| _ = self.hold_operands(target.1, writes));
                None
            }
            _ => None,
        }
    }

    /// A place that is reached through a pointer or an index.
    pub(super) fn indirect_place(&mut self, node: &Node) -> Value {
        match node.kind {
            Kind::Header(base, header) => {
                let whole = self.operand(base);
                self.builder.pos = node.pos;
                match self.ty(base) {
                    Ty::STR => Value::one(whole.scalars()[header as usize]),
                    _ => Value::Memory(header_word(whole.first(), header)),
                }
            }
            Kind::Dereference(base) => {
                let address = self.operand(base).first();
                Value::Memory(self.target_of(address, self.ty(base)))
            }
            Kind::Entry(map, key) => {
                let arguments = [self.operand(map), self.operand(key)];
                self.builder.pos = node.pos;
                Value::Memory(Memory::at(
                    self.call_method(self.ty(map), names::PLACE, &arguments).first(),
                    Writes::ELEMENTS,
                ))
            }
            Kind::Index(base, index) => self.indexed(base, index, node),
            _ => unreachable!("the caller has looked"),
        }
    }

    /// What a reference or a raw pointer of type `ty` leads to.
    pub(super) fn target_of(&self, address: Operand, ty: Ty) -> Memory {
        match (self.shape(ty), self.site) {
            (Shape::Reference, _) => Memory::at(address, Writes::REFERENTS),
            // The library keeps to the types of what it points at, but a program's pointer may point at anything.
            (_, Site::Own(_)) => Memory { alias: Some(AliasClass::ANY), ..Memory::at(address, Writes::all()) },
            _ => Memory::at(address, Writes::all()),
        }
    }

    fn indexed(&mut self, base: NodeId, index: NodeId, node: &Node) -> Value {
        let (ty, shape) = (self.ty(base), self.shape(self.ty(base)));
        let whole = if let Shape::Array(_) = shape { self.array_to_index(base, index) } else { self.operand(base) };
        let position = self.operand(index).first();
        self.builder.pos = node.pos;
        let position = self.as_word(position, self.ty(index));
        let check = if self.ty(index) == Ty::U64 { Op::CheckIndexUnsigned } else { Op::CheckIndex };
        let elements = match shape {
            Shape::Pointer => self.target_of(whole.first(), ty),
            Shape::Array(length) => {
                if self.builder.function.as_int(position).is_none_or(|position| position as u64 >= length) {
                    let length = self.word(length);
                    self.check(check, Type::Void, position, length);
                }
                self.in_memory(whole, ty)
            }
            Shape::List => {
                if self.is_checked() {
                    let length = self.header(whole.first(), Header::Length);
                    self.check(check, Type::Void, position, length);
                }
                self.elements_of(whole.first())
            }
            _ => return Value::one(self.byte_of(whole, position, check)),
        };
        Value::Memory(self.element(elements, position, node.ty))
    }

    /// Finds an array in such a way that evaluating `index` cannot leave it somewhere that is no longer in use.
    fn array_to_index(&mut self, array: NodeId, index: NodeId) -> Value {
        let writes = self.tree[index].writes;
        if writes.is_empty() || self.held.iter().any(|held| held.0 == index) {
            return self.locate(array);
        }
        match self.tree[self.tree.root(array, &self.program.types)].kind {
            Kind::Index(..) | Kind::Entry(..) => {
                self.hold_operands(array, writes);
                self.hold(index, writes);
                self.locate(array)
            }
            root if root.is_place() => self.locate(array),
            _ => self.lasting(array, writes),
        }
    }

    fn byte_of(&mut self, text: Value, position: Operand, check: Op) -> Operand {
        let [data, length, ..] = text.scalars();
        self.check(check, Type::Void, position, length);
        let place = self.element(Memory::at(data, Writes::NOTHING), position, Ty::U8).place(classes::number(Type::I8));
        // The library also makes strings of buffers that it goes on to change.
        let flags = if let Site::Own(_) = self.site { Flags::INVARIANT } else { Flags::empty() };
        self.builder.load(Type::I8, ir::Place { flags, ..place })
    }

    /// An integer of type `ty`, extended to 64 bits.
    #[inline]
    pub(super) fn as_word(&mut self, value: Operand, ty: Ty) -> Operand {
        self.builder.resize(ty.scalar().unwrap_or(Type::I64), value, Type::I64, ty.is_signed())
    }

    pub(super) fn header(&mut self, list: Operand, header: Header) -> Operand {
        self.builder.load(Type::I64, header_word(list, header).bytes())
    }

    pub(super) fn elements_of(&mut self, list: Operand) -> Memory {
        Memory::at(self.header(list, Header::Data), Writes::ELEMENTS)
    }

    /// Element number `index` of those of type `ty` that start at `first`.
    pub(super) fn element(&mut self, first: Memory, index: Operand, ty: Ty) -> Memory {
        let size = self.size_of(ty);
        let known = self.builder.function.as_int(index).and_then(|index| i32::try_from(index.checked_mul(size)?).ok());
        if let Some(offset) = known.filter(|&offset| offset >= 0) {
            return first.plus(offset as u64);
        }
        let distance = self.scaled(index, size);
        Memory { base: self.builder.binary(Op::Add, Type::POINTER, first.base, distance), ..first }
    }

    #[inline]
    pub(super) fn size_of(&mut self, ty: Ty) -> i64 {
        ty.scalar().map_or_else(|| self.layout(ty).size as i64, |scalar| scalar.size().into())
    }

    /// `count * size`
    pub(super) fn scaled(&mut self, count: Operand, size: i64) -> Operand {
        match self.builder.function.as_int(count) {
            Some(count) => self.builder.int(Type::I64, count.wrapping_mul(size)),
            None if size == 1 => count,
            None => self.builder.binary_with(Op::Mul, Type::I64, count, size),
        }
    }

    /// Finds a place. A value that is no place is given memory of its own, which may be changed freely.
    pub(super) fn memory_of(&mut self, place: NodeId) -> Memory {
        let value = self.locate(place);
        self.in_memory(value, self.ty(place))
    }

    pub(super) fn address_of(&mut self, place: NodeId) -> Operand {
        let memory = self.memory_of(place);
        self.address(memory)
    }

    pub(super) fn assign(&mut self, target: NodeId, value: NodeId, node: &Node) {
        let (ty, kind) = (self.ty(target), self.tree[target].kind);
        let is_single = !matches!(kind, Kind::Construct(..) | Kind::Entry(..) | Kind::Ignored);
        if is_single && !self.is_small(ty) && self.is_inert(value) {
            let memory = self.memory_of(target);
            return self.deliver(value, Target::Into(memory));
        }
        self.hold_operands(target, node.writes);
        let value = self.lasting(value, if is_single { Writes::NOTHING } else { node.writes });
        if is_single {
            let memory = self.memory_of(target);
            self.builder.pos = node.pos;
            return self.store(value, ty, memory);
        }
        // Every index is checked before anything is written.
        let mut parts = SmallVec::new();
        self.match_targets(target, value, &mut parts);
        for (target, value, memory) in parts {
            self.builder.pos = node.pos;
            match (memory, self.tree[target].kind) {
                (Some(memory), _) => self.store(value, self.ty(target), memory),
                (None, Kind::Entry(map, key)) => {
                    let arguments = [self.operand(map), self.operand(key), value];
                    self.call_method(self.ty(map), names::SET_ENTRY, &arguments);
                }
                // It is a part of a map's value, which the parts before may have moved.
                (None, _) => {
                    let memory = self.memory_of(target);
                    self.store(value, self.ty(target), memory);
                }
            }
        }
    }

    /// Pairs each target with its part of `value` and, unless it is in a map, with its place.
    fn match_targets(
        &mut self,
        target: NodeId,
        value: Value,
        parts: &mut SmallVec<[(NodeId, Value, Option<Memory>); 4]>,
    ) {
        let tree = self.tree;
        match tree[target].kind {
            Kind::Ignored => {}
            Kind::Construct(_, targets) => {
                for &(number, part) in &tree[targets] {
                    let field = self.field(value, tree[target].ty, 0, number);
                    self.match_targets(part, field, parts);
                }
            }
            _ if matches!(tree[tree.root(target, &self.program.types)].kind, Kind::Entry(..)) => {
                parts.push((target, value, None))
            }
            _ => parts.push((target, value, Some(self.memory_of(target)))),
        }
    }

    /// Whether an expression reads no memory and cannot fail, so that it may be built over what it replaces.
    fn is_inert(&self, id: NodeId) -> bool {
        match self.tree[id].kind {
            Kind::Int(_) | Kind::Float(_) | Kind::Str(_) => true,
            Kind::Global(global) => self.program.globals[global].is_constant,
            Kind::Repeat(element, _) => self.shape(self.ty(id)) != Shape::List && self.is_inert(element),
            Kind::Construct(_, fields) => self.tree[fields].iter().all(|field| self.is_inert(field.1)),
            _ => false,
        }
    }

    /// `target op= value`
    pub(super) fn update(&mut self, op: BinaryOp, target: NodeId, value: NodeId, node: &Node) {
        self.hold_operands(target, node.writes);
        let right = self.value(value);
        let (ty, memory) = (self.ty(target), self.memory_of(target));
        self.builder.pos = node.pos;
        let left = self.load(Value::Memory(memory), ty);
        let result = self.binary(op, (left, ty), (right, self.ty(value)));
        self.store(result, ty, memory);
    }
}

pub(super) fn header_word(list: Operand, header: Header) -> Memory {
    let word = header as usize;
    Memory { alias: Some(classes::HEADER[word]), ..Memory::at(list, Writes::ELEMENTS).plus(8 * word as u64) }
}
