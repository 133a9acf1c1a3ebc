//! The procedure linkage table (PLT): a stub for each function whose address is found at run time (psABI, 5.2).
//!
//! ```text
//! first:  push [slot 1]       the dynamic linker's record of this file
//!         jmp  [slot 2]       its function that looks a name up, and writes the answer in the slot
//! stub n: jmp  [slot 3 + n]   until then, the slot holds the address of the next instruction
//!         push n
//!         jmp  first
//! ```

use object::elf;

use super::LoadRelocation;
use crate::link::layout::Layout;
use crate::link::offset_table::SLOT_SIZE;
use crate::link::part::Part;
use crate::link::program::*;

pub const STUB_SIZE: u64 = 16;
/// Slot 0 holds the address of the dynamic section.
pub const RESERVED_SLOTS: u64 = 3;

const PUSH_MEMORY: &[u8] = &[0xff, 0x35];
const JUMP_THROUGH_MEMORY: &[u8] = &[0xff, 0x25];
const PUSH_NUMBER: u8 = 0x68;
const JUMP: &[u8] = &[0xe9];
const NOP_OF_4: [u8; 4] = [0x0f, 0x1f, 0x40, 0x00];
/// The size of a stub's first instruction.
const FIRST_JUMP_SIZE: u64 = 6;

pub fn code(program: &Program<'_>, layout: &Layout) -> Vec<u8> {
    let (start, slots) = (layout.section(Part::Stubs).address, layout.section(Part::StubSlots).address);
    // Each of these instructions ends with the distance from its own end.
    let relative = |code: &mut Vec<u8>, opcode: &[u8], target: u64| {
        code.extend(opcode);
        let end = start + code.len() as u64 + 4;
        code.extend((target.wrapping_sub(end) as u32).to_le_bytes());
    };
    let mut code = Vec::new();
    relative(&mut code, PUSH_MEMORY, slots + SLOT_SIZE);
    relative(&mut code, JUMP_THROUGH_MEMORY, slots + 2 * SLOT_SIZE);
    code.extend(NOP_OF_4);
    for stub in program.stubs.indices() {
        relative(&mut code, JUMP_THROUGH_MEMORY, layout.address(slot(stub)));
        code.push(PUSH_NUMBER);
        code.extend(stub.raw().to_le_bytes());
        relative(&mut code, JUMP, start);
    }
    code
}

pub fn slots(program: &Program<'_>, layout: &Layout) -> Vec<u8> {
    let mut words = vec![layout.section(Part::Dynamic).address, 0, 0];
    words.extend(program.stubs.indices().map(|stub| layout.address(Value::Stub(stub)) + FIRST_JUMP_SIZE));
    words.into_iter().flat_map(u64::to_le_bytes).collect()
}

/// One for each slot. That of an indirect function is filled at once, with what its resolver returns.
pub fn relocations(program: &Program<'_>) -> Vec<LoadRelocation> {
    let mut relocations = Vec::new();
    for (stub, &target) in program.stubs.iter_enumerated() {
        let kind = if let Value::Dynamic(_) = target { elf::R_X86_64_JUMP_SLOT } else { elf::R_X86_64_IRELATIVE };
        relocations.push(LoadRelocation { place: slot(stub), kind, target, addend: 0 });
    }
    relocations
}

fn slot(stub: StubId) -> Value {
    Value::StubSlot(RESERVED_SLOTS as u32 + stub.raw())
}
