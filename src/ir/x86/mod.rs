//! The processor's own instructions, for the quads `x86` and `x86-effect`.
//!
//! ```text
//! (x86, pshufd 27, [t1], t2)    i32x4
//! ```
//!
//! The optimiser knows only whether such a quad is pure. Its inputs are in Intel's order, a destination that is also
//! read coming first, and its type chooses between the instruction's 16-byte and 32-byte forms.

mod table;

use iced_x86::{Code, ConditionCode};
use smallvec::{SmallVec, smallvec};
pub use table::Instruction;

use super::{Features, Op, Operand, Quad, Type};

/// All there is to know about an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub shape: Shape,
    pub traits: Traits,
    features: Features,
    /// Without AVX, with AVX on 16 bytes, and on 32 bytes. An instruction on integers has only the first.
    pub codes: [Code; 3],
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub struct Traits: u8 {
        const COMMUTES = 1;
        /// It ends with an immediate byte.
        const BYTE = 1 << 1;
        /// It has no memory form, or one that means something else.
        const NO_MEMORY = 1 << 2;
        /// Its 32-byte form came with AVX2, not AVX.
        const WIDE_IN_AVX2 = 1 << 3;
    }
}

/// What an instruction takes and gives. Below, `V` is a vector of the quad's size, `X` one of 16 bytes, `N` an
/// integer of the type in the shape, and `P` an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `V(V)`
    Unary,
    /// `V(V)`, in place unless there is AVX.
    Shift,
    /// `V(X)`
    Widen,
    /// `X(V)`
    Narrow,
    /// `V(V, V)`
    Binary,
    /// `V(V, X)`
    WithHalf,
    /// `V(V, V, V)`; without AVX, the third is in `xmm0`.
    Blend,
    /// `V(V, V, V)`, in place.
    Fused,
    /// `N(V)`
    ToInteger(Type),
    /// `V(V, N)`
    FromInteger(Type),
    /// Of `(V, V)`.
    Test(Outcome),
    /// Of `(V, V, i32, i32)`, with the integers in `eax` and `edx`.
    TestLengths(Outcome),
    /// The first type, from itself and the second, in place.
    Accumulate(Type, Type),
    /// `N(N, N)`, where the second may be in memory.
    ByMask(Type),
    /// `N(N, N)`, where the first may be in memory.
    ByCount(Type),

    // The rest have effects.
    /// `(P, V)`
    Stream,
    /// `(P, N)`
    StreamInteger(Type),
    /// `V(V, P)`
    MaskedLoad,
    /// `(P, V, V)`
    MaskedStore,
    /// With these types of index and element: elements from defaults, a base, indices and a mask. The byte is the
    /// scale, and the quad's type has the size of the larger vector.
    Gather(Type, Type),
    /// `(P, i32, i32)`: from a leaf and a subleaf, stores `eax`, `ebx`, `ecx` and `edx`.
    Identify,
    /// `i64()`
    Clock,
    /// `i64(P)`, and stores `ecx`.
    ClockAndCore,
    /// `i64(i32)`
    Counter,
    /// `i32(P)`: stores an `N`, and tells whether it is random.
    Random(Type),
    /// `(P)`
    Memory,
}

/// Where a test leaves its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// In the flags. The quad gives an `i32`, 0 or 1.
    Flag(ConditionCode),
    /// An `i32` in `ecx`.
    Index,
    /// A vector in `xmm0`.
    Mask,
}

/// The types of a quad's inputs and result. Any vector of the same size may stand for a vector.
#[derive(Clone, Debug)]
pub struct Signature {
    pub inputs: SmallVec<[Type; 4]>,
    pub result: Type,
}

