//! Macro definitions (C17 6.10.3).
//!
//! A body is stored ready for substitution: parameters are numbered, and `#` and `##` have become flags on their
//! operands. The definitions in built-in headers are known to be right, so they are not read until first used.

use std::ops::Range;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::Preprocessor;
use super::builtin::Builtin;
use super::lexer::Lexer;
use super::token::{DEFINED, Flags, Token, TokenKind, VA_ARGS, VA_OPT};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::source::{Pos, Span};

index_vec::define_index_type! {
    /// One definition. It outlives `#undef`, since expansions and `#pragma push_macro` refer to it.
    pub(super) struct MacroId = u32;
}

impl MacroId {
    pub const NONE: MacroId = MacroId::from_raw_unchecked(u32::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Object,
    /// If it is variadic, the last of its parameters takes the extra arguments.
    Function {
        parameters: u32,
        is_variadic: bool,
    },
    Builtin(Builtin),
    Unread,
}

#[derive(Clone, Debug)]
pub(super) struct Macro {
    pub name: Name,
    /// The name in the definition, the rest of which follows it in the file.
    pub span: Span,
    pub form: Form,
    /// Its tokens in [`Macros::bodies`].
    body: Range<u32>,
    /// Whether the body is its own expansion, with no parameter and no `##`.
    pub is_plain: bool,
    /// Whether its expansion is being read, so that its name does not expand again.
    pub is_active: bool,
}

impl Macro {
    pub fn body(&self) -> Range<usize> {
        self.body.start as usize..self.body.end as usize
    }
}

#[derive(Debug, Default)]
pub(super) struct Macros {
    pub definitions: IndexVec<MacroId, Macro>,
    pub bodies: Vec<Token>,
    /// The number of each parameter of the macro that is being defined.
    parameters: FxHashMap<Name, usize>,
}

impl Preprocessor<'_> {
    /// `#` `define` identifier (`(` parameters `)`)? replacement-list
    pub(super) fn define(&mut self) -> Result<(), Diagnostic> {
        let name = self.macro_name()?;
        let previous = self.macro_named(name);
        let id = self.add_macro(name.name, name.span, Form::Unread);
        if previous.is_some() || !self.file.source.is_library {
            self.read_definition(id)?;
        }
        if let Some(previous) = previous
            && !self.same_definition(previous, id)
            && !self.is_defined_unasked(name.name, previous)
        {
            let warning = Diagnostic::warning(name.span, format!("the macro {} is redefined", self.describe(name)));
            let warning = warning.related(self.macros.definitions[previous].span, "it was defined differently here");
            self.report(warning.help("`#undef` it first"));
        }
        Ok(())
    }

    /// Whether this is a macro such as `_POSIX_C_SOURCE` or `__P`, which a built-in header defined for its own ends.
    fn is_defined_unasked(&self, name: Name, definition: MacroId) -> bool {
        let file = self.sources.file_of(self.macros.definitions[definition].span.start);
        self.names().bytes(name).starts_with(b"_")
            && file.is_some_and(|file| file.is_library && file.name != "<built-in>")
    }

    /// `#` `undef` identifier
    pub(super) fn undefine(&mut self) -> Result<(), Diagnostic> {
        let name = self.macro_name()?;
        self.meaning(name.name).definition = MacroId::NONE;
        self.expect_end_of_directive();
        Ok(())
    }

    pub(super) fn macro_name(&mut self) -> Result<Token, Diagnostic> {
        let name = self.next_unexpanded();
        if name.kind != TokenKind::Identifier || name.name == DEFINED {
            return Err(self.expected("the name of a macro", name));
        }
        Ok(name)
    }

    pub(super) fn add_macro(&mut self, name: Name, span: Span, form: Form) -> MacroId {
        let id = self.macros.definitions.push(Macro { name, span, form, body: 0..0, is_plain: true, is_active: false });
        self.meaning(name).definition = id;
        id
    }

