//! Statements, and the printing that lets their effects be seen.

use super::expressions::{COMPARISONS, FLOAT_OPERATORS, TOTAL_OPERATORS};
use super::places::Use;
use super::{Generator, Local};
use crate::choices::Chooser;
use crate::kl::tree::Operator::*;
use crate::kl::tree::*;

/// Loops are not nested inside this many trips.
const MAX_TRIPS: usize = 150;

#[derive(Clone, Copy)]
enum Form {
    Declare,
    Assign,
    Observe,
    Change,
    Leave,
    If,
    Match,
    Loop,
    Kernel,
    OffsetReads,
    Defer,
}

/// What the body of a loop over arrays works with.
struct Kernel {
    counter: Variable,
    /// Arrays and lists of numbers, each with the type of its items and, for an array, its length.
    sequences: Vec<(Variable, Type, Option<usize>)>,
}

pub(super) fn statements(list: Vec<Expr>) -> Expr {
    Expr::Block(list, Box::new(Expr::UNIT))
}

impl Generator<'_, '_> {
    /// Up to `most` statements and a value.
    pub(super) fn block(&mut self, ty: &Type, most: usize, depth: usize) -> Expr {
        self.scoped(|this| {
            let outer = this.context.locals.len();
            let mut statements = this.parts(most, |this| this.statement(depth));
            statements.extend(this.observe_locals(outer, 60));
            let value = if *ty == Type::Unit { Expr::UNIT } else { this.expression(ty, depth) };
            Expr::Block(statements, Box::new(value))
        })
    }

    pub(super) fn statement(&mut self, depth: usize) -> Expr {
        let nests = usize::from(depth > 0);
        let loops = nests * usize::from(self.context.trips < MAX_TRIPS);
        let form = self.choices.weighted(&[
            (5, Form::Declare),
            (12, Form::Assign),
            (2, Form::Observe),
            (3, Form::Change),
            (2, Form::Leave),
            (4 * nests, Form::If),
            (nests, Form::Match),
            (2 * nests, Form::Defer),
            (4 * loops, Form::Loop),
            (4 * loops, Form::Kernel),
            (nests * usize::from(self.context.trips == 1), Form::OffsetReads),
        ]);
        let (inner, operands) =
            (depth.saturating_sub(1), depth.min(2) + usize::from(self.context.loops.len() + depth > 1));
        let statement = match form {
            Form::Declare => Some(self.declaration(operands)),
            Form::Assign => self.assignment(operands),
            Form::Observe => {
                let ty = self.any_type();
                let value = self.expression(&ty, operands);
                Some(self.observe(value, &ty))
            }
            Form::Change => self.change(inner),
            Form::Leave => self.leave(inner),
            Form::If => {
                let (condition, then) = (self.expression(&Type::Bool, operands), self.block(&Type::Unit, 3, inner));
                let otherwise = if self.choices.percent(50) { self.block(&Type::Unit, 2, inner) } else { Expr::UNIT };
                Some(Expr::If(Box::new([condition, then, otherwise])))
            }
            Form::Match => Some(self.match_on_any(inner, |this| this.block(&Type::Unit, 1, inner))),
            Form::Loop => Some(self.scoped(|this| this.loop_statement(inner))),
            Form::Defer => Some(self.scoped(|this| {
                (this.context.loops, this.context.value_loops, this.context.result) = (Vec::new(), Vec::new(), None);
                Expr::Defer(Box::new(this.block(&Type::Unit, 2, inner)))
            })),
            Form::Kernel => self.scoped(Self::kernel),
            Form::OffsetReads => Some(self.offset_reads(inner)),
        };
        statement.unwrap_or(Expr::UNIT)
    }

    pub(super) fn declaration(&mut self, depth: usize) -> Expr {
        let (ty, is_mutable) = (self.any_type(), self.choices.percent(80));
        let value = Box::new(self.expression(&ty, depth));
        Expr::Let { variable: self.declare(&ty, is_mutable), ty, is_mutable, value }
    }

