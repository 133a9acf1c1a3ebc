//! Runs the tree of a generated program directly. It shares nothing with the compiler.

use std::cmp::Ordering;
use std::rc::Rc;

use super::operators::{Checked, binary, convert, fitted};
use super::tree::*;
use super::value::{Cell, Value, cell};
use crate::Outcome;

/// How many expressions a program may evaluate.
const FUEL: usize = 100_000;
const PANIC_STATUS: i32 = 101;

/// What the program does, and which of its sites must be guarded. Gives `None` if it is too long or has
/// no one meaning.
pub fn run(module: &Module) -> Option<(Outcome, Vec<bool>)> {
    let mut guarded = vec![false; module.sites];
    // A guard could change what its site did earlier in the run, so the last run is one that adds none.
    loop {
        let mut machine = Machine {
            module,
            guarded: guarded.clone(),
            variables: Vec::new(),
            loans: Vec::new(),
            output: String::new(),
            noise: 1,
            checksum: 0,
            fuel: FUEL,
        };
        let status = match machine.run() {
            Ok(()) => 0,
            Err(Exit::Panic) => PANIC_STATUS,
            Err(_) => return None,
        };
        if machine.guarded == guarded {
            return Some((Outcome { output: machine.output, status, ..Outcome::default() }, guarded));
        }
        guarded = machine.guarded;
    }
}

/// A way for an expression to end without a value.
enum Exit {
    Break(Variable),
    BreakWith(Variable, Value),
    Continue(Variable),
    Return(Value),
    Panic,
    TooLong,
    /// The reference allows more than one outcome.
    Unspecified,
}

type Flow<T = Value> = Result<T, Exit>;

/// A cell, and the way down through the groups in it.
#[derive(Clone)]
struct Location(Cell, Vec<usize>);

impl Location {
    fn holding(value: Value) -> Location {
        Location(cell(value), Vec::new())
    }

    fn with<T>(&self, action: impl FnOnce(&mut Value) -> T) -> T {
        let mut root = self.0.borrow_mut();
        action(self.1.iter().fold(&mut *root, |value, &index| match value {
            Value::Group(_, parts) => &mut parts[index],
            other => unreachable!("{other:?} is no group"),
        }))
    }

    fn get(&self) -> Value {
        self.with(|value| value.clone())
    }

    fn set(&self, value: Value) {
        self.with(|old| *old = value);
    }

    /// What a reference or a collection here leads to; for anything else, this place.
    fn target(self) -> Location {
        let cell = self.with(|value| match value {
            Value::Ref(cell) | Value::Collection(cell) => Some(cell.clone()),
            _ => None,
        });
        cell.map_or(self, |cell| Location(cell, Vec::new()))
    }

    fn length(&self) -> i128 {
        self.with(|value| value.with_parts(|parts| parts.len() as i128))
    }
}

struct Machine<'m> {
    module: &'m Module,
    guarded: Vec<bool>,
    /// Every variable of every call in progress. A name means its last entry.
    variables: Vec<(Variable, Location)>,
    /// The lists and maps that have an element held `inout`.
    loans: Vec<Cell>,
    output: String,
    noise: u64,
    checksum: i64,
    fuel: usize,
}

