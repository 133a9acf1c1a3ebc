//! The calling convention: parameters, calls, returns and variadic functions (System V AMD64 ABI, 3.2 and 3.5.7).

use std::ops::Range;

use iced_x86::Code;
use smallvec::SmallVec;

use super::values::class_of;
use super::*;
use crate::ir::SymbolId;

type Pins = SmallVec<[Pin; 16]>;

/// The bytes of the register save area that hold the integer arguments. The vector arguments follow.
const SAVED_INTEGERS: i32 = 8 * INTEGER_ARGUMENTS.len() as i32;

fn number(operand: Operand) -> u32 {
    operand.as_small().expect("the field holds a number") as u32
}

impl<'a> Selector<'a> {
    /// Works out where each parameter comes. One on the stack stays there, and is loaded like a constant.
    pub fn receive_parameters(&mut self) {
        self.tables.parameters.clear();
        let entry = self.function.entry();
        for quad in self.quads_in(self.function.blocks[entry].range().start..self.function.body_start(entry)) {
            let temp = quad.defined().expect("a parameter has a name");
            let recipe = match quad.op {
                Op::ParamBytes => {
                    Recipe::Address(Anchor::Incoming, self.named.next_bytes(number(quad.arg1), number(quad.arg2)))
                }
                _ => match self.named.next(quad.ty) {
                    Passing::Register(reg) => {
                        self.tables.parameters.push((temp, reg));
                        continue;
                    }
                    Passing::Stack(offset) if quad.ty == Type::F80 => {
                        self.tables.x87_places.insert(temp, Address::fixed(Anchor::Incoming, offset));
                        continue;
                    }
                    Passing::Stack(offset) => Recipe::Load(quad.ty, Anchor::Incoming, offset),
                },
            };
            self.tables.temps[temp].value = self.new_value(class_of(self.function.temps[temp].ty), recipe);
        }
    }

    /// The start of the function: defines the parameters, and what the body has asked to have set up.
    pub fn enter(&mut self) {
        let temps = &self.tables.temps;
        let mut outputs: Pins =
            self.tables.parameters.iter().map(|&(temp, reg)| Pin::new(temps[temp].value, reg)).collect();
        let named = outputs.len();
        if self.register_save_area.is_some() {
            // Any of the remaining registers may hold an unnamed argument.
            for &reg in &INTEGER_ARGUMENTS[self.named.integers.into()..] {
                outputs.push(Pin::new(self.fresh(Class::Integer), reg));
            }
            for number in self.named.vectors..VECTOR_ARGUMENTS {
                outputs.push(Pin::new(self.fresh(Class::Vector16), xmm(number)));
            }
        }
        self.push_bare(Inst::of(Form::Nothing));
        self.constrain(ConstraintKind::Instruction, &[], &outputs, RegSet::EMPTY);
        if let Some(area) = self.register_save_area {
            for &Pin { value, reg } in &outputs[named..] {
                let (ty, offset) = match INTEGER_ARGUMENTS.iter().position(|&argument| argument == reg) {
                    Some(position) => (Type::I64, 8 * position as i32),
                    None => (Type::I8x16, SAVED_INTEGERS + 16 * (reg.index() - xmm(0).index()) as i32),
                };
                self.store_value(ty, value, Address::fixed(Anchor::Slot(area), offset));
            }
        }
        self.set_up_frame();
    }

    pub fn va_start(&mut self, quad: &Quad) {
        let size = SAVED_INTEGERS as u32 + 16 * u32::from(VECTOR_ARGUMENTS);
        let area = self.register_save_area.unwrap_or_else(|| self.new_slot(size, 16));
        self.register_save_area = Some(area);
        let (list, Arguments { integers, vectors, stack_size }) = (self.address(quad.arg1, 0), self.named);
        // The fields of a `va_list`: `gp_offset`, `fp_offset`, `overflow_arg_area` and `reg_save_area`.
        self.store_immediate(Width::Dword, 8 * i32::from(integers), list);
        self.store_immediate(Width::Dword, SAVED_INTEGERS + 16 * i32::from(vectors), list.plus(4));
        for (field, anchor, offset) in [(8, Anchor::Incoming, stack_size as i32), (16, Anchor::Slot(area), 0)] {
            let address = self.fixed_address(anchor, offset);
            self.store_value(Type::I64, address, list.plus(field));
        }
    }

