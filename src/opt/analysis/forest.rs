//! The natural loops of a function and how they nest. A cycle with several entries is not a loop.
//!
//! An edge to a block that dominates its source is a *back edge*, and that block is a loop's *header*. The loop is what
//! a walk backward from the back edges meets before the header. Inner headers come first, so when the walk meets a block
//! that has a loop already, it adopts that whole loop and skips to its header.
//!
//! Tarjan, "Testing Flow Graph Reducibility" (1974).

use std::ops::Range;

use index_vec::{IndexVec, index_vec};

use crate::ir::*;

index_vec::define_index_type! {
    /// A loop of one function. Inner loops have lower numbers than the loops around them.
    pub struct LoopId = u32;
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub header: BlockId,
    pub parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub depth: u32,
    pub is_innermost: bool,
    /// How many levels of loops lie inside it.
    pub height: u32,
    /// Its blocks in [`Forest::order`], those of inner loops included.
    places: Range<u32>,
}

#[derive(Debug)]
pub struct Forest {
    pub loops: IndexVec<LoopId, Loop>,
    /// A reverse postorder in which the blocks of each loop stand together, the header first.
    pub order: Vec<BlockId>,
    innermost: IndexVec<BlockId, Option<LoopId>>,
    places: IndexVec<BlockId, u32>,
}

impl Forest {
    pub fn new(function: &Function, flow: &Flow) -> Forest {
        let mut forest = Forest {
            loops: IndexVec::new(),
            order: flow.order.clone(),
            innermost: index_vec![None; function.blocks.len()],
            places: index_vec![u32::MAX; function.blocks.len()],
        };
        let sizes = if flow.has_cycles() { forest.find_loops(flow) } else { IndexVec::new() };
        forest.place_blocks(flow, &sizes);
        forest
    }

    /// The innermost loop around `block`. Blocks made since the analysis are in none.
    #[inline]
    pub fn loop_of(&self, block: BlockId) -> Option<LoopId> {
        self.innermost.get(block).copied().flatten()
    }

    /// The loop that `block` is the header of.
    #[inline]
    pub fn headed_by(&self, block: BlockId) -> Option<LoopId> {
        self.loop_of(block).filter(|&id| self.loops[id].header == block)
    }

    /// This loop and those around it, from the inside out.
    pub fn enclosing(&self, id: LoopId) -> impl Iterator<Item = LoopId> + '_ {
        std::iter::successors(Some(id), |&id| self.loops[id].parent)
    }

    /// How many loops lie around `block`.
    #[inline]
    pub fn depth(&self, block: BlockId) -> u32 {
        self.loop_of(block).map_or(0, |id| self.loops[id].depth)
    }

    #[inline]
    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.places.get(block).is_some_and(|place| self.loops[id].places.contains(place))
    }

    /// The blocks of a loop and of the loops inside it, the header first and definitions before their uses.
    pub fn blocks(&self, id: LoopId) -> &[BlockId] {
        let places = &self.loops[id].places;
        &self.order[places.start as usize..places.end as usize]
    }

    /// The blocks that jump back to the header.
    pub fn latches<'a>(&'a self, id: LoopId, flow: &'a Flow) -> impl Iterator<Item = BlockId> + 'a {
        flow.predecessors(self.loops[id].header).iter().copied().filter(move |&block| self.contains(id, block))
    }

    /// The only block that jumps back to the header.
    pub fn latch(&self, id: LoopId, flow: &Flow) -> Option<BlockId> {
        only(self.latches(id, flow))
    }

    /// The only block that enters the loop, if it goes nowhere else.
    pub fn preheader(&self, id: LoopId, function: &Function, flow: &Flow) -> Option<BlockId> {
        let entering = flow.predecessors(self.loops[id].header).iter().filter(|&&block| !self.contains(id, block));
        let block = only(entering.copied())?;
        (function.terminator(block).op == Op::Jump).then_some(block)
    }

    /// The edges that leave the loop, as source and target, repeats included.
    pub fn exits<'a>(&'a self, id: LoopId, function: &'a Function) -> impl Iterator<Item = (BlockId, BlockId)> + 'a {
        let edges = self.blocks(id).iter().flat_map(|&from| function.successors(from).map(move |to| (from, to)));
        edges.filter(move |&(_, to)| !self.contains(id, to))
    }

    /// Walks back from the latches of each header, inner ones first. Gives the number of blocks in each loop.
    fn find_loops(&mut self, flow: &Flow) -> IndexVec<LoopId, u32> {
        let mut sizes = IndexVec::new();
        // A union-find forest that leads from each loop to the outermost one found around it so far.
        let mut around: IndexVec<LoopId, LoopId> = IndexVec::new();
        let mut pending = Vec::new();
        for &header in flow.order.iter().rev() {
            pending.extend(flow.predecessors(header).iter().filter(|&&from| flow.dominates(header, from)));
            if pending.is_empty() {
                continue;
            }
            let id =
                self.loops.push(Loop { header, parent: None, depth: 0, is_innermost: true, height: 0, places: 0..0 });
            around.push(id);
            sizes.push(1);
            self.innermost[header] = Some(id);
            while let Some(block) = pending.pop() {
                let Some(mut inner) = self.innermost[block] else {
                    self.innermost[block] = Some(id);
                    sizes[id] += 1;
                    pending.extend(flow.predecessors(block));
                    continue;
                };
                while around[inner] != inner {
                    around[inner] = around[around[inner]];
                    inner = around[inner];
                }
                if inner != id {
                    (around[inner], self.loops[inner].parent) = (id, Some(id));
                    self.loops[id].is_innermost = false;
                    self.loops[id].height = self.loops[id].height.max(self.loops[inner].height + 1);
                    sizes[id] += sizes[inner];
                    pending.extend(flow.predecessors(self.loops[inner].header));
                }
            }
        }
        sizes
    }

    /// A header reserves room for its whole loop, whose range then grows as the blocks take their places.
    fn place_blocks(&mut self, flow: &Flow, sizes: &IndexVec<LoopId, u32>) {
        let mut outside = 0;
        let mut take = |loops: &mut IndexVec<LoopId, Loop>, from: Option<LoopId>, count: u32| {
            let next = from.map_or(&mut outside, |id| &mut loops[id].places.end);
            *next += count;
            *next - count
        };
        for &block in &flow.order {
            if let Some(id) = self.headed_by(block) {
                let parent = self.loops[id].parent;
                let start = take(&mut self.loops, parent, sizes[id]);
                self.loops[id].places = start..start;
                self.loops[id].depth = parent.map_or(1, |parent| self.loops[parent].depth + 1);
            }
            let place = take(&mut self.loops, self.innermost[block], 1);
            self.places[block] = place;
            self.order[place as usize] = block;
        }
    }
}

/// The item, if there is exactly one.
pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.next().is_none().then_some(first)
}
