//! The optimiser: quads in, better quads out. `pipeline/mod.rs` lists the passes in order, and is the place to start.
//!
//! Invariants:
//! - Every pass takes and leaves valid quads, in which the entry reaches every block by edges.
//! - A pass over one function sees the rest of the program only through facts that were settled before it began, so
//!   functions are optimised in parallel and the result does not depend on the threads.
//! - Quads keep their source positions, and temporaries the names of their variables. With `-g`, positions also carry
//!   the values of variables: see `variables/mod.rs` before writing a pass that moves quads or drops stores.
//! - Signed overflow is assumed away in loop counters and addresses only, never to decide a comparison.

mod analysis;
mod context;
mod edit;
mod loops;
mod passes;
mod pipeline;
mod program;
mod rules;
mod runner;
mod thread_locals;
mod tuning;
mod variables;

use std::time::Duration;

use index_vec::IndexVec;

use crate::ir::{Attributes, Function, Symbol, SymbolId, Unit};
use crate::target::Target;
use context::Context;
use program::Program;
pub use thread_locals::look_up_thread_locals;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    Speed,
    /// `-Og`: variables get registers, and the code keeps the shape of its source.
    Debugging,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub goal: Goal,
    /// Whether to inline more than what the source says must always be.
    pub inlines: bool,
    /// The passes to leave out, from among [`optional_passes`].
    pub disabled_passes: &'a [String],
    pub threads: usize,
    /// Only the built-in library will be linked with the unit, so nothing calls `main` a second time.
    pub is_whole_program: bool,
    pub target: Target,
    /// Long loops may get a second version, for processors with AVX2.
    pub dispatches: bool,
    /// Verify the quads after each pass, and panic at the first fault.
    pub verify: bool,
    /// Measure the time of each pass.
    pub time: bool,
    /// Sees each function after each pass that changed it, from any thread.
    pub observer: Option<&'a (dyn Fn(Snapshot) + Sync)>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Options {
            goal: Goal::Speed,
            inlines: true,
            disabled_passes: &[],
            threads: 1,
            is_whole_program: false,
            target: Target::default(),
            dispatches: false,
            verify: false,
            time: false,
            observer: None,
        }
    }
}

impl Options<'_> {
    fn disables(&self, pass: &str) -> bool {
        self.disabled_passes.iter().any(|name| name == pass)
    }
}

/// A function as a pass left it.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub pass: &'static str,
    pub function: &'a Function,
    pub symbols: &'a IndexVec<SymbolId, Symbol>,
}

/// The time that each pass took on all threads together, if [`Options::time`] asked for it.
pub type Timings = Vec<(&'static str, Duration)>;

/// The optimiser's view of the built-in library.
pub trait Host {
    /// The library's function of this name.
    fn describe(&self, name: &str) -> Option<LibraryFunction>;

    /// The quads of the library function that `symbol` names. What they refer to is added to `symbols`.
    fn import(&mut self, symbol: SymbolId, symbols: &mut IndexVec<SymbolId, Symbol>) -> Option<Function>;

    /// Whether other libraries than klc's may be there when the program runs.
    fn is_foreign(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug)]
pub struct LibraryFunction {
    pub attributes: Attributes,
    /// How many quads it has.
    pub size: u32,
}

/// The host of a unit that stands alone.
pub struct NoLibrary;

impl Host for NoLibrary {
    fn describe(&self, _: &str) -> Option<LibraryFunction> {
        None
    }

    fn import(&mut self, _: SymbolId, _: &mut IndexVec<SymbolId, Symbol>) -> Option<Function> {
        None
    }
}

/// The part of a library that an object may inline, whichever C library it is linked with.
pub struct PortableLibrary<H>(pub H);

impl<H: Host> Host for PortableLibrary<H> {
    fn describe(&self, name: &str) -> Option<LibraryFunction> {
        self.0.describe(name).filter(|_| analysis::Builtin::is_portable(name))
    }

    fn import(&mut self, symbol: SymbolId, symbols: &mut IndexVec<SymbolId, Symbol>) -> Option<Function> {
        self.describe(&symbols[symbol].name)?;
        self.0.import(symbol, symbols)
    }
}

/// The host of a unit that is, or may be, linked with another C library. `helpers` has what klc itself supplies.
///
/// Of that C library nothing is known but what the standard says. Its allocator counts as unknown code, so that
/// valgrind, or an allocator that takes its place, sees every call and every block.
pub struct ForeignLibrary<'a> {
    pub helpers: &'a mut dyn Host,
    /// Whether the name is that of a function of the program's own, and so need not mean what the standard says.
    pub is_own: &'a dyn Fn(&str) -> bool,
}

impl Host for ForeignLibrary<'_> {
    fn describe(&self, name: &str) -> Option<LibraryFunction> {
        use analysis::Builtin;
        match (self.helpers.describe(name), Builtin::named(name)) {
            (Some(helper), _) => Some(helper),
            (_, None | Some(Builtin::Malloc | Builtin::Calloc | Builtin::Free)) => None,
            _ if name.starts_with("__klc_") || (self.is_own)(name) => None,
            _ => Some(LibraryFunction { attributes: Attributes::NEVER_INLINE, size: 0 }),
        }
    }

    fn import(&mut self, symbol: SymbolId, symbols: &mut IndexVec<SymbolId, Symbol>) -> Option<Function> {
        self.helpers.import(symbol, symbols)
    }

    fn is_foreign(&self) -> bool {
        true
    }
}

/// Runs the passes. What is local and not reached from a global symbol, a kept one or a hook is dropped.
pub fn optimise(unit: &mut Unit, options: &Options, host: &mut dyn Host) -> Timings {
    let stages = match options.goal {
        Goal::Speed => pipeline::FULL,
        Goal::Debugging => pipeline::DEBUGGABLE,
    };
    Program::with(unit, options, host, |program| {
        for stage in stages {
            stage.run(program);
        }
    })
}

/// The names that [`run_pass`] takes, in the order in which the passes first run.
pub fn pass_names() -> Vec<&'static str> {
    let mut names = Vec::new();
    pipeline::for_each_pass(&mut |name, _| {
        if !names.contains(&name) {
            names.push(name);
        }
    });
    names
}

/// The passes that may be disabled: all but the one that the others rely on to be right.
pub fn optional_passes() -> Vec<&'static str> {
    let mut names = pass_names();
    names.retain(|&name| name != "isolate-labels");
    names
}

/// Runs one pass alone, for tests and fuzzers. Tells whether there is a pass of that name.
pub fn run_pass(name: &str, unit: &mut Unit, options: &Options, host: &mut dyn Host) -> bool {
    let mut has_run = false;
    Program::with(unit, options, host, |program| {
        for stage in pipeline::GROUNDWORK {
            stage.run(program);
        }
        pipeline::for_each_pass(&mut |candidate, stage| {
            if candidate == name && !has_run {
                stage.run(program);
                has_run = true;
            }
        });
    });
    has_run
}
