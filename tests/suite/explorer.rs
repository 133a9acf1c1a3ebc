//! The explorer's page, in headless Chromium. `explorer.js` uses the page as a reader would, and reports what it saw.

use std::os::unix::fs::MetadataExt;

use crate::listings::examples;
use crate::support::{Scratch, run};

/// Runs the checks that `explorer.js` has under `name` on `page.html`.
fn check_in_browser(scratch: &Scratch, name: &str) {
    let page = std::fs::read_to_string(scratch.path("page.html")).unwrap();
    let catcher = "<script>const failures = []; onerror = (message) => failures.push(message);</script>";
    let checks = format!("<script>{}\nreport({name});</script>", include_str!("explorer.js"));
    scratch.write("checked.html", page.replacen("<title>", &format!("{catcher}<title>"), 1) + &checks);

    let mut browser = scratch.command(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    browser.args(["--disable-component-update", "--disable-sync", "--window-size=1600,900", "--dump-dom"]);
    browser.arg(format!("--user-data-dir={}", scratch.path("profile").display()));
    // Chromium will not start as root with its sandbox.
    if std::fs::metadata(scratch.path("page.html")).unwrap().uid() == 0 {
        browser.arg("--no-sandbox");
    }
    let document = run(browser.arg(format!("file://{}", scratch.path("checked.html").display()))).success();
    let verdict =
        document.split_once("<body>").and_then(|(_, rest)| rest.split_once("</body>")).map(|(verdict, _)| verdict);
    assert_eq!(verdict.map(|verdict| verdict.chars().take(2000).collect::<String>()).as_deref(), Some("passed"));
}

#[test]
fn the_panes_are_linked() {
    let scratch = examples();
    scratch.run("klc explore -O0 --trace collatz.kl -o page.html").success();
    check_in_browser(&scratch, "linkedPanes");
}

#[test]
fn assembly_has_the_panes_of_the_machine() {
    let source = ".globl _start\n_start: mov $3, %edi\ncall twice\nmov $60, %eax\nsyscall\ntwice: push %rdi\nadd %edi, %edi\npop %rax\nret\n";
    let scratch = Scratch::with(&[("a.s", source)]);
    scratch.run("klc explore --trace a.s -o page.html").success();
    check_in_browser(&scratch, "assemblyFile");
}

#[test]
fn source_is_always_text() {
    let source: &[u8] =
        b"#include \"<b>.h\"\r\n/* </script><script>document.title = 'run'</script> <!-- \xff /* data */\r\n\
                          int main(void) { return puts(\"\xf0\x9f\x98\x80<img src=x>\") < LIMIT; }";
    let scratch = Scratch::with(&[("<b>.h", "#include <stdio.h>\n#define LIMIT 0\n")]);
    scratch.write("<i>.c", source);
    scratch.run("klc explore --trace '<i>.c' -o page.html").success();
    check_in_browser(&scratch, "sourceIsText");
}

fn functions(count: usize) -> String {
    let function =
        |n| format!("int f{n}(int x) {{\n    for (int i = 0; i < x; i++)\n        x -= i * {n};\n    return x;\n}}\n");
    (0..count).map(function).chain(["int main(void) { return 0; }\n".to_owned()]).collect()
}

#[test]
fn a_long_program_puts_only_what_is_in_view_on_the_page() {
    let scratch = Scratch::with(&[("long.c", &functions(200))]);
    scratch.run("klc explore -O0 long.c -o page.html").success();
    check_in_browser(&scratch, "longProgram");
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
