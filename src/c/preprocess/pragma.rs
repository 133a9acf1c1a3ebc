//! `#pragma` and `_Pragma` (C17 6.10.6, 6.10.9).
//!
//! Each that means something to gcc is honoured or refused. As the standard says, any other is ignored.

use rustc_hash::FxHashMap;

use super::builtin::Builtin;
use super::define::{Form, MacroId};
use super::lexer::Lexer;
use super::number::Number;
use super::token::{Token, TokenKind};
use super::{Options, Preprocessor};
use crate::c::attributes::Attributes;
use crate::c::dialect;
use crate::diagnostic::{Diagnostic, Warning};
use crate::intern::Name;
use crate::ir::Visibility;
use crate::source::Span;

#[derive(Debug, Default)]
pub(super) struct State {
    packing: Option<u32>,
    uses_float_environment: bool,
    /// What `pack(push)` saved, each with its label.
    saved_packings: Vec<(Option<Name>, Option<u32>)>,
    saved_macros: FxHashMap<Name, Vec<MacroId>>,
    /// What `optimize` and `target` say of the functions that follow, and what `push_options` saved of that.
    function_attributes: Attributes,
    saved_attributes: Vec<Attributes>,
    /// What `visibility push` has asked for, the latest last.
    visibilities: Vec<Visibility>,
    symbols: Vec<SymbolPragma>,
    pub has_poisoned_names: bool,
}

impl State {
    pub fn new(options: &Options) -> State {
        State { packing: options.dialect.packing, ..State::default() }
    }
}

/// What a pragma says of a name with linkage, which may be declared before it or after.
#[derive(Clone, Copy, Debug)]
pub enum SymbolPragma {
    /// `weak name`
    Weak(Name),
    /// `weak name = target`
    WeakAlias { name: Name, target: Name, span: Span },
    /// `redefine_extname name symbol`
    Rename { name: Name, symbol: Name },
}

/// Hints, and other compilers' pragmas that cannot change a program. Without `-fopenmp`, gcc too ignores `omp`.
const HARMLESS: &str =
    "omp acc clang message region endregion mark ident warning unroll nounroll ivdep vector novector simd";

