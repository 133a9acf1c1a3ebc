//! `klc doc`, and the library's reference, which it writes.

use std::fs;

use klc::driver::library_file;
use klc::kl::doc;
use klc::source::Sources;
use pretty_assertions::assert_eq;

use crate::support::{self, Scratch};

const GEOMETRY: &str = "\
/// Shapes in the plane.

import missing.module;

/// A place.
///
/// ```kl
/// Point.origin()
/// ```
pub struct Point {
    /// Across.
    pub x: f64,
    secret: f64,
}

//// A rule.
pub enum Turn { Left(f64), Right }

impl Point {
    /// Where the axes meet.
    // Not for its users.
    pub fn origin()->Point { wrong }

    /// Private.
    fn hidden(self) {}
}

/// Either `a | b` or \x1b[2J.
pub const SIDES: i64 = 4;
";

#[test]
fn the_reference_is_current() {
    const MARK: &str = "`klc doc --markdown`. -->\n\n";
    let path = support::repository("docs/kl-library.md");
    let page = fs::read_to_string(&path).unwrap();
    let (head, old) = page.split_once(MARK).unwrap();
    let new = Scratch::new().run("klc doc --markdown").success();
    if std::env::var_os("INSTA_UPDATE").is_some_and(|update| update == "always") {
        return fs::write(path, format!("{head}{MARK}{new}")).unwrap();
    }
    assert_eq!(old, new, "run this test with INSTA_UPDATE=always");
}

#[test]
fn all_that_is_public_has_a_comment() {
    let reference = Scratch::new().run("klc doc --markdown").success();
    let bare: Vec<&str> = reference.lines().filter(|line| line.ends_with("|  |")).collect();
    assert!(bare.is_empty(), "{bare:#?}");
}

#[test]
fn names_in_the_library() {
    let doc = |name: &str| Scratch::new().run(&format!("klc doc '{name}'")).success();
    assert_eq!(doc("str.len"), "str.len\n\nfn len(self) -> i64\n    The number of bytes.\n");
    for (name, part) in [
        ("std.fs", "fn read(path: str) -> Result<str, Error>\n    All that a file holds."),
        ("fs.read", "std.fs.read\n"),
        ("File.seek", "std.fs.File.seek\n"),
        ("split", "str.split\n"),
        ("split", "std.regex.Regex.split\n"),
        ("min", "See also int.min"),
        ("println", "fn println<T>(value: T)"),
        ("step", "range.step\n"),
        ("std", "std.regex"),
        ("i64.MAX", "The greatest finite value"),
        ("f32.EPSILON", "const Number.EPSILON: Number"),
        ("u8.pow", "int.pow\n"),
        ("[]i64.push", "list.push\n"),
        ("Map<str, i64>.get()", "Map.get\n"),
        ("std.collections.SortedMap", "fn ceiling(self, key: K)"),
        ("ErrorKind.TimedOut", "Nothing moved"),
    ] {
        assert!(doc(name).contains(part), "{name}: {}", doc(name));
    }
    assert!(!doc("std.fs").contains("fn descriptor"));
    assert!(Scratch::new().run("klc doc").success().contains("std.regex"));
}

#[test]
fn a_wrong_name_gets_a_suggestion() {
    for (name, advice) in [
        ("str.splt", "did you mean `str.split`?"),
        ("std.fss", "did you mean `std.fs`?"),
        ("Mpa.get", "did you mean `Map.get`?"),
        ("str.push", "did you mean `list.push`"),
        ("str.frobnicate", "`klc doc str` shows all"),
        ("nothing_like_it", "`klc doc` lists"),
        ("missing.kl", "cannot read `missing.kl`"),
    ] {
        let errors = Scratch::new().run(&format!("klc doc {name}")).failure(1);
        assert!(errors.contains(advice), "{errors}");
    }
}

#[test]
fn a_file_of_ones_own() {
    let scratch = Scratch::with(&[("shapes/geometry.kl", &GEOMETRY.replace('\n', "\r\n")), ("bad.kl", "fn f( {")]);
    let page = "\
geometry

Shapes in the plane.

struct Point
    A place.

        Point.origin()

    x: f64
        Across.

    fn origin() -> Point
        Where the axes meet.

enum Turn
    Left(f64)
    Right

const SIDES: i64 = 4
    Either `a | b` or \u{fffd}[2J.
";
    assert_eq!(scratch.run("klc doc shapes/geometry.kl").success(), page);
    assert_eq!(scratch.run("klc doc shapes.geometry").success(), page);
    let hidden = "geometry.Point.hidden\n\nfn hidden(self)\n    Private.\n";
    assert_eq!(scratch.run("klc doc shapes/geometry.kl hidden").success(), hidden);
    assert_eq!(scratch.run("klc doc shapes.geometry.Point.hidden").success(), hidden);
    assert!(scratch.run("klc doc --all shapes/geometry.kl").success().contains("secret: f64"));
    assert!(scratch.run("klc doc --markdown shapes/geometry.kl").success().contains("| Either `a \\| b` or"));
    assert!(scratch.run("klc doc shapes/geometry.kl Piont").failure(1).contains("`geometry.Point`"));
    assert!(scratch.run("klc doc bad.kl").failure(1).contains("bad.kl:1:7"));

    scratch.write("script.kl", "/// Doubles.\nfn twice(x: i64) -> i64 { 2 * x }\nprintln(twice(1));");
    assert_eq!(scratch.run("klc doc script.kl").success(), "script\n\nfn twice(x: i64) -> i64\n    Doubles.\n");
}

#[test]
fn awkward_declarations() {
    let [a, b] = ["a", "b"].map(|name| name.repeat(60));
    let source = format!(
        "//! Odds.\n\n/// Passed on.\npub import other.{{Thing, make as build}};\nimport own;
        /// Long\x07.\npub fn long({a}: i64, {b}: i64) {{}} pub fn next() {{}}
        /// Ticks.\npub const TICK: str = \"`\";
        pub fn told(n: i64, // how many\n) {{}}"
    );
    let page = format!(
        "\
## odds

Odds.

| declaration | description |
|---|---|
| `import other.Thing` | Passed on. |
| `import other.make as build` | Passed on. |
| `long({a}: i64, {b}: i64)` | Long\u{fffd}. |
| `next()` |  |
| ``const TICK: str = \"`\"`` | Ticks. |

#### `told`

```kl
fn told(
    n: i64, // how many
)
```
"
    );
    assert_eq!(Scratch::with(&[("odds.KL", &source)]).run("klc doc --markdown odds.KL").success(), page);
}

#[test]
fn builds_read_the_library_without_its_comments() {
    let (sources, text) = (Sources::default(), library_file("kl/str.kl").unwrap());
    let file = sources.library_file("kl/str.kl", text).unwrap();
    let code = str::from_utf8(text).unwrap();
    assert!(!code.contains("///"));
    let name = file.pos(code.find("len(self)").unwrap());
    assert_eq!(doc::comment(library_file, file, name).as_deref(), Some("The number of bytes."));
}