    /// Reads a definition that was put off.
    #[cold]
    pub(super) fn ensure_read(&mut self, id: MacroId) {
        let Macro { form, span, .. } = self.macros.definitions[id];
        if form == Form::Unread
            && let Some(file) = self.sources.file_of(span.start)
        {
            let interrupted =
                std::mem::replace(&mut self.lexer, Lexer::of_line(file, span.end).with_options(self.options));
            let result = self.read_definition(id);
            self.lexer = interrupted;
            self.report_failure(result);
        }
    }

    /// Reads what follows a macro's name. After an error the macro expands to nothing.
    fn read_definition(&mut self, id: MacroId) -> Result<(), Diagnostic> {
        self.macros.definitions[id].form = Form::Object;
        self.macros.parameters.clear();
        let is_function = self.lexer.skip_blanks() == b'(' && !self.lexer.flags.contains(Flags::SPACE);
        let form = if is_function { self.read_parameters()? } else { Form::Object };
        self.macros.definitions[id].form = form;

        let start = self.macros.bodies.len();
        self.read_replacement(form, TokenKind::End)?;
        let body = &mut self.macros.bodies[start..];
        if let Some(first) = body.first_mut() {
            first.flags -= Flags::SPACE;
        }
        let definition = &mut self.macros.definitions[id];
        definition.is_plain = !is_function && !body.iter().any(|token| token.has(Flags::PASTE));
        definition.body = start as u32..(start + body.len()) as u32;
        Ok(())
    }

    fn next_in_definition(&mut self) -> Token {
        self.lexer.next(&mut self.spellings)
    }

    /// parameters: (identifier `,`)* (identifier | `...` | identifier `...`) | nothing
    fn read_parameters(&mut self) -> Result<Form, Diagnostic> {
        self.next_in_definition();
        loop {
            let parameter = self.next_in_definition();
            let count = self.macros.parameters.len();
            let (name, mut next) = match parameter.kind {
                TokenKind::RightParen if count == 0 => return Ok(Form::Function { parameters: 0, is_variadic: false }),
                TokenKind::Ellipsis => (VA_ARGS, parameter),
                TokenKind::Identifier => (parameter.name, self.next_in_definition()),
                _ => return Err(self.expected("the name of a parameter", parameter)),
            };
            if self.macros.parameters.insert(name, count).is_some() {
                let message = format!("the macro has two parameters called {}", self.describe(parameter));
                return Err(Diagnostic::error(parameter.span, message));
            }
            let is_variadic = next.kind == TokenKind::Ellipsis;
            if is_variadic {
                next = self.next_in_definition();
            }
            match next.kind {
                TokenKind::RightParen => return Ok(Form::Function { parameters: count as u32 + 1, is_variadic }),
                TokenKind::Comma if !is_variadic => {}
                _ => return Err(self.expected(if is_variadic { "`)`" } else { "`,` or `)`" }, next)),
            }
        }
    }

    /// replacement-list: (operand (`##` operand)*)*
    ///
    /// It ends with `close`: the end of the line, or the `)` of `__VA_OPT__`.
    fn read_replacement(&mut self, form: Form, close: TokenKind) -> Result<(), Diagnostic> {
        let misplaced = |paste: Token| Diagnostic::error(paste.span, "`##` needs a token on each side");
        let mut previous: Option<usize> = None;
        let mut paste: Option<Token> = None;
        let mut depth = 0;
        loop {
            let token = self.next_in_definition();
            match token.kind {
                kind if kind == close && (depth == 0 || close == TokenKind::End) => {
                    return paste.map_or(Ok(()), |paste| Err(misplaced(paste)));
                }
                TokenKind::End => return Err(self.expected("the `)` of `__VA_OPT__`", token)),
                TokenKind::HashHash if previous.is_none() => return Err(misplaced(token)),
                TokenKind::HashHash => {
                    paste = Some(token);
                    continue;
                }
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                _ => {}
            }
            let operand = self.macros.bodies.len();
            self.read_operand(token, form, close != TokenKind::End)?;
            if let (Some(left), Some(_)) = (previous.replace(operand), paste.take()) {
                self.join_operands(left, operand, form);
            }
        }
    }

