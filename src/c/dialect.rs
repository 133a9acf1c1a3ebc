//! The `-f` options, which the attribute `optimize` and its pragma name too.
//!
//! Each is honoured, or refused by name, or on a list here of those that cannot change what a program means.

use crate::ir::{Features, MAX_ALIGN, Visibility};

/// What C means, where options have a say in that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialect {
    /// `-fwrapv`
    pub signed_arithmetic_wraps: bool,
    /// `-fno-strict-aliasing`
    pub any_types_alias: bool,
    /// `-frounding-math`: as if the unit began with `#pragma STDC FENV_ACCESS ON`.
    pub rounding_math: bool,
    /// `-funsigned-char`
    pub unsigned_char: bool,
    /// `-fshort-enums`
    pub short_enums: bool,
    /// `-fpack-struct=N`: as if the unit began with `#pragma pack(N)`.
    pub packing: Option<u32>,
    /// `-fms-extensions`: `struct tag;` or a typedef's name among members is an anonymous member.
    pub named_types_as_members: bool,
    /// `-fcommon`: tentative definitions merge between units.
    pub common_symbols: bool,
    /// `-fno-builtin`
    pub no_builtins: bool,
    /// `-ffreestanding`
    pub is_freestanding: bool,
    /// `-fgnu89-inline`, which C89 implies.
    pub gnu_inline: bool,
    /// `-fpermissive`, which C89 implies.
    pub permissive: bool,
    /// The same for the dialects before C23, as in gcc until 14. The driver sets this for `-c` and `--system`.
    pub permissive_before_c23: bool,
    /// `-fno-inline`
    pub no_inlining: bool,
    /// `-fkeep-inline-functions`
    pub keeps_inline_functions: bool,
    /// `-fkeep-static-functions` and `-fno-toplevel-reorder`
    pub keeps_statics: bool,
    /// `-ftrivial-auto-var-init`: the byte that fills a variable with no initialiser.
    pub variable_filler: Option<u8>,
    /// The value of `__PIC__`, or 0. Objects are fit for a position-independent executable whatever it is.
    pub pic_level: u8,
    /// Whether `__PIE__` has that value too.
    pub is_pie: bool,
    /// `-fsemantic-interposition` or its opposite, if either is given.
    pub allows_interposition: Option<bool>,
    /// `-ftls-model=initial-exec` or `local-exec`.
    pub has_fixed_thread_offsets: bool,
    /// `-falign-functions`, or 0.
    pub function_align: u32,
    /// `-fvisibility`, for definitions.
    pub visibility: Visibility,
    pub protection: Protection,
    /// `-fno-omit-frame-pointer`
    pub keeps_frame_pointer: bool,
    /// `-mstackrealign`
    pub realigns_stack: bool,
    /// `-mno-red-zone`
    pub has_no_red_zone: bool,
    /// `-masm=intel`
    pub has_intel_assembly: bool,
}

/// Which functions check, before they return, that nothing has overrun their frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protection {
    #[default]
    None,
    /// `-fstack-protector-explicit`: those with the attribute `stack_protect`.
    Marked,
    /// `-fstack-protector`: also those with an array of 8 characters or more, or that call `alloca`.
    CharArrays,
    /// `-fstack-protector-strong`: also those with any array, or that take the address of a variable.
    Strong,
    All,
}

pub fn visibility(name: &str) -> Option<Visibility> {
    Some(match name {
        "default" => Visibility::Default,
        "protected" => Visibility::Protected,
        "hidden" => Visibility::Hidden,
        "internal" => Visibility::Internal,
        _ => return None,
    })
}

/// Whether a model of thread-local storage puts a variable at a fixed distance from the thread pointer.
pub fn has_fixed_offset(model: &str) -> Option<bool> {
    match model {
        "global-dynamic" | "local-dynamic" => Some(false),
        "initial-exec" | "local-exec" => Some(true),
        _ => None,
    }
}

/// Why an option is not obeyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Unknown,
    Unsupported(&'static str),
}

impl Refusal {
    pub const INSTRUMENTS: Refusal = Refusal::Unsupported("klc does not instrument programs");
    pub const CHANGES_ABI: Refusal = Refusal::Unsupported("klc keeps to the System V ABI");
    pub const OTHER_DIALECT: Refusal = Refusal::Unsupported("klc does not have that dialect of C");
    pub const HARDENS: Refusal = Refusal::Unsupported("klc does not have that protection");
    pub const BAD_VALUE: Refusal = Refusal::Unsupported("klc does not know that value");

