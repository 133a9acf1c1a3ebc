//! Comparisons of integers: decided where that is possible, and otherwise made as narrow and direct as they can be.

use super::prelude::*;
use crate::opt::analysis::{Bounds, Orders};

pub const COMPARISONS: &[Op] =
    &[Op::Eq, Op::Ne, Op::Lt, Op::Le, Op::Gt, Op::Ge, Op::LtUnsigned, Op::LeUnsigned, Op::GtUnsigned, Op::GeUnsigned];

rules! {
    family Comparisons where ty.is_integer();

    /// x < y is true or false, if their bounds or the branches above say so
    (op:COMPARISONS x y) if let Some(answer) = decide(op, x, y) => [answer.into()];

    // Against a constant, the strict comparison is the normal form.
    /// x <= c = x < c + 1
    (Le x [c]) if c < Bounds::of_type(ty).max => (Lt x [c + 1]);
    /// x >= c = x > c - 1
    (Ge x [c]) if c > Bounds::of_type(ty).min => (Gt x [c - 1]);
    /// x <= c = x < c + 1, if unsigned
    (LeUnsigned x [c]) if c != -1 => (LtUnsigned x [c.wrapping_add(1)]);
    /// x >= c = x > c - 1, if unsigned
    (GeUnsigned x [c]) if c != 0 => (GtUnsigned x [c.wrapping_sub(1)]);
    /// x < 1 = x == 0, if unsigned
    (LtUnsigned x 1) => (Eq x 0);
    /// x > 0 = x != 0, if unsigned
    (GtUnsigned x 0) => (Ne x 0);

    /// b > 0 = b != 0, for a truth value
    (Gt b 0) if is_bool(b) => (Ne b 0);
    /// b == 1 = b != 0, for a truth value
    (Eq b 1) if is_bool(b) => (Ne b 0);
    /// b < 1 = b != 1 = b == 0, for a truth value
    (Lt|Ne b 1) if is_bool(b) => (Eq b 0);

    /// sext(x) < c = x < c, if c fits in the type of x
    (op:COMPARISONS (SignExtend x) [c]) if x.ty.wrap(c) == c => (op x [c]);
    /// zext(x) < c = x < c as unsigned, if c fits in the type of x
    (op:COMPARISONS (ZeroExtend x) [c]) if x.ty.unsigned(c) == c as u64 => ({unsigned(op)} x [c]);
    /// sext(x) < sext(y) = x < y
    (op:COMPARISONS (SignExtend x) (SignExtend y)) if x.ty == y.ty => (op x y);
    /// zext(x) < zext(y) = x < y as unsigned
    (op:COMPARISONS (ZeroExtend x) (ZeroExtend y)) if x.ty == y.ty => ({unsigned(op)} x y);
    /// (b ? c : d) < e = b ? c < e : d < e
    (op:COMPARISONS (Select b [c] [d]) [e]) => (Select b (op [c] [e]) (op [d] [e]));

    // Sums wrap, so only tests for equality can look into them.
    /// x + c == d = x == d - c
    (op:Eq|Ne sum@(Add x [c]) [d]) if is_used_once(sum) => (op x [d.wrapping_sub(c)]);
    /// x + z == y + z = x == y, and likewise for `^`
    (op:Eq|Ne left@(inner:Add|Xor x z) (inner:Add|Xor y z)) if is_used_once(left) => (op x y);
    /// x & 2^n == 2^n = x & 2^n != 0
    (op:Eq|Ne bit@(And _ [c]) [c]) if log2(ty, c).is_some() => ({op.negated()} bit 0);
    /// b != 0 = b, for a truth value
    (Ne b 0) if ty == Type::BOOL && is_bool(b) => b;
    /// (x < y) == 0 = !(x < y)
    (Eq test@(COMPARISONS _ _) 0) => (Xor test 1);

    /// x <= y & x != y = x < y, and so on
    (And (a:COMPARISONS x y) (b:COMPARISONS x y)) if let Some(op) = both(x.ty, a, b) => (op x y);
    /// x < y | x == y = x <= y, and so on
    (Or (a:COMPARISONS x y) (b:COMPARISONS x y))
        if let Some(op) = both(x.ty, a.negated(), b.negated()) => ({op.negated()} x y);
    /// x >= c & x <= d = x - c <= d - c as unsigned, and so on
    (And (a:COMPARISONS x [c]) (b:COMPARISONS x [d]))
        if let Some(arc) = Arc::of_both(x.ty, (a, c), (b, d)) => {is_between(x, arc.start, arc.end())};
    /// x < c | x > d = !(x >= c & x <= d), and so on
    (Or (a:COMPARISONS x [c]) (b:COMPARISONS x [d]))
        if let Some(arc) = Arc::of_both(x.ty, (a.negated(), c), (b.negated(), d))
        => (Xor {is_between(x, arc.start, arc.end())} 1);
}

