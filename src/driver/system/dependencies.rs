//! Finds the libraries that the given ones need in turn, since any of them may call back into the program.
//!
//! The machine's own are not opened: they seldom do, and a library such as SDL needs dozens.

use std::path::{Path, PathBuf};

use klc_elf::{DynamicOptions, SharedLibrary};
use rustc_hash::FxHashSet;

use super::Machine;
use crate::host;

/// Fills in each library's `dependencies`. One that cannot be found or read is left to the dynamic loader.
pub fn open(libraries: &mut [SharedLibrary<'_>], machine: &Machine, options: &DynamicOptions) {
    let mut known: FxHashSet<String> = libraries.iter().map(|library| library.needed_name().to_owned()).collect();
    let mut directories = machine.dependency_directories.clone();
    directories.extend(options.run_paths.iter().flat_map(std::env::split_paths));
    directories.extend(std::env::var_os("LD_LIBRARY_PATH").iter().flat_map(std::env::split_paths));
    directories.extend_from_slice(&machine.own_directories);
    directories.retain(|directory| !machine.standard_directories().any(|standard| standard == *directory));
    for library in libraries {
        open_for(library, &directories, &mut known);
    }
}

fn open_for(library: &mut SharedLibrary<'_>, directories: &[PathBuf], known: &mut FxHashSet<String>) {
    let origin = Path::new(".").join(&library.path).with_file_name("").display().to_string();
    let own = library.run_path.map(|path| path.replace("${ORIGIN}", &origin).replace("$ORIGIN", &origin));
    let own: Vec<PathBuf> = own.iter().flat_map(std::env::split_paths).collect();
    for &name in &library.needed {
        let found = match name.contains('/') {
            true => Some(PathBuf::from(name)),
            false => directories.iter().chain(&own).map(|directory| directory.join(name)).find(|path| path.is_file()),
        };
        if let Some(path) = found.as_deref().and_then(Path::to_str)
            && known.insert(name.to_owned())
            && let Ok(bytes) = host::map_file(path.as_ref())
            && let Ok(mut dependency) = klc_elf::read_shared_library(path, bytes)
        {
            open_for(&mut dependency, directories, known);
            library.dependencies.push(dependency);
        }
    }
}
