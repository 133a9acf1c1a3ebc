//! Warns when the arguments of `printf` or `scanf` do not match the format (C17 7.21.6).
//!
//! Only what can go wrong at run time is reported: `%d` may print an `unsigned`, and `%ld` a `long long`.

use super::*;
use crate::c::attributes::Format;

/// What a conversion takes.
#[derive(Clone, Copy, Debug)]
enum Wanted {
    Number(Arithmetic),
    PointerTo(Arithmetic),
    AnyPointer,
}

/// One conversion of a format, such as `%-*ld`.
#[derive(Debug)]
struct Conversion<'a> {
    text: &'a [u8],
    /// How many of its width and precision are written `*`.
    stars: usize,
    length: &'a [u8],
    letter: Option<u8>,
}

impl<'a> Conversion<'a> {
    /// Reads the conversion at the start of `format`.
    fn read(format: &'a [u8], is_scanf: bool) -> Conversion<'a> {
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
        let stars = format[..length_start].iter().filter(|&&byte| byte == b'*').count();
        Conversion { text: &format[..end], stars, length: &format[length_start..length_end], letter }
    }

    fn wanted(&self, is_scanf: bool) -> Option<Wanted> {
        use Arithmetic::*;
        let integer = match self.length {
            b"" => Int,
            b"hh" => SignedChar,
            b"h" => Short,
            b"z" => UnsignedLong,
            b"ll" | b"L" | b"q" => LongLong,
            _ => Long,
        };
        let float = match self.length {
            b"L" | b"ll" => LongDouble,
            b"" if is_scanf => Float,
            _ => Double,
        };
        let number = |ty: Arithmetic| if is_scanf { Wanted::PointerTo(ty) } else { Wanted::Number(ty.promoted()) };
        Some(match self.letter? {
            b'd' | b'i' => number(integer),
            b'u' | b'o' | b'x' | b'X' | b'b' | b'B' => number(Arithmetic::integer(integer.size(), false)?),
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => number(float),
            b'n' => Wanted::PointerTo(integer),
            b'c' | b'C' if !is_scanf => Wanted::Number(Int),
            b'p' | b'S' | b'C' => Wanted::AnyPointer,
            b's' | b'c' | b'[' if self.length.contains(&b'm') => Wanted::AnyPointer,
            b's' | b'c' | b'[' => Wanted::PointerTo(if self.length == b"l" { Int } else { Char }),
            _ => return None,
        })
    }

    fn name(&self) -> String {
        format!("`{}`", self.text.escape_ascii())
    }
}

impl Checker<'_> {
    pub(super) fn check_format(&mut self, format: Format, arguments: &[ExprId]) {
        let string = arguments.get(usize::from(format.string).wrapping_sub(1));
        let values = arguments.get(usize::from(format.first).wrapping_sub(1)..);
        if let Some((&string, values)) = string.zip(values)
            && let ExprKind::String(bytes) = self.tree[string].kind
            && self.types.size(self.types.element(self.ty(string))) == 1
        {
            let mut warnings = Vec::new();
            self.match_format(bytes.of(&self.tree.bytes), self.span(string), format.is_scanf, values, &mut warnings);
            warnings.into_iter().for_each(|warning| self.report(warning));
        }
    }

