//! Directives (C17 6.10): which one a line holds, conditional groups, `#line`, `#error` and `#warning`.

use super::Preprocessor;
use super::print::Transition;
use super::token::{Flags, Token, TokenKind};
use crate::diagnostic::{Diagnostic, Warning};
use crate::intern::Name;
use crate::source::{LineMark, Pos, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Directive {
    If(Test),
    Elif(Test),
    Else,
    Endif,
    Define,
    Undef,
    Include,
    IncludeNext,
    Embed,
    Line,
    Error,
    Warning,
    Pragma,
    /// `#ident` puts a comment in the object file, which klc leaves out.
    Ident,
}

/// Where a directive stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Context {
    Text,
    Arguments,
}

/// What decides whether a group is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Test {
    Expression,
    Defined,
    Undefined,
}

const DIRECTIVES: [(&str, Directive); 19] = [
    ("define", Directive::Define),
    ("endif", Directive::Endif),
    ("if", Directive::If(Test::Expression)),
    ("ifdef", Directive::If(Test::Defined)),
    ("ifndef", Directive::If(Test::Undefined)),
    ("else", Directive::Else),
    ("elif", Directive::Elif(Test::Expression)),
    ("elifdef", Directive::Elif(Test::Defined)),
    ("elifndef", Directive::Elif(Test::Undefined)),
    ("include", Directive::Include),
    ("include_next", Directive::IncludeNext),
    ("undef", Directive::Undef),
    ("embed", Directive::Embed),
    ("line", Directive::Line),
    ("error", Directive::Error),
    ("warning", Directive::Warning),
    ("pragma", Directive::Pragma),
    ("ident", Directive::Ident),
    ("sccs", Directive::Ident),
];

/// An `#if` whose `#endif` has not been reached.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conditional {
    pub span: Span,
    /// Whether one of its groups has been chosen.
    is_decided: bool,
    seen_else: Option<Span>,
    /// For an `#ifndef` that opens a file and has no other group: the macro that may be the file's include guard.
    guard: Option<Name>,
}

