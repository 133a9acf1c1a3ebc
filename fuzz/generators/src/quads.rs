//! Quads that no front end would write: any graph of blocks, irreducible loops included, with more values live than
//! there are registers.
//!
//! A function has a fixed set of variables. Each is kept in a slot, or else has a phi in every block. Only a block that
//! counts down the function's fuel jumps backwards. No NaN's bits and no address ever reach the output.

use std::fmt::Write;

use crate::choices::Chooser;
use crate::{Choices, Language, Program, commas};

const INTEGERS: [&str; 4] = ["i64", "i32", "i16", "i8"];
const FLOATS: [&str; 3] = ["f64", "f32", "f80"];
const VECTORS: [&str; 4] = ["i32x4", "i16x8", "i8x16", "i64x2"];
const SIGNED_COMPARISONS: [&str; 6] = ["eq", "ne", "lt", "le", "gt", "ge"];
const UNSIGNED_COMPARISONS: [&str; 4] = ["ult", "ule", "ugt", "uge"];
/// The size of each buffer of integers, which no access goes beyond.
const BUFFER_BYTES: usize = 128;

type Type = &'static str;

fn bits(ty: Type) -> u32 {
    lane(ty)[1..].parse().expect("a type's name holds its width")
}

fn lane(ty: Type) -> Type {
    ty.split('x').next().unwrap_or(ty)
}

#[derive(Clone)]
struct Signature {
    name: String,
    /// After the address of a buffer.
    parameters: Vec<Type>,
    results: Vec<Type>,
}

#[derive(Clone)]
struct Variable {
    key: u64,
    ty: Type,
    /// What holds it at this point, or its slot.
    operand: String,
}

impl Variable {
    fn is_slot(&self) -> bool {
        self.operand.starts_with('&')
    }
}

/// A block without its phis.
struct Block {
    text: String,
    successors: Vec<usize>,
    /// The variables at its end.
    variables: Vec<Variable>,
}

struct Generator<'c, 'a> {
    choices: &'c mut Choices<'a>,
    types: Vec<Type>,
    callees: Vec<Signature>,
    /// The first is the fuel, which only latches touch.
    variables: Vec<Variable>,
    text: String,
    temporaries: usize,
    /// Whether a failed check may stop the program, which hides all that it would have done next.
    has_checks: bool,
}

impl<'a> Chooser<'a> for Generator<'_, 'a> {
    fn choices(&mut self) -> &mut Choices<'a> {
        self.choices
    }
}

pub fn generate(choices: &mut Choices) -> Option<Program> {
    let mut types = vec!["i64"];
    types.extend(INTEGERS[1..].iter().filter(|_| choices.percent(60)));
    types.extend(FLOATS.iter().filter(|_| choices.percent(30)));
    types.extend(VECTORS.iter().filter(|_| choices.percent(6)));
    let (callees, variables, has_checks) = (Vec::new(), Vec::new(), choices.percent(25));
    let mut generator =
        Generator { choices, types, callees, variables, text: String::new(), temporaries: 0, has_checks };
    let mut functions = generator.parts(3, |this| {
        let name = format!("f{}", this.callees.len());
        let count = this.choices.pick(&[1, 3, 7, 14]);
        let (parameters, mut results) = (this.parts(count, Generator::any_type), this.parts(2, Generator::any_type));
        results.retain(|&ty| ty != "f80");
        this.function(Signature { name, parameters, results })
    });
    let top = Signature { name: "top".to_owned(), parameters: Vec::new(), results: Vec::new() };
    functions.push(generator.part(|this| this.function(top)));
    let source = format!("quads 1\n\n{}\n{}", functions.join("\n"), include_str!("harness.quads"));
    Some(Program { language: Language::Quads, source, expected: None })
}

impl Generator<'_, '_> {
    fn any_type(&mut self) -> Type {
        self.choices.pick(&self.types)
    }

    fn integer_type(&mut self) -> Type {
        Some(self.any_type()).filter(|ty| INTEGERS.contains(ty)).unwrap_or("i64")
    }

    /// Writes a quad, given what stands in its brackets.
    fn emit(&mut self, fields: String, suffix: &str) {
        writeln!(self.text, "    ({fields}) {suffix}").expect("a string takes any text");
    }

    /// Writes a quad that defines a temporary, and gives its name.
    fn define(&mut self, op: &str, first: &str, second: &str, suffix: &str) -> String {
        self.temporaries += 1;
        self.emit(format!("{op}, {first}, {second}, t{}", self.temporaries), suffix);
        format!("t{}", self.temporaries)
    }

