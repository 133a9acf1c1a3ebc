//! Which calls are worth inlining. Sizes count quads, which is roughly instructions.

use super::{Callee, Site};
use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{most_live_values, room_in_frame};
use crate::opt::tuning::inline::*;

pub fn size_of(function: &Function) -> u32 {
    let weight = |quad: &Quad| match quad.op {
        Op::Nop | Op::Phi | Op::Param | Op::Jump | Op::Return | Op::ReturnAlso | Op::Result | Op::Unreachable => 0,
        Op::Truncate | Op::Copy | Op::IntToPointer => 0,
        op if op.is_comparison() => 0,
        Op::Call | Op::Branch => 2,
        Op::Switch => 3 + function.list(quad.arg2).len() as u32 / 4,
        _ => 1,
    };
    function.all_quads().map(weight).sum()
}

pub fn choose<'a>(function: &Function, context: &mut Context, mut sites: Vec<Site<'a>>) -> Vec<Site<'a>> {
    if sites.is_empty() {
        return sites;
    }
    let forest = context.flow(function).has_cycles().then(|| context.forest(function));
    let loop_depth = |site: &Site| forest.as_ref().map_or(0, |forest| forest.depth(site.block));
    let own_size = size_of(function);
    let scale = if context.facts.is_small_program { 4 } else { 1 };
    // A short function with many callers is better inlined itself than filled with its rare cases.
    let known = context.facts.known[function.symbol];
    let stays_short = own_size <= 3 * TINY_SIZE && known.calls > 1;

    let (mut size, mut frame_bytes) = (own_size, 0);
    let room = room_in_frame(function, context.facts);
    let size_limit = LARGEST_CALLER.min(3 * own_size + 300 * scale).max(own_size + own_size / 4);
    // The most valuable go first, in case the room runs out.
    sites.sort_by_key(|site| (std::cmp::Reverse(loop_depth(site)), site.callee.size));
    sites.retain(|site| {
        let Callee { function: callee, depth, .. } = site.callee;
        let growth = site.callee.size.saturating_sub(call_size(function, site));
        let is_once = context.facts.known[callee.symbol].only_caller == Some(function.symbol);
        let is_rare = function.blocks[site.block].is_cold
            || function.attributes.contains(Attributes::COLD)
            || callee.attributes.intersects(Attributes::COLD | Attributes::NO_RETURN);
        let added = site.callee.frame_bytes;
        let has_room = added == 0 || added <= LARGEST_FRAME && frame_bytes + added <= room;
        let is_required = callee.attributes.contains(Attributes::ALWAYS_INLINE) && *depth < 8 * DEEPEST_CHAIN;
        let is_wanted = match () {
            () if context.facts.is_library_allocation(&function.quads[site.index]) => false,
            () if is_required => true,
            () if !has_room => false,
            () if growth == 0 => true,
            () if is_rare => false,
            () if growth <= scale * allowance(function, site, loop_depth(site)) && size + growth <= size_limit => true,
            // Next to a loop the call costs nothing, and the merged function would take far longer to optimise.
            () if site.callee.has_loops && loop_depth(site) == 0 && !context.facts.is_small_program => false,
            () => is_once && !stays_short && *depth < DEEPEST_CHAIN && size + growth <= LARGEST_CALLER,
        };
        let is_chosen = is_wanted && (is_required || !known.may_recurse || !would_spill(site.callee));
        if is_chosen {
            (size, frame_bytes) = (size + growth, frame_bytes + site.callee.frame_bytes);
            context.inlined_depth = context.inlined_depth.max(depth + u32::from(growth > 4 * TINY_SIZE));
        }
        is_chosen
    });
    sites
}

fn would_spill(callee: &Callee) -> bool {
    callee.size > MOST_LIVE_VALUES && most_live_values(&callee.function) > MOST_LIVE_VALUES
}

fn call_size(function: &Function, site: &Site) -> u32 {
    3 + function.arguments(site.block, site.index).count() as u32
}

/// How much the code may grow for the sake of this call.
fn allowance(function: &Function, site: &Site, loop_depth: u32) -> u32 {
    let bonus = |(_, argument): (usize, &Quad)| match argument.arg1.kind() {
        // Part of the callee may fold away, or the caller's variable may leave memory.
        OperandKind::Small(_) | OperandKind::Constant(_) => 2,
        OperandKind::Slot(_) => 6,
        _ => 0,
    };
    let asked = if site.callee.function.attributes.contains(Attributes::INLINE) { 30 } else { 0 };
    // Next to a loop of its own, the cost of the call is small.
    let repeated = 20 * loop_depth.min(2) / if site.callee.has_loops { 2 } else { 1 };
    TINY_SIZE + asked + repeated + function.arguments(site.block, site.index).map(bonus).sum::<u32>()
}

/// The quick path is short only for a constant size.
pub fn is_hot_allocation(function: &Function, site: &Site) -> bool {
    !function.blocks[site.block].is_cold
        && function.arguments(site.block, site.index).all(|(_, argument)| argument.arg1.as_temp().is_none())
}
