//! Comparisons. Each is done again by whatever branches or selects on it, so that its result stays in the flags.

use iced_x86::{Code, ConditionCode, OpKind};

use super::integer::{binary, with_immediate};
use super::*;

/// What to ask of the flags.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    Flags(ConditionCode),
    /// Floats are equal if the zero flag is set and the parity flag, for a NaN, is not.
    FloatEqual,
    FloatUnequal,
}

impl Condition {
    fn negated_if(self, is_negated: bool) -> Condition {
        match self {
            _ if !is_negated => self,
            Condition::Flags(code) => Condition::Flags(opposite(code)),
            Condition::FloatEqual => Condition::FloatUnequal,
            Condition::FloatUnequal => Condition::FloatEqual,
        }
    }
}

fn condition_for(op: Op) -> ConditionCode {
    match op {
        Op::Eq => ConditionCode::e,
        Op::Ne => ConditionCode::ne,
        Op::Lt => ConditionCode::l,
        Op::Le => ConditionCode::le,
        Op::Gt => ConditionCode::g,
        Op::Ge => ConditionCode::ge,
        Op::LtUnsigned => ConditionCode::b,
        Op::LeUnsigned => ConditionCode::be,
        Op::GtUnsigned => ConditionCode::a,
        _ => ConditionCode::ae,
    }
}

