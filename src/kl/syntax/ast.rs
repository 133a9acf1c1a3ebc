//! The syntax tree: flat arenas, with typed indices in place of pointers.

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use crate::intern::Name;
use crate::ir::Attributes;
use crate::kl::pool::{Pool, Run, ids, index_by};
use crate::source::{Pos, Span};

ids! {
    ExprId;
    TypeId;
    PatternId;
}

/// The tree of one file, or of one function's body that was read later.
#[derive(Debug, Default)]
pub struct Ast {
    pub items: Vec<Item>,
    /// The top-level statements, as a block.
    pub script: Option<ExprId>,
    /// The parser skipped text that may have declared any name.
    pub is_incomplete: bool,
    /// It skipped text that may have declared these.
    pub lost_names: FxHashSet<Name>,
    /// It skipped text that may have declared any method.
    pub lacks_methods: bool,
    pub has_nested_functions: bool,
    /// The names of the fields that are passed `inout` or have their address taken.
    pub lent_fields: Vec<Name>,

    pub exprs: IndexVec<ExprId, Expr>,
    pub types: IndexVec<TypeId, Type>,
    pub patterns: IndexVec<PatternId, Pattern>,
    pub expr_lists: Pool<ExprId>,
    pub type_lists: Pool<TypeId>,
    pub pattern_lists: Pool<PatternId>,
    pub idents: Pool<Ident>,
    pub generics: Pool<Generic>,
    pub parameters: Pool<Parameter>,
    pub members: Pool<Member>,
    pub methods: Pool<Item>,
    pub branches: Pool<Branch>,
    pub arms: Pool<Arm>,
    pub field_values: Pool<(Ident, ExprId)>,
    pub field_patterns: Pool<(Ident, PatternId)>,
    pub pieces: Pool<Piece>,
}

impl Ast {
    /// Whether a syntax error may be the reason that `name` is not declared.
    pub fn may_have_lost(&self, name: Name) -> bool {
        self.is_incomplete || self.lost_names.contains(&name)
    }
}

index_by!(Ast {
    exprs: ExprId => Expr,
    types: TypeId => Type,
    patterns: PatternId => Pattern,
    expr_lists: Run<ExprId> => [ExprId],
    type_lists: Run<TypeId> => [TypeId],
    pattern_lists: Run<PatternId> => [PatternId],
    idents: Run<Ident> => [Ident],
    generics: Run<Generic> => [Generic],
    parameters: Run<Parameter> => [Parameter],
    members: Run<Member> => [Member],
    methods: Run<Item> => [Item],
    branches: Run<Branch> => [Branch],
    arms: Run<Arm> => [Arm],
    field_values: Run<(Ident, ExprId)> => [(Ident, ExprId)],
    field_patterns: Run<(Ident, PatternId)> => [(Ident, PatternId)],
    pieces: Run<Piece> => [Piece],
});

#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub kind: ItemKind,
    /// For an import, the name that it declares; for a test, its title; for an `impl`, the keyword.
    pub ident: Ident,
    pub generics: Run<Generic>,
    pub is_public: bool,
    pub span: Span,
}

/// A type parameter, and the interfaces that its argument must have.
#[derive(Clone, Copy, Debug)]
pub struct Generic {
    pub ident: Ident,
    pub bounds: Run<TypeId>,
}

