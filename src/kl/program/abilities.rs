//! Which types can be compared, hashed and printed. A type can do what all its parts can.

use rustc_hash::FxHashSet;

use super::interfaces::Method;
use super::{InstanceId, Item, Program};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::kl::types::{Shape, Ty, Tys};
use crate::kl::{limits, names};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ability {
    Equality,
    Hashing,
    Order,
    Printing,
}

impl Ability {
    /// A type of the library that has this method does it in its own way.
    pub fn method(self) -> Name {
        match self {
            Ability::Equality => names::EQUALS,
            Ability::Order => names::LESS,
            Ability::Hashing => names::HASH,
            Ability::Printing => names::SHOW,
        }
    }
}

impl Program<'_> {
    /// Says whether `ty` has `ability`, and reports at `span` if not.
    #[inline]
    pub fn require(&mut self, ty: Ty, ability: Ability, span: Span) -> bool {
        ty.is_number() || ty == Ty::STR || self.abilities.contains(&(ty, ability)) || self.examine(ty, ability, span)
    }

    fn examine(&mut self, whole: Ty, ability: Ability, span: Span) -> bool {
        let Some(part) = self.part_without(whole, ability) else { return true };
        let is_endless = self.types.weight(part) > limits::TYPE_WEIGHT;
        self.report(self.inability(whole, (!is_endless).then_some(part), ability, span));
        false
    }

    /// The part that keeps `whole` from having `ability`, if there is one.
    pub fn part_without(&mut self, whole: Ty, ability: Ability) -> Option<Ty> {
        let (mut pending, mut seen) = (vec![whole], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            if self.abilities.contains(&(ty, ability)) || !seen.insert(ty) {
                continue;
            }
            let is_endless = self.types.weight(ty) > limits::TYPE_WEIGHT;
            match self.parts_needing(ty, ability).filter(|_| !is_endless) {
                Some(parts) => pending.extend(parts),
                None => return Some(ty),
            }
        }
        self.abilities.extend(seen.into_iter().map(|ty| (ty, ability)));
        None
    }

    /// The types that must have `ability` for `ty` to have it; `None` if it cannot.
    fn parts_needing(&mut self, ty: Ty, ability: Ability) -> Option<Tys> {
        let arguments = Tys::from(self.types.arguments(ty));
        match self.types.shape(ty) {
            Shape::Function => None,
            Shape::Interface(_) => (ability == Ability::Printing).then(Tys::new),
            Shape::Reference if ability == Ability::Order => None,
            Shape::Pointer => Some(Tys::new()),
            Shape::Reference if ability != Ability::Printing => Some(Tys::new()),
            Shape::Defined(_) if self.has_library_method(ty, ability.method()) => Some(arguments),
            Shape::Defined(_) if ability == Ability::Printing && self.use_printer(ty).is_some() => Some(Tys::new()),
            // An order by fields would disagree with its own idea of equality.
            Shape::Defined(_) if ability == Ability::Order && self.has_library_method(ty, names::EQUALS) => None,
            Shape::Defined(_) => {
                Some((0..self.variant_count(ty)).flat_map(|variant| self.field_types(ty, variant)).collect())
            }
            _ => Some(arguments),
        }
    }

    /// Reports at `span` unless all the parts of `whole` can be written as JSON.
    pub fn require_plain_data(&mut self, whole: Ty, span: Span) {
        let (mut pending, mut seen) = (vec![whole], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            if !seen.insert(ty) {
                continue;
            }
            let is_plain = matches!(
                self.types.shape(ty),
                Shape::Primitive | Shape::Tuple | Shape::Array(_) | Shape::List | Shape::Reference | Shape::Defined(_)
            );
            if !is_plain || self.types.weight(ty) > limits::TYPE_WEIGHT {
                let message = format!("`{}` cannot be written as JSON", self.describe(whole));
                let error = Diagnostic::error(span, message);
                return self.report(error.note("plain data holds no functions, interfaces, handles or raw pointers"));
            }
            if self.types.definition(ty).is_some() && !self.has_library_method(ty, names::WRITE_JSON) {
                for variant in 0..self.variant_count(ty) {
                    pending.extend(self.field_types(ty, variant));
                }
            } else {
                pending.extend(self.types.arguments(ty));
            }
        }
    }

    /// The `fn to_str(self) -> str` that a struct or an enum prints through, if it does.
    pub fn printer(&mut self, ty: Ty) -> Option<Method> {
        self.types.definition(ty)?;
        let Item::Function(function) = self.method(ty, names::TO_STR)? else { return None };
        let (signature, values) = (self.signature(function), self.owner_arguments(function, ty));
        let fits = signature.has_self
            && !self.lends_self(&signature)
            && signature.parameters.len() == 1
            && signature.result == Ty::STR
            && values.iter().all(|&value| self.types.is_complete(value))
            && self.meets_bounds(signature.bounds, &values);
        (fits && !self.has_library_method(ty, names::SHOW)).then_some((function, values))
    }

    /// The same, for code that does print such a value.
    pub fn use_printer(&mut self, ty: Ty) -> Option<InstanceId> {
        let (function, values) = self.printer(ty)?;
        let bounds = self.signature(function).bounds;
        self.grant_bounds(bounds, &values);
        self.instantiate(function, &values, self.functions[function].item.ident.span)
    }

    /// Whether `ty` is a `Map` or a `Set`.
    pub fn is_table(&self, ty: Ty) -> bool {
        self.is_library_type(ty, names::MAP) || self.is_library_type(ty, names::SET)
    }

    fn inability(&self, whole: Ty, part: Option<Ty>, ability: Ability, span: Span) -> Diagnostic {
        let action = match ability {
            Ability::Equality => "cannot be compared with `==`",
            Ability::Hashing => "cannot be the key of a map or set",
            Ability::Order => "has no order for `<` to follow",
            Ability::Printing => "cannot be printed",
        };
        let mut error = Diagnostic::error(span, format!("`{}` {action}", self.describe(whole)));
        match part {
            None => return error.note(format!("its parts grow past the limit of {} names", limits::TYPE_WEIGHT)),
            Some(part) if part != whole => error = error.note(format!("it contains `{}`", self.describe(part))),
            Some(_) => {}
        }
        match ability {
            Ability::Order => {
                error.note("references, maps, sets, functions and interfaces have none; `sort_by` takes any order")
            }
            Ability::Printing if self.types.shape(whole) == Shape::Function => error.help("to call it, add `(…)`"),
            _ => error,
        }
    }

    /// Whether a copy of a value of this type may still change: it leads to a list, a map or a reference.
    pub fn is_shared(&mut self, ty: Ty) -> bool {
        match self.types.shape(ty) {
            Shape::List | Shape::Reference | Shape::Interface(_) => true,
            Shape::Array(_) => self.is_shared(self.types.element(ty)),
            Shape::Tuple | Shape::Defined(_) => {
                let layout = self.layout(ty);
                let is_sound = !self.has_impossible_type;
                layout.pointers != 0
                    && is_sound
                    && layout.variants.iter().flatten().any(|field| self.is_shared(field.ty))
            }
            _ => false,
        }
    }
}
