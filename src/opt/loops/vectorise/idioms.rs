//! Recognises scalar code for which the processor has one vector instruction.

use super::flatten::Body;
use super::graph::NodeId;
use super::translate::Translator;
use super::widths::Fit;
use crate::ir::*;
use crate::opt::analysis::Interval;

/// The two values that a `select` chooses between: that for true, then that for false.
pub fn arms(function: &Function, select: &Quad) -> [Operand; 2] {
    *function.list(select.arg2).first_chunk().expect("a select has two values")
}

/// A minimum or a maximum of two values.
pub struct Extremum {
    pub op: Op,
    pub a: Operand,
    pub b: Operand,
}

/// `a < b ? a : b` and its like.
pub fn extremum(function: &Function, body: &Body, select: &Quad) -> Option<Extremum> {
    extremum_of(function, body, select, arms(function, select))
}

/// The same if `select` chose between `a` and `b`.
fn extremum_of(function: &Function, body: &Body, select: &Quad, [a, b]: [Operand; 2]) -> Option<Extremum> {
    let test = body.definition(function, select.arg1)?;
    if !test.op.is_comparison() || test.ty != select.ty {
        return None;
    }
    // `x < 256 ? x : 255` is a minimum too.
    let is_limit = |arm: Operand| {
        let (Some(limit), Some(arm)) = (function.as_int(test.arg2), function.as_int(arm)) else {
            return arm == test.arg2;
        };
        let step = if matches!(test.op, Op::Lt | Op::Ge) { -1 } else { i64::from(matches!(test.op, Op::Gt | Op::Le)) };
        arm == limit || limit.checked_add(step) == Some(arm)
    };
    let picks_a_if = match () {
        () if test.arg1 == a && is_limit(b) => test.op,
        () if test.arg1 == b && is_limit(a) => test.op.swapped(),
        () => return None,
    };
    let op = match picks_a_if {
        // Floats that compare equal may be zeros of two signs, so `<=` differs from `<`.
        Op::Lt if select.ty.is_float() => Op::FloatMin,
        Op::Gt if select.ty.is_float() => Op::FloatMax,
        _ if select.ty.is_float() => return None,
        Op::Lt | Op::Le => Op::Min,
        Op::Gt | Op::Ge => Op::Max,
        Op::LtUnsigned | Op::LeUnsigned => Op::MinUnsigned,
        Op::GtUnsigned | Op::GeUnsigned => Op::MaxUnsigned,
        _ => return None,
    };
    Some(Extremum { op, a, b })
}

/// A value that is kept between two constants, as signed.
pub struct Clamp {
    pub value: Operand,
    pub range: Interval,
}

/// `min(max(x, low), high)` either way round. The outer test may be of `x` itself, as in `x > high ? high : max(x, low)`.
pub fn clamp(function: &Function, body: &Body, select: &Quad) -> Option<Clamp> {
    let is_constant = |value| function.as_int(value).is_some();
    let arms = arms(function, select);
    let inner = body.definition(function, *arms.iter().find(|&&arm| !is_constant(arm))?)?;
    if inner.op != Op::Select {
        return None;
    }
    let Extremum { op, a, b } = extremum(function, body, &inner)?;
    let (value, first) = if is_constant(a) { (b, a) } else { (a, b) };
    let outer = extremum(function, body, select).or_else(|| {
        extremum_of(function, body, select, arms.map(|arm| if arm == inner.result { value } else { arm }))
    })?;
    let (first, second) = (function.as_int(first)?, function.as_int(outer.a).or(function.as_int(outer.b))?);
    let (low, high) = match (op, outer.op) {
        (Op::Max, Op::Min) => (first, second),
        (Op::Min, Op::Max) => (second, first),
        _ => return None,
    };
    (low <= high).then_some(Clamp { value, range: Interval::new(low.into(), high.into()) })
}

/// The `x` of `x < 0 ? -x : x` and its like.
pub fn magnitude(function: &Function, body: &Body, select: &Quad) -> Option<Operand> {
    let [if_true, if_false] = arms(function, select);
    let test = body.definition(function, select.arg1)?;
    let (if_negative, if_positive) = match (test.op, function.as_int(test.arg2)?) {
        _ if test.ty != select.ty || !select.ty.is_integer() => return None,
        (Op::Lt, 0 | 1) | (Op::Le, -1 | 0) => (if_true, if_false),
        (Op::Gt, -1 | 0) | (Op::Ge, 0 | 1) => (if_false, if_true),
        _ => return None,
    };
    let negation = body.definition(function, if_negative)?;
    let is_opposite = match (negation.op, body.definition(function, if_positive)) {
        (Op::Neg, _) => negation.arg1 == if_positive,
        (Op::Sub, Some(Quad { op: Op::Sub, arg1, arg2, .. })) => (negation.arg1, negation.arg2) == (arg2, arg1),
        _ => false,
    };
    (is_opposite && if_positive == test.arg1).then_some(if_positive)
}

