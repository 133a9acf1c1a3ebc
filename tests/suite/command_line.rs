//! What users and scripts rely on: options, exit statuses, and the handling of output files.

use std::os::unix::fs::FileTypeExt;

use pretty_assertions::assert_eq;

use crate::support::{self, KLC, Scratch};

const HELLO: &str = "println(\"Hello, world!\");\n";

fn names(scratch: &Scratch) -> Vec<String> {
    support::entries(&scratch.path("")).iter().map(|path| path.file_name().unwrap().to_str().unwrap().into()).collect()
}

#[test]
fn builds_the_stem_in_the_current_directory_and_says_nothing() {
    let scratch = Scratch::with(&[("src/my prog.v2.kl", HELLO)]);
    assert_eq!(scratch.run("klc 'src/my prog.v2.kl'"), support::Outcome::default());
    assert_eq!(scratch.run("'./my prog.v2'").success(), "Hello, world!\n");
    assert_eq!(scratch.run("eu-elflint --strict 'my prog.v2'").success(), "No errors\n");
}

#[test]
fn stripped_programs_are_small() {
    let sum = std::fs::read_to_string(support::repository("tests/programs/small/sum.c")).unwrap();
    let scratch = Scratch::with(&[("answer.kl", "return 42;"), ("hello.kl", HELLO), ("sum.c", &sum)]);
    for (source, limit, status) in [("answer.kl", 200, 42), ("hello.kl", 2048, 0), ("sum.c", 8192, 0)] {
        scratch.run(&format!("klc -s {source} -o small")).success();
        let size = scratch.path("small").metadata().unwrap().len();
        assert!(size <= limit, "{source} takes {size} bytes");
        assert_eq!(scratch.run("./small").status, status);
    }
}

#[test]
fn starts_no_program_and_opens_only_its_inputs() {
    let scratch = Scratch::with(&[("a.kl", HELLO), ("b.c", "#include <stdio.h>\nint main(void) { puts(\"b\"); }\n")]);
    for source in ["a.kl", "b.c"] {
        scratch.run(&format!("strace -f -o trace -e trace=%file {KLC} {source}")).success();
        let trace = std::fs::read_to_string(scratch.path("trace")).unwrap();
        assert_eq!(trace.matches("execve(").count(), 1, "{trace}");
        // Whatever comes before the source is the dynamic loader starting `klc` itself.
        let opened =
            trace.lines().skip(1).skip_while(|line| !line.contains(source)).filter(|line| line.contains("open"));
        let own_directory = scratch.path("").to_str().unwrap().to_owned();
        opened.for_each(|line| assert!(!line.contains("\"/") || line.contains(&own_directory), "{line}"));
    }
}

#[test]
fn run_passes_arguments_and_status_and_leaves_no_file() {
    let scratch = Scratch::with(&[("a.kl", "import std.os;\nprintln(os.args()[1..]);\nreturn 7;")]);
    let outcome = scratch.run("klc run a.kl -- -o --help 'x y'");
    assert_eq!((outcome.stdout.as_str(), outcome.status), ("[\"-o\", \"--help\", \"x y\"]\n", 7));
    assert_eq!(names(&scratch), ["a.kl"]);
}

#[test]
fn run_explains_a_signal() {
    let scratch = Scratch::with(&[("a.c", "int main(void) { return *(volatile int *)0; }")]);
    let said = scratch.run("klc run a.c").failure(128 + 11);
    assert!(said.contains("SIGSEGV") && said.contains("null"), "{said}");
}

#[test]
fn a_script_gets_its_arguments() {
    let scratch = Scratch::with(&[("text", "#!/usr/bin/env -S klc run\nimport std.os;\nprintln(os.args());\n")]);
    scratch.run("install text tool").success();
    let path = format!("{}:/usr/bin:/bin", std::path::Path::new(KLC).parent().unwrap().display());
    let outcome = support::run(scratch.command("./tool").args(["-x", "a.c"]).env("PATH", path));
    assert_eq!(outcome.success(), "[\"./tool\", \"-x\", \"a.c\"]\n");
}

