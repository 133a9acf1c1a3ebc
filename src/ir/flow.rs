//! The control-flow graph and its dominator tree.
//!
//! Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).

use index_vec::{IndexVec, index_vec};

use super::*;

const UNREACHED: u32 = u32::MAX;

/// Covers the blocks that control can reach from the entry.
#[derive(Debug)]
pub struct Flow {
    /// Reverse postorder: a block comes after its predecessors, except along edges that close a cycle.
    pub order: Vec<BlockId>,
    /// The dominator tree in preorder. Here too a block comes after its predecessors, cycles aside.
    pub tree_order: Vec<BlockId>,
    predecessors: Groups<BlockId>,
    /// The place of each block in `order`. It is asked of blocks all over the function, so it has a small table.
    ranks: IndexVec<BlockId, u32>,
    nodes: IndexVec<BlockId, Node>,
    has_cycles: bool,
    is_reducible: bool,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    starts_cycle: bool,
    dominator: BlockId,
    /// A dominator that is this many levels up.
    leap: BlockId,
    leap_length: u32,
    /// The block dominates `tree_order[first..first + size]`.
    first: u32,
    size: u32,
}

impl Flow {
    pub fn new(function: &Function) -> Flow {
        let blank = Node {
            starts_cycle: false,
            dominator: function.entry(),
            leap: function.entry(),
            leap_length: 0,
            first: 0,
            size: 0,
        };
        let mut nodes = index_vec![blank; function.blocks.len()];
        let (order, edges) = search(function);
        let mut ranks = index_vec![UNREACHED; nodes.len()];
        for (rank, &block) in order.iter().enumerate() {
            ranks[block] = rank as u32;
        }
        let closing: Vec<_> = edges.iter().filter(|&&(to, from)| ranks[to as usize] <= ranks[from]).collect();
        closing.iter().for_each(|&&(to, _)| nodes[to as usize].starts_cycle = true);
        let predecessors = Groups::new(nodes.len(), &edges);
        let has_cycles = !closing.is_empty();
        let mut flow =
            Flow { order, tree_order: Vec::new(), predecessors, ranks, nodes, has_cycles, is_reducible: true };

        // One round that ignores the cycles is exact if each of them is entered at one block only.
        flow.refine_dominators(false);
        flow.number_tree();
        flow.is_reducible = closing.iter().all(|&&(to, from)| flow.dominates(BlockId::from_raw(to), from));
        if !flow.is_reducible {
            while flow.refine_dominators(true) {}
            flow.number_tree();
        }
        flow
    }

