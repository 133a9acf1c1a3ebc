//! Rewrites the instructions of a function, together with what the register allocator knows of them.

use crate::regalloc::{self, Roles, Value};
use crate::x64::machine::{Inst, Machine};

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
