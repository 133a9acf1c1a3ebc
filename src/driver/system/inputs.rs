//! Finds the files that a dynamic link reads: libraries, the scripts that stand for them, and the C library's own.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use klc_elf::{Binding, Definition, Object, OutputKind, Section, SectionKind, SharedLibrary, Symbol, Target};

use super::{LinkMode, Machine};
use crate::diagnostic::Diagnostic;
use crate::driver::{Input, InputKind, Options};
use crate::host::{describe, map_file};
use crate::source::Span;

/// This stops a script that names itself.
const MAX_SCRIPT_DEPTH: u32 = 16;

/// gcc's libraries, whose short names are only in gcc's own directory. klc has what the first four are named for.
const BUILT_IN: [&str; 4] = ["gcc", "gcc_eh", "ssp", "ssp_nonshared"];
const OF_GCC: [(&str, &str); 5] = [
    ("gcc_s", "libgcc_s.so.1"),
    ("atomic", "libatomic.so.1"),
    ("stdc++", "libstdc++.so.6"),
    ("quadmath", "libquadmath.so.0"),
    ("gomp", "libgomp.so.1"),
];

fn error(message: String) -> Diagnostic {
    Diagnostic::error(Span::NONE, message)
}

/// Gathers the inputs that operands stand for.
pub struct Finder<'a> {
    machine: &'a Machine,
    pub inputs: Vec<Input>,
    depth: u32,
}

