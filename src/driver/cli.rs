//! The command line, as clap parses it once [`super::cc`] has rewritten it.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::settings::{Request, Settings};
use super::{InputKind, Language, cc};
use crate::show::{Stage, Syntax};

const CC_HELP: &str = "\
Options spelt as in cc:
  -isystem DIR, -iquote DIR, -include FILE   more for the preprocessor; -P and -dM change -E
  -std=c17                                   the edition of C, from c89 to c23, or gnu89 to gnu23
  -march=x86-64-v2, x86-64-v3 or native      use newer instructions
  -MD, -MMD, -MF FILE, -MT TARGET, -MP       write a dependency file; -M and -MM only print it
  -Wall, -Werror                             more warnings; warnings fail the build
Those that change nothing here, such as -pipe, -static and -fPIC, are accepted.";

/// Compiles KL and C to static x86-64 Linux executables.
#[derive(Debug, Parser)]
#[command(name = "klc", version, args_conflicts_with_subcommands = true, args_override_self = true)]
#[command(arg_required_else_help = true, disable_help_subcommand = true, after_help = CC_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    settings: Settings,
}

// Deferred, since describing every command to clap would take longer than compiling a small program.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    /// Build and run a program, leaving no file
    Run {
        #[command(flatten)]
        settings: Settings,
        /// Run the quads in an interpreter instead of compiling them
        #[arg(long)]
        interpret: bool,
        /// The program's arguments
        #[arg(last = true, value_name = "ARG")]
        arguments: Vec<OsString>,
    },
    /// Report errors and warnings, and build nothing
    Check {
        #[command(flatten)]
        settings: Settings,
    },
    /// Run the `test` blocks of a KL program, or those whose names contain FILTER
    #[command(override_usage = "klc test [OPTIONS] FILE... [FILTER]")]
    Test {
        #[command(flatten)]
        settings: Settings,
    },
    /// Show every stage of the compilation as one offline page
    Explore {
        #[command(flatten)]
        settings: Settings,
        /// The page to write [default: FILE's stem, then .html]
        #[arg(short, value_name = "PAGE")]
        output: Option<PathBuf>,
        /// Run the program, and record its first steps
        #[arg(long)]
        trace: bool,
    },
    /// Take an instruction apart, given as bytes ("48 01 d8") or as text ("add rax, rbx")
    Explain {
        #[arg(required = true, value_name = "INSTRUCTION")]
        words: Vec<String>,
        /// The assembly syntax
        #[arg(long, default_value = "intel")]
        syntax: Syntax,
    },
}

#[derive(Debug, Default, Args)]
pub struct Outputs {
    /// The output's name [default: the first input's stem]
    #[arg(short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Make a relocatable object of each input
    #[arg(short = 'c')]
    pub object: bool,
    /// Make assembly of each input
    #[arg(short = 'S')]
    pub assembly: bool,
    /// Preprocess C
    #[arg(short = 'E')]
    pub preprocess: bool,
    /// Print one stage of the compilation, and build nothing
    #[arg(long, value_name = "STAGE")]
    pub emit: Option<Stage>,
    /// With `--emit opt`, show what each pass changed
    #[arg(long)]
    pub passes: bool,
    #[arg(short = 'P', hide = true)]
    pub no_line_markers: bool,
    #[arg(long = "dM", hide = true)]
    pub macros_only: bool,
    #[arg(long, hide = true)]
    pub syntax_only: bool,
    #[arg(long = "M", hide = true)]
    pub only_dependencies: bool,
    #[arg(long = "MM", hide = true)]
    pub only_user_dependencies: bool,
    #[arg(long = "MD", hide = true)]
    pub dependencies: bool,
    #[arg(long = "MMD", hide = true)]
    pub user_dependencies: bool,
    #[arg(long = "MF", hide = true)]
    pub dependency_file: Option<PathBuf>,
    #[arg(long = "MT", hide = true)]
    pub targets: Vec<OsString>,
    #[arg(long = "MQ", hide = true)]
    pub targets_to_escape: Vec<OsString>,
    #[arg(long = "MP", hide = true)]
    pub phony_headers: bool,
    #[arg(long = "dumpmachine", hide = true)]
    dump_machine: bool,
    #[arg(long = "dumpversion", hide = true)]
    dump_version: bool,
    #[arg(short, hide = true)]
    verbose: bool,
}