impl Selector<'_> {
    /// A comparison whose result is wanted as 0 or 1.
    pub fn comparison(&mut self, quad: &Quad) {
        let result = self.result(quad);
        let condition = self.compare_for_each_use(quad);
        self.set_if(condition, result);
    }

    pub fn set_if(&mut self, condition: Condition, result: Value) {
        let (alu, codes) = match condition {
            // Starting from zero extends the result, and spares `setcc` from waiting for the register's old value.
            Condition::Flags(code) => {
                let zero = self.integer(0);
                return self.push(Inst::new(Form::UnaryOnFlags, set_if(code), Width::Byte), result, zero, Value::NONE);
            }
            Condition::FloatEqual => (&AND, [ConditionCode::e, ConditionCode::np]),
            Condition::FloatUnequal => (&OR, [ConditionCode::ne, ConditionCode::p]),
        };
        let [left, right] = codes.map(|code| {
            let part = self.fresh(Class::Integer);
            self.set_if(Condition::Flags(code), part);
            part
        });
        self.push(binary(alu, Width::Dword), result, left, right);
    }

    /// `adc x, 0` for `x + (a < b)`, or `sbb` for `x - (a < b)`, where the comparison is unsigned. Tells whether it is.
    pub fn add_carry(&mut self, quad: &Quad, result: Value) -> bool {
        let (value, test) = if let Some(test) = self.carry_test(quad.arg2) {
            (quad.arg1, test)
        } else if quad.op == Op::Add
            && let Some(test) = self.carry_test(quad.arg1)
        {
            (quad.arg2, test)
        } else {
            return false;
        };
        let ty = test.ty;
        let (less, more) = if test.op == Op::GtUnsigned { (test.arg2, test.arg1) } else { (test.arg1, test.arg2) };
        let (less, more, width) = (self.value(less, ty), self.right(more, ty), Width::of(quad.ty).full());
        self.push(Inst::new(Form::Compare, CMP.load.at(Width::of(ty)), Width::of(ty)), Value::NONE, less, more);
        let code = if quad.op == Op::Add { ADC_IMMEDIATE } else { SBB_IMMEDIATE }.at(width);
        let kind = if width == Width::Qword { OpKind::Immediate8to64 } else { OpKind::Immediate8to32 };
        let value = self.value(value, quad.ty);
        self.push(Inst::new(Form::UnaryOnFlags, code, width).with_immediate(kind, 0), result, value, Value::NONE);
        true
    }

    /// The comparison that `bit` is the extended result of, if `cmp` would leave that in the carry flag.
    fn carry_test(&self, bit: Operand) -> Option<Quad> {
        let extension = self.sole_definition(bit)?;
        let test = self.sole_definition(extension.arg1)?;
        let is_carry = extension.op == Op::ZeroExtend && matches!(test.op, Op::LtUnsigned | Op::GtUnsigned);
        if is_carry { Some(*test) } else { None }
    }

    pub fn select(&mut self, quad: &Quad) {
        let (result, &[if_true, if_false]) = (self.result(quad), self.function.list(quad.arg2)) else {
            unreachable!("a select has two values")
        };
        if quad.ty.is_float()
            && (self.minimum_or_maximum(quad, if_true, if_false, result) || self.blend(quad, if_true, if_false, result))
        {
            return;
        }
        let condition = self.simple_condition(quad.arg1);
        let [if_true, if_false] = [if_true, if_false].map(|operand| self.value(operand, quad.ty));
        self.move_if(condition, quad.ty, result, if_true, if_false);
    }

    /// `result = condition ? if_true : if_false`
    pub fn move_if(&mut self, condition: ConditionCode, ty: Type, result: Value, if_true: Value, if_false: Value) {
        let form = if ty.is_integer() { Form::ConditionalMove } else { Form::ConditionalJumpMove };
        let inst = Inst::new(form, Code::INVALID, Width::of(ty).full());
        // A constant can be made straight in the result's register if it is on the left.
        if self.machine.recipes[if_true] != Recipe::None && self.machine.recipes[if_false] == Recipe::None {
            self.push(inst.with_condition(opposite(condition)), result, if_true, if_false);
        } else {
            self.push(inst.with_condition(condition), result, if_false, if_true);
        }
    }

    /// Sets the flags so that one condition code tells whether a boolean is true.
    pub fn simple_condition(&mut self, operand: Operand) -> ConditionCode {
        match self.condition(operand, Type::BOOL) {
            Condition::Flags(code) => code,
            condition => {
                let result = self.fresh(Class::Integer);
                self.set_if(condition, result);
                ConditionCode::ne
            }
        }
    }

    /// Sets the flags to tell whether an integer is other than zero.
    pub fn condition(&mut self, mut operand: Operand, mut ty: Type) -> Condition {
        let mut is_negated = false;
        // Look through what only extends or negates the answer, down to the comparison that gives it.
        while let Some((quad, info)) = self.definition(operand) {
            let (is_sole, is_near) = (info.uses == 1, info.block == self.block);
            match quad.op {
                Op::ZeroExtend | Op::SignExtend if is_sole && is_near => {}
                Op::Eq | Op::Ne if is_sole && is_near && quad.arg2 == Operand::ZERO => is_negated ^= quad.op == Op::Eq,
                Op::Xor if is_near && quad.arg2 == Operand::ONE && self.is_comparison(quad.arg1) => {
                    is_negated = !is_negated
                }
                // From another block, two operands would have to stay live in place of one result.
                op if op.is_comparison() && (is_near || quad.ty.is_integer() && quad.arg2.as_temp().is_none()) => {
                    return self.compare_for_each_use(quad).negated_if(is_negated);
                }
                _ => break,
            }
            (operand, ty) = (quad.arg1, quad.ty);
        }
        Condition::Flags(self.compare_integers(Op::Ne, ty, operand, Operand::ZERO)).negated_if(is_negated)
    }

    fn is_comparison(&self, operand: Operand) -> bool {
        self.definition(operand).is_some_and(|(quad, _)| quad.op.is_comparison())
    }

    /// For a quad that is selected more than once, and would repeat its loads each time.
    pub fn without_folding_loads<T>(&mut self, select: impl FnOnce(&mut Self) -> T) -> T {
        // No load has this epoch, so none can move here.
        let epoch = std::mem::replace(&mut self.epoch, u32::MAX);
        let result = select(self);
        self.epoch = epoch;
        result
    }

    fn compare_for_each_use(&mut self, quad: &Quad) -> Condition {
        let is_sole = quad.defined().is_some_and(|temp| self.tables.temps[temp].uses == 1);
        if is_sole { self.compare(quad) } else { self.without_folding_loads(|it| it.compare(quad)) }
    }

    fn compare(&mut self, quad: &Quad) -> Condition {
        if quad.ty.is_integer() {
            return Condition::Flags(self.compare_integers(quad.op, quad.ty, quad.arg1, quad.arg2));
        }
        // A NaN sets the carry flag, so only "above" and "above or equal" are false for it.
        let (left, right) =
            if matches!(quad.op, Op::Lt | Op::Le) { (quad.arg2, quad.arg1) } else { (quad.arg1, quad.arg2) };
        if quad.ty == Type::F80 {
            self.compare_x87(left, right);
        } else {
            let (left, right) = (self.value(left, quad.ty), self.right(right, quad.ty));
            let inst = self.sse(Form::Compare, if quad.ty == Type::F32 { UCOMISS } else { UCOMISD }, Width::Xmm);
            self.push(inst, Value::NONE, left, right);
        }
        match quad.op {
            Op::Eq => Condition::FloatEqual,
            Op::Ne => Condition::FloatUnequal,
            Op::Lt | Op::Gt => Condition::Flags(ConditionCode::a),
            _ => Condition::Flags(ConditionCode::ae),
        }
    }

    /// Sets the flags, and gives the condition under which `left op right` is true.
    pub fn compare_integers(&mut self, op: Op, ty: Type, left: Operand, right: Operand) -> ConditionCode {
        if let Some(value) = self.immediate(right) {
            return self.compare_with_immediate(op, ty, left, value);
        }
        if let Some(value) = self.immediate(left) {
            return self.compare_with_immediate(op.swapped(), ty, right, value);
        }
        let is_swapped = self.foldable_load(left).is_some() && self.foldable_load(right).is_none();
        let (op, left, right) = if is_swapped { (op.swapped(), right, left) } else { (op, left, right) };
        let (left, right, width) = (self.value(left, ty), self.right(right, ty), Width::of(ty));
        self.push(Inst::new(Form::Compare, CMP.load.at(width), width), Value::NONE, left, right);
        condition_for(op)
    }

    fn compare_with_immediate(&mut self, op: Op, ty: Type, operand: Operand, value: i32) -> ConditionCode {
        let is_equality = matches!(op, Op::Eq | Op::Ne);
        // In `while (n--)`, testing the new value lets it take the old one's register.
        if is_equality
            && let Some((stepped, step)) = self.step_taken(operand)
            && let Ok(value) = ty.wrap(i64::from(value) + step).try_into()
        {
            let stepped = self.value(stepped, ty);
            self.push(with_immediate(Form::Single, &CMP, Width::of(ty), value), Value::NONE, Value::NONE, stepped);
            return condition_for(op);
        }
        match self.sole_definition(operand) {
            Some(quad) if quad.op == Op::And && value == 0 && is_equality => {
                let if_any = self.test_bits(quad);
                return if op == Op::Ne { if_any } else { opposite(if_any) };
            }
            // A byte can be compared where it is, without being extended first.
            Some(quad) if quad.ty == Type::I8 && is_equality => {
                let is_in_range = match quad.op {
                    Op::ZeroExtend => u8::try_from(value).is_ok(),
                    Op::SignExtend => i8::try_from(value).is_ok(),
                    _ => false,
                };
                if is_in_range {
                    return self.compare_with_immediate(op, Type::I8, quad.arg1, (value as i8).into());
                }
            }
            _ => {}
        }
        match self.right(operand, ty) {
            Right::Value(register) if value == 0 => {
                self.test(register, Width::of(ty));
                // The sign alone decides these, which the arithmetic before may have set already.
                match op {
                    Op::Lt => return ConditionCode::s,
                    Op::Ge => return ConditionCode::ns,
                    _ => {}
                }
            }
            right => {
                self.push(with_immediate(Form::Single, &CMP, Width::of(ty), value), Value::NONE, Value::NONE, right)
            }
        }
        condition_for(op)
    }

    /// Sets the flags as a comparison with zero would.
    pub fn test(&mut self, value: Value, width: Width) {
        self.push(Inst::new(Form::Test, TEST.store.at(width), width), Value::NONE, value, value);
    }

    /// Sets the flags for an `and`, and gives the condition under which it is not zero.
    fn test_bits(&mut self, and: &Quad) -> ConditionCode {
        let ((left, right), width) = (self.arguments(and), Width::of(and.ty));
        if width >= Width::Dword
            && let Some((word, number)) = self.single_bit(left, right)
        {
            let (word, number) =
                (self.value(word, and.ty), self.shift_count(number, and.ty, (and.ty.bits() - 1).into()));
            self.push(Inst::new(Form::Store, BT.at(width), width), Value::NONE, number, word);
            return ConditionCode::b;
        }
        if let Some(mask) = self.immediate(right) {
            let right = self.right(left, and.ty);
            // The narrowest test is the shortest, but some processors are slow to decode a 16-bit immediate.
            let (width, mask) = match (mask, right) {
                (0..=0xff, _) => (Width::Byte, mask),
                (_, Right::Value(_)) if width == Width::Word => (Width::Dword, mask & 0xffff),
                (0x100.., _) => (width.min(Width::Dword), mask),
                _ => (width, mask),
            };
            self.push(with_immediate(Form::Single, &TEST, width, mask), Value::NONE, Value::NONE, right);
        } else if let Some(mask) = self.function.as_int(right)
            && mask.count_ones() == 1
        {
            let (word, number) = (self.value(left, and.ty), mask.trailing_zeros() as i32);
            self.push(
                Inst::new(Form::Single, BT_IMMEDIATE.at(width), width).with_byte(number),
                Value::NONE,
                Value::NONE,
                word,
            );
            return ConditionCode::b;
        } else {
            let (left, right) = (self.value(left, and.ty), self.right(right, and.ty));
            self.push(Inst::new(Form::Store, TEST.store.at(width), width), Value::NONE, left, right);
        }
        ConditionCode::ne
    }

    /// The word and the bit number in `word >> number & 1` or `word & 1 << number`.
    fn single_bit(&self, left: Operand, right: Operand) -> Option<(Operand, Operand)> {
        for (shifted, other) in [(left, right), (right, left)] {
            let Some(shift) = self.sole_definition(shifted) else { continue };
            match shift.op {
                // With a constant number, a plain `test` is better.
                _ if shift.arg2.as_temp().is_none() => {}
                Op::ShiftRight | Op::ShiftRightUnsigned if other == Operand::ONE => {
                    return Some((shift.arg1, shift.arg2));
                }
                Op::ShiftLeft if shift.arg1 == Operand::ONE => return Some((other, shift.arg2)),
                _ => {}
            }
        }
        None
    }
}
