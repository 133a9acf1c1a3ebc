//! The command line, as clap parses it once [`super::cc`] has rewritten it.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::settings::{Operand, Request, Settings};
use super::{InputKind, cc, doc, fmt, help};
use crate::show::{Stage, Syntax};

/// Compile KL and C to static x86-64 Linux executables
#[derive(Debug, Parser)]
#[command(name = "klc", version, args_conflicts_with_subcommands = true, args_override_self = true)]
#[command(arg_required_else_help = true, disable_help_subcommand = true)]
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
    /// Serve an editor, by the Language Server Protocol on standard input and output
    #[command(override_usage = "klc lsp [OPTIONS]")]
    Lsp {
        #[command(flatten)]
        settings: Settings,
        // Some editors add this.
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Take an instruction apart, given as bytes ("48 01 d8") or as text ("add rax, rbx")
    Explain {
        /// One instruction or several
        #[arg(required = true, value_name = "INSTRUCTION")]
        words: Vec<String>,
        /// Run the instructions, and show what each one changes
        #[arg(long)]
        run: bool,
        /// The assembly syntax
        #[arg(long, default_value = "intel")]
        syntax: Syntax,
    },
    /// Format KL files, in the one style that there is
    Fmt(fmt::Arguments),
    /// Show the documentation of KL's library, or of a KL file
    Doc(doc::Arguments),
    /// Print a script that completes klc's commands and options in a shell
    Completions {
        /// The shell that is to read it
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Manual,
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
    #[arg(short, hide = true)]
    pub verbose: bool,
}

#[derive(Debug)]
pub enum Action {
    Build(Box<Outputs>),
    Run { arguments: Vec<OsString>, interpret: bool },
    Check,
    Explore { output: Option<PathBuf>, trace: bool },
    Explain { input: String, syntax: Syntax, run: bool },
    Format(fmt::Arguments),
    Document(doc::Arguments),
    Print(String),
    Serve,
}

pub fn usage_error(message: impl std::fmt::Display) -> clap::Error {
    clap::Error::raw(ErrorKind::InvalidValue, format!("{message}\n"))
}

/// `arguments` starts with the program's name.
pub fn parse(mut arguments: Vec<OsString>) -> Result<(Action, Request), clap::Error> {
    separate_script_arguments(&mut arguments);
    if arguments.get(1).is_some_and(|command| command == "help") {
        arguments.remove(1);
        arguments.push("--help".into());
    }
    let (own, mut cc) = cc::extract(arguments).map_err(usage_error)?;
    if let Some(query) = cc.query.take() {
        let directories = own.iter().filter_map(|word| word.to_str()?.strip_prefix("-L")).map(PathBuf::from);
        return Ok((
            Action::Print(query.answer(directories.collect(), cc.options.system.as_ref())),
            Request::default(),
        ));
    }
    let matches = Cli::command().try_get_matches_from(&own);
    // What is not a command to carry out may be a call for help.
    let matches = matches.or_else(|_| help::described(Cli::command()).try_get_matches_from(&own))?;
    let Cli { command, outputs, settings } = Cli::from_arg_matches(&matches)?;
    let matches = matches.subcommand().map_or(&matches, |(_, matches)| matches);
    let alone = |action| Ok((action, Request::default()));
    let (action, settings) = match command {
        None if outputs.verbose && settings.files.is_empty() => return alone(Action::Print(cc::version())),
        None if cc.products.are_none && !outputs.preprocess => (Action::Check, settings),
        None => (Action::Build(Box::new(outputs)), settings),
        Some(Command::Run { settings, interpret, arguments }) => (Action::Run { arguments, interpret }, settings),
        Some(Command::Check { settings }) => (Action::Check, settings),
        Some(Command::Explore { settings, output, trace }) => (Action::Explore { output, trace }, settings),
        Some(Command::Explain { words, syntax, run }) => {
            return alone(Action::Explain { input: words.join(" "), syntax, run });
        }
        Some(Command::Fmt(arguments)) => return alone(Action::Format(arguments)),
        Some(Command::Doc(arguments)) => return alone(Action::Document(arguments)),
        Some(Command::Completions { shell }) => return alone(Action::Print(help::completions(Cli::command(), shell))),
        Some(Command::Manual) => return alone(Action::Print(help::manual(Cli::command()))),
        Some(Command::Lsp { mut settings, .. }) => {
            if !settings.files.is_empty() {
                return Err(usage_error("`klc lsp` takes no files: the editor opens them"));
            }
            settings.files.push("-".into());
            (Action::Serve, settings)
        }
        Some(Command::Test { settings }) => {
            let action = Action::Run { arguments: Vec::new(), interpret: false };
            return Ok((action, for_tests(settings.request(matches, cc)?)));
        }
    };
    Ok((action, settings.request(matches, cc)?))
}

/// The last word is the filter, unless it is the only one or the name of an input.
fn for_tests(mut request: Request) -> Request {
    let has_several = request.files().count() > 1;
    let is_filter = |last: &mut Operand| has_several && !last.is_library && InputKind::of(&last.name).is_err();
    let filter = request.operands.pop_if(is_filter);
    request.options.tests = Some(filter.map_or(String::new(), |word| word.name.to_string_lossy().into_owned()));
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
