//! What the KL front end does beyond the programs and snapshots: its checks, its limits and its symbols.

use klc::kl::limits;
use pretty_assertions::assert_eq;

use crate::support::Scratch;

fn build(source: &str, options: &str) -> Scratch {
    let scratch = Scratch::with(&[("main.kl", source)]);
    scratch.run(&format!("klc -w --verify {options} main.kl")).success();
    scratch
}

fn output_of(source: &str) -> String {
    build(source, "-O0").run("./main").success()
}

/// The one error that building `source` gives.
fn error_of(source: &str) -> String {
    let said = Scratch::with(&[("main.kl", source)]).run("klc --message-format short main.kl").failure(1);
    let errors: Vec<&str> = said.lines().filter_map(|line| Some(line.split_once("error: ")?.1)).collect();
    assert_eq!(errors.len(), 1, "{said}");
    errors[0].to_owned()
}

#[test]
fn a_failed_check_says_what_and_where() {
    const RESIZED: &str = "a list or map changed size while one of its elements was held inout";
    const SHIFT: &str = "shift count is outside the width of the type";
    // The `@` marks the column that is reported.
    let cases = [
        ("i64.MAX @+ one", "integer overflow"),
        ("i8.MIN @- one as i8", "integer overflow"),
        ("u32.MAX @* (2 * one) as u32", "integer overflow"),
        ("0 @- one as u64", "integer overflow"),
        ("var b: u8 = 255; b @+= 1", "integer overflow"),
        ("let wide: i64 = u8.MAX @+ one as u8", "integer overflow"),
        ("let least = i16.MIN; @-least", "integer overflow"),
        ("i64.MIN @/ -one", "integer overflow"),
        ("i32.MIN @/ -1", "integer overflow"),
        ("i128.MAX @+ one", "integer overflow"),
        ("i128.MIN @- one", "integer overflow"),
        ("u128.MAX @+ one as u128", "integer overflow"),
        ("0 @- one as u128", "integer overflow"),
        ("(one as i128 << 64) @* (one as i128 << 63)", "integer overflow"),
        ("(3 * one as u128 << 63) @* (3 * one as u128 << 63)", "integer overflow"),
        ("i128.MIN @/ -one", "integer overflow"),
        ("let least = i128.MIN; @-least", "integer overflow"),
        ("i128.MAX @% (one - 1)", "division by zero"),
        ("u128.MAX @<< 128 * one", SHIFT),
        ("xs@[one as u128 << 64]", "index 9223372036854775807 is out of bounds for length 3"),
        ("xs.@windows(0)", "size 0 is not positive"),
        ("one @/ 0", "division by zero"),
        ("u8.MAX @% (one - 1) as u8", "division by zero"),
        ("one @<< 64", SHIFT),
        ("u8.MAX @>> 8 * one", SHIFT),
        ("one @>> -one", SHIFT),
        ("u8.MAX @<< 256 * one", SHIFT),
        ("xs@[3]", "index 3 is out of bounds for length 3"),
        ("xs@[-one] = 0", "index -1 is out of bounds for length 3"),
        ("xs@[u64.MAX]", "index 18446744073709551615 is out of bounds for length 3"),
        ("xs@[2] = { xs.pop(); 0 }", "index 2 is out of bounds for length 2"),
        ("grid[1]@[2]", "index 2 is out of bounds for length 2"),
        ("grid@[2].len()", "index 2 is out of bounds for length 2"),
        ("(xs[0], xs@[5]) = (0, 0)", "index 5 is out of bounds for length 3"),
        (r#""王"@[3]"#, "index 3 is out of bounds for length 3"),
        (r#""abc"@[2..one]"#, "slice 2..1 ends before it starts"),
        (r#""abc"@[-one..]"#, "slice -1..3 is out of bounds for length 3"),
        (r#""abc"@[..=3]"#, "slice 0..4 is out of bounds for length 3"),
        ("m@[2] += 1", "key 2 is not in the map"),
        ("[0; @-one]", "length is negative"),
        ("for _ in (0..0).step(@one - 1) {}", "step is not positive"),
        (r#"f"{1.0:.{@-one}}""#, "precision is negative"),
        (r#"@panic(f"{xs} and {one}")"#, "[1, 2, 3] and 1"),
        ("@hold(inout xs[0], || xs.push(4))", RESIZED),
        ("@hold(inout xs[0], || xs.pop())", RESIZED),
        ("@hold(inout xs[0], || { xs.extend([0; 99]); xs.truncate(3); })", RESIZED),
        ("@hold(inout m[1], || m[2] = 0)", RESIZED),
        ("[i64.MIN].map(@abs)", "integer overflow"),
        ("xs.map(|x| x @/ (x - 2))", "division by zero"),
    ];
    let head = "import std.os; fn hold(inout n: i64, act: fn()) { act(); n = 0; }
        let (xs, m, one) = ([1, 2, 3], Map.from([(1, 1)]), os.args().len() - 1);
        let grid: [2][2]i64 = [[0; 2]; 2]; match os.args()[1].parse_i64().unwrap() {";
    let arms =
        cases.iter().enumerate().map(|(number, (code, _))| format!("{number} => {{\n{}; }}", code.replace('@', "")));
    let source = format!("{head}{} _ => {{}} }}", arms.collect::<String>());
    for level in ["-O0", "-O2"] {
        let scratch = build(&source, level);
        for (number, (code, message)) in cases.iter().enumerate() {
            let (line, column) = (number + 4, code.chars().position(|character| character == '@').unwrap() + 1);
            let stderr = scratch.run(&format!("./main {number}")).failure(101);
            assert_eq!(stderr, format!("panic: {message}\n  at main.kl:{line}:{column}\n"), "{code} at {level}");
        }
    }
}

#[test]
fn the_exit_status_is_what_main_gives() {
    let cases = [
        ("", 0),
        ("fn unused() {}", 0),
        ("return 256;", 0),
        ("return;", 0),
        ("let n: u8 = 3; n", 3),
        ("if 1 < 2 { return -1; } 7", 255),
        ("return Ok(());", 0),
        ("return Err(5);", 1),
        ("fn main() -> i8 { -2 }", 254),
        ("fn main() -> Result<(), str> { Ok(()) }", 0),
    ];
    for (source, status) in cases {
        assert_eq!(build(source, "").run("./main").status, status, "{source}");
    }
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let source =
        "#!/usr/bin/env -S klc run\n// a comment\nlet s = \"a\nb\\\n  c\";\n\tprintln(f\"{s.len()}\n{s}\"); // the end";
    assert_eq!(output_of(source), "4\na\nbc\n");
    assert_eq!(output_of(&format!("\u{feff}{}", source.replace('\n', "\r\n"))), "4\na\nbc\n");
}

/// `klc fmt` would put spaces in these, so they cannot stand in a file.
#[test]
fn tokens_may_touch() {
    let source = "let a:Option<Option<i64>>=Some(None);let b:Map<str,Option<Option<i64>>>=Map.new();
        let c:Option<Option<i64,>>=None;let(y,cell)=(2,new 5);println((a,b,c,y--1,2**cell));";
    assert_eq!(output_of(source), "(Some(None), {}, None, 3, 10)\n");
}

#[test]
fn chains_have_no_limit() {
    let count = 3 * limits::NESTING;
    let each = |piece: &dyn Fn(u32) -> String| (0..count).map(piece).collect::<String>();
    let source = format!(
        "const SUM: i64 = 0{ones}; let x = {last};
        println((SUM, 0{ones}, x{ones}, x > 0{ands}, [{elements}].len()));
        println({ifs} {{ -1 }}); println(match x {{ {arms} _ => -1 }});",
        last = count - 1,
        ones = " + 1".repeat(count as usize),
        ands = " && x > 0".repeat(count as usize),
        elements = each(&|n| format!("{n},")),
        ifs = each(&|n| format!("if x == {n} {{ {n} }} else ")),
        arms = each(&|n| format!("{n} => {n},")),
    );
    let last = count - 1;
    assert_eq!(output_of(&source), format!("({count}, {count}, {}, true, {count})\n{last}\n{last}\n", count + last));
}

/// Programs that print 1, with something nested `depth` levels deep.
fn nested(depth: usize) -> Vec<String> {
    let around = |open: &str, inner: &str, close: &str| format!("{}{inner}{}", open.repeat(depth), close.repeat(depth));
    vec![
        format!("println({});", around("(", "1", ")")),
        format!("println({});", around("{ ", "1", " }")),
        format!("println({});", around("if true { ", "1", " } else { 0 }")),
        format!("println({});", around("match 0 { _ => ", "1", " }")),
        format!("println({});", around("- - ", "1", "")),
        format!("println({});", around("max(0, ", "1", ")")),
        format!("println({});", around("f\"{", "1", "}\"")),
        format!("println({});", around("(|| ", "1", ")()")),
        format!("println({});", around("", "1", ".abs()")),
        format!("let xs: {} = []; println(xs.len() + 1);", around("[]", "i64", "")),
        format!("let {} = {}; println(x);", around("(", "x", ",)"), around("(", "1", ",)")),
        around("for _ in 0..1 { ", "println(1);", " }"),
    ]
}

#[test]
fn nesting_works_to_a_thousand_levels() {
    for source in nested(1000) {
        assert_eq!(output_of(&source), "1\n", "{}", &source[..40]);
    }
}

#[test]
fn deeper_nesting_is_one_error_that_names_the_limit() {
    for source in nested(10 * limits::NESTING as usize) {
        let error = error_of(&source);
        assert!(error.contains(&format!("more than {} levels deep", limits::NESTING)), "{error}");
    }
}

#[test]
fn what_would_never_end_or_fit_is_one_error() {
    let chain = |link: &dyn Fn(u32) -> String| (0..limits::DEFINITION_DEPTH + 9).map(link).collect::<String>();
    let last = limits::DEFINITION_DEPTH + 9;
    let constants = chain(&|n| format!("const C{n}: i64 = C{};\n", n + 1)) + &format!("const C{last}: i64 = 0;");
    let structs = chain(&|n| format!("struct S{n} {{ x: S{} }}\n", n + 1)) + &format!("struct S{last} {{}}");
    let cases = [
        (&*constants, "ends a chain of 4096 definitions"),
        (&*structs, "nested more than 4096 deep"),
        ("fn f<T>(x: T) { f((x, x)); } f(());", "ever larger types"),
        ("fn f<T>(x: T) { g([x]); g(new x); } fn g<T>(x: T) { f(x); } f(1);", "ever larger types"),
        ("struct S<T> { next: S<[]T> }", "nested more than 4096 deep"),
        ("struct S<T> { next: []S<(T, T)> } let s: S<i64> = S { next: [] }; println(s);", "cannot be printed"),
        ("let a: [1 << 62][1 << 62]i64 = [[0; 1 << 62]; 1 << 62];", "is too large"),
        ("var a: [1 << 27]i64 = [0; 1 << 27]; var b = a; b[0] = 1;", "too large for any stack"),
        ("static s: [][]u8 = [[]; 1 << 40]; s.len();", "too large to put in the executable"),
    ];
    for (source, message) in cases {
        let error = error_of(source);
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn symbols_can_be_read_by_a_demangler() {
    let source = "struct Stack<T> { items: []T }
        impl<T> Stack<T> { fn with<U>(self, other: U) -> fn() -> U { || other } }
        fn plain() {}
        plain();
        let key: [2]u8 = [1, 2];
        println(Stack { items: [\"\"] }.with((key, new 1.0))());";
    let symbols = build(source, "-O0").run("nm --demangle main").success();
    for name in [
        " plain\n",
        " Stack<str>::with<Tuple<u8 [2], Ref<f64> > >\n",
        " Stack<str>::with<Tuple<u8 [2], Ref<f64> > >::closure1\n",
        " klc::show<u8 [2]>\n",
    ] {
        assert!(symbols.contains(name), "no{name}in\n{symbols}");
    }
    assert!(!symbols.contains(" _Z"), "{symbols}");
}
