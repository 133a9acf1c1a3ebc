//! When two types are the same to C, and what two declarations of one thing say together (C17 6.2.7).

use super::*;

impl Types {
    pub fn compatible(&self, a: Ty, b: Ty) -> bool {
        a.is_error() || b.is_error() || (a.qualifiers() == b.qualifiers() && self.compatible_unqualified(a, b))
    }

    /// Whether the types are compatible but for their outermost qualifiers.
    #[inline]
    pub fn compatible_unqualified(&self, a: Ty, b: Ty) -> bool {
        a.index() == b.index() || self.compatible_kinds(a, b)
    }

    fn compatible_kinds(&self, a: Ty, b: Ty) -> bool {
        match (self.kind(a), self.kind(b)) {
            (Kind::Error, _) | (_, Kind::Error) => true,
            (Kind::Arithmetic(x), Kind::Arithmetic(y)) => {
                x == y
                    && self.bit_precise(a) == self.bit_precise(b)
                    && self.enumeration(a).zip(self.enumeration(b)).is_none_or(|(a, b)| a == b)
            }
            (Kind::Pointer(a), Kind::Pointer(b)) => self.compatible(a, b),
            (Kind::Array, Kind::Array) => {
                let lengths = (self.length(a), self.length(b));
                !matches!(lengths, (Length::Fixed(a), Length::Fixed(b)) if a != b)
                    && self.compatible_unqualified(self.element(a), self.element(b))
            }
            (Kind::Function(a), Kind::Function(b)) => {
                let is_known = self.compatible_signatures.borrow().contains(&(a, b));
                is_known
                    || (self.signatures_agree(self.signatures[a], self.signatures[b])
                        && self.compatible_signatures.borrow_mut().insert((a, b)))
            }
            (Kind::Vector(x), Kind::Vector(y)) => x == y && self.size(a) == self.size(b),
            (x, y) => x == y,
        }
    }

    /// C17 6.7.6.3.
    fn signatures_agree(&self, a: Signature, b: Signature) -> bool {
        let (left, right) = (self.parameters(a), self.parameters(b));
        let survives_promotion = |&ty: &Ty| self.promoted_argument(ty) == ty;
        self.compatible(a.result, b.result)
            && a.is_variadic == b.is_variadic
            && match (a.is_prototype, b.is_prototype) {
                (true, true) => {
                    left.len() == right.len()
                        && left.iter().zip(right).all(|(&a, &b)| self.compatible_unqualified(a, b))
                }
                _ => left.iter().chain(right).all(survives_promotion),
            }
    }

    /// The type in which an argument travels when no prototype says otherwise (C17 6.5.2.2).
    pub fn promoted_argument(&self, ty: Ty) -> Ty {
        match self.arithmetic(ty) {
            _ if self.bit_precise(ty).is_some() => ty,
            Some(Arithmetic::Float) => Ty::DOUBLE,
            Some(narrow) if narrow < Arithmetic::Int => Ty::INT,
            _ => ty,
        }
    }

    /// The type that knows all that either of two compatible types knows, with the qualifiers of the first.
    pub fn composite(&mut self, a: Ty, b: Ty) -> Ty {
        match (self.kind(a), self.kind(b)) {
            _ if a == b => a,
            (Kind::Pointer(x), Kind::Pointer(y)) => match self.composite(x, y) {
                target if target == x => a,
                target => self.pointer_to(target).with(a.qualifiers()),
            },
            (Kind::Array, Kind::Array) => {
                let element = self.composite(self.element(a), self.element(b));
                let length = match (self.length(a), self.length(b)) {
                    (Length::Unknown, length) | (_, length @ Length::Fixed(_)) | (length, _) => length,
                };
                if (element, length) == (self.element(a), self.length(a)) { a } else { self.array_of(element, length) }
            }
            (Kind::Function(x), Kind::Function(_)) if !self.signatures[x].is_prototype => b,
            _ => a,
        }
    }
}
