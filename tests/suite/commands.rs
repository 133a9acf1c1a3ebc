//! Runs every case under `tests/commands`: those that need a command line of their own.
//!
//! Each runs in a directory of its own, with `CC` naming `klc`.
//! - `NAME.sh` is a script for `sh`, which must exit with 0.
//! - `NAME.c`, `.kl` or `.quads` starts with the comment `run: COMMAND`. The file is copied into the directory and
//!   `SRC` names it. The command runs under bash, and must print `NAME.out`.

use std::path::{Path, PathBuf};

use pretty_assertions::assert_eq;

use crate::support::{self, KLC, Scratch};

fn check_script(script: &Path) {
    let scratch = Scratch::new();
    let outcome = support::run(scratch.command("sh").arg(script).env("CC", KLC));
    assert_eq!(outcome.status, 0, "{}\n{}{}", script.display(), outcome.stdout, outcome.stderr);
}

fn check_source(source: &Path) {
    let line = support::directive(source, "run").unwrap_or_else(|| panic!("{} has no `run:`", source.display()));
    let expected = std::fs::read_to_string(source.with_extension("out")).unwrap();
    let name = source.file_name().unwrap();
    let scratch = Scratch::new();
    std::fs::copy(source, scratch.path(name)).unwrap();
    let outcome = support::run(scratch.command("bash").args(["-c", &line]).env("CC", KLC).env("SRC", name));
    assert_eq!(outcome.stdout, expected, "{}\n{}", source.display(), outcome.stderr);
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "sh")
}

#[test]
fn cases() {
    let mut cases: Vec<PathBuf> = support::files_of_areas("tests/commands");
    cases.retain(|path| is_script(path) || support::is_source(path));
    support::check_all(&cases, |case| if is_script(case) { check_script(case) } else { check_source(case) });
}
