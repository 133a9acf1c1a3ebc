//! Making and unmaking the frame.
//!
//! The prologue is put off until a block needs the frame, so an early return pays nothing for it ("shrink-wrapping",
//! Chow, "Minimizing register usage penalty at procedure calls", 1988). Once made, the frame stays until the
//! function returns.
//!
//! ```text
//! if (n == 0) return 0;            test rdi, rdi
//!                                  je   zero          this way needs no frame
//! return f(n) + n;                 push rbx           the prologue, on the edge to the first block that does
//!                                  mov  rbx, rdi
//!                                  call f
//! ```

use iced_x86::ConditionCode;

use super::*;
use crate::regalloc::{LEFT, RIGHT, RegSet};

/// The stack is touched at least this often on the way down, so that it cannot step over its guard page.
const PAGE: u32 = 4096;

impl Emitter<'_> {
    /// Decides which blocks run with the frame made. All do, unless this finds better.
    pub fn place_frame(&mut self) {
        // A frame of a page or more is probed with the help of r11, which is free only on entry.
        let is_simple = !self.machine.has_frame_pointer && self.frame.size < PAGE && !self.machine.code.returns_twice;
        if !is_simple || self.frame.is_empty() || self.needs_frame(0) {
            return;
        }
        for info in &mut self.buffers.blocks {
            info.is_framed = false;
        }
        for block in self.machine.code.block_numbers() {
            let needs_frame = self.needs_frame(block);
            self.buffers.blocks[block as usize].needs_frame = needs_frame;
            let mut incoming = span(&self.machine.code.incoming, &self.block(block).incoming).iter();
            if needs_frame || incoming.any(|&edge| self.moves_need_frame(self.allocation.moves_on(edge))) {
                self.frame_from(block);
            }
        }
        let is_prologue = |&number: &EdgeNumber| {
            let edge = self.edge(number);
            !self.info(edge.from).is_framed && self.info(edge.to).is_framed && !self.returns_without_frame(number)
        };
        if (0..self.machine.code.edges.len() as u32).filter(is_prologue).count() > tuning::MAX_PROLOGUES {
            for info in &mut self.buffers.blocks {
                info.is_framed = true;
            }
        }
    }

    /// Marks a block as framed, with all that can follow it.
    fn frame_from(&mut self, block: BlockNumber) {
        let (code, Buffers { blocks, pending, .. }) = (&self.machine.code, &mut *self.buffers);
        pending.push(block);
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut blocks[block as usize].is_framed, true) {
                pending.extend(code.edges_from(code.block(block)).iter().map(|edge| edge.to));
            }
        }
    }

    fn needs_frame(&self, block: BlockNumber) -> bool {
        self.block(block).insts.clone().any(|position| self.inst_needs_frame(position))
            || self.allocation.moves_in(block).iter().any(|placed| self.moves_need_frame(&[placed.step]))
    }

    fn inst_needs_frame(&self, position: Position) -> bool {
        let (code, inst) = (&self.machine.code, &self.machine.insts[position as usize]);
        let registers = RegSet::of_operands(self.allocation.registers[position as usize]);
        if matches!(inst.form, Form::Call | Form::Assembly)
            || inst.anchor.is_in_frame()
            || !(registers & CALLEE_SAVED).is_empty()
        {
            return true;
        }
        // These two may be read straight from memory.
        for place in [LEFT, RIGHT] {
            let is_there = code.inst(position).operands[place].is_some();
            if is_there && self.is_in_frame(self.allocation.location(code, position, place)) {
                return true;
            }
        }
        self.moves_need_frame(self.allocation.moves_for_exit(code.inst(position).constraint))
    }

    pub fn moves_need_frame(&self, moves: &[Move]) -> bool {
        moves.iter().any(|step| self.is_in_frame(step.from) || self.is_in_frame(step.to))
    }

    /// Whether a location is in the frame, or is a register that the prologue saves there.
    fn is_in_frame(&self, location: Location) -> bool {
        match location {
            Location::Register(reg) => CALLEE_SAVED.contains(reg),
            Location::Slot(_) => true,
            Location::Constant(value) => match self.machine.recipes[value] {
                Recipe::Address(anchor, _) | Recipe::Load(_, anchor, _) => anchor.is_in_frame(),
                _ => false,
            },
        }
    }

    /// Starts code that is reached by a jump, from a place with the frame made or not.
    #[inline]
    pub fn resume(&mut self, is_framed: bool) {
        if is_framed { self.resume_with_frame() } else { self.resume_without_frame() }
    }

    #[inline]
    fn resume_with_frame(&mut self) {
        self.is_framed = true;
        self.note_frame(self.frame.base, self.frame.base_depth, self.frame.pushed.len());
    }

    #[inline]
    pub fn resume_without_frame(&mut self) {
        self.is_framed = false;
        self.note_pushes(0);
    }

    /// Notes that exactly `count` registers are on the stack.
    fn note_pushes(&mut self, count: usize) {
        if self.machine.has_frame_pointer && count > 0 {
            self.note_frame(Register::RBP, self.frame.base_depth, count);
        } else {
            self.note_frame(Register::RSP, self.frame.entry_depth + 8 * count as u32, count);
        }
    }

    pub fn prologue(&mut self, quad: u32) {
        self.note(quad, Purpose::Prologue);
        for (count, &register) in (1..).zip(&self.frame.pushed) {
            self.put(Code::Push_r64, &[register.into()]);
            if self.machine.has_frame_pointer && count == 1 {
                self.note_frame(Register::RSP, self.frame.base_depth, count);
                self.put(Code::Mov_rm64_r64, &[Register::RBP.into(), Register::RSP.into()]);
            }
            self.note_pushes(count);
        }
        let (probed, rest) = (self.frame.size / PAGE * PAGE, self.frame.size % PAGE);
        if probed > 0 {
            self.put(Code::Lea_r64_m, &[Register::R11.into(), Memory::at(Register::RSP, -(probed as i32)).into()]);
            self.note_depth(Register::R11, self.frame.depth() - rest);
            self.probe_down_to(Register::R11);
            self.note_depth(Register::RSP, self.frame.depth() - rest);
            self.touch_stack();
        }
        if rest > 0 {
            self.put_with_immediate(&SUB, Width::Qword, Register::RSP, rest as i32);
        }
        self.resume_with_frame();
    }

    /// Notes that `register` is this far below the CFA, unless the frame pointer tells that already.
    fn note_depth(&mut self, register: Register, depth: u32) {
        if !self.machine.has_frame_pointer {
            self.note_frame(register, depth, self.frame.pushed.len());
        }
    }

    pub fn epilogue(&mut self, quad: u32) {
        if !self.is_framed {
            return;
        }
        self.note(quad, Purpose::Epilogue);
        self.note_step(Step::Clobber(CALLEE_SAVED));
        let count = self.frame.pushed.len();
        if self.machine.has_frame_pointer && count == 1 {
            self.put(Code::Leaveq, &[]);
            return self.resume_without_frame();
        }
        if self.machine.has_alloca {
            let last_pushed = Memory::at(Register::RBP, -8 * (count as i32 - 1));
            self.put(Code::Lea_r64_m, &[Register::RSP.into(), last_pushed.into()]);
        } else if self.frame.size > 0 {
            self.put_with_immediate(&ADD, Width::Qword, Register::RSP, self.frame.size as i32);
        }
        for (below, &register) in self.frame.pushed.iter().enumerate().rev() {
            self.note_pushes(below + 1);
            self.put(Code::Pop_r64, &[register.into()]);
        }
        self.resume_without_frame();
    }

    /// A function that makes no other call leaves the stack as it falls, and may keep below it what a debugger will
    /// want to see. At `-O0` that is left to the attribute `no-red-zone`, which saves an instruction for each check.
    pub fn lower_stack_for_call(&mut self) {
        let depth = if self.is_framed { self.frame.depth() } else { self.frame.entry_depth };
        let kept = if self.is_framed && self.options.optimise { self.frame.red_zone } else { 0 };
        let lowered = (depth + kept).next_multiple_of(STACK_ALIGN);
        match lowered - depth {
            0 => return,
            8 if kept == 0 => self.put(Code::Push_r64, &[Register::RAX.into()]),
            bytes => self.put_with_immediate(&SUB, Width::Qword, Register::RSP, bytes as i32),
        }
        if !self.machine.has_frame_pointer {
            self.note_frame(Register::RSP, lowered, if self.is_framed { self.frame.pushed.len() } else { 0 });
        }
    }

    /// Lowers `rsp` by `size`, a multiple of 16. The space for stack arguments moves down with it.
    pub fn alloca(&mut self, result: Reg, size: Reg) {
        let result = Width::Qword.name(result);
        self.put(Code::Mov_rm64_r64, &[result.into(), Register::RSP.into()]);
        self.put(Code::Sub_rm64_r64, &[result.into(), Width::Qword.name(size).into()]);
        self.probe_down_to(result);
        self.put(Code::Mov_rm64_r64, &[Register::RSP.into(), result.into()]);
        if self.frame.outgoing_size > 0 {
            self.put_with_immediate(&ADD, Width::Qword, result, self.frame.outgoing_size as i32);
        }
    }

    /// Lowers `rsp` a page at a time, touching each, until it is at or below `limit`.
    fn probe_down_to(&mut self, limit: Register) {
        let again = self.buffers.assembler.here();
        self.touch_stack();
        self.put_with_immediate(&SUB, Width::Qword, Register::RSP, PAGE as i32);
        self.put(Code::Cmp_rm64_r64, &[Register::RSP.into(), limit.into()]);
        self.buffers.assembler.jump_if(ConditionCode::a, again);
    }

    /// Reads the top of the stack, and changes nothing but the flags.
    fn touch_stack(&mut self) {
        self.put(Code::Test_rm32_r32, &[Memory::at(Register::RSP, 0).into(), Register::EAX.into()]);
    }
}
