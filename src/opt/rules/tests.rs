//! Checks every rule against [`fold`], which says what each op means.
//!
//! A pattern has many *shapes*: one for each way to choose its ops and types. For each shape the test gives numbers to
//! the unknowns, lets the rule's own compiled code rewrite the expression in a [`Model`], and compares the result with
//! the original. At 8 bits it tries every choice of numbers; at other widths, edge values and random ones.
//!
//! The model knows the value of everything, and tells the rule either all of that or a random part. So a condition
//! such as `is_bool(x)` is true as often as it can be, and what it lets through must be right.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{Code, Family, Pattern, QuadPattern, Rewriter, Value, check_all_families};
use crate::ir::fold::{self, Bits};
use crate::ir::*;
use crate::opt::analysis::{Bounds, Orders};

const TYPES: [Type; 7] = [Type::I8, Type::I16, Type::I32, Type::I64, Type::F32, Type::F64, Type::F80];

#[test]
fn every_rule_keeps_the_value() {
    // An unoptimised build is some thirty times slower.
    let (exhaustive_bits, samples) = if cfg!(debug_assertions) { (8, 10_000) } else { (16, 200_000) };
    Checker::new(exhaustive_bits, samples).check_all();
}

#[test]
#[ignore = "takes several minutes, even when optimised"]
fn every_rule_keeps_the_value_of_any_three_bytes() {
    Checker::new(24, 2_000_000).check_all();
}

mod wrong {
    use crate::opt::rules::prelude::*;

    rules! {
        family Wrong where !ty.is_vector();

        /// forgets that signed division rounds toward zero
        (Div x 2) => (ShiftRight x 1);
        /// forgets -0
        (Add x [c: f64]) if c == 0.0 => x;
        /// forgets NaNs
        (Eq x x) => 1;
        /// forgets the fault
        (Rem _ -1) => 0;
        /// forgets that the count wraps
        (ShiftLeft (ShiftLeft x [m]) [n]) if is_count(ty, m) && is_count(ty, n) => (ShiftLeft x [m + n]);
        /// keeps a flag that no longer holds
        (Sub x [c]) => (Add x [c.wrapping_neg()]) with quad.flags;
        /// gives the wrong type
        (Truncate (ZeroExtend x)) => x;
        /// never matches
        (And x [c]) if c > width && c < 0 => x;
    }
}

#[test]
fn wrong_rules_are_caught() {
    let mut checker = Checker::new(8, 10_000);
    checker.check_family::<wrong::Wrong>();
    assert_eq!(checker.faults.len(), wrong::Wrong::RULES.len(), "{:#?}", checker.faults);
}

pub(super) struct Checker {
    /// A shape whose unknowns have up to this many bits between them is tried with all their values.
    exhaustive_bits: u32,
    /// How many random cases the shapes of one rule share.
    samples: usize,
    random: TestRng,
    faults: Vec<String>,
}

impl Checker {
    fn new(exhaustive_bits: u32, samples: usize) -> Checker {
        Checker { exhaustive_bits, samples, random: TestRng::deterministic_rng(RngAlgorithm::XorShift), faults: vec![] }
    }

    fn check_all(&mut self) {
        check_all_families(self);
        assert!(self.faults.is_empty(), "{}", self.faults.join("\n"));
    }

    pub(super) fn check_family<F: Family>(&mut self) {
        for (number, rule) in F::RULES.iter().enumerate() {
            match self.check_rule::<F>(number) {
                Ok(0) => self.faults.push(format!("`{}` never matched", rule.identity.trim())),
                Ok(_) => {}
                Err(fault) => self.faults.push(format!("`{}`: {fault}", rule.identity.trim())),
            }
        }
    }