    pub(super) fn observe(&mut self, value: Expr, ty: &Type) -> Expr {
        if matches!(ty, Type::Int(_) | Type::Bool) && (self.context.trips > 4 || self.choices.percent(70)) {
            self.primitive(Primitive::Mix, vec![Expr::Convert(Box::new(value), Type::I64)])
        } else if self.is_printable(ty) {
            self.primitive(Primitive::Print, vec![value])
        } else {
            self.variables += 1;
            Expr::Let { variable: self.variables, ty: ty.clone(), is_mutable: false, value: Box::new(value) }
        }
    }

    /// Shows some of the variables from the `first` on.
    pub(super) fn observe_locals(&mut self, first: usize, percent: usize) -> Vec<Expr> {
        let mut locals = self.context.locals[first..].to_vec();
        locals.retain(|local| self.is_printable(&local.ty) && (self.context.trips <= 16 || local.ty.is_number()));
        let observe = |this: &mut Self, Local { variable, ty, .. }: &Local| {
            this.choices.percent(percent).then(|| this.observe(Expr::variable(*variable), ty))
        };
        self.part(|this| locals.iter().filter_map(|local| this.part(|this| observe(this, local))).collect())
    }

    fn assignment(&mut self, depth: usize) -> Option<Expr> {
        let ty = if self.choices.percent(50) { self.any_type() } else { self.number_type() };
        let place = self.place(&ty, Use::Write, depth.min(2))?;
        let operator = match ty {
            _ if !self.choices.percent(50) => None,
            Type::Int(_) => {
                Some(self.choices.pick(&[&[Add, Sub, Mul, ShiftLeft, ShiftRight][..], &TOTAL_OPERATORS].concat()))
            }
            Type::F32 | Type::F64 => Some(self.choices.pick(&FLOAT_OPERATORS)),
            _ => None,
        };
        let right = |this: &mut Self| match operator {
            Some(operator) => this.right_operand(operator, &ty, depth),
            None => this.expression(&ty, depth),
        };
        // If the right side could replace a list or a reference on the way to the place, which one is written to?
        let is_shared = |step: &Step| matches!(step, Step::Deref | Step::Index { length: None, .. });
        let is_fixed = self
            .context
            .locals
            .iter()
            .rfind(|local| local.variable == place.root)
            .is_some_and(|local| !local.is_mutable);
        let is_doubtful = place.steps.iter().skip(is_fixed.into()).any(is_shared);
        let value = Box::new(if is_doubtful { self.without_effects(right) } else { right(self) });
        Some(Expr::Assign { place, operator: operator.map(|operator| (operator, ty, self.site())), value })
    }

    /// A call that changes a list, a map or two places.
    fn change(&mut self, depth: usize) -> Option<Expr> {
        let ty = self.any_type();
        Some(match (&ty, self.choices.below(6)) {
            (Type::List(item), 0..3) => self.primitive_on(Primitive::Grow, &[&ty, item], depth),
            (Type::List(_), 3) if self.is_ordered(&ty) => self.primitive_on(Primitive::Sort, &[&ty], depth),
            (Type::List(_), 3 | 4) => self.primitive_on(Primitive::Reverse, &[&ty], depth),
            (Type::Slot(_, item), 0..5) => self.primitive_on(Primitive::SetSlot, &[&ty, item], depth),
            (Type::Map(key, value), 0..5) => self.primitive_on(Primitive::Put, &[&ty, key, value], depth),
            _ => {
                let places = [self.place(&ty, Use::Write, depth)?, self.place(&ty, Use::Write, depth)?];
                self.primitive(Primitive::Swap, places.map(Expr::Inout).into())
            }
        })
    }

