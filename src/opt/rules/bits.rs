//! Masks, and the other operations on single bits.

use super::comparisons::COMPARISONS;
use super::prelude::*;
use crate::opt::analysis::Bounds;

rules! {
    family Bits where ty.is_integer();

    /// x & x = x | x = x
    (And|Or x x) => x;
    /// x ^ x = 0
    (Xor x x) => 0;
    /// ~~x = x, and likewise for swapping bytes
    (op:Not|SwapBytes (op:Not|SwapBytes x)) => x;

    /// x & m = x, if m has every bit that x may have
    (And x [m]) if bits_in_reach(x) & !(m as u64) == 0 => x;
    /// (x & m) & n = x & (m & n)
    (And (And x [m]) [n]) => (And x [m & n]);
    /// (x | y) & m = (x ^ y) & m = x & m, if m has no bit that y may have
    (And (Or|Xor x y) [m]) if bits(y) & m as u64 == 0 => (And x [m]);
    /// sext(x) & m = zext(x) & m, if m has none of the new bits
    (And wide@(SignExtend x) [m]) if x.ty.unsigned(m) == m as u64 && is_used_once(wide) => (And (ZeroExtend<ty> x) [m]);

    /// x | 0 = x ^ 0 = x
    (Or|Xor x 0) => x;
    /// x | c = c, if c has every bit that x may have
    (Or x [c]) if bits(x) & !(c as u64) == 0 => [c];
    /// (x | c) | d = x | (c | d)
    (Or (Or x [c]) [d]) => (Or x [c | d]);
    /// x ^ -1 = ~x
    (Xor x -1) => (Not x);
    /// !(x < y) = x >= y, and so on; but if x or y may be a NaN, only `==` and `!=` are opposites
    (Xor (op:COMPARISONS x y) 1) if x.ty.is_integer() || matches!(op, Op::Eq | Op::Ne) => ({op.negated()} x y);
    /// zext(x < y) ^ 1 = zext(!(x < y))
    (Xor (ZeroExtend test@(COMPARISONS _ _)) 1) => (ZeroExtend<ty> (Xor test 1));
    /// (x ^ c) ^ d = x ^ (c ^ d)
    (Xor (Xor x [c]) [d]) => (Xor x [c ^ d]);

    /// (x ^ y) ^ x = y
    (Xor (Xor x y) x) => y;
    /// (x & y) & x = x & y, and likewise for `|`
    (op:And|Or inner@(op:And|Or x _) x) => inner;
    /// (x | y) & x = x
    (And (Or x _) x) => x;
    /// (x & y) | x = x
    (Or (And x _) x) => x;
    /// zext(x) & zext(y) = zext(x & y), and so on: truth values are combined while they are bytes
    (op:And|Or|Xor a@(ZeroExtend x) b@(ZeroExtend y))
        if x.ty == y.ty && is_bool(a) && is_used_once(a) && is_used_once(b) => (ZeroExtend<ty> (op x y));
    /// (x & y) | (x & z) = x & (y | z)
    (Or a@(And x y) b@(And x z)) if is_used_once(a) && is_used_once(b) => (And x (Or y z));

    /// A count of zeros notes that x is not 0, which spares the back end a special case.
    (op:LeadingZeros|TrailingZeros x)
        if quad.flags.is_empty() && truth(x) == Some(true) => (op x) with Flags::NO_UNSIGNED_WRAP;
}

impl<C: Code> Rewriter<'_, C> {
    /// Like [`Self::bits`], but with what branches have told of the interval since `value` was defined.
    fn bits_in_reach(&self, value: Value) -> u64 {
        let bounds = self.bounds(value);
        bounds.bits & Bounds::within(value.ty, bounds.signed()).bits
    }
}
