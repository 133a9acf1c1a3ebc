//! The linear scan: one pass over the instructions that gives every operand its register.
//!
//! When registers run out, the value whose next use is furthest off goes to memory. That splits its interval: at
//! its next use it gets a second chance, in whatever register is free then (Traub, Holloway and Smith, "Quality
//! and speed in linear-scan register allocation", 1998).
//!
//! At every point, a live value is in one register or in none. Unless its register is `dirty`, it can also be had
//! from its spill slot, or made again.

use super::edges::Boundaries;
use super::liveness::{Hint, Life, Liveness, NEVER, Values};
use super::moves::Shuffler;
use super::plan::{OPENING_COST, Plan};
use super::*;

pub struct Scan<'a> {
    pub code: &'a mut Code,
    pub liveness: &'a Liveness,
    pub plan: &'a Plan,
    pub values: &'a mut Values,
    pub shuffler: &'a mut Shuffler,
    pub boundaries: &'a mut Boundaries,
    pub output: &'a mut Allocation,
    pub records_stays: bool,
    pub file: RegisterFile,
    pub at: Cursor,
}

/// What the registers hold.
#[derive(Default)]
pub struct RegisterFile {
    pub holder: [Value; Reg::COUNT],
    /// The position at which each holder came.
    since: [u32; Reg::COUNT],
    pub occupied: RegSet,
    /// The registers with a value that is nowhere else.
    pub dirty: RegSet,
    /// The registers that have been used at all.
    pub touched: RegSet,
}

/// How far the scan has come.
#[derive(Default)]
pub struct Cursor {
    pub block: u32,
    pub block_end: u32,
    pub position: u32,
    /// The number of calls at or after `position`.
    pub calls_left: usize,
    /// The registers that are free to use here: a cold block is no reason for another push and pop.
    pub affordable: RegSet,
}

