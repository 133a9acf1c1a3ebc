//! The values of integer and floating constants (C17 6.4.4.1, 6.4.4.2).

use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended};

use super::Preprocessor;
use super::token::Token;
use crate::diagnostic::Diagnostic;

/// The type of an integer constant (C17 6.4.4.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerType {
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(u64, IntegerType),
    /// C23's `wb` and `uwb`.
    BitPrecise {
        value: u128,
        is_signed: bool,
    },
    Float(f32),
    Double(f64),
    /// The 80 bits of an x87 value.
    LongDouble(u128),
    Float128(u128),
}

impl Preprocessor<'_> {
    /// The value of a [`super::TokenKind::Number`]. A malformed one is reported and counts as an `int`.
    pub fn number(&mut self, token: Token) -> Number {
        let (number, is_imaginary) = self.real_or_imaginary(token);
        if is_imaginary {
            self.report(Diagnostic::error(token.span, "an imaginary number is not allowed here"));
        }
        number
    }

    /// The same, and whether it has GNU's suffix `i` or `j`.
    #[inline]
    pub fn real_or_imaginary(&mut self, token: Token) -> (Number, bool) {
        let text = self.spelling(token);
        // Most constants are a few decimal digits.
        if text.len() < 10 && (text[0] != b'0' || text.len() == 1) && text.iter().all(u8::is_ascii_digit) {
            let value = text.iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
            return (Number::Integer(value, IntegerType::Int), false);
        }
        let suffix = text.len().saturating_sub(4)..text.len();
        let parsed = match suffix.into_iter().find(|&at| matches!(text[at], b'i' | b'I' | b'j' | b'J')) {
            Some(at)
                if let Ok(number) = parse(&[&text[..at], &text[at + 1..]].concat())
                    && !text.get(at + 1).is_some_and(u8::is_ascii_digit) =>
            {
                Ok((number, true))
            }
            _ => parse(text).map(|number| (number, false)),
        };
        parsed.unwrap_or_else(|problem| {
            self.report(Diagnostic::error(token.span, format!("the number {} {problem}", self.describe(token))));
            (Number::Integer(1, IntegerType::Int), false)
        })
    }
}

/// On failure, gives the end of a sentence that starts with the number.
fn parse(text: &[u8]) -> Result<Number, String> {
    let (radix, rest) = match text {
        [b'0', b'x' | b'X', rest @ ..] => (16, rest),
        [b'0', b'b' | b'B', rest @ ..] => (2, rest),
        _ => (10, text),
    };
    let (digits, suffix) = split_digits(rest, radix);
    match (radix, suffix.first()) {
        (10, Some(b'.' | b'e' | b'E')) | (16, Some(b'.' | b'p' | b'P')) => floating(text, suffix, radix),
        _ if digits.is_empty() => Err("has no digits".to_owned()),
        (10, _) if text[0] == b'0' => integer(digits, suffix, 8),
        _ => integer(digits, suffix, radix),
    }
}

/// Splits after the digits, and the separators between them (C23 6.4.4.1).
fn split_digits(text: &[u8], radix: u32) -> (&[u8], &[u8]) {
    let is_digit = |byte: &u8| if radix == 16 { byte.is_ascii_hexdigit() } else { byte.is_ascii_digit() };
    let belongs =
        |at: usize| is_digit(&text[at]) || (text[at] == b'\'' && at > 0 && text.get(at + 1).is_some_and(is_digit));
    text.split_at((0..text.len()).take_while(|&at| belongs(at)).count())
}

fn bad_suffix(suffix: &[u8]) -> String {
    let suffix = String::from_utf8_lossy(suffix);
    match &*suffix.to_ascii_lowercase() {
        "q" | "f16" | "f128" | "df" | "dd" | "dl" => {
            format!("has the suffix `{suffix}`, of a type that klc does not support")
        }
        _ => format!("cannot end in `{suffix}`"),
    }
}

