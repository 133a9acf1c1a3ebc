//! The files that a build starts from.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::host::describe;
use crate::source::{Span, read_text};

const BUILT_IN_LIBRARIES: [&str; 7] = ["m", "c", "dl", "pthread", "rt", "gcc", "atomic"];
/// These parts of glibc and gcc are built in too, but many a project has a `libutil.a` of its own.
const BUILT_IN_UNLESS_FOUND: [&str; 9] = ["util", "resolv", "nsl", "crypt", "xnet", "anl", "gcc_eh", "gcc_s", "ssp"];
const NAME_THE_LANGUAGE: &str = "name its language with `-x kl`, `-x c`, `-x quads` or `-x assembler`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Kl,
    C,
    /// To be checked, as `cc` would precompile it.
    CHeader,
    PreprocessedC,
    Quads,
    Assembly,
    /// Assembly that goes through the C preprocessor first.
    AssemblyWithMacros,
}

impl Language {
    pub fn is_assembly(self) -> bool {
        matches!(self, Language::Assembly | Language::AssemblyWithMacros)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    Source(Language),
    Object,
    Archive,
    /// One whose every member is linked, wanted or not.
    WholeArchive,
    /// A shared library, which is read only when it is linked. `is_searched` is false if its path was given.
    Shared {
        is_as_needed: bool,
        is_searched: bool,
    },
}

impl InputKind {
    /// The kind that a file's extension stands for.
    pub fn of(path: &Path) -> Result<InputKind, Diagnostic> {
        let refuse = |why: &str| Diagnostic::error(Span::NONE, format!("cannot compile `{}`: {why}", path.display()));
        Ok(match path.extension().and_then(|extension| extension.to_str()).unwrap_or("") {
            "kl" | "KL" => InputKind::Source(Language::Kl),
            "c" => InputKind::Source(Language::C),
            "i" => InputKind::Source(Language::PreprocessedC),
            "quads" => InputKind::Source(Language::Quads),
            "s" | "asm" => InputKind::Source(Language::Assembly),
            "S" | "sx" => InputKind::Source(Language::AssemblyWithMacros),
            "o" | "lo" | "obj" => InputKind::Object,
            "a" => InputKind::Archive,
            _ if path == "-" => return Err(refuse("standard input has no extension").help(NAME_THE_LANGUAGE)),
            _ if path.is_dir() => return Err(refuse("it is a directory")),
            "" if !path.exists() => {
                let help = "a command such as `run` comes first, and the program's own arguments go after `--`";
                return Err(refuse("no such file or directory").help(help));
            }
            _ if !path.exists() => return Err(refuse("no such file or directory")),
            _ if let Some(kind) = InputKind::by_contents(path) => kind,
            "C" => return Err(refuse("a capital `.C` means C++").help("if it is C, rename it or add `-x c`")),
            "cpp" | "cc" | "cxx" | "c++" | "hpp" | "ii" => {
                return Err(refuse("it is C++, and klc compiles C and KL"));
            }
            extension if extension == "so" || InputKind::is_shared_library(path) => {
                let error = refuse("it is a shared library, and klc links statically");
                return Err(error.help("add `--system` to link dynamically, or use the `.a` file"));
            }
            "h" => return Err(refuse("it is a header").help("`#include` it from a `.c` file, or add `-x c`")),
            _ => {
                let error = refuse("its name does not end in .kl, .c, .i, .quads, .s, .S, .o or .a");
                return Err(error.help(NAME_THE_LANGUAGE));
            }
        })
    }

    pub fn is_shared_library(path: &Path) -> bool {
        matches!(InputKind::start_of(path), Some([0x7f, b'E', b'L', b'F', .., 3]))
    }

    /// As far as the type of an ELF file.
    pub fn start_of(path: &Path) -> Option<[u8; 17]> {
        let mut start = [0; 17];
        std::fs::File::open(path).ok()?.read_exact(&mut start).ok()?;
        Some(start)
    }

    /// Builds give objects and archives all sorts of names.
    fn by_contents(path: &Path) -> Option<InputKind> {
        let start = InputKind::start_of(path)?;
        match start {
            [0x7f, b'E', b'L', b'F', .., 1] => Some(InputKind::Object),
            _ if start.starts_with(b"!<arch>\n") => Some(InputKind::Archive),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Input {
    /// Its path, which messages show, and beside which its imports and includes are sought.
    pub name: String,
    pub kind: InputKind,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn source(name: impl Into<String>, language: Language, text: impl Into<Vec<u8>>) -> Input {
        Input { name: name.into(), kind: InputKind::Source(language), bytes: text.into() }
    }

    /// Reads a file, or standard input if `path` is `-`. Without a `language`, the extension decides.
    pub fn read(path: &Path, language: Option<Language>) -> Result<Input, Diagnostic> {
        let kind = language.map_or_else(|| InputKind::of(path), |language| Ok(InputKind::Source(language)))?;
        Input::read_as(path, kind)
    }

    pub fn read_as(path: &Path, kind: InputKind) -> Result<Input, Diagnostic> {
        let name = if path == "-" { "<stdin>".into() } else { path.display().to_string() };
        let bytes = match kind {
            _ if path == "-" => read_text(std::io::stdin(), 0),
            InputKind::Source(_) => read_source(path),
            InputKind::Object => std::fs::read(path),
            InputKind::Shared { .. } => Ok(Vec::new()),
            InputKind::Archive | InputKind::WholeArchive => read_archive(path),
        };
        let failed = |error| Diagnostic::error(Span::NONE, format!("cannot read `{name}`: {}", describe(&error)));
        Ok(Input { bytes: bytes.map_err(failed)?, name, kind })
    }

    /// Reads the archive for `-lNAME`; nothing for a part of the built-in library.
    pub fn library(name: &Path, directories: &[PathBuf]) -> Option<Result<Input, Diagnostic>> {
        let name = Some(name.to_string_lossy()).filter(|name| !BUILT_IN_LIBRARIES.contains(&&**name))?;
        let file = name.strip_prefix(':').map_or_else(|| format!("lib{name}.a"), str::to_owned);
        let found = directories.iter().map(|directory| directory.join(&file)).find(|path| path.exists());
        if found.is_none() && BUILT_IN_UNLESS_FOUND.contains(&&*name) {
            return None;
        }
        let missing = || {
            Diagnostic::error(Span::NONE, format!("cannot find `{file}` for `-l{name}`"))
                .help("add `--system` to use the machine's own libraries, or name the archive's directory with `-L`")
        };
        Some(found.ok_or_else(missing).and_then(|path| Input::read(&path, None)))
    }
}

/// Whether a file starts as ELF does. Programs and shared libraries may be called anything.
pub fn is_elf(path: &Path) -> bool {
    let mut magic = [0; 4];
    let read = |mut file: std::fs::File| std::io::Read::read_exact(&mut file, &mut magic);
    path.is_file() && std::fs::File::open(path).and_then(read).is_ok() && magic == *b"\x7fELF"
}

fn read_source(path: &Path) -> std::io::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    read_text(&file, file.metadata()?.len())
}

/// A thin archive holds only the paths of its members, which start from its own directory.
fn read_archive(path: &Path) -> std::io::Result<Vec<u8>> {
    klc_elf::with_members_inside(std::fs::read(path)?, |member| {
        let member = path.parent().unwrap_or(Path::new("")).join(member);
        let named = |error| std::io::Error::other(format!("its member `{}`: {}", member.display(), describe(&error)));
        std::fs::read(&member).map_err(named)
    })
}
