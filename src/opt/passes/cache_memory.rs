//! Scalar promotion: keeps in a register, for the length of a loop, memory that the loop keeps going back to.
//!
//! ```text
//!                             ->      t0 = load p
//! b1: t1 = load p                     b1: t1 = phi t0, t2
//!     t2 = add t1, x; store t2, p         t2 = add t1, x
//! b2:                                 b2: store t2, p
//! ```
//!
//! The memory gets a slot as its stand-in, which promotion then turns into temporaries. If something else in the loop
//! may read the memory, the stores stay and only the loads go. If a rarer path may write it, that path loads it again.
//! The stores also stay if moving them could be seen: when a store of another type may land on the same bytes, or when
//! the loop may end without having stored. Another thread may own the memory on such a run (C17 5.1.2.4).
//!
//! Lu and Cooper, "Register Promotion in C Programs" (1997).

use rustc_hash::{FxHashMap, FxHashSet};

use super::hoist::crowded_loops;
use crate::ir::*;
use crate::opt::analysis::*;
use crate::opt::edit::{Insertions, split_edges};
use crate::opt::tuning::cache_memory::*;
use crate::opt::{Context, variables};

struct Plan {
    id: LoopId,
    location: Location,
    /// A load of the memory, without a result.
    load: Quad,
    accesses: Vec<usize>,
    preheader: BlockId,
    /// The indices before which to load the memory again.
    reloads: Vec<usize>,
    /// Where to store the memory, if the loop's own stores can go.
    exits: Option<Vec<(BlockId, BlockId)>>,
}

/// Memory at an invariant address that a loop accesses.
struct Candidate {
    location: Location,
    /// A load of it, without a result.
    load: Quad,
    /// That of all its accesses together.
    frequency: f32,
}

/// A quad of the loop that touches memory or may stop the program.
#[derive(Clone, Copy)]
struct Place {
    block: BlockId,
    index: usize,
}

struct Planner<'a> {
    function: &'a Function,
    facts: &'a Facts,
    flow: &'a Flow,
    forest: &'a Forest,
    aliases: Aliases<'a>,
    defs: Defs,
    /// The accesses that a plan for an outer loop has taken, or reloads after.
    taken: FxHashSet<usize>,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    if function.attributes.contains(Attributes::CALLS_SETJMP) {
        return false;
    }
    let (flow, forest, facts) = (context.flow(function), context.forest(function), context.facts);
    let (aliases, defs) = (Aliases::new(function, &flow, facts), Defs::new(function));
    let is_crowded = crowded_loops(function, &forest, &defs);
    let mut planner =
        Planner { function, facts, flow: &flow, forest: &forest, aliases, defs, taken: FxHashSet::default() };
    let mut plans = Vec::new();
    // Outer loops go first, since memory that stays in a register for them does for their inner loops too.
    for (id, this) in forest.loops.iter_enumerated().rev() {
        if this.height <= MAX_HEIGHT {
            plans.extend(planner.plan_loop(id, if is_crowded[id] { MAX_CACHED_IF_CROWDED } else { MAX_CACHED }));
        }
    }
    if plans.is_empty() {
        return false;
    }

    if function.tracking.is_some() {
        let defs = Defs::new(function);
        for plan in plans.iter().filter(|plan| plan.exits.is_some()) {
            let quads: Vec<_> = forest.blocks(plan.id).iter().map(|&block| function.blocks[block].range()).collect();
            variables::hide(function, &defs, &plan.location, quads.into_iter().flatten());
        }
    }
    let mut insertions = Insertions::default();
    let slots: Vec<Operand> = plans.iter().map(|plan| redirect(function, plan, &mut insertions)).collect();
    insertions.apply(function);
    store_at_exits(function, &flow, &plans, &slots);
    context.flow_changed();
    true
}