impl Translator<'_, '_> {
    /// The exact result of an integer quad, in lanes that may be narrower, if it is one of the idioms.
    pub fn idiom(&mut self, quad: &Quad) -> Option<(NodeId, Op)> {
        if let Some((a, b, fit)) = self.absolute_difference(quad) {
            // One of the two differences saturates to 0.
            let [a, b] = self.pair(quad.ty, [a, b], fit.lane)?;
            let up = self.graph.binary(Op::SubSaturatingUnsigned, a, b);
            let down = self.graph.binary(Op::SubSaturatingUnsigned, b, a);
            return Some((self.graph.binary(Op::Or, up, down), Op::ZeroExtend));
        }
        match quad.op {
            Op::Select if let Some(clamp) = clamp(self.function, self.body, quad) => self.clamp(quad.ty, clamp),
            Op::Select => self.saturation(quad).or_else(|| self.extremum(quad)).or_else(|| self.magnitude(quad)),
            Op::ShiftRight | Op::ShiftRightUnsigned => self.average(quad).or_else(|| self.high_product(quad)),
            _ => None,
        }
    }

    fn made_by(&self, op: Op, value: Operand) -> Option<Quad> {
        self.definition(value).filter(|quad| quad.op == op)
    }

    /// The lane for two values, if it is one of the two narrow ones and they are unsigned.
    fn narrow_unsigned(&mut self, ty: Type, a: Operand, b: Operand) -> Option<Fit> {
        let fit = self.fit(ty, &[a, b]);
        (fit.is_unsigned && fit.lane <= Type::I16 && fit.lane < ty).then_some(fit)
    }

    /// The `a` and `b` of `abs(a - b)` or of `a > b ? a - b : b - a`, if they are narrow and unsigned.
    pub fn absolute_difference(&mut self, select: &Quad) -> Option<(Operand, Operand, Fit)> {
        if select.op != Op::Select {
            return None;
        }
        let difference = match magnitude(self.function, self.body, select) {
            Some(value) => self.made_by(Op::Sub, value)?,
            None => self.ordered_difference(select)?,
        };
        let fit = self.narrow_unsigned(select.ty, difference.arg1, difference.arg2)?;
        Some((difference.arg1, difference.arg2, fit))
    }

    /// One of the subtractions in `a > b ? a - b : b - a`. The comparison may be made before `a` and `b` are widened.
    fn ordered_difference(&self, select: &Quad) -> Option<Quad> {
        let [if_true, if_false] = arms(self.function, select);
        let (up, down) = (self.made_by(Op::Sub, if_true)?, self.made_by(Op::Sub, if_false)?);
        let test = self.definition(select.arg1)?;
        let (greater, lesser) = match test.op {
            Op::Gt | Op::Ge if test.ty == select.ty => (test.arg1, test.arg2),
            Op::Lt | Op::Le if test.ty == select.ty => (test.arg2, test.arg1),
            Op::GtUnsigned | Op::GeUnsigned => (test.arg1, test.arg2),
            Op::LtUnsigned | Op::LeUnsigned => (test.arg2, test.arg1),
            _ => return None,
        };
        let is = |wide: Operand, narrow: Operand| {
            wide == narrow || self.made_by(Op::ZeroExtend, wide).is_some_and(|extension| extension.arg1 == narrow)
        };
        (is(up.arg1, greater) && is(up.arg2, lesser) && (down.arg1, down.arg2) == (up.arg2, up.arg1)).then_some(up)
    }

