//! Places inside macro expansions, and diagnostics that show how their place was reached.
//!
//! Files fill only the lower half of the space of [`Pos`]. A token from a macro's body gets a place in the upper
//! half, which says which expansion made it and which token of the body it is. So a span alone, kept anywhere in the
//! parser, is enough to recover the whole chain of macros.

use super::Preprocessor;
use super::define::MacroId;
use crate::diagnostic::{Diagnostic, Remark};
use crate::source::{MAX_SOURCE_BYTES, Pos, Span};

const FIRST_MACRO_POS: u32 = MAX_SOURCE_BYTES as u32;
/// The low bits of a place in an expansion count tokens. The later tokens of a longer body share the last number.
const TOKEN_BITS: u32 = 9;
const LAST_TOKEN: usize = (1 << TOKEN_BITS) - 1;
const MAX_EXPANSIONS: usize = MAX_SOURCE_BYTES >> TOKEN_BITS;
/// How many macros, and how many includes, a diagnostic shows.
const MAX_CHAIN: usize = 6;
/// More errors than this in one unit mean that it is not C at all.
pub const MAX_ERRORS: usize = 1000;

/// One use of a macro.
#[derive(Clone, Copy, Debug)]
pub(super) struct Expansion {
    definition: MacroId,
    /// The place of the macro's name, which may lie in another expansion.
    used_at: Pos,
    /// The use in a file that it goes back to, with its arguments.
    in_file: Span,
}

/// Gives the tokens of one expansion their spans.
#[derive(Clone, Copy, Debug)]
pub(super) enum Placement {
    Numbered {
        first: Pos,
        body_start: usize,
    },
    /// The places have run out, so the tokens stand where the macro was used.
    InFile(Span),
}

