//! Deletes a branch whose one side is only `unreachable`, as `if (x < 0) __builtin_unreachable()` makes.
//!
//! ```text
//! b1: branch t1, b2, b3       ->      b1: jump b3
//! b2: unreachable
//! ```
//!
//! Until now the branch has told other passes that its condition is false. Assumes that the program keeps that promise.

use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::set_terminator;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let mut changed = false;
    for place in 0..function.order.len() {
        let block = function.order[place];
        if function.terminator(block).op != Op::Branch {
            continue;
        }
        let mut taken = function.successors(block).filter(|&target| !is_never_reached(function, target));
        let targets = (taken.next(), taken.next());
        drop(taken);
        if let (Some(only), None) = targets {
            set_terminator(function, block, Quad::jump(only));
            changed = true;
        }
    }
    if changed {
        context.mend_flow(function);
    }
    changed
}

fn is_never_reached(function: &Function, block: BlockId) -> bool {
    function.terminator(block).op == Op::Unreachable
        && function.block_quads(block).iter().all(|quad| matches!(quad.op, Op::Nop | Op::Unreachable))
}
