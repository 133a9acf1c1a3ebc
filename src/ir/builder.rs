//! Writes a function block by block, for the front ends.

use super::*;
use crate::source::Pos;

/// Appends quads to the open block. After a terminator no block is open; code emitted then is unreachable,
/// and [`Builder::finish`] drops it.
#[derive(Debug)]
pub struct Builder {
    pub function: Function,
    /// The source position that new quads get.
    pub pos: Pos,
    open: Option<BlockId>,
}

impl Builder {
    /// Starts a function with its entry block open.
    pub fn new(symbol: SymbolId, attributes: Attributes, pos: Pos) -> Builder {
        let mut builder = Builder { function: Function::new(symbol, attributes, pos), pos, open: None };
        let entry = builder.new_block();
        builder.start_block(entry);
        builder
    }

    /// Ends the function. Control must not reach the end of a block that is still open.
    pub fn finish(mut self) -> Function {
        self.end_with(Op::Unreachable, Type::Void, Operand::NONE, Operand::NONE, Operand::NONE);
        self.function.drop_unreachable_blocks();
        self.function
    }

    /// Whether a block is open, so that control may get here.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn open_block(&self) -> Option<BlockId> {
        self.open
    }

    /// Makes room for about so many quads and blocks.
    pub fn reserve(&mut self, quads: usize, blocks: usize) {
        let function = &mut self.function;
        function.quads.reserve(quads);
        function.positions.reserve(quads);
        function.temps.reserve(quads);
        function.blocks.reserve(blocks);
        function.order.reserve(blocks);
    }

    /// A block that starts at this point and can be jumped to: the open one if it is still empty, else a new one.
    pub fn block_here(&mut self) -> BlockId {
        let is_empty = |&block: &BlockId| self.function.blocks[block].start as usize == self.function.quads.len();
        self.open.filter(is_empty).filter(|&block| block != self.function.entry()).unwrap_or_else(|| {
            let block = self.new_block();
            self.start_block(block);
            block
        })
    }

    /// Says that the open block seldom runs, unless it is the entry.
    pub fn mark_cold(&mut self) {
        if let Some(block) = self.open.filter(|&block| block != self.function.entry()) {
            self.function.blocks[block].is_cold = true;
        }
    }

    /// A block to start later.
    #[inline]
    pub fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default())
    }

    pub fn new_cold_block(&mut self) -> BlockId {
        self.function.blocks.push(Block { is_cold: true, ..Block::default() })
    }

    /// Opens `block`; an open block falls through into it.
    #[inline]
    pub fn start_block(&mut self, block: BlockId) {
        self.jump(block);
        self.function.blocks[block].start = self.function.quads.len() as u32;
        self.function.order.push(block);
        self.open = Some(block);
    }

    #[inline]
    pub fn new_slot(&mut self, size: u32, align: u32) -> SlotId {
        self.function.slots.push(Slot::new(size, align))
    }

    /// The integer `value`, wrapped to `ty`.
    #[inline]
    pub fn int(&mut self, ty: Type, value: i64) -> Operand {
        self.function.int(ty, value)
    }

    /// The `i64` `value` as a pointer, which may point into another object than the one that it was computed from.
    pub fn int_to_pointer(&mut self, value: Operand) -> Operand {
        if self.function.as_int(value).is_some() {
            return value;
        }
        self.unary(Op::IntToPointer, Type::POINTER, value)
    }

    /// The pointer `value` as an `i64`, which no longer says what object a sum with it points into.
    pub fn pointer_to_int(&mut self, value: Operand) -> Operand {
        if self.function.as_int(value).is_some() {
            return value;
        }
        self.unary(Op::PointerToInt, Type::I64, value)
    }

    /// Marks the `param` that gives `value` as `restrict`.
    pub fn restrict(&mut self, value: Operand) {
        let mut parameters = self.function.quads.iter_mut().filter(|quad| quad.op == Op::Param);
        if let Some(parameter) = parameters.find(|quad| quad.result == value) {
            parameter.flags |= Flags::RESTRICT;
        }
    }

    /// Appends any quad but a terminator.
    #[inline]
    pub fn push(&mut self, quad: Quad) {
        self.function.quads.push(quad);
        self.function.positions.push(self.pos);
    }

    /// Appends `quad` with a new temporary of type `ty` as its result.
    #[inline]
    pub fn define(&mut self, quad: Quad, ty: Type) -> Operand {
        let result = self.function.new_temp(ty).into();
        self.push(Quad { result, ..quad });
        result
    }

    #[inline]
    pub fn unary(&mut self, op: Op, ty: Type, value: Operand) -> Operand {
        self.binary(op, ty, value, Operand::NONE)
    }

    #[inline]
    pub fn binary(&mut self, op: Op, ty: Type, left: Operand, right: Operand) -> Operand {
        self.define(Quad::new(op, ty, left, right, Operand::NONE), ty)
    }

    /// An integer operation whose right operand is a constant.
    #[inline]
    pub fn binary_with(&mut self, op: Op, ty: Type, left: Operand, right: i64) -> Operand {
        let right = self.int(ty, right);
        self.binary(op, ty, left, right)
    }

    /// Extends or truncates an integer, or leaves it as it is.
    #[inline(always)]
    pub fn resize(&mut self, from: Type, value: Operand, to: Type, is_signed: bool) -> Operand {
        if from == to { value } else { self.change_size(from, value, to, is_signed) }
    }

    fn change_size(&mut self, from: Type, value: Operand, to: Type, is_signed: bool) -> Operand {
        if let Some(constant) = self.function.as_int(value) {
            return self.int(to, if is_signed { constant } else { from.unsigned(constant) as i64 });
        }
        let extend = if is_signed { Op::SignExtend } else { Op::ZeroExtend };
        self.convert(if to < from { Op::Truncate } else { extend }, from, value, to)
    }

    #[inline]
    pub fn compare(&mut self, op: Op, ty: Type, left: Operand, right: Operand) -> Operand {
        self.define(Quad::new(op, ty, left, right, Operand::NONE), Type::BOOL)
    }

    #[inline]
    pub fn convert(&mut self, op: Op, from: Type, value: Operand, to: Type) -> Operand {
        self.define(Quad::new(op, from, value, Operand::NONE, Operand::NONE), to)
    }

    pub fn select(&mut self, ty: Type, condition: Operand, if_true: Operand, if_false: Operand) -> Operand {
        let values = self.function.new_list([if_true, if_false]);
        self.binary(Op::Select, ty, condition, values)
    }

    #[inline]
    pub fn load(&mut self, ty: Type, place: Place) -> Operand {
        let (base, offset) = self.base_and_offset(place);
        let quad = Quad::new(Op::Load, ty, base, offset, Operand::NONE);
        self.define(Quad { flags: place.flags, alias: place.alias, ..quad }, ty)
    }

    #[inline]
    pub fn store(&mut self, ty: Type, value: Operand, place: Place) {
        let (base, offset) = self.base_and_offset(place);
        let quad = Quad::new(Op::Store, ty, value, offset, base);
        self.push(Quad { flags: place.flags - Flags::INVARIANT, alias: place.alias, ..quad });
    }

    /// Reads exactly `size` bytes, such as 3 or 7, into the low end of an integer.
    pub fn load_bytes(&mut self, ty: Type, size: u32, place: Place) -> Operand {
        let mut whole = Operand::NONE;
        for (offset, piece) in pieces(size) {
            let value = self.load(piece, place.plus(offset));
            let value = self.resize(piece, value, ty, false);
            whole = if offset == 0 {
                value
            } else {
                let shifted = self.binary_with(Op::ShiftLeft, ty, value, 8 * offset);
                self.binary(Op::Or, ty, whole, shifted)
            };
        }
        whole
    }

    /// Writes exactly the low `size` bytes of an integer.
    pub fn store_bytes(&mut self, ty: Type, value: Operand, size: u32, place: Place) {
        for (offset, piece) in pieces(size) {
            let rest =
                if offset == 0 { value } else { self.binary_with(Op::ShiftRightUnsigned, ty, value, 8 * offset) };
            let low = self.resize(ty, rest, piece, false);
            self.store(piece, low, place.plus(offset));
        }
    }

    /// The first multiple of `align` from `address` on.
    pub fn align_up(&mut self, address: Operand, align: u32) -> Operand {
        let beyond = self.binary_with(Op::Add, Type::POINTER, address, i64::from(align) - 1);
        self.binary_with(Op::And, Type::POINTER, beyond, -i64::from(align))
    }

    /// The address of the running thread's copy of a thread-local symbol.
    pub fn thread_local_address(&mut self, symbol: SymbolId) -> Operand {
        let thread = self.function.constant(Constant::ThreadPointer);
        let offset = self.function.constant(Constant::ThreadOffset(symbol));
        self.binary(Op::Add, Type::POINTER, thread, offset)
    }

    /// The address of a place, as one value.
    #[inline]
    pub fn address_of(&mut self, place: Place) -> Operand {
        if place.offset == 0 {
            return place.base;
        }
        self.binary_with(Op::Add, Type::POINTER, place.base, place.offset)
    }

    #[inline(always)]
    fn base_and_offset(&mut self, place: Place) -> (Operand, Operand) {
        match Operand::small(place.offset) {
            Some(offset) => (place.base, offset),
            None => (self.address_of(place), Operand::ZERO),
        }
    }

    pub fn copy_bytes(&mut self, from: Place, size: u64, to: Place) {
        let (source, size, target) = (self.address_of(from), self.int(Type::I64, size as i64), self.address_of(to));
        let flags = (from.flags | to.flags) & Flags::VOLATILE;
        self.push(Quad::new(Op::CopyBytes, Type::Void, source, size, target).with_flags(flags));
    }

    pub fn zero_bytes(&mut self, size: u64, place: Place) {
        let (size, target) = (self.int(Type::I64, size as i64), self.address_of(place));
        self.push(Quad::new(Op::FillBytes, Type::Void, Operand::ZERO, size, target));
    }

    #[inline]
    pub fn param(&mut self, ty: Type) -> Operand {
        self.unary(Op::Param, ty, Operand::NONE)
    }

    /// Passes a value to the call that follows. Evaluate every argument before passing the first.
    #[inline]
    pub fn arg(&mut self, ty: Type, value: Operand) {
        self.push(Quad::new(Op::Arg, ty, value, Operand::NONE, Operand::NONE));
    }

    /// Calls `callee` and gives its first result, or nothing if `ty` is `void`.
    #[inline]
    pub fn call(&mut self, ty: Type, callee: Operand, flags: Flags) -> Operand {
        let result = if ty == Type::Void { Operand::NONE } else { self.function.new_temp(ty).into() };
        self.push(Quad::new(Op::Call, ty, callee, Operand::NONE, result).with_flags(flags));
        result
    }

    /// The next result of the call just made.
    pub fn result(&mut self, ty: Type) -> Operand {
        self.unary(Op::Result, ty, Operand::NONE)
    }

    #[inline]
    pub fn jump(&mut self, target: BlockId) {
        self.end_with(Op::Jump, Type::Void, target.into(), Operand::NONE, Operand::NONE);
    }

    #[inline]
    pub fn branch(&mut self, ty: Type, condition: Operand, if_true: BlockId, if_false: BlockId) {
        self.end_with(Op::Branch, ty, condition, if_true.into(), if_false.into());
    }

    /// Returns up to four values.
    pub fn ret(&mut self, values: &[(Type, Operand)]) {
        for &(ty, value) in values.iter().skip(1) {
            self.push(Quad::new(Op::ReturnAlso, ty, value, Operand::NONE, Operand::NONE));
        }
        let (ty, value) = values.first().copied().unwrap_or((Type::Void, Operand::NONE));
        self.end_with(Op::Return, ty, value, Operand::NONE, Operand::NONE);
    }

    /// Closes the open block, if any, with a terminator.
    #[inline]
    pub fn end_with(&mut self, op: Op, ty: Type, arg1: Operand, arg2: Operand, result: Operand) {
        if let Some(block) = self.open.take() {
            self.push(Quad::new(op, ty, arg1, arg2, result));
            self.function.blocks[block].end = self.function.quads.len() as u32;
        }
    }
}

/// The offsets and types of the fewest integers that cover `size` bytes, up to 8.
fn pieces(size: u32) -> impl Iterator<Item = (i64, Type)> {
    let used = [Type::I64, Type::I32, Type::I16, Type::I8].into_iter().filter(move |ty| size & ty.size() != 0);
    used.map(move |ty| (i64::from(size & !(2 * ty.size() - 1)), ty))
}

/// Memory to load from or store to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub base: Operand,
    pub offset: i64,
    pub flags: Flags,
    pub alias: AliasClass,
}

impl Place {
    #[inline]
    pub fn at(base: impl Into<Operand>) -> Place {
        Place { base: base.into(), offset: 0, flags: Flags::empty(), alias: AliasClass::ANY }
    }

    #[inline]
    pub fn plus(self, offset: i64) -> Place {
        Place { offset: self.offset.wrapping_add(offset), ..self }
    }
}