/// integer-constant: digits (`u`? (`l` | `ll`)? | (`l` | `ll`) `u`)
fn integer(digits: &[u8], suffix: &[u8], radix: u32) -> Result<Number, String> {
    let mut value = 0_u128;
    for character in digits.iter().filter(|&&byte| byte != b'\'').map(|&byte| char::from(byte)) {
        let base = if radix == 8 { "octal, since it starts with 0" } else { "binary" };
        let digit = character.to_digit(radix).ok_or_else(|| format!("is {base}, and cannot hold a `{character}`"))?;
        let next = value.checked_mul(radix.into()).and_then(|value| value.checked_add(digit.into()));
        value = next.ok_or("is too large for any integer type")?;
    }
    let (is_unsigned, length) = match suffix {
        [b'u' | b'U', length @ ..] | [length @ .., b'u' | b'U'] => (true, length),
        _ => (false, suffix),
    };
    if matches!(length, b"wb" | b"WB") && (is_unsigned || value.leading_zeros() > 0) {
        return Ok(Number::BitPrecise { value, is_signed: !is_unsigned });
    }
    let value = u64::try_from(value).map_err(|_| "is too large for any integer type")?;
    if !matches!(length, b"" | b"l" | b"L" | b"ll" | b"LL") {
        return Err(bad_suffix(suffix));
    }
    // The first type in the standard's list that holds the value. A decimal constant is signed unless it is too large
    // for every signed type.
    let fits_long = !is_unsigned && i64::try_from(value).is_ok();
    let ty = match length.len() {
        0 if !is_unsigned && i32::try_from(value).is_ok() => IntegerType::Int,
        0 if (is_unsigned || radix != 10) && u32::try_from(value).is_ok() => IntegerType::UnsignedInt,
        0 | 1 if fits_long => IntegerType::Long,
        0 | 1 => IntegerType::UnsignedLong,
        _ if fits_long => IntegerType::LongLong,
        _ => IntegerType::UnsignedLongLong,
    };
    Ok(Number::Integer(value, ty))
}

/// floating-constant: digits? (`.` digits?)? ((`e` | `p`) sign? digits)? (`f` | `l`)?
///
/// `rest` is what follows the first digits of `text`.
fn floating(text: &[u8], mut rest: &[u8], radix: u32) -> Result<Number, String> {
    if let Some(fraction) = rest.strip_prefix(b".") {
        rest = split_digits(fraction, radix).1;
    }
    match (radix, rest) {
        (10, [b'e' | b'E', exponent @ ..]) | (16, [b'p' | b'P', exponent @ ..]) => {
            let unsigned = exponent.strip_prefix(b"+").or(exponent.strip_prefix(b"-")).unwrap_or(exponent);
            rest = split_digits(unsigned, 10).1;
            if rest.len() == unsigned.len() {
                return Err("has no digits in its exponent".to_owned());
            }
        }
        (16, _) => return Err("is hexadecimal, so it needs an exponent such as `p0`".to_owned()),
        _ => {}
    }
    let number = String::from_utf8_lossy(&text[..text.len() - rest.len()]).replace('\'', "");
    // Each type is rounded once, from the text. The standard library is the faster, but knows only decimal.
    let value = match &rest.to_ascii_lowercase()[..] {
        b"" | b"d" | b"f64" | b"f32x" if radix == 10 => number.parse().ok().map(Number::Double),
        b"" | b"f64" | b"f32x" => bits::<Double>(&number).map(|bits| Number::Double(f64::from_bits(bits as u64))),
        b"f" | b"f32" if radix == 10 => number.parse().ok().map(Number::Float),
        b"f" | b"f32" => bits::<Single>(&number).map(|bits| Number::Float(f32::from_bits(bits as u32))),
        b"l" | b"w" | b"f64x" => bits::<X87DoubleExtended>(&number).map(Number::LongDouble),
        b"f128" | b"q" => bits::<rustc_apfloat::ieee::Quad>(&number).map(Number::Float128),
        _ => return Err(bad_suffix(rest)),
    };
    value.ok_or_else(|| "has no digits".to_owned())
}

fn bits<F: Float>(number: &str) -> Option<u128> {
    number.parse::<F>().ok().map(F::to_bits)
}
