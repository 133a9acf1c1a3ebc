//! Debug information in DWARF 4, which every gdb, perf and valgrind reads, written through `gimli`.
//!
//! A [`CompileUnit`] says what a debugger should know of one object, and [`describe`] adds that to the object as
//! ordinary sections with relocations. So it serves `.o` files and executables alike.

mod choices;
mod frames;
mod lines;
mod locations;
mod types;
mod unit;
mod writer;

use std::ops::Range;

use index_vec::IndexSlice;

pub use frames::{Frame, FrameRow, describe_frames, frames_of_first_section, lone_frame};
pub use gimli::{Register, X86_64};
pub use locations::{Base, FramePlace, Located, Location, Part};
pub use unit::describe;

use crate::debug_types::{DebugType, DebugTypeId};
use crate::{SectionId, SymbolId};

const ENCODING: gimli::Encoding = gimli::Encoding { format: gimli::Format::Dwarf32, version: 4, address_size: 8 };

#[derive(Clone, Debug)]
pub struct CompileUnit<'a> {
    /// The compiler's name and version.
    pub producer: &'a str,
    pub language: Language,
    /// The directory that relative paths start from.
    pub directory: &'a [u8],
    /// The source files, the main one first.
    pub files: Vec<&'a str>,
    pub types: &'a IndexSlice<DebugTypeId, [DebugType]>,
    /// For each of the object's symbols, whether the object defines it.
    pub is_defined: &'a [bool],
    pub functions: Vec<Subprogram<'a>>,
    pub globals: Vec<GlobalVariable<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Kl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// An index into [`CompileUnit::files`].
    pub file: usize,
    pub line: u32,
}

/// A function that fills a section. Offsets count from the start of that.
#[derive(Clone, Debug)]
pub struct Subprogram<'a> {
    pub name: &'a str,
    pub is_external: bool,
    pub section: SectionId,
    pub declared: Option<SourceLine>,
    pub result: Option<DebugTypeId>,
    /// The offsets at which the line changes, ascending from 0.
    pub lines: Vec<LineRow>,
    /// Where a breakpoint on the function stops.
    pub body_start: u32,
    /// The function's own scope first, and each other after its parent.
    pub scopes: Vec<Scope<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct LineRow {
    pub offset: u32,
    /// `None` for code that a debugger should pass over.
    pub line: Option<SourceLine>,
    /// Whether a step or a breakpoint may stop here.
    pub is_statement: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Scope<'a> {
    /// An index into [`Subprogram::scopes`].
    pub parent: usize,
    /// The code that sees the scope's variables.
    pub ranges: Vec<Range<u32>>,
    pub variables: Vec<LocalVariable<'a>>,
    /// The inlined call that this is the outermost scope of.
    pub call: Option<InlinedFrame<'a>>,
}

#[derive(Clone, Debug)]
pub struct InlinedFrame<'a> {
    /// A number that all calls of one function share.
    pub function: usize,
    pub name: &'a str,
    pub result: Option<DebugTypeId>,
    pub declared: Option<SourceLine>,
    /// The line of the call.
    pub site: Option<SourceLine>,
}

#[derive(Clone, Debug)]
pub struct LocalVariable<'a> {
    pub name: &'a str,
    pub ty: Option<DebugTypeId>,
    pub is_parameter: bool,
    pub declared: Option<SourceLine>,
    /// `location` is that of its address.
    pub is_indirect: bool,
    /// The size of what is at `location`.
    pub size: u32,
    pub location: Location,
    /// Where the 8-byte lengths are of the arrays in its type that have none, the outermost first.
    pub lengths: Vec<Location>,
}

#[derive(Clone, Debug)]
pub struct GlobalVariable<'a> {
    pub name: &'a str,
    pub ty: Option<DebugTypeId>,
    pub is_external: bool,
    pub declared: Option<SourceLine>,
    pub symbol: SymbolId,
    pub is_thread_local: bool,
    /// For a `static` inside a function, the index of that in [`CompileUnit::functions`].
    pub function: Option<usize>,
}
