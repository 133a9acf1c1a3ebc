//! The part of KL that is generated. Statements are expressions of the type `()`.

use std::rc::Rc;

use super::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub struct Int {
    pub bits: u32,
    pub is_signed: bool,
}

impl Int {
    pub const I64: Int = Int { bits: 64, is_signed: true };

    pub fn min(self) -> i128 {
        if self.is_signed { -1 << (self.bits - 1) } else { 0 }
    }

    pub fn max(self) -> i128 {
        self.min() + (1 << self.bits) - 1
    }

    pub fn wrap(self, value: i128) -> i128 {
        (value.wrapping_sub(self.min()) & ((1 << self.bits) - 1)) + self.min()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Unit,
    Bool,
    Int(Int),
    F32,
    F64,
    Str,
    Tuple(Vec<Type>),
    Array(Box<Type>, usize),
    /// No generated list is ever empty.
    List(Box<Type>),
    Map(Box<Type>, Box<Type>),
    Option(Box<Type>),
    Ref(Box<Type>),
    Function(Vec<Type>, Box<Type>),
    Struct(usize),
    Enum(usize),
    /// The interface `Slot<T>`, where `T` is the type of this struct's first field. Every struct has its methods,
    /// `get` and `set`, for its own first field.
    Slot(usize, Box<Type>),
    /// The `T` of the enclosing generic function.
    Parameter,
}

impl Type {
    pub const I64: Type = Type::Int(Int::I64);

    pub fn is_number(&self) -> bool {
        matches!(self, Type::Int(_) | Type::F32 | Type::F64)
    }

    /// The types that are written inside this one.
    pub fn arguments(&self) -> Vec<&Type> {
        match self {
            Type::Tuple(items) => items.iter().collect(),
            Type::Array(item, _) | Type::List(item) | Type::Option(item) | Type::Ref(item) => vec![item],
            Type::Map(key, value) => vec![key, value],
            Type::Function(parameters, result) => parameters.iter().chain([&**result]).collect(),
            _ => Vec::new(),
        }
    }

    /// This type with `argument` in place of [`Type::Parameter`], which is only ever one level down.
    pub fn instance(&self, argument: &Type) -> Type {
        let inner = |item: &Type| Box::new(item.instance(argument));
        match self {
            Type::Parameter => argument.clone(),
            Type::Tuple(items) => Type::Tuple(items.iter().map(|item| *inner(item)).collect()),
            Type::Array(item, length) => Type::Array(inner(item), *length),
            Type::List(item) => Type::List(inner(item)),
            Type::Option(item) => Type::Option(inner(item)),
            Type::Ref(item) => Type::Ref(inner(item)),
            other => other.clone(),
        }
    }
}

/// What kind of value a list of parts makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub enum Shape {
    Tuple,
    Array,
    List,
    /// Its parts are pairs.
    Map,
    Struct(usize),
    Variant {
        of: usize,
        number: usize,
    },
    None,
    Some,
}

impl Shape {
    /// Whether its parts are written with names.
    pub fn has_names(self) -> bool {
        matches!(self, Shape::Struct(_)) || matches!(self, Shape::Variant { number, .. } if number % 2 == 1)
    }

    /// Whether it prints, if it can at all, through a `to_str` that puts it in angle brackets.
    pub fn has_to_str(self) -> bool {
        matches!(self, Shape::Struct(number) if number % 2 == 1)
    }
}

/// An operation that may panic.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub number: usize,
    /// Whether it is left to panic, rather than guarded.
    pub is_fatal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    WrappingAdd,
    WrappingSub,
    WrappingMul,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
}

/// A prefix operator, a function of the library, or one of `helpers.kl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Negate,
    Not,
    Complement,
    New,
    Abs,
    Min,
    Max,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    RotateLeft,
    RotateRight,
    Len,
    Format,
    Tail,
    UnwrapOr,
    Copy,
    Reverse,
    Sort,
    MapItems,
    MapRange,
    Contains,
    /// A `Slot`'s methods, and the first of them through a bound.
    GetSlot,
    SetSlot,
    Fetch,
    Get,
    Remove,
    Put,
    Grow,
    Shrink,
    Swap,
    Noise,
    Checksum,
    Mix,
    Print,
}

