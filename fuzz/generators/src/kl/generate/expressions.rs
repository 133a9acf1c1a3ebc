//! Expressions of a wanted type.

use super::Generator;
use super::places::Use;
use super::statements::statements;
use crate::choices::Chooser;
use crate::kl::tree::Operator::*;
use crate::kl::tree::*;

pub const COMPARISONS: [Operator; 6] = [Eq, Ne, Lt, Le, Gt, Ge];
pub const FLOAT_OPERATORS: [Operator; 4] = [Add, Sub, Mul, Div];
/// The operators on integers that never panic.
pub const TOTAL_OPERATORS: [Operator; 6] = [WrappingAdd, WrappingSub, WrappingMul, BitAnd, BitOr, BitXor];

#[derive(Clone, Copy)]
enum Form {
    Leaf,
    Construct,
    Operate,
    If,
    Match,
    Field,
    Unwrap,
    Block,
    Call,
    Apply,
    Try,
    Loop,
    Slot,
}

impl Generator<'_, '_> {
    /// An expression that is at most `depth` levels deep, leaving aside the parts that a literal must have.
    pub(super) fn expression(&mut self, ty: &Type, depth: usize) -> Expr {
        self.cost += self.context.trips;
        self.part(|this| {
            let effects = usize::from(!this.context.is_pure);
            let forms = [
                (12, Form::Leaf),
                (if ty.is_number() || *ty == Type::Bool { 0 } else { 12 }, Form::Construct),
                (40, Form::Operate),
                (4, Form::If),
                (2, Form::Match),
                (1, Form::Field),
                (1, Form::Unwrap),
                (2 * effects, Form::Block),
                (10 * effects, Form::Call),
                (5 * effects, Form::Apply),
                (2 * effects, Form::Try),
                (effects, Form::Loop),
                (6, Form::Slot),
            ];
            let form = this.choices.weighted(&forms);
            let built = depth.checked_sub(1).and_then(|depth| this.form(form, ty, depth));
            built.unwrap_or_else(|| this.leaf(ty, depth))
        })
    }

    fn form(&mut self, form: Form, ty: &Type, depth: usize) -> Option<Expr> {
        Some(match form {
            Form::Leaf => return None,
            Form::Construct => self.construct(ty, depth),
            Form::Operate => self.operation(ty, depth)?,
            Form::If => Expr::If(Box::new([&Type::Bool, ty, ty].map(|ty| self.expression(ty, depth)))),
            Form::Match => self.match_on_any(depth, |this| this.expression(ty, depth)),
            Form::Field => {
                let holder = self.type_where(|this, holder| matches!(&this.forms(holder)[..], [(Shape::Tuple | Shape::Struct(_), parts)] if parts.contains(ty)))?;
                let (shape, parts) = self.forms(&holder).remove(0);
                Expr::Field(Box::new(self.expression(&holder, depth)), shape, parts.iter().position(|part| part == ty)?)
            }
            Form::Unwrap => self.primitive_on(Primitive::UnwrapOr, &[&Type::Option(Box::new(ty.clone())), ty], depth),
            Form::Block => self.block(ty, 2, depth),
            Form::Call => self.call_giving(ty, depth)?,
            Form::Apply => {
                let function =
                    self.type_where(|_, function| matches!(function, Type::Function(_, result) if **result == *ty))?;
                let types = function.arguments();
                let parts = [&function].into_iter().chain(types[..types.len() - 1].iter().copied());
                Expr::Apply(parts.map(|ty| self.expression(ty, depth)).collect())
            }
            Form::Try if matches!(self.context.result, Some(Type::Option(_))) => {
                Expr::Try(Box::new(self.expression(&Type::Option(Box::new(ty.clone())), depth)))
            }
            Form::Try => return None,
            Form::Loop => self.scoped(|this| this.value_loop(ty, depth)),
            Form::Slot => {
                let slot = self.type_where(|_, slot| matches!(slot, Type::Slot(_, item) if **item == *ty))?;
                match (&slot, self.choices.below(4)) {
                    (Type::Slot(number, _), 0) => self.primitive_on(Primitive::Fetch, &[&Type::Struct(*number)], depth),
                    (_, 1) => self.primitive_on(Primitive::Fetch, &[&slot], depth),
                    _ => self.primitive_on(Primitive::GetSlot, &[&slot], depth),
                }
            }
        })
    }

