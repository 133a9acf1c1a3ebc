//! The checked tree of one external declaration, in flat vectors that the next declaration uses again.
//!
//! Invariants:
//! - Every conversion is a node, except that an lvalue stands for its value wherever a value is wanted.
//! - The operands of an arithmetic operator have been converted to one type. In pointer arithmetic the pointer is on
//!   the left, and the `long` on the right counts elements.
//! - An integer constant expression is an [`ExprKind::Int`] as soon as it is parsed.

use std::marker::PhantomData;
use std::ops::Index;

use index_vec::IndexVec;

use super::globals::GlobalId;
use super::types::{MemberId, Ty};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::ir::{MemoryOrder, Op, SymbolId};
use crate::source::{Pos, Span};

index_vec::define_index_type! {
    pub struct ExprId = u32;
    DISABLE_MAX_INDEX_CHECK = true;
}

index_vec::define_index_type! {
    pub struct StmtId = u32;
}

index_vec::define_index_type! {
    pub struct LocalId = u32;
}

index_vec::define_index_type! {
    pub struct LabelId = u32;
}

/// A run of items in some vector.
#[derive(Debug)]
pub struct List<T> {
    start: u32,
    end: u32,
    items: PhantomData<T>,
}

impl<T> Clone for List<T> {
    fn clone(&self) -> List<T> {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> List<T> {
    pub const EMPTY: List<T> = List { start: 0, end: 0, items: PhantomData };

    #[inline]
    pub fn append(store: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = store.len();
        store.extend(items);
        List::since(store, start)
    }

    /// What has been added to `store` since it had `start` items.
    #[inline]
    pub fn since(store: &[T], start: usize) -> List<T> {
        List { start: start as u32, end: store.len() as u32, items: PhantomData }
    }

    #[inline]
    pub fn of(self, store: &[T]) -> &[T] {
        &store[self.start as usize..self.end as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// With its qualifiers, for an lvalue.
    pub ty: Ty,
    /// Its operator, name or keyword.
    pub pos: Pos,
    /// All of it, with any parentheses around it.
    pub span: Span,
}

const _: () = assert!(size_of::<Expr>() == 32);

impl ExprId {
    /// Stands for any expression that has been reported.
    pub const ERROR: ExprId = ExprId::from_raw_unchecked(0);
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Error,
    /// An integer of up to 64 bits or a pointer, extended as its type says. It was folded from `origin`, or that is
    /// [`ExprId::ERROR`].
    Int {
        value: i64,
        origin: ExprId,
    },
    /// The bits of a floating constant.
    Float {
        low: u64,
        high: u16,
    },
    /// The bytes, without the terminator.
    String(List<u8>),
    Local(LocalId),
    Global(GlobalId),
    /// GNU's `&&label`.
    LabelAddress(LabelId),
    Deref(ExprId),
    /// `pointer[index]`
    Index(ExprId, ExprId),
    /// `record.member`
    Member(ExprId, MemberId),
    /// `pointer->member`
    Arrow(ExprId, MemberId),
    AddressOf(ExprId),
    /// An array or function that stands for its address (C17 6.3.2.1).
    Decay(ExprId),
    Convert {
        value: ExprId,
        is_cast: bool,
    },
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    /// `&&` or `||`.
    Logical {
        is_and: bool,
        left: ExprId,
        right: ExprId,
    },
    Comma(ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    Assign(ExprId, ExprId),
    /// `+=`, `++` and their like. The operation is done in the type of `value`, unless the target is a pointer.
    Update {
        op: BinaryOp,
        gives_old: bool,
        target: ExprId,
        value: ExprId,
    },
    /// The callee is a [`ExprKind::Global`] function, or a pointer.
    Call(ExprId, List<ExprId>),
    Intrinsic(Intrinsic, List<ExprId>),
    /// A compound literal: an unnamed variable, initialised each time that it is evaluated.
    Literal(LocalId, List<Item>),
    /// GNU's `({ ... })`: statements, then the value.
    Statements(Sequence, ExprId),
    /// A complex number, made of its real and its imaginary part.
    Complex(ExprId, ExprId),
    /// The size of a variable-length array.
    SizeOf(Ty),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Negate,
    Complement,
    Not,
}

impl UnaryOp {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "~", "!"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    /// Only atomic built-in functions have it.
    Nand,
    ShiftLeft,
    ShiftRight,
    /// The number of elements between two pointers.
    Distance,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "&", "|", "^", "~&", "<<", ">>", "-", "==", "!=", "<", "<=", ">", ">="][self as usize]
    }

    #[inline]
    pub fn is_comparison(self) -> bool {
        self >= BinaryOp::Eq
    }

    #[inline]
    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
    }

    #[inline]
    pub fn needs_integers(self) -> bool {
        (BinaryOp::Rem..=BinaryOp::ShiftRight).contains(&self)
    }
}

/// What remains of the built-in functions once the checker has spelt out all that plain C can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    /// One quad, with the arguments in its fields.
    Quad(Op),
    /// The first argument, which is likely to equal the second.
    Expect,
    /// An `asm` statement. The first argument is its place in [`Tree::assemblies`], and the others are its operands.
    Assembly,
    VaArg,
    /// An atomic load, store or fence, whose arguments are an address and a value as far as it needs them.
    Ordered(Op, MemoryOrder),
    /// For objects of any type, whose addresses the arguments are: the atomic one, its new value and its old one.
    Exchange,
    /// The same, with the addresses of the atomic object, of what it is expected to hold and of its new value.
    CompareExchange,
    ThreadPointer,
    /// GNU's `__builtin_va_arg_pack` and `__builtin_va_arg_pack_len`.
    ArgumentPack,
    ArgumentCount,
    /// `__builtin_object_size` of what the caller passed. The arguments are the parameter's position and the kind.
    ArgumentExtent,
    /// Whether the sign bit of a float is set.
    SignBit,
    /// `__builtin_shuffle`, `__builtin_shufflevector` and `__builtin_convertvector`.
    ShuffleByMask,
    ShuffleByConstants,
    ConvertLanes,
    /// One of the processor's own.
    X86(super::x86::Row),
}

impl Intrinsic {
    pub fn name(self) -> &'static str {
        match self {
            Intrinsic::Quad(op) | Intrinsic::Ordered(op, _) => op.name(),
            Intrinsic::Expect => "expect",
            Intrinsic::Assembly => "asm",
            Intrinsic::VaArg => "va-arg",
            Intrinsic::Exchange => "exchange",
            Intrinsic::CompareExchange => "compare-exchange",
            Intrinsic::ThreadPointer => "thread-pointer",
            Intrinsic::ArgumentPack => "va-arg-pack",
            Intrinsic::ArgumentCount => "va-arg-pack-len",
            Intrinsic::ArgumentExtent => "argument-extent",
            Intrinsic::SignBit => "sign-bit",
            Intrinsic::ShuffleByMask | Intrinsic::ShuffleByConstants => "shuffle",
            Intrinsic::ConvertLanes => "convert-lanes",
            Intrinsic::X86(_) => "x86",
        }
    }
}

