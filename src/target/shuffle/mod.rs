//! Finds the instructions for a shuffle, so that the back end and the optimiser's costs cannot disagree.
//!
//! Whatever its lanes, a shuffle is taken as a [`Pattern`] of bytes. If no single instruction fits, the pattern is cut
//! into simpler ones in a few ways, and the shortest plan wins. `narrow` does this for 16 bytes. Most instructions on
//! 32 bytes do the same to each half, and `wide` builds on that.

mod narrow;
mod pattern;
mod wide;

use std::rc::Rc;

pub use pattern::{ANY, FIRST, Pattern, SECOND, ZERO};

use super::{Features, Target};
use crate::ir::Vector;
use crate::ir::x86::Instruction;

/// How to get a vector. Where it has 32 bytes and 16 are wanted, its low half is meant.
#[derive(Clone, Debug, PartialEq)]
pub enum Plan {
    Input(usize),
    Constant(Vector),
    Step(Rc<Step>),
}

#[derive(Debug, PartialEq)]
pub struct Step {
    pub instruction: Instruction,
    /// The bytes that it works on.
    pub size: u32,
    pub inputs: Vec<Plan>,
    pub byte: u8,
}

/// The plan for a result of `size` bytes.
pub fn plan(target: Target, size: u32, pattern: Pattern) -> Plan {
    let (planner, inputs) = (Planner { target, size }, [Plan::Input(0), Plan::Input(1)]);
    if size == 16 && pattern.stays_in_halves() {
        planner.narrow(&inputs, pattern)
    } else {
        Planner { size: 32, ..planner }.wide(&inputs, pattern)
    }
}

impl Plan {
    /// The distinct steps, each after those that it uses.
    pub fn steps(&self) -> Vec<&Step> {
        let mut steps = Vec::new();
        self.list_steps(&mut steps);
        steps
    }

    fn list_steps<'a>(&'a self, steps: &mut Vec<&'a Step>) {
        if let Plan::Step(step) = self
            && !steps.contains(&&**step)
        {
            for input in &step.inputs {
                input.list_steps(steps);
            }
            steps.push(step);
        }
    }

    /// A constant counts for half an instruction, as it takes a register or a load.
    fn cost(&self) -> usize {
        let constants = |step: &Step| step.inputs.iter().filter(|input| matches!(input, Plan::Constant(_))).count();
        self.steps().into_iter().map(|step| 2 + constants(step)).sum()
    }
}

/// The first of the cheapest plans.
fn cheapest(plans: impl IntoIterator<Item = Option<Plan>>) -> Plan {
    plans.into_iter().flatten().min_by_key(Plan::cost).expect("some way always works")
}

/// The input that starts at this byte of a pattern.
fn input_at(inputs: &[Plan; 2], start: u8) -> Plan {
    if start == ZERO { Plan::Constant(Vector::ZERO) } else { inputs[usize::from(start / SECOND)].clone() }
}

/// The place of `item` among `slots`, where it takes the first free one if it is new.
fn slot_for(slots: &mut [u8], item: u8) -> Option<u8> {
    let place = slots.iter().position(|&slot| slot == item || slot == ANY)?;
    slots[place] = item;
    Some(place as u8)
}

#[derive(Clone, Copy)]
struct Planner {
    target: Target,
    /// The bytes that its instructions work on.
    size: u32,
}

impl Planner {
    fn has(self, features: Features) -> bool {
        self.target.has(features)
    }

    fn step<const N: usize>(self, instruction: Instruction, inputs: [Plan; N], byte: u8) -> Plan {
        Plan::Step(Rc::new(Step { instruction, size: self.size, inputs: inputs.into(), byte }))
    }

    /// The union of two vectors, each of which has zeros where the other has not.
    fn either(self, a: Plan, b: Plan) -> Plan {
        self.step(Instruction::Por, [a, b], 0)
    }
}
