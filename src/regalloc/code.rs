//! The allocator's input: machine code with everything left out but the values that it reads and writes.

use std::ops::Range;

use index_vec::IndexVec;

use super::{Choice, Class, Reg, RegSet, tuning};

/// An index into [`Code::insts`], and the moment just before that instruction.
pub type Position = u32;
/// An index into [`Code::blocks`].
pub type BlockNumber = u32;
/// An index into [`Code::edges`].
pub type EdgeNumber = u32;

/// A position, block or index that does not exist. It comes after all that do.
pub const NEVER: u32 = u32::MAX;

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

#[derive(Clone, Copy, Debug)]
pub struct ValueInfo {
    pub class: Class,
    pub origin: Origin,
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

impl Inst {
    #[inline]
    pub fn has(&self, roles: Roles) -> bool {
        self.roles.contains(roles)
    }

    #[inline]
    pub fn is_constrained(&self) -> bool {
        self.constraint != 0
    }
}

bitflags::bitflags! {
    /// What an instruction allows and demands of its operands' places.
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
    /// A range of [`Code::choices`], in the order of their [freedom](Choice::freedom).
    pub choices: Range<u32>,
    /// Includes the outputs' registers, once those are settled.
    pub clobbers: RegSet,
    pub kind: ConstraintKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ConstraintKind {
    #[default]
    Instruction,
    Call,
    /// Every pin belongs to a [`Choice`].
    Assembly,
    /// The inputs are wanted only on a path that never comes back, so they may be anywhere until it is taken.
    SideExit,
}

/// A value in a particular register.
#[derive(Clone, Copy, Debug)]
pub struct Pin {
    pub value: Value,
    pub reg: Reg,
}

impl Pin {
    #[inline]
    pub fn new(value: Value, reg: Reg) -> Pin {
        Pin { value, reg }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Never empty: the last is the terminator.
    pub insts: Range<Position>,
    /// A range of [`Code::edges`], one for each distinct successor.
    pub outgoing: Range<EdgeNumber>,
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
    pub from: BlockNumber,
    pub to: BlockNumber,
    /// Where the values for the phis of `to` start in [`Code::arguments`].
    pub arguments: u32,
    pub frequency: f32,
}

impl Edge {
    /// Whether it leads to a later block, so that the scan meets its source first.
    #[inline]
    pub fn is_forward(&self) -> bool {
        self.from < self.to
    }
}

/// A function. Blocks and instructions are numbered in the order of their code.
#[derive(Debug, Default)]
pub struct Code {
    pub insts: Vec<Inst>,
    pub blocks: Vec<Block>,
    pub edges: Vec<Edge>,
    /// The numbers of the edges, grouped by target.
    pub incoming: Vec<EdgeNumber>,
    pub phis: Vec<Value>,
    pub arguments: Vec<Value>,
    pub constraints: Vec<Constraint>,
    pub pins: Vec<Pin>,
    pub choices: Vec<Choice>,
    pub values: IndexVec<Value, ValueInfo>,
    /// The greatest class of any value.
    pub widest: Class,
    pub allocatable: RegSet,
    /// The registers that calls leave alone. Each costs a push and a pop if it is used at all.
    pub callee_saved: RegSet,
    /// The registers that instructions and calls most often demand.
    pub often_pinned: RegSet,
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
        self.choices.clear();
        self.constraints.clear();
        self.constraints.push(Constraint::default());
        self.values.clear();
        // `Value::NONE` is a constant that nothing reads, so hot loops need not tell it from the others.
        self.values.push(ValueInfo { class: Class::Integer, origin: Origin::Constant });
    }

    /// Lists each block's incoming edges and estimates how often each is taken, once all edges are there.
    pub fn link_edges(&mut self) {
        // A counting sort: count each block's edges, turn the counts into empty ranges, and grow those.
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
        let (mut left_over, mut joins) = (frequency, 0.0);
        for edge in edges.iter() {
            let target = &self.blocks[edge.to as usize];
            if target.incoming.len() == 1 || target.is_cold {
                left_over -= target.frequency;
            } else {
                joins += 1.0;
            }
        }
        let share = left_over.max(frequency / tuning::LEAST_SHARE_OF_JOINS) / f32::max(joins, 1.0);
        for edge in edges {
            let target = &self.blocks[edge.to as usize];
            edge.frequency = target.frequency.min(if target.incoming.len() == 1 { frequency } else { share });
        }
    }

    #[inline]
    pub fn inst(&self, position: Position) -> &Inst {
        &self.insts[position as usize]
    }

    #[inline]
    pub fn block(&self, number: BlockNumber) -> &Block {
        &self.blocks[number as usize]
    }

    #[inline]
    pub fn block_numbers(&self) -> Range<BlockNumber> {
        0..self.blocks.len() as BlockNumber
    }

    #[inline]
    pub fn edge(&self, number: EdgeNumber) -> &Edge {
        &self.edges[number as usize]
    }

    #[inline]
    pub fn edges_from(&self, block: &Block) -> &[Edge] {
        span(&self.edges, &block.outgoing)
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

    #[inline]
    pub fn inputs(&self, constraint: &Constraint) -> &[Pin] {
        span(&self.pins, &constraint.inputs)
    }

    #[inline]
    pub fn outputs(&self, constraint: &Constraint) -> &[Pin] {
        span(&self.pins, &constraint.outputs)
    }

    /// The registers that an instruction wants its inputs in.
    #[inline]
    pub fn input_registers(&self, constraint: &Constraint) -> RegSet {
        let mut registers = RegSet::EMPTY;
        for pin in self.inputs(constraint) {
            registers |= pin.reg.into();
        }
        registers
    }

    /// The registers that an instruction changes, or that are filled for it.
    #[inline]
    pub fn overwritten_by(&self, constraint: &Constraint) -> RegSet {
        constraint.clobbers | self.input_registers(constraint)
    }

    /// The block that holds an instruction.
    pub fn block_of(&self, inst: Position) -> &Block {
        &self.blocks[self.blocks.partition_point(|block| block.insts.end <= inst)]
    }
}
