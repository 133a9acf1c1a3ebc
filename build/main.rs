//! Compiles `lib/` with the compiler itself, into the [`library::Library`] that `klc` embeds.
//!
//! A build script cannot depend on its own package, so it includes the compiler's modules by path.
#![allow(dead_code, unused_imports, reason = "the script needs only a part of the compiler")]

#[path = "../src"]
mod compiler {
    pub mod bug;
    pub mod c;
    pub mod diagnostic;
    pub mod emit;
    pub mod intern;
    pub mod ir;
    pub mod kl;
    pub mod library;
    pub mod opt;
    pub mod outline;
    pub mod parallel;
    pub mod regalloc;
    pub mod source;
    pub mod x64;
}
mod members;
mod tables;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use compiler::*;

use crate::ir::Unit;
use crate::outline::Compiled;
use crate::source::Sources;

/// Every file under `lib/`, by its path there.
static FILES: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
    let files = walkdir::WalkDir::new("lib").into_iter().map(|entry| entry.expect("lib/ can be listed"));
    let read = |path: &Path| {
        let name = path.strip_prefix("lib").expect("the path is under lib/").to_string_lossy().into_owned();
        (name, std::fs::read(path).expect("lib/ can be read"))
    };
    files.filter(|entry| entry.file_type().is_file()).map(|entry| read(entry.path())).collect()
});

fn library_file(path: &str) -> Option<&'static [u8]> {
    FILES.get(path).map(Vec::as_slice)
}

fn main() {
    println!("cargo::rerun-if-changed=lib");
    let mut tables = tables::Tables::default();
    for (path, text) in FILES.iter().filter(|(path, _)| path.starts_with("c/include/") || path.starts_with("kl/")) {
        tables.add_file(path, text);
    }
    let directory = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    tables.write(&directory).expect("the library can be written");
}
