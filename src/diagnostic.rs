//! Errors and warnings as data. The driver renders them.

mod warning;

pub use warning::{Request, Warning, Warnings};

use crate::source::{Pos, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The cause, in the user's terms: lower case, no full stop, code in backquotes.
    pub message: String,
    /// The place at fault, or [`Span::NONE`] for a fault with no place, such as a missing file.
    pub span: Span,
    pub remarks: Vec<Remark>,
    /// What `-W` options call it.
    pub name: Option<Warning>,
}

/// What a diagnostic says beyond its message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remark {
    /// Words under the marked place.
    Label(String),
    /// Another place that matters: a declaration, a macro's use, an instantiation.
    Related(Span, String),
    Note(String),
    /// The fix, in words.
    Help(String),
    /// The fix, for an editor to apply: the text to put in place of a span.
    Fix(Span, String),
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, message: message.into(), span, remarks: Vec::new(), name: None }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(span, message) }
    }

    pub fn label(self, text: impl Into<String>) -> Diagnostic {
        self.with(Remark::Label(text.into()))
    }

    pub fn related(self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.with(Remark::Related(span, text.into()))
    }

    pub fn note(self, text: impl Into<String>) -> Diagnostic {
        self.with(Remark::Note(text.into()))
    }

    pub fn help(self, text: impl Into<String>) -> Diagnostic {
        self.with(Remark::Help(text.into()))
    }

    /// Offers `text` in place of what is marked.
    pub fn fix(self, text: impl Into<String>) -> Diagnostic {
        let span = self.span;
        self.fix_at(span, text)
    }

    pub fn fix_at(self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.with(Remark::Fix(span, text.into()))
    }

    /// Says to write `text` in place of what is marked.
    pub fn write(self, text: impl Into<String>) -> Diagnostic {
        let text = text.into();
        self.help(format!("write `{text}`")).fix(text)
    }

    /// Suggests `name` in place of what is marked.
    pub fn did_you_mean(self, name: &str) -> Diagnostic {
        self.help(format!("did you mean `{name}`?")).fix(name)
    }

    /// Suggests the candidate nearest to a misspelt name, if one is near enough to be meant.
    pub fn suggest<'a>(self, wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        let Some(name) = nearest(wrong, candidates) else { return self };
        // The mark may cover a whole path, which the name ends.
        let word = Span { start: Pos(self.span.end.0.saturating_sub(wrong.len() as u32)), ..self.span };
        self.help(format!("did you mean `{name}`?")).fix_at(word, name)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    fn with(mut self, remark: Remark) -> Diagnostic {
        self.remarks.push(remark);
        self
    }
}

/// The candidate within a few typing slips of `wrong`; ties go to the first in alphabetical order.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = wrong.chars().count();
    let slips = (length / 3).max(1).min(length.saturating_sub(1));
    let distance = |name: &str| if name.eq_ignore_ascii_case(wrong) { 0 } else { strsim::osa_distance(wrong, name) };
    candidates
        .into_iter()
        .filter(|name| *name != wrong && name.chars().count().abs_diff(length) <= slips)
        .map(|name| (distance(name), name))
        .filter(|&(distance, _)| distance <= slips)
        .min()
        .map(|(_, name)| name)
}

/// For a character that word processors and web pages put in place of ASCII: its name and the one to type.
pub fn ascii_lookalike(character: char) -> Option<(&'static str, char)> {
    Some(match character {
        '\u{2018}' | '\u{2019}' => ("a curly single quote", '\''),
        '\u{201c}' | '\u{201d}' => ("a curly double quote", '"'),
        '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a no-break space", ' '),
        '\u{2000}'..='\u{200a}' => ("a typographic space", ' '),
        '\u{200b}' | '\u{feff}' => ("a zero-width space", ' '),
        '\u{3000}' => ("a full-width space", ' '),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a typographic dash", '-'),
        '\u{d7}' => ("a multiplication sign", '*'),
        '\u{37e}' => ("a Greek question mark", ';'),
        '\u{3001}' => ("an ideographic comma", ','),
        '\u{3002}' => ("an ideographic full stop", '.'),
        '\u{3010}' => ("a lenticular bracket", '['),
        '\u{3011}' => ("a lenticular bracket", ']'),
        '\u{ff01}'..='\u{ff5e}' => ("a full-width character", char::from((character as u32 - 0xfee0) as u8)),
        _ => return None,
    })
}
