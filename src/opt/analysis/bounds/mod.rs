//! What may be known of integers: the interval and the bits of one, and the order of two.
//!
//! `simplify` and `ranges` both take their arithmetic from here. Warren, "Hacker's Delight" (2002), chapter 4.

mod interval;
mod orders;

pub use interval::*;
pub use orders::*;

use crate::ir::*;

/// An interval, and the *known bits*: `x & 12` lies between 0 and 12, and has no bits but those of 12.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// Read as signed.
    pub min: i64,
    pub max: i64,
    /// The bits that may be 1. Those above the type's width are 0.
    pub bits: u64,
}

impl Bounds {
    pub const BOOL: Bounds = Bounds { min: 0, max: 1, bits: 1 };

    #[inline]
    pub fn of_type(ty: Type) -> Bounds {
        let unused = if ty.is_integer() { 64 - ty.bits() } else { 0 };
        Bounds { min: i64::MIN >> unused, max: i64::MAX >> unused, bits: u64::MAX >> unused }
    }

    #[inline]
    pub fn exactly(ty: Type, value: i64) -> Bounds {
        Bounds { min: value, max: value, bits: ty.unsigned(value) }
    }

    /// The values of `interval`, which lies within the signed type `ty`.
    #[inline]
    pub fn within(ty: Type, interval: Interval) -> Bounds {
        let (min, max) = (interval.low as i64, interval.high as i64);
        let bits = if min < 0 { ty.unsigned(-1) } else { u64::MAX.unbounded_shr(max.leading_zeros()) };
        Bounds { min, max, bits }
    }

    /// Those of these values that have no bits but `bits`.
    #[inline]
    pub fn with_bits(self, ty: Type, bits: u64) -> Bounds {
        let bits = self.bits & bits;
        let highest = ty.wrap(bits as i64);
        if highest < 0 {
            Bounds { bits, ..self }
        } else {
            Bounds { min: self.min.max(0), max: self.max.min(highest), bits }
        }
    }

    pub fn union(self, other: Bounds) -> Bounds {
        Bounds { min: self.min.min(other.min), max: self.max.max(other.max), bits: self.bits | other.bits }
    }

    #[inline]
    pub fn single(self) -> Option<i64> {
        (self.min == self.max).then_some(self.min)
    }

    pub fn contains(self, ty: Type, value: i64) -> bool {
        (self.min..=self.max).contains(&value) && ty.unsigned(value) & !self.bits == 0
    }

    /// Whether every value is also one of the signed type `ty`.
    pub fn fits_signed(self, ty: Type) -> bool {
        self.fits_signed_bits(ty.bits().into())
    }

    pub fn fits_signed_bits(self, bits: i64) -> bool {
        self.min >> (bits - 1) >= -1 && self.max >> (bits - 1) <= 0
    }

    pub fn fits_unsigned(self, ty: Type) -> bool {
        self.bits & !ty.unsigned(-1) == 0 || self.min >= 0 && self.max as u64 <= ty.unsigned(-1)
    }

    #[inline]
    pub fn is_bool(self) -> bool {
        self.min >= 0 && self.max <= 1
    }

    #[inline]
    pub fn signed(self) -> Interval {
        Interval::new(self.min.into(), self.max.into())
    }

    #[inline]
    pub fn unsigned(self) -> Interval {
        if self.min >= 0 { self.signed() } else { Interval::new(0, self.bits.into()) }
    }

    /// The bounds of the result, of type `to`, of an op on integers of type `ty`.
    #[inline]
    pub fn of_result(op: Op, ty: Type, to: Type, a: Bounds, b: Bounds) -> Bounds {
        let count = b.single().filter(|count| (0..ty.bits().into()).contains(count));
        let (a_zeros, b_zeros) = (a.bits.trailing_zeros(), b.bits.trailing_zeros());
        let bits = match (op, count) {
            (Op::Add | Op::Sub, _) => u64::MAX.unbounded_shl(a_zeros.min(b_zeros)),
            (Op::Mul, _) => u64::MAX.unbounded_shl(a_zeros + b_zeros),
            (Op::And, _) => a.bits & b.bits,
            (Op::Or | Op::Xor, _) => a.bits | b.bits,
            (Op::ShiftLeft, Some(count)) => a.bits << count,
            (Op::ShiftRightUnsigned, Some(count)) => a.bits >> count,
            (Op::SignExtend, _) => ty.wrap(a.bits as i64) as u64,
            (Op::ZeroExtend | Op::Truncate, _) => a.bits,
            _ => u64::MAX,
        };
        Bounds::within(to, Interval::of_result(op, ty, to, a.signed(), b.signed())).with_bits(to, bits)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ir::{Domain, fold};

    /// A value of `ty`, and bounds that hold it and two others.
    fn among(ty: Type, seeds: [i64; 3]) -> (i64, Bounds) {
        let [a, b, c] = seeds.map(|seed| Bounds::exactly(ty, ty.wrap(seed)));
        (a.min, a.union(b).union(c))
    }

    fn seeds() -> impl Strategy<Value = [i64; 3]> {
        (any::<[i64; 3]>(), 0..64, 0..4, any::<bool>()).prop_map(|(seeds, shift, zeros, positive)| {
            seeds.map(|seed| if positive { seed & i64::MAX } else { seed } >> shift << zeros)
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_result_lies_in_its_bounds(a in seeds(), b in seeds(), from in 0..4u32, to in 0..4u32) {
            let [ty, other] = [from, to].map(|size| Type::integer(1u32 << size).unwrap());
            let ((a, a_bounds), (b, b_bounds)) = (among(ty, a), among(ty, b));
            for &op in Op::ALL.iter().filter(|op| op.is_pure() && op.info().domain != Domain::Floats) {
                let quad = Quad::new(op, ty, Operand::NONE, Operand::NONE, Operand::NONE);
                let to = quad.usual_result_type().unwrap_or(other);
                if !quad.accepts_its_type() || !quad.can_give(to) {
                    continue;
                }
                let Some(result) = fold::evaluate(op, ty, to, ty.unsigned(a).into(), ty.unsigned(b).into()) else { continue };
                let bounds = Bounds::of_result(op, ty, to, a_bounds, b_bounds);
                prop_assert!(bounds.contains(to, to.wrap(result as i64)), "{op:?} {a} {b} {bounds:?}");
                if op.is_comparison() {
                    prop_assert_ne!(Orders::between(a_bounds, b_bounds).decide(op), Some(result == 0));
                }
            }
        }
    }
}