impl Placement {
    /// The span for the token at `index` among the bodies of all macros.
    #[inline]
    pub fn of(self, index: usize) -> Span {
        match self {
            Placement::Numbered { first, body_start } => {
                Span::new(Pos(first.0 + (index - body_start).min(LAST_TOKEN) as u32), 0)
            }
            Placement::InFile(span) => span,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Reports {
    pub diagnostics: Vec<Diagnostic>,
    errors: usize,
    /// Whether a fatal error has ended the input.
    pub is_stopped: bool,
    /// Where errors would only follow from one that has been reported.
    muted: Option<Span>,
}

impl Reports {
    pub fn mute(&mut self, start: Pos, end: Pos) {
        self.muted = Some(Span { start, end });
    }
}

impl Preprocessor<'_> {
    /// Records a use of a macro that runs from `name` to `last`.
    #[inline]
    pub(super) fn place_expansion(&mut self, definition: MacroId, name: Span, last: Span) -> Placement {
        let name_in_file = self.file_span(name);
        let in_file = Span { start: name_in_file.start, end: name_in_file.end.max(self.file_span(last).end) };
        if self.expansions.len() == MAX_EXPANSIONS {
            return Placement::InFile(in_file);
        }
        let first = Pos(FIRST_MACRO_POS + ((self.expansions.len() as u32) << TOKEN_BITS));
        self.expansions.push(Expansion { definition, used_at: name.start, in_file });
        Placement::Numbered { first, body_start: self.macros.definitions[definition].body().start }
    }

    #[inline]
    fn expansion_at(&self, pos: Pos) -> Option<&Expansion> {
        self.expansions.get((pos.0.checked_sub(FIRST_MACRO_POS)? >> TOKEN_BITS) as usize)
    }

    /// The place in a file that `pos` stands for: itself, or the outermost use of the macro that it came from.
    #[inline]
    pub fn file_pos(&self, pos: Pos) -> Pos {
        self.expansion_at(pos).map_or(pos, |expansion| expansion.in_file.start)
    }

    /// Like [`Self::file_pos`], for a span. Its ends may lie in different files: see [`Self::report`].
    #[inline]
    pub fn file_span(&self, span: Span) -> Span {
        let start = self.file_pos(span.start);
        let end = self.expansion_at(span.end).map_or(span.end, |expansion| expansion.in_file.end);
        // A macro may use its arguments in any order.
        Span { start, end: end.max(start) }
    }

    /// Whether `pos` came from the body of a macro.
    pub fn is_from_macro(&self, pos: Pos) -> bool {
        pos.0 >= FIRST_MACRO_POS
    }

    /// Like [`Self::file_span`], but only the start of a construct that ends in another file.
    fn span_in_one_file(&self, span: Span) -> Span {
        let span = self.file_span(span);
        let file = |pos| self.sources.file_of(pos).map(|file| file.pos(0));
        if file(span.start) == file(span.end) { span } else { Span::new(span.start, 0) }
    }

    /// Records a diagnostic, with its places mapped to files and its macro and include chains added.
    /// Warnings in system headers are dropped, as is everything after a fatal error.
    #[cold]
    pub fn report(&mut self, mut diagnostic: Diagnostic) {
        let origin = diagnostic.span.start;
        diagnostic.span = self.span_in_one_file(diagnostic.span);
        let pos = diagnostic.span.start;
        let is_muted = self.reports.muted.is_some_and(|muted| (muted.start..=muted.end).contains(&pos));
        let is_unwanted = !diagnostic.is_error() && !self.wants(&diagnostic);
        if self.reports.is_stopped || is_muted || is_unwanted {
            return;
        }
        for remark in &mut diagnostic.remarks {
            if let Remark::Related(span, _) = remark {
                *span = self.span_in_one_file(*span);
            }
        }
        diagnostic.remarks.retain(|remark| !matches!(remark, Remark::Related(Span::NONE, _)));
        diagnostic.remarks.extend(self.macro_chain(origin));
        diagnostic.remarks.extend(self.include_chain(pos));
        self.reports.errors += usize::from(diagnostic.is_error());
        self.reports.diagnostics.push(diagnostic);
        if self.reports.errors == MAX_ERRORS {
            self.stop(Diagnostic::error(Span::NONE, format!("giving up after {MAX_ERRORS} errors")));
        }
    }

    pub(super) fn report_failure(&mut self, result: Result<(), Diagnostic>) {
        if let Err(error) = result {
            self.report(error);
        }
    }

    /// Reports an error after which nothing else could be trusted, and ends the input.
    #[cold]
    pub fn stop(&mut self, error: Diagnostic) {
        self.reports.muted = None;
        self.report(error);
        self.reports.is_stopped = true;
        self.pending.clear();
        self.expander.active = 0;
        self.lexer.skip_to_end();
    }

    pub fn has_errors(&self) -> bool {
        self.reports.errors > 0
    }

    /// The place of the latest error.
    pub fn last_error(&self) -> Option<Span> {
        self.reports.diagnostics.iter().rfind(|diagnostic| diagnostic.is_error()).map(|error| error.span)
    }

    /// The macros through which `pos` came, the outermost first.
    fn macro_chain(&self, pos: Pos) -> Vec<Remark> {
        let step = |pos| Some((pos, self.expansion_at(pos)?));
        let steps: Vec<_> = std::iter::successors(step(pos), |(_, expansion)| step(expansion.used_at)).collect();
        abridged(steps.iter().rev(), "macros", |&(pos, expansion)| {
            let definition = &self.macros.definitions[expansion.definition];
            let name = self.names().text(definition.name);
            if self.sources.file_of(definition.span.start).is_none_or(|file| file.is_library) {
                return Remark::Note(format!("in the expansion of the built-in macro `{name}`"));
            }
            let token = Some(pos.0 as usize & LAST_TOKEN).filter(|&number| number < LAST_TOKEN);
            let token = token.and_then(|number| self.macros.bodies[definition.body()].get(number));
            Remark::Related(token.map_or(definition.span, |token| token.span), format!("in the expansion of `{name}`"))
        })
    }

    /// The directives through which the file that holds `pos` was included, the innermost first.
    fn include_chain(&self, pos: Pos) -> Vec<Remark> {
        let includer = |pos| self.includes.first_included_at(self.sources.file_of(pos)?);
        let steps = std::iter::successors(includer(pos), |&pos| includer(pos));
        let locations: Vec<_> = steps.filter_map(|pos| self.sources.location(pos)).collect();
        abridged(locations.iter(), "files", |at| Remark::Note(format!("included from {}:{}", at.file, at.line)))
    }
}

/// A remark for each step of a chain, but only for the two ends of a long one.
fn abridged<T>(steps: impl ExactSizeIterator<Item = T>, what: &str, remark: impl Fn(T) -> Remark) -> Vec<Remark> {
    let omitted = if steps.len() > MAX_CHAIN + 1 { MAX_CHAIN / 2..steps.len() - MAX_CHAIN / 2 } else { 0..0 };
    let show = |(index, step)| match omitted.contains(&index) {
        false => Some(remark(step)),
        true => (index == omitted.start).then(|| Remark::Note(format!("and through {} more {what}", omitted.len()))),
    };
    steps.enumerate().filter_map(show).collect()
}
