//! Well-typed KL programs, with the output that an independent evaluator gives them.
//!
//! Random arithmetic would overflow within a few statements. So each operation that can panic is a [`tree::Site`]: the
//! evaluator finds the ones that do, and those are written in a form that cannot (`+%` for `+`), except for a rare
//! fatal one. What remains is many checks that only just pass, which is what tests their removal.

mod evaluate;
mod generate;
mod operators;
mod print;
mod tree;
mod value;

use crate::{Choices, Language, Program};

pub fn generate(choices: &mut Choices) -> Option<Program> {
    let module = generate::module(choices);
    let (expected, guarded) = evaluate::run(&module)?;
    Some(Program { language: Language::Kl, source: print::source(&module, &guarded), expected: Some(expected) })
}
