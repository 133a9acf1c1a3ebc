//! Source-level types as a debugger needs them.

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
    Enumeration {
        name: String,
        size: u64,
        values: Vec<(String, i64)>,
    },
    Alias {
        name: String,
        target: Option<DebugTypeId>,
    },
    Function {
        result: Option<DebugTypeId>,
        parameters: Vec<DebugTypeId>,
    },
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
