//! The passes over one function, each in a file with its variants.
//!
//! Each takes valid quads, leaves valid quads, and tells whether it changed them. A pass that assumes more than that of
//! the program says so at its head.

pub mod cache_memory;
pub mod dead_code;
pub mod dead_stores;
pub mod drop_promises;
pub mod estimate;
pub mod heap_to_stack;
pub mod hoist;
pub mod if_convert;
pub mod inline;
pub mod isolate_labels;
pub mod layout;
pub mod merge_bytes;
pub mod merge_joins;
pub mod pack;
pub mod partial_redundancy;
pub mod promote;
pub mod renumber;
pub mod rotate;
pub mod shape_loops;
pub mod simplify;
pub mod sincos;
pub mod sink;
pub mod split_slots;
pub mod split_vectors;
pub mod tail_calls;
pub mod tests_to_switch;
pub mod thread_jumps;
pub mod thread_states;
pub mod tidy_flow;
