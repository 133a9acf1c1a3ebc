//! Expressions.

use super::TokenKind::*;
use super::{BinaryOp, ExprId, ExprKind, Halves, Ident, Parameter, UnaryOp};
use super::{Parsed, Parser, Reported, Several, TokenKind};
use crate::diagnostic::Diagnostic;
use crate::kl::names;
use crate::source::Span;

/// How tightly an operator holds its operands.
type Power = u8;

const COMPARISON: Power = 3;
const CAST: Power = 10;

#[inline]
fn binary_operator(kind: TokenKind) -> Option<(BinaryOp, Power)> {
    Some(match kind {
        BarBar => (BinaryOp::Or, 1),
        AndAnd => (BinaryOp::And, 2),
        EqualEqual => (BinaryOp::Equal, COMPARISON),
        BangEqual => (BinaryOp::NotEqual, COMPARISON),
        Less => (BinaryOp::Less, COMPARISON),
        LessEqual => (BinaryOp::LessEqual, COMPARISON),
        Greater => (BinaryOp::Greater, COMPARISON),
        GreaterEqual => (BinaryOp::GreaterEqual, COMPARISON),
        Bar => (BinaryOp::BitOr, 4),
        Caret => (BinaryOp::BitXor, 5),
        Ampersand => (BinaryOp::BitAnd, 6),
        ShiftLeft => (BinaryOp::ShiftLeft, 7),
        ShiftRight => (BinaryOp::ShiftRight, 7),
        Plus => (BinaryOp::Add, 8),
        Minus => (BinaryOp::Subtract, 8),
        PlusPercent => (BinaryOp::WrappingAdd, 8),
        MinusPercent => (BinaryOp::WrappingSubtract, 8),
        Star => (BinaryOp::Multiply, 9),
        Slash => (BinaryOp::Divide, 9),
        Percent => (BinaryOp::Remainder, 9),
        StarPercent => (BinaryOp::WrappingMultiply, 9),
        _ => return None,
    })
}

