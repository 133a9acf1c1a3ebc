//! The KL front end: source in, quadruples out.
//!
//! ```text
//! text ─ syntax ─ syntax tree ─ check ─ checked tree ─ lower ─ quads
//!                      └─────── program: modules, items, types, instances ───────┘
//! ```
//!
//! Files are parsed whole. From there on the unit of work is one instance of one function: it is checked, lowered and
//! handed to the back end before the next is begun, starting from `main` and following the calls. The functions that
//! are never reached are checked last. A generic function is also checked once for all its type arguments, if it has
//! bounds or is never used. docs/kl-runtime.md is the contract with the library.

pub mod analysis;
mod check;
mod constant;
pub mod doc;
pub mod format;
pub mod limits;
mod lower;
mod names;
mod outline;
mod pool;
mod program;
mod syntax;
mod tree;
mod types;
mod writes;

use std::path::PathBuf;

use self::lower::Emitter;
use self::program::{FunctionId, Program, Purpose};
pub use self::syntax::parse_alone;
use crate::ir::{Detail, FunctionSink};
use crate::outline::Compiled;
use crate::source::{LibrarySources, SourceFile, Sources};

#[derive(Clone, Debug)]
pub struct Options {
    pub library: LibrarySources,
    pub detail: Detail,
    /// Whether to give an [`Outline`](crate::outline::Outline).
    pub outline: bool,
    pub goal: Goal,
    pub platform: Platform,
    /// `-I`: where to look for a module that is beside neither the importing file nor the root.
    pub directories: Vec<PathBuf>,
}

/// What the program will be a part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Platform {
    #[default]
    Static,
    /// An executable that the machine's C library starts.
    System,
    /// A shared library, which any thread of any program may call.
    SharedLibrary,
}

/// What the quads are for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// There are none: only the diagnostics are wanted.
    Check,
    Executable,
    /// The same, with the functions and statics that nothing reaches.
    Listing,
    /// One unit of a larger program: all its functions and statics are kept, and it need not have a `main`.
    Object,
    /// An executable that runs the `test` blocks whose titles contain `filter`.
    Tests {
        filter: String,
    },
}

/// Compiles the program whose root file is `root`.
pub fn compile(sources: &Sources, root: &SourceFile, options: &Options, sink: FunctionSink) -> Compiled {
    let mut program = Program::new(sources, options.library);
    program.search_directories = &options.directories;
    program.load_program(root);
    check_declarations(&mut program);
    let mut emitter = Emitter::new(options, false, sink);
    emitter.emit_program(&mut program);
    check_the_rest(&mut program, &options.goal);
    let externs = emitter.externs(&mut program);
    let outline = options.outline.then(|| outline::outline(&mut program, &mut emitter));
    let dependencies = std::mem::take(&mut program.dependencies);
    Compiled {
        unit: emitter.unit,
        diagnostics: program.take_diagnostics(),
        outline,
        dependencies,
        externs,
        ..Compiled::default()
    }
}

/// The library is built twice, so that a program without threads pays nothing for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    Plain,
    Threaded,
}

/// Compiles the functions and statics of the library that are not generic, which programs then only refer to.
/// `paths` are those of all its files, such as `kl/std/io.kl`.
pub fn compile_library(
    sources: &Sources,
    library: LibrarySources,
    paths: &[&str],
    edition: Edition,
    sink: FunctionSink,
) -> Compiled {
    let mut program = Program::new(sources, library);
    program.is_threaded = edition == Edition::Threaded;
    for path in paths.iter().filter(|path| edition == Edition::Threaded || !path.contains("/thread")) {
        let module = program.library_module(path.trim_start_matches("kl/").trim_end_matches(".kl"));
        program.check_items(module);
    }
    let options = Options {
        library,
        detail: Detail::Code,
        outline: false,
        goal: Goal::Listing,
        platform: Platform::Static,
        directories: Vec::new(),
    };
    let mut emitter = Emitter::new(&options, true, sink);
    emitter.emit_everything(&mut program);
    Compiled { unit: emitter.unit, diagnostics: program.take_diagnostics(), ..Compiled::default() }
}

/// Checks the items of the program's modules, and holds each function that has bounds to what those promise.
fn check_declarations(program: &mut Program) {
    for module in program.modules.indices() {
        program.check_items(module);
    }
    let mut tree = tree::Tree::default();
    for id in program.functions.indices() {
        let function = &program.functions[id];
        let may_be_generic = !function.item.generics.is_empty() || matches!(function.purpose, Purpose::Method(..));
        if may_be_generic && !program.is_library(function.module) && !program.signature(id).bounds.is_empty() {
            check::definition(program, id, &mut tree);
        }
    }
}

/// Checks the program's functions that were not lowered, and the instances that they use.
fn check_the_rest(program: &mut Program, goal: &Goal) {
    let (mut tree, mut generic) = (tree::Tree::default(), Vec::new());
    // Checking a function may declare more.
    let mut next = FunctionId::new(0);
    while next < program.functions.next_idx() || !generic.is_empty() {
        if let Some(function) = program.functions.get(next) {
            let is_skipped = matches!(function.purpose, Purpose::Test) && !matches!(goal, Goal::Tests { .. });
            if !program.is_library(function.module) && !is_skipped {
                match program.plain_instance(next) {
                    Some(instance) => program.unchecked.push(instance),
                    None => generic.push(next),
                }
            }
            next += 1;
        } else if let Some(id) = generic.pop() {
            // An instance has shown all that does not depend on the type arguments, and more.
            if !program.functions[id].is_instantiated || !program.signature(id).bounds.is_empty() {
                check::definition(program, id, &mut tree);
            }
        }
        // The latest first, so that an instantiation without end meets its limit before it has branched much.
        while let Some(instance) = program.unchecked.pop() {
            if !program.instances[instance].is_checked && !program.function_of(instance).is_faulty {
                check::function(program, instance, &mut tree);
            }
        }
    }
}
