//! What may be asked of a link.

use object::elf;

use crate::VersionScript;
use crate::script::Scope;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LinkOptions {
    pub kind: OutputKind,
    /// A static link takes no notice of these.
    pub dynamic: DynamicOptions,
    pub strip: Strip,
    pub build_id: Option<super::BuildId>,
    /// Fill in [`Executable::map`](super::Executable::map).
    pub map: bool,
    /// Where the program starts, if not at `_start`.
    pub entry: Option<String>,
    /// Names to take from archives and to keep, whether or not anything refers to them.
    pub wanted: Vec<String>,
    /// The same, but it is an error if nothing defines one.
    pub required: Vec<String>,
    /// An object that refers to the first name of a pair, and does not define it, means the second.
    pub redirections: Vec<(String, String)>,
    pub assignments: Vec<Assignment>,
    /// Of two strong definitions, the first counts.
    pub allows_duplicates: bool,
    /// Keep the objects' sections that nothing reaches.
    pub keeps_everything: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputKind {
    /// An executable that needs nothing but the kernel.
    #[default]
    Static,
    /// An executable that uses shared libraries, and lies at a fixed address.
    Dynamic,
    /// The same, but position-independent: it runs at any address.
    Pie,
    /// A shared library.
    Shared,
}

impl OutputKind {
    pub fn is_dynamic(self) -> bool {
        self != OutputKind::Static
    }

    pub fn is_position_independent(self) -> bool {
        matches!(self, OutputKind::Pie | OutputKind::Shared)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DynamicOptions {
    /// The dynamic linker, if not the usual one.
    pub interpreter: Option<String>,
    /// The name by which a library's users will ask for it.
    pub soname: Option<String>,
    /// Where the dynamic linker should look for libraries.
    pub run_paths: Vec<String>,
    /// Those paths come before `LD_LIBRARY_PATH`, and serve the libraries' own dependencies too.
    pub uses_old_rpath: bool,
    /// An executable exports what a library would.
    pub exports_everything: bool,
    /// Names that an executable exports, and that stay interposable in a library whatever `symbolic` says.
    pub dynamic_list: VersionScript,
    pub version_script: VersionScript,
    /// What has no other version has one that is named after the library.
    pub has_default_version: bool,
    /// The file names of archives whose members export nothing, or `ALL`.
    pub excluded_archives: Vec<String>,
    pub symbolic: Symbolic,
    /// Whether a name may be left for the dynamic linker to find. By default only a library may leave one.
    pub allows_undefined: Option<bool>,
    /// The same for the names that the input libraries want.
    pub allows_undefined_in_libraries: Option<bool>,
    /// Functions are looked up when the file is loaded, and not at their first calls.
    pub binds_now: bool,
    /// What the dynamic linker has relocated is not made read-only afterwards.
    pub omits_relro: bool,
    /// The dynamic linker may change code.
    pub allows_text_relocations: bool,
    /// The functions to call at loading and unloading, if not `_init` and `_fini`.
    pub initialiser: Option<String>,
    pub finaliser: Option<String>,
    /// Bits of `DT_FLAGS_1`.
    pub(crate) load_flags: u64,
}

/// Which of a library's exports it keeps to, even if a file that is loaded earlier defines them too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symbolic {
    #[default]
    Nothing,
    Functions,
    Everything,
}

impl DynamicOptions {
    /// Obeys a keyword of `-z` that only passes a flag to the dynamic linker, and tells whether it was one.
    pub fn set_load_flag(&mut self, keyword: &str) -> bool {
        let flag = match keyword {
            "global" => elf::DF_1_GLOBAL,
            "initfirst" => elf::DF_1_INITFIRST,
            "interpose" => elf::DF_1_INTERPOSE,
            "nodefaultlib" => elf::DF_1_NODEFLIB,
            "nodelete" => elf::DF_1_NODELETE,
            "nodlopen" => elf::DF_1_NOOPEN,
            "origin" => elf::DF_1_ORIGIN,
            _ => return false,
        };
        self.load_flags |= flag.0;
        true
    }

    /// Whether the version script makes a name local. It has no say over one that carries its own version, even
    /// the empty one of `name@`.
    pub(crate) fn hides(&self, name: &str) -> bool {
        self.version_script.scope_of(name) == Some(Scope::Local) && !name.contains('@')
    }

    /// Whether an object, such as `lib/libz.a(crc32.o)`, is a member of an excluded archive.
    pub(crate) fn excludes(&self, object: &str) -> bool {
        let Some((path, _)) = object.strip_suffix(')').and_then(|name| name.rsplit_once('(')) else { return false };
        let file = path.rsplit_once('/').map_or(path, |(_, file)| file);
        self.excluded_archives.iter().any(|name| name == "ALL" || name == file || file.strip_suffix(".a") == Some(name))
    }
}

/// What is left out of an executable. Each leaves out the ones before it too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strip {
    #[default]
    Nothing,
    Debug,
    /// The symbol table and the unwind tables.
    Symbols,
    /// The section headers.
    Sections,
}

/// `--defsym`: `name` stands for the address of `base`, or for 0, plus `offset`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub name: String,
    pub base: Option<String>,
    pub offset: u64,
}

impl LinkOptions {
    /// `--wrap`: `__wrap_name` takes the place of `name`, which it can reach as `__real_name`.
    pub fn wrap(&mut self, name: &str) {
        self.redirections.push((name.to_owned(), format!("__wrap_{name}")));
        self.redirections.push((format!("__real_{name}"), name.to_owned()));
    }

    /// The names that the options refer to, and that a compiler must so leave for the linker to find.
    pub fn roots(&self) -> impl Iterator<Item = &str> {
        let hooks = self.dynamic.initialiser.iter().chain(&self.dynamic.finaliser);
        self.entry.iter().chain(&self.wanted).chain(&self.required).chain(hooks).map(String::as_str)
    }

    /// Whether the linker may use a definition that nothing names: a hook, or `name@@VERSION` for `name`.
    pub fn is_implicit_root(&self, name: &str) -> bool {
        self.kind.is_dynamic() && matches!(name, "_init" | "_fini") || name.contains('@')
    }

    /// Whether the options export a definition that is not hidden. So does any library that
    /// [mentions](crate::SharedLibrary::mentions) it.
    pub fn exports(&self, name: &str) -> bool {
        let is_offered = match self.kind {
            OutputKind::Static => false,
            OutputKind::Dynamic | OutputKind::Pie => {
                self.dynamic.exports_everything || self.dynamic.dynamic_list.lists(name)
            }
            OutputKind::Shared => true,
        };
        is_offered && !self.dynamic.hides(name)
    }

    /// Whether another file's definition may take the place of one with default visibility, even for the output's own uses.
    pub fn is_interposable(&self, name: &str, is_function: bool) -> bool {
        let is_symbolic = match self.dynamic.symbolic {
            Symbolic::Nothing => false,
            Symbolic::Functions => is_function,
            Symbolic::Everything => true,
        };
        self.kind == OutputKind::Shared && self.exports(name) && (!is_symbolic || self.dynamic.dynamic_list.lists(name))
    }

    /// Whether a name may mean something else than its one definition, or a definition stay without being used.
    pub fn redirects_names(&self) -> bool {
        !self.redirections.is_empty() || !self.assignments.is_empty() || self.allows_duplicates || self.keeps_everything
    }
}
