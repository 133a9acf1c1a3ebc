//! Programs that are very long, very deep or endless, compiled under caps on time and memory. See `docs/limits.md`.

use std::fmt;

use crate::support::{self, KLC, Outcome, Scratch};

/// The length of a chain. Work that is quadratic in it runs into the cap on time.
const LONG: usize = 30_000;
/// The depth that nesting must reach.
const DEEP: usize = 1_000;
/// A depth that would overflow any stack if nothing stopped it.
const TOO_DEEP: usize = 400_000;

/// A family of programs, one for each size. Each exits with status 7.
#[derive(Clone, Copy)]
struct Shape(&'static str, fn(usize) -> String);

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// `open` repeated, then `middle`, then `close` repeated.
fn nest(depth: usize, open: &str, middle: &str, close: &str) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

/// `pattern` for each number below `count`, with the number for `$` and the next one for `@`.
fn each(count: usize, pattern: &str) -> String {
    (0..count).map(|index| pattern.replace('$', &index.to_string()).replace('@', &(index + 1).to_string())).collect()
}

/// In both languages `x` is 7, though the optimiser cannot know it.
fn c_main(body: String) -> String {
    format!("int main(int argc, char **argv) {{ int x = argc + 6;\n{body}\n}}")
}

fn kl_main(body: String) -> String {
    format!("import std.os;\nvar x = os.args().len() + 6;\n{body}\n")
}

#[rustfmt::skip]
const CHAINS: &[Shape] = &[
    Shape("sum.c", |n| c_main(format!("return x{};", " + x - argc * 7".repeat(n / 2)))),
    Shape("and.c", |n| c_main(format!("return 6 + ({}1);", each(n, "x != -@ && ")))),
    Shape("comma.c", |n| c_main(format!("return {}x;", "x ^= argc, ".repeat(n)))),
    Shape("choice.c", |n| c_main(format!("return {}0;", each(n, "x == $ ? $ : ")))),
    Shape("else-if.c", |n| c_main(format!("{} return 0;", each(n, "if (x == $) return $; else\n")))),
    Shape("cases.c", |n| c_main(format!("switch (x) {{ {} }}", each(n, "case $: return $;\n")))),
    Shape("labels.c", |n| c_main(format!("switch (x) {{ {} return x; }}", each(n, "case $:\n")))),
    Shape("gotos.c", |n| c_main(format!("{} l{n}: return x;", each(n, "l$: if (x != -@) goto l@; x++;\n")))),
    Shape("locals.c", |n| c_main(format!("int v0 = x; {} return v{n};", each(n, "int v@ = v$ * argc;\n")))),
    Shape("loops.c", |n| c_main(format!("{} return x;", each(n / 4, "for (int i = 1; i < argc; i++) x += i ^ $;\n")))),
    Shape("live.c", |n| format!("volatile int g; int main(void) {{ {} return 7{}; }}", each(n / 10, "int v$ = g;"), each(n / 10, " + v$"))),
    Shape("calls.c", |n| format!("int f0(int x) {{ return x; }}\n{}{}", each(n, "int f@(int x) { return f$(x); }\n"), c_main(format!("return f{n}(x);")))),
    Shape("table.c", |n| format!("int t[] = {{ {} }};\n{}", each(10 * n, "$,"), c_main("return t[x];".into()))),
    Shape("designators.c", |n| format!("int t[] = {{ {} }};\n{}", each(n, &format!("[{n} - @] = {n} - @,")), c_main("return t[x];".into()))),
    Shape("members.c", |n| format!("struct {{ {} }} s = {{ {} }};\n{}", each(n, "int m$;"), each(n, ".m$ = $,"), c_main("return s.m7;".into()))),
    Shape("strings.c", |n| c_main(format!("return ({})[x];", r#""\7" "#.repeat(n)))),
    Shape("macros.c", |n| format!("{}#define M{n} x\n{}", each(n, "#define M$ M@\n"), c_main("return M0;".into()))),
    Shape("elif.c", |n| c_main(format!("#if 0\n{}#else\nreturn x;\n#endif", "#elif 0\n".repeat(n)))),
    Shape("sum.kl", |n| kl_main(format!("return x{};", " + x - 7".repeat(n / 2)))),
    Shape("and.kl", |n| kl_main(format!("return 6 + ({}true) as i64;", each(n, "x != -@ && ")))),
    Shape("else-if.kl", |n| kl_main(format!("return {} {{ 0 }};", each(n, "if x == $ { $ } else\n")))),
    Shape("arms.kl", |n| kl_main(format!("return match x {{ {} _ => 0 }};", each(n, "$ => $,\n")))),
    Shape("locals.kl", |n| kl_main(format!("let v0 = x; {} return v{n};", each(n, "let v@ = v$ * (x - 6);\n")))),
    Shape("loops.kl", |n| kl_main(format!("{} return x;", each(n / 4, "for i in 7..x { x += i ^ $; }\n")))),
    Shape("calls.kl", |n| format!("fn f0(x: i64) -> i64 {{ x }}\n{}{}", each(n, "fn f@(x: i64) -> i64 { f$(x) }\n"), kl_main(format!("return f{n}(x);")))),
    Shape("list.kl", |n| kl_main(format!("let t = [{}]; return t[x];", each(n, "$,")))),
    Shape("variants.kl", |n| format!("enum E {{ {} }}\nreturn match E.V7 {{ {} }};", each(n, "V$,"), each(n, "E.V$ => $,"))),
];

#[rustfmt::skip]
const NESTS: &[Shape] = &[
    Shape("parentheses.c", |n| c_main(format!("return {};", nest(n, "(", "x", ")")))),
    Shape("operands.c", |n| c_main(format!("return {};", nest(n, "argc * (", "x", ")")))),
    Shape("prefixes.c", |n| c_main(format!("return {};", nest(n, "- ", "x", "")))),
    Shape("casts.c", |n| c_main(format!("return {};", nest(n, "(long)", "x", "")))),
    Shape("assignments.c", |n| c_main(format!("int y; return {};", nest(n, "y = ", "x", "")))),
    Shape("arguments.c", |n| format!("int f(int x) {{ return x; }}\n{}", c_main(format!("return {};", nest(n, "f(", "x", ")"))))),
    Shape("arrows.c", |n| format!("struct s {{ struct s *p; int v; }} a = {{ &a, 7 }};\n{}", c_main(format!("return a.p{}->v;", "->p".repeat(n))))),
    Shape("blocks.c", |n| c_main(nest(n, "{", "return x;", "}"))),
    Shape("ifs.c", |n| c_main(nest(n, "if (x) {", "return x;", "}"))),
    Shape("loops.c", |n| c_main(nest(n, "for (int i = 0; i < argc; i++)", "x *= argc;", "") + "return x;")),
    Shape("declarators.c", |n| c_main(format!("int {} = x; return y;", nest(n, "(", "y", ")")))),
    Shape("pointers.c", |n| c_main(format!("int {} = 0; return x + (p != 0);", nest(n, "*", "p", "")))),
    Shape("arrays.c", |n| format!("int a{} = {};\nint main(void) {{ return *(int *)a; }}", "[1]".repeat(n), nest(n, "{", "7", "}"))),
    Shape("structs.c", |n| format!("{}\nint main(void) {{ s.m = 7; return s.m; }}", ["struct {", &nest(n, "struct {", "int m;", "};"), "} s;"].concat())),
    Shape("macro-arguments.c", |n| format!("#define F(a) a\n{}", c_main(format!("return {};", nest(n, "F(", "x", ")"))))),
    Shape("conditionals.c", |n| c_main(nest(n, "#if 1\n", "return x;\n", "#endif\n"))),
    Shape("condition.c", |n| c_main(format!("#if {}\nreturn x;\n#endif", nest(n, "(", "1", ")")))),
    Shape("parentheses.kl", |n| kl_main(format!("return {};", nest(n, "(", "x", ")")))),
    Shape("operands.kl", |n| kl_main(format!("return {};", nest(n, "1 * (", "x", ")")))),
    Shape("prefixes.kl", |n| kl_main(format!("return {};", nest(n, "- ", "x", "")))),
    Shape("arguments.kl", |n| kl_main(format!("fn f(x: i64) -> i64 {{ x }}\nreturn {};", nest(n, "f(", "x", ")")))),
    Shape("methods.kl", |n| kl_main(format!("return x{};", ".rotate_left(32)".repeat(n)))),
    Shape("blocks.kl", |n| kl_main(format!("return {};", nest(n, "{", "x", "}")))),
    Shape("ifs.kl", |n| kl_main(nest(n, "if x > 0 {", "return x;", "}"))),
    Shape("loops.kl", |n| kl_main(nest(n, "for i in 6..x {", "x = i + 1;", "}") + "return x;")),
    Shape("closures.kl", |n| kl_main(format!("return {};", nest(n / 2, "(|| ", "x", ")()")))),
    Shape("patterns.kl", |n| kl_main(format!("let {} = {}; return y;", nest(n, "(", "y", ", _)"), nest(n, "(", "x", ", 0)")))),
    Shape("types.kl", |n| kl_main(format!("let t: {} = None; return x;", nest(n, "Option<", "i64", ">")))),
];

/// Programs that ask for more than any machine has, each with words that its error must hold.
#[rustfmt::skip]
const EXCESSES: &[(Shape, &str)] = &[
    (Shape("itself.c", |_| "#include \"itself.c\"\n#include \"itself.c\"".into()), "limit of 200"),
    (Shape("tree.c", |_| "#if __INCLUDE_LEVEL__ < 99\n#include \"tree.c\"\n#include \"tree.c\"\n#endif".into()), "limit of 2 GiB"),
    (Shape("endless.c", |_| "#include \"/dev/zero\"".into()), "binary"),
    (Shape("doubling.c", |_| each(60, "#define M$ M@ M@\n") + "#define M60\nM0"), "limit"),
    (Shape("argument-doubling.c", |_| format!("#define D(a) a a\n{}", nest(60, "D(", ";", ")"))), "limit"),
    (Shape("paste-doubling.c", |_| format!("#define P(a) a ## a\n#define D(a) P(a)\nint {};", nest(60, "D(", "x", ")"))), "limit"),
    (Shape("quote-doubling.c", |_| format!("#define Q(a) #a\n#define D(a) Q(a)\nchar s[] = {};", nest(60, "D(", "x", ")"))), "limit"),
    (Shape("array.c", |_| "char a[1L << 50]; int main(void) { return a[5]; }".into()), "limit"),
    (Shape("matrix.c", |_| "int a[1 << 30][1 << 30][1 << 30];".into()), "large"),
    (Shape("frame.c", |_| "int main(void) { volatile char a[1L << 40]; return a[5]; }".into()), "limit"),
    (Shape("far.c", |_| "int a[] = { [1L << 40] = 1 };".into()), "outside"),
    (Shape("range.c", |_| "int a[] = { [0 ... 1L << 40] = 1 };".into()), "outside"),
    (Shape("own-member.c", |_| "struct s { struct s inner; };".into()), "incomplete"),
    (Shape("instances.kl", |_| "fn f<T>(x: T) { f([x]); }\nf(1);".into()), "ever larger"),
    (Shape("branching.kl", |_| "fn f<T>(x: T) { f([x]); f(Some(x)); }\nf(1);".into()), "ever larger"),
    (Shape("pairs.kl", |_| "fn f<T>(x: T) { f((x, x)); }\nf(1);".into()), "ever larger"),
    (Shape("growing.kl", |_| "struct S<T> { next: Option<&S<[]T>> }\nlet s: S<i64> = S { next: None };\nprintln(s);".into()), "cannot be printed"),
    (Shape("array.kl", |_| "static a: [1 << 50]u8 = [0; 1 << 50];\nreturn a[5];".into()), "large"),
    (Shape("frame.kl", |_| "var a: [1 << 40]i64 = [0; 1 << 40];\nreturn a[5];".into()), "large"),
    (Shape("constants.kl", |_| each(5000, "const C$: i64 = C@;\n") + "const C5000: i64 = 7;"), "limit"),
    (Shape("own-field.kl", |_| "struct S { inner: (i64, S) }".into()), "itself"),
    (Shape("own-alias.kl", |_| "type A = []B;\ntype B = (A, A);".into()), "itself"),
    (Shape("own-value.kl", |_| "const A: i64 = B;\nconst B: i64 = A + 1;".into()), "itself"),
];

/// Builds and runs a program. A build that fails gives its own outcome.
fn run(Shape(name, text): Shape, size: usize, level: &str) -> Outcome {
    let scratch = Scratch::with(&[(name, &text(size))]);
    let seconds = if cfg!(debug_assertions) { "--cpu=100" } else { "--cpu=10" };
    let arguments = [seconds, "--data=3000000000", KLC, "run", "-w", "--message-format=short", level, name];
    let outcome = support::run(scratch.command("prlimit").args(arguments));
    println!("{name} of size {size} at {level}: status {}", outcome.status);
    outcome
}

#[test]
fn chains_have_no_limit() {
    support::check_all(CHAINS, |&shape| {
        ["-O0", "-O2"].into_iter().for_each(|level| _ = run(shape, LONG, level).failure(7))
    });
}

#[test]
fn nesting_works_to_a_thousand_levels() {
    support::check_all(NESTS, |&shape| {
        ["-O0", "-O2"].into_iter().for_each(|level| _ = run(shape, DEEP, level).failure(7))
    });
}

#[test]
fn deeper_nesting_works_or_names_its_limit() {
    support::check_all(NESTS, |&shape| {
        let outcome = run(shape, TOO_DEEP, "-O0");
        if outcome.status != 7 {
            let errors = outcome.failure(1);
            assert!(errors.contains("limit") && errors.lines().count() <= 2, "{errors}");
        }
    });
}

#[test]
fn what_is_endless_or_huge_gets_a_prompt_error() {
    support::check_all(EXCESSES, |&(shape, words)| {
        let errors = run(shape, 0, "-O2").failure(1);
        assert!(errors.contains(words) && errors.lines().count() <= 3, "{errors}");
    });
}