    /// The distinct blocks that jump to `block`.
    #[inline]
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.predecessors.get(block.index())
    }

    #[inline]
    pub fn is_reached(&self, block: BlockId) -> bool {
        self.ranks[block] != UNREACHED
    }

    /// The place of `block` in [`Flow::order`].
    #[inline]
    pub fn rank(&self, block: BlockId) -> u32 {
        self.ranks[block]
    }

    /// The places in [`Flow::tree_order`] of the blocks that `block` dominates, itself first.
    #[inline]
    pub fn subtree(&self, block: BlockId) -> std::ops::Range<usize> {
        let Node { first, size, .. } = self.nodes[block];
        first as usize..(first + size) as usize
    }

    /// The immediate dominator. The entry is its own.
    #[inline]
    pub fn dominator(&self, block: BlockId) -> BlockId {
        self.nodes[block].dominator
    }

    /// Whether every path to `block` passes through `above`, which may be the same block.
    #[inline]
    pub fn dominates(&self, above: BlockId, block: BlockId) -> bool {
        self.nodes[block].first.wrapping_sub(self.nodes[above].first) < self.nodes[above].size
    }

    /// Whether the edge goes against [`Flow::order`], as one edge of every cycle does.
    #[inline]
    pub fn closes_cycle(&self, from: BlockId, to: BlockId) -> bool {
        self.rank(to) <= self.rank(from)
    }

    /// Whether an edge into `block` closes a cycle.
    #[inline]
    pub fn starts_cycle(&self, block: BlockId) -> bool {
        self.nodes[block].starts_cycle
    }

    pub fn has_cycles(&self) -> bool {
        self.has_cycles
    }

    /// Whether every cycle is a loop with one header.
    pub fn is_reducible(&self) -> bool {
        self.is_reducible
    }

    /// For each block, the joins that it reaches without strictly dominating them.
    pub fn frontiers(&self) -> Groups<BlockId> {
        let mut pairs = Vec::new();
        let mut last_join = index_vec![self.order[0]; self.nodes.len()];
        for &join in &self.order {
            for &predecessor in self.predecessors(join) {
                let mut block = predecessor;
                while block != self.dominator(join) && std::mem::replace(&mut last_join[block], join) != join {
                    pairs.push((block.raw(), join));
                    block = self.dominator(block);
                }
            }
        }
        Groups::new(self.nodes.len(), &pairs)
    }

    /// Hangs each block below the common ancestor of its predecessors, and tells whether any moved.
    fn refine_dominators(&mut self, with_cycles: bool) -> bool {
        let mut moved = false;
        for rank in 1..self.order.len() {
            let block = self.order[rank];
            let dominator = match *self.predecessors(block) {
                [only] => only,
                ref several => {
                    let forward = several.iter().find(|&&from| !self.closes_cycle(from, block));
                    let counted = several.iter().filter(|&&from| with_cycles || !self.closes_cycle(from, block));
                    counted.fold(*forward.expect("the search came from somewhere"), |a, &b| {
                        self.common_ancestor(a, b, block)
                    })
                }
            };
            // Leaps of 1, 1, 3, 1, 1, 3, 7 and so on reach any ancestor in logarithmic time (Myers, 1983).
            let (parent, far) = (self.nodes[dominator], self.nodes[self.nodes[dominator].leap]);
            let doubles = parent.leap_length == far.leap_length;
            let (leap, leap_length) = if doubles { (far.leap, 2 * far.leap_length + 1) } else { (dominator, 1) };
            moved |= self.nodes[block].dominator != dominator;
            self.nodes[block] = Node { dominator, leap, leap_length, ..self.nodes[block] };
        }
        moved
    }

    /// Leaps are up to date only for the blocks before `current`.
    fn common_ancestor(&self, mut a: BlockId, mut b: BlockId, current: BlockId) -> BlockId {
        while a != b {
            if self.rank(a) < self.rank(b) {
                (a, b) = (b, a);
            }
            let Node { leap, dominator, .. } = self.nodes[a];
            a = if self.rank(a) < self.rank(current) && self.rank(leap) >= self.rank(b) { leap } else { dominator };
        }
        a
    }

    fn number_tree(&mut self) {
        let Flow { order, nodes, tree_order, .. } = self;
        order.iter().for_each(|&block| nodes[block].size = 1);
        for &block in order[1..].iter().rev() {
            let Node { dominator, size, .. } = nodes[block];
            nodes[dominator].size += size;
        }
        // Each size is counted up again as the children take their places.
        tree_order.clone_from(order);
        nodes[order[0]].size = 1;
        for &block in &order[1..] {
            let Node { dominator, size, .. } = nodes[block];
            let first = nodes[dominator].first + nodes[dominator].size;
            nodes[dominator].size += size;
            (nodes[block].first, nodes[block].size) = (first, 1);
            tree_order[first as usize] = block;
        }
    }
}

/// Gives the blocks in reverse postorder, and the distinct edges as pairs of target and source.
fn search(function: &Function) -> (Vec<BlockId>, Vec<(u32, BlockId)>) {
    #[derive(Clone, Copy)]
    enum Step {
        Enter(BlockId),
        Leave(BlockId),
    }
    let mut order = Vec::with_capacity(function.order.len());
    let mut edges = Vec::with_capacity(2 * function.order.len());
    let mut marks: IndexVec<BlockId, (bool, u32)> = index_vec![(false, UNREACHED); function.blocks.len()];
    let mut steps = Vec::with_capacity(function.order.len() + 2);
    steps.push(Step::Enter(function.entry()));
    while let Some(step) = steps.pop() {
        match step {
            Step::Leave(block) => order.push(block),
            Step::Enter(block) if !std::mem::replace(&mut marks[block].0, true) => {
                steps.push(Step::Leave(block));
                function.for_each_successor(block, |target| {
                    let (is_entered, last_source) = &mut marks[target];
                    if std::mem::replace(last_source, block.raw()) != block.raw() {
                        edges.push((target.raw(), block));
                        if !*is_entered {
                            steps.push(Step::Enter(target));
                        }
                    }
                });
            }
            Step::Enter(_) => {}
        }
    }
    order.reverse();
    (order, edges)
}
