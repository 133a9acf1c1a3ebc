//! What passes ask about a function. An analysis changes nothing, and takes time linear in the function's size.

mod alias;
mod builtins;
mod defs;
mod effects;
mod forest;
mod region;

pub use alias::*;
pub use builtins::*;
pub use defs::*;
pub use effects::*;
pub use forest::*;
pub use region::*;
