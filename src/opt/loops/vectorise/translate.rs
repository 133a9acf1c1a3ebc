//! Translates a loop's scalars into nodes, working back from what it stores and sums up.
//!
//! The question asked of an integer is "what are its low bits?". For `a + b` they depend only on the low bits of `a`
//! and `b`, so the question is passed on and the addition is done in narrow lanes. For `a >> 4` they do not, so `a` is
//! computed in lanes that [hold it exactly](super::widths), and the result is narrowed.
//!
//! ```text
//! c[i] = (a[i] + b[i]) >> 2       load i8, widen to i16, add, shift, narrow to i8, store
//! ```

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::flatten::Body;
use super::graph::{Graph, Kind, NodeId, mask_lane};
use super::idioms;
use super::streams::{Stream, StreamId};
use super::widths::Fit;
use crate::ir::*;
use crate::opt::analysis::Interval;
use crate::opt::loops::evolution::{Evolution, Linear};

pub struct Translator<'a, 'b> {
    pub function: &'a mut Function,
    evolution: &'a mut Evolution<'b>,
    pub body: &'a Body<'b>,
    streams: &'a IndexVec<StreamId, Stream>,
    pub graph: Graph,
    /// For a value and a lane; `None` if it cannot be done, or is still being worked out.
    nodes: FxHashMap<(Operand, Type), Option<NodeId>>,
    masks: FxHashMap<(Operand, Type), NodeId>,
    /// The narrowest lane of any stream. A narrower node would make a round longer, and gain nothing.
    pub narrowest: Type,
    pub ranges: FxHashMap<Operand, Interval>,
    pub input_lanes: FxHashMap<Operand, Type>,
}

impl<'a, 'b> Translator<'a, 'b> {
    pub fn new(
        function: &'a mut Function,
        evolution: &'a mut Evolution<'b>,
        body: &'a Body<'b>,
        streams: &'a IndexVec<StreamId, Stream>,
    ) -> Self {
        let narrowest = streams.iter().map(|stream| mask_lane(stream.lane())).min().unwrap_or(Type::I32);
        let (graph, nodes, masks, ranges, input_lanes) = Default::default();
        Translator { function, evolution, body, streams, graph, nodes, masks, narrowest, ranges, input_lanes }
    }

    pub fn definition(&self, value: Operand) -> Option<Quad> {
        self.body.definition(self.function, value)
    }

    pub fn is_counter(&self, phi: &Quad) -> bool {
        self.evolution.update(self.function, phi).is_some()
    }

    /// The node for a value of type `ty`.
    pub fn node(&mut self, ty: Type, value: Operand) -> Option<NodeId> {
        self.low_bits(ty, value, ty)
    }

    /// The node for as many of the low bits of `value` as `lane` has. For a float, `lane` is its own type.
    pub fn low_bits(&mut self, ty: Type, value: Operand, lane: Type) -> Option<NodeId> {
        ty.vector(16)?;
        let Some(quad) = self.definition(value) else {
            let scalar = self.evolution.setup.resize(self.function, Op::Truncate, [ty, lane], value);
            return Some(self.graph.add(Kind::Splat(scalar), lane));
        };
        if let Some(&known) = self.nodes.get(&(value, lane)) {
            return known;
        }
        // A value that is met again on the way depends on itself, through an earlier iteration.
        self.nodes.insert((value, lane), None);
        let node = if ty.is_float() { self.float(&quad, ty) } else { self.integer(&quad, ty, lane) };
        self.nodes.insert((value, lane), node);
        node
    }

    pub fn pair(&mut self, ty: Type, [a, b]: [Operand; 2], lane: Type) -> Option<[NodeId; 2]> {
        Some([self.low_bits(ty, a, lane)?, self.low_bits(ty, b, lane)?])
    }

    pub fn constant(&mut self, lane: Type, number: i64) -> NodeId {
        let scalar = self.function.int(lane, number);
        self.graph.add(Kind::Splat(scalar), lane)
    }

    /// The narrowest lane that holds `value` when read as signed.
    pub fn signed_lane(&mut self, ty: Type, value: Operand) -> Type {
        let range = self.range(ty, value).union(Interval::point(-1));
        Fit::new(range, self.input_lane(value).min(ty)).lane
    }

