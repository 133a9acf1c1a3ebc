//! What the caller may ask of the back end.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::ir::SymbolId;
use crate::regalloc::RegSet;
use crate::target::Target;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Spend time and bytes on faster code: planned registers, aligned loops, late prologues and no frame pointer.
    pub optimise: bool,
    pub target: Target,
    /// Use no absolute address in code, so that the object can go into a position-independent executable.
    pub position_independent: bool,
    /// Prove each register allocation right, and panic if it is not.
    pub verify: bool,
    pub record: Record,
}

/// What the back end tells about the code, beyond its bytes. It never changes them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Record {
    #[default]
    Nothing,
    /// What a debugger needs: lines, the frame and the places of slots.
    Debug,
    /// That, each instruction and the live intervals.
    Listing,
}

/// What code must know of its unit's symbols. By default they all lie in its own module, and keep to the ABI.
#[derive(Clone, Debug, Default)]
pub struct Addressing {
    /// Those that the dynamic loader may find in another module, whose addresses code loads from the global offset
    /// table. Calls need no such care, since the linker sends them through the procedure linkage table.
    pub is_far: IndexVec<SymbolId, bool>,
    /// The symbol for `__tls_get_addr` in calls whose argument is a `thread-offset`.
    pub thread_resolver: Option<SymbolId>,
    /// The registers that a call may change, for the functions that have been compiled and that nothing can replace.
    pub clobbers: FxHashMap<SymbolId, RegSet>,
}
