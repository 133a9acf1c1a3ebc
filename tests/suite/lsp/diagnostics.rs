//! Errors, warnings and their fixes.

use pretty_assertions::assert_eq;
use serde_json::json;

use super::PROJECT;
use super::editor::Editor;

const NONE: [&str; 0] = [];

#[test]
fn errors_follow_unsaved_edits_across_modules() {
    let mut editor = Editor::new(&PROJECT);
    assert_eq!(editor.diagnostics("main.kl"), NONE);
    editor.open("units.kl");
    editor.replace("units.kl", "pub fn", "fn");
    let error = "Shape.Rect { width, height } => units.«scale»(width * height), -- `scale` is private to `units`";
    assert_eq!(editor.diagnostics("geometry/shapes.kl"), [error]);
    let related = json!([editor.published("geometry/shapes.kl")[0]["relatedInformation"][0]["location"]]);
    assert_eq!(editor.show_all(&related), ["units.kl: fn «scale»(size: f64) -> f64 { 10.0 * size }"]);

    // Closing it unsaved brings back what is on the disk.
    editor.close("units.kl");
    editor.open("main.kl");
    assert_eq!(editor.diagnostics("geometry/shapes.kl"), NONE);
}

#[test]
fn a_module_is_checked_as_a_part_of_its_program() {
    let mut editor = Editor::new(&[PROJECT[1], PROJECT[0], PROJECT[2]]);
    assert_eq!(editor.diagnostics("geometry/shapes.kl"), NONE);
    editor.replace("geometry/shapes.kl", "pub fn area", "pub fn size");
    assert!(editor.diagnostics("main.kl")[0].ends_with("the module `shapes` has no `area`"));

    // This one is in no program yet, and on no disk.
    editor.set("geometry/solids.kl", "import units;\npub fn f() -> f64 { units.scale(true) }\n");
    let error = "pub fn f() -> f64 { units.scale(«true») } -- expected `f64`, found `bool`";
    assert_eq!(editor.diagnostics("geometry/solids.kl"), [error]);
}

#[test]
fn files_that_appear_are_noticed() {
    let mut editor = Editor::new(&[("main.kl", "import unsaved;\nimport saved;\n")]);
    assert_eq!(editor.diagnostics("main.kl").len(), 2);
    editor.set("unsaved.kl", "");
    assert_eq!(editor.diagnostics("main.kl"), ["import «saved»; -- cannot find the module `saved`"]);
    editor.scratch.write("saved.kl", "");
    let changes = json!({ "changes": [{ "uri": editor.uri("saved.kl"), "type": 1 }] });
    editor.client.notify("workspace/didChangeWatchedFiles", changes);
    assert_eq!(editor.client.receive()["params"]["diagnostics"], json!([]));
}

#[test]
fn tests_untitled_files_and_options_count() {
    let files = [
        ("app/main.kl", "import shared;\ntest \"t\" { let unused = shared.ONE; }\n"),
        ("lib/shared.kl", "pub const ONE: i64 = 1;"),
    ];
    let mut editor = Editor::with(&files, &["-I", "lib", "--stdio"], "utf-16");
    let warning = "test \"t\" { let «unused» = shared.ONE; } -- the variable `unused` is never used";
    assert_eq!(editor.diagnostics("app/main.kl"), [warning]);
    assert_eq!(editor.published("app/main.kl")[0]["severity"], 2);
    editor.set("untitled:Untitled-1", "println(1 + true);");
    assert_eq!(editor.published("untitled:Untitled-1")[0]["severity"], 1);
}

#[test]
fn positions_are_right_in_any_encoding_and_with_any_line_ends() {
    let main = "import wörter;\nlet größe = \"😀é\"; println(f\"😀 {größe} {wörter.zähle()}\");\n";
    let module = "/* 😀 */ pub fn zähle() -> i64 {\n    1\n}\n";
    for encoding in ["utf-16", "utf-8"] {
        for (mark, end) in [("", "\n"), ("\u{feff}", "\r\n")] {
            let [main, module] = [main, module].map(|text| mark.to_owned() + &text.replace('\n', end));
            let mut editor =
                Editor::with(&[("ein Ordner/größe.kl", &main), ("ein Ordner/wörter.kl", &module)], &[], encoding);
            let name = "ein Ordner/größe.kl";
            assert_eq!(editor.definition(name, "zä¦hle"), ["ein Ordner/wörter.kl: /* 😀 */ pub fn «zähle»() -> i64 {"]);
            assert_eq!(editor.hover(name, "import ¦wörter"), "import wörter");
            editor.replace(name, "{größe}", "😀{grüße}");
            let error = "let größe = \"😀é\"; println(f\"😀 😀{«grüße»} {wörter.zähle()}\"); -- cannot find `grüße`";
            assert_eq!(editor.diagnostics(name), [error]);
        }
    }
}

