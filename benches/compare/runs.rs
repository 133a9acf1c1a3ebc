//! The speed of the code that klc makes.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use object::{Object, ObjectSection, SectionKind};

use crate::measure::{Cost, Job};
use crate::real::REAL_PROGRAMS;
use crate::table::{Cell, Table};
use crate::tools::{Bench, Built, Tool, files, repository};
use crate::unseen::UNSEEN_PROGRAMS;

/// In each list the first tool is the one that all are compared with, and the second is klc.
const C_TOOLS: [Tool; 6] = [Tool::Gcc, Tool::Klc, Tool::Clang, Tool::TunedGcc, Tool::Tcc, Tool::KlcUnoptimised];
/// A compiler that sees the repeated calls in this program does a different amount of work, so no mean includes it.
const OUTLIER: &str = "fib";

/// What the executables of one row are given, and must print.
#[derive(Default)]
struct Trial {
    arguments: Vec<PathBuf>,
    input: Option<PathBuf>,
    /// Without it, they must agree with the first.
    expected: Option<Vec<u8>>,
}

impl Trial {
    fn beside(source: &Path) -> Trial {
        Trial { expected: fs::read(source.with_extension("out")).ok(), ..Trial::default() }
    }

    fn run(&self, bench: &mut Bench, builds: &[Option<Built>]) -> Vec<Option<Cost>> {
        let job =
            |built: &Built| Job { input: self.input.clone(), ..Job::new([&built.executable]).with(&self.arguments) };
        let jobs: Vec<Option<Job>> = builds.iter().map(|built| built.as_ref().map(job)).collect();
        let mut costs = bench.race(&jobs);
        let mut expected = self.expected.clone();
        for (index, (cost, job)) in costs.iter_mut().zip(&jobs).enumerate() {
            let (Some(_), Some(job)) = (&cost, job) else { continue };
            // The tuned gcc fuses multiplications with additions, which changes the results.
            if builds[index].as_ref().is_some_and(|built| built.tool == Tool::TunedGcc) {
                continue;
            }
            let found = fs::read(bench.output(index)).expect("the output was saved");
            if *expected.get_or_insert_with(|| found.clone()) != found {
                bench.fail(job, "its output is wrong");
                *cost = None;
            }
        }
        costs
    }
}

fn code_bytes(built: &Built) -> f64 {
    let bytes = fs::read(&built.executable).expect("the executable was built");
    let file = object::File::parse(&*bytes).expect("the executable is an ELF file");
    file.sections().filter(|section| section.kind() == SectionKind::Text).map(|section| section.size() as f64).sum()
}

/// The peers' code leaves out their C library, so only a large program's size is worth comparing.
fn new_table(subject: &str, tools: &[Tool], shows_code: bool) -> Table {
    let peer = tools[0].label();
    let title = format!("{subject}: CPU time over that of {peer}; then klc's other figures over its.");
    let headings = tools.iter().map(|tool| tool.label()).chain(["memory", "build"]).chain(shows_code.then_some("code"));
    Table::new(&title, headings).with_outlier(OUTLIER)
}

fn cells(builds: &[Option<Built>], costs: &[Option<Cost>]) -> Vec<Cell> {
    let (theirs, ours) = (builds[0].as_ref(), builds[1].as_ref());
    let mut cells = vec![Cell::seconds(costs[0].map(|cost| cost.cpu_seconds))];
    cells.extend(costs[1..].iter().map(|&cost| Cell::ratio(cost, costs[0], |cost| cost.cpu_seconds)));
    cells.push(Cell::ratio(costs[1], costs[0], |cost| cost.peak_bytes));
    cells.push(Cell::ratio(ours, theirs, |built| built.cost.wall_seconds));
    cells
}

fn c_arguments(source: &Path) -> [OsString; 2] {
    [source.into(), "-lm".into()]
}

pub fn c_programs(bench: &mut Bench, directory: &str) {
    let mut table = new_table(&format!("The {directory} programs in C"), &C_TOOLS, false);
    for (name, source) in files(&format!("benches/programs/{directory}"), "c") {
        if bench.wants(&name) {
            let builds = C_TOOLS.map(|tool| bench.build(tool, &name, &c_arguments(&source)));
            table.row(&name, cells(&builds, &Trial::beside(&source).run(bench, &builds)));
        }
    }
    table.summarise();
}

