//! What each command does: reads the inputs, asks for a [`Build`], reports, and writes or runs the result.

use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::cli::{self, Action, Outputs};
use super::depfile::Rule;
use super::output::{self, Content};
use super::settings::{Operand, Request};
use super::system::LinkMode;
use super::system::inputs::{self, Finder};
use super::{
    Build, Failed, Input, InputKind, Language, MessageFormat, Scope, doc, fmt, link, process, render, system_calls,
};
use crate::c::preprocess::{PRECOMPILED_MARK, Style};
use crate::diagnostic::Diagnostic;
use crate::ir::interpret::{self, Setup, Stop};
use crate::parallel::with_large_stack;
use crate::show::{self, Stage};
use crate::source::{Sources, Span};
use crate::{bug, host};

const SUCCESS: u8 = 0;
const BAD_INPUT: u8 = 1;
const BAD_USAGE: u8 = 2;
/// `EX_SOFTWARE` of `sysexits.h`.
const BUG: u8 = 70;

/// Past this many, a person has stopped reading.
const MAX_HUMAN_DIAGNOSTICS: usize = 1000;

/// What the first panic said, and where.
static PANIC: OnceLock<String> = OnceLock::new();

/// Runs `klc` with the arguments of this process, and gives the exit status.
pub fn main() -> u8 {
    host::tune_heap_for_one_build();
    process::ignore_write_signals();
    let (action, mut request) = match cli::parse(std::env::args_os().collect()) {
        Ok(invocation) => invocation,
        Err(error) => {
            // There is nowhere to report a failure to print.
            let _ = error.print();
            return if error.use_stderr() { BAD_USAGE } else { SUCCESS };
        }
    };
    request.options.backtraces = matches!(action, Action::Run { .. });
    // Projects are built an object at a time, and many still lack a declaration or a cast here and there.
    // So do the probes of their `configure`, which must get the answers that the machine's `cc` gives.
    request.options.dialect.permissive_before_c23 =
        request.options.system.is_some() || matches!(&action, Action::Build(outputs) if outputs.object);
    // Autoconf's probes that link are told by their name. A person's program that links stays strict.
    let is_probe = request.operands.iter().any(|operand| operand.name.ends_with("conftest.c"));
    request.options.dialect.permissive_before_c23 |= is_probe;
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|panic| drop(PANIC.set(panic.to_string()))));
    }
    // The process is about to end, and frees the sources faster than dropping them would.
    let sources = Box::leak(Box::<Sources>::default());
    let mut command =
        Command { action: &action, request: &request, sources, build: Build::new(sources, &request.options) };
    let status = match std::panic::catch_unwind(AssertUnwindSafe(|| command.execute())) {
        Ok(status) => status.unwrap_or(BAD_INPUT),
        Err(_) => command.confess(),
    };
    command.report();
    status
}

struct Command<'a> {
    action: &'a Action,
    request: &'a Request,
    sources: &'a Sources,
    build: Build<'a>,
}

