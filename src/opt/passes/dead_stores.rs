//! Deletes stores that nothing can read: to memory that is never read at all, or that is written again first.
//!
//! ```text
//! store 0, p          ->
//! store a, q                  store a, q
//! store b, p                  store b, p
//! ```

use rustc_hash::FxHashSet;

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Aliases, Exposure, Location, Touched, UNKNOWN_SIZE};

/// Keeps the work for each quad constant.
const MAX_REMEMBERED: usize = 16;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, facts) = (context.flow(function), context.facts);
    let aliases = Aliases::new(function, &flow, facts);
    let mut read_roots = FxHashSet::default();
    for quad in function.all_quads().filter(|quad| quad.op.reads_memory()) {
        if let Touched::At(location) = aliases.read(function, quad) {
            read_roots.extend(Some(location.root).filter(|root| !root.is_none()));
        }
    }
    let is_never_read = |root: Operand| match root.as_symbol() {
        Some(symbol) => facts.known[symbol].is_unread,
        None => aliases.exposure(root) == Exposure::Private && !read_roots.contains(&root),
    };

    let mut dead = Vec::new();
    // Memory that is written, further down the block, before anything reads it.
    let mut overwritten: Vec<Location> = Vec::new();
    for &block in &flow.order {
        overwritten.clear();
        for (index, quad) in function.without_nops(function.blocks[block].range()).rev() {
            if let Touched::At(location) = aliases.written(function, quad)
                && quad.is_plain()
            {
                if is_never_read(location.root) || overwritten.iter().any(|later| later.covers(&location)) {
                    dead.push(index);
                    continue;
                }
                if overwritten.len() < MAX_REMEMBERED && location.size != UNKNOWN_SIZE {
                    overwritten.push(location);
                }
            }
            if !overwritten.is_empty() {
                let read = aliases.read(function, quad);
                overwritten.retain(|later| {
                    quad.is_plain() && !aliases.touches(&read, later) && !aliases.is_read_on_stopping(quad, later)
                });
            }
        }
    }
    dead.iter().for_each(|&index| function.quads[index] = Quad::NOP);
    !dead.is_empty()
}