    /// operand: token | `#`? parameter | `#`? `__VA_OPT__` `(` replacement-list `)`
    fn read_operand(&mut self, first: Token, form: Form, in_optional: bool) -> Result<(), Diagnostic> {
        let Form::Function { is_variadic, .. } = form else {
            self.macros.bodies.push(first);
            return Ok(());
        };
        let mut token = first;
        if first.kind == TokenKind::Hash && self.options.is_assembly && !self.is_parameter_next() {
            self.macros.bodies.push(first);
            return Ok(());
        }
        if first.kind == TokenKind::Hash {
            token = self.next_in_definition();
            token.flags = (first.flags & Flags::SPACE) | Flags::STRINGIFY | Flags::VERBATIM;
        }
        if is_variadic && token.is_name(VA_OPT) {
            if in_optional {
                return Err(Diagnostic::error(token.span, "`__VA_OPT__` cannot be used inside `__VA_OPT__`"));
            }
            let open = self.next_in_definition();
            self.require(open, TokenKind::LeftParen)?;
            let index = self.macros.bodies.len();
            self.macros.bodies.push(Token { kind: TokenKind::Optional, ..token });
            self.read_replacement(form, TokenKind::RightParen)?;
            self.macros.bodies[index].name = Name::new(self.macros.bodies.len() - index - 1);
        } else if token.kind == TokenKind::Identifier
            && let Some(&number) = self.macros.parameters.get(&token.name)
        {
            self.macros.bodies.push(Token { kind: TokenKind::Parameter, name: Name::new(number), ..token });
        } else if first.kind == TokenKind::Hash {
            return Err(self.expected("a parameter of the macro after `#`", token));
        } else {
            self.macros.bodies.push(token);
        }
        Ok(())
    }

    fn is_parameter_next(&mut self) -> bool {
        let next = self.lexer.clone().next(&mut self.spellings);
        next.kind == TokenKind::Identifier && self.macros.parameters.contains_key(&next.name)
    }

    /// Records a `##` between two operands.
    fn join_operands(&mut self, left: usize, right: usize, form: Form) {
        let bodies = &mut self.macros.bodies;
        let takes_the_rest = bodies[right].kind == TokenKind::Parameter
            && form == Form::Function { parameters: bodies[right].name.raw() + 1, is_variadic: true };
        if bodies[left].kind == TokenKind::Comma && takes_the_rest && !bodies[right].has(Flags::STRINGIFY) {
            bodies[right].flags |= Flags::VERBATIM | Flags::ELIDES_COMMA;
        } else {
            bodies[left].flags |= Flags::VERBATIM | Flags::PASTE;
            bodies[right].flags |= Flags::VERBATIM;
        }
    }

    /// Whether one definition may silently replace the other (C17 6.10.3p2).
    fn same_definition(&mut self, old: MacroId, new: MacroId) -> bool {
        self.ensure_read(old);
        let [old, new] = [old, new].map(|id| &self.macros.definitions[id]);
        let essence = |&token: &Token| {
            let is_numbered = matches!(token.kind, TokenKind::Parameter | TokenKind::Optional);
            (token.kind, token.flags, is_numbered.then_some(token.name), self.spellings.of(token))
        };
        let body = |definition: &Macro| self.macros.bodies[definition.body()].iter().map(essence);
        old.form == new.form && body(old).eq(body(new))
    }

    /// The tokens of a line of some file, from `start` on.
    pub(super) fn line_tokens(&mut self, start: Pos) -> Vec<Token> {
        let lexer = self.sources.file_of(start).map(|file| Lexer::of_line(file, start));
        lexer.map(|lexer| self.all_tokens(lexer)).unwrap_or_default()
    }

    pub(super) fn all_tokens(&mut self, mut lexer: Lexer<'_>) -> Vec<Token> {
        std::iter::repeat_with(|| lexer.next(&mut self.spellings))
            .take_while(|token| token.kind != TokenKind::End)
            .collect()
    }
}
