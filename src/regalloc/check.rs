//! Proves an allocation right by running it on the names of values instead of on numbers.
//!
//! Each register and spill slot holds a set of names. A definition starts a set, a move copies one, and a join keeps
//! what all its predecessors agree on. If every instruction then finds each input's name where it looks for it, no
//! run of the code can go wrong. The idea is that of regalloc2's checker.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::liveness::{Life, Liveness, Values};
use super::*;

/// Why an allocation is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// An instruction looks for a value where it may not be.
    Missing { inst: u32, value: Value, location: Location },
    /// An operand is in a place that its instruction cannot use.
    Misplaced { inst: u32, place: usize },
    /// An operand of inline assembly has a register that its constraint forbids, or that another operand needs.
    BadChoice { inst: u32, reg: Reg },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    Register(Reg),
    /// An offset in the spill area.
    Memory(Option<u32>),
}

type Names = SmallVec<[Value; 2]>;
type State = FxHashMap<Cell, Names>;

pub struct Checker<'a> {
    pub code: &'a Code,
    pub allocation: &'a Allocation,
    /// Only used to forget names, which can make a right allocation fail but never a wrong one pass.
    pub liveness: &'a Liveness,
    pub values: &'a Values,
}

impl Checker<'_> {
    pub fn run(&self) -> Result<(), Fault> {
        let mut entries: Vec<Option<State>> = vec![None; self.code.blocks.len()];
        entries[0] = Some(State::default());
        let mut pending = BTreeSet::from([0]);
        // States only shrink, so a fault that shows before they settle is still there afterwards.
        while let Some(block) = pending.pop_first() {
            let mut state = entries[block as usize].clone().expect("a pending block has been reached");
            self.run_block(block, &mut state)?;
            for number in self.code.blocks[block as usize].outgoing.clone() {
                let target = self.code.edges[number as usize].to;
                let arriving = self.cross_edge(number, state.clone());
                if meet(&mut entries[target as usize], arriving) {
                    pending.insert(target);
                }
            }
        }
        Ok(())
    }

    fn run_block(&self, block: u32, state: &mut State) -> Result<(), Fault> {
        let mut moves = self.allocation.moves_in(block).iter().peekable();
        for position in self.code.blocks[block as usize].insts.clone() {
            while let Some(placed) = moves.next_if(|placed| placed.position == position) {
                self.apply(&placed.step, state);
            }
            self.check_places(position)?;
            self.check_choices(position)?;
            self.run_inst(position, state)?;
        }
        Ok(())
    }

    fn run_inst(&self, position: Position, state: &mut State) -> Result<(), Fault> {
        let inst = self.code.inst(position);
        let constraint = self.code.constraint(inst);
        for place in [LEFT, RIGHT, INDEX] {
            if inst.operands[place].is_some() {
                let location = self.allocation.location(self.code, position, place);
                self.expect(state, position, inst.operands[place], location)?;
            }
        }
        if constraint.kind == ConstraintKind::SideExit {
            // Its moves run only on the way out, so they change nothing here.
            let mut on_exit = state.clone();
            self.apply_all(self.allocation.moves_for_exit(inst.constraint), &mut on_exit);
            self.expect_pins(&on_exit, position, constraint)?;
        } else {
            self.expect_pins(state, position, constraint)?;
        }
        for reg in constraint.clobbers.iter() {
            state.remove(&Cell::Register(reg));
        }
        for pin in self.code.outputs(constraint) {
            state.insert(Cell::Register(pin.reg), smallvec![pin.value]);
        }
        if let Some(reg) = self.allocation.registers[position as usize][RESULT] {
            state.insert(Cell::Register(reg), smallvec![inst.operands[RESULT]]);
        }
        Ok(())
    }

    fn expect_pins(&self, state: &State, position: Position, constraint: &Constraint) -> Result<(), Fault> {
        for pin in self.code.inputs(constraint) {
            self.expect(state, position, pin.value, Location::Register(pin.reg))?;
        }
        Ok(())
    }

    fn expect(&self, state: &State, inst: Position, value: Value, location: Location) -> Result<(), Fault> {
        let is_there = self.names(state, location).contains(&value);
        if is_there { Ok(()) } else { Err(Fault::Missing { inst, value, location }) }
    }

    /// Checks the operands' registers against their classes and roles.
    fn check_places(&self, position: Position) -> Result<(), Fault> {
        let inst = self.code.inst(position);
        for place in [RESULT, LEFT, RIGHT, INDEX] {
            let value = inst.operands[place];
            let is_right = match self.allocation.registers[position as usize][place] {
                _ if !value.is_some() => true,
                Some(reg) => self.can_hold(reg, value) && !self.is_overwritten_too_soon(position, place, reg),
                None if place == LEFT => inst.has(Roles::TIED),
                None => place == RIGHT && inst.has(Roles::FOLDS) && self.code.values[value].origin != Origin::Constant,
            };
            if !is_right {
                return Err(Fault::Misplaced { inst: position, place });
            }
        }
        Ok(())
    }

    fn check_choices(&self, position: Position) -> Result<(), Fault> {
        let constraint = self.code.constraint(self.code.inst(position));
        if constraint.kind != ConstraintKind::Assembly {
            return Ok(());
        }
        let unsaved = self.code.callee_saved - self.allocation.saved;
        if let Some(reg) = (constraint.clobbers & unsaved).first() {
            return Err(Fault::BadChoice { inst: position, reg });
        }
        let choices = self.code.choices(constraint);
        for (number, choice) in choices.iter().enumerate() {
            let reg = self.code.chosen(choice);
            let mut is_right = choice.allowed.contains(reg);
            for pin in [choice.input, choice.output].into_iter().flatten() {
                let pin = self.code.pins[pin as usize];
                is_right &= pin.reg == reg && self.can_hold(reg, pin.value);
            }
            // Only a plain input and a plain output can share.
            let is_input = |choice: &Choice| choice.output.is_none();
            let is_output = |choice: &Choice| choice.input.is_none() && !choice.is_early;
            for other in choices[..number].iter().filter(|other| self.code.chosen(other) == reg) {
                is_right &= is_input(choice) && is_output(other) || is_output(choice) && is_input(other);
            }
            if !is_right {
                return Err(Fault::BadChoice { inst: position, reg });
            }
        }
        Ok(())
    }

    fn can_hold(&self, reg: Reg, value: Value) -> bool {
        let unsaved = self.code.callee_saved - self.allocation.saved;
        ((self.code.values[value].class.registers() & self.code.allocatable) - unsaved).contains(reg)
    }

    /// Whether an instruction writes the register of an operand before it has read that.
    fn is_overwritten_too_soon(&self, position: Position, place: usize, reg: Reg) -> bool {
        let (inst, registers) = (self.code.inst(position), self.allocation.registers[position as usize]);
        let is_shared_with_result = place != RESULT && registers[RESULT] == Some(reg);
        if inst.has(Roles::EARLY) {
            return is_shared_with_result || self.code.constraint(inst).clobbers.contains(reg);
        }
        let is_copied_first = inst.has(Roles::TIED) && registers[LEFT] != Some(reg);
        let can_reverse = inst.has(Roles::REVERSIBLE) && registers[LEFT].is_some();
        is_shared_with_result && is_copied_first && !can_reverse
    }

    /// Runs an edge's moves, and then gives each phi the places of its argument.
    fn cross_edge(&self, number: EdgeNumber, mut state: State) -> State {
        let edge = self.code.edge(number);
        self.apply_all(self.allocation.moves_on(number), &mut state);
        let mut phis_of: FxHashMap<Value, Names> = FxHashMap::default();
        for (phi, argument) in self.code.phi_arguments(edge) {
            phis_of.entry(argument).or_default().push(phi);
        }
        let live: FxHashSet<Value> = self.liveness.segments_in(edge.to).map(|segment| segment.value).collect();
        let insts = &self.code.block(edge.to).insts;
        // Dead names are forgotten to keep states small. So are those that the block is about to define anew.
        let is_kept = |name: &mut Value| {
            let state = &self.values[*name];
            let has_no_segments = matches!(state.life, Life::Untraced | Life::Constant);
            (has_no_segments || live.contains(name)) && !insts.contains(&state.start)
        };
        for names in state.values_mut() {
            let phis: Names = names.iter().filter_map(|name| phis_of.get(name)).flatten().copied().collect();
            names.retain(is_kept);
            names.extend(phis);
        }
        state.retain(|_, names| !names.is_empty());
        state
    }

    fn apply_all(&self, moves: &[Move], state: &mut State) {
        for step in moves {
            self.apply(step, state);
        }
    }

    fn apply(&self, step: &Move, state: &mut State) {
        let mut names = self.names(state, step.from);
        // A narrow move leaves behind the upper part of a wider value.
        names.retain(|name| self.code.values[*name].class.size() <= step.class.size());
        state.insert(self.cell(step.to).expect("nothing moves into a constant"), names);
    }

    fn names(&self, state: &State, location: Location) -> Names {
        match location {
            Location::Constant(value) => smallvec![value],
            _ => self.cell(location).and_then(|cell| state.get(&cell)).cloned().unwrap_or_default(),
        }
    }

    fn cell(&self, location: Location) -> Option<Cell> {
        match location {
            Location::Register(reg) => Some(Cell::Register(reg)),
            Location::Slot(value) => Some(Cell::Memory(self.allocation.offset(value))),
            Location::Constant(_) => None,
        }
    }
}

