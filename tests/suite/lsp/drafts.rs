//! The analysis on the programs that test the compiler, whole and spoilt.

use std::path::{Path, PathBuf};

use klc::driver::{Build, Input, Language, Options, library_file};
use klc::kl::analysis::{self, Subject, words};
use klc::source::{SourceFile, Sources};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::support;

fn programs() -> Vec<PathBuf> {
    let mut paths = support::files_of_areas("tests/programs");
    paths.extend(support::entries(&support::repository("examples")));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "kl"));
    paths
}

fn analyse(path: &Path, text: String, work: impl FnOnce(Subject, &SourceFile)) {
    let sources = &Sources::default();
    let root = sources.add(path.display().to_string(), text.into_bytes(), false).unwrap();
    klc::parallel::with_large_stack(|| work(Subject { sources, library: library_file, root, directories: &[] }, root));
}

/// A name that the checker resolved without a note would be missed by a rename.
#[test]
fn every_name_is_noted() {
    // These are syntax, or a directory.
    let plain_words = ["_", "std", "test", "defer", "interface"];
    let mut paths = programs();
    // These have code that means nothing, since it is never used.
    paths.retain(|path| !path.ends_with("kl-lang/items.kl") && !path.ends_with("kl-lang/unused_generics.kl"));
    support::check_all(&paths, |path| {
        let text = std::fs::read_to_string(path).unwrap();
        analyse(path, text, |subject, file| {
            let survey = subject.survey();
            assert_eq!(survey.errors, []);
            for word in words::all(file) {
                let name = str::from_utf8(subject.sources.text(word)).unwrap();
                let is_noted = survey.occurrences.binary_search_by_key(&word.start, |it| it.span.start).is_ok();
                assert!(is_noted || plain_words.contains(&name), "`{name}` at {:?}", file.location(word.start));
            }
        });
    });
}

#[test]
fn diagnostics_are_those_of_the_compiler() {
    let mut paths = support::files_of_areas("tests/diagnostics");
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "kl"));
    support::check_all(&paths, |path| {
        let Ok(text) = std::fs::read_to_string(path) else { return };
        if text.contains("test \"") || text.contains('\0') {
            return;
        }
        let (sources, options) = (Sources::default(), Options::default());
        let mut build = Build::new(&sources, &options);
        let _ = build.check(vec![Input::source(path.display().to_string(), Language::Kl, text.clone())]);
        analyse(path, text, |subject, _| {
            pretty_assertions::assert_eq!(subject.diagnostics(), build.diagnostics);
            subject.survey();
        });
    });
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// `PROPTEST_CASES` makes a longer run.
    #[test]
    fn any_question_has_an_answer_while_typing(program: Index, cut: Index, lost in prop_oneof![0..40_usize, Just(1 << 20)]) {
        static PROGRAMS: std::sync::LazyLock<Vec<PathBuf>> = std::sync::LazyLock::new(programs);
        let path = program.get(&PROGRAMS);
        let whole = std::fs::read_to_string(path).unwrap();
        let start = whole.floor_char_boundary(cut.index(whole.len()));
        let (before, after) = (&whole[..start], &whole[whole.floor_char_boundary(start + lost)..]);
        analyse(path, format!("{before}{after}"), |subject, file| {
            let cursor = file.pos(start.min(file.text().len()));
            subject.describe(words::open_call(file, cursor).map_or(cursor, |call| call.callee));
            for occurrence in subject.survey().occurrences {
                let name = subject.sources.text(occurrence.span);
                assert!(!name.is_empty() && !name.contains(&b' '));
            }
            for entry in analysis::entries(file) {
                assert!(entry.span.start <= entry.name_span.start && entry.name_span.end <= entry.span.end);
            }
        });
        analyse(path, format!("{before}unheard_of{after}"), |subject, file| {
            if let Some(site) = words::site(file, file.pos(start)) {
                subject.completions(file.pos(start), "", &site);
            }
        });
    }
}
