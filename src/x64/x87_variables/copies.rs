//! Copies an `f80` that is part of an aggregate in the pieces that it was stored in.
//!
//! The processor hands a recent store on to a load only if the load lies within it. `fstp` stores eight bytes and then
//! two, so a load of all sixteen would wait some 25 cycles. Every `long double complex` is copied like that.

use iced_x86::Code;
use rustc_hash::FxHashSet;

use super::edit::{Blocks, Entry};
use crate::regalloc::{Class, LEFT, Origin, RESULT, RIGHT, Value, ValueInfo};
use crate::x64::machine::{Anchor, AssemblyOperand, Form, Inst, Machine, Recipe};
use crate::x64::registers::Width;

/// The offset, the width, the load and the store of the significand, the exponent and the padding.
const PIECES: [(i32, Width, Code, Code); 4] = [
    (0, Width::Qword, Code::Mov_r64_rm64, Code::Mov_rm64_r64),
    (8, Width::Word, Code::Movzx_r32_rm16, Code::Mov_rm16_r16),
    (10, Width::Word, Code::Movzx_r32_rm16, Code::Mov_rm16_r16),
    (12, Width::Dword, Code::Mov_r32_rm32, Code::Mov_rm32_r32),
];

pub fn split(machine: &mut Machine, blocks: &mut Blocks) {
    let mut readers = vec![0; machine.code.values.len()];
    let operands = blocks.iter().flatten().flat_map(|entry| &entry.uses.operands[LEFT..]);
    for value in operands.chain(&machine.code.arguments).chain(machine.code.pins.iter().map(|pin| &pin.value)) {
        readers[value.index()] += 1;
    }
    // The places in the frame that have been stored to in pieces.
    let mut places = FxHashSet::default();
    for block in blocks {
        for entry in std::mem::take(block) {
            let is_split = block.last().is_some_and(|load| {
                is_copy(load, &entry)
                    && readers[entry.uses.operands[LEFT].index()] == 1
                    && place(&load.inst).is_some_and(|source| places.contains(&source))
            });
            if is_split || entry.inst.code == Code::Fstp_m80fp {
                places.extend(place(&entry.inst));
            } else if entry.inst.code == Code::Mov_rm16_r16 {
                // Selection, too, copies an `f80` as a significand and an exponent.
                places.extend(place(&entry.inst).map(|(slot, offset)| (slot, offset - 8)));
            }
            match block.pop_if(|_| is_split) {
                Some(load) => copy_in_pieces(machine, load, entry, block),
                None => block.push(entry),
            }
        }
    }
}

fn place(inst: &Inst) -> Option<(usize, i32)> {
    if let Anchor::Slot(slot) = inst.anchor { Some((slot.index(), inst.offset)) } else { None }
}

fn is_copy(load: &Entry, store: &Entry) -> bool {
    use Code::*;
    (load.inst.form, store.inst.form) == (Form::Load, Form::Store)
        && matches!(load.inst.code, Movups_xmm_xmmm128 | VEX_Vmovups_xmm_xmmm128)
        && matches!(store.inst.code, Movups_xmmm128_xmm | VEX_Vmovups_xmmm128_xmm)
        && load.uses.operands[RESULT] == store.uses.operands[LEFT]
}

/// Everything is loaded first, since the two places may overlap.
fn copy_in_pieces(machine: &mut Machine, load: Entry, store: Entry, block: &mut Vec<Entry>) {
    let mut stores = Vec::new();
    for (offset, width, load_code, store_code) in PIECES {
        machine.recipes.push(Recipe::None);
        let value = machine.code.values.push(ValueInfo { class: Class::Integer, origin: Origin::Defined });
        let (mut load, mut store) = (load, store);
        (load.inst.code, load.inst.widths) = (load_code, [width.full(), width, width]);
        (store.inst.code, store.inst.widths) = (store_code, [width; 3]);
        load.inst.offset += offset;
        store.inst.offset += offset;
        (load.uses.operands[RESULT], store.uses.operands[LEFT]) = (value, value);
        block.push(load);
        stores.push(store);
    }
    block.append(&mut stores);
}

/// The optimiser also copies in words of eight bytes. A load of the second one can leave out the padding, if nothing
/// ever writes that.
pub fn narrow_exponent_loads(machine: &Machine, blocks: &mut Blocks) {
    let mut is_plain = vec![true; machine.slots.len()];
    for operand in machine.assemblies.iter().flat_map(|statement| &statement.operands) {
        if let AssemblyOperand::Memory { anchor: Anchor::Slot(slot), .. } = operand {
            is_plain[slot.index()] = false;
        }
    }
    for recipe in &machine.recipes {
        if let Recipe::Address(Anchor::Slot(slot), _) = recipe {
            is_plain[slot.index()] = false;
        }
    }
    for Entry { inst, uses } in blocks.iter().flatten() {
        if let Some((slot, offset)) = place(inst) {
            let writes_no_padding = match inst.code {
                Code::Fstp_m80fp => offset % 16 == 0,
                code => matches!(code, Code::Fld_m80fp | Code::Mov_r64_rm64),
            };
            is_plain[slot] &= writes_no_padding && uses.operands[RIGHT..] == [Value::NONE; 2];
        }
    }
    for Entry { inst, .. } in blocks.iter_mut().flatten() {
        if inst.code == Code::Mov_r64_rm64 && place(inst).is_some_and(|(slot, at)| is_plain[slot] && at % 16 == 8) {
            (inst.code, inst.widths) = (Code::Movzx_r32_rm16, [Width::Dword, Width::Word, Width::Word]);
        }
    }
}