#[derive(Clone, Debug)]
pub struct InlineAssembly {
    pub assembly: crate::ir::assembly::Assembly,
    /// Whether all that it does is to make its outputs from its inputs.
    pub is_pure: bool,
}

/// One step of initialising a variable.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub offset: u64,
    pub kind: ItemKind,
}

#[derive(Clone, Copy, Debug)]
pub enum ItemKind {
    /// So many zero bytes.
    Zero(u64),
    /// A value converted for its place, which is the member if that is a bit-field. A string fills as many bytes as
    /// its type says.
    Value(ExprId, Option<MemberId>),
    /// The value of the item before, not evaluated again: part of GNU's `[first ... last] = value`.
    Again,
}

/// Statements that run one after another: the first, which leads to the rest.
pub type Sequence = Option<StmtId>;

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
    pub next: Sequence,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Expr(ExprId),
    Declare(LocalId, Initialiser),
    /// A function, or a variable that lives outside the frame. It has its initialiser only for the outline.
    DeclareGlobal(GlobalId, List<Item>),
    Block(Sequence),
    If {
        condition: ExprId,
        then: Sequence,
        otherwise: Sequence,
    },
    Loop(Loop),
    Switch(Switch),
    /// A label is a statement of its own, so that a run of them is no deeper than one.
    Label(LabelId),
    /// `goto`, `break` or `continue`.
    Jump(LabelId),
    /// GNU's `goto *address`.
    JumpTo(ExprId),
    Return(Option<ExprId>),
}

#[derive(Clone, Copy, Debug)]
pub enum Initialiser {
    None,
    Value(ExprId),
    Items(List<Item>),
}

#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub keyword: LoopKeyword,
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: Sequence,
    /// Where `continue` and `break` lead.
    pub next: LabelId,
    pub exit: LabelId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKeyword {
    While,
    Do,
    For,
}

#[derive(Clone, Copy, Debug)]
pub struct Switch {
    pub value: ExprId,
    pub body: Sequence,
    pub cases: List<Case>,
    /// The same as `exit` if there is no `default`.
    pub default: LabelId,
    pub exit: LabelId,
    /// Whether the value is of an enumeration, and each enumerator has a case.
    pub is_exhaustive: bool,
}

/// `case first ... last:`, in the promoted type of the switch.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub first: i128,
    pub last: i128,
    pub label: LabelId,
}

#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub kind: LabelKind,
    /// Its definition or, until there is one, its first use.
    pub span: Span,
    pub is_defined: bool,
    pub is_used: bool,
    /// The innermost guard around it.
    pub guard: Option<LocalId>,
    /// Stands for its address, if the program takes that.
    pub symbol: Option<SymbolId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelKind {
    Named(Name),
    Case(i64, i64),
    Default,
    Break,
    Continue,
}

