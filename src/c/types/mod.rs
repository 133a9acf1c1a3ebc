//! C's types.
//!
//! Invariants:
//! - A [`Ty`] is an index into [`Types`] and a set of qualifiers. Equal `Ty`s are the same type, but one type may
//!   have several: a typedef has an entry of its own, so that messages and debuggers can use its name. Compare
//!   [`Types::kind`]s, or ask [`Types::compatible`].
//! - An array carries the qualifiers of its elements, as in C23, and [`Types::element`] hands them back.
//! - [`Ty::ERROR`] is the type of whatever has been reported. It fits everywhere, so no error follows from another.

mod arithmetic;
mod compatible;
mod debug;
mod display;
mod passing;
mod record;
mod special;

use std::cell::RefCell;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

pub use arithmetic::Arithmetic;
pub use debug::DebugTypes;
pub use record::{BitField, Field, Layout, Member, MemberId, Record, RecordId};
pub use special::{BitPrecise, MAX_PRECISE_BITS};

use super::tree::{List, LocalId};
use crate::intern::Name;
use crate::ir::Type;
use crate::source::Span;

index_vec::define_index_type! {
    pub struct EnumId = u32;
}

index_vec::define_index_type! {
    pub struct SignatureId = u32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty(u32);

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Qualifiers: u8 {
        const CONST = 1;
        const VOLATILE = 1 << 1;
        const RESTRICT = 1 << 2;
        const ATOMIC = 1 << 3;
    }
}

const QUALIFIER_BITS: u32 = 4;
/// Each operator on a vector becomes code for every 16 bytes of it.
pub const MAX_VECTOR_BYTES: u32 = 4096;

impl Ty {
    pub const ERROR: Ty = Ty::at(Arithmetic::COUNT);
    pub const VOID: Ty = Ty::at(Arithmetic::COUNT + 1);
    pub const VOID_POINTER: Ty = Ty::at(Arithmetic::COUNT + 2);
    pub const BOOL: Ty = Ty::of(Arithmetic::Bool);
    pub const INT: Ty = Ty::of(Arithmetic::Int);
    pub const UNSIGNED: Ty = Ty::of(Arithmetic::UnsignedInt);
    /// Also `ptrdiff_t`.
    pub const LONG: Ty = Ty::of(Arithmetic::Long);
    /// `unsigned long`, which is `size_t`.
    pub const SIZE: Ty = Ty::of(Arithmetic::UnsignedLong);
    pub const FLOAT: Ty = Ty::of(Arithmetic::Float);
    pub const DOUBLE: Ty = Ty::of(Arithmetic::Double);
    pub const LONG_DOUBLE: Ty = Ty::of(Arithmetic::LongDouble);

    #[inline]
    pub const fn of(arithmetic: Arithmetic) -> Ty {
        Ty::at(arithmetic as usize)
    }

    #[inline]
    const fn at(index: usize) -> Ty {
        Ty((index as u32) << QUALIFIER_BITS)
    }

    #[inline]
    fn index(self) -> usize {
        (self.0 >> QUALIFIER_BITS) as usize
    }

