//! What a file declares, and a search through what all files do.

use lsp_types::{self as lsp, SymbolKind};

use super::Answer;
use super::snapshot::Snapshot;
use super::workspace::Workspace;
use crate::kl::analysis::{self, Entry, Kind, words};
use crate::source::SourceFile;

/// An editor asks again when more has been typed.
const MOST_RESULTS: usize = 500;

pub fn tree(workspace: &Workspace, params: lsp::DocumentSymbolParams) -> Answer<Vec<lsp::DocumentSymbol>> {
    let snapshot = Snapshot::of(workspace);
    let Some(file) = snapshot.kl_file(&params.text_document.uri)? else { return Ok(Vec::new()) };
    Ok(analysis::entries(file).into_iter().map(|entry| branch(&snapshot, file, entry)).collect())
}

#[expect(deprecated, reason = "the field must be given")]
fn branch(snapshot: &Snapshot, file: &SourceFile, entry: Entry) -> lsp::DocumentSymbol {
    lsp::DocumentSymbol {
        name: entry.name,
        detail: None,
        kind: symbol_kind(entry.kind),
        tags: None,
        deprecated: None,
        range: snapshot.range(file, entry.span),
        selection_range: snapshot.range(file, entry.name_span),
        children: Some(entry.children.into_iter().map(|child| branch(snapshot, file, child)).collect()),
    }
}

/// The same as [`tree`], for an editor that wants it flat.
pub fn list(workspace: &Workspace, params: lsp::DocumentSymbolParams) -> Answer<Vec<lsp::SymbolInformation>> {
    let snapshot = Snapshot::of(workspace);
    let Some(file) = snapshot.kl_file(&params.text_document.uri)? else { return Ok(Vec::new()) };
    flattened(file).into_iter().map(|(entry, parent)| information(&snapshot, entry, parent)).collect()
}

/// The best matches first: the name itself, then those that start with it, then those that have its letters.
pub fn search(workspace: &Workspace, params: lsp::WorkspaceSymbolParams) -> Answer<Vec<lsp::SymbolInformation>> {
    let (snapshot, query, mut found) = (Snapshot::of(workspace), &params.query, Vec::new());
    for file in workspace.files().iter().filter_map(|path| snapshot.file(path).ok()) {
        found.extend(
            flattened(file).into_iter().filter(|(it, _)| it.kind != Kind::Impl && words::resembles(&it.name, query)),
        );
    }
    found.sort_by_key(|(entry, _)| (entry.name != *query, !entry.name.starts_with(query)));
    found.into_iter().take(MOST_RESULTS).map(|(entry, parent)| information(&snapshot, entry, parent)).collect()
}

/// Each with the name of what it is in.
fn flattened(file: &SourceFile) -> Vec<(Entry, Option<String>)> {
    let mut flat = Vec::new();
    for mut entry in analysis::entries(file) {
        let (name, children) = (entry.name.clone(), std::mem::take(&mut entry.children));
        flat.push((entry, None));
        flat.extend(children.into_iter().map(|child| (child, Some(name.clone()))));
    }
    flat
}

#[expect(deprecated, reason = "the field must be given")]
fn information(snapshot: &Snapshot, entry: Entry, container_name: Option<String>) -> Answer<lsp::SymbolInformation> {
    let (kind, location) = (symbol_kind(entry.kind), snapshot.location(entry.name_span)?);
    Ok(lsp::SymbolInformation { name: entry.name, kind, tags: None, deprecated: None, location, container_name })
}

fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Function | Kind::Test => SymbolKind::FUNCTION,
        Kind::Method => SymbolKind::METHOD,
        Kind::Field => SymbolKind::FIELD,
        Kind::Variant => SymbolKind::ENUM_MEMBER,
        Kind::Constant => SymbolKind::CONSTANT,
        Kind::Struct => SymbolKind::STRUCT,
        Kind::Enum => SymbolKind::ENUM,
        Kind::Interface => SymbolKind::INTERFACE,
        Kind::Impl => SymbolKind::OBJECT,
        Kind::Module => SymbolKind::MODULE,
        Kind::Type | Kind::TypeParameter => SymbolKind::TYPE_PARAMETER,
        Kind::Static | Kind::Variable | Kind::Label | Kind::Keyword => SymbolKind::VARIABLE,
    }
}
