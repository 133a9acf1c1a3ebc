//! The checked tree: one function at one choice of type arguments, as the checker hands it to the lowering.
//!
//! Names are resolved, every node has its type, every conversion is explicit, and sugar such as `?`, method calls and
//! iterators is spelt out. Like the syntax tree, it is only ever deep down the left operands of binary operators.

use index_vec::IndexVec;
use smallvec::SmallVec;

use super::pool::{Pool, Run, ids, index_by};
use super::program::{GlobalId, InstanceId};
use super::syntax::ast::{BinaryOp, Halves, Spec};
use super::types::{Shape, Ty, Types};
use super::writes::Writes;
use crate::intern::Name;
use crate::source::{Pos, Span};

ids! {
    NodeId;
    LocalId;
    PatternId;
    ClosureId;
    LoopId;
    CountId;
}

/// The tree of a function and of the closures in it. One is used for function after function.
#[derive(Default)]
pub struct Tree {
    pub nodes: IndexVec<NodeId, Node>,
    pub locals: IndexVec<LocalId, Local>,
    pub patterns: IndexVec<PatternId, Pattern>,
    pub closures: IndexVec<ClosureId, Routine>,
    pub counts: IndexVec<CountId, Count>,
    pub node_lists: Pool<NodeId>,
    pub pattern_lists: Pool<PatternId>,
    pub fields: Pool<(u32, NodeId)>,
    pub branches: Pool<Branch>,
    pub arms: Pool<Arm>,
    pub pieces: Pool<Piece>,
    /// The program's own functions that it calls directly.
    pub callees: Vec<InstanceId>,
    /// Most functions have neither, and need not be searched for them.
    pub has_defers: bool,
    pub has_list_patterns: bool,
}

index_by!(Tree {
    nodes: NodeId => Node,
    locals: LocalId => Local,
    patterns: PatternId => Pattern,
    closures: ClosureId => Routine,
    counts: CountId => Count,
    node_lists: Run<NodeId> => [NodeId],
    pattern_lists: Run<PatternId> => [PatternId],
    fields: Run<(u32, NodeId)> => [(u32, NodeId)],
    branches: Run<Branch> => [Branch],
    arms: Run<Arm> => [Arm],
    pieces: Run<Piece> => [Piece],
});

impl Tree {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.locals.clear();
        self.patterns.clear();
        self.closures.clear();
        self.counts.clear();
        self.node_lists.clear();
        self.pattern_lists.clear();
        self.fields.clear();
        self.branches.clear();
        self.arms.clear();
        self.pieces.clear();
        self.callees.clear();
        (self.has_defers, self.has_list_patterns) = (false, false);
    }

    /// The variable, element or value that `place` is a part of.
    pub fn root(&self, mut place: NodeId, types: &Types) -> NodeId {
        loop {
            place = match self[place].kind {
                Kind::Field(base, _) => base,
                Kind::Index(base, _) if matches!(types.shape(self[base].ty), Shape::Array(_)) => base,
                _ => return place,
            };
        }
    }

    /// Calls `visit` on each node directly below a node of this kind, in the order of the source.
    #[inline]
    pub fn for_each_child(&self, kind: Kind, mut visit: impl FnMut(NodeId)) {
        use Kind::*;
        let mut some = |nodes: &[Option<NodeId>]| nodes.iter().flatten().for_each(|&node| visit(node));
        match kind {
            Error | Int(_) | Wide(_) | Float(_) | Str(_) | Uninitialised | Ignored | Local(_) | Global(_)
            | Function(_) => {}
            Code(_) | Callback(_) | Closure(_) | Continue(_) => {}
            Break(_, value) => some(&[value]),
            Field(a, _) | Header(a, _) | Dereference(a) | New(a) | Negate(a) | Not(a) | Complement(a) => {
                some(&[Some(a)])
            }
            Convert(a) | Lend(a) | AddressOf(a) | Matches(_, a) | Return(a) | Defer(a) => some(&[Some(a)]),
            Index(a, b) | Entry(a, b) | Repeat(a, b) | Binary(_, a, b) | Assign(a, b) | Update(_, a, b) => {
                some(&[Some(a), Some(b)]);
            }
            Slice(a, b, c) => some(&[Some(a), Some(b), Some(c)]),
            Let(_, value, otherwise) => some(&[Some(value), otherwise]),
            While(_, condition, body) => some(&[condition, Some(body)]),
            Each { subject, body, .. } => some(&[Some(subject), Some(body)]),
            Count(_, count, body) => {
                some(&[Some(self[count].start), Some(self[count].end), self[count].step, Some(body)])
            }
            Construct(_, fields) => self[fields].iter().for_each(|field| visit(field.1)),
            Elements(nodes) | Call(_, nodes) | CallValue(nodes) | Intrinsic(_, nodes) => {
                self[nodes].iter().for_each(|&node| visit(node));
            }
            Block(statements, value) => self[statements].iter().chain(&value).for_each(|&node| visit(node)),
            If(branches, otherwise) => {
                self[branches].iter().for_each(|branch| some(&[Some(branch.condition), Some(branch.body)]));
                some(&[otherwise]);
            }
            Match(subject, arms) => {
                some(&[Some(subject)]);
                self[arms].iter().for_each(|arm| some(&[arm.guard, Some(arm.body)]));
            }
            Format(sink, pieces) => {
                if let Sink::Writer(out) | Sink::QuotingWriter(out) = sink {
                    some(&[Some(out)]);
                }
                for piece in &self[pieces] {
                    if let Piece::Hole(value, spec) = *piece {
                        some(&[Some(value), spec.width, spec.precision]);
                    }
                }
            }
        }
    }
}

