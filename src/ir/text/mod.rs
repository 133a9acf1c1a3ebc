//! The text form of quads, which `docs/quads.md` describes. What is printed parses back to the same program.
//!
//! Users store this text, so every later release must read what this one writes: words may be added, but none
//! may change its meaning without a new [`VERSION`] and a migration.

mod assembly;
mod body;
mod names;
mod parse;
mod print;
mod scan;

pub use parse::{parse, parse_str};
pub use print::{Body, Item, Line, Numbering, Printer, print};

use super::{Attributes, Family, Flags, Linkage, MemoryOrder, Visibility};

/// The format version that the first line names. Version 1 is the same text, written for an older C library.
pub const VERSION: u64 = 2;

const LINKAGES: [(&str, Linkage); 4] =
    [("local", Linkage::Local), ("global", Linkage::Global), ("weak", Linkage::Weak), ("common", Linkage::Common)];

const VISIBILITIES: [(&str, Visibility); 3] =
    [("protected", Visibility::Protected), ("hidden", Visibility::Hidden), ("internal", Visibility::Internal)];

/// Spelt out rather than derived from the constants' names, which are free to change.
const FLAGS: [(&str, (Family, Flags)); 12] = [
    ("volatile", (Family::Accesses, Flags::VOLATILE)),
    ("atomic", (Family::Accesses, Flags::ATOMIC)),
    ("invariant", (Family::Accesses, Flags::INVARIANT)),
    ("header", (Family::Accesses, Flags::HEADER)),
    ("no-signed-wrap", (Family::Arithmetic, Flags::NO_SIGNED_WRAP)),
    ("no-unsigned-wrap", (Family::Arithmetic, Flags::NO_UNSIGNED_WRAP)),
    ("restrict", (Family::Arithmetic, Flags::RESTRICT)),
    ("pure", (Family::Calls, Flags::PURE)),
    ("only-reads", (Family::Calls, Flags::ONLY_READS)),
    ("variadic", (Family::Calls, Flags::VARIADIC)),
    ("returns-twice", (Family::Calls, Flags::RETURNS_TWICE)),
    ("tail", (Family::Calls, Flags::TAIL)),
];

/// The strongest order is what `atomic` means alone.
const ORDERS: [(&str, MemoryOrder); 4] = [
    ("relaxed", MemoryOrder::Relaxed),
    ("acquire", MemoryOrder::Acquire),
    ("release", MemoryOrder::Release),
    ("acquire-release", MemoryOrder::AcquireRelease),
];

const ATTRIBUTES: [(&str, Attributes); 17] = [
    ("variadic", Attributes::VARIADIC),
    ("no-return", Attributes::NO_RETURN),
    ("inline", Attributes::INLINE),
    ("always-inline", Attributes::ALWAYS_INLINE),
    ("never-inline", Attributes::NEVER_INLINE),
    ("cold", Attributes::COLD),
    ("calls-setjmp", Attributes::CALLS_SETJMP),
    ("entry", Attributes::ENTRY),
    ("library", Attributes::LIBRARY),
    ("realign-stack", Attributes::REALIGN_STACK),
    ("allocator", Attributes::ALLOCATOR),
    ("collected", Attributes::COLLECTED),
    ("mergeable", Attributes::MERGEABLE),
    ("protect-stack", Attributes::PROTECT_STACK),
    ("frame-pointer", Attributes::FRAME_POINTER),
    ("no-red-zone", Attributes::NO_RED_ZONE),
    ("no-dispatch", Attributes::NO_DISPATCH),
];

fn meaning<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|row| row.0 == word).map(|row| row.1)
}

fn word_for<T: PartialEq>(table: &[(&'static str, T)], meaning: T) -> Option<&'static str> {
    table.iter().find(|row| row.1 == meaning).map(|row| row.0)
}

/// Whether `character` may appear in a word or an unquoted name.
fn is_word_character(character: char) -> bool {
    unicode_ident::is_xid_continue(character) || matches!(character, '.' | '-' | '$')
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    use super::*;

    #[test]
    fn every_attribute_and_flag_has_a_word() {
        assert_eq!(ATTRIBUTES.iter().map(|row| row.1).collect::<Attributes>(), Attributes::all());
        assert_eq!(FLAGS.iter().map(|row| row.1.1).collect::<Flags>(), Flags::all());
    }

    #[test]
    fn text_survives_a_round_trip() {
        let text = r#"quads 2

function @"Stack<i64>.push" local never-inline symbol "_ZN5StackIlE4pushE"
    slot &buffer size 16 align 8
    label @.1 L2
L0:
    (param, , , n.1)                      i32
    (int-to-float, n.1, , t2)             i32 -> f64
    (mul, t2, -2.5e-7, t3)                f64
    (store, t3, 8, &buffer)               f64 volatile alias 3
    (check-add, n.1, 1, at(@.2, 7, 12))   i32
    (switch, n.1, [1: L1, -5: L2], L1)    i32
L1: cold
    (jump, L2, , )
L2:
    (phi, [L0: @table+8, L1: 9000000000], , t4) i64
    (return, t4, , )                      i64

function @count global protect-stack align 64 target "sse3,bmi2" hidden section ".text.hot"
L0:
    (add, thread-pointer(), thread-offset(@counter), t1) i64
    (load, t1, , t2)                      i32 atomic acquire
    (store, t2, , t1)                     i32 atomic relaxed
    (fence, , , )                         atomic
    (return, , , )

data @counter global size 4 align 4 thread-local

data @.2 local size 6 align 1 read-only
    bytes "a\n\xff\"."

data @table global size 16 align 8
    address 8 @.1
"#;
        assert_eq!(print(&parse_str(text).unwrap(), None), text);
    }
}
