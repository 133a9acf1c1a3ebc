//! The values that stand for temporaries and constants.

use iced_x86::Code;

use super::*;
use crate::ir::{Constant, OperandKind, SymbolId, Vector};
use crate::regalloc::{Origin, ValueInfo};
use crate::x64::{Relocation, RelocationKind, Target};

/// A constant that has one value for all its uses, so that it can stay in a register between them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shared {
    Integer(i64),
    /// These bits as this type, repeated if it has 32 bytes.
    Bits(Type, u128),
    /// A 32-byte vector whose halves differ.
    Wide(Vector),
    Site(SymbolId, u32, u32),
    ThreadPointer,
    FarAddress(SymbolId, i32),
}

#[inline]
pub fn class_of(ty: Type) -> Class {
    match ty {
        _ if ty.is_integer() => Class::Integer,
        _ if !ty.is_vector() => Class::Float,
        _ if ty.size() == 16 => Class::Vector16,
        _ => Class::Vector32,
    }
}

impl Selector<'_> {
    #[inline]
    pub fn fresh(&mut self, class: Class) -> Value {
        self.new_value(class, Recipe::None)
    }

    #[inline]
    pub fn new_value(&mut self, class: Class, recipe: Recipe) -> Value {
        let origin = match recipe {
            Recipe::None => Origin::Defined,
            Recipe::Load(..) => Origin::ConstantInMemory,
            _ => Origin::Constant,
        };
        self.machine.recipes.push(recipe);
        self.machine.code.values.push(ValueInfo { class, origin })
    }

    #[inline]
    pub fn result_type(&self, quad: &Quad) -> Type {
        quad.result.as_temp().map_or(Type::Void, |temp| self.function.temps[temp].ty)
    }

    /// The value that a quad defines.
    #[inline]
    pub fn result(&mut self, quad: &Quad) -> Value {
        self.own_value(quad.result.as_temp().expect("the quad defines a temporary"))
    }

    /// The same, or [`Value::NONE`] if nothing wants it.
    #[inline]
    pub fn wanted_result(&mut self, quad: &Quad) -> Value {
        match quad.result.as_temp() {
            Some(temp) if self.tables.temps[temp].is_wanted => self.own_value(temp),
            _ => Value::NONE,
        }
    }

    #[inline]
    pub fn own_value(&mut self, temp: TempId) -> Value {
        if !self.tables.temps[temp].value.is_some() {
            let value = self.fresh(class_of(self.function.temps[temp].ty));
            let info = &mut self.tables.temps[temp];
            (info.value, info.is_wanted) = (value, true);
        }
        self.tables.temps[temp].value
    }

    /// Asks for an operand of type `ty` in a register.
    #[inline]
    pub fn value(&mut self, operand: Operand, ty: Type) -> Value {
        match operand.as_temp() {
            Some(temp) if self.tables.temps[temp].value.is_some() => self.tables.temps[temp].value,
            Some(temp) if self.same_bits_as(operand).is_none() => self.own_value(temp),
            Some(_) => self.borrowed_value(operand),
            None => self.constant(operand, ty),
        }
    }

    /// The value for a temporary that is another's bits under a new name.
    fn borrowed_value(&mut self, operand: Operand) -> Value {
        let is_known =
            |this: &Self, it: Operand| it.as_temp().is_none_or(|temp| this.tables.temps[temp].value.is_some());
        let (mut root, mut ty) = (operand, Type::Void);
        while !is_known(self, root)
            && let Some(quad) = self.same_bits_as(root)
        {
            (root, ty) = (quad.arg1, quad.ty);
        }
        let value = self.value(root, ty);
        // Every name on the way learns the answer, so that a long chain is followed only once.
        let mut alias = operand;
        while alias != root
            && let Some(temp) = alias.as_temp()
        {
            self.tables.temps[temp].value = value;
            alias = self.function.quads[self.tables.temps[temp].quad as usize].arg1;
        }
        value
    }

    /// The quad that defines `operand`, if it leaves the register of its argument as it is.
    #[inline]
    fn same_bits_as(&self, operand: Operand) -> Option<&Quad> {
        let (quad, _) = self.definition(operand)?;
        let is_free = match quad.op {
            Op::Copy | Op::IntToPointer | Op::PointerToInt => true,
            Op::Truncate => quad.ty.is_integer(),
            Op::Bitcast => quad.ty.is_vector(),
            Op::ZeroExtend => quad.ty.is_integer() && self.is_zero_extended(quad.arg1),
            _ => false,
        };
        if is_free || self.tables.has_idle_quads && self.is_idle(quad) { Some(quad) } else { None }
    }

    /// Whether the instruction that defines an integer is known to clear the rest of its register.
    pub fn is_zero_extended(&self, operand: Operand) -> bool {
        self.is_zero_extended_within(operand, tuning::MAX_EXTENSION_DEPTH)
    }

    fn is_zero_extended_within(&self, operand: Operand, depth: u32) -> bool {
        use Op::*;
        let Some(temp) = operand.as_temp() else { return self.function.as_int(operand).is_some_and(|it| it >= 0) };
        let quad = &self.function.quads[self.tables.temps[temp].quad as usize];
        let is_extended = |input: Operand| depth > 0 && self.is_zero_extended_within(input, depth - 1);
        match quad.op {
            Load | ZeroExtend | ByteMask | ShiftRightUnsigned => true,
            // Writing 32 bits of a register clears the other 32.
            Add | Sub | Mul | Neg | Div | Rem | DivUnsigned | RemUnsigned | MulHigh | MulHighUnsigned | And | Or
            | Xor | Not | ShiftLeft | ShiftRight | RotateLeft | RotateRight | CountOnes | LeadingZeros
            | TrailingZeros | SwapBytes | Select
                if quad.ty == Type::I32 =>
            {
                true
            }
            And => is_extended(quad.arg2) || is_extended(quad.arg1),
            Or | Xor => is_extended(quad.arg2) && is_extended(quad.arg1),
            Select => self.function.list(quad.arg2).iter().all(|&choice| is_extended(choice)),
            Phi if self.function.list(quad.arg1).len() <= 2 * tuning::MAX_EXTENSION_PHI_INPUTS => {
                self.function.edges(quad.arg1).all(|(_, argument)| is_extended(argument))
            }
            op => op.is_comparison(),
        }
    }

    /// An operand as the right one of an instruction that reads all its bytes: memory, if it is loaded only for this.
    #[inline]
    pub fn right(&mut self, operand: Operand, ty: Type) -> Right {
        match self.foldable_load(operand) {
            Some(load) => self.address_of(load).into(),
            None => self.value(operand, ty).into(),
        }
    }

    /// An integer constant that fits in an instruction.
    #[inline]
    pub fn immediate(&self, operand: Operand) -> Option<i32> {
        self.function.as_int(operand).and_then(|value| value.try_into().ok())
    }

    pub fn integer(&mut self, value: i64) -> Value {
        // A short constant is so cheap to make that each use gets its own, and none holds a register for long.
        if i32::try_from(value).is_ok() || u32::try_from(value).is_ok() {
            self.new_value(Class::Integer, Recipe::Integer(value))
        } else {
            self.shared(Shared::Integer(value), Class::Integer, |_| Recipe::Integer(value))
        }
    }

    fn constant(&mut self, operand: Operand, ty: Type) -> Value {
        if let Some(bits) = self.function.bits_of(ty, operand) {
            return if ty.is_integer() { self.integer(bits as i64) } else { self.bits(ty, bits) };
        }
        if ty.is_vector() {
            return self.vector_constant(ty, self.function.vector_of(ty, operand).expect("a vector is no address"));
        }
        if let Some((anchor, offset)) = self.anchor(operand) {
            return self.fixed_address(anchor, offset);
        }
        if let Some((symbol, offset)) = self.function.as_address(operand) {
            return self
                .shared(Shared::FarAddress(symbol, offset), Class::Integer, |_| Recipe::FarAddress(symbol, offset));
        }
        if self.is_thread_pointer(operand) {
            // A thread's control block starts with its own address.
            return self.shared(Shared::ThreadPointer, Class::Integer, |_| Recipe::Load(Type::I64, Anchor::Thread, 0));
        }
        let slot = operand.as_slot().expect("any other constant is an over-aligned slot");
        if let Some(&(_, value)) = self.tables.aligned_slots.iter().find(|&&(known, _)| known == slot) {
            return value;
        }
        let value = self.fresh(Class::Integer);
        self.tables.aligned_slots.push((slot, value));
        value
    }

    #[inline]
    pub fn is_thread_pointer(&self, operand: Operand) -> bool {
        operand.as_constant().is_some_and(|id| matches!(self.function.constants[id], Constant::ThreadPointer))
    }

    pub fn fixed_address(&mut self, anchor: Anchor, offset: i32) -> Value {
        self.new_value(Class::Integer, Recipe::Address(anchor, offset))
    }

    /// The address that an operand stands for, if it is fixed.
    #[inline]
    pub fn anchor(&mut self, operand: Operand) -> Option<(Anchor, i32)> {
        let value = match operand.kind() {
            OperandKind::Slot(id) => {
                let slot = &mut self.machine.slots[id];
                slot.is_used = true;
                return if slot.align <= self.machine.entry_align { Some((Anchor::Slot(id), 0)) } else { None };
            }
            OperandKind::Symbol(symbol) => return self.near_anchor(symbol, 0),
            OperandKind::Constant(id) => match self.function.constants[id] {
                Constant::Address { symbol, offset } => return self.near_anchor(symbol, offset),
                Constant::ThreadOffset(symbol) => return Some((Anchor::ThreadOffset(symbol), 0)),
                Constant::Site { file, line, column } => self.site(file, line, column),
                _ => return None,
            },
            OperandKind::Temp(temp) => self.tables.temps[temp].value,
            _ => return None,
        };
        if let Recipe::Address(anchor, offset) = self.machine.recipes[value] { Some((anchor, offset)) } else { None }
    }

    #[inline]
    fn near_anchor(&self, symbol: SymbolId, offset: i32) -> Option<(Anchor, i32)> {
        if self.addressing.is_far.get(symbol) == Some(&true) { None } else { Some((Anchor::Symbol(symbol), offset)) }
    }

    /// A float or vector constant.
    pub fn bits(&mut self, ty: Type, bits: u128) -> Value {
        self.shared(Shared::Bits(ty, bits), class_of(ty), |selector| {
            if bits == 0 && ty != Type::F80 {
                return Recipe::Zeros;
            }
            let bytes = [bits.to_le_bytes(); 2];
            let size = ty.size().next_power_of_two();
            Recipe::Load(ty, Anchor::Constants, selector.add_constant(&bytes.as_flattened()[..size as usize], size))
        })
    }

    pub fn vector_constant(&mut self, ty: Type, vector: Vector) -> Value {
        let [low, high] = vector.halves();
        if ty.size() == 16 || low == high {
            return self.bits(ty, low);
        }
        self.shared(Shared::Wide(vector), Class::Vector32, |selector| {
            Recipe::Load(ty, Anchor::Constants, selector.add_constant(&vector.0, 32))
        })
    }

    /// A vector with `lane` in every lane.
    pub fn repeated(&mut self, ty: Type, lane: u128) -> Value {
        // 0xffff...ffff / 0xffff is 0x0001...0001.
        let one_in_each_lane = u128::MAX / (u128::MAX >> (128 - ty.lane().bits()));
        self.bits(ty, one_in_each_lane * lane)
    }

    fn site(&mut self, file: SymbolId, line: u32, column: u32) -> Value {
        self.shared(Shared::Site(file, line, column), Class::Integer, |selector| {
            let record = u128::from(column) << 96 | u128::from(line) << 64;
            let offset = selector.add_constant(&record.to_le_bytes(), 8);
            let (kind, target) = (RelocationKind::Absolute64, Target::Symbol(file));
            selector.machine.constants.relocations.push(Relocation { offset: offset as u32, kind, target, addend: 0 });
            Recipe::Address(Anchor::Constants, offset)
        })
    }

    fn shared(&mut self, key: Shared, class: Class, make: impl FnOnce(&mut Self) -> Recipe) -> Value {
        if let Some(&value) = self.tables.shared.get(&key) {
            return value;
        }
        let recipe = make(self);
        let value = self.new_value(class, recipe);
        self.tables.shared.insert(key, value);
        value
    }

    fn add_constant(&mut self, bytes: &[u8], align: u32) -> i32 {
        self.machine.constants.append(bytes, align) as i32
    }

    /// A `copy`, `truncate` or `bitcast` that needs a value of its own.
    pub fn copy(&mut self, quad: &Quad) {
        let (result, to) = (self.result(quad), self.result_type(quad));
        let source = self.value(quad.arg1, quad.ty);
        let inst = match (quad.ty, to) {
            (Type::I32, Type::F32) | (Type::I64, Type::F64) => self.move_to_vector(quad.ty),
            (Type::F32, Type::I32) | (Type::F64, Type::I64) => self.move_from_vector(to),
            _ if to.is_integer() => Inst::new(Form::Load, Code::Mov_r64_rm64, Width::Qword),
            _ => self.sse(Form::Load, MOVAPS, Width::of(to)).register_only(),
        };
        self.push(inst, result, Value::NONE, source);
    }
}
