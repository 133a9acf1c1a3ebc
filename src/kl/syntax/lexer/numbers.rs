//! Number literals.

use super::{Lexer, TokenKind};

impl Lexer<'_> {
    /// ```text
    /// integer = digits | "0x" digits | "0o" digits | "0b" digits
    /// float   = digits ("." digits)? (("e" | "E") ("+" | "-")? digits)?     with at least one of the two
    /// ```
    pub(super) fn number(&mut self) {
        let start = self.at;
        let radix = match [self.peek(0), self.peek(1)] {
            [b'0', b'x'] => 16,
            [b'0', b'o'] => 8,
            [b'0', b'b'] => 2,
            _ => 10,
        };
        self.at += if radix == 10 { 0 } else { 2 };
        let digits_start = self.at;
        let value = self.digits(radix);
        let has_digits = self.text[digits_start..self.at].iter().any(|&byte| byte != b'_');
        // In `t.0.1`, each number is a field.
        let is_float = radix == 10 && self.last_kind() != Some(TokenKind::Dot) && self.fraction_and_exponent();
        let end = self.at;
        self.skip_word();
        match value {
            _ if self.at > end || !has_digits => self.bad_suffix(start, end, radix),
            _ if is_float => self.push(TokenKind::Float, start, 0),
            Some(value) => self.push_integer(TokenKind::Integer, start, value),
            None => {
                let error = self.error(start, "this number is too large for any integer type");
                self.reject(start, error.note(format!("the largest `u128` is {}", u128::MAX)));
            }
        }
    }

    pub(super) fn push_integer(&mut self, kind: TokenKind, start: usize, value: u128) {
        self.push(kind, start, self.tokens.integers.len() as u32);
        self.tokens.integers.push(value);
    }

    /// Reads digits and underscores. Gives their value, unless it overflows.
    fn digits(&mut self, radix: u32) -> Option<u128> {
        let mut value = Some(0_u128);
        loop {
            match char::from(self.peek(0)).to_digit(radix) {
                Some(digit) => value = value.and_then(|high| high.checked_mul(radix.into())?.checked_add(digit.into())),
                None if self.peek(0) == b'_' => {}
                None => return value,
            }
            self.at += 1;
        }
    }

    fn fraction_and_exponent(&mut self) -> bool {
        let start = self.at;
        if self.peek(0) == b'.' && self.peek(1).is_ascii_digit() {
            self.at += 1;
            self.digits(10);
        }
        let sign = usize::from(matches!(self.peek(1), b'+' | b'-'));
        if matches!(self.peek(0), b'e' | b'E') && self.peek(1 + sign).is_ascii_digit() {
            self.at += 1 + sign;
            self.digits(10);
        }
        self.at > start
    }

    #[cold]
    fn bad_suffix(&mut self, start: usize, end: usize, radix: u32) {
        let (number, suffix) =
            (String::from_utf8_lossy(&self.text[start..end]), String::from_utf8_lossy(&self.text[end..self.at]));
        let is_type = |suffix: &str| suffix.starts_with(['i', 'u', 'f']) && suffix[1..].parse::<u8>().is_ok();
        let error = if suffix.is_empty() {
            self.error(start, format!("`{number}` has no digits"))
        } else if is_type(&suffix) || suffix == "usize" || suffix.chars().all(|letter| "uUlLfF".contains(letter)) {
            self.error(start, "numbers have no type suffix in KL").help(format!(
                "write `{}`: it takes the type that is expected, and `as` gives it another",
                number.trim_end_matches('_')
            ))
        } else if radix != 10 {
            let digit = suffix.chars().next().unwrap_or_default();
            self.error(end, format!("`{digit}` is not a digit in base {radix}"))
        } else {
            self.error(start, format!("`{number}{suffix}` is neither a number nor a name"))
                .note("a name cannot start with a digit")
        };
        self.reject(start, error);
    }
}
