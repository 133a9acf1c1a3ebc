//! Conversions that undo one another, and arithmetic that need not have been widened.
//!
//! ```text
//! t1 = zero-extend c      ->
//! t2 = add t1, 1
//! t3 = truncate t2            t3 = add c, 1
//! ```

use super::Simplifier;
use crate::ir::*;

/// How many levels of arithmetic a truncation moves through.
const MAX_NARROWING_DEPTH: u32 = 3;

impl Simplifier<'_> {
    pub(super) fn rewrite_extension(&mut self, quad: &Quad, to: Type) -> Option<Operand> {
        let (op, from, def) = (quad.op, quad.ty, self.def(quad.arg1));
        if def.op == Op::ZeroExtend || def.op == op {
            return Some(self.convert(def.op, def.ty, def.arg1, to));
        }
        if def.op == Op::Truncate {
            let bounds = self.bounds(def.ty, def.arg1);
            if if op == Op::SignExtend { bounds.fits_signed(from) } else { bounds.fits_unsigned(from) } {
                return Some(self.resize(op, def.ty, def.arg1, to));
            }
        }
        // The processor zero-extends for nothing.
        let is_never_negative = from.wrap(self.bounds(from, quad.arg1).bits as i64) >= 0;
        (op == Op::SignExtend && is_never_negative).then(|| self.convert(Op::ZeroExtend, from, quad.arg1, to))
    }

    /// Truncates `value`, or extends it with `extension`.
    pub(super) fn resize(&mut self, extension: Op, from: Type, value: Operand, to: Type) -> Operand {
        self.convert(if to < from { Op::Truncate } else { extension }, from, value, to)
    }

    pub(super) fn rewrite_truncation(&mut self, quad: &Quad, to: Type) -> Option<Operand> {
        let (from, def) = (quad.ty, self.def(quad.arg1));
        let kept = to.unsigned(-1);
        let is_cut_off = |part: Operand| self.bounds(from, part).bits & kept == 0;
        Some(match def.op {
            Op::SignExtend | Op::ZeroExtend | Op::Truncate => self.resize(def.op, def.ty, def.arg1, to),
            Op::And if self.int(def.arg2).is_some_and(|mask| mask as u64 & kept == kept) => {
                self.convert(Op::Truncate, from, def.arg1, to)
            }
            Op::Or | Op::Xor | Op::Add if is_cut_off(def.arg2) => self.convert(Op::Truncate, from, def.arg1, to),
            Op::Or | Op::Xor | Op::Add if is_cut_off(def.arg1) => self.convert(Op::Truncate, from, def.arg2, to),
            _ if self.narrowing_gain(quad.arg1, to, 0) >= 0 => {
                let left = self.convert(Op::Truncate, from, def.arg1, to);
                let right = if def.arg2.is_none() { def.arg2 } else { self.convert(Op::Truncate, from, def.arg2, to) };
                self.make(def.op, to, left, right)
            }
            _ => return None,
        })
    }

    /// Computing `value` in the narrower type `to` saves this many conversions of its operands, less those it adds.
    fn narrowing_gain(&self, value: Operand, to: Type, depth: u32) -> i32 {
        let def = self.def(value);
        let keeps_low_bits = match def.op {
            Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor | Op::Not | Op::Neg => true,
            Op::Mul => to != Type::I8,
            Op::ShiftLeft => self.int(def.arg2).is_some_and(|count| (0..to.bits().into()).contains(&count)),
            Op::SignExtend | Op::ZeroExtend if def.ty <= to => return 1,
            _ => false,
        };
        if !keeps_low_bits || depth == MAX_NARROWING_DEPTH || !self.is_used_once(value) {
            return -1;
        }
        let variables = [def.arg1, def.arg2].into_iter().filter(|&part| !part.is_none() && self.int(part).is_none());
        variables.map(|part| self.narrowing_gain(part, to, depth + 1)).sum()
    }

    pub(super) fn rewrite_conversion(&mut self, quad: &Quad, to: Type) -> Option<Operand> {
        let def = self.def(quad.arg1);
        Some(match (quad.op, def.op) {
            (Op::Bitcast, Op::Bitcast) => self.convert(Op::Bitcast, def.ty, def.arg1, to),
            (Op::FloatToFloat, Op::FloatToFloat) if def.ty < quad.ty => {
                self.convert(Op::FloatToFloat, def.ty, def.arg1, to)
            }
            (Op::IntToFloat, Op::SignExtend) if def.ty == Type::I32 => {
                self.convert(Op::IntToFloat, def.ty, def.arg1, to)
            }
            // A double has over twice a float's digits, so rounding twice gives the same (Figueroa, 1995).
            (Op::FloatToFloat, Op::Sqrt | Op::FloatAbs | Op::Neg)
                if to == Type::F32 && self.is_used_once(quad.arg1) =>
            {
                let widened =
                    Some(self.def(def.arg1)).filter(|inner| inner.op == Op::FloatToFloat && inner.ty == to)?;
                self.make_unary(def.op, to, widened.arg1)
            }
            _ => return None,
        })
    }
}
