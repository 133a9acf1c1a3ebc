//! Loop-invariant code motion: moves out of loops what gives the same result on every turn. That may be arithmetic, a
//! load, a check or a call that only reads.
//!
//! ```text
//!                             ->      t1 = mul i, n
//! b1: t1 = mul i, n                   b1:
//!     t2 = add t1, j                      t2 = add t1, j
//! ```
//!
//! A quad that may fault goes only if the loop was sure to run it, or something as risky: see `analysis/safety.rs`.
//!
//! A value that leaves a loop takes a register for all of it, so what costs next to nothing stays where registers
//! are short. Allen and Cocke, "A Catalogue of Optimizing Transformations" (1972).

use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::opt::analysis::*;
use crate::opt::edit::Insertions;
use crate::opt::tuning::hoist::*;
use crate::opt::{Context, variables};

struct LoopFacts {
    preheader: Option<BlockId>,
    opening: Opening,
    is_crowded: bool,
}

struct Move {
    quads: Range<usize>,
    to: BlockId,
    /// It goes only to let another quad go.
    is_optional: bool,
}

struct Hoister<'a> {
    function: &'a Function,
    facts: &'a Facts,
    flow: &'a Flow,
    forest: &'a Forest,
    aliases: Aliases<'a>,
    defs: Defs,
    writes: IndexVec<LoopId, Region>,
    loops: IndexVec<LoopId, LoopFacts>,
    /// For each list, a block above that accesses its header.
    lists_read: FxHashMap<Operand, BlockId>,
    moves: Vec<Move>,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, forest) = (context.flow(function), context.forest(function));
    let moves = Hoister::new(function, context.facts, &flow, &forest).find_moves();

    // Going backward, each optional move is seen after those that might need it.
    let mut is_wanted = index_vec![false; function.temps.len()];
    let mut kept = Vec::new();
    for this in moves.into_iter().rev() {
        let quads = &function.quads[this.quads.clone()];
        if !this.is_optional || quads.iter().filter_map(Quad::defined).any(|temp| is_wanted[temp]) {
            for quad in quads {
                function.for_each_used_temp(quad, |temp| is_wanted[temp] = true);
            }
            kept.push(this);
        }
    }
    let mut insertions = Insertions::default();
    for this in kept.iter().rev() {
        for index in this.quads.clone() {
            let quad = std::mem::replace(&mut function.quads[index], Quad::NOP);
            let pos = variables::moved(function, index, function.terminator_index(this.to));
            insertions.at_end(function, this.to, quad, pos);
        }
    }
    insertions.apply(function);
    !kept.is_empty()
}

