//! Numbers blocks and temporaries in order again, and frees the room of all that passes have deleted.

use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::compact;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    compact(function);
    context.flow_changed();
    true
}