impl<'a> Finder<'a> {
    pub fn new(machine: &'a Machine) -> Finder<'a> {
        Finder { machine, inputs: Vec::new(), depth: 0 }
    }

    /// `-lNAME`, or `-l:FILE`.
    pub fn library(&mut self, name: &str, mode: LinkMode) -> Result<(), Diagnostic> {
        let (shared, archive) = (format!("lib{name}.so"), format!("lib{name}.a"));
        let mut files = match name.strip_prefix(':') {
            Some(file) => vec![file],
            None if BUILT_IN.contains(&name) => return Ok(()),
            None if mode.contains(LinkMode::STATIC) => vec![&*archive],
            None => vec![&*shared, &*archive],
        };
        let of_gcc = OF_GCC.iter().find(|library| library.0 == name);
        files.extend(of_gcc.map(|library| library.1));
        // A directory such as /usr/lib may hold the library for 32-bit programs.
        let is_fit = |path: &Path| !matches!(InputKind::start_of(path), Some([0x7f, b'E', b'L', b'F', 1, ..]));
        match self.machine.all(&files).find(|path| is_fit(path)) {
            Some(path) => self.add(&path, mode, true),
            None if matches!(name, "gcc_s" | "atomic") => Ok(()),
            None => Err(error(format!("cannot find `{}` for `-l{name}`", files.join("` or `")))
                .help("install the library's development package, or name its directory with `-L`")),
        }
    }

    /// A file that is no source.
    pub fn file(&mut self, path: &Path, mode: LinkMode) -> Result<(), Diagnostic> {
        self.add(path, mode, false)
    }

    fn add(&mut self, path: &Path, mode: LinkMode, is_searched: bool) -> Result<(), Diagnostic> {
        let unreadable = |cause| error(format!("cannot read `{}`: {}", path.display(), describe(&cause)));
        let mut start = Vec::new();
        let mut file = File::open(path).map_err(unreadable)?;
        file.by_ref().take(17).read_to_end(&mut start).map_err(unreadable)?;
        let kind = match start[..] {
            [0x7f, b'E', b'L', b'F', .., 3] => {
                InputKind::Shared { is_as_needed: !mode.contains(LinkMode::ALWAYS_NEEDED), is_searched }
            }
            [0x7f, b'E', b'L', b'F', ..] => InputKind::Object,
            [b'!', b'<', ..] if mode.contains(LinkMode::WHOLE) => InputKind::WholeArchive,
            [b'!', b'<', ..] => InputKind::Archive,
            _ => {
                file.read_to_end(&mut start).map_err(unreadable)?;
                return self.script(path, &start, mode);
            }
        };
        self.inputs.push(Input::read_as(path, kind)?);
        Ok(())
    }

    /// `libc.so` and its like are text, which names the real files.
    fn script(&mut self, path: &Path, text: &[u8], mode: LinkMode) -> Result<(), Diagnostic> {
        let refuse = |why: String| error(format!("cannot link `{}`: {why}", path.display()));
        if self.depth == MAX_SCRIPT_DEPTH {
            return Err(refuse(format!("linker scripts nest deeper than the limit of {MAX_SCRIPT_DEPTH}")));
        }
        self.depth += 1;
        for named in klc_elf::read_script(text).map_err(|cause| refuse(cause.to_string()))? {
            let mode = if named.is_as_needed { mode - LinkMode::ALWAYS_NEEDED } else { mode };
            if let Some(library) = named.name.strip_prefix("-l") {
                self.library(library, mode)?;
            } else {
                let found = self.named_by_script(path, &named.name);
                self.add(
                    &found.ok_or_else(|| refuse(format!("it names `{}`, which is nowhere", named.name)))?,
                    mode,
                    true,
                )?;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn named_by_script(&self, script: &Path, name: &str) -> Option<PathBuf> {
        match name.strip_prefix('/') {
            Some(rest) if script.starts_with(&self.machine.root) => Some(self.machine.root.join(rest)),
            Some(_) => Some(name.into()),
            None => {
                let near = [script.with_file_name(name), name.into()].into_iter().find(|path| path.is_file());
                near.or_else(|| self.machine.find(&[name]))
            }
        }
    }
}

/// Whether an operand is an archive, a shared library or a script that stands for one.
pub fn is_library_file(path: &Path) -> bool {
    match InputKind::of(path) {
        Ok(kind) => kind == InputKind::Archive,
        Err(_) => path.extension().is_some_and(|extension| extension == "so") || InputKind::is_shared_library(path),
    }
}

/// What `cc` adds to every link: the C library, and its code that calls `main`.
pub fn standard(machine: &Machine, options: &Options) -> Result<Vec<Input>, Diagnostic> {
    let mut finder = Finder::new(machine);
    let mut require = |file: &str| match machine.find(&[file]) {
        Some(path) => finder.add(&path, LinkMode::default(), true),
        None => Err(error(format!("cannot find `{file}`, which `--system` needs"))
            .help("install the C library's development files: `libc6-dev` or `glibc-devel`")),
    };
    match options.link.kind {
        OutputKind::Pie if options.library.has_start => require("Scrt1.o")?,
        OutputKind::Dynamic if options.library.has_start => require("crt1.o")?,
        _ => {}
    }
    if options.library.has_functions {
        require("libc.so")?;
        // KL needs it, and so does C where gcc would have worked out a call itself. It is loaded only if it is used.
        require("libm.so.6")?;
    }
    Ok(finder.inputs)
}

/// The shared library that code from gcc takes for granted, if the machine has it.
pub fn support_library(machine: &Machine) -> Option<SharedLibrary<'static>> {
    let path = machine.find(&["libgcc_s.so.1"])?;
    let mut library = klc_elf::read_shared_library(path.to_str()?, map_file(&path).ok()?).ok()?;
    (library.is_as_needed, library.is_last_resort) = (true, true);
    Some(library)
}

/// The object that has a shared library run its `atexit` handlers when it is unloaded: as with gcc, after the
/// destructors that have no priority, and before the others.
pub fn finisher() -> Object<'static> {
    let mut object = Object { name: "the library".into(), ..Object::default() };
    let function = object.symbols.push(Symbol::new("__klc_finish_module", Binding::Global, Definition::Undefined));
    object.sections.push(Section::hook(SectionKind::Destructors { priority: u16::MAX - 1 }, Target::Symbol(function)));
    object
}