    /// `loop { …; break value; }`, whose statements may leave it sooner.
    fn value_loop(&mut self, ty: &Type, depth: usize) -> Expr {
        self.variables += 1;
        let label = self.variables;
        self.context.value_loops.push((label, ty.clone()));
        let mut body = self.parts(2, |this| this.statement(depth));
        body.push(Expr::BreakWith(label, Box::new(self.expression(ty, depth))));
        Expr::ValueLoop(label, Box::new(statements(body)))
    }

    /// An interface's value: a struct that is no later than its own and has the same first field, or a reference to one.
    fn slot(&mut self, ty: &Type, last: usize, depth: usize) -> Expr {
        let Module { structs, printable_structs, .. } = &self.module;
        let fits = |&number: &usize| printable_structs[number] && structs[number][0] == structs[last][0];
        let candidates: Vec<usize> = (0..=last).filter(fits).collect();
        let mut inside = Type::Struct(self.choices.pick(&candidates));
        if self.choices.percent(40) {
            inside = Type::Ref(Box::new(inside));
        }
        Expr::Convert(Box::new(self.expression(&inside, depth)), ty.clone())
    }

    fn leaf(&mut self, ty: &Type, depth: usize) -> Expr {
        let choice = self.choices.below(16);
        if choice >= 3
            && let Some(mut place) = self.place(ty, Use::Read, depth)
        {
            if !self.context.is_pure {
                self.shrink_while_indexing(&mut place);
            }
            return Expr::Read(place);
        }
        // The optimiser cannot foresee these values.
        if choice >= 2 && ty.is_number() && !self.context.is_pure {
            return Expr::Convert(Box::new(self.primitive(Primitive::Noise, Vec::new())), ty.clone());
        }
        self.construct(ty, 0)
    }

    fn construct(&mut self, ty: &Type, depth: usize) -> Expr {
        let built = match ty {
            Type::Ref(item) => Some(self.primitive_on(Primitive::New, &[item], depth)),
            Type::Function(parameters, result) => Some(self.closure(parameters, result, false, depth)),
            Type::Slot(last, _) => Some(self.slot(ty, *last, depth)),
            Type::Parameter => self.place(ty, Use::Read, 0).map(Expr::Read),
            // Or a struct that links to its own kind might never end.
            Type::Option(item) if depth == 0 && matches!(**item, Type::Ref(_)) => {
                Some(Expr::Build(ty.clone(), Shape::None, Vec::new()))
            }
            _ => self.literal(ty, |this, part| Some(this.expression(part, depth))),
        };
        built.expect("a generic function has a parameter of the type `T`")
    }

    pub(super) fn binary(&mut self, operator: Operator, ty: &Type, left: Expr, right: Expr) -> Expr {
        Expr::Binary { operator, ty: ty.clone(), operands: Box::new([left, right]), site: self.site() }
    }

    fn binary_on(&mut self, operator: Operator, ty: &Type, depth: usize) -> Expr {
        let (left, right) = (self.expression(ty, depth), self.right_operand(operator, ty, depth));
        self.binary(operator, ty, left, right)
    }

    /// A constant here opens the way to most rules of the optimiser, so it is common.
    pub(super) fn right_operand(&mut self, operator: Operator, ty: &Type, depth: usize) -> Expr {
        self.part(|this| match (operator, ty, this.choices.percent(60)) {
            (ShiftLeft | ShiftRight, Type::Int(int), false) => {
                Expr::int(this.choices.below(int.bits as usize) as i128, Int::I64)
            }
            (ShiftLeft | ShiftRight, ..) => {
                let count = Type::Int(this.int_type());
                this.expression(&count, depth)
            }
            (.., false) if ty.is_number() => this.construct(ty, 0),
            _ => this.expression(ty, depth),
        })
    }

