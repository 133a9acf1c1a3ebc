//! The built-in functions on numbers: counting bits and classifying floats.

use super::float128::Classes;
use super::*;
use crate::ir::Op;
use crate::ir::fold::{self, Bits};

/// Where a function has a form for each of several types, the one that this form takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeric(Function, Option<Arithmetic>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Function {
    LeadingZeros,
    TrailingZeros,
    CountOnes,
    Parity,
    FirstSet,
    RedundantSignBits,
    SwapBytes,
    Sqrt,
    Abs,
    Infinity,
    QuietNan,
    SignallingNan,
    IsNan,
    IsInfinite,
    InfiniteSign,
    IsFinite,
    IsNormal,
    SignBit,
    Classify,
    Greater,
    GreaterEqual,
    Less,
    LessEqual,
    LessGreater,
    Unordered,
}

use Function::*;

const BIT_FUNCTIONS: [(&str, Function); 6] = [
    ("clz", LeadingZeros),
    ("ctz", TrailingZeros),
    ("popcount", CountOnes),
    ("parity", Parity),
    ("ffs", FirstSet),
    ("clrsb", RedundantSignBits),
];

const FLOAT_FUNCTIONS: [(&str, Function); 6] = [
    ("sqrt", Sqrt),
    ("fabs", Abs),
    ("inf", Infinity),
    ("huge_val", Infinity),
    ("nan", QuietNan),
    ("nans", SignallingNan),
];

/// These take any floating type, whatever suffix they have.
const FLOAT_TESTS: [(&str, Function); 14] = [
    ("isnan", IsNan),
    ("isinf", IsInfinite),
    ("isinf_sign", InfiniteSign),
    ("isfinite", IsFinite),
    ("finite", IsFinite),
    ("isnormal", IsNormal),
    ("signbit", SignBit),
    ("fpclassify", Classify),
    ("isgreater", Greater),
    ("isgreaterequal", GreaterEqual),
    ("isless", Less),
    ("islessequal", LessEqual),
    ("islessgreater", LessGreater),
    ("isunordered", Unordered),
];

impl Numeric {
    /// The function with this name, given without its `__builtin_`.
    pub fn named(name: &str) -> Option<Numeric> {
        use Arithmetic::*;
        let find = |name: &str, functions: &[(&str, Function)], forms: &[(&str, Arithmetic)]| {
            let has_suffix = |suffix| functions.iter().find(|&&(stem, _)| name.strip_prefix(stem) == Some(suffix));
            forms.iter().find_map(|&(suffix, ty)| Some(Numeric(has_suffix(suffix)?.1, Some(ty))))
        };
        let unsigned = &[("", UnsignedInt), ("l", UnsignedLong), ("ll", UnsignedLongLong)];
        let floats = &[
            ("", Double),
            ("f", Float),
            ("l", LongDouble),
            ("f32", Float),
            ("f64", Double),
            ("f32x", Double),
            ("f64x", LongDouble),
        ];
        if let Some(bits @ ("16" | "32" | "64")) = name.strip_prefix("bswap") {
            return Some(Numeric(SwapBytes, Arithmetic::integer(bits.parse::<u64>().ok()? / 8, false)));
        }
        let test = || find(name, &FLOAT_TESTS, floats).map(|Numeric(function, _)| Numeric(function, None));
        find(name, &BIT_FUNCTIONS, unsigned).or_else(|| find(name, &FLOAT_FUNCTIONS, floats)).or_else(test)
    }

    pub fn argument_count(self) -> usize {
        match self.0 {
            Infinity => 0,
            Greater | GreaterEqual | Less | LessEqual | LessGreater | Unordered => 2,
            Classify => 6,
            _ => 1,
        }
    }
}

/// The bits of a float of this type with an exponent of all ones, and the bit of its significand that makes a NaN quiet.
fn infinity(ty: Arithmetic) -> (Bits, Bits) {
    match ty {
        Arithmetic::Float => (f32::INFINITY.to_bits().into(), 1 << 22),
        Arithmetic::Double => (f64::INFINITY.to_bits().into(), 1 << 51),
        _ => (0xffff << 63, 1 << 62),
    }
}

