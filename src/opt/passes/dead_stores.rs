//! Deletes stores that nothing can read: to memory that is never read at all, or that is written again first.
//!
//! ```text
//! store 0, p          ->
//! store a, q                  store a, q
//! store b, p                  store b, p
//! ```
//!
//! Assumes that nothing looks at memory when an access faults, and that another thread looks only after an atomic
//! access, a fence or a call.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use crate::ir::*;
use crate::opt::analysis::{Aliases, Defs, Exposure, Location, Overlap, Touched, UNKNOWN_SIZE};
use crate::opt::tuning::dead_stores::*;
use crate::opt::{Context, variables};

/// Memory that is written further down on every path, before anything reads it.
#[derive(Clone, Copy)]
struct Overwritten {
    location: Location,
    /// The next store to it on one of the paths, which may be dead itself.
    index: usize,
    /// A load of another type comes first, and may read what an earlier store of that type wrote.
    may_be_read_retyped: bool,
}

impl Overwritten {
    fn hides(&self, earlier: &Location) -> bool {
        self.location.covers(earlier) && (!self.may_be_read_retyped || self.location.class == earlier.class)
    }

    /// Takes a quad above into account, and tells whether the memory still counts as overwritten.
    fn survives(&mut self, aliases: &Aliases, quad: &Quad, read: &Touched) -> bool {
        let overlap = aliases.overlap(read, &self.location);
        self.may_be_read_retyped |= overlap == Overlap::AsOtherType;
        quad.is_plain() && overlap != Overlap::Possible && !aliases.is_read_on_stopping(quad, &self.location)
    }
}

/// A store that can go.
struct Dead {
    block: BlockId,
    index: usize,
    location: Location,
    overwritten_at: Option<usize>,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, facts) = (context.flow(function), context.facts);
    let aliases = Aliases::new(function, &flow, facts);
    let read_roots = read_roots(function, &aliases);
    let is_never_read = |root: Operand| match root.as_symbol() {
        Some(symbol) => facts.known[symbol].is_unread,
        None => aliases.exposure(root) == Exposure::Private && !read_roots.contains(&root),
    };

    let mut dead = Vec::new();
    // A block comes after those that it leads to, so nothing is known along an edge that closes a cycle.
    let mut at_starts: IndexVec<BlockId, Vec<Overwritten>> = index_vec![Vec::new(); function.blocks.len()];
    for &block in flow.order.iter().rev() {
        let mut overwritten = on_every_path(function, block, &at_starts);
        for (index, quad) in function.without_nops(function.blocks[block].range()).rev() {
            if let Touched::At(location) = aliases.written(function, quad)
                && quad.is_plain()
            {
                if is_never_read(location.root) {
                    dead.push(Dead { block, index, location, overwritten_at: None });
                    continue;
                }
                if let Some(later) = overwritten.iter_mut().find(|later| later.hides(&location)) {
                    dead.push(Dead { block, index, location, overwritten_at: Some(later.index) });
                    later.index = index;
                    continue;
                }
                if overwritten.len() < MAX_REMEMBERED && location.size != UNKNOWN_SIZE {
                    overwritten.push(Overwritten { location, index, may_be_read_retyped: false });
                }
            }
            if !overwritten.is_empty() {
                let read = aliases.read(function, quad);
                overwritten.retain_mut(|later| later.survives(&aliases, quad, &read));
            }
        }
        at_starts[block] = overwritten;
    }
    for store in &dead {
        function.quads[store.index] = Quad::NOP;
    }
    if function.tracking.is_some() {
        hide_stale_memory(function, &dead, &at_starts);
    }
    !dead.is_empty()
}

/// What is overwritten whichever way control leaves `block`.
fn on_every_path(
    function: &Function,
    block: BlockId,
    at_starts: &IndexVec<BlockId, Vec<Overwritten>>,
) -> Vec<Overwritten> {
    let mut successors = function.successors(block);
    let mut common = successors.next().map_or(Vec::new(), |first| at_starts[first].clone());
    for successor in successors {
        common.retain_mut(|kept| {
            let is_same = |it: &&Overwritten| it.location.class == kept.location.class && it.hides(&kept.location);
            let Some(other) = at_starts[successor].iter().find(is_same) else { return false };
            kept.may_be_read_retyped |= other.may_be_read_retyped;
            true
        });
    }
    common
}

/// Keeps a debugger from showing the memory that these stores should have changed.
fn hide_stale_memory(function: &mut Function, dead: &[Dead], at_starts: &IndexVec<BlockId, Vec<Overwritten>>) {
    let (defs, mut never_read) = (Defs::new(function), FxHashSet::default());
    for store in dead {
        if let Some(end) = store.overwritten_at {
            let indices = stale_quads(function, store, end, at_starts);
            variables::hide(function, &defs, &store.location, indices);
        } else if never_read.insert(store.location.root) {
            variables::abandon(function, store.location.root);
        }
    }
}

/// The quads from a dead store to the next store on each path. One of those is at `end`.
fn stale_quads(
    function: &Function,
    store: &Dead,
    end: usize,
    at_starts: &IndexVec<BlockId, Vec<Overwritten>>,
) -> Vec<usize> {
    let (mut indices, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = vec![(store.block, store.index, end)];
    while let Some((block, start, end)) = pending.pop() {
        let quads = function.blocks[block].range();
        if quads.contains(&end) {
            indices.extend(start..=end);
            continue;
        }
        indices.extend(start..quads.end);
        for successor in function.successors(block).filter(|&successor| seen.insert(successor)) {
            let later = at_starts[successor].iter().find(|later| later.hides(&store.location));
            pending.extend(later.map(|later| (successor, function.blocks[successor].range().start, later.index)));
        }
    }
    indices
}

/// The slots, symbols and allocations that the function itself reads.
fn read_roots(function: &Function, aliases: &Aliases) -> FxHashSet<Operand> {
    let mut roots = FxHashSet::default();
    for quad in function.all_quads().filter(|quad| quad.op.reads_memory()) {
        if let Touched::At(location) = aliases.read(function, quad)
            && !location.root.is_none()
        {
            roots.insert(location.root);
        }
    }
    roots
}