    /// Gives the number of cases that the rule matched.
    fn check_rule<F: Family>(&mut self, number: usize) -> Result<usize, String> {
        let mut shapes = Vec::new();
        for to in TYPES {
            shapes.extend(Model::default().with_quad(&F::RULES[number].pattern, to));
        }
        shapes.retain(|(shape, root)| F::works_on(shape.def(root.operand).ty));
        let samples = (self.samples / shapes.len().max(1)).max(20);
        let mut matches = 0;
        for (mut model, root) in shapes {
            let bits: u32 = model.unknowns().map(|node| node.ty.bits()).sum();
            if bits <= self.exhaustive_bits {
                for digits in 0..1 << bits {
                    model.set_unknowns(digits);
                    matches += usize::from(model.check::<F>(number, root)?);
                }
            }
            for _ in 0..samples {
                model.choose_unknowns(&mut self.random);
                matches += usize::from(model.check::<F>(number, root)?);
            }
        }
        Ok(matches)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Variable,
    /// A constant that the pattern names, such as `[c]`.
    UnknownConstant,
    Constant,
    Computed,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    kind: Kind,
    name: &'static str,
    ty: Type,
    def: Quad,
    /// `None` after a fault.
    bits: Option<Bits>,
    /// Rules are told that the value lies between itself and this other, and may have the bits of either.
    decoy: Option<Bits>,
}

/// An expression whose every value is known. Each node comes after its operands.
#[derive(Clone, Default)]
struct Model {
    nodes: Vec<Node>,
    arms: Vec<[Operand; 2]>,
    /// What a rule did wrong, apart from its answer.
    complaint: Option<&'static str>,
}

/// The ways to add something to a model: each new model, with what was added.
type Ways<T> = Vec<(Model, T)>;

// Listing the shapes of a pattern.
impl Model {
    fn with_pattern(&self, pattern: &Pattern, ty: Type) -> Ways<Value> {
        match *pattern {
            Pattern::Value(name) => self.with_unknown(Kind::Variable, name, ty),
            Pattern::Integer(name) if ty.is_integer() => self.with_unknown(Kind::UnknownConstant, name, ty),
            Pattern::Float(name) if matches!(ty, Type::F32 | Type::F64) => {
                self.with_unknown(Kind::UnknownConstant, name, ty)
            }
            Pattern::Number(number) if ty.is_integer() => {
                let mut model = self.clone();
                let operand = model.integer(ty, number);
                vec![(model, Value { operand, ty })]
            }
            Pattern::Quad(ref quad) => self.with_quad(quad, ty),
            Pattern::View(inner) => self.with_disguises(inner, ty),
            _ => Vec::new(),
        }
    }

    fn with_unknown(&self, kind: Kind, name: &'static str, ty: Type) -> Ways<Value> {
        let mut model = self.clone();
        let operand = match self.nodes.iter().position(|node| node.name == name && name != "_") {
            Some(place) if self.nodes[place].ty == ty => self.operand(place),
            Some(_) => return Vec::new(),
            None => model.push(Node { kind, name, ty, def: Quad::NOP, bits: Some(0), decoy: None }),
        };
        vec![(model, Value { operand, ty })]
    }

    fn with_quad(&self, pattern: &QuadPattern, to: Type) -> Ways<Value> {
        let mut ways = Vec::new();
        for &op in pattern.ops {
            for ty in TYPES.into_iter().filter(|&ty| is_well_typed(op, ty, to)) {
                for (mut model, operands) in self.with_operands(pattern.operands, op, ty) {
                    let second = match operands[1..] {
                        [] => Operand::NONE,
                        [right] => right,
                        _ => model.new_arms([operands[1], operands[2]]),
                    };
                    let operand = model.compute(Quad::new(op, ty, operands[0], second, Operand::NONE), to);
                    ways.push((model, Value { operand, ty: to }));
                }
            }
        }
        ways
    }

    fn with_operands(&self, patterns: &[Pattern], op: Op, ty: Type) -> Ways<Vec<Operand>> {
        let Some((last, others)) = patterns.split_last() else { return vec![(self.clone(), Vec::new())] };
        let last_type = if op == Op::Select && others.is_empty() { Type::BOOL } else { ty };
        let mut ways = Vec::new();
        for (model, operands) in self.with_operands(others, op, ty) {
            for (model, value) in model.with_pattern(last, last_type) {
                ways.push((model, [&operands[..], &[value.operand]].concat()));
            }
        }
        ways
    }

