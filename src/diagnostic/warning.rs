//! The warnings that have names, which are gcc's, and what the `-W` options make of each.

use super::{Diagnostic, Severity};
use crate::source::Span;

/// What turns a warning on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Always,
    /// `-Wall`
    All,
    /// `-Wextra`
    Extra,
    /// Only its own name.
    Named,
}

macro_rules! warnings {
    ($($variant:ident $name:literal $level:ident,)*) => {
        /// Two kinds share a name where one is always given and the other is not.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Warning {
            $($variant,)*
        }

        impl Warning {
            const ALL: &[Warning] = &[$(Warning::$variant,)*];

            /// What follows `-W`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Warning::$variant => $name,)*
                }
            }

            fn level(self) -> Level {
                match self {
                    $(Warning::$variant => Level::$level,)*
                }
            }
        }
    };
}

warnings! {
    Address               "address"                         Always,
    ArrayBounds           "array-bounds"                    Always,
    AskedByAttribute      "attribute-warning"               Always,
    Attributes            "attributes"                      Always,
    Cpp                   "cpp"                             Always,
    Deprecated            "deprecated-declarations"         Always,
    DiscardedQualifiers   "discarded-qualifiers"            Always,
    DistinctPointerTypes  "compare-distinct-pointer-types"  Always,
    DivisionByZero        "div-by-zero"                     Always,
    EmptyBody             "empty-body"                      Always,
    ExtraTokens           "endif-labels"                    Always,
    Format                "format"                          Always,
    FormatExtraArguments  "format-extra-args"               Always,
    ImplicitDeclaration   "implicit-function-declaration"   Always,
    ImplicitFallthrough   "implicit-fallthrough"            Extra,
    ImplicitInt           "implicit-int"                    Always,
    IncompatiblePointers  "incompatible-pointer-types"      Always,
    IntConversion         "int-conversion"                  Always,
    MultiCharacter        "multichar"                       Always,
    NegativeShiftCount    "shift-count-negative"            Always,
    NoEffect              "unused-value"                    Always,
    OldStyleDefinition    "old-style-definition"            Always,
    Overflow              "overflow"                        Always,
    Parentheses           "parentheses"                     Always,
    Pragmas               "pragmas"                         Always,
    Precedence            "parentheses"                     All,
    ReturnLocalAddress    "return-local-addr"               Always,
    ReturnType            "return-type"                     Always,
    ShiftCount            "shift-count-overflow"            Always,
    SignCompare           "sign-compare"                    Extra,
    SizeofArrayArgument   "sizeof-array-argument"           Always,
    Switch                "switch"                          All,
    Undefined             "undef"                           Named,
    Uninitialised         "uninitialized"                   All,
    UnknownPragmas        "unknown-pragmas"                 All,
    UnusedFunction        "unused-function"                 All,
    UnusedLabel           "unused-label"                    All,
    UnusedResult          "unused-result"                   Always,
    UnusedValue           "unused-value"                    All,
    UnusedVariable        "unused-variable"                 All,
    UseAfterFree          "use-after-free"                  All,
    VariableLength        "vla"                             Named,
}

impl Warning {
    pub fn at(self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { name: Some(self), ..Diagnostic::warning(span, message) }
    }

    /// Whether `-Wgroup` stands for it, among others.
    fn is_in(self, group: &str) -> bool {
        match group {
            "all" => self.level() == Level::All,
            "extra" => self.level() == Level::Extra,
            "unused" => self.name().starts_with("unused-") && self != Warning::UnusedResult,
            "implicit" => matches!(self, Warning::ImplicitInt | Warning::ImplicitDeclaration),
            "format" => self == Warning::FormatExtraArguments,
            "maybe-uninitialized" => self == Warning::Uninitialised,
            "return-mismatch" => self == Warning::ReturnType,
            _ => false,
        }
    }

    /// C99 made these errors. They have names so that older programs can ask for warnings instead.
    fn is_error_by_default(self) -> bool {
        matches!(self, Warning::ImplicitDeclaration | Warning::IntConversion)
    }
}

/// What an option or a pragma asks for the warnings that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// `-Wname`
    Give,
    /// `-Wno-name`
    Ignore,
    /// `-Werror=name`
    Fail,
    /// `-Wno-error=name`
    Excuse,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Set(u64);

const _: () = assert!(Warning::ALL.len() <= 64);

