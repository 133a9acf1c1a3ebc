//! Debug information in DWARF 4, which every gdb, perf and valgrind reads, written through `gimli`.
//!
//! A [`CompileUnit`] says what a debugger should know of one object, and [`describe`] adds that to the object as
//! ordinary sections with relocations. So it serves `.o` files and executables alike.

mod frames;
mod lines;
mod types;
mod unit;
mod writer;

use std::ops::Range;

use index_vec::IndexSlice;

pub use frames::{Frame, FrameRow, describe_frames, frames_of_first_section, lone_frame};
pub use gimli::{Register, X86_64};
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
    pub declared: SourceLine,
    pub result: Option<DebugTypeId>,
    /// The offsets at which the line changes, ascending from 0.
    pub lines: Vec<(u32, SourceLine)>,
    /// Where a breakpoint on the function stops.
    pub body_start: u32,
    /// The function's own scope first, and each other after its parent.
    pub scopes: Vec<Scope<'a>>,
}

#[derive(Clone, Debug, Default)]
pub struct Scope<'a> {
    /// An index into [`Subprogram::scopes`].
    pub parent: usize,
    /// The code that sees the scope's variables.
    pub ranges: Vec<Range<u32>>,
    pub variables: Vec<LocalVariable<'a>>,
}

#[derive(Clone, Debug)]
pub struct LocalVariable<'a> {
    pub name: &'a str,
    pub ty: Option<DebugTypeId>,
    pub is_parameter: bool,
    pub declared: Option<SourceLine>,
    /// `None` if it was optimised out of memory.
    pub place: Option<FramePlace>,
}

/// The canonical frame address plus `offset`, rounded down to a multiple of `align`.
#[derive(Clone, Copy, Debug)]
pub struct FramePlace {
    pub offset: i32,
    pub align: u32,
}

#[derive(Clone, Debug)]
pub struct GlobalVariable<'a> {
    pub name: &'a str,
    pub ty: Option<DebugTypeId>,
    pub is_external: bool,
    pub declared: Option<SourceLine>,
    pub symbol: SymbolId,
    /// For a `static` inside a function, the index of that in [`CompileUnit::functions`].
    pub function: Option<usize>,
}
