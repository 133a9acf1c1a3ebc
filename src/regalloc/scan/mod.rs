//! The linear scan: one pass over the instructions that gives every operand its register.
//!
//! When registers run out, the value whose next use is furthest off goes to memory. That splits its interval: at
//! its next use it gets a second chance, in whatever register is free then (Traub, Holloway and Smith, "Quality
//! and speed in linear-scan register allocation", 1998). With two registers:
//!
//! ```text
//!                                     r0   r1
//! a = ...                             a
//! b = ...                             a    b
//! c = ...       spill a               c    b       `a` is needed later than `b`
//! d = b * c                           d            `b` and `c` die here
//! e = d * a     reload a              e            `a` came back in r1
//! ```
//!
//! At every point, a live value is in one register or in none. Unless its register is dirty, it can also be had from
//! its spill slot, or made again.
//!
//! | file | deals with |
//! |---|---|
//! | this one | an ordinary instruction |
//! | `pinned` | an instruction that needs particular registers |
//! | `assembly` | one that has a choice of them |
//! | `file` | what the registers hold, and which to take or empty |
//! | `entries` | what they hold at the start of a block |
//! | `edges` | the moves that make the two ends of each edge agree |

mod assembly;
mod edges;
mod entries;
mod file;
mod pinned;

pub use self::entries::Boundaries;
use self::file::RegisterFile;
use super::liveness::{Hint, Life, Liveness, Values};
use super::parallel_moves::ParallelMoves;
use super::plan::Plan;
use super::*;

/// The register of each operand of an instruction, by its place.
type Operands = [Option<Reg>; 4];

pub struct Scan<'a> {
    pub code: &'a mut Code,
    pub liveness: &'a Liveness,
    pub plan: &'a Plan,
    pub values: &'a mut Values,
    pub parallel_moves: &'a mut ParallelMoves,
    pub boundaries: &'a mut Boundaries,
    pub output: &'a mut Allocation,
    pub records_stays: bool,
    pub file: RegisterFile,
    pub at: Cursor,
}

/// How far the scan has come.
#[derive(Default)]
pub struct Cursor {
    block: BlockNumber,
    block_end: Position,
    /// New moves go before this instruction.
    position: Position,
    /// The number of calls at or after `position`.
    calls_left: usize,
    /// The registers that are worth using here: a cold block is no reason for another push and pop.
    affordable: RegSet,
}