#[derive(Clone, Copy, Debug)]
pub enum ItemKind {
    Function(Function),
    Struct(Run<Member>),
    Enum(Run<Member>),
    Impl(TypeId, Run<Item>),
    /// With the first place, if any, that speaks of `Self` other than as the receiver.
    Interface(Run<Item>, Option<Span>),
    Alias(TypeId),
    Const(TypeId, ExprId),
    /// Without a value, an `extern static`.
    Static(TypeId, Option<ExprId>),
    /// A module, or one of its items.
    Import(Run<Ident>, Option<Ident>),
    Test(ExprId),
    /// Only its name could be read.
    Error,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub parameters: Run<Parameter>,
    pub result: Option<TypeId>,
    pub body: Body,
    /// `extern` or `export`: it goes by its own name in the executable.
    pub is_foreign: bool,
    /// What the library's marks ask for, and `VARIADIC`.
    pub attributes: Attributes,
    /// `#[site]`: its checks report its caller's position.
    pub takes_site: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Body {
    Extern,
    /// It is a method that an interface asks for.
    Required,
    Block(ExprId),
    Skipped(Span),
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub pattern: PatternId,
    /// `self` has none, and a closure's parameters need none.
    pub ty: Option<TypeId>,
    pub is_inout: bool,
}

/// A field of a struct, which has one type, or a variant of an enum.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub ident: Ident,
    pub types: Run<TypeId>,
    /// The names of a variant's fields, if they have any.
    pub field_names: Run<Ident>,
    pub is_public: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeKind {
    /// `name<arguments>` or `module.name<arguments>`.
    Named(Run<Ident>, Run<TypeId>),
    Tuple(Run<TypeId>),
    Array(ExprId, TypeId),
    List(TypeId),
    Reference(TypeId),
    Pointer(TypeId),
    Function(Run<TypeId>, Option<TypeId>),
    /// Only as a parameter of a function type.
    Inout(TypeId),
    Never,
    Error,
}

/// An expression or a statement.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub literal: Literal,
}

/// Whether an expression's value comes from number literals alone, so that it takes its type from its surroundings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Literal {
    Integer,
    /// At least one of the literals is a float.
    Float,
    No,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Integer(u64),
    /// One that is too large for that.
    WideInteger(Halves),
    /// The nearest value of each type.
    Float(f64, f32),
    Bool(bool),
    String(Name),
    Format(Run<Piece>),
    Name(Name),
    Parenthesised(ExprId),
    Tuple(Run<ExprId>),
    Elements(Run<ExprId>),
    /// `[value; count]`
    Repeat(ExprId, ExprId),
    Struct(ExprId, Run<(Ident, ExprId)>),
    Member(ExprId, Ident),
    /// `t.0`, with the place of the number.
    TupleField(ExprId, u32, Pos),
    /// With the place of the `[`.
    Index(ExprId, ExprId, Pos),
    Call(ExprId, Run<ExprId>),
    Inout(ExprId),
    Try(ExprId),
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId, Pos),
    Cast(ExprId, TypeId),
    Range {
        start: Option<ExprId>,
        end: Option<ExprId>,
        is_inclusive: bool,
    },
    Closure {
        parameters: Run<Parameter>,
        result: Option<TypeId>,
        body: ExprId,
    },

    /// Statements, and the expression that gives the value.
    Block(Run<ExprId>, Option<ExprId>),
    Unsafe(ExprId),
    /// A whole chain of `else if`, and the last `else`.
    If(Run<Branch>, Option<ExprId>),
    /// `let pattern = value` as a condition.
    Matches(PatternId, ExprId),
    Match(ExprId, Run<Arm>),
    /// `while`, or `loop` if there is no condition.
    While(Option<ExprId>, ExprId),
    For(PatternId, ExprId, ExprId),
    Labelled(Ident, ExprId),
    Break(Option<Ident>),
    /// A [`ExprKind::Break`], and the value that it gives its loop.
    BreakWith(ExprId, ExprId),
    Continue(Option<Ident>),
    Return(Option<ExprId>),

    /// With the `else` block, the value is a [`ExprKind::LetElse`].
    Let {
        is_mutable: bool,
        pattern: PatternId,
        ty: Option<TypeId>,
        value: ExprId,
    },
    LetElse(ExprId, ExprId),
    Const(Ident, TypeId, ExprId),
    /// A function in a block. The list has one item.
    Function(Run<Item>),
    Defer(ExprId),
    Assign(Option<BinaryOp>, ExprId, ExprId, Pos),
    Error,
}

/// 128 bits, which as a `u128` would be aligned to 16 bytes and so make every node larger.
#[derive(Clone, Copy, Debug)]
pub struct Halves([u64; 2]);

impl Halves {
    pub fn of(bits: u128) -> Halves {
        Halves([bits as u64, (bits >> 64) as u64])
    }

