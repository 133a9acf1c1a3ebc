//! The elementary functions of constants, the same on every host.
//!
//! Hosts' libraries differ in the last bit. So each function here is a series in quadruple precision, which has 60 bits
//! to spare, and is rounded once at the end. That gives the nearest `double`, as gcc's answer is.

use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, FloatConvert, Round};

/// The first 110 bits of pi/2, and the next 113.
const HALF_PI: [&str; 2] = ["0x3.243f6a8885a308d313198a2e037p-1", "0x0.07344a4093822299f31d0082efa98p-109"];
/// The bits of 2/pi after the point, in digits so short that the product of one with a `double` is exact. There are
/// enough for the largest `double`.
const TWO_OVER_PI: [u64; 26] = [
    0xa2f9836e4e44,
    0x1529fc2757d1,
    0xf534ddc0db62,
    0x95993c439041,
    0xfe5163abdebb,
    0xc561b7246e3a,
    0x424dd2e00649,
    0x2eea09d1921c,
    0xfe1deb1cb129,
    0xa73ee88235f5,
    0x2ebb4484e99c,
    0x7026b45f7e41,
    0x3991d6398353,
    0x39f49c845f8b,
    0xbdf9283b1ff8,
    0x97ffde05980f,
    0xef2f118b5a0a,
    0x6d1f6d367ecf,
    0x27cb09b74f46,
    0x3f669e5fea2d,
    0x7527bac7ebe5,
    0xf17b3d0739f7,
    0x8a5292ea6bfb,
    0x5fb11f8d5d08,
    0x56033046fc7b,
    0x6babf0cfbc20,
];
const DIGIT_BITS: i32 = 48;
/// No series here needs more to reach the last bit.
const TERMS: i32 = 60;

