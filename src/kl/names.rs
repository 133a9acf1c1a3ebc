//! The names that the compiler itself knows. They are interned first, so each is a constant.

use super::syntax::KEYWORDS;
use crate::intern::{Interner, Name};

macro_rules! names {
    ($($constant:ident $text:literal)*) => {
        const TEXTS: &[&str] = &[$($text),*];
        names!(@number KEYWORDS.len() as u32; $($constant)*);
    };
    (@number $next:expr; $first:ident $($rest:ident)*) => {
        pub const $first: Name = Name::from_raw_unchecked($next);
        names!(@number $first.raw() + 1; $($rest)*);
    };
    (@number $next:expr;) => {};
}

names! {
    BOOL "bool" I8 "i8" I16 "i16" I32 "i32" I64 "i64" U8 "u8" U16 "u16" U32 "u32" U64 "u64" F32 "f32" F64 "f64"
    I128 "i128" U128 "u128" STR "str" SELF_TYPE "Self" EMPTY "" MAIN "main" TEST "test" STD "std" MUT "mut" INTERFACE "interface" TO_STR "to_str" DEFER "defer" ASSERT "assert" ERROR "Error" MAP_ERR "map_err"
    MAP_ITEMS "map" FILTER "filter" TO_LIST "to_list" PUSH "push" RESERVE_RANGE "reserve_range" FROM_CHAR "from_char"
    TEXT_OF "text_of" TEXT_OF_PARTS "text_of_parts" AS_PTR "as_ptr" SATURATED "saturated" RANGE "range"
 ADDRESS_OF "address_of"
    OPTION "Option" RESULT "Result" MAP "Map" SET "Set" SOME "Some" NONE "None" OK "Ok" ERR "Err"
    LEN "len" ENUMERATE "enumerate" REV "rev" STEP "step" NEXT "next" ITERATE "iterate" SLICE "slice"
    PLACE "place" SET_ENTRY "set" CHANGES "changes" EQUALS "equals" LESS "less" HASH "hash" SHOW "show"
    PADDED "padded" DATA "data" LENGTH "length" CAPACITY "capacity"
    SORTED_MAP "SortedMap" PACK "pack" WRITE_JSON "write_json"
    REMEMBER_STATICS "remember_statics" START_STATIC "start_static"
    INT "Int" FROM "from" ADD "add" SUB "sub" MUL "mul" DIV "div" REM "rem" NEG "neg" BEGIN "begin" END "end"
}

pub const NEW: Name = keyword("new");
pub const SELF: Name = keyword("self");

const fn keyword(text: &str) -> Name {
    let mut index = 0;
    while !KEYWORDS[index].0.eq_ignore_ascii_case(text) {
        index += 1;
    }
    Name::from_raw_unchecked(index as u32)
}

/// An interner that holds the keywords and then the names above.
pub fn interner() -> Interner {
    let mut names = Interner::with_capacity(400);
    for text in KEYWORDS.iter().map(|keyword| keyword.0).chain(TEXTS.iter().copied()) {
        names.intern(text.as_bytes());
    }
    names
}

/// Whether this names a built-in type that has no type arguments.
pub fn is_primitive(name: Name) -> bool {
    BOOL <= name && name <= STR
}
