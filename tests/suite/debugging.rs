//! What gdb, valgrind and perf make of `-g`.

use std::path::PathBuf;

use crate::listings::examples;
use crate::support::{Scratch, check_all, entries, is_source, repository, run};

/// What gdb prints for these commands, with each address as `0x`.
fn gdb(scratch: &Scratch, commands: &[&str]) -> String {
    let mut command = scratch.command("gdb");
    command.args(["-nx", "-batch", "-iex", "set debuginfod enabled off", "program"]);
    let outcome = run(command.args(commands.iter().flat_map(|&line| ["-ex", line])));
    let text = outcome.stdout + &outcome.stderr;
    let mut parts = text.split("0x");
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| text + "0x" + part.trim_start_matches(|digit: char| digit.is_ascii_hexdigit()))
}

fn debugged(options: &str, commands: &[&str]) -> String {
    let scratch = examples();
    scratch.run(&format!("klc -g {options} -o program")).success();
    // Without the option, it wants thread-local sections to have no address, though GNU ld gives them one too.
    scratch.run("eu-elflint --gnu-ld program").success();
    gdb(&scratch, commands)
}

#[track_caller]
fn assert_in_order(text: &str, expected: &[&str]) {
    let mut rest = text;
    for part in expected {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("`{part}` is missing or out of order in\n{text}")).1;
    }
}

#[test]
fn c_variables_have_their_types_and_scopes() {
    let commands = [
        "break area",
        "run",
        "print *shape",
        "next",
        "next",
        "info locals",
        "print scale",
        "finish",
        "print total",
        "delete",
        "break 37",
        "continue",
        "print total",
        "print i",
        "next",
        "print total",
    ];
    assert_in_order(
        &debugged("-O0 shapes.c", &commands),
        &[
            "area (shape=0x) at shapes.c:18",
            "{name = 0x \"door\", corners = {{x = 1, y = 2}, {x = 4, y = 8}}, colour = GREEN, filled = 1, layer = 5, next = 0x}",
            "width = 3\nheight = 6\ncalls = 0\n",
            "= 2.5\n",
            "Value returned is $3 = 18\n$4 = 0\n",
            "$5 = -7\n",
            "$6 = 22\n",
            "No symbol \"i\" in current context",
        ],
    );
}

#[test]
fn kl_values_print_as_they_are_written() {
    let commands = [
        "break shapes.kl:19",
        "run",
        "print title",
        "print sizes",
        "print sizes[1]",
        "print door",
        "print scale",
        "print kind",
        "print found",
        "break area",
        "continue",
        "print shape.corner",
        "backtrace",
        "delete",
        "break 24",
        "continue",
        "print title",
    ];
    assert_in_order(
        &debugged("-O0 shapes.kl", &commands),
        &[
            "$1 = \"shapes\"\n$2 = [3, 4, 5]\n$3 = 4\n",
            "$4 = Shape {name: \"door\", corner: Point {x: 3, y: 6}, tags: [\"tall\", \"wooden\"]}\n$5 = 2.5\n",
            "$6 = Kind::Square(7)\n$7 = Option<i64>::Some(9)\n",
            "$8 = Point {x: 3, y: 6}\n",
            "in main () at shapes.kl:21",
            "$9 = 6\n",
        ],
    );
}

/// A directory with the files of `tests/debugging`, and their paths.
fn debugging_cases() -> (Scratch, Vec<PathBuf>) {
    let (scratch, paths) = (Scratch::new(), entries(&repository("tests/debugging")));
    for path in &paths {
        std::fs::copy(path, scratch.path(path.file_name().unwrap())).unwrap();
    }
    (scratch, paths)
}

/// In a transcript, `$` starts a command that builds the program, and `(gdb)` one for gdb. Each other line is a part
/// of what gdb must print after each build.
#[test]
fn gdb_prints_what_the_transcripts_have() {
    let mut transcripts = debugging_cases().1;
    transcripts.retain(|path| path.extension().unwrap() == "transcript");
    check_all(&transcripts, |path| {
        let (scratch, text) = (debugging_cases().0, std::fs::read_to_string(path).unwrap());
        let after = |prompt| text.lines().filter_map(|line| line.strip_prefix(prompt)).collect::<Vec<_>>();
        let expected: Vec<&str> =
            text.lines().filter(|line| !line.starts_with("$ ") && !line.starts_with("(gdb) ")).collect();
        for build in after("$ ") {
            scratch.run(&format!("{build} -o program")).success();
            assert_in_order(&gdb(&scratch, &after("(gdb) ")), &expected);
        }
    });
}

#[test]
fn optimised_code_shows_no_value_that_unoptimised_code_does_not() {
    let builds =
        [("optimised.c", ""), ("optimised.kl", ""), ("optimised.kl", "-Og"), ("memory.kl", "--disable-pass=inline")];
    check_all(&builds, |(source, option)| {
        let scratch = debugging_cases().0;
        scratch.run(&format!("klc -g -O0 {source} -o reference")).success();
        scratch.run(&format!("klc -g {option} {source} -o program")).success();
        let report = gdb(&scratch, &["source compare.py", "python compare('./reference', './program')"]);
        assert!(!report.contains("wrong:"), "{report}");
        let summary = report.split_once("checked:").unwrap_or_else(|| panic!("{report}")).1;
        let counts: Vec<u32> = summary.split([' ', ',', '\n']).filter_map(|word| word.parse().ok()).collect();
        let [shown, wanted, inlined] = counts[..] else { panic!("{report}") };
        assert!(4 * shown > wanted && (inlined > 0) == option.is_empty(), "{summary}");
    });
}

