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

pub use lexer::{Bodies, tokenise};
pub use parser::{parse_body, parse_file};
pub use token::{KEYWORDS, Token, TokenKind, Tokens};