// These are a family apart because a branch, which tests for 0 without a comparison, uses them too.
rules! {
    family ZeroTests where ty.is_integer();

    /// x - y == 0 = x ^ y == 0 = x == y
    (op:Eq|Ne difference@(Sub|Xor x y) 0) if is_used_once(difference) => (op x y);
    /// x % 2^n == 0 = x & (2^n - 1) == 0, whatever the sign of x
    (op:Eq|Ne (Rem x [c]) 0) if c > 0 && log2(ty, c).is_some() => (op (And x [c - 1]) 0);
    /// x % c == 0 = x times the inverse of c is small
    (op:Eq|Ne remainder@(division:Rem|RemUnsigned x [c]) 0) if c > 0 && log2(ty, c).is_none() && is_used_once(remainder)
        => {divisibility(op, division, x, c as u64)};
    /// zext(x) & m == 0 = x & m == 0
    (op:Eq|Ne masked@(And (ZeroExtend x) [m]) 0) if is_used_once(masked) => (op (And x [m]) 0);
    /// (x >>> n) & m == 0 = x & (m << n) == 0, if an instruction has room for that mask
    (op:Eq|Ne masked@(And (ShiftRightUnsigned x [n]) [m]) 0)
        if is_used_once(masked) && is_count(ty, n) && 0 < m && m <= i64::from(i32::MAX) >> n => (op (And x [m << n]) 0);
}

impl<C: Code> Rewriter<'_, C> {
    /// Whether `value` is met on the way up from `min` to `max`, in one comparison.
    pub fn is_between(&mut self, value: Value, min: i64, max: i64) -> Value {
        if min == max {
            return self.make_with(Op::Eq, value, min);
        }
        let offset = self.make_with(Op::Sub, value, min);
        self.make_with(Op::LeUnsigned, offset, max.wrapping_sub(min))
    }

    fn unsigned(&self, comparison: Op) -> Op {
        match comparison {
            Op::Lt => Op::LtUnsigned,
            Op::Le => Op::LeUnsigned,
            Op::Gt => Op::GtUnsigned,
            Op::Ge => Op::GeUnsigned,
            _ => comparison,
        }
    }

    /// The comparison of two values of type `ty` that holds just when the comparisons `a` and `b` both do.
    fn both(&self, ty: Type, a: Op, b: Op) -> Option<Op> {
        if !ty.is_integer() {
            return None;
        }
        COMPARISONS.iter().copied().find(|&op| Orders::of(op) == Orders::of(a) & Orders::of(b))
    }
}

/// The values from `start` to `start + span` on the circle of an integer type, where the greatest is next to the least.
#[derive(Clone, Copy)]
struct Arc {
    start: i64,
    span: u64,
}

impl Arc {
    fn end(self) -> i64 {
        self.start.wrapping_add(self.span as i64)
    }

    /// The values that pass two comparisons with constants, if they are one arc.
    fn of_both(ty: Type, (a, c): (Op, i64), (b, d): (Op, i64)) -> Option<Arc> {
        let (first, second) = (Arc::of(a, ty, c)?, Arc::of(b, ty, d)?);
        first.within(second, ty).or(second.within(first, ty))
    }

    /// The values for which a comparison with `constant` holds, unless they are all or none.
    fn of(op: Op, ty: Type, constant: i64) -> Option<Arc> {
        let (all, next, previous) = (Bounds::of_type(ty), constant.wrapping_add(1), constant.wrapping_sub(1));
        let (start, end) = match op {
            Op::Eq => (constant, constant),
            Op::Ne => (next, previous),
            Op::Lt => (all.min, previous),
            Op::Le => (all.min, constant),
            Op::Gt => (next, all.max),
            Op::Ge => (constant, all.max),
            Op::LtUnsigned => (0, previous),
            Op::LeUnsigned => (0, constant),
            Op::GtUnsigned => (next, -1),
            _ => (constant, -1),
        };
        let span = ty.unsigned(end.wrapping_sub(start));
        // An empty arc ends just before it starts, as does the whole circle.
        (span != all.bits).then_some(Arc { start, span })
    }

    /// The values in both arcs, if this one starts inside `other` and does not wrap round into it again.
    fn within(self, other: Arc, ty: Type) -> Option<Arc> {
        let distance = ty.unsigned(self.start.wrapping_sub(other.start));
        let stays_in_one_turn = self.span <= ty.unsigned(-1) - distance;
        if distance > other.span || !stays_in_one_turn {
            return None;
        }
        Some(Arc { span: self.span.min(other.span - distance), ..self })
    }
}