/// A parameter or automatic variable.
///
/// A *guard* is a local into whose scope nothing may jump, and which may have work to do when control leaves: a
/// variable-length array frees its memory, and a variable with a `cleanup` attribute calls a function. A statement
/// expression has a guard of type `void`.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    /// `None` for one that the compiler made.
    pub name: Option<Name>,
    pub ty: Ty,
    pub span: Span,
    pub scope_end: Pos,
    /// From `_Alignas` or `aligned`, or 0.
    pub align: u32,
    pub flags: LocalFlags,
    /// The call that its `cleanup` attribute asks for.
    pub cleanup: Option<ExprId>,
    /// For a guard, the next guard out.
    pub outer_guard: Option<LocalId>,
    /// The initialiser of a `const` scalar, or a read-only copy of a long constant initialiser.
    pub constant: Option<ExprId>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct LocalFlags: u16 {
        const USED = 1;
        const PARAMETER = 1 << 1;
        /// A parameter that was written as an array.
        const WAS_ARRAY = 1 << 2;
        const REGISTER = 1 << 3;
        const ADDRESSED = 1 << 4;
        /// Its address is cast to a pointer to another type.
        const PUNNED = 1 << 5;
        const CONSTEXPR = 1 << 6;
        const GUARD = 1 << 7;
        /// `-ftrivial-auto-var-init` leaves it alone.
        const NEVER_FILLED = 1 << 8;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// The function names one that reads or sets the floating-point environment.
    pub uses_float_environment: bool,
    /// The function passes on the arguments of its `...`, so each call needs a copy of it.
    pub uses_argument_pack: bool,
    /// It asks how large the objects are that its arguments point to, so a call that knows needs a copy of it too.
    pub asks_for_extents: bool,
    pub exprs: IndexVec<ExprId, Expr>,
    pub statements: IndexVec<StmtId, Stmt>,
    pub locals: IndexVec<LocalId, Local>,
    pub labels: IndexVec<LabelId, Label>,
    pub arguments: Vec<ExprId>,
    pub items: Vec<Item>,
    pub cases: Vec<Case>,
    pub bytes: Vec<u8>,
    pub assemblies: Vec<InlineAssembly>,
    /// The variables that are declared as `register long x asm("r10")`, each with its register.
    pub named_registers: Vec<(LocalId, String)>,
    /// Each parameter of a function definition, with the type in which it arrives.
    pub parameters: Vec<(LocalId, Ty)>,
    pub body: Sequence,
    /// Values in static variables that only the code can work out, and stores on entry: distances between labels.
    pub late_items: Vec<(GlobalId, Item)>,
    /// What is wrong with an inline function only if it turns out to be needed.
    pub refusals: Vec<Diagnostic>,
    /// The brace that ends the body.
    pub end: Span,
}

impl Tree {
    /// Makes way for the next declaration.
    pub fn clear(&mut self) {
        self.exprs.clear();
        self.exprs.push(Expr { kind: ExprKind::Error, ty: Ty::ERROR, pos: Pos::NONE, span: Span::NONE });
        self.statements.clear();
        self.locals.clear();
        self.labels.clear();
        self.arguments.clear();
        self.items.clear();
        self.cases.clear();
        self.bytes.clear();
        self.assemblies.clear();
        self.named_registers.clear();
        self.parameters.clear();
        self.late_items.clear();
        self.refusals.clear();
        self.body = None;
        self.uses_float_environment = false;
        self.uses_argument_pack = false;
        self.asks_for_extents = false;
    }

    pub fn sequence(&self, first: Sequence) -> impl Iterator<Item = StmtId> {
        std::iter::successors(first, |&id| self.statements[id].next)
    }

    /// The value of an integer constant expression.
    #[inline]
    pub fn as_int(&self, id: ExprId) -> Option<i64> {
        if let ExprKind::Int { value, .. } = self.exprs[id].kind { Some(value) } else { None }
    }

    /// The operation that a constant was folded from, if that is remembered; any other expression is itself.
    pub fn unfolded(&self, id: ExprId) -> ExprId {
        match self.exprs[id].kind {
            ExprKind::Int { origin, .. } if origin != ExprId::ERROR => origin,
            _ => id,
        }
    }

    /// An expression without the conversions and casts around it.
    pub fn unconverted(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Convert { value, .. } = self.exprs[id].kind {
            id = value;
        }
        id
    }

    /// An expression as it was before any implicit conversion.
    pub fn as_written(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Convert { value, is_cast: false } | ExprKind::Decay(value) = self.exprs[id].kind {
            id = value;
        }
        id
    }
}

impl Index<ExprId> for Tree {
    type Output = Expr;

    #[inline]
    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id]
    }
}