impl Scan<'_> {
    pub fn run(&mut self) {
        self.at.calls_left = self.liveness.calls.len();
        for block in 0..self.code.blocks.len() as u32 {
            let Block { ref insts, frequency, .. } = self.code.blocks[block as usize];
            let insts = insts.clone();
            let unopened = self.code.callee_saved - self.file.touched - self.plan.opened;
            self.at.affordable = if frequency >= OPENING_COST { RegSet::ALL } else { !unopened };
            (self.at.block, self.at.position, self.at.block_end) = (block, insts.start, insts.end);
            self.enter_block();
            for position in insts {
                self.at.position = position;
                let inst = self.code.insts[position as usize];
                let registers = if inst.constraint == 0 { self.ordinary(inst) } else { self.constrained(inst) };
                self.output.registers.push(registers);
            }
            self.leave_block();
        }
    }

    #[inline]
    fn ordinary(&mut self, mut inst: Inst) -> [Option<Reg>; 4] {
        let mut registers = self.read_inputs(&mut inst, self.code.allocatable);
        self.release_inputs(&inst);
        registers[RESULT] = self.write_result(&inst, registers, self.code.allocatable);
        if self.home(inst.operands[RESULT]).is_some() {
            // An input may have kept it from its home until now.
            self.at.position += 1;
            self.go_home(inst.operands[RESULT]);
        }
        registers
    }

    /// Brings the inputs into `allowed` registers, as far as they must be in registers, and moves past their uses.
    #[inline(always)]
    fn read_inputs(&mut self, inst: &mut Inst, allowed: RegSet) -> [Option<Reg>; 4] {
        let mut registers = [None; 4];
        let (mut is_ready, next_uses) = (true, self.liveness.next_uses[self.at.position as usize]);
        for place in [LEFT, RIGHT, INDEX] {
            let value = inst.operands[place];
            let state = &mut self.values[value];
            state.next_use = next_uses[place];
            registers[place] = state.reg;
            is_ready &= !value.is_some() | !(allowed & state.reg.into()).is_empty();
        }
        if is_ready { registers } else { self.load_inputs(inst, registers, allowed) }
    }

    fn load_inputs(&mut self, inst: &mut Inst, present: [Option<Reg>; 4], allowed: RegSet) -> [Option<Reg>; 4] {
        let is_better_swapped = present[LEFT].is_none() && present[RIGHT].is_some();
        if is_better_swapped && inst.roles.contains(Roles::COMMUTES) && self.values[inst.operands[LEFT]].is_addressable
        {
            inst.operands.swap(LEFT, RIGHT);
            self.code.insts[self.at.position as usize] = *inst;
        }
        let is_better_reversed = inst.roles.contains(Roles::REVERSIBLE)
            && self.home(inst.operands[RESULT]).is_some_and(|home| self.values[inst.operands[RIGHT]].reg == Some(home));
        let mut locked = present.iter().fold(RegSet::EMPTY, |all, &reg| all | reg.into());
        for place in [INDEX, RIGHT, LEFT] {
            let value = inst.operands[place];
            let state = self.values[value];
            if !value.is_some() || state.reg.is_some_and(|reg| allowed.contains(reg)) {
                continue;
            }
            let may_stay = match place {
                LEFT => inst.roles.contains(Roles::TIED) && !is_better_reversed,
                RIGHT => inst.roles.contains(Roles::FOLDS) && state.is_addressable,
                _ => false,
            };
            if state.reg.is_some() || !may_stay || self.is_worth_loading(value, allowed - locked) {
                let reg = self.take_register(value, allowed - locked, None);
                self.move_into(value, reg);
                locked |= reg.into();
            }
        }
        [Value::NONE, inst.operands[LEFT], inst.operands[RIGHT], inst.operands[INDEX]].map(|it| self.values[it].reg)
    }

    /// Whether a value that could be read from memory will soon be wanted again, and there is room for it.
    fn is_worth_loading(&self, value: Value, allowed: RegSet) -> bool {
        let state = &self.values[value];
        let free = (allowed & state.class.registers() & self.at.affordable) - self.file.occupied;
        let next_call = self.next_call();
        match self.home(value) {
            Some(home) if self.outlives(value) && next_call >= self.at.block_end => free.contains(home),
            _ => state.next_use < self.at.block_end.min(next_call) && free.len() > 2,
        }
    }

    #[inline(always)]
    fn release_inputs(&mut self, inst: &Inst) {
        for place in [LEFT, RIGHT, INDEX] {
            self.release_if_dead(inst.operands[place]);
        }
    }

    #[inline(always)]
    fn release_if_dead(&mut self, value: Value) {
        if let Some(reg) = self.values[value].reg
            && !self.outlives(value)
        {
            self.unbind(reg);
        }
    }

    /// Whether a value is of any use in a register after the current instruction.
    #[inline(always)]
    pub fn outlives(&self, value: Value) -> bool {
        let state = &self.values[value];
        (state.next_use < self.at.block_end) | state.is_live_out & (state.seen_in == self.at.block + 1)
    }

    #[inline(always)]
    fn write_result(&mut self, inst: &Inst, inputs: [Option<Reg>; 4], mut allowed: RegSet) -> Option<Reg> {
        let result = inst.operands[RESULT];
        if !result.is_some() {
            return None;
        }
        let (left, late) = (RegSet::from(inputs[LEFT]), RegSet::from(inputs[RIGHT]) | inputs[INDEX].into());
        let mut cheapest = RegSet::EMPTY;
        if inst.roles.contains(Roles::EARLY) {
            allowed = allowed - left - late;
        } else if inst.roles.contains(Roles::TIED) {
            cheapest = left - self.file.occupied;
            if inst.roles.contains(Roles::REVERSIBLE) && inputs[LEFT].is_some() {
                cheapest = if cheapest.is_empty() { late } else { cheapest };
            } else {
                allowed = allowed - (late - left);
            }
        }
        let reg = self.take_register(result, allowed, cheapest.first());
        self.define(result, reg);
        Some(reg)
    }

    #[inline(always)]
    pub fn define(&mut self, value: Value, reg: Reg) {
        let state = &mut self.values[value];
        state.first_reg = Some(reg);
        let is_dirty = state.life != Life::Untraced;
        self.bind(value, reg, is_dirty);
        self.file.since[reg.index()] = self.values[value].start;
        self.release_if_dead(value);
    }

    fn constrained(&mut self, mut inst: Inst) -> [Option<Reg>; 4] {
        let Constraint { inputs, outputs, clobbers, kind } = self.code.constraint(&inst).clone();
        if kind == ConstraintKind::SideExit {
            self.side_exit(inst.constraint);
            return [None; 4];
        }
        let pinned = span(&self.code.pins, &inputs).iter().fold(RegSet::EMPTY, |all, pin| all | pin.reg.into());
        let taken = pinned | clobbers;
        let forbidden = if inst.roles.contains(Roles::EARLY) { taken } else { pinned };
        let mut registers = self.read_inputs(&mut inst, self.code.allocatable - forbidden);
        let mut locked = registers.iter().fold(RegSet::EMPTY, |all, &reg| all | reg.into());
        let mut undisturbed = RegSet::EMPTY;
        for number in inputs.clone() {
            let Pin { value, reg } = self.code.pins[number as usize];
            let held = self.values[value].reg;
            self.values[value].next_use = self.liveness.pin_next_uses[number as usize];
            self.shuffler.add(self.location(value), Location::Register(reg), self.values[value].class);
            locked |= held.into();
            undisturbed |= RegSet::from(held) & reg.into();
        }
        self.at.calls_left -= usize::from(kind == ConstraintKind::Call);
        for reg in (self.file.occupied & ((pinned - undisturbed) | clobbers)).iter() {
            self.rescue(reg, self.code.allocatable - taken - locked, kind);
        }
        let spare = self.code.allocatable - self.code.callee_saved - self.file.occupied - locked - pinned;
        let (moves, position) = (&mut self.output.moves, self.at.position);
        self.shuffler.finish(spare, |step| moves.push((position, step)));

        self.release_inputs(&inst);
        inputs.for_each(|number| self.release_if_dead(self.code.pins[number as usize].value));
        registers[RESULT] = self.write_result(&inst, registers, self.code.allocatable - taken);
        for number in outputs.clone() {
            let Pin { value, reg } = self.code.pins[number as usize];
            self.define(value, reg);
        }
        // Parameters stay where they came for as long as they can, so that an early return needs no frame.
        if position > 0 {
            self.at.position += 1;
            outputs.for_each(|number| self.go_home(self.code.pins[number as usize].value));
        }
        registers
    }

    fn side_exit(&mut self, constraint: u32) {
        let inputs = self.code.constraints[constraint as usize].inputs.clone();
        let mut spare = self.code.allocatable - self.code.callee_saved;
        for number in inputs.clone() {
            let Pin { value, reg } = self.code.pins[number as usize];
            self.values[value].next_use = self.liveness.pin_next_uses[number as usize];
            self.shuffler.add(self.location(value), Location::Register(reg), self.values[value].class);
            spare = spare - reg.into() - self.values[value].reg.into();
        }
        let moves = &mut self.output.path_moves;
        let start = moves.len() as u32;
        self.shuffler.finish(spare, |step| moves.push(step));
        self.output.exit_moves[constraint as usize] = start..moves.len() as u32;
        inputs.for_each(|number| self.release_if_dead(self.code.pins[number as usize].value));
    }

    /// Empties a register that an instruction needs, into a free one among `safe` or else into memory.
    fn rescue(&mut self, reg: Reg, safe: RegSet, kind: ConstraintKind) {
        let value = self.file.holder[reg.index()];
        if !self.outlives(value) {
            return self.unbind(reg);
        }
        let safe = safe & self.values[value].class.registers();
        let refuge = self.claim_home(value, safe).or_else(|| {
            let is_worth_a_move = self.file.dirty.contains(reg) || kind != ConstraintKind::Call;
            let free = (safe & self.at.affordable) - self.file.occupied;
            let rest = self.at.position + 1..self.end_in_block(value).max(self.at.position + 1);
            let quiet = free - self.plan.busy(self.at.block, rest);
            quiet.prefer(!self.code.callee_saved).first().filter(|_| is_worth_a_move)
        });
        match refuge {
            Some(refuge) => self.move_into(value, refuge),
            None => self.evict(reg),
        }
    }

    fn go_home(&mut self, value: Value) {
        if let Some(home) = self.home(value)
            && self.values[value].reg.is_some()
            && !self.file.occupied.contains(home)
        {
            self.move_into(value, home);
        }
    }

    /// The register that the plan has for a value in the current block.
    #[inline(always)]
    pub fn home(&self, value: Value) -> Option<Reg> {
        let state = &self.values[value];
        state.home.filter(|_| state.seen_in == self.at.block + 1)
    }

    /// A value's home, if that is free or holds something that is only there in case it comes in useful.
    #[inline(always)]
    fn claim_home(&mut self, value: Value, allowed: RegSet) -> Option<Reg> {
        let home = self.home(value).filter(|&home| allowed.contains(home))?;
        if self.file.occupied.contains(home) {
            let holder = self.file.holder[home.index()];
            if self.file.dirty.contains(home) || self.values[holder].next_use < self.at.block_end {
                return None;
            }
            self.unbind(home);
        }
        Some(home)
    }

    #[inline(always)]
    fn next_call(&self) -> u32 {
        self.liveness.calls.get(self.at.calls_left.wrapping_sub(1)).copied().unwrap_or(NEVER)
    }

    /// About how far into the current block a value will want a register.
    #[inline(always)]
    fn end_in_block(&self, value: Value) -> u32 {
        let state = &self.values[value];
        let last = if state.life == Life::Local { state.last_use } else { state.last_use.max(state.next_use) };
        last.min(self.at.block_end - 1) + 1
    }

    /// Finds a register among `allowed` for a value, and empties it. `cheapest` would save a move right now.
    #[inline(always)]
    pub fn take_register(&mut self, value: Value, allowed: RegSet, cheapest: Option<Reg>) -> Reg {
        let allowed = allowed & self.values[value].class.registers();
        if let Some(home) = self.claim_home(value, allowed) {
            return home;
        }
        let (state, end) = (&self.values[value], self.end_in_block(value));
        let mut choice = (allowed & self.at.affordable) - self.file.occupied;
        if self.plan.exists() {
            let start = self.at.position + 1;
            choice = choice.prefer(!self.plan.busy(self.at.block, start..end.max(start)));
        }
        if state.life == Life::Local && self.next_call() < end - 1 && state.last_use != NEVER {
            choice = choice.prefer(self.code.callee_saved);
        }
        let hinted = match state.hint {
            Hint::None => None,
            Hint::Register(reg) => Some(reg),
            Hint::Like(other) => self.home(other),
        };
        choice = choice.prefer(hinted.into()).prefer(cheapest.into());
        match choice.prefer(!self.code.callee_saved).prefer(self.file.touched).first() {
            Some(reg) => reg,
            None => self.make_room(allowed),
        }
    }

    /// Evicts the value that will be missed least.
    #[cold]
    fn make_room(&mut self, allowed: RegSet) -> Reg {
        let victim = (allowed & self.file.occupied).iter().max_by_key(|&reg| {
            let value = self.file.holder[reg.index()];
            let (state, is_clean) = (&self.values[value], !self.file.dirty.contains(reg));
            let distance = u64::from(state.next_use.saturating_sub(self.at.position));
            if state.next_use < self.at.block_end {
                (false, false, false, distance << u32::from(is_clean))
            } else {
                (true, self.home(value).is_none(), is_clean, distance)
            }
        });
        victim.inspect(|&reg| self.evict(reg)).or(allowed.first()).expect("no instruction needs every register")
    }

    fn evict(&mut self, reg: Reg) {
        if self.file.dirty.contains(reg) {
            let step = self.spill(self.file.holder[reg.index()], reg);
            self.output.moves.push((self.at.position, step));
        }
        self.unbind(reg);
    }

    /// The move that stores a value from `reg`.
    pub fn spill(&self, value: Value, reg: Reg) -> Move {
        Move { spills: value, ..Move::new(Location::Register(reg), self.backing(value), self.values[value].class) }
    }

    /// Where a value is when it is in no register.
    #[inline]
    pub fn backing(&self, value: Value) -> Location {
        let state = &self.values[value];
        if state.life == Life::Constant { Location::Constant(value) } else { Location::Slot(state.web) }
    }

    #[inline]
    pub fn location(&self, value: Value) -> Location {
        self.values[value].reg.map_or_else(|| self.backing(value), Location::Register)
    }

    /// Moves or loads a value into an empty register.
    fn move_into(&mut self, value: Value, reg: Reg) {
        let step = Move::new(self.location(value), Location::Register(reg), self.values[value].class);
        self.output.moves.push((self.at.position, step));
        let old = self.values[value].reg;
        let is_dirty = old.is_some_and(|old| self.file.dirty.contains(old));
        old.into_iter().for_each(|old| self.unbind(old));
        self.bind(value, reg, is_dirty);
    }

    #[inline(always)]
    pub fn bind(&mut self, value: Value, reg: Reg, is_dirty: bool) {
        self.values[value].reg = Some(reg);
        self.file.holder[reg.index()] = value;
        self.file.since[reg.index()] = self.at.position;
        self.file.occupied |= reg.into();
        self.file.touched |= reg.into();
        self.file.dirty |= Some(reg).filter(|_| is_dirty).into();
    }

    #[inline(always)]
    pub fn unbind(&mut self, reg: Reg) {
        let value = self.file.holder[reg.index()];
        self.values[value].reg = None;
        self.file.occupied = self.file.occupied - reg.into();
        self.file.dirty = self.file.dirty - reg.into();
        if self.records_stays {
            self.output.stays.push(Stay { value, reg, positions: self.file.since[reg.index()]..self.at.position + 1 });
        }
    }
}
