//! Macro replacement (C17 6.10.3.1 to 6.10.3.4).
//!
//! An expansion is pushed on the pending tokens above a [`TokenKind::ExpansionEnd`], and read again from there. The
//! macro is active until that marker is reached; its name, met meanwhile, is painted and never expands.
//!
//! ```text
//! #define twice(x) x + x        input          pending
//! #define one 1                 twice(one);
//!                                         ;    1 + 1 (end of twice)
//! ```

use std::ops::Range;

use super::define::{Form, MacroId};
use super::lexer::Lexer;
use super::place::Placement;
use super::token::{Flags, Token, TokenKind};
use super::{MAX_NESTING, Preprocessor};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::source::{MAX_SOURCE_BYTES, Pos, Span};

/// How many tokens one use of a macro in a file may take in and give out, with all the macros that it uses.
/// Text made by `#` and `##` counts as one token a byte.
pub const MAX_EXPANSION_TOKENS: usize = 1 << 24;

/// The state of the calls in progress. Both vectors are stacks: a call leaves them as it found them.
#[derive(Debug, Default)]
pub(super) struct Expander {
    /// For each call: its arguments as written, then expanded, then the body with the arguments put in.
    tokens: Vec<Token>,
    arguments: Vec<Argument>,
    /// How many expansions have yet to be read to their ends.
    pub active: u32,
    /// How many arguments are being expanded, one inside another.
    pub depth: u32,
    /// The name of the macro whose use in a file led to the pending tokens.
    pub outermost: Span,
    /// How much of [`MAX_EXPANSION_TOKENS`] that use has spent.
    spent: usize,
    /// Room for the text that `#` and `##` make.
    text: Vec<u8>,
}

/// Ranges of [`Expander::tokens`].
#[derive(Clone, Debug)]
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

/// A use of a macro whose arguments have been read.
#[derive(Clone, Copy)]
struct Call {
    /// Where its arguments start in [`Expander::arguments`]. They run to the end.
    first_argument: usize,
    /// Whether the variadic argument was left out, rather than empty.
    omits_variadic: bool,
    placement: Placement,
}

/// How the next operand of a body joins what has been substituted so far.
#[derive(Clone, Copy, Default)]
struct Joint {
    /// `##` came before it.
    is_pasted: bool,
    /// The operands joined by `##` so far gave a token. If not, they are what the standard calls a placemarker.
    has_left: bool,
    /// White space came before it, or before empty operands that precede it.
    is_spaced: bool,
    /// Its own white space does not count, since it is the first in a `__VA_OPT__`.
    opens_group: bool,
}

