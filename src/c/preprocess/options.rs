//! What the command line and the rest of the compiler tell the preprocessor.

use std::path::PathBuf;

use crate::source::LibrarySources;

/// A `-D` or `-U` option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroOption {
    /// `NAME`, `NAME=BODY` or `NAME(PARAMETERS)=BODY`.
    Define(String),
    Undefine(String),
}

#[derive(Clone, Debug)]
pub struct Options {
    /// `-D` and `-U`, in the order given.
    pub macros: Vec<MacroOption>,
    /// `-iquote`.
    pub quote_directories: Vec<PathBuf>,
    /// `-I`.
    pub include_directories: Vec<PathBuf>,
    /// `-isystem`.
    pub system_directories: Vec<PathBuf>,
    /// `-include`.
    pub forced_includes: Vec<PathBuf>,
    /// The value of `__STDC_VERSION__`, or `None` for C89.
    pub standard_version: Option<u32>,
    /// Whether `-std` named an ISO dialect (`c99`) rather than a GNU one (`gnu99`).
    pub strict: bool,
    pub unsigned_char: bool,
    /// Defines `__OPTIMIZE__`.
    pub optimise: bool,
    /// The input is a `.i` file, whose macros are expanded already.
    pub preprocessed: bool,
    /// Seconds since 1970 for `__DATE__` and `__TIME__`, from `SOURCE_DATE_EPOCH`; otherwise the clock is read.
    pub source_date: Option<u64>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            macros: Vec::new(),
            quote_directories: Vec::new(),
            include_directories: Vec::new(),
            system_directories: Vec::new(),
            forced_includes: Vec::new(),
            standard_version: Some(201710),
            strict: false,
            unsigned_char: false,
            optimise: false,
            preprocessed: false,
            source_date: None,
        }
    }
}

/// What the preprocessor needs from the rest of the compiler.
#[derive(Clone, Copy, Debug)]
pub struct Host {
    pub library: LibrarySources,
    /// Answers `__has_attribute`, given a name without its surrounding underscores.
    pub has_attribute: fn(&str) -> bool,
    /// Answers `__has_builtin`.
    pub has_builtin: fn(&str) -> bool,
}