/// What is wrong, and the same after its fix.
const FIXES: [(&str, &str); 21] = [
    ("let a = 1\nprintln(a);", "let a = 1;\nprintln(a);"),
    ("let count = 1; println(cuont + count);", "let count = 1; println(count + count);"),
    ("let mut a = 1; a += 1; println(a);", "var a = 1; a += 1; println(a);"),
    ("let (letter, a) = (1, 2); a = letter; println(a);", "var (letter, a) = (1, 2); a = letter; println(a);"),
    ("var a = 1; a++; println(a);", "var a = 1; a += 1; println(a);"),
    ("let a = 1;", "let _a = 1;"),
    ("struct P { x: i64 } let P { x } = P { x: 1 };", "struct P { x: i64 } let P { x: _ } = P { x: 1 };"),
    ("#!/bin/klc\r\nprintln(math.PI);", "#!/bin/klc\r\nimport std.math;\r\nprintln(math.PI);"),
    (
        "/// Of the file.\n\n/// Of `f`.\nfn f() { os.exit(1); }",
        "/// Of the file.\n\nimport std.os;\n/// Of `f`.\nfn f() { os.exit(1); }",
    ),
    ("import std.mth;", "import std.math;"),
    ("import math;", "import std.math;"),
    ("let a: int = 1; println(a);", "let a: i64 = 1; println(a);"),
    ("println([1].length);", "println([1].len());"),
    ("[1].append(2);", "[1].push(2);"),
    ("println(true and false);", "println(true && false);"),
    ("let a = 300; let b: u8 = a + 1; println(b);", "let a = 300; let b: u8 = (a + 1) as u8; println(b);"),
    ("fn f() -> Option<i64> { 1 }", "fn f() -> Option<i64> { Some(1) }"),
    ("fn f() -> i64 { 1; }", "fn f() -> i64 { 1 }"),
    ("fn f(inout a: i64) { a = 1; } var b = 0; f(b);", "fn f(inout a: i64) { a = 1; } var b = 0; f(inout b);"),
    (
        "struct P { x: i64 } impl P { fn f(self) -> i64 { x } }",
        "struct P { x: i64 } impl P { fn f(self) -> i64 { self.x } }",
    ),
    ("enum E { A, B } match E.A { A => {} _ => {} }", "enum E { A, B } match E.A { E.A => {} _ => {} }"),
];

#[test]
fn each_fix_gives_a_clean_program() {
    let mut editor = Editor::new(&[("a.kl", "")]);
    for (wrong, right) in FIXES {
        editor.set("a.kl", wrong);
        let diagnostic = editor.published("a.kl").remove(0);
        let params = json!({ "range": diagnostic["range"], "context": { "diagnostics": [diagnostic] } });
        let actions = editor.ask_about("codeAction", "a.kl", params).unwrap();
        assert_eq!(actions[0]["kind"], "quickfix", "{wrong}");
        editor.apply(&actions[0]["edit"]);
        assert_eq!((&*editor.text("a.kl"), editor.diagnostics("a.kl")), (right, Vec::new()));
    }
}

#[test]
fn a_fix_may_be_in_another_file() {
    let module = "/// One.\nconst ONE: i64 = 1;\nstruct P {}\nfn f() {}\n";
    let mut editor = Editor::new(&[("a.kl", "import m;\nm.f(); println((m.ONE, m.P {}));"), ("m.kl", module)]);
    for _ in 0..3 {
        let params = json!({ "range": editor.published("a.kl")[0]["range"], "context": { "diagnostics": [] } });
        let actions = editor.ask_about("codeAction", "a.kl", params).unwrap();
        editor.apply(&actions[0]["edit"]);
    }
    assert_eq!(editor.text("m.kl"), "/// One.\npub const ONE: i64 = 1;\npub struct P {}\npub fn f() {}\n");
    assert_eq!(editor.diagnostics("a.kl"), NONE);
}

#[test]
fn c_is_checked_with_its_unsaved_headers() {
    let main = "#include <stdio.h>\n#include \"../api.h\"\nint main(void) { /* 😀 */ return twice(LEVEL); }\n";
    let mut editor = Editor::with(&[("src/main.c", main), ("api.h", "int twice(int n);\n")], &["-DLEVEL=1"], "utf-16");
    assert_eq!(editor.diagnostics("src/main.c"), NONE);
    editor.set("api.h", "int twice(int n, int m);\n");
    assert!(editor.diagnostics("src/main.c")[0].starts_with("int main(void) { /* 😀 */ return "));
    editor.set("api.h", "int twice(int n);\nnumber other;\n");
    assert_eq!((editor.diagnostics("src/main.c").len(), editor.diagnostics("api.h").len()), (0, 1));
    assert!(editor.diagnostics("api.h")[0].starts_with("«number» other;"));
    assert_eq!(editor.hover("src/main.c", "¦twice"), "");
}

#[test]
fn c_takes_its_options_from_the_build() {
    let main = "#include <api.h>\nint main(void) { int unused; return LEVEL + ONE; }\n";
    let mut editor = Editor::new(&[("src/main.c", main), ("include/api.h", "#define ONE 1\n")]);
    assert_eq!(editor.published("src/main.c")[0]["severity"], 1);
    let command = "gcc -I../include -D LEVEL=2 -fplugin=none -Wall -Wunheard-of -c ../src/main.c -o main.o";
    let list = json!([{ "directory": editor.scratch.path("build"), "file": "../src/main.c", "command": command }]);
    editor.scratch.write("build/compile_commands.json", list.to_string());
    editor.open("src/main.c");
    let codes: Vec<_> = editor.published("src/main.c").iter().map(|it| it["code"].clone()).collect();
    assert_eq!(codes, ["-Wunused-variable"]);
}
