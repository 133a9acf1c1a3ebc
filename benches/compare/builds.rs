//! The speed of klc itself: wall time from source to executable.

use std::ffi::OsString;
use std::path::Path;

use crate::measure::{Cost, Job};
use crate::real::{REAL_PROGRAMS, RealProgram};
use crate::shapes::{self, SHAPES, Sources};
use crate::table::{Cell, Table};
use crate::tools::{Bench, Tool, files, repository};

const ONE_CORE: [&str; 2] = ["--threads", "1"];

pub fn all(bench: &mut Bench) {
    small_programs(bench);
    system_programs(bench);
    real_programs(bench);
    other_commands(bench);
    assembly(bench);
    linking(bench);
    large_kl_program(bench);
    formatting(bench);
}

fn wall(cost: Cost) -> f64 {
    cost.wall_seconds
}

fn build_job(bench: &Bench, tool: Tool, arguments: &[OsString]) -> Option<Job> {
    Some(bench.command(tool, ["-o", "built"])?.with(arguments))
}

fn on_one_core(job: &Option<Job>) -> Option<Job> {
    job.clone().map(|job| job.with(ONE_CORE))
}

/// The peer's time, and then klc's over it on all cores and on one.
fn against(bench: &mut Bench, peer: Option<Job>, ours: Option<Job>) -> [Cell; 3] {
    let costs = bench.race(&[peer, ours.clone(), on_one_core(&ours)]);
    [Cell::seconds(costs[0].map(wall)), Cell::ratio(costs[1], costs[0], wall), Cell::ratio(costs[2], costs[0], wall)]
}

fn small_programs(bench: &mut Bench) {
    let mut table =
        Table::new("Small programs, optimised: build time over tcc's for sum.c.", ["tcc", "klc", "one core"]);
    let (sum, hello) = (repository("tests/programs/small/sum.c"), repository("tests/programs/small/hello.kl"));
    let small = [("sum.c".to_owned(), sum.clone()), ("hello.kl".to_owned(), hello)];
    for (name, source) in small.into_iter().chain(files("tests/programs/kl", "kl")) {
        if bench.wants(&name) {
            let (peer, ours) =
                (build_job(bench, Tool::Tcc, &[(&sum).into()]), build_job(bench, Tool::Klc, &[source.into()]));
            table.row(&name, against(bench, peer, ours));
        }
    }
    table.summarise();
}

/// tcc reads the machine's headers and links against its C library, so here the two do the same work.
fn system_programs(bench: &mut Bench) {
    let mut table = Table::new("With --system: build time over tcc's.", ["tcc", "klc", "one core"]);
    let (sum, hello) = (repository("tests/programs/small/sum.c"), repository("tests/programs/small/hello.kl"));
    let words = repository("benches/programs/classic/wordmap.c");
    for (name, tool, theirs, ours) in [
        ("system sum.c", Tool::Klc, &sum, &sum),
        ("system wordmap.c", Tool::Klc, &words, &words),
        ("system wordmap.c -O0", Tool::KlcUnoptimised, &words, &words),
        ("system hello.kl", Tool::Klc, &sum, &hello),
    ] {
        if bench.wants(name) {
            let peer = build_job(bench, Tool::Tcc, &[theirs.into()]);
            let ours = build_job(bench, tool, &["--system".into(), ours.into()]);
            table.row(name, against(bench, peer, ours));
        }
    }
    table.summarise();
}

fn real_programs(bench: &mut Bench) {
    let title = "Real programs: build time at -O0 over tcc's; build time and peak memory, optimised, over gcc -O2's.";
    let mut table = Table::new(title, ["tcc", "klc -O0", "one core", "gcc -O2", "klc", "one core", "memory"]);
    for program in &REAL_PROGRAMS {
        if !bench.wants(program.name) {
            continue;
        }
        let arguments = program.build_arguments();
        let [tcc, quick, optimised] =
            [Tool::Tcc, Tool::KlcUnoptimised, Tool::Klc].map(|tool| build_job(bench, tool, &arguments));
        let unoptimised = against(bench, tcc.filter(|_| Tool::Tcc.can_build(program)), quick);
        let gcc = bench.build(Tool::Gcc, program.name, &arguments).map(|built| built.cost);
        let costs = bench.race(&[optimised.clone(), on_one_core(&optimised)]);
        let memory = Cell::ratio(costs[0], gcc, |cost| cost.peak_bytes);
        let optimised =
            [Cell::seconds(gcc.map(wall)), Cell::ratio(costs[0], gcc, wall), Cell::ratio(costs[1], gcc, wall), memory];
        table.row(program.name, unoptimised.into_iter().chain(optimised));
    }
    table.summarise();
}