    /// What a view might see through: nothing, a mask or a conversion.
    fn with_disguises(&self, pattern: &Pattern, to: Type) -> Ways<Value> {
        let mut ways = self.with_pattern(pattern, to);
        for (model, value) in ways.clone() {
            for (mut model, mask) in model.with_pattern(&Pattern::Integer("_"), to) {
                let masked = Rewriter(&mut model).make(Op::And, value, mask);
                ways.push((model, masked));
            }
        }
        for op in [Op::SignExtend, Op::ZeroExtend, Op::Truncate] {
            for ty in TYPES.into_iter().filter(|&ty| is_well_typed(op, ty, to)) {
                for (mut model, value) in self.with_pattern(pattern, ty) {
                    let converted = Rewriter(&mut model).convert(op, value, to);
                    ways.push((model, converted));
                }
            }
        }
        ways
    }
}

fn is_well_typed(op: Op, ty: Type, to: Type) -> bool {
    let quad = Quad::new(op, ty, Operand::NONE, Operand::NONE, Operand::NONE);
    quad.accepts_its_type() && quad.can_give(to)
}

// Trying one case.
impl Model {
    fn unknowns(&mut self) -> impl Iterator<Item = &mut Node> {
        self.nodes.iter_mut().filter(|node| matches!(node.kind, Kind::Variable | Kind::UnknownConstant))
    }

    /// Cuts `digits` into a value for each unknown.
    fn set_unknowns(&mut self, mut digits: Bits) {
        for node in self.unknowns() {
            node.bits = Some(digits % (1 << node.ty.bits()));
            digits >>= node.ty.bits();
        }
    }

    fn choose_unknowns(&mut self, random: &mut TestRng) {
        let is_vague = random.next_u32().is_multiple_of(4);
        let mut previous = 0;
        for node in self.unknowns() {
            let bits = interesting_value(node.ty, previous, random);
            previous = if node.ty.is_integer() { node.ty.wrap(bits as i64) } else { 0 };
            node.bits = Some(bits);
        }
        for node in self.nodes.iter_mut().filter(|node| matches!(node.kind, Kind::Variable | Kind::Computed)) {
            node.decoy = is_vague.then(|| interesting_value(node.ty, 0, random));
        }
    }

    /// Tries a rule on the expression whose result is `root`, and tells whether it matched.
    fn check<F: Family>(&mut self, number: usize, root: Value) -> Result<bool, String> {
        let (size, selects) = (self.nodes.len(), self.arms.len());
        for place in 0..size {
            let Node { kind: Kind::Computed, def, ty, .. } = self.nodes[place] else { continue };
            self.nodes[place].bits = self.evaluate(&def, ty);
            self.nodes[place].def.flags = self.true_flags(&def);
        }
        if self.nodes[..size - 1].iter().any(|node| node.bits.is_none()) {
            return Ok(false);
        }
        let Node { def: mut quad, bits: expected, .. } = *self.node(root.operand);
        if matches!(quad.op, Op::LeadingZeros | Op::TrailingZeros) {
            // Here a rule adds the flag, where others pass flags on.
            quad.flags = Flags::empty();
        }
        let Some(result) = F::try_rule(number as u32, &mut Rewriter(self), &quad, root.ty) else { return Ok(false) };
        let found = *self.node(result.operand);
        if Rewriter(self).candidates::<F>(&quad) >> number & 1 == 0 {
            self.complaint = Some("the index would not have found it");
        } else if found.ty != root.ty || result.ty != root.ty {
            self.complaint = Some("the result has the wrong type");
        } else if quieted(root.ty, found.bits) != quieted(root.ty, expected) {
            self.complaint = Some("the result differs");
        }
        if let Some(complaint) = self.complaint {
            return Err(format!("{complaint}\n    {}\n => {}", self.show(root.operand), self.show(result.operand)));
        }
        self.nodes.truncate(size);
        self.arms.truncate(selects);
        Ok(true)
    }

    fn evaluate(&self, quad: &Quad, to: Type) -> Option<Bits> {
        let left = self.node(quad.arg1).bits?;
        if quad.op == Op::Select {
            let [yes, no] = self.arms(quad);
            return self.node(if left != 0 { yes } else { no }).bits;
        }
        let right = if quad.arg2.is_none() { 0 } else { self.node(quad.arg2).bits? };
        fold::evaluate(quad.op, quad.ty, to, left, right)
    }