    pub(super) fn primitive(&mut self, primitive: Primitive, arguments: Vec<Expr>) -> Expr {
        Expr::Primitive(primitive, arguments, self.site())
    }

    pub(super) fn primitive_on(&mut self, primitive: Primitive, types: &[&Type], depth: usize) -> Expr {
        let arguments = types.iter().map(|ty| self.expression(ty, depth)).collect();
        self.primitive(primitive, arguments)
    }

    /// The operators and library functions that give `ty`.
    fn operation(&mut self, ty: &Type, depth: usize) -> Option<Expr> {
        match ty {
            Type::Int(int) => Some(self.integer_operation(*int, depth)),
            Type::F32 | Type::F64 => Some(match self.choices.below(6) {
                choice @ 0..4 => self.binary_on(FLOAT_OPERATORS[choice], ty, depth),
                4 => self.primitive_on(Primitive::Negate, &[ty], depth),
                _ => self.conversion(ty, depth),
            }),
            Type::Bool => self.condition(depth),
            // A new string that only a pointer into its middle keeps alive.
            Type::Str if self.choices.percent(35) => {
                let whole = self.binary_on(Add, ty, depth);
                Some(self.primitive(Primitive::Tail, vec![whole]))
            }
            Type::Str if self.choices.percent(50) => Some(self.binary_on(Add, ty, depth)),
            Type::Str => {
                let shown = self.type_where(Self::is_printable)?;
                let value = Expr::Read(self.place(&shown, Use::Read, 0)?);
                Some(self.primitive(Primitive::Format, vec![value]))
            }
            Type::List(item) if self.choices.percent(25) => {
                let source = self.type_where(|_, list| matches!(list, Type::List(_)))?;
                let list = self.expression(&source, depth);
                let function = self.closure(&[source.arguments()[0].clone()], item, true, depth);
                Some(self.primitive(Primitive::MapItems, vec![list, function]))
            }
            Type::List(item) if self.choices.percent(20) => {
                let count = Expr::int(self.choices.pick(&[1, 3, 9]), Int::I64);
                let function = self.closure(&[Type::I64], item, self.context.is_pure, depth);
                Some(self.primitive(Primitive::MapRange, vec![count, function]))
            }
            Type::List(_) if self.choices.percent(25) => Some(self.primitive_on(Primitive::Copy, &[ty], depth)),
            Type::Option(item) => {
                let holds_item =
                    |holder: &Type| matches!(holder, Type::List(held) | Type::Map(_, held) if held == item);
                let holder = self.type_where(|_, holder| holds_item(holder))?;
                let may_change = !self.context.is_pure && self.choices.percent(40);
                match &holder {
                    Type::Map(key, _) if may_change => {
                        Some(self.primitive_on(Primitive::Remove, &[&holder, key], depth))
                    }
                    Type::Map(key, _) => Some(self.primitive_on(Primitive::Get, &[&holder, key], depth)),
                    _ => may_change.then(|| self.primitive_on(Primitive::Shrink, &[&holder], depth)),
                }
            }
            _ => None,
        }
    }