impl Scan<'_> {
    pub fn run(mut self) {
        self.at.calls_left = self.liveness.calls.len();
        for block in self.code.block_numbers() {
            self.scan_block(block);
        }
        self.resolve_edges();
        self.output.saved = self.file.touched & self.code.callee_saved;
    }

    fn scan_block(&mut self, block: BlockNumber) {
        let Block { ref insts, frequency, .. } = *self.code.block(block);
        let insts = insts.clone();
        let not_yet_saved = self.code.callee_saved - self.file.touched - self.plan.saved;
        self.at.affordable = if frequency >= tuning::CALLEE_SAVED_COST { RegSet::ALL } else { !not_yet_saved };
        self.at.block = block;
        self.at.block_end = insts.end;
        self.at.position = insts.start;
        self.enter_block();
        for position in insts {
            self.at.position = position;
            let inst = *self.code.inst(position);
            let registers = if inst.is_constrained() { self.constrained(inst) } else { self.ordinary(inst) };
            self.output.registers.push(registers);
        }
        self.leave_block();
    }

    #[inline]
    fn ordinary(&mut self, mut inst: Inst) -> Operands {
        let mut registers = self.read_inputs(&mut inst, self.code.allocatable);
        // Inputs that die are released first, so that the result can take one of their registers.
        self.release_inputs(&inst);
        registers[RESULT] = self.write_result(&inst, registers, self.code.allocatable);
        if self.home(inst.operands[RESULT]).is_some() {
            // An input may have kept the result from its home until now. The move goes after the instruction.
            self.at.position += 1;
            self.go_home(inst.operands[RESULT]);
        }
        registers
    }

    /// Brings the inputs into `allowed` registers, as far as they must be in registers, and moves past their uses.
    #[inline(always)]
    fn read_inputs(&mut self, inst: &mut Inst, allowed: RegSet) -> Operands {
        let next_uses = self.liveness.next_uses[self.at.position as usize];
        let mut registers = [None; 4];
        let mut is_ready = true;
        for place in [LEFT, RIGHT, INDEX] {
            let value = inst.operands[place];
            let state = &mut self.values[value];
            state.next_use = next_uses[place];
            registers[place] = state.reg;
            // Nearly always every input is ready, so this is worked out without a branch for each.
            is_ready &= !value.is_some() | !(allowed & state.reg.into()).is_empty();
        }
        if is_ready { registers } else { self.load_inputs(inst, registers, allowed) }
    }

    fn load_inputs(&mut self, inst: &mut Inst, present: Operands, allowed: RegSet) -> Operands {
        // Only the right operand can be read from memory, so that is the place for the one that is there.
        let is_only_left_missing = present[LEFT].is_none() && present[RIGHT].is_some();
        if is_only_left_missing && inst.has(Roles::COMMUTES) && self.values[inst.operands[LEFT]].is_addressable {
            inst.operands.swap(LEFT, RIGHT);
            self.code.insts[self.at.position as usize] = *inst;
        }
        // The result's home may hold the right operand. It can go there only if the left is in a register too.
        let result_home = self.home(inst.operands[RESULT]);
        let is_better_reversed = inst.has(Roles::REVERSIBLE)
            && result_home.is_some()
            && self.values[inst.operands[RIGHT]].reg == result_home;

        // No input may be evicted to make room for another.
        let mut available = allowed - RegSet::of_operands(present);
        for place in [INDEX, RIGHT, LEFT] {
            let value = inst.operands[place];
            let state = self.values[value];
            if !value.is_some() || state.reg.is_some_and(|reg| allowed.contains(reg)) {
                continue;
            }
            let can_stay_in_memory = match place {
                _ if state.reg.is_some() => false,
                LEFT => inst.has(Roles::TIED) && !is_better_reversed,
                RIGHT => inst.has(Roles::FOLDS) && state.is_addressable,
                _ => false,
            };
            if !can_stay_in_memory || self.is_worth_loading(value, available) {
                let reg = self.take_register(value, available, None);
                self.move_into(value, reg);
                available -= reg.into();
            }
        }
        let mut registers = [None; 4];
        for place in [LEFT, RIGHT, INDEX] {
            registers[place] = self.values[inst.operands[place]].reg;
        }
        registers
    }

    /// Whether a value that could be read from memory will soon be wanted again, and there is room for it.
    fn is_worth_loading(&self, value: Value, allowed: RegSet) -> bool {
        let state = &self.values[value];
        let free = (allowed & state.class.registers() & self.at.affordable) - self.file.occupied;
        let next_call = self.next_call();
        if let Some(home) = self.home(value)
            && self.outlives(value)
            && next_call >= self.at.block_end
        {
            // The blocks to come expect it at home, so it would be loaded on the way to them anyway.
            return free.contains(home);
        }
        state.next_use < self.at.block_end.min(next_call) && free.len() > tuning::REGISTERS_KEPT_FREE
    }

    #[inline(always)]
    fn release_inputs(&mut self, inst: &Inst) {
        for place in [LEFT, RIGHT, INDEX] {
            self.release_if_dead(inst.operands[place]);
        }
    }

    #[inline(always)]
    fn write_result(&mut self, inst: &Inst, inputs: Operands, mut allowed: RegSet) -> Option<Reg> {
        let result = inst.operands[RESULT];
        if !result.is_some() {
            return None;
        }
        let left = RegSet::from(inputs[LEFT]);
        let right = RegSet::from(inputs[RIGHT]) | inputs[INDEX].into();
        let mut without_copy = RegSet::EMPTY;
        if inst.has(Roles::EARLY) {
            allowed -= left | right;
        } else if inst.has(Roles::TIED) {
            // `mov result, left` goes away if the result takes the register of a left operand that has died.
            without_copy = left - self.file.occupied;
            let can_reverse = inst.has(Roles::REVERSIBLE) && inputs[LEFT].is_some();
            if !can_reverse {
                // That `mov` must not overwrite the right operand.
                allowed -= right - left;
            } else if without_copy.is_empty() {
                without_copy = right;
            }
        }
        let reg = self.take_register(result, allowed, without_copy.first());
        self.define(result, reg);
        Some(reg)
    }

    /// Whether a value is of any use in a register after the current instruction.
    #[inline(always)]
    fn outlives(&self, value: Value) -> bool {
        let state = &self.values[value];
        let is_live_out = state.is_live_out & (state.current_block == self.at.block);
        (state.next_use < self.at.block_end) | is_live_out
    }

    /// The register that the plan has for a value in the current block.
    #[inline(always)]
    fn home(&self, value: Value) -> Option<Reg> {
        let state = &self.values[value];
        if state.current_block == self.at.block { state.home } else { None }
    }

    #[inline(always)]
    fn next_call(&self) -> Position {
        self.liveness.calls[..self.at.calls_left].last().copied().unwrap_or(NEVER)
    }

    /// About how far into the current block a value will want a register.
    #[inline(always)]
    fn end_in_block(&self, value: Value) -> Position {
        let state = &self.values[value];
        // A global value with no further use in the order of the code may still be wanted round a loop.
        let last = if state.life == Life::Local { state.last_use } else { state.last_use.max(state.next_use) };
        last.min(self.at.block_end - 1) + 1
    }
}
