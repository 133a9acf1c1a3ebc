//! What may be known of integers: the interval and the bits of one, and the order of two.

use crate::ir::*;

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

    /// From `min` to `max`, or anything if those do not fit in `ty`.
    #[inline]
    pub fn between(ty: Type, min: i128, max: i128) -> Bounds {
        let all = Bounds::of_type(ty);
        if min < all.min.into() || max > all.max.into() {
            return all;
        }
        let bits = if min < 0 { all.bits } else { u64::MAX.unbounded_shr((max as u64).leading_zeros()) };
        Bounds { min: min as i64, max: max as i64, bits }
    }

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
        ty.wrap(self.min) == self.min && ty.wrap(self.max) == self.max
    }

    pub fn fits_unsigned(self, ty: Type) -> bool {
        self.bits & !ty.unsigned(-1) == 0 || self.min >= 0 && self.max as u64 <= ty.unsigned(-1)
    }

    /// The least and greatest value, read as signed or as unsigned.
    pub fn ends(self, is_signed: bool) -> (i128, i128) {
        if is_signed || self.min >= 0 { (self.min.into(), self.max.into()) } else { (0, self.bits.into()) }
    }
}

/// The least and greatest result of an `add`, `sub` or `mul` that does not wrap.
#[inline]
pub fn exact_ends(op: Op, (a, b): (i128, i128), (c, d): (i128, i128)) -> (i128, i128) {
    match op {
        Op::Add => (a.saturating_add(c), b.saturating_add(d)),
        Op::Sub => (a.saturating_sub(d), b.saturating_sub(c)),
        _ => {
            let [w, x, y, z] = [a.saturating_mul(c), a.saturating_mul(d), b.saturating_mul(c), b.saturating_mul(d)];
            (w.min(x).min(y).min(z), w.max(x).max(y).max(z))
        }
    }
}

bitflags::bitflags! {
    /// The ways in which two integers may be ordered, read as signed and as unsigned.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Orders: u8 {
        const EQUAL = 1;
        const LESS = 1 << 1;
        const GREATER = 1 << 2;
        /// Only the first is negative, so it is less if signed and greater if unsigned.
        const NEGATIVE = 1 << 3;
        /// Only the second is negative.
        const POSITIVE = 1 << 4;
    }
}

impl Orders {
    /// Those for which a comparison is true.
    #[inline]
    pub fn of(op: Op) -> Orders {
        match op {
            Op::Eq => Orders::EQUAL,
            Op::Lt => Orders::LESS | Orders::NEGATIVE,
            Op::Gt => Orders::GREATER | Orders::POSITIVE,
            Op::LtUnsigned => Orders::LESS | Orders::POSITIVE,
            Op::GtUnsigned => Orders::GREATER | Orders::NEGATIVE,
            Op::Ne => !Orders::EQUAL,
            Op::Le => !(Orders::GREATER | Orders::POSITIVE),
            Op::Ge => !(Orders::LESS | Orders::NEGATIVE),
            Op::LeUnsigned => !(Orders::GREATER | Orders::NEGATIVE),
            _ => !(Orders::LESS | Orders::POSITIVE),
        }
    }

    pub fn swapped(self) -> Orders {
        let (low, high) = (Orders::LESS | Orders::NEGATIVE, Orders::GREATER | Orders::POSITIVE);
        self & Orders::EQUAL | Orders::from_bits_retain((self & low).bits() << 1 | (self & high).bits() >> 1)
    }

    #[inline]
    pub fn between(a: Bounds, b: Bounds) -> Orders {
        let is_less = |a: Bounds, b: Bounds| a.max >= 0 && a.min.max(0) < b.max || b.min < 0 && a.min < b.max.min(-1);
        let mut orders = Orders::empty();
        orders.set(Orders::EQUAL, a.min <= b.max && b.min <= a.max && (b.min != b.max || b.bits & !a.bits == 0));
        orders.set(Orders::LESS, is_less(a, b));
        orders.set(Orders::GREATER, is_less(b, a));
        orders.set(Orders::NEGATIVE, a.min < 0 && b.max >= 0);
        orders.set(Orders::POSITIVE, b.min < 0 && a.max >= 0);
        orders
    }

    /// The result of the comparison `op`, if it is the same for all of these.
    pub fn decide(self, op: Op) -> Option<bool> {
        let wanted = Orders::of(op);
        if wanted.contains(self) { Some(true) } else { (!wanted.intersects(self)).then_some(false) }
    }
}

/// The least and greatest value within `own` that can be ordered in one of these ways against one within `other`.
pub fn allowed(orders: Orders, own: Bounds, other: Bounds) -> (i64, i64) {
    let (below, above) = (other.max.saturating_sub(1), other.min.saturating_add(1));
    let choices = [
        (Orders::EQUAL, other.min, other.max),
        (Orders::LESS, if other.min < 0 { i64::MIN } else { 0 }, below),
        (Orders::GREATER, above, if other.max < 0 { -1 } else { i64::MAX }),
        (Orders::NEGATIVE, i64::MIN, -1),
        (Orders::POSITIVE, 0, i64::MAX),
    ];
    let (mut min, mut max) = (i64::MAX, i64::MIN);
    for &(order, low, high) in &choices {
        if orders.contains(order) {
            (min, max) = (min.min(low), max.max(high));
        }
    }
    (min.max(own.min), max.min(own.max))
}