/// Keeps in `known` only what `arriving` agrees with, and tells whether that changed it.
fn meet(known: &mut Option<State>, arriving: State) -> bool {
    let Some(known) = known else {
        *known = Some(arriving);
        return true;
    };
    let mut has_changed = false;
    for (cell, names) in known {
        let count = names.len();
        names.retain(|name| arriving.get(cell).is_some_and(|others| others.contains(name)));
        has_changed |= names.len() != count;
    }
    has_changed
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `a` and `b` are defined, a call comes, and then `a - b` is computed. There are two registers, neither saved.
    fn allocated() -> (Code, Allocator) {
        let mut code = Code { allocatable: RegSet(0b11), ..Code::default() };
        code.clear();
        let [a, b, difference] =
            [(); 3].map(|()| code.values.push(ValueInfo { class: Class::Integer, origin: Origin::Defined }));
        code.constraints.push(Constraint {
            clobbers: RegSet::ALL,
            kind: ConstraintKind::Call,
            ..Constraint::default()
        });
        let inst = |[result, left, right]: [Value; 3], roles, constraint| Inst {
            operands: [result, left, right, Value::NONE],
            roles,
            constraint,
        };
        let (none, plain) = (Value::NONE, Roles::empty());
        code.insts = vec![
            inst([a, none, none], plain, 0),
            inst([b, none, none], plain, 0),
            inst([none; 3], plain, 1),
            inst([difference, a, b], Roles::TIED, 0),
            inst([none, difference, none], plain, 0),
        ];
        code.blocks.push(Block { insts: 0..5, frequency: 1.0, ..Block::default() });
        let mut allocator = Allocator::default();
        allocator.run(&mut code, Options::default());
        assert_eq!(allocator.check(&code), Ok(()));
        (code, allocator)
    }

    #[test]
    fn a_value_left_in_a_clobbered_register_is_missed() {
        let (code, mut allocator) = allocated();
        let registers = &mut allocator.allocation.registers;
        registers[3][LEFT] = registers[0][RESULT];
        assert!(matches!(allocator.check(&code), Err(Fault::Missing { inst: 3, .. })));
    }

    #[test]
    fn two_live_values_cannot_share_a_slot() {
        let (code, mut allocator) = allocated();
        allocator.allocation.offsets.iter_mut().for_each(|offset| *offset = 0);
        assert!(matches!(allocator.check(&code), Err(Fault::Missing { inst: 3, .. })));
    }

    #[test]
    fn an_early_output_cannot_share_with_an_input() {
        let (mut code, mut allocator) = allocated();
        let (input, output) = (code.insts[3].operands[RESULT], code.values.push(code.values[Value::new(1)]));
        code.pins = [input, output].map(|value| Pin::new(value, Reg::new(0))).to_vec();
        let reading = Choice { allowed: code.allocatable, input: Some(0), output: None, is_early: false };
        code.choices = vec![Choice { input: None, output: Some(1), is_early: true, ..reading }, reading];
        let kind = ConstraintKind::Assembly;
        code.constraints.push(Constraint { inputs: 0..1, outputs: 1..2, choices: 0..2, clobbers: RegSet::EMPTY, kind });
        code.insts[4] = Inst { operands: [Value::NONE; 4], roles: Roles::empty(), constraint: 2 };
        allocator.run(&mut code, Options::default());
        assert_eq!(allocator.check(&code), Ok(()));
        code.pins[1].reg = code.pins[0].reg;
        assert!(matches!(allocator.check(&code), Err(Fault::BadChoice { inst: 4, .. })));
    }

    #[test]
    fn a_subtraction_cannot_overwrite_its_right_operand() {
        let (code, mut allocator) = allocated();
        let registers = &mut allocator.allocation.registers[3];
        registers[RESULT] = registers[RIGHT];
        assert_eq!(allocator.check(&code), Err(Fault::Misplaced { inst: 3, place: RIGHT }));
    }
}
