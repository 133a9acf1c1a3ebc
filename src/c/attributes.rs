//! What `__attribute__((...))`, `[[...]]` and their keyword forms say about a declaration.

use super::dialect::{self, Dialect, Refusal, Switch};
use super::globals::GlobalId;
use crate::intern::Name;
use crate::ir::{Features, Visibility};

#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes {
    pub marks: Marks,
    /// From `_Alignas` or `aligned`, or 0.
    pub align: u32,
    /// From `mode`: the size of an integer, or 0.
    pub mode_size: u8,
    pub vector_size: u16,
    /// Of a constructor or destructor.
    pub priority: Option<u16>,
    pub format: Option<Format>,
    pub cleanup: Option<GlobalId>,
    pub alias: Option<Name>,
    /// From `asm("name")`.
    pub symbol_name: Option<Name>,
    /// What `deprecated`, `unavailable`, `error` or `warning` has to say.
    pub message: Option<Name>,
    pub section: Option<Name>,
    pub visibility: Option<Visibility>,
    /// From `target`.
    pub features: Features,
    pub forbidden_features: Features,
}

bitflags::bitflags! {
    /// The attributes that take no value.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u64 {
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
        const REALIGN_STACK = 1 << 16;
        const DEPRECATED = 1 << 17;
        const UNAVAILABLE = 1 << 18;
        const MUST_USE = 1 << 19;
        const COMMON = 1 << 20;
        const NO_COMMON = 1 << 21;
        /// It reads or sets the rounding mode or the exception flags.
        const FLOAT_ENVIRONMENT = 1 << 22;
        /// From `optimize`: the options of the same meaning in [`Dialect`], for one function.
        const WRAPS = 1 << 23;
        const ANY_TYPES_ALIAS = 1 << 24;
        const ROUNDING_MATH = 1 << 25;
        /// A call that is not optimised away is an error, or draws a warning.
        const CALL_FAILS = 1 << 26;
        const CALL_WARNS = 1 << 27;
        /// A `static` name for a weak reference to its alias.
        const WEAK_REFERENCE = 1 << 28;
        /// `-ftrivial-auto-var-init` leaves it alone.
        const UNINITIALISED = 1 << 29;
        /// It is the library's `free`.
        const FREES = 1 << 30;
        const PROTECT_STACK = 1 << 31;
        const NEVER_PROTECT_STACK = 1 << 32;
        const FRAME_POINTER = 1 << 33;
        /// `symver`
        const VERSIONED = 1 << 39;
        const NAKED = 1 << 40;
        /// `ifunc`: its alias is the function that chooses what it is.
        const INDIRECT = 1 << 41;
        /// From `tls_model`.
        const FIXED_THREAD_OFFSET = 1 << 42;
        /// The attributes `const` and `pure`.
        const ONLY_COMPUTES = 1 << 43;
        const ONLY_READS = 1 << 44;
    }
}

/// Which parameter is a `printf` or `scanf` format, and which argument is the first that it governs, counting from 1.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub family: crate::format::Family,
    pub string: u8,
    /// 0 if the arguments come as a `va_list`.
    pub first: u8,
}

impl Attributes {
    #[inline]
    pub fn has(&self, marks: Marks) -> bool {
        self.marks.intersects(marks)
    }

    /// What a function with these attributes may use of the processor.
    #[inline]
    pub fn features_under(&self, options: &super::Options) -> Features {
        self.added_to(options.preprocess.features)
    }

