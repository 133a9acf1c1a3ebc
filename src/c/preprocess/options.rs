//! What the command line and the rest of the compiler tell the preprocessor.

use std::path::PathBuf;

use crate::c::dialect::{Dialect, Protection};
use crate::diagnostic::Warnings;
use crate::ir::Features;
use crate::source::{LibrarySources, PrefixMap};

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
    /// `--embed-dir`.
    pub embed_directories: Vec<PathBuf>,
    /// `-idirafter`.
    pub last_directories: Vec<PathBuf>,
    /// Cleared by `-nostdinc`.
    pub has_built_in_headers: bool,
    /// `--system`: the C library is the machine's, and only the compiler's own headers are built in.
    pub is_for_system: bool,
    /// Where that library's headers are.
    pub machine_directories: Vec<PathBuf>,
    /// Cleared by `-undef`, which leaves only those of the standard.
    pub has_target_macros: bool,
    /// `-MG`: a missing header is one that the build has yet to make.
    pub allows_missing_headers: bool,
    /// `-fmacro-prefix-map`.
    pub file_names: PrefixMap,
    /// `-imacros`.
    pub macro_files: Vec<PathBuf>,
    /// `-include`.
    pub forced_includes: Vec<PathBuf>,
    /// The value of `__STDC_VERSION__`, or `None` for C89.
    pub standard_version: Option<u32>,
    /// Whether `-std` named an ISO dialect (`c99`) rather than a GNU one (`gnu99`).
    pub strict: bool,
    pub dialect: Dialect,
    pub warnings: Warnings,
    /// What `-march` and the other `-m` options allow.
    pub features: Features,
    /// Defines `__OPTIMIZE__`.
    pub optimise: bool,
    /// The input is a `.i` file, whose macros are expanded already.
    pub preprocessed: bool,
    /// The input is assembly, in which `#` also starts a comment and `$` is no part of a name.
    pub is_assembly: bool,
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
            embed_directories: Vec::new(),
            last_directories: Vec::new(),
            has_built_in_headers: true,
            is_for_system: false,
            machine_directories: Vec::new(),
            has_target_macros: true,
            allows_missing_headers: false,
            file_names: PrefixMap::default(),
            macro_files: Vec::new(),
            forced_includes: Vec::new(),
            standard_version: Some(201710),
            strict: false,
            dialect: Dialect::default(),
            warnings: Warnings::default(),
            features: Features::empty(),
            optimise: false,
            preprocessed: false,
            is_assembly: false,
            source_date: None,
        }
    }
}

impl Options {
    /// The predefined macros that depend on the options.
    pub(super) fn implied_macros(&self) -> Vec<(&'static str, String)> {
        let dialect = &self.dialect;
        let mut macros = vec![("__STDC_HOSTED__", u8::from(!dialect.is_freestanding).to_string())];
        if let Some(version) = self.standard_version {
            macros.push(("__STDC_VERSION__", format!("{version}L")));
        }
        if !self.has_target_macros {
            return macros;
        }
        let has_gnu_inline = dialect.gnu_inline || self.standard_version.is_none();
        let pie_level = if dialect.is_pie { dialect.pic_level } else { 0 };
        for (name, value) in [
            (if has_gnu_inline { "__GNUC_GNU_INLINE__" } else { "__GNUC_STDC_INLINE__" }, 1),
            ("__STRICT_ANSI__", u8::from(self.strict)),
            ("linux", u8::from(!self.strict)),
            ("unix", u8::from(!self.strict)),
            ("__CHAR_UNSIGNED__", u8::from(dialect.unsigned_char)),
            ("__OPTIMIZE__", u8::from(self.optimise)),
            ("__NO_INLINE__", u8::from(!self.optimise || dialect.no_inlining)),
            ("__ROUNDING_MATH__", u8::from(dialect.rounding_math)),
            ("__SSP__", u8::from(dialect.protection == Protection::CharArrays)),
            ("__SSP_ALL__", 2 * u8::from(dialect.protection == Protection::All)),
            ("__SSP_STRONG__", 3 * u8::from(dialect.protection == Protection::Strong)),
            ("__PIC__", dialect.pic_level),
            ("__pic__", dialect.pic_level),
            ("__PIE__", pie_level),
            ("__pie__", pie_level),
        ] {
            if value != 0 {
                macros.push((name, value.to_string()));
            }
        }
        macros
    }

    /// Whether calling an undeclared function, and mixing pointers with integers, are only warnings.
    pub(super) fn is_permissive(&self) -> bool {
        let Dialect { permissive, permissive_before_c23, .. } = self.dialect;
        permissive || self.standard_version.is_none_or(|version| permissive_before_c23 && version < 202311)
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
