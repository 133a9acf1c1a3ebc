//! Turns moves that happen at once, as a call's arguments or an edge's phis do, into moves that happen in turn.
//!
//! A move can go as soon as nothing still needs what it overwrites. What is left then are cycles, each broken by
//! setting one value aside (Boissinot et al., "Revisiting out-of-SSA translation", 2009).
//!
//! ```text
//! at once:        in turn:
//! rdi <- rsi      rdx <- rdi      nothing needs rdx, so this goes first
//! rsi <- rdi      rax <- rsi      the other two wait for each other, so rsi is set aside
//! rdx <- rdi      rsi <- rdi
//!                 rdi <- rax
//! ```

use super::*;

#[derive(Default)]
pub struct ParallelMoves {
    moves: Vec<Move>,
    /// For each location. All are empty between one set of moves and the next.
    waiting: Vec<Waiting>,
    /// Spill slots for when no register is spare: one to break a cycle, and one to save a borrowed register.
    cycle_slot: Value,
    borrow_slot: Value,
    /// The class that saves all of a vector register.
    widest: Class,
}

/// The moves that concern one location and have not gone yet.
#[derive(Clone, Copy)]
struct Waiting {
    readers: u32,
    /// An index into `moves`, or [`NEVER`].
    writer: u32,
}

fn index_of(location: Location) -> usize {
    match location {
        Location::Register(reg) => reg.index(),
        Location::Slot(value) | Location::Constant(value) => Reg::COUNT + value.index(),
    }
}

impl ParallelMoves {
    /// Gets ready for a function, and adds the values that stand for the two slots.
    pub fn prepare(&mut self, code: &mut Code) {
        self.widest = code.widest;
        let any_value = ValueInfo { class: code.widest, origin: Origin::Defined };
        self.cycle_slot = code.values.push(any_value);
        self.borrow_slot = code.values.push(any_value);
        let size = self.waiting.len().max(Reg::COUNT + code.values.len());
        self.waiting.resize(size, Waiting { readers: 0, writer: NEVER });
    }

    #[inline]
    fn at(&mut self, location: Location) -> &mut Waiting {
        &mut self.waiting[index_of(location)]
    }

    #[inline]
    pub fn add(&mut self, from: Location, to: Location, class: Class) {
        if from != to {
            self.at(from).readers += 1;
            self.at(to).writer = self.moves.len() as u32;
            self.moves.push(Move::new(from, to, class));
        }
    }

    /// Gives the moves that were added, in a safe order. It may overwrite the registers in `spare`.
    #[inline]
    pub fn sequence(&mut self, spare: RegSet, mut output: impl FnMut(Move)) {
        for number in 0..self.moves.len() {
            self.perform_chain(number as u32, spare, &mut output);
        }
        for number in 0..self.moves.len() {
            let is_done = self.at(self.moves[number].to).writer == NEVER;
            if !is_done {
                self.break_cycle(number, spare, &mut output);
            }
        }
        self.moves.clear();
    }

    /// Performs a move if it can go, then the move that it held up, and so on.
    #[inline]
    fn perform_chain(&mut self, mut number: u32, spare: RegSet, output: &mut impl FnMut(Move)) {
        while let Some(&step) = self.moves.get(number as usize) {
            let target = *self.at(step.to);
            if target.writer == NEVER || target.readers > 0 {
                return;
            }
            self.perform(step, spare, output);
            self.at(step.to).writer = NEVER;
            self.at(step.from).readers -= 1;
            number = self.at(step.from).writer;
        }
    }

    /// Sets aside the source of one move of a cycle. That makes the cycle a chain, which ends with this move.
    fn break_cycle(&mut self, number: usize, spare: RegSet, output: &mut impl FnMut(Move)) {
        let Move { from, class, .. } = self.moves[number];
        let spare_register = (spare & class.registers()).first();
        let aside = spare_register.map_or(Location::Slot(self.cycle_slot), Location::Register);
        self.perform(Move::new(from, aside, class), spare, output);
        self.moves[number].from = aside;
        self.at(aside).readers += 1;
        self.at(from).readers -= 1;
        let first = self.at(from).writer;
        self.perform_chain(first, spare - spare_register.into(), output);
    }

    /// No instruction moves from memory to memory, so such a move goes through a register, borrowed if need be.
    #[inline]
    fn perform(&self, step: Move, spare: RegSet, output: &mut impl FnMut(Move)) {
        let Move { from, to, class, .. } = step;
        if matches!(from, Location::Register(_)) || matches!(to, Location::Register(_)) {
            output(step);
        } else if let Some(spare) = (spare & class.registers()).first() {
            output(Move::new(from, Location::Register(spare), class));
            output(Move::new(Location::Register(spare), to, class));
        } else {
            let borrowed = Location::Register(class.registers().first().expect("a class has registers"));
            // What the borrowed register holds may be wider than what is moved.
            let whole = if class == Class::Integer { class } else { self.widest };
            output(Move::new(borrowed, Location::Slot(self.borrow_slot), whole));
            output(Move::new(from, borrowed, class));
            output(Move::new(borrowed, to, class));
            output(Move::new(Location::Slot(self.borrow_slot), borrowed, whole));
        }
    }
}
