//! Finds where values are at each point of the allocated code, for a debugger.
//!
//! Like the checker, it runs the code on the names of values, and at a join keeps what all paths agree on. Unlike the
//! checker it follows only the values that are asked for, and goes on after their last use, until they are overwritten.

use std::collections::BTreeSet;

use index_vec::IndexVec;

use super::*;

/// Beyond this many copies, the oldest is forgotten. That keeps the work in proportion to the code.
const MAX_COPIES: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Register(Reg),
    /// An offset in the spill area.
    Spill(u32),
}

/// Which values are in which cells, the oldest first.
#[derive(Clone, Debug, Default)]
pub struct Contents(Vec<(Value, Cell)>);

impl Contents {
    pub fn cells_of(&self, value: Value) -> impl Iterator<Item = Cell> {
        self.0.iter().filter(move |(name, _)| *name == value).map(|&(_, cell)| cell)
    }

    /// Empties these registers, and tells whether any held a value.
    pub fn clobber(&mut self, registers: RegSet) -> bool {
        let count = self.0.len();
        self.0.retain(|&(_, cell)| !matches!(cell, Cell::Register(reg) if registers.contains(reg)));
        self.0.len() < count
    }

    fn add(&mut self, value: Value, cell: Cell) {
        if self.0.len() == MAX_COPIES {
            self.0.remove(0);
        }
        self.0.push((value, cell));
    }
}

pub struct Whereabouts<'a> {
    code: &'a Code,
    allocation: &'a Allocation,
    is_followed: IndexVec<Value, bool>,
    /// The contents at the start of each block that has been reached, and at its end.
    starts: Vec<Option<Contents>>,
    ends: Vec<Contents>,
}

impl<'a> Whereabouts<'a> {
    pub fn new(code: &'a Code, allocation: &'a Allocation, is_wanted: &IndexVec<Value, bool>) -> Whereabouts<'a> {
        // A phi is wherever its argument was, which may be a phi in its turn.
        let mut is_followed = is_wanted.clone();
        for edge in &code.edges {
            for (_, argument) in code.phi_arguments(edge) {
                is_followed[argument] = true;
            }
        }
        let (starts, ends) = (vec![None; code.blocks.len()], vec![Contents::default(); code.blocks.len()]);
        let mut whereabouts = Whereabouts { code, allocation, is_followed, starts, ends };
        whereabouts.solve();
        whereabouts
    }

    fn solve(&mut self) {
        // The first instruction has no code, and only says where the parameters have been all along.
        let mut on_entry = Contents::default();
        self.run_inst(0, &mut on_entry);
        self.starts[0] = Some(on_entry);
        let mut pending = BTreeSet::from([0]);
        while let Some(block) = pending.pop_first() {
            let mut contents = self.at_start(block);
            let mut moves = self.allocation.moves_in(block).iter().peekable();
            for position in self.code.block(block).insts.clone() {
                while let Some(placed) = moves.next_if(|placed| placed.position == position) {
                    self.run_move(&placed.step, &mut contents);
                }
                self.run_inst(position, &mut contents);
            }
            for edge in self.code.block(block).outgoing.clone() {
                let (target, arriving) = (self.code.edge(edge).to, self.cross(edge, contents.clone()));
                if meet(&mut self.starts[target as usize], arriving) {
                    pending.insert(target);
                }
            }
            self.ends[block as usize] = contents;
        }
    }

    pub fn at_start(&self, block: BlockNumber) -> Contents {
        self.starts[block as usize].clone().unwrap_or_default()
    }

    pub fn at_end(&self, block: BlockNumber) -> Contents {
        self.ends[block as usize].clone()
    }

    /// The registers that an instruction writes.
    pub fn written_by(&self, position: Position) -> RegSet {
        let result = self.allocation.registers[position as usize][RESULT];
        self.code.constraint(self.code.inst(position)).clobbers | result.map_or(RegSet::EMPTY, RegSet::from)
    }

    pub fn run_inst(&self, position: Position, contents: &mut Contents) {
        let inst = self.code.inst(position);
        contents.clobber(self.written_by(position));
        let result =
            self.allocation.registers[position as usize][RESULT].map(|reg| Pin::new(inst.operands[RESULT], reg));
        for &Pin { value, reg } in self.code.outputs(self.code.constraint(inst)).iter().chain(&result) {
            if self.is_followed[value] {
                contents.0.retain(|&(name, _)| name != value);
                contents.add(value, Cell::Register(reg));
            }
        }
    }

    pub fn run_move(&self, step: &Move, contents: &mut Contents) {
        let size_of = |value: Value| self.code.values[value].class.size();
        let mut moved: Vec<Value> = match (step.from, self.cell(step.from)) {
            (Location::Constant(value), _) if self.is_followed[value] => vec![value],
            (_, from) => contents.0.iter().filter(|&&(_, cell)| Some(cell) == from).map(|&(name, _)| name).collect(),
        };
        // A narrow move leaves behind the upper part of a wider value.
        moved.retain(|&name| size_of(name) <= step.class.size());
        let Some(to) = self.cell(step.to) else { return };
        contents.0.retain(|&(name, cell)| match (cell, to) {
            (Cell::Spill(old), Cell::Spill(new)) => old + size_of(name) <= new || new + step.class.size() <= old,
            _ => cell != to,
        });
        for name in moved {
            contents.add(name, to);
        }
    }

    /// Runs an edge's moves, and then gives each phi the cells of its argument in place of those that it had.
    fn cross(&self, number: EdgeNumber, mut contents: Contents) -> Contents {
        for step in self.allocation.moves_on(number) {
            self.run_move(step, &mut contents);
        }
        let before = contents.clone();
        for (phi, argument) in self.code.phi_arguments(self.code.edge(number)) {
            if self.is_followed[phi] {
                contents.0.retain(|&(name, _)| name != phi);
                for cell in before.cells_of(argument) {
                    contents.add(phi, cell);
                }
            }
        }
        contents
    }

    fn cell(&self, location: Location) -> Option<Cell> {
        match location {
            Location::Register(reg) => Some(Cell::Register(reg)),
            Location::Slot(value) => self.allocation.offset(value).map(Cell::Spill),
            Location::Constant(_) => None,
        }
    }
}

/// Keeps in `known` only what `arriving` has too, and tells whether that changed it.
fn meet(known: &mut Option<Contents>, arriving: Contents) -> bool {
    let Some(Contents(known)) = known else {
        *known = Some(arriving);
        return true;
    };
    let count = known.len();
    known.retain(|copy| arriving.0.contains(copy));
    known.len() < count
}
