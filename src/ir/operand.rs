//! The fields of a quad: 32 bits each, a tag and a number.

use serde::{Deserialize, Serialize};

use super::{Lanes, Vector};

/// Declares typed indices that fit in an [`Operand`].
macro_rules! operand_indices {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        index_vec::define_index_type! {
            $(#[$doc])*
            pub struct $name = u32;
            MAX_INDEX = (1 << 28) - 1;
            DISABLE_MAX_INDEX_CHECK = cfg!(not(debug_assertions));
        }
    )*};
}

operand_indices! {
    /// A temporary of one function.
    TempId;
    /// A piece of one function's stack frame.
    SlotId;
    /// A basic block of one function.
    BlockId;
    /// An entry of one function's constant pool.
    ConstantId;
    /// A list of operands in one function's side table.
    ListId;
    /// A function or data object that one unit defines or refers to.
    SymbolId;
    /// A statement of inline assembly in one function.
    AssemblyId;
}

/// One field of a quad. Within a function, equal constants are equal operands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Operand(u32);

/// An [`Operand`] unpacked, for matching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    None,
    Temp(TempId),
    /// An integer of 29 bits, in the form of [`Type::wrap`](super::Type::wrap) for the type that it is used at.
    Small(i32),
    Constant(ConstantId),
    /// The address of a slot.
    Slot(SlotId),
    /// The address of a symbol.
    Symbol(SymbolId),
    Block(BlockId),
    List(ListId),
    /// Only the callee of a `call` is this.
    Assembly(AssemblyId),
}

/// An index has a tag of four bits, of which the values 9 and 11 to 15 are free.
const TAG_BITS: u32 = 4;
const TAG_MASK: u32 = (1 << TAG_BITS) - 1;
/// A small integer has a tag of three bits, and so takes both 2 and 10.
const SMALL_TAG_BITS: u32 = 3;
const SMALL_TAG_MASK: u32 = (1 << SMALL_TAG_BITS) - 1;
const SMALL_TAG: u32 = 2;
const ODD_SMALL_TAG: u32 = SMALL_TAG | 1 << SMALL_TAG_BITS;

impl Operand {
    pub const NONE: Operand = Operand(0);
    pub const ZERO: Operand = Operand(SMALL_TAG);
    pub const ONE: Operand = Operand(1 << SMALL_TAG_BITS | SMALL_TAG);

    /// An integer that needs no pool entry, if `value` is one.
    #[inline]
    pub fn small(value: i64) -> Option<Operand> {
        let packed = (value as i32) << SMALL_TAG_BITS;
        (i64::from(packed >> SMALL_TAG_BITS) == value).then_some(Operand(packed as u32 | SMALL_TAG))
    }

    #[inline]
    pub fn as_small(self) -> Option<i32> {
        (self.0 & SMALL_TAG_MASK == SMALL_TAG).then_some(self.0 as i32 >> SMALL_TAG_BITS)
    }

    #[inline]
    pub fn is_none(self) -> bool {
        self == Operand::NONE
    }

    /// The index of the temporary that this is, or else `otherwise`. Unlike a match, it has no branch to mispredict.
    #[inline]
    pub fn temp_index_or(self, otherwise: usize) -> usize {
        std::hint::select_unpredictable(self.as_temp().is_some(), (self.0 >> TAG_BITS) as usize, otherwise)
    }

    /// Whether this is a symbol, or a constant or list, which may hold one.
    #[inline]
    pub fn may_hold_symbol(self) -> bool {
        self.as_symbol().is_some() | self.as_constant().is_some() | self.as_list().is_some()
    }

    /// The packed form, for hashing.
    #[inline]
    pub fn bits(self) -> u32 {
        self.0
    }
}

/// Declares the tag of each indexed kind, with its conversions.
macro_rules! tags {
    ($($tag:literal $kind:ident $index:ident $getter:ident;)*) => {
        impl Operand {
            #[inline]
            pub fn kind(self) -> OperandKind {
                match self.0 & TAG_MASK {
                    SMALL_TAG | ODD_SMALL_TAG => OperandKind::Small(self.0 as i32 >> SMALL_TAG_BITS),
                    $($tag => OperandKind::$kind($index::from_raw_unchecked(self.0 >> TAG_BITS)),)*
                    _ => OperandKind::None,
                }
            }

            $(#[inline]
            pub fn $getter(self) -> Option<$index> {
                (self.0 & TAG_MASK == $tag).then(|| $index::from_raw_unchecked(self.0 >> TAG_BITS))
            })*
        }

        $(impl From<$index> for Operand {
            #[inline]
            fn from(index: $index) -> Operand {
                Operand(index.raw() << TAG_BITS | $tag)
            }
        })*
    };
}

tags! {
    1 Temp TempId as_temp;
    3 Constant ConstantId as_constant;
    4 Slot SlotId as_slot;
    5 Symbol SymbolId as_symbol;
    6 Block BlockId as_block;
    7 List ListId as_list;
    8 Assembly AssemblyId as_assembly;
}

impl std::fmt::Debug for Operand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.kind().fmt(f)
    }
}

/// A value known before the program runs that does not fit in an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Constant {
    /// Never one that [`Operand::small`] accepts.
    Int(i64),
    /// The bits of a float.
    F32(u32),
    F64(u64),
    F80 {
        significand: u64,
        sign_exponent: u16,
    },
    /// The bytes of a 16-byte vector; as a 32-byte vector, the same bytes twice.
    Vector([u8; 16]),
    /// A 32-byte vector whose halves differ.
    WideVector(Vector),
    /// The pattern of a `shuffle`.
    Lanes(Lanes),
    /// The address of a symbol plus an offset that is not 0.
    Address {
        symbol: SymbolId,
        offset: i32,
    },
    /// The address of a read-only record that tells a panic where it happened:
    /// the 8-byte address of `file` (the file's name, ending in a zero byte), then `line` and `column` in 4 bytes each.
    Site {
        file: SymbolId,
        line: u32,
        column: u32,
    },
    /// The address of the running thread's control block, which never changes during a call.
    ThreadPointer,
    /// How far each thread's copy of a thread-local symbol lies from its thread pointer.
    ThreadOffset(SymbolId),
}

impl Constant {
    /// The symbol that the constant refers to.
    #[inline]
    pub fn symbol_mut(&mut self) -> Option<&mut SymbolId> {
        match self {
            Constant::Address { symbol, .. } | Constant::Site { file: symbol, .. } | Constant::ThreadOffset(symbol) => {
                Some(symbol)
            }
            _ => None,
        }
    }
}