    /// `min(a + b, 255)` and `max(a - b, 0)` on unsigned bytes, and the same on words.
    fn saturation(&mut self, select: &Quad) -> Option<(NodeId, Op)> {
        let Extremum { op, a, b } = extremum(self.function, self.body, select)?;
        let (value, limit) = if self.function.as_int(a).is_some() { (b, a) } else { (a, b) };
        let (quad, limit) = (self.definition(value)?, self.function.as_int(limit)?);
        if !matches!(quad.op, Op::Add | Op::Sub) {
            return None;
        }
        let lane = self.narrow_unsigned(quad.ty, quad.arg1, quad.arg2)?.lane;
        let op = match (op, quad.op) {
            (Op::Min | Op::MinUnsigned, Op::Add) if limit as u64 == lane.unsigned(-1) => Op::AddSaturatingUnsigned,
            (Op::Max, Op::Sub) if limit == 0 => Op::SubSaturatingUnsigned,
            _ => return None,
        };
        let [a, b] = self.pair(quad.ty, [quad.arg1, quad.arg2], lane)?;
        Some((self.graph.binary(op, a, b), Op::ZeroExtend))
    }

    fn clamp(&mut self, ty: Type, Clamp { value, range }: Clamp) -> Option<(NodeId, Op)> {
        if let Some(Quad { op: op @ (Op::Add | Op::Sub), arg1, arg2, .. }) = self.definition(value) {
            let lane = self.signed_lane(ty, arg1).max(self.signed_lane(ty, arg2));
            if lane <= Type::I16 && lane < ty && range == Interval::signed(lane) {
                let [a, b] = self.pair(ty, [arg1, arg2], lane)?;
                let op = if op == Op::Add { Op::AddSaturating } else { Op::SubSaturating };
                return Some((self.graph.binary(op, a, b), Op::SignExtend));
            }
        }
        let [low, high] = [range.low, range.high].map(|end| self.function.int(ty, end as i64));
        let fit = self.fit(ty, &[value, low, high]);
        let mut node = self.low_bits(ty, value, fit.lane)?;
        for (op, limit) in [(Op::Max, low), (Op::Min, high)] {
            let limit = self.low_bits(ty, limit, fit.lane)?;
            node = self.graph.binary(fit.extremum(op), node, limit);
        }
        Some((node, fit.extension()))
    }

    fn extremum(&mut self, select: &Quad) -> Option<(NodeId, Op)> {
        let Extremum { op, a, b } = extremum(self.function, self.body, select)?;
        let fit = self.fit(select.ty, &[a, b]);
        let [a, b] = self.pair(select.ty, [a, b], fit.lane)?;
        Some((self.graph.binary(fit.extremum(op), a, b), fit.extension()))
    }

    fn magnitude(&mut self, select: &Quad) -> Option<(NodeId, Op)> {
        let value = magnitude(self.function, self.body, select)?;
        let lane = self.signed_lane(select.ty, value);
        let lanes = self.low_bits(select.ty, value, lane)?;
        Some((self.graph.unary(Op::Abs, lanes), Op::ZeroExtend))
    }

    /// `(a + b + 1) >> 1`
    fn average(&mut self, shift: &Quad) -> Option<(NodeId, Op)> {
        let outer = self.made_by(Op::Add, shift.arg1).filter(|_| shift.arg2 == Operand::ONE)?;
        let inner = self.made_by(Op::Add, outer.arg1)?;
        let (a, b) = match (inner.arg2, outer.arg2) {
            (b, Operand::ONE) | (Operand::ONE, b) => (inner.arg1, b),
            _ => return None,
        };
        let lane = self.narrow_unsigned(shift.ty, a, b)?.lane;
        let [a, b] = self.pair(shift.ty, [a, b], lane)?;
        Some((self.graph.binary(Op::Average, a, b), Op::ZeroExtend))
    }

    /// `a * b >> 16` or more, on 16-bit values.
    fn high_product(&mut self, shift: &Quad) -> Option<(NodeId, Op)> {
        let (product, count) = (self.made_by(Op::Mul, shift.arg1)?, self.function.as_int(shift.arg2)?);
        let fit = self.fit(shift.ty, &[product.arg1, product.arg2]);
        if fit.lane > Type::I16 || shift.ty != Type::I32 || !(16..32).contains(&count) {
            return None;
        }
        let range = self.range(shift.ty, product.arg1).union(self.range(shift.ty, product.arg2));
        let (multiply, extend) = match shift.op {
            Op::ShiftRight if range.is_within(Interval::signed(Type::I16)) => (Op::MulHigh, Op::SignExtend),
            Op::ShiftRightUnsigned if fit.is_unsigned => (Op::MulHighUnsigned, Op::ZeroExtend),
            _ => return None,
        };
        let [a, b] = self.pair(shift.ty, [product.arg1, product.arg2], Type::I16)?;
        let (high, rest) = (self.graph.binary(multiply, a, b), self.function.int(Type::I16, count - 16));
        Some((self.graph.shift(shift.op, high, rest), extend))
    }
}