    /// `if … { break; }` and its like.
    fn leave(&mut self, depth: usize) -> Option<Expr> {
        let jump = match self.choices.below(5) {
            0 | 1 if let Some((label, ty)) = self.context.value_loops.last().cloned() => {
                Expr::BreakWith(label, Box::new(self.expression(&ty, depth)))
            }
            0 | 1 if !self.context.loops.is_empty() => Expr::Break(self.choices.pick(&self.context.loops)),
            2 | 3 if !self.context.loops.is_empty() => Expr::Continue(self.choices.pick(&self.context.loops)),
            _ => {
                let result = self.context.result.clone()?;
                Expr::Return(Box::new(self.expression(&result, depth)))
            }
        };
        Some(Expr::If(Box::new([self.expression(&Type::Bool, depth + 1), statements(vec![jump]), Expr::UNIT])))
    }

    fn declare_counter(&mut self, int: Int, trips: usize) -> Variable {
        let variable = self.declare(&Type::Int(int), false);
        self.context.locals.last_mut().expect("it was just declared").is_counter = true;
        self.context.trips *= trips.max(1);
        variable
    }

    fn loop_statement(&mut self, depth: usize) -> Expr {
        let trips = self.choices.pick(&[2, 1, 3, 4, 5, 8, 9, 16, 20]);
        let sequence = self.type_where(|_, ty| matches!(ty, Type::List(_) | Type::Array(..)));
        let (variable, iteration) = match (self.choices.below(8), sequence) {
            (5 | 6, Some(ty)) => {
                let (item, is_enumerated) = (ty.arguments()[0].clone(), self.choices.percent(40));
                // Through a block, an array is a copy that the body cannot change.
                let of = match self.expression(&ty, 1) {
                    of if matches!(ty, Type::List(_)) => of,
                    of => Expr::Block(Vec::new(), Box::new(of)),
                };
                self.context.trips *= if let Type::Array(_, length) = ty { length } else { 16 };
                let item = if is_enumerated { Type::Tuple(vec![Type::I64, item]) } else { item };
                (self.declare(&item, false), Iteration::Items { of, is_enumerated })
            }
            (7, _) => {
                let variable = self.declare_counter(Int::I64, trips);
                // A `break` in the condition could belong to this loop or to the one around it.
                self.context.loops.clear();
                (variable, Iteration::While { condition: self.expression(&Type::Bool, 2), limit: trips as i128 })
            }
            _ => {
                let int = self.int_type();
                let range = self.part(|this| this.range(int, trips as i128));
                (self.declare_counter(int, trips), range)
            }
        };
        self.context.loops.push(variable);
        Expr::Loop { variable, iteration: Box::new(iteration), body: Box::new(self.block(&Type::Unit, 3, depth)) }
    }

    /// A range of about `trips` values, which may touch the end of their type.
    fn range(&mut self, int: Int, trips: i128) -> Iteration {
        let start =
            self.choices.weighted(&[(10, 0), (2, 1), (1, int.min().max(-3)), (1, int.max() - trips), (1, int.min())]);
        let bound = |this: &mut Self, value: i128, primitive| {
            if !this.choices.percent(30) {
                return Expr::int(value, int);
            }
            let arguments = vec![this.expression(&Type::Int(int), 1), Expr::int(value, int)];
            this.primitive(primitive, arguments)
        };
        let (start, end) = (bound(self, start, Primitive::Max), bound(self, start + trips, Primitive::Min));
        let (is_reversed, step) =
            self.choices.weighted(&[(6, (false, 1)), (2, (true, 1)), (1, (false, 2)), (1, (false, 3))]);
        Iteration::Range { start, end, is_inclusive: self.choices.percent(25), is_reversed, step }
    }

