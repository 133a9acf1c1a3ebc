//! Rewrites the instructions of a function, together with what the register allocator knows of them.

use iced_x86::Code;

use crate::ir::SlotId;
use crate::regalloc::{self, Roles, Value};
use crate::x64::machine::{Anchor, FrameSlot, Inst, Machine};

#[derive(Clone, Copy)]
pub struct Entry {
    pub inst: Inst,
    pub uses: regalloc::Inst,
}

impl Entry {
    /// An instruction that touches none of the allocator's values.
    pub fn new(inst: Inst) -> Entry {
        Entry { inst, uses: regalloc::Inst { operands: [Value::NONE; 4], roles: Roles::empty(), constraint: 0 } }
    }
}

/// The instructions of each block.
pub type Blocks = Vec<Vec<Entry>>;

pub fn take_blocks(machine: &mut Machine) -> Blocks {
    let mut entries =
        machine.insts.drain(..).zip(machine.code.insts.drain(..)).map(|(inst, uses)| Entry { inst, uses });
    machine.code.blocks.iter().map(|block| entries.by_ref().take(block.insts.len()).collect()).collect()
}

pub fn put_back(machine: &mut Machine, blocks: Blocks) {
    for (block, entries) in machine.code.blocks.iter_mut().zip(blocks) {
        let start = machine.insts.len() as u32;
        for entry in entries {
            machine.insts.push(entry.inst);
            machine.code.insts.push(entry.uses);
        }
        block.insts = start..machine.insts.len() as u32;
    }
}

/// A new variable for what `load` reads. The instructions that set it go to `definitions`.
pub fn variable_for(machine: &mut Machine, load: Inst, definitions: &mut Vec<Inst>) -> SlotId {
    let slot = machine.slots.push(FrameSlot { size: 16, align: 16, is_used: true });
    machine.x87_variables.push(slot);
    definitions.extend([load, Inst { code: Code::Fstp_m80fp, anchor: Anchor::Slot(slot), offset: 0, ..load }]);
    slot
}

/// The new instructions count as part of the one that they come before.
pub fn insert_before(block: &mut Vec<Entry>, index: usize, insts: &[Inst]) {
    let quad = block[index].inst.quad;
    block.splice(index..index, insts.iter().map(|&inst| Entry::new(Inst { quad, ..inst })));
}
