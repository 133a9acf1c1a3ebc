//! Every pure op at every type, with operands in registers, in memory and in the instruction, on each architecture.

use std::fmt::Write;

use klc::ir::fold::evaluate;
use klc::ir::{Field, Op, Operand, Quad, Type, Vector, vector};
use klc::target::{Features, Target};
use klc_generators::Choices;

use crate::support::{self, Scratch};

const SCALARS: [Type; 7] = [Type::I8, Type::I16, Type::I32, Type::I64, Type::F32, Type::F64, Type::F80];
const INTEGERS: [i64; 21] = [
    0,
    1,
    -1,
    2,
    3,
    7,
    9,
    12,
    17,
    31,
    33,
    45,
    64,
    127,
    -128,
    255,
    0xffff,
    0x7fff_ffff,
    0xffff_ffff,
    -0x1234_5678_9abc,
    i64::MIN,
];
const FLOATS: [f64; 10] = [0.0, -0.0, 1.0, -2.5, 0.1, 3e9, -1e19, 1e-40, f64::INFINITY, f64::NAN];

const RANDOM_PATTERNS: u32 = 3;

/// A value, as the bits of each 16-byte half.
type Halves = [u128; 2];

fn all_types() -> impl Iterator<Item = Type> {
    SCALARS.into_iter().flat_map(|lane| [Some(lane), lane.vector(16), lane.vector(32)]).flatten()
}

/// The type of one half of a vector.
fn half(ty: Type) -> Type {
    if ty.is_vector() { ty.lane().vector(16).unwrap() } else { ty }
}

fn sample(ty: Type, number: usize) -> Halves {
    let lane = |number: usize| match ty.lane() {
        Type::F64 => FLOATS[number % FLOATS.len()].to_bits().into(),
        lane if lane.is_float() => {
            evaluate(Op::FloatToFloat, Type::F64, lane, sample(Type::F64, number)[0], 0).unwrap()
        }
        lane => lane.unsigned(INTEGERS[number % INTEGERS.len()]).into(),
    };
    let lanes = (half(ty).size() / ty.lane().size()) as usize;
    [0, lanes].map(|first| (0..lanes).map(|at| lane(number + 4 * (first + at)) << (at as u32 * ty.lane().bits())).sum())
}

/// Which NaN an op gives is left open.
fn without_nans(ty: Type, bits: u128) -> u128 {
    let (lane, width) = (ty.lane(), ty.lane().bits());
    let lanes = (0..half(ty).bits()).step_by(width as usize).map(|at| (bits >> at & u128::MAX >> (128 - width), at));
    lanes
        .filter(|&(bits, _)| evaluate(Op::Eq, lane, Type::BOOL, bits, bits) == Some(1))
        .map(|(bits, at)| bits << at)
        .sum()
}

fn expected(op: Op, ty: Type, to: Type, a: Halves, b: Halves) -> Option<Halves> {
    if ty.is_vector() {
        return Some(vector::evaluate(op, ty, to, Vector::from_halves(a), Vector::from_halves(b))?.halves());
    }
    Some([evaluate(op, ty, to, a[0], b[0])?, 0])
}

#[derive(Default)]
struct Program {
    text: String,
    inputs: Vec<u8>,
    temps: usize,
    /// What each quad is, its result's type, and what it must give.
    cases: Vec<(String, Type, Halves)>,
}

impl Program {
    /// A constant, a load that may be folded, or a volatile load, which must go through a register.
    fn operand(&mut self, ty: Type, value: Halves, form: usize) -> String {
        match form {
            0 if ty.is_integer() => return ty.wrap(value[0] as i64).to_string(),
            0 if ty.size() == 32 => return format!("bits({:#x}, {:#x})", value[0], value[1]),
            0 => return format!("bits({:#x})", value[0]),
            _ => {}
        }
        self.temps += 1;
        let flag = if form == 1 { "" } else { "volatile" };
        writeln!(self.text, "(load, @inputs, {}, t{}) {} {flag}", self.inputs.len(), self.temps, ty.name()).unwrap();
        self.inputs.extend(value.map(u128::to_le_bytes).as_flattened());
        format!("t{}", self.temps)
    }

