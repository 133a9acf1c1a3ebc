//! Types. Each is interned, so two are the same exactly when their numbers are.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::pool::{Pool, Run};
use super::program::{BoundedId, DefinitionId, InterfaceId};
use crate::intern::Name;
use crate::ir;

index_vec::define_index_type! {
    pub struct Ty = u32;
    DISABLE_MAX_INDEX_CHECK = true;
}

pub type Tys = SmallVec<[Ty; 4]>;

macro_rules! primitives {
    ($($(#[$doc:meta])* $number:literal $ty:ident $name:literal $scalar:ident;)*) => {
        impl Ty {
            $($(#[$doc])* pub const $ty: Ty = Ty::from_raw_unchecked($number);)*
        }

        const PRIMITIVES: &[(&str, ir::Type)] = &[$(($name, ir::Type::$scalar)),*];
    };
}

// Those with names come first, in the order of `names`.
primitives! {
    0 BOOL "bool" I8;
    1 I8 "i8" I8;
    2 I16 "i16" I16;
    3 I32 "i32" I32;
    4 I64 "i64" I64;
    5 U8 "u8" I8;
    6 U16 "u16" I16;
    7 U32 "u32" I32;
    8 U64 "u64" I64;
    9 F32 "f32" F32;
    10 F64 "f64" F64;
    /// The *wide* integers, which are held as two words, the low one first.
    11 I128 "i128" Void;
    12 U128 "u128" Void;
    13 STR "str" Void;
    /// The type of what never gives a value, such as `return`. It converts to any type.
    14 NEVER "!" Void;
    /// The type of what has been reported. Nothing more is said about it, or about a type that would contain it.
    15 ERROR "?" Void;
    /// A type parameter without bounds, where its function is checked for all arguments at once. It agrees with every
    /// type, and an expression that has it is treated as [`Ty::ERROR`], so nothing is said that depends on it.
    16 WILD "_" Void;
    /// Not known yet, as in the `Option<_>` of a `None` that stands alone. No checked function has one left.
    17 UNKNOWN "_" Void;
    /// Expected of an expression whose value is thrown away.
    18 DISCARDED "_" Void;
}

impl Ty {
    /// The empty tuple.
    pub const UNIT: Ty = Ty::from_raw_unchecked(PRIMITIVES.len() as u32);

    pub fn primitive(name: Name) -> Option<Ty> {
        super::names::is_primitive(name).then(|| Ty::from_raw(name.raw() - super::names::BOOL.raw()))
    }

    pub fn primitive_name(self) -> Option<&'static str> {
        PRIMITIVES.get(self.index()).map(|primitive| primitive.0)
    }

    /// The type in quads of a `bool`, or of a number that is not wide.
    #[inline]
    pub fn scalar(self) -> Option<ir::Type> {
        (self <= Ty::F64).then(|| PRIMITIVES[self.index()].1)
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        Ty::I8 <= self && self <= Ty::U64 || self.is_wide()
    }

    #[inline]
    pub fn is_wide(self) -> bool {
        self == Ty::I128 || self == Ty::U128
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        Ty::I8 <= self && self <= Ty::I64 || self == Ty::I128
    }

    #[inline]
    pub fn is_float(self) -> bool {
        self == Ty::F32 || self == Ty::F64
    }

    #[inline]
    pub fn is_number(self) -> bool {
        Ty::I8 <= self && self <= Ty::U128
    }

    /// The width of a number.
    #[inline]
    pub fn bits(self) -> u32 {
        if self.is_wide() { 128 } else { PRIMITIVES[self.index()].1.bits() }
    }

    /// The values of an integer type or of `bool`, but for the upper half of `u128`'s.
    #[inline]
    pub fn range(self) -> RangeInclusive<i128> {
        match self {
            Ty::BOOL => 0..=1,
            Ty::I128 => i128::MIN..=i128::MAX,
            Ty::U128 => 0..=i128::MAX,
            _ if self.is_signed() => -(1 << (self.bits() - 1))..=(1 << (self.bits() - 1)) - 1,
            _ => 0..=(1 << self.bits()) - 1,
        }
    }

    /// The greatest value of an integer type, as [`Self::wrap`] gives it.
    pub fn greatest(self) -> i128 {
        if self == Ty::U128 { u128::MAX.cast_signed() } else { *self.range().end() }
    }

    /// The order of two values of this integer type.
    pub fn order(self, a: i128, b: i128) -> Ordering {
        if self == Ty::U128 { a.cast_unsigned().cmp(&b.cast_unsigned()) } else { a.cmp(&b) }
    }

    /// The value of this integer type that has the low bits of `value`. A `u128` is given as its bits.
    pub fn wrap(self, value: i128) -> i128 {
        if self.is_wide() {
            return value;
        }
        let scalar = self.scalar().unwrap_or(ir::Type::POINTER);
        if self.is_signed() { scalar.wrap(value as i64).into() } else { scalar.unsigned(value as i64).into() }
    }

    /// The float of this type that is nearest to `value`.
    pub fn round(self, value: f64) -> f64 {
        if self == Ty::F32 { (value as f32).into() } else { value }
    }

    /// Whether a number of this type becomes one of another type, `to`, without `as`.
    pub fn widens_to(self, to: Ty) -> bool {
        if self.is_integer() && to.is_integer() {
            self.bits() < to.bits() && (to.is_signed() || !self.is_signed())
        } else {
            self.is_integer() && to.is_float() || self == Ty::F32 && to == Ty::F64
        }
    }
}

/// What kind of type it is. The types that it is made of are its *arguments*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Primitive,
    Tuple,
    Array(u64),
    List,
    Reference,
    Pointer,
    /// The arguments are the parameters' types and then the result's.
    Function,
    /// An `inout` parameter, among the arguments of a function type.
    Inout,
    /// A struct or an enum.
    Defined(DefinitionId),
    Interface(InterfaceId),
    /// A type parameter with bounds, where its function is checked for all arguments at once. It has their methods.
    Bounded(BoundedId),
    /// The type parameter with this number, in a signature or a definition.
    Parameter(u32, Name),
}

#[derive(Clone, Copy)]
struct Entry {
    shape: Shape,
    arguments: Run<Ty>,
    has_unknowns: bool,
    has_parameters: bool,
    is_abstract: bool,
    /// How many names it has when written out.
    weight: u32,
}

pub struct Types {
    entries: index_vec::IndexVec<Ty, Entry>,
    arguments: Pool<Ty>,
    table: HashTable<Ty>,
}

impl Default for Types {
    fn default() -> Types {
        let primitive = |number: usize| Entry {
            shape: Shape::Primitive,
            arguments: Run::EMPTY,
            has_unknowns: number >= Ty::UNKNOWN.index(),
            has_parameters: false,
            is_abstract: number == Ty::WILD.index(),
            weight: 1,
        };
        let entries = (0..PRIMITIVES.len()).map(primitive).collect();
        let mut types = Types { entries, arguments: Pool::default(), table: HashTable::new() };
        types.intern(Shape::Tuple, &[]);
        types
    }
}

impl Types {
    pub fn intern(&mut self, shape: Shape, arguments: &[Ty]) -> Ty {
        if arguments.contains(&Ty::ERROR) {
            return Ty::ERROR;
        }
        let hash = FxBuildHasher.hash_one((shape, arguments));
        if let Some(&ty) = self.table.find(hash, |&ty| self.shape(ty) == shape && self.arguments(ty) == arguments) {
            return ty;
        }
        let parts = || arguments.iter().map(|&argument| &self.entries[argument]);
        let entry = Entry {
            shape,
            has_unknowns: parts().any(|part| part.has_unknowns),
            has_parameters: matches!(shape, Shape::Parameter(..)) || parts().any(|part| part.has_parameters),
            is_abstract: matches!(shape, Shape::Bounded(_)) || parts().any(|part| part.is_abstract),
            weight: parts().fold(1, |sum, part| sum.saturating_add(part.weight)),
            arguments: self.arguments.add(arguments.iter().copied()),
        };
        let ty = self.entries.push(entry);
        let Types { entries, arguments, table } = self;
        table.insert_unique(hash, ty, |&ty| {
            FxBuildHasher.hash_one((entries[ty].shape, &arguments[entries[ty].arguments]))
        });
        ty
    }

    pub fn function(&mut self, parameters: impl IntoIterator<Item = Ty>, result: Ty) -> Ty {
        self.intern(Shape::Function, &parameters.into_iter().chain([result]).collect::<Tys>())
    }

    #[inline]
    pub fn shape(&self, ty: Ty) -> Shape {
        self.entries[ty].shape
    }

    #[inline]
    pub fn arguments(&self, ty: Ty) -> &[Ty] {
        &self.arguments[self.entries[ty].arguments]
    }

    /// The elements of an array or a list, or what a reference or a pointer leads to.
    #[inline]
    pub fn element(&self, ty: Ty) -> Ty {
        self.arguments(ty)[0]
    }

    /// The parameters and the result of a function type.
    pub fn function_parts(&self, ty: Ty) -> Option<(Tys, Ty)> {
        let (&result, parameters) = self.arguments(ty).split_last().filter(|_| self.shape(ty) == Shape::Function)?;
        Some((parameters.into(), result))
    }

    #[inline]
    pub fn definition(&self, ty: Ty) -> Option<DefinitionId> {
        match self.shape(ty) {
            Shape::Defined(definition) => Some(definition),
            _ => None,
        }
    }

    #[inline]
    pub fn is_complete(&self, ty: Ty) -> bool {
        !self.entries[ty].has_unknowns
    }

    #[inline]
    pub fn has_parameters(&self, ty: Ty) -> bool {
        self.entries[ty].has_parameters
    }

    /// Whether it has a stand-in for a type parameter in it. No code is made for such a type.
    #[inline]
    pub fn is_abstract(&self, ty: Ty) -> bool {
        self.entries[ty].is_abstract
    }

    /// A parameter as a function type lists it.
    pub fn parameter(&mut self, ty: Ty, is_inout: bool) -> Ty {
        if is_inout { self.intern(Shape::Inout, &[ty]) } else { ty }
    }

    /// The reverse: the parameter's own type, and whether it is `inout`.
    pub fn split_parameter(&self, parameter: Ty) -> (Ty, bool) {
        if self.shape(parameter) == Shape::Inout { (self.element(parameter), true) } else { (parameter, false) }
    }

    /// What `ty` leads to through any references.
    pub fn referent(&self, mut ty: Ty) -> Ty {
        while self.shape(ty) == Shape::Reference {
            ty = self.element(ty);
        }
        ty
    }

    pub fn weight(&self, ty: Ty) -> u32 {
        self.entries[ty].weight
    }

    /// `ty` with each type parameter replaced by its value.
    #[inline]
    pub fn substitute(&mut self, ty: Ty, values: &[Ty]) -> Ty {
        if self.has_parameters(ty) { self.substitute_within(ty, values) } else { ty }
    }

    fn substitute_within(&mut self, ty: Ty, values: &[Ty]) -> Ty {
        if let Shape::Parameter(number, _) = self.shape(ty) {
            return values[number as usize];
        }
        let mut arguments = Tys::from(self.arguments(ty));
        arguments.iter_mut().for_each(|argument| *argument = self.substitute(*argument, values));
        self.intern(self.shape(ty), &arguments)
    }

    fn are_alike(&self, a: Ty, b: Ty) -> bool {
        let shape = self.shape(a);
        shape != Shape::Primitive && shape == self.shape(b) && self.arguments(a).len() == self.arguments(b).len()
    }

    /// The type that both are, each filling in what the other leaves unknown.
    pub fn merge(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        if a == b || b == Ty::UNKNOWN {
            return Some(a);
        }
        if a == Ty::UNKNOWN {
            return Some(b);
        }
        if a == Ty::WILD || b == Ty::WILD {
            return Some(Ty::WILD);
        }
        let is_settled = |ty: Ty| self.is_complete(ty) && !self.is_abstract(ty);
        if is_settled(a) && is_settled(b) || !self.are_alike(a, b) {
            return None;
        }
        let merged =
            (0..self.arguments(a).len()).map(|index| self.merge(self.arguments(a)[index], self.arguments(b)[index]));
        let arguments: Tys = merged.collect::<Option<_>>()?;
        Some(self.intern(self.shape(a), &arguments))
    }

    /// Learns `values` for the type parameters in `pattern` that make it `actual`, and says whether there are any.
    pub fn unify(&mut self, pattern: Ty, actual: Ty, values: &mut [Ty]) -> bool {
        if !self.has_parameters(pattern) {
            return self.merge(pattern, actual).is_some();
        }
        if let Shape::Parameter(number, _) = self.shape(pattern) {
            let value = &mut values[number as usize];
            return self.merge(*value, actual).map(|merged| *value = merged).is_some();
        }
        let unify_argument = |types: &mut Types, index: usize, values: &mut [Ty]| {
            types.unify(types.arguments(pattern)[index], types.arguments(actual)[index], values)
        };
        actual == Ty::UNKNOWN
            || actual == Ty::WILD
            || self.are_alike(pattern, actual)
                && (0..self.arguments(pattern).len()).all(|index| unify_argument(self, index, values))
    }
}