impl<'a> Hoister<'a> {
    fn new(function: &'a Function, facts: &'a Facts, flow: &'a Flow, forest: &'a Forest) -> Hoister<'a> {
        let (aliases, defs) = (Aliases::new(function, flow, facts), Defs::new(function));
        let writes = loop_writes(function, forest, &aliases);
        let describe = |(id, &is_crowded): (LoopId, &bool)| {
            let opening = Opening::new(function, flow, forest, id, &aliases, facts);
            LoopFacts { preheader: forest.preheader(id, function, flow), opening, is_crowded }
        };
        let loops = crowded_loops(function, forest, &defs).iter_enumerated().map(describe).collect();
        Hoister {
            function,
            facts,
            flow,
            forest,
            aliases,
            defs,
            writes,
            loops,
            lists_read: Default::default(),
            moves: Vec::new(),
        }
    }

    fn find_moves(mut self) -> Vec<Move> {
        let function = self.function;
        for &block in &self.forest.order {
            let innermost = self.forest.loop_of(block);
            // A check may go while all that a panic could show has gone before it.
            let mut is_first_effect = self.forest.headed_by(block).is_some();
            for (index, quad) in function.without_nops(function.blocks[block].range()) {
                let is_moved = innermost.is_some_and(|id| self.consider(id, block, index, is_first_effect));
                is_first_effect &= is_moved || !quad.has_effect();
                if quad.accesses_header()
                    && let Some(base) = quad.address()
                {
                    let earlier = self.lists_read.entry(base).or_insert(block);
                    if !self.flow.dominates(*earlier, block) {
                        *earlier = block;
                    }
                }
            }
        }
        self.moves
    }

    /// Tells whether the quad at `index` leaves its loop.
    fn consider(&mut self, innermost: LoopId, block: BlockId, index: usize, is_first_effect: bool) -> bool {
        let (function, quad) = (self.function, &self.function.quads[index]);
        let quads = match quad.op {
            Op::Call => function.arguments_start(block, index)..function.results_end(index),
            op if op.is_pure() || op == Op::Load && quad.is_plain() || op.is_check() && is_first_effect => {
                index..index + 1
            }
            _ => return false,
        };
        let mut best: Option<BlockId> = None;
        for id in self.forest.enclosing(innermost).take(MAX_LEVELS) {
            let Some(preheader) = self.loops[id].preheader else { break };
            let is_invariant = function.quads[quads.clone()].iter().all(|quad| self.is_invariant(id, quad));
            if !is_invariant || !self.can_leave(id, index, id == innermost) {
                break;
            }
            if function.blocks[preheader].frequency < RARER * function.blocks[best.unwrap_or(block)].frequency {
                best = Some(preheader);
            }
        }
        let Some(to) = best else { return false };
        for temp in function.quads[quads.clone()].iter().filter_map(Quad::defined) {
            self.defs.move_to(temp, to);
        }
        // A comparison fuses with its branch, and a truncation is no instruction at all.
        let is_free = quad.op.is_comparison() || quad.op == Op::Truncate;
        let is_cheap = matches!(quad.op, Op::Add | Op::ShiftLeft | Op::SignExtend | Op::ZeroExtend)
            && quad.arg2.as_temp().is_none();
        let is_optional = !quad.ty.is_vector() && (is_free || is_cheap && self.loops[innermost].is_crowded);
        self.moves.push(Move { quads, to, is_optional });
        true
    }

    fn is_invariant(&self, id: LoopId, quad: &Quad) -> bool {
        // `arg-bytes` reads memory, which its operands do not show.
        let mut is_invariant = quad.op != Op::ArgBytes;
        self.function.for_each_input(quad, |input| {
            is_invariant &= !self.defs.block(input).is_some_and(|block| self.forest.contains(id, block));
        });
        is_invariant
    }

    /// Whether an invariant quad means the same before the loop, and is harmless there.
    fn can_leave(&self, id: LoopId, index: usize, is_innermost: bool) -> bool {
        let (function, quad, this) = (self.function, &self.function.quads[index], &self.loops[id]);
        let is_sure = || this.opening.is_sure(index);
        match quad.op {
            Op::Load => {
                let location = self.aliases.location(function, quad);
                let is_fixed = self.aliases.is_unchanging(quad, &location)
                    || !self.writes[id].may_overlap(&self.aliases, &location);
                let was_read = |&block: &BlockId| {
                    quad.accesses_header() && this.preheader.is_some_and(|before| self.flow.dominates(block, before))
                };
                let is_record = self.defs.made_by(function, Op::Add, location.base).is_none();
                is_fixed
                    && (self.aliases.is_always_readable(function, &location)
                        || is_sure()
                        || this.opening.can_load(&location, is_record)
                        || self.lists_read.get(&location.base).is_some_and(was_read))
            }
            Op::Call => {
                let effects = self.facts.call_effects(quad);
                let never_faults = self.facts.callee(quad).is_some_and(|known| known.is_pure_mathematics);
                effects.is_removable()
                    && !self.writes[id].overlaps_footprint(&self.aliases, &effects.reads)
                    && (never_faults || is_sure())
            }
            op if op.is_check() => is_innermost,
            _ => is_harmless(function, quad) || is_sure(),
        }
    }
}

/// Whether each loop makes calls on most turns, or already keeps about as many values as there are registers.
pub fn crowded_loops(function: &Function, forest: &Forest, defs: &Defs) -> IndexVec<LoopId, bool> {
    let mut values = index_vec![0; forest.loops.len()];
    let mut counted_for = index_vec![None; function.temps.len()];
    for &block in forest.order.iter().filter(|&&block| !function.blocks[block].is_cold) {
        let Some(id) = forest.loop_of(block) else { continue };
        let header = forest.loops[id].header;
        let is_usual = function.blocks[block].frequency >= USUAL_SHARE * function.blocks[header].frequency;
        for quad in function.block_quads(block) {
            match quad.op {
                Op::Phi => values[id] += u32::from(block == header && quad.ty.is_integer()),
                Op::Call if is_usual && quad.arg1.as_assembly().is_none() => values[id] += REGISTERS_PER_CALL,
                _ => function.for_each_used_temp(quad, |temp| {
                    let is_outside = defs.block(temp.into()).is_some_and(|block| !forest.contains(id, block));
                    let is_new = is_outside && counted_for[temp].replace(id) != Some(id);
                    values[id] += u32::from(is_new && function.temps[temp].ty.is_integer());
                }),
            }
        }
    }
    values.into_iter().map(|count: u32| count > REGISTERS).collect()
}