impl Preprocessor<'_> {
    /// Takes the next pending token, if there is one.
    #[inline(always)]
    pub(super) fn pop_pending(&mut self) -> Option<Token> {
        let token = self.peek_pending()?;
        if token.kind != TokenKind::End {
            self.pending.pop();
        }
        Some(token)
    }

    /// Ends the expansions that have been read in full, and gives the token that follows them.
    #[inline(always)]
    pub(super) fn peek_pending(&mut self) -> Option<Token> {
        loop {
            let token = *self.pending.last()?;
            if token.kind != TokenKind::ExpansionEnd {
                return Some(token);
            }
            self.pending.pop();
            self.macros.definitions[token.number()].is_active = false;
            self.expander.active -= 1;
            // An empty expansion passes on the space that came before it.
            *self.pending.last_mut().map_or(&mut self.lexer.flags, |next| &mut next.flags) |= token.flags;
        }
    }

    /// Where the first token of the file starts that has not been taken.
    pub(super) fn next_pos_in_file(&self) -> Pos {
        // What the lexer has read ahead lies under the first marker.
        let ahead = self.pending.iter().take_while(|it| !matches!(it.kind, TokenKind::End | TokenKind::ExpansionEnd));
        if let Some(token) = ahead.last() {
            return self.file_pos(token.span.start);
        }
        let mut lexer = self.lexer.clone();
        lexer.skip_blanks();
        lexer.pos()
    }

    /// `token`, painted if it names an active macro.
    #[inline]
    pub(super) fn painted(&self, mut token: Token) -> Token {
        if self.expander.active > 0 && self.macro_named(token).is_some_and(|id| self.macros.definitions[id].is_active) {
            token.flags |= Flags::PAINTED;
        }
        token
    }

    /// Replaces `name`, which was just read, and its arguments. Gives false if it is to stay as it is.
    #[inline(never)]
    pub(super) fn expand(&mut self, name: Token, id: MacroId) -> bool {
        let definition = &self.macros.definitions[id];
        if definition.is_active || name.has(Flags::PAINTED) {
            return false;
        }
        if self.expander.active == 0 && self.expander.depth == 0 {
            self.expander.outermost = self.file_span(name.span);
            self.expander.spent = 0;
        }
        match definition.form {
            Form::Unread => {
                self.ensure_read(id);
                return self.expand(name, id);
            }
            Form::Builtin(builtin) => return self.expand_builtin(name, builtin),
            Form::Object if definition.is_plain => _ = self.expand_plain(name, id),
            form => {
                if form != Form::Object && !self.is_before_parenthesis() {
                    return false;
                }
                let (tokens, arguments) = (self.expander.tokens.len(), self.expander.arguments.len());
                self.expand_with_substitution(name, id);
                self.expander.tokens.truncate(tokens);
                self.expander.arguments.truncate(arguments);
            }
        }
        true
    }

    fn is_before_parenthesis(&mut self) -> bool {
        match self.peek_pending() {
            Some(token) => token.kind == TokenKind::LeftParen,
            None => self.lexer.skip_blanks() == b'(',
        }
    }

    fn expand_plain(&mut self, name: Token, id: MacroId) -> Option<()> {
        let body = self.macros.definitions[id].body();
        self.spend(body.len() + 1)?;
        let placement = self.place_expansion(id, name.span, name.span);
        self.begin_expansion(id);
        let placed = |index| Token { span: placement.of(index), ..self.macros.bodies[index] };
        self.pending.extend(body.rev().map(placed));
        self.inherit_space(name);
        Some(())
    }

    /// Gives `None` after an error, when the use expands to nothing.
    fn expand_with_substitution(&mut self, name: Token, id: MacroId) -> Option<()> {
        let body = self.macros.definitions[id].body();
        let first_argument = self.expander.arguments.len();
        let (last, omits_variadic) = match self.macros.definitions[id].form {
            Form::Function { parameters, is_variadic } => {
                let close = self.read_arguments(name, if is_variadic { parameters as usize } else { usize::MAX })?;
                (close, self.match_arguments(name, close, id, first_argument, parameters as usize, is_variadic)?)
            }
            _ => (name, false),
        };
        for index in body.clone() {
            match self.macros.bodies[index] {
                token if token.kind == TokenKind::Parameter && !token.has(Flags::VERBATIM) => {
                    self.expand_argument(first_argument + token.number())?;
                }
                token if token.kind == TokenKind::Optional => {
                    self.expand_argument(self.expander.arguments.len() - 1)?
                }
                _ => {}
            }
        }
        let call = Call { first_argument, omits_variadic, placement: self.place_expansion(id, name.span, last.span) };
        let start = self.expander.tokens.len();
        self.spend(body.len() + 1)?;
        self.substitute(body, call, &mut Joint::default())?;
        self.begin_expansion(id);
        self.pending.extend(self.expander.tokens[start..].iter().rev());
        self.inherit_space(name);
        Some(())
    }

    fn begin_expansion(&mut self, id: MacroId) {
        self.macros.definitions[id].is_active = true;
        self.expander.active += 1;
        self.pending.push(Token { kind: TokenKind::ExpansionEnd, name: Name::new(id.index()), ..Token::NONE });
    }

    /// Gives the next pending token the white space that came before `name`.
    pub(super) fn inherit_space(&mut self, name: Token) {
        if let Some(first) = self.pending.last_mut() {
            first.flags.set(Flags::SPACE, name.has(Flags::SPACE));
        }
    }

    /// Counts work against the limit, and gives `None` past it.
    #[inline]
    fn spend(&mut self, tokens: usize) -> Option<()> {
        self.expander.spent += tokens;
        if self.expander.spent <= MAX_EXPANSION_TOKENS && self.spellings.literal_bytes() <= MAX_SOURCE_BYTES {
            return Some(());
        }
        self.exceed(format!("this macro expands to more than the limit of {MAX_EXPANSION_TOKENS} tokens"))
    }

    #[cold]
    fn exceed(&mut self, message: String) -> Option<()> {
        self.stop(Diagnostic::error(self.expander.outermost, message));
        None
    }

    /// arguments: `(` argument (`,` argument)* `)`
    ///
    /// Commas no longer divide once there are `most` arguments. Gives the `)`.
    fn read_arguments(&mut self, name: Token, most: usize) -> Option<Token> {
        self.next_unexpanded();
        let first = self.expander.tokens.len();
        let (mut start, mut count, mut depth) = (first, 1, 0_usize);
        loop {
            let token = self.next_unexpanded();
            match token.kind {
                TokenKind::End => {
                    let message = format!("the arguments of the macro {} have no closing `)`", self.describe(name));
                    let error = Diagnostic::error(name.span, message);
                    // The rest of the file has been swallowed, so whatever else is reported would mislead.
                    if self.pending.is_empty() && self.lexer.is_at_end() {
                        self.stop(error)
                    } else {
                        self.report(error)
                    }
                    return None;
                }
                TokenKind::RightParen | TokenKind::Comma
                    if depth == 0 && (count < most || token.kind == TokenKind::RightParen) =>
                {
                    let end = self.expander.tokens.len();
                    self.expander.arguments.push(Argument { written: start..end, expanded: None });
                    if token.kind == TokenKind::RightParen {
                        return self.spend(end - first).and(Some(token));
                    }
                    (start, count) = (end, count + 1);
                    continue;
                }
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                _ => {}
            }
            self.expander.tokens.push(self.painted(token));
        }
    }

    /// Leaves one argument for each parameter, and tells whether the variadic one was left out.
    fn match_arguments(
        &mut self,
        name: Token,
        close: Token,
        id: MacroId,
        first: usize,
        parameters: usize,
        is_variadic: bool,
    ) -> Option<bool> {
        let arguments = &mut self.expander.arguments;
        let given = arguments.len() - first;
        let is_bare = given == 1 && arguments[first].written.is_empty();
        if given == parameters || (is_bare && parameters == 0) {
            return Some(is_bare && !self.options.strict);
        }
        if is_variadic && given + 1 == parameters {
            arguments.push(Argument { written: 0..0, expanded: None });
            return Some(true);
        }
        let (wanted, bound) = if is_variadic { (parameters - 1, "at least ") } else { (parameters, "") };
        let plural = if wanted == 1 { "" } else { "s" };
        let given = if is_bare { 0 } else { given };
        let message =
            format!("the macro {} takes {bound}{wanted} argument{plural}, but is given {given}", self.describe(name));
        self.report(Diagnostic::error(name.span, message).related(self.macros.definitions[id].span, "defined here"));
        // Something in its place spares the parser an error of its own.
        let stand_in = self.make_literal(TokenKind::Number, b"0", name.span);
        self.pending.push(stand_in);
        let call = self.file_span(name.span.to(close.span));
        self.reports.mute(call.start, call.end);
        None
    }

    /// Expands the macros in an argument as if it were the rest of the file (C17 6.10.3.1), unless that is done.
    fn expand_argument(&mut self, index: usize) -> Option<()> {
        let Argument { written, expanded: None } = self.expander.arguments[index].clone() else { return Some(()) };
        let tokens = &self.expander.tokens[written.clone()];
        if !tokens.iter().any(|&token| self.macro_named(token).is_some()) {
            self.expander.arguments[index].expanded = Some(written);
            return Some(());
        }
        if self.expander.depth == MAX_NESTING {
            return self.exceed(format!("macro arguments nest deeper than the limit of {MAX_NESTING} levels"));
        }
        let outer = self.pending.len();
        self.pending.push(Token { span: self.expander.outermost, ..Token::NONE });
        self.pending.extend(tokens.iter().rev());
        let start = self.expander.tokens.len();
        self.expander.depth += 1;
        loop {
            match self.next_expanded() {
                token if token.kind == TokenKind::End => break,
                token => self.expander.tokens.push(token),
            }
        }
        self.expander.depth -= 1;
        self.pending.truncate(outer);
        self.expander.arguments[index].expanded = Some(start..self.expander.tokens.len());
        (!self.reports.is_stopped).then_some(())
    }

    /// Appends a part of a body to [`Expander::tokens`], with its parameters replaced and `#` and `##` applied.
    fn substitute(&mut self, mut body: Range<usize>, call: Call, joint: &mut Joint) -> Option<()> {
        while let Some(index) = body.next() {
            let operand = self.macros.bodies[index];
            let span = call.placement.of(index);
            let start = self.expander.tokens.len();
            joint.has_left &= joint.is_pasted;
            joint.is_spaced |= operand.has(Flags::SPACE) && !joint.is_pasted && !joint.opens_group;
            joint.opens_group = false;
            match operand.kind {
                TokenKind::Parameter => self.substitute_argument(operand, call)?,
                TokenKind::Optional => {
                    let mut contents = body.start..body.start + operand.number();
                    body.start = contents.end;
                    if self.expander.arguments.last()?.expanded.as_ref()?.is_empty() {
                        contents = 0..0;
                    }
                    if operand.has(Flags::STRINGIFY) {
                        self.substitute(contents, call, &mut Joint::default())?;
                    } else {
                        joint.opens_group = !contents.is_empty();
                        self.substitute(contents, call, joint)?;
                        joint.is_pasted = operand.has(Flags::PASTE);
                        continue;
                    }
                }
                _ => self.expander.tokens.push(Token { flags: operand.flags & Flags::DIGRAPH, span, ..operand }),
            }
            if operand.has(Flags::STRINGIFY) {
                self.stringify(start, span)?;
            }
            if let Some(first) = self.expander.tokens.get_mut(start) {
                if !operand.has(Flags::ELIDES_COMMA) {
                    first.flags.set(Flags::SPACE, joint.is_spaced);
                }
                if joint.has_left {
                    self.paste(start, span)?;
                }
                (joint.has_left, joint.is_spaced) = (true, false);
            }
            joint.is_pasted = operand.has(Flags::PASTE);
        }
        Some(())
    }

    fn substitute_argument(&mut self, parameter: Token, call: Call) -> Option<()> {
        let argument = &self.expander.arguments[call.first_argument + parameter.number()];
        let tokens =
            if parameter.has(Flags::VERBATIM) { argument.written.clone() } else { argument.expanded.clone()? };
        if parameter.has(Flags::ELIDES_COMMA) && call.omits_variadic {
            self.expander.tokens.pop_if(|token| token.kind == TokenKind::Comma);
        }
        self.spend(tokens.len())?;
        self.expander.tokens.extend_from_within(tokens);
        Some(())
    }

    /// The `#` operator (C17 6.10.3.2): replaces the tokens from `start` on by a string of their text.
    fn stringify(&mut self, start: usize, span: Span) -> Option<()> {
        let mut text = std::mem::take(&mut self.expander.text);
        text.clear();
        text.push(b'"');
        for index in start..self.expander.tokens.len() {
            let token = self.expander.tokens[index];
            self.spend(self.spelling(token).len())?;
            if index > start && token.has(Flags::SPACE) {
                text.push(b' ');
            }
            let is_quoted = matches!(token.kind, TokenKind::String | TokenKind::Character);
            for &byte in self.spelling(token) {
                if byte == b'"' || (byte == b'\\' && is_quoted) {
                    text.push(b'\\');
                }
                text.push(byte);
            }
        }
        // A lone backslash at the end would swallow the closing quote.
        if text.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1 {
            text.pop();
        }
        text.push(b'"');
        let string = self.make_literal(TokenKind::String, &text, span);
        self.expander.tokens.truncate(start);
        self.expander.tokens.push(string);
        self.expander.text = text;
        Some(())
    }

    /// The `##` operator (C17 6.10.3.3): joins the token at `index` to the one before it.
    fn paste(&mut self, index: usize, span: Span) -> Option<()> {
        let [left, right] = [self.expander.tokens[index - 1], self.expander.tokens[index]];
        self.spend(self.spelling(left).len() + self.spelling(right).len())?;
        let text = &mut self.expander.text;
        text.clear();
        text.extend_from_slice(self.spellings.of(left));
        text.extend_from_slice(self.spellings.of(right));
        let mut lexer = Lexer::of_text(text);
        let joined = lexer.next(&mut self.spellings);
        if lexer.is_at_end() && joined.kind != TokenKind::End {
            self.expander.tokens[index - 1] =
                Token { flags: joined.flags | (left.flags & Flags::SPACE), span, ..joined };
            self.expander.tokens.remove(index);
        } else if self.options.is_assembly {
            // The assembler has other tokens, so `.L ## name` or `% ## register` only has to leave no blank.
            self.expander.tokens[index].flags.remove(Flags::SPACE);
        } else {
            let message =
                format!("`##` cannot join {} and {} into one token", self.describe(left), self.describe(right));
            self.report(Diagnostic::error(span, message).help("tokens that only stand side by side need no `##`"));
        }
        (!self.reports.is_stopped).then_some(())
    }
}
