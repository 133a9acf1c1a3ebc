//! A file with a brace too many or too few.
//!
//! Everything after such a fault would be read as part of the wrong block. But people start each item and top-level
//! statement in the first column, so the file can be cut there, and the one stretch that does not balance set aside.

use std::ops::Range;

use super::TokenKind::*;
use super::recovery::MISSING_SEMICOLON;
use super::{ExprId, ExprKind, Item, ItemKind, Parser};

impl Parser<'_> {
    /// The stretches of tokens that account for the file's imbalance, the last first. None if the layout does not tell.
    pub(super) fn unbalanced_stretches(&mut self) -> Vec<Range<usize>> {
        let whole = 0..self.tokens.len() - 1;
        let excess = self.excess_of_braces(whole.clone());
        self.is_balanced = excess == 0;
        if self.is_balanced {
            return Vec::new();
        }
        let starts_stretch = |&index: &usize| {
            let (token, text) = (self.tokens[index], self.file.text());
            let continues = matches!(token.kind, OpenBrace | CloseBrace | CloseParen | CloseBracket | Else);
            index == 0 || !continues && text[self.file.offset(token.span.start) - 1] == b'\n'
        };
        let starts: Vec<usize> = whole.clone().filter(starts_stretch).chain([whole.end]).collect();
        let stretches = starts.windows(2).rev().map(|pair| pair[0]..pair[1]);
        let unbalanced: Vec<_> = stretches.filter(|stretch| self.excess_of_braces(stretch.clone()) != 0).collect();
        let agrees = |stretch: &Range<usize>| self.excess_of_braces(stretch.clone()).signum() == excess.signum();
        if unbalanced.iter().all(agrees) { unbalanced } else { Vec::new() }
    }

    fn excess_of_braces(&self, stretch: Range<usize>) -> isize {
        self.tokens[stretch]
            .iter()
            .map(|token| isize::from(token.kind == OpenBrace) - isize::from(token.kind == CloseBrace))
            .sum()
    }

    /// Reads up to token `end` for its first error and the names that it declares, and keeps the rest only of a draft.
    #[cold]
    pub(super) fn set_aside(&mut self, end: usize, statements: &mut Vec<ExprId>) {
        let (errors, items, first) = (self.diagnostics.len(), self.ast.items.len(), self.token().span);
        let next = std::mem::replace(&mut self.tokens[end].kind, End);
        let mut read = Vec::new();
        while self.kind() != End {
            read.extend(self.top_level().map(|(statement, _)| statement));
        }
        self.tokens[end].kind = next;
        self.last_error = None;
        if self.is_draft {
            return statements.append(&mut read);
        }

        self.diagnostics[errors..].sort_by_key(|error| error.span.start);
        // A forgotten `;` does not explain the braces, nor throw the parser off.
        let harmless = self.diagnostics[errors..].iter().take_while(|error| error.message == MISSING_SEMICOLON).count();
        self.diagnostics.truncate(errors + harmless + 1);
        for item in &mut self.ast.items[items..] {
            self.ast.lacks_methods |= matches!(item.kind, ItemKind::Impl(..));
            *item = Item::broken(item.ident);
        }
        let value = self.add(ExprKind::Error, first);
        statements.push(match read.first().map(|&statement| self.ast[statement].kind) {
            Some(ExprKind::Let { pattern, .. }) => {
                self.add(ExprKind::Let { is_mutable: true, pattern, ty: None, value }, first)
            }
            _ => value,
        });
    }
}
