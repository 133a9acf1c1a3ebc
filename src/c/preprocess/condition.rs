//! The expressions of `#if` (C17 6.10.1), evaluated as they are parsed.

use super::number::{IntegerType, Number};
use super::string::Encoding;
use super::token::{DEFINED, Token, TokenKind};
use super::{MAX_NESTING, Preprocessor};
use crate::diagnostic::{Diagnostic, Warning};
use crate::ir::{Op, fold};

/// An `intmax_t` or a `uintmax_t`.
#[derive(Clone, Copy, Debug)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl Value {
    fn truth(holds: bool) -> Value {
        Value { bits: u64::from(holds), is_unsigned: false }
    }

    fn is_true(self) -> bool {
        self.bits != 0
    }

    /// The number that the bits stand for under the given signedness.
    fn widened(self, is_unsigned: bool) -> i128 {
        if is_unsigned { self.bits.into() } else { self.bits.cast_signed().into() }
    }
}

struct Evaluator<'p, 'a> {
    preprocessor: &'p mut Preprocessor<'a>,
    next: Token,
    depth: u32,
}

/// How tightly a binary operator binds.
fn precedence(operator: TokenKind) -> Option<u8> {
    use TokenKind::*;
    Some(match operator {
        Star | Slash | Percent => 12,
        Plus | Minus => 11,
        ShiftLeft | ShiftRight => 10,
        Less | Greater | LessEqual | GreaterEqual => 9,
        EqualEqual | BangEqual => 8,
        Amp => 7,
        Caret => 6,
        Pipe => 5,
        AmpAmp => 4,
        PipePipe => 3,
        Question => 2,
        Comma => 1,
        _ => return None,
    })
}

const UNARY_PRECEDENCE: u8 = 13;

impl Preprocessor<'_> {
    /// Evaluates the rest of the directive's line.
    pub(super) fn condition(&mut self) -> Result<bool, Diagnostic> {
        let mut evaluator = Evaluator { next: self.next_expanded(), preprocessor: self, depth: 0 };
        let value = evaluator.expression(0, true)?;
        match evaluator.next {
            Token { kind: TokenKind::End, .. } => Ok(value.is_true()),
            extra => Err(self.expected("an operator that `#if` allows", extra)),
        }
    }

    /// Evaluates an expression up to the `)` that ends it, and takes that.
    pub(super) fn count_in_parentheses(&mut self) -> Result<u64, Diagnostic> {
        let mut evaluator = Evaluator { next: self.next_expanded(), preprocessor: self, depth: 0 };
        let (value, last) = (evaluator.expression(0, true)?, evaluator.next);
        self.require(last, TokenKind::RightParen)?;
        u64::try_from(value.widened(value.is_unsigned))
            .map_err(|_| Diagnostic::error(last.span, "this cannot be negative"))
    }
}

impl Evaluator<'_, '_> {
    fn advance(&mut self) -> Token {
        std::mem::replace(&mut self.next, self.preprocessor.next_expanded())
    }

    fn expect(&mut self, kind: TokenKind) -> Result<Token, Diagnostic> {
        let token = self.advance();
        self.preprocessor.require(token, kind)
    }

