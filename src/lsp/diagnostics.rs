//! Errors and warnings: which programs to check again, what to tell the editor, and the fixes that it can apply.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types as lsp;
use rustc_hash::FxHashSet;

use super::snapshot::{Snapshot, path_of};
use super::workspace::{Language, Root, Workspace};
use super::{Answer, guarded, library, uri};
use crate::diagnostic::{Diagnostic, Remark};
use crate::source::{SourceFile, Span};

/// Past this many in one program, a person has stopped reading.
const MOST_FINDINGS: usize = 1000;

#[derive(Default)]
pub struct Reports {
    /// The latest check of each program that an open file belongs to, unless that is out of date.
    checks: BTreeMap<Root, Check>,
    /// The files whose diagnostics the editor should be sent, even if they are the same as before.
    changed: BTreeSet<PathBuf>,
    /// What it is showing.
    shown: BTreeMap<PathBuf, Vec<lsp::Diagnostic>>,
}

struct Check {
    files: FxHashSet<PathBuf>,
    findings: Vec<Finding>,
}

struct Finding {
    path: PathBuf,
    diagnostic: lsp::Diagnostic,
    fixes: Vec<Fix>,
}

struct Fix {
    title: String,
    place: lsp::Location,
    text: String,
}

impl Reports {
    pub fn are_due(&self) -> bool {
        !self.changed.is_empty()
    }

    pub fn note_edit(&mut self, path: &Path) {
        self.checks.retain(|_, check| !check.files.contains(path));
        self.changed.insert(path.to_owned());
    }

    /// A new file may be one that some program could not find.
    pub fn note_file_change(&mut self, path: &Path) {
        self.checks.retain(|_, check| check.findings.is_empty());
        self.note_edit(path);
    }

    /// What the editor has yet to be told.
    pub fn news(&mut self, workspace: &Workspace) -> Vec<lsp::PublishDiagnosticsParams> {
        let mut changed = std::mem::take(&mut self.changed);
        changed.retain(|path| workspace.documents.contains_key(path));
        self.bring_up_to_date(workspace);
        let mut current: BTreeMap<PathBuf, Vec<lsp::Diagnostic>> = BTreeMap::new();
        for finding in self.findings() {
            current.entry(finding.path.clone()).or_default().push(finding.diagnostic.clone());
        }
        let paths = self.shown.keys().chain(current.keys());
        changed.extend(paths.filter(|&path| self.shown.get(path) != current.get(path)).cloned());
        self.shown = current;
        let news = |path: PathBuf| lsp::PublishDiagnosticsParams {
            uri: workspace.uri(&path),
            diagnostics: self.shown.get(&path).cloned().unwrap_or_default(),
            version: workspace.documents.get(&path).map(|document| document.version),
        };
        changed.into_iter().map(news).collect()
    }

    /// The fixes for what is marked on these lines.
    pub fn fixes(&mut self, workspace: &Workspace, params: lsp::CodeActionParams) -> Vec<lsp::CodeAction> {
        if params.context.only.is_some_and(|kinds| !kinds.contains(&lsp::CodeActionKind::QUICKFIX)) {
            return Vec::new();
        }
        self.bring_up_to_date(workspace);
        let (path, mut actions) = (uri::to_path(&params.text_document.uri), Vec::new());
        for finding in self.findings().filter(|finding| finding.path == path) {
            let marked = finding.diagnostic.range;
            if marked.start.line <= params.range.end.line && params.range.start.line <= marked.end.line {
                actions.extend(finding.fixes.iter().map(|fix| fix.action(&finding.diagnostic)));
            }
        }
        actions
    }

    fn bring_up_to_date(&mut self, workspace: &Workspace) {
        let is_checked = |path: &&PathBuf| workspace.language(path).is_some() && !library::is_copy(path);
        let roots: BTreeSet<Root> =
            workspace.documents.keys().filter(is_checked).map(|it| workspace.root_of(it)).collect();
        self.checks.retain(|root, _| roots.contains(root));
        for root in roots {
            self.checks.entry(root).or_insert_with_key(|root| check(workspace, root));
        }
    }

    /// Each once, although several programs may share a file and have their own notes on it.
    fn findings(&self) -> impl Iterator<Item = &Finding> {
        let mut seen = FxHashSet::default();
        let all = self.checks.values().flat_map(|check| &check.findings);
        all.filter(move |it| seen.insert((&it.path, it.diagnostic.range, it.diagnostic.message.lines().next())))
    }
}

fn check(workspace: &Workspace, root: &Root) -> Check {
    let snapshot = Snapshot::of(workspace);
    let diagnostics = guarded(|| diagnose(&snapshot, root));
    let diagnostics = diagnostics.unwrap_or_else(|refusal| vec![Diagnostic::error(Span::NONE, refusal.message)]);
    let files = snapshot.sources.files().filter(|file| !file.is_library).map(path_of);
    Check {
        files: files.chain([root.file.clone()]).collect(),
        findings: diagnostics.iter().take(MOST_FINDINGS).map(|it| finding(&snapshot, it, &root.file)).collect(),
    }
}

