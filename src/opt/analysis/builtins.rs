//! The library functions whose meaning the C standard fixes.

use super::{Effects, Footprint};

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
    /// Computes a number that does not depend on the rounding mode, and never fails.
    Exact,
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
            _ => match name.strip_suffix('f').unwrap_or(name) {
                "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "atan2" | "sinh" | "cosh" | "tanh" | "exp"
                | "exp2" | "log" | "log2" | "log10" | "pow" | "cbrt" | "hypot" | "fmod" => Builtin::Mathematics,
                "floor" | "ceil" | "trunc" | "round" | "fmin" | "fmax" => Builtin::Exact,
                _ => return None,
            },
        })
    }

    /// Whether the name says more to the optimiser than the quads would.
    pub fn hides_body(self) -> bool {
        !matches!(
            self,
            Builtin::Comparison | Builtin::Search | Builtin::Malloc | Builtin::Exact | Builtin::ThreadAddress
        )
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
            Builtin::Mathematics => Effects { writes: Footprint::FOREIGN, ..Effects::NONE },
            Builtin::Exact | Builtin::ThreadAddress => Effects::NONE,
        }
    }
}
