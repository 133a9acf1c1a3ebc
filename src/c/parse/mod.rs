//! A recursive-descent parser, with precedence climbing for the binary operators (C17 Annex A.2).
//!
//! Invariants:
//! - No function fails. On a syntax error the parser *abandons* the construct: it pretends that the input has ended,
//!   so every function in progress finishes by itself, in silence. The nearest statement, member or declaration then
//!   takes up the real input again (recovery.rs).
//! - Recursion follows nesting, which is limited. Chains (`a + b + ...`, `else if`, labels) are loops.

mod assembly;
mod attribute;
mod declaration;
mod declarator;
mod expression;
mod initialiser;
mod primary;
mod recovery;
mod specifiers;
mod statement;
mod tags;

use super::check::{Checker, Derivation};
use super::preprocess::{Token, TokenKind};
use super::tree::*;
use super::types::{Field, Ty};
use crate::diagnostic::{Diagnostic, Warning};
use crate::intern::Name;
use crate::outline::Compiled;
use crate::source::Span;

/// How deeply expressions, statements, declarators and initialisers may lie inside one another.
const MAX_NESTING: u32 = 5_000;

struct Parser<'a> {
    check: Checker<'a>,
    token: Token,
    /// The token after `token`, if it has been read.
    lookahead: Token,
    has_lookahead: bool,
    /// The token before `token`.
    previous: Span,
    depth: u32,
    recovery: recovery::State,
    /// Stacks that nested constructs share, so that none allocates.
    arguments: Vec<ExprId>,
    derivations: Vec<Derivation>,
    parameter_stack: Vec<LocalId>,
    fields: Vec<Field>,
    strings: Vec<Token>,
    /// The parameters of the function last declared, in case a body follows.
    parameters: declarator::Parameters,
    /// How many statement expressions are open. The last statement of one is a value, not a mistake.
    open_statement_expressions: u32,
    /// Whether a function has been defined in the old style.
    has_old_style: bool,
}

/// A [`Sequence`] being built.
#[derive(Clone, Copy, Debug, Default)]
struct Chain {
    first: Sequence,
    last: Sequence,
}

/// translation-unit = external-declaration*
pub fn translation_unit(check: Checker) -> Compiled {
    let mut parser = Parser {
        check,
        token: Token::NONE,
        lookahead: Token::NONE,
        has_lookahead: false,
        previous: Span::NONE,
        depth: 0,
        recovery: recovery::State::default(),
        arguments: Vec::new(),
        derivations: Vec::new(),
        parameter_stack: Vec::new(),
        fields: Vec::new(),
        strings: Vec::new(),
        parameters: declarator::Parameters::default(),
        open_statement_expressions: 0,
        has_old_style: false,
    };
    read(&mut parser.check, &mut parser.token);
    while !parser.at(TokenKind::End) {
        parser.check.tree.clear();
        parser.check.lengths.clear();
        parser.external_declaration();
        parser.recover(recovery::Level::File);
    }
    parser.check.finish()
}

/// Reads a token into its place.
#[inline(never)]
fn read(check: &mut Checker, token: &mut Token) {
    if check.outliner.is_some() {
        return read_and_outline(check, token);
    }
    check.input.read_token(token);
}

#[cold]
fn read_and_outline(check: &mut Checker, token: &mut Token) {
    *token = check.input.next_token();
    check.outline_token(token);
}

impl Parser<'_> {
    /// Takes the current token, and gives its span. The end of the input stays.
    #[inline(always)]
    fn advance(&mut self) -> Span {
        let span = self.token.span;
        if !self.at(TokenKind::End) {
            self.previous = span;
            if std::mem::take(&mut self.has_lookahead) {
                self.token = self.lookahead;
            } else {
                read(&mut self.check, &mut self.token);
            }
        }
        span
    }

    /// The token after the current one.
    #[inline]
    fn next(&mut self) -> &Token {
        if !std::mem::replace(&mut self.has_lookahead, true) {
            read(&mut self.check, &mut self.lookahead);
        }
        &self.lookahead
    }

    #[inline]
    fn peek(&mut self) -> TokenKind {
        self.next().kind
    }

    #[inline(always)]
    fn kind(&self) -> TokenKind {
        self.token.kind
    }

    #[inline(always)]
    fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline(always)]
    fn eat(&mut self, kind: TokenKind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    fn expect(&mut self, kind: TokenKind) -> Span {
        if !self.eat(kind) {
            self.missing(kind);
        }
        self.previous
    }

    /// From `start` to the token just taken.
    #[inline]
    fn since(&self, start: Span) -> Span {
        start.to(self.previous)
    }

    /// Whether the token is a name, or a keyword that an older program may use as one: `bool`, `asm`, `typeof`.
    #[inline]
    fn at_name(&self) -> bool {
        self.at(TokenKind::Identifier) || (self.token.kind.is_keyword() && self.at_new_keyword())
    }

    fn at_new_keyword(&self) -> bool {
        use TokenKind::*;
        let is_new = match self.kind() {
            Alignas | Alignof | Asm | Bool | Constexpr | False | Nullptr | StaticAssert | ThreadLocal | True
            | Typeof | TypeofUnqual => true,
            Inline | Restrict => self.check.options.is_c89(),
            _ => false,
        };
        is_new && !self.check.text(self.token.name).starts_with('_')
    }

    /// Takes a name. A keyword that is used as one is a name from then on.
    #[inline]
    fn name(&mut self) -> Option<(Name, Span)> {
        if !self.at_name() {
            self.expected("a name");
            return None;
        }
        if !self.at(TokenKind::Identifier) {
            self.check.input.retire_keyword(self.token.name);
        }
        Some((self.token.name, self.advance()))
    }

    /// Parses something that may hold its like.
    #[inline(always)]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.deepen();
        let result = parse(self);
        self.depth -= 1;
        result
    }

    #[inline(always)]
    fn deepen(&mut self) {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            self.refuse_nesting();
        }
    }

    #[inline]
    fn append(&mut self, chain: &mut Chain, kind: StmtKind, span: Span) -> StmtId {
        let id = self.check.tree.statements.push(Stmt { kind, span, next: None });
        match chain.last.replace(id) {
            Some(last) => self.check.tree.statements[last].next = Some(id),
            None => chain.first = Some(id),
        }
        id
    }
}
