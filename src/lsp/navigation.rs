//! What a name means, where it is declared, and where else it stands.

use std::path::Path;

use lsp_types as lsp;
use rustc_hash::FxHashSet;

use super::Answer;
use super::snapshot::{Cursor, Snapshot};
use super::workspace::Workspace;
use crate::kl::analysis::{Kind, Occurrence};
use crate::source::Span;

pub fn hover(workspace: &Workspace, params: lsp::TextDocumentPositionParams) -> Answer<Option<lsp::Hover>> {
    let snapshot = Snapshot::of(workspace);
    let Some(cursor) = snapshot.cursor(&params)? else { return Ok(None) };
    let Some((span, description)) = snapshot.subject(&cursor.root)?.describe(cursor.pos) else { return Ok(None) };
    let code = description.in_full.unwrap_or(description.heading);
    // The code may have backquotes of its own, in a comment or a string.
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest_run + 1));
    let mut text = format!("{fence}kl\n{code}\n{fence}");
    if let Some(comment) = description.comment {
        text += &format!("\n\n{}", comment.trim_end());
    }
    let range = Some(snapshot.range(cursor.file, span));
    Ok(Some(lsp::Hover { contents: lsp::HoverContents::Markup(markdown(text)), range }))
}

pub fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

pub fn definition(workspace: &Workspace, params: lsp::TextDocumentPositionParams) -> Answer<Vec<lsp::Location>> {
    let snapshot = Snapshot::of(workspace);
    let Some(cursor) = snapshot.cursor(&params)? else { return Ok(Vec::new()) };
    let meanings = snapshot.subject(&cursor.root)?.occurrences_at(cursor.pos);
    let declarations = meanings.iter().map(|meaning| meaning.declaration).filter(|&span| span != Span::NONE);
    declarations.map(|span| snapshot.location(span)).collect()
}

/// What the name at the cursor stands for. In `Point { x }`, that is the variable rather than the field.
pub fn meanings(snapshot: &Snapshot, cursor: &Cursor) -> Answer<Vec<Occurrence>> {
    let mut meanings = snapshot.subject(&cursor.root)?.occurrences_at(cursor.pos);
    if meanings.iter().any(|meaning| meaning.kind != Kind::Field) {
        meanings.retain(|meaning| meaning.kind != Kind::Field);
    }
    Ok(meanings)
}

/// Whether no other file can name it.
pub fn is_local(meaning: &Occurrence) -> bool {
    matches!(meaning.kind, Kind::Variable | Kind::TypeParameter | Kind::Label)
}

/// What is built in has no declaration, and goes by its name.
fn mean_the_same(snapshot: &Snapshot, a: &Occurrence, b: &Occurrence) -> bool {
    a.declaration == b.declaration && (a.declaration != Span::NONE || snapshot.text(a.span) == snapshot.text(b.span))
}

pub fn references(workspace: &Workspace, params: lsp::ReferenceParams) -> Answer<Vec<lsp::Location>> {
    let snapshot = Snapshot::of(workspace);
    let Some(cursor) = snapshot.cursor(&params.text_document_position)? else { return Ok(Vec::new()) };
    let meanings = meanings(&snapshot, &cursor)?;
    let is_meant = |found: &Occurrence| meanings.iter().any(|meaning| mean_the_same(&snapshot, meaning, found));
    let mut found = snapshot.subject(&cursor.root)?.occurrences_in_file(cursor.pos);
    if !meanings.iter().all(is_local) {
        let homes = meanings.iter().map(|meaning| snapshot.sources.file_of(meaning.declaration.start));
        let homes: Vec<_> = homes.map(|home| home.filter(|file| !file.is_library)).collect();
        for (root, modules) in workspace.programs_near(&cursor.path) {
            // Every program can see the library.
            if homes.iter().any(|home| home.is_none_or(|file| modules.contains(Path::new(&file.name))))
                && let Ok(subject) = snapshot.subject(&root)
            {
                found.extend(subject.survey().occurrences.into_iter().filter(is_meant));
            }
        }
    }
    let mut seen = FxHashSet::default();
    found.retain(|it| is_meant(it) && (params.context.include_declaration || it.span != it.declaration));
    found.iter().filter(|it| seen.insert(it.span)).map(|it| snapshot.location(it.span)).collect()
}

/// The references within one file.
pub fn highlights(
    workspace: &Workspace,
    params: lsp::TextDocumentPositionParams,
) -> Answer<Vec<lsp::DocumentHighlight>> {
    let snapshot = Snapshot::of(workspace);
    let Some(cursor) = snapshot.cursor(&params)? else { return Ok(Vec::new()) };
    let mut found = snapshot.subject(&cursor.root)?.occurrences_in_file(cursor.pos);
    let Some(&meaning) = found.iter().rfind(|it| (it.span.start..=it.span.end).contains(&cursor.pos)) else {
        return Ok(Vec::new());
    };
    found.retain(|it| mean_the_same(&snapshot, &meaning, it));
    Ok(found
        .iter()
        .map(|it| lsp::DocumentHighlight { range: snapshot.range(cursor.file, it.span), kind: None })
        .collect())
}
