//! Which types can be compared, hashed and printed. KL has no traits: a type can do what all its parts can.

use rustc_hash::FxHashSet;

use super::Program;
use crate::diagnostic::Diagnostic;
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

impl Program<'_> {
    /// Says whether `ty` has `ability`, and reports at `span` if not.
    #[inline]
    pub fn require(&mut self, ty: Ty, ability: Ability, span: Span) -> bool {
        ty.is_number() || ty == Ty::STR || self.abilities.contains(&(ty, ability)) || self.examine(ty, ability, span)
    }

    fn examine(&mut self, whole: Ty, ability: Ability, span: Span) -> bool {
        let (mut pending, mut seen) = (vec![whole], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            if self.abilities.contains(&(ty, ability)) || !seen.insert(ty) {
                continue;
            }
            let is_endless = self.types.weight(ty) > limits::TYPE_WEIGHT;
            match self.parts_needing(ty, ability).filter(|_| !is_endless) {
                Some(parts) => pending.extend(parts),
                None => {
                    let error = self.inability(whole, (!is_endless).then_some(ty), ability, span);
                    self.report(error);
                    return false;
                }
            }
        }
        self.abilities.extend(seen.into_iter().map(|ty| (ty, ability)));
        true
    }

    /// The types that must have `ability` for `ty` to have it; `None` if it cannot.
    fn parts_needing(&mut self, ty: Ty, ability: Ability) -> Option<Tys> {
        let arguments = Tys::from(self.types.arguments(ty));
        match self.types.shape(ty) {
            Shape::Function => None,
            Shape::Reference | Shape::Defined(_) if ability == Ability::Order => None,
            Shape::Primitive if ability == Ability::Order && ty == Ty::BOOL => None,
            Shape::Pointer => Some(Tys::new()),
            Shape::Reference if ability != Ability::Printing => Some(Tys::new()),
            Shape::Defined(_) if !self.is_table(ty) => {
                Some((0..self.variant_count(ty)).flat_map(|variant| self.field_types(ty, variant)).collect())
            }
            _ => Some(arguments),
        }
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
                error.note("numbers, strings, tuples, arrays and lists have one; `sort_by` takes any other")
            }
            Ability::Printing if self.types.shape(whole) == Shape::Function => error.help("to call it, add `(…)`"),
            _ => error,
        }
    }

    /// Whether a copy of a value of this type may still change: it leads to a list, a map or a reference.
    pub fn is_shared(&mut self, ty: Ty) -> bool {
        match self.types.shape(ty) {
            Shape::List | Shape::Reference => true,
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