    pub fn bits(self) -> u128 {
        u128::from(self.0[1]) << 64 | u128::from(self.0[0])
    }
}

impl ExprKind {
    /// Whether, as a statement, it ends at its `}`.
    pub fn is_block_like(&self) -> bool {
        use ExprKind::*;
        matches!(self, Block(..) | Unsafe(_) | If(..) | Match(..) | While(..) | For(..) | Labelled(..))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub condition: ExprId,
    pub body: ExprId,
}

#[derive(Clone, Copy, Debug)]
pub struct Arm {
    pub pattern: PatternId,
    pub guard: Option<ExprId>,
    pub body: ExprId,
}

/// A part of a format string.
#[derive(Clone, Copy, Debug)]
pub enum Piece {
    Text(Name),
    Hole(ExprId, Spec<ExprId>),
}

/// `[<^>][+][0][width][.precision][x|b|e|c]`. The numbers of the enums add up to the `flags` that the library takes.
#[derive(Clone, Copy, Debug)]
pub struct Spec<Id> {
    pub alignment: Alignment,
    pub has_sign: bool,
    pub has_zeros: bool,
    pub width: Option<Id>,
    pub precision: Option<Id>,
    pub style: Style,
}

impl<Id> Spec<Id> {
    pub const PLAIN: Spec<Id> = Spec {
        alignment: Alignment::Usual,
        has_sign: false,
        has_zeros: false,
        width: None,
        precision: None,
        style: Style::Plain,
    };

    /// Whether the value is written just as `print` would write it.
    pub fn is_plain(&self) -> bool {
        self.width.is_none() && self.precision.is_none() && self.style == Style::Plain && !self.has_sign
    }

    pub fn flags(&self) -> i64 {
        self.alignment as i64 + 4 * i64::from(self.has_zeros) + self.style as i64 + 32 * i64::from(self.has_sign)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Alignment {
    Usual = 0,
    Left = 1,
    Centre = 2,
    Right = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain = 0,
    Hexadecimal = 8,
    Binary = 16,
    Scientific = 24,
    /// The checker makes a string of it, so the library never sees this one.
    Character,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
    Dereference,
    New,
}

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        ["-", "!", "~", "*", "new"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    WrappingAdd,
    WrappingSubtract,
    WrappingMultiply,
    BitAnd,
    BitXor,
    BitOr,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    And,
    Or,
}

impl BinaryOp {
    pub fn spelling(self) -> &'static str {
        const SPELLINGS: [&str; 21] = [
            "+", "-", "*", "/", "%", "+%", "-%", "*%", "&", "^", "|", "<<", ">>", "==", "!=", "<", "<=", ">", ">=",
            "&&", "||",
        ];
        SPELLINGS[self as usize]
    }

    /// Whether it computes with floats as well as integers.
    pub fn takes_floats(self) -> bool {
        self <= BinaryOp::Divide
    }

    pub fn is_bitwise(self) -> bool {
        (BinaryOp::BitAnd..=BinaryOp::BitOr).contains(&self)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, BinaryOp::Equal | BinaryOp::NotEqual)
    }

    pub fn is_comparison(self) -> bool {
        (BinaryOp::Equal..=BinaryOp::GreaterEqual).contains(&self)
    }

    pub fn is_logical(self) -> bool {
        self >= BinaryOp::And
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum PatternKind {
    Wildcard,
    /// A new variable, unless it names a constant or `None`.
    Name(Name),
    /// A literal, or a path to a constant or a variant.
    Value(ExprId),
    Range {
        low: Option<ExprId>,
        high: Option<ExprId>,
        is_inclusive: bool,
    },
    Tuple(Run<PatternId>),
    /// `[first, ..rest]`, and which of the patterns, if any, stands for all the other elements.
    Elements(Run<PatternId>, Option<u32>),
    Variant(ExprId, Run<PatternId>),
    /// `Point { x, y: 0 }`, and whether `..` stands for the other fields.
    Struct(ExprId, Run<(Ident, PatternId)>, bool),
    Alternatives(Run<PatternId>),
}
