//! Turns moves that happen at once into moves that happen in turn.
//!
//! A move can go as soon as nothing still needs what it overwrites. What is left then are cycles, each broken by
//! setting one value aside (Boissinot et al., "Revisiting out-of-SSA translation", 2009).

use super::*;

#[derive(Default)]
pub struct Shuffler {
    pending: Vec<Move>,
    /// For each location, the number of pending moves that read it, and the one that writes it, plus one.
    /// Both are zero between shuffles.
    readers: Vec<u32>,
    writer: Vec<u32>,
    /// Two spill slots for when no register is spare.
    scratch: [Value; 2],
    /// The class that saves all of a vector register.
    widest: Class,
}

fn key(location: Location) -> usize {
    match location {
        Location::Register(reg) => reg.index(),
        Location::Slot(value) | Location::Constant(value) => Reg::COUNT + value.index(),
    }
}

impl Shuffler {
    /// Gets ready for a function, and adds the values that stand for the scratch slots.
    pub fn prepare(&mut self, code: &mut Code) {
        self.widest = code.widest;
        self.scratch = [(); 2].map(|()| code.values.push((code.widest, Origin::Defined)));
        let size = self.readers.len().max(Reg::COUNT + code.values.len());
        self.readers.resize(size, 0);
        self.writer.resize(size, 0);
    }

    #[inline]
    pub fn add(&mut self, from: Location, to: Location, class: Class) {
        if from != to {
            self.pending.push(Move::new(from, to, class));
            self.readers[key(from)] += 1;
            self.writer[key(to)] = self.pending.len() as u32;
        }
    }

    /// Gives the moves that were added, in a safe order. It may overwrite the registers in `spare`.
    #[inline]
    pub fn finish(&mut self, spare: RegSet, mut output: impl FnMut(Move)) {
        for number in 0..self.pending.len() {
            self.unwind(number, spare, &mut output);
        }
        for number in 0..self.pending.len() {
            let Move { from, to, class, .. } = self.pending[number];
            if self.writer[key(to)] != 0 {
                let reg = (spare & class.registers()).first();
                let aside = reg.map_or(Location::Slot(self.scratch[0]), Location::Register);
                self.perform(Move::new(from, aside, class), spare, &mut output);
                self.pending[number].from = aside;
                self.readers[key(aside)] += 1;
                self.readers[key(from)] -= 1;
                self.unwind(self.writer[key(from)] as usize - 1, spare - reg.into(), &mut output);
            }
        }
        self.pending.clear();
    }

    /// Performs a move if it can go, then the move that it held up, and so on.
    #[inline]
    fn unwind(&mut self, mut number: usize, spare: RegSet, output: &mut impl FnMut(Move)) {
        while let Some(&step) = self.pending.get(number) {
            if self.writer[key(step.to)] == 0 || self.readers[key(step.to)] != 0 {
                return;
            }
            self.perform(step, spare, output);
            self.writer[key(step.to)] = 0;
            self.readers[key(step.from)] -= 1;
            number = (self.writer[key(step.from)] as usize).wrapping_sub(1);
        }
    }

    /// No instruction moves from memory to memory, so such a move goes through a register, borrowed if need be.
    #[inline]
    fn perform(&self, step: Move, spare: RegSet, output: &mut impl FnMut(Move)) {
        let Move { from, to, class, .. } = step;
        if matches!(from, Location::Register(_)) || matches!(to, Location::Register(_)) {
            return output(step);
        }
        let spare = (spare & class.registers()).first();
        let through = Location::Register(spare.or(class.registers().first()).expect("a class has registers"));
        let whole = if class == Class::Integer { class } else { self.widest };
        if spare.is_none() {
            output(Move::new(through, Location::Slot(self.scratch[1]), whole));
        }
        output(Move::new(from, through, class));
        output(Move::new(through, to, class));
        if spare.is_none() {
            output(Move::new(Location::Slot(self.scratch[1]), through, whole));
        }
    }
}
