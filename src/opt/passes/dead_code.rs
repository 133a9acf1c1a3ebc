//! Deletes the quads that no effect depends on, cycles of phis and calls that only compute included.
//!
//! ```text
//! t1 = mul a, b       ->
//! t2 = add t1, 1
//! return a                return a
//! ```
//!
//! Kennedy, "A Survey of Data Flow Analysis Techniques" (1981): mark what is needed, then sweep.

use index_vec::index_vec;

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::Facts;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    // The quads that stand or fall with each temporary: its definition or, for a call, the whole sequence.
    let mut sources = index_vec![(0, 0); function.temps.len()];
    let mut is_needed = vec![false; function.quads.len()];
    let mut pending = Vec::new();
    let mut need = |quads: std::ops::Range<usize>, pending: &mut Vec<TempId>| {
        for index in quads {
            is_needed[index] = true;
            function.for_each_used_temp(&function.quads[index], |temp| pending.push(temp));
        }
    };
    for &block in &function.order {
        for index in function.blocks[block].range() {
            let quad = &function.quads[index];
            let (quads, has_effect) = match quad.op {
                Op::Nop | Op::Arg | Op::ArgBytes | Op::Result => continue,
                Op::Call | Op::Syscall => (
                    function.arguments_start(block, index)..function.results_end(index),
                    !is_removable(quad, context.facts),
                ),
                _ => (index..index + 1, quad.has_effect()),
            };
            if has_effect {
                need(quads, &mut pending);
            } else {
                for temp in function.quads[index..quads.end].iter().filter_map(Quad::defined) {
                    sources[temp] = (quads.start as u32, quads.end as u32);
                }
            }
        }
    }
    while let Some(temp) = pending.pop() {
        let (start, end) = std::mem::take(&mut sources[temp]);
        need(start as usize..end as usize, &mut pending);
    }

    let mut changed = false;
    for &block in &function.order {
        for index in function.blocks[block].range().filter(|&index| !is_needed[index]) {
            changed |= std::mem::replace(&mut function.quads[index], Quad::NOP).op != Op::Nop;
        }
    }
    changed
}

fn is_removable(call: &Quad, facts: &Facts) -> bool {
    call.op == Op::Call && (facts.call_effects(call).is_removable() || facts.is_library_allocation(call))
}
