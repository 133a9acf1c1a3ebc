//! Declarators (C17 6.7.6).
//!
//! A declarator reads from its name outwards, but builds its type from the specifiers inwards: `*a[3]` is an array of
//! pointers. So each step is pushed as it is read from the name, and the type is built by popping them.

use super::specifiers::Context;
use super::*;

use crate::c::check::{Declarator, Specifiers};
use crate::c::scope::Binding;
use crate::c::types::{Length, Qualifiers, Signature};

/// What a declarator is for, which says whether it has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    Declaration,
    Member,
    /// The name may be left out.
    Parameter,
    Abstract,
}

/// What the body of a function needs from its parameter list, whose scope has ended by the time that the body is seen.
#[derive(Debug, Default)]
pub struct Parameters {
    pub locals: Vec<LocalId>,
    pub bindings: Vec<Binding>,
    /// The lengths of variable-length arrays, to be evaluated on entry.
    pub lengths: Vec<ExprId>,
    /// The names in an old-style list.
    pub names: Vec<(Name, Span)>,
}

impl Parser<'_> {
    /// declarator = steps ("asm" "(" string ")")? attribute*
    pub(super) fn declarator(&mut self, specifiers: &Specifiers, naming: Naming) -> Declarator {
        let Specifiers { ty, attributes, span, .. } = *specifiers;
        let mut declarator = Declarator { name: None, span, ty, attributes, outermost: None };
        let start = self.derivations.len();
        self.steps(&mut declarator, naming, start);
        if naming == Naming::Declaration && self.eat(TokenKind::Asm) {
            self.expect(TokenKind::LeftParen);
            declarator.attributes.symbol_name = Some(self.interned_string());
            self.expect(TokenKind::RightParen);
        }
        self.attributes(&mut declarator.attributes);
        declarator.outermost = self.derivations.get(start).copied();
        declarator.ty = self.check.resize(declarator.ty, &declarator.attributes, declarator.span);
        while self.derivations.len() > start
            && let Some(derivation) = self.derivations.pop()
        {
            declarator.ty = self.check.derive(declarator.ty, derivation);
        }
        if self.is_abandoning() {
            declarator.ty = Ty::ERROR;
        } else if specifiers.is_implied && !self.check.options.is_c89() {
            self.check.report(
                Warning::ImplicitInt.at(declarator.span, "no type is given, so `int` is assumed").help("write `int`"),
            );
        }
        declarator
    }

    /// steps = "*" qualifiers steps | (name | "(" steps ")")? suffix*
    fn steps(&mut self, declarator: &mut Declarator, naming: Naming, start: usize) {
        self.attributes(&mut declarator.attributes);
        match self.kind() {
            TokenKind::Star => {
                self.advance();
                let qualifiers = self.qualifiers(&mut declarator.attributes);
                self.nested(|parser| parser.steps(declarator, naming, start));
                return self.derivations.push(Derivation::Pointer(qualifiers));
            }
            TokenKind::LeftParen => {
                let opening = self.advance();
                self.attributes(&mut declarator.attributes);
                let may_be_unnamed = matches!(naming, Naming::Parameter | Naming::Abstract);
                if may_be_unnamed
                    && (self.at_type_keyword()
                        || self.at_type()
                        || self.at(TokenKind::RightParen)
                        || self.at(TokenKind::Ellipsis))
                {
                    self.parameter_list(opening, false);
                } else {
                    self.nested(|parser| parser.steps(declarator, naming, start));
                    self.expect(TokenKind::RightParen);
                }
            }
            TokenKind::Amp if naming != Naming::Abstract => self.check.refuse_cpp(self.token.span, "a reference"),
            _ if naming == Naming::Abstract || (naming == Naming::Parameter && !self.at_name()) => {}
            _ => {
                if let Some((name, span)) = self.name() {
                    (declarator.name, declarator.span) = (Some(name), span);
                }
            }
        }
        self.suffixes(declarator, naming, start);
    }

    /// suffix = "[" array-length "]" | "(" parameter-list ")" | attribute-list
    #[inline]
    fn suffixes(&mut self, declarator: &mut Declarator, naming: Naming, start: usize) {
        loop {
            match self.kind() {
                TokenKind::LeftBracket if self.attributes(&mut declarator.attributes) => {}
                TokenKind::LeftBracket => self.array_suffix(declarator, naming),
                TokenKind::LeftParen => {
                    let opening = self.advance();
                    self.parameter_list(opening, naming == Naming::Declaration && self.derivations.len() == start);
                }
                _ => return,
            }
        }
    }

    /// array-length = "static"? qualifiers "static"? (assignment-expression | "*")?
    fn array_suffix(&mut self, declarator: &mut Declarator, naming: Naming) {
        let opening = self.advance();
        let mut qualifiers = Qualifiers::empty();
        if naming == Naming::Parameter {
            self.eat(TokenKind::Static);
            qualifiers = self.qualifiers(&mut declarator.attributes);
            self.eat(TokenKind::Static);
        }
        let length = if self.at(TokenKind::RightBracket) {
            Some(Length::Unknown)
        } else if naming == Naming::Parameter && self.at(TokenKind::Star) && self.peek() == TokenKind::RightBracket {
            let star = self.advance();
            let any = self.check.int(1, Ty::SIZE, star);
            Some(self.check.variable_length(any))
        } else {
            let length = self.assignment();
            self.check.array_length(length)
        };
        self.expect(TokenKind::RightBracket);
        if length.is_none() {
            declarator.ty = Ty::ERROR;
        }
        self.derivations.push(Derivation::Array(length.unwrap_or(Length::Fixed(1)), qualifiers, self.since(opening)));
    }

    /// parameter-list = "void" | parameter ("," parameter)* ("," "...")? | "..." | (name ("," name)*)?
    ///
    /// The `(` has been taken. `may_define` says whether these are the parameters that a body would have.
    fn parameter_list(&mut self, opening: Span, may_define: bool) {
        let (start, first_length) = (self.parameter_stack.len(), self.check.lengths.len());
        let mut names = Vec::new();
        let (mut is_prototype, mut is_variadic) = (true, false);
        self.check.scopes.enter();
        if self.at(TokenKind::RightParen) {
            is_prototype = self.check.options.is_c23();
        } else if may_define
            && self.at(TokenKind::Identifier)
            && !self.at_type()
            && matches!(self.peek(), TokenKind::Comma | TokenKind::RightParen)
        {
            is_prototype = false;
            names.extend(self.name());
            while self.eat(TokenKind::Comma) {
                names.extend(self.name());
            }
        } else if may_define && self.is_at_file_scope_call() {
            self.stray_statement();
        } else {
            is_variadic = self.nested(|parser| parser.prototype(start));
        }
        self.expect(TokenKind::RightParen);
        let Parameters { locals, bindings, lengths, names: old_names } = &mut self.parameters;
        let types = self.parameter_stack[start..].iter().map(|&local| self.check.tree.locals[local].ty.unqualified());
        let signature = self.check.types.new_signature(types);
        if may_define {
            locals.clear();
            bindings.clear();
            lengths.clear();
            self.check.scopes.leave(|binding| bindings.push(binding));
            locals.extend_from_slice(&self.parameter_stack[start..]);
            lengths.extend(self.check.lengths.iter().skip(first_length));
            *old_names = names;
        } else {
            self.check.scopes.leave(drop);
        }
        self.parameter_stack.truncate(start);
        self.check.lengths.truncate(first_length);
        self.derivations
            .push(Derivation::Function(Signature { is_prototype, is_variadic, ..signature }, self.since(opening)));
    }

    /// Whether the parameters are really arguments, as in a `puts("hello");` outside any function.
    fn is_at_file_scope_call(&self) -> bool {
        self.check.function.global.is_none() && matches!(self.kind(), TokenKind::String | TokenKind::Number)
    }

    /// Pushes each parameter, and says whether `...` ends them.
    fn prototype(&mut self, start: usize) -> bool {
        loop {
            if self.eat(TokenKind::Ellipsis) {
                return true;
            }
            let specifiers = self.specifiers(Context::Parameter);
            let mut declarator = self.declarator(&specifiers, Naming::Parameter);
            if self.check.types.is_void(declarator.ty) {
                if declarator.name.is_none() && self.parameter_stack.len() == start && self.at(TokenKind::RightParen) {
                    return false;
                }
                self.check.error(declarator.span, "a parameter cannot be `void`");
                declarator.ty = Ty::ERROR;
            }
            let local = self.parameter(&specifiers, declarator);
            self.parameter_stack.push(local);
            if self.at(TokenKind::Equal) {
                self.check.refuse_cpp(self.token.span, "a default argument");
            }
            if !self.eat(TokenKind::Comma) {
                return false;
            }
        }
    }

    pub(super) fn parameter(&mut self, specifiers: &Specifiers, mut declarator: Declarator) -> LocalId {
        let (qualifiers, flags) = match declarator.outermost {
            Some(Derivation::Array(_, qualifiers, _)) => (qualifiers, LocalFlags::PARAMETER | LocalFlags::WAS_ARRAY),
            _ => (Qualifiers::empty(), LocalFlags::PARAMETER),
        };
        declarator.ty = self.check.adjust_parameter(declarator.ty, qualifiers);
        self.check.declare_local(specifiers, &declarator, flags)
    }
}
