//! The command line, as clap parses it once [`super::cc`] has rewritten it.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use super::{Language, MessageFormat, Options, Warnings, cc};
use crate::c::preprocess::MacroOption;
use crate::show::{Stage, Syntax};
use crate::x64::Features;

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
    inputs: Inputs,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Build and run a program, leaving no file
    Run {
        #[command(flatten)]
        inputs: Inputs,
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
        inputs: Inputs,
    },
    /// Run the `test` blocks of a KL program
    Test {
        /// The program, any C files or objects that it needs, then text that a test's name must contain
        #[arg(required = true, value_name = "FILE [FILTER]")]
        words: Vec<OsString>,
    },
    /// Show every stage of the compilation as one offline page
    Explore {
        #[command(flatten)]
        inputs: Inputs,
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
    },
}

#[derive(Debug, Args)]
struct Inputs {
    /// .kl, .c, .i, .quads, .o and .a files; `-` is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

/// What a plain `klc FILE` makes, and where.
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

/// The options of every command.
#[derive(Debug, Args)]
struct Settings {
    /// 0 for the fastest build; any other level optimises, as does none
    #[arg(short = 'O', global = true, value_name = "LEVEL", hide_possible_values = true)]
    #[arg(value_parser = ["0", "1", "2", "3", "4", "s", "z", "g", "fast"])]
    level: Option<String>,
    /// Add DWARF for gdb, perf and valgrind
    #[arg(short = 'g', global = true)]
    debug: bool,
    #[arg(long, global = true, hide = true, overrides_with = "debug")]
    no_debug: bool,
    /// Leave out symbols and section headers
    #[arg(short, global = true)]
    strip: bool,
    /// The language of the files that follow
    #[arg(short = 'x', global = true, value_name = "LANGUAGE")]
    languages: Vec<LanguageName>,
    /// Search DIR for headers
    #[arg(short = 'I', global = true, value_name = "DIR")]
    include_directories: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', global = true, value_name = "NAME[=BODY]")]
    defines: Vec<String>,
    /// Undefine a macro
    #[arg(short = 'U', global = true, value_name = "NAME")]
    undefines: Vec<String>,
    /// Search DIR for archives
    #[arg(short = 'L', global = true, value_name = "DIR")]
    library_directories: Vec<PathBuf>,
    /// Link libNAME.a; m, c, dl and pthread are built in
    #[arg(short = 'l', global = true, value_name = "NAME")]
    libraries: Vec<OsString>,
    /// Give no warnings
    #[arg(short = 'w', global = true)]
    no_warnings: bool,
    #[arg(long = "Wall", global = true, hide = true)]
    all_warnings: bool,
    #[arg(long = "Werror", global = true, hide = true)]
    warnings_are_errors: bool,
    #[arg(long = "Wno-error", global = true, hide = true, overrides_with = "warnings_are_errors")]
    warnings_are_not_errors: bool,
    #[arg(long, global = true, hide = true)]
    isystem: Vec<PathBuf>,
    #[arg(long, global = true, hide = true)]
    iquote: Vec<PathBuf>,
    #[arg(long, global = true, hide = true)]
    include: Vec<PathBuf>,
    #[arg(long, global = true, hide = true, value_parser = standard)]
    std: Option<Standard>,
    #[arg(long, global = true, hide = true, value_parser = architecture)]
    march: Option<Features>,
    #[arg(short, global = true, hide = true)]
    features: Vec<String>,
    /// The assembly syntax of listings
    #[arg(long, global = true, default_value = "intel")]
    syntax: Syntax,
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    /// How to print errors and warnings
    message_format: MessageFormat,
    /// Print the time and memory of each phase
    #[arg(long, global = true)]
    timings: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Have the compiler check its own work after every pass
    #[arg(long, global = true)]
    verify: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum LanguageName {
    Kl,
    C,
    Quads,
    #[value(hide = true)]
    CppOutput,
    #[value(hide = true)]
    None,
}

#[derive(Clone, Copy, Debug)]
struct Standard {
    version: Option<u32>,
    is_strict: bool,
}

fn standard(name: &str) -> Result<Standard, &'static str> {
    let year = ["c", "gnu", "iso9899:19", "iso9899:20"].iter().find_map(|prefix| name.strip_prefix(prefix));
    let version = match year.unwrap_or("") {
        "89" | "90" => None,
        "99" | "9x" => Some(199901),
        "11" | "1x" => Some(201112),
        "17" | "18" => Some(201710),
        "23" | "2x" => Some(202311),
        year if year.starts_with("++") => return Err("that is C++, and klc compiles C and KL"),
        _ => return Err("klc knows c89, c99, c11, c17 and c23, and their gnu twins"),
    };
    Ok(Standard { version, is_strict: !name.starts_with("gnu") })
}

fn architecture(name: &str) -> Result<Features, &'static str> {
    Features::from_architecture(name).ok_or("klc knows x86-64, x86-64-v2, x86-64-v3 and native")
}