fn least_normal(ty: Arithmetic) -> Bits {
    match ty {
        Arithmetic::Float => f32::MIN_POSITIVE.to_bits().into(),
        Arithmetic::Double => f64::MIN_POSITIVE.to_bits().into(),
        _ => 3 << 63,
    }
}

impl Checker<'_> {
    pub(super) fn numeric_builtin(
        &mut self,
        Numeric(function, form): Numeric,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let mut steps = Vec::new();
        let result = match (function, form) {
            (Infinity, Some(ty)) => self.float(infinity(ty).0, Ty::of(ty), span),
            (QuietNan | SignallingNan, Some(ty)) => self.nan(ty, function == QuietNan, arguments[0], span),
            (Sqrt | Abs | SwapBytes, Some(ty)) => {
                let op = if function == Sqrt {
                    Op::Sqrt
                } else if function == Abs {
                    Op::FloatAbs
                } else {
                    Op::SwapBytes
                };
                let value = self.operand(arguments[0], Ty::of(ty));
                self.quad(op, &[value], Ty::of(ty), span)
            }
            (_, Some(ty)) => self.count_bits(function, ty, arguments[0], &mut steps, span),
            (Greater | GreaterEqual | Less | LessEqual | LessGreater | Unordered, _) => {
                let [a, b] = [arguments[0], arguments[1]].map(|argument| self.hold(argument, &mut steps));
                self.compare_floats(function, a, b, span)
            }
            _ => self.test_float(function, arguments, &mut steps, span),
        };
        let result = self.after(steps, result);
        // A root depends on the rounding mode.
        if function == Sqrt { result } else { self.as_literal(result, false).unwrap_or(result) }
    }

    /// `value op constant`
    pub(super) fn with_constant(&mut self, op: BinaryOp, value: ExprId, constant: i64) -> ExprId {
        let span = self.span(value);
        let constant = self.int(constant, Ty::INT, span);
        self.binary(op, span, value, constant)
    }

    fn count_bits(
        &mut self,
        function: Function,
        ty: Arithmetic,
        argument: ExprId,
        steps: &mut Vec<ExprId>,
        span: Span,
    ) -> ExprId {
        let value = self.operand(argument, Ty::of(ty));
        let count = |checker: &mut Self, op, value| checker.quad(op, &[value], Ty::of(ty), span);
        let result = match function {
            LeadingZeros => count(self, Op::LeadingZeros, value),
            TrailingZeros => count(self, Op::TrailingZeros, value),
            CountOnes => count(self, Op::CountOnes, value),
            Parity => {
                let ones = count(self, Op::CountOnes, value);
                self.with_constant(BinaryOp::And, ones, 1)
            }
            FirstSet => {
                let value = self.hold(value, steps);
                let zeros = count(self, Op::TrailingZeros, value);
                let position = self.with_constant(BinaryOp::Add, zeros, 1);
                self.conditional(span, value, Some(position), value)
            }
            _ => {
                let value = self.hold(value, steps);
                let sign = self.with_constant(BinaryOp::ShiftRight, value, (ty.bits() - 1).into());
                let signs = self.unary(UnaryOp::Negate, span, sign);
                let unlike_sign = self.binary(BinaryOp::Xor, span, value, signs);
                let after_sign = self.with_constant(BinaryOp::ShiftLeft, unlike_sign, 1);
                let never_zero = self.with_constant(BinaryOp::Or, after_sign, 1);
                count(self, Op::LeadingZeros, never_zero)
            }
        };
        self.convert(result, Ty::INT)
    }

    fn nan(&mut self, ty: Arithmetic, is_quiet: bool, argument: ExprId, span: Span) -> ExprId {
        let text = if let ExprKind::String(bytes) = self.tree[argument].kind {
            str::from_utf8(bytes.of(&self.tree.bytes)).ok()
        } else {
            None
        };
        let payload = text.and_then(|text| match text.strip_prefix("0x") {
            Some(digits) => Bits::from_str_radix(digits, 16).ok(),
            None if text.is_empty() => Some(0),
            None => text.parse().ok(),
        });
        let Some(payload) = payload else {
            return self.error(self.span(argument), "this needs a string that is empty or a number");
        };
        let (infinity, quiet) = infinity(ty);
        let payload = payload % quiet;
        let marker = if is_quiet {
            quiet
        } else if payload == 0 {
            quiet / 2
        } else {
            0
        };
        self.float(infinity | marker | payload, Ty::of(ty), span)
    }

    fn compare_floats(&mut self, function: Function, a: ExprId, b: ExprId, span: Span) -> ExprId {
        let (first, second) = match function {
            Greater => return self.binary(BinaryOp::Gt, span, a, b),
            GreaterEqual => return self.binary(BinaryOp::Ge, span, a, b),
            Less => return self.binary(BinaryOp::Lt, span, a, b),
            LessEqual => return self.binary(BinaryOp::Le, span, a, b),
            LessGreater => (self.binary(BinaryOp::Lt, span, a, b), self.binary(BinaryOp::Gt, span, a, b)),
            _ => (self.binary(BinaryOp::Ne, span, a, a), self.binary(BinaryOp::Ne, span, b, b)),
        };
        self.logical(false, span, first, second)
    }

    fn test_float(&mut self, function: Function, arguments: &[ExprId], steps: &mut Vec<ExprId>, span: Span) -> ExprId {
        let (&argument, classes) = arguments.split_last().expect("the count has been checked");
        if self.types.is_float128(self.ty(argument)) {
            let Classes { is_nan, is_infinite, is_finite, is_large, is_tiny, is_negative } =
                self.float128_classes(argument, steps);
            return match function {
                SignBit => is_negative,
                InfiniteSign => {
                    let minus = self.unary(UnaryOp::Negate, span, is_infinite);
                    self.conditional(span, is_negative, Some(minus), is_infinite)
                }
                _ => self.classify(function, [is_nan, is_infinite, is_large, is_tiny], is_finite, classes, span),
            };
        }
        let Some(ty) = self.types.arithmetic(self.ty(argument)) else {
            return self.wrong_type(argument, "this needs a floating number");
        };
        let ty = if ty.is_float() { ty } else { Arithmetic::Double };
        let value = self.convert(argument, Ty::of(ty));
        if function == SignBit {
            return self.intrinsic(Intrinsic::SignBit, &[value], Ty::INT, span);
        }
        let value = self.hold(value, steps);
        let magnitude = self.quad(Op::FloatAbs, &[value], Ty::of(ty), span);
        let mut compare = |op, left, bits| {
            let right = self.float(bits, Ty::of(ty), span);
            self.binary(op, span, left, right)
        };
        let positive = infinity(ty).0;
        let negative = fold::evaluate(Op::Neg, ty.ir(), ty.ir(), positive, 0).unwrap_or(positive);
        let is_infinite = compare(BinaryOp::Eq, magnitude, positive);
        let is_finite = compare(BinaryOp::Lt, magnitude, positive);
        let is_large = compare(BinaryOp::Ge, magnitude, least_normal(ty));
        let is_tiny = compare(BinaryOp::Gt, magnitude, 0);
        let (is_top, is_bottom) = (compare(BinaryOp::Eq, value, positive), compare(BinaryOp::Eq, value, negative));
        let is_nan = self.binary(BinaryOp::Ne, span, value, value);
        if function == InfiniteSign {
            return self.binary(BinaryOp::Sub, span, is_top, is_bottom);
        }
        self.classify(function, [is_nan, is_infinite, is_large, is_tiny], is_finite, classes, span)
    }

    /// `tests` are in the order of the `classes` that `__builtin_fpclassify` is given.
    fn classify(
        &mut self,
        function: Function,
        tests: [ExprId; 4],
        is_finite: ExprId,
        classes: &[ExprId],
        span: Span,
    ) -> ExprId {
        let [is_nan, is_infinite, is_large, _] = tests;
        match function {
            IsNan => is_nan,
            IsInfinite => is_infinite,
            IsFinite => is_finite,
            IsNormal => self.logical(true, span, is_finite, is_large),
            _ => {
                let cases = tests.into_iter().zip(classes).rev();
                cases.fold(classes[4], |rest, (test, &class)| self.conditional(span, test, Some(class), rest))
            }
        }
    }
}
