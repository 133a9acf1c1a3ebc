//! Source-level types as a debugger needs them.

use index_vec::IndexSlice;
use serde::{Deserialize, Serialize};

index_vec::define_index_type! {
    /// A [`DebugType`] of one compilation unit.
    pub struct DebugTypeId = u32;
}

/// A type. `None` in place of a type stands for `void`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DebugType {
    Scalar {
        name: String,
        size: u64,
        kind: ScalarKind,
    },
    Pointer {
        target: Option<DebugTypeId>,
    },
    /// A pointer that stands for what it points to.
    Reference {
        target: DebugTypeId,
    },
    Array {
        element: DebugTypeId,
        length: Option<u64>,
    },
    /// An array whose address and length are 8-byte fields of a record, as in a KL string or list.
    Sequence {
        name: String,
        element: DebugTypeId,
        size: u64,
        data_offset: u64,
        length_offset: u64,
        /// The field that tells how many elements at the start are not in use, as in a map.
        first_offset: Option<u64>,
    },
    /// A struct or union; `size` is `None` while it is incomplete.
    Record {
        name: String,
        is_union: bool,
        size: Option<u64>,
        fields: Vec<DebugField>,
    },
    /// One of several records, as the unsigned number of `tag_size` bytes at its start says: a KL enum with values.
    Variants {
        name: String,
        size: u64,
        tag_size: u64,
        variants: Vec<(String, Vec<DebugField>)>,
    },
    /// The variant `empty` if the number at `tag_offset` is 0, and otherwise `full`, which has `fields`.
    Niche {
        name: String,
        size: u64,
        tag_offset: u64,
        tag_size: u64,
        empty: String,
        full: String,
        fields: Vec<DebugField>,
    },
    /// The address of a table, which tells the type of a value, and the address of the value.
    Interface {
        name: String,
        implementations: Vec<Implementation>,
    },
    Enumeration {
        name: String,
        size: u64,
        values: Vec<(String, i64)>,
    },
    Alias {
        name: String,
        target: Option<DebugTypeId>,
    },
    Qualified {
        qualifier: Qualifier,
        target: Option<DebugTypeId>,
    },
    Function {
        result: Option<DebugTypeId>,
        parameters: Vec<DebugTypeId>,
    },
}

impl DebugType {
    /// Adds `first` to the number of each type that this is made of, and gives each symbol its new number.
    pub fn renumber(&mut self, first: usize, new_symbol: impl Fn(usize) -> usize) {
        let shift = |ty: &mut DebugTypeId| *ty += first;
        let shift_fields = |fields: &mut [DebugField]| fields.iter_mut().for_each(|field| shift(&mut field.ty));
        match self {
            DebugType::Scalar { .. } | DebugType::Enumeration { .. } => {}
            DebugType::Pointer { target } | DebugType::Alias { target, .. } | DebugType::Qualified { target, .. } => {
                target.iter_mut().for_each(shift);
            }
            DebugType::Reference { target: element }
            | DebugType::Array { element, .. }
            | DebugType::Sequence { element, .. } => shift(element),
            DebugType::Record { fields, .. } | DebugType::Niche { fields, .. } => shift_fields(fields),
            DebugType::Variants { variants, .. } => variants.iter_mut().for_each(|(_, fields)| shift_fields(fields)),
            DebugType::Interface { implementations, .. } => {
                for implementation in implementations {
                    implementation.table = new_symbol(implementation.table);
                    shift(&mut implementation.value.ty);
                }
            }
            DebugType::Function { result, parameters } => result.iter_mut().chain(parameters).for_each(shift),
        }
    }
}

/// The size of one of `types`, or 0 if it has none.
pub fn size_of_type(types: &IndexSlice<DebugTypeId, [DebugType]>, ty: DebugTypeId) -> u64 {
    match types[ty] {
        DebugType::Scalar { size, .. }
        | DebugType::Sequence { size, .. }
        | DebugType::Variants { size, .. }
        | DebugType::Niche { size, .. }
        | DebugType::Enumeration { size, .. } => size,
        DebugType::Record { size, .. } => size.unwrap_or(0),
        DebugType::Pointer { .. } | DebugType::Reference { .. } => 8,
        DebugType::Interface { .. } => 16,
        DebugType::Array { element, length } => size_of_type(types, element).saturating_mul(length.unwrap_or(0)),
        DebugType::Alias { target, .. } | DebugType::Qualified { target, .. } => {
            target.map_or(0, |target| size_of_type(types, target))
        }
        DebugType::Function { .. } => 0,
    }
}

/// A type that an interface's value may hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Implementation {
    pub name: String,
    /// The number of the symbol of its table.
    pub table: usize,
    pub value: DebugField,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Qualifier {
    Const,
    Volatile,
    Restrict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScalarKind {
    Bool,
    Signed,
    Unsigned,
    SignedChar,
    UnsignedChar,
    Float,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DebugField {
    pub name: String,
    pub ty: DebugTypeId,
    pub bit_offset: u64,
    /// Set for a bit-field.
    pub bit_width: Option<u32>,
}
