//! Which calls are worth inlining. Sizes count quads, which is roughly instructions.

use std::cmp::Reverse;

use super::{Callee, Site};
use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Facts, Known, most_live_values, room_in_frame};
use crate::opt::tuning::inline::*;

/// About how many instructions a function has.
pub fn size_of(function: &Function) -> u32 {
    let weight = |quad: &Quad| match quad.op {
        // These vanish once the function is inlined and its registers are allocated.
        Op::Nop | Op::Phi | Op::Param | Op::Jump | Op::Return | Op::ReturnAlso | Op::Result | Op::Unreachable => 0,
        Op::Truncate | Op::Copy | Op::IntToPointer | Op::PointerToInt => 0,
        // A comparison is counted with its branch.
        op if op.is_comparison() => 0,
        Op::Call | Op::Branch => 2,
        Op::Switch => 3 + function.list(quad.arg2).len() as u32 / 4,
        _ => 1,
    };
    function.all_quads().map(weight).sum()
}

/// Those of `sites` that are to be inlined.
pub fn choose<'a>(function: &Function, context: &mut Context, mut sites: Vec<Site<'a>>) -> Vec<Site<'a>> {
    if sites.is_empty() {
        return sites;
    }
    let forest = context.flow(function).has_cycles().then(|| context.forest(function));
    let loop_depth = |site: &Site| forest.as_ref().map_or(0, |forest| forest.depth(site.block));
    // The most valuable go first, in case the room runs out.
    sites.sort_by_key(|site| (Reverse(loop_depth(site)), site.callee.size));

    let mut caller = Caller::new(function, context.facts);
    let mut chosen = Vec::new();
    for site in sites {
        let growth = site.callee.size.saturating_sub(CALL_SIZE + argument_count(function, &site));
        // The allocator's calls stay until `heap-to-stack` has seen them.
        if context.facts.is_library_allocation(&function.quads[site.index]) {
            continue;
        }
        if is_required(site.callee) || context.options.inlines && caller.wants(&site, growth, loop_depth(&site)) {
            caller.size += growth;
            caller.frame_growth += site.callee.frame_bytes;
            let depth = site.callee.depth + u32::from(growth > LARGE_SIZE);
            context.inlined_depth = context.inlined_depth.max(depth);
            chosen.push(site);
        }
    }
    chosen
}

fn is_required(callee: &Callee) -> bool {
    callee.function.attributes.contains(Attributes::ALWAYS_INLINE) && callee.depth < DEEPEST_REQUIRED_CHAIN
}

fn argument_count(function: &Function, site: &Site) -> u32 {
    function.arguments(site.block, site.index).count() as u32
}

/// A function, and what it has gained from the calls chosen so far.
struct Caller<'a> {
    function: &'a Function,
    facts: &'a Facts,
    known: Known,
    own_size: u32,
    size: u32,
    frame_growth: u64,
    room_in_frame: u64,
}

impl<'a> Caller<'a> {
    fn new(function: &'a Function, facts: &'a Facts) -> Caller<'a> {
        let (known, size) = (facts.known[function.symbol], size_of(function));
        Caller {
            function,
            facts,
            known,
            own_size: size,
            size,
            frame_growth: 0,
            room_in_frame: room_in_frame(function, facts),
        }
    }

    /// Whether inlining this call, which would add `growth` to the size, is worth it.
    fn wants(&self, site: &Site, growth: u32, loop_depth: u32) -> bool {
        let boldness = if self.known.heat.is_hot_at(loop_depth) { HOT_BOLDNESS } else { 1 };
        let is_worth_growth = || {
            !self.is_rare(site)
                && (growth <= boldness * self.allowance(site, loop_depth) && self.has_room_for(growth, boldness)
                    || self.takes_only_call(site, growth, loop_depth))
        };
        // `restrict` is a promise about one call, and would be lost just where it is of most use.
        let is_restricted = |(_, parameter): (usize, &Quad)| parameter.flags.contains(Flags::RESTRICT);
        if site.callee.has_loops && site.callee.function.parameters().any(is_restricted) {
            return false;
        }
        (growth == 0 || is_worth_growth()) && self.has_stack_for(site.callee)
    }

    fn is_rare(&self, site: &Site) -> bool {
        self.function.blocks[site.block].is_cold
            || self.function.attributes.contains(Attributes::COLD)
            || site.callee.function.attributes.intersects(Attributes::COLD | Attributes::NO_RETURN)
    }

    /// How much the code may grow for the sake of this call.
    fn allowance(&self, site: &Site, loop_depth: u32) -> u32 {
        let mut allowance = TINY_SIZE;
        if site.callee.function.attributes.contains(Attributes::INLINE) {
            allowance += ASKED_BONUS;
        }
        // Next to a loop of the callee's own, the cost of the call is small.
        let per_loop = if site.callee.has_loops { LOOP_BONUS / 2 } else { LOOP_BONUS };
        allowance += per_loop * loop_depth.min(LOOPS_COUNTED);
        for (_, argument) in self.function.arguments(site.block, site.index) {
            allowance += match argument.arg1.kind() {
                OperandKind::Small(_) | OperandKind::Constant(_) => CONSTANT_BONUS,
                OperandKind::Slot(_) => SLOT_BONUS,
                _ => 0,
            };
        }
        allowance
    }

    fn has_room_for(&self, growth: u32, boldness: u32) -> bool {
        let usual = LARGEST_CALLER.min(GROWTH_FACTOR * self.own_size + boldness * FREE_GROWTH);
        self.size + growth <= usual.max(self.own_size + self.own_size / LEAST_GROWTH_DIVISOR)
    }

    /// Inlining the only call of a function makes the program no larger.
    fn takes_only_call(&self, site: &Site, growth: u32, loop_depth: u32) -> bool {
        let callee = self.facts.known[site.callee.function.symbol];
        // Next to a loop the call costs nothing, and the merged function would take far longer to optimise.
        let may_gain = callee.heat.is_hot_at(1) && site.callee.size <= LARGEST_WITH_LOOPS;
        let gains_little = site.callee.has_loops && loop_depth == 0 && !may_gain;
        // A short function with many callers is better inlined itself than filled with its rare cases.
        let stays_short = self.own_size <= SHORT_SIZE && self.known.calls > 1;
        callee.only_caller == Some(self.function.symbol)
            && !gains_little
            && !stays_short
            && site.callee.depth < DEEPEST_CHAIN
            && self.size + growth <= LARGEST_CALLER
    }

    /// A callee's slots and spills stay in the frame for as long as the caller runs, at every level of a recursion.
    fn has_stack_for(&self, callee: &Callee) -> bool {
        let bytes = callee.frame_bytes;
        let slots_fit = bytes == 0 || bytes <= LARGEST_FRAME && self.frame_growth + bytes <= self.room_in_frame;
        let would_spill = || callee.size > MOST_LIVE_VALUES && most_live_values(&callee.function) > MOST_LIVE_VALUES;
        slots_fit && !(self.known.may_recurse && would_spill())
    }
}

/// Whether the quick path of this allocation is worth a copy. It is short only for a constant size.
pub fn is_hot_allocation(function: &Function, site: &Site) -> bool {
    !function.blocks[site.block].is_cold
        && function.arguments(site.block, site.index).all(|(_, argument)| argument.arg1.as_temp().is_none())
}
