//! Blocks, statements and the expressions that end in a block.

use super::TokenKind::*;
use super::{Arm, BinaryOp, Branch, ExprId, ExprKind, Item, PatternId, TypeId, TypeKind};
use super::{Parsed, Parser, Reported, Several, TokenKind};
use crate::diagnostic::Diagnostic;
use crate::kl::names;
use crate::source::Span;

impl Parser<'_> {
    /// `block = "{" statement* expression? "}"`
    pub(super) fn block(&mut self) -> Parsed<ExprId> {
        let (open, start) = (self.at, self.token().span);
        if !self.eat(OpenBrace) {
            let error = self.habit().unwrap_or_else(|| self.mismatch("`{`").note("a body always has braces"));
            let error = self.report(error);
            return self.missing_expression(error);
        }
        let (mut statements, mut value) = (Several::new(), None);
        self.nested(|parser| {
            parser.with_struct_literals(true, |parser| {
                while !parser.eat(CloseBrace) {
                    statements.extend(value.take());
                    if parser.kind() == End || parser.at_item() && parser.ends_block_early(open) {
                        parser.unclosed_block(open);
                        // The statements may belong to other blocks than they seem to, so they are not checked.
                        if !parser.is_draft {
                            statements = Several::from_slice(&[parser.add(ExprKind::Error, start)]);
                        }
                        break;
                    }
                    match parser.statement_or_skip() {
                        Some((expression, true)) => value = Some(expression),
                        Some((statement, false)) => statements.push(statement),
                        None => {}
                    }
                }
            });
            Ok(())
        })?;
        let statements = self.ast.expr_lists.add(statements);
        Ok(self.add(ExprKind::Block(statements, value), start))
    }

    /// Whether the item here, by its indentation, was meant to stand after the block that starts at token `open`.
    fn ends_block_early(&self, open: usize) -> bool {
        let may_stand_here = self.kind() == Const || self.kind() == Fn && self.is_balanced;
        !may_stand_here && self.starts_line() && self.indentation(self.at) <= self.indentation(open)
    }

    /// A statement, and whether it is an expression without `;`, which may be its block's value.
    pub(super) fn statement_or_skip(&mut self) -> Option<(ExprId, bool)> {
        // What the lexer has reported is no reason to lose the statement after it.
        let precedes_statement = self.kind() == Error && self.ahead(1).kind.is_keyword();
        if precedes_statement || self.kind() == Semicolon {
            self.advance();
            return None;
        }
        let start = self.at;
        match self.statement() {
            // A draft's statement may be nothing but what is missing.
            Ok(statement) if self.at > start => return Some(statement),
            Ok(_) => _ = self.advance(),
            Err(Reported) => self.skip_statement(start),
        }
        Some((self.add(ExprKind::Error, self.tokens[start].span), false))
    }

    pub(super) fn skip_statement(&mut self, start: usize) {
        // A declaration has its names before any of these.
        let head = self.tokens[start..].iter().take(8);
        let head = head.take_while(|token| !matches!(token.kind, Equal | Colon | OpenParen | OpenBrace | Semicolon));
        self.ast.lost_names.extend(head.filter(|token| token.kind == Identifier).map(|token| token.name()));
        if self.line_ends_with_colon() { self.skip_indented(start) } else { self.skip_rest(start, Semicolon) }
    }

    /// `statement = let | const | function | defer | block-like ";"? | assignment ";" | expression ";"`
    fn statement(&mut self) -> Parsed<(ExprId, bool)> {
        let start = self.token().span;
        match self.kind() {
            Let | Var => return Ok((self.let_statement()?, false)),
            Const => {
                self.advance();
                let ident = self.ident("the name of a constant")?;
                let (ty, value) = self.typed_value(ident)?;
                return Ok((self.add(ExprKind::Const(ident, ty, value), start), false));
            }
            Fn if self.at_item() => return Ok((self.nested_function()?, false)),
            Identifier if self.token().name() == names::DEFER && self.at_defer() => return Ok((self.defer()?, false)),
            _ if self.at_block_like() => return Ok((self.block_like()?, !self.eat(Semicolon))),
            _ if self.at_item() => return Ok((self.misplaced_item(), false)),
            _ if self.at_foreign_statement() && !self.is_draft => return Ok((self.foreign_statement()?, false)),
            _ => {}
        }
        let statement = self.assignment()?;
        if matches!(self.kind(), CloseBrace | End) {
            return Ok((statement, true));
        }
        self.semicolon().map(|()| (statement, false))
    }

    fn nested_function(&mut self) -> Parsed<ExprId> {
        let (start, labels) = (self.token().span, std::mem::take(&mut self.labels));
        let item = self.nested(|parser| Ok(parser.item_or_skip()));
        self.labels = labels;
        self.ast.has_nested_functions = true;
        let kind = item?.map_or(ExprKind::Error, |item| ExprKind::Function(self.ast.methods.add([item])));
        Ok(self.add(kind, start))
    }

    /// Whether what follows the word `defer` could not follow a variable of that name.
    fn at_defer(&self) -> bool {
        let (word, next) = (self.token(), self.ahead(1));
        match next.kind {
            Identifier | SelfValue | OpenBrace | Unsafe | If | Match | While | Loop | For | Return => true,
            Star => word.span.end != next.span.start && next.span.end == self.ahead(2).span.start,
            _ => false,
        }
    }

    /// `defer = "defer" (block-like | assignment ";")`
    fn defer(&mut self) -> Parsed<ExprId> {
        let (start, is_block_like) = (self.advance().span, self.at_block_like());
        let body = self.nested(if is_block_like { Self::block_like } else { Self::assignment })?;
        if !is_block_like && self.kind() != CloseBrace {
            self.semicolon()?;
        }
        Ok(self.add(ExprKind::Defer(body), start))
    }

    #[cold]
    fn misplaced_item(&mut self) -> ExprId {
        let start = self.token();
        let error = self.error(format!("`{}` cannot stand inside a block", self.text(start.span)));
        self.report(error.help("move it to the top level of the file"));
        if let Ok(Some(item)) = self.nested(|parser| Ok(parser.item_or_skip())) {
            self.ast.items.push(Item::broken(item.ident));
        }
        self.add(ExprKind::Error, start.span)
    }

    /// `let = ("let" | "var") pattern (":" type)? "=" expression ("else" block)? ";"`
    fn let_statement(&mut self) -> Parsed<ExprId> {
        let (first, start) = (self.at, self.token().span);
        let mut is_mutable = self.advance().kind == Var;
        if self.kind() == Identifier && self.token().name() == names::MUT && self.ahead(1).kind != Equal {
            self.report(Diagnostic::error(start.to(self.token().span), "KL has no `mut`").write("var"));
            self.advance();
            is_mutable = true;
        }
        let pattern = self.pattern()?;
        let mut ty = None;
        // Whatever follows, the names are declared.
        let value = self.initialiser(pattern, &mut ty).unwrap_or_else(|Reported| {
            self.skip_statement(first);
            is_mutable = true;
            self.add(ExprKind::Error, start)
        });
        Ok(self.add(ExprKind::Let { is_mutable, pattern, ty, value }, start))
    }

    fn initialiser(&mut self, pattern: PatternId, ty: &mut Option<TypeId>) -> Parsed<ExprId> {
        let span = self.ast[pattern].span;
        if self.eat(Colon) {
            *ty = Some(self.ast.types.push(super::Type { kind: TypeKind::Error, span }));
            *ty = Some(self.ty()?);
        }
        let error = match self.kind() {
            Semicolon => Diagnostic::error(span, format!("`{}` needs a value to start with", self.text(span)))
                .help("add `= value`; an `if` or a `match` can choose it"),
            Comma => self.error("a pattern for several values has parentheses").help("write `let (a, b) = (1, 2);`"),
            ColonEqual => self.error("KL has no `:=`").write("="),
            Identifier | OpenBracket if ty.is_none() && !self.starts_line() => {
                self.error("a colon comes before the type").help(format!("write `{}: type = value`", self.text(span)))
            }
            _ => {
                self.expect(Equal)?;
                let mut value = self.expression()?;
                if self.eat(Else) {
                    let otherwise = self.block()?;
                    value = self.add(ExprKind::LetElse(value, otherwise), self.ast[value].span);
                }
                return self.semicolon().map(|()| value);
            }
        };

        Err(self.report(error))
    }

    /// `assignment = expression (("=" | "+=" | "-=" | …) expression)?`
    pub(super) fn assignment(&mut self) -> Parsed<ExprId> {
        let target = self.expression()?;
        let op = compound_operator(self.kind());
        if op.is_none() && self.kind() != Equal {
            return Ok(target);
        }
        let operator = self.advance().span.start;
        let value = self.expression()?;
        Ok(self.add(ExprKind::Assign(op, target, value, operator), self.ast[target].span))
    }

    #[inline]
    pub(super) fn at_block_like(&self) -> bool {
        match self.kind() {
            OpenBrace | If | Match | While | Loop | For | Unsafe => true,
            Identifier => self.ahead(1).kind == Colon && matches!(self.ahead(2).kind, While | Loop | For),
            _ => false,
        }
    }

    /// ```text
    /// block-like = block | "unsafe" block | if | match | (name ":")? loop
    /// loop       = "loop" block | "while" condition block | "for" pattern "in" expression block
    /// ```
    pub(super) fn block_like(&mut self) -> Parsed<ExprId> {
        if self.kind() == OpenBrace {
            return self.block();
        }
        let first = self.word();
        let kind = match self.previous().kind {
            Unsafe => ExprKind::Unsafe(self.block()?),
            If => self.if_chain()?,
            Match => self.nested(Self::match_arms)?,
            Loop => ExprKind::While(None, self.block()?),
            While => ExprKind::While(Some(self.condition()?), self.block()?),
            For => self.for_loop()?,
            _ => {
                self.advance();
                self.labels.push(first.name);
                let body = self.block_like();
                self.labels.pop();
                ExprKind::Labelled(first, body?)
            }
        };
        Ok(self.add(kind, first.span))
    }

    /// `if = "if" condition block ("else" "if" condition block)* ("else" block)?`
    fn if_chain(&mut self) -> Parsed<ExprKind> {
        let mut branches = Several::new();
        let otherwise = loop {
            branches.push(Branch { condition: self.condition()?, body: self.block()? });
            if self.kind() == Identifier && self.text(self.token().span) == "elif" {
                self.report(self.error("KL has no `elif`").write("else if"));
                self.advance();
            } else if !self.eat(Else) {
                break None;
            } else if !self.eat(If) {
                break Some(self.block()?);
            }
        };
        Ok(ExprKind::If(self.ast.branches.add(branches), otherwise))
    }

    /// `condition = expression | "let" pattern "=" expression`
    fn condition(&mut self) -> Parsed<ExprId> {
        let start = self.token().span;
        if !self.eat(Let) {
            return self.head();
        }
        let pattern = self.pattern()?;
        self.expect_or_forgive(Equal)?;
        let value = self.head()?;
        if let ExprKind::Binary(BinaryOp::And, _, _, pos) = self.ast[value].kind {
            let error =
                Diagnostic::error(Span::new(pos, 2), "a condition with `let` tests one pattern and nothing else");
            return Err(self.report(error.help("put another `if` inside, or use `match` with a guard")));
        }
        Ok(self.add(ExprKind::Matches(pattern, value), start))
    }

    /// An expression that a block follows.
    fn head(&mut self) -> Parsed<ExprId> {
        self.with_struct_literals(false, |parser| {
            let expression = parser.expression()?;
            match parser.habit_before_block() {
                Some(error) => Err(parser.report(error)),
                None => Ok(expression),
            }
        })
    }

    #[inline]
    fn habit_before_block(&self) -> Option<Diagnostic> {
        if self.kind() != OpenBrace {
            return self.habit();
        }
        let has_field = self.ahead(1).kind == Identifier && self.ahead(2).kind == Colon;
        let is_literal =
            has_field && self.previous().kind == Identifier && !matches!(self.ahead(3).kind, While | Loop | For);
        is_literal.then(|| {
            Diagnostic::error(self.previous().span, "a struct literal needs parentheses here")
                .note("without them, its `{` would start the body")
        })
    }

    fn for_loop(&mut self) -> Parsed<ExprKind> {
        let keyword = self.previous().span;
        let header = self.tokens[self.at..].iter().map(|token| token.kind);
        let first_mark = header.take(32).find(|kind| matches!(kind, In | Equal | ColonEqual | Semicolon | Colon));
        if self.kind() == OpenBrace {
            return Err(self.report(
                Diagnostic::error(keyword, "`for` needs `x in items`").help("write `loop` to go on for ever"),
            ));
        }
        if matches!(first_mark, Some(Equal | ColonEqual | Semicolon)) {
            let error = Diagnostic::error(keyword, "KL's `for` takes a pattern, `in` and what to go through");
            self.report(error.help("write `for i in 0..n { … }` or `for item in items { … }`"));
            while !matches!(self.kind(), OpenBrace | End) && !self.starts_line() {
                self.advance();
            }
            return Err(Reported);
        }
        let pattern = self.pattern()?;
        if self.kind() == Comma {
            let error = self.error("a pattern for several values has parentheses");
            return Err(self.report(error.help("write `for (i, item) in items.enumerate()`")));
        }
        self.expect_or_forgive(In)?;
        Ok(ExprKind::For(pattern, self.head()?, self.block()?))
    }

    /// `match = "match" expression "{" arm* "}"`
    fn match_arms(&mut self) -> Parsed<ExprKind> {
        let subject = self.head()?;
        let open = self.at;
        let has_arms = self.expect_or_forgive(OpenBrace)?;
        let (mut arms, mut is_whole) = (Several::new(), true);
        while has_arms && !self.eat(CloseBrace) {
            let start = self.at;
            if self.kind() == End || self.at_item() {
                self.unclosed_block(open);
                is_whole = false;
                break;
            }
            match self.with_struct_literals(true, Self::arm) {
                Ok(arm) => arms.push(arm),
                Err(Reported) => {
                    self.skip_rest(start, Comma);
                    is_whole = false;
                }
            }
        }
        Ok(if is_whole || self.is_draft { ExprKind::Match(subject, self.ast.arms.add(arms)) } else { ExprKind::Error })
    }

    /// `arm = pattern ("if" expression)? "=>" (block-like ","? | assignment ",")`
    fn arm(&mut self) -> Parsed<Arm> {
        if matches!(self.text(self.token().span), "case" | "default") && self.ahead(1).kind != FatArrow {
            return Err(
                self.report(self.error("an arm is `pattern => value,`").help("the pattern `_` matches the rest"))
            );
        }
        let pattern = self.pattern()?;
        let guard = if self.eat(If) { Some(self.expression()?) } else { None };
        if let Err(error) = self.expect(FatArrow) {
            let body = self.missing_expression(error)?;
            self.eat(Comma);
            return Ok(Arm { pattern, guard, body });
        }
        let body = if self.kind() == OpenBrace { self.block()? } else { self.arm_value()? };
        if !self.eat(Comma) && self.kind() != CloseBrace && !self.ast[body].kind.is_block_like() {
            if self.kind() == Semicolon {
                self.report(self.error("arms are separated by `,`").help("put several statements in braces"));
                self.advance();
            } else if self.starts_line() {
                self.report(
                    Diagnostic::error(self.previous().span.after(), "missing `,` after this arm")
                        .label("add `,` here")
                        .fix(","),
                );
            } else {
                let error = self.expected("`,`");
                self.forgive(error)?;
            }
        }
        Ok(Arm { pattern, guard, body })
    }

    /// After `if … { … }`, a `(` or `-` starts the next arm's pattern, but another operator goes on with this arm.
    fn arm_value(&mut self) -> Parsed<ExprId> {
        if !self.at_block_like() {
            return self.assignment();
        }
        let first = self.block_like()?;
        let starts_pattern =
            matches!(self.kind(), OpenParen | Minus | Bar) || self.kind() == OpenBracket && self.starts_line();
        if starts_pattern { Ok(first) } else { self.expression_after(first) }
    }
}

fn compound_operator(kind: TokenKind) -> Option<BinaryOp> {
    Some(match kind {
        PlusEqual => BinaryOp::Add,
        MinusEqual => BinaryOp::Subtract,
        StarEqual => BinaryOp::Multiply,
        SlashEqual => BinaryOp::Divide,
        PercentEqual => BinaryOp::Remainder,
        PlusPercentEqual => BinaryOp::WrappingAdd,
        MinusPercentEqual => BinaryOp::WrappingSubtract,
        StarPercentEqual => BinaryOp::WrappingMultiply,
        ShiftLeftEqual => BinaryOp::ShiftLeft,
        ShiftRightEqual => BinaryOp::ShiftRight,
        AmpersandEqual => BinaryOp::BitAnd,
        CaretEqual => BinaryOp::BitXor,
        BarEqual => BinaryOp::BitOr,
        _ => return None,
    })
}
