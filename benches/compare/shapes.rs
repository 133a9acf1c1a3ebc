//! Generated programs that are large in one way each. Their values depend on the command line, so nothing folds away.

/// Each file's name and text.
pub type Sources = Vec<(String, String)>;

/// A name, a full size, and what makes a program of any size.
type Shape = (&'static str, usize, fn(usize) -> Sources);

pub const SHAPES: &[Shape] = &[
    ("functions.c", 30_000, |n| {
        let functions = each(n, |i| format!("int f{i}(int x) {{ return x * {i} + a[x & 255]; }}"));
        c(&functions, &each(n, |i| format!("x += f{i}(x);")))
    }),
    ("call-chain.c", 30_000, |n| {
        let functions = each(n, |i| format!("static int f{}(int x) {{ return f{i}(x ^ {i}) + a[x & 255]; }}", i + 1));
        c(&format!("static int f0(int x) {{ return x; }}\n{functions}"), &format!("x = f{n}(x);"))
    }),
    ("statements.c", 30_000, |n| c("", &each(n, |i| format!("a[{}] += x = x * 31 + a[x & 255];", i % 256)))),
    ("branches.c", 30_000, |n| c("", &each(n, |i| format!("if (x & {i}) a[{}] = x; else x += a[x & 255];", i % 256)))),
    ("else-if.c", 30_000, |n| c("", &(each(n, |i| format!("if (a[{}] == x + {i}) x *= {i}; else", i % 256)) + "x++;"))),
    ("loops.c", 30_000, |n| c("", &each(n, |i| format!("for (int i = 0; i < (x & 15); i++) a[i] += {i};")))),
    ("cases.c", 30_000, |n| {
        c("", &format!("switch (x) {{\n{}}}", each(n, |i| format!("case {}: x = a[{}] + {i}; break;", 3 * i, i % 256))))
    }),
    ("gotos.c", 30_000, |n| c("", &each(n, |i| format!("l{i}: if (a[x++ & 255] > {i}) goto l{};", i * 7919 % n)))),
    ("live-values.c", 5000, |n| {
        let values = each(n, |i| format!("int v{i} = a[(x + {i}) & 255] * {i};"));
        c("", &format!("{values}while (a[x & 255]--) {{\n{}}}", each(n, |i| format!("x += v{i} ^= x;"))))
    }),
    ("live-branches.c", 3000, |n| {
        let values = each(n, |i| format!("int v{i} = a[(x + {i}) & 255];"));
        c("", &(values + &each(n, |i| format!("if (a[x & 255]++ > {i}) x += v{i};"))))
    }),
    ("expression.c", 30_000, |n| c("", &format!("x = x\n{};", each(n, |i| format!("+ (a[{}] ^ {i})", i % 256))))),
    ("initialiser.c", 300_000, |n| {
        let rows = each(n, |i| format!("{{{i}, \"name {i}\", &a[{}]}},", i % 256));
        c(&format!("struct {{ int n; const char *name; int *p; }} rows[] = {{\n{rows}}};"), "x = *rows[x].p;")
    }),
    ("declarations.c", 30_000, |n| {
        let declare =
            |i| format!("#define M{i} {i}\ntypedef struct {{ int m{i}; }} T{i}; enum {{ E{i} = M{i} }}; T{i} g{i};");
        c(&each(n, declare), &each(n, |i| format!("g{i}.m{i} = x += E{i};")))
    }),
    ("files.c", 3000, |n| {
        let mut sources = c(&each(n, |i| format!("int f{i}(int);")), &each(n, |i| format!("x += f{i}(x);")));
        sources.extend((0..n).map(|i| (format!("f{i}.c"), format!("int f{i}(int x) {{ return x * x + {i}; }}\n"))));
        sources
    }),
    ("functions.kl", 30_000, |n| {
        let functions = each(n, |i| format!("fn f{i}(x: i64, a: []i64) -> i64 {{ x % {} + a[x & 255] }}", i + 1));
        kl(&functions, &each(n, |i| format!("x += f{i}(x, a);")))
    }),
    ("call-chain.kl", 30_000, |n| {
        let functions = each(n, |i| format!("fn f{}(x: i64) -> i64 {{ f{i}(x ^ {i}) + x }}", i + 1));
        kl(&format!("fn f0(x: i64) -> i64 {{ x }}\n{functions}"), &format!("x = f{n}(x);"))
    }),
    ("statements.kl", 30_000, |n| kl("", &each(n, |i| format!("x += a[x & 255]; a[{}] = x;", i % 256)))),
    ("branches.kl", 30_000, |n| {
        kl("", &each(n, |i| format!("if x & {i} != 0 {{ a[{}] = x; }} else {{ x += 1; }}", i % 256)))
    }),
    ("loops.kl", 30_000, |n| kl("", &each(n, |i| format!("for i in 0..x & 15 {{ a[i] += {i}; }}")))),
    ("cases.kl", 30_000, |n| {
        kl("", &format!("x = match x {{\n{}_ => 0,\n}};", each(n, |i| format!("{} => a[{}] + {i},", 3 * i, i % 256))))
    }),
    ("live-values.kl", 5000, |n| {
        let values = each(n, |i| format!("var v{i} = a[(x + {i}) & 255];"));
        kl("", &format!("{values}while a[x & 255] > 0 {{\n{}}}", each(n, |i| format!("v{i} ^= x; x += v{i};"))))
    }),
    ("initialiser.kl", 300_000, |n| {
        kl(
            &format!("static rows: [](i64, str) = [\n{}];", each(n, |i| format!("({i}, \"name {i}\"),"))),
            "x = rows[x].0;",
        )
    }),
    ("modules.kl", 100_000, kl_application),
];

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

fn c(items: &str, body: &str) -> Sources {
    let start = "int main(int x, char **argv) {\nfor (int i = 0; i < 256; i++) a[i] = argv[0][i % x];";
    vec![("main.c".into(), format!("int a[256];\n{items}\n{start}\n{body}\nreturn x + a[x & 255];\n}}\n"))]
}

fn kl(items: &str, body: &str) -> Sources {
    let start = "var x = os.args().len();\nlet a = [x; 256];";
    vec![("main.kl".into(), format!("import std.os;\n{items}\n{start}\n{body}\nprintln(x + a[x & 255]);\n"))]
}

/// Copies of one module of everyday code, each with its own types and constants, and each used by the next.
pub fn kl_application(lines: usize) -> Sources {
    const MODULE: &str = include_str!("module.kl");
    let count = lines.div_ceil(MODULE.lines().count());
    let main = each(count, |i| format!("import part{i};")) + &each(count, |i| format!("println(part{i}.run({i}));"));
    let module = |i: usize| {
        let earlier = format!("part{}", (i + count - 1) % count);
        (format!("part{i}.kl"), MODULE.replace("earlier_part", &earlier).replace("1234", &(1000 + i).to_string()))
    };
    [("main.kl".into(), main)].into_iter().chain((0..count).map(module)).collect()
}
