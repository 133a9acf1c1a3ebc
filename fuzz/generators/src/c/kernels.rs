//! Long loops of the shapes that the vectoriser and its neighbours are made for: narrow lanes, records, conditions,
//! reductions, searches, nests and rows of like statements.
//!
//! Each kernel is a function `void NAME(int n)`, which calls a worker on arrays of its own that may overlap.

use super::{COMPARISONS, Generator, Type, is_float};

const LANES: [Type; 12] = ["u8", "u8", "short", "u16", "s8", "int", "u32", "long", "u64", "float", "float", "double"];
/// A pointer starts in the first 40 items of its array, and a loop takes at most 260 steps of at most 4 items.
const ITEMS: usize = 1200;
const TRIPS: [usize; 8] = [260, 259, 200, 97, 64, 33, 16, 5];

/// An expression, and what is known of its value if it has a signed integer type.
#[derive(Clone)]
struct Value {
    text: String,
    /// Its magnitude is below this. Nothing if its arithmetic wraps, or is that of floats.
    limit: Option<i64>,
}

/// The worker's three pointers `p0`, `p1` and `p2`, and how its loop steps through each.
struct Worker {
    types: [Type; 3],
    strides: [i64; 3],
    /// The type of the invariant `k`.
    invariant: Type,
    /// What expressions compute in: `int`, an unsigned type or a float.
    arithmetic: Type,
}

impl Generator<'_, '_> {
    /// Gives the name of a kernel, and its text.
    pub(super) fn kernel(&mut self) -> (String, String) {
        let name = self.object("kernel", "").name;
        let first = self.choices.pick(&LANES);
        let types = [(); 3].map(|()| if self.choices.percent(60) { first } else { self.choices.pick(&LANES) });
        let usual = self.choices.pick(&[1, 1, 1, 1, -1, 2, 3, 4]);
        let strides =
            [(); 3].map(|()| if self.choices.percent(75) { usual } else { self.choices.pick(&[1, -1, 2, 4]) });
        let arithmetic = match types.iter().find(|ty| is_float(ty)) {
            Some(float) => float,
            None if types.iter().any(|ty| matches!(*ty, "long" | "u64")) => "u64",
            None if types.iter().any(|ty| matches!(*ty, "int" | "u32")) => "u32",
            None => "int",
        };
        let worker = Worker { types, strides, invariant: self.choices.pick(&[first, "u8", "short"]), arithmetic };
        let body = match self.choices.below(12) {
            10 => self.sums_in_memory(&worker),
            11 => self.unsigned_indices(&worker),
            0..6 => self.counted_loop(&worker),
            6 => self.search(&worker),
            7 => self.nest(&worker),
            8 => self.row(&worker),
            _ => self.recurrence(&worker),
        };
        let text = self.with_driver(&name, &worker, &body);
        (name.clone(), format!("void {name}(int n);\n{}", self.in_one_part(&text)))
    }

    fn with_driver(&mut self, name: &str, worker: &Worker, body: &str) -> String {
        let may_overlap = self.choices.percent(40);
        let qualifier = if !may_overlap && self.choices.percent(40) { "restrict " } else { "" };
        let (mut parameters, mut arguments, mut setup, mut show) =
            (String::new(), String::new(), String::new(), String::new());
        for (number, ty) in worker.types.iter().enumerate() {
            let is_shared = may_overlap && *ty == worker.types[0] && self.choices.percent(70);
            let (array, offset) = (if is_shared { 0 } else { number }, self.choices.pick(&[2, 2, 3, 4, 6, 10, 18, 34]));
            parameters += &format!("{ty} *{qualifier}p{number}, ");
            arguments += &format!("hidden(a{array} + {offset}), ");
            let item =
                if is_float(ty) { "noise() % 200 / 8.0" } else { self.choices.pick(&["noise()", "noise() % 9"]) };
            setup +=
                &format!("static {ty} a{number}[{ITEMS}];\nfor (int i = 0; i < {ITEMS}; i++) a{number}[i] = {item};\n");
            show += &format!("for (int i = 0; i < {ITEMS}; i++) MIX(a{number}[i]);\n");
        }
        let (k, trips) = (self.choices.pick(&[3, 0, 1, 100, -7]), self.choices.pick(&TRIPS));
        format!(
            "NOINLINE static void {name}_work({parameters}{} k, int n) {{\n{body}}}\n\
             void {name}(int n) {{\n{setup}{name}_work({arguments}opaque({k}), opaque({trips}));\n{show}}}\n",
            worker.invariant
        )
    }

