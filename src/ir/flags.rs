//! What a quad promises or demands beyond its op.
//!
//! A quad has one byte for this, and most flags make sense for one family of ops only, so families share bits:
//!
//! | bit | arithmetic | calls | plain accesses | atomic accesses and fences |
//! |---|---|---|---|---|
//! | 0 | | | `VOLATILE` | `VOLATILE` |
//! | 1 | | | | `ATOMIC` |
//! | 2 | `RESTRICT`, on a `param` | `PURE` | `INVARIANT` | free |
//! | 3 | `NO_SIGNED_WRAP` | `ONLY_READS` | free | free |
//! | 4 | `NO_UNSIGNED_WRAP` | free | free | free |
//! | 5 | free | `VARIADIC` | `HEADER` | `NO_TOTAL_ORDER` |
//! | 6 | free | `RETURNS_TWICE` | free | `NO_ACQUIRE` |
//! | 7 | free | `TAIL` | free | `NO_RELEASE` |
//!
//! So a pass may test the first two bits of any quad, but must know the op before it tests another.

use serde::{Deserialize, Serialize};

use super::{Op, Quad};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Flags: u8 {
        /// Memory access: happens exactly as written.
        const VOLATILE = 1;
        /// Memory access or fence: indivisible and, unless the [`MemoryOrder`] says less, sequentially consistent.
        const ATOMIC = 1 << 1;

        /// Load: nothing writes this memory once it can be loaded, as with the bytes of a KL string.
        const INVARIANT = 1 << 2;
        /// Plain load or store: of a word in a header, such as a KL list's. The address is never null or freed, and
        /// wherever one word of a header can be accessed, so can the others.
        const HEADER = 1 << 5;

        /// Arithmetic: wherever the result is used, the exact signed result fitted. It wraps all the same.
        const NO_SIGNED_WRAP = 1 << 3;
        /// Arithmetic: the same for the unsigned result. A count of zeros: wherever it is used, the argument was not 0.
        const NO_UNSIGNED_WRAP = 1 << 4;

        /// Parameter: while the function runs, what is written through it is reached in no other way (C17 6.7.3.1).
        const RESTRICT = 1 << 2;

        /// Call: its results depend on its arguments alone, and it does nothing else.
        const PURE = 1 << 2;
        /// Call: the same, but it may also read memory.
        const ONLY_READS = 1 << 3;
        /// Call: the callee may be variadic, so it is told how many vector registers hold arguments.
        const VARIADIC = 1 << 5;
        /// Call: may return again, as `setjmp` does, with every register changed.
        const RETURNS_TWICE = 1 << 6;
        /// Call: its results are returned at once and it needs nothing in this frame, so it may become a jump.
        const TAIL = 1 << 7;

        /// Atomic: threads need not agree on its place among all the atomic operations.
        const NO_TOTAL_ORDER = 1 << 5;
        /// Atomic: later accesses may happen before it.
        const NO_ACQUIRE = 1 << 6;
        /// Atomic: earlier accesses may happen after it.
        const NO_RELEASE = 1 << 7;
    }
}

/// The ops that give one meaning to the bits of [`Flags`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Arithmetic,
    Calls,
    Accesses,
}

impl Op {
    pub fn family(self) -> Family {
        match self {
            Op::Call => Family::Calls,
            _ if self.reads_memory() || self.writes_memory() => Family::Accesses,
            _ => Family::Arithmetic,
        }
    }
}

/// How an atomic operation is ordered with the accesses around it (C17 7.17.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryOrder {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

impl Flags {
    /// The flags of an atomic operation or a fence. Each one beyond `ATOMIC` gives up a guarantee, so a pass that
    /// loses one only makes the order stronger.
    pub fn atomic(order: MemoryOrder) -> Flags {
        let weak = Flags::ATOMIC | Flags::NO_TOTAL_ORDER;
        match order {
            MemoryOrder::Relaxed => weak | Flags::NO_ACQUIRE | Flags::NO_RELEASE,
            MemoryOrder::Acquire => weak | Flags::NO_RELEASE,
            MemoryOrder::Release => weak | Flags::NO_ACQUIRE,
            MemoryOrder::AcquireRelease => weak,
            MemoryOrder::SequentiallyConsistent => Flags::ATOMIC,
        }
    }
}

impl Quad {
    /// Whether this is a load or store with the flag `HEADER`.
    #[inline]
    pub fn accesses_header(&self) -> bool {
        self.address().is_some() && self.flags & (Flags::HEADER | Flags::ATOMIC) == Flags::HEADER
    }

    /// `None` unless the quad has the flag `ATOMIC`.
    #[inline]
    pub fn memory_order(&self) -> Option<MemoryOrder> {
        if !self.flags.contains(Flags::ATOMIC) {
            return None;
        }
        let (acquires, releases) = (!self.flags.contains(Flags::NO_ACQUIRE), !self.flags.contains(Flags::NO_RELEASE));
        Some(match (acquires, releases) {
            _ if !self.flags.contains(Flags::NO_TOTAL_ORDER) => MemoryOrder::SequentiallyConsistent,
            (true, true) => MemoryOrder::AcquireRelease,
            (true, false) => MemoryOrder::Acquire,
            (false, true) => MemoryOrder::Release,
            (false, false) => MemoryOrder::Relaxed,
        })
    }
}