#[test]
fn test_blocks_are_isolated_and_filtered() {
    let scratch = Scratch::with(&[("a.kl", "test \"bad\" { assert(false); }\ntest \"good\" { assert(true); }\n")]);
    let all = scratch.run("klc test a.kl");
    assert!(all.status != 0 && all.stdout.contains("bad") && all.stdout.contains("good"), "{all:?}");
    assert!(!scratch.run("klc test a.kl goo").success().contains("bad"));
}

#[test]
fn standard_input_needs_a_language() {
    let run = |arguments: &[&str]| support::run_with_input(support::command(KLC).args(arguments), b"return 3;");
    assert_eq!(run(&["run", "-x", "kl", "-"]).status, 3);
    assert!(run(&["run", "-"]).failure(1).contains("-x kl"));
    assert_eq!(run(&["-E", "-P", "-"]).success().trim(), "return 3;");
}

#[test]
fn sources_are_never_overwritten() {
    let main = "#include \"table.inc\"\nint main(void) { return 0; }";
    let files = [("a.c", main), ("b.c", main), ("prog", main), ("table.inc", "int t;")];
    let scratch = Scratch::with(&files);
    std::os::unix::fs::symlink("a.c", scratch.path("link")).unwrap();
    for line in [
        "-o a.c b.c",
        "-o ./b.c b.c",
        "-x c prog",
        "-o link b.c",
        "-o table.inc b.c",
        "-E -o a.c b.c",
        "-MD -MF a.c b.c",
    ] {
        assert!(scratch.run(&format!("klc {line}")).failure(1).contains("refusing to write over"), "{line}");
    }
    files.iter().for_each(|(name, text)| assert_eq!(std::fs::read_to_string(scratch.path(name)).unwrap(), *text));
}

#[test]
fn a_failed_build_keeps_the_old_output_and_a_running_one_can_be_replaced() {
    let waits = "import std.io;\nio.read_line();";
    let scratch = Scratch::with(&[("a.kl", waits), ("bad.kl", "oops"), ("hello.kl", HELLO)]);
    scratch.run("klc a.kl").success();
    let old = std::fs::read(scratch.path("a")).unwrap();
    scratch.run("klc bad.kl -o a").failure(1);
    assert_eq!(std::fs::read(scratch.path("a")).unwrap(), old);

    let mut running =
        std::process::Command::new(scratch.path("a")).stdin(std::process::Stdio::piped()).spawn().unwrap();
    scratch.run("klc hello.kl -o a").success();
    assert_eq!(scratch.run("./a").success(), "Hello, world!\n");
    assert!(running.wait().unwrap().success());
}

#[test]
fn a_device_stays_a_device() {
    Scratch::with(&[("a.kl", HELLO)]).run("klc a.kl -o /dev/null").success();
    assert!(std::fs::metadata("/dev/null").unwrap().file_type().is_char_device());
}

#[test]
fn unreadable_inputs_get_one_error_each() {
    let scratch = Scratch::with(&[("folder.kl/x", ""), ("binary.kl", "\x7fELF\0\0"), ("a.cpp", ""), ("a.o", "junk")]);
    scratch.write("wide.c", b"\xff\xfei\0n\0t\0");
    let causes = [
        ("folder.kl", "directory"),
        ("binary.kl", "binary"),
        ("wide.c", "UTF-16"),
        ("gone.kl", "no such file"),
        ("a.cpp", "C++"),
        ("a.o", "a.o"),
    ];
    for (file, cause) in causes {
        let said = scratch.run(&format!("klc --message-format short {file}")).failure(1);
        assert!(said.contains(cause) && said.lines().count() == 1, "{said}");
    }
}

