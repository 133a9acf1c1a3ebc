//! The questions that build systems ask of a compiler to learn what it is.

use std::path::PathBuf;

use crate::c::preprocess::BUILT_IN_HEADERS;
use crate::driver::system::Machine;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MACHINE: &str = "x86_64-linux-gnu";
/// The version of gcc that `__GNUC__` and its like claim.
const GCC_VERSION: &str = "9.5.0";
/// Builds such as OpenSSL's choose instructions by this number. It stands for AVX2, BMI and ADX, but not AVX-512.
const GAS_VERSION: &str = "2.24";

/// Meson takes a compiler for one of gcc's kind if it names the Foundation. libtool looks for `GNU`, and zlib for `gcc`.
pub fn version() -> String {
    format!(
        "klc {VERSION}\nIt takes the GNU C and the options of gcc, the Free Software Foundation's compiler, but is not that program.\n"
    )
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Fixed(&'static str),
    Version,
    AssemblerVersion,
    LinkerVersion,
    SearchDirectories,
    Program(String),
    File(String),
}

impl Query {
    pub fn named(word: &str) -> Option<Query> {
        let name = word.trim_start_matches('-');
        Some(match name {
            "version" | "###" => Query::Version,
            "dumpmachine" | "print-multiarch" => Query::Fixed(MACHINE),
            "dumpversion" | "dumpfullversion" => Query::Fixed(GCC_VERSION),
            "print-multi-directory" | "print-multi-os-directory" => Query::Fixed("."),
            "print-multi-lib" => Query::Fixed(".;"),
            "print-sysroot" => Query::Fixed(""),
            // There is no such file, but this does its work in a command that links.
            "print-libgcc-file-name" => Query::Fixed("-lgcc"),
            "print-search-dirs" => Query::SearchDirectories,
            "print-file-name=include" => Query::Fixed(BUILT_IN_HEADERS),
            _ if let Some(program) = name.strip_prefix("print-prog-name=") => Query::Program(program.to_owned()),
            _ => Query::File(name.strip_prefix("print-file-name=")?.to_owned()),
        })
    }

    /// As in gcc, what is not found is answered with its own name.
    pub fn answer(&self, mut library_directories: Vec<PathBuf>, system: Option<&Machine>) -> String {
        library_directories
            .extend(system.into_iter().flat_map(Machine::standard_directories).filter(|path| path.is_dir()));
        let klc = || std::env::current_exe().unwrap_or("klc".into());
        let line = match self {
            Query::Fixed(text) => (*text).to_owned(),
            Query::Version => return version(),
            Query::AssemblerVersion => {
                format!("klc's assembler {VERSION} (compatible with GNU assembler version {GAS_VERSION})")
            }
            // libtool looks for the second and third lines, and would take ` 0.` for a GNU ld too old for version scripts.
            Query::LinkerVersion if system.is_some() => format!(
                "klc's linker v{VERSION} (compatible with GNU linkers)\nklc: supported targets: elf64-x86-64\n\
                 It takes GNU ld's options, such as --whole-archive and --no-whole-archive."
            ),
            Query::LinkerVersion => format!("klc's linker {VERSION} (compatible with GNU linkers)"),
            Query::SearchDirectories => {
                let libraries = std::env::join_paths(library_directories).unwrap_or_default();
                format!(
                    "install: {}/\nprograms: =\nlibraries: ={}",
                    klc().with_file_name("").components().as_path().display(),
                    libraries.display()
                )
            }
            // libtool asks the linker whether it can make shared libraries, so it must not be sent to another.
            Query::Program(name) if name == "ld" && system.is_some() => {
                format!("{} --system -m elf_x86_64", klc().display())
            }
            Query::Program(name) if name == "ld" => klc().display().to_string(),
            Query::Program(name) => name.clone(),
            Query::File(name) => {
                let mut paths = library_directories.iter().map(|directory| directory.join(name));
                paths.find(|path| path.exists()).map_or(name.clone(), |path| path.display().to_string())
            }
        };
        line + "\n"
    }
}
