//! The types of a module, and literals of them.

use super::Generator;
use crate::choices::Chooser;
use crate::kl::tree::*;
use crate::kl::value::Value;

/// How many scalars a value may hold, so that copying and printing it stay cheap.
const MAX_SCALARS: usize = 80;

impl Generator<'_, '_> {
    pub(super) fn choose_palette(&mut self) {
        self.palette.push(Type::I64);
        let numbers = self.choices.between(1, 5);
        let numbers = self.parts(numbers, |this| match this.choices.below(10) {
            8 => Type::F64,
            9 => Type::F32,
            _ => Type::Int(this.any_int()),
        });
        self.palette.extend(numbers);
        let compounds = self.choices.below(9);
        self.parts(compounds, |this| {
            let ty = this.compound_type();
            if this.scalars(&ty) <= MAX_SCALARS {
                this.palette.push(ty);
            }
        });
    }

    pub(super) fn add_generic_types(&mut self) {
        let (item, number) = (Box::new(Type::Parameter), self.number_type());
        let compound = self.choices.pick(&[
            Type::Tuple(vec![number, Type::Parameter]),
            Type::Option(item.clone()),
            Type::Array(item.clone(), 2),
            Type::List(item.clone()),
            Type::Ref(item),
        ]);
        self.palette.extend([Type::Parameter, Type::Parameter, compound]);
    }

    fn compound_type(&mut self) -> Type {
        let item = Box::new(self.any_type());
        let printable: Vec<usize> =
            (0..self.module.structs.len()).filter(|&it| self.module.printable_structs[it]).collect();
        if !printable.is_empty() && self.choices.percent(35) {
            let number = self.choices.pick(&printable);
            return Type::Slot(number, Box::new(self.module.structs[number][0].clone()));
        }
        match self.choices.below(22) {
            // Heap values that hold pointers among their numbers, for the collector to trace.
            17..20 => {
                let holder = Box::new(Type::Tuple(vec![self.number_type(), Type::Ref(item)]));
                if self.choices.percent(50) { Type::List(holder) } else { Type::Ref(holder) }
            }
            0..3 => Type::Array(Box::new(self.number_type()), self.choices.pick(&[4, 8, 16, 19, 33, 40, 67])),
            3 => Type::Array(item, self.choices.between(1, 4)),
            4 => Type::List(Box::new(self.number_type())),
            5 => Type::List(item),
            6 => Type::Tuple(self.some_types(2, 4)),
            7 | 8 | 20.. => {
                let (number, mut fields) = (self.module.structs.len(), self.some_types(1, 5));
                let link = Type::Option(Box::new(Type::Ref(Box::new(Type::Struct(number)))));
                let is_linked = self.choices.percent(20);
                fields.extend(is_linked.then(|| link.clone()));
                self.module.structs.push(fields);
                self.module.printable_structs.push(self.is_printable(&Type::Struct(number)));
                self.palette.extend(is_linked.then_some(link));
                Type::Struct(number)
            }
            9 => {
                let variants = (0..self.choices.between(1, 5)).map(|_| self.some_types(0, 2)).collect();
                self.module.enums.push(variants);
                Type::Enum(self.module.enums.len() - 1)
            }
            10 => Type::Option(item),
            11 => Type::Ref(item),
            12 => Type::Function(self.some_types(0, 3), item),
            13 => {
                Type::Map(Box::new(if self.choices.percent(25) { Type::Str } else { Type::Int(self.int_type()) }), item)
            }
            14 | 15 => Type::Str,
            _ => Type::Bool,
        }
    }

    fn some_types(&mut self, least: usize, most: usize) -> Vec<Type> {
        (0..self.choices.between(least, most)).map(|_| self.any_type()).collect()
    }

    pub(super) fn any_type(&mut self) -> Type {
        self.choices.pick(&self.palette)
    }

    /// A type of the palette for which `fits` holds.
    pub(super) fn type_where(&mut self, fits: impl Fn(&Self, &Type) -> bool) -> Option<Type> {
        let fitting: Vec<_> = self.palette.iter().filter(|ty| fits(self, ty)).cloned().collect();
        (!fitting.is_empty()).then(|| self.choices.pick(&fitting))
    }

    pub(super) fn number_type(&mut self) -> Type {
        self.type_where(|_, ty| ty.is_number()).unwrap_or(Type::I64)
    }

    pub(super) fn int_type(&mut self) -> Int {
        if let Type::Int(int) = self.number_type() { int } else { Int::I64 }
    }

    pub(super) fn any_int(&mut self) -> Int {
        Int { bits: self.choices.pick(&[64, 32, 16, 8]), is_signed: !self.choices.percent(50) }
    }

