//! Arithmetic on intervals of integers.

use crate::ir::{Op, Type};

/// The integers from `low` to `high`, both included. The ends are wide enough that results need not wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

/// An [`Interval`] within `i64`, in half the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packed(i64, i64);

impl Packed {
    /// What a union starts from.
    pub const EMPTY: Packed = Packed(i64::MAX, i64::MIN);
    pub const ANY: Packed = Packed(i64::MIN, i64::MAX);

    #[inline]
    pub fn unpack(self) -> Interval {
        Interval { low: self.0.into(), high: self.1.into() }
    }
}

impl Interval {
    pub const ZERO: Interval = Interval::point(0);

    #[inline]
    pub const fn new(low: i128, high: i128) -> Interval {
        Interval { low, high }
    }

    #[inline]
    pub const fn point(value: i128) -> Interval {
        Interval::new(value, value)
    }

    /// Every value of `ty`, read as signed.
    #[inline]
    pub fn signed(ty: Type) -> Interval {
        let high = i64::MAX >> (64 - ty.bits());
        Interval::new((!high).into(), high.into())
    }

    #[inline]
    pub fn unsigned(ty: Type) -> Interval {
        Interval::new(0, ty.unsigned(-1).into())
    }

    #[inline]
    pub fn pack(self) -> Packed {
        let clamp = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        Packed(clamp(self.low), clamp(self.high))
    }

    #[inline]
    pub fn is_within(self, outer: Interval) -> bool {
        outer.low <= self.low && self.high <= outer.high
    }

    #[inline]
    pub fn union(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The overlap. If there is none, the code cannot run and any answer would do, so it is `self`.
    #[inline]
    pub fn meet(self, other: Interval) -> Interval {
        let overlap = Interval::new(self.low.max(other.low), self.high.min(other.high));
        if overlap.low <= overlap.high { overlap } else { self }
    }

    #[inline]
    pub fn shifted(self, by: i128) -> Interval {
        Interval::new(self.low + by, self.high + by)
    }

    /// The signed values of `ty` that have the same low bits as these.
    #[inline]
    pub fn wrapped(self, ty: Type) -> Interval {
        let all = Interval::signed(ty);
        if self.is_within(all) {
            return self;
        }
        let lowered = Interval::new(self.low.saturating_sub(1 << ty.bits()), self.high.saturating_sub(1 << ty.bits()));
        if lowered.is_within(all) { lowered } else { all }
    }

    /// These signed values of `ty`, read as unsigned.
    #[inline]
    pub fn as_unsigned(self, ty: Type) -> Interval {
        match self {
            Interval { low: 0.., .. } => self,
            Interval { high: ..0, .. } => self.shifted(1 << ty.bits()),
            _ => Interval::unsigned(ty),
        }
    }

    /// The exact results of `add`, `sub` or `mul`.
    #[inline]
    pub fn combined(self, op: Op, other: Interval) -> Interval {
        match op {
            Op::Add => Interval::new(self.low.saturating_add(other.low), self.high.saturating_add(other.high)),
            Op::Sub => Interval::new(self.low.saturating_sub(other.high), self.high.saturating_sub(other.low)),
            _ => self.corners(other, i128::saturating_mul),
        }
    }

    /// The results of an operation that is monotonic in each argument.
    fn corners(self, other: Interval, operation: impl Fn(i128, i128) -> i128) -> Interval {
        if other.low == other.high {
            return Interval::point(operation(self.low, other.low))
                .union(Interval::point(operation(self.high, other.low)));
        }
        let row = |a: i128| Interval::point(operation(a, other.low)).union(Interval::point(operation(a, other.high)));
        row(self.low).union(row(self.high))
    }

    /// Every integer that needs no more bits than these do.
    fn filled(self) -> Interval {
        let high = (1i128 << (128 - self.high.max(!self.low).leading_zeros())) - 1;
        Interval::new(if self.low < 0 { !high } else { 0 }, high)
    }

    /// The results, of type `to`, of an op on values of type `ty`. All three intervals are read as signed.
    #[inline(always)]
    pub fn of_result(op: Op, ty: Type, to: Type, a: Interval, b: Interval) -> Interval {
        let (unsigned_a, unsigned_b) = (a.as_unsigned(ty), b.as_unsigned(ty));
        let is_count = b.is_within(Interval::new(0, i128::from(ty.bits()) - 1));
        let result = match op {
            Op::Add | Op::Sub | Op::Mul => a.combined(op, b),
            Op::Copy | Op::SignExtend | Op::Truncate => a,
            Op::ZeroExtend => unsigned_a,
            Op::Neg => Interval::ZERO.combined(Op::Sub, a),
            Op::Not => Interval::new(!a.high, !a.low),
            Op::Div if b.low > 0 => a.corners(b, |a, b| a / b),
            Op::Div if a.low >= 0 && b.low >= 0 => Interval::new(0, a.high),
            Op::DivUnsigned => Interval::new(0, unsigned_a.high / unsigned_b.low.max(1)),
            Op::Rem => {
                let largest = (b.high.max(-b.low) - 1).max(0);
                Interval::new(a.low.clamp(-largest, 0), a.high.clamp(0, largest))
            }
            Op::RemUnsigned => Interval::new(0, unsigned_a.high.min((unsigned_b.high - 1).max(0))),
            Op::And if a.low >= 0 || b.low >= 0 => Interval::new(0, unsigned_a.high.min(unsigned_b.high)),
            Op::And | Op::Or | Op::Xor => a.union(b).filled(),
            Op::ShiftLeft if is_count => a.corners(b, |a, count| a << count),
            Op::ShiftRight if is_count => a.corners(b, |a, count| a >> count),
            Op::ShiftRight => a.union(Interval::ZERO),
            Op::ShiftRightUnsigned if is_count => unsigned_a.corners(b, |a, count| a >> count),
            Op::ShiftRightUnsigned => unsigned_a.union(Interval::ZERO),
            Op::MulHighUnsigned => {
                Interval::new(0, ((unsigned_a.high as u128 * unsigned_b.high as u128) >> ty.bits()) as i128)
            }
            Op::CountOnes | Op::LeadingZeros | Op::TrailingZeros => Interval::new(0, ty.bits().into()),
            _ => Interval::signed(to),
        };
        result.wrapped(to)
    }
}