    fn integer_operation(&mut self, int: Int, depth: usize) -> Expr {
        let ty = &Type::Int(int);
        match self.choices.below(25) {
            24 => self.near_overflow(int, depth),
            0..8 => {
                let operator = self.choices.pick(&[Add, Sub, Mul, Add, Sub, Div, Rem, ShiftLeft, ShiftRight]);
                self.binary_on(operator, ty, depth)
            }
            8..14 => {
                let operator = self.choices.pick(&TOTAL_OPERATORS);
                self.binary_on(operator, ty, depth)
            }
            14..18 => self.conversion(ty, depth),
            18 if int.is_signed => {
                let primitive = self.choices.pick(&[Primitive::Negate, Primitive::Abs]);
                self.primitive_on(primitive, &[ty], depth)
            }
            18 | 19 => self.primitive_on(Primitive::Complement, &[ty], depth),
            20 => {
                let primitive = self.choices.pick(&[Primitive::Min, Primitive::Max]);
                self.primitive_on(primitive, &[ty, ty], depth)
            }
            21 => {
                let primitive =
                    self.choices.pick(&[Primitive::CountOnes, Primitive::LeadingZeros, Primitive::TrailingZeros]);
                Expr::Convert(Box::new(self.primitive_on(primitive, &[ty], depth)), ty.clone())
            }
            22 => {
                let primitive = self.choices.pick(&[Primitive::RotateLeft, Primitive::RotateRight]);
                let (value, count) = (self.expression(ty, depth), self.expression(&Type::I64, depth));
                let count = self.binary(BitAnd, &Type::I64, count, Expr::int((int.bits - 1).into(), Int::I64));
                self.primitive(primitive, vec![value, count])
            }
            _ => match self.type_where(|_, ty| matches!(ty, Type::List(_) | Type::Map(..) | Type::Str)) {
                Some(holder) => {
                    Expr::Convert(Box::new(self.primitive_on(Primitive::Len, &[&holder], depth)), ty.clone())
                }
                None => self.conversion(ty, depth),
            },
        }
    }

    /// A sum whose greatest value just fits or just does not. A check that is wrongly removed shows only if it was
    /// to panic, so this one is fatal whenever any may be.
    fn near_overflow(&mut self, int: Int, depth: usize) -> Expr {
        let (ty, mask) = (Type::Int(int), self.choices.pick(&[1, 3]));
        let value = self.expression(&ty, depth);
        let small = self.binary(BitAnd, &ty, value, Expr::int(mask, int));
        let large = Expr::int(int.max() - mask + self.choices.pick(&[0, 1]), int);
        let site = Site { is_fatal: self.fatal_percent > 0, ..self.site() };
        Expr::Binary { operator: Add, ty, operands: Box::new([small, large]), site }
    }

    fn conversion(&mut self, to: &Type, depth: usize) -> Expr {
        let from = match self.choices.below(8) {
            6 => Type::Int(self.any_int()),
            7 if matches!(to, Type::Int(_)) => Type::Bool,
            _ => self.number_type(),
        };
        Expr::Convert(Box::new(self.expression(&from, depth)), to.clone())
    }

    fn condition(&mut self, depth: usize) -> Option<Expr> {
        let comparison = self.choices.pick(&COMPARISONS);
        Some(match self.choices.below(12) {
            0..7 => {
                let ty = self.number_type();
                self.binary_on(comparison, &ty, depth)
            }
            7 => self.binary_on(And, &Type::Bool, depth),
            8 => self.binary_on(Or, &Type::Bool, depth),
            9 => self.primitive_on(Primitive::Not, &[&Type::Bool], depth),
            10 => {
                let ty = self.plain_type();
                let operator = if self.is_ordered(&ty) { comparison } else { self.choices.pick(&[Eq, Ne]) };
                self.binary_on(operator, &ty, depth)
            }
            _ => {
                let list = self.type_where(|this, ty| matches!(ty, Type::List(_)) && this.is_plain(ty))?;
                self.primitive_on(Primitive::Contains, &[&list, list.arguments()[0]], depth)
            }
        })
    }

    /// Whether the type has `<`, and no NaN to make its meaning doubtful.
    pub(super) fn is_ordered(&self, ty: &Type) -> bool {
        match ty {
            Type::Int(_) | Type::Str | Type::Bool => true,
            Type::Array(item, _) | Type::List(item) => self.is_ordered(item),
            Type::Tuple(_) | Type::Struct(_) | Type::Enum(_) | Type::Option(_) => {
                self.forms(ty).iter().flat_map(|form| &form.1).all(|part| self.is_ordered(part))
            }
            _ => false,
        }
    }