    pub fn message(self, option: &str) -> String {
        match self {
            Refusal::Unknown => format!("unknown option `{option}`"),
            Refusal::Unsupported(why) => format!("`{option}` is not supported: {why}"),
        }
    }
}

/// An option such as `no-wrapv` or `pack-struct=2`, without its `-f` or `-m`.
#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    pub name: &'a str,
    pub is_on: bool,
    pub value: &'a str,
}

impl<'a> Switch<'a> {
    pub fn new(text: &'a str) -> Switch<'a> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        Switch { name: name.strip_prefix("no-").unwrap_or(name), is_on: !name.starts_with("no-"), value }
    }

    /// Whether it is among names that spaces separate. One that ends in `*` stands for all that start so.
    pub fn is_in(self, names: &str) -> bool {
        names.split(' ').any(|listed| match listed.strip_suffix('*') {
            Some(start) => self.name.starts_with(start),
            None => self.name == listed,
        })
    }
}

impl Dialect {
    pub fn set(&mut self, switch: Switch) -> Result<(), Refusal> {
        let Switch { name, is_on, value } = switch;
        match name {
            "wrapv" => self.signed_arithmetic_wraps = is_on,
            "strict-overflow" => self.signed_arithmetic_wraps = !is_on,
            "strict-aliasing" => self.any_types_alias = !is_on,
            "rounding-math" => self.rounding_math = is_on,
            "signaling-nans" | "trapping-math" => self.rounding_math |= is_on,
            "unsigned-char" => self.unsigned_char = is_on,
            "signed-char" => self.unsigned_char = !is_on,
            "short-enums" => self.short_enums = is_on,
            "pack-struct" if !is_on => self.packing = None,
            "pack-struct" if value.is_empty() => self.packing = Some(1),
            "pack-struct" => {
                self.packing =
                    Some(value.parse().ok().filter(|n| matches!(n, 1 | 2 | 4 | 8 | 16)).ok_or(Refusal::BAD_VALUE)?)
            }
            "ms-extensions" => self.named_types_as_members = is_on,
            "common" => self.common_symbols = is_on,
            "builtin" => self.no_builtins = !is_on,
            _ if name.starts_with("builtin-") && !is_on => self.no_builtins = true,
            "freestanding" | "hosted" => {
                self.is_freestanding = is_on == (name == "freestanding");
                self.no_builtins = self.is_freestanding;
            }
            "gnu89-inline" => self.gnu_inline = is_on,
            "permissive" => self.permissive = is_on,
            "inline" => self.no_inlining = !is_on,
            "keep-inline-functions" => self.keeps_inline_functions = is_on,
            "keep-static-functions" => self.keeps_statics = is_on,
            "toplevel-reorder" => self.keeps_statics = !is_on,
            "trivial-auto-var-init" => {
                self.variable_filler = match value {
                    "uninitialized" => None,
                    "zero" => Some(0),
                    "pattern" => Some(0xfe),
                    _ => return Err(Refusal::BAD_VALUE),
                }
            }
            "pic" | "pie" | "PIC" | "PIE" if !is_on => self.pic_level = 0,
            "pic" | "pie" => (self.pic_level, self.is_pie) = (1, name == "pie"),
            "PIC" | "PIE" => (self.pic_level, self.is_pie) = (2, name == "PIE"),
            "semantic-interposition" => self.allows_interposition = Some(is_on),
            "tls-model" => self.has_fixed_thread_offsets = has_fixed_offset(value).ok_or(Refusal::BAD_VALUE)?,
            "visibility" => self.visibility = visibility(value).ok_or(Refusal::BAD_VALUE)?,
            "omit-frame-pointer" => self.keeps_frame_pointer = !is_on,
            _ if name.starts_with("stack-protector") && !is_on => self.protection = Protection::None,
            "stack-protector-explicit" => self.protection = Protection::Marked,
            "stack-protector" => self.protection = Protection::CharArrays,
            "stack-protector-strong" => self.protection = Protection::Strong,
            "stack-protector-all" => self.protection = Protection::All,
            "align-functions" => {
                let bytes: u32 = value.split(':').next().and_then(|bytes| bytes.parse().ok()).unwrap_or(0);
                self.function_align = if bytes > 1 { bytes.min(MAX_ALIGN).next_power_of_two() } else { 0 };
            }
            _ => return without_effect(switch),
        }
        Ok(())
    }
}

