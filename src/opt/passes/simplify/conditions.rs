//! What the branches and checks above a quad say of its operands.
//!
//! ```text
//! branch lt i, n          ->
//!   ...
//!   t1 = ge i, n              (t1 is 0)
//! ```
//!
//! What is learnt holds in the part of the dominator tree below. So each change is logged, and undone on the way out.

use rustc_hash::FxHashMap;

use super::{Bounds, CaseRange, Simplifier};
use crate::ir::*;
use crate::opt::analysis::{Orders, allowed};
use crate::opt::tuning::simplify::*;

#[derive(Default)]
pub struct Conditions {
    /// By pairs of operands, the lower first.
    orders: FxHashMap<(Operand, Operand), Orders>,
    /// What was known before, to go back to when the walk leaves a part of the dominator tree.
    undo: Vec<Undo>,
    /// One for each block above.
    scopes: Vec<Scope>,
    pub has_checks: bool,
}

struct Scope {
    /// Where the block's subtree ends in the preorder.
    end: usize,
    undo_length: usize,
}

enum Undo {
    Orders((Operand, Operand), Option<Orders>),
    Value(TempId, Bounds, Operand),
    AgainstZero(TempId, Orders),
}

impl Simplifier<'_> {
    pub(super) fn open_scope(&mut self, end: usize) {
        self.conditions.scopes.push(Scope { end, undo_length: self.conditions.undo.len() });
    }

    /// Forgets what does not hold at `place` in the dominator tree's preorder.
    pub(super) fn leave_scopes(&mut self, place: usize) {
        let Conditions { orders, undo, scopes, .. } = &mut self.conditions;
        while let Some(scope) = scopes.pop_if(|scope| scope.end <= place) {
            for entry in undo.drain(scope.undo_length..).rev() {
                match entry {
                    Undo::Orders(pair, Some(old)) => drop(orders.insert(pair, old)),
                    Undo::Orders(pair, None) => drop(orders.remove(&pair)),
                    Undo::AgainstZero(temp, old) => self.values[temp].against_zero = old,
                    Undo::Value(temp, bounds, replacement) => {
                        (self.values[temp].bounds, self.replacements[temp]) = (bounds, replacement);
                    }
                }
            }
        }
    }

    /// The ways in which `left` and `right` may be ordered here.
    pub(super) fn orders(&self, ty: Type, left: Operand, right: Operand) -> Orders {
        if left == right {
            return Orders::EQUAL;
        }
        let told = match left.as_temp().map(|temp| &self.values[temp]) {
            Some(known) if right == Operand::ZERO => known.against_zero,
            Some(known) if known.is_related => {
                let told =
                    self.conditions.orders.get(&(left.min(right), left.max(right))).copied().unwrap_or(Orders::all());
                if left < right { told } else { told.swapped() }
            }
            _ => Orders::all(),
        };
        told & Orders::between(self.bounds(ty, left), self.bounds(ty, right))
    }

    /// Whether `value` is surely not 0, or surely 0.
    pub(super) fn truth(&self, ty: Type, value: Operand) -> Option<bool> {
        self.orders(ty, value, Operand::ZERO).decide(Op::Ne)
    }

    /// Learns from the only edge that leads to the current block.
    pub(super) fn learn_from_edge(&mut self, source: BlockId) {
        let (terminator, here) = (*self.function.terminator(source), Operand::from(self.block));
        match terminator.op {
            Op::Branch => self.learn_truth(terminator.ty, terminator.arg1, terminator.arg2 == here),
            Op::Switch if terminator.result != here => {
                if let Some(&CaseRange { min, max }) = self.case_ranges.get(&(source, self.block)) {
                    self.narrow(terminator.ty, terminator.arg1, min, max);
                }
            }
            _ => {}
        }
    }

    pub(super) fn learn_truth(&mut self, ty: Type, value: Operand, is_true: bool) {
        self.learn_nested(ty, value, is_true, 0);
    }

    fn learn_nested(&mut self, ty: Type, value: Operand, is_true: bool, depth: u32) {
        let def = self.def(value);
        match def.op {
            op if op.is_comparison() && def.ty.is_integer() => {
                self.learn(Orders::of(if is_true { op } else { op.negated() }), def.ty, def.arg1, def.arg2);
            }
            // Both halves of a true `and` are true, and both of a false `or` are false.
            Op::And | Op::Or if is_true == (def.op == Op::And) && depth < MAX_CONDITION_DEPTH => {
                self.learn_nested(ty, def.arg1, is_true, depth + 1);
                self.learn_nested(ty, def.arg2, is_true, depth + 1);
            }
            // `x & mask` is 0, so `x` has none of those bits.
            Op::And if !is_true && let Some(mask) = self.int(def.arg2) => {
                self.update(ty, def.arg1, self.bounds(ty, def.arg1).with_bits(ty, !mask as u64));
            }
            _ => {}
        }
        match value.as_temp() {
            // Comparing again is decided by the operands, and one use leaves nobody else to tell.
            Some(temp) if self.values[temp].uses <= 1 && (def.op.is_comparison() && def.ty.is_integer()) => {}
            _ if !is_true => self.narrow(ty, value, 0, 0),
            Some(temp) if self.values[temp].bounds.min < 0 => self.learn_against_zero(temp, !Orders::EQUAL),
            _ => self.narrow(ty, value, 1, i64::MAX),
        }
    }

    fn learn_against_zero(&mut self, temp: TempId, orders: Orders) {
        self.conditions.undo.push(Undo::AgainstZero(temp, self.values[temp].against_zero));
        self.values[temp].against_zero &= orders;
    }

    /// Learns that `left` and `right` are ordered in one of these ways.
    pub(super) fn learn(&mut self, orders: Orders, ty: Type, left: Operand, right: Operand) {
        let orders = orders & self.orders(ty, left, right);
        let (a, b) = (self.bounds(ty, left), self.bounds(ty, right));
        for (orders, value, own, other) in [(orders, left, a, b), (orders.swapped(), right, b, a)] {
            if value.as_temp().is_some() {
                let (min, max) = allowed(orders, own, other);
                self.narrow(ty, value, min, max);
            }
        }
        match left.as_temp() {
            // The table holds only what the bounds cannot say.
            _ if orders.contains(Orders::between(self.bounds(ty, left), self.bounds(ty, right))) => {}
            Some(temp) if right == Operand::ZERO => self.learn_against_zero(temp, orders),
            _ => {
                for temp in [left, right].into_iter().filter_map(Operand::as_temp) {
                    self.values[temp].is_related = true;
                }
                let pair = (left.min(right), left.max(right));
                let old = self.conditions.orders.insert(pair, if left < right { orders } else { orders.swapped() });
                self.conditions.undo.push(Undo::Orders(pair, old));
            }
        }
    }

    /// Learns that `value` lies between `min` and `max`, and so does what it was widened from or offset from.
    pub(super) fn narrow(&mut self, ty: Type, value: Operand, min: i64, max: i64) {
        let (mut ty, mut value, mut min, mut max) = (ty, value, min, max);
        for _ in 0..MAX_CONDITION_DEPTH {
            let old = self.bounds(ty, value);
            (min, max) = (min.max(old.min), max.min(old.max));
            if (min, max) == (old.min, old.max) {
                return;
            }
            self.update(ty, value, Bounds { min, max, ..old });
            let def = self.def(value);
            let offset = match def.op {
                Op::Add if let Some(offset) = self.int(def.arg2) => offset,
                Op::SignExtend | Op::ZeroExtend => 0,
                _ => return,
            };
            let fitting = |end: i64| end.checked_sub(offset).filter(|&end| def.ty.wrap(end) == end);
            let (Some(low), Some(high)) = (fitting(min), fitting(max)) else { return };
            (ty, value, min, max) = (def.ty, def.arg1, low, high);
        }
    }

    /// Bounds that allow nothing belong to code that cannot run, and are ignored.
    fn update(&mut self, ty: Type, value: Operand, bounds: Bounds) {
        let Some(temp) = value.as_temp() else { return };
        if bounds.min > bounds.max {
            return;
        }
        let known = &mut self.values[temp];
        self.conditions.undo.push(Undo::Value(temp, known.bounds, self.replacements[temp]));
        known.bounds = bounds;
        if let Some(constant) = bounds.single() {
            (self.replacements[temp], known.bounds.bits) = (self.function.int(ty, constant), ty.unsigned(constant));
        }
    }
}
