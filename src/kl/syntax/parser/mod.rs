//! Builds the syntax tree by recursive descent, and expressions by Pratt's method ("Top down operator precedence",
//! 1973). Each function has its grammar rule above it.
//!
//! A function that cannot go on reports why and returns [`Reported`]. The nearest list of statements, arms or items
//! then skips to where the next one should start.

mod braces;
mod drafts;
mod expressions;
mod format;
mod habits;
mod imports;
mod interfaces;
mod items;
mod patterns;
mod recovery;
mod statements;
mod types;

use smallvec::SmallVec;

use super::ast::*;
use super::{Token, TokenKind, Tokens};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::kl::limits;
use crate::source::{SourceFile, Span};

pub fn parse_file(file: &SourceFile, tokens: &mut Tokens, diagnostics: &mut Vec<Diagnostic>) -> Ast {
    if let Some(error) = habits::other_language(file) {
        *diagnostics = vec![error];
        return Ast { is_incomplete: true, ..Ast::default() };
    }
    let mut parser = Parser::new(file, tokens, diagnostics);
    parser.file();
    parser.ast
}

/// Parses a file that someone is still typing, and keeps all that it can of it.
pub fn parse_draft(file: &SourceFile, tokens: &mut Tokens, diagnostics: &mut Vec<Diagnostic>) -> Ast {
    let mut parser = Parser { is_draft: true, ..Parser::new(file, tokens, diagnostics) };
    parser.file();
    parser.ast
}

/// Parses the body of a function that was skipped at first.
pub fn parse_body(file: &SourceFile, tokens: &mut Tokens, diagnostics: &mut Vec<Diagnostic>) -> (Ast, ExprId) {
    let mut parser = Parser::new(file, tokens, diagnostics);
    let start = parser.token().span;
    let body = parser.block().unwrap_or_else(|Reported| parser.add(ExprKind::Error, start));
    (parser.ast, body)
}

/// An error has been reported.
struct Reported;

type Parsed<T> = Result<T, Reported>;
type Several<T> = SmallVec<[T; 8]>;

struct Parser<'a> {
    file: &'a SourceFile,
    /// Mutable so that `>>` can be taken one half at a time.
    tokens: &'a mut [Token],
    integers: &'a [u128],
    at: usize,
    diagnostics: &'a mut Vec<Diagnostic>,
    ast: Ast,
    nesting: u32,
    /// False in a condition, where `{` starts the body.
    allows_struct_literal: bool,
    /// The labels of the loops around this token. Any other name after `break` starts a value.
    labels: Vec<Name>,
    /// The file has as many `{` as `}`, so no block need be suspected of lacking its end.
    is_balanced: bool,
    /// The first token of the item or top-level statement being read.
    outermost_start: usize,
    /// The token at which the last error was found. Each enclosing rule would find another there.
    last_error: Option<usize>,
    /// See [`drafts`].
    is_draft: bool,
}