impl Preprocessor<'_> {
    /// If `token`, just read, is the `#` of a directive, obeys the directive and moves past it.
    #[inline]
    pub(super) fn obey_if_directive(&mut self, token: Token, context: Context) -> bool {
        let is_directive = token.kind == TokenKind::Hash && token.has(Flags::LINE_START) && !self.is_indented(token);
        let is_directive = is_directive && !(self.options.is_assembly && self.is_comment_next());
        if is_directive {
            self.directive(token, context);
        }
        is_directive
    }

    /// In assembly, a `#` that no directive's name follows starts a comment, which is passed on.
    fn is_comment_next(&mut self) -> bool {
        let mut ahead = self.lexer.clone();
        ahead.in_directive = true;
        let name = ahead.next(&mut self.spellings);
        self.directive_named(name).is_none()
    }

    /// In a `.i` file, a `#` that is not in the first column came from a macro.
    fn is_indented(&self, hash: Token) -> bool {
        let source = self.file.source;
        self.options.preprocessed && source.text()[..source.offset(hash.span.start)].ends_with(b" ")
    }

    fn directive_named(&self, name: Token) -> Option<Directive> {
        let spelling = self.spelling(name);
        DIRECTIVES.iter().find(|(text, _)| text.as_bytes() == spelling).map(|&(_, directive)| directive)
    }

    #[inline(never)]
    fn directive(&mut self, hash: Token, context: Context) {
        let outermost = self.expander.outermost;
        self.lexer.in_directive = true;
        let name = self.next_unexpanded();
        let span = hash.span.to(name.span);
        if self.pragmas.has_poisoned_names && self.directive_named(name) != Some(Directive::Pragma) {
            for token in self.line_tokens(span.end) {
                self.refuse_poisoned(token);
            }
        }
        let result = match self.directive_named(name) {
            Some(Directive::Include | Directive::IncludeNext | Directive::Embed) if context == Context::Arguments => {
                Err(Diagnostic::error(
                    span,
                    format!("`#{}` cannot stand among the arguments of a macro", self.spelling(name).escape_ascii()),
                ))
            }
            Some(directive) => self.obey(directive, span),
            None if name.kind == TokenKind::End => Ok(()),
            None if name.kind == TokenKind::Number => self.line_directive(name),
            None => Err(self.unknown_directive(name, span)),
        };
        self.report_failure(result);
        self.end_directive();
        self.expander.outermost = outermost;
        self.print_comments();
    }

    /// Drops what is left of the directive's line, unless that has been done.
    pub(super) fn end_directive(&mut self) {
        if self.lexer.in_directive {
            while self.pop_pending().is_some() {}
            self.lexer.skip_line();
            self.lexer.in_directive = false;
        }
    }

    pub(super) fn expect_end_of_directive(&mut self) {
        let extra = self.next_unexpanded();
        if extra.kind != TokenKind::End {
            let message = format!("{} is ignored, since the directive has ended", self.describe(extra));
            self.report(Warning::ExtraTokens.at(extra.span, message));
        }
    }

    fn obey(&mut self, directive: Directive, span: Span) -> Result<(), Diagnostic> {
        match directive {
            Directive::If(_) | Directive::Elif(_) | Directive::Else | Directive::Endif => {
                if !self.conditional(directive, span)? {
                    self.skip_groups();
                }
            }
            Directive::Ident => {}
            Directive::Define | Directive::Undef if self.options.preprocessed => {}
            Directive::Define => {
                self.print_definition(span);
                self.define()?;
            }
            Directive::Undef => {
                self.print_definition(span);
                self.undefine()?;
            }
            Directive::Include | Directive::IncludeNext => self.include(directive == Directive::IncludeNext)?,
            Directive::Embed => self.embed()?,
            Directive::Line => {
                let number = self.next_expanded();
                self.line_directive(number)?;
            }
            Directive::Error | Directive::Warning => {
                let mut text = Vec::new();
                let tokens = self.line_tokens(span.end);
                self.spellings.join(&tokens, &mut text);
                let text = String::from_utf8_lossy(&text);
                self.report(match directive {
                    Directive::Error => Diagnostic::error(span, format!("#error {}", text.trim_end())),
                    _ => Warning::Cpp.at(span, format!("#warning {}", text.trim_end())),
                });
            }
            Directive::Pragma => {
                let tokens = self.line_tokens(span.end);
                self.pragma(&tokens, span)?;
            }
        }
        Ok(())
    }

    fn unknown_directive(&self, name: Token, span: Span) -> Diagnostic {
        let name = String::from_utf8_lossy(self.spelling(name));
        match &*name {
            "import" | "assert" | "unassert" => Diagnostic::error(span, format!("`#{name}` is not supported")),
            "elseif" | "elsif" => {
                Diagnostic::error(span, format!("`#{name}` is not a directive")).help("write `#elif`")
            }
            _ => Diagnostic::error(span, format!("`#{name}` is not a directive"))
                .suggest(&name, DIRECTIVES.map(|(text, _)| text)),
        }
    }

    /// if-section: if-group elif-group* else-group? endif-line
    ///
    /// Obeys one of those lines, and tells whether the text after it is compiled.
    fn conditional(&mut self, directive: Directive, span: Span) -> Result<bool, Diagnostic> {
        if let Directive::If(test) = directive {
            let may_guard = test == Test::Undefined && span.start == self.file.first_token;
            let guard = may_guard.then(|| self.lexer.clone().next(&mut self.spellings));
            let guard = guard.filter(|token| token.kind == TokenKind::Identifier).map(|token| token.name);
            let is_decided = self.passes(test);
            self.conditionals.push(Conditional { span, is_decided, seen_else: None, guard });
            return Ok(is_decided);
        }
        let text = || String::from_utf8_lossy(self.sources.text(span));
        let Some(mut open) = self.conditionals[self.file.outer_conditionals..].last().copied() else {
            return Err(Diagnostic::error(span, format!("`{}` has no `#if` before it", text())));
        };
        self.conditionals.pop();
        if directive == Directive::Endif {
            self.end_directive();
            if let Some(guard) = open.guard {
                self.note_guard_if_at_end(guard);
            }
            return Ok(true);
        }
        if let Some(earlier) = open.seen_else {
            self.report(
                Diagnostic::error(span, format!("`{}` follows `#else`", text())).related(earlier, "the `#else`"),
            );
        }
        let is_chosen = match directive {
            Directive::Elif(test) => !open.is_decided && self.passes(test),
            _ => {
                open.seen_else = Some(span);
                if self.lexer.skip_blanks() != b'\n' {
                    self.expect_end_of_directive();
                }
                !open.is_decided
            }
        };
        self.conditionals.push(Conditional { is_decided: open.is_decided || is_chosen, guard: None, ..open });
        Ok(is_chosen)
    }

    /// Reads the rest of the line as a test. One with an error in it fails.
    fn passes(&mut self, test: Test) -> bool {
        let result = match test {
            Test::Expression => self.condition(),
            Test::Defined | Test::Undefined => self.macro_name().map(|name| {
                self.expect_end_of_directive();
                self.macro_named(name).is_some() == (test == Test::Defined)
            }),
        };
        result.unwrap_or_else(|error| {
            self.report(error);
            false
        })
    }

    /// Skips text until the innermost conditional chooses a group or ends.
    fn skip_groups(&mut self) {
        let mut depth = 0_usize;
        loop {
            self.end_directive();
            if !self.lexer.skip_to_directive() {
                return;
            }
            let name = self.next_unexpanded();
            match self.directive_named(name) {
                Some(Directive::If(_)) => depth += 1,
                Some(Directive::Endif) if depth > 0 => depth -= 1,
                Some(directive @ (Directive::Elif(_) | Directive::Else | Directive::Endif)) if depth == 0 => {
                    let is_skipped = self.conditional(directive, self.with_hash(name.span)) == Ok(false);
                    if !is_skipped {
                        return;
                    }
                }
                _ => {}
            }
        }
    }

    /// The span of a directive's name, widened to the `#` if that comes right before it.
    fn with_hash(&self, name: Span) -> Span {
        let source = self.file.source;
        let before = source.text()[..source.offset(name.start)].trim_ascii_end();
        before.strip_suffix(b"#").map_or(name, |before| Span { start: source.pos(before.len()), end: name.end })
    }

    /// `#` `line` digit-sequence string? | `#` digit-sequence string? flag*
    fn line_directive(&mut self, number: Token) -> Result<(), Diagnostic> {
        let line = str::from_utf8(self.spelling(number)).ok().and_then(|digits| digits.parse::<u32>().ok());
        let line = line.ok_or_else(|| self.expected("a line number", number))?;
        let name = self.next_expanded();
        let mut transition = Transition::None;
        if name.kind != TokenKind::End {
            self.require(name, TokenKind::String)?;
            let mut bytes = Vec::new();
            self.string(&[name], &mut bytes);
            self.file.presumed_name = Some(String::from_utf8_lossy(&bytes).into_owned());
            self.file.is_system &= !self.options.preprocessed;
            while let flag @ Token { kind: TokenKind::Number, .. } = self.next_expanded() {
                match self.spellings.of(flag) {
                    b"1" => transition = Transition::Enter,
                    b"2" => transition = Transition::Return,
                    b"3" => self.file.is_system = true,
                    _ => {}
                }
            }
        }
        self.end_directive();
        let end = self.lexer.pos();
        self.file.renumber_after(end, line);
        self.publish_line_mark(end);
        self.print_line_marker(line, transition);
        Ok(())
    }

    /// Lets diagnostics and debug information know what the text after `pos` is called.
    pub(super) fn publish_line_mark(&self, pos: Pos) {
        let file = &self.file;
        let mark = LineMark { file: file.name().to_owned(), line_shift: file.line_shift, is_system: file.is_system };
        file.source.mark_lines(file.source.offset(pos) + 1, mark);
    }
}
