//! Constant expressions (C17 6.6).
//!
//! Integer arithmetic is folded as it is parsed. [`Checker::evaluate`] does the rest where a constant is required:
//! floats, 128-bit integers and addresses.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended};
use smallvec::SmallVec;

use super::*;
use crate::c::attributes::Marks;
use crate::c::globals::GlobalFlags;
use crate::c::lower::arithmetic_op;
use crate::ir::fold::{self, Bits};
use crate::ir::{Data, Op, SymbolId, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Int(i128),
    Float(Bits),
    /// So many bytes past something that the linker places.
    Address(Base, i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Global(GlobalId),
    String(ExprId),
    Symbol(SymbolId),
}

/// A value, or the part of the expression that is not constant.
type Evaluated = Result<Value, ExprId>;

#[inline]
pub fn fold_unary(op: UnaryOp, ty: Arithmetic, value: i128) -> i128 {
    ty.wrap(match op {
        UnaryOp::Plus => value,
        UnaryOp::Negate => value.wrapping_neg(),
        UnaryOp::Complement => !value,
        UnaryOp::Not => (value == 0).into(),
    })
}

/// An operation on integers of type `ty`; `None` for a division by zero.
pub fn fold_binary(op: BinaryOp, ty: Arithmetic, a: i128, b: i128) -> Option<i128> {
    // A shift by the width or more is undefined. As with gcc, it shifts every bit out.
    let value = fold::wide(arithmetic_op(op, ty), a, b)?;
    Some(ty.wrap(if op == BinaryOp::Nand { !value } else { value }))
}

fn int_to_float(value: i128, is_signed: bool, to: Type) -> Bits {
    fn nearest<F: Float>(value: i128, is_signed: bool) -> Bits {
        if is_signed { F::from_i128(value) } else { F::from_u128(value as u128) }.value.to_bits()
    }
    match to {
        Type::F32 => nearest::<Single>(value, is_signed),
        Type::F64 => nearest::<Double>(value, is_signed),
        _ => nearest::<X87DoubleExtended>(value, is_signed),
    }
}

fn extended(bits: Bits, ty: Type) -> Option<X87DoubleExtended> {
    fold::evaluate(Op::FloatToFloat, ty, Type::F80, bits, 0).map(X87DoubleExtended::from_bits)
}

impl Checker<'_> {
    /// The value of an integer constant expression, or `None` after saying that `what` must be one.
    pub fn integer_constant(&mut self, id: ExprId, what: &str) -> Option<i128> {
        if self.types.integer(self.ty(id)).is_none() {
            self.wrong_type(id, &format!("{what} is an integer"));
            return None;
        }
        match self.evaluate(id, false) {
            Ok(Value::Int(value)) => Some(value),
            other => {
                self.not_constant(other.err().unwrap_or(id), what);
                None
            }
        }
    }

    #[cold]
    pub(super) fn not_constant(&mut self, culprit: ExprId, what: &str) {
        let Expr { kind, ty, span, .. } = self.tree[culprit];
        let error = Diagnostic::error(span, format!("{what} must be constant"));
        self.report(match kind {
            _ if ty.is_error() => return,
            ExprKind::Local(_) | ExprKind::Global(_)
                if ty.has(Qualifiers::CONST) && self.types.integer(ty).is_some() =>
            {
                error.label("a `const` variable is not a constant in C").help("use an `enum` or a `#define`")
            }
            ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, ..) => error.label("this divides by zero"),

            _ => error.label("this is not known until the program runs"),
        });
    }

    /// Whether `id` is GNU's `&&a - &&b`, perhaps converted: a constant, but one that only the back end knows.
    pub(super) fn is_label_distance(&self, id: ExprId) -> bool {
        let is_label = |id| matches!(self.tree[self.tree.unconverted(id)].kind, ExprKind::LabelAddress(_));
        matches!(self.tree[self.tree.unconverted(id)].kind, ExprKind::Binary(BinaryOp::Distance | BinaryOp::Sub, a, b) if is_label(a) && is_label(b))
    }

    /// The literal with the value of `id`, if that is a constant number.
    pub(super) fn as_literal(&mut self, id: ExprId, reads_const: bool) -> Option<ExprId> {
        let Expr { ty, span, .. } = self.tree[id];
        match self.evaluate(id, reads_const).ok()? {
            Value::Int(value) if !self.types.is_wide(ty) => Some(self.int(value as i64, ty.unqualified(), span)),
            Value::Float(bits) => Some(self.float(bits, ty.unqualified(), span)),
            _ => None,
        }
    }

    /// Evaluates a scalar. With `reads_const` it may use the values of `const` variables, as initialisers do in gcc.
    pub fn evaluate(&self, id: ExprId, reads_const: bool) -> Evaluated {
        let Expr { kind, ty, .. } = self.tree[id];
        let truth = |operand| self.truth_of(operand, reads_const);
        match kind {
            ExprKind::Int { .. } => self.int_value(id).map(Value::Int).ok_or(id),
            ExprKind::Float { low, high } => Ok(Value::Float(Bits::from(high) << 64 | Bits::from(low))),
            ExprKind::AddressOf(object) | ExprKind::Decay(object) => self.locate(object, reads_const),
            ExprKind::LabelAddress(label) => {
                self.tree.labels[label].symbol.map(|symbol| Value::Address(Base::Symbol(symbol), 0)).ok_or(id)
            }
            _ if !self.types.is_scalar(ty) => Err(id),
            ExprKind::Convert { value, .. } if self.types.arithmetic(ty) == Some(Arithmetic::Bool) => {
                Ok(Value::Int(truth(value)?.into()))
            }
            ExprKind::Convert { value, .. } => {
                self.converted(self.evaluate(value, reads_const)?, self.ty(value), ty).ok_or(id)
            }
            ExprKind::Unary(UnaryOp::Not, operand) => Ok(Value::Int((!truth(operand)?).into())),
            ExprKind::Unary(op, operand) => match (op, self.evaluate(operand, reads_const)?) {
                (UnaryOp::Plus, value) => Ok(value),
                (_, Value::Int(value)) => Ok(Value::Int(fold_unary(op, self.types.representation(ty), value))),
                (_, Value::Float(bits)) => self.float_op(Op::Neg, ty, bits).ok_or(id),
                _ => Err(id),
            },
            ExprKind::Binary(..) => self.evaluate_chain(id, reads_const),
            ExprKind::Logical { is_and, left, right } => {
                Ok(Value::Int((if truth(left)? == is_and { truth(right)? } else { !is_and }).into()))
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                self.evaluate(if truth(condition)? { then } else { otherwise }, reads_const)
            }
            ExprKind::Intrinsic(intrinsic, arguments) => self.evaluate_intrinsic(id, intrinsic, arguments, reads_const),
            ExprKind::Call(callee, arguments) if reads_const || self.types.integer(ty).is_some() => {
                self.fold_call(callee, arguments.of(&self.tree.arguments), ty, reads_const).ok_or(id)
            }
            ExprKind::Local(local) => {
                let local = &self.tree.locals[local];
                let constant = local.constant.filter(|_| reads_const || local.flags.contains(LocalFlags::CONSTEXPR));
                self.evaluate(constant.ok_or(id)?, false)
            }
            ExprKind::Global(_)
            | ExprKind::Member(..)
            | ExprKind::Index(..)
            | ExprKind::Deref(_)
            | ExprKind::Arrow(..) => self.read(id, reads_const).ok_or(id),
            _ => Err(id),
        }
    }

    pub(super) fn truth_of(&self, id: ExprId, reads_const: bool) -> Result<bool, ExprId> {
        match self.evaluate(id, reads_const)? {
            Value::Int(value) => Ok(value != 0),
            Value::Float(bits) => extended(bits, self.types.ir(self.ty(id))).map(|value| !value.is_zero()).ok_or(id),
            Value::Address(base, _) if self.may_be_null(base) => Err(id),
            Value::Address(..) => Ok(true),
        }
    }

    /// A weak symbol is null if nothing defines it, and of a bare symbol nothing is known.
    fn may_be_null(&self, base: Base) -> bool {
        match base {
            Base::Global(global) => self.globals[global].attributes.has(Marks::WEAK | Marks::WEAK_REFERENCE),
            Base::String(_) => false,
            Base::Symbol(_) => true,
        }
    }

    fn is_same_object(&self, a: Base, b: Base) -> bool {
        let literal = |base| match base {
            Base::String(id) if let ExprKind::String(bytes) = self.tree[id].kind => {
                Some((bytes.of(&self.tree.bytes), self.types.size(self.ty(id))))
            }
            _ => None,
        };
        a == b || (literal(a).is_some() && literal(a) == literal(b))
    }

    fn converted(&self, value: Value, from: Ty, to: Ty) -> Option<Value> {
        let (from, to) = (self.types.representation(from), self.types.representation(to));
        Some(match value {
            Value::Int(value) if to.is_float() => Value::Float(int_to_float(value, from.is_signed(), to.ir())),
            Value::Int(value) => Value::Int(to.wrap(value)),
            Value::Float(bits) if to.is_float() => {
                Value::Float(fold::evaluate(Op::FloatToFloat, from.ir(), to.ir(), bits, 0)?)
            }
            Value::Float(bits) if to.is_signed() => {
                Value::Int(extended(bits, from.ir())?.to_i128(to.bits() as usize).value)
            }
            Value::Float(bits) => Value::Int(extended(bits, from.ir())?.to_u128(to.bits() as usize).value as i128),
            Value::Address(..) => return (to.ir() == Type::POINTER).then_some(value),
        })
    }

    fn float_op(&self, op: Op, ty: Ty, bits: Bits) -> Option<Value> {
        fold::evaluate(op, self.types.ir(ty), self.types.ir(ty), bits, 0).map(Value::Float)
    }

    /// `a + b + ...`, without recursion along the chain.
    fn evaluate_chain(&self, mut id: ExprId, reads_const: bool) -> Evaluated {
        let mut links: SmallVec<[_; 8]> = SmallVec::new();
        while let ExprKind::Binary(op, left, right) = self.tree[id].kind {
            links.push((id, op, self.ty(left), right));
            id = left;
        }
        links.iter().rev().try_fold(self.evaluate(id, reads_const)?, |left, &(id, op, ty, right)| {
            self.combined(op, ty, left, self.evaluate(right, reads_const)?).ok_or(id)
        })
    }

    /// An operation whose left operand has the type `ty`.
    fn combined(&self, op: BinaryOp, ty: Ty, left: Value, right: Value) -> Option<Value> {
        let stride = match self.types.pointee(ty) {
            Some(target) if self.types.is_variable_length(target) => return None,
            Some(target) if !op.is_comparison() => self.types.size(target).into(),
            _ => 1,
        };
        let ty = self.types.representation(ty);
        let distance = |a: i128, b: i128| Arithmetic::Long.wrap(a - b).checked_div(stride).map(Value::Int);
        match (op, left, right) {
            (BinaryOp::Distance, Value::Int(a), Value::Int(b)) => distance(a, b),
            (_, Value::Int(a), Value::Int(b)) => fold_binary(op, ty, a, b.wrapping_mul(stride)).map(Value::Int),
            (_, Value::Float(a), Value::Float(b)) => {
                let result = fold::evaluate(arithmetic_op(op, ty), ty.ir(), ty.ir(), a, b)?;
                let is_nan = |bits| extended(bits, ty.ir()).is_some_and(Float::is_nan);
                match op.is_comparison() {
                    true => Some(Value::Int(result as i128)),
                    // Programs write `0.0 / 0.0` for a NaN, and expect it to have no sign.
                    false if is_nan(result) => self.float_op(Op::FloatAbs, Ty::of(ty), result),
                    false => Some(Value::Float(result)),
                }
            }
            (BinaryOp::Add | BinaryOp::Sub, Value::Address(base, offset), Value::Int(count))
            | (BinaryOp::Add, Value::Int(count), Value::Address(base, offset)) => {
                Some(Value::Address(base, fold_binary(op, Arithmetic::Long, offset.into(), count * stride)? as i64))
            }
            (_, Value::Address(x, a), Value::Address(y, b)) if self.is_same_object(x, y) => match op {
                BinaryOp::Distance | BinaryOp::Sub => distance(a.into(), b.into()),
                _ => {
                    fold_binary(op, Arithmetic::Long, a.into(), b.into()).filter(|_| op.is_comparison()).map(Value::Int)
                }
            },
            (BinaryOp::Eq | BinaryOp::Ne, Value::Address(base, _), Value::Int(0))
            | (BinaryOp::Eq | BinaryOp::Ne, Value::Int(0), Value::Address(base, _))
                if !self.may_be_null(base) =>
            {
                Some(Value::Int((op == BinaryOp::Ne).into()))
            }
            _ => None,
        }
    }

    fn evaluate_intrinsic(
        &self,
        id: ExprId,
        intrinsic: Intrinsic,
        arguments: List<ExprId>,
        reads_const: bool,
    ) -> Evaluated {
        use Op::*;
        let &first = arguments.of(&self.tree.arguments).first().ok_or(id)?;
        let ty = self.types.ir(self.ty(first));
        let value = match (intrinsic, self.evaluate(first, reads_const)?) {
            (Intrinsic::Expect, value) => Some(value),
            (Intrinsic::SignBit, Value::Float(bits)) => Some(Value::Int((bits >> (ty.bits() - 1)) as i128)),
            (Intrinsic::Quad(op @ (Sqrt | FloatAbs)), Value::Float(bits)) => self.float_op(op, self.ty(id), bits),
            (Intrinsic::Quad(op @ (CountOnes | LeadingZeros | TrailingZeros | SwapBytes)), Value::Int(value)) => {
                fold::evaluate(op, ty, ty, value as Bits, 0).map(|bits| Value::Int(bits as i128))
            }
            _ => None,
        };
        value.ok_or(id)
    }

    /// The address of an lvalue.
    fn locate(&self, id: ExprId, reads_const: bool) -> Evaluated {
        let (start, member) = match self.tree[id].kind {
            ExprKind::Global(global) if !self.globals[global].has(GlobalFlags::THREAD_LOCAL) => {
                return Ok(Value::Address(Base::Global(global), 0));
            }
            ExprKind::String(_) => return Ok(Value::Address(Base::String(id), 0)),
            ExprKind::Deref(pointer) => return self.evaluate(pointer, reads_const),
            ExprKind::Index(pointer, index) => {
                let (start, count) = (self.evaluate(pointer, reads_const)?, self.evaluate(index, reads_const)?);
                return self.combined(BinaryOp::Add, self.ty(pointer), start, count).ok_or(id);
            }
            ExprKind::Member(record, member) => (self.locate(record, reads_const)?, member),
            ExprKind::Arrow(pointer, member) => (self.evaluate(pointer, reads_const)?, member),
            _ => return Err(id),
        };
        self.combined(BinaryOp::Add, Ty::SIZE, start, Value::Int(self.types.members[member].offset.into())).ok_or(id)
    }

    /// The data that holds the object `id`, and the offset in it, if it has been initialised and cannot change.
    pub(super) fn constant_data(&self, id: ExprId, reads_const: bool) -> Option<(&Data, u64)> {
        let id = self.tree.unconverted(id);
        let Value::Address(Base::Global(global), offset) = self.locate(id, reads_const).ok()? else { return None };
        let global = &self.globals[global];
        let data = &self.globals.unit.data[global.data?];
        let is_known =
            global.has(GlobalFlags::CONSTEXPR) || (reads_const && (data.is_read_only || global.name.is_none()));
        let offset = u64::try_from(offset).ok()?;
        (is_known && offset + self.types.size(self.ty(id)) <= data.size).then_some((data, offset))
    }

    /// The value in a scalar lvalue that cannot change.
    fn read(&self, id: ExprId, reads_const: bool) -> Option<Value> {
        let ty = self.types.representation(self.ty(id));
        let (bytes, offset) = match self.locate(id, reads_const).ok()? {
            _ if self.bit_width(id).is_some() => return None,
            Value::Address(Base::String(string), offset)
                if reads_const && let ExprKind::String(bytes) = self.tree[string].kind =>
            {
                (bytes.of(&self.tree.bytes), u64::try_from(offset).ok()?)
            }
            _ => {
                let (data, offset) = self.constant_data(id, reads_const)?;
                let next = data.addresses.partition_point(|address| address.offset + 8 <= offset);
                if let Some(address) = data.addresses.get(next).filter(|address| address.offset < offset + ty.size()) {
                    let is_whole = address.offset == offset && ty.ir() == Type::POINTER;
                    return is_whole.then_some(Value::Address(Base::Symbol(address.symbol), address.addend));
                }
                (data.bytes.as_slice(), offset)
            }
        };
        let present = bytes.iter().skip(offset as usize).take(ty.size() as usize);
        let bits = present.rev().fold(0, |bits: Bits, &byte| bits << 8 | Bits::from(byte));
        Some(if ty.is_float() { Value::Float(bits) } else { Value::Int(ty.wrap(bits as i128)) })
    }
}
