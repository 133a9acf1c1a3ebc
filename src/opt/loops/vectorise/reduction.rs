//! Reductions: phis that gather a result, such as a sum or a maximum.
//!
//! ```text
//! if a[i] > 0 { sum += a[i] }         sum = sum + term, where term = select (a[i] > 0), a[i], 0
//! ```
//!
//! For integers the order makes no difference, so each lane gathers its own share and the lanes are combined after the
//! loop. Floats are never regrouped: their terms are computed in vectors, but added one by one.

use rustc_hash::FxHashSet;

use super::flatten::Body;
use super::graph::{Kind, NodeId};
use super::idioms;
use super::translate::Translator;
use crate::ir::*;
use crate::opt::analysis::Interval;

/// Each iteration does `phi = phi op term` for each of the terms.
pub struct Reduction {
    pub phi: Quad,
    pub op: Op,
    pub terms: Vec<Operand>,
}

/// A vector that gathers one term of an integer reduction.
#[derive(Clone, Copy, Debug)]
pub struct Accumulator {
    pub term: NodeId,
    /// How a term joins it. For `sub`, its lanes are added in the end.
    pub op: Op,
    /// How a lane becomes the type of the reduction, if that is wider.
    pub extend: Op,
}

/// The value that `op` leaves any other unchanged by.
pub fn neutral(op: Op, ty: Type) -> i64 {
    let greatest = i64::MAX >> (64 - ty.bits());
    match op {
        Op::Mul => 1,
        Op::And | Op::MinUnsigned => -1,
        Op::Min => greatest,
        Op::Max => !greatest,
        _ => 0,
    }
}

/// Any other use of the phi or of a partial result is found later, when that has no node.
pub fn recognise(function: &mut Function, body: &mut Body, phi: Quad) -> Option<Reduction> {
    let mut partial = FxHashSet::from_iter([phi.result]);
    for quad in &body.quads {
        let mut uses_partial = false;
        function.for_each_input(quad, |input| uses_partial |= partial.contains(&input));
        if uses_partial {
            partial.insert(quad.result);
        }
    }
    let next = body.shape.next_value(function, &phi);
    let mut chain = Chain { function, body, phi, partial, op: None, steps: 0 };
    let terms = chain.terms_of(next)?;
    Some(Reduction { phi, op: chain.op?, terms })
}

/// Follows the partial results back from the phi's next value to the phi.
struct Chain<'a, 'b> {
    function: &'a mut Function,
    body: &'a mut Body<'b>,
    phi: Quad,
    /// The values that depend on the phi.
    partial: FxHashSet<Operand>,
    op: Option<Op>,
    steps: usize,
}

impl Chain<'_, '_> {
    /// The terms that have been gathered in this iteration by the time of `value`, in order.
    fn terms_of(&mut self, value: Operand) -> Option<Vec<Operand>> {
        if value == self.phi.result {
            return Some(Vec::new());
        }
        // Both arms of a `select` are followed, so a row of them would take exponential time.
        self.steps += 1;
        if !self.partial.contains(&value) || self.steps > self.body.quads.len() * 2 {
            return None;
        }
        let quad = self.body.definition(self.function, value)?;
        let Quad { op, ty, arg1, arg2, .. } = quad;
        match op {
            _ if ty != self.phi.ty => None,
            Op::Copy => self.terms_of(arg1),
            Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor => self.step(op, arg1, arg2),
            Op::Sub if !self.partial.contains(&arg2) => {
                let negated =
                    self.body.make(self.function, Quad::new(Op::Neg, ty, arg2, Operand::NONE, Operand::NONE), ty);
                self.step(Op::Add, arg1, negated)
            }
            Op::Select if ty.is_integer() => match idioms::extremum(self.function, self.body, &quad) {
                Some(extremum) => self.step(extremum.op, extremum.a, extremum.b),
                None => self.choice(&quad),
            },
            _ => None,
        }
    }

    fn step(&mut self, op: Op, a: Operand, b: Operand) -> Option<Vec<Operand>> {
        let (so_far, term) = if self.partial.contains(&a) { (a, b) } else { (b, a) };
        if self.partial.contains(&term) || *self.op.get_or_insert(op) != op {
            return None;
        }
        let mut terms = self.terms_of(so_far)?;
        terms.push(term);
        Some(terms)
    }

