//! GNU's and C23's attributes.

use super::*;
use crate::c::attributes::{Attribute, Attributes, Format, Marks};
use crate::c::dialect;
use crate::c::scope::Meaning;
use crate::c::types::MAX_VECTOR_BYTES;
use crate::format::Family;

impl Parser<'_> {
    /// Takes any attributes that stand here, and says whether there were some.
    #[inline]
    pub(super) fn attributes(&mut self, attributes: &mut Attributes) -> bool {
        let mut found_some = false;
        while self.at(TokenKind::Attribute)
            || (self.at(TokenKind::LeftBracket) && self.peek() == TokenKind::LeftBracket)
        {
            self.attribute_list(attributes);
            found_some = true;
        }
        found_some
    }

    pub(super) fn gnu_attributes(&mut self, attributes: &mut Attributes) {
        while self.at(TokenKind::Attribute) {
            self.attribute_list(attributes);
        }
    }

    /// attribute-list = "__attribute__" "(" "(" items ")" ")" | "[" "[" items "]" "]"
    /// items = attribute? ("," attribute?)*
    #[inline(never)]
    fn attribute_list(&mut self, attributes: &mut Attributes) {
        let (open, close) = match self.eat(TokenKind::Attribute) {
            true => (TokenKind::LeftParen, TokenKind::RightParen),
            false => (TokenKind::LeftBracket, TokenKind::RightBracket),
        };
        self.expect(open);
        self.expect(open);
        loop {
            if self.token.kind.is_word() {
                self.nested(|parser| parser.attribute(attributes));
            }
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.expect(close);
        self.expect(close);
    }

    /// The current word without the underscores that may surround it.
    fn word(&self) -> &str {
        let text = if self.token.kind.is_word() { self.check.text(self.token.name) } else { "" };
        text.strip_prefix("__").and_then(|text| text.strip_suffix("__")).unwrap_or(text)
    }

    /// attribute = (word "::")? word ("(" balanced-tokens ")")?
    fn attribute(&mut self, attributes: &mut Attributes) {
        let mut is_foreign = false;
        if self.peek() == TokenKind::Colon {
            is_foreign = self.word() != "gnu";
            self.advance();
            self.expect(TokenKind::Colon);
            self.expect(TokenKind::Colon);
        }
        let attribute = if is_foreign { Some(Attribute::Hint) } else { Attribute::named(self.word()) };
        match attribute {
            None => self.check.warn_of(
                Warning::Attributes,
                self.token.span,
                format!("the attribute `{}` is unknown, and is ignored", self.word()),
            ),
            Some(Attribute::Unsupported) => {
                _ = self.check.error(self.token.span, format!("the attribute `{}` is not supported", self.word()))
            }
            Some(Attribute::Mark(marks)) => attributes.marks |= marks,
            _ => {}
        }
        self.advance();
        let attribute = attribute.unwrap_or(Attribute::Hint);
        if self.eat(TokenKind::LeftParen) {
            if !self.at(TokenKind::RightParen) {
                self.attribute_arguments(attribute, attributes);
            }
            self.skip_to_parenthesis();
        } else if attribute == Attribute::Aligned {
            attributes.align = attributes.align.max(16);
        }
    }

    /// Reads as many of the arguments as matter.
    fn attribute_arguments(&mut self, attribute: Attribute, attributes: &mut Attributes) {
        let span = self.token.span;
        match attribute {
            Attribute::Aligned => {
                let align = self.conditional();
                attributes.align = attributes.align.max(self.check.alignment(align));
            }
            Attribute::Mode => match self.word() {
                "QI" | "byte" => attributes.mode_size = 1,
                "HI" => attributes.mode_size = 2,
                "SI" | "SF" => attributes.mode_size = 4,
                "DI" | "DF" | "word" | "pointer" | "unwind_word" => attributes.mode_size = 8,
                "TI" | "XF" => attributes.mode_size = 16,
                mode => _ = self.check.error(span, format!("the mode `{mode}` is not supported")),
            },
            Attribute::VectorSize => match self.attribute_number() {
                Some(size) if size.count_ones() == 1 && size <= MAX_VECTOR_BYTES.into() => {
                    attributes.vector_size = size as u16;
                }
                Some(size) => {
                    let rule = format!("a vector's size is a power of two, up to {MAX_VECTOR_BYTES} bytes");
                    self.check.error(span, format!("{rule}, but this is {size}"));
                }
                None => {}
            },
            Attribute::Format => attributes.format = self.format_arguments(),
            Attribute::Cleanup => match self.name().map(|(name, _)| self.check.resolve(name)) {
                Some(Meaning::Global(function)) => attributes.cleanup = Some(function),
                _ => _ = self.check.error(span, "`cleanup` needs the name of a function that has been declared"),
            },
            Attribute::Alias => attributes.alias = Some(self.interned_string()),
            Attribute::Mark(Marks::WEAK_REFERENCE | Marks::INDIRECT) => attributes.alias = Some(self.interned_string()),
            Attribute::Mark(Marks::VERSIONED) => {
                let versioned = self.plain_string();
                self.check.note_version(versioned, span);
            }
            Attribute::Target => self.option_arguments(|text| attributes.target(text)),
            Attribute::Optimize => self.option_arguments(|text| attributes.optimize(text)),
            Attribute::Copy => self.copied_attributes(attributes),
            Attribute::OnlyAs(harmless) => {
                let argument = self.plain_string();
                if argument != harmless {
                    self.check.error(span, format!("`{argument}` is not supported here: only `{harmless}` is"));
                }
            }
            Attribute::Section => {
                let section = self.plain_string();
                let stem = section.split('.').nth(1).filter(|_| section.starts_with('.'));
                if matches!(stem, Some("init" | "fini" | "ctors" | "dtors")) {
                    let error =
                        Diagnostic::error(span, format!("putting things in the section `{section}` is not supported"));
                    self.check
                        .report(error.help(
                            "use `.init_array` or `.fini_array`, or the attribute `constructor` or `destructor`",
                        ));
                } else if section.is_empty() || section.contains([',', '"', '\n', '\0', '#']) {
                    self.check.error(
                        span,
                        "this is more than the name of a section: directives for an assembler are not supported here",
                    );
                }
                attributes.section = Some(self.check.input.intern(&section));
            }
            Attribute::ThreadModel => match dialect::has_fixed_offset(&self.plain_string()) {
                Some(is_fixed) => attributes.marks.set(Marks::FIXED_THREAD_OFFSET, is_fixed),
                None => _ = self.check.error(span, "this is not a model of thread-local storage"),
            },
            Attribute::Visibility => {
                attributes.visibility = dialect::visibility(&self.plain_string());
                if attributes.visibility.is_none() {
                    self.check.error(span, "a visibility is `default`, `protected`, `hidden` or `internal`");
                }
            }
            Attribute::Mark(Marks::CONSTRUCTOR | Marks::DESTRUCTOR) => {
                attributes.priority = self.attribute_number().map(|priority| priority.clamp(0, u16::MAX.into()) as u16);
            }
            Attribute::Mark(Marks::DEPRECATED | Marks::UNAVAILABLE | Marks::CALL_FAILS | Marks::CALL_WARNS) => {
                attributes.message = Some(self.interned_string())
            }
            _ => {}
        }
    }

    /// option-arguments = (string | number) ("," (string | number))*
    fn option_arguments(&mut self, mut obey: impl FnMut(&str) -> Result<(), String>) {
        loop {
            let span = self.token.span;
            let text = if self.at(TokenKind::String) {
                self.plain_string()
            } else {
                self.attribute_number().unwrap_or(1).to_string()
            };
            if let Err(message) = obey(&text) {
                self.check.error(span, message);
            }
            if !self.eat(TokenKind::Comma) {
                return;
            }
        }
    }

    /// The argument of `copy`. What says how a name is linked is not copied.
    fn copied_attributes(&mut self, attributes: &mut Attributes) {
        let operand = self.assignment();
        let ExprKind::Global(id) = self.check.tree[operand].kind else {
            self.check.error(
                self.check.span(operand),
                "`copy` is supported only with the name of a function or a global variable",
            );
            return;
        };
        let mut copied =
            Attributes { alias: None, symbol_name: None, visibility: None, ..self.check.globals[id].attributes };
        copied.marks -= Marks::WEAK
            | Marks::WEAK_REFERENCE
            | Marks::INDIRECT
            | Marks::DEPRECATED
            | Marks::ALWAYS_INLINE
            | Marks::GNU_INLINE;
        attributes.merge(&copied);
    }

    /// "__builtin_has_attribute" "(" name "," attribute ")", for the attributes of a function or a static variable that
    /// klc remembers.
    pub(super) fn has_attribute(&mut self, start: Span) -> ExprId {
        self.advance();
        let operand = self.assignment();
        self.expect(TokenKind::Comma);
        let (attribute, is_bare) = (Attribute::named(self.word()), self.peek() == TokenKind::RightParen);
        self.skip_to_parenthesis();
        let answer = match (self.check.tree[operand].kind, attribute) {
            (ExprKind::Global(id), Some(Attribute::Mark(marks))) if is_bare => {
                self.check.globals[id].attributes.has(marks)
            }
            (ExprKind::Global(id), Some(Attribute::Aligned)) if is_bare => self.check.globals[id].attributes.align != 0,
            (ExprKind::Global(id), Some(Attribute::Section)) if is_bare => {
                self.check.globals[id].attributes.section.is_some()
            }
            _ => {
                return self.check.error(
                    self.since(start),
                    "`__builtin_has_attribute` is not supported for this operand and attribute",
                );
            }
        };
        self.check.int(answer.into(), Ty::BOOL, self.since(start))
    }

    /// format-arguments = word "," constant-expression "," constant-expression
    fn format_arguments(&mut self) -> Option<Format> {
        let family = match self.word().trim_start_matches("gnu_") {
            "printf" => Family::Printf,
            "scanf" => Family::Scanf,
            _ => return None,
        };
        self.advance();
        let [string, first] = [(); 2].map(|()| {
            self.expect(TokenKind::Comma);
            self.attribute_number()?.try_into().ok()
        });
        Some(Format { family, string: string?, first: first? })
    }

    fn attribute_number(&mut self) -> Option<i128> {
        let number = self.conditional();
        self.check.integer_constant(number, "the argument of this attribute")
    }

    pub(super) fn interned_string(&mut self) -> Name {
        let text = self.plain_string();
        self.check.input.intern(&text)
    }

    /// Passes over the `)` that matches a `(` already taken.
    fn skip_to_parenthesis(&mut self) {
        let mut open = 0;
        while !self.at(TokenKind::End)
            && !self.at(TokenKind::Semicolon)
            && (open > 0 || !self.at(TokenKind::RightParen))
        {
            open += i32::from(self.at(TokenKind::LeftParen)) - i32::from(self.at(TokenKind::RightParen));
            self.advance();
        }
        self.expect(TokenKind::RightParen);
    }
}
