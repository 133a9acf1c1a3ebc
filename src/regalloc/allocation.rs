//! The allocator's output.

use std::ops::Range;

use index_vec::IndexVec;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Register(Reg),
    /// The spill slot of a web.
    Slot(Value),
    /// Nowhere: a constant, to be made again.
    Constant(Value),
}

/// A move that the allocator adds. One end is a register.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub from: Location,
    pub to: Location,
    pub class: Class,
    /// The value that this move spills, if storing it at its definition would do instead.
    pub(super) spills: Value,
}

impl Move {
    #[inline]
    pub fn new(from: Location, to: Location, class: Class) -> Move {
        Move { from, to, class, spills: Value::NONE }
    }
}

/// A move within a block.
#[derive(Clone, Copy, Debug)]
pub struct PlacedMove {
    /// The instruction that it goes before.
    pub position: Position,
    pub step: Move,
}

/// The offset of a value that is never in a spill slot.
pub(super) const NO_SLOT: u32 = u32::MAX;

/// A stretch of a value's life in one register.
#[derive(Clone, Debug)]
pub struct Stay {
    pub value: Value,
    pub reg: Reg,
    pub positions: Range<Position>,
}

#[derive(Debug, Default)]
pub struct Allocation {
    /// The register of each operand of each instruction. An input without one is read where it lies.
    pub registers: Vec<[Option<Reg>; 4]>,
    /// In ascending order of position.
    pub moves: Vec<PlacedMove>,
    /// Where each block's share of `moves` starts, and where the last one's ends.
    block_starts: Vec<u32>,
    /// The moves on edges and side exits, and the range that belongs to each edge and each constraint.
    pub(super) path_moves: Vec<Move>,
    pub(super) edge_moves: Vec<Range<u32>>,
    pub(super) exit_moves: Vec<Range<u32>>,
    /// For each value that is ever in a spill slot, the slot's offset in the spill area.
    pub(super) offsets: IndexVec<Value, u32>,
    /// The size of the spill area, which must be aligned to 16 if it is that large.
    pub spill_size: u32,
    /// The callee-saved registers that the code writes.
    pub saved: RegSet,
    /// Empty unless asked for.
    pub stays: Vec<Stay>,
}

impl Allocation {
    pub(super) fn clear(&mut self, code: &Code) {
        self.registers.clear();
        self.moves.clear();
        self.block_starts.clear();
        self.path_moves.clear();
        self.edge_moves.clear();
        self.exit_moves.clear();
        self.exit_moves.resize(code.constraints.len(), 0..0);
        self.offsets.clear();
        self.spill_size = 0;
        self.stays.clear();
    }

    pub(super) fn group_moves_by_block(&mut self, code: &Code) {
        let mut next = 0;
        for block in &code.blocks {
            while next < self.moves.len() && self.moves[next].position < block.insts.start {
                next += 1;
            }
            self.block_starts.push(next as u32);
        }
        self.block_starts.push(self.moves.len() as u32);
    }

    #[inline]
    pub fn moves_in(&self, block: BlockNumber) -> &[PlacedMove] {
        span(&self.moves, &(self.block_starts[block as usize]..self.block_starts[block as usize + 1]))
    }

    #[inline]
    pub fn moves_on(&self, edge: EdgeNumber) -> &[Move] {
        span(&self.path_moves, &self.edge_moves[edge as usize])
    }

    /// The moves that put the inputs of a side exit in their registers.
    pub fn moves_for_exit(&self, constraint: u32) -> &[Move] {
        span(&self.path_moves, &self.exit_moves[constraint as usize])
    }

    /// Every register that the code may write on its way to a return.
    pub fn written(&self, code: &Code) -> RegSet {
        let mut written = RegSet::EMPTY;
        for &operands in &self.registers {
            written |= RegSet::of_operands(operands);
        }
        for constraint in &code.constraints {
            written |= code.overwritten_by(constraint);
        }
        for step in self.moves.iter().map(|placed| &placed.step).chain(&self.path_moves) {
            if let Location::Register(reg) = step.to {
                written |= reg.into();
            }
        }
        written
    }

    /// The offset of a value's spill slot, if it has one.
    #[inline]
    pub fn offset(&self, value: Value) -> Option<u32> {
        match self.offsets.get(value) {
            None | Some(&NO_SLOT) => None,
            Some(&offset) => Some(offset),
        }
    }

    /// Where an instruction finds an operand.
    #[inline]
    pub fn location(&self, code: &Code, inst: Position, place: usize) -> Location {
        let value = code.inst(inst).operands[place];
        match self.registers[inst as usize][place] {
            Some(reg) => Location::Register(reg),
            None if code.values[value].origin == Origin::Defined => Location::Slot(value),
            None => Location::Constant(value),
        }
    }
}
