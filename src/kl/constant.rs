//! Values known at compile time: constants, array lengths and the initialisers of statics.
//!
//! The checked tree is evaluated with the rules that hold at run time, and what would panic there is an error here.

use std::cmp::Ordering;
use std::rc::Rc;

use super::names;
use super::program::{InstanceId, Program};
use super::syntax::ast::BinaryOp;
use super::tree::{Header, Kind, Node, NodeId, Tree};
use super::types::{Shape, Ty};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::ir::{Op, fold};

#[derive(Clone, Debug)]
pub enum Value {
    Error,
    /// An integer, a `bool` or an address. A `u128` is its bits.
    Int(i128),
    Float(f64),
    Str(Name),
    Zeros,
    Function(InstanceId),
    /// A tuple, a struct, or the variant with this number.
    Record(u32, Rc<[Value]>),
    /// An array or a list.
    Elements(Rc<[Value]>),
    Repeat(Rc<Value>, u64),
    /// What `new` gives.
    Boxed(Rc<Value>),
    /// A reference of this type, as an interface.
    Interface(Ty, Rc<Value>),
    EmptyTable,
}

/// Why an expression has no value at compile time. It is `None` if that has been reported.
pub type Refusal = Option<Box<Diagnostic>>;

pub struct Evaluator<'a, 'p> {
    pub program: &'a mut Program<'p>,
    pub tree: &'a Tree,
    /// Lists, maps and references are allowed, as in a static.
    pub may_allocate: bool,
}

impl Evaluator<'_, '_> {
    pub fn evaluate(&mut self, id: NodeId) -> Result<Value, Refusal> {
        let (tree, node) = (self.tree, self.tree[id]);
        Ok(match node.kind {
            _ if node.ty == Ty::ERROR => return Err(None),
            Kind::Int(bits) => Value::Int(node.ty.wrap(bits.into())),
            Kind::Wide(halves) => Value::Int(halves.bits().cast_signed()),
            Kind::Float(value) => Value::Float(value),
            Kind::Str(text) => Value::Str(text),
            Kind::Uninitialised => Value::Zeros,
            Kind::Function(instance) => Value::Function(instance),
            Kind::Global(global) if self.program.globals[global].is_constant => match self.program.global_value(global)
            {
                Value::Error => return Err(None),
                value => value,
            },
            Kind::Construct(variant, fields) => {
                let mut values = vec![Value::Error; fields.len()];
                for &(number, field) in &tree[fields] {
                    values[number as usize] = self.evaluate(field)?;
                }
                Value::Record(variant, values.into())
            }
            Kind::Elements(_) | Kind::Repeat(..) | Kind::New(_) | Kind::Call(..) => return self.collection(&node),
            Kind::Field(base, number) => match self.evaluate(base)? {
                Value::Record(_, fields) => fields[number as usize].clone(),
                _ => return Err(not_constant(&node)),
            },
            Kind::Index(base, index) => return self.element(&node, base, index),
            Kind::Header(base, Header::Length) => match self.evaluate(base)? {
                Value::Str(text) => Value::Int(self.program.names.bytes(text).len() as i128),
                _ => return Err(not_constant(&node)),
            },
            Kind::Negate(operand) => match self.evaluate(operand)? {
                Value::Float(value) => Value::Float(-value),
                value => arithmetic(&node, BinaryOp::Subtract, 0, integer(&value))?,
            },
            Kind::Not(operand) => Value::Int(1 - self.integer(operand)?),
            Kind::Complement(operand) => Value::Int(node.ty.wrap(!self.integer(operand)?)),
            Kind::Binary(..) => return self.chain(id),
            Kind::Convert(operand) if matches!(self.program.types.shape(node.ty), Shape::Interface(_)) => {
                Value::Interface(tree[operand].ty, Rc::new(self.evaluate(operand)?))
            }
            Kind::Convert(operand) => {
                convert(self.evaluate(operand)?, tree[operand].ty, node.ty).ok_or_else(|| not_constant(&node))?
            }
            Kind::Block(statements, Some(value)) if statements.is_empty() => return self.evaluate(value),
            Kind::If(branches, Some(otherwise)) => {
                for branch in &tree[branches] {
                    if self.integer(branch.condition)? != 0 {
                        return self.evaluate(branch.body);
                    }
                }
                return self.evaluate(otherwise);
            }
            Kind::Error => return Err(None),
            _ => return Err(not_constant(&node)),
        })
    }

    fn integer(&mut self, id: NodeId) -> Result<i128, Refusal> {
        self.evaluate(id).map(|value| integer(&value))
    }

