//! Renaming, which must not change what a program means.
//!
//! Rather than list the ways in which a new name could hide another or be hidden, this tries it: it checks the renamed
//! programs, and refuses unless their names fall into the same groups as before, with no new error.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_types as lsp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::navigation::{is_local, meanings};
use super::snapshot::{Cursor, Snapshot};
use super::workspace::{Root, Workspace};
use super::{Answer, Refusal};
use crate::kl::analysis::{Kind, Occurrence, Survey, words};
use crate::source::{Pos, Span};

/// The new text for each span, by its start.
type Edits = BTreeMap<Pos, (Span, String)>;

pub fn prepare(workspace: &Workspace, params: lsp::TextDocumentPositionParams) -> Answer<Option<lsp::Range>> {
    let snapshot = Snapshot::of(workspace);
    let Some(cursor) = snapshot.cursor(&params)? else { return Ok(None) };
    Ok(Some(snapshot.range(cursor.file, target(&snapshot, &cursor)?.span)))
}

pub fn rename(workspace: &Workspace, params: lsp::RenameParams) -> Answer<Option<lsp::WorkspaceEdit>> {
    let snapshot = Snapshot::of(workspace);
    let Some(cursor) = snapshot.cursor(&params.text_document_position)? else { return Ok(None) };
    let target = target(&snapshot, &cursor)?;
    if !words::is_name(&params.new_name) && (target.kind, &*params.new_name) != (Kind::Method, "new") {
        return Err(Refusal::because(format!("`{}` cannot be a name in KL", params.new_name)));
    }
    refuse_special_name(&target, &params.new_name)?;

    let mut renaming = Renaming {
        snapshot: &snapshot,
        old: snapshot.text(target.span),
        new: &params.new_name,
        declarations: FxHashSet::from_iter([target.declaration]),
        programs: Vec::new(),
    };
    renaming.survey_programs(&cursor, &target)?;
    renaming.refuse_unread_code()?;
    let edits = renaming.edits();
    renaming.try_out(&edits)?;

    let mut by_file: Vec<(lsp::Uri, Vec<lsp::TextEdit>)> = Vec::new();
    for (span, text) in edits.into_values() {
        let lsp::Location { uri, range } = snapshot.location(span)?;
        match by_file.last_mut() {
            Some((last, edits)) if *last == uri => edits.push(lsp::TextEdit::new(range, text)),
            _ => by_file.push((uri, vec![lsp::TextEdit::new(range, text)])),
        }
    }
    Ok(Some(lsp::WorkspaceEdit::new(by_file.into_iter().collect())))
}

/// The name at the cursor, if it is the user's to change.
fn target(snapshot: &Snapshot, cursor: &Cursor) -> Answer<Occurrence> {
    let Some(&target) = meanings(snapshot, cursor)?.first() else {
        return Err(Refusal::because("there is no name here whose meaning is known"));
    };
    let name = snapshot.text(target.span);
    let refuse = |why: &str| Err(Refusal::because(format!("`{name}` {why}")));
    let Some(home) = snapshot.sources.file_of(target.declaration.start) else { return refuse("is built into KL") };
    // `import … as` gives a name of the user's own to anything.
    let is_original = match target.kind {
        Kind::Module => Path::new(&home.name).file_stem().is_some_and(|stem| stem == name),
        _ => snapshot.text(target.declaration) == name,
    };
    match name {
        "self" | "Self" => refuse("is a keyword"),
        _ if cursor.file.is_library || is_original && home.is_library => refuse("belongs to the library"),
        _ if !is_original => Ok(target),
        _ if target.kind == Kind::Module => refuse("is named after its file: rename that, or import it with `as`"),
        _ if target.is_foreign => refuse("is the name by which C code knows it"),
        _ => refuse_special_name(&target, name).map(|()| target),
    }
}