    /// The no-wrap flags that `quad` may carry with these operands.
    fn true_flags(&self, quad: &Quad) -> Flags {
        let number = |operand: Operand| self.node(operand).bits.unwrap_or(0) as i64;
        let (signed, unsigned) = match quad.op {
            _ if !quad.ty.is_integer() => return Flags::empty(),
            Op::Add => (Op::CheckAdd, Op::CheckAddUnsigned),
            Op::Sub => (Op::CheckSub, Op::CheckSubUnsigned),
            Op::Mul => (Op::CheckMul, Op::CheckMulUnsigned),
            Op::ShiftLeft => return shift_flags(quad.ty, number(quad.arg1), number(quad.arg2)),
            Op::LeadingZeros | Op::TrailingZeros if number(quad.arg1) != 0 => return Flags::NO_UNSIGNED_WRAP,
            _ => return Flags::empty(),
        };
        let mut flags = Flags::empty();
        flags.set(Flags::NO_SIGNED_WRAP, fold::check_passes(signed, quad.ty, number(quad.arg1), number(quad.arg2)));
        flags.set(Flags::NO_UNSIGNED_WRAP, fold::check_passes(unsigned, quad.ty, number(quad.arg1), number(quad.arg2)));
        flags
    }

    fn show(&self, operand: Operand) -> String {
        let Node { kind, name, ty, def, bits, .. } = *self.node(operand);
        let value = bits.map_or("a fault".to_owned(), |bits| format!("{bits:#x}"));
        if kind != Kind::Computed {
            return format!("{name}:{}={value}", ty.name());
        }
        let others = if def.op == Op::Select { self.arms(&def).to_vec() } else { vec![def.arg2] };
        let operands = [def.arg1].into_iter().chain(others).filter(|operand| !operand.is_none());
        let operands: Vec<String> = operands.map(|operand| self.show(operand)).collect();
        format!("({:?} {}):{}={value}", def.op, operands.join(" "), ty.name())
    }

    fn push(&mut self, node: Node) -> Operand {
        self.nodes.push(node);
        self.operand(self.nodes.len() - 1)
    }

    fn operand(&self, place: usize) -> Operand {
        match self.nodes[place].kind {
            Kind::Variable | Kind::Computed => TempId::new(place).into(),
            Kind::UnknownConstant | Kind::Constant => ConstantId::new(place).into(),
        }
    }

    fn node(&self, operand: Operand) -> &Node {
        match operand.kind() {
            OperandKind::Temp(temp) => &self.nodes[temp.index()],
            OperandKind::Constant(constant) => &self.nodes[constant.index()],
            other => panic!("the model has no {other:?}"),
        }
    }

    fn constant(&mut self, ty: Type, bits: Bits) -> Operand {
        self.push(Node { kind: Kind::Constant, name: "", ty, def: Quad::NOP, bits: Some(bits), decoy: None })
    }

    fn constant_node(&self, operand: Operand) -> Option<&Node> {
        Some(&self.nodes[operand.as_constant()?.index()])
    }
}

fn shift_flags(ty: Type, value: i64, count: i64) -> Flags {
    let mut flags = Flags::empty();
    if (0..ty.bits().into()).contains(&count) {
        flags.set(Flags::NO_SIGNED_WRAP, ty.wrap(value << count) >> count == ty.wrap(value));
        flags.set(Flags::NO_UNSIGNED_WRAP, ty.unsigned(value << count) >> count == ty.unsigned(value));
    }
    flags
}

/// Arithmetic turns a signalling NaN into a quiet one, and a rule need not. Multiplying by 1 does only that.
fn quieted(ty: Type, bits: Option<Bits>) -> Option<Bits> {
    if ty.is_float() { fold::evaluate(Op::Mul, ty, ty, bits?, float_bits(ty, 1.0)) } else { bits }
}

fn float_bits(ty: Type, value: f64) -> Bits {
    let op = if ty == Type::F64 { Op::Copy } else { Op::FloatToFloat };
    fold::evaluate(op, Type::F64, ty, value.to_bits().into(), 0).unwrap()
}

/// A value at an edge, or related to the one before, or small, or any at all.
fn interesting_value(ty: Type, previous: i64, random: &mut TestRng) -> Bits {
    let (any, choice) = (random.next_u64(), random.next_u32());
    let (nudge, places) = ((any % 3) as i64 - 1, (any >> 8) as u32 % ty.bits());
    if ty.is_float() {
        let edges = [0.0, 1.0, 2.0, f64::INFINITY, f64::NAN, f64::MAX, f64::MIN_POSITIVE, 5e-324, 1e-45];
        let value = match choice % 4 {
            0 if ty == Type::F32 => return (any >> 32).into(),
            0 => f64::from_bits(any),
            1 => 2f64.powi((any >> 8) as i32 % 160),
            _ => edges[(any >> 8) as usize % edges.len()],
        };
        return float_bits(ty, if any & 1 == 0 { value } else { -value });
    }
    let value = match choice % 9 {
        0 => nudge,
        1 => places.into(),
        2 => (1i64 << places).wrapping_add(nudge),
        3 => (-1i64 << places).wrapping_add(nudge),
        4 => (1i64 << (ty.bits() - 1)).wrapping_add(nudge),
        5 => previous.wrapping_add(nudge),
        6 => [32, 64][places as usize % 2] + nudge,
        7 => ty.wrap(any as i64) >> places,
        _ => any as i64,
    };
    ty.unsigned(value).into()
}

impl Code for Model {
    fn def(&self, operand: Operand) -> Quad {
        operand.as_temp().map_or(Quad::NOP, |temp| self.nodes[temp.index()].def)
    }

