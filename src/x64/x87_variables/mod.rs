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
//! The calling convention wants all eight empty at a call or a return, so `ffree` empties the registers first. A variable
//! that is live across a call is saved in its slot meanwhile, or stays there if that would happen often.

mod constants;
mod copies;
mod edit;
mod graph;
mod parameters;
mod peephole;

use iced_x86::Code;
use rustc_hash::FxHashMap;

use self::edit::{Blocks, Entry};
use self::graph::{Graph, Home};
use super::machine::{Anchor, Form, Inst, Machine};
use super::registers::Width;
use crate::ir::SlotId;
use crate::regalloc::{self, span};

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
    let mut blocks = edit::take_blocks(machine);
    copies::split(machine, &mut blocks);
    copies::narrow_exponent_loads(machine, &mut blocks);
    parameters::load_once(machine, &mut blocks);
    constants::hoist(machine, &mut blocks);
    edit::put_back(machine, blocks);

    let (slots, weights) = busiest_variables(machine);
    let events = events(machine, &slots);
    let heights = heights(machine);
    let registers = REGISTERS - heights.iter().max().expect("a function has an instruction");
    let mut graph = Graph::new(&machine.code, &events, weights);
    let homes = graph.colour(registers as u32);
    let rewriter = Rewriter { slots, events, heights, homes, live_across: graph.live_across };
    for (variable, &slot) in rewriter.slots.iter().enumerate() {
        machine.slots[slot].is_used = rewriter.homes.contains(&Home::Frame(variable));
    }
    for &position in rewriter.live_across.keys() {
        for (variable, _) in rewriter.saved_at(position) {
            machine.slots[rewriter.slots[variable]].is_used = true;
        }
    }
    let mut blocks = rewriter.rewrite(machine);
    peephole::join_pairs(&mut blocks);
    edit::put_back(machine, blocks);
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
    live_across: FxHashMap<usize, Set>,
}

impl Rewriter {
    fn rewrite(&self, machine: &mut Machine) -> Blocks {
        let (mut blocks, mut position) = (edit::take_blocks(machine), 0);
        for (block, mut filled) in blocks.iter_mut().zip(self.filled_at_starts(&machine.code)) {
            let mut restores = Vec::new();
            for Entry { inst, uses } in std::mem::take(block) {
                // The results of a call leave the stack first.
                if self.heights[position] == 0 {
                    block.append(&mut restores);
                }
                if self.events[position] == Event::HandOver {
                    for (variable, register) in self.saved_at(position) {
                        let in_slot = |code| Entry::new(self.in_slot(&inst, code, variable));
                        block.extend([
                            Entry::new(on_stack(&inst, Code::Fld_sti, register as i32)),
                            in_slot(Code::Fstp_m80fp),
                        ]);
                        restores.extend([
                            in_slot(Code::Fld_m80fp),
                            Entry::new(on_stack(&inst, Code::Fstp_sti, register as i32 + 1)),
                        ]);
                    }
                    for register in graph::members(filled) {
                        block.push(Entry::new(self.on_register(position, &inst, Code::Ffree_sti, register as u32)));
                    }
                }
                if !self.is_part_of_idle_copy(position) {
                    block.push(Entry { inst: self.with_home(position, inst), uses });
                }
                filled = self.filled_after(position, filled);
                position += 1;
            }
        }
        blocks
    }

    /// The variables in registers that are live across the call at `position`, each with its register.
    fn saved_at(&self, position: usize) -> impl Iterator<Item = (Variable, u32)> {
        let live = self.live_across.get(&position).copied().unwrap_or(0);
        graph::members(live).filter_map(|variable| match self.homes[variable] {
            Home::Register(register) => Some((variable, register)),
            Home::Frame(_) => None,
        })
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
            Event::HandOver => self.saved_at(position).map(|(_, register)| 1 << register).fold(0, |all, one| all | one),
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
        on_stack(old, code, register as i32 + self.heights[position])
    }

    fn in_slot(&self, old: &Inst, code: Code, variable: Variable) -> Inst {
        let anchor = Anchor::Slot(self.slots[variable]);
        Inst { anchor, scale: 1, quad: old.quad, ..Inst::new(Form::Single, code, Width::Qword) }
    }
}

/// `code st(depth)`, for the same quad as `old`.
fn on_stack(old: &Inst, code: Code, depth: i32) -> Inst {
    Inst { immediate: depth, quad: old.quad, ..Inst::new(Form::X87Register, code, Width::Qword) }
}
