//! Operands that may be in any of several registers, as those of inline assembly may.
//!
//! Each has pins like those of a call, but their register is settled only when the scan gets there. Two operands can
//! have one register if one is only read before the instruction and the other only written after it:
//!
//! ```text
//! asm("..." : "=r"(a), "=&r"(b) : "r"(x), "c"(y))      y  rcx   it has no choice, so it goes first
//!                                                      b  rax   written early, so it needs one to itself
//!                                                      a  rdx
//!                                                      x  rdx   or any other, but never rax
//! ```

use super::*;

#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub allowed: RegSet,
    /// Indices into [`Code::pins`]. With both, the input is changed in place into the output.
    pub input: Option<u32>,
    pub output: Option<u32>,
    /// The output is written before all the inputs have been read.
    pub is_early: bool,
}

impl Choice {
    /// Whether no other input can have its register.
    fn excludes_inputs(&self) -> bool {
        self.input.is_some() || self.is_early
    }

    /// Those with the fewest ways to be placed go first.
    pub fn freedom(&self) -> impl Ord + use<> {
        let can_share = !(self.excludes_inputs() && self.output.is_some());
        (self.allowed.len(), can_share)
    }
}

/// The registers that the operands so far have been given.
#[derive(Clone, Copy, Default)]
pub(super) struct Taken {
    before: RegSet,
    pub after: RegSet,
}

impl Taken {
    pub fn left_for(self, choice: &Choice) -> RegSet {
        let mut left = choice.allowed;
        if choice.excludes_inputs() {
            left -= self.before;
        }
        if choice.output.is_some() {
            left -= self.after;
        }
        left
    }

    pub fn add(&mut self, choice: &Choice, reg: Reg) {
        if choice.excludes_inputs() {
            self.before |= reg.into();
        }
        if choice.output.is_some() {
            self.after |= reg.into();
        }
    }
}

impl Code {
    #[inline]
    pub fn choices(&self, constraint: &Constraint) -> &[Choice] {
        span(&self.choices, &constraint.choices)
    }

    /// The register that an operand has been given.
    pub fn chosen(&self, choice: &Choice) -> Reg {
        self.pins[choice.input.or(choice.output).expect("an operand is read or written") as usize].reg
    }

    pub(super) fn set_chosen(&mut self, choice: &Choice, reg: Reg) {
        for pin in [choice.input, choice.output].into_iter().flatten() {
            self.pins[pin as usize].reg = reg;
        }
    }

    /// Gives each operand of an instruction some register, and tells whether there are enough. The allocator must be
    /// given only code for which there are: it falls back on this placing if it finds no better.
    pub fn place_choices(&mut self, constraint: u32) -> bool {
        let mut taken = Taken::default();
        for number in self.constraints[constraint as usize].choices.clone() {
            let choice = &mut self.choices[number as usize];
            choice.allowed = choice.allowed & self.allocatable;
            let choice = *choice;
            // Sharing a register leaves the most for the others.
            let Some(reg) = taken.left_for(&choice).prefer(taken.before | taken.after).first() else { return false };
            taken.add(&choice, reg);
            self.set_chosen(&choice, reg);
        }
        true
    }
}
