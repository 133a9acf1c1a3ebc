//! Which warnings are wanted where: the options, as `#pragma GCC diagnostic` changes them.

use std::collections::BTreeMap;

use super::Preprocessor;
use crate::diagnostic::{Diagnostic, Request, Warning, Warnings};
use crate::source::{Pos, Span};

#[derive(Debug)]
pub(super) struct State {
    current: Warnings,
    /// What `push` saved.
    saved: Vec<Warnings>,
    /// Where they changed. They are kept by place, since some warnings are found only at the end of the unit.
    changes: BTreeMap<Pos, Warnings>,
    /// Gives each warning that is given anywhere so far.
    anywhere: Warnings,
}

impl State {
    pub fn new(options: Warnings) -> State {
        State { current: options, saved: Vec::new(), changes: BTreeMap::new(), anywhere: options }
    }
}

impl Preprocessor<'_> {
    /// Whether it is worth looking for the cause of a warning.
    #[inline]
    pub fn may_warn(&self, warning: Warning) -> bool {
        self.warnings.anywhere.gives(warning)
    }

    /// Whether calling an undeclared function, and mixing pointers with integers, are only warnings here.
    pub fn is_permissive(&self) -> bool {
        self.options.is_permissive() || self.warnings.current.excuses_old_c()
    }

    /// A diagnostic whose place is in a file, as the user is to see it, if at all.
    pub fn judge(&self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        self.warnings_at(diagnostic.span.start).judge(diagnostic)
    }

    pub(super) fn wants(&self, warning: &Diagnostic) -> bool {
        let pos = warning.span.start;
        !self.is_system(pos) && warning.name.is_none_or(|name| self.warnings_at(pos).gives(name))
    }

    fn warnings_at(&self, pos: Pos) -> Warnings {
        let Some(file) = self.sources.file_of(pos) else { return self.options.warnings };
        if let Some((_, &warnings)) = self.warnings.changes.range(file.pos(0)..=pos).next_back() {
            return warnings;
        }
        self.includes.first_included_at(file).map_or(self.options.warnings, |outer| self.warnings_at(outer))
    }

    /// What pragmas leave in force holds on into a header, each time that it is included, and out of it.
    pub(super) fn note_warnings_from(&mut self, pos: Pos) {
        if !self.warnings.changes.is_empty() {
            self.warnings.changes.insert(pos, self.warnings.current);
        }
    }

    /// `diagnostic` (`push` | `pop` | (`ignored` | `warning` | `error`) string)
    pub(super) fn diagnostic_pragma(&mut self, action: &str, option: &str, span: Span) {
        let (span, state) = (self.file_span(span), &mut self.warnings);
        let requests: &[Request] = match action {
            "ignored" => &[Request::Ignore],
            "warning" => &[Request::Give, Request::Excuse],
            "error" => &[Request::Fail],
            _ => &[],
        };
        for &request in requests {
            // Headers name the warnings of every compiler, so an unknown one is no news.
            _ = state.current.insist(request, option.strip_prefix("-W").unwrap_or(option));
        }
        match action {
            "push" => state.saved.push(state.current),
            "pop" => state.current = state.saved.pop().unwrap_or(self.options.warnings),
            _ => {}
        }
        state.anywhere.widen(&state.current);
        // Within one use of a macro all places are alike, so what it pushes lasts until its end.
        state.changes.insert(if action == "pop" { span.end } else { span.start }, state.current);
    }
}