/// Accepts an option that asks for nothing that klc could get wrong.
fn without_effect(switch: Switch) -> Result<(), Refusal> {
    if [OPTIMISATIONS, REPORTS, EITHER_WAY].iter().any(|names| switch.is_in(names)) {
        return Ok(());
    }
    if switch.is_in(ALWAYS_ON) {
        return if switch.is_on { Ok(()) } else { Err(Refusal::CHANGES_ABI) };
    }
    match ALWAYS_OFF.iter().find(|(names, _)| switch.is_in(names)) {
        Some(_) if !switch.is_on => Ok(()),
        Some(_) if matches!(switch.value, "skip" | "0") => Ok(()),
        Some(&(_, refusal)) => Err(refusal),
        None => Err(Refusal::Unknown),
    }
}

/// These tune gcc's passes, or allow it liberties that klc does not take.
const OPTIMISATIONS: &str = "\
    align-* cse-* devirtualize* gcse* graphite* if-conversion* inline-* ipa-* ira-* isolate-* loop-* lto* modulo-* \
    move-loop-* optimize-* reorder-* rerun-* sched* sel-sched-* selective-* shrink-wrap* ssa-* tree-* unroll-* \
    aggressive-loop-optimizations allocation-dce allow-store-data-races associative-math auto-inc-dec auto-profile \
    bit-tests branch-count-reg branch-probabilities caller-saves code-hoisting combine-stack-adjustments \
    compare-elim conserve-stack cprop-registers crossjumping cx-fortran-rules cx-limited-range data-sections dce \
    defer-pop delete-dead-exceptions delete-null-pointer-checks dse early-inlining excess-precision \
    expensive-optimizations fast-math fat-lto-objects finite-loops finite-math-only float-store force-addr force-mem \
    forward-propagate fp-contract fp-int-builtin-inexact function-cse function-sections guess-branch-probability \
    hoist-adjacent-loads indirect-inlining ivopts jump-tables lifetime-dse limit-function-alignment \
    live-range-shrinkage lra-remat math-errno merge-all-constants merge-constants partial-inlining peel-loops \
    peephole peephole2 plt predictive-commoning prefetch-loop-arrays printf-return-value profile-correction \
    profile-partial-training profile-use reciprocal-math ree regmove rename-registers section-anchors \
    signed-zeros simd-cost-model split-ivs-in-unroller split-loops split-paths \
    split-wide-types* stack-reuse stdarg-opt store-merging strength-reduce strict-flex-arrays \
    strict-volatile-bitfields thread-jumps tracer unconstrained-commons unit-at-a-time \
    unsafe-loop-optimizations unsafe-math-optimizations unswitch-loops use-linker-plugin \
    variable-expansion-in-unroller vect-cost-model version-loops-for-strides vpt web whole-program \
    zero-initialized-in-bss";

/// These concern only messages and debug information.
const REPORTS: &str = "\
    analyzer* canonical-system-headers debug-types-section diagnostics-* dwarf2-cfi-asm eliminate-* emit-* ident \
    large-source-files max-errors merge-debug-strings message-length opt-info* pch-* random-seed record-gcc-switches \
    show-column tabstop track-macro-expansion var-tracking* verbose-asm working-directory";

/// With these or without, klc accepts the same programs and they do the same. Its large frames always touch each
/// page, and its objects never claim the marks that would turn the processor's control-flow checks on.
const EITHER_WAY: &str = "\
    asm bounds-check cf-protection check-new dollars-in-identifiers extended-identifiers gnu-unique keep-static-consts \
    lax-vector-conversions openmp-simd rtti sanitize-recover stack-check stack-clash-protection strict-enums \
    threadsafe-statics trampolines use-ld visibility-inlines-hidden wrapv-pointer";

const ALWAYS_ON: &str = "signed-bitfields reg-struct-return";