    fn arms(&self, select: &Quad) -> [Operand; 2] {
        self.arms[select.arg2.as_list().unwrap().index()]
    }

    fn as_integer(&self, operand: Operand) -> Option<i64> {
        let node = self.constant_node(operand)?;
        if node.ty.is_integer() { Some(node.ty.wrap(node.bits? as i64)) } else { None }
    }

    fn as_float(&self, operand: Operand) -> Option<f64> {
        let node = self.constant_node(operand)?;
        match node.ty {
            Type::F32 => Some(f32::from_bits(node.bits? as u32).into()),
            Type::F64 => Some(f64::from_bits(node.bits? as u64)),
            _ => None,
        }
    }

    fn bounds(&self, ty: Type, operand: Operand) -> Bounds {
        if operand == Operand::ZERO {
            return Bounds::exactly(ty, 0);
        }
        let node = self.node(operand);
        let Some(bits) = node.bits.filter(|_| ty.is_integer()) else { return Bounds::of_type(ty) };
        let exactly = |bits: Bits| Bounds::exactly(ty, ty.wrap(bits as i64));
        exactly(bits).union(exactly(node.decoy.unwrap_or(bits)))
    }

    fn orders(&self, ty: Type, left: Operand, right: Operand) -> Orders {
        Orders::between(self.bounds(ty, left), self.bounds(ty, right))
    }

    fn is_used_once(&self, _: Operand) -> bool {
        true
    }

    fn pays_to_narrow(&self, _: Operand, _: Type) -> bool {
        true
    }

    fn expands_division(&self) -> bool {
        true
    }

    fn integer(&mut self, ty: Type, value: i64) -> Operand {
        if !ty.is_integer() {
            self.complaint = Some("an integer stands where a float should");
            return self.constant(ty, 0);
        }
        self.constant(ty, ty.unsigned(value).into())
    }

    fn float(&mut self, ty: Type, value: f64) -> Operand {
        self.constant(ty, float_bits(ty, value))
    }

    fn new_arms(&mut self, arms: [Operand; 2]) -> Operand {
        self.arms.push(arms);
        ListId::new(self.arms.len() - 1).into()
    }

    fn compute(&mut self, quad: Quad, to: Type) -> Operand {
        let has_type = |operand: Operand, ty: Type| operand.is_none() || self.node(operand).ty == ty;
        let has_right_operands = match quad.op {
            Op::Select => has_type(quad.arg1, Type::BOOL) && self.arms(&quad).iter().all(|&arm| has_type(arm, to)),
            _ => has_type(quad.arg1, quad.ty) && has_type(quad.arg2, quad.ty),
        };
        if !has_right_operands || !is_well_typed(quad.op, quad.ty, to) {
            self.complaint = Some("a quad has the wrong types");
        } else if !quad.flags.is_empty() && !self.true_flags(&quad).contains(quad.flags) {
            self.complaint = Some("a flag is not true");
        }
        let bits = self.evaluate(&quad, to);
        self.push(Node { kind: Kind::Computed, name: "", ty: to, def: quad, bits, decoy: None })
    }
}
