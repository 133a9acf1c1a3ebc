//! Shapes that try to make a program see memory that is no longer valid, which random code would seldom hit on.

use super::Generator;
use super::statements::statements;
use crate::kl::tree::*;

impl Generator<'_, '_> {
    /// Reads a new list as `list[i - 1900]` before and after some allocation. An optimiser that keeps only
    /// `list - 1900` in between hides the list from the collector.
    pub(super) fn offset_reads(&mut self, depth: usize) -> Expr {
        let item = Type::Int(self.int_type());
        let (length, offset) = (self.choices.pick(&[200, 70, 500]), self.choices.pick(&[1900, 100_000, -700]));
        let seed = self.primitive(Primitive::Noise, Vec::new());
        let ty = Type::List(Box::new(item.clone()));
        let value = Box::new(Expr::Repeat(ty.clone(), Box::new(Expr::Convert(Box::new(seed), item)), length));
        // Nothing else may name the list, or that would keep it alive.
        let list = self.scoped(|this| this.declare(&ty, false));
        let mut body = vec![Expr::Let { variable: list, ty, is_mutable: false, value }];
        body.push(self.scoped(|this| this.offset_loop(list, length, offset)));
        body.push(self.block(&Type::Unit, 2, depth));
        let noise = self.primitive(Primitive::Noise, Vec::new());
        let text = self.primitive(Primitive::Format, vec![noise]);
        let text_length = self.primitive(Primitive::Len, vec![text]);
        body.push(self.primitive(Primitive::Mix, vec![text_length]));
        body.push(self.scoped(|this| this.offset_loop(list, length, offset)));
        statements(body)
    }

    fn offset_loop(&mut self, list: Variable, length: usize, offset: i128) -> Expr {
        self.cost += 6 * length * self.context.trips;
        let variable = self.declare(&Type::I64, false);
        let [start, end] = [offset, offset + length as i128].map(|bound| Expr::int(bound, Int::I64));
        let index = self.binary(Operator::Sub, &Type::I64, Expr::variable(variable), start.clone());
        let element = Place { root: list, steps: vec![Step::Index { index, length: None, site: self.site() }] };
        let body = self.primitive(Primitive::Mix, vec![Expr::Convert(Box::new(Expr::Read(element)), Type::I64)]);
        let iteration = Iteration::Range { start, end, is_inclusive: false, is_reversed: false, step: 1 };
        Expr::Loop { variable, iteration: Box::new(iteration), body: Box::new(statements(vec![body])) }
    }

    /// Calls a new function with a list or a map and one of its elements `inout`, and has it take the element out.
    /// The program panics when that returns, so these are its last statements.
    pub(super) fn change_while_lent(&mut self) -> Vec<Expr> {
        let item = self.type_where(Self::is_printable).unwrap_or(Type::I64);
        let is_map = self.choices.percent(40);
        let key = Expr::int(7, Int::I64);
        let (ty, shape, parts) = if is_map {
            (Type::Map(Box::new(Type::I64), Box::new(item.clone())), Shape::Map, Vec::new())
        } else {
            (Type::List(Box::new(item.clone())), Shape::List, vec![self.expression(&item, 1)])
        };
        let value = Box::new(Expr::Build(ty.clone(), shape, parts));
        let (element, function) = (self.expression(&item, 1), self.add_remover(&ty, &item, &key));
        let root = self.declare(&ty, false);
        let (addition, step) = match key {
            Expr::Literal(ref value) if is_map => {
                let step = Step::Entry(value.clone());
                (self.primitive(Primitive::Put, vec![Expr::variable(root), key, element]), step)
            }
            _ => {
                let step = Step::Index { index: Expr::int(1, Int::I64), length: None, site: self.site() };
                (self.primitive(Primitive::Grow, vec![Expr::variable(root), element]), step)
            }
        };
        let checksum = self.primitive(Primitive::Checksum, Vec::new());
        vec![
            Expr::Let { variable: root, ty, is_mutable: false, value },
            addition,
            self.primitive(Primitive::Print, vec![checksum]),
            Expr::Call(function, vec![Expr::Inout(Place { root, steps: vec![step] }), Expr::variable(root)]),
        ]
    }

    /// `fn f(inout item, container) { …; remove the item from the container; …; print the item }`
    fn add_remover(&mut self, container: &Type, item: &Type, key: &Expr) -> usize {
        let statics = self.module.statics.len();
        let function = self.scoped(|this| {
            this.context.locals.truncate(statics);
            let parameters = vec![this.parameter(item.clone(), true), this.parameter(container.clone(), false)];
            let [element, whole] = [0, 1].map(|index| Expr::variable(parameters[index].variable));
            let removal = match container {
                Type::Map(..) => this.primitive(Primitive::Remove, vec![whole, key.clone()]),
                _ => this.primitive(Primitive::Shrink, vec![whole]),
            };
            let (before, after) = (this.block(&Type::Unit, 1, 1), this.block(&Type::Unit, 2, 1));
            let body = statements(vec![before, removal, after, this.primitive(Primitive::Print, vec![element])]);
            Function { is_generic: false, parameters, result: Type::Unit, body }
        });
        self.module.functions.push(function);
        self.module.functions.len() - 1
    }

    /// Makes `list[i].array[j]` shrink its list while `j` is evaluated, if the place has that form.
    pub(super) fn shrink_while_indexing(&mut self, place: &mut Place) {
        let is_field = |step: &Step| matches!(step, Step::Field(..));
        if let [Step::Index { length: None, .. }, fields @ .., Step::Index { index, length: Some(_), .. }] =
            &mut place.steps[..]
            && fields.iter().all(is_field)
            && self.choices.percent(30)
        {
            let shrinking = self.primitive(Primitive::Shrink, vec![Expr::variable(place.root)]);
            *index = Expr::Block(vec![shrinking], Box::new(index.clone()));
        }
    }
}
