//! `f80`, on the x87 unit. A tree of quads is computed on the x87 stack, and its result is kept in the frame.
//! [`x87_variables`](crate::x64::x87_variables) later moves the busiest of those results into registers.

use iced_x86::Code;

use super::integer::with_immediate;
use super::*;
use crate::ir::fold::evaluate;

/// The bits of the x87 control word that ask for rounding toward zero.
const ROUND_TOWARD_ZERO: i32 = 0xc00;

/// Trees are cut at this height of the x87 stack, so that they fit in its eight registers beside one other value.
const MAX_HEIGHT: u32 = 6;

/// And at this depth, which bounds the recursion.
const MAX_DEPTH: u32 = 32;

/// Where a node is in its tree.
#[derive(Clone, Copy, Default)]
struct Level {
    depth: u32,
    /// How many of the tree's values wait on the x87 stack.
    height: u32,
}

impl Level {
    fn first_operand(self) -> Level {
        Level { depth: self.depth + 1, ..self }
    }

    fn second_operand(self) -> Level {
        Level { depth: self.depth + 1, height: self.height + 1 }
    }
}

/// The value that an `f80` phi takes when control comes from one block.
pub struct PhiArgument {
    pub from: BlockNumber,
    phi: TempId,
    value: Operand,
}

/// The instructions that load a type from memory onto the x87 stack, and that pop it there.
struct Conversions {
    load: Code,
    store: Code,
}

/// The instruction that does an op on the top of the x87 stack.
fn arithmetic(op: Op) -> Option<(Form, Code)> {
    Some(match op {
        Op::Add => (Form::X87Binary, Code::Faddp_sti_st0),
        Op::Sub => (Form::X87Binary, Code::Fsubp_sti_st0),
        Op::Mul => (Form::X87Binary, Code::Fmulp_sti_st0),
        Op::FloatDiv => (Form::X87Binary, Code::Fdivp_sti_st0),
        Op::Neg => (Form::Bare, Code::Fchs),
        Op::FloatAbs => (Form::Bare, Code::Fabs),
        Op::Sqrt => (Form::Bare, Code::Fsqrt),
        _ => return None,
    })
}

/// The instruction for a binary op whose right operand was pushed first.
fn reversed(op: Op) -> Option<Code> {
    Some(match op {
        Op::Add => Code::Faddp_sti_st0,
        Op::Sub => Code::Fsubrp_sti_st0,
        Op::Mul => Code::Fmulp_sti_st0,
        Op::FloatDiv => Code::Fdivrp_sti_st0,
        _ => return None,
    })
}

