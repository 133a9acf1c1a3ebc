//! Makes a variable of each `f80` parameter that would be loaded from the caller's frame many times.

use std::collections::BTreeMap;

use iced_x86::Code;

use super::edit::{self, Blocks, Entry};
use crate::regalloc::{RIGHT, Value};
use crate::x64::machine::{Anchor, Form, Machine, Recipe};

/// The loads for each run of the function that make up for the cost of a variable.
const WORTHWHILE_LOADS: f32 = 1.9;

pub fn load_once(machine: &mut Machine, blocks: &mut Blocks) {
    if may_change_arguments(machine, blocks) {
        return;
    }
    // By offset. A variable may have to be saved and loaded again at each call.
    let (mut loads, mut cost) = (BTreeMap::new(), WORTHWHILE_LOADS);
    for (block, entries) in machine.code.blocks.iter().zip(&*blocks) {
        for Entry { inst, .. } in entries {
            if is_parameter_load(inst.code, inst.anchor) {
                loads.entry(inst.offset).or_insert((*inst, 0.0)).1 += block.frequency;
            } else if inst.form == Form::Call {
                cost += 2.0 * block.frequency;
            }
        }
    }
    loads.retain(|_, &mut (_, frequency)| frequency > cost);
    let (mut slots, mut definitions) = (BTreeMap::new(), Vec::new());
    for (offset, (load, _)) in loads {
        slots.insert(offset, edit::variable_for(machine, load, &mut definitions));
    }
    for Entry { inst, .. } in blocks.iter_mut().flatten() {
        if is_parameter_load(inst.code, inst.anchor)
            && let Some(&slot) = slots.get(&inst.offset)
        {
            (inst.anchor, inst.offset) = (Anchor::Slot(slot), 0);
        }
    }
    // The first instruction receives the other parameters.
    edit::insert_before(&mut blocks[0], 1, &definitions);
}

fn is_parameter_load(code: Code, anchor: Anchor) -> bool {
    code == Code::Fld_m80fp && anchor == Anchor::Incoming
}

/// An aggregate parameter is a variable in the caller's frame, which the function may write to or index.
fn may_change_arguments(machine: &Machine, blocks: &Blocks) -> bool {
    let only_reads = |entry: &Entry| {
        matches!(entry.inst.code, Code::Fld_m80fp | Code::Mov_r64_rm64 | Code::Movzx_r32_rm16)
            && entry.uses.operands[RIGHT..] == [Value::NONE; 2]
    };
    !machine.assemblies.is_empty()
        || machine.recipes.iter().any(|recipe| matches!(recipe, Recipe::Address(Anchor::Incoming, _)))
        || blocks.iter().flatten().any(|entry| entry.inst.anchor == Anchor::Incoming && !only_reads(entry))
}