pub fn kl_twins(bench: &mut Bench) {
    for directory in ["classic", "mixed"] {
        let mut table =
            new_table(&format!("The {directory} programs in KL, against their C twins"), &C_TOOLS[..2], false);
        for (name, source) in files(&format!("benches/programs/{directory}"), "kl") {
            if bench.wants(&name) {
                let twin = bench.build(Tool::Gcc, &name, &c_arguments(&source.with_extension("c")));
                let builds = [twin, bench.build(Tool::Klc, &format!("{name}.kl"), &[(&source).into()])];
                table.row(&name, cells(&builds, &Trial::beside(&source).run(bench, &builds)));
            }
        }
        table.summarise();
    }
}

pub fn real_programs(bench: &mut Bench) {
    let mut table = new_table("Real programs", &C_TOOLS, true);
    for program in &REAL_PROGRAMS {
        if bench.wants(program.name) {
            let build = |tool: Tool| {
                tool.can_build(program).then(|| bench.build(tool, program.name, &program.build_arguments()))?
            };
            let builds = C_TOOLS.map(build);
            let expected = Some(program.expected_output().into_bytes());
            let trial = Trial { arguments: program.run_arguments(), input: None, expected };
            let code = Cell::ratio(builds[1].as_ref(), builds[0].as_ref(), code_bytes);
            table.row(program.name, cells(&builds, &trial.run(bench, &builds)).into_iter().chain([code]));
        }
    }
    table.summarise();
}

pub fn unseen_programs(bench: &mut Bench) {
    let tools = &[Tool::Gcc, Tool::Klc, Tool::KlcByFile, Tool::Clang, Tool::TunedGcc];
    let mut table = new_table("Programs that klc is not tuned to", tools, true);
    for program in UNSEEN_PROGRAMS {
        if bench.wants(program.name) {
            let arguments =
                program.build_arguments_with(repository(&format!("benches/programs/unseen/{}.c", program.name)));
            let builds: Vec<_> = tools.iter().map(|&tool| bench.build(tool, program.name, &arguments)).collect();
            let code = Cell::ratio(builds[1].as_ref(), builds[0].as_ref(), code_bytes);
            table.row(program.name, cells(&builds, &Trial::default().run(bench, &builds)).into_iter().chain([code]));
        }
    }
    table.summarise();
}

/// With `--system` klc has the same C library as gcc, and the same two kinds of position-independent code.
pub fn system_programs(bench: &mut Bench) {
    let title =
        "With --system: CPU time over that of gcc -O2, for a program and for the same code in a shared library.";
    let mut table = Table::new(title, ["gcc -O2", "klc", "gcc -shared", "klc -shared"]);
    let mut programs = Vec::new();
    for (name, source) in ["classic", "mixed"].iter().flat_map(|it| files(&format!("benches/programs/{it}"), "c")) {
        programs.push((name, c_arguments(&source).to_vec(), Trial::beside(&source)));
    }
    for program in REAL_PROGRAMS.iter().filter(|program| bench.wants(program.name)) {
        let expected = Some(program.expected_output().into_bytes());
        let trial = Trial { arguments: program.run_arguments(), input: None, expected };
        programs.push((program.name.to_owned(), program.build_arguments(), trial));
    }
    for (name, arguments, trial) in programs {
        if bench.wants(&name) {
            let mut row = Vec::new();
            for is_shared in [false, true] {
                let builds =
                    [Tool::Gcc, Tool::Klc].map(|tool| dynamic_build(bench, tool, &name, &arguments, is_shared));
                row.extend(cells(&builds, &trial.run(bench, &builds)).into_iter().take(2));
            }
            table.row(&name, row);
        }
    }
    table.summarise();
}

/// If `is_shared`, all of the program is in a library, even `main`, and the executable only starts it.
fn dynamic_build(bench: &mut Bench, tool: Tool, name: &str, arguments: &[OsString], is_shared: bool) -> Option<Built> {
    let mut arguments = arguments.to_vec();
    arguments.extend((tool == Tool::Klc).then(|| "--system".into()));
    if !is_shared {
        return bench.build(tool, &format!("system-{name}"), &arguments);
    }
    arguments.extend(["-shared".into(), "-fPIC".into()]);
    let library = bench.build(tool, &format!("shared-{name}"), &arguments)?;
    bench.build(Tool::Gcc, &format!("starter-{name}-{tool:?}"), &[library.executable.into()])
}

