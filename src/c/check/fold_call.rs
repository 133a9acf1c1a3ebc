//! Calls to the library that gcc works out in an initialiser, as in `static double pi = 4 * atan(1);`.

use super::constant::{Base, Value};
use super::*;
use crate::c::globals::{GlobalFlags, State};

impl Checker<'_> {
    /// The value of a call that gives a `result`, if it is to a known function with constant arguments.
    pub(super) fn fold_call(
        &self,
        callee: ExprId,
        arguments: &[ExprId],
        result: Ty,
        reads_const: bool,
    ) -> Option<Value> {
        let ExprKind::Global(id) = self.tree[callee].kind else { return None };
        let global = &self.globals[id];
        let is_declared_by_program = global.span != Span::NONE;
        if global.state != State::Declared
            || global.has(GlobalFlags::STATIC)
            || (is_declared_by_program && self.options.dialect().no_builtins)
        {
            return None;
        }
        let name = self.text(global.name?);
        if arguments.len() > 3 || super::library::signature_of(name).is_none() {
            return None;
        }
        let values: Vec<Value> =
            arguments.iter().map(|&argument| self.evaluate(argument, reads_const).ok()).collect::<Option<_>>()?;
        match self.types.arithmetic(result)? {
            Arithmetic::Double => Some(Value::Float(self.fold_mathematics(name, arguments, &values)?.to_bits().into())),
            Arithmetic::Float => Some(Value::Float(
                (self.fold_mathematics(name.strip_suffix('f')?, arguments, &values)? as f32).to_bits().into(),
            )),
            Arithmetic::LongDouble => None,
            integer => Some(Value::Int(integer.wrap(self.fold_integer(name, &values)?))),
        }
    }

    fn fold_integer(&self, name: &str, values: &[Value]) -> Option<i128> {
        let compare = |a, b, most: i128| {
            let [a, b] = [self.text_at(a)?, self.text_at(b)?]
                .map(|text| &text[..usize::try_from(most).map_or(text.len(), |most| most.min(text.len()))]);
            Some(a.cmp(b) as i128)
        };
        match (name, values) {
            ("abs" | "labs" | "llabs" | "imaxabs", &[Value::Int(value)]) => Some(value.abs()),
            ("strlen", &[text]) => Some(self.text_at(text)?.len() as i128),
            ("strcmp", &[a, b]) => compare(a, b, i64::MAX.into()),
            ("strncmp", &[a, b, Value::Int(most)]) => compare(a, b, most),
            ("memcmp", &[a, b, Value::Int(size)])
                if self.text_at(a)?.len().min(self.text_at(b)?.len()) as i128 >= size - 1 =>
            {
                compare(a, b, size)
            }
            _ => None,
        }
    }

    /// The characters from an address within a string literal up to the next null one.
    fn text_at(&self, address: Value) -> Option<&[u8]> {
        let Value::Address(Base::String(literal), offset) = address else { return None };
        let ExprKind::String(bytes) = self.tree[literal].kind else { return None };
        bytes.of(&self.tree.bytes).get(usize::try_from(offset).ok()?..)?.split(|&byte| byte == 0).next()
    }

    /// Nothing for a call that would report an error.
    fn fold_mathematics(&self, name: &str, arguments: &[ExprId], values: &[Value]) -> Option<f64> {
        let mut numbers = Vec::new();
        for (&argument, &value) in arguments.iter().zip(values) {
            numbers.push(match (value, self.types.arithmetic(self.ty(argument))?) {
                (Value::Float(bits), Arithmetic::Float) => f32::from_bits(bits as u32).into(),
                (Value::Float(bits), Arithmetic::Double) => f64::from_bits(bits as u64),
                (Value::Int(exponent), _) if matches!(name, "ldexp" | "scalbn") => exponent as f64,
                _ => return None,
            });
        }
        let result = match (name, &numbers[..]) {
            ("fabs", [x]) => return Some(x.abs()),
            ("copysign", [x, y]) => return Some(x.copysign(*y)),
            ("floor", [x]) => x.floor(),
            ("ceil", [x]) => x.ceil(),
            ("trunc", [x]) => x.trunc(),
            ("round", [x]) => x.round(),
            ("sqrt", [x]) => x.sqrt(),
            ("fmod", [x, y]) => x % y,
            ("fmin", [x, y]) => x.min(*y),
            ("fmax", [x, y]) => x.max(*y),
            ("ldexp" | "scalbn", [x, exponent]) if exponent.abs() < 1023.0 => x * 2f64.powi(*exponent as i32),
            _ => super::elementary::evaluate(name, &numbers)?,
        };
        if result.is_finite() { Some(result) } else { None }
    }
}
