//! Renaming keeps what a program does, or is refused.

use pretty_assertions::assert_eq;

use super::PROJECT;
use super::editor::Editor;

#[test]
fn a_renamed_program_prints_the_same() {
    let mut editor = Editor::new(&PROJECT);
    let printed = editor.run("main.kl");
    for (file, place, name) in [
        ("units.kl", "fn ¦scale", "größer"),
        ("main.kl", "corner.¦x", "across"),
        ("main.kl", "sqrt(¦y)", "down"),
        ("geometry/shapes.kl", "(¦width * ", "w"),
        ("main.kl", "¦height:", "tall"),
        ("main.kl", "= ¦Point {", "Place"),
        ("geometry/shapes.kl", "enum ¦Shape", "Form"),
        ("main.kl", "¦Figure.Rect", "Drawing"),
        ("main.kl", "fn ¦name(self) -> str { \"cat\"", "title"),
        ("main.kl", "fn ¦legs", "paws"),
        ("main.kl", "[]¦Pet", "Animal"),
        ("main.kl", "break ¦rows", "outer"),
        ("main.kl", "const ¦LIMIT", "MOST"),
    ] {
        assert_eq!(editor.rename(file, place, name), Ok(()), "{place}");
    }
    let all = PROJECT.map(|(name, _)| editor.text(name)).concat();
    for wanted in [
        "import geometry.shapes.{Place, Form as Drawing};",
        "Place { across: x, y: down }",
        "Form.Rect { width: w, tall: height } => units.größer(w * height)",
        "{corner.norm():{MOST}.1}",
        "let legs = pet.paws();",
        "fn count<Animal>(pets: []Animal)",
        "outer: for",
    ] {
        assert!(all.contains(wanted), "{wanted}\n{all}");
    }
    assert_eq!((all.matches("title(").count(), all.matches("paws(").count()), (4, 3));
    assert_eq!((editor.run("main.kl"), editor.run("other.kl")), (printed, "20.0\n".into()));
}

#[test]
fn what_would_change_the_meaning_is_refused() {
    let mut editor = Editor::new(&[("a.kl", ""), ("m.kl", "pub fn f() {}")]);
    let printer = "struct P {} impl P { fn to_str(self) -> str { \"\" } fn text(self) -> str { \"\" } }";
    let counter = "struct C {} impl C { fn ¦next(inout self) -> Option<i64> { None } } for _ in (C {}) {}";
    for (text, name, reason) in [
        ("let a = 1; let ¦b = 2;\nprintln(a + b);", "a", "the new name would change what `a` means at a.kl:2"),
        ("let ¦a = 1; let b = 2; println(a + b);", "b", "the new name would change what `a` means at a.kl:1"),
        (
            "fn ¦f(a: i64, b: i64) -> i64 { a } println(max(1, 2));",
            "max",
            "the new name would change what `max` means at a.kl:1",
        ),
        ("fn ¦f(a: i64) {} println(1);", "println", "the new name would change what `println` means at a.kl:1"),
        ("const ¦A: i64 = 1; match 2 { n => println(1) }", "n", "the new name would cause an error: "),
        ("fn ¦f() {} fn g() {}", "g", "the new name would cause an error: there is already an item called `g`"),
        (counter, "step", "the new name would cause an error: `for` cannot go through `C`"),
        ("let ¦a = 1;", "while", "`while` cannot be a name in KL"),
        ("let ¦a = 1;", "a b", "`a b` cannot be a name in KL"),
        ("let ¦a = 1;", "b // c", "`b // c` cannot be a name in KL"),
        ("[1].¦push(2);", "add", "`push` belongs to the library"),
        ("¦println(1);", "say", "`println` is built into KL"),
        ("import m; ¦m.f();", "n", "`m` is named after its file"),
        ("fn ¦main() {}", "start", "`main` is where a program starts"),
        ("export fn ¦f() {}", "g", "`f` is the name by which C code knows it"),
        (&printer.replace("to_str", "¦to_str"), "show", "`to_str` decides how its type is printed"),
        (&printer.replace("text", "¦text"), "to_str", "`to_str` decides how its type is printed"),
        ("struct P { ¦x: i64 }\nfn f(p: Q) -> i64 { p.x }", "y", "errors hide what `x` means at a.kl:2"),
        ("// a ¦comment", "b", "there is no name here"),
    ] {
        editor.set("a.kl", &text.replace('¦', ""));
        let refusal = editor.rename("a.kl", text, name).expect_err(text);
        assert!(refusal.starts_with(reason), "{text}: {refusal}");
    }
}

#[test]
fn only_the_name_that_is_meant_changes() {
    let mut editor = Editor::new(&[("a.kl", "")]);
    for (text, name, wanted) in [
        (
            "let ¦a = 1; let a = a + 1; println(f\"a {a}\"); // a",
            "b",
            "let b = 1; let a = b + 1; println(f\"a {a}\"); // a",
        ),
        ("let (¦a) = 1; println(a +);\nfoo(a, ", "b", "let (b) = 1; println(b +);\nfoo(b, "),
        ("match (1, 2) { (1, ¦a) | (a, _) => println(a) }", "b", "match (1, 2) { (1, b) | (b, _) => println(b) }"),
        ("import std.io as ¦a; a.read_line();", "b", "import std.io as b; b.read_line();"),
        (
            "struct ¦A {} impl A { fn new() -> Self { Self {} } }",
            "B",
            "struct B {} impl B { fn new() -> Self { Self {} } }",
        ),
        (
            "fn f() {} fn g() { fn ¦f() {} f(); } test \"t\" { f(); }",
            "h",
            "fn f() {} fn g() { fn h() {} h(); } test \"t\" { f(); }",
        ),
        // Nothing instantiates these, so the type of what they match is unknown.
        (
            "struct P { ¦x: i64 } fn f<T>(t: T) -> i64 { let P { x } = t.p; x }",
            "y",
            "struct P { y: i64 } fn f<T>(t: T) -> i64 { let P { y: x } = t.p; x }",
        ),
        (
            "const ¦A: i64 = 1; fn f<T>(t: T) { if let 0..A = t.n {} }",
            "B",
            "const B: i64 = 1; fn f<T>(t: T) { if let 0..B = t.n {} }",
        ),
        ("fn ¦f() {} test \"f\" { f(); }", "h", "fn h() {} test \"f\" { h(); }"),
    ] {
        editor.set("a.kl", &text.replace('¦', ""));
        assert_eq!((editor.rename("a.kl", text, name), &*editor.text("a.kl")), (Ok(()), wanted));
    }
}

#[test]
fn a_shared_module_is_renamed_for_all_or_not_at_all() {
    let user = "import shared;\nshared.old();\n";
    let files = [("lib/shared.kl", "pub fn old() {}"), ("one/main.kl", user), ("two/main.kl", user)];
    let mut editor = Editor::with(&files, &["-I", "one/../lib"], "utf-16");
    assert_eq!(editor.rename("lib/shared.kl", "¦old", "newer"), Ok(()));
    assert_eq!(["one/main.kl", "two/main.kl"].map(|name| editor.text(name)), ["import shared;\nshared.newer();\n"; 2]);

    std::os::unix::fs::symlink("../lib/shared.kl", editor.scratch.path("two/shared.kl")).unwrap();
    assert!(editor.rename("lib/shared.kl", "¦newer", "newest").unwrap_err().starts_with("a link makes "));
}