/// A function or a closure.
#[derive(Clone)]
pub struct Routine {
    pub parameters: SmallVec<[LocalId; 4]>,
    /// The variables of enclosing functions that a closure copies.
    pub captures: Vec<LocalId>,
    pub result: Ty,
    pub body: NodeId,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub kind: Kind,
    pub ty: Ty,
    pub span: Span,
    /// The place that a panic reports: the operator, bracket or name.
    pub pos: Pos,
    /// What evaluating it may change.
    pub writes: Writes,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Error,
    /// The bits of an integer or a `bool`. For a wide integer, they are extended by their sign.
    Int(i64),
    Wide(Halves),
    Float(f64),
    Str(Name),
    Uninitialised,
    /// The `_` among the targets of an assignment.
    Ignored,
    /// A named function as a value.
    Function(InstanceId),
    /// The address of a function's code.
    Code(InstanceId),
    /// A named function, for C to call.
    Callback(InstanceId),
    Closure(ClosureId),

    // Places, or parts of values.
    Local(LocalId),
    /// A static, or a constant that is too large to spell out.
    Global(GlobalId),
    /// Of a struct or a tuple.
    Field(NodeId, u32),
    Header(NodeId, Header),
    Dereference(NodeId),
    /// An element of an array, a list, a string or what a pointer points to. The index is any integer.
    Index(NodeId, NodeId),
    /// The value for a key in a map.
    Entry(NodeId, NodeId),

    /// A tuple, a struct or the variant with this number, from numbered fields in the order of evaluation.
    Construct(u32, Run<(u32, NodeId)>),
    /// An array or a list.
    Elements(Run<NodeId>),
    Repeat(NodeId, NodeId),
    /// Of a string.
    Slice(NodeId, NodeId, NodeId),
    New(NodeId),
    Negate(NodeId),
    Not(NodeId),
    Complement(NodeId),
    /// Both operands have one type, but for shifts and pointer arithmetic.
    Binary(BinaryOp, NodeId, NodeId),
    /// From the operand's type to this node's.
    Convert(NodeId),
    Format(Sink, Run<Piece>),

    Call(InstanceId, Run<NodeId>),
    /// The function, then its arguments.
    CallValue(Run<NodeId>),
    Intrinsic(Intrinsic, Run<NodeId>),
    /// An `inout` argument.
    Lend(NodeId),
    AddressOf(NodeId),

