//! The library functions whose meaning the C standard fixes.

use super::{Effects, Footprint};
use crate::ir::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Memcpy,
    Memmove,
    Memset,
    Memcmp,
    Strlen,
    Strcmp,
    /// Takes a size first. KL's allocator of one object counts too.
    Malloc,
    Calloc,
    Free,
    /// Only reads, and gives a number.
    Comparison,
    /// Only reads, and gives a pointer into what it read.
    Search,
    /// Computes a number, and may set `errno`.
    Mathematics,
    /// The same, but it fails only for an infinite angle.
    Trigonometry,
    /// `pow`.
    Power,
    /// Computes a number that does not depend on the rounding mode, and never fails.
    Exact,
    /// Classifies a character, or changes its case.
    Character,
    /// Gives the address of something of the running thread's, which is the same each time.
    ThreadAddress,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Builtin> {
        Some(match name {
            "memcpy" => Builtin::Memcpy,
            "memmove" => Builtin::Memmove,
            "memset" => Builtin::Memset,
            "memcmp" => Builtin::Memcmp,
            "strlen" => Builtin::Strlen,
            "strcmp" => Builtin::Strcmp,
            "malloc" | "__klc_allocate" | "_ZN3klc8threaded14__klc_allocateE" => Builtin::Malloc,
            "calloc" => Builtin::Calloc,
            "free" => Builtin::Free,
            "strncmp" | "strnlen" | "strspn" | "strcspn" | "__klc_str_compare" => Builtin::Comparison,
            "memchr" | "strchr" | "strrchr" | "strstr" | "strpbrk" => Builtin::Search,
            "__errno_location" | "__ctype_b_loc" | "__ctype_tolower_loc" | "__ctype_toupper_loc" => {
                Builtin::ThreadAddress
            }
            "isalnum" | "isalpha" | "isblank" | "iscntrl" | "isdigit" | "isgraph" | "islower" | "isprint"
            | "ispunct" | "isspace" | "isupper" | "isxdigit" | "tolower" | "toupper" => Builtin::Character,
            _ => match name.strip_suffix('f').unwrap_or(name) {
                "sin" | "cos" | "tan" => Builtin::Trigonometry,
                "pow" => Builtin::Power,
                "asin" | "acos" | "atan" | "atan2" | "sinh" | "cosh" | "tanh" | "exp" | "exp2" | "expm1" | "log"
                | "log1p" | "log2" | "log10" | "cbrt" | "hypot" | "fmod" => Builtin::Mathematics,
                "floor" | "ceil" | "trunc" | "round" | "fmin" | "fmax" => Builtin::Exact,
                _ => return None,
            },
        })
    }

    /// Whether the name says more to the optimiser than the quads would.
    pub fn hides_body(self) -> bool {
        use Builtin::*;
        !matches!(self, Comparison | Search | Malloc | Exact | Character | ThreadAddress)
    }

    /// Whether even an object may have klc's version inlined: it is short and keeps no state. Old programs have a
    /// `round` or an `fmax` of their own in another file, so it goes no further than gcc does with glibc.
    pub fn is_portable(name: &str) -> bool {
        Builtin::named(name) == Some(Builtin::Character)
            || matches!(name.strip_suffix('f').unwrap_or(name), "floor" | "ceil" | "trunc")
    }

    pub fn sets_errno(self) -> bool {
        matches!(self, Builtin::Mathematics | Builtin::Trigonometry | Builtin::Power)
    }

    /// Whether a call with arguments of these types can mean the standard's function. Old programs have a `log` or an
    /// `isblank` of their own, which take a string.
    pub fn takes(self, types: &[Type]) -> bool {
        match self {
            Builtin::Character => types == [Type::I32],
            Builtin::Mathematics | Builtin::Trigonometry | Builtin::Power | Builtin::Exact => {
                !types.is_empty() && types.iter().all(|ty| ty.is_float())
            }
            Builtin::Strlen => types == [Type::POINTER],
            Builtin::Strcmp | Builtin::Comparison | Builtin::Search => matches!(types, [Type::POINTER, _, ..]),
            _ => true,
        }
    }

    /// Whether it keeps no pointer that it is passed, and returns none.
    pub fn only_borrows(self) -> bool {
        matches!(self, Builtin::Memcmp | Builtin::Strlen | Builtin::Strcmp | Builtin::Comparison | Builtin::Free)
    }

    pub fn effects(self) -> Effects {
        let reading = Effects { reads: Footprint::SHARED, ..Effects::NONE };
        match self {
            Builtin::Memcpy | Builtin::Memmove | Builtin::Memset => Effects { writes: Footprint::SHARED, ..reading },
            Builtin::Memcmp | Builtin::Strlen | Builtin::Strcmp | Builtin::Comparison | Builtin::Search => reading,
            Builtin::Malloc | Builtin::Calloc | Builtin::Free => Effects::OF_ALLOCATOR,
            Builtin::Mathematics | Builtin::Trigonometry | Builtin::Power => {
                Effects { writes: Footprint::FOREIGN, ..Effects::NONE }
            }
            // It reads the locale.
            Builtin::Character => Effects { reads: Footprint::FOREIGN, ..Effects::NONE },
            Builtin::Exact | Builtin::ThreadAddress => Effects::NONE,
        }
    }
}
