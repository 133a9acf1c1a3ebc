//! Declarations (C17 6.7) and function definitions (6.9.1).

use super::declarator::Naming;
use super::specifiers::Context;
use super::*;
use crate::bug::Suspect;
use crate::c::attributes::Attributes;
use crate::c::check::{Declarator, Specifiers, StorageClass};
use crate::c::globals::GlobalId;
use crate::c::scope::{Meaning, Space};

impl Parser<'_> {
    /// external-declaration = declaration | function-definition | ";"
    pub(super) fn external_declaration(&mut self) {
        use TokenKind::*;
        while self.eat(Extension) {}
        let mut chain = Chain::default();
        match self.kind() {
            Semicolon => _ = self.advance(),
            Asm => self.file_assembly(),
            RightBrace => self.abandon_body(Diagnostic::error(self.token.span, "this `}` closes nothing")),
            If | Else | While | Do | For | Switch | Case | Return => self.stray_statement(),
            Extern if self.peek() == String => {
                self.check.refuse_cpp(self.token.span, "`extern \"C\"`");
                self.expected("a declaration");
            }
            Identifier if matches!(self.peek(), Less | Colon) => {
                self.check.refuse_foreign_type(self.token.name, self.token.span);
                self.advance();
                self.expected("a name");
            }
            Identifier if self.at_stray_expression() => self.stray_statement(),
            _ => self.declaration(&mut chain, None),
        }
        if self.check.outliner.is_some() {
            self.check.outline_declarations(chain.first);
        }
    }

    /// Whether a variable's name starts an expression, rather than a second declaration with an implicit `int`.
    fn at_stray_expression(&mut self) -> bool {
        let Meaning::Global(id) = self.check.meaning(self.token.name) else { return false };
        let is_variable = !self.check.types.is_function(self.check.globals[id].ty);
        is_variable && !self.check.options.is_c89() && self.peek() != TokenKind::Semicolon
    }

    pub(super) fn stray_statement(&mut self) {
        let error = Diagnostic::error(self.token.span, "a statement must be inside a function");
        let error = error.help("move it into a function, or look above it for a `{` too few or a `}` too many");
        self.abandon_body(error);
    }

    /// declaration = specifiers (init-declarator ("," init-declarator)*)? ";" | static-assertion
    ///
    /// In a block, `leading` attributes have been read before it was known that a declaration follows.
    pub(super) fn declaration(&mut self, chain: &mut Chain, leading: Option<&Attributes>) {
        if self.at(TokenKind::StaticAssert) {
            return self.static_assertion();
        }
        let first_length = self.check.lengths.len();
        let mut specifiers = self.specifiers(Context::Declaration);
        leading.into_iter().for_each(|leading| specifiers.attributes.merge(leading));
        if self.eat(TokenKind::Semicolon) {
            return self.check.lengths.truncate(first_length);
        }
        if self.starts_next_declaration() {
            return self.missing_semicolon();
        }
        let mut declarator = self.declarator(&specifiers, Naming::Declaration);
        if matches!(declarator.outermost, Some(Derivation::Function(..))) && self.at_body() {
            return self.function_definition(&specifiers, &declarator);
        }
        if !matches!(self.kind(), TokenKind::Equal | TokenKind::Comma | TokenKind::Semicolon) {
            self.doubt(&mut declarator);
        }
        loop {
            for index in first_length..self.check.lengths.len() {
                self.append(chain, StmtKind::Expr(self.check.lengths[index]), declarator.span);
            }
            self.init_declarator(chain, &specifiers, declarator);
            self.check.lengths.truncate(first_length);
            if !self.eat(TokenKind::Comma) {
                break;
            }
            declarator = self.declarator(&specifiers, Naming::Declaration);
        }
        self.expect(TokenKind::Semicolon);
    }

    /// Deals with a declarator that is not followed by what should follow one.
    #[cold]
    fn doubt(&mut self, declarator: &mut Declarator) {
        if !self.is_on_new_line() {
            declarator.ty = Ty::ERROR;
        } else if self.check.types.is_function(declarator.ty)
            && self.check.scopes.is_file_scope()
            && !self.is_at_margin()
        {
            self.abandon_body(Diagnostic::error(
                self.previous.after(),
                format!("expected `{{` or `;`, found {}", self.found()),
            ));
        }
    }

    fn at_body(&mut self) -> bool {
        self.at(TokenKind::LeftBrace)
            || (!self.parameters.names.is_empty() && (self.at_type_keyword() || self.at_type()))
    }

    /// init-declarator = declarator ("=" initialiser)?
    fn init_declarator(&mut self, chain: &mut Chain, specifiers: &Specifiers, mut declarator: Declarator) {
        let Some(name) = declarator.name else { return };
        let is_function = self.check.types.is_function(declarator.ty);
        if self.at(TokenKind::Equal) && (is_function || specifiers.storage == StorageClass::Typedef) {
            self.abandon(Diagnostic::error(self.token.span, "only a variable can be initialised"));
        }
        if is_function
            && matches!(declarator.outermost, Some(Derivation::Function(..)))
            && let Some(&(name, span)) = self.parameters.names.first()
        {
            self.check.unknown_type(name, span);
        }
        let mut has_value = self.eat(TokenKind::Equal);
        let inferred = specifiers.is_inferred.then(|| self.inferred_value(&mut declarator, &mut has_value));
        let id = match specifiers.storage {
            StorageClass::Typedef => return self.check.declare_typedef(name, &declarator),
            storage if is_function || storage == StorageClass::Extern || self.check.scopes.is_file_scope() => {
                self.check.declare_linked(name, specifiers, &declarator, has_value)
            }
            StorageClass::Static => self.check.declare_static(name, specifiers, &declarator),
            _ => {
                let id = self.check.declare_local(specifiers, &declarator, LocalFlags::empty());
                let initialiser = if has_value { self.local_initialiser(id, inferred) } else { Initialiser::None };
                self.check.finish_local(id, &declarator.attributes);
                self.append(chain, StmtKind::Declare(id, initialiser), self.since(declarator.span));
                return;
            }
        };
        let items = if has_value { self.static_initialiser(id, inferred) } else { List::EMPTY };
        self.append(chain, StmtKind::DeclareGlobal(id, items), self.since(declarator.span));
    }

    /// The initialiser of a variable that takes its type from it.
    fn inferred_value(&mut self, declarator: &mut Declarator, has_value: &mut bool) -> ExprId {
        let value = match std::mem::replace(has_value, true) && declarator.outermost.is_none() {
            true => self.assignment(),
            false => {
                self.abandon(Diagnostic::error(declarator.span, "a type can be inferred only for `name = value`"));
                ExprId::ERROR
            }
        };
        let value = self.check.value(value);
        declarator.ty = self.check.ty(value).unqualified().with(declarator.ty.qualifiers());
        value
    }

    #[inline]
    fn local_initialiser(&mut self, id: LocalId, value: Option<ExprId>) -> Initialiser {
        let Local { ty, span, .. } = self.check.tree.locals[id];
        if value.is_some() || (!self.at(TokenKind::LeftBrace) && !self.check.types.is_array(ty)) {
            let value = value.unwrap_or_else(|| self.assignment());
            return self.check.initialise_local(id, value);
        }
        let mut initialisation = self.check.start_initialiser(ty, false, span);
        self.initialiser(&mut initialisation);
        Initialiser::Items(self.check.finish_automatic(id, initialisation))
    }

    fn static_initialiser(&mut self, id: GlobalId, value: Option<ExprId>) -> List<Item> {
        let mut initialisation =
            self.check.start_initialiser(self.check.globals[id].ty, true, self.check.globals[id].span);
        match value {
            Some(value) => self.check.initialise(&mut initialisation, value),
            None => self.initialiser(&mut initialisation),
        }
        self.check.finish_static(id, initialisation)
    }

    /// static-assertion = "_Static_assert" "(" constant-expression ("," string)? ")" ";"
    pub(super) fn static_assertion(&mut self) {
        self.advance();
        self.expect(TokenKind::LeftParen);
        let condition = self.conditional();
        let message = self.eat(TokenKind::Comma).then(|| self.plain_string());
        self.expect(TokenKind::RightParen);
        self.check.static_assertion(condition, message);
        self.expect(TokenKind::Semicolon);
    }

    /// function-definition = specifiers declarator old-style-declaration* "{" block-item* "}"
    fn function_definition(&mut self, specifiers: &Specifiers, declarator: &Declarator) {
        let Some(name) = declarator.name else { return };
        if !self.check.scopes.is_file_scope() {
            return self.nested_function(name, declarator.span);
        }
        let _suspect = Suspect(self.check.input.file_pos(declarator.span.start));
        if self.check.is_naked(name, declarator) {
            let id = self.check.declare_linked(name, specifiers, declarator, false);
            return self.naked_body(id);
        }
        let id = self.check.declare_linked(name, specifiers, declarator, true);
        self.check.globals[id].attributes.merge(self.check.input.function_attributes());
        let mut parameters = std::mem::take(&mut self.parameters);
        let scope = self.check.enter_block();
        parameters.bindings.iter().for_each(|&binding| self.check.scopes.restore(binding));
        if !parameters.names.is_empty() {
            parameters.locals = self.old_style_parameters(&parameters.names, declarator.span);
            parameters.lengths = std::mem::take(&mut self.check.lengths);
        }
        self.check.begin_function(id, &parameters.locals);
        let mut body = Chain::default();
        for &length in &parameters.lengths {
            self.append(&mut body, StmtKind::Expr(length), declarator.span);
        }
        self.parameters = parameters;
        let end = self.block_items(&mut body);
        self.check.leave_block(scope, end);
        self.check.end_function(id, body.first, end);
    }

    #[cold]
    fn nested_function(&mut self, name: Name, span: Span) {
        let error =
            Diagnostic::error(span, "a function cannot be defined inside another: nested functions are not supported");
        if !std::mem::replace(&mut self.recovery.lacks_brace, true) {
            self.check.report(error.help("move it out, or look for a missing `}` above it"));
        }
        self.check.scopes.bind(Space::Ordinary, name, Meaning::Unknown);
        self.skip_braces();
    }

    /// old-style-declaration = specifiers declarator ("," declarator)* ";"
    fn old_style_parameters(&mut self, names: &[(Name, Span)], function: Span) -> Vec<LocalId> {
        // An old program has hundreds, and one warning says all there is to say.
        if !self.check.options.is_c89() && !std::mem::replace(&mut self.has_old_style, true) {
            let warning = Warning::OldStyleDefinition
                .at(function, "this definition is in the old style, so calls to it are not checked");
            self.check.report(warning.help("give each parameter its type inside the parentheses"));
        }
        while !self.at(TokenKind::LeftBrace) && !self.at(TokenKind::End) {
            let specifiers = self.specifiers(Context::Parameter);
            loop {
                let declarator = self.declarator(&specifiers, Naming::Member);
                if let Some(name) = declarator.name.filter(|name| names.iter().all(|(listed, _)| listed != name)) {
                    self.check.error(
                        declarator.span,
                        format!("`{}` is not a parameter of this function", self.check.text(name)),
                    );
                }
                self.parameter(&specifiers, declarator);
                if !self.eat(TokenKind::Comma) {
                    break;
                }
            }
            self.expect(TokenKind::Semicolon);
        }
        names.iter().map(|&(name, span)| self.check.old_style_parameter(name, span)).collect()
    }
}