impl Instruction {
    #[inline]
    pub fn row(self) -> &'static Row {
        &table::ROWS[self as usize]
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_ascii_lowercase()
    }

    pub fn from_name(name: &str) -> Option<Instruction> {
        let number = table::NAMES.split_ascii_whitespace().position(|known| known.eq_ignore_ascii_case(name))?;
        Some(Instruction::ALL[number])
    }

    pub fn has(self, traits: Traits) -> bool {
        self.row().traits.contains(traits)
    }

    /// The op of the quads that name it.
    pub fn op(self) -> Op {
        use Shape::*;
        match self.row().shape {
            Stream | StreamInteger(_) | MaskedLoad | MaskedStore | Gather(..) | Identify | Clock | ClockAndCore
            | Counter | Random(_) | Memory => Op::X86Effect,
            _ => Op::X86,
        }
    }

    pub fn works_on_vectors(self) -> bool {
        use Shape::*;
        !matches!(
            self.row().shape,
            Accumulate(..)
                | ByMask(_)
                | ByCount(_)
                | StreamInteger(_)
                | Identify
                | Clock
                | ClockAndCore
                | Counter
                | Random(_)
                | Memory
        )
    }

    /// Whether a quad of this type can name it. An instruction on no vectors has the type of its result.
    pub fn has_form(self, ty: Type) -> bool {
        let [legacy, narrow, wide] = self.row().codes.map(|code| code != Code::INVALID);
        match ty.size() {
            _ if !self.works_on_vectors() => ty == self.signature(ty).result,
            16 => legacy || narrow,
            32 => wide,
            _ => false,
        }
    }

    /// What the processor must have, for the form of this type.
    pub fn features(self, ty: Type) -> Features {
        let for_width = match ty.size() {
            32 if self.has(Traits::WIDE_IN_AVX2) => Features::AVX2,
            32 => Features::AVX,
            _ => Features::empty(),
        };
        self.row().features | for_width
    }

    /// The signature in a quad of type `ty`.
    pub fn signature(self, ty: Type) -> Signature {
        use Shape::*;
        use Type::{I32, I64, Void};
        let (half, address) = (ty.lane().vector(16).unwrap_or(ty), Type::POINTER);
        let answer = |outcome| if outcome == Outcome::Mask { ty } else { I32 };
        let (inputs, result) = match self.row().shape {
            Unary | Shift => (smallvec![ty], ty),
            Widen => (smallvec![half], ty),
            Narrow => (smallvec![ty], half),
            Binary => (smallvec![ty, ty], ty),
            WithHalf => (smallvec![ty, half], ty),
            Blend | Fused => (smallvec![ty, ty, ty], ty),
            ToInteger(integer) => (smallvec![ty], integer),
            FromInteger(integer) => (smallvec![ty, integer], ty),
            Test(outcome) => (smallvec![ty, ty], answer(outcome)),
            TestLengths(outcome) => (smallvec![ty, ty, I32, I32], answer(outcome)),
            Accumulate(sum, part) => (smallvec![sum, part], sum),
            ByMask(integer) | ByCount(integer) => (smallvec![integer, integer], integer),
            Stream => (smallvec![address, ty], Void),
            StreamInteger(integer) => (smallvec![address, integer], Void),
            MaskedLoad => (smallvec![ty, address], ty),
            MaskedStore => (smallvec![address, ty, ty], Void),
            Gather(index, element) => {
                let indices = if index < element { half } else { ty };
                let elements = if element < index { half } else { ty };
                (smallvec![elements, address, indices, elements], elements)
            }
            Identify => (smallvec![address, I32, I32], Void),
            Clock => (smallvec![], I64),
            ClockAndCore => (smallvec![address], I64),
            Counter => (smallvec![I32], I64),
            Random(_) => (smallvec![address], I32),
            Memory => (smallvec![address], Void),
        };
        Signature { inputs, result }
    }

    /// The first field of a quad that names it, with this immediate byte.
    pub fn operand(self, byte: u8) -> Operand {
        Operand::small((self as i64) << 8 | i64::from(byte)).expect("there are few instructions")
    }

    /// The inverse of [`Self::operand`].
    pub fn from_operand(operand: Operand) -> Option<(Instruction, u8)> {
        let number = operand.as_small()? as usize;
        Some((*Instruction::ALL.get(number >> 8)?, number as u8))
    }
}

impl Quad {
    /// The instruction that the quad names, if any, and its immediate byte.
    #[inline]
    pub fn instruction(&self) -> Option<(Instruction, u8)> {
        if matches!(self.op, Op::X86 | Op::X86Effect) { Instruction::from_operand(self.arg1) } else { None }
    }
}