const ALWAYS_OFF: [(&str, Refusal); 6] = [
    (
        "sanitize* profile* test-coverage instrument-functions* patchable-function-entry trapv stack-limit*",
        Refusal::INSTRUMENTS,
    ),
    (
        "short-wchar unsigned-bitfields sso-struct pcc-struct-return leading-underscore fixed-* call-* split-stack",
        Refusal::CHANGES_ABI,
    ),
    (
        "plan9-extensions single-precision-constant cond-mismatch directives-only gnu-tm non-call-exceptions",
        Refusal::OTHER_DIALECT,
    ),
    ("harden* zero-call-used-regs", Refusal::HARDENS),
    ("openmp openacc", Refusal::Unsupported("klc has neither OpenMP nor OpenACC")),
    (
        "dump-* stack-usage callgraph-info time-report* mem-report",
        Refusal::Unsupported("`--emit` and `--timings` show what klc does"),
    ),
];

/// The features that a `-m` option or the attribute `target` names, if any.
pub fn extension(switch: Switch) -> Result<Features, Refusal> {
    match Features::named(switch.name) {
        // To gcc, `-mno-sse4` forbids both parts, and `-msse4.2` allows `popcnt` too.
        Some(_) if switch.name == "sse4" && !switch.is_on => Ok(Features::SSE4_1),
        Some(features) if features.contains(Features::SSE4_2) && switch.is_on => Ok(features | Features::POPCNT),
        Some(features) if !features.is_empty() => Ok(features),
        _ => machine_option_without_effect(switch).map(|()| Features::empty()),
    }
}

/// The optional instructions that klc never chooses. Allowing them does not oblige it to.
const OTHER_EXTENSIONS: &str = "\
    3dnow* abm amx-* avx256-* avx512* avxvnni cldemote clflushopt clwb clzero crc32 enqcmd fma4 fsgsbase fxsr gfni \
    hle lwp mmx movdir64b movdiri mwait mwaitx pconfig pku prefetchwt1 prfchw ptwrite rdpid rtm sahf serialize sgx \
    shstk sse4a tbm tsxldtrk uintr vaes vpclmulqdq waitpkg wbnoinvd xop xsave*";

/// Accepts a `-m` option that only tunes, or that says what is so already.
fn machine_option_without_effect(switch: Switch) -> Result<(), Refusal> {
    const TUNING: &str = "\
        8bit-idiv accumulate-outgoing-args align-data align-double align-functions align-jumps align-loops \
        align-stringops branch-cost cld cpu direct-extern-access fancy-math-387 fused-madd ieee-fp inline-* \
        memcpy-strategy memset-strategy move-max omit-leaf-frame-pointer prefer-* push-args recip store-max \
        stringop-strategy stv tls-dialect tls-direct-seg-refs tune* vzeroupper";
    const ALWAYS_ON: &str =
        "64 sse sse2 80387 hard-float fp-ret-in-387 red-zone long-double-80 128bit-long-double glibc";
    const CONVENTIONS: &str =
        "soft-float general-regs-only ms-bitfields long-double-* 96bit-long-double rtd regparm sseregparm pc32 pc64";
    match (switch.name, switch.value) {
        _ if switch.is_in(TUNING) || switch.is_in(OTHER_EXTENSIONS) => Ok(()),
        _ if switch.is_in(ALWAYS_ON) && switch.is_on => Ok(()),
        ("abi", "sysv") | ("fpmath", "sse") | ("cmodel", "small" | "medium") | ("preferred-stack-boundary", "4") => {
            Ok(())
        }
        ("indirect-branch" | "function-return", "keep") | ("harden-sls", "none") | ("stack-protector-guard", "tls") => {
            Ok(())
        }
        _ if switch.is_in(CONVENTIONS) && !switch.is_on => Ok(()),
        ("abi" | "fpmath" | "cmodel" | "preferred-stack-boundary", _) => Err(Refusal::CHANGES_ABI),
        _ if switch.is_in(ALWAYS_ON) || switch.is_in(CONVENTIONS) => Err(Refusal::CHANGES_ABI),
        ("16" | "32" | "x32", _) => Err(Refusal::Unsupported("klc targets x86-64 Linux alone")),
        _ if switch.is_in("indirect-branch* function-return harden-sls stack-protector-*") => Err(Refusal::HARDENS),
        _ if switch.is_in("fentry* record-* nop-mcount instrument-return") => Err(Refusal::INSTRUMENTS),
        _ => Err(Refusal::Unknown),
    }
}
