//! The inputs and options of every command that compiles.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args, ValueEnum};
use klc_elf::Strip;

use super::cc::{Cc, Products};
use super::cli::usage_error;
use super::system::LinkMode;
use super::{Language, MessageFormat, Options};
use crate::c::preprocess::MacroOption;
use crate::opt::{self, Goal};
use crate::show::Syntax;

/// What to compile, and how.
#[derive(Debug, Default)]
pub struct Request {
    /// In the order given.
    pub operands: Vec<Operand>,
    pub library_directories: Vec<PathBuf>,
    pub options: Options,
    pub products: Products,
    pub syntax: Syntax,
    pub message_format: MessageFormat,
    /// Whether diagnostics are coloured, if the user has said.
    pub colour: Option<bool>,
}

/// A file, or the name after `-l`.
#[derive(Debug)]
pub struct Operand {
    pub name: PathBuf,
    pub is_library: bool,
    /// From `-x`.
    pub language: Option<Language>,
    pub mode: LinkMode,
}

impl Request {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.operands.iter().filter(|operand| !operand.is_library).map(|operand| &*operand.name)
    }
}

#[derive(Debug, Args)]
pub struct Settings {
    /// .kl, .c, .i, .quads, .s, .S, .o and .a files; `-` is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// 0 for the fastest build; g keeps the shape of the source; any other level optimises fully, as does none
    #[arg(short = 'O', value_name = "LEVEL", hide_possible_values = true)]
    #[arg(value_parser = ["0", "1", "2", "3", "4", "s", "z", "g", "fast"])]
    level: Option<String>,
    /// Add DWARF for gdb, perf and valgrind
    #[arg(short = 'g')]
    debug: bool,
    /// Leave out symbols
    #[arg(short)]
    strip: bool,
    /// The language of the files that follow
    #[arg(short = 'x', value_name = "LANGUAGE")]
    languages: Vec<LanguageName>,
    /// Search DIR for headers and KL modules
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
    libraries: Vec<PathBuf>,
    /// Use the machine's own headers and libraries, and link dynamically; -shared then makes a library
    #[arg(long = "system")]
    _system: bool,
    /// Give no warnings
    #[arg(short = 'w')]
    no_warnings: bool,
    #[arg(long, hide = true, action = clap::ArgAction::Append)]
    link_mode: Vec<u8>,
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
    /// Leave out a pass of the optimiser, by the name that `--emit opt --passes` shows
    #[arg(long, value_name = "NAME", value_parser = optional_pass, value_delimiter = ',')]
    disable_pass: Vec<String>,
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
    CHeader,
    #[value(hide = true)]
    CppOutput,
    #[value(hide = true)]
    None,
}

impl LanguageName {
    fn language(self) -> Option<Language> {
        match self {
            LanguageName::Kl => Some(Language::Kl),
            LanguageName::C => Some(Language::C),
            LanguageName::CHeader => Some(Language::CHeader),
            LanguageName::CppOutput => Some(Language::PreprocessedC),
            LanguageName::Assembler => Some(Language::Assembly),
            LanguageName::AssemblerWithCpp => Some(Language::AssemblyWithMacros),
            LanguageName::Quads => Some(Language::Quads),
            LanguageName::None => None,
        }
    }
}

/// Each value of an option, with its place on the command line.
fn placed<T>(matches: &ArgMatches, id: &str, values: impl IntoIterator<Item = T>) -> impl Iterator<Item = (usize, T)> {
    matches.indices_of(id).into_iter().flatten().zip(values)
}

/// The directories that an environment variable lists. As in gcc, an empty entry is the current one.
fn listed_in(variable: &str) -> Vec<PathBuf> {
    let Some(list) = std::env::var_os(variable).filter(|list| !list.is_empty()) else { return Vec::new() };
    std::env::split_paths(&list).map(|path| if path == *"" { ".".into() } else { path }).collect()
}

fn optional_pass(name: &str) -> Result<String, String> {
    let names = opt::optional_passes();
    if names.contains(&name) { Ok(name.to_owned()) } else { Err(format!("the passes are {}", names.join(", "))) }
}

