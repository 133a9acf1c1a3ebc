//! Instructions that need particular registers: calls, divisions, shifts and the like.
//!
//! For `q = a / b`, which reads `a` from rax and overwrites rax and rdx, while `x` is live in rdx:
//!
//! ```text
//! mov rsi, rdx      what is in the way is rescued, to a free register or to memory
//! mov rax, rdi      the pinned inputs are copied to their registers, all at once
//! idiv rcx          `b`, an ordinary operand, keeps out of the pinned registers
//!                   `q` is now in rax, and moves on only if it has a home elsewhere
//! ```

use super::*;

impl Scan<'_> {
    pub(super) fn constrained(&mut self, mut inst: Inst) -> Operands {
        if self.code.constraint(&inst).kind == ConstraintKind::Assembly {
            self.settle_choices(inst.constraint);
        }
        let constraint = self.code.constraint(&inst).clone();
        if constraint.kind == ConstraintKind::SideExit {
            self.side_exit(inst.constraint);
            return [None; 4];
        }
        let pinned = self.code.input_registers(&constraint);
        let taken = pinned | constraint.clobbers;
        let forbidden = if inst.has(Roles::EARLY) { taken } else { pinned };
        let mut registers = self.read_inputs(&mut inst, self.code.allocatable - forbidden);

        // The registers that something has yet to be read from, and the pinned ones that hold their inputs already.
        let mut sources = RegSet::of_operands(registers);
        let mut in_place = RegSet::EMPTY;
        for number in constraint.inputs.clone() {
            let pin = self.read_pin(number);
            let source = RegSet::from(self.values[pin.value].reg);
            sources |= source;
            in_place |= source & pin.reg.into();
        }
        if constraint.kind == ConstraintKind::Call {
            self.at.calls_left -= 1;
        }
        // A rescue only copies a register, so the parallel moves that follow still find their sources.
        let overwritten = (pinned - in_place) | constraint.clobbers;
        for reg in (self.file.occupied & overwritten).iter() {
            self.rescue(reg, self.code.allocatable - taken - sources, constraint.kind);
        }
        let spare = self.code.allocatable - self.code.callee_saved - self.file.occupied - sources - pinned;
        let (moves, position) = (&mut self.output.moves, self.at.position);
        self.parallel_moves.sequence(spare, |step| moves.push(PlacedMove { position, step }));

        self.release_inputs(&inst);
        self.release_pins(&constraint);
        registers[RESULT] = self.write_result(&inst, registers, self.code.allocatable - taken);
        self.define_pins(&constraint);
        registers
    }

    /// The moves for a side exit run only if it is taken, so the register file stays as it is.
    fn side_exit(&mut self, number: u32) {
        let constraint = self.code.constraints[number as usize].clone();
        let mut spare = self.code.allocatable - self.code.callee_saved;
        for number in constraint.inputs.clone() {
            let pin = self.read_pin(number);
            spare -= RegSet::from(pin.reg) | self.values[pin.value].reg.into();
        }
        let moves = &mut self.output.path_moves;
        let start = moves.len() as u32;
        self.parallel_moves.sequence(spare, |step| moves.push(step));
        self.output.exit_moves[number as usize] = start..moves.len() as u32;
        self.release_pins(&constraint);
    }

    /// Asks for a copy of an input in its register, and moves past this use of it.
    #[inline]
    fn read_pin(&mut self, number: u32) -> Pin {
        let pin = self.code.pins[number as usize];
        self.values[pin.value].next_use = self.liveness.pin_next_uses[number as usize];
        self.parallel_moves.add(self.location(pin.value), Location::Register(pin.reg), self.values[pin.value].class);
        pin
    }

    #[inline]
    fn release_pins(&mut self, constraint: &Constraint) {
        for number in constraint.inputs.clone() {
            self.release_if_dead(self.code.pins[number as usize].value);
        }
    }

    #[inline]
    fn define_pins(&mut self, constraint: &Constraint) {
        for number in constraint.outputs.clone() {
            let Pin { value, reg } = self.code.pins[number as usize];
            self.define(value, reg);
        }
        // The first instruction defines the parameters. They stay where they came for as long as they can, so that
        // an early return needs no frame.
        if self.at.position > 0 {
            self.at.position += 1;
            for number in constraint.outputs.clone() {
                self.go_home(self.code.pins[number as usize].value);
            }
        }
    }

    /// Empties a register that an instruction needs, into a free one among `safe` or else into memory.
    fn rescue(&mut self, reg: Reg, safe: RegSet, kind: ConstraintKind) {
        let value = self.file.holder(reg);
        if !self.outlives(value) {
            return self.unbind(reg);
        }
        let safe = safe & self.values[value].class.registers();
        if let Some(home) = self.claim_home(value, safe) {
            return self.move_into(value, home);
        }
        // Few registers are safe from a call, and a clean value is as cheaply loaded afterwards.
        if kind == ConstraintKind::Call && !self.file.dirty.contains(reg) {
            return self.evict(reg);
        }
        let start = self.at.position + 1;
        let reserved = self.plan.reserved(self.at.block, start..self.end_in_block(value).max(start));
        let free = (safe & self.at.affordable) - self.file.occupied - reserved;
        match free.prefer(!self.code.callee_saved).first() {
            Some(refuge) => self.move_into(value, refuge),
            None => self.evict(reg),
        }
    }
}
