//! What the caller may ask of the back end.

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
