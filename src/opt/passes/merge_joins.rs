//! Skips the blocks that only gather values for the phis of the next, as nested conditions leave them.
//!
//! ```text
//! b3: t1 = phi b1: 1, b2: 2; jump b5      ->
//! b5: t2 = phi b3: t1, b4: 3                  b5: t2 = phi b1: 1, b2: 2, b4: 3
//! ```

use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::tidy_flow::only_jumps;
use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::count_uses;
use crate::opt::edit::{retain_blocks, retarget};

/// An edge into a block: its source, and the value that it passes to each phi.
type Row = (BlockId, SmallVec<[Operand; 4]>);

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
    merge(function, context, 1)
}

/// The same, once loops no longer need their one way in and their one way round.
pub fn run_into_loops(function: &mut Function, context: &mut Context) -> bool {
    merge(function, context, usize::MAX)
}

fn merge(function: &mut Function, context: &mut Context, max_loop_sources: usize) -> bool {
    let flow = context.flow(function);
    let (is_skipped, passed) =
        (index_vec![false; function.blocks.len()], index_vec![Operand::NONE; function.blocks.len()]);
    let mut merger = Merger { function, flow: &flow, uses: None, is_skipped, passed };
    // A block must be skipped before it gains edges, which the flow graph would not show. So latches wait for headers.
    let headers = flow.order.iter().filter(|&&block| flow.starts_cycle(block));
    for &block in headers.chain(flow.order.iter().rev().filter(|&&block| !flow.starts_cycle(block))) {
        let has_work = |merger: &Merger| {
            flow.predecessors(block)
                .iter()
                .any(|&from| merger.is_idle(from, block) && merger.can_move_sources(from, block))
        };
        if !merger.is_skipped[block] && merger.function.has_phis(block) && has_work(&merger) {
            merger.merge_into(block, if flow.starts_cycle(block) { max_loop_sources } else { usize::MAX });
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
    fn is_idle(&self, from: BlockId, block: BlockId) -> bool {
        let blocks = &self.function.blocks;
        only_jumps(self.function, from).is_some()
            && (!blocks[from].is_cold || blocks[block].is_cold)
            && !self.flow.starts_cycle(from)
    }

    /// A phi has one value for each source, so a source must not come to have two edges to `block`.
    fn can_move_sources(&self, from: BlockId, block: BlockId) -> bool {
        self.flow
            .predecessors(from)
            .iter()
            .map(|&source| self.function.terminator(source))
            .all(|end| end.op == Op::Jump || end.op == Op::Branch && ![end.arg2, end.result].contains(&block.into()))
    }

    /// Skips only blocks that have up to `max_sources` predecessors.
    fn merge_into(&mut self, block: BlockId, max_sources: usize) {
        let phis: Vec<usize> = self.function.phis(block).map(|(index, _)| index).collect();
        let results: Vec<Operand> = phis.iter().map(|&index| self.function.quads[index].result).collect();
        let (mut pending, mut rows) = (self.rows_of(block, &results), Vec::new());
        while let Some((from, values)) = pending.pop() {
            let sources = self.flow.predecessors(from);
            if sources.len() > max_sources || !self.can_skip(from, block, &values) {
                rows.push((from, values));
                continue;
            }
            let more = self.rows_of(from, &values);
            self.recount(from, &values, &more);
            pending.extend(more);
            sources.iter().for_each(|&source| retarget(self.function, source, from, block));
            self.is_skipped[from] = true;
        }
        for (column, &index) in phis.iter().enumerate() {
            self.function.quads[index].arg1 =
                self.function.new_edges(rows.iter().map(|(from, values)| (*from, values[column])));
        }
    }

    /// Keeps the counts right when `rows` take the place of the phis of `skipped` and of the `values` that it passed.
    fn recount(&mut self, skipped: BlockId, values: &[Operand], rows: &[Row]) {
        let Some(uses) = &mut self.uses else { return };
        rows.iter().flat_map(|row| &row.1).filter_map(|value| value.as_temp()).for_each(|temp| uses[temp] += 1);
        values.iter().filter_map(|value| value.as_temp()).for_each(|temp| uses[temp] -= 1);
        self.function.phis(skipped).for_each(|(_, phi)| self.function.for_each_used_temp(phi, |temp| uses[temp] -= 1));
    }

    /// `values` as they are on each edge into `block`.
    fn rows_of(&mut self, block: BlockId, values: &[Operand]) -> Vec<Row> {
        let mut rows: Vec<Row> = self.flow.predecessors(block).iter().map(|&from| (from, values.into())).collect();
        if !self.function.has_phis(block) {
            return rows;
        }
        let mut columns: SmallVec<[(Operand, usize); 8]> = values.iter().copied().zip(0..).collect();
        columns.sort_unstable();
        for (_, phi) in self.function.phis(block) {
            self.function.edges(phi.arg1).for_each(|(from, value)| self.passed[from] = value);
            let first = columns.partition_point(|column| column.0 < phi.result);
            for &(_, column) in columns[first..].iter().take_while(|column| column.0 == phi.result) {
                rows.iter_mut().for_each(|(from, values)| values[column] = self.passed[*from]);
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