    #[inline]
    pub fn added_to(&self, features: Features) -> Features {
        if self.forbidden_features.is_empty() {
            return features | self.features;
        }
        (features | self.features).without(self.forbidden_features)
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
        self.section = other.section.or(self.section);
        self.visibility = other.visibility.or(self.visibility);
        self.features |= other.features;
        self.forbidden_features |= other.forbidden_features;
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
    Copy,
    Optimize,
    Target,
    Section,
    Visibility,
    ThreadModel,
    /// A promise or a hint, which can be ignored without changing what a program does.
    Hint,
    /// It changes nothing if its argument is this word, and is otherwise unsupported.
    OnlyAs(&'static str),
    /// It would change what a program does, in a way that klc cannot follow.
    Unsupported,
}

impl Attribute {
    /// The attribute with this name, given without its surrounding underscores.
    pub fn named(name: &str) -> Option<Attribute> {
        Some(Attribute::Mark(match name {
            "packed" => Marks::PACKED,
            "weak" => Marks::WEAK,
            "noreturn" | "_Noreturn" | "volatile" => Marks::NO_RETURN,
            "always_inline" => Marks::ALWAYS_INLINE,
            "noinline" | "noipa" => Marks::NEVER_INLINE,
            "gnu_inline" => Marks::GNU_INLINE,
            "const" => Marks::ONLY_COMPUTES,
            "pure" => Marks::ONLY_READS,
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
            "error" => Marks::CALL_FAILS,
            "warning" => Marks::CALL_WARNS,
            "weakref" => Marks::WEAK_REFERENCE,
            "uninitialized" => Marks::UNINITIALISED,
            "externally_visible" => Marks::USED,
            "force_align_arg_pointer" => Marks::REALIGN_STACK,
            "stack_protect" => Marks::PROTECT_STACK,
            "no_stack_protector" => Marks::NEVER_PROTECT_STACK,
            "symver" => Marks::VERSIONED,
            "naked" => Marks::NAKED,
            "ifunc" => Marks::INDIRECT,
            "visibility" => return Some(Attribute::Visibility),
            "tls_model" => return Some(Attribute::ThreadModel),
            "copy" => return Some(Attribute::Copy),
            "optimize" => return Some(Attribute::Optimize),
            "scalar_storage_order" => return Some(Attribute::OnlyAs("little-endian")),
            "indirect_branch" | "function_return" => return Some(Attribute::OnlyAs("keep")),
            "zero_call_used_regs" => return Some(Attribute::OnlyAs("skip")),
            "aligned" => return Some(Attribute::Aligned),
            "mode" => return Some(Attribute::Mode),
            "vector_size" => return Some(Attribute::VectorSize),
            "format" => return Some(Attribute::Format),
            "cleanup" => return Some(Attribute::Cleanup),
            "alias" => return Some(Attribute::Alias),
            "target" => return Some(Attribute::Target),
            "section" => return Some(Attribute::Section),
            // The machine's headers put these on nearly every function, too often for a search of the lists.
            "nothrow" | "leaf" | "nonnull" | "access" | "alloc_size" => return Some(Attribute::Hint),
            _ if UNSUPPORTED.split(' ').any(|known| known == name) => return Some(Attribute::Unsupported),
            _ => return HINTS.split(' ').any(|known| known == name).then_some(Attribute::Hint),
        }))
    }
}

const UNSUPPORTED: &str = "\
    interrupt ms_abi ms_struct no_caller_saved_registers no_callee_saved_registers preserve_none \
    ms_hook_prologue patchable_function_entry fentry_name fentry_section noinit persistent musttail hardbool strub";

/// These promise something, steer gcc's passes or its warnings, turn off what klc never does, or choose among
/// conventions that are one on x86-64.
const HINTS: &str = "\
    fallthrough nonnull_if_nonzero hot returns_nonnull alloc_align assume \
    assume_aligned artificial flatten format_arg sentinel nonstring noclone no_icf designated_init \
    target_clones no_instrument_function no_profile_instrument_function no_sanitize no_sanitize_address \
    no_address_safety_analysis no_sanitize_thread no_sanitize_undefined no_sanitize_coverage no_split_stack \
    no_stack_limit no_reorder noplt nocf_check cf_check indirect_return nodirect_extern_access simd sysv_abi cdecl \
    stdcall fastcall thiscall regparm sseregparm callee_pop_aggregate_return gcc_struct counted_by strict_flex_array \
    reproducible unsequenced warn_if_not_aligned tainted_args fd_arg fd_arg_read fd_arg_write \
    null_terminated_string_arg flag_enum";

/// Answers `__has_attribute`.
pub fn is_supported(name: &str) -> bool {
    Attribute::named(name).is_some_and(|attribute| !matches!(attribute, Attribute::Unsupported | Attribute::OnlyAs(_)))
}

impl Attributes {
    /// Obeys one argument of `optimize`, the attribute or the pragma. The error is a message.
    ///
    /// An option that only allows more than the command line did is a liberty that need not be taken.
    pub fn optimize(&mut self, options: &str) -> Result<(), String> {
        for option in options.split([',', ' ']).filter(|option| !option.is_empty()) {
            match option.strip_prefix("-f").or(option.strip_prefix('-')).unwrap_or(option) {
                // It is written to keep the optimiser's assumptions away from code that breaks them.
                "O0" | "0" => self.marks |= Marks::NEVER_INLINE | Marks::WRAPS | Marks::ANY_TYPES_ALIAS,
                level if level.starts_with(|first: char| first == 'O' || first.is_ascii_digit()) => {}
                name => self.function_option(Switch::new(name)).map_err(|refusal| refusal.message(option))?,
            }
        }
        Ok(())
    }

    fn function_option(&mut self, switch: Switch) -> Result<(), Refusal> {
        if switch.is_in("stack-protector*") {
            self.marks |= if switch.is_on { Marks::PROTECT_STACK } else { Marks::NEVER_PROTECT_STACK };
            return Ok(());
        }
        let mut asked = Dialect::default();
        asked.set(switch)?;
        for (is_asked, mark) in [
            (&mut asked.signed_arithmetic_wraps, Marks::WRAPS),
            (&mut asked.any_types_alias, Marks::ANY_TYPES_ALIAS),
            (&mut asked.rounding_math, Marks::ROUNDING_MATH),
            (&mut asked.no_inlining, Marks::NEVER_INLINE),
            (&mut asked.keeps_frame_pointer, Marks::FRAME_POINTER),
        ] {
            if std::mem::take(is_asked) {
                self.marks |= mark;
            }
        }
        self.align = self.align.max(std::mem::take(&mut asked.function_align));
        if asked != Dialect::default() {
            return Err(Refusal::Unsupported("it applies to a whole file, from the command line"));
        }
        Ok(())
    }

    /// The same for `target`.
    pub fn target(&mut self, options: &str) -> Result<(), String> {
        for option in options.split(',').map(str::trim).filter(|&option| option != "default") {
            let switch = Switch::new(option);
            let features = match switch.name {
                "arch" => Features::from_architecture(switch.value).ok_or(Refusal::BAD_VALUE),
                _ => dialect::extension(switch),
            };
            let features = features.map_err(|refusal| refusal.message(option))?;
            if switch.is_on {
                self.features |= features;
            } else {
                self.forbidden_features |= features;
            }
        }
        Ok(())
    }
}
