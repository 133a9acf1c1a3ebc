//! The explorer's page. `tests/browser/explorer.test.mjs` uses it in Chromium and Firefox, as a reader would.

use std::process::Command;

use crate::listings::examples;
use crate::support::{Scratch, repository};

#[test]
fn the_page_works_in_browsers() {
    let mut node = Command::new("node");
    node.args(["--test", "--test-reporter=spec"]).arg(repository("tests/browser/explorer.test.mjs"));
    let output = node.env("KLC", env!("CARGO_BIN_EXE_klc")).output().expect("tests/run installs Node.js");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

fn functions(count: usize) -> String {
    let function =
        |n| format!("int f{n}(int x) {{\n    for (int i = 0; i < x; i++)\n        x -= i * {n};\n    return x;\n}}\n");
    (0..count).map(function).chain(["int main(void) { return 0; }\n".to_owned()]).collect()
}

#[test]
fn the_page_is_small_and_the_same_every_time() {
    let scratch = examples();
    scratch.write("more.c", functions(20));
    for source in ["shapes.kl", "more.c"] {
        let pages = [1, 4].map(|threads| {
            scratch.run(&format!("klc explore --threads {threads} {source} -o page.html")).success();
            std::fs::read(scratch.path("page.html")).unwrap()
        });
        assert!(pages[0] == pages[1] && pages[0].len() < 1 << 20, "{source}");
    }
}

#[test]
fn only_a_trace_runs_the_program_and_it_always_ends() {
    let ending = |body: &str, options: &str| {
        let source = format!("#include <stdio.h>\nint main(void) {{ fclose(fopen(\"ran\", \"w\")); {body} }}");
        let scratch = Scratch::with(&[("a.c", &source)]);
        scratch.run(&format!("klc explore -O0 {options} a.c")).success();
        let page = std::fs::read_to_string(scratch.path("a.html")).unwrap();
        let ending = page
            .split('"')
            .find(|text| text.starts_with("The program ") || text.starts_with("The trace "))
            .map(str::to_owned);
        assert_eq!(scratch.path("ran").exists(), ending.is_some());
        ending
    };
    assert_eq!(ending("return 3;", ""), None);
    assert_eq!(ending("return 3;", "--trace").unwrap(), "The program exited with status 3.");
    assert_eq!(ending("for (;;);", "--trace").unwrap(), "The trace stops here, at its limit of 5000 steps.");
    assert_eq!(ending("return *(volatile int *)8;", "--trace").unwrap(), "The program was killed by signal 11.");
}