    /// The arguments of the call at `index`.
    pub fn arguments_of(&self, index: usize) -> impl Iterator<Item = &'a Quad> + use<'a> {
        self.quads_in(self.function.arguments_start(self.block_id(), index)..index)
    }

    /// The call at the end of a block that can become a jump, which is so if it needs no stack for its arguments.
    #[inline]
    pub fn tail_call_in(&self, block: Range<usize>) -> Option<usize> {
        let quads = &self.function.quads;
        // A jump would leave the canary unchecked, or hand on a stack that is not aligned.
        let must_return = Attributes::ENTRY | Attributes::REALIGN_STACK;
        if quads[block.end - 1].op != Op::Return
            || self.function.attributes.intersects(must_return)
            || self.machine.canary.is_some()
        {
            return None;
        }
        let call =
            block.rev().skip(1).find(|&index| !matches!(quads[index].op, Op::Nop | Op::Result | Op::ReturnAlso))?;
        if quads[call].op != Op::Call
            || !quads[call].flags.contains(Flags::TAIL)
            || quads[call].arg1.as_assembly().is_some()
        {
            return None;
        }
        let mut places = Arguments::default();
        for argument in self.arguments_of(call) {
            if argument.op == Op::ArgBytes || matches!(places.next(argument.ty), Passing::Stack(_)) {
                return None;
            }
        }
        Some(call)
    }

    pub fn call(&mut self, quad: &Quad, is_tail_call: bool) {
        if self.addressing.thread_resolver.is_some_and(|resolver| quad.arg1 == resolver.into()) {
            return self.call_thread_resolver(quad);
        }
        let mut inputs = Pins::new();
        let places = self.pass_arguments(&mut inputs);
        if quad.flags.contains(Flags::VARIADIC) {
            inputs.push(Pin::new(self.integer(places.vectors.into()), RAX));
        }
        let anchor = quad.arg1.as_symbol().map_or(Anchor::None, Anchor::Symbol);
        if is_tail_call {
            // The epilogue leaves r11 alone, and no argument travels in it.
            if anchor == Anchor::None {
                inputs.push(Pin::new(self.value(quad.arg1, Type::I64), R11));
            }
            self.push_bare(Inst { anchor, ..Inst::of(Form::TailCall) });
            return self.constrain(ConstraintKind::Instruction, &inputs, &[], RegSet::EMPTY);
        }
        let (mut outputs, mut registers, mut x87_results) = (Pins::new(), Results::default(), Vec::new());
        for result in self.quads_in(self.quad as usize..self.function.results_end(self.quad as usize)) {
            match result.ty {
                Type::Void => {}
                Type::F80 => x87_results.push(result),
                ty => outputs.push(Pin::new(self.wanted_result(result), registers.next(ty))),
            }
        }
        let returns_twice = quad.flags.contains(Flags::RETURNS_TWICE);
        self.machine.code.returns_twice |= returns_twice;
        let target = if anchor == Anchor::None { self.right(quad.arg1, Type::I64) } else { Value::NONE.into() };
        let known = quad.arg1.as_symbol().and_then(|callee| self.addressing.clobbers.get(&callee).copied());
        let clobbers = if returns_twice { RegSet::ALL } else { known.unwrap_or(!CALLEE_SAVED) };
        self.push_call(anchor, target, &inputs, &outputs, clobbers);
        for result in x87_results {
            self.pop_x87_result(result);
        }
    }

    /// The argument is loaded as a part of the call, since linkers know the two only as one run of bytes.
    fn call_thread_resolver(&mut self, quad: &Quad) {
        let argument = self.arguments_of(self.quad as usize).next().expect("the resolver has an argument").arg1;
        let (variable, _) = self.anchor(argument).expect("it is a thread-offset");
        let address = Pin::new(self.wanted_result(quad), RAX);
        self.push_call(variable, Value::NONE.into(), &[], &[address], !CALLEE_SAVED);
    }

