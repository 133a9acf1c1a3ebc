//! What the registers hold, and which one to take or to empty.

use super::*;

#[derive(Default)]
pub struct RegisterFile {
    /// The value in each register that is occupied.
    holders: [Value; Reg::COUNT],
    /// The position at which each holder came.
    since: [Position; Reg::COUNT],
    pub(super) occupied: RegSet,
    /// The registers with a value that is nowhere else.
    pub(super) dirty: RegSet,
    /// The registers that have been used at all.
    pub(super) touched: RegSet,
}

impl RegisterFile {
    #[inline(always)]
    pub(super) fn holder(&self, reg: Reg) -> Value {
        self.holders[reg.index()]
    }
}

/// How little a value would be missed. The greatest is evicted, and earlier fields outweigh later ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Dispensability {
    /// The current block does not read it again. Only then do the next two count.
    is_finished: bool,
    /// The plan has no register for it, so the blocks to come do not expect it in one.
    is_homeless: bool,
    /// It needs no store.
    is_clean: bool,
    /// To its next use (Belady's rule).
    distance: u64,
}

impl Scan<'_> {
    /// Finds a register among `allowed` for a value, and empties it. `without_copy` would save a move right now.
    #[inline(always)]
    pub(super) fn take_register(&mut self, value: Value, allowed: RegSet, without_copy: Option<Reg>) -> Reg {
        let allowed = allowed & self.values[value].class.registers();
        if let Some(home) = self.claim_home(value, allowed) {
            return home;
        }
        let (state, end) = (&self.values[value], self.end_in_block(value));
        let hinted = match state.hint {
            Hint::None => None,
            Hint::Register(reg) => Some(reg),
            Hint::Like(other) => self.home(other),
        };

        // Each preference narrows the choice, unless it would leave nothing. So the weightiest reasons come first.
        let mut choice = (allowed & self.at.affordable) - self.file.occupied;
        if self.plan.exists() {
            let start = self.at.position + 1;
            choice = choice.prefer(!self.plan.reserved(self.at.block, start..end.max(start))); // Keeps nobody from home.
        }
        if state.life == Life::Local && self.next_call() < end - 1 && state.last_use != NEVER {
            let clobbers = self.code.constraint(self.code.inst(self.next_call())).clobbers;
            choice = choice.prefer(!clobbers); // Survives the call that comes before its last use.
        }
        choice = choice.prefer(hinted.into()); // Saves a move later.
        choice = choice.prefer(without_copy.into()); // Saves one now.
        choice = choice.prefer(!self.code.callee_saved); // Needs no push and pop.
        choice = choice.prefer(self.file.touched); // Has had its push and pop, if it needs them.
        match choice.first() {
            Some(reg) => reg,
            None => self.make_room(allowed),
        }
    }

    /// A value's home, if that is free or holds something that is only there in case it comes in useful.
    #[inline(always)]
    pub(super) fn claim_home(&mut self, value: Value, allowed: RegSet) -> Option<Reg> {
        let home = self.home(value)?;
        if !allowed.contains(home) {
            return None;
        }
        if self.file.occupied.contains(home) {
            let is_read_again = self.values[self.file.holder(home)].next_use < self.at.block_end;
            if is_read_again || self.file.dirty.contains(home) {
                return None;
            }
            self.unbind(home);
        }
        Some(home)
    }

    /// Moves a value from another register to its home, if that is free.
    pub(super) fn go_home(&mut self, value: Value) {
        if let Some(home) = self.home(value)
            && self.values[value].reg.is_some()
            && !self.file.occupied.contains(home)
        {
            self.move_into(value, home);
        }
    }

    /// Evicts the value that will be missed least, and gives its register.
    #[cold]
    fn make_room(&mut self, allowed: RegSet) -> Reg {
        match (allowed & self.file.occupied).iter().max_by_key(|&reg| self.dispensability(reg)) {
            Some(victim) => {
                self.evict(victim);
                victim
            }
            // All that are allowed are free, and were passed over for the cost of their push and pop.
            None => allowed.first().expect("no instruction needs every register"),
        }
    }

    fn dispensability(&self, reg: Reg) -> Dispensability {
        let value = self.file.holder(reg);
        let next_use = self.values[value].next_use;
        let is_clean = !self.file.dirty.contains(reg);
        let distance = u64::from(next_use.saturating_sub(self.at.position));
        if next_use >= self.at.block_end {
            return Dispensability { is_finished: true, is_homeless: self.home(value).is_none(), is_clean, distance };
        }
        // A clean value costs one access to evict and a dirty one two, so it counts as twice as far off.
        Dispensability { distance: if is_clean { 2 * distance } else { distance }, ..Dispensability::default() }
    }

    pub(super) fn evict(&mut self, reg: Reg) {
        if self.file.dirty.contains(reg) {
            self.add_move(self.spill(self.file.holder(reg), reg));
        }
        self.unbind(reg);
    }

    /// The move that stores a value from `reg`.
    pub(super) fn spill(&self, value: Value, reg: Reg) -> Move {
        Move { spills: value, ..Move::new(Location::Register(reg), self.backing(value), self.values[value].class) }
    }

    /// Where a value is when it is in no register.
    #[inline]
    pub(super) fn backing(&self, value: Value) -> Location {
        let state = &self.values[value];
        if state.life == Life::Constant { Location::Constant(value) } else { Location::Slot(state.web) }
    }

    #[inline]
    pub(super) fn location(&self, value: Value) -> Location {
        match self.values[value].reg {
            Some(reg) => Location::Register(reg),
            None => self.backing(value),
        }
    }

    /// Moves or loads a value into an empty register.
    pub(super) fn move_into(&mut self, value: Value, reg: Reg) {
        self.add_move(Move::new(self.location(value), Location::Register(reg), self.values[value].class));
        let mut is_dirty = false;
        if let Some(old) = self.values[value].reg {
            is_dirty = self.file.dirty.contains(old);
            self.unbind(old);
        }
        self.bind(value, reg, is_dirty);
    }

    #[inline]
    fn add_move(&mut self, step: Move) {
        self.output.moves.push(PlacedMove { position: self.at.position, step });
    }

    /// Notes that a value has been computed in an empty register.
    #[inline(always)]
    pub(super) fn define(&mut self, value: Value, reg: Reg) {
        let state = &mut self.values[value];
        state.first_reg = Some(reg);
        // An untraced value will be stored at once.
        let is_dirty = state.life != Life::Untraced;
        self.bind(value, reg, is_dirty);
        self.file.since[reg.index()] = self.values[value].start;
        self.release_if_dead(value);
    }

    #[inline(always)]
    pub(super) fn release_if_dead(&mut self, value: Value) {
        if let Some(reg) = self.values[value].reg
            && !self.outlives(value)
        {
            self.unbind(reg);
        }
    }

    #[inline(always)]
    pub(super) fn bind(&mut self, value: Value, reg: Reg, is_dirty: bool) {
        self.values[value].reg = Some(reg);
        self.file.holders[reg.index()] = value;
        self.file.since[reg.index()] = self.at.position;
        self.file.occupied |= reg.into();
        self.file.touched |= reg.into();
        if is_dirty {
            self.file.dirty |= reg.into();
        }
    }

    #[inline(always)]
    pub(super) fn unbind(&mut self, reg: Reg) {
        let value = self.file.holder(reg);
        self.values[value].reg = None;
        self.file.occupied -= reg.into();
        self.file.dirty -= reg.into();
        if self.records_stays {
            self.output.stays.push(Stay { value, reg, positions: self.file.since[reg.index()]..self.at.position + 1 });
        }
    }
}
