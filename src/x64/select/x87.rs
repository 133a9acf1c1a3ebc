//! `f80`, on the x87 unit. Each temporary lives in the frame, and the x87 stack is empty between quads.

use iced_x86::Code;

use super::integer::with_immediate;
use super::*;

/// The bits of the x87 control word that ask for rounding toward zero.
const ROUND_TOWARD_ZERO: i32 = 0xc00;
/// A phi's arguments are written this far beyond its own bytes, so that its old value stays until its block starts.
const PHI_INBOX: i32 = 16;

impl Selector<'_> {
    pub fn x87_op(&mut self, quad: &Quad) {
        match quad.op {
            Op::Store => return self.store(quad),
            Op::FloatToInt | Op::FloatToFloat if quad.ty == Type::F80 => return self.convert_from_x87(quad),
            Op::Load => {
                let address = self.address_of(quad);
                self.x87_access(Code::Fld_m80fp, address);
            }
            Op::Phi => {
                let inbox = self.x87_place(quad.result).plus(PHI_INBOX);
                self.x87_access(Code::Fld_m80fp, inbox);
            }
            Op::Select => {
                let [if_true, if_false] = [0, 1].map(|index| {
                    let place = self.x87_place(self.function.list(quad.arg2)[index]);
                    self.fixed_address(place.anchor, place.offset)
                });
                let (condition, chosen) = (self.simple_condition(quad.arg1), self.fresh(Class::Integer));
                self.move_if(condition, Type::I64, chosen, if_true, if_false);
                self.x87_access(Code::Fld_m80fp, Address::at(chosen));
            }
            Op::IntToFloat | Op::FloatToFloat => {
                let place = self.x87_place(quad.result);
                self.store_operand(quad.ty, quad.arg1, place);
                self.x87_access(conversions(quad.ty).0, place);
            }
            _ => self.x87_arithmetic(quad),
        }
        self.pop_x87_result(quad);
    }

    fn x87_arithmetic(&mut self, quad: &Quad) {
        self.push_x87(quad.arg1);
        let (form, code) = match quad.op {
            Op::Add => (Form::X87Binary, Code::Faddp_sti_st0),
            Op::Sub => (Form::X87Binary, Code::Fsubp_sti_st0),
            Op::Mul => (Form::X87Binary, Code::Fmulp_sti_st0),
            Op::FloatDiv => (Form::X87Binary, Code::Fdivp_sti_st0),
            Op::Neg => (Form::Bare, Code::Fchs),
            Op::FloatAbs => (Form::Bare, Code::Fabs),
            Op::Sqrt => (Form::Bare, Code::Fsqrt),
            _ => return,
        };
        if form == Form::X87Binary {
            self.push_x87(quad.arg2);
        }
        self.push_bare(Inst::new(form, code, Width::Qword));
    }

    fn convert_from_x87(&mut self, quad: &Quad) {
        let (result, to) = (self.result(quad), self.result_type(quad));
        let scratch = Address::fixed(Anchor::Slot(self.new_slot(16, 8)), 0);
        let (old_mode, new_mode) = (scratch.plus(8), scratch.plus(10));
        self.push_x87(quad.arg1);
        if to.is_integer() {
            let mode = self.fresh(Class::Integer);
            self.x87_access(Code::Fnstcw_m2byte, old_mode);
            self.load_value(Type::I16, mode, old_mode);
            let truncating = with_immediate(Form::Unary, &OR, Width::Dword, ROUND_TOWARD_ZERO);
            let mode = self.compute(truncating, Class::Integer, mode, Value::NONE);
            self.store_value(Type::I16, mode, new_mode);
            self.x87_access(Code::Fldcw_m2byte, new_mode);
        }
        self.x87_access(conversions(to).1, scratch);
        if to.is_integer() {
            self.x87_access(Code::Fldcw_m2byte, old_mode);
        }
        self.load_value(to, result, scratch);
    }

    pub fn compare_x87(&mut self, left: Operand, right: Operand) {
        self.push_x87(right);
        self.push_x87(left);
        self.push_bare(Inst::of(Form::X87Compare));
    }

    /// Before a block ends, puts its arguments in the inboxes of its successors' phis.
    #[inline]
    pub fn pass_x87_phi_arguments(&mut self) {
        if self.tables.x87_phi_arguments.is_empty() {
            return;
        }
        while let Some((_, phi, argument)) = self.tables.x87_phi_arguments.pop_if(|entry| entry.0 == self.block) {
            let inbox = self.x87_place(phi).plus(PHI_INBOX);
            self.store_operand(Type::F80, argument, inbox);
        }
    }

    /// Notes a phi's arguments for the blocks that they come from, which may come before or after their definitions.
    pub fn add_x87_phi(&mut self, phi: &Quad) {
        for (from, argument) in self.function.edges(phi.arg1) {
            self.x87_place(argument);
            self.tables.x87_phi_arguments.push((self.machine.block_numbers[from.index()], phi.result, argument));
        }
    }

    pub fn push_x87(&mut self, operand: Operand) {
        let place = self.x87_place(operand);
        self.x87_access(Code::Fld_m80fp, place);
    }

    pub fn pop_x87_result(&mut self, quad: &Quad) {
        let place = self.x87_place(quad.result);
        self.x87_access(Code::Fstp_m80fp, place);
    }

    pub fn x87_access(&mut self, code: Code, address: Address) {
        self.push(Inst::new(Form::Single, code, Width::Qword), Value::NONE, Value::NONE, address);
    }

    /// Asks for an `f80` operand in memory.
    fn x87_place(&mut self, operand: Operand) -> Address {
        let Some(temp) = operand.as_temp() else {
            let value = self.value(operand, Type::F80);
            let Recipe::Load(_, anchor, offset) = self.machine.recipes[value] else { unreachable!("it is in memory") };
            return Address::fixed(anchor, offset);
        };
        self.tables.temps[temp].is_wanted = true;
        self.tables.x87_places.get(&temp).copied().unwrap_or_else(|| {
            let is_phi = self.function.quads[self.tables.temps[temp].quad as usize].op == Op::Phi;
            let place = Address::fixed(Anchor::Slot(self.new_slot(if is_phi { 32 } else { 16 }, 16)), 0);
            self.tables.x87_places.insert(temp, place);
            place
        })
    }
}

/// The instructions that load `ty` from memory onto the x87 stack, and that pop it there.
fn conversions(ty: Type) -> (Code, Code) {
    match ty {
        Type::I32 => (Code::Fild_m32int, Code::Fistp_m32int),
        Type::I64 => (Code::Fild_m64int, Code::Fistp_m64int),
        Type::F32 => (Code::Fld_m32fp, Code::Fstp_m32fp),
        _ => (Code::Fld_m64fp, Code::Fstp_m64fp),
    }
}
