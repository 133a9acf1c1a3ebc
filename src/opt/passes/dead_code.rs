//! Deletes the quads that no effect depends on, cycles of phis and calls that only compute included.
//!
//! ```text
//! t1 = mul a, b       ->
//! t2 = add t1, 1
//! return a                return a
//! ```
//!
//! Assumes that the program does not count on the fault of a load or a division whose result it never uses.
//!
//! Kennedy, "A Survey of Data Flow Analysis Techniques" (1981): mark what is needed, then sweep.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::analysis::Facts;
use crate::opt::{Context, variables};

const UNSEEN: u32 = u32::MAX;
const NEEDED: u32 = u32::MAX - 1;

/// Walks backward, so that it has mostly seen the uses of a temporary when it comes to the definition.
struct Marker<'a> {
    function: &'a Function,
    /// [`UNSEEN`], [`NEEDED`], or the place of the definition in `doubtful`.
    states: IndexVec<TempId, u32>,
    /// Quads that nothing has needed so far: one, or the whole sequence of a call.
    doubtful: Vec<Range<usize>>,
    /// The places of those that turned out to be needed after all.
    revived: Vec<u32>,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let mut marker = Marker {
        function,
        states: index_vec![UNSEEN; function.temps.len()],
        doubtful: Vec::new(),
        revived: Vec::new(),
    };
    for &block in function.order.iter().rev() {
        marker.visit(block, context.facts);
    }
    // Only a use that comes round a loop is seen after its definition.
    while let Some(place) = marker.revived.pop() {
        for index in std::mem::take(&mut marker.doubtful[place as usize]) {
            marker.need_inputs(index);
        }
    }
    let (doubtful, mut changed) = (marker.doubtful, false);
    variables::salvage(function, doubtful.iter().cloned().flatten());
    for dead in doubtful {
        changed |= !dead.is_empty();
        function.quads[dead].fill(Quad::NOP);
    }
    changed
}

impl Marker<'_> {
    fn visit(&mut self, block: BlockId, facts: &Facts) {
        let function = self.function;
        let Range { start, end: mut index } = function.blocks[block].range();
        while index > start {
            index -= 1;
            let quad = &function.quads[index];
            if quad.op == Op::Call && is_removable(quad, facts) {
                let quads = function.arguments_start(block, index)..function.results_end(index);
                index = quads.start;
                self.judge(quads);
            } else if quad.has_effect() || quad.defined().is_some_and(|temp| self.states[temp] == NEEDED) {
                self.need_inputs(index);
            } else if quad.op != Op::Nop {
                self.judge(index..index + 1);
            }
        }
    }

    /// Takes quads that are needed only if one of their results is.
    fn judge(&mut self, quads: Range<usize>) {
        let place = self.doubtful.len() as u32;
        for temp in self.function.quads[quads.clone()].iter().filter_map(Quad::defined) {
            match self.states[temp] {
                NEEDED => self.revived.push(place),
                _ => self.states[temp] = place,
            }
        }
        self.doubtful.push(quads);
    }

    #[inline]
    fn need_inputs(&mut self, index: usize) {
        self.function.for_each_used_temp(&self.function.quads[index], |temp| {
            let state = std::mem::replace(&mut self.states[temp], NEEDED);
            if state < NEEDED {
                self.revived.push(state);
            }
        });
    }
}

fn is_removable(call: &Quad, facts: &Facts) -> bool {
    facts.call_effects(call).is_removable() || facts.is_library_allocation(call)
}
