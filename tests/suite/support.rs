//! Runs `klc` and other programs as a user would.

use std::ffi::OsStr;
use std::io::{Read, Seek, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const KLC: &str = env!("CARGO_BIN_EXE_klc");

/// A path within the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// How a process ended. A signal counts as status 128 plus its number, as in a shell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub stdout: String,
    pub stderr: String,
    pub status: i32,
}

impl Outcome {
    /// The standard output of a process that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert!(self.status == 0, "status {}\n{}{}", self.status, self.stdout, self.stderr);
        self.stdout
    }

    /// The standard error of a process that must have ended with `status`.
    #[track_caller]
    pub fn failure(self, status: i32) -> String {
        assert!(self.status == status, "status {}, not {status}\n{}{}", self.status, self.stdout, self.stderr);
        self.stderr
    }
}

/// A command that is stopped if it hangs.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("timeout");
    command.args(["--kill-after=5", "300"]).arg(program);
    command
}

pub fn run(command: &mut Command) -> Outcome {
    run_with_input(command, b"")
}

pub fn run_with_input(command: &mut Command, input: &[u8]) -> Outcome {
    let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::tempfile().unwrap());
    stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
    command.stdin(stdin).stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
    let status = command.status().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [stdout, stderr] = [stdout, stderr].map(|mut file| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    });
    Outcome { stdout, stderr, status: status.code().unwrap_or_else(|| 128 + status.signal().unwrap()) }
}

/// A temporary directory in which to write files and run commands.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    /// One that holds these files, given as name and contents.
    pub fn with(files: &[(&str, &str)]) -> Scratch {
        let scratch = Scratch::new();
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = command(program);
        command.current_dir(self.0.path());
        command
    }

    /// Runs a command line, split as a shell would split it. `klc` is the one under test.
    pub fn run(&self, line: &str) -> Outcome {
        let words = shlex::split(line).unwrap();
        run(self.command(if words[0] == "klc" { KLC } else { &words[0] }).args(&words[1..]))
    }
}

/// The entries of a directory, sorted.
pub fn entries(directory: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The entries of each area under `directory`. `KLC_TEST` selects those whose paths contain it.
pub fn files_of_areas(directory: &str) -> Vec<PathBuf> {
    let filter = std::env::var("KLC_TEST").unwrap_or_default();
    let areas = entries(&repository(directory)).into_iter().filter(|area| area.is_dir());
    areas.flat_map(|area| entries(&area)).filter(|path| path.to_string_lossy().contains(&filter)).collect()
}

/// The source files and folders among those.
pub fn cases(directory: &str) -> Vec<PathBuf> {
    files_of_areas(directory).into_iter().filter(|path| path.is_dir() || is_source(path)).collect()
}

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["kl", "c", "quads"].iter().any(|&known| extension == known))
}

/// What follows `name:` in a comment among the first lines of a test program.
pub fn directive(source: &Path, name: &str) -> Option<String> {
    let text = String::from_utf8_lossy(&std::fs::read(source).unwrap()).into_owned();
    let comments =
        text.lines().take(8).filter_map(|line| ["// ", "# "].iter().find_map(|mark| line.strip_prefix(mark)));
    comments
        .filter_map(|comment| comment.strip_prefix(name)?.strip_prefix(':'))
        .map(|rest| rest.trim().to_owned())
        .next()
}

/// Runs `check` on every case, on all cores, and reports all that panic rather than the first.
pub fn check_all<T: Sync + std::fmt::Debug>(cases: &[T], check: impl Fn(&T) + Sync) {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let attempt =
        |(): &mut (), case| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(case))).err().map(|_| case);
    let failed: Vec<&T> = klc::parallel::map(threads, cases.iter(), || (), attempt).into_iter().flatten().collect();
    assert!(failed.is_empty(), "{} of {} failed: {failed:#?}", failed.len(), cases.len());
}

/// A program's standard error without the lines that list its calls.
pub fn without_backtrace(stderr: &str) -> String {
    let Some((before, after)) = stderr.split_once("backtrace:\n") else { return stderr.to_owned() };
    let rest: String = after.split_inclusive('\n').skip_while(|line| line.starts_with("  ")).collect();
    format!("{before}{rest}")
}