/// A number in quadruple precision, with operators that round to nearest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Real(Quad);

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<T: Into<Real>> std::ops::$name<T> for Real {
            type Output = Real;

            fn $method(self, other: T) -> Real {
                Real(self.0.$method(other.into().0).value)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl From<f64> for Real {
    fn from(value: f64) -> Real {
        Real(Double::from_bits(value.to_bits().into()).convert(&mut false).value)
    }
}

impl Real {
    fn rounded(self) -> f64 {
        f64::from_bits(FloatConvert::<Double>::convert(self.0, &mut false).value.to_bits() as u64)
    }

    fn nearest_integer(self) -> Real {
        Real(self.0.round_to_integral(Round::NearestTiesToEven).value)
    }
}

/// The function that C calls `name`, if it is one of these and its arguments are finite and in its domain.
pub fn evaluate(name: &str, arguments: &[f64]) -> Option<f64> {
    if !arguments.iter().all(|argument| argument.is_finite()) {
        return None;
    }
    let (real, one) = (Real::from, Real::from(1.0));
    let result = match (name, arguments) {
        ("cbrt" | "sin" | "tan" | "asin" | "atan", &[x]) if x == 0.0 => return Some(x),
        ("exp", &[x]) => exp(real(x)),
        ("exp2", &[x]) => exp(log(real(2.0)) * x),
        ("log", &[x]) if x > 0.0 => log(real(x)),
        ("log2", &[x]) if x > 0.0 => log(real(x)) / log(real(2.0)),
        ("log10", &[x]) if x > 0.0 => log(real(x)) / log(real(10.0)),
        ("cbrt", &[x]) => exp(log(real(x.abs())) / 3.0) * x.signum(),
        ("pow", &[x, y]) => power(x, y)?,
        ("hypot", &[x, y]) => sqrt(real(x) * x + real(y) * y),
        ("sin", &[x]) => sine(x, 0),
        ("cos", &[x]) => sine(x, 1),
        ("tan", &[x]) => sine(x, 0) / sine(x, 1),
        ("atan", &[x]) => angle(real(x), one),
        ("atan2", &[y, x]) => angle(real(y), real(x)),
        ("asin", &[x]) if x.abs() <= 1.0 => angle(real(x), sqrt((one - x) * (one + x))),
        ("acos", &[x]) if x.abs() <= 1.0 => angle(sqrt((one - x) * (one + x)), real(x)),
        _ => return None,
    };
    Some(result.rounded())
}

fn half_pi() -> [Real; 2] {
    HALF_PI.map(|digits| Real(digits.parse().expect("the digits are a number")))
}

/// Newton's method, from a first guess of the right size.
fn sqrt(x: Real) -> Real {
    if x.0.is_zero() {
        return x;
    }
    let mut root = Real(Real::from(1.0).0.scalbn(x.0.ilogb() / 2));
    for _ in 0..8 {
        root = (root + x / root) / 2.0;
    }
    root
}

/// x + x·step/3 + x·step²/5 + ..., which is atan x if the step is −x², and atanh x if it is x².
fn odd_series(x: Real, step: Real) -> Real {
    let (mut sum, mut power) = (x, x);
    for n in 1..TERMS {
        power = power * step;
        sum = sum + power / f64::from(2 * n + 1);
    }
    sum
}

/// log x = 2 atanh((x − 1) / (x + 1)), which converges fast once a power of two has brought x near 1.
fn log(x: Real) -> Real {
    let near_one = |x: Real| {
        let ratio = (x - 1.0) / (x + 1.0);
        odd_series(ratio, ratio * ratio) * 2.0
    };
    let exponent = (x * 1.5).0.ilogb();
    near_one(Real(x.0.scalbn(-exponent))) + near_one(2.0.into()) * f64::from(exponent)
}

/// exp x = 2ⁿ exp(x − n log 2)
fn exp(x: Real) -> Real {
    // Beyond these a `double` is zero or infinite.
    let x = if x.rounded().abs() > 2000.0 { 2000f64.copysign(x.rounded()).into() } else { x };
    let log_of_two = log(2.0.into());
    let exponent = (x / log_of_two).nearest_integer();
    let rest = x - exponent * log_of_two;
    let (mut sum, mut term) = (Real::from(1.0), Real::from(1.0));
    for n in 1..TERMS {
        term = term * rest / f64::from(n);
        sum = sum + term;
    }
    Real(sum.0.scalbn(exponent.rounded() as i32))
}

fn power(x: f64, y: f64) -> Option<Real> {
    let is_whole = y == y.trunc();
    // A small whole power, such as 10²³, may lie just halfway between two doubles, so it is worked out exactly.
    if is_whole && (0.0..=64.0).contains(&y) {
        return Some((0..y as u32).fold(1.0.into(), |product: Real, _| product * x));
    }
    let size = match x {
        0.0 if y > 0.0 => 0.0.into(),
        _ if x > 0.0 || x < 0.0 && is_whole => exp(log(x.abs().into()) * y),
        _ => return None,
    };
    Some(if is_whole && y % 2.0 != 0.0 { size * x.signum() } else { size })
}

/// x as a number of quarter turns, right modulo 4, and the radians that remain (Payne and Hanek).
fn reduce(x: f64) -> (i128, Real) {
    let (mut turns, mut fraction) = (0, Real::from(0.0));
    for (digit, place) in TWO_OVER_PI.into_iter().zip(1..) {
        let part = Real((Real::from(x) * digit as f64).0.scalbn(-DIGIT_BITS * place));
        // Whole turns go before the sum, where they would push out the fraction's bits.
        fraction = fraction + (part - (part / 4.0).nearest_integer() * 4.0);
        let whole = fraction.nearest_integer();
        turns += whole.0.to_i128(128).value;
        fraction = fraction - whole;
    }
    (turns, fraction * half_pi()[0])
}

/// sin(x + quarter_turns · pi/2)
fn sine(x: f64, quarter_turns: i128) -> Real {
    let (turns, rest) = reduce(x);
    let quadrant = (turns + quarter_turns).rem_euclid(4);
    // The series of the sine starts at x¹, and that of the cosine at x⁰.
    let (mut term, first) = if quadrant % 2 == 0 { (rest, 1) } else { (1.0.into(), 0) };
    let mut sum = term;
    for n in (first + 2..TERMS).step_by(2) {
        term = term * rest * rest / f64::from(-n * (n - 1));
        sum = sum + term;
    }
    if quadrant < 2 { sum } else { sum * -1.0 }
}

/// The angle of the point (x, y), as `atan2` gives it.
fn angle(y: Real, x: Real) -> Real {
    let (across, up) = (Real(x.0.abs()), Real(y.0.abs()));
    let [high, low] = half_pi();
    let mut acute = up;
    if !up.0.is_zero() {
        // Two halvings of the angle bring its tangent below a half.
        let halve = |across: Real| across + sqrt(across * across + up * up);
        let tangent = up / halve(halve(across));
        acute = odd_series(tangent, tangent * tangent * -1.0) * 4.0;
    }
    let size = if x.0.is_negative() { (high + low) * 2.0 - acute } else { acute };
    Real(size.0.copy_sign(y.0))
}
