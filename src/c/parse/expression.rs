//! Operators (C17 6.5).

use super::*;
use crate::c::check::Component;
use crate::c::types::Qualifiers;

#[derive(Clone, Copy, Debug)]
enum Infix {
    Binary(BinaryOp),
    And,
    Or,
}

/// How tightly an operator binds, from 1, and what it does.
#[inline]
fn infix(kind: TokenKind) -> Option<(u8, Infix)> {
    use BinaryOp::*;
    let (precedence, op) = match kind {
        TokenKind::PipePipe => return Some((1, Infix::Or)),
        TokenKind::AmpAmp => return Some((2, Infix::And)),
        TokenKind::Pipe => (3, Or),
        TokenKind::Caret => (4, Xor),
        TokenKind::Amp => (5, And),
        TokenKind::EqualEqual => (6, Eq),
        TokenKind::BangEqual => (6, Ne),
        TokenKind::Less => (7, Lt),
        TokenKind::LessEqual => (7, Le),
        TokenKind::Greater => (7, Gt),
        TokenKind::GreaterEqual => (7, Ge),
        TokenKind::ShiftLeft => (8, ShiftLeft),
        TokenKind::ShiftRight => (8, ShiftRight),
        TokenKind::Plus => (9, Add),
        TokenKind::Minus => (9, Sub),
        TokenKind::Star => (10, Mul),
        TokenKind::Slash => (10, Div),
        TokenKind::Percent => (10, Rem),
        _ => return None,
    };
    Some((precedence, Infix::Binary(op)))
}

#[inline]
fn compound_assignment(kind: TokenKind) -> Option<BinaryOp> {
    Some(match kind {
        TokenKind::StarEqual => BinaryOp::Mul,
        TokenKind::SlashEqual => BinaryOp::Div,
        TokenKind::PercentEqual => BinaryOp::Rem,
        TokenKind::PlusEqual => BinaryOp::Add,
        TokenKind::MinusEqual => BinaryOp::Sub,
        TokenKind::ShiftLeftEqual => BinaryOp::ShiftLeft,
        TokenKind::ShiftRightEqual => BinaryOp::ShiftRight,
        TokenKind::AmpEqual => BinaryOp::And,
        TokenKind::CaretEqual => BinaryOp::Xor,
        TokenKind::PipeEqual => BinaryOp::Or,
        _ => return None,
    })
}

