//! `_Float128`, which the machine's headers need under `--system`. No instruction computes with it, so its operators
//! become calls of the helpers that libgcc has, in `lib/system/src/float128.c`. Constants are worked out here.
//!
//! ```text
//! x * 2 < y     →     __lttf2(__multf3(x, 2.0f128), y) < 0
//! ```

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use super::complex::Component;
use super::constant::Value;
use super::*;

pub const INFINITY: u128 = 0x7fff << 112;
const QUIET: u128 = 1 << 111;
const LEAST_NORMAL: u128 = 1 << 112;

/// From the bits of one format to those of another.
type Resize = fn(u128) -> u128;

fn resized<From: FloatConvert<To>, To: Float>(bits: u128) -> u128 {
    From::from_bits(bits).convert(&mut false).value.to_bits()
}

/// The tests that `isnan` and its like are made of.
pub struct Classes {
    pub is_nan: ExprId,
    pub is_infinite: ExprId,
    pub is_finite: ExprId,
    pub is_large: ExprId,
    pub is_tiny: ExprId,
    pub is_negative: ExprId,
}

impl Checker<'_> {
    /// Whether both types are real numbers, and one at least is `_Float128`.
    #[inline]
    pub(super) fn mixes_float128(&self, a: Ty, b: Ty) -> bool {
        let is_real = |ty| self.types.is_float128(ty) || self.types.arithmetic(ty).is_some();
        (self.types.is_float128(a) || self.types.is_float128(b)) && is_real(a) && is_real(b)
    }

    pub fn float128_constant(&mut self, bits: u128, span: Span) -> ExprId {
        if self.types.float128.is_error() {
            return self.error(span, "the type `_Float128` is only supported with `--system`");
        }
        let [low, high] = [bits as i64, (bits >> 64) as i64].map(|half| self.int(half, Ty::SIZE, span));
        self.leaf(ExprKind::Complex(low, high), self.types.float128, span)
    }

    pub(super) fn float128_nan(&mut self, payload: ExprId, span: Span) -> ExprId {
        match self.tree[payload].kind {
            ExprKind::String(bytes) if bytes.of(&self.tree.bytes).is_empty() => {
                self.float128_constant(INFINITY | QUIET, span)
            }
            _ => self.error(self.span(payload), "this needs an empty string"),
        }
    }

    fn as_float128_constant(&self, id: ExprId) -> Option<Quad> {
        let ExprKind::Complex(low, high) = self.tree[id].kind else { return None };
        let half = |id| self.tree.as_int(id).map(|half| u128::from(half as u64));
        Some(Quad::from_bits(half(high)? << 64 | half(low)?))
    }

    /// For types that [`Self::mixes_float128`].
    pub(super) fn convert_float128(&mut self, number: ExprId, to: Ty) -> ExprId {
        match (self.types.arithmetic(self.ty(number)), self.types.arithmetic(to)) {
            (Some(from), _) => self.widen_to_float128(number, from),
            (_, Some(Arithmetic::Bool)) => {
                let is_nonzero = self.with_constant(BinaryOp::Ne, number, 0);
                self.convert(is_nonzero, to)
            }
            (_, Some(narrow)) => {
                let narrowed = self.narrow_float128(number, narrow);
                self.convert(narrowed, to)
            }
            _ => number,
        }
    }

    fn widen_to_float128(&mut self, number: ExprId, from: Arithmetic) -> ExprId {
        let (span, ty) = (self.span(number), self.types.float128);
        let bits = match (self.evaluate(number, self.is_in_static_initialiser), from) {
            (Ok(Value::Int(value)), _) if from.is_signed() => Quad::from_i128(value).value.to_bits(),
            (Ok(Value::Int(value)), _) => Quad::from_u128(value as u128).value.to_bits(),
            (Ok(Value::Float(bits)), Arithmetic::Float) => resized::<Single, Quad>(bits),
            (Ok(Value::Float(bits)), Arithmetic::Double) => resized::<Double, Quad>(bits),
            (Ok(Value::Float(bits)), _) => resized::<X87DoubleExtended, Quad>(bits),
            (_, Arithmetic::Int128) => return self.helper_call("__floattitf", ty, Ty::of(from), &mut [number], span),
            (_, Arithmetic::UnsignedInt128) => {
                return self.helper_call("__floatuntitf", ty, Ty::of(from), &mut [number], span);
            }
            // A `long double` holds any other number exactly.
            _ => return self.helper_call("__extendxftf2", ty, Ty::LONG_DOUBLE, &mut [number], span),
        };
        self.float128_constant(bits, span)
    }

    /// The number as `to`, or as a wider integer.
    fn narrow_float128(&mut self, number: ExprId, to: Arithmetic) -> ExprId {
        let span = self.span(number);
        let (helper, result, fold): (_, _, Option<Resize>) = match to {
            Arithmetic::Float => ("__trunctfsf2", to, Some(resized::<Quad, Single>)),
            Arithmetic::Double => ("__trunctfdf2", to, Some(resized::<Quad, Double>)),
            Arithmetic::LongDouble => ("__trunctfxf2", to, Some(resized::<Quad, X87DoubleExtended>)),
            Arithmetic::UnsignedInt128 => ("__fixunstfti", to, None),
            _ => ("__fixtfti", Arithmetic::Int128, None),
        };
        match (self.as_float128_constant(number), fold) {
            (Some(value), Some(fold)) => self.float(fold(value.to_bits()), Ty::of(to), span),
            (Some(value), None) if !to.is_wide() => {
                self.int(to.wrap(value.to_i128(128).value) as i64, Ty::of(to), span)
            }
            _ => self.helper_call(helper, Ty::of(result), self.types.float128, &mut [number], span),
        }
    }

    pub(super) fn float128_unary(&mut self, op: UnaryOp, number: ExprId, span: Span) -> ExprId {
        match (op, self.as_float128_constant(number)) {
            (UnaryOp::Not, _) => self.with_constant(BinaryOp::Eq, number, 0),
            (UnaryOp::Complement, _) => self.wrong_type(number, "`~` needs an integer"),
            (UnaryOp::Negate, Some(value)) => self.float128_constant((-value).to_bits(), span),
            (UnaryOp::Negate, None) => self.with_high_half(number, BinaryOp::Xor, i64::MIN),
            (_, Some(_)) => number,
            _ => self.with_high_half(number, BinaryOp::Xor, 0),
        }
    }

    /// The number with `op mask` applied to the half that has its sign.
    fn with_high_half(&mut self, number: ExprId, op: BinaryOp, mask: i64) -> ExprId {
        let (span, ty, mut steps) = (self.span(number), self.types.float128, Vec::new());
        let whole = self.hold_as(number, ty, &mut steps);
        let [low, high] = [Component::Real, Component::Imaginary].map(|half| self.member_for(half, whole));
        let mask = self.int(mask, Ty::SIZE, span);
        let high = self.binary(op, span, high, mask);
        let changed = self.leaf(ExprKind::Complex(low, high), ty, span);
        self.after(steps, changed)
    }

    /// `None` for an operator that floats do not have.
    pub(super) fn float128_binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Option<ExprId> {
        use BinaryOp::*;
        let (span, ty) = (self.span(left).to(self.span(right)), self.types.float128);
        let helper = match op {
            Add => "__addtf3",
            Sub => "__subtf3",
            Mul => "__multf3",
            Div => "__divtf3",
            // Each gives a number that compares with 0 as the operands compare, and that fails the test for a NaN.
            Eq | Ne => "__eqtf2",
            Lt | Le => "__letf2",
            Gt | Ge => "__getf2",
            _ => return None,
        };
        let mut operands = [left, right].map(|operand| self.convert(operand, ty));
        if let [Some(a), Some(b)] = operands.map(|operand| self.as_float128_constant(operand)) {
            let value = match (op, a.partial_cmp(&b)) {
                (Add, _) => a + b,
                (Sub, _) => a - b,
                (Mul, _) => a * b,
                (Div, _) => a / b,
                (_, None) => return Some(self.int((op == Ne).into(), Ty::INT, span)),
                (_, Some(order)) => {
                    let order = self.int(
                        i64::from(order == Ordering::Greater) - i64::from(order == Ordering::Less),
                        Ty::INT,
                        span,
                    );
                    return Some(self.with_constant(op, order, 0));
                }
            };
            return Some(self.float128_constant(value.value.to_bits(), span));
        }
        let result = self.helper_call(helper, if op.is_comparison() { Ty::LONG } else { ty }, ty, &mut operands, span);
        Some(if op.is_comparison() { self.with_constant(op, result, 0) } else { result })
    }

    pub(super) fn float128_classes(&mut self, number: ExprId, steps: &mut Vec<ExprId>) -> Classes {
        let (span, ty) = (self.span(number), self.types.float128);
        let value = self.hold_as(number, ty, steps);
        let magnitude = self.with_high_half(value, BinaryOp::And, i64::MAX);
        let magnitude = self.hold_as(magnitude, ty, steps);
        let high = self.member_for(Component::Imaginary, value);
        let sign = self.with_constant(BinaryOp::ShiftRight, high, 63);
        let (is_negative, is_nan) = (self.convert(sign, Ty::INT), self.binary(BinaryOp::Ne, span, value, value));
        let mut compare = |op, bits| {
            let bound = self.float128_constant(bits, span);
            self.binary(op, span, magnitude, bound)
        };
        Classes {
            is_nan,
            is_infinite: compare(BinaryOp::Eq, INFINITY),
            is_finite: compare(BinaryOp::Lt, INFINITY),
            is_large: compare(BinaryOp::Ge, LEAST_NORMAL),
            is_tiny: compare(BinaryOp::Gt, 0),
            is_negative,
        }
    }
}
