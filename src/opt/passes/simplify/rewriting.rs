//! Applies the table of rules, and answers the questions that the rules ask.

use super::{Bounds, Simplifier};
use crate::ir::*;
use crate::opt::analysis::Orders;
use crate::opt::rules::{Code, Rewriter, Value};
use crate::opt::tuning::simplify::*;

impl Simplifier<'_> {
    /// Something better than a pure quad whose result has the type `to`.
    #[inline]
    pub(super) fn rewrite(&mut self, quad: &Quad, to: Type) -> Option<Operand> {
        if quad.op == Op::Copy {
            return Some(quad.arg1);
        }
        if quad.ty.is_vector() && quad.op != Op::Select {
            return self.rewrite_vector(quad, to);
        }
        if self.conditions.has_checks && self.is_guarded(quad) {
            return None;
        }
        if quad.ty.is_integer()
            && let Some(value) = self.rewrite_pointers(quad)
        {
            return Some(value);
        }
        Some(Rewriter(self).rewrite(quad, to)?.operand)
    }

    /// A truth value that says more simply than `value` itself whether it is other than 0.
    pub(super) fn better_zero_test(&mut self, ty: Type, value: Operand) -> Option<Operand> {
        Some(Rewriter(self).rewrite_zero_test(Value { operand: value, ty })?.operand)
    }

    /// Whether `min <= value <= max`, in one comparison.
    pub(super) fn is_between(&mut self, ty: Type, value: Operand, min: i64, max: i64) -> Operand {
        Rewriter(self).is_between(Value { operand: value, ty }, min, max).operand
    }

    /// Computing `value` in the narrower type `to` saves this many conversions of its operands, less those it adds.
    fn narrowing_gain(&self, value: Operand, to: Type, depth: u32) -> i32 {
        let def = self.def(value);
        let can_narrow = match def.op {
            Op::SignExtend | Op::ZeroExtend if def.ty <= to => return 1,
            Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor | Op::Not | Op::Neg => true,
            // x86 multiplies bytes only in `al`.
            Op::Mul => to != Type::I8,
            Op::ShiftLeft => self.int(def.arg2).is_some_and(|count| (0..to.bits().into()).contains(&count)),
            _ => false,
        };
        if !can_narrow || depth == MAX_NARROWING_DEPTH || !self.is_used_once(value) {
            return -1;
        }
        let mut gain = 0;
        for operand in [def.arg1, def.arg2] {
            if !operand.is_none() && self.int(operand).is_none() {
                gain += self.narrowing_gain(operand, to, depth + 1);
            }
        }
        gain
    }
}

impl Code for Simplifier<'_> {
    #[inline]
    fn def(&self, operand: Operand) -> Quad {
        Simplifier::def(self, operand)
    }

    #[inline]
    fn arms(&self, select: &Quad) -> [Operand; 2] {
        Simplifier::arms(self, select)
    }

    #[inline]
    fn as_integer(&self, operand: Operand) -> Option<i64> {
        self.int(operand)
    }

    fn as_float(&self, operand: Operand) -> Option<f64> {
        match self.function.constants[operand.as_constant()?] {
            Constant::F32(bits) => Some(f32::from_bits(bits).into()),
            Constant::F64(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    #[inline]
    fn bounds(&self, ty: Type, operand: Operand) -> Bounds {
        Simplifier::bounds(self, ty, operand)
    }

    #[inline]
    fn orders(&self, ty: Type, left: Operand, right: Operand) -> Orders {
        Simplifier::orders(self, ty, left, right)
    }

    #[inline]
    fn is_used_once(&self, operand: Operand) -> bool {
        Simplifier::is_used_once(self, operand)
    }

    fn pays_to_narrow(&self, operand: Operand, to: Type) -> bool {
        self.narrowing_gain(operand, to, 0) >= 0
    }

    fn expands_division(&self) -> bool {
        self.divisions == super::Divisions::Expand
    }

    fn integer(&mut self, ty: Type, value: i64) -> Operand {
        self.function.int(ty, value)
    }

    fn float(&mut self, ty: Type, value: f64) -> Operand {
        self.function.float(ty, value)
    }

    fn new_arms(&mut self, arms: [Operand; 2]) -> Operand {
        self.function.new_list(arms)
    }

    fn compute(&mut self, quad: Quad, to: Type) -> Operand {
        Simplifier::compute(self, quad, to)
    }
}