/// The compiler calls these without any mention of them, and does not complain if there is none.
fn refuse_special_name(target: &Occurrence, name: &str) -> Answer<()> {
    match (target.kind, name) {
        (Kind::Function, "main") => Err(Refusal::because("`main` is where a program starts")),
        (Kind::Method, "to_str") => Err(Refusal::because("`to_str` decides how its type is printed")),
        _ => Ok(()),
    }
}

/// Files are told apart by their paths, so a program that reaches one of `homes` through a link would be left behind.
fn refuse_links(homes: &[&Path], programs: &[(Root, FxHashSet<PathBuf>)]) -> Answer<()> {
    let real_homes: FxHashSet<PathBuf> = homes.iter().filter_map(|home| home.canonicalize().ok()).collect();
    let modules: FxHashSet<&PathBuf> = programs.iter().flat_map(|(_, modules)| modules).collect();
    for module in modules {
        if !homes.contains(&module.as_path()) && module.canonicalize().is_ok_and(|real| real_homes.contains(&real)) {
            let message = format!("a link makes {} a second name of a file that would change", module.display());
            return Err(Refusal::because(message));
        }
    }
    Ok(())
}

struct Renaming<'s> {
    snapshot: &'s Snapshot<'s>,
    old: &'s str,
    new: &'s str,
    /// All that must change together.
    declarations: FxHashSet<Span>,
    /// The programs that can see any of them.
    programs: Vec<(Root, Survey)>,
}

