//! Initialisers (C17 6.7.9).

use super::*;
use crate::c::check::Initialisation;

impl Parser<'_> {
    /// initialiser = assignment-expression | "{" (designation? initialiser ","?)* "}"
    pub(super) fn initialiser(&mut self, initialisation: &mut Initialisation) {
        if !self.at(TokenKind::LeftBrace) {
            return self.initial_value(initialisation);
        }
        let opening = self.advance();
        self.check.open_brace(initialisation, opening);
        let mut goes_on = !self.at(TokenKind::RightBrace);
        while goes_on {
            self.designation(initialisation);
            self.nested(|parser| parser.initialiser(initialisation));
            goes_on = self.list_goes_on();
            if goes_on && self.at(TokenKind::Number) {
                goes_on = self.table_of_integers(initialisation);
            }
        }
        self.expect(TokenKind::RightBrace);
        self.check.close_brace(initialisation);
    }

    /// Takes a run of `number ","` straight into a static array, and says whether the list goes on. `#embed` and
    /// programs such as `xxd` write millions of them.
    fn table_of_integers(&mut self, initialisation: &mut Initialisation) -> bool {
        let Some(mut table) = self.check.open_table(initialisation) else { return true };
        while self.at(TokenKind::Number)
            && self.peek() == TokenKind::Comma
            && let Some(value) = small_integer(self.check.input.spelling(self.token))
            && table.push(value)
        {
            self.advance();
            self.advance();
        }
        self.check.close_table(initialisation, table);
        !self.at_end_of_list()
    }

    fn initial_value(&mut self, initialisation: &mut Initialisation) {
        let (exprs, bytes) = (self.check.tree.exprs.len(), self.check.tree.bytes.len());
        let value = self.assignment();
        self.check.initialise(initialisation, value);
        if initialisation.forgets_values() && self.check.outliner.is_none() {
            self.check.tree.exprs.truncate(exprs);
            self.check.tree.bytes.truncate(bytes);
        }
    }

    /// designation = designator+ "=" | name ":"
    /// designator = "." name | "[" constant-expression ("..." constant-expression)? "]"
    #[inline]
    fn designation(&mut self, initialisation: &mut Initialisation) {
        if self.at(TokenKind::Identifier) && self.peek() == TokenKind::Colon {
            self.check.begin_designator(initialisation, true, self.token.span);
            self.check.designate_member(initialisation, self.token.name, self.token.span);
            self.advance();
            self.advance();
            return;
        }
        let (mut is_first, mut ends_with_index) = (true, false);
        while self.at(TokenKind::Dot) || self.at(TokenKind::LeftBracket) {
            self.check.begin_designator(initialisation, std::mem::take(&mut is_first), self.token.span);
            ends_with_index = !self.eat(TokenKind::Dot);
            if ends_with_index {
                self.advance();
                let (first, last) = self.constant_range();
                self.expect(TokenKind::RightBracket);
                self.check.designate_elements(initialisation, first, last);
            } else if let Some((name, span)) = self.name() {
                self.check.designate_member(initialisation, name, span);
            }
        }
        // Old GNU C leaves out the `=` after an index.
        if !is_first && !self.eat(TokenKind::Equal) && !ends_with_index {
            self.expect(TokenKind::Equal);
        }
    }

    /// constant-range = constant-expression ("..." constant-expression)?
    pub(super) fn constant_range(&mut self) -> (ExprId, Option<ExprId>) {
        (self.conditional(), self.eat(TokenKind::Ellipsis).then(|| self.conditional()))
    }
}

/// The value of a decimal or hexadecimal constant of 32 bits with no suffix.
fn small_integer(spelling: &[u8]) -> Option<u32> {
    let (radix, digits) = match spelling {
        [b'0', b'x' | b'X', digits @ ..] if !digits.is_empty() => (16, digits),
        [b'0', _, ..] => return None,
        digits => (10, digits),
    };
    let mut value: u32 = 0;
    for &digit in digits {
        value = value.checked_mul(radix)?.checked_add(char::from(digit).to_digit(radix)?)?;
    }
    Some(value)
}
