//! What KL's operators and conversions mean, from the language reference alone.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::tree::{Int, Operator, Type};
use super::value::{Value, cell};

/// The result of an operation. If it panics, the error is the result of its guarded form.
pub type Checked = Result<Value, Value>;

pub fn fitted(exact: i128, ty: Int) -> Checked {
    let value = Value::Int(ty.wrap(exact), ty);
    if ty.wrap(exact) == exact { Ok(value) } else { Err(value) }
}

pub fn binary(operator: Operator, left: &Value, right: &Value) -> Checked {
    use Operator::*;
    macro_rules! float {
        ($a:expr, $b:expr) => {
            match operator {
                Add => $a + $b,
                Sub => $a - $b,
                Mul => $a * $b,
                _ => $a / $b,
            }
        };
    }
    Ok(match (operator, left, right) {
        (Eq, ..) => Value::Bool(left.equals(right)),
        (Ne, ..) => Value::Bool(!left.equals(right)),
        (Lt, ..) => Value::Bool(left.compare(right) == Some(Less)),
        (Gt, ..) => Value::Bool(left.compare(right) == Some(Greater)),
        (Le, ..) => Value::Bool(matches!(left.compare(right), Some(Less | Equal))),
        (Ge, ..) => Value::Bool(matches!(left.compare(right), Some(Greater | Equal))),
        (And | Or, ..) => right.clone(),
        (_, Value::F32(a), Value::F32(b)) => Value::F32(float!(a, b)),
        (_, Value::F64(a), Value::F64(b)) => Value::F64(float!(a, b)),
        (_, Value::Str(a), Value::Str(b)) => Value::Str(format!("{a}{b}").into()),
        (_, &Value::Int(a, ty), _) => return integer(operator, a, right.int(), ty),
        _ => unreachable!("{operator:?} does not apply to {left:?}"),
    })
}

fn integer(operator: Operator, a: i128, b: i128, ty: Int) -> Checked {
    use Operator::*;
    let wrapped = |exact: i128| Value::Int(ty.wrap(exact), ty);
    match operator {
        Add => fitted(a + b, ty),
        Sub => fitted(a - b, ty),
        Mul => a.checked_mul(b).map_or(Err(wrapped(a.wrapping_mul(b))), |product| fitted(product, ty)),
        Div | Rem if b == 0 => Err(wrapped(a)),
        Div => fitted(a / b, ty),
        Rem => Ok(wrapped(a % b)),
        WrappingAdd => Ok(wrapped(a + b)),
        WrappingSub => Ok(wrapped(a - b)),
        WrappingMul => Ok(wrapped(a.wrapping_mul(b))),
        BitAnd => Ok(wrapped(a & b)),
        BitOr => Ok(wrapped(a | b)),
        BitXor => Ok(wrapped(a ^ b)),
        _ => {
            let count = b & i128::from(ty.bits - 1);
            let shifted = wrapped(if operator == ShiftLeft { a << count } else { a >> count });
            if count == b { Ok(shifted) } else { Err(shifted) }
        }
    }
}

/// `value as ty`
pub fn convert(value: &Value, ty: &Type) -> Value {
    let float = match *value {
        Value::F32(value) => Some(f64::from(value)),
        Value::F64(value) => Some(value),
        _ => None,
    };
    match (float, ty) {
        (_, Type::Slot(..)) if matches!(value, Value::Ref(_)) => value.clone(),
        (_, Type::Slot(..)) => Value::Ref(cell(value.clone())),
        (Some(value), &Type::Int(ty)) => Value::Int((value as i128).clamp(ty.min(), ty.max()), ty),
        (Some(value), Type::F32) => Value::F32(value as f32),
        (Some(value), _) => Value::F64(value),
        (None, &Type::Int(ty)) => Value::Int(ty.wrap(value.int()), ty),
        (None, Type::F32) => Value::F32(value.int() as f32),
        (None, _) => Value::F64(value.int() as f64),
    }
}
