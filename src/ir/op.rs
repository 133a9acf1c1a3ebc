//! The opcodes, and one table of all there is to know about each.

use serde::{Deserialize, Serialize};

use super::SymbolId;

/// What a field of a quad holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// Nothing.
    Empty,
    /// A value of the quad's type; nothing if that type is `void`.
    Value,
    /// An `i64` value: an address, a size or a site.
    Word,
    /// An `i8` value, true unless 0.
    Bool,
    /// A value of the type of one lane of the quad's type.
    Lane,
    /// A small integer, known at compile time.
    Number,
    Block,
    /// A list of values of the quad's type.
    Values,
    /// A list of a value of the quad's type and one of the type of its lanes.
    ValueAndLane,
    /// A constant that says which lanes to take.
    Lanes,
    /// An [instruction](super::x86) and its immediate byte.
    Instruction,
    /// A list of the values that the instruction takes.
    Inputs,
    /// A list of blocks.
    Blocks,
    /// A list of pairs: a block, then a value of the quad's type.
    Edges,
    /// A temporary defined with the quad's type; nothing if that type is `void`.
    Def,
    /// A temporary defined with a type of its own.
    DefOther,
}

/// The types that an op works on. Integer and float ops work on vectors too, lane by lane, where the target can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Untyped,
    Ints,
    Floats,
    Vectors,
    IntVectors,
    FloatVectors,
    /// Any type but `void`.
    Typed,
    Any,
}

#[derive(Clone, Copy, Debug)]
pub struct OpInfo {
    pub name: &'static str,
    pub domain: Domain,
    pub fields: [Field; 3],
}

/// Depends on its arguments alone, and can run anywhere.
const PURE: u16 = 0;
const COMMUTES: u16 = 1;
const READS: u16 = 1 << 1;
const WRITES: u16 = 1 << 2 | EFFECT;
/// Runs even if its result is unused.
const EFFECT: u16 = 1 << 3;
/// Cannot be run early or merged with its like: it may fault, or its meaning depends on where it stands.
const PINNED: u16 = 1 << 4;
const ENDS: u16 = 1 << 5 | EFFECT;
const CHECKS: u16 = 1 << 6 | EFFECT;
/// Faults on some arguments, but is otherwise pure.
const FAULTS: u16 = 1 << 7;
const DEFINES: u16 = 1 << 8;

const fn defines(fields: [Field; 3]) -> u16 {
    if matches!(fields[2], Field::Def | Field::DefOther) { DEFINES } else { 0 }
}

