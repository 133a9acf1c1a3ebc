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
use super::registers::{RBP, Width};
use crate::ir::SlotId;
use crate::regalloc::{Allocation, Class, RegSet};

/// A function that calls nothing may use this much below `rsp` without moving it (System V AMD64 ABI, 3.2.2).
const RED_ZONE: u64 = 128;
const MAX_SMALL_SLOT: u32 = 16;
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
    pub outgoing_size: u32,
    /// The register that the frame is addressed from, and the distance from it up to the CFA.
    pub base: Register,
    pub base_depth: u32,
    /// Offsets from the CFA.
    spills: i32,
    slots: IndexVec<SlotId, i32>,
}

impl Frame {
    /// Lays out the frame. The program's entry has no return address, and no caller to keep registers for.
    pub fn lay_out(&mut self, machine: &Machine, allocation: &Allocation, is_entry: bool) {
        self.pushed.clear();
        let saved = if is_entry { RegSet::EMPTY } else { allocation.saved };
        let pushed = machine.has_frame_pointer.then_some(RBP).into_iter().chain(saved.iter());
        self.pushed.extend(pushed.map(|reg| Width::Qword.name(reg)));
        self.entry_depth = if is_entry { 0 } else { 8 };
        self.outgoing_size = machine.outgoing_size.next_multiple_of(16);
        self.slots.resize(machine.slots.len(), 0);

        let top = u64::from(self.entry_depth) + 8 * self.pushed.len() as u64;
        let mut depth = top;
        let mut place = |size: u64, align: u32| {
            depth = (depth + size).next_multiple_of(align.clamp(1, 16).into());
            (depth as i32).wrapping_neg()
        };
        let spills = |place: &mut dyn FnMut(u64, u32) -> i32| {
            place(
                allocation.spill_size.into(),
                if machine.code.widest >= Class::Vector16 && allocation.spill_size > 0 { 16 } else { 8 },
            )
        };
        if let Some(canary) = machine.canary {
            self.slots[canary] = place(8, 8);
        }
        if machine.has_frame_pointer {
            self.spills = spills(&mut place);
        }
        for is_small in [machine.has_frame_pointer, !machine.has_frame_pointer] {
            for (slot, &FrameSlot { size, align, is_used }) in machine.slots.iter_enumerated() {
                if is_used && machine.canary != Some(slot) && (size <= MAX_SMALL_SLOT) == is_small {
                    // A slot that needs more alignment than the stack has gets room to be rounded down in.
                    let slack = align.saturating_sub(machine.entry_align);
                    self.slots[slot] = place(u64::from(size) + u64::from(slack), align).wrapping_add(slack as i32);
                }
            }
        }
        if !machine.has_frame_pointer {
            self.spills = spills(&mut place);
        }

        let is_leaf = !machine.has_calls && !machine.has_alloca;
        let bottom = (depth + u64::from(self.outgoing_size)).min(MAX_SIZE).next_multiple_of(16);
        let red_zone = if machine.has_red_zone { RED_ZONE } else { 0 };
        self.size = if is_leaf && depth - top <= red_zone { 0 } else { (bottom - top) as u32 };
        (self.base, self.base_depth) = match machine.has_frame_pointer {
            true => (Register::RBP, self.entry_depth + 8),
            false => (Register::RSP, self.depth()),
        };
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