/// Copies each slot back to its memory wherever the loop ends, if the loop's own stores have gone.
fn store_at_exits(function: &mut Function, flow: &Flow, plans: &[Plan], slots: &[Operand]) {
    // For each exit, a block that no other edge enters.
    let mut landings = FxHashMap::default();
    for &(from, to) in plans.iter().flat_map(|plan| plan.exits.iter().flatten()) {
        let is_private = flow.predecessors(to).len() == 1;
        landings.entry((from, to)).or_insert_with(|| if is_private { to } else { split_edges(function, &[from], to) });
    }
    let mut insertions = Insertions::default();
    for (plan, &slot) in plans.iter().zip(slots) {
        for exit in plan.exits.iter().flatten() {
            let (index, load) = (function.body_start(landings[exit]), plan.load);
            let value = insertions.binary(function, index, Op::Load, load.ty, [slot, Operand::ZERO]);
            insertions.before(
                index,
                Quad { op: Op::Store, arg1: value, result: load.arg1, ..load },
                function.positions[index],
            );
        }
    }
    insertions.apply(function);
}

/// Has the loop use a new slot, which it gives, and fills that.
fn redirect(function: &mut Function, plan: &Plan, insertions: &mut Insertions) -> Operand {
    let ty = plan.load.ty;
    let slot = function.slots.push(Slot::new(ty.size(), 16)).into();
    let fill = |value| Quad::new(Op::Store, ty, value, Operand::ZERO, slot);
    for &index in [function.terminator_index(plan.preheader)].iter().chain(&plan.reloads) {
        let value = insertions.define(function, index, plan.load, ty);
        insertions.before(index, fill(value), function.positions[index]);
    }
    for &index in &plan.accesses {
        let quad = function.quads[index];
        match quad.op {
            Op::Load => function.quads[index] = Quad::new(Op::Load, ty, slot, Operand::ZERO, quad.result),
            _ if plan.exits.is_some() => function.quads[index] = fill(quad.arg1),
            _ => insertions.before(index, fill(quad.arg1), function.positions[index]),
        }
    }
    slot
}