    Block(Run<NodeId>, Option<NodeId>),
    /// With the block to run if the pattern fails.
    Let(PatternId, NodeId, Option<NodeId>),
    /// The target may be a `Construct` of targets.
    Assign(NodeId, NodeId),
    /// `target op= value`
    Update(BinaryOp, NodeId, NodeId),
    If(Run<Branch>, Option<NodeId>),
    Matches(PatternId, NodeId),
    Match(NodeId, Run<Arm>),
    While(LoopId, Option<NodeId>, NodeId),
    /// A loop over a range.
    Count(LoopId, CountId, NodeId),
    /// A loop over an array or a list. If it is numbered, the pattern takes pairs.
    Each {
        id: LoopId,
        pattern: PatternId,
        subject: NodeId,
        body: NodeId,
        is_numbered: bool,
    },
    Break(LoopId, Option<NodeId>),
    Continue(LoopId),
    Return(NodeId),
    /// A statement whose body runs when its block is left.
    Defer(NodeId),
}

/// A word of a string or of a list's header.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Header {
    Data,
    Length,
    Capacity,
}

#[derive(Clone, Copy)]
pub struct Branch {
    pub condition: NodeId,
    pub body: NodeId,
}

#[derive(Clone, Copy)]
pub struct Arm {
    pub pattern: PatternId,
    pub guard: Option<NodeId>,
    pub body: NodeId,
}

#[derive(Clone, Copy)]
pub struct Count {
    pub pattern: PatternId,
    pub start: NodeId,
    pub end: NodeId,
    pub is_inclusive: bool,
    pub step: Option<NodeId>,
    /// The steps are taken from the end: `.rev().step(k)`.
    pub steps_from_end: bool,
    pub is_descending: bool,
}

/// Where formatted text goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sink {
    Print {
        is_for_errors: bool,
        ends_line: bool,
    },
    Panic,
    /// Into a new string.
    Text,
    Writer(NodeId),
    /// The same, with strings quoted as inside another value.
    QuotingWriter(NodeId),
}

#[derive(Clone, Copy)]
pub enum Piece {
    Text(Name),
    Hole(NodeId, Spec<NodeId>),
}

/// What the library needs and KL cannot say. docs/kl-runtime.md describes each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intrinsic {
    /// One quad on the arguments, with the type of the first.
    Quad(crate::ir::Op),
    Syscall,
    Site,
    MakeStr,
    MakeList,
    LoadAny,
    StoreAny,
    CopyBytes,
    FillBytes,
    Select,
    Prefetch,
    Hash,
    WriteParts,
    FloatBits,
    FloatFromBits,
    KeepAlive,
    AtomicLoad,
    Pause,
    ThreadPointer,
    /// The description of the type that its argument points to.
    Describe(Walk),
}

/// What the library means to do with all the parts of a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Walk {
    Copy,
    Json,
}

#[derive(Clone, Copy)]
pub struct Local {
    /// Empty for one that the compiler made.
    pub name: Name,
    pub ty: Ty,
    pub role: Role,
    pub span: Span,
    pub scope_end: Pos,
    /// How many closures enclose its declaration.
    pub depth: u32,
    pub is_read: bool,
    pub is_address_taken: bool,
    /// Several alternatives of one pattern bind it.
    pub has_alternatives: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Let,
    Var,
    /// Bound by an arm, an `if let` or a `for`.
    Binding,
    Parameter,
    InoutParameter,
}

#[derive(Clone, Copy)]
pub struct Pattern {
    pub kind: PatternKind,
    pub ty: Ty,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum PatternKind {
    Error,
    Any,
    Bind(LocalId),
    /// The bits of the least and the greatest integer or `bool` that it matches.
    Range(i64, i64),
    /// The same for a wide integer, as two literals.
    WideRange(NodeId, NodeId),
    Float(f64),
    Str(Name),
    /// A tuple, a struct or the variant with this number, with a pattern for every field.
    Fields(u32, Run<PatternId>),
    /// A list or an array, and which of the patterns, if any, stands for all the other elements.
    Elements(Run<PatternId>, Option<u32>),
    Alternatives(Run<PatternId>),
}

impl Kind {
    /// Whether it names memory, given that it is not a part of something else.
    pub fn is_place(self) -> bool {
        use Kind::*;
        matches!(self, Local(_) | Global(_) | Header(..) | Dereference(_) | Index(..) | Entry(..))
    }
}
