//! `hunt`: runs klc on many generated programs, and saves a small version of each kind of failure.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;
use std::{fs, io};

use clap::{Parser, ValueEnum};
use klc_generators::{
    Choices, Failure, Generator, Mode, Program, Runner, c, csmith, kl, libraries, mutate, quads, shrink,
};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Quarry {
    /// KL, against an independent evaluator
    Kl,
    /// Quads, against the interpreter
    Quads,
    /// C with loops over arrays, against gcc
    C,
    /// csmith's C, against gcc
    Csmith,
    /// Shared libraries from klc and gcc, against a model of the dynamic linker
    Libraries,
    /// Spoilt copies of FILES, which must give a program or a diagnostic
    Mutants,
}

/// Runs klc on many generated programs, and saves a small version of each kind of failure.
#[derive(Parser)]
struct Arguments {
    quarry: Quarry,
    /// The programs to spoil
    #[arg(required_if_eq("quarry", "mutants"))]
    files: Vec<PathBuf>,
    #[arg(long, default_value = "target/quick/klc")]
    klc: PathBuf,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// How many seeds to try
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// Stop after this many seconds
    #[arg(long)]
    seconds: Option<u64>,
    /// Stop after this many failures
    #[arg(long, default_value_t = 10)]
    failures: usize,
    /// Save failing programs as they are
    #[arg(long)]
    no_reduce: bool,
    /// Print the programs instead of running them
    #[arg(long)]
    print: bool,
    /// Where failures are saved and csmith's programs are kept
    #[arg(long, default_value = "target/hunt")]
    directory: PathBuf,
}

struct Hunt {
    arguments: Arguments,
    runner: Runner,
    programs: usize,
    failures: usize,
    /// The ways in which a build has failed. One of each is enough to reduce.
    symptoms: HashSet<String>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let runner = Runner::new(&arguments.klc)
        .map_err(|cause| io::Error::other(format!("cannot use {}: {cause}", arguments.klc.display())));
    let seeds = arguments.from..arguments.from + arguments.count;
    let hunt = runner.map(|runner| Hunt { arguments, runner, programs: 0, failures: 0, symptoms: HashSet::new() });
    match hunt.and_then(|hunt| hunt.run(seeds)) {
        Ok(failures) => ExitCode::from(u8::from(failures > 0)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

impl Hunt {
    fn run(mut self, seeds: Range<u64>) -> io::Result<usize> {
        let (started, mut tried) = (Instant::now(), seeds.start..seeds.start);
        for seed in seeds {
            match self.arguments.quarry {
                Quarry::Kl => self.generated(seed, kl::generate, &Mode::USUAL)?,
                Quarry::Quads => self.generated(seed, quads::generate, &Mode::USUAL)?,
                Quarry::C => self.generated(seed, c::generate, &Mode::MIXED)?,
                Quarry::Csmith => self.csmith(seed)?,
                Quarry::Libraries => self.generated(seed, libraries::generate, &[Mode::Libraries])?,
                Quarry::Mutants => self.mutant(seed)?,
            }
            tried.end += 1;
            let is_late = self.arguments.seconds.is_some_and(|seconds| started.elapsed().as_secs() >= seconds);
            if is_late || self.failures >= self.arguments.failures {
                break;
            }
        }
        eprintln!("seeds {tried:?}: {} programs, {} failures", self.programs, self.failures);
        Ok(self.failures)
    }

    fn generated(&mut self, seed: u64, generator: Generator, modes: &[Mode]) -> io::Result<()> {
        let Some(program) = generator(&mut Choices::from_seed(seed)) else { return Ok(()) };
        self.try_program(seed, program, modes, |runner, _, failure| {
            // A panic's words are compared between modes, so that takes two.
            let is_panic = failure.symptom.contains("different panic");
            let modes = &[Mode::Interpreted, failure.mode][usize::from(!is_panic)..];
            let is_same = |found: Option<Failure>| found.is_some_and(|found| found.symptom == failure.symptom);
            shrink(generator, Choices::from_seed(seed), |program| runner.check(program, modes).is_ok_and(is_same))
        })
    }

    fn csmith(&mut self, seed: u64) -> io::Result<()> {
        let cache = self.arguments.directory.join("csmith");
        let Some(program) = csmith::program(&self.runner, seed, &cache)? else { return Ok(()) };
        let reduce =
            |runner: &Runner, program: &Program, failure: &Failure| Some(csmith::reduce(runner, program, failure));
        self.try_program(seed, program, &[Mode::Unoptimised, Mode::Optimised], reduce)
    }

    fn try_program(
        &mut self,
        seed: u64,
        mut program: Program,
        modes: &[Mode],
        reduce: impl FnOnce(&Runner, &Program, &Failure) -> Option<Program>,
    ) -> io::Result<()> {
        self.programs += 1;
        if self.arguments.print {
            print!("{}", program.source);
            return Ok(());
        }
        let Some(mut failure) = self.runner.check(&program, modes)? else { return Ok(()) };
        if self.is_worth_reducing(seed, &failure) {
            // Many of the candidates never end.
            let seconds = std::mem::replace(&mut self.runner.seconds, 1);
            program = reduce(&self.runner, &program, &failure).unwrap_or(program);
            failure = self.runner.check(&program, modes).ok().flatten().unwrap_or(failure);
            self.runner.seconds = seconds;
        }
        self.save(seed, program.language.extension(), program.source.as_bytes(), &failure)
    }

    fn mutant(&mut self, seed: u64) -> io::Result<()> {
        let path = &self.arguments.files[seed as usize % self.arguments.files.len()];
        let extension = path.extension().unwrap_or_default().to_string_lossy().into_owned();
        let mut text = mutate::mutate(&fs::read(path)?, &mut Choices::from_seed(seed));
        self.programs += 1;
        let Some(failure) = self.runner.crash(&text, &extension)? else { return Ok(()) };
        if self.is_worth_reducing(seed, &failure) {
            let is_same = |found: Option<Failure>| found.is_some_and(|found| found.symptom == failure.symptom);
            text = csmith::reduce_text(&text, |text| self.runner.crash(text, &extension).is_ok_and(is_same));
        }
        self.save(seed, &extension, &text, &failure)
    }

    fn is_worth_reducing(&mut self, seed: u64, failure: &Failure) -> bool {
        self.failures += 1;
        let is_new = !failure.symptom.contains("from the build") || self.symptoms.insert(failure.symptom.clone());
        eprintln!("seed {seed}: {:?}: {}", failure.mode, failure.symptom);
        is_new && !self.arguments.no_reduce
    }

    fn save(&self, seed: u64, extension: &str, text: &[u8], failure: &Failure) -> io::Result<()> {
        let name = format!("{:?}-{seed}", self.arguments.quarry).to_lowercase();
        let path = Path::new(&self.arguments.directory).join(name);
        fs::create_dir_all(&self.arguments.directory)?;
        fs::write(path.with_extension(extension), text)?;
        fs::write(path.with_extension("txt"), format!("{failure}\n"))?;
        eprintln!("    saved {} bytes as {}", text.len(), path.with_extension(extension).display());
        Ok(())
    }
}
