//! What the caller may ask of a build.

use crate::c;
use crate::target::Features;

#[derive(Clone, Debug)]
pub struct Options {
    /// `false` is `-O0`.
    pub optimise: bool,
    pub features: Features,
    /// `-g`
    pub debug: bool,
    /// `-s`
    pub strip: bool,
    pub warnings: Warnings,
    /// `-Werror`
    pub warnings_are_errors: bool,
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
            features: Features::empty(),
            debug: false,
            strip: false,
            warnings: Warnings::Usual,
            warnings_are_errors: false,
            preprocessor: c::preprocess::Options::default(),
            dialect: Dialect::default(),
            tests: None,
            threads: super::process::cores(),
            verify: false,
            timings: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Warnings {
    /// `-w`
    None,
    Usual,
    /// `-Wall`
    All,
}

/// The `-f` options that change what C means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialect {
    /// `-fwrapv`
    pub signed_arithmetic_wraps: bool,
    /// `-fno-strict-aliasing`
    pub any_types_alias: bool,
    /// `-fcommon`
    pub common_symbols: bool,
    /// `-fno-builtin`
    pub no_builtins: bool,
    /// `-fgnu89-inline`
    pub gnu_inline: bool,
    /// `-frounding-math`
    pub rounding_math: bool,
    /// `-fpermissive`
    pub permissive: bool,
}
