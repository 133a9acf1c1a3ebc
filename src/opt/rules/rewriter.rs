//! The vocabulary of the rules: what they may ask of values, and how they make new ones.

use crate::ir::{Flags, Op, Operand, Quad, Type};
use crate::opt::analysis::{Bounds, Orders};

/// What rules work on: a function as `simplify` sees it, or the test's model of one.
pub trait Code {
    /// The quad that defines `operand`; a `nop` if that is not known.
    fn def(&self, operand: Operand) -> Quad;
    /// The two values that a `select` chooses between.
    fn arms(&self, select: &Quad) -> [Operand; 2];
    fn as_integer(&self, operand: Operand) -> Option<i64>;
    /// The value of an `f32` or `f64` constant.
    fn as_float(&self, operand: Operand) -> Option<f64>;
    fn bounds(&self, ty: Type, operand: Operand) -> Bounds;
    fn orders(&self, ty: Type, left: Operand, right: Operand) -> Orders;

    // These three say whether a rewrite is wanted, and never whether it is right.
    /// Whether the quad that defines `operand` would die with the quad being rewritten.
    fn is_used_once(&self, operand: Operand) -> bool;
    /// Whether computing `operand` in the narrower type `to` needs no more conversions than it saves.
    fn pays_to_narrow(&self, operand: Operand, to: Type) -> bool;
    fn expands_division(&self) -> bool;

    fn integer(&mut self, ty: Type, value: i64) -> Operand;
    fn float(&mut self, ty: Type, value: f64) -> Operand;
    fn new_arms(&mut self, arms: [Operand; 2]) -> Operand;
    /// The value, of type `to`, of a pure quad.
    fn compute(&mut self, quad: Quad, to: Type) -> Operand;
}

/// An operand with its type, which a constant alone does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub operand: Operand,
    pub ty: Type,
}

pub struct Rewriter<'a, C>(pub &'a mut C);

// Taking quads apart.
impl<C: Code> Rewriter<'_, C> {
    #[inline]
    pub(super) fn def(&self, value: Value) -> Quad {
        self.0.def(value.operand)
    }

    #[inline]
    pub(super) fn operands(&self, quad: &Quad) -> [Value; 2] {
        [Value { operand: quad.arg1, ty: quad.ty }, Value { operand: quad.arg2, ty: quad.ty }]
    }

    #[inline]
    pub(super) fn operands_each_way(&self, quad: &Quad) -> impl Iterator<Item = [Value; 2]> + use<C> {
        let [left, right] = self.operands(quad);
        let ways = if quad.op.commutes() { 2 } else { 1 };
        (0..ways).map(move |way| if way == 0 { [left, right] } else { [right, left] })
    }

    #[inline]
    pub(super) fn operands_of_select(&self, select: &Quad) -> [Value; 3] {
        let ([yes, no], ty) = (self.0.arms(select), select.ty);
        [Value { operand: select.arg1, ty: Type::BOOL }, Value { operand: yes, ty }, Value { operand: no, ty }]
    }

    #[inline]
    pub(super) fn as_integer(&self, value: Value) -> Option<i64> {
        self.0.as_integer(value.operand)
    }

    #[inline]
    pub(super) fn as_float(&self, value: Value) -> Option<f64> {
        self.0.as_float(value.operand)
    }
}

// Questions.
impl<C: Code> Rewriter<'_, C> {
    #[inline]
    pub(super) fn bounds(&self, value: Value) -> Bounds {
        self.0.bounds(value.ty, value.operand)
    }

    /// The bits of `value` that may be 1.
    #[inline]
    pub(super) fn bits(&self, value: Value) -> u64 {
        self.bounds(value).bits
    }

    /// Whether `value` is surely 0 or 1.
    #[inline]
    pub(super) fn is_bool(&self, value: Value) -> bool {
        self.bounds(value).is_bool()
    }

    #[inline]
    pub(super) fn is_natural(&self, value: Value) -> bool {
        self.bounds(value).min >= 0
    }

    /// The result of the comparison `op`, if it is sure.
    #[inline]
    pub(super) fn decide(&self, op: Op, left: Value, right: Value) -> Option<bool> {
        self.0.orders(left.ty, left.operand, right.operand).decide(op)
    }

    /// Whether `value` is surely not 0, or surely 0.
    #[inline]
    pub(super) fn truth(&self, value: Value) -> Option<bool> {
        self.0.orders(value.ty, value.operand, Operand::ZERO).decide(Op::Ne)
    }

    #[inline]
    pub(super) fn is_used_once(&self, value: Value) -> bool {
        self.0.is_used_once(value.operand)
    }
}

// Making values.
impl<C: Code> Rewriter<'_, C> {
    /// The integer `value`, wrapped to `ty`.
    pub(super) fn integer(&mut self, ty: Type, value: i64) -> Value {
        Value { operand: self.0.integer(ty, value), ty }
    }

    pub(super) fn float(&mut self, ty: Type, value: f64) -> Value {
        Value { operand: self.0.float(ty, value), ty }
    }

    pub(super) fn unary(&mut self, op: Op, value: Value, flags: Flags) -> Value {
        self.binary(op, value, Value { operand: Operand::NONE, ..value }, flags)
    }

    #[inline(never)]
    pub(super) fn binary(&mut self, op: Op, left: Value, right: Value, flags: Flags) -> Value {
        let to = if op.is_comparison() { Type::BOOL } else { left.ty };
        let quad = Quad::new(op, left.ty, left.operand, right.operand, Operand::NONE).with_flags(flags);
        Value { operand: self.0.compute(quad, to), ty: to }
    }

    pub(super) fn make(&mut self, op: Op, left: Value, right: Value) -> Value {
        self.binary(op, left, right, Flags::empty())
    }

    pub(super) fn make_with(&mut self, op: Op, left: Value, right: i64) -> Value {
        let right = self.integer(left.ty, right);
        self.make(op, left, right)
    }

    #[inline(never)]
    pub(super) fn convert(&mut self, op: Op, value: Value, to: Type) -> Value {
        if value.ty == to {
            return value;
        }
        let quad = Quad::new(op, value.ty, value.operand, Operand::NONE, Operand::NONE);
        Value { operand: self.0.compute(quad, to), ty: to }
    }

    pub(super) fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let arms = self.0.new_arms([yes.operand, no.operand]);
        let quad = Quad::new(Op::Select, yes.ty, condition.operand, arms, Operand::NONE);
        Value { operand: self.0.compute(quad, yes.ty), ty: yes.ty }
    }
}
