//! Moves `f80` variables from the frame into x87 registers, by graph colouring (Chaitin).
//!
//! The x87 registers are a ring of eight that is addressed from the top of a stack. Trees of quads grow that stack and
//! leave it empty again, so the registers that no tree reaches can each hold a variable. With `height` values on the
//! stack, register `r` is called `st(r + height)`.
//!
//! ```text
//! fld  [sum]                  fld  st0
//! fld  [x]            ->      fld  st2        x is in register 1, under one value
//! faddp                       faddp
//! fstp [sum]                  fstp st1
//! ```
//!
//! The calling convention wants all eight empty at a call or a return. So a variable that is live across a call stays in
//! the frame, and `ffree` empties the registers first.

mod graph;

use iced_x86::Code;
use rustc_hash::FxHashMap;

use self::graph::{Graph, Home};
use super::machine::{Anchor, Form, Inst, Machine};
use super::registers::Width;
use crate::ir::SlotId;
use crate::regalloc::{self, Roles, Value, span};

const REGISTERS: i32 = 8;

/// A variable's number, which is its place in a [`Set`].
type Variable = usize;
/// Of variables or of registers, a bit for each.
type Set = u64;

/// What an instruction means for the variables.
#[derive(Clone, Copy, PartialEq)]
enum Event {
    Nothing,
    Use(Variable),
    Definition(Variable),
    /// Code that is not ours gets the x87 unit.
    HandOver,
}

pub fn allocate(machine: &mut Machine) {
    // Control leaves a check, and comes back from `longjmp`, along edges that the flow graph lacks.
    if machine.code.returns_twice || machine.insts.iter().any(|inst| inst.form == Form::Check) {
        return;
    }
    let (slots, weights) = busiest_variables(machine);
    let events = events(machine, &slots);
    let heights = heights(machine);
    let registers = REGISTERS - heights.iter().max().expect("a function has an instruction");
    let homes = Graph::new(&machine.code, &events, weights).colour(registers as u32);
    for (variable, &slot) in slots.iter().enumerate() {
        machine.slots[slot].is_used = homes.contains(&Home::Frame(variable));
    }
    Rewriter { slots, events, heights, homes }.rewrite(machine);
}

/// As many variables as a [`Set`] has room for, the busiest first, and how often each is touched.
fn busiest_variables(machine: &Machine) -> (Vec<SlotId>, Vec<f32>) {
    let mut weights = vec![0.0; machine.slots.len()];
    for block in &machine.code.blocks {
        for inst in span(&machine.insts, &block.insts) {
            if let Anchor::Slot(slot) = inst.anchor {
                weights[slot.index()] += block.frequency;
            }
        }
    }
    let mut slots = machine.x87_variables.clone();
    slots.sort_by(|a, b| f32::total_cmp(&weights[b.index()], &weights[a.index()]));
    slots.truncate(Set::BITS as usize);
    let weights = slots.iter().map(|slot| weights[slot.index()]).collect();
    (slots, weights)
}

fn events(machine: &Machine, slots: &[SlotId]) -> Vec<Event> {
    let variables: FxHashMap<SlotId, Variable> = slots.iter().copied().zip(0..).collect();
    let event = |inst: &Inst| match inst.anchor {
        _ if matches!(inst.form, Form::Call | Form::TailCall | Form::Return | Form::Assembly) => Event::HandOver,
        Anchor::Slot(slot) if let Some(&variable) = variables.get(&slot) => match inst.code {
            Code::Fld_m80fp => Event::Use(variable),
            _ => Event::Definition(variable),
        },
        _ => Event::Nothing,
    };
    machine.insts.iter().map(event).collect()
}

