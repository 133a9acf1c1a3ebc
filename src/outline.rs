//! What a front end gives back, in a form that serves either language.

use std::path::PathBuf;

use smallvec::SmallVec;

use crate::diagnostic::Diagnostic;
use crate::ir::{Attributes, Function, Op, SlotId, SymbolId, Type, Unit};
use crate::source::{Pos, Span};

#[derive(Clone, Debug, Default)]
pub struct Compiled {
    /// Meaningless if any diagnostic is an error.
    pub unit: Unit,
    pub diagnostics: Vec<Diagnostic>,
    pub outline: Option<Outline>,
    /// Each file that the root included or imported, once, in order of first use, without the library's.
    pub dependencies: Vec<Dependency>,
    pub forbidden_calls: Vec<ForbiddenCall>,
    /// The functions that a unit of C defines, and those that a unit of KL expects of C.
    pub definitions: Vec<(SymbolId, Passing)>,
    pub externs: Vec<Extern>,
}

/// KL's `extern fn`.
#[derive(Clone, Debug)]
pub struct Extern {
    pub name: String,
    pub span: Span,
    pub passing: Passing,
    pub takes_str: bool,
}

/// A function's type, as far as the calling convention tells types apart.
#[derive(Clone, Debug, Default)]
pub struct Passing {
    pub parameters: SmallVec<[Type; 8]>,
    /// The size of the aggregates that are passed in memory.
    pub stack_bytes: i64,
    pub is_variadic: bool,
    /// `None` if it never returns.
    pub results: Option<SmallVec<[Type; 2]>>,
}

impl Passing {
    pub fn of(function: &Function) -> Passing {
        let promoted = |ty: Type| if ty.is_integer() { ty.max(Type::I32) } else { ty };
        let mut passing =
            Passing { is_variadic: function.attributes.contains(Attributes::VARIADIC), ..Passing::default() };
        let entry = function.blocks[function.entry()].start as usize;
        for quad in &function.quads[entry..] {
            match quad.op {
                Op::Param => passing.parameters.push(promoted(quad.ty)),
                Op::ParamBytes => passing.stack_bytes += function.as_int(quad.arg1).unwrap_or(0),
                Op::Nop => {}
                _ => break,
            }
        }
        if let Some(last) = function.quads.iter().rposition(|quad| quad.op == Op::Return) {
            let others = function.quads[..last].iter().rev().take_while(|quad| quad.op == Op::ReturnAlso);
            let types = [&function.quads[last]].into_iter().chain(others).map(|quad| promoted(quad.ty));
            passing.results = Some(types.filter(|&ty| ty != Type::Void).collect());
        }
        passing
    }
}

/// A call that is a fault unless the optimiser removes it.
#[derive(Clone, Debug)]
pub struct ForbiddenCall {
    pub pos: Pos,
    pub callee: String,
    pub complaint: Diagnostic,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub path: PathBuf,
    /// Whether it was found through `-isystem`, so that `-MMD` leaves it out.
    pub is_system: bool,
}

/// What the front end saw in the user's own files, for the listings.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub tokens: Vec<TokenRow>,
    /// The syntax tree in pre-order. It is flat so that a chain of any length needs no recursion.
    pub tree: Vec<TreeRow>,
    pub symbols: Vec<SymbolRow>,
}

#[derive(Clone, Debug)]
pub struct TokenRow {
    pub span: Span,
    /// `keyword`, `identifier`, `integer`, `float`, `character`, `string` or `punctuation`.
    pub kind: &'static str,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct TreeRow {
    pub depth: u32,
    pub span: Span,
    /// The node's kind and its own detail, such as `binary +` or `name count`.
    pub label: String,
}

#[derive(Clone, Debug)]
pub struct SymbolRow {
    pub span: Span,
    pub name: String,
    /// `function`, `parameter`, `variable`, `constant`, `type` and so on.
    pub kind: &'static str,
    /// The type as the language writes it.
    pub ty: String,
    /// `global`, or the name of the enclosing function.
    pub scope: String,
    pub storage: Storage,
}

/// Where a named thing lives at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    None,
    Global(SymbolId),
    Slot { function: SymbolId, slot: SlotId },
}
