//! Takes the formats of `printf` and `scanf` apart (C17 7.21.6), for the C front end's warnings and for the optimiser.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Printf,
    Scanf,
}

/// One conversion of a format, such as `%-*ld`.
#[derive(Debug)]
pub struct Conversion<'a> {
    text: &'a [u8],
    /// Its flags, width and precision: `-*`.
    pub options: &'a [u8],
    /// How many of those are written `*`.
    pub stars: usize,
    /// `l`
    pub length: &'a [u8],
    /// `d`. It is `$` if the conversion numbers its argument, and `None` if the format ends first.
    pub letter: Option<u8>,
}

pub fn conversions(mut format: &[u8], family: Family) -> impl Iterator<Item = Conversion<'_>> {
    std::iter::from_fn(move || {
        let start = memchr::memchr(b'%', format)?;
        let conversion = Conversion::read(&format[start..], family);
        format = &format[start + conversion.text.len()..];
        Some(conversion)
    })
}

impl<'a> Conversion<'a> {
    /// Reads the conversion at the start of `format`.
    fn read(format: &'a [u8], family: Family) -> Conversion<'a> {
        let is_scanf = family == Family::Scanf;
        let skip = |from: usize, set: &[u8]| from + format[from..].iter().take_while(|byte| set.contains(byte)).count();
        let length_start = skip(1, if is_scanf { b"*'0123456789" } else { b"*'0123456789-+ #.I" });
        let length_end = skip(length_start, if is_scanf { b"hlLqjztm" } else { b"hlLqjzt" });
        let letter = format.get(length_end).copied();
        let mut end = format.len().min(length_end + 1);
        if letter == Some(b'[') {
            // The first character of a set may be `]`.
            let first = end + usize::from(format.get(end) == Some(&b'^'));
            end =
                format.iter().skip(first + 1).position(|&byte| byte == b']').map_or(format.len(), |at| first + at + 2);
        }
        let options = &format[1..length_start];
        let stars = options.iter().filter(|&&byte| byte == b'*').count();
        Conversion { text: &format[..end], options, stars, length: &format[length_start..length_end], letter }
    }
}

/// As a message quotes it.
impl fmt::Display for Conversion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.text.escape_ascii())
    }
}
