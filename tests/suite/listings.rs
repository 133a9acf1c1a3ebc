//! `--emit` and `-S`. The course holds the listings' exact form; these tests hold what must be true of any of them.

use pretty_assertions::assert_eq;

use crate::support::{Scratch, check_all, repository};

const STAGES: [&str; 10] =
    ["tokens", "ast", "symbols", "quads", "opt", "opt --passes", "regalloc", "asm", "bytes", "elf"];

/// A directory with the programs of `tests/show`.
pub fn examples() -> Scratch {
    let scratch = Scratch::new();
    for path in crate::support::entries(&repository("tests/show")) {
        std::fs::copy(&path, scratch.path(path.file_name().unwrap())).unwrap();
    }
    scratch
}

fn listing(name: &str, source: &str, options: &str) -> String {
    Scratch::with(&[(name, source)]).run(&format!("klc {options} {name}")).success()
}

/// The words of the line that starts with `start`.
fn words<'a>(listing: &'a str, start: &str) -> Vec<&'a str> {
    let mut lines = listing.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    lines.find(|words| words.first() == Some(&start)).unwrap_or_else(|| panic!("no `{start}` in\n{listing}"))
}

#[test]
fn every_stage_shows_both_languages() {
    let scratch = examples();
    let settings =
        ["shapes.c -O0", "shapes.c --syntax att", "shapes.c -c", "shapes.kl -O0 --syntax att", "shapes.kl -g"];
    check_all(&settings, |settings| {
        for stage in STAGES {
            let text = scratch.run(&format!("klc --emit {stage} {settings}")).success();
            assert!(text.contains("main") && !text.contains('\0'), "{stage}:\n{text}");
        }
    });
}

#[test]
fn a_program_that_does_not_link_is_shown_with_what_it_inlined_from_the_library() {
    let source = "#include <ctype.h>\n#include <stdio.h>\nint missing(void);\n\
                  int main(void) { putchar(isalpha(getchar())); printf(\"%d\", 1); return missing(); }";
    let scratch = Scratch::with(&[("a.c", source)]);
    let text = scratch.run("klc --emit elf a.c").success();
    assert_eq!(words(&text, "missing").last(), Some(&"undefined"));
    scratch.run("klc explore a.c").success();
}

#[test]
fn places_count_characters_whatever_the_line_endings() {
    let expected = "1:1   keyword      let\n1:5   identifier   王子\n1:8   punctuation  =\n1:10  integer      1\n\
                    1:11  punctuation  ;\n2:2   keyword      return\n2:9   identifier   王子\n2:11  punctuation  ;\n";
    assert_eq!(listing("a.kl", "let 王子 = 1;\n\treturn 王子;\n", "--emit tokens"), expected);
    assert_eq!(listing("a.kl", "\u{feff}let 王子 = 1;\r\n\treturn 王子;", "--emit tokens"), expected);
}

#[test]
fn the_tree_of_a_long_chain_is_linear_in_size() {
    let source = format!("int f(int x) {{ return x{}; }}", " + x".repeat(5000));
    assert!(listing("a.c", &source, "-c --emit ast").len() < 10_000 * 400);
}

#[test]
fn symbols_have_the_addresses_that_the_executable_has() {
    let scratch = examples();
    let symbols = scratch.run("klc -O0 --emit symbols shapes.c").success();
    scratch.run("klc -O0 shapes.c").success();
    let table = scratch.run("nm --format=posix shapes").success();
    for name in ["scale", "area", "main"] {
        assert!(words(&symbols, name).contains(&&*format!("0x{}", words(&table, name)[2])), "{name}");
    }
    assert!(words(&symbols, "width").last().unwrap().starts_with("[rbp-"));
}

#[test]
fn the_bytes_are_those_of_the_executable() {
    let scratch = examples();
    scratch.run("klc collatz.kl").success();
    let file = std::fs::read(scratch.path("collatz")).unwrap();
    let listing = scratch.run("klc --emit bytes collatz.kl").success();
    let mut count = 0;
    for line in listing.lines().filter(|line| line.starts_with("  4")) {
        let mut numbers = line.split_whitespace();
        let offset = usize::from_str_radix(numbers.next().unwrap(), 16).unwrap() - 0x40_0000;
        let bytes: Vec<u8> =
            numbers.map_while(|word| u8::from_str_radix(word, 16).ok().filter(|_| word.len() == 2)).collect();
        assert!(!bytes.is_empty() && file[offset..].starts_with(&bytes), "{line}");
        count += 1;
    }
    assert!(count > 20);
}

#[test]
fn passes_are_shown_as_comments_so_the_listing_compiles() {
    let scratch = Scratch::with(&[("a.c", "int main(void) { int x = 2; if (x > 5) return 1; return x * 3 + 4; }")]);
    scratch.run("klc --emit opt --passes a.c -o a.quads").success();
    let text = std::fs::read_to_string(scratch.path("a.quads")).unwrap();
    assert!(text.contains("# -     (store, 2, , &x)") && text.contains("# +     (return, 10, , )"), "{text}");
    scratch.run("klc run a.quads").failure(10);
}

#[test]
fn the_chart_shows_spills() {
    let values: Vec<String> = (0..20).map(|n| format!("v{n}_")).collect();
    let loads: String = values.iter().map(|value| format!("long {value} = next();")).collect();
    let source =
        format!("long next(void); void use(long, ...); void f(void) {{ {loads} use({}); }}", values.join(", "));
    let chart = listing("a.c", &source, "-c --emit regalloc");
    assert!(chart.lines().filter(|line| line.contains("split, spilled")).count() >= 10, "{chart}");
}

#[test]
fn gcc_links_objects_and_assembly_without_a_warning() {
    let scratch = examples();
    let expected = scratch.run("klc run -O0 awkward.c").success();
    for (option, file) in [("-c", "awkward.o"), ("-S", "awkward.s")] {
        scratch.run(&format!("klc -O0 {option} awkward.c")).success();
        assert_eq!(scratch.run(&format!("gcc {file} -o program")), Default::default());
        assert_eq!(scratch.run("./program").success(), expected);
    }
}

/// What `as` makes of `-S` behaves as what klc makes directly.
#[test]
fn assembly_files_assemble() {
    let settings = ["shapes.c -O0", "awkward.c -O0", "awkward.c", "awkward.c -march=x86-64-v3 -fPIC", "shapes.kl"];
    check_all(&settings, |settings| {
        let scratch = examples();
        let expected = scratch.run(&format!("klc run -O0 {}", settings.split(' ').next().unwrap())).success();
        for syntax in ["intel", "att"] {
            scratch.run(&format!("klc -S {settings} --syntax {syntax} -o unit.s")).success();
            scratch.run("as --fatal-warnings unit.s -o unit.o").success();
            scratch.run("klc unit.o -o program").success();
            if !settings.contains("v3") || std::arch::is_x86_feature_detected!("avx2") {
                assert_eq!(scratch.run("./program").success(), expected);
            }
        }
    });
}