    /// Stores the arguments that go on the stack, and lists the others.
    fn pass_arguments(&mut self, inputs: &mut Pins) -> Arguments {
        let align = self.stack_alignment_for_call();
        if align > STACK_ALIGN {
            self.align_stack(align);
        }
        let mut places = Arguments::default();
        for quad in self.arguments_of(self.quad as usize) {
            if quad.op == Op::ArgBytes {
                let size = number(quad.arg2);
                let target = Address::fixed(Anchor::Outgoing, places.next_bytes(size, number(quad.result)));
                self.copy_argument(quad.arg1, size, target);
                continue;
            }
            match places.next(quad.ty) {
                Passing::Register(reg) => inputs.push(Pin::new(self.value(quad.arg1, quad.ty), reg)),
                Passing::Stack(offset) => {
                    self.store_operand(quad.ty, quad.arg1, Address::fixed(Anchor::Outgoing, offset))
                }
            }
        }
        self.machine.outgoing_size = self.machine.outgoing_size.max(places.stack_size);
        places
    }

    /// The greatest alignment of an argument that goes on the stack.
    fn stack_alignment_for_call(&self) -> u32 {
        let (mut align, mut places) = (0, Arguments::default());
        for quad in self.arguments_of(self.quad as usize) {
            if quad.op == Op::ArgBytes {
                align = align.max(number(quad.result));
            } else if !quad.ty.is_integer() && matches!(places.next(quad.ty), Passing::Stack(_)) {
                align = align.max(quad.ty.size());
            }
        }
        align
    }

    /// Calls `memcpy` or `memset`.
    pub fn call_runtime(&mut self, routine: SymbolId, arguments: [Value; 3]) {
        let inputs: Pins =
            arguments.into_iter().zip(INTEGER_ARGUMENTS).map(|(value, reg)| Pin::new(value, reg)).collect();
        self.push_call(Anchor::Symbol(routine), Value::NONE.into(), &inputs, &[], !CALLEE_SAVED);
    }

    fn push_call(&mut self, anchor: Anchor, target: Right, inputs: &[Pin], outputs: &[Pin], clobbers: RegSet) {
        self.machine.has_calls = true;
        self.push(
            Inst { anchor, ..Inst::new(Form::Call, Code::Call_rm64, Width::Qword) },
            Value::NONE,
            Value::NONE,
            target,
        );
        self.constrain(ConstraintKind::Call, inputs, outputs, clobbers);
    }

    pub fn syscall(&mut self, quad: &Quad) {
        let mut inputs = Pins::new();
        for (argument, reg) in self.arguments_of(self.quad as usize).zip(SYSCALL_ARGUMENTS) {
            inputs.push(Pin::new(self.value(argument.arg1, Type::I64), reg));
        }
        inputs.push(Pin::new(self.value(quad.arg1, Type::I64), RAX));
        let result = self.wanted_result(quad);
        self.push_bare(Inst::new(Form::Bare, Code::Syscall, Width::Qword));
        self.constrain(ConstraintKind::Instruction, &inputs, &[Pin::new(result, RAX)], SYSCALL_CLOBBERS);
    }

    pub fn ret(&mut self, quad: &Quad) {
        self.check_canary();
        let (mut inputs, mut registers) = (Pins::new(), Results::default());
        let further = self.quads_in(self.function.tail_start(self.block_id())..self.quad as usize);
        let mut x87_results = Vec::new();
        for result in [quad].into_iter().chain(further) {
            match result.ty {
                Type::Void => {}
                Type::F80 => x87_results.push(result.arg1),
                ty => inputs.push(Pin::new(self.value(result.arg1, ty), registers.next(ty))),
            }
        }
        // The first result goes on top of the x87 stack.
        for &result in x87_results.iter().rev() {
            self.push_x87(result);
        }
        self.push_bare(Inst::of(Form::Return));
        if !inputs.is_empty() {
            self.constrain(ConstraintKind::Instruction, &inputs, &[], RegSet::EMPTY);
        }
    }
}