    fn read(&mut self, index: usize) -> String {
        let variable = self.variables[index].clone();
        if variable.is_slot() { self.define("load", &variable.operand, "0", variable.ty) } else { variable.operand }
    }

    fn write(&mut self, index: usize, value: String) {
        match self.variables[index].clone() {
            slot if slot.is_slot() => self.emit(format!("store, {value}, 0, {}", slot.operand), slot.ty),
            _ => self.variables[index].operand = value,
        }
    }

    fn variable(&mut self, ty: Option<Type>) -> Option<usize> {
        let fitting = self.variables.iter().enumerate().skip(1).filter(|(_, found)| ty.is_none_or(|ty| found.ty == ty));
        self.choices.pick_by_key(fitting, |(_, variable)| variable.key).map(|(index, _)| index)
    }

    fn function(&mut self, signature: Signature) -> String {
        let attribute = self.choices.pick(&["", " never-inline"]);
        let mut head =
            format!("function @{} local{attribute}\n    slot &buffer size {BUFFER_BYTES} align 16\n", signature.name);
        self.text = "entry:\n    (param, , , outer) i64\n".to_owned();
        let mut variables = vec![("i64", self.choices.below(12).to_string())];
        variables.extend(signature.parameters.iter().map(|&ty| (ty, self.define("param", "", "", ty))));
        self.emit(format!("fill-bytes, 7, {BUFFER_BYTES}, &buffer"), "");
        self.variables.clear();
        let (count, slot_percent) = (self.choices.pick(&[2, 6, 16, 32]), self.choices.pick(&[0, 30, 100]));
        let mut declare = |this: &mut Self, (ty, value): (Type, String)| {
            let (index, is_slot) = (this.variables.len(), this.choices.percent(slot_percent));
            head.extend(is_slot.then(|| format!("    slot &v{index} size 16 align 16\n")));
            let operand = if is_slot { format!("&v{index}") } else { String::new() };
            this.variables.push(Variable { key: this.choices.key(), ty, operand });
            this.write(index, value);
        };
        variables.into_iter().for_each(|variable| self.part(|this| declare(this, variable)));
        self.parts(count, |this| {
            let ty = this.any_type();
            let value = if this.choices.percent(60) { this.load(ty, "@globals") } else { this.constant(ty) };
            declare(this, (ty, value));
        });
        let count = self.choices.pick(&[1, 3, 6, 12]);
        self.emit("jump, L1, , ".to_owned(), "");
        let mut blocks = vec![self.end_block(vec![1])];
        blocks.extend((1..=count).map(|number| self.part(|this| this.block(number, count, &signature))));
        self.callees.push(signature);
        head + &link(&blocks)
    }

    fn end_block(&mut self, successors: Vec<usize>) -> Block {
        Block { text: std::mem::take(&mut self.text), successors, variables: self.variables.clone() }
    }

    fn block(&mut self, number: usize, last: usize, signature: &Signature) -> Block {
        for (index, variable) in self.variables.iter_mut().enumerate().filter(|(_, variable)| !variable.is_slot()) {
            variable.operand = format!("v{index}.{number}");
        }
        let count = self.choices.pick(&[0, 2, 4, 10]);
        self.parts(count, Self::statement);
        if number < last {
            let successors = self.part(|this| this.terminator(number, last));
            return self.end_block(successors);
        }
        for index in 1..self.variables.len() {
            self.parts(1, |this| {
                let value = this.read(index);
                this.observe(value, this.variables[index].ty);
            });
        }
        let results: Vec<_> = signature.results.iter().map(|&ty| (self.value(ty, 1), ty)).collect();
        for (value, ty) in results.iter().skip(1) {
            self.emit(format!("return-also, {value}, , "), ty);
        }
        let (value, ty) = results.first().cloned().unwrap_or_default();
        self.emit(format!("return, {value}, , "), ty);
        self.end_block(Vec::new())
    }