impl Machine<'_> {
    fn run(&mut self) -> Flow<()> {
        for (variable, _, initial) in &self.module.statics {
            let value = self.evaluate(initial)?;
            self.bind(*variable, value);
        }
        self.evaluate(&Expr::Call(self.module.functions.len() - 1, Vec::new()))?;
        self.output += &format!("{}\n", self.checksum);
        Ok(())
    }

    fn bind(&mut self, variable: Variable, value: Value) {
        self.variables.push((variable, Location::holding(value)));
    }

    fn scoped<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.variables.len();
        let result = action(self);
        self.variables.truncate(outer);
        result
    }

    fn spend(&mut self, fuel: usize) -> Flow<()> {
        self.fuel = self.fuel.checked_sub(fuel).ok_or(Exit::TooLong)?;
        Ok(())
    }

    fn check(&mut self, site: Site, result: Checked) -> Flow {
        result.or_else(|guarded_result| {
            self.guarded[site.number] = !site.is_fatal;
            if site.is_fatal { Err(Exit::Panic) } else { Ok(guarded_result) }
        })
    }

    fn all(&mut self, expressions: &[Expr]) -> Flow<Vec<Value>> {
        expressions.iter().map(|expression| self.evaluate(expression)).collect()
    }

    fn evaluate(&mut self, expression: &Expr) -> Flow {
        self.spend(1)?;
        Ok(match expression {
            Expr::Literal(value) => value.clone(),
            Expr::Read(place) => self.locate(place)?.get(),
            Expr::Inout(_) => unreachable!("only an argument is `inout`"),
            Expr::Binary { operator, operands, site, .. } => {
                let left = self.evaluate(&operands[0])?;
                if matches!(operator, Operator::And | Operator::Or) && left.is_true() == (*operator == Operator::Or) {
                    return Ok(left);
                }
                let right = self.evaluate(&operands[1])?;
                self.binary(*operator, &left, &right, *site)?
            }
            Expr::Convert(operand, ty) => convert(&self.evaluate(operand)?, ty),
            Expr::Primitive(Primitive::Swap, arguments, _) => {
                let places = self.arguments(arguments)?;
                let (a, b) = (&places[0], &places[1]);
                let first = a.get();
                a.set(b.get());
                b.set(first);
                Value::Unit
            }
            Expr::Primitive(primitive, arguments, site) => {
                let arguments = self.all(arguments)?;
                self.primitive(*primitive, arguments, *site)?
            }
            Expr::Build(_, shape, parts) => Value::group(*shape, self.all(parts)?),
            Expr::Repeat(ty, item, length) => {
                let items = (0..*length).map(|_| self.evaluate(item)).collect::<Flow<_>>()?;
                Value::group(if matches!(ty, Type::List(_)) { Shape::List } else { Shape::Array }, items)
            }
            Expr::Field(group, _, index) => self.evaluate(group)?.with_parts(|parts| parts[*index].clone()),
            Expr::If(parts) => {
                let chosen = if self.evaluate(&parts[0])?.is_true() { 1 } else { 2 };
                self.evaluate(&parts[chosen])?
            }
            Expr::Match(subject, arms) => self.match_arms(subject, arms)?,
            Expr::Block(statements, value) => self.scoped(|this| this.block(statements, value))?,
            Expr::Defer(_) => unreachable!("only a statement is deferred"),
            Expr::ValueLoop(label, body) => match self.evaluate(body) {
                Err(Exit::BreakWith(left, value)) if left == *label => value,
                other => other?,
            },
            Expr::BreakWith(label, value) => return Err(Exit::BreakWith(*label, self.evaluate(value)?)),
            Expr::Call(function, arguments) => {
                let arguments = self.arguments(arguments)?;
                self.call_lending(&self.module.functions[*function], arguments)?
            }
            Expr::Closure(function) => {
                let locals = &self.variables[self.module.statics.len()..];
                let captured: Rc<[_]> = locals.iter().map(|(variable, location)| (*variable, location.get())).collect();
                self.spend(captured.len())?;
                Value::Closure(function.clone(), captured)
            }
            Expr::Apply(parts) => {
                let mut values = self.all(parts)?;
                self.apply(&values.remove(0), values)?
            }
            Expr::Try(option) => {
                let payload = self.evaluate(option)?.with_parts(Vec::pop);
                payload.ok_or(Exit::Return(Value::option(None)))?
            }
            Expr::Break(label) => return Err(Exit::Break(*label)),
            Expr::Continue(label) => return Err(Exit::Continue(*label)),
            Expr::Return(value) => return Err(Exit::Return(self.evaluate(value)?)),
            Expr::Let { variable, value, .. } => {
                let value = self.evaluate(value)?;
                self.bind(*variable, value);
                Value::Unit
            }
            Expr::Assign { place, operator, value } => {
                let indices = self.indices(place)?;
                let mut value = self.evaluate(value)?;
                let location = self.follow(place.root, &place.steps, &indices)?;
                if let Some((operator, _, site)) = operator {
                    value = self.binary(*operator, &location.get(), &value, *site)?;
                }
                location.set(value);
                Value::Unit
            }
            Expr::Loop { variable, iteration, body } => match self.iterate(*variable, iteration, body) {
                Err(Exit::Break(label)) if label == *variable => Value::Unit,
                ended => ended.map(|()| Value::Unit)?,
            },
        })
    }

    fn block(&mut self, statements: &[Expr], value: &Expr) -> Flow {
        for (index, statement) in statements.iter().enumerate() {
            let Expr::Defer(deferred) = statement else {
                self.evaluate(statement)?;
                continue;
            };
            let outcome = self.block(&statements[index + 1..], value);
            if !matches!(outcome, Err(Exit::Panic | Exit::TooLong | Exit::Unspecified)) {
                self.evaluate(deferred)?;
            }
            return outcome;
        }
        self.evaluate(value)
    }

    fn binary(&mut self, operator: Operator, left: &Value, right: &Value, site: Site) -> Flow {
        let result = self.check(site, binary(operator, left, right))?;
        if let Value::Str(text) = &result {
            self.spend(text.len())?;
        }
        Ok(result)
    }

    fn locate(&mut self, place: &Place) -> Flow<Location> {
        let indices = self.indices(place)?;
        self.follow(place.root, &place.steps, &indices)
    }

    /// Evaluates the operands of a place. A guarded index is brought into range now.
    fn indices(&mut self, place: &Place) -> Flow<Vec<i128>> {
        let mut indices = Vec::new();
        for (depth, step) in place.steps.iter().enumerate() {
            if let Step::Index { index, length, site } = step {
                let index = self.evaluate(index)?.int();
                indices.push(match length {
                    _ if !self.guarded[site.number] => index,
                    Some(length) => wrap(index, *length as i128),
                    None => wrap(index, self.follow(place.root, &place.steps[..depth], &indices)?.length()),
                });
            }
        }
        Ok(indices)
    }

    fn follow(&mut self, root: Variable, steps: &[Step], indices: &[i128]) -> Flow<Location> {
        let found = self.variables.iter().rfind(|(variable, _)| *variable == root);
        let mut location = found.expect("variables are declared").1.clone();
        let mut indices = indices.iter().copied();
        for step in steps {
            location = location.target();
            match step {
                Step::Deref => {}
                Step::Entry(key) => {
                    let position = location.with(|map| position_of(map, key)).ok_or(Exit::Panic)?;
                    location.1.extend([position, 1]);
                }
                Step::Field(_, index) => location.1.push(*index),
                Step::Index { site, .. } => {
                    let (index, length) = (indices.next().expect("each index has a value"), location.length());
                    if !(0..length).contains(&index) {
                        // The list may have shrunk since the index was guarded.
                        if site.is_fatal || std::mem::replace(&mut self.guarded[site.number], true) {
                            return Err(Exit::Panic);
                        }
                    }
                    location.1.push(wrap(index, length) as usize);
                }
            }
        }
        Ok(location)
    }

    /// An `inout` place has its operands evaluated in its turn, and is found after all the arguments.
    fn arguments(&mut self, arguments: &[Expr]) -> Flow<Vec<Location>> {
        let (mut locations, mut lent) = (Vec::new(), Vec::new());
        for (position, argument) in arguments.iter().enumerate() {
            match argument {
                Expr::Inout(place) => lent.push((position, place, self.indices(place)?)),
                _ => locations.push(Location::holding(self.evaluate(argument)?)),
            }
        }
        for (position, place, indices) in lent {
            locations.insert(position, self.follow(place.root, &place.steps, &indices)?);
        }
        Ok(locations)
    }

    /// A call panics when it returns if a list or a map has changed size while one of its elements was an argument.
    fn call_lending(&mut self, function: &Function, arguments: Vec<Location>) -> Flow {
        let (outer, mut lengths) = (self.loans.len(), Vec::new());
        for Location(cell, _) in &arguments {
            if let Value::Group(Shape::List | Shape::Map, items) = &*cell.borrow() {
                self.loans.push(cell.clone());
                lengths.push(items.len() as i128);
            }
        }
        let result = self.call(function, &[], arguments)?;
        for (cell, length) in self.loans.drain(outer..).zip(lengths) {
            if Location(cell, Vec::new()).length() != length {
                return Err(Exit::Panic);
            }
        }
        Ok(result)
    }

    /// Takes an element out of a list or a map. A parameter that holds it keeps its value.
    fn take_out(&mut self, container: &mut Value, index: usize) -> Value {
        let removed = container.with_parts(|items| items.remove(index));
        let (Value::Collection(container), kept) = (container, cell(removed.clone())) else { return removed };
        for (_, location) in &mut self.variables {
            if !Rc::ptr_eq(&location.0, container) {
                continue;
            }
            match location.1[0].cmp(&index) {
                Ordering::Less => {}
                Ordering::Equal => *location = Location(kept.clone(), location.1[1..].to_vec()),
                Ordering::Greater => location.1[0] -= 1,
            }
        }
        removed
    }

    /// After a container has grown, a parameter may or may not still be its element.
    fn require_not_lent(&self, container: &Value) -> Flow<()> {
        let is_lent = matches!(container, Value::Collection(cell) if self.loans.iter().any(|it| Rc::ptr_eq(it, cell)));
        if is_lent { Err(Exit::Unspecified) } else { Ok(()) }
    }

    fn call(&mut self, function: &Function, captured: &[(Variable, Value)], arguments: Vec<Location>) -> Flow {
        self.spend(captured.len())?;
        self.scoped(|this| {
            captured.iter().for_each(|(variable, value)| this.bind(*variable, value.clone()));
            this.variables.extend(function.parameters.iter().map(|parameter| parameter.variable).zip(arguments));
            match this.evaluate(&function.body) {
                Err(Exit::Return(value)) => Ok(value),
                other => other,
            }
        })
    }

    fn apply(&mut self, closure: &Value, arguments: Vec<Value>) -> Flow {
        let Value::Closure(function, captured) = closure else { unreachable!("{closure:?} is no function") };
        // Closures in mutable places can call each other for ever.
        if self.variables.len() > 1000 {
            return Err(Exit::TooLong);
        }
        self.scoped(|this| {
            this.bind(Variable::MAX, Value::Unit);
            this.spend(200)?;
            this.call(function, captured, arguments.into_iter().map(Location::holding).collect())
        })
    }

    fn match_arms(&mut self, subject: &Expr, arms: &[Arm]) -> Flow {
        let subject = self.evaluate(subject)?;
        for Arm { pattern, guard, body } in arms {
            let value = self.scoped(|this| {
                let passes =
                    |this: &mut Self| guard.as_ref().map_or(Ok(true), |guard| Ok(this.evaluate(guard)?.is_true()));
                if this.matches(pattern, &subject) && passes(this)? { this.evaluate(body).map(Some) } else { Ok(None) }
            })?;
            if let Some(value) = value {
                return Ok(value);
            }
        }
        unreachable!("matches are exhaustive")
    }

    fn matches(&mut self, pattern: &Pattern, value: &Value) -> bool {
        match (pattern, value) {
            (Pattern::Any, _) => true,
            (Pattern::Bind(variable), _) => {
                self.bind(*variable, value.clone());
                true
            }
            (Pattern::Range(low, high), _) => (*low..=*high).contains(&value.int()),
            (Pattern::Either(patterns), _) => patterns.iter().any(|pattern| self.matches(pattern, value)),
            (Pattern::Elements(patterns, rest), _) => {
                let mut items = value.clone().with_parts(|items| items.clone());
                if let Some(at) = *rest {
                    let Some(count) = (items.len() + 1).checked_sub(patterns.len()) else { return false };
                    let others = items.drain(at..at + count).collect();
                    items.insert(at, Value::Group(Shape::Array, others));
                }
                patterns.len() == items.len()
                    && patterns.iter().zip(&items).all(|(pattern, item)| self.matches(pattern, item))
            }
            (Pattern::Group(wanted, patterns), Value::Group(shape, parts)) => {
                wanted == shape && patterns.iter().zip(parts).all(|(pattern, part)| self.matches(pattern, part))
            }
            _ => unreachable!("{pattern:?} does not apply to {value:?}"),
        }
    }

    fn iterate(&mut self, variable: Variable, iteration: &Iteration, body: &Expr) -> Flow<()> {
        let with_item = |this: &mut Self, item: Value, expression: &Expr| {
            this.scoped(|this| {
                this.bind(variable, item);
                match this.evaluate(expression) {
                    Err(Exit::Continue(label)) if label == variable => Ok(Value::Unit),
                    other => other,
                }
            })
        };
        match iteration {
            Iteration::Range { start, end, is_inclusive, is_reversed, step } => {
                let Value::Int(start, ty) = self.evaluate(start)? else { unreachable!("ranges are of integers") };
                let end = self.evaluate(end)?.int() + i128::from(*is_inclusive);
                for offset in (0..end - start).step_by(*step as usize) {
                    with_item(
                        self,
                        Value::Int(if *is_reversed { end - 1 - offset } else { start + offset }, ty),
                        body,
                    )?;
                }
            }
            Iteration::Items { of, is_enumerated } => {
                let (mut items, mut index) = (self.evaluate(of)?, 0);
                while let Some(item) = items.with_parts(|parts| parts.get(index).cloned()) {
                    let pair = |item| Value::Group(Shape::Tuple, vec![Value::Int(index as i128, Int::I64), item]);
                    with_item(self, if *is_enumerated { pair(item) } else { item }, body)?;
                    index += 1;
                }
            }
            Iteration::While { condition, limit } => {
                for count in 0..*limit {
                    if !with_item(self, Value::Int(count, Int::I64), condition)?.is_true() {
                        break;
                    }
                    with_item(self, Value::Int(count + 1, Int::I64), body)?;
                }
            }
        }
        Ok(())
    }

    fn primitive(&mut self, primitive: Primitive, mut arguments: Vec<Value>, site: Site) -> Flow {
        use Primitive::*;
        let value_of = |mut pair: Value| pair.with_parts(|pair| pair[1].clone());
        if matches!(primitive, Grow | Put) {
            self.require_not_lent(&arguments[0])?;
        }
        Ok(match (primitive, &mut arguments[..]) {
            (Negate, [Value::F32(value)]) => Value::F32(-*value),
            (Negate, [Value::F64(value)]) => Value::F64(-*value),
            (Negate, &mut [Value::Int(value, ty)]) => self.check(site, fitted(-value, ty))?,
            (Abs, &mut [Value::Int(value, ty)]) => self.check(site, fitted(value.abs(), ty))?,
            (Not, [value]) => Value::Bool(!value.is_true()),
            (New, [value]) => Value::Ref(cell(value.clone())),
            (Len, [Value::Str(text)]) => Value::Int(text.len() as i128, Int::I64),
            (Len, [items]) => Value::Int(items.with_parts(|parts| parts.len() as i128), Int::I64),
            (Format, [value]) => Value::Str(value.text().ok_or(Exit::TooLong)?.into()),
            (Tail, [Value::Str(text)]) => Value::Str(text.chars().skip(1).collect::<String>().into()),
            (UnwrapOr, [option, default]) => option.with_parts(Vec::pop).unwrap_or(default.clone()),
            (Copy, [list]) => Value::group(Shape::List, list.with_parts(|items| items.clone())),
            (MapItems, [list, function]) => {
                let items = list.with_parts(|items| items.clone()).into_iter();
                Value::group(Shape::List, items.map(|item| self.apply(function, vec![item])).collect::<Flow<_>>()?)
            }
            (MapRange, [count, function]) => {
                let items = (0..count.int()).map(|index| self.apply(function, vec![Value::Int(index, Int::I64)]));
                Value::group(Shape::List, items.collect::<Flow<_>>()?)
            }
            (GetSlot | Fetch, [Value::Ref(slot)]) => slot.borrow_mut().with_parts(|fields| fields[0].clone()),
            (Fetch, [record]) => record.with_parts(|fields| fields[0].clone()),
            (SetSlot, [Value::Ref(slot), value]) => {
                slot.borrow_mut().with_parts(|fields| fields[0] = value.clone());
                Value::Unit
            }
            (Contains, [list, wanted]) => {
                Value::Bool(list.with_parts(|items| items.clone()).iter().any(|item| item.equals(wanted)))
            }
            (Get, [map, key]) => Value::option(
                map.with_parts(|pairs| pairs.iter().find(|pair| is_key(key, pair)).cloned()).map(value_of),
            ),
            (Remove, [map, key]) => {
                Value::option(position_of(map, key).map(|index| value_of(self.take_out(map, index))))
            }
            (Shrink, [list]) => match list.with_parts(|items| items.len()) {
                0 | 1 => Value::option(None),
                length => Value::option(Some(self.take_out(list, length - 1))),
            },
            (Checksum, []) => Value::Int(self.checksum.into(), Int::I64),
            (Noise, []) => {
                self.noise = self.noise.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                Value::Int((self.noise.cast_signed() >> (self.noise >> 58)).into(), Int::I64)
            }
            (Put, [map, key, value]) => map.with_parts(|pairs| {
                let pair = Value::Group(Shape::Tuple, vec![key.clone(), value.clone()]);
                match pairs.iter_mut().find(|pair| is_key(key, pair)) {
                    Some(old) => *old = pair,
                    None => pairs.push(pair),
                }
                Value::Unit
            }),
            (Grow | Reverse | Sort, [list, rest @ ..]) => list.with_parts(|items| {
                match primitive {
                    Grow => items.extend(rest.first().filter(|_| items.len() < 40).cloned()),
                    Reverse => items.reverse(),
                    _ => items.sort_by(|a, b| a.compare(b).unwrap_or(Ordering::Equal)),
                }
                Value::Unit
            }),
            (Mix, [value]) => {
                self.checksum = self.checksum.wrapping_mul(31).wrapping_add(value.int() as i64);
                Value::Unit
            }
            (Print, [value]) => {
                let text = value.text().ok_or(Exit::TooLong)?;
                self.spend(text.len())?;
                self.output += &(text + "\n");
                Value::Unit
            }
            (_, [Value::Int(value, ty), rest @ ..]) => {
                Value::Int(ty.wrap(on_integer(primitive, *value, rest.first().map_or(0, Value::int), ty.bits)), *ty)
            }
            _ => unreachable!("{primitive:?} does not apply to {arguments:?}"),
        })
    }
}

