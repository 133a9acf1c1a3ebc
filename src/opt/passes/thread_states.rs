//! Sends a state machine straight from each case to the case that it has chosen to run next.
//!
//! ```text
//! head: switch state, [0: b1, 1: b2]      ->      b1: ...; jump latch'
//! b1: ...; state = 1; jump latch                  latch': ...; branch more, head', exit
//! latch: ...; branch more, head, exit             head': jump b2
//! ```
//!
//! The processor then predicts each state's own branches, rather than one jump through a table. This is jump
//! threading round a loop, which gives the loop several entries, so it waits until invariants have been hoisted.

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Defs, Forest, LoopId};
use crate::opt::edit::{Duplicator, retarget, set_terminator};
use crate::opt::tuning::thread_states::*;

struct Machine {
    header: BlockId,
    latch: BlockId,
    moves: Vec<Move>,
}

/// An edge that decides which case runs next. It leads to the latch, directly or through one small block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    case: BlockId,
    through: Option<BlockId>,
    source: BlockId,
}

/// Whether some loop starts by switching on one of its variables.
pub fn is_wanted(function: &Function, context: &mut Context) -> bool {
    let flow = context.flow(function);
    flow.order.iter().any(|&block| state_of(function, block).is_some() && flow.starts_cycle(block))
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, forest, defs) = (context.flow(function), context.forest(function), context.defs(function));
    let innermost = forest.loops.indices().filter(|&id| forest.loops[id].is_innermost);
    let machines: Vec<Machine> = innermost.filter_map(|id| machine(function, &flow, &forest, &defs, id)).collect();
    if machines.is_empty() {
        return false;
    }
    let mut duplicator = Duplicator::default();
    for Machine { header, latch, moves } in &machines {
        for group in moves.chunk_by(|a, b| (a.case, a.through) == (b.case, b.through)) {
            let path: Vec<BlockId> = group[0].through.into_iter().chain([*latch, *header]).collect();
            let copies = duplicator.copy_blocks(function, &path);
            set_terminator(function, copies[path.len() - 1], Quad::jump(group[0].case));
            for this in group {
                retarget(function, this.source, path[0], copies[0]);
            }
        }
    }
    context.set_flow(duplicator.finish(function));
    true
}

/// The phi of `block` that it switches on.
fn state_of(function: &Function, block: BlockId) -> Option<&Quad> {
    let switch = function.terminator(block);
    if switch.op != Op::Switch {
        return None;
    }
    function.phis(block).map(|(_, phi)| phi).find(|phi| phi.result == switch.arg1)
}

fn machine(function: &Function, flow: &Flow, forest: &Forest, defs: &Defs, id: LoopId) -> Option<Machine> {
    let (header, latch) = (forest.loops[id].header, forest.latch(id, flow)?);
    let (state, switch) = (state_of(function, header)?, function.terminator(header));
    let next_state = defs.phi_in(function, latch, function.phi_input(state, latch))?;
    let cases: FxHashMap<Operand, BlockId> =
        function.edges(switch.arg2).map(|(target, value)| (value, target)).collect();
    let turn_size = function.body_size(header) + function.body_size(latch);
    if latch == header || cases.len() > MAX_STATES || turn_size > LARGEST_TURN {
        return None;
    }
    let mut moves = Vec::new();
    let mut consider = |source: BlockId, value: Operand, through: Option<BlockId>| {
        let case = if value == state.result {
            // The state stays as it is.
            case_around(flow, header, source)
        } else if function.as_int(value).is_some() {
            cases.get(&value).copied().or(switch.result.as_block())
        } else {
            None
        };
        if source != header
            && let Some(case) = case
        {
            moves.push(Move { case, through, source });
        }
    };
    for (source, value) in function.edges(next_state.arg1) {
        let is_small_join = function.jump_target(source).is_some() && function.body_size(source) <= LARGEST_JOIN;
        if is_small_join && let Some(phi) = defs.phi_in(function, source, value) {
            for (earlier, value) in function.edges(phi.arg1) {
                consider(earlier, value, Some(source));
            }
        } else {
            consider(source, value, None);
        }
    }
    moves.sort_unstable();
    // The loop loses its shape, which pays only if most paths gain.
    let is_worthwhile = 2 * moves.len() > flow.predecessors(latch).len() && moves.len() <= MAX_MOVES;
    is_worthwhile.then_some(Machine { header, latch, moves })
}

/// The first block of the case of the switch in `header` that `block` belongs to.
fn case_around(flow: &Flow, header: BlockId, mut block: BlockId) -> Option<BlockId> {
    for _ in 0..MAX_CLIMB {
        if flow.predecessors(block) == [header] {
            return Some(block);
        }
        block = flow.dominator(block);
    }
    None
}
