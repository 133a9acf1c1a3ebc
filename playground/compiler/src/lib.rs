//! klc as a WebAssembly module. `site/module.js` is the other side of its interface.
//!
//! The browser writes a [`Request`] as JSON where [`reserve`] says, and calls [`serve`]. Whatever comes of it is
//! [sent](browser::send) back before that call returns.

mod browser;
mod problems;
mod run;
mod terminal;

use std::path::Path;

use klc::diagnostic::Diagnostic;
use klc::driver::{Build, Failed, Input, InputKind, Language, Options};
use klc::host::Disk;
use klc::show::Syntax;
use klc::source::{Sources, Span};
use serde::Deserialize;

use browser::Channel;

#[global_allocator]
static HEAP: klc::heap::Heap = klc::heap::Heap;

#[derive(Deserialize)]
struct Request {
    goal: Goal,
    /// The first is the root of a KL program.
    files: Vec<File>,
    optimise: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Goal {
    /// The data for these panes of the explorer, such as `source,quads`.
    Explore { panes: String },
    /// An executable.
    Link,
    /// A process in the interpreter, for [`run::resume`] to run.
    Start,
}

#[derive(Deserialize)]
struct File {
    name: String,
    text: String,
}

/// Room for a request of this many bytes.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    Box::into_raw(vec![0u8; length].into_boxed_slice()).cast()
}

/// Gives whether the build succeeded.
///
/// # Safety
/// `start` came from [`reserve`] for this `length`, and is not used again.
#[unsafe(no_mangle)]
unsafe extern "C" fn serve(start: *mut u8, length: usize) -> bool {
    std::panic::set_hook(Box::new(|panic| browser::send(Channel::Panic, panic.to_string().as_bytes())));
    // SAFETY: this is the box that `reserve` made.
    let json = unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(start, length)) };
    let request: Request = serde_json::from_slice(&json).expect("the playground's requests are well formed");

    let mut disk = Disk::default();
    for file in &request.files {
        disk.hold(Path::new(&file.name), file.text.as_bytes());
    }
    let mut options = Options { optimise: request.optimise, ..Options::default() };
    options.preprocessor.source_date = Some(browser::time().as_secs());
    let sources = Sources::on(disk);
    let mut build = Build::new(&sources, &options);
    let result = fulfil(&request, &mut build);
    browser::send(Channel::Problems, &problems::as_json(&build.diagnostics, &sources));
    result.is_ok()
}

fn fulfil(request: &Request, build: &mut Build) -> Result<(), Failed> {
    let inputs = inputs(&request.files).map_err(|error| build.fail(error))?;
    match request.goal {
        Goal::Explore { ref panes } => {
            browser::send(Channel::Product, build.explore_data(inputs, Syntax::default(), panes)?.as_bytes());
            // A function alone is worth looking at, so a missing `main` is news only to those who run or link.
            build.diagnostics.retain(|warning| warning.span != Span::NONE);
        }
        Goal::Link => browser::send(Channel::Product, &build.executable(inputs)?),
        Goal::Start => {
            refuse_assembly(&inputs).map_err(|error| build.fail(error))?;
            run::start(build.whole_program(inputs)?, &request.files[0].name);
        }
    }
    Ok(())
}

fn refuse_assembly(inputs: &[Input]) -> Result<(), Diagnostic> {
    let is_assembly = |input: &&Input| matches!(input.kind, InputKind::Source(language) if language.is_assembly());
    let Some(Input { name, .. }) = inputs.iter().find(is_assembly) else { return Ok(()) };
    let error = Diagnostic::error(Span::NONE, format!("`{name}` is assembly, and the playground runs only quads"));
    Err(error.help("download the program to run it on Linux"))
}

/// The files that a command line would name: all but headers, and the modules of a KL program.
fn inputs(files: &[File]) -> Result<Vec<Input>, Diagnostic> {
    let mut inputs: Vec<Input> = Vec::new();
    for file in files.iter().filter(|file| !file.name.ends_with(".h")) {
        let kind = InputKind::of(Path::new(&file.name))?;
        let is_module = kind == InputKind::Source(Language::Kl) && inputs.iter().any(|input| input.kind == kind);
        if !is_module {
            inputs.push(Input { name: file.name.clone(), kind, bytes: file.text.clone().into_bytes() });
        }
    }
    Ok(inputs)
}