macro_rules! ops {
    ($($(#[$doc:meta])* $op:ident $name:literal $domain:ident ($($field:ident),*) $traits:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Op {
            $($(#[$doc])* $op,)*
        }

        impl Op {
            pub const ALL: &[Op] = &[$(Op::$op,)*];
        }

        static TABLE: [OpInfo; Op::ALL.len()] =
            [$(OpInfo { name: $name, domain: Domain::$domain, fields: [$(Field::$field),*] },)*];

        static TRAITS: [u16; Op::ALL.len()] = [$($traits | defines([$(Field::$field),*]),)*];
    };
}

ops! {
    /// What a pass leaves in place of a quad that it deleted.
    Nop "nop" Untyped (Empty, Empty, Empty) PURE;
    Copy "copy" Typed (Value, Empty, Def) PURE;
    /// The value that came along the edge just taken: one pair for each distinct predecessor.
    Phi "phi" Typed (Edges, Empty, Def) PINNED;
    /// The first of two values if `arg1` is true, else the second.
    Select "select" Typed (Bool, Values, Def) PURE;

    // Integers wrap. Floats follow IEEE 754.
    Add "add" Typed (Value, Value, Def) COMMUTES;
    Sub "sub" Typed (Value, Value, Def) PURE;
    Mul "mul" Typed (Value, Value, Def) COMMUTES;
    Neg "neg" Typed (Value, Empty, Def) PURE;
    /// Rounds toward zero. Faults on a zero divisor and on `MIN / -1`, as does `rem`.
    Div "div" Ints (Value, Value, Def) FAULTS;
    Rem "rem" Ints (Value, Value, Def) FAULTS;
    DivUnsigned "udiv" Ints (Value, Value, Def) FAULTS;
    RemUnsigned "urem" Ints (Value, Value, Def) FAULTS;
    /// The upper half of the double-width product, for `i32` and `i64`, and for lanes of `i16`.
    MulHigh "mul-high" Ints (Value, Value, Def) COMMUTES;
    MulHighUnsigned "umul-high" Ints (Value, Value, Def) COMMUTES;
    FloatDiv "fdiv" Floats (Value, Value, Def) PURE;
    Sqrt "sqrt" Floats (Value, Empty, Def) PURE;
    FloatAbs "fabs" Floats (Value, Empty, Def) PURE;

    And "and" Ints (Value, Value, Def) COMMUTES;
    Or "or" Ints (Value, Value, Def) COMMUTES;
    Xor "xor" Ints (Value, Value, Def) COMMUTES;
    Not "not" Ints (Value, Empty, Def) PURE;
    /// Shift counts are taken modulo 64 for `i64` and modulo 32 otherwise. A vector has one count for all lanes.
    ShiftLeft "shl" Ints (Value, Lane, Def) PURE;
    /// Copies the sign bit in.
    ShiftRight "shr" Ints (Value, Lane, Def) PURE;
    ShiftRightUnsigned "ushr" Ints (Value, Lane, Def) PURE;
    RotateLeft "rotate-left" Ints (Value, Lane, Def) PURE;
    RotateRight "rotate-right" Ints (Value, Lane, Def) PURE;
    /// The three counts are for `i32` and `i64`. Zero has as many leading and trailing zeros as bits.
    CountOnes "count-ones" Ints (Value, Empty, Def) PURE;
    LeadingZeros "leading-zeros" Ints (Value, Empty, Def) PURE;
    TrailingZeros "trailing-zeros" Ints (Value, Empty, Def) PURE;
    SwapBytes "swap-bytes" Ints (Value, Empty, Def) PURE;

    /// Scalar comparisons give an `i8`, 0 or 1, and with a NaN only `ne` is true.
    /// Vector comparisons give an integer vector of the same shape, each lane 0 or -1.
    Eq "eq" Typed (Value, Value, DefOther) COMMUTES;
    Ne "ne" Typed (Value, Value, DefOther) COMMUTES;
    Lt "lt" Typed (Value, Value, DefOther) PURE;
    Le "le" Typed (Value, Value, DefOther) PURE;
    Gt "gt" Typed (Value, Value, DefOther) PURE;
    Ge "ge" Typed (Value, Value, DefOther) PURE;
    LtUnsigned "ult" Ints (Value, Value, DefOther) PURE;
    LeUnsigned "ule" Ints (Value, Value, DefOther) PURE;
    GtUnsigned "ugt" Ints (Value, Value, DefOther) PURE;
    GeUnsigned "uge" Ints (Value, Value, DefOther) PURE;

    SignExtend "sign-extend" Ints (Value, Empty, DefOther) PURE;
    ZeroExtend "zero-extend" Ints (Value, Empty, DefOther) PURE;
    Truncate "truncate" Ints (Value, Empty, DefOther) PURE;
    /// From a signed `i32` or `i64`.
    IntToFloat "int-to-float" Ints (Value, Empty, DefOther) PURE;
    /// To a signed `i32` or `i64`, toward zero. NaN and what does not fit give the type's `MIN`.
    FloatToInt "float-to-int" Floats (Value, Empty, DefOther) PURE;
    FloatToFloat "float-to-float" Floats (Value, Empty, DefOther) PURE;
    /// The same bits as another type of the same size.
    Bitcast "bitcast" Typed (Value, Empty, DefOther) PURE;
    /// The same bits, as an address that may lie in any object: sums alone never leave the object that they start in.
    IntToPointer "int-to-pointer" Ints (Value, Empty, Def) PURE;
    /// The same bits, as a number that is tied to no object: it may end up as an index into another.
    PointerToInt "pointer-to-int" Ints (Value, Empty, Def) PURE;

    /// One value in every lane.
    Splat "splat" Vectors (Lane, Empty, Def) PURE;
    /// Lane number `arg2`.
    Extract "extract" Vectors (Value, Number, DefOther) PURE;
    /// A vector with lane number `arg1` replaced.
    Insert "insert" Vectors (Number, ValueAndLane, Def) PURE;
    /// Any lanes of two vectors, in any order. The result may have half or twice their size.
    Shuffle "shuffle" Vectors (Lanes, Values, DefOther) PURE;
    /// An `i32` of the top bit of each byte.
    ByteMask "byte-mask" Vectors (Value, Empty, DefOther) PURE;
    Min "min" IntVectors (Value, Value, Def) COMMUTES;
    Max "max" IntVectors (Value, Value, Def) COMMUTES;
    MinUnsigned "umin" IntVectors (Value, Value, Def) COMMUTES;
    MaxUnsigned "umax" IntVectors (Value, Value, Def) COMMUTES;
    /// `a < b ? a : b` and `a > b ? a : b`, so a NaN or two zeros give `b`.
    FloatMin "fmin" FloatVectors (Value, Value, Def) PURE;
    FloatMax "fmax" FloatVectors (Value, Value, Def) PURE;
    /// It wraps, so `MIN` stays.
    Abs "abs" IntVectors (Value, Empty, Def) PURE;
    /// `(a + b + 1) / 2`, unsigned and without overflow.
    Average "uaverage" IntVectors (Value, Value, Def) COMMUTES;
    /// The nearest value that fits.
    AddSaturating "add-saturate" IntVectors (Value, Value, Def) COMMUTES;
    SubSaturating "sub-saturate" IntVectors (Value, Value, Def) PURE;
    AddSaturatingUnsigned "uadd-saturate" IntVectors (Value, Value, Def) COMMUTES;
    SubSaturatingUnsigned "usub-saturate" IntVectors (Value, Value, Def) PURE;
    /// For each eight unsigned bytes, an `i64` lane with the sum of their absolute differences.
    SumDifferences "sum-differences" IntVectors (Value, Value, DefOther) COMMUTES;
    /// For each two signed `i16` lanes, an `i32` lane with the sum of their products.
    MulAddPairs "mul-add-pairs" IntVectors (Value, Value, DefOther) COMMUTES;

    /// One of the processor's own instructions, whose result depends on its inputs alone.
    X86 "x86" Any (Instruction, Inputs, DefOther) PURE;
    /// One that may touch memory or the processor's state, and may have no result.
    X86Effect "x86-effect" Any (Instruction, Inputs, DefOther) READS | WRITES;

    /// From address `arg1 + arg2`, which need not be aligned.
    Load "load" Typed (Word, Number, Def) READS | FAULTS;
    /// `arg1` to address `result + arg2`.
    Store "store" Typed (Value, Number, Word) WRITES;
    /// `arg2` bytes from `arg1` to `result`. The two are the same bytes or do not overlap.
    CopyBytes "copy-bytes" Untyped (Word, Word, Word) READS | WRITES;
    /// `arg2` bytes at `result`, each set to `arg1`.
    FillBytes "fill-bytes" Untyped (Bool, Word, Word) WRITES;
    /// The three atomic ops take an address and give the value that was there.
    AtomicAdd "atomic-add" Ints (Word, Value, Def) READS | WRITES;
    AtomicSwap "atomic-swap" Ints (Word, Value, Def) READS | WRITES;
    /// Stores the second of two values if the first was there.
    AtomicCompareSwap "atomic-compare-swap" Ints (Word, Values, Def) READS | WRITES;
    /// The compiler moves no memory access across it. With the `ATOMIC` flag, it binds the processor too.
    Fence "fence" Untyped (Empty, Empty, Empty) READS | WRITES;
    /// The instructions `lfence`, `sfence` and `pause`. To the compiler each is a `fence`.
    LoadFence "load-fence" Untyped (Empty, Empty, Empty) READS | WRITES;
    StoreFence "store-fence" Untyped (Empty, Empty, Empty) READS | WRITES;
    Pause "pause" Untyped (Empty, Empty, Empty) READS | WRITES;
    Prefetch "prefetch" Untyped (Word, Empty, Empty) EFFECT;
    /// Keeps a pointer where the collector will find it until here.
    KeepAlive "keep-alive" Untyped (Word, Empty, Empty) EFFECT;

    /// The next parameter. Parameters and arguments take System V's registers and stack places in order.
    Param "param" Typed (Empty, Empty, Def) PINNED | EFFECT;
    /// The address of the next parameter: `arg1` bytes on the stack, aligned to `arg2`.
    ParamBytes "param-bytes" Untyped (Number, Number, DefOther) PINNED | EFFECT;
    Arg "arg" Typed (Value, Empty, Empty) EFFECT;
    /// The next argument: a copy on the stack of the `arg2` bytes at `arg1`, aligned to `result`.
    ArgBytes "arg-bytes" Untyped (Word, Number, Number) READS | EFFECT;
    /// Calls `arg1`, which may be [inline assembly](super::assembly), and defines its first result.
    Call "call" Any (Word, Empty, Def) READS | WRITES;
    /// The next result of the call above. Integers come in rax, rdx, rcx and rsi, floats in xmm0 to xmm3,
    /// and `f80`s in st0 and st1.
    Result "result" Typed (Empty, Empty, Def) PINNED | EFFECT;
    /// System call number `arg1`, with up to six `i64` arguments.
    Syscall "syscall" Ints (Word, Empty, Def) READS | WRITES;
    /// Fills the System V `va_list` at `arg1`.
    VaStart "va-start" Untyped (Word, Empty, Empty) READS | WRITES;
    /// The address of `arg1` new bytes of stack, aligned to 16.
    Alloca "alloca" Untyped (Word, Empty, DefOther) WRITES;
    StackSave "stack-save" Untyped (Empty, Empty, DefOther) PINNED | READS;
    /// Frees what `alloca` gave since the `stack-save` that gave `arg1`.
    StackRestore "stack-restore" Untyped (Word, Empty, Empty) WRITES;
    /// The stack pointer on entry: where the return address is or, at the program's entry, the argument count.
    EntryStack "entry-stack" Untyped (Empty, Empty, DefOther) PINNED;

    /// Calls `arg2(site)`, which does not return, unless `arg1` is true. Each check has its site in `result`.
    Check "check" Untyped (Bool, Word, Word) CHECKS;
    /// Panics unless `0 <= arg1 < arg2`, where `arg2` is not negative.
    CheckIndex "check-index" Untyped (Word, Word, Word) CHECKS;
    /// The same, but the message shows the index as unsigned.
    CheckIndexUnsigned "check-uindex" Untyped (Word, Word, Word) CHECKS;
    /// Panics if `arg1 + arg2` overflows. The `add` itself is a quad of its own, usually the next.
    CheckAdd "check-add" Ints (Value, Value, Word) CHECKS | COMMUTES;
    CheckSub "check-sub" Ints (Value, Value, Word) CHECKS;
    CheckMul "check-mul" Ints (Value, Value, Word) CHECKS | COMMUTES;
    CheckAddUnsigned "check-uadd" Ints (Value, Value, Word) CHECKS | COMMUTES;
    CheckSubUnsigned "check-usub" Ints (Value, Value, Word) CHECKS;
    CheckMulUnsigned "check-umul" Ints (Value, Value, Word) CHECKS | COMMUTES;

    Jump "jump" Untyped (Block, Empty, Empty) ENDS;
    /// To `arg2` unless the integer `arg1` is 0, else to `result`.
    Branch "branch" Ints (Value, Block, Block) ENDS;
    /// To the block paired with the constant that equals `arg1`, else to `result`. The constants differ.
    Switch "switch" Ints (Value, Edges, Block) ENDS;
    /// To the address `arg1`, which is that of one of the listed blocks (see [`Function::labels`](super::Function)).
    JumpTo "jump-to" Untyped (Word, Blocks, Empty) ENDS;
    /// The second, third or fourth result of the `return` directly below.
    ReturnAlso "return-also" Typed (Value, Empty, Empty) EFFECT;
    Return "return" Any (Value, Empty, Empty) ENDS;
    /// Stops the program with an illegal instruction.
    Trap "trap" Untyped (Empty, Empty, Empty) ENDS;
    /// Control never gets here.
    Unreachable "unreachable" Untyped (Empty, Empty, Empty) ENDS;
}

impl Op {
    #[inline]
    pub fn info(self) -> &'static OpInfo {
        &TABLE[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    pub fn from_name(name: &str) -> Option<Op> {
        Op::ALL.iter().copied().find(|op| op.name() == name)
    }

    #[inline]
    fn has(self, traits: u16) -> bool {
        TRAITS[self as usize] & traits == traits
    }

    /// Whether the `result` field is written rather than read.
    #[inline]
    pub fn defines(self) -> bool {
        self.has(DEFINES)
    }

    /// Whether equal arguments always give an equal result and nothing else happens, faults aside.
    #[inline]
    pub fn is_pure(self) -> bool {
        TRAITS[self as usize] & (READS | EFFECT | PINNED) == 0
    }

    #[inline]
    pub fn may_fault(self) -> bool {
        self.has(FAULTS)
    }

    #[inline]
    pub fn commutes(self) -> bool {
        self.has(COMMUTES)
    }

    #[inline]
    pub fn reads_memory(self) -> bool {
        self.has(READS)
    }

    #[inline]
    pub fn writes_memory(self) -> bool {
        self.has(WRITES)
    }

    #[inline]
    pub fn has_effect(self) -> bool {
        self.has(EFFECT)
    }

    #[inline]
    pub fn is_terminator(self) -> bool {
        self.has(ENDS)
    }

    #[inline]
    pub fn is_check(self) -> bool {
        self.has(CHECKS)
    }

    #[inline]
    pub fn is_comparison(self) -> bool {
        Op::Eq <= self && self <= Op::GeUnsigned
    }

    /// The comparison that gives the same answer with its arguments exchanged.
    pub fn swapped(self) -> Op {
        use Op::*;
        self.partner(&[(Lt, Gt), (Le, Ge), (LtUnsigned, GtUnsigned), (LeUnsigned, GeUnsigned)])
    }

    /// The comparison that gives the opposite answer for integers. With floats only `eq` and `ne` have one.
    pub fn negated(self) -> Op {
        use Op::*;
        self.partner(&[(Eq, Ne), (Lt, Ge), (Le, Gt), (LtUnsigned, GeUnsigned), (LeUnsigned, GtUnsigned)])
    }

    #[inline]
    fn partner(self, pairs: &[(Op, Op)]) -> Op {
        let other = |&(a, b): &(Op, Op)| if self == a { Some(b) } else { (self == b).then_some(a) };
        pairs.iter().find_map(other).unwrap_or(self)
    }

    /// For an overflow check: the arithmetic that it guards, and whether that is signed.
    pub fn guarded(self) -> Option<(Op, bool)> {
        Some(match self {
            Op::CheckAdd => (Op::Add, true),
            Op::CheckSub => (Op::Sub, true),
            Op::CheckMul => (Op::Mul, true),
            Op::CheckAddUnsigned => (Op::Add, false),
            Op::CheckSubUnsigned => (Op::Sub, false),
            Op::CheckMulUnsigned => (Op::Mul, false),
            _ => return None,
        })
    }

    /// The library function that the code for this op may call without naming it.
    pub fn runtime_symbol(self) -> Option<SymbolId> {
        match self {
            Op::CopyBytes | Op::ArgBytes => Some(SymbolId::MEMCPY),
            Op::FillBytes => Some(SymbolId::MEMSET),
            Op::CheckIndex => Some(SymbolId::PANIC_INDEX),
            Op::CheckIndexUnsigned => Some(SymbolId::PANIC_UNSIGNED_INDEX),
            _ => self.guarded().map(|_| SymbolId::PANIC_OVERFLOW),
        }
    }
}