#[test]
fn cc_options_are_accepted_honoured_or_refused_by_name() {
    let scratch =
        Scratch::with(&[("a.c", "int main(void) { return ((char)200 > 0) + N; }"), ("flags", "-DN=1 '-UN' -DN=4")]);
    let harmless = "-pipe -static -fPIC -pedantic -std=c99 -Wextra -Wno-unused -O3 -g3 -pthread -Wl,-z,relro -lutil -march=core2 \
         -finput-charset=Utf8";
    assert_eq!(scratch.run(&format!("klc run {harmless} @flags a.c")).status, 4);
    assert_eq!(scratch.run("klc run -funsigned-char -D N=4 a.c").status, 5);
    for option in ["-shared", "-m32", "-fopenmp", "--frobnicate", "-fnonsense", "-finput-charset=latin1"] {
        assert!(scratch.run(&format!("klc {option} a.c")).failure(2).contains(option));
    }
    scratch.run("klc").failure(2);
    scratch.run("klc -O0").failure(2);
}

#[test]
fn dialects_change_what_c_means() {
    let scratch = Scratch::with(&[
        ("trigraph.c", "int main(void) { return sizeof \"??!\" + '??!' % 256 - '|'; }"),
        ("string.c", "int main(void) { return sizeof \"??!\"; }"),
        ("implicit.c", "int main(void) { return abs(-3); }"),
    ]);
    assert_eq!(scratch.run("klc run -std=c17 trigraph.c").status, 2);
    assert_eq!(scratch.run("klc run string.c").status, 4);
    scratch.run("klc implicit.c").failure(1);
    assert!(scratch.run("klc -c implicit.c").stderr.starts_with("warning: `abs` is called without"));
    assert_eq!(scratch.run("klc run implicit.o").status, 3);
    scratch.write("mixed.c", "long address(char *text) { return text; }");
    assert!(scratch.run("klc -c mixed.c").stderr.starts_with("warning: "));
    scratch.run("klc -c -std=c23 implicit.c").failure(1);
    scratch.run("klc -c -Werror=implicit-function-declaration implicit.c").failure(1);
    for option in ["-fpermissive", "-Werror -Wno-implicit-function-declaration"] {
        assert_eq!(scratch.run(&format!("klc run {option} implicit.c")).status, 3);
        scratch.run(&format!("klc {option} -Werror=implicit-function-declaration implicit.c")).failure(1);
    }
}

#[test]
fn a_lone_carriage_return_ends_a_line() {
    let scratch = Scratch::with(&[
        ("a.c", "#define N 3\r// comment\rint main(void) { return N + __LINE__; }\r"),
        ("b.c", "// comment\r\r\nint main(void) { return __LINE__; }"),
        ("a.kl", "// comment\rreturn 5;\r"),
    ]);
    assert_eq!(["a.c", "b.c", "a.kl"].map(|name| scratch.run(&format!("klc run {name}")).status), [6, 2, 5]);
}

#[test]
fn a_program_starts_in_one_place() {
    let scratch = Scratch::with(&[
        ("root.kl", "import part; println(part.f());"),
        ("part.kl", "pub fn f() -> i64 { 1 }"),
        ("main.c", "int main(void) {}"),
    ]);
    scratch.run("klc -c main.c").success();
    for level in ["-O0", "-O2"] {
        assert!(scratch.run(&format!("klc {level} root.kl part.kl")).failure(1).contains("only the root file"));
        for other in ["main.c", "main.o"] {
            let errors = scratch.run(&format!("klc {level} root.kl {other}")).failure(1);
            assert!(errors.contains(&format!("`root.kl` and `{other}` each start a program")));
        }
    }
    assert!(scratch.run("klc run --interpret root.kl main.c").failure(1).contains("each start a program"));
    assert!(scratch.run("klc test main.c").failure(1).contains("only KL"));
}

#[test]
fn warnings_can_be_silenced_or_made_fatal() {
    let scratch = Scratch::with(&[("a.kl", "let unused = 1;")]);
    assert!(scratch.run("klc a.kl --message-format short").failure(0).starts_with("a.kl:1:5: warning: "));
    assert_eq!(scratch.run("klc a.kl -w").failure(0), "");
    assert!(scratch.run("klc a.kl -Werror").failure(1).contains("-Werror"));
}

