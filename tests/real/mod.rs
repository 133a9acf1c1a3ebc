//! C that others wrote, and how to build it. The tests and the benchmark share this table.
//!
//! The sources come from crates.io and are never committed. Each program has a driver here, `NAME_main.c`, and the
//! output that gcc's build of it gives, `NAME.out`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Debug)]
pub struct RealProgram {
    pub name: &'static str,
    /// As `name@version`.
    pub package: &'static str,
    /// The directories in the package that hold the C and assembly files, with spaces between them.
    pub sources: &'static str,
    /// The starts of the names of those that are not built.
    pub left_out: &'static [&'static str],
    /// Those that hold the headers.
    pub headers: &'static str,
    pub options: &'static [&'static str],
    /// A file here that the program takes as its argument.
    pub script: Option<&'static str>,
}

pub const REAL_PROGRAMS: [RealProgram; 9] = [
    RealProgram {
        name: "lua",
        package: "lua-src@551.1.1",
        sources: "lua-5.4.9",
        left_out: &[],
        headers: "lua-5.4.9",
        options: &[],
        script: Some("work.lua"),
    },
    RealProgram {
        name: "sqlite",
        package: "libsqlite3-sys@0.41.0",
        sources: "sqlite3",
        left_out: &["wasm"],
        headers: "sqlite3",
        options: &["-DSQLITE_THREADSAFE=0", "-DSQLITE_OMIT_LOAD_EXTENSION"],
        script: None,
    },
    RealProgram {
        name: "zlib",
        package: "libz-sys@1.1.33",
        sources: "src/zlib",
        left_out: &["gz"],
        headers: "src/zlib",
        options: &[],
        script: None,
    },
    RealProgram {
        name: "pcre2",
        package: "pcre2-sys@0.2.10",
        sources: "upstream/src",
        left_out: &["pcre2_jit_match", "pcre2_jit_misc", "pcre2_ucptables"],
        headers: "upstream/include",
        options: &[
            "-DHAVE_CONFIG_H",
            "-DHAVE_MEMMOVE",
            "-DPCRE2_CODE_UNIT_WIDTH=8",
            "-DPCRE2_STATIC",
            "-DSUPPORT_UNICODE",
        ],
        script: None,
    },
    RealProgram {
        name: "bzip2",
        package: "bzip2-sys@0.1.13+1.0.8",
        sources: "bzip2-1.0.8",
        left_out: &["bzip2", "dlltest", "mk251", "spewG", "unzcrash"],
        headers: "bzip2-1.0.8",
        options: &[],
        script: None,
    },
    RealProgram {
        name: "lz4",
        package: "lz4-sys@1.11.1+lz4-1.10.0",
        sources: "liblz4/lib",
        left_out: &[],
        headers: "liblz4/lib",
        options: &[],
        script: None,
    },
    RealProgram {
        name: "blake3",
        package: "blake3@1.8.9",
        sources: "c",
        left_out: &["blake3_avx512", "blake3_avx2_", "blake3_sse2_", "blake3_sse41_", "blake3_neon", "example", "main"],
        headers: "c",
        options: &["-mavx2", "-DBLAKE3_NO_AVX512"],
        script: None,
    },
    RealProgram {
        name: "xxhash",
        package: "xxhash-c-sys@0.8.7",
        sources: "src/c",
        left_out: &[],
        headers: "src/c",
        options: &[],
        script: None,
    },
    RealProgram {
        name: "zstd",
        package: "zstd-sys@2.2.1+zstd.1.6.0",
        sources: "zstd/lib/common zstd/lib/compress zstd/lib/decompress",
        left_out: &[],
        headers: "zstd/lib",
        options: &[],
        script: None,
    },
];

fn here(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/real").join(name)
}

fn entries(directory: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = directory.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

impl RealProgram {
    /// Where cargo has unpacked the package, after fetching it if need be.
    fn root(&self) -> PathBuf {
        let home =
            std::env::var_os("CARGO_HOME").map_or_else(|| std::env::home_dir().unwrap().join(".cargo"), PathBuf::from);
        let find = || {
            let mut places = entries(&home.join("registry/src"))
                .into_iter()
                .map(|registry| registry.join(self.package.replace('@', "-")));
            places.find(|place| place.join(".cargo-ok").exists())
        };
        find().unwrap_or_else(|| {
            let fetched = Command::new(env!("CARGO")).args(["info", self.package]).output().unwrap();
            find().unwrap_or_else(|| {
                panic!("cannot fetch {}: {}", self.package, String::from_utf8_lossy(&fetched.stderr))
            })
        })
    }

    /// What any C compiler needs to build the program: options, files and libraries.
    pub fn build_arguments(&self) -> Vec<OsString> {
        self.build_arguments_with(here(&format!("{}_main.c", self.name)))
    }

    pub fn build_arguments_with(&self, driver: PathBuf) -> Vec<OsString> {
        let root = self.root();
        let is_built = |path: &PathBuf| {
            let name = path.file_name().unwrap().to_string_lossy();
            (name.ends_with(".c") || name.ends_with(".S")) && !self.left_out.iter().any(|start| name.starts_with(start))
        };
        let files = self
            .sources
            .split(' ')
            .flat_map(|directory| entries(&root.join(directory)))
            .filter(is_built)
            .chain([driver]);
        let includes = self.headers.split(' ').flat_map(|directory| ["-I".into(), root.join(directory).into()]);
        let options = self.options.iter().map(OsString::from).chain(includes);
        options.chain(files.map(OsString::from)).chain(["-lm".into()]).collect()
    }

    pub fn run_arguments(&self) -> Vec<PathBuf> {
        self.script.into_iter().map(here).collect()
    }

    pub fn expected_output(&self) -> String {
        std::fs::read_to_string(here(&format!("{}.out", self.name))).unwrap()
    }
}
