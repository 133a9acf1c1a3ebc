//! The benchmark: builds programs with klc and with its peers, checks what they print, and gives the times as ratios.
//!
//! `cargo bench -- --help` lists the options, and `docs/performance.md` has the method. The tables are Markdown.

mod builds;
#[path = "../../tests/suite/lsp/client.rs"]
mod client;
mod editing;
mod measure;
#[path = "../../tests/real/mod.rs"]
mod real;
mod runs;
mod shapes;
mod table;
mod tools;
mod unseen;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use crate::tools::{Bench, Tool};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Group {
    /// Small classic programs in C
    C,
    /// The same in KL, checks on, against their C twins
    Kl,
    /// Larger programs of many sorts in C
    Mixed,
    /// Short loops in C, one habit each
    Idioms,
    /// Lua, SQLite, zlib and other libraries from crates.io
    Real,
    /// Codecs, solvers and others from crates.io that klc is not tuned to
    Unseen,
    /// The classic, mixed and real programs with --system, as programs and as shared libraries
    System,
    /// The C library against glibc
    Libc,
    /// KL's library against Rust's and Go's
    Library,
    /// Build times
    Builds,
    /// How build time and memory grow with each shape of input
    Scaling,
    /// How soon the language server answers
    Editing,
}

#[derive(Parser)]
#[command(name = "cargo bench --", about = "Compares klc with other compilers")]
struct Arguments {
    /// What to measure [default: all]
    groups: Vec<Group>,
    /// Only the rows whose names contain one of these
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    only: Vec<String>,
    /// Leave out these columns
    #[arg(long, value_delimiter = ',', value_name = "TOOL")]
    without: Vec<Tool>,
    /// The klc to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_klc"))]
    klc: PathBuf,
    /// Each figure is the best of as many tries as start within this time
    #[arg(long, default_value_t = 0.8)]
    seconds: f64,
    /// Keep the peers' executables, and their build times, from an earlier run
    #[arg(long)]
    reuse: bool,
    /// Where the executables and generated sources go
    #[arg(long, default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/bench"))]
    directory: PathBuf,
    /// What `cargo bench` passes and `cargo test` does not
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    if let Some(status) = measure::act_as_stopwatch() {
        return status;
    }
    let arguments = Arguments::parse();
    if !arguments.bench && arguments.groups.is_empty() {
        return ExitCode::SUCCESS;
    }
    let is_wanted = |group: &&Group| arguments.groups.is_empty() || arguments.groups.contains(group);
    let mut bench = Bench::new(&arguments);
    for group in Group::value_variants().iter().filter(is_wanted) {
        match group {
            Group::C => runs::c_programs(&mut bench, "classic"),
            Group::Kl => runs::kl_twins(&mut bench),
            Group::Mixed => runs::c_programs(&mut bench, "mixed"),
            Group::Real => runs::real_programs(&mut bench),
            Group::Unseen => runs::unseen_programs(&mut bench),
            Group::System => runs::system_programs(&mut bench),
            Group::Idioms => runs::cases(&mut bench, "idioms", &[Tool::Gcc, Tool::Klc, Tool::Clang]),
            Group::Libc => runs::cases(&mut bench, "libc", &[Tool::Gcc, Tool::Klc]),
            Group::Library => runs::kl_library(&mut bench),
            Group::Builds => builds::all(&mut bench),
            Group::Scaling => builds::scaling(&mut bench),
            Group::Editing => editing::all(&mut bench),
        }
    }
    if bench.has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
