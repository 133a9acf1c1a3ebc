//! What a pipeline is made of.

use super::effort;
use crate::ir::Function;
use crate::opt::{Context, Program};

#[derive(Clone, Copy)]
pub enum Stage<'a> {
    /// A pass over the whole program. It gives the places of the functions that it changed.
    Whole(&'static str, fn(&mut Program) -> Vec<usize>),
    /// Steps for each function, in any order.
    Each(&'a [Step]),
    /// Steps for each function, which may inline those that it calls as these steps left them.
    CalleesFirst(&'a [Step]),
    /// Steps for the functions that `dispatch` has made, which join the program here.
    Kernels(&'a [Step]),
}

pub type Condition = fn(&Function, &mut Context) -> bool;

/// A pass over one function.
pub struct Pass {
    pub name: &'static str,
    /// Tells whether it changed anything.
    pub run: fn(&mut Function, &mut Context) -> bool,
    /// Which functions it is for.
    pub is_wanted: Condition,
    /// What is run before it.
    pub needs: &'static [Step],
}

#[derive(Clone, Copy)]
pub enum Action {
    Run(&'static Pass),
    /// Runs a pass on any function, just as it is.
    RunBare(&'static Pass),
    Group(&'static [Step]),
}

#[derive(Clone, Copy)]
pub struct Step {
    pub action: Action,
    pub condition: Option<Condition>,
    /// What is run if the action changed something.
    pub follow_up: &'static [Step],
    pub rounds: u32,
}

impl Step {
    pub const fn new(action: Action) -> Step {
        Step { action, condition: None, follow_up: &[], rounds: 1 }
    }

    pub const fn bare(pass: &'static Pass) -> Step {
        Step::new(Action::RunBare(pass))
    }

    pub const fn group(steps: &'static [Step]) -> Step {
        Step::new(Action::Group(steps))
    }

    pub const fn only_if(self, condition: Condition) -> Step {
        Step { condition: Some(condition), ..self }
    }

    pub const fn if_worth_effort(self) -> Step {
        self.only_if(effort::is_worth_effort)
    }

    pub const fn then(self, follow_up: &'static [Step]) -> Step {
        Step { follow_up, ..self }
    }

    /// A bounded fixed point. Only a function that is worth the effort gets a second round.
    pub const fn repeated(self, rounds: u32) -> Step {
        Step { rounds, ..self }
    }
}

pub fn for_each_pass(steps: &[Step], visit: &mut dyn FnMut(&'static Pass)) {
    for step in steps {
        match step.action {
            Action::Run(pass) | Action::RunBare(pass) => {
                for_each_pass(pass.needs, visit);
                visit(pass);
            }
            Action::Group(steps) => for_each_pass(steps, visit),
        }
        for_each_pass(step.follow_up, visit);
    }
}
