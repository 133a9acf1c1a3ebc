//! What some functions must do to their frames: align the stack, and guard the return address.

use iced_x86::ConditionCode;

use super::integer::with_immediate;
use super::*;
use crate::ir::SymbolId;

/// Where a thread's control block holds the secret that guards its frames. gcc and glibc use the same place.
const CANARY_OFFSET: i32 = 0x28;

impl Selector<'_> {
    /// The instructions that follow the prologue.
    pub fn set_up_frame(&mut self) {
        if self.machine.entry_align < STACK_ALIGN {
            self.align_stack(STACK_ALIGN);
        }
        if let Some(slot) = self.machine.canary {
            let canary = self.load_canary();
            self.store_value(Type::I64, canary, Address::fixed(Anchor::Slot(slot), 0));
        }
        for (slot, result) in std::mem::take(&mut self.tables.aligned_slots) {
            let unrounded = self.fixed_address(Anchor::Slot(slot), 0);
            self.push(round_down(self.machine.slots[slot].align), result, unrounded, Value::NONE);
        }
    }

    /// Known once every quad has been selected.
    pub fn wants_frame_pointer(&self) -> bool {
        let is_asked_for = !self.options.optimise || self.function.attributes.contains(Attributes::FRAME_POINTER);
        self.machine.has_alloca || is_asked_for && !self.assembly_needs(RBP)
    }

    /// Rounds the stack pointer down, as an `alloca` might.
    pub fn align_stack(&mut self, align: u32) {
        self.machine.has_alloca = true;
        let old = self.compute(Inst::of(Form::StackSave), Class::Integer, Value::NONE, Value::NONE);
        let new = self.compute(round_down(align), Class::Integer, old, Value::NONE);
        self.push(Inst::of(Form::StackRestore), Value::NONE, Value::NONE, new);
    }

    /// SSE's arithmetic faults on memory that is not aligned to 16, so it must not read a vector from a spill slot.
    pub fn keep_vectors_out_of_unaligned_frame(&mut self) {
        if self.machine.entry_align >= STACK_ALIGN {
            return;
        }
        let code = &mut self.machine.code;
        for inst in &mut code.insts {
            if code.values[inst.operands[regalloc::RIGHT]].class >= Class::Vector16 {
                inst.roles -= Roles::FOLDS | Roles::COMMUTES;
            }
        }
    }

    /// Gives a protected function a slot for the canary, unless it has no memory that could overflow.
    pub fn reserve_canary(&mut self) {
        if !self.function.attributes.contains(Attributes::PROTECT_STACK) {
            return;
        }
        let mut has_memory = false;
        for quad in self.function.all_quads() {
            has_memory |= quad.op == Op::Alloca;
            self.function.for_each_input(quad, |input| has_memory |= input.as_slot().is_some());
        }
        if has_memory {
            self.machine.canary = Some(self.new_slot(8, 8));
        }
    }

    /// Stops the program before a return, if something has written over the canary.
    pub fn check_canary(&mut self) {
        let Some(slot) = self.machine.canary else { return };
        let expected = self.load_canary();
        let compare = Inst::new(Form::Compare, CMP.load.at(Width::Qword), Width::Qword);
        self.push(compare, Value::NONE, expected, Address::fixed(Anchor::Slot(slot), 0));
        self.panic_if(ConditionCode::ne, SymbolId::STACK_CHECK_FAILED.into(), &[]);
    }

    fn load_canary(&mut self) -> Value {
        let canary = self.fresh(Class::Integer);
        self.load_value(Type::I64, canary, Address::fixed(Anchor::Thread, CANARY_OFFSET));
        canary
    }
}

/// Rounds an address down to a multiple of `align`.
fn round_down(align: u32) -> Inst {
    with_immediate(Form::Unary, &AND, Width::Qword, (align as i32).wrapping_neg())
}