    /// expression: operand (binary-operator expression | `?` expression `:` expression)*
    ///
    /// Takes operators of at least the precedence `least`. An expression that is not live may divide by zero.
    fn expression(&mut self, least: u8, is_live: bool) -> Result<Value, Diagnostic> {
        if self.depth == MAX_NESTING {
            let message = format!("the condition nests deeper than the limit of {MAX_NESTING} levels");
            return Err(Diagnostic::error(self.next.span, message));
        }
        self.depth += 1;
        let mut left = self.operand(is_live)?;
        while let Some(level) = precedence(self.next.kind).filter(|&level| level >= least) {
            let operator = self.advance();
            left = if operator.kind == TokenKind::Question {
                let then = self.expression(0, is_live && left.is_true())?;
                self.expect(TokenKind::Colon)?;
                let otherwise = self.expression(level, is_live && !left.is_true())?;
                let bits = if left.is_true() { then.bits } else { otherwise.bits };
                Value { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned }
            } else {
                let is_settled = operator.kind == if left.is_true() { TokenKind::PipePipe } else { TokenKind::AmpAmp };
                let right = self.expression(level + 1, is_live && !is_settled)?;
                if is_live && !right.is_true() && matches!(operator.kind, TokenKind::Slash | TokenKind::Percent) {
                    return Err(Diagnostic::error(operator.span, "the condition divides by zero"));
                }
                apply(operator.kind, left, right)
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    /// operand: constant | identifier | `defined` … | `(` expression `)` | unary-operator operand
    fn operand(&mut self, is_live: bool) -> Result<Value, Diagnostic> {
        if self.next.is_name(DEFINED) {
            return self.defined();
        }
        let token = self.advance();
        match token.kind {
            TokenKind::Number => match self.preprocessor.number(token) {
                Number::Integer(bits, ty) => {
                    // All types act as the widest ones here, so only a suffix or sheer size makes a value unsigned.
                    let has_suffix = self.preprocessor.spelling(token).iter().any(|byte| matches!(byte, b'u' | b'U'));
                    let is_huge = matches!(ty, IntegerType::UnsignedLong | IntegerType::UnsignedLongLong);
                    Ok(Value { bits, is_unsigned: has_suffix || is_huge })
                }
                Number::BitPrecise { value, is_signed } if let Ok(bits) = u64::try_from(value) => {
                    Ok(Value { bits, is_unsigned: !is_signed })
                }
                _ => Err(Diagnostic::error(token.span, "`#if` works with integers only")),
            },
            TokenKind::Character => {
                let (value, encoding) = self.preprocessor.character(token);
                Ok(Value {
                    bits: value.cast_unsigned(),
                    is_unsigned: !matches!(encoding, Encoding::Plain | Encoding::Wide),
                })
            }
            TokenKind::Identifier if self.next.kind == TokenKind::LeftParen => {
                let message = format!("{} is not a macro, so `#if` cannot call it", self.preprocessor.describe(token));
                Err(Diagnostic::error(token.span, message))
            }
            TokenKind::Identifier => {
                let is_c23 = self.preprocessor.options.standard_version > Some(201710);
                let is_truth = is_c23 && matches!(self.preprocessor.spelling(token), b"true" | b"false");
                if is_live && !is_truth && self.preprocessor.may_warn(Warning::Undefined) {
                    let message = format!("{} is not a macro, so it counts as 0", self.preprocessor.describe(token));
                    self.preprocessor.report(Warning::Undefined.at(token.span, message));
                }
                Ok(Value::truth(is_c23 && self.preprocessor.spelling(token) == b"true"))
            }
            TokenKind::LeftParen => {
                let value = self.expression(0, is_live)?;
                self.expect(TokenKind::RightParen).and(Ok(value))
            }
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                let value = self.expression(UNARY_PRECEDENCE, is_live)?;
                Ok(match token.kind {
                    TokenKind::Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    TokenKind::Tilde => Value { bits: !value.bits, ..value },
                    TokenKind::Bang => Value::truth(!value.is_true()),
                    _ => value,
                })
            }
            _ => Err(self.preprocessor.expected("an integer", token)),
        }
    }

    /// `defined` identifier | `defined` `(` identifier `)`
    fn defined(&mut self) -> Result<Value, Diagnostic> {
        let preprocessor = &mut *self.preprocessor;
        let mut name = preprocessor.next_unexpanded();
        if name.kind == TokenKind::LeftParen {
            name = preprocessor.expect(TokenKind::Identifier)?;
            preprocessor.expect(TokenKind::RightParen)?;
        }
        let is_defined = preprocessor.macro_named(preprocessor.require(name, TokenKind::Identifier)?).is_some();
        self.advance();
        Ok(Value::truth(is_defined))
    }
}

/// A binary operator, with the usual arithmetic conversions. Overflow wraps, and division by zero gives zero.
fn apply(operator: TokenKind, left: Value, right: Value) -> Value {
    use TokenKind::*;
    let op = match operator {
        AmpAmp => return Value::truth(left.is_true() && right.is_true()),
        PipePipe => return Value::truth(left.is_true() || right.is_true()),
        ShiftLeft | ShiftRight => return shift(operator, left, right),
        Star => Op::Mul,
        Slash => Op::Div,
        Percent => Op::Rem,
        Plus => Op::Add,
        Minus => Op::Sub,
        Amp => Op::And,
        Caret => Op::Xor,
        Pipe => Op::Or,
        Less => Op::Lt,
        Greater => Op::Gt,
        LessEqual => Op::Le,
        GreaterEqual => Op::Ge,
        EqualEqual => Op::Eq,
        BangEqual => Op::Ne,
        _ => return right,
    };
    let is_unsigned = left.is_unsigned || right.is_unsigned;
    let result = fold::wide(op, left.widened(is_unsigned), right.widened(is_unsigned)).unwrap_or(0);
    Value { bits: result as u64, is_unsigned: is_unsigned && !op.is_comparison() }
}

/// As in gcc, a negative count shifts the other way.
fn shift(operator: TokenKind, value: Value, count: Value) -> Value {
    let count = count.widened(count.is_unsigned);
    let op = if (operator == TokenKind::ShiftLeft) == (count >= 0) { Op::ShiftLeft } else { Op::ShiftRight };
    let result = fold::wide(op, value.widened(value.is_unsigned), count.abs()).expect("a shift has a result");
    Value { bits: result as u64, ..value }
}
