//! Makes a variable of each 80-bit constant in a loop, since loading one from memory takes several cycles.

use std::ops::RangeInclusive;

use iced_x86::Code;
use rustc_hash::FxHashMap;

use super::edit::{self, Blocks, Entry};
use crate::regalloc::span;
use crate::x64::machine::{Anchor, Form, Machine};

/// A longer loop would gain little, and the limit keeps the time linear.
const MAX_BLOCKS: u32 = 16;

pub fn hoist(machine: &mut Machine, blocks: &mut Blocks) {
    let mut loops = Vec::new();
    for edge in &machine.code.edges {
        // No edge leads into the first block from outside.
        if !edge.is_forward() && edge.to != 0 && edge.from - edge.to < MAX_BLOCKS {
            loops.push(edge.to as usize..=edge.from as usize);
        }
    }
    loops.sort_by_key(|body| body.end() - body.start());
    for body in loops {
        if !blocks[body.clone()].iter().flatten().any(|entry| entry.inst.form == Form::Call) {
            hoist_from(machine, blocks, body);
        }
    }
}

/// The variables are set in every block that leads into `body`.
fn hoist_from(machine: &mut Machine, blocks: &mut Blocks, body: RangeInclusive<usize>) {
    let mut entrances = Vec::new();
    for block in &machine.code.blocks[body.clone()] {
        let edges = span(&machine.code.incoming, &block.incoming).iter().map(|&edge| machine.code.edges[edge as usize]);
        entrances.extend(edges.map(|edge| edge.from as usize).filter(|from| !body.contains(from)));
    }
    // A jump backwards may only be the return from a rare path.
    let cost: f32 = entrances.iter().map(|&from| machine.code.blocks[from].frequency).sum();
    let (mut slots, mut definitions) = (FxHashMap::default(), Vec::new());
    for number in body {
        if machine.code.blocks[number].frequency <= 2.0 * cost {
            continue;
        }
        for Entry { inst, .. } in &mut blocks[number] {
            if inst.code != Code::Fld_m80fp || inst.anchor != Anchor::Constants {
                continue;
            }
            let slot =
                *slots.entry(inst.offset).or_insert_with(|| edit::variable_for(machine, *inst, &mut definitions));
            (inst.anchor, inst.offset) = (Anchor::Slot(slot), 0);
        }
    }
    for from in entrances {
        let terminator = blocks[from].len() - 1;
        edit::insert_before(&mut blocks[from], terminator, &definitions);
    }
}