    fn add_case(&mut self, op: Op, ty: Type, to: Type, number: usize) {
        let [first, second, _] = op.info().fields;
        let a = sample(first.value_type(ty), number * 5 + 1);
        let lane = (number % (ty.size() / ty.lane().size()) as usize) as u128;
        let b = if second == Field::Number { [lane, 0] } else { sample(second.value_type(ty), number) };
        let Some(result) = expected(op, ty, to, a, b) else { return };
        let left = self.operand(first.value_type(ty), a, [2, 1, 2, 0, 1, 2, 1][number % 7]);
        let right = match second {
            Field::Empty => String::new(),
            Field::Number => lane.to_string(),
            _ => self.operand(second.value_type(ty), b, if number < INTEGERS.len() { 0 } else { 1 + number % 2 }),
        };
        self.add_quad(&format!("{}, {left}, {right}", op.name()), [ty, to], [a, b], result);
    }

    fn add_shuffle(&mut self, ty: Type, to: Type, lanes: &[u32], number: usize) {
        // Each byte has its own value, and none makes a NaN.
        let a = Vector(std::array::from_fn(|index| 0x81 + index as u8));
        let b = if number.is_multiple_of(5) { Vector::ZERO } else { Vector(a.0.map(|byte| byte - 0x60)) };
        let mut result = Vector::ZERO;
        for (index, lane) in (0..).zip(lanes) {
            result.set_lane(ty.lane(), index, [a, b][(lane / ty.lanes()) as usize].lane(ty.lane(), lane % ty.lanes()));
        }
        let (left, right) = (self.operand(ty, a.halves(), 1), self.operand(ty, b.halves(), number % 5));
        let lanes = lanes.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
        let fields = format!("shuffle, lanes({lanes}), [{left}, {right}]");
        self.add_quad(&fields, [ty, to], [a.halves(), b.halves()], result.halves());
    }

    fn add_insert(&mut self, ty: Type, index: u32, is_into_zeros: bool) {
        let (a, b) = (if is_into_zeros { [0; 2] } else { sample(ty, 2) }, sample(ty.lane(), 19 + index as usize));
        let mut result = Vector::from_halves(a);
        result.set_lane(ty.lane(), index, b[0]);
        let left = self.operand(ty, a, usize::from(!is_into_zeros));
        let right = self.operand(ty.lane(), b, 1 + index as usize % 2);
        self.add_quad(&format!("insert, {index}, [{left}, {right}]"), [ty; 2], [a, b], result.halves());
    }

    fn add_quad(&mut self, fields: &str, [ty, to]: [Type; 2], inputs: [Halves; 2], result: Halves) {
        self.temps += 1;
        let op = Op::from_name(fields.split(',').next().unwrap()).unwrap();
        let usual = Quad::new(op, ty, Operand::NONE, Operand::NONE, Operand::NONE).usual_result_type();
        let types = if usual == Some(to) { ty.name().to_owned() } else { format!("{} -> {}", ty.name(), to.name()) };
        let quad = format!("({fields}, t{}) {types}", self.temps);
        writeln!(self.text, "{quad}\n(store, t{}, {}, @results) {}", self.temps, 32 * self.cases.len(), to.name())
            .unwrap();
        self.cases.push((format!("{quad} of {inputs:x?}"), to, result));
    }

    fn source(&self) -> String {
        let (size, bytes) = (32 * self.cases.len(), self.inputs.escape_ascii().to_string().replace("\\'", "'"));
        let write =
            format!("(arg, 1, , ) i64\n(arg, @results, , ) i64\n(arg, {size}, , ) i64\n(syscall, 1, , written) i64");
        let exit = "(arg, 0, , ) i64\n(syscall, 60, , exited) i64\n(trap, , , )";
        let inputs = format!("data @inputs size {} align 1\nbytes \"{bytes}\"", self.inputs.len());
        format!(
            "quads 1\nfunction @_start entry\nL0:\n{}{write}\n{exit}\ndata @results size {size} align 1\n{inputs}\n",
            self.text
        )
    }
}

