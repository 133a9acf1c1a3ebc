//! Compiles `lib/` with the compiler itself, into the [`library::Library`] that `klc` embeds.
//!
//! A build script cannot depend on its own package, so it includes the compiler's modules by path.
#![allow(dead_code, unused_imports, reason = "the script needs only a part of the compiler")]

#[path = "../src"]
mod compiler {
    pub mod bug;
    pub mod c;
    pub mod diagnostic;
    pub mod emit;
    pub mod format;
    pub mod hash;
    pub mod heap;
    pub mod host;
    pub mod intern;
    pub mod ir;
    pub mod kl;
    pub mod library;
    pub mod opt;
    pub mod outline;
    pub mod parallel;
    pub mod regalloc;
    pub mod source;
    pub mod target;
    pub mod x64;
}
mod members;
mod system;
mod tables;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use compiler::*;

use crate::ir::Unit;
use crate::outline::Compiled;
use crate::source::{LibrarySources, Sources};

/// Every file under `lib/`, by its path there.
static FILES: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
    let files = walkdir::WalkDir::new("lib").into_iter().map(|entry| entry.expect("lib/ can be listed"));
    let read = |path: &Path| {
        let name = path.strip_prefix("lib").expect("the path is under lib/").to_string_lossy().into_owned();
        (name, std::fs::read(path).expect("lib/ can be read"))
    };
    files.filter(|entry| entry.file_type().is_file()).map(|entry| read(entry.path())).collect()
});

fn library_file(path: &str) -> Option<&'static [u8]> {
    FILES.get(path).map(Vec::as_slice)
}

fn main() {
    println!("cargo::rerun-if-changed=lib");
    let mut tables = tables::Tables::default();
    add_files(&mut tables);

    let c_units = read_c("c/src/");
    let private = private_names(&c_units);
    let is_entry_point = |name: &str| !name.starts_with("_Z") && !private.contains(name);
    system::build(c_units.clone(), &is_entry_point);

    let kl_units = read_kl(library_file, &paths("kl/", ".kl"));
    let unit = optimised(c_units.into_iter().chain(kl_units).collect());
    let code = generate(&unit, None);
    let routines = x64::routines();
    members::Splitter::new(&unit, &routines, &is_entry_point).split(&code, &routines, &mut tables);
    tables.write("library").expect("the library can be written");
}

/// Builds lex parts of the KL library each time, so they get it without comments. `doc/` has it as it was written.
fn add_files(tables: &mut tables::Tables) {
    for path in [paths("c/include/", ""), paths("system/include/", "")].concat() {
        tables.add_file(path, &FILES[path]);
    }
    for path in paths("kl/", "") {
        let lines = FILES[path].split_inclusive(|&byte| byte == b'\n');
        let code = lines.flat_map(|line| if line.trim_ascii_start().starts_with(b"//") { &b"\n"[..] } else { line });
        tables.add_file(path, &code.copied().collect::<Vec<u8>>());
    }
    for path in paths("kl/", "") {
        tables.add_file(&format!("doc/{path}"), &FILES[path]);
    }
    for path in paths("doc/", "") {
        tables.add_file(path, &FILES[path]);
    }
}

fn threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A unit for each C file under `directory`.
fn read_c(directory: &str) -> Vec<Unit> {
    let sources = &Sources::default();
    let mut options = c::Options::new(library_file);
    options.preprocess.optimise = true;
    let read = |(): &mut (), path: &str| {
        let file = sources.add(path.to_owned(), &FILES[path][..], true).expect("the library is text");
        collect(sources, |sink| c::compile(sources, file, &options, sink))
    };
    parallel::with_large_stack(|| parallel::map(threads(), paths(directory, ".c").into_iter(), || (), read))
}

/// A unit for each edition of the KL.
fn read_kl(library: LibrarySources, paths: &[&str]) -> [Unit; 2] {
    // Sources know a file by its path, and the two libraries have different files at some.
    let sources = &Sources::default();
    let read = |edition| collect(sources, |sink| kl::compile_library(sources, library, paths, edition, sink));
    parallel::with_large_stack(|| [kl::Edition::Plain, kl::Edition::Threaded].map(read))
}

fn optimised(units: Vec<Unit>) -> Unit {
    let mut unit = ir::merge(units);
    unit.resolve_aliases();
    let options = opt::Options { threads: threads(), verify: true, ..opt::Options::default() };
    opt::optimise(&mut unit, &options, &mut opt::NoLibrary);
    unit
}

/// With an `addressing`, the code is position-independent.
fn generate(unit: &Unit, addressing: Option<x64::Addressing>) -> Vec<x64::MachineCode> {
    let (position_independent, addressing) = (addressing.is_some(), addressing.unwrap_or_default());
    let record = x64::Record::Debug;
    let options =
        x64::Options { optimise: true, verify: true, position_independent, record, ..x64::Options::default() };
    let compile = |backend: &mut x64::Backend, function| backend.compile_with(function, &addressing);
    parallel::map(threads(), unit.functions.iter(), || x64::Backend::new(options), compile)
}

fn paths(directory: &str, extension: &str) -> Vec<&'static str> {
    FILES.keys().map(String::as_str).filter(|path| path.starts_with(directory) && path.ends_with(extension)).collect()
}

/// Runs a front end, which must find no fault.
fn collect(sources: &Sources, front_end: impl FnOnce(ir::FunctionSink) -> Compiled) -> Unit {
    let mut functions = Vec::new();
    let Compiled { unit, diagnostics, .. } = front_end(&mut |function| functions.push(function));
    for diagnostic in &diagnostics {
        let place =
            sources.location(diagnostic.span.start).map(|at| format!("lib/{}:{}:{}", at.file, at.line, at.column));
        let level = if diagnostic.is_error() { "error" } else { "warning" };
        println!("cargo::{level}={}: {}", place.unwrap_or_default(), diagnostic.message);
    }
    if diagnostics.iter().any(diagnostic::Diagnostic::is_error) { Unit::default() } else { Unit { functions, ..unit } }
}

/// The C library's own names, which may change from release to release: those that no header mentions.
fn private_names(units: &[Unit]) -> BTreeSet<String> {
    let headers: Vec<&str> =
        paths("c/include/", ".h").into_iter().filter_map(|path| str::from_utf8(&FILES[path]).ok()).collect();
    let words = headers.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let mentioned: BTreeSet<&str> = words.filter(|word| word.starts_with("__klc_")).collect();
    let defined = units.iter().flat_map(|unit| unit.definitions().map(|id| &*unit.symbols[id].name));
    defined.filter(|name| name.starts_with("__klc_") && !mentioned.contains(name)).map(str::to_owned).collect()
}
