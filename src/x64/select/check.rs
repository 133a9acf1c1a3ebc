//! Run-time checks: a conditional jump to a stub at the end of the function, which calls the panic routine.
//!
//! The stub fetches the routine's arguments from wherever they are, so a check ties down no register.

use iced_x86::ConditionCode;
use smallvec::SmallVec;

use super::integer::{binary, extension};
use super::survey::guards;
use super::*;

impl Selector<'_> {
    pub fn check(&mut self, quad: &Quad) {
        if quad.op == Op::Check {
            let passes = self.simple_condition(quad.arg1);
            return self.panic_if(opposite(passes), quad.arg2, &[quad.result]);
        }
        // A negative index is a huge one when read as unsigned.
        let fails =
            self.without_folding_loads(|it| it.compare_integers(Op::GeUnsigned, Type::I64, quad.arg1, quad.arg2));
        self.panic_if(fails, runtime_routine(quad), &[quad.result, quad.arg1, quad.arg2]);
    }

    /// The overflow check that stands directly before this arithmetic.
    #[inline]
    pub fn guard_of(&self, quad: &Quad) -> Option<Quad> {
        let is_opaque = quad.result.as_temp().is_some_and(|temp| self.tables.temps[temp].is_opaque);
        if !is_opaque {
            return None;
        }
        let previous = self.previous_quad()?;
        if guards(previous, quad) { Some(*previous) } else { None }
    }

    /// An overflow check does its own arithmetic, unless the quad after it has done both.
    pub fn lone_overflow_check(&mut self, check: &Quad) {
        let next = self.function.quads[self.quad as usize + 1..].iter().find(|quad| quad.op != Op::Nop);
        if !next.is_some_and(|quad| guards(check, quad)) {
            let unused = self.fresh(Class::Integer);
            self.overflow_check(check, unused);
        }
    }

    /// Does the arithmetic that `check` guards, and panics if it overflows.
    pub fn overflow_check(&mut self, check: &Quad, result: Value) {
        let (op, is_signed) = check.op.guarded().expect("it is an overflow check");
        let width = Width::of(check.ty);
        let mut fails = if is_signed { ConditionCode::o } else { ConditionCode::b };
        match op {
            Op::Add => self.alu(check, &ADD, width, result),
            Op::Sub => self.alu(check, &SUB, width, result),
            _ if self.immediate(check.arg2) == Some(2) => {
                let value = self.value(check.arg1, check.ty);
                self.push(binary(&ADD, width), result, value, value);
            }
            _ if width < Width::Dword => {
                // The product fits in 32 bits, and overflows if its low part does not extend to the same.
                let [left, right] =
                    [check.arg1, check.arg2].map(|it| self.extended(it, check.ty, Width::Dword, is_signed));
                self.push(binary(&IMUL, Width::Dword), result, left, right);
                let low = self.compute(extension(width, Width::Dword, is_signed), Class::Integer, Value::NONE, result);
                self.push(Inst::new(Form::Compare, CMP.load.at(Width::Dword), Width::Dword), Value::NONE, low, result);
                fails = ConditionCode::ne;
            }
            _ if is_signed => self.imul(check, width, result),
            _ => self.multiply_wide(check, MUL_WIDE, result, Value::NONE),
        }
        self.panic_if(fails, runtime_routine(check), &[check.result]);
    }

    pub fn panic_if(&mut self, condition: ConditionCode, routine: Operand, arguments: &[Operand]) {
        let mut inputs: SmallVec<[Pin; 4]> = SmallVec::new();
        for (&argument, reg) in arguments.iter().zip(INTEGER_ARGUMENTS) {
            inputs.push(Pin::new(self.value(argument, Type::I64), reg));
        }
        let anchor = routine.as_symbol().map_or(Anchor::None, Anchor::Symbol);
        if anchor == Anchor::None {
            inputs.push(Pin::new(self.value(routine, Type::I64), RAX));
        }
        self.push_bare(Inst { anchor, ..Inst::of(Form::Check).with_condition(condition) });
        self.constrain(ConstraintKind::SideExit, &inputs, &[], RegSet::EMPTY);
    }
}

fn runtime_routine(check: &Quad) -> Operand {
    check.op.runtime_symbol().expect("the op names its routine").into()
}
