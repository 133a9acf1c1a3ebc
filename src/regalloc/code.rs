//! The allocator's input: machine code with everything left out but the values that it reads and writes.

use std::num::NonZeroU8;
use std::ops::{BitAnd, BitOr, BitOrAssign, Not, Range, Sub};

use index_vec::IndexVec;

index_vec::define_index_type! {
    /// A virtual register. It has one definition, or none if it is a constant.
    #[derive(Default)]
    pub struct Value = u32;
    DISABLE_MAX_INDEX_CHECK = true;
}

impl Value {
    /// Stands in for an operand that is not there.
    pub const NONE: Value = Value::from_raw_unchecked(0);

    #[inline]
    pub fn is_some(self) -> bool {
        self != Value::NONE
    }
}

/// A machine register: 0 to 15 are the integer registers and 16 to 31 the vector registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(NonZeroU8);

impl Reg {
    pub const COUNT: usize = 32;

    /// It is stored plus one, so that an `Option<Reg>` is one byte and becomes a set without a branch.
    #[inline]
    pub const fn new(number: u8) -> Reg {
        Reg(NonZeroU8::MIN.saturating_add(number))
    }

    #[inline]
    pub const fn index(self) -> usize {
        (self.0.get() - 1) as usize % Reg::COUNT
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegSet(pub u32);

impl RegSet {
    pub const EMPTY: RegSet = RegSet(0);
    pub const INTEGER: RegSet = RegSet(0xffff);
    pub const VECTOR: RegSet = RegSet(0xffff << 16);
    pub const ALL: RegSet = RegSet(u32::MAX);

    pub const fn of(regs: &[Reg]) -> RegSet {
        match regs {
            [] => RegSet::EMPTY,
            [first, rest @ ..] => RegSet(1 << first.index() | RegSet::of(rest).0),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    pub fn contains(self, reg: Reg) -> bool {
        !(self & reg.into()).is_empty()
    }

    #[inline]
    pub fn first(self) -> Option<Reg> {
        (!self.is_empty()).then(|| Reg::new(self.0.trailing_zeros() as u8))
    }

    /// The members that are also in `preferred`, or all of them if none is.
    #[inline]
    pub fn prefer(self, preferred: RegSet) -> RegSet {
        if (self & preferred).is_empty() { self } else { self & preferred }
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Reg> {
        std::iter::from_fn(move || self.first().inspect(|_| self.0 &= self.0 - 1))
    }
}

impl From<Reg> for RegSet {
    #[inline]
    fn from(reg: Reg) -> RegSet {
        RegSet(1 << reg.index())
    }
}

impl From<Option<Reg>> for RegSet {
    #[inline]
    fn from(reg: Option<Reg>) -> RegSet {
        RegSet((1_u64 << reg.map_or(0, |reg| reg.0.get()) >> 1) as u32)
    }
}

impl BitOr for RegSet {
    type Output = RegSet;

    #[inline]
    fn bitor(self, other: RegSet) -> RegSet {
        RegSet(self.0 | other.0)
    }
}

impl BitOrAssign for RegSet {
    #[inline]
    fn bitor_assign(&mut self, other: RegSet) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegSet {
    type Output = RegSet;

    #[inline]
    fn bitand(self, other: RegSet) -> RegSet {
        RegSet(self.0 & other.0)
    }
}

impl Sub for RegSet {
    type Output = RegSet;

    #[inline]
    fn sub(self, other: RegSet) -> RegSet {
        RegSet(self.0 & !other.0)
    }
}

impl Not for RegSet {
    type Output = RegSet;

    #[inline]
    fn not(self) -> RegSet {
        RegSet(!self.0)
    }
}

/// What it takes to hold a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    #[default]
    Integer,
    /// A scalar in a vector register.
    Float,
    Vector16,
    Vector32,
}

impl Class {
    #[inline]
    pub fn registers(self) -> RegSet {
        if self == Class::Integer { RegSet::INTEGER } else { RegSet::VECTOR }
    }

    /// The bytes of a spill slot.
    pub fn size(self) -> u32 {
        match self {
            Class::Integer | Class::Float => 8,
            Class::Vector16 => 16,
            Class::Vector32 => 32,
        }
    }
}

/// How a value comes to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// An instruction or a phi defines it.
    Defined,
    /// One instruction can make it anywhere, so it is never spilled.
    Constant,
    /// A constant that lies in memory, where an instruction can also read it directly.
    ConstantInMemory,
}

/// The places of an instruction's operands in [`Inst::operands`].
pub const RESULT: usize = 0;
pub const LEFT: usize = 1;
/// The second input, or the base of an address.
pub const RIGHT: usize = 2;
pub const INDEX: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub operands: [Value; 4],
    pub roles: Roles,
    /// An index into [`Code::constraints`]; 0 for none.
    pub constraint: u32,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Roles: u8 {
        /// A two-address instruction: `LEFT` is first copied to `RESULT`, from wherever it is.
        const TIED = 1;
        /// Though tied, `RESULT` may have the register of `RIGHT` or `INDEX`.
        const REVERSIBLE = 1 << 1;
        /// The allocator may exchange `LEFT` and `RIGHT`.
        const COMMUTES = 1 << 2;
        /// `RIGHT` may stay in memory.
        const FOLDS = 1 << 3;
        /// The result and the clobbered registers are written before the inputs are read.
        const EARLY = 1 << 4;
    }
}

/// The particular registers that an instruction needs.
#[derive(Clone, Debug, Default)]
pub struct Constraint {
    /// Ranges of [`Code::pins`].
    pub inputs: Range<u32>,
    pub outputs: Range<u32>,
    /// Includes the outputs' registers.
    pub clobbers: RegSet,
    pub kind: ConstraintKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ConstraintKind {
    #[default]
    Instruction,
    Call,
    /// The inputs are wanted only on a path that never comes back, so they may be anywhere until it is taken.
    SideExit,
}

/// A value in a particular register.
#[derive(Clone, Copy, Debug)]
pub struct Pin {
    pub value: Value,
    pub reg: Reg,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Never empty: the last is the terminator.
    pub insts: Range<u32>,
    /// A range of [`Code::edges`], one for each distinct successor.
    pub outgoing: Range<u32>,
    /// A range of [`Code::incoming`].
    pub incoming: Range<u32>,
    /// A range of [`Code::phis`].
    pub phis: Range<u32>,
    /// Runs for each run of the function.
    pub frequency: f32,
    pub is_cold: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    /// Where the values for the phis of `to` start in [`Code::arguments`].
    pub arguments: u32,
    pub frequency: f32,
}

/// A function. Blocks and instructions are numbered in the order of their code.
#[derive(Debug, Default)]
pub struct Code {
    pub insts: Vec<Inst>,
    pub blocks: Vec<Block>,
    pub edges: Vec<Edge>,
    /// The numbers of the edges, grouped by target.
    pub incoming: Vec<u32>,
    pub phis: Vec<Value>,
    pub arguments: Vec<Value>,
    pub constraints: Vec<Constraint>,
    pub pins: Vec<Pin>,
    pub values: IndexVec<Value, (Class, Origin)>,
    /// The greatest class of any value.
    pub widest: Class,
    pub allocatable: RegSet,
    /// The registers that calls leave alone. Each costs a push and a pop if it is used at all.
    pub callee_saved: RegSet,
    /// A call may return twice, so no spill slot may serve two values.
    pub returns_twice: bool,
}

/// The items of `list` that `range` covers.
#[inline]
pub fn span<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}

impl Code {
    pub fn clear(&mut self) {
        self.insts.clear();
        self.blocks.clear();
        self.edges.clear();
        self.incoming.clear();
        self.phis.clear();
        self.arguments.clear();
        self.pins.clear();
        self.constraints.clear();
        self.constraints.push(Constraint::default());
        self.values.clear();
        self.values.push((Class::Integer, Origin::Constant));
    }

    /// Lists each block's incoming edges and estimates how often each is taken, once all edges are there.
    pub fn link_edges(&mut self) {
        for edge in &self.edges {
            self.blocks[edge.to as usize].incoming.end += 1;
        }
        let mut start = 0;
        for block in &mut self.blocks {
            let count = block.incoming.end;
            block.incoming = start..start;
            start += count;
        }
        self.incoming.resize(self.edges.len(), 0);
        for (number, edge) in self.edges.iter().enumerate() {
            let incoming = &mut self.blocks[edge.to as usize].incoming;
            self.incoming[incoming.end as usize] = number as u32;
            incoming.end += 1;
        }
        for block in 0..self.blocks.len() {
            self.estimate_edges(block);
        }
    }

    /// A block with one predecessor tells the frequency of its edge. The other edges share what is left.
    fn estimate_edges(&mut self, block: usize) {
        let Block { ref outgoing, frequency, .. } = self.blocks[block];
        let edges = &mut self.edges[outgoing.start as usize..outgoing.end as usize];
        let (mut left, mut joins) = (frequency, 0.0);
        for edge in edges.iter() {
            let target = &self.blocks[edge.to as usize];
            if target.incoming.len() == 1 || target.is_cold { left -= target.frequency } else { joins += 1.0 }
        }
        let share = left.max(frequency / 16.0) / f32::max(joins, 1.0);
        for edge in edges {
            let target = &self.blocks[edge.to as usize];
            edge.frequency = target.frequency.min(if target.incoming.len() == 1 { frequency } else { share });
        }
    }

    #[inline]
    pub fn edges_into(&self, block: &Block) -> impl Iterator<Item = &Edge> + Clone {
        span(&self.incoming, &block.incoming).iter().map(|&edge| &self.edges[edge as usize])
    }

    /// Each phi of the edge's target, with the value that it gets along the edge.
    #[inline]
    pub fn phi_arguments(&self, edge: &Edge) -> impl Iterator<Item = (Value, Value)> {
        let phis = span(&self.phis, &self.blocks[edge.to as usize].phis);
        phis.iter().copied().zip(self.arguments[edge.arguments as usize..].iter().copied())
    }

    #[inline]
    pub fn constraint(&self, inst: &Inst) -> &Constraint {
        &self.constraints[inst.constraint as usize]
    }

    /// The block that holds an instruction.
    pub fn block_of(&self, inst: u32) -> &Block {
        &self.blocks[self.blocks.partition_point(|block| block.insts.end <= inst)]
    }
}
