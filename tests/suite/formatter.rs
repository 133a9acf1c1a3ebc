//! `klc fmt`. Each `tests/format/NAME.in` is formatted as `NAME.kl`; `generated.rs` tests the promises on any program.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use pretty_assertions::assert_eq;

use crate::support::{self, KLC, Outcome, Scratch};

const UNTIDY: &str = "fn f( x:i64 ){g(x);h( );}";
const TIDY: &str = "fn f(x: i64) {\n    g(x);\n    h();\n}\n";

fn filter(text: impl AsRef<[u8]>) -> Outcome {
    support::run_with_input(support::command(KLC).args(["fmt", "-"]), text.as_ref())
}

fn read(scratch: &Scratch, name: &str) -> String {
    fs::read_to_string(scratch.path(name)).unwrap()
}

#[test]
fn the_style() {
    let mut inputs = support::entries(&support::repository("tests/format"));
    inputs.retain(|path| path.extension().unwrap() == "in");
    assert!(!inputs.is_empty());
    for input in inputs {
        let (text, expected) = (fs::read_to_string(&input).unwrap(), fs::read_to_string(input.with_extension("kl")));
        let expected = expected.unwrap();
        assert_eq!(filter(&text).success(), expected);
        assert_eq!(filter(format!("\u{feff}{}", text.replace('\n', "\r\n"))).success(), expected);
    }
}

/// The layout of a file under `tests/diagnostics` is part of what it tests, and many do not parse.
#[test]
fn the_project_is_formatted() {
    let tests = support::entries(&support::repository("tests"));
    let tests = tests.iter().filter(|path| path.is_dir() && !path.ends_with("diagnostics"));
    let others = ["benches", "examples", "fuzz/checks", "fuzz/generators", "lib", "playground/starters"]
        .map(support::repository);
    let outcome = support::run(support::command(KLC).args(["fmt", "--check"]).args(tests).args(others));
    assert!(outcome.status == 0, "run `klc fmt` on these:\n{}{}", outcome.stdout, outcome.stderr);
}

#[test]
fn the_examples_in_the_docs_are_formatted() {
    for page in ["docs/kl-tour.md", "docs/kl-language.md", "docs/kl-library.md", "docs/tools.md"] {
        let text = fs::read_to_string(support::repository(page)).unwrap();
        for example in text.split("```").filter_map(|block| block.strip_prefix("kl\n")) {
            let outcome = filter(example);
            // Some show a syntax error.
            assert!(outcome.status == 1 || outcome.stdout == example, "in {page}, write\n{}", outcome.stdout);
        }
    }
}

#[test]
fn odd_files() {
    for (text, formatted) in [
        ("", ""),
        ("\n\n;\n", ""),
        ("/* a */ f( );", "/* a */ f();\n"),
        ("f( );\rg( ); // old Macintosh\r", "f();\ng(); // old Macintosh\n"),
        ("f(\"a\r\nb\r\r\n\");", "f(\"a\nb\r\r\n\");\n"),
        ("let x: A<B<C,>,>= 1;", "let x: A<B<C>> = 1;\n"),
        ("loop { x = break\n- 1; }", "loop {\n    x =\n        break\n            - 1;\n}\n"),
    ] {
        assert_eq!(filter(text).success(), formatted);
    }
}

#[test]
fn long_and_deep_expressions() {
    let sum = filter(format!("let x = {}1;", "1+".repeat(100_000))).success();
    assert_eq!(sum.lines().count(), 100_001);
    let nested = format!("let x = {}1{};\n", "(".repeat(4000), ")".repeat(4000));
    assert_eq!(filter(&nested).success(), nested);
    assert!(filter("(".repeat(5000)).failure(1).contains("nests more than"));
}

