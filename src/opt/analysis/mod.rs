//! What passes ask about a function. An analysis changes nothing, and takes time linear in the function's size.

mod alias;
mod bounds;
mod builtins;
mod defs;
mod effects;
mod forest;
mod frame;
mod heat;
mod region;
mod safety;

pub use alias::*;
pub use bounds::*;
pub use builtins::*;
pub use defs::*;
pub use effects::*;
pub use forest::*;
pub use frame::*;
pub use heat::*;
pub use region::*;
pub use safety::*;
