//! Shows how source becomes bytes: the `--emit` listings, `-S`, `klc explain` and `klc explore`.
//!
//! Invariants: everything shown is read from an [`Observed`] build, so no phase has a second copy here; listings
//! hold the user's own code, without the library; the user's text is always shown as text.

mod assembly;
mod assembly_file;
mod code;
mod disassembly;
mod dynamic;
mod elf;
mod elf_file;
#[cfg(unix)]
mod explain;
mod explore;
mod front;
mod graph;
mod instruction;
mod intervals;
mod lifetimes;
mod observed;
mod passes;
mod table;
#[cfg(unix)]
mod tracee;

pub use assembly_file::assembly_file;
#[cfg(unix)]
pub use explain::{explain, explain_run};
pub use explore::{ExploreOptions, Form, Omitted, explore};
pub use instruction::Syntax;
pub use observed::{Built, GivenFile, Observed, ObservedUnit, PassRecord};

use crate::ir;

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
    /// The control-flow graphs, for Graphviz
    Cfg,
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

pub fn listing(stage: Stage, observed: &Observed<'_>, options: Options) -> String {
    let quads = |unit| ir::text::print(unit, Some(observed.sources));
    match stage {
        Stage::Tokens => front::tokens(observed),
        Stage::Ast => front::tree(observed),
        Stage::Symbols => front::symbols(observed, options.syntax),
        Stage::Quads => observed.units.iter().map(|unit| quads(&unit.front)).collect(),
        Stage::Opt if options.passes => passes::listing(observed),
        Stage::Opt => observed.built.iter().map(|built| quads(&built.unit)).collect(),
        Stage::Cfg => graph::listing(observed),
        Stage::Regalloc => intervals::listing(observed, options.syntax),
        Stage::Asm => assembly::with_source(observed, options.syntax),
        Stage::Bytes => assembly::with_bytes(observed, options.syntax),
        Stage::Elf => elf::listing(observed, options.syntax),
    }
}
