//! Hover, definitions, references and symbols.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::PROJECT;
use super::editor::Editor;

#[test]
fn hover_shows_types_and_comments() {
    let mut editor = Editor::new(&PROJECT);
    for (place, wanted) in [
        ("let ¦corner", "let corner: shapes.Point"),
        ("corner¦.norm()", "let corner: shapes.Point"),
        ("corner.¦norm()", "impl Point\nfn norm(self) -> f64\n\nThe distance from the origin,\nsquared."),
        ("corner.¦x", "x: f64\n\nGrows to the right."),
        ("{¦LIMIT}", "const LIMIT: i64 = 2 * 5\n\nThe most that is printed."),
        ("Figure.¦Rect", "Shape.Rect { width: f64, height: f64 }"),
        ("[¦Cat {", "struct Cat { lives: i64 }"),
        ("|¦cat|", "cat: Cat"),
        ("import geometry.¦shapes;", "import geometry.shapes"),
        ("¦greet(cats", "fn greet<T: Named>(pet: T) -> str"),
        ("{¦pet.name()}", "pet: T"),
        ("pet.¦name()", "interface Named\nfn name(self) -> str"),
        ("in ¦pets", "pets: []Pet"),
        // Only an instance tells.
        ("+= ¦legs", "let legs: i64"),
        ("\"c¦at\"", ""),
        ("The ¦most", ""),
    ] {
        assert_eq!(editor.hover("main.kl", place), wanted, "{place}");
    }
    editor.set("a.kl", "import std.fs; println((\"a b\".split(\" \"), \"\".len(), (0..2).to_list()));");
    for (place, start) in [
        ("¦split", "impl str\nfn split(self, "),
        ("¦fs", "import std.fs\n\nFiles, "),
        ("¦println", "fn println<T>(value: T)\n\nPrints "),
        ("¦len", "impl str\nfn len(self) -> i64\n\nThe number of bytes."),
        ("¦to_list", "fn to_list(self) -> []T\n\nA list "),
    ] {
        let hover = editor.hover("a.kl", place);
        assert!(hover.starts_with(start) && hover.contains("\n\n"), "{hover}");
    }
}

#[test]
fn definitions_are_found_across_modules() {
    let mut editor = Editor::new(&PROJECT);
    for (place, wanted) in [
        ("shapes.¦area", "geometry/shapes.kl: pub fn «area»(shape: Shape) -> f64 {"),
        ("¦shapes.area", "geometry/shapes.kl: «»import units;"),
        ("{¦Point, ", "geometry/shapes.kl: pub struct «Point» {"),
        ("¦Figure.Rect", "geometry/shapes.kl: pub enum «Shape» { Circle(f64), Rect { width: f64, height: f64 } }"),
        ("¦height:", "geometry/shapes.kl: pub enum Shape { Circle(f64), Rect { width: f64, «height»: f64 } }"),
        ("sqrt(¦y)", "main.kl: let (x, «y») = (3.0, 4.0);"),
        ("break ¦rows", "main.kl: «rows»: for row in 0..LIMIT {"),
        ("[]¦Pet", "main.kl: fn count<«Pet»>(pets: []Pet) -> i64 {"),
    ] {
        assert_eq!(editor.definition("main.kl", place), [wanted]);
    }
    let both = ["main.kl: fn «legs»(self) -> i64 { 3 }", "main.kl: fn «legs»(self) -> i64 { 4 }"];
    let mut found = editor.definition("main.kl", "pet.¦legs");
    found.sort();
    assert_eq!(found, both);
    assert_eq!(editor.definition("main.kl", "¦println").len(), 0);
}

#[test]
fn definitions_lead_into_the_library_and_on_within_it() {
    let mut editor = Editor::new(&[("a.kl", "assert_eq(1, 1);")]);
    let found = editor.definition("a.kl", "¦assert_eq").remove(0);
    let (name, line) = found.split_once(": ").unwrap();
    assert!(name.starts_with(".cache/klc/library/") && line.starts_with("pub fn «assert_eq»<T>("), "{found}");
    assert_eq!(editor.text(name), std::fs::read_to_string(crate::support::repository("lib/kl/prelude.kl")).unwrap());
    editor.open(name);
    assert_eq!(editor.diagnostics(name).len(), 0);
    assert_eq!(editor.hover(name, "if ¦left != right"), "left: T");
    assert!(editor.definition(name, "¦fail_assertion();")[0].contains("fn «fail_assertion»()"));
    assert!(editor.references(name, "fn ¦assert_eq").contains(&"a.kl: «assert_eq»(1, 1);".to_owned()));
}

#[test]
fn references_come_from_every_program() {
    let mut editor = Editor::new(&[PROJECT[2], PROJECT[0], PROJECT[1], PROJECT[3], ("tools/lone.kl", "fn scale() {}")]);
    let wanted = [
        "geometry/shapes.kl: Shape.Rect { width, height } => units.«scale»(width * height),",
        "other.kl: println(units.«scale»(2.0));",
        "units.kl: pub fn «scale»(size: f64) -> f64 { 10.0 * size }",
    ];
    assert_eq!(editor.references("units.kl", "fn ¦scale"), wanted);
    let wanted = [
        "geometry/shapes.kl: pub fn norm(self) -> f64 { self.x * self.x + self.y * self.«y» }",
        "geometry/shapes.kl: pub fn norm(self) -> f64 { self.x * self.x + self.«y» * self.y }",
        "geometry/shapes.kl: pub «y»: f64,",
        "main.kl: let corner = Point { x, «y» };",
    ];
    assert_eq!(editor.references("geometry/shapes.kl", "pub ¦y"), wanted);
    let wanted = ["main.kl: var «total» = 0;", "main.kl: «total»", "main.kl: «total» += legs;"];
    assert_eq!(editor.references("main.kl", "¦total +="), wanted);
    assert_eq!(editor.ask("documentHighlight", "main.kl", "¦LIMIT", json!({})).unwrap().as_array().unwrap().len(), 3);
}

#[test]
fn symbols_are_listed_and_searched() {
    fn names(symbols: &Value) -> String {
        let name = |symbol: &Value| format!("{}({})", symbol["name"].as_str().unwrap(), names(&symbol["children"]));
        symbols.as_array().unwrap().iter().map(name).collect::<Vec<_>>().join(" ").replace("()", "")
    }
    let mut editor = Editor::new(&[PROJECT[1], PROJECT[0], PROJECT[2]]);
    editor.replace("geometry/shapes.kl", "-> f64 { 0.0 }", "-> f64 { if self.");
    let symbols = editor.ask_about("documentSymbol", "geometry/shapes.kl", json!({})).unwrap();
    assert_eq!(names(&symbols), "Point(x y) Shape(Circle Rect) impl Point(norm secret) area");
    assert_eq!(editor.show("geometry/shapes.kl", &symbols[0]["selectionRange"]), "pub struct «Point» {");

    let found = editor.client.request("workspace/symbol", json!({ "query": "scl" })).unwrap();
    assert_eq!(
        editor.show_all(&json!([found[0]["location"]])),
        ["units.kl: pub fn «scale»(size: f64) -> f64 { 10.0 * size }"]
    );
    assert_eq!(found.as_array().unwrap().len(), 1);
}
