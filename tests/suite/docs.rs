//! Runs the examples in the KL documentation, and those under `examples/`.
//!
//! In a page, a `kl` block is a program, unless it starts with a comment that names a file: then it is a module of the
//! next program, as an `input` block is its standard input. The `output` and `errors` blocks after it are what it prints.

use pretty_assertions::assert_eq;

use crate::programs::Program;
use crate::support::{self, KLC, Scratch};

#[derive(Debug, Default)]
struct Example {
    modules: Vec<(String, String)>,
    input: String,
    source: String,
    output: String,
    errors: String,
}

fn examples_in(page: &str) -> Vec<Example> {
    let text = std::fs::read_to_string(support::repository(page)).unwrap();
    let (mut examples, mut next) = (Vec::new(), Example::default());
    for block in text.split("```").skip(1).step_by(2) {
        let (kind, body) = block.split_once('\n').unwrap();
        let module = body.lines().next().and_then(|line| line.strip_prefix("// ")).filter(|name| name.ends_with(".kl"));
        match (kind, module) {
            ("kl", Some(name)) => next.modules.push((name.into(), body.into())),
            ("kl", None) => examples.push(Example { source: body.into(), ..std::mem::take(&mut next) }),
            ("input", _) => next.input = body.into(),
            ("output", _) => examples.last_mut().unwrap().output = body.into(),
            ("errors", _) => examples.last_mut().unwrap().errors = body.into(),
            _ => assert!(matches!(kind, "text" | "sh"), "{page} has a block of an unknown kind"),
        }
    }
    assert!(!examples.is_empty());
    examples
}

#[test]
fn kl_pages_print_what_they_say() {
    let pages = ["README.md", "docs/kl-tour.md", "docs/kl-language.md", "docs/kl-library.md", "docs/tools.md"];
    let examples: Vec<Example> = pages.into_iter().flat_map(examples_in).collect();
    support::check_all(&examples, |example| {
        let scratch = Scratch::with(&[("example.kl", &example.source)]);
        example.modules.iter().for_each(|(name, text)| scratch.write(name, text));
        let found = support::run_with_input(scratch.command(KLC).args(["run", "example.kl"]), example.input.as_bytes());
        assert_eq!((&found.stderr, &found.stdout), (&example.errors, &example.output));
        assert_eq!(found.status == 0, example.errors.is_empty());
        if example.source.contains("\ntest \"") {
            scratch.run("klc test example.kl").success();
        }
    });
}

#[test]
fn examples_run_and_pass_their_tests() {
    support::check_all(&support::entries(&support::repository("examples")), |path| {
        let path = &Program(path.clone()).root();
        let ran = support::run_with_input(support::command(KLC).args(["run", "-Werror"]).arg(path), b"some words");
        assert!(!ran.success().is_empty());
        let report = support::run(support::command(KLC).arg("test").arg(path)).success();
        assert!(report.contains("... ok\n"), "{report}");
    });
}