    /// A loop of plain arithmetic over arrays and lists, which the optimiser might vectorise.
    fn kernel(&mut self) -> Option<Expr> {
        let sequence = |local: &Local| match &local.ty {
            Type::Array(item, length) if local.is_mutable => Some((local.variable, (**item).clone(), Some(*length))),
            Type::List(item) => Some((local.variable, (**item).clone(), None)),
            _ => None,
        };
        let sequences: Vec<_> =
            self.context.locals.iter().filter_map(sequence).filter(|(_, item, _)| item.is_number()).collect();
        let (root, item, length) = sequences.get(self.choices.below(sequences.len().max(1)))?.clone();
        let length = match length {
            Some(length) => Expr::int(length as i128, Int::I64),
            None => self.primitive(Primitive::Len, vec![Expr::variable(root)]),
        };
        let [start, margin] = [(); 2].map(|()| Expr::int(self.choices.pick(&[0, 0, 1, 2]), Int::I64));
        let end = self.binary(Sub, &Type::I64, length, margin);
        let kernel = Kernel { counter: self.declare_counter(Int::I64, 20), sequences };
        let body = self.parts(2, |this| {
            let total = this.choices.percent(35).then(|| this.place(&item, Use::Write, 0)).flatten();
            let operator = (total.is_some() || this.choices.percent(30)).then(|| this.kernel_operator(&item));
            let place = total.unwrap_or_else(|| this.element(&kernel, root));
            let value = Box::new(this.kernel_value(&kernel, &item, 2));
            Expr::Assign { place, operator: operator.map(|operator| (operator, item.clone(), this.site())), value }
        });
        let iteration =
            Iteration::Range { start, end, is_inclusive: false, is_reversed: self.choices.percent(10), step: 1 };
        Some(Expr::Loop { variable: kernel.counter, iteration: Box::new(iteration), body: Box::new(statements(body)) })
    }

    fn kernel_operator(&mut self, ty: &Type) -> Operator {
        match ty {
            Type::Int(_) if self.choices.percent(15) => Add,
            Type::Int(_) => self.choices.pick(&TOTAL_OPERATORS),
            _ => self.choices.pick(&FLOAT_OPERATORS),
        }
    }

    /// `root[i]`, or an item beside it.
    fn element(&mut self, kernel: &Kernel, root: Variable) -> Place {
        let length = kernel.sequences.iter().find(|sequence| sequence.0 == root).and_then(|sequence| sequence.2);
        let index = match self.choices.pick(&[0, 0, 0, 0, 1, -1, 2]) {
            0 => Expr::variable(kernel.counter),
            offset => self.binary(Add, &Type::I64, Expr::variable(kernel.counter), Expr::int(offset, Int::I64)),
        };
        Place { root, steps: vec![Step::Index { index, length, site: self.site() }] }
    }

    fn kernel_value(&mut self, kernel: &Kernel, ty: &Type, depth: usize) -> Expr {
        let operand = |this: &mut Self| this.kernel_value(kernel, ty, depth - 1);
        self.part(|this| match (this.choices.below(if depth == 0 { 6 } else { 18 }), ty) {
            (0, _) => this.without_effects(|this| this.expression(ty, 0)),
            (1, _) => Expr::Convert(Box::new(Expr::variable(kernel.counter)), ty.clone()),
            (2..6, _) => {
                let (root, item, _) = this.choices.pick(&kernel.sequences);
                let element = Expr::Read(this.element(kernel, root));
                if item == *ty { element } else { Expr::Convert(Box::new(element), ty.clone()) }
            }
            (6, _) => {
                let (comparison, left, right) = (this.choices.pick(&COMPARISONS), operand(this), operand(this));
                Expr::If(Box::new([this.binary(comparison, ty, left, right), operand(this), operand(this)]))
            }
            (7 | 8, Type::Int(_)) => {
                let (primitive, arguments) =
                    (this.choices.pick(&[Primitive::Min, Primitive::Max]), vec![operand(this), operand(this)]);
                this.primitive(primitive, arguments)
            }
            (9 | 10, Type::Int(int)) => {
                let (shift, count) =
                    (this.choices.pick(&[ShiftLeft, ShiftRight]), this.choices.below(int.bits as usize));
                let value = operand(this);
                this.binary(shift, ty, value, Expr::int(count as i128, Int::I64))
            }
            _ => {
                let (operator, left, right) = (this.kernel_operator(ty), operand(this), operand(this));
                this.binary(operator, ty, left, right)
            }
        })
    }
}
