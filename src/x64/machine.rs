//! Machine code before register allocation: what selection makes and emission reads.

use std::ops::Range;

use iced_x86::{Code, ConditionCode, OpKind};
use index_vec::IndexVec;

use super::Piece;
use super::registers::Width;
use crate::diagnostic::Diagnostic;
use crate::ir::{AssemblyId, SlotId, SymbolId, Type};
use crate::regalloc::{self, BlockNumber, EdgeNumber, Roles, Value};

/// One function. `insts` runs parallel to `code.insts`, which has the operands.
#[derive(Debug, Default)]
pub struct Machine {
    pub code: regalloc::Code,
    pub insts: Vec<Inst>,
    /// How to make each value that is a constant.
    pub recipes: IndexVec<Value, Recipe>,
    /// The function's slots, then the areas that selection adds.
    pub slots: IndexVec<SlotId, FrameSlot>,
    /// The slots that hold an `f80`, and that only `fld` and `fstp` touch.
    pub x87_variables: Vec<SlotId>,
    pub constants: Piece,
    pub switches: Vec<Switch>,
    pub cases: Vec<Case>,
    pub assemblies: Vec<AssemblyStatement>,
    /// What is wrong with the inline assembly.
    pub diagnostics: Vec<Diagnostic>,
    /// The number of each block of the quads.
    pub block_numbers: Vec<BlockNumber>,
    /// The stack that the largest call needs for its arguments.
    pub outgoing_size: u32,
    /// It makes a call that returns.
    pub has_calls: bool,
    pub has_frame_pointer: bool,
    pub has_alloca: bool,
    /// It may keep values below the stack pointer, if it makes no call.
    pub has_red_zone: bool,
    /// The alignment that the caller has given the stack.
    pub entry_align: u32,
    /// The slot of the word that guards the return address.
    pub canary: Option<SlotId>,
    /// What a call to an [`Anchor::ThreadOffset`] goes to, for the address of that variable.
    pub thread_resolver: Option<SymbolId>,
    /// Vector instructions have the three-operand encoding of AVX.
    pub has_avx: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct FrameSlot {
    pub size: u32,
    pub align: u32,
    pub is_used: bool,
}

/// The shape of an instruction. `right` is a register or memory, and any shape may end with an immediate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `code result, right`
    Load,
    /// `code right, left`
    Store,
    /// `test left, left`, unless the instruction before has done as much.
    Test,
    /// `code left, right`
    Compare,
    /// `code right`
    Single,
    /// `code`
    Bare,
    /// `mov result, left`, then `code result, right`.
    Binary,
    /// `mov result, left`, then `code result`.
    Unary,
    /// As `Binary` or `Unary`, or one `lea` if that saves the `mov`.
    Add,
    /// `mov result, left`, then `code result, cl`.
    ShiftByCl,
    /// `code result, left, right`
    ThreeOperand,
    /// `code result, right, left`
    ThreeOperandSwapped,
    /// `code result, left, right, index`, where `right` is a value.
    FourOperand,
    /// `mov result, left`, then `code result, index, right`, where `right` is a value.
    Fused,
    /// `code xmm1, xmm2`
    PinnedPair,
    /// `code right, xmm0, left`
    MaskedStore,
    /// `code xmm0, [right + xmm1 * immediate], xmm2`, with the result's width for the elements and the left operand's
    /// for the indices.
    Gather,
    /// `code result`
    Produce,
    /// `mov result, left`, then `cmovcc result, right`.
    ConditionalMove,
    /// The same in vector registers, where it takes a jump.
    ConditionalJumpMove,
    /// As `Unary`, for an instruction that reads the flags: `setcc`, `adc` or `sbb`.
    UnaryOnFlags,
    /// Extends `rax` into `rdx`, then `code right`.
    Divide,
    /// `mov result, left`, then `lock code right, result`.
    Exchange,
    /// `lock code right, left`
    LockedStore,
    /// `code st1, st0`
    X87Binary,
    /// Compares and pops `st0` and `st1`.
    X87Compare,
    /// `code st(immediate)`
    X87Register,
    Alloca,
    StackSave,
    StackRestore,
    /// To `right`, or to the symbol in `anchor`.
    Call,
    TailCall,
    /// Inline assembly: statement number `immediate`.
    Assembly,
    /// Leaves for a call that does not return if `condition` holds.
    Check,
    /// No code: it only defines or uses values, or stands where control never gets.
    Nothing,
    /// Along outgoing edge number `immediate`.
    Jump,
    /// Along the first edge if `condition` holds, else along the second.
    Branch,
    /// Along edge number `immediate` if a float comparison found its operands unequal or unordered, else the other.
    BranchUnequal,
    /// By switch number `immediate`.
    Switch,
    JumpTo,
    Return,
}

