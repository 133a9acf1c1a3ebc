//! Atomic operations. The processor does those on 1, 2, 4 or 8 bytes; for any other size the library does, with the
//! functions that gcc's objects call too.

use super::place::Lvalue;
use super::*;
use crate::ir::abi::Arguments;

/// `memory_order_seq_cst`, as the library takes it.
const SEQUENTIALLY_CONSISTENT: i64 = 5;

/// The integer through which the processor handles an atomic object of this size, if it can.
fn word(size: u64) -> Option<Type> {
    if size <= 8 { Type::integer(size as u32) } else { None }
}

impl Lowerer<'_> {
    pub(super) fn ordered(&mut self, op: Op, order: MemoryOrder, arguments: &[ExprId], ty: Ty) -> Scalar {
        let flags = Flags::atomic(order);
        let Some(&address) = arguments.first() else {
            self.builder.push(Quad { op, flags, ..Quad::NOP });
            return Scalar::NONE;
        };
        let place = Place { flags, ..self.target(address) };
        let Some(&value) = arguments.get(1) else { return self.load(ty, place) };
        let stored = self.scalar(value);
        self.store(self.tree[value].ty, stored, place);
        Scalar::NONE
    }

    /// What `op` adds to an integer or a pointer of type `ty`, if adding is all that it does.
    pub(super) fn addend(&mut self, op: BinaryOp, ty: Ty, within: Ty, value: Scalar) -> Option<Operand> {
        let ir = self.types.ir(ty);
        if op > BinaryOp::Sub || !ir.is_integer() || self.types.representation(ty) == Arithmetic::Bool {
            return None;
        }
        let addend = match self.types.pointee(ty) {
            Some(target) => {
                let size = self.size_of(target);
                self.scaled(value.low, size)
            }
            None if self.types.integer(within).is_some() => self.convert(value, within, ty).low,
            None => return None,
        };
        Some(if op == BinaryOp::Sub { self.builder.unary(Op::Neg, ir, addend) } else { addend })
    }

    /// Gives the old value.
    pub(super) fn add_atomically(&mut self, lvalue: Lvalue, addend: Operand) -> Scalar {
        let address = self.builder.address_of(lvalue.place);
        self.builder.binary(Op::AtomicAdd, self.types.ir(lvalue.ty), address, addend).into()
    }

    /// Tries until nothing has changed the object between reading and writing it (C17 6.5.16.2). Gives the old value.
    pub(super) fn update_atomically(&mut self, lvalue: Lvalue, apply: impl Fn(&mut Self, Scalar) -> Scalar) -> Scalar {
        let (ty, size) = (lvalue.ty.unqualified(), self.types.size(lvalue.ty));
        let (expected, wanted) = (self.temporary(ty), self.temporary(ty));
        self.copy_atomically(lvalue.place, size, expected);
        let again = self.builder.block_here();
        let old = self.load(ty, expected);
        let new = apply(self, old);
        self.store(ty, new, wanted);
        let (did_swap, done) = (self.compare_exchange(lvalue.place, size, expected, wanted), self.builder.new_block());
        self.builder.branch(Type::BOOL, did_swap, done, again);
        self.builder.start_block(done);
        old
    }

    /// Copies from one object to another, either of which may be atomic.
    #[cold]
    pub(super) fn copy_atomically(&mut self, source: Place, size: u64, target: Place) {
        if let Some(word) = word(size) {
            let value = self.builder.load(word, source);
            return self.builder.store(word, value, target);
        }
        match [source, target].map(|place| place.flags.contains(Flags::ATOMIC)) {
            [true, true] => {
                let between = Place::at(self.builder.new_slot(size as u32, 16));
                self.copy_atomically(source, size, between);
                self.copy_atomically(between, size, target);
            }
            [true, false] => _ = self.call_atomic_library("load", size, &[source, target], Type::Void),
            _ => _ = self.call_atomic_library("store", size, &[target, source], Type::Void),
        }
    }

    /// [`Intrinsic::Exchange`] or [`Intrinsic::CompareExchange`].
    pub(super) fn exchange_objects(&mut self, intrinsic: Intrinsic, arguments: &[ExprId]) -> Operand {
        let size = self.types.pointee(self.tree[arguments[0]].ty).map_or(0, |ty| self.types.size(ty));
        let [object, second, third] = [0, 1, 2].map(|index| self.target(arguments[index]));
        if intrinsic == Intrinsic::CompareExchange {
            return self.compare_exchange(object, size, second, third);
        }
        let Some(word) = word(size) else {
            return self.call_atomic_library("exchange", size, &[object, second, third], Type::Void);
        };
        let (address, new) = (self.builder.address_of(object), self.builder.load(word, second));
        let old = self.builder.binary(Op::AtomicSwap, word, address, new);
        self.builder.store(word, old, third);
        Operand::NONE
    }

    /// Whether `object` held the bytes of `expected` and now has those of `wanted`. If not, `expected` gets its bytes.
    fn compare_exchange(&mut self, object: Place, size: u64, expected: Place, wanted: Place) -> Operand {
        let Some(word) = word(size) else {
            let did_swap = self.call_atomic_library("compare_exchange", size, &[object, expected, wanted], Type::I32);
            return self.builder.resize(Type::I32, did_swap, Type::BOOL, false);
        };
        let [guess, new] = [expected, wanted].map(|place| self.builder.load(word, place));
        let (address, values) = (self.builder.address_of(object), self.builder.function.new_list([guess, new]));
        let found = self.builder.binary(Op::AtomicCompareSwap, word, address, values);
        let did_swap = self.builder.compare(Op::Eq, word, found, guess);
        // After a swap, `expected` may belong to another thread already.
        let (failed, done) = (self.builder.new_block(), self.builder.new_block());
        self.builder.branch(Type::BOOL, did_swap, done, failed);
        self.builder.start_block(failed);
        self.builder.store(word, found, expected);
        self.builder.start_block(done);
        did_swap
    }

    fn call_atomic_library(&mut self, operation: &str, size: u64, places: &[Place], result: Type) -> Operand {
        let mut arguments = Arguments::default();
        arguments.scalar(Type::I64, self.builder.int(Type::I64, size as i64));
        for &place in places {
            arguments.scalar(Type::POINTER, self.builder.address_of(place));
        }
        // What may fail has an order for that case too.
        for _ in 0..if result == Type::Void { 1 } else { 2 } {
            arguments.scalar(Type::I32, self.builder.int(Type::I32, SEQUENTIALLY_CONSISTENT));
        }
        let callee = self.globals.library_symbol(format!("__atomic_{operation}"), self.builder.pos).into();
        arguments.call(&mut self.builder, result, callee, Flags::empty())
    }
}