impl Set {
    #[inline]
    fn has(self, warning: Warning) -> bool {
        self.0 >> warning as u32 & 1 != 0
    }

    fn insert(&mut self, warning: Warning) {
        self.0 |= 1 << warning as u32;
    }

    fn remove(&mut self, warning: Warning) {
        self.0 &= !(1 << warning as u32);
    }
}

/// Which warnings are given, and which fail the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Warnings {
    /// `-w`
    pub are_silenced: bool,
    /// `-Werror`
    pub are_errors: bool,
    given: Set,
    /// Those that were turned on or off by their own names, which outweighs any group.
    named: Set,
    /// The same for a narrow group such as `unused`, which outweighs `all` and `extra`.
    grouped: Set,
    failing: Set,
    excused: Set,
}

impl Default for Warnings {
    fn default() -> Warnings {
        let (mut given, none) = (Set::default(), Set::default());
        for &warning in Warning::ALL {
            if warning.level() == Level::Always {
                given.insert(warning);
            }
        }
        Warnings {
            are_silenced: false,
            are_errors: false,
            given,
            named: none,
            grouped: none,
            failing: none,
            excused: none,
        }
    }
}

/// Neither klc nor gcc has a warning of that name.
#[derive(Clone, Copy, Debug)]
pub struct UnknownWarning;

impl Warnings {
    /// Obeys a request about one warning or a group. `name` may end in a level, as `format=2` does.
    pub fn request(&mut self, request: Request, name: &str) -> Result<(), UnknownWarning> {
        let (name, level) = name.split_once('=').unwrap_or((name, ""));
        let request = if level == "0" { Request::Ignore } else { request };
        let mut is_known = false;
        for &warning in Warning::ALL.iter().filter(|warning| warning.name() == name || warning.is_in(name)) {
            is_known = true;
            let (is_own_name, is_wide_group) = (warning.name() == name, matches!(name, "all" | "extra"));
            let is_outweighed =
                (self.named.has(warning) && !is_own_name) || (self.grouped.has(warning) && is_wide_group);
            if request == Request::Excuse {
                self.apply(request, warning);
            } else if !is_outweighed {
                self.apply(request, warning);
                if is_own_name {
                    self.named.insert(warning);
                } else if !is_wide_group {
                    self.grouped.insert(warning);
                }
            }
        }
        if is_known || name.starts_with("analyzer-") || NEVER_GIVEN.split(' ').any(|known| known == name) {
            Ok(())
        } else {
            Err(UnknownWarning)
        }
    }

    /// Like [`Self::request`], for a pragma, which outweighs whatever was said before it.
    pub fn insist(&mut self, request: Request, name: &str) -> Result<(), UnknownWarning> {
        (self.named, self.grouped) = (Set::default(), Set::default());
        self.request(request, name)
    }

    fn apply(&mut self, request: Request, warning: Warning) {
        match request {
            Request::Give => self.given.insert(warning),
            Request::Ignore => self.given.remove(warning),
            Request::Fail => {
                self.given.insert(warning);
                self.failing.insert(warning);
                self.excused.remove(warning);
            }
            Request::Excuse => {
                self.failing.remove(warning);
                self.excused.insert(warning);
            }
        }
    }

    #[inline]
    pub fn gives(&self, warning: Warning) -> bool {
        self.given.has(warning) && !self.are_silenced
    }

    /// Whether one of the warnings that are errors by default has been turned off or excused.
    pub fn excuses_old_c(&self) -> bool {
        let mut errors = Warning::ALL.iter().filter(|warning| warning.is_error_by_default());
        errors.any(|&warning| !self.given.has(warning) || self.excused.has(warning))
    }

    /// Adds the warnings that `other` gives.
    pub fn widen(&mut self, other: &Warnings) {
        self.given.0 |= other.given.0;
    }

    /// A diagnostic as the user is to see it, if at all.
    pub fn judge(&self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        if diagnostic.is_error() {
            return Some(diagnostic);
        }
        let option = match diagnostic.name {
            _ if self.are_silenced => return None,
            Some(name) if !self.given.has(name) => return None,
            Some(name) if self.failing.has(name) => format!("-Werror={}", name.name()),
            Some(name) if self.excused.has(name) => return Some(diagnostic),
            // Even gcc's `-Wextra` lacks it, so old programs that build with `-Werror` do not expect it.
            Some(name @ Warning::OldStyleDefinition) if !self.named.has(name) => return Some(diagnostic),
            _ if self.are_errors => "-Werror".to_owned(),
            _ => return Some(diagnostic),
        };
        Some(
            Diagnostic { severity: Severity::Error, ..diagnostic }
                .note(format!("`{option}` makes this warning an error")),
        )
    }
}

