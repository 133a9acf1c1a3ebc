//! The inputs and options of every command that compiles.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgMatches, Args, ValueEnum};

use super::cli::usage_error;
use super::{Language, MessageFormat, Options, Warnings};
use crate::c::preprocess::MacroOption;
use crate::show::Syntax;
use crate::target::Features;

/// What to compile, and how.
#[derive(Debug, Default)]
pub struct Request {
    /// Each with the language that `-x` gave it.
    pub files: Vec<(PathBuf, Option<Language>)>,
    pub libraries: Vec<OsString>,
    pub library_directories: Vec<PathBuf>,
    pub options: Options,
    pub syntax: Syntax,
    pub message_format: MessageFormat,
}

#[derive(Debug, Args)]
pub struct Settings {
    /// .kl, .c, .i, .quads, .o and .a files; `-` is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// 0 for the fastest build; any other level optimises, as does none
    #[arg(short = 'O', value_name = "LEVEL", hide_possible_values = true)]
    #[arg(value_parser = ["0", "1", "2", "3", "4", "s", "z", "g", "fast"])]
    level: Option<String>,
    /// Add DWARF for gdb, perf and valgrind
    #[arg(short = 'g')]
    debug: bool,
    #[arg(long, hide = true, overrides_with = "debug")]
    no_debug: bool,
    /// Leave out symbols and section headers
    #[arg(short)]
    strip: bool,
    /// The language of the files that follow
    #[arg(short = 'x', value_name = "LANGUAGE")]
    languages: Vec<LanguageName>,
    /// Search DIR for headers
    #[arg(short = 'I', value_name = "DIR")]
    include_directories: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=BODY]")]
    defines: Vec<String>,
    /// Undefine a macro
    #[arg(short = 'U', value_name = "NAME")]
    undefines: Vec<String>,
    /// Search DIR for archives
    #[arg(short = 'L', value_name = "DIR")]
    library_directories: Vec<PathBuf>,
    /// Link libNAME.a; m, c, dl and pthread are built in
    #[arg(short = 'l', value_name = "NAME")]
    libraries: Vec<OsString>,
    /// Give no warnings
    #[arg(short = 'w')]
    no_warnings: bool,
    #[arg(long = "Wall", hide = true)]
    all_warnings: bool,
    #[arg(long = "Wno-all", hide = true)]
    not_all_warnings: bool,
    #[arg(long, hide = true)]
    excuse_warnings: bool,
    #[arg(long = "Werror", hide = true)]
    warnings_are_errors: bool,
    #[arg(long = "Wno-error", hide = true, overrides_with = "warnings_are_errors")]
    warnings_are_not_errors: bool,
    #[arg(long, hide = true)]
    isystem: Vec<PathBuf>,
    #[arg(long, hide = true)]
    iquote: Vec<PathBuf>,
    #[arg(long, hide = true)]
    include: Vec<PathBuf>,
    #[arg(long, hide = true, value_parser = standard)]
    std: Option<Standard>,
    #[arg(long, hide = true, value_parser = architecture)]
    march: Option<Features>,
    #[arg(short, hide = true)]
    features: Vec<String>,
    /// The assembly syntax of listings
    #[arg(long, default_value = "intel")]
    syntax: Syntax,
    /// How to print errors and warnings
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
    /// Print the time and memory of each phase
    #[arg(long)]
    timings: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Have the compiler check its own work after every pass
    #[arg(long)]
    verify: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum LanguageName {
    Kl,
    C,
    Quads,
    Assembler,
    AssemblerWithCpp,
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

/// Each value of an option, with its place on the command line.
fn placed<T>(matches: &ArgMatches, id: &str, values: impl IntoIterator<Item = T>) -> impl Iterator<Item = (usize, T)> {
    matches.indices_of(id).into_iter().flatten().zip(values)
}

impl Settings {
    pub fn request(self, matches: &ArgMatches) -> Result<Request, clap::Error> {
        let (files, options) = (self.files_with_languages(matches)?, self.options(matches)?);
        let Settings { libraries, library_directories, syntax, message_format, .. } = self;
        Ok(Request { files, libraries, library_directories, options, syntax, message_format })
    }

    fn files_with_languages(&self, matches: &ArgMatches) -> Result<Vec<(PathBuf, Option<Language>)>, clap::Error> {
        if self.files.is_empty() && self.libraries.is_empty() {
            return Err(usage_error("no input files; try `klc --help`"));
        }
        let languages: Vec<(usize, &LanguageName)> = placed(matches, "languages", &self.languages).collect();
        let with_language = |(place, file): (usize, PathBuf)| {
            let before = languages.iter().rfind(|language| language.0 < place);
            let language = match before.or(languages.first().filter(|_| file == *"-")).map(|language| language.1) {
                Some(LanguageName::Kl) => Some(Language::Kl),
                Some(LanguageName::C) => Some(Language::C),
                Some(LanguageName::Assembler) => Some(Language::Assembly),
                Some(LanguageName::AssemblerWithCpp) => Some(Language::AssemblyWithMacros),
                Some(LanguageName::Quads) => Some(Language::Quads),
                Some(LanguageName::CppOutput) => Some(Language::PreprocessedC),
                Some(LanguageName::None) | None => None,
            };
            (file, language)
        };
        Ok(placed(matches, "files", self.files.clone()).map(with_language).collect())
    }

    fn options(&self, matches: &ArgMatches) -> Result<Options, clap::Error> {
        let mut options = Options {
            optimise: self.level.as_deref() != Some("0"),
            features: self.march.unwrap_or_default(),
            debug: self.debug,
            strip: self.strip,
            warnings: match (self.no_warnings, self.all_warnings && !self.not_all_warnings) {
                (true, _) => Warnings::None,
                (_, true) => Warnings::All,
                _ => Warnings::Usual,
            },
            warnings_are_errors: self.warnings_are_errors && !self.excuse_warnings,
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

/// Applies one of [`super::cc::DIALECT_FEATURES`].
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
        "rounding-math" => dialect.rounding_math = is_on,
        "permissive" => dialect.permissive = is_on,
        _ => options.preprocessor.unsigned_char = is_on == (name == "unsigned-char"),
    }
}