impl Command<'_> {
    fn execute(&mut self) -> Result<u8, Failed> {
        match self.action {
            Action::Build(outputs) => return self.build(outputs),
            Action::Run { arguments, interpret } => return self.run(arguments, *interpret),
            Action::Check => {
                let inputs = self.read_inputs()?;
                self.build.check(inputs)?;
            }
            Action::Explore { output, trace } => self.explore(output.as_deref(), *trace)?,
            Action::Explain { input, syntax, run } => {
                let explain = if *run { show::explain_run } else { show::explain };
                let text = explain(input, *syntax).map_err(|error| self.build.fail(error))?;
                self.write(Path::new("-"), Content::Text, text.as_bytes())?;
            }
            Action::Format(arguments) => {
                let is_well = fmt::run(arguments, self.sources, &mut self.build.diagnostics);
                return Ok(if is_well { SUCCESS } else { BAD_INPUT });
            }
            Action::Document(arguments) => match with_large_stack(|| doc::text(arguments, self.sources)) {
                Ok(text) => self.write(Path::new("-"), Content::Text, text.as_bytes())?,
                Err(errors) => {
                    self.build.diagnostics.extend(errors);
                    return Err(Failed);
                }
            },
            Action::Serve => {
                let served = super::serve::serve(&self.request.options);
                let has_shut_down = served.map_err(|error| self.fail(format!("cannot serve the editor: {error}")))?;
                return Ok(if has_shut_down { SUCCESS } else { BAD_INPUT });
            }
            Action::Print(text) => self.write(Path::new("-"), Content::Text, text.as_bytes())?,
        }
        Ok(SUCCESS)
    }

    fn build(&mut self, outputs: &Outputs) -> Result<u8, Failed> {
        if let Some(machine) = self.request.options.system.as_ref().filter(|_| outputs.verbose) {
            tell(&machine.describe(&self.request.options.preprocessor.include_directories));
        }
        let inputs = self.read_inputs()?;
        if let Some(stage) = outputs.emit {
            let text = self.listing(stage, outputs, inputs)?;
            self.write(outputs.output.as_deref().unwrap_or(Path::new("-")), Content::Text, text.as_bytes())?;
        } else if self.translates_each_input(outputs) {
            if outputs.output.is_some() && inputs.len() > 1 {
                self.fail("`-o` names one file, but `-c`, `-S` and `-E` make one for each input");
                return Ok(BAD_USAGE);
            }
            // Every input is tried, so that all the errors are reported.
            let mut result = Ok(());
            for (path, input) in self.request.files().zip(inputs) {
                result = self.translate(path, input, outputs).and(result);
            }
            result?;
        } else {
            self.link(inputs, outputs)?;
        }
        Ok(SUCCESS)
    }

    fn translates_each_input(&self, outputs: &Outputs) -> bool {
        let are_headers = self.request.operands.iter().all(|operand| operand.language == Some(Language::CHeader));
        outputs.object
            || outputs.assembly
            || outputs.preprocess
            || self.request.products.rule.is_the_output
            || are_headers
    }

    /// `-c`, `-S`, `-E` or `-M`, for one input.
    fn translate(&mut self, source: &Path, input: Input, outputs: &Outputs) -> Result<(), Failed> {
        self.build.dependencies.clear();
        let products = &self.request.products;
        let named = |extension| outputs.output.clone().unwrap_or_else(|| renamed(source, extension));
        if products.rule.is_the_output {
            self.build.preprocess(input, Style { only_macros: true, ..Style::default() })?;
            return self.write_dependencies(outputs, &renamed(source, ".o"), &[source]);
        }
        let (path, content, bytes) = if outputs.preprocess {
            (outputs.output.clone().unwrap_or("-".into()), Content::Text, self.build.preprocess(input, products.style)?)
        } else if input.kind == InputKind::Source(Language::CHeader) {
            self.build.check(vec![input])?;
            (outputs.output.clone().unwrap_or(source.with_added_extension("gch")), Content::Text, precompiled(source))
        } else if outputs.assembly {
            (named(".s"), Content::Text, self.build.assembly(input, self.request.syntax)?.into_bytes())
        } else {
            (named(".o"), Content::Object, self.build.object(input)?)
        };
        self.write(&path, content, &bytes)?;
        self.write_dependencies(outputs, &if path == *"-" { renamed(source, ".o") } else { path }, &[source])
    }

    fn link(&mut self, inputs: Vec<Input>, outputs: &Outputs) -> Result<(), Failed> {
        let products = &self.request.products;
        let path = outputs.output.clone().unwrap_or_else(|| self.default_output(""));
        let names: Vec<PathBuf> = inputs.iter().map(|input| input.name.clone().into()).collect();
        self.check_destination(&path, Content::Executable)?;
        if products.is_partial_link {
            let object = self.build.combined_object(inputs)?;
            self.write(&path, Content::Object, &object)?;
        } else {
            let executable = self.build.executable_with_map(inputs)?;
            self.write(&path, Content::Executable, &executable.bytes)?;
            if let Some(map) = &products.map {
                self.write(map, Content::Text, executable.map.to_string().as_bytes())?;
            }
        }
        if let Some(file) = &products.link_rule {
            let names: Vec<&Path> = names.iter().map(|name| &**name).collect();
            let rule = Rule::default().text(&path, &names, &[]).map_err(|error| self.fail(error))?;
            self.write(file, Content::Text, &rule)?;
        }
        self.write_dependencies(outputs, &path, &self.request.files().collect::<Vec<_>>())
    }

    fn listing(&mut self, stage: Stage, outputs: &Outputs, inputs: Vec<Input>) -> Result<String, Failed> {
        let scope = if outputs.object { Scope::Unit } else { Scope::Program };
        self.build.listing(inputs, scope, stage, show::Options { syntax: self.request.syntax, passes: outputs.passes })
    }

    fn explore(&mut self, output: Option<&Path>, trace: bool) -> Result<(), Failed> {
        let path = output.map_or_else(|| self.default_output(".html"), Path::to_owned);
        let inputs = self.read_inputs()?;
        let page = self.build.explore(inputs, self.request.syntax, trace)?;
        self.write(&path, Content::Text, page.as_bytes())
    }

    fn run(&mut self, arguments: &[OsString], interpret: bool) -> Result<u8, Failed> {
        if self.request.options.link.kind == klc_elf::OutputKind::Shared {
            return Err(self.fail("a shared library cannot be run"));
        }
        if interpret && self.request.options.system.is_some() {
            return Err(
                self.fail("the interpreter cannot call the machine's libraries, so it does not take `--system`")
            );
        }
        let inputs = self.read_inputs()?;
        let name = self.request.files().next().map_or("program".into(), OsString::from);
        let arguments: Vec<OsString> = [name].into_iter().chain(arguments.iter().cloned()).collect();
        let signal = if interpret {
            match self.interpret(inputs, &arguments)? {
                Stop::Exit(status) => return Ok(status),
                Stop::Signal(signal) => signal,
                Stop::Undefined(name) => return Err(self.fail(format!("undefined symbol `{name}`"))),
                Stop::Unsupported(what) => return Err(self.fail(format!("the interpreter does not support {what}"))),
                Stop::OutOfFuel | Stop::Blocked => unreachable!("it has no limit, and the kernel waits for it"),
            }
        } else {
            let executable = self.build.executable(inputs)?;
            self.report();
            let cannot_run = |error| format!("cannot run the program: {}", host::describe(&error));
            let status = process::run(&executable, &arguments).map_err(|error| self.fail(cannot_run(error)))?;
            let Some(signal) = status.signal() else { return Ok(status.code().unwrap_or_default() as u8) };
            signal
        };
        super::explain_signal(signal).into_iter().for_each(|text| tell(&format!("klc: {text}\n")));
        // As a shell reports it.
        Ok(128 + signal as u8)
    }

    fn interpret(&mut self, inputs: Vec<Input>, arguments: &[OsString]) -> Result<Stop, Failed> {
        let unit = self.build.whole_program(inputs)?;
        self.report();
        let variable = |(name, value): (OsString, OsString)| [name.as_bytes(), value.as_bytes()].join(&b'=');
        let setup = Setup {
            arguments: arguments.iter().map(|argument| argument.as_bytes().to_vec()).collect(),
            environment: std::env::vars_os().map(variable).collect(),
            fuel: None,
        };
        Ok(interpret::run(&unit, &setup, &mut system_calls::Kernel))
    }

    fn read_inputs(&mut self) -> Result<Vec<Input>, Failed> {
        let (mut inputs, mut result) = (Vec::new(), Ok(()));
        for operand in &self.request.operands {
            if let Some(found) = self.find_on_machine(operand) {
                result = found.map(|found| inputs.extend(found)).map_err(|error| self.build.fail(error)).and(result);
                continue;
            }
            match self.read_operand(operand) {
                Some(Ok(input)) if operand.mode.contains(LinkMode::WHOLE) && input.kind == InputKind::Archive => {
                    inputs.push(Input { kind: InputKind::WholeArchive, ..input });
                }
                Some(Ok(input)) => inputs.push(input),
                Some(Err(error)) => result = Err(self.build.fail(error)),
                None => {}
            }
        }
        self.build.timings.end_phase("read inputs");
        result.map(|()| inputs)
    }

    fn is_linking(&self) -> bool {
        match self.action {
            Action::Build(outputs) => !self.translates_each_input(outputs),
            action => !matches!(action, Action::Check),
        }
    }

    /// Under `--system`, the inputs that a library stands for.
    fn find_on_machine(&self, operand: &Operand) -> Option<Result<Vec<Input>, Diagnostic>> {
        let mut finder = Finder::new(self.request.options.system.as_ref().filter(|_| self.is_linking())?);
        let builds = matches!(self.action, Action::Build(outputs) if outputs.emit.is_none());
        let is_only_shown = self.request.operands.len() == 1 && !builds;
        let found = match operand {
            Operand { is_library: true, .. } => finder.library(&operand.name.to_string_lossy(), operand.mode),
            Operand { language: None, name, .. } if !is_only_shown && inputs::is_library_file(name) => {
                finder.file(name, operand.mode)
            }
            _ => return None,
        };
        Some(found.map(|()| finder.inputs))
    }

    /// Nothing for a library that is built in, or that this command has no use for.
    fn read_operand(&self, operand: &Operand) -> Option<Result<Input, Diagnostic>> {
        let is_linking = self.is_linking();
        let is_preprocessing = matches!(self.action, Action::Build(outputs) if outputs.preprocess);
        let (name, mut language) = (&operand.name, operand.language);
        if operand.is_library {
            return if is_linking { Input::library(name, &self.request.library_directories) } else { None };
        }
        if !is_linking && name.extension().is_some_and(|extension| extension == "h") {
            language.get_or_insert(Language::CHeader);
        }
        // Only C can be preprocessed, so standard input needs no `-x`.
        if is_preprocessing && name == "-" {
            language.get_or_insert(Language::C);
        }
        let is_showing = match self.action {
            Action::Build(outputs) => outputs.emit.is_some(),
            action => matches!(action, Action::Explore { .. }),
        };
        if is_showing && language.is_none() && super::input::is_elf(name) {
            return Some(Input::read_as(name, InputKind::Object));
        }
        Some(Input::read(name, language))
    }

    fn write_dependencies(&mut self, outputs: &Outputs, product: &Path, sources: &[&Path]) -> Result<(), Failed> {
        let products = &self.request.products;
        if products.lists_headers {
            self.build.dependencies.iter().for_each(|header| tell(&format!(". {}\n", header.path.display())));
        }
        let default = match products.rule {
            Rule { is_the_output: true, .. } => outputs.output.clone().unwrap_or("-".into()),
            Rule { is_wanted: true, .. } => product.with_extension("d"),
            _ => return Ok(()),
        };
        let rule = products.rule.text(product, sources, &self.build.dependencies).map_err(|error| self.fail(error))?;
        self.write(products.rule.file.as_ref().unwrap_or(&default), Content::Text, &rule)
    }

    fn default_output(&self, extension: &str) -> PathBuf {
        match self.request.files().next().filter(|&file| file != "-") {
            Some(path) => renamed(path, extension),
            None if extension.is_empty() => "a.out".into(),
            None => format!("a{extension}").into(),
        }
    }

    fn check_destination(&mut self, path: &Path, content: Content) -> Result<(), Failed> {
        let given = self.request.files();
        let inputs = given.chain(self.build.dependencies.iter().map(|dependency| &*dependency.path));
        output::check_destination(path, content, inputs).map_err(|error| self.build.fail(error))
    }

    fn write(&mut self, path: &Path, content: Content, bytes: &[u8]) -> Result<(), Failed> {
        self.check_destination(path, content)?;
        output::write(path, content, bytes).map_err(|error| self.build.fail(error))?;
        self.build.timings.end_phase("write output");
        Ok(())
    }

    fn fail(&mut self, message: impl ToString) -> Failed {
        self.build.fail(Diagnostic::error(Span::NONE, message.to_string()))
    }

    /// Owns up to a panic.
    fn confess(&mut self) -> u8 {
        let span = link::word_at(self.sources, bug::take_culprit());
        let message = match String::from_utf8_lossy(self.sources.text(span)) {
            name if name.is_empty() => "internal compiler error: this is a bug in klc".into(),
            name => format!("internal compiler error in the function at `{name}`: this is a bug in klc"),
        };
        let details = PANIC.get().map_or("see the backtrace above", String::as_str);
        self.build.fail(
            Diagnostic::error(span, message).note(details).help("please report it, with the program that shows it"),
        );
        BUG
    }

    /// Prints the diagnostics and timings gathered so far.
    fn report(&mut self) {
        let (diagnostics, format) = (std::mem::take(&mut self.build.diagnostics), self.request.message_format);
        let limit = if format == MessageFormat::Human { MAX_HUMAN_DIAGNOSTICS } else { usize::MAX };
        for diagnostic in diagnostics.iter().take(limit) {
            let is_allowed = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
            let colour = self.request.colour.unwrap_or(is_allowed && std::io::stderr().is_terminal());
            tell(&render(diagnostic, self.sources, format, colour));
        }
        if diagnostics.len() > limit {
            tell(&format!("and {} more, which `--message-format short` shows\n", diagnostics.len() - limit));
        }
        self.build.timings.take_table().into_iter().for_each(|table| tell(&table));
    }
}

/// The stem of `path` with another ending, in the current directory.
fn renamed(path: &Path, extension: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(extension);
    name.into()
}

/// Reading a header costs so little that its precompiled form need only lead back to it.
fn precompiled(header: &Path) -> Vec<u8> {
    let header = std::path::absolute(header).unwrap_or(header.to_owned());
    [PRECOMPILED_MARK.as_bytes(), b"\n#include \"", header.as_os_str().as_bytes(), b"\"\n"].concat()
}

fn tell(text: &str) {
    // There is nowhere to report a failure to print.
    let _ = std::io::stderr().write_all(text.as_bytes());
}
