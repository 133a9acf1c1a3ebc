//! The instructions within a block, one [`Form`] at a time.

use super::operands::spill_type;
use super::*;
use crate::ir::Type;
use crate::regalloc::{Class, INDEX, LEFT, RESULT, RIGHT, Roles};

impl Emitter<'_> {
    #[inline(always)]
    pub fn instruction(&mut self, position: Position, inst: &Inst) {
        let name = |this: &Self, place: usize| Operand::from(inst.widths[place].name(this.register(position, place)));
        match inst.form {
            Form::Load => self.put_inst(inst, [name(self, RESULT), self.right(position, inst)]),
            Form::Store | Form::Test => self.put_inst(inst, [self.right(position, inst), name(self, LEFT)]),
            Form::Compare => self.put_inst(inst, [name(self, LEFT), self.right(position, inst)]),
            Form::Single => self.put_inst(inst, [self.right(position, inst)]),
            Form::Binary => self.binary(position, inst),
            Form::Unary | Form::UnaryOnFlags => self.unary(position, inst),
            Form::Add => self.add(position, inst),
            Form::Call => {
                self.leave_avx(position);
                match inst.anchor {
                    Anchor::Symbol(symbol) if inst.scale == 0 => {
                        self.buffers.assembler.call(Reference::Direct(Target::Symbol(symbol)));
                    }
                    Anchor::ThreadOffset(symbol) if inst.scale == 0 => self.call_thread_resolver(symbol),
                    _ => self.put_inst(inst, [self.right(position, inst)]),
                }
            }
            Form::Nothing => {}
            _ => self.rare_instruction(position, inst),
        }
    }

    /// The prefixes do nothing but leave the linker room to write another model's code (Drepper, *ELF Handling For
    /// Thread-Local Storage*, 4.1.6).
    #[cold]
    fn call_thread_resolver(&mut self, variable: SymbolId) {
        let resolver = self.machine.thread_resolver.expect("selection has met it");
        self.buffers.assembler.emit_bytes(&[0x66]);
        self.put(Code::Lea_r64_m, &[Register::RDI.into(), Memory::of(Reference::ThreadIndex(variable), 0).into()]);
        self.buffers.assembler.emit_bytes(&[0x66, 0x66, 0x48]);
        self.buffers.assembler.call(Reference::Direct(Target::Symbol(resolver)));
    }

    #[inline(never)]
    fn rare_instruction(&mut self, position: Position, inst: &Inst) {
        let name = |this: &Self, place: usize| Operand::from(inst.widths[place].name(this.register(position, place)));
        match inst.form {
            Form::Bare => self.put(inst.code, &[]),
            Form::ShiftByCl => {
                let result = self.copy_left(position, inst);
                self.put_inst(inst, [result, Register::CL.into()]);
            }
            Form::ThreeOperand => {
                self.put_inst(inst, [name(self, RESULT), name(self, LEFT), self.right(position, inst)])
            }
            Form::ThreeOperandSwapped => {
                self.put_inst(inst, [name(self, RESULT), self.right(position, inst), name(self, LEFT)]);
            }
            Form::FourOperand | Form::Fused | Form::PinnedPair | Form::MaskedStore | Form::Gather => {
                self.vector_instruction(position, inst);
            }
            Form::Produce => self.put_inst(inst, [name(self, RESULT)]),
            Form::ConditionalMove | Form::ConditionalJumpMove => self.conditional_move(position, inst),
            Form::Divide => {
                match inst.code {
                    Code::Idiv_rm32 => self.put(Code::Cdq, &[]),
                    Code::Idiv_rm64 => self.put(Code::Cqo, &[]),
                    _ => self.make_integer(RDX, 0),
                }
                self.put_inst(inst, [self.right(position, inst)]);
            }
            Form::Exchange | Form::LockedStore => {
                let value = if inst.form == Form::Exchange { self.copy_left(position, inst) } else { name(self, LEFT) };
                self.buffers.assembler.lock();
                self.put_inst(inst, [self.right(position, inst), value]);
            }
            Form::X87Binary => self.put_inst(inst, [Register::ST1.into(), Register::ST0.into()]),
            Form::X87Register => self.put(inst.code, &[(Register::ST0 + inst.immediate).into()]),
            Form::X87Compare => {
                self.put(Code::Fucomip_st0_sti, &[Register::ST0.into(), Register::ST1.into()]);
                self.put(Code::Fstp_sti, &[Register::ST0.into()]);
            }
            Form::Assembly => self.assembly(inst),
            Form::Alloca => self.alloca(self.register(position, RESULT), self.register(position, RIGHT)),
            Form::StackSave => self.fetch(self.register(position, RESULT), Location::Register(RSP), Type::I64),
            Form::StackRestore => self.fetch(RSP, Location::Register(self.register(position, RIGHT)), Type::I64),
            Form::Check => {
                let label = self.buffers.assembler.new_label();
                self.buffers.assembler.jump_if(inst.condition, label);
                self.buffers.out_of_line.push(OutOfLine::Panic { inst: position, label, is_framed: self.is_framed });
            }
            form => unreachable!("{form:?} only ends a block"),
        }
    }

    /// An instruction with more vectors than the usual forms have room for.
    fn vector_instruction(&mut self, position: u32, inst: &Inst) {
        let vector = |reg: Reg| Operand::from(inst.widths[RESULT].name(reg));
        let at = |this: &Self, place: usize| vector(this.register(position, place));
        match inst.form {
            Form::FourOperand => {
                self.put_inst(inst, [at(self, RESULT), at(self, LEFT), self.right(position, inst), at(self, INDEX)]);
            }
            Form::Fused => {
                let result = self.copy_left(position, inst);
                self.put_inst(inst, [result, at(self, INDEX), self.right(position, inst)]);
            }
            Form::PinnedPair => self.put_inst(inst, [vector(xmm(1)), vector(xmm(2))]),
            Form::MaskedStore => self.put_inst(inst, [self.right(position, inst), vector(xmm(0)), at(self, LEFT)]),
            _ => {
                let base = Memory::at(Width::Qword.name(self.register(position, RIGHT)), 0);
                let elements = Memory { index: inst.widths[LEFT].name(xmm(1)), scale: inst.immediate as u8, ..base };
                self.put_inst(inst, [vector(xmm(0)), elements.into(), vector(xmm(2))]);
            }
        }
    }

    /// An instruction with these operands, and then its immediate if it has one.
    #[inline(always)]
    fn put_inst<const N: usize>(&mut self, inst: &Inst, operands: [Operand; N]) {
        let immediate = inst.immediate_kind.map(|kind| Operand::Immediate(kind, inst.immediate.into()));
        self.buffers.assembler.emit_with(inst.code, &operands, immediate);
    }

    /// Starts a two-address instruction by copying its left operand to its result, which it gives.
    #[inline]
    fn copy_left(&mut self, position: Position, inst: &Inst) -> Operand {
        let (code, result) = (&self.machine.code, self.register(position, RESULT));
        let left = self.allocation.location(code, position, LEFT);
        if left != Location::Register(result) {
            let class = code.values[code.insts[position as usize].operands[LEFT]].class;
            let is_narrow = class == Class::Integer && inst.widths[RESULT] < Width::Qword;
            self.fetch(result, left, if is_narrow { Type::I32 } else { spill_type(class) });
        }
        inst.widths[RESULT].name(result).into()
    }

    /// The left operand's register, if the result has taken the right one's and they must change places.
    #[inline]
    fn reversed(&self, position: Position, inst: &Inst) -> Option<Reg> {
        let [result, left, right, index] = self.allocation.registers[position as usize];
        let has_taken_right = (result == right || result == index) && result != left;
        if inst.roles.contains(Roles::REVERSIBLE) && has_taken_right { left } else { None }
    }

    fn binary(&mut self, position: Position, inst: &Inst) {
        let right = self.right(position, inst);
        let Some(left) = self.reversed(position, inst) else {
            let result = self.copy_left(position, inst);
            return self.put_inst(inst, [result, right]);
        };
        let (result, width) = (self.register(position, RESULT), inst.widths[RESULT]);
        // The result's register is a part of the right operand's address, so that operand is loaded first.
        if inst.scale != 0 {
            self.put(ZERO_EXTEND.at(width), &[width.full().name(result).into(), right]);
        }
        self.put_inst(inst, [width.name(result).into(), width.name(left).into()]);
    }

    fn unary(&mut self, position: Position, inst: &Inst) {
        let result = self.copy_left(position, inst);
        self.put_inst(inst, [result]);
    }

    fn add(&mut self, position: Position, inst: &Inst) {
        let [result, left, right, _] = self.allocation.registers[position as usize];
        let (has_immediate, width) = (inst.immediate_kind.is_some(), inst.widths[RESULT]);
        // `lea` adds into a third register, where `add` would need a `mov` first.
        let needs_copy = result != left && result != right;
        match left {
            Some(left) if needs_copy && (has_immediate || right.is_some()) => {
                let index = right.map_or(Register::None, |right| Width::Qword.name(right));
                let sum = Memory { index, ..Memory::at(Width::Qword.name(left), inst.immediate) };
                self.put(LEA.at(width), &[width.name(self.register(position, RESULT)).into(), sum.into()]);
            }
            _ if has_immediate => self.unary(position, inst),
            _ => self.binary(position, inst),
        }
    }

    /// Whether an instruction has left the flags as the `test` after it would, as far as the next one reads them.
    pub fn has_set_flags(&self, position: Position) -> bool {
        use iced_x86::{ConditionCode::*, Mnemonic};
        let [setter, test, reader, ..] = &self.machine.insts[position as usize..] else { return false };
        let [operands, tested] = [position, position + 1].map(|at| self.machine.code.insts[at as usize].operands);
        let [result, left, ..] = self.allocation.registers[position as usize];
        let is_arithmetic =
            matches!(setter.form, Form::Binary | Form::Unary) || setter.form == Form::Add && result == left;
        // Between the two, the allocator can only have spilled: the value is in a register, and nothing else is read.
        let is_direct = operands[RESULT] == tested[LEFT] && setter.widths[RESULT] == test.widths[LEFT];
        if !is_arithmetic || !is_direct {
            return false;
        }
        match setter.code.mnemonic() {
            Mnemonic::And | Mnemonic::Or | Mnemonic::Xor => true,
            // These set the carry and overflow flags in their own ways, where `test` clears them.
            Mnemonic::Add | Mnemonic::Sub | Mnemonic::Neg | Mnemonic::Shl | Mnemonic::Shr | Mnemonic::Sar => {
                matches!(reader.condition, e | ne | s | ns)
            }
            _ => false,
        }
    }

    fn conditional_move(&mut self, position: Position, inst: &Inst) {
        let width = inst.widths[RESULT];
        let (condition, result, other) = match self.reversed(position, inst) {
            Some(left) => (opposite(inst.condition), self.right(position, inst), width.name(left).into()),
            None => (inst.condition, self.copy_left(position, inst), self.right(position, inst)),
        };
        if inst.form == Form::ConditionalMove {
            return self.put(move_if(condition).at(width), &[result, other]);
        }
        let done = self.buffers.assembler.new_label();
        self.buffers.assembler.jump_if(opposite(condition), done);
        self.put(self.sse(MOVAPS, width), &[result, other]);
        self.buffers.assembler.bind(done);
    }

    /// Code without AVX runs slowly while the upper halves of the vector registers are in use. So a call or return
    /// clears them, unless it passes something there.
    #[inline]
    pub fn leave_avx(&mut self, position: u32) {
        let code = &self.machine.code;
        if code.widest != Class::Vector32 {
            return;
        }
        let passed = code.inputs(code.constraint(code.inst(position)));
        if passed.iter().all(|pin| code.values[pin.value].class != Class::Vector32) {
            self.put(Code::VEX_Vzeroupper, &[]);
        }
    }

    /// The stub for a failed check.
    pub fn panic(&mut self, position: Position, label: Label, is_framed: bool) {
        let inst = &self.machine.insts[position as usize];
        self.buffers.assembler.bind(label);
        self.resume(is_framed);
        self.flags_are_live = false;
        self.note_step(Step::Exit(position));
        for step in self.allocation.moves_for_exit(self.machine.code.insts[position as usize].constraint) {
            self.note(inst.quad, Purpose::Panic);
            self.perform(step);
        }
        self.note(inst.quad, Purpose::Panic);
        self.lower_stack_for_call();
        self.note_step(Step::Clobber(!CALLEE_SAVED));
        match inst.anchor {
            Anchor::Symbol(symbol) => self.buffers.assembler.call(Reference::Direct(Target::Symbol(symbol))),
            _ => self.put(Code::Call_rm64, &[Register::RAX.into()]),
        }
    }
}