#[test]
fn debug_information_leaves_optimised_code_as_it_is() {
    let mut sources = debugging_cases().1;
    sources.retain(|path| is_source(path));
    check_all(&sources, |source| {
        let scratch = Scratch::new();
        let [plain, described] = ["", "-g"].map(|option| {
            scratch.run(&format!("klc -c {option} {} -o program.o", source.display())).success();
            scratch.run("objdump --disassemble --reloc program.o").success()
        });
        assert!(plain == described);
    });
}

/// The calls that find such a variable are added after the optimiser has finished.
#[test]
fn variables_are_tracked_past_a_shared_librarys_thread_locals() {
    let library =
        "_Thread_local int total, other = 1;\nint add(int step) {\n    total += step;\n    return total * step;\n}\n";
    let scratch =
        Scratch::with(&[("add.c", library), ("main.c", "int add(int);\nint main(void) { return add(6); }\n")]);
    scratch.run("klc --system -g -shared -fPIC add.c -o libadd.so").success();
    scratch.run("gcc main.c ./libadd.so -o program").success();
    let text = gdb(&scratch, &["set breakpoint pending on", "break add.c:4", "run", "finish", "print total"]);
    assert_in_order(&text, &["add (step=6) at add.c:4", "$1 = 36\n$2 = 6\n"]);
}

#[test]
fn stepping_follows_the_source_and_passes_over_the_library() {
    let text = debugged(
        "-O0 collatz.kl",
        &["break 18", "run", "step", "step", "step", "step", "step", "step", "step", "step"],
    );
    assert_in_order(&text, &["steps (start=2) at collatz.kl:3", "\n4\t", "\n5\t", "\n6\t", "\n7\t", "\n11\t", "\n5\t"]);
    let text = debugged("-O0 shapes.c", &["break 37", "run", "step"]);
    assert_in_order(&text, &["\n37\t", "\n39\t"]);
}

#[test]
fn backtraces_pass_through_optimised_code_and_the_library() {
    let commands = ["break 37", "run", "break area", "continue", "backtrace"];
    assert_in_order(
        &debugged("-O0 shapes.c", &commands),
        &["#0  area", "in compare", "qsort", "in main () at shapes.c:39"],
    );
    assert_in_order(&debugged("shapes.c", &commands), &["#0  area", "qsort", "in main () at shapes.c:39"]);
}

#[test]
fn a_backtrace_is_right_at_every_instruction() {
    let scratch = examples();
    scratch.run("klc -g -o program awkward.c").success();
    let steps = ["stepi", "backtrace"].repeat(400);
    let text = gdb(&scratch, &[&["break main", "run"][..], &steps].concat());
    let traces: Vec<&str> = text.split("#0 ").skip(1).collect();
    assert_eq!(traces.len(), 400);
    for trace in traces {
        assert!(trace.contains("main () at awkward.c") && !trace.contains("??"), "{trace}");
    }
}

#[test]
fn objects_carry_their_debug_information_through_either_linker() {
    let scratch = examples();
    scratch.run("klc -g -O0 -c shapes.c").success();
    for linker in ["klc", "gcc"] {
        assert_eq!(scratch.run(&format!("{linker} shapes.o -o program")), Default::default());
        let text = gdb(&scratch, &["break area", "run", "print shape->corners[1]", "backtrace"]);
        assert_in_order(&text, &["$1 = {x = 4, y = 8}", "in main () at shapes.c:33"]);
    }
}

#[test]
fn lines_follow_the_line_directive() {
    let source = "int main(void) {\n    int x = 1;\n#line 70 \"grammar.y\"\n    x += 2;\n    return x;\n}\n";
    let scratch = Scratch::with(&[("parser.c", source)]);
    scratch.run("klc -g -O0 parser.c -o program").success();
    assert_in_order(&gdb(&scratch, &["break grammar.y:71", "run", "print x"]), &["at grammar.y:71", "$1 = 3"]);
}

const CRASH: &str = "__attribute__((noinline)) int peek(int *p) {\n    return *p;\n}\n\
                     int main(int argc, char **argv) {\n    return peek((int *)(long)argc) + 1;\n}\n";

#[test]
fn valgrind_and_the_tools_behind_perf_name_functions_and_lines() {
    let scratch = Scratch::with(&[("crash.c", CRASH)]);
    scratch.run("klc -g crash.c -o program").success();
    assert_in_order(&scratch.run("valgrind -q ./program").stderr, &["peek (crash.c:2)", "main (crash.c:5)"]);

    let symbols = scratch.run("nm --format=posix program").success();
    let address = symbols.lines().find(|line| line.starts_with("peek ")).unwrap().split(' ').nth(2).unwrap();
    for tool in ["addr2line", "eu-addr2line"] {
        assert_in_order(&scratch.run(&format!("{tool} -f -e program 0x{address}")).success(), &["peek\n", "crash.c:2"]);
    }
}
