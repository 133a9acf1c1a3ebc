//! GNU's `asm` statement. klc has no assembler, so it takes only those that compute nothing, which programs use to
//! stop the optimiser from moving or dropping something.

use super::*;
use crate::c::types::Qualifiers;
use crate::ir::{MemoryOrder, Op};

/// The quad for an instruction that computes nothing.
fn idle_instruction(word: &str) -> Option<Intrinsic> {
    Some(match word {
        "nop" => Intrinsic::Quad(Op::Fence),
        "pause" => Intrinsic::Quad(Op::Pause),
        "lfence" => Intrinsic::Quad(Op::LoadFence),
        "sfence" => Intrinsic::Quad(Op::StoreFence),
        "mfence" => Intrinsic::Ordered(Op::Fence, MemoryOrder::SequentiallyConsistent),
        _ => return None,
    })
}

impl Parser<'_> {
    /// assembly = "asm" qualifier* "(" string (":" operands (":" operands (":" strings)?)?)? ")" ";"
    pub(super) fn assembly(&mut self, chain: &mut Chain) {
        let keyword = self.advance();
        while matches!(self.kind(), TokenKind::Volatile | TokenKind::Inline | TokenKind::Goto) {
            self.advance();
        }
        self.expect(TokenKind::LeftParen);
        let text = self.plain_string();
        let words = text.split([' ', '\t', '\n', ';']).filter(|word| !word.is_empty());
        if let Some(instructions) = words.map(idle_instruction).collect::<Option<Vec<_>>>() {
            let steps = instructions.into_iter().map(|it| self.check.intrinsic(it, &[], Ty::VOID, keyword)).collect();
            let fence = self.check.quad(Op::Fence, &[], Ty::VOID, keyword);
            let fence = self.check.after(steps, fence);
            let (outputs, inputs) = (self.operands(), self.operands());
            let barrier = self.barrier(&outputs, &inputs, fence);
            self.append(chain, StmtKind::Expr(barrier), self.since(keyword));
        } else {
            let error = Diagnostic::error(keyword, "inline assembly is not supported");
            self.check.refuse_if_needed(error.note("only an `asm` with no instructions, as a barrier, is accepted"));
        }
        self.skip_to_parenthesis();
        self.expect(TokenKind::Semicolon);
    }

    /// operands = (operand ("," operand)*)?
    /// operand = ("[" name "]")? string "(" expression ")"
    fn operands(&mut self) -> Vec<(String, ExprId)> {
        let mut operands = Vec::new();
        let mut goes_on = self.eat(TokenKind::Colon) && !self.at(TokenKind::Colon) && !self.at(TokenKind::RightParen);
        while goes_on {
            if self.eat(TokenKind::LeftBracket) {
                self.name();
                self.expect(TokenKind::RightBracket);
            }
            let constraint = self.plain_string();
            self.expect(TokenKind::LeftParen);
            operands.push((constraint, self.expression()));
            self.expect(TokenKind::RightParen);
            goes_on = self.eat(TokenKind::Comma);
        }
        operands
    }

    /// Passes each value through a volatile variable, so that it must be computed and cannot be predicted.
    fn barrier(&mut self, outputs: &[(String, ExprId)], inputs: &[(String, ExprId)], fence: ExprId) -> ExprId {
        let span = self.check.span(fence);
        let mut steps = Vec::new();
        for (index, (constraint, operand)) in outputs.iter().chain(inputs).enumerate() {
            let value = self.check.value(*operand);
            let ty = self.check.ty(value).unqualified();
            if !self.check.types.is_complete(ty) || constraint.starts_with('=') {
                steps.push(value);
                continue;
            }
            let hidden = self.check.hold_as(value, ty.with(Qualifiers::VOLATILE), &mut steps);
            // Only a plain variable can be named a second time with no further effect.
            let is_variable = matches!(self.check.tree[*operand].kind, ExprKind::Local(_)) && value == *operand;
            let tied =
                if index < outputs.len() { Some(index).filter(|_| is_variable) } else { constraint.parse().ok() };
            if let Some(&(_, output)) = tied.and_then(|tied| outputs.get(tied)) {
                let hidden = self.check.cast(self.check.ty(output), hidden, span);
                steps.push(self.check.assign(span, output, hidden));
            }
        }
        self.check.after(steps, fence)
    }
}
