//! Runs a program in every way that klc can, and compares what happens.
//!
//! Compilers and programs run as processes of their own, with limits, so a crash or an endless loop is only a result.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::{Language, Program, csmith, libraries};

/// Without `-frounding-math`, gcc 12 makes `0.0f - (float)n` a negation, which gives -0.0 where `n` is 0.
const GCC: [&str; 3] = ["gcc", "-w", "-frounding-math"];

/// What a process did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub output: String,
    pub errors: String,
    /// As a shell shows it: 128 and more is a signal.
    pub status: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The front end and the quad interpreter.
    Interpreted,
    Unoptimised,
    Optimised,
    /// Optimised with `-march=native`, and collecting garbage at every allocation.
    Native,
    /// Optimised as a position-independent object, and then linked.
    Object,
    /// The first half of a C program is klc's object and the second gcc's, and gcc links them.
    LinkedByGcc,
    /// The second half is klc's and the first gcc's, with a stack protector, and klc links them.
    LinkedByKlc,
    /// A program and its shared libraries, built by the commands that its text holds.
    Libraries,
}

impl Mode {
    /// Those for any program.
    pub const USUAL: [Mode; 5] = [Mode::Interpreted, Mode::Unoptimised, Mode::Optimised, Mode::Native, Mode::Object];
    /// Those for a program from the C generator, which comes in two halves.
    pub const MIXED: [Mode; 6] =
        [Mode::Interpreted, Mode::Unoptimised, Mode::Optimised, Mode::Native, Mode::LinkedByGcc, Mode::LinkedByKlc];

    fn options(self) -> &'static [&'static str] {
        match self {
            Mode::Interpreted => &["run", "--interpret", "-O0"],
            Mode::Unoptimised => &["-O0"],
            Mode::Optimised => &["-O2"],
            Mode::Native => &["-O2", "-march=native"],
            Mode::Object => &["-O2", "-c"],
            Mode::LinkedByGcc => &["-O2", "-c", "-DPART=1"],
            Mode::LinkedByKlc => &["-O2", "-c", "-DPART=2"],
            Mode::Libraries => &["--system"],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub mode: Mode,
    /// The kind of failure, which stays the same while a program is shrunk.
    pub symptom: String,
    pub detail: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "klc {}: {}\n{}", self.mode.options().join(" "), self.symptom, self.detail)
    }
}

pub struct Runner {
    klc: PathBuf,
    directory: TempDir,
    /// How much processor time each process may take.
    pub seconds: u32,
}

impl Runner {
    pub fn new(klc: &Path) -> io::Result<Runner> {
        Ok(Runner { klc: klc.canonicalize()?, ..Runner::without_compiler()? })
    }

    /// One that only runs commands.
    pub fn without_compiler() -> io::Result<Runner> {
        Ok(Runner { klc: PathBuf::new(), directory: TempDir::new()?, seconds: 20 })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// Runs a command in the scratch directory.
    pub fn run<'s>(&self, command: impl IntoIterator<Item = &'s str>) -> io::Result<Outcome> {
        let mut words = command.into_iter();
        self.finish(Command::new(words.next().unwrap_or_default()).args(words), self.seconds)
    }

