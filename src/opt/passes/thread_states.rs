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
    let mut duplicator = Duplicator::default();
    for Machine { header, latch, moves } in &machines {
        for group in moves.chunk_by(|a, b| (a.case, a.through) == (b.case, b.through)) {
            let path: Vec<BlockId> = group[0].through.into_iter().chain([*latch, *header]).collect();
            let copies = duplicator.copy_blocks(function, &path);
            set_terminator(function, copies[path.len() - 1], Quad::jump(group[0].case));
            group.iter().for_each(|this| retarget(function, this.source, path[0], copies[0]));
        }
    }
    if !machines.is_empty() {
        context.set_flow(duplicator.finish(function));
    }
    !machines.is_empty()
}

/// The phi of `block` that it switches on.
fn state_of(function: &Function, block: BlockId) -> Option<&Quad> {
    let switch = Some(function.terminator(block)).filter(|quad| quad.op == Op::Switch)?;
    function.phis(block).map(|(_, phi)| phi).find(|phi| phi.result == switch.arg1)
}

fn machine(function: &Function, flow: &Flow, forest: &Forest, defs: &Defs, id: LoopId) -> Option<Machine> {
    let (header, latch) = (forest.loops[id].header, forest.latch(id, flow)?);
    let (state, switch) = (state_of(function, header)?, function.terminator(header));
    let next = function.phi_input(state, latch);
    let next = defs.made_by(function, Op::Phi, next).filter(|_| defs.block(next) == Some(latch) && latch != header)?;
    let cases: FxHashMap<Operand, BlockId> =
        function.edges(switch.arg2).map(|(target, value)| (value, target)).collect();
    if cases.len() > MAX_STATES || function.body_size(header) + function.body_size(latch) > LARGEST_TURN {
        return None;
    }
    let is_case = |&block: &BlockId| flow.predecessors(block) == [header];
    let choose = |through, (source, value): (BlockId, Operand)| {
        let case = if value == state.result {
            std::iter::successors(Some(source), |&block| Some(flow.dominator(block))).take(MAX_CLIMB).find(is_case)
        } else {
            function.as_int(value).and(cases.get(&value).copied().or(switch.result.as_block()))
        };
        Some(Move { case: case.filter(|_| source != header)?, through, source })
    };
    let mut moves = Vec::new();
    for (source, value) in function.edges(next.arg1) {
        let is_small_join = function.jump_target(source).is_some() && function.body_size(source) <= LARGEST_JOIN;
        match defs.made_by(function, Op::Phi, value).filter(|_| defs.block(value) == Some(source) && is_small_join) {
            Some(phi) => moves.extend(function.edges(phi.arg1).filter_map(|edge| choose(Some(source), edge))),
            None => moves.extend(choose(None, (source, value))),
        }
    }
    moves.sort_unstable();
    let is_worthwhile = 2 * moves.len() > flow.predecessors(latch).len() && moves.len() <= 4 * MAX_STATES;
    is_worthwhile.then_some(Machine { header, latch, moves })
}
