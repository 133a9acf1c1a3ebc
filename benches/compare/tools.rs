//! The compilers, and how the benchmark builds and measures with them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::ValueEnum;

use crate::Arguments;
use crate::measure::{Cost, Job};
use crate::real::RealProgram;

/// A short job is tried no more often than this.
const MOST_TRIES: usize = 100;
const EVEN_TRIES: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Tool {
    Klc,
    #[value(name = "klc-O0")]
    KlcUnoptimised,
    /// One object for each source, as a makefile builds.
    KlcByFile,
    Gcc,
    /// With every option that helps.
    TunedGcc,
    Clang,
    Tcc,
    Rust,
    Go,
}

impl Tool {
    pub fn label(self) -> &'static str {
        match self {
            Tool::Klc => "klc",
            Tool::KlcUnoptimised => "klc -O0",
            Tool::KlcByFile => "klc -c",
            Tool::Gcc => "gcc -O2",
            Tool::TunedGcc => "tuned gcc",
            Tool::Clang => "clang -O3",
            Tool::Tcc => "tcc",
            Tool::Rust => "rustc",
            Tool::Go => "go",
        }
    }

    /// tcc has no vector intrinsics, and reads only some of GNU's assembly.
    pub fn can_build(self, program: &RealProgram) -> bool {
        self != Tool::Tcc || !matches!(program.name, "blake3" | "zstd")
    }

    fn is_peer(self) -> bool {
        !matches!(self, Tool::Klc | Tool::KlcUnoptimised | Tool::KlcByFile)
    }
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files with an extension in a directory of the repository, in order, each with its stem.
pub fn files(directory: &str, extension: &str) -> Vec<(String, PathBuf)> {
    let entries = repository(directory).read_dir().expect("the repository has its programs");
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == extension));
    paths.sort();
    paths.into_iter().map(|path| (path.file_stem().unwrap_or_default().display().to_string(), path)).collect()
}

#[derive(Clone)]
pub struct Built {
    pub tool: Tool,
    pub executable: PathBuf,
    pub cost: Cost,
}

pub struct Bench<'a> {
    arguments: &'a Arguments,
    pub directory: PathBuf,
    pub klc: PathBuf,
    /// Several tables share a build.
    built: HashMap<PathBuf, Option<Built>>,
    pub has_failed: bool,
}