    #[inline]
    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers::from_bits_truncate(self.0 as u8)
    }

    #[inline]
    pub fn has(self, qualifiers: Qualifiers) -> bool {
        self.qualifiers().intersects(qualifiers)
    }

    #[inline]
    pub fn with(self, qualifiers: Qualifiers) -> Ty {
        Ty(self.0 | u32::from(qualifiers.bits()))
    }

    #[inline]
    pub fn unqualified(self) -> Ty {
        Ty::at(self.index())
    }

    #[inline]
    pub fn is_error(self) -> bool {
        self.unqualified() == Ty::ERROR
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Error,
    Void,
    /// An enumeration or a `_BitInt` too: see [`Types::enumeration`] and [`Types::bit_precise`].
    Arithmetic(Arithmetic),
    Pointer(Ty),
    Array,
    Function(SignatureId),
    /// A complex number too: see [`Types::complex_part`].
    Record(RecordId),
    /// GNU's `vector_size`, with the type of a lane.
    Vector(Arithmetic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Fixed(u64),
    Unknown,
    /// Held by a hidden variable, which is set where the type is written.
    Variable(LocalId),
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub result: Ty,
    pub parameters: List<Ty>,
    pub is_variadic: bool,
    /// False for `int f()` and for old-style definitions.
    pub is_prototype: bool,
}

#[derive(Clone, Debug)]
pub struct Enumeration {
    pub tag: Option<Name>,
    pub span: Span,
    pub is_defined: bool,
    /// Whether its integer type is known, which C23 can say ahead of the definition.
    pub is_complete: bool,
    pub values: Vec<(Name, i64)>,
    /// The enumerators with the attribute `unused`, which need no case in a `switch`.
    pub unused: Vec<Name>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    kind: Kind,
    /// What holds a value in the quads: `void` for what lives in memory.
    ir: Type,
    /// Whether an object of any type may be read and written through this one.
    may_alias: bool,
    /// Whether the size depends on a variable.
    is_variable: bool,
    /// The width of a `_BitInt`, or 0.
    precise_bits: u8,
    /// Zero for a record, which may be completed later, unless an attribute says otherwise.
    align: u32,
    size: u64,
    /// The pointers to this type and to its `const` version, or [`Ty::ERROR`] until they are needed.
    pointers: [Ty; 2],
    element: Ty,
    length: Length,
    enumeration: Option<EnumId>,
    /// A typedef's name, and the type that it stands for.
    typedef: Option<(Name, Ty)>,
}

impl Entry {
    fn new(kind: Kind, ir: Type, size: u64, align: u32) -> Entry {
        Entry {
            kind,
            ir,
            may_alias: false,
            is_variable: false,
            precise_bits: 0,
            align,
            size,
            pointers: [Ty::ERROR; 2],
            element: Ty::ERROR,
            length: Length::Unknown,
            enumeration: None,
            typedef: None,
        }
    }

    fn arithmetic(ty: Arithmetic) -> Entry {
        Entry::new(Kind::Arithmetic(ty), ty.ir(), ty.size(), ty.size() as u32)
    }
}

#[derive(Debug)]
pub struct Types {
    entries: Vec<Entry>,
    signatures: IndexVec<SignatureId, Signature>,
    parameters: Vec<Ty>,
    /// Pairs that have been found compatible. Through typedefs, one pair can come up exponentially often.
    compatible_signatures: RefCell<FxHashSet<(SignatureId, SignatureId)>>,
    pub records: IndexVec<RecordId, Record>,
    pub members: IndexVec<MemberId, Member>,
    /// The member that has each name, or the anonymous member that holds one of that name.
    members_by_name: FxHashMap<(RecordId, Name), MemberId>,
    pub enumerations: IndexVec<EnumId, Enumeration>,
    /// The complex type for each type of part, or [`Ty::ERROR`] until it is needed.
    complex_types: [Ty; Arithmetic::COUNT],
    /// [`Ty::ERROR`] without `--system`.
    pub float128: Ty,
    complex_float128: Ty,
    /// Whether the unit has named any `_BitInt`. Until it does, the usual operators need not look for one.
    pub has_bit_precise: bool,
    /// Plain `char`.
    pub char: Ty,
}

impl Types {
    pub fn new(unsigned_char: bool) -> Types {
        let mut entries = Vec::with_capacity(256);
        entries.extend(Arithmetic::all().map(Entry::arithmetic));
        // GNU C gives `void` and functions a size of one, for arithmetic on pointers to them.
        entries.extend([Kind::Error, Kind::Void].map(|kind| Entry::new(kind, Type::Void, 1, 1)));
        let mut types = Types {
            entries,
            signatures: IndexVec::new(),
            parameters: Vec::new(),
            compatible_signatures: RefCell::default(),
            records: IndexVec::new(),
            members: IndexVec::new(),
            members_by_name: FxHashMap::default(),
            enumerations: IndexVec::new(),
            complex_types: [Ty::ERROR; Arithmetic::COUNT],
            float128: Ty::ERROR,
            complex_float128: Ty::ERROR,
            has_bit_precise: false,
            char: Ty::of(if unsigned_char { Arithmetic::CharUnsigned } else { Arithmetic::Char }),
        };
        assert_eq!(types.pointer_to(Ty::VOID), Ty::VOID_POINTER);
        types
    }

    #[inline]
    fn entry(&self, ty: Ty) -> &Entry {
        &self.entries[ty.index()]
    }

    fn add(&mut self, entry: Entry) -> Ty {
        self.entries.push(Entry { pointers: [Ty::ERROR; 2], ..entry });
        Ty::at(self.entries.len() - 1)
    }

    #[inline]
    pub fn pointer_to(&mut self, target: Ty) -> Ty {
        let known = self.entry(target).pointers.get(usize::from(target.qualifiers().bits()));
        known.copied().filter(|&pointer| pointer != Ty::ERROR).unwrap_or_else(|| self.new_pointer(target))
    }

    fn new_pointer(&mut self, target: Ty) -> Ty {
        if target.is_error() {
            return Ty::ERROR;
        }
        let pointer = self.add(Entry::new(Kind::Pointer(target), Type::POINTER, 8, 8));
        if let Some(known) = self.entries[target.index()].pointers.get_mut(usize::from(target.qualifiers().bits())) {
            *known = pointer;
        }
        pointer
    }

    /// An array of a complete type. The caller has seen to it that the size does not overflow.
    pub fn array_of(&mut self, element: Ty, length: Length) -> Ty {
        if element.is_error() {
            return Ty::ERROR;
        }
        let size = if let Length::Fixed(count) = length { count * self.size(element) } else { 0 };
        let is_variable = matches!(length, Length::Variable(_)) || self.is_variable_length(element);
        let array = Entry::new(Kind::Array, Type::Void, size, self.align(element));
        self.add(Entry { element: element.unqualified(), length, is_variable, ..array }).with(element.qualifiers())
    }

    pub fn vector_of(&mut self, lane: Arithmetic, size: u32) -> Option<Ty> {
        let has_lanes = lane != Arithmetic::Bool && lane.size() <= u64::from(size).min(8);
        if !has_lanes || !size.is_power_of_two() || size > MAX_VECTOR_BYTES {
            return None;
        }
        let vector = Entry::new(Kind::Vector(lane), lane.ir().vector(size).unwrap_or(Type::Void), size.into(), size);
        let length = Length::Fixed(u64::from(size) / lane.size());
        Some(self.add(Entry { element: Ty::of(lane), length, ..vector }))
    }

    /// A signature whose result is still to be given to [`Self::function`].
    pub fn new_signature(&mut self, parameters: impl IntoIterator<Item = Ty>) -> Signature {
        let parameters = List::append(&mut self.parameters, parameters);
        Signature { result: Ty::VOID, parameters, is_variadic: false, is_prototype: true }
    }

    pub fn function(&mut self, result: Ty, signature: Signature) -> Ty {
        let id = self.signatures.push(Signature { result: result.unqualified(), ..signature });
        self.add(Entry::new(Kind::Function(id), Type::Void, 1, 1))
    }

    /// A new enumeration, which is `unsigned int` until [`Self::set_underlying`] says otherwise.
    pub fn new_enumeration(&mut self, tag: Option<Name>, span: Span) -> Ty {
        let id = self.enumerations.push(Enumeration {
            tag,
            span,
            is_defined: false,
            is_complete: false,
            values: Vec::new(),
            unused: Vec::new(),
        });
        self.add(Entry { enumeration: Some(id), ..Entry::arithmetic(Arithmetic::UnsignedInt) })
    }

    /// Chooses the integer type of an enumeration, and of the typedefs that already name it.
    pub fn set_underlying(&mut self, enumeration: Ty, underlying: Arithmetic) {
        let id = self.enumeration(enumeration);
        id.into_iter().for_each(|id| self.enumerations[id].is_complete = true);
        if self.arithmetic(enumeration) != Some(underlying) {
            for entry in self.entries[enumeration.index()..].iter_mut().filter(|entry| entry.enumeration == id) {
                *entry = Entry { enumeration: id, typedef: entry.typedef, ..Entry::arithmetic(underlying) };
            }
        }
    }

    /// `ty` under the name that a typedef gives it.
    pub fn named(&mut self, ty: Ty, name: Name) -> Ty {
        self.variant(ty, |entry| entry.typedef = Some((name, ty.unqualified())))
    }

    pub fn with_align(&mut self, ty: Ty, align: u32) -> Ty {
        self.variant(ty, |entry| entry.align = align)
    }

    pub fn with_may_alias(&mut self, ty: Ty) -> Ty {
        self.variant(ty, |entry| entry.may_alias = true)
    }

    fn variant(&mut self, ty: Ty, change: impl FnOnce(&mut Entry)) -> Ty {
        if ty.is_error() {
            return ty;
        }
        let mut entry = *self.entry(ty);
        change(&mut entry);
        self.add(entry).with(ty.qualifiers())
    }

    #[inline]
    pub fn kind(&self, ty: Ty) -> Kind {
        self.entry(ty).kind
    }

    /// What holds a value of this type in the quads: `void` for aggregates, 128-bit integers and vectors of odd sizes.
    #[inline]
    pub fn ir(&self, ty: Ty) -> Type {
        self.entry(ty).ir
    }

    #[inline]
    pub fn arithmetic(&self, ty: Ty) -> Option<Arithmetic> {
        if let Kind::Arithmetic(arithmetic) = self.kind(ty) { Some(arithmetic) } else { None }
    }

    #[inline]
    pub fn integer(&self, ty: Ty) -> Option<Arithmetic> {
        self.arithmetic(ty).filter(|arithmetic| arithmetic.is_integer())
    }

    /// The arithmetic type that represents a scalar or the lanes of a vector: a pointer is an `unsigned long`.
    #[inline]
    pub fn representation(&self, ty: Ty) -> Arithmetic {
        match self.kind(ty) {
            Kind::Arithmetic(arithmetic) | Kind::Vector(arithmetic) => arithmetic,
            _ => Arithmetic::UnsignedLong,
        }
    }

    #[inline]
    pub fn pointee(&self, ty: Ty) -> Option<Ty> {
        if let Kind::Pointer(target) = self.kind(ty) { Some(target) } else { None }
    }

    #[inline]
    pub fn record(&self, ty: Ty) -> Option<RecordId> {
        if let Kind::Record(id) = self.kind(ty) { Some(id) } else { None }
    }

    #[inline]
    pub fn signature(&self, ty: Ty) -> Option<Signature> {
        if let Kind::Function(id) = self.kind(ty) { Some(self.signatures[id]) } else { None }
    }

    #[inline]
    pub fn parameters(&self, signature: Signature) -> &[Ty] {
        signature.parameters.of(&self.parameters)
    }

    pub fn enumeration(&self, ty: Ty) -> Option<EnumId> {
        self.entry(ty).enumeration
    }

    /// The type of the elements of an array, or of the lanes of a vector.
    #[inline]
    pub fn element(&self, array: Ty) -> Ty {
        self.entry(array).element.with(array.qualifiers())
    }

    pub fn length(&self, array: Ty) -> Length {
        self.entry(array).length
    }

    #[inline]
    pub fn is_scalar(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), Kind::Arithmetic(_) | Kind::Pointer(_))
    }

    #[inline]
    pub fn is_array(&self, ty: Ty) -> bool {
        self.kind(ty) == Kind::Array
    }

    #[inline]
    pub fn is_void(&self, ty: Ty) -> bool {
        self.kind(ty) == Kind::Void
    }

    #[inline]
    pub fn is_function(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), Kind::Function(_))
    }

    #[inline]
    pub fn is_wide(&self, ty: Ty) -> bool {
        self.arithmetic(ty).is_some_and(Arithmetic::is_wide)
    }

    pub fn is_unsized_array(&self, ty: Ty) -> bool {
        self.is_array(ty) && self.length(ty) == Length::Unknown
    }

    /// Whether the size of the type is known only when the program runs.
    #[inline]
    pub fn is_variable_length(&self, ty: Ty) -> bool {
        self.entry(ty).is_variable
    }

    /// Whether the type is a variable-length array, or leads to one (C17 6.7.6).
    pub fn is_variably_modified(&self, ty: Ty) -> bool {
        let inner = |&ty: &Ty| if self.is_array(ty) { Some(self.element(ty)) } else { self.pointee(ty) };
        std::iter::successors(Some(ty), inner).any(|ty| self.is_variable_length(ty))
    }

    pub fn may_alias(&self, ty: Ty) -> bool {
        self.entry(ty).may_alias || self.record(ty).is_some_and(|id| self.records[id].may_alias)
    }

    /// Whether objects of this type can exist (C17 6.2.5).
    #[inline]
    pub fn is_complete(&self, ty: Ty) -> bool {
        match self.kind(ty) {
            Kind::Void | Kind::Function(_) => false,
            Kind::Array => self.length(ty) != Length::Unknown,
            Kind::Record(id) => self.records[id].is_complete,
            _ => self.enumeration(ty).is_none_or(|id| self.enumerations[id].is_complete),
        }
    }

    #[inline]
    pub fn size(&self, ty: Ty) -> u64 {
        self.record(ty).map_or(self.entry(ty).size, |id| self.records[id].size)
    }

    #[inline]
    pub fn align(&self, ty: Ty) -> u32 {
        match *self.entry(ty) {
            // An atomic object that the processor can handle whole is aligned for that.
            _ if ty.has(Qualifiers::ATOMIC) && !self.is_array(ty) && matches!(self.size(ty), 2 | 4 | 8 | 16) => {
                self.align(ty.unqualified()).max(self.size(ty) as u32)
            }
            Entry { kind: Kind::Record(id), align: 0, .. } => self.records[id].align,
            Entry { align, .. } => align,
        }
    }
}
