//! The C lexer and preprocessor: translation phases 1 to 4 (C17 5.1.1.2), and the values of literals.
//!
//! The parser pulls one token at a time through three layers:
//!
//! ```text
//! next_token        ends included files, reports strays, tells keywords from names
//! next_expanded     replaces macros (expand.rs)
//! next_unexpanded   takes what is pending, or else lexes and obeys directives (directive.rs)
//! ```
//!
//! Invariants:
//! - Below `next_token` a keyword is an identifier like any other, and [`TokenKind::End`] is never consumed. It ends
//!   a file, a directive's line or a macro's argument alike, so no construct can run out of one of those.
//! - The lexer is asked for a token only when nothing is pending, so directives never meet a half-read expansion.
//! - Between directives it reads a run of tokens at once, which are left pending. So outside a directive, its position
//!   may be some way past the last token that was taken.
//! - Tokens are plain values in a few reused vectors: nothing is allocated for a token or an expansion.
//! - Every diagnostic passes through [`Preprocessor::report`], and leaves with places that lie in files.

mod builtin;
mod bytes;
mod condition;
mod define;
mod directive;
mod embed;
mod expand;
mod include;
mod lexer;
mod number;
mod options;
mod place;
mod pragma;
mod print;
mod punctuators;
mod stray;
mod string;
mod token;
mod warnings;

use std::hint::select_unpredictable;

use index_vec::IndexVec;

pub use include::{BUILT_IN_HEADERS, PRECOMPILED_MARK};
pub use number::{IntegerType, Number};
pub use options::{Host, MacroOption, Options};
pub use pragma::SymbolPragma;
pub use print::{Style, print};
pub use string::Encoding;
pub use token::{Token, TokenKind};

use crate::diagnostic::Diagnostic;
use crate::intern::{Interner, Name};
use crate::outline::Dependency;
use crate::source::{SourceFile, Sources, Span};
use define::{MacroId, Macros};
use directive::Context;
use include::{Includes, OpenFile};
use lexer::Lexer;
use token::{DEFINED, Flags, KEYWORDS, Spellings};

/// How deep macro arguments, and the operands of `#if`, may nest.
pub const MAX_NESTING: u32 = 2_000;

/// How many tokens are lexed at once. In a tight loop the processor overlaps their look-ups in the table of names.
const RUN_TOKENS: usize = 64;

/// What is left when a unit has been read.
#[derive(Clone, Debug, Default)]
pub struct Finished {
    pub diagnostics: Vec<Diagnostic>,
    /// Each included file once, in order of first use, without the built-in headers.
    pub dependencies: Vec<Dependency>,
}

/// What a name means to the preprocessor.
#[derive(Clone, Copy, Debug)]
struct Meaning {
    /// Its definition as a macro, or [`MacroId::NONE`].
    definition: MacroId,
    /// The keyword that it spells, or [`TokenKind::Identifier`].
    kind: TokenKind,
}

impl Meaning {
    const PLAIN: Meaning = Meaning { definition: MacroId::NONE, kind: TokenKind::Identifier };
}

pub struct Preprocessor<'a> {
    sources: &'a Sources,
    options: &'a Options,
    host: Host,
    lexer: Lexer<'a>,
    /// The file that the lexer is reading.
    file: OpenFile<'a>,
    includes: Includes<'a>,
    conditionals: Vec<directive::Conditional>,
    spellings: Spellings,
    meanings: IndexVec<Name, Meaning>,
    macros: Macros,
    /// Tokens to read before the lexer's, the next one last.
    pending: Vec<Token>,
    expander: expand::Expander,
    expansions: Vec<place::Expansion>,
    builtins: builtin::State,
    pragmas: pragma::State,
    warnings: warnings::State,
    /// Present for `-E`.
    printer: Option<print::Printer>,
    reports: place::Reports,
}