impl Parser<'_> {
    /// expression = assignment-expression ("," assignment-expression)*
    #[inline]
    pub(super) fn expression(&mut self) -> ExprId {
        let mut left = self.assignment();
        while self.at(TokenKind::Comma) {
            let operator = self.advance();
            let right = self.assignment();
            left = self.check.comma(operator, left, right);
        }
        left
    }

    /// assignment-expression = conditional-expression (assignment-operator assignment-expression)?
    pub(super) fn assignment(&mut self) -> ExprId {
        self.deepen();
        let mut expr = self.conditional();
        if self.at(TokenKind::Equal) || compound_assignment(self.kind()).is_some() {
            expr = self.assignment_to(expr);
        }
        self.depth -= 1;
        expr
    }

    #[inline(never)]
    fn assignment_to(&mut self, target: ExprId) -> ExprId {
        let op = compound_assignment(self.kind());
        let operator = self.advance();
        let value = self.assignment();
        match op {
            Some(op) => self.check.update(op, false, operator, target, value),
            None => self.check.assign(operator, target, value),
        }
    }

    /// conditional-expression = binary-expression ("?" expression? ":" conditional-expression)?
    #[inline]
    pub(super) fn conditional(&mut self) -> ExprId {
        let first = self.binary(1);
        if self.at(TokenKind::Question) { self.conditional_chain(first) } else { first }
    }

    #[inline(never)]
    fn conditional_chain(&mut self, mut last: ExprId) -> ExprId {
        let mut links: smallvec::SmallVec<[_; 2]> = smallvec::SmallVec::new();
        while self.at(TokenKind::Question) {
            let operator = self.advance();
            links.push((operator, last, (!self.at(TokenKind::Colon)).then(|| self.expression())));
            self.expect(TokenKind::Colon);
            last = self.binary(1);
        }
        links.iter().rev().fold(last, |otherwise, &(operator, condition, then)| {
            self.check.conditional(operator, condition, then, otherwise)
        })
    }

    /// binary-expression = unary-expression (binary-operator unary-expression)*
    ///
    /// Takes the operators that bind at least as tightly as `least`.
    #[inline]
    fn binary(&mut self, least: u8) -> ExprId {
        let first = self.unary();
        if infix(self.token.kind).is_some() { self.binary_chain(first, least) } else { first }
    }

    #[inline(never)]
    fn binary_chain(&mut self, mut left: ExprId, least: u8) -> ExprId {
        while let Some((precedence, op)) = infix(self.token.kind).filter(|&(precedence, _)| precedence >= least) {
            let operator = self.advance();
            let right = self.binary(precedence + 1);
            left = match op {
                Infix::Binary(op) => self.check.binary(op, operator, left, right),
                Infix::And => self.check.logical(true, operator, left, right),
                Infix::Or => self.check.logical(false, operator, left, right),
            };
        }
        left
    }

    /// unary-expression = prefixed | (primary-expression | parenthesised) postfix*
    fn unary(&mut self) -> ExprId {
        let first = match self.kind() {
            TokenKind::Identifier => self.identifier(),
            TokenKind::Number => self.number(),
            TokenKind::LeftParen => self.parenthesised(),
            _ => self.nested(Self::prefixed),
        };
        self.postfixes(first)
    }

    /// prefixed = prefix-operator unary-expression | "&&" name | size-query
    #[inline(never)]
    fn prefixed(&mut self) -> ExprId {
        use TokenKind::*;
        let kind = self.token.kind;
        match kind {
            Plus | Minus | Tilde | Bang | Star | Amp | PlusPlus | MinusMinus | Extension | Real | Imag => {}
            Sizeof | Alignof => {
                // The operand is not evaluated, so a compound literal in it need not be constant.
                let was_in_static = std::mem::take(&mut self.check.is_in_static_initialiser);
                let answer = self.size_query();
                self.check.is_in_static_initialiser = was_in_static;
                return answer;
            }
            AmpAmp => {
                let operator = self.advance();
                return self
                    .name()
                    .map_or(ExprId::ERROR, |(name, span)| self.check.label_address(name, operator.to(span)));
            }
            _ => return self.primary(),
        }
        let operator = self.advance();
        let operand = self.unary();
        match kind {
            Plus => self.check.unary(UnaryOp::Plus, operator, operand),
            Minus => self.check.unary(UnaryOp::Negate, operator, operand),
            Tilde => self.check.unary(UnaryOp::Complement, operator, operand),
            Bang => self.check.unary(UnaryOp::Not, operator, operand),
            Star => self.check.deref(operator, operand),
            Amp => self.check.address_of(operator, operand),
            PlusPlus => self.check.step(BinaryOp::Add, false, operator, operand),
            MinusMinus => self.check.step(BinaryOp::Sub, false, operator, operand),
            Real => self.check.component(Component::Real, operand),
            Imag => self.check.component(Component::Imaginary, operand),
            _ => operand,
        }
    }

    /// size-query = ("sizeof" | "_Alignof") (unary-expression | "(" type-name ")")
    fn size_query(&mut self) -> ExprId {
        let is_size = self.at(TokenKind::Sizeof);
        let (keyword, first_length) = (self.advance(), self.check.lengths.len());
        let operand = if self.at(TokenKind::LeftParen) && self.next_starts_type() {
            let opening = self.advance();
            let ty = self.type_name();
            let span = keyword.to(self.expect(TokenKind::RightParen));
            if !self.at(TokenKind::LeftBrace) {
                let answer =
                    if is_size { self.check.size_of_type(ty, span) } else { self.check.align_of_type(ty, span) };
                return self.check.after_lengths(first_length, answer);
            }
            self.compound_literal(ty, opening)
        } else {
            self.unary()
        };
        let span = self.since(keyword);
        if is_size { self.check.size_of(operand, span) } else { self.check.align_of(operand, span) }
    }

    /// parenthesised = "(" expression ")" | "(" block ")" | "(" type-name ")" (unary-expression | initialiser)
    #[inline(never)]
    fn parenthesised(&mut self) -> ExprId {
        let opening = self.advance();
        if self.at_type() {
            return self.nested(|parser| parser.cast(opening));
        }
        if matches!(self.kind(), TokenKind::Static | TokenKind::Constexpr) && self.next_starts_type() {
            return self.nested(|parser| parser.static_literal(opening));
        }
        let inner = if self.at(TokenKind::LeftBrace) { self.statement_expression() } else { self.expression() };
        self.check.tree.exprs[inner].span = opening.to(self.expect(TokenKind::RightParen));
        inner
    }

    fn cast(&mut self, opening: Span) -> ExprId {
        let first_length = self.check.lengths.len();
        let ty = self.type_name();
        self.expect(TokenKind::RightParen);
        let result = if self.at(TokenKind::LeftBrace) {
            self.compound_literal(ty, opening)
        } else {
            let operand = self.unary();
            self.check.cast(ty, operand, self.since(opening))
        };
        self.check.after_lengths(first_length, result)
    }

    /// static-literal = "(" ("static" | "constexpr") type-name ")" initialiser
    #[cold]
    fn static_literal(&mut self, opening: Span) -> ExprId {
        let qualifiers = if self.at(TokenKind::Constexpr) { Qualifiers::CONST } else { Qualifiers::empty() };
        self.advance();
        let ty = self.type_name().with(qualifiers);
        self.expect(TokenKind::RightParen);
        let was_in_static = std::mem::replace(&mut self.check.is_in_static_initialiser, true);
        let mut initialisation = self.check.start_literal(ty, self.since(opening));
        self.initialiser(&mut initialisation);
        let literal = self.check.finish_literal(initialisation, self.since(opening));
        self.check.is_in_static_initialiser = was_in_static;
        literal
    }

    fn compound_literal(&mut self, ty: Ty, opening: Span) -> ExprId {
        let mut initialisation = self.check.start_literal(ty, self.since(opening));
        self.initialiser(&mut initialisation);
        let literal = self.check.finish_literal(initialisation, self.since(opening));
        self.postfixes(literal)
    }

    #[inline(always)]
    fn postfixes(&mut self, operand: ExprId) -> ExprId {
        use TokenKind::*;
        if matches!(self.kind(), LeftParen | LeftBracket | Dot | Arrow | PlusPlus | MinusMinus) {
            self.postfix_chain(operand)
        } else {
            operand
        }
    }

    /// postfix = "[" expression "]" | arguments | ("." | "->") name | "++" | "--"
    #[inline(never)]
    fn postfix_chain(&mut self, mut operand: ExprId) -> ExprId {
        let depth = self.depth;
        loop {
            let (kind, operator) = (self.token.kind, self.token.span);
            operand = match kind {
                TokenKind::Dot | TokenKind::Arrow | TokenKind::LeftBracket => self.access(operand),
                TokenKind::LeftParen => {
                    let start = self.argument_list();
                    let call = self.check.call(operand, &mut self.arguments[start..], operator.to(self.previous));
                    self.arguments.truncate(start);
                    call
                }
                TokenKind::PlusPlus | TokenKind::MinusMinus => {
                    self.advance();
                    self.check.step(
                        if kind == TokenKind::PlusPlus { BinaryOp::Add } else { BinaryOp::Sub },
                        true,
                        operator,
                        operand,
                    )
                }
                _ => break,
            };
            // The tree grows deeper though the parser does not.
            self.deepen();
        }
        self.depth = depth;
        operand
    }

    /// access = "[" expression "]" | ("." | "->") name
    #[inline]
    pub(super) fn access(&mut self, base: ExprId) -> ExprId {
        let kind = self.token.kind;
        let operator = self.advance();
        if kind != TokenKind::LeftBracket {
            return self.member_of(base, kind == TokenKind::Arrow, operator);
        }
        let index = self.expression();
        let brackets = operator.to(self.expect(TokenKind::RightBracket));
        self.check.index(brackets, base, index)
    }

    #[inline]
    pub(super) fn member_of(&mut self, base: ExprId, is_arrow: bool, operator: Span) -> ExprId {
        self.name().map_or(ExprId::ERROR, |(name, span)| self.check.member(is_arrow, operator, base, name, span))
    }

    /// arguments = "(" (assignment-expression ("," assignment-expression)*)? ")"
    ///
    /// Pushes them, and gives the place of the first.
    pub(super) fn argument_list(&mut self) -> usize {
        let start = self.arguments.len();
        self.advance();
        let mut goes_on = !self.at(TokenKind::RightParen);
        while goes_on {
            let argument = self.assignment();
            self.arguments.push(argument);
            goes_on = self.eat(TokenKind::Comma);
        }
        self.expect(TokenKind::RightParen);
        start
    }
}