    fn collection(&mut self, node: &Node) -> Result<Value, Refusal> {
        let tree = self.tree;
        let is_empty_table = |program: &Program, instance| {
            let function = program.function_of(instance);
            function.item.ident.name == names::NEW && program.is_library(function.module) && program.is_table(node.ty)
        };
        let value = match node.kind {
            Kind::Elements(elements) => {
                Value::Elements(tree[elements].iter().map(|&element| self.evaluate(element)).collect::<Result<_, _>>()?)
            }
            Kind::Repeat(element, count) => {
                let (element, length) = (self.evaluate(element)?, self.integer(count)?);
                let negative = |_| refuse(&tree[count], format!("a list cannot have {length} elements"));
                Value::Repeat(Rc::new(element), u64::try_from(length).map_err(negative)?)
            }
            Kind::New(value) => Value::Boxed(Rc::new(self.evaluate(value)?)),
            Kind::Call(instance, _) if is_empty_table(self.program, instance) => Value::EmptyTable,
            _ => return Err(not_constant(node)),
        };
        if self.may_allocate || matches!(self.program.types.shape(node.ty), Shape::Array(_)) {
            return Ok(value);
        }
        let error = Diagnostic::error(
            node.span,
            format!("a constant cannot hold `{}`, which can change", self.program.describe(node.ty)),
        );
        Err(Some(Box::new(error.help(match value {
            Value::Elements(elements) => format!("make it a `static`, or a fixed array: `[{}]…`", elements.len()),
            _ => "make it a `static`".to_owned(),
        }))))
    }

    fn element(&mut self, node: &Node, base: NodeId, index: NodeId) -> Result<Value, Refusal> {
        let (base, index) = (self.evaluate(base)?, self.integer(index)?);
        let at = usize::try_from(index).unwrap_or(usize::MAX);
        let (element, length) = match &base {
            Value::Elements(elements) => (elements.get(at).cloned(), elements.len()),
            Value::Repeat(element, count) => ((at < *count as usize).then(|| Value::clone(element)), *count as usize),
            Value::Str(text) => {
                let bytes = self.program.names.bytes(*text);
                (bytes.get(at).map(|&byte| Value::Int(byte.into())), bytes.len())
            }
            _ => return Err(not_constant(node)),
        };
        element.ok_or_else(|| refuse(node, format!("index {index} is out of bounds for length {length}")))
    }

    /// A chain of operators, from its leftmost operand up.
    fn chain(&mut self, mut id: NodeId) -> Result<Value, Refusal> {
        let mut links = Vec::new();
        while let Kind::Binary(op, left, right) = self.tree[id].kind {
            links.push((self.tree[id], op, right));
            id = left;
        }
        let mut left = self.evaluate(id)?;
        for (node, op, right) in links.into_iter().rev() {
            left = match op {
                _ if node.ty == Ty::ERROR => return Err(None),
                BinaryOp::And | BinaryOp::Or if (integer(&left) != 0) == (op == BinaryOp::Or) => left,
                BinaryOp::And | BinaryOp::Or => self.evaluate(right)?,
                _ => {
                    let (ty, right) = (self.tree[right].ty, self.evaluate(right)?);
                    self.binary(&node, op, ty, &left, &right)?
                }
            };
        }
        Ok(left)
    }

    /// `ty` is that of the operands, if they are compared.
    fn binary(&mut self, node: &Node, op: BinaryOp, ty: Ty, left: &Value, right: &Value) -> Result<Value, Refusal> {
        let names = &mut self.program.names;
        let order = match (left, right) {
            (&Value::Int(a), &Value::Int(b)) if op.is_comparison() => Some(ty.order(a, b)),
            (&Value::Float(a), &Value::Float(b)) if op.is_comparison() => a.partial_cmp(&b),
            (&Value::Str(a), &Value::Str(b)) if op.is_comparison() => names.bytes(a).partial_cmp(names.bytes(b)),
            (Value::Record(a, none), Value::Record(b, _)) if none.is_empty() => a.partial_cmp(b),
            (&Value::Int(a), &Value::Int(b)) if node.ty <= Ty::U128 => return arithmetic(node, op, a, b),
            (&Value::Float(a), &Value::Float(b)) => {
                let result = match op {
                    BinaryOp::Add => a + b,
                    BinaryOp::Subtract => a - b,
                    BinaryOp::Multiply => a * b,
                    _ => a / b,
                };
                // An `f64` has more than twice the digits of an `f32`, so rounding twice changes nothing.
                return Ok(Value::Float(node.ty.round(result)));
            }
            (&Value::Str(a), &Value::Str(b)) => {
                if (names.bytes(a).len() + names.bytes(b).len()) as u64 > super::limits::CONSTANT_STRING_SIZE {
                    let limit = super::limits::CONSTANT_STRING_SIZE;
                    return Err(refuse(node, format!("a string joined at compile time is limited to {limit} bytes")));
                }
                return Ok(Value::Str(names.intern(&[names.bytes(a), names.bytes(b)].concat())));
            }
            _ => return Err(not_constant(node)),
        };
        let holds = match op {
            BinaryOp::Equal => order == Some(Ordering::Equal),
            BinaryOp::NotEqual => order != Some(Ordering::Equal),
            BinaryOp::Less => order.is_some_and(Ordering::is_lt),
            BinaryOp::LessEqual => order.is_some_and(Ordering::is_le),
            BinaryOp::Greater => order.is_some_and(Ordering::is_gt),
            _ => order.is_some_and(Ordering::is_ge),
        };
        Ok(Value::Int(holds.into()))
    }
}