impl Form {
    #[inline]
    pub fn roles(self) -> Roles {
        use Form::*;
        match self {
            Load | Compare | Single | ThreeOperand | ThreeOperandSwapped | Call | JumpTo => Roles::FOLDS,
            FourOperand => Roles::FOLDS,
            Binary | Fused => Roles::TIED | Roles::FOLDS,
            Add => Roles::TIED | Roles::FOLDS | Roles::REVERSIBLE | Roles::COMMUTES,
            ConditionalMove => Roles::TIED | Roles::FOLDS | Roles::REVERSIBLE,
            ConditionalJumpMove => Roles::TIED | Roles::REVERSIBLE,
            Unary | ShiftByCl | UnaryOnFlags | Exchange => Roles::TIED,
            Divide => Roles::EARLY | Roles::FOLDS,
            Alloca | Switch => Roles::EARLY,
            _ => Roles::empty(),
        }
    }

    /// Whether the flags must survive until the instruction.
    #[inline]
    pub fn reads_flags(self) -> bool {
        use Form::*;
        matches!(self, ConditionalMove | ConditionalJumpMove | UnaryOnFlags | Check | Branch | BranchUnequal)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub form: Form,
    pub code: Code,
    /// Of the result, the left operand and the right one.
    pub widths: [Width; 3],
    pub roles: Roles,
    pub condition: ConditionCode,
    pub immediate_kind: Option<OpKind>,
    pub immediate: i32,
    /// Not 0 if the right operand is the memory at `anchor + offset + right + index * scale`.
    pub scale: u8,
    pub anchor: Anchor,
    pub offset: i32,
    pub quad: u32,
}

impl Inst {
    #[inline]
    pub fn new(form: Form, code: Code, width: Width) -> Inst {
        Inst {
            form,
            code,
            widths: [width; 3],
            roles: form.roles(),
            condition: ConditionCode::None,
            immediate_kind: None,
            immediate: 0,
            scale: 0,
            anchor: Anchor::None,
            offset: 0,
            quad: 0,
        }
    }

    /// An instruction whose form says all.
    #[inline]
    pub fn of(form: Form) -> Inst {
        Inst::new(form, Code::INVALID, Width::Qword)
    }

    #[inline]
    pub fn with_immediate(self, kind: OpKind, immediate: i32) -> Inst {
        Inst { immediate_kind: Some(kind), immediate, ..self }
    }

    #[inline]
    pub fn with_byte(self, immediate: i32) -> Inst {
        self.with_immediate(OpKind::Immediate8, immediate)
    }

    #[inline]
    pub fn with_condition(self, condition: ConditionCode) -> Inst {
        Inst { condition, ..self }
    }

    #[inline]
    pub fn with_right_width(self, width: Width) -> Inst {
        Inst { widths: [self.widths[0], self.widths[1], width], ..self }
    }

    /// Lets the allocator and the emitter exchange the two inputs.
    #[inline]
    pub fn commuting(self) -> Inst {
        Inst { roles: self.roles | Roles::COMMUTES | Roles::REVERSIBLE, ..self }
    }

