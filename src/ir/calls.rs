//! The runs of quads that make up a call, a return and a function's parameters.

use super::*;

impl Function {
    /// The `param` and `param-bytes` quads, with their indices.
    pub fn parameters(&self) -> impl Iterator<Item = (usize, &Quad)> {
        self.without_nops(self.blocks[self.entry()].start as usize..self.body_start(self.entry()))
    }

    /// The block, index and callee of each call that names its callee.
    pub fn direct_calls(&self) -> impl Iterator<Item = (BlockId, usize, SymbolId)> {
        let places = self.order.iter().flat_map(|&block| self.blocks[block].range().map(move |index| (block, index)));
        let calls = places.filter(|&(_, index)| self.quads[index].op == Op::Call);
        calls.filter_map(|(block, index)| Some((block, index, self.quads[index].arg1.as_symbol()?)))
    }

    /// The index of the first argument of the call at `index`, or of the call itself if it has none.
    pub fn arguments_start(&self, block: BlockId, index: usize) -> usize {
        self.run_start(block, index, |op| matches!(op, Op::Arg | Op::ArgBytes))
    }

    /// The arguments of the call at `index`, with their indices.
    pub fn arguments(&self, block: BlockId, index: usize) -> impl Iterator<Item = (usize, &Quad)> {
        self.without_nops(self.arguments_start(block, index)..index)
    }

    /// Whether these are just the arguments that the function's parameters ask for.
    pub fn accepts<'a>(&self, arguments: impl Iterator<Item = &'a Quad>) -> bool {
        let passed = arguments.map(|quad| (quad.ty, quad.arg2, quad.result));
        passed.eq(self.parameters().map(|(_, quad)| (quad.ty, quad.arg1, quad.arg2)))
    }

    /// The index just past the `result` quads of the call at `index`.
    pub fn results_end(&self, index: usize) -> usize {
        let results = self.without_nops(index + 1..self.quads.len()).take_while(|(_, quad)| quad.op == Op::Result);
        results.last().map_or(index, |(last, _)| last) + 1
    }

    /// The quads that define the results of the call at `index`, the call first unless it is `void`.
    pub fn call_results(&self, index: usize) -> impl Iterator<Item = &Quad> {
        self.quads[index..self.results_end(index)].iter().filter(|quad| quad.ty != Type::Void)
    }

    /// The index of a block's terminator, or of the first `return-also` that belongs to it.
    pub fn tail_start(&self, block: BlockId) -> usize {
        self.run_start(block, self.terminator_index(block), |op| op == Op::ReturnAlso)
    }

    /// The quads whose first fields a block returns, in the order of the results.
    pub fn returned(&self, block: BlockId) -> impl Iterator<Item = &Quad> {
        let further = &self.quads[self.tail_start(block)..self.terminator_index(block)];
        std::iter::once(self.terminator(block)).chain(further).filter(|quad| quad.ty != Type::Void)
    }

    fn run_start(&self, block: BlockId, end: usize, belongs: impl Fn(Op) -> bool) -> usize {
        let before = self.without_nops(self.blocks[block].start as usize..end).rev();
        before.take_while(|(_, quad)| belongs(quad.op)).last().map_or(end, |(first, _)| first)
    }

    /// The quads at these indices that have not been deleted, with their indices.
    #[inline]
    pub fn without_nops(&self, indices: std::ops::Range<usize>) -> impl DoubleEndedIterator<Item = (usize, &Quad)> {
        indices.map(|index| (index, &self.quads[index])).filter(|(_, quad)| quad.op != Op::Nop)
    }
}
