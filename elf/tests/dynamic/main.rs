//! Links gcc's objects against the machine's C library, runs the result, and has elfutils judge the files.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use klc_elf::OutputKind::{Dynamic, Pie, Shared};
use klc_elf::*;
use pretty_assertions::assert_eq;
use proptest::prelude::*;
use tempfile::TempDir;

/// A child that another thread forks would inherit an executable that is still open for writing, and so keep it
/// from being run.
static SPAWNING: Mutex<()> = Mutex::new(());

const OUTPUT: &str = "library starts\nprogram starts\nall is well\nprogram exits\nlibrary stops\n";

struct Directory(TempDir);

impl Directory {
    fn new() -> Directory {
        let directory = Directory(TempDir::new().unwrap());
        directory.write("library.c", include_bytes!("library.c"));
        directory.write("program.c", include_bytes!("program.c"));
        directory
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        let _guard = SPAWNING.lock();
        fs::write(self.0.path().join(name), bytes).unwrap();
        fs::set_permissions(self.0.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn run(&self, line: &str) -> String {
        let _guard = SPAWNING.lock();
        let output = Command::new("sh").args(["-c", line]).env("LD_LIBRARY_PATH", ".").current_dir(&self.0).output();
        let output = output.unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success(), "{line}: {}\n{text}", output.status);
        text
    }

    /// A file of this directory, or else of gcc's or the C library's.
    fn read(&self, name: &str) -> Vec<u8> {
        let of_system = || PathBuf::from(self.run(&format!("gcc -print-file-name={name}")).trim());
        fs::read(self.0.path().join(name)).or_else(|_| fs::read(of_system())).unwrap()
    }

    /// Links the files as `cc` would, with the C library.
    fn link(&self, output: &str, inputs: &str, options: &LinkOptions) -> Result<(), Vec<String>> {
        let start = if options.kind == Shared { "" } else { "Scrt1.o" };
        let names = format!(
            "{start} crti.o crtbeginS.o {inputs} libc.so.6 libc_nonshared.a ld-linux-x86-64.so.2 libgcc_s.so.1 crtendS.o crtn.o"
        );
        let files: Vec<_> = names.split_whitespace().map(|name| (name, self.read(name))).collect();
        let (mut objects, mut archives, mut shared) = (Vec::new(), Vec::new(), Vec::new());
        for (name, bytes) in &files {
            if name.ends_with(".o") {
                objects.push(read_object(name, bytes).unwrap());
            } else if name.ends_with(".a") {
                archives.push(read_archive(name, bytes).unwrap());
            } else {
                let mut library = read_shared_library(name, bytes).unwrap();
                (library.is_as_needed, library.archives_before) = (true, archives.len());
                shared.push(library);
            }
        }
        let linked = link(Inputs { objects: &objects, archives: &archives, shared: &shared, library: None }, options);
        self.write(output, &linked.map_err(|errors| errors.iter().map(ToString::to_string).collect::<Vec<_>>())?.bytes);
        // elfutils objects to a protected dynamic symbol, whichever linker writes it.
        let complaints = self.run(&format!("eu-elflint --gnu-ld -q {output} | grep -v 'non-default visibility'; true"));
        assert_eq!(complaints, "", "{output}");
        let listing = self.run(&format!("readelf --all --debug-dump=info,frames {output}"));
        assert!(!listing.contains("Warning") && !listing.contains("Error"), "{listing}");
        Ok(())
    }
}

fn kind(kind: OutputKind) -> LinkOptions {
    LinkOptions { kind, ..LinkOptions::default() }
}

#[test]
fn libraries_work_in_every_model() {
    let directory = Directory::new();
    directory.run("gcc -O1 -fexceptions -DLINKED_BY_GNU_LD -c program.c");
    for flags in [
        "-O0 -g",
        "-O2",
        "-O2 -fno-plt -ftls-model=initial-exec",
        "-O2 -mtls-dialect=gnu2",
        "-O2 -mcmodel=large",
        "-O1 -Wa,-mrelax-relocations=no -fcommon",
    ] {
        println!("{flags}");
        directory.run(&format!("gcc -fPIC -c library.c {flags}"));
        let mut options = kind(Shared);
        options.dynamic.binds_now = flags == "-O2";
        directory.link("library.so", "library.o", &options).unwrap();
        assert_eq!(directory.run("gcc program.o library.so && ./a.out"), OUTPUT);
        directory.link("program", "program.o library.so", &kind(Pie)).unwrap();
        assert_eq!(directory.run("./program"), OUTPUT);
    }
}

#[test]
fn programs_work_in_every_model() {
    let directory = Directory::new();
    directory.run("gcc -O1 -fPIC -shared library.c -o library.so -Wl,--hash-style=sysv");
    for (flags, output) in [
        ("-O0 -g -fno-pie", Dynamic),
        ("-O2 -fno-pie -mcmodel=large", Dynamic),
        ("-O2 -fPIC", Dynamic),
        ("-O0 -g -fPIE", Pie),
        ("-O2 -fPIC -fno-plt", Pie),
        ("-O2 -fPIC -mtls-dialect=gnu2", Pie),
        ("-O2 -fPIC -mcmodel=large", Pie),
    ] {
        println!("{flags}");
        directory.run(&format!("gcc -fexceptions -c program.c {flags}"));
        let strip = if flags.contains("-O2") { Strip::Symbols } else { Strip::Nothing };
        directory.link("program", "program.o library.so", &LinkOptions { strip, ..kind(output) }).unwrap();
        assert_eq!(directory.run("./program"), OUTPUT);
    }
}

#[test]
fn old_programs_keep_their_versions() {
    let directory = Directory::new();
    let link_library = |source: &str, script: &str| {
        directory.write("v.c", source.as_bytes());
        directory.run("gcc -fPIC -c v.c");
        let mut options = kind(Shared);
        options.dynamic.soname = Some("v.so".to_owned());
        options.dynamic.version_script.read(script).unwrap();
        directory.link("v.so", "v.o", &options).unwrap();
    };
    directory.write(
        "use.c",
        b"int printf(const char *, ...), f(void), g(void); int main() { printf(\"%d%d \", f(), g()); }",
    );
    directory.run("gcc -c use.c");
    link_library("int f(void) { return 1; } int g(void) { return f(); }", "V1 { f; g; };");
    directory.link("old", "use.o v.so", &kind(Pie)).unwrap();
    link_library(
        r#"int f1(void) { return 1; } int f(void) { return 2; } int g(void) { return f(); } int h(void) { return 3; }
           __asm__(".symver f1, f@V1; .symver f, f@@V2; .symver h, h@V1");"#,
        "V1 { g; h; local: *; }; V2 { f; } V1;",
    );
    directory.link("new", "use.o v.so", &kind(Pie)).unwrap();
    directory.run(r#"echo '__asm__(".symver f, f@V1");' >> use.c && gcc use.c v.so -o by_gcc && gcc -c use.c"#);
    directory.link("chosen", "use.o v.so", &kind(Pie)).unwrap();
    assert_eq!(directory.run("./old; ./new; ./chosen; ./by_gcc"), "12 22 12 12 ");
    assert_eq!(directory.run("nm -Dj --defined-only v.so | LC_ALL=C sort | xargs"), "f@@V2 f@V1 g@@V1 h@V1\n");
}

#[test]
fn each_file_has_its_own_bounds() {
    let directory = Directory::new();
    let marks = r#"extern char __start_marks[], __stop_marks[], __data_start[], _end[];
        __attribute__((used, section("marks"))) static char items[COUNT] = {1};"#;
    let library = r#"_Pragma("weak __data_start") _Pragma("weak _end")
        int count(void) { return __stop_marks - __start_marks; }
        int holds(char *variable) { return __data_start && __data_start <= variable && variable < _end; }"#;
    let program = r#"int count(void), holds(char *); __attribute__((weak)) int optional(void);
        char variable = 1;
        int main(void) { return count() != 3 || __stop_marks - __start_marks != 5 || !holds(&variable) || optional; }"#;
    directory.write("l.c", [marks, library].concat().as_bytes());
    directory.write("p.c", [marks, program].concat().as_bytes());
    directory.run("gcc -DCOUNT=3 -fPIC -shared l.c -o l.so && gcc -DCOUNT=5 -fno-pie -c p.c");
    // A weak reference does not make a library needed, so its function must be null.
    directory.run("echo 'int optional(void) { return 1; }' | gcc -shared -xc - -o optional.so");
    directory.link("program", "p.o l.so optional.so", &kind(Dynamic)).unwrap();
    directory.run("./program");
}

#[test]
fn what_could_not_be_loaded_is_refused() {
    let directory = Directory::new();
    directory.write(
        "other.c",
        br#"__thread int t; __attribute__((visibility("protected"))) int p; int lost(void); int g(void) { return lost(); }"#,
    );
    directory.run("gcc -fPIC -shared other.c -o other.so");
    for (source, flags, output, cause) in [
        (
            "int x; int *main() { return &x; }",
            "-fno-pie",
            Pie,
            "`main` in a.o reaches `x` with R_X86_64_32, which a pos",
        ),
        ("int x; int f() { return x; }", "-fPIE", Shared, "`x` with R_X86_64_PC32, which a shared library cannot"),
        ("static __thread int x; int f() { return x++; }", "-fPIE", Shared, "R_X86_64_TPOFF32, which a shared"),
        ("__asm__(\".globl f; f: .quad f\");", "", Shared, "R_X86_64_64, which a shared"),
        ("extern int p; int lost() {} int main() { return p; }", "-fPIE", Pie, "defines it as protected"),
        ("extern int t; int main() { return t; }", "", Pie, "disagree on whether it is thread-local"),
        (
            "extern __thread int t; int lost() {} int main() { return t; }",
            "-ftls-model=local-exec",
            Pie,
            "library's thread-local",
        ),
        ("int g(); int main() { return g(); }", "", Pie, "undefined symbol `lost`, wanted by other.so"),
        ("int f(); int main() { return f(); }", "", Pie, "undefined symbol `f`, wanted by `main`"),
        (
            "__attribute__((visibility(\"hidden\"))) int g(); int f() { return g(); }",
            "",
            Shared,
            "undefined symbol `g`",
        ),
    ] {
        directory.write("a.c", source.as_bytes());
        directory.run(&format!("gcc -w -O1 -c a.c {flags}"));
        let errors = directory.link("output", "a.o other.so", &kind(output)).unwrap_err();
        assert!(errors[0].contains(cause), "{source}: {errors:?}");
    }
}

#[test]
fn damaged_libraries_and_their_objects_never_panic() {
    let directory = Directory::new();
    directory.run("gcc -fexceptions -c program.c && gcc -fPIC -g -c library.c && echo 'V { *; };' > v");
    directory.run("gcc -shared -s library.o -o library.so -Wl,--version-script=v,-z,noseparate-code");
    let files = ["program.o", "library.o", "library.so"].map(|name| directory.read(name));
    let mut options = LinkOptions { entry: Some("main".to_owned()), map: true, ..kind(Pie) };
    options.dynamic.allows_undefined = Some(true);
    let config = ProptestConfig { cases: 1500, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() };
    // A library's tables are at its start, and the headers of its sections at its end.
    let damage = prop::collection::vec((0..3usize, -2500..3500isize, any::<u8>()), 1..12);
    proptest!(config, |(damage in damage)| {
        let mut files = files.clone();
        for (file, offset, byte) in damage {
            let offset = offset.rem_euclid(files[file].len() as isize);
            files[file][offset as usize] = byte;
        }
        let mut results = Vec::new();
        if let (Ok(object), Ok(library)) = (read_object("a", &files[0]), read_shared_library("b", &files[2])) {
            results.push(link(Inputs { objects: &[object], shared: &[library], ..Inputs::default() }, &options));
        }
        if let Ok(object) = read_object("a", &files[1]) {
            results.push(link(Inputs { objects: &[object], ..Inputs::default() }, &kind(Shared)));
        }
        for result in results {
            match result {
                Ok(linked) => prop_assert!(linked.bytes.starts_with(b"\x7fELF")),
                Err(errors) => prop_assert!(!errors.is_empty()),
            }
        }
    });
}