fn is_key(key: &Value, pair: &Value) -> bool {
    matches!(pair, Value::Group(_, pair) if pair[0].equals(key))
}

fn position_of(map: &mut Value, key: &Value) -> Option<usize> {
    map.with_parts(|pairs| pairs.iter().position(|pair| is_key(key, pair)))
}

fn on_integer(primitive: Primitive, value: i128, other: i128, width: u32) -> i128 {
    let bits = value.cast_unsigned() & ((1 << width) - 1);
    let rotated_right = |by: i128| ((bits << width | bits) >> by.rem_euclid(width.into())).cast_signed();
    match primitive {
        Primitive::Complement => !value,
        Primitive::Min => value.min(other),
        Primitive::Max => value.max(other),
        Primitive::CountOnes => bits.count_ones().into(),
        Primitive::LeadingZeros => (bits.leading_zeros() - (u128::BITS - width)).into(),
        Primitive::TrailingZeros => bits.trailing_zeros().min(width).into(),
        Primitive::RotateLeft => rotated_right(-other),
        Primitive::RotateRight => rotated_right(other),
        _ => unreachable!("{primitive:?} does not apply to an integer"),
    }
}

/// `wrap` of `helpers.kl`.
fn wrap(index: i128, length: i128) -> i128 {
    (index & i128::from(i64::MAX)) % length
}
