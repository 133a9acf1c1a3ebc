//! Completion and signatures in half-written code, and formatting.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::editor::Editor;
use super::{MAIN, PROJECT, SHAPES};

const HEAD: &str = "import std.math;
import geometry.shapes;
import geometry.shapes.{Point, Shape};
struct Pair<T> { first: T, second: T }
impl<T> Pair<T> {
    fn new(both: T) -> Pair<T> { Pair { first: both, second: both } }
    fn swap(inout self) {}
}
interface Named { fn name(self) -> str; }
fn größe(wört: str, inout n: i64) -> i64 { n }
";

fn labels(list: &Value) -> Vec<&str> {
    list["items"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect()
}

#[test]
fn members_are_completed_wherever_the_code_breaks_off() {
    let mut editor = Editor::new(&PROJECT);
    for code in [
        "p.¦ }",
        "p.¦\n    let q = 1;\n}",
        "p.¦\n    println(1);\n}",
        "p.¦",
        "\n    if true {\n        p.¦\n}\nfn next() {}",
        "let a = 1 + p.¦ }",
        "if p.¦ }",
        "while p.x < p.¦\n}",
        "for i in 0..p.¦ }",
        "match p.¦ }",
        "max(1, p.¦\n    let q = 1;\n}",
        "let a = [p.¦ }",
        "Pair { first: p.¦ }",
        "[p].map(|q| q.¦ }",
        "println(f\"é {p.¦}\"); }",
        "println(f\"é {p.¦\");\n}",
        "println(f\"é {p.¦\n}",
        "match 1 { 0 => p.¦ }}",
        "(new p).¦ }",
        "let broken = 1 +;\n    Pair.new(p).first.¦ }",
        "fn inner(q: Point) { q.¦ } }",
    ] {
        let list = editor.type_and_ask("completion", "main.kl", &format!("{HEAD}fn f(p: Point) {{ {code}"));
        assert_eq!(labels(&list), ["x", "y", "norm"], "{code}");
    }
}

#[test]
fn each_place_offers_what_may_stand_there() {
    let mut editor = Editor::new(&PROJECT);
    for (code, wanted) in [
        ("shapes.¦", "area Point Shape"),
        ("fn f(p: shapes.P¦) {}", "Point Shape"),
        ("Shape.¦", "Circle Rect"),
        ("Pair.¦", "new swap"),
        ("Pair.new(1).¦", "first second swap"),
        ("Pair.new(1).s¦ond", "second swap first"),
        ("(1, \"a\").¦", "0 1"),
        ("(0..9).¦", "filter map rev step to_list"),
        ("u8.MA¦", "MAX max"),
        ("Point { x: 1.0, ¦ }", "y"),
        ("Shape.Rect { ¦ }", "height width"),
        ("fn f(s: Shape) { match s { ¦ } }", "Shape.Circle Shape.Rect"),
        ("fn f(s: Shape) { match s {\n Shape.Circle(r) => 1,\n Shape.R¦\n} }", "Rect Circle"),
        ("if let ¦ = Some(1) {}", "None Some"),
        ("fn f<T: Named>(it: T) { it.¦ }", "name"),
        ("fn f<T>(it: Pair<T>) { it.¦ }", "first second swap"),
        ("fn f<T>(it: T) { it.¦ } f(Pair.new(1));", "first second swap"),
        ("fn f<Item>(it: Ite¦", "Item"),
        ("struct S { p: Poi¦ }", "Point"),
        ("impl Pai¦", "Pair"),
        ("fn f(zebra: i64) { { let zen = 1; } let zero = 0; ze¦; let zeal = 2; }", "zebra zero"),
        ("zed: loop { let zeal = 1; break ze¦ }", "zeal zed"),
        ("zed: while true { let zeal = 1; continue ze¦ }", "zed"),
        ("fn main() {}\nstru¦", "struct"),
        ("import ¦", "geometry other std units"),
        ("import geometry.¦", "shapes"),
        ("import units.{¦", "scale"),
        ("// p.¦", ""),
        ("println(\"math.¦\");", ""),
        ("let ¦ = 1;", ""),
        ("fn ¦", ""),
    ] {
        let list = editor.type_and_ask("completion", "main.kl", &format!("{HEAD}{code}"));
        assert_eq!(labels(&list).join(" "), wanted, "{code}");
    }
    for (code, wanted, unwanted) in [
        ("let a = 1; ¦", "a größe println max Some Map shapes while i64", "area"),
        ("let a: ¦", "Point Pair Map i64 shapes", "größe println while"),
        ("\"a\".¦", "len split trim", "push"),
        ("fn f<T>(items: []T) { items.¦ }", "len push map", "split"),
        ("math.¦", "sqrt PI", ""),
        ("import std.¦", "io json", "units"),
    ] {
        let list = editor.type_and_ask("completion", "main.kl", &format!("{HEAD}{code}"));
        assert!(wanted.split(' ').all(|name| labels(&list).contains(&name)), "{code}: {:?}", labels(&list));
        assert!(!unwanted.split(' ').any(|name| labels(&list).contains(&name)), "{code}: {:?}", labels(&list));
    }
}

#[test]
fn a_module_sees_its_own_private_members() {
    let mut editor = Editor::new(&[PROJECT[1], PROJECT[0], PROJECT[2]]);
    let list = editor.type_and_ask("completion", "geometry/shapes.kl", &SHAPES.replace("{ 0.0 }", "{\n        self.¦"));
    assert_eq!(labels(&list), ["x", "y", "norm", "secret"]);
    assert_eq!(list["items"][0]["detail"], "x: f64");
    assert_eq!(list["items"][0]["documentation"]["value"].as_str().unwrap().trim(), "Grows to the right.");
}

#[test]
fn signatures_mark_the_argument_being_typed() {
    let mut editor = Editor::new(&PROJECT);
    for (code, wanted) in [
        ("größe(¦", "fn größe(«wört: str», inout n: i64) -> i64"),
        ("größe(\"a, b\", ¦", "fn größe(wört: str, «inout n: i64») -> i64"),
        ("größe(f(1, 2), [1, (2, ¦", "fn größe(wört: str, «inout n: i64») -> i64"),
        ("größe(|a, b| a¦, 2);", "fn größe(«wört: str», inout n: i64) -> i64"),
        ("println(f\"{max(1, ¦)}\");", "fn max<T>(a: T, «b: T») -> T"),
        ("Pair.new(¦)", "fn new(«both: T») -> Pair<T>"),
        ("Pair.swap(¦)", "fn swap(«inout self»)"),
        ("[1].push(¦", "fn push(self, «item: T»)"),
        ("for i in (0..9).step(¦", "fn step(self, «size: T») -> Range<T>"),
        ("Shape.Circle(¦", "Shape.Circle(«f64»)"),
        ("fn f(g: fn(i64, str) -> bool) { g(1, ¦ }", "g: fn(i64, «str») -> bool"),
        ("größe(\"\", 1)¦", ""),
        ("fn g(¦", ""),
    ] {
        let help = editor.type_and_ask("signatureHelp", "main.kl", &format!("{HEAD}{code}"));
        let signature = &help["signatures"][0];
        let mut label: Vec<u16> = signature["label"].as_str().unwrap_or_default().encode_utf16().collect();
        if let Some(active) = help["activeParameter"].as_u64() {
            for (end, bracket) in [(1, '»'), (0, '«')] {
                label.insert(
                    signature["parameters"][active as usize]["label"][end].as_u64().unwrap() as usize,
                    bracket as u16,
                );
            }
        }
        assert_eq!(String::from_utf16(&label).unwrap(), wanted, "{code}");
    }
}

#[test]
fn formatting_agrees_with_the_command() {
    let mut editor = Editor::new(&[("a.kl", &MAIN.replace("let ", "let   ").replace("\"cat\"", "\"😀\"  "))]);
    let options = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
    let messy = editor.text("a.kl");
    editor.scratch.run("klc fmt a.kl").success();
    let tidy = std::fs::read_to_string(editor.scratch.path("a.kl")).unwrap();
    for end in ["\n", "\r\n"] {
        editor.set("a.kl", messy.trim_end().replace('\n', end).as_str());
        let edits = editor.ask_about("formatting", "a.kl", options.clone()).unwrap();
        editor.apply_to("a.kl", &edits);
        assert_eq!(editor.text("a.kl"), tidy.replace('\n', end));
        assert_eq!(editor.ask_about("formatting", "a.kl", options.clone()).unwrap(), json!([]));
    }
    editor.set("a.kl", "let   a = ;");
    assert_eq!(editor.ask_about("formatting", "a.kl", options).unwrap(), Value::Null);
}
