//! Runs one quad.

use smallvec::SmallVec;

use super::calls::Registers;
use super::image::{Code, STACK};
use super::{ARITHMETIC_FAULT, ILLEGAL_INSTRUCTION, Machine, Stop};
use crate::ir::fold::{self, Bits};
use crate::ir::*;

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn step(&mut self) -> Result<(), Stop> {
        let frame = self.frame();
        let function = frame.code.function;
        let quad = &function.quads[frame.next];
        frame.next += 1;
        let [a, b, c] = quad.inputs().map(|input| self.value(input));
        let (ty, address) = (quad.ty, a as u64);
        let result = match quad.op {
            Op::Nop | Op::Prefetch | Op::KeepAlive => return Ok(()),
            Op::Fence | Op::LoadFence | Op::StoreFence | Op::Pause => return Ok(()),
            Op::Select => self.value(function.list(quad.arg2)[usize::from(a as u8 == 0)]),
            Op::Shuffle | Op::Insert => {
                let inputs = [0, 1].map(|number| Vector::twice(self.value(function.list(quad.arg2)[number])));
                function.rearrange(quad, inputs).halves()[0]
            }
            Op::X86 | Op::X86Effect => {
                let (instruction, _) = quad.instruction().expect("the quad names an instruction");
                // This processor has no features, so a program that asks goes on to use none.
                if instruction == x86::Instruction::Cpuid {
                    return self.memory.fill(0, 16, self.value(function.list(quad.arg2)[0]) as u64);
                }
                return Err(Stop::Unsupported(format!("the instruction `{}`", instruction.name())));
            }

            Op::Load => self.memory.load(address.wrapping_add(b as u64), ty.size())?,
            Op::Store => return self.store((c as u64).wrapping_add(b as u64), ty, a),
            Op::CopyBytes => {
                return self.memory.copy(address, b as u64, c as u64).map(|()| self.show_store(c as u64, b as u64));
            }
            Op::FillBytes => {
                return self.memory.fill(a as u8, b as u64, c as u64).map(|()| self.show_store(c as u64, b as u64));
            }
            Op::AtomicAdd | Op::AtomicSwap | Op::AtomicCompareSwap => self.exchange(quad, address, b)?,

            Op::Param => self.receive(ty)?,
            Op::ParamBytes => self.frame().take_stack_parameter(a as u64, b as u64).into(),
            Op::Arg | Op::ArgBytes | Op::Call | Op::Syscall | Op::ReturnAlso | Op::Return => {
                return self.transfer(quad, [a, b, c]);
            }
            Op::Result => self.registers.take(ty).unwrap_or(0),
            Op::VaStart => {
                let list = self.frame().va_list().map(u64::to_le_bytes);
                return self.memory.write(address, list.as_flattened());
            }
            Op::Alloca => self.reserve(a as u64, 16)?.into(),
            Op::StackSave => self.stack_pointer.into(),
            Op::StackRestore => {
                self.stack_pointer = address;
                return Ok(());
            }
            Op::EntryStack => self.frame().entry_stack.into(),

            op if op.is_check() => return self.check(quad, [a, b, c].map(|value| value as u64)),
            op if op.is_terminator() => return self.destination(quad, a).and_then(|block| self.go_to(block)),
            op => {
                let to = quad.defined().map_or(ty, |temp| function.temps[temp].ty);
                fold::evaluate(op, ty, to, a, b).ok_or(ARITHMETIC_FAULT)?
            }
        };
        self.define(quad, result);
        Ok(())
    }

    #[inline]
    fn store(&mut self, address: u64, ty: Type, value: Bits) -> Result<(), Stop> {
        self.memory.store(address, ty.size(), value)?;
        self.show_store(address, ty.size().into());
        Ok(())
    }

    fn show_store(&mut self, address: u64, size: u64) {
        if !STACK.contains(&address) {
            self.system.see_store(address..address + size);
        }
    }

    /// The operand's bits. Those above its type may be anything if it is a constant integer.
    #[inline]
    fn value(&self, operand: Operand) -> Bits {
        let frame = self.frames.last().expect("a function is running");
        match operand.kind() {
            OperandKind::Temp(temp) => self.temps[frame.temps + temp.index()],
            OperandKind::Small(value) => (value as u64).into(),
            OperandKind::Constant(constant) => frame.code.constants[constant],
            OperandKind::Slot(slot) => (frame.slots + frame.code.slot_offsets[slot]).into(),
            OperandKind::Symbol(symbol) => self.image.addresses[symbol].into(),
            OperandKind::None | OperandKind::Block(_) | OperandKind::List(_) | OperandKind::Assembly(_) => 0,
        }
    }

    #[inline]
    fn define(&mut self, quad: &Quad, value: Bits) {
        if let Some(temp) = quad.defined() {
            let frame = self.frame();
            let (index, ty) = (frame.temps + temp.index(), frame.code.function.temps[temp].ty);
            self.temps[index] = low_bits(ty, value);
        }
    }

    fn exchange(&mut self, quad: &Quad, address: u64, operand: Bits) -> Result<Bits, Stop> {
        let old = self.memory.load(address, quad.ty.size())?;
        let new = match *self.frame().code.function.list(quad.arg2) {
            [expected, new] if low_bits(quad.ty, self.value(expected)) == old => self.value(new),
            [_, _] => old,
            _ if quad.op == Op::AtomicAdd => old + operand,
            _ => operand,
        };
        self.memory.store(address, quad.ty.size(), new).map(|()| old)
    }

    /// Runs a whole sequence of arguments and their call, or of results and their return.
    fn transfer(&mut self, first: &'a Quad, inputs: [Bits; 3]) -> Result<(), Stop> {
        let (mut quad, [mut a, mut b, mut c]) = (first, inputs);
        let mut results: SmallVec<[(Type, Bits); 4]> = SmallVec::new();
        self.registers.rewind();
        loop {
            match quad.op {
                Op::Arg => self.pass(quad.ty, a),
                Op::ArgBytes => self.stack_arguments.push(&self.memory.bytes(a as u64, b as u64)?, c as u64),
                Op::ReturnAlso => results.push((quad.ty, a)),
                Op::Call if let Some(id) = quad.arg1.as_assembly() => return self.idle_assembly(id),
                Op::Call => return self.enter(a as u64),
                Op::Syscall => return self.system_call(quad, a as u64),
                Op::Return => {
                    for (ty, value) in std::iter::once((quad.ty, a)).chain(results) {
                        self.registers.put(ty, value);
                    }
                    return self.leave();
                }
                _ => {}
            }
            let frame = self.frame();
            quad = &frame.code.function.quads[frame.next];
            frame.next += 1;
            [a, b, c] = quad.inputs().map(|input| self.value(input));
        }
    }

    /// Runs the call just read, if its assembly does nothing but leave inputs in the registers of outputs.
    fn idle_assembly(&mut self, id: AssemblyId) -> Result<(), Stop> {
        let frame = self.frame();
        let (function, block, call) = (frame.code.function, frame.block, frame.next - 1);
        let assembly = &function.assemblies[id];
        if !assembly.is_idle() {
            return Err(Stop::Unsupported("inline assembly".into()));
        }
        frame.next = function.results_end(call);
        self.stack_arguments = Default::default();
        let arguments: Vec<Bits> = function.arguments(block, call).map(|(_, quad)| self.value(quad.arg1)).collect();
        let outputs = (0..assembly.operands.len()).filter(|&number| assembly.operands[number].is_output);
        for (number, result) in outputs.zip(function.call_results(call)) {
            self.define(result, assembly.input_under(number).map_or(Bits::default(), |input| arguments[input]));
        }
        Ok(())
    }

    pub(super) fn system_call(&mut self, quad: &'a Quad, number: u64) -> Result<(), Stop> {
        let result = self.kernel(number, self.registers.integers);
        if result == Err(Stop::Blocked) {
            self.blocked_call = Some((quad, number));
        }
        self.define(quad, (result? as u64).into());
        self.deliver_pending_signal()
    }

    /// Gives the call that has just returned its first result.
    pub(super) fn finish_call(&mut self) -> Result<(), Stop> {
        let Some(frame) = self.frames.last() else { return Ok(()) };
        let quad = &frame.code.function.quads[frame.next - 1];
        if quad.op.is_check() {
            return Err(ILLEGAL_INSTRUCTION);
        }
        let result = self.registers.take(quad.ty).unwrap_or(0);
        self.define(quad, result);
        Ok(())
    }

    fn check(&mut self, quad: &Quad, [a, b, site]: [u64; 3]) -> Result<(), Stop> {
        if fold::check_passes(quad.op, quad.ty, a as i64, b as i64) {
            return Ok(());
        }
        self.registers = Registers::of([site, a, b]);
        self.enter(quad.op.runtime_symbol().map_or(b, |handler| self.image.addresses[handler]))
    }

    fn destination(&mut self, quad: &Quad, value: Bits) -> Result<BlockId, Stop> {
        let (function, ty) = (self.frame().code.function, quad.ty);
        let target = match quad.op {
            Op::Jump => quad.arg1,
            Op::Branch if low_bits(ty, value) != 0 => quad.arg2,
            Op::Branch => quad.result,
            Op::Switch => {
                let matches = |edge: &(BlockId, Operand)| function.bits_of(ty, edge.1) == Some(low_bits(ty, value));
                function.edges(quad.arg2).find(matches).map_or(quad.result, |edge| edge.0.into())
            }
            Op::JumpTo => match self.image.code_at(value as u64) {
                Some(&Code::Label(block)) if function.list(quad.arg2).contains(&block.into()) => block.into(),
                _ => return Err(self.memory.fault(value as u64)),
            },
            _ => Operand::NONE,
        };
        target.as_block().ok_or(ILLEGAL_INSTRUCTION)
    }

    /// Follows an edge. The phis at its end all read their values before any is written.
    fn go_to(&mut self, target: BlockId) -> Result<(), Stop> {
        self.burn_fuel()?;
        let frame = self.frame();
        let (function, source) = (frame.code.function, std::mem::replace(&mut frame.block, target));
        let quads = function.block_quads(target);
        let phis = &quads[..quads.iter().take_while(|quad| matches!(quad.op, Op::Phi | Op::Nop)).count()];
        frame.next = function.blocks[target].start as usize + phis.len();
        let incoming =
            |phi: &Quad| function.edges(phi.arg1).find(|edge| edge.0 == source).map_or(0, |edge| self.value(edge.1));
        let values: SmallVec<[Bits; 8]> = phis.iter().map(incoming).collect();
        phis.iter().zip(values).for_each(|(phi, value)| self.define(phi, value));
        Ok(())
    }
}

#[inline]
fn low_bits(ty: Type, value: Bits) -> Bits {
    value & Bits::MAX >> (128 - ty.bits())
}
