//! `#pragma` and `_Pragma` (C17 6.10.6, 6.10.9). As the standard says, one that is not known is ignored.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Preprocessor;
use super::define::MacroId;
use super::lexer::Lexer;
use super::number::Number;
use super::token::{Token, TokenKind};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::source::{Pos, Span};

#[derive(Debug, Default)]
pub(super) struct State {
    packing: Option<u32>,
    uses_float_environment: bool,
    /// What `pack(push)` saved, each with its label.
    saved_packings: Vec<(Option<Name>, Option<u32>)>,
    saved_macros: FxHashMap<Name, Vec<MacroId>>,
    /// Whether warnings are off, and what `diagnostic push` saved of that.
    is_quiet: bool,
    saved_quiet: Vec<bool>,
    /// Where that changed. It is kept by place, since some warnings are found only at the end of the unit.
    quiet_from: BTreeMap<Pos, bool>,
}

impl Preprocessor<'_> {
    /// The greatest alignment that `#pragma pack` allows members here.
    pub fn packing(&self) -> Option<u32> {
        self.pragmas.packing
    }

    /// Whether `#pragma STDC FENV_ACCESS ON` has been seen. It stays on, since honouring it is never wrong.
    pub fn uses_float_environment(&self) -> bool {
        self.pragmas.uses_float_environment
    }

    /// Whether `#pragma GCC diagnostic` has turned warnings off at `pos`.
    pub(super) fn is_quiet(&self, pos: Pos) -> bool {
        self.sources.file_of(pos).is_some_and(|file| {
            match self.pragmas.quiet_from.range(file.pos(0)..=pos).next_back() {
                Some((_, &is_quiet)) => is_quiet,
                None => self.includes.first_included_at(file).is_some_and(|outer| self.is_quiet(outer)),
            }
        })
    }

    /// `_Pragma` `(` string `)`
    pub(super) fn pragma_operator(&mut self, name: Token) -> Result<(), Diagnostic> {
        let mut operand = Token::NONE;
        for kind in [TokenKind::LeftParen, TokenKind::String, TokenKind::RightParen] {
            let token = self.next_expanded();
            if self.require(token, kind)?.kind == TokenKind::String {
                operand = token;
            }
        }
        let mut text = Vec::new();
        let mut bytes = self.quoted_text(operand).iter().copied().peekable();
        while let Some(byte) = bytes.next() {
            text.push(bytes.next_if(|next| byte == b'\\' && matches!(next, b'"' | b'\\')).unwrap_or(byte));
        }
        let mut tokens = self.all_tokens(Lexer::of_text(&text));
        for token in &mut tokens {
            token.span = operand.span;
        }
        self.pragma(&tokens, name.span)
    }

    pub(super) fn pragma(&mut self, tokens: &[Token], span: Span) -> Result<(), Diagnostic> {
        let words: Vec<&[u8]> = tokens.iter().map(|&token| self.spellings.of(token)).collect();
        match words[..] {
            [b"once"] => self.include_only_once(),
            [action @ (b"push_macro" | b"pop_macro"), b"(", _, b")"] if tokens[2].kind == TokenKind::String => {
                self.save_or_restore_macro(tokens[2], action == b"push_macro");
            }
            [b"GCC", b"system_header"] => {
                self.file.is_system |= !self.includes.suspended.is_empty();
                self.publish_line_mark();
            }
            [b"GCC", severity @ (b"error" | b"warning"), _, ..] if tokens[2].kind == TokenKind::String => {
                let text = String::from_utf8_lossy(self.quoted_text(tokens[2])).into_owned();
                let make = if severity == b"error" { Diagnostic::error } else { Diagnostic::warning };
                self.report(make(span, text));
            }
            _ if self.printer.is_some() => self.print_pragma(tokens, span),
            [b"GCC" | b"clang", b"diagnostic", action, ..] => {
                let (span, state) = (self.file_span(span), &mut self.pragmas);
                match action {
                    b"push" => state.saved_quiet.push(state.is_quiet),
                    b"pop" => state.is_quiet = state.saved_quiet.pop().unwrap_or(false),
                    // klc's warnings do not have gcc's names, so ignoring any one ignores them all.
                    b"ignored" => state.is_quiet = true,
                    _ => {}
                }
                state.quiet_from.insert(if action == b"pop" { span.end } else { span.start }, state.is_quiet);
            }
            [b"STDC", b"FENV_ACCESS", b"ON"] => self.pragmas.uses_float_environment = true,
            [b"pack", b"(", .., b")"] => self.pack(&tokens[2..tokens.len() - 1])?,
            [b"pack", ..] => return Err(Diagnostic::error(span, "`#pragma pack` needs its operands in parentheses")),
            // Ignoring these would change what the program does.
            [name @ (b"weak" | b"redefine_extname" | b"scalar_storage_order"), ..] => {
                let error = Diagnostic::error(span, format!("`#pragma {}` is not supported", name.escape_ascii()));
                return Err(if name == b"weak" { error.help("use `__attribute__((weak))`") } else { error });
            }
            _ => {}
        }
        Ok(())
    }

    fn save_or_restore_macro(&mut self, string: Token, is_save: bool) {
        let text = self.quoted_text(string).to_vec();
        let name = self.spellings.names.intern(&text);
        let current = self.meaning(name).definition;
        let saved = self.pragmas.saved_macros.entry(name).or_default();
        if is_save {
            saved.push(current);
        } else if let Some(definition) = saved.pop() {
            self.meaning(name).definition = definition;
        }
    }

    /// `pack` `(` (alignment? | `push` (`,` label)? (`,` alignment)? | `pop` (`,` label)?) `)`
    fn pack(&mut self, operands: &[Token]) -> Result<(), Diagnostic> {
        let action = operands.first().map(|&token| self.spelling(token));
        let (is_push, is_pop) = (action == Some(b"push"), action == Some(b"pop"));
        let (mut label, mut packing) = (None, operands.is_empty().then_some(None));
        for &token in &operands[usize::from(is_push || is_pop)..] {
            match token.kind {
                TokenKind::Comma => {}
                TokenKind::Identifier if is_push || is_pop => label = Some(token.name),
                TokenKind::Number if let Number::Integer(bytes @ (0 | 1 | 2 | 4 | 8 | 16), _) = self.number(token) => {
                    packing = Some((bytes != 0).then_some(bytes as u32));
                }
                _ => return Err(self.expected("an alignment of 1, 2, 4, 8 or 16", token)),
            }
        }
        let state = &mut self.pragmas;
        if is_push {
            state.saved_packings.push((label, state.packing));
        } else if is_pop {
            match state.saved_packings.iter().rposition(|&(saved, _)| label.is_none() || saved == label) {
                Some(index) => {
                    state.packing = state.saved_packings[index].1;
                    state.saved_packings.truncate(index);
                }
                None => self.report(Diagnostic::warning(operands[0].span, "this `pop` has no `push` before it")),
            }
        }
        self.pragmas.packing = packing.unwrap_or(self.pragmas.packing);
        Ok(())
    }
}
