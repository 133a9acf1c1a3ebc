//! What is known of integers at one point of a walk down the dominator tree.
//!
//! Each value is a *base* plus a constant, exactly. A base has an interval, and a few upper bounds in terms of other
//! bases; a comparison is proved by following those bounds, as in Bodík, Gupta and Sarkar, "ABCD: Eliminating Array
//! Bounds Checks on Demand" (2000). All values are read as signed.
//!
//! After `j < i` and `i < n`, `j` has the bound `i - 1` and `i` has the bound `n - 1`. To prove `j + 1 < n`, which is
//! `j + 2 <= n`, the search replaces `j` with its bound to get `i + 1 <= n`, and then `i` to get `n <= n`.

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::analysis::{Interval, Packed};
use crate::opt::tuning::ranges::*;

const NO_BOUND: u32 = u32::MAX;

/// `base + offset`. With no base, it is a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub base: Option<TempId>,
    pub offset: i128,
}

impl Term {
    pub const fn constant(offset: i128) -> Term {
        Term { base: None, offset }
    }

    pub fn plus(self, more: i128) -> Term {
        Term { offset: self.offset + more, ..self }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    /// The temporary itself, unless it is a constant distance from another.
    base: TempId,
    offset: i32,
    interval: Packed,
    /// The newest of its bounds.
    bound: u32,
}

/// The owner is at most `limit`.
struct Bound {
    limit: Term,
    older: u32,
}

pub struct Knowledge {
    entries: IndexVec<TempId, Entry>,
    bounds: Vec<Bound>,
    /// Entries as they were before each assumption.
    undo: Vec<(TempId, Entry)>,
}

/// A point to which knowledge can be wound back.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Knowledge {
    pub fn new(temps: usize) -> Knowledge {
        let unknown = Entry { base: TempId::new(0), offset: 0, interval: Packed::ANY, bound: NO_BOUND };
        let mut entries = index_vec![unknown; temps];
        for (temp, entry) in entries.iter_mut_enumerated() {
            entry.base = temp;
        }
        Knowledge { entries, bounds: Vec::new(), undo: Vec::new() }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.undo.len())
    }

    pub fn rewind(&mut self, mark: Mark) {
        for (temp, entry) in self.undo.drain(mark.0..).rev() {
            self.entries[temp] = entry;
        }
    }

    /// `None` for an address.
    #[inline]
    pub fn term(&self, function: &Function, value: Operand) -> Option<Term> {
        match value.as_temp() {
            Some(temp) => Some(Term { base: Some(self.entries[temp].base), offset: self.entries[temp].offset.into() }),
            None => Some(Term::constant(function.as_int(value)?.into())),
        }
    }

    #[inline]
    pub fn interval(&self, term: Term) -> Interval {
        term.base.map_or(Interval::ZERO, |base| self.entries[base].interval.unpack()).shifted(term.offset)
    }

    /// Makes `temp` a base of its own.
    #[inline]
    pub fn define(&mut self, temp: TempId, interval: Interval) {
        self.entries[temp] = Entry { base: temp, offset: 0, interval: interval.pack(), bound: NO_BOUND };
    }

    /// Records that `temp`, which lies in `interval`, equals `term`.
    pub fn define_as(&mut self, temp: TempId, interval: Interval, term: Term) {
        self.define(temp, interval);
        if let (Some(base), Ok(offset)) = (term.base, term.offset.try_into()) {
            (self.entries[temp].base, self.entries[temp].offset) = (base, offset);
            self.assume_within(term, interval);
        }
    }

    pub fn assume_within(&mut self, term: Term, interval: Interval) {
        let Some(base) = term.base else { return };
        let entry = self.entries[base];
        let narrowed = entry.interval.unpack().meet(interval.shifted(-term.offset)).pack();
        if narrowed != entry.interval {
            self.undo.push((base, entry));
            self.entries[base].interval = narrowed;
        }
    }

    pub fn assume_at_most(&mut self, lower: Term, upper: Term) {
        let (below, above) = (self.interval(lower), self.interval(upper));
        self.assume_within(lower, Interval::new(below.low, above.high));
        self.assume_within(upper, Interval::new(below.low, above.high));
        if let Some(base) = lower.base
            && upper.base.is_some()
            && upper.base != lower.base
        {
            self.undo.push((base, self.entries[base]));
            let older = std::mem::replace(&mut self.entries[base].bound, self.bounds.len() as u32);
            self.bounds.push(Bound { limit: upper.plus(-lower.offset), older });
        }
    }

    pub fn is_at_most(&self, lower: Term, upper: Term) -> bool {
        self.search(lower, upper, CHAIN_LENGTH)
    }

    fn search(&self, lower: Term, upper: Term, steps: u32) -> bool {
        if lower.base == upper.base {
            return lower.offset <= upper.offset;
        }
        if self.interval(lower).high <= self.interval(upper).low {
            return true;
        }
        let Some(base) = lower.base else { return false };
        if steps == 0 {
            return false;
        }
        let mut next = self.entries[base].bound;
        for _ in 0..BOUNDS_TRIED {
            let Some(bound) = self.bounds.get(next as usize) else { break };
            if self.search(bound.limit.plus(lower.offset), upper, steps - 1) {
                return true;
            }
            next = bound.older;
        }
        false
    }

    fn is_natural(&self, term: Term) -> bool {
        self.interval(term).low >= 0
    }

    /// Whether the comparison is surely true.
    pub fn holds(&self, op: Op, a: Term, b: Term) -> bool {
        match op {
            Op::Lt => self.is_at_most(a.plus(1), b),
            Op::Le => self.is_at_most(a, b),
            Op::Eq => self.is_at_most(a, b) && self.is_at_most(b, a),
            Op::Ne => self.holds(Op::Lt, a, b) || self.holds(Op::Lt, b, a),
            Op::LtUnsigned => self.is_natural(a) && self.holds(Op::Lt, a, b),
            Op::LeUnsigned => self.is_natural(a) && self.holds(Op::Le, a, b),
            _ => self.holds(op.swapped(), b, a),
        }
    }

    /// Takes the comparison to be true from here on.
    pub fn assume(&mut self, op: Op, a: Term, b: Term) {
        match op {
            Op::Lt => self.assume_at_most(a.plus(1), b),
            Op::Le => self.assume_at_most(a, b),
            Op::Eq => {
                self.assume_at_most(a, b);
                self.assume_at_most(b, a);
            }
            Op::Ne if self.is_at_most(a, b) => self.assume(Op::Lt, a, b),
            Op::Ne if self.is_at_most(b, a) => self.assume(Op::Lt, b, a),
            Op::LtUnsigned | Op::LeUnsigned if self.is_natural(b) => {
                self.assume_at_most(Term::constant(0), a);
                self.assume(if op == Op::LtUnsigned { Op::Lt } else { Op::Le }, a, b);
            }
            Op::Ne | Op::LtUnsigned | Op::LeUnsigned => {}
            _ => self.assume(op.swapped(), b, a),
        }
    }
}
