//! The evaluator's values, and how KL prints them.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::fmt::{Debug, LowerExp};
use std::rc::Rc;
use std::str::FromStr;

use super::tree::{Function, Int, Shape, Variable};

pub type Cell = Rc<RefCell<Value>>;

/// Cloning one is KL's assignment: groups are copied, and cells are shared.
#[derive(Clone, Debug)]
pub enum Value {
    Unit,
    Bool(bool),
    Int(i128, Int),
    F32(f32),
    F64(f64),
    Str(Rc<str>),
    Group(Shape, Vec<Value>),
    /// A list or a map, whose cell holds a group.
    Collection(Cell),
    /// A reference, or an interface's value.
    Ref(Cell),
    Closure(Rc<Function>, Rc<[(Variable, Value)]>),
}

/// A value that is longer than this in print is probably a cycle.
const MAX_TEXT: usize = 3000;

pub fn cell(value: Value) -> Cell {
    Rc::new(RefCell::new(value))
}

impl Value {
    pub fn group(shape: Shape, parts: Vec<Value>) -> Value {
        let group = Value::Group(shape, parts);
        if matches!(shape, Shape::List | Shape::Map) { Value::Collection(cell(group)) } else { group }
    }

    pub fn option(value: Option<Value>) -> Value {
        Value::Group(if value.is_some() { Shape::Some } else { Shape::None }, value.into_iter().collect())
    }

    pub fn int(&self) -> i128 {
        match self {
            Value::Int(value, _) => *value,
            Value::Bool(value) => (*value).into(),
            other => unreachable!("{other:?} is no integer"),
        }
    }

    pub fn is_true(&self) -> bool {
        self.int() != 0
    }

    /// Works on the parts of a group or a collection.
    pub fn with_parts<T>(&mut self, action: impl FnOnce(&mut Vec<Value>) -> T) -> T {
        match self {
            Value::Group(_, parts) => action(parts),
            Value::Collection(cell) => cell.borrow_mut().with_parts(action),
            other => unreachable!("{other:?} has no parts"),
        }
    }

    /// `None` for values that are unordered, as NaN is with any number and two different references are.
    pub fn compare(&self, other: &Value) -> Option<Ordering> {
        match (self, other) {
            (Value::F32(a), Value::F32(b)) => a.partial_cmp(b),
            (Value::F64(a), Value::F64(b)) => a.partial_cmp(b),
            (Value::Str(a), Value::Str(b)) => a.partial_cmp(b),
            (Value::Ref(a), Value::Ref(b)) => Rc::ptr_eq(a, b).then_some(Ordering::Equal),
            (Value::Collection(a), Value::Collection(b)) => a.borrow().compare(&b.borrow()),
            (Value::Group(shape, a), Value::Group(other_shape, b)) => {
                let orders = a.iter().zip(b).map(|(a, b)| a.compare(b));
                let mut orders = [shape.partial_cmp(other_shape)].into_iter().chain(orders);
                orders.find(|order| *order != Some(Ordering::Equal)).unwrap_or(a.len().partial_cmp(&b.len()))
            }
            _ => self.int().partial_cmp(&other.int()),
        }
    }

    pub fn equals(&self, other: &Value) -> bool {
        self.compare(other) == Some(Ordering::Equal)
    }

    /// The value as `print` shows it, or `None` if that is too long.
    pub fn text(&self) -> Option<String> {
        let mut text = String::new();
        self.write(&mut text, false).map(|()| text)
    }

    fn write(&self, text: &mut String, is_inner: bool) -> Option<()> {
        match self {
            Value::Unit => *text += "()",
            Value::Bool(value) => *text += &value.to_string(),
            Value::Int(value, _) => *text += &value.to_string(),
            Value::F32(value) => *text += &shortest(*value),
            Value::F64(value) => *text += &shortest(*value),
            Value::Str(value) if is_inner => *text += &format!("{value:?}"),
            Value::Str(value) => *text += value,
            Value::Collection(cell) | Value::Ref(cell) => cell.borrow().write(text, is_inner)?,
            Value::Group(shape, parts) => write_group(text, *shape, parts)?,
            Value::Closure(..) => unreachable!("functions are not printed"),
        }
        (text.len() < MAX_TEXT).then_some(())
    }
}

/// The shortest digits that read back. Of two that are equally near, Rust takes the greater and KL the even one.
fn shortest<F: Debug + LowerExp + FromStr + PartialEq>(value: F) -> String {
    let digits = |text: &str| text.split('e').next().unwrap_or_default().replace(['-', '.'], "");
    let (mut text, own) = (format!("{value:?}"), digits(&format!("{value:e}")));
    let even = format!("{value:.*e}", own.len() - 1);
    if digits(&even) != own && even.parse().is_ok_and(|read: F| read == value) {
        let last = text.split('e').next().and_then(|digits| digits.rfind(|c| matches!(c, '1'..='9'))).unwrap_or(0);
        text.replace_range(last..=last, &digits(&even)[own.len() - 1..]);
    }
    text
}

fn write_group(text: &mut String, shape: Shape, parts: &[Value]) -> Option<()> {
    let (open, close) = match shape {
        Shape::Tuple => ("(".to_owned(), ")"),
        Shape::Array | Shape::List => ("[".to_owned(), "]"),
        Shape::Map => ("{".to_owned(), "}"),
        Shape::Struct(number) if shape.has_to_str() => (format!("<S{number} {{ "), " }>"),
        Shape::Struct(number) => (format!("S{number} {{ "), " }"),
        Shape::Variant { number, .. } if parts.is_empty() => (format!("V{number}"), ""),
        Shape::Variant { number, .. } if shape.has_names() => (format!("V{number} {{ "), " }"),
        Shape::Variant { number, .. } => (format!("V{number}("), ")"),
        Shape::Some => ("Some(".to_owned(), ")"),
        Shape::None => ("None".to_owned(), ""),
    };
    *text += &open;
    (text.len() < MAX_TEXT).then_some(())?;
    for (index, part) in parts.iter().enumerate() {
        *text += if index > 0 { ", " } else { "" };
        match (shape, part) {
            (Shape::Map, Value::Group(_, pair)) => {
                pair[0].write(text, true)?;
                *text += ": ";
                pair[1].write(text, true)?;
            }
            _ if shape.has_names() => {
                *text += &format!("f{index}: ");
                part.write(text, true)?;
            }
            _ => part.write(text, true)?,
        }
    }
    *text += close;
    Some(())
}
