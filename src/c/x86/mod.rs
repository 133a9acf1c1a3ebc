//! The processor's intrinsics, such as `_mm_add_epi32`.
//!
//! `<immintrin.h>` declares none of them, which would take longer than most whole builds. Each is a row of
//! `intrinsics.txt`, found when a program first names it. The checker reads the row's signature, and lowering its
//! meaning, so an intrinsic is never a call and its immediates are constants at every level of optimisation.

pub mod cpu;

use memchr::memmem;

use crate::ir::{Features, Type};

const TABLE: &str = include_str!("intrinsics.txt");
const _: () = assert!(TABLE.len() <= u16::MAX as usize);

/// A row of the table, at one of its widths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// Where its names end.
    colon: u16,
    is_wide: bool,
}

/// A type in a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Void,
    /// A signed integer, a float or a vector.
    Value(Type),
    Unsigned(Type),
    In,
    Out,
    /// A constant from 0 to this.
    Immediate(u8),
    /// A constant that is 1, 2, 4 or 8.
    Scale,
}

impl Parameter {
    /// The values that an immediate can have; none for another parameter.
    pub fn values(self) -> Vec<u8> {
        match self {
            Parameter::Immediate(greatest) => (0..=greatest).collect(),
            Parameter::Scale => vec![1, 2, 4, 8],
            _ => Vec::new(),
        }
    }

    pub fn is_immediate(self) -> bool {
        matches!(self, Parameter::Immediate(_) | Parameter::Scale)
    }
}

/// A row's meaning: `name.suffix(arguments)`, or a name alone.
#[derive(Debug)]
pub struct Term {
    pub name: &'static str,
    pub suffix: Option<Type>,
    pub arguments: Option<Vec<Term>>,
}

impl Row {
    pub fn named(name: &str) -> Option<Row> {
        let (is_wide, stem) = match name.strip_prefix("_mm256_") {
            Some(stem) => (true, Some(stem)),
            None => (false, name.strip_prefix("_mm_")),
        };
        let generic = || format!("*{}", stem.unwrap_or(name).replace(if is_wide { "si256" } else { "si128" }, "si*"));
        let start = find_name(name).or_else(|| find_name(&generic()).filter(|_| stem.is_some()))?;
        Some(Row { colon: (start + TABLE[start..].find(':')?) as u16, is_wide })
    }

    /// The bytes in its vectors, unless they say otherwise.
    pub fn width(self) -> u32 {
        if self.is_wide { 32 } else { 16 }
    }

    pub fn features(self) -> Features {
        let above = &TABLE[..self.colon.into()];
        let heading = &above[memmem::rfind(above.as_bytes(), b"\n[").expect("every row is under a heading") + 2..];
        let mut names = heading[..heading.find(']').expect("a heading is closed")].split(' ');
        let name = if self.is_wide { names.next_back() } else { names.next() };
        name.and_then(Features::named).expect("a heading names features")
    }

    /// The signature's text, and all that follows its `=`.
    fn parts(self) -> (&'static str, &'static str) {
        TABLE[usize::from(self.colon) + 1..].split_once('=').expect("a row has a meaning")
    }

    /// The result, and the parameters.
    pub fn signature(self) -> (Parameter, Vec<Parameter>) {
        let mut words = self.parts().0.split([' ', '(', ')']).filter(|word| !word.is_empty());
        let result = self.parameter(words.next().expect("a row has a result"));
        let mut parameters = Vec::new();
        for word in words {
            match word.strip_suffix("...").and_then(Type::from_name) {
                Some(lane) => parameters.resize((self.width() / lane.size()) as usize, Parameter::Value(lane)),
                None => parameters.push(self.parameter(word)),
            }
        }
        (result, parameters)
    }

    fn parameter(self, word: &str) -> Parameter {
        let (stem, size) = word.strip_suffix("128").map_or((word, self.width()), |stem| (stem, 16));
        let vector = |lane: Type| Parameter::Value(lane.vector(size).expect("the size is a vector's"));
        let number = |digits: &str| digits.parse::<u32>().expect("the table's numbers are decimal");
        match stem {
            "void" => Parameter::Void,
            "V" => vector(Type::I64),
            "PS" => vector(Type::F32),
            "PD" => vector(Type::F64),
            "in" => Parameter::In,
            "out" => Parameter::Out,
            "byte" => Parameter::Immediate(u8::MAX),
            "scale" => Parameter::Scale,
            _ if let Some(greatest) = word.strip_prefix("0-") => Parameter::Immediate(number(greatest) as u8),
            _ if let Some(bits) = word.strip_prefix("lane") => {
                Parameter::Immediate((8 * size / number(bits) - 1) as u8)
            }
            _ if let Some(bits) = word.strip_prefix("mask") => {
                Parameter::Immediate(u8::MAX >> (8 - 8 * size / number(bits)))
            }
            _ if let Some(bits) = word.strip_prefix('u') => {
                Parameter::Unsigned(Type::integer(number(bits) / 8).expect("an integer has a type"))
            }
            _ => Parameter::Value(Type::from_name(word).expect("the table's other types are those of the quads")),
        }
    }

    pub fn meaning(self) -> Term {
        term(&mut self.parts().1)
    }
}

/// Where the table has this word among the names of a row.
fn find_name(name: &str) -> Option<usize> {
    let table = TABLE.as_bytes();
    let is_whole = |&at: &usize| table[at - 1].is_ascii_whitespace() && matches!(table[at + name.len()], b' ' | b':');
    memmem::find_iter(table, name).find(is_whole)
}

/// Takes a term from the start of `text`.
fn term(text: &mut &'static str) -> Term {
    *text = text.trim_start();
    let (word, rest) = text.split_at(text.find([' ', '(', ')', '\n']).expect("the table ends with a newline"));
    let (name, suffix) = word.split_once('.').map_or((word, None), |(name, suffix)| (name, Type::from_name(suffix)));
    *text = rest;
    let Some(inside) = rest.strip_prefix('(') else { return Term { name, suffix, arguments: None } };
    *text = inside;
    let mut arguments = Vec::new();
    while !text.starts_with(')') {
        arguments.push(term(text));
    }
    *text = &text[1..];
    Term { name, suffix, arguments: Some(arguments) }
}

/// Why a name that looks like an intrinsic's is not supported, if its spelling tells.
pub fn refusal(name: &str) -> Option<&'static str> {
    let has_prefix = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let is_on_halves = ["pi", "pu", "_su32", "m64", "_si64"]
        .iter()
        .any(|part| name.replace("epi", "").replace("epu", "").contains(part));
    if has_prefix(&["_m_"]) || name.starts_with("_mm_") && is_on_halves {
        Some("it belongs to MMX, which klc does not support; SSE2 has the same for `__m128i`")
    } else if has_prefix(&["_mm512_", "_mm_mask", "_mm256_mask", "_kand", "_kor", "_kxor", "_knot", "_cvtmask"]) {
        Some("it belongs to AVX-512, which klc does not support")
    } else if has_prefix(&["_mm_", "_mm256_"]) {
        Some("klc has the intrinsics of SSE to AVX2, FMA, F16C, BMI, AES, PCLMUL and SHA, but not those of AVX-512")
    } else {
        None
    }
}