/// A program's C files, and its options without the libraries.
fn files_and_options(name: &str) -> (Vec<OsString>, Vec<OsString>) {
    let arguments = REAL_PROGRAMS.iter().filter(|program| program.name == name).flat_map(RealProgram::build_arguments);
    arguments
        .filter(|argument| argument != "-lm")
        .partition(|argument| Path::new(argument).extension().is_some_and(|it| it == "c"))
}

fn quoted(words: &[OsString]) -> String {
    shlex::try_join(words.iter().filter_map(|word| word.to_str())).expect("a path holds no zero byte")
}

/// Builds Lua as a Makefile would, a file at a time.
fn make_job(bench: &Bench, tool: Tool, cores: usize) -> Option<Job> {
    let (sources, options) = files_and_options("lua");
    let objects: String = (0..sources.len()).map(|number| format!(" part{number}.o")).collect();
    let mut makefile = format!("built:{objects}\n\t$(CC) -o $@ $^ -lm\n");
    for (number, source) in sources.chunks(1).enumerate() {
        makefile += &format!("part{number}.o:\n\t$(CC) {} -c {} -o $@\n", quoted(&options), quoted(source));
    }
    bench.write("Makefile", &makefile);
    let compiler = quoted(&bench.command(tool, [""; 0])?.words);
    Some(Job::new(["make", "--always-make", "--silent", &format!("-j{cores}"), &format!("CC={compiler}")]))
}

fn other_commands(bench: &mut Bench) {
    let mut table = Table::new("Other commands, at -O0: time over tcc's.", ["tcc", "klc", "one core"]);
    if bench.wants("make lua") {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = [cores, 1].map(|cores| [Tool::Tcc, Tool::KlcUnoptimised].map(|tool| make_job(bench, tool, cores)));
        let costs = bench.race(jobs.as_flattened());
        table.row(
            "make lua",
            [
                Cell::seconds(costs[0].map(wall)),
                Cell::ratio(costs[1], costs[0], wall),
                Cell::ratio(costs[3], costs[2], wall),
            ],
        );
    }
    let (sources, options) = files_and_options("sqlite");
    let (sqlite, sum) = ([&options, &sources[..1]].concat(), [repository("tests/programs/small/sum.c").into()]);
    for (name, theirs, ours, arguments) in [
        ("-c sqlite", "-c", "-c", &sqlite[..]),
        ("-E sqlite", "-E", "-E", &sqlite),
        ("check sqlite", "-c", "check", &sqlite),
        ("run sum.c", "-run", "run", &sum),
    ] {
        if bench.wants(name) {
            let jobs = [bench.command(Tool::Tcc, [theirs]), bench.command(Tool::Klc, [ours, "-O0"])];
            let [peer, ours] = jobs.map(|job| job.map(|job| job.with(arguments)));
            table.row(name, against(bench, peer, ours));
        }
    }
}

fn assembly(bench: &mut Bench) {
    let mut table = Table::new("Assembling what gcc writes: time over GNU as's.", ["as", "klc", "one core"]);
    let (sources, options) = files_and_options("sqlite");
    let (sqlite, sum) = ([&options, &sources[..1]].concat(), [repository("tests/programs/small/sum.c").into()]);
    for (name, level, arguments) in [
        ("sum.s", &["-O2"][..], &sum[..]),
        ("sqlite -O0.s", &["-O0"], &sqlite),
        ("sqlite -O2 -g.s", &["-O2", "-g"], &sqlite),
    ] {
        if !bench.wants(name) {
            continue;
        }
        let compile = Job::new(["gcc", "-S", "-o", "unit.s"]).with(level).with(arguments);
        let directory = bench.write("unit.s", "").with_file_name("");
        if let Err(why) = compile.run(&directory, &bench.output(0)) {
            bench.fail(&compile, &why);
            continue;
        }
        let ours = bench.command(Tool::Klc, ["-c", "unit.s"]);
        table.row(name, against(bench, Some(Job::new(["as", "unit.s", "-o", "unit.o"])), ours));
    }
}

