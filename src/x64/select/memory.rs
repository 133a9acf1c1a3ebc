//! Loads, stores, block copies, atomics and the stack.

use iced_x86::Code;

use super::integer::{alu_for, with_immediate, zero_extension};
use super::values::class_of;
use super::*;
use crate::ir::{MemoryOrder, SymbolId};

/// Cuts `size` bytes into few moves, as pairs of type and offset. The last may overlap the one before it: 7
/// bytes are 4 at offset 0 and 4 at offset 3.
fn pieces(size: u32) -> impl Iterator<Item = (Type, i32)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        if done >= size {
            return None;
        }
        let length = (size - done).next_power_of_two().min(1 << size.ilog2()).min(16);
        let offset = done.min(size - length);
        done = offset + length;
        Some((Type::integer(length).unwrap_or(Type::I8x16), offset as i32))
    })
}

/// x86 keeps accesses in order by itself, except that a load may pass an earlier store. Only the strongest order
/// forbids that.
#[inline]
fn needs_barrier(quad: &Quad) -> bool {
    quad.memory_order() == Some(MemoryOrder::SequentiallyConsistent)
}

impl Selector<'_> {
    #[inline]
    pub fn load(&mut self, quad: &Quad) {
        let (result, address) = (self.result(quad), self.address_of(quad));
        self.push(self.load_inst(quad.ty), result, Value::NONE, address);
    }

    #[inline]
    fn load_inst(&self, ty: Type) -> Inst {
        let width = Width::of(ty);
        if ty.is_integer() { zero_extension(width) } else { self.sse(Form::Load, Sse::load(ty), width) }
    }

    #[inline]
    pub fn store(&mut self, quad: &Quad) {
        let address = self.address_of(quad);
        if needs_barrier(quad) && quad.ty.is_integer() {
            // `xchg` is a store and a barrier in one, and faster than `mfence`.
            let (unused, value) = (self.fresh(Class::Integer), self.value(quad.arg1, quad.ty));
            self.exchange(XCHG, quad.ty, unused, value, address);
        } else if !quad.is_plain() || !self.modify_in_place(quad, address) {
            self.store_operand(quad.ty, quad.arg1, address);
            if needs_barrier(quad) {
                self.bare(Code::Mfence);
            }
        }
    }

    /// `add [address], x` for a store of what was just loaded from there, plus `x`. Tells whether it is one.
    fn modify_in_place(&mut self, store: &Quad, address: Address) -> bool {
        let Some(quad) = self.sole_definition(store.arg1) else { return false };
        let Some(alu) = alu_for(quad.op) else { return false };
        if !quad.ty.is_integer() {
            return false;
        }
        let is_old_value = |it: Operand| {
            self.foldable_load(it).is_some_and(|load| (load.arg1, load.arg2) == (store.result, store.arg2))
        };
        let change = if is_old_value(quad.arg1) {
            quad.arg2
        } else if alu.commutes && is_old_value(quad.arg2) {
            quad.arg1
        } else {
            return false;
        };
        self.apply_to_memory(alu, store.ty, change, address);
        true
    }

    /// `alu [address], operand`
    #[inline]
    fn apply_to_memory(&mut self, alu: &Alu, ty: Type, operand: Operand, address: Address) {
        let width = Width::of(ty);
        match self.immediate(operand) {
            Some(value) => {
                self.push(with_immediate(Form::Single, alu, width, value), Value::NONE, Value::NONE, address)
            }
            None => {
                let value = self.value(operand, ty);
                self.push(Inst::new(Form::Store, alu.store.at(width), width), Value::NONE, value, address);
            }
        }
    }

    #[inline]
    pub fn store_operand(&mut self, ty: Type, operand: Operand, address: Address) {
        if ty.is_integer() {
            return self.apply_to_memory(&MOV, ty, operand, address);
        }
        match (ty, self.function.bits_of(ty, operand)) {
            (Type::F32, Some(bits)) => self.store_immediate(Width::Dword, bits as i32, address),
            (Type::F64, Some(0)) => self.store_immediate(Width::Qword, 0, address),
            (Type::F80, _) => self.store_x87(operand, address),
            _ => {
                let value = self.value(operand, ty);
                self.store_value(ty, value, address);
            }
        }
    }

    pub fn store_immediate(&mut self, width: Width, value: i32, address: Address) {
        self.push(with_immediate(Form::Single, &MOV, width, value), Value::NONE, Value::NONE, address);
    }

    pub fn store_value(&mut self, ty: Type, value: Value, address: Address) {
        let width = Width::of(ty);
        let code = if ty.is_integer() { MOV.store.at(width) } else { Sse::store(ty).at(width, self.machine.has_avx) };
        self.push(Inst::new(Form::Store, code, width), Value::NONE, value, address);
    }

    pub fn load_value(&mut self, ty: Type, result: Value, address: Address) {
        self.push(self.load_inst(ty), result, Value::NONE, address);
    }

    pub fn memory_op(&mut self, quad: &Quad) {
        match quad.op {
            Op::CopyBytes => self.copy_bytes(quad),
            Op::FillBytes => self.fill_bytes(quad),
            Op::AtomicAdd | Op::AtomicSwap => {
                let (result, value) = (self.result(quad), self.value(quad.arg2, quad.ty));
                let address = self.address(quad.arg1, 0);
                self.exchange(if quad.op == Op::AtomicAdd { XADD } else { XCHG }, quad.ty, result, value, address);
            }
            Op::AtomicCompareSwap => self.compare_swap(quad),
            Op::Fence if needs_barrier(quad) => self.bare(Code::Mfence),
            Op::Fence => {}
            Op::LoadFence => self.bare(Code::Lfence),
            Op::StoreFence => self.bare(Code::Sfence),
            Op::Pause => self.bare(Code::Pause),
            Op::Prefetch => {
                let address = self.address(quad.arg1, 0);
                self.push(Inst::new(Form::Single, Code::Prefetcht0_m8, Width::Byte), Value::NONE, Value::NONE, address);
            }
            Op::KeepAlive if quad.arg1.as_temp().is_none() => {}
            Op::KeepAlive => {
                let pointer = self.value(quad.arg1, Type::I64);
                self.push(Inst { roles: Roles::FOLDS, ..Inst::of(Form::Nothing) }, Value::NONE, Value::NONE, pointer);
            }
            Op::VaStart => self.va_start(quad),
            Op::EntryStack => {
                let offset = if self.function.attributes.contains(Attributes::ENTRY) { 0 } else { -8 };
                let (result, address) = (self.result(quad), Address::fixed(Anchor::Incoming, offset));
                self.push(Inst::new(Form::Load, Code::Lea_r64_m, Width::Qword), result, Value::NONE, address);
            }
            _ => self.stack_op(quad),
        }
    }

    fn stack_op(&mut self, quad: &Quad) {
        self.machine.has_alloca = true;
        if quad.op == Op::StackSave {
            let result = self.result(quad);
            return self.push(Inst::of(Form::StackSave), result, Value::NONE, Value::NONE);
        }
        let value = self.value(quad.arg1, Type::I64);
        if quad.op == Op::StackRestore {
            return self.push(Inst::of(Form::StackRestore), Value::NONE, Value::NONE, value);
        }
        let padded =
            self.compute(with_immediate(Form::Add, &ADD, Width::Qword, 15), Class::Integer, value, Value::NONE);
        let size =
            self.compute(with_immediate(Form::Unary, &AND, Width::Qword, -16), Class::Integer, padded, Value::NONE);
        let result = self.result(quad);
        self.push(Inst::of(Form::Alloca), result, Value::NONE, size);
    }

    fn inline_size(&self, size: Operand) -> Option<u32> {
        let size = self.immediate(size)? as u32;
        if size <= tuning::MAX_INLINE_BYTES { Some(size) } else { None }
    }

    fn copy_bytes(&mut self, quad: &Quad) {
        if let Some(size) = self.inline_size(quad.arg2) {
            let target = self.address(quad.result, 0);
            return self.copy_inline(quad.arg1, size, target);
        }
        let arguments = [quad.result, quad.arg1, quad.arg2].map(|operand| self.value(operand, Type::I64));
        self.call_runtime(SymbolId::MEMCPY, arguments);
    }

    /// Copies an aggregate to its place among the stack arguments. `memcpy` has none of its own to disturb them.
    pub fn copy_argument(&mut self, source: Operand, size: u32, target: Address) {
        if size <= tuning::MAX_INLINE_BYTES {
            return self.copy_inline(source, size, target);
        }
        let target = self.fixed_address(target.anchor, target.offset);
        let arguments = [target, self.value(source, Type::I64), self.integer(size.into())];
        self.call_runtime(SymbolId::MEMCPY, arguments);
    }

    fn copy_inline(&mut self, source: Operand, size: u32, target: Address) {
        let source = self.address(source, 0);
        for (ty, offset) in pieces(size) {
            let piece = self.compute(self.load_inst(ty), class_of(ty), Value::NONE, source.plus(offset));
            self.store_value(ty, piece, target.plus(offset));
        }
    }

    fn fill_bytes(&mut self, quad: &Quad) {
        let (Some(size), Some(byte)) = (self.inline_size(quad.arg2), self.immediate(quad.arg1)) else {
            let arguments = [(quad.result, Type::I64), (quad.arg1, Type::I8), (quad.arg2, Type::I64)];
            let arguments = arguments.map(|(operand, ty)| self.value(operand, ty));
            return self.call_runtime(SymbolId::MEMSET, arguments);
        };
        let (target, pattern) = (self.address(quad.result, 0), i64::from_le_bytes([byte as u8; 8]));
        for (ty, offset) in pieces(size) {
            let value = match ty {
                Type::I8x16 => self.repeated(ty, (byte as u8).into()),
                Type::I64 if i32::try_from(pattern).is_err() => self.integer(pattern),
                _ => {
                    self.store_immediate(Width::of(ty), pattern as i32, target.plus(offset));
                    continue;
                }
            };
            self.store_value(ty, value, target.plus(offset));
        }
    }

    fn exchange(&mut self, codes: ByWidth, ty: Type, result: Value, value: Value, address: Address) {
        self.push(Inst::new(Form::Exchange, codes.at(Width::of(ty)), Width::of(ty)), result, value, address);
    }

    fn compare_swap(&mut self, quad: &Quad) {
        let [expected, new] = [0, 1].map(|index| self.value(self.function.list(quad.arg2)[index], quad.ty));
        let (result, address, width) = (self.result(quad), self.address(quad.arg1, 0), Width::of(quad.ty));
        self.push(Inst::new(Form::LockedStore, CMPXCHG.at(width), width), Value::NONE, new, address);
        self.constrain(
            ConstraintKind::Instruction,
            &[Pin::new(expected, RAX)],
            &[Pin::new(result, RAX)],
            RegSet::EMPTY,
        );
    }

    fn bare(&mut self, code: Code) {
        self.push_bare(Inst::new(Form::Bare, code, Width::Qword));
    }
}
