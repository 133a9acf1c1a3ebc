//! `--system`: klc as an ordinary `cc`, with the machine's headers, C library and dynamic loader.
//!
//! `inputs` finds the libraries, `dependencies` theirs, and `binding` tells the optimiser and the back end what the dynamic loader may do to
//! a name. What klc still supplies is in [`SYSTEM_LIBRARY`](super::SYSTEM_LIBRARY).

pub(super) mod binding;
pub(super) mod dependencies;
pub(super) mod inputs;

use std::path::{Path, PathBuf};

/// In gcc's order. Those that other distributions have in place of Debian's cost only a failed search.
const HEADER_DIRECTORIES: [&str; 3] = ["usr/local/include", "usr/include/x86_64-linux-gnu", "usr/include"];
/// gcc's, and then those that its linker adds.
const LIBRARY_DIRECTORIES: [&str; 9] = [
    "usr/lib/x86_64-linux-gnu",
    "usr/lib64",
    "lib/x86_64-linux-gnu",
    "lib64",
    "usr/lib",
    "lib",
    "usr/local/lib/x86_64-linux-gnu",
    "usr/local/lib64",
    "usr/local/lib",
];

/// The machine whose libraries a build uses.
#[derive(Clone, Debug)]
pub struct Machine {
    /// `--sysroot`, or `/`.
    pub root: PathBuf,
    /// Where libraries are sought first: `-L`, then `LIBRARY_PATH`.
    pub own_directories: Vec<PathBuf>,
    /// `-rpath-link`
    pub dependency_directories: Vec<PathBuf>,
}

impl Default for Machine {
    fn default() -> Machine {
        Machine { root: "/".into(), own_directories: Vec::new(), dependency_directories: Vec::new() }
    }
}

impl Machine {
    pub fn header_directories(&self) -> Vec<PathBuf> {
        HEADER_DIRECTORIES.iter().map(|directory| self.root.join(directory)).collect()
    }

    pub fn standard_directories(&self) -> impl Iterator<Item = PathBuf> {
        LIBRARY_DIRECTORIES.iter().map(|directory| self.root.join(directory))
    }

    pub fn library_directories(&self) -> impl Iterator<Item = PathBuf> {
        self.own_directories.iter().cloned().chain(self.standard_directories())
    }

    /// The first directory that has any of `files` decides, and then their order.
    pub fn find(&self, files: &[&str]) -> Option<PathBuf> {
        self.all(files).next()
    }

    pub fn all(&self, files: &[&str]) -> impl Iterator<Item = PathBuf> {
        let within = |directory: PathBuf| files.iter().map(move |file| directory.join(file));
        self.library_directories().flat_map(within).filter(|path| path.is_file())
    }

    /// What `-v` adds to a build. CMake and Python's build read it to learn the standard directories.
    pub fn describe(&self, include_directories: &[PathBuf]) -> String {
        let exists = |path: &PathBuf| Path::is_dir(path);
        let mut text = "#include \"...\" search starts here:\n#include <...> search starts here:\n".to_owned();
        for directory in include_directories.iter().cloned().chain(self.header_directories()).filter(exists) {
            text += &format!(" {}\n", directory.display());
        }
        text += "End of search list.\n klc-ld";
        for directory in self.library_directories().filter(exists) {
            text += &format!(" -L{}", directory.display());
        }
        text + " -lc\n"
    }
}

/// How a library is linked. The linker's options change it for those that follow them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkMode(pub u8);

bitflags::bitflags! {
    impl LinkMode: u8 {
        /// `--whole-archive`
        const WHOLE = 1;
        /// `--no-as-needed`: a shared library is loaded even if the program uses none of its names.
        const ALWAYS_NEEDED = 1 << 1;
        /// `-Bstatic`: `-l` finds only archives.
        const STATIC = 1 << 2;
    }
}

impl Default for LinkMode {
    fn default() -> LinkMode {
        LinkMode::empty()
    }
}
