//! Times a command.
//!
//! Linux counts a parent's memory towards the peak of the child that it starts. So each command is started by a fresh,
//! small copy of this program, the stopwatch, which reports on its standard output.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use serde::{Deserialize, Serialize};

const STOPWATCH: &str = "--stopwatch";
/// A command that computes for longer is killed.
const CPU_LIMIT_SECONDS: u64 = 300;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cost {
    pub wall_seconds: f64,
    /// User and system.
    pub cpu_seconds: f64,
    pub peak_bytes: f64,
}

impl Cost {
    /// Noise only ever adds, so the least of several tries is the best estimate.
    pub fn least(self, other: Cost) -> Cost {
        Cost {
            wall_seconds: self.wall_seconds.min(other.wall_seconds),
            cpu_seconds: self.cpu_seconds.min(other.cpu_seconds),
            peak_bytes: self.peak_bytes.min(other.peak_bytes),
        }
    }
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Job {
    pub words: Vec<OsString>,
    pub input: Option<PathBuf>,
}

impl Job {
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>) -> Job {
        Job::default().with(words)
    }

    pub fn with(mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Job {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    /// Runs once in `directory`, with its standard output to the file `output`. An error is what it had to say.
    pub fn run(&self, directory: &Path, output: &Path) -> Result<Cost, String> {
        let input = self.input.as_ref().map_or(Ok(Stdio::null()), |path| File::open(path).map(Stdio::from));
        let mut stopwatch = Command::new(std::env::current_exe().expect("this program has a path"));
        stopwatch.arg(STOPWATCH).arg(output).args(&self.words).current_dir(directory);
        let report = input.and_then(|input| stopwatch.stdin(input).output()).map_err(|error| error.to_string())?;
        serde_json::from_slice(&report.stdout).map_err(|_| String::from_utf8_lossy(&report.stderr).into_owned())
    }
}

/// If this process is the stopwatch, does its work.
pub fn act_as_stopwatch() -> Option<ExitCode> {
    let words: Vec<OsString> = std::env::args_os().skip(1).collect();
    let [flag, output, program, arguments @ ..] = &words[..] else { return None };
    (flag == STOPWATCH).then(|| match time(Command::new(program).args(arguments), output.as_ref()) {
        Ok(cost) => {
            println!("{}", serde_json::json!(cost));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{}: {error}", program.display());
            ExitCode::FAILURE
        }
    })
}

fn time(command: &mut Command, output: &Path) -> std::io::Result<Cost> {
    let limit = libc::rlimit { rlim_cur: CPU_LIMIT_SECONDS, rlim_max: CPU_LIMIT_SECONDS };
    // SAFETY: the call only reads `limit`.
    unsafe { libc::setrlimit(libc::RLIMIT_CPU, &limit) };
    command.stdout(File::create(output)?);
    let start = Instant::now();
    let status = command.status()?;
    let wall_seconds = start.elapsed().as_secs_f64();
    if !status.success() {
        return Err(std::io::Error::other(status.to_string()));
    }
    // SAFETY: a rusage is all integers, and the call only fills it in.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime);
    Ok(Cost { wall_seconds, cpu_seconds, peak_bytes: usage.ru_maxrss as f64 * 1024.0 })
}
