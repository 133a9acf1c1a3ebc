//! The C front end: C17, with the everyday parts of C23 and of GNU C.
//!
//! ```text
//! preprocess ─ tokens ─ parse ─ check ─ tree ─ lower ─ quads
//! ```
//!
//! C cannot be parsed without knowing which names are types, so the parser calls the checker on each construct as it
//! completes it, and the tree is typed from the start. Each function is lowered as soon as its closing brace is read.
//!
//! Invariants:
//! - Memory for the tree is that of the largest function, not of the file.
//! - Nothing is lowered after the first error, so lowering never meets a tree that is wrong.
//! - Spans inside the front end may lie in macro expansions. They are mapped to files on the way out.

mod attributes;
mod check;
pub mod dialect;
mod extent;
mod globals;
mod lower;
mod outline;
mod parse;
pub mod preprocess;
mod scope;
mod tree;
mod types;
mod x86;

use crate::ir::{Detail, FunctionSink};
use crate::outline::Compiled;
use crate::source::{LibrarySources, SourceFile, Sources};

#[derive(Clone, Debug)]
pub struct Options {
    pub library: LibrarySources,
    pub detail: Detail,
    pub outline: bool,
    /// False for an object and under `--system`, where the optimiser cannot inline even the C library's shortest functions.
    pub can_inline_library: bool,
    /// Also holds the dialect and the warnings, and says whether to leave hints for the optimiser.
    pub preprocess: preprocess::Options,
}

impl Options {
    pub fn new(library: LibrarySources) -> Options {
        let preprocess = preprocess::Options::default();
        Options { library, detail: Detail::Code, outline: false, can_inline_library: true, preprocess }
    }

    #[inline]
    fn dialect(&self) -> &dialect::Dialect {
        &self.preprocess.dialect
    }

    /// Whether the dialect is C89, which allows much that later ones refuse.
    fn is_c89(&self) -> bool {
        self.preprocess.standard_version.is_none()
    }

    fn has_gnu89_inline(&self) -> bool {
        self.dialect().gnu_inline || self.is_c89()
    }

    fn is_c23(&self) -> bool {
        self.preprocess.standard_version > Some(201710)
    }
}

/// What a preprocessor needs to know of this front end.
pub fn host(library: LibrarySources) -> preprocess::Host {
    preprocess::Host { library, has_attribute: attributes::is_supported, has_builtin: check::is_builtin }
}

/// Compiles one translation unit, handing each function to `sink` as it is finished.
pub fn compile(sources: &Sources, root: &SourceFile, options: &Options, sink: FunctionSink) -> Compiled {
    let input = preprocess::Preprocessor::new(sources, root, &options.preprocess, host(options.library));
    parse::translation_unit(check::Checker::new(sources, input, options, sink))
}
