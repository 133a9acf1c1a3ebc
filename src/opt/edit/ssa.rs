//! Turns reads and writes of variables into temporaries and phis.
//!
//! Phis belong at the iterated dominance frontier of the writes: Cytron, Ferrante, Rosen, Wegman and Zadeck,
//! "Efficiently Computing Static Single Assignment Form and the Control Dependence Graph" (1991).
//! Only those that a read needs are made, so there is no dead phi.
//!
//! ```text
//! b1: x = 1; branch c, b2, b3         b1 and b2 write x. The frontier of b2 is b3, so b3 is a *join* for x.
//! b2: x = 2; jump b3                  The read in b4 goes up the dominator tree to the nearest write or join,
//! b3: jump b4                         which is b3, and makes a phi there. The phi reads x in its turn, at the
//! b4: return x                        ends of b1 and b2, and so becomes `phi b1: 1, b2: 2`.
//! ```

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::{Insertions, Substitution};
use crate::ir::*;
use crate::opt::tuning::ssa::*;

index_vec::define_index_type! {
    /// Something that is assigned more than once.
    pub struct Var = u32;
}

struct VarState {
    like: Temp,
    /// The last block to read or write it, and its value there so far.
    block: Option<BlockId>,
    value: Operand,
    /// The place in `writes` of that block's write.
    write: Option<u32>,
}

/// A phi that has been made for a variable.
#[derive(Clone, Copy)]
pub struct PlacedPhi {
    pub var: Var,
    pub block: BlockId,
    pub result: TempId,
}

/// Takes the reads and writes of each block in order, one block after another.
#[derive(Default)]
pub struct SsaBuilder {
    vars: IndexVec<Var, VarState>,
    /// The last write of a variable in each block, and the reads, each after the number of its variable.
    writes: Vec<(u32, Write)>,
    reads: Vec<(u32, Read)>,
    pub substitution: Substitution,
    pub insertions: Insertions,
}

#[derive(Clone, Copy)]
struct Write {
    block: BlockId,
    value: Operand,
}

/// Where in a block a variable is read.
#[derive(Clone, Copy, PartialEq)]
enum At {
    Start,
    End,
}

/// A read that its own block does not answer.
#[derive(Clone, Copy)]
struct Read {
    block: BlockId,
    at: At,
    result: TempId,
}

impl SsaBuilder {
    /// A variable whose phis will have the type and name of `like`.
    pub fn declare(&mut self, like: Temp) -> Var {
        self.vars.push(VarState { like, block: None, value: Operand::NONE, write: None })
    }

    #[inline]
    pub fn write(&mut self, var: Var, block: BlockId, value: Operand) {
        let state = &mut self.vars[var];
        if state.block == Some(block)
            && let Some(place) = state.write
        {
            let (_, earlier) = &mut self.writes[place as usize];
            earlier.value = value;
        } else {
            state.write = Some(self.writes.len() as u32);
            self.writes.push((var.raw(), Write { block, value }));
        }
        (state.block, state.value) = (Some(block), value);
    }

    /// Has `result`, which no quad will define, stand for the value of `var` here.
    #[inline]
    pub fn read_into(&mut self, var: Var, block: BlockId, result: TempId) {
        let state = &mut self.vars[var];
        if state.block == Some(block) {
            self.substitution.replace(result, state.value);
        } else {
            (state.block, state.value, state.write) = (Some(block), result.into(), None);
            self.reads.push((var.raw(), Read { block, at: At::Start, result }));
        }
    }

    /// An operand that stands for the value of `var` here.
    pub fn read(&mut self, temps: &mut IndexVec<TempId, Temp>, var: Var, block: BlockId) -> Operand {
        if self.vars[var].block != Some(block) {
            self.read_into(var, block, temps.push(self.vars[var].like));
        }
        self.vars[var].value
    }

    /// The same for the end of any block, whether its turn has come or not.
    pub fn read_at_end(&mut self, temps: &mut IndexVec<TempId, Temp>, var: Var, block: BlockId) -> Operand {
        let result = temps.push(self.vars[var].like);
        self.reads.push((var.raw(), Read { block, at: At::End, result }));
        result.into()
    }

    pub fn var_count(&self) -> usize {
        self.vars.len()
    }

    /// Answers the reads. A variable that was never written is zero. It lists the phis if the function is tracked.
    pub fn answer_reads(&mut self, function: &mut Function, flow: &Flow) -> Vec<PlacedPhi> {
        let mut phis = Vec::new();
        if !self.reads.is_empty() {
            let writes = Groups::new(self.vars.len(), &self.writes);
            let reads = Groups::new(self.vars.len(), &self.reads);
            let mut resolver = Resolver::new(function, flow);
            for (var, state) in self.vars.iter_enumerated().filter(|(var, _)| !reads.get(var.index()).is_empty()) {
                resolver.start(var, state.like, writes.get(var.index()), reads.get(var.index()));
                for read in reads.get(var.index()) {
                    let value = resolver.value(function, read.block, read.at);
                    self.substitution.replace(read.result, value);
                }
                resolver.complete_phis(function, &mut self.insertions);
                if function.tracking.is_some() {
                    phis.extend(resolver.phis(var));
                }
            }
        }
        phis
    }

    /// Applies `insertions` and `substitution`, once the reads have been answered.
    pub fn finish(self, function: &mut Function) {
        self.insertions.apply(function);
        self.substitution.apply(function);
    }
}

/// What one variable does in one block.
#[derive(Clone, Copy)]
struct Mark {
    var: Option<Var>,
    written: Operand,
    is_join: bool,
    phi: Operand,
}

