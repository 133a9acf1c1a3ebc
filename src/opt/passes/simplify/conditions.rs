//! What the branches and checks above a quad say of its operands.
//!
//! ```text
//! branch lt i, n          ->
//!   ...
//!   t1 = ge i, n              (t1 is 0)
//! ```

use rustc_hash::FxHashMap;

use super::{Bounds, Simplifier};
use crate::ir::*;

bitflags::bitflags! {
    /// The ways in which two integers may be ordered, read as signed and as unsigned.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Orders: u8 {
        const EQUAL = 1;
        const LESS = 1 << 1;
        const GREATER = 1 << 2;
        /// Only the first is negative, so it is less if signed and greater if unsigned.
        const NEGATIVE = 1 << 3;
        /// Only the second is negative.
        const POSITIVE = 1 << 4;
    }
}

impl Orders {
    /// Those for which a comparison is true.
    pub fn of(op: Op) -> Orders {
        match op {
            Op::Eq => Orders::EQUAL,
            Op::Lt => Orders::LESS | Orders::NEGATIVE,
            Op::Gt => Orders::GREATER | Orders::POSITIVE,
            Op::LtUnsigned => Orders::LESS | Orders::POSITIVE,
            Op::GtUnsigned => Orders::GREATER | Orders::NEGATIVE,
            _ => !Orders::of(op.negated()),
        }
    }

    fn swapped(self) -> Orders {
        let (low, high) = (Orders::LESS | Orders::NEGATIVE, Orders::GREATER | Orders::POSITIVE);
        self & Orders::EQUAL | Orders::from_bits_retain((self & low).bits() << 1 | (self & high).bits() >> 1)
    }

    pub fn between(a: Bounds, b: Bounds) -> Orders {
        let is_less = |a: Bounds, b: Bounds| a.max >= 0 && a.min.max(0) < b.max || b.min < 0 && a.min < b.max.min(-1);
        let mut orders = Orders::empty();
        orders.set(Orders::EQUAL, a.min <= b.max && b.min <= a.max && (b.min != b.max || b.bits & !a.bits == 0));
        orders.set(Orders::LESS, is_less(a, b));
        orders.set(Orders::GREATER, is_less(b, a));
        orders.set(Orders::NEGATIVE, a.min < 0 && b.max >= 0);
        orders.set(Orders::POSITIVE, b.min < 0 && a.max >= 0);
        orders
    }

    /// The result of the comparison `op`, if it is the same for all of these.
    pub fn decide(self, op: Op) -> Option<bool> {
        let wanted = Orders::of(op);
        if wanted.contains(self) { Some(true) } else { (!wanted.intersects(self)).then_some(false) }
    }
}

/// How far into `a && b` and the like a condition is followed.
const MAX_DEPTH: u32 = 4;

#[derive(Default)]
pub struct Conditions {
    /// By pairs of operands, the lower first.
    orders: FxHashMap<(Operand, Operand), Orders>,
    /// What was known before, to go back to when the walk leaves a part of the dominator tree.
    undo: Vec<Undo>,
    /// For each block above: where its subtree ends, and the length of `undo` before it.
    scopes: Vec<(usize, usize)>,
    pub has_checks: bool,
}

enum Undo {
    Orders((Operand, Operand), Option<Orders>),
    Value(TempId, Bounds, Operand),
}

impl Simplifier<'_> {
    pub(super) fn open_scope(&mut self, end: usize) {
        self.conditions.scopes.push((end, self.conditions.undo.len()));
    }

    /// Forgets what does not hold at `place` in the dominator tree's preorder.
    pub(super) fn leave_scopes(&mut self, place: usize) {
        let Conditions { orders, undo, scopes, .. } = &mut self.conditions;
        while let Some((_, length)) = scopes.pop_if(|scope| scope.0 <= place) {
            for entry in undo.drain(length..).rev() {
                match entry {
                    Undo::Orders(pair, Some(old)) => drop(orders.insert(pair, old)),
                    Undo::Orders(pair, None) => drop(orders.remove(&pair)),
                    Undo::Value(temp, bounds, replacement) => {
                        (self.values[temp].bounds, self.values[temp].replacement) = (bounds, replacement);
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
        let told = self.conditions.orders.get(&(left.min(right), left.max(right))).copied().unwrap_or(Orders::all());
        Orders::between(self.bounds(ty, left), self.bounds(ty, right))
            & if left < right { told } else { told.swapped() }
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
                if let Some(&(min, max)) = self.case_ranges.get(&(source, self.block)) {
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
            Op::And | Op::Or if is_true == (def.op == Op::And) && depth < MAX_DEPTH => {
                self.learn_nested(ty, def.arg1, is_true, depth + 1);
                self.learn_nested(ty, def.arg2, is_true, depth + 1);
            }
            Op::And if !is_true && let Some(mask) = self.int(def.arg2) => {
                self.update(ty, def.arg1, self.bounds(ty, def.arg1).with_bits(ty, !mask as u64));
            }
            _ => {}
        }
        self.learn(Orders::of(if is_true { Op::Ne } else { Op::Eq }), ty, value, Operand::ZERO);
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
        // The table holds only what the bounds cannot say.
        if !orders.contains(Orders::between(self.bounds(ty, left), self.bounds(ty, right))) {
            let pair = (left.min(right), left.max(right));
            let old = self.conditions.orders.insert(pair, if left < right { orders } else { orders.swapped() });
            self.conditions.undo.push(Undo::Orders(pair, old));
        }
    }

    /// Learns that `value` lies between `min` and `max`, and so does what it was widened from or offset from.
    pub(super) fn narrow(&mut self, ty: Type, value: Operand, min: i64, max: i64) {
        let (mut ty, mut value, mut min, mut max) = (ty, value, min, max);
        for _ in 0..MAX_DEPTH {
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
        let Some(temp) = value.as_temp().filter(|_| bounds.min <= bounds.max) else { return };
        let known = &mut self.values[temp];
        self.conditions.undo.push(Undo::Value(temp, known.bounds, known.replacement));
        known.bounds = bounds;
        if let Some(constant) = bounds.single() {
            (known.replacement, known.bounds.bits) = (self.function.int(ty, constant), ty.unsigned(constant));
        }
    }
}

/// The least and greatest value within `own` that can be ordered in one of these ways against one within `other`.
fn allowed(orders: Orders, own: Bounds, other: Bounds) -> (i64, i64) {
    let (below, above) = (other.max.saturating_sub(1), other.min.saturating_add(1));
    let choices = [
        (Orders::EQUAL, other.min, other.max),
        (Orders::LESS, if other.min < 0 { i64::MIN } else { 0 }, below),
        (Orders::GREATER, above, if other.max < 0 { -1 } else { i64::MAX }),
        (Orders::NEGATIVE, i64::MIN, -1),
        (Orders::POSITIVE, 0, i64::MAX),
    ];
    let possible = choices.into_iter().filter(|choice| orders.contains(choice.0));
    let hull = possible.map(|(_, min, max)| (min, max)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    hull.map_or((own.min, own.max), |(min, max)| (min.max(own.min), max.min(own.max)))
}
