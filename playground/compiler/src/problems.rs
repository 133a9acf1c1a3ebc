//! Diagnostics, placed as the editor counts places.

use klc::diagnostic::{Diagnostic, Remark};
use klc::driver::{MessageFormat, render};
use klc::source::{Pos, Sources, Span};
use serde::Serialize;

/// Past this many, a person has stopped reading.
const MAX_PROBLEMS: usize = 50;

#[derive(Serialize)]
struct Problem<'a> {
    severity: &'static str,
    message: &'a str,
    /// Its label, notes and help, one to a line.
    remarks: Vec<String>,
    /// All of it, as the command line prints it.
    text: String,
    place: Option<Place<'a>>,
}

/// Offsets are in UTF-16 units.
#[derive(Serialize)]
struct Place<'a> {
    file: &'a str,
    from: usize,
    to: usize,
}

pub fn as_json(diagnostics: &[Diagnostic], sources: &Sources) -> Vec<u8> {
    let mut shown: Vec<&Diagnostic> = diagnostics.iter().collect();
    shown.sort_by_key(|diagnostic| !diagnostic.is_error());
    let problems: Vec<Problem> = shown.into_iter().take(MAX_PROBLEMS).map(|it| problem(it, sources)).collect();
    serde_json::to_vec(&problems).expect("problems are plain data")
}

fn problem<'a>(diagnostic: &'a Diagnostic, sources: &'a Sources) -> Problem<'a> {
    let (mut place, mut remarks) = (place_of(diagnostic.span, sources), Vec::new());
    for remark in &diagnostic.remarks {
        match remark {
            Remark::Label(text) => remarks.push(text.clone()),
            Remark::Note(text) => remarks.push(format!("note: {text}")),
            Remark::Help(text) => remarks.push(format!("help: {text}")),
            Remark::Fix(..) => {}
            Remark::Related(span, text) => {
                // A fault within the library is marked where the user's code led to it.
                place = place.or_else(|| place_of(*span, sources));
                let at = sources.location(span.start).map(|at| format!("{}:{}: ", at.file, at.line));
                remarks.push(format!("{}{text}", at.unwrap_or_default()));
            }
        }
    }
    Problem {
        severity: if diagnostic.is_error() { "error" } else { "warning" },
        message: &diagnostic.message,
        remarks,
        text: render(diagnostic, sources, MessageFormat::Human, false),
        place,
    }
}

fn place_of(span: Span, sources: &Sources) -> Option<Place<'_>> {
    let file = sources.file_of(span.start).filter(|file| !file.is_library)?;
    let offset = |pos: Pos| {
        let before = &file.text()[..file.offset(pos).min(file.text().len())];
        String::from_utf8_lossy(before).encode_utf16().count()
    };
    Some(Place { file: &file.name, from: offset(span.start), to: offset(span.end.max(span.start)) })
}