/// gcc's other warnings. Asking for one cannot change a program, so it is accepted.
const NEVER_GIVEN: &str = "\
    NSObject-attribute abi absolute-value address-of-packed-member aggregate-return aggressive-loop-optimizations \
    alloc-size alloc-size-larger-than alloc-zero alloca alloca-larger-than arith-conversion array-compare \
    array-parameter attribute-alias bad-function-cast bidi-chars bool-compare bool-operation \
    builtin-declaration-mismatch builtin-macro-redefined c++-compat c++11-compat c11-c23-compat c11-c2x-compat \
    c23-c2y-compat c90-c99-compat c99-c11-compat calloc-transposed-args cannot-profile cast-align cast-function-type \
    cast-qual catch-value char-subscripts chkp class-memaccess clobbered comment comments complain-wrong-lang \
    conversion coverage-invalid-line-number coverage-mismatch ctor-dtor-privacy dangling-else dangling-pointer \
    date-time declaration-after-statement declaration-missing-parameter-type delete-non-virtual-dtor deprecated \
    deprecated-copy deprecated-non-prototype designated-init disabled-optimization discarded-array-qualifiers \
    double-promotion duplicate-decl-specifier duplicated-branches duplicated-cond effc++ enum-compare \
    enum-conversion enum-int-mismatch expansion-to-defined extra-semi fatal-errors flex-array-member-not-at-end \
    float-conversion float-equal format-contains-nul format-diag format-nonliteral format-overflow format-security \
    format-signedness format-truncation format-y2k format-zero-length frame-address frame-larger-than free-labels \
    free-nonheap-object hardened header-guard hsa if-not-aligned ignored-attributes ignored-qualifiers \
    import infinite-recursion init-self inline int-in-bool-context int-to-pointer-cast invalid-memory-model \
    invalid-offsetof invalid-pch invalid-utf8 jump-misses-init larger-than leading-whitespace \
    logical-not-parentheses logical-op long-long lto-type-mismatch main memset-elt-size memset-transposed-args \
    misleading-indentation mismatched-dealloc missing-attributes missing-braces missing-declarations \
    missing-field-initializers missing-format-attribute missing-include-dirs missing-noreturn missing-parameter-type \
    missing-profile missing-prototypes missing-variable-declarations multistatement-macros musttail-local-addr \
    narrowing nested-externs noexcept non-virtual-dtor nonnull nonnull-compare normalized null-dereference odr \
    old-style-cast old-style-declaration openacc-parallelism openmp openmp-simd overlength-strings \
    overloaded-virtual override-init override-init-side-effects packed packed-bitfield-compat packed-not-aligned \
    padded pedantic pointer-arith pointer-compare pointer-sign pointer-to-int-cast prio-ctor-dtor psabi \
    redundant-decls register reorder restrict scalar-storage-order sequence-point shadow shadow-compatible-local \
    shadow-local shift-negative-value shift-overflow sign-conversion sign-promo sizeof-array-div sizeof-pointer-div \
    sizeof-pointer-memaccess stack-protector stack-usage strict-aliasing strict-flex-arrays strict-null-sentinel \
    strict-overflow strict-prototypes string-compare stringop-overflow stringop-overread stringop-truncation \
    suggest-attribute suggest-final-methods suggest-final-types suggest-override switch-bool switch-default \
    switch-enum switch-outside-range switch-unreachable sync-nand system-headers tautological-compare traditional \
    traditional-conversion trailing-whitespace trampolines trigraphs trivial-auto-var-init tsan type-limits unicode \
    unreachable-code unsafe-loop-optimizations unsuffixed-float-constants unterminated-string-initialization \
    unused-but-set-parameter unused-but-set-variable unused-const-variable unused-local-typedefs unused-macros \
    unused-parameter useless-cast varargs variadic-macros vector-operation-performance vla-larger-than vla-parameter \
    volatile-register-var write-strings xor-used-as-pow zero-as-null-pointer-constant zero-length-bounds";
