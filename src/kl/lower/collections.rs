//! Literals of arrays and lists, and slices of strings.

use super::expressions::Target;
use super::places::header_word;
use super::*;
use crate::kl::constant;

/// From this many on, elements that are all numbers are copied from a table instead of being stored one by one.
const FEWEST_IN_TABLE: usize = 9;

impl Lowerer<'_, '_, '_> {
    /// `[a, b, c]` or `[value; n]` as a list.
    pub(super) fn new_list(&mut self, node: &Node) -> Operand {
        let length = match node.kind {
            Kind::Repeat(_, count) => {
                let (value, ty) = (self.scalar(count), self.ty(count));
                self.builder.pos = node.pos;
                let length = self.as_word(value, ty);
                // An unsigned length that seems negative is too large, which the allocator reports.
                if ty.is_signed() {
                    self.require(Op::Ge, Type::I64, length, Operand::ZERO, "__klc_panic_negative_length");
                }
                length
            }
            Kind::Elements(elements) => self.word(elements.len() as u64),
            _ => unreachable!("it is a literal"),
        };
        self.builder.pos = node.span.start;
        let mut data = Operand::ZERO;
        if length != Operand::ZERO {
            let element = self.layout(self.element_of(node.ty));
            let arguments = [length, self.word(element.size), self.word(element.pointers)];
            data = self.runtime("__klc_allocate_array", &arguments, Type::POINTER);
            self.fill_elements(node, length, Memory::at(data, Writes::NOTHING));
        }
        self.builder.pos = node.span.start;
        self.list_header([data, length, length])
    }

    /// A new header from its data, length and capacity.
    pub(super) fn list_header(&mut self, words: [Operand; 3]) -> Operand {
        let arguments = [self.word(24), self.word(1)];
        let list = self.runtime("__klc_allocate", &arguments, Type::POINTER);
        for (word, header) in words.into_iter().zip([Header::Data, Header::Length, Header::Capacity]) {
            self.builder.store(Type::I64, word, header_word(list, header).bytes());
        }
        list
    }

    /// Evaluates the `length` elements of a literal into the memory from `first` on.
    pub(super) fn fill_elements(&mut self, node: &Node, length: Operand, first: Memory) {
        let (tree, ty) = (self.tree, self.element_of(node.ty));
        let size = self.size_of(ty);
        match node.kind {
            Kind::Repeat(element, _) => match self.uniform_byte(element) {
                Some(byte) => {
                    let (byte, size, address) =
                        (self.builder.int(Type::I8, byte.into()), self.scaled(length, size), self.address(first));
                    self.builder.push(Quad::new(Op::FillBytes, Type::Void, byte, size, address));
                }
                None => self.repeat(length, |lowerer, index| {
                    let place = lowerer.element(first, index, ty);
                    lowerer.deliver(element, Target::Into(place));
                }),
            },
            Kind::Elements(elements) => match self.table(&tree[elements], size as usize) {
                Some(table) => {
                    self.builder.copy_bytes(ir::Place::at(table), size as u64 * elements.len() as u64, first.bytes())
                }
                None => (0..).zip(&tree[elements]).for_each(|(index, &element)| {
                    self.deliver(element, Target::Into(first.plus(index * size as u64)));
                }),
            },
            _ => unreachable!("it is a literal"),
        }
    }

    /// The bytes of a number or a `bool` that is a literal or a constant.
    fn literal_bytes(&mut self, id: NodeId) -> Option<[u8; 16]> {
        let Node { kind, ty, .. } = self.tree[id];
        let value = match kind {
            Kind::Int(bits) => constant::Value::Int(bits.into()),
            Kind::Wide(halves) => constant::Value::Int(halves.bits().cast_signed()),
            Kind::Float(value) => constant::Value::Float(value),
            Kind::Global(global) if self.program.globals[global].is_constant => self.program.global_value(global),
            _ => return None,
        };
        super::data::number_bytes(&value, ty)
    }

    /// The byte that every byte of a value is, if that is plain to see.
    fn uniform_byte(&mut self, id: NodeId) -> Option<u8> {
        let (tree, Node { kind, ty, .. }) = (self.tree, self.tree[id]);
        match kind {
            Kind::Repeat(element, _) if self.shape(ty) != Shape::List => self.uniform_byte(element),
            Kind::Construct(0, fields) => {
                tree[fields].iter().all(|field| self.uniform_byte(field.1) == Some(0)).then_some(0)
            }
            _ => {
                let bytes = self.literal_bytes(id)?;
                bytes[..self.size_of(ty) as usize].iter().all(|&byte| byte == bytes[0]).then_some(bytes[0])
            }
        }
    }

    fn table(&mut self, elements: &[NodeId], size: usize) -> Option<SymbolId> {
        if elements.len() < FEWEST_IN_TABLE {
            return None;
        }
        let mut bytes = Vec::new();
        for &element in elements {
            bytes.extend_from_slice(&self.literal_bytes(element)?[..size]);
        }
        Some(self.emitter.read_only(bytes, size as u32))
    }

    /// `text[start..end]`
    pub(super) fn slice(&mut self, text: NodeId, start: NodeId, end: NodeId, pos: Pos) -> Value {
        let ([data, length, ..], start, end) = (self.value(text).scalars(), self.scalar(start), self.scalar(end));
        self.builder.pos = pos;
        if self.is_checked() {
            let (failure, success) = (self.builder.new_cold_block(), self.builder.new_block());
            for (low, high) in
                [(end, length), (start, end)].into_iter().filter(|&(low, high)| low != high && low != Operand::ZERO)
            {
                let is_ordered = self.builder.compare(Op::LeUnsigned, Type::I64, low, high);
                self.continue_if(is_ordered, failure);
            }
            self.builder.jump(success);
            self.builder.start_block(failure);
            let site = self.site();
            self.runtime("__klc_panic_slice", &[site, start, end, length], Type::Void);
            self.unreachable();
            self.builder.start_block(success);
        }
        if start == Operand::ZERO {
            return Value::two(data, end);
        }
        Value::two(self.builder.binary(Op::Add, Type::POINTER, data, start), self.exact(Op::Sub, Ty::I64, end, start))
    }
}