/// How many values are on the stack before each instruction.
fn heights(machine: &Machine) -> Vec<i32> {
    use Code::*;
    let (mut heights, mut height) = (Vec::new(), 0);
    for (position, inst) in machine.insts.iter().enumerate() {
        heights.push(height);
        match (inst.form, inst.code) {
            // The results of a call are popped at once.
            (Form::Call, _) => {
                height = machine.insts[position + 1..].iter().take_while(|it| it.code == Fstp_m80fp).count() as i32;
            }
            (Form::Return, _) => height = 0,
            (Form::X87Compare, _) => height -= 2,
            (Form::X87Binary, _) | (_, Fstp_m32fp | Fstp_m64fp | Fstp_m80fp | Fistp_m32int | Fistp_m64int) => {
                height -= 1
            }
            (_, Fldz | Fld_m32fp | Fld_m64fp | Fld_m80fp | Fild_m32int | Fild_m64int) => height += 1,
            _ => {}
        }
    }
    heights
}

struct Rewriter {
    /// By variable.
    slots: Vec<SlotId>,
    homes: Vec<Home>,
    /// By position.
    events: Vec<Event>,
    heights: Vec<i32>,
}

impl Rewriter {
    fn rewrite(&self, machine: &mut Machine) {
        let filled_at_starts = self.filled_at_starts(&machine.code);
        let (insts, operands) = (std::mem::take(&mut machine.insts), std::mem::take(&mut machine.code.insts));
        for (block, mut filled) in machine.code.blocks.iter_mut().zip(filled_at_starts) {
            let start = machine.insts.len() as u32;
            for position in block.insts.start as usize..block.insts.end as usize {
                let inst = insts[position];
                if self.events[position] == Event::HandOver {
                    for register in graph::members(filled) {
                        machine.insts.push(self.on_register(position, &inst, Code::Ffree_sti, register as u32));
                        let operands = [Value::NONE; 4];
                        machine.code.insts.push(regalloc::Inst { operands, roles: Roles::empty(), constraint: 0 });
                    }
                }
                if !self.is_part_of_idle_copy(position) {
                    machine.insts.push(self.with_home(position, inst));
                    machine.code.insts.push(operands[position]);
                }
                filled = self.filled_after(position, filled);
            }
            block.insts = start..machine.insts.len() as u32;
        }
    }

    /// The registers that may hold a value, live or not, as each block starts.
    fn filled_at_starts(&self, code: &regalloc::Code) -> Vec<Set> {
        let (mut at_starts, mut changed) = (vec![0; code.blocks.len()], true);
        while std::mem::take(&mut changed) {
            for (number, block) in code.blocks.iter().enumerate() {
                let mut filled = at_starts[number];
                for position in block.insts.clone() {
                    filled = self.filled_after(position as usize, filled);
                }
                for edge in span(&code.edges, &block.outgoing) {
                    changed |= filled & !at_starts[edge.to as usize] != 0;
                    at_starts[edge.to as usize] |= filled;
                }
            }
        }
        at_starts
    }

    fn filled_after(&self, position: usize, before: Set) -> Set {
        match self.events[position] {
            Event::Definition(variable) if let Home::Register(register) = self.homes[variable] => {
                before | 1 << register
            }
            Event::HandOver => 0,
            _ => before,
        }
    }

    /// A copy does nothing if both of its variables have one home.
    fn is_part_of_idle_copy(&self, position: usize) -> bool {
        let starts_one = |first: usize| match self.events[first..] {
            [Event::Use(from), Event::Definition(to), ..] => self.homes[from] == self.homes[to],
            _ => false,
        };
        starts_one(position) || position > 0 && starts_one(position - 1)
    }

    fn with_home(&self, position: usize, inst: Inst) -> Inst {
        let (variable, code) = match self.events[position] {
            Event::Use(variable) => (variable, Code::Fld_sti),
            Event::Definition(variable) => (variable, Code::Fstp_sti),
            _ => return inst,
        };
        match self.homes[variable] {
            Home::Register(register) => self.on_register(position, &inst, code, register),
            Home::Frame(owner) => Inst { anchor: Anchor::Slot(self.slots[owner]), ..inst },
        }
    }

    fn on_register(&self, position: usize, old: &Inst, code: Code, register: u32) -> Inst {
        let immediate = register as i32 + self.heights[position];
        Inst { immediate, quad: old.quad, ..Inst::new(Form::X87Register, code, Width::Qword) }
    }
}