    fn counted_loop(&mut self, worker: &Worker) -> String {
        let (mut before, mut body, mut after) = (String::new(), String::new(), String::new());
        for number in 0..self.choices.between(1, 3) {
            match self.choices.below(6) {
                0..3 => body += &self.store_of_record(worker),
                3 | 4 => {
                    let (ty, step) = self.gathering(worker, &format!("r{number}"));
                    before += &format!("{ty} r{number} = {};\n", self.choices.pick(&[0, 1, 100]));
                    (body, after) = (body + &step, after + &format!("MIX(r{number});\n"));
                }
                _ => {
                    let (ty, item) = (worker.types[1], self.item(worker, 1));
                    before += &format!("{ty} r{number} = 1;\n");
                    let difference = self.stored(worker, 0, &format!("({}){item} - r{number}", worker.arithmetic));
                    body += &format!("{} = {difference};\nr{number} = {item};\n", place(worker, 0, 0));
                    after += &format!("MIX(r{number});\n");
                }
            }
        }
        let counter = self.choices.pick(&["int", "long", "u64"]);
        format!("{before}for ({counter} i = 0; i < n; i++) {{\n{body}}}\n{after}")
    }

    /// Stores every field of one record, perhaps under a condition.
    fn store_of_record(&mut self, worker: &Worker) -> String {
        let pointer = self.choices.pick(&[0, 0, 2]);
        let same = self.choices.percent(30).then(|| (self.choices.below(3), self.choices.pick(&["+", "-", "*"])));
        let mut text = String::new();
        for field in 0..worker.strides[pointer].max(1) {
            let target = place(worker, pointer, field);
            let [a, b] = [(); 2].map(|()| {
                let value = self.lane_value(worker, 2).text;
                self.stored(worker, pointer, &value)
            });
            let condition = if self.choices.percent(25) { "k > 2".to_owned() } else { self.lane_test(worker) };
            text += &match (same, self.choices.below(8)) {
                (Some((source, operator)), _) => {
                    let source = place(worker, source, field % worker.strides[source].max(1));
                    let value = format!("({}){source} {operator} {}", worker.arithmetic, field + 2);
                    format!("{target} = {};\n", self.stored(worker, pointer, &value))
                }
                (_, 0) => format!("if ({condition}) {target} = {a};\n"),
                (_, 1) => format!("if ({condition}) {target} = {a}; else {target} = {b};\n"),
                (_, 2) => format!("{target} = {a};\nif ({condition}) {target} = {b};\n"),
                _ => format!("{target} = {a};\n"),
            };
        }
        text
    }

    /// The type of a reduction, and the statement that takes it one step on.
    fn gathering(&mut self, worker: &Worker, name: &str) -> (Type, String) {
        let value = self.lane_value(worker, 2).text;
        if is_float(worker.arithmetic) {
            return (worker.arithmetic, format!("{name} += {value} / (2 + {0} * {0});\n", self.lane_leaf(worker).text));
        }
        let condition =
            if self.choices.percent(30) { format!("if ({}) ", self.lane_test(worker)) } else { String::new() };
        if self.choices.percent(35) {
            let (ty, order) = (self.choices.pick(&LANES[..9]), self.choices.pick(&["<", ">"]));
            return (ty, format!("{condition}{name} = ({ty}){value} {order} {name} ? ({ty}){value} : {name};\n"));
        }
        let (ty, operator) =
            (self.choices.pick(&["u32", "u32", "u64", "u16"]), self.choices.pick(&["+", "+", "+", "-", "^", "|", "&"]));
        let term = if ty == "u16" { format!("(u32){value}") } else { value };
        (ty, format!("{condition}{name} {operator}= {term};\n"))
    }