impl Outputs {
    /// `-M` or `-MM`: the rule for `make` is the whole output.
    pub fn is_only_rule(&self) -> bool {
        self.only_dependencies || self.only_user_dependencies
    }
}

#[derive(Debug)]
pub enum Action {
    Build(Box<Outputs>),
    Run { arguments: Vec<OsString>, interpret: bool },
    Check,
    Explore { output: Option<PathBuf>, trace: bool },
    Explain(String, Syntax),
    Print(String),
}

pub fn usage_error(message: impl std::fmt::Display) -> clap::Error {
    clap::Error::raw(ErrorKind::InvalidValue, format!("{message}\n"))
}

/// `arguments` starts with the program's name.
pub fn parse(mut arguments: Vec<OsString>) -> Result<(Action, Request), clap::Error> {
    separate_script_arguments(&mut arguments);
    let matches = Cli::command().try_get_matches_from(cc::translate(arguments).map_err(usage_error)?)?;
    let Cli { command, outputs, settings } = Cli::from_arg_matches(&matches)?;
    let matches = matches.subcommand().map_or(&matches, |(_, matches)| matches);
    let alone = |action| Ok((action, Request::default()));
    let (action, settings) = match command {
        None if outputs.dump_machine => return alone(Action::Print("x86_64-linux-gnu\n".into())),
        None if outputs.dump_version => return alone(Action::Print(concat!(env!("CARGO_PKG_VERSION"), "\n").into())),
        None if outputs.verbose && settings.files.is_empty() => {
            return alone(Action::Print(Cli::command().render_version()));
        }
        None if outputs.syntax_only => (Action::Check, settings),
        None => {
            let mut request = settings.request(matches)?;
            // Only C can be preprocessed, so standard input needs no `-x`.
            for (_, language) in request.files.iter_mut().filter(|file| outputs.preprocess && file.0 == *"-") {
                language.get_or_insert(Language::C);
            }
            return Ok((Action::Build(Box::new(outputs)), request));
        }
        Some(Command::Run { settings, interpret, arguments }) => (Action::Run { arguments, interpret }, settings),
        Some(Command::Check { settings }) => (Action::Check, settings),
        Some(Command::Explore { settings, output, trace }) => (Action::Explore { output, trace }, settings),
        Some(Command::Explain { words, syntax }) => return alone(Action::Explain(words.join(" "), syntax)),
        Some(Command::Test { settings }) => {
            return Ok((
                Action::Run { arguments: Vec::new(), interpret: false },
                for_tests(settings.request(matches)?),
            ));
        }
    };
    Ok((action, settings.request(matches)?))
}

/// The last word is the filter, unless it is the only one or the name of an input.
fn for_tests(mut request: Request) -> Request {
    let has_several = request.files.len() > 1;
    let filter = request.files.pop_if(|(word, _)| has_several && InputKind::of(word).is_err());
    request.options.tests = Some(filter.map_or(String::new(), |(word, _)| word.to_string_lossy().into_owned()));
    request
}

/// The kernel starts a script as `klc run SCRIPT ARG...`, with no `--`. A script is KL, whatever its name.
fn separate_script_arguments(arguments: &mut Vec<OsString>) {
    if arguments.get(1).is_none_or(|command| command != "run") {
        return;
    }
    let Some(first_file) = arguments.iter().skip(2).position(|word| Path::new(word).is_file()) else { return };
    let (script, mut start) = (first_file + 2, [0; 2]);
    let is_script = std::fs::File::open(&arguments[script]).is_ok_and(|mut file| file.read_exact(&mut start).is_ok());
    if is_script && start == *b"#!" && !arguments[..script].iter().any(|word| word == "--") {
        if arguments.get(script + 1).is_none_or(|next| next != "--") {
            arguments.insert(script + 1, "--".into());
        }
        if Path::new(&arguments[script]).extension().is_none_or(|extension| extension != "c") {
            arguments.insert(script, "-xkl".into());
        }
    }
}