    /// The quads that mean the same for floats and integers.
    fn any_type(&mut self, quad: &Quad) -> Option<NodeId> {
        if quad.op == Op::Load {
            for (stream, found) in self.streams.iter_enumerated() {
                if let Some(member) = found.members.iter().find(|member| member.access.quad == *quad) {
                    return Some(self.graph.add(Kind::Load { stream, field: member.field }, quad.ty));
                }
            }
            return None;
        }
        let shape = self.body.shape;
        let of = self.node(quad.ty, shape.next_value(self.function, quad))?;
        Some(self.graph.add(Kind::Previous { of, first: shape.first_value(self.function, quad) }, quad.ty))
    }

    fn float(&mut self, quad: &Quad, to: Type) -> Option<NodeId> {
        let Quad { op, ty, arg1, arg2, .. } = *quad;
        match op {
            Op::Load | Op::Phi => self.any_type(quad),
            Op::Copy => self.node(ty, arg1),
            Op::Add | Op::Sub | Op::Mul | Op::FloatDiv => {
                let [a, b] = self.pair(ty, [arg1, arg2], ty)?;
                Some(self.graph.binary(op, a, b))
            }
            Op::Neg | Op::Sqrt | Op::FloatAbs => {
                let a = self.node(ty, arg1)?;
                Some(self.graph.unary(op, a))
            }
            Op::Select => match idioms::extremum(self.function, self.body, quad) {
                Some(extremum) => {
                    let [a, b] = self.pair(ty, [extremum.a, extremum.b], ty)?;
                    Some(self.graph.binary(extremum.op, a, b))
                }
                None => self.blend(quad, ty),
            },
            // The processor converts only 32-bit integers.
            Op::IntToFloat if self.range(ty, arg1).is_within(Interval::signed(Type::I32)) => {
                let whole = self.low_bits(ty, arg1, Type::I32)?;
                Some(self.graph.add(Kind::Convert(op, whole), to))
            }
            Op::FloatToFloat | Op::Bitcast => {
                let a = self.node(ty, arg1)?;
                Some(self.graph.add(Kind::Convert(op, a), to))
            }
            _ => None,
        }
    }

    /// Chooses the lane to compute in, and brings the result to `lane`.
    fn integer(&mut self, quad: &Quad, ty: Type, lane: Type) -> Option<NodeId> {
        if let Some(ramp) = self.ramp(quad.result, ty, lane) {
            return Some(ramp);
        }
        if self.is_condition(quad.result) {
            // A true lane of a mask is -1.
            let mask = self.mask(quad.result, lane)?;
            return Some(self.graph.unary(Op::Neg, mask));
        }
        if let Some((exact, extend)) = self.idiom(quad) {
            return Some(self.graph.resize(extend, exact, lane));
        }
        let fit = self.fit(ty, &[quad.result]);
        let mut working = if fit.lane < lane { fit.lane } else { lane.max(self.input_lane(quad.result).min(ty)) };
        // The processor cannot multiply bytes.
        if quad.op == Op::Mul && working == Type::I8 && ty > Type::I8 {
            working = Type::I16;
        }
        let node = self.integer_in(quad, ty, working)?;
        Some(self.graph.resize(fit.extension(), node, lane))
    }

    fn ramp(&mut self, value: Operand, ty: Type, lane: Type) -> Option<NodeId> {
        if !self.body.is_original(value) {
            return None;
        }
        let Linear { start, step } = self.evolution.linear(self.function, ty, value)?;
        let [start, step] =
            [start, step].map(|part| self.evolution.setup.resize(self.function, Op::Truncate, [ty, lane], part));
        Some(self.graph.add(Kind::Ramp(Linear { start, step }), lane))
    }

    /// The low bits of the result of `quad`, which has the type `to`.
    fn integer_in(&mut self, quad: &Quad, to: Type, lane: Type) -> Option<NodeId> {
        let Quad { op, ty, arg1, arg2, .. } = *quad;
        match op {
            Op::Copy | Op::Truncate => self.low_bits(ty, arg1, lane),
            Op::SignExtend | Op::ZeroExtend => {
                let narrow = self.low_bits(ty, arg1, lane.min(ty))?;
                Some(self.graph.resize(op, narrow, lane))
            }
            Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor => {
                let [a, b] = self.pair(ty, [arg1, arg2], lane)?;
                Some(self.graph.binary(op, a, b))
            }
            Op::Neg | Op::Not => {
                let a = self.low_bits(ty, arg1, lane)?;
                Some(self.graph.unary(op, a))
            }
            Op::Select => self.blend(quad, lane),
            Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightUnsigned => self.shift(quad, lane),
            Op::Div | Op::DivUnsigned => self.quotient(quad, lane),
            Op::Rem | Op::RemUnsigned => {
                let quotient = self.quotient(quad, lane)?;
                let [dividend, divisor] = self.pair(ty, [arg1, arg2], lane)?;
                let multiple = self.graph.binary(Op::Mul, quotient, divisor);
                Some(self.graph.binary(Op::Sub, dividend, multiple))
            }
            _ => {
                let whole = self.whole_integer(quad, to)?;
                Some(self.graph.resize(Op::Truncate, whole, lane))
            }
        }
    }