    fn search(&mut self, worker: &Worker) -> String {
        let test = format!("p1[i] {} {}", self.choices.pick(&COMPARISONS), self.choices.pick(&["k", "0", "8", "-100"]));
        let second = self.choices.pick(&["", "", " && p1[i] != 7", " || p1[i] > 5"]);
        match self.choices.below(3) {
            0 => format!("int i = 0;\nwhile (i < n && ({test}{second})) i++;\nmix(i);\n"),
            1 => format!("for (long i = 0; i < n; i++) if ({test}{second}) {{ mix(i); return; }}\n"),
            _ => format!(
                "p1[n] = 0;\n{0} *p = p1;\nwhile (*p != 0{1}) p++;\nmix(p - p1);\n",
                worker.types[1],
                self.choices.pick(&["", " && *p != k"])
            ),
        }
    }

    /// Two loops over a matrix of at most 20 rows of 24 or 48.
    fn nest(&mut self, worker: &Worker) -> String {
        let width = self.choices.pick(&["24", "48", "((int)k & 1 ? 24 : 3)"]);
        let [a, b] = [(); 2]
            .map(|()| self.choices.pick(&["i * W + j", "i * W + j", "j * W + i", "i", "i + j", "i * W + j + 1"]));
        let [a, b] = [a, b].map(|index| index.replace('W', width));
        let (ty, head) = (worker.arithmetic, "for (int j = 0; j < n % 21; j++)");
        let inner = format!("for (int i = 0; i < {}; i++)", self.choices.pick(&["n % 17", "19", "(int)k % 20"]));
        let product =
            if ty == "int" { format!("(u32)p1[{a}] * p2[{b}]") } else { format!("({ty})p1[{a}] * ({ty})p2[{b}]") };
        if self.choices.percent(60) {
            let (total, result) = (if ty == "int" { "u32" } else { ty }, self.stored(worker, 0, "total"));
            format!("{head} {{\n{total} total = 0;\n{inner} total += {product};\np0[j] = {result};\n}}\n")
        } else {
            let target = format!("p0[i * {width} + j]");
            format!("{head} {inner} {target} = {};\n", self.stored(worker, 0, &format!("{target} + {product}")))
        }
    }

    /// Like statements on neighbouring items, with no loop.
    fn row(&mut self, worker: &Worker) -> String {
        let ty = if worker.arithmetic == "int" { "u32" } else { worker.arithmetic };
        let [first, second] = [(); 2].map(|()| self.choices.pick(&["+", "-", "*"]));
        let (factor, source) = (self.choices.pick(&["k", "3", "p2[0]"]), self.choices.below(3));
        let loads_first = self.choices.percent(50);
        let (mut values, mut stores) = (String::new(), String::new());
        for i in 0..self.choices.pick(&[4, 8, 2, 5]) {
            let value = format!("(({ty})p1[{i}] {first} ({ty}){factor}) {second} ({ty})p{source}[{i}]");
            values += &format!("{ty} t{i} = {value};\n");
            let store = format!("p0[{i}] = {};\n", self.stored(worker, 0, &format!("t{i}")));
            *(if loads_first { &mut stores } else { &mut values }) += &store;
        }
        values + &stores + self.choices.pick(&["", "MIX(t1);\n"])
    }