    /// Every terminator may go on to the next block, so all blocks are reachable.
    fn terminator(&mut self, number: usize, last: usize) -> Vec<usize> {
        let next = number + 1;
        let ty = self.integer_type();
        match self.choices.below(8) {
            0 => {
                self.emit(format!("jump, L{next}, , "), "");
                vec![next]
            }
            1..4 => {
                let (condition, ty) =
                    if self.choices.percent(80) { (self.comparison(1), "i8") } else { (self.value(ty, 1), ty) };
                let mut targets = vec![next, self.choices.between(next, last)];
                targets.rotate_left(self.choices.below(2));
                self.emit(format!("branch, {condition}, L{}, L{}", targets[0], targets[1]), ty);
                targets
            }
            4 => {
                let (value, mask) = (self.value(ty, 1), self.choices.pick(&["7", "15", "-1"]));
                let value = self.define("and", &value, mask, ty);
                let (first, step) = (self.choices.pick(&[0, 1, -3]), self.choices.pick(&[1, 1, 2, 9]));
                let mut targets = self.parts(10, |this| this.choices.between(next, last));
                let cases =
                    commas((0..).zip(&targets), |(index, target)| format!("{}: L{target}", first + step * index));
                self.emit(format!("switch, {value}, [{cases}], L{next}"), ty);
                targets.push(next);
                targets
            }
            _ => {
                let (fuel, target) = (self.read(0), self.choices.between(1, number));
                let fuel = self.define("sub", &fuel, "1", "i64");
                let has_fuel = self.define("gt", &fuel, "0", "i64");
                self.write(0, fuel);
                self.emit(format!("branch, {has_fuel}, L{target}, L{next}"), "i8");
                vec![target, next]
            }
        }
    }

    fn statement(&mut self) {
        let buffer = self.choices.pick(&["@globals", "&buffer", "outer"]);
        match self.choices.below(18) {
            0..10 => {
                if let Some(index) = self.variable(None) {
                    let depth = self.choices.below(4);
                    let value = self.value(self.variables[index].ty, depth);
                    self.write(index, value);
                }
            }
            10..13 => {
                let ty = self.any_type();
                let (address, offset) = self.address(ty, buffer);
                let mut value = self.value(ty, 1);
                if INTEGERS.contains(&ty) && self.choices.percent(40) {
                    let (old, op) =
                        (self.define("load", &address, &offset, ty), self.choices.pick(&["add", "sub", "xor", "or"]));
                    value = self.define(op, &old, &value, ty);
                }
                self.emit(format!("store, {value}, {offset}, {address}"), ty);
            }
            13 => {
                let size = self.choices.between(1, 40).to_string();
                let size = if self.choices.percent(25) { self.masked("i64", 31) } else { size };
                // A caller's buffer never overlaps this function's own.
                let (to, from) = if buffer == "&buffer" { (buffer, "outer") } else { (buffer, "&buffer") };
                let to = self.address("i8", to).0;
                let (op, from) = if self.choices.percent(60) {
                    ("copy-bytes", self.address("i8", from).0)
                } else {
                    ("fill-bytes", self.value("i8", 0))
                };
                self.emit(format!("{op}, {from}, {size}, {to}"), "");
            }
            14 => self.rotate_variables(),
            15 if self.has_checks => self.check(buffer),
            _ if self.callees.is_empty() => {}
            _ => self.call(buffer),
        }
    }

    /// Passes values round among variables, so that the phis of the next block need a cycle of moves.
    fn rotate_variables(&mut self) {
        let ty = self.any_type();
        let mut ring: Vec<usize> = self.parts(4, |this| this.variable(Some(ty))).into_iter().flatten().collect();
        let values: Vec<_> = ring.iter().map(|&index| self.read(index)).collect();
        ring.rotate_left(values.len().min(1));
        ring.into_iter().zip(values).for_each(|(index, value)| self.write(index, value));
    }

    /// A check that seldom fails, between two stores to one place. Only its handler sees the first of them.
    fn check(&mut self, buffer: &str) {
        let (address, offset) = self.address("i64", buffer);
        let [first, second] = [(); 2].map(|()| self.value("i64", 1));
        let (masked, fatal) = (self.masked("i64", 7), self.choices.below(8));
        let holds = self.define("ne", &masked, &fatal.to_string(), "i64");
        self.emit(format!("store, {first}, {offset}, {address}"), "i64");
        self.emit(format!("check, {holds}, @finish, {fatal}"), "");
        self.emit(format!("store, {second}, {offset}, {address}"), "i64");
    }

    fn call(&mut self, buffer: &str) {
        let callee = self.choices.pick(&self.callees);
        let arguments: Vec<_> = callee.parameters.iter().map(|&ty| (self.value(ty, 0), ty)).collect();
        for (argument, ty) in [(buffer.to_owned(), "i64")].into_iter().chain(arguments) {
            self.emit(format!("arg, {argument}, , "), ty);
        }
        let name = format!("@{}", callee.name);
        if callee.results.is_empty() {
            self.emit(format!("call, {name}, , "), "");
        }
        let quads = [("call", &*name), ("result", "")].into_iter().zip(callee.results);
        for (value, ty) in quads.map(|((op, callee), ty)| (self.define(op, callee, "", ty), ty)).collect::<Vec<_>>() {
            match self.variable(Some(ty)) {
                Some(index) => self.write(index, value),
                None => self.observe(value, ty),
            }
        }
    }