    /// The quads that can be done only at their own width.
    fn whole_integer(&mut self, quad: &Quad, to: Type) -> Option<NodeId> {
        let Quad { op, ty, arg1, arg2, .. } = *quad;
        if matches!(op, Op::Load | Op::Phi) {
            return self.any_type(quad);
        }
        let a = self.node(ty, arg1)?;
        match op {
            Op::Bitcast => Some(self.graph.add(Kind::Convert(op, a), to)),
            Op::FloatToInt if to == Type::I32 => Some(self.graph.add(Kind::Convert(op, a), to)),
            Op::SwapBytes => Some(self.graph.unary(op, a)),
            Op::RotateLeft | Op::RotateRight if arg2.as_small().is_some() => Some(self.graph.shift(op, a, arg2)),
            _ => None,
        }
    }

    fn blend(&mut self, select: &Quad, lane: Type) -> Option<NodeId> {
        let [if_true, if_false] = self.pair(select.ty, idioms::arms(self.function, select), lane)?;
        let mask = self.mask(select.arg1, mask_lane(lane))?;
        Some(self.graph.add(Kind::Blend { mask, if_true, if_false }, lane))
    }

    fn shift(&mut self, quad: &Quad, lane: Type) -> Option<NodeId> {
        let Quad { mut op, ty, arg1: value, arg2: count, .. } = *quad;
        // A shift has one count for all its lanes.
        if self.definition(count).is_some() {
            return None;
        }
        let (mut working, mut extend) = (ty, Op::Truncate);
        if let Some(known) = count.as_small().map(|count| count as u32).filter(|&count| count < ty.bits()) {
            let fit = self.fit(ty, &[value]);
            let is_exact = fit.lane < ty && known < fit.lane.bits() && (fit.is_unsigned || op == Op::ShiftRight);
            if op == Op::ShiftLeft {
                working = if known < lane.bits() { lane } else { ty };
            } else if is_exact {
                (working, extend) = (fit.lane, fit.extension());
                op = if fit.is_unsigned { Op::ShiftRightUnsigned } else { Op::ShiftRight };
            } else if let Some(enough) = Type::integer((known + lane.bits()).div_ceil(8).next_power_of_two())
                && enough < ty
            {
                // Whatever is shifted in stays above the bits that are wanted.
                (working, op) = (enough, Op::ShiftRightUnsigned);
            }
        }
        let lanes = self.low_bits(ty, value, working)?;
        let shifted = self.graph.shift(op, lanes, count);
        Some(self.graph.resize(extend, shifted, lane))
    }

    /// Division by a constant. Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (1994).
    fn quotient(&mut self, quad: &Quad, lane: Type) -> Option<NodeId> {
        let Quad { op, ty, arg1: dividend, .. } = *quad;
        let divisor = i128::from(self.function.as_int(quad.arg2).filter(|&divisor| divisor > 1)?);
        let mut range = self.range(ty, dividend);
        if matches!(op, Op::DivUnsigned | Op::RemUnsigned) {
            range = range.as_unsigned(ty);
        }
        // A negative number is divided as its magnitude, since the quotient is rounded toward zero.
        let (is_signed, greatest) = (range.low < 0, range.high.max(-range.low));
        let narrowest = Fit::new(range, self.input_lane(dividend).min(ty)).lane;
        for working in [Type::I16, Type::I32].into_iter().filter(|&working| narrowest <= working && working <= ty) {
            let Some((reciprocal, shift)) = reciprocal(divisor, greatest, working.bits()) else { continue };
            let lanes = self.low_bits(ty, dividend, working)?;
            let magnitude = if is_signed { self.graph.unary(Op::Abs, lanes) } else { lanes };
            let (high, shift) = if divisor.count_ones() == 1 && divisor.ilog2() < working.bits() {
                (magnitude, divisor.ilog2().into())
            } else {
                let reciprocal = self.constant(working, reciprocal);
                (self.graph.binary(Op::MulHighUnsigned, magnitude, reciprocal), shift)
            };
            let shift = self.function.int(working, shift);
            let mut quotient = self.graph.shift(Op::ShiftRightUnsigned, high, shift);
            if is_signed {
                // `(q ^ -1) - -1` is `-q`.
                let top = self.function.int(working, i64::from(working.bits()) - 1);
                let sign = self.graph.shift(Op::ShiftRight, lanes, top);
                let flipped = self.graph.binary(Op::Xor, quotient, sign);
                quotient = self.graph.binary(Op::Sub, flipped, sign);
            }
            return Some(self.graph.resize(if is_signed { Op::SignExtend } else { Op::ZeroExtend }, quotient, lane));
        }
        None
    }