fn diagnose(snapshot: &Snapshot, root: &Root) -> Answer<Vec<Diagnostic>> {
    let setup = &snapshot.workspace.setup;
    if snapshot.workspace.language(&root.file) == Some(Language::C) {
        let mut diagnostics = (setup.check_c)(&snapshot.sources, &root.file);
        // What a fix would replace may have come from a macro.
        for diagnostic in &mut diagnostics {
            diagnostic.remarks.retain(|remark| !matches!(remark, Remark::Fix(..)));
        }
        return Ok(diagnostics);
    }
    let diagnostics = snapshot.subject(root)?.diagnostics();
    Ok(diagnostics.into_iter().filter_map(|diagnostic| setup.warnings.judge(diagnostic)).collect())
}

/// What has no place in the user's files is shown at the start of `root`.
fn finding(snapshot: &Snapshot, diagnostic: &Diagnostic, root: &Path) -> Finding {
    let (mut message, mut related, mut fixes) = (diagnostic.message.clone(), Vec::new(), Vec::new());
    for remark in &diagnostic.remarks {
        match remark {
            Remark::Label(text) => message += &format!("\n{text}"),
            Remark::Note(text) => message += &format!("\nnote: {text}"),
            Remark::Help(text) => message += &format!("\nhelp: {text}"),
            Remark::Related(span, text) => match snapshot.location(*span) {
                Ok(location) => related.push(lsp::DiagnosticRelatedInformation { location, message: text.clone() }),
                Err(_) => message += &format!("\nnote: {text}"),
            },
            Remark::Fix(span, text) => fixes.extend(Fix::new(snapshot, *span, text)),
        }
    }
    let file = own_file(snapshot, diagnostic.span);
    if let (None, Ok(location)) = (file, snapshot.location(diagnostic.span)) {
        related.push(lsp::DiagnosticRelatedInformation { location, message: "here, in the library".to_owned() });
    }
    let severity =
        if diagnostic.is_error() { lsp::DiagnosticSeverity::ERROR } else { lsp::DiagnosticSeverity::WARNING };
    let diagnostic = lsp::Diagnostic {
        range: file.map(|file| snapshot.range(file, diagnostic.span)).unwrap_or_default(),
        severity: Some(severity),
        code: diagnostic.name.map(|warning| lsp::NumberOrString::String(format!("-W{}", warning.name()))),
        source: Some("klc".to_owned()),
        message,
        related_information: (!related.is_empty()).then_some(related),
        ..lsp::Diagnostic::default()
    };
    Finding { path: file.map_or(root.to_owned(), path_of), diagnostic, fixes }
}

fn own_file<'s>(snapshot: &'s Snapshot, span: Span) -> Option<&'s SourceFile> {
    snapshot.sources.file_of(span.start).filter(|file| !file.is_library)
}

impl Fix {
    fn new(snapshot: &Snapshot, span: Span, text: &str) -> Option<Fix> {
        let file = own_file(snapshot, span)?;
        let title = match (snapshot.text(span).trim(), text.trim()) {
            ("", new) => format!("Insert `{new}`"),
            (old, "") => format!("Remove `{old}`"),
            (old, new) => format!("Change `{old}` to `{new}`"),
        };
        let text = super::text::with_line_ends_of(file.text(), text);
        Some(Fix { title, place: snapshot.location(span).ok()?, text })
    }

    fn action(&self, diagnostic: &lsp::Diagnostic) -> lsp::CodeAction {
        let edit = lsp::TextEdit::new(self.place.range, self.text.clone());
        lsp::CodeAction {
            title: self.title.clone(),
            kind: Some(lsp::CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostic.clone()]),
            edit: Some(lsp::WorkspaceEdit::new([(self.place.uri.clone(), vec![edit])].into())),
            is_preferred: Some(true),
            ..lsp::CodeAction::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lsp::Setup;

    #[test]
    fn a_panic_in_the_compiler_becomes_a_diagnostic() {
        let check_c = &|_: &_, _: &_| panic!("planted");
        let setup = Setup { library: |_| None, directories: Vec::new(), warnings: Default::default(), check_c };
        let (mut workspace, mut reports, path) = (Workspace::new(setup), Reports::default(), Path::new("/none/a.c"));
        workspace.open(path.into(), lsp::TextDocumentItem::new(uri::from_path(path), "c".into(), 1, "int x;".into()));
        reports.note_edit(path);
        let news = reports.news(&workspace);
        assert_eq!(news[0].diagnostics[0].message, "internal compiler error: this is a bug in klc (planted)");
    }
}
