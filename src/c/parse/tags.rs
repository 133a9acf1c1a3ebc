//! Struct, union and enum specifiers (C17 6.7.2.1, 6.7.2.2).

use super::declarator::Naming;
use super::recovery::Level;
use super::specifiers::Context;
use super::*;
use crate::c::attributes::{Attributes, Marks};
use crate::c::check::{Declarator, Specifiers, TagKind, TagUse};
use crate::c::types::RecordId;

impl Parser<'_> {
    /// tag = ("struct" | "union" | "enum") attribute* name?
    fn tag(&mut self, attributes: &mut Attributes) -> (Option<Name>, Span) {
        let keyword = self.advance();
        self.attributes(attributes);
        if self.at(TokenKind::LeftBrace) || self.at(TokenKind::Colon) {
            return (None, keyword);
        }
        self.name().map_or((None, keyword), |(name, span)| (Some(name), span))
    }

    fn tag_use(&self) -> TagUse {
        match self.kind() {
            TokenKind::LeftBrace => TagUse::Definition,
            TokenKind::Semicolon => TagUse::Declaration,
            _ => TagUse::Reference,
        }
    }

    /// record = tag ("{" member-declaration* "}" attribute*)?
    pub(super) fn record(&mut self, kind: TagKind) -> Ty {
        let mut attributes = Attributes::default();
        let (tag, span) = self.tag(&mut attributes);
        let ty = self.check.tagged_type(kind, tag, span, self.tag_use());
        if !self.at(TokenKind::LeftBrace) {
            return ty;
        }
        let id = self.check.begin_record(ty, span);
        let (opening, start) = (self.advance(), self.fields.len());
        while !self.at(TokenKind::RightBrace) && !self.at(TokenKind::End) {
            self.nested(Self::member_declaration);
            self.check.types.records[id].is_faulty |= self.is_abandoning();
            self.recover(Level::Members);
        }
        // As in gcc, the pragma that is in force at the closing brace counts.
        let packing = self.check.input.packing();
        self.close_block(opening);
        self.gnu_attributes(&mut attributes);
        self.check.end_record(id, &self.fields[start..], &attributes, packing);
        self.fields.truncate(start);
        ty
    }

    /// member-declaration = specifiers (member ("," member)*)? ";" | static-assertion
    fn member_declaration(&mut self) {
        if self.at(TokenKind::StaticAssert) {
            return self.static_assertion();
        }
        if self.eat(TokenKind::Semicolon) {
            return;
        }
        let specifiers = self.specifiers(Context::Member);
        if self.at(TokenKind::Semicolon) || self.starts_next_declaration() {
            self.anonymous_member(&specifiers);
        } else {
            self.member(&specifiers);
            while self.eat(TokenKind::Comma) {
                self.member(&specifiers);
            }
        }
        if self.at(TokenKind::LeftBrace) {
            self.check.refuse_cpp(self.token.span, "a function inside a struct");
        } else if self.at(TokenKind::Equal) {
            self.abandon(
                Diagnostic::error(self.token.span, "a member cannot have an initialiser")
                    .help("initialise each variable of this type"),
            );
        }
        if !self.at(TokenKind::RightBrace) {
            self.expect(TokenKind::Semicolon);
        } else {
            self.check.warn(self.previous.after(), "missing `;` after the last member");
        }
    }

    fn anonymous_member(&mut self, specifiers: &Specifiers) {
        let Specifiers { ty, span, attributes, .. } = *specifiers;
        let types = &self.check.types;
        let is_anonymous = |id: RecordId| types.records[id].tag.is_none() && types.without_typedefs(ty) == ty;
        let may_be_named = self.check.options.dialect().named_types_as_members;
        if types.record(ty).is_some_and(|id| is_anonymous(id) || may_be_named) && types.complex_part(ty).is_none() {
            let field = self.check.field(&Declarator { name: None, span, ty, attributes, outermost: None }, None);
            self.fields.push(field);
        } else if types.enumeration(ty).is_none() && !ty.is_error() {
            self.check.warn(span, "this declares no member");
        }
    }

    /// member = declarator | declarator? ":" constant-expression attribute*
    fn member(&mut self, specifiers: &Specifiers) {
        let naming = if self.at(TokenKind::Colon) { Naming::Abstract } else { Naming::Member };
        let mut declarator = self.declarator(specifiers, naming);
        let width = self.eat(TokenKind::Colon).then(|| self.conditional());
        self.attributes(&mut declarator.attributes);
        if !self.at(TokenKind::LeftBrace) {
            let field = self.check.field(&declarator, width);
            self.fields.push(field);
        }
    }

    /// enumeration = tag (":" specifiers)? ("{" enumerator ("," enumerator)* ","? "}" attribute*)?
    /// enumerator = name attribute* ("=" constant-expression)?
    pub(super) fn enumeration(&mut self) -> Ty {
        let mut attributes = Attributes::default();
        let (tag, span) = self.tag(&mut attributes);
        let underlying = self.underlying_type();
        let ty = self.check.tagged_type(TagKind::Enum, tag, span, self.tag_use());
        let fixed = underlying.and_then(|underlying| self.check.fix_enumeration(ty, underlying, span));
        if !self.eat(TokenKind::LeftBrace) {
            return ty;
        }
        let mut list = self.check.begin_enumeration(ty, fixed, span);
        while let Some((name, span)) = self.name() {
            let mut own = Attributes::default();
            if self.attributes(&mut own)
                && own.has(Marks::MAYBE_UNUSED)
                && let Some(id) = self.check.types.enumeration(ty)
            {
                self.check.types.enumerations[id].unused.push(name);
            }
            let value = self.eat(TokenKind::Equal).then(|| self.nested(Self::conditional));
            self.check.enumerator(&mut list, name, span, value);
            if !self.list_goes_on() {
                break;
            }
        }
        self.expect(TokenKind::RightBrace);
        self.gnu_attributes(&mut attributes);
        self.check.end_enumeration(list, &attributes);
        ty
    }

    /// A `:` after an enumeration's tag may also start the width of a bit-field.
    fn underlying_type(&mut self) -> Option<Ty> {
        if !self.at(TokenKind::Colon) || !self.next_starts_type() {
            return None;
        }
        self.advance();
        Some(self.nested(|parser| parser.specifiers(Context::TypeName)).ty)
    }

    pub(super) fn next_starts_type(&mut self) -> bool {
        let next = *self.next();
        self.starts_type(next)
    }

    /// Takes the comma after an item in braces, and says whether another item follows.
    #[inline]
    pub(super) fn list_goes_on(&mut self) -> bool {
        if !self.eat(TokenKind::Comma) && !self.at_end_of_list() {
            self.missing(TokenKind::Comma);
        }
        !self.at_end_of_list()
    }

    #[inline]
    pub(super) fn at_end_of_list(&self) -> bool {
        matches!(self.kind(), TokenKind::RightBrace | TokenKind::Semicolon | TokenKind::End)
    }
}