    /// A `match` on a value of some type, with arms made by `body`.
    pub(super) fn match_on_any(&mut self, depth: usize, mut body: impl FnMut(&mut Self) -> Expr) -> Expr {
        let ty = self.type_where(|_, ty| {
            matches!(
                ty,
                Type::Int(_) | Type::Tuple(_) | Type::Option(_) | Type::Enum(_) | Type::List(_) | Type::Array(..)
            )
        });
        let ty = ty.unwrap_or(Type::I64);
        let mut subject = self.expression(&ty, depth);
        if let Type::Int(int) = ty
            && self.choices.percent(70)
        {
            let operator = self.choices.pick(&[BitAnd, Rem]);
            subject = self.binary(operator, &ty, subject, Expr::int(15, int));
        }
        let mut arm = |this: &mut Self, pattern: &mut dyn FnMut(&mut Self) -> Pattern, may_fail: bool| {
            this.scoped(|this| {
                let pattern = pattern(this);
                let has_guard = may_fail && this.choices.percent(15);
                let guard = has_guard.then(|| this.without_effects(|this| this.expression(&Type::Bool, 1)));
                Arm { pattern, guard, body: body(this) }
            })
        };
        let count = self.choices.pick(if matches!(ty, Type::Int(_)) { &[1, 3, 8] } else { &[0, 1, 2] });
        let mut arms = self.parts(count, |this| arm(this, &mut |this| this.pattern(&ty, 2), true));
        let forms = self.forms(&ty);
        if forms.is_empty() || self.choices.percent(30) {
            arms.push(self.part(|this| arm(this, &mut |_| Pattern::Any, false)));
        } else {
            for (shape, parts) in forms {
                let mut pattern =
                    |this: &mut Self| Pattern::Group(shape, parts.iter().map(|ty| this.pattern(ty, 0)).collect());
                arms.push(self.part(|this| arm(this, &mut pattern, false)));
            }
        }
        Expr::Match(Box::new(subject), arms)
    }

    fn elements_pattern(&mut self, ty: &Type, item: &Type, depth: usize) -> Pattern {
        let length = if let Type::Array(_, length) = *ty { Some(length) } else { None };
        let count = self.choices.below(4).min(length.unwrap_or(usize::MAX));
        let mut parts = Vec::new();
        for _ in 0..count {
            let depth = self.choices.below(depth);
            parts.push(self.pattern(item, depth));
        }
        let has_rest = length.is_some_and(|length| length > count) || self.choices.percent(60);
        let rest = has_rest.then(|| self.choices.below(count + 1));
        if let Some(at) = rest {
            // The rest of a list may be empty, which no generated list is.
            let others = length
                .filter(|&length| length > count)
                .map(|length| Type::Array(Box::new(item.clone()), length - count));
            parts.insert(at, others.map_or(Pattern::Any, |others| Pattern::Bind(self.declare(&others, false))));
        }
        Pattern::Elements(parts, rest)
    }

    /// A pattern that tests `depth` levels of a value.
    fn pattern(&mut self, ty: &Type, depth: usize) -> Pattern {
        match ty {
            Type::Int(int) if depth > 0 => {
                let range = |this: &mut Self| {
                    let low = if this.choices.percent(15) {
                        this.choices.integer(int.bits)
                    } else {
                        this.choices.below(16) as i64
                    };
                    let low = int.wrap(low.into());
                    Pattern::Range(low, (low + this.choices.pick(&[0, 0, 0, 2, 100])).min(int.max()))
                };
                if self.choices.percent(25) {
                    Pattern::Either(Box::new([range(self), range(self)]))
                } else {
                    range(self)
                }
            }
            Type::Tuple(_) | Type::Option(_) | Type::Enum(_) if depth > 0 => {
                let forms = self.forms(ty);
                let (shape, parts) = self.choices.pick(&forms);
                let part = |ty| {
                    let depth = self.choices.below(depth);
                    self.pattern(ty, depth)
                };
                Pattern::Group(shape, parts.iter().map(part).collect())
            }
            Type::List(item) | Type::Array(item, _) if depth > 0 => self.elements_pattern(ty, item, depth),
            _ if self.choices.percent(80) => Pattern::Bind(self.declare(ty, false)),
            _ => Pattern::Any,
        }
    }
}