impl Selector<'_> {
    pub fn x87_op(&mut self, quad: &Quad) {
        match quad.op {
            Op::Store => self.store(quad),
            Op::FloatToInt | Op::FloatToFloat if quad.ty == Type::F80 => self.convert_from_x87(quad),
            Op::Phi => {
                let inbox = self.x87_inbox(quad.defined().expect("a phi has a name"));
                self.x87_access(Code::Fld_m80fp, inbox);
                self.pop_x87_result(quad);
            }
            Op::Select => self.select_x87(quad),
            _ => {
                self.push_result_of(quad, Level::default());
                self.pop_x87_result(quad);
            }
        }
    }

    /// Chooses between the addresses of the two values.
    fn select_x87(&mut self, quad: &Quad) {
        let arms = [0, 1].map(|index| self.function.list(quad.arg2)[index]);
        let (load, places) = match arms.map(|arm| self.exactly_as_f64(arm)) {
            [Some(yes), Some(no)] => (Code::Fld_m64fp, [yes, no].map(|bits| self.constant_place(Type::F64, bits))),
            _ => (Code::Fld_m80fp, arms.map(|arm| self.in_memory(arm))),
        };
        let [if_true, if_false] = places.map(|place| self.fixed_address(place.anchor, place.offset));
        let (condition, chosen) = (self.simple_condition(quad.arg1), self.fresh(Class::Integer));
        self.move_if(condition, Type::I64, chosen, if_true, if_false);
        self.x87_access(load, Address::at(chosen));
        self.pop_x87_result(quad);
    }

    /// A place that holds the operand, and that is no variable, so that its address may be taken.
    fn in_memory(&mut self, operand: Operand) -> Address {
        if let Some(place) = self.lasting_place(operand) {
            return place;
        }
        let copy = Address::fixed(Anchor::Slot(self.new_slot(16, 16)), 0);
        self.store_x87(operand, copy);
        copy
    }

    /// Where a constant or a parameter is. Those never move to a register.
    fn lasting_place(&mut self, operand: Operand) -> Option<Address> {
        let Some(temp) = operand.as_temp() else { return Some(self.x87_place(operand)) };
        self.tables.x87_places.get(&temp).copied().filter(|place| place.anchor == Anchor::Incoming)
    }

    pub fn push_x87(&mut self, operand: Operand) {
        self.push_tree(operand, Level::default());
    }

    fn push_tree(&mut self, operand: Operand, level: Level) {
        if level.depth < MAX_DEPTH
            && level.height < MAX_HEIGHT
            && let Some(quad) = self.x87_tree(operand)
        {
            return self.push_result_of(&quad, level);
        }
        // Most constants are exact as `f64`, which loads several times as fast.
        match self.exactly_as_f64(operand) {
            Some(0) => self.push_bare(Inst::new(Form::Bare, Code::Fldz, Width::Qword)),
            Some(bits) => {
                let place = self.constant_place(Type::F64, bits);
                self.x87_access(Code::Fld_m64fp, place);
            }
            None => {
                let place = self.x87_place(operand);
                self.x87_access(Code::Fld_m80fp, place);
            }
        }
    }

    fn exactly_as_f64(&self, operand: Operand) -> Option<u128> {
        let wide = self.function.bits_of(Type::F80, operand)?;
        let narrow = evaluate(Op::FloatToFloat, Type::F80, Type::F64, wide, 0)?;
        let again = evaluate(Op::FloatToFloat, Type::F64, Type::F80, narrow, 0)?;
        if again == wide { Some(narrow) } else { None }
    }

    /// The quad that defines an operand, if it can be computed where it is used.
    fn x87_tree(&self, operand: Operand) -> Option<Quad> {
        let quad = self.sole_definition(operand)?;
        let is_pure = arithmetic(quad.op).is_some() || matches!(quad.op, Op::IntToFloat | Op::FloatToFloat);
        if is_pure { Some(*quad) } else { self.foldable_load(operand).copied() }
    }

    fn push_result_of(&mut self, quad: &Quad, level: Level) {
        match quad.op {
            Op::Load => {
                let address = self.address_of(quad);
                self.x87_access(Code::Fld_m80fp, address);
            }
            Op::IntToFloat | Op::FloatToFloat => {
                let source = if let Some(load) = self.foldable_load(quad.arg1) {
                    self.address_of(load)
                } else {
                    let scratch = self.x87_scratch();
                    self.store_operand(quad.ty, quad.arg1, scratch);
                    scratch
                };
                self.x87_access(conversions(quad.ty).load, source);
            }
            // Starting with the deeper side keeps the stack low (Sethi and Ullman).
            op if let Some(code) = reversed(op)
                && self.x87_tree(quad.arg1).is_none()
                && self.x87_tree(quad.arg2).is_some() =>
            {
                self.push_tree(quad.arg2, level.first_operand());
                self.push_tree(quad.arg1, level.second_operand());
                self.push_bare(Inst::new(Form::X87Binary, code, Width::Qword));
            }
            op => {
                self.push_tree(quad.arg1, level.first_operand());
                if !quad.arg2.is_none() {
                    self.push_tree(quad.arg2, level.second_operand());
                }
                // A `copy` has no instruction of its own.
                if let Some((form, code)) = arithmetic(op) {
                    self.push_bare(Inst::new(form, code, Width::Qword));
                }
            }
        }
    }

    pub fn store_x87(&mut self, operand: Operand, address: Address) {
        let source = match self.foldable_load(operand) {
            Some(load) => Some(self.address_of(load)),
            None => self.lasting_place(operand),
        };
        let Some(source) = source else {
            self.push_x87(operand);
            return self.x87_access(Code::Fstp_m80fp, address);
        };
        // From memory to memory, the integer registers are several times as fast.
        let pieces = [(Type::I64, 0), (Type::I16, 8)].map(|(ty, offset)| (ty, offset, self.fresh(Class::Integer)));
        for (ty, offset, value) in pieces {
            self.load_value(ty, value, source.plus(offset));
        }
        for (ty, offset, value) in pieces {
            self.store_value(ty, value, address.plus(offset));
        }
    }

    /// Sixteen bytes through which numbers pass between the x87 unit and the other registers.
    fn x87_scratch(&mut self) -> Address {
        let slot = self.x87_scratch.unwrap_or_else(|| self.new_slot(16, 8));
        self.x87_scratch = Some(slot);
        Address::fixed(Anchor::Slot(slot), 0)
    }

    fn convert_from_x87(&mut self, quad: &Quad) {
        let (result, to) = (self.result(quad), self.result_type(quad));
        let scratch = self.x87_scratch();
        let (old_mode, new_mode) = (scratch.plus(8), scratch.plus(10));
        self.push_x87(quad.arg1);
        // C cuts off the fraction, but the x87 unit rounds as its control word says.
        if to.is_integer() {
            let mode = self.fresh(Class::Integer);
            self.x87_access(Code::Fnstcw_m2byte, old_mode);
            self.load_value(Type::I16, mode, old_mode);
            let truncating = with_immediate(Form::Unary, &OR, Width::Dword, ROUND_TOWARD_ZERO);
            let mode = self.compute(truncating, Class::Integer, mode, Value::NONE);
            self.store_value(Type::I16, mode, new_mode);
            self.x87_access(Code::Fldcw_m2byte, new_mode);
        }
        self.x87_access(conversions(to).store, scratch);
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
        while let Some(argument) = self.tables.x87_phi_arguments.pop_if(|argument| argument.from == self.block) {
            let inbox = self.x87_inbox(argument.phi);
            self.push_x87(argument.value);
            self.x87_access(Code::Fstp_m80fp, inbox);
        }
    }

    /// Notes a phi's arguments for the blocks that they come from, which may come before or after their definitions.
    pub fn add_x87_phi(&mut self, phi: &Quad) {
        let name = phi.defined().expect("a phi has a name");
        for (from, argument) in self.function.edges(phi.arg1) {
            let from = self.machine.block_numbers[from.index()];
            if argument.as_temp().is_some_and(|temp| self.tables.temps[temp].block > from) {
                self.x87_place(argument);
            }
            self.tables.x87_phi_arguments.push(PhiArgument { from, phi: name, value: argument });
        }
    }

    pub fn pop_x87_result(&mut self, quad: &Quad) {
        let place = self.x87_place(quad.result);
        self.x87_access(Code::Fstp_m80fp, place);
    }

    fn x87_access(&mut self, code: Code, address: Address) {
        self.push(Inst::new(Form::Single, code, Width::Qword), Value::NONE, Value::NONE, address);
    }

    fn constant_place(&mut self, ty: Type, bits: u128) -> Address {
        // A zero `f64` is made in a register, but the same bits as an `f80` are in memory.
        let value = self.bits(if bits == 0 { Type::F80 } else { ty }, bits);
        let Recipe::Load(_, anchor, offset) = self.machine.recipes[value] else { unreachable!("it is in memory") };
        Address::fixed(anchor, offset)
    }

    /// Asks for an `f80` operand in memory.
    fn x87_place(&mut self, operand: Operand) -> Address {
        let Some(temp) = operand.as_temp() else {
            return self
                .constant_place(Type::F80, self.function.bits_of(Type::F80, operand).expect("it is a constant"));
        };
        self.tables.temps[temp].is_wanted = true;
        if let Some(&place) = self.tables.x87_places.get(&temp) {
            return place;
        }
        let place = self.new_x87_variable();
        self.tables.x87_places.insert(temp, place);
        place
    }

    /// Where the arguments of a phi are written, so that its old value stays until its block starts.
    fn x87_inbox(&mut self, phi: TempId) -> Address {
        if let Some(&inbox) = self.tables.x87_inboxes.get(&phi) {
            return inbox;
        }
        let inbox = self.new_x87_variable();
        self.tables.x87_inboxes.insert(phi, inbox);
        inbox
    }

    fn new_x87_variable(&mut self) -> Address {
        let slot = self.new_slot(16, 16);
        self.machine.x87_variables.push(slot);
        Address::fixed(Anchor::Slot(slot), 0)
    }
}

fn conversions(ty: Type) -> Conversions {
    match ty {
        Type::I32 => Conversions { load: Code::Fild_m32int, store: Code::Fistp_m32int },
        Type::I64 => Conversions { load: Code::Fild_m64int, store: Code::Fistp_m64int },
        Type::F32 => Conversions { load: Code::Fld_m32fp, store: Code::Fstp_m32fp },
        _ => Conversions { load: Code::Fld_m64fp, store: Code::Fstp_m64fp },
    }
}