impl<'a> Parser<'a> {
    fn new(file: &'a SourceFile, tokens: &'a mut Tokens, diagnostics: &'a mut Vec<Diagnostic>) -> Parser<'a> {
        let ast = Ast { exprs: index_vec::IndexVec::with_capacity(tokens.list.len() * 5 / 8), ..Ast::default() };
        Parser {
            file,
            tokens: &mut tokens.list,
            integers: &tokens.integers,
            at: 0,
            diagnostics,
            ast,
            nesting: 0,
            allows_struct_literal: true,
            labels: Vec::new(),
            is_balanced: true,
            outermost_start: 0,
            last_error: None,
            is_draft: false,
        }
    }

    #[inline]
    fn token(&self) -> Token {
        self.tokens[self.at]
    }

    #[inline]
    fn kind(&self) -> TokenKind {
        self.tokens[self.at].kind
    }

    #[inline]
    fn ahead(&self, distance: usize) -> Token {
        self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    #[inline]
    fn previous(&self) -> Token {
        self.tokens[self.at.saturating_sub(1)]
    }

    #[inline]
    fn advance(&mut self) -> Token {
        let token = self.token();
        if token.kind != TokenKind::End {
            self.at += 1;
        }
        token
    }

    #[inline]
    fn eat(&mut self, kind: TokenKind) -> bool {
        if self.kind() != kind {
            return false;
        }
        self.at += 1;
        true
    }

    /// Takes the first character of this token, which leaves a token of kind `rest`.
    fn split(&mut self, rest: TokenKind) {
        let token = &mut self.tokens[self.at];
        token.kind = rest;
        token.span.start.0 += 1;
    }

    #[inline]
    fn expect(&mut self, kind: TokenKind) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.expected(kind.description())) }
    }

    /// `what` says what the name is for.
    fn ident(&mut self, what: &str) -> Parsed<Ident> {
        match self.kind() {
            TokenKind::Identifier => Ok(self.word()),
            _ => Err(self.expected_name(what)),
        }
    }

    /// Takes this token, an identifier or a keyword, as a name.
    fn word(&mut self) -> Ident {
        let token = self.advance();
        Ident { name: token.name(), span: token.span }
    }

    fn text(&self, span: Span) -> &'a str {
        str::from_utf8(&self.file.text()[self.file.offset(span.start)..self.file.offset(span.end)]).unwrap_or_default()
    }

    /// From `start` to the last token taken.
    #[inline]
    fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: self.previous().span.end.max(start.start) }
    }

    /// Adds the expression that began at `start`.
    #[inline]
    fn add(&mut self, kind: ExprKind, start: Span) -> ExprId {
        let literal = |id: ExprId| self.ast[id].literal;
        let literal = match kind {
            ExprKind::Integer(_) | ExprKind::WideInteger(..) => Literal::Integer,
            ExprKind::Float(..) => Literal::Float,
            ExprKind::Parenthesised(inner) | ExprKind::Unary(UnaryOp::Negate | UnaryOp::Complement, inner) => {
                literal(inner)
            }
            ExprKind::Binary(op, left, ..) if op.is_shift() => literal(left),
            ExprKind::Binary(op, left, right, _) if op < BinaryOp::Equal => literal(left).max(literal(right)),
            ExprKind::Block(statements, Some(value)) if statements.is_empty() => literal(value),
            ExprKind::If(branches, Some(otherwise)) => {
                self.ast[branches].iter().map(|branch| literal(branch.body)).fold(literal(otherwise), Literal::max)
            }
            _ => Literal::No,
        };
        let span = self.since(start);
        self.ast.exprs.push(Expr { kind, span, literal })
    }

    /// `list = (item ("," item)* ","?)? close`, after the token that opens it.
    fn list<T>(&mut self, close: TokenKind, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Several<T>> {
        let open = self.previous();
        let mut items = Several::new();
        self.with_struct_literals(true, |parser| {
            while !parser.eat(close) {
                let mut result = item(parser).map(|item| items.push(item));
                if result.is_ok() && !parser.eat(TokenKind::Comma) && parser.kind() != close {
                    result = parser.missing_comma(open, close);
                }
                if let Err(error) = result
                    && !parser.resume_list(error, close)?
                {
                    break;
                }
            }
            Ok(())
        })?;
        Ok(items)
    }

    #[inline]
    fn with_struct_literals<T>(&mut self, allowed: bool, parse: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.allows_struct_literal, allowed);
        let result = parse(self);
        self.allows_struct_literal = before;
        result
    }

    /// Parses something that is one level deeper in the tree.
    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let before = self.nesting;
        let result = self.deepen().and_then(|()| parse(self));
        self.nesting = before;
        result
    }

    /// Counts one more level, until the enclosing [`Self::nested`] ends.
    #[inline]
    fn deepen(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting > limits::NESTING { Err(self.too_deep()) } else { Ok(()) }
    }
}
