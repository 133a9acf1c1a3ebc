//! `klc lsp`, as editors see it.

mod client;
mod diagnostics;
mod drafts;
mod editor;
mod navigation;
mod protocol;
mod rename;
mod typing;

use crate::support::{self, KLC, Scratch};

const MAIN: &str = r#"import std.math;
import geometry.shapes;
import geometry.shapes.{Point, Shape as Figure};

/// The most that is printed.
const LIMIT: i64 = 2 * 5;

interface Named {
    fn name(self) -> str;
}

struct Cat { lives: i64 }
struct Dog { tricks: []str }

impl Cat {
    fn name(self) -> str { "cat" }
    fn legs(self) -> i64 { 4 }
}

impl Dog {
    fn name(self) -> str { self.tricks.join("+") }
    fn legs(self) -> i64 { 3 }
}

fn greet<T: Named>(pet: T) -> str { f"hello {pet.name()}" }

fn count<Pet>(pets: []Pet) -> i64 {
    var total = 0;
    for pet in pets {
        let legs = pet.legs();
        total += legs;
    }
    total
}

fn main() {
    let (x, y) = (3.0, 4.0);
    let corner = Point { x, y };
    let figure = Figure.Rect { width: corner.x, height: math.sqrt(y) };
    println(f"{corner.norm():{LIMIT}.1} {shapes.area(figure)}");
    rows: for row in 0..LIMIT {
        if row > 1 { break rows; }
    }
    let (cats, dogs) = ([Cat { lives: 9 }], [Dog { tricks: ["sit"] }]);
    println((greet(cats[0]), greet(dogs[0]), count(cats), count(dogs), cats.map(|cat| cat.lives)));
}
"#;

/// It finds `units` only beside the program's root.
const SHAPES: &str = r#"import units;

/// A place in the plane.
pub struct Point {
    /// Grows to the right.
    pub x: f64,
    pub y: f64,
}

pub enum Shape { Circle(f64), Rect { width: f64, height: f64 } }

impl Point {
    /// The distance from the origin,
    /// squared.
    pub fn norm(self) -> f64 { self.x * self.x + self.y * self.y }

    fn secret(self) -> f64 { 0.0 }
}

pub fn area(shape: Shape) -> f64 {
    match shape {
        Shape.Circle(radius) => 3.0 * radius * radius,
        Shape.Rect { width, height } => units.scale(width * height),
    }
}
"#;

const PROJECT: [(&str, &str); 4] = [
    ("main.kl", MAIN),
    ("geometry/shapes.kl", SHAPES),
    ("units.kl", "pub fn scale(size: f64) -> f64 { 10.0 * size }\n"),
    ("other.kl", "import units;\nprintln(units.scale(2.0));\n"),
];

#[test]
fn neovim_drives_the_server() {
    let scratch = Scratch::with(&PROJECT);
    let mut neovim = scratch.command("nvim");
    for variable in ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"] {
        neovim.env(variable, scratch.path(".home"));
    }
    neovim.env("KLC", KLC).env("PLUGIN", support::repository("editors/neovim"));
    neovim.env("SCRIPT", support::repository("tests/suite/lsp/neovim.lua"));
    neovim.args(["--headless", "--clean", "-n", "--cmd", "let &runtimepath .= ',' . $PLUGIN"]);
    let printed = support::run(neovim.args(["-c", "lua dofile(vim.env.SCRIPT)", "-c", "cquit"])).success();
    assert_eq!(printed, "passed\n");
    assert_eq!(scratch.run("klc run -O0 other.kl").success(), "é😀 20.0\n");
}
