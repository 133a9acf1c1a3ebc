//! Random programs, and the means to find out whether klc compiles them wrongly. `docs/testing.md` has the commands.
//!
//! A generator is a function from [`Choices`] to a [`Program`]. The choices come from a seed, from a fuzzer's bytes or
//! from a recorded [`Tape`], so one generator serves `hunt`, cargo-fuzz and proptest, and shrinking needs to know
//! nothing of any language.
//!
//! Invariants:
//! - Every generated program is valid, ends, and has exactly one right behaviour.
//! - Choosing 0 always gives the simplest thing, and in the end asks for no more choices.

pub mod c;
mod choices;
pub mod csmith;
pub mod kl;
pub mod libraries;
pub mod mutate;
pub mod quads;
mod runner;
mod shrink;

pub use choices::{Choices, Tape};
pub use runner::{Failure, Mode, Outcome, Runner};
pub use shrink::{Programs, shrink};

/// Gives `None` when the choices lead to a program that is of no use, such as one that runs too long.
pub type Generator = fn(&mut Choices) -> Option<Program>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Kl,
    C,
    Quads,
}

impl Language {
    pub fn extension(self) -> &'static str {
        match self {
            Language::Kl => "kl",
            Language::C => "c",
            Language::Quads => "quads",
        }
    }
}

#[derive(Clone)]
pub struct Program {
    pub language: Language,
    pub source: String,
    /// What it must do, if its generator knows. Otherwise gcc decides for C, and the interpreter for quads.
    pub expected: Option<Outcome>,
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\n{}", self.source)
    }
}

/// `items`, each shown by `show`, with commas between.
fn commas<T>(items: impl IntoIterator<Item = T>, show: impl FnMut(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

/// Indents each line of `text` by the braces that are open at its start.
fn indent(text: &str) -> String {
    let mut depth = 0_usize;
    let lines = text.lines().map(str::trim).map(|line| {
        let own = depth.saturating_sub(line.starts_with('}').into());
        depth = (depth + line.matches('{').count()).saturating_sub(line.matches('}').count());
        format!("{}{line}\n", "    ".repeat(if line.is_empty() { 0 } else { own }))
    });
    lines.collect()
}