#[test]
fn json_diagnostics_give_the_place() {
    let said = Scratch::with(&[("a.kl", "let 王 = 1; println(王 + nope);")])
        .run("klc check a.kl --message-format json")
        .failure(1);
    let error: serde_json::Value = serde_json::from_str(&said).unwrap();
    assert_eq!([&error["line"], &error["column"], &error["end_column"]], [1, 24, 28]);
    assert_eq!([&error["file"], &error["severity"]], ["a.kl", "error"]);
}

#[test]
fn objects_archives_and_dependency_files() {
    let scratch = Scratch::with(&[
        ("main.c", "#include \"my util.h\"\nint main(void) { return twice(21); }"),
        ("my util.h", "int twice(int);"),
        ("util.c", "int twice(int n) { return 2 * n; }"),
    ]);
    scratch.run("klc -c -MMD -MP main.c util.c").success();
    let rule = std::fs::read_to_string(scratch.path("main.d")).unwrap();
    assert_eq!(rule, "main.o: main.c my\\ util.h\nmy\\ util.h:\n");
    scratch.run("ar rc libutil.a util.o").success();
    assert_eq!(scratch.run("klc run main.o -L. -lutil").status, 42);
    assert_eq!(scratch.run("klc run main.c util.o").status, 42);

    let said = scratch.run("klc main.c").failure(1);
    assert!(said.contains("undefined symbol `twice`, wanted by `main`") && said.contains("main.c:2:"), "{said}");
    scratch.write("again.c", "int twice(int n) { return n + n; }");
    for level in ["-O0", "-O2"] {
        let said = scratch.run(&format!("klc {level} main.c util.c again.c")).failure(1);
        assert!(said.contains("`twice` is defined twice: in util.c and in again.c"), "{said}");
    }
}

#[test]
fn the_output_does_not_depend_on_the_number_of_threads() {
    let function = |n: usize| {
        format!("long f{n}(long x) {{ for (int i = 0; i < x; i++) x ^= x * {n} + f{}(x >> 9); return x; }}\n", n / 2)
    };
    let text = (0..1500).map(function).collect::<String>()
        + "long g(long); int main(int n, char **v) { return f1499(n) + g(n); }";
    let scratch = Scratch::with(&[("a.c", &text), ("b.c", "long f700(long); long g(long x) { return f700(x); }")]);
    for level in ["-O0", "-O2"] {
        let build = |threads: u32| {
            scratch.run(&format!("klc {level} -g --threads {threads} a.c b.c")).success();
            std::fs::read(scratch.path("a")).unwrap()
        };
        let first = build(1);
        assert!([2, 3, 8].into_iter().all(|threads| build(threads) == first));
    }
}

#[test]
fn timings_name_the_phases() {
    let said = Scratch::with(&[("a.kl", HELLO)]).run("klc --timings a.kl").failure(0);
    ["front end", "optimise", "back end", "link", "total"]
        .iter()
        .for_each(|phase| assert!(said.contains(phase), "{said}"));
}

#[test]
fn kl_that_carries_the_runtime_links_with_c_but_not_with_other_kl() {
    let scratch = Scratch::with(&[
        (
            "part.kl",
            "export fn count(n: i64) -> i64 { let s: Set<i64> = Set.new(); for i in 0..=n { s.insert(i); } s.len() }",
        ),
        ("main.c", "long count(long); int main(void) { return count(41); }"),
        ("main.kl", "extern fn count(n: i64) -> i64; println([unsafe { count(1) }]);"),
    ]);
    scratch.run("klc -c part.kl").success();
    assert_eq!(scratch.run("klc run main.c part.o").status, 42);
    assert!(scratch.run("klc main.kl part.o").failure(1).contains("compiled separately"));
}

#[test]
fn a_file_with_no_main_can_be_listed() {
    let outcome = Scratch::with(&[("a.c", "int next(int n) { return n + 1; }")]).run("klc --emit asm a.c");
    assert!(outcome.stderr.starts_with("warning: ") && outcome.success().contains("next:"));
}