impl Planner<'_> {
    /// Plans for up to `limit` locations.
    fn plan_loop(&mut self, id: LoopId, limit: usize) -> Vec<Plan> {
        let (function, forest) = (self.function, self.forest);
        let Some(preheader) = forest.preheader(id, function, self.flow) else { return Vec::new() };
        let mut places = Vec::new();
        for &block in forest.blocks(id) {
            for index in function.blocks[block].range() {
                let op = function.quads[index].op;
                if op.reads_memory() || op.writes_memory() || op.is_check() {
                    places.push(Place { block, index });
                }
            }
        }
        let candidates = self.candidates(id, &places);
        if candidates.is_empty() {
            return Vec::new();
        }
        let opening = Opening::new(function, self.flow, forest, id, &self.aliases, self.facts);
        let mut plans = Vec::new();
        for Candidate { location, load, .. } in candidates {
            let blank = Plan { id, location, load, accesses: Vec::new(), preheader, reloads: Vec::new(), exits: None };
            plans.extend(self.complete(blank, id, &places, &opening));
            if plans.len() == limit {
                break;
            }
        }
        for plan in &plans {
            self.taken.extend(&plan.accesses);
            self.taken.extend(plan.reloads.iter().map(|after| after - 1));
        }
        plans
    }

    /// What the loop accesses on a good part of its turns, the most often first.
    fn candidates(&self, id: LoopId, places: &[Place]) -> Vec<Candidate> {
        let function = self.function;
        let mut candidates: Vec<Candidate> = Vec::new();
        for &Place { block, index } in places {
            let quad = function.quads[index];
            let Some(base) = quad.address() else { continue };
            let varies = self.defs.block(base).is_some_and(|block| self.forest.contains(id, block));
            if varies || self.taken.contains(&index) {
                continue;
            }
            let (location, frequency) = (self.aliases.location(function, &quad), function.blocks[block].frequency);
            if let Some(candidate) = candidates.iter_mut().find(|candidate| candidate.location == location) {
                candidate.frequency += frequency;
            } else if candidates.len() < MAX_CANDIDATES {
                let flags = quad.flags & Flags::HEADER;
                let load = Quad { op: Op::Load, arg1: base, result: Operand::NONE, flags, ..quad };
                candidates.push(Candidate { location, load, frequency });
            }
        }
        let turns = function.blocks[self.forest.loops[id].header].frequency;
        candidates.retain(|candidate| candidate.frequency >= LEAST_SHARE * turns);
        candidates.sort_by(|a, b| b.frequency.total_cmp(&a.frequency));
        candidates
    }

    /// Fills in a plan, unless it is unsafe or would not pay.
    fn complete(&self, mut plan: Plan, id: LoopId, places: &[Place], opening: &Opening) -> Option<Plan> {
        let (function, aliases, location) = (self.function, &self.aliases, plan.location);
        let is_named = aliases.is_always_readable(function, &location);
        let is_record = self.defs.made_by(function, Op::Add, location.base).is_none();
        if !is_named && !opening.can_load(&location, is_record) {
            return None;
        }
        // The loads that will go, less the cost of those that will come.
        let mut saving = 0.0;
        let mut storing_blocks = Vec::new();
        let mut needs_stores = false;
        for &Place { block, index } in places {
            let quad = &function.quads[index];
            if quad.address().is_some()
                && quad.is_plain()
                && quad.ty == plan.load.ty
                && aliases.location(function, quad) == location
            {
                if self.taken.contains(&index) {
                    return None;
                }
                plan.accesses.push(index);
                match quad.op {
                    Op::Store => storing_blocks.push(block),
                    _ => saving += function.blocks[block].frequency,
                }
                continue;
            }
            let overlap = aliases.overlap(&aliases.written(function, quad), &location);
            if overlap == Overlap::Possible {
                // Whatever ran may have freed other memory.
                let still_exists = quad.is_plain() && (is_named || location.is_header);
                if !still_exists || plan.reloads.len() == MAX_RELOADS {
                    return None;
                }
                plan.reloads.push(function.results_end(index));
                saving -= RELOAD_COST * function.blocks[block].frequency;
            } else {
                needs_stores |= overlap == Overlap::AsOtherType
                    || aliases.touches(&aliases.read(function, quad), &location)
                    || aliases.is_read_on_stopping(quad, &location);
            }
        }
        let has_stores = !storing_blocks.is_empty();
        if has_stores && !needs_stores && plan.reloads.is_empty() {
            plan.exits = self.exits_to_store_at(id, &location, &storing_blocks, opening);
        }
        // Memory that nothing writes is for hoisting to judge.
        (plan.exits.is_some() || saving > 0.0 && (has_stores || !plan.reloads.is_empty())).then_some(plan)
    }

    /// The loop's exits, if a store of `location` at each of them is one that the program could not tell from its own.
    fn exits_to_store_at(
        &self,
        id: LoopId,
        location: &Location,
        storing_blocks: &[BlockId],
        opening: &Opening,
    ) -> Option<Vec<(BlockId, BlockId)>> {
        let mut exits: Vec<_> = self.forest.exits(id, self.function).collect();
        exits.sort_unstable();
        exits.dedup();
        if exits.len() > MAX_EXITS {
            return None;
        }
        let follows_store = |from: BlockId| storing_blocks.iter().any(|&block| self.flow.dominates(block, from));
        let always_stores = exits.iter().all(|&(from, _)| follows_store(from)) || opening.stores(location);
        let is_read_only = location.base.as_symbol().is_some_and(|symbol| self.facts.known[symbol].is_constant);
        let is_writable = self.aliases.is_always_readable(self.function, location) && !is_read_only;
        (always_stores || is_writable && self.aliases.is_unshared(location)).then_some(exits)
    }
}
