//! Gives a program a lighter `printf` if none of its formats needs the whole one, most of which is for floats.
//!
//! ```text
//! arg "%d\n"; arg x       ->      arg "%d\n"; arg x
//! call printf                     call __klc_printf_plain
//! ```

use super::Program;
use crate::format::{self, Conversion, Family};
use crate::ir::*;
use crate::opt::analysis::{Facts, Known};
use crate::source::Pos;

/// What a format needs, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Text,
    /// Integers, chars, strings and pointers, taken in order.
    Plain,
    Everything,
}

pub fn run(program: &mut Program) -> Vec<usize> {
    let Some(printf) = lone_printf(&program.facts) else { return Vec::new() };
    if program.host.describe("printf").is_none() {
        return Vec::new();
    }
    let (mut need, mut calls) = (Need::Text, Vec::new());
    for (place, function) in program.functions.iter().enumerate() {
        for (block, index, _) in function.direct_calls().filter(|call| call.2 == printf) {
            let format = function.arguments(block, index).next().map(|(_, argument)| argument.arg1);
            let text = format.and_then(|format| program.facts.constant_text(function, format));
            need = need.max(text.map_or(Need::Everything, need_of));
            calls.push((place, index));
        }
    }
    let name = if need == Need::Text { "__klc_printf_text" } else { "__klc_printf_plain" };
    if need == Need::Everything || calls.is_empty() || program.host.describe(name).is_none() {
        return Vec::new();
    }
    program.facts.known.push(Known::default());
    let lighter = program.facts.symbols.push(Symbol::new(name, Linkage::Global, Pos::NONE));
    for &(place, index) in &calls {
        program.functions[place].quads[index].arg1 = lighter.into();
    }
    calls.dedup_by_key(|call| call.0);
    calls.into_iter().map(|call| call.0).collect()
}

/// The undefined symbol `printf`, unless another of its family would bring in the whole engine anyway.
fn lone_printf(facts: &Facts) -> Option<SymbolId> {
    let mut family = facts
        .symbols
        .iter_enumerated()
        .filter(|(id, symbol)| !facts.known[*id].is_defined && symbol.name.ends_with("printf"));
    let (id, symbol) = family.next()?;
    (&*symbol.name == "printf" && family.next().is_none()).then_some(id)
}

fn need_of(text: &[u8]) -> Need {
    let mut need = Need::Text;
    for conversion in format::conversions(text, Family::Printf) {
        if !is_plain(&conversion) {
            return Need::Everything;
        }
        need = Need::Plain;
    }
    need
}

fn is_plain(conversion: &Conversion) -> bool {
    let follows_locale = conversion.options.iter().any(|flag| b"'I".contains(flag));
    match conversion.letter {
        _ if follows_locale => false,
        Some(b'c' | b's') => conversion.length.is_empty(),
        Some(b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'p' | b'%') => {
            conversion.length.iter().all(|size| b"hljzt".contains(size))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_simple_conversions_are_plain() {
        assert_eq!(need_of(b"hello\n"), Need::Text);
        for format in ["%d", "100%%f", "%-*.3s %c %llx %zu %p"] {
            assert_eq!(need_of(format.as_bytes()), Need::Plain, "{format}");
        }
        for format in ["%d %f", "%ls", "%lc", "%1$d", "%*1$d", "%m", "%n", "%", "%%%g"] {
            assert_eq!(need_of(format.as_bytes()), Need::Everything, "{format}");
        }
    }
}