fn integer(value: &Value) -> i128 {
    if let Value::Int(value) = value { *value } else { 0 }
}

fn arithmetic(node: &Node, op: BinaryOp, a: i128, b: i128) -> Result<Value, Refusal> {
    if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) && !(0..node.ty.bits().into()).contains(&b) {
        return Err(refuse(node, format!("a value of {} bits cannot be shifted by {b}", node.ty.bits())));
    }
    let quad_op = match op {
        BinaryOp::Add | BinaryOp::WrappingAdd => Op::Add,
        BinaryOp::Subtract | BinaryOp::WrappingSubtract => Op::Sub,
        BinaryOp::Multiply | BinaryOp::WrappingMultiply => Op::Mul,
        BinaryOp::Divide if node.ty == Ty::U128 => Op::DivUnsigned,
        BinaryOp::Remainder if node.ty == Ty::U128 => Op::RemUnsigned,
        BinaryOp::ShiftRight if node.ty == Ty::U128 => Op::ShiftRightUnsigned,
        BinaryOp::Divide => Op::Div,
        BinaryOp::Remainder => Op::Rem,
        BinaryOp::BitAnd => Op::And,
        BinaryOp::BitXor => Op::Xor,
        BinaryOp::BitOr => Op::Or,
        BinaryOp::ShiftLeft => Op::ShiftLeft,
        _ => Op::ShiftRight,
    };
    let Some(value) = fold::wide(quad_op, a, b) else { return Err(refuse(node, "this divides by zero".to_owned())) };
    let wraps = matches!(
        op,
        BinaryOp::WrappingAdd | BinaryOp::WrappingSubtract | BinaryOp::WrappingMultiply | BinaryOp::ShiftLeft
    );
    if !wraps && (node.ty.wrap(value) != value || overflows_128_bits(op, node.ty, a, b)) {
        return Err(refuse(node, format!("this overflows `{}`", node.ty.primitive_name().unwrap_or_default())));
    }
    Ok(Value::Int(node.ty.wrap(value)))
}

fn overflows_128_bits(op: BinaryOp, ty: Ty, a: i128, b: i128) -> bool {
    match (op, ty) {
        (BinaryOp::Add, Ty::U128) => a.cast_unsigned().checked_add(b.cast_unsigned()).is_none(),
        (BinaryOp::Subtract, Ty::U128) => a.cast_unsigned() < b.cast_unsigned(),
        (BinaryOp::Multiply, Ty::U128) => a.cast_unsigned().checked_mul(b.cast_unsigned()).is_none(),
        (BinaryOp::Add, _) => a.checked_add(b).is_none(),
        (BinaryOp::Subtract, _) => a.checked_sub(b).is_none(),
        (BinaryOp::Multiply, _) => a.checked_mul(b).is_none(),
        (BinaryOp::Divide, Ty::I128) => a.checked_div(b).is_none(),
        _ => false,
    }
}

fn convert(value: Value, from: Ty, to: Ty) -> Option<Value> {
    Some(match value {
        Value::Int(bits) if from == Ty::U128 && to == Ty::F32 => Value::Float((bits.cast_unsigned() as f32).into()),
        Value::Int(bits) if from == Ty::U128 && to == Ty::F64 => Value::Float(bits.cast_unsigned() as f64),
        Value::Float(value) if to == Ty::U128 => Value::Int((value as u128).cast_signed()),
        Value::Int(value) if to == Ty::F32 => Value::Float((value as f32).into()),
        Value::Int(value) if to == Ty::F64 => Value::Float(value as f64),
        Value::Int(value) => Value::Int(to.wrap(value)),
        Value::Float(value) if to.is_float() => Value::Float(to.round(value)),
        Value::Float(value) => Value::Int((value as i128).clamp(*to.range().start(), *to.range().end())),
        Value::Record(variant, _) => Value::Int(to.wrap(variant.into())),
        _ => return None,
    })
}

fn refuse(node: &Node, message: String) -> Refusal {
    Some(Box::new(Diagnostic::error(node.span, message)))
}

fn not_constant(node: &Node) -> Refusal {
    let error = Diagnostic::error(node.span, "this is not known at compile time");
    Some(Box::new(match node.kind {
        Kind::Call(..) | Kind::CallValue(_) => error.note("functions are not called until the program runs"),
        Kind::Global(_) => error.note("a static may change; a `const` would do"),
        Kind::Closure(_) => error.help("name a function instead of writing a closure"),
        _ => error.note("a constant is built from literals, other constants and operators"),
    }))
}
