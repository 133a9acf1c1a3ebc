//! Half-written code, as an editor has it.
//!
//! The compiler drops a statement that it cannot read, because guessing would lead to false errors. But the statement
//! that someone is typing is the one that they want to know about. So in a *draft*, whose errors nobody is shown, the
//! parser acts as if what is missing were there.

use super::TokenKind::{self, *};
use super::{ExprId, ExprKind, Parsed, Parser, Reported, Type, TypeId, TypeKind};

/// How far ahead the rest of a list is looked for.
const MOST_SKIPPED_TOKENS: usize = 512;

impl Parser<'_> {
    /// A draft goes on after this error, and other code does not.
    pub(super) fn forgive(&self, error: Reported) -> Parsed<()> {
        if self.is_draft { Ok(()) } else { Err(error) }
    }

    /// Takes a token that a draft may lack, and says whether it was there.
    #[inline]
    pub(super) fn expect_or_forgive(&mut self, kind: TokenKind) -> Parsed<bool> {
        match self.expect(kind) {
            Ok(()) => Ok(true),
            Err(error) => self.forgive(error).map(|()| false),
        }
    }

    /// Stands for an expression or a block that has not been typed yet.
    #[cold]
    pub(super) fn missing_expression(&mut self, error: Reported) -> Parsed<ExprId> {
        self.forgive(error)?;
        Ok(self.add(ExprKind::Error, self.previous().span.after()))
    }

    #[cold]
    pub(super) fn missing_type(&mut self, error: Reported) -> Parsed<TypeId> {
        self.forgive(error)?;
        Ok(self.ast.types.push(Type { kind: TypeKind::Error, span: self.previous().span.after() }))
    }

    /// After an error in a list, goes to its next item or to its `close`. Says whether there is either.
    #[cold]
    pub(super) fn resume_list(&mut self, error: Reported, close: TokenKind) -> Parsed<bool> {
        self.forgive(error)?;
        let mut depth = 0;
        for distance in 0..MOST_SKIPPED_TOKENS {
            match self.ahead(distance).kind {
                kind if depth == 0 && (kind == close || kind == Comma) => {
                    self.at += distance;
                    self.eat(Comma);
                    return Ok(true);
                }
                Semicolon | Let | Var | CloseParen | CloseBracket | CloseBrace | HoleEnd if depth == 0 => break,
                OpenParen | OpenBracket | OpenBrace | HoleStart => depth += 1,
                CloseParen | CloseBracket | CloseBrace | HoleEnd => depth -= 1,
                End => break,
                _ => {}
            }
        }
        Ok(false)
    }
}
