//! The layout of a stack frame.
//!
//! ```text
//!            the caller's stack arguments      <- the canonical frame address (CFA), a multiple of 16
//!            return address
//!            pushed registers, rbp first       <- rbp, if it is a frame pointer
//!            the canary, if the function is protected
//!            spills and slots
//!            what alloca gives
//!            stack arguments for calls         <- rsp
//! ```
//!
//! Spills and small slots lie nearest the register that they are addressed from, where offsets take one byte.

use iced_x86::Register;
use index_vec::IndexVec;

use super::machine::{Anchor, FrameSlot, Machine};
use super::registers::{RBP, STACK_ALIGN, Width};
use super::tuning;
use crate::ir::SlotId;
use crate::regalloc::{Allocation, Class};

/// A function that calls nothing may use this much below `rsp` without moving it (System V AMD64 ABI, 3.2.2).
const RED_ZONE: u64 = 128;
/// No stack is this large. A larger frame is probed only so far, by when the program has run out of stack.
const MAX_SIZE: u64 = 0x7fff_0000;

#[derive(Debug, Default)]
pub struct Frame {
    /// What the prologue pushes, in order.
    pub pushed: Vec<Register>,
    /// The distance from the CFA down to `rsp` on entry.
    pub entry_depth: u32,
    /// How far the prologue lowers `rsp` after its pushes.
    pub size: u32,
    /// How much it keeps below `rsp` instead.
    pub red_zone: u32,
    pub outgoing_size: u32,
    /// The register that the frame is addressed from, and the distance from it up to the CFA.
    pub base: Register,
    pub base_depth: u32,
    /// Offsets from the CFA.
    spills: i32,
    slots: IndexVec<SlotId, i32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SlotSize {
    Small,
    Large,
}

/// How far below the CFA the frame reaches so far.
struct Depth(u64);

impl Depth {
    /// Makes room further down, and gives its offset from the CFA.
    fn take(&mut self, size: u64, align: u32) -> i32 {
        self.0 = (self.0 + size).next_multiple_of(align.clamp(1, STACK_ALIGN).into());
        (self.0 as i32).wrapping_neg()
    }
}

impl Frame {
    /// Lays out the frame. The program's entry has no return address, and no caller to keep registers for.
    pub fn lay_out(&mut self, machine: &Machine, allocation: &Allocation, is_entry: bool) {
        self.pushed.clear();
        if machine.has_frame_pointer {
            self.pushed.push(Width::Qword.name(RBP));
        }
        if !is_entry {
            self.pushed.extend(allocation.saved.iter().map(|reg| Width::Qword.name(reg)));
        }
        self.entry_depth = if is_entry { 0 } else { 8 };
        self.outgoing_size = machine.outgoing_size.next_multiple_of(STACK_ALIGN);
        self.slots.resize(machine.slots.len(), 0);

        let top = u64::from(self.entry_depth) + 8 * self.pushed.len() as u64;
        let mut depth = Depth(top);
        if let Some(canary) = machine.canary {
            self.slots[canary] = depth.take(8, 8);
        }
        if machine.has_frame_pointer {
            self.place_spills(machine, allocation, &mut depth);
            self.place_slots(machine, SlotSize::Small, &mut depth);
            self.place_slots(machine, SlotSize::Large, &mut depth);
        } else {
            self.place_slots(machine, SlotSize::Large, &mut depth);
            self.place_slots(machine, SlotSize::Small, &mut depth);
            self.place_spills(machine, allocation, &mut depth);
        }

        let is_leaf = !machine.has_calls && !machine.has_alloca;
        let red_zone = if machine.has_red_zone { RED_ZONE } else { 0 };
        let bottom = (depth.0 + u64::from(self.outgoing_size)).min(MAX_SIZE).next_multiple_of(STACK_ALIGN.into());
        self.size = if is_leaf && depth.0 - top <= red_zone { 0 } else { (bottom - top) as u32 };
        self.red_zone = if self.size == 0 { (depth.0 - top) as u32 } else { 0 };
        (self.base, self.base_depth) = if machine.has_frame_pointer {
            (Register::RBP, self.entry_depth + 8)
        } else {
            (Register::RSP, self.depth())
        };
    }

    fn place_spills(&mut self, machine: &Machine, allocation: &Allocation, depth: &mut Depth) {
        let may_hold_vectors = machine.code.widest >= Class::Vector16 && allocation.spill_size > 0;
        self.spills = depth.take(allocation.spill_size.into(), if may_hold_vectors { 16 } else { 8 });
    }

    fn place_slots(&mut self, machine: &Machine, wanted: SlotSize, depth: &mut Depth) {
        for (slot, &FrameSlot { size, align, is_used }) in machine.slots.iter_enumerated() {
            let slot_size = if size <= tuning::MAX_SMALL_SLOT { SlotSize::Small } else { SlotSize::Large };
            if is_used && slot_size == wanted && machine.canary != Some(slot) {
                // A slot that needs more alignment than the stack has gets room to be rounded down in.
                let slack = align.saturating_sub(machine.entry_align);
                self.slots[slot] = depth.take(u64::from(size) + u64::from(slack), align).wrapping_add(slack as i32);
            }
        }
    }

    /// The distance from the CFA down to `rsp` after the prologue.
    pub fn depth(&self) -> u32 {
        self.entry_depth + 8 * self.pushed.len() as u32 + self.size
    }

    pub fn is_empty(&self) -> bool {
        self.depth() == self.entry_depth
    }

    /// The register and offset for an anchor in the frame.
    #[inline]
    pub fn locate(&self, anchor: Anchor) -> (Register, i32) {
        match anchor {
            Anchor::Slot(slot) => (self.base, self.slots[slot].wrapping_add(self.base_depth as i32)),
            Anchor::Incoming => (self.base, self.base_depth as i32),
            _ => (Register::RSP, 0),
        }
    }

    /// The same for an offset in the spill area.
    #[inline]
    pub fn locate_spill(&self, offset: u32) -> (Register, i32) {
        (self.base, self.spills.wrapping_add((self.base_depth + offset) as i32))
    }
}