impl Settings {
    pub fn request(self, matches: &ArgMatches, cc: Cc) -> Result<Request, clap::Error> {
        let Cc { mut options, products, colour, root, .. } = cc;
        let operands = self.operands(matches)?;
        self.set_options(&mut options);
        self.set_preprocessor(&mut options, matches)?;
        let Settings { mut library_directories, syntax, message_format, .. } = self;
        library_directories.extend(listed_in("LIBRARY_PATH"));
        if let Some(root) = root {
            options.preprocessor.last_directories.insert(0, root.join("usr/include"));
            library_directories.extend([root.join("lib"), root.join("usr/lib")]);
        }
        if let Some(machine) = &mut options.system {
            machine.own_directories.clone_from(&library_directories);
        }
        Ok(Request { operands, library_directories, options, products, syntax, message_format, colour })
    }

    fn operands(&self, matches: &ArgMatches) -> Result<Vec<Operand>, clap::Error> {
        if self.files.is_empty() && self.libraries.is_empty() {
            return Err(usage_error("no input files; try `klc --help`"));
        }
        let languages: Vec<(usize, &LanguageName)> = placed(matches, "languages", &self.languages).collect();
        let modes: Vec<(usize, &u8)> = placed(matches, "link_mode", &self.link_mode).collect();
        let mut operands = Vec::new();
        for (id, names) in [("files", &self.files), ("libraries", &self.libraries)] {
            for (place, name) in placed(matches, id, names.iter().cloned()) {
                let mut language = languages.iter().rfind(|language| language.0 < place);
                if name == *"-" {
                    language = language.or(languages.first());
                }
                let language = language.and_then(|language| language.1.language());
                let mode = LinkMode(modes.iter().rfind(|mode| mode.0 < place).map_or(0, |mode| *mode.1));
                operands.push((place, Operand { name, is_library: id == "libraries", language, mode }));
            }
        }
        operands.sort_by_key(|operand| operand.0);
        Ok(operands.into_iter().map(|operand| operand.1).collect())
    }

    fn set_options(&self, options: &mut Options) {
        options.optimise = self.level.as_deref() != Some("0");
        options.goal = if self.level.as_deref() == Some("g") { Goal::Debugging } else { Goal::Speed };
        options.disabled_passes.extend_from_slice(&self.disable_pass);
        options.debug |= self.debug;
        options.warnings.are_silenced = self.no_warnings;
        options.library.has_functions |= self.libraries.iter().any(|name| name == "c");
        (options.verify, options.timings) = (self.verify, self.timings);
        options.threads = self.threads.map_or(options.threads, usize::from);
        if self.strip {
            options.link.strip = Strip::Symbols;
        }
    }

    fn set_preprocessor(&self, options: &mut Options, matches: &ArgMatches) -> Result<(), clap::Error> {
        let preprocessor = &mut options.preprocessor;
        let defines = placed(matches, "defines", self.defines.iter().cloned().map(MacroOption::Define));
        let undefines = placed(matches, "undefines", self.undefines.iter().cloned().map(MacroOption::Undefine));
        let mut macros: Vec<(usize, MacroOption)> = defines.chain(undefines).collect();
        macros.sort_by_key(|option| option.0);
        preprocessor.macros = macros.into_iter().map(|option| option.1).collect();
        preprocessor.include_directories.clone_from(&self.include_directories);
        preprocessor.include_directories.extend(listed_in("CPATH"));
        preprocessor.system_directories.extend(listed_in("C_INCLUDE_PATH"));
        if let Some(date) = std::env::var_os("SOURCE_DATE_EPOCH").filter(|date| !date.is_empty()) {
            let seconds = date.to_str().and_then(|date| date.parse().ok());
            preprocessor.source_date =
                Some(seconds.ok_or_else(|| usage_error("SOURCE_DATE_EPOCH is not a number of seconds"))?);
        }
        Ok(())
    }
}
