//! Diagnostics as text, for people and for programs.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Remark, Severity};
use crate::source::{Location, Pos, Sources, Span};

/// A longer span is shown by its first line.
const MAX_MARKED_LINES: u32 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum MessageFormat {
    /// With the source line and the place marked.
    #[default]
    Human,
    /// `file:line:col: error: text`
    Short,
    /// One JSON object a line.
    Json,
}

/// One diagnostic, ending in a newline.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, format: MessageFormat, colour: bool) -> String {
    match format {
        MessageFormat::Human => human(diagnostic, sources, colour),
        MessageFormat::Short => short(diagnostic, sources),
        MessageFormat::Json => format!("{}\n", as_json(diagnostic, sources)),
    }
}

fn severity_name(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.is_error() { "error" } else { "warning" }
}

/// The message, with the option that controls it.
fn title(diagnostic: &Diagnostic) -> String {
    match diagnostic.name {
        Some(warning) => format!("{} [-W{}]", diagnostic.message, warning.name()),
        None => diagnostic.message.clone(),
    }
}

fn short(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let place = match sources.location(diagnostic.span.start) {
        Some(Location { file, line, column }) => format!("{file}:{line}:{column}"),
        None => "klc".into(),
    };
    let line = format!("{place}: {}: {}", severity_name(diagnostic), title(diagnostic));
    line.replace(char::is_control, "\u{fffd}") + "\n"
}

fn as_json(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let placed = |span: Span, mut object: Value| {
        if let (Some(start), Some(end)) = (sources.location(span.start), sources.location(span.end)) {
            let numbers =
                [("line", start.line), ("column", start.column), ("end_line", end.line), ("end_column", end.column)];
            numbers.into_iter().for_each(|(key, number)| object[key] = number.into());
            object["file"] = start.file.into();
        }
        object
    };
    let remark = |remark: &Remark| match remark {
        Remark::Label(text) => Some(json!({ "kind": "label", "message": text })),
        Remark::Related(span, text) => Some(placed(*span, json!({ "kind": "related", "message": text }))),
        Remark::Note(text) => Some(json!({ "kind": "note", "message": text })),
        Remark::Help(text) => Some(json!({ "kind": "help", "message": text })),
        Remark::Fix(..) => None,
    };
    let remarks: Vec<Value> = diagnostic.remarks.iter().filter_map(remark).collect();
    let mut object =
        json!({ "severity": severity_name(diagnostic), "message": diagnostic.message, "remarks": remarks });
    if let Some(warning) = diagnostic.name {
        object["name"] = warning.name().into();
    }
    placed(diagnostic.span, object)
}

fn human(diagnostic: &Diagnostic, sources: &Sources, colour: bool) -> String {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let label = diagnostic.remarks.iter().find_map(|remark| match remark {
        Remark::Label(text) => Some(text.as_str()),
        _ => None,
    });
    let mut first = Group::with_title(level.primary_title(title(diagnostic)));
    first = first.elements(snippet(sources, diagnostic.span, label));
    let mut related = Vec::new();
    for remark in &diagnostic.remarks {
        match remark {
            Remark::Label(_) | Remark::Fix(..) => {}
            Remark::Note(text) => first = first.element(Level::NOTE.message(printable(text))),
            Remark::Help(text) => first = first.element(Level::HELP.message(printable(text))),
            Remark::Related(span, text) => {
                related.push(Level::NOTE.primary_title(text).elements(snippet(sources, *span, None)))
            }
        }
    }
    related.insert(0, first);
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&related) + if diagnostic.span == Span::NONE { "\n" } else { "\n\n" }
}

/// The renderer passes a message's control characters through, and a message may quote the user's text.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
}

fn snippet<'a>(
    sources: &'a Sources,
    span: Span,
    label: Option<&'a str>,
) -> Option<Snippet<'a, annotate_snippets::Annotation<'a>>> {
    let (text, marked) = marked_lines(sources, span)?;
    let Location { file, line, .. } = sources.location(span.start)?;
    let mark = AnnotationKind::Primary.span(marked).label(label);
    Some(Snippet::source(text).path(printable(file)).line_start(line as usize).annotation(mark))
}

/// The lines that a span touches, and where it lies in them.
fn marked_lines(sources: &Sources, span: Span) -> Option<(String, Range<usize>)> {
    let file = sources.file_of(span.start)?;
    let end: Pos = span.end.clamp(span.start, file.pos(file.text().len()));
    let (first, last) = (file.line_of(span.start), file.line_of(end));
    let last = if last - first < MAX_MARKED_LINES { last } else { first };
    let start_of = |line: u32| file.line_starts()[line as usize - 1] as usize;
    let shown = start_of(first)..start_of(last) + file.line(last).len();
    let lossy = |end: usize| String::from_utf8_lossy(&file.text()[shown.start..end.min(shown.end)]);
    // The space gives a mark at the end of the line something to stand under.
    let text = lossy(shown.end).into_owned() + if file.offset(span.start) >= shown.end { " " } else { "" };
    let boundary = |pos: Pos| text.floor_char_boundary(lossy(file.offset(pos)).len());
    let marked = boundary(span.start)..boundary(end);
    Some((text, marked))
}
