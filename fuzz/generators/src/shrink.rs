//! Makes a failing program small by simplifying the choices that made it, as Hypothesis does (MacIver and Donaldson,
//! "Test-Case Reduction via Test-Case Generation", 2020). Whatever the tape, the generator gives a valid program.

use proptest::prelude::Rng;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::{Choices, Generator, Program, Tape};

/// The proptest strategy for a generator.
#[derive(Clone, Copy, Debug)]
pub struct Programs(pub Generator);

impl Strategy for Programs {
    type Tree = Shrinker;
    type Value = Program;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        loop {
            if let Some(case) = Case::new(self.0, Choices::from_seed(runner.rng().next_u64())) {
                return Ok(Shrinker::new(self.0, case));
            }
            runner.reject_local("the generator gave up")?;
        }
    }
}

/// The smallest variant that `fails` of the program that `choices` give.
pub fn shrink(generator: Generator, choices: Choices, mut fails: impl FnMut(&Program) -> bool) -> Option<Program> {
    let mut shrinker = Shrinker::new(generator, Case::new(generator, choices)?);
    let mut has_more = shrinker.simplify();
    while has_more {
        has_more = if fails(&shrinker.current()) { shrinker.simplify() } else { shrinker.complicate() };
    }
    Some(shrinker.best.program)
}

struct Case {
    program: Program,
    tape: Tape,
}

impl Case {
    fn new(generator: Generator, mut choices: Choices) -> Option<Case> {
        Some(Case { program: generator(&mut choices)?, tape: choices.into_tape() })
    }
}

/// A way to simplify one node of a tape.
#[derive(Clone, Copy)]
enum Edit {
    Clear,
    /// Put one of its parts in its place.
    Hoist,
    ZeroValue,
}

const EDITS: [Edit; 3] = [Edit::Clear, Edit::Hoist, Edit::ZeroValue];

/// Sweeps over the tape with each edit in turn, until a whole round of them gains nothing.
pub struct Shrinker {
    generator: Generator,
    /// The smallest program known to fail.
    best: Case,
    /// The one that is being tried.
    candidate: Option<Case>,
    sweep: usize,
    last_gainful_sweep: usize,
    /// How many of this sweep's edits have been tried.
    tried: usize,
}

impl Shrinker {
    fn new(generator: Generator, best: Case) -> Shrinker {
        Shrinker { generator, best, candidate: None, sweep: 0, last_gainful_sweep: 0, tried: 0 }
    }

    fn propose(&mut self) -> bool {
        self.candidate = None;
        while self.candidate.is_none() && self.sweep <= self.last_gainful_sweep + EDITS.len() {
            let mut tape = self.best.tape.clone();
            if apply(EDITS[self.sweep % EDITS.len()], &mut tape, &mut self.tried.clone()) {
                self.tried += 1;
                let is_smaller = |case: &Case| case.program.source.len() < self.best.program.source.len();
                self.candidate = Case::new(self.generator, Choices::replay(tape)).filter(is_smaller);
            } else {
                (self.sweep, self.tried) = (self.sweep + 1, 0);
            }
        }
        self.candidate.is_some()
    }
}

/// Makes an edit at the first place in pre-order after `skip` others. Gives false if there are too few places.
fn apply(edit: Edit, tape: &mut Tape, skip: &mut usize) -> bool {
    let places = match edit {
        Edit::Clear => usize::from(!tape.parts.is_empty() || tape.values.iter().any(|&value| value != 0)),
        Edit::Hoist => tape.parts.len(),
        Edit::ZeroValue => tape.values.len(),
    };
    if *skip >= places {
        *skip -= places;
        return tape.parts.iter_mut().any(|part| apply(edit, part, skip));
    }
    match edit {
        Edit::Clear => *tape = Tape::default(),
        Edit::Hoist => *tape = tape.parts.swap_remove(*skip),
        Edit::ZeroValue => tape.values[*skip] = 0,
    }
    true
}

impl ValueTree for Shrinker {
    type Value = Program;

    fn current(&self) -> Program {
        self.candidate.as_ref().unwrap_or(&self.best).program.clone()
    }

    /// The current program failed.
    fn simplify(&mut self) -> bool {
        if let Some(candidate) = self.candidate.take() {
            (self.best, self.last_gainful_sweep) = (candidate, self.sweep);
            // Something else now stands at the place that was edited.
            self.tried -= 1;
        }
        self.propose()
    }

    /// The current program passed.
    fn complicate(&mut self) -> bool {
        self.propose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_program_shrinks_to_little_more_than_its_fault() {
        let has_fault = |program: &Program| program.source.contains("leading_zeros");
        let generate = |seed| crate::kl::generate(&mut Choices::from_seed(seed));
        let seed = (0..).find(|&seed| generate(seed).is_some_and(|big| has_fault(&big) && big.source.len() > 4000));
        let small = shrink(crate::kl::generate, Choices::from_seed(seed.unwrap()), has_fault).unwrap();
        assert!(has_fault(&small) && small.source.len() < 600, "{small:?}");
    }
}
