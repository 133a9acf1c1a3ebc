//! The loops that these passes work on, and the test that ends them.
//!
//! ```text
//! preheader:  jump header
//! header:     i = phi preheader: 0, latch: next
//!             ...
//! latch:      next = add i, 1;  branch (lt next, n), header, exit
//! ```

use index_vec::{IndexVec, index_vec};

use super::emitter::Emitter;
use crate::ir::*;
use crate::opt::analysis::{Defs, Forest, LoopId, is_harmless};

/// A loop that is entered from one block, which goes nowhere else, and goes round through one block.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub forest: &'a Forest,
    pub defs: &'a Defs,
    pub id: LoopId,
    pub preheader: BlockId,
    pub header: BlockId,
    pub latch: BlockId,
}

/// The loop goes round while `tested op limit`, and otherwise to `exit`.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub op: Op,
    pub ty: Type,
    pub tested: Operand,
    pub limit: Operand,
    pub exit: BlockId,
}

/// A pass that does some iterations in a loop of its own must give the code after the loop what it uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Results {
    /// The next values of the header's phis, which the pass has to work out anyway.
    OnlyPhis,
    /// Others too, so the old loop must do the last iteration.
    Others,
}

impl<'a> Shape<'a> {
    /// The loops that have this shape and are not cold, inner ones first.
    pub fn all(function: &Function, flow: &Flow, forest: &'a Forest, defs: &'a Defs) -> Vec<Shape<'a>> {
        let mut shapes = Vec::new();
        for (id, found) in forest.loops.iter_enumerated() {
            if !function.blocks[found.header].is_cold
                && let Some(preheader) = forest.preheader(id, function, flow)
                && let Some(latch) = forest.latch(id, flow)
            {
                shapes.push(Shape { forest, defs, id, preheader, header: found.header, latch });
            }
        }
        shapes
    }

    pub fn is_innermost(&self) -> bool {
        self.forest.loops[self.id].is_innermost
    }

    /// The header first, and definitions before their uses.
    pub fn blocks(&self) -> &'a [BlockId] {
        self.forest.blocks(self.id)
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.forest.contains(self.id, block)
    }

    pub fn quads<'f>(&self, function: &'f Function) -> impl Iterator<Item = &'f Quad> + use<'a, 'f> {
        self.blocks().iter().flat_map(|&block| function.block_quads(block)).filter(|quad| quad.op != Op::Nop)
    }

    /// Whether the loop is innermost and has at most `limit` quads, none of them a call or otherwise unfit to copy.
    pub fn is_small_leaf(&self, function: &Function, limit: usize) -> bool {
        if !self.is_innermost() {
            return false;
        }
        for (count, quad) in self.quads(function).enumerate() {
            if count == limit || matches!(quad.op, Op::Call | Op::Syscall | Op::JumpTo | Op::Alloca) {
                return false;
            }
        }
        true
    }

    /// Whether the latch's test is the only way out.
    pub fn has_one_exit(&self, function: &Function) -> bool {
        self.forest.exits(self.id, function).all(|(from, _)| from == self.latch)
    }

    /// The phis of the header: the values that one iteration hands to the next.
    pub fn phis(&self, function: &Function) -> Vec<Quad> {
        function.phis(self.header).map(|(_, phi)| *phi).collect()
    }

    /// What a phi of the header is in the first iteration.
    pub fn first_value(&self, function: &Function, phi: &Quad) -> Operand {
        function.phi_input(phi, self.preheader)
    }

    /// What a phi of the header will be in the next iteration.
    pub fn next_value(&self, function: &Function, phi: &Quad) -> Operand {
        function.phi_input(phi, self.latch)
    }

    /// Whether `value` is a constant, or is defined before the loop.
    pub fn is_invariant(&self, value: Operand) -> bool {
        !self.defs.block(value).is_some_and(|block| self.contains(block))
    }

    /// The quad in the loop that defines `value`.
    pub fn definition(&self, function: &Function, value: Operand) -> Option<Quad> {
        if self.is_invariant(value) { None } else { self.defs.quad(function, value) }
    }

    /// What `value` is in every iteration, written to `code` if the loop computes it in one step from invariants.
    pub fn compute_before(&self, function: &mut Function, code: &mut Emitter, value: Operand) -> Option<Operand> {
        let Some(quad) = self.definition(function, value) else { return Some(value) };
        let has_invariant_inputs = self.is_invariant(quad.arg1) && self.is_invariant(quad.arg2);
        if !is_harmless(function, &quad) || !has_invariant_inputs || !function.list_of(&quad).is_empty() {
            return None;
        }
        Some(code.define(function, quad, function.temps[quad.defined()?].ty))
    }

    /// What the code after the loop uses of it.
    pub fn results(&self, function: &Function, is_live_out: &IndexVec<TempId, bool>) -> Results {
        let next_values: Vec<Operand> = self.phis(function).iter().map(|phi| self.next_value(function, phi)).collect();
        for temp in self.quads(function).filter_map(Quad::defined) {
            if is_live_out[temp] && !next_values.contains(&temp.into()) {
                return Results::Others;
            }
        }
        Results::OnlyPhis
    }

    /// The comparison at the latch under which the loop goes round, with its invariant side on the right.
    pub fn test(&self, function: &Function) -> Option<Test> {
        let branch = *function.terminator(self.latch);
        if branch.op != Op::Branch {
            return None;
        }
        let mut comparison = self.definition(function, branch.arg1)?;
        if !comparison.op.is_comparison() {
            comparison = Quad::new(Op::Ne, branch.ty, branch.arg1, Operand::ZERO, Operand::NONE);
        }
        let Quad { mut op, ty, arg1: mut tested, arg2: mut limit, .. } = comparison;
        let mut exit = branch.result.as_block()?;
        if exit == self.header {
            (op, exit) = (op.negated(), branch.arg2.as_block()?);
        }
        if !self.is_invariant(limit) {
            (op, tested, limit) = (op.swapped(), limit, tested);
        }
        if !ty.is_integer() || !self.is_invariant(limit) || self.contains(exit) {
            return None;
        }
        Some(Test { op, ty, tested, limit, exit })
    }
}

/// Which temporaries are used outside the innermost loop that defines them.
pub fn live_out(function: &Function, forest: &Forest, defs: &Defs) -> IndexVec<TempId, bool> {
    let mut is_live_out = index_vec![false; function.temps.len()];
    for &block in &function.order {
        for quad in function.block_quads(block) {
            function.for_each_used_temp(quad, |temp| {
                let home = defs.block(temp.into()).and_then(|home| forest.loop_of(home));
                is_live_out[temp] |= home.is_some_and(|home| !forest.contains(home, block));
            });
        }
    }
    is_live_out
}
