//! Help with writing: completion, signatures and formatting.

use std::collections::BTreeSet;
use std::path::Path;

use imara_diff::{Algorithm, Diff, InternedInput};
use lsp_types::{self as lsp, CompletionItemKind};

use super::navigation::markdown;
use super::snapshot::{Cursor, Snapshot};
use super::text::with_line_ends_of;
use super::workspace::Workspace;
use super::{Answer, Refusal};
use crate::kl;
use crate::kl::analysis::words::{self, Site};
use crate::kl::analysis::{Description, Kind, STD_MODULES};
use crate::source::Span;

/// Put at the cursor, so that the checker has a name to look for there, and one that it will not find.
const PLACEHOLDER: &str = "klc_cursor";

/// What may have to follow it, to close a hole in a format string and the string itself.
const CLOSERS: [&str; 3] = ["", "}", "}\""];

pub fn completion(workspace: &Workspace, params: lsp::CompletionParams) -> Answer<lsp::CompletionList> {
    let snapshot = Snapshot::of(workspace);
    let cursor = snapshot.cursor(&params.text_document_position)?;
    let Some(cursor) = cursor.filter(|cursor| !cursor.file.is_library) else {
        return Ok(lsp::CompletionList::default());
    };
    let offset = cursor.file.offset(cursor.pos);
    let (before, after) = cursor.file.text().split_at(offset);
    let typed = words::last_word(str::from_utf8(before).unwrap_or_default());
    // The editor asks after every dot, but these two are a range.
    if before.ends_with(b"..") && params.context.is_some_and(|context| context.trigger_character.is_some()) {
        return Ok(lsp::CompletionList::default());
    }
    for closer in CLOSERS {
        let text = [before, PLACEHOLDER.as_bytes(), closer.as_bytes(), after].concat();
        let draft = Snapshot::with(workspace, [(cursor.path.clone(), text)]);
        let file = draft.file(&cursor.path)?;
        let (items, is_incomplete) = match words::site(file, file.pos(offset)) {
            None => continue,
            Some(Site::Import(path)) => (modules(workspace, &cursor, &path), false),
            Some(site) => {
                let found = draft.subject(&cursor.root)?.completions(file.pos(offset), typed, &site);
                (found.items.into_iter().enumerate().map(completion_item).collect(), found.has_more)
            }
        };
        return Ok(lsp::CompletionList { is_incomplete, items });
    }
    Ok(lsp::CompletionList::default())
}

fn completion_item((rank, description): (usize, Description)) -> lsp::CompletionItem {
    let kind = match description.kind {
        Kind::Variable | Kind::Static | Kind::Label => CompletionItemKind::VARIABLE,
        Kind::Field => CompletionItemKind::FIELD,
        Kind::Variant => CompletionItemKind::ENUM_MEMBER,
        Kind::Method => CompletionItemKind::METHOD,
        Kind::Function | Kind::Test => CompletionItemKind::FUNCTION,
        Kind::Constant => CompletionItemKind::CONSTANT,
        Kind::Module => CompletionItemKind::MODULE,
        Kind::TypeParameter => CompletionItemKind::TYPE_PARAMETER,
        Kind::Struct | Kind::Type | Kind::Impl => CompletionItemKind::STRUCT,
        Kind::Enum => CompletionItemKind::ENUM,
        Kind::Interface => CompletionItemKind::INTERFACE,
        Kind::Keyword => CompletionItemKind::KEYWORD,
    };
    lsp::CompletionItem {
        kind: Some(kind),
        detail: (description.heading != description.name).then_some(description.heading),
        label: description.name,
        documentation: documentation(description.comment),
        sort_text: Some(format!("{rank:04}")),
        ..lsp::CompletionItem::default()
    }
}

fn documentation(comment: Option<String>) -> Option<lsp::Documentation> {
    comment.map(|comment| lsp::Documentation::MarkupContent(markdown(comment)))
}

/// What may follow `path`, such as `util/`, in an import: modules, and directories that have some.
fn modules(workspace: &Workspace, cursor: &Cursor, path: &str) -> Vec<lsp::CompletionItem> {
    let mut names = BTreeSet::new();
    if path == "std/" {
        names.extend(STD_MODULES.map(str::to_owned));
    } else {
        let beside = [&cursor.path, &cursor.root.file].into_iter().filter_map(|file| file.parent());
        for directory in beside.chain(cursor.root.directories.iter().map(Path::new)).map(|it| it.join(path)) {
            let entries = directory.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            let directories = entries.filter(|entry| !workspace.files_in(entry).is_empty());
            let found = workspace.files_in(&directory).into_iter().chain(directories).filter(|it| *it != cursor.path);
            names.extend(found.filter_map(|file| Some(file.file_stem()?.to_str()?.to_owned())));
        }
        names.extend(path.is_empty().then(|| "std".to_owned()));
    }
    let item = |label| lsp::CompletionItem { label, kind: Some(CompletionItemKind::MODULE), ..Default::default() };
    names.into_iter().filter(|name| words::is_name(name)).map(item).collect()
}

pub fn signature(workspace: &Workspace, params: lsp::TextDocumentPositionParams) -> Answer<Option<lsp::SignatureHelp>> {
    let snapshot = Snapshot::of(workspace);
    let Some(cursor) = snapshot.cursor(&params)? else { return Ok(None) };
    let Some(call) = words::open_call(cursor.file, cursor.pos) else { return Ok(None) };
    let Some((_, callee)) = snapshot.subject(&cursor.root)?.describe(call.callee) else { return Ok(None) };
    let Some(places) = callee.parameters else { return Ok(None) };
    let mut parameters = Vec::new();
    for place in places {
        let width = |end: usize| workspace.encoding.width(&callee.heading.as_bytes()[..end]) as u32;
        let label = lsp::ParameterLabel::LabelOffsets([width(place.start), width(place.end)]);
        parameters.push(lsp::ParameterInformation { label, documentation: None });
    }
    let active_parameter = Some(call.argument as u32);
    let signature = lsp::SignatureInformation {
        label: callee.heading,
        documentation: documentation(callee.comment),
        parameters: Some(parameters),
        active_parameter,
    };
    Ok(Some(lsp::SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter }))
}

/// An edit for each run of lines that changes, so that the editor's marks elsewhere stay where they are. A file with
/// syntax errors gets none: they are shown already, and many editors format whenever they save.
pub fn formatting(workspace: &Workspace, params: lsp::DocumentFormattingParams) -> Answer<Option<Vec<lsp::TextEdit>>> {
    let snapshot = Snapshot::of(workspace);
    let Some(file) = snapshot.kl_file(&params.text_document.uri)?.filter(|file| !file.is_library) else {
        return Ok(None);
    };
    let Ok(formatted) = kl::format::format(file) else { return Ok(None) };
    // How lines end is the editor's affair.
    let formatted = with_line_ends_of(file.text(), &formatted);
    let [old, new] = [str::from_utf8(file.text()).map_err(Refusal::because)?, &formatted]
        .map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let start_of =
        |line: u32| file.pos(file.line_starts().get(line as usize).map_or(file.text().len(), |&start| start as usize));
    let mut edits = Vec::new();
    for hunk in Diff::compute(Algorithm::Histogram, &input).hunks() {
        let span = Span { start: start_of(hunk.before.start), end: start_of(hunk.before.end) };
        let text = new[hunk.after.start as usize..hunk.after.end as usize].concat();
        edits.push(lsp::TextEdit::new(snapshot.range(file, span), text));
    }
    Ok(Some(edits))
}
