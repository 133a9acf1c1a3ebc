//! The passes over one function, one to a file. Each takes valid quads, and tells whether it changed them.

pub mod dead_code;
pub mod estimate;
pub mod inline;
pub mod isolate_labels;
pub mod layout;
pub mod merge_joins;
pub mod promote;
pub mod renumber;
pub mod simplify;
pub mod split_slots;
pub mod tidy_flow;