impl Parser<'_> {
    /// `expression = binary | binary? (".." | "..=") binary?`
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let first = self.token().span;
        let start = if matches!(self.kind(), DotDot | DotDotEqual) { None } else { Some(self.binary(0)?) };
        if let Some(only) = start.filter(|_| !matches!(self.kind(), DotDot | DotDotEqual)) {
            return Ok(only);
        }
        let is_inclusive = self.advance().kind == DotDotEqual;
        let has_end = is_inclusive || !self.at_end_of_expression() && self.kind() != OpenBrace;
        let end = if has_end { Some(self.binary(0)?) } else { None };
        Ok(self.add(ExprKind::Range { start, end, is_inclusive }, first))
    }

    fn at_end_of_expression(&self) -> bool {
        matches!(self.kind(), Semicolon | Comma | CloseParen | CloseBracket | CloseBrace | HoleEnd | End)
    }

    /// The rest of the expression whose first operand has been read.
    pub(super) fn expression_after(&mut self, first: ExprId) -> Parsed<ExprId> {
        self.nested(|parser| {
            let operand = parser.postfix(first)?;
            parser.operators(operand, 0)
        })
    }

    /// `binary = prefix (operator binary | "as" type)*`, taking only operators tighter than `weakest`.
    fn binary(&mut self, weakest: Power) -> Parsed<ExprId> {
        self.nested(|parser| {
            let first = parser.prefix()?;
            parser.operators(first, weakest)
        })
    }

    #[inline]
    fn operators(&mut self, mut left: ExprId, weakest: Power) -> Parsed<ExprId> {
        let (start, mut last_power) = (self.ast[left].span, 0);
        loop {
            if weakest < CAST && self.eat(As) {
                self.deepen()?;
                let ty = self.cast_type()?;
                left = self.add(ExprKind::Cast(left, ty), start);
                continue;
            }
            let Some((op, power)) = binary_operator(self.kind()).filter(|&(_, power)| power > weakest) else {
                return Ok(left);
            };
            if power == COMPARISON && last_power == COMPARISON {
                return Err(self.report(self.error("comparisons cannot be chained").help("write `a < b && b < c`")));
            }
            self.refuse_increment()?;
            let operator = self.advance().span.start;
            let right = self.binary(power)?;
            (left, last_power) = (self.add(ExprKind::Binary(op, left, right, operator), start), power);
        }
    }

    /// `prefix = ("-" | "!" | "~" | "*" | "new") prefix | primary postfix*`
    fn prefix(&mut self) -> Parsed<ExprId> {
        let op = match self.kind() {
            Minus => UnaryOp::Negate,
            Bang => UnaryOp::Not,
            Tilde => UnaryOp::Complement,
            Star => UnaryOp::Dereference,
            New => UnaryOp::New,
            _ => {
                let operand = self.primary()?;
                return self.postfix(operand);
            }
        };
        self.refuse_increment()?;
        let start = self.advance().span;
        let operand = self.nested(Self::prefix)?;
        Ok(self.add(ExprKind::Unary(op, operand), start))
    }

    /// `postfix = "." (name | integer) | "[" expression "]" | "(" list(argument) ")" | "?" | "{" list(field) "}"`
    #[inline]
    fn postfix(&mut self, mut operand: ExprId) -> Parsed<ExprId> {
        let start = self.ast[operand].span;
        loop {
            let kind = match self.kind() {
                Dot => self.member(operand)?,
                OpenBracket => {
                    let open = self.advance();
                    let index = self.with_struct_literals(true, Self::expression)?;
                    if self.kind() == Colon {
                        return Err(self.report(self.error("a slice takes a range").help("write `items[start..end]`")));
                    }
                    self.close(open, CloseBracket)?;
                    ExprKind::Index(operand, index, open.span.start)
                }
                OpenParen => self.call(operand)?,
                Question => {
                    self.advance();
                    ExprKind::Try(operand)
                }
                OpenBrace if self.allows_struct_literal && self.at_struct_literal(operand) => {
                    self.advance();
                    let fields = self.list(CloseBrace, Self::field_value)?;
                    ExprKind::Struct(operand, self.ast.field_values.add(fields))
                }
                Bang | Less if self.previous().span.end == self.token().span.start => return self.after_name(operand),
                _ => return Ok(operand),
            };
            self.deepen()?;
            operand = self.add(kind, start);
        }
    }

    /// A `!` or `<` directly after a name may be a habit from another language.
    fn after_name(&mut self, operand: ExprId) -> Parsed<ExprId> {
        match (self.previous().kind, self.kind(), self.ahead(1).kind) {
            (Identifier, Bang, OpenParen | OpenBracket) => Err(self.macro_call()),
            (Identifier, Less, _) => self.refuse_type_arguments().map(|()| operand),
            _ => Ok(operand),
        }
    }

    fn member(&mut self, base: ExprId) -> Parsed<ExprKind> {
        let before = self.previous();
        let dot = self.advance();
        match self.kind() {
            Identifier | New => Ok(ExprKind::Member(base, self.word())),
            Integer => {
                let token = self.advance();
                let index = u32::try_from(self.integers[token.value as usize]).unwrap_or(u32::MAX);
                Ok(ExprKind::TupleField(base, index, token.span.start))
            }
            _ if before.kind == Integer => {
                let error = Diagnostic::error(before.span.to(dot.span), "a float needs a digit after its dot");
                Err(self.report(error.write(format!("{}.0", self.text(before.span)))))
            }
            _ => {
                let error = self.expected_name("the name of a field or method");
                self.forgive(error)?;
                Ok(ExprKind::Member(base, Ident { name: names::EMPTY, span: dot.span.after() }))
            }
        }
    }

    /// `argument = "inout"? expression`
    fn call(&mut self, callee: ExprId) -> Parsed<ExprKind> {
        self.advance();
        let takes_address = matches!(self.ast[callee].kind, ExprKind::Name(names::ADDRESS_OF));
        let arguments = self.list(CloseParen, |parser| {
            let start = parser.token().span;
            let is_inout = parser.eat(Inout);
            let value = parser.expression()?;
            if is_inout || takes_address {
                parser.note_lent(value);
            }
            if parser.kind() == Equal || parser.kind() == Colon {
                let error = parser.error("arguments have no names in KL").help("pass them in order; `==` compares");
                return Err(parser.report(error));
            }
            Ok(if is_inout { parser.add(ExprKind::Inout(value), start) } else { value })
        })?;
        Ok(ExprKind::Call(callee, self.ast.expr_lists.add(arguments)))
    }

    fn note_lent(&mut self, place: ExprId) {
        match self.ast[place].kind {
            ExprKind::Member(_, field) => self.ast.lent_fields.push(field.name),
            ExprKind::Parenthesised(inner) => self.note_lent(inner),
            _ => {}
        }
    }

    /// Whether the `{` after `path` opens fields, and not a block after a forgotten `;` or keyword.
    fn at_struct_literal(&self, path: ExprId) -> bool {
        let opens_fields = match self.ahead(1).kind {
            CloseBrace | DotDot => true,
            _ => matches!(self.ahead(2).kind, Colon | Comma | CloseBrace) || !self.starts_line(),
        };
        matches!(self.ast[path].kind, ExprKind::Name(_) | ExprKind::Member(..)) && opens_fields
    }

    /// `field = name (":" expression)?`
    fn field_value(&mut self) -> Parsed<(Ident, ExprId)> {
        if self.kind() == DotDot {
            let error = self.error("a struct literal names every field");
            return Err(self.report(error.help("to change a few, copy the value with `var` and assign to them")));
        }
        let ident = self.ident("the name of a field")?;
        if self.kind() == Equal {
            self.report(self.error("expected `:`, found `=`").help("a field is given as `name: value`").fix(":"));
            self.advance();
        } else if !self.eat(Colon) {
            return Ok((ident, self.add(ExprKind::Name(ident.name), ident.span)));
        }
        Ok((ident, self.expression()?))
    }

    /// ```text
    /// primary = literal | format string | name | "self" | "(" list(expression) ")" | brackets | closure | block-like
    ///         | "return" expression? | "break" label? expression? | "continue" label?
    /// ```
    pub(super) fn primary(&mut self) -> Parsed<ExprId> {
        if self.at_block_like() {
            return self.block_like();
        }
        let token = self.advance();
        let kind = match token.kind {
            Identifier | SelfValue => ExprKind::Name(token.name()),
            Integer | Character => match self.integers[token.value as usize] {
                value if value >> 64 == 0 => ExprKind::Integer(value as u64),
                value => ExprKind::WideInteger(Halves::of(value)),
            },
            Float => {
                let digits = self.text(token.span).replace('_', "");
                ExprKind::Float(digits.parse().unwrap_or_default(), digits.parse().unwrap_or_default())
            }
            True | False => ExprKind::Bool(token.kind == True),
            String => ExprKind::String(token.name()),
            FormatStart => self.with_struct_literals(true, Self::format_string)?,
            OpenParen => {
                let items = self.list(CloseParen, Self::expression)?;
                match items[..] {
                    [only] if self.tokens[self.at - 2].kind != Comma => ExprKind::Parenthesised(only),
                    _ => ExprKind::Tuple(self.ast.expr_lists.add(items)),
                }
            }
            OpenBracket => self.with_struct_literals(true, Self::brackets)?,
            Bar | BarBar => self.closure()?,
            Return if self.at_end_of_expression() => ExprKind::Return(None),
            Return => ExprKind::Return(Some(self.expression()?)),
            Break => self.break_expression(token.span)?,
            Continue => ExprKind::Continue(self.label()?),
            _ => {
                if token.kind != End {
                    self.at -= 1;
                }
                let error = self.not_an_expression(token.span);
                return self.missing_expression(error);
            }
        };
        Ok(self.add(kind, token.span))
    }

    #[cold]
    fn not_an_expression(&mut self, span: Span) -> Reported {
        let continues_value = matches!(self.kind(), Dot | As | Question) || binary_operator(self.kind()).is_some();
        let error = match self.kind() {
            kind if continues_value && self.previous().kind == CloseBrace => self
                .error(format!("a statement cannot start with {}", kind.description()))
                .note("the statement before it ended at its `}`")
                .help("to go on with its value, put it in parentheses"),
            Plus => match self.refuse_increment() {
                Ok(()) => self.error("KL has no unary `+`").help("remove it").fix(""),
                Err(reported) => return reported,
            },
            Dot if self.ahead(1).kind == Integer => {
                let digits = self.ahead(1).span;
                let error = Diagnostic::error(span.to(digits), "a float needs a digit before its dot");
                error.write(format!("0.{}", self.text(digits)))
            }
            Ampersand => self.error("KL has no `&` for taking a reference").help(
                "pass the value as it is, write `inout x` to let a function change it, or `new x` to put a copy on the heap",
            ),
            Else => self.error("this `else` follows no `if`").help("a `;` after the block of an `if` ends it"),
            Fn => self.error("a function in an expression is a closure").help("write `|x: i64| x + 1`"),
            Inout => self.error("`inout` goes only before an argument of a call"),
            Slash if self.previous().kind == Star => self.error("this `*/` closes no comment"),
            _ => return self.expected("an expression"),
        };
        self.report(error)
    }

    fn label(&mut self) -> Parsed<Option<Ident>> {
        let label = (self.kind() == Identifier && !self.starts_line()).then(|| self.word());
        if self.at_end_of_expression() || self.starts_line() {
            return Ok(label);
        }
        Err(self.report(self.error("`continue` takes no value")))
    }

    fn break_expression(&mut self, start: Span) -> Parsed<ExprKind> {
        let is_label = self.kind() == Identifier && self.labels.contains(&self.token().name()) && !self.starts_line();
        let plain = ExprKind::Break(is_label.then(|| self.word()));
        if self.at_end_of_expression() || self.starts_line() {
            return Ok(plain);
        }
        Ok(ExprKind::BreakWith(self.add(plain, start), self.expression()?))
    }

    /// `brackets = "[" list(expression) "]" | "[" expression ";" expression "]"`
    fn brackets(&mut self) -> Parsed<ExprKind> {
        let open = self.previous();
        let mut count = None;
        let mut is_first = true;
        let items = self.list(CloseBracket, |parser| {
            let item = parser.expression()?;
            if std::mem::take(&mut is_first) && parser.eat(Semicolon) {
                count = Some(parser.expression()?);
                parser.close(open, CloseBracket)?;
                parser.at -= 1;
            } else if parser.kind() == For {
                let error = parser.error("KL has no list comprehensions");
                return Err(parser.report(error.help("write `items.map(|x| …)`, or `push` in a loop")));
            }
            Ok(item)
        })?;
        if items.is_empty() && self.kind() == Identifier && self.ahead(1).kind == OpenBrace && !self.starts_line() {
            let error = Diagnostic::error(open.span.to(self.token().span), "a list literal does not name its type");
            return Err(self.report(error.help("write `[1, 2, 3]`, or `let items: []i64 = [];`")));
        }
        Ok(match count {
            Some(count) => ExprKind::Repeat(items[0], count),
            None => ExprKind::Elements(self.ast.expr_lists.add(items)),
        })
    }

    /// `closure = ("||" | "|" list("inout"? single (":" type)?) "|") ("->" type block | assignment)`
    fn closure(&mut self) -> Parsed<ExprKind> {
        let mut parameters = Several::new();
        if self.previous().kind == Bar {
            parameters = self.list(Bar, |parser| {
                let is_inout = parser.eat(Inout);
                if is_inout && parser.kind() != Identifier {
                    return Err(parser.expected_name("the name of a parameter"));
                }
                let pattern = parser.single_pattern()?;
                let ty = if parser.eat(Colon) { Some(parser.ty()?) } else { None };
                Ok(Parameter { pattern, ty, is_inout })
            })?;
        }
        let result = if self.eat(Arrow) { Some(self.ty()?) } else { None };
        let body = if result.is_some() { self.block()? } else { self.assignment()? };
        Ok(ExprKind::Closure { parameters: self.ast.parameters.add(parameters), result, body })
    }
}