/// The usual patterns of `count` lanes from two vectors of `width`, and random ones with and without some order.
fn patterns(width: u32, count: u32, random: &mut Choices) -> Vec<Vec<u32>> {
    let mut patterns = Vec::new();
    let mut add = |source: &mut dyn FnMut(u32) -> u32| {
        patterns.push((0..count).map(|lane| source(lane) % (2 * width)).collect());
    };
    for first in [0, 1, width / 2, width - 1] {
        add(&mut |_| first);
        add(&mut |lane| first + lane);
        add(&mut |lane| (first + lane) % width);
        add(&mut |lane| first + 2 * lane);
        add(&mut |lane| first + lane / 2 + lane % 2 * width);
        add(&mut |lane| lane ^ first);
    }
    let mut below = |limit: u32| random.below(limit as usize) as u32;
    for _ in 0..RANDOM_PATTERNS {
        add(&mut |_| below(2 * width));
        add(&mut |_| below(width));
        add(&mut |lane| lane % width + below(2) * width);
        add(&mut |lane| (lane % width) ^ below(width / 2) ^ (below(2) * width));
        let repeated: Vec<u32> = (0..width / 2).map(|_| below(width / 2) + below(2) * width).collect();
        add(&mut |lane| repeated[(lane % (width / 2)) as usize] + lane % width / (width / 2) * (width / 2));
    }
    patterns
}

fn check(architecture: &str, is_tested: impl Fn(Op, Type) -> bool) {
    let features = Features::from_architecture(architecture).unwrap();
    if !Features::from_architecture("native").unwrap().contains(features) {
        return;
    }
    let (mut program, target, mut random) = (Program::default(), Target { features }, Choices::from_seed(1));
    let exists = |op: Op, ty: Type| !ty.is_vector() || target.supports(op, ty);
    for &op in Op::ALL.iter().filter(|&&op| op.is_pure() && !matches!(op, Op::Nop | Op::Select | Op::X86)) {
        for ty in all_types().filter(|&ty| is_tested(op, ty) && exists(op, ty)) {
            let quad = Quad::new(op, ty, Operand::NONE, Operand::NONE, Operand::NONE);
            let is_possible = |to: Type| quad.accepts_its_type() && quad.can_give(to) && target.can_give(&quad, to);
            for to in all_types().filter(|&to| is_possible(to)) {
                match op {
                    Op::Shuffle => {
                        for (number, lanes) in patterns(ty.lanes(), to.lanes(), &mut random).iter().enumerate() {
                            program.add_shuffle(ty, to, lanes, number);
                        }
                    }
                    Op::Insert => (0..2 * ty.lanes()).for_each(|case| program.add_insert(ty, case / 2, case % 2 == 0)),
                    _ if ty.is_vector() => (0..8).for_each(|number| program.add_case(op, ty, to, 5 * number + 3)),
                    _ => (0..32).for_each(|number| program.add_case(op, ty, to, number)),
                }
            }
        }
    }
    let scratch = Scratch::with(&[("ops.quads", &program.source())]);
    scratch.run(&format!("klc -O0 --verify -march={architecture} ops.quads")).success();
    support::run(scratch.command("sh").args(["-c", "./ops > results"])).success();
    let results = std::fs::read(scratch.path("results")).unwrap();
    assert_eq!(results.len(), 32 * program.cases.len());
    for ((quad, ty, expected), found) in program.cases.iter().zip(results.as_chunks::<16>().0.chunks(2)) {
        for (&expected, &found) in expected.iter().zip(found).take(ty.size().div_ceil(16) as usize) {
            assert_eq!(without_nans(*ty, u128::from_le_bytes(found)), without_nans(*ty, expected), "{quad}");
        }
    }
}

#[test]
fn baseline() {
    check("x86-64", |_, _| true);
}

#[test]
fn version_2() {
    check("x86-64-v2", |op, ty| op == Op::CountOnes || ty.is_vector());
}

#[test]
fn avx_alone() {
    check("sandybridge", |_, ty| ty.size() == 32);
}

#[test]
fn version_3() {
    check("x86-64-v3", |op, ty| ty.is_vector() || ty == Type::F64 || (Op::ShiftLeft..=Op::SwapBytes).contains(&op));
}