    pub fn klc<'s>(&self, arguments: impl IntoIterator<Item = &'s str>) -> io::Result<Outcome> {
        self.finish(Command::new(&self.klc).args(arguments), self.seconds)
    }

    fn finish(&self, command: &mut Command, seconds: u32) -> io::Result<Outcome> {
        let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
        limit(command, seconds);
        let status = command
            .current_dir(self.directory.path())
            .env("RUST_BACKTRACE", "0")
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(errors.try_clone()?)
            .status()
            .map_err(|cause| io::Error::other(format!("cannot run {}: {cause}", command.get_program().display())))?;
        let status = status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default());
        Ok(Outcome { output: text_of(output)?, errors: text_of(errors)?, status })
    }

    /// Builds and runs C with gcc, or another compiler that takes its options.
    pub fn run_with_peer(&self, source: &str, compiler: &[&str]) -> io::Result<Outcome> {
        fs::write(self.path("peer.c"), source)?;
        let built = self.run(compiler.iter().copied().chain([csmith::INCLUDE_OPTION, "peer.c", "-o", "peer"]))?;
        if built.status == 0 { self.finish(&mut Command::new("./peer"), 1) } else { Ok(built) }
    }

    /// Builds and runs `program`. The inner error is the outcome of a build that failed.
    pub fn execute(&self, program: &Program, mode: Mode) -> io::Result<Result<Outcome, Outcome>> {
        let name = format!("program.{}", program.language.extension());
        fs::write(self.path(&name), &program.source)?;
        let arguments = mode.options().iter().copied().chain(["--verify", "-w", csmith::INCLUDE_OPTION, &name]);
        let mut built = if mode == Mode::Libraries { self.obey(&program.source)? } else { self.klc(arguments)? };
        if built.status == 0 && mode.options().contains(&"-c") {
            built = self.link(&name, mode)?;
        }
        Ok(match mode {
            Mode::Interpreted if !matches!(built.status, 1 | 2 | 70) => Ok(built),
            _ if built.status != 0 => Err(built),
            Mode::Native => Ok(self.finish(Command::new("./program").env("KLC_GC_STRESS", "1"), self.seconds)?),
            _ => Ok(self.run(["./program"])?),
        })
    }

    /// Runs the commands that a program's text holds, up to the first that fails.
    fn obey(&self, source: &str) -> io::Result<Outcome> {
        let commands: Vec<&str> =
            source.lines().filter_map(|line| line.strip_prefix(libraries::COMMAND_MARK)).collect();
        self.finish(Command::new("sh").args(["-ec", &commands.join("\n")]).env("KLC", &self.klc), self.seconds)
    }

    /// Makes an executable of the object that klc has made from `source`, and of any other half that gcc makes.
    fn link(&self, source: &str, mode: Mode) -> io::Result<Outcome> {
        match mode {
            Mode::LinkedByGcc => self.run(GCC.into_iter().chain(["-DPART=2", source, "program.o", "-o", "program"])),
            Mode::LinkedByKlc => {
                self.run(GCC.into_iter().chain([
                    "-c",
                    "-DPART=1",
                    "-fstack-protector-strong",
                    source,
                    "-o",
                    "peer.o",
                ]))?;
                self.klc(["program.o", "peer.o", "-o", "program"])
            }
            _ => self.klc(["program.o", "-o", "program"]),
        }
    }

    /// Compiles text that may be anything, and tells if klc gives neither a program nor a diagnostic.
    pub fn crash(&self, text: &[u8], extension: &str) -> io::Result<Option<Failure>> {
        let name = format!("program.{extension}");
        fs::write(self.path(&name), text)?;
        for mode in [Mode::Unoptimised, Mode::Optimised] {
            let build = self.klc(mode.options().iter().copied().chain(["--verify", "-w", &name]))?;
            match build.status {
                0 => {}
                1 if build.errors.contains("error") => break,
                _ => return Ok(Some(Failure::of_build(mode, build))),
            }
        }
        Ok(None)
    }

    /// Gives the first of `modes` in which `program` does not do what it should.
    pub fn check(&self, program: &Program, modes: &[Mode]) -> io::Result<Option<Failure>> {
        let expected = match (&program.expected, program.language) {
            (Some(expected), _) => expected.clone(),
            (None, Language::C) => match self.run_with_peer(&program.source, &GCC)? {
                outcome if outcome.status == 0 => outcome,
                outcome => return Err(io::Error::other(format!("gcc's build of a program failed: {outcome:?}"))),
            },
            (None, _) => match self.execute(program, Mode::Interpreted)? {
                Ok(outcome) => Outcome { status: 0, ..outcome },
                Err(build) => return Ok(Some(Failure::of_build(Mode::Interpreted, build))),
            },
        };
        // Only klc knows the words and the place of a panic, but it must give the same ones in every mode.
        let mut panic = None;
        for &mode in modes {
            let failure = match self.execute(program, mode)? {
                Err(build) => Some(Failure::of_build(mode, build)),
                Ok(outcome) => {
                    let errors = panic.get_or_insert_with(|| outcome.errors.clone()).clone();
                    Failure::of_run(mode, &Outcome { errors, ..expected.clone() }, &outcome)
                }
            };
            if failure.is_some() {
                return Ok(failure);
            }
        }
        Ok(None)
    }
}

/// Caps the processor time, file size and memory of the process that `command` starts, and lets it dump no core.
fn limit(command: &mut Command, seconds: u32) {
    let limits = [
        (libc::RLIMIT_CPU, seconds.into()),
        (libc::RLIMIT_FSIZE, 200_000_000),
        (libc::RLIMIT_DATA, 4_000_000_000),
        (libc::RLIMIT_CORE, 0),
    ];
    // SAFETY: between `fork` and `exec` the closure only makes system calls, each with a valid `rlimit`.
    unsafe {
        command.pre_exec(move || {
            for (resource, most) in limits {
                if libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most }) != 0 {
                    return Err(io::Error::last_os_error());
                }
            }
            Ok(())
        });
    }
}

fn text_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl Failure {
    pub fn of_build(mode: Mode, build: Outcome) -> Failure {
        // Names and numbers change as the program shrinks.
        let first_lines = build.errors.trim_start().lines().take(if build.status == 70 { 2 } else { 1 });
        let message: String = first_lines.flat_map(|line| line.split('`').step_by(2).chain([" "])).collect();
        let words = message.split_whitespace().filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
        let symptom = format!("status {} from the build: {}", build.status, words.collect::<Vec<_>>().join(" "));
        Failure { mode, symptom, detail: build.errors.lines().take(24).flat_map(|line| [line, "\n"]).collect() }
    }

    pub fn of_run(mode: Mode, expected: &Outcome, actual: &Outcome) -> Option<Failure> {
        let (symptom, detail) = if expected.status != actual.status {
            let symptom = format!("status {} from the program", actual.status);
            (symptom, format!("expected status {}\n{}", expected.status, actual.errors))
        } else if expected.output != actual.output {
            let (mut wanted, mut got) = (expected.output.lines(), actual.output.lines());
            let line = wanted.clone().zip(got.clone()).take_while(|(wanted, got)| wanted == got).count();
            let detail = format!("line {}: expected {:?}, got {:?}", line + 1, wanted.nth(line), got.nth(line));
            ("wrong output".to_owned(), detail)
        } else if expected.errors != actual.errors {
            ("a different panic".to_owned(), format!("{}instead of\n{}", actual.errors, expected.errors))
        } else {
            return None;
        };
        Some(Failure { mode, symptom, detail })
    }
}