impl Preprocessor<'_> {
    /// The greatest alignment that `#pragma pack` allows members here.
    pub fn packing(&self) -> Option<u32> {
        self.pragmas.packing
    }

    /// Whether `#pragma STDC FENV_ACCESS ON` has been seen. It stays on, since honouring it is never wrong.
    pub fn uses_float_environment(&self) -> bool {
        self.pragmas.uses_float_environment
    }

    /// The attributes that pragmas give to a function that is defined here.
    #[inline]
    pub fn function_attributes(&self) -> &Attributes {
        &self.pragmas.function_attributes
    }

    /// The visibility that pragmas give to a name that is declared here.
    #[inline]
    pub fn visibility(&self) -> Option<Visibility> {
        self.pragmas.visibilities.last().copied()
    }

    pub fn take_symbol_pragmas(&mut self) -> Vec<SymbolPragma> {
        std::mem::take(&mut self.pragmas.symbols)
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
                self.publish_line_mark(self.file_span(span).end);
            }
            [b"GCC", severity @ (b"error" | b"warning"), _, ..] if tokens[2].kind == TokenKind::String => {
                let text = String::from_utf8_lossy(self.quoted_text(tokens[2])).into_owned();
                let make = if severity == b"error" { Diagnostic::error } else { Diagnostic::warning };
                self.report(make(span, text));
            }
            [b"GCC", b"poison", ..] => self.poison(&tokens[2..])?,
            [b"GCC", b"target" | b"push_options" | b"pop_options" | b"reset_options", ..] => {
                if self.printer.is_some() {
                    self.print_directive("#pragma ", tokens, span);
                }
                return self.target_pragma(tokens, span);
            }
            _ if self.printer.is_some() => self.print_directive("#pragma ", tokens, span),
            _ => return self.compiler_pragma(tokens, span),
        }
        Ok(())
    }

    /// A pragma that may change the processor's features, and so the macros that stand for them.
    fn target_pragma(&mut self, tokens: &[Token], span: Span) -> Result<(), Diagnostic> {
        let macros = |this: &Self| this.pragmas.function_attributes.added_to(this.options.features).macros();
        let before = macros(self);
        self.compiler_pragma(tokens, span)?;
        let after = macros(self);
        for text in before.iter().filter(|text| !after.contains(text)) {
            let name = self.intern(text);
            self.meaning(name).definition = MacroId::NONE;
        }
        for text in after.iter().filter(|text| !before.contains(text)) {
            let name = self.intern(text);
            self.add_macro(name, span, Form::Builtin(Builtin::Feature));
        }
        Ok(())
    }

    /// A pragma that `-E` would pass on.
    fn compiler_pragma(&mut self, tokens: &[Token], span: Span) -> Result<(), Diagnostic> {
        let spelt: Vec<String> =
            tokens.iter().map(|&token| String::from_utf8_lossy(self.spelling(token)).into()).collect();
        let words: Vec<&str> = spelt.iter().map(String::as_str).collect();
        let is_name = |index: usize| tokens[index].kind == TokenKind::Identifier;
        let state = &mut self.pragmas;
        match words[..] {
            ["GCC" | "clang", "diagnostic", action, ..] => {
                self.diagnostic_pragma(action, words.get(3).map_or("", |option| option.trim_matches('"')), span);
            }
            ["GCC", "push_options"] => state.saved_attributes.push(state.function_attributes),
            ["GCC", "pop_options"] => {
                state.function_attributes = state.saved_attributes.pop().unwrap_or(state.function_attributes)
            }
            ["GCC", "reset_options"] => state.function_attributes = Attributes::default(),
            ["GCC", kind @ ("optimize" | "target"), ..] => {
                let obey = if kind == "target" { Attributes::target } else { Attributes::optimize };
                for operand in words[2..].iter().filter(|word| !matches!(**word, "(" | "," | ")")) {
                    obey(&mut state.function_attributes, operand.trim_matches('"'))
                        .map_err(|why| Diagnostic::error(span, why))?;
                }
            }
            ["GCC", "visibility", "push", "(", name, ")"] if let Some(visibility) = dialect::visibility(name) => {
                state.visibilities.push(visibility)
            }
            ["GCC", "visibility", "pop"] => _ = state.visibilities.pop(),
            ["GCC", "ivdep" | "unroll" | "novector" | "dependency" | "pch_preprocess", ..] => {}
            ["STDC", "FENV_ACCESS", "ON"] => state.uses_float_environment = true,
            ["STDC", "FENV_ACCESS" | "FP_CONTRACT" | "CX_LIMITED_RANGE", ..] => {}
            ["pack", "(", .., ")"] => self.pack(&tokens[2..tokens.len() - 1])?,
            ["pack", ..] => return Err(Diagnostic::error(span, "`#pragma pack` needs its operands in parentheses")),
            ["weak", _] if is_name(1) => state.symbols.push(SymbolPragma::Weak(tokens[1].name)),
            ["weak", _, "=", _] if is_name(1) && is_name(3) => {
                state.symbols.push(SymbolPragma::WeakAlias {
                    name: tokens[1].name,
                    target: tokens[3].name,
                    span: tokens[1].span,
                });
            }
            ["redefine_extname", _, _] if is_name(1) && is_name(2) => {
                state.symbols.push(SymbolPragma::Rename { name: tokens[1].name, symbol: tokens[2].name });
            }
            ["scalar_storage_order", "default"] | ["scalar_storage_order", "little", ..] => {}
            ["ms_struct", "off" | "reset"] | ["STDC", "FLOAT_CONST_DECIMAL64", "OFF" | "DEFAULT"] => {}
            ["weak" | "redefine_extname" | "scalar_storage_order" | "ms_struct" | "STDC", ..]
            | ["GCC", "visibility", ..] => {
                return Err(Diagnostic::error(span, format!("`#pragma {}` is not supported", words.join(" "))));
            }
            [name, ..] if !HARMLESS.split(' ').any(|known| known == name) => {
                self.report(
                    Warning::UnknownPragmas
                        .at(span, format!("`#pragma {}` is unknown, and is ignored", words.join(" "))),
                );
            }
            _ => {}
        }
        Ok(())
    }

    /// Makes each name a macro whose use is an error.
    fn poison(&mut self, names: &[Token]) -> Result<(), Diagnostic> {
        for &name in names {
            self.require(name, TokenKind::Identifier)?;
            self.pragmas.has_poisoned_names = true;
            self.add_macro(name.name, name.span, Form::Builtin(Builtin::Poisoned));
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
                None => self.report(Warning::Pragmas.at(operands[0].span, "this `pop` has no `push` before it")),
            }
        }
        self.pragmas.packing = packing.unwrap_or(self.pragmas.packing);
        Ok(())
    }
}