    fn match_format(
        &self,
        mut rest: &[u8],
        span: Span,
        is_scanf: bool,
        values: &[ExprId],
        warnings: &mut Vec<Diagnostic>,
    ) {
        let mut values = values.iter().copied();
        while let Some(start) = memchr::memchr(b'%', rest) {
            let conversion = Conversion::read(&rest[start..], is_scanf);
            rest = &rest[start + conversion.text.len()..];
            let wanted = match (conversion.letter, conversion.wanted(is_scanf)) {
                // Numbered arguments come in any order.
                (Some(b'$'), _) => return,
                (Some(b'%' | b'm'), _) => continue,
                (_, Some(_)) if is_scanf && conversion.stars > 0 => continue,
                (_, Some(wanted)) => wanted,
                (_, None) => {
                    let warning = Diagnostic::warning(span, format!("{} is not a conversion", conversion.name()));
                    return warnings.push(warning.help("write `%%` for a per cent sign"));
                }
            };
            for wanted in std::iter::repeat_n(Wanted::Number(Arithmetic::Int), conversion.stars).chain([wanted]) {
                let Some(value) = values.next() else {
                    return warnings.push(Diagnostic::warning(
                        span,
                        format!("the format has no argument for {}", conversion.name()),
                    ));
                };
                if !self.suits(wanted, value) {
                    warnings.push(self.format_mismatch(&conversion, wanted, value, is_scanf));
                }
            }
        }
        let unused = values.next().filter(|&value| value != ExprId::ERROR);
        warnings
            .extend(unused.map(|value| Diagnostic::warning(self.span(value), "the format does not use this argument")));
    }

    /// What a pointer or an array leads to.
    fn target_of(&self, ty: Ty) -> Option<Ty> {
        if self.types.is_array(ty) { Some(self.types.element(ty)) } else { self.types.pointee(ty) }
    }

    fn suits(&self, wanted: Wanted, value: ExprId) -> bool {
        let ty = self.ty(value);
        let are_alike = |a: Arithmetic, b: Arithmetic| a.is_float() == b.is_float() && a.size() == b.size();
        match wanted {
            _ if ty.is_error() => true,
            Wanted::Number(wanted) => self.types.arithmetic(ty).is_some_and(|found| match found {
                Arithmetic::Float => wanted == Arithmetic::Double,
                _ => are_alike(wanted, self.promoted_type(value, found)),
            }),
            Wanted::PointerTo(wanted) => self.target_of(ty).is_some_and(|target| {
                self.types.is_void(target)
                    || self.types.arithmetic(target).is_some_and(|found| are_alike(wanted, found))
            }),
            Wanted::AnyPointer => self.target_of(ty).is_some() || self.types.is_function(ty),
        }
    }

    #[cold]
    fn format_mismatch(&self, conversion: &Conversion, wanted: Wanted, value: ExprId, is_scanf: bool) -> Diagnostic {
        let ty = self.ty(value).unqualified();
        let needed = match wanted {
            Wanted::Number(ty) => format!("`{}`", ty.name()),
            Wanted::PointerTo(ty) => format!("`{} *`", ty.name()),
            Wanted::AnyPointer => "a pointer".to_owned(),
        };
        let message = format!("{} needs {needed}, but this is {}", conversion.name(), self.show(ty));
        let warning = Diagnostic::warning(self.span(value), message);
        let target = self.target_of(ty).and_then(|target| self.types.arithmetic(target));
        let fitting = match (self.types.arithmetic(ty), target) {
            (Some(_), _) if is_scanf => return warning.help("pass its address, with `&`"),
            (Some(number), _) => conversion_for(number.promoted(), false),
            (_, Some(target)) if target.is_character() => Some("s"),
            (_, Some(target)) if is_scanf => conversion_for(target, true),
            _ => self.target_of(ty).filter(|_| !is_scanf).map(|_| "p"),
        };
        match fitting.filter(|_| conversion.stars == 0) {
            Some(letters) => warning.help(format!("use `%{letters}`")),
            None => warning,
        }
    }
}

fn conversion_for(ty: Arithmetic, is_scanf: bool) -> Option<&'static str> {
    use Arithmetic::*;
    Some(match ty {
        Short => "hd",
        UnsignedShort => "hu",
        Int => "d",
        UnsignedInt => "u",
        Long => "ld",
        UnsignedLong => "lu",
        LongLong => "lld",
        UnsignedLongLong => "llu",
        Double if is_scanf => "lf",
        Float | Double => "f",
        LongDouble => "Lf",
        _ => return None,
    })
}