/// A command line, understood.
#[derive(Debug)]
pub struct Invocation {
    pub action: Action,
    /// Each with the language that `-x` gave it.
    pub files: Vec<(PathBuf, Option<Language>)>,
    pub libraries: Vec<OsString>,
    pub library_directories: Vec<PathBuf>,
    pub options: Options,
    pub syntax: Syntax,
    pub message_format: MessageFormat,
}

#[derive(Debug)]
pub enum Action {
    Build(Box<Outputs>),
    Run { arguments: Vec<OsString>, interpret: bool },
    Check,
    Explore { output: Option<PathBuf>, trace: bool },
    Explain(String),
    Print(String),
}

pub fn usage_error(message: impl std::fmt::Display) -> clap::Error {
    clap::Error::raw(ErrorKind::InvalidValue, format!("{message}\n"))
}

/// `arguments` starts with the program's name.
pub fn parse(mut arguments: Vec<OsString>) -> Result<Invocation, clap::Error> {
    separate_script_arguments(&mut arguments);
    let matches = Cli::command().try_get_matches_from(cc::translate(arguments).map_err(usage_error)?)?;
    let Cli { command, inputs, outputs, settings } = Cli::from_arg_matches(&matches)?;
    let matches = matches.subcommand().map_or(&matches, |(_, matches)| matches);
    let mut options = settings.options(matches)?;
    let files = |inputs: Inputs| settings.with_languages(inputs.files, matches);
    let (action, files) = match command {
        None if outputs.dump_machine => (Action::Print("x86_64-linux-gnu\n".into()), Vec::new()),
        None if outputs.dump_version => (Action::Print(concat!(env!("CARGO_PKG_VERSION"), "\n").into()), Vec::new()),
        None if outputs.verbose && inputs.files.is_empty() => {
            (Action::Print(Cli::command().render_version()), Vec::new())
        }
        None if outputs.syntax_only => (Action::Check, files(inputs)?),
        None => (Action::Build(Box::new(outputs)), files(inputs)?),
        Some(Command::Run { inputs, interpret, arguments }) => (Action::Run { arguments, interpret }, files(inputs)?),
        Some(Command::Check { inputs }) => (Action::Check, files(inputs)?),
        Some(Command::Explore { inputs, output, trace }) => (Action::Explore { output, trace }, files(inputs)?),
        Some(Command::Explain { words }) => (Action::Explain(words.join(" ")), Vec::new()),
        Some(Command::Test { mut words }) => {
            let has_filter =
                words.len() > 1 && words.last().is_some_and(|last| super::InputKind::of(last.as_ref()).is_err());
            options.tests = Some(words.pop_if(|_| has_filter).unwrap_or_default().to_string_lossy().into_owned());
            let files = words.into_iter().map(|word| (word.into(), None)).collect();
            (Action::Run { arguments: Vec::new(), interpret: false }, files)
        }
    };
    let Settings { libraries, library_directories, syntax, message_format, .. } = settings;
    Ok(Invocation { action, files, libraries, library_directories, options, syntax, message_format })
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

/// Each value of an option, with its place on the command line.
fn placed<T>(matches: &ArgMatches, id: &str, values: impl IntoIterator<Item = T>) -> impl Iterator<Item = (usize, T)> {
    matches.indices_of(id).into_iter().flatten().zip(values)
}

impl Settings {
    fn with_languages(
        &self,
        files: Vec<PathBuf>,
        matches: &ArgMatches,
    ) -> Result<Vec<(PathBuf, Option<Language>)>, clap::Error> {
        if files.is_empty() && self.libraries.is_empty() {
            return Err(usage_error("no input files; try `klc --help`"));
        }
        let languages: Vec<(usize, &LanguageName)> = placed(matches, "languages", &self.languages).collect();
        let with_language = |(place, file): (usize, PathBuf)| {
            let before = languages.iter().rfind(|language| language.0 < place);
            let language = match before.or(languages.first().filter(|_| file == *"-")).map(|language| language.1) {
                Some(LanguageName::Kl) => Some(Language::Kl),
                Some(LanguageName::C) => Some(Language::C),
                Some(LanguageName::Quads) => Some(Language::Quads),
                Some(LanguageName::CppOutput) => Some(Language::PreprocessedC),
                Some(LanguageName::None) | None => None,
            };
            (file, language)
        };
        Ok(placed(matches, "files", files).map(with_language).collect())
    }

    fn options(&self, matches: &ArgMatches) -> Result<Options, clap::Error> {
        let mut options = Options {
            optimise: self.level.as_deref() != Some("0"),
            features: self.march.unwrap_or_default(),
            debug: self.debug,
            strip: self.strip,
            warnings: match (self.no_warnings, self.all_warnings) {
                (true, _) => Warnings::None,
                (_, true) => Warnings::All,
                _ => Warnings::Usual,
            },
            warnings_are_errors: self.warnings_are_errors,
            verify: self.verify,
            timings: self.timings,
            ..Options::default()
        };
        options.threads = self.threads.map_or(options.threads, usize::from);
        self.set_preprocessor(&mut options, matches)?;
        self.features.iter().for_each(|feature| set_feature(&mut options, feature));
        Ok(options)
    }

    fn set_preprocessor(&self, options: &mut Options, matches: &ArgMatches) -> Result<(), clap::Error> {
        let preprocessor = &mut options.preprocessor;
        let defines = placed(matches, "defines", self.defines.iter().cloned().map(MacroOption::Define));
        let undefines = placed(matches, "undefines", self.undefines.iter().cloned().map(MacroOption::Undefine));
        let mut macros: Vec<(usize, MacroOption)> = defines.chain(undefines).collect();
        macros.sort_by_key(|option| option.0);
        preprocessor.macros = macros.into_iter().map(|option| option.1).collect();
        preprocessor.include_directories.clone_from(&self.include_directories);
        preprocessor.system_directories.clone_from(&self.isystem);
        preprocessor.quote_directories.clone_from(&self.iquote);
        preprocessor.forced_includes.clone_from(&self.include);
        if let Some(Standard { version, is_strict }) = self.std {
            (preprocessor.standard_version, preprocessor.strict) = (version, is_strict);
        }
        if let Some(date) = std::env::var_os("SOURCE_DATE_EPOCH").filter(|date| !date.is_empty()) {
            let seconds = date.to_str().and_then(|date| date.parse().ok());
            preprocessor.source_date =
                Some(seconds.ok_or_else(|| usage_error("SOURCE_DATE_EPOCH is not a number of seconds"))?);
        }
        Ok(())
    }
}

/// Applies one of [`cc::DIALECT_FEATURES`].
fn set_feature(options: &mut Options, feature: &str) {
    let (name, is_on) = feature.strip_prefix("no-").map_or((feature, true), |name| (name, false));
    let dialect = &mut options.dialect;
    match name {
        "wrapv" => dialect.signed_arithmetic_wraps = is_on,
        "strict-overflow" => dialect.signed_arithmetic_wraps = !is_on,
        "strict-aliasing" => dialect.any_types_alias = !is_on,
        "common" => dialect.common_symbols = is_on,
        "builtin" => dialect.no_builtins = !is_on,
        "freestanding" => dialect.no_builtins = is_on,
        "gnu89-inline" => dialect.gnu_inline = is_on,
        _ => options.preprocessor.unsigned_char = is_on == (name == "unsigned-char"),
    }
}