fn linking(bench: &mut Bench) {
    let title = "Linking gcc's objects with --system: time over that of gcc with GNU ld.";
    let mut table = Table::new(title, ["ld", "gold", "klc"]);
    let sum = (vec![repository("tests/programs/small/sum.c").into()], Vec::new());
    for (name, (sources, options), kind) in [
        ("link sum.o", sum, "-pie"),
        ("link lua", files_and_options("lua"), "-rdynamic"),
        ("link libsqlite.so", files_and_options("sqlite"), "-shared"),
    ] {
        if !bench.wants(name) {
            continue;
        }
        let directory = bench.write("linked", "").with_file_name("");
        let objects: Vec<String> = (0..sources.len()).map(|number| format!("linked{number}.o")).collect();
        for (source, object) in sources.iter().zip(&objects) {
            let compile = Job::new(["gcc", "-c", "-g", "-fPIC", "-o", object]).with(&options).with([source]);
            if let Err(why) = compile.run(&directory, &bench.output(0)) {
                bench.fail(&compile, &why);
            }
        }
        let linkers = [(Tool::Gcc, "-fuse-ld=bfd"), (Tool::Gcc, "-fuse-ld=gold"), (Tool::Klc, "--system")];
        let job =
            |(tool, option)| Some(bench.command(tool, [option, kind, "-o", "linked"])?.with(&objects).with(["-lm"]));
        let costs = bench.race(&linkers.map(job));
        let over_ld = |cost| Cell::ratio(cost, costs[0], wall);
        table.row(name, [Cell::seconds(costs[0].map(wall)), over_ld(costs[1]), over_ld(costs[2])]);
    }
}

/// Saves generated files, and gives the ones to name on the command line: all of the C, or the first of the KL.
fn save(bench: &Bench, directory: &str, sources: &Sources) -> Vec<OsString> {
    let paths = sources.iter().map(|(name, text)| bench.write(&format!("{directory}/{name}"), text).into());
    let mut paths: Vec<OsString> = paths.collect();
    if sources[0].0.ends_with(".kl") {
        paths.truncate(1);
    }
    paths
}

fn large_kl_program(bench: &mut Bench) {
    if !bench.wants("modules.kl") {
        return;
    }
    let sources = shapes::kl_application(100_000);
    let lines: usize = sources.iter().map(|(_, text)| text.lines().count()).sum();
    let root = save(bench, "application", &sources);
    let title = format!("A KL program of {lines} lines in {} modules: thousands of lines a second.", sources.len());
    let mut table = Table::new(&title, ["time", "all cores", "one core"]);
    for tool in [Tool::KlcUnoptimised, Tool::Klc] {
        let job = build_job(bench, tool, &root);
        let costs = bench.race(&[job.clone(), on_one_core(&job)]);
        let rate = |cost: Option<Cost>| cost.map_or(Cell::Empty, |cost| Cell::Count(lines as f64 / 1e3 / wall(cost)));
        table.row(tool.label(), [Cell::seconds(costs[0].map(wall)), rate(costs[0]), rate(costs[1])]);
    }
}

fn formatting(bench: &mut Bench) {
    if !bench.wants("fmt") {
        return;
    }
    let sources = shapes::kl_application(100_000);
    let tidy: String = sources.iter().map(|(_, text)| text.as_str()).collect();
    let untidy: String = tidy.lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
    let lines = tidy.lines().count();
    save(bench, "application", &sources);
    let one_file = |name: &str, text: &str| {
        Some(Job { input: Some(bench.write(name, text)), ..bench.command(Tool::Klc, ["fmt", "-"])? })
    };
    let jobs = [
        ("one file without indentation", one_file("untidy.kl", &untidy)),
        ("one file", one_file("tidy.kl", &tidy)),
        ("a directory of modules", bench.command(Tool::Klc, ["fmt", "application"])),
    ];
    let mut table = Table::new(&format!("Formatting {lines} lines of KL."), ["time", "thousands of lines a second"]);
    for (name, job) in jobs {
        let seconds = bench.race(&[job])[0].map(wall);
        let rate = seconds.map_or(Cell::Empty, |seconds| Cell::Count(lines as f64 / 1e3 / seconds));
        table.row(name, [Cell::seconds(seconds), rate]);
    }
}

pub fn scaling(bench: &mut Bench) {
    let title = "Scaling: the build time for each shape at full size; that and the peak memory over those at a tenth of the size.";
    let mut table = Table::new(title, ["klc -O0", "time", "memory", "klc", "time", "memory"]);
    for &(name, size, generate) in SHAPES {
        if !bench.wants(name) {
            continue;
        }
        let inputs = [size / 10, size].map(|size| save(bench, &format!("{name}-{size}"), &generate(size)));
        let mut cells = Vec::new();
        for tool in [Tool::KlcUnoptimised, Tool::Klc] {
            let jobs = inputs.each_ref().map(|input| build_job(bench, tool, input));
            let costs = bench.race_evenly(&jobs);
            cells.push(Cell::seconds(costs[1].map(wall)));
            cells.push(Cell::ratio(costs[1], costs[0], wall));
            cells.push(Cell::ratio(costs[1], costs[0], |cost| cost.peak_bytes));
        }
        table.row(name, cells);
    }
    table.summarise();
}
