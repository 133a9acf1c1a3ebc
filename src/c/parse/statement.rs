//! Statements (C17 6.8).

use super::recovery::Level;
use super::*;
use crate::c::attributes::Attributes;

impl Parser<'_> {
    /// block = "{" local-labels* block-item* "}"
    ///
    /// The caller opens the scope, since a function's parameters share it. Gives the closing brace.
    pub(super) fn block_items(&mut self, chain: &mut Chain) -> Span {
        let opening = self.expect(TokenKind::LeftBrace);
        if self.is_abandoning() {
            return opening;
        }
        let hidden_labels = self.local_labels();
        while !self.at(TokenKind::RightBrace) && !self.at(TokenKind::End) {
            self.statement(chain, true);
            self.recover(Level::Statements);
        }
        for (name, label) in hidden_labels.into_iter().rev() {
            self.check.swap_label(name, label);
        }
        self.close_block(opening)
    }

    /// local-labels = "__label__" name ("," name)* ";"
    #[inline]
    fn local_labels(&mut self) -> Vec<(Name, Option<LabelId>)> {
        let mut hidden = Vec::new();
        while self.at(TokenKind::Label) || (self.at(TokenKind::Comma) && !hidden.is_empty()) {
            self.advance();
            hidden.extend(self.name().map(|(name, _)| (name, self.check.swap_label(name, None))));
            if !self.at(TokenKind::Comma) {
                self.expect(TokenKind::Semicolon);
            }
        }
        hidden
    }

    /// The statement that an `if`, a `switch` or a loop governs.
    fn body(&mut self) -> Sequence {
        let mut chain = Chain::default();
        if !self.is_abandoning() {
            let scope = self.check.enter_block();
            self.nested(|parser| parser.statement(&mut chain, false));
            self.check.leave_block(scope, self.previous);
            self.recover(Level::Statements);
        }
        chain.first
    }

    /// statement = (label | attribute-list)* (block | selection | iteration | jump | assembly | expression? ";")
    /// block-item = statement | (label | attribute-list)* declaration | label
    fn statement(&mut self, chain: &mut Chain, is_block_item: bool) {
        use TokenKind::*;
        let (mut attributes, mut is_labelled) = (None, false);
        loop {
            match self.kind() {
                Identifier if self.peek() == Colon => self.label(chain),
                Case | Default => self.label(chain),
                Attribute | LeftBracket if self.attributes(attributes.get_or_insert_default()) => {}
                Extension => _ = self.advance(),
                _ => break,
            }
            is_labelled = true;
        }
        let start = self.token.span;
        let kind = match self.kind() {
            LeftBrace => self.block(),
            If => return self.if_statement(chain),
            While | Do | For | Switch => self.switch_or_loop(),
            Return | Break | Continue | Goto => self.jump(),
            Asm => return self.assembly(chain),
            Semicolon => {
                self.advance();
                return;
            }
            RightBrace if is_labelled => return,
            Else => return self.stray_else(),
            _ if self.at_declaration() => {
                if !is_block_item {
                    self.check.report(
                        Diagnostic::error(start, "a declaration cannot stand here by itself").help("put it in braces"),
                    );
                }
                return self.declaration(chain, attributes.as_ref());
            }
            _ => self.expression_statement(),
        };
        self.append(chain, kind, self.since(start));
    }

    #[cold]
    fn stray_else(&mut self) {
        // A `}` may be missing before it.
        self.recovery.lacks_brace = true;
        let error = Diagnostic::error(self.advance(), "this `else` has no `if`");
        self.check.report(
            error.help("an `if` governs one statement: put braces around several, and no `;` after the condition"),
        );
    }

    fn block(&mut self) -> StmtKind {
        let (scope, mut chain) = (self.check.enter_block(), Chain::default());
        let end = self.nested(|parser| parser.block_items(&mut chain));
        self.check.leave_block(scope, end);
        StmtKind::Block(chain.first)
    }

    #[inline]
    fn expression_statement(&mut self) -> StmtKind {
        let expr = self.expression();
        if self.open_statement_expressions == 0 && self.at(TokenKind::Semicolon) {
            self.check.warn_if_pointless(expr);
        }
        self.expect(TokenKind::Semicolon);
        StmtKind::Expr(expr)
    }

    /// label = name ":" | "case" constant-range ":" | "default" ":"
    #[inline(never)]
    fn label(&mut self, chain: &mut Chain) {
        let (start, name) = (self.token.span, self.token.name);
        let label = match self.kind() {
            TokenKind::Identifier => {
                self.advance();
                self.refuse_if_scoped();
                Some(self.check.define_label(name, start))
            }
            TokenKind::Case => {
                self.advance();
                let (first, last) = self.constant_range();
                self.check.case(first, last, self.since(start))
            }
            _ => {
                self.advance();
                self.check.default_case(start)
            }
        };
        self.expect(TokenKind::Colon);
        if let Some(label) = label {
            self.append(chain, StmtKind::Label(label), self.since(start));
        }
    }

    /// head = "(" expression ")"
    #[inline]
    fn head(&mut self) -> ExprId {
        self.expect(TokenKind::LeftParen);
        let expr = self.expression();
        let is_faulty = self.is_abandoning();
        self.close_head(false);
        if is_faulty { ExprId::ERROR } else { expr }
    }

    #[inline]
    fn condition(&mut self) -> ExprId {
        let expr = self.head();
        self.check.controlling(expr)
    }

    /// if-statement = "if" head statement ("else" statement)?
    #[inline(never)]
    fn if_statement(&mut self, chain: &mut Chain) {
        let scope = self.check.enter_block();
        let mut outer: Option<StmtId> = None;
        let was_ruled_out = self.check.is_ruled_out;
        loop {
            let keyword = self.advance();
            let condition = self.condition();
            self.warn_if_empty_body();
            let (is_ruled_out, truth) = (self.check.is_ruled_out, self.check.tree.as_int(condition).map(|it| it != 0));
            self.check.is_ruled_out = is_ruled_out || truth == Some(false);
            let then = self.body();
            self.check.is_ruled_out = is_ruled_out || truth == Some(true);
            let has_else = self.eat(TokenKind::Else);
            let goes_on = has_else && self.at(TokenKind::If);
            let otherwise = if has_else && !goes_on { self.body() } else { None };
            let (kind, span) = (StmtKind::If { condition, then, otherwise }, self.since(keyword));
            let id = if outer.is_none() {
                self.append(chain, kind, span)
            } else {
                self.append(&mut Chain::default(), kind, span)
            };
            if let Some(StmtKind::If { otherwise, .. }) =
                outer.replace(id).map(|outer| &mut self.check.tree.statements[outer].kind)
            {
                *otherwise = Some(id);
            }
            if !goes_on {
                break;
            }
        }
        self.check.is_ruled_out = was_ruled_out;
        self.check.leave_block(scope, self.previous);
    }

    /// `if (condition);` followed by a block, which then runs whatever the condition.
    #[inline]
    fn warn_if_empty_body(&mut self) {
        let touches = self.at(TokenKind::Semicolon) && self.previous.end == self.token.span.start;
        if touches && !self.check.input.is_from_macro(self.previous.end) && self.peek() == TokenKind::LeftBrace {
            let warning =
                Warning::EmptyBody.at(self.token.span, "this `;` ends the `if`, so the block after it always runs");
            self.check.report(warning.help("remove it"));
        }
    }

    #[inline(never)]
    fn switch_or_loop(&mut self) -> StmtKind {
        let (start, scope, mut before) = (self.token.span, self.check.enter_block(), Chain::default());
        let kind = if self.at(TokenKind::Switch) { self.switch() } else { StmtKind::Loop(self.iteration(&mut before)) };
        self.check.leave_block(scope, self.previous);
        if before.first.is_none() {
            return kind;
        }
        self.append(&mut before, kind, self.since(start));
        StmtKind::Block(before.first)
    }

    /// switch-statement = "switch" head statement
    fn switch(&mut self) -> StmtKind {
        let keyword = self.advance();
        let value = self.head();
        self.check.begin_switch(value);
        let exit = self.check.new_label(LabelKind::Break, keyword);
        let outer_exit = self.check.function.exit.replace(exit);
        let body = self.body();
        self.check.function.exit = outer_exit;
        StmtKind::Switch(self.check.end_switch(body, exit))
    }

    /// iteration = "while" head statement | "do" statement "while" head ";" | "for" for-head statement
    ///
    /// The first clause of a `for` goes to `before`.
    fn iteration(&mut self, before: &mut Chain) -> Loop {
        let kind = self.token.kind;
        let span = self.advance();
        let (keyword, (mut condition, step)) = match kind {
            TokenKind::While => (LoopKeyword::While, (Some(self.condition()), None)),
            TokenKind::Do => (LoopKeyword::Do, (None, None)),
            _ => (LoopKeyword::For, self.for_head(before)),
        };
        let (next, exit) =
            (self.check.new_label(LabelKind::Continue, span), self.check.new_label(LabelKind::Break, span));
        let outer = (self.check.function.next.replace(next), self.check.function.exit.replace(exit));
        let body = self.body();
        (self.check.function.next, self.check.function.exit) = outer;
        if keyword == LoopKeyword::Do {
            self.expect(TokenKind::While);
            condition = (!self.is_abandoning()).then(|| self.condition());
            self.expect(TokenKind::Semicolon);
        }
        Loop { keyword, condition, step, body, next, exit }
    }

    /// for-head = "(" (declaration | expression? ";") expression? ";" expression? ")"
    fn for_head(&mut self, before: &mut Chain) -> (Option<ExprId>, Option<ExprId>) {
        self.expect(TokenKind::LeftParen);
        let start = self.token.span;
        let mut attributes = Attributes::default();
        if self.attributes(&mut attributes) || self.at_declaration() {
            self.declaration(before, Some(&attributes));
        } else if !self.eat(TokenKind::Semicolon) {
            let first = self.expression();
            self.append(before, StmtKind::Expr(first), self.since(start));
            self.expect(TokenKind::Semicolon);
        }
        let condition = (!self.at(TokenKind::Semicolon)).then(|| {
            let condition = self.expression();
            self.check.controlling(condition)
        });
        self.expect(TokenKind::Semicolon);
        let step = (!self.at(TokenKind::RightParen)).then(|| self.expression());
        self.close_head(true);
        (condition, step)
    }

    /// jump = ("return" expression? | "break" | "continue" | "goto" name | "goto" "*" expression) ";"
    fn jump(&mut self) -> StmtKind {
        let kind = self.token.kind;
        let keyword = self.advance();
        let statement = match kind {
            TokenKind::Return => {
                let value =
                    (!self.at(TokenKind::Semicolon) && !self.at(TokenKind::RightBrace)).then(|| self.expression());
                Some(StmtKind::Return(self.check.returned(value, keyword)))
            }
            TokenKind::Break => self.check.function.exit.map(StmtKind::Jump),
            TokenKind::Continue => self.check.function.next.map(StmtKind::Jump),
            _ if self.eat(TokenKind::Star) => {
                let address = self.expression();
                Some(StmtKind::JumpTo(self.check.jump_target(address)))
            }
            _ => self.name().map(|(name, span)| StmtKind::Jump(self.check.goto(name, span))),
        };
        if statement.is_none() {
            let places = if kind == TokenKind::Break { "a loop or a `switch`" } else { "a loop" };
            self.check.error(keyword, format!("`{}` is only for the inside of {places}", kind.text()));
        }
        self.expect(TokenKind::Semicolon);
        statement.unwrap_or(StmtKind::Block(None))
    }
}