/// Each program in the directory lists its cases, and runs the one that it is given.
pub fn cases(bench: &mut Bench, directory: &str, tools: &[Tool]) {
    for (area, source) in files(&format!("benches/programs/{directory}"), "c") {
        let mut table = Table::new(
            &format!("{directory}/{area}: CPU time over gcc -O2's, with glibc; then klc's peak memory over its."),
            tools.iter().map(|tool| tool.label()).chain(["memory"]),
        );
        let name = format!("{directory}-{area}");
        let builds: Vec<_> = tools.iter().map(|&tool| bench.build(tool, &name, &c_arguments(&source))).collect();
        let Some(lister) = builds.iter().flatten().next() else { continue };
        let cases = std::process::Command::new(&lister.executable).output().expect("the program runs").stdout;
        for case in String::from_utf8_lossy(&cases).lines() {
            if bench.wants(&format!("{area}/{case}")) {
                let costs = Trial { arguments: vec![case.into()], ..Trial::default() }.run(bench, &builds);
                table.row(case, cells(&builds, &costs).into_iter().take(tools.len() + 1));
            }
        }
        table.summarise();
    }
}

pub fn kl_library(bench: &mut Bench) {
    let title = "KL's library: CPU time and peak memory over those of the faster of Rust and Go.";
    let mut table = Table::new(title, ["rustc", "go", "klc", "memory"]);
    let crates = rust_crates(bench);
    for (name, source) in files("benches/programs/library", "kl") {
        if !bench.wants(&name) {
            continue;
        }
        let builds = [(Tool::Rust, "rs"), (Tool::Go, "go"), (Tool::Klc, "kl")].map(|(tool, extension)| {
            let mut arguments: Vec<OsString> = vec![source.with_extension(extension).into()];
            if tool == Tool::Rust {
                arguments.extend(crates.iter().cloned());
            }
            // Go has no sorted map.
            if !source.with_extension(extension).exists() {
                return None;
            }
            bench.build(tool, &format!("library-{name}"), &arguments)
        });
        let input = if name == "read_lines" { written_lines(bench) } else { None };
        let costs = Trial { input, ..Trial::beside(&source) }.run(bench, &builds);
        let faster = costs[..2].iter().flatten().copied().min_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds));
        let peers = costs[..2].iter().map(|cost| Cell::seconds(cost.map(|cost| cost.cpu_seconds)));
        let ratios = [
            Cell::ratio(costs[2], faster, |cost| cost.cpu_seconds),
            Cell::ratio(costs[2], faster, |cost| cost.peak_bytes),
        ];
        table.row(&name, peers.chain(ratios));
    }
    table.summarise();
    if bench.wants("thread_map") {
        thread_map(bench);
    }
}

/// Builds the crates that Rust's programs use, and gives the options by which `rustc` finds them.
fn rust_crates(bench: &mut Bench) -> Vec<OsString> {
    let (manifest, target) = (repository("benches/programs/library/crates/Cargo.toml"), bench.directory.join("crates"));
    let cargo = Job::new(["cargo", "build", "--release", "--locked", "-pnum-bigint", "-pregex", "-pserde_json"]);
    let job =
        cargo.with(["--manifest-path".as_ref(), manifest.as_os_str(), "--target-dir".as_ref(), target.as_os_str()]);
    if bench.uses(Tool::Rust)
        && let Err(error) = job.run(&bench.directory, &bench.output(0))
    {
        bench.fail(&job, &error);
    }
    let built = target.join("release");
    let mut options = vec!["-L".into(), built.join("deps").into()];
    for name in ["num_bigint", "regex", "serde_json"] {
        options.push(format!("--extern={name}={}/lib{name}.rlib", built.display()).into());
    }
    options
}

fn thread_map(bench: &mut Bench) {
    let mut table = Table::new("`thread.map`: wall time on two cores over that on one.", ["one core", "two cores"]);
    let Some(built) = bench.build(Tool::Klc, "thread_map", &[repository("benches/programs/threads/map.kl").into()])
    else {
        return;
    };
    let costs =
        bench.race(&["0", "0,1"].map(|cores| Some(Job::new(["taskset", "-c", cores]).with([&built.executable]))));
    let wall = |cost: Cost| cost.wall_seconds;
    table.row("thread_map", [Cell::seconds(costs[0].map(wall)), Cell::ratio(costs[1], costs[0], wall)]);
    table.summarise();
}

/// `read_lines` reads what `write_lines` writes.
fn written_lines(bench: &mut Bench) -> Option<PathBuf> {
    let source = repository("benches/programs/library/write_lines.rs");
    let writer = bench.build(Tool::Rust, "library-write_lines", &[source.into()])?;
    let lines = bench.directory.join("lines");
    Job::new([writer.executable]).run(&bench.directory, &lines).ok().map(|_| lines)
}
