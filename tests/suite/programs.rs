//! Runs every program under `tests/programs` at `-O0`, optimised and in the interpreter.
//!
//! A program is a source file, or a folder with a `main` file and any C files. Beside it, `NAME.out` is its standard
//! output, `NAME.err` its standard error, `NAME.status` its exit status and `NAME.in` its input; an absent file
//! stands for nothing, or 0. Its first lines may have the comments `options: ...`, for `klc`, and
//! `not interpreted: why`.

use std::path::{Path, PathBuf};

use pretty_assertions::assert_eq;

use crate::support::{self, KLC, Outcome, Scratch};

#[derive(Debug)]
pub struct Program(pub PathBuf);

impl Program {
    pub fn all() -> Vec<Program> {
        support::cases("tests/programs").into_iter().map(Program).collect()
    }

    /// The file that is named first on the command line.
    pub fn root(&self) -> PathBuf {
        let is_main = |path: &PathBuf| support::is_source(path) && path.file_stem().unwrap() == "main";
        if self.0.is_dir() { support::entries(&self.0).into_iter().find(is_main).unwrap() } else { self.0.clone() }
    }

    fn companion(&self, extension: &str) -> Vec<u8> {
        std::fs::read(self.0.with_extension(extension)).unwrap_or_default()
    }

    /// A directory with a copy of the program, and the arguments that name it there.
    pub fn stage(&self) -> (Scratch, Vec<String>) {
        let (scratch, root) = (Scratch::new(), self.root());
        let copied = if self.0.is_dir() { self.0.join(".") } else { root.clone() };
        support::run(scratch.command("cp").arg("-r").arg(copied).arg(".")).success();
        let name = |path: &Path| path.file_name().unwrap().to_str().unwrap().to_owned();
        let is_other_c = |path: &PathBuf| path.extension().is_some_and(|it| it == "c") && name(path) != name(&root);
        let others = support::entries(&scratch.path("")).into_iter().filter(is_other_c).map(|path| name(&path));
        let options = shlex::split(&support::directive(&root, "options").unwrap_or_default()).unwrap();
        let arguments = [name(&root)].into_iter().chain(others).chain(options).collect();
        (scratch, arguments)
    }

    /// Checks what `command`, which runs the program, does with the program's input.
    pub fn expect_of(&self, command: &mut std::process::Command) {
        let text = |extension| String::from_utf8_lossy(&self.companion(extension)).into_owned();
        let expected =
            Outcome { stdout: text("out"), stderr: text("err"), status: text("status").trim().parse().unwrap_or(0) };
        let found = support::run_with_input(command, &self.companion("in"));
        // A backtrace depends on how the program is run, and has tests of its own.
        let stderr = support::without_backtrace(&found.stderr);
        assert_eq!((found.status, &stderr), (expected.status, &expected.stderr), "{self:?}\n{}", found.stdout);
        assert_eq!(found.stdout, expected.stdout, "{self:?}");
    }

    /// Checks the program under `klc run` with these options and environment variables.
    pub fn check(&self, options: &[&str], environment: &[(&str, &str)]) {
        let (scratch, arguments) = self.stage();
        let mut command = scratch.command(KLC);
        self.expect_of(
            command.args(["run", "--verify", "-w"]).args(options).args(arguments).envs(environment.iter().copied()),
        );
    }
}

#[test]
fn unoptimised() {
    support::check_all(&Program::all(), |program| program.check(&["-O0"], &[]));
}

#[test]
fn optimised() {
    support::check_all(&Program::all(), |program| program.check(&[], &[]));
}

#[test]
fn interpreted() {
    let mut programs = Program::all();
    programs.retain(|program| support::directive(&program.root(), "not interpreted").is_none());
    support::check_all(&programs, |program| program.check(&["-O0", "--interpret"], &[]));
}

#[test]
fn saved_as_quads() {
    support::check_all(&Program::all(), |program| {
        let (scratch, arguments) = program.stage();
        for (stage, level) in [("quads", "-O2"), ("opt", "-O0")] {
            support::run(scratch.command(KLC).args(["--emit", stage, "-o", "saved.quads"]).args(&arguments)).success();
            let march = arguments.iter().filter(|argument| argument.starts_with("-march"));
            program.expect_of(scratch.command(KLC).args(["run", "--verify", level, "saved.quads"]).args(march));
        }
    });
}
