//! A compilation unit: symbols, and the functions and data that define some of them.

use index_vec::IndexVec;
pub use klc_elf::Visibility;
use klc_elf::debug_types::{DebugType, DebugTypeId};
use serde::{Deserialize, Serialize};

use super::assembly::FileAssembly;
use super::{Function, SymbolId};
use crate::source::Pos;

#[derive(Clone, Debug)]
pub struct Unit {
    /// Starts with the runtime's symbols. Symbols that share a name and are not local are one and the same.
    pub symbols: IndexVec<SymbolId, Symbol>,
    /// Front ends hand each function to a [`FunctionSink`] instead, so that it compiles while they read on.
    pub functions: Vec<Function>,
    pub data: Vec<Data>,
    /// Pairs of a symbol and the defined symbol that it is another name for.
    pub aliases: Vec<(SymbolId, SymbolId)>,
    /// Functions to run before `main`.
    pub constructors: Vec<Hook>,
    /// Functions to run at exit.
    pub destructors: Vec<Hook>,
    /// One for each file that has any.
    pub assemblies: Vec<FileAssembly>,
    /// Empty below [`Detail::Types`].
    pub debug_types: IndexVec<DebugTypeId, DebugType>,
}

/// Takes each function as a front end finishes it.
pub type FunctionSink<'a> = &'a mut dyn FnMut(Function);

/// How much a front end records beyond what running the program needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    #[default]
    Code,
    /// The names of variables.
    Names,
    /// Their types too.
    Types,
    /// Each variable is also kept where a debugger can find it.
    Debug,
    /// Instead, the quads are just those of [`Detail::Code`], and the optimiser tracks the values of variables.
    Tracked,
}

/// The names of the symbols that every unit starts with, so that passes and the back end can call them.
const RUNTIME_NAMES: [&str; 7] = [
    "memcpy",
    "memmove",
    "memset",
    "__klc_panic_overflow",
    "__klc_panic_index",
    "__klc_panic_unsigned_index",
    "__stack_chk_fail",
];

impl SymbolId {
    pub const MEMCPY: SymbolId = SymbolId::from_raw_unchecked(0);
    pub const MEMMOVE: SymbolId = SymbolId::from_raw_unchecked(1);
    pub const MEMSET: SymbolId = SymbolId::from_raw_unchecked(2);
    /// Takes a site.
    pub const PANIC_OVERFLOW: SymbolId = SymbolId::from_raw_unchecked(3);
    /// Takes a site, the index and the length, as does its unsigned twin.
    pub const PANIC_INDEX: SymbolId = SymbolId::from_raw_unchecked(4);
    pub const PANIC_UNSIGNED_INDEX: SymbolId = SymbolId::from_raw_unchecked(5);
    /// Takes nothing.
    pub const STACK_CHECK_FAILED: SymbolId = SymbolId::from_raw_unchecked(6);

    pub fn is_runtime(self) -> bool {
        self.index() < RUNTIME_NAMES.len()
    }
}

impl Default for Unit {
    fn default() -> Unit {
        Unit {
            symbols: RUNTIME_NAMES.iter().map(|&name| Symbol::new(name, Linkage::Global, Pos::NONE)).collect(),
            functions: Vec::new(),
            data: Vec::new(),
            aliases: Vec::new(),
            constructors: Vec::new(),
            destructors: Vec::new(),
            assemblies: Vec::new(),
            debug_types: IndexVec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    /// The name in the symbol table. Local names need not be unique, and a literal's is empty.
    pub name: Box<str>,
    pub linkage: Linkage,
    /// The definition or, if there is none, the first use.
    pub pos: Pos,
    /// Kept even if nothing seems to refer to it.
    pub keep: bool,
    pub visibility: Visibility,
    /// A function of a shared library, whose callers the dynamic loader may bind to another module's definition.
    pub is_interposable: bool,
    /// Thread-local data that is a fixed distance from the thread pointer even in a shared library: *initial exec*.
    pub has_fixed_offset: bool,
    /// Data of which each thread has a copy. Code reaches it only by [`Constant::ThreadOffset`](super::Constant).
    pub is_thread_local: bool,
    /// Data that the garbage collector need not scan.
    pub has_no_pointers: bool,
    /// The section that the program chose for the definition.
    pub section: Option<Box<str>>,
}

impl Symbol {
    pub fn new(name: impl Into<Box<str>>, linkage: Linkage, pos: Pos) -> Symbol {
        Symbol {
            name: name.into(),
            linkage,
            pos,
            keep: false,
            visibility: Visibility::Default,
            is_interposable: false,
            has_fixed_offset: false,
            is_thread_local: false,
            has_no_pointers: false,
            section: None,
        }
    }

    /// Whether the program may end up with another definition than this unit's.
    #[inline]
    pub fn may_be_replaced(&self) -> bool {
        self.linkage == Linkage::Weak || self.is_interposable
    }

    /// Whether it may be used in ways that no quad shows. A program can walk a section of its own from end to end.
    pub fn has_unseen_uses(&self) -> bool {
        self.keep || self.section.is_some()
    }

    /// The name without the prefix, ending in a zero byte, that marks a private member of the library.
    pub fn plain_name(&self) -> &str {
        self.name.rsplit_once('\0').map_or(&self.name, |(_, name)| name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Linkage {
    /// Seen only in this unit.
    Local,
    Global,
    /// A definition that gives way to another, or a reference that is null if nothing defines it.
    Weak,
    /// Zeroed data that merges with others of its name and gives way to a definition.
    Common,
}

/// A constructor or destructor. Lower priorities run earlier at the start and later at exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hook {
    pub function: SymbolId,
    pub priority: u16,
}

/// A data object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Data {
    pub symbol: SymbolId,
    pub size: u64,
    pub align: u32,
    pub is_read_only: bool,
    /// The first bytes; the rest are zero.
    pub bytes: Vec<u8>,
    /// Eight-byte addresses, in ascending order of offset, each over zeros in `bytes`.
    pub addresses: Vec<DataAddress>,
    pub debug: Option<DebugName>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataAddress {
    pub offset: u64,
    pub symbol: SymbolId,
    pub addend: i64,
}

/// A global's name in the source, and its type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DebugName {
    pub name: Box<str>,
    pub ty: Option<DebugTypeId>,
    /// The number of the unit that it came from, among those that were merged.
    pub unit: u32,
}

impl DebugName {
    pub fn new(name: Box<str>, ty: Option<DebugTypeId>) -> DebugName {
        DebugName { name, ty, unit: 0 }
    }
}