impl<'a> Bench<'a> {
    pub fn new(arguments: &'a Arguments) -> Bench<'a> {
        fs::create_dir_all(&arguments.directory).expect("the directory can be made");
        let absolute = |path| std::path::absolute(path).expect("the path is not empty");
        let (directory, klc) = (absolute(&arguments.directory), absolute(&arguments.klc));
        Bench { arguments, directory, klc, built: HashMap::new(), has_failed: false }
    }

    pub fn wants(&self, name: &str) -> bool {
        self.arguments.only.is_empty() || self.arguments.only.iter().any(|part| name.contains(part))
    }

    pub fn uses(&self, tool: Tool) -> bool {
        !self.arguments.without.contains(&tool)
    }

    pub fn fail(&mut self, job: &Job, why: &str) {
        let first_lines: Vec<&str> = why.lines().take(4).collect();
        eprintln!("failed: {}\n{}", job.words.join(" ".as_ref()).display(), first_lines.join("\n"));
        self.has_failed = true;
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.directory.join(name);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, text))
            .expect("sources can be saved");
        path
    }

    /// Where job number `index` of the last race left its standard output.
    pub fn output(&self, index: usize) -> PathBuf {
        self.directory.join(format!("output{index}"))
    }

    /// The cost of each job. They take turns, so that a slow spell of the machine hits all alike.
    pub fn race(&mut self, jobs: &[Option<Job>]) -> Vec<Option<Cost>> {
        self.take_turns(jobs, MOST_TRIES, self.arguments.seconds)
    }

    /// The same for jobs of very different lengths, where the short one must not get more chances of a lucky try.
    pub fn race_evenly(&mut self, jobs: &[Option<Job>]) -> Vec<Option<Cost>> {
        self.take_turns(jobs, EVEN_TRIES, f64::MAX)
    }

    fn take_turns(&mut self, jobs: &[Option<Job>], tries: usize, seconds: f64) -> Vec<Option<Cost>> {
        let mut costs: Vec<Option<Cost>> = vec![None; jobs.len()];
        let mut spent = vec![0.0; jobs.len()];
        for _ in 0..tries {
            for (index, job) in jobs.iter().enumerate() {
                let Some(job) = job.as_ref().filter(|_| spent[index] <= seconds) else { continue };
                let start = Instant::now();
                match job.run(&self.directory, &self.output(index)) {
                    Ok(cost) => costs[index] = Some(costs[index].map_or(cost, |best| best.least(cost))),
                    Err(error) => {
                        self.fail(job, &error);
                        (costs[index], spent[index]) = (None, f64::INFINITY);
                    }
                }
                spent[index] += start.elapsed().as_secs_f64();
            }
        }
        costs
    }

    /// The command that runs a compiler, or `None` if it is left out.
    pub fn command(&self, tool: Tool, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Option<Job> {
        let job = match tool {
            Tool::Klc | Tool::KlcByFile => Job::new([&self.klc]),
            Tool::KlcUnoptimised => Job::new([&self.klc]).with(["-O0"]),
            Tool::Gcc => Job::new(["gcc", "-O2"]),
            Tool::TunedGcc => Job::new(["gcc", "-O3", "-flto", "-march=x86-64-v3"]),
            Tool::Clang => Job::new(["clang", "-O3"]),
            Tool::Tcc => Job::new(["tcc"]),
            Tool::Rust => Job::new(["rustc", "--edition=2021", "-Copt-level=3"]),
            Tool::Go => Job::new(["go", "build"]),
        };
        self.uses(tool).then(|| job.with(arguments))
    }

    /// Builds a program once.
    pub fn build(&mut self, tool: Tool, name: &str, arguments: &[OsString]) -> Option<Built> {
        let executable = self.directory.join(format!("{name}.{}", tool.to_possible_value()?.get_name()));
        if let Some(known) = self.built.get(&executable) {
            return known.clone();
        }
        let job = self.command(tool, ["-o".as_ref(), executable.as_os_str()])?;
        let job =
            if tool == Tool::KlcByFile { job.with(self.compile_each(name, arguments)?) } else { job.with(arguments) };
        let record = executable.with_added_extension("json");
        let saved = fs::read(&record).ok().and_then(|text| serde_json::from_slice::<(u64, Cost)>(&text).ok());
        let key = fingerprint(&job, arguments);
        let cost = match saved.filter(|saved| self.arguments.reuse && tool.is_peer() && saved.0 == key) {
            Some((_, cost)) => Some(cost),
            None => job.run(&self.directory, &self.output(0)).map_err(|error| self.fail(&job, &error)).ok(),
        };
        fs::write(record, serde_json::json!((key, cost)).to_string()).expect("the record can be saved");
        // With one try there is no best to take, but wall time beyond the CPU time was spent waiting for a core.
        let cost = cost.map(|cost| Cost { wall_seconds: cost.wall_seconds.min(cost.cpu_seconds), ..cost });
        let built = cost.map(|cost| Built { tool, executable: executable.clone(), cost });
        self.built.insert(executable, built.clone());
        built
    }

    /// Makes an object of each source among the arguments, with the others as options.
    fn compile_each(&mut self, name: &str, arguments: &[OsString]) -> Option<Vec<PathBuf>> {
        let is_source = |argument: &&OsString| Path::new(argument).is_file();
        let (sources, options): (Vec<&OsString>, Vec<&OsString>) = arguments.iter().partition(is_source);
        let mut objects = Vec::new();
        for source in sources {
            let object = self.directory.join(format!("{name}.{}.o", objects.len()));
            let job = self.command(Tool::KlcByFile, &options)?.with([
                "-c".as_ref(),
                source.as_os_str(),
                "-o".as_ref(),
                object.as_os_str(),
            ]);
            job.run(&self.directory, &self.output(0)).map_err(|error| self.fail(&job, &error)).ok()?;
            objects.push(object);
        }
        Some(objects)
    }
}

/// Changes when the compiler or the contents of its files do, but not with where those files are.
fn fingerprint(job: &Job, arguments: &[OsString]) -> u64 {
    let mut hasher = DefaultHasher::new();
    job.words[0].hash(&mut hasher);
    for argument in arguments {
        fs::read(argument).unwrap_or_else(|_| argument.as_encoded_bytes().to_vec()).hash(&mut hasher);
    }
    hasher.finish()
}
