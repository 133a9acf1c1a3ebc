//! GNU's `asm`, as a statement and at file scope.

use super::*;
use crate::c::check::{AssemblyOperand, AssemblyStatement};
use crate::c::globals::GlobalId;

impl Parser<'_> {
    /// file-assembly = "asm" "(" string ")" ";"
    pub(super) fn file_assembly(&mut self) {
        self.advance();
        self.expect(TokenKind::LeftParen);
        let (text, span) = self.spanned_string();
        self.check.file_assembly(&text, span);
        self.expect(TokenKind::RightParen);
        self.expect(TokenKind::Semicolon);
    }

    /// naked-body = "{" ("asm" "volatile"? "(" string ")" ";")* "}"
    pub(super) fn naked_body(&mut self, function: GlobalId) {
        let mut instructions = String::new();
        self.expect(TokenKind::LeftBrace);
        while self.eat(TokenKind::Asm) {
            self.eat(TokenKind::Volatile);
            self.expect(TokenKind::LeftParen);
            instructions += &(self.plain_string() + "\n");
            if self.at(TokenKind::Colon) {
                break;
            }
            self.expect(TokenKind::RightParen);
            self.expect(TokenKind::Semicolon);
        }
        if self.eat(TokenKind::RightBrace) {
            self.check.define_in_assembly(function, &(instructions + "ud2"));
        } else {
            self.abandon(Diagnostic::error(self.token.span, "a `naked` function can hold only `asm` without operands"));
        }
    }

    /// assembly = "asm" qualifier* "(" string (":" operands (":" operands (":" clobbers (":" labels)?)?)?)? ")" ";"
    pub(super) fn assembly(&mut self, chain: &mut Chain) {
        let mut statement = AssemblyStatement { keyword: self.advance(), ..AssemblyStatement::default() };
        let mut is_goto = false;
        while matches!(self.kind(), TokenKind::Volatile | TokenKind::Inline | TokenKind::Goto) {
            statement.is_volatile |= self.at(TokenKind::Volatile);
            is_goto |= self.at(TokenKind::Goto);
            self.advance();
        }
        self.expect(TokenKind::LeftParen);
        (statement.template, statement.template_span) = self.spanned_string();
        statement.is_basic = !self.at(TokenKind::Colon);
        statement.operands = self.assembly_section(Self::assembly_operand);
        statement.output_count = statement.operands.len();
        statement.operands.extend(self.assembly_section(Self::assembly_operand));
        statement.clobbers = self.assembly_section(Self::spanned_string);
        let mut labels = Vec::new();
        if is_goto {
            for (name, span) in self.assembly_section(Self::name).into_iter().flatten() {
                statement.labels.push(name);
                labels.push(self.check.goto(name, span));
            }
        }
        self.expect(TokenKind::RightParen);
        self.expect(TokenKind::Semicolon);

        let span = self.since(statement.keyword);
        let Some(checked) = self.check.assembly(&statement) else { return };
        self.append(chain, StmtKind::Expr(checked.effect), span);
        for (condition, label) in checked.jump_conditions.into_iter().zip(labels) {
            let then = Some(self.append(&mut Chain::default(), StmtKind::Jump(label), span));
            self.append(chain, StmtKind::If { condition, then, otherwise: None }, span);
        }
    }

    /// section = (":" (item ("," item)*)?)?
    fn assembly_section<T>(&mut self, item: fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        let mut goes_on = self.eat(TokenKind::Colon) && !self.at(TokenKind::Colon) && !self.at(TokenKind::RightParen);
        while goes_on {
            items.push(item(self));
            goes_on = self.eat(TokenKind::Comma);
        }
        items
    }

    /// operand = ("[" name "]")? string "(" expression ")"
    fn assembly_operand(&mut self) -> AssemblyOperand {
        let mut name = None;
        if self.eat(TokenKind::LeftBracket) {
            name = self.name().map(|(name, _)| name);
            self.expect(TokenKind::RightBracket);
        }
        let (constraint, span) = self.spanned_string();
        self.expect(TokenKind::LeftParen);
        let value = self.expression();
        self.expect(TokenKind::RightParen);
        AssemblyOperand { name, constraint, span, value }
    }

    fn spanned_string(&mut self) -> (String, Span) {
        let start = self.token.span;
        (self.plain_string(), self.since(start))
    }
}