    #[inline]
    pub fn commuting_if(self, commutes: bool) -> Inst {
        if commutes { self.commuting() } else { self }
    }

    /// For an instruction that has no memory form, or one that would read more than the operand's spill slot.
    #[inline]
    pub fn register_only(self) -> Inst {
        Inst { roles: self.roles - Roles::FOLDS - Roles::COMMUTES, ..self }
    }
}

/// An address that is fixed, but not yet known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Anchor {
    #[default]
    None,
    Symbol(SymbolId),
    /// The function's read-only data.
    Constants,
    Slot(SlotId),
    /// The arguments that the caller put on the stack.
    Incoming,
    /// The place for the stack arguments of a call.
    Outgoing,
    /// The running thread's control block, which the segment `fs` starts at.
    Thread,
    /// The distance from there to a thread-local symbol.
    ThreadOffset(SymbolId),
    /// The sum of those two.
    ThreadLocal(SymbolId),
}

impl Anchor {
    /// Whether it is reached through the stack or frame pointer, which takes the place of a base register.
    #[inline]
    pub fn is_in_frame(self) -> bool {
        matches!(self, Anchor::Slot(_) | Anchor::Incoming | Anchor::Outgoing)
    }
}

/// `anchor + offset + base + index * scale`.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub anchor: Anchor,
    pub offset: i32,
    pub base: Value,
    pub index: Value,
    pub scale: u8,
}

impl Address {
    #[inline]
    pub fn fixed(anchor: Anchor, offset: i32) -> Address {
        Address { anchor, offset, base: Value::NONE, index: Value::NONE, scale: 1 }
    }

    #[inline]
    pub fn at(base: Value) -> Address {
        Address { base, ..Address::fixed(Anchor::None, 0) }
    }

    #[inline]
    pub fn plus(self, offset: i32) -> Address {
        Address { offset: self.offset + offset, ..self }
    }
}

/// An instruction's right operand.
#[derive(Clone, Copy, Debug)]
pub enum Right {
    Value(Value),
    Memory(Address),
}

impl From<Value> for Right {
    #[inline]
    fn from(value: Value) -> Right {
        Right::Value(value)
    }
}

impl From<Address> for Right {
    #[inline]
    fn from(address: Address) -> Right {
        Right::Memory(address)
    }
}

/// How to make a constant in one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipe {
    /// The value is no constant.
    None,
    Integer(i64),
    /// A vector register of zeros.
    Zeros,
    Address(Anchor, i32),
    /// An address that is loaded from the global offset table. An offset takes a second instruction.
    FarAddress(SymbolId, i32),
    Load(Type, Anchor, i32),
}

#[derive(Clone, Debug)]
pub struct Switch {
    /// A range of [`Machine::cases`], in ascending order.
    pub cases: Range<u32>,
    /// The edge for other values, or `None` if there can be none.
    pub default: Option<EdgeNumber>,
    /// If the value is zero-extended to the whole register: the most that it can be.
    pub greatest: Option<u64>,
}

/// The values from `low` to `high`, as signed numbers, lead along `edge`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub low: i64,
    pub high: i64,
    pub edge: EdgeNumber,
}

#[derive(Clone, Debug)]
pub struct AssemblyStatement {
    pub id: AssemblyId,
    pub quad: u32,
    /// An index into the allocator's constraints.
    pub constraint: u32,
    /// In the order in which the template numbers them.
    pub operands: Vec<AssemblyOperand>,
}

/// A register is given as the index of its pin, since the allocator has yet to choose it.
#[derive(Clone, Copy, Debug)]
pub enum AssemblyOperand {
    Register { pin: u32, ty: Type },
    Memory { anchor: Anchor, offset: i32, base: Option<u32>, index: Option<u32>, scale: u8, size: u64 },
    Number { value: i64, ty: Type },
    Address { symbol: SymbolId, offset: i32 },
}
