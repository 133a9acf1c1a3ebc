//! How hot a function is, as `program/heat.rs` finds it.

use crate::opt::tuning::heat::HOT_DEPTH;

/// How many loops lie around a function in its callers. Nothing if even its own loops have a large working set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heat(Option<u32>);

impl Heat {
    pub fn within_loops(count: u32) -> Heat {
        Heat(Some(count.min(HOT_DEPTH)))
    }

    /// Whether the code that lies within this many of the function's own loops is hot.
    pub fn is_hot_at(self, loop_depth: u32) -> bool {
        self.0.is_some_and(|around| around + loop_depth >= HOT_DEPTH)
    }

    /// Whether all of the function is.
    pub fn is_hot(self) -> bool {
        self.is_hot_at(0)
    }
}
