//! Paths from a variable, through fields, indices and references, to a value of the wanted type.

use super::Generator;
use crate::choices::Chooser;
use crate::kl::tree::*;

const MAX_STEPS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    /// As an `inout` argument that is not in a list.
    Hold,
}

/// A step whose index is yet to be chosen.
#[derive(Clone, Copy)]
enum Way {
    Field(Shape, usize),
    Deref,
    Index(Option<usize>),
}

impl Generator<'_, '_> {
    /// The steps that lead on from a value of the type, each with the type that it leads to.
    fn ways<'t>(&'t self, ty: &'t Type) -> Vec<(Way, &'t Type)> {
        let fields = |shape, types: &'t [Type]| {
            types.iter().enumerate().map(|(index, ty)| (Way::Field(shape, index), ty)).collect()
        };
        match ty {
            Type::Tuple(items) => fields(Shape::Tuple, items),
            Type::Struct(number) => fields(Shape::Struct(*number), &self.module.structs[*number]),
            Type::Array(item, length) => vec![(Way::Index(Some(*length)), item)],
            Type::List(item) => vec![(Way::Index(None), item)],
            Type::Ref(item) => vec![(Way::Deref, item)],
            _ => Vec::new(),
        }
    }

    /// Every path of at most `steps` steps from `from` to `to` that allows the use.
    fn paths(&self, from: &Type, to: &Type, purpose: Use, is_mutable: bool, steps: usize) -> Vec<Vec<Way>> {
        if from == to && (is_mutable || purpose == Use::Read) {
            return vec![Vec::new()];
        }
        let mut paths = Vec::new();
        for (way, ty) in if steps > 0 { self.ways(from) } else { Vec::new() } {
            if purpose != Use::Hold || !matches!(way, Way::Index(None)) {
                let is_mutable = is_mutable || matches!(way, Way::Deref | Way::Index(None));
                let rests = self.paths(ty, to, purpose, is_mutable, steps - 1).into_iter();
                paths.extend(rests.map(|rest| [&[way][..], &rest].concat()));
            }
        }
        paths
    }

    pub(super) fn place(&mut self, ty: &Type, purpose: Use, depth: usize) -> Option<Place> {
        let roots = self.context.locals.iter();
        let roots = roots.map(|local| (local, self.paths(&local.ty, ty, purpose, local.is_mutable, MAX_STEPS)));
        let roots: Vec<_> = roots.filter(|(_, paths)| !paths.is_empty()).collect();
        let (local, paths) = self.choices.pick_by_key(roots.into_iter(), |(local, _)| local.key)?;
        let (root, path) = (local.variable, self.choices.pick(&paths));
        let steps = path.into_iter().map(|way| match way {
            Way::Field(shape, index) => Step::Field(shape, index),
            Way::Deref => Step::Deref,
            Way::Index(length) => {
                let index = self.part(|this| this.without_effects(|this| this.index(length.unwrap_or(3), depth)));
                Step::Index { index, length, site: self.site() }
            }
        });
        Some(Place { root, steps: steps.collect() })
    }

    /// An index that has a fair chance of being below `length`.
    fn index(&mut self, length: usize, depth: usize) -> Expr {
        let counters = self.context.locals.iter().filter(|local| local.is_counter);
        let counter = self.choices.pick_by_key(counters, |local| local.key).cloned();
        match (self.choices.below(10), counter) {
            (1..5, Some(counter)) => Expr::variable(counter.variable),
            (5 | 6, Some(super::Local { variable, ty: Type::Int(int), .. })) => {
                let operator = self.choices.pick(&[Operator::Add, Operator::Sub, Operator::Mul, Operator::Div]);
                let offset = Expr::int(self.choices.between(1, 3) as i128, int);
                self.binary(operator, &Type::Int(int), Expr::variable(variable), offset)
            }
            (choice @ 7.., _) if depth > 0 => {
                let int = self.int_type();
                let index = self.expression(&Type::Int(int), depth - 1);
                let bound = Expr::int((length + self.choices.pick(&[0, 0, 1])) as i128, int);
                match choice {
                    7 => index,
                    8 => self.binary(Operator::Rem, &Type::Int(int), index, bound),
                    _ => self.binary(Operator::BitAnd, &Type::Int(int), index, Expr::int(length as i128 - 1, int)),
                }
            }
            _ => Expr::int(self.choices.below(length) as i128, Int::I64),
        }
    }
}