impl Renaming<'_> {
    fn survey_programs(&mut self, cursor: &Cursor, target: &Occurrence) -> Answer<()> {
        let mut others =
            if is_local(target) { Vec::new() } else { self.snapshot.workspace.programs_near(&cursor.path) };
        others.retain(|(root, _)| *root != cursor.root);
        let mut unread = vec![cursor.root.clone()];
        while !unread.is_empty() {
            for root in unread {
                let survey = self.snapshot.subject(&root)?.survey();
                self.programs.push((root, survey));
            }
            self.add_partners()?;
            let homes = self.declarations.iter().filter_map(|span| self.snapshot.sources.file_of(span.start));
            let homes: Vec<&Path> = homes.map(|file| Path::new(&file.name)).chain([&*cursor.path]).collect();
            refuse_links(&homes, &others)?;
            let sees_any =
                |program: &mut (Root, FxHashSet<PathBuf>)| homes.iter().any(|&home| program.1.contains(home));
            unread = others.extract_if(.., sees_any).map(|(root, _)| root).collect();
        }
        Ok(())
    }

    /// A method goes with those of the interfaces that it meets, and with all that the same generic code names.
    fn add_partners(&mut self) -> Answer<()> {
        let mut pairs = Vec::new();
        for (_, survey) in &self.programs {
            pairs.extend(&survey.implementations);
            for pair in survey.occurrences.windows(2) {
                if pair[0].span == pair[1].span && pair[0].kind == pair[1].kind {
                    pairs.push([pair[0].declaration, pair[1].declaration]);
                }
            }
        }
        let is_half_known =
            |pair: &mut [Span; 2], known: &FxHashSet<Span>| known.contains(&pair[0]) != known.contains(&pair[1]);
        while let Some(pair) =
            pairs.iter_mut().find_map(|pair| is_half_known(pair, &self.declarations).then_some(*pair))
        {
            if pair.iter().any(|span| self.snapshot.sources.file_of(span.start).is_none_or(|file| file.is_library)) {
                return Err(Refusal::because(format!(
                    "`{}` must keep the name that it shares with the library",
                    self.old
                )));
            }
            self.declarations.extend(pair);
        }
        Ok(())
    }

    /// An error may hide what a name means, and so whether it should change.
    fn refuse_unread_code(&self) -> Answer<()> {
        for (_, survey) in self.programs.iter().filter(|(_, survey)| !survey.errors.is_empty()) {
            for file in survey.files.iter().filter_map(|&start| self.snapshot.sources.file_of(start)) {
                let is_known =
                    |word: &Span| survey.occurrences.binary_search_by_key(&word.start, |it| it.span.start).is_ok();
                if let Some(word) =
                    words::all(file).into_iter().find(|word| self.snapshot.text(*word) == self.old && !is_known(word))
                {
                    let place = self.place(word);
                    return Err(Refusal::because(format!(
                        "errors hide what `{}` means at {place}: fix them first",
                        self.old
                    )));
                }
            }
        }
        Ok(())
    }

    fn edits(&self) -> Edits {
        let (old, new, mut edits) = (self.old, self.new, Edits::new());
        for (_, survey) in &self.programs {
            for meanings in survey.occurrences.chunk_by(|a, b| a.span == b.span) {
                let Some(meant) = meanings.iter().find(|it| self.declarations.contains(&it.declaration)) else {
                    continue;
                };
                // `Point { x }` names a field and a value at once.
                let is_shorthand = meanings[0].kind == Kind::Field && meanings[meanings.len() - 1].kind != Kind::Field;
                let text = match meant.kind {
                    // `Self`, or what an import calls it.
                    _ if self.snapshot.text(meant.span) != old || old == new => continue,
                    Kind::Field if is_shorthand => format!("{new}: {old}"),
                    _ if is_shorthand => format!("{old}: {new}"),
                    _ => new.to_owned(),
                };
                edits.insert(meant.span.start, (meant.span, text));
            }
        }
        edits
    }

    fn try_out(&self, edits: &Edits) -> Answer<()> {
        let renamed = Snapshot::with(self.snapshot.workspace, self.edited_files(edits));
        // Reading the files in the same order puts their names in the same order.
        for file in self.snapshot.sources.files().filter(|file| !file.is_library) {
            renamed.file(Path::new(&file.name))?;
        }
        for (root, before) in &self.programs {
            let after = renamed.subject(root)?.survey();
            if after.errors.len() > before.errors.len() {
                let is_new = |message: &&String| before.errors.iter().all(|error| error.message != **message);
                let message =
                    after.errors.iter().map(|error| &error.message).find(is_new).unwrap_or(&after.errors[0].message);
                return Err(Refusal::because(format!("the new name would cause an error: {message}")));
            }
            let [old_groups, new_groups] = [before, &after].map(groups);
            if old_groups != new_groups {
                let same = old_groups.iter().zip(&new_groups).take_while(|(old, new)| old == new).count();
                let span = before.occurrences[same.min(old_groups.len() - 1)].span;
                let (name, place) = (self.snapshot.text(span), self.place(span));
                return Err(Refusal::because(format!("the new name would change what `{name}` means at {place}")));
            }
        }
        Ok(())
    }

    fn edited_files(&self, edits: &Edits) -> Vec<(PathBuf, Vec<u8>)> {
        let mut files = Vec::new();
        for file in self.snapshot.sources.files() {
            let (old, mut new, mut copied) = (file.text(), Vec::new(), 0);
            for (_, (span, text)) in edits.range(file.pos(0)..file.pos(old.len())) {
                new.extend(&old[copied..file.offset(span.start)]);
                new.extend(text.as_bytes());
                copied = file.offset(span.end);
            }
            if copied > 0 {
                new.extend(&old[copied..]);
                files.push((PathBuf::from(&file.name), new));
            }
        }
        files
    }

    /// Such as `main.kl:7`.
    fn place(&self, span: Span) -> String {
        let Some(location) = self.snapshot.sources.location(span.start) else { return String::new() };
        format!("{}:{}", location.file.rsplit('/').next().unwrap_or_default(), location.line)
    }
}

/// For each name, the number of the first that means the same.
fn groups(survey: &Survey) -> Vec<usize> {
    let mut firsts = FxHashMap::default();
    let numbered = survey.occurrences.iter().enumerate();
    numbered.map(|(number, occurrence)| *firsts.entry(occurrence.declaration).or_insert(number)).collect()
}
