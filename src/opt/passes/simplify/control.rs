//! Phis, and branches whose way is known.
//!
//! ```text
//! b1: branch 0, b2, b3        ->      b1: jump b3
//! b2: jump b3
//! b3: t1 = phi b1: a, b2: b           b3: (t1 is a)
//! ```

use super::{Bounds, Key, Progress, Simplifier, Sources};
use crate::ir::*;
use crate::opt::edit::Substitution;

/// The least and greatest case that lead along one edge of a switch.
#[derive(Clone, Copy)]
pub struct CaseRange {
    pub min: i64,
    pub max: i64,
}

#[derive(Clone, Copy)]
struct Case {
    target: BlockId,
    value: i64,
}

/// A branch's condition: that `value` is not 0 or, if `is_negated`, that it is.
struct Condition {
    ty: Type,
    value: Operand,
    is_negated: bool,
}

impl Simplifier<'_> {
    /// Whether the edge from `source` to the current block has been written anew and is still there.
    fn is_taken(&self, source: BlockId) -> bool {
        match self.progress[source] {
            Progress::Unwritten => false,
            Progress::KeptItsEdges => true,
            Progress::LostEdges => {
                self.function.jump_target(source) == Some(self.block)
                    || self.case_ranges.contains_key(&(source, self.block))
                    || self.function.terminator(source).inputs().contains(&self.block.into())
            }
        }
    }

    /// Lists the blocks so far that lead to the current one. Gives `None` if control cannot reach it.
    pub(super) fn find_sources(&self, sources: &mut Vec<BlockId>) -> Option<Sources> {
        sources.clear();
        let (flow, block) = (self.flow, self.block);
        let has_later = flow.starts_cycle(block);
        let is_later = |source: BlockId| has_later && flow.closes_cycle(source, block);
        sources.extend(flow.predecessors(block).iter().filter(|&&source| !is_later(source) && self.is_taken(source)));
        // A cycle with several entries may be entered at another, and get here from there.
        let is_entered_later =
            || flow.predecessors(block).iter().any(|&from| is_later(from) && !flow.dominates(block, from));
        if sources.is_empty() && block != self.function.entry() && !is_entered_later() {
            return None;
        }
        Some(if has_later { Sources::MoreToCome } else { Sources::AllSeen })
    }

    /// `has_company` tells whether the block has other phis, which this one may repeat.
    pub(super) fn visit_phi(&mut self, phi: Quad, has_later_sources: bool, has_company: bool) {
        let result = phi.defined().expect("a phi defines a value");
        let (mut first, mut differs) = (None, false);
        let mut bounds: Option<Bounds> = None;
        let mut hash = 0u64;
        for (source, value) in self.function.edges(phi.arg1) {
            let is_later = has_later_sources && self.flow.closes_cycle(source, self.block);
            if !is_later && !self.is_taken(source) || value == phi.result {
                continue;
            }
            let value = self.current(value);
            // What comes round a loop has not been seen yet, so it can only agree with a value that has.
            differs |= if first.is_none() { is_later } else { first != Some(value) };
            first = first.or(Some(value));
            let more = if is_later { Bounds::of_type(phi.ty) } else { self.bounds(phi.ty, value) };
            bounds = Some(bounds.unwrap_or(more).union(more));
            hash = hash.wrapping_add(crate::hash::of_pair(source.raw().into(), value.bits().into()));
        }
        if !differs && let Some(value) = first {
            return self.settle(result, value);
        }
        // A key has no room for all the inputs, so it holds a hash of them, and a match is checked.
        let digest = Operand::small((hash >> 36) as i64).expect("28 bits are small");
        let key = Key::new(Op::Phi, phi.ty, phi.ty, [self.block.into(), digest, Operand::NONE]);
        if has_company
            && let Some(index) = self.number(key)
            && self.are_twins(&self.function.quads[index], &phi)
        {
            return self.settle(result, self.function.quads[index].result);
        }
        self.define(phi, phi.ty, bounds.unwrap_or(Bounds::of_type(phi.ty)));
    }

    fn are_twins(&self, first: &Quad, second: &Quad) -> bool {
        let items = |phi: &Quad| self.function.list(phi.arg1).iter().map(|&item| self.current(item));
        items(first).eq(items(second))
    }

    /// Brings the inputs of phis up to date, now that all are known.
    pub(super) fn finish_phis(&mut self) {
        let Simplifier { function, replacements, progress, flow, .. } = self;
        function.order.retain(|&block| progress[block] != Progress::Unwritten);
        for &block in flow.order.iter().filter(|&&block| progress[block] != Progress::Unwritten) {
            for index in function.phi_range(block) {
                function.map_inputs(index, |item| item.as_temp().map_or(item, |temp| replacements[temp]));
            }
        }
    }

    pub(super) fn visit_terminator(&mut self, quad: Quad) {
        self.progress[self.block] = Progress::KeptItsEdges;
        match quad.op {
            Op::Branch => self.visit_branch(quad),
            Op::Switch => self.visit_switch(quad),
            _ => self.emit(quad),
        }
    }

    fn lose_edges(&mut self) {
        self.progress[self.block] = Progress::LostEdges;
        self.flow_changed = true;
    }

    fn jump_instead(&mut self, target: Operand) {
        self.lose_edges();
        self.emit(Quad::new(Op::Jump, Type::Void, target, Operand::NONE, Operand::NONE));
    }

    /// Ends the block after a quad that does not return. `rest` is what followed that.
    pub(super) fn end_as_unreachable(&mut self, rest: &[Quad]) {
        self.function.blocks[self.block].is_cold |= self.block != self.function.entry();
        self.progress[self.block] = Progress::KeptItsEdges;
        if rest.iter().any(|quad| !matches!(quad.op, Op::Nop | Op::Unreachable)) {
            self.lose_edges();
        }
        self.emit(Quad::new(Op::Unreachable, Type::Void, Operand::NONE, Operand::NONE, Operand::NONE));
    }

    fn visit_branch(&mut self, quad: Quad) {
        let Condition { ty, value, is_negated } = self.bare_condition(quad.ty, quad.arg1);
        let [yes, no] = if is_negated { [quad.result, quad.arg2] } else { [quad.arg2, quad.result] };
        match self.truth(ty, value) {
            _ if yes == no => self.jump_instead(yes),
            Some(truth) => self.jump_instead(if truth { yes } else { no }),
            None => {
                self.changed |= value != quad.arg1;
                self.emit(Quad::new(Op::Branch, ty, value, yes, no));
            }
        }
    }

    /// The simplest way to ask whether `value` is other than 0.
    fn bare_condition(&mut self, mut ty: Type, mut value: Operand) -> Condition {
        let mut is_negated = false;
        loop {
            let def = self.def(value);
            is_negated ^= match def.op {
                Op::SignExtend | Op::ZeroExtend | Op::Neg => false,
                Op::Ne | Op::Eq if def.arg2 == Operand::ZERO => def.op == Op::Eq,
                Op::Xor if def.arg2 == Operand::ONE && self.bounds(ty, def.arg1).is_bool() => true,
                Op::And | Op::Sub | Op::Xor | Op::Rem if let Some(test) = self.better_zero_test(ty, value) => {
                    (ty, value) = (Type::BOOL, test);
                    continue;
                }
                _ => return Condition { ty, value, is_negated },
            };
            (ty, value) = (def.ty, self.current(def.arg1));
        }
    }

    fn visit_switch(&mut self, quad: Quad) {
        let (ty, bounds) = (quad.ty, self.bounds(quad.ty, quad.arg1));
        let case = |(target, value)| Case { target, value: self.int(value).expect("a case is an integer") };
        let mut cases: Vec<Case> = self.function.edges(quad.arg2).map(case).collect();
        let count = cases.len();
        cases.retain(|case| bounds.contains(ty, case.value));
        // If one or two cases cover every value, the last serves as the default, which leaves a jump or a branch.
        let is_exhaustive = cases.len() as u128 == u128::from(bounds.max.abs_diff(bounds.min)) + 1;
        let default = match cases[..] {
            [last] | [_, last] if is_exhaustive => last.target.into(),
            _ => quad.result,
        };
        cases.retain(|case| default != case.target.into());
        if cases.len() < count {
            self.lose_edges();
        }
        let Some(&Case { target: first, .. }) = cases.first() else { return self.jump_instead(default) };
        for &Case { target, value } in &cases {
            let range = self.case_ranges.entry((self.block, target)).or_insert(CaseRange { min: value, max: value });
            *range = CaseRange { min: range.min.min(value), max: range.max.max(value) };
        }
        // Cases that all go one way and leave no gap are a test for a range.
        let CaseRange { min, max } = self.case_ranges[&(self.block, first)];
        if cases.iter().all(|case| case.target == first) && max.abs_diff(min) == cases.len() as u64 - 1 {
            self.case_ranges.remove(&(self.block, first));
            self.lose_edges();
            let test = self.is_between(ty, quad.arg1, min, max);
            return self.visit_branch(Quad::new(Op::Branch, Type::BOOL, test, first.into(), default));
        }
        let edges: Vec<_> = cases.iter().map(|case| (case.target, self.function.int(ty, case.value))).collect();
        let list = if edges.len() < count { self.function.new_edges(edges) } else { quad.arg2 };
        self.emit(Quad { arg2: list, result: default, ..quad });
    }
}

/// Drops the phis that pass one value round a loop unchanged, inner loops first.
pub fn drop_idle_phis(function: &mut Function) -> bool {
    let mut substitution = Substitution::default();
    for place in (0..function.order.len()).rev() {
        for index in function.phi_range(function.order[place]) {
            let phi = function.quads[index];
            if let Some(value) = only_input(function, &phi, &mut substitution) {
                substitution.replace_quad(function, index, value);
            }
        }
    }
    let changed = !substitution.is_empty();
    substitution.apply(function);
    changed
}

/// The value that `phi` takes on every edge on which it does not take its own, if there is one.
fn only_input(function: &Function, phi: &Quad, substitution: &mut Substitution) -> Option<Operand> {
    let mut found = None;
    for (_, input) in function.edges(phi.arg1) {
        let input = substitution.resolve(input);
        if input != phi.result && *found.get_or_insert(input) != input {
            return None;
        }
    }
    found
}