/// Variables are numbered through the whole module, statics included.
pub type Variable = usize;

#[derive(Clone, Debug)]
pub struct Place {
    pub root: Variable,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub enum Step {
    Field(Shape, usize),
    Deref,
    /// The value for a key that the map has.
    Entry(Value),
    /// The index has no effects, but for shrinking the list at the root. `length` is that of an array, and `None` for a list.
    Index {
        index: Expr,
        length: Option<usize>,
        site: Site,
    },
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Any,
    Bind(Variable),
    Range(i128, i128),
    Group(Shape, Vec<Pattern>),
    Either(Box<[Pattern; 2]>),
    /// Of a list or an array, with the place among the others of the pattern for the rest.
    Elements(Vec<Pattern>, Option<usize>),
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub enum Iteration {
    Range {
        start: Expr,
        end: Expr,
        is_inclusive: bool,
        is_reversed: bool,
        step: i128,
    },
    /// Over a list or an array.
    Items {
        of: Expr,
        is_enumerated: bool,
    },
    /// The loop's variable is a `var` that counts the trips, which are at most `limit`.
    While {
        condition: Expr,
        limit: i128,
    },
}

#[derive(Clone, Debug)]
pub enum Expr {
    Literal(Value),
    Read(Place),
    /// Only as an argument.
    Inout(Place),
    /// `ty` is that of the left operand.
    Binary {
        operator: Operator,
        ty: Type,
        operands: Box<[Expr; 2]>,
        site: Site,
    },
    Convert(Box<Expr>, Type),
    Primitive(Primitive, Vec<Expr>, Site),
    Build(Type, Shape, Vec<Expr>),
    /// `[item; length]`
    Repeat(Type, Box<Expr>, usize),
    Field(Box<Expr>, Shape, usize),
    If(Box<[Expr; 3]>),
    Match(Box<Expr>, Vec<Arm>),
    /// Statements, then the value.
    Block(Vec<Expr>, Box<Expr>),
    Call(usize, Vec<Expr>),
    Closure(Rc<Function>),
    /// Calls the first with the rest.
    Apply(Vec<Expr>),
    /// `?` on an `Option`.
    Try(Box<Expr>),
    Let {
        variable: Variable,
        ty: Type,
        is_mutable: bool,
        value: Box<Expr>,
    },
    Assign {
        place: Place,
        operator: Option<(Operator, Type, Site)>,
        value: Box<Expr>,
    },
    /// Its label is named after its variable.
    Loop {
        variable: Variable,
        iteration: Box<Iteration>,
        body: Box<Expr>,
    },
    /// A `loop` that ends with a `BreakWith` if none comes before.
    ValueLoop(Variable, Box<Expr>),
    BreakWith(Variable, Box<Expr>),
    /// Only as a statement of a block.
    Defer(Box<Expr>),
    Break(Variable),
    Continue(Variable),
    Return(Box<Expr>),
}

impl Expr {
    pub const UNIT: Expr = Expr::Literal(Value::Unit);

    pub fn int(value: i128, ty: Int) -> Expr {
        Expr::Literal(Value::Int(ty.wrap(value), ty))
    }

    pub fn variable(root: Variable) -> Expr {
        Expr::Read(Place { root, steps: Vec::new() })
    }
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub variable: Variable,
    pub ty: Type,
    pub is_inout: bool,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub is_generic: bool,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub body: Expr,
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The types of each struct's fields.
    pub structs: Vec<Vec<Type>>,
    /// Which of them can be printed.
    pub printable_structs: Vec<bool>,
    /// The payload of each variant of each enum.
    pub enums: Vec<Vec<Vec<Type>>>,
    pub statics: Vec<(Variable, Type, Expr)>,
    /// The last is `main`.
    pub functions: Vec<Function>,
    pub sites: usize,
}
