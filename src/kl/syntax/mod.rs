//! From text to a syntax tree: the lexer and the parser.
//!
//! Invariants:
//! - Neither gives up. What cannot be read is reported once and becomes an `Error` token or node, about which no later
//!   phase says anything.
//! - A tree is no deeper than [`limits::NESTING`](super::limits::NESTING), except down the left operands of a chain of
//!   binary operators, along which nothing may recurse.

pub mod ast;
mod lexer;
mod parser;
mod token;

pub use lexer::{Bodies, comment_length, tokenise};
pub use parser::{parse_body, parse_draft, parse_file};
pub use token::{KEYWORDS, Token, TokenKind, Tokens};

use crate::diagnostic::Diagnostic;
use crate::source::{SourceFile, Span};

/// The tree of one file, for a tool that needs no other. It gives the syntax errors instead, if there are any.
pub fn parse_alone(file: &SourceFile) -> Result<ast::Ast, Vec<Diagnostic>> {
    check_encoding(file).map_err(|error| vec![error])?;
    let mut tokens = Tokens::default();
    let mut diagnostics =
        tokenise(file, 0..file.text().len(), Bodies::Read, &mut super::names::interner(), &mut tokens);
    let ast = parse_file(file, &mut tokens, &mut diagnostics);
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    if diagnostics.is_empty() { Ok(ast) } else { Err(diagnostics) }
}

/// The lexer takes only UTF-8.
pub fn check_encoding(file: &SourceFile) -> Result<(), Diagnostic> {
    let Err(error) = str::from_utf8(file.text()) else { return Ok(()) };
    let span = Span::new(file.pos(error.valid_up_to()), 1);
    Err(Diagnostic::error(span, "this file is not UTF-8").help("save it as UTF-8"))
}
