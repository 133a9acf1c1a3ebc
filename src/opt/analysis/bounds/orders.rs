//! How two integers may be ordered.
//!
//! Exactly one of five things is true of any two. Each comparison, signed or not, is true in some of the five: `a < b`
//! in `LESS` and `NEGATIVE`, for example. So what is known of a pair is a set, learning is intersection, and a
//! comparison is decided when the set lies inside its own or outside it.

use super::Bounds;
use crate::ir::Op;

bitflags::bitflags! {
    /// The ways in which two integers may be ordered, read as signed and as unsigned.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Orders: u8 {
        const EQUAL = 1;
        /// They have the same sign, and the first is less.
        const LESS = 1 << 1;
        /// They have the same sign, and the first is greater.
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

    /// The orders of the same two, taken the other way round.
    pub fn swapped(self) -> Orders {
        // Each flag of `high` is the bit above its mirror image in `low`.
        let (low, high) = (Orders::LESS | Orders::NEGATIVE, Orders::GREATER | Orders::POSITIVE);
        self & Orders::EQUAL | Orders::from_bits_retain((self & low).bits() << 1 | (self & high).bits() >> 1)
    }

    /// Those that are possible for values within these bounds.
    #[inline]
    pub fn between(a: Bounds, b: Bounds) -> Orders {
        // Less and of the same sign: both natural, or both negative.
        let is_less = |a: Bounds, b: Bounds| a.max >= 0 && a.min.max(0) < b.max || b.min < 0 && a.min < b.max.min(-1);
        let mut orders = Orders::empty();
        let lacks_a_bit = b.min == b.max && b.bits & !a.bits != 0;
        orders.set(Orders::EQUAL, a.min <= b.max && b.min <= a.max && !lacks_a_bit);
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
