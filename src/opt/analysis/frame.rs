//! How much stack a function needs, and how much more a pass may make it need.
//!
//! A program that recurses deeply has been written to keep its frames small, so the frame of a function that may
//! recurse must stay about as small as it was.

use index_vec::{IndexVec, index_vec};

use super::Facts;
use crate::ir::*;
use crate::opt::tuning::frame::*;

pub fn slot_bytes(function: &Function) -> u64 {
    function.slots.iter().map(|slot| u64::from(slot.size)).sum()
}

/// How many bytes of slots a pass may add to `function`.
pub fn room_in_frame(function: &Function, facts: &Facts) -> u64 {
    if !facts.known[function.symbol].may_recurse {
        return GROWTH_WITHOUT_RECURSION;
    }
    let own = slot_bytes(function);
    SLOTS_IN_ANY_FRAME.saturating_sub(own).max(own / RECURSIVE_GROWTH_DIVISOR)
}

/// About the most values that are alive at once. Each is taken to live from its first mention in the code to its last.
pub fn most_live_values(function: &Function) -> u32 {
    let mut mentions_left: IndexVec<TempId, u32> = index_vec![0; function.temps.len()];
    for quad in function.all_quads() {
        function.for_each_used_temp(quad, |temp| mentions_left[temp] += 1);
    }
    let mut is_live = index_vec![false; function.temps.len()];
    let (mut live, mut most) = (0, 0);
    for quad in function.all_quads() {
        function.for_each_used_temp(quad, |temp| {
            mentions_left[temp] -= 1;
            if mentions_left[temp] == 0 && is_live[temp] {
                live -= 1;
            }
        });
        if let Some(temp) = quad.defined().filter(|&temp| mentions_left[temp] > 0) {
            is_live[temp] = true;
            live += 1;
            most = most.max(live);
        }
    }
    most
}
