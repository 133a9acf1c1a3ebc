//! C of the kinds that csmith does not write: loops over arrays that may overlap, floats, `switch`, 128-bit integers,
//! structs by value, unions, variadic calls and the shapes in [`idioms`], [`hazards`] and [`kernels`]. A program can also be built
//! as two objects, each with some of its functions.
//!
//! Nothing is undefined: arithmetic that could overflow is done unsigned, indices stay in range by construction, and
//! expressions have no effects.

mod hazards;
mod idioms;
mod kernels;

use crate::choices::Chooser;
use crate::{Choices, Language, Program, indent};

/// Every array has this many items. A pointer starts in its first 16, and an index is below 56.
const ITEMS: usize = 80;
const MAX_TRIPS: usize = 48;

const INTEGERS: [&str; 8] = ["int", "u32", "long", "u64", "short", "u16", "s8", "u8"];
const OTHERS: [&str; 8] = ["double", "float", "double", "float", "f80", "s128", "u128", "_Bool"];
const COMPARISONS: [&str; 6] = ["<", "==", "!=", ">", "<=", ">="];

type Type = &'static str;

fn is_float(ty: Type) -> bool {
    matches!(ty, "float" | "double" | "f80")
}

/// The unsigned type in which arithmetic on `ty` wraps, and its width.
fn wrapping(ty: Type) -> (Type, usize) {
    match ty {
        "long" | "u64" => ("u64", 64),
        "s128" | "u128" => ("u128", 128),
        _ => ("u32", 32),
    }
}

/// A variable, a member of one, or a pointer to items.
#[derive(Clone)]
struct Object {
    key: u64,
    name: String,
    ty: Type,
}

#[derive(Clone, Default)]
struct Scope {
    scalars: Vec<Object>,
    /// How many of the first scalars are static.
    statics: usize,
    pointers: Vec<Object>,
    records: Vec<String>,
    /// Expressions that are from 0 to `MAX_TRIPS`.
    counters: Vec<String>,
}

#[derive(Clone)]
struct Signature {
    name: String,
    pointers: Vec<Type>,
    scalars: Vec<Type>,
}

struct Generator<'c, 'a> {
    choices: &'c mut Choices<'a>,
    types: Vec<Type>,
    /// The members of `struct record`, the one struct type.
    members: Vec<Object>,
    functions: Vec<Signature>,
    /// Those that expressions may call.
    pure_functions: Vec<String>,
    scope: Scope,
    names: usize,
}

impl<'a> Chooser<'a> for Generator<'_, 'a> {
    fn choices(&mut self) -> &mut Choices<'a> {
        self.choices
    }
}

pub fn generate(choices: &mut Choices) -> Option<Program> {
    let mut types: Vec<_> = (0..choices.between(1, 3)).map(|_| choices.pick(&INTEGERS)).collect();
    types.extend(OTHERS.iter().filter(|_| choices.percent(13)));
    let (members, functions, pure_functions, scope) = Default::default();
    let mut generator = Generator { choices, types, members, functions, pure_functions, scope, names: 0 };
    let source = indent(&generator.program());
    Some(Program { language: Language::C, source, expected: None })
}

impl Generator<'_, '_> {
    fn any_type(&mut self) -> Type {
        self.choices.pick(&self.types)
    }

    /// No `prefix` may form the name of a type with a number, as `f` would with 80.
    fn object(&mut self, prefix: &str, ty: Type) -> Object {
        self.names += 1;
        Object { key: self.choices.key(), name: format!("{prefix}{}", self.names), ty }
    }

    fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let built = build(self);
        self.scope = outer;
        built
    }

    fn program(&mut self) -> String {
        let mut text = include_str!("harness.c").to_owned() + &self.part(Self::record_type);
        let (mut start, mut end) = (String::new(), String::new());
        for ty in [self.types.clone(), self.types.clone()].concat() {
            let array = self.object("a", ty);
            text += &format!("VARIABLE({ty} {}[{ITEMS}], {{0}});\n", array.name);
            start += &format!("FILL({});\n", array.name);
            end += &format!("SHOW({});\n", array.name);
            self.scope.pointers.push(array);
        }
        text += &self.parts(3, Self::global).concat();
        text += "VARIABLE(struct record shared, {0});\n";
        self.add_record("shared".to_owned());
        self.scope.statics = self.scope.scalars.len();
        text += &self.parts(1, Self::pure_function).concat();
        text += &self.parts(4, Self::function).concat();
        let calls =
            self.functions.clone().into_iter().map(|function| self.parts(2, |this| this.call(&function)).concat());
        let mut calls: String = calls.collect();
        for (name, extra) in [self.parts(2, Self::hazard), self.parts(6, Self::kernel)].concat() {
            text += &extra;
            calls += &format!("{name}(opaque({MAX_TRIPS}));\n");
        }
        let main = format!("int main(void) {{\n{start}{calls}{end}{}print_checksum();\n}}\n", self.show_scalars(0));
        text + &self.in_one_part(&main)
    }

    /// Puts definitions into one of the two objects.
    fn in_one_part(&mut self, definitions: &str) -> String {
        format!("#if IN_PART({})\n{definitions}#endif\n", self.choices.between(1, 2))
    }

    /// A function that either object may call.
    fn shared_function(&mut self, head: &str, body: &str) -> String {
        let storage = self.choices.pick(&["SHARED", "NOINLINE"]);
        format!("{storage} {head};\n{}", self.in_one_part(&format!("{storage} {head} {{\n{body}}}\n")))
    }

    fn record_type(&mut self) -> String {
        let mut text = "struct record {\n".to_owned();
        for _ in 0..self.choices.between(1, 5) {
            let ty = self.any_type();
            let is_bit_field = matches!(ty, "int" | "u32") && self.choices.percent(40);
            let width = if is_bit_field { format!(" : {}", self.choices.between(1, 31)) } else { String::new() };
            let member = self.object("m", ty);
            text += &format!("{ty} {}{width};\n", member.name);
            self.members.push(member);
        }
        text + if self.choices.percent(15) { "} __attribute__((packed));\n" } else { "};\n" }
    }

    fn add_record(&mut self, name: String) {
        let members = self.members.iter().map(|member| Object {
            name: format!("{name}.{}", member.name),
            key: member.key + self.scope.records.len() as u64,
            ty: member.ty,
        });
        self.scope.scalars.extend(members.collect::<Vec<_>>());
        self.scope.records.push(name);
    }

    fn show_scalars(&mut self, first: usize) -> String {
        let show = |this: &mut Self, scalar: Object| this.parts(1, |_| format!("MIX({});\n", scalar.name)).concat();
        let scalars = self.scope.scalars[first..].to_vec();
        self.part(|this| scalars.into_iter().map(|scalar| show(this, scalar)).collect())
    }

    fn global(&mut self) -> String {
        let ty = self.any_type();
        let value = self.constant(ty);
        format!("VARIABLE({ty} {}, {value});\n", self.new_scalar(ty))
    }

    fn local(&mut self) -> String {
        let ty = self.any_type();
        let value = self.value(ty, 2);
        format!("{ty} {} = {value};\n", self.new_scalar(ty))
    }

    fn new_scalar(&mut self, ty: Type) -> String {
        let scalar = self.object("v", ty);
        self.scope.scalars.push(scalar.clone());
        scalar.name
    }

    /// `struct record f(int n, struct record r, pointers…, scalars…)`
    fn function(&mut self) -> String {
        let name = self.object("fn", "").name;
        let (pointers, count) = (self.parts(3, Self::any_type), self.choices.pick(&[1, 3, 10]));
        let signature = Signature { name: name.clone(), pointers, scalars: self.parts(count, Self::any_type) };
        let text = self.scoped(|this| {
            let pointers: Vec<_> = signature.pointers.iter().map(|ty| this.object("p", ty)).collect();
            let scalars: Vec<_> = signature.scalars.iter().map(|ty| this.object("v", ty)).collect();
            let mut parameters: String =
                pointers.iter().map(|pointer| format!(", {} *{}", pointer.ty, pointer.name)).collect();
            parameters.extend(scalars.iter().map(|scalar| format!(", {} {}", scalar.ty, scalar.name)));
            this.scope.pointers.extend(pointers);
            this.scope.scalars.extend(scalars);
            this.add_record("r".to_owned());
            let (body, result) = (this.block(6, 3), this.choices.pick(&this.scope.records));
            let head = format!("struct record {name}(int n, struct record r{parameters})");
            this.shared_function(&head, &format!("{body}done: return {result};\n"))
        });
        self.functions.push(signature);
        text
    }

    fn call(&mut self, function: &Signature) -> String {
        let trips = self.choices.pick(&[MAX_TRIPS, 0, 1, 3, 8, 16, 17, 31, 33]);
        let [target, record] = [(); 2].map(|()| self.choices.pick(&self.scope.records));
        let mut arguments =
            format!("{}, {record}", self.choices.pick(&[trips.to_string(), format!("opaque({trips})")]));
        for &ty in &function.pointers {
            let arrays = self.scope.pointers.iter().filter(|array| array.ty == ty && array.name.starts_with('a'));
            let array = self.choices.pick_by_key(arrays, |array| array.key).expect("each type has an array");
            arguments += &format!(", {} + {}", array.name, self.choices.pick(&[0, 0, 1, 2, 3, 4, 8, 15]));
        }
        arguments.extend(function.scalars.iter().map(|ty| format!(", {}", self.value(ty, 1))));
        format!("{target} = {}({arguments});\n", function.name)
    }

    fn block(&mut self, most: usize, depth: usize) -> String {
        self.scoped(|this| {
            let outer = this.scope.scalars.len();
            let statements = this.parts(most, |this| this.statement(depth)).concat();
            format!("{{\n{statements}{}}}\n", this.show_scalars(outer))
        })
    }

    fn statement(&mut self, depth: usize) -> String {
        let loops = self.scope.counters.len();
        match self.choices.below(if depth == 0 { 13 } else { 31 }) {
            8 | 9 => self.local(),
            10 if self.choices.percent(50) => {
                let jump =
                    if loops == 0 { "goto done" } else { self.choices.pick(&["break", "continue", "goto done"]) };
                format!("if ({}) {jump};\n", self.condition(1))
            }
            11 if loops == 0 && !self.functions.is_empty() => {
                let function = self.choices.pick(&self.functions);
                self.call(&function)
            }
            12 if loops == 0 => self.bulk_statement(),
            13 | 14 => {
                format!("if ({}) {}else {}", self.condition(1), self.block(2, depth - 1), self.block(1, depth - 1))
            }
            15 => self.switch(depth - 1),
            16..21 => self.idiom(depth - 1),
            21.. if loops < 2 => self.scoped(|this| this.loop_statement(depth - 1)),
            _ => self.assignment(),
        }
    }

    /// A statement on a whole record or a run of items.
    fn bulk_statement(&mut self) -> String {
        let (to, length) =
            (self.choices.pick(&self.scope.pointers), self.choices.pick(&["n", "1", "2", "3", "7", "16", "33"]));
        let from = self.element_of(to.ty).unwrap_or_else(|| format!("{}[1]", to.name));
        match self.choices.below(4) {
            0 => format!("__builtin_memmove({0}, &{from}, {length} * sizeof *{0});\n", to.name),
            1 => format!("__builtin_memset({0}, 0, {length} * sizeof *{0});\n", to.name),
            2 => {
                let (name, source) = (self.object("r", "").name, self.choices.pick(&self.scope.records));
                self.add_record(name.clone());
                format!("struct record {name} = {source};\n")
            }
            _ => {
                let pairs = self.parts(9, |this| format!(", {}, {}", this.value("long", 0), this.value("double", 0)));
                format!("mix_pairs({}{});\n", pairs.len(), pairs.concat())
            }
        }
    }

    fn switch(&mut self, depth: usize) -> String {
        let ty = self.choices.pick(&INTEGERS);
        let subject = format!("{} % {}", self.value(ty, 1), self.choices.pick(&[4, 9, 100]));
        let (mut label, step) = (self.choices.pick(&[0, -3, 1]), self.choices.pick(&[1, 1, 2, 11]));
        let cases = self.parts(7, |this| {
            label += step;
            let body = if this.choices.percent(30) { this.block(1, depth) } else { this.assignment() };
            format!("case {}: {body}{}", label - step, if this.choices.percent(75) { "break;\n" } else { "" })
        });
        format!("switch ({subject}) {{\n{}default: {}}}\n", cases.concat(), self.assignment())
    }

    fn loop_statement(&mut self, depth: usize) -> String {
        let counter_type = self.choices.pick(&["int", "int", "long", "u64", "u32", "u8", "short"]);
        let i = self.object("i", counter_type).name;
        let mut bounds = ["n", "n", "4", "16", "37", "48"].map(String::from).to_vec();
        bounds.extend(self.scope.counters.clone());
        let (start, end, step) =
            (self.choices.pick(&[0, 0, 0, 1, 3]), self.choices.pick(&bounds), self.choices.pick(&[1, 1, 1, 2, 3]));
        let (head, tail) = match self.choices.below(9) {
            0..4 => (format!("for ({counter_type} {i} = {start}; {i} < {end}; {i} += {step})"), String::new()),
            4 => (format!("for ({counter_type} {i} = {start}; {i} <= {end}; {i}++)"), String::new()),
            5 => (format!("for ({counter_type} {i} = 0; {i} != {end}; {i}++)"), String::new()),
            6 => (format!("for ({counter_type} {i} = {end}; {i}-- > {start};)"), String::new()),
            7 => (format!("{counter_type} {i} = {start};\ndo"), format!("while (++{i} < {end});\n")),
            _ => {
                let items = self.choices.pick(&self.scope.pointers);
                let (cursor, base) = (self.object("c", items.ty), items.name);
                let head = format!("for ({0} *{i} = {base}; {i} < {base} + {end}; {i}++)", items.ty);
                self.scope.scalars.push(Object { name: format!("(*{i})"), ..cursor });
                self.scope.counters.push(format!("({i} - {base})"));
                return format!("{head} {}", self.block(3, depth));
            }
        };
        self.scope.counters.push(i);
        let (most, depth) = self.choices.pick(&[(1, 0), (2, 0), (3, depth)]);
        format!("{head} {}{tail}", self.block(most, depth))
    }

    fn element_of(&mut self, ty: Type) -> Option<String> {
        let pointers = self.scope.pointers.iter().filter(|pointer| pointer.ty == ty);
        let pointer = self.choices.pick_by_key(pointers, |pointer| pointer.key)?.name.clone();
        let index = match (self.choices.below(12), self.scope.counters.last().cloned()) {
            (1..7, Some(counter)) => counter,
            (7 | 8, Some(_)) => format!("{} + {}", self.choices.pick(&self.scope.counters), self.choices.between(1, 7)),
            (9, Some(counter)) => format!("{MAX_TRIPS} - {counter}"),
            (10, Some(_)) => format!("{} & 31", self.value("int", 1)),
            _ => self.choices.below(4).to_string(),
        };
        Some(format!("{pointer}[{index}]"))
    }

    fn place(&mut self, ty: Type) -> Option<String> {
        if self.choices.percent(if self.scope.counters.is_empty() { 25 } else { 65 }) {
            return self.element_of(ty);
        }
        let scalars = self.scope.scalars.iter().filter(|scalar| scalar.ty == ty);
        self.choices.pick_by_key(scalars, |scalar| scalar.key).map(|scalar| scalar.name.clone())
    }

    fn assignment(&mut self) -> String {
        let ty = self.any_type();
        let Some(place) = self.place(ty) else { return ";\n".to_owned() };
        let (depth, unsigned) = (self.choices.below(4), wrapping(ty).0);
        let value = self.value(ty, depth);
        match self.choices.below(8) {
            0..4 => format!("{place} = {value};\n"),
            4 => format!("if ({value} {} {place}) {place} = {value};\n", self.choices.pick(&["<", ">"])),
            _ if is_float(ty) => format!("{place} {}= {value};\n", self.choices.pick(&["+", "-", "*"])),
            _ => format!("{place} {}= ({unsigned}){value};\n", self.choices.pick(&["+", "+", "-", "^", "|", "&", "*"])),
        }
    }

    fn constant(&mut self, ty: Type) -> String {
        match ty {
            _ if is_float(ty) => format!("({ty}){:?}", self.choices.float()),
            _ => format!("({ty}){:#x}", self.choices.integer(wrapping(ty).1.min(64) as u32)),
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        let (ty, operator) = (self.any_type(), self.choices.pick(&COMPARISONS));
        if !is_float(ty) && self.choices.percent(15) {
            return if self.choices.percent(60) { self.bit_test(ty) } else { self.range_test(ty) };
        }
        // Two integer types meet by the usual arithmetic conversions.
        let other = if self.choices.percent(25) { self.any_type() } else { ty };
        let comparison = format!("{} {operator} {}", self.value(ty, depth), self.value(other, 0));
        match depth.checked_sub(1).filter(|_| self.choices.percent(25)) {
            Some(depth) => format!(
                "(({comparison}) {} {})",
                self.choices.pick(&["&&", "||", "&", "|", "^"]),
                self.condition(depth)
            ),
            None => format!("({comparison})"),
        }
    }

    /// Two comparisons of one value with constants, which may merge into one.
    fn range_test(&mut self, ty: Type) -> String {
        let value = self.value(ty, 0);
        let [a, b] = [(); 2].map(|()| format!("({value} {} {})", self.choices.pick(&COMPARISONS), self.constant(ty)));
        format!("({a} {} {b})", self.choices.pick(&["&&", "||", "&", "|"]))
    }

    fn bit_test(&mut self, ty: Type) -> String {
        let ((unsigned, bits), value) = (wrapping(ty), self.value(ty, 0));
        let bit = match self.choices.percent(50) {
            true => format!("({} & {})", self.value(ty, 0), bits - 1),
            false => self.choices.below(bits).to_string(),
        };
        let tested = match self.choices.below(3) {
            0 => format!("{value} >> {bit} & 1"),
            1 => format!("{value} & ({unsigned})1 << {bit}"),
            _ => format!("{value} % {}", 2 << self.choices.below(4)),
        };
        format!("(({tested}) {} 0)", self.choices.pick(&["==", "!="]))
    }

    /// An expression with a value that `ty` holds. It binds as tightly as a cast.
    fn value(&mut self, ty: Type, depth: usize) -> String {
        self.part(|this| match this.choices.below(if depth == 0 { 6 } else { 23 }) {
            0 => this.constant(ty),
            1 if !this.scope.counters.is_empty() => format!("({ty}){}", this.choices.pick(&this.scope.counters)),
            1..6 => this.place(ty).unwrap_or_else(|| this.constant(ty)),
            6 => format!(
                "({} ? {} : {})",
                this.condition(depth - 1),
                this.value(ty, depth - 1),
                this.value(ty, depth - 1)
            ),
            7 => {
                let [a, b] = [(); 2].map(|()| this.value(ty, 0));
                format!("({a} {} {b} ? {a} : {b})", this.choices.pick(&["<", ">", "<=", ">="]))
            }
            8 => format!("({ty}){}", this.condition(depth - 1)),
            9..12 => {
                let from = this.any_type();
                let value = this.value(from, depth - 1);
                if is_float(from) && !is_float(ty) {
                    format!("({ty})to_integer({value})")
                } else {
                    format!("({ty}){value}")
                }
            }
            12 if !this.pure_functions.is_empty() && this.choices.percent(50) => this.pure_call(ty),
            _ => {
                let right_depth = this.choices.below(depth);
                let [a, b] = [depth - 1, right_depth].map(|depth| this.value(ty, depth));
                format!("({ty})({})", this.operation(ty, &a, &b))
            }
        })
    }

    fn operation(&mut self, ty: Type, a: &str, b: &str) -> String {
        if is_float(ty) {
            return format!("{a} {} {b}", self.choices.pick(&["+", "-", "*", "/", "+ -", "*"]));
        }
        let (unsigned, bits) = wrapping(ty);
        let count = self.choices.between(1, bits - 1);
        let count = if self.choices.percent(25) { format!("({b} & {})", bits - 1) } else { count.to_string() };
        match self.choices.below(15) {
            0..5 => format!("({unsigned}){a} {} {b}", self.choices.pick(&["+", "-", "*"])),
            5..8 => format!("{a} {} {b}", self.choices.pick(&["^", "&", "|", "& ~"])),
            8 => format!("{a} >> {count}"),
            9 => format!("({unsigned}){a} << {count}"),
            10 => format!("({unsigned}){a} << {count} | ({unsigned}){a} >> (-{count} & {})", bits - 1),
            11 => {
                let constant = self.choices.pick(&[2, 3, 7, 8, 10, 255, -4, -5, 1000000007]).to_string();
                let divisor = if self.choices.percent(30) { format!("(({b} | 2) & -2)") } else { constant };
                format!("{a} {} {divisor}", self.choices.pick(&["/", "%"]))
            }
            13 => format!("({unsigned}){a} {} (({unsigned})1 << {count})", self.choices.pick(&["/", "%", "*"])),
            // These operands are too small to overflow.
            12 => format!("(short){a} {} (s8){b}", self.choices.pick(&["*", "+", "-"])),
            _ => format!(
                "{}({a})",
                self.choices.pick(&["halves_swapped", "__builtin_popcountl", "__builtin_bswap32", "magnitude"])
            ),
        }
    }
}
