//! Inline assembly: decides whether each operand is a constant, memory or a register, and tells the allocator which
//! registers will do. The text is filled in and assembled once those are known.

use super::values::class_of;
use super::*;
use crate::diagnostic::Diagnostic;
use crate::ir::assembly::{self, Assembly};
use crate::ir::{AssemblyId, SymbolId};
use crate::regalloc::Choice;
use crate::source::Span;

/// The registers of one statement so far. Its choices number the pins of each side from 0.
#[derive(Default)]
struct Wants {
    inputs: Vec<Pin>,
    outputs: Vec<Pin>,
    choices: Vec<Choice>,
}

impl Wants {
    fn add_output(&mut self, value: Value, allowed: RegSet, is_early: bool) {
        self.choices.push(Choice { allowed, input: None, output: Some(self.outputs.len() as u32), is_early });
        self.outputs.push(Pin::new(value, RAX));
    }

    /// Gives the number of its pin.
    fn add_input(&mut self, value: Value, allowed: RegSet) -> u32 {
        self.choices.push(Choice { allowed, input: None, output: None, is_early: false });
        self.tie(value, self.choices.len() - 1)
    }

    /// Makes a value the input of a choice, and gives the number of its pin.
    fn tie(&mut self, value: Value, choice: usize) -> u32 {
        let pin = self.inputs.len() as u32;
        self.inputs.push(Pin::new(value, RAX));
        self.choices[choice].input = Some(pin);
        pin
    }
}

