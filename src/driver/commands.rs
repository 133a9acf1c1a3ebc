//! What each command does: reads the inputs, asks for a [`Build`], reports, and writes or runs the result.

use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::cli::{self, Action, Outputs};
use super::output::{self, Content};
use super::settings::Request;
use super::{Build, Failed, Input, MessageFormat, Scope, depfile, host, link, process, render};
use crate::bug;
use crate::c::preprocess::Style;
use crate::diagnostic::Diagnostic;
use crate::ir::interpret::{self, Setup, Stop};
use crate::show::{self, Stage};
use crate::source::{Sources, Span};

const SUCCESS: u8 = 0;
const BAD_INPUT: u8 = 1;
const BAD_USAGE: u8 = 2;
/// `EX_SOFTWARE` of `sysexits.h`.
const BUG: u8 = 70;

/// Past this many, a person has stopped reading.
const MAX_HUMAN_DIAGNOSTICS: usize = 1000;

/// What the first panic said, and where.
static PANIC: OnceLock<String> = OnceLock::new();

/// Runs `klc` with these arguments, its own name first, and gives the exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    crate::heap::tune_for_one_build();
    process::ignore_write_signals();
    let (action, request) = match cli::parse(arguments) {
        Ok(invocation) => invocation,
        Err(error) => {
            // There is nowhere to report a failure to print.
            let _ = error.print();
            return if error.use_stderr() { BAD_USAGE } else { SUCCESS };
        }
    };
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
            Action::Explain(instruction, syntax) => {
                let text = show::explain(instruction, *syntax).map_err(|error| self.fail(error))?;
                self.write(Path::new("-"), Content::Text, text.as_bytes())?;
            }
            Action::Print(text) => self.write(Path::new("-"), Content::Text, text.as_bytes())?,
        }
        Ok(SUCCESS)
    }

    fn build(&mut self, outputs: &Outputs) -> Result<u8, Failed> {
        let inputs = self.read_inputs()?;
        if let Some(stage) = outputs.emit {
            let text = self.listing(stage, outputs, inputs)?;
            self.write(outputs.output.as_deref().unwrap_or(Path::new("-")), Content::Text, text.as_bytes())?;
        } else if outputs.object || outputs.assembly || outputs.preprocess || outputs.is_only_rule() {
            if outputs.output.is_some() && inputs.len() > 1 {
                self.fail("`-o` names one file, but `-c`, `-S` and `-E` make one for each input");
                return Ok(BAD_USAGE);
            }
            // Every input is tried, so that all the errors are reported.
            let paths = self.request.files.iter().map(|file| &file.0);
            let results: Vec<_> = paths.zip(inputs).map(|(path, input)| self.translate(path, input, outputs)).collect();
            results.into_iter().collect::<Result<(), Failed>>()?;
        } else {
            let path = outputs.output.clone().unwrap_or_else(|| self.default_output(""));
            self.check_destination(&path, Content::Executable)?;
            let executable = self.build.executable(inputs)?;
            self.write(&path, Content::Executable, &executable)?;
            let sources: Vec<&Path> = self.request.files.iter().map(|file| &*file.0).collect();
            self.write_dependencies(outputs, &path, &sources)?;
        }
        Ok(SUCCESS)
    }

    /// `-c`, `-S`, `-E` or `-M`, for one input.
    fn translate(&mut self, source: &Path, input: Input, outputs: &Outputs) -> Result<(), Failed> {
        self.build.dependencies.clear();
        let named = |extension| outputs.output.clone().unwrap_or_else(|| renamed(source, extension));
        if outputs.is_only_rule() {
            self.build.preprocess(input, Style::Macros)?;
            return self.write_dependencies(outputs, &renamed(source, ".o"), &[source]);
        }
        let (path, content, bytes) = if outputs.preprocess {
            let style = match (outputs.macros_only, outputs.no_line_markers) {
                (true, _) => Style::Macros,
                (_, true) => Style::Plain,
                _ => Style::LineMarkers,
            };
            (outputs.output.clone().unwrap_or("-".into()), Content::Text, self.build.preprocess(input, style)?)
        } else if outputs.assembly {
            (named(".s"), Content::Text, self.build.assembly(input, self.request.syntax)?.into_bytes())
        } else {
            (named(".o"), Content::Object, self.build.object(input)?)
        };
        self.write(&path, content, &bytes)?;
        self.write_dependencies(outputs, &if path == *"-" { renamed(source, ".o") } else { path }, &[source])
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
        let inputs = self.read_inputs()?;
        let name = self.request.files.first().map_or("program".into(), |file| file.0.clone().into_os_string());
        let arguments: Vec<OsString> = [name].into_iter().chain(arguments.iter().cloned()).collect();
        let signal = if interpret {
            match self.interpret(inputs, &arguments)? {
                Stop::Exit(status) => return Ok(status),
                Stop::Signal(signal) => signal,
                Stop::Undefined(name) => return Err(self.fail(format!("undefined symbol `{name}`"))),
                Stop::Unsupported(what) => return Err(self.fail(format!("the interpreter does not support {what}"))),
                Stop::OutOfFuel => unreachable!("it was given no limit"),
            }
        } else {
            let executable = self.build.executable(inputs)?;
            self.report();
            let cannot_run = |error| format!("cannot run the program: {}", output::describe(&error));
            let status = process::run(&executable, &arguments).map_err(|error| self.fail(cannot_run(error)))?;
            let Some(signal) = status.signal() else { return Ok(status.code().unwrap_or_default() as u8) };
            signal
        };
        process::explain_signal(signal).into_iter().for_each(|text| tell(&format!("klc: {text}\n")));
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
        Ok(interpret::run(&unit, &setup, &mut host::Host))
    }

    fn read_inputs(&mut self) -> Result<Vec<Input>, Failed> {
        let Request { files, libraries, library_directories, .. } = self.request;
        let is_linking = !matches!(self.action, Action::Build(to) if to.object || to.assembly || to.preprocess);
        let files = files.iter().map(|(path, language)| Input::read(path, *language));
        let archives =
            libraries.iter().filter(|_| is_linking).filter_map(|name| Input::library(name, library_directories));
        let (mut inputs, mut result) = (Vec::new(), Ok(()));
        for input in files.chain(archives).collect::<Vec<_>>() {
            input.map_or_else(|error| result = Err(self.build.fail(error)), |input| inputs.push(input));
        }
        self.build.timings.end_phase("read inputs");
        result.map(|()| inputs)
    }

    fn write_dependencies(&mut self, outputs: &Outputs, product: &Path, sources: &[&Path]) -> Result<(), Failed> {
        let is_the_output = outputs.is_only_rule();
        if !(is_the_output || outputs.dependencies || outputs.user_dependencies) {
            return Ok(());
        }
        let default =
            if is_the_output { outputs.output.clone().unwrap_or("-".into()) } else { product.with_extension("d") };
        let rule = depfile::rule_for(outputs, product, sources, &self.build.dependencies);
        let rule = rule.map_err(|error| self.fail(error))?;
        self.write(outputs.dependency_file.as_ref().unwrap_or(&default), Content::Text, &rule)
    }

    fn default_output(&self, extension: &str) -> PathBuf {
        match self.request.files.first().filter(|file| file.0 != *"-") {
            Some((path, _)) => renamed(path, extension),
            None if extension.is_empty() => "a.out".into(),
            None => format!("a{extension}").into(),
        }
    }

    fn check_destination(&mut self, path: &Path, content: Content) -> Result<(), Failed> {
        let given = self.request.files.iter().map(|file| &*file.0);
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
            let colour =
                std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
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

fn tell(text: &str) {
    // There is nowhere to report a failure to print.
    let _ = std::io::stderr().write_all(text.as_bytes());
}
