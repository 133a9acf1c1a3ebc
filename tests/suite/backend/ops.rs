//! Every pure op at every type, with operands in registers, in memory and in the instruction, on each architecture.

use std::fmt::Write;

use klc::ir::fold::evaluate;
use klc::ir::{Field, Op, Operand, Quad, Type};
use klc::target::{Features, Target};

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

/// The first lanes of a vector extended or truncated, with zeros after them.
fn resized(op: Op, ty: Type, to: Type, value: Halves) -> Halves {
    let (from_bits, to_bits, mut result) = (ty.lane().bits(), to.lane().bits(), [0; 2]);
    for (from, at) in
        (0..(ty.bits() / from_bits).min(to.bits() / to_bits)).map(|lane| (lane * from_bits, lane * to_bits))
    {
        let lane = value[from as usize / 128] >> (from % 128) & u128::MAX >> (128 - from_bits);
        result[at as usize / 128] |= evaluate(op, ty.lane(), to.lane(), lane, 0).unwrap() << (at % 128);
    }
    result
}

fn expected(op: Op, ty: Type, to: Type, a: Halves, b: Halves) -> Option<Halves> {
    let of_half = |at: usize, b: u128| evaluate(op, half(ty), half(to), a[at], b);
    let lanes = u128::from(half(ty).size() / ty.lane().size());
    Some(match op {
        Op::Extract => [of_half((b[0] / lanes) as usize, b[0] % lanes)?, 0],
        Op::SignExtend | Op::ZeroExtend | Op::Truncate if ty.is_vector() => resized(op, ty, to, a),
        Op::Splat => [of_half(0, 0)?; 2],
        Op::ByteMask if ty.size() == 32 => [of_half(0, 0)? | of_half(1, 0)? << 16, 0],
        _ if ty.size() < 32 => [of_half(0, b[0])?, 0],
        _ => [of_half(0, b[0])?, of_half(1, b[usize::from(op.info().fields[1] == Field::Value)])?],
    })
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
        if form == 0 && ty.size() < 32 {
            return if ty.is_integer() {
                ty.wrap(value[0] as i64).to_string()
            } else {
                format!("bits({:#x})", value[0])
            };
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
        let left = self.operand(first.value_type(ty), a, [2, 1, 2, 0, 1][number % 5]);
        let right = match second {
            Field::Empty => String::new(),
            Field::Number => lane.to_string(),
            _ => self.operand(second.value_type(ty), b, if number < INTEGERS.len() { 0 } else { 1 + number % 2 }),
        };
        self.temps += 1;
        let is_implied = Quad::new(op, ty, Operand::NONE, Operand::NONE, Operand::NONE).usual_result_type().is_some();
        let types = if is_implied { ty.name().to_owned() } else { format!("{} -> {}", ty.name(), to.name()) };
        let quad = format!("({}, {left}, {right}, t{}) {types}", op.name(), self.temps);
        writeln!(self.text, "{quad}\n(store, t{}, {}, @results) {}", self.temps, 32 * self.cases.len(), to.name())
            .unwrap();
        self.cases.push((format!("{quad} of {a:x?} and {b:x?}"), to, result));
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

fn check(architecture: &str, is_tested: impl Fn(Op, Type) -> bool) {
    let features = Features::from_architecture(architecture).unwrap();
    if !Features::from_architecture("native").unwrap().contains(features) {
        return;
    }
    let (mut program, target) = (Program::default(), Target { features });
    for &op in Op::ALL.iter().filter(|&&op| op.is_pure() && !matches!(op, Op::Nop | Op::Select)) {
        for ty in all_types().filter(|&ty| is_tested(op, ty) && (!ty.is_vector() || target.supports(op, ty))) {
            let quad = Quad::new(op, ty, Operand::NONE, Operand::NONE, Operand::NONE);
            let is_possible = |to: Type| match op {
                _ if op == Op::Bitcast || !to.is_vector() => true,
                Op::SignExtend | Op::ZeroExtend => {
                    to.lane().size() == 2 * ty.lane().size() && target.supports(Op::Copy, to)
                }
                Op::Truncate => 2 * to.lane().size() == ty.lane().size() && target.supports(Op::Copy, to),
                _ => to.size() == ty.size() && to.lane().size() == ty.lane().size(),
            };
            for to in all_types().filter(|&to| quad.accepts_its_type() && quad.can_give(to) && is_possible(to)) {
                (0..if ty.is_vector() { 4 } else { 32 })
                    .for_each(|number| program.add_case(op, ty, to, number * (1 + ty.size() as usize / 16 * 6)));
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
    check("x86-64-v2", |op, ty| op == Op::CountOnes || matches!(ty, Type::I32x4 | Type::I64x2));
}

#[test]
fn version_3() {
    check("x86-64-v3", |op, ty| ty.is_vector() || ty == Type::F64 || (Op::ShiftLeft..=Op::SwapBytes).contains(&op));
}
