//! What `__attribute__((...))`, `[[...]]` and their keyword forms say about a declaration.

use super::globals::GlobalId;
use crate::intern::Name;

#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes {
    pub marks: Marks,
    /// From `_Alignas` or `aligned`, or 0.
    pub align: u32,
    /// From `mode`: the size of an integer, or 0.
    pub mode_size: u8,
    pub vector_size: u8,
    /// Of a constructor or destructor.
    pub priority: Option<u16>,
    pub format: Option<Format>,
    pub cleanup: Option<GlobalId>,
    pub alias: Option<Name>,
    /// From `asm("name")`.
    pub symbol_name: Option<Name>,
    /// What `deprecated` or `unavailable` has to say.
    pub message: Option<Name>,
}

bitflags::bitflags! {
    /// The attributes that take no value.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u32 {
        const PACKED = 1;
        const WEAK = 1 << 1;
        const NO_RETURN = 1 << 2;
        const ALWAYS_INLINE = 1 << 3;
        const NEVER_INLINE = 1 << 4;
        const GNU_INLINE = 1 << 5;
        const COLD = 1 << 6;
        const USED = 1 << 7;
        const MAYBE_UNUSED = 1 << 8;
        const CONSTRUCTOR = 1 << 9;
        const DESTRUCTOR = 1 << 10;
        const RETURNS_TWICE = 1 << 11;
        const MALLOC = 1 << 12;
        const MAY_ALIAS = 1 << 13;
        const TRANSPARENT_UNION = 1 << 14;
        const ENTRY = 1 << 15;
        const AVX2 = 1 << 16;
        const DEPRECATED = 1 << 17;
        const UNAVAILABLE = 1 << 18;
        const MUST_USE = 1 << 19;
        const COMMON = 1 << 20;
        const NO_COMMON = 1 << 21;
        /// It reads or sets the rounding mode or the exception flags.
        const FLOAT_ENVIRONMENT = 1 << 22;
    }
}

/// Which parameter is a `printf` or `scanf` format, and which argument is the first that it governs, counting from 1.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub is_scanf: bool,
    pub string: u8,
    /// 0 if the arguments come as a `va_list`.
    pub first: u8,
}

impl Attributes {
    #[inline]
    pub fn has(&self, marks: Marks) -> bool {
        self.marks.intersects(marks)
    }

    /// Adds what is said of the same thing elsewhere.
    pub fn merge(&mut self, other: &Attributes) {
        self.marks |= other.marks;
        self.align = self.align.max(other.align);
        self.mode_size = self.mode_size.max(other.mode_size);
        self.vector_size = self.vector_size.max(other.vector_size);
        self.cleanup = other.cleanup.or(self.cleanup);
        self.priority = other.priority.or(self.priority);
        self.format = other.format.or(self.format);
        self.alias = other.alias.or(self.alias);
        self.symbol_name = other.symbol_name.or(self.symbol_name);
        self.message = other.message.or(self.message);
    }
}

/// What the name of an attribute stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Mark(Marks),
    Aligned,
    Mode,
    VectorSize,
    Format,
    Cleanup,
    Alias,
    Target,
    Section,
    /// A promise or a hint, which can be ignored without changing what a program does.
    Hint,
    /// It would change what a program does, in a way that klc cannot follow.
    Unsupported,
}

impl Attribute {
    /// The attribute with this name, given without its surrounding underscores.
    pub fn named(name: &str) -> Option<Attribute> {
        Some(Attribute::Mark(match name {
            "packed" => Marks::PACKED,
            "weak" => Marks::WEAK,
            "noreturn" | "_Noreturn" => Marks::NO_RETURN,
            "always_inline" => Marks::ALWAYS_INLINE,
            "noinline" | "noipa" => Marks::NEVER_INLINE,
            "gnu_inline" => Marks::GNU_INLINE,
            "cold" => Marks::COLD,
            "used" | "retain" => Marks::USED,
            "unused" | "maybe_unused" => Marks::MAYBE_UNUSED,
            "constructor" => Marks::CONSTRUCTOR,
            "destructor" => Marks::DESTRUCTOR,
            "returns_twice" => Marks::RETURNS_TWICE,
            "malloc" => Marks::MALLOC,
            "may_alias" => Marks::MAY_ALIAS,
            "transparent_union" => Marks::TRANSPARENT_UNION,
            "klc_entry" => Marks::ENTRY,
            "deprecated" => Marks::DEPRECATED,
            "unavailable" => Marks::UNAVAILABLE,
            "warn_unused_result" | "nodiscard" => Marks::MUST_USE,
            "common" => Marks::COMMON,
            "nocommon" => Marks::NO_COMMON,
            "aligned" => return Some(Attribute::Aligned),
            "mode" => return Some(Attribute::Mode),
            "vector_size" => return Some(Attribute::VectorSize),
            "format" => return Some(Attribute::Format),
            "cleanup" => return Some(Attribute::Cleanup),
            "alias" => return Some(Attribute::Alias),
            "target" => return Some(Attribute::Target),
            "section" => return Some(Attribute::Section),
            _ if UNSUPPORTED.split(' ').any(|known| known == name) => return Some(Attribute::Unsupported),
            _ => return HINTS.split(' ').any(|known| known == name).then_some(Attribute::Hint),
        }))
    }
}

const UNSUPPORTED: &str = "ifunc naked interrupt weakref ms_abi ms_struct scalar_storage_order symver copy";

const HINTS: &str = "const pure nothrow leaf nonnull fallthrough visibility hot returns_nonnull alloc_size alloc_align \
    assume_aligned access artificial flatten format_arg sentinel nonstring noclone no_icf optimize error warning \
    externally_visible designated_init tls_model target_clones no_instrument_function no_profile_instrument_function \
    no_sanitize no_sanitize_address no_address_safety_analysis no_sanitize_thread no_sanitize_undefined \
    no_stack_protector stack_protect no_split_stack no_reorder noplt simd sysv_abi cdecl stdcall fastcall regparm \
    gcc_struct force_align_arg_pointer counted_by reproducible unsequenced";

/// Answers `__has_attribute`.
pub fn is_supported(name: &str) -> bool {
    Attribute::named(name).is_some_and(|attribute| attribute != Attribute::Unsupported)
}