    /// Each item from those that the iterations before have stored.
    fn recurrence(&mut self, worker: &Worker) -> String {
        let ty = if worker.arithmetic == "int" { "u32" } else { worker.arithmetic };
        let (head, sign) = self.choices.pick(&[("int i = 0; i < n; i++", "-"), ("int i = n; i > 0; i--", "+")]);
        let [a, b] = [(); 2].map(|()| format!("({ty})p0[i {sign} {}]", self.choices.below(3)));
        let value = self.stored(worker, 0, &format!("{a} - {b} / 2 + ({ty})p1[i]"));
        let other =
            self.choices.pick(&["", "", "p2[i] = 1;\n", "if (p1[i] > 3) p0[i + 1] = 2;\n", "if (p1[i] == 5) break;\n"]);
        format!("for ({head}) {{\np0[i] = {value};\n{other}}}\n")
    }

    /// A sum that is built up in one item, beside stores that may or may not land on it.
    fn sums_in_memory(&mut self, worker: &Worker) -> String {
        let ty = if worker.arithmetic == "int" { "u32" } else { worker.arithmetic };
        let mut body = String::new();
        for (pointer, indices) in [(0, ["0", "5", "n - 1", "n"]), (2, ["i", "i", "2 * i", "n % 4"])] {
            let target = format!("p{pointer}[{}]", self.choices.pick(&indices));
            body += &format!(
                "{target} = {};\n",
                self.stored(worker, pointer, &format!("({ty}){target} / 2 + ({ty})p1[i]"))
            );
        }
        format!("for (int j = 0; j < 2 + n % 2; j++) for (int i = 0; i < n; i++) {{\n{body}}}\n")
    }

    /// An index of 32 bits that is not known to stay below 2^32, and may be chosen to wrap.
    fn unsigned_indices(&mut self, worker: &Worker) -> String {
        let ty = if worker.arithmetic == "int" { "u32" } else { worker.arithmetic };
        let [a, b] =
            [(); 2].map(|()| self.choices.pick(&["i - first", "i - first + 1", "2 * (i - first)", "i + ~first + 2"]));
        let (first, test) = (self.choices.pick(&[1, 0, -3, -40, i32::MAX - 9]), self.choices.pick(&["!=", "<"]));
        let value = self.stored(worker, 0, &format!("({ty})p1[{a}] - ({ty})p2[{b}]"));
        format!("u32 first = opaque({first});\nfor (u32 i = first; i {test} first + n; i++) p0[i - first] = {value};\n")
    }

    /// `value` in a form that can be assigned to an item. A float may be too large for an integer.
    fn stored(&mut self, worker: &Worker, pointer: usize, value: &str) -> String {
        let is_narrowed = is_float(worker.arithmetic) && !is_float(worker.types[pointer]);
        if is_narrowed {
            format!("(({value}) > -1e6f && ({value}) < 1e6f ? (int)({value}) : 0)")
        } else {
            value.to_owned()
        }
    }

    fn item(&mut self, worker: &Worker, pointer: usize) -> String {
        let last_field = worker.strides[pointer].max(1) as usize - 1;
        let field = if self.choices.percent(12) {
            self.choices.pick(&[-1, 1, 2])
        } else {
            self.choices.between(0, last_field) as i64
        };
        place(worker, pointer, field)
    }

    fn lane_leaf(&mut self, worker: &Worker) -> Value {
        let (text, limit) = match self.choices.below(10) {
            0 => ("k".to_owned(), limit_of(worker.invariant)),
            1 => ("(int)i".to_owned(), Some(261)),
            2 => (self.choices.pick(&[1, 2, 3, 77, 255, -3]).to_string(), Some(256)),
            _ => {
                let pointer = self.choices.pick(&[1, 1, 2, 2, 0]);
                (self.item(worker, pointer), limit_of(worker.types[pointer]))
            }
        };
        match worker.arithmetic {
            "int" => Value { text: format!("({text})"), limit },
            other => Value { text: format!("({other})({text})"), limit: None },
        }
    }