    pub(super) fn plain_type(&mut self) -> Type {
        self.type_where(Self::is_plain).unwrap_or(Type::I64)
    }

    /// Whether values of the type can be printed, and compared in only one way.
    pub(super) fn is_plain(&self, ty: &Type) -> bool {
        self.is_printable(ty) && !self.contains(ty, |ty| matches!(ty, Type::Map(..) | Type::Slot(..)))
    }

    pub(super) fn is_printable(&self, ty: &Type) -> bool {
        !self.contains(ty, |ty| matches!(ty, Type::Function(..)))
    }

    pub(super) fn contains(&self, ty: &Type, is_sought: fn(&Type) -> bool) -> bool {
        is_sought(ty) || self.components(ty).into_iter().any(|part| self.contains(part, is_sought))
    }

    /// The types of what a value holds, without a struct's link to its own kind.
    fn components<'t>(&'t self, ty: &'t Type) -> Vec<&'t Type> {
        match ty {
            Type::Struct(number) => {
                let link = Type::Option(Box::new(Type::Ref(Box::new(ty.clone()))));
                self.module.structs[*number].iter().filter(|field| **field != link).collect()
            }
            Type::Enum(number) => self.module.enums[*number].iter().flatten().collect(),
            _ => ty.arguments(),
        }
    }

    fn scalars(&self, ty: &Type) -> usize {
        let parts = self.components(ty).into_iter().map(|part| self.scalars(part)).sum::<usize>().max(1);
        match ty {
            Type::Array(_, length) => parts * length,
            Type::List(_) | Type::Map(..) => parts * 12,
            _ => parts,
        }
    }

    /// The shapes that a value of the type can have, each with the types of its parts.
    pub(super) fn forms(&self, ty: &Type) -> Vec<(Shape, Vec<Type>)> {
        match ty {
            Type::Tuple(items) => vec![(Shape::Tuple, items.clone())],
            Type::Struct(number) => vec![(Shape::Struct(*number), self.module.structs[*number].clone())],
            Type::Option(item) => vec![(Shape::None, Vec::new()), (Shape::Some, vec![(**item).clone()])],
            Type::Enum(of) => {
                let variants = self.module.enums[*of].iter().cloned().enumerate();
                variants.map(|(number, payload)| (Shape::Variant { of: *of, number }, payload)).collect()
            }
            Type::Map(..) => vec![(Shape::Map, Vec::new())],
            _ => Vec::new(),
        }
    }

    /// A literal of the type, with parts made by `part`.
    pub(super) fn literal(
        &mut self,
        ty: &Type,
        mut part: impl FnMut(&mut Self, &Type) -> Option<Expr>,
    ) -> Option<Expr> {
        let (shape, parts) = match ty {
            Type::Unit => return Some(Expr::UNIT),
            Type::Bool => return Some(Expr::Literal(Value::Bool(self.choices.percent(50)))),
            Type::Int(int) => return Some(Expr::int(self.choices.integer(int.bits).into(), *int)),
            Type::F32 => return Some(Expr::Literal(Value::F32(self.choices.float() as f32))),
            Type::F64 => return Some(Expr::Literal(Value::F64(self.choices.float()))),
            Type::Str => {
                let text = self.choices.pick(&["", "a", "b", "ab", "né", "longer than sixteen bytes"]);
                return Some(Expr::Literal(Value::Str(text.into())));
            }
            Type::Function(..) | Type::Ref(_) | Type::Slot(..) | Type::Parameter => return None,
            Type::Array(item, _) | Type::List(item) => {
                let (shape, length) = match ty {
                    Type::Array(_, length) => (Shape::Array, *length),
                    _ if item.is_number() => (Shape::List, self.choices.pick(&[1, 3, 8, 21, 36])),
                    _ => (Shape::List, self.choices.pick(&[1, 2, 3, 40])),
                };
                if length > 4 || !self.choices.percent(60) {
                    let trips = self.context.trips;
                    self.context.trips *= length;
                    let item = part(self, item);
                    self.context.trips = trips;
                    return Some(Expr::Repeat(ty.clone(), Box::new(item?), length));
                }
                (shape, vec![(**item).clone(); length])
            }
            _ => {
                let forms = self.forms(ty);
                self.choices.pick(&forms)
            }
        };
        let parts = parts.iter().map(|ty| part(self, ty)).collect::<Option<_>>()?;
        Some(Expr::Build(ty.clone(), shape, parts))
    }

    /// A value that a `static` may start with, if the type has one.
    pub(super) fn constant(&mut self, ty: &Type) -> Option<Expr> {
        if matches!(ty, Type::Map(..)) { None } else { self.literal(ty, Self::constant) }
    }
}
