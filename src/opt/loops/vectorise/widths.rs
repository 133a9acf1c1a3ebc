//! Finds how narrow an integer's lanes can be. The narrower they are, the more of them fit a vector.
//!
//! C computes `(a[i] + b[i]) / 2` on bytes in `int`. The sum is at most 510, so lanes of 16 bits hold it exactly.

use super::idioms;
use super::translate::Translator;
use crate::ir::*;
use crate::opt::analysis::Interval;
use crate::opt::tuning::vectorise::MAX_INVARIANT_DEPTH;

const INTEGERS: [Type; 4] = [Type::I8, Type::I16, Type::I32, Type::I64];

/// A lane that holds some values exactly.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub lane: Type,
    /// They are right when read as signed, when read as unsigned, or both.
    pub is_signed: bool,
    pub is_unsigned: bool,
}

impl Fit {
    /// The first lane from `narrowest` on that holds `range`. The values' own type, read as signed, always does.
    pub fn new(range: Interval, narrowest: Type) -> Fit {
        let fit = |lane| Fit {
            lane,
            is_signed: range.is_within(Interval::signed(lane)),
            is_unsigned: range.is_within(Interval::unsigned(lane)),
        };
        let mut fits = INTEGERS.into_iter().filter(|&lane| lane >= narrowest).map(fit);
        fits.find(|fit| fit.is_signed || fit.is_unsigned).expect("a range is within 64 bits")
    }

    /// The op that gives the values back from these lanes.
    pub fn extension(self) -> Op {
        if self.is_unsigned { Op::ZeroExtend } else { Op::SignExtend }
    }

    /// The comparison that orders these lanes as `op` orders the values.
    pub fn comparison(self, op: Op) -> Op {
        use Op::*;
        for (signed, unsigned) in [(Lt, LtUnsigned), (Le, LeUnsigned), (Gt, GtUnsigned), (Ge, GeUnsigned)] {
            if op == signed && !self.is_signed {
                return unsigned;
            }
            // The processor has only signed comparisons, so they are cheaper where both would do.
            if op == unsigned && self.is_signed && self.is_unsigned {
                return signed;
            }
        }
        op
    }

    /// The same for a minimum or a maximum. The processor always has them for unsigned bytes and for signed words.
    pub fn extremum(self, op: Op) -> Op {
        let is_unsigned = match (self.is_signed, self.is_unsigned) {
            (true, true) => self.lane == Type::I8,
            (true, false) => matches!(op, Op::MinUnsigned | Op::MaxUnsigned),
            (false, _) => true,
        };
        match (op, is_unsigned) {
            (Op::Min | Op::MinUnsigned, true) => Op::MinUnsigned,
            (Op::Min | Op::MinUnsigned, false) => Op::Min,
            (_, true) => Op::MaxUnsigned,
            (_, false) => Op::Max,
        }
    }
}

impl Translator<'_, '_> {
    /// The narrowest lane that holds all of `values`, of type `ty`, and that their inputs need not be narrowed for.
    pub fn fit(&mut self, ty: Type, values: &[Operand]) -> Fit {
        let (mut range, mut narrowest) = (self.range(ty, values[0]), Type::I8);
        for &value in values {
            range = range.union(self.range(ty, value));
            narrowest = narrowest.max(self.input_lane(value));
        }
        Fit::new(range, narrowest.min(ty))
    }

    /// The values that an integer may have, read as signed.
    pub fn range(&mut self, ty: Type, value: Operand) -> Interval {
        self.range_within(ty, value, MAX_INVARIANT_DEPTH)
    }

    /// `depth` is how far to follow what is computed before the loop.
    fn range_within(&mut self, ty: Type, value: Operand, mut depth: u32) -> Interval {
        if let Some(number) = self.function.as_int(value) {
            return Interval::point(number.into());
        }
        if let Some(&range) = self.ranges.get(&value) {
            return range;
        }
        let mut definition = self.definition(value);
        if definition.is_none() && depth > 0 {
            definition = self.body.shape.defs.quad(self.function, value);
            depth -= 1;
        }
        let Some(quad) = definition else { return Interval::signed(ty) };
        let range = match quad.op {
            op if op.is_comparison() => Interval::new(0, 1),
            Op::Select => self.range_of_choice(&quad, depth),
            op if !op.is_pure() || !quad.ty.is_integer() || !ty.is_integer() => Interval::signed(ty),
            op => {
                let a = self.range_within(quad.ty, quad.arg1, depth);
                let b = if quad.arg2.is_none() { Interval::ZERO } else { self.range_within(quad.ty, quad.arg2, depth) };
                Interval::of_result(op, quad.ty, ty, a, b)
            }
        };
        self.ranges.insert(value, range);
        range
    }

    fn range_of_choice(&mut self, select: &Quad, depth: u32) -> Interval {
        if let Some(clamp) = idioms::clamp(self.function, self.body, select) {
            return clamp.range;
        }
        let [a, b] = idioms::arms(self.function, select).map(|arm| self.range_within(select.ty, arm, depth));
        match idioms::extremum(self.function, self.body, select).map(|extremum| extremum.op) {
            Some(Op::Min) => Interval::new(a.low.min(b.low), a.high.min(b.high)),
            Some(Op::Max) => Interval::new(a.low.max(b.low), a.high.max(b.high)),
            // Only the least number of a type stays negative when it is negated.
            _ if idioms::magnitude(self.function, self.body, select).is_some()
                && a.low.min(b.low) > Interval::signed(select.ty).low =>
            {
                Interval::new(0, a.high.max(b.high))
            }
            _ => a.union(b),
        }
    }

    /// The widest lane among the loads that `value` is computed from. Narrowing below that costs an instruction, so it
    /// is best done once, at the end.
    pub fn input_lane(&mut self, value: Operand) -> Type {
        if let Some(&lane) = self.input_lanes.get(&value) {
            return lane;
        }
        let Some(quad) = self.definition(value) else { return self.narrowest };
        let lane = match quad.op {
            Op::Phi if self.is_counter(&quad) => self.narrowest,
            _ if matches!(quad.op, Op::Load | Op::Phi) || !quad.ty.is_integer() => {
                Type::integer(quad.ty.size()).unwrap_or(Type::I64)
            }
            op if op.is_comparison() => self.fit(quad.ty, &[quad.arg1, quad.arg2]).lane,
            _ => {
                let mut inputs = Vec::new();
                self.function.for_each_input(&quad, |input| inputs.push(input));
                inputs.into_iter().map(|input| self.input_lane(input)).max().unwrap_or(Type::I8)
            }
        };
        self.input_lanes.insert(value, lane);
        lane
    }
}