impl<'a> Preprocessor<'a> {
    pub fn new(sources: &'a Sources, root: &'a SourceFile, options: &'a Options, host: Host) -> Preprocessor<'a> {
        let mut preprocessor = Preprocessor {
            sources,
            options,
            host,
            lexer: Lexer::of_file(root).with_options(options),
            file: OpenFile::root(root),
            includes: Includes::new(root, options),
            conditionals: Vec::new(),
            spellings: Spellings::new(),
            meanings: KEYWORDS.iter().map(|&(_, kind)| Meaning { kind, ..Meaning::PLAIN }).collect(),
            macros: Macros::default(),
            pending: Vec::new(),
            expander: expand::Expander::default(),
            expansions: Vec::new(),
            builtins: builtin::State::default(),
            pragmas: pragma::State::new(options),
            warnings: warnings::State::new(options.warnings),
            printer: None,
            reports: place::Reports::default(),
        };
        if !options.preprocessed {
            preprocessor.predefine();
        }
        preprocessor
    }

    /// The next token after preprocessing. Adjacent strings stay separate tokens.
    pub fn next_token(&mut self) -> Token {
        let mut token = Token::NONE;
        self.read_token(&mut token);
        token
    }

    /// Reads the next token into its place. Returning it would cost a copy that stalls the processor.
    #[inline(always)]
    pub fn read_token(&mut self, token: &mut Token) {
        if !self.take_if_ordinary(token) {
            self.read_any_token(token);
        }
    }

    /// Takes the next pending token if it goes to the parser as it is, as most do.
    #[inline(always)]
    fn take_if_ordinary(&mut self, token: &mut Token) -> bool {
        let Some(next) = self.pending.last() else { return false };
        // Which tokens are names is hard to predict, so the others too look up a name, one that is never a macro.
        let is_name = next.kind == TokenKind::Identifier;
        let Some(meaning) = self.meanings.get(select_unpredictable(is_name, next.name, DEFINED)) else { return false };
        if meaning.definition != MacroId::NONE || next.kind.needs_attention() {
            return false;
        }
        let kind = select_unpredictable(is_name, meaning.kind, next.kind);
        *token = *next;
        token.kind = kind;
        self.pending.pop();
        true
    }

    #[inline(never)]
    fn read_any_token(&mut self, token: &mut Token) {
        loop {
            if self.peek_pending().is_none() && !self.prints_comments() {
                self.lex_ahead();
            }
            if self.take_if_ordinary(token) {
                return;
            }
            *token = self.pop_pending().unwrap_or_else(|| self.lexer.next(&mut self.spellings));
            if token.kind == TokenKind::Identifier {
                let meaning = *self.meaning(token.name);
                if meaning.definition == MacroId::NONE || !self.expand(*token, meaning.definition) {
                    token.kind = meaning.kind;
                    return;
                }
            } else if !token.kind.needs_attention() {
                return;
            } else if let Some(replacement) = self.unusual_token(*token) {
                *token = replacement;
                return;
            }
        }
    }

    fn lex_ahead(&mut self) {
        // Directives come in crowds, with no text between them.
        if self.lexer.skip_blanks() != b'#' {
            self.pending.extend_from_slice(&[Token::NONE; RUN_TOKENS]);
            let unused = self.lexer.read_run(&mut self.spellings, &mut self.pending);
            self.pending.drain(..unused);
        }
    }

    /// Acts on a token that may not be meant for the parser, and gives what the parser sees in its place.
    #[cold]
    fn unusual_token(&mut self, token: Token) -> Option<Token> {
        match token.kind {
            TokenKind::End => (!self.leave_file()).then_some(token),
            TokenKind::Stray if self.printer.is_none() => self.replace_stray(token),
            _ => (!self.obey_if_directive(token, Context::Text)).then_some(token),
        }
    }

    fn next_expanded(&mut self) -> Token {
        loop {
            let token = self.next_unexpanded();
            if !self.macro_named(token).is_some_and(|id| self.expand(token, id)) {
                return self.painted(token);
            }
        }
    }

    #[inline(always)]
    fn next_unexpanded(&mut self) -> Token {
        if let Some(token) = self.pop_pending() {
            return token;
        }
        let token = self.lexer.next(&mut self.spellings);
        if token.kind == TokenKind::Hash { self.past_directives(token) } else { token }
    }

    /// The first token from `token` on that is no part of a directive.
    #[cold]
    fn past_directives(&mut self, mut token: Token) -> Token {
        while self.obey_if_directive(token, Context::Arguments) {
            token = self.lexer.next(&mut self.spellings);
        }
        // When it is read again, it must not be taken for a directive.
        token.flags -= Flags::LINE_START;
        token
    }

    #[inline(always)]
    fn meaning(&mut self, name: Name) -> &mut Meaning {
        if name >= self.meanings.len_idx() {
            self.meanings.resize(name.index() * 2, Meaning::PLAIN);
        }
        &mut self.meanings[name]
    }

    /// The macro that `token` names now.
    #[inline]
    fn macro_named(&self, token: Token) -> Option<MacroId> {
        let meaning = (token.kind == TokenKind::Identifier).then(|| self.meanings.get(token.name))??;
        (meaning.definition != MacroId::NONE).then_some(meaning.definition)
    }

    /// A literal that no file spells.
    fn make_literal(&mut self, kind: TokenKind, text: &[u8], span: Span) -> Token {
        Token { kind, flags: Flags::empty(), name: self.spellings.add_literal(text), span }
    }

    pub fn names(&self) -> &Interner {
        &self.spellings.names
    }

    pub fn intern(&mut self, text: &str) -> Name {
        self.spellings.names.intern(text.as_bytes())
    }

    /// Whether the names of POSIX are reserved, as they are unless the dialect is strict and no macro asks for them.
    pub fn asks_for_posix(&mut self) -> bool {
        let mut is_defined = |text| {
            let name = self.intern(text);
            self.meaning(name).definition != MacroId::NONE
        };
        ["_POSIX_C_SOURCE", "_XOPEN_SOURCE", "_DEFAULT_SOURCE", "_GNU_SOURCE"].into_iter().any(&mut is_defined)
            || !self.options.strict
    }

    /// Makes one spelling of a keyword an ordinary identifier from now on, as `typedef int bool;` needs.
    pub fn retire_keyword(&mut self, name: Name) {
        self.meaning(name).kind = TokenKind::Identifier;
    }

    #[inline]
    pub fn spelling(&self, token: Token) -> &[u8] {
        self.spellings.of(token)
    }

    /// A token as a message names it.
    fn describe(&self, token: Token) -> String {
        match token.kind {
            TokenKind::End => "the end of the line".to_owned(),
            _ => format!("`{}`", String::from_utf8_lossy(self.spelling(token))),
        }
    }

    /// The error for finding `found` in place of `wanted`.
    fn expected(&self, wanted: &str, found: Token) -> Diagnostic {
        Diagnostic::error(found.span, format!("expected {wanted}, found {}", self.describe(found)))
    }

    /// `token`, if it is of this kind.
    fn require(&self, token: Token, kind: TokenKind) -> Result<Token, Diagnostic> {
        if token.kind == kind {
            Ok(token)
        } else if kind.is_punctuator() {
            Err(self.expected(&format!("`{}`", kind.text()), token))
        } else {
            Err(self.expected(kind.text(), token))
        }
    }

    /// Reads a token of this kind, without expanding macros.
    fn expect(&mut self, kind: TokenKind) -> Result<Token, Diagnostic> {
        let token = self.next_unexpanded();
        self.require(token, kind)
    }

    pub fn finish(mut self) -> Finished {
        let mut diagnostics = Vec::new();
        for diagnostic in std::mem::take(&mut self.reports.diagnostics) {
            diagnostics.extend(self.judge(diagnostic));
        }
        Finished { diagnostics, dependencies: self.includes.dependencies }
    }
}
