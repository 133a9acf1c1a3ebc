//! What the caller may ask of a build.

use klc_elf::LinkOptions;

use super::{LIBRARY, Machine, SYSTEM_LIBRARY};
use crate::c;
use crate::c::dialect::Dialect;
use crate::diagnostic::Warnings;
use crate::library::Library;
use crate::opt::Goal;
use crate::source::PrefixMap;
use crate::target::Features;

#[derive(Clone, Debug)]
pub struct Options {
    /// `false` is `-O0`.
    pub optimise: bool,
    /// `-Og` is [`Goal::Debugging`].
    pub goal: Goal,
    /// `--disable-pass`
    pub disabled_passes: Vec<String>,
    pub features: Features,
    /// `-g`
    pub debug: bool,
    /// `-fdebug-prefix-map`
    pub debug_paths: PrefixMap,
    /// `-fasynchronous-unwind-tables`, which `-g` implies.
    pub unwind_tables: bool,
    /// The program is to list its calls when it dies, as under `klc run`.
    pub backtraces: bool,
    pub link: LinkOptions,
    pub library: LibraryParts,
    /// `--system`. The preprocessor and the linker have options of their own that go with it.
    pub system: Option<Machine>,
    pub warnings: Warnings,
    pub preprocessor: c::preprocess::Options,
    pub dialect: Dialect,
    /// Build a program that runs the `test` blocks whose names contain this text.
    pub tests: Option<String>,
    /// At least 1. The output does not depend on it.
    pub threads: usize,
    /// Check the quads after every phase and pass, and every register allocation.
    pub verify: bool,
    pub timings: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            optimise: true,
            goal: Goal::Speed,
            disabled_passes: Vec::new(),
            features: Features::empty(),
            debug: false,
            debug_paths: PrefixMap::default(),
            unwind_tables: false,
            backtraces: false,
            link: LinkOptions::default(),
            library: LibraryParts::ALL,
            system: None,
            warnings: Warnings::default(),
            preprocessor: c::preprocess::Options::default(),
            dialect: Dialect::default(),
            tests: None,
            threads: crate::host::cores(),
            verify: false,
            timings: false,
        }
    }
}

impl Options {
    pub fn built_in_library(&self) -> &'static Library {
        if self.system.is_some() { &SYSTEM_LIBRARY } else { &LIBRARY }
    }
}

/// The parts of the built-in library that a program may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LibraryParts {
    /// Cleared by `-nostartfiles`: the program has its own entry point.
    pub has_start: bool,
    /// Cleared by `-nodefaultlibs`, which leaves only what compiled code calls of its own accord.
    pub has_functions: bool,
}

impl LibraryParts {
    pub const ALL: LibraryParts = LibraryParts { has_start: true, has_functions: true };
}