const UNMARKED: Mark = Mark { var: None, written: Operand::NONE, is_join: false, phi: Operand::NONE };

/// From `start` on in the dominator tree's preorder, this is the nearest marked block above.
struct Stretch {
    start: usize,
    marked: Option<BlockId>,
}

/// Finds the values of one variable after another.
struct Resolver<'a> {
    flow: &'a Flow,
    frontiers: Groups<BlockId>,
    like: Temp,
    marks: IndexVec<BlockId, Mark>,
    /// The blocks that write the variable or may need a phi for it.
    marked: Vec<BlockId>,
    /// Sorted, so that a binary search stands in for a climb up the tree.
    nearest: Vec<Stretch>,
    /// Scratch: the marked blocks whose subtrees have not ended.
    open: Vec<BlockId>,
    /// The blocks whose phis have a result, but no inputs yet.
    incomplete: Vec<BlockId>,
}

impl<'a> Resolver<'a> {
    fn new(function: &Function, flow: &'a Flow) -> Resolver<'a> {
        Resolver {
            flow,
            frontiers: flow.frontiers(),
            like: Temp { ty: Type::Void, variable: None },
            marks: index_vec![UNMARKED; function.blocks.len()],
            marked: Vec::new(),
            nearest: Vec::new(),
            open: Vec::new(),
            incomplete: Vec::new(),
        }
    }

    /// Marks the blocks that write `var`, and their iterated dominance frontier.
    fn start(&mut self, var: Var, like: Temp, writes: &[Write], reads: &[Read]) {
        self.like = like;
        self.marked.clear();
        for &Write { block, value: written } in writes {
            self.marks[block] = Mark { var: Some(var), written, ..UNMARKED };
            self.marked.push(block);
        }
        let (mut next, mut live) = (0, None);
        while let Some(block) = self.marked.get(next) {
            if next == writes.len() + MANY_JOINS {
                live = self.live_range(var, reads);
            }
            for &join in self.frontiers.get(block.index()) {
                if live.as_ref().is_some_and(|live| !live.contains(&join)) {
                    continue;
                }
                if self.marks[join].var != Some(var) {
                    self.marks[join] = Mark { var: Some(var), ..UNMARKED };
                    self.marked.push(join);
                }
                self.marks[join].is_join = true;
            }
            next += 1;
        }
        self.index_marked_blocks();
    }

    /// The blocks that the variable's value comes into on its way to a read, unless they are many.
    fn live_range(&self, var: Var, reads: &[Read]) -> Option<FxHashSet<BlockId>> {
        let is_written = |block: BlockId| self.marks[block].var == Some(var) && !self.marks[block].written.is_none();
        let mut pending: Vec<BlockId> = reads
            .iter()
            .filter(|read| read.at == At::Start || !is_written(read.block))
            .map(|read| read.block)
            .collect();
        let (mut live, mut budget) = (FxHashSet::default(), LONGEST_SEARCH);
        while let Some(block) = pending.pop() {
            if live.insert(block) {
                budget = budget.checked_sub(self.flow.predecessors(block).len())?;
                pending.extend(self.flow.predecessors(block).iter().filter(|&&from| !is_written(from)));
            }
        }
        Some(live)
    }

    fn index_marked_blocks(&mut self) {
        let Resolver { flow, marked, nearest, open, .. } = self;
        marked.sort_unstable_by_key(|&block| flow.subtree(block).start);
        nearest.clear();
        nearest.push(Stretch { start: 0, marked: None });
        // The `None` at the end closes the subtrees that are still open.
        for block in marked.iter().copied().map(Some).chain([None]) {
            while let Some(closed) = open.pop_if(|above| !block.is_some_and(|block| flow.dominates(*above, block))) {
                nearest.push(Stretch { start: flow.subtree(closed).end, marked: open.last().copied() });
            }
            if let Some(block) = block {
                nearest.push(Stretch { start: flow.subtree(block).start, marked: Some(block) });
                open.push(block);
            }
        }
    }

    /// The value at the start or the end of `block`.
    fn value(&mut self, function: &mut Function, block: BlockId, at: At) -> Operand {
        let place = self.flow.subtree(block).start;
        let Some(above) = self.nearest[self.nearest.partition_point(|stretch| stretch.start <= place) - 1].marked
        else {
            return function.zero(self.like.ty);
        };
        let mark = &mut self.marks[above];
        if !mark.written.is_none() && (at == At::End || above != block) {
            mark.written
        } else if mark.is_join {
            if mark.phi.is_none() {
                mark.phi = function.temps.push(self.like).into();
                self.incomplete.push(above);
            }
            mark.phi
        } else if block == function.entry() {
            function.zero(self.like.ty)
        } else {
            self.value(function, self.flow.dominator(block), At::End)
        }
    }

    fn phis(&self, var: Var) -> impl Iterator<Item = PlacedPhi> {
        let phi_in = move |&block: &BlockId| Some(PlacedPhi { var, block, result: self.marks[block].phi.as_temp()? });
        self.marked.iter().filter_map(phi_in)
    }

    fn complete_phis(&mut self, function: &mut Function, insertions: &mut Insertions) {
        let mut edges = Vec::new();
        while let Some(block) = self.incomplete.pop() {
            edges.extend(self.flow.predecessors(block).iter().map(|&from| (from, self.value(function, from, At::End))));
            let list = function.new_edges(edges.drain(..));
            let phi = Quad::new(Op::Phi, self.like.ty, list, Operand::NONE, self.marks[block].phi);
            insertions.at_start(function, block, phi, function.positions[function.blocks[block].start as usize]);
        }
    }
}