    /// Whether `value` is a comparison, or is made of comparisons by logic.
    fn is_condition(&mut self, value: Operand) -> bool {
        let Some(quad) = self.definition(value) else { return false };
        match quad.op {
            Op::ZeroExtend => self.is_condition(quad.arg1),
            Op::And | Op::Or | Op::Xor => {
                let is_truth = self.range(quad.ty, quad.arg2).is_within(Interval::new(0, 1));
                is_truth && self.is_condition(quad.arg1)
            }
            op => op.is_comparison(),
        }
    }

    /// The mask, with lanes of type `lane`, of the iterations in which `condition` is not 0.
    pub fn mask(&mut self, condition: Operand, lane: Type) -> Option<NodeId> {
        if let Some(&known) = self.masks.get(&(condition, lane)) {
            return Some(known);
        }
        let mask = self.new_mask(condition, lane)?;
        self.masks.insert((condition, lane), mask);
        Some(mask)
    }

    fn new_mask(&mut self, condition: Operand, lane: Type) -> Option<NodeId> {
        let ty = condition.as_temp().map_or(Type::BOOL, |temp| self.function.temps[temp].ty);
        let quad = match self.definition(condition) {
            Some(quad) if self.is_condition(condition) => quad,
            _ => Quad::new(Op::Ne, ty, condition, Operand::ZERO, Operand::NONE),
        };
        let Quad { mut op, ty, arg1, arg2, .. } = quad;
        match op {
            Op::ZeroExtend => return self.mask(arg1, lane),
            Op::Xor if arg2 == Operand::ONE => {
                let opposite = self.mask(arg1, lane)?;
                return Some(self.graph.unary(Op::Not, opposite));
            }
            Op::And | Op::Or | Op::Xor => {
                let (a, b) = (self.mask(arg1, lane)?, self.mask(arg2, lane)?);
                return Some(self.graph.binary(op, a, b));
            }
            _ => {}
        }
        if self.definition(arg1).is_none() && self.definition(arg2).is_none() {
            let setup = &mut self.evolution.setup;
            let truth = setup.compare(self.function, op, ty, arg1, arg2);
            let truth = setup.resize(self.function, Op::ZeroExtend, [Type::BOOL, lane], truth);
            let mask = setup.binary(self.function, Op::Sub, lane, Operand::ZERO, truth);
            return Some(self.graph.add(Kind::Splat(mask), lane));
        }
        let mut compared = ty;
        if ty.is_integer() {
            let fit = self.fit(ty, &[arg1, arg2]);
            (op, compared) = (fit.comparison(op), fit.lane);
        }
        let [a, b] = self.pair(ty, [arg1, arg2], compared)?;
        let mask = self.graph.binary(op, a, b);
        Some(self.graph.resize(Op::SignExtend, mask, lane))
    }
}

/// An `m` of `bits` bits and a shift `s` such that `x / divisor` is `x * m >> bits + s` for every `x` up to `greatest`.
fn reciprocal(divisor: i128, greatest: i128, bits: u32) -> Option<(i64, i64)> {
    for shift in 0..bits {
        let power = 1 << (bits + shift);
        let rounded_up = (power + divisor - 1) / divisor;
        let error = rounded_up * divisor - power;
        if rounded_up < 1 << bits && error * greatest < power {
            return Some((rounded_up as i64, shift.into()));
        }
    }
    None
}