impl Selector<'_> {
    #[cold]
    pub fn assembly(&mut self, id: AssemblyId) {
        let function = self.function;
        let assembly = &function.assemblies[id];
        let clobbers = RegSet(assembly.clobbers.0) & ALLOCATABLE;
        // The outputs' choices come first, in their order, so that inputs can be tied to them.
        let mut wants = Wants::default();
        for (operand, result) in assembly.outputs().zip(function.call_results(self.quad as usize)) {
            let allowed = registers_for(operand, result.ty) - clobbers;
            wants.add_output(self.result(result), allowed, operand.is_early);
        }
        let mut operands = match self.assembly_operands(assembly, clobbers, &mut wants) {
            Ok(operands) => operands,
            Err(message) => return self.refuse_assembly(self.quad, message),
        };

        self.push_bare(Inst { immediate: self.machine.assemblies.len() as i32, ..Inst::of(Form::Assembly) });
        self.constrain(ConstraintKind::Assembly, &wants.inputs, &wants.outputs, RegSet::EMPTY);
        let code = &mut self.machine.code;
        let number = code.constraints.len() - 1;
        let constraint = &mut code.constraints[number];
        let (first_input, first_output) = (constraint.inputs.start, constraint.outputs.start);
        for choice in &mut wants.choices {
            choice.input = choice.input.map(|pin| first_input + pin);
            choice.output = choice.output.map(|pin| first_output + pin);
        }
        for (operand, constraint) in operands.iter_mut().zip(&assembly.operands) {
            move_pins(operand, if constraint.is_output { first_output } else { first_input });
        }
        wants.choices.sort_by_key(Choice::freedom);
        constraint.clobbers = clobbers;
        constraint.choices = code.choices.len() as u32..(code.choices.len() + wants.choices.len()) as u32;
        code.choices.extend(wants.choices);
        self.machine.assemblies.push(AssemblyStatement { id, quad: self.quad, constraint: number as u32, operands });

        // Programs push and call in assembly without a word to the compiler.
        self.machine.has_red_zone = false;
        self.machine.has_calls |= assembly.template.contains("call");
    }

    fn assembly_operands(
        &mut self,
        assembly: &Assembly,
        clobbers: RegSet,
        wants: &mut Wants,
    ) -> Result<Vec<AssemblyOperand>, String> {
        let function = self.function;
        let mut arguments = self.arguments_of(self.quad as usize);
        let mut results = (0..).zip(function.call_results(self.quad as usize));
        let mut operands = Vec::new();
        for (number, constraint) in assembly.operands.iter().enumerate() {
            if constraint.is_output {
                let (pin, result) = results.next().expect("each output has a result");
                operands.push(AssemblyOperand::Register { pin, ty: result.ty });
                continue;
            }
            let &Quad { arg1: argument, ty, .. } = arguments.next().expect("each input has an argument");
            let allowed = registers_for(constraint, ty) - clobbers;
            operands.push(if constraint.is_memory() {
                self.memory_operand(argument, constraint.memory_size, RegSet::INTEGER - clobbers, wants)
            } else if let Some(constant) = self.constant_operand(constraint, argument, ty) {
                constant
            } else if let Some(choice) = tied_choice(assembly, constraint, wants) {
                let value = self.value(argument, ty);
                wants.choices[choice].allowed = wants.choices[choice].allowed & class_of(ty).registers();
                AssemblyOperand::Register { pin: wants.tie(value, choice), ty }
            } else if constraint.tied.is_some() {
                return Err(format!("operand {number} is tied to an output that another input is tied to"));
            } else if constraint.registers.is_empty() {
                return Err(format!("operand {number} is not a constant that `{}` allows", constraint.text));
            } else {
                AssemblyOperand::Register { pin: wants.add_input(self.value(argument, ty), allowed), ty }
            });
        }
        Ok(operands)
    }

    fn memory_operand(&mut self, pointer: Operand, size: u64, allowed: RegSet, wants: &mut Wants) -> AssemblyOperand {
        let Address { anchor, offset, base, index, scale } = self.address(pointer, 0);
        // The operands of one statement are often the words of one array, and there are not registers for each.
        let mut pin_for = |value: Value| {
            if !value.is_some() {
                return None;
            }
            let is_same = |choice: &&Choice| {
                let is_plain = choice.output.is_none() && choice.allowed == allowed & ALLOCATABLE;
                is_plain && choice.input.is_some_and(|pin| wants.inputs[pin as usize].value == value)
            };
            match wants.choices.iter().find(is_same) {
                Some(choice) => choice.input,
                None => Some(wants.add_input(value, allowed & ALLOCATABLE)),
            }
        };
        AssemblyOperand::Memory { anchor, offset, base: pin_for(base), index: pin_for(index), scale, size }
    }

    fn constant_operand(
        &self,
        constraint: &assembly::Constraint,
        argument: Operand,
        ty: Type,
    ) -> Option<AssemblyOperand> {
        let has_register = !constraint.registers.is_empty() || constraint.tied.is_some();
        if let Some(signed) = self.function.as_int(argument) {
            // Few instructions take more than 32 bits, and the template does not say whether this is one.
            if has_register && i32::try_from(signed).is_err() {
                return None;
            }
            // Quads do not say whether the constant was signed.
            let readings = [signed, ty.unsigned(signed) as i64];
            let value = readings.into_iter().find(|&value| constraint.immediates.allow_number(value))?;
            return Some(AssemblyOperand::Number { value, ty });
        }
        if constraint.immediates.prefer_address() || !has_register && constraint.immediates.allow_address() {
            let (symbol, offset) = self.fixed_symbol(argument)?;
            return Some(AssemblyOperand::Address { symbol, offset });
        }
        None
    }

    /// A symbol plus constants, which nothing has added up at `-O0`.
    fn fixed_symbol(&self, mut operand: Operand) -> Option<(SymbolId, i32)> {
        let mut offset: i32 = 0;
        while let Some((quad, _)) = self.definition(operand) {
            let addend = self.immediate(quad.arg2)?;
            offset = match quad.op {
                Op::Add => offset.checked_add(addend)?,
                Op::Sub => offset.checked_sub(addend)?,
                _ => return None,
            };
            operand = quad.arg1;
        }
        let (symbol, start) = self.function.as_address(operand)?;
        Some((symbol, start.checked_add(offset)?))
    }

    fn refuse_assembly(&mut self, quad: u32, message: String) {
        let span = Span::new(self.function.source_of(self.function.positions[quad as usize]), 1);
        self.machine.diagnostics.push(Diagnostic::error(span, message));
    }

    /// Whether some statement overwrites a register, or has an operand that can be in no other.
    pub fn assembly_needs(&self, reg: Reg) -> bool {
        let code = &self.machine.code;
        self.machine.assemblies.iter().any(|statement| {
            let constraint = &code.constraints[statement.constraint as usize];
            constraint.clobbers.contains(reg) || code.choices(constraint).iter().any(|it| it.allowed == reg.into())
        })
    }

    /// Sees that each statement has registers enough, now that it is known which the frame takes.
    pub fn place_assembly_operands(&mut self) {
        for number in 0..self.machine.assemblies.len() {
            let AssemblyStatement { quad, constraint, .. } = self.machine.assemblies[number];
            let code = &mut self.machine.code;
            if !(code.constraints[constraint as usize].clobbers - code.allocatable).is_empty() {
                self.refuse_assembly(quad, "this `asm` cannot overwrite `rbp`, which points to the frame".into());
            } else if !code.place_choices(constraint) {
                self.refuse_assembly(
                    quad,
                    "the constraints and clobbers of this `asm` leave an operand no register".into(),
                );
            }
        }
    }
}

fn registers_for(constraint: &assembly::Constraint, ty: Type) -> RegSet {
    RegSet(constraint.registers.0) & class_of(ty).registers() & ALLOCATABLE
}

/// The choice of the output that an input starts in, if that is still without one.
fn tied_choice(assembly: &Assembly, input: &assembly::Constraint, wants: &Wants) -> Option<usize> {
    let tied = usize::from(input.tied?);
    let choice = assembly.operands[..tied].iter().filter(|operand| operand.is_output).count();
    if wants.choices[choice].input.is_none() { Some(choice) } else { None }
}

/// Turns the numbers of an operand's pins within its statement into their numbers within the function.
fn move_pins(operand: &mut AssemblyOperand, first: u32) {
    match operand {
        AssemblyOperand::Register { pin, .. } => *pin += first,
        AssemblyOperand::Memory { base, index, .. } => {
            for pin in [base, index].into_iter().flatten() {
                *pin += first;
            }
        }
        AssemblyOperand::Number { .. } | AssemblyOperand::Address { .. } => {}
    }
}