    /// Mixes a value into the checksum.
    fn observe(&mut self, value: String, ty: Type) {
        let word = match ty {
            "i64" => value,
            _ if INTEGERS.contains(&ty) => self.define("zero-extend", &value, "", &format!("{ty} -> i64")),
            _ if VECTORS.contains(&ty) => {
                let pair =
                    if ty == "i64x2" { value } else { self.define("bitcast", &value, "", &format!("{ty} -> i64x2")) };
                let [low, high] = ["0", "1"].map(|lane| self.define("extract", &pair, lane, "i64x2 -> i64"));
                self.define("sub", &low, &high, "i64")
            }
            _ => {
                let double = if ty == "f64" {
                    value
                } else {
                    self.define("float-to-float", &value, "", &format!("{ty} -> f64"))
                };
                let (is_number, bits) =
                    (self.define("eq", &double, &double, "f64"), self.define("bitcast", &double, "", "f64 -> i64"));
                self.define("select", &is_number, &format!("[{bits}, 1]"), "i64")
            }
        };
        let sum = self.define("load", "@checksum", "0", "i64");
        let sum = self.define("mul", &sum, "31", "i64");
        let sum = self.define("add", &sum, &word, "i64");
        self.emit(format!("store, {sum}, 0, @checksum"), "i64");
    }

    fn masked(&mut self, ty: Type, mask: usize) -> String {
        let value = self.value(ty, 0);
        self.define("and", &value, &mask.to_string(), ty)
    }

    /// An address and an offset from it. Each float type has memory of its own, where its bits cannot be seen.
    fn address(&mut self, ty: Type, buffer: &str) -> (String, String) {
        let is_float = FLOATS.contains(&ty);
        let base = if is_float { format!("@{ty}s") } else { buffer.to_owned() };
        let offset = if is_float { 16 * self.choices.below(3) } else { self.choices.pick(&[0, 8, 4, 16, 1, 2, 7, 24]) };
        if !self.choices.percent(50) {
            return (base, offset.to_string());
        }
        let mut index = self.masked("i64", if is_float { 3 } else { 7 });
        if self.choices.percent(30) {
            index = self.define("add", &index, "1", "i64");
        }
        let scale = if is_float { "16" } else { self.choices.pick(&["8", "4", "2", "1"]) };
        let distance = self.define("mul", &index, scale, "i64");
        (self.define("add", &base, &distance, "i64"), offset.to_string())
    }

    fn load(&mut self, ty: Type, buffer: &str) -> String {
        let (address, offset) = self.address(ty, buffer);
        self.define("load", &address, &offset, ty)
    }

    fn constant(&mut self, ty: Type) -> String {
        if FLOATS.contains(&ty) {
            return format!("{:?}", self.choices.float());
        }
        let value = self.choices.integer(bits(ty)).to_string();
        if VECTORS.contains(&ty) { self.define("splat", &value, "", ty) } else { value }
    }

    /// Computes a value by at most `depth` levels of operations.
    fn value(&mut self, ty: Type, depth: usize) -> String {
        self.part(|this| match this.choices.below(if depth == 0 { 5 } else { 24 }) {
            0 => this.constant(ty),
            1..5 => match this.variable(Some(ty)) {
                Some(index) => this.read(index),
                None => this.constant(ty),
            },
            5 | 6 => {
                let buffer = this.choices.pick(&["@globals", "&buffer", "outer"]);
                this.load(ty, buffer)
            }
            7 | 8 => {
                let (condition, values) = (this.comparison(depth - 1), [(); 2].map(|()| this.value(ty, depth - 1)));
                this.define("select", &condition, &format!("[{}]", values.join(", ")), ty)
            }
            9..12 => this.conversion(ty, depth - 1),
            _ => this.operation(ty, depth - 1),
        })
    }

    fn comparison(&mut self, depth: usize) -> String {
        let ty = lane(self.any_type());
        let is_unsigned = INTEGERS.contains(&ty) && self.choices.percent(40);
        let op = self.choices.pick(if is_unsigned { &UNSIGNED_COMPARISONS[..] } else { &SIGNED_COMPARISONS });
        let (left, right) = (self.value(ty, depth), self.value(ty, 0));
        self.define(op, &left, &right, ty)
    }

