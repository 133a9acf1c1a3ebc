//! Builds C that others wrote, unmodified and without a warning, and runs it.

use pretty_assertions::assert_eq;

use crate::support::{self, KLC, Scratch};

#[path = "../real/mod.rs"]
mod table;

fn build_and_run(level: &str) {
    let filter = std::env::var("KLC_TEST").unwrap_or_default();
    let programs: Vec<_> = table::REAL_PROGRAMS.iter().filter(|program| program.name.contains(&filter)).collect();
    support::check_all(&programs, |program| {
        let scratch = Scratch::new();
        let options = [level, "--verify", "-Werror", "-o", "program"];
        support::run(scratch.command(KLC).args(options).args(program.build_arguments())).success();
        let output = support::run(scratch.command("./program").args(program.run_arguments())).success();
        assert_eq!(output, program.expected_output(), "{}", program.name);
    });
}

/// gcc's assembly for SQLite, with its debug information, is some 600,000 lines.
#[test]
fn assembled() {
    let program = table::REAL_PROGRAMS.iter().find(|program| program.name == "sqlite").unwrap();
    let scratch = Scratch::new();
    support::run(
        scratch.command("gcc").args(["-S", "-g", "-fPIC", "-U_FORTIFY_SOURCE"]).args(program.build_arguments()),
    )
    .success();
    scratch.run("klc -Werror sqlite3.s sqlite_main.s -o program").success();
    assert_eq!(scratch.run("./program").success(), program.expected_output());
}

#[test]
fn unoptimised() {
    build_and_run("-O0");
}

#[test]
fn optimised() {
    build_and_run("-O2");
}

/// A few of Debian's packages, with their own build systems and tests. `docs/packages.md` has the rest.
#[test]
fn debian_packages() {
    let scratch = Scratch::new();
    let mut command = scratch.command(support::repository("tests/packages/run"));
    support::run(command.args(["--klc", KLC, "--no-gcc", "zlib", "dash", "gzip"])).success();
}
