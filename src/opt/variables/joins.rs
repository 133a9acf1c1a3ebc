//! The blocks where different values of a variable meet. SSA form has a phi there only if the variable is still read.

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::edit::{PlacedPhi, Var};

/// How many steps the search may take for each block of the function, and how many more.
const STEPS_PER_BLOCK: usize = 500;
const SPARE_STEPS: usize = 100_000;

pub struct Joins {
    /// For each block, the variables that meet there, and their phis. One that is no longer read has none.
    by_block: Groups<(Var, Option<TempId>)>,
    /// The search gave up before it came to this variable, so nothing may be said of it or of any after it.
    end: Var,
}

impl Joins {
    /// Finds the iterated dominance frontier of each variable's `writes`, which are listed by its number.
    pub fn new(function: &Function, flow: &Flow, count: usize, writes: &[(u32, BlockId)], phis: &[PlacedPhi]) -> Joins {
        let phis: Vec<(u32, PlacedPhi)> = phis.iter().map(|&phi| (phi.var.raw(), phi)).collect();
        let (frontiers, writes, phis) = (flow.frontiers(), Groups::new(count, writes), Groups::new(count, &phis));
        let mut marks: IndexVec<BlockId, Option<Var>> = index_vec![None; function.blocks.len()];
        let mut results: IndexVec<BlockId, Option<(Var, TempId)>> = index_vec![None; function.blocks.len()];
        let mut found = Vec::new();
        let (mut var, mut steps) = (Var::new(0), 0);
        while var.index() < count && steps < SPARE_STEPS + STEPS_PER_BLOCK * flow.order.len() {
            for phi in phis.get(var.index()) {
                results[phi.block] = Some((var, phi.result));
            }
            let mut pending = writes.get(var.index()).to_vec();
            while let Some(block) = pending.pop() {
                for &join in frontiers.get(block.index()) {
                    steps += 1;
                    if marks[join].replace(var) != Some(var) {
                        let phi = results[join].filter(|&(of, _)| of == var).map(|(_, result)| result);
                        found.push((join.raw(), (var, phi)));
                        pending.push(join);
                    }
                }
            }
            var += 1;
        }
        Joins { by_block: Groups::new(function.blocks.len(), &found), end: var }
    }

    pub fn at(&self, block: BlockId) -> &[(Var, Option<TempId>)] {
        self.by_block.get(block.index())
    }

    pub fn covers(&self, var: Var) -> bool {
        var < self.end
    }
}