#[test]
fn directories_are_searched() {
    let untouched = ["a.c", ".hidden/a.kl", "../outside.kl"].map(|name| format!("src/{name}"));
    let scratch = Scratch::with(&[("src/a.kl", UNTIDY), ("src/deep/b.kl", UNTIDY), ("src/c.kl", TIDY)]);
    untouched.iter().for_each(|name| scratch.write(name, UNTIDY));
    symlink("../outside.kl", scratch.path("src/link.kl")).unwrap();
    let inode = || fs::metadata(scratch.path("src/c.kl")).unwrap().ino();
    let before = inode();

    let checked = scratch.run("klc fmt --check src");
    assert_eq!((checked.stdout.as_str(), checked.status), ("src/a.kl\nsrc/deep/b.kl\n", 1));
    assert_eq!(read(&scratch, "src/a.kl"), UNTIDY);

    assert_eq!(scratch.run("klc fmt src src/a.kl"), Outcome::default());
    assert_eq!([read(&scratch, "src/a.kl"), read(&scratch, "src/deep/b.kl")], [TIDY, TIDY]);
    assert_eq!(untouched.map(|name| read(&scratch, &name)), [UNTIDY; 3]);
    assert_eq!(inode(), before);
    assert_eq!(scratch.run("klc fmt --check src"), Outcome::default());
}

#[test]
fn checking_standard_input() {
    let check =
        |text: &str| support::run_with_input(support::command(KLC).args(["fmt", "--check", "-"]), text.as_ref());
    assert_eq!(check(TIDY), Outcome::default());
    assert_eq!(check(UNTIDY), Outcome { stdout: "<stdin>\n".into(), stderr: String::new(), status: 1 });
}

#[test]
fn what_cannot_be_formatted_is_left_alone() {
    let files = [("bad.kl", "fn f( {"), ("a.c", "f( );"), ("good.kl", UNTIDY)];
    let scratch = Scratch::with(&files);
    scratch.write("latin.kl", b"f( ); // \xe9");
    let errors = scratch.run("klc fmt bad.kl a.c missing.kl latin.kl good.kl").failure(1);
    for cause in ["bad.kl:1:7", "`klc fmt` is for KL", "cannot read `missing.kl`: no such file", "not UTF-8"] {
        assert!(errors.contains(cause), "{errors}");
    }
    assert_eq!(files.map(|file| read(&scratch, file.0)), ["fn f( {", "f( );", TIDY]);
    assert_eq!(filter("fn f( {").stdout, "");
    scratch.run("klc fmt").failure(2);
}

#[test]
fn modes_and_links_are_kept() {
    let shebang = "#!/usr/bin/env -S klc run\n";
    let scratch = Scratch::with(&[("script", &format!("{shebang}{UNTIDY}")), ("real/a.kl", UNTIDY), ("b.kl", UNTIDY)]);
    fs::set_permissions(scratch.path("script"), Permissions::from_mode(0o750)).unwrap();
    symlink("real/a.kl", scratch.path("link.kl")).unwrap();
    fs::hard_link(scratch.path("b.kl"), scratch.path("twin.kl")).unwrap();
    scratch.run("klc fmt script link.kl b.kl").success();
    assert_eq!(read(&scratch, "script"), format!("{shebang}{TIDY}"));
    assert_eq!(fs::metadata(scratch.path("script")).unwrap().mode() & 0o7777, 0o750);
    assert!(scratch.path("link.kl").is_symlink());
    assert_eq!([read(&scratch, "real/a.kl"), read(&scratch, "twin.kl")], [TIDY, TIDY]);
}

#[test]
fn a_full_disk_loses_nothing() {
    let text = UNTIDY.repeat(300);
    let scratch = Scratch::with(&[("a.kl", &text), ("b.kl", &text)]);
    fs::hard_link(scratch.path("b.kl"), scratch.path("twin.kl")).unwrap();
    for limit in ["--fsize=1000", "--fsize=8000"] {
        let errors = support::run(scratch.command("prlimit").args([limit, KLC, "fmt", "a.kl", "b.kl"])).failure(1);
        assert!(errors.contains("cannot write `a.kl`") && errors.contains("cannot write `b.kl`"), "{errors}");
        assert!(read(&scratch, "a.kl") == text && read(&scratch, "b.kl") == text);
        assert_eq!(support::entries(&scratch.path("")).len(), 3);
    }
}
