//! Skips the blocks that only gather values for the phis of the next, as nested conditions leave them.
//!
//! ```text
//! b3: t1 = phi b1: 1, b2: 2; jump b5      ->
//! b5: t2 = phi b3: t1, b4: 3                  b5: t2 = phi b1: 1, b2: 2, b4: 3
//! ```
//!
//! The phis of a block are read as a table, with a row for each edge and a column for each phi. Skipping `b3` replaces
//! its row in the table of `b5` with the rows of its own table.

use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::tidy_flow::only_jumps;
use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::count_uses;
use crate::opt::edit::{retain_blocks, retarget};

/// An edge into a block: its source, and the value that it passes to each phi.
struct Row {
    source: BlockId,
    values: SmallVec<[Operand; 4]>,
}

/// What may become of the header of a loop.
#[derive(Clone, Copy, PartialEq)]
enum Headers {
    KeepTheirEdgeCount,
    MayGainEdges,
}

struct Merger<'a> {
    function: &'a mut Function,
    flow: &'a Flow,
    /// Counted when first needed, and kept up as values spread over more edges.
    uses: Option<IndexVec<TempId, u32>>,
    is_skipped: IndexVec<BlockId, bool>,
    /// Scratch: what one phi takes from each block.
    passed: IndexVec<BlockId, Operand>,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    merge(function, context, Headers::KeepTheirEdgeCount)
}

/// The same, once loops no longer need their one way in and their one way round.
pub fn run_into_loops(function: &mut Function, context: &mut Context) -> bool {
    merge(function, context, Headers::MayGainEdges)
}

fn merge(function: &mut Function, context: &mut Context, headers: Headers) -> bool {
    let flow = context.flow(function);
    let (is_skipped, passed) =
        (index_vec![false; function.blocks.len()], index_vec![Operand::NONE; function.blocks.len()]);
    let mut merger = Merger { function, flow: &flow, uses: None, is_skipped, passed };
    // A block must be skipped before it gains edges, which the flow graph would not show. So latches wait for headers.
    let first = flow.order.iter().filter(|&&block| flow.starts_cycle(block));
    let others = flow.order.iter().rev().filter(|&&block| !flow.starts_cycle(block));
    for &block in first.chain(others) {
        if merger.is_skipped[block] || !merger.function.has_phis(block) {
            continue;
        }
        if flow
            .predecessors(block)
            .iter()
            .any(|&from| merger.is_idle(from, block) && merger.can_move_sources(from, block))
        {
            let keeps_count = flow.starts_cycle(block) && headers == Headers::KeepTheirEdgeCount;
            merger.merge_into(block, if keeps_count { 1 } else { usize::MAX });
        }
    }
    let changed = merger.is_skipped.iter().any(|&is_skipped| is_skipped);
    if changed {
        retain_blocks(merger.function, |block| !merger.is_skipped[block]);
        context.flow_changed();
    }
    changed
}

impl Merger<'_> {
    /// Whether `from` only jumps to `block`, and is neither a header nor the only sign that its path is cold.
    fn is_idle(&self, from: BlockId, block: BlockId) -> bool {
        let blocks = &self.function.blocks;
        only_jumps(self.function, from).is_some()
            && (!blocks[from].is_cold || blocks[block].is_cold)
            && !self.flow.starts_cycle(from)
    }

    /// A phi has one value for each source, so a source must not come to have two edges to `block`.
    fn can_move_sources(&self, from: BlockId, block: BlockId) -> bool {
        self.flow.predecessors(from).iter().all(|&source| {
            let end = self.function.terminator(source);
            end.op == Op::Jump || end.op == Op::Branch && end.arg2 != block.into() && end.result != block.into()
        })
    }

    /// Skips only blocks that have up to `max_sources` predecessors.
    fn merge_into(&mut self, block: BlockId, max_sources: usize) {
        let phis: Vec<usize> = self.function.phis(block).map(|(index, _)| index).collect();
        let results: Vec<Operand> = phis.iter().map(|&index| self.function.quads[index].result).collect();
        let (mut pending, mut rows) = (self.rows_of(block, &results), Vec::new());
        while let Some(Row { source: from, values }) = pending.pop() {
            let sources = self.flow.predecessors(from);
            if sources.len() > max_sources || !self.can_skip(from, block, &values) {
                rows.push(Row { source: from, values });
                continue;
            }
            let more = self.rows_of(from, &values);
            self.recount(from, &values, &more);
            pending.extend(more);
            for &source in sources {
                retarget(self.function, source, from, block);
            }
            self.is_skipped[from] = true;
        }
        for (column, &index) in phis.iter().enumerate() {
            self.function.quads[index].arg1 =
                self.function.new_edges(rows.iter().map(|row| (row.source, row.values[column])));
        }
    }

    /// Keeps the counts right when `rows` take the place of the phis of `skipped` and of the `values` that it passed.
    fn recount(&mut self, skipped: BlockId, values: &[Operand], rows: &[Row]) {
        let Some(uses) = &mut self.uses else { return };
        for temp in rows.iter().flat_map(|row| &row.values).filter_map(|value| value.as_temp()) {
            uses[temp] += 1;
        }
        for temp in values.iter().filter_map(|value| value.as_temp()) {
            uses[temp] -= 1;
        }
        for (_, phi) in self.function.phis(skipped) {
            self.function.for_each_used_temp(phi, |temp| uses[temp] -= 1);
        }
    }

    /// `values` as they are on each edge into `block`.
    fn rows_of(&mut self, block: BlockId, values: &[Operand]) -> Vec<Row> {
        let mut rows: Vec<Row> =
            self.flow.predecessors(block).iter().map(|&source| Row { source, values: values.into() }).collect();
        if !self.function.has_phis(block) {
            return rows;
        }
        // Sorted by value, so that the columns that hold a phi are found without a scan.
        let mut columns: SmallVec<[(Operand, usize); 8]> = values.iter().copied().zip(0..).collect();
        columns.sort_unstable();
        for (_, phi) in self.function.phis(block) {
            for (from, value) in self.function.edges(phi.arg1) {
                self.passed[from] = value;
            }
            let first = columns.partition_point(|&(value, _)| value < phi.result);
            for &(_, column) in columns[first..].iter().take_while(|&&(value, _)| value == phi.result) {
                for row in &mut rows {
                    row.values[column] = self.passed[row.source];
                }
            }
        }
        rows
    }

    /// Whether the sources of `from` can jump straight to `block`, whose phis take `values` from it.
    fn can_skip(&mut self, from: BlockId, block: BlockId, values: &[Operand]) -> bool {
        let function = &*self.function;
        if !self.is_idle(from, block) || !self.can_move_sources(from, block) {
            return false;
        }
        if !function.has_phis(from) && self.flow.predecessors(from).len() == 1 {
            return true;
        }
        // The phis of `from` will go, so nothing but those of `block` may use them.
        let uses = self.uses.get_or_insert_with(|| count_uses(function));
        let mut sorted = values.to_vec();
        sorted.sort_unstable();
        function.phis(from).all(|(_, phi)| {
            let here = sorted.partition_point(|&value| value <= phi.result)
                - sorted.partition_point(|&value| value < phi.result);
            phi.defined().is_some_and(|temp| uses[temp] as usize == here)
        })
    }
}
