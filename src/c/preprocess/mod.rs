//! The C lexer and preprocessor: translation phases 1 to 4 (C17 5.1.1.2), and the values of literals.
#![allow(unused)]

mod token;

use std::path::PathBuf;

pub use token::{Token, TokenKind};

use crate::diagnostic::Diagnostic;
use crate::intern::{Interner, Name};
use crate::source::{LibrarySources, Pos, SourceFile, Sources, Span};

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

/// The type of an integer constant (C17 6.4.4.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerType {
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(u64, IntegerType),
    Float(f32),
    Double(f64),
    /// The 80 bits of an x87 value.
    LongDouble(u128),
}

/// The prefix of a character constant or string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    /// `u8`
    Utf8,
    /// `u`
    Utf16,
    /// `U`
    Utf32,
    /// `L`
    Wide,
}

/// A file that the unit included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub path: PathBuf,
    /// Whether it was found through `-isystem`, so that `-MMD` leaves it out.
    pub is_system: bool,
}

/// What is left when a unit has been read.
#[derive(Clone, Debug, Default)]
pub struct Finished {
    pub diagnostics: Vec<Diagnostic>,
    /// Each included file once, in order of first use, without the built-in headers.
    pub dependencies: Vec<Dependency>,
}

pub struct Preprocessor<'a> {
    sources: &'a Sources,
    names: Interner,
}

impl<'a> Preprocessor<'a> {
    pub fn new(sources: &'a Sources, root: &'a SourceFile, options: &'a Options, host: Host) -> Preprocessor<'a> {
        todo!()
    }

    /// The next token after preprocessing. Adjacent strings stay separate tokens.
    pub fn next_token(&mut self) -> Token {
        todo!()
    }

    pub fn names(&self) -> &Interner {
        &self.names
    }

    pub fn intern(&mut self, text: &str) -> Name {
        todo!()
    }

    /// Makes one spelling of a keyword an ordinary identifier from now on, as `typedef int bool;` needs.
    pub fn retire_keyword(&mut self, name: Name) {
        todo!()
    }

    pub fn spelling(&self, token: Token) -> &[u8] {
        todo!()
    }

    /// The value of a [`TokenKind::Number`]. A malformed one is reported and counts as an `int`.
    pub fn number(&mut self, token: Token) -> Number {
        todo!()
    }

    /// The value of a [`TokenKind::Character`], extended as its type requires.
    pub fn character(&mut self, token: Token) -> (i64, Encoding) {
        todo!()
    }

    /// Appends the joined contents of adjacent strings to `bytes`, as little-endian units with no terminator.
    pub fn string(&mut self, tokens: &[Token], bytes: &mut Vec<u8>) -> Encoding {
        todo!()
    }

    /// The greatest alignment that `#pragma pack` allows members here.
    pub fn packing(&self) -> Option<u32> {
        todo!()
    }

    /// The place in a file that `pos` stands for: itself, or the outermost use of the macro that it came from.
    pub fn file_pos(&self, pos: Pos) -> Pos {
        todo!()
    }

    /// Like [`Self::file_pos`], for a span.
    pub fn file_span(&self, span: Span) -> Span {
        todo!()
    }

    /// Whether `pos` came from the body of a macro.
    pub fn is_from_macro(&self, pos: Pos) -> bool {
        todo!()
    }

    /// Records a diagnostic, with its places mapped to files and its macro and include chains added.
    /// Warnings in system headers are dropped, as is everything after a fatal error.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        todo!()
    }

    pub fn has_errors(&self) -> bool {
        todo!()
    }

    pub fn finish(self) -> Finished {
        todo!()
    }
}
