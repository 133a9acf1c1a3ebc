//! Warns when the arguments of `printf` or `scanf` do not match the format (C17 7.21.6).
//!
//! Only what can go wrong at run time is reported: `%d` may print an `unsigned`, and `%ld` a `long long`.

use super::*;
use crate::c::attributes::Format;
use crate::format::{self, Conversion, Family};

/// What a conversion takes.
#[derive(Clone, Copy, Debug)]
enum Wanted {
    Number(Arithmetic),
    PointerTo(Arithmetic),
    AnyPointer,
}

impl Wanted {
    fn by(conversion: &Conversion, family: Family) -> Option<Wanted> {
        let is_scanf = family == Family::Scanf;
        use Arithmetic::*;
        let integer = match conversion.length {
            b"" => Int,
            b"hh" => SignedChar,
            b"h" => Short,
            b"z" => UnsignedLong,
            b"ll" | b"L" | b"q" => LongLong,
            _ => Long,
        };
        let float = match conversion.length {
            b"L" | b"ll" => LongDouble,
            b"" if is_scanf => Float,
            _ => Double,
        };
        let number = |ty: Arithmetic| if is_scanf { Wanted::PointerTo(ty) } else { Wanted::Number(ty.promoted()) };
        Some(match conversion.letter? {
            b'd' | b'i' => number(integer),
            b'u' | b'o' | b'x' | b'X' | b'b' | b'B' => number(Arithmetic::integer(integer.size(), false)?),
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => number(float),
            b'n' => Wanted::PointerTo(integer),
            b'c' | b'C' if !is_scanf => Wanted::Number(Int),
            b'p' | b'S' | b'C' => Wanted::AnyPointer,
            b's' | b'c' | b'[' if conversion.length.contains(&b'm') => Wanted::AnyPointer,
            b's' | b'c' | b'[' => Wanted::PointerTo(if conversion.length == b"l" { Int } else { Char }),
            _ => return None,
        })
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
            self.match_format(bytes.of(&self.tree.bytes), self.span(string), format.family, values, &mut warnings);
            warnings.into_iter().for_each(|warning| self.report(warning));
        }
    }

    fn match_format(&self, text: &[u8], span: Span, family: Family, values: &[ExprId], warnings: &mut Vec<Diagnostic>) {
        let mut values = values.iter().copied();
        let is_scanf = family == Family::Scanf;
        for conversion in format::conversions(text, family) {
            let wanted = match (conversion.letter, Wanted::by(&conversion, family)) {
                // Numbered arguments come in any order.
                (Some(b'$'), _) => return,
                (Some(b'%' | b'm'), _) => continue,
                (_, Some(_)) if is_scanf && conversion.stars > 0 => continue,
                (_, Some(wanted)) => wanted,
                (_, None) => {
                    let warning = Warning::Format.at(span, format!("{conversion} is not a conversion"));
                    return warnings.push(warning.help("write `%%` for a per cent sign"));
                }
            };
            for wanted in std::iter::repeat_n(Wanted::Number(Arithmetic::Int), conversion.stars).chain([wanted]) {
                let Some(value) = values.next() else {
                    return warnings
                        .push(Warning::Format.at(span, format!("the format has no argument for {conversion}")));
                };
                if !self.suits(wanted, value) {
                    warnings.push(self.format_mismatch(&conversion, wanted, value, is_scanf));
                }
            }
        }
        let unused = values.next().filter(|&value| value != ExprId::ERROR);
        warnings.extend(
            unused.map(|value| {
                Warning::FormatExtraArguments.at(self.span(value), "the format does not use this argument")
            }),
        );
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
        let message = format!("{conversion} needs {needed}, but this is {}", self.show(ty));
        let warning = Warning::Format.at(self.span(value), message);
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