    fn lane_test(&mut self, worker: &Worker) -> String {
        let [a, b, c] = [1, 0, 0].map(|depth| self.lane_value(worker, depth).text);
        let test = format!("{a} {} {b}", self.choices.pick(&COMPARISONS));
        if self.choices.percent(25) { format!("{test} {} {c} > 4", self.choices.pick(&["&&", "||"])) } else { test }
    }

    fn lane_value(&mut self, worker: &Worker, depth: usize) -> Value {
        if depth == 0 || self.choices.percent(15) {
            return self.lane_leaf(worker);
        }
        let (a, b) = (self.lane_value(worker, depth - 1), self.lane_value(worker, depth - 1));
        let (x, y) = (&a.text, &b.text);
        let limits = a.limit.zip(b.limit);
        let (sum, larger) = (limits.map(|(a, b)| a + b + 1), limits.map(|(a, b)| 2 * a.max(b)));
        let signed = if worker.arithmetic == "u64" { "long" } else { "int" };
        let (text, limit) = match self.choices.below(if is_float(worker.arithmetic) { 6 } else { 17 }) {
            0 => (format!("{x} + {y}"), sum),
            1 => (format!("{x} - {y}"), sum),
            2 => (format!("{x} * {y}"), limits.map(|(a, b)| a * b)),
            3 => (format!("{x} {} {y} ? {x} : {y}", self.choices.pick(&COMPARISONS[..])), larger),
            4 => (format!("{} ? {x} : {y}", self.lane_test(worker)), larger),
            5 => (format!("{x} > {y} ? {x} - {y} : {y} - {x}"), sum),
            6 => (format!("{x} {} {y}", self.choices.pick(&["&", "|", "^"])), larger),
            7 => (format!("{x} >> {}", self.choices.pick(&["1", "4", "8", "16", "19", "((int)k & 7)"])), a.limit),
            8 => (format!("({x} + {y} + 1) >> 1"), sum),
            9 => (
                format!("{x} {} {}", self.choices.pick(&["/", "%"]), self.choices.pick(&[2, 3, 7, 16, 255, 256, 1000])),
                a.limit,
            ),
            10 => (format!("{x} - {y} < 0 ? -({x} - {y}) : {x} - {y}"), sum),
            11 => {
                let (low, high) = self.choices.pick(&[(0, 255), (-32768, 32767), (0, 65535), (-128, 127), (3, 90)]);
                let total = format!("({signed})({x} {} {y})", self.choices.pick(&["+", "-"]));
                (
                    format!("{total} > {high} ? {high} : {total} < {low} ? {low} : {total}"),
                    sum.map(|sum| sum.max(65536)),
                )
            }
            12 => (format!("{x} * {y} >> 16"), limits.map(|(a, b)| a * b)),
            13 => (format!("({}){x}", self.choices.pick(&["u8", "s8", "short", "u16"])), a.limit.map(|_| 65536)),
            14 => (self.lane_test(worker), a.limit),
            15 => (format!("({signed}){x} >> {}", self.choices.pick(&[3, 12, 31])), a.limit),
            _ => (format!("{x} + {y} > 255 ? 255 : {x} + {y}"), sum.map(|sum| sum.max(256))),
        };
        // What might overflow an `int` is left out.
        if limit.is_some_and(|limit| limit > 1 << 30) {
            a
        } else {
            Value { text: format!("({})({text})", worker.arithmetic), limit }
        }
    }
}

/// A field of the record that iteration `i` is at.
fn place(worker: &Worker, pointer: usize, field: i64) -> String {
    match worker.strides[pointer] {
        -1 => format!("p{pointer}[n - (long)i + {field}]"),
        stride => format!("(p{pointer} + {stride} * i)[{field}]"),
    }
}

fn limit_of(ty: Type) -> Option<i64> {
    match ty {
        "u8" | "s8" => Some(256),
        "short" => Some(32768),
        "u16" => Some(65536),
        _ => None,
    }
}
