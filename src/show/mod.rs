//! Shows how source becomes bytes: the `--emit` listings, `-S`, `klc explain` and `klc explore`.
//!
//! Invariants: everything shown is read from an [`Observed`] build, so no phase has a second copy here; listings
//! hold the user's own code, without the library; the user's text is always shown as text.

mod explain;
pub mod instruction;
mod observed;
pub mod table;

pub use explain::{ExplainError, explain};
pub use instruction::Syntax;
pub use observed::{Built, Observed, ObservedUnit, PassRecord};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Stage {
    /// One token a line
    Tokens,
    /// The syntax tree
    Ast,
    /// Each name with its type, scope and place
    Symbols,
    /// The quadruples that the front end makes
    Quads,
    /// The quadruples after optimisation
    Opt,
    /// Live intervals, with their registers, spills and splits
    Regalloc,
    /// Assembly, between the source lines
    Asm,
    /// Each instruction's encoding, field by field
    Bytes,
    /// The headers and tables of the output file
    Elf,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub syntax: Syntax,
    /// With [`Stage::Opt`], show what each pass changed.
    pub passes: bool,
}

pub fn listing(_: Stage, _: &Observed<'_>, _: Options) -> String {
    todo!()
}
pub fn assembly_file(_: &Built, _: &crate::source::Sources, _: Syntax) -> String {
    todo!()
}
#[derive(Clone, Copy, Debug, Default)]
pub struct ExploreOptions {
    pub syntax: Syntax,
    pub optimised: bool,
    pub trace: bool,
}
pub fn explore(_: &Observed<'_>, _: &Observed<'_>, _: ExploreOptions) -> std::io::Result<String> {
    todo!()
}
