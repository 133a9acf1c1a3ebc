//! Keeps in a register, for the length of a loop, memory that the loop keeps going back to.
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
use crate::opt::Context;
use crate::opt::analysis::*;
use crate::opt::edit::{Insertions, split_edges};
use crate::opt::tuning::cache_memory::*;

struct Plan {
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
    let loops = forest.loops.iter_enumerated().rev().filter(|(_, this)| this.height <= MAX_HEIGHT);
    let plans: Vec<Plan> = loops.flat_map(|(id, _)| planner.plan_loop(id, is_crowded[id])).collect();
    if plans.is_empty() {
        return false;
    }

    let mut insertions = Insertions::default();
    let slots: Vec<Operand> = plans.iter().map(|plan| redirect(function, plan, &mut insertions)).collect();
    insertions.apply(function);
    let mut landings = FxHashMap::default();
    for &(from, to) in plans.iter().flat_map(|plan| plan.exits.iter().flatten()) {
        let is_private = flow.predecessors(to).len() == 1;
        landings.entry((from, to)).or_insert_with(|| if is_private { to } else { split_edges(function, &[from], to) });
    }
    let mut insertions = Insertions::default();
    for (plan, slot) in plans.iter().zip(slots) {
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
    context.flow_changed();
    true
}

/// Has the loop use a new slot, which it gives, and fills that.
fn redirect(function: &mut Function, plan: &Plan, insertions: &mut Insertions) -> Operand {
    let ty = plan.load.ty;
    let slot = function.slots.push(Slot { size: ty.size(), align: 16, variable: None }).into();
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
    fn plan_loop(&mut self, id: LoopId, is_crowded: bool) -> Vec<Plan> {
        let (function, forest) = (self.function, self.forest);
        let Some(preheader) = forest.preheader(id, function, self.flow) else { return Vec::new() };
        let places =
            forest.blocks(id).iter().flat_map(|&block| function.blocks[block].range().map(move |index| (block, index)));
        let matters = |quad: &Quad| quad.op.reads_memory() || quad.op.writes_memory() || quad.op.is_check();
        let memory_quads: Vec<(BlockId, usize)> =
            places.filter(|&(_, index)| matters(&function.quads[index])).collect();

        let mut candidates: Vec<(Location, Quad, f32)> = Vec::new();
        for &(block, index) in &memory_quads {
            let quad = function.quads[index];
            let is_invariant = |base| !self.defs.block(base).is_some_and(|block| forest.contains(id, block));
            let Some(base) = quad.address().filter(|&base| is_invariant(base) && !self.taken.contains(&index)) else {
                continue;
            };
            let (location, frequency) = (self.aliases.location(function, &quad), function.blocks[block].frequency);
            match candidates.iter().position(|candidate| candidate.0 == location) {
                Some(place) => candidates[place].2 += frequency,
                None if candidates.len() < MAX_CANDIDATES => {
                    let load = Quad {
                        op: Op::Load,
                        arg1: base,
                        result: Operand::NONE,
                        flags: quad.flags & Flags::HEADER,
                        ..quad
                    };
                    candidates.push((location, load, frequency));
                }
                None => {}
            }
        }
        candidates.retain(|candidate| candidate.2 >= 0.4 * function.blocks[forest.loops[id].header].frequency);
        if candidates.is_empty() {
            return Vec::new();
        }
        candidates.sort_by(|a, b| b.2.total_cmp(&a.2));
        let opening = Opening::new(function, self.flow, forest, id, &self.aliases, self.facts);
        let plan = |(location, load, _)| {
            let blank = Plan { location, load, accesses: Vec::new(), preheader, reloads: Vec::new(), exits: None };
            self.complete(blank, id, &memory_quads, &opening)
        };
        let plans: Vec<Plan> = candidates
            .into_iter()
            .filter_map(plan)
            .take(if is_crowded { MAX_CACHED / 3 } else { MAX_CACHED })
            .collect();
        self.taken.extend(
            plans
                .iter()
                .flat_map(|plan| plan.accesses.iter().copied().chain(plan.reloads.iter().map(|after| after - 1))),
        );
        plans
    }

    fn complete(
        &self,
        mut plan: Plan,
        id: LoopId,
        memory_quads: &[(BlockId, usize)],
        opening: &Opening,
    ) -> Option<Plan> {
        let (function, aliases, location) = (self.function, &self.aliases, plan.location);
        let is_named = aliases.is_always_readable(function, &location);
        let is_record = self.defs.made_by(function, Op::Add, location.base).is_none();
        if !is_named && !opening.can_load(&location, is_record) {
            return None;
        }
        // The loads that will go, less twice those that will come.
        let mut saving = 0.0;
        let mut storing_blocks = Vec::new();
        let mut needs_stores = false;
        for &(block, index) in memory_quads {
            let quad = &function.quads[index];
            if quad.address().is_some()
                && quad.is_plain()
                && quad.ty == plan.load.ty
                && aliases.location(function, quad) == location
            {
                plan.accesses.push(Some(index).filter(|index| !self.taken.contains(index))?);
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
                saving -= 2.0 * function.blocks[block].frequency;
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
