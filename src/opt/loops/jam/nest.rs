//! Recognises an outer loop that is straight-line code around one inner loop of one block.

use rustc_hash::FxHashSet;

use crate::ir::*;
use crate::opt::analysis::is_harmless;
use crate::opt::loops::emitter::Emitter;
use crate::opt::loops::shape::Shape;
use crate::opt::tuning::jam::MAX_QUADS;

pub struct Nest<'a> {
    pub outer: Shape<'a>,
    pub inner: Shape<'a>,
    /// The quads of one iteration of the outer loop, without the two headers' phis or any terminator.
    pub before: Vec<Quad>,
    pub inside: Vec<Quad>,
    pub after: Vec<Quad>,
    /// A branch that can skip the inner loop, and the target by which it does not.
    bypass: Option<(Quad, BlockId)>,
    /// The values of the inner loop that do not depend on the outer one's iteration.
    uniform: FxHashSet<Operand>,
}

impl<'a> Nest<'a> {
    pub fn new(function: &Function, flow: &Flow, outer: Shape<'a>, inner: Shape<'a>) -> Option<Nest<'a>> {
        if outer.quads(function).nth(MAX_QUADS).is_some() || !outer.has_one_exit(function) {
            return None;
        }
        let (before, inside, after, uniform) = Default::default();
        let mut nest = Nest { outer, inner, before, inside, after, bypass: None, uniform };
        let (mut block, mut previous) = (outer.header, None);
        while block != inner.header {
            nest.before.extend(straight_quads(function, block, previous)?);
            (previous, block) = (Some(block), nest.way_in(function, flow, block)?);
        }
        nest.inside = straight_quads(function, inner.header, None)?;
        (previous, block) = (Some(inner.latch), inner.test(function)?.exit);
        loop {
            if outer.forest.loop_of(block) != Some(outer.id) {
                return None;
            }
            nest.after.extend(straight_quads(function, block, previous)?);
            if block == outer.latch {
                break;
            }
            (previous, block) = (Some(block), function.jump_target(block)?);
        }
        nest.find_uniform_values(function);
        // All the copies must leave the inner loop together.
        nest.is_uniform(function.terminator(inner.latch).arg1).then_some(nest)
    }

    /// The successor of `block` that leads to the inner loop.
    fn way_in(&mut self, function: &Function, flow: &Flow, block: BlockId) -> Option<BlockId> {
        if self.outer.forest.loop_of(block) != Some(self.outer.id) {
            return None;
        }
        let terminator = *function.terminator(block);
        let leads_in = |&next: &BlockId| flow.dominates(next, self.inner.header) && !flow.dominates(next, block);
        let next = function.successors(block).find(leads_in)?;
        match terminator.op {
            Op::Jump => {}
            Op::Branch if self.bypass.is_none() => self.bypass = Some((terminator, next)),
            _ => return None,
        }
        Some(next)
    }

    fn find_uniform_values(&mut self, function: &Function) {
        for phi in self.inner.phis(function) {
            let Some(update) = self.inner.definition(function, self.inner.next_value(function, &phi)) else { continue };
            let is_counter = phi.ty.is_integer() && matches!(update.op, Op::Add | Op::Sub) && update.arg1 == phi.result;
            if is_counter && self.is_uniform(self.inner.first_value(function, &phi)) && self.is_uniform(update.arg2) {
                self.uniform.insert(phi.result);
            }
        }
        for quad in &self.inside {
            let mut is_uniform = quad.op.is_pure();
            function.for_each_input(quad, |input| is_uniform &= self.is_uniform(input));
            if is_uniform {
                self.uniform.insert(quad.result);
            }
        }
    }

    pub fn is_uniform(&self, value: Operand) -> bool {
        self.outer.is_invariant(value) || self.uniform.contains(&value)
    }

    /// Whether each iteration of the inner loop waits for a float that the one before computes.
    pub fn has_float_recurrence(&self, function: &Function) -> bool {
        self.inner.phis(function).iter().any(|phi| matches!(phi.ty, Type::F32 | Type::F64))
    }

    /// The new nest has no way round its inner loop, so it is entered only if the old one's would never be taken.
    pub fn require_inner_loop_runs(&self, function: &mut Function, setup: &mut Emitter) -> Option<()> {
        let Some((branch, way_in)) = self.bypass else { return Some(()) };
        let subject = self.outer.compute_before(function, setup, branch.arg1)?;
        let op = if branch.arg2 == way_in.into() { Op::Ne } else { Op::Eq };
        let goes_in = setup.compare(function, op, branch.ty, subject, Operand::ZERO);
        setup.require(goes_in)
    }
}

/// The quads of a block, if they only compute, load and store. If it is entered from `previous`, its phis are copies.
fn straight_quads(function: &Function, block: BlockId, previous: Option<BlockId>) -> Option<Vec<Quad>> {
    let mut quads = Vec::new();
    for quad in function.block_quads(block) {
        match quad.op {
            Op::Phi => {
                quads.extend(previous.map(|from| Quad { op: Op::Copy, arg1: function.phi_input(quad, from), ..*quad }))
            }
            Op::Nop | Op::Jump | Op::Branch => {}
            Op::Load | Op::Store if quad.is_plain() => quads.push(*quad),
            _ if is_harmless(function, quad) => quads.push(*quad),
            _ => return None,
        }
    }
    Some(quads)
}