    fn conversion(&mut self, to: Type, depth: usize) -> String {
        let from = lane(self.any_type());
        let (from, op) = match (FLOATS.contains(&from), FLOATS.contains(&to)) {
            _ if VECTORS.contains(&to) => {
                let value = self.value(lane(to), depth);
                return self.define("splat", &value, "", to);
            }
            _ if to == "i8" && self.choices.percent(40) => return self.comparison(depth),
            // Narrowing and widening again, twice, tests the rules that merge conversions.
            _ if bits(to) >= 32 && !FLOATS.contains(&to) && self.choices.percent(25) => {
                let mut value = self.value(to, depth);
                value = self.define("truncate", &value, "", &format!("{to} -> i8"));
                for step in ["i8 -> i16", &format!("i16 -> {to}")] {
                    let op = self.choices.pick(&["sign-extend", "zero-extend"]);
                    value = self.define(op, &value, "", step);
                }
                return value;
            }
            _ if from == to => return self.operation(to, depth),
            (true, true) => (from, "float-to-float"),
            (false, true) => (if bits(from) < 32 { "i32" } else { from }, "int-to-float"),
            (true, false) if bits(to) >= 32 => (from, "float-to-int"),
            (true, false) => ("i32", "truncate"),
            _ if bits(from) > bits(to) => (from, "truncate"),
            _ => (from, self.choices.pick(&["sign-extend", "zero-extend"])),
        };
        let value = self.value(from, depth);
        self.define(op, &value, "", &format!("{from} -> {to}"))
    }

    fn operation(&mut self, ty: Type, depth: usize) -> String {
        const ANY: [&str; 3] = ["add", "sub", "neg"];
        const BITWISE: [&str; 4] = ["and", "or", "xor", "not"];
        const SCALAR: [&str; 13] = [
            "add",
            "sub",
            "mul",
            "mul",
            "shl",
            "shr",
            "ushr",
            "rotate-left",
            "rotate-right",
            "div",
            "rem",
            "udiv",
            "urem",
        ];
        const WIDE: [&str; 6] =
            ["mul-high", "umul-high", "count-ones", "leading-zeros", "trailing-zeros", "swap-bytes"];
        let ops = match ty {
            _ if FLOATS.contains(&ty) => [&ANY[..], &["mul", "fdiv", "sqrt", "fabs"]].concat(),
            "i32x4" | "i16x8" => [&ANY[..], &BITWISE, &["mul", "shl", "shr", "ushr"]].concat(),
            "i64x2" => [&ANY[..], &BITWISE, &["shl", "ushr"]].concat(),
            _ if VECTORS.contains(&ty) => [&ANY[..], &BITWISE].concat(),
            "i64" | "i32" => [&ANY[..], &BITWISE, &SCALAR, &BITWISE, &SCALAR, &WIDE].concat(),
            _ => [&ANY[..], &BITWISE, &SCALAR].concat(),
        };
        let (op, left) = (self.choices.pick(&ops), self.value(ty, depth));
        let is_constant = !self.choices.percent(50);
        let right = match op {
            "neg" | "not" | "sqrt" | "fabs" | "count-ones" | "leading-zeros" | "trailing-zeros" | "swap-bytes" => {
                String::new()
            }
            "div" | "rem" | "udiv" | "urem" if is_constant && self.choices.percent(40) => {
                (2 << self.choices.below(6)).to_string()
            }
            "div" | "rem" | "udiv" | "urem" if is_constant => Some(self.choices.integer(bits(ty)))
                .filter(|divisor| !matches!(divisor, 0 | -1))
                .unwrap_or(3)
                .to_string(),
            // Neither 0 nor -1 has bit 1 set and bit 0 clear.
            "div" | "rem" | "udiv" | "urem" => {
                let divisor = self.value(ty, depth);
                let divisor = self.define("or", &divisor, "2", ty);
                self.define("and", &divisor, "-2", ty)
            }
            "shl" | "shr" | "ushr" if is_constant => self.constant(lane(ty)),
            "shl" | "shr" | "ushr" => self.value(lane(ty), depth),
            _ if is_constant => self.constant(ty),
            _ => self.value(ty, depth),
        };
        self.define(op, &left, &right, ty)
    }
}

/// The text of a function's blocks, with their phis.
fn link(blocks: &[Block]) -> String {
    let mut text = blocks[0].text.clone();
    for (number, block) in blocks.iter().enumerate().skip(1) {
        text += &format!("L{number}:\n");
        let predecessors = || blocks.iter().enumerate().filter(|(_, block)| block.successors.contains(&number));
        for (index, variable) in block.variables.iter().enumerate().filter(|(_, variable)| !variable.is_slot()) {
            let edges = commas(predecessors(), |(from, block)| {
                let label = if from == 0 { "entry".to_owned() } else { format!("L{from}") };
                format!("{label}: {}", block.variables[index].operand)
            });
            text += &format!("    (phi, [{edges}], , v{index}.{number}) {}\n", variable.ty);
        }
        text += &block.text;
    }
    text
}