    /// A term that only one arm gathers is neutral in the iterations that take the other.
    fn choice(&mut self, select: &Quad) -> Option<Vec<Operand>> {
        if self.partial.contains(&select.arg1) {
            return None;
        }
        let [if_true, if_false] = idioms::arms(self.function, select);
        let (if_true, if_false) = (self.terms_of(if_true)?, self.terms_of(if_false)?);
        let nothing = self.function.int(select.ty, neutral(self.op?, select.ty));
        let mut terms = Vec::new();
        for place in 0..if_true.len().max(if_false.len()) {
            let arms = [&if_true, &if_false].map(|terms| terms.get(place).copied().unwrap_or(nothing));
            terms.push(self.body.select(self.function, select.ty, select.arg1, arms));
        }
        Some(terms)
    }
}

impl Translator<'_, '_> {
    /// How to gather `term`, an integer of type `ty`, by `op`.
    pub fn accumulator(&mut self, op: Op, ty: Type, term: Operand) -> Option<Accumulator> {
        let fit = self.fit(ty, &[term]);
        match op {
            Op::Add => self.sum(ty, term),
            Op::Mul => Some(Accumulator { term: self.node(ty, term)?, op, extend: Op::ZeroExtend }),
            // These give a result that fits wherever the terms do.
            _ => {
                let op = if matches!(op, Op::And | Op::Or | Op::Xor) { op } else { fit.extremum(op) };
                Some(Accumulator { term: self.low_bits(ty, term, fit.lane)?, op, extend: fit.extension() })
            }
        }
    }

    fn sum(&mut self, ty: Type, term: Operand) -> Option<Accumulator> {
        let mut node = match self.partial_sums(ty, term) {
            Some(sums) if self.graph.lane(sums) < ty => self.graph.resize(Op::SignExtend, sums, ty),
            Some(sums) => sums,
            None => self.node(ty, term)?,
        };
        let mut op = Op::Add;
        if let Kind::Unary(Op::Neg, negated) = self.graph.nodes[node].kind {
            (node, op) = (negated, Op::Sub);
        }
        Some(Accumulator { term: node, op, extend: Op::SignExtend })
    }

    /// Adds up neighbouring narrow terms in one instruction, which is far quicker than widening each.
    fn partial_sums(&mut self, total: Type, term: Operand) -> Option<NodeId> {
        let (mut ty, mut term) = (total, term);
        while let Some(extension) = self.definition(term)
            && matches!(extension.op, Op::SignExtend | Op::ZeroExtend)
            && extension.ty >= Type::I32
            && self.range(ty, term) == self.range(extension.ty, extension.arg1)
        {
            (ty, term) = (extension.ty, extension.arg1);
        }
        let (quad, fit) = (self.definition(term)?, self.fit(ty, &[term]));
        let (op, lane, [a, b]) = if let Some((a, b, fit)) = self.absolute_difference(&quad)
            && fit.lane == Type::I8
        {
            (Op::SumDifferences, Type::I8, [a, b])
        } else if fit.lane == Type::I8 && fit.is_unsigned && ty > Type::I8 {
            (Op::SumDifferences, Type::I8, [term, Operand::ZERO])
        } else if quad.op == Op::Mul && self.is_short_product(&quad, total) {
            (Op::MulAddPairs, Type::I16, [quad.arg1, quad.arg2])
        } else if ty >= Type::I32 && self.signed_lane(ty, term) <= Type::I16 {
            (Op::MulAddPairs, Type::I16, [term, Operand::ONE])
        } else {
            return None;
        };
        let [a, b] = self.pair(ty, [a, b], lane)?;
        Some(self.graph.add(Kind::PartialSums(op, a, b), if op == Op::SumDifferences { Type::I64 } else { Type::I32 }))
    }

    /// Whether both factors fit 16 bits, and a sum of two products is right in a total of type `total`.
    fn is_short_product(&mut self, product: &Quad, total: Type) -> bool {
        let ty = product.ty;
        let are_short = self.signed_lane(ty, product.arg1).max(self.signed_lane(ty, product.arg2)) <= Type::I16;
        // Twice -32768 squared is the one sum that wraps.
        let never_wraps = self.range(ty, product.result).is_within(Interval::new(-(1 << 30), (1 << 30) - 1));
        ty >= Type::I32 && are_short && (total == Type::I32 || never_wraps)
    }
}
