//! Settles the registers of an instruction's [choices](Choice), after which it is pinned like any other.

use super::*;
use crate::regalloc::choices::Taken;

impl Scan<'_> {
    #[cold]
    pub(super) fn settle_choices(&mut self, number: u32) {
        let constraint = self.code.constraints[number as usize].clone();
        if !self.try_best_choices(&constraint) {
            let is_placed = self.code.place_choices(number);
            assert!(is_placed, "selection has seen that there are enough registers");
        }
        let mut clobbers = constraint.clobbers;
        for pin in self.code.outputs(&constraint) {
            clobbers |= pin.reg.into();
        }
        self.code.constraints[number as usize].clobbers = clobbers;
        // Unlike a call, assembly may overwrite callee-saved registers, or have its inputs copied to them.
        self.file.touched |= clobbers | self.code.input_registers(&constraint);
    }

    /// Gives each operand the register that costs least. That may leave none for a later one, and then it fails.
    fn try_best_choices(&mut self, constraint: &Constraint) -> bool {
        // The registers whose values the instruction is the last to need.
        let mut dying = RegSet::EMPTY;
        let mut holding_inputs = RegSet::EMPTY;
        for number in constraint.inputs.clone() {
            let value = self.code.pins[number as usize].value;
            self.values[value].next_use = self.liveness.pin_next_uses[number as usize];
        }
        for pin in self.code.inputs(constraint) {
            holding_inputs |= self.values[pin.value].reg.into();
            if !self.outlives(pin.value) {
                dying |= self.values[pin.value].reg.into();
            }
        }
        let mut taken = Taken::default();
        for number in constraint.choices.clone() {
            let choice = self.code.choices[number as usize];
            let Some(reg) = self.best_choice(&choice, taken, dying, holding_inputs) else { return false };
            taken.add(&choice, reg);
            self.code.set_chosen(&choice, reg);
        }
        true
    }

    fn best_choice(&self, choice: &Choice, taken: Taken, dying: RegSet, holding_inputs: RegSet) -> Option<Reg> {
        let value_of = |pin: Option<u32>| pin.map_or(Value::NONE, |pin| self.code.pins[pin as usize].value);
        let (input, output) = (value_of(choice.input), value_of(choice.output));
        let (present, free) = (RegSet::from(self.values[input].reg), !self.file.occupied);
        let start = self.at.position + 1;

        // Each preference narrows the choice, unless it would leave nothing. So the weightiest reasons come first.
        let mut left = taken.left_for(choice);
        if !output.is_some() {
            left = left.prefer(present - taken.after); // Needs no move at all.
            left = left.prefer(present & dying);
            left = left.prefer(free & self.home(input).into()); // Is where it would be loaded anyway.
        } else {
            let usable = if choice.is_early || input.is_some() { free | present & dying } else { free | dying };
            left = left.prefer(usable & self.home(output).into()); // Needs no move afterwards.
            left = left.prefer(present & dying); // Needs none before.
        }
        left = left.prefer(free & self.at.affordable); // Evicts nothing.
        left = left.prefer(free | dying);
        left = left.prefer(!holding_inputs); // Evicts nothing that is needed right now.
        let end = if output.is_some() { self.end_in_block(output).max(start) } else { start };
        left = left.prefer(!self.plan.reserved(self.at.block, start..end)); // Keeps nobody from home.
        if let Hint::Register(reg) = self.values[output].hint
            && output.is_some()
        {
            left = left.prefer(reg.into()); // Saves a move later.
        }
        left = left.prefer(!self.code.callee_saved); // Needs no push and pop.
        left.prefer(self.file.touched).first()
    }
}
